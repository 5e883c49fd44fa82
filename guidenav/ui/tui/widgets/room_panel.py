"""The room: its description, the record stood on, and the exits."""

import sys
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import zip_longest

from rich.text import Text
from textual.geometry import Size

from guidenav.app import SHORT, Exit, Room
from guidenav.app.scenes import Scene
from guidenav.model.data import Json, replace
from guidenav.model.text import counted, shortened
from guidenav.model.tools import CORE
from guidenav.ui import drawing
from guidenav.ui.answers.columns import telling_fields
from guidenav.ui.drawing import text
from guidenav.ui.tui.widgets.page import ScrollingPage
from guidenav.ui.tui.widgets.room_log import RoomLog
from guidenav.ui.tui.widgets.rows import Line, Row, broken

_RECORD_FIELDS = 12
"""Six lines of two fields leave the exits in view. `examine` shows the rest."""
_NAME_WIDTH = 22
_INDENT = Text(" ")
_WORDMARK = """\
┏━╸ ╻ ╻ ╻ ╺┳┓ ┏━╸ ┏┓╻ ┏━┓ ╻ ╻
┃╺┓ ┃ ┃ ┃  ┃┃ ┣╸  ┃┗┫ ┣━┫ ┃┏┛
┗━┛ ┗━┛ ╹ ╺┻┛ ┗━╸ ╹ ╹ ╹ ╹ ┗┛"""


class RoomPanel(ScrollingPage):
    HELP = """Exits
    Each exit is one step. Choosing it only adds it to the plan: nothing runs, unless the exit
    says "reads now". A signpost says why an exit is recommended. A barred exit can be walked,
    but the walk will not save or run. Say "why 2" or "examine 2" to learn more of exit 2."""
    DEFAULT_CSS = "RoomPanel { min-height: 6; }"

    _scene: Scene | None = None
    _frame = False, ""
    is_log_open = False
    """Until someone scrolls up, only so much of the log is laid out as there is space for."""

    @cached_property
    def _log(self) -> RoomLog:
        return RoomLog()

    @cached_property
    def _tried(self) -> dict[tuple[int, bool, bool], list[Line]]:
        """The scene's lines in each way tried. The panels around it often change its height."""
        return {}

    def show(self, scene: Scene) -> None:
        if self._scene and scene.said:
            self._log.turn(self._scene.room, scene.said, scene.room)
        self.is_log_open = False
        self._scene, room = scene, scene.room
        self._tried.clear()
        colour = "blue" if room.blue_sky else drawing.region_colour(room.region, scene.regions)
        region = f" · {room.region}" if room.region not in ("", CORE) else ""
        self.title = text(room.title, colour) + text(region, f"not bold {colour}")
        if (frame := (room.blue_sky, colour)) != self._frame:  # setting a style is slow
            self._frame = frame
            self.styles.border = (
                ("double" if room.blue_sky else "round", f"ansi_{colour}") if colour else None
            )
        self.show_age(room)
        self.chosen, self.scroll_y = "", 0
        self.redraw()

    def show_age(self, room: Room) -> None:
        verbs = [f"try: {' · '.join(room.verbs)}"] if room.verbs else []
        age = [drawing.age(room.read_at)] if room.read_at and room.result is None else []
        self.subtitle = text(" ─ ".join([*age, *verbs]))

    def on_focus(self) -> None:
        self.action_jump(0)

    def on_mouse_scroll_up(self) -> None:
        self.open_log()

    def open_log(self) -> None:
        """Lay out all that went before, above what is in view."""
        if self._log.entries and not self.is_log_open:
            self.prepare(self.size)
            before, self.is_log_open = len(self._lines), True
            self.redraw()
            self.prepare(self.size)
            top = self.scroll_y + len(self._lines) - before
            self.scroll_to(y=top, animate=False, force=True, immediate=True)

    def lines(self, size: Size) -> list[Line]:
        present = self._present(size)
        wanted = sys.maxsize if self.is_log_open else size.height - len(present)
        gap = [Line(Text(), "")] * bool(present and present[0].text and wanted > 2)
        past = self._log.last_lines(wanted - len(gap), size.width)
        return [*past, *gap * bool(past), *present]

    def _present(self, size: Size) -> list[Line]:
        """To keep everything in view, exits give up their air, and then their second lines."""
        if self._scene is None:
            return []
        for roomy, wraps in (True, True), (False, True), (False, False):
            if (way := (size.width, roomy, wraps)) not in self._tried:
                rows = list(_rows(self._scene, *way))
                if len(rows) > size.height:  # each takes a line at least
                    continue
                self._tried[way] = broken(rows, size.width)
            if len(self._tried[way]) <= size.height:
                return self._tried[way]
        return broken(_exits_before_read_back(self._scene, size.width), size.width)


def _exits_before_read_back(scene: Scene, width: int) -> Iterator[Row]:
    """Where the room has to scroll, a long read-back must not push the exits out of view."""
    room = scene.room
    if room.preview or not (room.read_back or room.result):
        yield from _rows(scene, width, False, False)
        return
    brief = replace(room, read_back="")
    if room.result:  # the rows leave few lines, so nothing is said twice
        said = room.message.lower()
        exits = (replace(e, recommended="") if e.recommended in said else e for e in room.options)
        brief = replace(brief, message=room.message.replace("\n", " "), options=tuple(exits))
    rows = _rows(replace(scene, room=brief), width, False, False)
    yield from (row for row in rows if row != Row())
    yield from [Row(text(room.read_back, "italic"), _INDENT)] * bool(room.read_back)


