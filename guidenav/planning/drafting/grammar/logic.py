"""The rules for "not", "and" and "or", and for whether a record has something at all."""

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
from guidenav.language.lexicon import root
from guidenav.language.periods import parse_period
from guidenav.language.words import name_words
from guidenav.planning.drafting.choices import NoSenseError, Option
from guidenav.planning.drafting.grammar.defaults import is_sale
from guidenav.planning.drafting.grammar.popularity import sets_below
from guidenav.planning.drafting.grammar.rules import Rules
from guidenav.planning.drafting.grammar.spans import span_of
from guidenav.planning.drafting.grammar.states import unsettled
from guidenav.planning.drafting.grammar.times import PAST, during
from guidenav.planning.drafting.meanings.guesses import is_named_after
from guidenav.planning.drafting.names import TRADING, has_word, label_of, word_class
from guidenav.planning.drafting.parts import HAVING, Part
from guidenav.planning.drafting.reader import GoalReader, entity_of, is_number, is_time
from guidenav.planning.drafting.terms import Quantity

LOGIC = Rules()
_EXPIRING, _STATUS = word_class("expiring"), word_class("statuses")
_MAKING = word_class("making") | {root("provide")}
_DAYS_IN = {"month": {28, 29, 30, 31}, "quarter": {90, 91, 92}, "year": {365, 366}}
_REMOTE = 2.5
"""A set that lies further than this is more than two joins away."""
_OPEN_ENDS = ("after", "since", "before", "prior to", "until")


@LOGIC.on("test|entity left_out")
def _left_out(reader: GoalReader, part: Part, word: Part) -> Part:
    """Read "renewals excluded"."""
    return part.merged(word, is_negated=True, is_asked=False)


@LOGIC.on("negation field or field")
def _neither(
    reader: GoalReader, word: Part, one: Part, joint: Part, other: Part
) -> list[Part] | None:
    """Read "with no phone or email"."""
    second = replace(word, span=joint.span, gap=())
    is_lack = word.text == "not" and reader.said(word)[0] != "missing" and not one.is_verb
    return [word, one, Part("and", joint.span), second, other] if is_lack else None


@LOGIC.on("negation|out_of field")
def _missing(reader: GoalReader, word: Part, field: Part) -> Part | None:
    """Read "without an email". "No stock" may be 0 as well as unknown."""
    if word.text == "except":
        return None
    if any(root(verb.text) not in _MAKING for verb in reader.verbs if verb.text in field.gap):
        return None  # whoever has not used their card still has one
    value = reader.quantity(field).expression
    held = entity_of(value)
    if field.near and held not in reader.mentioned() and reader.has_many(field.near, held):
        return None  # "machines without a fault" have no repair, and not one that names no fault
    if isinstance(value, Attribute) and value.kind == "boolean":
        return word.as_test([Not((FieldTest(value, "=", True),))], field)
    if not is_number(value):
        return word.as_test([FieldTest(value, "empty")], field)
    options: list[Option[Test]] = [Option(Not((FieldTest(value, ">", 0),)), "is 0 or missing")]
    if word.kind == "out_of":  # what is never counted, as a service is, has not run out
        options = [Option(FieldTest(value, "<=", 0), "is 0")]
    elif not isinstance(value, Attribute) or reader.is_ever_empty(value):
        options.append(Option(FieldTest(value, "empty"), "is missing", 0.1))
    return word.as_test([reader.pick(field, options)], field)


