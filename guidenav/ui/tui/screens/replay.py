"""A stored walk, played back from its record."""

from collections.abc import Sequence

from rich.text import Text
from textual import events, work
from textual.app import ComposeResult
from textual.screen import Screen

from guidenav.app.playback.replay import SECONDS_A_MOVE
from guidenav.app.scenes import Scene
from guidenav.ui.tui.screens.stage import Stage
from guidenav.ui.tui.widgets.pace import Caption, Pace


class ReplayScreen(Screen[None]):
    HELP = """A replay
    Every move of a stored walk, drawn from its record: nothing is called. Space pauses, the right
    arrow steps, + and - change the speed, r starts again, and q leaves."""
    AUTO_FOCUS = ""

    def __init__(self, scenes: Sequence[Scene], speed: float = 1.0) -> None:
        super().__init__()
        self._scenes, self._pace = scenes, Pace(speed)

    def compose(self) -> ComposeResult:
        yield Stage()
        yield Caption()

    def on_mount(self) -> None:
        self.query_one(Stage).moves.subtitle = Text()
        self.query_one(Caption).show_pace(self._pace)
        self._play()

    def on_key(self, event: events.Key) -> None:
        self._pace.press(event.key)
        self.query_one(Caption).show_pace(self._pace)
        if event.key == "r":
            self._play()
        elif event.key in ("q", "escape") and len(self.app.screen_stack) > 1:
            self.dismiss()
        elif event.key in ("q", "escape"):
            self.app.exit()

    @work(exclusive=True)
    async def _play(self) -> None:
        moves = len(self._scenes) - 1  # the first scene is the start
        for number, scene in enumerate(self._scenes):
            await self.query_one(Stage).show(scene)
            ending = " · the end; r plays it again" * (number == moves)
            self.query_one(Caption).say(scene.caption, f"Replay · {number} of {moves}{ending}")
            await self._pace.linger(SECONDS_A_MOVE)
