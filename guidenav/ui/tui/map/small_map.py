"""The map beside the room, with the navigator in its middle."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from rich.text import Text
from textual import events
from textual.geometry import Region, Size

from guidenav.app.maps import Bearings, off_the_map, sheet_around
from guidenav.model.text import printable
from guidenav.ui.tui.map.canvas import MapCanvas, Pen
from guidenav.ui.tui.messages import Say
from guidenav.ui.tui.widgets.painting import Painted, Runs

_COLUMNS = 3
_WIDEST_CELL = 17
_WALLS_FROM = 13
"""In a narrower cell, walls would leave too little of a name."""


class SmallMap(Painted):
    """Its height is a share of the screen's, so that a growing plan does not lay it out anew."""

    ALLOW_SELECT = False
    DEFAULT_CSS = "SmallMap.panel { height: 46%; min-height: 7; }"

    title, subtitle = Text("Map"), Text("f6 opens it")
    _shown: tuple[Bearings, tuple[str, ...]] | None = None
    _lines: Sequence[Runs] = ()

    def show(self, bearings: Bearings, regions: tuple[str, ...]) -> None:
        if (bearings, regions) != self._shown:
            self._shown = bearings, regions
            self.refresh()

    def prepare(self, size: Size) -> None:
        self._lines = _picture(*self._shown, size).lines if self._shown else ()

    def runs(self, y: int) -> Runs:
        return self._lines[y] if y < len(self._lines) else ()

    def on_click(self, event: events.Click) -> None:
        at = event.get_content_offset(self)
        if at is None or self._shown is None or event.chain > 1:
            return
        picture = _picture(*self._shown, self.size)
        if (row := at.y - (self.size.height - len(picture.listed))) >= 0:
            self.post_message(Say(f"visit {picture.listed[row]}"))
        elif room := picture.canvas.room_at(at):
            self.post_message(Say(f"visit {room.place}"))


class _SmallPicture(NamedTuple):
    canvas: MapCanvas
    listed: list[str]
    """The ids of the places that are named on the last lines."""
    lines: list[Runs]


@lru_cache(maxsize=16)
def _picture(bearings: Bearings, regions: tuple[str, ...], size: Size) -> _SmallPicture:
    """Use the largest pen that shows every neighbour, and list the other doors below."""
    width, height = size
    cell = min(_WIDEST_CELL, (width + 1) // _COLUMNS)
    pens = [Pen(cell, 2, True), Pen(cell, 1, True)] * (cell >= _WALLS_FROM)
    pens += [Pen(cell, 2, False), Pen(cell, 1, False)]
    below = off_the_map(bearings)
    below = below if height - len(below) >= 3 * Pen(cell, 2, False).height else []
    height -= len(below)
    pen = next((pen for pen in pens if 3 * pen.height - 1 <= height), pens[-1])
    sheet = sheet_around(bearings, (_COLUMNS, max(3, (height + 1) // pen.height)))
    extent = pen.extent(sheet)
    corner = (
        extent.x - (width + cell % 2 - extent.width) // 2,
        extent.y - (height - extent.height) // 2,
    )
    canvas = MapCanvas(sheet, pen, Region(*corner, width, height), regions)
    lines = [canvas.runs(y) for y in range(height)]
    lines += (((f" {way:>4}  ", ("yellow",)), (printable(name), ())) for way, name, _ in below)
    return _SmallPicture(canvas, [place for _, _, place in below], lines)
