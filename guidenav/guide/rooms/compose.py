"""Turns where a navigator stands into the room that they see.

A room is a function of the walk's state and the navigator's view, and composing one changes
neither. The mode and the state choose a `Situation`: a status, a message and a menu. What every
room of a walk shows, such as the plan and the budget, is then put around it. The `Room` is plain
data for the front ends, and the `Menu` stays in the game, since it holds what each exit does.
"""

import dataclasses
from collections.abc import Iterable
from typing import Any

from guidenav.dialects.combine.numbering import text_as_numbered
from guidenav.guide.actions import id_names, records
from guidenav.guide.actions.add_step import bars
from guidenav.guide.actions.inputs import open_inputs, stage_slots
from guidenav.guide.modes import Asking, AwaitingRun, Choosing, Dreaming, Reviewing
from guidenav.guide.navigator import Navigator
from guidenav.guide.quest.judging import lacking
from guidenav.guide.room import REVIEW_VERBS, Budget, Exit, PlanLine, Room, SavedSkill
from guidenav.guide.rooms import blue_sky, prose
from guidenav.guide.rooms.asking.draft_exits import (
    chore_exits,
    each_exits,
    gain_exits,
    learning_exits,
)
from guidenav.guide.rooms.asking.input_exits import member_exits, namesake_exits
from guidenav.guide.rooms.asking.questions import question
from guidenav.guide.rooms.asking.text_exits import way_to_texts
from guidenav.guide.rooms.doorway import door_to_place
from guidenav.guide.rooms.menu import Choice, Menu
from guidenav.guide.rooms.opening import opening_room
from guidenav.guide.rooms.repairs import editing_notes, repair_exits
from guidenav.guide.rooms.surveys import survey_situation
from guidenav.guide.rooms.which_room import Situation, situation_of
from guidenav.guide.verdict import COVERS, cautions_of, is_covered, plan_read_back
from guidenav.guide.walk.moves import SavedWalk, outcomes_of
from guidenav.model.data import replace
from guidenav.model.results import text_of
from guidenav.model.surveys import outcome
from guidenav.model.text import listed
from guidenav.model.tools import writes
from guidenav.workflow.control.conditions import marks_of
from guidenav.workflow.steps import Const, query_of


def compose(nav: Navigator) -> tuple[Room, Menu]:
    mesh, walk = nav.terrain.mesh, nav.walk
    if isinstance(nav.mode, Dreaming):
        return _room(nav, blue_sky.dream(nav, nav.mode.words), "Blue Sky", blue_sky=True)
    if walk is None:
        return opening_room(nav)
    if survey := mesh.surveys.get(walk.survey):
        result = outcome(survey, nav.state.answers)
        record = dict(result.answers) if result else None
        return _room(nav, survey_situation(nav, survey), survey.title, record=record)
    return _walk_room(nav)


def _room(nav: Navigator, situation: Situation, title: str, **more: Any) -> tuple[Room, Menu]:
    progress = len(nav.workflow.chosen) + len(nav.state.answers)
    room = Room(
        session_id=nav.walk.id if nav.walk else "",
        position=f"step_{progress}" if nav.walk else "start",
        status=situation.status,
        title=title,
        message=prose.lines(
            prose.handover_note(nav), situation.message, prose.search_reminder(nav)
        ),
        total_cost=nav.workflow.cost,
        options=tuple(choice.exit for choice in situation.menu.page(nav.view.page)),
        more=situation.menu.beyond(nav.view.page),
        input=situation.input,
        **more,
    )
    return room, situation.menu


def _walk_room(nav: Navigator) -> tuple[Room, Menu]:
    state, policy = nav.state, nav.mesh.policy
    notice = nav.planner.notice
    lacks, unsaid = lacking(nav.goal, nav.coverage)
    form = tuple(question(nav, slot) for slot in stage_slots(nav) if not slot.field.hidden)
    situation = situation_of(nav, form)
    last, read = state.last, state.seen or state.picked
    saved = SavedSkill(last.skill, last.version) if isinstance(last, SavedWalk) else None
    is_walking = not (isinstance(nav.mode, Reviewing | AwaitingRun | Choosing) or saved)
    if is_walking:
        texts = way_to_texts(nav) if situation.status == "ready" and not state.broken else []
        message = prose.lines(*editing_notes(nav, form), situation.message)
        menu = situation.menu.beside(*repair_exits(nav), *texts)
        if situation.status == "ready" and not (state.broken or state.standing):
            is_given = not any(open_inputs(nav, step) for step in state.stage_steps)
            first = [*gain_exits(nav), *namesake_exits(nav), *member_exits(nav)] if is_given else []
            menu = _led_by(first, menu).beside(*each_exits(nav))
            # No signpost for a part may lead away from these.
            if is_given and (whole := chore_exits(nav) or learning_exits(nav)):
                menu = _led_by(whole, _without_signposts(menu))
        situation = replace(situation, message=message, menu=menu)
    if nav.workflow.steps and not isinstance(nav.mode, Reviewing) and not saved:
        menu = situation.menu.beside(_save(nav, situation))
        situation = replace(situation, menu=menu)
    if is_walking:
        situation = replace(situation, menu=situation.menu.beside(*door_to_place(nav)))
    is_deciding = situation.status == "needs_confirmation" or isinstance(nav.mode, Reviewing)
    is_between_steps = situation.status == "ready" and not (state.standing or nav.view.search)
    return _room(
        nav,
        situation,
        prose.title(nav),
        goal=nav.goal.text,
        region=nav.tool(state.latest).integration if state.latest else "",
        phrases=nav.phrases,
        covered=is_covered(nav),
        cautions=cautions_of(nav) if is_deciding else (),
        read_back=plan_read_back(nav) if is_deciding or is_between_steps or saved else "",
        todo=lacks,
        unexpressed=unsaid,
        verbs=_verbs(nav, situation),
        inventory=prose.inventory(nav),
        plan=plan_lines(nav),
        budget=Budget(len(nav.workflow.chosen), policy.max_cost, policy.max_steps),
        form=form,
        query=_query_text(nav),
        result=state.seen.table if state.seen and not nav.waiting_run else None,
        names=state.seen.names if state.seen and not nav.waiting_run else {},
        record=(state.standing.record or None) if state.standing else None,
        read_at=read.at if read else None,
        preview=nav.waiting_run.preview if nav.waiting_run else (),
        outcomes=outcomes_of(last),
        skill=saved,
        notice=notice,
    )


