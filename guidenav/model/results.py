"""Replies, and the redacted views of them that may be shown or stored.

A `Reply` is what a source sent, private fields and all, and only later steps may read it. People,
agents and stored walks get a `Table` of its rows, or an `Item` for each entry that they can pick.
Both are made here, from the reply and its tool's `Shape`, which says what must be hidden.
"""

import hashlib
import re
from collections.abc import Iterable, Sequence
from itertools import chain, repeat

import msgspec

from guidenav.model import paths
from guidenav.model.data import Data, Json, as_list, json_text, replace
from guidenav.model.readable_keys import is_better_known_by_key
from guidenav.model.types import Shape

_JSON_OPENING = re.compile(r'\{\s*["}]|\[\s*(["{\[\]]|[-\d.,\s]+\]$)')
_NAMING_FIELDS = ("full_name", "name", "title", "label", "subject", "login", "summary")
"""Where its shape names no label, an item is labelled by the first of these fields that it has."""


IdNames = dict[str, dict[str, str]]
"""For each of a table's columns of ids, the name of each id that has one. It is only for show."""


class Reply(Data, frozen=True):
    """What a call returned, before any redaction."""

    value: Json
    truncated: bool = False
    """Whether more rows or pages exist than were read."""
    shape: Shape | None = None
    """The reply's shape, where only the call itself can tell it, as with a query."""
    why_cut: str = ""
    """Why it is cut, as a sentence. It is empty where the row limit is the reason."""
    notes: tuple[str, ...] = ()
    """What a reader must know to take the value rightly. Each becomes a warning of the run."""


class Table(Data, frozen=True, omit_defaults=False):
    """Redacted rows, ready to be shown or exported."""

    columns: tuple[str, ...]
    rows: list[list[Json]]
    truncated: bool = False
    why_cut: str = ""
    leading: tuple[str, ...] | msgspec.UnsetType = msgspec.UNSET
    """The columns by which the rows were filtered or ordered, which a screen keeps in view."""

    def led_by(self, names: Iterable[str]) -> "Table":
        """A nested name, such as `data.text`, stands for the column that holds it."""
        held = (name if name in self.columns else name.partition(".")[0] for name in names)
        return replace(self, leading=tuple(c for c in held if c in self.columns) or msgspec.UNSET)

    def records(self) -> list[dict[str, Json]]:
        """Gives each row as a mapping from column names to values."""
        return [*map(dict, map(zip, repeat(self.columns), self.rows))]


class Item(Data, frozen=True):
    """One entry of a list, as it is offered for picking."""

    handle: str
    """A digest that stands for the item's identity, and does not reveal it."""
    label: str
    id: str = ""
    """Its keys as text. This is empty where they are sensitive, or the item has none."""
    facts: dict[str, Json] = {}


def text_of(value: Json) -> str:
    """Writes a value as text: None as "", text as it is, and anything else as JSON."""
    if value is None or isinstance(value, str):
        return value or ""
    return json_text(value)


def text_as_sent(value: Json) -> str:
    """As `text_of`, but text that would pass for an object or a list is quoted."""
    looks_like_json = isinstance(value, str) and _JSON_OPENING.match(value)
    return json_text(value) if looks_like_json else text_of(value)


def first_cut(reasons: Iterable[str]) -> str:
    """Gives the first reason why one of several lists is cut, or "" where none has one."""
    return next(filter(None, reasons), "")


def handle_of(value: Json) -> str:
    """Gives the digest that is shown in place of a value. Stored walks and runs hold these."""
    encoded = msgspec.json.encode(value, order="sorted")
    return "~" + hashlib.blake2b(encoded, digest_size=8).hexdigest()


def cell(row: Json, column: str) -> Json:
    """Gives a row's value in a column. A dotted name is a flat row's key, or else a nested path."""
    if isinstance(row, dict) and column in row:
        return row[column]
    return paths.value_at(row, column.split("."))


def items_in(value: Json, items: str) -> list[Json]:
    """Gives the list at the path `items`, or the value as the only item where that path is ""."""
    if not items:
        return [] if value is None else [value]
    matches = paths.find_all(items, value)
    return [item for m in matches if m is not None for item in as_list(m)]


