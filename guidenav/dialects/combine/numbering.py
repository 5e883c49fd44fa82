"""Shows a query by the steps' present numbers, which an edit may have changed."""

from guidenav.model.data import replace
from guidenav.workflow.combining import names_by_id, tables_of
from guidenav.workflow.steps import Binding, Const, Step, Workflow


def text_as_numbered(step: Step, text: str, workflow: Workflow) -> str:
    """Return a step's query with its tables named as the plan numbers their steps now."""
    now = names_by_id(workflow)
    names = {n: now[source] for n, source in tables_of(step).items() if now.get(source, n) != n}
    if not names:
        return text
    from guidenav.dialects.combine.tables import with_tables_renamed  # slow to import

    return with_tables_renamed(text, names)


def as_numbered(binding: Binding, step: Step, workflow: Workflow) -> Binding:
    """Does the same for an argument of the step. Any but a query's text stays as it is."""
    if isinstance(binding, Const) and isinstance(binding.value, str):
        return replace(binding, value=text_as_numbered(step, binding.value, workflow))
    return binding
