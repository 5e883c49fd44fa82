"""Giving a record's name where an input takes its id.

A read that lists such records goes in before the step, and the input is bound to the id of the one
with that name, so every run finds it anew. An id means something only within its parent: a label's
within its repository. So the look-up takes over the step's bindings for the parent, and the step
reads them from there. They then cannot come apart, in the walk or in the skill.
Where the step names no parent, a list that the plan has already is the place to look.
"""

from guidenav.guide.actions.add_step import require_chooser
from guidenav.guide.actions.inputs import Slot, bind, placed, push_bound
from guidenav.guide.navigator import Navigator
from guidenav.language.values import coerce
from guidenav.model.data import replace
from guidenav.model.errors import RefusedError, UsageError
from guidenav.model.text import shortened, with_article
from guidenav.model.tools import Tool, writes
from guidenav.model.types import Field
from guidenav.workflow import edit
from guidenav.workflow.scope import Scope
from guidenav.workflow.shaping.testable import EQUALITIES, why_untestable
from guidenav.workflow.steps import (
    Computed,
    Const,
    Ref,
    Step,
    Template,
    Workflow,
    input_ref,
    names_field,
    refs,
)
from guidenav.workflow.wiring import column_tested, extend

_OWNERS = frozenset({"owner", "namespace", "org", "organization", "organisation", "group"})


def is_name(nav: Navigator, slot: Slot, text: str) -> bool:
    """Whether the text cannot be the id that the input takes, and could be looked up."""
    column, how = column_tested(slot.step, nav.workflow, nav.mesh)
    if column and slot.field.name == "value":
        return bool(why_untestable(column, how, text)) and takes_names(nav, slot)
    try:
        coerce(slot.field, text)
    except UsageError:
        return bool(text.strip()) and takes_names(nav, slot)
    return False


def takes_names(nav: Navigator, slot: Slot) -> bool:
    """Whether the input takes ids that can be looked up by their records' names."""
    slot = _for_ids(nav, slot)
    return bool(_listed_earlier(nav, slot) or _lister(nav, slot))


def _for_ids(nav: Navigator, slot: Slot) -> Slot:
    """A filter's value takes the ids that its column holds."""
    column, how = column_tested(slot.step, nav.workflow, nav.mesh)
    if column and slot.field.name == "value" and how in EQUALITIES:
        return replace(slot, field=slot.field.typed_as(column))
    return slot


def look_up(nav: Navigator, slot: Slot, text: str) -> str:
    """Bind the input to the ids of the records with these names. Return what a user should know."""
    slot = _for_ids(nav, slot)
    step, field, workflow = slot.step, slot.field, nav.workflow
    names = Const(coerce(names_field(field), text), given=True)
    if isinstance(bound := slot.binding, Computed) and bound.how == "ids":
        bind(nav, slot, {field.name: replace(bound, parts=(names, *bound.parts[1:]))})
        return ""
    if ids := _listed_earlier(nav, slot):
        bind(nav, slot, {field.name: Computed("ids", (names, ids))})
        return f"Each run finds it by its name in step {workflow.number_of(ids.step)}."
    if (found := _lister(nav, slot)) is None:
        raise UsageError("no_lookup", f"Nothing here lists what {field.name} takes, by its name.")
    nav.require_unwritten(step)
    tool, parents = found
    missing = [own for own in parents.values() if own not in step.args]
    if missing and not nav.state.origin:  # in a skill they are inputs, and go on being so
        raise RefusedError("needs_input", f"Set {missing[0]} first, to say where to look.")
    taken = frozenset(each.id for each in workflow.steps)
    lister = extend(Scope(Workflow(), nav.mesh, reserved_ids=taken), tool).steps[-1]
    given = {name: step.args[own] for name, own in parents.items() if own not in missing}
    lister = replace(lister, args=given)
    lister, place = _positioned(lister, step, workflow)
    listers = [lister, *_owners_list(nav, lister, field, taken)]
    lists = (_ids_in(each, field) for each in listers)
    shared = {own: input_ref(lister.id, name) for name, own in parents.items()}
    args = placed(nav, step.args | shared, slot, Computed("ids", (names, *lists)))
    changed = replace(step, args={name: bound for name, bound in args.items() if bound})
    longer = replace(workflow, steps=(*workflow.steps[:place], *listers, *workflow.steps[place:]))
    longer = edit.change(longer, changed, nav.mesh).workflow
    require_chooser(nav, longer)
    push_bound(nav, f"{field.name} = {shortened(text, 60)}", longer, slot)
    noun, number = with_article(nav.mesh.noun(field.type)), longer.number_of(lister.id)
    also = f" Step {number + 1} looks among those that its owner shares." * (len(listers) > 1)
    return (
        f"{field.name} takes the id of {noun}, so the new step {number} finds it on each run.{also}"
    )


