"""The runs of words that are names in the schema, and how sure each of those meanings is."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from guidenav.dialects.selection import Attribute, FieldTest
from guidenav.language.cues import ARTICLES, Word
from guidenav.language.goal import Goal
from guidenav.language.lexicon import PARTICLES, SECTIONS, root
from guidenav.language.words import singular, split
from guidenav.planning.drafting.choices import Option, WordSpan
from guidenav.planning.drafting.flags import flag_values
from guidenav.planning.drafting.meanings.data_values import (
    ValueOption,
)
from guidenav.planning.drafting.names import (
    GLUE,
    JOINERS,
    TRADING,
    Noun,
    has_word,
    spoken_words,
    unit_of,
    word_class,
)
from guidenav.planning.drafting.parts import Edge, edge_of, is_verb_form
from guidenav.planning.drafting.reader import entity_of, is_number, is_time
from guidenav.planning.drafting.schema import DraftSchema, Probe
from guidenav.planning.drafting.terms import Quantity

SURE_NAME = 1.95
"""A name costs more than this where it is only a part of the schema's, or a synonym."""
WEAK_NAME = 2.45
"""A name costs more than this where it lacks the head of the schema's, and is remote besides."""
_TAKINGS, _SPENDING = word_class("takings"), word_class("spending")
_IRREGULAR = {*SECTIONS["irregular"], *SECTIONS["irregular"].values()}
_FEW = 3
"""A word that fits more fields than this is too common to be worth a look for flags."""
_FLAGGING, _STOCK = map(word_class, ("flagging", "stock"))
_MOVING = TRADING - {"order", "book"} | {"use"}
_LONGEST_NAME = 6
_BEFORE_ITS_VERB = ("did", "do", "have", "we", "were", "was", "been")
"""The "units did we produce" are `qty_produced`."""
_OWNING = ("their", "its", "his", "her")
"""Those who "verified their email" have `email_verified`."""


def named_words(
    goal: Goal, schema: DraftSchema, probe: Probe, runs: Iterable[tuple[WordSpan, frozenset[str]]]
) -> Iterator[Edge]:
    index, words = schema.names, goal.words
    periods = [WordSpan(cue.first, cue.after) for cue in goal.cues if cue.kind == "period"]
    for span, key in runs:
        if words[span.first].plain == "number" and span.after - span.first > 2:
            key = key if _is_a_count(index.fields.get(key, ())) else frozenset()
        if any(span.first < period.first < span.after < period.after for period in periods):
            continue  # "activity in the last" is no name in "activity in the last 30 days"
        word, is_one_word = words[span.after - 1].plain, span.after == span.first + 1
        following = words[span.after].plain if span.after < len(words) else ""
        fields = [*index.fields.get(key, ())]
        # "The average income" is that field, where there is one, and no average of payments.
        is_mean = any(cue.value == "average" and cue.after == span.first for cue in goal.cues)
        if len(key) == 1 and key <= _TAKINGS and not (is_mean and fields):
            fields += index.takings
        if key and key <= _SPENDING:  # what "we spend" is seldom among the takings
            known = {option.label for option in fields}
            fields += [replace(o, cost=1 + o.cost / 2) for o in index.money if o.label not in known]
        fields = [_as_derived(option, word) for option in fields]
        fields = _spelt_first(_likeliest(_held_or_sold(goal, fields)), word)
        values = [_as_spelt(option, word) for option in index.values.get(key, ())]
        flags = [] if values else _flags(goal, span, fields, probe, is_on=True)
        is_unsure = not fields and all(option.doubt for option in values)
        if is_one_word and word.startswith(("un", "inactive")) and is_unsure:
            opposite = index.fields.get(frozenset({root(word[2:])}), ())
            flags = [] if values else _flags(goal, span, opposite, probe, is_on=False)
            flags = [_as_possibility(flag, word) for flag in flags]
            if all(flag.doubt for flag in flags):
                values += index.gaps.get(root(word[2:])[:5], [])
        meanings: dict[str, Sequence[Option[Any]]] = {
            "entity": _nouns(index.nouns.get(key, []), word, is_verb=following in ("to", "by")),
            "field": fields,
            "value": values + flags,
        }
        names = [edge_of(kind, span, options) for kind, options in meanings.items() if options]
        for cost, part in names:
            is_spelt = any(word in option.label.lower() for option in part.options)
            is_noun = is_spelt and (part.kind == "entity" or word.endswith("ing"))
            is_verb = (is_verb_form(word) and not is_noun) or word == "by"
            cost += 0.3 * (is_verb and not is_spelt) + (is_one_word and word in GLUE)
            if part.kind == "field":
                # "Placed an order" names no date, "smokers" no column, and "hires" no hire date.
                cost += 1.5 * (is_verb and word != "by" and _has_object(goal, span))
                is_state = values and not (is_verb or _is_verb_of_time(goal, span, names))
                cost += 0.8 * bool(is_state or any(not flag.doubt for flag in flags))
                is_a_set = any(not option.cost for option in meanings["entity"])
                is_partial = not is_spelt or all(option.cost > 0 for option in fields)
                if is_a_set and not is_verb and is_time(_cheapest(fields).expression):
                    continue  # a "class" is a record of that set, and not its `class_date`
                cost += 1.5 * (is_a_set and is_partial and singular(word) != word)
            elif part.kind == "entity":
                is_money = key <= _TAKINGS and index.takings and not _is_counted(goal, span)
                if is_money and all(option.doubt for option in part.options):
                    continue  # "sales" are money, though a set is called `sales_reps`
                cost += 2 * (is_verb and not is_one_word and following == "by")
            elif part.kind == "value":
                cost += cost_as_value(goal, span, names)
            is_plural = any(singular(each.plain) != each.plain for each in words[slice(*span)])
            yield cost, replace(part, is_plural=is_plural, is_verb=is_verb)


