import pytest

from guidenav.language.words import MAX_GOAL_LENGTH
from guidenav.workflow.shaping.calls import SPLIT
from tests.support.worlds import run_sql, write_sources, write_world

OPEN = "List the open opportunities"
AVERAGE = "Average the opportunities by owner"


@pytest.fixture
def shop(tmp_path):
    write_sources(tmp_path)
    return write_world(
        tmp_path,
        """
        name: shop
        integrations:
          shop: {sqlite: shop.db, writable: [order]}
          notes: {mcp: {tools: notes.json}}
        tools:
          shop.list_orders: {cost: 3}
        policy: {max_cost: 3, max_steps: 2, integrations: [shop]}
        """,
    )


def test_the_opening_room_asks_for_a_goal_and_a_sentence_is_one(play):
    player = play()
    assert player.room.message.endswith("What is your goal?")
    assert player.say("run the numbers on open deals").goal == "run the numbers on open deals"


def test_a_room_has_at_most_seven_exits_and_more_reaches_every_tool(play):
    player = play("acme", "goal list the tickets")
    seen = []
    while True:
        assert len([exit for exit in player.room.options if exit.id.isdigit()]) <= 7
        assert len(set(player.labels)) == len(player.labels)
        seen += [
            (e.region, tool) for e in player.room.options for tool in (e.tool, *e.tools) if tool
        ]
        if not player.room.more:
            break
        player.say("more")
    tools = player.game.world.mesh.tools.values()
    assert sorted(seen) == sorted(
        (t.integration, t.source_name) for t in tools if t.role != "adapter" and t.id != SPLIT
    )


def test_back_restores_the_room_exactly_on_a_later_page_too(play):
    player = play("acme", "goal list the tickets", "more")
    before = player.room
    player.say(before.options[0].id)
    assert player.say("back") == before


def test_verdicts_follow_what_was_spent(play, shop):
    player = play(shop, "goal orders")
    assert player.exit("List the orders").viable
    assert player.exit("add_note").reason == "notes is not an allowed integration"
    player.take("List the customers")
    assert player.exit("List the orders").reason == "1 over the cost ceiling"


def test_a_barred_exit_is_walked_and_then_nothing_saves_or_runs(play, shop):
    player = play(shop, "goal orders")
    room = player.take("List the customers", "List the orders")
    assert (room.total_cost, player.exit("Save what you have as a skill").viable) == (4, False)
    refusal = player.refused("save too-dear").message
    assert "1 over the cost ceiling" in refusal
    assert "2. List the orders (cost 3)" in refusal
    assert [player.refused(line).code for line in ("run", "peek", "find Zoë")] == ["barred"] * 3


def test_a_walk_is_stored_as_it_goes(play):
    first = play("acme", "goal average amount of the open opportunities")
    room = first.take(OPEN, AVERAGE)
    second = play()
    second.take("Resume: average amount of the open opportunities")
    assert second.room == room


def test_the_late_one_of_two_navigators_is_told(play):
    first = play("acme", "goal average amount of the open opportunities")
    second = play("acme", f"resume {first.room.session_id}")
    first.take(OPEN)
    room = second.game.say("1")
    assert room.error.code == "moved"
    assert [line.label for line in room.plan] == [OPEN]


def test_the_map_keeps_an_abandoned_branch_and_leads_back_to_it(play):
    player = play("acme", "goal average amount of the open opportunities")
    there = player.take(OPEN)
    player.say("back")
    player.take("List the leads")
    states = {node.label: node for node in player.game.map().children}
    assert (states[OPEN].state, states["List the leads"].state) == ("abandoned", "here")
    assert player.say(states[OPEN].command).plan == there.plan


def test_an_overlong_goal_is_refused(play):
    assert play().refused("goal " + "x" * (MAX_GOAL_LENGTH + 1)).code == "too_long"


def test_examine_and_why_explain_without_moving(play):
    player = play("acme", "goal average amount of the open opportunities")
    player.take(OPEN)
    exit = player.exit(AVERAGE)
    assert "every opportunity from step 1" in player.say(f"examine {exit.id}").note
    assert f"The walk would cost {1 + exit.cost}" in player.say(f"why {exit.id}").note
    assert player.room.position == "step_1"


def test_an_exit_that_has_not_been_shown_cannot_be_taken(play):
    player = play("acme", "goal list the tickets")
    assert player.refused("8").code == "no_exit"
    first = player.labels[0]
    assert player.say("more", "1").plan[-1].label == first


def test_a_damaged_walk_is_named_and_locks_nothing(play, home):
    walk = play("acme", "goal list the leads", "1").room.session_id
    run_sql(home.data / "walks.db", "UPDATE walks SET walk = x'00'")
    assert play().refused(f"resume {walk}").code == "damaged_walk"
