"""Features of a tool against one clause's grammar: what the clause does, and to what."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from guidenav.language.clauses import Clause
from guidenav.planning.arrays import Floats, floats, shares
from guidenav.planning.feature_set import FeatureSet
from guidenav.planning.index.documents import DocumentPart
from guidenav.planning.ranking.word_match import WordMatch, word_mask


class ClauseEvidence:
    def __init__(self, match: WordMatch, clause: Clause) -> None:
        self.match, self.clause, self.traits = match, clause, match.index.traits
        self.verb = word_mask(match.words, [clause.verb])
        self.things = things = [word for word in clause.words if word != clause.verb]
        self.new_things = match.goal.indefinite.intersection(things)
        # A clause most likely acts on its first noun, so each later word counts half as much.
        early = match.weights * floats(
            [w in things and 0.5 ** things.index(w) for w in match.words]
        )
        self.object_in: Floats = shares(early) @ match.in_part
        """How well each part of each tool says what the clause acts on."""

    def in_head(self, words: Iterable[str]) -> Floats:
        """Returns 1 for the tools that act on one of these words, or on a near synonym."""
        return floats(self.match.likeness_to_parts(words)[DocumentPart.HEAD] > 0.5)


CLAUSE_FEATURES = FeatureSet[ClauseEvidence]()


@CLAUSE_FEATURES.add
def says_a(said: ClauseEvidence) -> ArrayLike:
    """Whether the clause speaks of something new, as in "a label"."""
    return bool(said.new_things)


@CLAUSE_FEATURES.add
def object_in_head(said: ClauseEvidence) -> ArrayLike:
    """How well the clause's object matches what the tool acts on."""
    return floats(said.object_in[DocumentPart.HEAD])


@CLAUSE_FEATURES.add
def object_in_scope(said: ClauseEvidence) -> ArrayLike:
    """How well the clause's object matches a record that the tool needs."""
    return floats(said.object_in[DocumentPart.SCOPE])


@CLAUSE_FEATURES.add
def object_in_inputs(said: ClauseEvidence) -> ArrayLike:
    """How well the clause's object matches one of the tool's inputs."""
    return floats(said.object_in[DocumentPart.INPUTS])


@CLAUSE_FEATURES.add
def makes_new(said: ClauseEvidence) -> ArrayLike:
    """Whether the tool creates what the clause calls new."""
    return said.traits.intents["create"] * said.in_head(said.new_things)


@CLAUSE_FEATURES.add
def lists_many(said: ClauseEvidence) -> ArrayLike:
    """Whether the tool lists what the clause names in the plural."""
    return said.traits.tools["lists"] * said.in_head(w for w in said.things if w.endswith("s"))


@CLAUSE_FEATURES.add
def no_verb(said: ClauseEvidence) -> ArrayLike:
    """Whether the clause has no verb that the lexicon knows."""
    return not said.clause.intents


@CLAUSE_FEATURES.add
def to_create(said: ClauseEvidence) -> ArrayLike:
    """Whether the clause's verb may mean creating."""
    return "create" in said.clause.intents


@CLAUSE_FEATURES.add
def reads(said: ClauseEvidence) -> ArrayLike:
    """How surely the clause only asks to see something."""
    return said.clause.reading


@CLAUSE_FEATURES.add
def same_intent(said: ClauseEvidence) -> ArrayLike:
    """Whether the tool's verb and the clause's can mean the same kind of action."""
    none = np.zeros(said.match.index.size, np.float32)
    return sum((said.traits.intents[i] for i in said.clause.intents), none).clip(max=1)


@CLAUSE_FEATURES.add
def asks_of_write(said: ClauseEvidence) -> ArrayLike:
    """How surely the clause only asks, where the tool writes."""
    return said.traits.tools["writes"] * said.clause.reading


@CLAUSE_FEATURES.add
def tells_to_read(said: ClauseEvidence) -> ArrayLike:
    """How surely the clause orders a change, where the tool only reads."""
    return said.traits.intents["read"] * (1 - said.clause.reading) * bool(said.clause.intents)


@CLAUSE_FEATURES.add
def unasked_delete(said: ClauseEvidence) -> ArrayLike:
    """How surely the tool deletes, where the clause does not ask for that."""
    does = said.traits.intents
    return floats(does["delete"] / sum(does.values()) * ("delete" not in said.clause.intents))


@CLAUSE_FEATURES.add
def verb_in_title(said: ClauseEvidence) -> ArrayLike:
    """How well the tool's title says the clause's verb."""
    return said.verb @ said.match.in_title


@CLAUSE_FEATURES.add
def verb_near_title(said: ClauseEvidence) -> ArrayLike:
    """The cosine between the clause's verb and the nearest word of the tool's title."""
    return said.verb @ said.match.near_title


@CLAUSE_FEATURES.add
def verb_in_head(said: ClauseEvidence) -> ArrayLike:
    """How well the verb matches what the tool acts on, as "refund" does "Create a refund"."""
    return floats(said.verb @ said.match.in_part[DocumentPart.HEAD])
