"""Meanings for the words that the schema and the data do not have. Each is put to the navigator.

People say "jobs" where the table is `work_order`, and "warranty" where the column is `wrnty_end`.
Two kinds of evidence stand in for the missing name. One is the word itself: it may be a slip, the
long form of an abbreviation, or akin to a word of the schema. The other is its place in the
sentence: in "how many jobs are on hold", the noun is most likely the set whose status holds that
value. A guess is never taken unasked, and once chosen it can be remembered for the world.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from guidenav.dialects.selection import Attribute, SetName
from guidenav.language.cues import ARTICLES, UNITS, Word
from guidenav.language.goal import Goal
from guidenav.language.lexicon import AKIN, SECTIONS, root
from guidenav.language.words import singular, vocabulary
from guidenav.planning.drafting.choices import Option, WordSpan
from guidenav.planning.drafting.meanings.data_values import within_texts
from guidenav.planning.drafting.meanings.named import (
    SURE_NAME,
    WEAK_NAME,
    named_words,
    runs_of_roots,
)
from guidenav.planning.drafting.names import (
    GLUE,
    NameIndex,
    Noun,
    converted,
    has_word,
    is_superior,
    label_of,
    spoken_words,
    unit_of,
    word_class,
)
from guidenav.planning.drafting.parts import Edge, Part, edge_of, is_verb_form
from guidenav.planning.drafting.reader import entity_of, is_number, is_time
from guidenav.planning.drafting.schema import DraftSchema, Probe
from guidenav.planning.drafting.terms import Quantity

KIN = 6
"""Two words that share so many first letters are kin, as "prescribed" and "prescription" are."""
_LOOSELY = 1.2
"""What it costs to take a word for another. Any name that the schema has itself comes first."""
_WITHIN_A_TEXT = 2.5
"""What it costs to take a word for a part of some records' text."""
_BY_PLACE = 3.2
"""What a meaning costs that only the word's place in the sentence speaks for."""
_WHAT = 2.4
"""The same for "what", which otherwise costs next to nothing as a mere opening."""
_SHORT_WORD = 4
"""One letter makes such a word another, as "rate" is no slip for `date`."""
_IRREGULAR = {*SECTIONS["irregular"], *SECTIONS["irregular"].values()}
_ANYONE = vocabulary(SECTIONS["schema"]["anyone"])
_GENERIC, _PAYING, _WRAPPERS = map(word_class, ("generic", "paying", "wrappers"))
_BUYERS = word_class("buyers")
_TIMING = ("next", "upcoming", "ongoing", "late", "unused", "repeat")
"""These cues say which records are meant, so they are no part of a name."""
_AUXILIARIES = vocabulary("do does did has have")
_BEFORE_ONE_THING = frozenset({*ARTICLES, "each", "per", "by", "which", "no", "what"})


def is_named_after(records: SetName, word: str) -> bool:
    """Tell whether a set's name is kin to a word, as `complaints` is to "complained"."""
    return records.name.lower()[:KIN] == word[:KIN]


def guessed_words(
    goal: Goal, schema: DraftSchema, probe: Probe, edges: Sequence[Edge], sure: Collection[int]
) -> list[Edge]:
    """Guess at the words whose places are not among the `sure` ones."""
    words, index = goal.words, schema.names
    # Where a status is `cancelled`, "cancellations" need no word that is only akin.
    statuses = {p.span.first for _, p in edges if p.kind == "value" and _is_a_form(words, p)}
    others = dict.fromkeys(_other_words(words, index, {*sure, *statuses}))
    runs = (run for other in others for run in runs_of_roots(words, other))
    loose = [_as_guess(e) for e in named_words(goal, schema, probe, runs) if e[0] < WEAK_NAME]
    named = [edge for edge in edges if edge[1].options and edge[0] < SURE_NAME]
    meant = {place for _, part in edges if part.options for place in range(*part.span)}
    is_spelt_out = any(cue.kind == "text" for cue in goal.cues)  # "whose title contains Ember"
    inside = {} if is_spelt_out else within_texts(words, schema, probe, {*sure, *meant})
    # A word within a record's name is more likely that than another name for its set.
    meant |= {
        n for span, found in inside.items() if all(o.cost for o in found) for n in range(*span)
    }
    return [
        *_pooled(loose),
        *_kindred_verbs(words, index, sure),
        *_people(words, schema, [e for e in named if not _is_in_a_period(goal, e[1])], sure),
        *_money(words, index),
        *_other_units(words, schema, sure),
        *_longer_names(words, named, {*sure, *(c.first for c in goal.cues if c.kind in _TIMING)}),
        *((_WITHIN_A_TEXT, edge_of("value", span, options)[1]) for span, options in inside.items()),
        *_what(words, schema, named),
        *_nouns_by_place(words, schema, named, {*sure, *meant}),
    ]


