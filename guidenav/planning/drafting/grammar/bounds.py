"""The rules for numbers: bounds on a field, and thresholds on what is counted or summed."""

import re
from collections.abc import Sequence
from dataclasses import replace

from guidenav.dialects.selection import (
    Aggregate,
    Attribute,
    Derived,
    Expression,
    FieldTest,
    Selection,
    Test,
    parts_of,
)
from guidenav.language.cues import UNITS
from guidenav.language.lexicon import SECTIONS, root
from guidenav.language.words import NUMBER_WORDS, name_words
from guidenav.planning.drafting.choices import NoSenseError, Option
from guidenav.planning.drafting.grammar import defaults
from guidenav.planning.drafting.grammar.aggregates import total_of_lines
from guidenav.planning.drafting.grammar.popularity import children_of
from guidenav.planning.drafting.grammar.rules import Rules
from guidenav.planning.drafting.grammar.times import CALENDAR_UNITS, PAST, aged, bare_period, during
from guidenav.planning.drafting.names import MONEY, adds_up, has_word, label_of, unit_of, word_class
from guidenav.planning.drafting.parts import TIMES, Part, is_verb_form
from guidenav.planning.drafting.reader import GoalReader, entity_of, is_number, is_time, is_year

NUMBERS, COMPARISONS = Rules(), Rules()
_YEARS = range(1900, 2100)
_STARTS_ANOTHER_PHRASE = (",", "with", "who", "that", "which", "have", "has", "for", "in", "from")
_UNITS_OFFERED = 3
_LIMITS, _STOCK, _MAKING = map(word_class, ("limits", "stock", "making"))


@NUMBERS.on("split field than")
def _more_than(reader: GoalReader, word: Part, field: Part, than: Part) -> list[Part]:
    """Read "a greater weight than" as "a weight greater than"."""
    return [field.merged(word, is_asked=False), replace(than, kind="comparison", text=word.text)]


@NUMBERS.on("field comparison number field")
def _field_and_its_unit(
    reader: GoalReader, field: Part, sign: Part, number: Part, unit: Part
) -> list[Part] | None:
    """In "wind over 20 knots", the first word and the last name `wind_knots` between them."""
    own = {option.value.expression for option in field.options}
    shared = tuple(option for option in unit.options if option.value.expression in own)
    is_one_phrase = shared and unit.is_adjacent and not number.unit
    return [replace(field, options=shared), sign, number.merged(unit)] if is_one_phrase else None


@NUMBERS.on("comparison field number")
def _field_within_bound(
    reader: GoalReader, sign: Part, field: Part, number: Part
) -> list[Part] | None:
    """Read "above age 40" as "age above 40"."""
    moved = [field.merged(sign), replace(sign, gap=(), span=number.span), number]
    return moved if number.gap in ((), ("of",)) else None


@NUMBERS.on("number times")
def _so_many_times(reader: GoalReader, number: Part, word: Part) -> Part | None:
    return number.merged(word, unit=TIMES) if word.is_adjacent and not number.unit else None


@NUMBERS.on("comparison number")
def _bound(reader: GoalReader, sign: Part, number: Part) -> Part | None:
    if sign.text != "=" and number.after("the"):  # "than the one with..."
        return None
    return number.merged(
        sign, kind="bound", text=sign.text, dimension=sign.dimension, near=sign.near
    )


@NUMBERS.on("sequence number")
def _after_so_long(reader: GoalReader, word: Part, number: Part) -> Part | None:
    """Read "still open after 90 days" as "open for more than 90 days"."""
    is_still = any(each.plain == "still" for each in reader.goal.words[: word.span.first])
    if not is_still or word.text != ">" or number.unit not in CALENDAR_UNITS:
        return None
    return number.merged(word, kind="bound", text=">", gap=("for",), near=word.near)


@NUMBERS.on("period|number open_time")
def _or_later(reader: GoalReader, time: Part, end: Part) -> Part:
    return time.merged(end, kind="period", text=f"{end.text} {time.text}", numbers=())


@NUMBERS.on("number open_end")
def _or_more(reader: GoalReader, number: Part, end: Part) -> Part:
    return number.merged(end, kind="bound", text=end.text, dimension=end.dimension)


@NUMBERS.on("bound times")
def _or_more_times(reader: GoalReader, bound: Part, word: Part) -> Part | None:
    return _so_many_times(reader, bound, word)


