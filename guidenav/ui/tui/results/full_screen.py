"""The rows on the whole screen, where they can be searched and copied."""

import asyncio

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.screen import ModalScreen
from textual.widgets import Input, Static

from guidenav.model.text import counted
from guidenav.ui.drawing import text, value_text
from guidenav.ui.tui.messages import Suggest
from guidenav.ui.tui.results.cell_dialog import copy
from guidenav.ui.tui.results.grid import HEADINGS, Results
from guidenav.ui.tui.widgets.key_bar import KeyBar
from guidenav.ui.tui.widgets.page import Page
from guidenav.ui.tui.widgets.rows import Row


class ResultsScreen(ModalScreen[None]):
    """It shares the view of the room's panel, so an order that is chosen here stays."""

    AUTO_FOCUS = "Results"
    DEFAULT_CSS = """
    ResultsScreen {
        background: $background;
        Results { height: 1fr; }
        #cursor, #finding { height: 1; padding: 0 1; }
        #finding { display: none; padding: 0 2; }
        #finding > Static { width: 6; }
        #finding > Input { width: 1fr; height: 1; }
    }
    """
    BINDINGS = [
        Binding("slash,ctrl+f", "find", "Find", key_display="/"),
        Binding("n", "next", "Next"),
        Binding("s", "sort", "Sort"),
        Binding("c", "copy('cell')", "Copy"),
        Binding("r", "copy('row')", "Copy the row", show=False),
        Binding("a", "copy('all')", "Copy all"),
        Binding("escape,f7,q", "leave", "Back"),
    ]

    def __init__(self, panel: Results, heading: Row) -> None:
        super().__init__()
        self._panel, self._view, self._heading = panel, panel.view, heading
        self.grid = Results()
        self._words = Input(placeholder="Type what a row should hold", classes="bare")

    def compose(self) -> ComposeResult:
        yield Page(id="heading")
        yield self.grid
        yield Page(id="cursor")
        with Horizontal(id="finding"):
            yield Static(text("Find", "bold yellow"))
            yield self._words
        yield KeyBar()

    def on_mount(self) -> None:
        self.query_one("#heading", Page).fill([self._heading])
        self.grid.show(self._view, self._panel.read_at)
        self.call_after_refresh(self.grid.move_to, max(0, self._panel.row), self._panel.column)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        is_text = self._view.text is not None
        if action == "sort" or parameters in (("row",), ("all",)):
            return not is_text
        return is_text if action == "next" else True

    def on_results_moved(self) -> None:
        """The line under the rows tells where the cursor is, and more of its cell."""
        grid, view = self.grid, self._view
        if view.text is not None or not grid.cell:
            hint = "Enter sorts by this column." * bool(view.text is None and grid.rows)
            self._tell(text(hint, "dim"))
            return
        field = text(f"{value_text(view.field(*grid.cell))}  ", "bold")
        place = text(f"{grid.row + 1:,} of {len(grid.rows):,}", "dim")
        self._tell(field + text(value_text(view.value(*grid.cell))), place)

    def on_suggest(self, message: Suggest) -> None:
        message.stop()
        self._close()
        self._panel.post_message(Suggest(message.line))

    def action_find(self) -> None:
        self.query_one("#finding").display = True
        self.set_focus(self._words)

    def on_input_changed(self, event: Input.Changed) -> None:
        self._narrow(event.value)

    def on_input_submitted(self) -> None:
        self.query_one("#finding").display = bool(self._words.value)
        self.set_focus(self.grid)

    def action_next(self) -> None:
        is_found = self.grid.find_in_text(self.grid.row)
        self._tell(text("" if is_found else "No line holds that.", "yellow"))

    def action_sort(self) -> None:
        self.grid.action_sort()

    def action_copy(self, what: str) -> None:
        view, cell = self._view, self.grid.cell
        if what == "all":
            copy(self, counted(len(view.rows), "row"), lambda: view.copied_rows(view.rows))
        elif cell and what == "row":
            copy(self, "the row", lambda: view.copied_rows([cell[0]]))
        elif cell:
            copy(self, "the cell", lambda: view.copied_cell(*cell))

    def action_leave(self) -> None:
        """A search is given up first."""
        if not self.query_one("#finding").display:
            self._close()
            return
        self._words.value = ""
        self.on_input_submitted()

    def _close(self) -> None:
        """The room's panel shows every row again."""
        self.workers.cancel_node(self)
        list(self._view.narrowing(""))
        self._panel.lay_out()
        self.dismiss()

    @work(exclusive=True)
    async def _narrow(self, words: str) -> None:
        grid, view = self.grid, self._view
        if view.text is not None:
            view.sought, grid.row = words.casefold(), HEADINGS
            self.action_next()
            return
        for _ in view.narrowing(words):
            self._tell(text("Looking…", "dim"))
            grid.lay_out()
            await asyncio.sleep(0.001)
        grid.lay_out()
        grid.move_to(0, (view.found_in(view.rows[0]) or 0) if words and view.rows else 0)

    def _tell(self, words: Text, place: Text | None = None) -> None:
        self.query_one("#cursor", Page).fill([Row(words, tail=place or Text(), wraps=False)])
