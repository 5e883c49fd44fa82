"""Turns a walk's workflow into a skill's: what was typed or left open becomes a typed input.

A walk holds constants where its navigator typed a value or picked an item. Each of those, each
required input that was left open, and each literal of a query is replaced by a hole, and the holes
become the skill's inputs. What flows from one step to the next stays as it is. A setting or a query
keeps its value as the default. Any other value is dropped, since it may be private and belongs to
that one run. Last, an input that adapters can derive from an earlier one becomes optional.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from decimal import Decimal

from msgspec.structs import asdict

from guidenav.model.data import replace
from guidenav.model.mesh import Mesh
from guidenav.model.tools import Tool, writes
from guidenav.model.types import Field, Kind, Shape
from guidenav.skills.making.naming import filter_input_name, input_names
from guidenav.workflow.combining import tables_of
from guidenav.workflow.control.ordering import gains_by_reading_first
from guidenav.workflow.dataflow import picked_lists, with_holes_filled
from guidenav.workflow.shaping.calls import COMBINE
from guidenav.workflow.steps import (
    FORGOTTEN,
    NULL,
    UNGIVEN,
    ArrayOf,
    Binding,
    Computed,
    Const,
    Derivation,
    Hole,
    Input,
    Items,
    ObjectOf,
    Pick,
    Step,
    Template,
    Workflow,
    is_amendment,
    names_field,
)

_KINDS: dict[type, Kind] = {
    str: "string",
    bool: "boolean",
    int: "number",  # a price that is 99 today may be 9.50 in the next run
    float: "number",
    Decimal: "number",
}


class _Holes:
    """Hands out holes under provisional names, since a name depends on all the others."""

    def __init__(self, keep_values: bool) -> None:
        self.keep_values = keep_values
        self.openings: list[tuple[str, Field]] = []
        """For each hole so far, this holds the id of its step and the input that it becomes."""

    def open(self, step_id: str, field: Field) -> Hole:
        self.openings.append((step_id, field))
        return Hole(str(len(self.openings) - 1))

    def instead_of(self, binding: Binding, step_id: str, field: Field) -> Binding:
        """Returns the binding with a hole for each value that was typed, at any depth."""

        def inside(part: Binding, name: str | int) -> Binding:
            return self.instead_of(part, step_id, _part_of(field, name, part))

        match binding:
            case Const():
                return self._leaf(binding, step_id, field)
            case Hole() if binding == UNGIVEN:
                return self.open(step_id, replace(field, required=True, default=None))
            case Template():
                text = Field(field.name, description=field.description, sensitive=field.sensitive)
                return Template(tuple(self.instead_of(p, step_id, text) for p in binding.parts))
            case Computed(how="ids"):
                names, *rest = binding.parts
                return replace(
                    binding, parts=(self.instead_of(names, step_id, names_field(field)), *rest)
                )
            case Computed(how="with" | "without"):
                return replace(
                    binding, parts=tuple(self.instead_of(p, step_id, field) for p in binding.parts)
                )
            case ObjectOf():
                return ObjectOf({name: inside(p, name) for name, p in binding.parts.items()})
            case ArrayOf():
                return ArrayOf(tuple(inside(p, n) for n, p in enumerate(binding.parts)))
        return binding

    def _leaf(self, value: Const, step_id: str, field: Field) -> Const | Hole:
        if not value.given or value == NULL:  # as an input, a null would be left out
            return value
        field = replace(field, sensitive=field.sensitive or value.secret)
        is_setting = field.setting or field.kind == "query" or _is_choice(field, value)
        kept = (self.keep_values and value != FORGOTTEN) or (is_setting and not field.sensitive)
        default = value.value if kept else None
        return self.open(step_id, replace(field, required=not kept, default=default))


def _is_choice(field: Field, typed: Const) -> bool:
    """One of a few values is nobody's private data, and says what the chore is: `state=closed`."""
    is_state = field.name.lower() in ("state", "status") and str(typed.value).isidentifier()
    return bool(field.choices) or field.kind == "boolean" or is_state


def _part_of(whole: Field, name: str | int, part: Binding) -> Field:
    """Describes one member or item of an input, as `body.title` or `labels.0`.

    Where the tool does not describe that part, its kind is that of the value that was typed.
    """
    typed = part if isinstance(part, Const) else Const(None)
    field = whole.member(str(name)) or Field("", _KINDS.get(type(typed.value), "object"))
    if is_amendment(part) and not field.many:
        field = Field("", many=True)
    field = replace(field, name=f"{whole.name}.{name}")
    if whole.many and isinstance(name, int):
        field = replace(whole, name=field.name, many=False)
    return replace(field, sensitive=field.sensitive or whole.sensitive)


def generalize(
    workflow: Workflow,
    mesh: Mesh,
    *,
    keep_values: bool = False,
    literals: Mapping[str, Sequence[Field]] = {},
    loose: Collection[str] = (),
) -> Workflow:
    """Replaces the walk's typed values and open inputs with the skill's inputs.

    `literals` holds the literals of each step's query, by the step's id. With `keep_values`, every
    typed value stays as its input's default. The filters whose ids are in `loose` have their column
    and their operator as inputs too.
    """
    holes = _Holes(keep_values)
    steps: list[Step] = []
    picks: dict[Items, Pick] = {}
    for step in workflow.steps:
        for source in picked_lists(step):
            # A `combine` that nobody picked from is expected to give one row.
            is_sole = workflow.step(source.step).tool == COMBINE and not workflow.pick(source)
            if source not in picks and not is_sole:
                picks[source] = _open_pick(source, workflow, mesh, holes)
        args = dict(_open_args(step, mesh.tool(step.tool), holes, step.id in loose))
        named = dict(_open_literals(step, literals.get(step.id, ()), holes))
        label = "Run the query" if step.role == "passthrough" else step.label
        steps.append(replace(step, label=label, args=args, literals={**step.literals, **named}))
    names = input_names(holes.openings, workflow, mesh)
    inputs = [
        Input(**asdict(_stored(replace(field, name=name))))
        for name, (_, field) in zip(names, holes.openings, strict=True)
    ]
    loops = any(step.each and writes(step.effect) for step in steps)
    opened = Workflow(
        tuple(steps),
        tuple(picks.values()),
        tuple(_with_derivations(inputs, mesh)),
        mesh.policy.max_items if loops else None,
        gains_by_reading_first(workflow, mesh),
    )
    return with_holes_filled(opened, {str(place): Hole(name) for place, name in enumerate(names)})


