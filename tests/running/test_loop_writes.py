"""What a write in a loop takes from its item, and what its guard compares."""

import sqlite3
from contextlib import closing

import pytest

from tests.support.worlds import write_world

SCRIPT = """
    CREATE TABLE unit (id INTEGER PRIMARY KEY, name TEXT NOT NULL, rent REAL);
    CREATE TABLE inspection (id INTEGER PRIMARY KEY, unit_id INTEGER NOT NULL REFERENCES unit,
        kind TEXT, notes TEXT, due_on DATE);
    CREATE TABLE notice (id INTEGER PRIMARY KEY, unit_id INTEGER NOT NULL REFERENCES unit,
        text TEXT NOT NULL);
    CREATE TABLE job (id INTEGER PRIMARY KEY, unit_id INTEGER NOT NULL REFERENCES unit,
        title TEXT NOT NULL);
    INSERT INTO unit VALUES (1, 'U1', 700), (2, 'U2', 900);
    INSERT INTO inspection VALUES (1, 1, 'gas', '', NULL), (2, 2, 'routine', 'old', '2020-01-01');
    INSERT INTO notice VALUES (1, 2, 'Gala');
    INSERT INTO job VALUES (1, 2, 'Boiler');
"""
GUARD = "Only if it is missing"


@pytest.fixture
def for_each_unit(play, tmp_path):
    with closing(sqlite3.connect(tmp_path / "s.db")) as connection:
        connection.executescript(SCRIPT)
    world = write_world(tmp_path, "name: s\nintegrations: {s: {sqlite: s.db, writable: ['*']}}")

    def walk(goal, *lines):
        return play(world, f"goal {goal}").walk("List units", "each", *lines)

    return walk


def still_open(player):
    return [phrase.text for phrase in player.room.phrases if phrase.state == "open"]


@pytest.mark.parametrize(
    "lines",
    [
        ("Create an inspection", "set kind=routine", "set notes=new", "set due_on=today"),
        ("Create a notice", "set text=Gala"),
        ("Create a job", "set title=Boiler"),
    ],
)
def test_a_guard_skips_only_the_item_that_has_the_same_record(for_each_unit, lines):
    player = for_each_unit("add what is lacking", *lines, GUARD, "end", "run")
    states = {o.item: o.state for o in player.say("confirm").outcomes if o.effect != "read"}
    assert states == {"U1": "done", "U2": "skipped"}


def test_a_guard_that_compares_less_covers_nothing_and_is_offered_anew(for_each_unit):
    goal = "create a routine inspection for each unit unless it exists"
    player = for_each_unit(goal, "Create an inspection", GUARD, "set kind=routine")
    assert "unless" in still_open(player)
    player.take(GUARD)
    assert still_open(player) == []
    assert player.room.read_back.count("has none with") == 1


def test_a_write_that_takes_nothing_from_the_item_says_so(for_each_unit):
    lines = "Create a notice", "set text=Hi", "set unit_id=1", "end"
    player = for_each_unit('create a notice "Hi" for each unit', *lines)
    assert "takes nothing from each unit: Create a notice" in still_open(player)
    room = player.say("run")
    assert room.message.startswith('"Create a notice" takes nothing from each unit')
    assert {call.item for call in room.preview} == {""}


@pytest.mark.parametrize("link", ["{1.rent}+50", "{1.rent} * 1.1", "{1.rent}-{1.id}"])
def test_arithmetic_in_a_link_is_refused(for_each_unit, link):
    player = for_each_unit("raise the rents", "Edit this unit")
    assert "combine" in str(player.game.say(f"link rent={link}").error)
    assert not player.game.say(f"link name={link}").error


def test_a_time_that_chose_the_records_is_not_hinted_for_the_write(for_each_unit):
    goal = "update the inspections due before today"
    chosen = "List inspections", "Keep only some of them", "due_on", "before", "today", "each"
    player = for_each_unit(goal, f"goal {goal}", *chosen, "Edit this inspection")
    assert "set due_on" not in player.say("set kind=late").message
