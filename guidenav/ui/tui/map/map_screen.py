"""The whole map on a screen of its own. It is dismissed with the place to travel to, if any."""

from collections.abc import Sequence
from functools import cache, partial

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.geometry import Offset, Region
from textual.screen import Screen

from guidenav.app.maps import Bearings, MapRoom, MapSheet, Scale, caption_of, scales_of, whole_sheet
from guidenav.ui.drawing import text
from guidenav.ui.tui.map.canvas import MapCanvas, Pen
from guidenav.ui.tui.widgets.key_bar import KeyBar
from guidenav.ui.tui.widgets.page import Page
from guidenav.ui.tui.widgets.painting import Painted, Runs
from guidenav.ui.tui.widgets.rows import Row

_CLOSE = Pen(17, 2, True)
_PENS = (_CLOSE, Pen(16, 1, True), Pen(15, 2, False), Pen(15, 1, False), Pen(13, 1, False))
"""From the largest to the smallest. A scale takes the first with which all of it fits."""
_LEGEND = Text.assemble(
    ("◉", "bold yellow"), (" here  ", "dim"), "●", (" visited  ", "dim"),
    ("━━", "bold yellow"), (" the plan", "dim"),
)  # fmt: skip


class MapScreen(Screen[str | None]):
    AUTO_FOCUS = "WholeMap"
    DEFAULT_CSS = """
    MapScreen {
        WholeMap { height: 1fr; background: $background; }
    }
    """
    BINDINGS = [Binding("escape,f6,q", "dismiss", "Close", key_display="esc")]

    def __init__(self, world: str, bearings: Bearings, regions: Sequence[str]) -> None:
        super().__init__()
        self._world, self._bearings = world, bearings
        self.map = WholeMap(bearings, regions)

    def compose(self) -> ComposeResult:
        yield Page(id="heading")
        yield self.map
        yield Page(id="caption")
        yield KeyBar()

    def describe(self, scale: Scale, place: str) -> None:
        title = Text.assemble(
            text(self._world, "bold yellow"), (" › ", "dim"), f"map of the {scale}"
        )
        self.query_one("#heading", Page).fill([Row(title + "    " + _LEGEND, wraps=False)])
        way, size = caption_of(self._bearings, place)
        self.query_one("#caption", Page).fill([Row(text(way), tail=text(size, "dim"), wraps=False)])


