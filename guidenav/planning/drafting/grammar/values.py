"""The rules that turn values and texts into tests."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from guidenav.dialects.selection import (
    Attribute,
    Expression,
    FieldTest,
    Not,
    Selection,
    SetName,
    Test,
)
from guidenav.language.words import QUOTES, is_plural
from guidenav.planning.drafting.choices import AS_FAIR, Option
from guidenav.planning.drafting.grammar.rules import Rules
from guidenav.planning.drafting.grammar.states import tests_of_ending, unsettled
from guidenav.planning.drafting.names import (
    GLUE,
    has_word,
    is_superior,
    label_of,
    spoken_words,
    word_class,
)
from guidenav.planning.drafting.parts import HAVING, Part, is_verb_form
from guidenav.planning.drafting.reader import GoalReader, entity_of
from guidenav.planning.drafting.wording import describe_tests

TEXTS = Rules()
_FROM, _STATUS = word_class("from"), word_class("statuses")
_PROSE = word_class("prose")
_SET = (True, "Y", "T", "yes", "Yes", "true")
"""What a flag holds where it is on."""
_MAX_NAMESAKES = 5
"""A name that more records share is a kind, such as a course that is given every year."""
_EQUALS = frozenset({"is", "was", "of", "as", "are", "the", "by"})


def _is_text(value: Expression) -> bool:
    return isinstance(value, Attribute) and value.kind == "string"


def _field_of(tests: Sequence[Test]) -> Expression | None:
    return tests[0].left if len(tests) == 1 and isinstance(tests[0], FieldTest) else None


@TEXTS.on("field negation value|literal|text|period|bound")
def _negation_first(reader: GoalReader, field: Part, word: Part, value: Part) -> list[Part] | None:
    """Read "whose status is not open" as "not whose status is open"."""
    if (
        field.is_asked
        or word.text != "not"
        or word.after("that", "who", "which")
        or not word.after("is", "are", "was", "were", "does", "do")
    ):
        return None
    return [replace(word, span=field.span, gap=field.gap), replace(field, gap=()), value]


@TEXTS.on("field text literal|value")
def _text_in_field(reader: GoalReader, field: Part, how: Part, text: Part) -> Part | None:
    """Read "whose title contains Flaky"."""
    if not text.text or field.is_asked:
        return None
    left = reader.quantity(field, _is_text).expression
    return field.as_test([FieldTest(left, how.text, text.text.strip(QUOTES))], how, text)


@TEXTS.on("test or|and literal|value")
def _second_text(reader: GoalReader, test: Part, joint: Part, text: Part) -> list[Part] | None:
    """In "whose title contains Tide or Salt", the second is a part of the title too."""
    first = test.tests[0]
    is_own = text.kind == "literal" or any(
        _field_of(option.value) == _field_of(test.tests) for option in text.options
    )
    if not isinstance(first, FieldTest) or text.gap or not (is_own or joint.kind == "or"):
        return None
    second = FieldTest(first.left, first.operator, text.text.strip(QUOTES))
    return [test, joint, text.as_test([second])]


@TEXTS.on("text literal|value field")
def _text_then_field(reader: GoalReader, how: Part, text: Part, field: Part) -> Part | None:
    """Read "that mention Flaky in the title"."""
    return (
        _text_in_field(reader, replace(field, is_asked=False), how, text)
        if field.after("in")
        else None
    )


@TEXTS.on("literal|value field")
def _having_text(reader: GoalReader, text: Part, field: Part) -> Part | None:
    """Read "with Flaky in the title"."""
    how = replace(text, text="contains")
    return _text_then_field(reader, how, text, field) if text.after(*HAVING) else None


@TEXTS.on("text literal|value")
def _text_anywhere(reader: GoalReader, how: Part, text: Part) -> Part | None:
    """Read "that mention refunds". But "playlists that contain Jazz" is about a link."""
    if not (text.text and how.near) or (text.kind == "value" and how.text == "contains"):
        return None
    records = reader.schema.sets[how.near]
    own = (a for a in reader.attributes() if a.entity == how.near and _is_text(a))
    free = (a for a in own if not records.field(a.name).choices)
    options = [Option(a, label_of(a), 0.4 * (a.name not in records.naming), "guess") for a in free]
    prose = [option for option in options if has_word(option.value.name, _PROSE)]
    if len(prose) == 1 and reader.said(how)[0].startswith(("mention", "about")):
        options = [replace(prose[0], doubt="")]  # nothing else of the record's can mention a thing
    return how.as_test(
        [FieldTest(reader.pick(how, options), how.text, text.text.strip(QUOTES))], text
    )


@TEXTS.on("out_of value")
def _out_of_place(reader: GoalReader, word: Part, place: Part) -> Part | None:
    """Read "flights out of Oslo", where some field says where they are from."""
    origins = tuple(
        o for o in place.options if has_word(o.label.split()[0].replace(".", "_"), _FROM)
    )
    return place.merged(word, options=origins) if origins else None


@TEXTS.on("comparison value|literal")
def _equal_to(reader: GoalReader, sign: Part, value: Part) -> Part | None:
    return value.merged(sign) if sign.text == "=" else None


@TEXTS.on("naming value|literal")
def _named(reader: GoalReader, word: Part, value: Part) -> Part:
    """Read "named Acme", which prefers a field that holds names."""
    names = [o for o in value.options if has_word(o.label.partition(" ")[0], ["name", "titl"])]
    return value.merged(word, options=tuple(names or value.options), role_word="name")


@TEXTS.on("field value|literal")
def _value_of_field(reader: GoalReader, field: Part, value: Part) -> Part | None:
    """Read "whose country is France": the field says which value is meant."""
    if field.is_asked and value.after("of", "for", "in"):
        return None
    costs = {
        each: option.cost + reader.nearness(entity_of(option.value), field)
        for option in field.options
        for each in (option.value.expression, *option.value.beside)
    }
    fields = [_field_of(option.value) for option in value.options]
    shared = [
        replace(o, cost=costs[f], doubt="")
        for o, f in zip(value.options, fields, strict=True)
        if f in costs
    ]
    if shared:
        chosen = reader.choose(value, shared)
        is_asked = value.is_asked and value.span < field.span
        return value.merged(
            field, options=(chosen,), owner=entity_of(chosen.value), is_asked=is_asked
        )
    if value.kind != "literal" or field.is_asked or not _EQUALS.issuperset(value.gap):
        return None
    left = reader.quantity(field, _is_text).expression
    assert isinstance(left, Attribute)
    return field.as_test([_unfound(reader, value, left)], value)


@TEXTS.on("value field")
def _value_then_field(reader: GoalReader, value: Part, field: Part) -> Part | None:
    """Read "low priority"."""
    is_beside = field.gap in ((), ("as",), ("as", "their"))
    return _value_of_field(reader, field, value) if is_beside else None


@TEXTS.on("entity value")
def _value_of_noun(reader: GoalReader, noun: Part, value: Part) -> list[Part] | None:
    """In "the genre Rock", the value is that set's own."""
    own = tuple(option for option in value.options if entity_of(option.value) == noun.entity)
    is_beside = value.is_adjacent and not noun.is_plural
    return [noun, replace(value, options=own)] if own and is_beside else None


