"""The rules for the time between two dates of a record: "time to close", "3 days after ordering".

A lapse is measured in days, with their fractions where both dates have a time of day.
"""

from dataclasses import replace

from guidenav.dialects.selection import Attribute, Derived, FieldTest, Formula, SetName
from guidenav.language.cues import UNITS
from guidenav.planning.drafting.choices import Doubt, Option
from guidenav.planning.drafting.grammar.rules import Rules
from guidenav.planning.drafting.grammar.spans import span_of
from guidenav.planning.drafting.grammar.states import compared_dates, dates_of, ends_of, has_clock
from guidenav.planning.drafting.names import has_word, label_of, unit_of, word_class
from guidenav.planning.drafting.parts import Part
from guidenav.planning.drafting.reader import GoalReader, is_time
from guidenav.planning.drafting.terms import Quantity

LAPSES = Rules()
_BOOKKEEPING, _PLANNED = word_class("bookkeeping"), word_class("planned")
_BEGINNING, _ENDING = word_class("beginning"), word_class("ending")


def _days_between(reader: GoalReader, word: Part, start: Attribute, end: Attribute) -> Formula:
    for day in start, end:
        reader.require_dates(word, day)
    unit = "days" if has_clock(reader, start) and has_clock(reader, end) else "whole_days"
    return Formula("-", Derived(unit, end), Derived(unit, start))


def _as_lapse(reader: GoalReader, word: Part, ends: list[Attribute]) -> Part | None:
    """Make a number of each way to reach one of those dates, from its record's beginning."""
    others = _BOOKKEEPING | _PLANNED | _ENDING
    pairs = [
        (start, end)
        for end in ends
        for start in dates_of(reader, end.entity)
        if start != end and not has_word(start.name, others)
    ]
    is_clear = word.text == "until" and len(pairs) == 1 and has_word(pairs[0][0].name, _BEGINNING)
    if word.text != "until" and ends and (span := span_of(reader, ends[0].entity)):
        pairs, is_clear = [span], span[1] == ends[-1] and not ends[1:]
    doubt: Doubt = "" if is_clear else "guess"
    options = [
        Option(pair, f"the days from {label_of(pair[0])} to {pair[1].name}", 0, doubt)
        for pair in pairs
    ]
    if not options:
        return None
    start, end = reader.pick(word, options)
    only = Option(Quantity(_days_between(reader, word, start, end)), label_of(end))
    return replace(word, kind="field", options=(only,), owner=end.entity, is_verb=False)


def _last_days(reader: GoalReader, entity: SetName | None) -> list[Attribute]:
    return ends_of(reader, entity) or [*(span_of(reader, entity) or ())][1:]


def gather_lapse(reader: GoalReader, parts: list[Part]) -> list[Part]:
    """Read "how long does it take, on average, for a bill to be paid", whose words lie apart."""
    word = next((part for part in parts if (part.kind, part.text) == ("lapse", "taken")), None)
    mean = next(
        (part for part in parts if (part.kind, part.text) == ("aggregate", "average")), None
    )
    if not (word and mean):
        return parts
    events = [p for p in parts if p.kind in ("field", "value") and _dates_named(reader, p)]
    nouns = [part.entity for part in parts if part.kind == "entity"]
    if events[2:] or not (events or len(nouns) == 1):
        return parts
    if not events:  # "how long does a firing take"
        lapse = _as_lapse(reader, replace(word, text="until"), _last_days(reader, nouns[0]))
    elif events[1:]:
        lapse = _time_from_to(reader, replace(word, text="from"), *events)
    else:
        lapse = _as_lapse(reader, replace(word, text="until"), _dates_named(reader, events[0]))
    if not lapse:
        return parts
    said = [p for p in parts if p in events or (p.kind, p.unit) == ("in_unit", "day")]
    rest = [replace(p, is_asked=False) for p in parts if p not in (word, mean, *said)]
    figure = lapse.merged(*said, gap=(), is_asked=True)
    return [replace(mean, gap=(), is_asked=True), figure, *rest]


@LAPSES.on("lapse field|value")
def _time_to(reader: GoalReader, word: Part, event: Part) -> Part | None:
    ends = [day for day in _dates_named(reader, event) if word.near in (None, day.entity)]
    return _as_lapse(reader, word.merged(event), ends) if word.text == "until" else None


@LAPSES.on("lapse field|value|entity field|value|entity")
def _time_from_to(reader: GoalReader, word: Part, one: Part, other: Part) -> Part | None:
    """Read "the days from order to despatch"."""
    starts, ends = (_dates_named(reader, event) for event in (one, other))
    pairs = [(start, end) for start in starts for end in ends if start != end]
    if word.text != "from" or not other.after("to") or not pairs:
        return None
    options = [
        Option(
            (start, end),
            f"the days from {label_of(start)} to {label_of(end)}",
            reader.schema.distance(start.entity, end.entity),
            "guess" if pairs[1:] else "",
        )
        for start, end in pairs
    ]
    start, end = reader.pick(word := word.merged(other), options)
    only = Option(Quantity(_days_between(reader, word, start, end)), label_of(end))
    return replace(word, kind="field", options=(only,), owner=end.entity, is_verb=False)


