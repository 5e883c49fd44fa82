"""A goal's words, and the cues among them: the phrases that give a question its form.

A cue is a number, a period, a quotation, or a phrase of the lexicon such as "how many" or "at
least". Cues may overlap, and a cue is only a candidate: "total" asks for a sum, unless the schema
has a column of that name. Whoever knows the schema chooses among them.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from guidenav.language.lexicon import SECTIONS
from guidenav.language.periods import MONTHS, is_period
from guidenav.language.words import NUMBER_WORDS, QUOTATION, singular, unaccented, vocabulary
from guidenav.model.data import Data, replace

RELATIVES = frozenset({"who", "that", "which", "whose", "with", "has", "have", "had"})
"""Each starts a clause that says which records are meant."""
ARTICLES = vocabulary("the a an")
UNITS: dict[str, tuple[str, float]] = {
    name: (measure, size)
    for measure, units in SECTIONS["units"].items()
    for names, size in units.items()
    for name in names.split()
}
"""For each unit's name, what it measures and how many of that measure's base unit it holds."""

_NUMBER = r"(?:(?<![\w-])-)?\d+(?:,\d{3})*(?:\.\d+)?"
_WORD = re.compile(
    rf"""{QUOTATION.pattern}
    | https?://\S*[\w/] | [\w.+-]+@[\w-]+(?:\.[\w-]+)+ | \d{{4}}-\d\d(?:-\d\d)?\b
    | {_NUMBER}(?=(?:[km]|[kmg]b|kg|mg|km|ms|cm)?\b(?![./]\w))
    | \w+?(?=n['’]t\b) | n['’]t\b | ['’](?:s|ve|re|ll|d|m)\b | (?<=s)['’](?!\w)
    | \w+(?:(?:[./&]|['’](?!(?:s|ve|re|ll|d|m)\b))\w+)* | [<>]=? | \S""".replace(
        "\n    ", " "
    ).replace(" | ", "|"),
    re.I,
)
_SPELT_OUT = {"n't": "not", "'": "'s", "ca": "can", "'ve": "have", "'re": "are"}
_SPELT_OUT |= {"'ll": "will", "'d": "would", "'m": "am"}
_SCALES = {"k": 1e3, "thousand": 1e3, "m": 1e6, "million": 1e6, "billion": 1e9}
_LONGEST_PERIOD = 12
"""In words, as in "between the first quarter of 2024 and the third quarter of 2025"."""
_TIME_WORD = re.compile(
    r"(?:19|20)\d\d(?:-\d\d){0,2}s?|q[1-4]|fy\d*|[ymq]td|today|yesterday|tomorrow"
    r"|(?:hour|day|week|fortnight|month|quarter|year)s?|[a-z]{3,6}day|" + "|".join(MONTHS)
)
_BARE_TIME = re.compile(
    r"(?:the )?(?:calendar |fiscal )?(?:\d{4}|now|day|week|fortnight|month|quarter|year|hour"
    rf"|[a-z]{{3,6}}(?<!yester)day|{'|'.join(MONTHS)})"
)


class Word(Data, frozen=True):
    """One word, mark or quotation of a goal."""

    text: str
    start: int
    plain: str
    """The word in lower case and without accents, for comparing."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class Cue(Data, frozen=True):
    """A run of words that may shape a question. It covers `words[first:after]`."""

    kind: str
    """`number`, `period`, `quoted`, `superlative`, or a kind of the lexicon's `cues`."""
    value: str
    first: int
    after: int
    start: int
    end: int
    number: float = 0
    unit: str = ""
    dimension: str = ""
    """What it measures: a key of the lexicon's `dimensions`, or the third word of a cue's key."""


def words_of(text: str) -> tuple[Word, ...]:
    """Split a goal into words. A hyphen parts two words, and is none itself."""
    words = []
    for found in _WORD.finditer(text):
        plain = unaccented(found[0]).lower().replace("’", "'")
        if plain != "-" or " " in text[found.start() - 1 : found.end() + 1]:
            words.append(Word(found[0], found.start(), _SPELT_OUT.get(plain, plain)))
    return tuple(words)


def cues_in(text: str, words: Sequence[Word]) -> tuple[Cue, ...]:
    """Find every cue, in the goal's order and the longest first."""
    found = [*_phrases(words), *_numbers(words), *_periods(text, words)]
    for place, word in enumerate(words):
        if len(word.text) > 2 and QUOTATION.fullmatch(word.text):
            found.append(_cue("quoted", word.text[1:-1], words, place, place + 1))
    return tuple(sorted(found, key=lambda cue: (cue.first, -cue.after)))


def _cue(kind: str, value: str, words: Sequence[Word], first: int, after: int) -> Cue:
    return Cue(kind, value, first, after, words[first].start, words[after - 1].end)


def _phrase_table() -> dict[str, list[tuple[list[str], str, str, str]]]:
    """List the lexicon's phrases by their first word, each with its kind, value and dimension."""
    entries = [(*f"{key}  ".split(" ")[:3], said) for key, said in SECTIONS["cues"].items()]
    for name, dimension in SECTIONS["dimensions"].items():
        for side, operator, order in (("more", ">", "descending"), ("less", "<", "ascending")):
            for said in filter(None, dimension[side].split(", ")):
                is_comparative = said.endswith(("than", "er"))
                meaning = ("comparison", operator) if is_comparative else ("superlative", order)
                entries.append((*meaning, name, said))
    table = defaultdict(list)
    for kind, value, dimension, ways in entries:
        for said in ways.split(", "):
            table[said.split()[0]].append((said.split()[1:], kind, value, dimension))
    return dict(table)


_PHRASES = _phrase_table()


def _phrases(words: Sequence[Word]) -> Iterator[Cue]:
    places = [place for place, word in enumerate(words) if word.plain not in ARTICLES]
    said = [words[place].plain for place in places]
    for at, word in enumerate(said):
        for rest, kind, value, dimension in _PHRASES.get(word, ()):
            if said[at + 1 : at + 1 + len(rest)] == rest:
                cue = _cue(kind, value, words, places[at], places[at + len(rest)] + 1)
                yield replace(cue, dimension=dimension)


def _numbers(words: Sequence[Word]) -> Iterator[Cue]:
    """A number that a unit follows is found twice, since the unit may be a field's name."""
    said = [word.plain for word in words] + ["", ""]
    for place, word in enumerate(said):
        if re.fullmatch(_NUMBER, word):
            number = float(word.replace(",", ""))
        elif word in NUMBER_WORDS or (word in ("a", "an") and said[place - 1] == "than"):
            number = NUMBER_WORDS.get(word, 1)
        else:
            continue
        first, after, unit = place, place + 1, ""
        if said[place - 1] in ("$", "€", "£"):
            first, unit = place - 1, said[place - 1]
        if said[after] in _SCALES:
            number, after = number * _SCALES[said[after]], after + 1
        following = said[after] if said[after] in UNITS else singular(said[after])
        if following in UNITS:
            yield replace(
                _cue("number", word, words, first, after + 1), number=number, unit=following
            )
        if word not in ARTICLES:
            yield replace(_cue("number", word, words, first, after), number=number, unit=unit)


def _rolling(period: str, words: Sequence[Word], first: int) -> str:
    """Tell "in the last year", which ends today, from "last year", which ended in December."""
    lead = [word.plain for word in words[max(0, first - 2) : first]]
    found = re.fullmatch("(last|past|next|coming) (week|month|year)", period)
    is_rolling = lead[1:] == ["the"] and lead[0] in ("in", "within", "over", "during", "for")
    return f"{found[1]} 1 {found[2]}" if found and is_rolling else period


def _periods(text: str, words: Sequence[Word]) -> Iterator[Cue]:
    """Find the longest runs of words that the period grammar takes.

    A bare year or month is one only after "in" and its like, since "order 2024" and "hand it to
    May" name no time. A bare unit, as in "by month", never is.
    """
    timely = [place for place, word in enumerate(words) if _TIME_WORD.fullmatch(word.plain)]
    first = 0
    while timely := [place for place in timely if place >= first]:
        first = max(first, timely[0] - _LONGEST_PERIOD // 2)
        # A period ends with a word of time, or at most two words after one, as "year to date" does.
        ends = {t + n for t in timely[:4] for n in (1, 2, 3)}
        for after in sorted((e for e in ends if e <= len(words)), reverse=True):
            said = text[words[first].start : words[after - 1].end].lower()
            opening = words[first].plain
            if after - first > _LONGEST_PERIOD or opening in ("the", "in") or not is_period(said):
                continue
            is_placed = first and words[first - 1].plain in ("in", "for", "during")
            if not _BARE_TIME.fullmatch(said) or (is_placed and (said.isdigit() or said in MONTHS)):
                yield _cue("period", _rolling(said, words, first), words, first, after)
                first = after - 1
                break
        first += 1
