"""What each run of a goal's words could mean, and the likeliest ways to cut the goal into parts.

Every meaning is an edge over the words that it covers, and costs about 1, so that one long name is
preferred to two short ones. A word that means nothing known is an edge too, and costs far more.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from guidenav.dialects.selection import Attribute, FieldTest
from guidenav.language.cues import ARTICLES, RELATIVES, UNITS, Word
from guidenav.language.goal import Goal
from guidenav.language.lexicon import PARTICLES, SECTIONS, root
from guidenav.language.periods import MONTHS
from guidenav.language.words import singular, split, vocabulary
from guidenav.planning.drafting import guesses
from guidenav.planning.drafting.choices import Option, WordSpan
from guidenav.planning.drafting.data_values import (
    ValueOption,
    flag_values,
    values_in_data,
    within_texts,
)
from guidenav.planning.drafting.hierarchies import is_possessor, reversible_roles, subordinates
from guidenav.planning.drafting.names import (
    GLUE,
    JOINERS,
    TRADING,
    Noun,
    has_word,
    is_superior,
    spoken_words,
    word_class,
)
from guidenav.planning.drafting.parts import TIMES, Edge, Part, edge_of, is_verb_form
from guidenav.planning.drafting.reader import entity_of, is_number
from guidenav.planning.drafting.schema import DraftSchema, Probe

OPEN_COST = 10.0
"""What a part that is not understood costs. It outweighs any way of understanding it."""
OPENERS = vocabulary(SECTIONS["schema"]["openers"])

_NOTHING = vocabulary(SECTIONS["schema"]["nothing"])
_VERBS, _TAKINGS = word_class("linking") | TRADING, word_class("takings")
_TRANSITIVE, _SPENDING, _PAYING = map(word_class, ("transitive", "spending", "paying"))
_OBJECT = re.compile(r"(?:an?|any|the (?:most|fewest|least))\b")
_LEADS_TO_AN_OPENER = vocabulary(". ? ! ; , and please also only you i to we")
_BEFORE_A_NOUN = {*ARTICLES, *OPENERS, "of", "all", "many", "and", "or", ",", "per", "by"}
"""After these, "books" is the schema's name and no verb."""
_NEVER_FIRST = vocabulary("who where is are do does did has have")
"""As a sentence's first word these ask something of their own, such as a yes or a no."""
_BOUND_GLUE = {
    "about": _NOTHING,
    "single": {"a", "largest", "biggest", "highest"},
    "well": {"as"},
    "one": {"each"},
}
_BOUND_GLUE |= {"out": {"paid", "pay", "sent", "send"}}
"""Words that mean nothing after certain others, as in "details about" and "each one"."""
_IRREGULAR = {*SECTIONS["irregular"], *SECTIONS["irregular"].values()}
_YEAR = re.compile(r"20\d\d")
_HYPHENATED = re.compile(r"\w+(?:-\w+)+")
_FEW = 3
"""A word that fits more fields than this is too common to be worth a look for flags."""
_CUE_COSTS = {"new": 1.3, "overdue": 1.3, "tally": 2.1}
"""These give way to a name of the schema's."""
_FLAGGING = word_class("flagging")
_HOW_OFTEN = {"once": 1, "twice": 2}
_LAST_RESORTS = ("popularity", "repeat", "upcoming", "ongoing", "late", "lapse", "rate")
_SURE_NAME = 1.95
"""A name costs more than this where it is only a part of the schema's, or a synonym."""
_LONGEST_NAME = 6
_CUTS_KEPT = 16
_UNKNOWN = 3.0
"""What an unknown word costs in a cut. Unless the grammar guesses at it, it is open as well."""
_IDIOMS = [idiom.split() for idiom in SECTIONS["schema"]["idioms"].split(", ")]


