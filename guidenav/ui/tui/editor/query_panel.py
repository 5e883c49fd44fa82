"""The query editor with its messages, its keys and its field browser."""

import os
import shlex
import subprocess
import tempfile
from pathlib import Path

from rich.text import Text
from textual import work
from textual.app import ComposeResult, SuspendNotSupported
from textual.binding import Binding
from textual.containers import Vertical
from textual.dom import DOMNode

from guidenav.app import Room
from guidenav.app.playback.replay import past_queries
from guidenav.app.scenes import QueryContext, query_context
from guidenav.model.queries import Diagnostic
from guidenav.model.text import printable
from guidenav.ui import drawing
from guidenav.ui.drawing import text
from guidenav.ui.tui.dialogs.basic import ChoiceDialog
from guidenav.ui.tui.editor.field_browser import FieldBrowser
from guidenav.ui.tui.editor.query_editor import QueryEditor
from guidenav.ui.tui.game_thread import GameThread
from guidenav.ui.tui.messages import Say
from guidenav.ui.tui.notices import show_error
from guidenav.ui.tui.typeahead import typeahead_of
from guidenav.ui.tui.widgets.completions import Completions
from guidenav.ui.tui.widgets.page import Page
from guidenav.ui.tui.widgets.rows import Row

_DIAGNOSTICS_SHOWN = 3
"""Later mistakes often follow from the first, and the lines are needed for the query."""
_ROOM_FOR_LIMITS = 18
"""In a panel of fewer lines, the dialect's limits would crowd the query out."""


