"""Works out the value of a `Computed` binding from the rows that it takes."""

from collections.abc import Sequence
from typing import NamedTuple

from guidenav.language.values import coerce
from guidenav.model import paths
from guidenav.model.data import Json, as_list
from guidenav.model.errors import RefusedError, did_you_mean
from guidenav.model.results import Item, matching, text_of
from guidenav.model.text import listed, one_line, shortened
from guidenav.model.types import Field
from guidenav.running.keeping.secrecy import Value
from guidenav.workflow.shaping.conversions import markdown_table
from guidenav.workflow.steps import Computed, Ref

_NAMES_SHOWN = 300
"""An error names this many characters' worth of the records that there are."""
_NAMING = ("name", "login", "username", "slug", "title", "label")


def written_out(binding: Computed, rows: Sequence[Sequence[Json]]) -> Json:
    """Each row holds a value for each of the binding's parts. No value can start a line."""
    if binding.how == "count":
        return len(rows)
    if binding.how == "table":
        refs = (part for part in binding.parts if isinstance(part, Ref))
        return markdown_table([ref.path.removeprefix(f"{paths.ROOT}.") for ref in refs], rows)
    return "\n".join(
        "".join(
            one_line(text_of(value)) if isinstance(part, Ref) else text_of(value)
            for part, value in zip(binding.parts, row, strict=True)
        )
        for row in rows
    )


def amended_list(how: str, given: Json, present: Json, member: str | None) -> Json:
    """Gives the present list with the given values, or without them. Case makes no difference."""
    values = [] if given is None else as_list(given)
    kept = _items_in(present)
    if member is not None:
        kept = [_standing_for(item, member) for item in kept]
    if how == "without":
        _require_comparable(values, kept)
        return [item for item in kept if not any(_is_item(value, item) for value in values)]
    return kept + [value for value in values if not any(_is_item(value, item) for item in kept)]


def _items_in(present: Json) -> list[Json]:
    """A record may hold its list as one text: as JSON, or with commas."""
    if not isinstance(present, str):
        return [] if present is None else as_list(present)
    return (
        as_list(coerce(Field("the record's list", many=True), present)) if present.strip() else []
    )


def _require_comparable(values: Sequence[Json], items: Sequence[Json]) -> None:
    """A name cannot be found among objects that hold only ids, and would stay in silence."""
    held = {name for item in items if isinstance(item, dict) for name in item}
    sought = {name for value in values if isinstance(value, dict) for name in value}
    if held and (unknown := sought - held):
        message = f"The record's list has no {listed(sorted(unknown))} to go by"
        raise RefusedError("unkept_list", f"{message}, but only {listed(sorted(held))}.")


def _standing_for(item: Json, member: str) -> Json:
    if not isinstance(item, dict):
        return item
    for name in (member,) if member else _NAMING:
        if item.get(name) is not None:
            return item[name]
    message = f"The record's list holds objects with no {member or 'name'}, so it cannot be kept."
    raise RefusedError("unkept_list", message)


def _is_item(value: Json, item: Json) -> bool:
    if isinstance(value, dict) and isinstance(item, dict):
        return bool(value) and all(_is_item(part, item.get(name)) for name, part in value.items())
    return text_of(value).casefold() == text_of(item).casefold()


class NamedRecords(NamedTuple):
    """A list in which names are looked up."""

    lister: str
    items: Sequence[Item]
    ids: Sequence[Value]


def ids_named(names: Value, lists: Sequence[NamedRecords]) -> Value:
    """Gives the id of the one item that has each name. It never settles for a likely one."""
    found = [_id_of(text_of(name), lists) for name in as_list(names.raw)]
    if not isinstance(names.raw, list):
        return found[0]
    return Value([each.raw for each in found], [each.shown for each in found])


def _id_of(name: str, lists: Sequence[NamedRecords]) -> Value:
    lister, items, ids = next((each for each in lists if matching(each.items, name)), lists[0])
    places = matching(items, name)
    places = [place for place in places if items[place].label == name] or places
    if len({items[place].handle for place in places}) == 1:
        return ids[places[0]]
    quoted = f'"{shortened(name, 80)}"'
    if places:
        which = listed(f"{items[place].label} ({items[place].id})" for place in places)
        message = f'{quoted} names several records of "{lister}": {shortened(which, _NAMES_SHOWN)}.'
        raise RefusedError("ambiguous_name", f"{message} Give the id of one.")
    labels = [item.label for each in lists for item in each.items]
    there = shortened(listed(labels), _NAMES_SHOWN) or "none"
    message = f'{quoted} names no record of "{lister}", which gives {there}.'
    raise RefusedError("unknown_name", message + did_you_mean(name, labels))