@LOGIC.on("negation verb")
def _never(reader: GoalReader, word: Part | None, verb: Part) -> Part | None:
    """Read "that have never been sold": the verb stands for some set of children."""
    children = (
        [join.end for join in reader.schema.joins[verb.near] if join.down] if verb.near else []
    )
    sold = [name for name in children if is_sale(reader, name)]
    if not (children and (near := verb.near)):
        return None
    # "Complained" is about the complaints, however far below they lie.
    kin = (n for n in sets_below(reader, near) if is_named_after(n, verb.text))
    children = [*kin] or children
    has, is_sure = "has no" if word else "has some", root(verb.text) in TRADING and len(sold) == 1
    options = [
        Option(name, f"{has} {name.name}", 0, "" if is_sure else "guess")
        for name in (sold if is_sure else children)
    ]
    noun = verb.merged(
        word or verb, kind="entity", entity=reader.pick(verb, options), is_asked=False
    )
    reader.mentions.append(noun := replace(noun, is_negated=bool(word), is_verb=True))
    return noun


@LOGIC.on("unused entity")
def _unused(reader: GoalReader, word: Part, noun: Part) -> list[Part] | None:
    lack = _never(reader, word, replace(word, near=noun.entity, gap=()))
    return [replace(noun, gap=word.gap), lack] if lack and noun.is_adjacent else None


@LOGIC.on("verb")
def _ever(reader: GoalReader, verb: Part) -> Part | None:
    """Read "that were sold". Of an unknown verb, that would be a guess upon a guess."""
    is_going_on = verb.text.endswith("ing") and span_of(reader, verb.near)  # "are running"
    return None if is_going_on or verb.role_word == "unknown" else _never(reader, None, verb)


@LOGIC.on("field")
def _present(reader: GoalReader, field: Part) -> Part | None:
    """Read "that have an email" and "that were shipped"."""
    is_had = field.after(*HAVING) and field.after("a", "an", "any")
    is_held = field.gap[-1:] == ("in",) and reader.said(field) == ["stock"]
    is_some = field.gap[-1:] in (("had",), ("have",), ("has",)) and field.is_plural
    if (is_held or is_some) and not field.is_asked and reader.fitting(field, _is_a_number):
        return field.as_test([FieldTest(reader.quantity(field, is_number).expression, ">", 0)])
    if reader.said(field)[0] == "expired" and not field.is_asked:  # "with expired insurance"
        field = replace(field, is_verb=True)
    if not (field.is_verb or is_had) or field.after("their", "its") or field.role_word == "owed":
        return None
    value = reader.quantity(
        field, lambda found: is_had or is_time(found) or _is_code(found)
    ).expression
    if (
        field.is_verb
        and field.near
        and reader.schema.distance(field.near, entity_of(value)) > _REMOTE
    ):
        raise NoSenseError  # a vaccination has not expired because a product on its bill has
    if is_number(value):
        return field.as_test(
            [reader.pick(field, [Option(FieldTest(value, ">", 0), "is above 0", 0, "guess")])]
        )
    assert isinstance(value, Attribute)
    if field.is_verb and has_word(value.name, _EXPIRING):  # the day is known before it comes
        return field.as_test(during(reader, field, value, PAST))
    held = value.entity
    # Every prescription has its `prescribed_on`, so the verb only says that there is one.
    is_its_making = is_named_after(value.entity, reader.said(field)[-1])
    is_its_word = name_words(value.name)[:1] == (reader.said(field)[-1],) and held == field.near
    if not (is_had or is_its_making or (is_its_word and not _has_status(reader, held))):
        reader.pick(field, [Option(None, f"{label_of(value)} is filled in", 1, "guess")])
    return field.as_test([Not((FieldTest(value, "empty"),))])


def _is_code(value: Expression) -> bool:
    """Whatever has a `microchip_no` is microchipped."""
    return isinstance(value, Attribute) and name_words(value.name)[-1] in ("no", "number", "code")


def _has_status(reader: GoalReader, entity: SetName) -> bool:
    return any(has_word(field.name, _STATUS) for field in reader.schema.sets[entity].fields)


def _is_a_number(quantity: Quantity) -> bool:
    return is_number(quantity.expression) and not quantity.is_total


