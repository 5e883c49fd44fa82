"""What could still close an open phrase. This only ever promises that a tool could."""

from collections.abc import Iterable
from itertools import pairwise

from guidenav.language.goal import Goal
from guidenav.language.lexicon import intents_of
from guidenav.language.words import split
from guidenav.model.mesh import Mesh
from guidenav.model.results import text_of
from guidenav.model.tools import Tool, writes
from guidenav.model.types import Field
from guidenav.planning.coverage.given.settings import DATES, FIELD_WORDS
from guidenav.planning.coverage.given.wording import wording_of
from guidenav.planning.coverage.matching.surroundings import speaks_of
from guidenav.planning.coverage.open_words import blank_tally, open_terms, verb_terms
from guidenav.planning.coverage.phrases import Coverage, Phrase
from guidenav.planning.coverage.wanted.asks import EVERY, JOINTS, Ask, asks_of
from guidenav.planning.coverage.wanted.terms import Term, cues_of, senses, terms_of
from guidenav.workflow.shaping.calls import EMPTY

_CUES_OF_OPERATIONS = {
    "filter": {"period", "comparison", "open_end", "negation", "text"},
    "group": {"aggregate", "each"},
    "sort": {"sort", "direction", "alphabetical", "superlative"},
    "top": {"top", "superlative", "extreme"},
}


def is_filter(tool: Tool) -> bool:
    return tool.role == "shaping" and "filter" in split(tool.id)


def shaping_asked(goal: Goal, phrase: Phrase) -> str:
    """Name the first operation that an open phrase asks for, or give "" where it asks for none.

    A grouping needs a column to go by, so one count or total of a whole list is a `combine`.
    """
    kinds = _cue_kinds(goal, phrase)
    asked = next((name for name, cues in _CUES_OF_OPERATIONS.items() if kinds & cues), "")
    is_split = any(cue.kind in ("each", "by") for cue in cues_of(goal))
    return "combine" if asked == "group" and not is_split else asked


def can_express(goal: Goal, phrase: Phrase, tool: Tool, mesh: Mesh) -> bool:
    """Tell whether this tool, with the right values, could close the open phrase or part of it."""
    terms = [t for t in terms_of(goal) if phrase.start <= t.start < phrase.end and not t.is_silent]
    if not terms:
        return False
    kinds = _cue_kinds(goal, phrase)
    orders = {term for ask in asks_of(goal) if not ask.may_read for term in ask.verb_terms}
    if tool.query_input:
        return any(term not in orders for term in terms)
    if tool.role == "shaping":
        return bool(kinds & _CUES_OF_OPERATIONS.get(tool.call.signature, set()))
    if "text" in kinds and writes(tool.effect):
        return False  # a write may set a title, but cannot test one
    words = wording_of(tool, mesh).words
    plain = [term for term in terms if not term.is_value and term.plain not in EVERY]
    if "negation" not in kinds and any(words.issuperset(t.senses or [""]) for t in plain):
        return True
    for field in tool.inputs:
        name = frozenset(senses(field.name))
        choices = {each for choice in field.choices for each in senses(text_of(choice))}
        is_bound = bool(name & (FIELD_WORDS["lower"] | FIELD_WORDS["upper"]))
        is_time = field.kind in DATES
        if "negation" in kinds and field.kind != "boolean":
            if name & FIELD_WORDS["negative"]:
                return True
        elif (
            ("period" in kinds and is_time)
            or ("comparison" in kinds and is_bound and not is_time)
            or any(speaks_of(term, name) or term.sense in choices for term in plain)
        ):
            return True
    return False


def is_cut_short(goal: Goal, coverage: Coverage, done: Phrase, columns: Iterable[Field]) -> bool:
    """Tell whether an open word beside a done phrase shows that it is part of a longer one.

    Such are "Chat" of "Chat logs", "not assigned" of "not assigned to Kim", and "last week" of
    "updated last week", where `updated` is one of the columns.
    """
    tally = blank_tally(goal)
    terms, still_open = tally.within(done.start, done.end), open_terms(goal, coverage)
    verbs = verb_terms(goal)
    lead = tally.before(terms[0], skipping=("in", "the", "is", "does", "do", "are"))
    if lead and lead in still_open and lead not in verbs and not lead.is_plural:
        is_adjective = not any(t.is_value for t in terms)  # "locked" before "private" is another
        if not is_adjective and any(speaks_of(lead, frozenset(senses(c.name))) for c in columns):
            return True
    last, following = terms[-1], tally.after(terms[-1])
    if following and last.plain.endswith("ed") and following.plain in ("to", "by"):
        return not last.is_value and last not in verbs and tally.after(following) in still_open
    is_emptiness = f" {EMPTY}," in done.by and last.plain.endswith("ed")  # "not tagged prod"
    if (
        following
        and following in still_open
        and is_emptiness
        and not following.plain.endswith("ed")
    ):
        return not (following.is_plural or following.plain in JOINTS or following in verbs)
    if not (last.is_value and last.slug_part < 0 and following):
        return False
    noun = tally.after(following)  # "5 open seats" are not any 5
    is_counted = following.is_plural or (noun in still_open and noun and noun.is_plural)
    if not (last.plain.isalpha() or (last.plain.isdigit() and is_counted)):
        return False
    is_apart = following.plain in JOINTS or any(c.start == following.start for c in goal.cues)
    return not is_apart and following in still_open


def only_orders_are_open(goal: Goal, coverage: Coverage) -> bool:
    """Tell whether all that is left to do is a verb, with perhaps a text to send."""
    verbs = verb_terms(goal)
    is_unasked = any(phrase.is_beyond for phrase in coverage.open)
    return not is_unasked and all(t in verbs or t.quotation for t in open_terms(goal, coverage))


def plural_to_write(goal: Goal, coverage: Coverage, noun: str) -> str:
    """Give the words by which a write that is still open is asked for every such record."""
    still_open, head = open_terms(goal, coverage), senses(noun)[-1:]
    terms, orders = terms_of(goal), (ask for ask in asks_of(goal) if not ask.may_read)
    is_asked = any(term in still_open for ask in orders for term in ask.verb_terms)
    for term in (term for term in terms if is_asked and (term.sense,) == head):
        leading = [t for t in terms[max(0, term.place - 3) : term.place] if t.plain in EVERY]
        is_object = any(_is_acted_on(term, ask) for ask in asks_of(goal))
        if leading or (term.is_plural and is_object):
            return goal.text[(leading or [term])[0].start : term.end]
    return ""


def _is_acted_on(term: Term, ask: Ask) -> bool:
    """In "set the stock of the products" and "add a tag to the notes", each record is changed."""
    is_edit = ask.verb == "add" or not intents_of(ask.verb).isdisjoint(("update", "delete"))
    is_edit |= ask.verb == "comment"
    return any(term in run for run in ask.objects) or (is_edit and term in ask.terms)


def has_open_trait(goal: Goal, coverage: Coverage, noun: str) -> bool:
    """Tell whether an open word says which of these records are meant: "the merged branches"."""
    still_open, head = open_terms(goal, coverage), senses(noun)[-1:]
    runs = (run for ask in asks_of(goal) for run in ask.objects)
    return any(
        term in still_open and not term.is_value and term.plain not in EVERY
        for run in runs
        for term, following in pairwise(run)
        if (following.sense,) == head and term.sense not in senses(noun)
    )


def _cue_kinds(goal: Goal, phrase: Phrase) -> set[str]:
    return {cue.kind for cue in cues_of(goal) if cue.start < phrase.end and phrase.start < cue.end}
