"""Writes a result's rows to a CSV, .xlsx or JSON file, for other programs."""

import os
from datetime import UTC, tzinfo
from pathlib import Path

import msgspec

from guidenav.model.data import encode_json
from guidenav.model.errors import RefusedError, UsageError
from guidenav.model.results import Table
from guidenav.storage.files import require_free, write_output
from guidenav.storage.sheets import SHEET_SUFFIXES, csv_text, sheet_content


def check_target(path: Path, *, overwrite: bool = False) -> None:
    """Refuses a file that could not be exported to, so that a run can stop before it starts."""
    if "\0" in str(path) or path.suffix.lower() not in (*SHEET_SUFFIXES, ".json"):
        raise UsageError("bad_format", f'"{path.name}" does not end in .csv, .xlsx or .json.')
    require_new(path, overwrite=overwrite)


def require_new(path: Path, *, overwrite: bool = False) -> None:
    if "\0" in str(path):
        raise UsageError("bad_format", "No file can have that name.")
    if not os.access(path.parent, os.W_OK):
        raise RefusedError("unwritable", f"{path.parent} is no folder that can be written to.")
    require_free(path, overwrite=overwrite, advice="Choose another name.")


def export_table(table: Table, path: Path, zone: tzinfo = UTC, *, overwrite: bool = False) -> None:
    """Writes the table in the format that the file's ending names. `zone` is a workbook's clock."""
    check_target(path, overwrite=overwrite)
    if path.suffix.lower() == ".csv":
        write_output(path, csv_text(table).encode())
    elif path.suffix.lower() == ".xlsx":
        write_output(path, sheet_content(table, path, zone))
    else:
        write_output(path, msgspec.json.format(encode_json(table.records())) + b"\n")