def _is_a_form(words: Sequence[Word], value: Part) -> bool:
    word = words[value.span.first].plain
    is_noun = singular(word).endswith("ion")
    return is_noun and any(word[:KIN] in option.label.partition(" ")[2] for option in value.options)


def _is_in_a_period(goal: Goal, part: Part) -> bool:
    """The "last" of "last year" says nothing of those who have a last name."""
    periods = (WordSpan(cue.first, cue.after) for cue in goal.cues if cue.kind == "period")
    return any(map(part.span.overlaps, periods))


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


def _other_words(
    words: Sequence[Word], index: NameIndex, sure: Collection[int]
) -> Iterator[tuple[WordSpan, tuple[str, ...]]]:
    """Give the roots in the schema that each unexplained word, or pair of words, may stand for."""
    roots = [root(word.plain) for word in words]
    for place, word in enumerate(words):
        for span in WordSpan(place, place + 1), WordSpan(place, min(place + 2, len(words))):
            if any(each not in sure for each in range(*span)):
                akin = map(spoken_words, AKIN.get(tuple(roots[slice(*span)]), ()))
                yield from ((span, each) for each in akin if index.roots.issuperset(each))
        if place not in sure and _is_plain(word) and word.plain not in _IRREGULAR:
            alike = (name for name in sorted(index.roots) if _is_spelt_alike(word.plain, name))
            yield from ((WordSpan(place, place + 1), (name,)) for name in alike)


def _is_plain(word: Word) -> bool:
    return word.plain.isalpha() and len(word.plain) > 3 and word.text[1:].islower()


def _is_spelt_alike(word: str, name: str) -> bool:
    """Tell whether a word is kin to a root of the schema, a slip for it, or longer or shorter."""
    from rapidfuzz.distance import OSA

    said = root(word)
    if name in (said, f"{said}ly", f"{said}li") or said[0] != name[0] or len(name) < 3:
        return False
    is_kin = said[:KIN] == name[:KIN] or said.startswith(name)
    is_clipped = len(said) >= _SHORT_WORD and name.startswith(said)  # "techs"
    is_skeleton = re.fullmatch(r".[^aeiou]+e?", name) and re.match(".*".join(name), word)
    is_slip = min(len(name) + 1, len(said)) > _SHORT_WORD and OSA.distance(said, name) == 1
    return is_kin or is_clipped or bool(is_skeleton) or is_slip


def _as_guess(edge: Edge, more: float = _LOOSELY) -> Edge:
    cost, part = edge
    return cost + more, replace(
        part, options=tuple(replace(o, doubt="guess") for o in part.options)
    )


def _kindred_verbs(
    words: Sequence[Word], index: NameIndex, sure: Collection[int]
) -> Iterator[Edge]:
    """Take "prescribed" for a verb that links, where the schema has prescriptions."""
    for place, word in enumerate(words):
        said = root(word.plain)
        if place in sure or len(said) < KIN or not word.plain.endswith(("ed", "ing", "ise", "ize")):
            continue
        if any(name[:KIN] == said[:KIN] for name in index.roots) and not _is_a_state(said, index):
            yield 2.2, Part("verb", WordSpan(place, place + 1), text=word.plain)


def _is_a_state(said: str, index: NameIndex) -> bool:
    """Tell whether only fields have this word, as `email_verified` has. It then links nothing."""
    return said in index.roots and not any(said in roots for roots in index.nouns)


