"""The rules for words that say where a record stands in its life: upcoming, open, late, former.

They apply only where the schema and the data do not have the word. Which field tells is then a
guess from its name, and is put to the navigator.
"""

from collections.abc import Sequence
from dataclasses import replace

from guidenav.dialects.selection import (
    Attribute,
    Derived,
    Expression,
    FieldTest,
    Not,
    Selection,
    SetName,
    Test,
    parts_of,
)
from guidenav.language.lexicon import SECTIONS, root
from guidenav.language.words import name_words
from guidenav.planning.drafting.choices import Doubt, Option
from guidenav.planning.drafting.grammar.rules import Rules
from guidenav.planning.drafting.grammar.spans import in_force, span_of
from guidenav.planning.drafting.grammar.times import PAST, during
from guidenav.planning.drafting.names import has_word, label_of, spoken_words, word_class
from guidenav.planning.drafting.parts import Part
from guidenav.planning.drafting.reader import GoalReader, entity_of, is_time, is_year
from guidenav.planning.drafting.wording import describe_tests

STATES = Rules()
_EXPIRING = word_class("expiring")
_BEGINNING, _ENDING, _BOOKKEEPING = map(word_class, ("beginning", "ending", "bookkeeping"))
_PLANNED, _STATUS = word_class("planned"), word_class("statuses")
_OVER, _VOID, _PAID, _UNSETTLED = map(word_class, ("over", "void", "settling", "unsettled"))
_UNDONE = ("outstanding", "unfinished", "unresolved")
_MOST_STATUSES = 12
"""A field with more values than this is free text, and no status."""


def dates_of(reader: GoalReader, entity: SetName | None) -> list[Attribute]:
    fields = reader.schema.plain_attributes(entity) if entity else []
    return [field for field in fields if is_time(field) and not is_year(field)]


def ends_of(reader: GoalReader, entity: SetName | None) -> list[Attribute]:
    """Give the dates that are filled in when a record ends, which a date due is not."""
    endings = (day for day in dates_of(reader, entity) if has_word(day.name, _ENDING))
    optional = (d for d in endings if not reader.schema.sets[d.entity].field(d.name).required)
    return [day for day in optional if not has_word(day.name, _PLANNED)]


def has_clock(reader: GoalReader, day: Attribute) -> bool:
    return day.kind == "datetime" or any(len(t) > len("2000-01-01") for t in reader.sample(day))


def compared_dates(
    reader: GoalReader, one: Part, other: Part
) -> tuple[Attribute, Attribute] | None:
    """Settle two fields as different dates, if both can be."""
    if not all(any(is_time(o.value.expression) for o in part.options) for part in (one, other)):
        return None
    first, second = (reader.quantity(part, is_time).expression for part in (one, other))
    assert isinstance(first, Attribute) and isinstance(second, Attribute)
    return None if first == second or is_year(first) or is_year(second) else (first, second)


def _guessed(
    reader: GoalReader, word: Part, guesses: Sequence[Sequence[Test]], doubt: Doubt = "guess"
) -> Part | None:
    options = [
        Option(tests, describe_tests(tests, reader.today), 0.01 * place, doubt)
        for place, tests in enumerate(guesses)
    ]
    return (
        word.as_test(reader.pick(word, options)).merged(is_asked=word.is_asked) if options else None
    )


@STATES.on("unknown test test test")
def _yes_or_no_by_full_name(
    reader: GoalReader, opener: Part, first: Part, last: Part, state: Part
) -> list[Part] | None:
    name = first.merged(last, tests=first.tests + last.tests)
    return _yes_or_no(reader, opener, name, state) if last.is_adjacent else None


@STATES.on("unknown test test")
def _yes_or_no(reader: GoalReader, opener: Part, record: Part, state: Part) -> list[Part] | None:
    """Answer "has INV-7 been paid" with that record's state, since no rows are no plain "no"."""
    field = next(parts_of(state.tests, Attribute))
    is_asked = not opener.span.first and opener.text in ("is", "has", "was")
    is_its_own = {a.entity for a in parts_of(record.tests + state.tests, Attribute)} == {
        field.entity
    }
    if not (is_asked and is_its_own) or state.tests[1:]:
        return None
    if len(reader.probe.rows(Selection(field.entity, (field,), record.tests, limit=2)) or ()) != 1:
        return None
    shown = replace(state, kind="output", expressions=(field,), tests=(), is_asked=True, text="")
    return [record.merged(opener, is_asked=False), shown]