def _cheapest(fields: Sequence[Option[Quantity]]) -> Quantity:
    return min(fields, key=lambda option: option.cost).value


def _held_or_sold(goal: Goal, fields: Sequence[Option[Any]]) -> Sequence[Option[Any]]:
    """Tell the units that "we have" from those that were sold or used."""
    said = [root(word.plain) for word in goal.words]
    held = [option for option in fields if has_word(option.label, _STOCK)]
    counts = [option for option in fields if has_word(option.label, [root("quantity")])]
    if not _STOCK.isdisjoint(said):
        return fields
    if not _MOVING.isdisjoint(said):
        others = [option for option in fields if option not in held]
        is_unit = all(unit_of(option.label) for option in others)  # "kg sold"
        return [option for option in others if is_unit and option in counts] or others
    if said[-2:] == ["we", "have"] or said[-3:] == ["we", "have", "?"]:
        return held or [replace(o, doubt="guess") if o in counts else o for o in fields]
    return fields


def cost_as_value(goal: Goal, span: WordSpan, names: Sequence[Edge]) -> float:
    """Say what more it costs to take words for a value, where their place speaks for a name."""
    is_name = any(part.span == span and part.kind != "value" for _, part in names)
    is_key = any(cue.kind in ("by", "each") and cue.after == span.first for cue in goal.cues)
    before = [word.plain for word in goal.words[: span.first]][-2:-1]
    is_means = any(is_verb_form(word) or word in PARTICLES for word in before)  # "paid by card"
    is_group = is_name and is_key and not is_means  # "by customer", though a field holds that word
    is_amount = _is_name_of_number(goal, span, names)
    return _is_verb_of_time(goal, span, names) + 1.5 * is_amount + 0.8 * is_group


def _is_counted(goal: Goal, span: WordSpan) -> bool:
    return any(cue.value == "count" and cue.after == span.first for cue in goal.cues)


def _has_object(goal: Goal, verb: WordSpan) -> bool:
    """Tell "placed an order" from "spent the most"."""
    is_extreme = any(cue.kind == "extreme" and cue.first == verb.after + 1 for cue in goal.cues)
    following = goal.words[verb.after : verb.after + 1]
    return any(word.plain in ARTICLES for word in following) and not is_extreme


