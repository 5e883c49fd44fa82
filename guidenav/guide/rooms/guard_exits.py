"""The exits that write a condition for the navigator, so that the usual ones need no SQL.

One that the goal's "if", "unless" or "until" asks for is signposted. A step that would create the
same thing on every run is offered its guard. The rest are found by a search, or by `when` alone.
"""

from collections.abc import Iterator
from functools import partial
from itertools import compress

from guidenav.guide.actions import guarding
from guidenav.guide.navigator import Navigator
from guidenav.guide.rooms.menu import LABEL_WIDTH, Choice, answer
from guidenav.model.results import text_of
from guidenav.model.text import has_words, listed, plural, shortened
from guidenav.model.tools import writes
from guidenav.planning.coverage.guards import GuardKind, guards_asked
from guidenav.workflow.combining import numbered_steps
from guidenav.workflow.control.conditions import Presence, own_name_sought
from guidenav.workflow.control.guards import compares_less
from guidenav.workflow.control.repeating import CONFLICT, can_conflict, duplicating
from guidenav.workflow.control.sameness import look_up_for, names_its_record, says_to
from guidenav.workflow.steps import Step

_STATE_COLUMNS = ("status", "state", "phase", "state_type")
_ENDED = ("completed", "complete", "done", "finished", "succeeded", "success", "ready", "available")
"""APIs name the good end of a job in one of these ways."""


def guard_exits(nav: Navigator) -> list[Choice]:
    steps, words = nav.state.stage_steps, nav.view.search
    if not steps or steps[-1].id in nav.state.written:
        return []
    still_open = nav.coverage.open
    asked = {
        guard.kind: nav.goal.text[guard.start : guard.end]
        for guard in guards_asked(nav.goal)
        if any(p.start < guard.end and guard.start < p.end for p in still_open)
    }
    repeats = steps[-1] in duplicating(nav.workflow, nav.mesh)
    if not (asked or words or repeats):
        return []
    possible = dict(_possible(nav, steps[-1]))
    if not (can_conflict(steps[-1], nav.mesh) or _is_deletion(nav, steps[-1])):
        if said := asked.pop("fine", ""):
            asked.setdefault("missing", said)
    elif "missing" in asked and "missing" not in possible:
        asked.setdefault("fine", asked["missing"])
    return [
        choice.showing(recommended=f'the goal says "{asked[kind]}"') if kind in asked else choice
        for kind, choice in possible.items()
        if (
            words == guarding.GUARD_SEARCH or has_words(choice.exit.label, words)
            if words
            else kind in asked or (kind == "missing" and repeats)
        )
    ]


def repetition_warning(nav: Navigator) -> str:
    """A record whose key its step gives cannot be there twice, so it is told of apart."""
    keyed, others, notes = dict[str, None](), dict[str, None](), []
    for step in duplicating(nav.workflow, nav.mesh):
        if CONFLICT in step.allow:
            notes.append(
                f'"{step.label}" allows {CONFLICT}, which guards it if the source refuses a '
                "duplicate. The source does not say whether it does."
            )
            continue
        (keyed if names_its_record(step, nav.mesh) else others)[f'"{step.label}"'] = None
    if others:
        lack = f"{listed(others)} {'have' if len(others) > 1 else 'has'} no guard"
        notes.append(f"Each run with the same inputs creates the same again: {lack}.")
    if keyed:
        notes.append(f"On a second run, {listed(keyed)} finds its record there, and may fail.")
    return " ".join(notes)


def review_exits(nav: Navigator) -> list[Choice]:
    """Offer the guard of the first step that lacks one, while it can still be changed."""
    settled = {*nav.state.written, *nav.state.ahead}
    for step in (s for s in duplicating(nav.workflow, nav.mesh) if s.id not in settled):
        if choice := _if_missing(nav, step, f'"{shortened(step.label, 40)}" only'):
            return [choice.showing(recommended="a second run then leaves what is there")]
    return []


def _if_missing(nav: Navigator, step: Step, lead: str) -> Choice | None:
    if (look_up := look_up_for(step, nav.mesh)) is None:
        return None
    act = partial(guarding.run_only_if_missing, nav, step, look_up)
    return answer(
        f"{lead} if it is missing", act, id="missing", leads_to=f"by its {listed(look_up.sought)}"
    )


def _possible(nav: Navigator, step: Step) -> Iterator[tuple[GuardKind, Choice]]:
    if not writes(step.effect) and step.role == "step" and (wait := _wait(nav, step)):
        yield "until", wait
    if not writes(step.effect) and not nav.view.search:
        return  # the goal's "if" is about what it does, and not about what it looks up
    seeks_own = [bool(own_name_sought(condition, step)) for condition in step.when]
    look_up, guards = look_up_for(step, nav.mesh), compress(step.when, seeks_own)
    is_lacking = look_up and all(compares_less(guard, look_up) for guard in guards)
    if is_lacking and (missing := _if_missing(nav, step, "Only")):
        yield "missing", missing
    if all(seeks_own) and (latest := _latest_list(nav, step)):
        name, source = latest
        things = plural(nav.mesh.noun_in(source.output, source.output.items))
        kinds: tuple[tuple[GuardKind, str], ...] = (("any", "any"), ("none", "no"))
        for kind, word in kinds:
            label = shortened(f"Only if there are {word} {things}", LABEL_WIDTH)
            line = f"when {Presence(name, kind == 'any').text}"
            yield kind, answer(label, line, id=kind, leads_to=f"in step {name[1:]}")
    if writes(step.effect) and nav.tool(step).call.has_statuses and not step.allow:
        is_deletion = _is_deletion(nav, step)
        if nav.tool(step).call.tables and not (is_deletion or can_conflict(step, nav.mesh)):
            return  # a table's constraints are all known, and none would refuse this row
        line = f"allow {404 if is_deletion else CONFLICT}"
        label = f"Already {'gone' if is_deletion else 'there'} is fine"
        yield "fine", answer(label, line, id="fine", leads_to=line)


def _is_deletion(nav: Navigator, step: Step) -> bool:
    return nav.tool(step).call.deletes or says_to(step, "delete")


def _latest_list(nav: Navigator, step: Step) -> tuple[str, Step] | None:
    """Skips the lists of its loops and its guard, and prefers records to other rows."""
    looped = {loop.step for loop in nav.workflow.loops(step)}
    looped |= {table for condition in step.when for table in condition.tables.values()}
    earlier = numbered_steps(nav.workflow, step.id).items()
    lists = [(name, s) for name, s in earlier if s.output.items and s.id not in looped]
    records = [(name, s) for name, s in lists if s.output.subject()]
    return (records or lists)[-1] if lists else None


def _wait(nav: Navigator, step: Step) -> Choice | None:
    """The state to wait for is one that the goal names, or else the usual word for a good end."""
    said = [guard.awaited for guard in guards_asked(nav.goal) if guard.awaited]
    columns = (c for c in step.output.columns if c.name.lower() in _STATE_COLUMNS)
    for column in () if step.until or step.output.items else columns:
        spelt = {text_of(choice).lower(): text_of(choice) for choice in column.choices}
        spelt = spelt or {word: word for word in said}
        if state := next((spelt[w] for w in (*said, *_ENDED) if w in spelt and w.isalpha()), ""):
            line = f"until {{{nav.workflow.number_of(step.id)}.{column.name}}} = '{state}'"
            return answer(f"Wait until its {column.name} is {state}", line, id="wait")
    return None