@NUMBERS.on("number field|entity open_end")
def _noun_or_more(reader: GoalReader, number: Part, noun: Part, end: Part) -> list[Part]:
    """Read "3 orders or more"."""
    return [replace(number, kind="bound", text=end.text), noun.merged(end)]


@NUMBERS.on("between number and number")
def _between(reader: GoalReader, word: Part, low: Part, joint: Part, high: Part) -> Part:
    numbers, unit = low.numbers + high.numbers, high.unit or low.unit
    if low.unit not in ("", unit):
        raise NoSenseError
    return high.merged(word, kind="bound", text="between", numbers=numbers, unit=unit)


@NUMBERS.on("number or number field")
def _either_number(
    reader: GoalReader, one: Part, joint: Part, other: Part, field: Part
) -> Part | None:
    """Read "1 or 2 stars"."""
    if one.unit or other.unit or not field.is_adjacent or one.after("top", "first", "last"):
        return None
    value = reader.quantity(field, is_number).expression
    numbers = (*_in_own_unit(reader, one, value), *_in_own_unit(reader, other, value))
    return field.as_test([FieldTest(value, "in", numbers)], one)


@NUMBERS.on("number number")
def _from_to(reader: GoalReader, low: Part, high: Part) -> Part | None:
    is_range = low.gap[-1:] == ("from",) and high.gap == ("to",)
    return _between(reader, replace(low, gap=low.gap[:-1]), low, low, high) if is_range else None


@NUMBERS.on("unit number|period")
def _the_year(reader: GoalReader, unit: Part, time: Part) -> Part | None:
    return time.merged(unit) if unit.text == "year" and time.gap in ((), ("of",)) else None


def _in_own_unit(reader: GoalReader, bound: Part, value: Expression) -> Sequence[float]:
    """Convert a bound's numbers. Where the field's name tells no unit, the navigator does."""
    attribute, scale = next(parts_of(value, Attribute), None), 1.0
    is_age = isinstance(value, Derived) and value.function == "age"
    own = UNITS["year"] if is_age else unit_of(attribute.name) if attribute else None
    is_million = not bound.unit and reader.said(bound)[-1] == "m"
    if bound.unit == TIMES or (is_million and own and own[0] == "distance"):
        raise NoSenseError
    if attribute and bound.unit:
        measure, size = UNITS[bound.unit]
        if own and own[0] != measure:
            raise NoSenseError
        if not own and measure not in ("money", "share"):
            units = [
                (max(said.split(), key=len), n)
                for said, n in SECTIONS["units"][measure].items()
                if n <= size
            ]
            near = sorted(units, key=lambda unit: -unit[1])[:_UNITS_OFFERED]
            own = reader.pick(
                bound,
                [
                    Option((measure, n), f"{label_of(attribute)} is in {unit}s", 0, "guess")
                    for unit, n in near
                ],
            )
        scale = size / own[1] if own else 1
    elif own == UNITS["cent"]:  # "over 100" is seldom meant in cents
        scale = reader.pick(
            bound, [Option(100, "in whole units, not cents"), Option(1, "in cents", 0.3)]
        )
    numbers = (round(number * scale, 6) for number in bound.numbers)
    return [number if number % 1 else int(number) for number in numbers]


def _as_written(reader: GoalReader, bound: Part) -> dict[float, str]:
    """Map the numbers of a bound to the goal's own digits."""
    words = reader.goal.words[bound.span.first : bound.span.after]
    return {float(w.text): w.text for w in words if re.fullmatch(r"-?\d+(\.\d+)?", w.text)}


def _compared(reader: GoalReader, bound: Part, value: Expression) -> tuple[Test, ...]:
    numbers: Sequence[float | str] = _in_own_unit(reader, bound, value)
    written = _as_written(reader, bound)
    if not is_number(value):  # the version 1.10 is not 1.1, nor the code 007 7
        numbers = [written.get(float(number), str(number)) for number in numbers]
    else:  # a float rounds a long id
        spellings = ((number, written.get(float(number), "")) for number in numbers)
        numbers = [int(text) if text.isdecimal() else number for number, text in spellings]
    if bound.text == "between":
        return FieldTest(value, ">=", numbers[0]), FieldTest(value, "<=", numbers[1])
    return (FieldTest(value, bound.text if bound.kind == "bound" else "=", numbers[0]),)


