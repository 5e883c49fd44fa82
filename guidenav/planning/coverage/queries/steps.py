"""The evidence of a workflow's typed queries, each in the light of the steps around it."""

from collections.abc import Callable, Collection

from guidenav.dialects.base import Dialect
from guidenav.dialects.outline import Outline, UnreadableError
from guidenav.dialects.selection import Aggregate, Attribute, parts_of
from guidenav.language.goal import Goal
from guidenav.model.errors import GuidenavError
from guidenav.model.tools import Tool
from guidenav.model.types import Shape
from guidenav.planning.coverage import Evidence, is_question
from guidenav.planning.coverage.queries.data import DataChecks
from guidenav.planning.coverage.queries.evidence import evidence_of
from guidenav.planning.coverage.queries.results import left_to_feeders, result_tables
from guidenav.planning.coverage.queries.verdicts import Duty
from guidenav.planning.drafting.cuts import cuts_of
from guidenav.planning.drafting.drafter import (
    MAX_WORDS,
    Interpretation,
    RememberingProbe,
    interpretations,
)
from guidenav.planning.drafting.schema import DraftSchema
from guidenav.planning.drafting.sources import WorldDrafter
from guidenav.workflow.shaping.calls import COMBINE
from guidenav.workflow.steps import Ref, Step, Workflow, query_of, refs

_UNREAD = "a query of this form cannot be compared with the goal"


def typed_evidence(
    goal: Goal,
    workflow: Workflow,
    drafter: WorldDrafter,
    dialect_of: Callable[[Tool], Dialect],
    drafted: Collection[str] = (),
    chosen: Collection[str] = (),
) -> list[Evidence]:
    """Give the evidence of each query but the `drafted` steps'. What cannot be read gives none.

    `chosen` holds the keys of the readings that the navigator has settled on.
    """
    found: list[Evidence] = []
    for step in workflow.steps if 0 < len(goal.words) <= MAX_WORDS else ():
        tool = drafter.mesh.tools.get(step.tool)
        if not tool or step.id in drafted or query_of(step, tool) is None:
            continue
        schema = DraftSchema([])
        try:
            if step.tool == COMBINE:
                dialect, schema = result_tables(step, workflow, drafter.mesh)
            else:
                dialect, schema = dialect_of(tool), drafter.schema(goal, [tool])
            text = _text_as_run(step, tool, workflow, dialect)
            query = dialect.outline(text, tool.id, schema.sets, drafter.today)
            data = DataChecks(schema, drafter.probe(schema), drafter.today)
            trials = [
                evidence_of(goal, query, meant, data, step.id, duty, chosen)
                for skipped in sorted(
                    {frozenset(), left_to_feeders(goal, step, workflow, schema, found)}, key=len
                )
                if (meant := _meant(goal, schema, drafter, skipped))
                for duty in _duties(goal, step, query, workflow)
            ]
            evidence = min(trials, key=_misfit, default=_unjudged(step))
            if not evidence and _is_a_whole_table(query, dialect.shape(text)):
                evidence = [Evidence(0, 0, "", step.id)]  # it was read, and narrows nothing
            found += evidence
        # A condition may be nested more deeply than Python's stack allows.
        except (UnreadableError, GuidenavError, RecursionError):
            is_alone = bool(schema.sets) and is_question(goal) and len(workflow.chosen) == 1
            found += [Evidence(0, len(goal.text), _UNREAD, step.id, against=True)] * is_alone
            found += _unjudged(step)
    return found


def _meant(
    goal: Goal, schema: DraftSchema, drafter: WorldDrafter, skipped: Collection[int]
) -> list[Interpretation]:
    probe = RememberingProbe(drafter.probe(schema))
    cuts = cuts_of(goal, schema, probe, skipped)
    return interpretations(goal, schema, probe, drafter.today, cuts)[0]


def _is_a_whole_table(query: Outline, shape: Shape) -> bool:
    """Tell whether a query gives every row of one table, with columns under their own names."""
    own = [each.name for each in query.outputs if isinstance(each, Attribute) and not each.path]
    is_narrowed = query.where or query.groups or query.distinct or query.limit is not None
    is_renamed = own != [column.name for column in shape.columns]
    return not (is_narrowed or query.joins or is_renamed)


def _misfit(evidence: list[Evidence]) -> tuple[int, int]:
    objections = sum(each.against or each.start == each.end for each in evidence)
    return objections, -sum(each.end - each.start for each in evidence)


def _unjudged(step: Step) -> list[Evidence]:
    """A `combine` that gives no evidence may still undo what the steps before it did."""
    return [Evidence(0, 0, "a combine whose effect could not be told", step.id)] * (
        step.tool == COMBINE
    )


def _text_as_run(step: Step, tool: Tool, workflow: Workflow, dialect: Dialect) -> str:
    """Put in the literals that a skill replaces. What only a run can tell is no evidence."""
    text = workflow.constant(query_of(step, tool))
    if not isinstance(text, str) or (any(isinstance(b, Ref) for b in step.literals.values())):
        raise UnreadableError
    stated = ((name, workflow.constant(binding)) for name, binding in step.literals.items())
    changed = {name: value for name, value in stated if value is not None}
    return dialect.bind(text, changed) if changed else text


def _duties(goal: Goal, step: Step, query: Outline, workflow: Workflow) -> list[Duty]:
    """Say what the query could be for, from the steps that take its rows."""
    takers = [other for other in workflow.steps if any(ref.step == step.id for ref in refs(other))]
    if not takers and is_question(goal):
        return ["end" if step.tool == COMBINE else "answer"]
    is_listing = not (query.groups or any(parts_of(query.outputs, Aggregate)))
    return ["part", "list"] if takers and is_listing else ["part"]
