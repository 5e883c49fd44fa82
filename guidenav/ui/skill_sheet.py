"""One skill, drawn: what it does, how its values flow, who vouches for it, and its runs."""

from collections.abc import Iterator

from rich.text import Text

from guidenav.app.catalog import Detail, InputView
from guidenav.model.results import text_of
from guidenav.model.text import listed, shortened
from guidenav.model.tools import writes
from guidenav.ui.drawing import lines, text, value_text
from guidenav.workflow.control.conditions import marks_of

_FINGERPRINT = 16
"""This many digits of a digest are enough to compare two by eye."""


def status_text(status: str) -> Text:
    return text(f"✓ {status}", "green") if status == "verified" else text(f"✗ {status}", "red")


def skill_sheet(detail: Detail) -> Text:
    parts = [text(detail.description)]
    if detail.goal:
        parts.append(text(f"Walked for: {detail.goal}", "dim"))
    parts += [text(caution, "yellow") for caution in detail.cautions]
    for title, section in (
        ("Certificate", _pairs(_certificate(detail))),
        ("Dataflow", lines(_dataflow(detail))),
        ("Inputs", _pairs(map(_input, detail.inputs))),
        ("Runs", _pairs(_runs(detail))),
    ):
        parts += [text(f"\n{title}", "bold"), section or text("None.", "dim")]
    return lines(parts)


def _pairs(pairs: Iterator[tuple[str, Text]]) -> Text:
    rows = list(pairs)
    width = max((len(name) for name, _ in rows), default=0) + 2
    return lines(text(name.ljust(width), "dim") + value for name, value in rows)


def _input(field: InputView) -> tuple[str, Text]:
    need = "required" if field.required else "optional"
    need += "" if field.default is None else f", default {value_text(field.default, 60)}"
    need += f", derived from {field.derived_from}" if field.derived_from else ""
    choices = f"One of {listed(map(text_of, field.choices), 'or')}." if field.choices else ""
    return field.name, text(shortened(f"{field.type}, {need}. {field.description} {choices}", 240))


def _certificate(detail: Detail) -> Iterator[tuple[str, Text]]:
    yield "status", Text.assemble(status_text(detail.status), " ", text(detail.reason))
    if certificate := detail.certificate:
        walk = certificate.provenance
        yield (
            "signed",
            text(f"{_moment(certificate.signed_at)} by the key {detail.key[:_FINGERPRINT]}"),
        )
        yield "digest", text(detail.digest[:_FINGERPRINT])
        yield "checks", text(", ".join(certificate.checks))
        yield "contracts", text(", ".join(certificate.contracts))
        if walk.moves:
            yield "walked by", text(listed(dict.fromkeys(move.author for move in walk.moves)))
        for accepted in walk.accepted:
            yield "accepted", text(f'"{accepted.text}", by the {accepted.author}')
        for link in walk.sub_certificates:
            yield "built on", text(f"{link.name}, version {link.version}")


def _dataflow(detail: Detail) -> Iterator[Text]:
    """Draw the steps from top to bottom, each under the values that flow into it."""
    numbers = {step.id: number for number, step in enumerate(detail.steps, 1)}
    inputs = {field.name: field for field in detail.inputs}
    for step in detail.steps:
        edges = [edge for edge in detail.dataflow if edge.target == step.id]
        for place, edge in enumerate(sorted(edges, key=lambda edge: edge.from_input)):
            joint = ("├─ " if place or step is not detail.steps[0] else "╭─ ", "dim")
            if field := inputs.get(edge.source) if edge.from_input else None:
                default = "" if field.default is None else f" = {value_text(field.default, 44)}"
                yield Text.assemble(joint, text(field.name, "cyan"), text(default, "dim"))
            else:
                source = f" from step {numbers.get(edge.source, '?')}"
                yield Text.assemble(joint, text(edge.label, "magenta"), (source, "dim"))
        if edges or step is not detail.steps[0]:
            yield text("▼", "dim")
        most = f", {detail.max_items} at most" * writes(step.effect)
        marks = " (writes)" * writes(step.effect) + f" (for each{most})" * bool(step.each)
        marks += "".join(f" ({mark})" for mark in marks_of(step))
        label = text(f" {step.label}", "dim" if step.role == "adapter" else "")
        yield Text.assemble((str(numbers[step.id]), "bold yellow"), label, (marks, "yellow"))


def _runs(detail: Detail) -> Iterator[tuple[str, Text]]:
    for run in detail.runs:
        status = text(run.status, "green" if run.status == "completed" else "red")
        rest = f" by {run.author}, cost {run.actual_cost} (estimated {run.estimated_cost})"
        yield f"{_moment(run.signed_at)}  {run.run_id}", Text.assemble(status, text(rest))


def _moment(iso: str) -> str:
    return f"{iso[:16].replace('T', ' ')} UTC"
