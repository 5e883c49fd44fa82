"""What a goal says around a value: the name of its field, a comparison, a negation."""

from collections.abc import Iterator
from typing import NamedTuple

from guidenav.language.cues import Cue
from guidenav.language.lexicon import root
from guidenav.language.words import vocabulary
from guidenav.model.data import replace
from guidenav.model.results import text_of
from guidenav.planning.coverage.given.settings import Setting
from guidenav.planning.coverage.wanted.tally import Tally
from guidenav.planning.coverage.wanted.terms import WORDS, Term, senses

_ROLES = {word: frozenset(senses(fields)) for word, fields in WORDS["roles"].items()}
_TEXT_CUES = {
    "contains": "contains",
    "does not contain": "contains",
    "starts with": "starts",
    "ends with": "ends",
}
NEGATIVE = ("is not", "does not contain", "not during")
BOUNDS = {"after": ">", "before": "<", ">": ">", ">=": ">=", "<": "<", "<=": "<="}
_ENDS_SURROUNDINGS = vocabulary("and then in of on at for from into")
_REACH = 7
"""How many terms before a value may speak of it, as in "if its title does not contain"."""
_CONDITIONAL = vocabulary("if when where unless")
_THE_RECORD = vocabulary("it its they their")
_SENT = vocabulary("sent addressed received")
_SIDES = {"from": senses("from sender"), "to": senses("to recipient")}
_THE_RECORDS = vocabulary("those ones")


class Surroundings(NamedTuple):
    """What the goal says around a value."""

    terms: list[Term]
    is_negated: bool = False
    cue: Cue | None = None
    """Its comparison, or its test of text."""
    has_field: bool = False
    has_rival: bool = False
    """Another field is named instead, as `closed_at` is in "closed last week"."""


def speaks_of(term: Term, words: frozenset[str]) -> bool:
    """Tell whether the term names a field with these words, as "assigned" does `assignees`."""
    if term.is_silent or not term.senses:
        return False
    if words.issuperset(term.senses) or words & _ROLES.get(term.plain, frozenset()):
        return True
    verb = root(term.plain)
    is_verb = len(verb) > 2 and not term.is_plural and verb != "not"  # "views" are no viewers
    return is_verb and any(word in (f"{verb}e", f"{verb}er", f"{verb}or") for word in words)


def undoes(term: Term, words: frozenset[str]) -> bool:
    """Tell whether the term is "un" before a word for the field, as "unassigned" is."""
    if not term.plain.startswith("un"):
        return False
    return speaks_of(term._replace(plain=term.plain[2:], senses=senses(term.plain[2:])), words)


def is_direction(link: Term, name: str, tally: Tally) -> bool:
    """Tell whether "from", "sent by" or "sent to" speaks of the field with this name."""
    before = tally.at(link.place - 1)
    is_sent = before is not None and before.plain in _SENT
    side = {"from": "from", "by": "from" * is_sent, "to": "to"}.get(link.plain, "")
    return senses(name.partition(".")[0])[:1] in [(word,) for word in _SIDES.get(side, ())]


def surroundings_of(value: list[Term], setting: Setting, tally: Tally) -> Surroundings:
    said, words, name = Surroundings(list(value)), setting.words, setting.field.name
    place = value[0].place - 1
    while (term := tally.at(place)) and value[0].place - place <= _REACH:
        taken = [term]
        if not said.cue and (found := tally.cue_ending(term, "comparison", "text")):
            said, taken = said._replace(cue=found[0]), found[1]
        elif not said.cue and (bound := _between(term, tally)):
            said, taken = said._replace(cue=bound[0]), bound[1]
        elif found := tally.cue_ending(term, "negation"):
            said.terms.extend(found[1])
            said = said._replace(is_negated=not said.is_negated)
            place = found[1][0].place - 1
            continue
        elif (not term.is_value and speaks_of(term, words)) or _is_sent(term, name, tally):
            said = said._replace(has_field=True)
        elif setting.is_test and _opens_condition(term, tally):
            said.terms.append(term)
            said = said._replace(is_negated=said.is_negated != (term.plain == "unless"))
            break
        elif term.plain == "ones":
            place -= 1  # whether all of them are taken is judged apart
            continue
        elif (term.plain != "still" or setting.field.content) and _ends(said, term, tally):
            said = said._replace(has_rival=not said.has_field and speaks_of(term, setting.rivals))
            break
        said.terms.extend(each for each in taken if not each.is_silent or len(taken) > 1)
        place = taken[0].place - 1
    last = value[-1]
    while (term := tally.after(last)) and not term.is_value and speaks_of(term, words):
        said.terms.append(term)
        said, last = said._replace(has_field=True), term
    if "contain" in setting.operator and not said.cue and (holder := _holder(last, words, tally)):
        said = said._replace(terms=[*said.terms, holder], has_field=True)
    for cue, terms in tally.cues("open_end"):
        if terms[0].place in (value[-1].place + 1, last.place + 1):
            said = said._replace(terms=said.terms + terms, cue=cue)
    return said


