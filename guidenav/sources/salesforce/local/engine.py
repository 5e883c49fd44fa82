"""Runs a checked SOQL query on SQLite."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import combinations

import msgspec

from guidenav.dialects.soql.columns import ResultColumn, columns_of
from guidenav.dialects.soql.dates import Calendar
from guidenav.dialects.soql.describes import OrgField
from guidenav.dialects.soql.scope import SoqlScope
from guidenav.dialects.soql.tree import (
    Expression,
    Function,
    Name,
    Query,
    SyntaxNode,
    TypeOf,
    ValueNode,
    aggregates,
)
from guidenav.model.data import Json
from guidenav.model.errors import CallError
from guidenav.model.results import Reply
from guidenav.model.text import listed
from guidenav.sources.salesforce.connector import OrgRows
from guidenav.sources.salesforce.local.conditions import condition_sql
from guidenav.sources.salesforce.local.functions import registered
from guidenav.sources.salesforce.local.source import JoinedObjects, Statement, refuse
from guidenav.sources.salesforce.local.store import Tables

MAX_CHILD_ROWS = 500_000
"""The rows of a subquery are read for all parents at once, and held in memory."""

_ID = Name(0, 0, "Id")


def run(query: Query, scope: SoqlScope, tables: Tables, calendar: Calendar, max_rows: int) -> Reply:
    source = JoinedObjects(Statement(tables, calendar), query, scope)
    columns = columns_of(query, scope)
    limit, offset = query.limit.value if query.limit else -1, query.offset and query.offset.value
    limits = f"LIMIT {limit} OFFSET {offset or 0}"
    if query.counts_only:
        rows = source.select(["NULL"], condition_sql(query.where, source))
        select = f"SELECT count(*) FROM ({rows} {limits})"
    else:
        select = f"{(_grouped if query.aggregated else _listed)(query, source, columns)} {limits}"
    with registered(tables.connection, calendar):
        table = tables.read(select, source.statement.values, max_rows)
        records = _records(table.rows, columns, source)
    blanks = (
        listed([*dict.fromkeys(source.statement.blanks)], "or") if source.statement.blanks else ""
    )
    notes = (f"The rows have no column for {blanks}. Empty here means unknown.",) if blanks else ()
    return Reply(records, table.truncated, notes=(*notes, *sorted(tables.notes)))


def _ordered(select: str, query: Query, ranks: Sequence[str]) -> str:
    keys = [
        f"{rank}{' DESC' * ordering.descending} NULLS {'LAST' if ordering.nulls_last else 'FIRST'}"
        for rank, ordering in zip(ranks, query.order, strict=True)
    ]
    return f"{select} ORDER BY {', '.join(keys)}" if keys else select


def _sort_keys(query: Query, scope: SoqlScope) -> list[Expression]:
    keys = (ordering.key for ordering in query.order)
    return [scope.unaliased(key, query) for key in keys if not isinstance(key, ValueNode)]


def _listed(
    query: Query, source: JoinedObjects, columns: Sequence[ResultColumn], link: str = ""
) -> str:
    """A child subquery's place holds the row's id. `link` adds the field that names its parent."""
    if any(isinstance(column.value, TypeOf) for column in columns):
        refuse("TYPEOF")
    values = [source.selected(_ID if isinstance(c.value, Query) else c.value) for c in columns]
    values.append(source.value(Name(0, 0, link)) if link else "NULL")
    where = condition_sql(query.where, source)
    if link:
        where = f"soql_is_parent({values[-1]}) AND {where}"
    ranks = [source.rank(key) for key in _sort_keys(query, source.scope)]
    return _ordered(source.select(values, where), query, ranks)


def _grouped(query: Query, source: JoinedObjects, columns: Sequence[ResultColumn]) -> str:
    """SQLite has no ROLLUP, so each level of subtotals is a SELECT of its own."""
    levels = [_Level(query, source, keys).select(columns) for keys in _levels(query)]
    select = f"SELECT * FROM ({' UNION ALL '.join(levels)}) WHERE kept"
    return _ordered(select, query, [f"rank{n}" for n in range(len(query.order))])


def _levels(query: Query) -> list[Sequence[SyntaxNode]]:
    if not query.group:
        return [()]
    keys = query.group.keys
    sizes = range(len(keys), -1, -1)
    if query.group.subtotals == "CUBE":
        return [level for size in sizes for level in combinations(keys, size)]
    return [keys[:size] for size in sizes] if query.group.subtotals else [keys]


class _Level:
    """One grouping of the rows. The keys that it leaves out are null in it."""

    def __init__(self, query: Query, source: JoinedObjects, keys: Sequence[SyntaxNode]) -> None:
        self._query = query
        self._source = source
        self._keys = keys
        self._grouped = set(map(source.scope.key, keys))

    def select(self, columns: Sequence[ResultColumn]) -> str:
        query, source = self._query, self._source
        values = [self._once(column.value, source.value) for column in columns]
        for n, key in enumerate(_sort_keys(query, source.scope)):
            values.append(f"{self._once(key, source.rank)} AS rank{n}")
        values.append(f"{condition_sql(query.having, source, self._operand)} AS kept")
        values.append("count(*)")  # makes the grand total one row
        keys = ", ".join(map(source.key, self._keys))
        select = source.select(values, condition_sql(query.where, source))
        return f"{select} GROUP BY {keys}" if keys else select

    def _operand(self, node: Expression) -> tuple[str, OrgField | None]:
        node = self._source.scope.unaliased(node, self._query)
        return self._once(node, self._source.key), self._source.scope.field_of(node)

    def _once(self, node: SyntaxNode, sql_of: Callable[[SyntaxNode], str]) -> str:
        """The expression's one value in a group."""
        if isinstance(node, Function) and node.name == "GROUPING":
            return "0" if self._is_grouped(node.args[0]) else "1"
        sql = sql_of(node)
        if aggregates(node):
            return sql
        return f"min({sql})" if self._is_grouped(node) else "NULL"

    def _is_grouped(self, node: SyntaxNode) -> bool:
        inner = node.args if isinstance(node, Function) else ()
        return self._source.scope.key(node) in self._grouped or any(map(self._is_grouped, inner))


