"""The catalog: search the saved skills, inspect one, run it, or replay the walk behind it."""

from functools import partial

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.screen import Screen
from textual.widgets import Input, OptionList

from guidenav.app.catalog import Detail, Listing, list_skills, skill_detail
from guidenav.app.game import Game
from guidenav.app.playback.replay import scenes, visible_walk
from guidenav.app.scenes import Scene
from guidenav.model.errors import GuidenavError
from guidenav.model.text import counted
from guidenav.ui.drawing import text
from guidenav.ui.skill_sheet import skill_sheet, status_text
from guidenav.ui.tui.dialogs.skill_run import run_skill
from guidenav.ui.tui.game_thread import GameThread
from guidenav.ui.tui.screens.replay import ReplayScreen
from guidenav.ui.tui.screens.stage import NotePanel
from guidenav.ui.tui.typeahead import typeahead_of
from guidenav.ui.tui.widgets.key_bar import KeyBar
from guidenav.ui.tui.widgets.page import Page
from guidenav.ui.tui.widgets.rows import Row

SKILLS_SHOWN = 100
"""The list is built again at each key of a search, so it is kept short."""


class CatalogScreen(Screen[None]):
    HELP = """The catalog
    Every saved skill. Type to search. Only a skill whose certificate verifies can run, and a run
    shows its writes for approval before it makes any."""
    AUTO_FOCUS = "Input"
    DEFAULT_CSS = """
    CatalogScreen {
        #shelf { width: 32%; min-width: 28; }
        Input { margin-bottom: 1; }
        OptionList { height: 1fr; text-wrap: nowrap; text-overflow: ellipsis; }
        #skill { width: 1fr; height: 1fr; max-height: initial; }
    }
    """
    BINDINGS = [
        Binding("up", "move(-1)", "Previous skill", show=False),
        Binding("down", "move(1)", "Next skill", show=False),
        Binding("ctrl+r", "run", "Run"),
        Binding("ctrl+l", "replay", "Replay its walk"),
        Binding("escape,f4", "dismiss", "Back", key_display="esc"),
    ]

    def __init__(self, thread: GameThread) -> None:
        super().__init__()
        self._game_thread = thread
        self._listings: list[Listing] = []
        self._detail: Detail | None = None

    def compose(self) -> ComposeResult:
        yield Page(id="heading")
        with Horizontal():
            with Vertical(id="shelf", classes="panel"):
                yield Input(placeholder="Type to search", compact=True, classes="bare")
                yield OptionList(classes="bare")
            yield NotePanel(id="skill", classes="panel")
        yield KeyBar()

    def on_mount(self) -> None:
        title = Text.assemble(("guidenav  ", "bold yellow"), ("skills", "bold"))
        self.query_one("#heading", Page).fill([Row(title, wraps=False)])
        self.query_one(Input).cursor_blink = False
        self._search()

    def on_input_changed(self) -> None:
        self._search()

    def on_input_submitted(self) -> None:
        self.action_run()

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        for listing in self._listings[event.option_index :][:1]:
            self._inspect(listing.name)

    def action_move(self, by: int) -> None:
        skills = self.query_one(OptionList)
        (skills.action_cursor_down if by > 0 else skills.action_cursor_up)()

    @work
    async def action_run(self) -> None:
        async with typeahead_of(self).held():
            await self._game_thread.caught_up()  # with the search that was just typed
        if self._listings:
            name = self._listings[self.query_one(OptionList).highlighted or 0].name
            await run_skill(self.app, self._game_thread, name)
            self._inspect(name)

    @work
    async def action_replay(self) -> None:
        if self._detail and self._detail.certificate:
            walk_id = self._detail.certificate.provenance.walk_id
            thread = self._game_thread
            async with typeahead_of(self).held():
                replayed = await thread.attempt(partial(_replayed, thread.game, walk_id))
            if replayed:
                self.app.push_screen(ReplayScreen(replayed))

    @work(exclusive=True, group="search")
    async def _search(self) -> None:
        words = self.query_one(Input).value
        found = (
            await self._game_thread.attempt(partial(_visible, self._game_thread.game, words)) or []
        )
        self._listings, self._detail = found[:SKILLS_SHOWN], None
        shelf, skills = self.query_one("#shelf"), self.query_one(OptionList)
        shelf.border_title = counted(len(found), "skill")
        shelf.border_subtitle = f"the first {SKILLS_SHOWN}" * (len(found) > SKILLS_SHOWN)
        skills.set_options(map(_row, self._listings))
        skills.action_first()
        if not found:
            why = "No skill matches." if words else "No skill yet. Walk to a goal, then say save."
            self.query_one(NotePanel).show("", text(why, "dim"))

    @work(exclusive=True, group="inspect")
    async def _inspect(self, name: str) -> None:
        self._detail = None
        try:
            detail = await self._game_thread.do(
                lambda: skill_detail(self._game_thread.game.world.catalog, name)
            )
        except GuidenavError as error:
            self.query_one(NotePanel).show(name, text(error.message, "red"))
        else:
            self._detail = detail
            self.query_one(NotePanel).show(
                f"{name} · version {detail.version}", skill_sheet(detail)
            )


def _row(listing: Listing) -> Text:
    facts = text(f" · {listing.world} · {counted(listing.runs, 'run')}", "dim")
    return Text.assemble(text(listing.name), "\n", status_text(listing.status), facts)


def _visible(game: Game, words: str) -> list[Listing]:
    """A restricted subject is not told of skills that use what is hidden from them."""
    world = game.world
    return list_skills(world.catalog, words, mesh=world.mesh if world.subject else None)


def _replayed(game: Game, walk_id: str) -> list[Scene]:
    return list(scenes(visible_walk(game, walk_id)))
