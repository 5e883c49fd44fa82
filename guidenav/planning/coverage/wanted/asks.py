"""A clause as a request: its verb, and the runs of words that the verb acts on."""

from collections.abc import Collection
from functools import lru_cache
from itertools import dropwhile, pairwise, takewhile
from typing import NamedTuple

from guidenav.language.clauses import Clause
from guidenav.language.goal import Goal
from guidenav.language.lexicon import QUESTIONS, intents_of
from guidenav.language.words import vocabulary
from guidenav.model.data import replace
from guidenav.planning.coverage.wanted.terms import WORDS, Term, senses_listed, terms_of

READING = vocabulary(WORDS["goal"]["reading"]) | {"return"}
EVERY = vocabulary(WORDS["goal"]["every"])
TRANSPARENT = senses_listed("goal", "transparent")
_ASKING = READING | vocabulary(WORDS["goal"]["asking"])
_WISHING = vocabulary(WORDS["goal"]["wishing"])
JOINTS = vocabulary(WORDS["goal"]["joints"])
_PRONOUNS = vocabulary("it them him her")
_DETERMINERS = vocabulary("the a an this that these those its their his her our your 's")
_CAUSING = vocabulary("get check print")
_NO_TRAITS = EVERY | JOINTS | vocabulary("new some several more separate up two three four five")
_FIGURES = vocabulary("total totals count counts amount amounts value volume rate")
_CONTACTS = vocabulary("phone email mail contact address")
_OF_A_CONTACT = vocabulary("of for number numbers address addresses details")
_STATING = vocabulary("is are was were has")
_Part = tuple[Clause, tuple[Term, ...]]


class Ask(NamedTuple):
    """What one clause asks for."""

    terms: tuple[Term, ...]
    verb: str
    """It is "" in a question, and in a bare description such as "the overdue invoices"."""
    verb_terms: tuple[Term, ...]
    objects: tuple[tuple[Term, ...], ...]
    """There are two in "list the labels and the milestones", and none in "close it"."""
    only_asks: bool

    @property
    def pronoun(self) -> Term | None:
        """The word by which it acts on what an earlier clause has named."""
        found = (term for term in self.terms if term.plain in _PRONOUNS)
        return None if self.objects else next(found, None)

    @property
    def may_read(self) -> bool:
        return self.only_asks or not self.verb or "read" in intents_of(self.verb)


@lru_cache(maxsize=256)
def asks_of(goal: Goal, verbs: frozenset[str] = frozenset()) -> tuple[Ask, ...]:
    """Give the goal's clauses in the order of doing. Every term belongs to one of them.

    `verbs` are those of the tools at hand, which the lexicon may not know.
    """
    starts = sorted(clause.start for clause in goal.clauses)
    ends = dict(zip(starts, [*starts[1:], len(goal.text)], strict=True))
    parts = []
    for clause in goal.clauses:
        start = 0 if clause.start == starts[0] else clause.start
        terms = tuple(term for term in terms_of(goal) if start <= term.start < ends[clause.start])
        parts += _verb_by_verb(clause, terms)
    return tuple(_ask(clause, terms, verbs) for clause, terms in _sharing_objects(parts))


def _verb_by_verb(clause: Clause, terms: tuple[Term, ...]) -> list[_Part]:
    """Cut "label and close the issues" in two, as the goal's clauses leave it whole."""
    at = next((n for n, term in enumerate(terms) if not term.is_silent), 0)
    if len(terms) < at + 4 or [term.plain for term in terms[at : at + 2]] != [clause.verb, "and"]:
        return [(clause, terms)]
    rest, intents = terms[at + 2 :], intents_of(terms[at + 2].plain)
    if not intents or "read" in {*intents, *clause.intents}:
        return [(clause, terms)]
    second = replace(clause, verb=rest[0].plain, intents=frozenset(intents))
    return [(clause, terms[: at + 2]), (second, rest)]


def _sharing_objects(parts: list[_Part]) -> list[_Part]:
    """Read "comment on and close the issues" as "close the issues and comment on them"."""
    for place, (clause, terms) in enumerate(parts[:-1]):
        said = [term.plain for term in terms if not term.is_silent or term.plain in _PRONOUNS]
        if said == [clause.verb] and terms[-1].plain == "and" and "read" not in clause.intents:
            is_many = any(term.is_plural or term.plain in EVERY for term in parts[place + 1][1])
            pronoun = terms[-1]._replace(plain="them" if is_many else "it")
            parts[place : place + 2] = parts[place + 1], (clause, (*terms[:-1], pronoun))
    return parts


def is_question(goal: Goal) -> bool:
    """Tell whether the goal only asks to be told something, so that no write may serve it."""
    return bool(goal) and all(ask.only_asks for ask in asks_of(goal))


