"""A workflow's steps as accounting sees them: their words, their settings, and what feeds them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import pairwise

from guidenav.language.filter_inputs import (
    choice_for_all,
    is_narrow_by_default,
    is_one_place_by_default,
    may_narrow_unset,
)
from guidenav.model.mesh import Mesh
from guidenav.model.results import text_of
from guidenav.model.tools import Tool, writes
from guidenav.model.types import Field, Shape
from guidenav.planning.coverage.given.guard_tests import tests_of_target
from guidenav.planning.coverage.given.settings import (
    Setting,
    column_test,
    settings_of,
    shaping_values,
)
from guidenav.planning.coverage.given.wording import Wording, wording_of
from guidenav.planning.coverage.phrases import Evidence
from guidenav.planning.coverage.wanted.terms import sense, senses
from guidenav.workflow.control.conditions import in_words
from guidenav.workflow.dataflow import sources
from guidenav.workflow.shaping.calls import FILTER, equalities_in
from guidenav.workflow.steps import Items, Ref, Step, Workflow, refs, rows_of


@dataclass(eq=False)
class Doing:
    """One step, with all that is known of it before it is compared with a goal."""

    step: Step
    tool: Tool
    wording: Wording
    settings: list[Setting]
    evidence: list[Evidence]
    """What its query or its condition was found to do, by whoever can read those."""
    rows: "Doing | None"
    """The step whose rows it shapes."""
    feeders: list["Doing"]
    """All the steps that it needs, in the workflow's order."""
    takes: set[str] = field(default_factory=set)
    """How later steps take its list: `one`, `all` or `each`."""
    awaits_choice: bool = False
    """A run would stop at it, for an input or for an item that nobody has picked."""
    columns: tuple[str, ...] = ()
    """The columns that it tests, measures or orders its rows by."""
    condition: str = ""
    """Where it is no step, but the filter that a write's `when` amounts to, this tells that."""

    @property
    def origin(self) -> "Doing":
        """The step whose records its rows are."""
        return self.rows.origin if self.rows else self

    @property
    def operation(self) -> str:
        return self.tool.call.signature if self.tool.role == "shaping" else ""

    @property
    def is_query(self) -> bool:
        return self.tool.is_open_query

    @property
    def writes(self) -> bool:
        return writes(self.tool.effect) and not self.wording.reads

    @property
    def left_to_source(self) -> list[Field]:
        """A list's unset inputs that could ask for everything, and that have no known default."""
        has_rows = self.step.output.items or "list" in self.wording.verbs  # perhaps as a text
        is_list = self.tool.role == "step" and has_rows and not self.writes
        return [
            each
            for each in (self.tool.inputs if is_list and "one" not in self.takes else ())
            if each.name not in self.step.args and each.default is None and not each.required
            if is_narrow_by_default(each, self.tool.description)
            or is_one_place_by_default(each, self.tool.description)
            or (choice_for_all(each, self.tool.description) and may_narrow_unset(each))
        ]

    @property
    def is_repeated(self) -> bool:
        return self.step.each is not None


def doings_of(
    workflow: Workflow, mesh: Mesh, evidence: Iterable[Evidence], picked: Mapping[Items, str]
) -> list[Doing]:
    """A step whose tool the mesh lacks is left out, and so accounts for nothing."""
    doings: dict[str, Doing] = {}
    evidence = list(evidence)
    for step in workflow.steps:
        if not (tool := mesh.tools.get(step.tool)):
            continue
        rows = None if tool.query_input else rows_of(step, tool)
        direct = [doings[name] for name in sources(step, workflow) if name in doings]
        direct += _conditions_as_filters(step, doings, workflow, mesh)
        settings = settings_of(step, tool, workflow, mesh, picked)
        needed = {*direct, *(feeder for each in direct for feeder in each.feeders)}
        doing = doings[step.id] = Doing(
            step,
            tool,
            _as_set(wording_of(tool, mesh), settings),
            settings,
            [found for found in evidence if found.step == step.id],
            doings.get(rows.step) if rows else None,
            [each for each in doings.values() if each in needed],
            awaits_choice=_awaits_choice(step, tool, workflow),
        )
        values = shaping_values(step, tool, workflow) if doing.operation else {}
        doing.columns = tuple(text_of(values[n]) for n in ("column", "by") if values.get(n))
        if doing.operation == "filter":
            shape = workflow.step(rows.step).output if rows else Shape()
            column, operator = text_of(values["column"]), text_of(values["operator"])
            source = given if isinstance(given := step.args.get("value"), Ref) else None
            test = column_test(shape, column, operator, values["value"], source)
            how, each_of = equalities_in(operator, test.value)
            settings[:0] = [test._replace(operator=how, value=value) for value in each_of]
        for ref in refs(step):
            if ref.items and ref.side == "output" and ref.step in doings and not doing.rows:
                doings[ref.step].origin.takes.add(ref.take)
    return list(doings.values())


def _conditions_as_filters(
    step: Step, doings: dict[str, Doing], workflow: Workflow, mesh: Mesh
) -> list[Doing]:
    """Add a filter for each test in a write's `when`. Writes that have the same test share it."""
    filters = []
    for condition in step.when:
        source, tests = tests_of_target(condition, step, workflow, mesh) or (step, [])
        for test in tests:
            rows, tool = doings[source.id], mesh.tool(FILTER)
            own = Step(step.id, tool.id, tool.label, tool.effect, 0, {}, source.output, tool.role)
            new = Doing(own, tool, wording_of(tool, mesh), [test], [], rows, [*rows.feeders, rows])
            new.columns = (test.field.name,)
            new.condition = f"only if {in_words(condition, workflow)}"
            key = repr((source.id, test.field.name, test.operator, test.value))
            filters.append(doings.setdefault(key, new))
    return filters


def _as_set(wording: Wording, settings: list[Setting]) -> Wording:
    """A label such as "List the open milestones" only tells a default, once `state` is given."""
    given = (s for s in settings if s.value is not None and not (s.is_default or s.field.content))
    # A document may name a field's values only in its description.
    texts = (text_of([*s.field.choices] or s.field.description) for s in given if s.is_a("state"))
    choices = {each for text in texts for each in senses(text)}
    void = {word for word in wording.narrowing if sense(word) in choices}
    void |= {word for word, after in pairwise(wording.narrowing) if word == "not" and after in void}
    return wording._replace(
        narrowing=tuple(word for word in wording.narrowing if word not in void),
        words=wording.words - set(map(sense, void)),
    )


def _awaits_choice(step: Step, tool: Tool, workflow: Workflow) -> bool:
    lists = {Items(ref.step, ref.items) for ref in refs(step) if ref.items and ref.take == "one"}
    is_unpicked = bool(lists - {pick.source for pick in workflow.picks})
    return is_unpicked or any(each.required and each.name not in step.args for each in tool.inputs)
