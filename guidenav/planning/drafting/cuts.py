"""The likeliest ways to cut a goal into parts, given what its words could mean.

Every meaning is an edge over the words that it covers, and costs about 1, so that one long name is
preferred to two short ones. A word that means nothing known is an edge too, and costs far more.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from guidenav.dialects.selection import Attribute, SetName, parts_of
from guidenav.language.cues import Word
from guidenav.language.goal import Goal
from guidenav.language.lexicon import root
from guidenav.language.words import singular, split
from guidenav.planning.drafting.choices import WordSpan
from guidenav.planning.drafting.meanings.cued import cued_words
from guidenav.planning.drafting.meanings.data_values import (
    ValueOption,
    values_in_data,
)
from guidenav.planning.drafting.meanings.guesses import guessed_words
from guidenav.planning.drafting.meanings.hierarchies import (
    is_possessor,
    reversible_roles,
    subordinates,
)
from guidenav.planning.drafting.meanings.named import (
    SURE_NAME,
    WEAK_NAME,
    cost_as_value,
    named_words,
    runs_of_roots,
)
from guidenav.planning.drafting.meanings.neighbours import are_of_another_set, is_ruled_out
from guidenav.planning.drafting.meanings.plain import idioms, plain_words
from guidenav.planning.drafting.names import (
    is_superior,
    word_class,
)
from guidenav.planning.drafting.parts import Edge, Part, edge_of, is_verb_form
from guidenav.planning.drafting.reader import entity_of
from guidenav.planning.drafting.schema import DraftSchema, Probe

OPEN_COST = 10.0
"""What a part that is not understood costs. It outweighs any way of understanding it."""
_LAST_RESORTS = (
    "popularity",
    "repeat",
    "unused",
    "vacant",
    "next",
    "upcoming",
    "ongoing",
    "late",
    "lapse",
    "rate",
    "switch",
    "owed",
)
_AFTER_PAID = ("us", "by", "?", "this", "last", "in", "so")
_BEFORE_OBJECT = ("a", "an", "the", "their", "his", "her", "its")
_CUTS_KEPT = 16
_AS_SUPERIOR = 0.6
_TAKINGS = word_class("takings")


def cuts_of(
    goal: Goal, schema: DraftSchema, probe: Probe, skipped: Collection[int] = ()
) -> list[tuple[float, list[Part]]]:
    """Give the cheapest sequences of parts, each with its cost. `skipped` words become gaps."""
    edges = defaultdict(list)
    for cost, part in _meanings(goal, schema, probe):
        if not any(place in skipped for place in range(*part.span)):
            edges[part.span.first].append((cost, part))
    for place in skipped:
        edges[place].append((0, Part("gap", WordSpan(place, place + 1), text="and")))
    cuts: list[list[tuple[float, tuple[Part, ...]]]] = [[(0, ())], *([] for _ in goal.words)]
    for place in range(len(goal.words)):
        for cost, parts in sorted(cuts[place], key=lambda cut: cut[0])[:_CUTS_KEPT]:
            for more, part in edges[place]:
                cuts[part.span.after].append((cost + more, (*parts, part)))
    best = sorted(cuts[-1], key=lambda cut: cut[0])[:_CUTS_KEPT]
    return [(cost, list(parts)) for cost, parts in best]


def _meanings(goal: Goal, schema: DraftSchema, probe: Probe) -> Iterator[Edge]:
    """Gather the meanings of every kind, and weigh those that compete for the same words."""
    words = goal.words
    names = list(named_words(goal, schema, probe, runs_of_roots(words)))
    near = [o.value.entity for _, part in names if part.kind == "entity" for o in part.options]
    in_data = values_in_data(goal, schema, probe, near)
    in_data = {s: v for s, v in in_data.items() if not are_of_another_set(s, v, names, schema)}
    own = {span for span, values in in_data.items() if not all(v.doubt for v in values)}
    possible = (p for cost, p in names if cost < SURE_NAME and _is_own(words, p, near))
    own |= {
        p.span for p in possible if p.kind != "field" or not is_ruled_out(p, goal, names, in_data)
    }
    cues = [edge for edge in cued_words(goal) if not _gives_way(edge[1], own)]
    every = [*plain_words(words, names), *idioms(words, names), *cues, *names]
    every = _with_values_pooled([*every, *_values(goal, schema, in_data, names)])
    every = [edge for edge in every if not is_ruled_out(edge[1], goal, names, in_data)]
    every = [_of_its_object(goal, schema, _as_paying(goal, schema, edge)) for edge in every]
    sure = _sure_places(words, schema, every)
    nouns = ((cost, part) for cost, part in names if part.kind == "entity")
    sets = {p.span for cost, p in nouns if cost < SURE_NAME or not _is_guessed(p)}
    every = [(c, p) for c, p in every if p.kind != "value" or c < WEAK_NAME or p.span not in sets]
    guesses = guessed_words(goal, schema, probe, every, sure)
    guesses = [_as_paying(goal, schema, edge) for edge in guesses]
    every += [edge for edge in guesses if not is_ruled_out(edge[1], goal, names, in_data)]
    if below := subordinates(words, [part for _, part in names], schema):
        every = [(0, below[0]), *(edge for edge in every if edge[1].span.first)]
    unsure = reversible_roles(words, [part for _, part in names], schema)
    every = [edge for edge in every if edge[1].kind == "unknown" or edge[1].span not in unsure]
    for cost, part in every:
        if part.kind == "unknown" and part.span.first in sure:
            yield OPEN_COST, replace(part, kind="misplaced")
        else:
            yield cost + _cost_beside(words, part, in_data.get(part.span, ())), part


def _as_paying(goal: Goal, schema: DraftSchema, edge: Edge) -> Edge:
    """In "how much has Ann paid", all her payments count, and not just the bills paid in full."""
    said, part = [*(word.plain for word in goal.words), "?"], edge[1]
    is_sum = said[:2] == ["how", "much"] or said[:2] == ["total", "paid"]
    is_verb = said[slice(*part.span)] == ["paid"] and said[part.span.after] in _AFTER_PAID
    is_when = said[0] == "when" and said[slice(*part.span)] in (["pay"], ["paid"])
    payments = schema.names.nouns.get(frozenset({root("payment")}), [])
    if (
        part.kind == "value"
        and ((is_sum and is_verb) or (is_when and "last" in said))
        and len(payments) == 1
    ):
        return edge[0], replace(edge_of("entity", part.span, payments)[1], is_verb=True)
    return edge


def _of_its_object(goal: Goal, schema: DraftSchema, edge: Edge) -> Edge:
    """Those who "passed their test" have a test with that result, whatever their own status is."""
    cost, part = edge
    verb, *later = (word.plain for word in goal.words[part.span.after - 1 : part.span.after + 3])
    if not (part.kind == "value" and is_verb_form(verb) and later and later[0] in _BEFORE_OBJECT):
        return edge
    nouns = (o for word in later for o in schema.names.nouns.get(frozenset({root(word)}), ()))
    sets = {option.value.entity for option in nouns if not option.doubt}
    own = [replace(o, cost=0, doubt="") for o in part.options if entity_of(o.value) in sets]
    return (cost, replace(part, options=tuple(own))) if own and part.options[1:] else edge


def _values(
    goal: Goal,
    schema: DraftSchema,
    in_data: Mapping[WordSpan, list[ValueOption]],
    names: Sequence[Edge],
) -> Iterator[Edge]:
    words = goal.words
    for span, options in in_data.items():
        if is_possessor(words, span, in_data):
            below = [o for o in options if not is_superior(schema.sets, entity_of(o.value))]
            options = below or options
        # "Contractors" are employees first, though a manager may be one too.
        options = [
            replace(option, cost=option.cost + _AS_SUPERIOR)
            if is_superior(schema.sets, held := entity_of(option.value))
            and not any(
                a.name in schema.sets[held].naming for a in parts_of(option.value, Attribute)
            )
            else option
            for option in options
        ]
        cost, part = edge_of("value", span, options)
        text = goal.text[words[span.first].start : words[span.after - 1].end]
        # A plain word is more likely meant as a name of the schema, where it is one too.
        cost += 0.4 * (text.islower() and " " not in text) + cost_as_value(goal, span, names)
        yield cost, replace(part, text=text, is_plural=singular(text) != text)


def _with_values_pooled(edges: Sequence[Edge]) -> list[Edge]:
    """Make one edge of a word's values, so that a flag and a status compete where they stand.

    Where the data has the very word, a guess at an empty field is of no use beside it.
    """
    values = defaultdict(list)
    for cost, part in edges:
        if part.kind == "value":
            values[part.span].append((cost, part))
    pooled = [edge for edge in edges if edge[1].kind != "value"]
    for group in values.values():
        sure = [edge for edge in group if any(not option.doubt for option in edge[1].options)]
        if not sure or not group[1:]:
            pooled += group
            continue
        options = {o.value: o for _, part in sure for o in part.options}
        pooled.append(
            (min(cost for cost, _ in sure), replace(sure[-1][1], options=(*options.values(),)))
        )
    return pooled


def _sure_places(words: Sequence[Word], schema: DraftSchema, edges: Sequence[Edge]) -> set[int]:
    """Find the words that mean something for sure, here or elsewhere, and so need no guess."""
    elsewhere = {place for place, word in enumerate(words) if root(word.plain) in schema.elsewhere}
    sums = (p for _, p in edges if p.kind == "field" and p.span.after == p.span.first + 1)
    takings = {p.span.first for p in sums if root(words[p.span.first].plain) in _TAKINGS}
    return (
        elsewhere
        | takings
        | {
            place
            for cost, part in edges
            if part.kind not in ("unknown", "verb", "literal", "unit", *_LAST_RESORTS)
            and (cost < SURE_NAME or part.kind == "value")
            and not (part.kind == "field" and part.is_plural)  # "roles" may be no column's values
            and not _is_guessed(part)
            for place in range(*part.span)
        }
    )


def _is_guessed(part: Part) -> bool:
    return bool(part.options) and all(option.doubt == "guess" for option in part.options)


def _cost_beside(words: Sequence[Word], name: Part, values: Sequence[ValueOption]) -> float:
    """Say what more a name costs where the data holds the same words."""
    if all(value.doubt for value in values) or name.kind not in ("entity", "field", "bucket"):
        return 0
    if name.kind == "bucket":  # "annual subscriptions" may be a kind of them
        return 0.7
    if not _is_spelt(words, name):  # "translation" is that service, and not the translators
        return 2 if name.kind == "entity" else 1.3
    return 1.4 * (name.kind == "entity" and _is_role_in_data(name, values))


def _is_spelt(words: Sequence[Word], noun: Part) -> bool:
    """Tell whether it is named by its own word, and not by another with the same root."""
    said = singular(words[noun.span.after - 1].plain)
    return any(said in map(singular, split(option.label)) for option in noun.options)


def _is_role_in_data(noun: Part, values: Sequence[ValueOption]) -> bool:
    """Tell whether "mechanics" names `repairs.mechanic_id`, and also a role that employees have."""
    holders = {entity_of(option.value) for option in values}
    return all(o.value.role and o.value.entity in holders for o in noun.options)


def _is_own(words: Sequence[Word], name: Part, near: Collection[SetName]) -> bool:
    """Tell whether the schema has the very word, which no cue need then guess at.

    A column `rating` does not make "the failure rate" a field, nor `opened_on` "open calls".
    """
    said, before = words[name.span.first].plain, words[name.span.first - 1].plain
    if before == "most" and is_verb_form(said):  # "most prescribed" names no date
        return False
    if name.kind == "field" and said in ("length", "duration") and near:
        return any(entity_of(option.value) in near for option in name.options)
    if name.kind == "field" and said in ("rate", "open"):
        return _is_spelt(words, name) and not (name.span.first and before.endswith("ion"))
    return True


def _gives_way(cue: Part, own: Collection[WordSpan]) -> bool:
    """Tell whether this cue would guess at a word that the schema or the data has itself."""
    is_guess = cue.kind in _LAST_RESORTS and cue.text != "taken"
    return is_guess and any(span.after == cue.span.after for span in own)
