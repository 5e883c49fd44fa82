"""What a database says of its tables, and the semantic types that those stand for.

A table is a type, its primary key is that type's keys, and a foreign key mentions a record of
another type. The generated tools and the SQL dialect both start from here, so a query's rows have
the same types as a tool's.
"""

from collections.abc import Sequence
from copy import copy
from datetime import UTC, tzinfo
from zlib import crc32

from guidenav.language.words import distinct, singular, singulars, snake_case
from guidenav.model import paths
from guidenav.model.data import Data, Json, replace
from guidenav.model.tables import ForeignKey
from guidenav.model.types import Field, Kind, Product

_NAMING_WORDS = ("name", "title", "subject", "label", "username", "login", "summary", "email")
"""A column whose name ends in one of these words names its record. The best come first."""
_SECRET_WORDS = frozenset({"token", "secret", "password", "hash", "key", "ssn", "iban"})


class TableColumn(Data, frozen=True):
    """One column, as the database declares it."""

    name: str
    kind: Kind = "string"
    description: str = ""
    choices: tuple[Json, ...] = ()
    many: bool = False
    nullable: bool = True
    has_default: bool = False
    generated: bool = False
    computed_from: tuple[str, ...] = ()
    """The names in a generated column's formula, in lower case."""
    textual: bool = False
    """Whether it holds words. A UUID or a blob is written as text, and holds none."""
    blob: bool = False
    """Whether it holds bytes. SQLite does not turn their text back into bytes by itself."""
    places: int = 0
    """The digits after the point, where its type fixes them."""


class Relation(Data, frozen=True):
    """A table or a view."""

    table: tuple[str, ...]
    """Its name, after its schema's name where it needs one."""
    columns: tuple[TableColumn, ...]
    key: tuple[str, ...] = ()
    """The columns of its primary key."""
    foreign_keys: tuple[ForeignKey, ...] = ()
    description: str = ""
    view: bool = False
    partition: bool = False
    """Whether it is a partition: a query may name it, but its rows are another table's records."""
    sources: tuple[tuple[str, ...], ...] = ()
    """The tables whose data it may show: those behind a view, or those that it shares rows with."""
    unique: tuple[tuple[str, ...], ...] = ()
    """The columns of each unique index that holds for every row, and is on no expression."""

    @property
    def name(self) -> str:
        return ".".join(self.table)

    @property
    def keys(self) -> dict[str, str]:
        """Maps each column of the primary key to the name of that key in the table's type."""
        if len(self.key) == 1:
            return {self.key[0]: "id"}
        return dict(zip(self.key, distinct(snake_case(c) or "key" for c in self.key), strict=True))

    @property
    def referring(self) -> set[str]:
        """Gives the columns that are part of a foreign key."""
        return {column for key in self.foreign_keys for column in key.columns}

    @property
    def naming(self) -> list[str]:
        """Lists the columns that people know a record by, the best first."""
        own = set(singulars(self.table[-1]))
        texts = [c.name for c in self.columns if c.textual and c.name not in self.referring]
        named = [name for name in texts if set(singulars(name)[-1:]) & set(_NAMING_WORDS)]

        def standing(name: str) -> tuple[bool, int, bool]:
            *qualifiers, last = singulars(name)
            others = set(qualifiers) - own - {"first", "last", "full", "display"}
            # A customer's `company_name` comes after its own name, but before its email address.
            return bool(others - {"company", "business"}), _NAMING_WORDS.index(last), bool(others)

        return sorted(named, key=standing)

    @property
    def codes(self) -> list[str]:
        """Lists the columns of text that tell each record from the others, and are no secrets."""
        texts = (c.name for c in self.columns if c.textual and (c.name,) in self.unique)
        own = (name for name in texts if name not in (*self.key, *self.referring))
        return [name for name in own if _SECRET_WORDS.isdisjoint(singulars(name))]

    @property
    def composed(self) -> dict[str, tuple[str, ...]]:
        """Gives a person's full name, with its columns, where the table has only its parts."""
        named = {snake_case(name).replace("_", ""): name for name in self.naming}
        if named.keys() >= {"firstname", "lastname"} and not named.keys() & {"name", "fullname"}:
            return {"full name": (named["firstname"], named["lastname"])}
        return {}


