"""What a goal asks for and where the records that it needs come from, before any step is taken.

The `aim` scorer gives each clause a chance for each tool. The `lookup` scorer shares each fact
among the reads that give it and the navigator, who may simply know it. Both are computed once
for a goal; `WalkState` adjusts them for the steps taken. The thresholds here are not fitted.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from guidenav.language.clauses import Clause
from guidenav.planning.arrays import Floats, floats, log_chance, odds_of, share, shares, softmax
from guidenav.planning.feature_set import Features
from guidenav.planning.index.facts import Links
from guidenav.planning.ranking.clause_match import GoalMatch
from guidenav.planning.ranking.scorers import Scorers
from guidenav.planning.ranking.word_match import OUTSIDE_TITLE, word_mask

MIN_EVIDENCE = 0.36
"""Below this, the mesh is taken to have nothing for a clause."""
NAMED_EVIDENCE = 0.12
"""This is added to a clause's best cosine where some title has one of its words outright."""
KNOWN_EVIDENCE = 0.2
"""This is added where tools have all of its words somewhere, and a share of it for fewer."""
ASSUMED_CLOSENESS = 0.22
"""This stands in for the cosine without a model: a word in a title then nearly suffices."""
SKILL_MATCH = 0.8
"""The share of a clause's words, and of a skill's, that must agree for the skill to serve it."""
SKILL_CLOSENESS = 0.9
"""The cosine at which a goal counts as a rewording of a skill's."""
SKILL_ODDS = 4.0
"""How much likelier such a skill is than all other tools together."""


class FactSources(NamedTuple):
    """The chance that a needed fact comes by each of the graph's look-ups, or by being asked."""

    found: Floats
    asked: Floats

    @classmethod
    def from_odds(cls, found: Floats, asked: Floats, lookups: Links) -> "FactSources":
        total = lookups.by_fact(found) + asked
        return cls(floats(found / total[lookups.facts]), floats(asked / total))


class ClauseScores:
    def __init__(self, match: GoalMatch, scorers: Scorers) -> None:
        self.match, self.scorers = match, scorers
        self.index, self.graph = match.index, match.index.graph
        self.clauses = match.goal.clauses
        self.in_clause = floats([word_mask(match.words, clause.words) for clause in self.clauses])
        """Which of the goal's words each clause holds."""
        self.skills = self._matching_skills()
        scores = scorers.aim(match.aim_features())
        aims = softmax(self.index.traits.skills_last(scores)) + SKILL_ODDS * self.skills
        self.aims = shares(aims)
        """For each clause, the chance that it asks for each tool."""

    @cached_property
    def sources(self) -> FactSources:
        found, asked = (odds_of(self.scorers.lookup(each)) for each in self.lookup_features())
        return FactSources.from_odds(found, asked, self.graph.lookups)

    @cached_property
    def servable(self) -> list[bool]:
        """For each clause, whether the mesh seems to have any tool for it."""
        return [bool(c.words) and self._evidence(c) >= MIN_EVIDENCE for c in self.clauses]

    def lookup_features(self) -> tuple[Features, Features]:
        """Returns what the `lookup` scorer sees: for each look-up, and for asking each fact.

        The two kinds of option compete in one scorer, so each has zeros for the other's features.
        `aim` is the chance that the goal asks for the read itself, and `asked` marks the kind.
        """
        match, traits, lookups = self.match, self.index.traits, self.graph.lookups
        of_tools = {**match.overall, **match.as_lookup, **match.fit, **traits.tools}
        of_tools["aim"] = log_chance(self.aims.max(axis=0))
        found = {name: row.take(lookups.tools) for name, row in of_tools.items()} | traits.lookups
        of_facts = {**match.facts, **traits.facts, **match.of_goal}
        asked = {f"asked_{name}": values for name, values in of_facts.items()}
        asked["asked"] = floats(1)
        absent = dict.fromkeys([*found, *asked], floats(0))
        return {**absent, **found}, {**absent, **asked}

    def _matching_skills(self) -> Floats:
        """Returns, for each clause, 1 for the skills that were made for much the same words."""
        match, fitting = self.match, self.index.traits.skills
        skills = np.zeros((len(self.clauses), self.index.size), np.float32)
        if not len(fitting):
            return skills
        weights = self.in_clause * (1 - word_mask(match.words, match.goal.incidental))
        recall = share(weights @ match.in_title, weights.sum(axis=1, keepdims=True))
        agreement = np.minimum(recall, match.overall["label_precision"])
        verbs = floats([word_mask(match.words, [clause.verb]) for clause in self.clauses])
        same_verb = verbs @ match.in_title >= verbs.sum(axis=1, keepdims=True) / 2
        reworded = match.closeness[match.goal.text].plain[0] >= SKILL_CLOSENESS
        skills[:, fitting] = ((agreement >= SKILL_MATCH) & same_verb | reworded)[:, fitting]
        excluded = match.goal.excluded_terms
        for skill in np.flatnonzero(skills.any(axis=0)):
            # One that leaves out what this goal does not would give the wrong answer.
            skills[:, skill] *= excluded.issuperset(self.index.corpus.documents[skill].excluded)
        return skills

    def _evidence(self, clause: Clause) -> float:
        """Sums the signs that some tool is about the clause: its meaning, one word, all words."""
        match = self.match
        things = word_mask(match.words, set(clause.words) - {clause.verb}) > 0
        has_model = self.index.meanings.embedder is not None
        closeness = match.closeness[clause.gist].plain.max() if has_model else ASSUMED_CLOSENESS
        named = (match.in_title[things] == 1).any()
        known = (
            (match.anywhere[things].max(axis=1) > OUTSIDE_TITLE - 0.01).mean()
            if things.any()
            else 1
        )
        return float(closeness + NAMED_EVIDENCE * named + KNOWN_EVIDENCE * known)
