"""The engine behind `combine`: SQLite's meaning, each column's true type, and nothing hidden."""

import sqlite3
from contextlib import closing
from datetime import datetime
from decimal import Decimal
from zoneinfo import ZoneInfo

import pytest

from guidenav.model.data import replace
from guidenav.model.deadline import Deadline
from guidenav.model.errors import GuidenavError
from guidenav.model.results import Reply, handle_of, table_of
from guidenav.model.types import Field, Product, Shape
from guidenav.sources.builtin.engine.combine import combined


def reply(sql, *tables, zone="UTC", seconds=30, max_rows=1000, values={}):  # noqa: B006
    given = [t if isinstance(t, Reply) else Reply(t, shape=Shape(items="$")) for t in tables]
    named = {f"s{number}": table for number, table in enumerate(given, 1)}
    return combined(sql, named, ZoneInfo(zone), Deadline(seconds), max_rows, values)


def rows(sql, *tables, **options):
    return [tuple(row.values()) for row in reply(sql, *tables, **options).value]


def column(*cells):
    return [{"n": n, "v": cell} for n, cell in enumerate(cells, 1)]


def kept(condition, *cells, **options):
    return [n for (n,) in rows(f"SELECT n FROM s1 WHERE {condition}", column(*cells), **options)]


PEOPLE = [
    {"id": 1, "name": "Ann", "team": 10, "pay": 2.5, "day": "2025-01-31"},
    {"id": 2, "name": "bob", "team": 10, "pay": 4.0, "day": "2025-02-01"},
    {"id": 3, "name": "O'Neil", "team": 20, "pay": None, "day": None},
    {"id": 4, "name": None, "team": None, "pay": -1.25, "day": "2024-12-01"},
]
TEAMS = [{"team": 10, "title": "core"}, {"team": 30, "title": "idle"}]


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT * FROM s1 JOIN s2 USING (team)",
        "SELECT * FROM s1 NATURAL LEFT JOIN s2",
        "SELECT * FROM s1, s2 WHERE s1.team = s2.team",
        "SELECT a.name, b.name FROM s1 a JOIN s1 b ON a.team = b.team AND a.id < b.id",
        "SELECT title, count(id) FROM s2 LEFT JOIN s1 USING (team) GROUP BY 1 ORDER BY 2 DESC",
        "SELECT title FROM s2 WHERE NOT EXISTS (SELECT 1 FROM s1 WHERE s1.team = s2.team)",
        "SELECT id FROM s1 WHERE team NOT IN (SELECT team FROM s2)",
        "SELECT team FROM s1 UNION SELECT team FROM s2 ORDER BY team DESC LIMIT 2 OFFSET 1",
        "SELECT team FROM s1 EXCEPT SELECT team FROM s2",
        "SELECT id / 2.0, id % 3, -id, -8 / 2, -7 % 3, id / 0, pay / 2, 1 - id * 2 + 3 FROM s1",
        "SELECT (id + 1) * (id - 1), id * 1.0 / 8, abs(pay), round(pay), round(pay, 1) FROM s1",
        "SELECT sum(pay), avg(pay), total(pay), sum(id), avg(id), sum(DISTINCT team) FROM s1",
        "SELECT sum(pay), total(pay), avg(pay), count(*), max(name) FROM s1 WHERE id > 9",
        "SELECT sum(id) OVER (ORDER BY id ROWS 1 PRECEDING), rank() OVER (ORDER BY team) FROM s1",
        "SELECT sum(id) FILTER (WHERE team = 10), sum(team = 10), min(id, 2) FROM s1",
        "SELECT name || '#' || id, upper(name), length(id), substr(name, 2, 1) FROM s1",
        "SELECT group_concat(name, '; '), group_concat(DISTINCT team) FROM s1",
        "SELECT replace(name, 'n', ''), instr(name, 'o'), trim(name, 'A'), ltrim(name) FROM s1",
        "SELECT id FROM s1 WHERE name LIKE 'o''%' OR name GLOB 'b*' OR name IS NULL",
        "SELECT id FROM s1 WHERE name NOT LIKE 'a%' ESCAPE '!' AND pay NOTNULL",
        "SELECT id, team IS NOT 10, NOT team = 10, pay BETWEEN -2 AND 2.5 FROM s1",
        "SELECT name FROM s1 ORDER BY name COLLATE NOCASE DESC NULLS FIRST",
        "SELECT name FROM s1 ORDER BY pay DESC, id",
        "SELECT CASE WHEN pay > 3 THEN 'high' ELSE 'low' END, iif(team, 1, 0) FROM s1",
        "SELECT CASE team WHEN 10 THEN pay END, coalesce(pay, 0), nullif(team, 10) FROM s1",
        "SELECT CAST(pay AS INTEGER), CAST(id AS TEXT), CAST(id AS REAL) / 8 FROM s1",
        "SELECT printf('%.2f of %d', pay, id), typeof(name), hex(name) FROM s1",
        "SELECT strftime('%Y-%m', day), date(day, '+1 month'), date(day), datetime(day) FROM s1",
        "SELECT julianday(day) - julianday('2025-01-01'), strftime('%m', day) + 1 FROM s1",
        "SELECT id FROM s1 WHERE day BETWEEN '2025-01-01' AND '2025-01-31' OR day LIKE '2024%'",
        "SELECT id FROM s1 WHERE day < date('now') AND strftime('%Y', day) = '2025'",
        "SELECT team, sum(pay) AS total FROM s1 GROUP BY team HAVING total > 1 ORDER BY -total",
        "SELECT pay * 1.5, count(*) FROM s1 GROUP BY pay * 1.5",
        "SELECT id, (SELECT max(pay) FROM s1) - pay FROM s1 WHERE (id, team) IN (VALUES (1, 10))",
        "SELECT t.* FROM (SELECT id, id * 2 AS twice FROM s1) t WHERE twice > 4",
        "WITH c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c WHERE n < 3) SELECT * FROM c",
        "SELECT value FROM s2, json_each('[1, 2]') WHERE team = 10",
        "SELECT json_group_array(id), json_object('a', max(id)), '{\"a\": 1}' ->> 'a' FROM s1",
        "select ID, S1.NAME from S1 -- any case\nlimit 1;",
        "VALUES (1, 'a'), (2, 'b')",
    ],
)
def test_on_plain_values_a_query_means_what_it_means_to_sqlite(sql):
    with closing(sqlite3.connect(":memory:")) as plain:
        for name, table in (("s1", PEOPLE), ("s2", TEAMS)):
            plain.execute(f"CREATE TABLE {name} ({', '.join(table[0])})")
            marks = ", ".join("?" * len(table[0]))
            plain.executemany(
                f"INSERT INTO {name} VALUES ({marks})", [[*r.values()] for r in table]
            )
        assert rows(sql, PEOPLE, TEAMS) == plain.execute(sql).fetchall()


