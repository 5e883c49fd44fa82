"""Drafts the rest of a goal from the list at hand, by taking one suggestion after another.

The order is the one in which they must be done: the list's own inputs, filters, then a count or a
ranking, and last a write for each item. Each is the suggestion that its own room would make, so the
draft holds nothing that the signposts would not lead to. Nothing is read, and nothing recorded.
"""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from guidenav.guide.actions.add_step import with_step
from guidenav.guide.actions.combining import with_combine
from guidenav.guide.actions.inputs import open_inputs, slots_of, slots_to_fill
from guidenav.guide.navigator import Navigator
from guidenav.guide.quest.judging import open_qualifiers
from guidenav.guide.room import MAX_EXITS
from guidenav.guide.rooms.asking.suggestions import (
    Trial,
    as_arguments,
    gain_from_inputs,
    gain_from_query,
    list_drafter,
    once_a_move,
    optional_gain,
    settings_for,
    trial_of,
)
from guidenav.guide.walk.moves import AddedStep, BeganEach, BoundInput, Move
from guidenav.model.data import replace
from guidenav.model.errors import GuidenavError
from guidenav.model.text import listed
from guidenav.model.tools import CORE, Tool, writes
from guidenav.planning.coverage import (
    filters_said,
    formula_for,
    only_orders_are_open,
    plural_to_write,
    shaping_asked,
)
from guidenav.workflow.combining import numbered_steps
from guidenav.workflow.scope import Scope
from guidenav.workflow.steps import Items, Step, refs
from guidenav.workflow.wiring import extend

if TYPE_CHECKING:
    from guidenav.planning.drafting.shaping import ListDrafter

_MOST_FILTERS = 4
"""Each costs a reading of the goal, and a sentence seldom has more conditions."""
_WRITES_TRIED = 3
"""Only the planner's likeliest are tried. The more there are, the likelier is a chance match."""
_SUMMARIES = {
    "group": (("group",),),
    "combine": (("group",),),
    "sort": (("top",), ("sort",), ("sort", "top")),
    "top": (("top",), ("sort", "top")),
}
"""These are the runs of steps to try for what the goal asks. "The 3 oldest" takes two."""


class Piece(NamedTuple):
    """One move of a draft, and where it leads."""

    move: Move
    after: Trial


@once_a_move
def chore_draft(nav: Navigator) -> list[Piece]:
    """Return the moves that cover the goal or, short of that, leave no word about the list open."""
    state, step = nav.state, nav.state.latest
    is_list = step and step.output.items and step.role in ("step", "shaping")
    if not (nav.goal and step and is_list) or writes(step.effect) or nav.coverage.covered:
        return []
    if state.ahead or state.loops or state.withdrawn or step.id in state.performed:
        return []
    drafting = _Drafting(nav, step)
    with suppress(GuidenavError):
        return drafting.pieces()
    return []


def is_narrowed(nav: Navigator, trial: Trial) -> bool:
    """Tell whether no open word asks for fewer rows, or for other rows than the list's."""
    asked = any(shaping_asked(nav.goal, phrase) for phrase in trial.coverage.open)
    return not (asked or open_qualifiers(nav.goal, trial.coverage))


