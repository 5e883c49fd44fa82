"""Where an input that is asked for could come from: an earlier step, or a new list."""

from functools import partial

from guidenav.guide.actions.add_step import why_barred
from guidenav.guide.actions.inputs import Slot, bind, describe_origin, slot_named, stage_slots
from guidenav.guide.actions.run_walk import follow_through
from guidenav.guide.actions.templates import reference, shown_columns, telling_columns
from guidenav.guide.navigator import Navigator
from guidenav.guide.places.atlas import is_lister, needs
from guidenav.guide.room import MAX_EXITS
from guidenav.guide.rooms.menu import Choice, answer
from guidenav.guide.walk.moves import (
    AddedStep,
)
from guidenav.model import paths
from guidenav.model.data import replace
from guidenav.model.results import text_of
from guidenav.model.text import listed
from guidenav.model.tools import Tool, writes
from guidenav.model.types import TABLE, Shape
from guidenav.planning.coverage import COPYING, namesakes_unset
from guidenav.workflow.scope import Scope
from guidenav.workflow.steps import Binding, Items, Ref, Step, Workflow, refs
from guidenav.workflow.wiring import bindings_from, extend, reshaped

_LISTS_OFFERED = 2
"""The rest of the page is kept for values."""
_MEMBERS_OFFERED = 2
_NEAR_THE_GOAL = 3 * MAX_EXITS
"""A list is looked for in the planner's first three pages."""


def from_earlier_steps(nav: Navigator, slot: Slot) -> list[Choice]:
    scope = _scope_of(nav, slot)
    name, offered = slot.field.name, dict[str, dict[str, Binding]]()
    for supply in scope.records_for(slot.field) if slot.field.type else ():
        bindings = bindings_from(scope, supply, nav.tool(slot.step), slot.field)
        if not isinstance(ref := bindings.get(name), Ref):
            continue
        takes = [ref.take, "one", "all"] if slot.field.many and slot.field.key else [ref.take]
        for take in takes if ref.items else [ref.take]:
            taken = replace(ref, take=take)
            label = describe_origin(taken, nav.workflow, nav.mesh)
            if supply.source.path not in ("", supply.step.output.items):
                label += f" ({supply.source.path.rpartition('.')[2]})"
            offered.setdefault(f"Use {label}", bindings | {name: taken})
    return [answer(label, partial(_use, nav, slot, bound)) for label, bound in offered.items()]


def member_exits(nav: Navigator) -> list[Choice]:
    """Offer a record that no step has used to the nested members that could take it.

    Wiring fills a member only where no other could be meant, and optional ones are never asked for.
    """
    step = nav.state.latest
    if nav.view.search or step is None or step.id in nav.state.written:
        return []
    used = {ref.step for each in nav.workflow.steps for ref in refs(each) if ref.side == "output"}
    parts = (
        Slot(step, part, slot.field.name, way)
        for slot in stage_slots(nav)
        if slot.step == step and not slot.binding
        for way, part in slot.field.typed_parts()
    )
    choices = []
    for slot in sorted(parts, key=lambda slot: (len(slot.way), len(slot.field.name))):
        scope = _scope_of(nav, slot)
        for record in scope.records_for(slot.field):
            ref = scope.ref(record, slot.field, for_write=True)
            if ref and record.is_subject and record.step.id not in used:
                label = f"Use {describe_origin(ref, nav.workflow, nav.mesh)} as {slot.field.name}"
                choices.append(answer(label, partial(_use, nav, slot, {slot.field.name: ref})))
    return choices[:_MEMBERS_OFFERED]


def from_fields_at_hand(nav: Navigator, slot: Slot) -> list[Choice]:
    """A plain value can be a field of a loop's item, and a filter's that of any single record."""
    field, step, workflow = slot.field, slot.step, nav.workflow
    is_compared = step.role == "shaping" and field.name == "value"
    is_written = writes(step.effect) and not (field.type or field.choices or field.sensitive)
    if not (is_compared or is_written) or field.kind in ("object", "query", "file"):
        return []
    sources = workflow.loops(step)
    kinds: set[str] = {field.kind}
    namesake = field.name.rpartition(".")[2]
    if is_compared:
        earlier = Scope(_split_at_slot(nav, slot)[0], nav.mesh, None, step.each, around=step.around)
        records = (s for s in earlier.steps if not s.output.items and s.role != "adapter")
        sources = [*sources, *(Items(record.id, "") for record in records)]
        namesake, rows = text_of(workflow.constant(step.args.get("column"))), step.output.columns
        kinds = {column.kind for column in rows if column.name == namesake}
    choices = []
    for source in sources:
        shape = workflow.step(source.step).output
        first = [namesake, *telling_columns(shape)]
        fitting = [c.name for c in shown_columns(shape) if c.kind in kinds and not c.many]
        for name in dict.fromkeys([*(name for name in first if name in fitting), *fitting]):
            hole = f"{workflow.number_of(source.step)}.{name}"
            origin = describe_origin(reference(nav, slot, hole), workflow, nav.mesh)
            choices.append(answer(f"Use {origin}", f"link {field.name}={{{hole}}}"))
    return choices


