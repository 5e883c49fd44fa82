"""What the preview of a deletion shows of the record.

A confirmation holds only while what it showed is still so. A field that changes with nobody's
doing, such as "4 minutes ago" or a count of views, would void every one, so it is not shown.
"""

import re
from collections.abc import Iterator

from guidenav.language.words import name_words, vocabulary
from guidenav.model.data import Json
from guidenav.workflow.receipts import Change

MAX_DELETED_FIELDS = 8
"""A preview shows enough of a doomed record to recognise it."""
_NAMING = vocabulary("name title subject label summary login username email text path filename")
_KEYS = vocabulary("id number key uuid slug")
_RUNNING = vocabulary(
    "ago age elapsed uptime idle ttl countdown relative humanized heartbeat ping views hits "
    "viewed accessed"
)
_RUNNING_PHRASE = re.compile(
    r"last (seen|access|activ|used)|(view|hit) count|expires in|time (left|since|remaining)"
    r"|(server|current|request) time|request id"
)
_SPAN = r"(?:\d+|an?|a few)\s?(?:(?:sec(?:ond)?|min(?:ute)?|hour|hr|day|week|month|year)s?|[smhdw])"
_RELATIVE_TIME = re.compile(
    rf"(?:up |in )?(?:about |almost |over |less than )?{_SPAN}(?:,? ?{_SPAN}){{0,3}}"
    r"(?: ago| left| from now)?|(?:just )?now|moments ago"
)
_SIGNED_ADDRESS = re.compile(r"https?://\S*[?&][\w-]*(?:signature|sig|expires|token)=")
_LONGEST_LOOKED_AT = 2_000


def deletion_of(shown: dict[str, Json]) -> tuple[Change, ...]:
    """Gives the record's keys, then what it is called, then its other plain fields."""
    steady = [(name, value) for name, value in _fields(shown) if not is_restless(name, value)]
    steady.sort(key=lambda field: (field[0].lower() not in _KEYS, not _is_name(field[0])))
    return tuple(Change(name, value) for name, value in steady[:MAX_DELETED_FIELDS])


def is_restless(name: str, value: Json) -> bool:
    """Tells whether a field changes by the clock or by being read, from its name or its form."""
    words = name_words(name)
    if not _RUNNING.isdisjoint(words) or _RUNNING_PHRASE.search(" ".join(words)):
        return True
    text = " ".join(value[:_LONGEST_LOOKED_AT].lower().split()) if isinstance(value, str) else ""
    return not _is_name(name) and bool(
        _RELATIVE_TIME.fullmatch(text) or _SIGNED_ADDRESS.match(text)
    )


def _fields(record: dict[str, Json]) -> Iterator[tuple[str, Json]]:
    """Of a nested object only a name is taken, as a record may keep its own text in `data`."""
    for name, value in record.items():
        if isinstance(value, dict):
            names = (k for k, v in value.items() if v and isinstance(v, str) and _is_name(k))
            if inner := next(names, None):
                yield f"{name}.{inner}", value[inner]
        elif value and not isinstance(value, list):
            yield name, value


def _is_name(name: str) -> bool:
    return not _NAMING.isdisjoint(name_words(name)[-1:])
