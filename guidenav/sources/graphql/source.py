"""A GraphQL endpoint. It is addressed, signed in to and trusted as any HTTP API is."""

import zlib
from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar

import msgspec

from guidenav.model.data import Data, Json, replace
from guidenav.model.tools import Source, Tool, ToolCall
from guidenav.sources.graphql.restricting import narrowed
from guidenav.sources.http.calls import HttpCall, HttpSource


class PackedSchema(Data, frozen=True):
    """A schema's description. It stays packed until a call or a query needs it."""

    content: bytes = b""
    is_whole: bool = True
    """Whether nothing has been taken out of it for a subject."""

    def __repr__(self) -> str:
        return "PackedSchema()"  # a source's text is searched for variables at each launch

    def description(self) -> Json:
        return msgspec.msgpack.decode(zlib.decompress(self.content))


def packed_schema(description: Json, *, is_whole: bool = True) -> PackedSchema:
    return PackedSchema(zlib.compress(msgspec.msgpack.encode(description), 1), is_whole)


class GraphqlSource(HttpSource, tag="graphqlsource", frozen=True):
    schema: PackedSchema = PackedSchema()

    only_fetches: ClassVar[bool] = True

    def warnings(self, name: str, calls: Sequence[ToolCall]) -> Iterator[str]:
        return super().warnings(name, [HttpCall("POST", "")])

    def without(
        self, hidden: Mapping[str, Sequence[str]], tools: Sequence[Tool]
    ) -> tuple[Source, Sequence[Tool]]:
        if not (found := tools and narrowed(self.schema.description(), hidden, tools)):
            return self, tools
        return replace(self, schema=packed_schema(found[0], is_whole=False)), found[1]