def cuts_of(
    goal: Goal, schema: DraftSchema, probe: Probe, skipped: Collection[int] = ()
) -> list[tuple[float, list[Part]]]:
    """Give the cheapest sequences of parts, each with its cost. `skipped` words become gaps."""
    words, edges = goal.words, defaultdict(list)
    names = list(_names(goal, schema, probe, _runs_of_roots(words)))
    near = [o.value.entity for _, part in names if part.kind == "entity" for o in part.options]
    in_data = values_in_data(goal, schema, probe, near)
    own = {*in_data, *(part.span for cost, part in names if cost < _SURE_NAME)}
    named_surely = {p.span for cost, p in names if p.kind == "entity" and cost < _SURE_NAME}
    cues = [edge for edge in _cues(goal) if not _gives_way(edge[1], own)]
    every = [*_plain_words(words, names), *_idioms(words), *cues, *names]
    for span, options in in_data.items():
        if is_possessor(words, span, in_data):
            options = [
                o for o in options if not is_superior(schema.sets, entity_of(o.value))
            ] or options
        cost, part = edge_of("value", span, options)
        text = goal.text[words[span.first].start : words[span.after - 1].end]
        # A plain word is more likely meant as a name of the schema, where it is one too.
        cost += 0.4 * (text.islower() and " " not in text) + _is_verb_of_time(goal, span, names)
        cost += 1.5 * _is_name_of_number(goal, span, names)
        cost += 0.8 * _is_name_of_group(
            goal, span, any(p.span == span and p.kind != "value" for _, p in names)
        )
        every.append((cost, replace(part, text=text, is_plural=singular(text) != text)))
    sure = {
        place
        for cost, part in every
        if part.kind not in ("unknown", "verb", "literal", "unit", *_LAST_RESORTS)
        and (cost < _SURE_NAME or part.kind == "value")
        and not (part.kind == "field" and part.is_plural)  # "roles" may be no column's values
        and not (part.options and all(option.doubt == "guess" for option in part.options))
        for place in range(*part.span)
    }
    sure |= {place for place, word in enumerate(words) if root(word.plain) in schema.elsewhere}
    every = [
        (cost, part)
        for cost, part in every
        if part.kind != "value" or cost < _SURE_NAME + 0.5 or part.span not in named_surely
    ]
    every += _guesses(goal, schema, probe, every, sure)
    if below := subordinates(words, [part for _, part in names], schema):
        every = [(0, below[0]), *(edge for edge in every if edge[1].span.first)]
    unsure = reversible_roles(words, [part for _, part in names], schema)
    every = [edge for edge in every if edge[1].kind == "unknown" or edge[1].span not in unsure]
    sums = {part.span for _, part in every if part.kind == "aggregate"}
    fields = {part.span.first for _, part in names if part.kind == "field"}
    for cost, part in every:
        if part.kind == "field" and part.span in sums and part.span.after in fields:
            continue  # "total nights" is a sum, though a column is called `total`
        if part.kind == "field" and [word.plain for word in words[slice(*part.span)]] == ["second"]:
            continue  # an ordinal, though it has the root of `duration_seconds`
        if part.kind == "entity" and part.span in in_data and not _is_spelt(words, part):
            cost += 2  # "translation" is the service of that name, and not the translators
        elif part.kind == "entity" and _is_role_in_data(part, in_data.get(part.span, ())):
            cost += 0.9
        elif part.kind == "field" and part.span in in_data and not _is_spelt(words, part):
            cost += 1.3  # "active" is the status, though a column is called `activity`
        if part.kind == "unknown" and part.span.first in sure:
            cost, part = OPEN_COST, replace(part, kind="misplaced")
        if not any(place in skipped for place in range(*part.span)):
            edges[part.span.first].append((cost, part))
    for place in skipped:
        edges[place].append((0, Part("gap", WordSpan(place, place + 1), text="and")))
    cuts: list[list[tuple[float, tuple[Part, ...]]]] = [[(0, ())], *([] for _ in words)]
    for place in range(len(words)):
        for cost, parts in sorted(cuts[place], key=lambda cut: cut[0])[:_CUTS_KEPT]:
            for more, part in edges[place]:
                cuts[part.span.after].append((cost + more, (*parts, part)))
    best = sorted(cuts[-1], key=lambda cut: cut[0])[:_CUTS_KEPT]
    return [(cost, list(parts)) for cost, parts in best]


