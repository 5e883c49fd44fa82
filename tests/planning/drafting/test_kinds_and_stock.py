"""Questions whose words fit two things: a kind and its members, what is held and what was sold."""

import pytest

from tests.planning.drafting.test_drafter import Library
from tests.planning.drafting.test_own_words import answers, firsts
from tests.planning.drafting.test_trade import sure_answers

CAFE = """
CREATE TABLE categories (id INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE products (id INTEGER PRIMARY KEY, name TEXT, category_id INTEGER, price NUMERIC,
    cost NUMERIC, updated_on DATE);
CREATE TABLE stock (id INTEGER PRIMARY KEY, product_id INTEGER, qty_on_hand INTEGER,
    min_qty INTEGER);
CREATE TABLE plans (id INTEGER PRIMARY KEY, name TEXT, monthly_fee NUMERIC);
CREATE TABLE members (id INTEGER PRIMARY KEY, name TEXT, plan_id INTEGER, country TEXT, phone TEXT,
    email TEXT, email_verified INTEGER, cancelled_on DATE);
CREATE TABLE sales_orders (id INTEGER PRIMARY KEY, member_id INTEGER, channel TEXT, status TEXT,
    order_date DATE);
CREATE TABLE order_lines (id INTEGER PRIMARY KEY, sales_order_id INTEGER, product_id INTEGER,
    qty INTEGER, unit_price NUMERIC);
CREATE TABLE classes (id INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE visits (id INTEGER PRIMARY KEY, class_id INTEGER, class_date DATE, status TEXT,
    rating INTEGER);
INSERT INTO categories VALUES (7, 'Desserts'), (8, 'Mains');
INSERT INTO products VALUES (1, 'Tart', 7, 4, 3, '2024-01-01'), (2, 'Flan', 7, 5, 1, '2025-01-01'),
    (3, 'Stew', 8, 9, 2, '2025-01-01');
INSERT INTO stock VALUES (1, 1, 0, 2), (2, 2, 6, 2), (3, 2, 5, 9);
INSERT INTO plans VALUES (1, 'Basic', 10), (2, 'Plus', 25);
INSERT INTO members VALUES (1, 'Ann Oak', 1, 'Peru', '555-1', 'a@example.com', 1, NULL),
    (2, 'Bo Elm', 1, 'Peru', '555-2', 'b@example.com', 0, '2024-05-01'),
    (3, 'Cy Ash', 2, 'Chile', NULL, NULL, 1, NULL);
INSERT INTO sales_orders VALUES (1, 1, 'phone', 'paid', '2025-01-02'),
    (2, 1, 'phone', 'failed', '2025-01-03'), (3, 2, 'web', 'paid', '2024-01-03');
INSERT INTO order_lines VALUES (1, 1, 2, 3, 5), (2, 3, 2, 1, 5);
INSERT INTO classes VALUES (4, 'Baking'), (5, 'Brewing');
INSERT INTO visits VALUES (1, 4, '2024-01-01', 'no_show', 5), (2, 4, '2024-01-08', 'no_show', 1),
    (3, 5, '2024-01-08', 'attended', 4);
"""


@pytest.fixture
def cafe(opened):
    with opened(CAFE) as world:
        yield world


@pytest.mark.parametrize(
    ("goal", "column"),
    [
        ("what desserts do we have", [1, 2]),
        ("the cheapest dessert", [1]),
        ("products we have in stock", [2]),
        ("how many units of Flan do we have", [11]),
        ("how many units of Flan did we sell", [4]),
        ("how many orders came in by phone this year", [2]),
        ("members who haven't verified their email", [2]),
        ("cancellations by country", ["Peru"]),
        ("no-shows by class", [4]),
        ("which class has the best average rating", [5]),
        ("products not updated in over 6 months", [1]),
        ("what percentage of phone orders failed", [50]),
    ],
)
def test_the_other_words_say_which_is_meant(cafe, goal, column):
    assert sure_answers(cafe, [goal]) == {goal: column}


