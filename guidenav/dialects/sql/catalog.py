"""Looks up tables and spells names by the engine's own rules of case and quoting."""

import re
from typing import TYPE_CHECKING

from guidenav.dialects.sql.keywords import RESERVED
from guidenav.dialects.sql.schema import DatabaseSchema, Relation
from guidenav.dialects.sql.tokens import Engine, lowered, quoted
from guidenav.model.data import replace
from guidenav.model.queries import Entity

if TYPE_CHECKING:  # the drafter renders without it
    from sqlglot import exp

_BARE = {"sqlite": re.compile(r"[^\W\d]\w*"), "postgres": re.compile(r"[a-z_][a-z0-9_]*")}
"""For each engine, this matches the names that keep their meaning without quotes."""


class SqlCatalog:
    """The tables of one database, found by the names that a query may use for them."""

    def __init__(self, engine: Engine, schema: DatabaseSchema) -> None:
        self.engine = engine
        self.schema = schema
        relations = schema.relations.values()
        self.named = {relation.name: relation for relation in relations}
        self.spellings = {r.name: self.spelled(*r.table) for r in relations}
        self._folded = {tuple(map(self.fold, r.table)): r for r in relations}

    def fold(self, name: str, in_quotes: bool = True) -> str:
        """Gives a form that is equal for two names that the engine takes for the same."""
        return name if in_quotes and self.engine == "postgres" else lowered(name)

    def folded(self, identifier: "exp.Expr") -> str:
        return self.fold(identifier.name, bool(identifier.args.get("quoted")))

    def spelled(self, *parts: str) -> str:
        """Writes a name for use in a query, with quotes only where it needs them."""
        is_bare = _BARE[self.engine].fullmatch
        return ".".join(p if is_bare(p) and p.upper() not in RESERVED else quoted(p) for p in parts)

    def relation(self, *folded: str) -> Relation | None:
        """Finds a table by the folded parts of its name, with or without its schema."""
        return self._folded.get(folded[-2:]) or self._folded.get(folded[-1:])

    def entity(self, name: str) -> Entity | None:
        """Describes a table for browsing.

        Each relationship is named by its foreign key's columns.
        """
        relation = self.named.get(name) or self.relation(*lowered(name).split("."))
        if not relation:
            return None
        parents = self.schema.parents(relation)
        notes = dict.fromkeys(relation.key, "Primary key.")
        for key, parent in parents:
            for column, target in zip(key.columns, key.keys, strict=True):
                notes[column] = f"{notes.get(column, '')} Refers to {parent.name}.{target}."
        fields = [
            replace(field, description=f"{notes.get(field.name, '')} {field.description}".strip())
            for field in self.schema.fields(relation)
        ]
        links = {", ".join(key.columns): parent.name for key, parent in parents}
        return Entity(relation.name, relation.description, tuple(fields), links)
