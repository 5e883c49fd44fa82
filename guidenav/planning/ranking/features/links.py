"""Features of what each tool takes from the steps so far, and gives to those that may follow.

Demand flows backward through the type graph: the likely targets need facts, and each fact's demand
is shared among the reads that could supply it. `direct` is one such move from the targets, and the
features with "optional" or "further" in their names make more. Where no type could be inferred,
the features by topic guess at the same links from names alone.
"""

import numpy as np
from numpy.typing import ArrayLike

from guidenav.planning.arrays import Floats, floats, log_chance, relative, shares
from guidenav.planning.feature_set import FeatureSet
from guidenav.planning.ranking.progress import WalkProgress


class LinkEvidence:
    """Its arrays run over facts, except where they say otherwise."""

    def __init__(self, walk: WalkProgress) -> None:
        self.walk, self.graph = walk, walk.graph
        graph, traits = walk.graph, walk.clause_scores.index.traits
        self.keyed, self.mentions = traits.facts["keyed"], walk.clause_scores.match.facts
        self.missing = 1 - graph.mask(walk.at_hand)
        self.latest = graph.mask(fact for facts in walk.subjects[-1:] for fact in facts)
        """The records that the last step returned."""
        plain = (subjects for subjects in walk.subjects if graph.mask(subjects) @ self.keyed == 1)
        self.unsure = 1 - graph.mask(walk.used.union(*plain))
        """A record that was only mentioned, or was one kind of several, may need fetching again."""
        self.needed = graph.required.scatter(walk.targets)
        self.direct = self.supply(self.needed * self.missing)
        """For each tool, the chance that it supplies a required input of the next target."""
        self.optional = graph.optional.scatter(walk.targets + self.direct)
        self.for_optional = self.supply(self.optional * self.missing)
        """For each tool, the chance that it supplies an optional input of one of those two."""
        self.needs_latest = floats(graph.required.gather(self.latest * self.keyed) > 0)
        """For each tool, whether it requires the keys of a record that the last step returned."""

        self.topics = topics = traits.topics
        self.new_topic = floats(topics.total(1 - walk.not_taken)[topics.of_tool] == 0)
        """For each tool, whether no step has its topic."""
        self.target_topics = topics.total(walk.targets)
        self.needed_topics = topics.taken.scatter(walk.targets)
        self.last_topic = np.zeros_like(self.target_topics)
        self.last_topic[topics.of_tool[walk.done[-1:]]] = 1

    def supply(self, demand: Floats) -> Floats:
        """Returns, for each tool, how much of this demand for facts it would be the one to meet."""
        lookups = self.graph.lookups
        return lookups.by_tool(self.walk.sources.found * demand[lookups.facts]).clip(max=1)


LINK_FEATURES = FeatureSet[LinkEvidence]()


@LINK_FEATURES.add
def needs_latest(links: LinkEvidence) -> ArrayLike:
    """Whether this tool requires the keys of a record that the last step returned."""
    return links.needs_latest


@LINK_FEATURES.add
def needs_latest_whole(links: LinkEvidence) -> ArrayLike:
    """Whether this tool requires a whole record or list that the last step returned."""
    return links.graph.required.gather(links.latest * (1 - links.keyed)) > 0


@LINK_FEATURES.add
def needs_mentioned(links: LinkEvidence) -> ArrayLike:
    """Whether this tool requires a record that the last step's records only mention."""
    graph, walk = links.graph, links.walk
    given = graph.mask(fact for facts in walk.given[-1:] for fact in facts - walk.used)
    return graph.required.gather(given * (1 - links.latest)) > 0


@LINK_FEATURES.add
def needs_unused(links: LinkEvidence) -> ArrayLike:
    """Whether this tool requires a record that was fetched and not yet used."""
    return links.graph.required.gather(links.walk.unused) > 0


@LINK_FEATURES.add
def needs_used(links: LinkEvidence) -> ArrayLike:
    """How many records this tool requires that a step has required already."""
    return links.graph.required.gather(links.graph.mask(links.walk.used))


@LINK_FEATURES.add
def takes_latest(links: LinkEvidence) -> ArrayLike:
    """Whether a record that the last step returned fits an optional input of this tool."""
    return links.graph.optional.gather(links.latest) > 0


@LINK_FEATURES.add
def must_ask(links: LinkEvidence) -> ArrayLike:
    """The logarithm of the chance that the navigator can type all that this tool lacks."""
    return links.graph.required.gather(links.missing * log_chance(links.walk.sources.asked))


@LINK_FEATURES.add
def needs_lookup(links: LinkEvidence) -> ArrayLike:
    """How many look-ups this tool is expected to need first."""
    return links.graph.required.gather(links.missing * (1 - links.walk.sources.asked))


