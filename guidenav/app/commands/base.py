"""What a command is, how one is declared, and the one gate through which each is obeyed.

A command is a frozen value whose fields are its arguments, and whose `obey` is its handler. A
`CommandSpec` decorates it with the rest: the words that name it, its line in the help, and
who may give it when. The parser makes such a value from a line, and a front end may make one
itself. Either way it reaches its handler through `perform`, which holds it to its declaration.
"""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from typing import ClassVar, Literal, Self, TypeVar, get_args

from msgspec.structs import astuple

from guidenav.app.commands.session import PlaySession
from guidenav.guide.modes import Reviewing
from guidenav.guide.room import Exit
from guidenav.guide.rooms.menu import Choice
from guidenav.language.words import MAX_GOAL_LENGTH
from guidenav.model.data import Data
from guidenav.model.errors import Failure, RefusedError, UsageError
from guidenav.model.queries import Diagnostic
from guidenav.model.text import shortened

HelpGroup = Literal["Walking", "Exploring", "Looking", "Inputs", "Data", "Finishing", "Company"]
"""The headings of the help, in their order. A group grants and forbids nothing."""


class Response(Data, frozen=True):
    """What a command says beside the room that it leads to. The next command clears it."""

    note: str = ""
    query: str | None = None
    """The query that `diagnostics` are about, where that is not the room's own."""
    diagnostics: tuple[Diagnostic, ...] | None = None
    error: Failure | None = None
    link: str = ""
    then: str = ""
    """A line for the game to obey next, as if it had been typed."""


class Command(Data, frozen=True):
    declared: ClassVar["CommandSpec"]

    @classmethod
    def read(cls, argument: str) -> Self:
        """Make the command from the text after its word. By default that is its first field."""
        return cls(*[argument] if argument else [])

    @classmethod
    def completions(cls, session: PlaySession) -> Iterable[str]:
        """Return the arguments that are worth offering in the present room."""
        return ()

    @classmethod
    def offer(cls, session: PlaySession) -> Exit | None:
        """Return an exit, whose id is the command's name, for a person who was turned away."""
        return None

    def obey(self, session: PlaySession) -> Response | None:
        raise NotImplementedError


C = TypeVar("C", bound=type[Command])

DECLARED: dict[str, type[Command]] = {}
"""Each command under its name and its aliases. It is whole once `table` has been imported."""


@dataclass(frozen=True)
class CommandSpec:
    """How a command is typed and explained, and what it may do."""

    name: str
    argument: str
    """The form of its argument, in brackets where that may be left out."""
    summary: str
    _: KW_ONLY
    group: HelpGroup
    acts: bool
    """It builds on the walk, reads from a source or changes something, so blue sky refuses it."""
    person_only: bool = False
    """It does more than move along the present walk and read, so no agent may say it."""
    review_only: bool = False
    """It is obeyed only while a skill is under review."""
    aliases: tuple[str, ...] = ()
    needs_walk: bool = True
    """Without a walk, a sentence that starts with its name is a goal."""
    verbatim: bool = False
    """Its argument is the rest of the line, and never part of a chain."""
    takes_query: bool = False
    """Its argument is a query: the dialect completes it, and judges it even when it is empty."""
    keeps_spaces: bool = False
    """Spaces at the end of its argument are part of it."""

    def __call__(self, kind: C) -> C:
        """Declare the decorated class as this command, which the parser and the help then know."""
        kind.declared = self
        for word in (self.name, *self.aliases):
            if DECLARED.setdefault(word, kind) is not kind:
                raise ValueError(f'"{word}" names two commands.')
        return kind

    @property
    def usage(self) -> str:
        return f"{self.name} {self.argument}".strip()

    @property
    def needs_argument(self) -> bool:
        return bool(self.argument) and not self.argument.startswith("[")


def declarations() -> list[CommandSpec]:
    """Return the declaration of each command, in the order of the help."""
    groups = get_args(HelpGroup)
    every = dict.fromkeys(kind.declared for kind in DECLARED.values())
    return sorted(every, key=lambda declared: groups.index(declared.group))


def split_command(line: str) -> tuple[type[Command] | None, str]:
    """Return the command that the line's first word names, if any, and the rest of the line."""
    word, argument = [*line.split(maxsplit=1), "", ""][:2]
    kind = DECLARED.get(word.lower())
    return kind, argument if kind and kind.declared.keeps_spaces else argument.strip()


def read_command(session: PlaySession, line: str) -> Command:
    """Make the command that a line starts with. Who may not give it is not told how it is typed."""
    kind, argument = split_command(line)
    assert kind, line
    declared = kind.declared
    _require_allowed(session, declared)
    if declared.needs_argument and not argument and not declared.takes_query:
        raise UsageError("usage", f"Say: {declared.usage}")
    if argument and not declared.argument:
        message = f"The command {declared.name} takes nothing after it."
        if " " in argument:
            message += f" To start a new walk, say: goal {shortened(line.strip(), 80)}"
        raise UsageError("usage", message)
    return kind.read(argument)


def perform(session: PlaySession, given: Command, *, vouched: bool = False) -> Response:
    """Obey a command, where its declaration allows it. `vouched` lifts `person_only`."""
    _require_allowed(session, given.declared, vouched=vouched)
    _require_short(given)
    return given.obey(session) or Response()


def take_exit(session: PlaySession, choice: Choice) -> Response:
    """An exit that stands for a command is held to that command's declaration."""
    if isinstance(choice.action, str):
        return perform(session, read_command(session, choice.action))
    choice.action()
    return Response()


def _require_short(given: Command) -> None:
    """A query or an input's value may be long, and has limits of its own. No other text may."""
    declared = given.declared
    longest = max((len(text) for text in astuple(given) if isinstance(text, str)), default=0)
    if longest > MAX_GOAL_LENGTH and not (declared.takes_query or "=" in declared.argument):
        message = f"The text after {declared.name} has at most {MAX_GOAL_LENGTH:,} characters."
        raise UsageError("too_long", message)


def _require_allowed(session: PlaySession, declared: CommandSpec, *, vouched: bool = False) -> None:
    if declared.person_only and not (session.nav.is_person or vouched):
        raise RefusedError("beyond_walk", f"An agent cannot say {declared.name} in a room.")
    if declared.acts and session.here.blue_sky:
        raise RefusedError("blue_sky", "Nothing can be done in blue-sky mode. Say wake first.")
    if declared.review_only and not isinstance(session.nav.mode, Reviewing):
        raise RefusedError("no_review", "Say save first, with no name, to open the review.")
