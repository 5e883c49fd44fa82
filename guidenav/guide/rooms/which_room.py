"""What a walk's room asks for: a skill's name, an answer to a run, a pick, an input or a step."""

import dataclasses
import re
from functools import partial

from guidenav.guide.actions import combining, querying, run_walk, vouching
from guidenav.guide.actions.add_step import bars
from guidenav.guide.actions.inputs import Slot
from guidenav.guide.actions.lookups import takes_names
from guidenav.guide.modes import Asking, AwaitingRun, Choosing, Reviewing
from guidenav.guide.navigator import Navigator
from guidenav.guide.room import Question, Status
from guidenav.guide.rooms import prose
from guidenav.guide.rooms.asking.questions import (
    answers_menu,
    question,
    question_for,
    slot_asked_for,
)
from guidenav.guide.rooms.exits import items_menu, steps_menu, variants_menu
from guidenav.guide.rooms.guard_exits import guard_exits, repetition_warning, review_exits
from guidenav.guide.rooms.menu import NAMED, Choice, Menu, answer, fixed_menu
from guidenav.guide.rooms.readings import readings_question
from guidenav.guide.verdict import COVERS, cautions_of, is_covered, verdict
from guidenav.guide.walk.moves import OfferedItem, RanWalk, SavedWalk, Seen
from guidenav.language.words import STOP_WORDS
from guidenav.model.data import Data, replace
from guidenav.model.results import text_of
from guidenav.model.text import counted, listed
from guidenav.model.tools import writes
from guidenav.running.pauses import NeedsInputs, NeedsPick, pause_of
from guidenav.skills.cautions import quoted
from guidenav.workflow.control.looping import ONE_REQUEST, loop_warnings
from guidenav.workflow.receipts import Receipt

_DRAFT_IS_WHOLE = "The draft accounts for all that your goal asks to see."


class Situation(Data, frozen=True):
    status: Status
    message: str
    menu: Menu
    input: Question | None = None


def situation_of(nav: Navigator, form: tuple[Question, ...]) -> Situation:
    state, view, last, remainder = nav.state, nav.view, nav.state.last, verdict(nav)
    if isinstance(view.mode, Reviewing):
        name = _suggested_name(nav)
        asking = Question("name", "string", "string", True, "The skill's name", prefill=name)
        menu = fixed_menu([answer(name, f"save {name}")]).beside(
            *review_exits(nav), _cancel("Not yet")
        )
        message = prose.lines(repetition_warning(nav), "What shall the skill be called?")
        return Situation("input_requested", message, menu, asking)
    if isinstance(view.mode, AwaitingRun):
        return _run_situation(nav, view.mode.receipt)
    if isinstance(view.mode, Choosing):
        menu = variants_menu(nav, view.mode).beside(_cancel("None of these"))
        return Situation("ready", "That exit leads several ways. Which is meant?", menu)
    if isinstance(last, SavedWalk) and not view.search:
        onward = [answer("Run it now", "run")] if state.left_to_run else []
        onward.append(answer("Set out with a new goal", "home"))
        signed = f'The skill "{last.skill}" is signed and in the catalog.'
        message = prose.lines(signed, repetition_warning(nav), remainder)
        return Situation("completed", message, fixed_menu(onward))
    if not state.listing and (asked := readings_question(nav)):
        # A step's whole label still takes it, since no reading need be meant.
        menu = dataclasses.replace(asked[1], labelled=lambda label: steps_menu(nav).labelled(label))
        return Situation("ready", asked[0], menu)
    if state.listing:
        message = _list_text(state.offers, state.listing)
        return _or_steps(nav, Situation("needs_selection", message, items_menu(nav)))
    if slot := slot_asked_for(nav):
        return _or_steps(nav, _input_situation(nav, slot, form))
    if isinstance(last, RanWalk):
        finished = last.status == "completed"
        ending = "It is done." if finished else "It stopped part way."
        ending += " Say run to go on." * bool(state.stop and state.stop.undone)
        message = prose.lines(ending, *last.notes, remainder)
        return Situation("completed" if finished else "ready", message, _onward_menu(nav))
    menu = _onward_menu(nav).beside(*guard_exits(nav))
    if menu.folded and state.left_to_run:
        label = "Preview it, before anything is written" if nav.workflow.writes else "Run it"
        menu = menu.beside(answer(label, "run", id="run", live=True, recommended=COVERS))
    return Situation(
        "ready", prose.lines(prose.scene(nav), prose.time_hints(nav, form), remainder), menu
    )


def _onward_menu(nav: Navigator) -> Menu:
    """Further steps wait behind `more` once the goal is covered, or its writes are previewed.

    A record keeps its own ways in view.
    """
    is_over = (is_covered(nav) and not bars(nav, nav.workflow)) or (nav.goal and nav.waiting_run)
    is_browsing = (
        nav.view.search
        or (nav.state.ahead and not nav.waiting_run)
        or (nav.state.standing and not nav.waiting_run)
    )
    return steps_menu(nav).folding() if is_over and not is_browsing else steps_menu(nav)


def _or_steps(nav: Navigator, asking: Situation) -> Situation:
    """Words that match none of a list's items or a question's answers are a search for a step."""
    if not nav.view.search or asking.menu.total:
        return asking
    return Situation("ready", "Nothing here has those words. These steps lead on.", steps_menu(nav))


