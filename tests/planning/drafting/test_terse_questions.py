"""Questions in a few words, whose word order or whose silence once led to the wrong rows."""

import pytest

from guidenav.guide.quest.drafts import proposal_for
from guidenav.language.goal import read_goal
from tests.planning.drafting.test_drafter import Library
from tests.planning.drafting.test_own_words import answers, firsts
from tests.planning.drafting.test_trade import sure_answers

YARD = """
CREATE TABLE branches (id INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE employees (id INTEGER PRIMARY KEY, name TEXT, branch_id INTEGER, left_on DATE);
CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT, phone TEXT, email TEXT);
CREATE TABLE machines (id INTEGER PRIMARY KEY, name TEXT, status TEXT, activated_on DATE,
    next_inspection_due DATE);
CREATE TABLE downtime (id INTEGER PRIMARY KEY, machine_id INTEGER, kind TEXT, minutes INTEGER);
CREATE TABLE rentals (id INTEGER PRIMARY KEY, customer_id INTEGER, branch_id INTEGER, status TEXT,
    start_date DATE, due_date DATE, returned_date DATE);
INSERT INTO branches VALUES (1, 'York'), (2, 'Hull');
INSERT INTO employees VALUES (1, 'Dee Fox', 1, NULL), (2, 'Eli Roe', 1, '2024-01-01');
INSERT INTO customers VALUES (1, 'Oak', NULL, NULL), (2, 'Elm', NULL, 'e@example.com'),
    (3, 'Ash', '555', NULL);
INSERT INTO machines VALUES (1, 'Saw', 'active', '2020-01-01', '2024-12-01'),
    (2, 'Lathe', 'active', '2021-01-01', '2025-06-01'),
    (3, 'Saw', 'idle', '2021-01-01', '2024-11-01');
INSERT INTO downtime VALUES (1, 1, 'inspection', 5), (2, 1, 'fault', 5), (3, 2, 'fault', 90),
    (4, 3, 'fault', 1), (5, 3, 'fault', 1), (6, 3, 'fault', 1);
INSERT INTO rentals VALUES (1, 1, 1, 'done', '2024-12-01', '2024-12-30', '2024-12-21'),
    (2, 2, 1, 'cancelled', '2024-12-05', '2024-12-09', NULL),
    (3, 1, 1, 'cancelled', '2023-01-05', '2023-01-09', NULL),
    (4, 1, 1, 'booked', '2025-03-01', '2025-03-09', NULL),
    (5, 1, 1, 'done', '2023-03-01', '2023-03-02', '2023-03-03'),
    (6, 3, 2, 'cancelled', '2023-03-01', '2023-03-02', NULL);
"""
DESKS = """
CREATE TABLE members (id INTEGER PRIMARY KEY, name TEXT, kind TEXT);
CREATE TABLE checkins (id INTEGER PRIMARY KEY, member_id INTEGER, checked_in_at DATE);
CREATE TABLE categories (id INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE courses (id INTEGER PRIMARY KEY, title TEXT, category_id INTEGER, level TEXT,
    price NUMERIC);
CREATE TABLE orders (id INTEGER PRIMARY KEY, member_id INTEGER, course_id INTEGER, total NUMERIC);
CREATE TABLE invoices (id INTEGER PRIMARY KEY, order_id INTEGER, method TEXT, status TEXT,
    amount NUMERIC, issued_on DATE, paid_on DATE);
INSERT INTO members VALUES (1, 'Maya Patel', 'student'), (2, 'Bo Elm', 'student');
INSERT INTO checkins VALUES (1, 1, '2024-01-01'), (2, 1, '2024-02-01'), (3, 2, '2024-03-01');
INSERT INTO categories VALUES (1, 'Design'), (2, 'Sums');
INSERT INTO courses VALUES (1, 'Ink', 1, 'beginner', 9), (2, 'Type', 1, 'hard', 7),
    (3, 'Add', 2, 'hard', 1);
INSERT INTO orders VALUES (1, 1, 1, 9);
INSERT INTO invoices VALUES (1, 1, 'check', 'paid', 10, '2024-01-01', '2024-01-03'),
    (2, 1, 'card', 'paid', 20, '2024-01-01', '2024-01-05'),
    (3, 1, 'card', 'sent', 5, '2024-01-01', NULL);
"""
WORKS = """
CREATE TABLE purchase_orders (id INTEGER PRIMARY KEY, status TEXT, order_date DATE, due_on DATE);
CREATE TABLE po_lines (id INTEGER PRIMARY KEY, purchase_order_id INTEGER, qty INTEGER);
CREATE TABLE batches (id INTEGER PRIMARY KEY, qty_produced INTEGER, batch_date DATE);
CREATE TABLE invoices (id INTEGER PRIMARY KEY, status TEXT, amount NUMERIC);
CREATE TABLE payments (id INTEGER PRIMARY KEY, invoice_id INTEGER, amount NUMERIC, paid_on DATE);
CREATE TABLE charges (id INTEGER PRIMARY KEY, is_billable INTEGER, billed_on DATE);
CREATE TABLE bookings (id INTEGER PRIMARY KEY, booked_at DATE);
CREATE TABLE tickets (id INTEGER PRIMARY KEY, booking_id INTEGER, price NUMERIC, scanned_at DATE);
INSERT INTO purchase_orders VALUES (1, 'open', '2024-12-01', '2024-12-09'),
    (2, 'received', '2024-12-01', '2024-12-09'), (3, 'cancelled', '2024-12-01', '2024-12-09');
INSERT INTO po_lines VALUES (1, 1, 500);
INSERT INTO batches VALUES (1, 7, '2024-12-02'), (2, 4, '2024-12-03'), (3, 9, '2024-01-03');
INSERT INTO invoices VALUES (1, 'unpaid', 100), (2, 'paid', 10);
INSERT INTO payments VALUES (1, 1, 40, '2024-12-01'), (2, 2, 10, '2024-12-01');
INSERT INTO charges VALUES (1, 1, NULL), (2, 0, '2024-01-01');
INSERT INTO bookings VALUES (1, '2024-12-05'), (2, '2024-10-05');
INSERT INTO tickets VALUES (1, 1, 5, NULL), (2, 1, 5, NULL), (3, 2, 5, '2024-12-20');
"""


