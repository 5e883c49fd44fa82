"""The rules that turn periods and ages into tests of dates."""

from dataclasses import replace
from datetime import date

from guidenav.dialects.selection import Attribute, FieldTest, Not, Test
from guidenav.language.lexicon import SECTIONS, root
from guidenav.language.periods import is_still_to_come, parse_period
from guidenav.planning.drafting.choices import NoSenseError, Option
from guidenav.planning.drafting.grammar import defaults
from guidenav.planning.drafting.grammar.rules import Rules
from guidenav.planning.drafting.grammar.spans import in_force, span_of
from guidenav.planning.drafting.names import has_word, label_of, word_class
from guidenav.planning.drafting.parts import Part
from guidenav.planning.drafting.reader import GoalReader, is_number, is_time, is_year

PERIODS = Rules()
CALENDAR_UNITS = ("day", "week", "month", "quarter", "year")
PAST = "before today"
_CHANGES, _ENDING = word_class("changes"), word_class("ending")
_DATE_NOUNS = [*map(root, ("date", "day", "time", "year", "month"))]
_PAST_TENSE = ("was", "were", "did", "had", "got", "went", "came")
_MIRRORED = str.maketrans("<>", "><")


def during(reader: GoalReader, part: Part, attribute: Attribute, period: str) -> list[Test]:
    """Test a date against a period, or a year against a period of whole years."""
    if not (days := parse_period(period, reader.today)):
        if "fiscal" in period and reader.schema.sets[attribute.entity].has_fiscal_year:
            return [FieldTest(attribute, "during", period)]
        raise NoSenseError
    if (
        has_word(attribute.name, ["birth", root("birthday")])
        and "birthday" in reader.goal.text.lower()
    ):
        raise NoSenseError  # a birthday comes every year
    if is_still_to_come(period, reader.today):
        past, coming = (Option(p, p) for p in (f"{period} {reader.today.year - n}" for n in (1, 0)))
        is_past = any(word.plain in _PAST_TENSE for word in reader.goal.words)
        is_past = is_past or not reader.lies_ahead(attribute)
        return during(reader, part, attribute, reader.pick(part, [past] + [coming] * (not is_past)))
    if not is_year(attribute):
        reader.require_dates(part, attribute)
        return [FieldTest(attribute, "during", period)]
    first, last = days[0], date.max if period.startswith("since") else days[1]
    if (first.month, first.day, last.month, last.day) != (1, 1, 12, 31):
        raise NoSenseError
    spell = int if is_number(attribute) else str
    if first.year == last.year:
        return [FieldTest(attribute, "=", spell(first.year))]
    ends = [(">=", first, date.min), ("<=", last, date.max)]
    return [
        FieldTest(attribute, sign, spell(day.year)) for sign, day, no_end in ends if day != no_end
    ]


def aged(reader: GoalReader, bound: Part, attribute: Attribute) -> list[Test]:
    """Read "older than 30 days" as a test of a date."""
    is_later = SECTIONS["dimensions"].get(bound.dimension, {}).get("time") == "later"
    operator = bound.text.translate(_MIRRORED) if is_later else bound.text
    is_denied = any(c.kind == "negation" and c.after <= bound.span.first for c in reader.goal.cues)
    if is_denied and bound.after("for", "in") and ">" in operator:
        operator = "<="  # "not for over a year" is "not within the last year"
    word = {">": "before", ">=": "until", "<": "after", "<=": "since"}.get(operator)
    if not word or bound.numbers[0] % 1:
        raise NoSenseError
    return during(reader, bound, attribute, f"{word} {bound.numbers[0]:g} {bound.unit}s ago")


@PERIODS.on("field number")
def _within(reader: GoalReader, field: Part, number: Part) -> Part | None:
    """Read "updated within 30 days" as the last thirty. "Due within 30 days" may be the next."""
    if number.unit not in CALENDAR_UNITS or not number.after("in", "for", "within"):
        return None
    periods = [f"{way} {number.numbers[0]:g} {number.unit}s" for way in ("last", "next")]
    is_past = reader.said(field)[-1].endswith(("ed", "activity"))
    # "Paid within 30 days" is more often counted from the record's start, which is not drafted.
    is_lapse = number.after("within") and has_word(" ".join(reader.said(field)), _ENDING - {"due"})
    ways = [Option(p, f"the {p}", 0, "guess" if is_lapse else "") for p in periods[: 2 - is_past]]
    period = reader.pick(number, ways)
    return _period_of_field(reader, replace(field, is_verb=True), replace(number, text=period))


