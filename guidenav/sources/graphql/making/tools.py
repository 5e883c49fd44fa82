"""Makes a schema's tools: the root's fields, the fields of its records, and its passthrough.

A field of a record is reached through that record's lookup, so its tool takes the record's keys.
An object that has no lookup, such as `viewer`, is reached through the root's field that gives it.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import graphql as gql

from guidenav.dialects.graphql.references import KeyFinder, KeyOf
from guidenav.dialects.graphql.schema import (
    Lookup,
    Named,
    RecordSchema,
    fields_of,
    is_connection,
    is_leaf,
    is_many,
    named,
    needs_arguments,
    noun_of,
)
from guidenav.dialects.graphql.shapes import ShapeFinder, column_of
from guidenav.dialects.graphql.usual import UsualSelections
from guidenav.language.words import distinct, name_words, snake_case, spoken
from guidenav.model.data import replace
from guidenav.model.paths import ROOT
from guidenav.model.text import listed, with_article
from guidenav.model.tools import Effect, Tool
from guidenav.model.types import Field, SemanticType, Shape
from guidenav.sources.builtin.tools import passthrough_of
from guidenav.sources.graphql.calls import (
    ArgumentSlot,
    FieldHop,
    GraphqlCall,
    GraphqlQueryCall,
    Way,
)
from guidenav.sources.graphql.making.finding import search_in, searched_by
from guidenav.sources.graphql.making.inputs import InputMaker
from guidenav.sources.graphql.making.labels import edge_label, read_label, write_label
from guidenav.sources.graphql.mutations.payloads import Payload, payload_of
from guidenav.sources.graphql.paging import RELAY_ARGUMENTS, SKIPS
from guidenav.sources.inference import MAX_DESCRIPTION
from guidenav.sources.inference.json_schema.prose import plain_text
from guidenav.sources.inference.roles import DESTROYING

_MAX_VARIANTS = 8
_GROUPS = {"mutation", "mutations", "ops", "namespace"}


class _Start(NamedTuple):
    """The way to one object, whose fields are then tools."""

    hops: tuple[FieldHop, ...] = ()
    inputs: tuple[tuple[Field, Way], ...] = ()
    """These fill the first field's arguments."""
    on: str = ""


@dataclass
class _UnshapedTool:
    """A tool without its output, which waits until it is known what every input takes."""

    tool: Tool
    field: gql.GraphQLField
    payload: Payload | None = None


