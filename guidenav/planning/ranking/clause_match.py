"""Computes, once for a goal, the features of every tool against it and against its clauses."""

from guidenav.language.goal import Goal
from guidenav.planning.arrays import Floats, floats
from guidenav.planning.feature_set import Features
from guidenav.planning.index.documents import DocumentPart
from guidenav.planning.index.tool_index import ToolIndex
from guidenav.planning.ranking.features.clause import CLAUSE_FEATURES, ClauseEvidence
from guidenav.planning.ranking.features.goal import FIT_FEATURES, GOAL_FEATURES, GoalEvidence
from guidenav.planning.ranking.features.text import (
    AS_LOOKUP_FEATURES,
    MEANING_FEATURES,
    WORD_FEATURES,
    MeaningEvidence,
    WordEvidence,
)
from guidenav.planning.ranking.word_match import WordMatch

SHORTLIST, SHORTLIST_A_CLAUSE = 32, 16
"""A goal sees the true vectors of so many of a sketched mesh's tools. Twice as many gain little."""


def lookup_query(text: str) -> str:
    """Returns the text that the model was taught to put near the look-ups that these words need."""
    return f"first find: {text}"


class GoalMatch:
    """A `WordMatch` is large, so this keeps only those of its arrays that later turns need."""

    def __init__(self, goal: Goal, index: ToolIndex) -> None:
        self.goal, self.index, clauses = goal, index, goal.clauses
        parts = [clause.text for clause in clauses] if len(clauses) > 1 else [goal.text]
        whole_lookup, *lookups = map(lookup_query, [goal.text, *parts])
        texts = list(dict.fromkeys([goal.text, whole_lookup, *lookups, *(c.gist for c in clauses)]))
        vectors = index.meanings.start_embedding(texts)
        match = WordMatch(goal, index)
        self.words, self.weights, self.vectors = match.words, match.weights, match.vectors
        self.in_title, self.anywhere = match.in_title, match.anywhere
        self.in_head = match.in_part[DocumentPart.HEAD].copy()
        evidence = GoalEvidence(match)
        self.names, self.facts = evidence.names, evidence.facts
        self.of_goal = GOAL_FEATURES.of(evidence)
        self.fit = FIT_FEATURES.of(evidence)
        self.overall = WORD_FEATURES.of(WordEvidence(match, self.words))
        """The text features of each tool against the whole goal."""
        rows = [
            WORD_FEATURES.of(WordEvidence(match, clause.words))
            | CLAUSE_FEATURES.of(ClauseEvidence(match, clause))
            for clause in clauses
        ]

        # Meaning comes last, so that the model has had all this time on its own threads.
        shortlisted = SHORTLIST + SHORTLIST_A_CLAUSE * len(clauses)
        self.tool_vectors, closeness = index.vectors.around([*vectors], shortlisted)
        self.closeness = dict(zip(texts, closeness, strict=True))
        whole = MeaningEvidence(match, self.words, self.closeness[goal.text])
        self.overall |= MEANING_FEATURES.of(whole)
        self.as_lookup = AS_LOOKUP_FEATURES.of(
            MeaningEvidence(match, self.words, self.closeness[whole_lookup])
        )
        """How much each tool sounds like something that the goal needs found first."""
        self.clause_lookups = floats(
            [MeaningEvidence(match, (), self.closeness[text]).chances() for text in lookups]
        )
        """For each clause, the chance that each tool is one of its look-ups."""
        for row, clause in zip(rows, clauses, strict=True):
            own = MeaningEvidence(match, clause.words, self.closeness[clause.gist])
            row |= MEANING_FEATURES.of(own)
        self.of_clauses = {
            name: floats([row[name] for row in rows]).reshape(len(rows), -1) for name in rows[0]
        }
        """The text and clause features, with a row for each clause."""

    @property
    def by_meaning(self) -> Floats:
        """How near each tool's title and summary, taken together, are to the whole goal."""
        return floats(self.closeness[self.goal.text].plain.sum(axis=0))

    def aim_features(self) -> Features:
        """Returns what the `aim` scorer sees, for each clause and tool."""
        return {
            **self.of_clauses,
            **{f"goal_{name}": values for name, values in self.overall.items()},
            **self.as_lookup,
            **self.index.traits.tools,
            **self.fit,
            **self.of_goal,
        }
