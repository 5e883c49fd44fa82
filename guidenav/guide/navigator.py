"""One navigator's place in a world. Every change to a walk goes through here.

A walk is a tree of moves in the store, with a head. The navigator keeps that tree, the state that
the path to the head folds into, and a view, which is never stored. `push` adds a move under the
head and `rewind` moves the head; each writes to the store first, and changes the state only then.

Several navigators may be in one walk, in any process. The store takes a change only from one that
has its latest revision, so the slower of two is refused, and then calls `catch_up`.
"""

import secrets
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date, datetime
from typing import TYPE_CHECKING

from guidenav.guide.modes import (
    Asking,
    AwaitingRun,
    Browsing,
    Choosing,
    Mode,
    Reviewing,
    View,
    Wandering,
)
from guidenav.guide.places.atlas import Atlas
from guidenav.guide.room import Exit, LoggedPhrase
from guidenav.guide.terrain import Terrain
from guidenav.guide.terrain.performer import Performer
from guidenav.guide.walk.history import LessonKind
from guidenav.guide.walk.moves import (
    AddedStep,
    AnsweredSurvey,
    EditedPlan,
    HandedOver,
    Move,
    OpenedSkill,
    PickedItem,
    RanWalk,
    SavedWalk,
    Seen,
    Walk,
    WorkflowMove,
    picked_in,
    seen_in,
    steps_of,
)
from guidenav.guide.walk.state import State, advance, fold, with_difference
from guidenav.guide.walk.store import START, WalkTree, moved_first, unknown_walk
from guidenav.model.data import replace
from guidenav.model.deadline import Watch
from guidenav.model.errors import GuidenavError, RefusedError, UsageError
from guidenav.model.mesh import Mesh
from guidenav.model.surveys import Survey, offers
from guidenav.model.tools import Tool
from guidenav.model.types import Shape
from guidenav.running.pauses import Pause, pause_of
from guidenav.workflow.receipts import Receipt
from guidenav.workflow.steps import Step, Workflow, query_of

if TYPE_CHECKING:
    from guidenav.language.goal import Goal
    from guidenav.planning.coverage import Coverage
    from guidenav.planning.planner import Planner
    from guidenav.planning.results import Outlook
    from guidenav.workflow.edit import Edited

MAX_MOVES = 300
"""On one path. It bounds what an agent that loops can store, and the time that a fold takes."""
PERSON = "person"
AGENT = "agent"
_OUTLOOKS_KEPT = 3
"""A person's latest outlooks are kept, so that going back a step or two does not plan again."""


