"""Performing a walk: a preview, a confirmation, and a record of what was done.

`run` gives the walk's workflow to the executor, which answers with a receipt. While the receipt
waits for something, the navigator is in the mode `AwaitingRun`, and no move has been made.
Once a write has been made, or the run has ended, a `RanWalk` move says so. A later `run` leaves out
the steps that such moves hold, which is why a walk can go on after a write without repeating it.
"""

from guidenav.guide.actions import records
from guidenav.guide.actions.add_step import bars, published_references, require_unbarred
from guidenav.guide.actions.id_names import with_known_names
from guidenav.guide.actions.inputs import slots_to_fill, stage_slots
from guidenav.guide.modes import (
    Asking,
    AwaitingRun,
    Browsing,
    Choosing,
    Dreaming,
    Reviewing,
    View,
    Wandering,
)
from guidenav.guide.navigator import Navigator
from guidenav.guide.walk.moves import ForgotPicks, RanWalk, WithdrewProposal, outcomes_of
from guidenav.guide.walk.state import StoppedRun
from guidenav.model.data import replace
from guidenav.model.envelopes import says_nothing
from guidenav.model.errors import RefusedError
from guidenav.model.tools import writes
from guidenav.running.pauses import NeedsApproval, PauseAnswer
from guidenav.workflow.receipts import Receipt


def run(nav: Navigator) -> None:
    nav.require_steps("run")
    require_unbarred(nav, nav.workflow)
    nav.require_unbroken()
    walk = nav.require_turn().walk
    withdraw_run(nav)
    if nav.state.stop and _resumed_stopped_run(nav, nav.state.stop):
        return
    name, earlier = f"walk {walk.id}", nav.state.earlier
    _record_receipt(nav, nav.performer.start(name, nav.author, nav.workflow, earlier, nav.watch))


def confirm(nav: Navigator) -> None:
    if not isinstance(pause := nav.pause, NeedsApproval):
        raise RefusedError("nothing_pending", "There is no preview to confirm. Use run first.")
    answer(nav, pause.approved())


def answer(nav: Navigator, given: PauseAnswer) -> None:
    """Give the run that waits the answer that its pause has made."""
    assert nav.waiting_run
    _go_on(nav, nav.waiting_run.run_id, given)


def _go_on(nav: Navigator, run_id: str, given: PauseAnswer) -> None:
    nav.require_current()
    if given.confirmation:  # whatever comes of it, that is spent
        nav.switch_to(Browsing())
    _record_receipt(nav, nav.performer.answer(run_id, given, nav.watch))


def cancel(nav: Navigator) -> None:
    """Withdraw what waits for an answer, and end the references that picks have published."""
    state, view = nav.state, nav.view
    published, proposed = published_references(nav), _proposes(nav) and not state.withdrawn
    if not (published or proposed or state.listing or view != View()):
        raise RefusedError("nothing_pending", "There is nothing to cancel.")
    withdraw_run(nav)
    if isinstance(view.mode, Reviewing | Asking | Dreaming | Wandering | Choosing):
        return  # only that is given up
    if proposed:
        nav.push(WithdrewProposal("cancelled"))
    elif published or (state.listing and not isinstance(view.mode, AwaitingRun)):
        nav.push(ForgotPicks("cancelled"))


def follow_through(nav: Navigator) -> None:
    """From a record, a step goes live once it has its inputs: a read is shown, a write proposed."""
    state, latest = nav.state, nav.state.latest
    if not (state.standing and latest) or latest.id in (state.standing.source.step, *state.written):
        return
    if state.deferred or slots_to_fill(stage_slots(nav)) or bars(nav, nav.workflow):
        return
    if state.ahead:  # a run would take in the later steps too
        return
    with nav.following():
        if (writes(latest.effect) or latest.role == "skill") and not records.list_awaiting_pick(
            nav
        ):
            run(nav)
        else:
            records.peek(nav)


def repeated_writes(nav: Navigator) -> list[str]:
    """The previewed writes that were performed before, on a branch that has been left."""
    tree, receipt = nav.tree, nav.waiting_run
    if not (tree and receipt):
        return []
    left = tree.moves.keys() - tree.numbers()
    done = {
        o.step
        for n in left
        for o in outcomes_of(tree.moves[n])
        if o.state not in ("not_run", "skipped")
    }
    again = (call for call in receipt.preview if writes(call.effect) and call.step in done)
    return list(dict.fromkeys(call.label for call in again))


def _proposes(nav: Navigator) -> bool:
    """Whether the latest step is an action on the record stood on, and is yet to be performed."""
    state, latest = nav.state, nav.state.latest
    pending = latest and writes(latest.effect) and latest.id not in state.written
    return bool(pending and state.standing)


def _resumed_stopped_run(nav: Navigator, stop: StoppedRun) -> bool:
    """Go on with a run that stopped part way, or give it up. Return whether no new run is needed.

    It is resumed where the walk is unchanged, as only it knows which items of an `each` are left.
    """
    performer = nav.performer
    if performer.is_open(stop.run) and stop.undone:
        if nav.workflow == stop.workflow and performer.is_own(stop.run):
            _go_on(nav, stop.run, PauseAnswer())
            return True
        if partial := next((o for o in stop.undone if o.step in nav.state.written), None):
            raise RefusedError(
                "unfinished_run",
                f'"{partial.label}" is done for only some items. Go back to where it stopped and '
                f"say run, or give the rest up with: guidenav run --cancel {stop.run}",
            )
    performer.give_up(stop.run)
    made = performer.writes_made(stop.run)
    if elsewhere := tuple(write for write in made if write.step not in nav.state.written):
        nav.push(RanWalk("resumed elsewhere", outcomes=elsewhere, status="completed"))
    return bool(elsewhere) and not nav.state.left_to_run


def withdraw_run(nav: Navigator) -> None:
    """Leave the run that waits, and give it up unless it has written."""
    if nav.waiting_run and not nav.waiting_run.wrote:
        nav.performer.give_up(nav.waiting_run.run_id)
    nav.switch_to(Browsing())


def _record_receipt(nav: Navigator, receipt: Receipt) -> None:
    """Writes go on the record at once, since a run that pauses after them may never be resumed."""
    is_done, stop = receipt.status == "completed", nav.state.stop
    if is_done or (receipt.wrote and not (stop and stop.outcomes == receipt.outcomes)):
        label, run_id = ("performed", "") if is_done else ("stopped part way", receipt.run_id)
        last, table = nav.workflow.steps[-1], receipt.result
        is_mute = table and writes(last.effect) and not last.output.items and says_nothing(table)
        seen = replace(nav.seen(), table=None if is_mute else table)
        seen = with_known_names(nav, seen, last.output)
        meant = (f"{name}: {meaning}" for name, meaning in receipt.resolved.items())
        move = RanWalk(label, seen=seen, outcomes=receipt.outcomes, status=receipt.status)
        if receipt.wrote:  # it is recorded even where another navigator has moved meanwhile
            nav.catch_up()
        notes = (*meant, *receipt.skips, *receipt.warnings)
        nav.push(replace(move, notes=notes, replies=receipt.replies, run=run_id))
    nav.switch_to(Browsing() if receipt.ended else AwaitingRun(receipt))
    if receipt.error:
        raise RefusedError(receipt.error.code, receipt.error.message)
