"""Changes, inserts or drops any step of a workflow, and keeps the steps after it fitting.

Every function here is pure, and works on a walk as on a skill. An edit may have three effects on
a later step:

- A shaping step's output follows from its rows and its settings, so it is worked out again.
- A filter, a sort or a top hands on the rows that it is given. When one is inserted, the later
  steps take its rows instead of its source's. When one is dropped, they go back to the source's.
- Anything else that no longer holds is named as a `Breakage`. Nothing is guessed in its place,
  because a step that quietly took another record would still run.

The result is always well formed: a step refers only to earlier steps that exist. So an argument
that needed a dropped step is removed, and a loop over its list ends. Only that edit's `broken`
tells of it, and the caller must show it: without an optional argument, a step may match more.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from guidenav.model.data import Json, replace
from guidenav.model.errors import GuidenavError, UsageError
from guidenav.model.mesh import Mesh
from guidenav.model.paths import ROOT
from guidenav.model.text import listed
from guidenav.model.tools import Tool
from guidenav.model.types import Shape
from guidenav.workflow.breakage import Breakage, inputs_gone, missing_outputs
from guidenav.workflow.control.guards import with_guards_following
from guidenav.workflow.dataflow import (
    binding_at,
    downstream,
    holes_in,
    loops_varying,
    picked_lists,
    picks_of,
    rewritten,
    steps_read,
    unbound,
)
from guidenav.workflow.scope import Scope
from guidenav.workflow.shaping.calls import COMBINE
from guidenav.workflow.steps import (
    Binding,
    Hole,
    Items,
    Leaf,
    Ref,
    Step,
    Workflow,
    leaves,
    reads_input_of,
    refs,
    rows_of,
)
from guidenav.workflow.validate import reference_problems
from guidenav.workflow.wiring import extend, reshaped

LOOP = "the items that it runs for"
CONDITION = "its condition"
"""Besides its inputs, a step can lose these."""

Renewal = Callable[[Step, Workflow], Step]


class Edited(NamedTuple):
    workflow: Workflow
    broken: tuple[Breakage, ...]
    """These are in the order of their steps."""


def change(workflow: Workflow, step: Step, mesh: Mesh) -> Edited:
    """Puts the step in the place of the one with its id. It refuses a step that cannot stand there.

    The caller states the step's output, unless it is a shaping step.
    """
    earlier = {found.id for found in workflow.steps[: workflow.place_of(step.id)]}
    needed = {ref.step for ref in refs(step)} | {s.step for s in (step.each, *step.around) if s}
    if ahead := sorted(needed - earlier):
        message = f'"{step.label}" needs "{ahead[0]}", which is no earlier step.'
        raise UsageError("not_earlier", message)
    changed = workflow.with_steps(reshaped(step, workflow, mesh))
    return _settled(workflow, changed, downstream(changed, [step.id]), mesh)


def insert(
    workflow: Workflow,
    after: str | None,
    tool: Tool,
    mesh: Mesh,
    given: Mapping[str, Binding] = {},
    each: Items | None = None,
) -> Edited:
    """Wires the tool in after the step with that id, or first of all where `after` is None."""
    place = 0 if after is None else workflow.place_of(after) + 1
    before, later = replace(workflow, steps=workflow.steps[:place]), workflow.steps[place:]
    later_ids = frozenset(step.id for step in later)
    front = extend(Scope(before, mesh, each=each, reserved_ids=later_ids), tool, given)
    change(replace(front, steps=(*front.steps, *later)), front.steps[-1], mesh)  # may refuse it
    return revise(workflow, continued(front, workflow, later_ids, mesh), mesh)


def continued(front: Workflow, whole: Workflow, later_ids: Collection[str], mesh: Mesh) -> Workflow:
    """Puts the later steps of `whole` behind a front that may have gained a step."""
    later = (step for step in whole.steps if step.id in later_ids)
    picks = (pick for pick in whole.picks if pick.source.step in later_ids)
    longer = replace(whole, steps=front.steps, picks=front.picks).with_steps(*later, picks=picks)
    known = {step.id for step in whole.steps}
    for new in (step for step in front.steps if step.id not in known):
        source = _rows_handed_on(new, longer, mesh)
        if source and not _takes_items_singly(front.steps, source):
            longer = _redirected(longer, later_ids, source, new.main_list)
    return longer


def revise(
    before: Workflow,
    after: Workflow,
    mesh: Mesh,
    broken: Collection[Breakage] = (),
    requeried: Renewal | None = None,
) -> Edited:
    """Settles any change from one workflow to the next. `broken` is what was so before it.

    `requeried` checks a `combine` against its tables as they now are, and gives it its output.
    """
    after = with_guards_following(before, after, mesh)
    ids = {step.id for step in after.steps}
    changed = [step.id for step in after.steps if step not in before.steps]
    standing = [found for found in broken if found.step in ids]
    touched = downstream(after, changed) | {found.step for found in standing}
    lost = [found for found in standing if found.lost]
    return _settled(before, after, touched, mesh, lost, requeried)


def still_lost(broken: Collection[Breakage], before: Workflow, after: Workflow) -> list[Breakage]:
    """Leaves out the losses that the navigator has made good, by giving each part anew."""
    steps, left = {step.id: step for step in after.steps}, []
    for found in (found for found in broken if found.step in steps):
        old, new = before.step(found.step), steps[found.step]
        given = {name for name, binding in new.args.items() if binding != old.args.get(name)}
        given |= {CONDITION} if new.conditions != old.conditions else set()
        lost = tuple(name for name in found.lost if name not in given)
        if lost == found.lost or {*lost} - {LOOP}:
            left.append(found._replace(lost=lost))
    return left


def rewire(workflow: Workflow, step_id: str, mesh: Mesh, *, needs_loop: bool = False) -> Edited:
    """Fills the step's open inputs as a new step's would be, in a loop over the latest list."""
    place = workflow.place_of(step_id)
    step, front = workflow.steps[place], replace(workflow, steps=workflow.steps[:place])
    lists = (s.main_list for s in reversed(front.steps) if s.output.items)
    loops = workflow.loops(step)
    if needs_loop:
        # The steps of one loop are mended in turn, and each joins the one before it.
        joined = front.loops(front.steps[-1]) if front.steps else []
        own = joined if len(joined) > len(loops) else front.loops_at(next(lists, None))
        if not own:
            message = (
                f'No list comes before "{step.label}". Say at {len(front.chosen)}, and add one.'
            )
            raise UsageError("no_list", message)
        loops = [*dict.fromkeys((*own, *loops))]
    each, around = front.placing(loops)
    reserved = frozenset(later.id for later in workflow.steps[place:])
    scope = Scope(front, mesh, each=each, reserved_ids=reserved, around=around)
    *earlier, wired = extend(scope, mesh.tool(step.tool), step.args).steps
    mended = replace(step, args=wired.args, each=each, around=around)
    steps = (*earlier, mended, *workflow.steps[place + 1 :])
    return revise(workflow, replace(workflow, steps=steps), mesh)


def in_loops_needed(lookup: Step, served: Step, workflow: Workflow) -> Step:
    """Puts a look-up into only those loops of the step that it serves in which its values vary."""
    varying = loops_varying(lookup, workflow)
    each, around = workflow.placing([loop for loop in workflow.loops(served) if loop in varying])
    return replace(lookup, each=each, around=around)


def without_unneeded(workflow: Workflow, step_ids: Sequence[str], mesh: Mesh) -> Workflow:
    """Drops those of the steps whose replies no other step takes."""
    for step_id in reversed(step_ids):
        if step_id not in steps_read(workflow):
            workflow = drop(workflow, step_id, mesh).workflow
    return workflow


def drop(workflow: Workflow, step_id: str, mesh: Mesh) -> Edited:
    """Removes the step. A later step that read one of its inputs gets that value as its own."""
    gone = workflow.steps[workflow.place_of(step_id)]
    followers = downstream(workflow, [step_id]) - {step_id}
    shorter = workflow
    source = _rows_handed_on(gone, workflow, mesh)
    if source and not (workflow.pick(source) or _takes_items_singly(workflow.steps, source)):
        shorter = _redirected(workflow, followers, gone.main_list, source)
    looped, shorter = shorter, _with_inputs_of(gone, shorter).without_steps([step_id])
    lost = list(_losses(gone, shorter))
    shorter = unbound(shorter, lambda leaf: isinstance(leaf, Ref) and leaf.step == step_id)
    for step in shorter.steps:
        left = [loop for loop in looped.loops(step) if loop.step != step_id]
        each, around = shorter.placing(left)
        shorter = shorter.with_steps(replace(step, each=each, around=around))
    return _settled(workflow, shorter, followers, mesh, lost)


def refit(
    workflow: Workflow,
    mesh: Mesh,
    output_of: Callable[[Step, Tool], Shape],
    supplied: Mapping[str, Json] = {},
) -> Edited:
    """Gives every step its tool's present cost, role and voucher, and the output that it has today.

    `output_of` tells that output, except for a shaping step over known columns. Where either is
    refused, the step keeps the output that it had, and is named as broken.
    """

    def refitted(step: Step, so_far: Workflow) -> Step:
        tool = mesh.tool(step.tool)
        shaped = reshaped(step, so_far, mesh, supplied).output if rows_of(step, tool) else Shape()
        output = shaped.hiding(step.output) if shaped.columns else output_of(step, tool)
        return replace(step, output=output)

    tools = [mesh.tool(step.tool) for step in workflow.steps]
    steps = zip(workflow.steps, tools, strict=True)
    present = workflow.with_steps(*(_as_of_today(step, tool) for step, tool in steps))
    return _in_turn(present, {step.id for step in workflow.steps}, refitted)


def _as_of_today(step: Step, tool: Tool) -> Step:
    effect = tool.effect if tool.allows_effect(step.effect) else step.effect
    return replace(step, cost=tool.cost, role=tool.role, effect=effect)


def _settled(
    before: Workflow,
    after: Workflow,
    touched: Collection[str],
    mesh: Mesh,
    lost: Collection[Breakage] = (),
    requeried: Renewal | None = None,
) -> Edited:
    """Reshapes the steps that an edit has touched, and names those of them that it has broken."""

    def renewed(step: Step, so_far: Workflow) -> Step:
        if requeried and step.tool == COMBINE and all(found.step != step.id for found in lost):
            return requeried(step, so_far)
        return reshaped(step, so_far, mesh)

    after, refused = _in_turn(after, touched, renewed)
    unread = (*missing_outputs(after, mesh), *inputs_gone(after, mesh))
    broken = [*lost, *refused, *(found for found in unread if found.step in touched)]
    for step in (step for step in after.steps if step.id in touched):
        problems = reference_problems(step, after, mesh)
        broken += [Breakage(step.id, f'"{step.label}": {problem}') for problem in problems]
    in_order = sorted(dict.fromkeys(broken), key=lambda found: after.place_of(found.step))
    return Edited(_without_inputs(after, _inputs_used(before) - _inputs_used(after)), (*in_order,))


def _in_turn(workflow: Workflow, step_ids: Collection[str], renewed: Renewal) -> Edited:
    """Renews those steps from the top, so that each sees the new outputs of those before it."""
    broken = []
    for step in (step for step in workflow.steps if step.id in step_ids):
        try:
            if (new := renewed(step, workflow)) != step:
                workflow = workflow.with_steps(new)
        except GuidenavError as error:
            broken.append(Breakage(step.id, f'"{step.label}": {error.message}'))
    return Edited(workflow, tuple(broken))


def _rows_handed_on(step: Step, workflow: Workflow, mesh: Mesh) -> Items | None:
    """Returns the list of which the step gives some or all rows, with their columns unchanged."""
    rows = rows_of(step, mesh.tool(step.tool))
    if rows is None or (rows.take, rows.path, rows.side) != ("all", ROOT, "output"):
        return None
    source = workflow.step(rows.step)
    alike = (source.output.columns, source.each) == (step.output.columns, step.each)
    return rows.source if alike else None


def _takes_items_singly(steps: tuple[Step, ...], source: Items) -> bool:
    """Steps that share a list's picked or present item must go on sharing that very list."""
    return any(step.each == source or source in picked_lists(step) for step in steps)