def says_none(rows: Sequence[Json]) -> bool:
    """A search that finds nothing may say so in its one row, which must not pass for an item."""
    text = rows[0].replace("_", " ").strip() if len(rows) == 1 and type(rows[0]) is str else ""
    return bool(
        re.fullmatch(
            r"no (\w+ ){0,2}(found|match(es|ed)?|results)( (for|in|with|matching) .{1,200})?\.?",
            text,
            re.I,
        )
    )


def redact(item: Json, shape: Shape) -> Json:
    """Gives a copy of an item without its private fields, and with handles for opaque ids."""
    for path in shape.private:
        item = paths.without(path, item)
    for path in shape.opaque:
        item = paths.updated(path, item, handle_of)
    return item


def shape_of(item: Json, shape: Shape, items: str) -> Shape:
    """Narrows the shape of a mixed list to the kinds of record that this item is."""
    others = [
        product
        for product in shape.products
        if product.items == items and not all(paths.applies(p, item) for p in product.keys.values())
    ]
    if not others:
        return shape
    return replace(shape, products=tuple(p for p in shape.products if p not in others))


def describe_item(item: Json, shape: Shape, items: str) -> Item:
    """Makes the redacted entry by which an item of the list at the path `items` is picked."""
    subject = shape_of(item, shape, items).subject(items)
    key_paths = list(subject.keys.values()) if subject else []
    keys = [paths.find(path, item) for path in key_paths]
    identified = bool(keys) and None not in keys
    # Numbers repeat across parents: issue 1 of two repositories, in one search result.
    context = [
        paths.find(path, item)
        for product in shape.products
        if product.items == items and product.identifying
        for path in product.keys.values()
    ]
    if subject and subject != shape.subject(items):  # and across kinds: file 1 and folder 1
        context.append(subject.type)
    shown = redact(item, shape)
    secret = keys != [paths.find(path, shown) for path in key_paths]
    item_id = "/".join(map(text_of, keys)) if identified and not secret else ""
    label = paths.find(subject.label, shown) if subject and subject.label else None
    labelled_by = subject.label if subject else ""
    if label is None and isinstance(shown, dict):
        field = next((name for name in _NAMING_FIELDS if shown.get(name)), "")
        label, labelled_by = shown.get(field), paths.of(field)
    if subject and is_better_known_by_key(subject, item_id, labelled_by):
        label = item_id
    return Item(
        handle=handle_of([keys, context] if identified else item),
        label=text_of(label) or item_id or _summary(shown),
        id=item_id,
        facts={name: paths.find(path, shown) for name, path in shape.facts.items()},
    )


def _summary(item: Json) -> str:
    values = list(item.values())[:3] if isinstance(item, dict) else [item]
    return ", ".join(text_of(value) for value in values if value is not None)


def matching(items: Sequence[Item], wanted: str) -> list[int]:
    """Gives the indexes of the items whose handle, id or label is the text. Labels ignore case.

    A name without its owner, `app` for `ada/app`, counts where nothing matches in full.
    """
    label = wanted.strip().casefold()
    numbered = list(enumerate(items)) if label else []
    return [
        place
        for place, item in numbered
        if wanted in (item.handle, item.id) or item.label.strip().casefold() == label
    ] or [
        place
        for place, item in numbered
        if item.id == item.label and item.id.casefold().endswith(f"/{label}")
    ]


def table_of(reply: Reply, shape: Shape) -> Table:
    """Gives a reply as redacted rows. A reply that is no list is one row."""
    shape = reply.shape or shape
    listed = shape.items or (paths.ROOT if isinstance(reply.value, list) else "")
    rows = items_in(reply.value, listed)
    if shape.hidden:
        rows = [redact(row, shape) for row in rows]
    if not all(isinstance(row, dict) for row in rows):
        if not any(isinstance(row, dict) for row in rows):
            return Table(("value",), [[row] for row in rows], reply.truncated, reply.why_cut)
        # An odd item among records gets a column of its own. A null is no item.
        rows = [row if isinstance(row, dict) else {"value": row} for row in rows if row is not None]
    columns = tuple(dict.fromkeys(chain.from_iterable(rows)))
    if not rows:
        hidden = set(shape.private)
        columns = tuple(c.name for c in shape.columns if paths.of(c.name) not in hidden)
    return Table(
        columns, [[*map(row.get, columns)] for row in rows], reply.truncated, reply.why_cut
    )
