"""The exits that take what the goal suggests for the list at hand: all of it, or one piece."""

from collections.abc import Mapping, Sequence
from functools import partial

from guidenav.guide.actions import records
from guidenav.guide.actions.add_step import require_chooser, steps_added, why_barred
from guidenav.guide.navigator import Navigator
from guidenav.guide.rooms.asking.chore_draft import Piece, chore_draft, is_narrowed
from guidenav.guide.rooms.asking.suggestions import (
    as_one_command,
    give_all,
    optional_gain,
    trial_of,
)
from guidenav.guide.rooms.menu import Choice, answer
from guidenav.guide.verdict import in_words
from guidenav.guide.walk.moves import ReadData, WorkflowMove
from guidenav.language.filter_inputs import choice_for_all
from guidenav.model.text import listed, uncapitalized
from guidenav.model.tools import writes
from guidenav.planning.coverage import (
    Coverage,
    has_open_trait,
    only_orders_are_open,
    plural_to_write,
    shaping_asked,
)
from guidenav.skills.cautions import quoted


def chore_exits(nav: Navigator) -> list[Choice]:
    """Offer the whole draft. Its label is never cut short, since its last words may be wrong."""
    if nav.view.search or not (pieces := chore_draft(nav)):
        return []
    workflow, coverage = pieces[-1].after
    last = nav.tool(steps_added(nav, workflow)[-1])
    if why_barred(nav, last, workflow, live=False):
        return []
    told = in_words(nav.terrain, nav.goal, workflow, picked=nav.state.pick_labels)
    why = "it accounts for every word of the goal" if coverage.covered else _closes(nav, coverage)
    choice = answer(
        f"Take the draft: {uncapitalized(told).removesuffix('.')}",
        partial(_take, nav, pieces),
        cost=workflow.cost - nav.workflow.cost,
        recommended=why,
        writes=writes(last.effect),
        tool=last.source_name if nav.reveal and last.role == "step" else "",
    )
    return [choice]


def gain_exits(nav: Navigator, besides: Mapping[str, str] = {}) -> list[Choice]:
    """Optional inputs are never asked for, so this exit gives them what the goal has for them.

    Its label is never cut short, since that would hide a value that it sets.
    """
    step = nav.state.latest
    if nav.view.search or not (step and (gain := optional_gain(nav))) or gain.values == besides:
        return []
    tool = nav.tool(step)
    if {choice_for_all(field, tool.description) for field in tool.inputs} >= {
        *gain.values.values()
    }:
        why = "without it, the source may list only some"
    else:
        others = "without it, the source may list other things too"
        others = "without it, nothing is changed" if writes(tool.effect) else others
        why = _closes(nav, gain.after.coverage) or others
    label = f"Set {listed(f'{name} to {text}' for name, text in gain.values.items())}"
    give_them = partial(give_all, nav, gain.values)
    return [answer(label, give_them, recommended=why)]


def learning_exits(nav: Navigator) -> list[Choice]:
    """Nothing can be drafted over rows whose fields are unknown, and one read shows them."""
    step = nav.state.latest
    if nav.view.search or not (step and step.output.items) or step.output.columns:
        return []
    is_new = nav.tool(step).call.learns_shape and not isinstance(nav.state.last, ReadData)
    is_wanted = not only_orders_are_open(nav.goal, nav.coverage) and not optional_gain(nav)
    if not (is_new and is_wanted and nav.allows(records.current_read)):
        return []
    learn, why = partial(records.learn_columns, nav), "its source does not say what they are"
    return [answer("Read it once, to learn its fields", learn, live=True, recommended=why)]


def each_exits(nav: Navigator) -> list[Choice]:
    """Offer the loop, once the list at hand is just the records that a write is asked for."""
    if nav.view.search or nav.state.standing or not nav.allows(records.list_at_hand):
        return []
    source = records.list_at_hand(nav)
    noun = nav.mesh.noun_in(nav.workflow.step(source.step).output, source.path)
    said = plural_to_write(nav.goal, nav.coverage, noun)
    if not said or any(shaping_asked(nav.goal, phrase) for phrase in nav.coverage.open):
        return []
    is_due = is_narrowed(nav, trial_of(nav, nav.workflow)) and not optional_gain(nav)
    is_due = is_due and not has_open_trait(nav.goal, nav.coverage, noun)
    why = f'the goal says "{said}"' * is_due
    return [answer(f"Each {noun} in turn", "each", id="each", recommended=why)]


def _closes(nav: Navigator, after: Coverage) -> str:
    done = [p.text for p in after.phrases if p.by and nav.coverage.is_open_at(p.start)]
    return f"it accounts for {quoted(done)}" if done else ""


def _take(nav: Navigator, pieces: Sequence[Piece]) -> None:
    """Make the moves as a navigator would have, but so that one `back` takes back all."""

    def make(piece: Piece) -> None:
        nav.push(piece.move, piece.after.workflow if isinstance(piece.move, WorkflowMove) else None)

    require_chooser(nav, pieces[-1].after.workflow)
    as_one_command(nav, make, pieces)
