"""Reads SQL expressions: columns, arithmetic, parts of dates and aggregates."""

from collections.abc import Callable
from functools import cache
from typing import Any

import sqlglot
from sqlglot import exp

from guidenav.dialects.outline import NumberInYear, UnreadableError
from guidenav.dialects.selection import Aggregate, Attribute, Derived, Expression, Formula, Test
from guidenav.dialects.sql.outlining.constants import constant
from guidenav.dialects.sql.outlining.tables import QuerySource, QueryTables, require_only
from guidenav.dialects.sql.rendering import DERIVED
from guidenav.dialects.sql.tokens import Engine
from guidenav.model.data import replace

_AGGREGATES: dict[type, Any] = {
    exp.Count: "count",
    exp.Sum: "sum",
    exp.Avg: "average",
    exp.Min: "min",
    exp.Max: "max",
}
_OPERATORS: dict[type, Any] = {exp.Add: "+", exp.Sub: "-", exp.Mul: "*", exp.Div: "/"}
_SPELLINGS = {
    "sqlite": {
        "year": ("CAST(strftime('%Y', x) AS integer)", "substr(x, 1, 4)"),
        "month": ("substr(x, 1, 7)", "date(x, 'start of month')"),
        "day": ("strftime('%Y-%m-%d', x)", "substr(x, 1, 10)"),
        "month of year": ("strftime('%m', x)", "CAST(strftime('%m', x) AS integer)"),
        "quarter of year": ("(strftime('%m', x) + 2) / 3",),
    },
    "postgres": {
        "year": ("extract(year FROM x)", "date_trunc('year', x)"),
        "quarter": ("date_trunc('quarter', x)",),
        "month": ("date_trunc('month', x)", "date_trunc('month', x)::date"),
        "day": ("x::date", "date(x)", "date_trunc('day', x)"),
        "month of year": ("extract(month FROM x)",),
        "quarter of year": ("extract(quarter FROM x)",),
    },
}
"""These are the usual ways to write a part of the date `x`, beside the one that drafts use."""


class ValueReader:
    """Reads the expressions of one SELECT. `tests_of` reads a condition within an aggregate."""

    def __init__(
        self,
        select: exp.Select,
        tables: QueryTables,
        source: QuerySource,
        tests_of: Callable[[exp.Expr], tuple[Test, ...]],
    ) -> None:
        self._tables, self._source, self._tests_of = tables, source, tests_of
        named = (each for each in select.expressions if isinstance(each, exp.Alias))
        self.aliases = {source.catalog.folded(each.args["alias"]): each.this for each in named}

    def aliased(self, node: exp.Expr) -> exp.Expr | None:
        """Give the selected expression that a bare name may stand for."""
        is_bare = isinstance(node, exp.Column) and not node.table
        return self.aliases.get(self._source.catalog.folded(node.this)) if is_bare else None

    def read(self, node: exp.Expr) -> Expression:
        node, source = node.unnest(), self._source
        if owner := self._tables.owner(node):
            return owner[0].attribute(owner[1])
        if (meant := self.aliased(node)) and not any(
            self.aliased(column) and not self._tables.owner(column)
            for column in meant.find_all(exp.Column)
        ):
            return self.read(meant)
        if not node.find(exp.Column, exp.AggFunc):
            value = constant(node, source.catalog.engine, source.today)
            if isinstance(value, str):
                raise UnreadableError
            return value
        return self._derived(node) or self._computed(node)

    def _derived(self, node: exp.Expr) -> Derived | None:
        columns = set(node.find_all(exp.Column))
        if len(columns) != 1 or not (owner := self._tables.owner(columns.pop())):
            return None
        engine = self._source.catalog.engine
        form = node.transform(lambda n: exp.column("x") if isinstance(n, exp.Column) else n)
        function: Any
        function, _, within = _spellings(engine).get(form.sql(engine), "").partition(" of ")
        kind = NumberInYear if within else Derived
        return kind(function, owner[0].attribute(owner[1])) if function else None

    def _computed(self, node: exp.Expr) -> Expression:
        match node:
            case exp.Filter() if isinstance(whole := self.read(node.this), Aggregate):
                return replace(whole, where=whole.where + self._tests_of(node.expression.this))
            case exp.Nullif() if isinstance(node.parent, exp.Div) and node.expression.name == "0":
                return self.read(node.this)
            case exp.Cast() if node.to.is_type(*exp.DataType.REAL_TYPES):
                value = self.read(node.this)
                is_text = isinstance(value, Attribute) and value.kind == "string"
                if is_text and isinstance(value, Attribute):
                    return Derived("number", value)
                return Formula("*", value, 1.0)
        if type(node) in _AGGREGATES:
            return self._aggregate(node)
        if type(node) not in _OPERATORS:
            raise UnreadableError
        left, right = self.read(node.this), self.read(node.expression)
        if isinstance(node, exp.Div) and _is_whole(left) and _is_whole(right):
            raise UnreadableError  # Both engines drop the remainder.
        return Formula(_OPERATORS[type(node)], left, right)

    def _aggregate(self, node: exp.Expr) -> Aggregate:
        require_only(node, "this", "big_int")
        function, of = _AGGREGATES[type(node)], node.this
        if is_distinct := isinstance(of, exp.Distinct):
            if len(of.expressions) != 1:
                raise UnreadableError
            of = of.expressions[0]
        where: tuple[Test, ...] = ()
        if isinstance(of, exp.Case) and not of.this and len(of.args["ifs"]) == 1:
            otherwise = of.args.get("default") or exp.null()
            if otherwise != exp.null() and (function, otherwise.sql()) != ("sum", "0"):
                raise UnreadableError
            (branch,) = of.args["ifs"]
            where, of = self._tests_of(branch.this), branch.args["true"]
        elif isinstance(of, exp.Predicate) and function == "sum":
            where, of = self._tests_of(of), exp.Literal.number(1)
        is_each = of is None or isinstance(of, exp.Star) or of.sql() == "1"
        if is_each and function in ("count", "sum") and not is_distinct:
            return Aggregate("count", where=where)
        return Aggregate(function, self.read(of), is_distinct, where)


@cache
def _spellings(engine: Engine) -> dict[str, str]:
    drafted = [(part, text.format("x")) for part, text in DERIVED[engine].items()]
    usual = [(part, text) for part, texts in _SPELLINGS[engine].items() for text in texts]
    return {sqlglot.parse_one(text, engine).sql(engine): part for part, text in drafted + usual}


def _is_whole(value: Expression | None) -> bool:
    match value:
        case Attribute(kind=kind):
            return kind == "integer"
        case Formula(_, left, right):
            return _is_whole(left) and _is_whole(right)
        case Aggregate(function, of):
            return function == "count" or (function != "average" and _is_whole(of))
    return not isinstance(value, float)