@LOGIC.on("negation test test|entity")
def _has_one_that_is_not(
    reader: GoalReader, word: Part, state: Part, noun: Part
) -> list[Part] | None:
    """Whoever "hasn't paid their subscription" may have paid that of another year."""
    field, head = _subject(state), reader.mentions[0].entity if reader.mentions else None
    if not (field and head and has_word(field.name, _STATUS) and noun.gap == ("their",)):
        return None
    if reader.said(word) == ["never"] or not reader.has_many(head, field.entity):
        return None
    ways = [Option(True, "has one that is not", 0, "told"), Option(False, "has none", 0.1, "told")]
    if not reader.pick(state, ways):
        return None
    left = unsettled(reader, field.entity) if reader.said(state) == ["paid"] else []
    return [state.as_test(left[:1] or [Not(state.tests)], word), noun]


@LOGIC.on("negation test")
def _not(reader: GoalReader, word: Part, test: Part) -> Part:
    field = _subject(test)
    is_own_status = field and field.entity == test.near and has_word(field.name, _STATUS)
    if is_own_status and reader.said(word) == ["never"]:  # a status does not tell what once was
        reader.pick(test, [Option(None, "as it stands now", 0, "guess")])
    return test.merged(word, is_negated=not test.is_negated)


@LOGIC.on("negation entity|threshold")
def _without(reader: GoalReader, word: Part, noun: Part) -> Part | None:
    if word.text == "except" and noun.after("the", "their", "its") and not noun.is_plural:
        return None  # "at a club other than the member's own" compares two records
    return noun.merged(word, is_negated=True, is_asked=False)


@LOGIC.on("only entity test")
def _only(reader: GoalReader, word: Part, noun: Part, test: Part) -> list[Part] | None:
    """Read "who only ordered by phone" as having such an order, and none of another kind."""
    head = reader.mentions[0].entity
    is_theirs = head and noun.entity and reader.has_many(head, noun.entity)
    is_last = _is_last(reader, noun.merged(test))
    if not is_theirs or test.is_negated or noun.is_negated or not is_last:
        return None
    some = noun.merged(word, is_asked=False)
    others = replace(some, is_negated=True), replace(test, is_negated=True)
    return [some, test, Part("and", word.span), *others]


@LOGIC.on("entity only test")
def _only_after(reader: GoalReader, noun: Part, word: Part, test: Part) -> list[Part] | None:
    """Read "who ordered only by phone"."""
    return _only(reader, word, noun, test) if noun.is_verb else None


@LOGIC.on("only test")
def _only_such(reader: GoalReader, word: Part, test: Part) -> list[Part] | None:
    """In "who only ever paid by card", the records are those that hold the value."""
    if reader.record_named(test.tests) or test.alternatives:
        return None
    return _only(reader, word, Part("entity", word.span, entity=entity_of(test.tests)), test)


@LOGIC.on("all entity test")
def _every(reader: GoalReader, word: Part, noun: Part, test: Part) -> list[Part] | None:
    """Read "where every deal was lost". But "with all open deals" may ask for each such deal."""
    is_said_of_them = test.span > noun.span and test.after("is", "are", "was", "were", "been")
    return _only(reader, word, noun, test) if is_said_of_them else None


@LOGIC.on("entity all test")
def _all_of_them(reader: GoalReader, noun: Part, word: Part, test: Part) -> list[Part] | None:
    """Read "whose orders have all been delivered"."""
    return _only(reader, word, noun, test) if noun.after("whose", "where") else None


@LOGIC.on("test all entity")
def _did_to_every(reader: GoalReader, test: Part, word: Part, noun: Part) -> list[Part] | None:
    """Read "who have paid every invoice", where each invoice belongs to one of them."""
    head = reader.mentions[0].entity
    is_theirs = any(
        join.fans_out and join.end == noun.entity == entity_of(test.tests)
        for join in (reader.schema.joins[head] if head else ())
    )
    return _only(reader, word, noun, test) if is_theirs and test.after(*HAVING, "who") else None


