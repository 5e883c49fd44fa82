"""Keys that come faster than the screen acts go where they would have gone had the typist waited.

Textual hands a key to the focused widget at once, but runs a binding only when the key has bubbled
up to the application, and opens a dialog later still. Keys that were typed meanwhile have by then
gone to the old widget. So every key and paste passes through one queue here. After a key that may
move the focus, the next is delivered only when a marker, sent along the same path, has come back.
So that it delays no turn, the marker is sent a moment later, or when the next key comes. Where the
move takes a job on the game's thread, the screen keeps the queue `held` until it is done.

That is one half of the rule that the focus never moves under someone's typing. The other half is
that only a person's own key or click moves it. A room that arrives may show the editor, but leaves
the focus alone, and a dialog that nobody asked for first waits for `pause`.
"""

import asyncio
import time
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from functools import cached_property
from typing import Any, TypeVar

from textual import events
from textual.app import App
from textual.dom import DOMNode
from textual.message import Message
from textual.screen import Screen

from guidenav.ui.tui.widgets.activity import QUIET_SECONDS

T = TypeVar("T")
Typed = events.Key | events.Paste

INTERRUPTING = "-interrupting"
"""The class of a dialog that a held job may be waiting for. It takes its keys past the queue."""

_LEAVING_KEYS = ("escape", "ctrl+q", "ctrl+c")
_PAUSE_SECONDS = 0.7
"""Longer than the gap between two keys of a slow typist, who makes about two a second."""
_TURN_SECONDS = 0.03
"""By then a quick turn is on the screen. Beside a slow one, a marker is slow too."""
_MARKER_SECONDS = 0.5
"""A marker is lost where its widget is removed on the way. Otherwise it takes a millisecond."""


class Marker(Message):
    """Bubbles up behind a key. The application sets `arrived`."""

    def __init__(self) -> None:
        super().__init__()
        self.arrived = asyncio.Event()


class Typeahead:
    def __init__(self, app: App[Any], deliver: Callable[[Typed], Awaitable[None]]) -> None:
        self._app, self._deliver = app, deliver
        self._waiting: deque[Typed] = deque()
        self._is_draining = False
        self._holds: list[float] = []
        """When each hold that is still in force began."""
        self._released = asyncio.Event()
        self._typed_at = 0.0
        self._settled_on: Screen[Any] | None = None
        """The screen on which the focus came to rest, unless a key may have moved it since."""
        self._next_key: asyncio.Future[None] | None = None

    async def take(self, event: Typed) -> None:
        """Deliver a key or a paste in its turn."""
        self._typed_at = time.monotonic()
        is_next = not (self._is_draining or self._holds)
        if (is_next and self._can_go(event)) or self._jumps_the_queue(event):
            await self._hand_over(event)
        else:
            self._waiting.append(event)
            self._begin_draining()

    def next_key(self) -> asyncio.Future[None]:
        """Return a future that is done once another key or paste is delivered."""
        self._next_key = self._next_key or asyncio.Future()
        return self._next_key

    @asynccontextmanager
    async def held(self) -> AsyncIterator[None]:
        """Keep further keys waiting. Those that were delivered before have been acted on."""
        self._holds.append(began := time.monotonic())
        try:
            await self._settle()
            yield
        finally:
            self._holds.remove(began)
            self._settled_on = None
            self._released.set()

    async def pause(self) -> None:
        """Return once nobody is typing."""
        while (left := self._typed_at + _PAUSE_SECONDS - time.monotonic()) > 0:
            await asyncio.sleep(left)

    def _jumps_the_queue(self, event: Typed) -> bool:
        """Slow work can be cancelled from the moment that the screen says so."""
        if not self._holds:
            return False
        is_slow = time.monotonic() - self._holds[0] > QUIET_SECONDS
        leaves = isinstance(event, events.Key) and event.key in _LEAVING_KEYS
        return (is_slow and leaves) or self._app.screen.has_class(INTERRUPTING)

    def _can_go(self, event: Typed) -> bool:
        """Plain text may follow plain text at once. Any other key waits until that is handled."""
        if self._app.screen is not self._settled_on:
            return False
        way = (self._app.focused or self._app.screen).ancestors_with_self[:-1]
        return self._is_plain_text(event) or not any(node.message_queue_size for node in way)

    def _is_plain_text(self, event: Typed) -> bool:
        """A character that the focused field takes for itself cannot move the focus."""
        focused = self._app.focused
        return (
            isinstance(event, events.Key)
            and focused is not None
            and focused.check_consume_key(event.key, event.character)
            and event.is_printable
        )

    async def _hand_over(self, event: Typed) -> None:
        if not self._is_plain_text(event):
            self._settled_on = None
            asyncio.get_running_loop().call_later(_TURN_SECONDS, self._begin_draining)
        if self._next_key:
            self._next_key.set_result(None)
            self._next_key = None
        await self._deliver(event)

    def _begin_draining(self) -> None:
        if not self._is_draining:
            self._is_draining = True
            # Textual makes the coroutine, which would otherwise warn if the game left first.
            drain: Callable[[], Any] = self._drain
            self._app.run_worker(drain)

    async def _drain(self) -> None:
        if self._settled_on is None:
            await self._settle()
        while self._waiting and self._app.screen_stack:  # the stack is emptied on leaving
            if not self._can_go(self._waiting[0]):
                await self._settle()
            if self._holds:
                self._released.clear()
                await self._released.wait()
            elif self._app.screen_stack:
                await self._hand_over(self._waiting.popleft())
        self._is_draining = False

    async def _settle(self) -> None:
        """Wait until a key and what it posted have been handled, and the focus is at rest."""
        rounds = 0
        while rounds < 2 and self._app.screen_stack:
            screen, focused, marker = self._app.screen, self._app.focused, Marker()
            if (focused or screen).post_message(marker):
                with suppress(TimeoutError):
                    await asyncio.wait_for(marker.arrived.wait(), _MARKER_SECONDS)
            moved = screen not in self._app.screen_stack[-1:] or focused is not self._app.focused
            rounds = 0 if moved else rounds + 1
        self._settled_on = self._app.screen if self._app.screen_stack else None


class TypeaheadApp(App[T]):
    """An application whose keys and pastes all pass through a `Typeahead`."""

    @cached_property
    def typeahead(self) -> Typeahead:
        return Typeahead(self, super().on_event)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, Typed) and not event.is_forwarded:
            # An Enter that was typed before the terminal left its line mode arrives as a line feed.
            is_line_feed = isinstance(event, events.Key) and event.key == "ctrl+j"
            await self.typeahead.take(events.Key("enter", "\r") if is_line_feed else event)
        else:
            await super().on_event(event)

    def on_marker(self, marker: Marker) -> None:
        marker.arrived.set()


def typeahead_of(node: DOMNode) -> Typeahead:
    assert isinstance(node.app, TypeaheadApp)
    return node.app.typeahead
