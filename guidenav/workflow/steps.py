"""One workflow: a plan, a walk in progress and a skill are all this data.

A workflow is a list of steps, each a call of one tool. A binding says where an input's value comes
from. `Const`, `Hole` and `Ref` are the leaves; `Template`, `ObjectOf`, `ArrayOf` and `Computed`
build a value from other bindings, to any depth. A step refers only to earlier steps.

In a walk, what the navigator typed is a `Const` marked `given`, and a required input that is still
open is absent from its step's `args`. Saving turns both into holes.

These structs are stored in skills, walks and runs, under their field names and tags. An addition
to them needs a new format in `versions.py`, once the latest has been released.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import takewhile
from typing import Literal, TypeGuard

from msgspec.structs import astuple

from guidenav.model import paths
from guidenav.model.data import Data, Json, Variant, replace
from guidenav.model.errors import UsageError, did_you_mean
from guidenav.model.paths import ROOT
from guidenav.model.text import listed
from guidenav.model.tools import Effect, Role, Tool, writes
from guidenav.model.types import TABLE, Field, Shape
from guidenav.workflow.shaping.calls import COMBINE

Take = Literal["one", "all", "each"]
Amendment = Literal["with", "without"]


class Const(Variant, tag="const", frozen=True, forbid_unknown_fields=True):
    """A fixed value."""

    value: Json
    given: bool = False
    """The navigator typed it, so saving makes it an input of the skill."""
    secret: bool = False
    """It is never written to the stored walk."""


NULL = Const(None, given=True)
"""As a whole argument, this sends null. Any other binding with no value leaves its input out."""
FORGOTTEN = Const(None, given=True, secret=True)
"""In a stored walk, this stands where a secret was typed. It must be asked for again."""


class Hole(Variant, tag="hole", frozen=True, forbid_unknown_fields=True):
    """The value of the workflow's input of this name."""

    name: str


UNGIVEN = Hole("")
"""In a walk that was opened from a skill, this stands where an input had no default."""


class Ref(Variant, tag="ref", frozen=True, forbid_unknown_fields=True):
    """A path into an earlier step's output, or into the object of its inputs.

    With `items`, the path starts at an item of that list, and `take` says which. Every `one` of
    the same list means the same item, which keeps the parts of a composite key together.
    """

    step: str
    path: str = ROOT
    side: Literal["output", "input"] = "output"
    items: str = ""
    take: Take = "one"

    @property
    def source(self) -> "Items":
        return Items(self.step, self.items)


class Template(Variant, tag="template", frozen=True, forbid_unknown_fields=True):
    """The parts' values, joined as text."""

    parts: tuple["Binding", ...]


class ObjectOf(Variant, tag="object", frozen=True, forbid_unknown_fields=True):
    """A JSON object. A part that has no value is left out, and `Const(None)` is sent as null."""

    parts: dict[str, "Binding"]


class ArrayOf(Variant, tag="array", frozen=True, forbid_unknown_fields=True):
    """A JSON array. A part that has no value is left out, and `Const(None)` is sent as null."""

    parts: tuple["Binding", ...]


class Computed(Variant, tag="computed", frozen=True, forbid_unknown_fields=True):
    """A value that a run works out. Except in `ids`, those parts that take `all` share a list.

    - `lines`: the parts joined as text, once for each item, with a line break between.
    - `table`: a Markdown table, with a column for each part.
    - `count`: the number of items.
    - `date`: the day that its one part means, such as "today".
    - `ids`: for each name in the first part, the next part's value in the item of that name.
      Any further part is another list, for the names that those before it lack.
    - `with`, `without`: the list in the second part, with or without the values of the first.
      A third part names the member that stands for each object there, or is "" for its name.
    """

    how: Literal["lines", "table", "count", "date", "ids", "with", "without"]
    parts: tuple["Binding", ...]

    @property
    def listed(self) -> list[Ref]:
        return [p for p in self.parts if isinstance(p, Ref) and p.items and p.take == "all"]


def names_field(field: Field) -> Field:
    """Describes the names that stand for the ids which this input takes."""
    told = "Looked up by name on each run."
    return Field(field.name, description=told, many=field.many, setting=field.setting)


Leaf = Const | Hole | Ref
Binding = Leaf | Template | ObjectOf | ArrayOf | Computed


class Items(Data, frozen=True):
    """One list in a step's output."""

    step: str
    path: str


class Pick(Data, frozen=True, forbid_unknown_fields=True):
    """Says which item of a list is the `one`: that whose handle, id or label is the value."""

    source: Items
    value: Binding
    match: str = ""
    """If set, the value is compared with what is at this path in the item instead."""


