"""The list of completions that floats beside a cursor, and the thread that finds them."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from typing import Any, TypeVar

from rich.cells import cell_len
from rich.text import Text
from textual import events
from textual.geometry import Offset
from textual.widget import Widget
from textual.widgets import OptionList

from guidenav.model.queries import Completion
from guidenav.model.text import shortened
from guidenav.ui.drawing import text
from guidenav.ui.lane import FRAME_SECONDS, Lane, as_an_aid

T = TypeVar("T")

MAX_COMPLETIONS = 50
"""The list is built again at each key, and typing on narrows it sooner than scrolling does."""
_ROWS = 7
_WIDTH = 72


class Completions(OptionList, can_focus=False):
    DEFAULT_CSS = """
    Completions {
        position: absolute;
        overlay: screen;
        display: none;
        border: none;
        padding: 0;
        background: $panel;
        text-wrap: nowrap;
        text-overflow: ellipsis;
        & > .option-list--option { padding: 0 1; }
        & > .option-list--option-highlighted { background: $primary 35%; }
    }
    """

    def __init__(self) -> None:
        super().__init__()
        self._found: Sequence[Completion] = ()
        self._accept: Callable[[Completion], None] | None = None
        self._chosen = False
        self._lane = Lane()
        self._latest: Future[Any] | None = None

    def on_unmount(self) -> None:
        self._lane.close()

    def promptly(self, asker: Widget, job: Callable[[], T], then: Callable[[T], None]) -> None:
        """Pass the job's result to `then`: before the next paint if it is quick, or else later."""
        if self._latest:
            self._latest.cancel()
        future = self._latest = self._lane.submit(lambda: as_an_aid(job))

        async def later() -> None:
            result = await asyncio.wrap_future(future)
            if future is self._latest and result is not None:
                then(result)

        if not wait([future], FRAME_SECONDS).done:
            asker.run_worker(later())
        elif (result := future.result()) is not None:
            then(result)

    def offer(
        self, found: Sequence[Completion], at: Offset, accept: Callable[[Completion], None]
    ) -> None:
        """`at` is the place on the screen of the word being completed."""
        self._found, self._accept, self._chosen = found[:MAX_COMPLETIONS], accept, False
        self.display = bool(found)
        if not found:
            return
        column = max(cell_len(each.text) for each in self._found) + 2
        rows = [
            Text.assemble(text(each.text.ljust(column)), text(shortened(each.detail, 60), "dim"))
            for each in self._found
        ]
        self.set_options(rows)
        self.highlighted = 0
        screen, height = self.screen.size, min(len(rows), _ROWS)
        width = min(max(row.cell_len for row in rows) + 3, _WIDTH, screen.width)
        top = at.y + 1 if at.y + height < screen.height - 2 else at.y - height
        self.styles.width, self.styles.height = width, height
        self.styles.offset = (max(0, min(at.x - 1, screen.width - width)), top)

    def close(self) -> None:
        self.display = False

    def takes(self, event: events.Key) -> bool:
        """Tab accepts. Enter does so only after a move in the list, so that it never surprises."""
        if not self.display:
            return False
        if event.key in ("up", "down"):
            self._chosen = True
            (self.action_cursor_up if event.key == "up" else self.action_cursor_down)()
        elif event.key == "tab" or (event.key == "enter" and self._chosen):
            self._take(self.highlighted or 0)
        elif event.key == "escape":
            self.close()
        else:
            return False
        event.stop()
        event.prevent_default()
        return True

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self._take(event.option_index)

    def _take(self, index: int) -> None:
        self.close()
        if self._accept:
            self._accept(self._found[index])
