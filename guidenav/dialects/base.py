"""The one interface behind which every query language stands."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Container, Iterable, Mapping
from datetime import date
from typing import TypeVar

from guidenav.dialects.literals import QueryLiteral, inputs_of, replacements
from guidenav.dialects.outline import Outline, RecordSets, UnreadableError
from guidenav.dialects.selection import RecordSet, Selection, SetName
from guidenav.model.data import Data, Json, replace
from guidenav.model.mesh import Mesh
from guidenav.model.queries import Completion, Diagnostic, Entity, Span
from guidenav.model.types import Field, Shape
from guidenav.workflow.steps import Step, Workflow

MAX_QUERY_LENGTH = 100_000
MAX_COMPLETIONS = 200
"""This is room for most tables' columns. A longer list is narrowed by typing."""

T = TypeVar("T")


class Place(Data, frozen=True):
    """A range of characters in a query."""

    start: int
    end: int


class Dialect(ABC):
    """`check`, `complete` and `highlight` take any text, however broken, at every keystroke."""

    name: str

    @abstractmethod
    def check(self, text: str, *, typing: bool = False) -> list[Diagnostic]:
        """While `typing`, no server is asked for a second opinion."""

    @abstractmethod
    def limits(self) -> tuple[str, ...]:
        """Says in a few lines what a writer of this language must know."""

    @abstractmethod
    def shape(self, text: str) -> Shape:
        """The columns of a checked query. Id columns keep their entity types, as products too."""

    def for_step(self, step: Step, workflow: Workflow, mesh: Mesh) -> "Dialect":
        """The language as this step has it, where what it can name depends on earlier steps."""
        return self

    def complete(self, text: str, cursor: int) -> list[Completion]:
        return []

    def highlight(self, text: str) -> list[Span]:
        return []

    def entity_names(self) -> list[str]:
        return []

    def entity(self, name: str) -> Entity | None:
        """Whole, for browsing."""
        return None

    def first_query(self, entity: str) -> str:
        """Writes a query to begin with, in a language that the drafter has no sets of."""
        return ""

    def record_set(self, name: SetName) -> RecordSet | None:
        """Describes one of the entities to the drafter."""
        return None

    def render(self, selection: Selection) -> str:
        """Writes a selection of its own sets as a query. Gives "" where it cannot say it."""
        return ""

    def outline(self, text: str, source: str, sets: RecordSets, today: date) -> Outline:
        """Says what a checked query does with that source's sets, or raises `UnreadableError`."""
        raise UnreadableError

    def literals(self, text: str) -> list[Field]:
        """A checked query's literals as named, typed inputs; each one's default is its value."""
        return [each.field for each in inputs_of(self._literals(text))]

    def takes_as_given(self, literal: Field, value: Json) -> bool:
        """Whether `bind` must get this date or time as it was typed, since the source, and not the
        world, says in which zone it lies."""
        return False

    def bind(self, text: str, values: Mapping[str, Json]) -> str:
        """The query with those literals replaced, through its parse tree."""
        return splice(text, replacements(inputs_of(self._literals(text)), values))

    def _literals(self, text: str) -> list[QueryLiteral]:
        return []


def splice(text: str, edits: Iterable[tuple[int, int, str]]) -> str:
    """With each range replaced. No two of them overlap."""
    pieces, done = [], 0
    for start, end, new in sorted(edits):
        pieces += [text[done:start], new]
        done = end
    return "".join(pieces) + text[done:]


def narrowed(options: Iterable[T], typed: str, name: Callable[[T], str] = str) -> list[T]:
    """Keeps the completions whose names hold what is typed, and puts first those that start so."""
    wanted = typed.lower()
    found = [option for option in options if wanted in name(option).lower()]
    found.sort(key=lambda option: not name(option).lower().startswith(wanted))
    return found[:MAX_COMPLETIONS]


def with_known_types(shape: Shape, known: Container[str]) -> Shape:
    """Takes out of a query's shape the types that a world has hidden, or given other names."""
    columns = (c if c.type in known else replace(c, type="", key="") for c in shape.columns)
    products = (product for product in shape.products if product.type in known)
    return replace(shape, products=tuple(products), columns=tuple(columns))
