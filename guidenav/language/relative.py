"""Finds the relative words behind a date, so that a saved skill moves with the calendar.

A walk toward "the last 30 days" ends with two plain dates in a query. Kept as they are, they would
be wrong the next day. So each relative phrase of the goal is turned into the ways in which the
period grammar can name its edges: "30 days ago", "start of next quarter", "today". A value that one
of those meant on the day of the walk is taken to have come from it. A date that the goal spells
out, or that no phrase leads to, stays as it is.
"""

import re
from collections.abc import Iterable, Iterator
from datetime import date, timedelta

from guidenav.language.goal import Goal
from guidenav.language.periods import DIRECTIONS, parse_date, parse_period
from guidenav.language.qualifiers import BY_DATE
from guidenav.language.words import NUMBER_WORDS
from guidenav.model.data import Json
from guidenav.model.types import Kind

_UNIT = "day|week|fortnight|month|quarter|year"
_AMOUNT = re.compile(rf"\b(?:\d+|an?|{'|'.join(NUMBER_WORDS)})[ -](?:{_UNIT})s?\b")
_CALENDAR = re.compile(rf"\b({'|'.join(DIRECTIONS)}) (?:calendar )?({_UNIT})\b")
_TO_DATE = re.compile(rf"\b(?:({_UNIT})[ -]to[ -]date|([ymq])td)\b")
_WEEKDAY = re.compile(r"\b(?:(?:last|this|next) )?(?:mon|tues|wednes|thurs|fri|satur|sun)day\b")
_NEAR = re.compile(r"\b(?:today|yesterday|tomorrow|now|since|so far|future|past)\b")
_NEAR_DAYS = ("today", "tomorrow", "yesterday")
_INITIALS = {"y": "year", "m": "month", "q": "quarter"}
_SIDES = ("last", "this", "next")
_MIDNIGHT = re.compile(r"(\d{4}-\d\d-\d\d)(?:[ T]00:00(?::00(?:\.0+)?)?(?:Z|[+-]\d\d:?\d\d)?)?")


def relative_form(
    kind: Kind, value: Json, goal: Goal, days: Iterable[date], *, is_bound: bool = False
) -> str:
    """Return the relative text that this date or period stands for, or "" where there is none.

    `days` are those on which the value may have been worked out, the likeliest first.
    `is_bound` says that a query compares a column with it. Where no time that the goal names ends
    there, as in "upcoming" or "her last visit", a bound at the present day stands for the present.
    """
    if kind not in ("date", "datetime", "period") or not isinstance(value, str):
        return ""
    said = goal.text.lower()
    days = list(days)
    fixed = (cue.value for cue in goal.cues if cue.kind == "period" and not _is_relative(cue.value))
    is_present = is_bound and not any(_may_bound(text, value, days) for text in fixed)
    edges = list(dict.fromkeys([*_edges(said), *_NEAR_DAYS * is_present]))
    if value.lower() in edges or (value.lower() in said and _is_relative(value)):
        return value
    for today in days:
        if kind == "period":
            found = _period_form(value, goal, edges, today)
        else:
            midnight = _MIDNIGHT.fullmatch(value)
            found = _day_form(midnight[1], said, edges, today) if midnight else ""
        if found:
            return found
    return ""


def _may_bound(period: str, value: str, days: list[date]) -> bool:
    """Tell whether a value may be an end of a fixed period, or the day beside one."""
    spans = [parse_period(period, today) for today in days]
    day = parse_date(value[:10], date.min) if _MIDNIGHT.fullmatch(value) else None
    if day is None or None in spans:
        return True
    return any(abs((day - end).days) <= 1 for span in spans for end in span or ())


def _is_relative(text: str) -> bool:
    return any(True for _ in _edges(text.lower()))


def _day_form(day: str, said: str, edges: list[str], today: date) -> str:
    meant = (edge for edge in edges if str(parse_date(edge, today)) == day)
    return "" if day in said else next(meant, "")


def _period_form(value: str, goal: Goal, edges: list[str], today: date) -> str:
    """The goal's own words are best. Failing those, each end is named by itself."""
    if (period := parse_period(value, today)) is None:
        return ""
    for cue in goal.cues:
        named = cue.kind == "period" and _is_relative(cue.value)
        if named and parse_period(cue.value, today) == period:
            return cue.value
    ends = [_day_form(str(day), goal.text, edges, today) for day in period]
    whole = "..".join(end or str(day) for end, day in zip(ends, period, strict=True))
    return whole if any(ends) and parse_period(whole, today) == period else ""


def _edges(said: str) -> Iterator[str]:
    """Yield the days at which the goal's relative phrases begin or end, the likeliest first.

    A bound that is exclusive lies a day outside its period, so those days are among them.
    """
    amounts = [found.replace("-", " ") for found in _AMOUNT.findall(said)]
    units = [(_SIDES[DIRECTIONS[side] + 1], unit) for side, unit in _CALENDAR.findall(said)]
    so_far = [unit or _INITIALS[initial] for unit, initial in _TO_DATE.findall(said)]
    for side, unit in units:
        yield from (f"{edge} of {side} {unit}" for edge in ("start", "end"))
    yield from (f"start of this {unit}" for unit in so_far)
    for amount in amounts:
        yield from (f"{amount} ago", f"in {amount}")
    yield from _WEEKDAY.findall(said)
    for side, unit in units:
        place = _SIDES.index(side)
        yield from (f"start of {after} {unit}" for after in _SIDES[place + 1 : place + 2])
        yield from (f"end of {before} {unit}" for before in _SIDES[:place][-1:])
    for side, unit in units:  # "in the last month" may mean the month up to today
        yield from {"last": [f"1 {unit} ago"], "next": [f"in 1 {unit}"]}.get(side, [])
    if amounts or units or so_far or _NEAR.search(said) or any(word in said for word in BY_DATE):
        yield from _NEAR_DAYS
    for amount in amounts:
        if days := _days_in(amount):
            for count in (days - 1, days + 1):
                yield from (f"{count} days ago", f"in {count} days")


def _days_in(amount: str) -> int:
    """Count the days of an amount in days or weeks. Months and years have no fixed number."""
    if re.search("month|quarter|year", amount):
        return 0
    later = parse_date(f"in {amount}", date.min)
    return (later - date.min) // timedelta(1) if later else 0