def _rows(scene: Scene, width: int, roomy: bool, wraps: bool) -> Iterator[Row]:
    room, gap = scene.room, [Row()] * roomy
    if room.place:
        yield from _place(scene, width, roomy, wraps)
        return
    yield from gap
    if roomy and not room.session_id:
        yield from (Row(text(_WORDMARK, "yellow"), _INDENT), Row())
    yield from (Row(drawing.prose(room), _INDENT), Row())
    if room.record:
        yield from (*_record(room.record, width), Row())
    exits, id_width = _listed(room)
    for exit in exits:
        yield from gap * (exit is not exits[0])
        yield from _exit(exit, id_width, scene.regions, width, wraps=wraps)


def _place(scene: Scene, width: int, roomy: bool, wraps: bool) -> Iterator[Row]:
    """A place has many exits, so they stand close: its doors, and then its tools."""
    room, gap = scene.room, [Row()] * roomy
    about, _, situation = room.message.rpartition("\n")
    colour = drawing.region_colour(room.region, scene.regions)
    yield from (*gap, Row(text(room.title, f"bold {colour}"), _INDENT)) if roomy else ()
    if about:
        yield Row(text(about if roomy else shortened(about, 3 * width - 12), "italic"), _INDENT)
    if roomy or not about:
        yield Row(text(situation), _INDENT)
    if room.fields:
        yield Row(drawing.field_names(room.fields, width), _INDENT, wraps=False)
    exits, id_width = _listed(room)
    for before, exit in zip([None, *exits], exits, strict=False):
        yield from gap * (before is None or (before.kind == "door") != (exit.kind == "door"))
        if exit.kind == "door" and exit.id.isdecimal():
            yield _door(exit, id_width, scene, roomy=roomy)
        else:
            plain = replace(exit, region="", leads_to="", cost=exit.cost * (roomy or exit.cost > 1))
            rows = _exit(plain, id_width, scene.regions, width, wraps=wraps)
            yield from (row._replace(wraps=wraps) for row in rows)


def _listed(room: Room) -> tuple[list[Exit], int]:
    """Return the exits as they are listed, and the width of the column of their ids."""
    more = [Exit("more", "answer", counted(room.more, "further exit"), 0, True)] * bool(room.more)
    exits = [*drawing.exits_in_order(room), *more]
    return exits, max((len(exit.id) for exit in exits), default=0) + 1


def _door(exit: Exit, id_width: int, scene: Scene, *, roomy: bool) -> Row:
    way = f"{exit.direction:<11}" if roomy else f"{SHORT.get(exit.direction, ''):<4}"
    lead = text(f"{exit.id:>{id_width}}  ", "bold yellow") + text(way, "yellow")
    is_abroad = exit.region != scene.room.region
    name, colon, beyond = exit.label.partition(": ")
    colour = drawing.region_colour(exit.region, scene.regions) if is_abroad else ""
    label = text(name, f"bold {colour}" * (not colon)) + text(colon + beyond, "dim")
    tail = text(exit.leads_to, "dim") if roomy else Text()
    return Row(label, lead, tail, wraps=False, command=exit.id)


@lru_cache(maxsize=256)
def _exit(
    exit: Exit, id_width: int, regions: tuple[str, ...], width: int, *, wraps: bool
) -> tuple[Row, ...]:
    """Draw an exit's line, and then a line for each verdict. Many exits come again and again."""
    marks = drawing.exit_marks(exit)
    if exit.region not in ("", CORE) and len({*regions} - {CORE}) > 1:
        marks.append(text(exit.region, drawing.region_colour(exit.region, regions)))
    if exit.cost:
        marks.append(text(f"cost {exit.cost}", "dim"))
    label = text(exit.label, "dim" if not exit.viable or exit.id == "more" else "")
    lead = text(f"{exit.id:>{id_width}}  ", "bold yellow")
    row = Row(label, lead, Text("  ").join(marks), command=exit.id)
    # Where space is short, what it leads to takes only the rest of its label's line.
    free = row.space(width) * (1 + wraps) - label.cell_len - len(" → ")
    if exit.leads_to and free > 5:
        label.append_text(text(f" → {shortened(exit.leads_to, free)}", "dim"))
    verdicts = drawing.exit_verdicts(exit, "★ ", "✗ ")
    return row, *(Row(verdict, Text(" " * len(lead)), command=exit.id) for verdict in verdicts)


def _record(record: dict[str, Json], width: int) -> Iterator[Row]:
    """Draw a record's fields in two columns, so that the exits stay in view."""
    fields = telling_fields(record)
    left, right = (_fields(fields[start:_RECORD_FIELDS:2]) for start in (0, 1))
    left_width = min(max((cell.cell_len for cell in left), default=0), width // 2)
    for cell, beside in zip_longest(left, right, fillvalue=Text()):
        cell.truncate(max(1, left_width), overflow="ellipsis", pad=True)
        yield Row(beside, Text.assemble(_INDENT, cell, "   "), wraps=False)
    if (rest := len(fields) - _RECORD_FIELDS) > 0:
        yield Row(text(f"examine shows {counted(rest, 'more field')}", "dim italic"), _INDENT)


def _fields(fields: Sequence[tuple[str, Json]]) -> list[Text]:
    width = min(_NAME_WIDTH, max((len(name) for name, _ in fields), default=0))
    return [
        text(shortened(name, width).ljust(width + 2), "dim") + text(drawing.value_text(value))
        for name, value in fields
    ]
