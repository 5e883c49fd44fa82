"""A passthrough whose language is known only from its tool's description."""

import json
from itertools import accumulate

from guidenav.dialects.base import Dialect
from guidenav.dialects.diagnostics import empty_or_too_long
from guidenav.model.queries import Diagnostic
from guidenav.model.text import one_line
from guidenav.model.tools import Tool
from guidenav.model.types import Field, Shape

_DESCRIPTION_BYTES = 1_700


class FreeText(Dialect):
    name = "text"

    def __init__(self, tool: Tool) -> None:
        self._tool = tool

    def check(self, text: str, *, typing: bool = False) -> list[Diagnostic]:
        return empty_or_too_long(text)

    def limits(self) -> tuple[str, ...]:
        query = self._tool.query_input or Field("query")
        texts = dict.fromkeys([query.description, self._tool.description or self._tool.label])
        return tuple(map(_cut, filter(None, texts)))

    def shape(self, text: str) -> Shape:
        return self._tool.output


def _cut(description: str) -> str:
    """Measured as JSON, where a character may take twelve bytes."""
    text = one_line(description)
    sizes = accumulate(len(json.dumps(character)) - 2 for character in text[:_DESCRIPTION_BYTES])
    fitting = sum(size <= _DESCRIPTION_BYTES for size in sizes)
    return text[:fitting] + "…" * (fitting < len(text))
