"""A typed command does what its line does, and is held to the same declaration."""

import pytest

from guidenav.app.commands.base import Command, CommandSpec
from guidenav.app.commands.company import Handoff
from guidenav.app.commands.finishing import Confirm, RenameInput, RunWalk, SaveSkill
from guidenav.app.commands.inputs import SetInput
from guidenav.app.commands.table import BY_WORD, COMMANDS
from guidenav.app.commands.walking import Again, Back, Go, SetGoal
from guidenav.app.game import AGENT, Game
from guidenav.language.words import MAX_GOAL_LENGTH
from guidenav.skills.making.review import InputEdit


def charging(game):
    for command in (SetGoal("charge a fee"), Go("Charge a fee"), SetInput("amount", "5")):
        assert game.send(command).error is None
    return game


def test_typed_commands_walk_preview_and_write(desk):
    game = charging(Game(desk.world))
    assert (game.send(RunWalk()).status, desk.writes) == ("needs_confirmation", [])
    assert game.waiting_run.confirmation
    assert (game.send(Confirm()).status, len(desk.writes)) == ("completed", 1)
    assert game.waiting_run is None


@pytest.mark.parametrize(
    ("line", "command"),
    [
        ("b 2", Back(2)),
        ("1", Go("1")),
        ("set amount=7 ", SetInput("amount", "7 ")),
        ("s fees", SaveSkill("fees")),
    ],
)
def test_a_line_is_parsed_into_a_typed_command(desk, line, command):
    game = charging(Game(desk.world))
    game.say(line)
    assert game.last_command == command


def test_again_may_be_sent_and_repeats_the_last_line(desk):
    game = charging(Game(desk.world))
    note = game.say("inventory").note
    assert "1  Charge a fee (cost 1, writes)" in note
    assert game.send(Again()).note == note


def test_an_agent_needs_to_be_vouched_for_and_to_hold_the_walk(desk):
    game = charging(Game(desk.world, AGENT))
    assert game.send(RunWalk()).error.code == "beyond_walk"
    assert game.send(RunWalk(), vouched=True).status == "needs_confirmation"
    assert game.say("confirm").error.code == "beyond_walk"
    game.send(Handoff())
    assert game.send(RunWalk(), vouched=True).error.code == "handed_over"
    assert desk.writes == []


def test_blue_sky_refuses_just_the_commands_that_act(desk):
    game = charging(Game(desk.world))
    for declared in COMMANDS:
        game.say("dream money")
        error = game.say(declared.name).error
        assert (error is not None and error.code == "blue_sky") == declared.acts, declared.name
    assert all(BY_WORD[word].acts for word in ("run", "confirm", "save", "query", "peek", "auto"))


def test_a_review_is_opened_edited_and_saved_without_a_line(desk):
    game = charging(Game(desk.world))
    assert game.send(RenameInput("amount", "fee")).error.code == "no_review"
    game.send(SaveSkill())
    assert game.is_reviewing
    assert [(field.name, value) for field, value in game.review_inputs()] == [("amount", 5)]
    room = game.send(SaveSkill("fees", (InputEdit("amount", rename="fee"),)))
    assert room.note == "Run it with: guidenav run fees --input fee=..."
    assert not game.is_reviewing


def test_a_sent_text_has_the_limit_of_a_typed_one(desk):
    game, goal = Game(desk.world), "a" * (MAX_GOAL_LENGTH + 1)
    assert game.send(SetGoal(goal)).error == game.say(f"goal {goal}").error
    assert (game.room.error.code, game.room.session_id) == ("too_long", "")


def test_a_word_cannot_be_declared_twice():
    with pytest.raises(ValueError, match="names two commands"):

        @CommandSpec("look", "", "Look again", group="Looking", acts=False)
        class Second(Command, frozen=True):
            pass
