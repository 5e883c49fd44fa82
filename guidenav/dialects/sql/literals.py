"""Finds the literals in a SQL query's tree, and writes new values in their places.

The rest of the text stays as it was written, since sqlglot does not print all that it reads alike.
"""

import re
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from functools import partial

from sqlglot import exp

from guidenav.dialects.literals import QueryLiteral, overshoot
from guidenav.dialects.sql.catalog import SqlCatalog
from guidenav.dialects.sql.moments import END_OF_DAY, written_like
from guidenav.dialects.sql.parsing import span
from guidenav.dialects.sql.scopes import Scopes
from guidenav.dialects.sql.tokens import mirrored, string
from guidenav.model.data import Json, as_list
from guidenav.model.numbers import exact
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
_MOMENT = re.compile(r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d.*)?")


def literals_in(text: str, tree: exp.Expr, scopes: Scopes) -> list[QueryLiteral]:
    """Lists the comparisons of a column with plain values, and the LIMIT, in text order."""
    found = [
        literal
        for node in tree.walk()
        for subject, operator, values in _comparisons(node)
        if (literal := _literal(text, node, subject, operator, values, scopes))
    ]
    return sorted(found, key=lambda literal: literal.start)


def _comparisons(node: exp.Expr) -> Iterator[tuple[exp.Expr | None, str, list[exp.Expr]]]:
    """Yields each way to read a node as a subject, an operator and values. LIMIT has no subject."""
    negation = "not " if isinstance(node.parent, exp.Not) or node.args.get("negate") else ""
    if operator := _OPERATORS.get(type(node)):
        operator = negation + operator if operator == "like" else operator
        yield node.this, operator, [node.expression]
        yield node.expression, mirrored(operator), [node.this]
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
) -> QueryLiteral | None:
    nodes = [each.this if isinstance(each, exp.Cast) else each for each in nodes]
    values = [_value(each) for each in nodes]
    if not values or None in values or (subject and not subject.find(exp.Column, exp.AggFunc)):
        return None
    start, end = span(nodes[0]).start, span(nodes[-1]).end
    if isinstance(nodes[0], exp.Neg):
        start = text.rfind("-", 0, start)
    column = scopes.output(subject).field if subject else Field("limit", "integer")
    conjunction = node
    while isinstance(conjunction.parent, exp.And | exp.Paren):
        conjunction = conjunction.parent
    typed = Field(column.name, _kind(column, values, operator))
    value = values if operator.endswith("in") else values[0]
    write = partial(_written, scopes.catalog, column, operator, str(as_list(value)[0]))
    return QueryLiteral(typed, operator, value, start, end, write, id(conjunction))


def _value(node: exp.Expr) -> Json:
    """Gives the value of a plain literal, and None for any other node."""
    if isinstance(node, exp.Neg) and node.this.is_number:
        number = _value(node.this) if isinstance(node.this, exp.Literal) else None
        return number.copy_negate() if isinstance(number, Decimal) else number and -number
    if not isinstance(node, exp.Literal) or "start" not in node.meta:
        return None
    if node.is_string:
        return node.name
    if node.name.isdecimal():
        return int(node.name[:100])
    return (
        exact(node.name)
        if re.fullmatch(r"(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?", node.name)
        else None
    )


def _kind(column: Field, values: list[Json], operator: str) -> Kind:
    """Judges an input's kind by its values, since SQLite keeps dates in columns of any type."""
    if not any(isinstance(value, str) for value in values):
        whole = column.kind != "number" and all(isinstance(value, int) for value in values)
        return "integer" if whole else "number"
    moments = [_MOMENT.fullmatch(str(value)) for value in values]
    if "like" in operator or not all(moments):
        return "string"
    return "datetime" if any(moment and moment[1] for moment in moments) else "date"


def _written(
    catalog: SqlCatalog, column: Field, operator: str, old: str, field: Field, value: Json
) -> str:
    """Writes a new value as SQL, in the style of the `old` one that it replaces."""
    if field.kind == "period":  # each bound keeps its operator and its time of day
        first, last = map(date.fromisoformat, value.split(".."))
        day = (first if ">" in operator else last) + overshoot(operator, old)
        cuts_day = column.kind == "datetime" and operator == "<=" and not old[10:]
        return string(f"{day}{END_OF_DAY[catalog.engine] if cuts_day else old[10:]}")
    values = as_list(value)
    if field.kind in ("integer", "number"):
        return ", ".join(f"({number})" if number < 0 else str(number) for number in values)
    if field.kind == "datetime":
        values = [written_like(old, moment, catalog.schema.zone) for moment in values]
    return ", ".join(map(string, values))
