"""A record's own date, flag or quantity goes before a namesake in another table."""

import pytest

from tests.planning.drafting.test_drafter import Library
from tests.planning.drafting.test_own_words import answers, firsts

ROASTERY = """
CREATE TABLE staff (id INTEGER PRIMARY KEY, name TEXT, active BOOLEAN);
CREATE TABLE batches (id INTEGER PRIMARY KEY, roasted_kg INTEGER, passed_qc BOOLEAN);
CREATE TABLE orders (id INTEGER PRIMARY KEY, driver_id INTEGER REFERENCES staff (id),
    promised_on DATE, delivered_on DATE, quantity_kg INTEGER);
CREATE TABLE invoices (id INTEGER PRIMARY KEY, order_id INTEGER REFERENCES orders (id),
    due_on DATE, paid_on DATE);
INSERT INTO staff VALUES (1, 'Omar Oak', 1), (2, 'Lena Elm', 1), (3, 'Cy Ash', 0);
INSERT INTO batches VALUES (1, 50, 1), (2, 60, 1), (3, 70, 0);
INSERT INTO orders VALUES (1, 1, '2023-05-01', '2023-05-01', 2), (2, 2, '2024-05-01', NULL, 3),
    (3, 2, '2023-06-01', '2023-06-01', 4);
INSERT INTO invoices VALUES (1, 1, '2024-01-01', NULL);
"""


@pytest.mark.parametrize(
    ("goal", "readings"),
    [
        ("orders due in 2024", [[2]]),
        ("which orders are overdue", [[2]]),
        ("how many orders did Omar deliver in 2023", [[1]]),
        ("how many batches failed qc", [[1]]),
        ("how many staff do we have", [[3], [2]]),
    ],
)
def test_the_readings_are_the_fair_ones(opened, goal, readings):
    with opened(ROASTERY) as world:
        assert [*map(firsts, answers(Library(world), goal))] == readings


def test_what_is_sold_is_the_quantity_and_no_other_weight(opened):
    with opened(ROASTERY) as world:
        drafted = str(Library(world).draft("total kg sold").selection)
    assert "quantity_kg" in drafted and "roasted_kg" not in drafted
