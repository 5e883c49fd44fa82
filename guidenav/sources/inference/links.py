"""Types from the names and descriptions of inputs: `customerId`, "the id of the track".

An input's name splits into a noun and a word for a key. The noun is looked up among the known
kinds; failing that, the description is, and for a bare `id` the topic of the tool. An id is taken
to mean the same all over an API, but a name or a number only under the record's own parent.

A member of a nested input is read in the same way, but only as an id, and a bare `id` is that of
what its object is named after: `items.0.price` and `customer.id`.

A match is dropped where the input means another record of the kind than the one at hand: a
destination, or the name of what is being created. A noun that no path explains becomes a kind only
if some other tool could return it, since a type that nothing supplies would link nothing.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import NamedTuple

from guidenav.language.words import Words, singulars, vocabulary
from guidenav.model.data import replace
from guidenav.model.types import MAX_PART_DEPTH, Field
from guidenav.sources.inference.json_schema.prose import first_sentence
from guidenav.sources.inference.keys import IDS, described_keys, key_for, parts_of, plain_key
from guidenav.sources.inference.replies import places_in
from guidenav.sources.inference.resources import Resource, Resources, closest, noun_of
from guidenav.sources.inference.roles import CHANGING, READING
from guidenav.sources.inference.sketch import Sketch

_OTHER = vocabulary(
    "new external client request idempotency exclude excluded except without before after since "
    "min max last body"
)
"""An input that starts so does not mean the record at hand."""
_ROLES = [("parent",), ("target",), ("source",), ("destination",), ("existing",)]
_REVISIONS = ("sha", "etag")
_KEY_OF = re.compile(
    r"\b(ids?|identifier|index|number|name|username|sha|slug|uris?) (?:of|for) (?:the |an? )?(.+)",
    re.IGNORECASE,
)
_GENERIC = READING | CHANGING | vocabulary("detail id by")
_DEEDS = READING | CHANGING | vocabulary("complete finish reopen transfer")
_COMES_BACK = "it is sent as a number, and comes back as such a record"
"""This holds for one input alone: a filter of the same name may take a slug."""
_FEW_MEMBERS = 5
"""An object with no more members than this refers to a record. One that creates it says more."""


class NamedKey(NamedTuple):
    resource: Resource
    key: str
    why: str


def key_by_name(given: Field, sketch: Sketch, resources: Resources) -> NamedKey | None:
    """The record that an input's name refers to."""
    noun, key_word = parts_of(given.name)
    # A leading word may give the record's role, as in `parent_team_id`, or change the thing
    # altogether, as in `twitter_username`.
    has_role = _says_id(given) or f"{{{given.name}}}" in sketch.path
    nouns = [noun, noun[1:]] if has_role and noun[:1] and noun[0] not in _OTHER else [noun]
    found = _first_usable(nouns, given, sketch, resources, f'its name is "{given.name}"')
    if not found or key_word or has_role:
        return found
    known = found.resource.parameters.get(noun)
    if known and known.why != _COMES_BACK:
        return found
    # `secret` or `time` alone may be any value, unless its description ties it to a key.
    words = singulars(first_sentence(given.description))
    is_needed = given.required and given.content and given.kind == "string" and found.key in IDS
    is_tied = is_needed or described_keys(given)
    if noun[-1] in words and is_tied:
        return found
    is_shown = found.key in IDS and _comes_back_whole(given, sketch)
    return found._replace(why=_COMES_BACK) if is_shown else None


def _comes_back_whole(given: Field, sketch: Sketch) -> bool:
    """A `rack` that is sent as a number, and comes back as a record, is that record's id."""
    is_number = given.content and given.kind == "integer"
    places = places_in(sketch.output)[:1] if is_number and sketch.output else []
    values = (place.schema.properties.get(given.name) for place in places)
    return any(value and "id" in (value.items or value).properties for value in values)


def key_by_description(given: Field, sketch: Sketch, resources: Resources) -> NamedKey | None:
    """The record that "the id of the customer" refers to."""
    sentence = first_sentence(given.description)
    said = _KEY_OF.search(sentence)
    if not said or (not _says_id(given) and f"{{{given.name}}}" not in sketch.path):
        return None
    words = singulars(said[2])
    nouns = [words[:3], words[:2], words[:1], words[1:2] if words[:1] in _ROLES else ()]
    return _first_usable(nouns, given, sketch, resources, f'it is described as "{sentence}"')


def _key_by_topic(given: Field, sketch: Sketch, resources: Resources) -> NamedKey | None:
    """The record that a bare `ids` or `uri` refers to."""
    noun, key_word = parts_of(given.name)
    if noun or key_word not in (*IDS, "uri"):
        return None
    # In `todo_add_tag`, the id is that of what stands before the verb.
    leading = () if sketch.path else tuple(takewhile(lambda w: w not in _DEEDS, sketch.topic))
    leading = leading if leading != sketch.topic else ()
    about = [words[-length:] for words in (leading, _about(sketch)) for length in (2, 1)]
    spoken = [(word,) for word in singulars(given.description)]
    return _first_usable(
        about, given, sketch, resources, "its tool is about that"
    ) or _first_usable(spoken, given, sketch, resources, "its description speaks of that")


