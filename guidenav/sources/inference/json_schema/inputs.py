"""A schema as a tool's input: every form that its value may take, and their members.

An input's own kind is that of its schema's first variant, and skills' contracts hold that kind.
The other variants become its `forms`. Variants of one kind are merged, so an object has the members
of them all, and a member has the choices of them all.
"""

from collections.abc import Iterable, Sequence

from guidenav.language.filter_inputs import value_for_real
from guidenav.language.values import ANY_FORMS
from guidenav.model.data import Json, replace
from guidenav.model.types import Field, Kind
from guidenav.sources.inference.json_schema.fields import JSON_KINDS, is_binary, is_secret, kind_of
from guidenav.sources.inference.json_schema.prose import plain_text
from guidenav.sources.inference.json_schema.schemas import Schema

MAX_DESCRIPTION = 200
MAX_CHOICES = 300
"""An input with more choices than this is free text. The world's countries still fit."""
MAX_MEMBERS = 250
"""About this many members of one input are described, the shallow ones first. Others can be set."""
_MAX_DEPTH = 6
"""A schema that holds itself is described this far down."""

Members = dict[str, list[Schema]]


def input_of(
    name: str,
    *schemas: Schema,
    required: bool,
    description: Json = None,
    content: bool = False,
    uploads: bool = False,
) -> Field:
    """Takes each schema that some variant of the enclosing object gives this input.

    Only where the call `uploads` does a binary value stand for a local file.
    """
    first = schemas[0]
    plain = _field(name, schemas, MAX_MEMBERS, 0)
    is_switch = value_for_real(plain, is_http=False) is not None
    field = replace(
        plain,
        description=plain_text(description or first.keyword("description"), MAX_DESCRIPTION),
        required=required,
        # An optional input that is not given is left out, and the source applies its own default.
        # Only a switch's is kept, since that may turn a write into a trial.
        default=first.keyword("default") if required or is_switch else None,
        content=content,
    )
    return as_file(field) if uploads and is_binary(first.items or first) else field


def as_file(field: Field) -> Field:
    return replace(field, kind="file", forms=(), nullable=False)


def members_of(schemas: Iterable[Schema]) -> Members:
    """Gives the schemas that each property has in these objects, their variants and subtypes."""
    found: Members = {}
    for schema in schemas:
        for form in (schema, *schema.variants, *schema.subtypes):
            for name, value in form.properties.items():
                if value not in found.setdefault(name, []):
                    found[name].append(value)
    return found


def _field(name: str, schemas: Sequence[Schema], room: int, depth: int) -> Field:
    """`room` is how many members it may have, with theirs."""
    first, value = schemas[0], schemas[0].items or schemas[0]
    forms: dict[tuple[Kind, bool], list[Schema]] = {(kind_of(value), first.items is not None): []}
    is_any = False
    for variant in (v for schema in schemas for v in schema.variants or [schema]):
        is_any |= variant.takes_anything
        for item in (variant.items.variants or [variant.items]) if variant.items else [variant]:
            many = variant.items is not None
            forms.setdefault((kind_of(item), many), []).append(item)
            for kind in _other_kinds(item) if many or not item.takes_anything else ():
                forms.setdefault(kind if not many else (kind[0], True), []).append(item)
        for kind in _other_kinds(variant) if variant.items else ():
            forms.setdefault(kind, [])
    # What an object says beside its variants holds for them all.
    shared = [s.items or s for s in schemas if (s.items or s).variants]
    own, *others = (
        _form(name, kind, many, found, shared, room // len(forms), depth)
        for (kind, many), found in forms.items()
    )
    return replace(
        own,
        choices=()
        if is_any or others
        else own.choices or _few(value.choices) * (len(schemas) == 1),
        forms=ANY_FORMS if is_any and not others else (*others, *(ANY_FORMS if is_any else ())),
        nullable=is_any or any(schema.is_nullable for schema in schemas),
        sensitive=is_secret(name, value),
    )


def _other_kinds(schema: Schema) -> list[tuple[Kind, bool]]:
    """Lists the kinds besides its first that a schema allows, each with whether it is a list."""
    if schema.takes_anything:
        return [(form.kind, form.many) for form in ANY_FORMS]
    others = (name for name in schema.types if name not in (schema.type, "null"))
    return [(JSON_KINDS.get(name, "object"), name == "array") for name in others]


def _form(
    name: str,
    kind: Kind,
    many: bool,
    schemas: list[Schema],
    shared: list[Schema],
    room: int,
    depth: int,
) -> Field:
    choices = [schema.choices for schema in schemas]
    listed = tuple(dict.fromkeys(c for each in choices for c in each)) if all(choices) else ()
    members = _members([*shared, *schemas], room, depth) if kind == "object" else ()
    if kind == "object" and depth and schemas and not (members or many):
        members = _own_id(name, schemas[0])
    return Field(name, kind, many=many, choices=_few(listed), members=members)


def _members(schemas: list[Schema], room: int, depth: int) -> tuple[Field, ...]:
    known = members_of(schemas) if room > 0 and depth < _MAX_DEPTH else {}
    found = {name: each for name, each in known.items() if each[0].keyword("readOnly") is not True}
    if not found or (depth and len(found) > room):
        return ()
    nested = sum(not each[0].is_scalar for each in found.values())
    share = (room - len(found)) // max(nested, 1)
    required = schemas[0].required if schemas[0].variants or len(schemas) == 1 else ()
    return tuple(
        replace(
            _field(name, each, share, depth + 1),
            description=plain_text(each[0].keyword("description"), MAX_DESCRIPTION),
            required=name in required,
        )
        for name, each in found.items()
    )


def _own_id(name: str, record: Schema) -> tuple[Field, ...]:
    """Where there is no room for its members, a nested record can still be named by its id."""
    key = record.spelling_of("id") or record.spelling_of(f"{name}_id")
    value = record.properties.get(key)
    is_given = value and value.is_scalar and value.keyword("readOnly") is not True
    return (Field(key, kind_of(value)),) if value and is_given else ()


def _few(choices: tuple[Json, ...]) -> tuple[Json, ...]:
    return choices if len(choices) <= MAX_CHOICES else ()
