"""What SOQL needs and SQLite lacks."""

import re
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import date, datetime
from functools import lru_cache, partial
from typing import Any

import msgspec

from guidenav.dialects.soql.dates import DATE_FUNCTIONS, Calendar, instant
from guidenav.model.data import Json
from guidenav.model.errors import CallError
from guidenav.model.numbers import Number, exact
from guidenav.sources.builtin.engine.numbers import ExactNumbers, ExactSum, is_long

_CHECK_CHARACTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ012345"
_TRUTH = {"true": 1, "1": 1, "yes": 1, "false": 0, "0": 0, "no": 0}
_WHOLE = re.compile(r"([-+]?\d{1,18})(\.0*)?")
_EXAMPLES = {
    "boolean": "true or false",
    "date": "a date such as 2025-04-01",
    "datetime": "a datetime such as 2025-04-01T09:00:00Z",
}


@contextmanager
def registered(connection: sqlite3.Connection, calendar: Calendar) -> Iterator[None]:
    faults: list[str] = []  # SQLite reports only that a function failed

    def read(value: Json, kind: str) -> Json:
        try:
            return parsed(str(value), kind)
        except ValueError:
            faults.append(f'The rows hold "{str(value)[:40]}" where {expected(kind)} should be.')
            raise

    def date_part(value: str, name: str, local: int) -> int | str:
        at = datetime.fromisoformat(value if value[10:] else read(value, "date"))
        return DATE_FUNCTIONS[name](at.astimezone(calendar.zone) if local else at, calendar)

    functions: dict[str, Callable[..., Json]] = {
        "fold": fold,
        "parsed": read,
        "date_part": date_part,
        "picklist_rank": _rank,
        "includes": _includes,
    }
    for name, function in functions.items():
        connection.create_function(f"soql_{name}", -1, _passing_null(function), deterministic=True)
    for name in ("sum", "avg"):
        aggregate: Any = partial(ExactSum, name, _FloatNumbers())
        connection.create_aggregate(f"soql_{name}", 1, aggregate)
    try:
        yield
    except CallError:
        if faults:
            raise CallError("bad_value", faults[0]) from None
        raise


class _FloatNumbers(ExactNumbers):
    """Sums are made in decimal, as Salesforce makes them. A long outcome is the nearest float."""

    def stored(self, number: Number) -> int | float:
        return float(number) if is_long(number) else super().stored(number)


def parsed(text: str, kind: str) -> Json:
    """The text as SQLite compares a value of that kind. Raises `ValueError`."""
    if kind in ("string", "object"):
        return text
    if not (text := text.strip()):
        return None
    with suppress(KeyError, OverflowError):
        match kind:
            case "boolean":
                return _TRUTH[text.lower()]
            case "date":
                return date.fromisoformat(text).isoformat()
            case "datetime":
                return instant(datetime.fromisoformat(text))
            case _ if whole := _WHOLE.fullmatch(text):
                return int(whole[1])
            case _ if isinstance(number := exact(text), float):
                return number
    raise ValueError(text)


def expected(kind: str) -> str:
    return _EXAMPLES.get(kind, "a number such as 1200.50, of up to 15 digits")


def _passing_null(function: Callable[..., Json]) -> Callable[..., Json]:
    return lambda *values: None if None in values else function(*values)


def fold(text: object) -> str:
    """Folds text to upper case, which is the order that Salesforce sorts in."""
    return str(text).casefold().upper()


@lru_cache(maxsize=4096)
def _rank(value: str, choices: str) -> str:
    """Sorts in the picklist's order, and values outside the list last."""
    order = [fold(choice) for choice in msgspec.json.decode(choices)]
    key = fold(value)
    return f"{order.index(key) if key in order else len(order):06}{key}"


def _includes(value: str, wanted: str) -> bool:
    return _selected(wanted) <= _selected(value)


def _selected(text: str) -> set[str]:
    return {fold(part.strip()) for part in text.split(";")}


def id_forms(record_id: str) -> list[str]:
    """An id in its 15- and 18-character forms. The last three characters encode the case."""
    short, check = record_id[:15], record_id[15:].upper()
    if len(check) == 3 and set(check) <= set(_CHECK_CHARACTERS):
        bits = [_CHECK_CHARACTERS.index(mark) >> n & 1 for mark in check for n in range(5)]
        short = "".join(c.upper() if up else c.lower() for c, up in zip(short, bits, strict=True))
    chunks = (short[start : start + 5] for start in (0, 5, 10))
    marks = (sum(c.isupper() << n for n, c in enumerate(chunk)) for chunk in chunks)
    suffix = "".join(_CHECK_CHARACTERS[mark] for mark in marks)
    return [record_id, short, short + suffix] if check in ("", suffix) else [record_id]