def _people(
    words: Sequence[Word], schema: DraftSchema, edges: Sequence[Edge], sure: Collection[int]
) -> Iterator[Edge]:
    """Let "who" and "everyone" name a set of people. It is a guess, unless the goal agrees."""
    spoken_of = {entity_of(option.value) for _, part in edges for option in _best(part)}
    options = [
        Option(Noun(name), name.role or name.name, 0, "guess")
        for name in schema.names.people
        if not is_superior(schema.sets, name)
        if not name.role or any(join.down and join.end in spoken_of for join in schema.joins[name])
    ]
    is_only_kind = len({name.name for name in schema.names.people}) == 1
    if any(root(word.plain) in ("buy", "owe") for word in words):
        options = [option for option in options if has_word(option.label, _BUYERS)] or options
    # Whoever is named is the other party: "who bought from Ann" does not ask for an employee.
    described = {
        entity_of(option.value)
        for _, part in edges
        if part.kind in ("field", "value") and not part.text[:1].isupper()
        for option in _best(part)
    }
    theirs = [option for option in options if option.value.entity in described]
    is_alone = len(options) == 1 and (options[0].value.entity in spoken_of or is_only_kind)
    if is_alone or len(theirs) == 1:
        options = [replace((theirs or options)[0], doubt="")]
    for place, word in enumerate(words if options else ()):
        is_first = not place or words[place - 1].plain in (".", "?", ",", ":", "me", "us", "out")
        if (word.plain in ("who", "whose") and is_first and not _is_equated(words, place)) or (
            word.plain in _ANYONE and place not in sure
        ):
            cost, part = edge_of("entity", WordSpan(place, place + 1), options)
            yield cost + 0.6, replace(part, is_plural=word.plain != "person")


def _money(words: Sequence[Word], index: NameIndex) -> Iterator[Edge]:
    """In "how much did we take last month", the money is in any field that holds some."""
    said = [word.plain for word in words]
    for place in range(len(said) - 1 if index.money else 0):
        if said[place : place + 2] == ["how", "much"]:
            after = place + 2 + (said[place + 2 : place + 3] == ["money"])
            cost, part = edge_of("field", WordSpan(place, after), index.money)
            yield cost + 1, part
        is_what = said[place] == "what" and said[place + 1] in _AUXILIARIES
        if is_what and not _PAYING.isdisjoint(map(root, said[place + 2 :])):
            cost, part = edge_of("field", WordSpan(place, place + 1), index.money)
            yield cost + 0.5, part


def _other_units(
    words: Sequence[Word], schema: DraftSchema, sure: Collection[int]
) -> Iterator[Edge]:
    """Let "hours" name a number that is kept in minutes, converted."""
    for place, word in enumerate(words):
        unit = singular(word.plain)
        if place in sure or unit == word.plain or UNITS.get(unit, ("money",))[0] == "money":
            continue
        measure, size = UNITS[unit]
        options = [
            Option(Quantity(converted(field, own[1], size)), label_of(field), 0, "guess")
            for name in schema.sets
            for field in schema.plain_attributes(name)
            if is_number(field) and not name.role and not is_time(field)
            if (own := unit_of(field.name)) and own[0] == measure
        ]
        if len(options) == 1 and measure == "time" and size < UNITS["day"][1]:
            options = [replace(options[0], doubt="")]  # nothing else lasts for minutes or hours
        if options:
            cost, part = edge_of("field", WordSpan(place, place + 1), options)
            yield cost + _LOOSELY, replace(part, is_plural=True)


def _longer_names(
    words: Sequence[Word], names: Sequence[Edge], sure: Collection[int]
) -> Iterator[Edge]:
    """Take an unknown word for a part of the name beside it: "wheelchair accessible".

    Before a set or a number it would narrow or change it, as in "corporate donors" and "net pay".
    """
    for cost, part in names:
        first, after = part.span
        best = min(part.options, key=lambda option: option.cost).value
        is_flag = part.kind == "value" and getattr(best[0], "right", "") in (0, 1, "Y", "N")
        is_text = part.kind == "field" and not is_number(best.expression)
        is_free = first and first - 1 not in sure and _is_plain(words[first - 1])
        is_free = is_free and (first == 1 or words[first - 1].text.islower())  # "did Omar deliver"
        if is_free and (is_flag or is_text) and not is_verb_form(words[first - 1].plain):
            yield _as_guess((cost, replace(part, span=WordSpan(first - 1, after))), 2)
        if part.kind == "entity" and after < len(words) and root(words[after].plain) in _WRAPPERS:
            wider = replace(
                part, span=WordSpan(first, after + 1), is_plural=True
            )  # "defect reports"
            yield _as_guess((cost, wider), 1.7)
        is_dated = part.kind == "field" and is_time(best.expression)
        if (
            part.kind == "field"
            and not is_dated
            and after < len(words)
            and root(words[after].plain) in _GENERIC
        ):
            yield _as_guess((cost, replace(part, span=WordSpan(first, after + 1))), 1.9)


