"""What a second run of a workflow would do to what the first one wrote.

A write is safe to repeat where it overwrites or deletes, where its source is known to refuse a
duplicate and that refusal is allowed, or where the workflow first looks for what it would create.
All of that is read from the steps and their tools alone.
"""

import re
from collections.abc import Collection, Mapping

from guidenav.model.data import Json
from guidenav.model.mesh import Mesh
from guidenav.model.results import text_of
from guidenav.model.tools import writes
from guidenav.workflow.combining import tables_of
from guidenav.workflow.control.conditions import presence_in
from guidenav.workflow.control.guards import looks_elsewhere
from guidenav.workflow.control.ordering import may_change
from guidenav.workflow.control.sameness import says_to
from guidenav.workflow.dataflow import downstream, replies_taken, upstream
from guidenav.workflow.shaping.calls import FILTER
from guidenav.workflow.steps import NULL, Ref, Step, Workflow, leaves

CONFLICT = 409
"""HTTP has this status for a request that the present state of its target stands against."""
_GONE = frozenset({404, 410})
_LACKING = re.compile(
    r"\b(?:NOT\s+EXISTS\s*\(|NOT\s+IN\s*\(|EXCEPT)\s*SELECT\b.*?\bFROM\s+(s\d+)\b", re.I | re.S
)
_TOUCHED = re.compile(r"updated|modified|changed|edited", re.I)
"""A source sets a column with such a name to the present whenever its record is written."""
_EARLIER, _LATER = ("before", "<", "<="), ("after", ">")


def is_safe_to_repeat(write: Step, workflow: Workflow, mesh: Mesh) -> bool:
    call = mesh.tool(write.tool).call
    if call.overwrites and _builds_on_itself(write, workflow, mesh):
        return False
    if call.overwrites or call.deletes or (CONFLICT in write.allow and can_conflict(write, mesh)):
        return True
    is_deletion = write.effect == "destructive" or says_to(write, "delete")
    return (is_deletion and not _GONE.isdisjoint(write.allow)) or _looks_first(
        write, workflow, mesh
    )


def _builds_on_itself(write: Step, workflow: Workflow, mesh: Mesh) -> bool:
    """Tells whether a query works out a value from the field that it replaces, as `seats + 2`."""
    for name, binding in write.args.items():
        own = rf'(?<!\w)"?{re.escape(name)}"?(?!\w)'
        formula = re.compile(rf"{own}\s*(?:[-+*/]|\|\|)|(?:[-+*/]|\|\|)\s*(?:\w+\.)?{own}", re.I)
        sources = [leaf.step for leaf in leaves(binding) if isinstance(leaf, Ref)]
        steps = [*map(workflow.step, upstream(workflow, sources))]
        queries = (workflow.constant(s.args.get("query")) for s in steps if tables_of(s))
        if any(formula.search(text_of(query)) for query in queries):
            return any(may_change(write, s, mesh) for s in steps if not writes(s.effect))
    return False


def can_conflict(write: Step, mesh: Mesh) -> bool:
    """Tells whether a second run would be refused. Where it is not, `allow 409` guards nothing."""
    tool = mesh.tool(write.tool)
    given = {name for name, binding in write.args.items() if binding != NULL}
    return tool.call.refuses_duplicates(given | {f.name for f in tool.inputs if f.required})


def _looks_first(write: Step, workflow: Workflow, mesh: Mesh) -> bool:
    """Tells whether a condition or a query before it asks what a read of its records lacks."""
    if looks_elsewhere(write, workflow, mesh):
        return False
    made, needed = mesh.tool(write.tool).output.subject(), upstream(workflow, [write.id])
    for step in (step for step in workflow.steps if step.id in needed):
        texts = [(condition.text, condition.tables) for condition in step.when]
        if tables := tables_of(step):
            texts.append((workflow.constant(step.args.get("query")) or "", tables))
        asked = (own.get(name.lower()) for text, own in texts for name in _LACKING.findall(text))
        for read in map(workflow.step, upstream(workflow, filter(None, asked))):
            seen = read.output.subject() or mesh.tool(read.tool).output.subject()
            if made and seen and seen.type == made.type and not writes(read.effect):
                return True
    return False


