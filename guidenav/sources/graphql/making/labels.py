"""What people call a field's tool. A schema's descriptions are often generated, so names decide."""

import graphql as gql

from guidenav.dialects.graphql.schema import RecordSchema, named, noun_of
from guidenav.language.words import name_words
from guidenav.model.text import capitalized, plural
from guidenav.sources.inference.roles import CHANGING, READING

_VERBS = CHANGING | {"insert", "upsert", "complete", "merge", "reopen", "duplicate", "restore"}


def read_label(name: str, field: gql.GraphQLField, schema: RecordSchema) -> str:
    """`allBooks` is "List books", and `bookById` "Get book by id"."""
    words = name_words(name) or (name,)
    if words[0] in READING and (words[1:] or words[0] == "search"):
        return _sentence(*words)
    if schema.listing(field):
        words = words[1:] if words[0] == "all" and words[1:] else words
        return _sentence("list", *(words[:-1] if words[1:] and words[-1] == "list" else words))
    return _sentence("get", *words)


def edge_label(name: str, field: gql.GraphQLField, whose: str, schema: RecordSchema) -> str:
    """A name such as `booksByAuthorId` says which reference is followed, after its `By`."""
    words = name_words(name) or (name,)
    if words[1:] and words[-1] in ("by", "of", "to", "in", "for", "on"):  # as `blockedBy` does
        listing = schema.listing(field)
        noun = noun_of(listing.item if listing else named(field.type))
        verb = words if words[-2].endswith("s") else ("is", *words)
        return _sentence(plural(noun) if listing else noun, "that", whose, *verb)
    if "by" not in words[1:-1] or words[-1] != "id":
        return _sentence(*words, "of", whose)
    cut = words.index("by", 1)
    things, role = words[:cut], " ".join(words[cut + 1 : -1]) or "id"
    if not schema.listing(field) and things == name_words(named(field.type).name):
        return _sentence(*(things if whose.endswith(f" {role}") else [role]), "of", whose)
    return _sentence(*things, "of", whose, *(() if whose.endswith(f" {role}") else [f"({role})"]))


def write_label(name: str) -> str:
    """The verb comes first, also in a schema that names its mutations as `issueCreate`."""
    words = name_words(name) or (name,)
    if words[0] not in _VERBS and words[-1] in _VERBS:
        words = (words[-1], *words[:-1])
    return _sentence(*words)


def _sentence(*words: str) -> str:
    return capitalized(" ".join(words))
