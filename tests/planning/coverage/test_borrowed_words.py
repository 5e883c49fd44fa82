"""Words that have one job in a goal, and that an input must not take for another."""

import pytest

from guidenav.workflow.control.repeating import is_safe_to_repeat
from tests.support.shop_api import many, obj, operation

STATE = {"type": "string", "enum": ["queued", "running", "failed"]}
MODE = {"type": "string", "enum": ["any", "all"]}
PATTERN = {"type": "string", "description": "A pattern, in which % stands for anything."}
OVEN = obj(
    id="integer",
    name="string",
    racks="integer",
    open_racks="integer",
    is_paused="boolean",
    user_can_clean="boolean",
    maker=obj(login="string"),
)
TOOLS = {
    "GET /ovens": operation(
        "Get Ovens",
        many(OVEN),
        tags=many("string"),
        tags_match_mode=MODE,
        last_oven_run_state=STATE,
        oven_name_like=PATTERN,
        site="string",
    ),
    "GET /bakes": operation(
        "Get Bakes", many(obj(key="string", state="string")), state=many("string")
    ),
    "POST /ovens": operation("Post Oven", OVEN, obj("name", name="string")),
    "PATCH /ovens/{id}": operation("Patch Oven", OVEN, obj(racks="integer", is_paused="boolean")),
    "DELETE /ovens/{id}": operation("Delete Oven"),
    "POST /ovens/{id}/runs": operation("Trigger Oven Run", obj(id="integer")),
}
ROWS = [{"id": n, "name": f"o{n}", "racks": racks} for n, racks in enumerate((4, 9, 1, 7), 1)]
LIST, PATCH = "Get Ovens", "each; Patch Oven"
BOTH = f"{LIST}; set tags=bread,cake"
KEEP = "Keep only some of them"
GROUP = "Group them and count, sum or average; set by=all rows"


def keep(column, operator, value):
    settings = f"set column={column}; set operator={operator}; set value={value}"
    return f"{LIST}; {KEEP}; {settings}"


def computing(formula):
    query = f"combine SELECT id, {formula} AS n FROM s1"
    return f"{LIST}; {query}; {PATCH}; link racks={{2.n}}"


CHORES = {
    "trigger a run of every oven tagged bread": [
        f"{LIST}; set tags=bread; each; Trigger Oven Run",
        f"{LIST}; set tags=bread; set last_oven_run_state=running; each; Trigger Oven Run",
        f"{LIST}; set tags=bread; set site=bread; each; Trigger Oven Run",
    ],
    "list the ovens whose last run failed": [f"{LIST}; set last_oven_run_state=failed"],
    "count the failed oven runs": [
        "",
        f"{LIST}; set last_oven_run_state=failed; {GROUP}; set aggregate=count",
    ],
    "delete the failed oven runs": [
        "",
        f"{LIST}; set last_oven_run_state=failed; each; Delete Oven",
    ],
    "list 3 ovens": ["", f"{LIST}; set oven_name_like=3", keep("racks", "is", "3")],
    "add 2 racks to every oven": [
        computing("racks + 2"),
        computing("racks + 20"),
        computing("racks - 2"),
        computing("open_racks + 2"),
        f"{LIST}; {PATCH}; set racks=2",
    ],
    "reduce the racks of all ovens by 1": [computing("racks - 1"), f"{LIST}; {PATCH}; set racks=1"],
    "double the racks of every oven": [computing("racks * 2"), computing("racks + 2")],
    "set the racks of every oven to 2": [f"{LIST}; {PATCH}; set racks=2"],
    "list all ovens": [LIST],
    "list the ovens tagged bread or cake": [
        f"{BOTH}; set tags_match_mode=any",
        f"{BOTH}; set tags_match_mode=all",
    ],
    "list the ovens tagged bread and cake": [
        f"{BOTH}; set tags_match_mode=all",
        f"{BOTH}; set tags_match_mode=any",
        BOTH,
    ],
    "list the ovens whose name contains deck": [
        f"{LIST}; set oven_name_like=%deck%",
        f"{LIST}; set oven_name_like=deck%",
    ],
    "list the failed or queued bakes": ["Get Bakes; set state=failed,queued"],
    "list the bakes whose name contains rye": [
        f"Get Bakes; {KEEP}; set column={column}; set operator=contains; set value=rye"
        for column in ("key", "state")
    ],
    "pause oven 5": [
        "Patch Oven; set id=5; set is_paused=yes",
        "Patch Oven; set id=5; set is_paused=no",
    ],
    "create an oven named deck": ["Post Oven; set name=deck"],
    "list the cleaned ovens": ["", keep("user_can_clean", "is", "true")],
    "list the ovens mentioning kim": [
        keep("name", "contains", "kim"),
        keep("maker.login", "contains", "kim"),
    ],
    "list the ovens with more than 5 racks": [keep("racks", ">", 5), keep("open_racks", ">", 5)],
    "total racks of the ovens": [
        f"{LIST}; {GROUP}; set aggregate=sum; set column=racks",
        f"{LIST}; {GROUP}; set aggregate=sum; set column=open_racks",
    ],
}
"""The first steps of each goal are right, where any are, and the others are wrong."""