def _redirected(workflow: Workflow, step_ids: Collection[str], old: Items, new: Items) -> Workflow:
    """Makes those steps take from, loop over and pick in the new list instead of the old."""

    def moved(leaf: Leaf) -> Leaf:
        if isinstance(leaf, Ref) and leaf.side == "output" and leaf.source == old:
            return replace(leaf, step=new.step, items=new.path)
        return leaf

    steps = rewritten(Workflow(tuple(s for s in workflow.steps if s.id in step_ids)), moved).steps
    for step in steps:
        around = tuple(new if loop == old else loop for loop in step.around)
        each = new if step.each == old else step.each
        workflow = workflow.with_steps(replace(step, each=each, around=around))
    picks = (replace(pick, source=new) if pick.source == old else pick for pick in workflow.picks)
    return replace(workflow, picks=tuple(picks))


def _with_inputs_of(gone: Step, workflow: Workflow) -> Workflow:
    """Replaces each reference to the step's inputs with what that input is bound to."""

    def own(leaf: Leaf) -> Binding:
        if reads_input_of(leaf, gone.id):
            return binding_at(leaf, gone) or leaf
        return leaf

    # From outside the step's loop such a reference means a list, which no one binding gives.
    outside = (step for step in workflow.steps if gone.each not in (None, *workflow.loops(step)))
    return rewritten(workflow, own).with_steps(*outside)


