"""A result as a reader has arranged it: its columns ordered, and its rows sorted and narrowed."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal

import msgspec

from guidenav.model.data import Json, json_text
from guidenav.model.envelopes import unwrapped_table
from guidenav.model.errors import RefusedError
from guidenav.model.results import IdNames, Table, text_of
from guidenav.model.text import printable
from guidenav.storage.sheets.csv_file import guarded
from guidenav.ui.answers import cells
from guidenav.ui.answers.columns import date_in, name_in, telling_order

MAX_COPY = 2_000_000
"""The most characters that are sent to a terminal's clipboard. An export has no such limit."""
_COLUMNS_A_LINE = 8
"""A lone row with more is turned, so that each of its fields has a line."""
_CELLS_A_BATCH = 50_000
"""A search looks at this many between two frames."""

TableRow = list[Json]


class ResultView:
    """A column is given by its place on show, and a row always holds its true values."""

    def __init__(self, table: Table, names: IdNames | None = None, query: str = "") -> None:
        """The columns of a query stay in the order in which it asks for them."""
        names, table = names or {}, table if query else unwrapped_table(table)
        self.table, self.names, self.query = table, _told_apart(names), query
        self.text = cells.lone_text(table)
        """A result that is one long text is shown as that, with no columns."""
        order = list(range(len(table.columns))) if query else telling_order(table, names)
        self.is_turned = len(table.rows) == 1 and len(order) > _COLUMNS_A_LINE
        if self.is_turned:
            fields: list[TableRow] = [[table.columns[p], table.rows[0][p]] for p in order]
            table, order = Table(("field", "value"), fields), [0, 1]
        self._places = order
        self._amounts = [not self.is_turned and cells.has_fractions(table.rows, p) for p in order]
        self.headings = [table.columns[place] for place in order]
        charted = None if self.is_turned else cells.charted_column(table)
        is_chart = charted is not None and table.columns[charted] not in names
        self.charted = order.index(charted) if charted and is_chart else None
        self.every_row = self.rows = table.rows
        self.sorting: tuple[int, bool] | None = None
        """This holds the column that is sorted by, and whether it descends."""
        self.sought = ""

    def value(self, row: TableRow, column: int) -> Json:
        return row[self._places[column]]

    def field(self, row: TableRow, column: int) -> str:
        """Give the name, in the result itself, of the column that a cell is from."""
        return text_of(row[0]) if self.is_turned and column else self.headings[column]

    def name(self, row: TableRow, column: int) -> str | None:
        """Give the name that is shown in place of a cell's id or nested record."""
        value = self.value(row, column)
        if isinstance(value, dict | list):
            return name_in(value)
        names = self.names.get(self.field(row, column))
        return names.get(text_of(value)) if names else None

    def shown(self, row: TableRow, column: int, width: int = cells.MAX_CELL_WIDTH) -> str:
        name = self.name(row, column) or date_in(self.field(row, column), self.value(row, column))
        value = self.value(row, column) if name is None else name
        is_amount = self._amounts[column] and type(value) is int
        return cells.cell_text(Decimal(value) if is_amount else value, width)

    def whole(self, row: TableRow, column: int) -> str:
        """Give a cell's true value, uncut, with a nested one on indented lines."""
        value = self.value(row, column)
        if isinstance(value, dict | list):
            return msgspec.json.format(json_text(value), indent=2)
        return text_of(value)

    def is_numeric(self, rows: Iterable[TableRow], column: int) -> bool:
        values = [value for row in rows if (value := self.value(row, column)) is not None]
        is_plain = not self.is_turned and self.headings[column] not in self.names
        return is_plain and bool(values) and all(map(cells.is_number, values))

    def share(self, row: TableRow) -> float:
        """Give the length of a row's bar, as a part of the longest."""
        assert self.charted is not None
        longest = max(self.value(other, self.charted) or 0 for other in self.every_row)
        return float(self.value(row, self.charted) or 0) / float(longest)

    @property
    def chart_heading(self) -> str:
        """The bars need one only where another column stands between them and their figures."""
        if self.charted and self.charted < len(self.headings) - 1:
            return cells.cell_text(self.headings[self.charted])
        return ""

    def sort(self, column: int) -> None:
        """Sort by what the column shows. Sorting by it again reverses the order."""
        descending = self.sorting == (column, False)
        self.sorting = column, descending
        rows, place = self.every_row, self._places[column]
        if self.headings[column] in self.names or {dict, list} & {type(row[place]) for row in rows}:
            keyed = [[self.name(row, column) or row[place], row] for row in rows]
            rows = [row for _, row in cells.sorted_rows(keyed, 0, descending=descending)]
        else:
            rows = cells.sorted_rows(rows, place, descending=descending)
        found = set(map(id, self.rows)) if self.sought else None
        self.every_row = rows
        self.rows = rows if found is None else [row for row in rows if id(row) in found]

    def narrowing(self, words: str) -> Iterator[None]:
        """Keep the rows that hold the words. It yields between batches, so a screen stays live."""
        self.sought = words.casefold()
        if not words:
            self.rows = self.every_row
            return
        rows, batch = self.every_row, max(1, _CELLS_A_BATCH // max(1, len(self.headings)))
        self.rows, clue = [], self._clue()
        for start in range(0, len(rows), batch):
            if rows is not self.every_row:  # they were sorted meanwhile
                yield from self.narrowing(words)
                return
            likely = (r for r in rows[start : start + batch] if clue in json_text(r).casefold())
            self.rows += [row for row in likely if self.found_in(row) is not None]
            yield

    def _clue(self) -> str:
        """Give a part of what is sought that a matching row's JSON must hold.

        Looking there first is far faster than looking in each cell. Zeros are left off,
        since a number may be shown with more of them than it is written with.
        """
        names = (name for named in self.names.values() for name in named.values())
        if any(self.sought in name.casefold() for name in names):
            return ""
        return max(re.findall(r"\w+", self.sought), key=len, default="").strip("0")

    def found_in(self, row: TableRow) -> int | None:
        """Give the first column whose name or whole value holds what is sought."""
        sought = self.sought
        digits = sought.replace(",", "")
        is_number = not digits.strip("0123456789.-")
        for column, place in enumerate(self._places):
            value = row[place]
            if isinstance(value, str):
                is_found = sought in value.casefold()
            elif value is None:
                continue
            elif isinstance(value, dict | list | bool):
                is_found = sought in (name_in(value) or text_of(value)).casefold()
            else:
                is_found = is_number and (digits in str(value) or sought in cells.cell_text(value))
            if is_found or (self.names and sought in (self.name(row, column) or "").casefold()):
                return column
        return None

    def copied_cell(self, row: TableRow, column: int) -> str:
        return _for_the_clipboard(self.whole(row, column))

    def copied_rows(self, rows: Sequence[TableRow]) -> str:
        """Give the headings and the true values between tabs, which a spreadsheet takes."""
        out = io.StringIO()
        writer = csv.writer(out, "excel-tab", lineterminator="\n")
        writer.writerow(map(guarded, self.headings))
        for row in rows:
            writer.writerow(guarded(row[place]) for place in self._places)
            if out.tell() > MAX_COPY:
                break
        return _for_the_clipboard(out.getvalue())


def _told_apart(names: IdNames) -> IdNames:
    """Where several ids have one name, each keeps its id beside it."""
    told = {}
    for column, named in names.items():
        counts = Counter(named.values())
        told[column] = {
            k: f"{name} ({k})" if counts[name] > 1 else name for k, name in named.items()
        }
    return told


def _for_the_clipboard(text: str) -> str:
    """What is copied may be pasted into a terminal, so it holds nothing that one would obey."""
    if len(text) > MAX_COPY:
        message = f"Nothing was copied: the most is {MAX_COPY:,} characters. Export it instead."
        raise RefusedError("too_long", message)
    return printable(text)