def _led_by(first: list[Choice], menu: Menu) -> Menu:
    def window(start: int, stop: int) -> list[Choice]:
        rest = menu.window(max(0, start - len(first)), max(0, stop - len(first)))
        return [*first[start:stop], *rest]

    return dataclasses.replace(menu, total=len(first) + menu.total, window=window)


def _without_signposts(menu: Menu) -> Menu:
    def plain(choices: Iterable[Choice]) -> list[Choice]:
        return [choice.showing(recommended="") for choice in choices]

    named = tuple(plain(menu.named))
    return dataclasses.replace(menu, window=lambda *span: plain(menu.window(*span)), named=named)


def _save(nav: Navigator, situation: Situation) -> Choice:
    reason = "a step is broken" if nav.state.broken else listed(bars(nav, nav.workflow))
    is_next = not any(choice.exit.id in ("run", "confirm") for choice in situation.menu.named)
    is_next &= not _is_asking(nav, situation)
    signpost = COVERS if is_next and is_covered(nav) and not reason else ""
    label = "Save what you have as a skill"
    return Choice(Exit("save", "save", label, 0, not reason, reason, signpost), "save")


def _is_asking(nav: Navigator, situation: Situation) -> bool:
    """Tell whether the room asks for an input or a pick that the steps cannot do without."""
    if situation.status == "needs_selection":
        return bool(nav.waiting_run or records.list_awaiting_pick(nav))
    is_unprompted = not isinstance(nav.mode, Asking)  # then it is a write that would send nothing
    return situation.input is not None and (situation.input.required or is_unprompted)


def _verbs(nav: Navigator, situation: Situation) -> tuple[str, ...]:
    state, run, latest = nav.state, nav.waiting_run, nav.state.latest
    if latest is None:
        keep = ("remember",) * any(state.readings.values())
        return ("search", "back") if state.listing else (*keep, "why", "search")
    if isinstance(nav.mode, Reviewing):
        return REVIEW_VERBS
    if asking := situation.input:
        return ("query", "check", "fields", "back") if asking.grounding else ("set", "back")
    can_run = not (run or state.broken or bars(nav, nav.workflow))
    offered = {
        "peek": can_run and not state.listing and nav.allows(records.current_read),
        "each": not (run or state.standing)
        and nav.allows(records.list_at_hand)
        and nav.allows(records.require_shaping_set),
        "end": state.each is not None,
        "run": can_run and state.left_to_run,
        "names": can_run and bool(id_names.nameless_columns(nav)),
        "export": bool(state.seen and state.seen.table) and not run,
        "accept": bool(nav.coverage.open),
        "back": True,
        "search": True,
    }
    return tuple(verb for verb, applies in offered.items() if applies)


def plan_lines(nav: Navigator) -> tuple[PlanLine, ...]:
    lines: list[PlanLine] = []
    carried, broken = 0, {nav.workflow.number_of(found.step) for found in nav.state.broken}
    for step in nav.workflow.steps:
        carried += step.cost
        if step.role != "adapter":
            marks = writes(step.effect), step.each is not None, open_inputs(nav, step)
            line = PlanLine(step.label, carried, nav.tool(step).integration, *marks, marks_of(step))
            is_here = bool(nav.state.ahead) and step == nav.state.latest
            lines.append(replace(line, broken=len(lines) + 1 in broken, here=is_here))
            carried = 0
    return tuple(lines)


def _query_text(nav: Navigator) -> str:
    latest = nav.state.latest
    text = query_of(latest, nav.tool(latest)) if latest else None
    if not (latest and isinstance(text, Const)):
        return ""
    return text_as_numbered(latest, text_of(text.value), nav.workflow)
