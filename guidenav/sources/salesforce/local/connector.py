"""Runs SOQL on a local org's rows. A world's own SQL tools go to the SQLite connector."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from guidenav.dialects.selection import FoundTexts
from guidenav.dialects.soql.describes import Org, describe_files, read_describe
from guidenav.dialects.soql.scope import SoqlScope
from guidenav.dialects.soql.tree import Query
from guidenav.model.data import Json, json_text
from guidenav.model.deadline import Deadline
from guidenav.model.results import Reply, Table
from guidenav.sources.base import Context, Request
from guidenav.sources.database.lookup import find_texts
from guidenav.sources.salesforce.calls import LocalOrgSource
from guidenav.sources.salesforce.connector import OrgConnector
from guidenav.sources.salesforce.local import engine
from guidenav.sources.salesforce.local.matching import sheets_in
from guidenav.sources.salesforce.local.store import CopiedSheet, Tables
from guidenav.sources.wire import sqlite_guard as guard


class LocalOrgConnector(OrgConnector):
    is_database = True

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._source = context.source(LocalOrgSource)
        self._rows = self._source.rows and context.storage(self._source.rows)
        self._lock = threading.Lock()
        self._memory = guard.in_memory()
        self._copied: dict[str, CopiedSheet] = {}

    def org(self) -> Org:
        files = describe_files(Path(self._source.describe))
        return Org(files, lambda name: read_describe(files[name]))

    def run(self, text: str, query: Query, scope: SoqlScope, request: Request) -> Reply:
        with self._reading(request.deadline) as tables:
            calendar = tables.fiscal(self.calendar())
            return engine.run(query, scope, tables, calendar, request.max_rows)

    def find_texts(
        self, columns: Mapping[str, Sequence[str]], texts: Sequence[str], deadline: Deadline
    ) -> Iterator[tuple[str, FoundTexts]]:
        org = self._soql.org
        with self._reading(deadline) as tables:

            def read(sql: str, values: Mapping[str, Json], max_rows: int) -> Table:
                listed = sql.replace("(:texts)", "(SELECT value FROM json_each(:texts))")
                return tables.read(listed, {n: json_text(v) for n, v in values.items()}, max_rows)

            for name, wanted in columns.items():
                stored = tables.columns(found) if (found := org.get(name)) else set()
                if own := [column for column in wanted if column.lower() in stored]:
                    yield name, find_texts(read, "sqlite", [name], own, texts)

    def close(self) -> None:
        with self._lock:
            self._memory.close()

    @contextmanager
    def _reading(self, deadline: Deadline) -> Iterator[Tables]:
        rows = self._rows
        if rows and not Path(rows).is_dir():
            with closing(guard.connect(rows)) as connection:
                connection.execute("BEGIN")  # parents and children are read at one moment
                yield Tables(connection, deadline)
            return
        sheets, others = sheets_in(Path(rows), self._soql.org.names) if rows else ({}, [])
        with self._lock:
            yield Tables(
                self._memory, deadline, sheets, self._copied, others, self._source.number_style
            )
