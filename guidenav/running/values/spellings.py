"""Looks for a skill's text input in the database, since a slip in it would give a plausible 0."""

import re
from collections.abc import Iterator
from contextlib import suppress

from guidenav.dialects.selection import LONGEST_VALUE, SetName
from guidenav.model.deadline import Deadline
from guidenav.model.errors import GuidenavError
from guidenav.model.tools import Tool
from guidenav.sources.base import Connector

_SECONDS = 3.0


def spellings_held(
    connector: Connector, tool: Tool, query: str, column: str, text: str
) -> set[str] | None:
    """Gives the ways in which the query's columns of that name spell the text, in any case.

    It gives None where there is no such column, or one was not searched whole.
    """
    if len(text) > LONGEST_VALUE:
        return None
    with suppress(GuidenavError):
        columns = {table: [column] for table in _tables_with(connector, tool, query, column)}
        found = dict(connector.find_texts(columns, [text.lower()], Deadline(_SECONDS)))
        if found and found.keys() == columns.keys() and all(f.is_whole for f in found.values()):
            return {value for each in found.values() for _, value in each.counts}
    return None


def _tables_with(connector: Connector, tool: Tool, query: str, column: str) -> Iterator[str]:
    dialect, said = connector.dialect(tool), set(re.findall(r"\w+", query.lower()))
    for name in (name for name in dialect.entity_names() if name.lower() in said):
        records = dialect.record_set(SetName(tool.id, name))
        if records and any(f.name == column and f.kind == "string" for f in records.fields):
            yield name
