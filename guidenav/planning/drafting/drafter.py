"""Compares a goal's interpretations, and gives its draft or the readings to choose from.

A draft is complete only where every word is accounted for, nothing in it is a guess, and no
interpretation that is as fair gives other rows. Otherwise the first doubtful phrase is put to the
navigator. Their choice is kept as the phrase's text and the reading's key, so it needs no state
here, and can be remembered for later goals.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache, partial

from guidenav.dialects.selection import Aggregate, AnyOf, Selection, parts_of
from guidenav.language.goal import Goal
from guidenav.model.data import Data, Json, replace
from guidenav.planning.drafting.assembly.selections import assemble
from guidenav.planning.drafting.choices import (
    AS_FAIR,
    MAX_OPTIONS,
    NOTHING_OF_ITS_OWN,
    Chooser,
    Decision,
    Option,
    WordSpan,
    explore,
    fair_margin,
)
from guidenav.planning.drafting.cuts import OPEN_COST, cuts_of
from guidenav.planning.drafting.grammar import parse
from guidenav.planning.drafting.parts import Part
from guidenav.planning.drafting.reader import GoalReader
from guidenav.planning.drafting.schema import DraftSchema, Probe
from guidenav.planning.drafting.wording import describe_part

MAX_WORDS = 60
"""A longer goal gets no draft. It is three long sentences, and bounds the time of a turn."""
_MAX_RUNS = 120
"""Bounds the time of a turn. A goal with more fair interpretations than this stays open."""
_MAX_COMPARED = 8
_MANY_GUESSES = 2
_UNLIKELY, _FAR_FETCHED = 0.85, 2.05
"""A cut of the words that costs so much more than the likeliest is a guess, or is not believed."""
_UNDERSTOOD = (
    "entity",
    "output",
    "test",
    "threshold",
    "rank",
    "group",
    "sort",
    "distinct",
    "marker",
)


class Accounted(Data, frozen=True):
    """Some characters of the goal, and what the draft makes of them; "" where they are open."""

    start: int
    end: int
    by: str = ""


class Reading(Data, frozen=True):
    key: str
    """Identifies it among the phrase's readings, in this goal and in later ones."""
    label: str
    selection: Selection
    rows: Sequence[Sequence[Json]] | None = None
    """What it gives, where the data could be looked at quickly."""


class Draft(Data, frozen=True):
    selection: Selection
    """That of the best interpretation, which leaves out whatever is open."""
    phrases: tuple[Accounted, ...]
    doubtful: str = ""
    """The phrase that `readings` are of. It is open until one of them is chosen."""
    readings: tuple[Reading, ...] = ()

    @property
    def is_complete(self) -> bool:
        return all(phrase.by for phrase in self.phrases)

    @property
    def is_summary(self) -> bool:
        """Tell whether it counts or sums, with no word of the goal left out."""
        is_whole = self.is_complete or bool(self.readings)
        return is_whole and any(parts_of(self.selection.outputs, Aggregate))


@dataclass
class Interpretation:
    cost: float
    selection: Selection
    parts: list[Part]
    decisions: list[Decision]
    cut: list[Part]
    """The parts as they were before the grammar."""
    guessed: list[WordSpan]
    """The words that the navigator has still to settle."""

    @property
    def is_whole(self) -> bool:
        return all(part.kind in (*_UNDERSTOOD, "and", "link") for part in self.parts)

    @property
    def is_mostly_guessed(self) -> bool:
        """Tell whether so little is sure that the goal may be about anything."""
        parts = {part.span for part in self.cut if part.kind != "gap"}
        has_figure = any(parts_of(self.selection.outputs, Aggregate))
        if has_figure and any(part.kind == "value" for part in self.cut):
            return False  # it counts something that the data has
        doubted = sum(any(map(span.overlaps, self.guessed)) for span in parts)
        return len(set(self.guessed)) >= _MANY_GUESSES and doubted > len(parts) - doubted

    def understands(self, part: Part) -> bool:
        return part.kind in _UNDERSTOOD

    def reading(self, span: WordSpan) -> str:
        """Say how it takes those words."""
        labels = (decision.label for decision in self.decisions if decision.span.overlaps(span))
        return "; ".join(dict.fromkeys([*labels, _kinds(self.cut, span)]))


Found = tuple[list[Interpretation], bool]
"""The fair interpretations, and whether the search for them came to its end."""


