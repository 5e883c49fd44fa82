"""Records that are made on one day for another. Today is 15 January 2025."""

import pytest

from tests.planning.drafting.test_drafter import Library
from tests.planning.drafting.test_own_words import answers, firsts

HIRE = """
CREATE TABLE staff (id INTEGER PRIMARY KEY, name TEXT, role TEXT, hourly_rate NUMERIC);
CREATE TABLE items (id INTEGER PRIMARY KEY, name TEXT, price NUMERIC, quantity_owned INTEGER);
CREATE TABLE bookings (id INTEGER PRIMARY KEY, driver_id INTEGER REFERENCES staff (id),
    occasion TEXT, booked_on DATE, event_date DATE, status TEXT, total NUMERIC,
    delivery_fee NUMERIC);
CREATE TABLE booking_items (booking_id INTEGER, item_id INTEGER, quantity INTEGER);
CREATE TABLE damage_reports (id INTEGER PRIMARY KEY, booking_id INTEGER, item_id INTEGER,
    repair_cost NUMERIC, reported_on DATE);
INSERT INTO staff VALUES (1, 'Tom', 'driver', 10), (2, 'Una', 'driver', 20), (3, 'Bo', 'office', 5);
INSERT INTO items VALUES (1, 'Folding Chair', 3, 200), (2, 'Gazebo', 1, 2);
INSERT INTO bookings VALUES (1, 1, 'wedding', '2023-12-01', '2024-06-01', 'returned', 100, 0),
    (2, 1, 'wedding', '2024-11-01', '2025-03-08', 'confirmed', 200, 5),
    (3, 1, 'wedding', '2024-12-01', '2025-05-01', 'cancelled', 900, 5);
INSERT INTO booking_items VALUES (1, 1, 50), (2, 2, 1);
INSERT INTO damage_reports VALUES (1, 2, 1, 7, '2024-06-02');
"""


@pytest.mark.parametrize(
    ("goal", "readings"),
    [
        ("how many weddings did we do last year", [[1], [2]]),
        ("how many bookings were made last year", [[2]]),
        ("weddings in March 2025", [[2]]),
        ("how many folding chairs do we own", [[200]]),
        ("average hourly rate of our drivers", [[15]]),
        ("average booking total", [[400], [150]]),
        ("how much did repairs cost us last year", [[7]]),
        ("how many bookings had free delivery", [[1]]),
        ("which item gets damaged most often", [[1]]),
    ],
)
def test_the_readings_are_the_fair_ones(opened, goal, readings):
    with opened(HIRE) as world:
        assert [*map(firsts, answers(Library(world), goal))] == readings


def test_a_reading_names_its_way_where_there_are_two(opened):
    with opened(HIRE) as world:
        first, second = Library(world).draft("items for weddings in March 2025").readings
    assert ("booking_items" in first.label, firsts(first.rows)) == (True, [2])
    assert ("damage_reports" in second.label, firsts(second.rows)) == (True, [1])


def test_cheapest_first_keeps_every_row(opened):
    with opened(HIRE) as world:
        assert Library(world).column("list the items cheapest first", 0) == [2, 1]


def test_how_many_never_sums_a_fee(opened):
    with opened(HIRE) as world:
        draft = Library(world).draft("how many deliveries did Tom do")
    assert draft is None or not (draft.is_complete or draft.readings)
