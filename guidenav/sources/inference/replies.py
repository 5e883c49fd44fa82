"""Where the records lie in a reply: at its top, in a list, or inside an envelope."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from guidenav.language.words import name_words, singulars, vocabulary
from guidenav.model import paths
from guidenav.sources.inference.json_schema.schemas import Schema
from guidenav.sources.inference.keys import IDS
from guidenav.sources.replies.envelope import CONTAINERS
from guidenav.sources.replies.signs import role_in_schema

MAX_DEPTH = 3
"""Records are looked for under this many envelopes, as in `data.result.items`."""
MAX_PLACES = 12
"""This bounds the work on a reply that holds many lists."""
_PAGING = vocabulary("total page limit offset next previous prev cursor marker")
_BOOKKEEPING = _PAGING | vocabulary(
    "count per more href url link object ok success status message meta metadata pagination "
    "paging size incomplete error warning order token kind etag truncated"
)


class ReplyPlace(NamedTuple):
    """An item of the list at `path`, or the one record there."""

    schema: Schema
    path: str
    listed: bool
    name: str = ""
    """The nearest property on the way there whose name says something."""


def places_in(reply: Schema) -> list[ReplyPlace]:
    """The main place first. A reply such as `{ok, total}` has none: it says nothing of records."""
    found = islice(_places(reply, paths.ROOT, "", 0), MAX_PLACES)
    return sorted(found, key=lambda place: not place.schema.is_record)


def _places(schema: Schema, path: str, name: str, depth: int) -> Iterator[ReplyPlace]:
    if schema.contents is None:
        schema.contents = _contents(schema) or _paged_list(schema)
    if schema.items:
        yield ReplyPlace(schema.items, path, True, name)
    elif depth < MAX_DEPTH and schema.contents:
        for inner in schema.contents:
            telling = name if CONTAINERS.issuperset(singulars(inner)) else inner
            yield from _places(
                schema.properties[inner], paths.child(path, inner), telling, depth + 1
            )
    elif schema.is_record and (depth or not all(map(_is_bookkeeping, schema.properties))):
        yield ReplyPlace(schema, path, False, name)


def _contents(schema: Schema) -> list[str]:
    """The properties that an envelope wraps; none where the schema is a record in its own right."""
    if not schema.is_record:
        return []
    rest = {
        name: value
        for name, value in schema.properties.items()
        if not _is_bookkeeping(name) or (value.items and value.items.is_record and _is_noun(name))
    }
    wrapped = [name for name, value in rest.items() if value.is_record or value.items]
    own = [name for name in rest if name not in wrapped]
    lists = [name for name in wrapped if rest[name].items]
    if (
        len(lists) == 1
        and sum(not _PAGING.isdisjoint(name_words(n)) for n in schema.properties) > 2
    ):
        return lists
    if any(name in IDS for name in own):
        # Beside nothing but lists, an id only repeats what was asked for.
        is_echo = len(own) == 1 and lists == wrapped and len(schema.properties) <= len(rest) + 3
        return wrapped if is_echo else []
    if generic := [name for name in wrapped if CONTAINERS.issuperset(singulars(name))]:
        return generic if len(own) <= 3 else []
    return wrapped if not own or (len(own) == len(wrapped) == len(lists) == 1) else []


def is_revealed(reply: Schema) -> bool:
    """Whether only its paging fields show that the reply is an envelope."""
    return not _contents(reply) and bool(_paged_list(reply))


def _paged_list(schema: Schema) -> list[str]:
    """However many fields an envelope has, two that speak of pages give away its one list."""
    fields = schema.properties if schema.is_record else {}
    lists = [name for name, value in fields.items() if value.items and value.items.is_record]
    lists = [name for name in lists if _is_noun(name)]
    if len(lists) > 1:
        lists = [name for name in lists if CONTAINERS.issuperset(singulars(name))]
    if len(lists) != 1 or not fields.keys().isdisjoint(IDS):
        return []
    roles = {role_in_schema(name_words(name), v.type) for name, v in fields.items()}
    leads = roles & {"next", "more", "last", "offset", "page", "pages"}
    return lists if "next" in roles or (leads and len(roles - {""}) > 1) else []


@lru_cache(maxsize=8192)
def _is_bookkeeping(name: str) -> bool:
    return not _BOOKKEEPING.isdisjoint(singulars(name))


def _is_noun(name: str) -> bool:
    """A list of messages or orders is content, though `message` and `order` alone are not."""
    return name_words(name)[-1:] not in (("links",), ("errors",), ("warnings",), ("order",))
