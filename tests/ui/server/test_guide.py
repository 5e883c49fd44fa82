import json

import pytest
from mcp import MCPError

from guidenav.app.world import Options, open_world
from guidenav.ui.server.sessions import IDLE_SECONDS, Sessions
from tests.support.agents import code_of, proposing

ROOM_LIMIT = 1_500


def size(result):
    return len(result.model_dump_json(by_alias=True, exclude_none=True).encode())


def test_five_annotated_tools_whatever_the_world(helpdesk):
    small, large = (
        helpdesk.portal.call(helpdesk.agent(world=world).client.list_tools).tools
        for world in (None, "acme")
    )
    assert small == large
    assert {tool.name: tool.annotations.read_only_hint for tool in small} == {
        "guide": True,
        "plan": True,
        "skills": True,
        "run": False,
        "save": False,
    }


def test_guide_does_nothing_beyond_the_walk_by_any_route(helpdesk, play, tmp_path):
    theirs = play(helpdesk.path, "goal list the tickets", history=True)
    theirs.take("List the tickets")
    lessons = theirs.game.world.history.summary()
    agent = helpdesk.agent(allow_writes=True)
    agent.start("count the customers")
    agent.say("query SELECT count(*) FROM customer")
    lines = [
        *("run", "confirm", "CONFIRM", "save mine", "s mine", "save", "go save", "quit"),
        *(f"export {tmp_path / 'rows.csv'}", "history reset", "walks", "resume", "return 1"),
        *(f"resume {theirs.room.session_id}", "look then run", "look then run then confirm"),
        "again",
    ]
    assert {line: code_of(agent.send(line)) for line in lines} == dict.fromkeys(
        lines, "beyond_walk"
    )
    assert not (tmp_path / "rows.csv").exists()
    assert agent.call("skills") == {"skills": []}
    assert lessons[0] in theirs.game.world.history.summary()
    assert theirs.room.session_id not in json.dumps(agent.say("home"))
    assert not any("Resume" in exit["label"] for exit in agent.room["options"])
    assert code_of(agent.call("guide", session_id=theirs.room.session_id)) == "unknown_walk"


def test_a_preview_reached_in_guide_cannot_be_confirmed_there(helpdesk):
    agent = proposing(helpdesk.agent(allow_writes=True))
    assert agent.say("auto")["status"] == "needs_confirmation"
    assert "confirm" not in [exit["id"] for exit in agent.room["options"]]
    for line in ("confirm", "go confirm", "Confirm 1 write", "take Confirm 1 write", "again"):
        assert "error" in agent.send(line)
    assert helpdesk.writes == []
    assert agent.run()["status"] == "completed"


def test_the_opening_room_can_be_walked_without_a_goal(helpdesk):
    agent = helpdesk.agent()
    agent.room = agent.call("guide")
    regions = {exit["label"]: exit["id"] for exit in agent.say("wander")["options"]}
    assert agent.say(regions["Desk"])["title"] == "Desk"
    assert "List the tickets" in [exit["label"] for exit in agent.say("go to tickets")["options"]]


def test_no_reply_names_a_tool(helpdesk):
    agent = helpdesk.agent()
    agent.start("list the tickets", "List the tickets")
    assert 'Use "Open a ticket" or "Open a ticket"' in agent.send("examine")["note"]
    agent.say("why", "map", "inventory", "dream tickets", "examine 1")
    proposing(agent).call("save", session_id=agent.walk, name="opener")
    agent.answers = [True]
    helpdesk.scripted = [(422, {"message": "POST /tickets is closed"}, {})]
    assert "is closed" in agent.run()["error"]["message"]
    agent.call("skills")
    agent.call("skills", name="opener")
    assert agent.call("run", skill="opener", inputs={"title": "x"}, dry_run=True)["preview"]
    assert agent.call("plan", goal="close the ticket")["plans"]
    helpdesk.path.write_text(helpdesk.path.read_text().replace("{title: string}\n", "{t: date}\n"))
    later = helpdesk.agent()
    assert code_of(later.call("run", skill="opener")) == "drift"
    said = [result.content[0].text for result in (*agent.results, *later.results)]
    everything = "".join([*said, *agent.questions])
    for name in ("list_all", "open_new", "close_one", "/tickets", helpdesk.web.url):
        assert name not in everything


