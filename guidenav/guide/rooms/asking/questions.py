"""Asking for an input: its type, what the goal says of it, and the answers on offer."""

from functools import partial

from guidenav.guide.actions.inputs import (
    Slot,
    item_slots,
    member_slots,
    open_inputs,
    shown_in,
    slot_named,
    slots_to_fill,
    stage_slots,
)
from guidenav.guide.actions.lookups import takes_names
from guidenav.guide.actions.querying import starter_proposal
from guidenav.guide.modes import (
    Asking,
)
from guidenav.guide.navigator import Navigator
from guidenav.guide.room import Question
from guidenav.guide.rooms.asking.draft_exits import gain_exits
from guidenav.guide.rooms.asking.input_exits import (
    from_a_new_list,
    from_earlier_steps,
    from_fields_at_hand,
    from_the_record_changed,
)
from guidenav.guide.rooms.asking.outlines import outline_of
from guidenav.guide.rooms.asking.suggestions import (
    combine_draft,
    give_all,
    guess_for,
    optional_gain,
    shaping_draft,
)
from guidenav.guide.rooms.asking.text_exits import texts_for
from guidenav.guide.rooms.menu import NAMED, Menu, answer, fixed_menu
from guidenav.guide.rooms.signposts import DRAFT_DOES
from guidenav.language.values import type_name
from guidenav.language.words import singulars
from guidenav.model.data import replace
from guidenav.model.mesh import Mesh
from guidenav.model.results import text_of
from guidenav.model.text import shortened
from guidenav.model.types import TABLE, Field
from guidenav.planning.coverage import values_said
from guidenav.workflow.shaping.calls import COMBINE

_DESCRIPTION_WIDTH = 200
"""A document may describe an input in pages, and a room has two or three lines for it."""
_LIKELY_FIELDS = 2
"""A record's name and key come first. Its other fields may fill pages, so they come last."""
_DRAFTED = "drafted from the goal"
_PROSE = ("body", "text", "title", "name")
"""Where a write has no required input and the goal names none, these are asked for first."""


def slot_asked_for(nav: Navigator) -> Slot | None:
    """The input that the room asks for."""
    slots = stage_slots(nav)
    if isinstance(nav.mode, Asking):
        return slot_named(nav, nav.mode.input)
    if nav.state.deferred or not (candidates := slots_to_fill(slots)):
        return None
    if candidates[0].is_open:
        return candidates[0]
    gain, said = optional_gain(nav), set(singulars(nav.goal.text))
    return max(
        candidates,
        key=lambda slot: (
            gain is not None and slot.field.name in gain.values,
            not _is_new_key(nav, slot),
            nav.goal.says(slot.field.name),
            said.issuperset(singulars(slot.field.name)),
            bool(guess_for(nav, slot)),
            slot.field.name in _PROSE,
        ),
    )


def _is_new_key(nav: Navigator, slot: Slot) -> bool:
    """An update may offer to change the very key that says which record it is. Few want that."""
    keys = {field.key for field in nav.tool(slot.step).inputs if field.key and not field.content}
    return (slot.field.alias or slot.field.name).rpartition(".")[2] in keys


def question(nav: Navigator, slot: Slot) -> Question:
    value = shown_in(slot, nav.workflow, nav.mesh)
    guess = "" if value or slot.field.sensitive else guess_for(nav, slot)
    parts = tuple(
        replace(
            question_for(part.field, nav.mesh),
            required=part.field.required and slot.field.required,
            value=shown_in(part, nav.workflow, nav.mesh),
        )
        for part in member_slots(slot) or item_slots(slot)
    )
    asked = replace(question_for(slot.field, nav.mesh), value=value, prefill=guess, parts=parts)
    is_named = slot.field.kind in ("integer", "number") and takes_names(nav, slot)
    return replace(asked, type=f"{asked.type}, or by name", is_union=True) if is_named else asked


def question_for(field: Field, mesh: Mesh) -> Question:
    meaning = mesh.noun(field.type) if field.type else ""
    if field.key and not meaning.endswith(field.key):
        meaning += f" {field.key}"
    kind = f"{meaning} ({type_name(field)})" if meaning else type_name(field)
    return Question(
        field.name,
        "list of rows" if field.type == TABLE else kind,
        field.kind,
        field.required,
        shortened(field.description, _DESCRIPTION_WIDTH),
        field.choices,
        sensitive=field.sensitive,
        outline=outline_of(field),
        nullable=field.nullable,
        is_union=bool(field.forms),
    )