def _guesses(
    goal: Goal, schema: DraftSchema, probe: Probe, edges: Sequence[Edge], sure: Collection[int]
) -> list[Edge]:
    """Guess at the words whose places are not among the `sure` ones."""
    words, index = goal.words, schema.names
    others = dict.fromkeys(guesses.other_words(words, index, sure))
    runs = (run for other in others for run in _runs_of_roots(words, other))
    loose = [
        guesses.as_guess(e) for e in _names(goal, schema, probe, runs) if e[0] < _SURE_NAME + 0.5
    ]
    named = [edge for edge in edges if edge[1].options and edge[0] < _SURE_NAME]
    meant = {place for _, part in edges if part.options for place in range(*part.span)}
    is_spelt_out = any(cue.kind == "text" for cue in goal.cues)  # "whose title contains Ember"
    inside = {} if is_spelt_out else within_texts(words, schema, probe, {*sure, *meant})
    return [
        *_pooled(loose),
        *guesses.kindred_verbs(words, index, sure),
        *guesses.people(words, schema, named, sure),
        *guesses.money(words, index),
        *guesses.other_units(words, schema, sure),
        *guesses.longer_names(words, named, sure),
        *(
            (guesses.WITHIN_A_TEXT, edge_of("value", span, options)[1])
            for span, options in inside.items()
        ),
        *guesses.what(words, schema, named),
        *guesses.nouns_by_place(words, schema, named, {*sure, *meant}),
    ]


def _pooled(edges: Iterable[Edge]) -> Iterator[Edge]:
    """Make one edge of those that give the same words the same kind of meaning."""
    alike = defaultdict(list)
    for cost, part in edges:
        alike[part.kind, part.span].append((cost, part))
    for group in alike.values():
        least, best = min(group, key=lambda edge: edge[0])
        every = (replace(o, cost=o.cost + c - least) for c, p in group for o in p.options)
        cheapest = {o.label: o for o in sorted(every, key=lambda option: -option.cost)}
        yield least, replace(best, options=tuple(reversed(cheapest.values())))


def _idioms(words: Sequence[Word]) -> Iterator[Edge]:
    """Pass over the phrases that ask for nothing, such as "on file"."""
    said = [word.plain for word in words]
    for first in range(len(said)):
        for idiom in _IDIOMS:
            if said[first : first + len(idiom)] == idiom:
                yield 1.2, Part("gap", WordSpan(first, first + len(idiom)), text="also")


def _is_spelt(words: Sequence[Word], noun: Part) -> bool:
    """Tell whether it is named by its own word, and not by another with the same root."""
    said = singular(words[noun.span.after - 1].plain)
    return any(said in map(singular, split(option.label)) for option in noun.options)


def _is_role_in_data(noun: Part, values: Sequence[ValueOption]) -> bool:
    """Tell whether "mechanics" names `repairs.mechanic_id`, and also a role that employees have."""
    holders = {entity_of(option.value) for option in values}
    return all(o.value.role and o.value.entity in holders for o in noun.options)


def _gives_way(cue: Part, own: Collection[WordSpan]) -> bool:
    """Tell whether this cue would guess at a word that the schema or the data has itself."""
    is_guess = cue.kind in _LAST_RESORTS
    return is_guess and any(span.after == cue.span.after for span in own)