class Condition(Data, frozen=True, forbid_unknown_fields=True):
    """A SQL expression over the results of steps, which may be those of its own step."""

    text: str
    """This is as it was written, when `s2` and `{2.name}` were of step 2 of the plan."""
    uses: dict[str, Binding] = {}
    """This binds each of those, as "s2" and "2.name". Only the bindings say which step is meant."""

    @property
    def tables(self) -> dict[str, str]:
        """Maps each table's name to the id of its step."""
        return {n: b.step for n, b in self.uses.items() if "." not in n and isinstance(b, Ref)}

    @property
    def values(self) -> dict[str, Binding]:
        return {name: binding for name, binding in self.uses.items() if "." in name}


class Step(Data, frozen=True, forbid_unknown_fields=True):
    """One call of a tool or, with `each`, one call for every item of a list."""

    id: str
    tool: str
    label: str
    effect: Effect
    cost: int
    args: dict[str, Binding] = {}
    output: Shape = Shape()
    role: Role = "step"
    each: Items | None = None
    """Steps that loop over the same list see one another's results for the same item."""
    literals: dict[str, Binding] = {}
    """Replacements for the named literals of the step's query."""
    around: tuple[Items, ...] = ()
    """These are the loops around `each`, the innermost first, unless they are its list's own."""
    when: tuple[Condition, ...] = ()
    """A call is skipped unless all of these hold."""
    allow: tuple[int, ...] = ()
    """An answer with one of these statuses means "already so", and is no failure."""
    until: Condition | None = None
    """A read is made again and again until this holds, for `wait_seconds` at most."""
    wait_seconds: int = 0

    @property
    def main_list(self) -> Items:
        return Items(self.id, self.output.items)

    @property
    def is_query(self) -> bool:
        """Whether it runs a query: at a source, or over the results of earlier steps."""
        return self.role == "passthrough" or self.tool == COMBINE

    @property
    def conditions(self) -> tuple[Condition, ...]:
        return (*self.when, self.until) if self.until else self.when


class Derivation(Data, frozen=True):
    """A chain of adapters that works out one input of a workflow from another."""

    source: str
    """This names the input that the chain starts from."""
    adapters: tuple[str, ...]


class Input(Field, frozen=True, forbid_unknown_fields=True):
    derivation: Derivation | None = None
    """This says how to get the value when it is not supplied."""

    def as_field(self) -> Field:
        return Field(*astuple(self)[:-1])


class Workflow(Data, frozen=True, forbid_unknown_fields=True):
    steps: tuple[Step, ...] = ()
    picks: tuple[Pick, ...] = ()
    inputs: tuple[Input, ...] = ()
    max_items: int | None = None
    """The most items that an `each` may write to."""
    reads_first: bool = False
    """Whether the reads that `control/ordering.py` allows are made before the first write."""

    def step(self, step_id: str) -> Step:
        return next(step for step in self.steps if step.id == step_id)

    def place_of(self, step_id: str) -> int:
        """Returns the step's index among all the steps."""
        ids = [step.id for step in self.steps]
        if step_id not in ids:
            raise UsageError("unknown_step", f'There is no step "{step_id}".')
        return ids.index(step_id)

    def pick(self, source: Items) -> Pick | None:
        return next((pick for pick in self.picks if pick.source == source), None)

    def number_of(self, step_id: str) -> int:
        """Returns the step's number in the plan. An adapter has that of the step that it serves."""
        before = takewhile(lambda step: step.id != step_id, self.steps)
        return 1 + sum(step.role != "adapter" for step in before)

    def serving(self, step: Step) -> list[str]:
        """Returns the ids of the steps that were put in before this one, for its sake."""
        before = reversed(self.steps[: self.steps.index(step)])
        ids = {s.id for s in takewhile(lambda s: s.role == "adapter", before)} | lookups_of(step)
        return [s.id for s in self.steps if s.id in ids]

    def with_steps(self, *steps: Step, picks: Iterable[Pick] = ()) -> "Workflow":
        """Replaces the steps with the same ids and the picks from the same lists, and adds others.

        Like `without_steps`, it leaves all other steps as they are. `edit` keeps those fitting.
        """
        by_id = {step.id: step for step in (*self.steps, *steps)}
        by_list = {pick.source: pick for pick in (*self.picks, *picks)}
        return replace(self, steps=tuple(by_id.values()), picks=tuple(by_list.values()))

    def without_steps(self, step_ids: Collection[str]) -> "Workflow":
        steps = tuple(step for step in self.steps if step.id not in step_ids)
        picks = tuple(pick for pick in self.picks if pick.source.step not in step_ids)
        return replace(self, steps=steps, picks=picks)

    @property
    def chosen(self) -> list[Step]:
        """The steps that were asked for, without the adapters that wiring put between them."""
        return [step for step in self.steps if step.role != "adapter"]

    @property
    def cost(self) -> int:
        return sum(step.cost for step in self.steps)

    @property
    def writes(self) -> bool:
        return any(writes(step.effect) for step in self.steps)

    @property
    def defaults(self) -> dict[str, Json]:
        """Maps every input's name to its default, which is None where it has none."""
        return {field.name: field.default for field in self.inputs}

    def values(self, supplied: Mapping[str, Json]) -> dict[str, Json]:
        """Returns the supplied values, and the defaults of the other inputs that have one."""
        return {f.name: f.default for f in self.inputs if f.default is not None} | dict(supplied)

    def input(self, name: str) -> Input:
        fields = {field.name: field for field in self.inputs}
        if name in fields:
            return fields[name]
        known = f" The inputs are {listed(fields)}." if fields else " This takes no inputs."
        hint = did_you_mean(name, fields) or known
        raise UsageError("unknown_input", f'There is no input "{name}".{hint}')

    def constant(self, binding: Binding | None, supplied: Mapping[str, Json] = {}) -> Json:
        """Returns the value of a constant or an input, or None where only a run can tell it."""
        if isinstance(binding, Hole):
            return self.values(supplied).get(binding.name)
        return binding.value if isinstance(binding, Const) else None

    def loops(self, step: Step) -> list[Items]:
        """Returns the lists that the step runs over, the innermost first."""
        return self.loops_at(step.each, step.around)

    def loops_at(self, each: Items | None, around: Sequence[Items] = ()) -> list[Items]:
        """Returns the loops of a step that would have this `each` and `around`."""
        return [each, *(around or self.loops(self.step(each.step)))] if each else []

    def runs_once_for(self, source: Step, reader: Step) -> bool:
        """Tells whether each call of the reader sees one call of the source, and not several."""
        return {*self.loops(source)} <= {*self.loops(reader)}

    def placing(self, loops: Sequence[Items]) -> tuple[Items | None, tuple[Items, ...]]:
        """Returns the `each` and the `around` of a step in these loops, the innermost first."""
        if not loops:
            return None, ()
        return loops[0], () if self.loops_at(loops[0]) == [*loops] else (*loops[1:],)


