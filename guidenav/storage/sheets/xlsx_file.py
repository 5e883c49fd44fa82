"""Workbooks in Excel's format, through openpyxl. A cell is read as the text that CSV would hold."""

import io
import re
import warnings
import zipfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from datetime import date, datetime, time, timedelta, tzinfo
from decimal import Decimal
from itertools import chain
from pathlib import Path
from typing import Any
from unicodedata import normalize

import openpyxl
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.read_only import EMPTY_CELL
from openpyxl.utils import get_column_letter, range_boundaries
from openpyxl.utils.escape import unescape

from guidenav.model.data import Json
from guidenav.model.errors import BadFileError, GuidenavError, bad_file, did_you_mean
from guidenav.model.numbers import FLOAT_DIGITS, MEANT_PLACES, as_decimal
from guidenav.model.results import Table, text_of
from guidenav.model.text import listed
from guidenav.storage.sheets.grid import (
    MAX_COLUMNS,
    MAX_SHEET_BYTES,
    SAMPLE_ROWS,
    Line,
    StoredNumber,
)
from guidenav.storage.sheets.xlsx_cells import typed_column, typed_like, typical_cell

# These two limits are Excel's.
MAX_ROWS = 1_048_576
MAX_CELL_CHARACTERS = 32_767

_WIDEST = 60
"""A column of long texts is this many characters wide, so that others fit beside it."""

