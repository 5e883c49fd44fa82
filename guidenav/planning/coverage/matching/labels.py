"""What the words of a tool account for, beyond its verb."""

from collections.abc import Iterator
from itertools import pairwise

from guidenav.language.lexicon import NOUN_SYNONYMS
from guidenav.language.words import stem
from guidenav.planning.coverage.given.doings import Doing
from guidenav.planning.coverage.matching.actions import PEOPLE
from guidenav.planning.coverage.matching.conditions import COUNTING, ONESELF
from guidenav.planning.coverage.matching.surroundings import speaks_of
from guidenav.planning.coverage.wanted.asks import EVERY, TRANSPARENT
from guidenav.planning.coverage.wanted.tally import Tally
from guidenav.planning.coverage.wanted.terms import Term, sense, senses, terms_of

_AGGREGATING = frozenset({"average", "total", "sum"})
_PHRASE_CUES = ("period", "negation", "comparison")
"""These turn a meaning round or pin it down, so a label must have them with the next word."""
_IMPLIED = frozenset(senses("at on is"))
"""Words of a column's name that a goal leaves out, as in `created_at`."""


def account_for_label(doing: Doing, tally: Tally, *, is_whole: bool) -> None:
    """Claim the words that the tool has too. `is_whole` says that all its records are used."""
    wording, step = doing.wording, doing.step
    label = f" {' '.join(wording.label)} "
    barred: set[Term] = set()
    for cue, terms in tally.cues(*_PHRASE_CUES):
        if cue.kind != "period":
            terms += [t for t in tally.terms if t.place > terms[-1].place and not t.is_silent][:1]
        if f" {' '.join(s for term in terms for s in term.senses)} " in label:
            tally.claim(terms, step.label, step.id)
        barred.update(terms)
    barred.update(_flags_to_send(doing, tally))
    keyed = (setting for setting in doing.settings if setting.nouns and not setting.field.many)
    single = {s.nouns[-1] for s in keyed if not s.source or s.source.take == "one"}
    if not doing.is_repeated:
        single.update(wording.owners)
    for term in tally.free():
        if term in barred or (term.is_value and term.plain != doing.tool.integration):
            continue
        is_single = not is_whole if term.sense in wording.heads else term.sense in single
        if term.is_plural and is_single:
            continue
        is_own = term.plain in ONESELF and wording.is_own
        is_said = term.senses and wording.words.issuperset(term.senses)
        is_place = term.plain == doing.tool.integration
        if is_own or is_place or (is_said and term.plain not in EVERY | ONESELF):
            tally.claim([term], step.label, step.id)
        elif NOUN_SYNONYMS.get(stem(term.plain), set()) & set(map(stem, wording.heads)):
            tally.guess([term], step.label)
    for _, terms in tally.cues("each"):
        if (key := tally.after(terms[-1])) and f" by {key.sense} " in label:
            tally.claim(terms, step.label, step.id)
    if wording.reads and wording.verbs & _AGGREGATING:
        # Its label has no room for what it measures, so its description's first sentence counts.
        measured = frozenset(senses(doing.tool.description.partition(". ")[0]))
        said = (t for t in tally.free() if t not in barred and not t.is_value and not t.is_plural)
        tally.claim((term for term in said if speaks_of(term, measured)), step.label, step.id)
    for cue, terms in tally.cues("aggregate"):
        if (
            cue.value == "count"
            and wording.reads
            and (" count " in label or " number of " in label)
        ):
            tally.claim(terms, step.label, step.id)


def _flags_to_send(doing: Doing, tally: Tally) -> Iterator[Term]:
    """Yield the "read" of "mark it as read", which "Set read status" does only with its flag."""
    flags = {senses(f.name) for f in doing.tool.inputs if f.kind == "boolean" and doing.writes}
    for lead, term in pairwise(tally.terms):
        if lead.plain in ("as", "to") and term.senses in flags:
            yield term


def account_for_restriction(narrowing: set[Term], heads: frozenset[str], tally: Tally) -> None:
    """Claim the small words of "but only the private ones", given the terms that narrow a list.

    Elsewhere "only" asks for more: "with only the label bug" is no filter by that label.
    """
    words, every = [term for term in tally.terms if not term.is_silent], terms_of(tally.goal)
    for at, term in enumerate(words):
        before, earlier = tally.at(term.place - 1), words[:at][-1:]
        shown = [each for each in words[at + 1 :] if each in narrowing]
        if term.plain == "but":  # it may end a clause, and adds nothing to the "only" of the next
            is_due = [each.plain for each in every[term.place + 1 :][:1]] == ["only"]
            shown = shown or earlier
        elif term.plain == "ones":
            is_due = any(each.is_plural and each.sense in heads for each in every)
            shown = [each for each in earlier if each in narrowing] or shown
        elif term.plain == "who":  # "the users who are disabled"
            is_due = bool(before and before.sense in heads and shown[:1] == words[at + 1 : at + 2])
        elif term.plain == "only" and shown:
            opens = not before or before.place in tally.verbs or before.plain in (",", "but")
            following = words[at + 1]
            is_of_list = following in shown or following.sense in heads | {sense("ones")}
            is_due = (opens and is_of_list) or (following in shown and following.plain == "if")
        else:
            continue
        if is_due and shown and (done := tally.done.get(shown[0].place)):
            tally.claim([term], *done)


def _is_are(term: Term, tally: Tally) -> bool:
    """No label shows which way round "who follows Kim" runs, so only "who is" is ever done."""
    following = tally.after(term)
    return following is not None and following.plain in ("is", "are", "'s")


def account_for_answer(doing: Doing, run: tuple[Term, ...], tally: Tally) -> bool:
    """Claim what a question asks of the records that a read returns, and tell if it is a column."""
    step, origin = doing.step, doing.origin
    for term in tally.free():
        is_people = term.plain == "who" and origin.wording.heads & PEOPLE and _is_are(term, tally)
        if is_people or (term.sense in TRANSPARENT and not term.is_value):
            tally.claim([term], origin.step.label, origin.step.id)
    asked = [term for term in run if tally.is_free(term) and not term.is_value]
    if not asked or asked[-1] != run[-1]:
        return False  # in "the locked issues" the column would have to be tested, not shown
    if any(t.is_plural and tally.after(t) == asked[0] for t in run):
        return False  # nor is it shown in "the invoices due"
    if step.output.items and not any(term.sense in origin.wording.heads for term in tally.terms):
        return False  # "the channels" are not the channels of some messages
    counting = [t for cue, ts in tally.cues("aggregate") if cue.value == "count" for t in ts]
    asked = [term for term in asked if term not in counting]
    for column in step.output.columns if asked else ():
        words = frozenset(senses(column.name)) - _IMPLIED
        is_count = column.kind == "integer" and asked[-1].is_plural
        is_own = asked[-1].sense in origin.wording.heads  # one customer counts no customers
        if is_count and (not counting or step.output.items or column.key or is_own):
            continue
        named = [term for term in asked if speaks_of(term, words)]
        said = {each for term in named for each in term.senses}
        if asked[-1] in named and words - (COUNTING if is_count else set()) <= said:
            tally.claim([*named, *(counting if is_count else ())], f"its {column.name}", step.id)
            return True
    return False