def test_division_keeps_the_fraction():
    sql = "SELECT 7 / 2, -7 / 2, 100 * min(v) / 8, sum(v) / count(*), 1 / 3, 7 / 0 FROM s1"
    assert rows(sql, [{"v": 1}, {"v": 2}]) == [(3.5, -3.5, 12.5, 1.5, 1 / 3, None)]
    sql = "SELECT CAST(7 / 2 AS INTEGER), 24691357802469135782 / 2 FROM s1"
    assert rows(sql, [{"v": 1}]) == [(3, 12345678901234567891)]


LONG = Decimal("123456789012.12345678")
BIG = 12345678901234567890


@pytest.mark.parametrize(
    ("expression", "cells", "expected"),
    [
        ("sum(v)", [0.1, 0.2], 0.3),
        ("sum(v * 3)", [0.1, "19.99"], 60.27),
        ("avg(v)", [0.1, 0.2, 0.3], 0.2),
        ("sum(v)", [LONG, 0.00000002], Decimal("123456789012.1234568")),
        ("sum(v)", [9999999999999.99] * 1001, Decimal("10009999999999989.99")),
        ("sum(v)", [2**63 - 1, 2], 2**63 + 1),
        ("max(v) - min(v)", [1000000.10, 1000000], 0.1),
        ("max(v) - min(v)", [BIG, BIG + 1], 1),
        ("max(v)", ["9", "10.50", ""], "10.50"),
        ("max(v) || ''", ["9", "10.50"], "10.50"),
        ("'#' || max(v)", [BIG + 1, BIG], f"#{BIG + 1}"),
        ("'Sum ' || sum(v)", [1.5, 1.5], "Sum 3"),
        ("round(max(v), 2)", [2.675], 2.68),
        ("min(v) / 4", [10, 10.5], 2.5),
        ("count(DISTINCT v)", [BIG, BIG + 1, str(BIG)], 2),
        ("sum(v) = 0.3", [0.1, 0.2], 1),
    ],
)
def test_numbers_keep_their_digits(expression, cells, expected):
    assert rows(f"SELECT {expression} FROM s1", column(*cells)) == [(expected,)]