def runs_of_roots(
    words: Sequence[Word], other: tuple[WordSpan, tuple[str, ...]] | None = None
) -> Iterator[tuple[WordSpan, frozenset[str]]]:
    """Give each run that could be a name, or only those over some words that have `other` roots."""
    said = [spoken_words(word.text if "_" in word.text else word.plain) for word in words]
    for place, plain in enumerate(words):
        if plain.text in GLUE - JOINERS:  # "so far" names no sales order, as `SO` does
            said[place] = (root(plain.text),)
    within, instead = other or (WordSpan(len(words), 0), ())
    if other:
        said[slice(*within)] = [instead, *[()] * (within.after - within.first - 1)]
    for first in range(len(words))[: within.first + 1]:
        roots: list[str] = []
        for after in range(first + 1, min(first + _LONGEST_NAME, len(words)) + 1):
            word = words[after - 1].plain
            if not other and after == first + 2 and word.removesuffix("s") in (*PARTICLES, "in"):
                joined = root(words[first].plain) + word.removesuffix("s")
                yield WordSpan(first, after), frozenset({root(joined)})  # "check-in" for `checkins`
            if not within.first < after <= within.after:
                is_its_object = word in _OWNING and is_verb_form(words[first].plain)
                is_its_verb = word in _BEFORE_ITS_VERB and roots[-1:] == [root("unit")]
                if word in ("a", "an") and is_verb_form(words[first].plain):
                    break  # whoever "booked a room" is no room booking
                is_due = word == "for" and roots == ["due"]
                if roots and (word in (*JOINERS, "our") or is_its_object or is_its_verb or is_due):
                    continue
                cannot_start = not roots and word in (*JOINERS, "by", "per", "no")
                if cannot_start or not word[0].isalnum() or root(word) in roots:
                    break
            roots += said[after - 1]
            if after >= within.after:
                yield WordSpan(first, after), frozenset(roots)


def _is_a_count(fields: Iterable[Option[Any]]) -> bool:
    """Tell `number_of_seats` from `ClaimNumber`, which is not "the number of claims"."""
    names = (spoken_words(option.label) for option in fields)
    return any(name[-1:] != ("number",) for name in names)


def _flags(
    goal: Goal, span: WordSpan, fields: Sequence[Option[Any]], probe: Probe, *, is_on: bool
) -> list[ValueOption]:
    """Find the fields of this name that are flags in all but their type, as `smoker` may be."""
    beside = (cue.kind for cue in goal.cues if cue.after == span.first or cue.first == span.after)
    if {"number", "comparison", "by", "each", "sort"} & {*beside} and not is_verb_form(
        goal.words[span.first].plain
    ):
        return []
    flags: list[ValueOption] = []
    for option in fields:
        field = option.value.expression
        is_adjective = isinstance(field, Attribute) and (
            field.kind in ("integer", "boolean")
            or has_word(field.name, _FLAGGING)
            or (field.kind == "string" and len(fields) <= _FEW)
        )
        is_known = option.cost < 0.5
        if is_adjective and (pair := flag_values(field, probe)):
            value = pair[not is_on]
            test, label = FieldTest(field, "=", value), f"{option.label} = {value!r}"
            flags.append(Option((test,), label) if is_known else Option((test,), label, 1, "guess"))
    return flags


def _is_verb_of_time(goal: Goal, span: WordSpan, names: Sequence[Edge]) -> bool:
    """In "cancelled last year", the word names a date, if there is one, and not a status."""
    is_field = any(part.kind == "field" and part.span == span for _, part in names)
    periods = (cue.first - span.after for cue in goal.cues if cue.kind == "period")
    between = (goal.words[span.after : span.after + gap] for gap in periods if gap >= 0)
    return is_field and any(all(word.plain in GLUE for word in gap) for gap in between)


