"""Runs a query over the results of steps.

The database holds only what may be shown: no private field, and a handle in place of each opaque
id. So no query can reveal or probe them, while two lists still join on the same opaque id. Where
such a column passes through, its ids are put back, and the result's shape hides them again.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import closing
from datetime import tzinfo
from itertools import chain, repeat

from sqlglot import exp

from guidenav.dialects.combine.cut_lists import needs_whole
from guidenav.dialects.combine.dialect import CombineDialect
from guidenav.dialects.combine.output import QueryOutput, SelectedColumn
from guidenav.dialects.combine.tables import ResultCatalog, ResultScopes, dotted, tables_in
from guidenav.dialects.diagnostics import require_clean
from guidenav.dialects.sql.parsing import tree_of
from guidenav.dialects.sql.tokens import code_tokens, lowered
from guidenav.model.data import Json, replace
from guidenav.model.deadline import Deadline
from guidenav.model.errors import RefusedError
from guidenav.model.numbers import Number
from guidenav.model.paths import ROOT
from guidenav.model.results import Reply, cell, first_cut, redact, text_of
from guidenav.model.types import Field, Shape
from guidenav.sources.builtin.engine.columns import TypedColumn, typed
from guidenav.sources.builtin.engine.database import MemoryDatabase
from guidenav.sources.builtin.engine.moments import is_stored
from guidenav.sources.builtin.engine.numbers import digits_of
from guidenav.sources.builtin.engine.rewriting import Rewriting, TypedScopes


def combined(
    text: str,
    tables: Mapping[str, Reply],
    zone: tzinfo,
    deadline: Deadline,
    max_rows: int,
    values: Mapping[str, Json] = {},
) -> Reply:
    """Each table is a list of records, with their shape. `values` fills the query's `:names`."""
    shown = {name: _shown(table) for name, table in tables.items()}
    shapes = _shapes(text, tables, shown)
    require_clean(CombineDialect(shapes).check(text))
    text = ResultCatalog(shapes).joined(text)
    cut = _cut_tables(text, tables)
    tree = tree_of(text, "sqlite")
    assert isinstance(tree, exp.Expr)
    catalog = ResultCatalog(shapes, tree)
    output = QueryOutput(text, tree, ResultScopes(catalog))
    columns = {
        table: {n: typed(f, _cells(shown[table], f.name), zone) for n, f in fields.items()}
        for table, fields in catalog.sources.items()
    }
    scopes, tree = TypedScopes(catalog, columns), tree.copy()
    origins = [*map(scopes.typed, scopes.outputs(tree) or ())]
    query = Rewriting(tree, scopes)
    with closing(MemoryDatabase(zone, deadline)) as database:
        given = {name: value for name, value in values.items() if isinstance(value, Number)}
        numbers = given | query.numbers
        database.load(columns, numbers.values())
        every = [column for table in columns.values() for column in table.values()]
        originals = _Originals(database, every)
        database.define("as_written", lambda value, n: originals.text(value, query.spelled[n]))
        bound = {name: database.numbers.stored(number) for name, number in numbers.items()}
        table = database.select(query.sql, {**values, **bound}, max_rows)
    kept, shape = output.columns, output.shape
    if not output.width == len(origins) == len(table.columns):
        kept = [SelectedColumn(n, Field(dotted(name))) for n, name in enumerate(table.columns)]
        origins, shape = [None] * len(kept), Shape((), ROOT, tuple(c.field for c in kept))
    cells = [*zip(*table.rows, strict=True)] or [()] * len(origins)
    results = [originals.of(cells[column.place], origins[column.place]) for column in kept]
    for place, column in enumerate(kept):
        if hidden := output.opaque_in(column):
            source = tables[column.table]
            results[place] = _with_ids(results[place], column, hidden, source, shown[column.table])
    names = [column.field.name for column in kept]
    rows = [*map(dict, map(zip, repeat(names), zip(*results, strict=True)))]
    why_cut = first_cut(tables[name].why_cut for name in cut)
    return Reply(rows, table.truncated or bool(cut), shape, why_cut)


