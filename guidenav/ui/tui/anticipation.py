"""A goal is ranked while it is typed, so that Enter has only its room to wait for."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import partial

from guidenav.ui.lane import Lane

_PAUSE_SECONDS = 0.02
"""The letter is on the screen by then, and a paste or a held key starts no work for each one."""


class Anticipation:
    """It has a thread of its own, so that no other line ever waits for it."""

    def __init__(self, anticipate: Callable[[str], None]) -> None:
        self._anticipate, self._lane = anticipate, Lane()
        self._timer: asyncio.TimerHandle | None = None
        self._latest: tuple[str, Future[None]] | None = None

    def typed(self, line: str) -> None:
        """Begin on the line soon, unless it changes again. One word is most often a command."""
        self._call_off()
        if " " in line.strip():
            self._timer = asyncio.get_running_loop().call_later(_PAUSE_SECONDS, self._begin, line)

    def said(self, line: str) -> list[Future[None]]:
        """Return the work on this very line, which its turn should wait for and not repeat."""
        self._call_off()
        return [self._latest[1]] if self._latest and self._latest[0] == line else []

    def close(self, patience: float) -> None:
        self._call_off()
        wait([self._lane.submit(self._lane.close)], patience)

    def _begin(self, line: str) -> None:
        self._latest = line, self._lane.submit(partial(self._anticipate, line))

    def _call_off(self) -> None:
        if self._timer:
            self._timer.cancel()
        if self._latest and self._latest[1].cancel():
            self._latest = None