def _ask(clause: Clause, terms: tuple[Term, ...], verbs: Collection[str]) -> Ask:
    opening = [term.plain for term in dropwhile(lambda term: term.is_silent, terms)][:2]
    is_order = "read" not in clause.intents or bool(clause.verb)  # "did we close it" is none
    known = (verb for verb in ("_".join(opening), *opening[:1]) if verb in verbs and is_order)
    verb = clause.verb if "_" in clause.verb else next(known, clause.verb or _unknown_verb(terms))
    verb = verb or _verb_after_loop(terms)
    verb_terms = _verb_terms(verb, terms)
    wishes = tuple(term for term in terms if term.plain in _WISHING)
    if wishes and not verb and "read" not in clause.intents:
        return Ask(terms, "update", wishes, _objects(terms), only_asks=False)
    rest = tuple(t for t in terms if not verb_terms or t.place > verb_terms[0].place)
    rest = tuple(term for term in rest if term not in verb_terms)
    is_figure = [term.plain for term in rest[:2]] in (
        [f, by] for f in _FIGURES for by in ("by", "per")
    )
    is_figure |= verb == "share" and [t.plain for t in rest[:1]] == ["of"]
    is_figure |= verb in _CONTACTS and any(term.plain in _OF_A_CONTACT for term in rest[:1])
    if verb and is_figure:  # "Invoice total by month" sends no invoice, and "email of Kim" no mail.
        return Ask(terms, "", (), _objects(terms), only_asks=True)
    if verb in ("open", "new") and _is_bare_plural(rest):
        # "Open urgent tickets" opens nothing.
        return Ask(terms, "", (), _objects(terms), _describes(terms, _objects(rest)))
    is_restricted = verb and "only" in [term.plain for term in rest[:2]]  # "show me only the ..."
    objects = _objects(tuple(t for t in rest if not (is_restricted and t.plain == "only")))
    if verb:
        # "Get the door fixed" and "check in a file" are orders, and "get the orders" is not.
        is_plain = verb not in _CAUSING or _describes(terms, objects)
        return Ask(terms, verb, verb_terms, objects, only_asks=verb in _ASKING and is_plain)
    return Ask(terms, "", (), objects, "read" in clause.intents or _describes(terms, objects))


def _is_bare_plural(terms: tuple[Term, ...]) -> bool:
    """Tell whether the terms start with a plural that no article, number or "new" comes before."""
    run = [*takewhile(lambda t: not (t.is_silent or t.is_value or t.plain in _NO_TRAITS), terms)]
    return any(term.is_plural for term in (*run[:1], *run[-1:]))


def _verb_after_loop(terms: tuple[Term, ...]) -> str:
    """Find "set" in "for each open invoice set its status"."""
    if [term.plain for term in terms[:2]] not in (["for", "each"], ["for", "every"]):
        return ""
    pairs = pairwise(terms[3:])
    orders = (a.plain for a, b in pairs if b.plain in _PRONOUNS | _DETERMINERS and not a.is_value)
    return next((word for word in orders if intents_of(word) and word not in _ASKING), "")


def _unknown_verb(terms: tuple[Term, ...]) -> str:
    """A first word that a quotation follows is a verb, as in `tweet "doors open at 7"`."""
    if len(terms) < 2 or terms[0].is_silent or terms[0].is_plural:
        return ""
    return terms[0].plain if terms[1].quotation and terms[0].plain not in QUESTIONS else ""


def _verb_terms(verb: str, terms: tuple[Term, ...]) -> tuple[Term, ...]:
    """Find the verb and its particle. An idiom, which the clause has respelt, has no one term."""
    found: list[Term] = []
    for word in filter(None, verb.split("_")):
        later = (term for term in terms if not found or term.place > found[-1].place)
        found += [term for term in later if term.plain == word][:1]
    return tuple(found)


def _objects(terms: tuple[Term, ...]) -> tuple[tuple[Term, ...], ...]:
    """An object runs to the next small word. In "the details of X" and "all of X", it is X."""
    runs: list[list[Term]] = [[]]
    for at, term in enumerate(terms):
        run, following = runs[-1], terms[at + 1 : at + 2]
        is_owner = term.plain == "her" and following and not following[0].is_silent
        if term.plain in _PRONOUNS and not run and not is_owner:
            break
        if term.plain in ("in", "on") and not run and at and terms[at - 1].plain in ("is", "'s"):
            break  # "what is in the box" does not ask for the box
        if (term.plain in _DETERMINERS and (not run or term.plain == "'s")) or term.plain == "#":
            continue
        if term.plain == "or" and run and not (run[-1].is_plural or run[-1].is_value):
            continue  # "the failed or queued runs" are one object
        if term.plain in ("and", ",") and run:
            runs.append([])
        elif term.is_silent or term.plain in JOINTS:
            if all(each.sense in TRANSPARENT or each.plain in EVERY | QUESTIONS for each in run):
                run.clear()
            else:
                break
        elif term.plain not in QUESTIONS:
            run.append(term)
    return tuple(tuple(run) for run in runs if run)


def _describes(terms: tuple[Term, ...], objects: tuple[tuple[Term, ...], ...]) -> bool:
    """Tell whether a clause without a verb describes records, and does not state or order."""
    if not terms or not objects:
        return False
    if terms[-1].plain == "?":
        return True
    relative = next((t.place for t in terms if t.plain in ("that", "which", "who", "whose")), None)
    stated = [t for t in terms if t.plain in _STATING and (relative is None or t.place < relative)]
    return not stated and any(term.is_plural for term in objects[0][:3])
