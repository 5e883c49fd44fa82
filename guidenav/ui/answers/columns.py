"""Which columns tell a reader the most, and how a line is shared out among them.

An API lists a record's fields in whatever order suits it, and often begins with ids and addresses.
A column's `Worth` is judged from the words of its name and from a sample of its values, so no
schema is needed. Columns are only moved: none is hidden.
"""

import re
from bisect import bisect_right
from collections.abc import Collection, Sequence
from datetime import UTC, datetime
from decimal import Decimal
from enum import IntEnum, auto

from guidenav.language.words import name_words
from guidenav.model.data import Json, is_empty
from guidenav.model.envelopes import unwrapped
from guidenav.model.results import Table
from guidenav.ui.drawing import filled

NAMING_FIELDS = ("title", "subject", "full_name", "name", "label", "summary", "login", "username")
"""A record goes by the first of these that it has."""
_AMOUNTS = ("total", "amount", "total_amount", "total_price", "amount_due", "price", "unit_amount")
"""Of a record's many sums, the first of these that it has is the one that is asked about."""
_NAMES_A_TIME = re.compile(
    r"(.+_)?(at|date|datetime|timestamp|ts)|date_.+|(.+_)?(period|trial)_(start|end)"
    r"|(last_|time_)?(created?|creation|updated?|modified|expires|expiry|start|end)_(time|on)"
    r"|(last_|time_)?(created|updated|modified|expires)"
)
_UNIX_TIMES = range(10**9, 2**32)
"""These are the seconds from 2001 to 2106. A smaller number is as likely a length of time."""
_SAMPLED_ROWS = 40
_FEW_COLUMNS = 4
"""So few are all in view, and are often a group and its figures, whose order has a meaning."""
_ADDRESS = re.compile(r"[a-z][a-z0-9+.-]*://\S+$|git@\S+$")
_MOMENT = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d.*)?$")
_DIGEST = re.compile(r"[0-9a-f-]{24,}$")
_PROSE_LENGTH = 80
_TITLE_WIDTH = 40
_NARROWEST, _USUAL = 16, 26
"""To fit all columns a text is cut to no less than the first. Where they scroll, to the second."""


class Worth(IntEnum):
    """What a column holds, the most telling first."""

    TITLE = auto()
    NUMBER = auto()
    SHAPED_BY = auto()
    OTHER_NAME = auto()
    STATE = auto()
    AMOUNT = auto()
    RELATED = auto()
    FACT = auto()
    MOMENT = auto()
    PROSE = auto()
    FLAG = auto()
    SAME_THROUGHOUT = auto()
    KEY = auto()
    STRUCTURE = auto()
    ADDRESS = auto()
    EMPTY = auto()


def name_in(value: Json) -> str | None:
    """Give the name of a nested record, or the names of a list's items, where each has one."""
    if isinstance(value, dict):
        names = (value.get(field) for field in NAMING_FIELDS)
        return next((name for name in names if name and isinstance(name, str)), None)
    if isinstance(value, list):
        parts = [part if isinstance(part, str) else name_in(part) for part in value]
        return None if None in parts else ", ".join(map(str, parts))
    return None


def date_in(name: str, value: Json) -> str | None:
    """Write a Unix time, in seconds or milliseconds, where the field's name says that it is one."""
    if type(value) is not int:
        return None
    seconds = value if value in _UNIX_TIMES else value // 1000
    if seconds not in _UNIX_TIMES or not _NAMES_A_TIME.fullmatch("_".join(name_words(name))):
        return None
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%d %H:%M} UTC"


