"""A query's skill, run on other values than those that it was made with."""

import pytest

from guidenav.running.keeping.state import RunRequest
from tests.support.databases import sqlite_file

YARD = """
CREATE TABLE branches (id INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE machines (id INTEGER PRIMARY KEY, branch_id INTEGER, status TEXT);
INSERT INTO branches VALUES (1, 'York'), (2, 'Hull');
INSERT INTO machines VALUES (1, 1, 'broken'), (2, 1, 'broken'), (3, 2, 'Hired'), (4, 2, 'broken');
"""


@pytest.fixture
def run(play, tmp_path):
    yard = sqlite_file(tmp_path / "yard.db", YARD).path
    player = play(yard, "goal which branch has the most broken machines")
    player.say(next(exit.id for exit in player.room.options if exit.recommended))
    player.say("1", "save most")
    world = player.game.world
    workflow = world.catalog.get("most").skill.workflow
    return lambda **inputs: world.executor.start(RunRequest("most", "ann", workflow, inputs))


def test_a_test_that_a_subquery_repeats_is_one_input(run):
    assert run().result.rows == [[1, "York", 2]]
    assert run(status="Hired").result.rows == [[2, "Hull", 1]]
    assert not run(status="Hired").warnings


def test_a_read_takes_a_text_in_the_case_that_the_data_has(run):
    outcome = run(status="hired")
    assert outcome.result.rows == [[2, "Hull", 1]]
    assert list(outcome.warnings) == ['"hired" was taken for "Hired".']


def test_a_text_that_no_record_holds_is_warned_of(run):
    (warning,) = run(status="borken").warnings
    assert warning.startswith('No record has the status "borken".') and "broken" in warning
