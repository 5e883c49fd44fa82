"""What the tools of an integration show of each kind of record: its keys, and what it refers to.

One tool's reply may leave a link out, as the invoices of a given customer need not mention her. So
a kind gathers the products of every tool that returns it, each as a way from the record itself.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from itertools import takewhile
from typing import NamedTuple

from guidenav.language.words import Words, is_plural, name_words, singulars
from guidenav.model.data import replace
from guidenav.model.mesh import Mesh
from guidenav.model.paths import EACH, condition_in, steps_of
from guidenav.model.tools import Tool, writes
from guidenav.model.types import Field, Product, usual_label
from guidenav.sources.inference.keys import IDS, parts_of
from guidenav.sources.kit.locations import PARAMETER
from guidenav.sources.sandbox.forms import Blueprint, Steps, ValueForm, item_steps, steps_to
from guidenav.sources.sandbox.improvising import plain_form
from guidenav.sources.sandbox.patterns import matches, text_matching
from guidenav.sources.sandbox.values import names_person

MAX_MENTIONS_READ = 30


@lru_cache(maxsize=16384)
def plain_name(name: str) -> str:
    """Spells `isArchived`, `archived` and `filter[archived]` alike."""
    words = name_words(name)
    return "_".join(words[1:] if words[1:] and words[0] in ("is", "new", "filter") else words)


@lru_cache(maxsize=16384)
def link_name(name: str) -> str:
    """Spells `customer` and `customer_id` alike, and also `labels` and `label_ids`."""
    noun, key = parts_of(name)
    return "_".join(noun if noun and key in IDS else singulars(name)) + "+" * is_plural(name)


class FieldLink(NamedTuple):
    """What stands at one place of a record: another record, or with `key` only that key of it."""

    kind: "RecordKind"
    key: str = ""


@dataclass(eq=False)
class RecordKind:
    """One of the mesh's types, or a kind that tools list or keep without the mesh's typing it."""

    name: str
    noun: Words
    known: "RecordKinds"
    parent: "RecordKind | None" = None
    keys: tuple[str, ...] = ()
    places: list[tuple[Tool, Steps]] = field(default_factory=list)
    """The tools that return it, each with the way to the record in its reply."""
    marks: dict[str, str] = field(default_factory=dict)
    """The properties, with their values if any, that tell it from the others in a mixed list."""
    _key_forms: dict[str, ValueForm] = field(default_factory=dict)

    @property
    def is_typed(self) -> bool:
        return self.known.is_type(self.name)

    @cached_property
    def ancestors(self) -> "list[RecordKind]":
        return [self.parent, *self.parent.ancestors] if self.parent else []

    @cached_property
    def key_at(self) -> dict[Steps, str]:
        """The key that lies at each place of a record."""
        found = {}
        for product, base in self._products():
            if product.type == self.name and not product.mentioned:
                for key, path in product.keys.items():
                    if way := _beyond(base, steps_to(product, path)):
                        found[way] = key
        for key in (key for key in self.keys if key not in found.values()):
            names = (name for name in self.properties if self.key_named(name) == key)
            fallback = "id" if len(self.keys) == 1 and "id" in self.properties else key
            found.setdefault((next(names, fallback),), key)
        return found

    @cached_property
    def identity(self) -> tuple[str, ...]:
        """The keys that together tell a record from its siblings."""
        own = (p for p, _ in self._products() if p.type == self.name and not p.mentioned)
        first = (tuple(p.keys) for p in own if self.keys and self.keys[0] in p.keys)
        return max(first, key=len, default=self.keys[:1])

    @cached_property
    def label_at(self) -> set[Steps]:
        """Where a record has the text that people know it by."""
        own = ((p, base) for p, base in self._products() if p.type == self.name and not p.mentioned)
        return {_beyond(base, steps_to(p, p.label)) for p, base in own}

    @cached_property
    def references(self) -> dict[Steps, FieldLink]:
        """The links at each place of a record. The first of a kind is the one that owns it."""
        found: dict[Steps, FieldLink] = {}
        for product, base in self._products():
            other = self.known.typed(product.type)
            if not (product.mentioned and product.keys and other):
                continue
            holder = _beyond(base, record_steps(product))
            for key, path in product.keys.items():
                way = _beyond(base, steps_to(product, path))
                is_record = holder and way and other.is_own_name(way[-1], key)
                if holder and (is_record or len(product.keys) > 1):
                    found.setdefault(holder, FieldLink(other))
                elif way and self.key_at.get(way) not in self.identity:
                    found.setdefault(way, FieldLink(other, key))
        for name in self.properties:
            if (name,) not in self.key_at and (reference := self._reference_by_name(name)):
                found.setdefault((name,), reference)
        return found

    @cached_property
    def owners(self) -> "dict[RecordKind, Steps]":
        """Where a record names the one of each kind that it belongs to."""
        single = [(way, each) for way, each in self.references.items() if len(way) == 1]
        return {reference.kind: way for way, reference in reversed(single)}

    @cached_property
    def first_ways(self) -> dict[Steps, Steps]:
        """`user` and `userId` are one link, which goes by the first of its places."""
        first: dict[tuple[RecordKind, Steps, str], Steps] = {}
        return {
            way: first.setdefault((reference.kind, way[:-1], link_name(way[-1])), way)
            for way, reference in self.references.items()
        }

    @cached_property
    def ways(self) -> dict[Steps, Steps]:
        """For each place that holds a key or a link further in, the rest of the way to one."""
        ends = [*self.references, *self.key_at]
        return {way[:size]: way[size:] for way in ends for size in range(len(way))}

    @cached_property
    def forms(self) -> list[int]:
        """The forms in which it is described, the fullest first."""
        blueprint = self.known.blueprint
        replies = ((blueprint.replies.get(tool.source_name), way) for tool, way in self.places)
        found = (blueprint.at(reply, way) for reply, way in replies if reply is not None)
        places = dict.fromkeys(next(blueprint.options(p), 0) for p in found if p is not None)
        records = (place for place in places if blueprint.forms[place].properties)
        return sorted(records, key=lambda place: -len(blueprint.forms[place].properties))

    @cached_property
    def properties(self) -> dict[str, None]:
        described = (self.known.blueprint.forms[place].properties for place in self.forms)
        columns = (c.name for tool, _ in self.places for c in tool.output.columns if not self.forms)
        return dict.fromkeys([*(name for names in described for name in names), *columns])

    @cached_property
    def states(self) -> dict[str, list[str]]:
        """The values of each property that a filter lists, for where its schema lists none."""
        inputs = (f for tool, _ in self.places if tool.output.items for f in tool.inputs)
        named = (f for f in inputs if f.choices and plain_name(f.name) in ("state", "status"))
        return {
            plain_name(f.name): [c for c in f.choices if c not in ("all", "any")] for f in named
        }

    @cached_property
    def made_under(self) -> "set[RecordKind]":
        """The kinds, other than its ancestors, at whose records a call creates one of its own."""
        makers = (tool for tool, _ in self.places if writes(tool.effect) and not tool.output.items)
        found = {kind for tool in makers if not tool.call.overwrites for kind in self._taken(tool)}
        return found - {self, *self.ancestors}

    @cached_property
    def _is_shared_out(self) -> bool:
        lists = (tool for tool, _ in self.places if tool.output.items)
        holders = {self.known.typed(given.type) for tool in lists for given in tool.inputs}
        owning = {*self.owners, *self.made_under} - {*self.ancestors}
        return not (names_person(self.noun) or holders.isdisjoint(owning))

    def seeded(self, usual: int) -> int:
        """Says how many records a parent starts with. A key with choices allows only so many."""
        keys = filter(None, map(self.key_input, self.keys[:1]))
        return min(
            [usual * (1 + self._is_shared_out), *(len(k.choices) for k in keys if k.choices)]
        )

    def key_named(self, name: str) -> str:
        """Gives the key that a property or an input of this name is, or ""."""
        words = singulars(name)
        bare = tuple(word for word in words if word not in (*self.noun, "new"))
        return next((key for key in self.keys if singulars(key) in (words, bare)), "")

    def goes_by(self, name: str) -> bool:
        """Whether a list or a filter, such as `labels` or `label_id`, is named for this kind."""
        words = tuple(link_name(name).rstrip("+").split("_"))
        return words == self.noun[-len(words) :]

    def way_called(self, name: str) -> Steps:
        """Finds the link, to one record or to a list of them, that a filter is named for."""
        wanted = link_name(plain_name(name)).rstrip("+")
        ways = (way for way in self.references if way[1:] in ((), (EACH,)))
        return next((way for way in ways if link_name(way[0]).rstrip("+") == wanted), ())

    def is_own_name(self, name: str, key: str) -> bool:
        """Whether a record of this kind would call its key so, as against one that refers to it."""
        return plain_name(name) == plain_name(key) or (name,) in self.key_at

    def key_form(self, key: str) -> ValueForm:
        """Gives the strictest form that a key has anywhere."""
        if key not in self._key_forms:
            blueprint, given = self.known.blueprint, self.key_input(key)
            asked = plain_form(given) if given else ValueForm("string")
            ways = [way for way, own in self.key_at.items() if own == key]
            own = (blueprint.at(form, way) for form in self.forms for way in ways)
            places = [*own, *self.known.places_of_key(self, key)]
            chosen = (blueprint.choose(p, lambda option: option.is_scalar) for p in places if p)
            forms = [form for place in chosen if (form := blueprint.forms[place]).is_scalar]
            alike = [form for form in forms if form.type == forms[0].type]
            form = max(alike, key=partial(_strictness, {f.pattern for f in alike}), default=asked)
            if form.pattern:  # a longer example meets the other patterns' least lengths too
                examples = (example for each in alike for example in each.examples)
                form = replace(form, examples=sorted(examples, key=lambda e: -len(str(e))))
            is_narrower = asked.choices or (asked.type == "integer" and form.type != "integer")
            self._key_forms[key] = asked if is_narrower else form
        return self._key_forms[key]

    def key_input(self, key: str) -> Field | None:
        return self.known.key_inputs.get((self.name, key))

    def _taken(self, tool: Tool) -> "list[RecordKind]":
        """Gives the kinds that a tool's address names, unless one of them is this."""
        given = (self.known.typed(f.type) for f in tool.inputs if f.required and not f.content)
        kinds = list(filter(None, given))
        return [] if self in kinds else kinds

    def _products(self) -> list[tuple[Product, Steps]]:
        return [(product, base) for tool, base in self.places for product in tool.output.products]

    def _reference_by_name(self, name: str) -> FieldLink | None:
        """A reply does not mention the parent that its call was given, as in `project_id`."""
        noun, key = parts_of(name)
        for other in (*self.ancestors, *self.known.called(noun)[:1]):
            if noun and other.noun[-len(noun) :] == noun and other is not self:
                if key in other.keys:
                    return FieldLink(other, key)
                if not key and other in self.ancestors:
                    return FieldLink(other)
        return None


