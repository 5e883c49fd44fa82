"""Questions in the words of a garage's staff, over a schema that spells few of them."""

from datetime import date

import pytest
import time_machine

from guidenav import Options, open_world
from guidenav.language.goal import read_goal
from guidenav.planning.drafting import sources
from tests.planning.drafting.test_drafter import Library
from tests.support.databases import sqlite_file

GARAGE = """
CREATE TABLE customer (cust_id INTEGER PRIMARY KEY, cust_nm TEXT, cust_typ TEXT, cust_country TEXT,
    cust_allergies TEXT, cust_hold_flg TEXT, cust_created_dt TEXT);
CREATE TABLE technician (id INTEGER PRIMARY KEY, name TEXT, cert_exp_dt DATE, deleted_at DATE);
CREATE TABLE work_order (wo_id INTEGER PRIMARY KEY, wo_stat TEXT, wo_dt DATE, wo_tot_amt NUMERIC,
    wo_cmpl_dt DATE, wo_mins INTEGER, wo_cust_id INTEGER REFERENCES customer (cust_id),
    wo_tech_id INTEGER REFERENCES technician (id));
CREATE TABLE part (id INTEGER PRIMARY KEY, name TEXT, stock INTEGER, reorder_level INTEGER);
CREATE TABLE part_use (id INTEGER PRIMARY KEY, kind TEXT, quantity INTEGER,
    part_id INTEGER REFERENCES part (id), wo_id INTEGER REFERENCES work_order (wo_id));
CREATE TABLE bay (id INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE posting (id INTEGER PRIMARY KEY, ended_on DATE, bay_id INTEGER REFERENCES bay (id),
    technician_id INTEGER REFERENCES technician (id));
INSERT INTO customer VALUES (1, 'Ann Oak', 'COM', 'CA', 'latex', 'N', '2024-02-01'),
    (2, 'Bo Elm', 'RES', 'FR', 'latex, nickel', 'Y', '2020-01-01'),
    (3, 'Cy Ash', 'RES', 'CA', NULL, 'N', '2020-01-01');
INSERT INTO technician VALUES (1, 'Dee Fox', '2025-01-01', NULL),
    (2, 'Eli Roe', '2026-01-01', NULL), (3, 'Gus Hay', '2026-01-01', '2024-01-01');
INSERT INTO work_order VALUES (1, 'COMPLETED', '2024-03-04', 100, '2024-03-06', 60, 2, 1),
    (2, 'CANCELLED', '2024-03-10', 900, NULL, 0, 3, 1),
    (3, 'ON_HOLD', '2025-02-03', 50, NULL, 30, 2, 2),
    (4, 'NO_SHOW', '2025-02-04', 0, NULL, 0, 1, 2),
    (5, 'COMPLETED', '2025-03-03', 70, '2025-03-07', 90, 2, 2);
INSERT INTO part VALUES (1, 'Brake pad, front', 2, 5), (2, 'Wiper blade', 9, 5);
INSERT INTO part_use VALUES (1, 'refit', 4, 1, 1), (2, 'refit', 2, 1, 5), (3, 'sale', 1, 2, 5);
INSERT INTO bay VALUES (1, 'North Bay');
INSERT INTO posting VALUES (1, '2024-01-01', 1, 1), (2, NULL, 1, 2);
"""


@pytest.fixture
def garage(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "_LARGE_SECONDS", 30)  # a busy machine must change no draft
    file = sqlite_file(tmp_path / "garage.db", GARAGE).path
    with time_machine.travel(date(2025, 3, 15)), open_world(file, Options(trust=True)) as world:
        yield Library(world)


def answers(garage, goal, chosen=None):
    """Gives the rows of every complete draft that some choice of readings leads to."""
    chosen = chosen or {}
    found = garage.drafter.draft(read_goal(goal), garage.drafter.local_tools, chosen)
    if found and found.is_complete:
        return [garage.rows(found.selection)]
    assert not found or found.doubtful not in chosen
    further = (chosen | {found.doubtful: each.key} for each in found.readings) if found else ()
    return [rows for each in further for rows in answers(garage, goal, each)]


def firsts(rows):
    return sorted(row[0] for row in rows)


@pytest.mark.parametrize(
    ("goal", "column"),
    [
        ("Canadian customers", [1, 3]),
        ("parts below the reorder level", [1]),
        ("customers on hold", [2]),
        ("how many hours did Eli Roe work", [2]),
        ("how many work orders were no-shows", [1]),
        ("work orders last year, how many", [2]),
        ("work orders since 1 March", [5]),
        ("work orders in Q1 last year", [1, 2]),
        ("status of work order 3", ["ON_HOLD"]),
        ("customers with no allergies on file", [3]),
        ("customers with more work orders in 2025 than in 2024", [1, 2]),
        ("number of work orders by week in 2025", ["2025-02-03", "2025-03-03"]),
        ("number of work orders by day of the week", ["Monday", "Sunday", "Tuesday"]),
        ("top 1 technicians by minutes last year", [1]),
        ("work orders in 2024 vs 2025", ["2024", "2025"]),
        ("customers nobody has made a work order for in 2024", [1]),
        ("what percent of our customers are Canadian", [pytest.approx(200 / 3)]),
    ],
)
def test_what_the_schema_says_in_its_own_way_needs_no_question(garage, goal, column):
    found = garage.draft(goal)
    assert found.is_complete and firsts(garage.rows(found.selection)) == column


@pytest.mark.parametrize(
    ("goal", "column"),
    [
        ("how many jobs are on hold", [1]),
        ("how many gizmos are on hold", [1]),
        ("commercial customers", [1]),
        ("work orders on hold for Elm", [3]),
        ("techs whose certification has expired", [1]),
        ("who had a work order last year", [2, 3]),
        ("how much did we take last year", [100]),
        ("how many brake pads did we use", [6]),
        ("what is on work order 5", [2, 3]),
        ("customers who haven't had a work order for more than 6 months", [3]),
    ],
)
def test_a_word_that_the_schema_lacks_is_asked_about_and_leads_to_the_true_rows(
    garage, goal, column
):
    assert not garage.draft(goal).is_complete
    assert column in map(firsts, answers(garage, goal))


@pytest.mark.parametrize(
    ("goal", "columns"),
    [
        ("total amount of the work orders last year", [[1000], [100]]),
        ("how many technicians", [[3], [2]]),
        ("which technician is at North Bay", [[1, 2], [2]]),
        ("how many refits", [[2], [6]]),
        ("customers with latex allergies", [[1, 2], [1]]),
    ],
)
def test_what_may_go_without_saying_gives_both_answers(garage, goal, columns):
    assert not garage.draft(goal).is_complete
    given = [*map(firsts, answers(garage, goal))]
    assert all(column in given for column in columns)


@pytest.mark.parametrize(
    "goal",
    [
        "how many customers gave in 2024",
        "what is Ann Oak booked on",
        "the top technician by amount for each customer",
        "work orders of a technician other than the customer's own",
    ],
)
def test_a_fit_that_answers_another_question_is_never_complete(garage, goal):
    found = garage.draft(goal)
    assert found is None or not found.is_complete


def test_a_remembered_reading_that_does_not_fit_is_asked_about_again(garage):
    found = garage.draft("how many jobs are on hold", jobs="a set that is gone; as entity")
    assert found.doubtful == "jobs" and found.readings
