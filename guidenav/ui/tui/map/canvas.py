"""Draws a window onto a map's sheet, in characters.

Corridors and walls are first traced as the arms that leave each character's middle, so that any
junction finds its own box-drawing character. A diagonal corridor is a flight of steps, since a
cell is far wider than it is high. No meaning rests on colour: the route and the navigator's room
have heavy lines, and visited rooms a mark.
"""

import textwrap
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby, pairwise
from operator import itemgetter
from typing import NamedTuple

from rich.cells import cell_len, chop_cells, set_cell_size
from textual.geometry import Offset, Region

from guidenav.app.maps import Cell, MapCorridor, MapRoom, MapSheet
from guidenav.model.text import counted, one_line, printable, shortened
from guidenav.model.tools import CORE
from guidenav.ui.drawing import region_colour
from guidenav.ui.tui.widgets.painting import Runs

_UP, _RIGHT, _DOWN, _LEFT = 1, 2, 4, 8
_LIGHT, _HEAVY = " ╵╶╰╷│╭├╴╯─┴╮┤┬┼", " ╹╺┗╻┃┏┣╸┛━┻┓┫┳╋"
"""The index of a character is the sum of its arms."""
_ARMS = {
    (0, -1): (_UP, _DOWN),
    (1, 0): (_RIGHT, _LEFT),
    (0, 1): (_DOWN, _UP),
    (-1, 0): (_LEFT, _RIGHT),
}
_STUBS = dict(zip([(x, y) for y in (-1, 0, 1) for x in (-1, 0, 1)], "↖↑↗← →↙↓↘", strict=True))
_QUARTERS = ("cyan", "magenta", "green", "blue", "bright_yellow", "bright_green", "bright_magenta")
"""Plain yellow is kept for the route."""
_ROUTE, _CORRIDOR = "bold yellow", "bright_black"
_BLANK = " ", ""
_DOORPOST = 2
"""A diagonal leaves a room this far from its middle, which the narrowest room still covers."""


