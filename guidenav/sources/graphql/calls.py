"""How a field of a GraphQL schema is called. What is selected of it follows from the schema."""

from collections.abc import Collection, Iterator, Mapping
from typing import Literal

from guidenav.model.data import Data, Json
from guidenav.model.paths import with_value
from guidenav.model.tools import ToolCall

Way = tuple[str, ...]
Search = Literal["", "pattern", "scan"]


class FieldHop(Data, frozen=True, gc=False):
    """One field on the way from the root."""

    field: str
    on: str = ""
    """The type that has it, where the field before may give others too."""


class ArgumentSlot(Data, frozen=True, gc=False):
    """Where one input's value goes."""

    input: str
    hop: int
    way: Way
    """An argument's name, and then those of the members that lead into it."""


class GraphqlCall(ToolCall, tag="graphqlcall", frozen=True):
    hops: tuple[FieldHop, ...]
    slots: tuple[ArgumentSlot, ...] = ()
    returns: str = ""
    """The schema's name for the type of its rows."""
    mutates: bool = False
    envelopes: tuple[Way, ...] = ()
    """The input objects of the last field that are sent even with nothing in them."""
    is_lookup: bool = False
    """Whether it gives the record whose keys it takes."""
    only: str = ""
    """The one type that is wanted, where the last field may give others too."""
    search: Search = ""
    """Its finder's text goes into a LIKE pattern, or else is looked for among the rows."""

    @property
    def signature(self) -> str:
        path = ".".join(hop.field for hop in self.hops)
        return f"{'mutation' if self.mutates else 'query'} {path}"

    def parts(self, inputs: Collection[str]) -> Iterator[tuple[str, Json]]:
        for slot in self.slots:
            if slot.input in inputs:
                yield f'argument "{".".join((self.hops[slot.hop].field, *slot.way))}"', slot.input

    def values(self, hop: int, args: Mapping[str, Json]) -> dict[str, Json]:
        """Gives the arguments of one field on the way. A null that was given is sent."""
        placed: list[tuple[Way, Json]] = [
            (way, {}) for way in self.envelopes if hop == len(self.hops) - 1
        ]
        placed += [(s.way, args[s.input]) for s in self.slots if s.hop == hop and s.input in args]
        values: dict[str, Json] = {}
        for way, value in placed:
            values = with_value(values, way, value)
        return values


class GraphqlQueryCall(ToolCall, tag="graphqlquerycall", frozen=True):
    """Runs a typed query. It is no `QueryCall`, whose connector is loaded at each first goal."""

    @property
    def signature(self) -> str:
        return "query"
