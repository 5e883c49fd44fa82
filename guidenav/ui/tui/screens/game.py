"""The game's screen: it passes lines to the game's thread, and scenes to the stage.

Each line is a job on the one `GameThread`, so lines are obeyed in the order typed, and drawing and
typing go on meanwhile. The scene that comes back decides what is on show, such as the editor for a
room that asks for a query. It never decides where the focus is: only a key or a click does, and
`typeahead` keeps later keys waiting while one that moves the focus takes effect.
"""

import asyncio
from collections.abc import Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from textual import events, work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.screen import Screen
from textual.widgets import Static

from guidenav.app import Room
from guidenav.app.game import Game
from guidenav.app.scenes import Scene, scene_of
from guidenav.app.world import Options, open_world
from guidenav.model.errors import GuidenavError
from guidenav.model.queries import Completion
from guidenav.model.text import counted
from guidenav.ui.answers.exporting import walk_page
from guidenav.ui.drawing import text
from guidenav.ui.lane import start_ahead
from guidenav.ui.tui.game_thread import GameThread
from guidenav.ui.tui.messages import Say, SayPasted, Suggest
from guidenav.ui.tui.screens.palette import GameCommands
from guidenav.ui.tui.screens.stage import Stage, has_long_note
from guidenav.ui.tui.typeahead import typeahead_of
from guidenav.ui.tui.widgets.completions import Completions
from guidenav.ui.tui.widgets.key_bar import KeyBar
from guidenav.ui.tui.widgets.prompt import Prompt

if TYPE_CHECKING:
    from guidenav.ui.tui.editor.query_panel import QueryPanel


_OPENING_SECONDS = 0.2
"""How long the first frame waits for the first room. A cached world opens in less."""
_POLL_SECONDS = 1.5
"""How often the store is asked whether another navigator has moved. Each time is one query."""


