"""Semantic types, and the fields and outputs that carry them.

A record is identified by its type's keys and those of the type's ancestors: an issue by its own
`number` and its repository's `owner` and `repo`. A type such as an email address has one key.
"""

from collections.abc import Mapping
from typing import Literal

from guidenav.model.data import Data, Json, replace

TABLE = "core.table@1"
"""Any list of records."""

Kind = Literal[
    "string",
    "integer",
    "number",
    "boolean",
    "date",
    "datetime",
    "period",
    "object",
    "query",
    "file",
]


class SemanticType(Data, frozen=True):
    name: str
    label: str
    """A singular noun in lower case."""
    keys: tuple[str, ...] = ()
    """Its own keys, without its parent's."""
    parent: str = ""
    description: str = ""


def usual_label(type_name: str) -> str:
    """`crm.price_rule@1` is "price rule"."""
    return type_name.partition("@")[0].rpartition(".")[2].replace("_", " ")


def lineage(type_name: str, types: Mapping[str, SemanticType]) -> list[str]:
    """The type and then its ancestors."""
    names: list[str] = []
    while type_name and type_name not in names:
        names.append(type_name)
        type_name = types[type_name].parent if type_name in types else ""
    return names


class Field(Data, frozen=True, gc=False):
    """A tool's input, a workflow's input, or a column of a result."""

    name: str
    kind: Kind = "string"
    description: str = ""
    required: bool = False
    many: bool = False
    """Holds a list of `kind`."""
    choices: tuple[Json, ...] = ()
    default: Json = None
    type: str = ""
    key: str = ""
    """Which of `type`'s own keys this is. With a type and no key, it is the whole value."""
    why: str = ""
    """The evidence for an inferred type."""
    content: bool = False
    """Part of what a write sends, such as a body's property, as against where it sends it."""
    setting: bool = False
    """A skill keeps the recorded value as this input's default."""
    hidden: bool = False
    """Filled by a dependency, a reference or a navigation, and never asked for."""
    sensitive: bool = False
    """Its value is never shown or logged."""


class Product(Data, frozen=True, gc=False):
    """Records of one type in a reply. Products with the same `items` speak of the same item."""

    type: str
    keys: dict[str, str] = {}
    """The path of each of the type's own keys, from the item. An input supplies a missing one."""
    items: str = ""
    """The path of the list; "" where the reply itself is the item."""
    label: str = ""
    """The path, from the item, of the text that people know it by."""
    mentioned: bool = False
    """The item only refers to this record, as an issue does to its author."""
    identifying: bool = False
    """This mentioned record is the item's parent, so its keys are part of the item's identity."""
    why: str = ""


class Shape(Data, frozen=True):
    """What a call returns."""

    products: tuple[Product, ...] = ()
    items: str = ""
    """The path of the main list; "" where the reply is no list."""
    columns: tuple[Field, ...] = ()
    """An item's fields. A dotted name is a key of a flat row, or else a way into a nested one."""
    private: tuple[str, ...] = ()
    """Paths, from the item, of values that are never shown."""
    opaque: tuple[str, ...] = ()
    """Paths, from the item, of ids that are shown only as handles."""
    facts: dict[str, str] = {}
    """Named paths, from the item, that previews may show."""

    def hiding(self, other: "Shape") -> "Shape":
        """Also what the other hides. A field that was ever private stays so."""
        return replace(
            self,
            private=tuple(dict.fromkeys(self.private + other.private)),
            opaque=tuple(dict.fromkeys(self.opaque + other.opaque)),
        )

    def subject(self, items: str | None = None) -> Product | None:
        """What the items of a list are; by default those of the main list, or the reply."""
        wanted = self.items if items is None else items
        return next((p for p in self.products if p.items == wanted and not p.mentioned), None)
