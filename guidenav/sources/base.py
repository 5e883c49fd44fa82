"""What every connector does."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from typing import TypeVar

from guidenav.dialects.base import Dialect
from guidenav.dialects.selection import FoundTexts
from guidenav.model.data import Json
from guidenav.model.deadline import Deadline
from guidenav.model.mesh import Mesh
from guidenav.model.results import Reply
from guidenav.model.tools import Integration, Tool
from guidenav.model.types import Shape
from guidenav.sources.access.credentials import Secrets
from guidenav.sources.wire.transport import Transport
from guidenav.storage.cache import Cache
from guidenav.workflow.receipts import Change

S = TypeVar("S")

MAX_TOOLS = 20_000
"""The most tools of one integration. The largest public APIs have some thousands."""


@dataclass(frozen=True)
class Request:
    """One attempt at one call."""

    tool: Tool
    args: Mapping[str, Json]
    """Only the inputs that have a value. Dates are ISO text, and a period is `start..end`."""
    deadline: Deadline
    max_rows: int
    """Reading stops here, across pages, and the reply says that it is cut."""
    idempotency_key: str = ""
    headings: tuple[str, ...] = ()
    """Where it is given a list with no rows, the columns that they would have had."""
    rows_shape: Shape = field(default_factory=Shape)
    """The shape of the rows that a shaping step is given."""
    feeds_a_write: bool = False
    """Whether a later write goes by this shaping step's rows."""

    @property
    def query(self) -> str:
        """The text that a passthrough is to run."""
        assert self.tool.query_input
        return str(self.args[self.tool.query_input.name])


@dataclass(frozen=True)
class Context:
    """All that a connector is given."""

    integration: Integration
    mesh: Mesh
    cache: Cache
    require_trust: Callable[[], None]
    """To be called before starting a program, sending a variable or writing a file."""
    secrets: Secrets = field(default_factory=Secrets)
    transport: Transport = field(default_factory=Transport)

    def storage(self, stated: str) -> str:
        """Gives the stated file, folder or connection string, or else its stand-in."""
        return self.transport.storage(self.integration, stated)

    def source(self, kind: type[S]) -> S:
        """Gives the integration's source, whose kind chose the connector."""
        assert isinstance(self.integration.source, kind)
        return self.integration.source


class Connector(ABC):
    """It is made without any I/O, and is safe to call from several threads."""

    is_database = False
    """Its data may be looked at to draft a query, as a remote service's may not."""

    def __init__(self, context: Context) -> None:
        self.context = context

    @abstractmethod
    def call(self, request: Request) -> Reply:
        """Makes one attempt. Raises `CallError`."""

    def describe(self, tool: Tool, args: Mapping[str, Json]) -> str:
        """Gives one line for a preview. It calls nothing and holds no secret."""
        return f"{tool.source_name} on {self.context.integration.name}"

    def changes(self, request: Request) -> tuple[Change, ...]:
        """Says what a write would change, where the source can tell by reading."""
        return ()

    def transaction(self) -> AbstractContextManager[bool]:
        """Yields True where the calls in the block will all take effect, or none."""
        return nullcontext(False)

    def dialect(self, tool: Tool) -> Dialect:
        """Gives the language of a passthrough."""
        from guidenav.dialects.free_text import FreeText

        return FreeText(tool)

    def find_texts(
        self, columns: Mapping[str, Sequence[str]], texts: Sequence[str], deadline: Deadline
    ) -> Iterator[tuple[str, FoundTexts]]:
        """Looks for these texts, given in lower case, in those columns of each named entity."""
        return iter(())

    def close(self) -> None:  # noqa: B027
        pass
