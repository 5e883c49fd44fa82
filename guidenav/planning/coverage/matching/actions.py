"""Finds the steps that do what a clause's verb asks, to what its object names.

A write does a verb in one of three ways: it says the verb itself ("Cancel this run"), it creates
what the verb names ("Add a comment" for "comment"), or an argument says it (`state = closed` for
"close"). Any read does a verb of reading, if it returns what the object names.
"""

from collections.abc import Sequence
from itertools import dropwhile, takewhile
from typing import NamedTuple

from guidenav.language.lexicon import root
from guidenav.language.words import vocabulary
from guidenav.model.results import text_of
from guidenav.planning.coverage.given.doings import Doing
from guidenav.planning.coverage.given.settings import Setting
from guidenav.planning.coverage.given.wording import FILLER
from guidenav.planning.coverage.matching.amendments import amendment_by, amendment_of
from guidenav.planning.coverage.matching.conditions import flag_said, truth_of
from guidenav.planning.coverage.matching.copying import COPYING, original_of
from guidenav.planning.coverage.matching.surroundings import speaks_of
from guidenav.planning.coverage.matching.texts import sends_form
from guidenav.planning.coverage.matching.unfinished import FINISHED, FINISHING, is_finished
from guidenav.planning.coverage.wanted.asks import EVERY, READING, Ask
from guidenav.planning.coverage.wanted.terms import (
    WORDS,
    Term,
    sense,
    senses,
    senses_listed,
    spelling,
)

PEOPLE = senses_listed("tool", "people")
_GROUPS = [vocabulary(line) for line in WORDS["same"]["verbs"].splitlines()]
_SAME_VERBS = {verb: group for group in _GROUPS for verb in group}
CREATING, UPDATING = _SAME_VERBS["create"], _SAME_VERBS["update"]
_MAY_CREATE = vocabulary(WORDS["same"]["creating"])
_RESULTS = ("ion", "ation", "ment")
_DETAILS = frozenset(senses("author format"))


class Deed(NamedTuple):
    """A step that serves a clause."""

    doing: Doing
    by: str = ""
    """How it does the verb, or "" where it is only a guess that it does."""
    head: Term | None = None
    """The word of the object that names what it acts on."""
    setting: Setting | None = None
    """The argument that does the verb, if one does."""


def writing(ask: Ask, doing: Doing, doings: Sequence[Doing]) -> Deed | None:
    """Give the action of a write that does the clause's verb to one of its objects."""
    for amending in (s for s in doing.settings if s.field.many and s.field.content):
        if (how := amendment_by(ask, amending.field)) and how == amendment_of(amending):
            own = (term for term in ask.terms if term.sense in doing.wording.heads)
            return Deed(doing, str(amending), next(own, None), amending)
    by, setting = _doing_verb(ask, doing)
    if not by or _takes_from_them(ask, doing):
        return None
    # "Comment on it" has the tool's noun for its verb, so its object is the tool's target.
    is_named_by_verb = _is_named_by_verb(ask, doing) or bool(
        setting and doing.wording.verbs & CREATING and not doing.wording.verbs & UPDATING
    )
    # "Delete it" does not delete a part of it, such as its comments.
    is_whole = is_named_by_verb or any(_is_target(doing, s) for s in doing.settings if s.source)
    for run in ask.objects:
        head = head_of(run, doings)
        if head and not is_named_by_verb and _acts_on(doing, head):
            return Deed(doing, by, head, setting)
        if (
            is_named_by_verb
            or _sets_part(doing, head, ask)
            or (not head and _holds(doing, run, ask))
            or (not head and run[-1].plain == "ones" and doing.is_repeated and is_whole)
            or (ask.verb not in _SAME_VERBS and sends_form(doing, run[-1]))
        ):
            return Deed(doing, by, None, setting)
    if not ask.objects and (is_whole or ask.verb not in _SAME_VERBS):
        return Deed(doing, by, None, setting)
    return None


def _takes_from_them(ask: Ask, doing: Doing) -> bool:
    """Tell that "remove the phone number from all contacts" deletes no contact."""
    later = [*dropwhile(lambda term: term.plain not in ("from", "off"), ask.terms)][1:]
    holders = takewhile(lambda t: not t.is_silent, dropwhile(lambda t: t.is_silent, later))
    is_theirs = any(term.sense in doing.wording.heads for term in holders)
    said = [term for run in ask.objects for term in run if not term.is_value]
    is_a_part = bool(said) and all(term.sense not in doing.wording.heads for term in said)
    return is_theirs and is_a_part and doing.step.effect == "destructive" and doing.is_repeated