def _is_name_of_number(goal: Goal, span: WordSpan, names: Sequence[Edge]) -> bool:
    """In "quoted over 5000", the word names a price, if there is one, and not a status."""
    fields = (
        o.value.expression
        for _, p in names
        if (p.kind, p.span) == ("field", span)
        for o in p.options
    )
    is_compared = any(
        c.kind in ("comparison", "between") and c.first == span.after for c in goal.cues
    )
    return is_compared and any(map(is_number, fields))


def _nouns(options: Sequence[Option[Noun]], word: str, *, is_verb: bool) -> list[Option[Noun]]:
    """Doubt "items" where both `menu_items` and `order_items` have the word, and neither is it."""
    plain = [option for option in options if not (option.value.role or option.value.entity.role)]
    is_shared = [option.cost for option in plain if option.cost <= 0.5][:2] == [0.5, 0.5]
    if is_shared or (word.endswith("s") and any(o.cost == 0.5 and not o.doubt for o in plain)):
        # "Orders" are then no `order_lines`.
        options = [option for option in options if option.cost <= 0.5]
    return [
        replace(option, doubt="guess")
        if is_shared
        or (option.value.entity.role and option.cost >= 1 and word.endswith("s") and not is_verb)
        else _as_derived(option, word)
        for option in options
    ]


def _as_derived(option: Option[Any], word: str) -> Option[Any]:
    """Doubt a noun that shares only its root with a name: "applicants" are no applications."""
    kin = [each for each in split(option.label.rpartition(".")[2]) if root(each) == root(word)]
    is_same = singular(word) in map(singular, kin) or word.removesuffix("es") in kin
    is_other = kin and not is_same and option.cost >= 0
    is_its_verb = isinstance(option.value, Noun) and f"{singular(word)}r" in kin  # "manages"
    is_inflected = any(map(is_verb_form, (word, *kin))) or word == root(word) or is_its_verb
    return replace(option, doubt="guess") if is_other and not is_inflected else option


def _likeliest(fields: Sequence[Option[Any]]) -> list[Option[Any]]:
    """Doubt a synonym beside a field's own name, and keep "sales" from meaning `on_sale_at`."""
    has_takings = any(option.value.is_total for option in fields)
    named = {entity_of(option.value) for option in fields if option.cost < 0.5}
    if named and not all(is_time(option.value.expression) for option in fields):
        named = {entity_of(option.value) for option in fields}  # but each set has its own day due
    return [
        replace(o, doubt="guess") if entity_of(o.value) in named and o.doubt == "synonym" else o
        for o in fields
        if not has_takings or o.cost <= 0 or is_number(o.value.expression)
    ]


def _spelt_first(fields: Sequence[Option[Any]], word: str) -> list[Option[Any]]:
    """Keep "rating" from meaning `hourly_rate`, which has its root, where a field is so spelt."""
    names = [[*map(singular, split(option.label.rpartition(".")[2]))] for option in fields]
    if word.endswith("ed") and any(word in name for name in names):
        return list(fields)  # `shipped_on` stays, beside `shipping_fee`
    word = re.sub("ed$", "ing", word)  # "rated" is about the rating too
    if not word.endswith("ing") or not any(word in name for name in names):
        return list(fields)
    return [o for o, name in zip(fields, names, strict=True) if word in name or o.cost < 0]


def _as_spelt(option: ValueOption, word: str) -> ValueOption:
    """Doubt a verb's other forms: "opened" is no status called open, nor "closing" closed."""
    spelt = [each.replace("l", "") for each in map(singular, split(option.label))]  # as "canceled"
    is_other_form = singular(word).replace("l", "") not in spelt and word not in _IRREGULAR
    if is_other_form and option.cost >= 0 and root(word) in map(root, split(option.label)):
        return replace(option, cost=option.cost + 0.8, doubt="guess")
    return _as_possibility(option, word)


def _as_possibility(flag: ValueOption, word: str) -> ValueOption:
    """Doubt a flag that only says what can be done: "unbilled" time may well be billable."""
    is_other = word.endswith("ed") and re.search(r"[ai]ble = ", flag.label) and flag.cost >= 0
    return replace(flag, cost=flag.cost + 0.3, doubt="guess") if is_other else flag
