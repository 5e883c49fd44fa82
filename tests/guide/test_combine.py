"""`combine` as a navigator meets it: over several sources, in loops, and in saved skills."""

import json

import pytest

from guidenav.app.catalog import skill_detail
from guidenav.dialects.combine.numbering import text_as_numbered
from guidenav.running.keeping.state import RunRequest
from guidenav.workflow import edit
from guidenav.workflow.steps import Const

COMBINE = "Combine the results in SQL"
ITEMS = "query SELECT id, name, price FROM item"
JOINED = "combine SELECT s1.id, title, name FROM s1 JOIN s2 ON s2.id = s1.id WHERE price > 10"


@pytest.fixture
def player(play, desk):
    player = play(desk.path, "goal tickets and items")
    player.take("List the tickets")
    player.say(ITEMS)
    return player


def run_skill(desk, name, **inputs):
    workflow = desk.world.catalog.get(name).skill.workflow
    return desk.world.executor.start(RunRequest(name, "ann", workflow, inputs))


def bodies(desk):
    return sorted(json.loads(seen.body)["body"] for seen in desk.web.seen if seen.method == "POST")


def test_one_query_a_source_and_then_their_difference(play):
    player = play("acme", "goal accounts", "query SELECT Id, Name FROM Account")
    accounts = dict(player.room.result.rows)
    busy = player.say("query SELECT account_id FROM ticket WHERE status = 'open'").result.rows
    room = player.say("combine SELECT * FROM s1 WHERE Id NOT IN (SELECT account_id FROM s2)")
    assert {row[0] for row in room.result.rows} == accounts.keys() - {row[0] for row in busy}
    assert [line.label for line in room.plan][-1] == COMBINE


def test_its_rows_are_still_records_that_a_write_can_take(player, desk):
    assert player.say(JOINED).result.rows == [[2, "Leak", "bit"], [3, "Smoke", "cog"]]
    player.say("each")
    player.take("Comment on the ticket")
    player.say("link body=Needs a {3.name}", "end", "run", "confirm")
    assert sorted(desk.writes) == ["/tickets/2/comments", "/tickets/3/comments"]
    assert bodies(desk) == ["Needs a bit", "Needs a cog"]


def test_its_literals_become_inputs_and_another_query_may_be_given(player, desk):
    player.say(JOINED, "save dear")
    assert run_skill(desk, "dear", min_price=25.5).result.rows == [[3, "Smoke", "cog"]]
    inputs = [field.name for field in skill_detail(desk.world.catalog, "dear").inputs]
    (own,) = (name for name in inputs if name.startswith("combine"))
    assert run_skill(desk, "dear", **{own: "SELECT sum(price) FROM s2"}).result.rows == [[55]]


def test_one_row_needs_no_pick_and_several_are_never_guessed(player, desk):
    player.say("combine SELECT group_concat(name, ', ') AS names FROM s2")
    player.take("Open a ticket")
    player.say("link title=Order {3.names}", "save order")
    assert all(
        name.endswith("query") for name in desk.world.catalog.get("order").skill.workflow.defaults
    )
    assert player.say("run").preview[0].arguments["title"] == "Order awl, bit, cog"
    player.say("combine SELECT name FROM s2")
    player.take("Open a ticket")
    player.say("link title={5.name}")
    assert player.say("run").status == "needs_selection"


def test_a_loops_step_has_the_items_rows_inside_and_all_with_their_keys_after(play, desk):
    player = play(desk.path, "goal slots")
    player.take("List the tickets")
    player.say("each")
    player.take("List the slots")
    assert player.say("combine SELECT count(*) AS slots FROM s2").result is None
    player.say("end")
    room = player.say("combine SELECT ticket_id, slots FROM s3")
    assert room.result.rows == [[1, 2], [2, 2], [3, 2]]
    room = player.say("combine SELECT ticket_id, name FROM s2 WHERE ticket_id > 2")
    assert room.result.rows == [[3, "9:00"], [3, "10:00"]]


def test_hidden_values_stay_hidden(player, desk):
    assert player.refused("combine SELECT phone FROM s1").code == "unknown_column"
    assert "555" not in str(player.say("combine SELECT * FROM s1").result)
    player.take("List the slots")
    room = player.say("combine SELECT token AS t, name FROM s4 WHERE name = '10:00'")
    assert "tok-" not in str(room)
    player.take("Open a ticket")
    assert player.refused("link title={5.t}").code == "bad_template"


def test_a_single_record_and_a_write_are_tables_too(player, desk):
    player.take("Open a ticket")
    player.say("set title=New")
    assert player.say("combine SELECT s3.id + count(*) AS n FROM s3, s1").result is None
    assert player.say("run", "confirm").result.rows == [[80]]


def test_a_saved_skill_knows_the_columns_of_a_list_that_has_become_empty(player, desk):
    player.say("combine SELECT * FROM s1 JOIN s2 USING (id)", "save both")
    desk.tickets.clear()
    assert run_skill(desk, "both").result.columns == ("id", "title", "updated", "name", "price")


