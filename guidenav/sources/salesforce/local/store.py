"""An org's rows as SQLite tables. Spreadsheets are copied in when a query first needs them."""

import sqlite3
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from guidenav.dialects.soql.dates import Calendar
from guidenav.dialects.soql.describes import OrgField, OrgObject
from guidenav.dialects.sql.tokens import quoted
from guidenav.model.data import Json
from guidenav.model.deadline import Deadline
from guidenav.model.errors import CallError, bad_file
from guidenav.model.results import Table
from guidenav.model.text import counted
from guidenav.sources.salesforce.local.functions import expected, parsed
from guidenav.sources.salesforce.local.matching import (
    SETTINGS,
    fields_under,
    open_sheet,
    resembling,
    unmatched,
)
from guidenav.sources.wire import sqlite_guard as guard
from guidenav.storage.files import file_stamp
from guidenav.storage.sheets import Sheet


class CopiedSheet(NamedTuple):
    stamp: object = None
    """What its file was when it was copied in."""
    unmatched: Sequence[str] = ()
    """Its headings that name no field."""
    note: str = ""
    """What every query that uses it is to say of it."""


@dataclass
class Tables:
    """The rows, for the length of one query."""

    connection: sqlite3.Connection
    deadline: Deadline
    sheets: dict[str, Path] | None = None
    """Where the rows are in spreadsheets, this has each object's, by its name in lower case."""
    copied: dict[str, CopiedSheet] = field(default_factory=dict)
    other_files: Sequence[Path] = ()
    number_style: str = ""
    notes: set[str] = field(default_factory=set)
    id_lengths: dict[tuple[str, str], int] = field(default_factory=dict)
    """For each table and column of ids that the query uses, in SQL, the length of the first."""

    def read(self, sql: str, values: Mapping[str, Json], max_rows: int) -> Table:
        return guard.read_rows(self.connection, sql, values, self.deadline, max_rows)

    def columns(self, found: OrgObject) -> set[str]:
        """Gives the names in lower case, or none where the object has no table."""
        with guard.limited(self.connection, self.deadline):
            if self.sheets is not None:
                if not (path := self.sheets.get(found.name.lower())):
                    self._require_no_stray_file(found)
                    return set()
                self._copy(path, found)
            listed = self.connection.execute("SELECT name FROM pragma_table_xinfo(?)", [found.name])
            return {name.lower() for (name,) in listed}

    def require_one_id_form(self, found: OrgObject, name: str) -> None:
        """Refuses an id that one column has in 15 characters and another in 18: no join finds it.

        Two columns are compared only where their first ids differ in length.
        """
        if (own := (quoted(found.name), quoted(found.name, name))) in self.id_lengths:
            return
        first = self.read(f"SELECT length({own[1]}) AS n FROM {own[0]} WHERE n LIMIT 1", {}, 1)
        length = self.id_lengths[own] = next((n for (n,) in first.rows), 0)
        for other in (each for each, n in self.id_lengths.items() if {n, length} == {15, 18}):
            (table, long), (others, short) = (own, other) if length == 18 else (other, own)
            twins = (
                f"length({long}) = 18 AND substr({long}, 1, 15) IN (SELECT {short} FROM {others})"
            )
            if self.read(f"SELECT 1 FROM {table} WHERE {twins}", {}, 1).rows:
                message = f"{short} has ids of 15 characters that {long} has in 18.".replace(
                    '"', ""
                )
                raise CallError("bad_value", f"{message} Export both in one form.")

    def require_absent(self, found: OrgObject, name: str) -> None:
        """Refuses to read a field as null where an unmatched heading may be that field."""
        path = (self.sheets or {}).get(found.name.lower())
        if path and (heading := resembling(name, self.copied[found.name].unmatched)):
            message = f'No column is {found.name}.{name}. If "{heading}" is, name it so.'
            raise bad_file(path, f"{message} If not, remove it.")

    def _require_no_stray_file(self, found: OrgObject) -> None:
        files = {path.stem: path for path in self.other_files}
        if found is not SETTINGS and (stem := resembling(found.name, files)):
            message = f"No file holds {found.name}. If this does, name it so; if not, move it away."
            raise bad_file(files[stem], message)

    def fiscal(self, calendar: Calendar) -> Calendar:
        """Adds the fiscal year that a row of Organization sets, if there is one."""
        if not self.columns(SETTINGS):
            return calendar
        table = self.read("SELECT * FROM Organization", {}, 1)
        row = {name.lower(): value for first in table.records() for name, value in first.items()}
        month, named_by_start = (row.get(field.name.lower()) for field in SETTINGS.fields)
        if str(month or 1) not in map(str, range(1, 13)):
            raise CallError("bad_value", "Organization.FiscalYearStartMonth must be 1 to 12.")
        by_start = str(named_by_start).lower() in ("1", "true")
        return replace(calendar, fiscal_start=int(month or 1), fiscal_named_by_start=by_start)

    def _copy(self, path: Path, found: OrgObject) -> None:
        stamp = path, file_stamp(path), found
        was, strays, note = self.copied.pop(found.name, CopiedSheet())
        if was != stamp:
            sheet, name = open_sheet(path, self.number_style), quoted(found.name)
            places = fields_under(sheet.columns, found, path)
            fields, strays = places.items(), unmatched(sheet.columns, places)
            numeric = [sheet.columns[n] for f, n in fields if f.kind in ("integer", "number")]
            rows = (
                [_stored(row[place], field, path, line) for field, place in fields]
                for line, row in sheet.rows(numeric)
            )
            with self.connection:
                self.connection.execute(f"DROP TABLE IF EXISTS {name}")
                if columns := ", ".join(quoted(field.name) for field, _ in fields):
                    self.connection.execute(f"CREATE TABLE {name} ({columns})")
                    marks = ", ".join("?" * len(fields))
                    self.connection.executemany(f"INSERT INTO {name} VALUES ({marks})", rows)
            note = _note_on_hidden(sheet, path)
        self.copied[found.name] = CopiedSheet(stamp, strays, note)
        self.notes |= {note} - {""}


def _note_on_hidden(sheet: Sheet, path: Path) -> str:
    lines = (line for line, _ in sheet.rows(())) if sheet.hidden_lines else ()
    if hidden := sum(line in sheet.hidden_lines for line in lines):
        return f"{path.name} has {counted(hidden, 'hidden or filtered row')}, included here."
    return ""


def _stored(cell: str | None, field: OrgField, path: Path, line: int) -> Json:
    try:
        return cell and parsed(cell, field.kind)
    except ValueError:
        message = f'{field.name} is "{str(cell)[:40]}"; expected {expected(field.kind)}.'
        raise bad_file(path, message, line) from None
