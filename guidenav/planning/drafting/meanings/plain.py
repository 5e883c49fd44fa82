"""The words that name nothing: glue, openers, idioms, verbs that only link, and the unknown."""

import re
from collections.abc import Iterator, Sequence

from guidenav.language.cues import ARTICLES, RELATIVES, Word
from guidenav.language.lexicon import PARTICLES, SECTIONS, root
from guidenav.language.words import singular, vocabulary
from guidenav.planning.drafting.choices import WordSpan
from guidenav.planning.drafting.names import (
    GLUE,
    TRADING,
    word_class,
)
from guidenav.planning.drafting.parts import Edge, Part, is_verb_form

OPENERS = vocabulary(SECTIONS["schema"]["openers"])
_NOTHING = vocabulary(SECTIONS["schema"]["nothing"])
_VERBS = word_class("linking") | TRADING
_TRANSITIVE, _PAYING = word_class("transitive"), word_class("paying")
_OBJECT = re.compile(r"(?:an?|any|the (?:most|fewest|least))\b")
_LEADS_TO_AN_OPENER = vocabulary(". ? ! ; , and please also only you i to we")
_BEFORE_A_NOUN = {*ARTICLES, *OPENERS, "of", "all", "many", "and", "or", ",", "per", "by"}
"""After these, "books" is the schema's name and no verb."""
_NEVER_FIRST = vocabulary("who where is are do does did has have")
"""As a sentence's first word these ask something of their own, such as a yes or a no."""
_BOUND_GLUE = {
    "about": _NOTHING,
    "single": {"a", "largest", "biggest", "highest"},
    "well": {"as"},
    "one": {"each"},
    "back": {"due"},
    "out": {"paid", "pay", "sent", "send"},
}
"""Words that mean nothing after certain others, as in "details about" and "each one"."""
_UNKNOWN = 3.0
"""What an unknown word costs in a cut. Unless the grammar guesses at it, it is open as well."""
_IDIOMS = [idiom.split() for idiom in SECTIONS["schema"]["idioms"].split(", ")]
_OURSELVES = vocabulary(SECTIONS["schema"]["ourselves"])
_IDIOMS += [[at, the, us] for at in ("in", "at") for the in ("the", "our") for us in _OURSELVES]


def plain_words(words: Sequence[Word], names: Sequence[Edge]) -> Iterator[Edge]:
    said, named = [word.plain for word in words], {part.span for _, part in names}
    for place, word in enumerate(said):
        span = WordSpan(place, place + 1)
        yield _UNKNOWN, Part("unknown", span, text=word, is_verb=is_verb_form(word))
        particle, following = (*said[place + 1 : place + 3], "", "")[:2]
        is_bound = following[:1].isdigit() or following in ("$", "£", "€")  # "wind over 20"
        if particle in PARTICLES and word not in GLUE and not is_bound:
            yield _UNKNOWN, Part("unknown", WordSpan(place, place + 2), text=word, is_verb=True)
        if said[place + 1 : place + 2] == ["after"] and root(word) == "look":
            yield 1.7, Part("verb", WordSpan(place, place + 2), text=word)
        if cost := _gap_cost(said, place):
            is_name = place > 0 and words[place].text[0].isupper() and said[place - 1] not in ".?!"
            yield cost + is_name * (word != "i"), Part("gap", span, text=word)
        elif word in ("all", "every"):
            yield 1, Part("all", span)
        elif _links_only_here(said, place):
            yield 1.7, Part("verb", span, text=word)
        elif root(word) in _VERBS and not singular(word).endswith(("er", "or")):
            if word.endswith("ings"):  # "takings" and "bookings" are nouns
                continue
            if place and said[place - 1] == "no":  # what follows "no" is a noun
                continue
            is_noun = not place or said[place - 1] in _BEFORE_A_NOUN
            if is_noun and not is_verb_form(word) and (span in named or singular(word) != word):
                continue
            has_object = said[place + 1 : place + 2] and said[place + 1] in (*ARTICLES, "any")
            yield 2.2 if span in named and not has_object else 1.7, Part("verb", span, text=word)


def idioms(words: Sequence[Word], names: Sequence[Edge]) -> Iterator[Edge]:
    """Pass over the phrases that ask for nothing, such as "on file" and "in the club"."""
    said = [word.plain for word in words]
    named = {part.span.first for cost, part in names if part.kind != "value" and cost < 2}
    for first in range(len(said)):
        for idiom in _IDIOMS:
            is_named = idiom[-1] in _OURSELVES and first + len(idiom) - 1 in named
            if said[first : first + len(idiom)] == idiom and not is_named:
                yield 1.2, Part("gap", WordSpan(first, first + len(idiom)), text="also")


def _links_only_here(said: Sequence[str], place: int) -> bool:
    """Tell whether a verb that may say something of its own has the words around it that link."""
    if root(said[place]) in _TRANSITIVE:
        return bool(_OBJECT.match(" ".join(said[place + 1 : place + 3])))
    return root(said[place]) in _PAYING and said[place - 1 : place] == ["we"]


def _gap_cost(said: Sequence[str], place: int) -> float:
    """Say what it costs to pass over this word, or give 0 where it carries meaning."""
    word, before = said[place], said[place - 1] if place else "."
    following = said[place + 1] if place + 1 < len(said) else "."
    if word in ("all", "every"):
        return 0.9 * is_before_any_clause(said, place)
    if word == "only":  # "who own only cats" is another question
        is_exact = following in ("once", "twice", "one") and not is_before_any_clause(said, place)
        return 0.9 * (before in (".", *OPENERS) or following in ".,?" or is_exact)
    if word == "over" and re.match("the (?:last|past|next) ", " ".join(said[place + 1 :])):
        return 0.9
    if word == "each" and following in ".?" and before[-1].isdigit():  # "over $20 each"
        return 0.9
    if word == "assigned" and following in ".?" and {"no", "without"} & {*said[:place][-3:]}:
        return 0.9  # "with no mechanic assigned"
    if word == "whose" and not place:  # it asks for people
        return 0
    if word in _NEVER_FIRST and before in ".?!;":
        return 0.9 * (word == "who")
    if word == "out" and following == "on":  # "out on loan"
        return 0.9
    if word in _BOUND_GLUE:
        return 0.9 * (before in _BOUND_GLUE[word])
    if word == "list" and before == "a" and following == "of":
        return 0.5
    if word in OPENERS:
        is_own_deed = before == "we" and word not in ("want", "need", "like")  # "did we give"
        return 0.5 * (
            (before in _LEADS_TO_AN_OPENER and not is_own_deed) or word in ("what", "which")
        )
    return 0.9 if word in GLUE else 1.6 if word in _NOTHING else 0


def is_before_any_clause(said: Sequence[str], place: int) -> bool:
    """Tell "all customers" from "customers who bought all products"."""
    return {*RELATIVES, "where"}.isdisjoint(said[1:place])
