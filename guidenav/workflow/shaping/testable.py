"""Whether a filter's value can be of its column's type.

One that cannot, such as a name among ids, equals no cell. `is` would then keep nothing and `is not`
everything, and both would pass for answers.
"""

import re
from collections.abc import Mapping
from datetime import date

from guidenav.language.periods import parse_period
from guidenav.model.data import Json, replace
from guidenav.model.errors import did_you_mean
from guidenav.model.results import text_of
from guidenav.model.text import listed, shortened
from guidenav.model.types import Field, Shape
from guidenav.workflow.shaping.calls import (
    AMONG,
    EDGE_OPERATORS,
    EMPTY,
    TEXT_OPERATORS,
    equalities_in,
)
from guidenav.workflow.shaping.shapes import column_at

EQUALITIES = ("is", "is not")
TRUTHS = {"true": True, "yes": True, "false": False, "no": False}
_NUMBER = re.compile(r"[-+]?(?:\d+|\d*\.\d+)(?:e[-+]?\d+)?")
_PART_OF_A_NUMBER = re.compile(r"[-+.\de]*\d[-+.\de]*|[-.]")
_DAY = re.compile(r"\d{4}-\d\d-\d\d|\d{9,}$")
"""A moment starts with its day, or is a Unix time."""


def why_untestable(column: Field, how: str, value: Json) -> str:
    """Says why no cell of the column could pass the test, or gives "" where one could."""
    text, is_equality = text_of(value).strip().casefold(), how in EQUALITIES
    if not text or how not in TEXT_OPERATORS + EDGE_OPERATORS or (is_equality and text == EMPTY):
        return ""
    if column.forms:
        return ""
    if column.kind in ("integer", "number"):
        fits = bool((_NUMBER if is_equality else _PART_OF_A_NUMBER).fullmatch(text))
        fits |= text in ("true", "false") and is_equality and not column.key  # flags in SQLite
        held = "ids" if column.key else "numbers, written like 1234.5"
    elif column.kind == "boolean" and is_equality:
        fits, held = text in (*TRUTHS, "0", "1"), "true or false"
    elif column.kind in ("date", "datetime") and is_equality:
        fits = bool(_DAY.match(text) or parse_period(text, date.today()))
        held = "dates, written like 2025-03-31"
    else:
        return ""
    return "" if fits else no_such_cell(column.name, held, value)


def why_no_choice(column: Field, value: Json, *, heeds_case: bool) -> str:
    """Says that a value is none of those that the column declares, and which one may be meant.

    It is for a value as it is typed. A declaration may be out of date, so no run goes by it.
    """
    text, choices = text_of(value), [text_of(choice) for choice in column.choices]
    alike = [choice for choice in choices if choice.casefold() == text.strip().casefold()]
    if column.kind != "string" or not (text and choices) or text in choices:
        return ""
    if alike and not heeds_case:
        return ""
    hint = f' Did you mean "{alike[0]}"?' if alike else did_you_mean(text, choices)
    return no_such_cell(column.name, shortened(listed(choices, "or"), 200), value) + hint


def why_no_filter(column: Field, how: str, value: Json) -> str:
    """Says what is wrong with a filter's value as it is typed."""
    if how in AMONG:
        plain, values = equalities_in(how, value)
        return next(filter(None, (why_no_filter(column, plain, each) for each in values)), "")
    why = why_untestable(column, how, value)
    if why or how not in EQUALITIES or text_of(value).strip().casefold() == EMPTY:
        return why
    why = why_no_choice(column, value, heeds_case=False)
    return why and f'{why} For a value that is not declared, use "contains".'


def no_such_cell(column: str, held: str, value: Json) -> str:
    return (
        f'"{shortened(text_of(value), 40)}" cannot be in the column "{column}", which holds {held}.'
    )


def tested_column(rows: Shape, settings: Mapping[str, Json]) -> Field | None:
    """Finds the column that a filter tests. One that holds a record's only key has its type."""
    column = next((each for each in rows.columns if each.name == settings.get("column")), None)
    for product in rows.products if column and not column.key else ():
        for key, path in product.keys.items() if len(product.keys) == 1 else ():
            if column and product.items == rows.items and column_at(rows, path) == column:
                return replace(column, type=product.type, key=key)
    return column