def parts_of(binding: Binding) -> tuple[Binding, ...]:
    """Returns the bindings directly inside this one. A leaf has none."""
    if isinstance(binding, Leaf):
        return ()
    return tuple(binding.parts.values()) if isinstance(binding, ObjectOf) else binding.parts


def leaves(binding: Binding) -> tuple[Leaf, ...]:
    """Returns the constants, holes and references in a binding, at any depth."""
    if isinstance(binding, Leaf):
        return (binding,)
    return tuple(leaf for part in parts_of(binding) for leaf in leaves(part))


def is_given(binding: Binding) -> bool:
    """Tells whether any of it was typed or is yet to be, and so would be an input of a skill."""
    return any(
        leaf == UNGIVEN or (isinstance(leaf, Const) and leaf.given) for leaf in leaves(binding)
    )


def is_amendment(binding: Binding | None) -> TypeGuard[Computed]:
    return isinstance(binding, Computed) and binding.how in ("with", "without")


def as_typed(binding: Binding) -> Binding:
    """Returns the names, where ids are looked up for them."""
    return binding.parts[0] if isinstance(binding, Computed) and binding.how == "ids" else binding


def input_ref(step_id: str, name: str) -> Ref:
    return Ref(step_id, paths.of(name), "input")


def reads_input_of(binding: Binding | None, step_id: str) -> TypeGuard[Ref]:
    return isinstance(binding, Ref) and (binding.step, binding.side) == (step_id, "input")


def own_leaves(step: Step) -> Iterator[Leaf]:
    """Yields the leaves of its arguments and literals, and what its conditions take from others."""
    for binding in (*step.args.values(), *step.literals.values()):
        yield from leaves(binding)
    tested = (leaf for c in step.conditions for used in c.uses.values() for leaf in leaves(used))
    yield from (leaf for leaf in tested if not (isinstance(leaf, Ref) and leaf.step == step.id))


def refs(step: Step) -> Iterator[Ref]:
    """Yields every reference that the step makes to another."""
    return (leaf for leaf in own_leaves(step) if isinstance(leaf, Ref))


def lookups_of(step: Step) -> set[str]:
    """Returns the ids of the steps in whose lists this one looks names up."""

    def within(binding: Binding) -> Iterator[str]:
        if isinstance(binding, Computed) and binding.how == "ids":
            yield from (ref.step for ref in binding.listed)
        yield from (found for part in parts_of(binding) for found in within(part))

    return {found for binding in step.args.values() for found in within(binding)}


def query_of(step: Step, tool: Tool) -> Binding | None:
    return step.args.get(tool.query_input.name) if tool.query_input else None


def rows_of(step: Step, tool: Tool) -> Ref | None:
    """Returns the reference to the rows that a shaping step works on, if a step gives them."""
    if tool.role != "shaping" or tool.query_input:
        return None
    bound = (step.args.get(field.name) for field in tool.inputs if field.type == TABLE)
    return next((binding for binding in bound if isinstance(binding, Ref)), None)
