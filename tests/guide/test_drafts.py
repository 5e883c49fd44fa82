"""A question walked as a newcomer would: by its readings and its signposts."""

import sqlite3
from contextlib import closing

import pytest

from guidenav import run_skill
from guidenav.app.check import check_world
from tests.planning.drafting.test_kinds_and_stock import HIRE
from tests.support.databases import sqlite_file

SHOP = """
CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE invoices (id INTEGER PRIMARY KEY, customer_id REFERENCES customers, amount REAL);
CREATE TABLE payments (id INTEGER PRIMARY KEY, customer_id REFERENCES customers, amount REAL);
INSERT INTO customers VALUES (1, 'Acorn'), (2, 'Birch');
INSERT INTO invoices VALUES (1, 1, 10), (2, 1, 20), (3, 2, 5);
INSERT INTO payments VALUES (1, 1, 1), (2, 2, 5);
"""


@pytest.fixture
def shop_file(tmp_path):
    return sqlite_file(tmp_path / "shop.db", SHOP).path


def follow_signposts(player):
    while not player.room.covered:
        player.say(next(exit.id for exit in player.room.options if exit.recommended))
    return player.room


def readings(room):
    return {exit.label: exit for exit in room.options if exit.kind == "reading"}


def test_an_unknown_word_is_read_as_the_navigator_chooses(play, shop_file):
    player = play(shop_file, "goal revenue by customer")
    offered = readings(player.room)
    assert {label: exit.leads_to for label, exit in offered.items()} == {
        "the sum of invoices.amount": "2 rows: 1, Acorn, 30.0",
        "the sum of payments.amount": "2 rows: 2, Birch, 5.0",
    }
    player.say(offered["the sum of payments.amount"].id)
    assert [row[1:] for row in follow_signposts(player).result.rows] == [["Birch", 5], ["Acorn", 1]]
    assert readings(player.say("back", "back", "back")) == offered


def test_a_reading_is_remembered_only_when_asked_and_until_it_is_dropped(play, shop_file):
    player = play(shop_file, "goal revenue by customer", "1", "goal total revenue")
    player.say(readings(player.room)["the sum of invoices.amount"].id, "remember")
    later = play(shop_file, "goal revenue by customer")
    assert follow_signposts(later).result.rows[0][-1] == 30
    assert readings(later.say("unlearn revenue", "goal revenue by customer"))


def test_declining_the_readings_leads_to_the_steps_and_covers_nothing(play, shop_file):
    player = play(shop_file, "goal revenue by customer", "other")
    assert not readings(player.room)
    player.take("Write the query yourself")
    assert not player.say("1").covered


def test_the_autopilot_chooses_no_reading(play, shop_file):
    room = play(shop_file, "auto revenue by customer").room
    assert readings(room)
    assert "only you can say" in room.note


def test_an_order_is_not_covered_by_listing_its_records(play, shop_file):
    player = play(shop_file, "goal invoice customers with no payments")
    assert not any("every word" in exit.recommended for exit in player.room.options)


def test_a_question_over_two_sources_is_one_exit_and_a_skill_that_reads_anew(play, home):
    player = play("acme", "goal which accounts have no open tickets")
    room = follow_signposts(player)
    assert [line.region for line in room.plan] == ["crm", "support", "core"]
    data = home.world_data("acme")
    with sqlite3.connect(data / "support.v1.db") as database:
        database.execute("ATTACH ? AS crm", [str(data / "crm.v1.db")])
        true = database.execute(
            "SELECT Name FROM Account a WHERE NOT EXISTS"
            " (SELECT 1 FROM ticket WHERE account_id = a.Id AND status = 'open')"
        ).fetchall()
        assert sorted(row[1] for row in room.result.rows) == sorted(name for (name,) in true)
        database.execute("UPDATE ticket SET status = 'closed'")
        (accounts,) = database.execute("SELECT count(*) FROM Account").fetchone()
    assert len(true) < accounts == len(player.say("save quiet", "run").result.rows)


def test_a_subjects_hidden_tables_are_neither_drafted_over_nor_looked_at(play):
    room = play("acme", "goal total overdue amount by customer", subject="sales-rep").room
    assert not readings(room)
    assert not any("every word" in exit.recommended for exit in room.options)


def test_a_worlds_term_settles_a_word_and_a_broken_one_is_reported(play, shop_file, tmp_path):
    world = tmp_path / "world.yaml"
    world.write_text(
        "format: 1\nname: shop\nintegrations: {shop: {sqlite: shop.db}}\n"
        "terms: {revenue: payments.amount, margin: invoices.profit}\n"
    )
    room = follow_signposts(play(str(world), "goal total revenue"))
    assert room.result.rows == [[6]]
    (problem,) = check_world(str(world), None, lambda *_: None).problems
    assert '"margin"' in problem.message


def test_the_opposite_of_a_stored_value_takes_in_the_empty_ones(play, tmp_path):
    script = "CREATE TABLE bills (id INTEGER PRIMARY KEY, status TEXT);"
    script += "INSERT INTO bills (status) VALUES ('paid'), ('sent'), (NULL);"
    player = play(sqlite_file(tmp_path / "bills.db", script).path, "goal how many unpaid bills")
    assert follow_signposts(player).result.rows == [[2]]


def test_every_within_a_clause_is_a_condition_that_no_list_meets(play, shop_file):
    player = play(shop_file, "goal which customers have every invoice")
    room = player.say(
        "query SELECT * FROM customers WHERE id IN (SELECT customer_id FROM invoices)"
    )
    assert any("every" in phrase.text and phrase.state == "open" for phrase in room.phrases)


@pytest.mark.parametrize(
    ("goal", "answer"), [("total nights booked by guests from Peru", 5), ("how many no shows", 1)]
)
def test_a_word_that_is_also_a_column_or_a_verb_is_read_by_its_place(play, tmp_path, goal, answer):
    script = """
    CREATE TABLE guests (id INTEGER PRIMARY KEY, name TEXT, country TEXT);
    CREATE TABLE bookings (
        id INTEGER PRIMARY KEY, guest_id REFERENCES guests, status TEXT, nights INT, total REAL
    );
    INSERT INTO guests VALUES (1, 'Ann', 'Peru'), (2, 'Bo', 'Chad');
    INSERT INTO bookings VALUES
        (1, 1, 'kept', 2, 80), (2, 1, 'kept', 3, 90), (3, 2, 'no_show', 1, 9);
    """
    player = play(sqlite_file(tmp_path / "inn.db", script).path, f"goal {goal}")
    assert follow_signposts(player).result.rows == [[answer]]


@pytest.mark.parametrize(
    ("goal", "cell"),
    [("phone number for Oak Roofing", "555-1"), ("equipment that has never been hired", "Drill")],
)
def test_a_question_may_open_with_a_word_that_is_also_a_verb(play, tmp_path, goal, cell):
    player = play(sqlite_file(tmp_path / "hire.db", HIRE).path, f"goal {goal}")
    (row,) = follow_signposts(player).result.rows
    assert cell in row


def test_a_skill_shows_a_tie_that_came_about_after_it_was_saved(play, tmp_path):
    file = sqlite_file(tmp_path / "hire.db", HIRE).path
    player = play(file, "goal which depot has the most hires")
    assert len(follow_signposts(player).result.rows) == 1
    player.say("save busiest")
    with closing(sqlite3.connect(file)) as database, database:
        database.execute("INSERT INTO hires (depot_id) VALUES (2)")
    assert len(run_skill(player.game.world, "busiest").result.rows) == 2
