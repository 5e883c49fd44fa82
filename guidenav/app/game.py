"""One navigator in one world: a line or a command goes in, and a room comes out.

This is all that a front end has of the guide. It changes things with `say` and `send`, draws the
`Room` that they return, and asks the methods below for what a room does not hold.

The commands and the actions behind them are imported with the first line, after the first room.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from guidenav.app.commands.base import Command, Response, perform, split_command
from guidenav.app.commands.session import PageWriter, PlaySession
from guidenav.app.offers import Offers
from guidenav.app.world import World
from guidenav.dialects.base import Dialect
from guidenav.guide.modes import Reviewing
from guidenav.guide.navigator import AGENT, PERSON, Navigator
from guidenav.guide.room import MapNode, Room
from guidenav.guide.rooms.opening import open_walks, opening_room
from guidenav.guide.walk.store import WalkTree
from guidenav.model.data import Json, replace
from guidenav.model.deadline import Cancellation, Progress
from guidenav.model.errors import Failure, GuidenavError, RefusedError
from guidenav.model.queries import Completion, Grounding
from guidenav.model.tools import Tool
from guidenav.model.types import Field
from guidenav.workflow.receipts import Receipt
from guidenav.workflow.steps import Step

if TYPE_CHECKING:
    from guidenav.guide.wandering.bearings import Bearings

__all__ = ["AGENT", "PERSON", "Game"]


class Game:
    """`say` and `send` may be called from any thread; `room` and `interrupt` never wait."""

    def __init__(
        self,
        world: World,
        author: str = PERSON,
        *,
        reveal: bool = False,
        page_writer: PageWriter | None = None,
    ) -> None:
        self.world: World = world
        self._session = PlaySession(world, Navigator(world.terrain, author, reveal=reveal))
        self._session.page_writer = page_writer
        self._turn = threading.RLock()
        self._offers = Offers(self._session)
        self.room: Room = self._offers.added_to(self.here)
        """The present room, with the last command's response."""
        self.last_command: Command | None = None

    @property
    def _nav(self) -> Navigator:
        return self._session.nav

    @property
    def here(self) -> Room:
        """The present room, without the last command's response."""
        return self._session.here

    @property
    def is_over(self) -> bool:
        return self._session.is_over

    def say(self, line: str) -> Room:
        """Obey one line. A refusal is the room's `error`, and is never raised."""
        return self._take_turn(lambda: self._offers.hear(line, self._obey_line, self._obey))

    def send(self, command: Command, *, vouched: bool = False) -> Room:
        """Obey a typed command, as `say` obeys a line.

        A front end that has made its own checks may vouch for an agent's command that is
        `person_only`. The agent must then be in a walk, and not have handed it over.
        """

        def obey() -> Response:
            self._session.redraw()
            if vouched:
                self._nav.require_turn()
            return self._obey(command, vouched=vouched)

        return self._take_turn(obey)

    def interrupt(self) -> None:
        """Cancel the outside calls of the command under way."""
        self._nav.watch.cancellation.request()

    def report_progress_to(self, progress: Progress) -> None:
        self._nav.watch.progress = progress

    def resume(self, walk_id: str) -> None:
        """Take up a walk that the front end knows to be this navigator's. It raises a refusal."""
        with self._turn:
            self._nav.resume(walk_id)
            self.refresh()

    def refresh(self) -> None:
        """Bring `here` up to date with what other navigators have done in this walk."""
        with self._turn:
            self._nav.catch_up()
            self._session.redraw()

    def is_outdated(self) -> bool:
        """Whether another navigator has moved in this walk, or handed one to the opening room."""
        with self._turn:
            if self._session.login and self._session.login.outcome.done():
                return True
            if self._nav.tree:
                return not self.world.walks.is_current(self._nav.tree)
            return not (self.here.blue_sky or self.here.place) and (
                opening_room(self._nav)[0].options != self.here.options
            )

    @property
    def revision(self) -> int:
        """It rises with each change to the present walk."""
        return self._nav.tree.revision if self._nav.tree else 0

    @property
    def waiting_run(self) -> Receipt | None:
        """The receipt of the walk's run, while that waits for an answer."""
        return self._nav.waiting_run

    @property
    def is_reviewing(self) -> bool:
        """Whether the walk is under review, before it is saved as a skill."""
        return isinstance(self._nav.mode, Reviewing)

    def review_inputs(self) -> list[tuple[Field, Json]]:
        """Return the inputs that the walk's skill would have, each with its value on the walk."""
        with self._turn:
            drafted, recorded = self._session.drafted()
        return [(field, recorded.get(field.name)) for field in drafted.inputs]

    def steps(self) -> list[tuple[Step, Tool]]:
        """Return the walk's steps, each with its tool."""
        with self._turn:
            return [(step, self._nav.tool(step)) for step in self._nav.workflow.steps]

    def complete(self, line: str) -> list[Completion]:
        """Return the ways in which a line that is typed up to its end could go on.

        It waits for the command under way, in the middle of which the walk is in no one state.
        """
        from guidenav.app import parsing

        with self._turn:
            return parsing.completions(self._session, line)

    def anticipate(self, line: str) -> None:
        """Where a line that is still being typed would set a goal, rank the tools for it now.

        The planner keeps its latest rankings, so saying the line is then quicker. It changes
        nothing, calls no source, and may run on any thread.
        """
        from guidenav.app import parsing
        from guidenav.app.commands.walking import SetGoal
        from guidenav.language.goal import read_goal

        if self.here.session_id and split_command(line)[0] is not SetGoal:
            return
        with suppress(GuidenavError):  # saying the line will tell of it
            with self._turn:
                command = parsing.parse(self._session, parsing.chain(line)[0])
            if isinstance(command, SetGoal):
                self.world.planner.outlook(read_goal(command.text), ())

    @property
    def query_word(self) -> str:
        """The command that runs what an editor holds: that of a refused `combine`, or `query`."""
        refused = self.last_command if self.room.error else None
        return "combine" if refused and refused.declared.name == "combine" else "query"

    def dialect(self) -> Dialect:
        """Return the language that an editor would take here, or raise `RefusedError`."""
        with self._turn:
            return self._session.dialect(self._refused_query, self.query_word)

    @property
    def _refused_query(self) -> str:
        return self.room.query if self.room.error and self.room.diagnostics else ""

    def grounding(self) -> Grounding:
        """Return what a query could name here, or raise `RefusedError`."""
        from guidenav.guide.actions import combining, querying

        with self._turn:
            asked = self.here.input.grounding if self.here.input else None
            nav, text, is_new = self._nav, self._refused_query, self.query_word == "combine"
            if is_new or combining.is_meant(nav, text):
                return combining.grounding(nav, as_new_step=is_new)
            return asked or querying.grounding(nav, querying.passthrough(nav, text))

    def map(self) -> MapNode:
        with self._turn:
            return self._session.map()

    def bearings(self) -> "Bearings | None":
        """Return what a map marks. A world with no tools has no map."""
        from guidenav.guide.wandering.bearings import bearings_of

        with self._turn:
            return bearings_of(self._nav) if self.world.atlas.regions else None

    def past_walks(self) -> Iterator[WalkTree]:
        """Return the latest walks that this navigator may see, newest first."""
        return (self.world.walks.load(found.walk.id) for found in open_walks(self._nav))

    def may_see(self, tree: WalkTree) -> bool:
        return self._nav.may_see(tree)

    def _take_turn(self, obey: Callable[[], Response]) -> Room:
        with self._turn:
            self._nav.watch.cancellation = Cancellation()
            self.last_command, before = None, self.here
            try:
                response = obey()
            except GuidenavError as error:
                response = _refusal(error)
            try:
                if response.error:
                    self._nav.catch_up()
                self._session.redraw()
            except GuidenavError as error:  # such as a source that cannot give its grounding
                response = _refusal(error)
                self._retreat()
            room = replace(
                self.here,
                link=response.link,
                note=response.note,
                query=self.here.query if response.query is None else response.query,
                diagnostics=response.diagnostics,
                error=response.error,
            )
            self.room = self._offers.added_to(room, self.last_command, before)
            return self.room

    def _obey_line(self, line: str) -> Response:
        from guidenav.app import parsing
        from guidenav.app.commands.walking import Again

        session, response = self._session, Response()
        for place, part in enumerate(parsing.chain(line)):
            session.redraw()
            if place and self.here.preview and parsing.confirms(session, part):
                raise RefusedError("unseen", "Read the preview first. Then say confirm by itself.")
            if not part.strip():
                return Response()
            if split_command(part)[0] is not Again:
                is_secret = self.here.input and self.here.input.sensitive
                session.previous_line = "" if is_secret else part
            response = self._obey(parsing.parse(session, part))
        return response

    def _obey(self, command: Command, *, vouched: bool = False) -> Response:
        self.last_command = command
        response = perform(self._session, command, vouched=vouched)
        return self._obey_line(response.then) if response.then else response

    def _retreat(self) -> None:
        """Leave a room that cannot be shown: for the one before it, or else for the opening."""
        try:
            self._nav.back()
            self._session.redraw()
        except GuidenavError:
            self._nav.leave()
            self._session.redraw()


def _refusal(error: GuidenavError) -> Response:
    from guidenav.guide.actions.querying import QueryError

    failure = Failure(error.code, error.message)
    if isinstance(error, QueryError):
        return Response(error=failure, query=error.text, diagnostics=tuple(error.diagnostics))
    return Response(error=failure)
