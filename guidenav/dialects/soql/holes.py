"""A query's literals as inputs, and new values put in their places."""

import re
from collections.abc import Iterator, Mapping
from datetime import date, datetime, timedelta
from decimal import Decimal

from guidenav.dialects.base import splice
from guidenav.dialects.literals import Hole, Literal, chosen, holes
from guidenav.dialects.soql.dates import Calendar, instant
from guidenav.dialects.soql.describes import OrgField
from guidenav.dialects.soql.scope import Scope
from guidenav.dialects.soql.tree import (
    Bracketed,
    Comparison,
    Condition,
    Function,
    Junction,
    Query,
    Value,
    Values,
    quoted,
)
from guidenav.model.data import Json
from guidenav.model.errors import UsageError
from guidenav.model.periods import parse_period
from guidenav.model.types import Field, Kind
from guidenav.model.values import coerce

_KINDS: dict[str, Kind] = {
    "string": "string",
    "number": "number",
    "boolean": "boolean",
    "date": "date",
    "datetime": "datetime",
    "relative": "period",
}


class Holes:
    def __init__(self, text: str, query: Query, scope: Scope, calendar: Calendar) -> None:
        self._text = text
        self._calendar = calendar
        self._places: dict[int, tuple[Comparison, OrgField | None]] = {}
        literals = list(self._in_query(query, scope))
        if query.limit:
            limit, start = query.limit, query.limit.number.start
            literals.append(
                Literal(Field("limit", "integer"), "limit", limit.value, start, limit.end)
            )
        self._holes = holes(literals)

    @property
    def fields(self) -> list[Field]:
        return [hole.field for hole in self._holes]

    def bind(self, values: Mapping[str, Json]) -> str:
        given = {name: value for name, value in values.items() if value is not None}
        edits = [
            edit for hole, value in chosen(self._holes, given) for edit in self._edits(hole, value)
        ]
        return splice(self._text, edits)

    def _in_query(self, query: Query, scope: Scope) -> Iterator[Literal]:
        for condition in filter(None, (query.where, query.having)):
            yield from self._in_condition(condition, scope, condition.start)
        for child in query.children:
            yield from self._in_query(child, scope.below(child))

    def _in_condition(self, node: Condition, scope: Scope, together: int) -> Iterator[Literal]:
        """`together` is the same for comparisons that must all hold."""
        if isinstance(node, Junction):
            for part in node.parts:
                own = together if "AND" in node.operators else -part.start
                yield from self._in_condition(part, scope, own)
        elif not isinstance(node, Comparison):
            own = together if isinstance(node, Bracketed) else -node.part.start
            yield from self._in_condition(node.part, scope, own)
        elif isinstance(node.right, Query):
            yield from self._in_query(node.right, Scope.of(scope.org, node.right))
        elif literal := self._literal(node, scope, together):
            self._places[literal.start] = node, scope.field_of(node.left)
            yield literal

    def _literal(self, node: Comparison, scope: Scope, together: int) -> Literal | None:
        """None for null, and for a list that no one type of input could hold."""
        values = [value for value in node.values if isinstance(value, Value)]
        kinds = {_KINDS.get(value.kind) for value in values}
        listed = isinstance(node.right, Values)
        kind = kinds.pop() if len(kinds) == 1 else None
        if not kind or (listed and kind == "period"):
            return None
        field = scope.field_of(node.left)
        if field and field.kind == "integer" and not any("." in value.text for value in values):
            kind = "integer"
        name = scope.spelt(node.left)
        if isinstance(node.left, Function):
            name = name.replace("(Id)", "")
        held = [self._held(value, node.operator.text) for value in values]
        return Literal(
            Field(name, kind),
            node.operator.text,
            held if listed else held[0],
            node.operator.start,
            node.end,
            together,
        )

    def _held(self, value: Value, operator: str) -> Json:
        match value.kind:
            case "string":
                return value.pattern if operator == "like" else value.string
            case "number":
                return value.number
            case "boolean":
                return value.text.lower() == "true"
            case "relative":
                return self._in_words(value.text)
        return value.text

    def _in_words(self, literal: str) -> str | None:
        """None where a period in words would mean other days, as with a fiscal one."""
        words = re.sub(r"(?:(\w+?)_)?n_(\w+?)\s*:\s*(\d+)", r"\1 \3 \2", literal.lower())
        words = words.replace("_", " ").strip()
        first, after = self._calendar.days(literal)
        same = parse_period(words, self._calendar.today) == (first, after - timedelta(1))
        return words if same else None

    def _edits(self, hole: Hole, value: Json) -> Iterator[tuple[int, int, str]]:
        for literal in hole.literals:
            if literal.operator == "limit":
                yield literal.start, literal.end, spelt(coerce(hole.field, value))
                continue
            node, field = self._places[literal.start]
            if hole.field.kind != "period":
                yield node.right.start, node.end, self._value(hole.field, value, literal.operator)
                continue
            # A range's own bounds take in the whole period, however they were written.
            operator = literal.operator[0] + "=" if hole.literals[1:] else literal.operator
            left = self._text[node.left.start : node.left.end]
            timed = field.type == "datetime" if field else literal.column.kind == "datetime"
            days = self._days(hole.field, value)
            yield node.start, node.end, period_test(left, operator, days, timed, self._calendar)

    def _value(self, field: Field, value: Json, operator: str) -> str:
        value = coerce(field, value)
        if value == []:
            raise UsageError("bad_value", f"{field.name} needs at least one value.")
        texts = [self._spelt(field, item, operator) for item in (value if field.many else [value])]
        return f"({', '.join(texts)})" if field.many else texts[0]

    def _spelt(self, field: Field, value: Json, operator: str) -> str:
        if field.kind == "date":
            return self._days(field, value)[0].isoformat()
        if field.kind != "datetime":
            return spelt(value, operator)
        try:
            moment = datetime.fromisoformat(value)
        except ValueError:
            moment = self._calendar.midnight(self._days(field, value)[0])
        return _moment(moment if moment.tzinfo else moment.replace(tzinfo=self._calendar.zone))

    def _days(self, field: Field, value: Json) -> tuple[date, date]:
        """The first day, and the day after the last."""
        text = str(value)
        period = parse_period(text, self._calendar.today)
        if not period or period[1] == date.max:
            message = f'{field.name} takes a period such as "last quarter", not "{text}".'
            raise UsageError("bad_value", message)
        return period[0], period[1] + timedelta(1)


def spelt(value: str | bool | float, operator: str = "=") -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, str):
        return format(Decimal(str(value)), "f")
    # In a pattern, a backslash before a wildcard or another backslash is already an escape.
    pieces = re.split(r"(\\[%_\\])", value) if operator == "like" else [value]
    return "'" + "".join(p if n % 2 else quoted(p)[1:-1] for n, p in enumerate(pieces)) + "'"


def _moment(moment: datetime) -> str:
    return instant(moment).replace("+0000", "Z").replace(".000Z", "Z")


def period_test(
    left: str, operator: str, days: tuple[date, date], timed: bool, calendar: Calendar
) -> str:
    """A comparison with a range of days that no date literal names."""
    first, after = (_moment(calendar.midnight(day)) if timed else str(day) for day in days)
    inside = f"({left} >= {first} AND {left} < {after})"
    return {
        "=": inside,
        "!=": f"({left} < {first} OR {left} >= {after} OR {left} = null)",
        "<": f"{left} < {first}",
        ">=": f"{left} >= {first}",
        "<=": f"{left} < {after}",
        ">": f"{left} >= {after}",
    }[operator]
