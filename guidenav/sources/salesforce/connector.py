"""What the local and the real org share."""

from abc import abstractmethod
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from functools import cached_property, partial

from guidenav.dialects.soql.dates import Calendar
from guidenav.dialects.soql.describes import Org
from guidenav.dialects.soql.dialect import SoqlDialect
from guidenav.dialects.soql.scope import SoqlScope
from guidenav.dialects.soql.tree import Query
from guidenav.model.data import Json, replace
from guidenav.model.results import Reply, text_of
from guidenav.model.text import one_line
from guidenav.model.tools import Tool
from guidenav.sources.base import Connector, Request
from guidenav.sources.salesforce.calls import RemoteOrgSource

OrgRows = list[dict[str, Json]]


class OrgConnector(Connector):
    clock: Callable[[], datetime] = staticmethod(partial(datetime.now, UTC))

    @abstractmethod
    def org(self) -> Org: ...

    @abstractmethod
    def run(self, text: str, query: Query, scope: SoqlScope, request: Request) -> Reply:
        """Gives a checked query's rows, still without their shape."""

    def call(self, request: Request) -> Reply:
        text = request.query
        reply = self.run(text, *self._soql.checked(text), request)
        return replace(reply, shape=self._soql.shape(text))

    def describe(self, tool: Tool, args: Mapping[str, Json]) -> str:
        return one_line(" ".join(map(text_of, args.values())))

    def dialect(self, tool: Tool) -> SoqlDialect:
        return self._soql

    def calendar(self) -> Calendar:
        zone = self.context.mesh.zone
        return Calendar(
            self.clock().astimezone(zone).date(),
            zone,
            is_remote=isinstance(self.context.integration.source, RemoteOrgSource),
        )

    @cached_property
    def _soql(self) -> SoqlDialect:
        return SoqlDialect(self.context.integration.name, self.org(), self.calendar)