def _records(
    rows: list[list[Json]], columns: Sequence[ResultColumn], source: JoinedObjects
) -> OrgRows:
    for n, column in enumerate(columns):
        if isinstance(column.value, Query):
            children = _children(column.value, column, source, {row[n] for row in rows})
            for row in rows:
                row[n] = children.get(row[n], [])
        elif column.field and column.field.kind in ("boolean", "object"):
            read = bool if column.field.kind == "boolean" else _compound
            for row in rows:
                row[n] = None if row[n] is None else read(row[n])
    names = [column.name for column in columns]
    return [dict(zip(names, row, strict=False)) for row in rows]


def _compound(text: str) -> Json:
    parts = msgspec.json.decode(text)
    return parts if any(part is not None for part in parts.values()) else None


def _children(
    query: Query, column: ResultColumn, parent: JoinedObjects, ids: set[Json]
) -> dict[Json, OrgRows]:
    """Every parent's children, in one pass over their table."""
    tables, relationship = parent.statement.tables, parent.scope.relationship(query)
    source = JoinedObjects(parent.statement, query, parent.scope.below(query))
    assert relationship
    select = _listed(query, source, column.children, relationship.field)
    tables.connection.create_function("soql_is_parent", 1, (ids - {None}).__contains__)
    table = tables.read(select, source.statement.values, MAX_CHILD_ROWS)
    if table.truncated:
        message = f"There are more {column.name} than can be read at once; narrow the subquery."
        raise CallError("too_many_rows", message)
    families = defaultdict(list)
    for row, record in zip(table.rows, _records(table.rows, column.children, source), strict=True):
        families[row[-1]].append(record)
    first = query.offset.value if query.offset else 0
    last = first + query.limit.value if query.limit else None
    return {parent_id: family[first:last] for parent_id, family in families.items()}
