"""Works out relative date literals and date functions, on an org's calendar.

Every relative literal is reduced to a direction, a unit and a count: `LAST_MONTH` is
`N_MONTHS_AGO:1`. That gives a range of whole days, and a comparison with the literal is a
comparison with the ends of that range.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from guidenav.model.errors import CallError

_MONTHS = {"MONTH": 1, "QUARTER": 3, "YEAR": 12, "FISCAL_QUARTER": 3, "FISCAL_YEAR": 12}
_UNITS = ("WEEK", *_MONTHS)
_SYNONYMS = {
    "TODAY": "N_DAYS_AGO:0",
    "YESTERDAY": "N_DAYS_AGO:1",
    "TOMORROW": "NEXT_N_DAYS:1",
    "LAST_90_DAYS": "LAST_N_DAYS:90",
    "NEXT_90_DAYS": "NEXT_N_DAYS:90",
    **{f"THIS_{unit}": f"N_{unit}S_AGO:0" for unit in _UNITS},
    **{f"LAST_{unit}": f"N_{unit}S_AGO:1" for unit in _UNITS},
    **{f"NEXT_{unit}": f"NEXT_N_{unit}S:1" for unit in _UNITS},
}
_COUNTED = {
    pattern.format(unit): (direction, unit)
    for direction, pattern in {
        "last": "LAST_N_{}S",
        "next": "NEXT_N_{}S",
        "ago": "N_{}S_AGO",
    }.items()
    for unit in ("DAY", *_UNITS)
}
RELATIVE_LITERALS = (*_SYNONYMS, *(f"{name}:" for name in _COUNTED))


def is_relative(literal: str) -> bool:
    """Tells whether a text is a whole relative date literal, such as `LAST_N_DAYS:30`."""
    return _parts(literal) is not None


def as_relative(words: Iterable[str]) -> str:
    """Spells words such as "last 30 days" as a relative literal, or gives "" where none is so."""
    literal = re.sub(r"(LAST|NEXT)_(\d{1,4})_(\w+)", r"\1_N_\3:\2", "_".join(words).upper())
    return literal if is_relative(literal) else ""


def _parts(literal: str) -> tuple[str, str, int] | None:
    """Gives a relative literal's direction, unit and count, or None for any other text."""
    literal = "".join(literal.upper().split())
    name, _, count = _SYNONYMS.get(literal, literal).partition(":")
    if name not in _COUNTED or not re.fullmatch(r"\d{1,9}", count):
        return None
    return *_COUNTED[name], int(count)


def instant(moment: datetime) -> str:
    """Writes a moment as Salesforce does, which sorts as text. One with no zone is in UTC."""
    if moment.tzinfo:
        moment = moment.astimezone(UTC).replace(tzinfo=None)
    return moment.isoformat(timespec="milliseconds") + "+0000"


def period_bounds(operator: str, first: str, after: str) -> tuple[tuple[str, str], ...]:
    """Turns a comparison with the range from `first` up to `after` into those with its ends."""
    return {
        "<": (("<", first),),
        ">=": ((">=", first),),
        "<=": (("<", after),),
        ">": ((">=", after),),
    }.get(operator, ((">=", first), ("<", after)))


def period_test(left: str, operator: str, first: str, after: str) -> str:
    """Writes such a comparison in SOQL. It is valid SQL too, for every operator but `!=`."""
    if operator == "!=":
        return f"({left} < {first} OR {left} >= {after} OR {left} = null)"
    tests = [f"{left} {sign} {end}" for sign, end in period_bounds(operator, first, after)]
    return f"({' AND '.join(tests)})" if tests[1:] else tests[0]


@dataclass(frozen=True)
class Calendar:
    """What an org's relative dates depend on: the day, the time zone and the fiscal year."""

    today: date
    zone: tzinfo = UTC
    fiscal_start: int = 1
    """The month in which a fiscal year begins."""
    fiscal_named_by_start: bool = False
    """Whether a fiscal year has the number of the year that it starts in, and not ends in."""
    is_remote: bool = False
    """A real org keeps its user's time zone, so `zone` and `today` may not be its own."""

    def days(self, literal: str) -> tuple[date, date]:
        """Gives the first day of a relative literal, and the day after its last.

        As in Salesforce, `LAST_N_DAYS` takes in today, while the other `LAST_N` literals end before
        the present week, month, quarter or year.
        """
        parts = _parts(literal)
        assert parts
        direction, unit, count = parts
        first, after = {
            "ago": (-count, 1 - count),
            "next": (1, count + 1),
            "last": (-count, 1 if unit == "DAY" else 0),
        }[direction]
        try:
            return self._start(unit, first), self._start(unit, after)
        except (ValueError, OverflowError):
            raise CallError("bad_date", f"{literal} reaches beyond the calendar.") from None

    def midnight(self, day: date) -> datetime:
        return datetime.combine(day, time(), self.zone)

    def fiscal_month(self, day: date) -> int:
        return (day.month - self.fiscal_start) % 12 + 1

    def fiscal_year(self, day: date) -> int:
        began = day.year - (day.month < self.fiscal_start)
        return began + (self.fiscal_start > 1 and not self.fiscal_named_by_start)

    def _start(self, unit: str, offset: int) -> date:
        """Gives the first day of the period that lies `offset` periods from the present one."""
        if unit == "DAY":
            return self.today + timedelta(offset)
        if unit == "WEEK":
            return self.today + timedelta(7 * offset - self.today.isoweekday() % 7)  # from Sunday
        month = self.today.year * 12 + self.today.month - 1
        origin = self.fiscal_start - 1 if unit.startswith("FISCAL") else 0
        month += offset * _MONTHS[unit] - (month - origin) % _MONTHS[unit]
        return date(month // 12, month % 12 + 1, 1)


DATE_FUNCTIONS: dict[str, Callable[[datetime, Calendar], int | str]] = {
    "CALENDAR_YEAR": lambda at, _: at.year,
    "CALENDAR_QUARTER": lambda at, _: (at.month + 2) // 3,
    "CALENDAR_MONTH": lambda at, _: at.month,
    "FISCAL_YEAR": lambda at, calendar: calendar.fiscal_year(at),
    "FISCAL_QUARTER": lambda at, calendar: (calendar.fiscal_month(at) + 2) // 3,
    "FISCAL_MONTH": lambda at, calendar: calendar.fiscal_month(at),
    "DAY_IN_MONTH": lambda at, _: at.day,
    "DAY_IN_YEAR": lambda at, _: at.timetuple().tm_yday,
    "DAY_IN_WEEK": lambda at, _: at.isoweekday() % 7 + 1,
    "WEEK_IN_MONTH": lambda at, _: (at.day + 6) // 7,
    "WEEK_IN_YEAR": lambda at, _: (at.timetuple().tm_yday + 6) // 7,
    "DAY_ONLY": lambda at, _: at.date().isoformat(),
    "HOUR_IN_DAY": lambda at, _: at.hour,
}