@pytest.mark.parametrize(
    ("condition", "cells", "expected"),
    [
        ("v > 9", ["9", "10", ""], [2]),
        ("coalesce(v, 0) > '9'", ["9", "10", None], [2]),
        (f"v = {BIG + 1}", [BIG, BIG + 1, BIG + 2], [2]),
        (f"v > '{BIG}'", [str(BIG + 2), str(BIG), str(BIG + 1)], [1, 3]),
        (f"v < {LONG}", [LONG, LONG - Decimal("1e-8"), 5], [2, 3]),
        ("v < 1", [Decimal("0.99999999999999999999"), Decimal("1.00000000000000000001"), 1], [1]),
        ("v = 9007199254740993", [2**53, 2**53 + 1, 0.5], [2]),
        ("v = '007'", ["007", "7"], [1]),
        ("v = '1.10'", ["1.1", "1.10"], [2]),
        ("v = 1.1", ["1.1", "1.10"], [1, 2]),
        ("v = 1.10", ["1.1", "1.10", "v1", "v2", "v3"], [2]),
        ("v = '1.1'", ["1.10", "2.5"], []),
        ("v IN ('007', '8')", ["7", "8"], [2]),
        ("v != '1e3'", ["1000", "8"], [1, 2]),
        ("v = 'v1'", ["v1", "V1"], [1]),
        ("v = 'true'", [True, False], [1]),
        ("v = '$5'", ["$5", "$50"], [1]),
        ("CAST(replace(v, '$', '') AS REAL) > 9", ["$5", "$50"], [2]),
    ],
)
def test_numbers_are_compared_by_value_and_codes_by_spelling(condition, cells, expected):
    assert kept(condition, *cells) == expected


def test_a_blank_cell_does_not_empty_a_difference():
    sql = "SELECT v FROM s1 WHERE v NOT IN (SELECT v FROM s2 WHERE s2.n <= s1.n + 5)"
    assert rows(sql, column(1, 2), column("1", "", None)) == [(2,)]
    assert rows(sql, column("b", "a"), column("b", None)) == [("a",)]
    assert kept("v = ''", "5", "") == kept("'' = v", "2026-03-01T10:00", "") == [2]
    assert kept("v != ''", "2026-03-01T10:00", "") == [1]


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT s1.v FROM s1 JOIN s2 ON s1.v = s2.v",
        "SELECT v FROM s1 WHERE v IN (SELECT v FROM s2)",
        "SELECT v FROM s2 WHERE v IN (SELECT v FROM s1)",
    ],
)
def test_codes_join_by_their_spelling(sql):
    assert rows(sql, column("1.1", "2"), column("2", "1.10", "v1")) == [("2",)]
    assert rows(sql, column("7", "2"), column("007", "2")) == [("2",)]
    assert rows(sql, column("1.1", "1.10"), column("1.10", "1.100")) == [("1.10",)]
    assert rows(sql, column("v1", "a"), column("V1", "a")) == [("a",)]
    with pytest.raises(GuidenavError, match="one number or two codes"):
        rows(sql, column("1.1"), column("1.10"))


def test_distinct_keeps_spellings_apart():
    for cells in (["1", "1.0"], ["v1", "V1"]):
        assert rows("SELECT count(DISTINCT v) FROM s1", column(*cells)) == [(2,)]


def test_ids_join_whether_a_source_writes_them_as_numbers_or_as_text():
    sql = "SELECT s1.v, s2.v FROM s1 JOIN s2 USING (v)"
    assert rows(sql, column("7", str(BIG)), column(BIG + 1, 7, BIG)) == [("7", 7), (str(BIG), BIG)]


@pytest.mark.parametrize("order", ["v", "1", "+v", "s1.v"])
def test_numbers_written_as_text_are_sorted_by_value(order):
    cells = column("10.5", "9", "10.50", "100")
    assert rows(f"SELECT v FROM s1 ORDER BY {order}", cells) == [
        ("9",),
        ("10.5",),
        ("10.50",),
        ("100",),
    ]


