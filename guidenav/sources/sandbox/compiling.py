"""JSON Schemas and a document's examples, as forms.

Inference reads a schema for what it means, and may merge its variants or let one part of an `allOf`
hide another. A reply must meet every part, so here a form is the conjunction of all of them.
"""

from collections.abc import Iterator
from decimal import Decimal
from math import isfinite

from guidenav.language.words import vocabulary
from guidenav.model.data import Json, as_list
from guidenav.model.errors import UsageError
from guidenav.sources.inference.json_schema.references import Node, References
from guidenav.sources.inference.json_schema.schemas import MAX_COMPOSITION, get, is_true, json_type
from guidenav.sources.sandbox.forms import ANYTHING, Blueprint, ValueForm

MAX_FORMS = 300_000
"""Past this, a place takes anything. GitHub's replies have a tenth as many."""
MAX_PROPERTIES = 1_000
MAX_VARIANTS = 6
MAX_CHOICES_COMBINED = 3
"""Each `oneOf` that a value must meet at once multiplies its variants."""
MAX_EXAMPLES = 24
MAX_EXAMPLE_DEPTH = 8

_BOUNDS = {
    "string": ("minLength", "maxLength"),
    "array": ("minItems", "maxItems"),
    "object": ("minProperties", "maxProperties"),
}
_TYPES = ("string", "integer", "number", "boolean", "object", "array", "null")
_CHOICE = frozenset({"oneOf", "anyOf"})
_NULLABLE = frozenset({"nullable", "x-nullable"})
_TELLING = vocabulary(
    "type properties required items enum const format pattern example examples default minimum "
    "maximum minLength maxLength minItems maxItems additionalProperties"
)

Spent = frozenset[int]
"""The `id`s of the schemas among whose variants one has been chosen already."""


class FormCompiler:
    """Adds the schemas of one document to a blueprint."""

    def __init__(self, blueprint: Blueprint, references: References) -> None:
        self._blueprint, self._references = blueprint, references
        self._known: dict[object, tuple[int, list[Node]]] = {}
        """The parts are kept so that no other schema can come to have their `id`s."""
        self._waiting: list[tuple[ValueForm, list[Node], Spent]] = []

    def add(self, schema: Node, *examples: Json) -> int:
        place = self._place([schema])
        while self._waiting:  # a queue, since references may chain deeper than Python's stack
            self._fill(*self._waiting.pop())
        for example in examples:
            self._learn(place, example, MAX_EXAMPLE_DEPTH)
        return place

    def _place(self, nodes: list[Node], spent: Spent = frozenset()) -> int:
        found: dict[int, Node] = {}
        for node in nodes:
            self._gather(node, found, 0)
        parts = [part for part in found.values() if _tells(part.value, spent)]
        key = tuple(id(part.value) for part in parts)
        spent = spent.intersection(key)
        if parts and (key, spent) in self._known:
            return self._known[key, spent][0]
        if len(self._blueprint.forms) >= MAX_FORMS:
            return ANYTHING
        place = self._blueprint.add(form := ValueForm())
        self._known[key, spent] = place, parts
        self._waiting.append((form, parts, spent))
        return place

    def _gather(self, node: Node, found: dict[int, Node], depth: int) -> None:
        value = node.value
        if not isinstance(value, dict) or id(value) in found or depth > MAX_COMPOSITION:
            return
        found[id(value)] = node
        if isinstance(value.get("$ref"), str):
            try:
                self._gather(self._references.follow(value, node.file), found, depth + 1)
            except UsageError:  # loading has warned of it
                return
        for base in get(value, "allOf", list):
            self._gather(Node(base, node.file), found, depth + 1)

    def _fill(self, form: ValueForm, parts: list[Node], spent: Spent) -> None:
        schemas = [part.value for part in parts]
        form.nullable = _is_nullable(schemas)
        choice = next((p for p in parts if id(p.value) not in spent and _variants(p.value)), None)
        if choice and len(spent) < MAX_CHOICES_COMBINED:
            options = [v for v in _variants(choice.value) if get(v, "type", str) != "null"]
            form.variants = [
                self._place([*parts, Node(option, choice.file)], spent | {id(choice.value)})
                for option in options[:MAX_VARIANTS]
            ]
            return
        form.choices = _choices(schemas)
        form.type = _type(schemas, form.choices)
        _constrain(form, schemas)
        members: dict[str, list[Node]] = {}
        for part in parts if form.type == "object" else ():
            form.required += [n for n in get(part.value, "required", list) if isinstance(n, str)]
            for name, member in get(part.value, "properties", dict).items():
                members.setdefault(name, []).append(Node(member, part.file))
        keyword = "items" if form.type == "array" else "additionalProperties"
        stated = (Node(as_list(p.value.get(keyword) or None)[0], p.file) for p in parts)
        if inner := [node for node in stated if isinstance(node.value, dict)]:
            form.items = self._place(inner)
        closed = [
            get(s, "properties", dict) for s in schemas if s.get("additionalProperties") is False
        ]
        form.is_closed = bool(closed)
        form.required = form.required[:MAX_PROPERTIES]
        form.contradicts = any(name not in own for own in closed for name in form.required)
        for name in list(dict.fromkeys([*members, *form.required]))[:MAX_PROPERTIES]:
            nodes = members.get(name, inner)
            is_hidden = any(get(node.value, "writeOnly", bool) for node in nodes)
            if name in form.required or (not is_hidden and all(name in own for own in closed)):
                form.properties[name] = self._place(nodes)

    def _learn(self, place: int, example: Json, depth: int) -> None:
        """Gives each form the values that an example has there. A blank form takes its layout."""
        kind = json_type(example)
        place = self._blueprint.choose(place, lambda option: option.type == kind)
        form = self._blueprint.forms[place]
        if place == ANYTHING or example is None or not depth:
            return
        form.type = form.type or kind
        if isinstance(example, dict) and form.type == "object":
            is_blank = len(form.properties) <= 1 and not (form.is_closed or form.items)
            for name, value in example.items():
                if is_blank and name not in form.properties and value is not None:
                    form.properties[name] = self._blank()
                self._learn(form.properties.get(name, ANYTHING), value, depth - 1)
        elif isinstance(example, list) and form.type == "array":
            form.items = form.items or self._blank()
            for item in example[:MAX_EXAMPLES]:
                self._learn(form.items, item, depth - 1)
        else:
            _keep_example(form, example)

    def _blank(self) -> int:
        is_full = len(self._blueprint.forms) >= MAX_FORMS
        return ANYTHING if is_full else self._blueprint.add(ValueForm())