def _first_usable(
    nouns: Iterable[Words], given: Field, sketch: Sketch, resources: Resources, why: str
) -> NamedKey | None:
    for noun in nouns:
        keys = {resource: _key(given, resource) for resource in resources.called(noun)}
        usable = [r for r, key in keys.items() if key in IDS or (key and _is_local(r, sketch))]
        if resource := closest(usable, sketch, noun):
            return NamedKey(resource, keys[resource], why)
    return None


def _is_local(resource: Resource, sketch: Sketch) -> bool:
    """Unlike an id, a name or a number means nothing outside its own part of the API."""
    return resource.is_within(sketch.scope) and resource.context.issubset(sketch.topic)


def _key(given: Field, resource: Resource) -> str:
    if resource.records:
        return key_for(given, resource.records, resource.aliases)
    if known := resource.parameters.get(singulars(given.name)):
        return known.key
    key = plain_key(parts_of(given.name)[1] or ("id" if _says_id(given) else ""))
    return key if key in resource.keys else ""


def _says_id(given: Field) -> bool:
    word = parts_of(given.name)[1] or "".join(described_keys(given)[:1])
    return plain_key(word) == "id"


def _could_be_key(given: Field) -> bool:
    is_plain = not (given.type or given.choices or given.sensitive)
    return is_plain and given.kind in ("string", "integer", "number")


def link_inputs(sketches: list[Sketch], resources: Resources) -> None:
    """Types the inputs that no path explains, adding the kinds that only inputs speak of."""
    _add_kinds(sketches, resources)
    for _ in range(2):  # a name that one tool explains is then known to the tools before it
        for sketch in sketches:
            for given in sorted(sketch.inputs.values(), key=lambda given: not given.required):
                found = _key_of_input(given, sketch, resources) if _could_be_key(given) else None
                if found and _means_another(given, found, sketch, resources):
                    continue
                if found := found or _revision(given, sketch, resources):
                    found.resource.link(sketch, given, found.key, found.why)
                    found.resource.uses.setdefault((found.key,), 0)
    for sketch in sketches:
        for name, given in sketch.inputs.items():
            if given.content or not sketch.path:
                sketch.inputs[name] = _with_members_linked(given, sketch, resources)


def _with_members_linked(
    whole: Field, sketch: Sketch, resources: Resources, depth: int = 1
) -> Field:
    if not whole.members or depth > MAX_PART_DEPTH:
        return whole
    members = []
    for member in whole.members:
        if found := _could_be_key(member) and _key_of_member(member, whole, sketch, resources):
            members.append(replace(member, type=found.resource.name, key=found.key, why=found.why))
        else:
            members.append(_with_members_linked(member, sketch, resources, depth + 1))
    return replace(whole, members=tuple(members))


def _key_of_member(
    member: Field, whole: Field, sketch: Sketch, resources: Resources
) -> NamedKey | None:
    noun, key_word = parts_of(member.name)
    # With no word for its key, `price` must be what the API's own inputs call a price's id.
    kinds = (kind for kind in resources.called(noun) if kind.noun == noun)
    is_usual = not (key_word or member.description) and any(
        (known := kind.parameters.get(singulars(member.name))) and known.kind == member.kind
        for kind in kinds
    )
    if noun and noun[0] not in _OTHER and (is_usual or _says_id(member)):
        found = _first_usable([noun], member, sketch, resources, f'its name is "{member.name}"')
    elif not noun and key_word in IDS and len(whole.members) <= _FEW_MEMBERS:
        why = f'it is the "{member.name}" of "{whole.name}"'
        found = _first_usable([singulars(whole.name)], member, sketch, resources, why)
    else:
        return None
    if not (found and found.resource.records and found.key in found.resource.keys):
        return None
    if parts_of(found.key)[1] not in IDS:
        return None
    # Under any method, a body may spell out the very records that it makes.
    is_own = found.resource in _made_by(sketch, resources) and not _attaches(found, sketch)
    return None if is_own or _is_taken(found, sketch) else found


def _key_of_input(given: Field, sketch: Sketch, resources: Resources) -> NamedKey | None:
    found = key_by_name(given, sketch, resources)
    noun = parts_of(given.name)[0]
    if not found and noun and f"{{{given.name}}}" in sketch.path:
        found = _namesake(given, sketch, resources)
    if found or (noun and (noun[0] in _OTHER or not given.required)):
        return found
    return key_by_description(given, sketch, resources) or _key_by_topic(given, sketch, resources)


