"""What a query language tells the editor and the room."""

from collections.abc import Iterable
from typing import Literal

from guidenav.model.data import Data
from guidenav.model.errors import Severity
from guidenav.model.types import Field


class Fix(Data, frozen=True):
    """A change to a query: `text` takes the place of the characters from `start` up to `end`."""

    label: str
    start: int
    end: int
    text: str

    def apply(self, query: str) -> str:
        return query[: self.start] + self.text + query[self.end :]


class Diagnostic(Data, frozen=True):
    """An error or a warning about a query.

    `line` and `column` count from 1, while `start` and `end` are offsets in characters.
    """

    severity: Severity
    code: str
    message: str
    line: int
    column: int
    start: int = 0
    end: int = 0
    fix: Fix | None = None


def first_error(diagnostics: Iterable[Diagnostic]) -> Diagnostic | None:
    """Finds what keeps a query from running. A warning does not."""
    return next((found for found in diagnostics if found.severity == "error"), None)


class Completion(Data, frozen=True):
    """A text that is offered in place of the characters from `start` up to the cursor."""

    text: str
    start: int
    detail: str = ""


class Span(Data, frozen=True):
    """A range of a query's characters, and the style to show it in."""

    start: int
    end: int
    style: Literal["keyword", "function", "string", "number", "date", "operator", "comment"]


class Entity(Data, frozen=True):
    """Something that a query can select from: an org's object, or a database's table."""

    name: str
    description: str = ""
    fields: tuple[Field, ...] = ()
    relationships: dict[str, str] = {}
    """Maps the name of each relationship to the entity that it leads to."""
    more_fields: int = 0
    """How many of its fields were left out, to keep a grounding small."""


class Grounding(Data, frozen=True):
    """What someone needs to write a query for a goal, in under 4 KB of JSON.

    That is the entities in play, the dialect's limits, and a first draft as the `starter`.
    """

    dialect: str
    entities: tuple[Entity, ...] = ()
    limits: tuple[str, ...] = ()
    starter: str = ""
