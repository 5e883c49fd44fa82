"""Which of its loops a step takes anything from.

A write that takes nothing from a loop's item is the same call for every item. It is usually a bulk
operation that was taken for the single one, so it must never be shown as if it were for that item.
"""

from collections.abc import Iterator

from guidenav.model.data import replace
from guidenav.model.mesh import Mesh
from guidenav.model.tools import writes
from guidenav.workflow.dataflow import replies_taken
from guidenav.workflow.steps import Items, Step, Workflow

ONE_REQUEST = "is the very same request"
"""A warning with these words stands first in a preview."""


def loops_ignored(step: Step, workflow: Workflow) -> list[Items]:
    """Returns the loops around a write of whose items nothing reaches its call."""
    if not (step.each and writes(step.effect)):
        return []
    taken: set[Items] = set()
    seen, waiting = {step.id}, [step]
    while waiting:  # a condition only says whether a call is made, so it does not count
        for ref in replies_taken(replace(waiting.pop(), when=(), until=None), workflow):
            if ref.take == "each":
                taken.add(ref.source)
            if ref.step not in seen:
                seen.add(ref.step)
                waiting.append(workflow.step(ref.step))
    return [loop for loop in workflow.loops(step) if loop not in taken]


def ignored_noun(step: Step, workflow: Workflow, mesh: Mesh) -> str:
    """Names the items of the innermost such loop, or gives "" where there is none."""
    loops = loops_ignored(step, workflow)
    return mesh.noun_in(workflow.step(loops[0].step).output, loops[0].path) if loops else ""


def loop_warnings(workflow: Workflow, mesh: Mesh) -> Iterator[str]:
    for step in workflow.steps:
        if noun := ignored_noun(step, workflow, mesh):
            yield f'"{step.label}" takes nothing from each {noun}, so it is not limited to them.'
