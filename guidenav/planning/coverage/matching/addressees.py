"""Which input a word is meant for, where it spells the value of several.

Values are matched by their spelling, so "7" would do for an issue's number and for a milestone's.
The words around it say whose it is, and bar it from the others.
"""

from collections.abc import Sequence

from guidenav.model.mesh import Mesh
from guidenav.model.results import text_of
from guidenav.planning.coverage.given.doings import Doing
from guidenav.planning.coverage.given.settings import Setting
from guidenav.planning.coverage.matching.actions import PEOPLE, is_a_detail
from guidenav.planning.coverage.matching.sides import RENAMING, is_a_new_value, is_on_other_side
from guidenav.planning.coverage.matching.surroundings import speaks_of
from guidenav.planning.coverage.wanted.asks import Ask
from guidenav.planning.coverage.wanted.tally import Tally
from guidenav.planning.coverage.wanted.terms import (
    Term,
    senses,
)

_ADDRESSED = frozenset(senses("email address account recipient"))


def meant_for_others(
    setting: Setting, doing: Doing, ask: Ask, tally: Tally, mesh: Mesh
) -> set[Term]:
    """Give the terms whose place shows that they are not this input's, though they may spell it."""
    kind, field = mesh.types.get(setting.field.type), setting.field
    keys = kind.keys[:2] if kind and field.key in kind.keys[:2] else ()
    records = {s.nouns[-1] for s in doing.settings if s.nouns} - setting.words
    rivals = [s.words for s in doing.settings if s.field.content and s is not setting]
    inputs = {senses(each.name) for each in doing.tool.inputs if each.key}
    is_named = bool(setting.nouns) and setting.nouns[-1] in {
        t.sense for t in tally.terms if not t.is_value
    }
    is_object = is_named and setting.nouns[-1] in doing.wording.heads and bool(field.key)

    is_change = is_a_new_value(setting, doing)

    target = _spelling_the_target(doing, tally) if is_change else []
    is_unasked_detail = is_a_detail(setting) and not any(
        t.plain == "by" or t.senses == senses(field.name)[-1:] for t in tally.terms
    )

    def is_anothers(term: Term) -> bool:
        if is_on_other_side(term, setting, doing, ask, tally):
            return True
        if is_change and (term in target or is_unasked_detail):
            return True
        if is_change and term.is_plural and term.sense in doing.wording.heads:
            return True  # the "tasks" that are changed do not get the type `task`
        if field.content and _names_a_record(term, setting, doing, tally):
            return True
        if field.content and (named := tally.before(term, skipping=("to", "as", "is", ":"))):
            is_rivals = not named.is_value and any(speaks_of(named, words) for words in rivals)
            is_rivals &= not (field.kind == "boolean" and speaks_of(term, setting.words))
            if is_rivals and not speaks_of(named, setting.words):
                return True  # "set the title to X" gives no body
        before = tally.before(term)
        is_labelled = (
            before and not (before.is_value or before.is_silent) and before.place not in tally.verbs
        )
        if (
            before
            and is_labelled
            and before.senses in inputs
            and not speaks_of(before, setting.words)
        ):
            return before.sense not in doing.wording.heads  # "customer X" is no subscription
        if before and before.sense in records and term.plain.isdigit():
            return True  # the 7 of "volume 7" is the volume's
        if not field.key or setting.amends:
            return False
        if len(keys) == 2 and term.slug_part in (0, 1):
            return keys[term.slug_part] != field.key  # in `platform/api` the owner comes first
        if "@" in term.plain[1:] and not setting.words & (PEOPLE | _ADDRESSED):
            return True
        word = before.plain if before else ""
        if word == "to" and ask.verb in RENAMING and not field.content:
            return True
        return word in ("from", "to", "on") and is_object  # "remove the coupon from X"

    return {term for term in tally.terms if term.place in tally.verbs or is_anothers(term)}


def places_of_others(doing: Doing, support: Sequence[Doing], tally: Tally) -> set[Term]:
    """Where a clause names two places, each goes with the noun before it.

    In "create an issue in a/b that lists the pull requests of c/d", the new issue is not in c/d.
    """
    if sum(term.slug_part == 0 for term in tally.terms) < 2:
        return set()
    known = {head for each in support if not each.rows for head in each.wording.heads}
    is_single = doing.writes and not (doing.is_repeated or doing.wording.takes_many)
    sources = (setting.source for each in support for setting in each.settings)
    lends = any(ref and (ref.step, ref.side) == (doing.step.id, "input") for ref in sources)
    is_list = doing.takes == {"all"} and not (doing.writes or lends)
    noun, found = None, set()
    for term in tally.terms:
        if term.plain in ("to", "into") or (term.sense in known and not term.is_value):
            noun = term if term.sense in known else None
        elif term.slug_part >= 0 and noun:
            is_own = noun.sense in doing.wording.heads | doing.wording.owners
            if not is_own or (is_single if noun.is_plural else is_list):
                found.add(term)
    return found


def _names_a_record(term: Term, setting: Setting, doing: Doing, tally: Tally) -> bool:
    """In "in the Security track", the name is a track's, and is no title."""
    lead, noun = tally.before(term, skipping=("the",)), tally.after(term)
    if not (lead and noun and lead.plain in ("in", "of", "from")) or noun.is_value:
        return False
    is_input = any(noun.senses == senses(field.name)[:1] for field in doing.tool.inputs)
    return is_input and not speaks_of(noun, setting.words)


def _spelling_the_target(doing: Doing, tally: Tally) -> list[Term]:
    """Give the terms of a code such as TASK-4, where it says which record is changed."""
    keys = [text_of(s.value) for s in doing.settings if s.field.required and s.field.key]
    codes = (
        m for m in tally.goal.mentions if m.text in keys and tally.goal.text.count(m.text) == 1
    )
    return [term for code in codes for term in tally.within(code.start, code.end)]