def test_a_parents_number_may_count_once_for_each_child(cafe):
    assert answers(Library(cafe), "total monthly fees of members in Peru") == [[[20]], [[10]]]


def test_so_far_is_no_abbreviation(cafe):
    assert [[15]] in answers(Library(cafe), "sales so far this year")


def test_nothing_is_sought_below_the_least_value(cafe):
    assert [] not in answers(Library(cafe), "stock below minimum qty")


FLEET = """
CREATE TABLE vans (id INTEGER PRIMARY KEY, name TEXT, status TEXT, lease TEXT, bought_on DATE);
CREATE TABLE fuel_purchases (id INTEGER PRIMARY KEY, van_id INTEGER, litres NUMERIC);
INSERT INTO vans VALUES (1, 'Red', 'hired', 'annual', '2024-01-01'),
    (2, 'Blue', 'parked', 'monthly', '2024-02-01');
INSERT INTO fuel_purchases VALUES (1, 1, 60), (2, 1, 60), (3, 2, 110);
"""


@pytest.mark.parametrize(
    ("goal", "column"),
    [
        ("vans that used more than 100 litres of fuel", [1, 2]),
        ("annual vans", [1]),
        ("vans that have never been hired", [2]),
    ],
)
def test_what_may_mean_something_else_is_asked_about(opened, goal, column):
    with opened(FLEET) as world:
        assert not Library(world).draft(goal).is_complete
        assert column in map(firsts, answers(Library(world), goal))


HIRE = """
CREATE TABLE depots (id INTEGER PRIMARY KEY, name TEXT, opened_on DATE);
CREATE TABLE staff (id INTEGER PRIMARY KEY, name TEXT, role TEXT, left_on DATE);
CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT, phone TEXT, on_stop BOOLEAN);
CREATE TABLE equipment (id INTEGER PRIMARY KEY, name TEXT, daily_rate NUMERIC,
    purchase_price NUMERIC);
CREATE TABLE hires (id INTEGER PRIMARY KEY, depot_id INTEGER, equipment_id INTEGER, kind TEXT,
    hire_date DATE);
CREATE TABLE invoices (id INTEGER PRIMARY KEY, customer_id INTEGER, status TEXT, amount NUMERIC,
    due_on DATE);
INSERT INTO depots VALUES (1, 'York', '2020-01-01'), (2, 'Hull', '2020-01-01');
INSERT INTO staff VALUES (1, 'Dee Fox', 'driver', NULL), (2, 'Eli Roe', 'driver', '2024-01-01');
INSERT INTO customers VALUES (1, 'Oak Roofing', '555-1', 0), (2, 'Elm Paving', '555-2', 1);
INSERT INTO equipment VALUES (1, 'Digger', 80, 9000), (2, 'Drill', 120, 90);
INSERT INTO hires VALUES (1, 1, 1, 'collection', '2024-12-02'), (2, 1, 1, 'drop', '2024-12-03'),
    (3, 2, 1, 'drop', '2024-01-03');
INSERT INTO invoices VALUES (1, 1, 'unpaid', 50, '2024-01-01'), (2, 1, 'paid', 9, '2024-01-01'),
    (3, 1, 'written_off', 900, '2024-01-01'), (4, 2, 'unpaid', 30, '2024-01-01'),
    (5, 2, 'unpaid', 30, '2025-03-01');
"""


def test_a_rate_a_period_and_a_debt_are_those_of_the_right_records(opened):
    true = {
        "how many hires did the York depot do last month": [2],
        "equipment under £100 a day": [1],
        "invoices more than 60 days overdue": [1, 4],
        "customers on stop": [2],
    }
    with opened(HIRE) as world:
        assert sure_answers(world, true) == true
        assert [[1]] in answers(Library(world), "how many collections at the York depot last month")
        assert answers(Library(world), "how many drivers do we have") == [[[2]], [[1]]]
        assert firsts(answers(Library(world), "who owes us the most")[0]) == [2]
