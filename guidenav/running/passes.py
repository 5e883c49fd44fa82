"""One pass over a workflow: from the top, past all that the journal holds, to the next pause.

A run keeps no place in its workflow. Each pass starts at the first step, and makes only the calls
that have no result yet. Resuming after a question, a confirmation or a killed process is therefore
the same thing as starting. The one thing that a pass is told is which preview has been approved.
"""

import secrets
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import takewhile

from guidenav.model.data import replace
from guidenav.model.errors import GuidenavError, RefusedError
from guidenav.model.flow import Flow
from guidenav.model.results import Table, table_of
from guidenav.model.text import counted
from guidenav.model.tools import writes
from guidenav.running import waiting
from guidenav.running.aiming import check_aims
from guidenav.running.calls import StepCall, calls_of, for_each
from guidenav.running.context import PassContext
from guidenav.running.control.skipping import may_be_skipped, settle_skips, why_idle
from guidenav.running.keeping.differences import outline_of
from guidenav.running.keeping.journal import Journal
from guidenav.running.keeping.secrecy import blank_reply
from guidenav.running.keeping.state import AwaitedConfirmation, Paused, Run
from guidenav.running.reading import reply_of
from guidenav.running.values.bindings import Cursor, key_of
from guidenav.running.writing import Writer
from guidenav.storage.cache import digest
from guidenav.workflow.control.looping import loop_warnings
from guidenav.workflow.control.ordering import in_running_order
from guidenav.workflow.receipts import CallOutcome, PreviewedCall, Receipt, Replies, Result
from guidenav.workflow.steps import Step
from guidenav.workflow.wiring import columns_shaped_by

_WRITES_IN_TURN = 20
"""A server on SQLite may fail writes that overlap, and so few would gain little by it."""


