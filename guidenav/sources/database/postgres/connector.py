"""PostgreSQL, through psycopg."""

import math
import re
import socket
from collections import deque
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from datetime import datetime
from http import HTTPStatus
from zoneinfo import ZoneInfo

from guidenav.dialects.sql.schema import Relation
from guidenav.dialects.sql.tokens import quoted
from guidenav.model.data import Json, decode_json
from guidenav.model.deadline import Deadline, stopping
from guidenav.model.errors import CallError, ForeseenError
from guidenav.model.results import Reply, Table
from guidenav.sources.base import Request
from guidenav.sources.database.connector import DatabaseConnector
from guidenav.sources.database.parameters import Values, bound
from guidenav.sources.database.postgres.guard import refuse_effects
from guidenav.sources.database.postgres.schema import (
    READING_FUNCTIONS,
    SCHEMA_STAMP,
    read_relations,
)
from guidenav.sources.database.postgres.source import PostgresSource
from guidenav.sources.database.session import (
    CONTROL_SECONDS,
    DatabaseSession,
    rows_changed,
)
from guidenav.sources.wire.rows import take_rows
from guidenav.workflow.receipts import Change

try:
    import psycopg
    from psycopg.abc import Buffer
    from psycopg.types import TypeInfo
    from psycopg.types.json import set_json_loads
    from psycopg.types.string import TextLoader
except ImportError:
    raise CallError("not_installed", "PostgreSQL needs: pip install 'guidenav[postgres]'") from None

_CANCEL_SECONDS = 2.0
"""A cancellation goes over a connection of its own, which a stuck server may not take."""
_BATCH_ROWS = 1000
"""Rows are fetched in batches, so that reading can stop at a limit on rows or bytes."""
_TRANSIENT = ("40001", "40P01", "53300", "55P03", "57P03")

_SETTINGS = """
    SELECT set_config('standard_conforming_strings', 'on', true),
           set_config('cursor_tuple_fraction', '1', true),
           set_config('extra_float_digits', '1', true),
           set_config('DateStyle', 'ISO', true),
           set_config('TimeZone', coalesce(nullif($1, ''), current_setting('TimeZone')), true),
           extract(epoch FROM current_setting('statement_timeout')::interval)::float8
"""
# A superuser reads as a plain role, on the same search path. A table with row security then
# gives an error, not fewer rows.
_LEAVE_SUPERUSER = """
    SELECT set_config('search_path', coalesce((
               SELECT string_agg(quote_ident(name), ',') FROM unnest(current_schemas(false)) name
           ), ''), true),
           set_config('row_security', 'off', true),
           set_config('role', 'pg_read_all_data', true)
    WHERE current_setting('is_superuser') = 'on'
"""
_ARRAY_TYPES = "SELECT typname, oid, typarray FROM pg_type WHERE typarray = ANY($1::oid[])"
# These hold numbers, times or intervals, or arrays of them. Text is left out, since a cast cuts
# what a write would refuse.
_CONVERTING_COLUMNS = """
    SELECT attname, format_type(atttypid, atttypmod)
    FROM pg_attribute JOIN pg_type own ON own.oid = atttypid
    LEFT JOIN pg_type item ON item.oid = own.typelem AND own.typcategory = 'A'
    WHERE attrelid = $1::regclass AND attnum > 0
      AND coalesce(item.typcategory, own.typcategory) IN ('N', 'D', 'T')
"""
_WHOLE_HOURS = re.compile(r":.*[-+]\d\d$")


class PostgresConnector(DatabaseConnector):
    def open(self, deadline: Deadline, *, writable: bool) -> "PostgresSession":
        self.context.require_trust()
        dsn = self.context.secrets.expand(
            self.context.storage(self.context.source(PostgresSource).dsn)
        )
        mesh = self.context.mesh
        return PostgresSession(
            dsn, deadline, writable, mesh.timezone if mesh.states_timezone else ""
        )

    def call(self, request: Request) -> Reply:
        return super().call(self._on_own_clock(request))

    def changes(self, request: Request) -> tuple[Change, ...]:
        return super().changes(self._on_own_clock(request))

    def _on_own_clock(self, request: Request) -> Request:
        """A `timestamp` drops an offset, so each time is first put on the world's clock."""
        zone = self.context.mesh.zone
        times = {field.name for field in request.tool.inputs if field.kind == "datetime"}
        args = {n: _in_zone(v, zone) if n in times else v for n, v in request.args.items()}
        return replace(request, args=args)

    def objection(self, query: str) -> str:
        deadline = self._deadline()
        try:
            with closing(self.open(deadline, writable=False)) as session:
                session.declare(query, {}, deadline, generated=False)
        except CallError as error:
            return error.message
        return ""