@pytest.mark.parametrize(
    ("script", "goal", "column"),
    [
        (YARD, "active machines count", [2]),
        (YARD, "rentals per branch 2024", [1]),
        (YARD, "machines overdue for inspection", [1, 3]),
        (YARD, "customers with no phone or email", [1]),
        (YARD, "rentals returned early", [1]),
        (YARD, "which branches cancelled a rental", [1, 2]),
        (DESKS, "latest check-in for Maya Patel", [2]),
        (DESKS, "how many times did Maya Patel check in", [2]),
        (DESKS, "the cheapest design course", [2]),
        (DESKS, "which students have bought beginner courses", [1]),
        (DESKS, "on average, how many days does it take for an invoice to get paid", [3]),
        (DESKS, "paid invoices total", [30]),
        (WORKS, "how many units did we produce last month", [11]),
    ],
    ids=lambda each: each if isinstance(each, str) and "\n" not in each else "",
)
def test_it_is_answered_without_a_question(opened, script, goal, column):
    with opened(script) as world:
        assert sure_answers(world, [goal]) == {goal: column}


@pytest.mark.parametrize(
    ("script", "goal", "column"),
    [
        (YARD, "which machine had the most downtime", [2]),
        (YARD, "which branch has the highest cancellation rate", [2]),
        (YARD, "how many rentals have not been returned", [1]),
        (YARD, "customers who have not rented anything in the last 6 months", [2, 3]),
        (YARD, "when was the last rental", [2]),
        (YARD, "rentals longer than 14 days", [1]),
        (WORKS, "which purchase orders are overdue", [1]),
        (YARD, "the next rental", [4]),
        (DESKS, "unused courses", [2, 3]),
        (WORKS, "unbilled charges", [1]),
        (WORKS, "how many tickets did we sell last month", [2]),
    ],
    ids=lambda each: each if isinstance(each, str) and "\n" not in each else "",
)
def test_the_right_reading_is_among_those_offered(opened, script, goal, column):
    with opened(script) as world:
        assert not Library(world).draft(goal).is_complete
        assert column in map(firsts, answers(Library(world), goal))


def test_those_who_left_need_not_be_counted_as_working(opened):
    with opened(YARD) as world:
        found = answers(Library(world), "how many employees work at each branch")
        assert [rows[0][-1] for rows in found] == [2, 1]


def test_a_name_that_two_records_share_may_be_one_group(opened):
    with opened(YARD) as world:
        found = answers(Library(world), "top 2 machine names by number of downtime")
        assert [["Saw", 5], ["Lathe", 1]] in found


def test_a_bill_that_is_partly_paid_is_not_owed_in_full(opened):
    with opened(WORKS) as world:
        assert [[100]] not in answers(Library(world), "how much are we owed")