def _variants(schema: dict[str, Json]) -> list[Json]:
    """Some generators write a choice as a list of `items` with no type."""
    odd = get(schema, "items", list) if "type" not in schema else []
    return get(schema, "oneOf", list) or get(schema, "anyOf", list) or odd


def _tells(schema: dict[str, Json], spent: Spent) -> bool:
    """A schema that only wraps another is dropped, so that the two are one form."""
    if id(schema) in spent:
        return not _TELLING.isdisjoint(schema.keys() - {"items"}) or "type" in schema
    return not (_TELLING | _CHOICE | _NULLABLE).isdisjoint(schema)


def _is_nullable(schemas: list[Json]) -> bool:
    def allows(schema: Json) -> bool:
        kinds = [*as_list(schema.get("type")), *(get(v, "type", str) for v in _variants(schema))]
        is_marked = "null" in kinds or any(is_true(schema, name) for name in _NULLABLE)
        return is_marked and None in (get(schema, "enum", list) or [None])

    binding = [s for s in schemas if "type" in s or "enum" in s or _variants(s)]
    return bool(binding) and all(map(allows, binding))


def _choices(schemas: list[Json]) -> list[Json]:
    lists = [[s["const"]] if "const" in s else get(s, "enum", list) for s in schemas]
    first, *others = [values for values in lists if values] or [[]]
    kinds = {s["type"] for s in schemas if isinstance(s.get("type"), str)}
    shared = [v for v in first if v is not None and all(v in other for other in others)]
    return [value for value in shared if json_type(value) in kinds] or shared


def _type(schemas: list[Json], choices: list[Json]) -> str:
    stated = [[str(name).lower() for name in as_list(s["type"])] for s in schemas if "type" in s]
    named = [name for names in stated for name in names if name in _TYPES]
    named.sort(key=lambda name: (name == "null", not all(name in names for names in stated)))
    if named:
        return named[0]
    if any(isinstance(schema.get("items"), dict) for schema in schemas):
        return "array"
    if any(schema.keys() & {"properties", "additionalProperties"} for schema in schemas):
        return "object"
    return json_type(choices[0]) if choices else ""


def _constrain(form: ValueForm, schemas: list[Json]) -> None:
    low, high = _BOUNDS.get(form.type, ("minimum", "maximum"))
    step = {"integer": 1, "number": 0.01}.get(form.type, 0)
    lows, highs = _bounds(schemas, low, step), _bounds(schemas, high, -step)
    form.least, form.most = max(lows, default=None), min(highs, default=None)
    form.multiple = next(_bounds(schemas, "multipleOf", 0), 0)
    for schema in schemas:
        form.format = form.format or get(schema, "format", str).lower()
        form.pattern = form.pattern or get(schema, "pattern", str)
        if form.default is None and _is_plain(schema.get("default")):
            form.default = schema["default"]
        for example in (schema.get("example"), *get(schema, "examples", list)):
            _keep_example(form, example)


def _bounds(schemas: list[Json], keyword: str, step: float) -> Iterator[float]:
    """An exclusive bound is a flag before OpenAPI 3.1, and a number from then on."""
    for schema in schemas:
        exclusive = schema.get(f"exclusive{keyword.title()}")
        for value, moved in ((schema.get(keyword), exclusive is True), (exclusive, True)):
            if json_type(value) in ("integer", "number") and isfinite(value):
                yield float(value) + step * moved


def _is_plain(value: Json) -> bool:
    return isinstance(value, str | bool | float | Decimal) or (
        isinstance(value, int) and abs(value) < 2**63
    )


def _keep_example(form: ValueForm, example: Json) -> None:
    is_placeholder = example in ("", "string") or (isinstance(example, str) and len(example) > 400)
    is_new = _is_plain(example) and not is_placeholder and example not in form.examples
    if is_new and len(form.examples) < MAX_EXAMPLES:
        form.examples.append(example)


def add_schema(blueprint: Blueprint, schema: Json) -> int:
    """Adds a schema that is a document of its own."""
    return FormCompiler(blueprint, References(Node(schema))).add(Node(schema))
