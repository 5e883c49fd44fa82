"""Calls the tools of a SQLite file."""

import sqlite3
import threading
from contextlib import nullcontext
from datetime import UTC, tzinfo
from functools import lru_cache, partial

from guidenav.dialects.sql.moments import compare_moments
from guidenav.dialects.sql.schema import Relation
from guidenav.dialects.sql.tokens import strictly_quoted
from guidenav.model.data import Json
from guidenav.model.deadline import Deadline
from guidenav.model.errors import CallError
from guidenav.model.results import Table
from guidenav.sources.base import Context
from guidenav.sources.database.connector import DatabaseConnector
from guidenav.sources.database.parameters import KEPT_STATEMENTS, MOMENT_COLLATION, Values, bound
from guidenav.sources.database.session import (
    CONTROL_SECONDS,
    DatabaseSession,
    rows_changed,
)
from guidenav.sources.database.sqlite.schema import read_relations
from guidenav.sources.database.sqlite.source import SqliteSource
from guidenav.sources.wire import sqlite_guard as guard

_strictly_quoted = lru_cache(KEPT_STATEMENTS)(strictly_quoted)


class SqliteConnector(DatabaseConnector):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._path = context.storage(context.source(SqliteSource).path)
        self._compiler: sqlite3.Connection | None = None
        self._compiling = threading.Lock()

    def open(self, deadline: Deadline, *, writable: bool) -> DatabaseSession:
        if writable:
            self.context.require_trust()
        return SqliteSession(self._path, writable=writable, zone=self.context.mesh.zone)

    def close(self) -> None:
        with self._compiling:
            if self._compiler:
                self._compiler.close()
                self._compiler = None

    def objection(self, query: str) -> str:
        """This runs at every keystroke, so its connection is kept open."""
        with self._compiling:
            self._compiler = self._compiler or guard.connect(self._path)
            try:
                with guard.reading_only(self._compiler):
                    self._compiler.execute(f"EXPLAIN {strictly_quoted(query)}").close()
            except (sqlite3.Error, ValueError) as error:
                busy = getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_BUSY
                return "" if busy else str(error)
        return ""


class SqliteSession(DatabaseSession):
    engine = "sqlite"

    def __init__(self, path: str, *, writable: bool, zone: tzinfo = UTC) -> None:
        self.zone = zone
        self._connection = guard.connect(path, writable=writable)
        self._connection.create_collation(MOMENT_COLLATION, partial(compare_moments, zone))
        try:
            self.control("PRAGMA foreign_keys=ON")
            self.control("BEGIN IMMEDIATE" if writable else "BEGIN")
        except CallError:
            self.close()
            raise

    def read(
        self, sql: str, values: Values, deadline: Deadline, max_rows: int, generated: bool = False
    ) -> Table:
        with nullcontext() if generated else guard.interruptible(self._connection, deadline):
            return guard.read_rows(self._connection, *self._bound(sql, values), deadline, max_rows)

    def write(self, sql: str, values: Values, deadline: Deadline, max_rows: int) -> Table:
        with guard.limited(self._connection, deadline):
            cursor = self._connection.execute(*self._bound(sql, values))
            if cursor.description:
                return guard.fetch(cursor, max_rows)
            return rows_changed(cursor.rowcount)

    def control(self, statement: str) -> None:
        # An interrupted write makes SQLite roll back all of the transaction by itself.
        opening = statement.startswith(("PRAGMA", "BEGIN"))
        if not opening and not self._connection.in_transaction:
            raise CallError("rolled_back", "A write was stopped, and the transaction undone.")
        with guard.limited(self._connection, Deadline(CONTROL_SECONDS)):
            self._connection.execute(statement)

    def relations(self, deadline: Deadline) -> list[Relation]:
        with guard.limited(self._connection, deadline):
            return read_relations(self._connection)

    def back_doors(self, deadline: Deadline) -> list[str]:
        """A virtual table, such as a full-text index, keeps its data in shadow tables."""
        shadows = "SELECT name FROM pragma_table_list WHERE type = 'shadow'"
        with guard.limited(self._connection, deadline):
            return [name for (name,) in self._connection.execute(shadows)]

    def schema_stamp(self, deadline: Deadline) -> Json:
        with guard.limited(self._connection, deadline):
            return hash(tuple(self._connection.execute("SELECT sql FROM sqlite_master")))

    def close(self) -> None:
        self._connection.close()

    def _bound(self, sql: str, values: Values) -> tuple[str, list[Json]]:
        """Strictly quoted, or a row rule with a misspelt column could let every row through."""
        return bound(_strictly_quoted(sql), values, "sqlite")
