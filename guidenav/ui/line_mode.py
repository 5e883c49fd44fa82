"""The whole game as lines of text: no boxes, nothing redrawn, and every mark a word."""

import sys
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from functools import partial
from getpass import getpass

from rich.console import Console
from rich.text import Text

from guidenav.app import Exit, Room
from guidenav.app.commands.looking import Look
from guidenav.app.game import Game
from guidenav.model.data import Json
from guidenav.model.queries import Grounding
from guidenav.model.text import counted, printable
from guidenav.ui import drawing
from guidenav.ui.answers.columns import telling_fields
from guidenav.ui.answers.view import ResultView
from guidenav.ui.drawing import text
from guidenav.ui.lane import Lane, start_ahead
from guidenav.ui.tables import table_text
from guidenav.ui.terminal import has_full_screen

ROWS_SHOWN = 40
"""A result fills about one tall screen at most, and `export` writes the rest."""
PROMPT = "> "


class Narrator:
    """Prints each answer. A room, a record or rows that have not changed are not read out again."""

    def __init__(self) -> None:
        self._console = Console(soft_wrap=True, highlight=False)
        self._told: Room | None = None

    def print(self, line: Text) -> None:
        self._console.print(line)

    def tell(self, game: Game) -> None:
        answer = list(_answer(game.room))
        room, told, self._told = game.here, self._told, game.here
        looked = isinstance(game.last_command, Look)
        described = () if room == told and answer else _room(room, None if looked else told)
        offered = map(_exit, game.room.options[len(room.options) :])
        for line in [*described, *answer, *offered, Text()]:
            self.print(line)


def play_lines(game: Game, opening_lines: list[str]) -> None:
    narrator, read = Narrator(), _reader(game)
    game.report_progress_to(game.world.options.progress)
    with closing(Lane()) as lane:
        for line in opening_lines:
            if not game.room.error:
                _say(game, lane, line)
        narrator.tell(game)
        start_ahead(game.world)
        for line in iter(read, None):
            _say(game, lane, line)
            if game.is_over:
                return
            narrator.tell(game)


def _say(game: Game, lane: Lane, line: str) -> None:
    """The first ctrl+c cancels the command, and a second ends the program."""
    turn = lane.submit(partial(game.say, line))
    try:
        turn.result()
    except KeyboardInterrupt:
        game.interrupt()
        turn.result()


def _reader(game: Game) -> Callable[[], str | None]:
    if has_full_screen():
        from guidenav.ui.line_editor import LineEditor

        return LineEditor(game, PROMPT).read
    return partial(_read_plainly, game)


def _read_plainly(game: Game) -> str | None:
    if sys.stdin.isatty() and drawing.is_secret(game.room):
        with suppress(EOFError):
            return getpass(PROMPT)
        return None
    print(PROMPT, end="", flush=True)
    raw = sys.stdin.buffer.readline()
    line = raw.decode("utf-8-sig", "replace").rstrip("\r\n")
    if not (raw and sys.stdin.isatty()):
        # A pipe echoes nothing itself.
        print("" if drawing.is_secret(game.room, line) else printable(line), flush=True)
    return line if raw else None


def _room(room: Room, before: Room | None) -> Iterator[Text]:
    title = text(room.title + (f" ({room.region})" if room.region else ""), "bold")
    yield Text.assemble(title, " ", drawing.SANDBOX_BADGE) if room.sandbox else title
    if before is None or room.blue_sky or room.notice != before.notice:
        yield from drawing.standing_warnings(room)
    yield drawing.prose(room)
    if room.fields:
        yield drawing.field_names(room.fields)
    if before is None or (room.session_id, room.phrases) != (before.session_id, before.phrases):
        yield from _quest_log(room)
    if before is None or _read(before) != _read(room):
        yield from _fields(room.record or {})
        yield from _rows(ResultView(room.result, room.names, room.query)) if room.result else ()
        if room.read_at:
            yield text(f"It was {drawing.age(room.read_at)}.", "dim")
    if room.input and room.input.grounding:
        yield from _grounding(room.input.grounding)
    if room.preview:
        yield drawing.preview(room.preview, room.read_back)
    if room.outcomes:
        yield drawing.outcomes(room.outcomes)
    yield from map(_exit, drawing.exits_in_order(room))
    if room.more:
        yield text(f"Say more for {counted(room.more, 'further exit')}.", "dim")
    yield text(_standing(room), "dim")


def _quest_log(room: Room) -> Iterator[Text]:
    """Before anything is done, the log would only repeat the goal."""
    if room.plan and room.phrases:
        yield text("Quest log:", "bold")
        yield from (text(f"  {p.line}", drawing.phrase_colour(p)) for p in room.phrases)
    if guessed := next((phrase for phrase in room.phrases if phrase.guess), None):
        yield text(f"If a guess is right, say so, as in: accept {guessed.text}", "dim")


def _read(room: Room) -> tuple[object, ...]:
    return room.read_at, room.record, room.result, room.names


def _fields(record: dict[str, Json]) -> Iterator[Text]:
    for name, value in telling_fields(record):
        yield Text.assemble(text(f"  {name}: ", "dim"), drawing.value_text(value))


def _answer(room: Room) -> Iterator[Text]:
    if room.note:
        yield text(room.note)
    yield from drawing.remarks(room)
    if fix := drawing.first_fix(room.diagnostics or ()):
        yield text(f"Fix: {fix.label}", "green")


def _exit(exit: Exit) -> Text:
    facts = [text(exit.leads_to, "dim")] if exit.leads_to else []
    facts += [text(f"cost {exit.cost}", "dim")] if exit.cost else []
    facts += [*drawing.exit_marks(exit), *drawing.exit_verdicts(exit)]
    way = f"{exit.direction.capitalize()}: " if exit.direction else ""
    named = Text.assemble(text(f"  {exit.id}. ", "bold"), text(way + exit.label))
    return Text("; ").join([named, *facts])


def _standing(room: Room) -> str:
    spent = ""
    if budget := room.budget:
        cost, steps = _of(room.total_cost, budget.max_cost), _of(budget.steps, budget.max_steps)
        spent = f"Cost {cost}, steps {steps}. "
    return f"{spent}You can say: {', '.join([*room.verbs, 'help'])}."


def _of(spent: int, limit: int | None) -> str:
    return f"{spent} of {limit}" if limit else str(spent)


def _rows(view: ResultView) -> Iterator[Text]:
    table, columns = view.table, range(len(view.headings))
    if view.text:
        yield text(view.text)
    elif view.is_turned:
        yield from _fields(table.records()[0])
    elif table.rows:
        rows = ([view.shown(row, column) for column in columns] for row in table.rows[:ROWS_SHOWN])
        yield text(table_text(view.headings, rows))
    rest = f" These are the first {ROWS_SHOWN}; export writes all." * (len(table.rows) > ROWS_SHOWN)
    yield text(f"{drawing.extent(table)}.{rest}")


def _grounding(grounding: Grounding) -> Iterator[Text]:
    for entity in grounding.entities:
        names = [*(field.name for field in entity.fields), *entity.relationships]
        yield Text.assemble(text(f"{entity.name}: ", "bold"), text(", ".join(names)))
    yield from (text(limit, "dim") for limit in grounding.limits)
    if grounding.starter:
        yield Text.assemble(("Starter: ", "bold"), text(" ".join(grounding.starter.splitlines())))
