"""Rows of text, and how they break into lines. Rich's tables are too slow to do it at each turn."""

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from rich.console import Console
from rich.style import StyleType
from rich.text import Span, Text

_console = cache(Console)
"""Rich wants one for wrapping, though it uses it only to justify."""


class Row(NamedTuple):
    """The body hangs beside the lead, and the tail stands at the right edge."""

    body: Text = Text()
    lead: Text = Text()
    tail: Text = Text()
    wraps: bool = True
    command: str = ""
    """Choosing the row says this line. Neighbours with one command are chosen as one."""

    def space(self, width: int) -> int:
        """Return the width that is left for the body, which keeps at least a third."""
        free = width - self.lead.cell_len
        return max(1, free // 3, free - (self.tail.cell_len + 2 if self.tail else 0))


class Line(NamedTuple):
    text: Text
    command: str


def broken(rows: Iterable[Row], width: int) -> list[Line]:
    return [Line(text, row.command) for row in rows for text in _texts(row, width)]


def _texts(row: Row, width: int) -> Iterator[Text]:
    space, body = row.space(width), row.body
    parts: Iterable[Text] = [body]
    if body.cell_len > space or not body.plain.isprintable():
        parts = _wrapped(body.plain, body.style, tuple(body.spans), space, wraps=row.wraps)
    for number, text in enumerate(parts):
        line = Text(" " * row.lead.cell_len) if number else row.lead.copy()
        line.append_text(text)
        if row.tail and not number:
            line.append(" " * max(2, width - line.cell_len - row.tail.cell_len))
            line.append_text(row.tail).truncate(width, overflow="ellipsis")
        yield line


@lru_cache(maxsize=256)
def _wrapped(
    plain: str, style: StyleType, spans: tuple[Span, ...], width: int, *, wraps: bool
) -> Iterable[Text]:
    """It takes a text's parts, since a `Text` cannot be a cache's key."""
    text = Text(plain, style, spans=list(spans))
    return text.wrap(_console(), width, overflow=None if wraps else "ellipsis", no_wrap=not wraps)
