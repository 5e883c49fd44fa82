"""A skill that was walked toward a relative period is still right when the calendar has moved."""

import sqlite3
from contextlib import closing
from datetime import date, datetime, timedelta

import pytest
import time_machine

from guidenav.app.runs import run_skill
from guidenav.language.goal import read_goal
from guidenav.language.relative import relative_form

WALKED, LATER = datetime(2027, 3, 17, 12), datetime(2027, 4, 20, 12)


@pytest.fixture
def orders(tmp_path):
    """There is one order for each day, at midnight."""
    days = [date(2026, 10, 1) + timedelta(n) for n in range(365)]
    with closing(sqlite3.connect(file := tmp_path / "shop.db")) as database, database:
        database.execute("CREATE TABLE orders (id INTEGER PRIMARY KEY, day DATE, at DATETIME)")
        rows = [(str(day), f"{day} 00:00:00") for day in days]
        database.executemany("INSERT INTO orders (day, at) VALUES (?, ?)", rows)
    return file


@pytest.mark.parametrize(
    ("phrase", "condition", "first", "last"),
    [
        ("of the last 30 days", "day BETWEEN '2027-02-15' AND '2027-03-17'", "03-21", "04-20"),
        ("of the last 30 days", "day >= '2027-02-15'", "03-21", "09-30"),
        ("of the last 30 days", "at >= '2027-02-15 00:00:00'", "03-21", "09-30"),
        ("of this quarter", "day >= '2027-01-01' AND day < '2027-04-01'", "04-01", "06-30"),
        ("of this quarter", "day >= '2027-01-01'", "04-01", "09-30"),
        ("of last month", "day > '2027-01-31' AND day <= '2027-02-28'", "03-01", "03-31"),
        ("before today", "day < '2027-03-17'", "10-01", "04-19"),
        ("older than 30 days", "day < '2027-02-15'", "10-01", "03-20"),
        ("since 2027-01-05", "day BETWEEN '2027-01-05' AND '2027-03-17'", "01-05", "04-20"),
        ("of March 2027", "day >= '2027-03-01' AND day < '2027-04-01'", "03-01", "03-31"),
        ("before 2027-03-17", "day < '2027-03-17'", "10-01", "03-16"),
    ],
)
def test_a_query_moves_with_the_calendar_only_where_the_goal_does(
    play, orders, phrase, condition, first, last
):
    with time_machine.travel(WALKED):
        query = f"query SELECT min(day), max(day) FROM orders WHERE {condition}"
        player = play(orders, f"goal list the orders {phrase}", query)
    with time_machine.travel(WALKED + timedelta(2)):  # it may be saved on another day
        player.say("save recent")
    with time_machine.travel(LATER):
        [row] = run_skill(player.game.world, "recent").result.rows
    assert [day[5:] for day in row] == [first, last]


def test_an_argument_keeps_the_goals_period_as_its_default(play):
    with time_machine.travel(WALKED):
        player = play("acme", "goal list the open opportunities closing this quarter")
        player.take("List the open opportunities")
        note = player.say("set closing=2027-01-01..2027-03-31", "save").note
        assert "closing (period): by default this quarter" in note
        player.say("closing")
    with time_machine.travel(LATER):
        report = run_skill(player.game.world, "closing")
    assert report.resolved == {"closing": "2027-04-01..2027-06-30"}


@pytest.mark.parametrize(
    ("goal", "kind", "value", "form"),
    [
        ("issues updated 2 weeks ago", "datetime", "2 weeks ago", "2 weeks ago"),
        ("tasks due in the next 7 days", "date", "2027-03-25", "in 8 days"),
        ("sales year to date", "date", "2027-01-01", "start of this year"),
        ("overdue invoices", "date", "2027-03-17", "today"),
        ("all invoices", "date", "2027-03-17", ""),
        ("invoices of the last 30 days", "date", "2020-05-05", ""),
        ("invoices due today", "string", "2027-03-17", ""),
        ("invoices of the last 99999999999 days", "date", "2027-01-01", ""),
    ],
)
def test_a_value_is_relative_only_where_a_phrase_leads_to_it(goal, kind, value, form):
    assert relative_form(kind, value, read_goal(goal), [WALKED.date()]) == form


def test_a_bound_at_the_present_day_moves_though_the_goal_names_no_time(play, orders):
    query = f"query SELECT min(day) FROM orders WHERE day >= '{WALKED.date()}'"
    with time_machine.travel(WALKED):
        player = play(orders, "goal list the upcoming orders", query, "save upcoming")
    with time_machine.travel(LATER):
        assert run_skill(player.game.world, "upcoming").result.rows == [[str(LATER.date())]]


def test_a_drafted_skill_still_does_its_goal_next_month(play, orders):
    goal = "how many orders have a day in the last 30 days"
    with time_machine.travel(WALKED):
        assert play(orders, f"auto {goal}", "save recent-orders").room.covered
    with time_machine.travel(LATER):
        player = play(orders, f"goal {goal}")
        assert player.exit("Recent orders").recommended == "a saved skill does this"
        assert "on or after 2027-03-21" in player.take("Recent orders").read_back