def _is_last(reader: GoalReader, part: Part) -> bool:
    """Whatever follows "only by phone" may belong within the "only", or outside it."""
    return not any(word.plain[0].isalnum() for word in reader.goal.words[part.span.after :])


@LOGIC.on("both test and test")
def _both(reader: GoalReader, word: Part, one: Part, joint: Part, other: Part) -> list[Part]:
    return [one.merged(word), joint, replace(other, is_apart=_subject(one) == _subject(other))]


@LOGIC.on("both entity")
def _both_nouns(reader: GoalReader, word: Part, noun: Part) -> Part:
    return noun.merged(word)


def _subject(test: Part) -> Attribute | None:
    return None if test.alternatives else next(parts_of(test.tests, Attribute))


def _is_one_value(test: Part) -> bool:
    """A period that is open at one end is no value: "after May and before July" asks for both."""
    return all(
        isinstance(t, FieldTest)
        and t.operator in ("=", "in", "during")
        and not (t.operator == "during" and str(t.right).startswith(_OPEN_ENDS))
        for t in test.tests
    )


@LOGIC.on("test and test")
def _listed(reader: GoalReader, one: Part, joint: Part, other: Part) -> Part | list[Part] | None:
    """Read "from Brazil and Canada" as either, since no record is from both.

    Of a record's children it may mean both, as in "customers who bought rock and jazz".
    """
    subject = _subject(other)
    is_same_field = {_subject(part) for part in one.alternatives or [one]} == {subject}
    if other.is_apart or not (
        subject and is_same_field and _is_one_value(one) and _is_one_value(other)
    ):
        return None
    head = reader.mentions[0].entity if reader.mentions else None
    if head and not (one.is_negated or other.is_negated) and reader.has_many(head, subject.entity):
        options = [
            Option(True, "each of them", 0, "guess"),
            Option(False, "any of them", 0.1, "guess"),
        ]
        if reader.pick(other, options):
            return [one, joint, replace(other, is_apart=True)]
    return _either(reader, one, joint, other)


@LOGIC.on("test versus test")
def _side_by_side(reader: GoalReader, one: Part, word: Part, other: Part) -> list[Part] | None:
    """Read "residential vs commercial" as those two, each in a group of its own."""
    field, tests = _subject(one), (*one.tests, *other.tests)
    if not field or field != _subject(other) or not (_is_one_value(one) and _is_one_value(other)):
        return None
    periods = [t.right for t in tests if isinstance(t, FieldTest) and t.operator == "during"]
    key: Expression = field
    if periods:
        days = [parse_period(period, reader.today) for period in periods]
        lengths = {(each[1] - each[0]).days + 1 for each in days if each}
        unit = next((unit for unit, sizes in _DAYS_IN.items() if lengths <= sizes), None)
        if not unit or any(each and each[0].day != 1 for each in days):
            return None
        key = Derived(unit, field)
    either = _either(reader, one, word, other)
    group = replace(word, kind="group", expressions=(key,), role_word="per")
    return [either, group] if either else None


@LOGIC.on("test or test")
def _either(reader: GoalReader, one: Part, joint: Part, other: Part) -> Part | None:
    """Join alternatives. A "not" before the first covers them all."""
    if other.is_negated:
        return None
    alternatives = (*(one.alternatives or [replace(one, is_negated=False)]), other)
    tests = tuple(test for part in alternatives for test in part.tests)
    equal = [
        t
        for t in tests
        if isinstance(t, FieldTest)
        and t.operator in ("=", "in")
        and not isinstance(t.right, Selection)
    ]
    if len(equal) == len(tests) == len(alternatives) and len({test.left for test in equal}) == 1:
        values = (value for t in equal for value in (t.right if t.operator == "in" else [t.right]))
        return one.merged(other, tests=(FieldTest(equal[0].left, "in", tuple(values)),))
    return one.merged(other, tests=tests, alternatives=alternatives)
