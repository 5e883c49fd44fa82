"""The shaping steps, each drafted as a query over the one or two columns that it names.

The query gives the places of rows, and the rows themselves are handed on whole. So they keep their
nested and private fields, which never enter the database. As in SQL, an empty cell is left out of
an aggregate. It passes only `is empty` and the negations, and comes last in either order.
"""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import tzinfo

from guidenav.model.data import Json, is_empty, scalars
from guidenav.model.deadline import Deadline
from guidenav.model.errors import RefusedError, UsageError, did_you_mean
from guidenav.model.numbers import Number
from guidenav.model.results import Reply, text_of
from guidenav.model.text import listed, shortened
from guidenav.model.types import Field, Shape
from guidenav.sources.builtin.engine import columns
from guidenav.sources.builtin.engine.columns import TypedColumn
from guidenav.sources.builtin.engine.conditions import condition
from guidenav.sources.builtin.engine.database import MemoryDatabase
from guidenav.workflow.shaping.calls import (
    AGGREGATES,
    ALL_ROWS,
    EDGE_OPERATORS,
    EMPTY,
    OPERATORS,
    equalities_in,
)
from guidenav.workflow.shaping.operations import column_of, measure_name

_NEGATIONS = {"is not": "is", "does not contain": "contains", "not during": "during"}
_SPELLINGS_TRIED = 2000
_EXACTLY: dict[str, Callable[[str, str], bool]] = {
    "is": str.__eq__,
    "contains": str.__contains__,
    "starts with": str.startswith,
    "ends with": str.endswith,
}


@dataclass(frozen=True)
class ShapedRows:
    """The rows that a shaping step is given."""

    rows: Sequence[Json]
    shape: Shape
    zone: tzinfo
    deadline: Deadline

    def filtered(
        self,
        column: str,
        how: str,
        value: Json,
        *,
        match_case: bool | None = None,
        feeds_a_write: bool = False,
    ) -> Reply:
        """Where `match_case` is not given, case is ignored, but never in silence where it tells."""
        if how not in OPERATORS:
            raise UsageError("bad_value", f'"{how}" is not one of: {", ".join(OPERATORS)}.')
        how, values = equalities_in(how, value)
        negated, how = how in _NEGATIONS, _NEGATIONS.get(how, how)
        is_written = feeds_a_write and not negated
        passed: set[int] = set()
        notes: tuple[str, ...] = ()
        for wanted in (text_of(each).strip() for each in values):
            places, said = self._passing(column, how, wanted, match_case, is_written)
            passed, notes = passed | places, notes + said
        kept = [row for place, row in enumerate(self.rows) if (place in passed) != negated]
        return Reply(kept, notes=notes)

    def _passing(
        self, column: str, how: str, wanted: str, match_case: bool | None, is_written: bool
    ) -> tuple[set[int], tuple[str, ...]]:
        """Gives the places of the rows that pass a test which is no negation, and its notes."""
        found = [(n, c) for n, c in enumerate(column_of(self.rows, column)) if not is_empty(c)]
        if how == "is" and wanted.casefold() == EMPTY:
            return set(range(len(self.rows))) - {place for place, _ in found}, ()
        # A list, such as an issue's labels, passes by any value in it.
        if how in ("is", "contains", *EDGE_OPERATORS):
            found = [(n, c) for n, whole in found for c in scalars(whole) if not is_empty(c)]
        field, cells = self._field(column), [c for _, c in found]
        test = condition(field, cells, how, wanted, self.zone, match_case=bool(match_case))
        sql = f"SELECT rowid - 1 FROM cells WHERE {test.sql}"
        hits = [found[n] for (n,) in self._select(sql, test.values, cell=test.column)]
        notes = _on_absence(column, wanted, cells) if how == "is" and not hits else ()
        if how == "is" and match_case is None:
            notes += _on_case(column, [c for _, c in hits], refuse=is_written)
        if how in _EXACTLY and match_case is None and is_written:
            notes += _on_typed_case(column, how, wanted, hits)
        return {place for place, _ in hits}, notes

    def ordered(self, column: str, *, descending: bool) -> list[Json]:
        """The sort is stable."""
        order = "DESC" if descending else "ASC"
        sql = f"SELECT rowid - 1 FROM cells ORDER BY cell {order} NULLS LAST, rowid"
        return [self.rows[place] for (place,) in self._select(sql, cell=self._in_order(column))]

    def top(self, count: int, column: str) -> list[Json]:
        if count < 1:
            raise UsageError("bad_value", "The count must be at least 1.")
        return [*(self.ordered(column, descending=True) if column else self.rows)][:count]

    def grouped(self, by: str, aggregate: str, column: str) -> list[Json]:
        """Returns a row for each group, the largest first."""
        if aggregate not in AGGREGATES:
            raise UsageError("bad_value", f'"{aggregate}" is not one of: {", ".join(AGGREGATES)}.')
        if aggregate != "count" and not column:
            raise UsageError(
                "missing_input", f'Set "column" to the one whose {aggregate} you want.'
            )
        if any(isinstance(cell, list) and cell[1:] for cell in column_of(self.rows, by)):
            return replace(self, rows=self._spread(by, column)).grouped(by, aggregate, column)
        key, measured = self._as_key(by), self._measured(aggregate, column)
        function = "avg" if aggregate == "average" else aggregate
        sql = f"""SELECT min(rowid) - 1 AS place, {function}(cell) AS measure FROM cells
            GROUP BY key ORDER BY measure DESC NULLS LAST, place"""
        name = measure_name(by, aggregate, column)
        groups = self._select(sql, key=key, cell=measured)
        if aggregate in ("min", "max"):
            cells = dict(zip(reversed(measured.meant), reversed(measured.given), strict=True))
            groups = [[place, None if found is None else cells[found]] for place, found in groups]
        return [{by: key.given[place], name: measure} for place, measure in groups]

    def _spread(self, by: str, column: str) -> list[Json]:
        """Gives a row for each item of a list, so that an issue counts under each of its labels."""
        keys = column_of(self.rows, by)
        cells = column_of(self.rows, column) if column else keys
        return [
            {column: cell, by: part}
            for key, cell in zip(keys, cells, strict=True)
            for part in ([[item] for item in key] if isinstance(key, list) and key else [key])
        ]

    def totalled(self, aggregate: str, column: str) -> list[Json]:
        """Returns one row, also for an empty list, whose count and sum are 0."""
        cells = column_of(self.rows, column) if column else self.rows
        rows = [{column: cell, ALL_ROWS: 1} for cell in cells]
        groups = replace(self, rows=rows).grouped(ALL_ROWS, aggregate, column)
        name, nothing = measure_name("", aggregate, column), {"count": 0, "sum": 0}.get(aggregate)
        return [{name: groups[0][name] if groups else nothing}]

    def _field(self, column: str) -> Field:
        return next((field for field in self.shape.columns if field.name == column), Field(column))

    def _in_order(self, column: str) -> TypedColumn:
        return columns.in_order(self._field(column), column_of(self.rows, column), self.zone)

    def _as_key(self, by: str) -> TypedColumn:
        """Blank text is in the group of the empty cells, and `north` in that of `North`.

        Case tells a code from another, so text with a digit or a mark keeps its spelling.
        """
        cells = column_of(self.rows, by)
        texts = dict.fromkeys(cell for cell in cells if type(cell) is str)
        words = [text for text in texts if text.replace(" ", "").isalpha()]
        firsts = {text.casefold(): text for text in reversed(words)}
        spelt: dict[str, Json] = {text: firsts[text.casefold()] for text in words} | {"": None}
        keys = [spelt.get(cell, cell) if type(cell) is str else cell for cell in cells]
        return columns.typed(self._field(by), keys, self.zone)

    def _measured(self, aggregate: str, column: str) -> TypedColumn:
        cells = column_of(self.rows, column) if column else [True] * len(self.rows)
        if aggregate == "count":
            return columns.as_numbers(Field(column), [None if is_empty(c) else 1 for c in cells])
        if aggregate in ("min", "max"):
            return self._in_order(column)
        return columns.as_numbers(Field(column), cells, whole_stay_whole=True)

    def _select(self, sql: str, values: Sequence[Json] = (), **cells: TypedColumn) -> list[Json]:
        with closing(MemoryDatabase(self.zone, self.deadline)) as database:
            numbers = database.numbers
            database.load({"cells": cells}, (v for v in values if isinstance(v, Number)))
            bound = [numbers.stored(v) if isinstance(v, Number) else v for v in values]
            rows = database.select(sql, bound, len(cells["cell"].values)).rows
        return [[*map(numbers.meant, row)] for row in rows] if numbers.has_stand_ins else rows