def test_a_skill_keeps_the_ties_that_come_later(opened):
    with opened(DESKS) as world:
        assert Library(world).draft("the cheapest course").selection.keeps_ties


PRESS = """
CREATE TABLE customers (id INTEGER PRIMARY KEY, company_name TEXT, email TEXT);
CREATE TABLE books (id INTEGER PRIMARY KEY, title TEXT, pub_date DATE);
CREATE TABLE sales (id INTEGER PRIMARY KEY, book_id INTEGER, customer_id INTEGER, channel TEXT,
    copies INTEGER, net_amount NUMERIC, sold_on DATE, thanked_on DATE);
CREATE TABLE returns (id INTEGER PRIMARY KEY, sale_id INTEGER, copies INTEGER);
INSERT INTO customers VALUES (1, 'Oak Books', 'o@example.com'), (2, 'Elm Books', 'e@example.com');
INSERT INTO books VALUES (1, 'Old', '2020-01-01'), (2, 'New', '2024-01-01');
INSERT INTO sales VALUES (1, 1, 1, 'click and collect', 9, 90, '2024-03-01', '2025-01-02'),
    (2, 2, 1, 'post', 2, 20, '2024-03-01', NULL), (3, 2, 2, 'post', 50, 500, '2025-01-03', NULL);
INSERT INTO returns VALUES (1, 1, 1);
"""


@pytest.mark.parametrize(
    ("goal", "row"),
    [
        ("which book sold the most copies last year", [1, "Old", 9]),
        ("what were our net sales in 2024", [110]),
        ("customers with more than 1 sale", [1, "Oak Books", 2]),
    ],
)
def test_the_figure_and_its_period_are_those_of_the_sales(opened, goal, row):
    with opened(PRESS) as world:
        assert answers(Library(world), goal)[0] == [row]


def test_a_record_with_no_name_is_shown_with_its_parents(opened):
    with opened(PRESS) as world:
        ((row,),) = answers(Library(world), "sales with more than 10 copies")
        assert {"New", "Elm Books"} <= {*row}


@pytest.mark.parametrize(
    "goal", ["how many sales so far this year", "number of click and collect sales"]
)
def test_a_question_is_not_split_into_orders(opened, goal):
    with opened(PRESS) as world:
        assert proposal_for(world.terrain, read_goal(goal), {}).is_complete


HARBOUR = """
CREATE TABLE vessels (id INTEGER PRIMARY KEY, name TEXT, length_m NUMERIC);
CREATE TABLE fuel_sales (id INTEGER PRIMARY KEY, vess_id INTEGER REFERENCES vessels, fuel TEXT,
    litres NUMERIC, sold_at DATE);
INSERT INTO vessels VALUES (1, 'Gull', 20), (2, 'Tern', 9);
INSERT INTO fuel_sales VALUES (1, 1, 'diesel', 30, '2024-12-01'), (2, 1, 'diesel', 5, '2024-12-02');
"""


def test_a_unit_is_read_as_its_column_has_it(opened):
    true = {"vessels over 18m": [1], "diesel litres sold last month": [35]}
    with opened(HARBOUR) as world:
        assert sure_answers(world, true) == true


SCHOOL = """
CREATE TABLE instructors (id INTEGER PRIMARY KEY, name TEXT, hourly_rate NUMERIC);
CREATE TABLE tests (id INTEGER PRIMARY KEY, instructor_id INTEGER, result TEXT);
CREATE TABLE orders (id INTEGER PRIMARY KEY, status TEXT, coupon_code TEXT, shipping_fee NUMERIC,
    order_date DATE, shipped_date DATE);
CREATE TABLE order_lines (id INTEGER PRIMARY KEY, order_id INTEGER, qty INTEGER);
INSERT INTO instructors VALUES (1, 'Dee Fox', 30);
INSERT INTO tests VALUES (1, 1, 'pass'), (2, 1, 'fail');
INSERT INTO orders VALUES (1, 'delivered', 'HELLO10', 5, '2024-11-01', '2025-01-10'),
    (2, 'shipped', NULL, 5, '2025-01-01', '2025-01-14');
INSERT INTO order_lines VALUES (1, 1, 1), (2, 1, 1);
"""


@pytest.mark.parametrize(
    ("goal", "column"),
    [
        ("pass rate", [50]),
        ("orders shipped in the last 30 days", [1, 2]),
        ("how many times has the HELLO10 coupon been used", [1]),
    ],
)
def test_a_field_with_a_like_name_does_not_take_the_word(opened, goal, column):
    with opened(SCHOOL) as world:
        assert firsts(answers(Library(world), goal)[0]) == column