def duplicating(workflow: Workflow, mesh: Mesh) -> list[Step]:
    """Returns the steps that create something anew on every run.

    A condition of the navigator's own may well prevent that, but "only if there are any" does not.
    """
    return [
        step
        for step in workflow.steps
        if writes(step.effect) and step.role != "skill"
        if all(found and found.is_wanted for found in map(presence_in, step.when))
        or looks_elsewhere(step, workflow, mesh)
        if says_to(step, "create") and not is_safe_to_repeat(step, workflow, mesh)
        if not (_starts_from_its_last(step, workflow, mesh) or _uses_up_items(step, workflow, mesh))
    ]


def _starts_from_its_last(write: Step, workflow: Workflow, mesh: Mesh) -> bool:
    """Tells whether it runs only for what a filter finds past a record of its own kind.

    "A release, if anything was merged since the latest release" finds nothing the second time.
    """
    made = mesh.tool(write.tool).output.subject()
    lists = [table for condition in write.when for table in condition.tables.values()]
    lists += [loop.step for loop in workflow.loops(write)]
    steps = map(workflow.step, upstream(workflow, lists))
    bounds = (s.args.get("value") for s in steps if _filter_of(s, workflow)[1] in _LATER)
    sources = (leaf.step for b in bounds if b for leaf in leaves(b) if isinstance(leaf, Ref))
    seen = (workflow.step(source).output.subject() for source in sources)
    return made is not None and any(each and each.type == made.type for each in seen)


def _uses_up_items(write: Step, workflow: Workflow, mesh: Mesh) -> bool:
    """Tells whether a write in its loop takes each item off the list, as closing an issue does."""
    if not (write.each and (listed := workflow.step(write.each.step).output.subject())):
        return False
    choosing = [*map(workflow.step, upstream(workflow, [write.each.step]))]
    for step in (s for s in workflow.steps if s.each == write.each and s.when in ((), write.when)):
        tool = mesh.tool(step.tool)
        keyed = (f.type for f in tool.inputs if f.required and f.type and not f.content)
        if mesh.deepest(keyed) != listed.type:
            continue
        sent = {
            n: workflow.constant(b)
            for n, b in step.args.items()
            if (f := tool.input(n)) and f.content
        }
        if tool.call.deletes or (
            tool.call.overwrites and any(_leaves(s, sent, workflow) for s in choosing)
        ):
            return True
    return False


def _leaves(chooser: Step, sent: Mapping[str, Json], workflow: Workflow) -> bool:
    """Tells whether a record that is changed to these values no longer passes the step."""
    column, operator = _filter_of(chooser, workflow)
    if not column:
        asked = ((workflow.constant(b), sent.get(name)) for name, b in chooser.args.items())
        return any(new is not None and old not in (None, "all", new) for old, new in asked)
    if _TOUCHED.search(column):
        return operator in _EARLIER
    new, tested = sent.get(column), workflow.constant(chooser.args.get("value"))
    is_same = text_of(new).casefold() == text_of(tested).casefold()
    is_known = new is not None and tested is not None
    return is_known and operator == ("is not" if is_same else "is")


def _filter_of(step: Step, workflow: Workflow) -> tuple[str, str]:
    """Gives a filter's column and operator. Any other step has two empty texts."""
    given = step.args if step.tool == FILTER else {}
    column, operator = (text_of(workflow.constant(given.get(n))) for n in ("column", "operator"))
    return column, operator


def can_start_over(workflow: Workflow, mesh: Mesh, written: Collection[str]) -> bool:
    """Tells whether a new run can take the place of one that stopped after these steps wrote.

    It must repeat nothing that matters, and also lose nothing: if one step closed the issues and
    the next was to comment on them, a new run would not find them among the open ones.
    """
    every = [step for step in workflow.steps if writes(step.effect)]
    for place, write in enumerate(every):
        if write.id not in written:
            continue
        if not is_safe_to_repeat(write, workflow, mesh):
            return False
        following = downstream(workflow, [write.id])
        for later in every[place + 1 :]:
            needed = [*map(workflow.step, upstream(workflow, [later.id]))]
            reads = (s for s in needed if not (writes(s.effect) or s.id in following))
            taken = {ref.step for step in needed for ref in replies_taken(step, workflow)}
            gives_no_reply_again = write.id in taken and not mesh.tool(write.tool).call.overwrites
            if gives_no_reply_again or any(may_change(write, read, mesh) for read in reads):
                return False
    return True
