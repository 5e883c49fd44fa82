"""Names a skill's inputs as someone would who has to type them."""

from collections import Counter
from collections.abc import Sequence

from guidenav.language.words import distinct, name_words
from guidenav.model.mesh import Mesh
from guidenav.model.tools import writes
from guidenav.model.types import Field
from guidenav.workflow.control.guards import lists_checked
from guidenav.workflow.shaping.calls import FILTER
from guidenav.workflow.steps import Const, Step, Workflow, lookups_of

_OPERATOR_WORDS = {">": "over", ">=": "at least", "<": "under", "<=": "at most"}
_LAST = 4
"""This is the rank of the name that always serves: the input's own, with its step's number."""


def filter_input_name(step: Step) -> str:
    """Names what a filter compares with, as `title_contains`. Any other step gives ""."""
    column, operator = step.args.get("column"), step.args.get("operator")
    if step.tool == FILTER and isinstance(column, Const) and isinstance(operator, Const):
        how = str(_OPERATOR_WORDS.get(operator.value, operator.value))
        return "_".join([*name_words(column.value), *how.split()])
    return ""


def input_names(openings: Sequence[tuple[str, Field]], workflow: Workflow, mesh: Mesh) -> list[str]:
    """Gives each input the first of its possible names that no other input could also have."""
    aiming = {
        read.id
        for step in workflow.steps
        if writes(step.effect)
        for read in (*lists_checked(step, workflow).values(), *map(workflow.step, lookups_of(step)))
    }
    options = [
        (
            *_possible_names(workflow.step(step_id), field, mesh, step_id in aiming),
            f"{_own_name(field)}_{workflow.number_of(step_id)}",
        )
        for step_id, field in openings
    ]
    names = [possible[0] for possible in options]
    for rank in range(1, _LAST + 1):
        taken, offered = Counter(names), Counter(possible[rank] for possible in options)
        names = [
            possible[rank]
            if taken[name] > 1 and (offered[possible[rank]] == 1 or rank == _LAST)
            else name
            for name, possible in zip(names, options, strict=True)
        ]
    return distinct(names)


def _possible_names(step: Step, field: Field, mesh: Mesh, aims: bool) -> tuple[str, ...]:
    """These are `state`, `new_state` for what a write sends, `label_state` and `issue_label_state`.

    A read that `aims` a write, since the two share their parents, has `target_repo` as its second.
    """
    name = _own_name(field)
    subject = step.output.subject()
    if step.role == "shaping":
        noun = mesh.tool(step.tool).source_name
    else:
        noun = "_".join(name_words(mesh.noun(subject.type))) if subject else ""
    sent = f"new_{name}" if writes(step.effect) and field.content else name
    sent = f"target_{name}" if aims and field.key else sent
    return (
        name,
        sent,
        *(f"{each}_{name}" if each else name for each in (noun.rpartition("_")[2], noun)),
    )


def _own_name(field: Field) -> str:
    return "query" if field.kind == "query" else field.name
