"""What could still close an open phrase. This only ever promises that a tool could."""

from collections.abc import Iterable
from datetime import date
from itertools import pairwise

from guidenav.language.goal import Goal
from guidenav.language.lexicon import intents_of
from guidenav.language.values import coerce
from guidenav.language.words import HYPHENATED, split
from guidenav.model.errors import UsageError
from guidenav.model.mesh import Mesh
from guidenav.model.results import text_of
from guidenav.model.tools import Tool, writes
from guidenav.model.types import Field
from guidenav.planning.coverage.given.settings import DATES, FIELD_WORDS, Setting
from guidenav.planning.coverage.given.suffixes import EXISTS, IS_NULL, suffixed
from guidenav.planning.coverage.given.wording import wording_of
from guidenav.planning.coverage.matching.actions import UPDATING
from guidenav.planning.coverage.matching.amendments import values_amended
from guidenav.planning.coverage.matching.conditions import flag_said
from guidenav.planning.coverage.matching.surroundings import speaks_of, surroundings_of
from guidenav.planning.coverage.phrases import Coverage, Phrase
from guidenav.planning.coverage.wanted.asks import EVERY, JOINTS, Ask, asks_of
from guidenav.planning.coverage.wanted.tally import Tally
from guidenav.planning.coverage.wanted.terms import Term, cues_of, senses, terms_of
from guidenav.workflow.shaping.calls import EMPTY

_AFFIXES = frozenset(senses("filter where by at on id name title slug login key date time like"))
_WHEREABOUTS = ("location", "site", "city")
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


def values_said(
    goal: Goal, coverage: Coverage, field: Field, mesh: Mesh, *, any_word: bool = False
) -> list[str]:
    """Give the open values that stand beside the input's own name, or after its verb's "to".

    A plain word there may be a name, as in "the labs organization", or not, as in "the inactive
    organization". So it is given only with `any_word`.
    """
    tally = blank_tally(goal)
    setting = Setting(field, "is", None, senses(mesh.noun(field.type)) if field.key else ())
    terms = open_terms(goal, coverage)
    if suffixed(field.name)[1] in (IS_NULL, EXISTS):
        return ["yes", "no"] * any(speaks_of(term, setting.words) for term in terms)
    if field.kind == "boolean":
        flags = ((t, flag_said(t, setting)) for t in terms if not t.is_value)
        return [
            "yes" if asked != surroundings_of([term], setting, tally).is_negated else "no"
            for term, asked in flags
            if asked is not None
        ]
    if field.choices or field.kind in ("object", "query", "file") or setting.is_neutral:
        return []
    if not (field.content or field.required or _is_named_in_full(field, tally)):
        return []
    if field.many and (amending := values_amended(goal, field, terms)):
        return [amending]
    verbs = [ask.verb_terms[0] for ask in asks_of(goal) if ask.verb_terms]
    is_verb = field.content and any(speaks_of(verb, setting.words) for verb in verbs)
    # In "set the port of the database to 5433", the verb's object names the input.
    objects = [run for ask in asks_of(goal) if ask.verb in UPDATING for run in ask.objects]
    if field.content and len(objects) == 1 and sum(t.plain == "to" for t in tally.terms) == 1:
        is_verb |= tuple(s for term in objects[0] for s in term.senses) == senses(field.name)
    found, dated = [], {term for _, terms in tally.cues("period") for term in terms}
    for run in value_runs(terms, tally):
        before = tally.before(run[0], skipping=("#",))
        is_result = is_verb and before is not None and before.plain in ("to", "as")
        is_led = before and before.plain.endswith("ed") and speaks_of(before, setting.words)
        is_value = any_word or is_led or run[0].is_value or "-" in run[0].plain  # "tagged prod"
        is_named = is_value and surroundings_of(run, setting, tally).has_field
        is_where = before and before.plain in ("in", "at") and run[0].is_value
        is_named |= bool(is_where and suffixed(field.name)[0] in _WHEREABOUTS and not field.content)
        if run[0] in dated and field.kind not in DATES:
            continue
        has_mark = field.content and not field.key and goal.text[: run[0].start].endswith("#")
        text = goal.text[run[0].start - has_mark : run[-1].end]  # as the colour #888888 has
        if is_result or is_named:
            found.append(text[1:-1] if run[0].quotation else text)
    return [text for text in dict.fromkeys(found) if _fits(text, field)]


def _is_named_in_full(field: Field, tally: Tally) -> bool:
    """The "circuits" of "the Telia circuits" do not name the filter `circuit_termination`."""
    bounds = FIELD_WORDS["lower"] | FIELD_WORDS["upper"] | FIELD_WORDS["negative"]
    words = set(senses(suffixed(field.name)[0])) - bounds - FIELD_WORDS["flag"] - _AFFIXES
    said = (any(speaks_of(term, frozenset([word])) for term in tally.terms) for word in words)
    return len(words) < 2 or all(said)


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


def blank_tally(goal: Goal) -> Tally:
    """A tally with nothing done is a way to look round a term, across the goal's clauses."""
    return Tally(goal, terms_of(goal), date.today())


def verb_terms(goal: Goal) -> set[Term]:
    return {term for ask in asks_of(goal) for term in ask.verb_terms}


def _cue_kinds(goal: Goal, phrase: Phrase) -> set[str]:
    return {cue.kind for cue in cues_of(goal) if cue.start < phrase.end and phrase.start < cue.end}


def open_terms(goal: Goal, coverage: Coverage) -> list[Term]:
    return [t for t in terms_of(goal) if not t.is_silent and coverage.is_open_at(t.start)]


def value_runs(terms: list[Term], tally: Tally) -> list[list[Term]]:
    """Join the terms of one name, number or period. The parts of a slug go to several inputs."""
    spans = [(m.start, m.end) for m in tally.goal.mentions]
    spans += [(cue.start, cue.end) for cue, _ in tally.cues("period")]
    spans += [found.span() for found in HYPHENATED.finditer(tally.goal.text)]
    runs: list[list[Term]] = []
    for term in (term for term in terms if term.slug_part < 0):
        if runs and any(start <= runs[-1][0].start and term.end <= end for start, end in spans):
            runs[-1].append(term)
        else:
            runs.append([term])
    return runs


def _fits(text: str, field: Field) -> bool:
    try:
        coerce(field, text)
    except UsageError:
        return False
    return True
