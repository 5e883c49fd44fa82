"""Matches one setting with the words of the goal that ask for it.

The value is looked for first. Then its surroundings are read outwards from it: the field's name, a
comparison, a negation. Whatever they say must agree with the setting, or the setting accounts for
nothing at all. A word there that the setting does not explain is simply left open.
"""

import re
from collections.abc import Iterator, Set

from guidenav.language.filter_inputs import choice_for_all, is_match_mode, is_state
from guidenav.language.lexicon import SECTIONS
from guidenav.language.words import MAX_GOAL_LENGTH, is_plural, name_words, vocabulary
from guidenav.model.results import text_of
from guidenav.model.types import Field
from guidenav.planning.coverage.given.settings import DATES, FIELD_WORDS, Setting
from guidenav.planning.coverage.given.suffixes import OTHER
from guidenav.planning.coverage.matching.quantities import ages_for, is_usual_date, numbers_for
from guidenav.planning.coverage.matching.surroundings import (
    BOUNDS,
    NEGATIVE,
    Surroundings,
    agrees,
    counts_records,
    cues_around,
    is_stray_number,
    speaks_of,
    surroundings_of,
    undoes,
)
from guidenav.planning.coverage.wanted.tally import Tally
from guidenav.planning.coverage.wanted.terms import (
    WORDS,
    Term,
    sense,
    senses,
    senses_listed,
    spelling,
)
from guidenav.planning.prefill import may_mean_state
from guidenav.workflow.shaping.calls import DATE_OPERATORS, EDGE_OPERATORS, EMPTY

ONESELF = vocabulary(WORDS["goal"]["oneself"])
PRESENCE = dict.fromkeys(vocabulary("set given defined specified present filled"), True)
PRESENCE |= dict.fromkeys(vocabulary("empty unset blank missing null undefined"), False)
"""After "is", each of these says whether a field has a value."""
_JUDGEMENTS = vocabulary(
    "valid invalid different same unique duplicate known unknown wrong correct used unused verified"
)
"""An address that is "not valid" is not every address but that word."""
_OPPOSITES = {word: frozenset(senses(flags)) for word, flags in WORDS["opposites"].items()}
_SUBJECT_MATTER = vocabulary("about for called named titled matching mentioning")
_OWN_IDS = ("id", "ids", "uuid")
_ID = re.compile(r"\d+|(?=.*\d).{8,}|\w+[-_]\d+")
"""A name such as Acme or R1 is no id."""
_WIDENING = (("include",), ("show",))
_INCLUDING = vocabulary("include including included also too even with and all")
_SWITCHING = frozenset(senses("enable enabled allow use"))
_MODAL = frozenset(senses("can may must should allow enable require need auto default on after"))
_NAMES = frozenset(senses("name label key path"))
COUNTING = senses_listed("tool", "counting")
_SIDES = {"since": ">", "after": ">", "before": "<", "until": "<"}
_NO_SEARCH_TEXT = ("negation", "comparison", "period", "aggregate", "superlative", "text")


def account_for(
    setting: Setting, tally: Tally, step: str, barred: set[Term], nouns: Set[Term] = frozenset()
) -> list[Term]:
    """Claim the terms that ask for this setting, and return them. Fresh terms are preferred.

    No `barred` term is its value, and none of the `nouns` is the name of its field.
    """
    found = _readings(setting, tally)
    readings = [terms for terms in found if terms[0] not in barred and nouns.isdisjoint(terms[1:])]
    fresh = (terms for terms in readings if any(map(tally.is_free, terms)))
    terms = next(fresh, readings[0] if readings else [])
    tally.claim((term for term in terms if term.place not in tally.reserved), str(setting), step)
    return terms


def flag_said(term: Term, setting: Setting) -> bool | None:
    """Give the value that the term asks a flag to have, or None if it does not speak of it."""
    words = setting.words - FIELD_WORDS["flag"] - FIELD_WORDS["negative"]
    if speaks_of(term, words):
        return True
    return False if undoes(term, words) or words & _OPPOSITES.get(term.plain, frozenset()) else None


def truth_of(setting: Setting) -> bool | None:
    truth = {"true": True, "false": False}.get(text_of(setting.value).lower())
    return None if truth is None else truth != (setting.operator in NEGATIVE)


