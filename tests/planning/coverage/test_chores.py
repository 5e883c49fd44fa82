"""Everyday chores, each with steps that do it and steps that nearly do."""

import pytest

from tests.support.shop_api import many, obj, operation

STATE = {"type": "string", "enum": ["open", "closed", "all"]}
TIME = {"type": "string", "format": "date-time"}
ISSUE = obj(
    id="integer",
    title="string",
    body="string",
    state="string",
    locked="boolean",
    has_comments="boolean",
    original_user="string",
    comments="integer",
    created_at=TIME,
    updated_at=TIME,
    closed_at=TIME,
    user="string",
    assignee="string",
)
ISSUES = "/repos/{owner}/{repo}/issues"
TOOLS = {
    f"GET {ISSUES}": operation("List the opened issues", many(ISSUE), state=STATE),
    f"POST {ISSUES}": operation("Create an issue", ISSUE, obj(title="string", body="string")),
    f"GET {ISSUES}/{{id}}": operation("Get an issue", ISSUE),
    f"PATCH {ISSUES}/{{id}}": operation("Edit an issue", ISSUE, obj(state=STATE, locked="boolean")),
    f"DELETE {ISSUES}/{{id}}": operation("Delete an issue"),
    "GET /repos/{owner}/{repo}": operation("Get a repository", obj(owner="string", repo="string")),
}
LIST = "List the opened issues; set owner=a; set repo=b"
OPEN, FIVE = f"{LIST}; set state=open", "Get an issue; set owner=a; set repo=b; set id=5"
CLOSE, DELETE = "Edit an issue; set state=closed", "Delete an issue"
GROUP = "Group them and count, sum or average"
CREATE = "Create an issue; set owner=c; set repo=d"


def keep(column, operator, value):
    settings = f"set column={column}; set operator={operator}; set value={value}"
    return f"Keep only some of them; {settings}"


def closing(condition):
    return f"{OPEN}; each; {CLOSE}; when {condition}"


