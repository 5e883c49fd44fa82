"""A walk goes on after a run. What it has written is recalled, and never written again."""

from collections.abc import Iterable
from typing import NamedTuple

from guidenav.model.data import replace
from guidenav.model.errors import RefusedError
from guidenav.workflow.dataflow import holes_in, input_at, leaves_of, sources
from guidenav.workflow.receipts import Earlier, Replies
from guidenav.workflow.steps import Ref, Step, Workflow


class Remainder(NamedTuple):
    """The part of a workflow that is left to run, with the replies that earlier runs got."""

    workflow: Workflow
    recalled: set[str]
    """These steps make no calls, and are there only to be referred to."""
    replies: Replies


def remainder(workflow: Workflow, wanted: Iterable[str], earlier: Earlier) -> Remainder:
    """Keeps the wanted steps and what they need, back to any write that has been performed."""
    needed, recalled, replies = set(wanted), set(earlier.written), Replies()
    steps: list[Step] = []
    for step in (step for step in reversed(workflow.steps) if step.id in needed):
        if step.id in recalled:
            leaves = (leaf for later in steps for leaf in leaves_of(later, workflow))
            taken = [leaf for leaf in leaves if isinstance(leaf, Ref) and leaf.step == step.id]
            if step.id in earlier.written:
                replies |= _replies(step, taken, earlier.written[step.id], replies)
                recalled |= {result.step for result in replies.values()}
            asked = {input_at(ref, step) for ref in taken if ref.side == "input"}
            args = {name: binding for name, binding in step.args.items() if name in asked}
            step = replace(step, args=args, literals={}, role="step", when=(), until=None)
        steps.insert(0, step)
        needed |= sources(step, workflow)
    holes = holes_in(steps, workflow)
    inputs = tuple(field for field in workflow.inputs if field.name in holes)
    return Remainder(replace(workflow, steps=tuple(steps), inputs=inputs), recalled, replies)


def _replies(write: Step, taken: list[Ref], kept: Replies, others: Replies) -> Replies:
    answered = any(result.step == write.id for result in kept.values())
    if not answered and any(ref.side == "output" for ref in taken):
        raise not_kept(f'The reply to "{write.label}" was lost')
    # The calls of an `each` go by their place in its list.
    if any(others.get(key, result).value != result.value for key, result in kept.items()):
        raise not_kept(f'"{write.label}" ran over other items than a later write did')
    return kept


def not_kept(cause: str) -> RefusedError:
    way_on = "Locate the record with find, or save the walk and run that."
    return RefusedError("performed", f"{cause}, and a write is never repeated. {way_on}")
