"""Guesses what a goal says about an input. A guess is offered, never applied unseen."""

import re
from collections.abc import Collection, Iterator
from itertools import chain, pairwise, takewhile

from guidenav.language.filter_inputs import (
    choice_for_all,
    choices_in_prose,
    is_match_mode,
    may_narrow_unset,
)
from guidenav.language.goal import Goal
from guidenav.language.lexicon import SECTIONS
from guidenav.language.mentions import values_in
from guidenav.language.values import kind_meant
from guidenav.language.words import (
    QUOTATION,
    QUOTES,
    STOP_WORDS,
    singular,
    split,
    stem,
    unaccented,
    vocabulary,
)
from guidenav.model.mesh import Mesh
from guidenav.model.results import text_of
from guidenav.model.types import Field

_INTRODUCTION = re.compile(r"\b(\w+):? (?:to |is |of )?$", re.IGNORECASE)
_NUMBERED = re.compile(r"\b[A-Za-z]+-\d+\b")
"""The first part of TASK-4 names no choice."""
_NAMING = vocabulary("name title subject query q text search keyword")
_SAYING = vocabulary("body message comment content note")
_HEADINGS = vocabulary("title subject summary text")
_PARTICIPLES = ("ing", "ed")
_BEFORE_A_VERB = vocabulary("that which who not still")
_EVERY = vocabulary(SECTIONS["evidence"]["goal"]["every"])
_LOWER, _UPPER = (vocabulary(SECTIONS["evidence"]["fields"][side]) for side in ("lower", "upper"))
_NEW_THING = re.compile(r"\b(?:add|create) an? (?:new )?(\w+) (?:called |titled |named )?$", re.I)
_DAY = re.compile(r"\b(?:\d{4}-\d\d-\d\d|today|tomorrow|yesterday|\d+ \w+ ago)\b", re.IGNORECASE)


def prefill(goal: Goal, field: Field, mesh: Mesh, used: Collection[str] = ()) -> str:
    """A name or a quotation that is `used` already is not guessed again."""
    words = split(field.name)
    parents = {word for name in mesh.lineage(field.type)[1:] for word in split(mesh.noun(name))}
    nouns = {*words, *split(mesh.noun(field.type))} - (
        parents - {*split(mesh.noun(field.type))[-1:]}
    )
    if is_match_mode(field):
        return ""
    if field.choices:
        named = _named_choices(goal, field)
        is_narrow = field.required or field.default is not None or may_narrow_unset(field)
        is_widened = is_narrow and wants_all(goal) and not named
        return choice_for_all(field) if is_widened else _only(named)
    if field.kind == "period":
        return _only([q.subject for q in goal.qualifiers if q.kind == "period"])
    if kind_meant(field, "") in ("date", "datetime"):
        days = _DAY.finditer(goal.text)
        return _only([day[0] for day in days if _may_bound(goal.text[: day.start()], words)])
    if listed := _only([value for value in choices_in_prose(field) if goal.says(value)]):
        return listed
    if "email" in nouns:
        return _only(values_in(goal.text, "email"))
    if "url" in nouns:
        return _only([url.rstrip(".,;:!?)>]") for url in values_in(goal.text, "address")])
    keys = mesh.types[field.type].keys if field.type in mesh.types else ()
    in_slug = len(keys) > 1 and field.key in keys[:2] and field.kind == "string"
    slugs = [s.split("/") for s in values_in(goal.text, "slug") if s.count("/") == 1]
    if in_slug and slugs and _go_together(field.type, keys[:2], mesh):
        return _only([parts[keys.index(field.key)] for parts in slugs])
    if field.kind in ("integer", "number") or field.key:
        return _token_after(goal, nouns, field)
    if field.kind != "string" or not words or words[-1] not in _NAMING | _SAYING:
        return ""
    said = goal.names if words[-1] in _NAMING else goal.quotations
    fresh = (text for text in said if text not in used)
    if (field.content or (field.required and words[1:])) and words[-1] in _HEADINGS:
        fresh = (_as_heading(goal, text) for text in fresh)
    return next(chain(_introduced(goal, words[-1]), fresh), "")


