"""Boxes that float over a screen until they are answered."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Button, OptionList, Static

from guidenav.model.text import shortened
from guidenav.ui.drawing import lines, text
from guidenav.ui.tui.typeahead import INTERRUPTING

T = TypeVar("T")


class Dialog(ModalScreen[T | None]):
    """Escape leaves it with no answer."""

    DEFAULT_CSS = """
    Dialog {
        align: center middle;
        background: $background 70%;
        #box { width: 92; max-width: 96%; height: auto; max-height: 100%; }
        #content { height: auto; max-height: 100%; }
        #buttons { dock: bottom; height: 2; padding-top: 1; align-horizontal: right; }
    }
    """
    BINDINGS = [Binding("escape", "dismiss", "Close")]

    heading = ""
    hint = "esc closes"
    accept = ""
    """The label of the button that answers; with none, there are no buttons."""
    decline = "Cancel"

    def compose(self) -> ComposeResult:
        with Vertical(id="box", classes="panel") as box:
            box.border_title, box.border_subtitle = text(self.heading), self.hint
            yield VerticalScroll(*self.content(), id="content", can_focus=not self.accept)
            if self.accept:
                with Horizontal(id="buttons"):
                    yield Button(text(self.accept, "bold"), id="accept", compact=True)
                    yield Button(self.decline, id="decline", compact=True)

    def content(self) -> Iterable[Widget]:
        raise NotImplementedError

    def action_accept(self) -> None:
        raise NotImplementedError

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if event.button.id == "accept":
            self.action_accept()
        else:
            self.dismiss()


class ConfirmDialog(Dialog[bool]):
    """The focus starts on the refusal, so that a stray Enter approves nothing."""

    AUTO_FOCUS = "#decline"
    hint = "tab moves · enter chooses"

    def __init__(self, heading: str, body: Text, accept: str) -> None:
        super().__init__()
        self.heading, self._body, self.accept = heading, body, accept

    def content(self) -> Iterable[Widget]:
        yield Static(self._body)

    def on_resize(self) -> None:
        self.call_after_refresh(self._let_a_long_text_scroll)

    def _let_a_long_text_scroll(self) -> None:
        """Tab stops at the text only where it has more to show, since nothing marks it then."""
        content = self.query_one("#content")
        content.can_focus = content.max_scroll_y > 0

    def action_accept(self) -> None:
        self.dismiss(True)


class TrustDialog(ConfirmDialog):
    DEFAULT_CLASSES = INTERRUPTING
    decline = "Refuse"

    def __init__(self, requests: Sequence[str]) -> None:
        asked = [text("This world asks to:\n"), *(text(f"• {r}", "yellow") for r in requests)]
        note = text("\nYour trust is remembered until these requests change.", "dim")
        super().__init__("Trust this world?", lines([*asked, note]), "Trust it")


class ChoiceDialog(Dialog[int]):
    AUTO_FOCUS = "OptionList"
    hint = "enter chooses · esc closes"

    def __init__(self, heading: str, choices: Sequence[str]) -> None:
        super().__init__()
        self.heading, self._choices = heading, choices

    def content(self) -> Iterable[Widget]:
        choices = OptionList(*(text(shortened(c, 400)) for c in self._choices), classes="bare")
        choices.styles.max_height = "70vh"
        yield choices

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(event.option_index)