@pytest.mark.parametrize("word", ["repository ", '"\\ ', "倉庫🙂 "])
def test_a_room_is_small_however_wordy_the_world(helpdesk, tmp_path, word):
    text = {"type": "string", "description": word * 500}
    operation = {
        "description": word * 500,
        "parameters": [
            {"name": f"field_{n}", "in": "query", "required": not n, "schema": text}
            for n in range(60)
        ],
        "responses": {"200": {"description": ""}},
    }
    paths = {f"/a{n}": {"get": operation | {"summary": f"Get {n} {word * 40}"}} for n in range(30)}
    document = {"openapi": "3.0.3", "info": {"title": "Wordy", "version": "1"}, "paths": paths}
    (tmp_path / "wordy.json").write_text(json.dumps(document))
    agent = helpdesk.agent(world=tmp_path / "wordy.json")
    assert len(agent.start(f"get {word * 100}")["options"]) == 8  # with the door
    for line in ("examine 1", "why", "help", "1", "later", word * 900, "map", f"dream {word * 90}"):
        agent.send(line)
    agent.send("look")
    assert len(agent.say("more")["options"]) == 9
    assert len(agent.say("wander")["options"]) == 12
    for line in ("exits", "examine", "map", "more", "n"):
        agent.send(line)
    assert max(map(size, agent.results)) <= ROOM_LIMIT


def test_rows_are_bounded_and_say_that_they_are_cut(helpdesk):
    agent = helpdesk.agent()
    agent.start("count")
    numbers = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 5000)"
    result = agent.say(f"query {numbers} SELECT i FROM n")["result"]
    assert (result["rows"][:2], result["read"], result["truncated"]) == ([[1], [2]], 5000, True)
    assert size(agent.results[-1]) <= ROOM_LIMIT + 8_000
    assert agent.say("query SELECT name FROM customer")["result"]["truncated"] is False


def test_a_query_is_asked_for_with_its_grounding(helpdesk):
    agent = helpdesk.agent()
    room = agent.start("count the customers", "Open the drafted query")
    assert "customer" in [entity["name"] for entity in room["grounding"]["entities"]]
    assert "name" in agent.send("query SELECT nme FROM customer")["diagnostics"][0]["message"]


@pytest.mark.parametrize(
    ("tool", "arguments", "code"),
    [
        ("guide", {"goal": 3}, "usage"),
        ("guide", {"subject": "boss"}, "usage"),
        ("guide", {"goal": "x" * 5_000}, "too_long"),
        ("guide", {"session_id": "x" * 5_000}, "unknown_walk"),
        ("plan", {}, "usage"),
        ("run", {}, "usage"),
        ("run", {"skill": "../keys"}, "unknown_skill"),
        ("run", {"run_id": "run-1"}, "unknown_run"),
        ("save", {"session_id": "", "name": "a"}, "usage"),
    ],
)
def test_a_bad_call_gets_a_short_error(helpdesk, tool, arguments, code):
    agent = helpdesk.agent()
    assert code_of(agent.call(tool, **arguments)) == code
    assert size(agent.results[-1]) <= ROOM_LIMIT


def test_an_unknown_tool_is_an_error_of_the_protocol(helpdesk):
    with pytest.raises(MCPError) as caught:
        helpdesk.agent().call("desk.open_new", title="x")
    assert caught.value.code == -32602


def test_an_idle_walk_is_unloaded_and_comes_back(helpdesk):
    now = [0]
    with open_world(helpdesk.path, Options(trust=True)) as world:
        sessions = Sessions(world, lambda: now[0])
        game, _ = sessions.take("ann", "")
        room = game.say("goal list the tickets") and game.say("1")
        walk = sessions.keep("ann", game)
        sessions.unload_idle()
        assert list(sessions.loaded) == [walk]
        now[0] += IDLE_SECONDS
        sessions.unload_idle()
        assert sessions.loaded == {}
        again, has_moved = sessions.take("ann", walk)
        assert (again.here, has_moved) == (room, False)
        sessions.close()


def test_a_walk_outlives_its_server_and_no_stale_number_is_obeyed(helpdesk):
    first = helpdesk.agent()
    first.start("list the tickets")
    first.say("search customers")
    second = helpdesk.agent()
    second.room = first.room
    assert code_of(second.send("1")) == "moved"
    assert second.say("1")["total_cost"] == 1
    assert code_of(helpdesk.agent(subject="guest").call("guide", session_id=first.walk)) == (
        "unknown_walk"
    )
