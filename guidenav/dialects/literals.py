"""Turns the literals of a query into named, typed inputs, so that a skill can run it on others.

Each dialect finds the comparisons of a column with a value, and says how to write another value in
the same place. This module does the rest. It names each input after its column and operator (`stock
< 10` gives `max_stock`), and it joins a lower and an upper bound on one date column into a single
`period`. Saved skills refer to these names, so the naming rules must not change.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date, timedelta

from guidenav.language.values import coerce
from guidenav.language.words import distinct, snake_case
from guidenav.model.data import Data, Json
from guidenav.model.errors import UsageError, did_you_mean
from guidenav.model.types import Field

_LOWER, _UPPER = (">", ">="), ("<", "<=")
_EXCLUDING = ("!=", "<>", "not in", "not like", "excludes")


class QueryLiteral(Data, frozen=True):
    """A comparison of a column with a value, and the range of text that a new value replaces."""

    column: Field
    operator: str
    value: Json
    start: int
    end: int
    write: Callable[[Field, Json], str]
    """Gives the new text of the range, from the input and a value that suits that input."""
    scope: Hashable = 0
    """Comparisons that are joined by AND have equal scopes. Only they can form a period."""


class LiteralInput(Data, frozen=True):
    """One input of a query, with the literals that it stands for."""

    field: Field
    literals: tuple[QueryLiteral, ...]
    """This holds one literal, or else the lower and the upper bound of a period."""


def inputs_of(literals: Sequence[QueryLiteral]) -> list[LiteralInput]:
    """Groups the literals into inputs, and gives each a name that no other has."""
    groups = _with_ranges_paired(literals)
    periods = sum(map(_is_period, groups))
    wanted = ("period" if periods == 1 and _is_period(group) else _name(group) for group in groups)
    _, *names = distinct(["query", *wanted])  # the query itself is an input too
    return [
        LiteralInput(_field(name, group), group) for name, group in zip(names, groups, strict=True)
    ]


def replacements(
    among: Iterable[LiteralInput], values: Mapping[str, Json]
) -> Iterator[tuple[int, int, str]]:
    """Yields the start, the end and the new text of each literal that is given another value."""
    named = {each.field.name: each for each in among}
    for name, given in values.items():
        if name not in named:
            message = f'The query has no literal "{name}".{did_you_mean(name, named)}'
            raise UsageError("unknown_input", message)
        field = named[name].field
        if given == field.default:
            continue
        if (value := coerce(field, given)) == []:
            raise UsageError("bad_value", f"{name} needs at least one value.")
        if "like" in named[name].literals[0].operator:
            value = _as_pattern(str(field.default), str(value))
        try:
            yield from ((at.start, at.end, at.write(field, value)) for at in named[name].literals)
        except (ValueError, OverflowError):  # at either end of the calendar
            raise UsageError("bad_value", f'{name} cannot be "{value}".') from None


def _as_pattern(old: str, new: str) -> str:
    """Gives a plain text the wildcards that the old pattern had at its ends."""
    return new if "%" in new else f"{'%' * old.startswith('%')}{new}{'%' * old.endswith('%')}"


def compared_column(literal: Field) -> str:
    """Names the column that this input must equal, or differ from. Any other input gives ""."""
    column, operator, _ = ("", "", *literal.description.rsplit(" ", 2))[-3:]
    return column if operator in ("=", "!=") and literal.kind == "string" else ""


def overshoot(operator: str, bound: str) -> timedelta:
    """Tells how far a bound lies from the first or the last day that it lets through.

    `> 2027-01-31` lets February through, so it lies one day before. `bound` is an ISO date or
    moment: its first 10 characters are the date, and those up to the 19th are the time.
    """
    if operator == ">" and not bound[10:]:
        return timedelta(-1)
    return timedelta(1 if operator == "<" and not bound[11:19].strip("0:") else 0)


def _with_ranges_paired(literals: Sequence[QueryLiteral]) -> list[tuple[QueryLiteral, ...]]:
    """Pairs each lower bound on a date with an upper one. Every other literal stands alone."""
    groups: list[tuple[QueryLiteral, ...]] = []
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


def _day(literal: QueryLiteral) -> date | None:
    if literal.column.kind not in ("date", "datetime"):
        return None
    try:
        return date.fromisoformat(str(literal.value)[:10])
    except ValueError:
        return None


def _is_period(group: tuple[QueryLiteral, ...]) -> bool:
    return len(group) == 2 or group[0].column.kind == "period"


def _name(group: tuple[QueryLiteral, ...]) -> str:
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


def _field(name: str, group: tuple[QueryLiteral, ...]) -> Field:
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


def _period(lower: QueryLiteral, upper: QueryLiteral) -> str:
    """Writes the first and the last day that the bounds let through, as `FIRST..LAST`."""
    first, last = _day(lower), _day(upper)
    assert first and last
    with suppress(OverflowError):
        first -= overshoot(lower.operator, lower.value)
        last -= overshoot(upper.operator, upper.value)
    return f"{first}..{last}"
