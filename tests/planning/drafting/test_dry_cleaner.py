"""A place that both people and their shifts have. Today is 15 January 2025."""

from datetime import date

import pytest

from guidenav.language.goal import read_goal
from guidenav.language.relative import relative_form
from tests.planning.drafting.test_drafter import Library
from tests.planning.drafting.test_own_words import answers, firsts

CLEANER = """
CREATE TABLE branches (id INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE staff (id INTEGER PRIMARY KEY, name TEXT, branch_id INTEGER REFERENCES branches (id));
CREATE TABLE shifts (id INTEGER PRIMARY KEY, staff_id INTEGER REFERENCES staff (id),
    branch_id INTEGER REFERENCES branches (id), shift_date DATE);
CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT, joined_on DATE);
CREATE TABLE tickets (id INTEGER PRIMARY KEY, customer_id INTEGER REFERENCES customers (id));
CREATE TABLE complaints (id INTEGER PRIMARY KEY, ticket_id INTEGER REFERENCES tickets (id),
    raised_on DATE, refund_amount NUMERIC);
INSERT INTO branches VALUES (1, 'Marina'), (2, 'Centre');
INSERT INTO staff VALUES (1, 'Olga', 1), (2, 'Carla', 2);
INSERT INTO shifts VALUES (1, 1, 2, '2024-12-07'), (2, 2, 1, '2024-12-07');
INSERT INTO customers VALUES (1, 'Ben', '2024-02-01'), (2, 'Di', '2020-02-01');
INSERT INTO tickets VALUES (1, 1), (2, 1), (3, 2);
INSERT INTO complaints VALUES (1, 3, '2024-03-01', 5), (2, 3, '2024-04-01', 7);
"""


@pytest.mark.parametrize(
    ("goal", "readings"),
    [
        ("which staff worked at Marina in December", [[2], [1]]),
        ("which customers have complained more than once", [[2]]),
        ("which customers complained last year", [[2], []]),
        ("how much did we refund last year", [[12]]),
    ],
)
def test_the_readings_are_the_fair_ones(opened, goal, readings):
    with opened(CLEANER) as world:
        assert [*map(firsts, answers(Library(world), goal))] == readings


@pytest.mark.parametrize(
    ("today", "bound", "form"),
    [(date(2025, 1, 15), "2025-01-16", "tomorrow"), (date(2024, 12, 31), "2025-01-01", "")],
)
def test_a_bound_at_the_present_moves_unless_a_named_month_ends_there(today, bound, form):
    goal = read_goal("hours worked in December 2024")
    assert relative_form("date", bound, goal, [today], is_bound=True) == form
