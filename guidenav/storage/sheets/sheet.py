"""A spreadsheet as a heading and the records below it."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import UTC, tzinfo
from functools import cached_property
from itertools import chain, islice
from pathlib import Path

from guidenav.model.data import Json
from guidenav.model.errors import BadFileError, bad_file
from guidenav.model.numbers import Number
from guidenav.model.results import Table, text_of
from guidenav.storage.files import stays_in_folder
from guidenav.storage.sheets.amounts import is_amount
from guidenav.storage.sheets.asides import Asides, Doubt
from guidenav.storage.sheets.csv_file import CsvFile, csv_text
from guidenav.storage.sheets.grid import SAMPLE_ROWS, Grid, Line, StoredNumber
from guidenav.storage.sheets.number_style import MAY_BE_LOCAL, NumberStyle, may_mark_thousands

SHEET_SUFFIXES = (".csv", ".xlsx")
_FRACTION = re.compile(r"-?\d+\.\d+")

Row = list[str | None]


def sheet_content(table: Table, path: Path, zone: tzinfo = UTC) -> bytes:
    """Writes a table as a new spreadsheet, in the format that the path's ending names."""
    if not _is_workbook(path):
        return csv_text(table).encode("utf-8-sig")  # or Excel misreads the accents
    from guidenav.storage.sheets.xlsx_file import xlsx_content  # brings openpyxl

    return xlsx_content(table, path, zone)


def is_sheet(path: Path) -> bool:
    """Tells by its name. Excel keeps a file that starts with `~$` beside one that is open."""
    return path.suffix.lower() in SHEET_SUFFIXES and not path.name.startswith(("~$", "."))


def own_sheets(folder: Path) -> list[Path]:
    """Lists a folder's spreadsheets, without the links that lead out of it."""
    return [
        p for p in sorted(folder.glob("*")) if is_sheet(p) and p.is_file() and stays_in_folder(p)
    ]


def _is_workbook(path: Path) -> bool:
    return path.suffix.lower() == ".xlsx"


def _grid(path: Path, tab: str) -> Grid:
    if not _is_workbook(path):
        return CsvFile(path)
    from guidenav.storage.sheets.xlsx_file import XlsxTab  # brings openpyxl

    return XlsxTab(path, tab)


