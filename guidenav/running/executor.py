"""The executor: a journalled state machine that pauses for an input, a selection or a confirmation.

Each request loads the run, makes one `Pass` over its workflow, and saves the outcome. Nothing is
held in memory between requests, so any process may answer a pause. Three promises hold throughout:

- No write is unapproved. A confirmation stands for the digest of one preview, and is spent before
  the pass starts. `Pass._gate` works the digest out again just before the first write.
- No write is repeated. `Writer` journals each as unknown before it is sent, and one that stays
  unknown waits for `settle`, unless its tool takes an idempotency key.
- No two runs write for the same job, and no run starts over what another left half done,
  unless that one failed, every outcome is known, and `can_start_over` finds repeating safe.

A request that cannot be accepted raises. What goes wrong once a run is under way is in its receipt.
"""

import secrets
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass

from msgspec.structs import asdict

from guidenav.model.data import Json, replace
from guidenav.model.deadline import Cancellation, Watch
from guidenav.model.errors import CallError, Failure, GuidenavError, RefusedError, UsageError
from guidenav.model.mesh import Mesh
from guidenav.model.results import Reply, matching
from guidenav.model.text import listed
from guidenav.running.context import Observer, PassContext
from guidenav.running.keeping.differences import Outline, outline_of, what_changed
from guidenav.running.keeping.earlier import remainder
from guidenav.running.keeping.freshness import choosing_reads, expired_reads, forgetting, is_stale
from guidenav.running.keeping.journal import Journal
from guidenav.running.keeping.state import (
    UNWRITTEN,
    AwaitedConfirmation,
    AwaitedSelection,
    Paused,
    Run,
    RunRequest,
    UnfinishedError,
    WriteState,
)
from guidenav.running.passes import Pass
from guidenav.running.preparing import checked_inputs, missing_inputs, prepared
from guidenav.running.reading import read_step
from guidenav.running.values.bindings import Bindings
from guidenav.sources.connectors import Connectors
from guidenav.storage.cache import digest
from guidenav.workflow.control.repeating import can_start_over
from guidenav.workflow.receipts import Earlier, Receipt, Result
from guidenav.workflow.steps import Workflow
from guidenav.workflow.validate import problems_in

_EXPIRED = Failure("confirmation_expired", "That confirmation has expired. This preview is new.")