@COMPARISONS.on("field comparison output")
def _above_aggregate(
    reader: GoalReader, field: Part | None, sign: Part, output: Part
) -> Part | None:
    """Read "whose age is above the average age"."""
    aggregate = output.expressions[0]
    if not isinstance(aggregate, Aggregate) or aggregate.of is None or (field and field.is_asked):
        return None
    left = reader.quantity(field).expression if field else aggregate.of
    if left == aggregate.of and (sign.text, aggregate.function) in (("<", "min"), (">", "max")):
        raise NoSenseError  # nothing is below the least, so some limit is meant
    overall = FieldTest(left, sign.text, Selection(entity_of(aggregate), (aggregate,)))
    return replace((field or sign).as_test([overall], sign, output), role_word="overall")


@COMPARISONS.on("comparison output")
def _above_its_aggregate(reader: GoalReader, sign: Part, output: Part) -> Part | None:
    return _above_aggregate(reader, None, sign, output)


@COMPARISONS.on("field comparison aggregate")
def _above_average(reader: GoalReader, field: Part | None, sign: Part, word: Part) -> Part | None:
    """Read "whose price is above average"."""
    if word.text != "average" or not (field or sign.dimension):
        return None
    value = (
        reader.quantity(field).expression
        if field
        else reader.pick(sign, defaults.measures(reader, sign))
    )
    average = Aggregate("average", reader.numeric(field or sign, value))
    return _above_aggregate(
        reader, None, sign.merged(field or sign), replace(word, expressions=(average,))
    )


@COMPARISONS.on("comparison aggregate")
def _older_than_average(reader: GoalReader, sign: Part, word: Part) -> Part | None:
    return _above_average(reader, None, sign, word)


@COMPARISONS.on("field comparison field")
def _two_fields(reader: GoalReader, one: Part, sign: Part, other: Part) -> Part | None:
    if one.is_asked or sign.dimension:
        return None
    left, right = (reader.quantity(part, is_number).expression for part in (one, other))
    if left == right:
        raise NoSenseError
    head = next((mention.entity for mention in reader.mentions), None)
    many = [head and reader.has_many(head, entity_of(side)) for side in (left, right)]
    if any(many) and not all(many):  # salaries may exceed their department's budget together
        reader.pick(one, [Option(None, "in any one record, and not in all", 0, "guess")])
    return one.as_test([FieldTest(left, sign.text, right)], sign, other)


@COMPARISONS.on("comparison field")
def _beyond_its_limit(reader: GoalReader, sign: Part, limit: Part) -> Part | None:
    """In "below the reorder level", which of the record's numbers is below it is a guess."""
    if sign.dimension or sign.text == "=" or not _LIMITS.intersection(reader.roots(limit)):
        return None
    right = reader.quantity(limit, is_number).expression
    assert isinstance(right, Attribute)
    numbers = filter(is_number, reader.schema.plain_attributes(right.entity))
    options = [
        Option(number, label_of(number), 0, "guess")
        for number in numbers
        if number != right and unit_of(number.name) == unit_of(right.name)
    ]
    held = [option for option in options if has_word(option.value.name, _STOCK)]
    if len(held) == 1 and has_word(right.name, ["reorder"]):
        options = [replace(held[0], doubt="")]
    test = FieldTest(reader.pick(sign, options), sign.text, right)
    return sign.as_test([test], limit)


@COMPARISONS.on("restock")
def _to_restock(reader: GoalReader, word: Part) -> Part | None:
    """Read "need reordering" as a stock that has reached its record's reorder level."""
    every = (a for name in reader.schema.sets for a in reader.schema.plain_attributes(name))
    numbers = reader.numbers() or [*filter(is_number, every)]  # "what needs reordering"
    levels = [each for each in numbers if has_word(each.name, ["reorder", "min", "minimum"])]
    levels = [each for each in levels if not has_word(each.name, [root("quantity")])] or levels
    held = [each for each in numbers if has_word(each.name, _STOCK) and each not in levels]
    if len(levels) != 1 or len(held) != 1:
        return None
    ways = [
        Option(FieldTest(held[0], sign, levels[0]), f"{words} {label_of(levels[0])}", cost)
        for sign, words, cost in (("<=", "at or below", 0), ("<", "below", 0.1))
    ]
    return word.as_test([reader.pick(word, ways)])


