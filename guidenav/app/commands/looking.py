"""The commands that answer with a note, and leave the walk as it is."""

import time
from collections.abc import Iterable
from functools import partial
from itertools import groupby
from typing import Self

from guidenav.app.commands.base import DECLARED, Command, CommandSpec, Response, declarations
from guidenav.app.commands.session import PlaySession
from guidenav.guide.rooms import explaining
from guidenav.guide.rooms.opening import open_walks, walk_name
from guidenav.guide.walk import move_tree
from guidenav.guide.wandering import bearings, sights
from guidenav.model.envelopes import unwrapped
from guidenav.model.errors import UsageError, did_you_mean
from guidenav.model.text import listed, shortened

command = partial(CommandSpec, group="Looking")


@command(
    "look",
    "[at THING]",
    "Show the room again, or an exit, a field or a place",
    acts=False,
    aliases=("l",),
    needs_walk=False,
)
class Look(Command, frozen=True):
    thing: str = ""

    @classmethod
    def read(cls, argument: str) -> Self:
        return cls(argument[len("at ") :].strip())

    def obey(self, session: PlaySession) -> Response | None:
        if self.thing:
            return Examine(self.thing).obey(session)
        session.look_again()
        return None


@command(
    "examine",
    "[EXIT]",
    "Show what an exit, or this room's step, takes and gives",
    acts=False,
    aliases=("x",),
)
class Examine(Command, frozen=True):
    exit: str = ""

    def obey(self, session: PlaySession) -> Response:
        nav = session.nav
        record = unwrapped(nav.state.standing.record) if nav.state.standing else {}
        if self.exit:
            is_exit = self.exit.isdecimal() or self.exit in (e.id for e in session.here.options)
            is_loose = not is_exit and bool(session.exits_matching(self.exit))
            if not (is_exit or session.here.place) and (held := sights.field_in(record, self.exit)):
                return Response(held)
            if not is_exit and (seen := sights.about_thing(nav, self.exit, or_exit=is_loose)):
                return Response(seen)
            choice = session.exit_named(self.exit)
            return Response(choice.explain() if choice.explain else choice.exit.label)
        if session.here.place:
            return Response(sights.about_here(nav))
        if record:
            return Response(explaining.about_record(record))
        if not nav.state.stage:
            raise UsageError("usage", "Say which exit, as in: examine 1")
        return Response(explaining.about_step(nav, nav.workflow, nav.state.stage))


@command(
    "why",
    "[EXIT]",
    "Explain an exit; alone, compare them all",
    acts=False,
    aliases=("w", "compare"),
)
class Why(Command, frozen=True):
    exit: str = ""

    def obey(self, session: PlaySession) -> Response:
        shown = [session.exit_named(self.exit)] if self.exit else session.choices
        told = (explaining.why(session.nav, choice, in_full=bool(self.exit)) for choice in shown)
        return Response("\n".join(told))


@command("inventory", "", "Show what you carry, and the plan", acts=False, aliases=("i", "plan"))
class Inventory(Command, frozen=True):
    def obey(self, session: PlaySession) -> Response:
        room = session.here
        lines = [f"You carry {listed(room.inventory) or 'nothing'}."]
        for number, line in enumerate(room.plan, 1):
            marks = [f"cost {line.cost}", *line.marks]
            lines.append(f"{number}  {line.label} ({', '.join(marks)})")
        return Response("\n".join(lines))


@command("quest", "", "Show each phrase of the goal, and what does it", acts=False)
class ShowQuestLog(Command, frozen=True):
    def obey(self, session: PlaySession) -> Response:
        phrases = session.here.phrases
        lines = [phrase.line for phrase in phrases] or ["This walk has no goal."]
        if any(phrase.state == "open" for phrase in phrases):
            lines.append("Where the steps do an open phrase all the same, say: accept PHRASE")
        return Response("\n".join(lines))


@command("map", "", "Show where you are, and the tree of moves", acts=False, aliases=("m",))
class ShowMap(Command, frozen=True):
    def obey(self, session: PlaySession) -> Response:
        nav = session.nav
        land = [bearings.in_words(nav)] if nav.atlas.regions else []
        moves = [f"{move_tree.as_text(session.map())}\n{move_tree.LEGEND}"] if nav.walk else []
        return Response("\n\n".join([*land, *moves]) or "This world has no places.")


@command("walks", "", "List the stored walks", acts=False, person_only=True, needs_walk=False)
class ListWalks(Command, frozen=True):
    def obey(self, session: PlaySession) -> Response:
        lines = [
            f"{found.walk.id}  {time.strftime('%Y-%m-%d %H:%M', time.localtime(found.updated))}  "
            + shortened(walk_name(session.world.mesh, found), 60)
            for found in open_walks(session.nav)
        ]
        if not lines:
            return Response("There is no stored walk in this world.")
        return Response("\n".join([*lines, "To take one up, say: resume ID"]))


@command("help", "[COMMAND]", "List the commands", acts=False, aliases=("h", "?"), needs_walk=False)
class Help(Command, frozen=True):
    topic: str = ""

    @classmethod
    def completions(cls, session: PlaySession) -> Iterable[str]:
        return (declared.name for declared in declarations())

    def obey(self, session: PlaySession) -> Response:
        if self.topic:
            return Response(_help_on(self.topic))
        lines = ["Type an exit's number or its words to take it. Chain moves: 1 then 2."]
        usable = (d for d in declarations() if session.nav.is_person or not d.person_only)
        for group, members in groupby(usable, lambda declared: declared.group):
            lines += ["", group, *(f"  {d.usage:<22}{d.summary}" for d in members)]
        return Response("\n".join(lines))


def _help_on(word: str) -> str:
    if word.lower() not in DECLARED:
        words = (w for declared in declarations() for w in (declared.name, *declared.aliases))
        hint = did_you_mean(word, words) or " Say help to list them."
        raise UsageError("unknown_command", f'There is no command "{shortened(word, 40)}".{hint}')
    declared = DECLARED[word.lower()].declared
    also = f" Also: {', '.join(declared.aliases)}." if declared.aliases else ""
    return f"{declared.usage}\n{declared.summary}.{also}"