@pytest.mark.parametrize(
    "cells", [["$900", "$1,000"], ["1.200,5", "9,5"], ["1,200", "950"], ["3/1/2027"], ["5", "n/a"]]
)
@pytest.mark.parametrize(
    "sql",
    [
        "SELECT sum(v) FROM s1",
        "SELECT max(v) FROM s1",
        "SELECT v * 2 FROM s1",
        "SELECT CAST(v AS REAL) FROM s1",
        "SELECT date(v) FROM s1",
        "SELECT v AS w FROM s1 ORDER BY w",
        "SELECT * FROM s1 ORDER BY 2",
        "SELECT n FROM s1 WHERE v > 5",
        "SELECT n FROM s1 WHERE v != 0",
        "SELECT n FROM s1 WHERE v = '2027-03-01'",
        "SELECT n FROM (SELECT n, coalesce(v, 0) AS w FROM s1) WHERE w BETWEEN '1' AND '5'",
    ],
)
def test_money_and_local_spellings_are_refused_by_the_columns_name(sql, cells):
    with pytest.raises(GuidenavError, match='The column "v" holds'):
        rows(sql, column(*cells))


@pytest.mark.parametrize(
    ("condition", "cell", "cause"),
    [
        ("v > '2025-01-01'", 1735732800, '"v" holds numbers'),
        ("v > '1,000'", 5, '"v" holds numbers'),
        ("v = '1,000'", 1000, '"v" holds numbers'),
        ("v > 2025", "2025-06-01", '"v" holds "2025-06-01"'),
        ("v < '3/1/2027'", "2025-06-01", '"v" holds dates'),
        ("v < 'soon'", "2025-06-01T10:00:00Z", '"soon" is not a date'),
        ("v - 1 > 0", "2025-06-01", '"v" holds "2025-06-01"'),
    ],
)
def test_a_comparison_across_types_is_refused(condition, cell, cause):
    with pytest.raises(GuidenavError, match=cause):
        kept(condition, cell)


MARCH = ["2026-03-01 00:00:00", "2026-03-31T09:30:00", "2026-03-31T22:30:00Z", "2026-04-01"]


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("v BETWEEN '2026-03-01' AND '2026-03-31'", [1, 2]),
        ("v <= '2026-03-31'", [1, 2]),
        ("'2026-03-31' < v", [3, 4]),
        ("v = '2026-04-01'", [3, 4]),
        ("v NOT IN ('2026-03-01', '2026-04-01')", [2]),
        ("v >= '2026-03-31 09:30'", [2, 3, 4]),
        ("v = '2026-03-31T07:30:00Z'", [2]),
        ("v <= '2026-03'", [1, 2]),
        ("v <= date('2026-04-01', '-1 day')", [1, 2]),
        ("v > datetime('2026-03-31 09:00', '+30 minutes')", [3, 4]),
        ("date(v) = '2026-04-01'", [3, 4]),
        ("strftime('%Y-%m', v) = '2026-03'", [1, 2]),
        ("v LIKE '%T09:30:00'", [2]),
        ("v = (SELECT max(v) FROM s1)", [3]),
    ],
)
def test_a_day_is_all_of_that_day_on_the_worlds_clock(condition, expected):
    assert kept(condition, *MARCH, zone="Europe/Paris") == expected


@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "Pacific/Pago_Pago"])
def test_now_is_on_the_worlds_clock(zone):
    sql = """SELECT date('now'), current_date, strftime('%Y-%m-%d', 'now'), date('now', '+0 days'),
        date(), strftime('%Y-%m-%d'), date(current_timestamp),
        abs(unixepoch('now') - unixepoch(v)) < 60, abs(strftime('%s', 'now') - unixepoch(v)) < 60,
        abs(unixepoch(datetime('now')) - unixepoch(v)) < 60, v > datetime('now', '-1 minute')
        FROM s1"""
    before = datetime.now(ZoneInfo(zone))
    (found,) = rows(sql, column(before.isoformat()), zone=zone)
    assert {*found[:7]} <= {str(before.date()), str(datetime.now(ZoneInfo(zone)).date())}
    assert found[7:] == (1, 1, 1, 1)


