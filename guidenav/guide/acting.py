"""Performing a walk: a preview, a confirmation, and a record of what was done."""

from guidenav.guide import records
from guidenav.guide.inputs import lacking, stage_slots
from guidenav.guide.moves import Move
from guidenav.guide.navigator import Navigator, View
from guidenav.guide.stepping import bars, references, require_unbarred
from guidenav.model.data import Json, replace
from guidenav.model.errors import RefusedError
from guidenav.model.receipts import Receipt
from guidenav.model.tools import writes


def run(nav: Navigator) -> None:
    if not nav.workflow.steps:
        raise RefusedError("no_step", "There is nothing to run yet. Take an exit first.")
    require_unbarred(nav, nav.workflow)
    walk = nav.require_turn().walk
    _withdraw(nav)
    receipt = nav.world.executor.start(
        nav.world.runnable(nav.workflow),
        {},
        name=f"walk {walk.id}",
        author=nav.author,
        earlier=nav.state.earlier,
        cancellation=nav.cancellation,
        progress=nav.progress,
    )
    _follow(nav, receipt)


def confirm(nav: Navigator) -> None:
    receipt = nav.view.receipt
    if receipt is None or receipt.status != "needs_confirmation":
        raise RefusedError("nothing_pending", "There is no preview to confirm. Use run first.")
    answer(nav, confirmation=receipt.confirmation)


def answer(nav: Navigator, **given: Json) -> None:
    """Give the run that waits its `inputs`, its `selection` or its `confirmation`."""
    assert nav.view.receipt
    nav.require_current()
    run_id = nav.view.receipt.run_id
    if "confirmation" in given:  # whatever comes of it, that is spent
        nav.view = View()
    receipt = nav.world.executor.answer(
        run_id, **given, cancellation=nav.cancellation, progress=nav.progress
    )
    _follow(nav, receipt)


def cancel(nav: Navigator) -> None:
    """Withdraw what waits for an answer, and end the references that picks have published."""
    state, view = nav.state, nav.view
    published, proposed = references(nav), _proposes(nav) and not state.withdrawn
    if not (published or proposed or state.listing or view != View()):
        raise RefusedError("nothing_pending", "There is nothing to cancel.")
    _withdraw(nav)
    if view.naming or view.asking or view.blue_sky:  # only that is given up
        return
    if proposed:
        nav.push(Move("withdraw", "cancelled"))
    elif published or (state.listing and not view.receipt):
        nav.push(Move("forget", "cancelled"))


def follow_through(nav: Navigator) -> None:
    """From a record, a step goes live once it has its inputs: a read is shown, a write proposed."""
    state, latest = nav.state, nav.state.latest
    if not (state.standing and latest) or latest.id in (state.standing.source.step, *state.written):
        return
    if state.deferred or lacking(stage_slots(nav)) or bars(nav, nav.workflow):
        return
    with nav.following():
        if (writes(latest.effect) or latest.role == "skill") and not records.unpicked(nav):
            run(nav)
        else:
            records.peek(nav)


def repeated_writes(nav: Navigator) -> list[str]:
    """The previewed writes that were performed before, on a branch that has been left."""
    record, receipt = nav.record, nav.view.receipt
    if not (record and receipt):
        return []
    left = record.moves.keys() - record.numbers()
    done = {o.step for n in left for o in record.moves[n].outcomes if o.state != "not_run"}
    again = (call for call in receipt.preview if writes(call.effect) and call.step in done)
    return list(dict.fromkeys(call.label for call in again))


def _proposes(nav: Navigator) -> bool:
    """Whether the latest step is an action on the record stood on, and is yet to be performed."""
    state, latest = nav.state, nav.state.latest
    pending = latest and writes(latest.effect) and latest.id not in state.written
    return bool(pending and state.standing)


def _withdraw(nav: Navigator) -> None:
    if nav.view.receipt:
        nav.world.executor.cancel(nav.view.receipt.run_id)
    nav.view = View()


def _follow(nav: Navigator, receipt: Receipt) -> None:
    """Writes go on the record at once, since a run that pauses after them may never be resumed."""
    if receipt.status == "completed" or receipt.wrote:
        label = "performed" if receipt.status == "completed" else "stopped part way"
        seen = replace(nav.seen(), table=receipt.result)
        meant = (f"{name}: {meaning}" for name, meaning in receipt.resolved.items())
        move = Move("ran", label, seen=seen, outcomes=receipt.outcomes, value=receipt.status)
        if receipt.wrote:  # it is recorded even where another navigator has moved meanwhile
            nav.catch_up()
        nav.push(replace(move, notes=(*meant, *receipt.warnings), replies=receipt.replies))
    nav.view = View(receipt=None if receipt.ended else receipt)
    if receipt.error:
        raise RefusedError(receipt.error.code, receipt.error.message)
