"""All that is checked and settled before a run's first call."""

from collections.abc import Mapping

from guidenav.dialects.base import Dialect
from guidenav.language.values import coerce
from guidenav.model.data import Json, replace
from guidenav.model.errors import RefusedError, UsageError
from guidenav.model.mesh import Mesh
from guidenav.model.queries import first_error
from guidenav.model.text import listed
from guidenav.model.tools import Tool
from guidenav.model.types import Field, Shape
from guidenav.sources.connectors import Connectors
from guidenav.workflow import edit
from guidenav.workflow.dataflow import columns_used
from guidenav.workflow.derivations import with_derivations
from guidenav.workflow.steps import Hole, Step, Workflow, query_of


def checked_inputs(workflow: Workflow, given: Mapping[str, Json]) -> dict[str, Json]:
    fields = {name: workflow.input(name) for name in given}
    return {name: coerce(fields[name], value) for name, value in given.items() if value is not None}


def missing_inputs(workflow: Workflow, supplied: Mapping[str, Json]) -> tuple[Field, ...]:
    """A pick's input is not among them: once its list is read, the run asks with the items."""
    picks = {pick.value.name for pick in workflow.picks if isinstance(pick.value, Hole)}
    settled = {*workflow.values(supplied), *picks}
    return tuple(field for field in workflow.inputs if field.required and field.name not in settled)


def prepared(
    workflow: Workflow, supplied: Mapping[str, Json], mesh: Mesh, connectors: Connectors
) -> Workflow:
    """Returns the workflow as it runs on these inputs, and refuses a supplied query that is bad.

    A shaping step that does not fit is not refused here, since the rows that it is given may have
    columns that only the reply shows. Its call checks it against those.
    """
    workflow = with_derivations(workflow, supplied, mesh)
    for step in workflow.steps:
        tool = mesh.tool(step.tool)
        text = query_of(step, tool)
        if isinstance(text, Hole) and text.name in supplied:
            step = replace(step, output=_recorded_output(step, tool))
            dialect = connectors.dialect(tool).for_step(step, workflow, mesh)
            new = _with_supplied_query(step, text.name, workflow, supplied, dialect)
            workflow = workflow.with_steps(new)
    return edit.refit(workflow, mesh, _recorded_output, supplied).workflow


def check_query(text: str, dialect: Dialect) -> list[str]:
    """Raises at the query's first error, and otherwise returns its warnings."""
    diagnostics = dialect.check(text)
    if found := first_error(diagnostics):
        place = f"line {found.line}, column {found.column}"
        raise RefusedError(found.code, f"The query is refused at {place}: {found.message}")
    return [found.message for found in diagnostics]


def output_today(
    step: Step, declared: Shape, workflow: Workflow, mesh: Mesh, connectors: Connectors
) -> Shape:
    """Gives the columns of the step's query, which it checks, or else the `declared` ones.

    Where neither tells any, the step keeps the output that it has.
    """
    tool, shape = mesh.tool(step.tool), declared
    if (text := workflow.constant(query_of(step, tool))) is not None:
        dialect = connectors.dialect(tool).for_step(step, workflow, mesh)
        check_query(text, dialect)
        shape = mesh.with_shared_types(tool.id, dialect.shape(text))
    return shape.hiding(step.output) if shape.columns else step.output


def _recorded_output(step: Step, tool: Tool) -> Shape:
    """A skill's file leaves out an output that is simply its tool's."""
    return tool.output if step.output == Shape() else step.output.hiding(tool.output)


def _with_supplied_query(
    step: Step, name: str, workflow: Workflow, supplied: Mapping[str, Json], dialect: Dialect
) -> Step:
    literals = [hole.name for hole in step.literals.values() if isinstance(hole, Hole)]
    if both := [literal for literal in literals if literal in supplied]:
        message = f"Give {name} or {listed(both)}, not both: a new query has literals of its own."
        raise UsageError("query_and_literal", message)
    check_query(supplied[name], dialect)
    shape = dialect.shape(supplied[name])
    offered = {column.name for column in shape.columns}
    recorded = workflow.defaults.get(name)
    before = step.output.columns or (dialect.shape(recorded).columns if recorded else ())
    used = columns_used(step, before, workflow, workflow.values(supplied))
    if lacking := [column for column in used if column not in offered]:
        message = f"The query must supply {listed(lacking)}, which later steps use."
        raise RefusedError("missing_column", message)
    return replace(step, literals={}, output=shape.hiding(step.output))