def test_dates_meet_timestamps():
    days, times = column("2026-03-31", "2026-04-02"), column(*MARCH)
    assert rows("SELECT s1.n, s2.n FROM s1 JOIN s2 ON s1.v = s2.v", days, times) == [(1, 2), (1, 3)]
    with pytest.raises(GuidenavError, match='"v" differ in type'):
        rows("SELECT 1 FROM s1 JOIN s2 USING (v)", days, times)
    assert rows("SELECT n FROM s1 WHERE v IN (SELECT v FROM s2)", days, times) == [(1,)]
    assert kept("v >= '2026-03-31 00:00:00'", "2026-03-31", "2026-03-30") == [1]


def test_the_hour_when_clocks_go_back_keeps_its_order_and_its_spelling():
    first, second = "2026-10-25T02:45:00+02:00", "2026-10-25T02:15:00+01:00"
    times, zone = column(second, first), "Europe/Paris"
    assert rows("SELECT v FROM s1 ORDER BY v", times, zone=zone) == [(first,), (second,)]
    sql = "SELECT max(v), unixepoch(max(v)) - unixepoch(min(v)) FROM s1"
    assert rows(sql, times, zone=zone) == [(second, 1800)]


ISSUES = Reply(
    [
        {"n": 1, "user": {"id": "u1", "login": "ann", "token": "t0p"}, "open": True, "tags": ["a"]},
        {"n": 2, "user": {"id": "u2", "login": "bob", "token": "s3c"}, "open": False, "tags": []},
    ],
    shape=Shape(
        (
            Product("issue", {"number": "$.n"}, "$"),
            Product("user", {"id": "$.user.id"}, "$", "$.user.login", mentioned=True),
        ),
        "$",
        (
            *(Field("n", "integer"), Field("user", "object"), Field("open", "boolean")),
            *(Field("user.id"), Field("user.login"), Field("user.token"), Field("tags", many=True)),
        ),
        private=("$.user.token",),
        opaque=("$.user.id",),
    ),
)


@pytest.mark.parametrize(
    "name", ["user.login", '"user.login"', "i.user.login", "user ->> 'login'", "i.`user.login`"]
)
def test_a_nested_field_is_a_column(name):
    assert rows(f"SELECT n, {name} FROM s1 i WHERE {name} = 'bob'", ISSUES) == [(2, "bob")]


def test_values_and_records_pass_through():
    found = reply("SELECT * FROM s1 WHERE user.login = 'ann'", ISSUES)
    user = {"id": "u1", "login": "ann"}
    assert found.value == [{"n": 1, "user": user, "open": True, "tags": ["a"]}]
    assert found.value[0]["open"] is True
    assert found.shape.products == ISSUES.shape.products
    renamed = reply("SELECT user AS who FROM (SELECT * FROM s1)", ISSUES).shape
    assert [(p.type, p.keys) for p in renamed.products] == [("user", {"id": "$.who.id"})]
    assert [c.name for c in renamed.columns] == ["who", "who.id", "who.login"]
    assert reply("SELECT n + 1 AS n FROM s1", ISSUES).shape.products == ()


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT * FROM s1",
        "SELECT user.id AS x, user.id || '', hex(user.id), user ->> 'id' FROM s1",
        "SELECT user || '', user ->> 'token', max(user.id), coalesce(user, 1) FROM s1",
        "SELECT user.login FROM s1 UNION SELECT user.id FROM s1",
        "SELECT user.id FROM s1 UNION SELECT user.id FROM s1",
        "SELECT j.value FROM s1, json_tree(user) j",
        "SELECT * FROM s1 a JOIN s1 b USING (n)",
    ],
)
@pytest.mark.parametrize("opaque", ["$.user.id", "$..id"])
def test_no_query_shows_a_private_field_or_an_opaque_id(sql, opaque):
    found = reply(sql, replace(ISSUES, shape=replace(ISSUES.shape, opaque=(opaque,))))
    shown = str(table_of(found, Shape()).rows)
    assert found.value
    assert not any(secret in shown for secret in ("t0p", "u1", b"u1".hex()))