def _plain_words(words: Sequence[Word], names: Sequence[Edge]) -> Iterator[Edge]:
    said, named = [word.plain for word in words], {part.span for _, part in names}
    for place, word in enumerate(said):
        span = WordSpan(place, place + 1)
        yield _UNKNOWN, Part("unknown", span, text=word, is_verb=is_verb_form(word))
        if said[place + 1 : place + 2] and said[place + 1] in PARTICLES and word not in GLUE:
            yield _UNKNOWN, Part("unknown", WordSpan(place, place + 2), text=word, is_verb=True)
        if cost := _gap_cost(said, place):
            is_name = place > 0 and words[place].text[0].isupper() and said[place - 1] not in ".?!"
            yield cost + is_name * (word != "i"), Part("gap", span, text=word)
        elif _links_only_here(said, place):
            yield 1.7, Part("verb", span, text=word)
        elif root(word) in _VERBS and not singular(word).endswith(("er", "or")):
            if place and said[place - 1] == "no":  # what follows "no" is a noun
                continue
            is_noun = not place or said[place - 1] in _BEFORE_A_NOUN
            if is_noun and not is_verb_form(word) and (span in named or singular(word) != word):
                continue
            has_object = said[place + 1 : place + 2] and said[place + 1] in (*ARTICLES, "any")
            yield 2.2 if span in named and not has_object else 1.7, Part("verb", span, text=word)


def _links_only_here(said: Sequence[str], place: int) -> bool:
    """Tell whether a verb that may say something of its own has the words around it that link."""
    if root(said[place]) in _TRANSITIVE:
        return bool(_OBJECT.match(" ".join(said[place + 1 : place + 3])))
    return root(said[place]) in _PAYING and said[place - 1 : place] == ["we"]


def _gap_cost(said: Sequence[str], place: int) -> float:
    """Say what it costs to pass over this word, or give 0 where it carries meaning."""
    word, before = said[place], said[place - 1] if place else "."
    following = said[place + 1] if place + 1 < len(said) else "."
    if word in ("all", "every"):
        return 0.9 * _is_before_any_clause(said, place)
    if word == "only":  # "who own only cats" is another question
        is_exact = following in (*_HOW_OFTEN, "one") and not _is_before_any_clause(said, place)
        return 0.9 * (before in (".", *OPENERS) or following in ".,?" or is_exact)
    if word == "over" and said[place + 1 : place + 3] in (
        ["the", "last"],
        ["the", "past"],
        ["the", "next"],
    ):
        return 0.9
    if word == "each" and following in ".?" and before[-1].isdigit():  # "over $20 each"
        return 0.9
    if word in _NEVER_FIRST and before in ".?!;":
        return 0.9 * (word == "who")
    if word in _BOUND_GLUE:
        return 0.9 * (before in _BOUND_GLUE[word])
    if word == "list" and before == "a" and following == "of":
        return 0.5
    if word in OPENERS:
        is_own_deed = before == "we" and word not in ("want", "need", "like")  # "did we give"
        return 0.5 * (
            (before in _LEADS_TO_AN_OPENER and not is_own_deed) or word in ("what", "which")
        )
    return 0.9 if word in GLUE else 1.6 if word in _NOTHING else 0


def _is_before_any_clause(said: Sequence[str], place: int) -> bool:
    """Tell "all customers" from "customers who bought all products"."""
    return RELATIVES.isdisjoint(said[1:place])


