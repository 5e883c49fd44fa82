"""A change by an amount: "add 2 seats to", "lower the price by 10%", "double the limit".

The amount is not the new value. So the change is done only by a tool that says the same verb, or by
a value that a `combine` works out from the one that the record has.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from guidenav.language.goal import Goal
from guidenav.language.words import vocabulary
from guidenav.model.mesh import Mesh
from guidenav.model.results import text_of
from guidenav.model.tools import Tool, writes
from guidenav.model.types import Field
from guidenav.planning.coverage.given.doings import Doing
from guidenav.planning.coverage.given.settings import Setting
from guidenav.planning.coverage.given.wording import Wording, wording_of
from guidenav.planning.coverage.wanted.tally import Tally
from guidenav.planning.coverage.wanted.terms import Term, cues_of, senses, terms_of
from guidenav.workflow.shaping.calls import COMBINE
from guidenav.workflow.steps import Workflow, query_of

_BY = {
    **dict.fromkeys(vocabulary("increase raise extend bump grow boost increment up"), "+"),
    **dict.fromkeys(vocabulary("decrease lower reduce cut shrink shorten decrement down"), "-"),
    "multiply": "*",
    "divide": "/",
}
_BEFORE = {"add": "+", **dict.fromkeys(vocabulary("subtract deduct remove take"), "-")}
_AFTER = {"more": "+", "extra": "+", "additional": "+", "fewer": "-", "less": "-"}
_FACTORS = {"double": "* 2", "triple": "* 3", "halve": "/ 2"}
_AMOUNTS = frozenset(senses("delta increment decrement change adjustment by"))
_ADDING = vocabulary("create add post")
_HOW = "it changes the present value: work out the new one with `combine`, and `link` that"


class RelativeChange(NamedTuple):
    """One change by an amount that a goal asks for."""

    verb: Term
    amount: tuple[Term, ...]
    """The number, with the words that make it a difference."""
    operation: str
    """What is done to the present value, such as "+ 2". It is "" where a unit leaves that open."""
    named: frozenset[str]
    """The senses of the words that may name the field."""


@lru_cache(maxsize=256)
def changes_of(goal: Goal) -> tuple[RelativeChange, ...]:
    terms, found = terms_of(goal), []
    starts = {clause.start for clause in goal.clauses}
    for verb in (term for term in terms if term.plain in _FACTORS and term.start in starts):
        found.append(RelativeChange(verb, (), _FACTORS[verb.plain], _phrase_after(verb, terms)))
    numbers = {cue.start: cue for cue in reversed(cues_of(goal)) if cue.kind == "number"}
    for cue in numbers.values():
        own = tuple(term for term in terms if cue.start <= term.start < cue.end)
        opening = max((start for start in starts if start <= cue.start), default=0)
        lead = [term for term in terms if opening <= term.start < cue.start]
        following = terms[own[-1].place + 1 :][:2]
        said = [term.plain for term in following]
        verb, amount = next((t for t in lead if not t.is_silent), own[0]), own
        if not lead:
            continue
        if lead[-1].plain == "by" and (by := next((t for t in lead if t.plain in _BY), None)):
            sign, amount, named = _BY[by.plain], (by, *own), _phrase_after(by, terms)
        elif said[:1] and said[0] in _AFTER and "than" not in said:
            sign, amount = _AFTER[said[0]], (*own, following[0])
            named = _phrase_after(following[0], terms)
        elif lead[-1] == verb and verb.plain in _BEFORE:
            sign, named = _BEFORE[verb.plain], _phrase_after(own[-1], terms)
        else:
            continue
        operation = "" if cue.unit else f"{sign} {cue.number:.12g}"
        if cue.unit in ("%", "percent") and sign in "+-":
            operation = f"* {1 + cue.number / (100 if sign == '+' else -100):.12g}"
        found.append(RelativeChange(verb, amount, operation, named))
    return tuple(found)


def _phrase_after(term: Term, terms: tuple[Term, ...]) -> frozenset[str]:
    """Give the senses of the next run of words, as "open seats" in "raise the open seats of"."""
    found: list[str] = []
    for each in terms[term.place + 1 :]:
        if each.plain == "'s":
            found = []
        elif not (each.is_silent or each.is_value):
            found += each.senses
        elif found:
            break
    return frozenset(found)


def formula_for(goal: Goal, column: Field) -> str:
    """Give the SQL for a column's new value, where the goal changes that column by an amount."""
    is_plain = column.kind in ("integer", "number") and column.name.isidentifier()
    own = [c for c in changes_of(goal) if is_plain and c.named == set(senses(column.name))]
    operation = own[0].operation if len(own) == 1 else ""
    if column.kind == "integer" and not {".", "/"}.isdisjoint(operation):
        return ""  # the goal does not say how to round
    return f"{column.name} {operation}" if operation else ""