def _input_situation(nav: Navigator, slot: Slot, form: tuple[Question, ...]) -> Situation:
    asking = question(nav, slot)
    if slot.field.kind == "query" and slot.step.role == "passthrough":
        asking = replace(asking, grounding=querying.grounding(nav, nav.tool(slot.step)))
    elif slot.field.kind == "query" and combining.combine_at_hand(nav):
        asking = replace(asking, grounding=combining.grounding(nav))
    empty = not slot.field.required and not isinstance(nav.mode, Asking)
    value_form = prose.form_of_value(
        slot.field, nav.mesh, takes_names=asking.is_union and takes_names(nav, slot)
    )
    request = prose.input_request(asking, value_form, form, body_is_empty=empty)
    menu = answers_menu(nav, slot, asking)
    how = "" if menu.total or asking.grounding else f"Type it, or say: set {asking.name}=VALUE"
    lead = f"{slot.step.label}."
    is_source = slot.step.role == "passthrough"
    if asking.grounding and asking.grounding.entities and nav.goal and is_source:
        how = _about_the_draft(nav, slot)
        lead *= how != _DRAFT_IS_WHOLE  # the label would ask for what is written already
    message = prose.lines(lead, request, how)
    return Situation("input_requested", message, menu, asking)


def _about_the_draft(nav: Navigator, slot: Slot) -> str:
    proposal = querying.starter_proposal(nav, nav.tool(slot.step))
    if not proposal or len(proposal.queries) != 1:
        return "No draft fits this goal, so the query here only lists records."
    left = [nav.goal.text[p.start : p.end] for p in proposal.draft.phrases if not p.by]
    return f"The draft leaves open {quoted(left)}." if left else _DRAFT_IS_WHOLE


def _run_situation(nav: Navigator, receipt: Receipt) -> Situation:
    pause = pause_of(receipt)
    if isinstance(pause, NeedsPick):
        items = [
            answer(
                item.label,
                partial(run_walk.answer, nav, pause.picked(item)),
                kind="item",
                recommended=NAMED if nav.goal.says(item.label) else "",
            )
            for item in pause.items
        ]
        items.sort(key=lambda choice: not choice.exit.recommended)
        menu = fixed_menu(items, nav.view.search).beside(_cancel("Cancel the run"))
        return Situation("needs_selection", pause.message, menu)
    if isinstance(pause, NeedsInputs):
        asking = question_for(pause.fields[0], nav.mesh)
        offered = [answer(v, f"set {asking.name}={v}") for v in map(text_of, asking.choices)]
        menu = fixed_menu(offered, nav.view.search).beside(_cancel("Cancel the run"))
        value_form = prose.form_of_value(pause.fields[0], nav.mesh)
        message = prose.input_request(asking, value_form, (), body_is_empty=False)
        return Situation(
            "input_requested",
            prose.lines("The run needs an input before it can go on.", message),
            menu,
            asking,
        )
    count = counted(sum(writes(call.effect) for call in receipt.preview), "write")
    confirm = answer(f"Confirm {count}", "confirm", id="confirm", writes=True)
    message = f"Nothing in this preview has been written. Confirm, and it makes {count}."
    if again := [f'"{label}"' for label in run_walk.repeated_writes(nav)]:
        message += f" Going back undid nothing: you have performed {listed(again)} before."
    answers = [confirm, _cancel("Cancel, and keep walking")]
    if nav.is_person and (step := vouching.awaiting_voucher(nav)):
        message += f' "{step.label}" seems only to read. Vouch for that, and it is not asked again.'
        answers.insert(1, answer("Vouch that it only reads", "vouch", id="vouch"))
    menu = _onward_menu(nav).beside(*answers)
    first = [*loop_warnings(nav.workflow, nav.mesh)]
    first += (warning for warning in receipt.warnings if ONE_REQUEST in warning)
    warnings = (warning for warning in receipt.warnings if warning not in first)
    message = prose.lines(*first, *cautions_of(nav), message, *receipt.skips, *warnings)
    return Situation("needs_confirmation", message, menu)


def _list_text(offers: tuple[OfferedItem, ...], listing: Seen) -> str:
    nouns = {offer.noun for offer in offers}
    found = counted(len(offers), nouns.pop() if len(nouns) == 1 else "record")
    if not (offers or listing.truncated):
        return "The list is empty. Say back, or go on."
    cut = f" {listing.why_cut or 'There are more than were read.'}" * listing.truncated
    return prose.lines(f"You see {found}.{cut} Pick one, or search among them.", *listing.notes)


def _suggested_name(nav: Navigator) -> str:
    if nav.state.origin:
        return nav.state.origin.name
    said = nav.goal.text or " ".join(step.label for step in nav.workflow.chosen[-1:])
    words = [word for word in re.findall(r"[a-z0-9]+", said.lower()) if word not in STOP_WORDS]
    name = "-".join(words[:4])[:48].strip("-") or "my-skill"
    built_on = {nav.tool(step).source_name for step in nav.workflow.steps if step.role == "skill"}
    while name in built_on:  # no walk may replace a skill that is one of its steps
        name += "-more"
    return name


def _cancel(label: str) -> Choice:
    return answer(label, "cancel", id="cancel")