def _on_absence(column: str, wanted: str, cells: Sequence[Json]) -> tuple[str, ...]:
    """Tells of a name that no row has, where some have one that holds it or is spelt like it."""
    texts = [*dict.fromkeys(cell for cell in cells if isinstance(cell, str))]
    holding = [f'"{text}"' for text in texts if wanted.casefold() in text.casefold()][:3]
    if holding:
        hint = f" It has {shortened(listed(holding), 120)}."
    else:
        hint = did_you_mean(wanted, texts[:_SPELLINGS_TRIED]) * any(map(str.isalpha, wanted))
    return (f'No row has "{shortened(wanted, 40)}" in the column "{column}".{hint}',) * bool(hint)


def _on_case(column: str, equal: Sequence[Json], *, refuse: bool) -> tuple[str, ...]:
    """Tells of cells that differ in case and were taken for equal. No write goes by that."""
    spellings = sorted({cell.strip() for cell in equal if isinstance(cell, str)})
    if len(spellings) < 2 or len({text.casefold() for text in spellings}) > 1:
        return ()
    both = shortened(listed(f'"{text}"' for text in spellings), 120)
    held = f'The column "{column}" holds {both}, which differ only in case.'
    if refuse:
        way = "On the filter, set match_case=yes to write to one spelling, or no to write to all."
        raise RefusedError("ambiguous_case", f"{held} {way}")
    return (f"{held} They count as one. To tell them apart, set match_case=yes on the filter.",)


def _on_typed_case(
    column: str, how: str, wanted: str, hits: Sequence[tuple[int, Json]]
) -> tuple[str, ...]:
    """Keeps a write from the rows that pass only because case is ignored.

    A whole value in its column's only spelling is surely the one that was meant, and is told of.
    """
    holds = _EXACTLY[how]
    texts = [(place, cell.strip()) for place, cell in hits if isinstance(cell, str)]
    exact = {place for place, text in texts if holds(text, wanted)}
    others = {t for n, t in texts if n not in exact and holds(t.casefold(), wanted.casefold())}
    if not others:
        return ()
    shown = shortened(listed(f'"{text}"' for text in sorted(others)), 120)
    said = f'Only with case ignored does {column} {how} "{wanted}" hold for {shown}.'
    if how == "is":
        return (said,)
    way = "On the filter, set match_case=yes to keep to the case as typed, or no to write to all."
    raise RefusedError("ambiguous_case", f"{said} {way}")
