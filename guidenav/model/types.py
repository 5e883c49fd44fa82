"""Semantic types, and the fields and outputs that carry them.

A `Kind` says how a value is written, such as an integer. A semantic type says what it means, such
as a customer. Types are what join tools: a `Field` of a tool's input may ask for a type, and the
`Shape` of another tool's reply lists, as `Product`s, the types that it gives and where their keys
lie. Planning and wiring match the one with the other.

A record is identified by its type's keys and those of the type's ancestors: an issue by its own
`number` and its repository's `owner` and `repo`. A type such as an email address has one key.
"""

from collections.abc import Callable, Iterator, Mapping
from typing import Literal

from guidenav.model.data import Data, Json, replace

TABLE = "core.table@1"
"""This type stands for any list of records, whatever their own type."""
DECLARED = "the world says so"
"""This is the `why` of a type that was stated, and not inferred."""

MAX_PART_DEPTH = 3
"""A member of an input is given a type down to this many objects deep."""

Way = tuple[str | int, ...]
"""The members' names and the items' places, from 0, that lead from an input to one part of it."""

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
    """What a value means. Its name has the form `integration.noun@version`."""

    name: str
    label: str
    """What people call one, as a singular noun in lower case."""
    keys: tuple[str, ...] = ()
    """The names of its own keys, without its parent's."""
    parent: str = ""
    description: str = ""


def usual_label(type_name: str) -> str:
    """Makes a label from a type's name: `crm.price_rule@1` gives "price rule"."""
    return type_name.partition("@")[0].rpartition(".")[2].replace("_", " ")


def lineage(type_name: str, types: Mapping[str, SemanticType]) -> list[str]:
    """Lists the type and then its ancestors, the nearest first."""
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
    """Whether it holds a list of values of its `kind`."""
    choices: tuple[Json, ...] = ()
    default: Json = None
    type: str = ""
    """The name of its semantic type, or "" for a plain value."""
    key: str = ""
    """Which of `type`'s own keys this is. With a type and no key, it is the whole value."""
    why: str = ""
    """The evidence for its type, where that was inferred."""
    content: bool = False
    """Whether it is part of what a write sends, as against where the write is sent."""
    setting: bool = False
    """Whether a skill keeps the value from the walk as this input's default."""
    hidden: bool = False
    """Whether a dependency, a reference or a navigation fills it, so it is never asked for."""
    sensitive: bool = False
    """Whether its value must never be shown or logged."""
    nullable: bool = False
    """Whether null may be sent for it, which is not the same as leaving it out."""
    members: "tuple[Field, ...]" = ()
    """The known members of an object or, with `many`, of each object in the list."""
    forms: "tuple[Field, ...]" = ()
    """The other forms that its value may take."""
    alias: str = ""
    """Its dotted place in the source's body, where it was lifted out of an enclosing object."""
    places: int = 0
    """The digits after the point with which a number is written in a text, as money has two."""

    def typed_as(self, other: "Field") -> "Field":
        return replace(self, type=other.type, key=other.key, why=other.why)

    def unlinked(self) -> "Field":
        """Gives this field with no type, on itself or on any member."""
        members = tuple(member.unlinked() for member in self.members)
        return replace(self, type="", key="", why="", members=members)

    def member(self, name: str) -> "Field | None":
        known = (member for form in (self, *self.forms) for member in form.members)
        return next((member for member in known if member.name == name), None)

    def typed_parts(self, depth: int = 1) -> Iterator[tuple[Way, "Field"]]:
        """Yields each member that takes a record's key, named as in `items.0.price`.

        A list stands for its first item. A part is required where all the way to it is.
        """
        for member in self.members if depth <= MAX_PART_DEPTH else ():
            if member.type or member.members:
                here: Way = (0, member.name) if self.many else (member.name,)
                name = ".".join(map(str, (self.name, *here)))
                part = replace(member, name=name, required=self.required and member.required)
                if member.type:
                    yield here, part
                yield from (((*here, *way), f) for way, f in part.typed_parts(depth + 1))


class Product(Data, frozen=True, gc=False):
    """Records of one type in a reply. Products with the same `items` speak of the same item."""

    type: str
    keys: dict[str, str] = {}
    """The path of each of the type's own keys, from the item. An input supplies a missing one."""
    items: str = ""
    """The path of the list, or "" where the reply itself is the item."""
    label: str = ""
    """The path, from the item, of the text that people know it by."""
    mentioned: bool = False
    """Whether the item only refers to this record, as an issue does to its author."""
    identifying: bool = False
    """Whether this mentioned record is part of the item's identity: its parent, or its twin."""
    why: str = ""

    def moved(self, new_path: Callable[[str], str]) -> "Product | None":
        """Gives the record in rows of another form, or None where a key has no path in them."""
        keys = {key: new_path(path) for key, path in self.keys.items()}
        if not (keys and all(keys.values())):
            return None
        return replace(self, keys=keys, label=self.label and new_path(self.label))


class Shape(Data, frozen=True):
    """What a call returns: its records, its columns, and which of its values must be hidden."""

    products: tuple[Product, ...] = ()
    items: str = ""
    """The path of the main list, or "" where the reply is no list."""
    columns: tuple[Field, ...] = ()
    """An item's fields. A dotted name is a key of a flat row, or else a way into a nested one."""
    private: tuple[str, ...] = ()
    """Paths, from the item, of values that are never shown."""
    opaque: tuple[str, ...] = ()
    """Paths, from the item, of ids that are shown only as handles."""
    facts: dict[str, str] = {}
    """Named paths, from the item, that previews may show."""

    @property
    def hidden(self) -> tuple[str, ...]:
        """The paths of all the values that are not shown as they are."""
        return self.private + self.opaque

    def hiding(self, other: "Shape") -> "Shape":
        """Gives this shape, also hiding what the other hides. What was ever private stays so."""
        return replace(
            self,
            private=tuple(dict.fromkeys(self.private + other.private)),
            opaque=tuple(dict.fromkeys(self.opaque + other.opaque)),
        )

    def holding(self, column: str, path: str, shared: Field) -> "Shape":
        """Gives this shape, with the column at that path as a mention of the `shared` key."""
        link = Product(shared.type, {shared.key: path}, self.items, mentioned=True, why=shared.why)
        linked = any(
            (p.type, p.keys, p.items) == (link.type, link.keys, link.items) for p in self.products
        )
        if linked or not (shared.key and any(each.name == column for each in self.columns)):
            return self
        columns = tuple(f.typed_as(shared) if f.name == column else f for f in self.columns)
        return replace(self, products=(*self.products, link), columns=columns)

    def is_twin(self, product: Product) -> bool:
        """Whether a mention is the item itself as another kind, as a pull request is an issue."""
        own = (p for p in self.products if p.items == product.items and not p.mentioned)
        paths = {*product.keys.values()}
        return product.identifying and bool(paths) and any(paths <= {*p.keys.values()} for p in own)

    @property
    def wraps_a_text(self) -> bool:
        """Whether it is a lone `result` text, as of many an MCP tool. That may hold JSON."""
        return [(column.name, column.kind) for column in self.columns] == [("result", "string")]

    def subject(self, items: str | None = None) -> Product | None:
        """Finds the record that each item of a list is, as against those that it mentions.

        By default the list is the main one, or else the reply itself.
        """
        wanted = self.items if items is None else items
        return next((p for p in self.products if p.items == wanted and not p.mentioned), None)
