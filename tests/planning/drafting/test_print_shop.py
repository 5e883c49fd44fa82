"""Questions whose words lie close to a schema's names, and mean something else."""

import pytest

from tests.planning.drafting.test_drafter import Library
from tests.planning.drafting.test_own_words import answers, firsts
from tests.planning.drafting.test_trade import sure_answers

SHOP = """
CREATE TABLE employees (id INTEGER PRIMARY KEY, name TEXT, role TEXT);
CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT, phone TEXT,
    sales_rep_id INTEGER REFERENCES employees (id));
CREATE TABLE paper_stock (id INTEGER PRIMARY KEY, name TEXT, sheets_on_hand INTEGER,
    reorder_level INTEGER);
CREATE TABLE quotes (id INTEGER PRIMARY KEY, customer_id INTEGER, valid_until DATE, amount NUMERIC);
CREATE TABLE jobs (id INTEGER PRIMARY KEY, title TEXT, customer_id INTEGER, product_type TEXT,
    status TEXT, ordered_on DATE, due_date DATE);
CREATE TABLE invoices (id INTEGER PRIMARY KEY, customer_id INTEGER, tax NUMERIC, total NUMERIC);
INSERT INTO employees VALUES (1, 'Ann Oak', 'sales'), (2, 'Bo Elm', 'sales');
INSERT INTO customers VALUES (1, 'Acme', '555-1', 1), (2, 'Bolt', '555-2', 2);
INSERT INTO paper_stock VALUES (1, 'Silk', 0, 5), (2, 'Bond', 5, 5), (3, 'Gloss', 9, 5);
INSERT INTO quotes VALUES (1, 1, '2025-01-20', 100), (2, 2, '2025-01-01', 40);
INSERT INTO jobs VALUES (1, 'Menu', 1, 'brochure', 'finishing', '2025-01-01', '2025-01-10'),
    (2, 'Ad', 2, 'brochure', 'cancelled', '2025-01-01', '2025-01-10'),
    (3, 'Map', 2, 'poster', 'completed', '2025-01-01', '2025-01-10'),
    (4, 'Sale', 1, 'flyer', 'cancelled', '2025-01-01', '2025-01-10');
INSERT INTO invoices VALUES (1, 1, 2, 12), (2, 2, 3, 33);
"""


@pytest.fixture
def shop(opened):
    with opened(SHOP) as world:
        yield world


@pytest.mark.parametrize(
    ("goal", "column"),
    [
        ("which jobs are overdue", [1]),
        ("number of customers by sales rep", [1, 2]),
        ("which paper is in stock", [2, 3]),
        ("total sales tax", [5]),
        ("quotes expiring in the next 14 days", [1]),
        ("total revenue", [45]),
    ],
)
def test_the_draft_gives_the_true_rows(shop, goal, column):
    assert sure_answers(shop, [goal]) == {goal: column}


@pytest.mark.parametrize(
    ("goal", "readings"),
    [
        ("customers who ordered brochures but not flyers", [[2], [1]]),
        ("which paper do we need to reorder", [[1, 2], [1]]),
        ("has invoice 1 been paid", []),
    ],
)
def test_the_readings_are_the_fair_ones(shop, goal, readings):
    assert [*map(firsts, answers(Library(shop), goal))] == readings


@pytest.mark.parametrize("goal", ["list the jobs", "phone numbers of customers"])
def test_rows_say_whose_they_are(shop, goal):
    library = Library(shop)
    assert "Acme" in library.rows(library.draft(goal).selection)[0]
