"""The way to every connector. Nothing comes out through it with a secret in it."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import cache

from guidenav.dialects.base import Dialect
from guidenav.dialects.selection import FoundTexts
from guidenav.model.data import Json, as_list, replace
from guidenav.model.deadline import Deadline
from guidenav.model.errors import CallError
from guidenav.model.mesh import Mesh
from guidenav.model.results import Reply, text_of
from guidenav.model.tools import Integration, Tool
from guidenav.model.types import Field
from guidenav.sources.access.trust import Trust
from guidenav.sources.base import Connector, Context, Request
from guidenav.sources.registry import kind_of
from guidenav.sources.wire.transport import Transport
from guidenav.storage.cache import Cache
from guidenav.storage.home import Home
from guidenav.workflow.receipts import Change, Resent


class Connectors:
    """Each source has one connector, which is made on first use."""

    def __init__(
        self, mesh: Mesh, home: Home, trust: Trust, transport: Transport | None = None
    ) -> None:
        self._transport = transport or Transport()
        self._mesh = mesh
        self._cache = Cache(home.cache)
        self._trust = trust
        self._lock = threading.Lock()
        self._made: dict[tuple[str, type], Connector] = {}

    def of(self, tool: Tool) -> Connector:
        own = self._mesh.integrations[tool.integration]
        integration = kind_of(type(own.source)).serving(own, tool)
        key = integration.name, type(integration.source)
        with self._lock:
            if key not in self._made:
                self._made[key] = self._make(integration)
            return self._made[key]

    def dialect(self, tool: Tool) -> Dialect:
        return self.of(tool).dialect(tool)

    def import_ahead(self) -> None:
        """Imports what first calls will need. It is for a background thread, and opens nothing."""
        queried = {tool.integration for tool in self._mesh.with_role("passthrough")}
        for name, each in self._mesh.integrations.items():
            kind_of(type(each.source)).import_ahead(each.source, queried=name in queried)

    def close(self) -> None:
        with self._lock:
            while self._made:
                self._made.popitem()[1].close()

    def _make(self, integration: Integration) -> Connector:
        if self._transport.is_sandbox:  # nothing can leave it, so it needs no trust and no secret
            bare = Context(
                integration, self._mesh, self._cache, lambda: None, transport=self._transport
            )
            return kind_of(type(integration.source)).stand_in(bare)

        @cache  # only a yes is kept, since a no raises
        def require_trust() -> None:
            self._trust.require(integration, self._mesh.tools.values())

        if self._trust.reads_elsewhere(integration.source):
            require_trust()
        secrets = self._trust.secrets_of(integration, self._mesh.tools.values())
        context = Context(
            integration, self._mesh, self._cache, require_trust, secrets, self._transport
        )
        return _Scrubbed(kind_of(type(integration.source)).connector(context))


class _Scrubbed(Connector):
    def __init__(self, inner: Connector) -> None:
        super().__init__(inner.context)
        self._inner, self.is_database = inner, inner.is_database
        self._secrets = inner.context.secrets

    def call(self, request: Request) -> Reply:
        with self._scrubbed_errors(request):
            reply = self._inner.call(request)
        scrub, said = self._secrets.scrub, (reply.why_cut, *reply.notes)
        why_cut, *notes = (scrub(_without_inputs(text, request)) for text in said)
        return replace(reply, value=scrub(reply.value), why_cut=why_cut, notes=tuple(notes))

    def describe(self, tool: Tool, args: Mapping[str, Json]) -> str:
        return str(self._secrets.scrub(self._inner.describe(tool, args)))

    def changes(self, request: Request) -> tuple[Change, ...]:
        with self._scrubbed_errors(request):
            changes = self._inner.changes(request)
        scrub = self._secrets.scrub
        return tuple(
            c if isinstance(c, Resent) else replace(c, before=scrub(c.before), after=scrub(c.after))
            for c in changes
        )

    def transaction(self) -> AbstractContextManager[bool]:
        return self._inner.transaction()

    def dialect(self, tool: Tool) -> Dialect:
        with self._secrets.scrubbed_errors():
            return self._inner.dialect(tool)

    def find_texts(
        self, columns: Mapping[str, Sequence[str]], texts: Sequence[str], deadline: Deadline
    ) -> Iterator[tuple[str, FoundTexts]]:
        """What it finds is the goal's own text, and so no secret."""
        return self._inner.find_texts(columns, texts, deadline)

    def close(self) -> None:
        self._inner.close()

    @contextmanager
    def _scrubbed_errors(self, request: Request) -> Iterator[None]:
        """A source that refuses a value often repeats it."""
        with self._secrets.scrubbed_errors():
            try:
                yield
            except CallError as error:
                error.message = _without_inputs(error.message, request)
                raise


def _without_inputs(message: str, request: Request) -> str:
    """Takes the secret inputs out of a source's words, and the secret members of any object."""
    for field in request.tool.inputs if message else ():
        for name, text in _secrets_in(field, request.args.get(field.name)):
            message = message.replace(text, f"<{name}>")
    return message


def _secrets_in(field: Field, value: Json) -> Iterator[tuple[str, str]]:
    if field.sensitive and (text := text_of(value)):
        yield field.name, text
    for item in as_list(value):
        for name, held in item.items() if isinstance(item, dict) else ():
            if member := field.member(name):
                yield from _secrets_in(member, held)
