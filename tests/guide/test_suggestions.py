"""What the goal suggests for a step: its optional inputs, a filter, a count and a loop."""

import pytest

from guidenav.language.goal import read_goal
from guidenav.planning.coverage import is_question
from tests.support.shop_api import many, obj, operation

STATE = {"type": "string", "enum": ["open", "closed", "all"]}
DAY = {"type": "string", "format": "date"}
ISSUES = many(obj(id="integer", state="string", title="string"))


def listing(shop_api, goal, state=STATE):
    issues = operation("List issues", ISSUES, state=state, since=DAY, before=DAY)
    edit = operation("Edit an issue", body=obj(state=STATE))
    rows = [{"id": n, "state": "open", "title": "x"} for n in range(3)]
    player = shop_api.open({"GET /issues": issues, "PATCH /issues/{id}": edit}, lambda seen: rows)
    player.say(f"goal {goal}")
    player.take("GET /issues")
    return player


def offered(player):
    return [label for label in player.labels if label.startswith("Set ")]


@pytest.mark.parametrize(
    "state", [STATE, STATE | {"default": "open"}], ids=["no default", "a default"]
)
def test_all_is_open_until_the_filter_is_set(shop_api, state):
    player = listing(shop_api, "list all issues", state)
    assert not player.room.covered
    assert not player.say("set state=open").covered
    player.say("back")
    assert player.take("Set state to all").covered


def test_a_filter_step_cannot_find_what_the_source_kept_back(shop_api):
    player = listing(shop_api, "list the closed issues")
    player.take("Keep only some of them")
    room = player.say("set column=state", "set operator=is", "set value=closed")
    assert [p.text for p in room.phrases if p.state == "open"] == [
        "maybe only some: state is not set to all"
    ]


@pytest.mark.parametrize(
    ("goal", "exits"),
    [
        ("how many issues are there", ["Set state to all"]),
        ("list the closed issues", ["Set state to closed"]),
        ("close all open issues", ["Set state to open"]),
        ("close all issues", ["Set state to all"]),
        ("list the issues that are not closed", []),
        ("list the issues that are open or assigned to Kim", []),
        ("list the issues, open or closed", ["Set state to all"]),
        ("list issues created since yesterday", ["Set since to yesterday"]),
    ],
)
def test_a_value_is_offered_where_it_serves_the_goal(shop_api, goal, exits):
    assert offered(listing(shop_api, goal)) == exits


def test_a_list_that_mixes_kinds_is_narrowed_to_the_kind_that_the_goal_names(shop_api):
    kinds = {"type": "string", "enum": ["issues", "pulls"]}
    issues, delete = operation("List issues", ISSUES, type=kinds), operation("Delete an issue")
    player = shop_api.open({"GET /issues": issues, "DELETE /issues/{id}": delete})
    for goal, exits in ("delete the issues", ["Set type to issues"]), ("issues and pulls", []):
        player.say(f"goal {goal}")
        player.take("GET /issues")
        assert offered(player) == exits


def test_a_day_is_not_suggested_for_the_other_bound(shop_api):
    player = listing(shop_api, "list issues created since yesterday")
    assert "set before" not in player.say("set since=yesterday").message


def test_the_autopilot_sets_what_the_goal_names(shop_api):
    room = listing(shop_api, "list the closed issues").say("auto")
    assert room.covered and len(room.plan) == 1 and "closed" in room.read_back


def test_the_autopilot_keeps_no_filter_that_closed_nothing(shop_api):
    room = listing(shop_api, "list the issues that smell").say("auto")
    assert [line.label for line in room.plan] == ["List issues"]


def signposted(player):
    return [exit for exit in player.room.options if exit.recommended]


def test_one_exit_narrows_a_list_and_writes_to_each_item_and_back_undoes_it(shop_api):
    player = listing(shop_api, "close all open issues whose title contains Flaky")
    before, (draft,) = player.room, signposted(player)
    assert draft.writes and draft.label == (
        "Take the draft: it lists issues (state: open); then keeps those where title contains"
        " Flaky; then closes every issue that this leaves"
    )
    room = player.say(draft.id)
    assert room.covered and [line.each for line in room.plan] == [False, False, True]
    assert (room.total_cost, room.preview) == (before.total_cost + draft.cost, ())
    assert player.say("back").plan == before.plan