def _is_sent(term: Term, name: str, tally: Tally) -> bool:
    return term.plain in _SENT and is_direction(tally.after(term) or term, name, tally)


def _holder(value: Term, words: frozenset[str], tally: Tally) -> Term | None:
    """Find the "title" of "with invoice in the title"."""
    later = [term for term in tally.terms if term.place > value.place]
    named = next((term for term in later if not term.is_silent), None)
    between = [term.plain for term in later if named and term.place < named.place]
    is_within = between[:1] == ["in"] and len(between) <= 2
    return named if named and is_within and speaks_of(named, words) else None


def _between(term: Term, tally: Tally) -> tuple[Cue, list[Term]] | None:
    """Read "between" as a lower bound, and the "and" after its first number as an upper one."""
    for cue, terms in tally.cues("between"):
        numbers = (own for _, own in tally.cues("number") if own[0].place == terms[0].place + 1)
        if term == terms[0]:
            return replace(cue, kind="comparison", value=">="), terms
        if term.plain == "and" and any(own[-1].place == term.place - 1 for own in numbers):
            return replace(cue, kind="comparison", value="<="), terms
    return None


def _opens_condition(term: Term, tally: Tally) -> bool:
    """Find the "if" of "if it has", which asks for a test of the record itself."""
    following = tally.after(term)
    return term.plain in _CONDITIONAL and following is not None and following.plain in _THE_RECORD


def _ends(said: Surroundings, term: Term, tally: Tally) -> bool:
    """Tell whether a term that says nothing of the value also ends what does."""
    if not term.is_silent or (term.is_mark and term.plain not in "#:"):
        return True
    before = tally.at(term.place - 1)
    if before and (before.plain in _THE_RECORDS or tally.cue_ending(before, "negation")):
        return term.plain in ("and", "then")  # "except those of user Kim", "not in milestone v1"
    return term.plain in _ENDS_SURROUNDINGS and (said.has_field or said.is_negated)


def agrees(said: Surroundings, setting: Setting) -> bool:
    """Tell whether the goal's negation and comparison are the setting's operator."""
    operator = setting.operator
    if said.has_rival or said.is_negated != (operator in NEGATIVE):
        return False
    if said.cue is None:
        # A `from` or a `to` that takes a name is no bound, and "maximum size 3" says its own.
        is_named = {term.sense for term in said.terms} >= setting.words and not setting.is_test
        return is_named or operator not in BOUNDS or not text_of(setting.value)[:1].isdigit()
    if said.cue.kind == "text":
        return said.cue.value == _TEXT_CUES.get(operator)
    return said.cue.value == BOUNDS.get(operator, "=")


def counts_records(value: list[Term], setting: Setting, tally: Tally) -> bool:
    """Tell whether a number says how many there are: the 5 of "5 projects" is no project's id."""
    noun = tally.after(value[-1])
    is_number = value[-1].plain.isdigit()
    return is_number and noun is not None and noun.is_plural and noun.sense in setting.nouns


def is_stray_number(value: list[Term], said: Surroundings, setting: Setting) -> bool:
    """Tell whether a bare number went to a filter of text that no word beside it speaks of."""
    field, first = setting.field, value[0]
    is_text = field.kind == "string" and not (field.key or field.choices)
    is_filter = not (field.content or field.required or setting.operator == "finds")
    # The "pools" of "3 pools" are the rows, and do not name `pool_name_pattern`.
    around = (term for term in said.terms if term not in value)
    is_named = any(not term.is_plural or term.senses == senses(field.name) for term in around)
    is_bare = len(value) == 1 and first.plain.isdigit()
    return is_text and is_filter and is_bare and not is_named


def cues_around(value: list[Term], tally: Tally) -> Iterator[Cue]:
    """Yield the numbers and periods that hold the value and more, as "10 minutes" does "10"."""
    for cue, terms in tally.cues("number", "period"):
        if value[0] in terms and value[-1] in terms and len(terms) > len(value):
            yield cue
