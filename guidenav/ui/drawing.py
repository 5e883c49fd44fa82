"""The parts of a room as styled text, for the full screen and for line mode alike.

Only the terminal's sixteen colours are named, so that a theme decides how they look, and each
colour has a word beside it. Other people's text enters through `text`, and never as markup.
"""

import time
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

from rich.text import Text

from guidenav.app import Exit, LoggedPhrase, Room
from guidenav.model.data import Json
from guidenav.model.queries import Diagnostic, Fix
from guidenav.model.results import Table, text_as_sent, text_of
from guidenav.model.text import counted, printable, shortened
from guidenav.model.tools import CORE, writes
from guidenav.sources.access.recognition import gives_credential
from guidenav.workflow.receipts import CallOutcome, Change, PreviewedCall, titled

BLUE_SKY = "Blue sky: types and budget are ignored, and nothing can act."
PREVIEW = "Preview: nothing is written until you confirm"
MAX_CALLS_SHOWN = 200
"""An `each` can preview thousands of calls. The rest are counted, and a dry run lists them all."""
SYNTAX = {
    "keyword": "bold magenta",
    "function": "blue",
    "string": "green",
    "number": "bright_yellow",
    "date": "bright_yellow",
    "operator": "cyan",
    "comment": "dim italic",
}
PHRASE_MARKS = {"open": "○", "done": "✓", "accepted": "◆"}
SANDBOX_BADGE = Text.assemble((" SANDBOX ", "bold reverse yellow"))
SEVERITY = {"error": "red", "warning": "yellow"}

_REGION_COLOURS = (
    *("cyan", "magenta", "bright_yellow", "blue", "bright_green"),
    *("bright_magenta", "bright_cyan", "bright_blue", "yellow", "green"),
)
_OUTCOMES = {
    "done": "green",
    "failed": "red",
    "unknown": "yellow",
    "not_run": "dim",
    "skipped": "cyan",
}
_VALUE_WIDTH = 400
_CALL_WIDTH = 150


def text(words: str, style: str = "") -> Text:
    # As a span: Textual would read a whole text's "yellow" as the web colour of that name.
    drawn = Text(printable(words))
    drawn.stylize(style)
    return drawn


def lines(parts: Iterable[Text]) -> Text:
    return Text("\n").join(parts)


def region_colour(region: str, regions: Sequence[str]) -> str:
    places = [name for name in regions if name != CORE]
    return _REGION_COLOURS[places.index(region) % len(_REGION_COLOURS)] if region in places else ""


def prose(room: Room) -> Text:
    """Draw the room's description, with what the goal still lacks picked out."""
    described = text(room.message)
    still_open = [f'"{phrase.text}"' for phrase in room.phrases if phrase.state == "open"]
    for words in still_open:
        described.highlight_words([words], "yellow")
    for caution in room.cautions:
        described.highlight_words([caution], "bold yellow")
    if not (room.session_id or room.place):
        described.highlight_regex(r"[^\n]*\?\Z", "bold")
    if room.read_back and not room.preview:  # there it heads the calls
        described.append_text(text(f"\n{room.read_back}", "italic"))
    return described


def field_names(names: Sequence[str], width: int = 100) -> Text:
    """Name as many as fit on a line."""
    ends = accumulate(len(name) + 2 for name in names)
    count = max(1, sum(end <= width - len("Fields: and 100 more") for end in ends))
    rest = f" and {len(names) - count} more" * (len(names) > count)
    return Text.assemble(
        ("Fields: ", "dim"), text(", ".join(names[:count]), "green"), (rest, "dim")
    )


def phrase_colour(phrase: LoggedPhrase) -> str:
    return {"open": "yellow", "done": "green", "accepted": "cyan"}[phrase.state]


def standing_warnings(room: Room) -> Iterator[Text]:
    if room.blue_sky:
        yield text(BLUE_SKY, "bold blue")
    if room.notice:
        yield text(f"Note: {room.notice}", "yellow")


def exit_marks(exit: Exit) -> list[Text]:
    marks = [text("writes", "yellow")] if exit.writes else [text("reads now", "dim")] * exit.live
    named = f"{exit.tools[0]} +{len(exit.tools) - 1}" if exit.tools else exit.tool
    return marks + [text(named, "dim italic")] * bool(named)


def exit_verdicts(exit: Exit, signpost: str = "", bar: str = "") -> Iterator[Text]:
    if exit.recommended:
        yield text(f"{signpost}signpost: {exit.recommended}", "green")
    if not exit.viable:
        yield text(f"{bar}barred: {exit.reason}", "red")


