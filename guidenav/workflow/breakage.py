"""Finds the steps that read something which an earlier step no longer gives.

That happens when a step is edited, and when a tool has changed under a saved skill. A step whose
columns are not known is taken on trust.
"""

from collections.abc import Iterator
from typing import NamedTuple

from guidenav.model import paths
from guidenav.model.errors import did_you_mean
from guidenav.model.mesh import Mesh
from guidenav.model.tools import Tool
from guidenav.model.types import Shape
from guidenav.workflow.dataflow import picks_of, reaches
from guidenav.workflow.steps import Ref, Step, Workflow, refs


class Breakage(NamedTuple):
    step: str
    """This is the id of the step that cannot run as it was meant to."""
    reason: str
    lost: tuple[str, ...] = ()
    """This names what it took from a step that was dropped. Nothing else can tell of that later."""


def missing_outputs(workflow: Workflow, mesh: Mesh) -> Iterator[Breakage]:
    """Yields the steps that read a column or a list which is not in the earlier step's output."""
    declared = {path for step in workflow.steps for path in _linked_paths(mesh.tool(step.tool))}
    for step in workflow.steps:
        for ref in _outputs_read(step, workflow):
            source = workflow.step(ref.step)
            shape = source.output
            if not shape.columns:
                continue
            if _has_moved(ref, shape):
                now = f"a list at {shape.items}" if shape.items else "one record"
                reason = f"gives {now}, and a later step seeks {ref.path} elsewhere."
                yield Breakage(step.id, f'"{source.label}" {reason}')
            elif ref.items == shape.items and ref.path not in declared and not _holds(shape, ref):
                name = ref.path.removeprefix(f"{paths.ROOT}.")
                yield Breakage(step.id, no_such_output(source, name))


def inputs_gone(workflow: Workflow, mesh: Mesh) -> Iterator[Breakage]:
    """Yields the steps that read an input which the earlier step's tool does not take."""
    for step in workflow.steps:
        for ref in (ref for ref in refs(step) if ref.side == "input"):
            source = workflow.step(ref.step)
            taken = (paths.of(field.name) for field in mesh.tool(source.tool).inputs)
            if not any(paths.within(ref.path, start) for start in taken):
                name = ref.path.removeprefix(f"{paths.ROOT}.")
                reason = f'"{source.label}" has no input "{name}", which a later step uses.'
                yield Breakage(step.id, reason)


def no_such_output(step: Step, name: str) -> str:
    hint = did_you_mean(name, [column.name for column in step.output.columns])
    return f'"{step.label}" has no output "{name}", which a later step uses.{hint}'


def _outputs_read(step: Step, workflow: Workflow) -> Iterator[Ref]:
    """Besides its references, a step reads the list of its loop and what its picks compare."""
    yield from (ref for ref in refs(step) if ref.side == "output")
    if step.each:
        yield Ref(step.each.step, items=step.each.path)
    for pick in picks_of(step, workflow):
        if pick.match:
            yield Ref(pick.source.step, pick.match, items=pick.source.path)


def _has_moved(ref: Ref, shape: Shape) -> bool:
    """Without `items`, a path may also name something beside the list, such as a total."""
    if ref.items in (shape.items, *(product.items for product in shape.products)):
        return False
    return bool(ref.items) or any(reaches(ref.path, column.name) for column in shape.columns)


def _holds(shape: Shape, ref: Ref) -> bool:
    keys = (path for product in shape.products for path in product.keys.values())
    firsts = (name for c in shape.columns for name in (c.name, c.name.partition(".")[0]))
    return ref.path in (paths.ROOT, *keys) or any(reaches(ref.path, name) for name in firsts)


def _linked_paths(tool: Tool) -> Iterator[str]:
    """A world may link by a field that it does not list among the columns."""
    if flow := tool.flow:
        for link in filter(None, (*flow.depends_on, flow.navigates_to)):
            yield from (*link.map.values(), *(link.match or ())[1:])
        if flow.publishes:
            yield flow.publishes.path
