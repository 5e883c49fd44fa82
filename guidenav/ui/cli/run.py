"""`guidenav run`."""

import signal
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from zoneinfo import ZoneInfo

import typer

from guidenav.language.values import coerce, type_name
from guidenav.model.data import Json, replace
from guidenav.model.deadline import Cancellation, Watch
from guidenav.model.errors import Failure, GuidenavError, RefusedError, UsageError
from guidenav.model.results import Table
from guidenav.model.text import printable
from guidenav.model.types import Field
from guidenav.running.pauses import NeedsApproval, NeedsInputs, NeedsPick, Pause, PauseAnswer
from guidenav.storage.exports import check_target, export_table
from guidenav.storage.files import require_free
from guidenav.storage.sheets import csv_text
from guidenav.ui import reports
from guidenav.ui.cli import common
from guidenav.ui.terminal import has_terminal, print_json, say, warn

if TYPE_CHECKING:
    from guidenav.app.runs import Report

_EXIT_STATUS = {"completed": 0, "error": 1}
_WAITING = 3
"""The exit status of a run that is paused. 2 is taken by a mistake in the command line."""
_CUT = 4
"""The exit status of a run that has ended with a result that may lack rows."""


def _flag(name: str, text: str, metavar: str | None = None) -> object:
    return typer.Option(name, metavar=metavar, help=text, show_default=False)


def run(
    skill: Annotated[
        str, typer.Argument(help="A skill's NAME or NAME@VERSION, or a plan's handle.")
    ] = "",
    inputs: Annotated[list[str] | None, _flag("--input", "An input.", "NAME=VALUE")] = None,
    dry_run: Annotated[bool, _flag("--dry-run", "Show every call, and write nothing.")] = False,
    yes: Annotated[bool, _flag("--yes", "Approve the previewed writes.")] = False,
    accept: Annotated[
        list[str] | None, _flag("--accept", "Run a plan that leaves this phrase open.", "TEXT")
    ] = None,
    resume: Annotated[str, _flag("--resume", "Go on with a run.", "RUN")] = "",
    select: Annotated[str, _flag("--select", "With --resume: the item.", "HANDLE")] = "",
    confirm: Annotated[str, _flag("--confirm", "With --resume: approve a preview.", "TOKEN")] = "",
    happened: Annotated[
        list[str] | None,
        _flag("--happened", "With --resume: an unknown write took effect.", "NUMBER|all"),
    ] = None,
    not_happened: Annotated[
        list[str] | None, _flag("--not-happened", "With --resume: send it again.", "NUMBER|all")
    ] = None,
    cancel: Annotated[str, _flag("--cancel", "Give up an unfinished run.", "RUN")] = "",
    world: Annotated[str, _flag("--world", "Run in this world.", "WORLD")] = "",
    output: Annotated[
        Path | None, _flag("--output", "Write the result to a .csv, .xlsx or .json file.", "FILE")
    ] = None,
    force: Annotated[bool, _flag("--force", "Let --output replace a file.")] = False,
    as_csv: Annotated[bool, _flag("--csv", "Print the result as CSV.")] = False,
    as_lines: Annotated[bool, _flag("--jsonl", "Print each row as a JSON object.")] = False,
    as_json: common.JsonOption = False,
    subject: common.SubjectOption = "",
    sandbox: common.SandboxOption = False,
    trust: common.TrustOption = False,
    no_history: common.NoHistoryOption = False,
    catalog: common.CatalogOption = None,
) -> None:
    """Verify a skill, preview it, and run it."""
    from guidenav.app import runs
    from guidenav.app.catalog import open_catalog
    from guidenav.running.keeping.state import UnfinishedError

    if sandbox and (resume or cancel):
        raise UsageError("usage", "A sandbox keeps no runs, so there is none to resume or cancel.")
    if cancel:
        receipt = runs.cancel_run(cancel)
        common.answer(receipt, f"{cancel} is given up.", as_json=as_json)
        return
    if not (skill or resume):
        raise UsageError(
            "usage", "Name a skill, or a run with --resume. See `guidenav skills list`."
        )
    found = _findings(happened or [], not_happened or [])
    if (select or confirm or found) and not resume:
        raise UsageError("usage", "--select, --confirm and --happened go with --resume RUN.")
    if as_csv + as_json + as_lines > 1 or (resume and dry_run):
        raise UsageError(
            "usage", "Give only one of --csv, --json and --jsonl, and of --resume and --dry-run."
        )
    values = _pairs(inputs or [])
    if output:
        require_free(output, overwrite=force)  # before the run, whose writes cannot be taken back
        check_target(output, overwrite=force)
    store = open_catalog(catalog)
    if skill and resume:
        runs.require_run_of(store, resume, skill)
    place = world or (runs.world_of_run(store, resume) if resume else runs.world_of(store, skill))
    with common.opened(
        place,
        subject=subject,
        trust=trust,
        history=not no_history,
        catalog=catalog,
        fresh=True,
        sandbox=sandbox,
    ) as opened:
        runner = runs.Runner(
            opened, runs.user_name(), Watch(_on_interrupt(), common.ProgressLine())
        )
        if resume:
            report = runner.answer(
                resume, inputs=values, selection=select, confirmation=confirm, happened=found
            )
        else:
            try:
                report = runner.start(skill, values, dry_run=dry_run, accept=accept or ())
            except UnfinishedError as refusal:
                report = runner.standing(refusal)
        asks = has_terminal() and not as_json
        report = runner.carry_on(report, partial(_answer, yes=yes, asks=asks))
    if output and report.result and not report.preview and not dry_run:
        report = _saved(report, report.result, output, opened.mesh.zone)
    if as_json:
        print_json(report)
    else:
        _print(
            report, as_csv=as_csv, as_lines=as_lines, with_result=not output or bool(report.error)
        )
        options = {"--world": world, "--as": subject, "--catalog": catalog}
        if hint := reports.next_step(report, options):
            warn(hint)
    is_cut = report.status == "completed" and report.result and report.result.truncated
    raise typer.Exit(_CUT if is_cut else _EXIT_STATUS.get(report.status, _WAITING))


