"""A SQLite database in memory that lives for one query, and reckons exactly."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import tzinfo
from decimal import DecimalException
from functools import partial
from typing import Any

from guidenav.dialects.sql.tokens import quoted, strictly_quoted
from guidenav.model.data import Json
from guidenav.model.deadline import Deadline
from guidenav.model.errors import CallError
from guidenav.model.numbers import Number, as_decimal
from guidenav.model.results import Table
from guidenav.sources.builtin.engine.columns import TypedColumn
from guidenav.sources.builtin.engine.moments import moment_functions
from guidenav.sources.builtin.engine.numbers import ExactNumbers, ExactSum, has_long
from guidenav.sources.wire import sqlite_guard as guard

TypedTables = Mapping[str, Mapping[str, TypedColumn]]
"""This holds each table's columns by their names in SQL. A row's `rowid` counts from 1."""


class MemoryDatabase:
    """Its user closes it."""

    def __init__(self, zone: tzinfo, deadline: Deadline) -> None:
        self.numbers = ExactNumbers()
        self._deadline = deadline
        self._failure: CallError | None = None
        self._connection = guard.in_memory()
        for name, function in (self.numbers.functions() | moment_functions(zone)).items():
            self.define(name, function)
        self._connection.create_collation("by_value", self._by_value)
        for name in ("sum", "total", "avg"):
            made: Any = partial(self._sum, name)
            self._connection.create_window_function(name, 1, made)

    def define(self, name: str, function: Callable[..., Json]) -> None:
        self._connection.create_function(name, -1, self._reporting(function), deterministic=True)

    def load(self, tables: TypedTables, literals: Iterable[Number] = ()) -> None:
        """`literals` are the query's own numbers, which must fall in order among the tables'."""
        every = [column for columns in tables.values() for column in columns.values()]
        long = [c for c in every if c.type == "number" and has_long(c.values)]
        self.numbers.admit([*literals, *(value for column in long for value in column.values)])
        for column in long:
            column.values = [*map(self.numbers.stored, column.values)]
            column.affinity = "REAL" if column.affinity == "REAL" else ""
        with guard.limited(self._connection, self._deadline):
            for name, columns in tables.items():
                declared = ", ".join(f"{quoted(n)} {c.affinity}" for n, c in columns.items())
                self._connection.execute(f"CREATE TABLE {quoted(name)} ({declared})")
                insert = f"INSERT INTO {quoted(name)} VALUES ({', '.join('?' * len(columns))})"
                rows = zip(*(column.values for column in columns.values()), strict=True)
                self._connection.executemany(insert, rows)

    def select(self, sql: str, values: Mapping[str, Json] | Sequence[Json], max_rows: int) -> Table:
        """Runs one statement that can only read. Raises `CallError`."""
        connection, deadline = self._connection, self._deadline
        try:
            with guard.interruptible(connection, deadline):
                return guard.read_rows(connection, strictly_quoted(sql), values, deadline, max_rows)
        except CallError as error:
            raise self._failure or error from None

    def close(self) -> None:
        self._connection.close()

    def _by_value(self, left: str, right: str) -> int:
        return int(
            as_decimal(self.numbers.read(left)).compare(as_decimal(self.numbers.read(right)))
        )

    def _sum(self, name: str) -> ExactSum:
        total: Any = ExactSum(name, self.numbers)
        total.step, total.finalize = self._reporting(total.step), self._reporting(total.finalize)
        return total  # type: ignore[no-any-return]

    def _reporting(self, function: Callable[..., Json]) -> Callable[..., Json]:
        """SQLite says only that a function has failed, so the cause is kept here."""

        def reporting(*arguments: Json) -> Json:
            try:
                return function(*arguments)
            except CallError as error:
                self._failure = error
                raise
            except (DecimalException, ValueError, OverflowError):
                self._failure = CallError("bad_value", "A number is out of range.")
                raise

        return reporting