def _nouns_by_place(
    words: Sequence[Word], schema: DraftSchema, edges: Sequence[Edge], sure: Collection[int]
) -> Iterator[Edge]:
    """Guess at an unknown noun from the sets that the goal's other words are about."""
    named = {o.value.entity for _, p in edges if p.kind == "entity" for o in _best(p)}
    holders = {
        entity_of(o.value) for _, p in edges if p.kind in ("field", "value") for o in _best(p)
    }
    starts = {part.span.first for _, part in edges if part.kind in ("entity", "field")}
    for place, word in enumerate(words):
        before, span = words[place - 1].plain if place else "", WordSpan(place, place + 1)
        is_plural = singular(word.plain) != word.plain
        is_noun = is_plural or (before in _BEFORE_ONE_THING and place + 1 not in starts)
        if place in sure or not (_is_plain(word) or word.plain.isalpha()) or not is_noun:
            continue
        is_measure = before == "per" and word.plain in UNITS
        is_other = is_verb_form(word.plain) or word.plain in (*GLUE, "owes")  # "has" is no plural
        if is_measure or is_other or (place and word.text[0].isupper()):
            continue
        sets = _unnamed_sets(
            schema, named, holders, may_be_any=is_plural or before in ("per", "each")
        )
        # In "which projects are rush jobs", the jobs are the projects again.
        kinds_before = (p for _, p in edges if p.kind == "value" and p.span.after == place)
        again = {entity_of(o.value) for part in kinds_before for o in _best(part)} & named
        sets = [Option(Noun(name), name.name, 0, "guess") for name in sorted(again)] or sets
        if sets:
            yield _BY_PLACE, replace(edge_of("entity", span, sets)[1], is_plural=is_plural)
        if before in ("by", "per", "each") and (kinds := _kinds_of(schema, named | holders)):
            yield _BY_PLACE, edge_of("field", span, kinds)[1]


def _what(words: Sequence[Word], schema: DraftSchema, edges: Sequence[Edge]) -> Iterator[Edge]:
    """In "what is Ann enrolled in", the first word stands for some set that the goal leaves out."""
    said = [word.plain for word in words]
    spoken_of = {entity_of(option.value) for _, part in edges for option in _best(part)}
    if said[:1] == ["what"] and said[1:] and said[1] in (*_AUXILIARIES, "is", "was", "'s"):
        if _is_equated(words, 0):
            return
        near = (n for n in schema.sets if any(schema.distance(n, s) < 1.5 for s in spoken_of))
        if sets := _unnamed_sets(schema, spoken_of, set(near) - spoken_of, may_be_any=False):
            yield _WHAT, replace(edge_of("entity", WordSpan(0, 1), sets)[1], is_plural=True)


def _is_equated(words: Sequence[Word], place: int) -> bool:
    """In "who is our newest stylist", the noun that follows says what is asked for."""
    verb, following, *_ = *(word.plain for word in words[place + 1 : place + 3]), "", ""
    return verb in ("is", "are", "was", "were", "'s") and following in ("the", "our", "my")


def _best(part: Part) -> list[Option[Any]]:
    return [option for option in part.options if option.cost < 0.5]


def _unnamed_sets(
    schema: DraftSchema, named: set[SetName], holders: set[SetName], *, may_be_any: bool
) -> list[Option[Noun]]:
    """List the sets that hold the goal's fields and values, and maybe the others nearby."""
    known = named | holders
    costs = {
        name: 0.3 * min((schema.distance(each, name) for each in known), default=0)
        for name in schema.sets
        if not name.role and name not in named and (may_be_any or name in holders)
    }
    nearest = sorted((name for name in costs if costs[name] < 0.5), key=costs.__getitem__)
    return [Option(Noun(name), name.name, costs[name], "guess") for name in nearest]


def _kinds_of(schema: DraftSchema, sets: set[SetName]) -> list[Option[Quantity]]:
    """List the text fields that could sort those sets' records into groups."""
    fields: list[Attribute] = [a for name in sorted(sets) for a in schema.plain_attributes(name)]
    return [
        Option(Quantity(field), label_of(field), 0, "guess")
        for field in fields
        if field.kind == "string" and not is_time(field)
        if field.name not in schema.sets[field.entity].naming
    ]
