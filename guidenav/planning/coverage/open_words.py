"""The words of a goal that are still open, as those who suggest a next move read them."""

from datetime import date

from guidenav.language.goal import Goal
from guidenav.language.words import HYPHENATED
from guidenav.planning.coverage.phrases import Coverage
from guidenav.planning.coverage.wanted.asks import asks_of
from guidenav.planning.coverage.wanted.tally import Tally
from guidenav.planning.coverage.wanted.terms import Term, terms_of


def blank_tally(goal: Goal) -> Tally:
    """A tally with nothing done is a way to look round a term, across the goal's clauses."""
    return Tally(goal, terms_of(goal), date.today())


def verb_terms(goal: Goal) -> set[Term]:
    return {term for ask in asks_of(goal) for term in ask.verb_terms}


def open_terms(goal: Goal, coverage: Coverage) -> list[Term]:
    return [t for t in terms_of(goal) if not t.is_silent and coverage.is_open_at(t.start)]


def value_runs(terms: list[Term], tally: Tally) -> list[list[Term]]:
    """Join the terms of one name, number or period. The parts of a slug go to several inputs."""
    spans = [(m.start, m.end) for m in tally.goal.mentions]
    spans += [(cue.start, cue.end) for cue, _ in tally.cues("period")]
    spans += [found.span() for found in HYPHENATED.finditer(tally.goal.text)]
    runs: list[list[Term]] = []
    for term in (term for term in terms if term.slug_part < 0):
        if runs and any(start <= runs[-1][0].start and term.end <= end for start, end in spans):
            runs[-1].append(term)
        else:
            runs.append([term])
    return runs
