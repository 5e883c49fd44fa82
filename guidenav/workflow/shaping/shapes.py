"""What a shaping tool asks for and gives, for the list that it is put to."""

import re
from collections.abc import Mapping, Sequence
from datetime import date
from functools import reduce
from types import MappingProxyType

from guidenav.language.periods import parse_date, parse_period
from guidenav.language.values import is_moment
from guidenav.model import paths
from guidenav.model.data import Json, replace
from guidenav.model.errors import UsageError, did_you_mean
from guidenav.model.paths import ROOT
from guidenav.model.results import text_of
from guidenav.model.tools import Tool
from guidenav.model.types import Field, Kind, Shape
from guidenav.workflow.shaping.calls import ALL_ROWS, DATE_OPERATORS, ORDER_OPERATORS, ShapeCall
from guidenav.workflow.shaping.operations import measure_name

_NAMING_A_COLUMN = ("column", "by", "columns")
_PLAIN_STEP = re.compile(r"""\.(\w+)|\.?\[?(['"])((?:\\.|.)*?)\2\]?""")


def inputs_for(
    tool: Tool, source: Shape, given: Mapping[str, Json] = MappingProxyType({})
) -> tuple[Field, ...]:
    """Returns the tool's inputs, fitted to the source's columns and to the values so far."""

    def adapted(field: Field) -> Field:
        if field.name == "value":
            return replace(field, kind=_value_kind(given) or field.kind)
        if field.name not in _NAMING_A_COLUMN:
            return field
        needed = field.name == "column" and given.get("aggregate", "count") != "count"
        usable = (*_usable(source, field.name), *[ALL_ROWS] * (field.name == "by"))
        usable = usable if source.columns else ()
        return replace(field, choices=usable, required=field.required or needed)

    return tuple(map(adapted, tool.inputs))


def _value_kind(given: Mapping[str, Json]) -> Kind | None:
    """A run resolves a date or a period once, and prints what it came to."""
    how, value = given.get("operator"), text_of(given.get("value")).strip()
    if how in ("during", "not during"):
        return "period"
    if how not in DATE_OPERATORS + ORDER_OPERATORS or value.isdecimal():
        return None
    if is_moment(value):
        return "datetime"
    today = date.today()
    return "date" if parse_date(value, today) else "period" if parse_period(value, today) else None


def shape_after(
    tool: Tool, source: Shape, given: Mapping[str, Json], *, is_open: bool = False
) -> Shape:
    """Refuses a column that is private, in the same words as one that does not exist.

    The rows of a source that `is_open` may have columns that it does not declare.
    """
    assert isinstance(tool.call, ShapeCall)
    named = columns_named(given)
    for name, columns in named.items():
        for column in columns:
            _require_usable(source, name, column, is_open)
    products = tuple(replace(p, items=ROOT) for p in source.products if p.items == source.items)
    whole = replace(source, items=ROOT, products=products)
    if tool.call.operation == "group":
        column = "".join(named["column"])
        return _grouped(whole, named["by"], given.get("aggregate", "count"), column)
    return _narrowed(whole, named["columns"]) if named["columns"] else whole


def columns_named(given: Mapping[str, Json]) -> dict[str, list[str]]:
    """Gives the columns that a shaping step's settings name, by the setting."""
    named = {name: _listed(given.get(name)) for name in _NAMING_A_COLUMN}
    return named | {"by": [column for column in named["by"] if column != ALL_ROWS]}


def undeclared_columns(source: Shape, given: Mapping[str, Json]) -> list[str]:
    declared = {column.name for column in source.columns}
    return [c for columns in columns_named(given).values() for c in columns if c not in declared]


def column_at(shape: Shape, path: str) -> Field | None:
    """Finds the column that a path leads to, whether the rows are flat or nested."""
    steps = _steps(path)
    return next((column for column in shape.columns if _way(column.name) == steps), None)