def _namesake(given: Field, sketch: Sketch, resources: Resources) -> NamedKey | None:
    """`raw/{filepath}` takes what `contents/{filepath}` beside it does."""
    name = singulars(given.name)
    siblings = (r for r in resources.by_name.values() if [r.parent] == sketch.scope[-1:])
    found = [resource for resource in siblings if name in resource.parameters]
    if len(found) != 1 or len(found[0].identity) != 1:
        return None
    why = f'a neighbouring path has a "{given.name}" too'
    return NamedKey(found[0], found[0].parameters[name].key, why)


def _revision(given: Field, sketch: Sketch, resources: Resources) -> NamedKey | None:
    """A change to a record may have to name the revision of it that was read."""
    if given.name not in _REVISIONS or given.type or not sketch.path.endswith("}"):
        return None
    resource = resources.by_name[sketch.scope[-1]] if sketch.scope else None
    if not resource or not any(given.name in record.properties for record in resource.records[:1]):
        return None
    is_taken = any((f.type, f.key) == (resource.name, given.name) for f in sketch.inputs.values())
    why = "the record that it changes has a property of that name"
    return NamedKey(resource, given.name, why) if given.content and not is_taken else None


def _means_another(given: Field, found: NamedKey, sketch: Sketch, resources: Resources) -> bool:
    """Whether wiring the input to a record at hand would be a mistake."""
    resource = found.resource
    if _is_taken(found, sketch):
        return True  # a destination is not the origin
    if sketch.method != "POST" and "create" not in singulars(sketch.name):
        return False
    made = _made_by(sketch, resources)
    is_named = parts_of(given.name)[0] in resource.aliases
    if is_named and (given.many or given.required) and _attaches(found, sketch):
        return False
    if any(given.name in kind.identity for kind in made):
        return True  # a new organization's `username` is no user's
    is_own = parts_of(given.name)[0] in ((), *resource.aliases) or given.name in resource.keys
    return resource in made and is_own


def _is_taken(found: NamedKey, sketch: Sketch) -> bool:
    name = found.resource.name
    takes_it = any((f.type, f.key) == (name, found.key) for f in sketch.inputs.values())
    return takes_it or name in sketch.scope


def _made_by(sketch: Sketch, resources: Resources) -> list[Resource]:
    """The kinds that the tool's path or name ends in."""
    return [kind for size in (1, 2) for kind in resources.called(sketch.topic[-size:])]


def _attaches(found: NamedKey, sketch: Sketch) -> bool:
    """`POST /lists/{id}/accounts {account_ids}` makes no account: they live outside any list."""
    content = [given for given in sketch.inputs.values() if given.content]
    lives_elsewhere = bool(sketch.scope) and found.resource.parent != sketch.scope[-1]
    is_brief = len(content) + sum(len(given.members) for given in content) <= _FEW_MEMBERS
    return lives_elsewhere and found.key in IDS and is_brief


def _add_kinds(sketches: list[Sketch], resources: Resources) -> None:
    """`invoice_id` shows that there are invoices, provided that some tool could supply one."""
    suppliers = _suppliers(sketches)
    for sketch in sketches:
        for given in filter(_could_be_key, sketch.inputs.values()):
            for noun, key, sign in _possible_kinds(given, sketch):
                known = resources.called(noun)
                if any(r.records for r in known) or _key_of_input(given, sketch, resources):
                    break
                if suppliers.get(sign, set()) - {sketch}:
                    (known[0] if known else resources.add(noun)).uses[(key,)] += 1
                    break


def _possible_kinds(given: Field, sketch: Sketch) -> Iterator[tuple[Words, str, Words]]:
    """A noun, its key, and the name under which another tool would return it."""
    noun, key_word = parts_of(given.name)
    if noun[:1] and noun[0] in _OTHER:
        return
    if _says_id(given) and (key_word or given.required):
        noun = noun or (_about(sketch)[-1:] if given.required else ())
        for option in filter(None, (noun, noun[1:])):
            yield option, "id", option
            if given.required or not sketch.path:
                yield option, "id", (*option, "id")
    elif key_word and noun and given.required and not sketch.path:
        yield noun, key_word, singulars(given.name)
        if key_word in ("number", "key", "slug") and noun[-1] in sketch.topic:
            yield noun, key_word, noun


def _about(sketch: Sketch) -> Words:
    return tuple(word for word in sketch.topic if word not in _GENERIC)


def _suppliers(sketches: list[Sketch]) -> dict[Words, set[Sketch]]:
    """The tools that return something of each name without being told it."""
    found = defaultdict(set)
    for sketch in sketches:
        topic = _about(sketch)[-3:]
        names = {topic[start:end] for end in (1, 2, 3) for start in range(end)}
        for place in places_in(sketch.output) if sketch.output else ():
            names |= {singulars(place.name), noun_of(place.schema)}
            for name, value in place.schema.properties.items():
                if parts_of(name)[1] or not (value.is_scalar or sketch.path):
                    names.add(singulars(name))
        told = {singulars(name) for name, given in sketch.inputs.items() if given.required}
        for words in names - told:
            found[words].add(sketch)
    return found