def reading(run: Sequence[Term], doings: Sequence[Doing], all_: Sequence[Doing]) -> Deed | None:
    """Find the last of these reads that returns what the run of words names."""
    head = head_of(run, all_)
    for doing in reversed(doings):
        origin = doing.origin
        if origin.is_query:
            if origin.evidence:
                return Deed(doing, "the query")
        elif head and head.sense in origin.wording.heads | _aliases(origin):
            return Deed(doing, origin.step.label, head)
    return None


def head_of(run: Sequence[Term], doings: Sequence[Doing]) -> Term | None:
    """Find the noun that an object is about: its first plural, or its last noun that a step knows.

    So "the issue's comments" is about comments, and "the label bug" about a label.
    """
    known = {word for doing in doings for word in _nouns(doing)}
    words = [term for term in run if not term.is_value and term.plain not in EVERY]
    words = [term for term in words if not term.plain.endswith("ed") or term.plain == term.sense]
    nouns = [term for term in words if term.sense in known]
    if not nouns:  # "the branch" is no "branch protection", and must not pass for a name of one
        parts = {word for doing in doings if not doing.rows for word in doing.wording.words}
        nouns = [t for t in words if t.sense in parts and not _is_spelt(t, doings)]
    plurals = (term for term in nouns if term.is_plural and not _owns(term, run))
    return next(plurals, nouns[-1] if nouns else None)


def _is_spelt(term: Term, doings: Sequence[Doing]) -> bool:
    settings = (setting for doing in doings for setting in doing.settings)
    return any(term.plain in spelling(text_of(setting.value)) for setting in settings)


def _owns(term: Term, run: Sequence[Term]) -> bool:
    """An object leaves its "'s" out, so a gap after a term shows one."""
    later = [each.place for each in run if each.place > term.place]
    return bool(later) and later[0] > term.place + 1


def _nouns(doing: Doing) -> set[str]:
    if doing.rows or doing.is_query:
        return set()
    if doing.tool.role == "adapter":
        return set(doing.wording.words)
    keyed = (setting.nouns[-1] for setting in doing.settings if setting.nouns)
    return {*doing.wording.heads, *keyed, *_aliases(doing)}


def _aliases(doing: Doing) -> frozenset[str]:
    """Give the other nouns for what a read returns: a world's keywords, and a whole's parts.

    "Read the graph" needs no input and gives a list called `entities`, so it lists the entities.
    """
    keywords = () if doing.tool.call.route or doing.writes else doing.tool.keywords
    is_whole = not (doing.writes or doing.wording.takes_many or doing.tool.inputs)
    parts = doing.step.output.items.split(".")[1:2] * is_whole
    return frozenset(sense(word) for word in (*keywords, *parts) if word.endswith("s"))


def _is_named_by_verb(ask: Ask, doing: Doing) -> bool:
    """Tell whether the tool's noun is what the verb leaves: a comment, or a protection."""
    if len(ask.verb_terms) != 1:
        return False
    verb, heads = ask.verb_terms[0], doing.wording.heads
    return speaks_of(verb, heads) or any(verb.sense + ending in heads for ending in _RESULTS)


def _doing_verb(ask: Ask, doing: Doing) -> tuple[str, Setting | None]:
    verb, own = ask.verb, doing.wording.verbs
    contents = [s for s in doing.settings if not s.is_default and not _is_target(doing, s)]
    joined = {root(each.replace("_", "")) for each in own}
    if root(verb.replace("_", "")) in joined or own & _SAME_VERBS.get(verb, frozenset()):
        return doing.step.label, None
    if verb in FINISHING and "mark" in own and FINISHED.intersection(doing.wording.label[-1:]):
        return doing.step.label, None
    after_verb = ask.terms[ask.terms.index(ask.verb_terms[-1]) + 1 :] if ask.verb_terms else ()
    is_indefinite = bool(after_verb) and after_verb[0].plain in ("a", "an")
    if own & (CREATING | {"post", "send"}) and (
        _is_named_by_verb(ask, doing) or (verb in _MAY_CREATE and is_indefinite)
    ):
        return doing.step.label, None
    if verb in COPYING and own & CREATING and original_of(doing):
        return doing.step.label, None
    if not ask.verb_terms:
        return "", None
    if not own & UPDATING:
        # A new review with `event = approve` approves its pull request, which is no review.
        is_apart = not any(term.sense in doing.wording.heads for term in ask.terms)
        # But a new part that is `deleted` deletes nothing.
        is_apart &= verb not in _SAME_VERBS["delete"]
        choices = (s for s in contents if s.field.choices and is_apart and own & CREATING)
        setting = next((s for s in choices if says_verb(s, ask.verb_terms[0])), None)
        return (str(setting), setting) if setting else ("", None)
    if verb in ("make", "mark", "move") and contents and not is_indefinite:
        return doing.step.label, None  # what it is made, marked as or moved to is judged apart
    setting = next((s for s in contents if says_verb(s, ask.verb_terms[0])), None)
    return (str(setting), setting) if setting else ("", None)