class PostgresSession(DatabaseSession):
    engine = "postgres"

    def __init__(self, dsn: str, deadline: Deadline, writable: bool, timezone: str = "") -> None:
        """Without a `timezone`, the connection keeps the database's own."""
        self._connection = _connect(dsn, deadline)
        self._socket = socket.socket(fileno=socket.dup(self._connection.fileno()))
        try:
            with self._limited(deadline):
                self._connection.execute("BEGIN" if writable else "BEGIN READ ONLY")
                [settings] = self._connection.execute(_SETTINGS, [timezone])
            self.zone = self._connection.info.timezone
            self._own_timeout: float = settings[-1] or math.inf
        except CallError:
            self.close()
            raise

    def declare(self, sql: str, values: Values, deadline: Deadline, generated: bool) -> list[str]:
        """Opens the cursor `reading`, which takes one query alone. Gives the columns' names."""
        sql, sent = bound(sql, values, "postgres")
        with self._limited(deadline):
            self._connection.execute("SAVEPOINT reading; SET TRANSACTION READ ONLY")
            self._set_timeout(deadline)
            if not generated:
                refuse_effects(sql, self._connection.execute)
                self._connection.execute(_LEAVE_SUPERUSER)
            # Asking for binary results makes the server refuse a text of several statements.
            declaration = f"DECLARE reading NO SCROLL CURSOR FOR {sql}"
            self._connection.execute(declaration, sent, binary=True)
            return self._columns(self._connection.execute("FETCH 0 FROM reading"))

    def read(
        self, sql: str, values: Values, deadline: Deadline, max_rows: int, generated: bool = False
    ) -> Table:
        names = self.declare(sql, values, deadline, generated)
        with self._limited(deadline):
            with closing(self._fetched(max_rows + 1)) as rows:
                table = take_rows(names, rows, max_rows)
                deque(rows, 0)  # to leave a stream early is to cancel the transaction
            self._connection.execute("ROLLBACK TO reading; RELEASE reading")
        return table

    def write(self, sql: str, values: Values, deadline: Deadline, max_rows: int) -> Table:
        with self._limited(deadline):
            self._set_timeout(deadline)
            cursor = self._connection.execute(*bound(sql, values, "postgres"))
            if cursor.description:
                return take_rows(self._columns(cursor), cursor, max_rows)
            return rows_changed(cursor.rowcount)

    def as_stored(self, table: tuple[str, ...], values: Values, deadline: Deadline) -> Values:
        """The server rounds a number to its column's scale, and a time to its precision."""
        with self._limited(deadline):
            types = self._connection.execute(_CONVERTING_COLUMNS, [quoted(*table)]).fetchall()
        stored = dict(values)
        for column, declared in types:
            if values.get(column) is None:
                continue
            cast = f"SELECT CAST(:value AS {declared})"
            try:
                [[stored[column]]] = self.read(
                    cast, {"value": values[column]}, deadline, 1, True
                ).rows
            except CallError as error:
                if error.code not in ("database", "constraint") or error.transient:
                    raise
                message = f'"{column}" is {declared}, and cannot hold this. {error.message}'
                raise ForeseenError(error.code, message) from None
        return stored

    def control(self, statement: str) -> None:
        committing = statement == "COMMIT" and not self._connection.closed
        with self._limited(Deadline(CONTROL_SECONDS), in_doubt=committing):
            self._connection.execute(statement)

    def relations(self, deadline: Deadline) -> list[Relation]:
        return read_relations(lambda sql: self.read(sql, {}, deadline, 2**31, True).records())

    def schema_stamp(self, deadline: Deadline) -> Json:
        with self._limited(deadline):
            return self._connection.execute(SCHEMA_STAMP).fetchone()

    def back_doors(self, deadline: Deadline) -> list[str]:
        with self._limited(deadline):
            return [name for (name,) in self._connection.execute(READING_FUNCTIONS)]

    def close(self) -> None:
        self._connection.close()
        self._socket.close()

    def _set_timeout(self, deadline: Deadline) -> None:
        """So that the server stops even where this process has been killed. Its own limit stands
        where that is the shorter."""
        milliseconds = str(round(min(deadline.remaining + 0.002, self._own_timeout) * 1000))
        self._connection.execute("SELECT set_config('statement_timeout', $1, true)", [milliseconds])

    def _fetched(self, most: int) -> Generator[Json, None, None]:
        """The server holds one batch, and we one row, before a result is found too large."""
        cursor = self._connection.cursor()
        for done in range(0, most, _BATCH_ROWS):
            count = 0
            for row in cursor.stream(f"FETCH {min(_BATCH_ROWS, most - done)} FROM reading"):
                count += 1
                yield row
            if count < _BATCH_ROWS:
                return

    def _columns(self, cursor: "psycopg.Cursor[tuple[Json, ...]]") -> list[str]:
        """Their names. Unless it is told of it, the driver reads an array of an enum as text."""
        columns, known = cursor.description or (), self._connection.adapters.types
        if unknown := [column.type_code for column in columns if not known.get(column.type_code)]:
            for found in self._connection.execute(_ARRAY_TYPES, [unknown]).fetchall():
                TypeInfo(*found).register(self._connection)
        return [column.name for column in columns]

    @contextmanager
    def _limited(self, deadline: Deadline, *, in_doubt: bool = False) -> Iterator[None]:
        deadline.check()
        try:
            with stopping(deadline, self._abandon):
                yield
        except (psycopg.Error, ValueError, RecursionError, MemoryError) as error:
            if not deadline.remaining:
                raise deadline.error(in_doubt=in_doubt) from None
            raise _failure(error, in_doubt) from None

    def _abandon(self) -> None:
        """Asks the server to stop, then hangs up, which frees the caller even from a hung one."""
        with suppress(psycopg.Error):
            self._connection.cancel_safe(timeout=_CANCEL_SECONDS)
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)