@COMPARISONS.on("bound test")
def _long_overdue(reader: GoalReader, bound: Part, test: Part) -> Part | None:
    """In "more than 30 days overdue", the bound moves the day that the test looks back from."""
    past = [each for each in test.tests if isinstance(each, FieldTest) and each.right == PAST]
    if bound.unit not in CALENDAR_UNITS or len(past) != 1 or ">" not in bound.text:
        return None
    assert isinstance(past[0].left, Attribute)
    others = [each for each in test.tests if each is not past[0]]
    return bound.as_test([*others, *aged(reader, bound, past[0].left)], test)


@COMPARISONS.on("test bound")
def _overdue_by(reader: GoalReader, test: Part, bound: Part) -> Part | None:
    return _long_overdue(reader, bound, test) if bound.after("by", "for") else None


@COMPARISONS.on("output bound")
def _threshold(reader: GoalReader, output: Part, bound: Part) -> Part | None:
    """Read "whose total amount is over 100"."""
    if output.is_asked or len(output.expressions) != 1 or bound.dimension:
        return None
    tests = _compared(reader, bound, output.expressions[0]) + output.tests
    return output.merged(bound, kind="threshold", tests=tests)


@COMPARISONS.on("bound output")
def _bound_then_total(reader: GoalReader, bound: Part, output: Part) -> Part | None:
    """Read "with over 100 in total sales"."""
    return _threshold(reader, output, bound) if output.gap in ((), ("in",)) else None


@NUMBERS.on("ordinal field")
def _nth(reader: GoalReader, ordinal: Part, field: Part) -> Part | None:
    """Read "the 3rd floor". In "the 3rd price" it would be a place in an order."""
    counters = reader.fitting(
        field, lambda found: getattr(found.expression, "kind", "") == "integer"
    )
    counters = [o for o in counters if not adds_up(o.value.expression) and not unit_of(o.label)]
    if not (field.is_adjacent and counters):
        return None
    test = FieldTest(reader.pick(field, counters).expression, "=", int(ordinal.numbers[0]))
    return field.as_test([test], ordinal)


@NUMBERS.on("unknown field")
def _free_of_charge(reader: GoalReader, word: Part, field: Part) -> Part | None:
    """Read "free delivery" as a `delivery_fee` of nothing."""
    fees = [o for o in reader.placed(field, field.options) if has_word(o.label, MONEY)]
    if reader.said(word) != ["free"] or not (field.is_adjacent and fees):
        return None
    return field.as_test([FieldTest(reader.pick(field, fees).expression, "=", 0)], word)


@NUMBERS.on("number field")
def _so_many_stars(reader: GoalReader, number: Part, field: Part) -> list[Part] | None:
    """In "5 star ratings", both words name one field, and the plural stands for its records."""
    first, *rest = reader.said(field)
    if not (first == "star" and rest and field.is_adjacent) or number.unit:
        return None
    rating = reader.quantity(field).expression
    noun = replace(field, kind="entity", entity=entity_of(rating), options=(), is_plural=True)
    reader.mentions.append(noun)
    return [number.as_test(_compared(reader, number, rating)), replace(noun, is_asked=True)]


@NUMBERS.on("number field entity")
def _number_as_adjective(
    reader: GoalReader, number: Part, field: Part, noun: Part
) -> list[Part] | None:
    """Read "5 star reviews"."""
    if field.is_plural or field.is_verb or field.gap or noun.gap or not noun.is_plural:
        return None
    if number.unit or not all(is_number(option.value.expression) for option in field.options):
        return None
    # "The top 5 salary employees" has a limit, and no salary of 5.
    if any(cue.after == number.span.first for cue in reader.goal.cues if cue.kind != "aggregate"):
        return None
    test = field.as_test(_compared(reader, number, reader.quantity(field).expression), number)
    return [replace(test, is_asked=number.is_asked, near=noun.entity), noun]


@COMPARISONS.on("entity bound|number")
def _how_often(reader: GoalReader, noun: Part, bound: Part) -> list[Part] | None:
    """Read "who booked more than twice". After "who stayed", the children meant are a guess."""
    if bound.unit != TIMES or not noun.entity:
        return None
    count, is_event = Aggregate("count"), noun.is_verb or (bound.is_adjacent and not noun.is_asked)
    held = noun.entity if is_event else reader.pick(bound, children_of(reader, noun.entity, bound))
    tests = _compared(reader, replace(bound, unit=""), count)
    often = replace(bound, kind="threshold", entity=held, expressions=(count,), tests=tests)
    return [often.merged(noun, is_asked=False)] if is_event else [noun, often]


