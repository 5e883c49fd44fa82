"""Choices between meanings, and the search over them.

The stages are written as if every choice were clear: they call `Chooser.pick`, and go on. `explore`
runs them again for each other option that costs little more, so no stage handles ambiguity itself.

Costs are in rough units of "one more join". Only their differences matter.
"""

import heapq
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Generic, Literal, NamedTuple, TypeVar

T = TypeVar("T")

AS_FAIR = 0.5
"""An interpretation that costs no more than this above the best is as fair as the best."""
AS_FAIR_AS_A_GUESS = 1.1
"""The same margin, where the best is a guess itself."""
_BESIDE_A_GUESS = 0.75
"""Where the cheapest option is a guess, the others' further cost counts for only this share."""
MAX_OPTIONS = 7
"""A room has no more exits than this."""

NOTHING_OF_ITS_OWN = "this word adds no condition"
"""The reading in which a word only holds the sentence together."""

Doubt = Literal["", "minor", "synonym", "corroborate", "guess", "unsaid", "possible", "told"]
"""A `guess` is always put to the navigator, and `corroborate` unless another gives the same rows.
A `synonym` is a guess where the goal does not mention its set.
A `minor` option is a fine point, which is raised only where the data shows that it matters.
An `unsaid` one is about records that the goal does not speak of, so its label is always shown.
So is that of a `told` one, which is otherwise not in doubt, and that of a `possible` one, which is
unsaid too, but so faintly implied that it is never taken unasked."""


class WordSpan(NamedTuple):
    """The words `first` up to `after` of the goal."""

    first: int
    after: int

    def overlaps(self, other: "WordSpan") -> bool:
        return self.first < other.after and other.first < self.after

    def joined(self, other: "WordSpan") -> "WordSpan":
        return WordSpan(min(self.first, other.first), max(self.after, other.after))


@dataclass(frozen=True)
class Option(Generic[T]):
    value: T
    label: str
    """What it means, in the schema's names. It also identifies a reading that is stored."""
    cost: float = 0
    doubt: Doubt = ""


class Decision(NamedTuple):
    span: WordSpan
    label: str
    doubt: Doubt


class NoSenseError(Exception):
    """The choices made so far lead to no selection that is sure to be right."""


class Chooser:
    """Makes the scripted choices, and after them always the cheapest.

    `settled` holds the key of the reading that the navigator chose for some words. It lists the
    labels of the only options that are left there.
    """

    def __init__(self, script: tuple[int, ...] = (), settled: Mapping[WordSpan, str] = {}) -> None:
        self._script, self._settled = script, settled
        self._taken: tuple[int, ...] = ()
        self.cost = 0.0
        self.decisions: list[Decision] = []
        self.untried: list[tuple[float, tuple[int, ...], WordSpan]] = []
        """For each option passed over: its cost so far, the script that takes it, its words."""

    def pick(self, span: WordSpan, options: Sequence[Option[T]]) -> T:
        ranked = _worth_trying(options)
        for key in (key for words, key in self._settled.items() if words.overlaps(span)):
            ranked = [option for option in ranked if f"; {option.label}; " in f"; {key}"]
        if not ranked:
            raise NoSenseError
        place = len(self._taken)
        if place >= len(self._script):
            self.untried += [
                (self.cost + option.cost, (*self._taken, number), span)
                for number, option in enumerate(ranked)
                if number
            ]
        number = self._script[place] if place < len(self._script) else 0
        self._taken += (number,)
        self.cost += ranked[number].cost
        self.decisions.append(Decision(span, ranked[number].label, ranked[number].doubt))
        return ranked[number].value

    def guessed(self) -> list[WordSpan]:
        """Give the words that were guessed at, and that the navigator has still to settle."""
        doubted = (d.span for d in self.decisions if d.doubt in ("guess", "corroborate"))
        return [span for span in doubted if not any(map(span.overlaps, self._settled))]

    def postpone_later_choices(self) -> None:
        """Try nothing else for the words after the first guess, which is asked about first."""
        if guessed := self.guessed():
            self.untried = [each for each in self.untried if each[2].first < min(guessed).after]


def _worth_trying(options: Sequence[Option[T]]) -> list[Option[T]]:
    """A navigator who is asked in any case is better served by more readings than by one."""
    ranked = sorted(options, key=lambda option: option.cost)[:MAX_OPTIONS]
    least = ranked[0].cost if ranked else 0
    if ranked and ranked[0].doubt == "guess":
        ranked = [
            replace(
                option,
                cost=least + (option.cost - least) * _BESIDE_A_GUESS,
                doubt="guess" if option.cost > least + AS_FAIR else option.doubt,
            )
            for option in ranked
        ]
    # This is more than is fair beside a sure option, as a later choice can make up the rest.
    return [option for option in ranked if option.cost <= least + AS_FAIR_AS_A_GUESS]


def fair_margin(guessed: Sequence[WordSpan]) -> float:
    return AS_FAIR_AS_A_GUESS if guessed else AS_FAIR


def explore(
    starts: Sequence[tuple[float, Callable[[Chooser], T]]],
    runs: int,
    settled: Mapping[WordSpan, str],
) -> Iterator[tuple[Chooser, T] | None]:
    """Run each start with every script that could be as fair as the best, the cheapest first.

    A last `None` says that the runs were used up first, so that a fair one may have been missed.
    """
    order = count()
    waiting: list[tuple[float, int, float, Callable[[Chooser], T], tuple[int, ...]]]
    waiting = [(cost, next(order), cost, run, ()) for cost, run in starts]
    heapq.heapify(waiting)
    best = dearest = float("inf")
    while waiting and waiting[0][0] <= dearest:
        if not (runs := runs - 1):
            yield None
            return
        _, _, base, run, script = heapq.heappop(waiting)
        chooser = Chooser(script, settled)
        chooser.cost = base
        try:
            outcome = run(chooser)
        except NoSenseError:
            pass
        else:
            if chooser.cost < best:
                best, dearest = chooser.cost, chooser.cost + fair_margin(chooser.guessed())
            yield chooser, outcome
        for cost, other, _ in chooser.untried:
            heapq.heappush(waiting, (cost, next(order), base, run, other))