class SchemaTools:
    def __init__(self, schema: RecordSchema) -> None:
        keys = KeyFinder(schema)
        self._schema, self._usual = schema, UsualSelections(schema, keys)
        self._inputs = InputMaker(schema, keys)
        drafts = [*self._reads(), *self._writes(schema.gql.mutation_type, ())]
        drafts += self._edges(
            {d.tool.call.returns for d in drafts if isinstance(d.tool.call, GraphqlCall)}
        )
        self._shapes = ShapeFinder(schema, keys, self._inputs.taken)
        self._outputs: dict[tuple[str, str], Shape] = {}
        self.types = tuple(self._types())
        ids = distinct([f"{schema.integration}.query", *(draft.tool.id for draft in drafts)])[1:]
        steps = (
            replace(d.tool, id=i, output=self._output(d)) for d, i in zip(drafts, ids, strict=True)
        )
        self.tools = (*steps, self._passthrough())

    def _reads(self) -> Iterator[_UnshapedTool]:
        schema, finders = self._schema, set()
        for name, field in schema.query.fields.items():
            is_own_id = any(name in each.fields for each in schema.query.interfaces)
            if schema.is_root(named(field.type)) or name.startswith("_") or is_own_id:
                continue
            draft = self._read(
                snake_case(name), read_label(name, field, schema), _Start(), name, field
            )
            yield draft
            listing = schema.listing(field)
            if listing and not needs_arguments(field) and field.deprecation_reason is None:
                if not draft.tool.finder and listing.item.name not in finders:
                    yield from self._finder(name, field, listing.item)
                finders.add(listing.item.name)

    def _finder(self, name: str, field: gql.GraphQLField, item: Named) -> Iterator[_UnshapedTool]:
        if not (self._schema.keys(item) and (label := self._schema.label(item))):
            return
        noun, (search, way) = noun_of(item), search_in(field, item, label)
        text = Field("text", description=f"The {noun}'s {spoken(label)}, or a part.", required=True)
        slots = (ArgumentSlot(text.name, 0, way),) if way else ()
        call = GraphqlCall((FieldHop(name),), slots, item.name, search=search)
        tool = self._tool(
            f"find_{snake_case(noun)}", f"Find {with_article(noun)}", call, "read", [text], None
        )
        yield _UnshapedTool(replace(tool, finder=text.name), field)

    def _edges(self, principal: set[str]) -> Iterator[_UnshapedTool]:
        """`principal` names the types that the root's own fields give."""
        schema = self._schema
        for owner in schema.gql.type_map.values():
            if lookups := schema.lookups(owner):
                yield from self._of_record(owner, lookups[0], is_principal=owner.name in principal)
        for name, field in schema.query.fields.items():
            owner = named(field.type)
            is_object = isinstance(owner, gql.GraphQLObjectType) and not schema.is_root(owner)
            if is_object and not (schema.lookups(owner) or schema.listing(field) or name[0] == "_"):
                inputs = [
                    each
                    for each in self._inputs.of_read(field.args, owner, True)
                    if each[0].required
                ]
                start = _Start((FieldHop(name),), tuple(inputs))
                yield from self._fields(
                    owner, start, f"the {spoken(name)}", name, is_principal=True
                )

    def _of_record(
        self, owner: Named, lookup: Lookup, *, is_principal: bool
    ) -> Iterator[_UnshapedTool]:
        root, noun = self._schema.query.fields[lookup.field], noun_of(owner)
        inputs = []
        for argument, key in lookup.keys.items():
            given = self._inputs.plain(f"{snake_case(noun)}_{snake_case(key)}", root.args[argument])
            given = replace(
                given, description=f"The {noun}'s {spoken(key)}.", required=True, nullable=False
            )
            inputs.append((self._inputs.keyed(given, KeyOf(owner, key, "")), (argument,)))
        start = _Start((FieldHop(lookup.field),), tuple(inputs), owner.name * lookup.is_shared)
        if lookup.is_shared:
            slots = tuple(ArgumentSlot(field.name, 0, way) for field, way in inputs)
            call = GraphqlCall(start.hops, slots, owner.name, is_lookup=True, only=owner.name)
            name, label = f"get_{snake_case(noun)}", f"Look up this {noun}"
            tool = self._tool(name, label, call, "read", [field for field, _ in inputs], owner)
            yield _UnshapedTool(replace(tool, source_name=f"{lookup.field} on {owner.name}"), root)
        yield from self._fields(owner, start, f"this {noun}", owner.name, is_principal=is_principal)

    def _fields(
        self, owner: Named, start: _Start, whose: str, prefix: str, *, is_principal: bool
    ) -> Iterator[_UnshapedTool]:
        """A record that is only referred to comes with its referrer, and has a lookup of its own.

        So such a field is a tool only on a principal type, or where there is no other way to it.
        """
        schema = self._schema
        selected = {child.name for child in self._usual.of(owner)}
        for name, field in owner.fields.items():
            inner = named(field.type)
            if schema.is_root(inner) or field.deprecation_reason is not None:
                continue
            is_reference = schema.has_records(inner) and (
                is_principal or not all(map(schema.lookups, schema.variants(inner)))
            )
            if name not in selected or is_reference:
                label = edge_label(name, field, whose, schema)
                draft = self._read(
                    f"{snake_case(prefix)}_{snake_case(name)}", label, start, name, field
                )
                draft.tool = replace(draft.tool, source_name=f"{prefix}.{name}")
                yield draft

    def _read(
        self, name: str, label: str, start: _Start, field_name: str, field: gql.GraphQLField
    ) -> _UnshapedTool:
        listing = self._schema.listing(field)
        result = listing.item if listing else named(field.type)
        paging = (*RELAY_ARGUMENTS, *SKIPS) if listing and is_connection(field) else ()
        args = {key: arg for key, arg in field.args.items() if key not in paging}
        own = [*self._inputs.of_read(args, result, is_one=not (listing or start.hops))]
        hops = (*start.hops, FieldHop(field_name, start.on))
        inputs, call = self._call(hops, start.inputs, own, args)
        lookups = () if start.hops else self._schema.lookups(result)
        is_lookup = any(each.field == field_name for each in lookups)
        call = replace(call, returns=result.name, is_lookup=is_lookup)
        tool = self._tool(name, label, call, "read", inputs, field)
        return _UnshapedTool(replace(tool, finder=searched_by(inputs) if listing else ""), field)

    def _writes(self, owner: Named, hops: tuple[FieldHop, ...]) -> Iterator[_UnshapedTool]:
        for name, field in fields_of(owner).items():
            way, inner = (*hops, FieldHop(name)), named(field.type)
            if self._is_namespace(field):
                yield from self._writes(inner, way) if len(way) < 3 and inner is not owner else ()
                continue
            whole = "_".join(snake_case(hop.field) for hop in way)
            payload = payload_of(whole, field, self._schema, self._usual)
            result = payload.record[-1].type if payload.record else inner
            record = result if self._schema.has_records(result) else None
            inputs, call = self._call(
                way, (), [*self._inputs.of_write(whole, field.args, record)], field.args
            )
            effect: Effect = "write" if DESTROYING.isdisjoint(name_words(whole)) else "destructive"
            call = replace(call, returns=result.name, mutates=True)
            yield _UnshapedTool(
                self._tool(whole, write_label(whole), call, effect, inputs, field), field, payload
            )

    def _is_namespace(self, field: gql.GraphQLField) -> bool:
        """Whether a mutation only groups others, so that to select its fields would run them."""
        inner = named(field.type)
        if field.args or not isinstance(inner, gql.GraphQLObjectType) or self._schema.keys(inner):
            return False
        is_named = not _GROUPS.isdisjoint(name_words(inner.name)[-1:])
        return is_named or any(map(needs_arguments, inner.fields.values()))

    def _call(
        self,
        hops: tuple[FieldHop, ...],
        first: tuple[tuple[Field, Way], ...],
        last: list[tuple[Field, Way]],
        args: Mapping[str, Any],
    ) -> tuple[list[Field], GraphqlCall]:
        """Names the inputs of the first and the last field. A name that is taken gets its place."""
        inputs: dict[str, Field] = {}
        slots = []
        for hop, (field, way) in [*((0, e) for e in first), *((len(hops) - 1, e) for e in last)]:
            name = "_".join(way[-2:]) if field.name in inputs else field.name
            name = distinct([*inputs, name])[-1] if name in inputs else name
            inputs[name] = replace(field, name=name, alias=".".join(way) if way[1:] else "")
            slots.append(ArgumentSlot(name, hop, way))
        envelopes = tuple(self._inputs.envelopes(args, [way for _, way in last]))
        return [*inputs.values()], GraphqlCall(hops, tuple(slots), envelopes=envelopes)

    def _tool(
        self,
        name: str,
        label: str,
        call: GraphqlCall,
        effect: Effect,
        inputs: list[Field],
        about: Any,
    ) -> Tool:
        integration, path = self._schema.integration, ".".join(hop.field for hop in call.hops)
        description = plain_text(about and about.description, MAX_DESCRIPTION)
        # Nobody asks to label a "labelable", so the types that it stands for are named.
        kinds = (self._inputs.taken[f.type] for f in inputs if f.required and f.type)
        for kind in filter(gql.is_abstract_type, kinds):
            nouns = [with_article(noun_of(each)) for each in self._schema.variants(kind)]
            description = f"{description} It takes {listed(nouns[:_MAX_VARIANTS], 'or')}.".lstrip()
        return Tool(
            f"{integration}.{name}",
            integration,
            path,
            label,
            call,
            effect,
            1,
            description,
            tuple(inputs),
            deprecated=getattr(about, "deprecation_reason", None) is not None,
        )

    def _output(self, draft: _UnshapedTool) -> Shape:
        call, field, payload = draft.tool.call, draft.field, draft.payload
        assert isinstance(call, GraphqlCall)
        schema = self._schema
        owner = schema.gql.type_map[call.returns]
        items = ROOT if (is_many(field.type) if payload else self._schema.listing(field)) else ""
        if is_leaf(owner):
            return Shape(items=items, columns=(column_of(call.hops[-1].field, owner),))
        if payload and payload.record:
            shape = self._shapes.of(owner, payload.record[-1].children, items)
            beside = self._shapes.of(named(field.type), payload.beside, items).columns
            own = {column.name for column in shape.columns}
            return replace(
                shape, columns=(*shape.columns, *(c for c in beside if c.name not in own))
            )
        if payload:
            return self._shapes.of(owner, payload.children, items)
        if schema.has_records(owner) and not schema.is_kind(owner):  # each has a lookup of its own
            return replace(self._shapes.of(owner, self._usual.of(owner), items), products=())
        if (owner.name, items) not in self._outputs:
            self._outputs[owner.name, items] = self._shapes.of(owner, self._usual.of(owner), items)
        return self._outputs[owner.name, items]

    def _types(self) -> Iterator[SemanticType]:
        schema = self._schema
        for owner in schema.gql.type_map.values():
            name = schema.type_name(owner)
            if schema.keys(owner) or name in self._inputs.taken:
                keys = next(filter(None, map(schema.keys, schema.variants(owner))))[0]
                description = plain_text(owner.description, MAX_DESCRIPTION // 2)
                yield SemanticType(name, noun_of(owner), keys, description=description)

    def _passthrough(self) -> Tool:
        description = "Query the API in GraphQL, with any fields, filters and nesting."
        nouns = [each.label for each in self.types]
        tool = passthrough_of(self._schema.integration, description, "A GraphQL query.", nouns)
        return replace(tool, call=GraphqlQueryCall())