def _dates_named(reader: GoalReader, event: Part) -> list[Attribute]:
    """Give the dates that an event's word may stand for, however else it was taken."""
    if event.entity:
        own = dates_of(reader, event.entity)
        return [day for day in own if has_word(day.name, reader.roots(event))] or own
    named = reader.schema.names.fields.get(frozenset(reader.roots(event)), ())
    options = (*named, *(event.options if event.kind == "field" else ()))
    fields = dict.fromkeys(option.value.expression for option in reader.placed(event, options))
    return [field for field in fields if isinstance(field, Attribute) and is_time(field)]


@LAPSES.on("entity lapse")
def _length_of(reader: GoalReader, noun: Part, word: Part) -> Part | None:
    """Read "loan length"."""
    if word.text != "whole" or not (noun.entity and word.is_adjacent):
        return None
    return _as_lapse(reader, word.merged(noun), _last_days(reader, noun.entity))


@LAPSES.on("lapse entity")
def _length_first(reader: GoalReader, word: Part, noun: Part) -> Part | None:
    """Read "the length of a loan"."""
    return _length_of(reader, noun, replace(word, gap=())) if noun.after("of") else None


@LAPSES.on("lapse")
def _turnaround(reader: GoalReader, word: Part) -> Part | None:
    """Read "the average turnaround for legal projects", whose noun stands further off."""
    is_alone = reader.said(word)[0] == "turnaround"
    return _as_lapse(reader, word, _last_days(reader, word.near)) if is_alone else None


@LAPSES.on("field entity")
def _time_to_do_it(reader: GoalReader, lapse: Part, noun: Part) -> Part | None:
    """Read "the time to close a ticket"."""
    is_its_own = _is_lapse(lapse) and noun.entity == lapse.owner
    return lapse.merged(noun) if is_its_own and noun.gap in ((), ("a",), ("an",)) else None


@LAPSES.on("bound")
def _lasting(reader: GoalReader, bound: Part) -> Part | None:
    """Read "longer than 14 days" of a record that has no length but that between its dates."""
    ends = _last_days(reader, bound.near)
    is_long = bound.dimension == "length" or bound.unit == "night"
    if not (is_long and bound.unit in ("day", "night", "week") and ends):
        return None
    own = (unit_of(each.name) for each in reader.numbers() if each.entity == bound.near)
    if any(unit and unit[0] == "time" for unit in own):
        return None
    if not (lapse := _as_lapse(reader, bound, ends)):
        return None
    days = bound.numbers[0] * UNITS[bound.unit][1] / UNITS["day"][1]
    return bound.as_test([FieldTest(lapse.options[0].value.expression, bound.text, days)])


@LAPSES.on("field in_unit")
def _in_days(reader: GoalReader, lapse: Part, unit: Part) -> Part | None:
    return lapse.merged(unit) if _is_lapse(lapse) and unit.unit == "day" else None


def _is_lapse(field: Part) -> bool:
    values = (option.value.expression for option in field.options)
    return any(isinstance(value, Formula) and isinstance(value.left, Derived) for value in values)


@LAPSES.on("field bound sequence field")
def _long_after(reader: GoalReader, one: Part, bound: Part, word: Part, other: Part) -> Part | None:
    """Read "shipped more than 5 days after they were placed"."""
    pair = compared_dates(reader, one, other)
    if not pair or bound.unit not in ("day", "week") or bound.text not in (">", ">="):
        return None
    end, start = pair if word.text == ">" else pair[::-1]
    days = int(bound.numbers[0] * UNITS[bound.unit][1] / UNITS["day"][1])
    return one.as_test(
        [FieldTest(_days_between(reader, word, start, end), bound.text, days)], bound, word, other
    )


@LAPSES.on("field bound late")
def _late_by(reader: GoalReader, verb: Part, bound: Part, word: Part) -> Part | None:
    """Read "delivered more than 5 days late"."""
    ends = _dates_named(reader, verb)
    dues = (day for end in ends for day in dates_of(reader, end.entity))
    planned = [day for day in dues if has_word(day.name, _PLANNED)]
    if len(ends) != 1 or len(planned) != 1 or word.text != "yes":
        return None
    due = replace(word, options=(Option(Quantity(planned[0]), label_of(planned[0])),))
    return _long_after(reader, verb, bound, replace(word, text=">"), due)
