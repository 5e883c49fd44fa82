"""Taking columns from rows. Whatever compares or reckons is in `sources/builtin/engine/`."""

from collections.abc import Iterable, Sequence

from guidenav.model.data import Json, is_empty
from guidenav.model.errors import CallError
from guidenav.model.results import cell


def measure_name(by: str, aggregate: str, column: str) -> str:
    name = f"{aggregate}_{column}" if column else aggregate
    return f"{name}_2" if name == by else name


def column_of(rows: Sequence[Json], column: str) -> list[Json]:
    """A name that no row has is a mistake, and must not pass for a column of empty cells."""
    if _are_values(rows, column):
        return list(rows)
    head = column.partition(".")[0]
    if rows and not any(isinstance(row, dict) and (column in row or head in row) for row in rows):
        raise CallError("unknown_column", f'No row has a column "{column}".')
    return [cell(row, column) for row in rows]


def _are_values(rows: Sequence[Json], column: str) -> bool:
    """A list of names or numbers is shown as one column, which is called `value`."""
    return column == "value" and not any(isinstance(row, dict) for row in rows)


def require_nested(rows: Sequence[Json], columns: Iterable[str]) -> None:
    """Refuses a nested name that none of the objects on its way has. Empty ones prove nothing."""
    for column in columns:
        if _are_values(rows, column) or any(isinstance(r, dict) and column in r for r in rows):
            continue
        holders = rows
        for name in column.split("."):
            inner = [each[name] for each in holders if isinstance(each, dict) and name in each]
            if holders and not inner:
                raise CallError("unknown_column", f'No row has a column "{column}".')
            holders = [each for each in inner if not is_empty(each)]


def picked(rows: Sequence[Json], columns: Sequence[str]) -> list[Json]:
    """Returns flat rows. With no columns named, they have every field that a row has."""
    rows = [row if isinstance(row, dict) else {"value": row} for row in rows]
    if not columns:
        names = dict.fromkeys(name for row in rows for name in row)
        return [{name: row.get(name) for name in names} for row in rows]
    values = [column_of(rows, column) for column in columns]
    return [dict(zip(columns, row, strict=True)) for row in zip(*values, strict=True)]
