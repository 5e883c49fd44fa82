"""Which property of a record an input takes: `{index}` is an issue's `number`, not its `id`.

An input suggests a list of names for the property: its own, its synonyms, and those that its
description speaks of. The first that the record has, with a type that fits the input, is the key.
"""

from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache

from guidenav.language.words import Words, singulars, vocabulary
from guidenav.model import paths
from guidenav.model.types import Field
from guidenav.sources.inference.json_schema.prose import first_sentence
from guidenav.sources.inference.json_schema.schemas import Schema

IDS = ("id", "gid", "sid", "uuid", "guid", "uid", "pk")
KEY_WORDS = frozenset(IDS) | vocabulary(
    "identifier number index name username login slug key sha code uri"
)
_HANDLES = ("login", "username", "slug", "key", "name")
_TEXT_KEYS = (*_HANDLES, "sha", "path", "code", "title")
_OWN_KEYS = ("version", "revision")
"""A version's `version` is its key, whereas a comment's `comment` is only its text."""
_NUMBERS = ("id", "pk", "identifier", "number", "index")
_SYNONYMS = {
    "id": IDS,
    "identifier": IDS,
    "pk": ("pk", "id"),
    "index": ("number",),
    "name": ("login", "username", "name", "title"),
    "username": ("login", "username"),
    "ref": ("ref", "sha"),
}


@lru_cache(maxsize=16384)
def parts_of(name: str) -> tuple[Words, str]:
    """`customer_ids` is a customer's id, and `customer` a customer with no word for its key."""
    words = singulars(name)
    if words[-1:] == ("username",):
        return (*words[:-1], "user"), "username"
    if words[:1] == ("id",) and len(words) == 2 and "_" not in name:  # but `id_token` is no id
        return words[1:], "id"
    return (words[:-1], words[-1]) if words and words[-1] in KEY_WORDS else (words, "")


def described_keys(given: Field) -> list[str]:
    """The words for a key in the opening of an input's description."""
    return [word for word in singulars(first_sentence(given.description)) if word in KEY_WORDS]


def plain_key(word: str) -> str:
    """The key that a word stands for where no record shows it."""
    return "id" if word in (*IDS, "identifier") else word


def key_for(
    given: Field, records: list[Schema], nouns: Collection[Words], foreign: Collection[Words] = ()
) -> str:
    """The property that the input takes of records called by these nouns; "" where none fits.

    `foreign` has the nouns of other records, such as those that these lie within. Many rows share
    the key of one of those, so it would send all their writes to one address.
    """
    for candidate in _candidates(given, nouns, records):
        noun = parts_of(candidate)[0]
        if noun in foreign and noun not in nouns and candidate != given.name:
            continue
        for record in records:
            name = record.spelling_of(candidate)
            if name and _fits(record.properties[name], given):
                return name
    return ""


def borrowed_key(given: Field, records: list[Schema], nouns: Collection[Words]) -> str:
    """The key for an id that is plainly not the record's own `id`; "" for any other input.

    A membership that has a `user` does not go by its own id at `members/{user_id}`. Where no plain
    property holds the id, the key is one that no record shows, and so it is asked for.
    """
    noun, key_word = parts_of(given.name)
    is_own = any(word in own for own in nouns for word in noun[-1:])
    if not noun or is_own or key_word not in IDS:
        return ""
    if any(record.spelling_of(given.name) for record in records):
        return ""
    for record in records:
        if (name := record.spelling_of("_".join(noun))) and "id" in record.properties:
            value = record.properties[name]
            return name if value.type == given.kind == "integer" else given.name
    return given.name if noun[0] == "external" else ""


def key_path(key: str, record: Schema, nouns: Iterable[Words]) -> str:
    """Where a record holds a key: `id` may be `customerId`, and `owner` is `owner.login`."""
    name = record.spelling_of(key)
    for noun in () if name else sorted(nouns):
        name = name or record.spelling_of("_".join((*noun, key)))
    if not name:
        return ""
    path, value = paths.of(name), record.properties[name]
    if value.is_scalar:
        return path
    return paths.child(path, handle) if (handle := _handle(value)) else ""


def _handle(record: Schema) -> str:
    return next((name for name in _HANDLES if name in record.properties), "")


def _candidates(given: Field, nouns: Collection[Words], records: list[Schema]) -> Iterator[str]:
    """The names that the property could have, the likeliest first."""
    own_words = {word for noun in nouns for word in noun}
    last = "".join(singulars(given.name)[-1:])
    described = [name for word in described_keys(given) for name in _SYNONYMS.get(word, (word,))]
    if given.description.lower().startswith("email"):
        yield "email"
    if last in own_words:
        yield from (f"{last}_name", *described, *[last] * (last in _OWN_KEYS))
        yield from (f"{last}_id", *IDS, *_TEXT_KEYS, last)
        return
    called = singulars(given.name)[:-1]
    if last not in KEY_WORDS or own_words.issuperset(called) or own_words.isdisjoint(called[1:]):
        yield given.name  # but a team's `parent_team_id` is not its own id
    yield from _SYNONYMS.get(last, (last,))
    if last in KEY_WORDS:
        # A project run's key may be `run_id`, but `project_id` is that of something else.
        endings = (noun[start:] for noun in sorted(nouns) for start in range(len(noun)))
        yield from ("_".join((*ending, last)) for ending in endings)
    else:
        yield from (end for end in ("name", "path") if last.endswith(end))
        yield f"{last}_name"
    if singulars(given.name) == ("name",):
        yield from (name for r in records for name in r.properties if name.endswith("_name"))
    if last not in IDS or not any(name in IDS for name in described):
        yield from described


def _fits(value: Schema, given: Field) -> bool:
    if value.is_deprecated or value.type == "boolean":
        return False
    if not value.is_scalar:
        return given.kind == "string" and value.is_record and bool(_handle(value))
    if value.type in ("integer", "number") and given.kind == "string":
        # In an address everything is text, but only some text says that it is a number.
        said = {*singulars(given.name), *described_keys(given)}
        return not given.content and not said.isdisjoint(_NUMBERS)
    return given.kind == "string" or value.type != "string" or parts_of(given.name)[1] in IDS