class QueryPanel(Vertical):
    HELP = """The query editor
    It starts from a draft of your goal, and checks the text against the source's real fields as
    you type. Mistakes are underlined, and where the fix is known one key applies it. Tab accepts
    a completion. A query can only read, and Escape cancels a slow one."""
    DEFAULT_CSS = """
    QueryPanel {
        height: 2fr;
        min-height: 8;
        QueryEditor { height: 1fr; min-height: 3; margin: 0 1; }
        #limits { margin-top: 1; }
        #verdict { max-height: 7; }
        &.-cramped #limits { display: none; }
    }
    """
    BINDINGS = [
        Binding("ctrl+r,f5", "run", "Run", key_display="^r", priority=True),
        Binding("ctrl+f", "fix", "Fix"),
        Binding("tab", "complete", "Complete", show=False),
        Binding("ctrl+t", "browse", "Fields"),
        Binding("ctrl+l", "history", "History"),
        Binding("ctrl+o", "external", "$EDITOR"),
    ]

    def __init__(self, thread: GameThread, popup: Completions) -> None:
        super().__init__(classes="panel")
        self._game_thread, self._popup = thread, popup
        self.area = QueryEditor(popup)
        self.browser = FieldBrowser(thread, self._insert)
        self._query_context: QueryContext | None = None
        self._refusal: tuple[str, tuple[Diagnostic, ...]] = ("", ())
        self.display = False

    def compose(self) -> ComposeResult:
        yield self.area
        yield Page(id="verdict")
        yield Page(id="limits")

    async def on_mount(self) -> None:
        await self.screen.query_one("#side").mount(self.browser, after="MovesPanel")

    def on_resize(self) -> None:
        """Without fields, the limits are all the grounding there is."""
        self.set_class(self.size.height < _ROOM_FOR_LIMITS and self.browser.display, "-cramped")

    def on_descendant_focus(self) -> None:
        self._tell_keys()

    def on_descendant_blur(self) -> None:
        self._tell_keys()

    async def open(self, room: Room, query: str) -> None:
        """Show the editor, and leave the focus where it is.

        With no query it keeps the draft, unless the goal or the dialect has changed.
        """
        context = await self._game_thread.attempt(lambda: query_context(self._game_thread.game))
        if context is None:
            return
        self.area.dialect = context.dialect
        self._refusal = (room.query, room.diagnostics or ())
        if self._query_context is None or context.grounding != self._query_context.grounding:
            self.browser.show(context)
            query = query or context.grounding.starter
        self._query_context = context
        if query and query != self.area.text:
            self.area.put(query)
        self.border_title = text(f"Query · {context.grounding.dialect.upper()}")
        self._tell_keys()
        limits = (Row(text(limit, "dim"), text("· ", "dim")) for limit in context.grounding.limits)
        self.query_one("#limits", Page).fill(limits)
        # Also in its help, since a small panel has no room for them.
        self.HELP = " ".join([QueryPanel.HELP, *context.grounding.limits])  # type: ignore[misc]
        self.on_query_editor_checked()
        self.display, self.browser.display = True, bool(self.browser.root.children)
        self._stage.add_class("-editing").query_one("NotePanel").display = False

    def close(self) -> None:
        self.display = self.browser.display = False
        self._stage.remove_class("-editing")

    def on_query_editor_checked(self) -> None:
        found = self._diagnostics()
        said = list(map(drawing.diagnostic, found[:_DIAGNOSTICS_SHOWN]))
        if fix := drawing.first_fix(self.area.diagnostics):
            said.append(
                Text.assemble((" ^f ", "bold reverse green"), text(f" {fix.label}", "green"))
            )
        if not found and self.area.text.strip():
            said.append(
                Text.assemble(("✓ No mistakes.", "green"), (" Press ctrl+r to run.", "dim"))
            )
        self.query_one("#verdict", Page).fill(map(Row, said))

    def action_run(self) -> None:
        self._popup.close()
        word = self._query_context.word if self._query_context else "query"
        self.post_message(Say(f"{word} {self.area.text}"))

    def action_fix(self) -> None:
        if fix := drawing.first_fix(self.area.diagnostics):
            self.area.splice(fix.start, fix.end, fix.text)

    def action_complete(self) -> None:
        self.area.complete()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "browse" or self.browser.display  # a free-text query has no fields

    def action_browse(self) -> None:
        self._stage.add_class("-aside")
        self.browser.focus()

    @work
    async def action_history(self) -> None:
        thread = self._game_thread
        async with typeahead_of(self).held():
            queries = await thread.do(lambda: past_queries(thread.game))
        if not queries:
            self.notify("No query has been run in this world yet.")
            return
        chosen = await self.app.push_screen_wait(ChoiceDialog("Earlier queries", queries))
        if chosen is not None:
            self.area.put(queries[chosen])

    def action_external(self) -> None:
        command = os.environ.get("VISUAL") or os.environ.get("EDITOR") or "vi"
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "query.sql")
            path.write_text(self.area.text, "utf-8")
            try:
                with self.app.suspend():
                    fault = _run_editor(command, path)
            except SuspendNotSupported:
                fault = "This terminal cannot start an editor."
            if fault:
                show_error(self, fault)
            else:
                self.area.put(path.read_text("utf-8-sig", "replace").rstrip())

    @property
    def _stage(self) -> DOMNode:
        return self.query_ancestor("Stage")

    def _tell_keys(self) -> None:
        if self.area.has_focus:
            self.border_subtitle = "read-only · ^r runs · esc leaves"
        else:
            self.border_subtitle = Text.assemble(
                ("f2", "bold yellow"), " or a click edits · ^r runs"
            )

    def _diagnostics(self) -> list[Diagnostic]:
        """Return the checker's findings, or else what the source said of this very text."""
        refused, said = self._refusal
        found = self.area.diagnostics or (said if refused == self.area.text.strip() else ())
        return sorted(found, key=lambda each: each.severity != "error")

    def _insert(self, words: str) -> None:
        self._stage.remove_class("-aside")
        row, column = self.area.cursor_location
        touches = self.area.document.get_line(row)[:column][-1:].isalnum()
        self.area.insert(printable(f" {words}" if words and touches else words))
        self.area.focus()


def _run_editor(command: str, path: Path) -> str:
    """Returns what went wrong, since an error raised now would leave the screen suspended."""
    try:
        subprocess.run([*shlex.split(command), path], check=True)
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        return f'The editor "{command}" failed: {error}'
    return ""
