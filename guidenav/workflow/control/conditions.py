"""The text of a condition: its placeholders, the usual forms, and the query that tests it.

A `{2.name}` is never put into the SQL. The values go into a table of their own, with a row for each
call, and the condition becomes the WHERE of a query over it. So a value stays a value, it is typed
by the engine as any column is, and the calls of a loop are tested all at once.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from guidenav.model.text import shortened
from guidenav.model.tools import Tool, writes
from guidenav.workflow.combining import names_by_id
from guidenav.workflow.dataflow import input_at
from guidenav.workflow.steps import Condition, Ref, Step, Workflow, reads_input_of

PLACEHOLDER = re.compile(r"\{(\d{1,3}\.[^{}]+)\}")
CALLS = "s0"
"""This is the table of the values. No step has the number 0."""
PLACE = "v0"
"""This column of it numbers the calls. The values are `v1`, `v2` and so on."""
HEAD = f"SELECT {CALLS}.{PLACE} FROM {CALLS} WHERE (\n"
"""The condition starts a line of its own, so that a message's column holds for what was typed."""
MAX_WAIT_SECONDS = 6 * 3600
"""This is as long as a hosted CI job may take, and less than the time between two nightly runs."""
NEVER_ALLOWED = (401, 407, 408, 429)
"""These say that the request was not looked at, and so nothing of how things stand."""

_TABLE = re.compile(r"\b(?:FROM|JOIN)\s+(s\d+)\b", re.I)
_NUMBERED = re.compile(rf"'[^']*'|{PLACEHOLDER.pattern}|\b[sS]\d+\b")
_FURTHER = re.compile(r"""\s+AND\s+"?([\w.]+)"?\s*=\s*(\{[^{}]+\})""", re.I)
_PRESENCE = re.compile(
    r"(NOT\s+)?EXISTS\s*\(\s*SELECT\s+(?:1|\*)\s+FROM\s+(s\d+)"
    r"""(?:\s+WHERE\s+(?:\2\.)?"?([\w.]+)"?\s*=\s*(\{[^{}]+\}|'(?:[^']|'')*')"""
    rf"((?:{_FURTHER.pattern})*))?\s*\)",
    re.I,
)


class Presence(NamedTuple):
    """A condition that only asks whether a step has any rows, or one with a certain value."""

    table: str
    is_wanted: bool
    column: str = ""
    value: str = ""
    """This is as SQL has it: a placeholder, or a text in its quotes."""
    further: tuple[tuple[str, str], ...] = ()
    """These are the other columns that the same row must match, each with its placeholder."""

    @property
    def compared(self) -> dict[str, str]:
        """Maps each column that a row must match to its value."""
        return {self.column: self.value, **dict(self.further)} if self.column else {}

    @property
    def text(self) -> str:
        where = f' WHERE "{self.column}" = {self.value}' if self.column else ""
        where += "".join(f' AND "{column}" = {value}' for column, value in self.further)
        return f"{'NOT ' * (not self.is_wanted)}EXISTS (SELECT 1 FROM {self.table}{where})"


def presence_in(condition: Condition) -> Presence | None:
    found = _PRESENCE.fullmatch(condition.text.strip())
    if not (found and found[2].lower() in condition.tables):
        return None
    further = tuple(_FURTHER.findall(found[5] or ""))
    return Presence(found[2].lower(), not found[1], found[3] or "", found[4] or "", further)


def own_name_sought(condition: Condition, step: Step) -> str:
    """Names the step's own input, where the condition is that no row has that value yet."""
    return next(iter(own_names_sought(condition, step)), "")


def own_names_sought(condition: Condition, step: Step) -> list[str]:
    """Names all such inputs, for a record that is known by several values together."""
    if not (found := presence_in(condition)) or found.is_wanted:
        return []
    values = (found.value, *(value for _, value in found.further))
    sought = [condition.uses.get(value.strip("{}")) for value in values]
    own = [s for s in sought if reads_input_of(s, step.id)]
    return [input_at(ref, step) for ref in own] if own == sought else []


def as_numbered(condition: Condition, workflow: Workflow) -> str:
    """Returns the text with its steps numbered as the plan has them now."""
    names = names_by_id(workflow)

    def renumbered(found: re.Match[str]) -> str:
        used = condition.uses.get(found[1] or found[0].lower())
        if not (isinstance(used, Ref) and used.step in names):
            return found[0]
        name = names[used.step]
        return f"{{{name[1:]}.{found[1].partition('.')[2]}}}" if found[1] else name

    return _NUMBERED.sub(renumbered, condition.text)


def placeholders(text: str) -> list[str]:
    """Names the text's values once each, as "2.name"."""
    return list(dict.fromkeys(PLACEHOLDER.findall(text)))


def value_columns(names: Sequence[str]) -> list[str]:
    return [f"v{number}" for number in range(1, len(names) + 1)]


def as_query(text: str) -> str:
    """Returns the query that gives the place of each call for which the condition holds."""
    names = placeholders(text)
    columns = dict(zip(names, value_columns(names), strict=True))
    bound = PLACEHOLDER.sub(lambda found: f"{CALLS}.{columns[found[1]]}".ljust(len(found[0])), text)
    return f"{HEAD}{bound}\n)"


def in_words(condition: Condition, workflow: Workflow) -> str:
    """Says a usual condition as a clause that can follow "if", and any other as it was written."""
    found = presence_in(condition)
    if found is None:
        return shortened(as_numbered(condition, workflow), 200)
    source = f'"{workflow.step(condition.tables[found.table]).label}"'
    if not found.column:
        return f"{source} gives {'anything' if found.is_wanted else 'nothing'}"
    which = f"that {found.column}" if found.value[0] == "{" else f"the {found.column} {found.value}"
    which += "".join(f" and that {column}" for column, _ in found.further)
    return f"{source} has {'one' if found.is_wanted else 'none'} with {which}"


def marks_of(step: Step) -> tuple[str, ...]:
    """Returns the words with which a plan marks a step that does not simply run once."""
    marks = {
        "only if": step.when,
        "waits": step.until,
        f"allows {', '.join(map(str, step.allow))}": step.allow,
    }
    return tuple(mark for mark, applies in marks.items() if applies)


def control_problems(step: Step, tool: Tool, workflow: Workflow) -> Iterator[str]:
    """Yields what is wrong with the step's conditions, allowed statuses, wait and loops."""
    for condition in step.conditions:
        tables = (name.lower() for name in _TABLE.findall(condition.text))
        for name in sorted({*tables, *placeholders(condition.text)} - condition.uses.keys()):
            yield f"its condition reads {name}, which is of no step."
    if step.allow and not tool.call.has_statuses:
        yield "its source answers with no status that could be allowed."
    for status in (s for s in step.allow if not 400 <= s < 500 or s in NEVER_ALLOWED):
        yield f'{status} cannot mean "already so". Allow a refusal such as 404, 409 or 422.'
    if step.until and (writes(step.effect) or step.effect == "pure" or step.role == "skill"):
        yield "only a read from a source can be made again until something holds."
    if step.until and not 0 < step.wait_seconds <= MAX_WAIT_SECONDS:
        yield f"a wait lasts from 1 second to {MAX_WAIT_SECONDS // 3600} hours."
    loops = workflow.loops(step) if step.each or not step.around else [*step.around] * 2
    for place, loop in enumerate(loops):
        outer = loops[place + 1 :]
        if loop in outer or not {*workflow.loops(workflow.step(loop.step))} <= {*outer}:
            yield "its loops do not nest."
            break
