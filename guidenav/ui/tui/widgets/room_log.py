"""What has happened so far, as the rows that stand above the present room."""

from collections import deque
from collections.abc import Iterator

from rich.text import Text

from guidenav.app import Room
from guidenav.model.text import shortened
from guidenav.ui import drawing
from guidenav.ui.answers.columns import telling_fields
from guidenav.ui.drawing import text
from guidenav.ui.tui.widgets.rows import Line, Row, broken

_ROWS_KEPT = 1_000
_LINES_OF_A_NOTE = 60
"""A longer answer can be asked for again."""
_INDENT = Text(" ")


class RoomLog:
    def __init__(self) -> None:
        self.entries: deque[tuple[Row, dict[int, list[Line]]]] = deque(maxlen=_ROWS_KEPT)
        """Each row with its lines at each width, since it is drawn again at every turn."""

    def turn(self, before: Room, said: str, after: Room) -> None:
        """Keep what the last room showed and is no longer on show, and then the line said."""
        parts = list(_answer(before))
        if (described := _described(before)) != _described(after):
            parts += [Text(), *described]
        taken = next((exit.label for exit in before.options if exit.id == said.strip()), "")
        line = shortened(said, 300)
        if drawing.is_secret(before, said):
            line, taken = "•••", ""
        echo = Row(text(line, "yellow") + text(f"  {taken}", "dim"), text(" ❯ ", "yellow"))
        self.entries += ((row, {}) for row in (*(Row(_faded(p), _INDENT) for p in parts), echo))

    def last_lines(self, count: int, width: int) -> list[Line]:
        """Return at most that many lines from its end."""
        found: list[Line] = []
        for row, by_width in reversed(self.entries):
            if len(found) >= count:
                break
            if width not in by_width:
                by_width[width] = broken([row], width)
            found += reversed(by_width[width])
        return found[: max(0, count)][::-1]


def _described(room: Room) -> list[Text]:
    parts = [text(room.title, "bold"), text(room.message)]
    if room.record:
        fields = telling_fields(room.record)[:6]
        parts.append(text(", ".join(f"{name}: {drawing.value_text(v, 40)}" for name, v in fields)))
    if room.result:
        parts.append(text(f"It gave {drawing.extent(room.result)}."))
    if room.outcomes:
        parts.append(drawing.outcomes(room.outcomes))
    return parts


def _answer(room: Room) -> Iterator[Text]:
    if room.note:
        yield text("\n".join(room.note.splitlines()[:_LINES_OF_A_NOTE]), "cyan")
    yield from drawing.remarks(room)


def _faded(part: Text) -> Text:
    faded = part.copy()
    faded.stylize("dim")
    return faded
