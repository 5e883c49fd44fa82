"""A selection, written as SOQL where SOQL can say it.

SOQL has no arithmetic, no joins to children and no subquery that gives a value. A selection that
needs one is refused here, and is then answered by simpler queries and a `combine`.
"""

import re
from collections.abc import Sequence
from datetime import date, timedelta

from guidenav.dialects.selection import (
    Aggregate,
    Among,
    AnyOf,
    Attribute,
    Derived,
    Expression,
    FieldTest,
    Not,
    Selection,
    Test,
    parts_of,
)
from guidenav.dialects.soql.dates import Calendar, as_relative
from guidenav.dialects.soql.literals import days_test, spelt
from guidenav.language.periods import DIRECTIONS, parse_period
from guidenav.language.words import distinct

_BUCKETS = {
    "year": {"year": "CALENDAR_YEAR"},
    "quarter": {"year": "CALENDAR_YEAR", "quarter": "CALENDAR_QUARTER"},
    "month": {"year": "CALENDAR_YEAR", "month": "CALENDAR_MONTH"},
}
_ALIASES = {"average": "average", "sum": "total", "count": "records", "min": "least", "max": "most"}
_PATTERNS = {"contains": "%{}%", "starts": "{}%", "ends": "%{}"}


class UnsayableError(Exception):
    """SOQL has no way to say a part of the selection."""


def render(selection: Selection, calendar: Calendar) -> str:
    return "\n".join(_clauses(selection, calendar))


def _clauses(selection: Selection, calendar: Calendar) -> list[str]:
    if selection.keeps_ties:
        raise UnsayableError
    groups = selection.outputs if selection.distinct else selection.groups
    shown = [
        (text, name) for output in selection.outputs for name, text in _columns(output).items()
    ]
    aliases = distinct(name for _, name in shown)
    direction = {True: " DESC NULLS LAST", False: " NULLS LAST"}
    order = (
        text + direction[o.descending] for o in selection.order for text in _columns(o.by).values()
    )
    # The records with no parent form a group too, which must not take a place among the first.
    paths = (_path(a) for a in parts_of(selection.groups, Attribute) if a.path and a.name == "Id")
    known = [f"{path} != null" for path in paths if selection.limit]
    clauses = {
        "SELECT": ", ".join(
            f"{text} {alias}" if name else text
            for (text, name), alias in zip(shown, aliases, strict=True)
        ),
        "FROM": selection.entity.name,
        "WHERE": " AND ".join([*(_test(test, calendar) for test in selection.where), *known]),
        "GROUP BY": ", ".join(
            dict.fromkeys(text for key in groups for text in _columns(key).values())
        ),
        "HAVING": _all_of(selection.having, calendar),
        "ORDER BY": ", ".join(order),
        "LIMIT": "" if selection.limit is None else str(selection.limit),
    }
    return [f"{keyword} {body}" for keyword, body in clauses.items() if body]


def _path(attribute: Attribute) -> str:
    if any(join.down or not join.reference.role for join in attribute.path):
        raise UnsayableError
    return ".".join([*(join.reference.role for join in attribute.path), attribute.name])


def _columns(value: Expression) -> dict[str, str]:
    """Write an expression by its alias. A month takes two columns, and a plain field no alias."""
    match value:
        case Attribute():
            return {"": _path(value)}
        case Derived(unit, of) if unit in _BUCKETS:
            return {name: f"{function}({_path(of)})" for name, function in _BUCKETS[unit].items()}
        case Aggregate(function, Attribute() | None as of, is_distinct, ()):
            name = "COUNT_DISTINCT" if is_distinct else function.replace("average", "avg").upper()
            return {_ALIASES[function]: f"{name}({_path(of) if of else 'Id'})"}
    raise UnsayableError


def _all_of(tests: Sequence[Test], calendar: Calendar) -> str:
    return " AND ".join(_test(test, calendar) for test in tests)


def _test(test: Test, calendar: Calendar) -> str:
    match test:
        case Among((attribute,), inner) | Not((Among((attribute,), inner),)):
            sign = "NOT IN" if isinstance(test, Not) else "IN"
            return f"{_path(attribute)} {sign} ({' '.join(_clauses(inner, calendar))})"
        case Not((FieldTest(_, "=" | "in" | "empty") as comparison,)):
            return _comparison(comparison, calendar, is_negated=True)
        case Not(tests):
            return f"(NOT ({_all_of(tests, calendar)}))"
        case AnyOf(alternatives):
            return f"({' OR '.join(f'({_all_of(each, calendar)})' for each in alternatives)})"
        case FieldTest():
            return _comparison(test, calendar)
    raise UnsayableError


def _comparison(test: FieldTest, calendar: Calendar, *, is_negated: bool = False) -> str:
    *_, left = _columns(test.left).values()
    operator, value, sign = test.operator, test.right, "!=" if is_negated else "="
    if not isinstance(value, str | int | float | tuple | None):
        raise UnsayableError
    if operator == "empty":
        return f"{left} {sign} null"
    if operator == "in":
        return f"{left} {'NOT ' * is_negated}IN ({', '.join(map(spelt, test.right))})"
    if operator in _PATTERNS:
        text = re.sub(r"[\\%_]", r"\\\g<0>", test.right)
        return f"{left} LIKE {spelt(_PATTERNS[operator].format(text), 'like')}"
    if operator == "during":
        return _during(left, test.right, getattr(test.left, "kind", "") == "datetime", calendar)
    return f"{left} {sign if operator == '=' else operator} {spelt(test.right)}"


def _during(left: str, words: str, is_timed: bool, calendar: Calendar) -> str:
    """Use a relative literal where it means the same days, or where only the org knows them."""
    names = {-1: "last", 0: "this", 1: "next"}
    said = [
        names[DIRECTIONS[w]] if w in DIRECTIONS else w
        for w in re.split("[ -]", words)
        if w != "calendar"
    ]
    period = parse_period(words, calendar.today)
    if literal := as_relative(said):
        first, after = calendar.days(literal)
        if period in (None, (first, after - timedelta(1))):
            return f"{left} = {literal}"
    if period is None:
        raise UnsayableError
    if period[0] == date.min:
        day = period[1] + timedelta(1)
        return days_test(left, "<", (day, day), is_timed, calendar)
    if period[1] == date.max:
        return days_test(left, ">=", (period[0], period[0]), is_timed, calendar)
    return days_test(left, "=", period, is_timed, calendar)
