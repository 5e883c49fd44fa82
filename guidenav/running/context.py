"""What the calls of a pass, and their conditions, work with."""

from collections.abc import Callable
from dataclasses import dataclass, field

from guidenav.model.data import Json
from guidenav.model.deadline import Watch
from guidenav.model.tools import Tool
from guidenav.model.types import Shape
from guidenav.running.values.bindings import Bindings
from guidenav.sources.connectors import Connectors

Observer = Callable[[Tool, Json], Shape | None]
"""It sees each reply, and returns a shape if it has learned one from it."""


@dataclass(frozen=True)
class PassContext:
    """What all the calls of one pass over a workflow share."""

    bindings: Bindings
    connectors: Connectors
    watch: Watch
    observe: Observer
    spellings: dict[tuple[str, ...], set[str] | None] = field(default_factory=dict)
    """What each look for a typed text has found, since every call of a loop has the same input."""
