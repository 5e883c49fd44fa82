"""The words of a mesh's tools, as vectors. Without a model, every cosine is 0."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import chain, compress

import numpy as np

from guidenav.planning.arrays import Floats, best_first, floats
from guidenav.planning.index.corpus import Corpus
from guidenav.planning.index.documents import ToolDocument
from guidenav.planning.index.encoder.embeddings import Embedder
from guidenav.storage.cache import Cache

MAX_NEIGHBOURS = 6
"""A word may stand for this many of the tools' words, by meaning alone."""
MIN_CLOSENESS = 0.45
"""The cosine below which two words' vectors say nothing."""
MAX_VOCABULARY = 800
"""The commonest words of fields get vectors too, as far as the titles' words leave room."""
TITLE_WORDS = 10
"""Titles are cut or repeated to this many words, so that they make one rectangular array."""


class WordVectors:
    def __init__(self, corpus: Corpus, embedder: Embedder | None, cache: Cache, entry: str) -> None:
        self.embedder = embedder
        self.words = _vocabulary(list(compress(corpus.documents, corpus.plain)))
        self._numbers = numbers = {word: number for number, word in enumerate(self.words)}
        titles = (
            [numbers[word] for word in document.title_words.split() if word in numbers] or [0]
            for document in corpus.documents
        )
        self.title_words = np.array([(own * TITLE_WORDS)[:TITLE_WORDS] for own in titles]).T.copy()
        """Places in `words`, a column a tool. A short title is repeated to fill its column."""
        blank = np.zeros((len(self.words), 1), np.float32)
        self._of_words = embedder.word_vectors(self.words, cache, entry) if embedder else blank
        self.width = self._of_words.shape[1]

    def vector(self, text: str) -> Floats:
        if text in self._numbers:  # spares the model most of a goal's words
            return floats(self._of_words[self._numbers[text]])
        return self.embedder.vector(text.replace("_", " ")) if self.embedder else floats([0])

    def vectors(self, texts: Sequence[str]) -> Floats:
        return floats([*map(self.vector, texts)]).reshape(len(texts), self.width)

    def start_embedding(self, texts: Sequence[str]) -> Iterator[Floats]:
        """Returns the vectors lazily. Other threads compute them until they are asked for."""
        return (self.embedder.workers.map if self.embedder else map)(self.vector, texts)

    def to_words(self, vectors: Floats) -> Floats:
        """Returns the cosines between each vector and each of `words`."""
        return floats(vectors @ self._of_words.T)

    def neighbours(self, to_words: Floats) -> dict[str, float]:
        """Returns the tools' words that are nearest, with their cosines, the nearest first."""
        near = np.flatnonzero(to_words > MIN_CLOSENESS)
        nearest = near[best_first(to_words[near])[:MAX_NEIGHBOURS]]
        return {self.words[place]: float(to_words[place]) for place in nearest}

    def nearest_in_titles(self, to_words: Floats) -> Floats:
        """Returns, for each row of cosines and each tool, the greatest over its title's words."""
        by_word = to_words.T.copy()
        return floats(reduce(np.maximum, (by_word.take(row, 0) for row in self.title_words)).T)


def _vocabulary(documents: Sequence[ToolDocument]) -> list[str]:
    titled = {word for document in documents for word in document.title_words.split()}
    room = max(MAX_VOCABULARY - len(titled), 0)
    counts = Counter(
        chain.from_iterable(document.field_words.split() for document in documents if room)
    )
    others = [word for word, _ in counts.most_common() if word not in titled]
    return sorted([*titled, *others[:room]]) or [""]
