"""Cheap stand-ins for the encoder's vectors of tools, made from the vectors of their words.

Encoding a tool takes milliseconds, so a large mesh would keep its first answer waiting for many
seconds. A sketch takes microseconds: the vectors of a text's words are pooled, and a fitted linear
map turns that into what the encoder is expected to say of the whole text. Sketches are good enough
to tell which tools are near a goal, and only those are then encoded (`tool_vectors.py`).

A sketch is an expected value, so it is shorter than a unit vector, and is left so: its products are
then the expected cosines. `make fit` writes the map, and the vectors of the words that many APIs
share, which spares every mesh most of its words too.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import chain
from pathlib import Path
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from guidenav.language.words import split
from guidenav.planning.arrays import Floats, floats, unit
from guidenav.planning.index.documents import ToolDocument

SKETCHES = Path(__file__).with_name("sketches.npz")
POOLING = 0.6
"""A sum of n words is divided by n to this power. A mean would fade as a text grows."""


class Sketcher:
    def __init__(
        self, words: Sequence[str], levels: NDArray[np.int8], weights: NDArray[np.float16]
    ) -> None:
        self.common = {word: number for number, word in enumerate(words)}
        """The words whose vectors need no encoder."""
        self._levels, self._weights = levels, weights

    @cached_property
    def version(self) -> int:
        """It changes with each fit, as the map does."""
        return crc32(self._weights.tobytes())

    @classmethod
    def stored_for(cls, encoder: str) -> "Sketcher | None":
        """Returns the package's own, if it was fitted to the encoder of this name."""
        with np.load(SKETCHES) as stored:
            if stored["encoder"].item() != encoder:
                return None
            return cls(stored["words"].item().decode().split(), stored["levels"], stored["weights"])

    def common_vectors(self, words: Sequence[str]) -> Floats:
        return unit(floats(self._levels[[self.common[word] for word in words]]))

    def sketches(
        self, documents: Sequence[ToolDocument], vectors_of: Callable[[list[str]], Floats]
    ) -> Floats:
        """Returns a row for titles, and one for summaries."""
        both = self.pooled(documents, vectors_of) @ floats(self._weights)
        return floats(both.reshape(len(documents), 2, -1).swapaxes(0, 1))

    def pooled(
        self, documents: Sequence[ToolDocument], vectors_of: Callable[[list[str]], Floats]
    ) -> Floats:
        """Returns what the map sees of each tool: its title's words, its summary's, and a 1.

        A rare word counts only if some title has it, since only those are encoded anyway.
        """
        titled = {word for document in documents for word in document.title_words.split()}
        texts = [
            [word for word in dict.fromkeys(split(text)) if word in self.common or word in titled]
            for document in documents
            for text in (document.title, document.summary)
        ]
        numbers = {word: n for n, word in enumerate(dict.fromkeys(chain.from_iterable(texts)))}
        vectors = vectors_of(list(numbers))
        sums = floats([vectors[[numbers[word] for word in text]].sum(axis=0) for text in texts])
        sums /= floats([max(len(text), 1) ** POOLING for text in texts])[:, None]
        return np.hstack([sums.reshape(len(documents), -1), np.ones((len(documents), 1), "f4")])
