"""A visit that was called off did not take place, and a bill paid in part has been paid towards."""

import pytest

from tests.planning.drafting.test_drafter import Library
from tests.planning.drafting.test_own_words import answers, firsts

GARDENS = """
CREATE TABLE clients (id INTEGER PRIMARY KEY, name TEXT, client_since DATE);
CREATE TABLE visits (id INTEGER PRIMARY KEY, client_id INTEGER REFERENCES clients (id),
    visit_date DATE, status TEXT, price NUMERIC);
CREATE TABLE invoices (id INTEGER PRIMARY KEY, client_id INTEGER REFERENCES clients (id),
    issued_on DATE, status TEXT, total NUMERIC);
CREATE TABLE payments (id INTEGER PRIMARY KEY, invoice_id INTEGER REFERENCES invoices (id),
    amount NUMERIC);
INSERT INTO clients VALUES (1, 'Ann Oak', '2020-01-01'), (2, 'Bo Elm', '2024-01-01'),
    (3, 'Cy Ash', '2021-01-01');
INSERT INTO visits VALUES (1, 1, '2024-12-01', 'completed', 40),
    (2, 1, '2024-12-20', 'cancelled', 40), (3, 2, '2024-12-05', 'cancelled', 30);
INSERT INTO invoices VALUES (1, 1, '2024-03-01', 'paid', 100), (2, 1, '2023-03-01', 'partial', 50),
    (3, 2, '2024-05-01', 'paid', 7);
INSERT INTO payments VALUES (1, 1, 100), (2, 2, 20), (3, 3, 7);
"""


@pytest.fixture
def gardens(opened):
    with opened(GARDENS) as world:
        yield Library(world)


@pytest.mark.parametrize(
    ("goal", "readings"),
    [
        ("how much has Ann Oak paid us", [[120]]),
        ("how much has Ann Oak paid us in total", [[120], [150]]),
        ("which clients have not had a visit", [[3], [2, 3]]),
    ],
)
def test_the_readings_are_the_fair_ones(gardens, goal, readings):
    assert [*map(firsts, answers(gardens, goal))] == readings
