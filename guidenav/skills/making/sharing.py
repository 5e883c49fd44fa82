"""Makes one input of a value that the goal gives once, however many steps took it.

Values that merely happen to be equal stay apart: only the goal shows that they are one thing.
"""

import re
from collections import defaultdict
from collections.abc import Mapping

from guidenav.model.data import Json, replace
from guidenav.model.results import text_of
from guidenav.workflow.dataflow import with_holes_filled
from guidenav.workflow.steps import ArrayOf, Binding, Hole, Input, Workflow


def with_shared_inputs(workflow: Workflow, recorded: Mapping[str, Json], goal: str) -> Workflow:
    """`recorded` holds the value that each input had in the walk."""
    # An edit of a query rewrites or drops the inputs of its literals, so those are its own.
    apart = {h.name for s in workflow.steps for h in s.literals.values() if isinstance(h, Hole)}
    apart |= {field.derivation.source for field in workflow.inputs if field.derivation}
    groups: dict[tuple[str, ...], list[Input]] = defaultdict(list)
    for field in workflow.inputs:
        value = recorded.get(field.name)
        text = text_of(value[0] if isinstance(value, list) and len(value) == 1 else value)
        is_own = field.name in apart or field.sensitive or field.choices or field.derivation
        if not is_own and _is_said_once(text, goal) and _may_be_a_name(field):
            # A number is one thing only as the key of one kind of record.
            groups[text, field.kind, field.type * text.isdecimal()].append(field)
    shared: dict[str, Binding | None] = {}
    needed: set[str] = set()
    for group in groups.values():
        kept = min(group, key=lambda field: (field.many, not field.required, len(field.name)))
        one = Hole(kept.name)
        for field in (field for field in group if field is not kept):
            shared[field.name] = ArrayOf((one,)) if field.many and not kept.many else one
            if field.required:  # a write must not fall back on the name in the goal
                needed.add(kept.name)
    inputs = tuple(
        replace(field, required=True, default=None) if field.name in needed else field
        for field in workflow.inputs
        if field.name not in shared
    )
    return replace(with_holes_filled(workflow, shared), inputs=inputs)


def _may_be_a_name(field: Input) -> bool:
    """A shaping step's column is part of the plan, and no thing that the goal is about."""
    is_key = field.kind == "integer" and bool(field.type)
    is_column = field.setting and field.name.rpartition("_")[2] in ("column", "by")
    return (field.kind == "string" or is_key) and not is_column


def _is_said_once(text: str, goal: str) -> bool:
    return bool(text) and len(re.findall(rf"(?<![\w-]){re.escape(text)}(?![\w-])", goal)) == 1
