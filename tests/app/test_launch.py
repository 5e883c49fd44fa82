import json
import subprocess
import sys

import pytest

from guidenav.worldfile.ahead import LARGE_BYTES

FIRST_ROOM = """
import sys
from guidenav.app.world import World
from guidenav.ui.cli import main
World.warm_up = lambda world: None  # it comes after the first room
sys.argv = ["guidenav", "play", "acme", "--json"]
try:
    main()
finally:
    print(*sys.modules)
"""
FIRST_FRAME = """
import asyncio, sys
from guidenav.app.world import Options, World
from guidenav.ui.tui.app import GuidenavApp
from guidenav.ui.tui.screens.game import GameScreen

World.warm_up = lambda world: None
async def draw():
    app = GuidenavApp(lambda: GameScreen("acme", Options(), []))
    async with app.run_test() as pilot:
        await app.screen.opened.wait()
        await pilot.pause()
        return app.screen.room.message
print(repr(asyncio.run(draw())))
print(*sys.modules)
"""
AFTER_THE_FIRST_ROOM = (
    *("numpy", "networkx", "pydantic", "sqlglot", "yaml"),
    "guidenav.app.commands.table",
    "guidenav.guide.actions",
    "guidenav.guide.rooms.compose",
    "guidenav.guide.wandering",
    "guidenav.language.goal",
    "guidenav.language.lexicon",
    "guidenav.planning",
    "guidenav.running.executor",
    "guidenav.skills.making.compile",
    "guidenav.skills.signing.drift",
)


@pytest.mark.parametrize(
    ("program", "needless"),
    [(FIRST_ROOM, "textual"), (FIRST_FRAME, "guidenav.ui.tui.editor")],
    ids=["JSON mode", "TUI"],
)
def test_the_opening_room_is_shown_before_a_walks_machinery_is_imported(program, needless):
    for _ in ("fills the cache", "opens from it"):
        command = [sys.executable, "-c", program]
        output = subprocess.check_output(command, stdin=subprocess.DEVNULL, text=True)
    room, modules = output.splitlines()
    assert "What is your goal?" in room
    assert not {needless, *AFTER_THE_FIRST_ROOM} & set(modules.split())


def test_json_mode_loads_ahead_once_while_its_caller_pauses():
    program = FIRST_ROOM.replace("world: None", "world: print('loading ahead', flush=True)")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", program], **pipes) as game:
        assert "What is your goal?" in game.stdout.readline()
        assert game.stdout.readline() == "loading ahead\n"
        rest, _ = game.communicate("look\n")
    assert "What is your goal?" in rest
    assert "loading ahead" not in rest


def test_a_large_document_is_parsed_by_a_second_process_alone(tmp_path):
    operation = {"summary": "List the geraniums", "responses": {"200": {"description": "Done"}}}
    document = {
        "openapi": "3.0.0",
        "servers": [{"url": "http://127.0.0.1:1"}],
        "paths": {"/geraniums": {"get": operation}},
        "x-padding": " " * LARGE_BYTES,
    }
    (file := tmp_path / "garden.json").write_text(json.dumps(document))
    command = [sys.executable, "-c", FIRST_ROOM.replace('"acme"', repr(str(file)))]
    output = subprocess.check_output(command, input="goal list the geraniums\n", text=True)
    _, room, modules = output.splitlines()
    assert json.loads(room)["options"][0]["label"].startswith("List the geraniums")
    assert "guidenav.sources.openapi.loading" not in modules.split()


def test_a_fault_in_a_large_document_is_reported_once(tmp_path):
    (file := tmp_path / "broken.json").write_text('{"openapi": ' + " " * LARGE_BYTES + "]")
    command = [sys.executable, "-m", "guidenav", "plan", file, "list the geraniums"]
    done = subprocess.run(command, capture_output=True, text=True)
    [message] = done.stderr.splitlines()
    assert done.returncode and "This is not valid JSON" in message
