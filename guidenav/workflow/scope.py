"""Which records of earlier steps can fill an input, and which of them is the obvious one.

`model/type_graph.py` says whether a kind of record can feed an input. This module finds the actual
records in a workflow, and makes the reference to each. A record is in scope in one of three ways:

- A reply is about it, as a list of issues is about each issue. It is then a *subject*. So is
  the issue that each of a list of pull requests also is, which is its *twin*.
- An earlier step was given its keys, as a list of issues was given its repository's.
- An item only *mentions* it, as an issue mentions its author.
"""

import dataclasses
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from guidenav.model import paths
from guidenav.model.data import replace
from guidenav.model.mesh import Mesh
from guidenav.model.tools import writes
from guidenav.model.type_graph import can_feed, products_in
from guidenav.model.types import TABLE, Field, Product
from guidenav.workflow.combining import main_source
from guidenav.workflow.shaping.calls import COMBINE
from guidenav.workflow.steps import (
    Binding,
    Items,
    Ref,
    Step,
    Take,
    Workflow,
    input_ref,
    refs,
    rows_of,
)


@dataclass(frozen=True)
class RecordInScope:
    """A record in a step's output or, with no product, one that the step's inputs name."""

    step: Step
    product: Product | None = None

    @property
    def source(self) -> Items:
        return Items(self.step.id, self.product.items if self.product else "")

    @property
    def is_subject(self) -> bool:
        return self.product is not None and (not self.product.mentioned or self.is_twin)

    @property
    def is_twin(self) -> bool:
        return self.product is not None and self.step.output.is_twin(self.product)


def _is_named(record: RecordInScope) -> bool:
    return record.product is None or record.is_subject