@dataclass(frozen=True)
class Executor:
    mesh: Mesh
    connectors: Connectors
    journal: Journal
    subject: str
    observe: Observer
    recheck: Callable[[Workflow], None]
    """This raises where the tools are no longer as the mesh has them."""

    def start(self, request: RunRequest, watch: Watch | None = None) -> Receipt:
        """Begins a run, and takes it to its first pause or to its end."""
        self._validate(request)
        self.recheck(request.workflow)
        run = Run(
            **asdict(replace(request, inputs=checked_inputs(request.workflow, request.inputs))),
            id=f"run-{secrets.token_hex(5)}",
            subject=self.subject,
            world=self.mesh.name,
            setting=self._setting(request.workflow),
            started=time.time(),
        )
        self.journal.prune()
        with self._alone(run) as replaced:
            receipt = self._advance(run, watch or Watch())
        notes = (
            f"{old} failed part way. It is safe to repeat, so this run starts over."
            for old in replaced
        )
        return replace(receipt, warnings=(*notes, *receipt.warnings))

    def answer(
        self,
        run_id: str,
        watch: Watch | None = None,
        inputs: Mapping[str, Json] = {},
        selection: str = "",
        confirmation: str = "",
        *,
        at_once: bool = False,
    ) -> Receipt:
        """Takes a run on from its pause. With no answer, it previews what is left.

        A confirmation that comes `at_once`, with nobody asked, needs no second look at the lists.
        """
        watch = watch or Watch()
        with self._claimed(run_id) as run:
            self.recheck(run.workflow)
            supplied = run.inputs | checked_inputs(run.workflow, inputs)
            if supplied != run.inputs:
                run = self._supplied(run, supplied)
            elif confirmation:
                return self._confirmed(run, confirmation, watch, at_once)
            else:
                run = _selected(run, selection) if selection else self._afresh(run)
                return self._advance(run, watch)
        with self._alone(run):  # other inputs make it another job
            return self._advance(run, watch)

    def standing(self, run_id: str, failure: Failure) -> Receipt:
        """Reports which of the run's calls were made and which not, and calls nothing."""
        return self._pass(self._open(run_id), Watch()).reported(Receipt("error", error=failure))

    def settle(self, run_id: str, happened: Mapping[str, bool]) -> None:
        """Records what somebody found at the source of unknown writes, by number or as `all`."""
        with self._claimed(run_id):
            unknown = [w for w in self.journal.writes(run_id).values() if w.state == "unknown"]
            numbers = [str(write.row) for write in unknown]
            if others := happened.keys() - {"all", *numbers}:
                message = f'"{min(others)}" is no unknown write of {run_id}.'
                raise UsageError("bad_write", f"{message} It has {listed(numbers) or 'none'}.")
            for write in unknown:
                if (found := happened.get(str(write.row), happened.get("all"))) is not None:
                    state: WriteState = "done" if found else "failed"
                    self.journal.end(write._replace(state=state, message="As the user found it."))

    def read(
        self,
        workflow: Workflow,
        step_id: str,
        cancellation: Cancellation | None = None,
        max_rows: int | None = None,
        earlier: Earlier | None = None,
    ) -> Reply:
        """Runs one step and the reads that it needs, unjournalled. The reply is not redacted."""
        workflow = prepared(workflow, {}, self.mesh, self.connectors)
        left = remainder(workflow, [step_id], earlier or Earlier())
        bindings = Bindings(left, self.mesh, {}, time.time(), {})
        watch = Watch(cancellation or Cancellation())
        return read_step(PassContext(bindings, self.connectors, watch, self.observe), max_rows)

    def _supplied(self, run: Run, inputs: dict[str, Json]) -> Run:
        if any(write.state not in UNWRITTEN for write in self.journal.writes(run.id).values()):
            message = f"{run.id} has written something, so its inputs cannot change."
            raise RefusedError("not_waiting", message)
        prepared(run.workflow, inputs, self.mesh, self.connectors)  # refuses a bad query
        run = replace(run, inputs=inputs, reads={}, chosen={}, awaits=None)
        self.journal.save(run)
        return run

    def _confirmed(self, run: Run, confirmation: str, watch: Watch, at_once: bool) -> Receipt:
        """Where it has expired or the source has changed, the answer is a new preview."""
        offer = run.awaits
        if not isinstance(offer, AwaitedConfirmation) or offer.token != confirmation:
            message = "That confirmation is not for the present preview, or has been used."
            raise RefusedError("bad_confirmation", message)
        if time.time() > offer.expires:
            return _noting(_EXPIRED, self._advance(self._afresh(run), watch))
        if not (at_once or self._is_still_meant(run, watch)):
            return _outdated(self._advance(self._afresh(run), watch), offer.outline)
        before = self.journal.writes(run.id)
        receipt = self._advance(run, watch, offer.digest)
        if self.journal.writes(run.id) != before:
            return receipt
        if receipt.status == "needs_confirmation":
            # What has changed a record may also have taken it off the list that chose it.
            receipt = self._advance(self._afresh(self.journal.load(run.id)), watch)
        return _outdated(receipt, offer.outline)

    def _is_still_meant(self, run: Run, watch: Watch) -> bool:
        """Makes the reads that chose the records again, to see that they choose each one still.

        A record may leave a list by a field that no preview shows. One that has joined it is no
        reason to ask again, or a busy list could never be confirmed: it waits for the next run.
        """
        anew = forgetting(run, choosing_reads(run, self.mesh), self.journal)
        if len(anew.reads) == len(run.reads):
            return True
        second = self._pass(anew, watch)
        try:
            second.read_ahead()
            if _values(second.reads) == _values(run.reads):
                return True
            return self._pass(run, watch).aims() <= second.aims()
        except (Paused, GuidenavError):  # the pass that follows meets it too, and reports it
            return False

    def _advance(self, run: Run, watch: Watch, approved: str = "") -> Receipt:
        """Makes one pass and saves the run. `approved` is the digest of a confirmed preview."""
        run = replace(
            forgetting(run, expired_reads(run, self.mesh), self.journal), awaits=None, failed=False
        )
        attempt = self._pass(run, watch, approved)
        if missing := missing_inputs(attempt.bindings.workflow, run.inputs):
            self.journal.save(run)
            return Receipt("needs_input", run.id, missing)
        if approved:  # spent, whatever comes of it
            self.journal.save(run)
        awaits = None
        try:
            receipt = attempt.go()
        except Paused as pause:
            receipt, awaits = pause.receipt, pause.awaits
        except GuidenavError as error:
            if approved and is_stale(error, self.mesh.tool(attempt.current.tool)):
                run = self._afresh(replace(run, reads=attempt.reads))
                return _outdated(self._advance(run, watch), {})
            message = attempt.bindings.mask.text(error.message)
            if isinstance(error, CallError) and f'"{attempt.current.label}"' not in message:
                outcomes = attempt.reported(Receipt("error")).outcomes
                is_unknown = any(
                    each.state == "unknown" for each in outcomes if each.step == attempt.current.id
                )
                outcome = "has an unknown outcome" if is_unknown else "failed"
                message = f'"{attempt.current.label}" {outcome}: {message}'
            receipt = Receipt("error", error=Failure(error.code, message))
        finished = receipt.status == "completed"
        run = replace(run, reads=attempt.reads, awaits=awaits, finished=finished)
        run = replace(run, failed=receipt.status == "error")
        self.journal.save(self._afresh(run) if receipt.error else run)
        return attempt.reported(receipt)

    def _pass(self, run: Run, watch: Watch, approved: str = "") -> Pass:
        workflow = prepared(run.workflow, run.inputs, self.mesh, self.connectors)
        earlier = run.earlier or Earlier()
        wanted = [step.id for step in workflow.steps if step.id not in earlier.performed]
        if not wanted:
            raise RefusedError(
                "performed", "This walk has been performed. Save it to run it again."
            )
        left = remainder(workflow, wanted, earlier)
        bindings = Bindings(left, self.mesh, run.inputs, run.started, run.chosen)
        context = PassContext(bindings, self.connectors, watch, self.observe)
        return Pass(run, context, self.journal, approved)

    def _validate(self, request: RunRequest) -> None:
        if problems := problems_in(request.workflow, self.mesh, signed=bool(request.origin)):
            raise RefusedError("invalid_workflow", "\n".join(problems))

    def _setting(self, workflow: Workflow) -> str:
        """Returns a digest of where the calls go, and of no more than that.

        Mending a header or a document must not make a half-done job look like a new one.
        """
        names = {self.mesh.tool(step.tool).integration for step in workflow.steps}
        sources = [i.source for name, i in sorted(self.mesh.integrations.items()) if name in names]
        return digest(self.mesh.name, [source.identity for source in sources])

    def _open(self, run_id: str) -> Run:
        run = self.journal.load(run_id)
        if run.finished:
            raise RefusedError("finished", f"{run_id} has ended.")
        if run.subject != self.subject:
            raise RefusedError("other_subject", f"{run_id} was started as another subject.")
        self._validate(run)
        if run.setting != self._setting(run.workflow):
            message = f"{run_id} was started in another world. Name that one with --world."
            raise RefusedError("other_world", message)
        return run

    @contextmanager
    def _claimed(self, run_id: str) -> Iterator[Run]:
        with self._alone(self._open(run_id)):
            yield self._open(run_id)  # another process may have moved it on meanwhile

    @contextmanager
    def _alone(self, run: Run) -> Iterator[list[str]]:
        """Holds the job, and yields the ids of the failed runs that this one has replaced."""
        harmless = run.dry_run or not run.workflow.writes
        with nullcontext() if harmless else self.journal.holding(run.job):
            others = [] if harmless else self.journal.unfinished(run.job)
            failed = [] if run.id in others else [*map(self.journal.load, others)]
            for other in failed:
                if not self._is_replaceable(other, run):
                    raise UnfinishedError(other.id)
            for other in failed:
                self.journal.save(replace(other, finished=True))
            yield [other.id for other in failed]

    def _is_replaceable(self, old: Run, new: Run) -> bool:
        """A walk takes up its own run again, and one that was paused or killed is its user's."""
        made = self.journal.writes(old.id).values()
        if not (old.failed and new.origin and old.origin and old.subject == new.subject):
            return False
        written = {write.step for write in made if write.state == "done"}
        is_known = all(write.state != "unknown" for write in made)
        return is_known and can_start_over(old.workflow, self.mesh, written)

    def _afresh(self, run: Run) -> Run:
        """Drops every read that may be made again."""
        return forgetting(run, {result.step for result in run.reads.values()}, self.journal)


def _selected(run: Run, handle: str) -> Run:
    """An item's id or label will do as well, where no other item has it."""
    if not isinstance(run.awaits, AwaitedSelection):
        raise RefusedError("not_waiting", f"{run.id} is not waiting for a selection.")
    items = run.awaits.selection.items
    handles = {items[place].handle for place in matching(items, handle)}
    if len(handles) != 1:
        raise UsageError("bad_selection", f'"{handle}" does not name one of the items.')
    return replace(run, chosen=run.chosen | {run.awaits.key: handles.pop()})


def _values(reads: Mapping[str, Result]) -> dict[str, Json]:
    """A call that its condition ruled out has no value, and is told apart from one not yet due."""
    return {key: (result.value, result.skipped) for key, result in reads.items()}


def _outdated(receipt: Receipt, confirmed: Outline) -> Receipt:
    what = what_changed(confirmed, outline_of(receipt.preview))
    message = f"The source has changed since the preview{f': {what}' if what else ''}."
    return _noting(Failure("stale", f"{message} This preview is new."), receipt)


def _noting(failure: Failure, receipt: Receipt) -> Receipt:
    waits = receipt.status in ("needs_confirmation", "needs_selection")
    return replace(receipt, error=failure) if waits else receipt