def _in_zone(value: Json, zone: ZoneInfo) -> Json:
    if isinstance(value, list):
        return [_in_zone(each, zone) for each in value]
    with suppress(TypeError, ValueError, OverflowError):  # such as `infinity`
        if (moment := datetime.fromisoformat(value)).tzinfo:
            return moment.astimezone(zone).isoformat()
    return value


def _connect(dsn: str, deadline: Deadline) -> "psycopg.Connection[tuple[Json, ...]]":
    deadline.check()
    try:
        connection = psycopg.connect(
            dsn,
            autocommit=True,
            prepare_threshold=None,
            cursor_factory=psycopg.RawCursor,
            client_encoding="utf8",
            connect_timeout=math.ceil(deadline.remaining),
        )
    except psycopg.ProgrammingError:  # its text quotes the address, with any password
        raise CallError("bad_address", "This is not a PostgreSQL connection string.") from None
    except psycopg.Error as error:
        message = f"PostgreSQL cannot be reached: {_first_line(error)}."
        raise CallError("unreachable", message, transient=True) from None
    set_json_loads(decode_json, connection)
    connection.adapters.register_loader("interval", TextLoader)  # a month is no number of days
    for name in ("date", "time", "timetz", "timestamp", "timestamptz"):
        connection.adapters.register_loader(name, _MomentLoader)
    return connection


class _MomentLoader(TextLoader):
    """Loads a time as ISO text, since Python's types cannot hold infinity, a year BC or 24:00."""

    def load(self, data: Buffer) -> str:
        text = bytes(data).decode()
        text = text.replace(" ", "T", 1) if ":" in text else text
        return f"{text}:00" if _WHOLE_HOURS.search(text) else text


def _failure(error: Exception, in_doubt: bool) -> CallError:
    state = getattr(error, "sqlstate", None)
    if isinstance(error, psycopg.OperationalError) and not state:
        message = "The connection to PostgreSQL was lost."
        return CallError("unreachable", message, transient=True, in_doubt=in_doubt)
    if isinstance(error, MemoryError):
        return CallError("too_large", "The result does not fit in memory.")
    if state == "25006":
        return CallError("read_only", "Only reading is allowed here.")
    code = "constraint" if isinstance(error, psycopg.IntegrityError) else "database"
    status = HTTPStatus.CONFLICT.value * isinstance(error, psycopg.errors.UniqueViolation)
    message = f"PostgreSQL says: {_first_line(error)}."
    return CallError(code, message, status=status, transient=state in _TRANSIENT)


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0].rstrip(".")
