"""Turns tools into steps: binds their inputs, and plans in adapters and dependencies.

`extend` fills a tool's inputs in this order, and an input that is filled stays so: the values that
picks have published, the values that the caller gives, the tool's declared dependencies, and last
the obvious record in scope. (A dependency that always applies overrides the first two.) Where no
record in scope has a required type, the cheapest chain of adapters that makes one goes in first.
A record that no input has taken may go into a nested member. Whatever remains is left open, to be
asked for.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace as evolve

from guidenav.language.words import distinct, unaccented
from guidenav.model import paths
from guidenav.model.data import Json, replace
from guidenav.model.flow import Argument, Dependency
from guidenav.model.mesh import Mesh
from guidenav.model.tools import Tool, writes
from guidenav.model.type_graph import products_in
from guidenav.model.types import TABLE, Field, Shape, Way
from guidenav.workflow.combining import TABLES, binding_of, numbered_steps
from guidenav.workflow.scope import RecordInScope, Scope
from guidenav.workflow.shaping.calls import COMBINE, FILTER, SPLIT
from guidenav.workflow.shaping.shapes import inputs_for, shape_after, undeclared_columns
from guidenav.workflow.shaping.splitting import text_in
from guidenav.workflow.shaping.testable import tested_column
from guidenav.workflow.steps import (
    ArrayOf,
    Binding,
    Const,
    Items,
    ObjectOf,
    Pick,
    Ref,
    Step,
    Workflow,
    input_ref,
    leaves,
    rows_of,
)

_MAX_ID_WORDS = 4
"""A step's id is its label's first words. Inputs' names may start with it, so it is short."""
_FILLER = {"a", "an", "the", "of", "this", "its", "for", "to", "in"}


def workflow_of(tool_ids: Iterable[str], mesh: Mesh) -> Workflow:
    """Wires the tools together. It passes over adapters, since wiring inserts those it needs."""
    workflow = Workflow()
    for tool in map(mesh.tool, tool_ids):
        if tool.role != "adapter":
            workflow = extend(Scope(workflow, mesh), tool)
    return workflow


def extend(scope: Scope, tool: Tool, given: Mapping[str, Binding] = {}) -> Workflow:
    """Returns the workflow with the tool as its last step, and any steps that this took."""
    mesh, consumes = scope.mesh, tool.flow.consumes if tool.flow else {}
    args = {
        name: scope.references[ref] for name, ref in consumes.items() if ref in scope.references
    }
    if tool.id == COMBINE:  # until its query says which, it may read any step
        args[TABLES] = binding_of(numbered_steps(scope.workflow))
    if tool.id == SPLIT and scope.workflow.steps:
        last = scope.workflow.steps[-1]
        args["text"] = Ref(last.id, text_in(last.output) or paths.ROOT)
    args |= given
    matches: list[tuple[Items, Dependency]] = []
    for dependency in tool.dependencies:
        if dependency.when == "always" or not dependency.map.keys() <= args.keys():
            scope = evolve(scope, workflow=_depend(scope, dependency, tool, args))
            matches.append((scope.workflow.steps[-1].main_list, dependency))
    # The deepest record decides its ancestors' keys: an issue says which repository is meant.
    for field in sorted(_bindable(tool), key=lambda field: -len(mesh.lineage(field.type))):
        if field.name not in args:
            scope = _bind(scope, tool, field, args)
    _bind_parts(scope, tool, args)
    step_id = _new_id(tool, scope)
    step = Step(step_id, tool.id, tool.label, tool.effect, tool.cost, args, tool.output, tool.role)
    step = reshaped(replace(step, each=scope.each, around=scope.around), scope.workflow, mesh)
    picks = [
        Pick(source, Ref(step_id, dependency.match[0], "input"), dependency.match[1])
        for source, dependency in matches
        if dependency.match
    ]
    return Workflow((*scope.workflow.steps, step), (*scope.workflow.picks, *picks))


def bindings_from(
    scope: Scope, record: RecordInScope, tool: Tool, field: Field
) -> dict[str, Binding]:
    """Binds the field to the record, with the inputs that hold the rest of that record's keys."""
    bound: dict[str, Binding] = {}
    if ref := scope.ref(record, field, for_write=writes(tool.effect)):
        # Once an item has been picked, it is what is meant. Only shaping still takes its list.
        picked = ref.take == "all" and tool.role != "shaping" and scope.workflow.pick(record.source)
        bound[field.name] = replace(ref, take="one") if picked else ref
    lineage = scope.mesh.lineage(field.type)
    for other in _bindable(tool):
        completes = other.type in lineage and other.key and other.name != field.name
        if not completes or (other.type, other.key) == (field.type, field.key):
            continue
        if (other.required or other.type == field.type) and (ref := scope.related(record, other)):
            bound[other.name] = ref
    return bound


