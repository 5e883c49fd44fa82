"""Dates and periods as people write them. Weeks start on Monday, and quarters in January.

There is one grammar. A goal's periods are found by offering runs of its words to `is_period`, so
whatever is found in a goal can also be typed as an input.
"""

import re
from contextlib import suppress
from datetime import date, timedelta

from guidenav.language.words import NUMBER_WORDS

Period = tuple[date, date]
"""Both days are included. An open end is `date.min` or `date.max`."""

_DAYS_IN = {"day": 1, "week": 7, "fortnight": 14}
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
_NEAR_DAYS = {"yesterday": -1, "today": 0, "now": 0, "tomorrow": 1}
DIRECTIONS = {"last": -1, "past": -1, "previous": -1, "prior": -1, "this": 0, "current": 0}
DIRECTIONS |= {"next": 1, "coming": 1}
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_NUMBERS = {"a": 1, "an": 1, **NUMBER_WORDS}
_QUARTERS = ("first", "second", "third", "fourth")
_SPELLINGS = [
    (r"(?<=[a-z])[-_](?=[a-z])|_", " "),
    (r"\b(?:the|calendar) ", ""),
    (r"\bytd\b", "year to date"),
    (r"\bqtd\b", "quarter to date"),
    (r"\bmtd\b", "month to date"),
    *((rf"\b{word} quarter\b", f"q{n}") for n, word in enumerate(_QUARTERS, 1)),
    *((rf"\b{m[:3]}\.?(?= \d|$)", m) for m in MONTHS),
    (rf"\b(q\d|{'|'.join(MONTHS)}),? (?:of )?(?=\d{{4}})", r"\1 "),
    (r"^(?:more than|over|longer than) (?=.+ ago$)", "before "),
    (r"^at least (?=.+ ago$)", "until "),
    (r"^(?:less than|fewer than|under) (?=.+ ago$)", "after "),
    (r"^(?:at most|no more than|up to) (?=.+ ago$)", "since "),
    (r"^between (.+) and |^from (.+) (?:to|through|until) ", r"\1\2.."),
]
"""Other ways to write what the grammar knows. Each is rewritten, in this order, before reading."""
_RESPELLINGS = [(re.compile(pattern), replacement) for pattern, replacement in _SPELLINGS]
_UNDATED = re.compile(r"\bfiscal |\bfy ?(?:20)?(?=\d\d\b)|\bhour(?=s?\b)")

_DAY_FIRST = re.compile(r"^(\d\d?)(?:st|nd|rd|th)? (?:of )?([a-z]+)")
_DAY_OF_MONTH = re.compile(rf"({'|'.join(MONTHS)}) (\d\d?)(?:st|nd|rd|th)?(?:,? (\d{{4}}))?")

_UNIT = "(day|week|fortnight|month|quarter|year)"
_AMOUNT = rf"(\d+|{'|'.join(_NUMBERS)}) {_UNIT}s?"
_DIRECTION = f"({'|'.join(DIRECTIONS)})"
_YEARLESS = re.compile(
    rf"\b(?:{'|'.join(MONTHS)}|q[1-4]|(?:second|third|fourth) quarter)(?: \d\d?(?:st|nd|rd|th)?)?$"
)
_DATED = re.compile(r"\d{4}|\b(?:last|this|next|since)\b")


def parse_date(text: str, today: date) -> date | None:
    """Read `2027-03-01`, `yesterday`, `30 days ago`, `next friday`, `end of last month`."""
    with suppress(ValueError, OverflowError):
        return _date(_normal(text), today)
    return None


def parse_period(text: str, today: date) -> Period | None:
    """Read `last quarter`, `last 30 days`, `Q1 2027`, `March`, `DATE..DATE`, or one date."""
    with suppress(ValueError, OverflowError):
        period = _period(_normal(text), today)
        if period and period[0] <= period[1]:
            return period
    return None


def is_period(text: str) -> bool:
    """Tell whether the text names a period, even one whose days only a source can know.

    Those are fiscal periods, and periods counted in hours.
    """
    as_days = _UNDATED.sub(lambda m: {"fi": "", "fy": "20", "ho": "day"}[m[0][:2]], text.lower())
    # A far day, so that "since 2030" is a period whatever today is.
    return parse_period(as_days, date(2400, 12, 31)) is not None


def _normal(text: str) -> str:
    text = " ".join(text.lower().split())
    for pattern, replacement in _RESPELLINGS:
        text = pattern.sub(replacement, text)
    return text


