"""The parts that a goal is cut into."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from guidenav.dialects.selection import Expression, Reference, SetName, Test
from guidenav.language.lexicon import SECTIONS
from guidenav.planning.drafting.choices import Option, WordSpan

TIMES = "times"
"""The unit of a number that says how often, as in "twice"."""
HAVING = ("with", "has", "have", "had", "having")


@dataclass(frozen=True)
class Part:
    """A run of a goal's words with one meaning.

    A part starts as a cue's kind, or as `entity`, `field`, `value`, `literal`, `unknown` or `gap`.
    The grammar ends with `entity`, `output`, `test`, `threshold`, `rank`, `group`, `sort`,
    `distinct` and `and`. A part of any other kind was not understood.
    """

    kind: str
    span: WordSpan
    gap: tuple[str, ...] = ()
    """The words before it that only hold the sentence together, such as "of the"."""
    options: tuple[Option[Any], ...] = ()
    """What an `entity`, a `field` or a `value` could be, until the grammar chooses."""
    text: str = ""
    """A cue's value, such as `average`, `>=` or a period's words; or a literal's text."""
    numbers: tuple[float, ...] = ()
    unit: str = ""
    dimension: str = ""
    role_word: str = ""
    """How it came about, where a later stage must know: `by` for a rank, `per` for a group."""
    is_plural: bool = False
    is_verb: bool = False
    """It is a verb's form, as "visited" is of the set `visit`."""
    is_asked: bool = False
    """It stands where a question says what it wants to see."""
    owner: SetName | None = None
    """The set that the words give it to, as in "the singer's name"."""
    near: SetName | None = None
    """The set that it most likely speaks of, from where it stands."""
    entity: SetName | None = None
    role: Reference | None = None
    expressions: tuple[Expression, ...] = ()
    tests: tuple[Test, ...] = ()
    is_negated: bool = False
    is_apart: bool = False
    """Another related record may meet its test than its neighbour's: "both a cat and a dog"."""
    alternatives: "tuple[Part, ...]" = ()
    """The tests that "or" joins."""

    def merged(self, *others: "Part", **changes: Any) -> "Part":
        """Widen this part over its neighbours. It takes the gap of whichever comes first."""
        every = sorted((self, *others), key=lambda part: part.span.first)
        span = WordSpan(every[0].span.first, max(part.span.after for part in every))
        is_asked = every[0].is_asked or self.is_asked
        return replace(self, **{"span": span, "gap": every[0].gap, "is_asked": is_asked, **changes})

    def as_test(self, tests: Sequence[Test], *others: "Part") -> "Part":
        return self.merged(*others, kind="test", tests=tuple(tests), options=(), is_asked=False)

    def after(self, *words: str) -> bool:
        """Tell whether any of these words stands in the gap before it."""
        return not set(words).isdisjoint(self.gap)

    @property
    def is_adjacent(self) -> bool:
        return not self.gap


Edge = tuple[float, Part]
"""One meaning of a run of words, with what it costs."""


def edge_of(kind: str, span: WordSpan, options: Sequence[Option[Any]]) -> Edge:
    least = min(option.cost for option in options)
    relative = tuple(replace(option, cost=option.cost - least) for option in options)
    return 1 + max(least, -0.5), Part(kind, span, options=relative)


def is_verb_form(word: str) -> bool:
    return word.endswith(("ed", "ing")) or (word in SECTIONS["irregular"] and word[-2:] != "en")
