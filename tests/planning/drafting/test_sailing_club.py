"""Dates and states that say nothing of what is asked. Today is 15 January 2025."""

import pytest

from guidenav.dialects.selection import Attribute, parts_of
from tests.planning.drafting.test_drafter import Library
from tests.planning.drafting.test_own_words import answers, firsts

CLUB = """
CREATE TABLE members (id INTEGER PRIMARY KEY, name TEXT, status TEXT);
CREATE TABLE boats (id INTEGER PRIMARY KEY, name TEXT, year_built INTEGER,
    owner_id INTEGER REFERENCES members (id), insurance_expires DATE);
CREATE TABLE berths (id INTEGER PRIMARY KEY, code TEXT, boat_id INTEGER REFERENCES boats (id));
CREATE TABLE races (id INTEGER PRIMARY KEY, race_date DATE, wind_knots INTEGER);
CREATE TABLE race_entries (id INTEGER PRIMARY KEY, race_id INTEGER REFERENCES races (id),
    boat_id INTEGER REFERENCES boats (id), result TEXT);
CREATE TABLE invoices (id INTEGER PRIMARY KEY, member_id INTEGER REFERENCES members (id),
    category TEXT, status TEXT);
CREATE TABLE duties (id INTEGER PRIMARY KEY, member_id INTEGER REFERENCES members (id),
    attended BOOLEAN);
INSERT INTO members VALUES (1, 'Ann Hale', 'active'), (2, 'Bo Dunn', 'active'),
    (3, 'Cy Webb', 'resigned');
INSERT INTO boats VALUES (1, 'Kestrel', 1990, 1, '2025-06-01'), (2, 'Tern', 1970, 1, '2024-06-01'),
    (3, 'Osprey', 2001, 2, '2025-09-01');
INSERT INTO berths VALUES (1, 'A1', 1), (2, 'A2', NULL);
INSERT INTO races VALUES (1, '2024-05-01', 20), (2, '2024-06-01', 25), (3, '2023-06-01', 5);
INSERT INTO race_entries VALUES (1, 1, 3, 'retired'), (2, 2, 3, 'finished'), (3, 3, 3, 'retired'),
    (4, 1, 1, 'retired');
INSERT INTO invoices VALUES (1, 1, 'subscription', 'paid'), (2, 1, 'subscription', 'unpaid'),
    (3, 2, 'subscription', 'paid'), (4, 2, 'berth', 'unpaid');
INSERT INTO duties VALUES (1, 1, true), (2, 2, false);
"""


@pytest.mark.parametrize(
    ("goal", "readings"),
    [
        ("races with wind over 20 knots", [[2]]),
        ("the oldest boat in the club", [[2]]),
        ("which berths are empty", [[2]]),
        ("which berths are occupied", [[1]]),
        ("which boats have expired insurance", [[2]]),
        ("how many times has Osprey retired", [[2]]),
        ("how many races did Osprey enter last year", [[2]]),
        ("who missed a duty", [[2]]),
        ("who hasn't paid their subscription", [[1], [3]]),
    ],
)
def test_the_readings_are_the_fair_ones(opened, goal, readings):
    with opened(CLUB) as world:
        assert [*map(firsts, answers(Library(world), goal))] == readings


@pytest.mark.parametrize("goal", ["who owns Kestrel", "who owns more than one boat"])
def test_a_faint_condition_is_not_added_because_it_changes_nothing_today(opened, goal):
    with opened(CLUB) as world:
        selection = Library(world).draft(goal).selection
    tested = {field.name for field in parts_of(selection.where, Attribute)}
    assert tested.isdisjoint({"status", "insurance_expires"})
