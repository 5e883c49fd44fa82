"""Sends a run's writes, so that the journal never claims more or less than is known.

A write is entered as `unknown` before it is sent, and as `done` or `failed` once the source has
answered. Inside a transaction nothing has happened until the commit, so there the writes are
entered together just before it.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from guidenav.model.errors import CallError, GuidenavError
from guidenav.running.calls import StepCall
from guidenav.running.keeping.journal import Journal, Write
from guidenav.running.keeping.secrecy import for_the_audit
from guidenav.running.keeping.state import AuditEntry, Paused, Run, WriteState
from guidenav.running.values.bindings import Bindings
from guidenav.sources.access.masking import HIDDEN, Mask
from guidenav.sources.base import Connector
from guidenav.workflow.receipts import Result


class Writer:
    def __init__(self, run: Run, journal: Journal, bindings: Bindings) -> None:
        self._run = run
        self._journal = journal
        self._bindings = bindings
        self._uncommitted: list[tuple[StepCall, Result]] = []
        self._unlogged = Mask(HIDDEN)
        self.in_transaction = False
        self.writes = journal.writes(run.id)
        bindings.results |= {key: w.result for key, w in self.writes.items() if w.result}

    def is_due(self, call: StepCall) -> bool:
        """A write that may have happened is sent again only under its idempotency key."""
        state = self.writes[call.key].state if call.key in self.writes else "failed"
        return state == "failed" or (state == "unknown" and call.repeatable)

    def send(self, call: StepCall) -> None:
        earlier = self.writes.get(call.key)
        doubted = earlier is not None and earlier.state == "unknown"
        if not (self.in_transaction or doubted):
            self._begin(call)
        try:
            # A new attempt has a new row, and so a new key; one in doubt keeps both.
            row = self.writes[call.key].row if call.key in self.writes else 0
            result = call.make(idempotency_key=f"{self._run.id}-{row}")
        except GuidenavError as error:
            if self.in_transaction:
                self._begin(call)
            self._fail(call, error, doubted or (_in_doubt(error) and not self.in_transaction))
            raise
        self._bindings.results[call.key] = result
        if self.in_transaction:
            self._uncommitted.append((call, result))
            return
        self._answered(call, result, doubted=doubted)

    def _answered(self, call: StepCall, result: Result, *, doubted: bool = False) -> None:
        # After an attempt in doubt, "already so" may be that attempt's own doing.
        state: WriteState = "skipped" if result.skipped and not doubted else "done"
        message = self._unlogged.text(result.skipped)
        self._end(call, self.writes[call.key]._replace(state=state, message=message, result=result))

    @contextmanager
    def transaction(self, connector: Connector) -> Iterator[None]:
        """Its writes are in doubt only while it commits. A pause commits what was confirmed."""
        pause = None
        committing = False
        try:
            with connector.transaction() as self.in_transaction:
                try:
                    yield
                except Paused as reached:
                    pause = reached
                committing = True
                for call, _ in self._uncommitted:
                    self._begin(call)
        except GuidenavError as error:
            for call, _ in self._uncommitted:
                del self._bindings.results[call.key]
                if committing:
                    self._fail(call, error, _in_doubt(error))
            raise
        else:
            for call, result in self._uncommitted:
                self._answered(call, result)
        finally:
            self.in_transaction, self._uncommitted = False, []
        if pause:
            raise pause

    def _begin(self, call: StepCall) -> None:
        run, at = self._run, datetime.now(UTC).isoformat(timespec="seconds")
        logged = for_the_audit(call.preview, call.tool, self._unlogged)
        entry = AuditEntry(
            at, run.id, run.name, run.world, run.author, run.subject, call.tool.id, logged
        )
        self.writes[call.key] = self._journal.begin(call.key, entry)

    def _fail(self, call: StepCall, error: GuidenavError, in_doubt: bool) -> None:
        message = self._unlogged.text(self._bindings.mask.text(error.message))
        write = self.writes[call.key]._replace(message=message)
        self._end(call, write._replace(state="unknown" if in_doubt else "failed"))

    def _end(self, call: StepCall, write: Write) -> None:
        self._journal.end(write)
        self.writes[call.key] = write


def _in_doubt(error: GuidenavError) -> bool:
    return isinstance(error, CallError) and error.in_doubt
