"""The quest log: the goal's phrases, each with its evidence."""

from collections.abc import Iterator, Sequence

from rich.text import Text
from textual.geometry import Size

from guidenav.app import LoggedPhrase, Room
from guidenav.model.text import shortened
from guidenav.ui.drawing import PHRASE_MARKS, phrase_colour, text
from guidenav.ui.tui.widgets.page import Page
from guidenav.ui.tui.widgets.rows import Line, Row, broken

_KEPT_FOR_THE_ROOM = 21
"""The frames, the command line and a room with all its exits take this many lines."""
_MOST_LINES = 8
"""Nearly every goal has fewer phrases. A longer log is folded, and `quest` shows it whole."""


class QuestPanel(Page):
    DEFAULT_CSS = "QuestPanel { display: none; }"

    _room: Room | None = None

    def show(self, room: Room, *, hidden: bool) -> None:
        self._room, self.display = room, bool(room.phrases) and not hidden
        still_open = sum(phrase.state == "open" for phrase in room.phrases)
        state = text(f"{still_open} open", "not bold yellow") if still_open else Text()
        state = text("covered", "not bold green") if room.covered else state
        self.title = Text(" · ").join([Text("Quest log"), *[state] * bool(state)])
        can_accept = "accept" in room.verbs
        self.subtitle = Text("to vouch for one, click it or say: accept PHRASE" * can_accept)
        self.redraw()

    def lines(self, size: Size) -> list[Line]:
        """Where lines are short, the closed phrases share one, and then the open ones too."""
        if (room := self._room) is None:
            return []
        most = min(_MOST_LINES, self.screen.size.height - _KEPT_FOR_THE_ROOM)
        most = max(1, most // 2 if room.result or room.record else most)
        still_open = [phrase for phrase in room.phrases if phrase.state == "open"]
        closed = [phrase for phrase in room.phrases if phrase.state != "open"]
        if len(room.phrases) <= most:
            rows = list(_entries(room.phrases, room, size.width))
        elif len(still_open) < most:
            rows = [_shared(closed), *_entries(still_open, room, size.width)]
        else:
            apart, rest = still_open[: most - 1], still_open[most - 1 :]
            rows = [*_entries(apart, room, size.width), _shared([*rest, *closed])]
        return broken(rows, size.width)


def _entries(phrases: Sequence[LoggedPhrase], room: Room, width: int) -> Iterator[Row]:
    """Give each phrase a row, with the evidence in a column of its own."""
    explained = [phrase for phrase in phrases if phrase.standing]
    column = min(width // 2, max((text(phrase.text).cell_len for phrase in explained), default=0))
    for phrase in phrases:
        is_open = phrase.state == "open"
        body = text(phrase.text, "yellow" if is_open else "")
        if phrase.standing:
            body.truncate(column, overflow="ellipsis", pad=True)
            body.append_text(text(f"  {'' if is_open else '→ '}{phrase.standing}", "dim"))
        command = f'accept "{phrase.text}"' if is_open and room.plan else ""
        yield Row(body, _mark(phrase), wraps=False, command=command)


def _shared(phrases: Sequence[LoggedPhrase]) -> Row:
    named = (_mark(phrase) + text(shortened(phrase.text, 40)) for phrase in phrases)
    return Row(Text("  ").join(named), wraps=False, command="quest")


def _mark(phrase: LoggedPhrase) -> Text:
    return text(f"{'?' if phrase.guess else PHRASE_MARKS[phrase.state]} ", phrase_colour(phrase))
