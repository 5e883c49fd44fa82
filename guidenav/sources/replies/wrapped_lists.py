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
    """Gives what is within an envelope where it was due bare, and any other reply as it is."""
    if not (tool.call.learns_shape and isinstance(reply, dict)):
        return reply
    if planned.items != paths.ROOT:
        return _record_in(reply, planned)
    columns = {column.name.partition(".")[0] for column in planned.columns}
    if reply.keys() <= columns or not (path := find_list(reply)):
        return reply
    rows, name = list_at(path, reply) or [], singulars(paths.steps_of(path)[-1])
    is_named_for_them = not {*CONTAINERS, *singulars(tool.source_name)}.isdisjoint(name[-1:])
    are_others = any(isinstance(row, dict) and row.keys().isdisjoint(reply) for row in rows)
    is_a_record = not {"name", "title", "key"}.isdisjoint(reply)
    return rows if is_named_for_them or (are_others and not is_a_record) else reply


def _record_in(reply: dict[str, Json], planned: Shape) -> Json:
    """Gives the `item` of `{"success": true, "item": {"id": 7}}`, which alone has the key."""
    subject = None if planned.items or planned.columns else planned.subject()
    keys = subject.keys.values() if subject else ()
    holders = [
        part
        for part in (reply, *reply.values())
        if keys and all(paths.find(path, part) is not None for path in keys)
    ]
    return holders[0] if len(holders) == 1 else reply
