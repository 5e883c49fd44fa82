"""Adding values to a record's list, or taking them from it, where the tool sets that list whole.

The input is bound to the record's present list, with or without the values. That list comes from
the record that says where the write goes. Where there is none, or it lacks the list, a read of the
record goes in before the step.
"""

from guidenav.guide.actions.parts import part_at, with_part
from guidenav.language.filter_inputs import is_joined_list
from guidenav.language.goal import Goal
from guidenav.language.values import ANY_FORMS
from guidenav.language.words import singulars
from guidenav.model import paths
from guidenav.model.data import as_list, replace
from guidenav.model.errors import RefusedError
from guidenav.model.mesh import Mesh
from guidenav.model.results import text_of
from guidenav.model.tools import Tool, writes
from guidenav.model.types import Field, Shape, Way
from guidenav.planning.coverage import amendment_asked, sets_whole_list
from guidenav.workflow import edit
from guidenav.workflow.scope import Scope
from guidenav.workflow.steps import (
    Amendment,
    Binding,
    Computed,
    Const,
    Ref,
    Step,
    Workflow,
    as_typed,
    input_ref,
    is_amendment,
)
from guidenav.workflow.wiring import extend

_IDS = {"id", "ids", "pk", "uuid"}


def as_goal_asks(goal: Goal, workflow: Workflow, step_id: str, mesh: Mesh) -> Workflow:
    """Make an amendment of each list that is given just what the goal adds or removes."""
    tool = mesh.tool(workflow.step(step_id).tool)
    for field in tool.inputs if goal and writes(tool.effect) else ():
        given = workflow.step(step_id).args.get(field.name)
        if not given or is_amendment(given) or not sets_whole_list(field, tool, mesh):
            continue
        values = [_name_in(value) for value in as_list(workflow.constant(as_typed(given)) or [])]
        hows = {amendment_asked(goal, field, value) for value in values}
        if len(hows) == 1 and (how := hows.pop()):
            workflow = (
                _amended(workflow, workflow.step(step_id), field, how, None, mesh) or workflow
            )
    return workflow


def amended(
    workflow: Workflow, before: Step, field: Field, how: Amendment, mesh: Mesh, way: Way = ()
) -> Workflow:
    """Make an amendment of the values just given. `before` is the step as it was without them.

    With a `way`, the list is a part of an input. Where no schema describes it, it may be any list.
    """
    step, tool = workflow.step(before.id), mesh.tool(before.tool)
    field = replace(field, many=field.many or (bool(way) and field.forms == ANY_FORMS))
    if not sets_whole_list(field, tool, mesh):
        message = f'"{step.label}" replaces no list with {field.name}. Say: set {field.name}=VALUE'
        raise RefusedError("no_list", message)
    earlier = part_at(before.args.get(_holder(field, way)), way)
    is_other = is_amendment(earlier) and earlier.how != how
    if found := _amended(workflow, step, field, how, earlier if is_other else None, mesh, way):
        return found
    message = f"Nothing here gives one record's present {field.name}."
    raise RefusedError("no_list", f"{message} Say which record first, or use each for several.")


def _holder(field: Field, way: Way) -> str:
    """Name the input that the list is, or is a part of."""
    return field.name.rsplit(".", len(way))[0]


def _name_in(value: object) -> str:
    return text_of(value.get("name", value) if isinstance(value, dict) else value)


def _amended(
    workflow: Workflow,
    step: Step,
    field: Field,
    how: Amendment,
    base: Binding | None,
    mesh: Mesh,
    way: Way = (),
) -> Workflow | None:
    tool, name = mesh.tool(step.tool), _holder(field, way)
    present = base or _in_record(workflow, step, tool, field)
    if not present:
        if not (read := _with_read(workflow, step, field, mesh, is_part=bool(way))):
            return None
        workflow, step, present = read
    is_id = field.kind == "integer" or not _IDS.isdisjoint(singulars(field.name)[-1:])
    member = [] if field.kind == "object" or way else [Const(field.key or "id" * is_id)]
    given = part_at(step.args[name], way)
    assert given
    value = with_part(step.args[name], way, Computed(how, (given, present, *member)), name)
    assert value
    return edit.change(workflow, replace(step, args=step.args | {name: value}), mesh).workflow


def _column_for(field: Field, shape: Shape) -> str:
    """A record that is given `tag_ids` may hold them as `tags`."""
    wanted = [word for word in singulars(field.name) if word not in _IDS | {"name"}]
    lists = [c.name for c in shape.columns if c.many or any(form.many for form in c.forms)]
    lists += [c.name for c in shape.columns if c.name == field.name and is_joined_list(field)]
    alike = (name for name in lists if [*singulars(name)] == wanted)
    return field.name if field.name in lists else next(alike, "")


def _addresses(tool: Tool, field: Field) -> list[Field]:
    """Give the inputs that say which record is written."""
    others = [each for each in tool.inputs if each.name != field.name]
    return [f for f in others if f.required and not f.content] or [f for f in others if f.key]


def _in_record(workflow: Workflow, step: Step, tool: Tool, field: Field) -> Ref | None:
    """Find the list in the record that is written, unless a write since may have changed it."""
    keys = _addresses(tool, field)
    ref = step.args.get(keys[-1].name) if keys else None
    if not (isinstance(ref, Ref) and ref.side == "output" and ref.take != "all"):
        return None
    shape, kind = workflow.step(ref.step).output, keys[-1].type
    subject = shape.subject(ref.items)
    is_own = ref.items == shape.items and (not kind or (subject and subject.type == kind))
    since = workflow.steps[workflow.place_of(ref.step) + 1 : workflow.place_of(step.id)]
    is_fresh = not any(each.tool == step.tool for each in since)
    column = _column_for(field, shape) if is_own and is_fresh else ""
    return replace(ref, path=paths.of(*column.split("."))) if column else None


def _with_read(
    workflow: Workflow, step: Step, field: Field, mesh: Mesh, *, is_part: bool
) -> tuple[Workflow, Step, Ref] | None:
    """Put a read of the record before the step. It takes over the keys that were typed."""
    tool = mesh.tool(step.tool)
    keys = _addresses(tool, field)
    if not keys or any(key.many or key.name not in step.args for key in keys):
        return None
    for reader in mesh.with_role("step"):
        column = "" if reader.output.items else _column_for(field, reader.output)
        if is_part and tool.call.route and reader.call.route == tool.call.route:
            column = column or field.name  # a record is read as it is written
        if not column or writes(reader.effect) or reader.integration != tool.integration:
            continue
        needs = [each for each in reader.inputs if each.required]
        pairs = {n.name: key.name for n in needs for key in keys if _is_same_key(n, key)}
        if not len(pairs) == len(needs) == len(keys):
            continue
        taken = frozenset(each.id for each in workflow.steps)
        read = extend(Scope(Workflow(), mesh, reserved_ids=taken), reader).steps[-1]
        args = {name: step.args[own] for name, own in pairs.items()}
        read = replace(read, args=args, each=step.each, around=step.around)
        typed = {own: name for name, own in pairs.items() if not isinstance(args[name], Ref)}
        shared = {own: input_ref(read.id, name) for own, name in typed.items()}
        place = workflow.place_of(step.id)
        longer = replace(workflow, steps=(*workflow.steps[:place], read, *workflow.steps[place:]))
        present = Ref(read.id, paths.of(*column.split(".")))
        return longer, replace(step, args=step.args | shared), present
    return None


def _is_same_key(one: Field, other: Field) -> bool:
    if one.key or other.key:
        return (one.type, one.key) == (other.type, other.key)
    return one.name == other.name
