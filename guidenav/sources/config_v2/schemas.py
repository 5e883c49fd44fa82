"""Reading the JSON Schemas of a config, whose references are all local."""

from collections.abc import Iterator, Sequence

from referencing import Registry
from referencing.exceptions import Unresolvable
from referencing.jsonschema import DRAFT7

from guidenav.model.data import Json
from guidenav.model.types import Field, Way
from guidenav.sources.inference.json_schema.fields import kind_of
from guidenav.sources.inference.json_schema.references import Node, References
from guidenav.sources.inference.json_schema.schemas import Schemas

_MAX_HOPS = 32
"""A longer chain of references is taken for a circle."""


def resolved(schema: Json, root: Json) -> dict[str, Json] | None:
    """Follows references. Gives None where one leads outside, nowhere or round in a circle."""
    for _ in range(_MAX_HOPS):
        if not isinstance(schema, dict) or "$ref" not in schema:
            return schema if isinstance(schema, dict) else {}
        resolver = Registry().resolver_with_root(DRAFT7.create_resource(root))
        try:
            schema = resolver.lookup(schema["$ref"]).contents
        except (Unresolvable, ValueError, TypeError):
            return None
    return None


def subschemas(schema: Json) -> Iterator[dict[str, Json]]:
    if isinstance(schema, dict):
        yield schema
        for inner in DRAFT7.subresources_of(schema):
            yield from subschemas(inner)


def at(root: Json, names: Sequence[str]) -> dict[str, Json] | None:
    """The schema of the value at a path; None where it is not declared."""
    schema = resolved(root, root)
    for name in names:
        if schema and name in schema.get("properties", {}):
            schema = resolved(schema["properties"][name], root)
        elif schema and name.isdecimal() and "items" in schema:
            schema = resolved(schema["items"], root)
        else:
            return None
    return schema


def fields(root: Json, names: Sequence[str] = ()) -> list[Field]:
    """The properties of the object at a path."""
    schema = at(root, names) or {}
    required = schema.get("required", ())
    return [field(root, [*names, n], n, n in required) for n in schema.get("properties", {})]


def field(root: Json, names: Sequence[str], name: str, required: bool) -> Field:
    schema = at(root, names) or {}
    whole = Schemas(References(Node(root))).at(schema)
    single = whole.items or whole
    return Field(
        name,
        kind_of(single),
        description=schema.get("description") or schema.get("title", ""),
        required=required and "default" not in schema,
        many=whole.items is not None,
        choices=single.choices,
        default=schema.get("default"),
    )


def faults(schema: Json) -> Iterator[tuple[Way, str]]:
    from jsonschema import Draft7Validator, SchemaError

    try:
        Draft7Validator.check_schema(schema)
    except SchemaError as error:
        yield tuple(error.absolute_path), f"This is not a draft-07 schema: {error.message}."
        return
    for inner in subschemas(schema):
        if not inner.get("$ref", "#").startswith("#") or resolved(inner, schema) is None:
            yield (), f'The reference "{inner["$ref"]}" leads to no part of this schema.'
