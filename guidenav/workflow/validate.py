"""The one validator, for plans, skills and runs.

The checks of tools and of order come first and alone, since all the others look steps up by id.
"""

from collections import Counter
from collections.abc import Iterator

from guidenav.language.values import coerce, type_name
from guidenav.model import paths
from guidenav.model.data import replace
from guidenav.model.errors import UsageError, did_you_mean
from guidenav.model.mesh import Mesh
from guidenav.model.text import with_article
from guidenav.model.types import DECLARED, Field
from guidenav.workflow.control.conditions import control_problems
from guidenav.workflow.dataflow import holes_in, sources
from guidenav.workflow.steps import (
    ArrayOf,
    Binding,
    Computed,
    Const,
    Hole,
    ObjectOf,
    Ref,
    Step,
    Workflow,
    parts_of,
    refs,
)
from guidenav.workflow.wiring import input_named

CHECKS = ("tools exist", "no cycles", "types", "every input used", "policy")
"""A certificate lists these as what its skill has passed."""
MAX_STEPS = 500
"""This is far beyond any walk. It bounds the checks of a file, some of which are quadratic."""
_NONE = Const(None)


def problems_in(workflow: Workflow, mesh: Mesh, *, signed: bool = False) -> list[str]:
    """Returns a sentence for each problem. An open input is one, so generalize a walk first.

    `signed` is for a skill whose certificate has been verified. Release 0.1 let any key into any
    input once one of the tools had a declared link. What it signed must still run, so in such a
    skill the types of references are left as they were judged at its signing. In any signed skill
    so are the inferred types, since a later release may infer more of them.
    """
    if not workflow.steps:
        return ["There are no steps."]
    if len(workflow.steps) > MAX_STEPS:
        return [f"There are {len(workflow.steps):,} steps; the limit is {MAX_STEPS}."]
    if broken := [*_unknown_tools(workflow, mesh), *_order(workflow)]:
        return broken
    mesh = _without_inferred_types(workflow, mesh) if signed else mesh
    bars = mesh.policy.bars([mesh.tools[step.tool] for step in workflow.steps])
    typed = not (signed and any(mesh.tools[step.tool].flow for step in workflow.steps))
    return [
        *(
            f'"{s.label}": {problem}'
            for s in workflow.steps
            for problem in (
                *_step(s, workflow, mesh),
                *reference_problems(s, workflow, mesh, typed=typed),
            )
        ),
        *_inputs(workflow, mesh),
        *(f"The policy bars it: {reason}." for reason in bars),
    ]


def reference_problems(
    step: Step, workflow: Workflow, mesh: Mesh, *, typed: bool = True
) -> Iterator[str]:
    """Yields what is wrong with the step's references. Unlike `problems_in`, it suits a walk."""
    tool = mesh.tools[step.tool]
    for name, binding in step.args.items():
        for part, target in _placed(binding, tool.input(name) or Field(name)):
            if isinstance(part, Ref):
                yield from _path_problems(part.path)
                wrong = list(_other_type(target, _types_at(part, workflow, mesh), mesh))
                if typed and wrong and (tool.id, name) not in _declared_inputs(workflow, mesh):
                    yield from wrong
    for ref in refs(step):
        if ref.take == "each" and ref.source not in workflow.loops(step):
            yield f'it takes each item of "{ref.step}" but does not run for each.'


def _path_problems(path: str) -> Iterator[str]:
    try:
        paths.check(path)
    except UsageError as error:
        yield error.message


def _without_inferred_types(workflow: Workflow, mesh: Mesh) -> Mesh:
    plain = {}
    for tool in (mesh.tools[step.tool] for step in workflow.steps):
        inputs = (f if f.why in ("", DECLARED) else f.unlinked() for f in tool.inputs)
        plain[tool.id] = replace(tool, inputs=tuple(inputs))
    return replace(mesh, tools=mesh.tools | plain)


def _unknown_tools(workflow: Workflow, mesh: Mesh) -> Iterator[str]:
    for step in workflow.steps:
        if step.tool not in mesh.tools:
            yield f'"{step.label}" is not available in this world.'


def _order(workflow: Workflow) -> Iterator[str]:
    """Steps that only ever look back can form no cycle."""
    earlier: set[str] = set()
    for step in workflow.steps:
        if step.id in earlier:
            yield f'Two steps are named "{step.id}".'
        for source in sorted(sources(step, workflow) - earlier):
            yield f'"{step.label}" needs "{source}", which is no earlier step.'
        earlier.add(step.id)


