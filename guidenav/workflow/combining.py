"""A `combine` step: one SQL query over the results of earlier steps, whatever their sources.

The step has two arguments. `query` is the text as it was written, in which `s2` was step 2 of the
plan at that time. `tables` is an `ObjectOf` that binds each such name to a `Ref`. Only the
references say which step is meant, so they follow it when steps are inserted, dropped or inlined,
as every other reference does. The first table is the one whose records the result's rows are.
"""

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from guidenav.language.words import snake_case
from guidenav.model import paths
from guidenav.model.data import replace
from guidenav.model.mesh import Mesh
from guidenav.model.paths import ROOT
from guidenav.model.types import Field, Product, Shape, usual_label
from guidenav.workflow.dataflow import sources
from guidenav.workflow.shaping.calls import COMBINE
from guidenav.workflow.shaping.shapes import column_at, is_private
from guidenav.workflow.steps import Items, ObjectOf, Ref, Step, Workflow, rows_of

TABLES = "tables"
"""This is the name of the input that binds the tables."""
_BARE_KEYS = ("id", "name", "number", "key", "code", "slug")
"""A key with such a name does not say whose it is, so its column has the record's noun in front."""


class ItemKey(NamedTuple):
    """A column that tells for which item of a finished loop a row was read."""

    column: Field
    loop: Items
    path: str
    """This leads from the item to the value."""


def numbered_steps(workflow: Workflow, before: str = "") -> dict[str, Step]:
    """Names the steps as the plan numbers them, up to the one with this id."""
    chosen = workflow.chosen
    end = next((place for place, step in enumerate(chosen) if step.id == before), len(chosen))
    return {f"s{number}": step for number, step in enumerate(chosen[:end], 1)}


def names_by_id(workflow: Workflow) -> dict[str, str]:
    """Maps each step's id to the name of its table, as the plan numbers it now."""
    return {step.id: name for name, step in numbered_steps(workflow).items()}


def loose_lists(workflow: Workflow) -> int:
    """Counts the lists that no later step has used."""
    used = {step_id for step in workflow.steps for step_id in sources(step, workflow)}
    return sum(bool(step.output.items) and step.id not in used for step in workflow.chosen)


def binding_of(steps: Mapping[str, Step]) -> ObjectOf:
    """Binds each name to all the rows of its step."""
    return ObjectOf({n: Ref(s.id, items=s.output.items, take="all") for n, s in steps.items()})


def tables_of(step: Step) -> dict[str, str]:
    """Maps each table of a `combine` to the id of its step. Any other step has none."""
    bound = step.args.get(TABLES) if step.tool == COMBINE else None
    parts = bound.parts if isinstance(bound, ObjectOf) else {}
    return {name: part.step for name, part in parts.items() if isinstance(part, Ref)}


def main_source(step: Step, workflow: Workflow) -> Step | None:
    """Finds the step whose records a `combine` hands on, if one call of it gave them all."""
    first = next(map(workflow.step, tables_of(step).values()), None)
    own, theirs = step.output.subject(), first and first.output.subject()
    if first and own and theirs and own.type == theirs.type:
        return first if workflow.runs_once_for(first, step) else None
    return None


def table_shapes(
    steps: Mapping[str, Step], loops: Collection[Items], workflow: Workflow, mesh: Mesh
) -> dict[str, Shape]:
    """Gives what is known before a run of these tables, for a step in these loops."""
    return {name: as_table(s, s.output, loops, workflow, mesh)[0] for name, s in steps.items()}


def as_table(
    source: Step, shape: Shape, inside: Collection[Items], workflow: Workflow, mesh: Mesh
) -> tuple[Shape, list[ItemKey]]:
    """Gives the shape of a step's rows, as it is seen from inside these loops.

    For each of the step's own loops that has ended, the rows gain the keys of its item. A parent
    of their records that the step was given, such as the issues' repository, is a record with no
    keys of its own.
    """
    products = [replace(p, items=ROOT) for p in shape.products if p.items == shape.items]
    taken = {column.name.lower() for column in shape.columns}
    keys: list[ItemKey] = []
    opaque = [*shape.opaque]
    for loop in (loop for loop in workflow.loops(source) if loop not in inside):
        listed = workflow.step(loop.step).output
        found = [*_item_keys(loop, listed, taken)]
        moved = {key.path: paths.of(key.column.name) for key in found}
        opaque += [moved[path] for path in listed.opaque if path in moved]
        products += _mentions(loop, listed, moved, products)
        keys += found
    if not keys and (subject := shape.subject()):
        parents = [
            name for name in mesh.lineage(subject.type)[1:] if _gave(source, name, workflow, mesh)
        ]
        products += [Product(name, items=ROOT, mentioned=True) for name in parents]
    columns = (*shape.columns, *(key.column for key in keys)) if shape.columns else ()
    table = replace(shape, products=(*products,), items=ROOT, columns=columns, opaque=(*opaque,))
    return table, keys


def _gave(step: Step, type_name: str, workflow: Workflow, mesh: Mesh) -> bool:
    """Tells whether the step that read these rows was given one record of this type."""
    tool = mesh.tool(step.tool)
    if rows := rows_of(step, tool):
        return _gave(workflow.step(rows.step), type_name, workflow, mesh)
    if main := main_source(step, workflow):
        return _gave(main, type_name, workflow, mesh)
    return any(f.type == type_name and f.name in step.args and not f.many for f in tool.inputs)


def _identities(loop: Items, listed: Shape) -> list[Product]:
    own = (p for p in listed.products if p.items == loop.path and p.keys)
    return [product for product in own if product.identifying or not product.mentioned]


def _item_keys(loop: Items, listed: Shape, taken: set[str]) -> Iterator[ItemKey]:
    """An item that is no record, such as a row of a query, is told by all its plain columns."""
    named: dict[str, Field] = {}
    for product in _identities(loop, listed):
        for key, path in product.keys.items():
            name = snake_case(f"{usual_label(product.type)} {key}") if key in _BARE_KEYS else key
            kind = (column_at(listed, path) or Field(name)).kind
            named.setdefault(path, Field(name, kind, type=product.type, key=key))
    if not named:
        plain = (c for c in listed.columns if c.kind != "object" and not c.many)
        named = {paths.of(column.name): column for column in plain if "." not in column.name}
    for path, column in named.items():
        if not is_private(listed, (column_at(listed, path) or column).name):
            name = column.name
            while name.lower() in taken:
                name = f"item_{name}"
            taken.add(name.lower())
            yield ItemKey(replace(column, name=name, description="Of the loop's item."), loop, path)


def _mentions(
    loop: Items, listed: Shape, moved: Mapping[str, str], own: Collection[Product]
) -> list[Product]:
    """The loop's item is part of a row's identity, unless the row itself names such a record."""
    return [
        Product(p.type, {k: moved[at] for k, at in p.keys.items()}, ROOT, "", True, True)
        for p in _identities(loop, listed)
        if moved.keys() >= {*p.keys.values()} and all(p.type != other.type for other in own)
    ]
