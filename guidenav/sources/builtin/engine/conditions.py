"""Drafts a filter's test as a SQL condition on one column, read as the test needs it."""

import re
from collections.abc import Callable, Sequence
from datetime import datetime, tzinfo
from typing import NamedTuple

from guidenav.language.periods import parse_period
from guidenav.language.values import is_moment, resolve
from guidenav.model.data import Json, replace
from guidenav.model.errors import CallError, UsageError
from guidenav.model.numbers import Number
from guidenav.model.results import text_of
from guidenav.model.types import Field
from guidenav.sources.builtin.engine import columns
from guidenav.sources.builtin.engine.columns import TypedColumn, as_number, is_local, unreadable
from guidenav.sources.builtin.engine.moments import span_of_days, stored_moment
from guidenav.workflow.shaping.calls import EDGE_OPERATORS, ORDER_OPERATORS
from guidenav.workflow.shaping.testable import TRUTHS, no_such_cell, why_untestable

_DATE_ORDERS = {"before": "<", "after": ">"}
_TRUTHS = {"true": 1, "false": 0}
"""SQLite has no booleans, so "true" must find a 1 as well."""
_EARLIEST_UNIX_TIME = 10**8
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.I)
_CENTS = re.compile(r"-?\d+\.\d{2,}")


class CellTest(NamedTuple):
    """A test of the column `cell`, with a `?` for each of its values."""

    column: TypedColumn
    sql: str
    values: Sequence[Json]


def condition(
    field: Field, cells: Sequence[Json], how: str, wanted: str, zone: tzinfo, *, match_case: bool
) -> CellTest:
    """No cell is empty, and for a test of text none is a list or an object."""
    field = _as_held(field, cells, zone)
    if why := why_untestable(field, how, wanted) or _why_no_uuid(field, cells, how, wanted):
        raise UsageError("bad_value", why)
    if field.kind == "boolean" and wanted.casefold() in TRUTHS:
        wanted = text_of(TRUTHS[wanted.casefold()])
    if how in ("is", "contains", *EDGE_OPERATORS):
        words = columns.as_words(field, cells, match_case=match_case)
        text = wanted if match_case else wanted.casefold()
        if how == "is":
            return _equality(field, CellTest(words, "cell = ?", [text]), wanted, zone)
        if how == "contains":
            return CellTest(words, "instr(cell, ?)", [text])
        start = 1 if how == "starts with" else -len(text)
        return CellTest(words, "substr(cell, ?, ?) = ?", [start, len(text), text])
    if field.kind in ("integer", "number") and not _may_be_unix_times(cells):
        how = _DATE_ORDERS.get(how, how).replace("during", "=")  # "the year before 1975"
        if as_number(wanted) is None:
            raise UsageError("bad_value", no_such_cell(field.name, "numbers", wanted))
    if how in (*ORDER_OPERATORS, "=") and (number := as_number(wanted)) is not None:
        return CellTest(columns.as_numbers(field, cells), f"cell {how} ?", [number])
    if not (span := _span(wanted, zone)):
        kinds = "a number, a date or a period" if how in ORDER_OPERATORS else "a date or a period"
        raise UsageError("bad_value", f'"{how}" needs {kinds}, and "{wanted}" is none.')
    column = columns.as_moments(field, cells, zone)
    if how == "during":
        return CellTest(column, "cell BETWEEN ? AND ?", span)
    how = _DATE_ORDERS.get(how, how)
    return CellTest(column, f"cell {how} ?", [span[0] if how in ("<", ">=") else span[1]])


def _may_be_unix_times(cells: Sequence[Json]) -> bool:
    """A time is 0 where there is none, and otherwise has nine digits at least."""
    numbers = [number for number in map(as_number, cells) if number]
    return not numbers or max(numbers) >= _EARLIEST_UNIX_TIME