def draft(
    goal: Goal,
    schema: DraftSchema,
    probe: Probe,
    today: date,
    chosen: Mapping[str, str] | None = None,
    skipped: Collection[int] = (),
) -> Draft | None:
    """Draft the goal, or give None where it says nothing that a selection could.

    `chosen` holds a reading's key for each phrase that the navigator has settled. `skipped` holds
    the places of the words that other steps account for, such as "export ... to a spreadsheet".
    """
    if not 0 < len(goal.words) <= MAX_WORDS:
        return None
    probe = RememberingProbe(probe)
    read = partial(
        interpretations, goal, schema, probe, today, cuts_of(goal, schema, probe, skipped)
    )
    keys = {span: (chosen or {})[_text(goal, span)] for span in _spans_of(goal, chosen or {})}
    settled, (found, is_exhaustive) = _as_chosen(read, keys)
    if not found:
        return None
    # A guess needs no question where a reading that guesses nothing comes to the same.
    same = (each for each in found if each.selection == found[0].selection and each.is_whole)
    best = next((each for each in same if not each.guessed), found[0])
    found = [best, *(each for each in found if each is not best)]
    doubts = list(best.guessed)
    may_be_elsewhere = bool(schema.elsewhere) and best.is_mostly_guessed and not settled
    if not best.is_whole or may_be_elsewhere:
        return Draft(best.selection, _phrases(goal, best, today, doubts))
    rivals = _rivals(best, [each for each in found[1:] if each.cost <= best.cost + AS_FAIR], probe)
    differences = [_difference(best, rival, settled) for rival in rivals]
    doubts += filter(None, differences)
    if not doubts:
        is_unsure = not is_exhaustive or bool(rivals)  # a fair reading cannot be put as a choice
        unsure = [WordSpan(0, len(goal.words))] * is_unsure
        best = best if is_unsure else _narrowest(best, found, settled)
        return Draft(best.selection, _phrases(goal, best, today, unsure))
    span = min(doubts, key=lambda each: (each.first, -each.after))
    offered = (
        [best, *(each for each in found[1:] if each.is_whole)] if best.guessed else [best, *rivals]
    )
    readings = _readings(span, offered, probe, today)
    return Draft(best.selection, _phrases(goal, best, today, doubts), _text(goal, span), readings)


def _narrowest(
    best: Interpretation, found: Sequence[Interpretation], settled: Sequence[WordSpan]
) -> Interpretation:
    """Leave out cancelled records and the like, where that changes nothing today.

    Nobody was asked, and a saved skill would otherwise count the first that comes.
    """

    def differs_unasked(other: Interpretation) -> bool:
        odd = set(best.decisions) ^ set(other.decisions)
        return all(d.doubt == "unsaid" and not _is_settled(d.span, settled) for d in odd)

    fair = (each for each in found if each.cost <= best.cost + AS_FAIR and each.is_whole)
    return max(filter(differs_unasked, fair), key=lambda each: len(each.parts), default=best)


def _readings(
    span: WordSpan, found: Sequence[Interpretation], probe: Probe, today: date
) -> tuple[Reading, ...]:
    """Give one for each way of taking those words, labelled with what sets it apart."""
    first_of = {each.reading(span): each for each in reversed(found)}
    ways: list[Interpretation] = []
    for each in sorted(first_of.values(), key=lambda each: each.cost)[:_MAX_COMPARED]:
        # Which of two is meant still matters while later words are to be settled.
        is_last = all(span.overlaps(other) for other in each.guessed)
        if not any(_are_alike(each, way, probe if is_last else Probe()) for way in ways):
            ways.append(each)
    meanings = [_meaning(each, span, today) for each in ways]
    choices = [[d for d in each.decisions if d.span.overlaps(span)] for each in ways]
    readings: list[Reading] = []
    for each, meaning, own in zip(ways, meanings, choices, strict=True):
        twins = [c for c, m in zip(choices, meanings, strict=True) if m == meaning and c is not own]
        telling = [
            d.label
            for d in own
            if d.doubt in ("guess", "unsaid", "possible", "told")
            or any(d not in twin for twin in twins)
            if d.label not in meaning
            and (d.label != NOTHING_OF_ITS_OWN or not (own[1:] and meaning))
        ]
        label = ", ".join(filter(None, [meaning, *dict.fromkeys(telling)])) or NOTHING_OF_ITS_OWN
        is_idle = label == NOTHING_OF_ITS_OWN and readings  # beside a likelier meaning
        if not is_idle and all(label != earlier.label for earlier in readings):
            rows = probe.rows(each.selection)
            readings.append(Reading(each.reading(span), label, each.selection, rows))
    # A reading that gives nothing is the least likely, as people ask about what they have.
    readings.sort(key=lambda reading: reading.rows in ([], [[None]], [[0]]))
    return tuple(readings[:MAX_OPTIONS])