def from_the_record_changed(nav: Navigator, slot: Slot) -> list[Choice]:
    """A write may require a field that is to stay as it is. Typed again, it would be a default."""
    step, name = slot.step, slot.field.name
    subject, is_needed = step.output.subject(), slot.field.required and slot.field.content
    keys = (f for f in nav.tool(step).inputs if f.required and f.key and not f.content)
    own = (step.args.get(f.name) for f in keys if subject and f.type == subject.type)
    ref = next((r for r in own if isinstance(r, Ref) and r.side == "output"), None)
    own_name = name.removeprefix("body_")  # as it is called beside a parameter of that name
    if not (is_needed and ref) or own_name not in (c.name for c in _record_of(nav, ref).columns):
        return []
    kept: dict[str, Binding] = {name: replace(ref, path=paths.of(own_name))}
    is_said = not nav.goal or any(map(nav.goal.says, (name, "rename", "retitle")))
    why = "" if is_said else "the goal does not ask to change it"
    return [answer(f"Keep its {name}", partial(_use, nav, slot, kept), recommended=why)]


def namesake_exits(nav: Navigator) -> list[Choice]:
    """Where a goal copies a record and one field is linked to it, offer to link the others."""
    step = nav.state.latest
    if nav.view.search or not (step and writes(step.effect)) or step.id in nav.state.written:
        return []
    tool = nav.tool(step)
    sent = ((f.name, step.args.get(f.name)) for f in tool.inputs if f.content)
    linked = (r for name, r in sent if isinstance(r, Ref) and r.path == paths.of(name))
    ref = next(linked, None) if any(map(nav.goal.says, COPYING)) else None
    if not (ref and (rest := namesakes_unset(step, tool, _record_of(nav, ref)))):
        return []
    bound: dict[str, Binding] = {f.name: replace(ref, path=paths.of(f.name)) for f in rest}
    use = partial(_use, nav, slot_named(nav, rest[0].name), bound)
    return [answer(f"Copy its {listed(bound)} too", use, recommended="a copy has them")]


def _record_of(nav: Navigator, ref: Ref) -> Shape:
    return nav.workflow.step(ref.step).output


def from_a_new_list(nav: Navigator, slot: Slot) -> list[Choice]:
    """Reads that need nothing more and list what is asked for. One goes in before the step."""
    choices = []
    for tool in _listers(nav, slot):
        workflow = _fed_by(nav, slot, tool)
        if workflow and not why_barred(nav, tool, workflow, live=False):
            insert, cost = partial(_insert, nav, slot, workflow), workflow.cost - nav.workflow.cost
            choices.append(answer(f"Get it from: {tool.label}", insert, cost=cost))
        if len(choices) == _LISTS_OFFERED:
            break
    return choices


def _use(nav: Navigator, slot: Slot, bindings: dict[str, Binding]) -> None:
    bind(nav, slot, bindings)
    follow_through(nav)


def _listers(nav: Navigator, slot: Slot) -> list[Tool]:
    wanted = slot.field.type
    if not wanted or slot.step.each or slot.step.id in nav.state.written:
        return []
    tools = nav.atlas.listers.get(wanted, [])
    if wanted != TABLE:
        return tools
    # Any list will do as rows, so there the goal decides.
    near = [nav.mesh.tool(found.tool) for found in nav.outlook.suggestions[:_NEAR_THE_GOAL]]
    ordered = [*filter(is_lister, near), *tools[:_NEAR_THE_GOAL]]
    return sorted({tool.id: tool for tool in ordered}.values(), key=needs)


def _fed_by(nav: Navigator, slot: Slot, lister: Tool) -> Workflow | None:
    """The workflow with the lister before the slot's step, and the slot bound to its items."""
    mesh, tool, args = nav.mesh, nav.tool(slot.step), slot.step.args
    parents = mesh.lineage(slot.field.type)[1:]
    # Where the step knows its repository already, only that one's issues may be listed.
    known_parents = {
        (f.type, f.key): args[f.name] for f in tool.inputs if f.type in parents if f.name in args
    }
    given = {
        f.name: known_parents[f.type, f.key]
        for f in lister.inputs
        if (f.type, f.key) in known_parents
    }
    if len(given) < len(known_parents) or any(
        f.required and f.name not in given for f in lister.inputs
    ):
        return None
    earlier, later = _split_at_slot(nav, slot)
    before = extend(Scope(earlier, mesh, reserved_ids=frozenset(nav.state.ahead)), lister, given)
    step, scope = before.steps[-1], Scope(before, mesh)
    supply = next(
        (s for s in scope.records_for(slot.field) if s.step == step and s.is_subject), None
    )
    if supply is None or step.id in nav.state.stage:
        return None
    bound = bindings_from(scope, supply, tool, slot.field)
    fed = reshaped(replace(slot.step, args=args | bound), before, mesh)
    return replace(before, steps=(*before.steps, fed, *later[1:]))


def _scope_of(nav: Navigator, slot: Slot) -> Scope:
    earlier, _ = _split_at_slot(nav, slot)
    return Scope(earlier, nav.mesh, each=slot.step.each, around=slot.step.around)


def _split_at_slot(nav: Navigator, slot: Slot) -> tuple[Workflow, tuple[Step, ...]]:
    """The workflow before the slot's step, and the steps from that one on."""
    steps = nav.workflow.steps
    place = steps.index(slot.step)
    return Workflow(steps[:place], nav.workflow.picks), steps[place:]


def _insert(nav: Navigator, slot: Slot, workflow: Workflow) -> None:
    earlier, later = _split_at_slot(nav, slot)
    label = workflow.steps[len(earlier.steps)].label
    nav.push(AddedStep(label, dropped=tuple(step.id for step in later)), workflow)