@TEXTS.on("value entity")
def _adjective_of_noun(reader: GoalReader, value: Part, noun: Part) -> list[Part] | None:
    """In "active policies", the status is that set's own, though an agent may be active too."""
    own = tuple(
        option
        for option in value.options
        if entity_of(option.value) == noun.entity
        if not (option.doubt or reader.record_named(option.value))
    )
    is_beside = noun.is_adjacent and not noun.is_verb
    return [replace(value, options=own), noun] if own and is_beside else None


@TEXTS.on("extreme value")
def _most_of_a_kind(reader: GoalReader, word: Part, value: Part) -> list[Part] | None:
    """In "the vet with the most surgeries", they are visits, though a vet's field is surgery."""
    head = reader.mentions[0].entity if reader.mentions else None
    own = tuple(o for o in value.options if head and reader.has_many(head, entity_of(o.value)))
    return [word, replace(value, options=own)] if own and value.is_plural else None


@TEXTS.on("comparison value")
def _under_a_status(reader: GoalReader, word: Part, value: Part) -> Part | None:
    """Read "under maintenance"."""
    states = tuple(o for o in value.options if has_word(o.label.partition(" ")[0], _STATUS))
    is_said_so = reader.said(word) == ["under"] and value.is_adjacent
    return value.merged(word, options=states) if is_said_so and states else None


