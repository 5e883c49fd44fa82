"""Spreadsheets: the CSV and .xlsx files in one folder."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path

from guidenav.model.data import Json
from guidenav.model.errors import BadFileError, CallError, ForeseenError, did_you_mean
from guidenav.model.paths import ROOT
from guidenav.model.results import Reply, Table, items_in, text_of
from guidenav.model.text import counted
from guidenav.model.tools import Tool, writes
from guidenav.model.types import Field, Shape
from guidenav.sources.base import Connector, Request
from guidenav.sources.sheets.calls import FolderSource, SheetCall
from guidenav.sources.wire.rows import take_rows
from guidenav.storage.files import stays_in_folder, write_atomically
from guidenav.storage.locks import locked
from guidenav.storage.sheets import SHEET_SUFFIXES, Sheet, own_sheets, sheet_content
from guidenav.storage.sheets.number_style import DECIMAL_MARKS
from guidenav.workflow.receipts import Change
from guidenav.workflow.shaping.operations import picked

_NAME = re.compile(r'(?!\.)[^/\\:*?"<>|\x00-\x1f]{1,120}')
_ROWS_PREVIEWED = 10
_NEW_FILE_MODE = 0o644
"""A spreadsheet is for sharing, unlike the private files in the home folder."""


class SheetsConnector(Connector):
    def call(self, request: Request) -> Reply:
        assert isinstance(request.tool.call, SheetCall)
        request.deadline.check()
        action = request.tool.call.action
        try:
            if action == "list":
                sheets = [_listed(path) for path in self._sheets()]
                return Reply(sheets[: request.max_rows], len(sheets) > request.max_rows)
            if action == "read":
                return _read(*self._sheet(request), request)
            if not writes(request.tool.effect):  # or no trust and no preview would come first
                message = f'"{request.tool.label}" writes, yet is marked a read.'
                raise CallError("read_only", message)
            self.context.require_trust()
            self._folder.mkdir(parents=True, exist_ok=True)
            with locked(self._folder):  # or of two appends at once, the later would undo the other
                return self._write(request)
        except OSError as error:
            raise CallError("file", f"{error.filename}: {error.strerror}.") from None
        except BadFileError as error:
            raise CallError(error.code, error.message) from None

    def describe(self, tool: Tool, args: Mapping[str, Json]) -> str:
        name = args.get("name")
        return f"{tool.source_name} {self._folder / _file_name(name) if name else self._folder}"

    def changes(self, request: Request) -> tuple[Change, ...]:
        """Makes the new content and drops it, so that a refusal comes before the confirmation."""
        try:
            path, old = self._target(request)
            rows, _ = self._content(request, path, old)
            kept = _count(old) if old else 0
            before = kept if old else _count_of_replaced(path)
        except (BadFileError, CallError) as error:
            raise ForeseenError(error.code, error.message) from None
        shown = [
            Change(f"new row {number}", None, _in_words(row))
            for number, row in enumerate(rows[:_ROWS_PREVIEWED], 1)
        ]
        if rest := len(rows) - len(shown):
            shown.append(Change("further new rows", None, rest))
        return Change("rows", before, len(rows) + kept), *shown

    def _write(self, request: Request) -> Reply:
        path, old = self._target(request)
        rows, content = self._content(request, path, old)
        mode = path.stat().st_mode if path.exists() else _NEW_FILE_MODE
        write_atomically(path.resolve(), content, mode)
        return Reply({"name": path.name, "rows": len(rows), "path": str(path)})

    def _content(self, request: Request, path: Path, old: Sheet | None) -> tuple[list[Json], bytes]:
        """Gives the new rows as they will be spelled, and the whole file with them."""
        rows = picked(items_in(request.args.get("rows"), ROOT), ())
        zone = self.context.mesh.zone
        columns = tuple(rows[0]) if rows else () if old else request.headings
        if old and (old.columns or path.suffix.lower() == ".xlsx"):  # its other tabs must stay
            if unknown := [column for column in columns if column not in old.columns]:
                hint = " A hidden column is not written to." * bool(old.hidden_columns)
                message = f'{path.name} has no column "{unknown[0]}".{hint}'
                raise CallError("unknown_column", message)
            return old.spelled(rows), old.appended(rows, zone)
        return rows, sheet_content(Table(columns, [list(row.values()) for row in rows]), path, zone)

    def _target(self, request: Request) -> tuple[Path, Sheet | None]:
        """The file to write, and what stays of it."""
        if request.tool.call == SheetCall("append"):
            return self._sheet(request)
        path = self._path(request.args["name"])
        if path.exists() and not request.args.get("overwrite"):
            advice = 'Choose another name, or set "overwrite" to true.'
            raise CallError("exists", f"{path.name} already exists. {advice}")
        return path, None

    def _sheet(self, request: Request) -> tuple[Path, Sheet]:
        path = self._existing(request.args["name"])
        mark = DECIMAL_MARKS.get(text_of(request.args.get("number_style")), "")
        return path, Sheet(path, text_of(request.args.get("tab")), mark)

    @property
    def _folder(self) -> Path:
        return Path(self.context.storage(self.context.source(FolderSource).path))

    def _sheets(self) -> list[Path]:
        return [path for path in own_sheets(self._folder) if _NAME.fullmatch(path.name)]

    def _path(self, name: Json) -> Path:
        path = self._folder / _file_name(name)
        if not (_NAME.fullmatch(_file_name(name)) and stays_in_folder(path)):
            raise CallError("bad_name", f'"{name}" is not the plain name of a file in the folder.')
        return path

    def _existing(self, name: Json) -> Path:
        if (path := self._path(name)).is_file():
            return path
        sheets = self._sheets()
        if found := [sheet for sheet in sheets if sheet.stem == text_of(name).strip()]:
            return found[0]
        hint = did_you_mean(path.name, [sheet.name for sheet in sheets])
        raise CallError("not_found", f'There is no spreadsheet "{path.name}".{hint}')


def _file_name(name: Json) -> str:
    text = text_of(name).strip()
    return text if text.lower().endswith(SHEET_SUFFIXES) else f"{text}.csv"


def _listed(path: Path) -> dict[str, Json]:
    stat = path.stat()
    modified = datetime.fromtimestamp(stat.st_mtime, UTC).isoformat(timespec="seconds")
    return {"name": path.name, "bytes": stat.st_size, "modified": modified}


def _read(path: Path, sheet: Sheet, request: Request) -> Reply:
    """Hidden rows are kept, as Excel's SUM keeps them: a filter left on must not change a total."""
    visible_only, hidden = bool(request.args.get("visible_only")), 0

    def rows() -> Iterator[Sequence[Json]]:
        nonlocal hidden
        for line, row in sheet.rows():
            hidden += (is_hidden := line in sheet.hidden_lines)
            if not (is_hidden and visible_only):
                yield row

    table = take_rows(sheet.columns, rows(), request.max_rows)
    notes = []
    if sheet.hidden_columns:
        columns = counted(sheet.hidden_columns, "hidden column")
        notes.append(f"{path.name} has {columns}, left out here. Unhide what should be read.")
    if hidden:
        fate = "left out" if visible_only else 'included here. Set "visible_only" to leave such out'
        notes.append(f"{path.name} has {counted(hidden, 'hidden or filtered row')}, {fate}.")
    shape = Shape(items=ROOT, columns=tuple(map(Field, table.columns)))
    return Reply(table.records(), table.truncated, shape, notes=tuple(notes))


def _count(sheet: Sheet) -> int:
    return sum(1 for _ in sheet.rows(numeric=()))


def _count_of_replaced(path: Path) -> int | str | None:
    """A file that cannot be read may still be written over."""
    try:
        return _count(Sheet(path)) if path.exists() else None
    except BadFileError:
        return "unknown"


def _in_words(row: Mapping[str, Json]) -> str:
    return " · ".join(
        f"{name} = {text_of(value)}" for name, value in row.items() if value is not None
    )