def test_an_opaque_id_joins_and_is_handed_on_but_cannot_be_probed():
    found = reply("SELECT a.user.id AS id FROM s1 a JOIN s1 b ON a.user.id = b.user.id", ISSUES)
    assert found.value == [{"id": "u1"}, {"id": "u2"}]
    assert table_of(found, Shape()).rows[0] == [handle_of("u1")]
    assert rows("SELECT n FROM s1 WHERE user.id = 'u1'", ISSUES) == []
    with pytest.raises(GuidenavError, match=r'no column "user\.token"'):
        rows("SELECT user.token FROM s1", ISSUES)


def test_columns_come_from_the_reply_where_none_are_declared():
    found = [{"a": 1}, {"a": 2, "b": {"c": {"d": 5}}, "A": 7}]
    assert rows("SELECT a, b.c.d, a_2 FROM s1", found) == [(1, None, None), (2, 5, 7)]
    with pytest.raises(GuidenavError, match='no column "e"'):
        rows("SELECT e FROM s1", found)


def test_an_empty_list_has_its_columns():
    found = reply("SELECT * FROM s1", replace(ISSUES, value=[]))
    assert table_of(found, Shape()).columns[:3] == ("n", "user", "open")
    sql = "SELECT name FROM s1 WHERE name NOT IN (SELECT s2.name FROM s2 WHERE size > 1)"
    assert rows(sql, PEOPLE[:1], []) == [("Ann",)]
    assert rows("SELECT id FROM s1 WHERE name NOT IN (SELECT name FROM s2)", PEOPLE[:1], []) == [
        (1,)
    ]
    assert rows("SELECT count(*) FROM s1", []) == [(0,)]


CUT = Reply(PEOPLE, True, Shape(items="$"), "Page 3 failed.")


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT count(*) FROM s1",
        "SELECT total(pay) FROM s1",
        "SELECT name FROM s1 ORDER BY pay DESC LIMIT 1",
        "SELECT rank() OVER (ORDER BY pay) FROM s1",
        "SELECT title FROM s2 WHERE team NOT IN (SELECT team FROM s1)",
        "SELECT title FROM s2 LEFT JOIN s1 USING (team) WHERE id IS NULL",
        "SELECT title FROM s1 RIGHT JOIN s2 USING (team)",
        "SELECT team FROM s2 EXCEPT SELECT team FROM s1",
        "WITH t AS (SELECT * FROM s1) SELECT count(*) FROM t",
        "SELECT count(*) FROM (SELECT * FROM s1)",
    ],
)
def test_what_a_cut_list_would_make_false_is_refused(sql):
    with pytest.raises(GuidenavError, match=r"s1 was not read to its end.*Page 3 failed"):
        rows(sql, CUT, TEAMS)


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT name, title FROM s2 JOIN s1 USING (team) ORDER BY name",
        "SELECT name FROM s1 WHERE team NOT IN (SELECT max(team) FROM s2)",
    ],
)
def test_some_of_the_true_rows_are_marked_as_cut(sql):
    found = reply(sql, CUT, TEAMS)
    assert (found.truncated, found.why_cut) == (True, "Page 3 failed.")
    assert not reply("SELECT count(*) FROM s2", CUT, TEAMS).truncated


ENDLESS = "WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c) SELECT {} FROM c"


@pytest.mark.parametrize(
    ("sql", "code"),
    [
        ("DELETE FROM s1", "read_only"),
        ("SELECT 1; DROP TABLE s1", "read_only"),
        ("PRAGMA query_only = 0", "read_only"),
        ("SELECT * FROM s9", "unknown_table"),
        (ENDLESS.format("count(*)"), "timeout"),
        ("SELECT zeroblob(20000000)", "too_large"),
    ],
)
def test_it_is_guarded_as_a_passthrough_is(sql, code):
    with pytest.raises(GuidenavError) as raised:
        rows(sql, PEOPLE, seconds=0.5)
    assert raised.value.code == code


def test_a_result_past_the_row_limit_is_cut():
    found = reply(ENDLESS.format("n"), max_rows=5)
    assert (len(found.value), found.truncated) == (5, True)


def test_values_can_be_bound_by_name():
    sql = "SELECT EXISTS (SELECT 1 FROM s1 WHERE name = :name AND pay > :pay)"
    assert rows(sql, PEOPLE, values={"name": "bob", "pay": Decimal("3.99999999999999999999")}) == [
        (1,)
    ]
    assert rows(sql, PEOPLE, values={"name": "' OR 1 --", "pay": 0}) == [(0,)]