@TEXTS.on("value switch")
def _switched(reader: GoalReader, flag: Part, word: Part) -> list[Part] | None:
    """Read "with auto renew off"."""
    flags = tuple(o for o in flag.options if getattr(o.value[0], "right", None) in _SET)
    if not flags or not {"is", "turned", "switched"}.issuperset(word.gap):
        return None
    denial = replace(word, kind="negation", text="not", span=flag.span, gap=flag.gap)
    return [denial] * (word.text == "off") + [flag.merged(word, options=flags)]


@TEXTS.on("literal")
def _unfound_name(reader: GoalReader, text: Part) -> Part | None:
    naming = reader.schema.sets[text.near].naming if text.near else ()
    if text.role_word != "name" or not text.near or len(naming) != 1:
        return None
    return text.as_test([_unfound(reader, text, reader.schema.attribute(text.near, naming[0]))])


def _unfound(reader: GoalReader, text: Part, left: Attribute) -> Test:
    """Compare with a text that the data was not seen to hold."""
    equal, name = FieldTest(left, "=", text.text), label_of(left)
    if not reader.probe.has_searched(left.entity):
        return equal
    options: list[Option[Test]] = [
        Option(
            FieldTest(left, "contains", text.text), f"{name} contains {text.text!r}", 1, "guess"
        ),
        Option(equal, f"{name} = {text.text!r}", 1.1, "guess"),
    ]
    return reader.pick(text, options)


@TEXTS.on("value value")
def _values_with_commas(reader: GoalReader, one: Part, other: Part) -> list[Part] | None:
    listed = replace(other, gap=())
    return (
        _values_of_one_field(reader, one, Part("and", other.span), listed)
        if other.gap == (",",)
        else None
    )


@TEXTS.on("value or|and value")
def _values_of_one_field(
    reader: GoalReader, one: Part, joint: Part, other: Part
) -> list[Part] | None:
    """In "Germany or Norway", both are values of one field."""
    theirs = {_field_of(option.value): option for option in other.options}
    shared = [o for o in one.options if _field_of(o.value) in theirs.keys() - {None}]
    if not shared:
        return None
    chosen = reader.choose(one, reader.placed(one, shared))
    second, owner = (
        replace(theirs[_field_of(chosen.value)], cost=0, doubt=""),
        entity_of(chosen.value),
    )
    return [
        replace(one, options=(chosen,), owner=owner),
        joint,
        replace(other, options=(second,), owner=owner),
    ]


@TEXTS.on("value")
def _value(reader: GoalReader, value: Part) -> Part:
    options = [o for o in reader.placed(value, value.options) if _can_be_linked(reader, value, o)]
    following = reader.goal.words[value.span.after : value.span.after + 1]
    is_adjective = any(word.plain not in GLUE for word in following)
    if is_verb_form(reader.said(value)[-1]) and reader.mentions and not is_adjective:
        # What "failed" may be anything of the record's, unless the goal names the set that did.
        known = reader.mentioned()
        options = [
            replace(option, doubt="guess")
            if option.cost >= 0
            and all(reader.schema.distance(each, entity_of(option.value)) > 1 for each in known)
            else option
            for option in options
        ]
    if value.near and _has_field_for(reader, value.near, value):
        options = [
            o if entity_of(o.value) == value.near else replace(o, doubt="guess") for o in options
        ]
    options += [each for option in options for each in _nor_otherwise_ended(reader, option)]
    if reader.said(value) == ["unpaid"] and value.near and all(o.doubt for o in options):
        owing = unsettled(reader, value.near)
        if len(owing) == 1 and "paid" in (label := describe_tests(owing, reader.today)).lower():
            options = [Option(tuple(owing), label)]
    # "Tracks by Queen" may mean the artist of that name, though a nearer field holds it too.
    just_fair = min((option.cost for option in options), default=0) + 0.9 * AS_FAIR
    options = [
        replace(option, cost=min(option.cost, just_fair))
        if (named := reader.record_named(option.value))
        and not (value.owner or option.doubt or named.role or named in reader.mentioned())
        else option
        for option in options
    ]
    tests = _among_namesakes(reader, value, _in_a_list(reader, value, reader.pick(value, options)))
    reader.values.append(replace(value, entity=entity_of(tuple(tests))))
    return replace(value.as_test(tests), is_asked=value.is_asked)


