"""Questions about records that are in force between two dates. Today is 15 January 2025."""

import pytest

from guidenav.app.runs import run_skill
from tests.planning.drafting.test_drafter import Library
from tests.planning.drafting.test_own_words import answers, firsts
from tests.planning.drafting.test_trade import sure_answers
from tests.support.databases import sqlite_file

KENNELS = """
CREATE TABLE clients (id INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE pets (id INTEGER PRIMARY KEY, client_id INTEGER, name TEXT, species TEXT, breed TEXT,
    microchip_no TEXT, deceased_on DATE);
CREATE TABLE kennels (id INTEGER PRIMARY KEY, name TEXT, nightly_rate NUMERIC);
CREATE TABLE stays (id INTEGER PRIMARY KEY, pet_id INTEGER, kennel_id INTEGER, check_in DATE,
    check_out DATE);
CREATE TABLE vaccinations (id INTEGER PRIMARY KEY, pet_id INTEGER, given_on DATE);
CREATE TABLE invoices (id INTEGER PRIMARY KEY, client_id INTEGER, status TEXT, total NUMERIC);
CREATE TABLE payments (id INTEGER PRIMARY KEY, invoice_id INTEGER, amount NUMERIC);
CREATE TABLE invoice_lines (id INTEGER PRIMARY KEY, invoice_id INTEGER, product_id INTEGER);
CREATE TABLE products (id INTEGER PRIMARY KEY, name TEXT, stock_qty INTEGER, expires_on DATE);
INSERT INTO clients VALUES (1, 'Ann Oak');
INSERT INTO pets VALUES (1, 1, 'Rex', 'dog', 'Pug', 'c1', NULL),
    (2, 1, 'Bo', 'dog', 'Pug', NULL, NULL),
    (3, 1, 'Tia', 'cat', 'Manx', NULL, NULL), (4, 1, 'Ace', 'dog', 'Akita', NULL, '2020-01-01');
INSERT INTO kennels VALUES (1, 'K3', 20);
INSERT INTO stays VALUES (1, 1, 1, '2025-01-10', '2025-01-20'),
    (2, 2, 1, '2024-12-20', '2024-12-27'),
    (3, 3, 1, '2025-02-01', '2025-02-02');
INSERT INTO vaccinations VALUES (1, 1, '2024-01-05'), (2, 2, '2025-01-05');
INSERT INTO invoices VALUES (1, 1, 'paid', 50), (2, 1, 'unpaid', 30);
INSERT INTO payments VALUES (1, 1, 50), (2, 2, 10);
INSERT INTO invoice_lines VALUES (1, 1, 1);
INSERT INTO products VALUES (1, 'Wormer', 0, '2024-01-01'), (2, 'Check-up', NULL, NULL);
"""


@pytest.fixture
def kennels(opened):
    with opened(KENNELS) as world:
        yield world


@pytest.mark.parametrize(
    ("goal", "column"),
    [
        ("stays longer than 7 nights", [1]),
        ("average length of a stay", [6]),
        ("which products are out of stock", [1]),
        ("most common dog breed", ["Pug"]),
        ("vaccinations given in the last year", [2]),
        ("vaccinations given last year", [1]),
    ],
)
def test_the_draft_gives_the_true_rows(kennels, goal, column):
    assert sure_answers(kennels, [goal]) == {goal: column}


@pytest.mark.parametrize(
    ("goal", "readings"),
    [
        ("pets in kennel K3", [[1], [1, 2, 3]]),
        ("pets with a stay on 25 December 2024", [[2], [], []]),
        ("how many dogs do we have", [[3], [2]]),
        ("what percentage of pets are microchipped", [[25]]),
        ("which pets have an expired vaccination", []),
        ("how much do clients owe us in total", [[20]]),
    ],
)
def test_the_readings_are_the_fair_ones(kennels, goal, readings):
    assert [*map(firsts, answers(Library(kennels), goal))] == readings


def test_a_new_value_for_a_pattern_gets_its_wildcards(play, tmp_path):
    world = sqlite_file(tmp_path / "b.db", KENNELS).path
    player = play(world, "goal pets", "query SELECT id FROM pets WHERE name LIKE '%re%'", "save p")
    assert run_skill(player.game.world, "p", {"name": "i"}).result.rows == [[3]]
    assert run_skill(player.game.world, "p", {"name": "%o"}).result.rows == [[2]]