def inputs_of(step: Step, workflow: Workflow, mesh: Mesh) -> tuple[Field, ...]:
    """A shaping step's inputs offer the columns of its source as choices."""
    tool = mesh.tool(step.tool)
    if tool.role != "shaping":
        return tool.inputs
    return inputs_for(tool, _rows_shape(step, tool, workflow), _settings(step, workflow))


def column_tested(step: Step, workflow: Workflow, mesh: Mesh) -> tuple[Field | None, str]:
    """Gives a filter's column and operator, as far as they are known."""
    if step.tool != FILTER:
        return None, ""
    settings = _settings(step, workflow)
    rows = _rows_shape(step, mesh.tool(step.tool), workflow)
    return tested_column(rows, settings), settings.get("operator", "is")


def reshaped(step: Step, workflow: Workflow, mesh: Mesh, supplied: Mapping[str, Json] = {}) -> Step:
    """Returns a shaping step with the output that its arguments give it, and any other as it is."""
    if step.role != "shaping" or step.tool in (COMBINE, SPLIT):  # their rows tell their output
        return step
    tool = mesh.tool(step.tool)
    rows, settings = _rows_shape(step, tool, workflow), _settings(step, workflow, supplied)
    # A column that was declared until now has been lost, and is not merely left out of a document.
    known = {column.name for column in step.output.columns if column.kind != "object"}
    is_lost = not known.isdisjoint(undeclared_columns(rows, settings))
    is_open = has_open_rows(step, workflow, mesh) and not is_lost
    return replace(step, output=shape_after(tool, rows, settings, is_open=is_open))


def has_open_rows(step: Step, workflow: Workflow, mesh: Mesh) -> bool:
    """Whether a shaping step's rows are known only from a document, which may miss columns."""
    sources = _handing_on(step, workflow, mesh)[1:]
    return bool(sources) and mesh.tool(sources[-1].tool).call.learns_shape


def columns_shaped_by(step: Step, workflow: Workflow, mesh: Mesh) -> tuple[str, ...]:
    """Names the columns by which the step's rows were filtered or ordered, the latest first."""
    steps = _handing_on(step, workflow, mesh) if _hands_rows_on(step, mesh) else []
    settings = (_settings(each, workflow) for each in steps if _hands_rows_on(each, mesh))
    return tuple(given["column"] for given in settings if given.get("column"))


def _handing_on(step: Step, workflow: Workflow, mesh: Mesh) -> list[Step]:
    """Lists a shaping step, and those through which its rows came, back to their source."""
    steps = [step]
    while rows := rows_of(steps[-1], mesh.tool(steps[-1].tool)):
        steps.append(workflow.step(rows.step))
        if not _hands_rows_on(steps[-1], mesh):
            break
    return steps


def _hands_rows_on(step: Step, mesh: Mesh) -> bool:
    return step.role == "shaping" and mesh.tool(step.tool).source_name in ("filter", "sort", "top")


def argument_binding(argument: Argument, source_step: str) -> Binding:
    return Ref(source_step, argument.path, "input") if argument.path else Const(argument.value)


def input_named(path: str, tool: Tool) -> str:
    """Names the input that a path such as `$.date` stands for, or "" if it leads into one."""
    return next((f.name for f in tool.inputs if paths.of(f.name) == path), "")


def _settings(step: Step, workflow: Workflow, supplied: Mapping[str, Json] = {}) -> dict[str, Json]:
    """Returns the step's arguments that are known before a run."""
    values = {name: workflow.constant(arg, supplied) for name, arg in step.args.items()}
    return {name: value for name, value in values.items() if value is not None}


def _rows_shape(step: Step, tool: Tool, workflow: Workflow) -> Shape:
    rows = rows_of(step, tool)
    return workflow.step(rows.step).output if rows else Shape()


def _bindable(tool: Tool) -> list[Field]:
    """Returns the inputs that wiring may fill unasked.

    Two that want the same key, as `from` and `to` do, are both left out. So is an optional one that
    repeats a required key, or that would narrow a list to a record of its own type.
    """
    typed = [field for field in tool.inputs if field.type and field.kind != "query"]
    required = {(field.type, field.key) for field in typed if field.required}
    listed = tool.output.subject()
    typed = [
        field
        for field in typed
        if field.required
        or not ((field.type, field.key) in required or (listed and listed.type == field.type))
    ]
    wanted = Counter((field.type, field.key) for field in typed)
    return [field for field in typed if wanted[field.type, field.key] == 1]


