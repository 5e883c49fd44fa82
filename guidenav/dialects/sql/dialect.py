"""SQL behind the interface of every query language."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date

from sqlglot import exp

from guidenav.dialects.base import Dialect, with_known_types
from guidenav.dialects.literals import QueryLiteral
from guidenav.dialects.outline import Outline, RecordSets
from guidenav.dialects.selection import RecordSet, Reference, Selection, SetName
from guidenav.dialects.sql import editing
from guidenav.dialects.sql.catalog import SqlCatalog
from guidenav.dialects.sql.checking import Objection, check
from guidenav.dialects.sql.literals import literals_in
from guidenav.dialects.sql.moments import is_iso
from guidenav.dialects.sql.outlining.selects import outline_of_text
from guidenav.dialects.sql.outlining.tables import QuerySource
from guidenav.dialects.sql.parsing import tree_of
from guidenav.dialects.sql.rendering import render
from guidenav.dialects.sql.schema import DatabaseSchema
from guidenav.dialects.sql.scopes import OutputColumn, Scopes
from guidenav.dialects.sql.tokens import Engine
from guidenav.language.words import distinct
from guidenav.model import paths
from guidenav.model.data import Json
from guidenav.model.mesh import Mesh
from guidenav.model.paths import ROOT
from guidenav.model.queries import Completion, Diagnostic, Entity, Span
from guidenav.model.types import Field, Product, Shape

_LIMITS = {
    "sqlite": "SQLite: dates are ISO text, so use date() and strftime(). Text goes in 'quotes'.",
    "postgres": 'PostgreSQL: a name with capitals needs "quotes". No volatile functions.',
}


class SqlDialect(Dialect):
    name = "sql"

    def __init__(
        self, engine: Engine, schema: DatabaseSchema, mesh: Mesh, objection: Objection
    ) -> None:
        self._catalog = SqlCatalog(engine, schema)
        self._mesh = mesh
        self._objection = objection

    def check(self, text: str, *, typing: bool = False) -> list[Diagnostic]:
        return check(text, self._catalog, self._objection, typing)

    def complete(self, text: str, cursor: int) -> list[Completion]:
        return editing.complete(text, cursor, self._catalog)

    def highlight(self, text: str) -> list[Span]:
        return editing.highlight(text, self._catalog.engine)

    def limits(self) -> tuple[str, ...]:
        policy = self._mesh.policy
        bounds = f"One SELECT, for at most {policy.call_seconds:g} s and {policy.max_rows:,} rows."
        return bounds, _LIMITS[self._catalog.engine]

    def record_set(self, name: SetName) -> RecordSet | None:
        if not (relation := self._catalog.named.get(name.name)):
            return None
        schema = self._catalog.schema
        references = tuple(
            Reference(
                name, key.columns, name._replace(name=parent.name), key.keys, schema.role(key)
            )
            for key, parent in schema.parents(relation)
        )
        naming = next(iter(relation.composed.values()), tuple(relation.naming[:1]))
        blobs = {column.name for column in relation.columns if column.blob}
        fields = tuple(field for field in schema.fields(relation) if field.name not in blobs)
        return RecordSet(name, fields, relation.key, naming, references, schema.type_of(relation))

    def render(self, selection: Selection) -> str:
        today = self._mesh.now().date()
        named = self._catalog.named
        return render(selection, self._catalog, today, lambda each: named[each.name].table)

    def outline(self, text: str, source: str, sets: RecordSets, today: date) -> Outline:
        return outline_of_text(text, QuerySource(self._catalog, sets, source, today))

    def entity_names(self) -> list[str]:
        return [name for name, relation in self._catalog.named.items() if not relation.partition]

    def entity(self, name: str) -> Entity | None:
        return self._catalog.entity(name)

    def shape(self, text: str) -> Shape:
        """It has no columns where only the engine can tell them."""
        tree = tree_of(text, self._catalog.engine)
        found = Scopes(self._catalog).outputs(tree) if isinstance(tree, exp.Expr) else None
        names = distinct(output.field.name for output in found or ())
        outputs = [output.named(name) for output, name in zip(found or (), names, strict=True)]
        shape = Shape(tuple(self._products(outputs)), ROOT, tuple(o.field for o in outputs))
        return with_known_types(shape, self._mesh.types)

    def takes_as_given(self, literal: Field, value: Json) -> bool:
        return literal.kind == "datetime" and is_iso(value)

    def _literals(self, text: str) -> list[QueryLiteral]:
        tree = tree_of(text, self._catalog.engine)
        return [] if isinstance(tree, int) else literals_in(text, tree, Scopes(self._catalog))

    def _products(self, outputs: list[OutputColumn]) -> Iterator[Product]:
        """A row stands for the first record whose own key it has, and mentions the others."""
        uses: dict[int, dict[str, OutputColumn]] = defaultdict(dict)
        for output in outputs:
            uses[output.occurrence].setdefault(output.column, output)
        has_subject = False
        for selected in uses.values():
            if not (relation := next(iter(selected.values())).relation):
                continue
            found_at = {column: paths.of(output.field.name) for column, output in selected.items()}
            label = next((found_at[name] for name in relation.naming if name in found_at), "")
            for place, (type_name, keys) in enumerate(self._catalog.schema.identities(relation)):
                if keys and keys.keys() <= found_at.keys():
                    own = place == 0
                    found = {key: found_at[column] for column, key in keys.items()}
                    mentioned = has_subject or not own
                    yield Product(type_name, found, ROOT, label if own else "", mentioned)
                    has_subject |= own
