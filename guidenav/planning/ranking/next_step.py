"""The chance that each tool is the next step, which is the order of a room's exits.

The `step` scorer decides it, from the routes and from what lies beside them. Three cases that its
fitting goals never show are settled by rule: a goal that is reached, a skill, and missing rows.
"""

import numpy as np

from guidenav.language.words import vocabulary
from guidenav.planning.arrays import Floats, shares, softmax
from guidenav.planning.feature_set import Features
from guidenav.planning.ranking.features.links import LINK_FEATURES, LinkEvidence
from guidenav.planning.ranking.features.step import STEP_FEATURES, StepEvidence
from guidenav.planning.ranking.progress import WalkProgress
from guidenav.planning.ranking.routes import Routes

DECISIVE = 2.0
"""A rule that surely applies adds this much, which outweighs the scorer's chances of 1 in all."""
NEARLY_SURE = 4
"""A rule's evidence is raised to this power, so that it counts only where it is close to 1."""
_OF_CLAUSE = sorted(
    vocabulary(
        """distinct_title title_recall any_recall label_precision topic_precision object_in_head
        verb_in_title same_intent makes_new reads to_create no_verb says_a meant"""
    )
)
"""The `aim` scorer's features that the `step` scorer sees too, for the clause that is next."""


def next_steps(walk: WalkProgress, routes: Routes) -> Floats:
    scores, graph = walk.clause_scores, walk.graph
    fitted = scores.scorers.step(step_features(walk, routes))
    chances = softmax(scores.index.traits.skills_last(fitted))
    if walk.taken and not walk.open_clauses:
        # The scorer assumes that a step remains. Where none may, the walk grows by type instead.
        successors = np.sqrt(chances) * graph.takers(graph.mask(walk.subjects[-1]))
        chances += DECISIVE * walk.finished**NEARLY_SURE * shares(successors)
    # A matching skill is a whole route by itself.
    chances += DECISIVE * (1 - walk.served) @ scores.skills * walk.not_taken / len(scores.clauses)
    # Nothing can be done to rows before there are some.
    chances *= graph.required.gather(graph.mask(graph.unaskable - walk.at_hand)) == 0
    return shares(chances)


def asked_for(walk: WalkProgress, routes: Routes) -> Floats:
    """Returns the chance that a search means each tool."""
    overall = walk.clause_scores.match.overall
    # Someone who searches often types a label, which then wins whatever the tool needs.
    literal = overall["label_precision"] * overall["title_recall"] * overall["bm25"]
    scores = walk.clause_scores.aims.mean(axis=0) + DECISIVE * literal**NEARLY_SURE
    return shares(scores)


def step_features(walk: WalkProgress, routes: Routes) -> Features:
    """Returns what the `step` scorer sees, for each tool."""
    match = walk.clause_scores.match
    return {
        **match.index.traits.tools,
        **match.overall,
        **match.as_lookup,
        **match.fit,
        **match.of_goal,
        **STEP_FEATURES.of(StepEvidence(walk, routes)),
        **LINK_FEATURES.of(LinkEvidence(walk)),
        **{f"clause_{name}": walk.next_clause @ match.of_clauses[name] for name in _OF_CLAUSE},
    }