class _Originals:
    """Turns stored values back into what their sources wrote."""

    def __init__(self, database: MemoryDatabase, columns: Sequence[TypedColumn]) -> None:
        self._numbers = database.numbers
        self._moments = [column for column in columns if column.type == "moment"]

    def of(self, values: Sequence[Json], column: TypedColumn | None) -> Sequence[Json]:
        if column and column.is_stored_as_given and not self._numbers.has_stand_ins:
            return values
        known = column.originals if column else {}
        return [known[value] if value in known else self._computed(value) for value in values]

    def text(self, value: Json, column: TypedColumn | None) -> Json:
        (value,) = self.of([value], column)
        if isinstance(value, Number):
            return digits_of(value)
        return text_of(value) if isinstance(value, dict | list) else value

    def _computed(self, value: Json) -> Json:
        if self._moments and is_stored(value):
            found = (
                column.originals[value] for column in self._moments if value in column.originals
            )
            return next(found, value)
        return self._numbers.meant(value)


def _shown(table: Reply) -> list[Json]:
    shape = table.shape or Shape()
    rows: list[Json] = table.value
    return [redact(row, shape) for row in rows] if shape.hidden else rows


def _cells(rows: Sequence[Json], name: str) -> list[Json]:
    return [cell(row, name) for row in rows] if "." in name else [row.get(name) for row in rows]


def _shapes(
    text: str, tables: Mapping[str, Reply], shown: Mapping[str, Sequence[Json]]
) -> dict[str, Shape]:
    """Adds to each table's declared columns those that only its rows show."""
    said = {lowered(p) for token in code_tokens(text, "sqlite") for p in token.name.split(".")}
    shapes = {}
    for name, table in tables.items():
        shape = table.shape or Shape()
        known = {column.name: column for column in shape.columns}
        known |= {f.name: f for f in _fields_in(shown[name], said) if f.name not in known}
        shapes[name] = replace(shape, columns=tuple(known.values()))
    for name in [name for name, shape in shapes.items() if not shape.columns]:
        columns = tuple(map(Field, _asked_of(name, text, shapes) or ["value"]))
        shapes[name] = replace(shapes[name], columns=columns)
    return shapes


def _fields_in(rows: Sequence[Json], said: Collection[str], start: str = "") -> Iterator[Field]:
    """Looks inside only those objects that the query names."""
    for name in dict.fromkeys(chain.from_iterable(rows)):
        inner = []
        if lowered(name) in said:
            inner = [found for row in rows if type(found := row.get(name)) is dict]
        yield Field(start + name, "object" if inner else "string")
        yield from _fields_in(inner, said, f"{start}{name}.")


def _asked_of(table: str, text: str, shapes: Mapping[str, Shape]) -> list[str]:
    """An empty list that declares no columns has those that the query must mean of it."""
    tree = tree_of(text, "sqlite")
    if isinstance(tree, int):
        return []
    aliases = {lowered(t.alias_or_name): lowered(t.name) for t in tree.find_all(exp.Table)}
    asked = []
    for column in tree.find_all(exp.Column):
        parts = [part.name for part in column.parts]
        select = column.parent_select
        beside = [t.name.lower() for t in tables_in(text) if t.parent_select is select]
        if parts[1:] and lowered(parts[0]) in aliases:
            is_own, parts = aliases[lowered(parts[0])] == table, parts[1:]
        else:
            others = (c.name for n in beside for c in shapes.get(n, Shape()).columns)
            is_own = table in beside and lowered(".".join(parts)) not in map(lowered, others)
        if is_own and not column.is_star:
            asked.append(".".join(parts))
    asked += [n.name for join in tree.find_all(exp.Join) for n in join.args.get("using") or ()]
    return [*{lowered(name): name for name in asked}.values()]


def _cut_tables(text: str, tables: Mapping[str, Reply]) -> list[str]:
    """Names the cut lists that the query reads, and refuses it where they would make it false."""
    cut = [table for table in tables_in(text) if tables[lowered(table.name)].truncated]
    for table in filter(needs_whole, cut):
        why = tables[lowered(table.name)].why_cut or "Narrow it, or raise the policy's max_rows."
        message = f"{table.name} was not read to its end, and this query needs all of its rows."
        raise RefusedError("cut_result", f"{message} {why}")
    return [lowered(table.name) for table in cut]


def _with_ids(
    values: Sequence[Json],
    column: SelectedColumn,
    hidden: Sequence[str],
    table: Reply,
    shown: Sequence[Json],
) -> list[Json]:
    """Puts ids in place of their handles, wherever the result's shape will hide them again."""
    name, private = column.field.name, Shape(private=(table.shape or Shape()).private)
    ids = {}
    for row, seen in zip(table.value, _cells(shown, column.source), strict=True):
        raw = cell(redact(row, private), column.source)
        if redact({name: raw}, Shape(opaque=tuple(hidden))) == {name: seen}:
            ids[text_of(seen)] = raw
    return [ids.get(text_of(value), value) for value in values]