class WholeMap(Painted, can_focus=True):
    HELP = """The map
    ◉ is where you are, ● a place that you have been to, and the heavy line is the plan, with its
    steps' numbers. The arrows choose a place, and Enter or a click travels there. Drag, or hold
    Shift with an arrow, to pan. Plus, minus and the wheel zoom from districts to rooms."""
    ALLOW_SELECT = False
    BINDINGS = [
        Binding("up", "choose(0, -1)", "Choose", key_display="←↑↓→"),
        Binding("down", "choose(0, 1)", "Choose southward", show=False),
        Binding("left", "choose(-1, 0)", "Choose westward", show=False),
        Binding("right", "choose(1, 0)", "Choose eastward", show=False),
        Binding("shift+up,pageup", "pan(0, -1)", "Pan north", show=False),
        Binding("shift+down,pagedown", "pan(0, 1)", "Pan south", show=False),
        Binding("shift+left", "pan(-1, 0)", "Pan west", show=False),
        Binding("shift+right", "pan(1, 0)", "Pan east", show=False),
        Binding("enter", "travel", "Go", key_display="enter"),
        Binding("plus,equals_sign", "zoom(1)", "In", key_display="+"),
        Binding("minus", "zoom(-1)", "Out", key_display="-"),
        Binding("home", "come_home", "Where I am", show=False),
    ]

    def __init__(self, bearings: Bearings, regions: Sequence[str]) -> None:
        super().__init__()
        self._bearings, self._regions = bearings, regions
        self._sheet_at = cache(partial(whole_sheet, bearings))
        scales = scales_of(bearings)
        self._zooms = [*((scale, False) for scale in scales), (scales[-1], True)]
        """Each is a scale, and whether it is seen from close by."""
        marked = [bearings.here, *(place for _, place in bearings.stops)]
        is_far = all(place.is_landmark for place in marked)
        self._zoom = scales.index("districts") if is_far else len(scales) - 1
        self._wanted = bearings.here.id
        self._corner = Offset()
        self._canvas: MapCanvas | None = None
        self._dragged_from: Offset | None = None
        self._has_dragged = False

    @property
    def sheet(self) -> MapSheet:
        return self._sheet_at(self._zooms[self._zoom][0])

    @property
    def chosen(self) -> MapRoom:
        """The place that was chosen or, at a scale that leaves it out, the one it lies in."""
        rooms = {room.place: room for room in self.sheet.rooms}
        way = reversed(self._bearings.geography.places[self._wanted].way_in())
        return next(rooms[place.id] for place in way if place.id in rooms)

    def on_resize(self) -> None:
        self._centre()

    def runs(self, y: int) -> Runs:
        return self._drawn().runs(y)

    def action_zoom(self, by: int) -> None:
        """A zoom that would look the same is passed over."""
        before = self.sheet, self._pen()
        while 0 <= self._zoom + by < len(self._zooms) and (self.sheet, self._pen()) == before:
            self._zoom += by
        self._centre()

    def action_come_home(self) -> None:
        self._wanted = self._bearings.here.id
        self._centre()

    def action_choose(self, dx: int, dy: int) -> None:
        """Choose the nearest room that way. One that lies to the side counts as further."""
        x, y = self.chosen.cell

        def ahead(room: MapRoom) -> int:
            return (room.cell[0] - x) * dx + (room.cell[1] - y) * dy

        def distance(room: MapRoom) -> int:
            return ahead(room) + 2 * abs((room.cell[0] - x) * dy + (room.cell[1] - y) * dx)

        if room := min((r for r in self.sheet.rooms if ahead(r) > 0), key=distance, default=None):
            self._wanted, pen = room.place, self._pen()
            window = Region(*self._corner, *self.size).shrink((pen.height, pen.width) * 2)
            self._redraw() if window.contains_point(pen.middle(room.cell)) else self._centre()

    def action_pan(self, dx: int, dy: int) -> None:
        self._move_to(self._corner + Offset(dx * self.size.width // 3, dy * self.size.height // 3))

    def action_travel(self) -> None:
        self.screen.dismiss(self.chosen.place)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._dragged_from, self._has_dragged = self._corner + event.offset, False

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if event.button and self._dragged_from is not None:
            self._has_dragged |= self._dragged_from - event.offset != self._corner
            self._move_to(self._dragged_from - event.offset)
        elif (room := self._drawn().room_at(event.offset)) and room.place != self._wanted:
            self._wanted = room.place
            self._redraw()

    def on_click(self, event: events.Click) -> None:
        if not self._has_dragged and (room := self._drawn().room_at(event.offset)):
            self.screen.dismiss(room.place)

    def on_mouse_scroll_up(self) -> None:
        self.action_zoom(1)

    def on_mouse_scroll_down(self) -> None:
        self.action_zoom(-1)

    def _pen(self) -> Pen:
        if self._zooms[self._zoom][1]:
            return _CLOSE
        fitting = (pen for pen in _PENS if self._holds(pen.extent(self.sheet)))
        return next(fitting, _PENS[-2])

    def _holds(self, extent: Region) -> bool:
        return extent.width <= self.size.width and extent.height <= self.size.height

    def _centre(self) -> None:
        middle = self._pen().middle(self.chosen.cell)
        self._move_to(middle - Offset(self.size.width // 2, self.size.height // 2))

    def _move_to(self, corner: Offset) -> None:
        """The window stays on the map. Where the map is the smaller, it lies in the middle."""

        def held(wanted: int, start: int, length: int, window: int) -> int:
            spare = length - window
            return (
                start + spare // 2 if spare <= 0 else max(start - 1, min(wanted, start + spare + 1))
            )

        extent = self._pen().extent(self.sheet)
        self._corner = Offset(*map(held, corner, extent.offset, extent.size, self.size))
        self._redraw()

    def _redraw(self) -> None:
        self._canvas = None
        self.refresh()
        assert isinstance(self.screen, MapScreen)
        self.screen.describe(self._zooms[self._zoom][0], self.chosen.place)

    def _drawn(self) -> MapCanvas:
        if self._canvas is None:
            window = Region(*self._corner, *self.size)
            self._canvas = MapCanvas(
                self.sheet, self._pen(), window, self._regions, self.chosen.place
            )
        return self._canvas
