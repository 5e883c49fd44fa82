"""Reads a SOQL query's tree into an outline.

SOQL's logic has two values, so each of its negations keeps the rows whose field is null. Its texts
are compared without regard to case.
"""

from collections.abc import Iterator
from datetime import datetime, time
from typing import Any

from guidenav.dialects.outline import (
    Caseless,
    Hops,
    NullsFirst,
    NumberInYear,
    Outline,
    RecordSets,
    Unread,
    UnreadableError,
    like_test,
    unread_test,
)
from guidenav.dialects.selection import (
    Aggregate,
    Among,
    AnyOf,
    Attribute,
    Derived,
    Expression,
    FieldTest,
    Join,
    Not,
    SetName,
    SortKey,
    Test,
)
from guidenav.dialects.soql import tree
from guidenav.dialects.soql.dates import Calendar, period_bounds
from guidenav.dialects.soql.scope import SoqlScope
from guidenav.model.data import Json

_AGGREGATES: dict[str, Any] = {
    **{"COUNT": "count", "COUNT_DISTINCT": "count"},
    **{"SUM": "sum", "AVG": "average", "MIN": "min", "MAX": "max"},
}
_DATE_PARTS: dict[str, tuple[type[Derived], Any]] = {
    "CALENDAR_YEAR": (Derived, "year"),
    "CALENDAR_QUARTER": (NumberInYear, "quarter"),
    "CALENDAR_MONTH": (NumberInYear, "month"),
    "DAY_ONLY": (Derived, "day"),
}


class SoqlReader:
    """Reads one SELECT of a checked text. Its objects are the sets of one `source`."""

    def __init__(
        self, text: str, scope: SoqlScope, sets: RecordSets, source: str, calendar: Calendar
    ) -> None:
        self._text, self._scope, self._sets, self._calendar = text, scope, sets, calendar
        self._entity = SetName(source, scope.root.name if scope.root else "")
        if self._entity not in sets:
            raise UnreadableError

    def outline(self, query: tree.Query) -> Outline:
        if query.group and query.group.subtotals:
            raise UnreadableError
        self._query = query
        cuts = filter(None, (query.scope, query.offset, *query.withs))
        narrowing = tuple(unread_test(self._entity, self._written(node)) for node in cuts)
        shown = (item.value for item in query.items)
        return Outline(
            self._entity,
            tuple(output for node in shown for output in self._outputs(node)),
            self._tests(query.where) + narrowing,
            tuple(map(self._value, query.group.keys if query.group else ())),
            self._tests(query.having),
            tuple(
                (SortKey if each.nulls_last else NullsFirst)(self._value(each.key), each.descending)
                for each in query.order
            ),
            query.limit.value if query.limit else None,
        )

    def _written(self, node: tree.SyntaxNode) -> str:
        return self._text[node.start : node.end]

    def _outputs(self, node: tree.SyntaxNode) -> Iterator[Expression]:
        """A child query or an unknown field adds a column, and never changes the rows."""
        if isinstance(node, tree.Function) and node.name in tree.PRESENTING:
            yield from self._outputs(node.args[0])
        elif isinstance(node, tree.Function) and node.name == "FIELDS":
            is_custom = {"standard": False, "custom": True}.get(self._written(node.args[0]).lower())
            for field in self._sets[self._entity].fields:
                if is_custom in (None, field.name.endswith("__c")):
                    yield Attribute(self._entity, field.name, field.kind)
        elif not isinstance(value := self._value(node), Unread) or tree.aggregates(node):
            yield value

    def _value(self, node: tree.SyntaxNode) -> Expression:
        if isinstance(node, tree.Name):
            node = self._scope.unaliased(node, self._query)
        if isinstance(node, tree.Name) and (attribute := self._attribute(node.text)):
            return attribute
        if isinstance(node, tree.Function):
            of = self._value(node.args[0]) if node.args else None
            if node.name in _AGGREGATES:
                return Aggregate(_AGGREGATES[node.name], of, node.name == "COUNT_DISTINCT")
            if node.name in _DATE_PARTS and isinstance(of, Attribute):
                kind, part = _DATE_PARTS[node.name]
                return kind(part, of)
        return Unread(self._entity, self._written(node))

    def _attribute(self, name: str) -> Attribute | None:
        trail, records = self._scope.follow(name), self._sets[self._entity]
        path: Hops = ()
        for hop in trail.hops:
            reference = next((r for r in records.references if r.columns == (hop.name,)), None)
            if not reference or reference.parent not in self._sets:
                return None
            path, records = (*path, Join(reference)), self._sets[reference.parent]
        field = next((f for f in records.fields if (f.name,) == trail.parts[len(path) :]), None)
        return Attribute(records.name, field.name, field.kind, path) if field else None

    def _tests(self, node: tree.Condition | None) -> tuple[Test, ...]:
        if node is None:
            return ()
        if isinstance(node, tree.Junction):
            parts = tuple(map(self._tests, node.parts))
            if "NOT" in node.operators:
                return (Not(sum(parts, ())),)
            return (AnyOf(parts),) if "OR" in node.operators else sum(parts, ())
        sign = node.operator.text
        try:
            tests = self._comparison(node, {"!=": "=", "not in": "in"}.get(sign, sign))
        except UnreadableError:
            return (unread_test(self._entity, self._written(node)),)
        return (Not(tests),) if sign in ("!=", "not in") else tests

    def _comparison(self, node: tree.Comparison, sign: str) -> tuple[Test, ...]:
        left = self._value(node.left)
        if isinstance(node.right, tree.Query) and isinstance(left, Attribute):
            scope = SoqlScope.of(self._scope.org, node.right)
            inner = SoqlReader(self._text, scope, self._sets, self._entity.source, self._calendar)
            return (Among((left,), inner.outline(node.right)),)
        if sign == "in":
            return (AnyOf(tuple(self._compared(left, "=", value) for value in node.values)),)
        return self._compared(left, sign, node.right)

    def _compared(self, left: Expression, sign: str, right: tree.SyntaxNode) -> tuple[Test, ...]:
        if not isinstance(right, tree.ValueNode) or sign in ("includes", "excludes"):
            raise UnreadableError
        if sign == "like":
            return (like_test(left, str(right.meant(sign)), ignores_case=True),)
        if right.kind == "null" and sign == "=":
            return (FieldTest(left, "empty"),)
        if right.kind != "relative":
            return (FieldTest(left, sign, self._constant(right)),)
        first, after = map(str, self._calendar.days(right.text))
        return tuple(FieldTest(left, *bound) for bound in period_bounds(sign, first, after))

    def _constant(self, node: tree.ValueNode) -> Json:
        if node.kind == "datetime":
            moment = datetime.fromisoformat(node.text).astimezone(self._calendar.zone)
            return f"{moment:%Y-%m-%d}" if moment.time() == time() else f"{moment:%Y-%m-%d %T}"
        return Caseless(node.string) if node.kind == "string" else node.meant("=")
