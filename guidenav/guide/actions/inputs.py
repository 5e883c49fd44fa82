"""The inputs of the latest step: which are open, and giving them values."""

from collections.abc import Mapping

from guidenav.dialects.combine.numbering import as_numbered
from guidenav.guide.actions.amending import amended, as_goal_asks
from guidenav.guide.actions.parts import (
    MAX_DEPTH,
    item_of,
    member_of,
    opened,
    part_at,
    way_into,
    with_part,
)
from guidenav.guide.actions.undeclared import admitting
from guidenav.guide.modes import Asking, Browsing
from guidenav.guide.navigator import Navigator
from guidenav.guide.walk.moves import BoundInput, LeftOpen
from guidenav.language.values import coerce
from guidenav.language.words import name_words, vocabulary
from guidenav.model import paths
from guidenav.model.data import Data, Json, as_list, json_text, replace
from guidenav.model.errors import RefusedError, UsageError, suggest_instead
from guidenav.model.mesh import Mesh
from guidenav.model.results import text_of
from guidenav.model.text import CONCEALED, shortened
from guidenav.model.tools import writes
from guidenav.model.types import Field, Way
from guidenav.running.keeping.secrecy import concealed
from guidenav.running.pauses import NeedsInputs
from guidenav.workflow import edit
from guidenav.workflow.control.guards import lists_checked, with_guards_following
from guidenav.workflow.dataflow import input_at
from guidenav.workflow.shaping.testable import why_no_filter
from guidenav.workflow.steps import (
    FORGOTTEN,
    NULL,
    UNGIVEN,
    Amendment,
    ArrayOf,
    Binding,
    Computed,
    Const,
    ObjectOf,
    Ref,
    Step,
    Template,
    Workflow,
    input_ref,
    is_given,
    lookups_of,
    parts_of,
)
from guidenav.workflow.wiring import column_tested, inputs_of

_PAGING = vocabulary(
    "page per_page page_size page_number page_token pagelen limit offset skip cursor max_results "
    "next_token starting_after ending_before start_at"
)
"""A list's connector sets such parameters itself, so they are no inputs."""
_AMENDMENTS: dict[str, Amendment] = {"+": "with", "-": "without"}
_WRITTEN_AS = {"lines": "a line for", "table": "a table of", "count": "a count of"}


class Slot(Data, frozen=True):
    """One input of one step, or one part of such an input."""

    step: Step
    field: Field
    whole: str = ""
    """For a part, this names the input that holds it."""
    way: Way = ()
    amends: Amendment | None = None
    """What it is given is to be added to the record's present list, or taken from it."""

    @property
    def binding(self) -> Binding | None:
        return part_at(self.step.args.get(self.whole or self.field.name), self.way)

    @property
    def is_open(self) -> bool:
        is_missing = self.field.required and self.binding is None
        return is_missing or self.binding in (FORGOTTEN, UNGIVEN)


def slots_of(steps: list[Step], workflow: Workflow, mesh: Mesh) -> list[Slot]:
    """Return the last step's inputs, and its dependencies' until their item has been picked."""
    *supporting, chosen = steps
    picked = {pick.source.step for pick in workflow.picks if isinstance(pick.value, Const)}
    checked = lists_checked(chosen, workflow).values()
    early = {
        input_ref(step.id, field.name): Slot(step, field)
        for step in supporting
        if step.id not in picked | lookups_of(chosen)
        for field in inputs_of(step, workflow, mesh)
        if field.required or step not in checked  # its filters would only make the check miss
        if field.name not in step.args or is_given(step.args[field.name])
    }
    own, is_search = [], mesh.tool(chosen.tool).call.may_only_read
    for field in inputs_of(chosen, workflow, mesh):
        binding = chosen.args.get(field.name)
        if is_search:  # its body only narrows what it finds, so an empty one is fine
            field = replace(field, content=False)
        if not (isinstance(binding, Ref) and binding in early):
            own.append(Slot(chosen, field))
        elif field.required:  # shared with a dependency, which is asked first
            shared = early[binding]
            early[binding] = Slot(shared.step, replace(shared.field, required=True))
    return [*early.values(), *own]


