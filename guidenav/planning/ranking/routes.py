"""The likeliest ways from a position to the tools that its goal asks for.

The ranking says which tools the goal is likely to end in: the targets. A target may need facts that
are not at hand, and each can come from a look-up, from an adapter, or from asking the navigator.
The ranking gives each of those a chance, and A* finds the likeliest combinations. Its costs are
minus the logarithms of the chances, so that adding costs multiplies chances and the cheapest way is
the likeliest. A target's own chance is then shared among the ways to it.

The limits below bound the work of a turn. The constants are not fitted, but the
fitted ranking takes these routes as evidence, so a change to any of them calls for a new fit.
"""

from itertools import islice
from math import exp, log
from typing import NamedTuple

import numpy as np

from guidenav.planning.arrays import best_first, shares
from guidenav.planning.astar import Action, Facts, Way, cheapest_ways
from guidenav.planning.ranking.progress import WalkProgress

MAX_TARGETS = 10
"""Ways are sought to this many of the likeliest targets."""
MAX_WAYS = 4
"""This many ways are kept to each target."""
MAX_LOOKUPS = 4
"""This many of the reads that give a fact are tried."""
SEARCH_EFFORT = 40
"""One search expands at most this many states."""
COST_WEIGHT = 0.05
"""One unit of a tool's own cost makes a way about 5% less likely."""
TELLING = 5.0
"""A path that has a fifth of the goal's unsaid words is e times likelier for it."""
_ASK = -1
"""This stands in a tool's number for the action of asking the navigator."""


class Path(NamedTuple):
    tools: tuple[int, ...]
    """These are the look-ups that a tool needs, and then the tool."""
    chance: float
    says: float
    """This is the share of the goal's unsaid words that its tools have."""

    @property
    def odds(self) -> float:
        """A path that says more of the goal is likelier than its chance alone makes it."""
        return self.chance * exp(TELLING * self.says)


class Routes:
    """Holds in `paths` the ways from one position to its targets, the likeliest first."""

    def __init__(self, position: WalkProgress) -> None:
        self._position, self._graph = position, position.graph
        # Not functools.cache: its cycle through `self` would keep each past goal's arrays alive.
        self._known_givers: dict[int, list[Action]] = {}
        self._known_ways: dict[Facts, list[Way]] = {}
        self._known_paths: dict[int, list[Path]] = {}
        self._unsaid = shares(position.unsaid)
        targets = best_first(position.targets, MAX_TARGETS).tolist()
        paths = (path for target in targets for path in self._paths_to(target))
        self.paths = sorted(paths, key=lambda path: -path.odds)

    def completed(self, path: Path) -> tuple[int, ...]:
        """Returns the path, and then the likeliest one for each other open clause."""
        position = self._position
        own = position.clause_of(path.tools[-1])
        others = [
            c for c in position.open_clauses if c != own and position.clause_scores.servable[c]
        ]
        route = [*self._one_search_a_name(path.tools[:-1]), path.tools[-1]]
        for target in (int(position.aims[c].argmax()) for c in others):
            given = frozenset().union(*(self._graph.about[tool] for tool in route))
            for *lookups, _ in (best.tools for best in self._paths_to(target)[:1]):
                route += [*(t for t in lookups if not self._graph.about[t] <= given), target]
        return tuple(dict.fromkeys(route))

    def _one_search_a_name(self, lookups: tuple[int, ...]) -> list[int]:
        """Leaves out the later searches, for which the goal has no name left to search by."""
        match = self._position.clause_scores.match
        searches = [tool for tool in lookups if match.index.traits.tools["must_search"][tool]]
        names = len(match.names) + match.goal.has("email")
        return [tool for tool in lookups if tool not in searches[max(names, 1) :]]

    def _paths_to(self, target: int) -> list[Path]:
        if target not in self._known_paths:
            self._known_paths[target] = self._find_paths(target)
        return self._known_paths[target]

    def _find_paths(self, target: int) -> list[Path]:
        """The paths share the target's chance, by how likely each one's look-ups are."""
        odds: dict[tuple[int, ...], float] = {}
        for way in self._ways(self._graph.needs[target] - self._position.at_hand):
            steps = (a.name for a in way.actions if _ASK < a.name < len(self._graph.steps))
            tools = (*(tool for tool in steps if tool != target), target)
            odds[tools] = odds.get(tools, 0.0) + exp(-way.cost)
        chance = float(self._position.targets[target]) / (sum(odds.values()) or 1)
        return [Path(tools, chance * odd, self._says(tools)) for tools, odd in odds.items()]

    def _says(self, tools: tuple[int, ...]) -> float:
        return float(
            self._unsaid @ self._position.clause_scores.match.anywhere[:, tools].max(axis=1)
        )

    def _ways(self, missing: Facts) -> list[Way]:
        if missing not in self._known_ways:
            ways = cheapest_ways(missing, self._givers, SEARCH_EFFORT)
            self._known_ways[missing] = list(islice(ways, MAX_WAYS))
        return self._known_ways[missing]

    def _givers(self, fact: int) -> list[Action]:
        if fact not in self._known_givers:
            self._known_givers[fact] = self._find_givers(fact)
        return self._known_givers[fact]

    def _find_givers(self, fact: int) -> list[Action]:
        graph, (found, asked) = self._graph, self._position.sources
        links = np.flatnonzero(graph.lookups.facts == fact)
        likeliest = links[best_first(found[links])[:MAX_LOOKUPS]]
        chances = {int(graph.lookups.tools[link]): float(found[link]) for link in likeliest}
        chances |= dict.fromkeys(graph.adapters, float(1 - asked[fact]))
        actions = [
            Action(
                tool,
                _cost(chance) + COST_WEIGHT * min(graph.tools[tool].cost, 100),
                graph.needs[tool] - self._position.at_hand,
                graph.about[tool] | {fact},
            )
            for tool, chance in chances.items()
            if fact in graph.gives[tool]
        ]
        if fact in graph.unaskable:
            return actions
        return [Action(_ASK, _cost(float(asked[fact])), frozenset(), frozenset({fact})), *actions]


def _cost(chance: float) -> float:
    return -log(min(chance + 1e-9, 1))