@COMPARISONS.on("entity bound")
def _billed_so_much(reader: GoalReader, verb: Part, bound: Part) -> Part | None:
    """In "clients billed more than 100k", the bound is on all of a client's bills."""
    is_paid = verb.entity and is_verb_form(reader.said(verb)[-1]) and bound.is_adjacent
    if not (verb.entity and is_paid) or UNITS.get(bound.unit, ("money",))[0] != "money":
        return None
    if bound.unit == TIMES or bound.dimension or not (sums := reader.sums_of(verb.entity)):
        return None
    total = reader.pick(verb, sums)
    tests = _compared(reader, bound, total)
    return verb.merged(bound, kind="threshold", expressions=(total,), tests=tests, is_asked=False)


@COMPARISONS.on("test bound|number")
def _passed_so_often(reader: GoalReader, test: Part, bound: Part) -> list[Part] | None:
    """Read "who cancelled more than twice" as a count of the records that pass."""
    head, held = reader.mentions[0].entity if reader.mentions else None, entity_of(test.tests)
    if bound.unit != TIMES or not head or not reader.has_many(head, held):
        return None
    count = Aggregate("count")
    tests = _compared(reader, replace(bound, unit=""), count)
    return [test, replace(bound, kind="threshold", entity=held, expressions=(count,), tests=tests)]


@COMPARISONS.on("split entity test than test")
def _more_then_than_then(
    reader: GoalReader, word: Part, noun: Part, one: Part, than: Part, other: Part
) -> Part | None:
    """Read "with fewer orders in 2026 than in 2025"."""
    if {*parts_of(one.tests, Attribute)} != {*parts_of(other.tests, Attribute)}:
        return None
    counts = [Aggregate("count", where=each.tests) for each in (one, other)]
    more, fewer = counts if word.text == ">" else counts[::-1]
    made = {"expressions": (more,), "tests": (FieldTest(more, ">", fewer),), "is_asked": False}
    return noun.merged(word, other, kind="threshold", **made)


@COMPARISONS.on("bound|number field")
def _bound_then_field(reader: GoalReader, bound: Part, field: Part) -> Part | None:
    """Read "more than 4 cylinders" and "3 years old"."""
    if (
        field.gap not in ((), ("in",), ("of",))
        or field.is_verb
        or (bound.kind == "number" and bound.is_asked)
    ):
        return None
    return _bound_of_field(reader, field.merged(bound, is_asked=False), replace(bound, gap=()))


@COMPARISONS.on("field bound|number")
def _bound_of_field(reader: GoalReader, field: Part, bound: Part) -> Part | None:
    """Read "whose age is over 40" and "who spent more than 45 dollars"."""
    is_other_phrase = field.is_asked and bool(
        bound.dimension or (bound.kind == "number" and bound.gap)
    )
    if is_other_phrase or bound.after(*_STARTS_ANOTHER_PHRASE):
        return None
    quantity = reader.quantity(field)
    value = quantity.expression
    if _is_a_year(bound) and bound.is_adjacent and adds_up(value) and not is_time(value):
        return None  # "revenue 2026"
    if isinstance(value, Attribute) and is_time(value) and (bound.unit or not is_year(value)):
        if bound.unit in CALENDAR_UNITS:
            return field.as_test(aged(reader, bound, value), bound)
        if bound.kind != "number" or bound.numbers[0] not in _YEARS:
            raise NoSenseError
        return field.as_test(during(reader, bound, value, bound.text), bound)
    if bound.kind == "bound" and bound.text != "=":
        value = reader.numeric(field, value)
    elif isinstance(value, Attribute) and value.kind not in ("integer", "number", "string"):
        raise NoSenseError
    elif isinstance(value, Attribute) and not reader.may_be_number(value):
        raise NoSenseError  # no status is 2040
    if _is_of_their_total(reader, field, value, quantity.is_total):
        total = Aggregate("sum", value)
        tests = _compared(reader, bound, total) + quantity.where
        return field.merged(
            bound, kind="threshold", expressions=(total,), tests=tests, entity=entity_of(value)
        )
    return field.as_test([*quantity.where, *_compared(reader, bound, value)], bound)


