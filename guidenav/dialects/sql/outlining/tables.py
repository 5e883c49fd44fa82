"""The tables of one SELECT, each at the end of a path of references from the first."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from sqlglot import exp

from guidenav.dialects.outline import Hops, RecordSets, UnreadableError, hops_between
from guidenav.dialects.selection import Attribute, RecordSet, SetName
from guidenav.dialects.sql.catalog import SqlCatalog
from guidenav.model.data import replace


@dataclass(frozen=True)
class QuerySource:
    """What a query is read against. Its tables are the sets of one `tool`."""

    catalog: SqlCatalog
    sets: RecordSets
    tool: str
    today: date
    joint: str = "."
    """What the parsed text has in place of a dot within a field's name."""


@dataclass
class NamedTable:
    alias: str
    records: RecordSet
    path: Hops | None = None
    """It is None until a join has placed the table."""
    is_optional: bool = False
    on: tuple[exp.Expr, ...] = ()
    """The conditions of an optional table's join, beside the link itself."""

    def attribute(self, name: str) -> Attribute:
        return Attribute(self.records.name, name, self.records.field(name).kind, self.path or ())


def require_only(node: exp.Expr, *known: str) -> None:
    """Refuse a node that has any argument but these, since it may change what the node means."""
    if any(value and name not in known for name, value in node.args.items()):
        raise UnreadableError


def conjuncts(node: exp.Expr | None) -> list[exp.Expr]:
    if node is None:
        return []
    node = node.unnest() if isinstance(node, exp.Paren) else node
    if isinstance(node, exp.Where | exp.Having):
        return conjuncts(node.this)
    if isinstance(node, exp.And):
        return [each for part in node.flatten(unnest=False) for each in conjuncts(part)]
    return [node]


class QueryTables:
    """`conditions` holds those of WHERE and of the inner joins that are not links."""

    def __init__(self, select: exp.Select, source: QuerySource) -> None:
        self._source = source
        if not (first := select.args.get("from_")):
            raise UnreadableError
        self.tables = [self._table(first.this)]
        self.tables[0].path = ()
        self.conditions = conjuncts(select.args.get("where"))
        for join in select.args.get("joins") or ():
            self._add(join)
        waiting = self.tables[1:]
        while waiting:
            if not (placed := next(filter(self._place, waiting), None)):
                raise UnreadableError
            waiting = [table for table in waiting if table is not placed]
        if len({table.path for table in self.tables}) < len(self.tables):
            raise UnreadableError  # A path would not tell two records of one table apart.

    def owner(self, column: exp.Expr) -> tuple[NamedTable, str] | None:
        """Find the table that has a column, and the column's name as that table spells it."""
        if not isinstance(column, exp.Column):
            return None
        wanted, fold = self._source.catalog.folded(column.this), self._source.catalog.fold
        found = (
            (table, field.name)
            for table in self.named(column)
            for field in table.records.fields
            if fold(field.name.replace(".", self._source.joint)) == wanted
        )
        return next(found, None)

    def named(self, node: exp.Expr) -> Iterator[NamedTable]:
        """Give the tables that a column or a star may be of."""
        prefix = node.args.get("table")
        return (
            t for t in self.tables if not prefix or t.alias == self._source.catalog.folded(prefix)
        )

    def _table(self, node: exp.Expr) -> NamedTable:
        require_only(node, "this", "db", "alias")
        if not isinstance(node, exp.Table) or node.alias_column_names:
            raise UnreadableError
        source = self._source
        relation = source.catalog.relation(*map(source.catalog.folded, node.parts))
        if not relation or (name := SetName(source.tool, relation.name)) not in source.sets:
            raise UnreadableError
        alias = node.args["alias"].this if node.alias else node.this
        return NamedTable(source.catalog.folded(alias), source.sets[name])

    def _add(self, join: exp.Join) -> None:
        require_only(join, "this", "on", "using", "side", "kind")
        if join.side not in ("", "LEFT") or join.kind not in ("", "INNER", "OUTER", "CROSS"):
            raise UnreadableError
        table = self._table(join.this)
        on = [each for each in conjuncts(join.args.get("on")) if each != exp.true()]
        for name in join.args.get("using") or ():
            own = exp.column(name.copy(), exp.to_identifier(table.alias, quoted=True))
            on.append(exp.column(name.copy()).eq(own))
        self.tables.append(table)
        if join.side:
            table.is_optional, table.on = True, tuple(on)
        else:
            self.conditions += on

    def _place(self, table: NamedTable) -> bool:
        """Link a table to one that has its place, by equalities that spell a reference."""
        offered = list(table.on) if table.is_optional else self.conditions
        for near in (each for each in self.tables if each.path is not None):
            links = [(node, pair) for node in offered if (pair := self._pair(node, near, table))]
            for some in (links, *([link] for link in links)):
                if hops := hops_between(self._source.sets, [pair for _, pair in some]):
                    table.path = (*(near.path or ()), *hops)
                    offered[:] = [n for n in offered if all(n is not used for used, _ in some)]
                    table.on = tuple(offered) if table.is_optional else ()
                    return True
        return False

    def _pair(
        self, node: exp.Expr, near: NamedTable, far: NamedTable
    ) -> tuple[Attribute, Attribute] | None:
        if not isinstance(node, exp.EQ):
            return None
        sides = filter(None, (self.owner(side) for side in node.unnest_operands()))
        names = {table.alias: name for table, name in sides}
        if names.keys() != {near.alias, far.alias} or near.alias == far.alias:
            return None
        return near.attribute(names[near.alias]), replace(far.attribute(names[far.alias]), path=())
