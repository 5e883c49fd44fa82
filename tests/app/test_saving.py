"""The review and the catalog, as commands."""

import pytest

from guidenav.app.catalog import skill_detail


@pytest.fixture
def player(play, desk):
    player = play(desk.path, "goal open a ticket", "Open a ticket", "Jam", "set pin=hunter2")
    player.take("Charge a fee")
    player.say("set amount=5")
    return player


def test_the_review_lists_the_inputs_and_no_secret(player):
    note = player.say("save").note
    assert "title (string): asked each run; on this walk Jam" in note
    assert "pin" in note
    assert "hunter2" not in note


def test_the_review_renames_defaults_and_fixes(player, desk):
    note = player.say("save", "rename title=topic", "default topic=Leak", "fix amount=").note
    assert "topic (string): by default Leak" in note
    player.say("fee-ticket")
    skill = skill_detail(desk.world.catalog, "fee-ticket")
    assert {field.name: field.default for field in skill.inputs} == {"topic": "Leak", "pin": None}
    assert skill.steps[-1].args["amount"].value == 5


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("rename title=amount", "bad_name"),
        ("rename title=", "usage"),
        ("default amount=many", "bad_value"),
        ("fix pin=", "sensitive"),
        ("fix titel=x", "unknown_input"),
    ],
)
def test_a_bad_edit_is_refused_and_the_earlier_ones_stay(player, line, code):
    before = player.say("save", "default amount=7").note
    assert player.refused(line).code == code
    assert player.say("save").note == before


def test_an_input_set_in_the_review_is_not_taken_for_the_name(player):
    room = player.say("save", "set amount=6")
    assert (room.skill, room.form[0].value) == (None, "6")


def test_skills_lists_what_the_subject_could_use(player, play, desk):
    player.say("save fee-ticket")
    assert player.say("skills fee").note.startswith("fee-ticket: ")
    assert "fee-ticket" not in player.say("skills slots").note
    assert "fee-ticket" not in play(desk.path, "skills", subject="reader").room.note