def _is_of_their_total(reader: GoalReader, field: Part, value: Expression, is_total: bool) -> bool:
    """Tell "customers with sales over 500" from "customers with an invoice over 500"."""
    entity = entity_of(value)
    if field.role_word == "owed" and reader.mentions[0].entity != entity:
        return True  # whoever owes 400 "in overdue invoices" does so on all of them
    # "Litres of fuel" names no one purchase.
    named = (m for m in reader.mentions if m.span < field.span or m.gap != ("of",))
    nouns = [
        m.entity
        for m in named
        if m.entity and (m.kind == "entity" or (m.span < field.span and not is_total))
    ]
    if entity in nouns or not nouns or not reader.has_many(nouns[0], entity):
        return is_total and bool(nouns) and entity not in nouns
    options = [Option(True, "in all"), Option(False, "in any one record", 0.1)]
    return is_total or ((adds_up(value) or field.is_plural) and reader.pick(field, options))


@COMPARISONS.on("bound|number distinct entity")
def _count_of_different(reader: GoalReader, bound: Part, word: Part, noun: Part) -> Part | None:
    return _count_threshold(reader, bound, replace(noun.merged(word), role_word="distinct"))


@COMPARISONS.on("bound|number entity")
def _count_threshold(reader: GoalReader, bound: Part, noun: Part) -> Part | None:
    """Read "with more than 3 orders"."""
    if bound.unit or bound.dimension or not noun.is_adjacent or bound.is_asked:
        return None
    if _is_a_year(bound):  # "on 2026 events"
        return None
    count = Aggregate("count")
    tests = _compared(reader, bound, count)
    return noun.merged(bound, kind="threshold", expressions=(count,), tests=tests, is_asked=False)


@COMPARISONS.on("entity number")
def _numbered_record(reader: GoalReader, noun: Part, number: Part) -> list[Part] | None:
    """Read "order 1042"."""
    assert noun.entity
    key = reader.schema.sets[noun.entity].key
    if noun.is_plural or len(key) != 1 or number.gap or number.unit or number.text in NUMBER_WORDS:
        return None
    leads = (cue.kind for cue in reader.goal.cues if cue.after == noun.span.first)
    id_ = reader.schema.attribute(noun.entity, key[0])
    tests = _compared(reader, number, id_)
    if _is_a_year(number):  # "visits per vet 2026", "hours booked 2025"
        is_other = is_verb_form(reader.said(noun)[-1]) or not {"each", "by"}.isdisjoint(leads)
        if is_other or reader.probe.rows(Selection(noun.entity, (id_,), tests, limit=1)) == []:
            return None
    return [noun, number.as_test(tests)]


@COMPARISONS.on("test or|and number|bound")
def _second_number(reader: GoalReader, test: Part, joint: Part, number: Part) -> list[Part] | None:
    """In "with 4 or 6 cylinders" and "in 2014 or 2015", the second is of the first one's field."""
    first = test.tests[0]
    if not isinstance(first, FieldTest) or not isinstance(first.left, Attribute):
        return None
    if number.is_asked or number.dimension or (number.unit and not test.numbers):
        return None
    if first.operator == "during" and number.kind == "number":
        return [test, joint, number.as_test(during(reader, number, first.left, number.text))]
    is_numeric = first.left.kind in ("integer", "number") or is_year(first.left)
    return (
        [test, joint, number.as_test(_compared(reader, number, first.left))] if is_numeric else None
    )


