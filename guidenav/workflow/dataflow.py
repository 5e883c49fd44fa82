"""Which steps of a workflow need which, and how its bindings are rewritten."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from guidenav.model import paths
from guidenav.model.data import Json, as_list, replace
from guidenav.model.types import Field
from guidenav.workflow.shaping.calls import COMBINE
from guidenav.workflow.steps import (
    ArrayOf,
    Binding,
    Computed,
    Condition,
    Const,
    Hole,
    Items,
    Leaf,
    ObjectOf,
    Pick,
    Ref,
    Step,
    Template,
    Workflow,
    leaves,
    own_leaves,
    refs,
)

Rewrite = Callable[[Leaf], Binding | None]
"""Gives what takes a leaf's place. None leaves that input, or that part, without a value."""


def picked_lists(step: Step) -> list[Items]:
    """Returns the lists from which the step takes `one`."""
    taken = (ref for ref in refs(step) if ref.side == "output" and ref.items and ref.take == "one")
    return list(dict.fromkeys(ref.source for ref in taken))


def picks_of(step: Step, workflow: Workflow) -> list[Pick]:
    """Returns the picks that the step relies on."""
    return [*filter(None, map(workflow.pick, picked_lists(step)))]


def enclosing_list(source: Items, lists: Iterable[Items]) -> tuple[Items, str] | None:
    """Returns the nearest list whose items hold the source, and the path to it from an item."""
    around = (
        (outer, paths.ROOT + source.path.removeprefix(f"{outer.path}[*]"))
        for outer in lists
        if outer.step == source.step and source.path.startswith(f"{outer.path}[*]")
    )
    return min(around, key=lambda found: len(found[1]), default=None)


def input_at(ref: Ref, step: Step) -> str:
    """Names the step's input that the reference leads into, even if that is still open."""
    names = (*step.args, ref.path.removeprefix(paths.ROOT).strip(".[]'\""))
    return next((name for name in names if paths.within(ref.path, paths.of(name))), "")


def binding_at(ref: Ref, step: Step) -> Binding | None:
    """Returns the step's own binding for what a reference to its inputs reads.

    It is None where the input is not bound, or where no binding can stand for that part of it.
    """
    start = paths.ROOT
    binding: Binding | None = ObjectOf(step.args)
    while isinstance(binding, ObjectOf) and start != ref.path:
        inside = {paths.child(start, name): part for name, part in binding.parts.items()}
        start = next((path for path in inside if paths.within(ref.path, path)), "")
        binding = inside.get(start)
    if start == ref.path:
        return binding
    rest = paths.ROOT + ref.path.removeprefix(start)
    if isinstance(binding, Const):
        return replace(binding, value=paths.find(rest, binding.value))
    return (
        replace(binding, path=paths.join(binding.path, rest)) if isinstance(binding, Ref) else None
    )


def leaves_of(step: Step, workflow: Workflow) -> Iterator[Leaf]:
    """Yields all that the step's call is made from, including the picks that it relies on."""
    # A pick may match an input of the very step that takes the item, which is no cycle.
    picks = [
        pick.value
        for pick in picks_of(step, workflow)
        if not (isinstance(pick.value, Ref) and pick.value.step == step.id)
    ]
    yield from own_leaves(step)
    for binding in picks:
        yield from leaves(binding)


def sources(step: Step, workflow: Workflow) -> set[str]:
    """Returns the ids of the steps that this one needs directly."""
    direct = {leaf.step for leaf in leaves_of(step, workflow) if isinstance(leaf, Ref)}
    return direct | {loop.step for loop in (step.each, *step.around) if loop}


def replies_taken(step: Step, workflow: Workflow) -> Iterator[Ref]:
    """Yields the references to replies that the step's call waits for.

    Another step's input is there whether or not that step runs, so a reference to one counts only
    for what the input is itself made from.
    """

    def behind(leaf: Leaf) -> Iterator[Ref]:
        if isinstance(leaf, Ref) and leaf.side == "output":
            yield leaf
        elif isinstance(leaf, Ref):
            source = workflow.step(leaf.step)
            binding = source.args.get(input_at(leaf, source))
            for inner in leaves(binding) if binding else ():
                yield from behind(inner)

    return (ref for leaf in leaves_of(step, workflow) for ref in behind(leaf))


def holes_in(steps: Iterable[Step], workflow: Workflow) -> set[str]:
    """Names the inputs of the workflow that these steps use."""
    every = (leaf for step in steps for leaf in leaves_of(step, workflow))
    return {leaf.name for leaf in every if isinstance(leaf, Hole)}


def steps_read(workflow: Workflow) -> set[str]:
    """Returns the ids of the steps whose replies another takes from, or loops over."""
    taken = {ref.step for step in workflow.steps for ref in refs(step) if ref.side == "output"}
    return taken | {loop.step for step in workflow.steps for loop in workflow.loops(step)}


