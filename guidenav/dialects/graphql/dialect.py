"""GraphQL, behind the interface of every dialect."""

from collections.abc import Collection
from datetime import date
from functools import lru_cache

import graphql as gql
import rapidfuzz.process  # noqa: F401  (or the keystroke of the first mistake would pay for it)

from guidenav.dialects.base import MAX_QUERY_LENGTH, Dialect, with_known_types
from guidenav.dialects.diagnostics import DiagnosticReport, empty_or_too_long, require_clean
from guidenav.dialects.graphql.drafts.outlining import outline_of
from guidenav.dialects.graphql.drafts.rendering import render
from guidenav.dialects.graphql.drafts.sets import record_set_of
from guidenav.dialects.graphql.editor.completion import complete
from guidenav.dialects.graphql.editor.tokens import spans_of
from guidenav.dialects.graphql.literals import literals_in
from guidenav.dialects.graphql.references import KeyFinder
from guidenav.dialects.graphql.schema import (
    Named,
    RecordSchema,
    fields_of,
    is_leaf,
    is_required,
    kind_of,
    named,
    needs_arguments,
)
from guidenav.dialects.graphql.shapes import ShapeFinder, column_of, way_to_rows
from guidenav.dialects.graphql.typed import TypedQuery, read_query
from guidenav.dialects.literals import QueryLiteral
from guidenav.dialects.outline import Outline, RecordSets
from guidenav.dialects.selection import RecordSet, Selection, SetName
from guidenav.model import paths
from guidenav.model.data import replace
from guidenav.model.queries import Completion, Diagnostic, Entity, Span
from guidenav.model.text import one_line
from guidenav.model.types import Shape

STARTER_FIELDS = 6
_LIMITS = (
    "One query, with any fragments. No mutation or subscription: each mutation is a tool.",
    "Write values in place. They become the skill's inputs, and are sent as variables.",
    "Leave out `first`, and a connection is read to its end, a nested one too.",
    "The rows are the first list that the query leads to. Select `id` to walk on from them.",
)


class GraphqlDialect(Dialect):
    name = "graphql"

    def __init__(self, schema: RecordSchema, taken: Collection[str], *, is_whole: bool) -> None:
        """`taken` names the world's types. A schema that `is_whole` has nothing hidden."""
        self.schema = schema
        self.keys = KeyFinder(schema)
        self._taken, self._is_whole = taken, is_whole
        self._read = lru_cache(maxsize=1)(self._read_anew)  # one run asks six times

    def check(self, text: str, *, typing: bool = False) -> list[Diagnostic]:
        return list(self._read(text)[1])

    def checked(self, text: str) -> TypedQuery:
        """The gate before any query runs."""
        query, diagnostics = self._read(text)
        require_clean(diagnostics)
        assert query
        return query

    def complete(self, text: str, cursor: int) -> list[Completion]:
        return complete(text[:MAX_QUERY_LENGTH], min(cursor, MAX_QUERY_LENGTH), self.schema)

    def highlight(self, text: str) -> list[Span]:
        return spans_of(text[:MAX_QUERY_LENGTH])

    def limits(self) -> tuple[str, ...]:
        return _LIMITS

    def shape(self, text: str) -> Shape:
        fields = self.checked(text).fields
        way = way_to_rows(fields, self.schema)
        owner, children = (way[-1].type, way[-1].children) if way else (self.schema.query, fields)
        shape = ShapeFinder(self.schema, self.keys, self._taken).of(owner, children, paths.ROOT)
        return with_known_types(shape, self._taken)

    def entity_names(self) -> list[str]:
        """The root comes first, as where every query starts."""
        records = (
            name for name, each in self.schema.gql.type_map.items() if self.schema.keys(each)
        )
        return [self.schema.query.name, *records]

    def entity(self, name: str) -> Entity | None:
        if not (fields := fields_of(owner := self.schema.gql.type_map.get(name))):
            return None
        usable = {n: field for n, field in fields.items() if field.deprecation_reason is None}
        columns = (
            replace(
                column_of(n, field.type),
                description=one_line(field.description or ""),
                choices=tuple(getattr(named(field.type), "values", ())),
            )
            for n, field in usable.items()
            if is_leaf(field.type)
        )
        links = {
            n: self._target(field).name for n, field in usable.items() if not is_leaf(field.type)
        }
        return Entity(name, one_line((owner and owner.description) or ""), tuple(columns), links)

    def record_set(self, name: SetName) -> RecordSet | None:
        owner = self.schema.gql.type_map.get(name.name)
        is_record = owner is not None and self.schema.keys(owner)
        return record_set_of(owner, name, self.schema, self.keys) if is_record else None

    def render(self, selection: Selection) -> str:
        """A value may not suit its argument's type, which only the check can tell."""
        text = render(selection, self.schema)
        return text if text and self._read(text)[0] else ""

    def outline(self, text: str, source: str, sets: RecordSets, today: date) -> Outline:
        return outline_of(self.checked(text).fields, self.schema, source, sets)

    def first_query(self, entity: str) -> str:
        """Reads a few fields of such records, by the root's field that needs the least."""
        schema = self.schema
        ways = [
            (name, field)
            for name, field in schema.query.fields.items()
            if field.deprecation_reason is None
            and not schema.is_root(target := self._target(field))
            if fields_of(target) and entity in (target.name, schema.query.name)
        ]
        if not ways:
            return ""
        name, field = min(
            ways, key=lambda way: (needs_arguments(way[1]), not schema.listing(way[1]))
        )
        target, listing = self._target(field), schema.listing(field)
        plain = (
            n
            for n, each in fields_of(target).items()
            if is_leaf(each.type) and not each.args and each.deprecation_reason is None
        )
        keys = schema.keys(target)
        first = [*(keys[0] if keys else ()), schema.label(target)]
        others = (n for n in plain if n not in schema.key_fields(target))
        text = " ".join([*dict.fromkeys(filter(None, [*first, *others]))][:STARTER_FIELDS])
        for step in reversed(listing.way if listing else ()):
            text = f"{step} {{ {text or '__typename'} }}"
        blanks = [f"{n}: {_blank(arg.type)}" for n, arg in field.args.items() if is_required(arg)]
        arguments = f"({', '.join(blanks)})" if blanks else ""
        return f"{{ {name}{arguments} {{ {text or '__typename'} }} }}"

    def _target(self, field: gql.GraphQLField) -> Named:
        listing = self.schema.listing(field)
        return listing.item if listing else named(field.type)

    def _literals(self, text: str) -> list[QueryLiteral]:
        return literals_in(self.checked(text).document, self.schema)

    def _read_anew(self, text: str) -> tuple[TypedQuery | None, list[Diagnostic]]:
        if refusal := empty_or_too_long(text):
            return None, refusal
        report = DiagnosticReport(text)
        return read_query(report, self.schema, is_whole=self._is_whole), report.diagnostics


def _blank(wrapped: object) -> str:
    """Writes a value of the right form, to be typed over."""
    if values := getattr(named(wrapped), "values", None):
        return str(next(iter(values)))
    return {"integer": "1", "number": "1", "boolean": "true", "object": "{}"}.get(
        kind_of(wrapped), '""'
    )
