"""Looking up tables and columns as an engine does."""

import re

from guidenav.dialects.sql.keywords import RESERVED
from guidenav.dialects.sql.schema import Relation, Schema
from guidenav.dialects.sql.tokens import Engine, lowered, quoted
from guidenav.model.data import replace
from guidenav.model.queries import Entity

_BARE = {"sqlite": re.compile(r"[^\W\d]\w*"), "postgres": re.compile(r"[a-z_][a-z0-9_]*")}


class Catalog:
    def __init__(self, engine: Engine, schema: Schema) -> None:
        self.engine = engine
        self.schema = schema
        relations = schema.relations.values()
        self.named = {relation.name: relation for relation in relations}
        self.spellings = {r.name: self.spelled(*r.table) for r in relations}
        self._folded = {tuple(map(self.fold, r.table)): r for r in relations}

    def fold(self, name: str, in_quotes: bool = True) -> str:
        """Equal for two names that the engine takes for the same."""
        return name if in_quotes and self.engine == "postgres" else lowered(name)

    def spelled(self, *parts: str) -> str:
        """A name as it must be written, with quotes only where it needs them."""
        is_bare = _BARE[self.engine].fullmatch
        return ".".join(p if is_bare(p) and p.upper() not in RESERVED else quoted(p) for p in parts)

    def relation(self, *folded: str) -> Relation | None:
        return self._folded.get(folded[-2:]) or self._folded.get(folded[-1:])

    def entity(self, name: str) -> Entity | None:
        """A relationship goes by the columns of its foreign key."""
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
