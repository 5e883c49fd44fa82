"""A JSON Schema as inference reads it: one level at a time, so that cycles and size cost nothing.

Published schemas break their own rules, so a keyword of the wrong form reads as absent.
"""

from decimal import Decimal
from functools import cached_property
from typing import TypeVar

from guidenav.language.words import Words, name_words, singulars
from guidenav.model.data import Json, as_list
from guidenav.model.errors import UsageError
from guidenav.sources.inference.json_schema.references import Node, References

T = TypeVar("T")

MAX_COMPOSITION = 20
"""How deep allOf, oneOf and anyOf are followed."""
_NOTHING: dict[str, Json] = {}
_TYPES = {"string", "integer", "number", "boolean", "object", "array", "null", "file"}
_TYPE_NAMES = {bool: "boolean", int: "integer", float: "number", Decimal: "number"}
_TYPE_NAMES |= {str: "string", list: "array", dict: "object"}
_REFINEMENTS = {"readOnly", "writeOnly", "properties", "required", "enum", "const", "format"}
"""Beside a `$ref`, these make a schema of its own that extends the one referred to."""
_REMARKS = {"description", "default"}
"""So do these, except of a record: that is recognized by being the very same schema."""


def get(node: Json, key: str, kind: type[T]) -> T:
    """The value under the key, or an empty one where it is absent or of another kind."""
    value = node.get(key) if isinstance(node, dict) else None
    return value if isinstance(value, kind) else kind()


def json_type(value: Json) -> str:
    """Names the type of a value as a schema would."""
    return _TYPE_NAMES.get(type(value), "null")


def is_true(node: Json, key: str) -> bool:
    return node.get(key) in (True, "true")


class Schemas:
    """Hands out one `Schema` for each place in a document, so that they compare by identity."""

    def __init__(self, references: References) -> None:
        self.references = references
        self.faults: dict[str, None] = {}
        """Why some references were read as an empty schema."""
        self._known: dict[int, Schema] = {}
        self._named: dict[str, list[Schema]] = {}

    def at(self, value: Json, file: str = "", depth: int = 0) -> "Schema":
        try:
            node = self.references.follow(value, file)
        except UsageError as error:
            self.faults[error.message] = None
            node = Node(_NOTHING)
        if node.value is not value and _extends(value, node.value):
            rest = {key: member for key, member in value.items() if key != "$ref"}
            bases = [{"$ref": value["$ref"]}, *get(value, "allOf", list)]
            node = Node(rest | {"allOf": bases}, file)
        if not isinstance(node.value, dict) or depth > MAX_COMPOSITION:
            node = Node(_NOTHING)
        schema = self._known.get(id(node.value))
        if schema is None:
            schema = self._known[id(node.value)] = Schema(node, self)
            schema.compose(depth)
        return schema

    def named(self, file: str) -> list["Schema"]:
        """Gives the schemas that a document defines by name, and that extend another."""
        if file not in self._named:
            root = self.references.documents.get(file)
            defined = get(get(root, "components", dict), "schemas", dict) | get(
                root, "definitions", dict
            )
            self._named[file] = [
                self.at(v, file) for v in defined.values() if get(v, "allOf", list)
            ]
        return self._named[file]


def _extends(reference: dict[str, Json], target: Json) -> bool:
    is_remarked = not _REMARKS.isdisjoint(reference) and not get(target, "properties", dict)
    return is_remarked or not _REFINEMENTS.isdisjoint(reference)


def schema_of(value: Json) -> "Schema":
    """A schema that is a document of its own."""
    return Schemas(References(Node(value))).at(value)


