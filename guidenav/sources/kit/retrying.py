"""When a call that has failed is tried again, and after how long a wait."""

import random
from collections.abc import Callable
from typing import TypeVar

from guidenav.model.deadline import Deadline
from guidenav.model.errors import CallError
from guidenav.model.tools import Retry

T = TypeVar("T")

USUAL_RETRY = Retry()
THROTTLED_RETRY = Retry(attempts=6)
"""A rate limit is sure to pass, so it gets more tries than a fault does."""
MAX_WAIT_SECONDS = 65.0
"""A source that asks for a longer wait gets its error reported. A limit by the minute fits."""


def wait_after(error: CallError, attempt: int, retry: Retry = USUAL_RETRY) -> float | None:
    """Gives the seconds to wait after this attempt, or None where no other is worth making."""
    spread = random.uniform(0.75, 1.25) if retry.jitter else 1
    wait = error.retry_after or retry.wait * retry.growth ** (attempt - 1) * spread
    hopeful = error.transient and attempt < retry.attempts and wait <= MAX_WAIT_SECONDS
    return wait if hopeful else None


def retried(
    call: Callable[[Deadline], T],
    deadline: Deadline,
    may_repeat: Callable[[CallError], bool],
    retry: Retry = USUAL_RETRY,
) -> T:
    """Makes the call until it works, or raises its last error. Each attempt has the whole time."""
    attempt = 1
    while True:
        try:
            return call(deadline)
        except CallError as error:
            if not may_repeat(error) or (wait := wait_after(error, attempt, retry)) is None:
                raise
        deadline.cancellation.sleep(wait)
        deadline, attempt = deadline.renewed(), attempt + 1