def _readings(setting: Setting, tally: Tally) -> Iterator[list[Term]]:
    text = text_of(setting.value).strip()
    if setting.within and not any(speaks_of(term, setting.within) for term in tally.terms):
        return
    if setting.operator == OTHER:
        return
    if setting.source:
        # The value is another step's, so all that the goal can say here is which field gets it.
        words = frozenset(() if setting.field.required else senses(setting.field.name))
        for term in (t for t in tally.free() if not t.is_value and speaks_of(t, words)):
            link = tally.after(term)
            bound = _SIDES.get(link.plain) if link else None
            if not bound or bound == BOUNDS.get(setting.operator, "")[:1]:
                is_told = link and (bound or link.plain in ("list", "lists", "listing"))
                yield [term, link] if link and is_told else [term]
    elif is_match_mode(setting.field):
        joint = "or" if text.lower() in ("any", "or") else "and"
        yield from ([term] for term in tally.terms if term.plain == joint)
    elif (truth := truth_of(setting)) is not None:
        flags = _flags(setting, truth, tally)
        if truth and _only_widens(setting, tally):
            return
        yield from (terms for terms in flags if _names_flag(terms[0], setting, tally))
    elif text.lower() == EMPTY and setting.operator in ("is", "is not"):
        is_number = setting.field.kind == "integer" and "id" not in setting.words
        if _is_count(setting) or (is_number and setting.is_a("ordering")):
            return  # a count or a rank of none is 0, and is not empty
        yield from _presences(setting, tally)
        flags = _flags(setting, setting.operator == "is not", tally)
        flags = (terms for terms in flags if setting.is_test or _is_had(terms, setting, tally))
        yield from (terms for terms in flags if not _is_dated(terms[0], setting, tally))
    elif setting.value is not None and len(text) <= MAX_GOAL_LENGTH:
        if setting.operator in DATE_OPERATORS and not is_usual_date(setting, tally):
            yield from ages_for(setting, tally)
            return
        if text == "0" and _is_count(setting) and setting.operator in ("is", "is not", ">"):
            yield from _flags(setting, setting.operator != "is", tally)  # "with no comments"
        if text == "0" and setting.is_test and setting.operator in ("<=", ">"):
            yield from _supplies(setting, tally)
        yield from numbers_for(setting, text, tally)
        yield from ages_for(setting, tally)
        if text == choice_for_all(setting.field):
            yield from _every_choice(setting, tally)
        if setting.operator == "is not":  # "unpaid"
            denials = (term for term in tally.terms if term.plain == f"un{text.lower()}")
            yield from ([t] for t in denials if not surroundings_of([t], setting, tally).is_negated)
        for terms in _spelt(setting, text, tally):
            said = surroundings_of(terms, setting, tally)
            if agrees(said, setting) and _fits_field(terms, said, setting, tally):
                yield said.terms


def _only_widens(setting: Setting, tally: Tally) -> bool:
    """`include_archived` adds those to the others, and so does not give "the archived ones"."""
    is_inclusion = name_words(setting.field.name)[:1] in _WIDENING and not (
        setting.is_test or setting.field.content
    )
    return is_inclusion and _INCLUDING.isdisjoint(term.plain for term in tally.terms)


def _supplies(setting: Setting, tally: Tally) -> Iterator[list[Term]]:
    """Find "out of stock" or "in stock"."""
    for term in (t for t in tally.terms if t.plain == "stock" and speaks_of(t, setting.words)):
        lead = tally.before(term, skipping=("of",))
        if lead and lead.plain in ("out", "in"):
            said = surroundings_of([lead], setting, tally)
            if ((lead.plain == "out") != said.is_negated) == (setting.operator == "<="):
                yield [*said.terms, term]


def _is_count(setting: Setting) -> bool:
    words = name_words(setting.field.name)
    is_named = is_plural("".join(words[-1:])) or not COUNTING.isdisjoint(setting.words)
    return setting.is_test and setting.field.kind == "integer" and is_named


def _is_had(terms: list[Term], setting: Setting, tally: Tally) -> bool:
    """To name a field, as in "double the rate", is not to ask that it be there, or be missing."""
    is_whole = setting.words <= {each for term in terms for each in term.senses}
    first = min(terms)
    lead = tally.before(first, skipping=("a", "an", "any"))
    is_held = lead is not None and lead.plain in ("with", "has", "have")
    is_participle = terms[0].plain.endswith("ed")
    return is_participle or (is_whole and (setting.operator == "is" or is_held))


def _is_dated(term: Term, setting: Setting, tally: Tally) -> bool:
    """In "closed in May", the word asks for more than that `closed_at` is filled in."""
    later = [each for each in tally.terms if each.place > term.place and not each.is_silent][:1]
    cued = (terms[0] for _, terms in tally.cues("period", "number", "comparison"))
    return setting.field.kind in DATES and any(first in later for first in cued)


