"""Debts, ages and times that come round again, on both engines. Today is 15 January 2025."""

from datetime import date

import pytest
import time_machine

from guidenav import Options, open_world
from guidenav.app.runs import run_skill
from guidenav.planning.drafting import sources
from tests.app.test_prose_lists import follow_signposts
from tests.planning.drafting.test_drafter import Library
from tests.planning.drafting.test_own_words import answers
from tests.support.databases import sqlite_file
from tests.support.worlds import write_world

BORN = date(date.today().year - 30, 1, 1)
"""The engine works an age out by its own clock, which no test can set."""
AGENCY = f"""
CREATE TABLE clients (id INTEGER PRIMARY KEY, name TEXT, client_since DATE);
CREATE TABLE translators (id INTEGER PRIMARY KEY, first_name TEXT, last_name TEXT,
    date_of_birth DATE);
CREATE TABLE projects (id INTEGER PRIMARY KEY, title TEXT,
    translator_id INTEGER REFERENCES translators (id), source_language TEXT, target_language TEXT,
    is_rush BOOLEAN, status TEXT, deadline DATE);
CREATE TABLE meetings (id INTEGER PRIMARY KEY, client_id INTEGER REFERENCES clients (id),
    starts_at TIMESTAMP);
CREATE TABLE invoices (id INTEGER PRIMARY KEY, invoice_number TEXT,
    client_id INTEGER REFERENCES clients (id), amount NUMERIC, status TEXT, issued_on DATE);
CREATE TABLE payments (id INTEGER PRIMARY KEY, invoice_id INTEGER REFERENCES invoices (id),
    amount NUMERIC, status TEXT, paid_on DATE);
INSERT INTO clients VALUES (1, 'Cobalt', '2020-01-01'), (2, 'Birch', '2019-06-01'),
    (3, 'Anna Finch', '2023-01-01');
INSERT INTO translators VALUES (1, 'Anna', 'Weber', '{BORN}'),
    (2, 'Luc', 'Roy', '{BORN.replace(year=BORN.year - 10)}');
INSERT INTO projects VALUES (1, 'Lease', 1, 'German', 'Polish', false, 'delivered', '2025-01-16'),
    (2, 'Menu', 1, 'Polish', 'German', true, 'in_progress', '2025-01-17'),
    (3, 'Manual', 1, 'German', 'Polish', false, 'new', '2025-03-01'),
    (4, 'Deed', 2, 'German', 'Polish', false, 'cancelled', '2024-03-01');
INSERT INTO meetings VALUES (1, 1, '2024-06-01 09:30:00'), (2, 1, '2024-06-02 18:30:00'),
    (3, 3, '2024-06-03 19:00:00');
INSERT INTO invoices VALUES (1, 'INV-1', 1, 100, 'unpaid', '2024-05-01'),
    (2, 'INV-2', 1, 50, 'unpaid', '2025-01-02'), (3, 'INV-3', 2, 80, 'unpaid', '2024-05-01'),
    (4, 'INV-4', 2, 500, 'void', '2024-05-01'), (5, 'INV-5', 3, 70, 'paid', '2024-05-01');
INSERT INTO payments VALUES (1, 1, 30, 'completed', '2024-06-01'),
    (2, 1, 10, 'completed', '2024-07-01'), (3, 3, 80, 'failed', '2024-06-01'),
    (4, 5, 70, 'completed', '2024-06-01');
"""


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.real)])
def agency(request, tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "_LARGE_SECONDS", 30)  # a busy machine must change no draft
    if request.param == "sqlite":
        source = f"sqlite: {sqlite_file(tmp_path / 'agency.db', AGENCY).path}"
    else:
        server = request.getfixturevalue("postgres")
        source = f"postgres: '{server.dsn(server.create(AGENCY))}'"
    path = write_world(tmp_path, f"integrations: {{db: {{{source}}}}}")
    with time_machine.travel(date(2025, 1, 15)), open_world(path, Options(trust=True)) as world:
        yield Library(world)


@pytest.mark.parametrize(
    ("goal", "rows"),
    [
        ("how much are we owed", [[190]]),
        ("how much does Cobalt owe us", [[110]]),
        ("who owes us money", [[1, "Cobalt", 110], [2, "Birch", 80]]),
        ("which clients owe more than 100 in unpaid invoices", [[1, "Cobalt", 110]]),
        ("average age of translators", [[35]]),
        ("how many meetings were at the weekend", [[2]]),
        ("how many meetings on Mondays or Saturdays", [[2]]),
        ("how many meetings after 6pm", [[2]]),
        ("how many meetings start before 18:45", [[2]]),
        ("how many meetings between 6:30 pm and 8pm", [[2]]),
        ("how many morning meetings", [[1]]),
        ("has INV-5 been paid", [["paid"]]),
        ("what is the next deadline for Anna Weber", [["2025-01-17"]]),
        ("how many projects into German", [[1]]),
        ("what share of projects are rush jobs", [[25]]),
        ("how much has Cobalt been billed this year", [[50]]),
    ],
)
def test_some_reading_gives_the_true_rows(agency, goal, rows):
    assert rows in answers(agency, goal)


