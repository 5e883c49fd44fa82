"""Where a tool's list lies in one reply, which is not always where it was described."""

from collections.abc import Iterator

from guidenav.model import paths
from guidenav.model.data import Json
from guidenav.model.tools import Tool
from guidenav.sources.replies.envelope import find_list, list_at


def list_path(value: Json, tool: Tool) -> str:
    """Gives the path of the reply's list, which may be left out if empty, or "" for a record."""
    stated, columns = tool.output.items, tool.output.columns
    if stated and list_at(stated, value) is not None:
        return stated
    if not isinstance(value, dict):
        return paths.ROOT if isinstance(value, list) else ""
    if stated and columns and stated != paths.ROOT:
        return stated if paths.find(stated, value) is None else ""
    if stated and any(column.name in value for column in columns):
        return ""  # one record, where there might have been several
    return find_list(value) or ("" if stated == paths.ROOT else stated)


def misplaced(value: Json, items: str, tool: Tool) -> str:
    """Says what a reply holds in place of its list, unless it has only left out an empty one."""
    if not value or list_at(items, value) is not None:
        return ""
    if not isinstance(value, dict):
        return "A page is no list."
    found = find_list(value)
    rows = list_at(found, value) if found else None
    is_described = any(paths.within(found, paths.of(name)) for name in tool.envelope)
    is_records = rows and isinstance(rows[0], dict) and not found.endswith(("link", "links"))
    is_other = is_records and not is_described
    return f"A reply has no list at {items}, and has one at {found}." if is_other else ""


def lists_beside(value: Json, items: str) -> Iterator[tuple[str, list[Json]]]:
    """Gives the other lists of records in the object that holds the list, with their names."""
    holder = paths.find(_holder(items), value) if items != paths.ROOT else None
    for name, held in holder.items() if isinstance(holder, dict) else ():
        is_records = isinstance(held, list) and held and isinstance(held[0], dict)
        if is_records and paths.child(_holder(items), name) != items and "link" not in name:
            yield name, held


def _holder(items: str) -> str:
    return items[: max(items.rfind("['") if items.endswith("]") else items.rfind("."), 1)]


def with_rows(
    envelope: Json, items: str, rows: list[Json], tool: Tool, others: dict[str, list[Json]]
) -> Json:
    """Gives the reply with all the rows, where later steps will look for them."""
    stated = tool.output.items
    if not tool.output.columns or stated in ("", items):
        whole = paths.updated(items, envelope, lambda _: rows)
        if others:
            paths.find(_holder(items), whole).update(others)
        return whole
    return paths.with_value({}, paths.steps_of(stated), rows)
