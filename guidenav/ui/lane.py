"""Work that must not hold up the screen."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, TypeVar

from guidenav.app.world import World
from guidenav.model.errors import GuidenavError

T = TypeVar("T")

FRAME_SECONDS = 0.02
"""This is about one frame of a display, so a wait that is no longer cannot be seen."""


def start_ahead(world: World) -> None:
    """Begin loading on a thread of its own, so that it is done by the time a goal is typed."""

    def quietly() -> None:
        # The first goal meets the same error, and shows it. An exit meanwhile is a RuntimeError.
        with suppress(GuidenavError, OSError, RuntimeError):
            if world.atlas.regions:  # a world with no tools takes no goal
                world.warm_up()

    threading.Thread(target=quietly, daemon=True).start()


def as_an_aid(job: Callable[[], T]) -> T | None:
    """Give None where a job fails that only helps with typing, which is never worth the game."""
    try:
        return job()
    except Exception:
        return None


class Lane:
    """One thread that does its jobs in order. Unlike a pool's, it never delays leaving."""

    def __init__(self) -> None:
        self._jobs: SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None] = SimpleQueue()
        threading.Thread(target=self._work, daemon=True).start()

    def submit(self, job: Callable[[], T]) -> Future[T]:
        future: Future[T] = Future()
        self._jobs.put((job, future))
        return future

    def do(self, job: Callable[[], T]) -> asyncio.Future[T]:
        """Submit a job, for the event loop to await."""
        return asyncio.wrap_future(self.submit(job))

    def close(self) -> None:
        self._jobs.put(None)

    def _work(self) -> None:
        for job, future in iter(self._jobs.get, None):
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(job())
                except Exception as error:  # raised again where the result is awaited
                    future.set_exception(error)
