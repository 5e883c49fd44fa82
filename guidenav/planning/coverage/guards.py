"""The "if", "unless" and "until" of a goal, and the conditions of steps that bear them out.

Only the words that frame a condition are read here. What it is about, as "merged pull requests" in
"if there are any merged pull requests", is accounted for by the steps that the condition reads.
"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from guidenav.language.goal import Goal
from guidenav.language.words import QUOTATION, singulars
from guidenav.model.mesh import Mesh
from guidenav.model.results import text_of
from guidenav.planning.coverage.given.guard_tests import tests_in, tests_of_target
from guidenav.planning.coverage.given.settings import FIELD_WORDS
from guidenav.planning.coverage.phrases import Evidence
from guidenav.planning.coverage.wanted.terms import sense, senses
from guidenav.workflow.combining import tables_of
from guidenav.workflow.control.conditions import Presence, in_words, presence_in
from guidenav.workflow.control.guards import compares_less, lists_in_same_place, origin_of
from guidenav.workflow.control.repeating import CONFLICT, can_conflict
from guidenav.workflow.control.sameness import input_path, look_up_for
from guidenav.workflow.steps import Condition, Const, Ref, Step, Workflow, refs

GuardKind = Literal["missing", "fine", "any", "none", "until"]

_IT = r"(?:it|one|they|that)"
_IF = r"(?:only\ )?(?:if|where|when)"
_YET = r"(?:\ (?:yet|already))?"
_BE = r"(?:\ is|\ are|'s|'re)"
_NOT = r"(?:does|do)(?:n't|\ not)"
_PATTERNS: dict[GuardKind, str] = {
    "fine": rf"""(?:already\ there|(?:if\ )?{_IT}(?:{_BE}\ already\ there|\ already\ exists?),?)
        (?:\ that)?{_BE}\ (?:fine|ok|okay)""",
    "missing": rf"""unless\ {_IT}{_YET}
            (?:\ exists?|{_BE}{_YET}\ (?:there|present)|\ ha(?:s|ve)\ (?:one|it)){_YET}
        |unless\ there{_BE}{_YET}\ one{_YET}
        |{_IF}\ there{_BE}(?:n't|\ not){_YET}\ one{_YET}
        |{_IF}\ (?:{_IT}{_BE}\ )?(?:still\ )?(?:missing|absent)
        |{_IF}\ {_IT}(?:\ {_NOT}{_YET}\ exist|{_BE}(?:n't|\ not){_YET}\ (?:there|present)){_YET}
        |(?:that|which|{_IF}\ {_IT})\s
            (?:ha(?:s|ve)\ none|(?:lacks?|{_NOT}{_YET}\ have)\ (?:one|it)){_YET}""",
    "any": rf"""{_IF}\ (?:there(?:{_BE}|\ were)\ (?:any|some)|any(?=$|[,;.]))
        |unless\ there{_BE}\ none""",
    "none": rf"{_IF}\ there{_BE}\ (?:none|no)|unless\ there{_BE}\ (?:any|some)",
    "until": rf"(?:(?:wait|poll)\ )?(?:until|till)(?:\ {_IT})?(?:{_BE}|\ has)?"
    r"|wait\ for(?=[^,;]*\ to\ )",
}
_ENDED = frozenset(senses("finished completed done"))
_AWAITED = re.compile(r"(?:^|\b(?:is|are|has been|has|becomes?|gets?|to|to be) )(\w+)$")
"""The last word of "until it is merged", "until the job has failed" or "for it to complete"."""


class GuardAsked(NamedTuple):
    kind: GuardKind
    start: int
    end: int
    rest: str
    """These are the words after it, up to the end of its part of the sentence."""

    @property
    def awaited(self) -> str:
        """The state that an "until" ends with, or "" where it ends otherwise."""
        found = _AWAITED.search(self.rest.strip().lower()) if self.kind == "until" else None
        return found[1] if found else ""


def guards_asked(goal: Goal) -> list[GuardAsked]:
    text = QUOTATION.sub(lambda quoted: '"' * len(quoted[0]), goal.text).replace("’", "'")
    found: list[GuardAsked] = []
    for kind, pattern in _PATTERNS.items():
        for match in re.finditer(rf"\b(?:{pattern})(?!\w)", text, re.I | re.X):
            if all(match.end() <= old.start or old.end <= match.start() for old in found):
                rest = re.split(r"[,;.]|\b(?:and|then)\b", text[match.end() :])[0]
                found.append(GuardAsked(kind, *match.span(), rest))
    return found


def guard_evidence(goal: Goal, workflow: Workflow, mesh: Mesh) -> Iterator[Evidence]:
    """A condition that bears out no words narrows the step unasked, and is evidence of that."""
    asked = guards_asked(goal)
    for step in (step for step in workflow.steps if step.tool in mesh.tools):
        for guard in asked if CONFLICT in step.allow and can_conflict(step, mesh) else ():
            if guard.kind in ("missing", "fine"):
                yield Evidence(guard.start, guard.end, f"{CONFLICT} means already so", step.id)
        for condition in step.when:
            if tests_of_target(condition, step, workflow, mesh):
                continue  # it is judged as a filter is
            by = f"only if {in_words(condition, workflow)}"
            borne = [g for g in asked if _bears_out(g, condition, step, workflow, mesh)]
            yield from (Evidence(guard.start, guard.end, by, step.id) for guard in borne)
            # Not to create a thing twice is what anybody means, whether they say so or not.
            if not (borne or _looks_for_its_own(condition, step, workflow, mesh)):
                yield Evidence(0, 0, by, step.id)
        for guard in (guard for guard in asked if guard.kind == "until" and step.until):
            assert step.until
            by = f"until {in_words(step.until, workflow)}"
            if _waits_for(guard.awaited, step, workflow):
                end = guard.end + len(guard.rest.rstrip())
                yield Evidence(guard.start, guard.end, by, step.id)
                yield Evidence(end - len(guard.awaited), end, by, step.id)
            elif not goal.text[guard.start : guard.end].endswith("for"):
                yield Evidence(guard.start, guard.end, by, step.id)


def _waits_for(state: str, step: Step, workflow: Workflow) -> bool:
    """Tell whether the step waits for nothing but that value of its state, or for that flag."""
    found = tests_in(step.until, workflow) if step.until and state else None
    if not (found and found[0].id == step.id and len(found[1]) == 1):
        return False
    (test,) = found[1]
    if test.field.kind == "boolean":
        return test.value == "true" and test.words - FIELD_WORDS["flag"] == {sense(state)}
    same = _ENDED if sense(state) in _ENDED else {sense(state)}
    return test.operator == "is" and " ".join(senses(text_of(test.value))) in same


def _bears_out(
    guard: GuardAsked, condition: Condition, step: Step, workflow: Workflow, mesh: Mesh
) -> bool:
    if guard.kind in ("missing", "fine"):
        return _looks_for_its_own(condition, step, workflow, mesh)
    found = presence_in(condition)
    if not found or found != Presence(found.table, guard.kind == "any") or guard.kind == "until":
        return False
    source = workflow.step(condition.tables[found.table])
    if any(_narrows(later, source) for later in workflow.steps):
        return False  # the goal's "any" is then of those that are left
    nouns = singulars(mesh.noun_in(source.output, source.output.items))
    return not guard.rest.strip() or bool({*nouns} & {*singulars(guard.rest)})


def _narrows(later: Step, source: Step) -> bool:
    own, theirs = later.output.subject(), source.output.subject()
    takes = {ref.step for ref in refs(later)} | {*tables_of(later).values()}
    is_alike = bool(own and theirs and own.type == theirs.type)
    return later.role == "shaping" and source.id in takes and is_alike


def _looks_for_its_own(condition: Condition, step: Step, workflow: Workflow, mesh: Mesh) -> bool:
    """Tell whether it seeks, in the list that the step adds to, all that tells its record apart."""
    found, look_up = presence_in(condition), look_up_for(step, mesh)
    if not (found and look_up) or found.is_wanted or compares_less(condition, look_up):
        return False

    def is_own(value: str, name: str) -> bool:
        own = Ref(step.id, input_path(name, mesh.tool(step.tool)), "input")
        given, sought = origin_of(own, workflow), condition.uses.get(value.strip("{}"))
        if isinstance(sought, Ref):
            return sought == own or (given is not None and origin_of(sought, workflow) == given)
        return isinstance(given, Const) and text_of(given.value) == value[1:-1].replace("''", "'")

    is_same = all(is_own(found.compared[column], name) for column, name in look_up.sought.items())
    read = workflow.step(condition.tables[found.table])
    return is_same and lists_in_same_place(read, step, look_up, workflow)
