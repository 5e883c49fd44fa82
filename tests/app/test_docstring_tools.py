"""Chores on an MCP server whose choices and defaults are told only in prose."""

import json
import sys

import pytest

from tests.app.test_prose_lists import follow_signposts
from tests.support import docstring_mcp_server
from tests.support.worlds import write_world

ISSUES = [
    {"id": "WEB-1", "title": "Fix login", "status": "done", "priority": "P2", "blocked_by": ""},
    {"id": "WEB-2", "title": "Dark mode", "status": "todo", "priority": "P2", "blocked_by": "A-1"},
    {"id": "OPS-3", "title": "New keys", "status": "todo", "priority": "P2", "blocked_by": ""},
]


@pytest.fixture
def tracker(play, tmp_path):
    (path := tmp_path / "issues.json").write_text(json.dumps(ISSUES))
    server = {"command": sys.executable, "args": [docstring_mcp_server.__file__, str(path)]}
    player = play(write_world(tmp_path, f"integrations: {{t: {json.dumps({'mcp': server})}}}"))
    player.column = lambda name: [issue[name] for issue in json.loads(path.read_text())]
    return player


@pytest.mark.parametrize(
    ("title", "project", "is_new"),
    [("Fix login", "WEB", False), ("Dark mode", "OPS", True), ("New keys", "OPS", False)],
)
def test_a_guard_looks_in_its_own_project_and_among_the_closed(tracker, title, project, is_new):
    tracker.say(f"goal create an issue titled {title} in project {project} unless it exists")
    tracker.take("create_issue")
    follow_signposts(tracker)
    tracker.say("run", *["confirm"] * is_new)
    assert tracker.column("title")[len(ISSUES) :] == [title] * is_new


def test_all_includes_what_the_list_hides_by_default(tracker):
    tracker.say("goal set the priority of all issues in project WEB to P0")
    tracker.take("list_issues")
    follow_signposts(tracker)
    tracker.say("run", "confirm")
    assert tracker.column("priority") == ["P0", "P0", "P2"]


def test_a_list_in_one_text_is_not_replaced_in_silence(tracker):
    tracker.say("goal mark WEB-2 as blocked by OPS-3")
    tracker.take("update_issue")
    room = tracker.say("set id=WEB-2", "set blocked_by=OPS-3")
    assert [p.text[:27] for p in room.phrases if p.state == "open"] == [
        "erases the other blocked_by"
    ]


def test_a_list_in_one_text_can_be_added_to(tracker):
    tracker.say("goal list the issues")
    tracker.take("list_issues")
    tracker.say("set project=WEB", "each")
    tracker.take("update_issue")
    tracker.say("set blocked_by+=OPS-3", "end", "run", "confirm")
    assert tracker.column("blocked_by") == ["", "A-1,OPS-3", ""]


@pytest.mark.parametrize(("title", "is_done"), [("Dark mode", True), ("Light mode", False)])
def test_a_reply_that_denies_its_own_verb_is_no_success(tracker, title, is_done):
    tracker.say(f"goal mark the issue {title} as done")
    tracker.take("issue_complete")
    tracker.say(f"set title={title}", "run")
    error = tracker.game.say("confirm").error
    assert (error and error.code) == (None if is_done else "value_ignored")
    assert tracker.column("status")[1] == ("done" if is_done else "todo")


def test_a_text_input_that_is_named_for_a_date_is_drafted_as_one(tracker, tmp_path):
    tracker.say("goal add a reminder Pay rent due 2031-05-06")
    tracker.take("reminder_capture")
    follow_signposts(tracker)
    tracker.say("run", "confirm")
    assert (tmp_path / "reminder").read_text() == "Pay rent on 2031-05-06"
