"""A panel of rows, some of which can be chosen.

A page breaks its `Row`s into `Line`s once for each size, and paints only the lines in view. Each
line keeps its row's command, which is all that the pointer, a hover or a click needs to know.
"""

from collections.abc import Iterable, Sequence

from rich.segment import Segment
from rich.text import Text
from textual import events
from textual.binding import Binding
from textual.geometry import Region, Size
from textual.reactive import reactive
from textual.selection import Selection
from textual.strip import Strip

from guidenav.ui.tui.messages import Say
from guidenav.ui.tui.widgets.painting import Painted, Run, Runs, Scrolling, runs_of, under
from guidenav.ui.tui.widgets.rows import Line, Row, broken

_MARGINS = 2
"""One column is kept for the pointer, and one for the scroll bar."""
_MARGIN: Run = " ", ()
_POINTER: Run = "▸", ("bold yellow",)


class Page(Painted):
    """It is as high as its lines, and its rows are chosen with the mouse."""

    COMPONENT_CLASSES = {"page--hovered"}
    DEFAULT_CSS = """
    Page {
        height: auto;
        & > .page--hovered { background: $block-hover-background; }
    }
    """

    hovered = reactive("", init=False)
    _pressed = ""
    _rows: Sequence[Row] = ()
    _lines: Sequence[Line] = ()
    _laid_out: Size | None = None

    def __init__(self, title: str = "", id: str | None = None, classes: str = "") -> None:
        super().__init__(id=id, classes=classes)
        self.title = Text(title)

    def fill(self, rows: Iterable[Row]) -> None:
        if (rows := list(rows)) != self._rows:
            self._rows = rows
            self.redraw()

    def redraw(self) -> None:
        """The screen is laid out again only where the page's height changes."""
        before, size, self._laid_out = len(self._lines), self._laid_out, None
        self.hovered = ""
        is_auto = self.styles.is_auto_height
        self.refresh(layout=is_auto and (size is None or len(self._lay_out(size)) != before))

    def lines(self, size: Size) -> list[Line]:
        return broken(self._rows, size.width)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._pressed = self._command_under(event)

    def on_click(self, event: events.Click) -> None:
        """Ignore the end of a drag, and a double click's second half, which meets the next room."""
        if event.chain == 1 and self._pressed and self._pressed == self._command_under(event):
            self.post_message(Say(self._pressed))

    def on_mouse_move(self, event: events.MouseMove) -> None:
        self.hovered = self._command_under(event)

    def on_leave(self) -> None:
        self.hovered = ""

    def get_selection(self, selection: Selection) -> tuple[str, str]:
        return selection.extract("\n".join(line.text.plain for line in self._lines)), "\n"

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._lay_out(Size(max(1, width - _MARGINS), 0)))

    def prepare(self, size: Size) -> None:
        self._width = max(1, size.width - _MARGINS)
        self._lay_out(Size(self._width, 0 if self.styles.is_auto_height else size.height))
        self._top, self._selected = self.scroll_offset.y, self.text_selection

    def runs(self, y: int) -> Runs:
        if (y := y + self._top) >= len(self._lines):
            return ()
        text, command = self._lines[y]
        if self._selected and (span := self._selected.get_span(y)):
            text = text.copy()
            selected = self.screen.get_component_rich_style("screen--selection", partial=True)
            text.stylize(selected, span[0], None if span[1] < 0 else span[1])
        return self._marked(y, text) if command else (_MARGIN, *runs_of(text))

    def render_line(self, y: int) -> Strip:
        """Only the text of a line that cannot be chosen can be selected."""
        y += self.scroll_offset.y
        if y >= len(self._lines) or self._lines[y].command:
            return Strip.blank(0)
        text = Strip([Segment(self._lines[y].text.plain)])
        return Strip([Segment(" "), *text.apply_offsets(0, y)])

    def _marked(self, y: int, text: Text) -> Runs:
        """Draw a line that can be chosen."""
        if self._lines[y].command == self.hovered:
            return self._tinted(_MARGIN, text, "page--hovered", partial=False)
        return (_MARGIN, *runs_of(text))

    def _tinted(self, margin: Run, text: Text, component: str, *, partial: bool) -> Runs:
        rest: Run = " " * (self._width - text.cell_len), ()
        tint = self.get_component_rich_style(component, partial=partial)
        return under(tint, (margin, *runs_of(text), rest))

    def _lay_out(self, size: Size) -> Sequence[Line]:
        if size != self._laid_out:
            self._laid_out, self._lines = size, self.lines(size)
        return self._lines

    def _command_under(self, event: events.MouseEvent) -> str:
        at = event.get_content_offset(self)
        below = self._lines[at.y + self.scroll_offset.y :] if at is not None else ()
        return below[0].command if below else ""


class ScrollingPage(Page, Scrolling, can_focus=True):
    """It takes the height that is left, and its rows are chosen with the keys too."""

    COMPONENT_CLASSES = {"page--chosen"}
    DEFAULT_CSS = """
    ScrollingPage {
        height: 1fr;
        overflow: hidden auto;
        & > .page--chosen { background: $block-cursor-background; text-style: bold; }
        &:ansi > .page--chosen { background: $background; text-style: reverse; }
    }
    """
    BINDINGS = [
        Binding("up", "move(-1)", "Previous", show=False),
        Binding("down", "move(1)", "Next", show=False),
        Binding("home", "jump(0)", "First", show=False),
        Binding("end", "jump(-1)", "Last", show=False),
        Binding("enter", "choose", "Choose", show=False),
    ]

    chosen = ""

    def action_move(self, by: int) -> None:
        commands = self._commands()
        self.action_jump(commands.index(self.chosen) + by if self.chosen in commands else 0)

    def action_jump(self, place: int) -> None:
        if commands := self._commands():
            self.point_at(commands[place % len(commands)])

    def point_at(self, command: str) -> None:
        self.chosen = command
        if self.has_focus:
            self.refresh()
        places = [y for y, line in enumerate(self._lines) if line.command == command]
        if command and places:
            margin = self.size.height // 5
            around = Region(0, places[0] - margin, 1, len(places) + 2 * margin)
            self.scroll_to_region(around, animate=False, force=True, immediate=True)

    def action_choose(self) -> None:
        if self.chosen:
            self.post_message(Say(self.chosen))

    def on_resize(self) -> None:
        self.point_at(self.chosen)

    def prepare(self, size: Size) -> None:
        super().prepare(size)
        # Each change of it costs a further pass of layout, so it is left alone while all fits.
        self.virtual_size = Size(0, len(self._lines) if len(self._lines) > size.height else 0)

    def _marked(self, y: int, text: Text) -> Runs:
        if self._lines[y].command != self.chosen or not self.has_focus:
            return super()._marked(y, text)
        # The first line gets a pointer, since the tint is lost where there is no colour.
        is_first = y == 0 or self._lines[y - 1].command != self.chosen
        return self._tinted(_POINTER if is_first else _MARGIN, text, "page--chosen", partial=True)

    def _commands(self) -> list[str]:
        self.prepare(self.size)  # a key may come before the new rows are painted
        return list(dict.fromkeys(line.command for line in self._lines if line.command))
