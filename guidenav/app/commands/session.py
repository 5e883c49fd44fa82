"""What a command works on: a navigator in an open world, and the room that is drawn for it."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import TYPE_CHECKING

from guidenav.app.world import Options, World
from guidenav.dialects.base import Dialect
from guidenav.guide.modes import Browsing, Dreaming, Wandering
from guidenav.guide.navigator import Navigator
from guidenav.guide.room import MapNode, Room
from guidenav.guide.rooms.menu import Choice, Menu
from guidenav.guide.rooms.opening import opening_room
from guidenav.guide.walk.move_tree import walk_map
from guidenav.guide.walk.store import WalkTree
from guidenav.model.data import Json, replace
from guidenav.model.errors import GuidenavError, UsageError, did_you_mean, suggest_instead
from guidenav.model.mesh import Mesh
from guidenav.model.text import listed, shortened
from guidenav.sources.access.accounts import Account
from guidenav.workflow.steps import Workflow

if TYPE_CHECKING:
    from guidenav.sources.signin.attempt import LoginAttempt

PageWriter = Callable[[WalkTree, bool], str]
"""A front end's way to make HTML of a walk, given whether that was played in the sandbox."""


class PlaySession:
    """Handlers are given this. Front ends are not: they have the `Game` that holds it."""

    here: Room
    """The present room, without the last command's answer."""

    def __init__(self, world: World, nav: Navigator) -> None:
        self.world = world
        self.nav = nav
        self.previous_line = ""
        """What `again` repeats."""
        self.is_over = False
        self.way_back: Options | None = None
        """How the world was opened before a command moved it into the sandbox."""
        self.turned_away: dict[str, Account] = {}
        """The integrations that wanted credentials in the last turn, or when they were loaded."""
        self.login: LoginAttempt | None = None
        """The sign-in that waits for the browser."""
        self.page_writer: PageWriter | None = None
        self._drawn_for: object = None
        self.redraw()

    def note_refusals(self) -> bool:
        """Bring `turned_away` up to date, and tell whether the last turn added to it."""
        noted, loaded = self.world.trust.turned_away, self.world.mesh.integrations
        latest = {name: noted.pop(name) for name in [*noted] if name in loaded}
        kept = {n: each for n, each in self.turned_away.items() if loaded[n].unreachable}
        self.turned_away = latest | {n: each for n, each in kept.items() if n not in latest}
        return bool(latest)

    def end_login(self) -> None:
        if attempt := self.login:
            self.login = None
            attempt.close()

    def reopen(self, options: Options) -> None:
        """Load the world again, and stay in the walk where the new one has it."""
        old = self.nav
        self.world.reopen(options)
        self.turned_away = {}
        self.nav = Navigator(self.world.terrain, old.author, reveal=old.reveal)
        self.nav.watch = old.watch
        if old.walk:
            with suppress(GuidenavError):
                self.nav.resume(old.walk.id)
        self.redraw(force=True)

    def redraw(self, *, force: bool = False) -> None:
        """Compose the room again, where the walk or the view has changed."""
        nav = self.nav
        place = (nav.tree.walk.id, nav.tree.revision) if nav.tree else None
        if force or (place, nav.view) != self._drawn_for:
            room, self._menu = _composed(nav)
            if not room.plan:  # what the goal needs may be just what is absent
                room = _with_absences(room, self.world.mesh)
            self.here = _in_sandbox(room) if self.world.options.sandbox else room
            self._drawn_for = (place, nav.view)
            nav.note_exits(self.here.options)

    def look_again(self) -> None:
        """Show the room as it stands now. Only a run that waits, or a place, stays in view."""
        self.nav.catch_up()
        stays = self.nav.waiting_run or isinstance(self.nav.mode, Wandering)
        self.nav.switch_to(self.nav.mode if stays else Browsing())
        self.redraw(force=True)

    @property
    def choices(self) -> list[Choice]:
        """The exits on show, each with what it does."""
        return self._menu.page(self.nav.view.page)

    def exit_named(self, text: str) -> Choice:
        """Return the one exit that the text names, by its id or by its words."""
        if choice := self._exit_with_id(text.lower()):
            return choice
        found = self.exits_matching(text)
        if len(found) == 1:
            return found[0]
        if found:
            which = listed((f'{c.exit.id} "{c.exit.label}"' for c in found), "or")
            raise UsageError("ambiguous", f"Which one: {which}?")
        hint = did_you_mean(text, (choice.exit.label for choice in self.choices))
        raise UsageError("no_exit", f'No exit here reads "{shortened(text, 40)}".{hint}')

    def exits_matching(self, words: str) -> list[Choice]:
        """Return the exits that read just so or, where none does, those that have these words."""
        exact = [c for c in self.choices if c.exit.label.casefold() == words.casefold()]
        if not exact and (elsewhere := self._menu.labelled(words)):
            return [elsewhere]
        # Nothing but the word itself confirms a write.
        loose = [c for c in self.choices if c.exit.id != "confirm" and _starts(words, c.exit.label)]
        return exact or [c for c in loose if c.exit.id != "around"]  # it would repeat steps' nouns

    def dialect(self, text: str = "", word: str = "query") -> Dialect:
        """Return the language that this command would take here, or raise `RefusedError`."""
        from guidenav.guide.actions import combining, querying

        if word == "combine" or combining.is_meant(self.nav, text):
            return combining.dialect(self.nav, text, as_new_step=word == "combine")
        return self.world.connectors.dialect(querying.passthrough(self.nav, text))

    def drafted(self) -> tuple[Workflow, dict[str, Json]]:
        """Return the walk as its skill would be, and the value that it gave to each input."""
        from guidenav.app.skills import draft  # signing is slow to import

        nav = self.nav
        return draft(self.world, nav.workflow, nav.goal.text, nav.days, nav.state.origin)

    def map(self) -> MapNode:
        if self.nav.tree is None:
            return MapNode("start", "here")
        exits = () if self.here.place else self.here.options
        return walk_map(self.nav.tree, exits, self.nav.mesh.tools)

    def _exit_with_id(self, exit_id: str) -> Choice | None:
        """It may be on this page, or on one that has been shown before it."""
        pages = map(self._menu.page, range(self.nav.view.page, -1, -1))
        found = next((c for page in pages for c in page if c.exit.id == exit_id), None)
        if found is None and exit_id.isdecimal():
            asked = self.here.input
            hint = f" To give it as the value, say: set {asked.name}=VALUE" if asked else ""
            if self._menu.folded and not self.nav.view.page:
                hint = f" Say {listed([*(c.exit.id for c in self.choices), 'more'], 'or')}."
            raise UsageError("no_exit", f"There is no exit {shortened(exit_id, 12)} here.{hint}")
        return found