@dataclass(frozen=True)
class Scope:
    """The earlier steps, as the step being added sees them."""

    workflow: Workflow
    mesh: Mesh
    focus: Items | None = None
    """This is the record that the navigator stands on."""
    each: Items | None = None
    """This is the list whose items the new step takes in turn."""
    references: Mapping[str, Binding] = dataclasses.field(default_factory=dict)
    """These are the values that picks have published, by name."""
    reserved_ids: frozenset[str] = frozenset()
    """The steps that will follow the new one have these ids, so it must take another."""
    around: tuple[Items, ...] = ()
    """These are the loops around `each`, as a step holds them."""

    @cached_property
    def loops(self) -> list[Items]:
        """The loops that the new step is in, the innermost first."""
        return self.workflow.loops_at(self.each, self.around)

    @property
    def steps(self) -> list[Step]:
        """The steps in scope, latest first. A finished loop has many results, so it offers none."""
        return [step for step in reversed(self.workflow.steps) if self._is_in_reach(step)]

    def _is_in_reach(self, step: Step) -> bool:
        return all(loop in self.loops for loop in (step.each, *step.around) if loop)

    def _read_a_row_each(self, step: Step) -> bool:
        """Tells whether the step read one record for each item of a loop that has ended."""
        is_record = bool(step.output.columns) and not step.output.items
        return is_record and step.effect == "read" and not self._is_in_reach(step)

    def records_for(self, field: Field) -> list[RecordInScope]:
        """Only an input that takes rows is offered what a finished loop has read, joined."""
        joined = (
            step
            for step in reversed(self.workflow.steps)
            if step.output.items or self._is_in_reach(step) or self._read_a_row_each(step)
        )
        return [
            record
            for step in (joined if field.type == TABLE else self.steps)
            for record in self._candidates(step, field.type)
            if self.ref(record, field)
        ]

    def obvious_record(self, field: Field, *, for_write: bool) -> RecordInScope | None:
        """Returns the record that this input can only mean, or None so that it is asked for.

        The first of these rules that applies decides:

        1. An input that takes rows gets the latest list.
        2. A loop's item is meant, the innermost first, or else the record that is stood on.
        3. A subject that no step has used yet was fetched for this. If there are two, ask. Ask
           too where one is of the type only as a twin, and another is so in its own right.
        4. An optional input of a read gets the latest subject, and that of a write gets nothing.
        5. A read gets the one record of its type that the record stood on mentions.
        6. The latest subject, or record that a step was given, is meant.
        7. A mentioned record is meant if it is the only one, or the only one in a loop's item.

        A write is held to more than a read, because a wrong read is seen and costs nothing.
        """
        records = self.records_for(field)
        if field.type == TABLE:
            return next(iter(records), None)
        subjects = [record for record in records if record.is_subject]
        for here in (*self.loops, self.focus):
            if standing := [record for record in subjects if record.source == here]:
                return standing[0]
        if 0 < sum(record.is_twin for record in records) < sum(map(_is_named, records)):
            return None
        if unused := [record for record in subjects if record.source not in self._used]:
            return unused[0] if len(unused) == 1 else None
        if not field.required:
            return subjects[0] if subjects and not for_write else None
        named = [record for record in records if _is_named(record)]
        mentions = [record for record in records if record not in named]
        if not for_write and self.focus:
            here_mentioned = [record for record in mentions if record.source == self.focus]
            if len(here_mentioned) == 1:
                return here_mentioned[0]
        if named:
            return named[0]
        # A write goes to a record that an item merely mentions only where that is its parent.
        mentions = [s for s in mentions if not for_write or (s.product and s.product.identifying)]
        mentions = [record for record in mentions if record.source in self.loops] or mentions
        return mentions[0] if len(mentions) == 1 else None

    def related(self, anchor: RecordInScope, field: Field) -> Ref | None:
        """Refers to a key of the anchor or of its ancestor, in its item or in its step's inputs."""
        if anchor.product is None:
            return self._input_ref(anchor.step, field)
        if anchor.product.type == field.type:
            return self.ref(anchor, field)
        beside = [
            RecordInScope(anchor.step, product)
            for product in anchor.step.output.products
            if product.type == field.type and product.items == anchor.product.items
        ]
        parents = [s for s in beside if s.product and s.product.identifying]
        found = (
            self.ref(record, field) for record in (*parents, RecordInScope(anchor.step), *beside)
        )
        return next(filter(None, found), None)

    def ref(self, record: RecordInScope, field: Field, *, for_write: bool = False) -> Ref | None:
        """Makes the reference by which the record fills the field, if it can."""
        step, product = record.step, record.product
        if product is None or (field.key and field.key not in product.keys):
            return self._input_ref(step, field)
        if not can_feed(product, field):
            return None
        path = product.keys[field.key] if field.key else paths.ROOT
        return Ref(step.id, path, items=product.items, take=self._take(record, field, for_write))

    def _take(self, record: RecordInScope, field: Field, for_write: bool) -> Take:
        if not record.source.path:
            return "one"
        if record.source in self.loops:
            return "each"
        if not field.key:
            return "all" if field.many or field.type == TABLE else "one"
        if not field.many:
            return "one"
        # A write takes a whole list of ids only where the navigator has narrowed it.
        narrowed = record.step.role in ("shaping", "passthrough")
        return "all" if narrowed or not for_write else "one"

    def _candidates(self, step: Step, type_name: str) -> Iterator[RecordInScope]:
        products = [product for product in products_in(step.output) if product.type == type_name]
        if type_name == TABLE and self._read_a_row_each(step):
            products = [Product(TABLE)]
        subjects: dict[str, Product] = {}
        for product in products:
            if not product.mentioned:  # a record with alternative keys is still one record
                first = subjects.get(product.items, product)
                subjects[product.items] = replace(first, keys=product.keys | first.keys)
        yield from (RecordInScope(step, product) for product in subjects.values())
        yield RecordInScope(step)
        yield from (RecordInScope(step, product) for product in products if product.mentioned)

    def _input_ref(self, step: Step, field: Field) -> Ref | None:
        """Refers to the one input of the step that holds the same key as the field."""
        if not (field.key and self._is_in_reach(step)):
            return None
        if step.tool == COMBINE:
            main = main_source(step, self.workflow)
            return self._input_ref(main, field) if main else None
        if step.role == "shaping":  # its rows still belong to what their own step was given
            rows = rows_of(step, self.mesh.tool(step.tool))
            return self._input_ref(self.workflow.step(rows.step), field) if rows else None
        same = [
            earlier.name
            for earlier in self.mesh.tool(step.tool).inputs
            if (earlier.type, earlier.key) == (field.type, field.key)
            and (earlier.required or earlier.name in step.args)
            and (field.many or not earlier.many)
        ]
        if len(same) != 1:
            return None
        # Going to the origin spares a read from depending on a write that only passed it on.
        origin = step.args.get(same[0])
        if isinstance(origin, Ref) and writes(step.effect):
            return origin
        return input_ref(step.id, same[0])

    @cached_property
    def _used(self) -> set[Items]:
        every = (ref for step in self.workflow.steps for ref in refs(step))
        return {ref.source for ref in every if ref.side == "output"}
