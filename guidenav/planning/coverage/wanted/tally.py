"""The running account of one clause: which of its terms are done, and by what."""

from collections.abc import Iterable, Iterator
from datetime import date

from guidenav.language.cues import Cue
from guidenav.language.goal import Goal
from guidenav.planning.coverage.wanted.terms import Term, cues_of


class Tally:
    """Holds the terms of a clause, and the first evidence that was found for each."""

    def __init__(self, goal: Goal, terms: Iterable[Term], today: date) -> None:
        self.goal, self.today = goal, today
        self.terms = list(terms)
        self.done: dict[int, tuple[str, str]] = {}
        """For a term's place, the evidence in words and the id of its step."""
        self.guesses: dict[int, str] = {}
        self.objections: dict[int, str] = {}
        """For a term's place, why it is open in spite of any evidence."""
        self.verbs: set[int] = set()
        self.reserved: set[int] = set()
        """The places of the verb and of what it acts on, which only the action accounts for."""
        self._by_place = {term.place: term for term in self.terms}

    @property
    def last(self) -> Term | None:
        """The last term that carries meaning."""
        return next((term for term in reversed(self.terms) if not term.is_silent), None)

    def at(self, place: int) -> Term | None:
        return self._by_place.get(place)

    def within(self, start: int, end: int) -> list[Term]:
        return [term for term in self.terms if term.start < end and start < term.end]

    def is_free(self, term: Term) -> bool:
        return not term.is_silent and term.place not in self.done

    def free(self) -> list[Term]:
        return [t for t in self.terms if self.is_free(t) and t.place not in self.reserved]

    def cues(self, *kinds: str) -> Iterator[tuple[Cue, list[Term]]]:
        """Yield the clause's cues of these kinds, each with its terms."""
        for cue in cues_of(self.goal):
            if cue.kind in kinds and (terms := self.within(cue.start, cue.end)):
                yield cue, terms

    def cue_ending(self, term: Term, *kinds: str) -> tuple[Cue, list[Term]] | None:
        """Find the longest cue of these kinds whose last term this is."""
        return next((found for found in self.cues(*kinds) if found[1][-1] == term), None)

    def before(self, term: Term, skipping: Iterable[str] = ("the", "a", "an", "#")) -> Term | None:
        found = self.at(term.place - 1)
        return self.before(found, skipping) if found and found.plain in skipping else found

    def after(self, term: Term) -> Term | None:
        return self.at(term.place + 1)

    def claim(self, terms: Iterable[Term], by: str, step: str) -> None:
        for term in terms:
            self.done.setdefault(term.place, (by, step))

    def guess(self, terms: Iterable[Term], text: str) -> None:
        for term in terms:
            self.guesses.setdefault(term.place, text)
