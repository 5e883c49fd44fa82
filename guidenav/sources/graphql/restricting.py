"""A subject's rules, applied to a schema and to the tools that were made from it.

Every request is written from the subject's own schema, so a hidden field is never even asked for.
This works on the schema's plain description, so that opening a world does not wait for a parser.
"""

from collections.abc import Mapping, Sequence

from guidenav.dialects.graphql.hiding import type_named_by, without
from guidenav.language.words import snake_case
from guidenav.model import paths
from guidenav.model.data import Json, replace
from guidenav.model.tools import Tool
from guidenav.model.types import Field
from guidenav.sources.graphql.calls import GraphqlCall


def narrowed(
    description: Json, hidden: Mapping[str, Sequence[str]], tools: Sequence[Tool]
) -> tuple[Json, list[Tool]] | None:
    """`hidden` is by semantic type. Gives None where it names nothing of this schema."""
    whole = _Described(description)
    names = {name: f"{tools[0].integration}.{snake_case(name)}@1" for name in whole.types}
    for tool in tools:  # a world may have given a type another name
        call, subject = tool.call, tool.output.subject()
        if (
            isinstance(call, GraphqlCall)
            and subject
            and whole.types[call.returns]["kind"] == "OBJECT"
        ):
            names[call.returns] = subject.type
    own = {name: [*hidden[semantic]] for name, semantic in names.items() if semantic in hidden}
    if not own:
        return None
    for tool in tools:  # a reference is hidden with what it refers to
        owner = tool.call.returns if isinstance(tool.call, GraphqlCall) else ""
        for column in tool.output.columns if owner and own.get(owner) != [] else ():
            is_reference = hidden.get(column.type) == () or column.key in hidden.get(
                column.type, ()
            )
            if is_reference and column.name not in own.get(owner, ()):
                own.setdefault(owner, []).append(column.name)
    seen = _Described(without(description, own))
    return seen.description, [each for tool in tools if (each := _within(tool, seen, whole))]


class _Described:
    def __init__(self, description: Json) -> None:
        self.description = description
        self.types = {each["name"]: each for each in description["types"]}

    def member(self, owner: str, name: str) -> Json:
        """Finds a field of an object or of an input object."""
        found = self.types.get(owner, {})
        members = found.get("fields") or found.get("inputFields") or ()
        return next((each for each in members if each["name"] == name), None)

    def along(self, owner: str, names: Sequence[str]) -> list[Json]:
        """Follows names from a type, and gives what they end at in each type that it may be."""
        declared = self.types.get(owner, {})
        variants = [owner, *map(type_named_by, declared.get("possibleTypes", ()))]
        if declared.get("kind") == "INTERFACE":
            variants += (
                n for n, t in self.types.items() if {"name": owner} in t.get("interfaces", ())
            )
        found = [each for variant in variants if (each := self.member(variant, names[0]))]
        if not names[1:]:
            return found
        return [end for each in found for end in self.along(type_named_by(each), names[1:])]


def _within(tool: Tool, seen: _Described, whole: _Described) -> Tool | None:
    """Gives the tool without what the schema has lost, or None where it needs any of that."""
    call = tool.call
    if not isinstance(call, GraphqlCall):
        return tool if tool.role == "passthrough" else None  # a bare request could ask for anything
    owner = seen.description.get("mutationType" if call.mutates else "queryType", {}).get("name")
    fields = []
    for hop in call.hops:
        if not (field := seen.member(hop.on or owner, hop.field)):
            return None
        fields.append(field)
        owner = type_named_by(field)
    inputs = {field.name: field for field in tool.inputs}
    for slot in call.slots:
        found = [arg for arg in fields[slot.hop]["args"] if arg["name"] == slot.way[0]]
        if found and slot.way[1:]:
            found = seen.along(type_named_by(found[0]), slot.way[1:])
        if slot.input not in inputs:
            continue
        if found:
            inputs[slot.input] = _input_within(inputs[slot.input], found[0], seen)
        elif inputs.pop(slot.input).required:
            return None
    if call.returns not in seen.types:
        return None
    gone = {
        column.name
        for column in tool.output.columns
        if whole.along(call.returns, names := column.name.split("."))
        if not seen.along(call.returns, names)
    }
    if call.search and (subject := tool.output.subject()) and _column_at(subject.label) in gone:
        return None
    shape = replace(
        tool.output,
        columns=tuple(column for column in tool.output.columns if column.name not in gone),
        products=tuple(
            replace(
                product, keys=keys, label=product.label * (_column_at(product.label) not in gone)
            )
            for product in tool.output.products
            if (keys := {k: p for k, p in product.keys.items() if _column_at(p) not in gone})
        ),
    )
    slots = tuple(slot for slot in call.slots if slot.input in inputs)
    return replace(tool, call=replace(call, slots=slots), inputs=(*inputs.values(),), output=shape)


def _input_within(field: Field, declared: Json, seen: _Described) -> Field:
    owner = type_named_by(declared)
    values = [each["name"] for each in seen.types[owner].get("enumValues", ())]
    members = (
        _input_within(member, found, seen)
        for member in field.members
        if (found := seen.member(owner, member.name))
    )
    choices = tuple(choice for choice in field.choices if not values or choice in values)
    return replace(field, choices=choices, members=tuple(members))


def _column_at(path: str) -> str:
    """Gives the dotted name for a path, which may test for a type on its way."""
    return ".".join(step for step in paths.steps_of(path) if step != paths.EACH)
