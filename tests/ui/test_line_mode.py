import io
import sys

import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput

from guidenav.app.game import Game
from guidenav.app.world import Options, open_world
from guidenav.ui.line_editor import LineEditor
from guidenav.ui.line_mode import play_lines


@pytest.fixture
def game(library):
    with open_world(library, Options(trust=True)) as world:
        yield Game(world)


@pytest.fixture
def piped(game, monkeypatch, capsys):
    def play(*lines):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("\r\n".join(lines).encode())))
        play_lines(game, [])
        return capsys.readouterr().out

    return play


def test_a_pipe_gets_plain_words_and_an_unchanged_room_is_not_repeated(piped):
    said = piped("find Emma", "inventory", "quit", "look")
    assert said.count("You stand at a book") == 1
    assert "> inventory\nYou carry" in said
    assert "  pages: 400" in said
    assert "> look" not in said
    assert said.isascii()


def test_a_record_is_read_out_again_only_on_look(piped):
    assert piped("find Emma", "search edit", "more").count("  pages: 400") == 1
    assert piped("look", "look").count("  pages: 400") == 3


def test_a_mistake_is_told_with_its_place_and_its_fix(piped):
    said = piped("query SELECT titel FROM book")
    assert "Error at 1:8" in said
    assert "Fix: Write title" in said


def test_a_row_cannot_act_on_the_terminal(piped):
    said = piped("query SELECT title FROM book WHERE id = 5")
    assert "[bold red]x[/]" in said
    assert "\x1b" not in said


@pytest.mark.parametrize(
    ("before", "keys", "line"),
    [
        (
            "look",
            "query SELECT title FROM book WHERE pag\t\r",
            "query SELECT title FROM book WHERE pages",
        ),
        ("query SELECT titel FROM book", "\x06\r", "query SELECT title FROM book"),
        ("look", "\x04", None),
    ],
)
def test_the_prompt_completes_and_fixes(game, before, keys, line):
    game.say(before)
    with create_pipe_input() as keyboard, create_app_session(keyboard, DummyOutput()):
        keyboard.send_text(keys)
        assert LineEditor(game, "> ").read() == line