def member_slots(slot: Slot) -> list[Slot]:
    """Return a slot for each known member of an object. For a list's items, see `item_slots`."""
    objects = (form for form in (slot.field, *slot.field.forms) if not form.many)
    whole = slot.whole or slot.field.name
    return [
        Slot(slot.step, replace(m, name=f"{slot.field.name}.{m.name}"), whole, (*slot.way, m.name))
        for form in objects
        for m in form.members
    ]


def item_slots(slot: Slot) -> list[Slot]:
    """Return a slot for each known member of a list's items, and at least for the first item's."""
    field, binding = slot.field, slot.binding
    if not field.many or field.forms or not (binding is None or isinstance(binding, ArrayOf)):
        return []
    items = (
        Slot(
            slot.step,
            replace(item_of(field), name=f"{field.name}.{place}"),
            slot.whole or field.name,
            (*slot.way, place),
        )
        for place in range(len(binding.parts) if binding else 1)
    )
    by_parts = (
        item for item in items if item.binding is None or isinstance(item.binding, ObjectOf)
    )
    return [member for item in by_parts for member in member_slots(item)]


def stage_slots(nav: Navigator) -> list[Slot]:
    steps = nav.state.stage_steps
    return slots_of(steps, nav.workflow, nav.mesh) if steps else []


def slots_to_fill(slots: list[Slot]) -> list[Slot]:
    """Return the open inputs or, for a write whose body would be empty, all that could fill it."""
    # A list is sent whole, so an item that has been begun needs all of its required members.
    begun = [member for slot in slots if slot.binding for member in item_slots(slot)]
    if still_open := [slot for slot in (*begun, *slots) if slot.is_open]:
        return still_open
    content = [slot for slot in slots if slot.field.content and writes(slot.step.effect)]
    return [] if any(slot.binding for slot in content) else content


def open_inputs(nav: Navigator, step: Step) -> tuple[str, ...]:
    return tuple(f.name for f in nav.tool(step).inputs if f.required and f.name not in step.args)


def slot_named(nav: Navigator, name: str) -> Slot:
    slots = stage_slots(nav)
    if not slots:
        raise RefusedError("no_step", "There is no step with inputs here. Take an exit first.")
    alike = [slot for slot in reversed(slots) if slot.field.name.lower() == name.lower()]
    if alike:
        return min(alike, key=lambda slot: slot.field.name != name)
    if how := _AMENDMENTS.get(name[-1:]):
        return replace(slot_named(nav, name[:-1].strip()), amends=how)
    if part := _part_named(slots, name):
        return part
    hint = suggest_instead(name, [slot.field.name for slot in slots if not slot.field.hidden])
    if slots[-1].step.output.items and "_".join(name_words(name)) in _PAGING:
        hint = ' Paging is automatic. For the first rows alone, say "Keep the top few".'
    message = f'"{slots[-1].step.label}" has no input "{shortened(name, 40)}".{hint}'
    raise UsageError("unknown_input", message)


def _part_named(slots: list[Slot], name: str) -> Slot | None:
    """Finds a part by its input's name or alias, or an object that inputs were lifted out of."""
    named = [
        (known, s) for s in reversed(slots) for known in (s.field.name, s.field.alias) if known
    ]
    for known, slot in sorted(named, key=lambda pair: -len(pair[0])):
        if paths.within(name, known):
            way, field = way_into(slot.field, name.removeprefix(known))
            return Slot(slot.step, field, slot.field.name, way)
    if lifted := [slot for slot in slots if slot.field.alias.startswith(f"{name}.")]:
        members = (replace(s.field, name=s.field.alias.removeprefix(f"{name}.")) for s in lifted)
        return Slot(lifted[0].step, Field(name, "object", members=tuple(members), alias=name))
    return None


def give(nav: Navigator, slot: Slot, text: str) -> None:
    field, bound = slot.field, slot.binding
    if CONCEALED in text and CONCEALED in shown_value(bound, field, nav.workflow, nav.mesh):
        raise UsageError("bad_value", f"{CONCEALED} only stands for what is hidden. Type it anew.")
    bind(
        nav, slot, {field.name: _typed(field, coerce(admitting(nav, slot.step, field, text), text))}
    )


