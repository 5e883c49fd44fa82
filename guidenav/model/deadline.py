"""How long work is waited for: its reports of progress, its time limit and its cancellation."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from guidenav.model.errors import CallError

Progress = Callable[[str, int, int], None]
"""A function that is told what is being done, how much is done, and the total (0 if unknown)."""


def silent(doing: str, done: int, total: int) -> None:
    """Ignores a report of progress."""


class Cancellation:
    """A request to stop, which is shared by every call that one command makes."""

    def __init__(self) -> None:
        self._event = threading.Event()
        self._interrupts: list[Callable[[], object]] = []

    @property
    def requested(self) -> bool:
        return self._event.is_set()

    def request(self) -> None:
        self._event.set()
        for interrupt in list(self._interrupts):
            interrupt()

    def sleep(self, seconds: float) -> None:
        """Waits that long, or until the work is cancelled."""
        self._event.wait(seconds)

    @contextmanager
    def interrupting(self, interrupt: Callable[[], object]) -> Iterator[None]:
        """Has a cancellation call `interrupt`, from its own thread, while the block runs."""
        self._interrupts.append(interrupt)
        try:
            yield
        finally:
            self._interrupts.remove(interrupt)


@dataclass
class Watch:
    """Whoever waits for a command: they can cancel it, and are told how far it has come."""

    cancellation: Cancellation = field(default_factory=Cancellation)
    progress: Progress = silent


class _Clock:
    """One thread's time, without its waits for a person."""

    waited = 0.0

    def now(self) -> float:
        return time.monotonic() - self.waited


_threads = threading.local()


def _own_clock() -> _Clock:
    clock: _Clock = vars(_threads).setdefault("clock", _Clock())
    return clock


@contextmanager
def uncounted() -> Iterator[None]:
    """The block's time, such as that of a question, counts against no deadline of this thread."""
    began = time.monotonic()
    try:
        yield
    finally:
        _own_clock().waited += time.monotonic() - began


class Deadline:
    """The time that one call has left. A cancellation ends it at once."""

    def __init__(self, seconds: float, cancellation: Cancellation | None = None) -> None:
        self.seconds = seconds
        self.cancellation = cancellation or Cancellation()
        self._clock = _own_clock()
        self._end = self._clock.now() + seconds

    @property
    def remaining(self) -> float:
        return 0.0 if self.cancellation.requested else max(0.0, self._end - self._clock.now())

    def renewed(self) -> "Deadline":
        """Gives as much time again, from now."""
        return Deadline(self.seconds, self.cancellation)

    def error(self, *, in_doubt: bool = False) -> CallError:
        """Makes the error for a call that was cancelled or has run out of time."""
        if self.cancellation.requested:
            return CallError("cancelled", "Cancelled.", in_doubt=in_doubt)
        return CallError("timeout", f"No answer within {self.seconds:g} s.", in_doubt=in_doubt)

    def check(self) -> None:
        """Raises that error if no time is left."""
        if not self.remaining:
            raise self.error()


@contextmanager
def stopping(deadline: Deadline, stop: Callable[[], None]) -> Iterator[None]:
    """Has another thread call `stop` where the block is cancelled or outlasts the deadline."""
    timer = threading.Timer(deadline.remaining, stop)
    timer.daemon = True
    timer.start()
    try:
        with deadline.cancellation.interrupting(threading.Thread(target=stop).start):
            deadline.check()
            yield
    finally:
        timer.cancel()
