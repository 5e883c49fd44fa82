"""A query's literals, found in its tree, and replaced each in its own place.

The rest of the text stays as it was written, since sqlglot does not print all that it reads alike.
"""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, timedelta

from sqlglot import exp

from guidenav.dialects.base import splice
from guidenav.dialects.literals import Hole, Literal, chosen, holes
from guidenav.dialects.sql.names import string
from guidenav.dialects.sql.parsing import span
from guidenav.dialects.sql.scopes import Scopes
from guidenav.model.data import Json
from guidenav.model.errors import UsageError
from guidenav.model.types import Field, Kind

_OPERATORS: dict[type, str] = {
    exp.EQ: "=",
    exp.NEQ: "!=",
    exp.LT: "<",
    exp.LTE: "<=",
    exp.GT: ">",
    exp.GTE: ">=",
    exp.Like: "like",
    exp.ILike: "like",
}
_MIRRORED = str.maketrans("<>", "><")
_MOMENT = re.compile(r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d.*)?")


def holes_in(text: str, tree: exp.Expr, scopes: Scopes) -> list[Hole]:
    found = [
        literal
        for node in tree.walk()
        for subject, operator, values in _comparisons(node)
        if (literal := _literal(text, node, subject, operator, values, scopes))
    ]
    return holes(sorted(found, key=lambda literal: literal.start))


def bound(text: str, among: Sequence[Hole], values: Mapping[str, Json]) -> str:
    edits = []
    for hole, value in chosen(among, values):
        try:
            news = _bounds(hole, value) if len(hole.literals) == 2 else [value]
            edits += [
                (o.start, o.end, _sql(o, n)) for o, n in zip(hole.literals, news, strict=True)
            ]
        except (ValueError, TypeError, OverflowError):
            message = f'"{hole.field.name}" takes a value such as {hole.field.default}.'
            raise UsageError("bad_value", message) from None
    return splice(text, edits)


def _comparisons(node: exp.Expr) -> Iterator[tuple[exp.Expr | None, str, list[exp.Expr]]]:
    negation = "not " if isinstance(node.parent, exp.Not) or node.args.get("negate") else ""
    if operator := _OPERATORS.get(type(node)):
        operator = negation + operator if operator == "like" else operator
        yield node.this, operator, [node.expression]
        yield node.expression, operator.translate(_MIRRORED), [node.this]
    elif isinstance(node, exp.Between):
        yield node.this, ">=", [node.args["low"]]
        yield node.this, "<=", [node.args["high"]]
    elif isinstance(node, exp.In) and not any(isinstance(e, exp.Cast) for e in node.expressions):
        yield node.this, f"{negation}in", node.expressions
    elif isinstance(node, exp.Limit) and node.expression:
        yield None, "limit", [node.expression]


def _literal(
    text: str,
    node: exp.Expr,
    subject: exp.Expr | None,
    operator: str,
    nodes: list[exp.Expr],
    scopes: Scopes,
) -> Literal | None:
    nodes = [each.this if isinstance(each, exp.Cast) else each for each in nodes]
    values = [_value(each) for each in nodes]
    if not values or None in values or (subject and not subject.find(exp.Column, exp.AggFunc)):
        return None
    start, end = span(nodes[0])[0], span(nodes[-1])[1]
    if isinstance(nodes[0], exp.Neg):
        start = text.rfind("-", 0, start)
    column = scopes.output(subject).field if subject else Field("limit", "integer")
    conjunction = node
    while isinstance(conjunction.parent, exp.And | exp.Paren):
        conjunction = conjunction.parent
    typed = Field(column.name, _kind(column, values, operator))
    value = values if operator.endswith("in") else values[0]
    return Literal(typed, operator, value, start, end, id(conjunction))


def _value(node: exp.Expr) -> Json:
    """None where it is no plain literal."""
    if isinstance(node, exp.Neg) and node.this.is_number:
        number = _value(node.this) if isinstance(node.this, exp.Literal) else None
        return number and -number
    if not isinstance(node, exp.Literal) or "start" not in node.meta:
        return None
    if node.is_string:
        return node.name
    if node.name.isdecimal():
        return int(node.name[:100])
    return float(node.name) if re.fullmatch(r"\d*\.?\d*([eE][-+]?\d+)?", node.name) else None


def _kind(column: Field, values: list[Json], operator: str) -> Kind:
    """By the values, since SQLite keeps dates in columns of any type."""
    if not any(isinstance(value, str) for value in values):
        whole = column.kind != "number" and all(isinstance(value, int) for value in values)
        return "integer" if whole else "number"
    moments = [_MOMENT.fullmatch(str(value)) for value in values]
    if "like" in operator or not all(moments):
        return "string"
    return "datetime" if any(moment and moment[1] for moment in moments) else "date"


def _bounds(hole: Hole, period: Json) -> list[str]:
    """Each bound keeps its operator and its time of day."""
    lower, upper = hole.literals
    first, last = map(date.fromisoformat, str(period).split(".."))
    if lower.operator == ">" and not lower.value[10:]:
        first -= timedelta(1)
    if upper.operator == "<" and not upper.value[11:19].strip("0:"):
        last += timedelta(1)
    return [f"{first}{lower.value[10:]}", f"{last}{upper.value[10:]}"]


def _sql(old: Literal, value: Json) -> str:
    listed = value if isinstance(value, list) and isinstance(old.value, list) else [value]
    if not listed:
        raise ValueError("an empty list")
    return ", ".join(_scalar(old, each) for each in listed)


def _scalar(old: Literal, value: Json) -> str:
    if old.column.kind in ("integer", "number"):
        number = value if type(value) is int else float(value)
        if not math.isfinite(number):
            raise ValueError("not a number")
        return f"({number})" if number < 0 else str(number)
    if old.column.kind == "datetime" and " " in str(old.value):
        value = str(value).replace("T", " ", 1)  # SQLite compares moments as text
    return string(str(value))
