"""Querying the walk's own results: adding a `combine` step, and what its editor is told."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from guidenav.guide.actions import records
from guidenav.guide.actions.add_step import record_step, with_step
from guidenav.guide.actions.id_names import rows_seen
from guidenav.guide.actions.inputs import open_inputs, with_changed
from guidenav.guide.actions.querying import QueryError
from guidenav.guide.navigator import Navigator
from guidenav.guide.walk.moves import AddedStep, ReadData
from guidenav.model.data import replace
from guidenav.model.errors import GuidenavError
from guidenav.model.queries import Diagnostic, Grounding
from guidenav.model.results import Reply
from guidenav.model.text import shortened
from guidenav.model.tools import Tool, writes
from guidenav.workflow.combining import TABLES, binding_of, numbered_steps, table_shapes
from guidenav.workflow.dataflow import picked_lists, upstream
from guidenav.workflow.shaping.calls import COMBINE
from guidenav.workflow.steps import Binding, Const, Step, Workflow

if TYPE_CHECKING:  # sqlglot is slow to import, so the dialect waits until it is used
    from guidenav.dialects.combine.dialect import CombineDialect


def combine_at_hand(nav: Navigator) -> Step | None:
    """Return the latest step, if it is a `combine`."""
    latest = nav.state.latest
    return latest if latest and latest.tool == COMBINE else None


def awaits_query(nav: Navigator) -> bool:
    """Whether the exit to `combine` has been taken, and no query given yet."""
    return (step := combine_at_hand(nav)) is not None and "query" not in step.args


def is_meant(nav: Navigator, text: str) -> bool:
    """Whether a text for the editor is about the walk's steps, and not for a source."""
    if awaits_query(nav) or not text:
        return combine_at_hand(nav) is not None
    if not nav.workflow.steps:
        return False
    from guidenav.dialects.combine.tables import reads_from_steps

    return reads_from_steps(text)


def dialect(nav: Navigator, text: str = "", *, as_new_step: bool = False) -> "CombineDialect":
    """Return the language over the steps that this text could read."""
    nav.require_steps("combine")
    return _dialect(nav, nav.workflow, _step_to_change(nav, text, as_new_step))


def grounding(nav: Navigator, *, as_new_step: bool = False) -> Grounding:
    from guidenav.planning.drafting.grounding import ground

    language = dialect(nav, as_new_step=as_new_step)
    latest_first = language.entity_names()[::-1]
    found = ground(nav.goal, nav.mesh.tool(COMBINE), language, None, latest_first)
    return replace(found, starter=language.starter() if latest_first else "")


def open_editor(nav: Navigator) -> None:
    """Add a `combine` step that waits for its query."""
    nav.require_steps("combine")
    if not awaits_query(nav):
        record_step(nav, nav.mesh.tool(COMBINE))


def with_combine(
    nav: Navigator, text: str, base: Workflow | None = None, changed: Step | None = None
) -> Workflow:
    """Return the workflow with this query as its next step, or in place of `changed`'s.

    `base` may hold steps that the walk does not have yet. Nothing is checked, read or recorded.
    """
    from guidenav.dialects.combine.tables import table_names

    base = base or nav.state.base_workflow
    steps = numbered_steps(base, changed.id if changed else "")
    language = _dialect(nav, base, changed)
    output = language.output(text)
    names = [output.main_table if output else "", *table_names(text)]
    tables = binding_of({name: steps[name] for name in names if name in steps})
    given: dict[str, Binding] = {TABLES: tables, "query": Const(text, given=True)}
    if changed:
        workflow = with_changed(nav, replace(changed, args=given))
    else:
        workflow = with_step(nav, nav.mesh.tool(COMBINE), given, base)
    step = workflow.step(changed.id) if changed else workflow.steps[-1]
    return workflow.with_steps(replace(step, output=language.shape(text)))


def with_queries(nav: Navigator, queries: Sequence[tuple[Tool, str]]) -> Workflow:
    """Return the workflow with a step for each query. The last one is a `combine` of the others."""
    workflow = nav.state.base_workflow
    for tool, text in queries[:-1]:
        assert tool.query_input
        workflow = with_step(nav, tool, {tool.query_input.name: Const(text, given=True)}, workflow)
        shape = nav.performer.dialect(tool).shape(text)
        workflow = workflow.with_steps(replace(workflow.steps[-1], output=shape))
    return with_combine(nav, queries[-1][1], workflow)


def take_queries(nav: Navigator, workflow: Workflow, label: str) -> None:
    """Record the steps of `with_queries` as one move, and show the rows of the last."""
    last = workflow.steps[-1]
    reply = records.read_step(nav, workflow, last, None)
    shape = reply.shape or last.output
    seen = rows_seen(nav, reply, shape)
    nav.push(AddedStep(label, seen=seen), workflow.with_steps(replace(last, output=shape)))


def run_text(nav: Navigator, text: str, *, as_new_step: bool) -> list[Diagnostic]:
    """Record the query and, where its tables can be read now, show its rows. Return its warnings.

    Unless it is wanted `as_new_step`, it takes the place of the latest step's own query.
    """
    nav.require_steps("combine")
    changed = _step_to_change(nav, text, as_new_step)
    diagnostics = _dialect(nav, nav.workflow, changed).check(text)
    errors = {found.code for found in diagnostics if found.severity == "error"}
    if errors - {"unknown_column", "unknown_table"}:
        raise QueryError(text, diagnostics)
    workflow, seen = with_combine(nav, text, changed=changed), None
    step = workflow.step(changed.id) if changed else workflow.steps[-1]
    reply: Reply | None = None
    if errors:  # a reply may have columns that its tool does not declare
        with suppress(GuidenavError):
            reply = _read(nav, workflow, step)
        if reply is None:
            raise QueryError(text, diagnostics)
        diagnostics = []
    if reply := reply or _read(nav, workflow, step):
        shape = reply.shape or step.output
        workflow = workflow.with_steps(replace(step, output=shape))
        seen = rows_seen(nav, reply, shape)
    if not changed:
        nav.push(AddedStep(step.label, seen=seen), workflow)
    else:
        nav.push(ReadData(f"combine: {shortened(text, 60)}", seen=seen), workflow)
    return diagnostics


def _step_to_change(nav: Navigator, text: str, as_new_step: bool) -> Step | None:
    """A query that reads from the latest `combine` goes after it. Any other is a new try at it."""
    from guidenav.dialects.combine.tables import table_names

    goes_after = as_new_step or f"s{len(nav.workflow.chosen)}" in table_names(text)
    return None if goes_after and not awaits_query(nav) else combine_at_hand(nav)


def _dialect(nav: Navigator, workflow: Workflow, changed: Step | None) -> "CombineDialect":
    from guidenav.dialects.combine.dialect import CombineDialect

    steps = numbered_steps(workflow, changed.id if changed else "")
    loops = workflow.loops(changed) if changed else nav.state.loops
    shapes = table_shapes(steps, loops, workflow, nav.mesh)
    return CombineDialect(shapes, {name: step.label for name, step in steps.items()})


def _read(nav: Navigator, workflow: Workflow, step: Step) -> Reply | None:
    """Only a run can give the rows of a loop's item, of a write, or of an unfinished step."""
    needed = upstream(workflow, [step.id]) - nav.state.written.keys()
    for earlier in (earlier for earlier in workflow.steps if earlier.id in needed):
        unpicked = [s for s in picked_lists(earlier) if records.awaits_pick(workflow, s)]
        if writes(earlier.effect) or open_inputs(nav, earlier) or unpicked:
            return None
    return None if step.each else records.read_step(nav, workflow, step, None)