def says_verb(setting: Setting, verb: Term) -> bool:
    """Tell whether an argument does the verb: by its value, as a flag, or by its field's name."""
    if (truth := truth_of(setting)) is not None:
        return flag_said(verb, setting) == truth
    if setting.value in (None, "", []) and not setting.source:
        return False
    value = senses(text_of(setting.value))
    is_state = bool(setting.field.choices) or not setting.words.isdisjoint(senses("state status"))
    if is_state:
        if verb.plain in FINISHING and is_finished(text_of(setting.value)):
            return True
        return value in ((verb.sense,), (sense(verb.plain.removeprefix("re")),))
    words = frozenset(senses(setting.field.name)) & setting.words
    return speaks_of(verb, words) and not is_a_detail(setting)


def is_a_detail(setting: Setting) -> bool:
    """A comment's author is no comment."""
    own = senses(setting.field.name)
    return bool(own[1:]) and own[-1] in _DETAILS


def _acts_on(doing: Doing, head: Term) -> bool:
    """Tell whether the noun is the tool's own, or names the rows or the text that it is given."""
    heads = doing.wording.heads
    if head.sense in heads or (head.sense in PEOPLE and heads & PEOPLE and _takes(doing, head)):
        return True
    given = [s.source.step for s in doing.settings if s.source and not s.field.key]
    if doing.wording.label[1:2] and sense(doing.wording.label[1]) in FILLER:  # "Add items to ..."
        given += [s.source.step for s in doing.settings if s.source and s.field.many]
    feeders = (feeder for feeder in doing.feeders if feeder.step.id in given)
    return any(
        head.sense in _nouns(each) and (each is feeder.origin or feeder.tool.role != "step")
        for feeder in feeders
        for each in (feeder.origin, *feeder.feeders)
    )


def _sets_part(doing: Doing, head: Term | None, ask: Ask) -> bool:
    """In "set the milestone of the issues", the object is a field of what the tool changes."""
    is_target_named = any(term.sense in doing.wording.heads for term in ask.terms)
    sent = (s for s in doing.settings if s.field.content and not s.is_default)
    is_sent = head is not None and any(
        speaks_of(head, frozenset(senses(s.field.name))) for s in sent
    )
    is_setting = ask.verb in ("set", "change") and bool(doing.wording.verbs & UPDATING)
    is_owned = any(term.plain in ("of", "on", "for") for term in ask.terms)
    return is_setting and is_sent and is_target_named and is_owned


def _takes(doing: Doing, noun: Term) -> bool:
    return any(noun.sense in setting.nouns for setting in doing.settings)


def _holds(doing: Doing, run: Sequence[Term], ask: Ask) -> bool:
    """Tell whether an object with no known noun is the tool's target or a part of what it sends."""
    said = {term.plain for term in run} | {w for t in run for w in spelling(t.quotation)}
    # "Add X" says nothing of what X becomes, so the tool's noun must be somewhere in the clause.
    is_placed = ask.verb not in _SAME_VERBS or any(
        term.sense in doing.wording.heads for term in ask.terms
    )
    for setting in doing.settings:
        named = [s for f in doing.feeders if setting.source for s in f.settings]
        spelt = {w for each in (setting, *named) for w in spelling(text_of(each.value))}
        is_sent = setting.field.content and not setting.field.key
        is_plain = setting.field.required and not setting.field.key and not setting.source
        if said & spelt and (_is_target(doing, setting) or ((is_sent or is_plain) and is_placed)):
            return True
        is_changed = is_sent and doing.wording.verbs & UPDATING
        if is_changed and any(speaks_of(term, setting.words) for term in run):
            return True  # "change the title of issue 5"
    return any(feeder.is_query and feeder.evidence for feeder in doing.feeders)


def _is_target(doing: Doing, setting: Setting) -> bool:
    """Tell whether the setting identifies the very thing that the tool acts on."""
    heads = doing.wording.heads
    if setting.nouns and (
        setting.nouns[-1] in heads or (heads & PEOPLE and PEOPLE & setting.words)
    ):
        return True
    return not setting.field.content and bool(heads & setting.words) and setting.field.required


def is_reading(verb: str) -> bool:
    return not verb or verb in READING