def telling_order(table: Table, named: Collection[str] = ()) -> list[int]:
    """Order the columns' places. `named` are the columns whose ids are shown as names."""
    places = list(range(len(table.columns)))
    if len(places) <= _FEW_COLUMNS or not table.rows:
        return places
    sample = table.rows[:: max(1, len(table.rows) // _SAMPLED_ROWS)]
    worths = [
        Worth.RELATED if name in named else _worth(name, [row[place] for row in sample])
        for place, name in enumerate(table.columns)
    ]
    held = {"_".join(name_words(table.columns[p])): p for p in places if worths[p] < Worth.KEY}
    if title := next((name for name in NAMING_FIELDS if name in held), None):
        worths[held[title]] = Worth.TITLE
    elif (about := held.get("description")) is not None and all(
        len(str(row[about])) <= _TITLE_WIDTH for row in sample
    ):
        worths[about] = Worth.TITLE  # a payment has no other name
    sums = (held[name] for name in _AMOUNTS if name in held)
    amount = next((p for p in sums if type(sample[0][p]) in (int, float, Decimal, str)), None)
    if amount is not None:
        worths[amount] = worths[held.get("currency", amount)] = Worth.AMOUNT
    if Worth.NUMBER not in worths and worths[0] is Worth.KEY and type(sample[0][0]) is int:
        worths[0] = Worth.NUMBER  # a table's own short id is what people call its row
    for place in map(table.columns.index, table.leading or ()):
        worths[place] = min(worths[place], Worth.SHAPED_BY)
    return sorted(places, key=lambda place: (worths[place], place != amount))


def telling_fields(record: dict[str, Json]) -> list[tuple[str, Json]]:
    """Order one record's filled fields, with nested records as names and Unix times as dates."""
    record = filled(unwrapped(record))
    fields = list(record.items())
    ordered = (fields[p] for p in telling_order(Table(tuple(record), [[*record.values()]])))
    return [(name, name_in(value) or date_in(name, value) or value) for name, value in ordered]


def _worth(name: str, sample: Sequence[Json]) -> Worth:
    values = [value for value in sample if not is_empty(value)]
    last_word = "".join(name_words(name)[-1:])
    if not values:
        return Worth.EMPTY
    if any(isinstance(value, dict | list) and name_in(value) is None for value in values):
        return Worth.STRUCTURE
    if last_word in ("url", "uri", "href") or _all_match(_ADDRESS, values):
        return Worth.ADDRESS
    if last_word in ("id", "ids", "gid", "uuid", "guid") or _all_match(_DIGEST, values):
        return Worth.KEY
    if name.lower() in ("number", "key"):
        return Worth.NUMBER
    if last_word in ("state", "status", "stage"):
        return Worth.STATE
    if values == [0] * len(values) or (len(sample) > 2 and values == values[:1] * len(sample)):
        return Worth.SAME_THROUGHOUT
    if last_word == "name":
        return Worth.OTHER_NAME
    if isinstance(values[0], dict | list):
        return Worth.RELATED
    if last_word in ("body", "description", "content", "notes"):
        return Worth.PROSE
    if isinstance(values[0], bool):
        return Worth.FLAG
    if _all_match(_MOMENT, values) or date_in(name, values[0]):
        return Worth.MOMENT
    texts = [value for value in values if isinstance(value, str)]
    return Worth.PROSE if sum(map(len, texts)) > _PROSE_LENGTH * len(values) else Worth.FACT


def _all_match(pattern: re.Pattern[str], values: Sequence[Json]) -> bool:
    return all(isinstance(value, str) and pattern.match(value[:2_000]) for value in values)


def shared_out(wanted: Sequence[int], uncut: Sequence[bool], line: int, gap: int) -> list[int]:
    """Give each column its width. A text is cut only where the line has no room for it.

    The longest texts give way first. Where even that cannot fit them all, the columns scroll.
    """

    def capped(most: int) -> list[int]:
        """The first column is the title, and gives way last."""
        limits = [max(most, min(_TITLE_WIDTH, line * 2 // 5)), *[most] * len(wanted)]
        return [
            w if whole else min(w, limit)
            for w, whole, limit in zip(wanted, uncut, limits, strict=False)
        ]

    room = line - gap * (len(wanted) - 1)
    limits = range(_NARROWEST, max([_NARROWEST, *wanted]) + 1)
    fitting = bisect_right(limits, room, key=lambda most: sum(capped(most)))
    return capped(limits[fitting - 1] if fitting else _USUAL)
