"""Chores on an MCP server that writes its lists for people."""

import json
import sys

import pytest

from guidenav.workflow.shaping.entries import entries_in
from tests.support import prose_mcp_server
from tests.support.worlds import write_world

TASKS = [
    {"id": "TASK-1", "title": "Fix login", "type": "task"},
    {"id": "TASK-2", "title": "Fix login on mobile"},
    {"id": "TASK-3", "title": "Dark mode"},
]


@pytest.fixture
def board(play, tmp_path):
    (path := tmp_path / "board.json").write_text(json.dumps(TASKS))
    server = {"command": sys.executable, "args": [prose_mcp_server.__file__, str(path)]}
    player = play(write_world(tmp_path, f"integrations: {{board: {json.dumps({'mcp': server})}}}"))
    player.path = path
    return player


def follow_signposts(player):
    while not player.room.covered:
        player.say(next(exit.id for exit in player.room.options if exit.recommended))


@pytest.mark.parametrize("tasks", [TASKS, []])
def test_its_entries_are_counted_and_no_kind_is_chosen_unasked(board, tasks):
    board.path.write_text(json.dumps(tasks))
    board.say("goal count the tasks")
    board.take("task_list")
    follow_signposts(board)
    assert board.say("run").result.rows == [[len(tasks)]]


def test_a_loop_writes_to_the_entries_that_a_filter_leaves(board):
    board.say('goal comment "Thanks, will do" on the tasks whose title contains login')
    board.take("task_list")
    follow_signposts(board)
    board.say("run", "confirm")
    said = {"comments": ["Thanks, will do"]}
    assert json.loads(board.path.read_text()) == [TASKS[0] | said, TASKS[1] | said, TASKS[2]]


def test_a_later_walk_has_the_fields_that_a_run_has_shown(board):
    board.say("goal list the tasks")
    board.take("task_list")
    board.say("run", "goal list the tasks whose title contains login")
    assert board.take("task_list").options[0].label.startswith("Take the draft")


def test_a_code_gives_no_other_input_its_value(board):
    board.say("goal add the link docs/a.md to TASK-3")
    board.take("task_edit")
    board.say("set id=TASK-3")
    follow_signposts(board)
    assert not board.say("set type=task").covered
    board.say("unset type", "run", "confirm")
    assert json.loads(board.path.read_text())[2] == TASKS[2] | {"links": ["docs/a.md"]}


def test_a_list_with_no_hints_can_be_vouched_for(board):
    board.say("goal list the boards")
    board.take("list_boards")
    assert board.say("run").status == "needs_confirmation"
    assert board.say("vouch").result.records() == [{"id": 1, "name": "Ours"}]


def test_a_new_records_id_is_found_within_its_envelope(board):
    board.say("goal create a note and delete it")
    board.take("create_note")
    board.say("set title=Milk")
    board.take("note_delete")
    assert "Deleted n7." in str(board.say("run", "confirm").result.rows)


def test_plain_lines_are_never_counted_as_one_record(board):
    board.say("goal count the notes")
    board.take("note_list")
    follow_signposts(board)
    assert board.say("run").result.rows == [[2]]


@pytest.mark.parametrize(
    ("text", "rows", "stated"),
    [
        ("Found 2 notes:\n1. Milk (ID: a7)\n2. Eggs (ID: b8)", [("a7", "Milk"), ("b8", "Eggs")], 2),
        ("Open (3):\n  - m-0: Summer\nClosed (0):\n  (none)", [("m-0", "Summer")], 3),
        ("- #12 Crash\n  Status: open\n- #13 Typo", [("12", "Crash"), ("13", "Typo")], None),
        ("## Todo\n- [ ] Call Kim", [(None, "Call Kim")], None),
    ],
)
def test_entries_have_their_ids_and_the_count_that_the_text_gives(text, rows, stated):
    found = entries_in(text)
    assert [(row.get("id"), row["title"]) for row in found.rows] == rows
    assert found.stated == stated


@pytest.mark.parametrize(
    "text", ["a\nb", "- Name: Kim\n- Role: admin", "src:\n  a\n    b", "Hi.\n- a\nSo.\n- b\nBye."]
)
def test_other_prose_is_left_as_it_is(text):
    assert entries_in(text) is None
