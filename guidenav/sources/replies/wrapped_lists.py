"""The rows of a reply that was planned for as a bare list, and came in an envelope.

A tool that declares no output is taken to give a list where its name says so. Its steps are planned
before any reply is seen, and would count `{"ok": true, "tasks": [...]}` as one task. But a server
that sends each row by itself sends no brackets around a single one, so an object may be a row too.
"""

from guidenav.language.words import singulars
from guidenav.model import paths
from guidenav.model.data import Json
from guidenav.model.tools import Tool
from guidenav.model.types import Shape
from guidenav.sources.replies.envelope import CONTAINERS, find_list, list_at


def as_planned(reply: Json, planned: Shape, tool: Tool) -> Json:
    """Gives the list within an envelope where a bare one is due, and any other reply as it is."""
    if planned.items != paths.ROOT or not tool.call.learns_shape or not isinstance(reply, dict):
        return reply
    columns = {column.name.partition(".")[0] for column in planned.columns}
    if reply.keys() <= columns or not (path := find_list(reply)):
        return reply
    rows, name = list_at(path, reply) or [], singulars(paths.steps_of(path)[-1])
    is_named_for_them = not {*CONTAINERS, *singulars(tool.source_name)}.isdisjoint(name[-1:])
    are_others = any(isinstance(row, dict) and row.keys().isdisjoint(reply) for row in rows)
    is_a_record = not {"name", "title", "key"}.isdisjoint(reply)
    return rows if is_named_for_them or (are_others and not is_a_record) else reply
