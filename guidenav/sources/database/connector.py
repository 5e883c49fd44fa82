"""What the SQLite and PostgreSQL connectors share."""

import threading
from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass

from guidenav.dialects.base import Dialect
from guidenav.dialects.diagnostics import require_clean
from guidenav.dialects.selection import FoundTexts
from guidenav.dialects.sql.catalog import SqlCatalog
from guidenav.dialects.sql.schema import DatabaseSchema
from guidenav.dialects.sql.tokens import Engine
from guidenav.model.data import Json, replace
from guidenav.model.deadline import Deadline
from guidenav.model.errors import CallError
from guidenav.model.results import Reply, Table, text_of
from guidenav.model.text import one_line
from guidenav.model.tools import QueryCall, Tool, writes
from guidenav.model.types import Field
from guidenav.sources.base import Connector, Context, Request
from guidenav.sources.database.calls import SqlCall, TableCall
from guidenav.sources.database.lookup import find_texts
from guidenav.sources.database.parameters import Values, bindable
from guidenav.sources.database.records import Records
from guidenav.sources.database.session import DatabaseSession
from guidenav.workflow.receipts import Change

_VERBS = {"create": "INSERT INTO", "update": "UPDATE", "delete": "DELETE FROM"}
_WITHHELD = {
    "constraint": "The database refused this change.",
    "database": "The database could not do this.",
}


@dataclass
class _KnownSchema:
    """A database's schema at one moment, and what has been made from it."""

    stamp: Json
    engine: Engine
    schema: DatabaseSchema
    back_doors: list[str]
    dialect: Dialect | None = None
    trespass: Callable[[str], str] = lambda query: ""
    """Says why a query goes beyond the tables that the world lists, where it does."""