class Navigator:
    """Its state is private: it is read through properties, and changed by the methods here."""

    _tree: WalkTree | None
    _goal: "Goal | None"
    _state: State
    _view: View
    _on_offer: tuple[Exit, ...]
    _planner: "Planner | None"
    _judged: "tuple[object, Coverage] | None"

    def __init__(self, terrain: Terrain, author: str = PERSON, *, reveal: bool = False) -> None:
        self.terrain = terrain
        self._author = author
        self.reveal = reveal
        self.clock: Callable[[], float] = time.time
        self.watch = Watch()
        self._following = False
        self._visited: set[str] = set()
        self._enter(None)

    @property
    def author(self) -> str:
        """Who the next move will be recorded as made by."""
        return self._author

    @property
    def tree(self) -> WalkTree | None:
        """The present walk with all of its moves; None in the opening room."""
        return self._tree

    @property
    def state(self) -> State:
        return self._state

    @property
    def view(self) -> View:
        return self._view

    @property
    def mode(self) -> Mode:
        return self._view.mode

    @property
    def visited(self) -> frozenset[str]:
        """The ids of the places that this navigator has wandered to, in any walk or in none."""
        return frozenset(self._visited)

    @property
    def waiting_run(self) -> Receipt | None:
        """The receipt of the walk's run, while that waits for an answer."""
        return self.mode.receipt if isinstance(self.mode, AwaitingRun) else None

    @property
    def pause(self) -> Pause | None:
        """What that run waits for."""
        return pause_of(self.waiting_run)

    @property
    def atlas(self) -> Atlas:
        return self.terrain.atlas

    @property
    def performer(self) -> Performer:
        return self.terrain.performer

    @property
    def is_person(self) -> bool:
        return self._author == PERSON

    @property
    def walk(self) -> Walk | None:
        return self._tree.walk if self._tree else None

    @property
    def goal(self) -> "Goal":
        """The present walk's goal. The grammar is slow to import, and waits for its first use."""
        if self._goal is None:
            from guidenav.language.goal import read_goal

            self._goal = read_goal(self.walk.goal if self.walk else "")
        return self._goal

    @property
    def moves(self) -> list[Move]:
        """The moves that lead to the present room."""
        return self._tree.path() if self._tree else []

    @property
    def opening(self) -> OpenedSkill | None:
        """The move that opened a saved skill, where the walk began with one."""
        return next((move for move in self.moves if isinstance(move, OpenedSkill)), None)

    @property
    def days(self) -> list[date]:
        """The days on which the moves that lead here were made, the latest first."""
        moves, zone = reversed(self.moves), self.terrain.mesh.zone
        return list(dict.fromkeys(datetime.fromtimestamp(move.at, zone).date() for move in moves))

    @property
    def workflow(self) -> Workflow:
        return self._state.workflow

    @property
    def planner(self) -> "Planner":
        """A walk keeps its planner, so that a skill saved meanwhile does not change its rooms."""
        self._planner = self._planner or self.terrain.planner_loader.current()
        return self._planner

    @property
    def mesh(self) -> Mesh:
        """Only a walk that holds a skill has to wait for the planner, whose mesh has those."""
        if self._planner or any(step.role == "skill" for step in self.workflow.steps):
            return self.planner.mesh
        return self.terrain.mesh

    @property
    def outlook(self) -> "Outlook":
        """The planner's view from here. It orders the exits; `coverage` says what is done."""
        taken = self.workflow.chosen
        for steps, outlook in self._outlooks:
            if steps == taken:
                return outlook
        self._outlooks.appendleft((taken, outlook := self.planner.outlook(self.goal, taken)))
        return outlook

    @property
    def coverage(self) -> "Coverage":
        """The goal's phrases, with the evidence that the walk has for each."""
        return self._coverage_in(self._state)

    @property
    def phrases(self) -> tuple[LoggedPhrase, ...]:
        """The quest log, as rooms show it."""
        return self._phrases_in(self._state)

    def _coverage_in(self, state: State) -> "Coverage":
        from guidenav.guide.quest.judging import judged

        grounds = state.workflow, state.accepted, state.readings, state.pick_labels
        if not self._judged or self._judged[0] != grounds:
            self._judged = grounds, judged(self.terrain, self.goal, state.workflow, state)
        return self._judged[1]

    def _phrases_in(self, state: State) -> tuple[LoggedPhrase, ...]:
        from guidenav.guide.quest.judging import logged

        return logged(self._coverage_in(state), state.accepted)

    def tool(self, step: Step) -> Tool:
        return self.mesh.tool(step.tool)

    def switch_to(self, mode: Mode) -> None:
        """Look at the room in this mode, from the first page of its usual exits."""
        self._view = View(mode)

    def wander(self, mode: Wandering) -> None:
        self._visited.add(mode.place)
        self.switch_to(replace(mode, behind=mode.behind[-MAX_MOVES:]))

    def turn_to(self, page: int) -> None:
        self._view = replace(self._view, page=page)

    def search(self, words: str) -> None:
        mode = Browsing() if isinstance(self.mode, Wandering | Choosing) else self.mode
        self._view = View(mode, search=words)

    def note_exits(self, exits: tuple[Exit, ...]) -> None:
        """Keep the exits that are on show, for the next move to record."""
        is_in_fold = isinstance(self.mode, Choosing) and self._on_offer
        if not (isinstance(self.mode, Reviewing) or is_in_fold):  # these are no rooms of the walk
            self._on_offer = exits

    @contextmanager
    def acting_as(self, author: str) -> Iterator[None]:
        """The moves made within are this author's, and are made with this author's rights."""
        own, self._author = self._author, author
        try:
            yield
        finally:
            self._author = own

    def begin(self, goal: str = "", *, survey: str = "") -> None:
        terrain, walk_id = self.terrain, secrets.token_hex(6)
        walk = Walk(
            walk_id, terrain.path, terrain.subject, goal, self._author, self.clock(), survey=survey
        )
        terrain.performer.forget_drafts()
        self._enter(terrain.walks.create(walk))

    def leave(self) -> None:
        self._enter(None)

    def resume(self, walk_id: str) -> None:
        tree = self.terrain.walks.load(walk_id)
        if hindrance := self._why_not_resumable(tree):
            if self.terrain.subject:
                raise unknown_walk(walk_id)
            message = f"That walk cannot go on: {hindrance}. See it with: guidenav replay {walk_id}"
            raise RefusedError("outdated_walk", message)
        self._enter(tree)

    def may_see(self, tree: WalkTree) -> bool:
        return not self._why_not_resumable(tree)

    def _why_not_resumable(self, tree: WalkTree) -> str:
        """A restricted subject sees only its own walks, while they hold nothing hidden from it."""
        walk, terrain, moves = tree.walk, self.terrain, tree.moves.values()
        if walk.world != terrain.path:
            return "it was made in another world"
        readers = {
            seen.subject for move in moves for seen in (seen_in(move), picked_in(move)) if seen
        }
        if terrain.subject and {walk.subject, *readers} != {terrain.subject}:
            return "it is another subject's"
        if walk.survey and not _survey_still_fits(terrain.mesh.surveys.get(walk.survey), tree):
            return "its survey has changed"
        # A branch that was left is judged on returning to it, but a subject may not even see it.
        return self._why_outdated([*moves] if terrain.subject else tree.path())

    def _why_outdated(self, moves: Sequence[Move]) -> str:
        """Name a step of these moves that no longer fits its tool, if there is one."""
        terrain = self.terrain
        steps = [step for move in moves for step in steps_of(move)]
        has_skills = any(step.role == "skill" for step in steps)
        tools = (terrain.planner_loader.current() if has_skills else terrain).mesh.tools
        for step in steps:
            if (tool := tools.get(step.tool)) is None:
                return f'"{step.label}" is gone from the world'
            if not (tool.allows_effect(step.effect) and all(map(tool.input, step.args))):
                return f'"{step.label}" has changed'
        return ""

    def catch_up(self) -> bool:
        """Take in what another navigator did. Returns whether there was anything."""
        if self._tree is None or self.terrain.walks.is_current(self._tree):
            return False
        walk_id = self._tree.walk.id
        self.leave()
        self.resume(walk_id)
        return True

    def seen(self) -> Seen:
        """Return an empty read, stamped with the present time and subject."""
        return Seen(self.clock(), self.terrain.subject)

    def push(self, move: Move, workflow: Workflow | None = None) -> None:
        """Make the move. Given a workflow, the move also records the steps that lead to it."""
        if isinstance(move, AddedStep | PickedItem):
            move = replace(move, dropped=(*move.dropped, *self._state.withdrawn))
        if workflow is not None:
            assert isinstance(move, WorkflowMove)
            workflow = self._with_shared_types(workflow)
            if self._state.ahead or self._state.broken or isinstance(move, EditedPlan):
                workflow, broken = self._edited(move, workflow)
                move = replace(move, broken=broken)
            move = with_difference(self.workflow, workflow, move)
        view = self._view
        if self.walk is None or (
            self.walk.survey and not isinstance(move, AnsweredSurvey | HandedOver)
        ):
            self.begin()
        tree = self.require_turn()
        # A run or a save has happened by now, and must be on the record.
        if len(tree.numbers()) >= MAX_MOVES and not isinstance(move, RanWalk | SavedWalk):
            raise RefusedError("too_long", f"A walk has at most {MAX_MOVES} moves. Go back.")
        move = replace(move, author=self._author, at=self.clock(), follows=self._following)
        if self.terrain.subject == tree.walk.subject:  # or it could show what that one may not see
            phrases = self._phrases_in(advance(self._state, move))
            new = (step.tool for step in steps_of(move) if step.tool not in self._tools)
            ways = {tool: way for tool in new if (way := self.atlas.geography.way_to(tool))}
            move = replace(move, exits=self._on_offer, phrases=phrases, ways=ways)
        # A review or a run is over once it is left, so going back does not return to it.
        if not isinstance(view.mode, Wandering):
            is_asking = isinstance(self.mode, Asking | Choosing)
            view = self._view if is_asking else replace(self._view, mode=Browsing())
        self._rooms[tree.head] = (self._state, view)
        self.terrain.walks.append(tree, move)
        before = len(self.workflow.chosen)
        self._state, self._view, self._on_offer = advance(self._state, move), View(), ()
        if isinstance(move, SavedWalk):
            self.learn("saved", self._tools, 0, move.skill)
        else:
            self.learn("chosen", self._tools, before)

    def _edited(self, move: WorkflowMove, workflow: Workflow) -> "Edited":
        """Fit the later steps to the move. Most moves know only of the steps up to here."""
        from guidenav.workflow import edit  # the opening room does without it

        before, ahead = self.workflow, self._state.ahead
        if isinstance(move, EditedPlan):
            broken = [found for found in self._state.broken if found.step != move.mended]
            broken += move.broken or ()
        else:
            if not any(step.id in ahead for step in workflow.steps):
                workflow = edit.continued(workflow, before, ahead, self.mesh)
            broken = edit.still_lost(self._state.broken, before, workflow)
        return edit.revise(before, workflow, self.mesh, broken, self._requeried)

    def _with_shared_types(self, workflow: Workflow) -> Workflow:
        """A query's columns are known only once it is written, so they are typed at that move."""
        known = {step.id: step.output for step in self.workflow.steps}
        typed = (
            replace(step, output=self.mesh.with_shared_types(step.tool, step.output))
            for step in workflow.steps
            if step.output != known.get(step.id) and query_of(step, self.tool(step))
        )
        return workflow.with_steps(*typed)

    def _requeried(self, step: Step, workflow: Workflow) -> Step:
        from guidenav.running.preparing import output_today

        output = output_today(step, Shape(), workflow, self.mesh, self.performer.connectors)
        return replace(step, output=output)

    def require_unwritten(self, step: Step) -> None:
        if step.id in self._state.written:
            raise RefusedError("performed", f'"{step.label}" has been performed as it stands.')

    def require_steps(self, to: str) -> None:
        if not self.workflow.steps:
            raise RefusedError("no_step", f"There is nothing to {to} yet. Take an exit first.")

    def require_unbroken(self) -> None:
        if faults := self._state.faults:
            raise RefusedError("broken", f"{faults[0]} Change, mend or drop it first.")

    @contextmanager
    def following(self) -> Iterator[None]:
        """The moves made within belong to the one before. Where they fail, it is taken back."""
        self._following = True
        try:
            yield
        except GuidenavError:
            last = self._state.last
            if last and not isinstance(last, RanWalk):  # a write cannot be taken back
                self.back()
            raise
        finally:
            self._following = False

    def back(self, count: int = 1) -> None:
        """Take back what that many commands did."""
        tree = self.require_turn()
        made = [number for number in tree.numbers() if not tree.moves[number].follows]
        if not made:
            raise RefusedError("at_start", "You are where this walk began. Say home to leave it.")
        if count:
            self.rewind(tree.parents[made[-min(count, len(made))]])

    def rewind(self, head: int) -> None:
        """Go to the room after that move."""
        tree = self.require_turn()
        if head != START and head not in tree.moves:
            raise UsageError("unknown_room", f"The map has no room {head}. Say map to see it.")
        if head not in tree.numbers() and (hindrance := self._why_outdated(tree.path(head))):
            raise RefusedError("outdated_walk", f"That branch cannot go on: {hindrance}.")
        self.terrain.walks.rewind(tree, head)
        abandoned = self._tools
        self._state, self._view = self._rooms.get(head) or (fold(tree.path()), View())
        self.learn("backed", abandoned, len(self.workflow.chosen))

    def allows(self, check: Callable[["Navigator"], object]) -> bool:
        """Whether a check that a command starts with would pass here."""
        try:
            check(self)
        except RefusedError:
            return False
        return True

    def require_turn(self) -> WalkTree:
        """Return the present walk, where there is one and this navigator may move in it."""
        if self._tree is None:
            raise RefusedError("no_walk", "No walk has begun. State a goal.")
        if self._state.holder == PERSON and self._author == AGENT:
            raise RefusedError("handed_over", "This walk is with a person. Look again later.")
        return self._tree

    def require_current(self) -> None:
        """Refuse where another navigator has moved. Call it before an act that cannot be undone.

        The store makes the same check, but only when the act is recorded, which is too late.
        """
        if not self.terrain.walks.is_current(self.require_turn()):
            raise moved_first()

    def learn(self, kind: LessonKind, tools: Sequence[str], start: int, skill: str = "") -> None:
        if self.terrain.history and self.goal and tools[start:]:
            self.terrain.history.learn(kind, self.goal.text, tools, start, self.clock(), skill)

    @property
    def _tools(self) -> list[str]:
        return [step.tool for step in self.workflow.chosen]

    def _enter(self, tree: WalkTree | None) -> None:
        self._tree = tree
        self._goal = None
        self._state = fold(self.moves)
        self._view = View()
        self._on_offer = ()
        self._rooms: dict[int, tuple[State, View]] = {}  # as each was left
        kept = _OUTLOOKS_KEPT if self.is_person else 1  # a server holds hundreds of agents' walks
        self._outlooks: deque[tuple[list[Step], Outlook]] = deque(maxlen=kept)
        self._planner = self._judged = None


def _survey_still_fits(survey: Survey | None, tree: WalkTree) -> bool:
    """Whether every answer of the walk, on any branch, is one that the survey still offers."""
    paths = (tree.path(number) for number in tree.moves)
    given = ([m.answer_id for m in path if isinstance(m, AnsweredSurvey)] for path in paths)
    return survey is not None and all(offers(survey, answers) for answers in given)