def _stored(field: Field) -> Field:
    """Leaves out what only the tool needs to know, so that the first skill format can hold it."""
    forms = tuple(map(_stored, field.forms))
    return replace(field, why="", content=False, nullable=False, members=(), alias="", forms=forms)


def compacted(workflow: Workflow, mesh: Mesh) -> Workflow:
    """Leaves out the output shapes that the tools give anyway, so that the file is easy to read."""
    listed = {source.step for step in workflow.steps for source in picked_lists(step)}
    listed |= {loop.step for step in workflow.steps for loop in workflow.loops(step)}
    # A table has its columns even when it is empty.
    tables = {source for step in workflow.steps for source in tables_of(step).values()}
    tables |= {t for step in workflow.steps for c in step.conditions for t in c.tables.values()}

    def shape(step: Step) -> Shape:
        if step.output != mesh.tool(step.tool).output or step.id in tables:
            return step.output
        # The tool's shape may have been learned on this machine alone, and items need labels.
        own = [replace(p, why="") for p in step.output.products if p.identifying or not p.mentioned]
        return (
            replace(step.output, products=tuple(own), columns=()) if step.id in listed else Shape()
        )

    return replace(workflow, steps=tuple(replace(s, output=shape(s)) for s in workflow.steps))


def _open_args(
    step: Step, tool: Tool, holes: _Holes, is_loose: bool
) -> Iterator[tuple[str, Binding]]:
    tested = "" if is_loose else filter_input_name(step)
    for field in tool.inputs:
        if tested and field.name in ("column", "operator"):  # they are part of that name
            yield field.name, Const(Workflow().constant(step.args[field.name]))
        elif tested and field.name == "value" and field.name in step.args:
            named = replace(field, name=tested)
            yield field.name, holes.instead_of(step.args[field.name], step.id, named)
        elif field.name in step.args:
            yield field.name, holes.instead_of(step.args[field.name], step.id, field)
        elif field.required and not field.hidden:
            yield field.name, holes.open(step.id, replace(field, required=field.default is None))
    yield from ((name, binding) for name, binding in step.args.items() if not tool.input(name))


def _open_literals(
    step: Step, literals: Sequence[Field], holes: _Holes
) -> Iterator[tuple[str, Binding]]:
    """A walk that was opened from a skill may hold that skill's own value for a literal.

    A test that a subquery makes again is one input, or else the two would part on the next run.
    """
    opened: dict[tuple[str, str], Hole] = {}
    for field in literals:
        held = step.literals.get(field.name, Const(field.default, given=True))
        if isinstance(held, Const) and held.given:
            test = field.description, repr(held.value)
            if test not in opened:
                opened[test] = holes.open(step.id, replace(field, default=held.value))
            yield field.name, opened[test]


def _open_pick(source: Items, workflow: Workflow, mesh: Mesh, holes: _Holes) -> Pick:
    """Makes an input of the choice from a list, unless the workflow itself decides that choice.

    Where the navigator chose, the input is required, so that no run takes whichever item is left.
    """
    pick = workflow.pick(source) or Pick(source, Const(None, given=True))
    if not (isinstance(pick.value, Const) and pick.value.given):
        return pick
    step = workflow.step(source.step)
    subject = step.output.subject(source.path)
    noun = mesh.noun(subject.type) if subject else "item"
    field = Field(
        re.sub(r"\W+", "_", noun),
        description=f'The name or id of one {noun} from "{step.label}".',
        required=pick.value.value is not None and not holes.keep_values,
        default=pick.value.value if holes.keep_values else None,
    )
    return replace(pick, value=holes.open(source.step, field))


def _with_derivations(inputs: Sequence[Input], mesh: Mesh) -> Iterator[Input]:
    """Makes each required input optional if adapters can derive it from an earlier one."""
    sources: list[Input] = []
    for field in inputs:
        if field.required and field.type:
            found = next(filter(None, (_derivation(s, field, mesh) for s in sources)), None)
            if found:
                field = replace(field, required=False, derivation=found)
            else:
                sources.append(field)
        yield field


def _derivation(source: Field, target: Field, mesh: Mesh) -> Derivation | None:
    """Finds the adapters that lead from one input to another, if each gives what the next takes."""
    chain = mesh.graph.cheapest_chain(source.type, target.type)
    if not chain or (chain[0].inputs[0].key, chain[0].inputs[0].many) != (source.key, source.many):
        return None
    takers = [*(adapter.inputs[0] for adapter in chain[1:]), target]
    for adapter, taker in zip(chain, takers, strict=True):
        product = adapter.output.products[0]
        if product.items or (taker.key and product.keys.get(taker.key) is None):
            return None
    return Derivation(source.name, tuple(adapter.id for adapter in chain))