def _cues(goal: Goal) -> Iterator[Edge]:
    said = [word.plain for word in goal.words]
    starts = {word.start: place for place, word in enumerate(goal.words)}
    ends = {word.end: place + 1 for place, word in enumerate(goal.words)}
    for cue in goal.cues:
        span = WordSpan(cue.first, cue.after)
        part = Part(cue.kind, span, text=cue.value, unit=cue.unit, dimension=cue.dimension)
        if cue.kind == "quoted":
            yield 1.5, replace(part, kind="literal")
        elif cue.kind == "number":
            yield 1.1, replace(part, numbers=(cue.number,))
        elif goal.words[cue.after - 1].plain != "every" or _is_before_any_clause(said, cue.first):
            # "Who ordered by phone" asks for no order of the rows.
            is_verb = cue.kind == "sort" and said[cue.first - 1] in (*RELATIVES, "only", "ever")
            yield _CUE_COSTS.get(cue.kind, 1) + 2 * is_verb, part
        if cue.kind == "popularity" and "by" in said[cue.after :]:  # it names its own measure
            yield 0.4, replace(part, kind="top", dimension="", role_word="popularity")
        if cue.kind == "extreme" and {"?", ".", "of"}.issuperset(
            said[cue.after :]
        ):  # "who gave the most"
            yield 1.5, replace(part, kind="popularity", dimension="any")
        if cue.kind in ("text", "naming"):
            for place in range(cue.after, min(cue.after + 2, len(goal.words))):
                word = goal.words[place]
                if word.text[0].isalnum() and word.plain not in GLUE:
                    whole = _HYPHENATED.match(goal.text, word.start)  # as "area-7" is
                    after = ends.get(whole.end(), place + 1) if whole else place + 1
                    text = goal.text[word.start : goal.words[after - 1].end]
                    yield 1.5, Part("literal", WordSpan(place, after), text=text)
    for mention in goal.of_form("name", "acronym", "email", "code", "slug", "file", "address"):
        if mention.start in starts and mention.end in ends:
            span = WordSpan(starts[mention.start], ends[mention.end])
            yield 3, Part("literal", span, text=mention.text)
    for place, word in enumerate(goal.words):
        if ordinal := re.fullmatch(r"(\d+)(?:st|nd|rd|th)", word.plain):
            yield 1.5, Part("ordinal", WordSpan(place, place + 1), numbers=(int(ordinal[1]),))
        if place and said[place - 1] == "in" and (unit := singular(word.plain)) in UNITS:
            yield 1.5, Part("in_unit", WordSpan(place - 1, place + 1), unit=unit)
        if word.plain in MONTHS and len(word.plain) > len("may"):  # "January shifts"
            yield 1.9, Part("period", WordSpan(place, place + 1), text=word.plain)
        if _YEAR.fullmatch(word.plain) and said[place - 1] in ("of", "the", "our", "many"):
            yield (
                1.15,
                Part("period", WordSpan(place, place + 1), text=word.plain),
            )  # "of 2026 orders"
        if count := _HOW_OFTEN.get(word.plain):
            yield 1.1, Part("number", WordSpan(place, place + 1), numbers=(count,), unit=TIMES)
        if word.plain in ("year", "quarter", "month", "week", "day", "hour"):
            yield 1.2, Part("unit", WordSpan(place, place + 1), text=word.plain)