@pytest.mark.parametrize(
    ("goal", "ids"),
    [
        ("what is Anna Weber working on", {2, 3}),
        ("which projects are due this week", {2}),
        ("who is our longest standing client", {2}),
    ],
)
def test_some_reading_gives_the_true_records(agency, goal, ids):
    assert ids in [{row[0] for row in rows} for rows in answers(agency, goal)]


def test_a_first_name_may_be_of_either_kind_of_person(agency):
    labels = [reading.label for reading in agency.draft("show Anna").readings]
    assert {label.partition(",")[0] for label in labels} == {"clients", "translators"}


def test_payments_that_belong_to_no_bill_are_set_against_all_charges(opened):
    school = """
    CREATE TABLE students (id INTEGER PRIMARY KEY, name TEXT);
    CREATE TABLE lessons (id INTEGER PRIMARY KEY, student_id INTEGER, price NUMERIC, status TEXT);
    CREATE TABLE payments (id INTEGER PRIMARY KEY, student_id INTEGER, amount NUMERIC);
    INSERT INTO students VALUES (1, 'Ann'), (2, 'Bo');
    INSERT INTO lessons VALUES (1, 1, 30, 'completed'), (2, 1, 30, 'cancelled'),
        (3, 2, 30, 'completed');
    INSERT INTO payments VALUES (1, 1, 10), (2, 2, 100);
    """
    with opened(school) as world:
        assert answers(Library(world), "how much are we owed") == [[[20]]]  # Bo's credit is his


def test_goods_that_were_sold_are_counted_by_their_lines(opened):
    shop = """
    CREATE TABLE products (id INTEGER PRIMARY KEY, name TEXT, category TEXT, created_on DATE);
    CREATE TABLE orders (id INTEGER PRIMARY KEY, order_date DATE);
    CREATE TABLE order_lines (order_id INTEGER, product_id INTEGER, quantity INTEGER);
    INSERT INTO products VALUES (1, 'Cot', 'Beds', '2020-01-01'), (2, 'Stool', 'Seats', NULL);
    INSERT INTO orders VALUES (1, '2024-03-01'), (2, '2023-03-01');
    INSERT INTO order_lines VALUES (1, 1, 3), (2, 1, 5), (1, 2, 7);
    """
    with opened(shop) as world:
        assert answers(Library(world), "how many beds did we sell in 2024")[0] == [[3]]


def test_what_is_only_booked_was_not_taken(opened):
    tests = """
    CREATE TABLE tests (id INTEGER PRIMARY KEY, test_date DATE, result TEXT);
    INSERT INTO tests VALUES (1, '2025-01-03', 'pass'), (2, '2025-02-01', NULL);
    """
    with opened(tests) as world:
        assert answers(Library(world), "how many tests were taken in 2025") == [[[2]], [[1]]]


def test_a_skill_for_a_debt_follows_later_payments(play, tmp_path):
    path = sqlite_file(tmp_path / "agency.db", AGENCY).path
    player = play(path, "goal how much does Cobalt owe us", "1")
    follow_signposts(player)
    player.say("save owed")
    sqlite_file(path, "INSERT INTO payments VALUES (9, 3, 5, 'completed', '2025-01-01');")
    assert run_skill(player.game.world, "owed", {"name": "Birch"}).result.rows == [[75]]


SETTLED = """
CREATE TABLE invoices (id INTEGER PRIMARY KEY, status TEXT, due_on DATE);
CREATE TABLE payments (id INTEGER PRIMARY KEY, invoice_id INTEGER REFERENCES invoices (id),
    paid_on DATE);
CREATE TABLE feedback (id INTEGER PRIMARY KEY, rating INTEGER);
INSERT INTO invoices VALUES (1, 'paid', '2024-05-01'), (2, 'paid', '2024-05-01'),
    (3, 'unpaid', '2024-05-01');
INSERT INTO payments VALUES (1, 1, '2024-05-01'), (2, 2, '2024-05-02'), (3, 2, '2024-05-03');
INSERT INTO feedback VALUES (1, 5), (2, 4), (3, 5);
"""


@pytest.mark.parametrize(
    ("goal", "count"), [("how many invoices were paid late", 1), ("how many 5 star ratings", 2)]
)
def test_a_count_goes_by_the_table_that_holds_the_fact(opened, goal, count):
    with opened(SETTLED) as world:
        assert [rows[0][0] for rows in answers(Library(world), goal)] == [count]
