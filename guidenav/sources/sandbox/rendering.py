"""Draws a record in the form that a tool returns it in.

At each place the first of these holds: it is one of the record's keys, it refers to another record,
a call has written it, or it is made up. The record itself has every property that its form
describes. What lies within it has less the deeper it lies, which is what ends a cyclic schema.
"""

from copy import deepcopy
from dataclasses import replace
from typing import Any, NamedTuple

from guidenav.language.words import Words, is_plural, singulars, stem, vocabulary
from guidenav.model.data import Json, as_list
from guidenav.model.paths import EACH
from guidenav.model.results import text_of
from guidenav.sources.inference.json_schema.schemas import json_type
from guidenav.sources.inference.keys import IDS, parts_of
from guidenav.sources.sandbox.forms import ANYTHING, Steps, ValueForm
from guidenav.sources.sandbox.kinds import FieldLink, RecordKind, RecordKinds, plain_name
from guidenav.sources.sandbox.records import MadeRecord, RecordStore
from guidenav.sources.sandbox.values import Bearer, converted, is_moment, made_up, written_moment

MAX_DEPTH = 14
AMPLE_VALUES = 600
"""Past this many values, a record gets only those that its schema requires."""
MAX_VALUES = 6_000
"""Past this many, it gets none, even where it then breaks its schema."""
MAX_LEAST_ITEMS = 50
"""A list is filled up to its `minItems`, as far as this."""

STATE_NAMES = ("state", "status")
UNSET: Any = object()
_ENDINGS = vocabulary(
    "closed merged deleted archived canceled cancelled completed resolved voided suspended locked "
    "disabled dismissed refunded ended finished failed revoked removed expired rejected paid"
)
"""A field such as `closed_at` has a value only where the record has come to that."""
_FAULTS = vocabulary("error err warning exception fault failure")
_GIVEN_BY_SERVER = vocabulary("created updated state status url uri href id uuid type object ts")
"""A record that a call has made has these without being given them."""
_WRAPPERS = vocabulary("attribute data field property profile")
"""An object with such a name holds more of the record itself."""
_UNSAID = vocabulary("description body text summary note comment content bio message")
_DESCRIBING = vocabulary("description summary")
_SAYING_THE_KIND = vocabulary("resource_type object_type entity_type record_type resource object")


class _Spot(NamedTuple):
    """A place within a record."""

    record: MadeRecord
    bearer: Bearer
    way: Steps = ()
    depth: int = 0
    is_main: bool = True
    """The record is one that the call returns, and not one that such a record refers to."""
    name: str = ""
    """The last property on the way."""

    def into(self, step: str, bearer: Bearer | None = None) -> "_Spot":
        way, depth = (*self.way, step), self.depth + (step != EACH)
        name = self.name if step == EACH else step
        return _Spot(self.record, bearer or self.bearer, way, depth, self.is_main, name)


