import json
from contextlib import closing
from types import SimpleNamespace

import pytest

from guidenav.app.catalog import skill_detail
from guidenav.app.commands.autopilot import AUTOPILOT
from guidenav.guide.navigator import AGENT
from guidenav.guide.walk.history import History
from guidenav.storage.home import Home
from tests.support.worlds import write_sources, write_world

GOAL = "average open-opportunity value by rep, this quarter, excluding renewals"


def test_the_autopilot_follows_the_signposts_to_the_query(play):
    player = play("acme", f"auto {GOAL}")
    assert player.room.plan[0].label == "Write the query yourself"
    assert player.room.unexpressed == ()
    assert {move.author for move in player.game._nav.tree.path()} == {AUTOPILOT}


@pytest.fixture
def piloted(play, web, tmp_path, monkeypatch):
    def piloted(choose):
        def answer(seen):
            room = json.loads(json.loads(seen.body)["messages"][-1]["content"])
            return {"choices": [{"message": {"content": choose(room)}}]}

        web.answer = answer
        monkeypatch.setenv("PICKER_KEY", "key-123456")
        write_sources(tmp_path)
        world = f"""
            name: shop
            integrations: {{shop: {{sqlite: shop.db, writable: [customer]}}}}
            picker: {{url: "{web.url}/v1", model: local, key: PICKER_KEY}}
        """
        return play(write_world(tmp_path, world))

    return piloted


def test_an_endpoint_picks_and_the_flight_ends_in_a_proposal(piloted, web):
    def choose(room):
        wanted = [e for e in room["exits"] if e["label"] in ("Create a customer", "Ann Lee")]
        return wanted[0]["id"] if wanted else "stop"

    player = piloted(choose)
    room = player.say('auto create a customer with the name "Ann Lee"')
    assert (room.status, room.preview[-1].arguments) == ("needs_confirmation", {"name": "Ann Lee"})
    assert web.seen[0].target == "/v1/chat/completions"
    assert web.seen[0].headers["Authorization"] == "Bearer key-123456"
    assert b"create_customer" not in web.seen[0].body
    assert player.say("home", "query SELECT count(*) FROM customer").result.rows == [[1]]


def test_a_read_of_its_own_that_led_nowhere_is_dropped(piloted):
    wanted = ["List", "Write the query yourself", "Run the draft"]

    def choose(room):
        label = wanted.pop(0)
        return next(e["id"] for e in room["exits"] if e["label"].startswith(label))

    room = piloted(choose).say("auto how many customers")
    assert (room.covered, len(room.plan)) == (True, 1)
    assert "which led nowhere" in room.note


@pytest.mark.parametrize(
    "content",
    [
        "<think>1, or 2?</think>\n\nstop",
        [{"type": "thinking", "text": "1"}, {"type": "text", "text": "stop"}],
    ],
)
def test_a_pick_may_come_after_reasoning_or_in_parts(piloted, content):
    room = piloted(lambda room: content).game.say("auto create a customer")
    assert (room.error, room.plan) == (None, ())


def test_a_reply_that_is_no_exit_is_refused(piloted):
    room = piloted(lambda room: "confirm").game.say("auto create a customer")
    assert (room.error.code, room.plan) == ("bad_pick", ())


def test_a_handoff_is_shown_whatever_is_asked_and_kept_in_the_certificate(play):
    agent = play("acme", "goal close a ticket", author=AGENT)
    agent.take("Close this ticket", "Get it from: List the tickets")
    agent.say("peek", "handoff which one?")
    assert agent.refused("peek").code == "handed_over"
    for _ in range(21):
        agent.say("goal leads")
    person = play("acme")
    assert "which one?" in person.take("Take over: close a ticket").message
    person.say("1", "save closing")
    moves = skill_detail(person.game.world.catalog, "closing").certificate.provenance.moves
    assert [(move.author, move.label) for move in moves[-2:]] == [
        ("agent", "Handed over"),
        ("person", "Picked a ticket"),
    ]


def test_a_tool_for_people_is_barred_to_an_agent_as_a_dependency_too(play, tmp_path):
    write_sources(tmp_path)
    world = """
        name: shop
        integrations: {shop: {sqlite: shop.db}}
        tools:
          shop.list_customers: {person_only: true}
          shop.find_customer: {person_only: true}
          shop.customer_orders: {depends_on: [{tool: shop.list_customers, map: {customer_id: id}}]}
    """
    agent = play(write_world(tmp_path, world), "goal orders", author=AGENT)
    exit = agent.exit("Orders of this customer")
    assert (exit.viable, agent.refused(exit.id).code) == (False, "person_only")
    assert agent.refused("find Zo").code in ("not_found", "no_finder")
    assert "confirm" not in agent.say("help").note


def test_blue_sky_is_marked_respects_permission_and_cannot_act(play):
    player = play("acme", "dream sales commissions")
    assert player.room.blue_sky
    assert "payroll" in {exit.region for exit in player.room.options}
    assert {player.refused(line).code for line in ("find Acme", "query SELECT 1", "auto x")} == {
        "blue_sky"
    }
    assert player.say("1").goal
    hidden = play("acme", "dream sales commissions", subject="support-agent").room
    assert "payroll" not in {exit.region for exit in hidden.options}


def test_saved_skills_move_an_exit_up_and_remove_none(play):
    player = play("acme", "goal show me the promising leads", history=True)
    before = player.labels
    for name in ("one", "two", "three"):
        player.say("goal show me the promising leads")
        player.take(before[1])
        player.say(f"save {name}")
        player.game.world.catalog.remove(name)
    player.game.world.catalog_changed()
    room = player.say("goal show me the promising leads")
    assert sorted(player.labels) == sorted(before)
    assert player.exit(before[1]).recommended == "3 saved skills went this way"
    assert not player.exit(before[1]).leads_to.startswith("then ")
    assert f"{before[1]}: chosen 3, saved 3" in player.say("history").note
    assert play("acme", "goal show me the promising leads").labels == before
    player.say("history reset", "goal show me the promising leads")
    assert player.labels == before
    assert room.options != player.room.options


def test_only_the_exits_above_the_chosen_one_count_as_passed_over(play):
    player = play("acme", "goal show me the leads", history=True)
    above, chosen, below = player.labels[:3]
    chosen = player.take(chosen).plan[0].label
    note = player.say("history").note
    assert sorted(note.splitlines()) == sorted([f"{above}: passed 1", f"{chosen}: chosen 1"])
    assert below not in note


def test_a_survey_is_walked_with_back_and_needs_no_planner(play, monkeypatch):
    monkeypatch.delattr("guidenav.guide.terrain.planner_loader.PlannerLoader.current")
    player = play("triage", "1")
    first = player.room
    player.say("1")
    assert player.say("back") == first
    while player.room.status != "completed":
        player.say("1")
    assert len(player.room.record) == int(player.room.position.removeprefix("step_"))


@pytest.mark.parametrize(("verb", "is_cited"), [("add", True), ("remove", False)])
def test_a_saved_way_is_cited_only_for_the_same_deed(tmp_path, verb, is_cited):
    with closing(History(Home(tmp_path, tmp_path), "world", "")) as history:
        history.learn("saved", "add a legal value of the context field", ["edit"], 0, 1, "one")
        walk = SimpleNamespace(goal=f"{verb} a legal value of the context field", started=2)
        assert bool(history.evidence(walk, "", "edit").signpost) == is_cited
