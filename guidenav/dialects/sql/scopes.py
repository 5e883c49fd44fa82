"""Works out what the names in a query stand for.

Each SELECT sees the entries of its FROM clause, and then those of the queries around it. Each entry
has a list of columns: a table's come from the schema, and a subquery's or a CTE's from its own
SELECT list. A column that comes straight from a table keeps its origin through aliases and
subqueries, which is how a query's rows get semantic types.

Where the columns cannot be known, as with a table function, the list is None. Any name may then be
right, and no error is reported.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from sqlglot import exp

from guidenav.dialects.sql.catalog import SqlCatalog
from guidenav.dialects.sql.schema import Relation
from guidenav.model.data import replace
from guidenav.model.types import Field, Kind

MAX_DEPTH = 40
"""The columns of queries that are nested deeper count as unknown, which keeps the stack short."""
MAX_COLUMNS = 2000
"""This is SQLite's default limit. The columns of a wider query are left to the engine."""

_AGGREGATES = {exp.Count: "count", exp.Sum: "sum", exp.Avg: "avg", exp.Min: "min", exp.Max: "max"}
_NUMERIC = (exp.Sum, exp.Avg, exp.Round, exp.Mul, exp.Div, exp.Abs, exp.Length)


@dataclass(frozen=True)
class OutputColumn:
    """A column of a table or of a query. One that comes straight from a table says from where."""

    field: Field
    relation: Relation | None = None
    column: str = ""
    occurrence: int = 0
    """This number tells two uses of one table apart, as in a self-join."""
    guessed: bool = False
    """Whether the name is ours: each engine names an expression without an alias in its own way."""

    def named(self, name: str) -> "OutputColumn":
        return OutputColumn(
            replace(self.field, name=name), self.relation, self.column, self.occurrence
        )


@dataclass(frozen=True)
class FromEntry:
    """One entry of a FROM clause."""

    alias: str
    outputs: list[OutputColumn] | None
    """Its columns, or None where they are unknown."""


