"""The goal's draft in a walk: its queries, and the evidence that taking them gives."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from guidenav.guide.terrain import Terrain
from guidenav.language.goal import Goal
from guidenav.language.lexicon import OBJECTS
from guidenav.model.data import replace
from guidenav.model.text import one_line
from guidenav.model.tools import QueryCall, Tool
from guidenav.planning.coverage import Evidence, is_question
from guidenav.workflow.steps import Workflow, query_of

if TYPE_CHECKING:
    from guidenav.planning.drafting.sources import DraftedPlan

DECLINED = ""
"""The reading that is chosen where none of those on offer is meant."""


def proposal_for(
    terrain: Terrain, goal: Goal, readings: Mapping[str, str], within: Tool | None = None
) -> "DraftedPlan | None":
    """Draft a question over the world's databases, or any goal for one query tool."""
    passthroughs = terrain.mesh.with_role("passthrough")
    # An API's searches are passthroughs too, and are not worth importing the drafter for.
    has_database = any(isinstance(tool.call, QueryCall) for tool in passthroughs)
    if not (goal and passthroughs and (within or (has_database and _may_ask(goal)))):
        return None
    drafter, chosen = terrain.performer.drafter, {**terrain.glossary.readings(), **readings}
    plan = drafter.propose(goal, chosen, within)
    orders = [] if is_question(goal) else [clause for clause in goal.clauses if clause.verb]
    if not orders or (plan and plan.draft.is_summary):
        return plan
    # "Refund orders over 100" is an order, though "refund amount by month" is a question.
    starts = {clause.start for clause in orders}
    verbs = frozenset(place for place, word in enumerate(goal.words) if word.start in starts)
    return drafter.propose(goal, chosen, within, verbs) if within else None


def _may_ask(goal: Goal) -> bool:
    """Spare the drafter a goal that is plainly an order, such as "close the ticket"."""
    is_plain_order = (
        bool(goal.clauses[0].verb) and goal.words[1:2] and goal.words[1].plain in OBJECTS
    )
    # In "number of click and collect orders", the second verb is part of a value.
    is_figure = any(cue.kind == "aggregate" and not cue.first for cue in goal.cues)
    return is_question(goal) or is_figure or not (is_plain_order or goal.clauses[1:])


def _evidence(goal: Goal, plan: "DraftedPlan", step: str) -> list[Evidence]:
    """In a complete draft, the words between phrases only hold the sentence together."""
    phrases = plan.draft.phrases
    if not plan.is_complete:
        return [Evidence(p.start, p.end, p.by, step) for p in phrases if p.by]
    starts = [0, *(phrase.end for phrase in phrases[:-1])]
    ends = [*(phrase.end for phrase in phrases[:-1]), len(goal.text)]
    return [
        Evidence(start, end, p.by, step)
        for p, start, end in zip(phrases, starts, ends, strict=True)
    ]


def draft_evidence(
    terrain: Terrain, goal: Goal, workflow: Workflow, readings: Mapping[str, str]
) -> dict[str, list[Evidence]]:
    """Give the evidence of each step that is a draft's own query, by the step's id."""
    steps = [step for step in workflow.chosen if step.is_query]
    tools = [terrain.mesh.tools.get(step.tool) for step in steps]
    texts = [
        workflow.constant(query_of(s, t)) if t else None for s, t in zip(steps, tools, strict=True)
    ]
    taken = [(step.tool, one_line(str(text))) for step, text in zip(steps, texts, strict=True)]
    for within in (None, *tools[:1]) if any(texts) else ():
        proposal = proposal_for(terrain, goal, readings, within)
        drafted = [(tool.id, one_line(text)) for tool, text in proposal.queries] if proposal else []
        if proposal and drafted and drafted == taken[: len(drafted)]:
            last = steps[len(drafted) - 1].id
            done = _evidence(goal, proposal, last)
            # The queries that feed a `combine` serve the same words as it does.
            feeding = {
                s.id: [replace(e, step=s.id) for e in done[:1]] for s in steps[: len(drafted) - 1]
            }
            return {last: done} | feeding
    return {}
