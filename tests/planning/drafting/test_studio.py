"""Links that were cancelled, and people who have left. Today is 15 January 2025."""

import pytest

from tests.planning.drafting.test_drafter import Library
from tests.planning.drafting.test_own_words import answers, firsts

STUDIO = """
CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT, town TEXT,
    referred_by INTEGER REFERENCES customers (id));
CREATE TABLE teachers (id INTEGER PRIMARY KEY, name TEXT, left_on DATE);
CREATE TABLE courses (id INTEGER PRIMARY KEY, title TEXT, start_date DATE, end_date DATE);
CREATE TABLE enrolments (id INTEGER PRIMARY KEY, course_id INTEGER REFERENCES courses (id),
    customer_id INTEGER REFERENCES customers (id), status TEXT);
CREATE TABLE firings (id INTEGER PRIMARY KEY, loaded_by INTEGER REFERENCES teachers (id),
    started_on DATE, finished_on DATE);
CREATE TABLE pieces (id INTEGER PRIMARY KEY, firing_id INTEGER REFERENCES firings (id));
CREATE TABLE products (id INTEGER PRIMARY KEY, name TEXT, category TEXT);
CREATE TABLE sales (id INTEGER PRIMARY KEY, customer_id INTEGER REFERENCES customers (id),
    product_id INTEGER REFERENCES products (id), sold_on DATE, quantity INTEGER,
    unit_price NUMERIC);
INSERT INTO customers VALUES (1, 'Amy Tran', 'Bath', 2), (2, 'Ben Reid', 'Wells', NULL),
    (3, 'Cy Holt', 'Bath', 2);
INSERT INTO teachers VALUES (1, 'Tom', '2024-12-01'), (2, 'Nora', NULL);
INSERT INTO courses VALUES (1, 'Wheel', '2024-01-01', '2024-02-01'),
    (2, 'Raku', '2024-03-01', '2024-04-01'), (3, 'Slabs', '2025-01-02', '2025-02-01');
INSERT INTO enrolments VALUES (1, 1, 1, 'confirmed'), (2, 2, 1, 'cancelled'),
    (3, 2, 2, 'cancelled');
INSERT INTO firings VALUES (1, 1, '2024-05-01', '2024-05-02'), (2, 1, '2024-06-01', '2024-06-04'),
    (3, 2, '2024-07-01', '2024-07-03');
INSERT INTO pieces VALUES (1, 1), (2, 1), (3, NULL);
INSERT INTO products VALUES (1, 'Buff', 'clay'), (2, 'Rib', 'tools');
INSERT INTO sales VALUES (1, 1, 1, '2024-12-05', 3, 10), (2, 2, 1, '2024-12-06', 1, 10),
    (3, 2, 2, '2024-12-06', 2, 4);
"""


@pytest.mark.parametrize(
    ("goal", "readings"),
    [
        ("which courses has Amy Tran been on", [[1, 2], [1]]),
        ("which courses is Amy Tran enrolled on", [[1, 2], [1]]),
        ("which customers have never taken a course", [[3], [2, 3]]),
        ("which customers from Bath have never taken a course", [[3]]),
        ("which customers from Wells have never taken a course", [[2], []]),
        ("who loaded the most firings", [[1]]),
        ("who has referred the most customers", [[2]]),
        ("total sales last month", [[48], [3]]),
        ("how many pieces are waiting to be fired", [[1]]),
        ("which town do most of our customers come from", [["Bath"]]),
        ("how long does a firing take on average", [[2]]),
        ("who bought clay but never tools", [[1]]),
    ],
)
def test_the_readings_are_the_fair_ones(opened, goal, readings):
    with opened(STUDIO) as world:
        assert [*map(firsts, answers(Library(world), goal))] == readings


def test_a_course_is_running_though_nobody_is_on_it(opened):
    with opened(STUDIO) as world:
        assert firsts(answers(Library(world), "which courses are running right now")[0]) == [3]
