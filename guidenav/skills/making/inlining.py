"""Replaces a step that uses a skill with that skill's own steps.

So a run never calls a skill, and a skill that is built on another does not change when that does.
"""

from guidenav.model.data import replace
from guidenav.model.mesh import Mesh
from guidenav.workflow.dataflow import binding_at, rewritten, with_holes_filled
from guidenav.workflow.derivations import with_derivations
from guidenav.workflow.steps import Binding, Const, Items, Leaf, Ref, Step, Workflow


def inlined(workflow: Workflow, step_id: str, skill: Workflow, mesh: Mesh) -> Workflow:
    """Puts the skill's steps in place of the step with this id, with its arguments as their inputs.

    The skill's last step takes over that id, so whatever read the step's output now reads its.
    """

    def past_the_step(leaf: Leaf) -> Binding | None:
        if isinstance(leaf, Ref) and leaf.step == step_id and leaf.side == "input":
            return binding_at(leaf, outer)
        return leaf

    outer = workflow.step(step_id)
    workflow = rewritten(workflow, past_the_step)
    inner = _renamed(with_derivations(skill, outer.args, mesh), outer, workflow.loops(outer))
    defaults = {f.name: None if f.default is None else Const(f.default) for f in inner.inputs}
    inner = with_holes_filled(inner, {**defaults, **outer.args})
    when = workflow.step(step_id).when
    inner = inner.with_steps(*(replace(step, when=(*when, *step.when)) for step in inner.steps))
    place = workflow.place_of(step_id)
    limits = [most for most in (workflow.max_items, inner.max_items) if most is not None]
    return replace(
        workflow,
        steps=(*workflow.steps[:place], *inner.steps, *workflow.steps[place + 1 :]),
        picks=(*inner.picks, *workflow.picks),
        max_items=min(limits, default=None),
        reads_first=workflow.reads_first or inner.reads_first,
    )


def _renamed(skill: Workflow, outer: Step, loops: list[Items]) -> Workflow:
    """Gives the skill's steps ids of the outer workflow, and the outer step's loops."""
    ids = {step.id: f"{outer.id}_{step.id}" for step in skill.steps}
    ids[skill.steps[-1].id] = outer.id

    def moved(source: Items) -> Items:
        return replace(source, step=ids[source.step])

    def placed(step: Step) -> Step:
        if step.each is None:
            return replace(step, id=ids[step.id], each=outer.each, around=outer.around)
        around = (*map(moved, step.around), *loops) if step.around else ()
        return replace(step, id=ids[step.id], each=moved(step.each), around=around)

    skill = rewritten(
        skill, lambda leaf: replace(leaf, step=ids[leaf.step]) if isinstance(leaf, Ref) else leaf
    )
    return replace(
        skill,
        steps=tuple(map(placed, skill.steps)),
        picks=tuple(replace(pick, source=moved(pick.source)) for pick in skill.picks),
    )
