"""Types from paths: `/repos/{owner}/{repo}/issues/{index}` names a repository and its issue.

Each run of parameters is a slot. What the slot's own address returns, or its collection lists, says
which kind of record it holds and which property each parameter takes.

Slots are settled from the outside in, so that a parent is known before its children. At one depth
the shortest path that shows its record goes first and defines the kind. Each later slot is then
tried as a reference before it may define a kind of its own: by its parameter's name, by its
collection, by its schema, and last by its parameter's description.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice, takewhile

from guidenav.language.words import Words, singulars
from guidenav.model.text import with_article
from guidenav.model.types import Field
from guidenav.sources.inference.json_schema.schemas import Schema
from guidenav.sources.inference.keys import (
    IDS,
    KEY_WORDS,
    borrowed_key,
    described_keys,
    key_for,
    parts_of,
    plain_key,
)
from guidenav.sources.inference.links import key_by_description, key_by_name
from guidenav.sources.inference.recognition import Recognizer
from guidenav.sources.inference.replies import places_in
from guidenav.sources.inference.resources import Resource, Resources, closest, noun_of, readings_of
from guidenav.sources.inference.sketch import Sketch
from guidenav.sources.kit.locations import PARAMETER

MAX_NOUN_WORDS = 4
"""A schema with a longer name is named after an operation, and not after a kind of record."""
_SAME_RECORD = 0.8
"""The share of their properties that two nameless schemas of one kind have in common."""


@dataclass
class _PathSlot:
    sketch: Sketch
    collection: str
    """The path before the slot. Here and in `address`, parameters have no names."""
    address: str = ""
    names: list[str] = field(default_factory=list)

    @property
    def noun(self) -> Words:
        return singulars(self.collection.rpartition("/")[2])

    @property
    def outer(self) -> set[Words]:
        """The nouns of the slots before this one, by their collections and their parameters."""
        before = [*takewhile(lambda slot: slot.collection != self.collection, _slots(self.sketch))]
        named = (parts_of(name)[0] for slot in before for name in slot.names)
        return {*named, *(slot.noun for slot in before)} - {()}

    @property
    def inputs(self) -> list[Field]:
        """This leaves out `{format}` and the like, which identify nothing."""
        found = (self.sketch.inputs.get(name) for name in self.names)
        return [given for given in found if given and not given.choices]


def _template(path: str) -> str:
    return PARAMETER.sub("{}", path).removesuffix(".json").rstrip("/")


def _slots(sketch: Sketch) -> Iterator[_PathSlot]:
    before, slot = "", None
    for segment in sketch.path.strip("/").split("/"):
        here = _template(f"{before}/{segment}")
        if names := PARAMETER.findall(segment):
            slot = slot or _PathSlot(sketch, before)
            slot.names += names
            slot.address = here
        elif slot:
            yield slot
            slot = None
        before = here
    if slot:
        yield slot


class Addresses:
    def __init__(self, sketches: list[Sketch], resources: Resources, seen: Recognizer) -> None:
        self._sketches = sketches
        self._resources = resources
        self._seen = seen
        self._replies = {(s.method, _template(s.path)): s.output for s in sketches}
        self._top_nouns = {slot.noun for s in sketches for slot in islice(_slots(s), 1)}
        self._place_keys: dict[tuple[str, Resource], str] = {}
        """The key that the first parameter at each address was found to take."""
        self.collections: dict[str, Resource] = {}
        """The kind that each path holds, once `link` has run."""

    def link(self) -> None:
        """Types every path parameter that it can, outer slots first: inner ones refer to them."""
        by_depth = defaultdict(list)
        for sketch in self._sketches:
            for depth, slot in enumerate(_slots(sketch)):
                by_depth[depth].append(slot)
        known: dict[tuple[str, ...], tuple[Resource | None, dict[str, str]]] = {}
        for depth in sorted(by_depth):
            for slot in sorted(by_depth[depth], key=self._precedence):
                same = (slot.address, *(given.name for given in slot.inputs))
                if same not in known:
                    resource = self._resource(slot) if slot.inputs else None
                    known[same] = resource, self._keys(slot, resource) if resource else {}
                _link(slot, *known[same])

    def _precedence(self, slot: _PathSlot) -> tuple[int, bool, bool]:
        """Short paths, and those that show their record, define a kind. Others then refer to it."""
        is_shown = bool(self._replies.get(("GET", slot.address)))
        return slot.collection.count("/"), not is_shown, _template(slot.sketch.path) != slot.address

    def _resource(self, slot: _PathSlot) -> Resource | None:
        shown = list(self._records(slot))
        records = [record for record in shown if _is_addressed(record, slot, self._foreign(slot))]
        if other := self._named_by_parameter(slot, records):
            return other
        resource = self.collections.get(slot.collection) or self._met_before(slot, records)
        if not resource and not records:
            last = slot.inputs[-1]
            found = key_by_description(last, slot.sketch, self._resources)
            if found and not (shown and found.key in IDS):
                return found.resource
            if not "".join(singulars(last.name)).endswith((*KEY_WORDS, *slot.noun[-1:])):
                return None
        if resource := resource or self._add(slot, records):
            self._learn(resource, slot, records)
        return resource

    def _learn(self, resource: Resource, slot: _PathSlot, records: list[Schema]) -> None:
        self.collections[slot.collection] = resource
        for record in records:
            if record is records[0] or not self._seen.declared(record)[0]:
                self._seen.teach(resource, record)
        # `assignees/{assignee}` and `roles/{role_id}` give further names for the kind.
        for called, _ in (parts_of(given.name) for given in slot.inputs):
            if called and called[-1] in slot.noun:
                self._resources.alias(resource, called)

    def _records(self, slot: _PathSlot) -> Iterator[Schema]:
        """Yields the schemas that may describe the slot's record, the likeliest first."""
        for method, path, listed in [
            ("GET", slot.address, False),
            ("GET", slot.collection, True),
            ("PATCH", slot.address, False),
            ("POST", slot.collection, False),
        ]:
            if reply := self._replies.get((method, path)):
                places = [
                    place for form in (reply, *reply.variants) for place in places_in(form)[:1]
                ]
                yield from [p.schema for p in places if p.schema.is_record and p.listed == listed][
                    :1
                ]

    def _named_by_parameter(self, slot: _PathSlot, records: list[Schema]) -> Resource | None:
        """`members/{username}` is a user, and `reports/meetings/{meetingId}` a meeting."""
        for given in reversed(slot.inputs):
            found = key_by_name(given, slot.sketch, self._resources)
            if not found or not found.resource.is_within(slot.sketch.scope):
                continue
            if len(slot.names) > 1:
                agrees = len(found.resource.identity) == len(slot.inputs) > 1
            elif set(parts_of(given.name)[0]) <= set(slot.noun):
                agrees = not self._keeps_its_own(slot, records)
            else:
                agrees = slot.noun not in found.resource.aliases
            if agrees:
                return found.resource
        return None

    def _keeps_its_own(self, slot: _PathSlot, records: list[Schema]) -> bool:
        """Whether the collection is more than a view of records that live elsewhere."""
        changes = {("POST", slot.collection), ("DELETE", slot.address)} & self._replies.keys()
        return bool(records and (changes or noun_of(records[0])))

    def _met_before(self, slot: _PathSlot, records: list[Schema]) -> Resource | None:
        """Finds the kind that another, no deeper address has already given these records."""
        found = self._resources.called(slot.noun)
        if records and slot.noun not in readings_of(records[0])[:-1]:
            alike = [r for r in found if not noun_of(records[0]) and _alike(r, records[0])]
            found = self._seen.declared(records[0])[0] or alike
        within = [resource for resource in found if resource.is_within(slot.sketch.scope)]
        return closest(within, slot.sketch, slot.noun)

    def _add(self, slot: _PathSlot, records: list[Schema]) -> Resource | None:
        titles = (slot.noun if slot.noun in readings_of(r) else noun_of(r) for r in records)
        noun = next((title for title in titles if 0 < len(title) <= MAX_NOUN_WORDS), slot.noun)
        if not noun:
            return None
        parent = slot.sketch.scope[-1] if slot.sketch.scope else ""
        resource = self._resources.add(noun, parent, singulars(slot.collection)[: -len(slot.noun)])
        self._resources.alias(resource, slot.noun)
        return resource

    def _keys(self, slot: _PathSlot, resource: Resource) -> dict[str, str]:
        """Finds the parameter that supplies each key."""
        keys: dict[str, str] = {}
        own_words = {word for alias in resource.aliases for word in alias}
        for given in slot.inputs:
            noun, key_word = parts_of(given.name)
            if keys and key_word and not own_words.issuperset(noun):
                continue  # `teams/{team_slug}/{role_id}`
            key = self._key_of_place(slot, resource)
            if slot.noun in resource.aliases:
                key = key or borrowed_key(given, resource.records, resource.aliases)
            key = key or key_for(given, resource.records, resource.aliases, self._foreign(slot))
            if not key and len(slot.inputs) == 1:
                key = _unseen_key(given, resource)
            if key:
                keys.setdefault(key, given.name)
        if len(keys) == len(slot.inputs) == 1:
            self._place_keys.setdefault((slot.address, resource), *keys)
        return keys

    def _foreign(self, slot: _PathSlot) -> set[Words]:
        """The nouns whose keys are not the slot's: its parents', and the user of a group user."""
        endings = {slot.noun[start:] for start in range(1, len(slot.noun))}
        return slot.outer | (endings & self._top_nouns)

    def _key_of_place(self, slot: _PathSlot, resource: Resource) -> str:
        """`projects/{project}/tasks` names no key, and so takes the one of `projects/{id}`."""
        given, *others = slot.inputs
        is_silent = not (others or parts_of(given.name)[1] or described_keys(given))
        is_silent &= not any(record.spelling_of(given.name) for record in resource.records)
        is_passed = _template(slot.sketch.path) != slot.address
        return self._place_keys.get((slot.address, resource), "") if is_silent and is_passed else ""