@STATES.on("ongoing field")
def _past_its_date(reader: GoalReader, word: Part, field: Part) -> Part | None:
    """Read "past their promised date"."""
    days = reader.fitting(field, lambda found: is_time(found.expression))
    if reader.said(word) != ["past"] or not days:
        return None
    return word.as_test(during(reader, word, reader.pick(field, days).expression, PAST), field)


@STATES.on("overdue field")
def _overdue_for(reader: GoalReader, word: Part, field: Part) -> Part | None:
    """In "overdue for inspection", the last word says which day has passed."""
    days = reader.fitting(field, lambda found: is_time(found.expression))
    days = [replace(day, doubt="") for day in days if has_word(day.label, _PLANNED)]
    if not (field.gap[:1] == ("for",) and days):
        return None
    return word.as_test(during(reader, word, reader.pick(field, days).expression, PAST), field)


_PROMISED = frozenset(map(root, ("promised", "required", "expected")))
"""A record with such a date is overdue by that, and not by the date due of its bill."""


@STATES.on("overdue")
def _overdue(reader: GoalReader, word: Part) -> Part | None:
    """Read "overdue" where no term defines it, as past its date and maybe also unfinished."""
    planned = [a for a in reader.attributes() if is_time(a) and has_word(a.name, _PLANNED)]
    dates = [day for day in planned if has_word(day.name, ["due", "deadlin"])] or planned
    own = (day for day in planned if has_word(day.name, _PROMISED) and day.entity == word.near)
    dates = [day for day in dates if day.entity == word.near] or [*own] or dates
    if not (due := reader.placed(word, (Option(day, label_of(day)) for day in dates))):
        return None
    day = reader.pick(word, due)
    past = FieldTest(day, "during", PAST)
    ways: list[Option[list[Test]]] = [
        Option([past, test], describe_tests([test], reader.today))
        for test in unsettled(reader, day.entity)
    ]
    if not ways:
        ways.append(Option([past], label_of(day), 0, "guess"))
    tests = reader.pick(word, ways)
    return word.as_test(tests).merged(is_asked=word.is_asked)


def unsettled(reader: GoalReader, entity: SetName) -> list[Test]:
    """List the tests that may tell a record which is still to be paid or done.

    A status that knows of void records is the only one, as those have no day of payment either.
    """
    match tests := _not_ended(reader, entity):
        case [Not([FieldTest(left=Attribute() as status, operator="in", right=ends)]), *_]:
            said = {word for end in ends for word in spoken_words(end)}
            said |= set(map(_joined, ends))
            # A bill that is `disputed` may or may not be owed, nor a `received` order be due.
            is_unsure = said & _PAID or not said & _OVER
            others = (v for v in _statuses(reader, status) if v not in ends and is_unsure)
            odd = tuple(value for value in others if not has_word(value, _UNSETTLED))
            tests = tests[:1] if said & _OVER and said & _VOID else tests
            return [*tests, *[Not((FieldTest(status, "in", ends + odd),))] * bool(odd)]
    return tests


def _statuses(reader: GoalReader, field: Attribute) -> list[str]:
    every = Selection(field.entity, (field,), distinct=True, limit=_MOST_STATUSES + 1)
    declared = reader.schema.sets[field.entity].field(field.name).choices
    known = declared or [row[0] for row in reader.probe.rows(every) or ()]
    return [value for value in known if isinstance(value, str)]


def days_ahead(reader: GoalReader, word: Part) -> list[Attribute]:
    """Give the dates that may lie in the future, of the set that the word stands by."""
    # In "customers with a wedding coming up", that is the wedding's.
    beside = (value.entity for value in reader.values if value.span.after == word.span.first)
    days = dates_of(reader, next(beside, None)) or dates_of(reader, word.near)
    days = [d for d in days if not has_word(d.name, _BOOKKEEPING | _BEGINNING - {"start"})]
    return [day for day in days if reader.lies_ahead(day)] or days