def _as_held(field: Field, cells: Sequence[Json], zone: tzinfo) -> Field:
    """Gives the column the kind that its cells bear out. Text that looks like numbers is text."""
    if not cells or field.kind == "object":
        return field
    if all(type(cell) is bool for cell in cells):
        return replace(field, kind="boolean")
    if field.kind in ("date", "datetime"):
        is_so = all(stored_moment(cell, zone) for cell in cells)
    elif field.kind == "boolean":
        is_so = all(text_of(cell).casefold() in (*_TRUTHS, "0", "1") for cell in cells)
    elif all(isinstance(cell, Number) for cell in cells):
        return field if field.kind == "integer" else replace(field, kind="number")
    else:
        is_so = field.kind == "string" or all(as_number(cell) is not None for cell in cells)
    return field if is_so else replace(field, kind="string")


def _why_no_uuid(field: Field, cells: Sequence[Json], how: str, wanted: str) -> str:
    is_odd = how == "is" and cells and not _UUID.fullmatch(wanted)
    if is_odd and all(type(cell) is str and _UUID.fullmatch(cell) for cell in cells):
        advice = " To find a record by its name, say lookup value=NAME." * bool(field.key)
        return no_such_cell(field.name, "UUIDs", wanted) + advice
    return ""


def _equality(field: Field, as_text: CellTest, wanted: str, zone: tzinfo) -> CellTest:
    """A cell that is plainly something else, such as "n/a" among numbers, is not equal."""
    cells = as_text.column.given
    column, number = columns.typed(field, cells, zone), as_number(wanted)
    true_type = column.type
    if (truth := _TRUTHS.get(wanted.casefold())) is not None:
        return as_text._replace(sql="cell IN (?, ?)", values=[*as_text.values, str(truth)])
    if number is not None and true_type not in ("date", "moment"):
        readable = _only(as_number, field, cells, true_type, columns.A_NUMBER)
        if column.is_spelled and not _is_whole_amount(readable, number):
            _require_own_spelling(column, wanted, number)
            return as_text
        return CellTest(columns.as_numbers(field, readable), "cell = ?", [number])
    has_dates = true_type in ("date", "moment", "unclear")
    if (has_dates or stored_moment(wanted, zone)) and (span := _span(wanted, zone)):
        readable = _only(lambda c: stored_moment(c, zone), field, cells, true_type, columns.A_DATE)
        return CellTest(columns.as_moments(field, readable, zone), "cell BETWEEN ? AND ?", span)
    if is_local(wanted) and true_type in ("number", "digits", "date", "moment"):
        raise UsageError("bad_value", f'"{wanted}" must be {columns.PLAINLY}.')
    return as_text


def _only(
    read: Callable[[Json], Json], field: Field, cells: Sequence[Json], true_type: str, wanted: str
) -> list[Json]:
    """Blanks the cells that cannot be read, but refuses one that may be the value all the same."""
    if true_type == "unclear" and (local := next(filter(is_local, cells), None)):
        raise unreadable(field.name, local, wanted)
    return [None if read(cell) is None else cell for cell in cells]


def _is_whole_amount(cells: Sequence[Json], number: Number) -> bool:
    """Among amounts that all have cents, 100 can only mean "100.00"."""
    amounts = [cell.strip() for cell in cells if cell is not None]
    places = {len(amount.partition(".")[2]) for amount in amounts}
    return number == int(number) and len(places) == 1 and all(map(_CENTS.fullmatch, amounts))


def _require_own_spelling(column: TypedColumn, wanted: str, number: Number) -> None:
    """Text is equal by its spelling. Where it may all be amounts, a near miss is not left unsaid.

    "10.50" is the price 10.5, but "1.10" is not the version 1.1, and nothing tells them apart.
    """
    written = {text for text in column.spellings.get(number, ()) if as_number(text) is not None}
    if column.type == "number" and written and wanted not in written:
        held = f'The column "{column.name}" holds the text "{min(written)}" and no "{wanted}".'
        raise CallError("bad_value", f"{held} If that is meant, write it the same way.")


def _span(wanted: str, zone: tzinfo) -> tuple[str, str] | None:
    """Gives the first and the last moment of a time, a day or a period."""
    wanted = (
        text_of(resolve("datetime", wanted, datetime.now(zone))) if is_moment(wanted) else wanted
    )
    if ":" in wanted and (moment := stored_moment(wanted, zone)):
        return moment, moment
    days = parse_period(wanted, datetime.now(zone).date())
    return span_of_days(*days, zone) if days else None