def exits_in_order(room: Room) -> list[Exit]:
    """What answers a preview comes before the ways to walk on."""
    return sorted(room.options, key=lambda e: not (room.preview and e.id in ("confirm", "cancel")))


def is_secret(room: Room, line: str = "") -> bool:
    """Whether a line typed here must be neither echoed nor remembered."""
    asked = [each for question in room.form for each in (question, *question.parts)]
    named = (question.sensitive and f"{question.name}=" in line for question in asked)
    return bool(room.input and room.input.sensitive) or any(named) or gives_credential(line)


def remarks(room: Room) -> Iterator[Text]:
    """Tell what was wrong, or right, with the last command."""
    yield from map(diagnostic, room.diagnostics or ())
    if room.error and not room.diagnostics:
        yield text(room.error.message, "red")
    elif room.diagnostics == () and room.result is None:
        yield text("The query has no mistakes.", "green")


def diagnostic(found: Diagnostic) -> Text:
    place = f"{found.severity.capitalize()} at {found.line}:{found.column}"
    return Text.assemble((place, f"bold {SEVERITY[found.severity]}"), " ", text(found.message))


def first_fix(diagnostics: Iterable[Diagnostic]) -> Fix | None:
    """Return the fix that is offered, and that the key for fixing applies."""
    return next((found.fix for found in diagnostics if found.fix), None)


def value_text(value: Json, width: int = _VALUE_WIDTH) -> str:
    return printable(shortened(text_of(value)[: width * 4], width))


def filled(record: dict[str, Json]) -> dict[str, Json]:
    return {name: value for name, value in record.items() if value not in (None, "", [], {})}


def age(read_at: float | None) -> str:
    if read_at is None:
        return ""
    seconds = time.time() - read_at
    for unit, length in (("day", 86_400), ("hour", 3_600), ("minute", 60)):
        if seconds >= length:
            return f"read {counted(int(seconds // length), unit)} ago"
    return "read just now"


def extent(table: Table) -> str:
    more = "there may be more" if table.why_cut else "there are more"
    return counted(len(table.rows), "row") + (f", cut short: {more}" * table.truncated)


def preview(calls: Sequence[PreviewedCall], read_back: str = "") -> Text:
    shown = [line for n, call in enumerate(calls[:MAX_CALLS_SHOWN], 1) for line in _call(n, call)]
    return lines([*[text(read_back, "bold")] * bool(read_back), *shown, *_rest(calls)])


def outcomes(ended: Sequence[CallOutcome]) -> Text:
    return lines([*map(_outcome, worst_first(ended)[:MAX_CALLS_SHOWN]), *_rest(ended)])


def worst_first(ended: Iterable[CallOutcome]) -> list[CallOutcome]:
    """What went wrong comes first, since a long list is cut."""
    return sorted(ended, key=lambda outcome: outcome.state not in ("failed", "unknown"))


def _rest(calls: Sequence[object]) -> Iterator[Text]:
    if len(calls) > MAX_CALLS_SHOWN:
        yield text(f"and {counted(len(calls) - MAX_CALLS_SHOWN, 'more call')}", "bold")


def _call(number: int, call: PreviewedCall) -> Iterator[Text]:
    label = f"{number}. {titled(call)}"
    if not writes(call.effect):
        yield text(f"{label} ({call.effect})", "dim")
        return
    yield Text.assemble(text(label, "bold"), " ", text(f"({call.effect})", "yellow"))
    for change in call.changes:
        yield _doomed(change) if call.only_describes(change) else _change(change)
    changed = {change.field for change in call.changes}
    for name, value in (call.facts | call.arguments).items():
        if name not in changed:
            yield Text.assemble(
                text(f"   {name}: ", "dim"),
                text("null" if value is None and name in call.arguments else text_as_sent(value)),
            )
    yield text(f"   {shortened(call.call, _CALL_WIDTH)}", "dim italic")


def _doomed(field: Change) -> Text:
    return Text.assemble(text(f"   {field.field}: ", "dim"), value_text(text_as_sent(field.before)))


def _change(change: Change) -> Text:
    return Text.assemble(
        text(f"   {change.field}: ", "bold"),
        ("before ", "dim"),
        (value_text(text_as_sent(change.before)) or "empty", "red"),
        (", after ", "dim"),
        text(text_as_sent(change.after) or "empty", "green"),
    )


def _outcome(outcome: CallOutcome) -> Text:
    said = ": ".join(filter(None, (outcome.label, outcome.item, outcome.message)))
    state = outcome.state.replace("_", " ")
    return Text.assemble((f"{state:<9}", _OUTCOMES[outcome.state]), text(said))
