"""The commands that begin, leave and move along a walk."""

from collections.abc import Iterable
from functools import partial
from typing import Self

from guidenav.app.commands.base import Command, CommandSpec, Response, take_exit
from guidenav.app.commands.session import PlaySession, one_of
from guidenav.guide.modes import Browsing, Choosing, Dreaming, Wandering
from guidenav.guide.rooms.opening import open_walks
from guidenav.model.errors import RefusedError, UsageError
from guidenav.model.text import shortened

command = partial(CommandSpec, group="Walking")


@command("goal", "TEXT", "Start a new walk", acts=False, needs_walk=False, verbatim=True)
class SetGoal(Command, frozen=True):
    text: str

    @classmethod
    def completions(cls, session: PlaySession) -> Iterable[str]:
        return session.world.mesh.goals

    def obey(self, session: PlaySession) -> None:
        session.nav.begin(self.text)


@command("go", "EXIT", "Take an exit, by number or by words", acts=False, aliases=("take",))
class Go(Command, frozen=True):
    exit: str

    def obey(self, session: PlaySession) -> Response:
        return take_exit(session, session.exit_named(self.exit))


@command(
    "back", "[N]", "Take back the last move, or N of them", acts=False, aliases=("b", "undo", "u")
)
class Back(Command, frozen=True):
    count: int = 1

    @classmethod
    def read(cls, argument: str) -> Self:
        return cls(_number(argument or "1"))

    def obey(self, session: PlaySession) -> None:
        nav, mode = session.nav, session.nav.mode
        if isinstance(mode, Dreaming | Choosing):  # no move led there
            session.look_again()
        elif isinstance(mode, Wandering):  # nor here, so it retraces the doors taken
            way = (*mode.behind, mode.place)
            way = way[: max(0, len(way) - self.count)]
            nav.switch_to(Wandering(way[-1], way[:-1]) if way else Browsing())
        else:
            nav.back(self.count)


@command("return", "ROOM", "Go to a room in the tree of moves", acts=False, person_only=True)
class Return(Command, frozen=True):
    room: int

    @classmethod
    def read(cls, argument: str) -> Self:
        return cls(_number(argument))

    def obey(self, session: PlaySession) -> None:
        session.nav.rewind(self.room)


@command("more", "", "Show further exits", acts=False, aliases=("n",), needs_walk=False)
class More(Command, frozen=True):
    def obey(self, session: PlaySession) -> None:
        view = session.nav.view
        if not session.here.more and not view.page:
            raise RefusedError("no_more", "These are all the exits.")
        session.nav.turn_to(view.page + 1 if session.here.more else 0)


@command(
    "search",
    "TEXT",
    "Show the exits for other words",
    acts=False,
    aliases=("/",),
    needs_walk=False,
    verbatim=True,
)
class Search(Command, frozen=True):
    words: str

    def obey(self, session: PlaySession) -> None:
        nav = session.nav
        if isinstance(nav.mode, Dreaming):
            nav.switch_to(Dreaming(self.words))
            return
        if nav.walk is None:
            nav.begin()
        nav.search(self.words)


@command("again", "", "Repeat the last command", acts=False, aliases=("g",))
class Again(Command, frozen=True):
    """The line is read anew, as it may mean something else in this room."""

    def obey(self, session: PlaySession) -> Response:
        if not session.previous_line:
            raise RefusedError("nothing_to_repeat", "There is no command to repeat.")
        return Response(then=session.previous_line)


@command("survey", "NAME", "Answer a survey", acts=False, needs_walk=False)
class TakeSurvey(Command, frozen=True):
    name: str

    @classmethod
    def completions(cls, session: PlaySession) -> Iterable[str]:
        return session.world.mesh.surveys

    def obey(self, session: PlaySession) -> None:
        session.nav.begin(survey=one_of(self.name, self.completions(session), "survey"))


@command("home", "", "Go to the opening room; the walk is kept", acts=False, needs_walk=False)
class GoHome(Command, frozen=True):
    def obey(self, session: PlaySession) -> None:
        session.nav.leave()
        session.redraw(force=True)


@command(
    "resume",
    "[WALK]",
    "Take up a stored walk, by default the latest",
    acts=False,
    person_only=True,
    needs_walk=False,
)
class Resume(Command, frozen=True):
    walk_id: str = "last"

    def obey(self, session: PlaySession) -> None:
        if self.walk_id != "last":
            session.nav.resume(self.walk_id)
        elif latest := open_walks(session.nav):
            session.nav.resume(latest[0].walk.id)
        else:
            raise RefusedError("unknown_walk", "There is no stored walk in this world.")


def _number(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 7):
        raise UsageError("usage", f'"{shortened(text, 40)}" is not a number.')
    return int(text)
