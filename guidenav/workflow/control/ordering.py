"""Which reads are made before the first write, so that one preview has the true count.

A read depends on a write if it takes something from its reply, but also if it is there to see what
the write did. So a read moves ahead only where a later write needs it, and where each write that
it passes is known to be about another kind of record. Nothing passes a wait.
"""

from collections.abc import Sequence

from guidenav.model.mesh import Mesh
from guidenav.model.tools import writes
from guidenav.workflow.dataflow import replies_taken, upstream
from guidenav.workflow.steps import Step, Workflow


def may_change(write: Step, read: Step, mesh: Mesh) -> bool:
    """Tells whether the write could change what the read gives."""
    writer, reader = mesh.tool(write.tool), mesh.tool(read.tool)
    if read.effect == "pure" or writer.integration != reader.integration:
        return False
    made, seen = writer.output.subject(), reader.output.subject()
    if not (seen and writer.call.route and (made or writer.call.deletes or writer.call.overwrites)):
        return True  # a merge, a trigger or a statement may change anything
    target = mesh.deepest(field.type for field in writer.inputs if field.required and field.type)
    if target and target in mesh.lineage(seen.type) and not made:
        return True  # what is deleted or replaced takes its parts with it
    return seen.type in (target, made and made.type)


def in_running_order(steps: Sequence[Step], workflow: Workflow, mesh: Mesh) -> list[Step]:
    feeding = upstream(workflow, (step.id for step in steps if writes(step.effect)))
    early: list[Step] = []
    late: list[Step] = []

    def must_stay(step: Step) -> bool:
        taken = {ref.step for ref in replies_taken(step, workflow)}
        taken |= {loop.step for loop in workflow.loops(step)}
        return bool(step.until or step.id not in feeding) or any(
            passed.until
            or passed.id in taken
            or (writes(passed.effect) and may_change(passed, step, mesh))
            for passed in late
        )

    for step in steps:
        (late if writes(step.effect) or (late and must_stay(step)) else early).append(step)
    return [*early, *late]


def gains_by_reading_first(workflow: Workflow, mesh: Mesh) -> bool:
    """Tells whether any read from a source would move. Only then is the newer format needed."""
    order = in_running_order(workflow.steps, workflow, mesh)
    return [s for s in order if s.effect != "pure"] != [
        s for s in workflow.steps if s.effect != "pure"
    ]
