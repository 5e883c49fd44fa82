"""Finds a column's true type from its cells, whichever way their source wrote them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import tzinfo
from decimal import Decimal
from functools import cached_property
from typing import Literal

from guidenav.model.data import Json, is_empty
from guidenav.model.errors import CallError
from guidenav.model.numbers import Number, exact
from guidenav.model.results import text_of
from guidenav.model.types import Field
from guidenav.sources.builtin.engine.moments import DATE, stored_moment
from guidenav.sources.builtin.engine.numbers import is_long

TrueType = Literal["number", "digits", "date", "moment", "text", "unclear", "object", "empty"]
"""`digits` is text such as 1.1 and 1.10, which is equal by its spelling and ordered by its value.
An `unclear` column holds amounts or dates that are not plainly written, and has no order."""

_NUMBER = re.compile(r"\s*[-+]?(?:0|[1-9]\d{0,99}|(?=\.\d))((?:\.\d+)?(?:[eE][-+]\d\d?)?)\s*")
"""Digits with a leading zero, such as 007, are a code and no number."""
_READ_AS_A_NUMBER = re.compile(r"[-+]?(?:\d{1,99}\.?\d*|\.\d+)(?:[eE][-+]?\d\d?)?", re.ASCII)
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_CURRENCY = (
    "(?:[$€£¥₹₩₽₺]|[ACR]\\$|US\\$|(?-i:USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|SEK|NOK|DKK|PLN)|kr|zł)"
)
_LOCAL = re.compile(
    rf"""\s*(?: (?:\d\d?([/-])\d\d?\1\d\d(?:\d\d)? | \d\d?\.\d\d?\.\d{{4}} | \d{{4}}/\d\d?/\d\d?
          | \d\d?[\s-]{_MONTH}[\s-]\d{{2,4}} | {_MONTH}\s\d\d?,\s\d{{4}}) (?:,?\s\d\d?:.*)?
      | -?\d[\d.\s]*+,[\d,.]*\d | -?[1-9]\d{{0,2}}(?:[\s'’]\d{{3}})+(?:\.\d+)?
      | -?(?:−|{_CURRENCY})\s?-?\d[\d.,'’\s]* | -?\d[\d.,'’\s]*+(?:[-%]|{_CURRENCY})
      | \({_CURRENCY}?\d[\d.,]*\) )\s*""",
    re.X | re.I,
)
"""This matches a date or a number in some country's spelling, which would sort wrongly as text."""
_MARKED_THOUSANDS = re.compile(r"\s*-?[1-9]\d{0,2}(?:\.\d{3}){2,}\s*")
_DOLLARS = re.compile(r"-?\$\d{1,3}(?:,\d{3})*\.\d\d")
"""PostgreSQL writes `money` so in the C and US locales. The cents leave it only one reading."""
A_NUMBER = "a number such as 1234.5"
A_DATE = "a date such as 2025-03-31"
PLAINLY = "written like 1234.5 or 2025-03-31"
"""A refusal says one of these of what a cell should be."""
_SAMPLE = 500
"""Whether a column of text is mostly amounts or dates is judged by this many different cells."""
_EXACT_FLOATS = 2**53


@dataclass
class TypedColumn:
    """A column, with its cells as they were given and as they are compared."""

    name: str
    type: TrueType
    given: Sequence[Json]
    values: Sequence[Json]
    affinity: str = "TEXT"
    odd: Json = None
    """This is a cell that keeps the column from being numbers or dates."""
    is_spelled: bool = False
    """Its source wrote it as text and declared no numbers, so it may hold codes or versions."""

    def __post_init__(self) -> None:
        self.meant = self.values
        """The database puts stand-ins for long numbers into `values`, and leaves these."""

    @cached_property
    def is_stored_as_given(self) -> bool:
        """SQLite turns a boolean into a number, and a whole number into the column's kind."""
        kinds = {*map(type, self.given)} - {type(None)}
        own = {"TEXT": str, "NUMERIC": int, "REAL": float}.get(self.affinity)
        return self.values is self.given and kinds <= {own}

    @cached_property
    def originals(self) -> dict[Json, Json]:
        """Maps a value to the first cell that had it."""
        return dict(zip(reversed(self.values), reversed(self.given), strict=True)) | {None: None}

    @cached_property
    def spellings(self) -> dict[Number, set[str]]:
        """Maps each number that SQLite would read in a text to the ways in which it is written."""
        found: dict[Number, set[str]] = {}
        for text in {cell.strip() for cell in self.given if type(cell) is str}:
            if (number := number_in(text)) is not None:
                found.setdefault(number, set()).add(text)
        return found

    def refusal(self, wanted: str) -> CallError:
        return unreadable(self.name, self.odd, wanted)


def typed(field: Field, cells: Sequence[Json], zone: tzinfo) -> TypedColumn:
    column = _by_cells(field, cells, zone)
    is_text = {*map(type, cells)} - {type(None)} == {str}
    column.is_spelled = is_text and not declares_numbers(field)
    return column


def declares_numbers(field: Field) -> bool:
    return field.kind in ("integer", "number")


def _by_cells(field: Field, cells: Sequence[Json], zone: tzinfo) -> TypedColumn:
    name, kinds = field.name, {*map(type, cells)} - {type(None)}
    if kinds & {dict, list}:
        written = [None if cell is None else text_of(cell) for cell in cells]
        return TypedColumn(name, "object", cells, written, odd={})
    if not kinds or (kinds == {str} and not any(cells)):
        return TypedColumn(name, "empty", cells, cells, "")
    if str not in kinds:
        return _numbers(field, cells, cells, kinds)
    different = [cell for cell in dict.fromkeys(cells) if not is_empty(cell)]
    if numbers := _each_read(different, as_number):
        spelled = {cell.strip(): n for cell, n in numbers.items() if type(cell) is str}
        if declares_numbers(field) or len({*spelled.values()}) == len(spelled):
            values = [*map(numbers.get, cells)]
            return _numbers(field, cells, values, {*map(type, numbers.values())})
        return TypedColumn(name, "digits", cells, [text_of(cell).strip() or None for cell in cells])
    if kinds == {str} and all(map(DATE.fullmatch, different)):
        return TypedColumn(name, "date", cells, [cell or None for cell in cells], odd=different[0])
    if kinds == {str} and (moments := _each_read(different, lambda c: stored_moment(c, zone))):
        return TypedColumn(name, "moment", cells, [*map(moments.get, cells)], odd=different[0])
    texts = cells if kinds == {str} else [None if c is None else text_of(c) for c in cells]
    return TypedColumn(
        name, "unclear" if _is_unclear(different) else "text", cells, texts, odd=_odd(different)
    )


def as_numbers(
    field: Field, cells: Sequence[Json], *, whole_stay_whole: bool = False
) -> TypedColumn:
    """Reads a column that must hold numbers, and refuses the first cell that is none."""
    values = _all_read(field, cells, _as_amount, A_NUMBER)
    if whole_stay_whole:
        return TypedColumn(field.name, "number", cells, values, "")
    return _numbers(field, cells, values, {*map(type, values)})


def as_moments(field: Field, cells: Sequence[Json], zone: tzinfo) -> TypedColumn:
    """Reads a column that must hold dates, timestamps or Unix times."""
    values = _all_read(field, cells, lambda cell: stored_moment(cell, zone), A_DATE)
    return TypedColumn(field.name, "moment", cells, values)


def as_words(field: Field, cells: Sequence[Json], *, match_case: bool = False) -> TypedColumn:
    """Reads a column as words, which unless `match_case` are the same in any case."""
    texts = (text_of(cell).strip() for cell in cells)
    words = [(text if match_case else text.casefold()) or None for text in texts]
    return TypedColumn(field.name, "text", cells, words)


def in_order(field: Field, cells: Sequence[Json], zone: tzinfo) -> TypedColumn:
    """Reads a column so that it can be sorted. Among words, those that are numbers come first."""
    cells = [None if is_empty(cell) else cell for cell in cells]
    column = typed(field, cells, zone)
    if column.type == "digits":
        return as_numbers(field, cells)
    if column.type == "unclear":
        if all(cell is None or stored_moment(cell, zone) for cell in cells):
            return as_moments(field, cells, zone)
        if all(cell is None or _as_amount(cell) is not None for cell in cells):
            return as_numbers(field, cells)
        raise column.refusal(PLAINLY)
    if column.type not in ("text", "object"):
        return column
    numbers = (None if is_long(n := as_number(cell)) else n for cell in cells)
    words = zip(numbers, as_words(field, cells).values, strict=True)
    return TypedColumn(field.name, "text", cells, [w if n is None else n for n, w in words], "")


def as_number(value: Json) -> Number | None:
    if isinstance(value, str):
        found = _NUMBER.fullmatch(value)
        return (exact(value.strip()) if found[1] else int(value)) if found else None
    return value if isinstance(value, Number) else None


def number_in(text: str) -> Number | None:
    """Reads a number as SQLite would beside a column of numbers, where 007 is 7 and 1e3 is 1000."""
    if not _READ_AS_A_NUMBER.fullmatch(text):
        return None
    return int(text) if text.isdecimal() else exact(text)


def _as_amount(value: Json) -> Number | None:
    if isinstance(value, str) and _DOLLARS.fullmatch(value):
        return exact(value.replace("$", "").replace(",", ""))
    return as_number(value)


def is_local(value: Json) -> bool:
    """Tells whether a cell is an amount or a date in some country's spelling."""
    return isinstance(value, str) and bool(
        _LOCAL.fullmatch(value) or _MARKED_THOUSANDS.fullmatch(value)
    )


def unreadable(column: str, value: Json, wanted: str) -> CallError:
    # An object is not quoted: there may be a private field in it.
    held = "a list or an object" if isinstance(value, dict | list) else f'"{text_of(value)[:40]}"'
    return CallError("bad_value", f'The column "{column}" holds {held}, which is not {wanted}.')


def _numbers(
    field: Field, cells: Sequence[Json], values: Sequence[Json], kinds: set[type]
) -> TypedColumn:
    """Where a column may hold fractions, its whole numbers are of the same kind as they."""
    is_real = field.kind == "number" or bool(kinds & {float, Decimal})
    if int in kinds and is_real:
        is_real = all(abs(value) < _EXACT_FLOATS for value in values if type(value) is int)
    return TypedColumn(field.name, "number", cells, values, "REAL" if is_real else "NUMERIC")


def _each_read(cells: Sequence[Json], read: Callable[[Json], Json]) -> dict[Json, Json]:
    """Maps every cell to its reading, or gives nothing if one of them has none."""
    readings = {}
    for cell in cells:
        if (reading := read(cell)) is None:
            return {}
        readings[cell] = reading
    return readings


def _all_read(
    field: Field, cells: Sequence[Json], read: Callable[[Json], Json], wanted: str
) -> list[Json]:
    values = [*map(read, cells)]
    for cell, value in zip(cells, values, strict=True):
        if value is None and not is_empty(cell):
            raise unreadable(field.name, cell, wanted)
    return values


def _is_quantity(cell: Json) -> bool:
    return as_number(cell) is not None or is_local(cell) or bool(DATE.match(text_of(cell)))


def _is_unclear(different: Sequence[Json]) -> bool:
    """Codes of one length, such as postcodes, are text. So are names of which a few are numbers."""
    sample = different[:_SAMPLE]
    if all(
        type(cell) is str and cell.isdecimal() and len(cell) == len(sample[0]) for cell in sample
    ):
        return False
    return 2 * sum(map(_is_quantity, sample)) >= len(sample)


def _odd(different: Sequence[Json]) -> Json:
    unread = (c for c in different if as_number(c) is None and not DATE.match(text_of(c)))
    return next(unread, different[0])
