"""Which sets the goal mentions, and which of them each other part stands by."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from guidenav.dialects.selection import Aggregate, Expression, Selection, SetName, Test
from guidenav.language.cues import UNITS
from guidenav.language.lexicon import root
from guidenav.language.words import singular
from guidenav.planning.drafting.choices import NoSenseError, Option, WordSpan
from guidenav.planning.drafting.grammar.rules import Rules
from guidenav.planning.drafting.names import (
    Noun,
    adds_up,
    has_word,
    label_of,
    spoken_words,
    word_class,
)
from guidenav.planning.drafting.parts import Part
from guidenav.planning.drafting.reader import GoalReader, entity_of, is_number
from guidenav.planning.drafting.terms import Quantity

_MODIFIERS = (
    "value",
    "distinct",
    "superlative",
    "extreme",
    "number",
    "top",
    "new",
    "upcoming",
    "next",
    "ongoing",
    "vacant",
    "late",
    "period",
    "weekdays",
    "daytime",
    "seniority",
)
_JOINTS = ("or", "and", "versus")
_GROUPING = ("each", "by")
_FARTHEST = 8
"""A set that is linked to no other mention costs as much as one that lies this far away."""
_CLEARLY_NEARER = 1.2
_SORTS, _PAYMENTS, _TAKINGS = map(word_class, ("sorts", "payments", "takings"))
_WHICH = (("what",), ("which",))
_COMPOUNDS, _IMPLIED = Rules(), Rules()


def read_nouns(reader: GoalReader, parts: list[Part]) -> list[Part]:
    _settle_nouns(reader, parts)
    _settle_implied_nouns(reader, parts)
    if any(_is_said_twice(*pair) for pair in pairwise(parts)):
        raise NoSenseError
    reader.mentions.sort(key=lambda mention: mention.span.first)
    return _COMPOUNDS(reader, _guess_measures(reader, _attach(reader, parts)))


def _is_said_twice(noun: Part, other: Part) -> bool:
    """In "paper in stock", the last word asks for more than the set `paper_stock` once again."""
    is_same = noun.entity is not None and noun.entity == other.entity and not other.role
    return is_same and other.gap[-1:] in (("in",), ("on",))


def _settle_nouns(reader: GoalReader, parts: list[Part]) -> None:
    """Choose each noun's set, the clearest first, since each helps to place the next."""
    nouns = [place for place, part in enumerate(parts) if part.kind == "entity"]
    for place in sorted(nouns, key=lambda place: len(parts[place].options)):
        part, known = parts[place], reader.mentioned()
        options = []
        for option in part.options:
            # A role is reached from the set that has it: the owner of an account, from the account.
            role = option.value.role
            start = role.child if role else option.value.entity
            far = min((reader.schema.distance(entity, start) for entity in known), default=0)
            cost = min(far, _FARTHEST) * (1 if role else 0.5) + reader.side_cost(part, start.role)
            options.append(replace(option, cost=option.cost + cost))
        noun = reader.pick(part, _borne_out(reader, parts, part, options))
        parts[place] = replace(part, entity=noun.entity, role=noun.role, options=())
        reader.mentions.append(parts[place])


def _borne_out(
    reader: GoalReader, parts: Sequence[Part], noun: Part, options: Sequence[Option[Noun]]
) -> list[Option[Noun]]:
    """Weigh a doubtful noun's sets by how near they lie to the goal's other words.

    "Orders" is a part of `sales_order` and of `purchase_order`. It is no guess where those words
    lie clearly nearer to one, as "customers" and "backordered" do.
    """
    others = [
        {part.entity} if part.entity else {entity_of(o.value) for o in part.options if not o.doubt}
        for part in parts
        if part is not noun
    ]
    others = [sets for sets in others if sets]
    if not others or any(option.value.role or not option.doubt for option in options):
        return list(options)

    def far(option: Option[Noun]) -> float:
        distances = ((reader.schema.distance(option.value.entity, s) for s in o) for o in others)
        return sum(min(_FARTHEST, *each) for each in distances)

    first, *rest = sorted(options, key=far)
    is_spelt = set(reader.roots(noun)) < set(spoken_words(first.label))
    is_own = any(first.value.entity in sets for sets in others)
    if is_spelt and (far(rest[0]) >= far(first) + _CLEARLY_NEARER if rest else is_own):
        return [replace(first, doubt="")]
    return [replace(o, cost=o.cost + 0.3 * min(far(o) - far(first), 3)) for o in options]


