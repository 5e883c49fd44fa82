"""SOQL goes to the local engine; a world's own SQL tools go to the rows file."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from functools import cached_property
from pathlib import Path

from guidenav.connectors.base import Connector, Request
from guidenav.connectors.local_org.store import Store
from guidenav.connectors.org import OrgConnector, Rows
from guidenav.connectors.sqlite import SqliteConnector
from guidenav.dialects.soql.describes import Org, org_in
from guidenav.dialects.soql.scope import Scope
from guidenav.dialects.soql.tree import Query
from guidenav.model.calls import QueryCall
from guidenav.model.calls.salesforce import LocalOrgSource
from guidenav.model.data import Json
from guidenav.model.errors import CallError
from guidenav.model.receipts import Change
from guidenav.model.results import Reply
from guidenav.model.tools import Tool


class LocalOrgConnector(OrgConnector):
    def org(self) -> Org:
        return org_in(Path(self._source.describe))

    def run(self, text: str, query: Query, scope: Scope, request: Request) -> tuple[Rows, bool]:
        from guidenav.connectors.local_org.engine import run

        with self._store.reading(request.deadline) as tables:
            calendar = tables.fiscal(self.calendar())
            return run(query, scope, tables, calendar, request.max_rows)

    def call(self, request: Request) -> Reply:
        if isinstance(request.tool.call, QueryCall):
            return super().call(request)
        return self._sqlite().call(request)

    def describe(self, tool: Tool, args: Mapping[str, Json]) -> str:
        if isinstance(tool.call, QueryCall):
            return super().describe(tool, args)
        return self._sqlite().describe(tool, args)

    def changes(self, request: Request) -> tuple[Change, ...]:
        return self._sqlite().changes(request)

    def transaction(self) -> AbstractContextManager[bool]:
        return self._database.transaction() if self._store.is_database else super().transaction()

    def close(self) -> None:
        self._database.close()
        self._store.close()

    def _sqlite(self) -> Connector:
        if not self._store.is_database:
            name = self.context.integration.name
            raise CallError("unsupported", f"SQL tools need the rows of {name} in a SQLite file.")
        return self._database

    @property
    def _source(self) -> LocalOrgSource:
        return self.context.source(LocalOrgSource)

    @cached_property
    def _database(self) -> Connector:
        return SqliteConnector(self.context, self._source.rows)

    @cached_property
    def _store(self) -> Store:
        return Store(self._source.rows)
