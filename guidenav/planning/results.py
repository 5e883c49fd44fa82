"""What the planner answers."""

from collections.abc import Sequence
from dataclasses import dataclass

from guidenav.model.data import Data
from guidenav.model.text import capitalized


class Route(Data, frozen=True):
    tools: tuple[str, ...]
    """Without adapters, which wiring inserts."""
    cost: int
    score: float


class Suggestion(Data, frozen=True):
    tool: str
    route: tuple[str, ...] = ()
    """From this step to the goal's end; the tool alone where it lies on no route."""
    score: float = 0.0
    """The planner's belief that this is the next step, from 0 to 1."""
    why: str = ""
    signpost: str = ""
    """Put up by the guide."""
    history: str = ""
    """What past walks say for it, where that has moved it or is a habit."""
    is_placed: bool = False
    """Whether the guide has put it at a certain place, whatever its score."""
    moved: str = ""
    """A sentence on why else it does not stand where its score would put it."""


class Reasons(Data, frozen=True):
    """What a tool has going for it at one point of a walk. Each is a clause, or "" for nothing."""

    words: str
    """The goal's words that it has, and where."""
    missing: str
    meaning: str
    links: str

    @property
    def sentences(self) -> list[str]:
        found = f"It has {self.words}" if self.words else "It has none of your words"
        lacking = f", and nothing for {self.missing}" if self.words and self.missing else ""
        said = filter(None, (found + lacking, self.meaning, self.links))
        return [f"{capitalized(text)}." for text in said]


@dataclass(frozen=True)
class Outlook:
    suggestions: Sequence[Suggestion]
    """Every tool that is no adapter, best first."""
    prepared: int
    """How many of the first suggestions lie on a route to the goal."""
    todo: tuple[str, ...]
    """The clauses that no step serves yet."""
    served: bool
    """False where the mesh has nothing for the goal."""
