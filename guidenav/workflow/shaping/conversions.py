"""The conversions that adapters make from one type of value to another."""

import re
from collections.abc import Callable, Mapping, Sequence

from guidenav.model import paths
from guidenav.model.data import Json
from guidenav.model.errors import CallError
from guidenav.model.results import cell, items_in, text_of
from guidenav.model.text import one_line
from guidenav.workflow.shaping.operations import picked

_PLACEHOLDER = re.compile(r"\{([\w.]+)\}")


def extracted(value: Json, path: str, *, many: bool) -> Json:
    found = items_in(value, path) if many else paths.find(path, value)
    if found is None:
        raise CallError("no_value", f"There is nothing at {path}.")
    return found


def projected(value: Json, fields: Mapping[str, str]) -> Json:
    if isinstance(value, list):
        return [projected(item, fields) for item in value]
    return {name: paths.find(path, value) for name, path in fields.items()}


def markdown(rows: Sequence[Json]) -> str:
    flat = picked(rows, ())
    return markdown_table([*flat[0]] if flat else [], [[*row.values()] for row in flat])


def _markdown_cell(value: Json) -> str:
    return re.sub(r"[\\|<\[]", r"\\\g<0>", one_line(text_of(value)))


def markdown_table(
    headings: Sequence[str],
    rows: Sequence[Sequence[Json]],
    written: Callable[[Json], str] = _markdown_cell,
) -> str:
    if not rows:
        return "No rows."
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join(f"| {' | '.join(map(written, line))} |" for line in lines)


def filled(template: str, value: Json, args: Mapping[str, Json]) -> str:
    """A placeholder names a field of the value, or else an input. A list gives a line an item."""
    if isinstance(value, list):
        return "\n".join(filled(template, item, args) for item in value)
    known = {**args, **value} if isinstance(value, dict) else dict(args)
    return _PLACEHOLDER.sub(lambda name: text_of(cell(known, name[1])), template)