class DatabaseConnector(Connector):
    """Each call has a connection of its own, unless its thread is in a transaction."""

    is_database = True

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._thread = threading.local()
        self._known: _KnownSchema | None = None

    @abstractmethod
    def open(self, deadline: Deadline, *, writable: bool) -> DatabaseSession: ...

    @abstractmethod
    def objection(self, query: str) -> str:
        """Compiles the query without running it. Gives the engine's reason for failing, if any."""

    def call(self, request: Request) -> Reply:
        tool = request.tool
        if not isinstance(tool.call, SqlCall | TableCall):
            return self._query(request)
        with _discreet(tool), self._session(request.deadline, writes(tool.effect)) as session:
            if isinstance(tool.call, SqlCall):
                return _run_statements(session, tool.call, request)
            return self._records(session, tool.call, request).run()

    def changes(self, request: Request) -> tuple[Change, ...]:
        call = request.tool.call
        if not isinstance(call, TableCall):
            return ()
        with _discreet(request.tool), self._session(request.deadline, False) as session:
            return self._records(session, call, request).changes()

    def describe(self, tool: Tool, args: Mapping[str, Json]) -> str:
        call = tool.call
        if isinstance(call, TableCall):
            line = f"{_VERBS.get(call.action, 'SELECT FROM')} {'.'.join(call.rows.table)}"
            tests = " AND ".join(f"{column} = :{name}" for column, name in call.match.items())
            return f"{line} WHERE {tests}" if tests and not call.hops else line
        texts = call.statements if isinstance(call, SqlCall) else map(text_of, args.values())
        return one_line("; ".join(texts))

    @contextmanager
    def transaction(self) -> Iterator[bool]:
        """Covers the calls that this thread makes."""
        with self._session(self._deadline(), True):
            yield True

    def dialect(self, tool: Tool) -> Dialect:
        """Gives the dialect of the schema as the last call found it."""
        if not (known := self._known):
            deadline = self._deadline()
            with closing(self.open(deadline, writable=False)) as session:
                known = self._present(session, deadline)
        return self._dialect(known, tool)

    def _dialect(self, known: _KnownSchema, tool: Tool) -> Dialect:
        from guidenav.dialects.sql.confinement import Confinement  # these bring sqlglot
        from guidenav.dialects.sql.dialect import SqlDialect

        if not known.dialect:
            assert isinstance(tool.call, QueryCall)
            schema = known.schema
            if (names := tool.call.only) is not None:
                whole = SqlCatalog(known.engine, schema)
                known.trespass = Confinement(whole, names, known.back_doors).objection
                schema = schema.only([r for r in schema.relations.values() if r.name in names])

            def objection(query: str) -> str:
                return known.trespass(query) or self.objection(query)

            known.dialect = SqlDialect(known.engine, schema, self.context.mesh, objection)
        return known.dialect

    def _present(self, session: DatabaseSession, deadline: Deadline) -> _KnownSchema:
        """Reads the schema again if it has changed since the last call."""
        known, stamp = self._known, session.schema_stamp(deadline)
        if not known or known.stamp != stamp:
            name, relations = self.context.integration.name, session.relations(deadline)
            schema = DatabaseSchema(name, relations, session.zone)
            back_doors = session.back_doors(deadline)
            known = self._known = _KnownSchema(stamp, session.engine, schema, back_doors)
        return known

    def find_texts(
        self, columns: Mapping[str, Sequence[str]], texts: Sequence[str], deadline: Deadline
    ) -> Iterator[tuple[str, FoundTexts]]:
        with self._session(deadline, False) as session:

            def read(sql: str, values: Values, max_rows: int) -> Table:
                return session.read(sql, values, deadline, max_rows, generated=True)

            # The caller has the names from the dialect, which knows only the listed tables.
            relations = self._known.schema.relations.values() if self._known else ()
            named = {relation.name: relation for relation in relations}
            for name, own in columns.items():
                relation = named.get(name)
                if relation and not relation.view:  # a view may call anything
                    yield name, find_texts(read, session.engine, relation.table, own, texts)

    def _deadline(self) -> Deadline:
        return Deadline(self.context.mesh.policy.call_seconds)

    @contextmanager
    def _session(self, deadline: Deadline, writable: bool) -> Iterator[DatabaseSession]:
        if current := getattr(self._thread, "session", None):
            with current.savepoint():
                yield current
            return
        with closing(self.open(deadline, writable=writable)) as session:
            self._thread.session = session
            try:
                yield session
            finally:
                self._thread.session = None
            if writable:
                session.control("COMMIT")

    def _records(self, session: DatabaseSession, call: TableCall, request: Request) -> Records:
        schema = self._present(session, request.deadline).schema
        for rows in call.tables:
            relation = schema.relations.get(rows.table)
            if not relation or schema.layout(relation) != rows.layout:
                name = "A table" if call.restricted else f'The table "{".".join(rows.table)}"'
                advice = "Run `guidenav check` on this world, and open it again."
                raise CallError("drift", f"{name} has changed since its tools were made. {advice}")
        return Records(session, request, self.context.mesh.noun(call.rows.type), schema)

    def _query(self, request: Request) -> Reply:
        text = request.query
        with self._session(request.deadline, False) as session:
            known = self._present(session, request.deadline)
            dialect = self._dialect(known, request.tool)
            require_clean(dialect.check(text))
            if reason := known.trespass(text):
                raise CallError("unknown_table", f"{reason}.")
            table = session.read(text, {}, request.deadline, request.max_rows)
        shape = dialect.shape(text)
        if len(shape.columns) == len(table.columns):
            # Each engine has its own name for an expression; later steps know the dialect's.
            table = replace(table, columns=tuple(column.name for column in shape.columns))
        else:
            shape = replace(shape, products=(), columns=tuple(map(Field, table.columns)))
        return Reply(table.records(), table.truncated, shape)


def _run_statements(session: DatabaseSession, call: SqlCall, request: Request) -> Reply:
    tool = request.tool
    run = session.write if writes(tool.effect) else session.read
    values = bindable(tool, request.args)
    *_, table = [run(sql, values, request.deadline, request.max_rows) for sql in call.statements]
    rows = table.records()
    if tool.output.items:
        return Reply(rows, table.truncated)
    if not rows:
        raise CallError("not_found", f'"{tool.label}" found no such record.', status=404)
    return Reply(rows[0], len(rows) > 1 or table.truncated)


@contextmanager
def _discreet(tool: Tool) -> Iterator[None]:
    try:
        yield
    except CallError as error:
        if isinstance(tool.call, TableCall) and tool.call.restricted and error.code in _WITHHELD:
            raise CallError(error.code, _WITHHELD[error.code], status=error.status) from None
        raise