class Schema:
    def __init__(self, node: Node, schemas: Schemas) -> None:
        self.node: dict[str, Json] = node.value
        self.name = node.name
        self.variants: list[Schema] = []
        """The members of oneOf or anyOf, without null."""
        self.contents: list[str] | None = None
        """The properties that it wraps as an envelope, once `replies` has worked them out."""
        self._parts = [self]
        self.file = node.file
        self._schemas = schemas

    def compose(self, depth: int) -> None:
        if self.node.keys().isdisjoint(("allOf", "oneOf", "anyOf", "items")):
            return
        # Some generators write a choice as a list of `items` with no type.
        choice = "items" if "type" not in self.node and "anyOf" not in self.node else "anyOf"
        bases = self._members("allOf", depth)
        options = self._members("oneOf", depth) + self._members(choice, depth)
        if len(options) == 1:
            bases, options = bases + options, []
        self._parts = list(dict.fromkeys([self, *(p for base in bases for p in base._parts)]))
        options += [variant for base in bases for variant in base.variants]
        self.variants = list(dict.fromkeys(v for o in options for v in o.variants or [o]))
        self.name = self.name or next((base.name for base in bases if base.name), "")

    def _members(self, keyword: str, depth: int) -> list["Schema"]:
        members = [self._schemas.at(m, self.file, depth + 1) for m in get(self.node, keyword, list)]
        return [m for m in members if m is not self and m.node.get("type") != "null"]

    def keyword(self, name: str) -> Json:
        """Looks a keyword up here, and then in the schemas that this one extends."""
        for part in self._parts:
            if name in part.node:
                return part.node[name]
        return None

    def descriptions(self) -> list[tuple[str, str]]:
        """Gives its own description and those that it inherits, each after its schema's name."""
        return [(p.name, said) for p in self._parts if (said := get(p.node, "description", str))]

    def _forms(self) -> list["Schema"]:
        return self._parts + [part for variant in self.variants for part in variant._parts]

    @cached_property
    def form(self) -> "Schema":
        """The schema that says what kind of value this is: itself, or its first variant."""
        return self.variants[0] if self.variants and not self.keyword("type") else self

    @cached_property
    def type(self) -> str:
        """The JSON type, or "" where any value will do."""
        declared = self.form.keyword("type")
        if isinstance(declared, list):
            declared = next((name for name in declared if name != "null"), None)
        if isinstance(declared, str) and (name := declared.strip().lower()) in _TYPES:
            return name
        if isinstance(self.form.keyword("items"), dict):
            return "array"
        return "object" if self.keyword("properties") or self.form.keyword("properties") else ""

    @cached_property
    def types(self) -> list[str]:
        """The JSON types that it names itself, of which OpenAPI 3.1 allows several."""
        return [name for name in as_list(self.keyword("type")) if isinstance(name, str)]

    @cached_property
    def takes_anything(self) -> bool:
        return not (self.type or self.choices or self.variants)

    @cached_property
    def is_nullable(self) -> bool:
        """Swagger 2.0, OpenAPI 3.0 and JSON Schema each allow null in their own way."""
        nodes = [part.node for part in self._forms()]
        options = [m for n in nodes for key in ("oneOf", "anyOf") for m in get(n, key, list)]
        return any(
            is_true(node, "nullable")
            or is_true(node, "x-nullable")
            or "null" in as_list(node.get("type"))
            or None in get(node, "enum", list)
            for node in (*nodes, *options)
            if isinstance(node, dict)
        )

    @cached_property
    def subtypes(self) -> list["Schema"]:
        """The schemas that its discriminator chooses among, where it lists no variants itself."""
        base = self if "discriminator" in self.node else self._sole_base()
        if self.variants or not (base and base.node.get("discriminator")):
            return []
        mapped = get(base.node["discriminator"], "mapping", dict).values()
        targets = (t if "/" in t else f"#/components/schemas/{t}" for t in map(str, mapped))
        named = [self._schemas.at({"$ref": target}, base.file) for target in targets]
        heirs = (each for each in self._schemas.named(base.file) if base in each._parts[1:])
        return list(dict.fromkeys([*named, *heirs]))

    def _sole_base(self) -> "Schema | None":
        """What it merely wraps, as a reference with a description beside it does."""
        return self._parts[1] if len(self._parts) == 2 and "properties" not in self.node else None

    @cached_property
    def properties(self) -> dict[str, "Schema"]:
        """The properties of all its variants are included."""
        found: dict[str, Schema] = {}
        for part in self._forms():
            for name, value in get(part.node, "properties", dict).items():
                if name and name not in found:
                    found[name] = self._schemas.at(value, part.file)
        return found

    def spelling_of(self, name: str) -> str:
        """Its own name for a property, such as `customerId` for `customer_id`; "" for none."""
        return name if name in self.properties else self._spellings.get(_spoken(name), "")

    @cached_property
    def _spellings(self) -> dict[Words, str]:
        return {_spoken(name): name for name in reversed(self.properties)}

    @cached_property
    def required(self) -> frozenset[str]:
        """The properties that every variant requires."""
        sets = [variant._required() for variant in self.variants if variant.type in ("object", "")]
        return self._required() | (frozenset.intersection(*sets) if sets else frozenset())

    def _required(self) -> frozenset[str]:
        return frozenset(str(n) for part in self._parts for n in get(part.node, "required", list))

    @cached_property
    def items(self) -> "Schema | None":
        """What an array holds; None where this is no array."""
        if self.type != "array":
            return None
        for part in self._forms():
            if items := part.node.get("items"):
                return self._schemas.at(items[0] if isinstance(items, list) else items, part.file)
        return self._schemas.at(_NOTHING)

    @cached_property
    def choices(self) -> tuple[Json, ...]:
        """The values allowed, where every variant lists its own."""
        found: list[Json] = []
        for option in [self] if self.keyword("enum") else self.variants or [self]:
            values = option.keyword("enum") or [option.keyword("const")]
            if not isinstance(values, list) or values == [None]:
                return ()
            found += [value for value in values if isinstance(value, str | int | float)]
        return tuple(dict.fromkeys(found))

    @cached_property
    def is_record(self) -> bool:
        return self.type == "object" and bool(self.properties)

    @cached_property
    def is_scalar(self) -> bool:
        return self.type not in ("object", "array")

    @cached_property
    def is_deprecated(self) -> bool:
        said = get(self.node, "description", str)[:10].lower() == "deprecated"
        return said or is_true(self.node, "deprecated")


def _spoken(name: str) -> Words:
    """`labels` is not `label`, but `restaurantsId` is `restaurant_id`."""
    return singulars(name)[:-1] + name_words(name)[-1:]