def _settle_implied_nouns(reader: GoalReader, parts: list[Part]) -> None:
    for place, part in enumerate(parts):
        if part.kind in ("field", "value") and _stands_for_its_set(reader, parts, place):
            options = [_corroborated(reader, each) for each in reader.placed(part, part.options)]
            chosen = reader.choose(part, options)
            entity = entity_of(chosen.value)
            if part.kind == "value":
                entity = _those_of_its_kind(reader, part, chosen.value) or entity
            parts[place] = replace(part, options=(chosen,), owner=entity)
            reader.mentions.append(Part("implied", part.span, entity=entity))
            if isinstance(chosen.value, Quantity) and chosen.value.is_total:
                reader.totalled.add(entity)


def _those_of_its_kind(reader: GoalReader, value: Part, tests: Sequence[Test]) -> SetName | None:
    """Find the records that "desserts" are, where the word names a record among the categories."""
    named = reader.record_named(tests)
    is_a_kind = named and (has_word(named.name, _SORTS) or value.gap[-1:] in _WHICH)
    members = [join.end for join in reader.schema.joins[named] if join.fans_out] if named else []
    things = [each for each in members if reader.schema.sets[each].naming] or members
    if not (is_a_kind and things):
        return None
    return reader.pick(value, [Option(each, f"its {each.name}") for each in things])


def _corroborated(reader: GoalReader, option: Option[Any]) -> Option[Any]:
    """A guess at "revenue" is none where its own lines add up to it, so that both ways agree."""
    if option.doubt != "corroborate":
        return option

    def total(value: Expression) -> float | None:
        rows = reader.probe.rows(Selection(entity_of(value), (Aggregate("sum", value),)))
        return round(float(rows[0][0]), 2) if rows and rows[0][0] else None

    own, takings = option.value.expression, reader.schema.names.takings
    children = {join.end for join in reader.schema.joins[entity_of(own)] if join.down}
    lines = [each.value.expression for each in takings if entity_of(each.value) in children]
    agrees = any(total(own) is not None and total(each) == total(own) for each in lines)
    return replace(option, doubt="" if agrees else "guess")


def _stands_for_its_set(reader: GoalReader, parts: Sequence[Part], place: int) -> bool:
    """Tell whether a field or a value mentions a set, as "revenue" and "a cat that..." do."""
    part, following = parts[place], parts[place + 1 : place + 2]
    best = min(part.options, key=lambda option: option.cost).value
    if isinstance(best, Quantity):
        has_its_name = set(spoken_words(entity_of(best).name)) < set(map(root, reader.said(part)))
        if has_its_name or any(o.value.is_total for o in part.options if o.cost < 0.5):
            return True
        # In "lawyers by hours last year", the year is that of the hours.
        held, head = entity_of(best), reader.mentions[0].entity if reader.mentions else None
        is_dated = any(later.kind == "period" for later in parts[place:])
        holders = {entity_of(o.value) for o in part.options if o.cost < 0.5} | {held}
        if is_dated and is_number(best.expression) and head:
            is_below = all(reader.has_many(head, each) for each in holders)
            return is_below and holders.isdisjoint(reader.mentioned())
    elif part.after("a", "an") and following and following[0].after("that", "which", "who"):
        return True
    if any(m.kind == "implied" or not _is_grouping(parts, m.span) for m in reader.mentions):
        return False
    # With no noun at all, the part that fits the fewest sets says what the goal is about.
    named = [p for p in parts if p.kind in ("field", "value") and not _is_grouping(parts, p.span)]
    named = named or [p for p in parts if p.kind == "field" and not reader.mentions]
    return part is min(
        named, key=lambda p: len({entity_of(o.value) for o in p.options}), default=None
    )


def _is_grouping(parts: Sequence[Part], span: WordSpan) -> bool:
    place = next((n for n, part in enumerate(parts) if part.span == span), 0)
    return place > 0 and parts[place - 1].kind in _GROUPING and parts[place].kind != "value"


def _attach(reader: GoalReader, parts: Sequence[Part]) -> list[Part]:
    """Give each part the mention that it stands beside, and each field its owner."""
    plain = [m for m in reader.mentions if m.kind == "implied" or not _is_grouping(parts, m.span)]
    plain = plain or reader.mentions
    attached = []
    for place, part in enumerate(parts):
        earlier = [m for m in plain if m.span.first < part.span.first + (not part.entity)]
        is_sorted_by = any(each.kind == "sort" for each in parts[:place])
        is_of_head = part.is_asked or is_sorted_by or _is_grouping(parts, part.span)
        near = (earlier[-1] if earlier and not is_of_head else plain[0]).entity if plain else None
        following = next((p for p in parts[place + 1 :] if p.kind not in _MODIFIERS or p.gap), None)
        is_modifier = part.kind in _MODIFIERS and not (
            part.kind == "period" and part.after("in", "during", "for", "from")
        )
        if is_modifier and following and following.entity and following.is_adjacent:
            near = following.entity
        owner = part.owner or (_owner(reader, parts, place) if part.kind == "field" else None)
        attached.append(replace(part, near=owner or near, owner=owner))
    return attached


