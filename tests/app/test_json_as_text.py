"""Chores on an MCP server whose every result is a text, which its SDK wraps in `result`."""

import json
import sys

import pytest

from guidenav import Options, open_world
from guidenav.app.runs import run_skill
from tests.support import text_mcp_server
from tests.support.worlds import write_world

TODOS = [
    {"id": "a", "text": "Shop", "project": "home", "status": "open", "locked": False},
    {"id": "b", "text": "Mow", "project": "home", "status": "done", "locked": False},
    {"id": "c", "text": "File", "project": "work", "status": "open", "locked": True},
    {"id": "d", "text": "Nap", "project": "", "status": "open", "locked": False},
]


@pytest.fixture
def todos(play, tmp_path):
    (path := tmp_path / "todos.json").write_text(json.dumps(TODOS))
    server = {"command": sys.executable, "args": [text_mcp_server.__file__, str(path)]}
    player = play(write_world(tmp_path, f"integrations: {{t: {json.dumps({'mcp': server})}}}"))
    player.ids = lambda: [todo["id"] for todo in json.loads(path.read_text())]
    return player


def test_the_json_in_a_text_gives_rows_and_all_means_every_status(todos):
    todos.say("goal delete all todos in project home")
    todos.take("todo_list")
    while exit := next((exit for exit in todos.room.options if exit.recommended), None):
        todos.say(exit.id)
    todos.say("peek", "each")
    todos.take("todo_delete")
    assert todos.room.covered
    todos.say("run", "confirm")
    assert todos.ids() == ["c", "d"]


def test_a_list_of_one_scope_is_not_all(todos):
    todos.say("goal list all todos")
    todos.take("todo_list")
    assert not todos.say("set status=all").covered


@pytest.mark.parametrize(
    ("tool", "values"),
    [
        ("todo_delete", ["id=c"]),
        ("todo_transfer", ["ids=c", "target_project=home"]),
        ("todo_add_tag", ["id=a", "tag=x"]),
    ],
)
def test_a_refusal_in_a_text_is_no_success(todos, tool, values):
    todos.say(f"goal {tool.replace('_', ' ')}")
    todos.take(tool)
    todos.say(*(f"set {value}" for value in values), "run")
    assert todos.game.say("confirm").error.code == "failed_reply"


def test_an_id_is_that_of_the_noun_before_the_verb(todos):
    tools = {tool.source_name: tool for tool in todos.game.world.mesh.tools.values()}
    assert tools["todo_add_tag"].inputs[0].type == tools["todo_delete"].inputs[0].type != ""


def test_home_is_an_answer_where_the_goal_names_it(todos):
    todos.say("goal move the todo d to home")
    todos.take("todo_transfer")
    assert [each.value for each in todos.say("set ids=d", "home").form] == ["d", "home"]


def test_a_skill_that_splits_the_text_runs_once_its_shape_is_learned(todos):
    todos.say("goal list the todos in project work")
    todos.take("todo_list")
    todos.say("set project=work", "search top", "Keep the top few", "set count=1")
    assert len(todos.room.plan) == 3  # the split comes between the two
    todos.say("save work", "run")
    with open_world(todos.game.world.path, Options(trust=True)) as world:
        assert any(tool.output.items for tool in world.mesh.tools.values() if tool.call.may_change)
        assert "File" in run_skill(world, "work", {"project": "work"}).result.rows[0]
