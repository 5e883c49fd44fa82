"""Line mode's prompt on a terminal. It prints nothing unasked, for a screen reader's sake."""

from collections.abc import Iterator

from prompt_toolkit import PromptSession, prompt
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.shortcuts import CompleteStyle

from guidenav.app.game import Game
from guidenav.model.errors import GuidenavError
from guidenav.model.text import printable
from guidenav.ui.drawing import first_fix, is_secret
from guidenav.ui.lane import as_an_aid


class LineEditor(Completer):
    def __init__(self, game: Game, message: str) -> None:
        self._game = game
        keys = KeyBindings()
        keys.add("c-f")(self._fix)
        self._session = PromptSession[str](
            message,
            completer=self,
            complete_style=CompleteStyle.READLINE_LIKE,
            key_bindings=keys,
            enable_open_in_editor=True,
        )

    def read(self) -> str | None:
        """A refused query comes back on the line, to be mended."""
        room = self._game.room
        draft = (
            f"{self._game.query_word} {printable(room.query)}"
            if room.error and room.diagnostics
            else ""
        )
        try:
            if is_secret(room):  # a prompt of its own, which has no history
                return prompt(self._session.message, is_password=True)
            return self._session.prompt(default=draft)
        except KeyboardInterrupt:
            return "" if self._session.default_buffer.text else None
        except EOFError:
            return None

    def get_completions(self, document: Document, _: CompleteEvent) -> Iterator[Completion]:
        line = document.text_before_cursor
        for found in as_an_aid(lambda: self._game.complete(line)) or ():
            yield Completion(printable(found.text), found.start - len(line))

    def _fix(self, event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        command = f"{self._game.query_word} "
        query = buffer.text.removeprefix(command)
        try:
            found = self._game.dialect().check(query, typing=True) if query != buffer.text else []
        except GuidenavError:  # nothing here takes a query
            found = []
        if fix := first_fix(found):
            buffer.document = Document(command + fix.apply(query))
        else:
            buffer.cursor_right()  # what the key does in any other line