def would_overwrite(goal: Goal, field: Field, tool: Tool, mesh: Mesh) -> bool:
    """Tell whether the goal changes by an amount what this input would set outright."""
    changes = changes_of(goal) if writes(tool.effect) else ()
    named = (change for change in changes if change.named & set(senses(field.name)))
    return any(_sets_outright(change, field, wording_of(tool, mesh)) for change in named)


def amounts_barred(field: Field, doing: Doing, tally: Tally) -> set[Term]:
    """Give the amounts that this input cannot take as they stand. No filter can take any."""
    return {
        term
        for change in changes_of(tally.goal)
        if (
            _sets_outright(change, field, doing.wording)
            if doing.writes
            else not (field.key and field.required)
        )
        for term in change.amount
    }


def _sets_outright(change: RelativeChange, field: Field, wording: Wording) -> bool:
    is_amount = not _AMOUNTS.isdisjoint(senses(field.name))
    does_it = change.verb.plain in wording.verbs or (
        wording.verbs & _ADDING and "update" not in wording.verbs
    )
    return not (field.key or field.many or is_amount or does_it)


def account_for_change(doing: Doing, workflow: Workflow, tally: Tally) -> None:
    """Claim each change that a write takes from a `combine`, and say how to do the others."""
    for change in (each for each in changes_of(tally.goal) if each.verb in tally.terms):
        terms = [change.verb, *change.amount]
        for field in (f for f in doing.tool.inputs if change.named == set(senses(f.name))):
            formula = formula_for(tally.goal, field)
            settings = (setting for setting in doing.settings if setting.field.name == field.name)
            if formula and any(_is_computed(s, formula, doing, workflow) for s in settings):
                named = [term for term in tally.free() if term.sense in change.named]
                tally.claim([*terms, *named], f"{field.name} = {formula}", doing.step.id)
            elif _sets_outright(change, field, doing.wording):
                tally.objections |= {term.place: _HOW for term in terms}


def _is_computed(setting: Setting, formula: str, doing: Doing, workflow: Workflow) -> bool:
    """Tell whether the value is that formula, on the very row that says which record is written."""
    ref = setting.source
    query = next((each for each in doing.feeders if ref and each.step.id == ref.step), None)
    if not (ref and query and query.step.tool == COMBINE):
        return False
    keys = [s for s in doing.settings if s.field.key and s.field.required]
    read = [s.value for each in query.feeders for s in each.settings if s.field.key and s.value]
    is_one = not any(each.step.output.items for each in query.feeders)
    steps = {query.step.id, *(each.step.id for each in query.feeders if is_one)}
    is_own_row = any(
        s.source.step in steps if s.source else is_one and s.value in read for s in keys
    )
    text = text_of(workflow.constant(query_of(query.step, query.tool))).replace('"', "")
    spelt = r"\s*".join(map(re.escape, formula.split()))
    alias = re.escape(ref.path.rpartition(".")[2])
    plain = r"(?:\*|\w+)"
    whole = (
        rf"\s*select\s+(?:{plain}\s*,\s*)*{spelt}\s+as\s+{alias}(?:\s*,\s*{plain})*"
        r"\s+from\s+\w+(?:\s+where\s.*)?[\s;]*"
    )
    is_read = not any(each.step.tool == COMBINE for each in query.feeders)
    return is_own_row and is_read and bool(re.fullmatch(whole, text, re.I | re.S))