class RecordKinds:
    """The kinds of one integration. What is slow to work out of a kind waits until it is used."""

    def __init__(self, mesh: Mesh, tools: list[Tool], blueprint: Blueprint) -> None:
        self.blueprint = blueprint
        self.key_inputs: dict[tuple[str, str], Field] = {}
        self._mesh = mesh
        self._kinds: dict[str, RecordKind] = {}
        self._by_noun: dict[Words, list[RecordKind]] = defaultdict(list)
        self._by_form: dict[int, RecordKind] = {}
        self._mentions: dict[RecordKind, list[tuple[Tool, Product]]] = defaultdict(list)
        for tool in tools:
            for given in tool.inputs:
                if given.key and self.typed(given.type):
                    self.key_inputs.setdefault((given.type, given.key), given)
            for product in tool.output.products:
                self._note(tool, product)

    def typed(self, type_name: str) -> RecordKind | None:
        if type_name not in self._kinds and (stated := self._mesh.types.get(type_name)):
            kind = RecordKind(type_name, singulars(stated.label), self, keys=stated.keys)
            self._kinds[type_name] = kind
            parent = self.typed(stated.parent)
            is_circle = type_name in self._mesh.lineage(stated.parent)
            kind.parent = None if is_circle else parent
            self._by_noun[kind.noun].append(kind)
        return self._kinds.get(type_name)

    def is_type(self, name: str) -> bool:
        return name in self._mesh.types

    def untyped(self, name: str, noun: Words, parent: RecordKind | None) -> RecordKind:
        return self._kinds.setdefault(name, RecordKind(name, noun or ("record",), self, parent))

    def called(self, noun: Words) -> list[RecordKind]:
        return self._by_noun.get(noun, [])

    def places_of_key(self, kind: RecordKind, key: str) -> Iterator[int | None]:
        """Yields the form of a key in each of the first replies that refer to a record by it."""
        for tool, product in self._mentions[kind][:MAX_MENTIONS_READ]:
            reply = self.blueprint.replies.get(tool.source_name)
            if reply is not None and key in product.keys:
                way = steps_to(product, product.keys[key])
                yield self.blueprint.at(reply, way)

    def described_by(self, form: int) -> RecordKind | None:
        """Gives the kind whose records some tool returns in this very form."""
        return self._by_form.get(form)

    def _note(self, tool: Tool, product: Product) -> None:
        if not (kind := self.typed(product.type)):
            return
        for path in product.keys.values():
            if test := condition_in(path):
                kind.marks.setdefault(test[0], "".join(test[1][:1]))
        if product.mentioned:
            self._mentions[kind].append((tool, product))
        if product.mentioned or any(tool is other for other, _ in kind.places[-1:]):
            return
        kind.places.append((tool, way := record_steps(product)))
        reply = self.blueprint.replies.get(tool.source_name)
        place = None if reply is None else self.blueprint.at(reply, way)
        if place is not None and self.blueprint.forms[place].properties:
            self._by_form.setdefault(place, kind)