def test_a_column_that_only_the_reply_has_can_be_used(player, desk):
    desk.tickets[1]["owner"] = {"login": "ann"}
    assert player.say("combine SELECT id FROM s1 WHERE owner.login = 'ann'").result.rows == [[2]]


def test_its_tables_follow_their_steps_into_another_walk(player, play, desk):
    player.say(JOINED, "save dear")
    other = play(desk.path, "goal dear")
    other.take("List the slots")
    other.take("dear")
    assert other.say("combine SELECT max(title) FROM s2").result.rows == [["Smoke"]]


def test_its_tables_follow_their_steps_through_edits(player, desk):
    player.say(JOINED)
    mesh, workflow = desk.world.mesh, player.game._nav.workflow
    longer = edit.insert(workflow, None, mesh.tool("desk.slots"), mesh).workflow
    settings = {"column": Const("id"), "operator": Const("<"), "value": Const("3")}
    longer, broken = edit.insert(longer, "list_tickets", mesh.tool("core.filter"), mesh, settings)
    assert broken == ()
    assert desk.start(longer).result.rows == [[2, "Leak", "bit"]]
    shown = text_as_numbered(longer.steps[-1], JOINED.removeprefix("combine "), longer)
    assert shown.startswith("SELECT s3.id, title, name FROM s3 JOIN s4 ON s4.id = s3.id")
    (lost,) = edit.drop(workflow, "list_tickets", mesh).broken
    assert "which is gone" in lost.reason


def test_a_cut_list_gives_no_count(play, desk):
    desk.policy("max_rows: 2")
    player = play(desk.path, "goal items", ITEMS)
    assert player.refused("combine SELECT count(*) FROM s1").code == "cut_result"
    assert player.say("combine SELECT name FROM s1").result.truncated


def test_it_completes_and_checks_against_the_steps(player):
    assert [c.text for c in player.game.complete("combine SELECT * FROM s")] == ["s1", "s2"]
    assert "title" in [c.text for c in player.game.complete("combine SELECT * FROM s1 WHERE ti")]
    room = player.game.say("combine SELECT titel FROM s1")
    assert room.diagnostics[0].fix.apply(room.query) == "SELECT title FROM s1"
    assert player.say("check SELECT title FROM s1").diagnostics == ()
    assert player.refused("combine SELECT 1 FROM s3").code == "unknown_table"


def test_its_exit_opens_a_grounded_editor_with_a_join_to_start_from(play, desk):
    player = play(desk.path, "goal items and their twins", ITEMS)
    player.take("List the items")
    assert COMBINE in player.labels
    grounding = player.take(COMBINE).input.grounding
    assert {e.name: e.description for e in grounding.entities}["s2"] == "List the items"
    assert grounding.starter == "SELECT *\nFROM s1\nJOIN s2 ON s2.id = s1.id"
    assert len(player.take("Run the starter query").result.rows) == 3
    room = player.say("query SELECT count(*) FROM s1")
    assert (len(room.plan), room.result.rows) == (3, [[3]])


def test_the_starter_joins_sources_by_a_column_that_is_named_after_a_key(play):
    player = play("acme", "goal complaints", "query SELECT Id, Name FROM Account")
    room = player.say("query SELECT account_id, subject FROM ticket", "combine")
    assert room.input.grounding.starter.endswith("JOIN s2 ON s2.account_id = s1.Id")


def test_its_exit_can_be_taken_inside_an_each(player):
    player.say("each", "combine", "later", "end")
    player.say("set query=SELECT count(*) FROM s1")
    assert player.say("run").result.rows == [[3]] * 3


def test_a_query_that_is_left_open_may_read_any_step(player, desk):
    player.say("combine", "later", "save open")
    (own,) = (f.name for f in desk.world.catalog.get("open").skill.workflow.inputs if f.required)
    assert run_skill(desk, "open", **{own: "SELECT count(*) FROM s1, s2"}).result.rows == [[9]]


def test_a_peeked_list_offers_it_beside_its_items(play, desk):
    player = play(desk.path, "goal tickets", "List the tickets", "peek")
    assert player.room.status == "needs_selection" and COMBINE in player.labels
    assert player.take(COMBINE).input.grounding.starter.endswith("FROM s1")


def test_the_columns_of_queries_take_the_types_that_the_world_shares(play):
    player = play("acme", "query SELECT account_id, subject FROM ticket")
    columns = "account_id, max(subject) AS email, count(*) AS with_email"
    player.say(f"combine SELECT {columns} FROM s1 GROUP BY 1")
    types = {c.name: c.type for c in player.game._nav.workflow.steps[-1].output.columns}
    assert types == {"account_id": "crm.account@1", "email": "mail.address@1", "with_email": ""}
    player.say("each")
    player.take("account_tickets")
    assert player.say("end", "run").result.rows
    player.say("save chore")
