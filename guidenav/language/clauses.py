"""Splits a goal into the things that it asks for, in the order in which they are to be done."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from guidenav.language import lexicon
from guidenav.language.lexicon import QUESTIONS, VERBS, Intent, intents_of, plain
from guidenav.language.mentions import CAPITAL, NAME_START, masked, without_values
from guidenav.language.qualifiers import Qualifier
from guidenav.language.words import STOP_WORDS, split
from guidenav.model.data import Data, replace

MAX_CLAUSES = 8
"""No everyday goal has more. Whatever follows belongs to the last clause."""
MAX_WORDS = 150
"""Each costs a run of the model and a row over all tools. Past this, clauses lose their last."""

_JOINT = re.compile(
    r"(?:[,;:.?!](?: |$)| [&–—-] "
    r"| (?:and|then|so(?! far)|but|after that|afterwards|finally|after|before|while)\b)"
    r"(?:[ ,]|\b(?:and|then|so|but|also|finally|while|after that|after|next(?=,))\b)*",
    re.I,
)
_PREAMBLE = re.compile(
    r"(?:\W|\b(?:please|just|first|now|further|[a-z]{5,}ly|make sure|help me|let's|to|go ahead"
    r"|(?:can|could|would|will) (?:you|i|we)"
    r"|(?:i|we)(?:'d| would| also)* (?:like|want|need|wish|have)(?: you)? to)\b)*",
    re.I,
)
_PROPER_NAME = re.compile(rf"{NAME_START}\w* {CAPITAL}")


class Clause(Data, frozen=True):
    """One thing that a goal asks for, such as "close it" in "leave a note and close it"."""

    text: str
    """The clause as the user wrote it."""
    start: int
    """Where `text` begins in the goal."""
    gist: str
    """The clause without its values, which say nothing of the tool that is meant."""
    words: tuple[str, ...]
    """The words of the gist that carry meaning, the verb first."""
    verb: str
    intents: frozenset[Intent]
    """What its verb may do. It is empty where the clause has no known verb and is no question."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def reading(self) -> float:
        """The share of its verb's senses that change nothing."""
        return ("read" in self.intents) / (len(self.intents) or 1)


class _ClauseRange(NamedTuple):
    start: int
    end: int
    verb: str
    comes_earlier: bool


def clauses_of(text: str, qualifiers: Sequence[Qualifier]) -> tuple[Clause, ...]:
    """Split a goal at the joints that a verb follows. There is always at least one clause."""
    clauses: list[Clause] = []
    wanted = _without_exclusions(text, qualifiers)
    for span in _spans(masked(wanted)):
        clause = _clause(text, wanted, span)
        clauses.insert(-1 if span.comes_earlier else len(clauses), clause)
    if sum(len(clause.words) for clause in clauses) <= MAX_WORDS:
        return tuple(clauses)
    return tuple(replace(c, words=c.words[: MAX_WORDS // len(clauses)]) for c in clauses)


def _without_exclusions(text: str, qualifiers: Sequence[Qualifier]) -> str:
    """Blank out what the goal leaves out, which is no task and says nothing of the tool."""
    for found in qualifiers:
        if found.kind == "exclusion":
            text = text[: found.start] + "0" * len(found.text) + text[found.end :]
    return text


def _spans(text: str) -> list[_ClauseRange]:
    """A piece with no verb, or with nothing but a verb, belongs to its neighbour."""
    joints = [(0, 0), *(joint.span() for joint in _JOINT.finditer(text)), (len(text), len(text))]
    spans: list[_ClauseRange] = []
    for (opening, start), (end, _) in pairwise(joints):
        joint, piece = text[opening:start].lower().strip(), text[start:end]
        verb = _verb(piece, joint)
        if spans and "," in joint and _makes_another(piece, spans[-1].verb):
            verb = spans[-1].verb
        if not spans or (verb and _is_whole(spans[-1], text, joint) and len(spans) < MAX_CLAUSES):
            earlier = joint in ("after", ", after") or re.search(r"^first\b|\bfirst$", piece, re.I)
            spans.append(_ClauseRange(start, end, verb, bool(earlier)))
        elif piece:
            spans[-1] = spans[-1]._replace(end=end, verb=spans[-1].verb or verb)
    return spans


def _makes_another(piece: str, verb: str) -> bool:
    """Tell whether it goes on creating, as in "create a network, a server, and a firewall"."""
    return piece.startswith(("a ", "an ")) and "create" in intents_of(verb)


def _is_whole(span: _ClauseRange, text: str, joint: str) -> bool:
    is_task = bool(span.verb) or joint.endswith("then")
    return is_task and " " in _unadorned(text[span.start : span.end])


def _unadorned(piece: str) -> str:
    return _PREAMBLE.sub("", piece, count=1).strip()


def _verb(piece: str, joint: str) -> str:
    """Find the verb or question word that the piece starts with, or give ""."""
    first, *rest = split(plain(_unadorned(piece))) or [""]
    in_sentence = joint[:1] not in ".?!:"
    if in_sentence and (_PROPER_NAME.match(piece) or (joint == "," and first in lexicon.RELATIVES)):
        return ""
    if rest[:1] == ["or"] and "".join(rest[1:2]).endswith("ed"):  # ", open or closed,"
        return ""
    if joint.endswith(("after", "before", "while", "while also")):
        first = lexicon.verb_like(first) if first.endswith("ing") else ""
    particles = (*rest[:1], *(word for word in rest[1:7] if word in lexicon.PARTICLES), *rest[-1:])
    verb = next((f"{first}_{word}" for word in particles if f"{first}_{word}" in VERBS), first)
    could_be_verb = verb not in STOP_WORDS and not verb.endswith(("ing", "ed", "s", "0", "ment"))
    has_object = bool(rest) and (rest[0] in lexicon.OBJECTS or joint.endswith("then"))
    return verb if verb in QUESTIONS or intents_of(verb) or (could_be_verb and has_object) else ""


def _clause(text: str, wanted: str, span: _ClauseRange) -> Clause:
    text, opener = text[span.start : span.end], span.verb
    gist = plain(without_values(_unadorned(wanted[span.start : span.end])))
    asks = opener in QUESTIONS
    verb = "" if asks else opener
    said = (lexicon.ASKED_FOR.get(word, word) if asks else word for word in split(gist))
    words = [verb, *(word for word in said if word not in STOP_WORDS and not word.isdigit())]
    intents = frozenset[Intent]({"read"} if asks else intents_of(verb))
    return Clause(text, span.start, gist, tuple(dict.fromkeys(filter(None, words))), verb, intents)
