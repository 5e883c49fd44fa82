"""Questions about orders, bills and stock, over a schema that declares no references."""

from tests.planning.drafting.test_drafter import Library
from tests.planning.drafting.test_own_words import answers, firsts

TRADE = """
CREATE TABLE depot (id INTEGER PRIMARY KEY, name TEXT, capacity_pallets INTEGER);
CREATE TABLE rep (id INTEGER PRIMARY KEY, name TEXT, is_active INTEGER);
CREATE TABLE supplier (id INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE customer (id INTEGER PRIMARY KEY, name TEXT, status TEXT, rep_id INTEGER,
    auto_renew BOOLEAN, credit_limit NUMERIC, leave_reason TEXT);
CREATE TABLE product (id INTEGER PRIMARY KEY, name TEXT, unit_cost NUMERIC, qty_on_hand INTEGER,
    supplier_id INTEGER);
CREATE TABLE purchase_order (id INTEGER PRIMARY KEY, supplier_id INTEGER, total_cost NUMERIC);
CREATE TABLE sales_order (id INTEGER PRIMARY KEY, customer_id INTEGER, status TEXT, comment TEXT,
    order_date DATE, promised_date DATE, delivered_date DATE,
    origin_depot_id INTEGER, destination_depot_id INTEGER);
CREATE TABLE order_line (id INTEGER PRIMARY KEY, sales_order_id INTEGER, product_id INTEGER,
    qty INTEGER, unit_price NUMERIC, line_total NUMERIC);
CREATE TABLE claim (id INTEGER PRIMARY KEY, sales_order_id INTEGER, status TEXT);
INSERT INTO depot VALUES (1, 'Hull', 10), (2, 'Leeds', 30);
INSERT INTO rep VALUES (1, 'Dee Fox', 1), (2, 'Eli Roe', 0);
INSERT INTO supplier VALUES (1, 'Mills');
INSERT INTO customer VALUES (1, 'Ann Oak', 'active', 2, 1, 2020, NULL),
    (2, 'Bo Elm', 'lapsed', 1, 0, 5000, 'moved'), (3, 'Cy Ash', 'active', 1, 1, 9000, NULL);
INSERT INTO product VALUES (1, 'Flour', 2, 0, 1), (2, 'Sugar', 3, 5, 1);
INSERT INTO purchase_order VALUES (1, 1, 700);
INSERT INTO sales_order VALUES
    (1, 1, 'delivered', 'box was damp', '2024-12-01', '2024-12-05', '2024-12-15', 1, 2),
    (2, 1, 'backordered', NULL, '2025-01-02', '2025-01-20', NULL, 2, 1),
    (3, 2, 'delivered', NULL, '2024-06-01', '2024-06-05', '2024-06-06', 2, 1);
INSERT INTO order_line VALUES (1, 1, 1, 2, 5, 10), (2, 1, 2, 4, 5, 20), (3, 2, 1, 3, 10, 30),
    (4, 3, 2, 1, 30, 30);
INSERT INTO claim VALUES (1, 1, 'open'), (2, 3, 'open');
"""
BILLS = """
CREATE TABLE client (id INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE invoice (id INTEGER PRIMARY KEY, client_id INTEGER REFERENCES client (id),
    status TEXT, amount NUMERIC, issued_on DATE, due_on DATE, paid_on DATE);
INSERT INTO client VALUES (1, 'Ann Oak'), (2, 'Bo Elm');
INSERT INTO invoice VALUES (1, 1, 'paid', 100, '2024-01-01', '2024-02-01', '2024-01-11'),
    (2, 1, 'void', 900, '2024-01-01', '2024-02-01', NULL),
    (3, 1, 'sent', 40, '2024-01-01', '2024-02-01', NULL),
    (4, 2, 'sent', 70, '2025-01-01', '2025-01-10', NULL);
"""


def sure_answers(world, goals):
    library = Library(world)
    drafts = {goal: library.draft(goal) for goal in goals}
    return {g: d.is_complete and firsts(library.rows(d.selection)) for g, d in drafts.items()}


