"""Adding to a record's list, or taking from it: "tag it as urgent", "remove the label bug".

Most tools can only set such a list whole. Given just the new value, they erase the others. So a
clause that asks to add or to remove is done only by a value that starts from the present list.
"""

import re
from collections.abc import Collection
from itertools import takewhile

from guidenav.language.filter_inputs import is_joined_list
from guidenav.language.goal import Goal
from guidenav.language.words import QUOTES, name_words, vocabulary
from guidenav.model.mesh import Mesh
from guidenav.model.tools import Tool, writes
from guidenav.model.types import Field
from guidenav.planning.coverage.given.settings import LIST_VERBS, Setting
from guidenav.planning.coverage.given.wording import wording_of
from guidenav.planning.coverage.matching.surroundings import speaks_of, undoes
from guidenav.planning.coverage.wanted.asks import Ask, asks_of
from guidenav.planning.coverage.wanted.terms import Term, sense, senses
from guidenav.workflow.steps import Amendment

_ADDING = vocabulary("add append attach apply give put")
_REMOVING = vocabulary("remove drop delete take strip detach")
_SETTING = vocabulary("update edit change modify set replace patch put")
_REPLACING = vocabulary("only instead just clear move relabel retag reset")
_LABELLING = vocabulary("tag untag unlabel")
_IDENTIFIERS = frozenset(senses("id name"))
_HANDING_OVER = vocabulary("assign reassign")
"""Whoever assigns a thing to Kim may well mean to Kim alone."""


def sets_whole_list(field: Field, tool: Tool, mesh: Mesh) -> bool:
    """Tell whether this input takes the place of a list that the record has."""
    is_list = field.many or is_joined_list(field) or field.name in ("tags", "labels")
    if not (is_list and writes(tool.effect) and tool.role == "step"):
        return False
    verbs = wording_of(tool, mesh).verbs
    is_edit = bool(verbs & _SETTING) and not verbs & ((_ADDING | _REMOVING) - _SETTING)
    return is_edit and (_ADDING | _REMOVING).isdisjoint(name_words(field.name))


def amendment_by(ask: Ask, field: Field) -> Amendment | None:
    """Say whether the clause adds to the list that this input holds, or takes from it."""
    words = _nouns_of(field)
    if not ask.verb_terms or ask.verb in _HANDING_OVER:
        return None
    verb = ask.verb_terms[0]
    if speaks_of(verb, words):
        return "with"
    if undoes(verb, words):
        return "without"
    # In "remove the notes tagged old", the tags only say which records are meant.
    named = (t for t in ask.terms if not (t.is_value or t.plain.endswith("ed")))
    if not any(speaks_of(term, words) for term in named):
        return None
    verbs = {ask.verb, verb.plain}
    return "with" if verbs & _ADDING else "without" if verbs & _REMOVING else None


def may_mean_adding(ask: Ask, field: Field) -> bool:
    """Tell whether a clause gives a list a value, and does not say that the others are to go.

    "Mark it as blocked by 7" leaves its other blockers, where "set its blockers to 7" does not.
    """
    is_replacing = ask.verb in _SETTING | _HANDING_OVER | _REPLACING or not ask.verb
    is_replacing |= any(term.plain in _REPLACING for term in ask.terms)
    is_spoken_of = any(speaks_of(term, _nouns_of(field)) for term in ask.terms)
    return is_spoken_of and not (is_replacing or sense("assignee") in _nouns_of(field))


def amendment_of(setting: Setting) -> str:
    """Say what a value does to its list. An input such as `add_labels` has that in its name."""
    words = name_words(setting.field.name)
    own = "with" if _ADDING.intersection(words) else "without" * bool(_REMOVING.intersection(words))
    return setting.amends or own


def _nouns_of(field: Field) -> frozenset[str]:
    """Give the words for what the list holds: "label" for `add_label_ids`."""
    return frozenset(senses(field.name)) - _IDENTIFIERS - LIST_VERBS


def _suits(field: Field, how: Amendment | None) -> bool:
    """An input that is called `remove_labels` takes nothing that is to be added."""
    other = _REMOVING if how == "with" else _ADDING
    return bool(how and field.content) and other.isdisjoint(name_words(field.name))


def amendment_asked(goal: Goal, field: Field, value: str) -> Amendment | None:
    """Say whether the goal asks for this very value to be added to the list, or taken from it."""
    for ask in asks_of(goal, _LABELLING):
        said = goal.text[ask.terms[0].start : ask.terms[-1].end] if ask.terms else ""
        if value.casefold() in said.casefold() and (how := amendment_by(ask, field)):
            return how
    return None


def values_amended(goal: Goal, field: Field, still_open: Collection[Term]) -> str:
    """Give the open values of "add the tags a and b to", "the a tag from" or "tag them as a"."""
    for ask in (a for a in asks_of(goal, _LABELLING) if _suits(field, amendment_by(a, field))):
        verb, words = ask.verb_terms[-1], _nouns_of(field)
        later = [term for term in ask.terms if term.place > verb.place]
        if {ask.verb, verb.plain} & (_ADDING | _REMOVING):
            said = [*takewhile(lambda term: term.plain not in ("to", "from", "on", "off"), later)]
        else:
            said = [*takewhile(lambda term: term.plain not in ("as", "with"), later[::-1])][::-1]
        own = [t for t in said if t.is_value or not (t.is_silent or speaks_of(t, words))]
        if own and said != later and all(term in still_open for term in own):
            values = re.split(r"\s*,\s*(?:and )?| and ", goal.text[own[0].start : own[-1].end])
            return ", ".join(value.strip(QUOTES) for value in values)
    return ""
