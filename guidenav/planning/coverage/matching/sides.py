"""The two sides of a change to many records: which of them are meant, and what they become.

In "set the status to gone for all products with stock 0", either value could be given to a filter
or to the write, and would match its words there. On the wrong side, it changes all or none.
"""

from collections.abc import Sequence
from itertools import dropwhile, takewhile

from guidenav.language.cues import RELATIVES
from guidenav.language.lexicon import intents_of
from guidenav.language.words import vocabulary
from guidenav.planning.coverage.given.doings import Doing
from guidenav.planning.coverage.given.settings import Setting
from guidenav.planning.coverage.matching.actions import CREATING, UPDATING, says_verb
from guidenav.planning.coverage.matching.surroundings import speaks_of
from guidenav.planning.coverage.wanted.asks import Ask
from guidenav.planning.coverage.wanted.tally import Tally
from guidenav.planning.coverage.wanted.terms import Term

RENAMING = UPDATING | {"rename", "retitle"}
"""After these verbs, what follows "to" is the new value, and never says which record is meant."""
_RESULTING = vocabulary("to as")
_RESTRICTING = vocabulary("whose where that which who having with without named called titled")
_ENDING = vocabulary("for on of in if when unless except ,") | _RESTRICTING
_TOWARDS = vocabulary("to on in for of from")
_NO_RESULTS = vocabulary("equal prior up next")
"""After one of these, "to" compares."""
_SETTING = vocabulary("make mark set change update")
_BARE_VERBS = vocabulary("update edit patch modify")
"""These say nothing of the change, so what follows "with" may be the change itself."""


def new_values(ask: Ask) -> set[Term]:
    """Give the terms that say what the records become, which no filter may take."""
    if ask.may_read:
        return set()
    if (text := _text_to_send(ask)) or "update" not in intents_of(ask.verb):
        return text
    return _results(ask, _leads_of_results(ask)[-1:])


def _results(ask: Ask, leads: Sequence[Term]) -> set[Term]:
    """Give the terms that follow each lead, up to where the records are spoken of again."""
    laters = ([term for term in ask.terms if term.place > lead.place] for lead in leads)
    return {t for later in laters for t in takewhile(lambda t: t.plain not in _ENDING, later)}


def _text_to_send(ask: Ask) -> set[Term]:
    """Find the quotation in `add a note "checked" to`, which belongs to the new record."""
    words = [term for term in ask.terms if term not in ask.verb_terms]
    first = next((place for place, term in enumerate(words) if term.quotation), None)
    if first is None:
        return set()
    lead = [term.plain for term in words[:first]]
    is_its_own = lead[:1] in (["a"], ["an"]) and _TOWARDS.isdisjoint(lead)
    return {words[first]} if is_its_own and _RESTRICTING.isdisjoint(lead) else set()


def conditions(ask: Ask, setting: Setting, doing: Doing) -> set[Term]:
    """Give the terms that say which records are meant, which this new value may not take."""
    is_edit = doing.writes and doing.wording.verbs & UPDATING and setting.field.content
    if not is_edit or any(says_verb(setting, verb) for verb in ask.verb_terms):
        return set()
    leads, found, is_within = _leads_of_results(ask), set[Term](), False
    if doing.is_repeated and not setting.amends:
        found = _about_the_records(ask, doing, leads)
    for term in ask.terms if leads or doing.is_repeated else ():
        if term.plain in _RESTRICTING:
            is_within = term.plain != "with" or bool(leads) or ask.verb not in _BARE_VERBS
        is_within &= term not in leads and term not in ask.verb_terms
        if is_within:
            found.add(term)
    return found


def _about_the_records(ask: Ask, doing: Doing, leads: Sequence[Term]) -> set[Term]:
    """In a loop, a wrong value goes to every record, so it must stand where a new value does."""
    is_whole_change = any(says_verb(s, verb) for s in doing.settings for verb in ask.verb_terms)
    if leads or is_whole_change:  # "Pause the jobs on version 2" sets no version.
        return set(ask.terms) - _results(ask, leads)
    if ask.verb not in _SETTING:
        return set()
    later = dropwhile(lambda term: term.sense not in doing.wording.heads, ask.terms)
    return set([*dropwhile(lambda term: term.plain not in _TOWARDS, later)][:-1])


def _leads_of_results(ask: Ask) -> list[Term]:
    """Find each "to" or "as" that gives a new value, unlike that of "assigned to Kim"."""
    if ask.verb == "add":  # what follows its "to" takes the addition
        return []
    return [
        term
        for before, term in zip(ask.terms, ask.terms[1:], strict=False)
        if term.plain in _RESULTING and not term.is_value
        if before.is_value or not (before.plain in _NO_RESULTS or _is_a_link(before, ask))
    ]