def _bind(scope: Scope, tool: Tool, field: Field, args: dict[str, Binding]) -> Scope:
    """Fills `args`, and returns the scope with any adapters that this took."""
    record = scope.obvious_record(field, for_write=writes(tool.effect))
    if record is None and field.required and not scope.records_for(field):
        scope = _adapted(scope, field)
        record = scope.obvious_record(field, for_write=writes(tool.effect))
    if record:
        for name, binding in bindings_from(scope, record, tool, field).items():
            args.setdefault(name, binding)
    return scope


def _bind_parts(scope: Scope, tool: Tool, args: dict[str, Binding]) -> None:
    """Puts a record that no input has taken into the one nested member that can take it.

    It begins at most one part of an input, and none that would leave that input short of a
    required member which no room asks for.
    """
    parts = [(whole, *part) for whole in tool.inputs for part in whole.typed_parts()]
    wanted = Counter(part.type for _, _, part in parts)
    for whole, way, part in parts:
        if whole.name in args or wanted[part.type] > 1 or not _can_begin(whole, way):
            continue
        # As if it were optional: a record that an earlier step has used is not meant unasked.
        record = scope.obvious_record(replace(part, required=False), for_write=True)
        bound = (leaf for binding in args.values() for leaf in leaves(binding))
        taken = {leaf.source for leaf in bound if isinstance(leaf, Ref)}
        if (
            record
            and record.source not in taken
            and (ref := scope.ref(record, part, for_write=True))
        ):
            binding: Binding = ref
            for key in reversed(way):
                binding = ArrayOf((binding,)) if isinstance(key, int) else ObjectOf({key: binding})
            args[whole.name] = binding


def _can_begin(whole: Field, way: Way) -> bool:
    """A room asks for the required members of a list's item, but for none that lie deeper."""
    holder: Field | None = whole
    for name in (key for key in way if isinstance(key, str)):
        assert holder
        is_asked = holder is whole and whole.many
        if not is_asked and any(m.required and m.name != name for m in holder.members):
            return False
        holder = holder.member(name)
    return True


def _adapted(scope: Scope, field: Field) -> Scope:
    """Adds the adapters that make the field's type from the latest step that has a way to it."""
    for step in scope.steps:
        # Of a list that a loop reads anew for each item, one record would be a question each time.
        is_taken_whole = step.each and step.main_list not in scope.loops
        chains = [
            (chain, Items(step.id, product.items))
            for product in products_in(step.output)
            if not (is_taken_whole and product.items and product.type != TABLE)
            if not product.mentioned
            and (chain := scope.mesh.graph.cheapest_chain(product.type, field.type))
        ]
        if chains:
            chain, source = min(chains, key=lambda found: sum(tool.cost for tool in found[0]))
            workflow = scope.workflow
            for adapter in chain:
                workflow = extend(evolve(scope, workflow=workflow, focus=source), adapter)
                source = workflow.steps[-1].main_list
            return evolve(scope, workflow=workflow)
    return scope


def _depend(scope: Scope, dependency: Dependency, tool: Tool, args: dict[str, Binding]) -> Workflow:
    """Plans the dependency in, and fills `args` from it."""
    given: dict[str, Binding] = {}
    shared: dict[str, str] = {}
    for name, argument in dependency.arguments.items():
        own = input_named(argument.path, tool)
        if not argument.path:
            given[name] = Const(argument.value)
        elif own in args:
            given[name] = args[own]
        elif own:
            shared[own] = name
    needed = scope.mesh.tool(dependency.tool)
    workflow = extend(scope, needed, given)
    step = replace(workflow.steps[-1], output=dependency.select or needed.output)
    # The dependency runs first, so a value that both steps take is asked for there.
    args |= {own: input_ref(step.id, name) for own, name in shared.items()}
    for name, path in dependency.map.items():
        if dependency.when == "always" or name not in args:
            args[name] = Ref(step.id, path, items=step.output.items)
    return replace(workflow, steps=(*workflow.steps[:-1], step))


def _new_id(tool: Tool, scope: Scope) -> str:
    label = unaccented(tool.label).lower()
    words = [word for word in re.findall(r"[a-z0-9]+", label) if word not in _FILLER]
    stem = "_".join(words[:_MAX_ID_WORDS]) or "step"
    taken = {step.id for step in scope.workflow.steps} | scope.reserved_ids
    return distinct([*taken, stem])[-1]