def _meaning(found: Interpretation, span: WordSpan, today: date) -> str:
    parts = (part for part in found.parts if part.span.overlaps(span) and found.understands(part))
    said = (describe_part(part, today) for part in parts if part.role_word != "unsaid")
    return ", ".join(dict.fromkeys(said))


def _are_alike(one: Interpretation, other: Interpretation, probe: Probe) -> bool:
    """Tell whether two interpretations give the same rows, and not merely by chance."""
    if one.selection == other.selection:
        return True
    ours, theirs = probe.rows(one.selection), probe.rows(other.selection)
    agree = bool(ours and theirs and _comparable(ours) == _comparable(theirs))
    return agree and not _only_by_chance(one.selection, other.selection, probe)


class RememberingProbe(Probe):
    """Many runs ask the data the same thing, and a script holds only if the answers do."""

    def __init__(self, inner: Probe) -> None:
        self.find, self.has_searched = inner.find, inner.has_searched  # type: ignore[method-assign]
        self.can_say = inner.can_say  # type: ignore[method-assign]
        self.rows = cache(inner.rows)  # type: ignore[method-assign]


def interpretations(
    goal: Goal,
    schema: DraftSchema,
    probe: Probe,
    today: date,
    cuts: Sequence[tuple[float, list[Part]]],
    settled: Mapping[WordSpan, str] | None = None,
) -> Found:
    """Give those that are as fair as the best, the best first, and whether that is all of them.

    The probe must answer alike each time, as a `RememberingProbe` does. With `settled` readings,
    even none, the search serves the navigator's next question, and leaves the later ones alone.
    """

    def interpret(cost: float, cut: list[Part], chooser: Chooser) -> Interpretation:
        reader = GoalReader(goal, schema, probe, today, chooser)
        parts = parse(reader, cut)
        left = [part for part in parts if part.kind not in (*_UNDERSTOOD, "and")]
        chooser.cost += OPEN_COST * len(left)
        selection, parts = assemble(reader, [part for part in parts if part not in left])
        odd = [part for part in cut if part not in cuts[0][1]]
        if cost > cuts[0][0] + _FAR_FETCHED:
            left += [Part("far-fetched", part.span) for part in odd]
            chooser.cost += OPEN_COST
        elif cost > cuts[0][0] + _UNLIKELY:
            for part in [part for part in odd if part.kind != "gap"] or odd:
                reader.pick(part, [Option(None, "", 0, "guess")])
        if settled is not None and not left:
            chooser.postpone_later_choices()
        parts += [*left, *(Part("link", verb.span) for verb in reader.verbs)]
        return Interpretation(
            chooser.cost, selection, parts, chooser.decisions, cut, chooser.guessed()
        )

    keys = (settled or {}).items()
    starts = [
        (cost, partial(interpret, cost, cut))
        for cost, cut in cuts
        if all(key.endswith(_kinds(cut, span)) for span, key in keys)
    ]
    outcomes = list(explore(starts, _MAX_RUNS, settled or {}))
    found = sorted((each[1] for each in outcomes if each), key=lambda each: each.cost)
    found = [each for each in found if all(each.reading(span) == key for span, key in keys)]
    fair = [each for each in found if each.cost <= found[0].cost + fair_margin(found[0].guessed)]
    return fair, None not in outcomes


def _as_chosen(
    read: Callable[[Mapping[WordSpan, str]], Found], keys: Mapping[WordSpan, str]
) -> tuple[list[WordSpan], Found]:
    """Read the goal with the chosen readings. One that is remembered from another may not fit."""

    def fits(found: Found) -> bool:
        return bool(found[0]) and found[0][0].is_whole

    if fits(found := read(keys)) or not keys:
        return list(keys), found
    kept: dict[WordSpan, str] = {}
    found = read(kept)
    for span, key in keys.items() if len(keys) > 1 else ():
        if fits(trial := read(kept | {span: key})):
            kept[span], found = key, trial
    return list(kept), found