class Renderer:
    def __init__(self, kinds: RecordKinds, store: RecordStore) -> None:
        self._kinds, self._store = kinds, store
        self._blueprint, self._forms = kinds.blueprint, kinds.blueprint.forms
        self._count = 0

    def record(self, record: MadeRecord, place: int) -> Json:
        self._count = 0
        return self._whole(_Spot(record, record.bearer), place)

    def beside(self, record: MadeRecord, name: str, place: int, given: Json = UNSET) -> Json:
        """Draws a field of the envelope that a record or a list comes in."""
        self._count = 0
        return self._value(_Spot(record, record.bearer, ("", name), 2, False, name), place, given)

    def _whole(self, spot: _Spot, place: int) -> Json:
        kind = spot.record.kind

        def is_marked(form: ValueForm) -> bool:
            held = ((self._forms[form.properties.get(n, ANYTHING)], n) for n in kind.marks)
            return all(
                name in form.properties and (not f.choices or kind.marks[name] in ("", *f.choices))
                for f, name in held
            )

        def has_key(form: ValueForm) -> bool:
            return any(way[0] in form.properties for way in kind.key_at)

        place = self._blueprint.choose(place, lambda form: form.properties, is_marked, has_key)
        form = self._forms[place]
        if form.type == "object":
            return self._object(spot, form, spot.record.written)
        key = self._store.key(spot.record, kind.keys[0]) if kind.keys else None
        if (value := self._plain(key, place)) is not None:
            return value
        given = spot.record.written.get("body", UNSET)
        return self._value(spot.into("_".join(kind.noun)), place, given)

    def _value(self, spot: _Spot, place: int, given: Json) -> Json:
        self._count += 1
        record, kind = spot.record, spot.record.kind
        nullable = self._forms[place].nullable
        if spot.depth > MAX_DEPTH or len(spot.way) > 2 * MAX_DEPTH or self._count > MAX_VALUES:
            return None
        key = kind.key_at.get(spot.way)
        if key and (value := self._plain(self._store.key(record, key), place)) is not None:
            return value
        if given is None and nullable:
            return None
        reference = kind.references.get(spot.way)
        if (
            reference
            and not _is_own_part(spot, reference.kind)
            and (value := self._referred(spot, place, reference)) is not UNSET
        ):
            return value
        onward = kind.ways.get(spot.way)
        leading = self._blueprint.leading(place, onward) if onward else None
        wanted = "number" if given is UNSET else json_type(given)  # `oneOf` an integer and a number
        place = leading or self._blueprint.choose(place, lambda form: form.type == wanted)
        form = self._forms[place]
        is_given = given is not UNSET and given is not None
        if is_given and not form.type:
            return deepcopy(given)
        if nullable and not is_given and self._is_left_null(spot, form, is_led=bool(leading)):
            return None
        if form.type == "array":
            return self._list(spot, form, given)
        if form.type == "object":
            other = self._kinds.described_by(place)
            if other and not (is_given or leading or _is_own_part(spot, other)):
                found = self._referred(spot, place, FieldLink(other))
                if found is not UNSET and (found is not None or nullable):
                    return found
            return self._inner_object(spot, form, given)
        if is_given and (value := converted(given, form)) is not None:
            return value
        return self._made_up(spot, form)

    def _is_left_null(self, spot: _Spot, form: ValueForm, *, is_led: bool) -> bool:
        if spot.record.made_at:
            is_stamp = form.is_scalar and singulars(spot.name)[:1] in (("created",), ("updated",))
            return not (is_stamp or plain_name(spot.name) in STATE_NAMES)
        is_far = spot.depth > 1 + form.is_scalar or self._count > AMPLE_VALUES
        return is_far and not (is_led and spot.is_main)

    def _plain(self, value: Json, place: int) -> Json:
        options = (converted(value, self._forms[o]) for o in self._blueprint.options(place))
        return next((found for found in options if found is not None), None)

    def _referred(self, spot: _Spot, place: int, reference: FieldLink) -> Json:
        """Gives `UNSET` where the form has no room for that record."""
        record, store = spot.record, self._store
        nullable = self._forms[place].nullable
        if nullable and spot.depth > 1 and not spot.is_main:
            return None
        other = store.referred(record, spot.way, reference.kind)
        if other is None and nullable:
            return None
        return self._other(spot, place, reference, other or store.first(reference.kind, [record]))

    def _other(self, spot: _Spot, place: int, reference: FieldLink, other: MadeRecord) -> Json:
        if not reference.key and self._blueprint.is_record(place):
            return self._whole(_Spot(other, other.bearer, (), spot.depth, False), place)
        key = reference.key or "".join(other.kind.keys[:1])
        value = self._plain(self._store.key(other, key), place) if key else None
        return UNSET if value is None else value

    def _list(self, spot: _Spot, form: ValueForm, given: Json) -> Json:
        record, bearer, inner = spot.record, spot.bearer, spot.into(EACH)
        least = min(int(form.least or 0), MAX_LEAST_ITEMS)
        most = None if form.most is None else int(form.most)
        reference = record.kind.references.get(inner.way)
        if reference and spot.is_main:
            name = next((s for s in spot.way[::-1] if s not in ("data", "items", EACH)), spot.name)
            members = self._store.members(reference.kind, [record], name, record)
            items = [self._other(inner, form.items, reference, other) for other in members[:most]]
            if len(items) >= least and not any(item is UNSET for item in items):
                return items
        if given is not UNSET and given is not None:
            values = as_list(given)
        else:
            is_bare = record.made_at or spot.depth > 2 or self._count > AMPLE_VALUES
            is_bare = is_bare or not spot.is_main or is_fault(spot.name)
            is_bare = is_bare or not self._blueprint.is_possible(form.items)
            count = 0 if is_bare else 1 + bearer.roll(spot.name) % 2
            values = [UNSET] * max(least, count)
        items = []
        for number, value in enumerate(values[:most]):
            own = _within(bearer, spot.name, number)
            items.append(self._value(spot.into(EACH, own), form.items, value))
        is_made_up = not values or values[0] is UNSET
        return [
            item
            for n, item in enumerate(items)
            if not is_made_up or n < least or item not in items[:n]
        ]

    def _inner_object(self, spot: _Spot, form: ValueForm, given: Json) -> Json:
        if spot.way[-1:] != (EACH,):
            spot = spot._replace(bearer=_within(spot.bearer, spot.name, 0))
        if isinstance(given, dict) and not form.properties:
            return deepcopy(given)
        if isinstance(given, str | int):  # a name was written where a record is returned
            label = next((n for n in ("name", "title", "value", "id") if n in form.properties), "")
            given = {label: given}
        written = {plain_name(n): v for n, v in given.items()} if isinstance(given, dict) else {}
        found = self._object(spot, form, written)
        for number in range(len(found), min(int(form.least or 0), MAX_LEAST_ITEMS)):
            found[f"key{number + 1}"] = self._value(spot.into("value"), form.items, UNSET)
        return found

    def _object(self, spot: _Spot, form: ValueForm, written: dict[str, Json]) -> Json:
        found: dict[str, Json] = {}
        state = next((name for name in form.properties if name.lower() in STATE_NAMES), "")
        # The state goes first, since fields such as `closed_at` follow it.
        for name in dict.fromkeys([state, *form.properties] if state else form.properties):
            place, inner = form.properties[name], spot.into(name)
            given = written.get(plain_name(name), UNSET)
            if given is UNSET and not spot.way:
                given = self._implied(inner, place, text_of(found.get(state)))
            is_unsaid = given is None and not self._forms[place].nullable
            is_wanted = self._is_wanted(inner, place) if given is UNSET else not is_unsaid
            if is_wanted or name in form.required:
                found[name] = self._value(inner, place, given)
        return {name: found[name] for name in form.properties if name in found}

    def _is_wanted(self, spot: _Spot, place: int) -> bool:
        """Says whether an optional property that nobody wrote is there."""
        kind, record = spot.record.kind, spot.record
        if spot.way in kind.key_at or (
            kind.ways.get(spot.way, ()) and spot.way + kind.ways[spot.way] in kind.key_at
        ):
            return True
        is_void = is_fault(spot.name) or not self._blueprint.is_possible(place)
        if is_void or self._count > AMPLE_VALUES:
            return False
        form = self._forms[self._blueprint.choose(place)]
        if reference := kind.references.get(spot.way):
            is_set = self._store.referred(record, spot.way, reference.kind) is not None
            return spot.is_main and (is_set or self._forms[place].nullable)
        if spot.is_main and spot.way in kind.ways:
            return True
        if record.made_at and form.type == "array" and form.least:
            return False
        if record.made_at and form.type in ("object", "string") and form.default is None:
            return not _GIVEN_BY_SERVER.isdisjoint(singulars(spot.name)[-2:])
        return spot.depth <= 1 + form.is_scalar + spot.is_main and form.type != "null"

    def _implied(self, spot: _Spot, place: int, state: str) -> Json:
        """Gives what follows for a property from the record's state, and what was done to it."""
        record, name = spot.record, plain_name(spot.name)
        kind, words = record.kind, singulars(name)
        form = self._forms[self._blueprint.choose(place)]
        if not words or spot.way in kind.key_at:
            return UNSET
        if mark := kind.marks.get(spot.name):
            return mark
        if name in STATE_NAMES and form.type == "string":
            return self._state(record, name, form)
        if name == "full_name" and len(identity := kind.identity) > 1:
            return "/".join(text_of(self._store.key(record, key)) for key in identity)
        if words[0] in ("updated", "modified") and record.edited_at and is_moment(words, form):
            return written_moment(record.edited_at, words, form)
        root = stem(words[0])
        has_come = record.done.get(root, stem(state.lower()) == root)
        if words == ("deleted",):
            has_come = record.is_deleted
        if form.type == "boolean" and len(words) == 1:
            return has_come if root in record.done or words[0] in _ENDINGS else UNSET
        if words[0] in _ENDINGS and words[-1] in ("at", "by", "on", "date", "time"):
            if has_come and record.edited_at and is_moment(words, form):
                return written_moment(record.edited_at, words, form)
            return UNSET if has_come else None
        is_free_text = form.type == "string" and not (form.choices or form.pattern or form.least)
        if record.made_at and name in _UNSAID and is_free_text and not form.nullable:
            return ""
        return UNSET

    def _state(self, record: MadeRecord, name: str, form: ValueForm) -> Json:
        choices = form.choices or record.kind.states.get(name, [])
        usual = (*choices, *(() if form.choices else ("open", "active", *sorted(_ENDINGS))))
        for root, is_done in reversed(record.done.items()):
            if reached := next((c for c in usual if stem(str(c).lower()) == root), None):
                if is_done:
                    return reached
                fresh = replace(record.bearer, index=0)
                return made_up(name, ValueForm("string", choices=choices), fresh)
        return made_up(name, ValueForm(choices=choices), record.bearer) if choices else UNSET

    def _made_up(self, spot: _Spot, form: ValueForm) -> Json:
        name = spot.name
        if spot.way[-1:] == (EACH,) and not form.examples and singulars(name)[-1:] in _NAMED_ITEMS:
            name = "name"
        elif spot.way in spot.record.kind.label_at and plain_name(name) in _DESCRIBING:
            name = "title"  # an invoice has no other
        elif self._has_borrowed_example(spot, form):
            return "_".join(spot.bearer.noun)
        elif (value := self._of_another(spot, form)) is not None:
            return value
        return made_up(name, form, spot.bearer)

    def _has_borrowed_example(self, spot: _Spot, form: ValueForm) -> bool:
        """A schema that all kinds extend has one kind's name as its example of `resource_type`."""
        if plain_name(spot.name) not in _SAYING_THE_KIND or form.choices or form.pattern:
            return False
        called, own = self._kinds.called, spot.bearer.noun
        nouns = [singulars(example) for example in form.examples if isinstance(example, str)]
        return bool(called(own) and any(map(called, nouns))) and {*nouns} != {own}

    def _copy(self, record: MadeRecord, words: Words, form: ValueForm) -> Json:
        """Gives `customer_name` as the customer has it, whom `customer` or `customer_id` names."""
        for size in range(1, len(words)):
            way = record.kind.way_called("_".join(words[:size]))
            if len(way) != 1:
                continue
            kind = record.kind.references[way].kind
            own = (each for place in kind.forms for each in self._forms[place].properties.items())
            for name, place in own:
                if singulars(name) == words[size:] and self._forms[place].is_scalar:
                    if not (other := self._store.referred(record, way, kind)):
                        return None
                    spot = _Spot(other, other.bearer, is_main=False)
                    only = ValueForm("object", properties={name: place})
                    value = self._object(spot, only, other.written).get(name)
                    return None if value is None else converted(value, form)
        return None

    def _of_another(self, spot: _Spot, form: ValueForm) -> Json:
        """By their names, `customer_email` and a discount's `invoice` speak of other records."""
        record, (noun, key) = spot.record, parts_of(spot.name)
        words = singulars(spot.name)
        if len(spot.way) == 1 and key not in IDS and (copy := self._copy(record, words, form)):
            return copy
        owner = record.kind.references.get(words[:1]) if len(spot.way) == 1 else None
        if owner and words[1:] and key not in IDS:
            other = self._store.referred(record, words[:1], owner.kind)
            return other and made_up("_".join(words[1:]), form, other.bearer)
        is_free = not (form.choices or form.format or form.pattern or form.examples or form.most)
        is_link = key in IDS or (form.type == "string" and not (key or is_plural(spot.name)))
        for kind in self._kinds.called(noun)[:1] if is_free and is_link else ():
            if "id" in kind.keys:
                own = (each for each in record.line if each.kind is kind)
                other = next(own, None) or self._store.any_for(record, kind, record.index)
                return converted(self._store.key(other, "id"), form)
        return None


_NAMED_ITEMS = (("tag",), ("label",), ("topic",), ("category",), ("member",), ("user",))


def _is_own_part(spot: _Spot, kind: RecordKind) -> bool:
    """A user's `profile` may be recognized as a user, and is no other one."""
    return kind is spot.record.kind and not _WRAPPERS.isdisjoint(singulars(spot.name)[-1:])


def is_fault(name: str) -> bool:
    return not _FAULTS.isdisjoint(singulars(name)[-2:])


def _within(bearer: Bearer, name: str, number: int) -> Bearer:
    """An object within a record is named for its property, and has a place of its own."""
    roll = bearer.roll(name)
    noun = singulars(name)
    is_mere_wrapper = not noun or noun[-1] in _WRAPPERS
    if is_mere_wrapper and not number:
        return bearer
    seed = f"{bearer.seed} {name} {number}"
    return Bearer(
        noun or bearer.noun, roll % 12 + number, 1000 + roll % 9000 + number, seed, bearer.made_at
    )