class GameScreen(Screen[None]):
    AUTO_FOCUS = "Prompt"
    COMMANDS = {GameCommands}
    DEFAULT_CSS = """
    GameScreen {
        #line { height: 3; }
        #line > Static { width: 2; }
        #line > Prompt { width: 1fr; }
    }
    """
    BINDINGS = [
        Binding("f2", "query", "Query"),
        Binding("f3", "inputs", "Inputs"),
        Binding("f4", "catalog", "Skills"),
        Binding("f6", "map", "Map", priority=True),
        Binding("f8", "moves", "Moves", priority=True, show=False),
        Binding("f7", "rows", "Rows", priority=True),
        Binding("ctrl+s", "review", "Save"),
        Binding("ctrl+r,f5", "editor('run')", "Run the query on show", show=False),
        Binding("ctrl+f", "editor('fix')", "Fix the query on show", show=False),
        Binding("escape", "withdraw", "Cancel, or go to the command line", show=False),
        Binding("pageup", "page(-1)", "Scroll up", show=False),
        Binding("pagedown", "page(1)", "Scroll down", show=False),
    ]

    def __init__(
        self, world: str, options: Options, opening_lines: Sequence[str], *, reveal: bool = False
    ) -> None:
        super().__init__()
        self.game_thread, self.opened = GameThread(), asyncio.Event()
        self.stage, self.activity, self.popup = Stage(), self.game_thread.activity, Completions()
        self.prompt = Prompt(self._complete, self.popup)
        self.editor: QueryPanel | None = None
        options = replace(options, ask_trust=self._ask_trust, progress=self.activity.report)
        self._opening_lines = opening_lines
        self._open = partial(self._open_game, world, options, reveal)
        self._naming = False

    @property
    def game(self) -> Game:
        return self.game_thread.game

    @property
    def room(self) -> Room | None:
        return self.stage.scene.room if self.stage.scene else None

    def compose(self) -> ComposeResult:
        yield self.stage
        yield self.activity
        with Horizontal(id="line", classes="panel"):
            yield Static(text("❯", "bold yellow"))
            yield self.prompt
        yield KeyBar()
        yield self.popup

    async def on_mount(self) -> None:
        self._begin()
        with suppress(TimeoutError):  # a cached world opens at once: no empty frame is drawn first
            await asyncio.wait_for(self.opened.wait(), _OPENING_SECONDS)
        for line in self._opening_lines:
            self.post_message(Say(line))

    def on_unmount(self) -> None:
        self.game_thread.close()

    async def say(self, line: str) -> None:
        """Send a line to the game, and show the room that follows."""

        def turn() -> Scene | None:
            if self.game_thread.opened_game is None:  # the world could not be opened
                return None
            wait(begun)
            self.game.say(line)
            return scene_of(self.game, line)

        begun, was_editing = self.game_thread.anticipation.said(line), self._is_editing
        if scene := await self.game_thread.attempt(turn):
            await self._show(scene, keeps_editor=self._is_editing and not was_editing)
            if self.game.is_over:
                self.app.exit()

    def on_say(self, message: Say) -> None:
        message.stop()
        if self._is_editing:  # the answer decides whether the editor stays, and the next key waits
            self._say_before_next_key([message.line])
        else:
            self._go_to_prompt()
            self.run_worker(self.say(message.line))

    def on_say_pasted(self, message: SayPasted) -> None:
        self._say_before_next_key(message.lines)

    @work
    async def _say_before_next_key(self, lines: Sequence[str]) -> None:
        """Stop at a refusal or a preview, which the lines after it were not written for."""
        async with typeahead_of(self).held():
            for said, line in enumerate(lines, 1):
                await self.say(line)
                if said < len(lines) and self.room and (self.room.error or self.room.preview):
                    left = counted(len(lines) - said, "line")
                    self.notify(
                        f"The paste stops here, with {left} not played.", severity="warning"
                    )
                    break

    def on_input_changed(self) -> None:
        if self.room:
            self.game_thread.anticipation.typed(self.prompt.typed)

    def on_suggest(self, message: Suggest) -> None:
        self._go_to_prompt()
        self.prompt.put(message.line)

    def on_key(self, event: events.Key) -> None:
        """Typing in any panel goes to the command line."""
        if event.is_printable and event.character:
            self.set_focus(self.prompt)
            self.prompt.insert_text_at_cursor(event.character)

    def on_paste(self, event: events.Paste) -> None:
        if not (self.editor and self.focused is self.editor.area):
            event.stop()
            self.set_focus(self.prompt)
            self.prompt.post_message(events.Paste(event.text))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        room = self.room
        if self.editor and self.focused is self.editor.area:
            # The key bar is the editor's.
            return action not in ("query", "inputs", "catalog", "map", "rows", "moves", "review")
        if action == "editor":
            return self._shows_editor
        if action == "rows":
            return bool(room and room.result)
        if action == "inputs":
            return bool(room and room.form)
        if action == "review":
            return bool(room and room.plan)
        if action == "map":
            return bool(room and self.game.world.atlas.regions)
        if action == "moves":
            return bool(room and room.session_id)
        if action == "query":
            return bool(room and (room.query or self.game.world.mesh.with_role("passthrough")))
        return action != "catalog" or room is not None

    def action_withdraw(self) -> None:
        if self.activity.jobs and self.game_thread.opened_game:
            self.game.interrupt()
        elif self.prompt.has_focus:
            self.prompt.put("")
        elif self.editor and self.editor.has_focus_within and not self._asks_query():
            self.editor.close()
        self._go_to_prompt()

    def action_page(self, direction: int) -> None:
        self.stage.turn_page(direction)

    @work
    async def action_rows(self) -> None:
        async with typeahead_of(self).held():
            await self.game_thread.caught_up()
            if self.room and self.room.result:
                self.stage.enlarge_results()

    def action_exits(self) -> None:
        self.stage.room_panel.focus()

    @work
    async def action_map(self) -> None:
        from guidenav.ui.tui.map.map_screen import MapScreen

        def travel(place: str | None) -> None:
            if place:
                self.post_message(Say(f"visit {place}"))

        async with typeahead_of(self).held():
            bearings, scene = await self.game_thread.do(self.game.bearings), self.stage.scene
            if bearings and scene:
                await self.app.push_screen(MapScreen(scene.world, bearings, scene.regions), travel)

    def action_moves(self) -> None:
        """On a narrow screen the side panels take the room's place."""
        if self.query_one("#side").has_focus_within:
            self._go_to_prompt()
        else:
            self.stage.add_class("-aside")
            self.stage.moves.focus()

    @work
    async def action_query(self) -> None:
        async with typeahead_of(self).held():
            await self.game_thread.caught_up()
            if self.room and not self._shows_editor:
                await self._edit(self.room, self.room.query)
            if self.editor and self.editor.display:
                self.stage.remove_class("-aside")
                self.set_focus(self.editor.area)

    async def action_editor(self, action: str) -> None:
        """Run or fix the query on show, from wherever the focus is."""
        assert self.editor
        await self.editor.run_action(action)

    @work
    async def action_inputs(self) -> None:
        from guidenav.app.commands.inputs import line_giving
        from guidenav.ui.tui.dialogs.forms import FormDialog

        assert self.room
        step = next((line for line in self.room.plan if line.here), self.room.plan[-1])
        form = FormDialog(step.label, self.room.form, "Set")
        for name, value in (await self.app.push_screen_wait(form) or {}).items():
            await self.say(line_giving(name, value))
            if self.room.error:
                break

    def action_review(self) -> None:
        self._go_to_prompt()
        self._review(asked_for=True)

    def action_catalog(self) -> None:
        from guidenav.ui.tui.screens.catalog import CatalogScreen

        self.app.push_screen(CatalogScreen(self.game_thread))

    @work
    async def _begin(self) -> None:
        try:
            await self._show(await self.game_thread.do(self._open))
        except GuidenavError as error:
            self.app.exit(error)
        else:
            self.opened.set()
            self.call_after_refresh(self._settle)

    def _open_game(self, world: str, options: Options, reveal: bool) -> Scene:
        game = Game(open_world(world, options), reveal=reveal, page_writer=walk_page)
        self.game_thread.opened_game = game
        game.report_progress_to(self.activity.report)
        return scene_of(game)

    def _settle(self) -> None:
        """Start the work that could wait until the first room was on the screen."""
        start_ahead(self.game.world)
        self.set_interval(_POLL_SECONDS, self._poll)

    async def _show(self, scene: Scene, *, keeps_editor: bool = False) -> None:
        """`keeps_editor` is for someone who went into the editor while the scene was coming."""
        room = scene.room
        asked = bool(room.input and room.input.grounding) and not has_long_note(room)
        refused = bool(room.error and room.diagnostics)
        with self.app.batch_update():
            await self.stage.show(scene, editing=(asked or refused) and not keeps_editor)
        self.prompt.invite(room)
        if room.link:  # wrapped within a panel, it could not be copied whole
            self.app.copy_to_clipboard(room.link)
            self.notify(
                "The whole address was sent to your clipboard. To copy it again, say login.",
                timeout=10,
            )
        if keeps_editor:
            pass
        elif asked or refused:
            await self._edit(room, room.query if room.diagnostics is not None else "")
        elif self.editor and self.editor.display:
            if self._is_editing:
                self._go_to_prompt()
            self.editor.close()
        self.call_after_refresh(self.refresh_bindings)  # the room does not wait for the key bar
        was_naming, self._naming = self._naming, self.game.is_reviewing
        if self._naming and not was_naming:
            self._review(asked_for=False)

    @work
    async def _review(self, *, asked_for: bool) -> None:
        """After a typed `save`, someone who has typed on names the skill on the command line."""
        from guidenav.ui.tui.dialogs.review import review_dialog

        async with typeahead_of(self).held():
            if asked_for:
                self._naming = True  # or the room would open a second review
                await self.say("save")
            elif self.prompt.value or self.activity.jobs or self.focused is not self.prompt:
                return
            if not (self._naming and self.room and self.is_current):
                return
            dialog = await review_dialog(self.game_thread, self.room)
        is_saved = await self.app.push_screen_wait(dialog) if dialog else False
        if is_saved:
            await self._show(await self.game_thread.do(partial(scene_of, self.game)))
        else:
            await self.say("cancel")

    async def _edit(self, room: Room, query: str) -> None:
        from guidenav.ui.tui.editor.query_panel import QueryPanel

        if self.editor is None:
            self.editor = QueryPanel(self.game_thread, self.popup)
            await self.query_one("#main").mount(self.editor, after="RoomPanel")
        await self.editor.open(room, query)

    @property
    def _shows_editor(self) -> bool:
        return bool(self.editor and self.editor.display)

    @property
    def _is_editing(self) -> bool:
        """Whether the focus is in the editor or in its field browser."""
        editor = self.editor
        return bool(editor and editor.display and self.focused in (editor.area, editor.browser))

    def _asks_query(self) -> bool:
        return bool(self.room and self.room.input and self.room.input.grounding)

    def _go_to_prompt(self) -> None:
        self.stage.remove_class("-aside")
        self.set_focus(self.prompt)

    def _complete(self, line: str) -> list[Completion]:
        return self.game.complete(line) if self.room else []

    @work(exclusive=True, group="poll")
    async def _poll(self) -> None:
        with suppress(GuidenavError):  # such as a busy store; the next poll tries again
            check = self.game.is_outdated
            outdated = not self.activity.jobs and await self.game_thread.lane.do(check)
            if outdated and not self._is_editing:  # the new room could close the editor
                await self.say("look")

    def _ask_trust(self, requests: list[str]) -> bool:
        """This is called on the game's thread, which waits for the answer."""
        from guidenav.ui.tui.dialogs.basic import TrustDialog

        answer: Future[bool | None] = Future()

        async def ask() -> None:
            await typeahead_of(self).pause()
            self.app.push_screen(TrustDialog(requests), answer.set_result)

        self.call_later(self.run_worker, ask)
        return bool(answer.result())
