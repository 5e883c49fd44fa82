"""A goal, read once into plain values.

Ranking, prefill, drafts and coverage all take the `Goal`, and none of them reads its text again.
Each part knows where it stands in the text, so that the goal can be shown with what became of each
phrase. Reading needs no world: what a word means in a schema is the drafter's question.
"""

import re
from functools import lru_cache
from unicodedata import normalize

from guidenav.language.clauses import Clause, clauses_of
from guidenav.language.cues import Cue, Word, cues_in, words_of
from guidenav.language.mentions import Mention, mentions_in
from guidenav.language.qualifiers import Qualifier, find_qualifiers
from guidenav.language.words import (
    MAX_GOAL_LENGTH,
    QUOTATION,
    QUOTES,
    STOP_WORDS,
    split,
    terms,
    unaccented,
)
from guidenav.model.data import Data

_NOUN_PHRASE = rf"((?: (?!(?:{'|'.join(sorted(STOP_WORDS))})\b)[\w-]+){{1,5}})"
_SOUGHT_TEXT = re.compile(
    rf"{QUOTATION.pattern}"
    r"|(?P<lead>\b(?:(?:start|begin|beginn|end|prefix)(?:s|ing|ed)? (?:with|in)|contain(?:s|ing)?"
    r"|prefix|suffix) )(?P<text>\S*(?:[^\s,.?!;]|\.(?= (?-i:[a-z]))))",
    re.I,
)
_DEFINITE = re.compile(rf"(?:\b(?:the|my|our|its|his|her|their|that|this)|['’]s){_NOUN_PHRASE}")
_INDEFINITE = re.compile(rf"\b(?:an?|new){_NOUN_PHRASE}")
_SUBJECT_MATTER = re.compile(
    r"\b(?:about|called|named|titled|labell?ed|saying)((?: (?!in |on |to |for |and )[\w-]+){1,4})"
)


class Goal(Data, frozen=True):
    """What a person asked for. It is false where they have asked for nothing."""

    text: str
    words: tuple[Word, ...]
    clauses: tuple[Clause, ...]
    """The things that it asks for, in the order in which they are to be done."""
    mentions: tuple[Mention, ...]
    """The names and other values that it spells out."""
    cues: tuple[Cue, ...]
    """Its numbers and periods, and the words that may count, compare, group or order."""
    qualifiers: tuple[Qualifier, ...]
    """The periods, thresholds, exclusions and conditions that narrow it."""
    definite: frozenset[str]
    """Words that name something which exists already, as in "the login issue"."""
    indefinite: frozenset[str]
    incidental: frozenset[str]
    """Words of names and of subject matter, which say little about the tool that is meant."""

    def __bool__(self) -> bool:
        return bool(self.text)

    def __hash__(self) -> int:
        return hash(self.text)

    @property
    def names(self) -> list[str]:
        """What reads as the name of a record, the surest first."""
        spelt = (m.text for form in ("called", "name", "acronym") for m in self.of_form(form))
        return list(dict.fromkeys([*self.quotations, *spelt]))

    @property
    def quotations(self) -> list[str]:
        return [cue.value for cue in self.cues if cue.kind == "quoted"]

    @property
    def excluded_terms(self) -> frozenset[str]:
        """The stems of what it leaves out, as "renew" for "excluding renewals"."""
        exclusions = (found for found in self.qualifiers if found.kind == "exclusion")
        return frozenset(term for found in exclusions for term in terms(found.subject))

    def of_form(self, *forms: str) -> list[Mention]:
        return [mention for mention in self.mentions if mention.form in forms]

    def has(self, *forms: str) -> bool:
        return bool(self.of_form(*forms))

    def says(self, name: str) -> bool:
        """Tell whether it holds the name as whole words, in any case, with or without accents."""
        text, name = unaccented(self.text).casefold(), unaccented(name).casefold()
        if len(name) <= 2 or name not in text:  # spares compiling a pattern
            return False
        return re.search(rf"(?<![\w/]){re.escape(name)}(?!\w)", text) is not None


@lru_cache(maxsize=256)  # a server holds many walks, and a stored walk keeps only the text
def read_goal(text: str) -> Goal:
    text = text[:MAX_GOAL_LENGTH].encode(errors="replace").decode()  # the model takes no surrogate
    text = _SOUGHT_TEXT.sub(_with_its_marks, " ".join(normalize("NFC", text).split()))
    words = words_of(text)
    cues = cues_in(text, words)
    qualifiers = find_qualifiers(text, cues)
    clauses, mentions = clauses_of(text, qualifiers), tuple(mentions_in(text))
    gist = ", ".join(clause.gist for clause in clauses).lower()
    names = [mention.text for mention in mentions if mention.form in ("name", "code")]
    return Goal(
        text,
        words,
        clauses,
        mentions,
        cues,
        qualifiers,
        definite=_words(_DEFINITE.findall(gist)),
        indefinite=_words(_INDEFINITE.findall(gist)),
        incidental=_words([*names, *_SUBJECT_MATTER.findall(gist)]),
    )


def _with_its_marks(found: re.Match[str]) -> str:
    """Quote the text in `starts with tmp-`, whose mark would else pass for punctuation."""
    text = found["text"] or ""
    closing = ")" * (text.endswith(")") and "(" not in text)
    text = text.removesuffix(closing)
    if not re.search(r"^\W|\W$", text) or not re.search(r"\w", text) or {*text} & {*QUOTES}:
        return found[0]
    return f'{found["lead"]}"{text}"{closing}'


def _words(phrases: list[str]) -> frozenset[str]:
    return frozenset(split(" ".join(phrases)))