def _drafted_beside(nav: Navigator, slot: Slot) -> dict[str, str]:
    """A sort's direction is never asked for, so it goes with the last setting that is."""
    if slot.step.role != "shaping" or open_inputs(nav, slot.step) != (slot.field.name,):
        return {}
    drafted = shaping_draft(nav).items()
    return {name: text for name, text in drafted if name not in (slot.field.name, *slot.step.args)}


def answers_menu(nav: Navigator, slot: Slot, asking: Question) -> Menu:
    name, choices = slot.field.name, from_earlier_steps(nav, slot)
    if slot.field.required and not (choices or slot.field.choices):
        choices = from_a_new_list(nav, slot)
    if slot.step.tool == COMBINE and (query := combine_draft(nav)):
        choices.append(answer("Run the draft", f"combine {query}", live=True, recommended=_DRAFTED))
    elif asking.grounding and asking.grounding.starter:
        starter = f"query {asking.grounding.starter}"
        is_source = slot.step.role == "passthrough"
        proposal = starter_proposal(nav, nav.tool(slot.step)) if is_source else None
        is_draft = bool(proposal and len(proposal.queries) == 1)
        label = "Run the draft" if is_draft else "Run the starter query"
        why = DRAFT_DOES if is_draft and proposal and proposal.is_complete else ""
        choices.append(answer(label, starter, live=True, recommended=why))
    is_empty_write = not (slot.field.required or isinstance(nav.mode, Asking))
    if is_empty_write and (gaining := gain_exits(nav, besides={name: asking.prefill})):
        choices[:0] = gaining
    elif asking.prefill and (rest := _drafted_beside(nav, slot)):
        with_rest = partial(give_all, nav, {name: asking.prefill} | rest)
        choices.insert(0, answer(asking.prefill, with_rest, recommended=_DRAFTED))
    elif asking.prefill:
        # Any text input would take the goal's name, so which one is meant needs evidence.
        is_loose = is_empty_write and not optional_gain(nav)
        why = _DRAFTED if slot.step.role == "shaping" else "" if is_loose else NAMED
        choices.insert(0, answer(asking.prefill, f"set {name}={asking.prefill}", recommended=why))
    kept = from_the_record_changed(nav, slot)
    if kept and kept[0].exit.recommended:
        choices = [*kept, *(choice.showing(recommended="") for choice in choices)]
    else:
        choices += kept
    drafted = shaping_draft(nav)
    if len(drafted) > 1 and not any(map(slot.step.args.get, drafted)):
        label = ", ".join(f"{setting} = {value}" for setting, value in drafted.items())
        whole = answer(label, partial(give_all, nav, drafted), recommended=_DRAFTED)
        choices.insert(0, whole)
    values = ("yes", "no") if slot.field.kind == "boolean" else map(text_of, slot.field.choices)
    if slot.field.key and not asking.prefill:
        words = values_said(nav.goal, nav.coverage, slot.field, nav.mesh, any_word=True)
        choices[:0] = [answer(word, f"set {name}={word}") for word in words]
    choices += [answer(v, f"set {name}={v}") for v in values if v != asking.prefill]
    fields, texts = from_fields_at_hand(nav, slot), texts_for(nav, slot)
    choices += [*fields[:_LIKELY_FIELDS], *texts, *fields[_LIKELY_FIELDS:]]
    if slot.binding is None and (members := item_slots(slot)):
        first = max(members, key=lambda member: member.field.required).field.name
        choices.append(answer("Give it part by part", f"link {first}"))
    if slot.field.nullable:
        choices.append(answer("Clear it", f"clear {name}"))
    if is_empty_write:
        others = [s.field.name for s in slots_to_fill(stage_slots(nav)) if s.field.name != name]
        choices += [answer(f"Set {other} instead", f"link {other}") for other in others]
    menu = fixed_menu(choices, nav.view.search)
    if isinstance(nav.mode, Asking):
        return menu.beside(answer("Leave it as it is", "look", id="cancel"))
    return menu.beside(answer("Leave it open, to be asked when it runs", "later", id="later"))