def _owner(reader: GoalReader, parts: Sequence[Part], place: int) -> SetName | None:
    """Find the noun in "customer country", or in "the names and ages of the oldest singers"."""
    part, before = parts[place], parts[place - 1] if place else None

    def if_it_has_the_field(noun: SetName) -> SetName | None:
        distances = (reader.schema.distance(noun, entity_of(o.value)) for o in part.options)
        return noun if min(distances) < 0.5 else None

    if before and before.entity and not before.is_verb and part.gap in ((), ("'s",), ("whose",)):
        return if_it_has_the_field(before.entity)
    has_of = False
    for later in parts[place + 1 :]:
        is_of_each = later.kind == "each" and reader.said(later)[0] in ("of", "for")
        has_of |= later.after("of", "for") or (is_of_each and part.is_asked)
        if later.entity:
            return if_it_has_the_field(later.entity) if has_of else None
        passed = (*_MODIFIERS, "each") if has_of else ("and", "field", "aggregate")
        if later.kind not in passed or later.after("with", "whose", "who", "that"):
            break
    return None


def _guess_measures(reader: GoalReader, parts: list[Part]) -> list[Part]:
    """An unknown word where a number is due, as in "top 10 by popularity", may be any number."""
    for place, part in enumerate(parts[1:], 1):
        before, rest = parts[place - 1], parts[place + 1 :]
        is_ranked_by = before.kind == "by" and any(each.kind == "top" for each in parts[:place])
        is_due = is_ranked_by or (
            before.kind in ("aggregate", "extreme") and before.text != "count"
        )
        is_noun = part.text.isalpha() and not (part.is_verb or singular(part.text) in UNITS)
        is_last = not rest or bool(rest[0].gap) or rest[0].kind in _GROUPING
        if part.kind == "unknown" and is_noun and is_due and is_last:
            is_summed = before.text in ("sum", "share")
            numbers = (each for each in reader.numbers() if adds_up(each) or not is_summed)
            options = tuple(Option(Quantity(a), label_of(a), 0, "guess") for a in numbers)
            parts[place] = replace(part, kind="field", options=options)
    return parts


@_COMPOUNDS.on("entity entity")
def _kind_of_noun(reader: GoalReader, first: Part, noun: Part) -> Part | None:
    """Read "car models"."""
    is_compound = noun.is_adjacent and not (first.is_plural or first.is_verb or noun.is_verb)
    return noun.merged(first, near=first.near) if is_compound and not first.role else None


@_COMPOUNDS.on("entity field")
def _field_of_noun(reader: GoalReader, noun: Part, field: Part) -> Part | None:
    """Read "invoice total" and "the singer's name"."""
    is_compound = field.gap == ("'s",) or (field.is_adjacent and not noun.is_plural)
    is_takings = field.is_adjacent and all(option.value.is_total for option in field.options)
    is_own = (field.owner == noun.entity or is_takings) and not (field.is_verb or noun.role)
    return field.merged(noun) if is_compound and is_own else None


@_COMPOUNDS.on("field entity")
def _kind_of_takings(reader: GoalReader, field: Part, noun: Part) -> Part | None:
    """Read "net sales" as the sum of that field."""
    own = [o for o in field.options if entity_of(o.value) == noun.entity]
    sums = tuple(
        replace(o, value=o.value._replace(is_total=True))
        for o in own
        if is_number(o.value.expression) and adds_up(o.value.expression)
    )
    is_money = noun.is_adjacent and noun.is_plural and reader.roots(noun)[-1] in _TAKINGS
    return field.merged(noun, options=sums) if is_money and sums and not field.is_verb else None


@_COMPOUNDS.on("field entity")
def _kind_of_field(reader: GoalReader, field: Part, noun: Part) -> Part | None:
    """Read "type of pet", where no particular pet is meant."""
    is_own = (
        noun.gap == ("of",) and field.owner == noun.entity and not (noun.is_plural or noun.role)
    )
    is_own &= all(cue.first != noun.span.after for cue in reader.goal.cues if cue.kind == "number")
    return (
        field.merged(noun) if is_own and not is_number(field.options[0].value.expression) else None
    )