def with_one_subject(tool: Tool) -> Tool:
    """An item such as `{region_id, type_id}` leads to two records, and is at most one of them."""
    shape = tool.output
    own = [p for p in shape.products if not p.mentioned and p.items == shape.items]
    is_mixed = any("[?" in path for product in own for path in product.keys.values())
    if is_mixed or len({product.type for product in own}) < 2:
        return tool
    topic = singulars(PARAMETER.sub("", tool.source_name))[-2:]
    named = (p.type for p in own if singulars(usual_label(p.type))[-2:] in (topic, topic[-1:]))
    subject = next(named, "")
    products = (
        replace(p, mentioned=True) if p in own and p.type != subject else p for p in shape.products
    )
    return replace(tool, output=replace(shape, products=tuple(products)))


def record_steps(product: Product) -> Steps:
    """Gives the way from the top of a reply to the object that holds a product's keys."""
    holders = [steps_of(path)[:-1] for path in product.keys.values()]
    shared = takewhile(lambda steps: len(set(steps)) == 1, zip(*holders, strict=False))
    return (*item_steps(product.items), *(steps[0] for steps in shared))


def _strictness(patterns: set[str], form: ValueForm) -> tuple[int, bool, bool]:
    """The strictest pattern is the one whose texts the most others accept."""
    texts = [text_matching(form.pattern, seed) for seed in range(6) if form.pattern]
    accepted = sum(matches(pattern, text) for pattern in patterns for text in texts)
    return accepted, form.format == "uuid", bool(form.examples)


def _beyond(base: Steps, way: Steps) -> Steps:
    return way[len(base) :] if way[: len(base)] == base else ()