def _is_a_link(word: Term, ask: Ask) -> bool:
    """Tell "those assigned to Kim" from the "closed" of "set those that are closed to open"."""
    is_only = sum(term.plain in _RESULTING for term in ask.terms) == 1
    is_participle = word.plain.endswith(("ed", "ing", "sent")) or word.plain.startswith("belong")
    return is_participle and not (is_only and ask.verb in ("set", "change", "move"))


def is_a_new_value(setting: Setting, doing: Doing) -> bool:
    is_stored = setting.field.content and not (setting.field.key or setting.amends)
    return is_stored and bool(doing.wording.verbs & UPDATING)


def is_on_other_side(term: Term, setting: Setting, doing: Doing, ask: Ask, tally: Tally) -> bool:
    """Judge one term by its neighbours, where the clause has no "to" or "whose" to part it."""
    if not (doing.writes or setting.field.required) and _is_new_value(term, ask, tally):
        return True
    if is_a_new_value(setting, doing) and _describes_target(term, setting, doing, ask, tally):
        return True
    is_stored = setting.field.content and not setting.amends
    return is_stored and _follows_its_participle(term, setting, doing, tally)


def _is_new_value(term: Term, ask: Ask, tally: Tally) -> bool:
    """In "mark them as paid", no filter may take "paid". In "assigned to Kim", one may."""
    if ask.verb in ("make", "mark", "set") and _is_bare_result(term, tally):
        return True
    lead = tally.before(term)
    before = tally.before(lead) if lead and lead.plain in ("as", "to") else None
    is_result = (
        before is not None
        and not before.plain.endswith("ed")
        and before.plain not in ("up", "prior", "equal")
    )
    return is_result and ask.verb in RENAMING | {"mark", "move"}


def _is_bare_result(term: Term, tally: Tally) -> bool:
    """Find the "private" of "make them private": a last word that no other leads up to."""
    before = tally.at(term.place - 1)
    if term != tally.last or term.is_value or term.is_plural or not before:
        return False
    is_led = before.plain in ("is", "are", "with") or tally.cue_ending(before, "negation")
    small = {each.plain for each in tally.terms if each.is_silent}
    return not is_led and small.isdisjoint(("a", "an", "as", "to"))


def _describes_target(term: Term, setting: Setting, doing: Doing, ask: Ask, tally: Tally) -> bool:
    """Tell whether a value says which records are to be changed, and not what they become.

    "Close the open issues assigned to Kim" neither opens nor assigns any.
    """
    heads = [t for run in ask.objects for t in run if t.sense in doing.wording.heads]
    if not heads:  # in "add a tag to the urgent tasks", they are not the verb's object
        described = takewhile(
            lambda each: not each.is_silent, tally.terms[tally.terms.index(term) + 1 :]
        )
        return any(each.is_plural and each.sense in doing.wording.heads for each in described)
    if ask.verb in CREATING - {"make"}:
        return False
    run = next(run for run in ask.objects if heads[0] in run)
    if term in run and term.place < heads[0].place:
        return True
    between = [t for t in tally.terms if heads[0].place < t.place < term.place]
    naming = [t for t in between if not t.is_value and speaks_of(t, setting.words)]
    if naming and naming[-1].plain.endswith("ed"):
        is_second = sum(t.plain == "to" and t.place > naming[-1].place for t in between) > 1
        return not is_second  # "assign those assigned to Kim to Lee"
    leading = tally.before(naming[-1] if naming else term)
    if not between or (leading and leading.plain in ("to", "as", "into")):
        return False
    if between[-1].plain in ("to", "as"):
        return False
    is_relative = any(t.plain in RELATIVES for t in between)
    return is_relative or (heads[0].is_plural and ask.verb not in ("make", "mark", "set", "keep"))


def _follows_its_participle(term: Term, setting: Setting, doing: Doing, tally: Tally) -> bool:
    """Find the "prod" of "the jobs tagged prod", where those jobs exist, even if tags are keys."""
    verb = tally.before(term, skipping=("to", "by", "as", "with"))
    noun = tally.before(verb, skipping=("that", "which", "are", "is", "not")) if verb else None
    if not (verb and noun and doing.is_repeated and doing.wording.verbs & UPDATING):
        return False
    is_own = verb.plain.endswith("ed") and speaks_of(verb, setting.words)
    return is_own and noun.sense in doing.wording.heads