def _kinds(cut: Sequence[Part], span: WordSpan) -> str:
    return "as " + " ".join(part.kind for part in cut if part.span.overlaps(span))


def _rivals(
    best: Interpretation, others: Sequence[Interpretation], probe: Probe
) -> list[Interpretation]:
    """Find those that give other rows than the best, or that may."""
    rivals, compared = [], {best.selection}
    for other in others:
        if other.selection in compared or not other.is_whole:
            continue
        compared.add(other.selection)
        is_minor = any(d.doubt == "minor" and d not in best.decisions for d in other.decisions)
        data = probe if len(compared) <= _MAX_COMPARED else Probe()
        ours, theirs = data.rows(best.selection), data.rows(other.selection)
        is_shown = ours is not None and theirs is not None and bool(ours or theirs)
        if not _are_alike(best, other, data) and (is_shown or not is_minor):
            rivals.append(other)
    return rivals


def _only_by_chance(one: Selection, other: Selection, probe: Probe) -> bool:
    """Tell whether two equal figures come from different records, and so may part tomorrow."""
    if one.entity != other.entity or one.groups or not any(parts_of(one.outputs, Aggregate)):
        return False
    either = AnyOf((one.where, other.where)) if one.where and other.where else None
    counted = Selection(one.entity, (Aggregate("count"),), one.where)
    together = probe.rows(replace(counted, where=(either,))) if either else None
    return one.where != other.where and together is not None and together != probe.rows(counted)


def _comparable(rows: Sequence[Sequence[Json]]) -> list[str]:
    """Two ways to add up the same money differ in their last digits."""
    return sorted(
        str([round(float(v), 4) if type(v) in (int, float) else v for v in row]) for row in rows
    )


def _is_settled(span: WordSpan, settled: Sequence[WordSpan]) -> bool:
    return any(span.overlaps(each) for each in settled)


def _difference(
    one: Interpretation, other: Interpretation, settled: Sequence[WordSpan]
) -> WordSpan | None:
    """Find the first words that the two take differently."""
    choices = sorted({each.span for each in (*one.decisions, *other.decisions)})
    cuts = sorted({each.span for each in (*one.cut, *other.cut)})
    unsettled = (span for span in (*choices, *cuts) if not _is_settled(span, settled))
    return next((span for span in unsettled if one.reading(span) != other.reading(span)), None)


def _text(goal: Goal, span: WordSpan) -> str:
    return goal.text[goal.words[span.first].start : goal.words[span.after - 1].end].lower()


def _spans_of(goal: Goal, phrases: Collection[str]) -> Iterator[WordSpan]:
    """Find where each phrase stands, in the order in which they were settled."""
    places = range(len(goal.words))
    for phrase in phrases:
        for first in (
            n for n in places if goal.text[goal.words[n].start :].lower().startswith(phrase)
        ):
            spans = (WordSpan(first, after + 1) for after in places[first:])
            yield from (span for span in spans if _text(goal, span) == phrase)


def _phrases(
    goal: Goal, found: Interpretation, today: date, doubts: Sequence[WordSpan]
) -> tuple[Accounted, ...]:
    """Account for each part, in the goal's order. A part within another's words splits it."""
    owners: dict[int, Part] = {}
    for part in sorted(found.parts, key=lambda part: part.span.first - part.span.after):
        if part.kind != "and":
            owners |= dict.fromkeys(range(*part.span), part)
    phrases: list[Accounted] = []
    for place, part in sorted(owners.items()):
        word = goal.words[place]
        alike = [p for p in found.parts if p.span == part.span and found.understands(p)]
        by = (
            "a link between them"
            if part.kind == "link" and not alike
            else ", ".join(dict.fromkeys(describe_part(p, today) for p in alike))
            if part.kind in (*_UNDERSTOOD, "link")
            else ""
        )
        by *= not any(part.span.overlaps(doubt) for doubt in doubts)
        is_same = phrases and (
            owners.get(place - 1) is part or (not by and not phrases[-1].by and place - 1 in owners)
        )
        start = phrases.pop().start if is_same else word.start
        phrases.append(Accounted(start, word.end, by))
    return tuple(phrases)