class Pass:
    def __init__(self, run: Run, context: PassContext, journal: Journal, approved: str) -> None:
        """`approved` is the digest of the preview that was confirmed."""
        self._run = run
        self._context = context
        self._journal = journal
        self._approved = approved
        self.bindings = context.bindings
        self.bindings.results |= run.reads
        self._steps = self.bindings.steps
        if self.bindings.workflow.reads_first:
            self._steps = in_running_order(self._steps, self.bindings.workflow, self.bindings.mesh)
        self._skippable = may_be_skipped(self.bindings.workflow)
        self._writer = Writer(run, journal, self.bindings)
        self._confirmed: set[str] = set()
        self._previewed: dict[str, StepCall] = {}
        self._twins: dict[str, str] = {}
        """For each call that would repeat a write of its loop, this is the key of that write."""
        self._built: dict[str, list[StepCall]] = {}
        """A step's calls are kept once all are ready, until a write outdates their previews."""
        self._failed_reads: dict[str, str] = {}
        self.current: Step = self._steps[0]

    def go(self) -> Receipt:
        """Makes every call that is due. It raises `Paused`, or the error that ends the pass."""
        place = 0
        while place < len(self._steps):
            step = self.current = self._steps[place]
            self._check_limits()  # before a list that is too long is made into calls
            if not (writes(step.effect) and self._due(step)):
                self._perform(step)
                place += 1
                continue
            self._gate(step)
            stretch = self._stretch(self._steps[place:])
            with self._writer.transaction(self._due(step)[0].connector):
                for member in stretch:
                    self._perform(member)
            place += len(stretch)
        self._require_all_done()
        empty = (step for step in self._steps if self.bindings.cursors(step) == [])
        idle = tuple(step.label for step in empty if not why_idle(step, self.bindings))
        preview = self._preview() if self._run.dry_run else ()
        result = self._result()
        if result.why_cut:
            self.bindings.warnings.append(f"The list is cut. {result.why_cut}")
        return Receipt("completed", preview=preview, result=result, idle=idle)

    def read_ahead(self) -> None:
        """Makes the calls that come before the next write, and decides what they let be decided."""
        for place, step in enumerate(self._steps):
            if writes(step.effect) and (self._is_surely_due(step) or self._due(step)):
                self._settle(self._steps[place:])
                return
            self._perform(step)

    def _is_surely_due(self, write: Step) -> bool:
        """Spares making the calls of a long loop, only to see that there are some."""
        is_open = write.id not in self._skippable and not self._writer.writes
        return is_open and bool(self.bindings.cursors(write))

    def aims(self) -> Counter[str]:
        """Says which records the remaining writes are for, by what has been read."""
        left = (call for step in self._steps if writes(step.effect) for call in self._waiting(step))
        aims = Counter(call.aim for call in left)
        return aims + Counter(
            entry.item.handle for entry in self.bindings.picked.values() if entry.item.id
        )

    @property
    def reads(self) -> dict[str, Result]:
        """The results that the journal's writes lack: those of reads, and of calls not made."""
        reading = {step.id for step in self._steps if not writes(step.effect)}
        results = self.bindings.results.items()
        return {key: r for key, r in results if r.step in reading or (r.skipped and not r.status)}

    def reported(self, receipt: Receipt) -> Receipt:
        """Returns the receipt with the state of every call, and the costs."""
        outcomes = tuple(self._outcomes())
        kept = self._steps if self._run.earlier else []
        unlooped = loop_warnings(self.bindings.workflow, self.bindings.mesh)
        warnings = [*unlooped, *self.bindings.notes, *self.bindings.warnings]
        return replace(
            receipt,
            run_id=self._run.id,
            outcomes=outcomes,
            resolved=self.bindings.resolved,
            warnings=tuple(dict.fromkeys(warnings)),
            estimated_cost=sum(step.cost * len(self._known(step)) for step in self._steps),
            actual_cost=sum(outcome.cost for outcome in outcomes),
            replies={step.id: self._replies(step) for step in kept if writes(step.effect)},
        )

    def _perform(self, step: Step) -> None:
        self.current = step
        settle_skips(step, self.bindings.cursors(step) or [], self._context)
        self._check_limits()
        calls = self._due(step)
        if calls and writes(step.effect):
            self._gate(step)
            self._journal.save(replace(self._run, reads=self.reads))
            calls = [self._as_previewed(call) for call in calls]
        make = self._write if writes(step.effect) else partial(self._read, since=time.monotonic())
        is_few = len(calls) <= _WRITES_IN_TURN
        in_turn = self._writer.in_transaction or (
            writes(step.effect)
            and (is_few or self.bindings.mesh.tool(step.tool).call.writes_in_turn)
        )
        for_each(calls, make, self._context.watch.progress, in_turn=in_turn)
        if calls and writes(step.effect):
            self._built.clear()
        self._share_replies()

    def _due(self, step: Step) -> list[StepCall]:
        """Returns the waiting calls that have all their arguments."""
        return [call for call in self._waiting(step) if call.ready]

    def _waiting(self, step: Step) -> list[StepCall]:
        """Returns the calls that have no result, and that may be made or made again."""
        calls = [c for c in self._distinct(step) if c.key not in self.bindings.results]
        return [call for call in calls if self._writer.is_due(call)]

    def _distinct(self, step: Step) -> list[StepCall]:
        """Returns the step's calls, less those for a record that its list holds a second time."""
        calls, first = self._calls(step), dict[str, str]()
        self.bindings.warnings += check_aims(calls, self.bindings)
        for call in calls:
            original = first.setdefault(call.identity or call.key, call.key)
            if original != call.key and call.key not in self._writer.writes:
                self._twins[call.key] = original
        distinct = [call for call in calls if call.key not in self._twins]
        if len(distinct) < len(calls):
            repeats = counted(len(calls) - len(distinct), "repeat")
            self.bindings.warnings.append(f'"{step.label}" skips {repeats} of the same write.')
            self._share_replies()
        return distinct

    def _calls(self, step: Step) -> list[StepCall]:
        if (calls := self._built.get(step.id)) is None:
            calls = calls_of(self._context, step)
            if all(call.ready for call in calls):
                self._built[step.id] = calls
        return calls

    def _share_replies(self) -> None:
        results = self.bindings.results
        results |= {twin: results[key] for twin, key in self._twins.items() if key in results}

    def _read(self, call: StepCall, since: float) -> None:
        try:
            waiting.read(call, self._context, since)
        except GuidenavError as error:
            self._failed_reads[call.key] = self.bindings.mask.text(error.message)
            raise

    def _write(self, call: StepCall) -> None:
        if self._context.watch.cancellation.requested:
            raise RefusedError("cancelled", "Cancelled.")
        _ = call.preview  # what the audit log shows as `before` is read before the write
        self._writer.send(call)

    def _as_previewed(self, call: StepCall) -> StepCall:
        """Spares reading a second time what the write will change."""
        seen = self._previewed.get(call.key)
        return seen if seen and seen.ready else call

    def _stretch(self, steps: Sequence[Step]) -> list[Step]:
        """Returns the steps up to the last write that one transaction can hold."""
        tools = self.bindings.mesh.tools
        home = tools[steps[0].tool].integration
        unbroken = takewhile(lambda s: not s.until, steps)  # a wait must hold no lock
        same = [
            *takewhile(lambda s: s.effect == "pure" or tools[s.tool].integration == home, unbroken)
        ]
        return same[: max(place for place, step in enumerate(same) if writes(step.effect)) + 1]

    def _gate(self, step: Step) -> None:
        """Lets a write through only where the confirmed preview is still true.

        The pass that previews and the pass that writes both come here and do the same work. They
        list every call that remains, and take a digest of its raw arguments, of how it is shown,
        and of the present values that it would overwrite. If that is the digest which was approved,
        the user has seen exactly these calls. If not, the run pauses with a new preview, whether
        nothing was approved yet or something has changed since.

        An approval covers the later steps whose number of calls is known. A loop over a list that
        is read only after a write comes here again, once its items can be shown.
        """
        if step.id in self._confirmed:
            return
        rest = self._steps[self._steps.index(step) :]
        self._settle(rest)
        self.current = step
        self._check_limits(skips_settled=True)
        if self._run.dry_run:
            raise Paused(Receipt("completed", preview=self._preview()))
        calls = [call for s in rest if s.effect != "pure" for call in self._waiting(s)]
        preview = tuple(call.preview for call in calls)
        proposal = self._proposal(calls)
        if not (self._approved and proposal.startswith(self._approved)):
            ttl = min(
                (call.tool.flow or Flow()).confirmation_ttl
                for call in calls
                if writes(call.step.effect)
            )
            token, expires = secrets.token_hex(8), time.time() + ttl
            offer = AwaitedConfirmation(token, proposal, expires, outline_of(preview))
            receipt = Receipt("needs_confirmation", preview=preview, confirmation=offer.token)
            raise Paused(receipt, offer)
        self._previewed = {call.key: call for call in calls}
        self._confirmed = {s.id for s in rest if self.bindings.cursors(s) is not None}

    def _settle(self, steps: Sequence[Step]) -> None:
        """Shaping and conditions call no source, and a preview needs their results."""
        for step in steps:
            if step.effect == "pure":
                self._perform(step)
            elif cursors := self.bindings.cursors(step):
                settle_skips(step, cursors, self._context)

    def _proposal(self, calls: Sequence[StepCall]) -> str:
        """Digests what would be sent, and then the records that it was shown to be for.

        A list that is read again may give the same key to another record. A run that release 0.1
        paused holds only the first digest.
        """
        preview = [call.preview for call in calls]
        seen = [(shown.call, [change.before for change in shown.changes]) for shown in preview]
        sent = digest(repr([(call.key, call.args) for call in calls]), repr(seen))
        picked = sorted(repr(entry.item) for entry in self.bindings.picked.values())
        return sent + digest(repr([(shown.item, shown.facts) for shown in preview]), *picked)

    def _preview(self) -> tuple[PreviewedCall, ...]:
        outside = (step for step in self._steps if step.effect != "pure")
        return tuple(call.preview for step in outside for call in self._distinct(step))

    def _check_limits(self, *, skips_settled: bool = False) -> None:
        """Holds the run to the policy, with the true count of every list that has been read.

        A step's count is over all the loops around it. Skipped calls do not count, so a write that
        may be skipped waits for the gate, where all that is still undecided counts in full.
        """
        mesh, stated = self.bindings.mesh, self.bindings.workflow.max_items
        most = mesh.policy.max_items if stated is None else min(stated, mesh.policy.max_items)
        tools, cost = [mesh.tools[step.tool] for step in self._steps], 0
        for step, tool in zip(self._steps, tools, strict=True):
            cursors = self.bindings.cursors(step)
            count = 1 if cursors is None else len(cursors)
            if cursors and step.id in self._skippable:
                count -= sum(self.bindings.is_skipped(step, cursor) for cursor in cursors)
                is_next = step is self.current and not writes(step.effect)
                count = count if skips_settled or is_next else min(count, 1)
            cost += tool.cost * count
            if step.each and writes(step.effect) and count > most:
                message = f'"{step.label}" would write to {counted(count, "item")}.'
                way = "To raise it, set `policy: {max_items: N}` in the world"
                way += ", then edit the skill and save it" * (stated is not None and count > stated)
                message += f" The most allowed is {most:,}. {way}."
                raise RefusedError("too_many_items", message)
        if reasons := mesh.policy.bars(tools, cost):
            raise RefusedError("policy", f"With every item counted, this run is {reasons[0]}.")

    def _require_all_done(self) -> None:
        states = [outcome.state for outcome in self._outcomes()]
        if unknown := states.count("unknown"):
            message = f"{counted(unknown, 'write')} may or may not have happened."
            raise RefusedError("in_doubt", f"{message} Look at the source, and say which.")
        if "not_run" in states:
            message = "The remaining steps need the reply to a write, and that reply was lost."
            raise RefusedError("reply_lost", message)

    def _known(self, step: Step) -> list[Cursor]:
        """Returns the step's cursors, or one that stands for them while they cannot be told."""
        with suppress(RefusedError):  # a cut list
            if (cursors := self.bindings.cursors(step)) is not None:
                return cursors
        return [{}]

    def _outcomes(self) -> Iterator[CallOutcome]:
        for step in self.bindings.steps:
            if why := not self._known(step) and why_idle(step, self.bindings):
                yield CallOutcome(step.id, step.label, step.effect, "skipped", message=why)
            for cursor in self._known(step):
                key = key_of(step, cursor)
                item = self.bindings.item_label(step, cursor)
                made = CallOutcome(step.id, step.label, step.effect, "done", step.cost, item)
                if write := self._writer.writes.get(key):
                    yield replace(made, state=write.state, message=write.message, write=write.row)
                elif key in self._twins:
                    write = self._writer.writes.get(self._twins[key])
                    twin = replace(made, cost=0, message="It repeats an earlier item.")
                    is_done = write and write.state in ("done", "skipped")
                    yield replace(twin, state=write.state if write and is_done else "not_run")
                elif key in self._failed_reads:
                    yield replace(made, state="failed", message=self._failed_reads[key])
                elif (result := self.bindings.results.get(key)) and result.skipped:
                    cost = step.cost if result.status else 0
                    yield replace(made, state="skipped", cost=cost, message=result.skipped)
                elif result:
                    yield made
                else:
                    yield replace(made, state="not_run", cost=0)

    def _replies(self, write: Step) -> Replies:
        """Returns what a walk keeps of a write and of its loops' lists, less hidden values."""
        steps = {write.id, *(source.step for source in self.bindings.workflow.loops(write))}
        return {
            key: replace(r, value=self.bindings.mask.value(blank_reply(r.value, r.shape)))
            for key, r in self.bindings.results.items()
            if r.step in steps
        }

    def _result(self) -> Table:
        last = self.bindings.steps[-1]
        table = table_of(reply_of(last, self.bindings), last.output)
        table = table.led_by(columns_shaped_by(last, self.bindings.workflow, self.bindings.mesh))
        return replace(table, rows=self.bindings.mask.value(table.rows))