@_COMPOUNDS.on("field field")
def _field_and_its_verb(reader: GoalReader, noun: Part, verb: Part) -> Part | None:
    """In "whose licence has expired", the two words name one field between them."""
    theirs = {option.value.expression for option in verb.options}
    shared = tuple(option for option in noun.options if option.value.expression in theirs)
    if not shared or not {"has", "have", "is", "was", "also"}.issuperset(verb.gap):
        return None
    return verb.merged(noun, options=shared, is_asked=noun.is_asked and not verb.is_verb)


@_COMPOUNDS.on("new entity")
def _new_records(reader: GoalReader, word: Part, noun: Part) -> Part | None:
    """In "new customers by month", "new" says which of their dates is meant."""
    is_dated = any(cue.kind in ("period", "bucket") for cue in reader.goal.cues)
    is_dated |= bool(re.fullmatch(r"20\d\d", reader.goal.words[-1].plain))
    if not (is_dated or {"month", "quarter", "year"} & {w.plain for w in reader.goal.words}):
        return None
    reader.is_about_new_records = True
    return noun.merged(word)


def put_nouns_first(reader: GoalReader, parts: list[Part]) -> list[Part]:
    """Move each test behind its noun, so that "no open tickets" becomes "no tickets open"."""
    result = list(parts)
    for place, noun in enumerate(parts):
        if noun.kind not in ("entity", "field") or not noun.is_adjacent or noun.is_verb:
            continue
        start = _first_adjective(reader, result, place)
        # In "customers in Brazil spend", the test belongs to the noun before it.
        follows_noun = start > 0 and result[start - 1].kind == "entity" and noun.kind == "field"
        if start < place and not follows_noun:
            first = result[start]
            moved = replace(noun, gap=first.gap, is_asked=first.is_asked or noun.is_asked)
            result[start : place + 1] = [moved, replace(first, gap=()), *result[start + 1 : place]]
    return _IMPLIED(reader, result)


def _first_adjective(reader: GoalReader, parts: Sequence[Part], place: int) -> int:
    noun, start = parts[place], place
    while start and (start == place or not parts[start].gap):
        before = parts[start - 1]
        is_own = before.kind == "test" and (
            before.near == (noun.entity or noun.near)
            or entity_of(before.tests) == noun.owner
            or (parts[start].kind in _JOINTS and entity_of(before.tests) == noun.entity)
        )
        is_joint = before.kind in _JOINTS and start < place and parts[start - 2].kind == "test"
        is_both = before.kind == "both" and start < place - 1
        if not (is_own or is_joint or is_both or reader.said(before) == ["non"]):
            break
        start -= 1
    return start + (parts[start].kind in _JOINTS)


@_IMPLIED.on("aggregate test test")
def _how_often_it_was_so(
    reader: GoalReader, word: Part, record: Part, state: Part
) -> list[Part] | None:
    """In "how many times has Merlin retired", the records that say "retired" are counted."""
    named, held = reader.record_named(record.tests), entity_of(state.tests)
    if reader.said(word)[-1] != "times" or not (named and reader.has_many(named, held)):
        return None
    noun = Part("entity", state.span, entity=held, is_asked=True, role_word="value")
    reader.mentions.append(noun)
    return [replace(word, near=held), noun, replace(state, gap=()), replace(record, gap=("of",))]


@_IMPLIED.on("aggregate|superlative|extreme|bound test")
def _value_as_noun(reader: GoalReader, word: Part, test: Part) -> list[Part] | None:
    """Read "how many dogs", where a value stands for the records that hold it."""
    takes_noun = word.text in ("count", "share") if word.kind == "aggregate" else not word.unit
    if word.text == "sum" and test.is_plural:  # "total deposits", where they are some payments
        takes_noun = has_word(entity_of(test.tests).name, _PAYMENTS)
    is_rate = any(c.kind == "rate" and c.first == test.span.after for c in reader.goal.cues)
    if test.gap or is_rate or not takes_noun or (word.kind == "bound" and word.dimension):
        return None
    entity = test.owner or entity_of(test.tests)
    is_in_text = any(getattr(each, "operator", "") == "contains" for each in test.tests)
    is_one = reader.record_named(test.tests) and (entity == entity_of(test.tests) or reader.verbs)
    if word.kind == "aggregate" and (is_one or is_in_text):
        return None  # "how many Aspirin were sold" does not count the medicines of that name
    noun = Part(
        "entity",
        test.span,
        entity=entity,
        near=test.near,
        is_asked=word.is_asked,
        role_word="value",
    )
    reader.mentions.append(noun)
    return [replace(word, near=entity), replace(noun, is_plural=test.is_plural), test]
