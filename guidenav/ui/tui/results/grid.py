"""A table that draws only the cells in view, so that its size does not matter.

From the top it shows the query, the headings and the rows. The first column stays in view, and
the others scroll by whole columns. Widths come from a sample, and grow as longer cells come into
view. All that the reader has arranged is in the `ResultView`, which the full screen shares.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from rich.cells import cell_len
from rich.text import Text
from textual import events
from textual.binding import Binding
from textual.geometry import Size, clamp
from textual.message import Message

from guidenav.model.results import IdNames, Table
from guidenav.model.text import counted, one_line, printable
from guidenav.ui import drawing
from guidenav.ui.answers import cells
from guidenav.ui.answers.columns import shared_out
from guidenav.ui.answers.view import ResultView, TableRow
from guidenav.ui.tui.messages import Suggest
from guidenav.ui.tui.widgets.painting import Runs, Scrolling, runs_of, under

HEADINGS = -1
"""The cursor's row while it is on the headings."""
_GAP = 2
_FEWEST_ROWS = 4
_STUB_WIDTH = 10
"""Less of a text than this tells nothing."""
_MEASURED_CELLS = 3_000
"""Widths come from this many cells at first, so that a long result shows as fast as a short."""
_LONGEST_CELL = 240
"""No terminal has room for more of one text beside other columns."""
_BAR_WIDTHS = 12, 60
"""A chart takes no less than the first from the texts beside it, and no more than the second."""
_SCREEN_LINES_A_QUERY_LINE = 8
_QUERY_SYNTAX = {r"\b[A-Z][A-Z_]+\b": "keyword", r"\b\d[\d.-]*\b": "number", r"'[^']*'": "string"}


class _ColumnInView(NamedTuple):
    column: int
    left: int
    width: int


@dataclass
class OpenCell(Message):
    """Show the whole value under a grid's cursor. The application answers, on any screen."""

    grid: "Results"


