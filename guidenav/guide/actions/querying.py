"""Checking and running a query from a room."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from guidenav.dialects.base import Dialect
from guidenav.guide.actions.add_step import require_chooser, steps_added, with_step
from guidenav.guide.actions.id_names import rows_seen
from guidenav.guide.actions.inputs import with_changed
from guidenav.guide.actions.records import read_step, shape_read
from guidenav.guide.navigator import Navigator
from guidenav.guide.ordering.in_play import passthroughs_in_play
from guidenav.guide.quest.drafts import proposal_for
from guidenav.guide.walk.moves import AddedStep, ReadData
from guidenav.model.data import replace
from guidenav.model.errors import GuidenavError, RefusedError
from guidenav.model.queries import Diagnostic, Grounding, first_error
from guidenav.model.text import shortened
from guidenav.model.tools import Tool, writes
from guidenav.workflow.steps import Binding, Const, Step, Workflow, query_of

_FOREIGN = ("unknown_table", "unknown_object", "syntax")
"""These errors suggest that a query was written for another source."""

if TYPE_CHECKING:
    from guidenav.planning.drafting.sources import DraftedPlan


class QueryError(GuidenavError):
    """A query was refused, here or by its source."""

    def __init__(self, text: str, diagnostics: list[Diagnostic]) -> None:
        first = first_error(diagnostics)
        assert first
        super().__init__(first.code, first.message)
        self.text = text
        self.diagnostics = diagnostics


def passthrough(nav: Navigator, text: str = "") -> Tool:
    """Return the tool for a query: the first that understands it, from the latest step's on."""
    latest, every = nav.state.latest, nav.terrain.mesh.with_role("passthrough")
    general = [tool for tool in every if tool.is_open_query]
    if latest and latest.role == "passthrough":
        own = nav.tool(latest)
        may_move_on = text and query_of(latest, own) is not None
        return _understanding(nav, [own, *general], text) if may_move_on else own
    if not every:
        raise RefusedError("no_passthrough", "Nothing in this world takes a query.")
    if len(every) == 1:
        return every[0]
    in_play = passthroughs_in_play(nav) if nav.goal or latest else []
    ordered = in_play + [tool for tool in general if tool not in in_play]
    if not ordered:
        raise RefusedError("no_passthrough", "Several tools take a query. Take the exit of one.")
    return _understanding(nav, ordered, text) if text else ordered[0]


def _understanding(nav: Navigator, tools: list[Tool], text: str) -> Tool:
    """A mistaken query is judged by a source that has its tables, if there is one."""
    nearest = None
    for tool in tools:
        if not first_error(found := nav.performer.dialect(tool).check(text)):
            return tool
        if not any(each.code in _FOREIGN for each in found):
            nearest = nearest or tool
    return nearest or tools[0]


def starter_proposal(nav: Navigator, tool: Tool) -> "DraftedPlan | None":
    """Give the world's draft where it is one query of this tool, or else the tool's own."""
    whole = proposal_for(nav.terrain, nav.goal, nav.state.readings)
    if whole and [each for each, _ in whole.queries] == [tool]:
        return whole
    return proposal_for(nav.terrain, nav.goal, nav.state.readings, tool)


def grounding(nav: Navigator, tool: Tool) -> Grounding:
    from guidenav.planning.drafting.grounding import ground

    proposal = starter_proposal(nav, tool)
    drafted = proposal.draft.selection if proposal else None
    subjects = filter(None, (step.output.subject() for step in nav.workflow.steps))
    nouns = [nav.mesh.noun(subject.type) for subject in subjects]
    return ground(nav.goal, tool, nav.performer.dialect(tool), drafted, nouns)


def run_text(nav: Navigator, text: str, *, read: bool = True) -> list[Diagnostic]:
    """Record the query and, where it is read-only, show its rows. Returns its warnings."""
    tool = passthrough(nav, text)
    language = nav.performer.dialect(tool)
    diagnostics = language.check(text)
    if first_error(diagnostics):
        raise QueryError(text, diagnostics)
    workflow, seen = _with_query(nav, tool, text, language), None
    require_chooser(nav, workflow)
    if read and not writes(tool.effect):
        step = workflow.without_steps(nav.state.ahead).steps[-1]
        reply = read_step(nav, workflow, step, None)
        shape = shape_read(nav, step, reply)
        workflow = workflow.with_steps(replace(step, output=shape))
        seen = rows_seen(nav, reply, shape)
    if steps_added(nav, workflow):
        nav.push(AddedStep(tool.label, seen=seen), workflow)
    else:
        nav.push(ReadData(f"query: {shortened(text, 60)}", seen=seen), workflow)
    return diagnostics


def _with_query(nav: Navigator, tool: Tool, text: str, language: Dialect) -> Workflow:
    """A second query in the same room replaces the first."""
    assert tool.query_input
    given = {tool.query_input.name: Const(text, given=True)}
    latest = nav.state.latest
    if latest and latest.tool == tool.id:
        literals = _literals_kept(latest, tool, text, language)
        changed = replace(latest, args=latest.args | given, literals=literals)
        return with_changed(nav, changed).with_steps(replace(changed, output=language.shape(text)))
    workflow = with_step(nav, tool, given)
    return workflow.with_steps(replace(workflow.steps[-1], output=language.shape(text)))


def _literals_kept(step: Step, tool: Tool, text: str, language: Dialect) -> dict[str, Binding]:
    """A skill's own value for a literal, such as `last 30 days`, stays unless that is retyped."""
    old = query_of(step, tool)
    if not (step.literals and isinstance(old, Const)):
        return {}
    same = [f.name for f in language.literals(text) if f in language.literals(old.value)]
    return {name: binding for name, binding in step.literals.items() if name in same}


@contextmanager
def always_diagnosed(text: str) -> Iterator[None]:
    """Whatever stops a query is told as a diagnostic of the whole text."""
    try:
        yield
    except QueryError:
        raise
    except GuidenavError as error:
        failure = Diagnostic("error", error.code, error.message, 1, 1, 0, len(text))
        raise QueryError(text, [failure]) from error
