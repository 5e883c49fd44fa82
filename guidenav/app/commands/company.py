"""The commands that bring in other company: the autopilot, dreams, past walks and agents."""

from collections.abc import Iterable
from functools import partial

from guidenav.app.commands import autopilot
from guidenav.app.commands.base import Command, CommandSpec, Response
from guidenav.app.commands.session import PlaySession, one_of
from guidenav.guide.modes import Dreaming
from guidenav.guide.navigator import AGENT, PERSON
from guidenav.guide.walk.moves import HandedOver
from guidenav.model.errors import RefusedError
from guidenav.model.text import shortened

command = partial(CommandSpec, group="Company")


@command(
    "auto",
    "[GOAL]",
    "Let the autopilot walk; it stops at a proposal",
    acts=True,
    needs_walk=False,
    verbatim=True,
)
class Auto(Command, frozen=True):
    goal: str = ""

    def obey(self, session: PlaySession) -> Response:
        return Response(autopilot.fly(session, self.goal))


@command(
    "dream",
    "TEXT",
    "Blue-sky mode: recall tools by meaning, and act on none",
    acts=False,
    aliases=("bluesky",),
    needs_walk=False,
    verbatim=True,
)
class Dream(Command, frozen=True):
    words: str

    def obey(self, session: PlaySession) -> None:
        session.nav.switch_to(Dreaming(self.words))


@command(
    "history",
    "[reset]",
    "Show what past walks taught, or forget it",
    acts=True,
    person_only=True,
    needs_walk=False,
)
class ShowHistory(Command, frozen=True):
    option: str = ""

    @classmethod
    def completions(cls, session: PlaySession) -> Iterable[str]:
        return ["reset"]

    def obey(self, session: PlaySession) -> Response:
        lessons, tools = session.world.history, session.world.mesh.tools
        if lessons is None:
            in_sandbox = session.world.options.sandbox
            why = "since the sandbox learns nothing" if in_sandbox else "by --no-history"
            raise RefusedError("no_history", f"History is off, {why}.")
        if self.option:
            one_of(self.option, self.completions(session), "option")
            lessons.reset()
            return Response("What past walks taught in this world is forgotten.")
        lines = [
            f"{tools[tool].label}: {', '.join(f'{kind} {n}' for kind, n in counts.items())}"
            for tool, counts in lessons.summary()
            if tool in tools
        ]
        return Response("\n".join(lines) or "No walk has taught anything here yet.")


@command(
    "handoff",
    "[NOTE]",
    "Hand the walk from an agent to a person, or back",
    acts=True,
    verbatim=True,
)
class Handoff(Command, frozen=True):
    note: str = ""

    def obey(self, session: PlaySession) -> None:
        nav = session.nav
        if nav.walk is None:
            raise RefusedError("no_walk", "There is no walk to hand over.")
        to = AGENT if nav.is_person else PERSON
        nav.push(HandedOver(shortened(self.note, 500) or "your move", to=to))
