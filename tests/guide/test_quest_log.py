"""The quest log: what is claimed of a goal, what stays open, and who may accept it."""

import json
import sqlite3
from contextlib import closing

import pytest

from guidenav.app.catalog import list_skills, skill_detail
from guidenav.app.plans import plan_goal
from guidenav.app.playback.replay import scenes
from guidenav.app.playback.transcript import as_markdown
from guidenav.app.runs import Runner, run_skill
from guidenav.guide.navigator import AGENT
from guidenav.model.errors import RefusedError

LIST = "List the overdue invoices"


def states(room):
    return {phrase.text: phrase.state for phrase in room.phrases}


def ids(room):
    return [exit.id for exit in room.options]


@pytest.fixture
def player(play):
    player = play("acme", "goal list the overdue invoices from Zanzibar")
    player.take(LIST)
    return player


def commenting(play, desk, **options):
    goal = "goal comment on all the tickets from Zanzibar"
    player = play(desk.path, goal, "List the tickets", "each", **options)
    player.take("Comment on the ticket")
    player.say("set body=Hello")
    return player


def still_open(room):
    [phrase] = [phrase for phrase in room.phrases if phrase.state == "open"]
    assert "Zanzibar" in phrase.text
    return phrase.text


def test_a_word_that_nothing_accounts_for_stays_open(player):
    room = player.room
    assert not room.covered
    assert room.unexpressed == (still_open(room),)
    assert f'Still open: "{still_open(room)}".' in room.message
    assert "cover" not in room.message + "".join(exit.recommended for exit in room.options)
    assert all("step 1" in phrase.by for phrase in room.phrases if phrase.state == "done")
    assert not any("accept" in exit.label.lower() for exit in room.options)


def test_a_covered_room_leads_with_run_and_save(play):
    player = play("acme", "goal list the overdue invoices")
    assert player.room.todo == ("list the overdue invoices",)
    room = player.take(LIST)
    assert (room.covered, room.status, room.todo, room.unexpressed) == (True, "ready", (), ())
    assert (ids(room), room.read_back) == (
        ["run", "save", "around"],
        "It lists the overdue invoices.",
    )
    assert "Say run, save, around or more." in player.refused("1").message
    further = player.say("more")
    assert ids(further)[:2] == ["1", "2"]
    assert room.more == further.more + sum(exit.isdigit() for exit in ids(further))
    assert ids(player.say("search sort"))[0] == "1"
    assert player.say("look", "run").result.rows
    assert ids(player.room) == ["save", "around"]


@pytest.mark.parametrize("words", ["Zanzibar", "zanz", '"zanzibar"'])
def test_an_accepted_phrase_has_its_author_and_back_takes_it_back(player, words):
    before, text = player.room, still_open(player.room)
    room = player.say(f"accept {words}")
    [accepted] = [phrase for phrase in room.phrases if phrase.state == "accepted"]
    assert (accepted.text, accepted.by, room.covered) == (text, "accepted by the person", True)
    assert f"""on the person's word for "{text}\"""" in room.message
    assert player.refused(f"accept {words}").code == "nothing_open"
    assert player.say("back") == before


def test_only_one_open_phrase_can_be_accepted_at_a_time(play):
    player = play("acme", "goal list the zany overdue invoices from Zanzibar")
    player.take(LIST)
    assert player.refused("accept zan").code == "ambiguous"
    assert player.refused("accept overdue").code == "unknown_phrase"
    assert player.refused('accept ""').code == "unknown_phrase"
    assert "zany" in [found.text for found in player.game.complete("accept z")]
    assert not player.say("accept zany").covered


def test_accepting_a_goal_with_no_step_covers_nothing(play):
    assert not play("acme", "goal zanzibar", "accept zanzibar").room.covered


def test_an_acceptance_is_resumed_replayed_and_certified(player, play):
    text = still_open(player.room)
    player.say("accept zanzibar", "save far")
    assert play("acme", "resume").room.phrases == player.room.phrases
    world = player.game.world
    walk = world.walks.load(player.room.session_id)
    assert [states(scene.room).get(text) for scene in scenes(walk)][1:3] == ["open", "accepted"]
    assert f"| {text} | accepted | accepted by the person |" in as_markdown(walk)
    skill = skill_detail(world.catalog, "far")
    [accepted] = skill.certificate.provenance.accepted
    assert (accepted.text, accepted.author, skill.unexpressed) == (text, "person", ())


