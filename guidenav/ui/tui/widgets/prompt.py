"""The command line, with its history and completion."""

from collections.abc import Callable
from functools import partial

from textual import events
from textual.binding import Binding
from textual.geometry import Offset
from textual.widgets import Input

from guidenav.app import Room
from guidenav.model.queries import Completion
from guidenav.model.text import printable
from guidenav.ui.drawing import is_secret
from guidenav.ui.tui.messages import Say, SayPasted
from guidenav.ui.tui.widgets.completions import Completions
from guidenav.ui.tui.widgets.entry import Entry

_LETTERS_BEFORE_COMPLETING = 2
"""One character is often a whole line: an exit's number, or a command's alias."""


class Prompt(Entry):
    HELP = """The command line
    Type a goal, an exit's number or its words, or a command. Chain moves as in "1 then 2". What
    you type while the guide is busy waits its turn."""
    BINDINGS = [
        Binding("up", "recall(-1)", "Earlier line", show=False),
        Binding("down", "recall(1)", "Later line, or go to the exits", show=False),
        Binding("tab", "complete", "Complete, or go to the next panel", show=False),
    ]

    def __init__(self, complete: Callable[[str], list[Completion]], popup: Completions) -> None:
        super().__init__(compact=True, select_on_focus=False, classes="bare")
        self.cursor_blink = False
        self._complete, self._popup = complete, popup
        self._history: list[str] = []
        self._recalled = 0
        self._room: Room | None = None

    @property
    def content_width(self) -> int:
        """Each change of it lays the whole screen out, so it is left alone while the line fits."""
        return max(super().content_width, self.outer_size.width)

    def invite(self, room: Room) -> None:
        self._room, self.password = room, is_secret(room)
        if room.input and room.input.grounding:
            hint = "Type an exit's number; f2 goes to the query"
        elif room.input:
            hint = f"Type the {room.input.name}, or an exit's number"
        elif room.preview:
            hint = "Say confirm, or cancel"
        elif room.place:
            hint = "Type a direction such as n, a number, or: go to NAME"
        elif room.session_id:
            hint = "Type an exit's number or its words, or help"
        else:
            hint = "Type a goal in your own words, or an exit's number"
        self.placeholder = printable(hint)

    def put(self, line: str) -> None:
        """Unlike typing, it opens no completions."""
        self._popup.close()
        with self.prevent(Input.Changed):
            self.value = printable(line)
        self.cursor_position = len(line)

    def on_key(self, event: events.Key) -> None:
        if not self._popup.takes(event) and event.key == "enter":
            # Here and not in a binding, which would run after the keys that were typed next.
            event.stop()
            self._submit()

    def on_paste(self, event: events.Paste) -> None:
        """Pasted moves are played as if typed, so an unfinished last one stays on the line."""
        *lines, unfinished = event.text.split("\n")
        if lines and not self.value and _are_moves(event.text.strip().split("\n"), self._room):
            event.text = unfinished
            self.post_message(SayPasted([line for line in lines if line.strip()]))

    def on_input_changed(self, event: Input.Changed) -> None:
        self._popup.close()
        if event.value == self.value and len(self.value) >= _LETTERS_BEFORE_COMPLETING:
            self.action_complete()

    def on_blur(self) -> None:
        self._popup.close()

    def action_complete(self) -> None:
        if line := self.value:
            self._popup.promptly(
                self, partial(self._complete, self.typed), partial(self._offer, line)
            )
        else:
            self.screen.focus_next()

    async def action_recall(self, by: int) -> None:
        if self._recalled + by > len(self._history):
            await self.screen.run_action("exits")
        elif self._recalled + by >= 0:
            self._recalled += by
            self.put([*self._history, ""][self._recalled])

    def _submit(self) -> None:
        line, shown = self.typed, self.value
        self.put("")
        if not line.strip():
            return
        if not (self._room and is_secret(self._room, line)):
            self._history = [*(old for old in self._history if old != shown), shown]
        self._recalled = len(self._history)
        # Straight to the screen, so that the turn begins before the cleared line is drawn.
        self.screen.post_message(Say(line))

    def _offer(self, line: str, found: list[Completion]) -> None:
        if line == self.value:
            cursor = self.cursor_screen_offset
            at = Offset(cursor.x - len(line) + (found[0].start if found else 0) - 1, cursor.y)
            self._popup.offer(found, at, lambda taken: self.put(line[: taken.start] + taken.text))


def _are_moves(lines: list[str], room: Room | None) -> bool:
    """Tell several moves from one text of several lines: a query, a value or a long goal."""
    from guidenav.app.commands.table import BY_WORD

    first, *rest = (line.strip().partition(" ")[0].lower() for line in lines)
    command = BY_WORD.get(first)
    opens_text = command and (command.takes_query or "=" in command.argument)
    is_answer = room and room.input and (room.input.sensitive or not lines[0].isdecimal())
    follow = [word.isdecimal() or word in BY_WORD for word in rest if word]
    return bool(follow) and all(follow) and not (opens_text or is_answer)