@PERIODS.on("negation field bound")
def _not_for_so_long(reader: GoalReader, word: Part, verb: Part, bound: Part) -> list[Part] | None:
    """Read "not updated in over 6 months"."""
    days = reader.fitting(verb, lambda found: is_time(found.expression))
    if not (days and verb.is_verb and bound.unit in CALENDAR_UNITS and bound.after("for", "in")):
        return None
    return [word, verb.as_test(aged(reader, bound, reader.pick(verb, days).expression), bound)]


@PERIODS.on("idle number|period|bound")
def _idle(reader: GoalReader, word: Part, time: Part) -> Part | None:
    """Read "untouched for 60 days" as a test of the date of the last change."""
    changes = [a for a in reader.attributes() if is_time(a) and has_word(a.name, _CHANGES)]
    if not changes or (time.numbers and time.unit not in CALENDAR_UNITS) or "<" in time.text:
        return None
    changed = reader.pick(word, reader.placed(word, (Option(a, label_of(a)) for a in changes)))
    if time.numbers:
        return word.as_test(aged(reader, replace(time, text=">"), changed), time)
    return word.as_test([Not(tuple(during(reader, time, changed, time.text)))], time)


@PERIODS.on("field each|by unit")
def _done_per_month(reader: GoalReader, verb: Part, per: Part, unit: Part) -> list[Part] | None:
    """In "claims reported per month in 2026", the verb names the date of both."""
    options = reader.fitting(verb, lambda found: is_time(found.expression))
    if not (verb.is_verb and options):
        return None
    reader.day, reader.is_day_named = reader.pick(verb, options).expression, True
    assert reader.day
    return [verb.as_test([Not((FieldTest(reader.day, "empty"),))]), per, unit]


@PERIODS.on("field period")
def _period_of_field(reader: GoalReader, field: Part, period: Part) -> Part | None:
    """Read "closing this quarter". In "the dates of last year", the field is what is asked for."""
    options = reader.fitting(field, lambda found: is_time(found.expression))
    is_noun = not field.is_verb and has_word(" ".join(reader.said(field)), _DATE_NOUNS)
    if any(
        cue.kind == "sequence" and 0 <= field.span.first - cue.after < 2 for cue in reader.goal.cues
    ):
        return None  # in "paid after their due date in 2026", the dates are compared first
    if not options or period.after(",") or (field.is_asked and is_noun and period.gap):
        return None
    attribute = reader.pick(field, options).expression
    reader.day = reader.day or attribute
    return field.as_test(during(reader, period, attribute, period.text), period)


@PERIODS.on("period field")
def _period_then_verb(reader: GoalReader, period: Part, field: Part) -> Part | None:
    return _period_of_field(reader, field, period) if field.is_adjacent and field.is_verb else None


@PERIODS.on("period")
def bare_period(reader: GoalReader, period: Part) -> Part | None:
    if not (options := defaults.dates(reader, period)):
        return None
    day = reader.pick(period, options)
    reader.day = reader.day or day
    then = during(reader, period, day, period.text)
    if (in_force := _in_force(reader, period, day)) is None:
        is_usual = not has_word(day.name, _ENDING)
        return replace(period.as_test(then), role_word="usual" if is_usual else "")
    ways = [Option(in_force, "in force on that day"), Option(then, "begun on that day", 0.1)]
    return period.as_test(reader.pick(period, ways))


def _in_force(reader: GoalReader, period: Part, start: Attribute) -> list[Test] | None:
    """Read "a contract on 1 June" as one that had begun by that day, and had not yet ended."""
    days, span = parse_period(period.text, reader.today), span_of(reader, start.entity)
    is_one_day = days and days[0] == days[1] and not is_still_to_come(period.text, reader.today)
    return in_force(span, period.text) if span and span[0] == start and is_one_day else None