def _is_due(days: Sequence[Attribute]) -> bool:
    """A loan that is still to be given back is not, for that, still to come."""
    return any(has_word(day.name, _ENDING) for day in days)


@STATES.on("vacant")
def _vacant(reader: GoalReader, word: Part) -> Part | None:
    """Read "empty berths" as those that refer to no boat."""
    references = reader.schema.sets[word.near].references if word.near else ()
    links = (reader.schema.attribute(each.child, each.columns[0]) for each in references)
    lacks = [FieldTest(link, "empty") for link in links if reader.is_ever_empty(link)]
    return _guessed(reader, word, [[t if word.text == "yes" else Not((t,))] for t in lacks])


@STATES.on("upcoming")
def _upcoming(reader: GoalReader, word: Part) -> Part | None:
    days = days_ahead(reader, word)
    periods = ("after yesterday", "after today")
    ways = [during(reader, word, day, period) for period in periods for day in days]
    return _guessed(reader, word, ways, doubt="guess" if days[1:] or _is_due(days) else "")


@STATES.on("ongoing")
def _ongoing(reader: GoalReader, word: Part) -> Part | None:
    """Read "current staff" and "open jobs", and with the cue's other value "former staff"."""
    left = unsettled(reader, word.near) if word.near and reader.said(word)[0] in _UNDONE else []
    if len(left) == 1:  # these words deny an ending, and say nothing more
        return word.as_test(left).merged(is_asked=word.is_asked)
    tests = (tests_of_ending if word.text == "no" else _not_ended)(reader, word.near)
    match reader.said(word), tests:
        case ["open"], [Not([FieldTest(operator="in", right=ends)]), *_]:
            if all(spoken_words(end)[0] == "close" for end in ends):  # the data's own opposite
                return word.as_test(tests[:1]).merged(is_asked=word.is_asked)
    span = span_of(reader, word.near) if word.text == "yes" else None
    is_planned = span and reader.lies_ahead(span[1])  # its end is written down before it comes
    ways = [in_force(span, "today")] if span and is_planned else []
    return _guessed(reader, word, [*ways, *([test] for test in tests)])


def tests_of_ending(reader: GoalReader, entity: SetName | None) -> list[Test]:
    """List the tests that may tell a finished record: a status, a flag or the date of its end."""
    return tests_of_state(reader, entity, _ENDING - _PLANNED | _OVER) if entity else []


def tests_of_state(reader: GoalReader, entity: SetName, words: frozenset[str]) -> list[Test]:
    """List the tests by which a status, a flag or a date says one of these words of a record."""
    tests: list[Test] = []
    fields, records = reader.schema.plain_attributes(entity), reader.schema.sets[entity]
    for field in (field for field in fields if has_word(field.name, _STATUS)):
        values = _statuses(reader, field)
        # The first words decide, as a `part_paid` invoice is not finished.
        said = tuple(v for v in values if words.intersection([*spoken_words(v)[:1], _joined(v)]))
        said = tuple(v for v in said if not v.lower().endswith("ing"))  # nor is a `finishing` job
        if 0 < len(said) < len(values) <= _MOST_STATUSES:
            tests.append(FieldTest(field, "in", said))
    for field in (field for field in fields if has_word(field.name, words)):
        if is_time(field):
            is_filled_in = not (
                records.field(field.name).required or has_word(field.name, _PLANNED | _EXPIRING)
            )
            tests += [Not((FieldTest(field, "empty"),))] * (is_filled_in and not is_year(field))
        elif field.kind == "boolean":
            tests.append(FieldTest(field, "=", True))
        elif field.kind == "integer" and set(spoken_words(field.name)) - words <= {"is", "flag"}:
            tests.append(FieldTest(field, "=", 1))
    return tests


def _joined(value: str) -> str:
    return root("".join(name_words(value)))


