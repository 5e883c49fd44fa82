"""Changing, inserting and dropping the steps of a walk and of a saved skill."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import jsonschema
import pytest
import yaml

from guidenav.app.skills import sign_again
from guidenav.skills.format.schema import json_schema
from tests.support.worlds import write_world

LIST, COMMENT, FILTER = "List the tickets", "Comment on the ticket", "Keep only some of them"


@pytest.fixture
def player(desk, play):
    player = play(desk.path, "goal comment on the tickets")
    player.take(LIST)
    player.say("each")
    player.take(COMMENT)
    player.say("set body=Hello", "end")
    return player


def labels(player):
    return [line.label for line in player.room.plan]


def keep_only(player, title):
    player.say("at 1")
    player.take(FILTER)
    player.say("set column=title", "set operator=contains", f"set value={title}")


def saved(desk, name="chore"):
    return desk.world.catalog.verified(name).skill


def test_a_filter_that_is_put_in_narrows_the_later_loop(desk, player):
    keep_only(player, "Leak")
    assert labels(player) == [LIST, FILTER, COMMENT]
    assert "You stand at step 2 of 3" in player.room.message
    player.say("run", "confirm")
    assert desk.writes == ["/tickets/2/comments"]


def test_an_edited_walk_is_the_same_when_it_is_resumed(desk, play, player):
    keep_only(player, "Leak")
    player.say("at 3", "set body=Bye", "drop 2")
    resumed = play(desk.path)
    resumed.game.resume(player.room.session_id)
    assert resumed.game.steps() == player.game.steps()
    assert len(player.say("run").preview) == 3
    player.say("cancel", "back")
    assert labels(player) == [LIST, FILTER, COMMENT]


def test_a_step_that_lost_its_list_stops_the_walk_until_it_is_mended(desk, player):
    room = player.say("drop 1")
    assert room.plan[0].broken and "the items that it runs for" in room.message
    player.say("set body=Still")
    assert {player.refused(line).code for line in ("run", "save", "save x")} == {"broken"}
    assert player.refused("mend 1").code == "no_list"
    player.say("at 0")
    player.take(LIST)
    player.say("mend 2", "run", "confirm")
    assert sorted(desk.writes) == [f"/tickets/{n}/comments" for n in (1, 2, 3)]


def test_a_step_is_broken_only_while_its_column_is_gone(player):
    player.say("link body=About {1.title}", "at 1")
    player.take("Pick columns")
    assert 'no output "title"' in player.say("set columns=id").message
    assert not any(line.broken for line in player.say("set columns=id,title").plan)


def test_a_combine_is_broken_while_its_table_lacks_a_column(desk, play):
    player = play(desk.path, "query SELECT name, price FROM item")
    player.say("combine SELECT sum(price) AS total FROM s1", "at 1")
    assert player.say("query SELECT name FROM item").plan[1].broken
    assert not player.say("query SELECT price FROM item WHERE id > 1").plan[1].broken
    assert player.say("run").result.rows == [[50]]


def test_a_filter_can_go_in_before_steps_that_have_a_condition(desk, player):
    player.say("at 2", "when {1.id} > 1")
    keep_only(player, "m")
    player.say("run", "confirm")
    assert desk.writes == ["/tickets/3/comments"]


def test_what_has_been_performed_stays(player):
    player.say("run", "confirm")
    assert {player.refused(line).code for line in ("at 1", "drop 1", "drop 2")} == {"performed"}


def test_an_edit_keeps_the_skills_goal_and_inputs_and_shows_the_difference(desk, player):
    keep_only(player, "Leak")
    player.say("save", "rename body=note", "default note=Hi", "chore")
    first = saved(desk)
    assert "the same steps and inputs" in player.say("edit chore", "save chore").note
    assert saved(desk).workflow == first.workflow
    note = player.say("edit chore", "at 3", "set body=Bye", "save chore").note
    assert "-  - {name: note, default: Hi}\n+  - {name: note, default: Bye}" in note
    assert (saved(desk).version, saved(desk).goal) == (3, first.goal)
    assert saved(desk).workflow.defaults == first.workflow.defaults | {"note": "Bye"}


def test_an_input_without_a_default_stays_required(desk, player):
    player.say("save", "rename body=note", "chore", "edit chore", "save chore")
    assert [(f.name, f.required) for f in saved(desk).workflow.inputs] == [("note", True)]


@pytest.mark.parametrize(
    ("tool", "lines", "secrets"),
    [
        ("File a report", ["set report.text=Late", "set tickets=1,2"], [False, False]),
        ("Open a ticket", ["set title=Jam", "set pin=1234"], [False, True]),
    ],
)
def test_an_opened_skill_asks_for_an_input_as_a_secret_only_if_it_is_one(
    desk, play, tool, lines, secrets
):
    player = play(desk.path, "goal file a report on a new ticket")
    player.say(f"search {tool}")
    player.take(tool)
    player.say(*lines, "save chore")
    first = saved(desk).workflow
    player.say("edit chore", "run")
    asked = player.game._nav.pause.fields
    assert [(f.required, f.sensitive) for f in asked] == [(True, secret) for secret in secrets]
    player.say("cancel", "save chore")
    assert saved(desk).workflow == first


def test_a_query_keeps_its_inputs_and_follows_its_new_text(desk, play):
    player = play(desk.path, "query SELECT name FROM item WHERE price > 5 AND added > '2025-01-01'")
    player.say("save", "default added_from=30 days ago", "chore", "edit chore")
    player.say(
        "query SELECT name FROM item WHERE price > 20 AND added > '2025-01-01'", "save chore"
    )
    defaults = saved(desk).workflow.defaults
    assert [value for name, value in defaults.items() if name != "query"] == [20, "30 days ago"]


def test_a_hand_edit_need_not_state_what_the_tool_says(desk, player):
    player.say("save chore")
    file = desk.world.catalog.folder / "chore" / "skill.yaml"
    data = yaml.safe_load(file.read_text())
    assert len(file.read_text().splitlines()) < 30
    fee = {"id": "fee", "tool": "desk.charge", "args": {"amount": {"is": "hole", "name": "fee"}}}
    data["workflow"]["steps"] += [fee, {"id": "t", "tool": "desk.open", "args": {"title": "Done"}}]
    data["workflow"]["inputs"].append({"name": "fee"})
    jsonschema.validate(data, json.loads(json_schema()))
    file.write_text(yaml.safe_dump(data))
    workflow = sign_again(desk.world, "chore", "ann").workflow
    assert (workflow.step("fee").label, workflow.step("fee").effect) == ("Charge a fee", "write")
    assert (workflow.input("fee").kind, workflow.input("fee").required) == ("integer", True)
    assert saved(desk).workflow == workflow


def test_inputs_are_named_for_what_they_do(desk, player):
    keep_only(player, "Leak")
    player.say("save chore")
    assert saved(desk).workflow.defaults == {"title_contains": "Leak", "body": None}
    player.say("edit chore", "at 2", "set operator=is not", "save chore")
    assert saved(desk).workflow.defaults == {"title_is_not": "Leak", "body": None}


def test_edit_with_no_skills_name_is_a_goal(desk, play):
    assert play(desk.path, "edit tickets").room.goal == "edit tickets"


def test_the_published_schema_is_todays():
    assert (Path(__file__).parents[2] / "docs/skill.schema.json").read_text() == json_schema()


def test_a_skills_goal_is_reworded_and_what_an_edit_types_is_a_default(desk, player):
    assert player.refused("reword anything").code == "no_skill"
    player.say("save chore", "edit chore", "at 1", "set since=2025-01-01")
    keep_only(player, "Leak")
    player.say("reword comment on the tickets and juggle", "save chore")
    skill = saved(desk)
    assert skill.goal.endswith("juggle") and any("juggle" in text for text in skill.unexpressed)
    assert skill.workflow.defaults == {
        "since": "2025-01-01",
        "title_contains": "Leak",
        "body": None,
    }


def test_like_inputs_of_like_steps_are_told_apart_by_number(desk, player):
    player.say("at 2")
    player.take(COMMENT)
    player.say("set body=Bye", "save chore")
    assert [field.name for field in saved(desk).workflow.inputs] == ["body_2", "body_3"]


def test_a_query_keeps_its_shared_types_when_its_skill_is_opened_or_signed_again(play, tmp_path):
    with closing(sqlite3.connect(tmp_path / "s.db")) as connection:
        connection.execute("CREATE TABLE buyer (id INTEGER PRIMARY KEY, email TEXT)")
    shared = "types: {post.address: {keys: address, fields: ['s.*.email']}}"
    world = write_world(tmp_path, f"integrations: {{s: {{sqlite: s.db}}}}\n{shared}")
    player = play(world, "query SELECT email FROM buyer", "save emails", "edit emails")
    [(opened, _)] = player.game.steps()
    [signed] = sign_again(player.game.world, "emails", "ann").workflow.steps
    for step in (opened, signed):
        assert [column.type for column in step.output.columns] == ["post.address@1"]