@pytest.fixture
def player(shop_api):
    return shop_api.open(TOOLS, lambda seen: ROWS if seen.method == "GET" else {})


def play(player, goal, script):
    player.say(f"goal {goal}")
    return player.walk(*script.split("; ")).room


def signposted(player):
    return [exit for exit in player.room.options if exit.recommended]


@pytest.mark.parametrize("goal", CHORES)
def test_only_the_right_steps_cover_a_chore(player, goal):
    right, *wrong = CHORES[goal]
    if right:
        assert [p.line for p in play(player, goal, right).phrases if p.state == "open"] == []
    assert [script for script in wrong if play(player, goal, script).covered] == []


def test_a_noun_is_not_offered_as_a_state(player):
    play(player, "trigger a run of every oven tagged bread", LIST)
    assert not any("running" in label or "mode" in label for label in player.labels)


@pytest.mark.parametrize("goal", ["the 3 ovens with the most racks", "top 3 ovens by racks"])
def test_the_number_of_a_rank_cuts_the_list(player, goal):
    play(player, goal, LIST)
    assert player.say(signposted(player)[0].id).covered
    rows = player.say("run").result
    assert [row[rows.columns.index("racks")] for row in rows.rows] == [9, 7, 4]


def test_a_change_by_an_amount_is_drafted_from_the_present_values(shop_api, player):
    play(player, "add 2 racks to every oven", LIST)
    draft = signposted(player)[0]
    assert "for each of them, the racks plus 2" in draft.label
    assert player.say(draft.id).covered
    player.say("run", "confirm")
    assert sorted(body["racks"] for body in shop_api.bodies()) == [3, 6, 9, 11]


def test_a_change_by_an_amount_is_not_safe_to_repeat(player):
    def is_safe(script):
        play(player, "change the racks", script)
        workflow, mesh = player.game._session.nav.workflow, player.game.world.mesh
        return is_safe_to_repeat(workflow.steps[-1], workflow, mesh)

    assert is_safe(computing("open_racks + 2")) and not is_safe(computing("racks + 2"))


def test_the_amount_of_a_change_is_not_offered_as_the_new_value(player):
    room = play(player, "add 2 racks to every oven", f"{LIST}; {PATCH}")
    assert not any("2" in exit.label for exit in signposted(player))
    assert any("combine" in phrase.why for phrase in room.phrases)


def test_no_loop_is_signposted_while_a_word_says_which_records_are_meant(player):
    play(player, "delete the cleaned ovens", LIST)
    assert "each" not in [exit.id for exit in signposted(player)]
