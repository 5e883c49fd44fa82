"""Features of each tool against what is left of the goal, and against the routes to it.

A target is a tool that the goal itself asks for, as opposed to a look-up on the way to one. Most
chances are passed through a square root or a logarithm, which spreads the small ones apart.
"""

import numpy as np
from numpy.typing import ArrayLike

from guidenav.planning.arrays import Floats, floats, log_chance, relative, shares, unit
from guidenav.planning.feature_set import FeatureSet
from guidenav.planning.ranking.progress import WalkProgress
from guidenav.planning.ranking.routes import Routes

LEAST_WEIGHT = 0.1
"""An unsaid word that weighs less is too common, or too nearly said, to count as left over."""
FADING = 0.75
"""Each unsaid word counts this much of the one after it, going back from the last."""


class StepEvidence:
    def __init__(self, walk: WalkProgress, routes: Routes) -> None:
        self.walk, self.paths = walk, routes.paths
        self.index, self.match = walk.clause_scores.index, walk.clause_scores.match
        self.writes = self.index.traits.tools["writes"]
        self.near_target = self.match.tool_vectors.closeness_to(int(walk.targets.argmax()))
        self.left_over = walk.unsaid > LEAST_WEIGHT

    def by_first_tool(self, by_path: list[float]) -> Floats:
        """Returns, for each tool, the sum over the routes that start with it."""
        firsts = np.array([path.tools[0] for path in self.paths], np.intp)
        return floats(np.bincount(firsts, by_path, self.index.size))


STEP_FEATURES = FeatureSet[StepEvidence]()


@STEP_FEATURES.add
def target(step: StepEvidence) -> ArrayLike:
    """The logarithm of the chance that this tool is the next target."""
    return log_chance(step.walk.targets)


@STEP_FEATURES.add
def target_share(step: StepEvidence) -> ArrayLike:
    """The chance that this tool is the next target."""
    return np.sqrt(step.walk.targets)


@STEP_FEATURES.add
def any_clause(step: StepEvidence) -> ArrayLike:
    """How near this tool comes to being the best for some clause."""
    return floats(np.sqrt(relative(step.walk.clause_scores.aims).max(axis=0)))


@STEP_FEATURES.add
def target_now(step: StepEvidence) -> ArrayLike:
    """How near this tool comes to being the best for the clause that is most likely next."""
    return np.sqrt(relative(step.walk.aims[step.walk.next_clause.argmax()]))


@STEP_FEATURES.add
def target_later(step: StepEvidence) -> ArrayLike:
    """The chance that a clause after the next one asks for this tool."""
    later = np.cumsum(step.walk.next_clause) - step.walk.next_clause
    return floats(np.sqrt(later @ step.walk.aims))


@STEP_FEATURES.add
def near_target(step: StepEvidence) -> ArrayLike:
    """The cosine between this tool's title and the likeliest target's."""
    return step.near_target


@STEP_FEATURES.add
def near_last(step: StepEvidence) -> ArrayLike:
    """The cosine between this tool's title and the last step's."""
    return step.match.tool_vectors.closeness_to(step.walk.done[-1]) if step.walk.taken else 0


@STEP_FEATURES.add
def first(step: StepEvidence) -> ArrayLike:
    """Whether no step has been taken yet."""
    return not step.walk.taken


@STEP_FEATURES.add
def reads_first(step: StepEvidence) -> ArrayLike:
    """Whether this tool is a read, and would be the first step."""
    return (1 - step.writes) * (not step.walk.taken)


@STEP_FEATURES.add
def reads_before_write(step: StepEvidence) -> ArrayLike:
    """How surely this is a first read about the same thing as a target that writes."""
    return floats(reads_first(step)) * step.near_target * floats(targets_write(step))


@STEP_FEATURES.add
def targets_write(step: StepEvidence) -> ArrayLike:
    """The chance that the next target writes."""
    return step.walk.targets @ step.writes


@STEP_FEATURES.add
def taken(step: StepEvidence) -> ArrayLike:
    """Whether this tool is already a step."""
    return 1 - step.walk.not_taken


@STEP_FEATURES.add
def least_served(step: StepEvidence) -> ArrayLike:
    """The chance that the least served clause is done."""
    return floats(step.walk.served.min())


@STEP_FEATURES.add
def clauses(step: StepEvidence) -> ArrayLike:
    """The logarithm of how many clauses the goal has."""
    return floats(np.log(len(step.walk.served)))


@STEP_FEATURES.add
def starts_route(step: StepEvidence) -> ArrayLike:
    """The logarithm of the chance that the right route starts with this tool."""
    return log_chance(step.by_first_tool([path.chance for path in step.paths]))


@STEP_FEATURES.add
def starts_telling_route(step: StepEvidence) -> ArrayLike:
    """The chance of starting the right route, where routes that say more count more."""
    odds = step.by_first_tool([path.odds for path in step.paths])
    return np.sqrt(shares(odds))


@STEP_FEATURES.add
def helps_route(step: StepEvidence) -> ArrayLike:
    """The chance that this tool is a look-up anywhere on the right route."""
    helps = np.zeros(step.index.size, np.float32)
    for path in step.paths:
        helps[list(path.tools[:-1])] += path.chance
    return np.sqrt(helps)


@STEP_FEATURES.add
def head_unsaid(step: StepEvidence) -> ArrayLike:
    """How well an unsaid word matches what this tool acts on."""
    return floats(step.match.in_head[step.left_over].max(axis=0, initial=0))


@STEP_FEATURES.add
def near_rest(step: StepEvidence) -> ArrayLike:
    """The cosine between this tool and the sum of the unsaid words' vectors."""
    rest = step.walk.unsaid @ step.match.vectors
    return floats(step.match.tool_vectors.closeness(unit(rest)).distinct.mean(axis=0))


@STEP_FEATURES.add
def says_rest(step: StepEvidence) -> ArrayLike:
    """How much this tool says of the unsaid words, as a share of the best tool's."""
    return step.index.share_of_best(step.walk.unsaid @ step.match.anywhere)


@STEP_FEATURES.add
def says_rest_late(step: StepEvidence) -> ArrayLike:
    """How much its title says of the last unsaid words: "the X of the Y" does Y first."""
    late = step.walk.unsaid * floats(FADING ** np.cumsum(step.left_over[::-1])[::-1])
    return step.index.share_of_best(late @ step.match.in_title)


@STEP_FEATURES.add
def near_steps(step: StepEvidence) -> ArrayLike:
    """The cosine between this tool and the mean of the steps so far, seen from the centre."""
    return step.match.tool_vectors.closeness_to_mean(step.walk.done) if step.walk.taken else 0
