"""Finds the `one` item of a list. It is never simply the first, nor simply the only one left."""

from collections.abc import Sequence

from guidenav.model import paths
from guidenav.model.data import Json, replace
from guidenav.model.errors import RefusedError
from guidenav.model.results import matching, text_of
from guidenav.model.text import counted
from guidenav.running.keeping.secrecy import Value
from guidenav.running.keeping.state import AwaitedSelection, Paused
from guidenav.workflow.receipts import Receipt


def place_of(
    wanted: Value,
    match: str,
    records: Sequence[Json],
    question: AwaitedSelection,
    label: str,
    cut: bool,
    *,
    takes_lone: bool,
) -> int:
    """Returns the place of the wanted record, and raises `Paused` where there is any doubt.

    `question` holds an item for each record, and `cut` says that the list was not read to its end.
    With `takes_lone`, a list of one item needs no wanted value.
    """
    items = question.selection.items
    if not items:
        raise RefusedError("empty_list", f'"{label}" found nothing to choose from.')
    text = text_of(wanted.raw)
    if not text:
        places = list(range(len(items)))
    elif match:
        places = [n for n, found in enumerate(records) if text_of(paths.find(match, found)) == text]
    else:
        places = matching(items, text)
    alike = all(records[place] == records[places[0]] for place in places)
    # The part of a cut list that was not read may hold a second item of the same name.
    is_sure = places and (not cut or text in (items[places[0]].handle, items[places[0]].id))
    if is_sure and alike and (text or takes_lone):
        return places[0]
    if not alike and text == items[places[0]].handle:
        raise RefusedError("duplicate_id", f'"{label}" gave different items with the same id.')
    offered = tuple(items[place] for place in places) or items
    message = _message(wanted, len(places), label, cut)
    selection = replace(question.selection, message=message, items=offered)
    raise Paused(
        Receipt("needs_selection", selection=selection), AwaitedSelection(question.key, selection)
    )


def _message(wanted: Value, matches: int, label: str, cut: bool) -> str:
    text = text_of(wanted.shown)
    if not text:
        found = f'"{label}" found {counted(matches, "item")}.'
    elif matches:
        found = f'"{text}" matches {counted(matches, "item")} of "{label}".'
    elif text.startswith("~"):
        found = f'The chosen item is no longer among those of "{label}".'
    else:
        found = f'"{text}" matches no item of "{label}" exactly.'
    return f"{found}{' The list was cut short.' if cut else ''} Choose one."