_ESCAPED = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
"""XML cannot hold these characters, so the format writes each as `_xHHHH_`."""
_MERGED = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)""")
_COLUMN_TAG = re.compile(rb"<(?:\w+:)?col(\s[^>]*)>")
_ROW_TAG = re.compile(rb"<(?:\w+:)?row(\s[^>]*)?>")
_HIDDEN = re.compile(rb"""\s(?:hidden=["'](?:1|true)|(?:width|ht)=["']0(?:\.0*)?)["']""")
_PLAIN_PART = re.compile(
    r"\[Content_Types\]\.xml|_rels/\.rels|docProps/(app|core)\.xml|xl/_rels/workbook\.xml\.rels"
    r"|xl/(workbook|styles|sharedStrings|theme/theme\d+|worksheets/sheet\d+)\.xml|.*/"
)
"""openpyxl saves these parts of a workbook whole. It drops others, such as charts."""
_BEYOND_CELLS = re.compile(rb"<(?:\w+:)?(?:f|extLst)[\s>]")
"""Nor does it keep a formula's result, or a sheet's extensions."""

warnings.filterwarnings("ignore", module="openpyxl")  # they would be written on the screen


def xlsx_content(table: Table, path: Path, zone: tzinfo) -> bytes:
    """Writes a table as a workbook. No text becomes a formula, however it looks."""
    _require_room(path, len(table.rows) + 1, len(table.columns))
    cells = zip(table.columns, zip(*table.rows, strict=True), strict=False)
    typed = zip(*(typed_column(name, column, zone) for name, column in cells), strict=True)
    rows = [[_stored(value, path) for value in row] for row in (table.columns, *typed)]
    book = openpyxl.Workbook(write_only=True)
    tab = book.create_sheet("Sheet1")
    for place, column in enumerate(zip(*rows[:SAMPLE_ROWS], strict=True), 1):
        # Excel shows a date that does not fit as ####.
        widest = max(len(str(value or "")) for value in column)
        tab.column_dimensions[get_column_letter(place)].width = min(max(widest, 8) + 2, _WIDEST)
    for row in rows:
        tab.append([None if value is None else _fill(WriteOnlyCell(tab), value) for value in row])
    return _saved(book)


class XlsxTab:
    """One sheet of a workbook. It need not be named where no other holds a table."""

    may_be_cut = False
    delimiter = ""

    def __init__(self, path: Path, name: str) -> None:
        self._path = path
        with self._readable():
            if path.stat().st_size > MAX_SHEET_BYTES:
                raise self._too_large()
            self._content = path.read_bytes()
            with zipfile.ZipFile(io.BytesIO(self._content)) as archive:
                if sum(part.file_size for part in archive.infolist()) > MAX_SHEET_BYTES:
                    raise self._too_large()
            self._tab = self._chosen(self._book(data_only=True).worksheets, name)
            with self._tab._get_source() as source:
                xml = source.read()  # a streamed sheet tells nothing of what is merged or hidden
            self._merges = [range_boundaries(at.decode()) for at in _MERGED.findall(xml)]
            self.hidden_columns: Collection[int] = _hidden_columns(xml)
            self.hidden_rows: Collection[int] = _hidden_rows(xml)

    def lines(self) -> Iterator[Line]:
        formulas, after_gap = self._formulas(), False
        starts: dict[int, list[Any]] = {}
        for column, top, _, bottom in self._merges:
            starts.setdefault(top or 0, []).append((column, bottom))
        merged: list[tuple[int, int, str]] = []
        with self._readable():
            for number, row in enumerate(_rows(self._tab), 1):
                _require_room(self._path, number, len(row))
                if unsaved := [cell for cell in row if self._may_lack_result(cell)]:
                    written = next(cells for line, cells in formulas if line == number)
                    self._require_results(unsaved, written, number)
                cells = [_text(cell) for cell in row]
                if not any(cells):
                    after_gap = True
                    continue
                # A cell that is merged downwards belongs to each of its rows.
                merged = [each for each in merged if each[1] >= number]
                merged += [
                    (c, end, [*cells[c - 1 : c], ""][0]) for c, end in starts.get(number, ())
                ]
                for column, _, text in merged:
                    cells += [""] * (column - len(cells))
                    cells[column - 1] = text
                yield number, cells, after_gap
                after_gap = False

    def appended(self, rows: Sequence[Sequence[Json]], lines: range, zone: tzinfo) -> bytes:
        _require_room(self._path, lines.stop - 1 + len(rows), 0)
        with self._readable(), zipfile.ZipFile(io.BytesIO(self._content)) as archive:
            for part in archive.namelist():
                is_tab = part.startswith("xl/worksheets/")
                if not _PLAIN_PART.fullmatch(part) or (
                    is_tab and _BEYOND_CELLS.search(archive.read(part))
                ):
                    message = (
                        "It has formulas, charts, tables or comments, which adding rows would lose."
                    )
                    raise bad_file(self._path, f"{message} Export to a new file.")
            book = openpyxl.load_workbook(io.BytesIO(self._content), rich_text=True)
        tab: Any = book[self._tab.title]
        for column, values in enumerate(zip(*rows, strict=True), 1):
            above = typical_cell(tab.cell(line, column) for line in reversed(lines))
            for number, value in enumerate(values, lines.stop):
                cell = tab.cell(number, column)
                if above:
                    cell._style = copy(above._style)
                if value is not None:
                    typed = typed_like(above, value, zone) if above else value
                    _fill(cell, _stored(typed, self._path))
        for number in range(lines.stop, lines.stop + len(rows)):
            if number in self.hidden_rows:
                tab.row_dimensions[number].hidden = False
        return _saved(book)

    def _book(self, *, data_only: bool) -> Any:
        content = io.BytesIO(self._content)
        return openpyxl.load_workbook(
            content, read_only=True, data_only=data_only, keep_links=False
        )

    def _chosen(self, tabs: list[Any], name: str) -> Any:
        if name:
            if named := [tab for tab in tabs if tab.title.casefold() == name.casefold()]:
                return named[0]
            hint = did_you_mean(name, [tab.title for tab in tabs])
            raise bad_file(self._path, f'There is no tab "{name}".{hint}')
        shown = [tab for tab in tabs if tab.sheet_state == "visible"]
        used = [tab for tab in shown if any(map(_text, chain.from_iterable(_rows(tab))))]
        if used[1:]:  # a tab of notes has one column
            used = [
                tab for tab in used if any(sum(map(bool, map(_text, r))) > 1 for r in _rows(tab))
            ] or used
        if used[1:]:
            titles = listed([f'"{tab.title}"' for tab in used], "or")
            raise bad_file(self._path, f'This workbook has several tabs. Set "tab" to {titles}.')
        return (used or shown or tabs)[0]

    def _formulas(self) -> Iterator[tuple[int, Any]]:
        """Reads the sheet again with formulas for values. It starts only when it is first asked."""
        yield from enumerate(_rows(self._book(data_only=False)[self._tab.title]), 1)

    def _may_lack_result(self, cell: Any) -> bool:
        is_blank = cell is not EMPTY_CELL and cell.value is None and cell.data_type == "n"
        return is_blank and cell.column - 1 not in self.hidden_columns

    def _require_results(self, unsaved: list[Any], written: Any, number: int) -> None:
        for cell in unsaved:
            if written[cell.column - 1].data_type == "f":
                message = f"The formula in {cell.coordinate} has no saved result."
                raise bad_file(self._path, f"{message} Open the workbook, and save it.", number)

    def _too_large(self) -> BadFileError:
        return bad_file(self._path, f"Unpacked, it is larger than {MAX_SHEET_BYTES // 10**6} MB.")

    @contextmanager
    def _readable(self) -> Iterator[None]:
        try:
            yield
        except GuidenavError:
            raise
        except OSError as error:
            raise bad_file(self._path, f"{error.strerror or error}.") from None
        except Exception as error:  # openpyxl passes on whatever its parsers raise
            message = f"This is no .xlsx workbook, or is damaged or has a password ({error})."
            raise bad_file(self._path, message) from None


def _rows(tab: Any) -> Iterator[Any]:
    tab.reset_dimensions()  # some programs state too few rows
    for number, row in enumerate(tab.iter_rows()):
        yield row
        if number > MAX_ROWS:
            return


def _hidden_columns(xml: bytes) -> set[int]:
    """One tag may stand for a range of columns."""
    tags = filter(_HIDDEN.search, _COLUMN_TAG.findall(xml))
    ranges = ((_attribute(tag, b"min"), _attribute(tag, b"max")) for tag in tags)
    return {place for first, last in ranges for place in range(first - 1, min(last, MAX_COLUMNS))}


def _hidden_rows(xml: bytes) -> set[int]:
    hidden, number = set(), 0
    for found in _ROW_TAG.finditer(xml):
        tag = found[1] or b""
        number = _attribute(tag, b"r") or number + 1  # a row need not state its number
        if _HIDDEN.search(tag):
            hidden.add(number)
    return hidden


def _attribute(tag: bytes, name: bytes) -> int:
    found = re.search(rb"""\s%b=["'](\d+)""" % name, tag)
    return int(found[1]) if found else 0


def _text(cell: Any) -> str:
    match value := cell.value:
        case None:
            return ""
        case str():
            return normalize("NFC", unescape(value)).strip(" ")
        case bool():
            return text_of(value)
        case datetime() if value.time() == time() and "h" not in cell.number_format.lower():
            return value.date().isoformat()
        case date() | time():
            return value.isoformat()
        case timedelta():
            minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
            return f"{'-' * (value.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    # Excel stores the noise of binary arithmetic, and shows only the digits before it.
    text = (
        str(value) if isinstance(value, int) else format(Decimal(f"{value:.{FLOAT_DIGITS}g}"), "f")
    )
    is_code = not cell.number_format.strip("0")  # such as a postcode, with its leading zeros
    return StoredNumber(text.zfill(len(cell.number_format)) if is_code else text)


def _stored(value: Json, path: Path) -> Json:
    """Gives what a cell will hold. A long id or amount is text, or Excel would round it."""
    if value is None or isinstance(value, bool | date | time | timedelta):
        return value
    if isinstance(value, int | float):
        _, digits, exponent = as_decimal(value).as_tuple()
        if len(digits) <= FLOAT_DIGITS or int(exponent) < -MEANT_PLACES:
            return value
    text = _ESCAPED.sub(lambda found: f"_x{ord(found[0]):04X}_", text_of(value))
    if len(text) > MAX_CELL_CHARACTERS:
        message = f"A workbook's cell holds at most {MAX_CELL_CHARACTERS:,} characters. Use .csv."
        raise bad_file(path, message)
    return text


def _fill(cell: Any, value: Json) -> Any:
    cell.value = value
    if isinstance(value, str) and cell.data_type != "s":  # it was taken for a formula or an error
        cell.data_type, cell.quotePrefix = "s", True
    return cell


def _require_room(path: Path, rows: int, columns: int) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS:
        limits = f"{MAX_ROWS:,} rows and {MAX_COLUMNS:,} columns"
        raise bad_file(path, f"A workbook's sheet holds at most {limits}.")


def _saved(book: openpyxl.Workbook) -> bytes:
    book.save(content := io.BytesIO())
    return content.getvalue()
