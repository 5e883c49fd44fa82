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
from guidenav.model.results import says_none
from guidenav.model.types import Shape
from guidenav.workflow.shaping.entries import entries_in

_TAGGED = re.compile(r"\[([A-Z]+)\] (.+)")
"""A listing may put each entry's kind before it, as in `[FILE] notes.txt`."""
_ID = re.compile(r"id|uuid|key|.+(_id|Id)")


def text_in(shape: Shape) -> str:
    """Gives the path of the one text that a reply of this shape may be, or else "".

    The one list in a reply that is no known record, as in `{filename, sheets}`, counts as such.
    """
    if shape.items or shape.hidden:
        return ""
    lists = [column.name for column in shape.columns if column.many]
    if len(lists) == 1 and not shape.subject():
        return paths.of(*lists[0].split("."))
    if shape.columns[1:]:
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
    if isinstance(text, dict):
        text = _list_in(text)
    if isinstance(text, list):
        return [item if isinstance(item, dict) else {"value": item} for item in text]
    if not isinstance(text, str | None):
        raise CallError("no_list", "The result is neither lines of text nor a JSON array.")
    lines = [line for line in re.split(r"\r?\n", text or "") if line.strip()]
    if says_none(lines):
        return []
    if entries := entries_in(text or ""):
        return [*entries.rows]
    tagged = [found for line in lines if (found := _TAGGED.fullmatch(line))]
    if len(tagged) == len(lines):
        return [{"value": found[2], "tag": found[1]} for found in tagged]
    return [{"value": line} for line in lines]


def _list_in(holder: dict[str, Json]) -> Json:
    """Gives the one list that an object wraps, or the object as a list's only row.

    A server that sends each row by itself sends no brackets around a single one. So a list whose
    items share a field with the object is not taken: either of the two could be the rows.
    """
    lists = [value for value in holder.values() if isinstance(value, list)]
    if not lists and any(_ID.fullmatch(name) or name == "name" for name in holder):
        return [holder]
    if len(lists) != 1:
        return holder
    items = (item for item in lists[0] if isinstance(item, dict))
    is_unclear = "id" in holder or any(item.keys() & holder.keys() for item in items)
    return holder if is_unclear else lists[0]