class Results(Scrolling, can_focus=True):
    HELP = """Results
    The rows that the last read gave, under the query that asked for them. The arrow keys move
    from cell to cell. Enter or a click on a heading sorts by it, and again reverses the order;
    Enter or a double click on a cell shows its whole value. F7 gives the rows the whole screen,
    where you can find and copy. A name in colour stands for an id or a nested record. Nothing
    here changes a value: an export has them all, whole and in their own order."""
    COMPONENT_CLASSES = {"results--row"}
    DEFAULT_CSS = """
    Results {
        height: auto;
        overflow: hidden auto;
        & > .results--row { background: $block-cursor-background; }
        &:ansi > .results--row { background: $background; }
    }
    """
    BINDINGS = [
        Binding("left", "move(0, -1)", "Previous column", show=False),
        Binding("right", "move(0, 1)", "Next column", show=False),
        Binding("up", "move(-1, 0)", "Previous row", show=False),
        Binding("down", "move(1, 0)", "Next row", show=False),
        Binding("pageup", "turn(-1)", "Previous page", show=False),
        Binding("pagedown", "turn(1)", "Next page", show=False),
        Binding("home", "jump(False)", "First row", show=False),
        Binding("end", "jump(True)", "Last row", show=False),
        Binding("enter", "choose", "Open"),
        Binding("ctrl+e", "export", "Export"),
    ]

    @dataclass
    class Moved(Message):
        """The cursor is on another cell."""

    view = ResultView(Table((), []))
    row, column = HEADINGS, 0
    read_at: float | None = None
    _names: IdNames | None = None
    _wanted_height = 0
    _first = 1
    """The first column on show after the one that stays."""
    _lines: list[str] = []
    _query_lines: list[Text] = []
    _wanted: list[int] = []
    _widths: list[int] = []
    _numeric: list[bool] = []
    _in_view: list[_ColumnInView] = []

    def __init__(
        self, *, exportable: bool = True, space: Callable[[Size], int] | None = None
    ) -> None:
        """Beside other panels, `space` gives the lines that they leave of their container."""
        super().__init__(classes="panel")
        self._exportable, self._space = exportable, space

    @property
    def rows(self) -> list[TableRow]:
        return self.view.rows

    @property
    def cell(self) -> tuple[TableRow, int] | None:
        """The row and the column under the cursor. A lone text is always under it."""
        row = 0 if self.view.text is not None else self.row
        return (self.rows[row], self.column) if 0 <= row < len(self.rows) else None

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return {"export": self._exportable, "choose": self.view.text is None}.get(action, True)

    def show_table(
        self,
        table: Table,
        names: IdNames | None = None,
        query: str = "",
        read_at: float | None = None,
    ) -> None:
        """The rows that are on show already stay as their reader has arranged them."""
        is_shown = table is self.view.table and names == self._names
        self.show(self.view if is_shown else ResultView(table, names, query), read_at)
        self._names = names

    def show(self, view: ResultView, read_at: float | None = None) -> None:
        self.read_at = read_at
        if view is not self.view:
            self.view, self.row, self.column, self._first = view, HEADINGS, 0, 1
            columns = range(len(view.headings))
            sample = view.rows[: max(10, _MEASURED_CELLS // max(1, len(columns)))]
            self._wanted = [cell_len(cells.cell_text(name)) for name in view.headings]
            self._numeric = [view.is_numeric(sample, column) for column in columns]
            self._measure(sample, columns)
            self.scroll_to(0, 0, animate=False)
            self.lay_out()
        self.label_frame()

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        """Textual has taken the frame off the container's size."""
        frame = Size(*self.styles.gutter.totals)
        most = self._space(container + frame) - frame.height if self._space else viewport.height
        return min(self._wanted_height, max(most, _FEWEST_ROWS))

    def on_resize(self) -> None:
        self.lay_out()

    def lay_out(self) -> None:
        """Lay the view out anew, after its rows or the panel's size have changed."""
        width, view = self._width, self.view
        if view.text is not None:
            self._lines = cells.wrapped(view.text, width)
        self._share_widths()
        self.row = min(self.row, len(self.rows) - 1)
        body = len(self._lines) if view.text is not None else len(self.rows) + 1
        most = max(1, self.app.size.height // _SCREEN_LINES_A_QUERY_LINE) * (
            1 if self._space else 2
        )
        self._query_lines = self._wrapped_query(width, most)
        self._wanted_height = len(self._query_lines) + body
        # In a panel that is squeezed, as under the editor, the rows come before the query.
        if (spare := self.size.height - min(body, 1 + _FEWEST_ROWS)) < len(self._query_lines):
            self._query_lines = self._wrapped_query(width, spare) if spare > 0 else []
        self.virtual_size = Size(0, len(self._query_lines) + body)
        self.label_frame()
        self.refresh(layout=True)

    def move_to(self, row: int, column: int) -> None:
        self.row = clamp(row, HEADINGS, len(self.rows) - 1)
        self.column = clamp(column, 0, max(0, len(self._widths) - 1))
        self._first = max(1, min(self._first, self.column), self.column - self._width)
        while self._first < self.column and self.column not in self._whole_columns():
            self._first += 1
        top = clamp(self.scroll_offset.y, self.row - self.rows_in_view + 1, max(0, self.row))
        self.scroll_to(y=top, animate=False, immediate=True)
        self.label_frame()
        self.refresh()
        self.post_message(self.Moved())

    def action_move(self, down: int, right: int) -> None:
        if self.view.text is None:
            self.move_to(self.row + down, self.column + right)
        else:
            self.scroll_relative(y=down, animate=False, immediate=True)

    def action_turn(self, pages: int) -> None:
        self.action_move(pages * self.rows_in_view, 0)

    def action_jump(self, to_the_end: bool) -> None:
        self.action_move(self.virtual_size.height * (1 if to_the_end else -1), 0)

    def action_choose(self) -> None:
        if self.cell:
            self.post_message(OpenCell(self))
        else:
            self.action_sort()

    def action_sort(self) -> None:
        if self._widths and self.view.text is None:
            self.view.sort(self.column)
            marked = cell_len(self._heading(self.column))
            self._wanted[self.column] = max(self._wanted[self.column], marked)
            self.lay_out()
            self.move_to(min(self.row, 0), self.column)

    def action_export(self) -> None:
        self.post_message(Suggest("export results.csv"))

    def on_click(self, event: events.Click) -> None:
        at = event.get_content_offset(self)
        if at is None or self.view.text is not None or at.y < len(self._query_lines):
            return
        under = [place.column for place in self._columns() if place.left <= at.x]
        row = at.y - self._top + self.scroll_offset.y if at.y >= self._top else HEADINGS
        if under and row < len(self.rows):
            self.move_to(row, under[-1])
            if row == HEADINGS or event.chain == 2:
                self.action_choose()

    def prepare(self, size: Size) -> None:
        in_view = self.rows[self.scroll_offset.y : self.scroll_offset.y + self.rows_in_view]
        if self.view.text is None and self._measure(in_view, [at.column for at in self._columns()]):
            self._share_widths()
            self.refresh()
        self._in_view = self._columns()

    def runs(self, y: int) -> Runs:
        place = self.scroll_offset.y + y - self._top
        if y < len(self._query_lines):
            line = self._query_lines[y]
        elif self.view.text is not None:
            line = self._marked(Text("".join(self._lines[place : place + 1])))
        elif y < self._top:
            line = self._line(None, is_chosen=self.row == HEADINGS)
        elif place < len(self.rows):
            line = self._line(self.rows[place], is_chosen=place == self.row)
            if place == self.row and self.has_focus:
                tint = self.get_component_rich_style("results--row", partial=True)
                return under(tint, (*runs_of(line), (" " * self.size.width, ())))
        else:
            line = Text()
        return runs_of(line)

    @property
    def _width(self) -> int:
        """Room is always left for the scroll bar, so that its coming moves nothing."""
        return max(1, (self.size.width or self.app.size.width) - 2)

    @property
    def _top(self) -> int:
        """How many lines stay in place above those that scroll."""
        return len(self._query_lines) + (self.view.text is None)

    @property
    def rows_in_view(self) -> int:
        return max(1, self.size.height - self._top)

    def _measure(self, rows: list[TableRow], columns: Iterable[int]) -> bool:
        """Widen the columns to hold these rows, and say whether any grew."""
        before = sum(self._wanted)
        for column in columns:
            lengths = (cell_len(self.view.shown(row, column, _LONGEST_CELL)) for row in rows)
            self._wanted[column] = max([self._wanted[column], *lengths])
        return sum(self._wanted) > before

    def _share_widths(self) -> None:
        chart = _BAR_WIDTHS[0] + _GAP if self.view.charted else 0
        self._widths = shared_out(self._wanted, self._numeric, self._width - chart, _GAP)

    def _columns(self) -> list[_ColumnInView]:
        """Place the columns that are in view. What they leave of the line goes to cut texts."""
        widths: dict[int, int] = {}
        free = self._width + _GAP
        for column in (0, *range(self._first, len(self._widths)))[: len(self._widths)]:
            width = min(self._widths[column], free - _GAP)
            # Half of a number would read as another number.
            is_stub = width < self._widths[column] and (
                self._numeric[column] or width < _STUB_WIDTH
            )
            if widths and is_stub and (len(widths) > 1 or width < 1):
                break
            widths[column], free = width, free - width - _GAP
        places, left = [], 0
        for column, width in widths.items():
            more = 0 if self.view.charted else clamp(self._wanted[column] - width, 0, max(0, free))
            places.append(_ColumnInView(column, left, width + more))
            left, free = left + width + more + _GAP, free - more
        return places

    def _whole_columns(self) -> list[int]:
        return [at.column for at in self._columns() if at.width >= self._widths[at.column]]

    def label_frame(self) -> None:
        view = self.view
        title = drawing.extent(view.table)
        if view.text is not None and not view.table.truncated:
            title = counted(view.text.count("\n") + 1, "line")
        elif view.sought:
            whole = counted(len(view.every_row), "field") if view.is_turned else title
            title = f"{len(view.rows):,} found in {whole}"
        after = len(self._widths) - 1 - max([0, *(at.column for at in self._columns())])
        notes = [f"← {self._first - 1} more"] * (self._first > 1)
        notes += [f"{counted(after, 'more column')} →"] * (after > 0)
        self.title = Text(title)
        self.subtitle = Text(" ─ ".join(filter(None, [*notes, drawing.age(self.read_at)])))
        self.refresh()

    def _wrapped_query(self, width: int, most: int) -> list[Text]:
        """A long query is cut, so that it never takes the place of its answer."""
        query = Text(printable(one_line(self.view.query[: 4 * most * width])))
        query.stylize("dim")
        for pattern, kind in _QUERY_SYNTAX.items():
            query.highlight_regex(pattern, f"not dim {drawing.SYNTAX[kind]} not bold")
        lines = list(query.wrap(self.app.console, width)) if query else []
        if len(lines) > most:
            lines[most - 1].truncate(width - 1)
            lines[most - 1].append("…")
        return lines[:most]

    def _heading(self, column: int) -> str:
        arrows = {(column, False): " ▲", (column, True): " ▼"}
        sorting = self.view.sorting
        return cells.cell_text(self.view.headings[column]) + (
            arrows.get(sorting, "") if sorting else ""
        )

    def _line(self, row: TableRow | None, *, is_chosen: bool) -> Text:
        """Draw a row, or with none the headings."""
        view, parts = self.view, []
        for column, _, width in self._in_view:
            cell = (
                self._cell(row, column)
                if row
                else drawing.text(self._heading(column), "bold yellow")
            )
            cell.overflow = "ellipsis"
            cell.align("right" if self._numeric[column] else "left", width)
            if is_chosen and column == self.column and self.has_focus:
                cell.stylize("reverse")
            parts.append(cell)
        line = Text(" " * _GAP).join(parts)
        free = min(self._width - line.cell_len - _GAP, _BAR_WIDTHS[1])
        if view.charted and free > 0:
            chart = cells.bar(view.share(row), free) if row else view.chart_heading
            line.append(" " * _GAP + chart, "blue")
        return line

    def _cell(self, row: TableRow, column: int) -> Text:
        style = "cyan" if self.view.name(row, column) else ""
        style = "dim" if self.view.is_turned and not column else style
        return self._marked(drawing.text(self.view.shown(row, column, _LONGEST_CELL), style))

    def _marked(self, words: Text) -> Text:
        if self.view.sought:
            words.highlight_words([self.view.sought], "bold underline yellow", case_sensitive=False)
        return words

    def find_in_text(self, after: int) -> bool:
        """Scroll a lone text to the next line that holds what is sought, going round at its end."""
        count, sought = len(self._lines), self.view.sought
        places = (place % count for place in range(after + 1, after + 1 + count))
        found = next((p for p in places if sought in self._lines[p].casefold()), None)
        if found is not None:
            self.row = found
            self.scroll_to(y=found, animate=False, immediate=True)
        self.refresh()
        return found is not None
