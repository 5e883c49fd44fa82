"""The application: themes, and the screen that it starts on."""

import os
import re
import signal
import time
import traceback
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from textual import events
from textual.app import SystemCommand
from textual.binding import Binding
from textual.screen import Screen
from textual.worker import WorkerFailed

from guidenav.model.errors import GuidenavError
from guidenav.model.text import printable
from guidenav.storage.files import write_atomically
from guidenav.storage.home import Home
from guidenav.ui.drawing import text
from guidenav.ui.tui import themes
from guidenav.ui.tui.notices import show_error
from guidenav.ui.tui.typeahead import TypeaheadApp
from guidenav.ui.tui.widgets.sandbox_badge import mark_if_over_sandbox

if TYPE_CHECKING:
    from guidenav.ui.tui.results.grid import OpenCell

_WRITING_SECONDS = 0.0003
"""Python would otherwise keep its lock from the writer for up to five milliseconds."""
_THEMES = {
    "dark": "Light text on a dark ground",
    "light": "Dark text on a light ground",
    "ansi-dark": "Your terminal's own colours, on a dark ground",
    "ansi-light": "Your terminal's own colours, on a light ground",
}


class GuidenavApp(TypeaheadApp[GuidenavError]):
    TITLE = "guidenav"
    CSS_PATH = "app.tcss"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (104, "-wide")]
    VERTICAL_BREAKPOINTS = [(0, "-short"), (30, "-tall")]
    BINDINGS = [
        Binding("f1", "help", "Help"),
        Binding("ctrl+q,ctrl+c", "quit", "Quit", key_display="^q"),
    ]

    def __init__(self, first_screen: Callable[[], Screen[None]]) -> None:
        # Only with the terminal's own colours does Textual drop them, and not turn them to black.
        super().__init__(ansi_color=True if "NO_COLOR" in os.environ else None)
        self._first_screen = first_screen
        self._theme_file = Home.default().data / "theme"
        self.animation_level = "none"
        self.register_theme(themes.DARK)
        self.register_theme(themes.LIGHT)
        self.ansi_theme_dark, self.ansi_theme_light = themes.DARK_COLOURS, themes.LIGHT_COLOURS
        self.theme = "ansi-dark" if self.no_color else self._remembered_theme()

    def play(self) -> None:
        """A screen that cannot start exits with the error, which is raised at the shell."""
        if error := self.run():
            raise error
        if self.return_code:
            raise SystemExit(self.return_code)

    def on_mount(self) -> None:
        self.screen_change_signal.subscribe(self, mark_if_over_sandbox)
        if not self.is_headless:
            self.set_interval(1, _hang_up_without_terminal)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Paste):
            from guidenav.app.parsing import MAX_LINE_LENGTH

            if len(event.text) > MAX_LINE_LENGTH:
                refusal = f"Nothing was pasted. The most is {MAX_LINE_LENGTH:,} characters."
                show_error(self, refusal)
                return
            # Terminals send a line break as a carriage return.
            event.text = printable(re.sub("\r\n?", "\n", event.text))
        await super().on_event(event)

    def post_display_hook(self) -> None:
        """Let the thread that writes the frame run now, and not after the work that follows it."""
        time.sleep(_WRITING_SECONDS)

    def on_open_cell(self, message: "OpenCell") -> None:
        from guidenav.ui.tui.results.cell_dialog import CellDialog

        self.push_screen(CellDialog(message.grid))

    def get_default_screen(self) -> Screen[None]:
        """It gets its breakpoints' classes now, or its first resize would restyle all of it."""
        screen, (width, height) = self._first_screen(), self.size
        for points, cells in (
            (self.HORIZONTAL_BREAKPOINTS, width),
            (self.VERTICAL_BREAKPOINTS, height),
        ):
            screen.add_class(max(point for point in points if point[0] <= cells)[1], update=False)
        return screen

    def get_system_commands(self, screen: Screen[object]) -> Iterable[SystemCommand]:
        for name, about in _THEMES.items():
            yield SystemCommand(f"Theme: {name}", about, partial(self._choose_theme, name))

    def action_help(self) -> None:
        from guidenav.ui.tui.dialogs.help import HelpDialog

        if not isinstance(self.screen, HelpDialog):
            self.push_screen(HelpDialog(self.focused or self.screen))

    def _fatal_error(self) -> None:
        """Textual's own report of a bug prints local variables, and those may hold a secret."""
        error = self._exception
        bug = error.error if isinstance(error, WorkerFailed) else error
        self.panic(text("".join(traceback.format_exception(bug))))

    def _remembered_theme(self) -> str:
        with suppress(OSError, ValueError):
            if (name := self._theme_file.read_text("utf-8").strip()) in _THEMES:
                return name
        return "dark"

    def _choose_theme(self, name: str) -> None:
        self.theme = name
        with suppress(OSError):  # it then lasts until the game is left
            write_atomically(self._theme_file, name.encode())


def _hang_up_without_terminal() -> None:
    """`make` passes no hang-up on, and Textual would read the closed terminal for ever."""
    if not os.isatty(0):
        signal.raise_signal(signal.SIGTERM)