def _date(text: str, today: date) -> date | None:
    if re.fullmatch(r"\d{4}-\d\d-\d\d", text):
        return date.fromisoformat(text)
    if found := _DAY_OF_MONTH.fullmatch(_DAY_FIRST.sub(r"\2 \1", text)):
        return date(int(found[3] or today.year), MONTHS.index(found[1]) + 1, int(found[2]))
    if text in _NEAR_DAYS:
        return today + timedelta(_NEAR_DAYS[text])
    if found := re.fullmatch(f"{_AMOUNT} ago", text):
        return _shift(today, -_count(found[1]), found[2])
    if found := re.fullmatch(f"in {_AMOUNT}", text) or re.fullmatch(f"{_AMOUNT} from now", text):
        return _shift(today, _count(found[1]), found[2])
    if found := re.fullmatch(f"(?:(last|this|next) )?({'|'.join(_WEEKDAYS)})", text):
        ahead = (_WEEKDAYS.index(found[2]) - today.weekday()) % 7
        return today + timedelta({"last": ahead - 7, "next": ahead or 7}.get(found[1], ahead))
    if found := re.fullmatch("(start|end) of (.+)", text):
        period = _calendar_period(found[2], today)
        return period[found[1] == "end"] if period else None
    return None


def _period(text: str, today: date) -> Period | None:
    if found := re.fullmatch(f"{_UNIT} to date", text):
        return _around(today, found[1])[0], today
    if found := re.fullmatch(f"(last|past|previous|prior|next|coming) {_AMOUNT}", text):
        other = _shift(today, DIRECTIONS[found[1]] * _count(found[2]), found[3])
        return min(other, today), max(other, today)
    if found := re.fullmatch("(before|prior to|until|after|since) (.+)", text):
        bound = _day_or_period(found[2], today)
        if bound and found[1] == "since" and bound[0] > today:  # "since November"
            bound = _day_or_period(f"{found[2]} {today.year - 1}", today) or bound
        return _beside(found[1], bound, today) if bound else None
    bounds = re.split(r" ?\.\. ?| to ", text, maxsplit=1)
    if len(bounds) == 2 and bounds[0] in MONTHS and (year := re.search(r" \d{4}$", bounds[1])):
        bounds[0] += year[0]  # "March to May 2025"
    first, last = (_day_or_period(bound, today) for bound in (bounds[0], bounds[-1]))
    return (first[0], last[1]) if first and last else None


def _beside(word: str, bound: Period, today: date) -> Period:
    if word == "since":
        return bound[0], today
    if word == "after":
        return bound[1] + timedelta(1), date.max
    return date.min, bound[1] if word == "until" else bound[0] - timedelta(1)


def _day_or_period(text: str, today: date) -> Period | None:
    day = _date(text, today)
    return (day, day) if day else _calendar_period(text, today)


def _calendar_period(text: str, today: date) -> Period | None:
    if found := re.fullmatch(f"(?:{_DIRECTION} )?{_UNIT}", text):
        return _around(_shift(today, DIRECTIONS[found[1] or "this"], found[2]), found[2])
    if found := re.fullmatch(r"(\d{4})(?:-(\d\d))?", text):
        return _around(date(int(found[1]), int(found[2] or 1), 1), "month" if found[2] else "year")
    if found := re.fullmatch(r"(\d{3})0'?s", text):
        return date(int(found[1]) * 10, 1, 1), date(int(found[1]) * 10 + 9, 12, 31)
    named = re.sub(r"^(\d{4})[- ](q\d)$", r"\2 \1", text)
    if found := re.fullmatch(rf"(\w+) (?:of )?{_DIRECTION} year", named):  # "Q4 last year"
        named = f"{found[1]} {today.year + DIRECTIONS[found[2]]}"
    if found := re.fullmatch(rf"(?:q([1-4])|({'|'.join(MONTHS)}))(?: (\d{{4}}))?", named):
        month = int(found[1]) * 3 if found[1] else MONTHS.index(found[2]) + 1
        inside = date(int(found[3] or today.year), month, 1)
        return _around(inside, "quarter" if found[1] else "month")
    return None


def _count(word: str) -> int:
    return _NUMBERS.get(word) or int(word)


def _shift(day: date, count: int, unit: str) -> date:
    """Move a day by that many units. Where the month reached lacks that day, give its last."""
    if unit in _DAYS_IN:
        return day + timedelta(count * _DAYS_IN[unit])
    months = day.year * 12 + day.month - 1 + count * _MONTHS_IN[unit]
    first, following = (date(n // 12, n % 12 + 1, 1) for n in (months, months + 1))
    return first.replace(day=min(day.day, (following - first).days))


def _around(day: date, unit: str) -> Period:
    if unit in _DAYS_IN:
        start = day - timedelta(day.weekday() % _DAYS_IN[unit])
    else:
        start = date(day.year, day.month - (day.month - 1) % _MONTHS_IN[unit], 1)
    return start, _shift(start, 1, unit) - timedelta(1)


def is_still_to_come(period: str, today: date) -> bool:
    """Said in January, "in December" is as likely last month as eleven months from now."""
    last = None if _DATED.search(period) else _YEARLESS.search(period.lower())
    days = (
        parse_period(period if last[0] in MONTHS and period[0].isdigit() else last[0], today)
        if last
        else None
    )
    return bool(days and days[0] > today)