def _typed(field: Field, value: Json, depth: int = 0) -> Binding:
    """JSON that holds a password is taken apart, so that only that part is kept secret."""
    if value is None:
        return NULL
    shown = concealed(replace(field, name=field.name.rpartition(".")[2]), value)
    if shown != value and depth < MAX_DEPTH:
        if isinstance(shown, dict):
            return ObjectOf(
                {n: _typed(member_of(field, n), v, depth + 1) for n, v in value.items()}
            )
        if isinstance(shown, list):
            return ArrayOf(tuple(_typed(item_of(field), item, depth + 1) for item in value))
    return Const(value, given=True, secret=field.sensitive or shown != value)


def clear(nav: Navigator, slot: Slot) -> None:
    if not slot.field.nullable:
        message = (
            f"{slot.field.name} may not be null. To leave it out, say unset {slot.field.name}."
        )
        raise UsageError("bad_value", message)
    bind(nav, slot, {slot.field.name: NULL})


def placed(
    nav: Navigator, args: Mapping[str, Binding | None], slot: Slot, binding: Binding | None
) -> dict[str, Binding | None]:
    """Return the arguments with the slot bound. A lifted object's members go to their inputs."""
    name = slot.whole or slot.field.name
    if slot.field.alias != name:
        return {**args, name: with_part(args.get(name), slot.way, binding, name)}
    members: Mapping[str, Binding | None] = dict.fromkeys(m.name for m in slot.field.members)
    if isinstance(whole := opened(binding), ObjectOf):
        members = whole.parts
    elif binding:
        raise UsageError("bad_value", f"{name} takes a JSON object, or one part at a time.")
    filled = dict(args)
    for member, part in members.items():
        filled = placed(nav, filled, slot_named(nav, f"{name}.{member}"), part)
    return filled


def bind(nav: Navigator, slot: Slot, bindings: Mapping[str, Binding | None]) -> None:
    """Bind the slot, and any other inputs of its step; None unbinds one."""
    others = dict(bindings)
    binding = others.pop(slot.field.name, slot.binding)
    given = placed(nav, {**slot.step.args, **others}, slot, binding)
    given = _with_testable_value(nav, slot, given)
    shown = shown_value(binding, slot.field, nav.workflow, nav.mesh)
    label = f"{slot.field.name} = {shortened(shown, 60)}" if shown else f"{slot.field.name} unset"
    *lookups, changed = _with_arguments(nav.workflow, slot.step, given)
    if slot.amends:  # a read that an earlier amendment needs must stay
        nav.require_unwritten(changed)
        push_bound(nav, label, nav.workflow.with_steps(changed), slot)
    else:
        push_bound(nav, label, with_changed(nav, changed, *lookups), slot)


def push_bound(nav: Navigator, label: str, workflow: Workflow, slot: Slot) -> None:
    """Make the move. Values that are only to be added to a list, or removed, keep the rest."""
    if slot.amends:
        workflow = amended(workflow, slot.step, slot.field, slot.amends, nav.mesh, slot.way)
        label = label.replace(" = ", f" {slot.amends} ", 1)
    elif any(step.id == slot.step.id for step in workflow.steps):
        workflow = as_goal_asks(nav.goal, workflow, slot.step.id, nav.mesh)
    nav.push(BoundInput(label), workflow)


def _with_testable_value(
    nav: Navigator, slot: Slot, args: dict[str, Binding | None]
) -> dict[str, Binding | None]:
    """Refuse a filter's value that its column cannot hold. A new column has it asked for again."""
    step = replace(slot.step, args={name: bound for name, bound in args.items() if bound})
    (column, how), value = column_tested(step, nav.workflow, nav.mesh), args.get("value")
    if not (column and value):
        return args
    why = why_no_filter(column, how, value.value) if isinstance(value, Const) else ""
    if why and value != slot.step.args.get("value"):
        raise UsageError("bad_value", why)
    old, _ = column_tested(slot.step, nav.workflow, nav.mesh)
    is_named = isinstance(value, Computed) and value.how == "ids"
    is_stale = why or (is_named and old and old.type != column.type)
    return args | {"value": None} if is_stale else args


def _with_arguments(
    workflow: Workflow, step: Step, args: Mapping[str, Binding | None]
) -> list[Step]:
    """An input that the step shares with a look-up is changed there. The step comes last."""
    shared = lookups_of(step)
    steps = {each.id: each for each in workflow.steps if each.id in (*shared, step.id)}
    for name in {**step.args, **args}:
        holder, new, old = step.id, args.get(name), step.args.get(name)
        if new == old:
            continue
        while isinstance(old, Ref) and old.side == "input" and old.step in shared:
            holder, name = old.step, input_at(old, steps[old.step])
            old = steps[holder].args.get(name)
        kept = {n: b for n, b in (steps[holder].args | {name: new}).items() if b}
        steps[holder] = replace(steps[holder], args=kept)
    return [*steps.values()]


