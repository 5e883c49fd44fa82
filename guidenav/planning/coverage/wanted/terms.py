"""A goal as terms: the smallest things that a step can account for.

A term is one of the goal's words, or one part of a slug such as `platform/api`, whose parts go to
different inputs. Words are compared by their `sense`, which is stricter than the stems that search
uses: "follower" is not "follow", and no near synonym is the word itself.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from guidenav.language.cues import Cue, Word, words_of
from guidenav.language.goal import Goal
from guidenav.language.lexicon import SECTIONS, plain, root
from guidenav.language.words import QUOTES, is_plural, name_words, singular, vocabulary

WORDS: dict[str, Any] = SECTIONS["evidence"]
_SILENT = vocabulary(WORDS["goal"]["silent"])
_LONG_FORMS = {
    short: line.split()[0] for line in WORDS["same"]["nouns"].splitlines() for short in line.split()
}
_VALUE_CUES = ("number", "period", "quoted")
_MEANINGFUL_SIGNS = frozenset("<>=%+$€£")
_POLITE = re.compile(
    r"\b(?:i|we)(?:['’]d| would)? (?:like|want|need)\b|\b(?:let['’]s|go ahead|help me|can i)\b"
    r"|\blet me(?= (?:see|know))|\b(?:show|give|tell|get|find) (me)\b(?! as\b)",
    re.I,
)
"""These only say who is asking. Elsewhere "like", "let" and "me" ask for something."""
_SLUG = re.compile(r"[\w.]+(?:/[\w.]+)+")


@lru_cache(maxsize=50_000)
def sense(word: str) -> str:
    """Give what the forms of a word share. A noun for a doer keeps its ending."""
    noun = singular(word)
    noun = _LONG_FORMS.get(noun, noun)
    return noun if noun.endswith(("er", "ion", "ity")) else root(noun)


@lru_cache(maxsize=20_000)
def senses(text: str) -> tuple[str, ...]:
    """Give the sense of each word of a name or a label."""
    return tuple(map(sense, name_words(plain(text))))


def senses_listed(section: str, name: str) -> frozenset[str]:
    return frozenset(map(sense, WORDS[section][name].split()))


class Term(NamedTuple):
    """One word of a goal, or one part of a slug."""

    place: int
    start: int
    end: int
    plain: str
    senses: tuple[str, ...]
    """There are several where the word is short for several, as "PR" is."""
    is_silent: bool
    is_value: bool
    """Whether it is part of a name, a number, a period or a quotation. No label accounts for it."""
    slug_part: int = -1

    @property
    def sense(self) -> str:
        return self.senses[-1] if self.senses else self.plain

    @property
    def is_mark(self) -> bool:
        return self.is_silent and not self.senses

    @property
    def quotation(self) -> str:
        """The words within its quotation marks, if it has those."""
        return self.plain[1:-1] if self.is_value and self.plain[0] in QUOTES else ""

    @property
    def is_plural(self) -> bool:
        return not self.is_value and is_plural(plain(self.plain))


@lru_cache(maxsize=256)
def terms_of(goal: Goal) -> tuple[Term, ...]:
    spelt = [(cue.start, cue.end) for cue in goal.cues if cue.kind in _VALUE_CUES]
    spelt += [(m.start, m.end) for m in goal.mentions if m.form not in ("acronym", "ordinal")]
    polite = [found.span(found.lastindex or 0) for found in _POLITE.finditer(goal.text)]
    terms: list[Term] = []
    for word, start, text, part in _pieces(goal.words):
        is_value = part >= 0 or any(first <= start < after for first, after in spelt)
        is_sign = not any(map(str.isalnum, text)) and _MEANINGFUL_SIGNS.isdisjoint(text)
        is_polite = any(first <= start < after for first, after in polite)
        is_silent = is_sign or (not is_value and (is_polite or text in _SILENT))
        meant = ("'s",) if text == "'s" else senses(text)
        terms.append(
            Term(
                len(terms),
                start,
                start + len(word.text if part < 0 else text),
                text,
                meant,
                is_silent,
                is_value,
                part,
            )
        )
    return tuple(terms)


@lru_cache(maxsize=256)
def cues_of(goal: Goal) -> tuple[Cue, ...]:
    """Give the goal's cues but those inside a period: the "last" of "last month" ranks nothing."""
    periods = [cue for cue in goal.cues if cue.kind == "period"]
    return tuple(
        cue
        for cue in goal.cues
        if cue.kind in _VALUE_CUES
        or not any(period.start <= cue.start and cue.end <= period.end for period in periods)
    )


@lru_cache(maxsize=4096)
def spelling(text: str) -> tuple[str, ...]:
    """Split a value as a goal that spelt it out would be split, without its marks."""
    pieces = (piece for _, _, piece, _ in _pieces(words_of(text)))
    return tuple(piece for piece in pieces if any(map(str.isalnum, piece)))


def _pieces(words: tuple[Word, ...]) -> Iterator[tuple[Word, int, str, int]]:
    """Yield each term's word, its start, its text, and which part of a slug it is, or -1."""
    for word in words:
        if not _SLUG.fullmatch(word.plain):
            yield word, word.start, word.plain, -1
            continue
        start = word.start
        for part, text in enumerate(word.plain.split("/")):
            yield word, start, text, part
            start += len(text) + 1