def test_the_words_around_a_name_settle_it(opened):
    true = {
        "backordered orders": [2],
        "customers with more than 1 order": [1],
        "active customers": [1, 3],
        "inactive reps": [2],
        "customers with auto renew off": [2],
        "customers with a credit limit between 2000 and 2050": [1],
        "most common leave reason": ["moved"],
        "sales orders from Hull to Leeds": [1],
        "total depot capacity": [40],
        "products in stock": [2],
        "products that are out of stock": [1],
        "how many units of Flour did we sell": [5],
        "sales orders delivered more than 5 days late": [1],
        "sales orders that mention damp": [1],
        "how many sales orders in December": [1],
        "average sales order value": [30],
        # The claim is on another order than the one that waits.
        "customers with a backordered order and an open claim": [1],
    }
    with opened(TRADE) as world:
        assert sure_answers(world, true) == true


def test_sales_are_the_money_of_the_lines_sold(opened):
    with opened(TRADE) as world:
        assert [[90]] in answers(Library(world), "total sales")
        assert [[3]] not in answers(Library(world), "total sales")


def test_a_void_bill_is_neither_overdue_nor_owed(opened):
    true = {
        "unpaid invoices": [3, 4],
        "outstanding invoices": [3, 4],
        "invoices more than 30 days overdue": [3],
        "average days to get paid": [10],
    }
    with opened(BILLS) as world:
        assert sure_answers(world, true) == true
        assert answers(Library(world), "how much does Ann Oak owe us") == [[[40]]]
        assert [*map(firsts, answers(Library(world), "which client owes the most"))] == [[2]]


BOOKSHOP = """
CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE books (id INTEGER PRIMARY KEY, title TEXT, genre TEXT, price NUMERIC, stock INTEGER);
CREATE TABLE orders (id INTEGER PRIMARY KEY, customer_id INTEGER, status TEXT, ordered_on DATE,
    shipping_fee NUMERIC);
CREATE TABLE order_items (id INTEGER PRIMARY KEY, order_id INTEGER, book_id INTEGER,
    quantity INTEGER, unit_price NUMERIC);
CREATE TABLE tickets (id INTEGER PRIMARY KEY, customer_id INTEGER, status TEXT);
CREATE TABLE departments (id INTEGER PRIMARY KEY, name TEXT, budget NUMERIC);
CREATE TABLE employees (id INTEGER PRIMARY KEY, name TEXT, department_id INTEGER, salary NUMERIC);
INSERT INTO customers VALUES (1, 'Ann Oak'), (2, 'Bo Elm'), (3, 'Cy Ash');
INSERT INTO books VALUES (1, 'Fog', 'mystery', 10, 3), (2, 'Ash', 'mystery', 20, 1),
    (3, 'Sun', 'poetry', 5, 2);
INSERT INTO orders VALUES (1, 1, 'delivered', '2024-03-01', 60),
    (2, 2, 'delivered', '2024-05-01', 2), (3, 2, 'shipped', '2025-01-02', 2);
INSERT INTO order_items VALUES (1, 1, 1, 2, 10), (2, 2, 1, 4, 10), (3, 2, 3, 4, 5), (4, 3, 3, 2, 5);
INSERT INTO tickets VALUES (1, 1, 'open'), (2, 1, 'pending'), (3, 2, 'closed');
INSERT INTO departments VALUES (1, 'Shop', 100), (2, 'Office', 50);
INSERT INTO employees VALUES (1, 'Dee Fox', 1, 60), (2, 'Eli Roe', 1, 70), (3, 'Gus Hay', 2, 55);
"""


def test_an_order_is_worth_its_lines_and_a_book_its_price(opened):
    true = {
        "orders over 50 dollars": [2],
        "average order value": [30],
        "mystery books under 15 pounds": [1],
        "total value of the stock": [60],
    }
    with opened(BOOKSHOP) as world:
        assert sure_answers(world, true) == true


def test_all_of_someones_records_means_some_and_no_others(opened):
    true = {
        "customers whose orders have all been delivered": [1],
        "customers where every order was delivered": [1],
    }
    with opened(BOOKSHOP) as world:
        assert sure_answers(world, true) == true


def test_a_value_that_the_data_has_takes_in_no_kindred_one(opened):
    with opened(BOOKSHOP) as world:
        assert sure_answers(world, ["open tickets"]) == {"open tickets": [1]}


def test_many_records_are_not_compared_one_by_one_with_their_parent_unasked(opened):
    goal = "departments whose salaries exceed their budget"
    with opened(BOOKSHOP) as world:
        assert not Library(world).draft(goal).is_complete
