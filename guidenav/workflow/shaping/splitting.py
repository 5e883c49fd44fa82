"""Reading a text as a list, since many MCP tools answer with lines, or with JSON in a string.

Nothing says that such a text is a list: a file's contents look the same. So it is split only by a
step of its own, which is added when the navigator asks for a loop or a shaping step.
"""

import re
from contextlib import suppress

import msgspec

from guidenav.model import paths
from guidenav.model.data import Json, decode_json
from guidenav.model.errors import CallError
from guidenav.model.types import Shape

_TAGGED = re.compile(r"\[([A-Z]+)\] (.+)")
"""A listing may put each entry's kind before it, as in `[FILE] notes.txt`."""
_NOTHING = re.compile(r"no (\w+ ){0,2}(found|match(es|ed)?|results)\.?", re.I)
"""A search that finds nothing says so in a line, which must not pass for an item."""


def text_in(shape: Shape) -> str:
    """Gives the path of the one text that a reply of this shape may be, or else ""."""
    if shape.items or shape.hidden or shape.columns[1:]:
        return ""
    if not shape.columns:
        return paths.ROOT
    (only,) = shape.columns
    return paths.of(only.name) if only.kind == "string" and not only.many else ""


def rows_in(text: Json) -> list[Json]:
    """Gives the items of a JSON array, or else a row for each line that is not blank."""
    if isinstance(text, str) and text.lstrip().startswith(("[", "{")):
        with suppress(msgspec.DecodeError, RecursionError):
            text = decode_json(text)
    if isinstance(text, list):
        return [item if isinstance(item, dict) else {"value": item} for item in text]
    if not isinstance(text, str | None):
        raise CallError("no_list", "The result is neither lines of text nor a JSON array.")
    lines = [line for line in re.split(r"\r?\n", text or "") if line.strip()]
    if len(lines) == 1 and _NOTHING.fullmatch(lines[0].strip()):
        return []
    tagged = [found for line in lines if (found := _TAGGED.fullmatch(line))]
    if len(tagged) == len(lines):
        return [{"value": found[2], "tag": found[1]} for found in tagged]
    return [{"value": line} for line in lines]