def loops_varying(step: Step, workflow: Workflow) -> set[Items]:
    """Returns the loops with whose items the step's values change."""
    varying = {ref.source for ref in refs(step) if ref.take == "each"}
    return varying | {
        loop for ref in refs(step) for loop in workflow.loops(workflow.step(ref.step))
    }


def upstream(workflow: Workflow, step_ids: Iterable[str]) -> set[str]:
    """Returns the ids of these steps and of all that they need."""
    found = set(step_ids)
    for step in reversed(workflow.steps):
        if step.id in found:
            found |= sources(step, workflow)
    return found


def downstream(workflow: Workflow, step_ids: Iterable[str]) -> set[str]:
    """Returns the ids of these steps and of all that need them."""
    found = set(step_ids)
    for step in workflow.steps:
        if sources(step, workflow) & found:
            found.add(step.id)
    return found


def columns_used(
    source: Step, columns: Sequence[Field], workflow: Workflow, values: Mapping[str, Json]
) -> list[str]:
    """Names the columns of `source` that later steps read, or that shaping steps name."""
    reached = downstream(workflow, [source.id]) - {source.id}
    named: list[Json] = []
    for step in (step for step in workflow.steps if step.id in reached):
        for condition in step.conditions:
            named += _named_in(condition.text, columns) if condition.tables else []
        for leaf in leaves_of(step, workflow):
            if not isinstance(leaf, Ref):
                value = leaf.value if isinstance(leaf, Const) else values.get(leaf.name)
                if step.tool == COMBINE:
                    named += _named_in(str(value), columns)
                elif step.role == "shaping":
                    named += as_list(value)
            elif leaf.step == source.id or workflow.step(leaf.step).role == "shaping":
                named.append(leaf.path)
    return [c.name for c in columns if any(reaches(str(word), c.name) for word in named)]


def _named_in(query: str, columns: Sequence[Field]) -> list[str]:
    """Any word of a query counts, since naming a column too many only makes a check stricter."""
    patterns = ((c.name, rf"(?<!\w){re.escape(c.name)}(?![\w(])") for c in columns)
    return [name for name, pattern in patterns if re.search(pattern, query, re.I)]


def reaches(path: str, column: str) -> bool:
    """Whether a path, or a dotted name, is the column or lies inside it."""
    spellings = column, paths.of(column), f"{paths.ROOT}.{column}"
    return any(paths.within(path, start) for start in spellings)


def rewritten(workflow: Workflow, rewrite: Rewrite) -> Workflow:
    """Returns the workflow with every leaf of every step and pick rewritten."""
    return _rebound(workflow, lambda binding: rewritten_binding(binding, rewrite))


def rewritten_binding(binding: Binding, rewrite: Rewrite) -> Binding | None:
    if isinstance(binding, Leaf):
        return rewrite(binding)
    if isinstance(binding, ObjectOf):
        named = ((name, rewritten_binding(part, rewrite)) for name, part in binding.parts.items())
        return ObjectOf({name: part for name, part in named if part})
    parts = tuple(filter(None, (rewritten_binding(part, rewrite) for part in binding.parts)))
    if isinstance(binding, ArrayOf):
        return ArrayOf(parts)
    if isinstance(binding, Computed):
        return replace(binding, parts=parts) if len(parts) == len(binding.parts) else None
    # Text within text is spliced in, which means the same and is shorter to read.
    spliced = (part.parts if isinstance(part, Template) else (part,) for part in parts)
    return Template(tuple(part for pieces in spliced for part in pieces))


def unbound(workflow: Workflow, is_lost: Callable[[Leaf], bool]) -> Workflow:
    """Removes every argument and pick that holds a lost leaf.

    The whole binding goes, since a text or a body that merely lacks a part would still be sent.
    """
    return _rebound(workflow, lambda found: None if any(map(is_lost, leaves(found))) else found)


def _rebound(workflow: Workflow, rebind: Callable[[Binding], Binding | None]) -> Workflow:
    def each(bindings: dict[str, Binding]) -> dict[str, Binding]:
        return {name: new for name, old in bindings.items() if (new := rebind(old))}

    def tested(condition: Condition) -> Condition:
        """One that has lost a binding stays, and is refused. Without it, its step would run."""
        return replace(condition, uses=each(condition.uses))

    def rebound(step: Step) -> Step:
        when, until = tuple(map(tested, step.when)), step.until and tested(step.until)
        args, literals = each(step.args), each(step.literals)
        return replace(step, args=args, literals=literals, when=when, until=until)

    return replace(
        workflow,
        steps=tuple(map(rebound, workflow.steps)),
        picks=tuple(replace(p, value=new) for p in workflow.picks if (new := rebind(p.value))),
    )


def with_holes_filled(workflow: Workflow, holes: dict[str, Binding | None]) -> Workflow:
    """Returns the workflow with those holes replaced. Its list of inputs stays as it is."""
    return rewritten(
        workflow, lambda leaf: holes.get(leaf.name, leaf) if isinstance(leaf, Hole) else leaf
    )
