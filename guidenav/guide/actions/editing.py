"""Standing at an earlier step, dropping one, mending a broken one, and rewording the goal."""

from guidenav.guide.actions.run_walk import withdraw_run
from guidenav.guide.navigator import Navigator
from guidenav.guide.walk.moves import EditedPlan, StoodAt
from guidenav.model.data import replace
from guidenav.model.errors import RefusedError, UsageError
from guidenav.model.text import counted, shortened
from guidenav.workflow import edit
from guidenav.workflow.steps import Step


def step_numbered(nav: Navigator, number: int) -> Step:
    chosen = nav.workflow.chosen
    if not 1 <= number <= len(chosen):
        message = f"There is no step {number}. The plan has {counted(len(chosen), 'step')}."
        raise UsageError("unknown_step", message)
    return chosen[number - 1]


def stand_at(nav: Navigator, number: int) -> None:
    """With 0, stand before the first step."""
    step = step_numbered(nav, number) if number or not nav.workflow.steps else None
    _require_unperformed(nav, nav.workflow.chosen[number:])
    withdraw_run(nav)
    nav.push(StoodAt(f"at step {number}", step=step.id if step else ""))


def drop_step(nav: Navigator, number: int) -> None:
    """The adapters and look-ups that served this step alone go with it."""
    step, before = step_numbered(nav, number), nav.workflow
    _require_unperformed(nav, before.chosen[number - 1 :])
    dropped = edit.drop(before, step.id, nav.mesh)
    shorter = edit.without_unneeded(dropped.workflow, before.serving(step), nav.mesh)
    withdraw_run(nav)
    nav.push(EditedPlan(f"dropped {shortened(step.label, 60)}", broken=dropped.broken), shorter)


def mend_step(nav: Navigator, number: int) -> None:
    step = step_numbered(nav, number)
    faults = [found for found in nav.state.broken if found.step == step.id]
    if not faults:
        raise RefusedError("not_broken", f"Step {number} is not broken.")
    lost_loop = any(edit.LOOP in found.lost for found in faults)
    mended = edit.rewire(nav.workflow, step.id, nav.mesh, needs_loop=lost_loop)
    if left := [found.reason for found in mended.broken if found.step == step.id]:
        raise RefusedError("broken", f"{left[0]} Say at {number}, and change it.")
    withdraw_run(nav)
    nav.push(EditedPlan(f"mended step {number}", mended=step.id), mended.workflow)


def reword(nav: Navigator, goal: str) -> None:
    """A walk has one goal, so this begins another, with the skill and its edits so far."""
    if not (opening := nav.opening):
        message = (
            "Only a saved skill's goal can be reworded. Save this, and say edit with its name."
        )
        raise RefusedError("no_skill", message)
    nav.require_unbroken()
    _require_unperformed(nav, nav.workflow.chosen)
    edited, accepted = nav.workflow, {t: who for t, who in nav.state.accepted.items() if t in goal}
    withdraw_run(nav)
    nav.begin(goal)
    nav.push(replace(opening, accepted=accepted, broken=()))
    if edited != nav.workflow:
        nav.push(EditedPlan("kept the edits"), edited)


def _require_unperformed(nav: Navigator, steps: list[Step]) -> None:
    if done := next((step for step in steps if step.id in nav.state.written), None):
        message = f'"{done.label}" has been performed, so the steps up to it stay as they are.'
        raise RefusedError("performed", f"{message} Save the walk, and say edit with its name.")
