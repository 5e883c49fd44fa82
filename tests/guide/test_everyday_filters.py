"""The filters that people ask for in passing, each judged by the rows that its draft gives."""

from datetime import date

import pytest
import time_machine

from tests.support.shop_api import many, obj, operation

NAMES = ("id", "title", "status", "due_date", "assignee", "tags", "from", "team", "stock", "year")
TASKS = [
    dict(zip(NAMES, row, strict=True))
    for row in [
        (1, "Weekly news", "todo", "2025-01-01", "kim", ["billing"], "al@a.test", "Sales", 0, 1970),
        (
            2,
            "Weekly sync",
            "done",
            "2025-01-01",
            "kimo",
            ["billing-old"],
            "mal@a.test",
            "",
            4,
            1980,
        ),
        (3, "Old invoice", "doing", "2025-09-01", "lee", ["sales"], "al@a.test", "Ops", None, 2011),
    ]
]
TASK = obj(
    **dict.fromkeys(NAMES, "string")
    | dict.fromkeys(("id", "stock", "year"), "integer")
    | {"status": {"type": "string", "enum": ["todo", "doing", "done"]}, "tags": many("string")}
    | {"due_date": {"type": "string", "format": "date"}}
)


@pytest.fixture
def listing(shop_api):
    def listing(words):
        player = shop_api.open({"GET /tasks": operation("List tasks", many(TASK))}, lambda _: TASKS)
        player.say(f"goal list {words}")
        player.take("GET /tasks")
        return player

    with time_machine.travel(date(2025, 3, 15)):
        yield listing


def ids(room):
    return [record["id"] for record in room.result.records()]


@pytest.mark.parametrize(
    ("words", "kept"),
    [
        ("the tasks tagged billing", [1]),
        ("the tasks not tagged billing", [2, 3]),
        ("the tasks tagged billing or sales", [1, 3]),
        ("the tasks assigned to kim", [1]),
        ("lee's tasks", [3]),
        ("the tasks from al@a.test", [1, 3]),
        ("the tasks sent by mal@a.test", [2]),
        ("the tasks in the Sales team", [1]),
        ("the tasks of the team Ops", [3]),
        ("the tasks whose team is not set", [2]),
        ("the tasks whose team is set", [1, 3]),
        ("the tasks whose team is blank", [2]),
        ("the tasks whose team is empty", [2]),
        ("the tasks whose title starts with Weekly news", [1]),
        ("the tasks with invoice in the title", [3]),
        ("the open tasks", [1, 3]),
        ("the overdue tasks", [1]),
        ("the todo or done tasks", [1, 2]),
        ("the tasks that are out of stock", [1]),
    ],
)
def test_the_draft_gives_the_true_rows(listing, words, kept):
    player = listing(words)
    assert player.say("1").covered
    assert ids(player.say("run")) == kept


@pytest.mark.parametrize(
    "words",
    [
        "the tasks assigned by kim",
        "the tasks whose team is not valid",
        "the tasks assigned to me",
        "the tasks tagged billing and sales",
        "the tasks tagged needs review",
        "the tasks from Monday",
        "the tasks in the largest team",
        "the tasks that are not overdue",
    ],
)
def test_words_that_only_look_like_such_a_filter_get_no_draft(listing, words):
    assert not any(label.startswith("Take the draft") for label in listing(words).labels)


def filtered(player, column, operator, value):
    settings = f"set column={column}", f"set operator={operator}", f"set value={value}"
    player.say("Keep only some of them", *settings)
    return player.game.say("run")


@pytest.mark.parametrize(
    ("operator", "value", "kept"),
    [("before", 1975, [1]), ("after", 2010, [3]), ("is none of", "1970, 2011", [2])],
)
def test_a_year_is_compared_as_the_number_that_it_is(listing, operator, value, kept):
    assert ids(filtered(listing("the tasks"), "year", operator, value)) == kept


def test_a_small_number_is_not_taken_for_a_time(listing):
    room = filtered(listing("the tasks"), "year", "before", "last month")
    assert "holds numbers" in room.error.message


def test_a_name_that_no_row_has_is_told_with_those_that_hold_it(listing):
    room = filtered(listing("the tasks"), "title", "is", "invoice")
    assert 'It has "Old invoice"' in room.message


def test_now_is_the_present_moment_and_not_its_day(shop_api):
    keys = [{"id": 1, "expires": "2025-03-15T09:00:00Z"}, {"id": 2, "expires": "2025-03-15T11:58Z"}]
    key = obj(id="integer", expires={"type": "string", "format": "date-time"})
    for value, kept in ("now", [1, 2]), ("5 minutes ago", [1]):
        with time_machine.travel("2025-03-15T12:00:00Z"):
            player = shop_api.open({"GET /keys": operation("List keys", many(key))}, lambda _: keys)
            player.take("GET /keys")
            assert ids(filtered(player, "expires", "before", value)) == kept