def _names(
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
        fields = [*index.fields.get(key, ()), *index.takings * (len(key) == 1 and key <= _TAKINGS)]
        if key and key <= _SPENDING:  # what "we spend" is seldom among the takings
            known = {option.label for option in fields}
            fields += [replace(o, cost=1 + o.cost / 2) for o in index.money if o.label not in known]
        fields = [_as_derived(option, word) for option in fields]
        fields = _spelt_first(_likeliest(fields), word)
        values = [_as_spelt(option, word) for option in index.values.get(key, ())]
        flags = [] if values else _flags(goal, span, fields, probe, is_on=True)
        if is_one_word and word.startswith("un") and not (values or fields):
            opposite = index.fields.get(frozenset({root(word[2:])}), ())
            flags = _flags(goal, span, opposite, probe, is_on=False)
            values = [] if flags else index.gaps.get(root(word[2:])[:5], [])
        meanings: dict[str, Sequence[Option[Any]]] = {
            "entity": _nouns(index.nouns.get(key, []), word, is_verb=following in ("to", "by")),
            "field": fields,
            "value": values + flags,
        }
        for kind, options in meanings.items():
            if not options:
                continue
            cost, part = edge_of(kind, span, options)
            is_spelt = any(word in option.label.lower() for option in options)
            is_noun = is_spelt and (kind == "entity" or word.endswith("ing"))
            is_verb = (is_verb_form(word) and not is_noun) or word == "by"
            cost += 0.3 * (is_verb and not is_spelt) + (is_one_word and word in GLUE)
            if kind == "field":  # "placed an order" names no date, and "smokers" no column
                is_extreme = any(
                    c.kind == "extreme" and c.first == span.after + 1 for c in goal.cues
                )
                cost += 1.5 * (
                    is_verb and following in ARTICLES and word != "by" and not is_extreme
                ) + 0.8 * bool(
                    any(not flag.doubt for flag in flags)
                    or (values and not is_verb and not _is_verb_of_time(goal, span, [(0, part)]))
                )
                is_a_set = any(not option.cost for option in meanings["entity"])
                is_partial = not is_spelt or all(option.cost > 0 for option in options)
                cost += 1.5 * (is_a_set and is_partial and singular(word) != word)  # "hires"
            elif kind == "value":
                cost += _is_verb_of_time(
                    goal, span, [edge_of("field", span, fields)] if fields else []
                )
                cost += 1.5 * _is_name_of_number(
                    goal, span, [edge_of("field", span, fields)] if fields else []
                )
                cost += 0.8 * _is_name_of_group(goal, span, bool(fields or meanings["entity"]))
            is_plural = any(singular(each.plain) != each.plain for each in words[slice(*span)])
            yield cost, replace(part, is_plural=is_plural, is_verb=is_verb)


def _is_a_count(fields: Iterable[Option[Any]]) -> bool:
    """Tell `number_of_seats` from `ClaimNumber`, which is not "the number of claims"."""
    names = (spoken_words(option.label) for option in fields)
    return any(name[-1:] != ("number",) for name in names)


def _runs_of_roots(
    words: Sequence[Word], other: tuple[WordSpan, tuple[str, ...]] | None = None
) -> Iterator[tuple[WordSpan, frozenset[str]]]:
    """Give each run that could be a name, or only those over some words that have `other` roots."""
    said = [spoken_words(word.text if "_" in word.text else word.plain) for word in words]
    within, instead = other or (WordSpan(len(words), 0), ())
    if other:
        said[slice(*within)] = [instead, *[()] * (within.after - within.first - 1)]
    for first in range(len(words))[: within.first + 1]:
        roots: list[str] = []
        for after in range(first + 1, min(first + _LONGEST_NAME, len(words)) + 1):
            word = words[after - 1].plain
            if not within.first < after <= within.after:
                if word in JOINERS and roots:
                    continue
                cannot_start = not roots and word in (*JOINERS, "by", "per", "no")
                if cannot_start or not word[0].isalnum() or root(word) in roots:
                    break
            roots += said[after - 1]
            if after >= within.after:
                yield WordSpan(first, after), frozenset(roots)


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


def _is_name_of_group(goal: Goal, span: WordSpan, is_name: bool) -> bool:
    """In "by customer", the word is the schema's name, though some field may hold it too."""
    return is_name and any(c.kind in ("by", "each") and c.after == span.first for c in goal.cues)


def _nouns(options: Sequence[Option[Noun]], word: str, *, is_verb: bool) -> list[Option[Noun]]:
    """Doubt "items" where both `menu_items` and `order_items` have the word, and neither is it."""
    plain = [option for option in options if not (option.value.role or option.value.entity.role)]
    is_shared = [option.cost for option in plain if option.cost <= 0.5][:2] == [0.5, 0.5]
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
    is_other = kin and singular(word) not in map(singular, kin) and option.cost >= 0
    is_inflected = any(map(is_verb_form, (word, *kin))) or word == root(word)
    return replace(option, doubt="guess") if is_other and not is_inflected else option


def _likeliest(fields: Sequence[Option[Any]]) -> list[Option[Any]]:
    """Doubt a synonym beside a field's own name, and keep "sales" from meaning `on_sale_at`."""
    has_takings = any(option.value.is_total for option in fields)
    is_named = any(option.cost < 0.5 for option in fields)
    return [
        replace(o, doubt="guess") if is_named and o.doubt == "synonym" else o
        for o in fields
        if not has_takings or o.cost <= 0 or is_number(o.value.expression)
    ]


def _spelt_first(fields: Sequence[Option[Any]], word: str) -> list[Option[Any]]:
    """Keep "rating" from meaning `hourly_rate`, which has its root, where a field is so spelt."""
    names = [[*map(singular, split(option.label.rpartition(".")[2]))] for option in fields]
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
    return option
