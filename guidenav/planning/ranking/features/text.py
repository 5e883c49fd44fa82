"""Features of a tool against a text, which is one clause or the whole goal.

Precision is how much of the tool's wording the text says, and recall how much of the text the tool
says. Rare words count most in both. A cosine is given as its distance from the best tool's, or
from the mesh's centre, since its raw size varies more between APIs than between tools.
"""

from collections.abc import Collection

import numpy as np
from numpy.typing import ArrayLike

from guidenav.planning.arrays import Floats, floats, share, shares, softmax
from guidenav.planning.feature_set import FeatureSet
from guidenav.planning.index.documents import DocumentPart
from guidenav.planning.index.tool_vectors import Closeness
from guidenav.planning.ranking.word_match import WordMatch, word_mask

PEAK_SHARPNESS = 15
"""A title whose cosine is 0.05 below the best keeps about half of the peak."""


class WordEvidence:
    """Which of each tool's terms some of the goal's words stand for."""

    def __init__(self, match: WordMatch, words: Collection[str]) -> None:
        self.match, self.index = match, match.index
        postings = match.index.postings
        self.explained = np.zeros_like(postings.mass)
        """For each part of each tool, the summed rarity of the terms that are said or implied."""
        self.exact = np.zeros_like(postings.mass)
        """The same sum, over only the terms that are said outright."""
        for term, likeness in match.terms_of(words).items():
            places, rarity = postings.places[term], postings.rarity[term]
            np.add.at(self.explained.ravel(), places, floats(likeness * rarity))
            if likeness == 1:
                np.add.at(self.exact.ravel(), places, floats(rarity))
        self.weights = match.weights * word_mask(match.words, words)

    def precision(self, part: DocumentPart) -> Floats:
        return share(self.explained[part], self.index.postings.mass[part])

    def unexplained(self, part: DocumentPart) -> Floats:
        return floats(np.log1p(np.abs(self.index.postings.mass[part] - self.explained[part])))

    def recall_beyond_title(self, part: DocumentPart) -> Floats:
        beyond = self.match.beyond_title[part - DocumentPart.DESCRIPTION]
        return floats(shares(self.weights) @ beyond)


class MeaningEvidence:
    """How near the text's vector, and its words' vectors, are to each tool's."""

    def __init__(self, match: WordMatch, words: Collection[str], closeness: Closeness) -> None:
        self.match, self.index, self.closeness = match, match.index, closeness
        self.word_count, self.said = len(words), word_mask(match.words, words)

    def below_best(self, cosines: Floats) -> Floats:
        cosines = self.index.traits.skills_last(cosines)
        return floats(cosines - cosines.max())

    def chances(self) -> Floats:
        return softmax(PEAK_SHARPNESS * self.below_best(self.closeness.plain.mean(axis=0)))


WORD_FEATURES = FeatureSet[WordEvidence]()
MEANING_FEATURES = FeatureSet[MeaningEvidence]()
AS_LOOKUP_FEATURES = FeatureSet[MeaningEvidence]()
"""Their text is the goal's `lookup_query`."""


@WORD_FEATURES.add
def bm25(text: WordEvidence) -> ArrayLike:
    """The tool's BM25 score for the text, as a share of the best tool's."""
    return text.index.share_of_best(np.einsum("pt,pt->t", text.exact, text.index.postings.bm25))


@WORD_FEATURES.add
def label_precision(text: WordEvidence) -> ArrayLike:
    """The share of the tool's label that the text says."""
    return text.precision(DocumentPart.LABEL)


@WORD_FEATURES.add
def name_precision(text: WordEvidence) -> ArrayLike:
    """The share of the tool's name at its source that the text says."""
    return text.precision(DocumentPart.NAME)


@WORD_FEATURES.add
def topic_precision(text: WordEvidence) -> ArrayLike:
    """How well the text says the last noun of the tool's name."""
    return text.precision(DocumentPart.TOPIC)


@WORD_FEATURES.add
def scope_precision(text: WordEvidence) -> ArrayLike:
    """How well the text names the records that the tool needs."""
    return text.precision(DocumentPart.SCOPE)


@WORD_FEATURES.add
def label_left(text: WordEvidence) -> ArrayLike:
    """How much of the tool's label the text leaves unsaid."""
    return text.unexplained(DocumentPart.LABEL)


@WORD_FEATURES.add
def name_left(text: WordEvidence) -> ArrayLike:
    """How much of the tool's name the text leaves unsaid."""
    return text.unexplained(DocumentPart.NAME)


