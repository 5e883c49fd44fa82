"""Says what a workflow does, from its steps and never from its goal."""

from guidenav.model.results import text_of
from guidenav.model.text import shortened, uncapitalized
from guidenav.workflow.control.conditions import in_words
from guidenav.workflow.steps import Step, Workflow

_MAX_SETTINGS = 240
"""A step's settings are cut to this many characters, which is room for a short query."""


def description_of(workflow: Workflow) -> str:
    clauses: list[str] = []
    loop = None
    for step in workflow.chosen:
        clause = _clause(step, workflow)
        clause += "".join(f", only if {in_words(condition, workflow)}" for condition in step.when)
        clause += f", until {in_words(step.until, workflow)}" if step.until else ""
        clause = uncapitalized(clause) if clauses else clause
        clauses.append(f"for each, {clause}" if step.each and step.each != loop else clause)
        loop = step.each
    return "; then ".join(clauses) + "."


def _clause(step: Step, workflow: Workflow) -> str:
    """Describes a step by its label. A query or a filter says little without its settings."""
    label = step.label.rstrip(".")
    if step.role not in ("passthrough", "shaping"):
        return label
    settings = [
        text_of(value) if name == "query" else f"{name}: {text_of(value)}"
        for name, binding in step.args.items()
        if (value := workflow.constant(binding)) is not None
    ]
    return f"{label} ({shortened(', '.join(settings), _MAX_SETTINGS)})" if settings else label
