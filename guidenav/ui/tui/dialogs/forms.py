"""A form built from inputs' types."""

from collections.abc import Iterable, Sequence

from rich.text import Text
from textual.binding import Binding
from textual.containers import Horizontal
from textual.validation import Function
from textual.widget import Widget
from textual.widgets import Select, Static, TextArea

from guidenav.app import Question
from guidenav.language.values import coerce
from guidenav.model.errors import UsageError
from guidenav.model.results import text_of
from guidenav.model.text import printable
from guidenav.model.types import Field
from guidenav.ui.drawing import text
from guidenav.ui.tui.dialogs.basic import Dialog
from guidenav.ui.tui.notices import show_error
from guidenav.ui.tui.widgets.entry import Entry

_EXAMPLES = {
    "date": "2030-01-31, today, 30 days ago",
    "datetime": "2030-01-31T09:00",
    "period": "this quarter, last 30 days, 2030-01-01..2030-03-31",
    "integer": "a whole number",
    "number": "a number",
    "object": '{"name": "value"}',
    "file": "a file's path",
}

Control = Entry | Select[str] | TextArea


class FormDialog(Dialog[dict[str, str]]):
    """Answers with the values that were changed; "" is one that was taken away."""

    HELP = """A form
    Each input is asked for by its type. Dates and periods may be relative, such as "30 days ago"
    or "last quarter". An input marked * is required. Give an object as JSON, or by its members."""
    AUTO_FOCUS = "Input, Select, TextArea, #accept"
    DEFAULT_CSS = """
    FormDialog {
        .row { height: auto; }
        .row > .name { width: 22; }
        .row > Input, .row > Select, .row > TextArea { width: 1fr; }
        .row > TextArea { height: auto; max-height: 8; }
        .about { margin: 0 0 1 22; }
    }
    """
    BINDINGS = [Binding("ctrl+s", "accept", "Submit")]
    hint = "tab moves · ^s submits · esc closes"

    def __init__(self, heading: str, questions: Sequence[Question], accept: str) -> None:
        super().__init__()
        self.heading, self.accept = heading, accept
        asked = [each for question in questions for each in (question, *question.parts)]
        self._parts = {part.name: whole.name for whole in questions for part in whole.parts}
        self._controls = [(question, _control(question)) for question in asked]

    def content(self) -> Iterable[Widget]:
        for question, control in self._controls:
            whole = self._parts.get(question.name)
            label = f"  {question.name.removeprefix(whole)}" if whole else question.name
            name = Text.assemble(text(label, "bold"), (" *" * question.required, "yellow"))
            yield Horizontal(Static(name, classes="name"), control, classes="row")
            schema = question.type if question.parts else question.outline or question.type
            is_hint = question.prefill and not (question.required or question.value)
            hint = f"the goal suggests {question.prefill}" if is_hint else ""
            about = " · ".join(filter(None, (hint, schema, question.description)))
            yield Static(text(about, "dim"), classes="about")
        if not self._controls:
            yield Static("It takes no inputs.")

    def on_input_submitted(self) -> None:
        self.action_accept()

    def action_accept(self) -> None:
        changed = {}
        for question, control in self._controls:
            if (value := _value(control)) == printable(question.value):
                continue
            if fault := _fault(question, value):
                control.focus()
                show_error(self, fault)
                return
            changed[question.name] = value
        self.dismiss(changed)


def _control(question: Question) -> Control:
    # A form is submitted whole, so a guess in an optional row would be sent without being chosen.
    value = printable(question.value or question.prefill * question.required)
    choices = ["yes", "no"] if question.kind == "boolean" else list(map(text_of, question.choices))
    if choices and not question.is_union:
        options = [(text(choice), choice) for choice in dict.fromkeys([*choices, value]) if choice]
        return Select(options, prompt="not set", value=value or Select.NULL, compact=True)
    if question.kind == "query" or "\n" in value:
        return TextArea(value, compact=True, highlight_cursor_line=False)
    valid = Function(lambda typed: typed == value or not _fault(question, typed))
    is_described = question.kind == "object" and question.outline
    example = "JSON" if is_described else _EXAMPLES.get(question.kind, "")
    return Entry(value, example, password=question.sensitive, validators=valid, compact=True)


def _value(control: Control) -> str:
    if isinstance(control, TextArea):
        return control.text
    if isinstance(control, Entry):
        return control.typed
    return control.value if isinstance(control.value, str) else ""


def _fault(question: Question, value: str) -> str:
    """A question does not say whether it takes a list, so either reading will do.

    A union has more readings than that, and the game checks it.
    """
    faults = []
    for many in (False, True) if value and not question.is_union else ():
        try:
            coerce(
                Field(question.name, question.kind, many=many, nullable=question.nullable), value
            )
        except UsageError as error:
            faults.append(error.message)
    return faults[0] if len(faults) == 2 else ""