CHORES = {
    "close the open issues of a/b that have more than 3 comments": [
        closing("{1.comments} > 3"),
        closing("{1.comments} < 3"),
        closing("{1.comments} > 3 OR {1.locked}"),
        closing("{1.comments} > 3 AND {1.locked}"),
    ],
    "close the open issues of a/b unless they are locked": [
        closing("NOT {1.locked}"),
        closing("{1.locked}"),
    ],
    "close each open issue of a/b only if it has no comments": [
        closing("{1.comments} = 0"),
        closing("{1.comments} > 0"),
    ],
    "close the open issues of a/b that are not assigned to kim": [
        closing("{1.assignee} IS NOT 'kim'"),
        closing("{1.assignee} <> 'kim'"),  # it passes over those with no assignee
    ],
    "close issue 5 of a/b if it is still open": [
        f"{FIVE}; {CLOSE}; when {{1.state}} = 'open'",
        f"{FIVE}; {CLOSE}; when {{1.state}} = 'closed'",
        f"{FIVE}; set id=6; {CLOSE}; set id=5; when {{1.state}} = 'open'",
    ],
    "close the open issues of a/b that have no comments, then delete them": [
        f"{closing('{1.comments} = 0')}; {DELETE}; when {{1.comments}} = 0",
        f"{closing('{1.comments} = 0')}; {DELETE}",
    ],
    "wait for issue 5 of a/b to be closed": [
        f"{FIVE}; until {{1.state}} = 'closed'",
        f"{FIVE}; until {{1.state}} != 'closed'",
        f"{FIVE}; until {{1.locked}}",
    ],
    "list the open issues of a/b except those of user kim": [
        f"{OPEN}; {keep('user', 'is not', 'kim')}",
        f"{OPEN}; {keep('user', 'is', 'kim')}",
        f"{OPEN}; {keep('title', 'is not', 'kim')}",
    ],
    "list the open issues of a/b, but only the unassigned ones": [
        f"{OPEN}; {keep('assignee', 'is', 'empty')}",
        f"{OPEN}; {keep('assignee', 'is not', 'empty')}",
    ],
    "list the open issues of a/b whose title is 1.10": [
        f"{OPEN}; {keep('title', 'is', '1.10')}",
        f"{OPEN}; {keep('title', 'is', '1.1')}",
    ],
    "list the open issues of a/b older than 30 days": [
        f"{OPEN}; {keep('created_at', 'before', '30 days ago')}",
        f"{OPEN}; {keep('updated_at', 'before', '30 days ago')}",
    ],
    "how many open issues does a/b have": [
        f"{OPEN}; {GROUP}; set by=all rows; set aggregate=count",
        f"{OPEN}; {GROUP}; set by=user; set aggregate=count",
    ],
    "average comments of the open issues of a/b by user": [
        f"{OPEN}; {GROUP}; set by=user; set aggregate=average; set column=comments",
        f"{OPEN}; {GROUP}; set by=all rows; set aggregate=average; set column=comments",
    ],
    "list the issues of a/b updated in the last 30 days": [
        f"{LIST}; set state=all; {keep('updated_at', 'during', 'last 30 days')}",
        f"{LIST}; set state=all; {keep('updated_at', 'is not', 'empty')}"
        f"; {keep('created_at', 'during', 'last 30 days')}",
    ],
    "list the issues of a/b closed last month": [
        f"{LIST}; set state=closed; {keep('closed_at', 'during', 'last month')}",
        f"{LIST}; set state=closed; {keep('created_at', 'during', 'last month')}",
    ],
    "list the uncommented open issues of a/b": [
        f"{OPEN}; {keep('comments', 'is', '0')}",
        f"{OPEN}; {keep('comments', 'is', 'empty')}",
        f"{OPEN}; {keep('has_comments', 'is', 'true')}",
    ],
    "list the open issues of a/b that have no comments": [
        f"{OPEN}; {keep('comments', 'is', '0')}",
        f"{OPEN}; {keep('has_comments', 'is', 'false')}",  # it says whether they are allowed
    ],
    "count the open issues of a/b by user": [
        f"{OPEN}; {GROUP}; set by=user; set aggregate=count",
        f"{OPEN}; {GROUP}; set by=original_user; set aggregate=count",
    ],
    "create an issue in a/d with a table of the open issues of a/b": [
        f"{OPEN}; {CREATE}; set owner=a; link body={{table 1}}",
        f"{OPEN}; {CREATE}; set owner=a; set repo=b; link body={{table 1}}",
    ],
    "show only the closed issues of a/b": [f"{LIST}; set state=closed", OPEN, LIST],
    "list the open issues of a/b that have not been updated for 90 days": [
        f"{OPEN}; {keep('updated_at', 'before', '90 days ago')}",
        f"{OPEN}; {keep('updated_at', 'after', '90 days ago')}",
    ],
    "list the open issues of a/b not updated in the last 30 days": [
        f"{OPEN}; {keep('updated_at', 'before', '30 days ago')}",
        f"{OPEN}; {keep('updated_at', 'during', 'last 30 days')}",
    ],
    "make the open issues of a/b locked": [
        f"{OPEN}; each; Edit an issue; set locked=yes",
        f"{OPEN}; {keep('locked', 'is', 'true')}; each; Edit an issue; set locked=yes",
    ],
    "copy the open issues of a/b to c/d": [
        f"{OPEN}; each; {CREATE}; link title={{1.title}}; link body={{1.body}}",
        f"{OPEN}; each; {CREATE}; link title={{1.title}}",
        f"{OPEN}; each; {CREATE}; link title={{1.body}}; link body={{1.title}}",
        f"{OPEN}; set owner=c; set repo=d; each; {CREATE}; set owner=a; set repo=b"
        "; link title={1.title}; link body={1.body}",
    ],
    "create an issue in c/d with a table of the open issues of a/b": [
        f"{OPEN}; {CREATE}; link body={{table 1}}",
        f"{OPEN}; {CREATE}; link body={{count 1}}",
        f"{OPEN}; set owner=c; set repo=d; {CREATE}; set owner=a; set repo=b"
        "; link body={table 1}",
    ],
}
"""The first steps of each goal are right, and the others are wrong."""


@pytest.mark.parametrize("goal", CHORES)
def test_only_the_right_steps_cover_a_chore(shop_api, goal):
    player, (right, *wrong) = shop_api.open(TOOLS), CHORES[goal]

    def still_open(script):
        room = player.say(f"goal {goal}", *script.split("; "))
        return [phrase.line for phrase in room.phrases if phrase.state == "open"]

    assert still_open(right) == []
    assert [script for script in wrong if not still_open(script)] == []