class _Drafting:
    """A draft under way."""

    def __init__(self, nav: Navigator, source: Step) -> None:
        self._nav, self._source = nav, source
        self._noun = nav.mesh.noun_in(source.output, source.output.items)
        self._pieces: list[Piece] = []

    @cached_property
    def _lists(self) -> "ListDrafter":
        return list_drafter(self._nav, self._source)

    @property
    def _now(self) -> Trial:
        return self._pieces[-1].after if self._pieces else trial_of(self._nav, self._nav.workflow)

    def pieces(self) -> list[Piece]:
        nav = self._nav
        if gain := optional_gain(nav):
            label = listed(f"{name} = {text}" for name, text in gain.values.items())
            self._pieces.append(Piece(BoundInput(label), gain.after))
        for _ in range(_MOST_FILTERS):
            if not (self._asks_for_filter() and self._shape(["filter"])):
                break
        if not plural_to_write(nav.goal, self._now.coverage, self._noun):
            self._summarize()
        elif is_narrowed(nav, self._now):
            self._write_to_each()
        is_done = only_orders_are_open(nav.goal, self._now.coverage)
        has_steps = any(isinstance(piece.move, AddedStep) for piece in self._pieces)
        return self._pieces if is_done and has_steps else []

    def _asks_for_filter(self) -> bool:
        goal, coverage, columns = self._nav.goal, self._now.coverage, self._source.output.columns
        if any(filters_said(goal, coverage, columns, self._noun)):
            return True
        return "filter" in self._asked() or bool(open_qualifiers(goal, coverage))

    def _asked(self) -> list[str]:
        return [shaping_asked(self._nav.goal, phrase) for phrase in self._now.coverage.open]

    def _summarize(self) -> None:
        """Shaping steps are tried before a query, since a person can read and change them."""
        asked, kept = self._asked(), [*self._pieces]
        if "filter" in asked or not any(asked):
            return
        for operations in dict.fromkeys(run for a in asked for run in _SUMMARIES.get(a, ())):
            if self._shape(operations) and self._now.coverage.covered:
                return
            self._pieces = [*kept]
        if {*asked} <= {"group", ""} and self._is_plain_grouping():
            return  # its column was a guess, which a query would only hide
        gain = gain_from_query(self._nav, self._now)
        if gain and gain.after.coverage.covered:
            self._pieces.append(Piece(AddedStep(gain.after.workflow.steps[-1].label), gain.after))

    def _is_plain_grouping(self) -> bool:
        tool = self._nav.mesh.tools.get(f"{CORE}.group")
        return bool(tool and any("by" in each for each in self._lists.settings(tool, ())))

    def _shape(self, operations: Iterable[str]) -> bool:
        """Add these shaping steps, and tell whether the goal had all that they need."""
        nav = self._nav
        for operation in operations:
            if not (tool := nav.mesh.tools.get(f"{CORE}.{operation}")):
                return False
            before = self._now.workflow
            blank = with_step(nav, tool, base=before)
            values = settings_for(nav, self._now, blank, blank.steps[-1], self._lists)
            workflow = with_step(nav, tool, as_arguments(tool, values), before)
            step = workflow.steps[-1]
            if open_inputs(nav, step) or {ref.step for ref in refs(step)} != {before.steps[-1].id}:
                return False
            self._pieces.append(Piece(AddedStep(tool.label), trial_of(nav, workflow)))
        return True

    def _write_to_each(self) -> None:
        """Add a loop with the write that covers the goal, where one does with the goal's values."""
        nav, computed = self._nav, self._compute()
        rows = self._now.workflow.steps[-1]
        near = (nav.mesh.tool(lead.tool) for lead in nav.outlook.suggestions[: 2 * MAX_EXITS])
        changing = (tool for tool in near if tool.role == "step" and writes(tool.effect))
        each = Items(rows.id, rows.output.items)
        for tool in islice(changing, _WRITES_TRIED):
            if (after := self._with_write(tool, each, computed)) and after.coverage.covered:
                loop = Piece(BeganEach(f"each {self._noun}", each=each), self._now)
                self._pieces += [loop, Piece(AddedStep(tool.label), after)]
                return

    def _compute(self) -> str:
        """Add the query that works out each new value, if one is asked for, and name its field."""
        nav, before = self._nav, self._now.workflow
        formulas = ((c.name, formula_for(nav.goal, c)) for c in self._source.output.columns)
        name, formula = next((pair for pair in formulas if pair[1]), ("", ""))
        if formula:
            table = [*numbered_steps(before, "")][-1]
            query = f"SELECT *, {formula} AS new_{name} FROM {table}"
            after = trial_of(nav, with_combine(nav, query, before, None))
            self._pieces.append(Piece(AddedStep(after.workflow.steps[-1].label), after))
        return name

    def _with_write(self, tool: Tool, each: Items, computed: str) -> Trial | None:
        nav, before = self._nav, self._now.workflow
        workflow = extend(Scope(before, nav.mesh, each=each), tool)
        step = workflow.steps[-1]
        if workflow.steps[:-1] != before.steps or all(ref.take != "each" for ref in refs(step)):
            return None
        if computed and tool.input(computed):
            item = next(ref for ref in refs(step) if ref.take == "each")
            new = replace(item, path=f"{each.path}.new_{computed}")
            step = replace(step, args=step.args | {computed: new})
            workflow = workflow.with_steps(step)
        trial = trial_of(nav, workflow)
        gain = gain_from_inputs(nav, trial, slots_of([step], workflow, nav.mesh))
        trial = gain.after if gain else trial
        slots = slots_of([trial.workflow.steps[-1]], trial.workflow, nav.mesh)
        return None if slots_to_fill(slots) else trial
