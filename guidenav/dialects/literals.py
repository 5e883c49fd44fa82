"""A query's literals as named, typed inputs."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from datetime import date, timedelta

from guidenav.model.data import Data, Json
from guidenav.model.errors import UsageError, did_you_mean
from guidenav.model.types import Field
from guidenav.model.words import distinct, snake_case

_LOWER, _UPPER = (">", ">="), ("<", "<=")
_EXCLUDING = ("!=", "<>", "not in", "not like", "excludes")


class Literal(Data, frozen=True):
    """One comparison of a column with a value. The range covers the operator and the value."""

    column: Field
    operator: str
    value: Json
    start: int
    end: int
    scope: Hashable = 0
    """Equal for comparisons that are joined by AND."""


class Hole(Data, frozen=True):
    field: Field
    literals: tuple[Literal, ...]
    """One, or a period's lower and upper bound."""


def holes(literals: Sequence[Literal]) -> list[Hole]:
    groups = _with_ranges_paired(literals)
    periods = sum(map(_is_period, groups))
    wanted = ("period" if periods == 1 and _is_period(group) else _name(group) for group in groups)
    _, *names = distinct(["query", *wanted])  # the query itself is an input too
    return [Hole(_field(name, group), group) for name, group in zip(names, groups, strict=True)]


def chosen(among: Iterable[Hole], values: Mapping[str, Json]) -> list[tuple[Hole, Json]]:
    """The holes that are given a value other than the one that they hold."""
    named = {hole.field.name: hole for hole in among}
    if unknown := values.keys() - named.keys():
        name = min(unknown)
        message = f'The query has no literal "{name}".{did_you_mean(name, named)}'
        raise UsageError("unknown_input", message)
    return [(named[n], value) for n, value in values.items() if value != named[n].field.default]


def _with_ranges_paired(literals: Sequence[Literal]) -> list[tuple[Literal, ...]]:
    groups: list[tuple[Literal, ...]] = []
    unpaired: dict[tuple[Hashable, str, bool], int] = {}
    for literal in literals:
        if literal.operator in _LOWER + _UPPER and _day(literal):
            lower = literal.operator in _LOWER
            place = unpaired.pop((literal.scope, literal.column.name, not lower), None)
            if place is not None:
                groups[place] = (literal, *groups[place]) if lower else (*groups[place], literal)
                continue
            unpaired[literal.scope, literal.column.name, lower] = len(groups)
        groups.append((literal,))
    return groups


def _day(literal: Literal) -> date | None:
    if literal.column.kind not in ("date", "datetime"):
        return None
    try:
        return date.fromisoformat(str(literal.value)[:10])
    except ValueError:
        return None


def _is_period(group: tuple[Literal, ...]) -> bool:
    return len(group) == 2 or group[0].column.kind == "period"


def _name(group: tuple[Literal, ...]) -> str:
    literal = group[0]
    name = snake_case(literal.column.name.replace("__c", "").replace("__r", "")) or "value"
    if _is_period(group):
        return f"{name}_period"
    if literal.operator in _EXCLUDING:
        return f"excluded_{name}"
    dated = literal.column.kind in ("date", "datetime")
    if literal.operator in _LOWER:
        return f"{name}_from" if dated else f"min_{name}"
    if literal.operator in _UPPER:
        return f"{name}_until" if dated else f"max_{name}"
    return name


def _field(name: str, group: tuple[Literal, ...]) -> Field:
    literal, column = group[0], group[0].column
    if len(group) == 2:
        description = f"The days that {column.name} lies in."
        return Field(name, "period", description, default=_period(*group), setting=True)
    return Field(
        name,
        column.kind,
        "The most rows." if literal.operator == "limit" else f"{column.name} {literal.operator} …",
        many=isinstance(literal.value, list),
        default=literal.value,
        setting=True,
    )


def _period(lower: Literal, upper: Literal) -> str:
    """The first and the last day that the bounds let through."""
    first, last = _day(lower), _day(upper)
    assert first and last
    if lower.operator == ">" and len(lower.value) == 10 and first < date.max:
        first += timedelta(1)
    if upper.operator == "<" and not upper.value[11:19].strip("0:") and last > date.min:
        last -= timedelta(1)
    return f"{first}..{last}"
