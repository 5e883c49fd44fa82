"""How screens, panels and dialogs reach the game without holding up the drawing."""

import asyncio
from collections.abc import Callable
from concurrent.futures import wait
from typing import Any, TypeVar

from guidenav.app.game import Game
from guidenav.model.errors import GuidenavError
from guidenav.ui.lane import FRAME_SECONDS, Lane
from guidenav.ui.tui.anticipation import Anticipation
from guidenav.ui.tui.notices import show_error
from guidenav.ui.tui.typeahead import typeahead_of
from guidenav.ui.tui.widgets.activity import Activity

T = TypeVar("T")

_LEAVING_SECONDS = 1.0
"""How long a cancelled job is given to record where it stopped, before the world is closed."""


class GameThread:
    """The game, the one thread that its jobs run on, and the bar that shows when it is busy."""

    def __init__(self) -> None:
        self.lane, self.activity = Lane(), Activity()
        self.anticipation = Anticipation(lambda line: self.game.anticipate(line))
        self.opened_game: Game | None = None
        """None until the first job has opened the world, and for good where that failed."""

    @property
    def game(self) -> Game:
        assert self.opened_game, "opening the world is the first job"
        return self.opened_game

    async def do(self, job: Callable[[], T]) -> T:
        """Run a job after those that were given before it."""
        self.activity.begin()
        result = self.lane.do(job)
        try:
            if self.activity.jobs == 1:
                await self._hold_the_frame(result)
            return await result
        finally:
            result.cancel()  # where its worker was cancelled, nobody wants it any more
            self.activity.end()

    async def attempt(self, job: Callable[[], T]) -> T | None:
        """Run a job as `do` does, but show a refusal and return None for it."""
        try:
            return await self.do(job)
        except GuidenavError as error:
            show_error(self.activity, error.message)
            return None

    async def caught_up(self) -> None:
        """Return once the jobs that were given so far are done."""
        await self.do(lambda: None)

    async def _hold_the_frame(self, result: asyncio.Future[Any]) -> None:
        """Spend no frame on the moment before a quick result, unless a key has to be shown."""
        app, ends = self.activity.app, [result, typeahead_of(self.activity).next_key()]
        try:
            with app.batch_update():
                await asyncio.wait(ends, timeout=FRAME_SECONDS, return_when=asyncio.FIRST_COMPLETED)
        finally:
            if app.screen_stack:  # after a batch, a screen draws only at its next message
                app.call_later(app.screen.check_idle)

    def close(self) -> None:
        if self.opened_game:
            self.opened_game.interrupt()
        self.anticipation.close(_LEAVING_SECONDS)
        wait([self.lane.submit(self.lane.close)], _LEAVING_SECONDS)
        if self.opened_game:
            self.opened_game.world.close()