class Pen(NamedTuple):
    """How large rooms are drawn."""

    width: int
    """From the middle of one room to that of the next."""
    lines: int
    """A label takes at most this many."""
    walls: bool

    @property
    def height(self) -> int:
        return self.lines + 2 * self.walls + 1

    def middle(self, cell: Cell) -> Offset:
        return Offset(cell[0] * self.width, cell[1] * self.height)

    def extent(self, sheet: MapSheet) -> Region:
        """Return the characters that the whole sheet takes."""
        xs, ys = zip(*(room.cell for room in sheet.rooms), strict=True)
        corner = self.middle((min(xs), min(ys))) - (self.width // 2, self.above)
        columns, rows = max(xs) - min(xs) + 1, max(ys) - min(ys) + 1
        return Region(*corner, columns * self.width, rows * self.height - 1)

    @property
    def above(self) -> int:
        """How many of a room's rows lie above its middle."""
        return (self.lines - 1) // 2 + self.walls


class MapCanvas:
    """`window` is the part that is drawn, in characters from the middle of the cell (0, 0)."""

    def __init__(
        self, sheet: MapSheet, pen: Pen, window: Region, regions: Sequence[str], chosen: str = ""
    ) -> None:
        self._pen, self._window, self._regions = pen, window, regions
        self._arms: dict[Cell, int] = {}
        self._marks: dict[Cell, tuple[str, str]] = {}
        self._inks: dict[Cell, tuple[str, bool]] = {}
        self._rooms: list[tuple[Region, MapRoom]] = []
        near = window.grow((pen.height, pen.width, pen.height, pen.width))
        for corridor in sorted(sheet.corridors, key=lambda corridor: corridor.is_route):
            for points in self._flights(corridor):
                if near.contains_point(points[0]):
                    self._trace(
                        points, _ROUTE if corridor.is_route else _CORRIDOR, corridor.is_route
                    )
        boxes = {}
        for room in sheet.rooms:
            if near.contains_point(pen.middle(room.cell)):
                box = self._draw(room, is_chosen=room.place == chosen)
                if room.rank != "lane" or room.is_here:
                    boxes[room.cell] = box
        for cell, step in sheet.stubs:
            if cell in boxes and (
                cell == (0, 0) or (pen.walls and 0 in step)
            ):  # more would clutter
                self._stub(boxes[cell], pen.middle(cell), step)
        for at, (ink, is_heavy) in self._inks.items():
            self._marks.setdefault(at, ((_HEAVY if is_heavy else _LIGHT)[self._arms[at]], ink))

    def room_at(self, at: Offset) -> MapRoom | None:
        """`at` counts from the window's corner."""
        point = at + self._window.offset
        return next((room for box, room in self._rooms if box.contains_point(point)), None)

    def runs(self, row: int) -> Runs:
        y, columns = self._window.y + row, self._window.column_range
        cells = [self._marks.get((x, y), _BLANK) for x in columns]
        if cells and not cells[0][0]:  # the window's edge cuts a wide character
            cells[0] = _BLANK
        return tuple(
            ("".join(map(itemgetter(0), run)), (ink,) if ink else ())
            for ink, run in groupby(cells, key=itemgetter(1))
        )

    def _flights(self, corridor: MapCorridor) -> Iterator[list[Cell]]:
        """Yield the corners of the corridor from each cell that it passes to the next."""
        pen, (x, y), (to_x, to_y) = self._pen, corridor.start, corridor.end
        length = max(abs(to_x - x), abs(to_y - y))
        dx, dy = (to_x - x) // length, (to_y - y) // length
        for n in range(length):
            start = pen.middle((x + n * dx, y + n * dy))
            end = pen.middle((x + (n + 1) * dx, y + (n + 1) * dy))
            if not (dx and dy):
                yield [start, end]
                continue
            left = start.x + dx * _DOORPOST * (n == 0)
            right = end.x - dx * _DOORPOST * (n == length - 1)
            gap = max(start.y, end.y) - pen.above - 1
            yield [(left, start.y), (left, gap), (right, gap), (right, end.y)]

    def _trace(self, corners: Sequence[Cell], ink: str, is_heavy: bool) -> None:
        for (x, y), (to_x, to_y) in pairwise(corners):
            dx, dy = (to_x > x) - (to_x < x), (to_y > y) - (to_y < y)
            while (x, y) != (to_x, to_y):
                for at, arm in zip([(x, y), (x + dx, y + dy)], _ARMS[dx, dy], strict=True):
                    self._arms[at] = self._arms.get(at, 0) | arm
                    self._inks[at] = ink, is_heavy
                x, y = x + dx, y + dy

    def _draw(self, room: MapRoom, *, is_chosen: bool) -> Region:
        pen, middle, colour = self._pen, self._pen.middle(room.cell), self._colour(room)
        walls = pen.walls and (room.rank != "lane" or room.is_here)
        mark = "◉" if room.is_here else "●" * room.is_visited
        badge = ",".join(map(str, room.steps[:2])) + "…" * (len(room.steps) > 2)
        lead = "" if walls else f"{badge}{mark}{' ' * bool(badge or mark)}"
        name = printable(one_line(room.label))
        if room.is_here and len(lead + name.partition(" ")[0]) >= pen.width:
            lead = mark * (not walls)  # its name needs the space of all else
        lines = list(_wrapped(lead, name, max(2, pen.width - 1 - 2 * walls), pen.lines))
        inner = max(2 * _DOORPOST + 1, *map(cell_len, lines))
        inner += 2 * (inner + 2 <= pen.width - 3 - 2 * walls)  # some air, where there is space
        named = len(lines)
        if walls and named < pen.lines:
            lines.append(shortened(counted(room.size, "tool"), pen.width - 3))
            inner = max(inner, len(lines[-1]))
        top = middle.y - (pen.lines - 1) // 2
        box = Region(middle.x - inner // 2, top, inner, len(lines))
        ink = _ROUTE if room.is_here else f"bold {colour}" if room.is_visited or badge else colour
        ink += " reverse" * (is_chosen or (room.is_here and not walls))
        inks = [ink] * named + [_CORRIDOR]
        for y, line in enumerate(lines, top):
            centred = set_cell_size(" " * ((inner - cell_len(line)) // 2) + line, inner)
            self._write((box.x, y), centred, inks[y - top])
        if walls:
            box = box.grow((1, 1, 1, 1))
            self._wall(box, _ROUTE if room.is_here or badge else colour, room)
            self._write((box.x + 1, box.y), mark, ink.removesuffix(" reverse"))
            self._write((box.right - 1 - len(badge), box.bottom - 1), badge, f"{_ROUTE} reverse")
        self._rooms.append((box, room))
        return box

    def _wall(self, box: Region, ink: str, room: MapRoom) -> None:
        """A corridor ends at the wall, so the arms that would reach into the room are cut."""
        left, top, right, bottom = box.x, box.y, box.right - 1, box.bottom - 1
        inward = [((x, top), _DOWN) for x in box.column_range]
        inward += [((x, bottom), _UP) for x in box.column_range]
        inward += [((left, y), _RIGHT) for y in box.line_range]
        inward += [((right, y), _LEFT) for y in box.line_range]
        for at, arm in inward:
            self._arms[at] = self._arms.get(at, 0) & ~arm
        is_known = room.is_here or room.is_visited or room.steps
        corners = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]
        self._trace(corners, ink if is_known else f"dim {ink}", room.is_here)

    def _stub(self, box: Region, middle: Offset, step: Cell) -> None:
        x = {-1: box.x - 1, 0: middle.x, 1: box.right}[step[0]]
        y = {-1: box.y - 1, 0: middle.y, 1: box.bottom}[step[1]]
        if (x, y) not in self._arms and (x, y) not in self._marks:
            self._marks[x, y] = _STUBS[step], _CORRIDOR

    def _write(self, at: Cell, words: str, ink: str) -> None:
        x, y = at
        for character in words:
            for rest in range(width := cell_len(character)):
                self._marks[x + rest, y] = "" if rest else character, ink
            x += width

    def _colour(self, room: MapRoom) -> str:
        """Regions have colours of their own. In a world of one region, its districts do."""
        if room.rank == "lane":
            return _CORRIDOR
        if len({*self._regions} - {CORE}) > 1:
            return region_colour(room.region, self._regions) or "default"
        return _QUARTERS[room.quarter % len(_QUARTERS)] if room.rank != "hall" else "default"


@lru_cache(maxsize=4096)
def _wrapped(lead: str, label: str, width: int, count: int) -> tuple[str, ...]:
    """Break a label between words. What the last line cannot hold ends in an ellipsis."""
    lines = textwrap.wrap(label, width, initial_indent=lead, break_long_words=False) or [lead]
    lines[count - 1 :] = [" ".join(lines[count - 1 :])] * (len(lines) >= count)
    return tuple(
        line if cell_len(line) <= width else chop_cells(line, width - 1)[0].rstrip() + "…"
        for line in lines
    )
