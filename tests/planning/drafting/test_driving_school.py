"""A verb's object says whose status is meant, and an event's period is its own."""

import pytest

from tests.planning.drafting.test_drafter import Library
from tests.planning.drafting.test_own_words import answers, firsts

SCHOOL = """
CREATE TABLE students (id INTEGER PRIMARY KEY, name TEXT, status TEXT);
CREATE TABLE cars (id INTEGER PRIMARY KEY, plate TEXT, transmission TEXT, year INTEGER);
CREATE TABLE lessons (id INTEGER PRIMARY KEY, car_id INTEGER REFERENCES cars (id),
    starts_at TIMESTAMP);
CREATE TABLE tests (id INTEGER PRIMARY KEY, student_id INTEGER REFERENCES students (id),
    kind TEXT, result TEXT);
INSERT INTO students VALUES (1, 'Ann Oak', 'passed'), (2, 'Bo Elm', 'active');
INSERT INTO cars VALUES (1, 'A1', 'automatic', 2019), (2, 'B2', 'manual', 2024);
INSERT INTO lessons VALUES (1, 1, '2024-05-01 09:00'), (2, 2, '2024-05-01 10:00');
INSERT INTO tests VALUES (1, 1, 'theory', 'fail'), (2, 2, 'theory', 'pass');
"""


@pytest.mark.parametrize(
    ("goal", "rows"),
    [
        ("which students passed their theory test", [2]),
        ("how many lessons were in automatic cars in 2024", [1]),
    ],
)
def test_the_first_reading_is_the_true_one(opened, goal, rows):
    with opened(SCHOOL) as world:
        assert firsts(answers(Library(world), goal)[0]) == rows
