"""One cell's whole value."""

from collections.abc import Callable

from textual.app import ComposeResult
from textual.binding import Binding
from textual.screen import ModalScreen
from textual.widget import Widget

from guidenav.model.errors import RefusedError
from guidenav.model.results import Table
from guidenav.model.text import counted, printable
from guidenav.ui.answers.view import ResultView
from guidenav.ui.drawing import text, value_text
from guidenav.ui.tui.notices import show_error
from guidenav.ui.tui.results.grid import Results


class CellText(Results):
    HELP = """A cell
    This is the cell's true value, whole. The left and right arrows go to the row's other cells,
    and the other keys scroll."""

    def label_frame(self) -> None:
        """The dialog labels it."""


class CellDialog(ModalScreen[None]):
    """It follows the cursor of a grid, and moves it."""

    AUTO_FOCUS = "CellText"
    DEFAULT_CSS = """
    CellDialog {
        align: center middle;
        background: $background 70%;
        CellText { width: 100; max-width: 94%; min-height: 5; max-height: 86%; padding: 1 2; }
    }
    """
    BINDINGS = [
        Binding("escape,enter,q", "dismiss", "Close", priority=True),
        Binding("left", "step(-1)", "Previous cell", priority=True),
        Binding("right", "step(1)", "Next cell", priority=True),
        Binding("c", "copy", "Copy"),
    ]

    def __init__(self, grid: Results) -> None:
        super().__init__()
        self._grid, self._pane = grid, CellText(exportable=False)

    def compose(self) -> ComposeResult:
        yield self._pane

    def on_mount(self) -> None:
        self._pane.subtitle = text("← → other cells · c copies · esc closes")
        self.action_step(0)

    def action_step(self, by: int) -> None:
        grid, view = self._grid, self._grid.view
        down, right = (by, 0) if view.is_turned else (0, by)
        grid.move_to(max(0, grid.row + down), grid.column + right)
        if not (cell := grid.cell):
            return
        whole, shown = view.whole(*cell), ResultView(Table((), []))
        shown.text = printable(whole.expandtabs())
        self._pane.show(shown)
        about = "null" if view.value(*cell) is None else counted(len(whole), "character")
        self._pane.title = text(value_text(view.field(*cell))) + text(
            f" · {value_text(view.name(*cell) or about, 60)}", "not bold dim"
        )

    def action_copy(self) -> None:
        if cell := self._grid.cell:
            copy(self, "the cell", lambda: self._grid.view.copied_cell(*cell))


def copy(widget: Widget, what: str, copied: Callable[[], str]) -> None:
    """A terminal does not tell whether it took the text, so the notice says only what was sent."""
    try:
        widget.app.copy_to_clipboard(copied())
    except RefusedError as refusal:
        show_error(widget, refusal.message)
    else:
        widget.notify(f"Sent {what} to the terminal's clipboard.", timeout=2)
