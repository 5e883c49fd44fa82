"""One step's reply, for a navigator who asks to see it. Nothing is journalled or written."""

import time

from guidenav.model import paths
from guidenav.model.data import replace
from guidenav.model.errors import GuidenavError, RefusedError
from guidenav.model.results import Reply, first_cut, items_in
from guidenav.model.tools import writes
from guidenav.running import waiting
from guidenav.running.calls import StepCall, calls_of, for_each
from guidenav.running.context import PassContext
from guidenav.running.keeping.state import Paused
from guidenav.running.values.bindings import Bindings, key_of
from guidenav.workflow.steps import Step


def read_step(context: PassContext, max_rows: int | None) -> Reply:
    """Runs the steps, none of which may write, and returns the last one's reply."""
    bindings = context.bindings
    steps = bindings.steps
    for step in steps:
        if writes(bindings.mesh.tool(step.tool).effect):
            raise RefusedError("needs_write", f'That needs "{step.label}", which writes.')

    def make(call: StepCall) -> None:
        if call.step is steps[-1]:  # who peeks at a wait wants to see how things stand
            bindings.results[call.key] = waiting.filtered_result(call, context, max_rows)
        else:
            waiting.read(call, context, since)

    try:
        for step in steps:
            since = time.monotonic()
            for_each(calls_of(context, step), make, context.watch.progress, in_turn=False)
    except Paused as pause:
        assert pause.receipt.selection
        raise RefusedError("needs_selection", pause.receipt.selection.message) from None
    except GuidenavError as error:
        error.message = bindings.mask.text(error.message)
        raise
    if (last := bindings.results.get(steps[-1].id)) and last.skipped:
        raise RefusedError("skipped", f'"{steps[-1].label}" is skipped. {last.skipped}')
    return replace(reply_of(steps[-1], bindings), notes=bindings.notes)


def reply_of(step: Step, bindings: Bindings) -> Reply:
    """Returns the step's reply. The replies of a loop are joined into one list."""
    results = [bindings.results.get(key_of(step, c)) for c in bindings.cursors(step) or ()]
    found = [result for result in results if result and not result.skipped]
    shape = found[0].shape if found else step.output
    if step.each is None and found:
        return Reply(found[0].value, found[0].truncated, shape, found[0].why_cut)
    rows = [row for result in found for row in items_in(result.value, shape.items or paths.ROOT)]
    cut = any(result.truncated for result in found)
    why_cut = first_cut(result.why_cut for result in found)
    return Reply(rows, cut, replace(shape, items=paths.ROOT), why_cut)
