"""How a world declares a tool of its own, as in `sql: SELECT ...` or `http: GET /pets`."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar

from guidenav.model.mesh import Mesh
from guidenav.model.tools import Effect, Source, Tool
from guidenav.sources.kit.settings import Mistakes, Section
from guidenav.storage.documents import Location

_EFFECTS: dict[str, Effect] = {
    **dict.fromkeys(("SELECT", "GET", "HEAD"), "read"),
    "DELETE": "destructive",
}


@dataclass(frozen=True)
class DeclaredTool:
    """One entry under `tools`, with the place where its mistakes are told."""

    at: Location
    entry: Any
    """It has the keys of every `ToolSyntax`, and those that all tools share."""
    mesh: Mesh
    mistakes: Mistakes


class ToolSyntax(ABC):
    """A new tool starts blank. The entry's general keys then correct it like any other tool."""

    key: ClassVar[str]
    """The key that declares a new tool."""
    keys: ClassVar[type[Section]]
    """The keys that it adds to a tool's entry, `key` among them."""
    input_keys: ClassVar[type[Section] | None] = None
    """The keys that it adds to each of a tool's inputs."""
    declares_inputs: ClassVar[bool] = True
    """The entry's inputs are new ones, and need not be known to the source."""
    source_type: type[Source]
    """The sources that take such tools."""

    @abstractmethod
    def blank(self, tool_id: str, declared: DeclaredTool) -> Tool | None:
        """Makes the tool with its call and no inputs. Gives None after a mistake."""

    def completed(self, tool: Tool, declared: DeclaredTool) -> Tool:
        """Applies its own keys. It sees the tools of every kind, to refuse a key on a wrong one."""
        return tool


def effect_by_verb(text: str) -> Effect:
    """Goes by the first word of a statement or a request. An unknown one counts as a write."""
    return _EFFECTS.get("".join(text.split()[:1]).upper(), "write")