def test_open_phrases_stand_first_in_a_preview_and_stay_with_the_skill(play, desk):
    player = commenting(play, desk)
    room = player.say("run")
    caution = f'Still open: "{still_open(room)}".'
    assert room.message.startswith(caution)
    assert room.read_back == "It comments on all 3 tickets (body: Hello)."
    assert ids(room) == ["confirm", "cancel", "save"]
    assert player.refused("1").code == "no_exit"
    world = player.game.world
    assert Runner(world, "me").answer(player.game.waiting_run.run_id).cautions == (caution,)
    player.say("cancel", "save greet")
    assert list_skills(world.catalog)[0].unexpressed == (still_open(room),)
    assert skill_detail(world.catalog, "greet").cautions == (caution,)
    report = run_skill(world, "greet", {"body": "Hello"})
    assert (report.cautions, report.read_back) == ((caution,), room.read_back)


def test_accepting_keeps_the_preview_and_confirms_nothing(play, desk):
    player = commenting(play, desk)
    preview = player.say("run").preview
    room = player.say("accept zanzibar")
    assert (room.status, room.preview, room.cautions) == ("needs_confirmation", preview, ())
    assert player.say("confirm").status == "completed"


def test_an_agents_acceptance_is_told_to_whoever_approves(play, desk):
    agent = commenting(play, desk, author=AGENT)
    text = still_open(agent.room)
    assert "on the agent's word" in agent.say("accept zanzibar", "handoff").message
    person = play(desk.path, f"resume {agent.room.session_id}", "run")
    assert person.room.message.startswith(f'An agent accepted "{text}"')
    person.say("cancel", "save greet")
    assert run_skill(person.game.world, "greet").cautions[0].startswith("An agent accepted")


def test_the_autopilot_accepts_nothing_and_says_what_is_open(play):
    room = play("acme", "auto list the overdue invoices from Zanzibar").room
    assert not room.covered
    assert "accepted" not in states(room).values()
    assert "cover" not in room.note
    assert "Zanzibar" in room.message + room.note


def test_a_skill_is_said_to_do_only_the_goal_that_it_covers(play):
    player = play("acme", "goal list the overdue invoices")
    player.take(LIST)
    player.say("save overdue-invoices", "goal list the overdue invoices")
    assert player.exit("Overdue invoices").recommended == "a saved skill does this"
    assert player.take("Overdue invoices").covered
    player.say("goal list the overdue invoices from Zanzibar")
    assert "does this" not in player.exit("Overdue invoices").recommended


@pytest.mark.parametrize(
    "goal", ["which invoices were refunded", "who closed this ticket", "what was posted in chat"]
)
def test_a_question_plans_no_write(play, goal):
    player = play("acme", f"goal {goal}")
    for _ in range(4):
        numbered = [exit for exit in player.room.options if exit.id.isdigit()]
        assert not any(exit.writes for exit in numbered if exit.recommended or exit.id == "1")
        player.say("later" if player.room.input else "1" if numbered else "look")
    assert not any(line.writes for line in player.say(f"auto {goal}").plan)
    try:
        plans = plan_goal(player.game.world, goal).plans
    except RefusedError as refusal:
        assert refusal.code == "no_plan"
    else:
        assert not any(plan.writes for plan in plans)


def test_a_plan_with_an_open_phrase_runs_only_once_that_is_accepted(play):
    world = play("acme").game.world
    plan = plan_goal(world, "list the overdue invoices from Zanzibar").plans[0]
    assert (plan.covered, plan.unexpressed) == (False, (still_open(plan),))
    with pytest.raises(RefusedError, match="Zanzibar"):
        run_skill(world, plan.handle)
    assert run_skill(world, plan.handle, accept=plan.unexpressed).cautions