def _ids_in(lister: Step, field: Field) -> Ref:
    subject = lister.output.subject()
    assert subject
    return Ref(lister.id, subject.keys[field.key], items=subject.items, take="all")


def _owners_list(nav: Navigator, lister: Step, field: Field, taken: frozenset[str]) -> list[Step]:
    """Find the same records one level up, as an organisation's labels serve its repositories.

    The owner may be a person, who has no such list, so the read allows those refusals.
    """
    tool = nav.tool(lister)
    owner = next((each.name for each in tool.inputs if each.key in _OWNERS), "")
    ending, columns = tool.call.route.rpartition("/")[2], [c.name for c in tool.output.columns]
    for other in nav.mesh.with_role("step") if owner and ending and field.content else ():
        subject, needs = other.output.subject(), [each for each in other.inputs if each.required]
        is_alike = other.integration == tool.integration and other.call.route.endswith(
            f"}}/{ending}"
        )
        is_alike = is_alike and [column.name for column in other.output.columns] == columns
        is_owners = len(needs) == 1 and needs[0].name.lower() in _OWNERS
        if (
            is_alike
            and is_owners
            and subject
            and field.key in subject.keys
            and not writes(other.effect)
        ):
            scope = Scope(Workflow(), nav.mesh, reserved_ids=taken | {lister.id})
            name = Template((input_ref(lister.id, owner),))  # it is of another type
            placing = {"each": lister.each, "around": lister.around}
            read = extend(scope, other).steps[-1]
            return [replace(read, args={needs[0].name: name}, allow=(403, 404), **placing)]
    return []


def _listed_earlier(nav: Navigator, slot: Slot) -> Ref | None:
    """Find the ids in the latest step that lists the type, unless the step says where to look."""
    field, workflow = slot.field, nav.workflow
    if not field.key or ((found := _lister(nav, slot)) and found[1]):
        return None
    for step in reversed(workflow.steps[: workflow.place_of(slot.step.id)]):
        subject = step.output.subject()
        is_read = step.role == "step" and not writes(step.effect)
        is_in_reach = workflow.runs_once_for(step, slot.step)
        is_list = subject and subject.items and subject.type == field.type
        if subject and is_read and is_in_reach and is_list and field.key in subject.keys:
            return _ids_in(step, field)
    return None


def _lister(nav: Navigator, slot: Slot) -> tuple[Tool, dict[str, str]] | None:
    """Find a read that lists the type within the step's parent, and the inputs that they share."""
    field, own = slot.field, nav.tool(slot.step).inputs
    parents = nav.mesh.lineage(field.type)[1:]
    for tool in nav.atlas.listers.get(field.type, ()) if field.key else ():
        subject = tool.output.subject()
        shared = {
            theirs.name: same[0].name
            for theirs in tool.inputs
            if theirs.type in parents and len(same := _with_same_key(theirs, own)) == 1
        }
        is_within = len(shared) == sum(each.type in parents for each in own if each.required)
        is_filled = all(each.name in shared for each in tool.inputs if each.required)
        if subject and field.key in subject.keys and is_within and is_filled:
            return tool, shared
    return None


def _with_same_key(field: Field, among: tuple[Field, ...]) -> list[Field]:
    return [other for other in among if (other.type, other.key) == (field.type, field.key)]


def _positioned(lister: Step, step: Step, workflow: Workflow) -> tuple[Step, int]:
    """A look-up that is the same for every item is made once. It passes no earlier write."""
    place, needed = workflow.steps.index(step), {ref.step for ref in refs(lister)}
    lister = edit.in_loops_needed(lister, step, workflow)
    depth = len(workflow.loops(lister))
    for earlier in reversed(workflow.steps[:place]):
        can_pass = earlier.role == "adapter" or len(workflow.loops(earlier)) > depth
        if not can_pass or earlier.id in needed or writes(earlier.effect):
            break
        place -= 1
    return lister, place