def _has_field_for(reader: GoalReader, entity: SetName, value: Part) -> bool:
    """A deal "with a trade-in" may be one with a `trade_in_value`, whatever a vehicle's source."""
    said = set(reader.roots(value))
    fields = reader.schema.plain_attributes(entity)
    return value.after("a", "an") and any(said < set(spoken_words(f.name)) for f in fields)


def _in_a_list(reader: GoalReader, value: Part, tests: Sequence[Test]) -> Sequence[Test]:
    """A field that holds "latex" may hold "latex, penicillin" too."""
    match tests:
        case [FieldTest(Attribute() as field, "=", str(text))] if is_plural(field.name):
            if any(re.search("[,;|]", each) for each in reader.sample(field)):
                among = Option([FieldTest(field, "contains", text)], "among others too")
                return reader.pick(value, [among, Option(list(tests), "and nothing else", 0.1)])
    return tests


def _nor_otherwise_ended(reader: GoalReader, option: Option[Any]) -> Iterator[Option[Any]]:
    """An "unpaid" invoice is seldom a void one, so offer the status as none of its endings."""
    match option.value:
        case [Not([FieldTest(Attribute() as status, "=", denied)])] if option.doubt:
            for ended in tests_of_ending(reader, status.entity):
                if (
                    _field_of([ended]) == status
                    and denied in (ends := getattr(ended, "right", ()))
                    and ends[1:]
                ):
                    label = describe_tests([Not((ended,))], reader.today)
                    yield Option((Not((ended,)),), label, option.cost - 0.1, "guess")


def _can_be_linked(reader: GoalReader, value: Part, option: Option[Sequence[Test]]) -> bool:
    """In "vets trained by Ann", the verb links the vets to someone else, who is above them."""
    is_gap = option.doubt and getattr(option.value[0], "operator", "") == "empty"
    if is_gap and value.near and reader.has_many(value.near, entity_of(option.value)):
        return False  # an "unpaid" invoice has no payment, not one that lacks its day of paying
    named = reader.record_named(option.value)
    if not (named and reader.verbs) or value.role_word == "name" or value.owner:
        return True
    if is_superior(reader.schema.sets, named):
        is_surname = value.is_adjacent and not value.is_asked
        return named in reader.mentioned() or value.after("by", "to") or is_surname
    return reader.mentioned() != {named}


def _among_namesakes(reader: GoalReader, value: Part, tests: Sequence[Test]) -> Sequence[Test]:
    """Ask which is meant, where a few records share the name by which others are picked."""
    named = reader.record_named(tests)
    is_listed = not reader.mentions or reader.mentions[0].entity == named
    if not named or is_listed or value.role_word == "name":
        return tests
    records = reader.schema.sets[named]
    if len(records.key) != 1 or len(records.naming) != 1:
        return tests
    key = reader.schema.attribute(named, records.key[0])
    rows = reader.probe.rows(Selection(named, (key,), tuple(tests), limit=_MAX_NAMESAKES + 1)) or ()
    if not 1 < len(rows) <= _MAX_NAMESAKES:
        return tests
    each: list[Option[Sequence[Test]]] = [
        Option([*tests, FieldTest(key, "=", id_)], f"only {label_of(key)} {id_}", 0.1)
        for (id_,) in rows
    ]
    return reader.pick(value, [Option(tests, f"all {len(rows)} of that name"), *each])