def test_a_secret_is_neither_read_back_nor_logged(play, desk):
    player = play(desk.path, "goal open a ticket", "Open a ticket", "Jam", "set pin=hunter2")
    assert "Jam" in player.room.read_back
    assert "hunter2" not in repr((player.room, player.say("run"), player.say("save")))


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("SELECT count(*) FROM item", "counts every item"),
        (
            "SELECT name FROM item WHERE price > 10 AND added < '2025-03-01' LIMIT 1",
            "gives the name of every item where the price is above 10 and the added is before"
            " 2025-03-01, and keeps the first",
        ),
        (
            "SELECT 100.0 * count(*) FILTER (WHERE price > 10) / count(*) FROM item",
            "gives the percentage where the price is above 10 over every item",
        ),
        (
            "SELECT sum(price) * 1.0 / count(*) FROM item",
            "gives the total price divided by the count over every item",
        ),
        (
            "SELECT name FROM item WHERE abs(price) > 10",
            "runs the query SELECT name FROM item WHERE abs(price) > 10",
        ),
    ],
)
def test_a_query_is_put_into_words_only_where_none_of_it_is_lost(play, desk, query, words):
    room = play(desk.path, "goal list the items", f"query {query}").room
    assert room.read_back == f"It {words}."


def test_flags_and_null_checks_are_told_as_people_say_them(play, tmp_path):
    with closing(sqlite3.connect(tmp_path / "w.db")) as connection:
        connection.executescript("""
            CREATE TABLE farms (id INTEGER PRIMARY KEY, organic BOOLEAN);
            CREATE TABLE wines (id INTEGER PRIMARY KEY, farm_id INTEGER REFERENCES farms);
        """)
    lacking = "id NOT IN (SELECT farm_id FROM wines WHERE farm_id IS NOT NULL)"
    query = f"query SELECT count(*) FROM farms WHERE organic = TRUE AND {lacking}"
    room = play(tmp_path / "w.db", "goal count the farms", query).room
    assert room.read_back == "It counts every farm where organic is true and it has no wines."


def test_the_look_up_of_a_name_that_the_goal_gives_is_asked_for(play, tmp_path):
    def listing(summary, columns, *parameters):
        item = {"type": "object", "properties": {"id": {"type": "integer"}} | columns}
        content = {"application/json": {"schema": {"type": "array", "items": item}}}
        responses = {"200": {"description": "", "content": content}}
        return {"get": {"summary": summary, "parameters": parameters, "responses": responses}}

    within = {"name": "building_id", "in": "query", "schema": {"type": "integer"}}
    paths = {
        "/buildings": listing("List buildings", {"name": {"type": "string"}}),
        "/units": listing("List units", {"building_id": {"type": "integer"}}, within),
    }
    document = {"openapi": "3.0.0", "servers": [{"url": "http://lettings.test"}], "paths": paths}
    (tmp_path / "api.json").write_text(json.dumps(document))
    player = play(tmp_path / "api.json", "goal list the units in Mill House")
    player.take("List units")
    assert player.say("set building_id=Mill House").covered


def test_a_picked_item_accounts_for_its_name(play, desk):
    player = play(desk.path, "goal comment on the Leak ticket", "List the tickets", "peek", "Leak")
    assert [phrase.state for phrase in player.room.phrases if "Leak" in phrase.text] == ["done"]


def test_a_question_that_only_a_query_answers_has_its_draft_as_the_first_plan(play, desk):
    world = play(desk.path).game.world
    plan = plan_goal(world, "how many items have a price over 10").plans[0]
    assert plan.covered
    assert run_skill(world, plan.handle).result.rows == [[2]]


def test_a_skills_query_is_judged_with_the_values_that_it_is_given(play, desk):
    goal = "how many items have a price over 10"
    player = play(desk.path, f"auto {goal}", "save dear-items", f"goal {goal}")
    assert player.take("Dear items").covered
    room = player.say("set min_price=25")
    assert not room.covered
    assert "price is above 25" in room.read_back
    player.say("goal how many items have a price over 25")
    player.take("Dear items")
    assert not player.room.covered
    assert player.say("set min_price=25").covered