@LINK_FEATURES.add
def best_of_successors(links: LinkEvidence) -> ArrayLike:
    """How near this tool comes to being the likeliest target that needs the last step."""
    return np.sqrt(relative(links.walk.targets * links.needs_latest))


@LINK_FEATURES.add
def latest_unused(links: LinkEvidence) -> ArrayLike:
    """Whether the last step returned a record that no step has needed."""
    return (links.latest * links.walk.unused).any()


@LINK_FEATURES.add
def gives_needed(links: LinkEvidence) -> ArrayLike:
    """The logarithm of the chance that this tool supplies a target's required input."""
    return log_chance(links.direct)


@LINK_FEATURES.add
def gives_further(links: LinkEvidence) -> ArrayLike:
    """The chance that this tool supplies an input of a look-up, two steps from a target."""
    graph = links.graph
    demand = graph.required.scatter(links.direct) + graph.optional.scatter(links.for_optional)
    return np.sqrt(links.supply(demand * links.missing))


@LINK_FEATURES.add
def gives_optional(links: LinkEvidence) -> ArrayLike:
    """The chance that this tool supplies an optional input of a likely target."""
    return np.sqrt(links.for_optional)


@LINK_FEATURES.add
def gives_again(links: LinkEvidence) -> ArrayLike:
    """The chance that this tool fetches a wanted record which is at hand only doubtfully."""
    doubtful = (links.unsure - links.missing).clip(0) * links.keyed
    return np.sqrt(links.supply((links.needed + links.optional) * doubtful))


@LINK_FEATURES.add
def gives_definite(links: LinkEvidence) -> ArrayLike:
    """The chance that this tool fetches a record which the goal takes to exist."""
    return np.sqrt(links.supply(links.mentions["definite"] * links.keyed * links.unsure))


@LINK_FEATURES.add
def subject_needed(links: LinkEvidence) -> ArrayLike:
    """The chance that a target requires this tool's records, even if this tool writes."""
    return np.sqrt(links.graph.subjects.gather(links.needed * links.missing * links.keyed))


@LINK_FEATURES.add
def subject_optional(links: LinkEvidence) -> ArrayLike:
    """The chance that this tool's records fit an optional input of a target."""
    return np.sqrt(links.graph.subjects.gather(links.optional * links.missing * links.keyed))


@LINK_FEATURES.add
def subject_at_hand(links: LinkEvidence) -> ArrayLike:
    """Whether a record of the kind that this tool returns is at hand already."""
    return links.graph.subjects.gather((1 - links.missing) * links.keyed) > 0


@LINK_FEATURES.add
def new_topic(links: LinkEvidence) -> ArrayLike:
    """Whether no step so far has this tool's topic."""
    return links.new_topic


@LINK_FEATURES.add
def kin_target(links: LinkEvidence) -> ArrayLike:
    """The chance that the next target has this tool's topic."""
    return floats(np.sqrt(links.target_topics)[links.topics.of_tool])


@LINK_FEATURES.add
def target_takes_topic(links: LinkEvidence) -> ArrayLike:
    """The chance that the next target has an input named for this tool's new topic."""
    return floats(np.sqrt(links.needed_topics)[links.topics.of_tool] * links.new_topic)


@LINK_FEATURES.add
def target_under_topic(links: LinkEvidence) -> ArrayLike:
    """The chance that the next target's path leads through this tool's new topic."""
    passed = links.topics.passed.scatter(links.walk.targets)
    return floats(np.sqrt(passed)[links.topics.of_tool] * links.new_topic)


@LINK_FEATURES.add
def takes_last_topic(links: LinkEvidence) -> ArrayLike:
    """Whether this tool has an input named for the last step's topic."""
    return links.topics.taken.gather(links.last_topic)


@LINK_FEATURES.add
def under_last_topic(links: LinkEvidence) -> ArrayLike:
    """Whether this tool's path leads through the last step's topic."""
    return links.topics.passed.gather(links.last_topic)


@LINK_FEATURES.add
def beside_target(links: LinkEvidence) -> ArrayLike:
    """The chance that another tool at this one's address is the next target."""
    address, targets = links.topics.address, links.walk.targets
    return floats(np.sqrt((np.bincount(address, targets)[address] - targets).clip(0)))


@LINK_FEATURES.add
def above_target(links: LinkEvidence) -> ArrayLike:
    """The chance that this tool's address lies above the next target's."""
    topics = links.topics
    return floats(
        np.sqrt(topics.above.scatter(links.walk.targets)[topics.address] * links.new_topic)
    )


@LINK_FEATURES.add
def next_lookup(links: LinkEvidence) -> ArrayLike:
    """The chance, by the model alone, that this is the next clause's look-up for a new topic."""
    walk = links.walk
    odds = walk.clause_scores.match.clause_lookups * links.new_topic
    return floats(np.sqrt(walk.next_clause @ shares(odds)))
