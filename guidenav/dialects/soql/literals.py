"""Finds the literals in a SOQL query's tree, and writes new values in their places.

A new value replaces the whole comparison, since a period that SOQL has no literal for becomes two
comparisons, one with each of its ends.
"""

import re
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from decimal import Decimal

from guidenav.dialects.literals import QueryLiteral
from guidenav.dialects.soql.dates import Calendar, as_relative, instant, period_test
from guidenav.dialects.soql.scope import SoqlScope
from guidenav.dialects.soql.tree import Comparison, Query, ValueList, ValueNode, comparisons, quoted
from guidenav.language.periods import Period, parse_period
from guidenav.language.values import resolve
from guidenav.model.data import Json, as_list
from guidenav.model.numbers import Number
from guidenav.model.types import Field, Kind

_KINDS: dict[str, Kind] = {
    "string": "string",
    "number": "number",
    "boolean": "boolean",
    "date": "date",
    "datetime": "datetime",
    "relative": "period",
}


def literals_in(
    text: str, query: Query, scope: SoqlScope, calendar: Calendar
) -> list[QueryLiteral]:
    """Lists the comparisons with plain values, in subqueries too, and then the LIMIT."""
    found = list(filter(None, (_literal(text, *each, calendar) for each in _tests(query, scope))))
    if limit := query.limit:
        column, place = Field("limit", "integer"), (limit.number.start, limit.end)
        found.append(
            QueryLiteral(column, "limit", limit.value, *place, lambda _, value: spelt(value))
        )
    return found


def _tests(query: Query, scope: SoqlScope) -> Iterator[tuple[Comparison, SoqlScope, int]]:
    """Yields each comparison with its scope, and a number that those which must all hold share."""
    for condition in filter(None, (query.where, query.having)):
        for node, group in comparisons(condition):
            if isinstance(node.right, Query):
                yield from _tests(node.right, SoqlScope.of(scope.org, node.right))
            else:
                yield node, scope, group or -condition.start
    for child in query.children:
        yield from _tests(child, scope.below(child))


def _literal(
    text: str, node: Comparison, scope: SoqlScope, group: int, calendar: Calendar
) -> QueryLiteral | None:
    """Describes a comparison.

    It gives None for null, and for a list of mixed kinds or of periods.
    """
    values = [value for value in node.values if isinstance(value, ValueNode)]
    kinds = {_KINDS.get(value.kind) for value in values}
    listed, operator = isinstance(node.right, ValueList), node.operator.text
    kind = kinds.pop() if len(kinds) == 1 else None
    if not kind or (listed and kind == "period"):
        return None
    field = scope.field_of(node.left)
    if field and field.kind == "integer" and not any("." in value.text for value in values):
        kind = "integer"

    def write(hole: Field, given: Json) -> str:
        value = resolve(hole.kind, given, calendar.midnight(calendar.today))
        if hole.kind == "period":
            # A range's own bounds take in the whole period, however they were written.
            how = operator if kind == "period" else operator[0] + "="
            left = text[node.left.start : node.left.end]
            if relative := left_to_org(given, calendar):
                return f"{left} {how} {relative}"
            timed = (field.type if field else kind) == "datetime"
            first, last = map(date.fromisoformat, value.split(".."))
            return days_test(left, how, (first, last), timed, calendar)
        new = ", ".join(_written(each, hole.kind, operator) for each in as_list(value))
        return text[node.start : node.right.start] + (f"({new})" if listed else new)

    column = Field(scope.spelt(node.left).replace("(Id)", ""), kind)
    held = [_in_words(v.text, calendar) if kind == "period" else v.meant(operator) for v in values]
    value = held if listed else held[0]
    return QueryLiteral(column, operator, value, node.start, node.end, write, group)


def _in_words(literal: str, calendar: Calendar) -> str | None:
    """Says a relative literal as a person would type a period, such as "this quarter".

    It gives None where those words would mean other days, as with a fiscal period.
    """
    words = re.sub(r"(?:(\w+?)_)?n_(\w+?)\s*:\s*(\d+)", r"\1 \3 \2", literal.lower())
    words = words.replace("_", " ").strip()
    first, after = calendar.days(literal)
    return words if parse_period(words, calendar.today) == (first, after - timedelta(1)) else None


def left_to_org(words: Json, calendar: Calendar) -> str:
    """Gives the relative literal for words such as "yesterday", where only a real org can tell
    which days they mean. Otherwise it gives ""."""
    if not (calendar.is_remote and isinstance(words, str)):
        return ""
    literal = as_relative(words.split())
    return literal if literal and _in_words(literal, calendar) else ""


def _written(value: Json, kind: Kind, operator: str) -> str:
    if kind == "datetime":
        return _moment(datetime.fromisoformat(value))
    return str(value) if kind == "date" else spelt(value, operator)


def spelt(value: str | bool | Number, operator: str = "=") -> str:
    """Writes a boolean, a number or a text as a literal that may follow the operator."""
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, str):
        return format(Decimal(str(value)), "f")
    # In a pattern, a backslash before a wildcard or another backslash is already an escape.
    pieces = re.split(r"(\\[%_\\])", value) if operator == "like" else [value]
    return "'" + "".join(p if n % 2 else quoted(p)[1:-1] for n, p in enumerate(pieces)) + "'"


def _moment(moment: datetime) -> str:
    return instant(moment).replace("+0000", "Z").replace(".000Z", "Z")


def days_test(left: str, operator: str, period: Period, timed: bool, calendar: Calendar) -> str:
    """Writes a comparison with a period by its dates, or by its moments if the field is `timed`."""
    days = (period[0], period[1] + timedelta(1))
    if timed and calendar.is_remote and "(" not in left:  # the org knows when its days begin
        day_of = f"DAY_ONLY(convertTimezone({left}))"
        return period_test(day_of, operator, *map(str, days)).replace(
            f"{day_of} = null", f"{left} = null"
        )
    first, after = (_moment(calendar.midnight(day)) if timed else str(day) for day in days)
    return period_test(left, operator, first, after)
