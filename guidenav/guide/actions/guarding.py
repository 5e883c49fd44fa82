"""Giving the step at hand a condition, an allowed status or a wait."""

import re
from collections.abc import Sequence

from guidenav.guide.actions.inputs import Slot, with_changed
from guidenav.guide.actions.templates import reference
from guidenav.guide.modes import Reviewing
from guidenav.guide.navigator import Navigator
from guidenav.guide.walk.moves import BoundInput
from guidenav.model.data import replace
from guidenav.model.errors import RefusedError, UsageError
from guidenav.model.queries import Completion
from guidenav.model.results import text_of
from guidenav.model.text import shortened
from guidenav.model.types import Field, Shape
from guidenav.workflow.combining import binding_of, numbered_steps, table_shapes
from guidenav.workflow.control.conditions import (
    control_problems,
    in_words,
    own_name_sought,
    placeholders,
)
from guidenav.workflow.control.guards import only_if_missing
from guidenav.workflow.control.sameness import LookUp
from guidenav.workflow.shaping.shapes import is_private
from guidenav.workflow.steps import Binding, Condition, Const, Ref, Step, input_ref

USUAL_WAIT_SECONDS = 600
"""This is long enough for most exports and builds, and a job that is stuck is soon noticed."""
NO_CONDITION = "always"
GUARD_SEARCH = "only if"
"""A search for this shows every exit that writes a condition."""


def step_at_hand(nav: Navigator) -> Step:
    if not nav.state.stage_steps:
        raise RefusedError("no_step", "There is no step here yet. Take an exit first.")
    return nav.state.stage_steps[-1]


def run_only_when(nav: Navigator, text: str) -> str:
    """Put this in the place of the step's condition. Return any advice about it.

    "Only if it is missing" stays beside it, since to lose that unnoticed would make duplicates,
    unless the new condition also looks for that input in a list.
    """
    step = step_at_hand(nav)
    if not text:
        nav.search(GUARD_SEARCH)
        return "Take one of these, or give a condition, as in: when {1.state} = 'open'"
    if text.lower() == NO_CONDITION:
        _record(nav, replace(step, when=()), "with no condition")
        return ""
    condition = condition_from(nav, text, after_reply=False)
    kept = [c for c in step.when if own_name_sought(c, step) and not _corrects(condition, c, step)]
    _record(
        nav, replace(step, when=(*kept, condition)), f"only if {in_words(condition, nav.workflow)}"
    )
    notes = [
        f"This is kept too: only if {in_words(c, nav.workflow)}. To remove both, say when always."
        for c in kept
    ]
    number = nav.workflow.number_of(step.id)
    notes += (
        f"In a skill, {spelt} stays fixed. {{{number}.{name}}} follows the input."
        for name, given in step.args.items()
        if isinstance(given, Const) and given.given and not given.secret
        if (spelt := f"'{text_of(given.value)}'") in text
    )
    read = (ref for ref in condition.uses.values() if isinstance(ref, Ref) and ref.side == "output")
    notes += (
        f"Step {nav.workflow.number_of(source.id)} has not shown its fields yet. A run checks them."
        for source in map(nav.workflow.step, dict.fromkeys(ref.step for ref in read))
        if not source.output.columns and nav.tool(source).call.learns_shape
    )
    return " ".join(notes)


def _corrects(new: Condition, guard: Condition, step: Step) -> bool:
    """Whether it is another way to look for the step's record, and so takes the guard's place."""
    return bool(own_name_sought(new, step)) or (
        bool(new.tables) and any(used in new.values.values() for used in guard.values.values())
    )


def run_only_if_missing(nav: Navigator, step: Step, look_up: LookUp) -> None:
    """Guard any write of the walk. A review that is open stays so."""
    mode = nav.mode
    nav.require_unwritten(step)
    guarded = only_if_missing(step, look_up, nav.workflow, nav.mesh)
    nav.push(BoundInput("only if it is missing"), guarded)
    if isinstance(mode, Reviewing):
        nav.switch_to(mode)