def _step(step: Step, workflow: Workflow, mesh: Mesh) -> Iterator[str]:
    tool = mesh.tools[step.tool]
    if not tool.allows_effect(step.effect):
        yield f"its effect is {tool.effect}, not {step.effect}."
    for field in tool.inputs:
        if field.required and field.default is None and step.args.get(field.name, _NONE) == _NONE:
            yield f"{field.name} has no value."
    for name, binding in step.args.items():
        if target := tool.input(name):
            for part, field in _placed(binding, target):
                yield from _value(part, field, workflow, mesh)
        else:
            yield f'it has no input "{name}".{did_you_mean(name, (f.name for f in tool.inputs))}'
    for path in step.output.hidden:
        yield from _path_problems(path)
    yield from control_problems(step, tool, workflow)
    if step.literals and not tool.query_input:
        yield "it has literals but no query."


def _placed(binding: Binding, target: Field) -> Iterator[tuple[Binding, Field]]:
    """Yields the binding and all its parts, each with what is known of the place that it fills."""
    yield binding, target
    is_list = isinstance(binding, ArrayOf) and target.many and not target.forms
    inner = replace(target, many=False) if is_list else Field(target.name, "object")
    for part in parts_of(binding):
        # A tool says nothing of a member's value, so only a reference there can be wrong.
        if is_list or not isinstance(part, Const | Hole):
            yield from _placed(part, inner)


def _value(binding: Binding, target: Field, workflow: Workflow, mesh: Mesh) -> Iterator[str]:
    """Yields what is wrong with a value that comes from no earlier step."""
    takes = f"{target.name} takes {type_name(target)}"
    forms = (target, *target.forms)
    match binding:
        case Const() if binding.value is not None:
            try:
                coerce(target, binding.value)
            except UsageError as error:
                yield error.message
        case Hole():
            for field in (field for field in workflow.inputs if field.name == binding.name):
                if type_name(field) not in map(type_name, forms) and target.kind != "string":
                    yield f"{takes}, not {type_name(field)}."
                yield from _other_type(target, {field.type} - {""}, mesh)
        case Computed() if not _is_well_formed(binding):
            yield f'{target.name} has the wrong parts for "{binding.how}".'
        case ObjectOf() if all(form.kind != "object" for form in forms):
            yield f"{takes}, not an object."
        case ArrayOf() if not any(form.kind == "object" or form.many for form in forms):
            yield f"{takes}, not a list."


def _is_well_formed(binding: Computed) -> bool:
    parts, listed = [*binding.parts], binding.listed
    if binding.how == "date":
        return len(parts) == 1 and not listed
    if binding.how == "ids":
        return len(parts) >= 2 and listed == parts[1:]
    if binding.how in ("with", "without"):
        return len(parts) in (2, 3) and not listed
    if len({(ref.step, ref.items) for ref in listed}) != 1:
        return False
    return binding.how == "lines" or listed == parts


def _other_type(target: Field, offered: set[str], mesh: Mesh) -> Iterator[str]:
    if target.type and target.key and offered and target.type not in offered:
        wanted, given = (with_article(mesh.noun(name)) for name in (target.type, min(offered)))
        yield f"{target.name} takes {wanted}, and is given {given}."


def _types_at(ref: Ref, workflow: Workflow, mesh: Mesh) -> set[str]:
    """Returns the types of which the value is known to be a key."""
    source = workflow.step(ref.step)
    tool = mesh.tools[source.tool]
    if ref.side == "input":
        return {f.type for f in tool.inputs if paths.of(f.name) == ref.path} - {""}
    products = (*source.output.products, *tool.output.products)
    return {p.type for p in products if p.items == ref.items and ref.path in p.keys.values()}


def _declared_inputs(workflow: Workflow, mesh: Mesh) -> set[tuple[str, str]]:
    """Returns, as a tool's id and a name, the inputs that the tools' declared links fill.

    What a world declares outranks the types that were inferred, but for these inputs alone.
    """
    declared: set[tuple[str, str]] = set()
    for tool in (mesh.tools[step.tool] for step in workflow.steps):
        if not (flow := tool.flow):
            continue
        own = [*flow.consumes]
        for need in flow.depends_on:
            own += [*need.map, *(input_named(a.path, tool) for a in need.arguments.values())]
            declared |= {(need.tool, name) for name in need.arguments}
        if link := flow.navigates_to:
            declared |= {(link.tool, name) for name in (*link.map, *link.arguments)}
        declared |= {(tool.id, name) for name in own}
    return declared


def _inputs(workflow: Workflow, mesh: Mesh) -> Iterator[str]:
    names = Counter(field.name for field in workflow.inputs)
    used = holes_in(workflow.steps, workflow)
    underived = {field.name for field in workflow.inputs if not field.derivation}
    adapters = {tool.id for tool in mesh.with_role("adapter")}
    for field in workflow.inputs:
        if how := field.derivation:
            used.add(how.source)
            if how.source not in underived or not how.adapters or set(how.adapters) - adapters:
                yield f'The input "{field.name}" cannot be derived from "{how.source}".'
    yield from (f'Two inputs are named "{name}".' for name, count in names.items() if count > 1)
    yield from (f'The input "{name}" is used but not declared.' for name in sorted(used - {*names}))
    yield from (f'No step uses the input "{name}".' for name in names if name not in used)