def test_a_draft_stops_short_of_a_write_that_the_goal_does_not_spell_out(shop_api):
    player = listing(shop_api, "rename all open issues whose title contains Flaky")
    (draft,) = signposted(player)
    room = player.say(draft.id)
    assert not (draft.writes or room.covered) and [e.id for e in signposted(player)] == ["each"]


@pytest.mark.parametrize(
    "goal",
    [
        "close all open issues whose title contains Flaky and that smell",
        "close the open issues that are older than 3 days",
        "close the 2 oldest open issues",
        "close the smelly open issues",
    ],
)
def test_no_write_is_drafted_while_a_word_about_its_list_is_open(shop_api, goal):
    assert not any(exit.writes for exit in signposted(listing(shop_api, goal)))


@pytest.mark.parametrize(
    ("words", "test"),
    [
        ("updated in the last 30 days", 'updated_at during "last 30 days"'),
        ("that are unassigned", "assignee is empty"),
        ("not assigned to kim", "assignee is not kim"),
        ("whose body does not mention Flaky", "body does not contain Flaky"),
    ],
)
def test_no_filter_is_drafted_for_half_of_a_phrase(shop_api, words, test):
    day = {"type": "string", "format": "date-time"}
    rows = obj(id="integer", assignee="string", body="string", created_at=day, updated_at=day)
    player = shop_api.open({"GET /issues": operation("List issues", many(rows))})
    player.say(f"goal list the issues {words}")
    player.take("GET /issues")
    drafts = [label for label in player.labels if label.startswith("Take the draft")]
    assert [label.rpartition("where ")[2] for label in drafts] in ([], [test])
    assert drafts or "not" in words


@pytest.mark.parametrize(
    ("goal", "exits"),
    [
        ("list the 5 projects with the most notes", []),
        ("list project 5", ["Set project_id to 5"]),
        ("list the projects named Chat logs", []),
        ("list the projects with maximum notes 3", ["Set maximum_notes to 3"]),
    ],
)
def test_a_value_is_not_offered_to_an_input_that_only_shares_a_word(shop_api, goal, exits):
    text, flag, number = ({"type": kind} for kind in ("string", "boolean", "integer"))
    inputs = {"project_id": number, "name": text, "allow_empty_notes": flag}
    inputs |= {"notes_to_keep": number, "maximum_notes": number}
    rows = many(obj(id="integer", name="string"))
    tools = {"GET /projects": operation("List projects", rows, **inputs)}
    player = shop_api.open(tools | {"DELETE /projects/{id}": operation("Delete a project")})
    player.say(f"goal {goal}")
    player.take("GET /projects")
    assert offered(player) == exits


def test_the_loop_is_not_signposted_while_the_list_is_too_wide(shop_api):
    room = listing(shop_api, "close all open issues").room
    assert [exit.recommended for exit in room.options if exit.id == "each"] == [""]


def test_a_count_of_a_list_is_drafted(shop_api):
    player = listing(shop_api, "how many open issues are there")
    player.take("Set state to open")
    player.take("Combine the results in SQL")
    room = player.take("Run the draft")
    assert room.covered and list(map(list, room.result.rows)) == [[3]]


def test_a_list_that_only_lends_its_inputs_filters_nothing(shop_api):
    lists = {
        f"GET /teams/{{team}}/{name}": operation(f"List {name}", ISSUES, state=STATE)
        for name in ("issues", "notes")
    }
    player = shop_api.open(lists)
    player.say("goal list the closed notes of team red")
    player.take("List issues")
    player.say("set team=red", "set state=closed")
    player.take("List notes")
    room = player.say("link team={1.team}") if player.room.input else player.room
    assert "closed" in [p.text for p in room.phrases if p.state == "open"]


@pytest.mark.parametrize(
    ("goal", "asks"),
    [
        ("open urgent tickets", True),
        ("open high priority tickets for Acme", True),
        ("new tickets last week", True),
        ("invoice total by month", True),
        ("new ticket for Acme", False),
        ("open an urgent ticket", False),
        ("open new tickets for them", False),
        ("open two tickets", False),
    ],
)
def test_open_before_a_bare_plural_describes_it(goal, asks):
    assert is_question(read_goal(goal)) == asks