def _names_flag(term: Term, setting: Setting, tally: Tally) -> bool:
    """A plural alone is what a flag is about: "comments" asks for no `allow_empty_comments`.

    Nor does a participle ask for what is only possible: "merged" is no `user_can_merge`, and
    "released" no `has_releases`.
    """
    name = setting.field.name.rpartition(".")[2]
    own, said = frozenset(senses(name)), {each for t in tally.terms for each in t.senses}
    is_other = own & _MODAL - said or any(map(is_plural, name_words(name)[-1:]))
    if term.plain.endswith("ed") and term.plain not in name_words(name) and is_other:
        return False
    unsaid = own - FIELD_WORDS["flag"] - FIELD_WORDS["negative"] - _SWITCHING
    is_counted = term.sense in setting.rivals  # "no issues" is then no `has_issues = false`
    is_named = unsaid <= said
    if not (is_named or setting.field.content or setting.is_test) and term.plain in own:
        return False  # a noun alone asks for no filter that has more to its name
    return not term.is_plural or (is_named and not is_counted)


def _every_choice(setting: Setting, tally: Tally) -> Iterator[list[Term]]:
    """Find "open or closed", where those two are all that there are."""
    others = {
        senses(text_of(choice)) for choice in setting.field.choices if choice != setting.value
    }
    for joint in (term for term in tally.terms if term.plain in ("or", "and")):
        sides = [side for side in (tally.at(joint.place - 1), tally.after(joint)) if side]
        if {side.senses for side in sides} == others:
            yield [*sides, joint]


def _flags(setting: Setting, truth: bool, tally: Tally) -> Iterator[list[Term]]:
    """Find the word for a flag, or for a field that must be there or not."""
    if setting.is_test and _lacks_its_participle(setting.field, tally):
        return
    for term in tally.terms:
        if not term.is_value and (asked := flag_said(term, setting)) is not None:
            said = surroundings_of([term], setting, tally)
            if (asked != said.is_negated) == truth and not said.cue:
                yield said.terms


def _lacks_its_participle(flag: Field, tally: Tally) -> bool:
    """Whoever has an "email" need not have `email_sent`. To have "sso" is `sso_enabled`, though."""
    *first, last = name_words(flag.name) or ("",)
    is_participle = last.endswith("ed") or last in SECTIONS["irregular"]
    if not (first and is_participle and flag.kind == "boolean") or last in ("enabled", "allowed"):
        return False
    own = Setting(Field(last), "is", None)
    return all(flag_said(term, own) is None for term in tally.terms)


def _spelt(setting: Setting, text: str, tally: Tally) -> Iterator[list[Term]]:
    """Find the runs of terms that spell the value."""
    wanted = spelling(text)
    terms = [term for term in tally.terms if not term.is_mark]
    is_word = bool(setting.field.choices) or not (setting.field.key or setting.field.content)
    if setting.field.choices:
        wanted = name_words(text)
    for at, term in enumerate(terms):
        run = terms[at : at + len(wanted)]
        if quoted := term.quotation:
            is_same = spelling(quoted) == spelling(text) and _marks(quoted) == _marks(text)
            if is_same or _is_in_label(quoted, setting):
                yield [term]
        elif term.plain in ONESELF and text.lower() in ("me", "@me", "self"):
            yield [term]
        elif (
            wanted
            and len(run) == len(wanted)
            and not all(each.is_silent for each in run)
            and (setting.field.content or all(each.plain != "or" for each in run[1:-1]))
            and not (setting.field.choices and _is_in_a_code(run[-1], tally))
            and (setting.operator not in EDGE_OPERATORS or _is_said_as_it_is(text, tally))
            and all(_is_form(each, w, is_word) for each, w in zip(run, wanted, strict=True))
            and (setting.field.content or _may_mean_state(run[-1], wanted[-1], tally))
        ):
            sign = tally.at(term.place - 1)  # a telephone number's, or a percentage's
            yield [sign, *run] if sign and sign.plain == text[0] == "+" else run
    if setting.operator == "picks":
        yield from _described(text, tally)


def _is_in_a_code(term: Term, tally: Tally) -> bool:
    """Find the "TASK" of "TASK-3", which names no choice."""
    return bool(re.match(r"-\d", tally.goal.text[term.end :]))


def _is_said_as_it_is(text: str, tally: Tally) -> bool:
    """Tell whether the goal has the text, with no underscore beside it that the text lacks."""
    return bool(re.search(rf"(?<!_){re.escape(text)}(?!_)", tally.goal.text, re.I))


def _marks(text: str) -> list[str]:
    """Give the marks at a text's ends. What starts with `tmp` need not start with `tmp-`."""
    return re.findall(r"^[\W_]+|[\W_]+$", text.strip())


def _is_form(term: Term, word: str, loosely: bool) -> bool:
    """A name must be the same, but "renewals" asks for the value "Renewal"."""
    if term.plain == word:
        return True
    if term.plain.endswith("ed") and not word.endswith("ed"):
        return False  # what was "opened" need not be open
    return loosely and not term.is_value and word.isalpha() and term.sense == sense(word)


def _may_mean_state(term: Term, state: str, tally: Tally) -> bool:
    before = tally.at(term.place - 1)
    return may_mean_state(term.plain, before.plain if before else "", state)


