"""Tests a condition for the calls of a step, on the engine of `combine`."""

import re
from collections.abc import Sequence

from guidenav.model.data import Json
from guidenav.model.deadline import Deadline
from guidenav.model.errors import GuidenavError, RefusedError, did_you_mean
from guidenav.model.paths import ROOT
from guidenav.model.results import Reply, items_in, text_of
from guidenav.model.types import Field, Shape
from guidenav.running.context import PassContext
from guidenav.running.values.bindings import Bindings, Cursor, Later
from guidenav.sources.access.masking import HIDDEN
from guidenav.sources.base import Request
from guidenav.workflow.combining import TABLES
from guidenav.workflow.control.conditions import (
    CALLS,
    PLACE,
    as_query,
    placeholders,
    presence_in,
    value_columns,
)
from guidenav.workflow.shaping.calls import COMBINE
from guidenav.workflow.steps import Condition, Ref, Step


def verdicts(
    condition: Condition, step: Step, cursors: Sequence[Cursor], context: PassContext
) -> list[bool | None]:
    """Says for each cursor whether it holds, or None while that waits for a call not yet made.

    As in a WHERE, it does not hold where it is NULL. Calls that see the same tables share a query.
    """
    bindings = context.bindings
    workflow, names = bindings.workflow, placeholders(condition.text)
    sources = [workflow.step(step_id) for step_id in condition.tables.values()]
    loops = {loop for source in sources for loop in workflow.loops(source)}
    columns = [PLACE, *value_columns(names)]
    _require_fields(condition, step, bindings)
    groups: dict[tuple[int, ...], list[dict[str, Json]]] = {}
    for place, cursor in enumerate(cursors):
        values = [bindings.value(condition.uses[name], cursor) for name in names]
        if any(isinstance(value.raw, Later) for value in values):
            continue
        if any(raw != shown and HIDDEN in text_of(shown) for raw, shown in values):
            message = f'The condition of "{step.label}" reads a hidden value, which none may test.'
            raise RefusedError("hidden_value", message)
        row = dict(zip(columns, [place, *(value.shown for value in values)], strict=True))
        seen = tuple(entry.place for loop, entry in cursor.items() if loop in loops)
        groups.setdefault(seen, []).append(row)
    found: list[bool | None] = [None] * len(cursors)
    shape = Shape(items=ROOT, columns=tuple(map(Field, columns)))
    for rows in groups.values():
        tables = bindings.tables(condition.tables, cursors[rows[0][PLACE]]).raw
        if not isinstance(tables, Later):
            tables[CALLS] = Reply(rows, shape=shape)
            holding = _places(condition, step, tables, context)
            for row in rows:
                found[row[PLACE]] = row[PLACE] in holding
    return found


def _require_fields(condition: Condition, step: Step, bindings: Bindings) -> None:
    """Checks the fields of a step whose output was unknown when the condition was typed.

    A misspelt one would be NULL for ever, and so skip every call, or under `IS NULL` none.
    """
    for name, ref in condition.values.items():
        if not (isinstance(ref, Ref) and ref.side == "output") or ref.step == step.id:
            continue
        source = bindings.workflow.step(ref.step)
        if source.output.columns or not bindings.mesh.tool(source.tool).call.learns_shape:
            continue
        results = [r for r in bindings.results.values() if r.step == ref.step and not r.skipped]
        records = [record for r in results for record in items_in(r.value, ref.items or ROOT)]
        field = re.split(r"[.\[]", name.replace(".*.", "."))[1]
        known = {key for record in records if isinstance(record, dict) for key in record}
        if not ref.items:  # a list that was taken for one record has none of its items' fields
            known = {key for r in results if isinstance(r.value, dict) for key in r.value}
        learned = {column.name for column in bindings.mesh.tool(source.tool).output.columns}
        if records and field not in known | learned:
            lack = f'reads "{field}", which "{source.label}" does not give.'
            hint = did_you_mean(field, sorted(known))
            raise RefusedError("unknown_field", f'The condition of "{step.label}" {lack}{hint}')


def _as_tested(condition: Condition) -> str:
    """A source may take `app` for its project APP, and would then add a record a second time."""
    found = presence_in(condition)
    if not (found and found.further):
        return condition.text
    loose = tuple((column, f"{value} COLLATE NOCASE") for column, value in found.further)
    return found._replace(further=loose).text


def _places(
    condition: Condition, step: Step, tables: dict[str, Reply], context: PassContext
) -> set[int]:
    mesh = context.bindings.mesh
    engine, args = mesh.tool(COMBINE), {"query": as_query(_as_tested(condition)), TABLES: tables}
    deadline = Deadline(mesh.policy.call_seconds, context.watch.cancellation)
    request = Request(engine, args, deadline, len(tables[CALLS].value))
    try:
        reply = context.connectors.of(engine).call(request)
    except GuidenavError as error:
        message = f'The condition of "{step.label}" cannot be told: {error.message}'
        raise RefusedError(error.code, message) from None
    return {row[PLACE] for row in reply.value}