def _is_addressed(record: Schema, slot: _PathSlot, foreign: set[Words]) -> bool:
    nouns = [slot.noun, noun_of(record)]
    return any(key_for(given, [record], nouns, foreign) for given in slot.inputs)


def _alike(resource: Resource, record: Schema) -> bool:
    """Compares by properties, for documents that spell each schema out where it is used."""
    names = record.properties.keys()
    return not resource.records or any(
        len(names & known.properties.keys()) >= _SAME_RECORD * len(names | known.properties.keys())
        for known in resource.records
    )


def _unseen_key(given: Field, resource: Resource) -> str:
    """A key that no record shows still carries from one tool's input to the next."""
    if known := resource.parameters.get(singulars(given.name)):
        return known.key
    last = "id" if parts_of(given.name)[1] == "id" else "".join(singulars(given.name)[-1:])
    endings = (word for word in (last, "name", "id") if word in KEY_WORDS and last.endswith(word))
    return plain_key(next(endings, last))


def _link(slot: _PathSlot, resource: Resource | None, keys: dict[str, str]) -> None:
    sketch = slot.sketch
    if not resource or not keys or resource.name in sketch.scope:
        return  # a second record of one kind must not be wired to the first
    for key, name in keys.items():
        why = f'this place in the path holds {with_article(resource.label)}, by its "{key}"'
        resource.link(sketch, sketch.inputs[name], key, why)
    resource.uses[tuple(keys)] += 1
    sketch.scope.append(resource.name)
