"""How far a walk has come toward its goal: which clauses are done, and which is next.

Nobody says which clause a step was taken for, so nothing here is certain. The `served` scorer gives
each clause a chance of being done. People mostly work through a goal in order, so a clause is next
in proportion to two things: that it is not done, and that those before it are. Neither factor may
reach 0, since the scorer can be wrong and a navigator may skip ahead. With two clauses and no step
taken, the first is next at 77%; once it is surely done, the second is at 95%.

Each clause has its own chances over the tools. Weighted by the chance that it is next, they add up
to `targets`, which is where the search for routes starts.
"""

from functools import cached_property

import numpy as np

from guidenav.planning.arrays import Floats, floats, odds_of, shares
from guidenav.planning.coverage import is_filter
from guidenav.planning.ranking.features.served import SERVED_FEATURES, ServedEvidence
from guidenav.planning.ranking.walk_state import TakenStep, WalkState

REVISIT = 0.05
"""The weight that a clause keeps when it is surely done, beside the 1 that an open one adds."""
SKIP_AHEAD = 0.3
"""The share of its weight that a clause keeps for each earlier one that is surely still open."""


class WalkProgress(WalkState):
    def after(self, tool: int) -> "WalkProgress":
        step = TakenStep(tool, self.graph.gives[tool], self.graph.about[tool])
        return WalkProgress(self.clause_scores, [*self.taken, step])

    @cached_property
    def served(self) -> Floats:
        """For each clause, the chance that the steps so far have done all that it asks."""
        if not self.taken:
            return np.zeros(len(self.aims), np.float32)
        odds = odds_of(self.clause_scores.scorers.served(SERVED_FEATURES.of(ServedEvidence(self))))
        return floats(np.max([odds / (1 + odds), *map(self._stands_in, self.taken)], axis=0))

    @cached_property
    def open_clauses(self) -> list[int]:
        """The clauses that are likelier open than done, and those that no tool could serve."""
        scores = self.clause_scores
        closed = (self.served >= 0.5) & scores.servable
        return [n for n, clause in enumerate(scores.clauses) if clause.text and not closed[n]]

    @property
    def finished(self) -> float:
        """The chance that nothing which can be done is left."""
        return float(self.served[self.clause_scores.servable].prod())

    @cached_property
    def next_clause(self) -> Floats:
        """The chance that each clause is the one to serve now."""
        passed = SKIP_AHEAD + (1 - SKIP_AHEAD) * self.served[:-1]
        odds = (1 + REVISIT - self.served) * np.cumprod([1, *passed])
        return shares(floats(odds))

    @cached_property
    def targets(self) -> Floats:
        """The chance that each tool is the next of those that the goal asks for."""
        return floats(self.next_clause @ self.aims)

    def clause_of(self, tool: int) -> int:
        """Returns the clause that asks for the tool, an open one by preference."""
        return int(np.argmax(self.aims[:, tool] * (1 + REVISIT - self.served)))

    def _stands_in(self, step: TakenStep) -> Floats:
        """Returns how surely a query, a filter or a skill does each clause's tools' work."""
        graph, traits = self.graph, self.clause_scores.index.traits
        tool = graph.tools[step.tool]
        if tool.role == "passthrough" and tool.is_open_query:
            beside = floats([other.integration == tool.integration for other in graph.steps])
            replaced = np.maximum(beside, traits.shaping)
        elif is_filter(tool):  # it can narrow a list to what any read of those records gives
            kept = graph.mask(step.subjects) * traits.facts["keyed"]
            replaced = graph.subjects.gather(kept).clip(max=1)
        else:
            return self.clause_scores.skills[:, step.tool]
        return floats(self.clause_scores.aims @ (replaced * (1 - traits.tools["writes"])))