@WORD_FEATURES.add
def inputs_said(text: WordEvidence) -> ArrayLike:
    """How much of the text names the tool's inputs or their choices."""
    return floats(np.log1p(text.explained[DocumentPart.INPUTS]))


@WORD_FEATURES.add
def outputs_said(text: WordEvidence) -> ArrayLike:
    """How much of the text names the tool's columns, in their own words."""
    return floats(np.log1p(text.exact[DocumentPart.OUTPUTS]))


@WORD_FEATURES.add
def title_recall(text: WordEvidence) -> ArrayLike:
    """How much of the text the tool's title says, as a share of the best tool's."""
    return text.index.share_of_best(text.weights @ text.match.in_title)


@WORD_FEATURES.add
def any_recall(text: WordEvidence) -> ArrayLike:
    """How much of the text the tool says anywhere, as a share of the best tool's."""
    return text.index.share_of_best(text.weights @ text.match.anywhere)


@WORD_FEATURES.add
def more_in_description(text: WordEvidence) -> ArrayLike:
    """The share of the text that the tool's description says and its title does not."""
    return text.recall_beyond_title(DocumentPart.DESCRIPTION)


@WORD_FEATURES.add
def more_in_inputs(text: WordEvidence) -> ArrayLike:
    """The share of the text that the tool's inputs say and its title does not."""
    return text.recall_beyond_title(DocumentPart.INPUTS)


@MEANING_FEATURES.add
def title_closeness(text: MeaningEvidence) -> ArrayLike:
    """How far the cosine to the tool's title falls short of the best title's."""
    return text.below_best(text.closeness.plain[0])


@MEANING_FEATURES.add
def title_peak(text: MeaningEvidence) -> ArrayLike:
    """Whether the tool's title is the nearest or nearly so, falling quickly from 1 to 0."""
    return np.exp(PEAK_SHARPNESS * text.below_best(text.closeness.plain[0]))


@MEANING_FEATURES.add
def summary_closeness(text: MeaningEvidence) -> ArrayLike:
    """How far the cosine to the tool's summary falls short of the best summary's."""
    return text.below_best(text.closeness.plain[1])


@MEANING_FEATURES.add
def meant(text: MeaningEvidence) -> ArrayLike:
    """The chance that the text means this tool, by the model alone."""
    return np.sqrt(text.chances())


@MEANING_FEATURES.add
def distinct_title(text: MeaningEvidence) -> ArrayLike:
    """The cosine to the tool's title, seen from the mesh's centre."""
    return floats(text.closeness.distinct[0])


@MEANING_FEATURES.add
def distinct_summary(text: MeaningEvidence) -> ArrayLike:
    """The cosine to the tool's summary, seen from the mesh's centre."""
    return floats(text.closeness.distinct[1])


@MEANING_FEATURES.add
def kin_closeness(text: MeaningEvidence) -> ArrayLike:
    """How far the nearest tool of this one's topic falls short of the nearest of all."""
    best_of_kin = text.index.traits.topics.best_of_kin
    return best_of_kin(text.below_best(text.closeness.distinct.mean(axis=0)))


@MEANING_FEATURES.add
def near_precision(text: MeaningEvidence) -> ArrayLike:
    """How near the words of the tool's title are, each to the nearest word of the text."""
    nearest = text.match.cosines[text.said > 0].max(axis=0, initial=0)
    return text.index.mean_over_titles(nearest)


@MEANING_FEATURES.add
def near_recall(text: MeaningEvidence) -> ArrayLike:
    """How near the text's words are, each to the nearest word of the tool's title."""
    return share(text.said, text.word_count) @ text.match.near_title


@MEANING_FEATURES.add
def near_text(text: MeaningEvidence) -> ArrayLike:
    """How near the words of the tool's title are to the text as a whole."""
    return text.index.mean_over_titles(text.index.meanings.to_words(text.closeness.vector))


@AS_LOOKUP_FEATURES.add
def lookup_closeness(text: MeaningEvidence) -> ArrayLike:
    """How far the tool falls short of being the nearest to what the goal needs found first."""
    return text.below_best(text.closeness.plain.mean(axis=0))


@AS_LOOKUP_FEATURES.add
def lookup_meant(text: MeaningEvidence) -> ArrayLike:
    """The chance that the tool is one of the goal's look-ups, by the model alone."""
    return np.sqrt(text.chances())


@AS_LOOKUP_FEATURES.add
def lookup_cosine(text: MeaningEvidence) -> ArrayLike:
    """The cosine itself, which is low for every tool where the goal needs nothing found."""
    return floats(text.closeness.plain.mean(axis=0))
