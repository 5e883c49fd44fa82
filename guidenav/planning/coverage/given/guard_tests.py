"""Reads a step's `when` or `until` as the tests of the filters that would keep the same records.

Only plain comparisons joined by AND are read, and only those that SQL and a filter agree on. SQL's
`<>` also drops the records that have no value, and its `IS NULL` misses an empty text or list.
"""

import re

from guidenav.model.mesh import Mesh
from guidenav.model.tools import writes
from guidenav.model.types import Field
from guidenav.planning.coverage.given.settings import Setting, column_test
from guidenav.workflow.control.conditions import PLACEHOLDER
from guidenav.workflow.shaping.calls import EMPTY, FILTER
from guidenav.workflow.steps import Condition, Ref, Step, Workflow

_AND = re.compile(r"\s+AND\s+(?=(?:[^']*'[^']*')*[^']*$)", re.I)
_TEST = re.compile(
    rf"(NOT\s+)?{PLACEHOLDER.pattern}\s*(IS\s+NOT|IS|LIKE|<>|!=|[<>]=?|==?|)\s*(.*)", re.I | re.S
)
_LITERAL = re.compile(r"'([^']*)'|(-?\d+(?:\.\d+)?)")
_DAYS_AGO = re.compile(r"date(?:time)?\(\s*'now'\s*,\s*'-(\d+ \w+)'\s*\)", re.I)
_TRUTHS = {"true": True, "1": True, "false": False, "0": False}
_PATTERNS = {"%([^%_]+)%": "contains", "([^%_]+)%": "starts with", "%([^%_]+)": "ends with"}
_LONGEST = 500
"""No longer condition is read, since splitting it takes time by the square of its length."""


def tests_in(condition: Condition, workflow: Workflow) -> tuple[Step, list[Setting]] | None:
    """Give the one step whose record the condition tests, and the tests, if it is no more."""
    text = condition.text.strip()
    uses = condition.uses.values()
    used = {ref.step if isinstance(ref, Ref) and ref.side == "output" else "" for ref in uses}
    if len(used) != 1 or "" in used or len(text) > _LONGEST:
        return None
    source, tests = workflow.step(*used), []
    columns = {column.name: column for column in source.output.columns if not column.many}
    for part in map(_TEST.fullmatch, _AND.split(text)):
        column = columns.get(part[2].partition(".")[2]) if part else None
        if not (part and column):
            return None
        sign = " ".join(part[3].upper().split())
        if not (test := _as_filter(column, bool(part[1]), sign, part[4])):
            return None
        tests.append(column_test(source.output, column.name, *test))
    return source, tests


def tests_of_target(
    condition: Condition, step: Step, workflow: Workflow, mesh: Mesh
) -> tuple[Step, list[Setting]] | None:
    """Give the tests of a write's `when`, where they are of the record that it is made for."""
    found = tests_in(condition, workflow) if writes(step.effect) and FILTER in mesh.tools else None
    if not (found and (subject := found[0].output.subject()) and found[0].tool in mesh.tools):
        return None
    if found[0].id == step.id:
        return None
    keys = (f for f in mesh.tool(step.tool).inputs if f.type == subject.type and f.required)
    given = [step.args.get(field.name) for field in keys]
    is_taken = all(isinstance(key, Ref) and key.step == found[0].id for key in given)
    is_looped = step.each is not None and step.each.step == found[0].id
    return found if is_taken and (given or is_looped) else None


def _as_filter(column: Field, is_denied: bool, sign: str, operand: str) -> tuple[str, str] | None:
    """Give a filter's operator and value for one comparison."""
    if column.kind == "boolean" and (not (sign or operand) or sign in ("=", "==", "IS")):
        truth = _TRUTHS.get(operand.lower() or "true")
        return None if truth is None else ("is", str(truth != is_denied).lower())
    if is_denied:
        return None
    if operand.upper() == "NULL":
        may_be_blank = column.kind == "string" and "." not in column.name and not column.key
        return (sign.lower(), EMPTY) if sign.startswith("IS") and not may_be_blank else None
    if age := _DAYS_AGO.fullmatch(operand):
        side = {"<": "before", ">": "after"}.get(sign[:1]) if sign != "<>" else None
        return (side, f"{age[1]} ago") if side else None
    literal = _LITERAL.fullmatch(operand)
    if not (literal and sign and (value := literal[1] or literal[2])) or value.lower() == EMPTY:
        return None
    if sign == "LIKE":
        shapes = ((how, re.fullmatch(pattern, value)) for pattern, how in _PATTERNS.items())
        return next(((how, found[1]) for how, found in shapes if found), None)
    if sign in ("<>", "!="):
        is_always_set = column.choices or column.name in ("state", "status", "name", "title")
        return ("is not", value) if is_always_set else None
    return {"=": "is", "==": "is"}.get(sign, sign.lower()), value
