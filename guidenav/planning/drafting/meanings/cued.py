"""The meanings that words have in any schema: cues, numbers, periods and spelt-out texts."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from guidenav.language.cues import RELATIVES, UNITS
from guidenav.language.goal import Goal
from guidenav.language.periods import MONTHS
from guidenav.language.words import HYPHENATED, singular
from guidenav.planning.drafting.choices import WordSpan
from guidenav.planning.drafting.meanings.plain import is_before_any_clause
from guidenav.planning.drafting.names import (
    GLUE,
)
from guidenav.planning.drafting.parts import TIMES, Edge, Part

_YEAR = re.compile(r"20\d\d")
_CUE_COSTS = {"new": 1.3, "idle": 1.3, "overdue": 1.3, "tally": 2.1, "next": 1.3}
"""These give way to a name of the schema's."""
_BEFORE_ORDERED = (*RELATIVES, "only", "ever", "never", "not")
_WITHIN_A_FIELD = (["in", "the"], ["in", "their"], ["in", "its"])
_HOW_OFTEN = {"once": 1, "twice": 2}
_WEEK = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_DAYS = {day.lower(): (day,) for day in _WEEK} | {"weekend": _WEEK[5:], "weekday": _WEEK[:5]}
_CLOCK = re.compile(
    r"\b(?:(1[0-2]|0?[1-9])(?:[:.]([0-5]\d))? ?([ap])m|([01]\d|2[0-3]):([0-5]\d)|noon|midday)\b",
    re.I,
)


def cued_words(goal: Goal) -> Iterator[Edge]:
    said = [word.plain for word in goal.words]
    starts = {word.start: place for place, word in enumerate(goal.words)}
    ends = {word.end: place + 1 for place, word in enumerate(goal.words)}
    for cue in goal.cues:
        span = WordSpan(cue.first, cue.after)
        part = Part(cue.kind, span, text=cue.value, unit=cue.unit, dimension=cue.dimension)
        if cue.kind == "quoted":
            yield 1.5, replace(part, kind="literal")
        elif cue.kind == "number":
            # A set that counts its nights has a field of that name, which is surer.
            yield 1.1 + 1.6 * (cue.unit == "night"), replace(part, numbers=(cue.number,))
            if said[cue.after - 1] == "m" and cue.after > cue.first + 1:  # millions, or metres
                yield 1.1, replace(part, numbers=(cue.number / 1e6,), unit="metre")
            if cue.unit == "pound":  # a weight, or else money
                yield 1.7, replace(part, numbers=(cue.number,), unit="gbp")
        elif goal.words[cue.after - 1].plain != "every" or is_before_any_clause(said, cue.first):
            # "Who ordered by phone" asks for no order of the rows.
            is_verb = cue.kind == "sort" and said[cue.first - 1] in _BEFORE_ORDERED
            is_loose = said[cue.first] == "about"  # "details about Ann" looks into no text
            yield _CUE_COSTS.get(cue.kind, 1) + 2 * (is_verb or is_loose), part
        if cue.kind == "popularity" and "by" in said[cue.after :]:  # it names its own measure
            yield 0.4, replace(part, kind="top", dimension="", role_word="popularity")
        is_last = {"?", ".", "of"}.issuperset(said[cue.after :])
        if cue.kind == "extreme" and is_last:  # "who gave the most"
            yield 1.5, replace(part, kind="popularity", dimension="any")
        is_most = cue.kind == "extreme" and said[cue.first] in ("most", "least")
        if is_most and "".join(said[cue.after : cue.after + 1]).endswith("ed"):  # "most performed"
            yield 2.4, replace(part, kind="popularity", span=WordSpan(cue.first, cue.after + 1))
        if cue.kind in ("text", "naming"):
            for place in range(cue.after, min(cue.after + 2, len(goal.words))):
                word = goal.words[place]
                if word.text[0].isalnum() and word.plain not in GLUE:
                    whole = HYPHENATED.match(goal.text, word.start)  # as "area-7" is
                    after = ends.get(whole.end(), place + 1) if whole else place + 1
                    text = goal.text[word.start : goal.words[after - 1].end]
                    yield 1.5, Part("literal", WordSpan(place, after), text=text)
    for mention in goal.of_form("name", "acronym", "email", "code", "slug", "file", "address"):
        if mention.start in starts and mention.end in ends:
            span = WordSpan(starts[mention.start], ends[mention.end])
            yield 3, Part("literal", span, text=mention.text)
    for found in _CLOCK.finditer(goal.text):
        if found.start() in starts and found.end() in ends:
            span = WordSpan(starts[found.start()], ends[found.end()])
            yield 1, Part("clock", span, text=_time_of(found))
    for place, word in enumerate(goal.words):
        yield from _recurring_times(said, place)
        if ordinal := re.fullmatch(r"(\d+)(?:st|nd|rd|th)", word.plain):
            yield 1.5, Part("ordinal", WordSpan(place, place + 1), numbers=(int(ordinal[1]),))
        if place and said[place - 1] == "in" and (unit := singular(word.plain)) in UNITS:
            yield 1.5, Part("in_unit", WordSpan(place - 1, place + 1), unit=unit)
        if said[place - 1] == "with" and said[place + 1 : place + 3] in _WITHIN_A_FIELD:
            yield 1.5, Part("literal", WordSpan(place, place + 1), text=word.text)
        period = Part("period", WordSpan(place, place + 1), text=word.plain)
        if word.plain in MONTHS and word.plain != "may":  # "January shifts"
            yield 1.9, period
        if _YEAR.fullmatch(word.plain) and said[place - 1] in ("of", "the", "our", "many"):
            yield 1.15, period  # "the share of 2026 orders"
        if count := _HOW_OFTEN.get(word.plain):
            yield 1.1, Part("number", WordSpan(place, place + 1), numbers=(count,), unit=TIMES)
        if word.plain in ("year", "quarter", "month", "week", "day", "hour"):
            yield 1.2, Part("unit", WordSpan(place, place + 1), text=word.plain)


def _recurring_times(said: Sequence[str], place: int) -> Iterator[Edge]:
    """Find "Saturdays" and "mornings". They give way to the data, which may have such a value."""
    word, span = said[place].removesuffix("s"), WordSpan(place, place + 1)
    is_general = word != said[place] or (word == "weekend" and said[place - 2] == "at")
    if word in _DAYS and said[place - 1] not in ("this", "next", "last"):
        yield 2.3, Part("weekdays", span, text=" ".join(_DAYS[word]), is_plural=is_general)
    if word in ("morning", "afternoon", "evening"):
        yield 2.3, Part("daytime", span, text=word)


def _time_of(found: re.Match[str]) -> str:
    if found[1]:
        return f"{int(found[1]) % 12 + 12 * (found[3].lower() == 'p'):02}:{found[2] or '00'}"
    return f"{found[4]}:{found[5]}" if found[4] else "12:00"
