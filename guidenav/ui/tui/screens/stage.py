"""The panels that draw a scene. The game, the demo and a replay all stand on it."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.geometry import Size
from textual.widgets import Static

from guidenav.app import Room
from guidenav.app.scenes import Scene
from guidenav.model.text import shortened
from guidenav.model.tools import writes
from guidenav.ui import drawing
from guidenav.ui.drawing import text
from guidenav.ui.tui.widgets import side_panels
from guidenav.ui.tui.widgets.page import Page
from guidenav.ui.tui.widgets.painting import Group
from guidenav.ui.tui.widgets.quest_panel import QuestPanel
from guidenav.ui.tui.widgets.room_panel import RoomPanel
from guidenav.ui.tui.widgets.rows import Row
from guidenav.ui.tui.widgets.side_panels import MovesPanel

if TYPE_CHECKING:
    from guidenav.ui.tui.map.small_map import SmallMap
    from guidenav.ui.tui.results.grid import Results

_METER_CELLS = 8
_AGE_SECONDS = 20
"""Ages are told in minutes, so three redraws a minute keep them about right."""
_SHORT_NOTE_LINES = 2
"""A note of no more lines fits under the room. A longer one gets a panel."""
_LINES_BESIDE_ROWS = 21
"""The frames, the command line, a folded quest log, a query and a small room take this many."""
_ROOM_LINES = 6
"""This is its frame, its verdict and an exit or two."""
_ASIDES = {"guide": "How to play", "regions": "Regions", "inventory": "You carry", "plan": "Plan"}


class NotePanel(VerticalScroll):
    HELP = """Notes and previews
    The answer to a question such as why or help, the preview of a run, or how a run went. Page Up
    and Page Down scroll it from the command line too."""
    DEFAULT_CSS = "NotePanel { height: auto; max-height: 62%; display: none; }"

    def compose(self) -> ComposeResult:
        yield Static()

    def show(self, title: str, content: Text | None) -> None:
        self.display = content is not None
        if content is not None:
            self.border_title = text(title)
            self.query_one(Static).update(content)
            self.scroll_home(animate=False)


class Stage(Group):
    DEFAULT_CSS = """
    Stage {
        #warnings, #remarks { padding: 0 1; max-height: 6; display: none; }
        NotePanel.-over-rows { max-height: 25%; }
        &.-editing Results { max-height: 30%; }
        #columns { layout: horizontal; }
        #side { width: 32%; max-width: 52; }
        #side > .aside { max-height: 35%; }
        #side > #guide { max-height: initial; height: 1fr; }
    }
    .-narrow Stage #side, .-narrow Stage.-aside #main { display: none; }
    Stage SmallMap.-unmapped, Stage.-editing SmallMap { display: none; }
    Screen Stage.-wandering SmallMap.panel { height: 4fr; }
    .-wide Stage.-wandering #side { width: 38%; max-width: 55; }
    .-narrow Stage.-wandering #side { display: block; width: 42%; }
    .-narrow Stage.-wandering #side > Page { display: none; }
    .-narrow Stage.-aside #side { display: block; width: 1fr; max-width: initial; }
    """
    SCOPED_CSS = False

    def __init__(self) -> None:
        super().__init__()
        self.scene: Scene | None = None
        self.room_panel, self.moves = (
            RoomPanel(classes="panel"),
            MovesPanel("Moves", classes="panel"),
        )
        self._quest, self._note = QuestPanel(classes="panel"), NotePanel(classes="panel")
        self._pages = {name: Page(id=name) for name in ("heading", "warnings", "remarks")}
        self._pages |= {name: Page(title, name, "panel aside") for name, title in _ASIDES.items()}
        self._results: Results | None = None
        self._map: SmallMap | None = None

    def compose(self) -> ComposeResult:
        yield self._pages["heading"]
        yield self._pages["warnings"]
        with Group(id="columns"):
            yield Group(self._quest, self.room_panel, self._note, id="main")
            yield Group(self.moves, *(self._pages[name] for name in _ASIDES), id="side")
        yield self._pages["remarks"]

    def on_mount(self) -> None:
        self.query("#side > *").set(display=False)
        self.set_interval(_AGE_SECONDS, self._show_ages)

    async def show(self, scene: Scene, *, editing: bool = False) -> None:
        """While a query is edited, its editor tells of its mistakes."""
        self.scene, room = scene, scene.room
        self._fill("heading", [_heading(scene)])
        self._fill("warnings", map(Row, drawing.standing_warnings(room)))
        self.room_panel.show(scene)
        needs_the_space = editing or has_long_note(room) or bool(room.preview)
        self._quest.show(room, hidden=needs_the_space or self._rows_need_it(room))
        self._show_side(scene, editing)
        await self._show_map(scene)
        long_note = has_long_note(room)
        remarks = [] if editing and room.diagnostics is not None else list(drawing.remarks(room))
        remarks += [text(room.note, "cyan")] if room.note and not long_note else []
        self._fill("remarks", map(Row, remarks))
        title, content = _sheet(room, long_note)
        self._note.show(title, content)
        await self._show_results(scene, hidden=long_note or bool(room.preview))
        # A class on the stage itself would restyle every panel, which takes longer than a turn.
        shows_rows = bool(self._results and self._results.display)
        self._note.set_class(shows_rows, "-over-rows")

    def on_resize(self) -> None:
        self._quest.redraw()  # how far it folds depends on the screen's height

    def enlarge_results(self) -> None:
        """Give the rows the whole screen."""
        from guidenav.ui.tui.results.full_screen import ResultsScreen

        assert self._results and self.scene
        self.app.push_screen(ResultsScreen(self._results, _heading(self.scene)))

    def turn_page(self, direction: int) -> None:
        """Scroll by a page in the lowest panel that can. Above them all lies the room's log."""
        room = self.room_panel
        panels = [panel for panel in self.query("#main > *") if panel.display]
        if direction < 0:
            panel = next((p for p in reversed(panels) if p.scroll_y and p is not room), room)
            if panel is room:
                room.open_log()
        else:
            order = [room] * room.is_log_open + panels[::-1]
            panel = next((p for p in order if p.scroll_y < p.max_scroll_y), room)
        lines = max(1, panel.size.height - 2)
        if self._results is not None and panel is self._results:  # its query does not scroll
            lines = self._results.rows_in_view
        panel.scroll_relative(y=direction * lines, animate=False)

    def _space_for_rows(self, main: Size) -> int:
        """The rows take all but a few lines of the room, and more of those where a choice waits."""
        room, quest = self.scene.room if self.scene else None, self._quest
        is_choosing = bool(room and any(exit.id.isdecimal() for exit in room.options))
        taken = max(_ROOM_LINES + is_choosing, main.height // (3 if is_choosing else 4))
        if quest.display:
            taken += quest.get_content_height(main, main, main.width) + quest.styles.gutter.height
        return main.height - taken - main.height // 4 * self._note.display

    def _rows_need_it(self, room: Room) -> bool:
        """On a short screen the quest log gives way to rows. The room still tells what is open."""
        rows = len(room.result.rows) if room.result else 0
        return rows > self.app.size.height - _LINES_BESIDE_ROWS and self.screen.has_class("-short")

    def _show_side(self, scene: Scene, editing: bool) -> None:
        walking = bool(scene.room.session_id or scene.room.place)
        self.moves.display = bool(scene.room.session_id)
        self.moves.show(scene)
        self._fill("guide", () if walking else side_panels.first_steps())
        self._fill("regions", () if walking else side_panels.regions(scene))
        self._fill("inventory", () if editing else side_panels.inventory(scene))
        self._fill("plan", () if editing else side_panels.plan(scene))

    async def _show_map(self, scene: Scene) -> None:
        self.set_class(bool(scene.room.place) and not has_long_note(scene.room), "-wandering")
        if scene.bearings and self._map is None:
            from guidenav.ui.tui.map.small_map import SmallMap

            self._map = SmallMap(classes="panel")
            await self.query_one("#side").mount(self._map, before=0)
        if self._map is not None:
            self._map.set_class(scene.bearings is None, "-unmapped")
            if scene.bearings:
                self._map.show(scene.bearings, scene.regions)

    def _fill(self, name: str, rows: Iterable[Row]) -> None:
        """A panel with nothing to show folds away."""
        panel, rows = self._pages[name], list(rows)
        panel.display = bool(rows)
        panel.fill(rows)

    async def _show_results(self, scene: Scene, *, hidden: bool) -> None:
        room = scene.room
        if room.result is not None and self._results is None:
            from guidenav.ui.tui.results.grid import Results

            self._results = Results(space=self._space_for_rows)
            await self.query_one("#main").mount(self._results)
        if self._results is not None:
            self._results.display = room.result is not None and not hidden
            if room.result is not None:
                self._results.show_table(room.result, room.names, scene.query, room.read_at)
                self._results.refresh(layout=True)  # its space depends on the other panels

    def _show_ages(self) -> None:
        if self.scene:
            self.room_panel.show_age(self.scene.room)
            self.room_panel.refresh()
            if self._results is not None and self.scene.room.result is not None:
                self._results.label_frame()


def has_long_note(room: Room) -> bool:
    """A long note takes the place of the results and of the editor."""
    return room.note.count("\n") >= _SHORT_NOTE_LINES


def _sheet(room: Room, long_note: bool) -> tuple[str, Text | None]:
    if long_note:
        return "The guide says", text(room.note)
    if room.preview:
        return drawing.PREVIEW, drawing.preview(room.preview, room.read_back)
    eventful = any(o.state != "done" or writes(o.effect) for o in room.outcomes)
    return "The run", drawing.outcomes(room.outcomes) if eventful else None


def _heading(scene: Scene) -> Row:
    room = scene.room
    place = Text.assemble(("guidenav  ", "bold yellow"), text(scene.world, "bold"))
    if room.goal:
        place = Text.assemble(text(scene.world, "bold yellow"), (" › ", "dim"))
        place.append_text(text(shortened(room.goal, 300)))
    marks = [text(" BLUE SKY ", "bold reverse blue")] if room.blue_sky else []
    marks += [text(f"as {scene.subject}", "cyan")] if scene.subject else []
    if room.budget:
        marks.append(_meter("cost", room.total_cost, room.budget.max_cost))
        marks.append(_meter("steps", room.budget.steps, room.budget.max_steps, drawn=False))
    marks += [drawing.SANDBOX_BADGE] * room.sandbox
    return Row(place, tail=Text("  ").join(marks), wraps=False)


def _meter(name: str, spent: int, limit: int | None, *, drawn: bool = True) -> Text:
    if not limit:
        return Text.assemble((f"{name} ", "dim"), str(spent))
    colour = "red" if spent > limit else "yellow" if spent > limit * 0.7 else "green"
    full = min(_METER_CELLS, -(-spent * _METER_CELLS // limit))
    cells = Text.assemble(("■" * full, colour), ("□" * (_METER_CELLS - full), "dim"), " ")
    figure = text(f"{spent}/{limit}" + " over" * (spent > limit), "red" if spent > limit else "")
    return Text.assemble((f"{name} ", "dim"), cells if drawn else "", figure)