def _losses(gone: Step, workflow: Workflow) -> Iterator[Breakage]:
    """Names what each step still needs of one that has been dropped."""
    for step in workflow.steps:
        picks = picks_of(step, workflow)
        uses = [*step.args.items(), *step.literals.items(), *(("its pick", p.value) for p in picks)]
        uses += [(CONDITION, used) for c in step.conditions for used in c.uses.values()]
        lost = [
            name
            for name, binding in uses
            if any(isinstance(leaf, Ref) and leaf.step == gone.id for leaf in leaves(binding))
        ]
        if any(loop and loop.step == gone.id for loop in (step.each, *step.around)):
            lost.append(LOOP)
        if lost:
            names = listed(dict.fromkeys(lost))
            reason = f'"{step.label}" took {names} from "{gone.label}", which is gone.'
            yield Breakage(step.id, reason, (*dict.fromkeys(lost),))


def _inputs_used(workflow: Workflow) -> set[str]:
    used = holes_in(workflow.steps, workflow)
    return used | {f.derivation.source for f in workflow.inputs if f.derivation and f.name in used}


def _without_inputs(workflow: Workflow, names: set[str]) -> Workflow:
    """A pick that no step relies on any more may still name one of them, and goes too."""
    kept = tuple(field for field in workflow.inputs if field.name not in names)
    return unbound(
        replace(workflow, inputs=kept), lambda leaf: isinstance(leaf, Hole) and leaf.name in names
    )