class Sheet:
    """A spreadsheet that is read a row at a time.

    `tab` chooses among a workbook's sheets, and `decimal_mark` settles what the file leaves open.
    A hidden column helps to tell records from totals, and is never given out.
    """

    def __init__(self, path: Path, tab: str = "", decimal_mark: str = "") -> None:
        self._decimal_mark = decimal_mark
        self._path, self._grid = path, _grid(path, tab)
        sample = list(islice(self._grid.lines(), SAMPLE_ROWS)) or [(0, [], False)]
        self._titles = _titles_in(sample)
        self._heading_line, heading, _ = sample[self._titles]
        self._names = [name.strip() for name in heading]
        self._places = [place for place, name in enumerate(self._names) if name]
        self._headings = tuple(filter(None, self._names))
        hidden = self._grid.hidden_columns
        self._shown = [n for n, place in enumerate(self._places) if place not in hidden]
        """The positions, among the headings, of those that are not hidden."""
        self.columns = tuple(self._headings[n] for n in self._shown)
        self.hidden_columns = len(self._headings) - len(self.columns)
        self.hidden_lines = self._grid.hidden_rows
        if repeated := [name for name, times in Counter(self.columns).items() if times > 1]:
            raise bad_file(path, f'Two columns are named "{repeated[0]}".', self._heading_line)
        if len(self._headings) == 1 and [gap for *_, gap in sample[1:3]] == [True, False]:
            message = "This row may be a title or the heading. Remove it, or the empty row below."
            raise bad_file(path, message, self._heading_line)

    def rows(self, numeric: Collection[str] | None = None) -> Iterator[tuple[int, Row]]:
        """Yields each record with the number of its line. A cell is text, or None if empty.

        A number is given with a decimal point. `numeric` names the only columns that hold any.
        """
        places = [n for n in self._shown if numeric is None or self._headings[n] in numeric]
        for line, cells, is_record in self._judged():
            if not is_record:
                continue
            if MAY_BE_LOCAL.search("|".join(cells)):
                cells = [*cells]
                for place in places:
                    cells[place] = self._plain(place, cells[place], line)
            yield line, [str(cells[place]) or None for place in self._shown]

    def spelled(self, rows: Iterable[dict[str, Json]]) -> list[dict[str, Json]]:
        """Gives new rows the file's own decimal mark. Beside 12,5, a 1.125 would be 1125."""
        if not self._grid.delimiter:
            return [*rows]
        places = {name: place for place, name in enumerate(self._headings)}
        return [{n: self._spelled(places[n], value) for n, value in row.items()} for row in rows]

    def appended(self, rows: Iterable[dict[str, Json]], zone: tzinfo = UTC) -> bytes:
        """Gives the file's content with more rows, laid out like those that it has.

        A workbook's dates have no offset, so they are written on the clock of `zone`.
        """
        last, below, has_records = self._heading_line, 0, False
        for last, _, is_record in self._judged():
            has_records |= is_record
            below = 0 if is_record else below or last
        if below and has_records:
            message = "New rows would come below this one, which is a total or a note. Remove it."
            raise bad_file(self._path, message, below)
        hidden = self._grid.hidden_columns
        cells = [
            [None if place in hidden else row.get(name) for place, name in enumerate(self._names)]
            for row in self.spelled(rows)
        ]
        return self._grid.appended(cells, range(self._heading_line + 1, last + 1), zone)

    @cached_property
    def _style(self) -> NumberStyle:
        rows = (cells for _, cells, _ in self._body())
        return NumberStyle(rows, self._grid.delimiter, self._decimal_mark)

    def _plain(self, place: int, cell: str, line: int) -> str:
        if type(cell) is StoredNumber or not MAY_BE_LOCAL.search(cell):
            return cell
        if self._style.is_open(place) and may_mark_thousands(cell):
            raise self._two_readings(place, f'holds "{cell}", which', line)
        return self._style.plain(place, cell)

    def _spelled(self, place: int, value: Json) -> Json:
        text, is_number = text_of(value), isinstance(value, Number)
        if not _FRACTION.fullmatch(text) or (self._style.is_text(place) and not is_number):
            return value
        for other in filter(self._style.is_open, self._shown):  # a new fraction would settle it
            raise self._two_readings(other, "holds a number that")
        mark = self._style.mark(place)
        if may_mark_thousands(text) and not mark:
            raise self._two_readings(place, f"would get {text}, which")
        return text.replace(".", ",") if mark == "," else value

    def _two_readings(self, place: int, what: str, line: int = 0) -> BadFileError:
        column = f'The column "{self._headings[place]}" {what}'
        advice = 'Set "number_style", or save the file without thousands marks.'
        message = f"{column} could be read as a fraction or as thousands. {advice}"
        return bad_file(self._path, message, line)

    def _judged(self) -> Iterator[tuple[int, list[str], bool]]:
        body = self._body()
        sample = list(islice(body, SAMPLE_ROWS))
        asides = Asides(sample, self._body)
        try:
            for line in chain(sample, body):
                yield line[0], line[1], not asides.is_aside(line)
            asides.finish()
        except Doubt as doubt:
            advice = "Remove it, or if it is a record, fill in or reword its cells."
            raise bad_file(self._path, f"{doubt} {advice}", doubt.line) from None

    def _body(self) -> Iterator[Line]:
        """Yields the rows below the heading, with a cell for each column.

        Some programs leave off the empty cells at the end of a row. But a row that lacks half of
        its cells, or the only short one in the file, was more likely cut, and is refused.
        """
        places = self._places
        width = max(places, default=-1) + 1
        short: list[tuple[int, int]] = []
        for line, cells, after_gap in islice(self._grid.lines(), self._titles + 1, None):
            if len(cells) < width and self._grid.may_be_cut:
                if len(cells) * 2 <= width:
                    short = [(line, len(cells))]
                    break
                short = [*short[:1], (line, len(cells))]
            cells += [""] * (width - len(cells))
            if len(cells) > len(places):
                cells = self._under_headings(cells, places, line)
            if width == 1 or tuple(cells) != self._headings:  # as where two exports were joined
                yield line, cells, after_gap
        if len(short) == 1:
            ((line, length),) = short
            message = f"This line has only {length} of {width} cells. Complete it, or remove it."
            raise bad_file(self._path, message, line)

    def _under_headings(self, cells: list[str], places: list[int], line: int) -> list[str]:
        """Drops the cells that have no heading, and refuses the row if one holds a value."""
        for place, cell in enumerate(cells):
            is_shown = cell.strip() and place not in self._grid.hidden_columns
            if is_shown and not any(self._names[place : place + 1]):
                message = (
                    f'The value "{cell[:40]}" has no heading above it on line {self._heading_line}.'
                )
                raise bad_file(self._path, message, line)
        return [cells[place] for place in places]


def _titles_in(sample: Sequence[Line]) -> int:
    """Counts the rows above the heading.

    A title fills at most half as many cells as a row, or is a label and its value: `Period:, May`.
    So is a short row with an empty one and then only words below it.
    """
    filled = [[cell for cell in cells if cell.strip()] for _, cells, _ in sample]
    if sum(len(cells) > 1 for _, cells, _ in sample) < 2:
        return 0  # one column, whatever a stray delimiter suggests
    most = max(map(len, filled))
    for place, cells in enumerate(filled):
        is_set_off = len(cells) < most and any(
            gap and not any(map(is_amount, below))
            for _, below, gap in sample[place + 1 : place + 2]
        )
        is_label = len(cells) == 2 and cells[0].endswith(":") and not cells[1].endswith(":")
        if len(cells) * 2 > most and not (is_label or is_set_off):
            return place
    return 0
