"""Finds the steps that do what a clause's verb asks, to what its object names.

A write does a verb in one of three ways: it says the verb itself ("Cancel this run"), it creates
what the verb names ("Add a comment" for "comment"), or an argument says it (`state = closed` for
"close"). Any read does a verb of reading, if it returns what the object names.
"""

from collections.abc import Sequence
from itertools import dropwhile, takewhile
from typing import NamedTuple

from guidenav.language.cues import RELATIVES
from guidenav.language.lexicon import root
from guidenav.language.words import vocabulary
from guidenav.model.mesh import Mesh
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
from guidenav.planning.coverage.wanted.tally import Tally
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
_CREATING, UPDATING = _SAME_VERBS["create"], _SAME_VERBS["update"]
_MAY_CREATE = vocabulary(WORDS["same"]["creating"])
_RENAMING = UPDATING | {"rename", "retitle"}
"""After these verbs, what follows "to" is the new value, and never says which record is meant."""
_RESULTS = ("ion", "ation", "ment")
_DETAILS = frozenset(senses("author format"))
_ADDRESSED = frozenset(senses("email address account recipient"))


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
        setting and doing.wording.verbs & _CREATING and not doing.wording.verbs & UPDATING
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
    if own & (_CREATING | {"post", "send"}) and (
        _is_named_by_verb(ask, doing) or (verb in _MAY_CREATE and is_indefinite)
    ):
        return doing.step.label, None
    if verb in COPYING and own & _CREATING and original_of(doing):
        return doing.step.label, None
    if not ask.verb_terms:
        return "", None
    if not own & UPDATING:
        # A new review with `event = approve` approves its pull request, which is no review.
        is_apart = not any(term.sense in doing.wording.heads for term in ask.terms)
        # But a new part that is `deleted` deletes nothing.
        is_apart &= verb not in _SAME_VERBS["delete"]
        choices = (s for s in contents if s.field.choices and is_apart and own & _CREATING)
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
    return speaks_of(verb, words) and not _is_a_detail(setting)


def _is_a_detail(setting: Setting) -> bool:
    """A comment's author is no comment."""
    own = senses(setting.field.name)
    return bool(own[1:]) and own[-1] in _DETAILS


def _spelling_the_target(doing: Doing, tally: Tally) -> list[Term]:
    """Give the terms of a code such as TASK-4, where it says which record is changed."""
    keys = [text_of(s.value) for s in doing.settings if s.field.required and s.field.key]
    codes = (
        m for m in tally.goal.mentions if m.text in keys and tally.goal.text.count(m.text) == 1
    )
    return [term for code in codes for term in tally.within(code.start, code.end)]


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
    return is_result and ask.verb in _RENAMING | {"mark", "move"}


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
    if ask.verb in _CREATING - {"make"}:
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


def _names_a_record(term: Term, setting: Setting, doing: Doing, tally: Tally) -> bool:
    """In "in the Security track", the name is a track's, and is no title."""
    lead, noun = tally.before(term, skipping=("the",)), tally.after(term)
    if not (lead and noun and lead.plain in ("in", "of", "from")) or noun.is_value:
        return False
    is_input = any(noun.senses == senses(field.name)[:1] for field in doing.tool.inputs)
    return is_input and not speaks_of(noun, setting.words)


def is_reading(verb: str) -> bool:
    return not verb or verb in READING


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

    is_change = (
        field.content and not (field.key or setting.amends) and bool(doing.wording.verbs & UPDATING)
    )

    target = _spelling_the_target(doing, tally) if is_change else []
    is_unasked_detail = _is_a_detail(setting) and not any(
        t.plain == "by" or t.senses == senses(field.name)[-1:] for t in tally.terms
    )

    def is_anothers(term: Term) -> bool:
        if not (doing.writes or field.required) and _is_new_value(term, ask, tally):
            return True
        if is_change and (term in target or is_unasked_detail):
            return True
        if is_change and term.is_plural and term.sense in doing.wording.heads:
            return True  # the "tasks" that are changed do not get the type `task`
        if is_change and _describes_target(term, setting, doing, ask, tally):
            return True
        if (
            field.content
            and not setting.amends
            and _follows_its_participle(term, setting, doing, tally)
        ):
            return True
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
        if word == "to" and ask.verb in _RENAMING and not field.content:
            return True
        return word in ("from", "to", "on") and is_object  # "remove the coupon from X"

    return {term for term in tally.terms if term.place in tally.verbs or is_anothers(term)}