class Scopes:
    """Resolves the names of one parsed query. It remembers its answers by the ids of the nodes."""

    def __init__(self, catalog: SqlCatalog) -> None:
        self.catalog = catalog
        self._outputs: dict[int, list[OutputColumn] | None] = {}
        self._depth = 0
        self._sources: dict[int, list[FromEntry]] = {}

    def around(self, node: exp.Expr) -> Iterator[exp.Select]:
        """Yields the queries that enclose the node, from the inside out."""
        while outer := node.find_ancestor(exp.Select):
            yield outer
            node = outer

    def definition(self, table: exp.Table) -> exp.CTE | Relation | None:
        """Finds the CTE that a table's name stands for, or else the database's table."""
        parts = [self.catalog.folded(part) for part in table.parts]
        shared = (
            cte
            for cte in self.ctes(table)
            if [self.catalog.folded(cte.args["alias"].this)] == parts
        )
        return next(shared, None) or self.catalog.relation(*parts)

    def ctes(self, node: exp.Expr) -> Iterator[exp.CTE]:
        """Yields the CTEs that a node can see.

        Unless a WITH is recursive, each of its CTEs sees only the ones before it.
        """
        inside: set[int] = set()
        while node.parent:
            inside.add(id(node))
            node = node.parent
            if not (clause := node.args.get("with_")):
                continue
            for cte in clause.expressions:
                if id(cte) in inside and not clause.recursive:
                    break
                yield cte

    def sources(self, select: exp.Select) -> list[FromEntry]:
        """Lists the entries of a query's FROM clause."""
        if id(select) not in self._sources:
            found = self._sources[id(select)] = []
            for node in _entries(select):
                found.append(self._source(node))  # one by one: a LATERAL sees those before it
        return self._sources[id(select)]

    def candidates(
        self, column: exp.Column, select: exp.Select
    ) -> list[tuple[FromEntry, OutputColumn]]:
        """Lists the columns that a name could mean in a query. Several make it ambiguous."""
        name = self.catalog.folded(column.this)
        return [
            (source, output)
            for source in self.qualified(column, select)
            for output in source.outputs or ()
            if self.catalog.fold(output.field.name) == name
        ]

    def qualified(self, column: exp.Column, select: exp.Select) -> list[FromEntry]:
        """Lists the entries that the column's prefix names, or all of them where it has none."""
        prefix = column.args.get("table")
        return [
            s for s in self.sources(select) if not prefix or s.alias == self.catalog.folded(prefix)
        ]

    def output(self, node: exp.Expr) -> OutputColumn:
        """Describes the column that an expression gives.

        One without an alias is named for what it does, such as `count` or `sum_Total`.
        """
        node = node.unnest() if isinstance(node, exp.Paren) else node
        if isinstance(node, exp.Alias):
            alias = node.args["alias"]
            name = self.catalog.folded(alias) if self.catalog.engine == "postgres" else alias.name
            return self.output(node.this).named(name)
        if isinstance(node, exp.Column):
            found = (pair[1] for s in self.around(node) for pair in self.candidates(node, s))
            return next(found, OutputColumn(Field(node.name)))
        return OutputColumn(self._computed(node), guessed=True)

    def outputs(self, query: exp.Expr) -> list[OutputColumn] | None:
        """Lists the columns that a query gives, or gives None where they are unknown."""
        if id(query) not in self._outputs and self._depth < MAX_DEPTH:
            self._outputs[id(query)] = None  # what a recursive query finds of itself
            self._depth += 1
            found = self._selected(query)
            self._depth -= 1
            self._outputs[id(query)] = found if found and len(found) <= MAX_COLUMNS else None
        return self._outputs.get(id(query))

    def _selected(self, query: exp.Expr) -> list[OutputColumn] | None:
        if isinstance(query, exp.Subquery):
            return self.outputs(query.this)
        if isinstance(query, exp.SetOperation):
            left, right = self.outputs(query.this), self.outputs(query.expression)
            agreed = [b.field.type or None for b in right or ()]
            return left and [
                a if agreed[n : n + 1] == [a.field.type] else _untyped(a)
                for n, a in enumerate(left)
            ]
        if not isinstance(query, exp.Select):
            return None
        found: list[OutputColumn] = []
        for node in query.expressions:
            starred = isinstance(node, exp.Star | exp.Column) and node.is_star
            if (outputs := self._starred(node, query) if starred else [self.output(node)]) is None:
                return None
            found += outputs
        return found

    def _starred(self, star: exp.Expr, select: exp.Select) -> list[OutputColumn] | None:
        if isinstance(star, exp.Column):
            sources = self.qualified(star, select)
        else:
            sources = [] if merges_columns(select) else self.sources(select)
        if not sources or any(source.outputs is None for source in sources):
            return None
        return [output for source in sources for output in source.outputs or ()]

    def _source(self, node: exp.Expr) -> FromEntry:
        alias = node.args.get("alias")
        outputs = None
        if isinstance(node, exp.Table) and isinstance(node.this, exp.Identifier):
            outputs = self._table(node)
        elif isinstance(node, exp.Subquery):
            outputs = self.outputs(node)
        name = alias.this if alias and alias.this else node.this
        known = isinstance(name, exp.Identifier | exp.Anonymous)
        return FromEntry(self.catalog.folded(name) if known else "", self._renamed(outputs, alias))

    def _table(self, table: exp.Table) -> list[OutputColumn] | None:
        found = self.definition(table)
        if isinstance(found, exp.CTE):
            return self._renamed(self.outputs(found.this), found.args["alias"])
        if not found:
            return None
        return [
            OutputColumn(f, found, f.name, id(table)) for f in self.catalog.schema.fields(found)
        ]

    def _renamed(
        self, outputs: list[OutputColumn] | None, alias: exp.Expr | None
    ) -> list[OutputColumn] | None:
        names = alias.args.get("columns") or () if alias else ()
        return outputs and [
            output.named(self.catalog.folded(names[place])) if place < len(names) else output
            for place, output in enumerate(outputs)
        ]

    def _computed(self, node: exp.Expr) -> Field:
        aggregate = node.find(*_AGGREGATES)
        column = (aggregate or node).find(exp.Column)
        inner = self.output(column).field if column else Field("")
        verb = _AGGREGATES[type(aggregate)] if aggregate else ""
        kind: Kind = "string"
        if isinstance(node, exp.Count):
            kind = "integer"
        elif isinstance(node, exp.Min | exp.Max | exp.Coalesce):
            kind = inner.kind
        elif node.is_number or isinstance(node, _NUMERIC):
            kind = "number"
        return Field("_".join(filter(None, [verb, inner.name])) or "value", kind)


def _untyped(output: OutputColumn) -> OutputColumn:
    return OutputColumn(Field(output.field.name, output.field.kind), guessed=output.guessed)


def merges_columns(select: exp.Select) -> bool:
    """Tells whether a join has USING or NATURAL, which make one column of two."""
    return any(join.args.get("using") or join.method for join in select.find_all(exp.Join))


def _entries(holder: exp.Expr) -> Iterator[exp.Expr]:
    """Yields what a query selects from, with joins in brackets opened up."""
    clauses = [holder.args.get("from_"), *(holder.args.get("joins") or ())]
    for node in (clause.this for clause in clauses if clause):
        while isinstance(node, exp.Subquery) and not node.alias and _is_join(node.this):
            yield from _entries(node)
            node = node.this
        yield node
        yield from _entries(node)


def _is_join(node: exp.Expr) -> bool:
    return isinstance(node, exp.Table | exp.Subquery)