def _pairs(inputs: list[str]) -> dict[str, str]:
    values: dict[str, str] = {}
    for pair in inputs:
        name, equals, value = pair.partition("=")
        if not equals or name in values:
            raise UsageError("usage", f'Give "{name}" once, as --input NAME=VALUE.')
        values[name] = value
    return values


def _findings(happened: list[str], not_happened: list[str]) -> dict[str, bool]:
    if set(happened) & set(not_happened):
        raise UsageError("usage", "Name a write with only one of --happened and --not-happened.")
    return dict.fromkeys(happened, True) | dict.fromkeys(not_happened, False)


def _on_interrupt() -> Cancellation:
    """The first ctrl+c lets the run say where it stands. A second ends the program."""
    cancellation = Cancellation()

    def interrupt(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        cancellation.request()

    signal.signal(signal.SIGINT, interrupt)
    return cancellation


def _answer(report: "Report", pause: Pause, *, yes: bool, asks: bool) -> PauseAnswer | None:
    """Answer from the command line or at the terminal. None leaves the run paused."""
    if isinstance(pause, NeedsApproval) and yes and report.is_as_asked:
        return pause.approved(at_once=True)
    if not asks:
        return None
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    answer = _ask(report, pause)
    signal.signal(signal.SIGINT, handler)
    return answer


def _ask(report: "Report", pause: Pause) -> PauseAnswer:
    if isinstance(pause, NeedsInputs):
        return pause.given({field.name: _asked_input(field) for field in pause.fields})
    for line in (*reports.note_lines(report), *reports.write_lines(report.outcomes)):
        warn(line)
    if isinstance(pause, NeedsPick):
        warn(pause.message)
        warn("\n".join(f"  {n}. {item.label}" for n, item in enumerate(pause.items, 1)))
        while not 0 < (number := typer.prompt("Which", type=int, err=True)) <= len(pause.items):
            warn(f"Give a number from 1 to {len(pause.items)}.")
        return pause.picked(pause.items[number - 1])
    warn("\n".join(reports.preview_lines(report)))
    if not typer.confirm("Go ahead?", err=True):
        raise RefusedError("declined", "These writes were not approved, and were not made.")
    return pause.approved()


def _asked_input(field: Field) -> Json:
    if field.description:
        warn(field.description)
    while True:
        question = printable(f"{field.name} ({type_name(field)})")
        try:
            return coerce(field, typer.prompt(question, hide_input=field.sensitive, err=True))
        except UsageError as error:
            warn(error.message)


def _print(report: "Report", *, as_csv: bool, as_lines: bool, with_result: bool) -> None:
    from guidenav.ui.tables import result_text, table_text

    written = reports.write_lines(report.outcomes)
    tell = warn if as_lines else say  # nothing but rows may reach the program that reads them
    if report.preview:
        tell("\n".join([*report.cautions, *reports.preview_lines(report)]))
        report = replace(report, cautions=())
    elif report.selection:
        warn(report.selection.message)
        rows = [(item.handle, item.id, item.label) for item in report.selection.items]
        tell(table_text(("handle", "id", "label"), rows))
    elif report.result and with_result and as_lines:
        for row in report.result.rows:
            print_json(dict(zip(report.result.columns, row, strict=True)))
    elif report.result and with_result and as_csv:
        typer.echo(printable(csv_text(report.result)), nl=False)
    elif report.result and with_result and report.result.rows:
        say(result_text(report.result))
    elif report.result and with_result and not written:
        say("No rows.")
    for line in (*reports.note_lines(report), *written):
        warn(line)


def _saved(report: "Report", result: Table, path: Path, zone: ZoneInfo) -> "Report":
    """Where the file cannot be written, the report still has the result and the writes."""
    try:
        export_table(result, path, zone, overwrite=True)
    except GuidenavError as error:
        return replace(report, status="error", error=Failure(error.code, error.message))
    warn(f"Wrote {path}.")
    return report