def is_private(shape: Shape, column: str) -> bool:
    """Tells whether the column is a private field, or lies inside one."""
    return any(_covers(path, column) for path in shape.private)


def _listed(value: Json) -> list[str]:
    return [value] if value and isinstance(value, str) else list(value or ())


def _grouped(source: Shape, by: list[str], aggregate: str, column: str) -> Shape:
    kept = _narrowed(source, by)
    name = measure_name("".join(by), aggregate, column)
    kinds: dict[str, Kind] = {"count": "integer", "sum": "number", "average": "number"}
    measure = Field(name, kinds.get(aggregate) or _column(source, column).kind)
    if aggregate != "count":
        measure = replace(measure, places=_column(source, column).places)
    # Grouped by its owner's id, each row of a list of deals stands for that owner.
    products = tuple(replace(p, mentioned=False, identifying=False) for p in kept.products[:1])
    return replace(kept, products=products, columns=(*kept.columns, measure))


def _narrowed(source: Shape, columns: Sequence[str]) -> Shape:
    """Returns the shape of flat rows with these columns. A record survives where its keys do."""

    def moved(path: str) -> str:
        return next((paths.of(c) for c in columns if _steps(path) == _way(c)), "")

    products = [*filter(None, (product.moved(moved) for product in source.products))]
    if sum(p.identifying for p in products) < sum(p.identifying for p in source.products):
        products = [p for p in products if p.mentioned]  # issue 7, but of which repository?
    return Shape(
        products=tuple(products),
        items=ROOT,
        columns=tuple(_column(source, name) for name in columns),
        private=source.private,
        opaque=tuple(filter(None, map(moved, source.opaque))),
        facts={name: moved(path) for name, path in source.facts.items() if moved(path)},
    )


def _column(source: Shape, name: str) -> Field:
    return next((column for column in source.columns if column.name == name), Field(name, "object"))


def _usable(source: Shape, input_name: str) -> list[str]:
    return [c.name for c in source.columns if not _is_secret(source, input_name, c.name)]


def _require_usable(source: Shape, input_name: str, column: str, is_open: bool) -> None:
    declared = {c.name for c in source.columns}
    nested = "." in column and any(
        c.name == column.partition(".")[0] and c.kind == "object" for c in source.columns
    )
    unknown = declared and column not in declared and not (nested or is_open)
    if unknown or _is_secret(source, input_name, column):
        hint = did_you_mean(column, _usable(source, input_name))
        raise UsageError("unknown_column", f'There is no column "{column}" to use.{hint}')


def _is_secret(source: Shape, input_name: str, column: str) -> bool:
    """An opaque id may be carried along, as it stays opaque, but not tested or measured."""
    carried = input_name != "column"
    opaque = [path for path in source.opaque if not (carried and _steps(path) == _way(column))]
    return any(_overlaps(path, _column(source, column)) for path in (*source.private, *opaque))


def _overlaps(path: str, column: Field) -> bool:
    """Whether the column is what the path names, lies inside it, or could hold it."""
    steps, way = _steps(path), _way(column.name)
    if _covers(path, column.name):
        return True
    along = all(step in ("*", name) for step, name in zip(steps, way, strict=False))
    return along and ("*" not in steps or column.kind == "object" or column.many)


def _covers(path: str, column: str) -> bool:
    nested = reduce(lambda inner, name: {name: inner}, reversed(_way(column)), dict[str, Json]())
    return bool(paths.find_all(path, nested) or paths.find_all(path, {column: {}}))


def _way(column: str) -> list[str]:
    return column.split(".")


def _steps(path: str) -> list[str]:
    """Returns the names along a path, and then `*` if it goes on in some other manner."""
    steps: list[str] = []
    rest = path.removeprefix(ROOT) if path.startswith(ROOT) else f".{path}"
    while step := _PLAIN_STEP.match(rest):
        steps += _way(step[1] or re.sub(r"\\(.)", r"\1", step[3]))
        rest = rest[step.end() :]
    return [*steps, "*"] if rest else steps
