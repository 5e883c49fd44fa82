"""The commands that fill the inputs of the latest step, or of a run that waits."""

from collections.abc import Iterable
from functools import partial
from typing import Self

from guidenav.app.commands.base import Command, CommandSpec, Response, perform
from guidenav.app.commands.finishing import SaveSkill
from guidenav.app.commands.session import PlaySession
from guidenav.guide.actions import combining, inputs, lookups, querying, run_walk
from guidenav.guide.actions.templates import has_holes, parse_template
from guidenav.guide.modes import Asking, Reviewing
from guidenav.model.errors import UsageError
from guidenav.model.results import text_of
from guidenav.running.pauses import NeedsInputs

command = partial(CommandSpec, group="Inputs")


def line_giving(name: str, value: str) -> str:
    """Return the line that gives an input what has been entered for it in a form."""
    if not value:
        return f"unset {name}"
    return f"{'link' if has_holes(value) else 'set'} {name}={value}"


class _AboutInput(Command, frozen=True):
    name: str

    @classmethod
    def completions(cls, session: PlaySession) -> Iterable[str]:
        return (question.name for question in session.here.form)


@command(
    "set",
    "NAME=VALUE",
    "Give an input of the latest step, or a part such as address.city",
    acts=True,
    verbatim=True,
    keeps_spaces=True,
)
class SetInput(_AboutInput, frozen=True):
    value: str

    @classmethod
    def read(cls, argument: str) -> Self:
        name, equals, value = argument.partition("=")
        if not equals:
            raise UsageError("usage", "Say: set NAME=VALUE")
        return cls(name.strip(), value)

    @classmethod
    def completions(cls, session: PlaySession) -> Iterable[str]:
        for question in session.here.form:
            yield f"{question.name}="
            values = [question.prefill, *map(text_of, question.choices)]
            yield from (f"{question.name}={value}" for value in dict.fromkeys(values) if value)

    def obey(self, session: PlaySession) -> Response | None:
        nav, room = session.nav, session.here
        if isinstance(nav.mode, Reviewing) and self.name.lower() == "name":
            return perform(session, SaveSkill(self.value.strip()))
        unasked = {q.name for q in room.form} - {room.input.name if room.input else ""}
        if isinstance(pause := nav.pause, NeedsInputs) and self.name not in unasked:
            run_walk.answer(nav, pause.given({self.name: self.value}))
            return None
        slot = inputs.slot_named(nav, self.name)
        if slot.field.kind == "query" and slot.step.role == "passthrough":
            return Response(diagnostics=tuple(querying.run_text(nav, self.value, read=False)))
        if slot.field.kind == "query" and combining.combine_at_hand(nav):
            warnings = combining.run_text(nav, self.value, as_new_step=False)
            return Response(diagnostics=tuple(warnings))
        if lookups.is_name(nav, slot, self.value):
            return perform(session, GiveName(self.name, self.value))
        inputs.give(nav, slot, self.value)
        run_walk.follow_through(nav)
        return None


@command(
    "lookup", "NAME=TEXT", "Give a record's name where its id is taken", acts=True, verbatim=True
)
class GiveName(_AboutInput, frozen=True):
    """`set` does this by itself where the text cannot be an id."""

    text: str

    @classmethod
    def read(cls, argument: str) -> Self:
        name, _, text = argument.partition("=")
        if not text.strip():
            raise UsageError("usage", "Say: lookup NAME=TEXT")
        return cls(name.strip(), text.strip())

    def obey(self, session: PlaySession) -> Response:
        nav = session.nav
        note = lookups.look_up(nav, inputs.slot_named(nav, self.name), self.text)
        run_walk.follow_through(nav)
        return Response(note)


@command(
    "link",
    "NAME[=TEXT]",
    "Fill an input from earlier steps, as in body=Done: {1.title}",
    acts=True,
    verbatim=True,
)
class LinkInput(_AboutInput, frozen=True):
    template: str | None = None
    """Without one, the room offers what could fill the input."""

    @classmethod
    def read(cls, argument: str) -> Self:
        name, equals, template = argument.partition("=")
        return cls(name.strip(), template if equals else None)

    def obey(self, session: PlaySession) -> None:
        nav = session.nav
        slot = inputs.slot_named(nav, self.name)
        if self.template is None:
            nav.switch_to(Asking(slot.field.name))
        else:
            inputs.bind(nav, slot, {slot.field.name: parse_template(nav, slot, self.template)})
            run_walk.follow_through(nav)


@command("unset", "NAME", "Take an input's value away", acts=True)
class UnsetInput(_AboutInput, frozen=True):
    def obey(self, session: PlaySession) -> None:
        slot = inputs.slot_named(session.nav, self.name)
        inputs.bind(session.nav, slot, {slot.field.name: None})


@command("clear", "NAME", "Send null for an input that may be null", acts=True)
class ClearInput(_AboutInput, frozen=True):
    def obey(self, session: PlaySession) -> None:
        inputs.clear(session.nav, inputs.slot_named(session.nav, self.name))
        run_walk.follow_through(session.nav)


@command("later", "", "Leave what is asked for open", acts=True)
class LeaveOpen(Command, frozen=True):
    def obey(self, session: PlaySession) -> None:
        inputs.defer(session.nav)