def one_of(word: str, valid: Iterable[str], noun: str) -> str:
    """Return the valid name that the word spells in any case, or raise `UsageError`."""
    names = list(valid)
    if found := [name for name in names if name.casefold() == word.casefold()]:
        return found[0]
    message = f'There is no {noun} "{shortened(word, 40)}".{suggest_instead(word, names)}'
    raise UsageError(f"unknown_{noun}", message)


def _composed(nav: Navigator) -> tuple[Room, Menu]:
    """The other rooms are slow to import, and the opening room is shown without them."""
    if isinstance(nav.mode, Wandering):
        from guidenav.guide.wandering.place_room import place_room

        return place_room(nav, nav.mode)
    if nav.walk is None and not isinstance(nav.mode, Dreaming):
        return opening_room(nav)
    from guidenav.guide.rooms.compose import compose

    return compose(nav)


def _with_absences(room: Room, mesh: Mesh) -> Room:
    """Tell why a source's tools are missing or old, which may be that nobody is signed in."""
    told = [
        shortened(each.unreachable, 400) for each in mesh.integrations.values() if each.unreachable
    ]
    if not told or room.place:
        return room
    rest = f"`guidenav check` tells of {len(told) - 1} more." if told[1:] else ""
    return replace(room, notice=" ".join(filter(None, (told[0], rest, room.notice))))


def _in_sandbox(room: Room) -> Room:
    """Every room is marked, and the opening one says what that means."""
    told = "SANDBOX: no source is called. Records are made up or copied, until you leave."
    notice = room.notice if room.session_id else f"{told} {room.notice}".strip()
    return replace(room, sandbox=True, notice=notice)


def _starts(words: str, label: str) -> bool:
    """Whether each word starts one of the label's. A stray "y" or "no" takes no exit."""
    starts = (rf"(?<![a-z]){re.escape(word)}" for word in words.casefold().split())
    return 2 < len(words) <= len(label) and all(re.search(s, label.casefold()) for s in starts)
