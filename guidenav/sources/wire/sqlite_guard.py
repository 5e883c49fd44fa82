"""Runs SQL on SQLite within limits, and so that the engine itself refuses all but reading.

No single switch is enough: `mode=ro` lets ATTACH create a file, and a PRAGMA can undo `query_only`.
"""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from http import HTTPStatus
from operator import methodcaller
from pathlib import Path

from guidenav.language.words import vocabulary
from guidenav.model.data import Json
from guidenav.model.deadline import Deadline, stopping
from guidenav.model.errors import CallError
from guidenav.model.results import Table
from guidenav.sources.wire.rows import take_rows

MAX_VALUE_BYTES = 16_000_000
"""SQLite's own limit is 1 GB, which one expression could fill."""
_BUSY_SECONDS = 2.0
"""A wait for a lock cannot be interrupted, so it is short, and its error is transient."""
_STEPS_BETWEEN_CHECKS = 10_000
"""Each look at the clock is a call into Python, so SQLite runs this many steps between two."""
_READING = {
    sqlite3.SQLITE_SELECT,
    sqlite3.SQLITE_READ,
    sqlite3.SQLITE_FUNCTION,
    sqlite3.SQLITE_RECURSIVE,
}
_DESCRIBING_PRAGMAS = vocabulary(
    """table_info table_xinfo table_list index_list index_info index_xinfo foreign_key_list
    foreign_key_check integrity_check quick_check collation_list function_list module_list
    pragma_list compile_options data_version page_count freelist_count"""
)
_SETTING_PRAGMAS = vocabulary(
    "application_id encoding foreign_keys journal_mode page_size schema_version user_version"
)
"""Each of these reads a setting, unless it is given a value."""

Parameters = Sequence[Json] | Mapping[str, Json]


def connect(path: str | Path, *, writable: bool = False) -> sqlite3.Connection:
    """Never creates the file. The caller closes the connection."""
    uri = f"{Path(path).resolve().as_uri()}?mode={'rw' if writable else 'ro'}"
    try:
        connection = sqlite3.connect(
            uri, timeout=_BUSY_SECONDS, uri=True, isolation_level=None, check_same_thread=False
        )
    except sqlite3.Error as error:
        raise CallError("unreachable", f"{path} cannot be opened: {error}.") from None
    connection.text_factory = methodcaller("decode", "utf-8", "replace")
    return _confined(connection)


def in_memory() -> sqlite3.Connection:
    """Opens an empty database, with the limits of a file's. The caller closes it."""
    return _confined(sqlite3.connect(":memory:", check_same_thread=False))


def _confined(connection: sqlite3.Connection) -> sqlite3.Connection:
    connection.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
    connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES)
    return connection


def read_rows(
    connection: sqlite3.Connection,
    sql: str,
    parameters: Parameters,
    deadline: Deadline,
    max_rows: int,
) -> Table:
    """One statement that can only read, on any connection. Raises `CallError`."""
    with limited(connection, deadline), reading_only(connection):
        return fetch(connection.execute(sql, parameters), max_rows)


def fetch(cursor: sqlite3.Cursor, max_rows: int) -> Table:
    try:
        return take_rows([column[0] for column in cursor.description or ()], cursor, max_rows)
    finally:
        cursor.close()


@contextmanager
def reading_only(connection: sqlite3.Connection) -> Iterator[None]:
    connection.execute("PRAGMA query_only=1")
    connection.set_authorizer(_authorize)
    try:
        yield
    finally:
        connection.set_authorizer(None)
        connection.execute("PRAGMA query_only=0")


def _authorize(action: int, first: str | None, second: str | None, *_: str | None) -> int:
    if action == sqlite3.SQLITE_PRAGMA:
        name = str(first).lower()
        allowed = name in _DESCRIBING_PRAGMAS or (name in _SETTING_PRAGMAS and second is None)
    elif action in (sqlite3.SQLITE_INSERT, sqlite3.SQLITE_UPDATE, sqlite3.SQLITE_DELETE):
        # Opening a virtual table compiles writes that never run: to the schema table, and to an
        # R*Tree's own tables. One that did run would be stopped by `query_only`.
        allowed = first == "sqlite_master" or str(first).endswith(("_node", "_rowid", "_parent"))
    else:
        allowed = action in _READING
    return sqlite3.SQLITE_OK if allowed else sqlite3.SQLITE_DENY


@contextmanager
def limited(connection: sqlite3.Connection, deadline: Deadline) -> Iterator[None]:
    """Stops at the deadline, and turns SQLite's errors into `CallError`."""
    deadline.check()
    connection.set_progress_handler(lambda: not deadline.remaining, _STEPS_BETWEEN_CHECKS)
    try:
        yield
    except (sqlite3.Error, OverflowError, ValueError, MemoryError) as error:
        raise _failure(error, deadline) from None
    finally:
        connection.set_progress_handler(None, 0)


def interruptible(
    connection: sqlite3.Connection, deadline: Deadline
) -> AbstractContextManager[None]:
    """`limited` looks at the clock only now and then, and a person's query may have slow steps."""

    def interrupt() -> None:
        with suppress(sqlite3.ProgrammingError):  # it has just been closed
            connection.interrupt()

    return stopping(deadline, interrupt)


def _failure(error: Exception, deadline: Deadline) -> CallError:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if code == sqlite3.SQLITE_INTERRUPT:
        return deadline.error()
    if code == sqlite3.SQLITE_TOOBIG:
        return CallError("too_large", f"A value is larger than {MAX_VALUE_BYTES // 10**6} MB.")
    if isinstance(error, MemoryError):
        return CallError("too_large", "The result does not fit in memory.")
    if code == sqlite3.SQLITE_AUTH:
        return CallError("read_only", "Only reading is allowed here.")
    if code == sqlite3.SQLITE_BUSY:
        return CallError("busy", "Another program has locked the database.", transient=True)
    kind = "constraint" if code == sqlite3.SQLITE_CONSTRAINT else "database"
    is_taken = getattr(error, "sqlite_errorname", "").endswith(("_UNIQUE", "_PRIMARYKEY"))
    status = HTTPStatus.CONFLICT.value * is_taken
    return CallError(kind, f"SQLite says: {str(error).rstrip('.')}.", status=status)