@COMPARISONS.on("bound")
def _bare_bound(reader: GoalReader, bound: Part) -> Part | None:
    """Read a bound whose field is only implied: "longer than 10 minutes", "over 100k"."""
    if bound.unit == TIMES:
        return None
    if bound.dimension == "time" and not bound.unit and bound.numbers[0] in _YEARS:
        side = "after" if bound.text == ">" else "before"
        return bare_period(reader, replace(bound, text=f"{side} {bound.numbers[0]:g}"))
    is_money = not bound.dimension and UNITS.get(bound.unit, ("money",))[0] == "money"
    if is_money and bound.near and (lines := total_of_lines(reader, bound.near)):
        return _as_threshold(reader, bound, lines[1])
    options = defaults.measures(reader, bound)
    match [word.plain for word in reader.goal.words[bound.span.after :][:2]]:
        case ["a" | "an" | "per", unit] if is_money and unit in ("hour", "night", *CALENDAR_UNITS):
            rates = (each for each in reader.numbers() if _is_rate_per(each, unit))
            options = reader.placed(bound, (Option(each, label_of(each)) for each in rates))
    if bound.dimension == "age" and bound.unit in ("", "year"):
        options += defaults.births(reader, bound)
    elif not (bound.dimension or bound.unit) and bound.near in reader.schema.names.people:
        options += [replace(option, doubt="guess") for option in defaults.births(reader, bound)]
    if bound.dimension in ("age", "time") and bound.unit in CALENDAR_UNITS:
        days = defaults.dates(reader, bound, lambda attribute: not is_year(attribute))
        options += [replace(option, cost=option.cost + 0.7) for option in days]
    elif bound.unit in CALENDAR_UNITS and (
        bound.after("for") or bound.is_adjacent
    ):  # "open for 9 days"
        days = defaults.dates(reader, bound, lambda attribute: not is_year(attribute))
        if all(option.value.entity != bound.near for option in options):
            options = [replace(option, doubt="guess") for option in days] or options
    if not options:
        return None
    value = reader.pick(bound, options)
    if not is_time(value):
        number = reader.numeric(bound, value)
        if bound.unit and _is_of_their_total(reader, bound, number, is_total=False):
            return _as_threshold(reader, bound, Aggregate("sum", number))
        return bound.as_test(_compared(reader, bound, number))
    if bound.unit:
        return bound.as_test(aged(reader, bound, value))
    # Someone is "older than 60" from the day after that birthday, or else from the next one.
    exact, whole = (
        replace(bound, unit="year"),
        replace(bound, unit="year", text=">=", numbers=(bound.numbers[0] + 1,)),
    )
    ages = [Option(whole, "in completed years"), Option(exact, "to the day", 0.1)]
    return bound.as_test(
        aged(reader, reader.pick(bound, ages) if bound.text == ">" else exact, value)
    )


def _as_threshold(reader: GoalReader, bound: Part, total: Expression) -> Part:
    tests, entity = _compared(reader, bound, total), entity_of(total)
    made = {"expressions": (total,), "tests": tests, "entity": entity, "is_asked": False}
    return bound.merged(kind="threshold", **made)


@COMPARISONS.on("threshold verb")
def _so_much_done(reader: GoalReader, threshold: Part, verb: Part) -> Part | None:
    """In "over 150 hours logged", the verb only says that the records exist."""
    return threshold.merged(verb) if verb.is_adjacent and root(verb.text) in _MAKING else None


@COMPARISONS.on("test unit")
def _so_much_a_month(reader: GoalReader, test: Part, unit: Part) -> Part | None:
    """Read "under 50 a month", where the field's name says that it is monthly."""
    is_its_own = all(_is_rate_per(field, unit.text) for field in parts_of(test.tests, Attribute))
    return test.merged(unit) if unit.gap in (("a",), ("an",)) and is_its_own else None


def _is_rate_per(field: Attribute, unit: str) -> bool:
    name, adverb = name_words(field.name), "daily" if unit == "day" else f"{unit}ly"
    return adverb in name or name[-2:] in (("per", unit), (unit, "rate"))


@COMPARISONS.on("test aggregate")
def _in_total(reader: GoalReader, test: Part, word: Part) -> Part | None:
    """Read "with fines over 50 in total"."""
    first = test.tests[0]
    if word.text != "sum" or not word.after("in") or not isinstance(first, FieldTest):
        return None
    if first.operator not in ("<", "<=", ">", ">=") or len(test.tests) > 1:
        return None
    total = Aggregate("sum", first.left)
    tests = (FieldTest(total, first.operator, first.right),)
    return test.merged(
        word, kind="threshold", expressions=(total,), tests=tests, entity=entity_of(total)
    )


@COMPARISONS.on("threshold aggregate")
def _total_in_total(reader: GoalReader, threshold: Part, word: Part) -> Part | None:
    return threshold.merged(word) if word.text == "sum" and word.after("in") else None


@COMPARISONS.on("number")
def _bare_year(reader: GoalReader, number: Part) -> Part | None:
    return bare_period(reader, number) if _is_a_year(number) else None


def _is_a_year(number: Part) -> bool:
    is_bare = number.kind == "number" and not number.unit and number.text.isdigit()
    return is_bare and number.numbers[0] in _YEARS
