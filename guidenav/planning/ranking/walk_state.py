"""What a walk's steps have fetched, used and said, and how that shifts the goal's chances."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from guidenav.model.types import Shape
from guidenav.planning.arrays import Floats, floats, shares
from guidenav.planning.astar import Facts
from guidenav.planning.index.facts import Graph
from guidenav.planning.ranking.clause_scores import ClauseScores, FactSources

FOLLOWING = 6.0
"""How much likelier a tool becomes where it uses what a step was evidently taken to get."""


class TakenStep(NamedTuple):
    tool: int
    given: Facts
    subjects: Facts
    """The facts that it gives, without those that its records only mention."""

    @classmethod
    def of(cls, tool: int, output: Shape, graph: Graph) -> "TakenStep":
        return cls(tool, graph.given_by(output), graph.given_by(output, mentioned=False))


class WalkState:
    def __init__(self, clause_scores: ClauseScores, taken: Sequence[TakenStep]) -> None:
        self.clause_scores, self.taken = clause_scores, taken
        self.graph = graph = clause_scores.graph
        self.done = [step.tool for step in taken]
        self.given = [graph.adapted(step.given) for step in taken]
        self.subjects = [graph.adapted(step.subjects) for step in taken]
        self.used: Facts = frozenset().union(*(graph.needs[tool] for tool in self.done))
        self.at_hand: Facts = frozenset().union(*self.given, *map(graph.keys_needed, self.done))
        self.unused = graph.mask(frozenset().union(*self.subjects) - self.used)
        self.unused *= clause_scores.index.traits.facts["keyed"]
        """The records that were fetched and that no step has needed since."""
        self.not_taken = np.ones(clause_scores.index.size, np.float32)
        self.not_taken[self.done] = 0

    @cached_property
    def sources(self) -> FactSources:
        """Where each fact would come from now. A read that uses an unused record is favoured."""
        lookups, (found, asked) = self.graph.lookups, self.clause_scores.sources
        odds = self.not_taken * (1 + FOLLOWING * self.graph.takers(self.unused))
        return FactSources.from_odds(found * odds[lookups.tools], asked, lookups)

    @cached_property
    def uses_unused(self) -> Floats:
        """How surely each tool would use an unused record, itself or through one look-up."""
        graph, lookups = self.graph, self.graph.lookups
        takers = graph.takers(self.unused)
        onward = lookups.by_fact(self.clause_scores.sources.found * takers[lookups.tools])
        return (takers + graph.takers(onward)).clip(max=1)

    @cached_property
    def aims(self) -> Floats:
        """For each clause, the chance that each tool is the next that it asks for."""
        odds = self.clause_scores.aims * self.not_taken * (1 + FOLLOWING * self.uses_unused)
        return shares(odds)

    @cached_property
    def unsaid(self) -> Floats:
        """The weight of each of the goal's words, so far as no step's title has it."""
        return self._weights_without(self.clause_scores.match.in_title)

    @cached_property
    def unheard(self) -> Floats:
        """The weight of each of the goal's words, so far as no step has it anywhere."""
        return self._weights_without(self.clause_scores.match.anywhere)

    def _weights_without(self, likeness: Floats) -> Floats:
        said = likeness[:, self.done].max(axis=1, initial=0)
        return floats(self.clause_scores.match.weights * (1 - said))