def _not_ended(reader: GoalReader, entity: SetName | None) -> list[Test]:
    return [
        t.tests[0] if isinstance(t, Not) else Not((t,)) for t in tests_of_ending(reader, entity)
    ]


def _compared(reader: GoalReader, word: Part, one: Attribute, sign: str, other: Attribute) -> Test:
    """A moment on the day due is not after that day, so beside a date only its day counts."""
    for day in one, other:
        reader.require_dates(word, day)
    are_alike = has_clock(reader, one) == has_clock(reader, other)
    sides: list[Expression] = [d if are_alike else Derived("day", d) for d in (one, other)]
    return FieldTest(sides[0], sign, sides[1])


@STATES.on("comparison|out_of field")
def _until_its_end(reader: GoalReader, word: Part, field: Part) -> Part | None:
    """Read "under warranty" and "out of warranty", where the field is the day that it ends."""
    ends = reader.fitting(field, lambda found: is_time(found.expression))
    ends = [option for option in ends if has_word(option.label, _ENDING)]
    if not ends or reader.said(word)[0] not in ("under", "out"):
        return None
    period = PAST if word.kind == "out_of" else "after yesterday"
    tests = [during(reader, word, option.value.expression, period) for option in ends]
    return _guessed(reader, word.merged(field), tests)


@STATES.on("field sequence field")
def _one_date_after_another(reader: GoalReader, one: Part, word: Part, other: Part) -> Part | None:
    """Read "shipped after the due date"."""
    pair = compared_dates(reader, one, other)
    if pair is None:
        return None
    return one.as_test([_compared(reader, word, pair[0], word.text, pair[1])], word, other)


@STATES.on("field late")
def _ended_late(reader: GoalReader, verb: Part | None, word: Part) -> Part | None:
    """Read "returned late", and "on time" and "early" with the cue's other values."""
    ends = ends_of(reader, word.near)
    if verb:
        named = (option.value.expression for option in reader.placed(verb, verb.options))
        ends = [day for day in named if day in ends_of(reader, entity_of(day))]
    sign = {"yes": ">", "no": "<=", "early": "<"}[word.text]
    pairs = [
        (e, due) for e in ends for due in dates_of(reader, e.entity) if has_word(due.name, _PLANNED)
    ]
    if not pairs:
        return None
    doubt: Doubt = "" if verb and len(pairs) == 1 else "guess"
    options = [Option(p, f"{label_of(p[0])} {sign} {label_of(p[1])}", 0, doubt) for p in pairs]
    end, due = reader.pick(word, options)
    test = word.as_test([_compared(reader, word, end, sign, due)], verb or word)
    return test.merged(is_asked=word.is_asked and not verb)


@STATES.on("test late")
def _settled_late(reader: GoalReader, state: Part, word: Part) -> list[Part] | None:
    """Read "paid late", where the day of paying is in the invoice's payments."""
    entity, deed = entity_of(state.tests), root(reader.said(state)[-1])
    children = (join.end for join in reader.schema.joins[entity] if join.fans_out)
    ends = [day for c in children for day in dates_of(reader, c) if has_word(day.name, [deed])]
    dues = [day for day in dates_of(reader, entity) if has_word(day.name, _PLANNED)]
    if len(ends) != 1 or len(dues) != 1 or word.text != "yes" or not word.is_adjacent:
        return None
    label = f"{label_of(ends[0])} > {label_of(dues[0])}"
    end = reader.pick(word, [Option(ends[0], label, 0, "guess")])
    return [state, word.as_test([_compared(reader, word, end, ">", dues[0])])]


@STATES.on("late")
def _late(reader: GoalReader, word: Part) -> Part | None:
    """What has no date of its end is late while it is overdue. What was "paid late" is not."""
    before = reader.goal.words[word.span.first - 1].plain if word.span.first else ""
    follows_verb = before.endswith("ed") or before in SECTIONS["irregular"]
    is_now = word.text == "yes" and not follows_verb and not word.after("was", "were")
    return _ended_late(reader, None, word) or (_overdue(reader, word) if is_now else None)
