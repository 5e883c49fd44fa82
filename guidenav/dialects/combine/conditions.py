"""Checks a condition as it is typed. It is checked as the query that will test it."""

import re
from collections.abc import Mapping

from guidenav.dialects.combine.dialect import CombineDialect
from guidenav.dialects.combine.tables import table_names
from guidenav.dialects.diagnostics import too_long
from guidenav.dialects.sql.tokens import code_tokens
from guidenav.model.data import replace
from guidenav.model.errors import UsageError
from guidenav.model.paths import ROOT
from guidenav.model.queries import Completion, Diagnostic, first_error
from guidenav.model.text import shortened
from guidenav.model.types import Field, Shape
from guidenav.workflow.control.conditions import (
    CALLS,
    HEAD,
    PLACE,
    PLACEHOLDER,
    as_query,
    placeholders,
    value_columns,
)
from guidenav.workflow.shaping.testable import why_no_choice

_TEXT = r"'(?:[^']|'')*'"
_VALUE = r"""\{\d+\.[^{}]+\}|(?:s\d+\.)?(?:"[^"]+"|\w+)"""
_EQUALS = r"\s*(?:==?|!=|<>|IS(?:\s+NOT)?|(?:NOT\s+)?IN)\s*"
_TEXTS = rf"{_TEXT}|\(\s*{_TEXT}(?:\s*,\s*{_TEXT})*\s*\)"
_COMPARISON = re.compile(
    r"(?:^|\(|\b(?:AND|OR|NOT|WHERE|WHEN|ON)\b)\s*"
    rf"(?:({_VALUE}){_EQUALS}({_TEXTS})|({_TEXT}){_EQUALS}({_VALUE}))"
    rf"(?=\s*(?:$|\)|(?:AND|OR|THEN|LIMIT)\b))|{_TEXT}",
    re.I,
)
"""It finds a bare value that is compared with bare texts, and passes over any other text."""


def tables_tested(text: str) -> list[str]:
    return [name for name in table_names(as_query(text)) if name != CALLS]


def check_condition(text: str, shapes: Mapping[str, Shape]) -> None:
    """Raises at its first error."""
    for refusal in too_long(text):
        raise UsageError(refusal.code, refusal.message)
    _require_one_expression(text)
    columns = tuple(map(Field, [PLACE, *value_columns(placeholders(text))]))
    dialect = CombineDialect({**shapes, CALLS: Shape(items=ROOT, columns=columns)})
    if found := first_error(dialect.check(as_query(text))):
        raise _refusal(text, found)


def check_choices(text: str, shapes: Mapping[str, Shape]) -> None:
    """Raises where a column is compared with a text that is none of its declared choices."""
    for found in _COMPARISON.finditer(text):
        value, texts = found[1] or found[4], found[2] or found[3]
        columns = _columns_meant(value, text, shapes) if value else []
        for quoted in re.findall(_TEXT, texts) if columns else ():
            wanted = quoted[1:-1].replace("''", "'")
            whys = [why_no_choice(column, wanted, heeds_case=True) for column in columns]
            if all(whys):
                advice = "For a value that is not declared, use LIKE."
                raise UsageError("bad_condition", f"{whys[0]} {advice}")


def _columns_meant(value: str, text: str, shapes: Mapping[str, Shape]) -> list[Field]:
    """A name with no table before it may be of any table that the condition reads."""
    placed = re.fullmatch(r"[{sS](\d+)\.(.+?)\}?", value)
    tables, name = ([f"s{placed[1]}"], placed[2]) if placed else (tables_tested(text), value)
    columns = (column for table in tables if table in shapes for column in shapes[table].columns)
    return [column for column in columns if column.name.lower() == name.strip('"').lower()]


def complete_condition(text: str, shapes: Mapping[str, Shape]) -> list[Completion]:
    """Completes a name that has been begun in a SELECT. Outside one, no name is in scope."""
    if not (text[-1:].isalnum() and tables_tested(f"{text})")):
        return []
    found = CombineDialect(shapes).complete(as_query(f"{text})"), len(HEAD) + len(text))
    return [replace(each, start=each.start - len(HEAD)) for each in found]


def _require_one_expression(text: str) -> None:
    depth = 0
    for token in code_tokens(text, "sqlite"):
        if token.text[0] in "'\"" and (inside := PLACEHOLDER.search(token.text)):
            way = f"Write it bare, or join it on: '%' || {inside[0]} || '%'"
            raise UsageError("bad_condition", f"{inside[0]} is a value, and takes no quotes. {way}")
        if (depth := depth + (token.text == "(") - (token.text == ")")) < 0:
            raise UsageError("bad_condition", "A bracket is closed that was never opened.")


def _refusal(text: str, found: Diagnostic) -> UsageError:
    """Says where in the condition the fault is, and nothing of the query around it."""
    rest = text[max(0, found.start - len(HEAD)) :]
    if found.code == "unknown_column" and not tables_tested(text):
        bare = rest[: found.end - found.start]
        way = f"Write {{N.{bare}}}, or ask in a SELECT from sN."
        return UsageError(found.code, f'"{bare}" is of no step. {way}')
    if not rest.strip():
        return UsageError("unfinished", "The condition is not complete.")
    return UsageError(found.code, f'At "{shortened(rest, 30)}": {found.message}')