def with_changed(nav: Navigator, changed: Step, *lookups: Step) -> Workflow:
    """The workflow with one step of the stage changed, less the steps that it no longer needs."""
    nav.require_unwritten(changed)
    workflow = nav.workflow
    for lookup in lookups:
        lookup = edit.in_loops_needed(lookup, changed, workflow)
        workflow = edit.change(workflow, lookup, nav.mesh).workflow
    workflow = edit.change(workflow, changed, nav.mesh).workflow
    serving = [step.id for step in nav.state.stage_steps[:-1]]
    workflow = edit.without_unneeded(workflow, serving, nav.mesh)
    return with_guards_following(nav.workflow, workflow, nav.mesh)


def defer(nav: Navigator) -> None:
    state = nav.state
    if state.listing or (not state.deferred and slots_to_fill(stage_slots(nav))):
        nav.push(LeftOpen("left open"))
    elif isinstance(nav.mode, Asking) or isinstance(nav.pause, NeedsInputs):
        nav.switch_to(Browsing())
    else:
        raise RefusedError("nothing_asked", "Nothing is being asked for.")


def shown_in(slot: Slot, workflow: Workflow, mesh: Mesh) -> str:
    binding = slot.binding and as_numbered(slot.binding, slot.step, workflow)
    return shown_value(binding, slot.field, workflow, mesh)


def shown_value(binding: Binding | None, field: Field, workflow: Workflow, mesh: Mesh) -> str:
    match binding:
        case Const(value=None, given=True):
            return "" if binding.secret else "null"
        case Const():
            return CONCEALED if field.sensitive or binding.secret else text_of(binding.value)
        case Ref():
            return describe_origin(binding, workflow, mesh)
        case Template():
            return "".join(
                f"{{{describe_origin(part, workflow, mesh)}}}"
                if isinstance(part, Ref)
                else shown_value(part, field, workflow, mesh)
                for part in binding.parts
            )
        case Computed(how="ids" | "date"):
            named = workflow.constant(binding.parts[0])
            return (
                ", ".join(map(text_of, as_list(named))) if binding.how == "ids" else f"{{{named}}}"
            )
        case Computed(how="with" | "without"):
            given, present = (shown_value(p, field, workflow, mesh) for p in binding.parts[:2])
            return f"{{{present}}} {binding.how} {given}"
        case Computed():
            ref = binding.listed[0]
            rows = describe_origin(replace(ref, path=paths.ROOT), workflow, mesh)
            return f"{{{_WRITTEN_AS[binding.how]} {rows}}}"
        case ObjectOf() | ArrayOf():
            shown = [_shown_part(part, field, workflow, mesh) for part in parts_of(binding)]
            if isinstance(binding, ArrayOf):
                return f"[{', '.join(shown)}]"
            pairs = zip(map(json_text, binding.parts), shown, strict=True)
            return f"{{{', '.join(map(': '.join, pairs))}}}"
    return ""


def _shown_part(part: Binding, field: Field, workflow: Workflow, mesh: Mesh) -> str:
    """Constants are shown as JSON, so that a form can offer the whole for editing."""
    if isinstance(part, Const) and not (field.sensitive or part.secret):
        return json_text(part.value)
    shown = CONCEALED if part in (FORGOTTEN, UNGIVEN) else shown_value(part, field, workflow, mesh)
    return f"{{{shown}}}" if isinstance(part, Ref) else shown


def describe_origin(ref: Ref, workflow: Workflow, mesh: Mesh) -> str:
    """Say where a value comes from, such as "number of each issue from step 2"."""
    step = workflow.step(ref.step)
    number = sum(s.role != "adapter" for s in workflow.steps[: workflow.steps.index(step) + 1])
    part = ref.path.removeprefix(paths.ROOT).removeprefix(".")
    if ref.side == "input":
        return f"{part} of step {number}"
    noun = mesh.noun_in(step.output, ref.items)
    which = {"one": "the", "all": "every", "each": "each"}[ref.take]
    return f"{part + ' of ' if part else ''}{which} {noun} from step {number}"