def read_until(nav: Navigator, text: str, seconds: int) -> None:
    step = step_at_hand(nav)
    if text.lower() == NO_CONDITION:
        _record(nav, replace(step, until=None, wait_seconds=0), "with no wait")
        return
    _require_sound(nav, replace(step, until=Condition(""), wait_seconds=seconds))
    condition = condition_from(nav, text, after_reply=True)
    waiting = replace(step, until=condition, wait_seconds=seconds)
    _record(nav, waiting, f"until {in_words(condition, nav.workflow)}")


def allow(nav: Navigator, statuses: Sequence[int]) -> None:
    step = step_at_hand(nav)
    allowed = tuple(sorted({*step.allow, *statuses})) if statuses else ()
    _record(nav, replace(step, allow=allowed), f"allow {', '.join(map(str, allowed)) or 'none'}")


def condition_from(nav: Navigator, text: str, *, after_reply: bool) -> Condition:
    """Check the text, and bind it. Only one that is tested `after_reply` may read that reply."""
    from guidenav.dialects.combine.conditions import (
        check_choices,
        check_condition,
        tables_tested,
    )  # slow to import

    step = step_at_hand(nav)
    if not text:
        raise UsageError("usage", "Give a condition, such as EXISTS (SELECT 1 FROM s1).")
    steps, shapes = _tables(nav, step, after_reply)
    check_condition(text, shapes)
    check_choices(text, shapes)
    tables = binding_of({name: steps[name] for name in tables_tested(text) if name in steps})
    values = {name: _value(nav, step, name, after_reply) for name in placeholders(text)}
    return Condition(text, tables.parts | values)


def completions(nav: Navigator, typed: str, *, after_reply: bool) -> list[Completion]:
    """Return the fields, tables and columns that a condition could go on with."""
    from guidenav.dialects.combine.conditions import complete_condition  # slow to import

    step = step_at_hand(nav)
    _, shapes = _tables(nav, step, after_reply)
    if not (begun := re.search(r"\{(\d+)\.([^{}]*)$", typed)):
        return complete_condition(typed, shapes)
    names = [*step.args] if int(begun[1]) == nav.workflow.number_of(step.id) else []
    if shape := shapes.get(f"s{begun[1]}"):
        names = [column.name for column in shape.columns if not is_private(shape, column.name)]
    return [Completion(f"{name}}}", begun.start(2)) for name in names if name.startswith(begun[2])]


def _tables(
    nav: Navigator, step: Step, after_reply: bool
) -> tuple[dict[str, Step], dict[str, Shape]]:
    steps = numbered_steps(nav.workflow, step.id)
    if after_reply:
        steps[f"s{nav.workflow.number_of(step.id)}"] = step
    return steps, table_shapes(steps, nav.workflow.loops(step), nav.workflow, nav.mesh)


def _value(nav: Navigator, step: Step, placeholder: str, after_reply: bool) -> Binding:
    number, _, name = placeholder.partition(".")
    is_own = int(number) == nav.workflow.number_of(step.id)
    if is_own and not after_reply:
        field = nav.tool(step).input(name)
        if field is None or field.sensitive or not (field.required or name in step.args):
            message = f"Step {number} has no reply yet, and no input {shortened(name, 40)} to test."
            raise UsageError("bad_template", message)
        return input_ref(step.id, name)
    ref = reference(nav, Slot(step, Field("")), placeholder, own_too=after_reply)
    if is_own and ref.items and ref.take == "one":
        message = f"Step {number} gives a list. Test it as in EXISTS (SELECT 1 FROM s{number} …)."
        raise UsageError("bad_template", message)
    return ref


def _require_sound(nav: Navigator, step: Step) -> None:
    for problem in control_problems(step, nav.tool(step), nav.workflow):
        raise UsageError("bad_guard", f'"{step.label}": {problem}')


def _record(nav: Navigator, changed: Step, label: str) -> None:
    _require_sound(nav, changed)
    nav.push(BoundInput(shortened(label, 72)), with_changed(nav, changed))
