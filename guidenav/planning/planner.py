"""From a goal to ranked steps and whole plans. The guide and the autonomous interface share it."""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import replace as evolve
from functools import lru_cache, partial
from threading import Event

from guidenav.language.goal import Goal
from guidenav.model.data import replace
from guidenav.model.deadline import Progress, silent
from guidenav.model.errors import RefusedError
from guidenav.model.mesh import Mesh
from guidenav.model.tools import Tool
from guidenav.planning.arrays import Floats, best_first, floats
from guidenav.planning.beam import best_plans
from guidenav.planning.index.encoder.embeddings import load_embedder
from guidenav.planning.index.tool_index import ToolIndex
from guidenav.planning.ranking.clause_match import GoalMatch
from guidenav.planning.ranking.clause_scores import ClauseScores
from guidenav.planning.ranking.next_step import asked_for, next_steps
from guidenav.planning.ranking.progress import WalkProgress
from guidenav.planning.ranking.reasons import reasons_for
from guidenav.planning.ranking.routes import Routes
from guidenav.planning.ranking.scorers import load_weights
from guidenav.planning.ranking.suggestions import RankedTools, Suggestions
from guidenav.planning.ranking.walk_state import TakenStep
from guidenav.planning.results import Outlook, Reasons, Route
from guidenav.storage.cache import Cache
from guidenav.workflow.steps import Step

KEPT_GOALS = 4
"""Each takes most of a kilobyte a tool."""
_Scoring = Callable[[WalkProgress, Routes], Floats]


class Planner:
    def __init__(
        self, mesh: Mesh, cache: Cache, progress: Progress = silent, skills: Sequence[Tool] = ()
    ) -> None:
        if all(tool.role == "adapter" for tool in mesh.tools.values()):
            raise RefusedError("no_tools", "This world has no tool to plan with.")
        self._bare, self._cache = mesh, cache
        self.notice = ""
        """Why search runs on words alone, where it does."""
        try:
            embedder = load_embedder(mesh.embedding_model, progress)
        except RefusedError as error:
            embedder, self.notice = None, f"Search runs on words alone: {error.message}."
        self._scorers = load_weights().with_model if embedder else load_weights().words_alone
        self._use(ToolIndex(_joined(mesh, skills), embedder, cache, progress))

    def outlook(self, goal: Goal, taken: Sequence[Step]) -> Outlook:
        return self._outlook(goal, taken, next_steps)

    def search(self, goal: Goal, taken: Sequence[Step]) -> Outlook:
        """The tools that the words themselves ask for, ahead of their look-ups."""
        return evolve(self._outlook(goal, taken, asked_for), todo=())

    def reasons(self, goal: Goal, taken: Sequence[Step], tool_id: str) -> Reasons:
        position = self._ranking(goal, self._taken(taken), next_steps).walk
        return reasons_for(position, self._index.graph.numbers[tool_id])

    def plans(self, goal: Goal, count: int) -> list[Route]:
        """Best first. There are none where the mesh or its policy has nothing for the goal."""
        return best_plans(self._clause_scores(goal), count)

    def recall(self, goal: Goal, count: int) -> list[str]:
        """By meaning alone, whatever the tools need or cost."""
        match = self._clause_scores(goal).match
        scores = floats(match.by_meaning + match.overall["bm25"] / 4)
        return [self._index.graph.steps[tool].id for tool in best_first(scores, count)]

    def with_skills(self, skills: Sequence[Tool]) -> "Planner":
        """These in place of its own. One that is the very same object is not read again."""
        mesh, index = _joined(self._bare, skills), self._index
        other = copy(self)
        other._use(ToolIndex(mesh, index.meanings.embedder, self._cache, silent, index))
        return other

    def encode_the_rest(self, stop: Event) -> None:
        """Does now, while no goal is being read, what later goals on a large mesh would wait for.

        It changes no ranking, and may take many seconds.
        """
        self._index.vectors.encode_the_rest(stop)

    def _use(self, index: ToolIndex) -> None:
        self.mesh, self._index, scorers = index.graph.mesh, index, self._scorers

        # These do not refer to `self`: a cycle would keep a replaced planner's arrays alive.
        @lru_cache(KEPT_GOALS)
        def clause_scores(goal: Goal) -> ClauseScores:
            return ClauseScores(GoalMatch(goal, index), scorers)

        @lru_cache(KEPT_GOALS)
        def ranking(goal: Goal, taken: tuple[TakenStep, ...], score: _Scoring) -> RankedTools:
            position = WalkProgress(clause_scores(goal), taken)
            routes = Routes(position)
            return RankedTools(position, routes, score(position, routes))

        self._clause_scores, self._ranking = clause_scores, ranking

    def _taken(self, steps: Sequence[Step]) -> tuple[TakenStep, ...]:
        graph = self._index.graph
        known = (step for step in steps if step.tool in graph.numbers)
        return tuple(TakenStep.of(graph.numbers[step.tool], step.output, graph) for step in known)

    def _outlook(self, goal: Goal, steps: Sequence[Step], score: _Scoring) -> Outlook:
        ranking = partial(self._ranking, goal, self._taken(steps), score)
        position, prepared = ranking().walk, ranking().prepared
        todo = tuple(position.clause_scores.clauses[c].text for c in position.open_clauses)
        suggestions = Suggestions(ranking, self._index.size)
        return Outlook(suggestions, prepared, todo, any(position.clause_scores.servable))


def _joined(mesh: Mesh, skills: Sequence[Tool]) -> Mesh:
    new = {skill.id: skill for skill in skills if skill.id not in mesh.tools}
    return replace(mesh, tools=mesh.tools | new) if new else mesh
