"""Everyday English: what verbs do, and which words stand for one another.

The words themselves are data, in `lexicon.toml`. This module arranges them for looking up.
"""

import re
import tomllib
from collections import defaultdict
from pathlib import Path
from typing import Any, Literal

from guidenav.language.words import stem, vocabulary

Intent = Literal["read", "create", "update", "delete", "act"]
INTENTS: tuple[Intent, ...] = ("read", "create", "update", "delete", "act")

LEXICON_FILE = Path(__file__).with_name("lexicon.toml")
SECTIONS: dict[str, Any] = tomllib.loads(LEXICON_FILE.read_text(encoding="utf-8"))

PARAPHRASES: dict[str, str] = SECTIONS["paraphrases"]
_PARAPHRASED = re.compile(rf"\b(?:{'|'.join(PARAPHRASES)})\b", re.I | re.A)
ASKED_FOR = {"who": "person", "when": "date", "many": "count", "much": "amount"}
"""What a question word asks for, in the words that tools use."""
PARTICLES = vocabulary("up down off out back away over")
OBJECTS = vocabulary("the a an my our it them me us his her their this that all every")
"""Words that open a verb's object, and so mark an unknown word before them as a verb."""
RELATIVES = frozenset({"which", "who", "whose", "where", "when"})
QUESTIONS = vocabulary(
    "what which who whose whom when where why how is are was were did does has any anything"
)
ONESELF = frozenset({"my", "mine", "myself"})
"""The words by which a goal speaks of its author."""


def root(word: str) -> str:
    """Give the stem that all forms of a word share, irregular ones such as "won" too."""
    return stem(SECTIONS["irregular"].get(word, word))


def _synonyms(text: str) -> dict[str, set[str]]:
    synonyms: dict[str, set[str]] = defaultdict(set)
    for line in text.splitlines():
        group = {stem(word) for word in line.split()}
        for word in group:
            synonyms[word] |= group
    return dict(synonyms)


def _verbs() -> dict[str, set[Intent]]:
    verbs = defaultdict(set)
    for intent, text in SECTIONS["verbs"].items():
        for verb in text.split():
            verbs[verb].add(intent)
    return dict(verbs)


def _akin_words() -> dict[tuple[str, ...], list[str]]:
    found: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for line in SECTIONS["akin"]["groups"].splitlines():
        group = [each.replace("_", " ") for each in line.split()]
        for said in group:
            found[tuple(map(root, said.split()))] += [other for other in group if other != said]
    return dict(found)


AKIN = _akin_words()
"""By a phrase's roots, the phrases that may stand for it."""
VERBS = _verbs()
VERB_SYNONYMS = _synonyms("".join(SECTIONS["verbs"].values()))
NOUN_SYNONYMS = _synonyms(SECTIONS["nouns"]["groups"])
_VERBS_BY_STEM = {stem(verb): verb for verb in VERBS}


PEOPLE = NOUN_SYNONYMS["user"] | NOUN_SYNONYMS["artist"]


def plain(text: str) -> str:
    """Replace abbreviations and idioms with the words that tools use."""
    return _PARAPHRASED.sub(lambda found: PARAPHRASES[found[0].lower()], text)


def intents_of(verb: str) -> set[Intent]:
    """Say what a verb may do; an unknown word does nothing. `unpin` undoes what `pin` does."""
    if verb not in VERBS and verb[:2] in ("un", "re") and verb[2:] in VERBS:
        return {"delete", "update"} if verb.startswith("un") else {"act", "update"}
    return VERBS.get(verb, set())


def verb_like(word: str) -> str:
    """Find the verb that this word is a form of, as `cancel` for "cancelling", or give ""."""
    return word if intents_of(word) else _VERBS_BY_STEM.get(stem(word), "")
