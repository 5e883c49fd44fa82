"""Turns the verdict of the goal's nearest interpretation into evidence on the goal's words."""

from collections.abc import Collection, Iterator, Sequence

from guidenav.dialects.outline import Outline
from guidenav.dialects.selection import Aggregate, Attribute, Selection, parts_of
from guidenav.language.goal import Goal
from guidenav.planning.coverage.phrases import Evidence
from guidenav.planning.coverage.queries.conditions import attributes_in
from guidenav.planning.coverage.queries.data import DataChecks
from guidenav.planning.coverage.queries.verdicts import Duty, Verdict, verdict_on_list, verdicts_on
from guidenav.planning.drafting.choices import Decision
from guidenav.planning.drafting.drafter import Interpretation
from guidenav.planning.drafting.parts import Part
from guidenav.planning.drafting.wording import describe_part


def evidence_of(
    goal: Goal,
    query: Outline,
    interpretations: Sequence[Interpretation],
    data: DataChecks,
    step: str,
    duty: Duty = "answer",
    chosen: Collection[str] = (),
) -> list[Evidence]:
    """Judge a query by the interpretation that it comes nearest to.

    A phrase whose field the drafter would have asked about stays open although the query takes one
    of its readings: "flights to Oslo" must not be done by the origin. `chosen` holds the keys of
    the readings that the navigator has settled on.
    """
    best = _nearest(query, interpretations, data, duty)
    labels = {label for key in chosen for label in key.split("; ")}
    doubts = [d for d in _doubts(best.meant, interpretations) if d.label not in labels]
    found = []
    for place, start, end in _runs(goal, best.meant.parts):
        part = best.meant.parts[place]
        guesses = [doubt.label for doubt in doubts if doubt.span.overlaps(part.span)]
        if place in best.reasons:
            found += [Evidence(start, end, why, step, True) for why in [best.reasons[place]] if why]
        elif guesses and (part.kind == "link" or best.meant.understands(part)):
            which = ", ".join(filter(None, dict.fromkeys(guesses)))
            why = "the query has one reading of it" + f": {which}" * bool(which)
            found.append(Evidence(start, end, why, step, against=True))
        elif part.kind == "link":
            found.append(Evidence(start, end, "a link between them", step))
        elif part.kind == "and" and not best.gaps:
            found.append(Evidence(start, end, "both hold", step))
        elif best.meant.understands(part):
            found.append(Evidence(start, end, describe_part(part, data.today), step))
    return found + [Evidence(0, 0, why, step) for why in best.beyond]


def _nearest(
    query: Outline, interpretations: Sequence[Interpretation], data: DataChecks, duty: Duty
) -> Verdict:
    verdicts: list[Verdict] = []
    for meant in interpretations if duty != "list" else ():
        verdicts += verdicts_on(query, meant, data, duty)
        if any(verdict.meant.is_whole and not verdict.gaps for verdict in verdicts):
            break
    likeliest = interpretations[0]
    if not verdicts and duty == "answer" and likeliest.is_whole:
        why = f"the query does not read {likeliest.selection.entity.name}"
        return Verdict(likeliest, dict.fromkeys(range(len(likeliest.parts)), why), [], 1)
    verdicts = verdicts or [verdict_on_list(query, meant, data) for meant in interpretations]
    return min(verdicts, key=lambda v: (not v.meant.is_whole, v.gaps, len(v.reasons)))


def _doubts(meant: Interpretation, every: Sequence[Interpretation]) -> Iterator[Decision]:
    """Find the guesses, and the choices by which another interpretation uses other fields."""
    yield from (d for d in meant.decisions if d.doubt in ("guess", "corroborate"))
    own = _fields_used(meant.selection)
    for other in every:
        if other.cost > meant.cost and any(
            d.doubt == "guess" and d not in meant.decisions for d in other.decisions
        ):
            continue
        if other.is_whole == meant.is_whole and not (
            own >= _fields_used(other.selection) or own <= _fields_used(other.selection)
        ):
            yield from (
                d for d in meant.decisions if other.reading(d.span) != meant.reading(d.span)
            )


def _fields_used(selection: Selection) -> set[Attribute]:
    """Give the attributes that decide the rows, as against those that are merely shown."""
    totals = tuple(parts_of(selection.outputs, Aggregate))
    ranked = selection.order if selection.limit else ()
    return set(attributes_in((selection.where, selection.groups, selection.having, totals, ranked)))


def _runs(goal: Goal, parts: Sequence[Part]) -> Iterator[tuple[int, int, int]]:
    """Give each run of characters with its part's place. A part within another splits it."""
    owners: dict[int, int] = {}
    for place, part in sorted(enumerate(parts), key=lambda p: p[1].span.first - p[1].span.after):
        owners |= dict.fromkeys(range(*part.span), place)
    for word, place in sorted(owners.items()):
        if owners.get(word - 1) != place:
            last = word
            while owners.get(last + 1) == place:
                last += 1
            yield place, goal.words[word].start, goal.words[last].end