class DatabaseSchema:
    """The relations of one integration, with the semantic types that they stand for."""

    def __init__(self, integration: str, relations: Sequence[Relation], zone: tzinfo = UTC) -> None:
        self.integration = integration
        self.zone = zone
        """The zone of a time that names none."""
        self.relations = {relation.table: relation for relation in relations}
        self._all = self.relations
        nouns = distinct(_noun_of(relation.name) for relation in relations)
        self._nouns = dict(zip(self.relations, nouns, strict=True))

    def only(self, relations: Sequence[Relation]) -> "DatabaseSchema":
        """Narrows the schema to some relations, each of which keeps the name of its type."""
        part = copy(self)
        part.relations = {relation.table: relation for relation in relations}
        return part

    def behind(self, relation: Relation) -> tuple[tuple[str, ...], ...]:
        """Lists the relation's sources, and theirs, whether or not the schema is narrowed."""
        found = dict.fromkeys(relation.sources)
        waiting = list(found)
        while waiting:
            source = self._all.get(waiting.pop())
            new = [table for table in (source.sources if source else ()) if table not in found]
            found |= dict.fromkeys(new)
            waiting += new
        return tuple(sorted(found.keys() - {relation.table}))

    def layout(self, relation: Relation) -> int:
        """Gives a checksum of all that the relation's generated tools rely on."""
        columns = [(c.name, c.kind, c.many, c.computed_from) for c in relation.columns]
        return crc32(repr((sorted(columns), relation.key, self.behind(relation))).encode())

    def noun(self, relation: Relation) -> str:
        """Gives the singular noun for one of the relation's records, in snake case."""
        return self._nouns[relation.table]

    def type_of(self, relation: Relation) -> str:
        return f"{self.integration}.{self.noun(relation)}@1"

    def parents(self, relation: Relation) -> list[tuple[ForeignKey, Relation]]:
        """Lists the relation's foreign keys, each with the relation that it leads to."""
        keys = [key for key in relation.foreign_keys if key.table in self.relations]
        return [(key, self.relations[key.table]) for key in keys]

    def role(self, key: ForeignKey) -> str:
        """Names the part that a referred row plays: `support_rep` for the key `SupportRepId`."""
        head, _, last = snake_case(key.columns[0]).rpartition("_")
        role = head if last in ("id", "key", "fk", "code") else snake_case(key.columns[0])
        return role if role and len(key.columns) == 1 else self._nouns[key.table]

    def identities(self, relation: Relation) -> list[tuple[str, dict[str, str]]]:
        """Lists the records that a row identifies, starting with the row itself.

        Each is a type's name, and a map from the columns to the keys of that type that they hold.
        """
        found = [(self.type_of(relation), relation.keys)]
        for key, parent in self.parents(relation):
            if set(key.keys) == set(parent.key):
                keys = {own: parent.keys[to] for own, to in zip(key.columns, key.keys, strict=True)}
                found.append((self.type_of(parent), keys))
        return found

    def fields(self, relation: Relation) -> tuple[Field, ...]:
        """Describes the columns as fields. Those that hold a key carry its semantic type."""
        fields = {
            c.name: Field(
                c.name, c.kind, c.description, many=c.many, choices=c.choices, places=c.places
            )
            for c in relation.columns
        }
        for type_name, keys in self.identities(relation):
            for column, key in keys.items():
                if len(relation.key) > 1 or not fields[column].type:
                    fields[column] = replace(fields[column], type=type_name, key=key)
        return tuple(fields.values())

    def products(self, relation: Relation, items: str) -> tuple[Product, ...]:
        """Describes the records that each row of a reply stands for or mentions."""
        own, *mentioned = [
            Product(type_name, {key: paths.of(column) for column, key in keys.items()}, items)
            for type_name, keys in self.identities(relation)
        ]
        label = next(map(paths.of, [*relation.composed, *relation.naming, *relation.codes]), "")
        others = [replace(p, mentioned=True, why="a foreign key") for p in mentioned]
        return (replace(own, label=label), *others)


def _noun_of(name: str) -> str:
    """Makes a singular noun of a table's name: `InvoiceLines` gives `invoice_line`."""
    head, joint, last = snake_case(name).rpartition("_")
    return head + joint + singular(last) or "row"
