"""The rules for times that come round again: "on Saturdays", "after 6pm", "in the morning"."""

import re
from collections.abc import Sequence
from dataclasses import replace

from guidenav.dialects.selection import Attribute, Derived, FieldTest, Test
from guidenav.planning.drafting.choices import Option
from guidenav.planning.drafting.grammar import defaults
from guidenav.planning.drafting.grammar.rules import Rules
from guidenav.planning.drafting.parts import Part
from guidenav.planning.drafting.reader import GoalReader, is_time, is_year
from guidenav.planning.drafting.wording import describe_tests

CLOCKS = Rules()
_WITH_A_CLOCK = re.compile(r"(?:\d{4}-\d\d-\d\d[ T])?\d\d:\d\d")
_PARTS_OF_THE_DAY = {
    "morning": [("00:00", "12:00")],
    "afternoon": [("12:00", "17:00"), ("12:00", "18:00")],
    "evening": [("17:00", "24:00"), ("18:00", "24:00")],
}
"""People do not agree on when the evening begins, so each way is a reading."""


@CLOCKS.on("weekdays or|and weekdays")
def _several_days(reader: GoalReader, one: Part, joint: Part, other: Part) -> Part:
    return one.merged(other, text=f"{one.text} {other.text}")


@CLOCKS.on("weekdays")
def _on_those_days(reader: GoalReader, days: Part) -> Part | None:
    """Read "on Saturdays". A bare "on Monday" more often means one of them, and is a guess."""
    dates = defaults.dates(reader, days, lambda field: is_time(field) and not is_year(field))
    if not dates:
        return None
    day = reader.pick(days, dates)
    reader.require_dates(days, day)
    if not (days.is_plural or days.after("a") or reader.precedes_a_noun(days)):
        reader.pick(days, [Option(None, "in any week", 0, "guess")])
    test = FieldTest(Derived("weekday", day), "in", tuple(days.text.split()))
    return days.as_test([test]).merged(is_asked=days.is_asked)


def _clock_for(reader: GoalReader, part: Part) -> Derived | None:
    """Choose among the fields whose values show a time of day."""

    def shows_one(field: Attribute) -> bool:
        texts = reader.sample(field) if is_time(field) else []
        is_midnight = all("00:00:00" in text for text in texts)
        return not is_midnight and all(map(_WITH_A_CLOCK.match, texts))

    fields = defaults.dates(reader, part, shows_one)
    return Derived("time", reader.pick(part, fields)) if fields else None


def _either_way(reader: GoalReader, part: Part, *ways: Sequence[Test]) -> Part:
    """The navigator is asked only where the ways give other rows."""
    options = [Option(way, describe_tests(way, reader.today)) for way in ways]
    return part.as_test(reader.pick(part, options)).merged(is_asked=part.is_asked)


@CLOCKS.on("between clock and clock")
def _between_two_times(
    reader: GoalReader, word: Part, start: Part, joint: Part, end: Part
) -> Part | None:
    whole = word.merged(end)
    if start.text >= end.text or not (clock := _clock_for(reader, whole)):
        return None
    since = FieldTest(clock, ">=", start.text)
    return _either_way(
        reader, whole, *([since, FieldTest(clock, s, end.text)] for s in ("<", "<="))
    )


@CLOCKS.on("field sequence clock")
def _done_after_a_time(reader: GoalReader, field: Part, word: Part, time: Part) -> Part | None:
    """In "starting after 6pm", the first word says which time."""
    fields = reader.fitting(field, lambda found: is_time(found.expression))
    if not fields:
        return None
    reader.day, reader.is_day_named = reader.pick(field, fields).expression, True
    return _after_a_time(reader, replace(word.merged(field), is_asked=False), time)


@CLOCKS.on("sequence clock")
def _after_a_time(reader: GoalReader, word: Part, time: Part) -> Part | None:
    """What starts at six sharp is "after six" to many, and "before six" to nobody."""
    whole = word.merged(time)
    if not (clock := _clock_for(reader, whole)):
        return None
    signs = (">=", ">") if word.text == ">" else ("<",)
    return _either_way(reader, whole, *([FieldTest(clock, sign, time.text)] for sign in signs))


@CLOCKS.on("daytime")
def _part_of_the_day(reader: GoalReader, word: Part) -> Part | None:
    if word.after("this") or not (clock := _clock_for(reader, word)):
        return None
    ways = [
        [FieldTest(clock, ">=", start)] * (start > "00:00")
        + [FieldTest(clock, "<", end)] * (end < "24:00")
        for start, end in _PARTS_OF_THE_DAY[word.text]
    ]
    return _either_way(reader, word, *ways)
