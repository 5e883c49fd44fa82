"""A run's report, in words. Data goes to standard output, and the rest to standard error."""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from guidenav.language.values import type_name
from guidenav.model.data import Json
from guidenav.model.results import text_as_sent, text_of
from guidenav.model.text import counted, listed, one_line, shortened
from guidenav.model.tools import writes
from guidenav.workflow.receipts import CallOutcome, PreviewedCall, titled

if TYPE_CHECKING:
    from guidenav.app.runs import Report

REHEARSED = "SANDBOX: no source is called, and nothing is kept."
_TURNED_AWAY = ("login_needed", "auth_rejected", "unset_variable")
_STATES = {"unknown": "UNKNOWN", "not_run": "not run"}
_MAX_VALUE = 400


def preview_lines(report: "Report") -> Iterator[str]:
    if report.read_back:
        yield report.read_back
    for number, call in enumerate(report.preview, 1):
        yield from call_lines(call, f"{number}. ")


def call_lines(call: PreviewedCall, lead: str) -> Iterator[str]:
    yield f"{lead}[{call.effect}] {titled(call)}"
    yield f"     {one_line(call.call)}"
    for name, value in (call.arguments | call.facts).items():
        if one_line(text_of(value)) != one_line(call.call):
            yield f"     {name} = {_brief(value)}"
    for change in call.changes:
        before, after = (text_as_sent(side) or "(none)" for side in (change.before, change.after))
        outcome = "" if call.only_describes(change) else f" -> {shortened(after, 80)}"
        yield f"     {change.field}: {shortened(before, 80)}{outcome}"


def _brief(value: Json) -> str:
    """A long value keeps its end, where a long list says how many more it has."""
    text = "null" if value is None else one_line(text_as_sent(value))
    return text if len(text) <= _MAX_VALUE else f"{text[: _MAX_VALUE - 40]} … {text[-40:]}"


def note_lines(report: "Report") -> Iterator[str]:
    """Tell the corrections, warnings and errors, which hold whatever the run's status is."""
    if report.sandbox:
        yield REHEARSED
    yield from report.cautions
    yield from report.corrections
    yield from (f"{name}: {meaning}" for name, meaning in report.resolved.items())
    yield from report.skips
    yield from (f"Warning: {warning}" for warning in report.warnings)
    if report.result and report.result.truncated and not report.result.why_cut:
        yield f"The result is cut at {counted(len(report.result.rows), 'row')}. There are more."
    if report.error:
        yield report.error.message


def write_lines(outcomes: Sequence[CallOutcome]) -> list[str]:
    """List the state of every write, once any has been attempted."""
    lines = []
    for outcome in outcomes if any(outcome.write for outcome in outcomes) else ():
        if writes(outcome.effect):
            number = f" (write {outcome.write})" if outcome.state == "unknown" else ""
            lines.append(
                f"  {_STATES.get(outcome.state, outcome.state):8} {titled(outcome)}{number}"
            )
    return lines


def _next_rehearsal(report: "Report") -> str:
    """A sandbox ends with its command, so its run can only be started again."""
    if report.selection and report.selection.input:
        return f"To choose, add --input {report.selection.input}=ID_OR_LABEL to the command."
    if report.selection:
        return "To choose, run it at a terminal."
    return "To rehearse these writes, add --yes." * (report.status == "needs_confirmation")


def next_step(report: "Report", options: Mapping[str, object]) -> str:
    """Say how a script can go on. Those of `options` that have a value must be given again."""
    again = [word for name, value in options.items() if value for word in (name, str(value))]
    resume = shlex.join(["guidenav", "run", *again, "--resume", report.run_id])
    states = {outcome.state for outcome in report.outcomes if writes(outcome.effect)}
    if report.status == "needs_input":
        names = listed(f"{field.name} ({type_name(field)})" for field in report.missing)
        return f"This needs {names}. Give each as --input NAME=VALUE."
    if report.sandbox:
        return _next_rehearsal(report)
    if report.selection:
        choose, name = f"To choose: {resume} --select HANDLE", report.selection.input
        return f"{choose}\nOr add --input {name}=ID_OR_LABEL to the command." if name else choose
    if report.status == "needs_confirmation":
        approve = f"To approve these writes: {resume} --confirm {report.confirmation}"
        return f"{approve}\nOr add --yes to the command." if report.is_as_asked else approve
    if report.error and report.error.code in _TURNED_AWAY and not report.wrote:
        return "To rehearse it without credentials, add --sandbox."
    if "unknown" in states:
        told = f"Look at the source, and then: {resume} --happened NUMBER"
        return f"{told}\nOr --not-happened NUMBER. Each may be repeated, and takes `all` too."
    return f"To go on: {resume}" if report.error and "done" in states and not report.result else ""