def _is_in_label(text: str, setting: Setting) -> bool:
    label = " ".join(spelling(text_of(setting.value)))
    return setting.operator == "picks" and f" {' '.join(spelling(text))} " in f" {label} "


def _described(label: str, tally: Tally) -> Iterator[list[Term]]:
    """Find the words by which the goal describes a picked item, as in "the csv import bug"."""
    words = {*senses(label), *spelling(label)}
    found = [t for t in tally.free() if t.plain in words or (t.senses and words >= {*t.senses})]
    cued = {term.place for _, terms in tally.cues(*_NO_SEARCH_TEXT) for term in terms}
    if found := [term for term in found if term.place not in cued and term.slug_part < 0]:
        yield found


def _fits_field(value: list[Term], said: Surroundings, setting: Setting, tally: Tally) -> bool:
    """Tell whether the value's place in the sentence suits the field that it was given to."""
    first, field = value[0], setting.field
    before = tally.before(first)
    word = before.plain if before else ""
    if any(cue.unit or cue.kind == "period" for cue in cues_around(value, tally)):
        return field.content and field.kind not in ("integer", "number") and not said.cue
    if not field.content and _is_no_value(value, setting, tally):
        return False
    if not first.is_value and any(first in terms for _, terms in tally.cues("text")):
        return False  # "starts with" is no name
    if setting.operator in BOUNDS and any(first in terms for _, terms in tally.cues("period")):
        return False  # `account_for_periods` has judged it
    if said.cue and said.cue.dimension:
        return False  # `numbers_for` has judged it
    if field.key and counts_records(value, setting, tally):
        return False
    if field.name.lower() in _OWN_IDS and not (field.required or field.content or setting.is_test):
        return bool(_ID.fullmatch(text_of(setting.value))) or word in _OWN_IDS
    if setting.operator == "finds" and not field.required and _narrows_by_a_name(value, tally):
        return False
    if setting.operator == "finds":
        return _is_search_text(value, word, tally)
    if setting.is_test and said.cue and said.cue.kind == "text" and not said.has_field:
        # What "mentions Kim" has that in its own words, and not in its assignee's login.
        is_own_text = setting.is_a("prose") or not _NAMES.isdisjoint(setting.words)
        if "." in field.name or not is_own_text:
            return False
    if is_stray_number(value, said, setting) and word not in _SUBJECT_MATTER:
        return False
    if word == "by" and sense("assignee") in setting.words:
        return False  # that is who assigned it
    if word == "by" and not said.has_field and not setting.is_a("author"):
        return setting.is_a("ordering") or setting.operator == "picks"
    if word == "from" and setting.is_a("destination"):
        return False
    return not (word in ("to", "into") and setting.is_a("origin"))


def _is_no_value(value: list[Term], setting: Setting, tally: Tally) -> bool:
    """Find the "set" of "is not set", the "name" of "display name Zed", and a name for a date."""
    first, following, own = value[0], tally.after(value[-1]), name_words(setting.field.name)
    if first.plain in PRESENCE and not (value[1:] or setting.field.choices):
        return True
    is_plain = not (value[1:] or setting.field.choices or is_state(setting.field))
    if first.plain in _JUDGEMENTS and is_plain and setting.is_test:
        return True
    is_a_part = first.plain in (*own[1:], "id", "name", "number", "code")
    if setting.is_test and is_a_part and following and following.is_value:
        return True
    return own[-1:] in (("at",), ("date",)) and first.is_value and first.plain.isalpha()


def _presences(setting: Setting, tally: Tally) -> Iterator[list[Term]]:
    """Find "whose location is not set" and "whose location is blank"."""
    for term in (t for t in tally.terms if t.plain in PRESENCE and t.place not in tally.verbs):
        said = surroundings_of([term], setting, tally)
        is_there = PRESENCE[term.plain] != said.is_negated
        if said.has_field and not said.cue and is_there == (setting.operator == "is not"):
            yield said.terms


def _narrows_by_a_name(value: list[Term], tally: Tally) -> bool:
    """No search of their text finds "the racks in Berlin", or "the Telia circuits"."""
    before, following = tally.before(value[0]), tally.after(value[-1])
    is_placed = before is not None and before.plain in ("in", "at")
    is_kind = following is not None and following.is_plural and not following.is_silent
    return not value[0].quotation and (is_placed or is_kind)


def _is_search_text(value: list[Term], before: str, tally: Tally) -> bool:
    """A search finds a name or a subject. It does not find "the overdue invoices"."""
    if len(value) == 1 and value[0].is_value:
        return True
    if any(set(terms) & set(value) for _, terms in tally.cues(*_NO_SEARCH_TEXT)):
        return False
    following = tally.after(value[-1])
    describes_many = following is not None and not following.is_silent and following.is_plural
    return value[0].is_value or before in _SUBJECT_MATTER or not describes_many