def _as_heading(goal: Goal, name: str) -> str:
    """A title has one capital, so "Renew" goes on to "Renew domain", up to the next small word."""
    start = goal.text.find(name)
    later = [word for word in goal.words if word.start > start + len(name)]
    cued = {cue.start for cue in goal.cues}
    own = [*takewhile(lambda w: w.start not in cued and _is_of_heading(w.text), later)]
    is_bare = name[0].isupper() and goal.text[start + len(name) :].startswith(" ")
    return goal.text[start : own[-1].end] if own and is_bare else name


def _is_of_heading(word: str) -> bool:
    is_other = word in STOP_WORDS or word in ("due", "unless") or word.endswith("ed")
    return word.isalpha() and word.islower() and not is_other


def may_mean_state(word: str, before: str, state: str) -> bool:
    """Tell whether a word can ask for a state with the same stem.

    "A run" is not `running`, nor "the releases" `released`, but "tests that fail" have `failed`.
    """
    is_order = not before and state.endswith("ed")  # "close it" leaves it `closed`
    is_noun = not (word.endswith(_PARTICIPLES) or before in _BEFORE_A_VERB or is_order)
    return word == state or not (is_noun and state.endswith(_PARTICIPLES))


def wants_all(goal: Goal) -> bool:
    """Tells whether the goal is about every record: it says so, or it counts or totals them."""
    is_said = any(word.plain in _EVERY for word in goal.words)
    return is_said or any(cue.kind == "aggregate" for cue in goal.cues)


def _may_bound(lead: str, name: Collection[str]) -> bool:
    """A day that follows "since" is no value for `before`, nor the other way round."""
    said = set(split(lead)[-1:])
    sides = (_LOWER, _UPPER), (_UPPER, _LOWER)
    return not any(said & own - {"to"} and other.intersection(name) for own, other in sides)


def _go_together(type_name: str, keys: Collection[str], mesh: Mesh) -> bool:
    """A repository's owner and name make one address. A label's id and name are alternatives."""
    tools = mesh.graph.consumers(type_name)
    needed = ({f.key for f in tool.inputs if f.required and f.type == type_name} for tool in tools)
    return not tools or any(both.issuperset(keys) for both in needed)


def names_of_existing(goal: Goal) -> list[str]:
    """In a goal that changes a record, every name but the one that it is changed to."""
    new = "".join(re.findall(r"\b(?:to|as) (.*)", goal.text))
    return [name for name in goal.names if not new.lstrip(QUOTES).startswith(name)]


def texts_of_others(goal: Goal, noun: str) -> list[str]:
    """In 'add a note "Called" to Ann', the quotation is the new note's, and finds no contact."""
    leads = (
        (_NEW_THING.search(goal.text, 0, found.start()), found[0][1:-1])
        for found in QUOTATION.finditer(goal.text)
    )
    return [text for lead, text in leads if lead and singular(lead[1].lower()) not in split(noun)]


def _introduced(goal: Goal, word: str) -> Iterator[str]:
    """The quotations that follow the input's own name, as in `titled "Crash"`."""
    start = 0
    for quotation in QUOTATION.finditer(goal.text):
        before = _INTRODUCTION.search(goal.text, start, quotation.start())
        if before and stem(before[1].lower()) == stem(word):
            yield quotation[0][1:-1]
        start = quotation.end()


def _named_choices(goal: Goal, field: Field) -> list[str]:
    pairs = list(pairwise(("", *split(_NUMBERED.sub("", goal.text)))))

    def is_said(part: str) -> bool:
        return any(
            stem(part) in (stem(word), stem(word.removeprefix("re")))
            and (field.content or may_mean_state(word, before, part))
            for before, word in pairs
        )

    # In "all open issues", "all" is no rival of "open".
    choices = (c for c in map(text_of, field.choices) if c != choice_for_all(field))
    return [c for c in choices if split(c) and all(map(is_said, split(c)))]


def _token_after(goal: Goal, nouns: Collection[str], field: Field) -> str:
    """A number or an id that follows the input's noun, as in "issue #12" or "top 5"."""
    token = r"\d+(?:\.\d+)?" if field.kind in ("integer", "number") else r"[\w.-]*\d[\w-]*"
    pairs = re.findall(rf"\b(\w+)\s+(?=(?:to\s+|of\s+)?#?({token})\b)", goal.text, re.IGNORECASE)
    words = ((unaccented(word).lower(), found) for word, found in pairs)
    return _only([found for word, found in words if word in nouns or singular(word) in nouns])


def _only(found: list[str]) -> str:
    return found[0] if len(set(found)) == 1 else ""
