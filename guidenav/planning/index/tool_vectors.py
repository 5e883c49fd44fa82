"""A mesh's tools as vectors, and their cosines to a goal's texts. Without a model, each is 0.

A small mesh's tools are all encoded at once. A large mesh's are only sketched (`sketches.py`). Each
goal then has a shortlist, the tools whose sketches are nearest to its texts, and sees the encoder's
own vectors for those and the sketches for the rest. The rest stay sketches for that goal even where
their true vectors are in the cache, so that a ranking never depends on what was asked before.

A small mesh has up to 200 tools. A shortlist has 32, and 16 more a clause; more past 1,250 tools.
Skills are never sketched. `World.warm_up` ends by encoding the rest on one core, and gives way to
each goal.
"""

from collections import defaultdict
from collections.abc import Sequence
from copy import copy
from itertools import chain
from threading import Event
from typing import NamedTuple

import numpy as np

from guidenav.model.deadline import Progress
from guidenav.planning.arrays import Floats, Numbers, best_first, floats, share
from guidenav.planning.index.corpus import Corpus
from guidenav.planning.index.documents import ToolDocument
from guidenav.planning.index.encoder.embeddings import STORED, CachedVectors
from guidenav.planning.index.encoder.sketches import Sketcher
from guidenav.planning.index.word_vectors import WordVectors
from guidenav.storage.cache import Cache, code_version, digest

MAX_ENCODED = 200
"""A mesh of more tools is sketched. So many take half a second to encode on two cores."""
CROWDED = 1_250
"""Past so many tools, a shortlist grows with the root of their number. One that did not lost two
points of walk@7 on ten APIs that were joined into 4,500 tools."""
_BLOCK = 400
"""How many vectors stay in the processor's cache while each of a goal's texts meets them."""


class Closeness(NamedTuple):
    """A vector, and its cosines to the tools: a row for titles, and one for summaries."""

    vector: Floats
    plain: Floats
    distinct: Floats
    """Cosines as seen from the mesh's centre, where what all tools share counts for nothing."""


class ToolVectors:
    def __init__(
        self,
        corpus: Corpus,
        words: WordVectors,
        cache: Cache | None,
        progress: Progress,
        earlier: "ToolVectors | None",
    ) -> None:
        self._documents = corpus.documents
        self._sketched: dict[int, CachedVectors] = earlier._sketched if earlier else {}
        """For each tool that is only sketched, where its true vectors are. No skill is one."""
        self._rows: Floats = (
            earlier._rows.take(corpus.earlier_numbers, axis=1)
            if earlier
            else np.zeros((2, len(corpus.tools), words.width), np.float32)
        )
        self._add_new(corpus, words, cache, progress)
        self._shortlist: Numbers = np.arange(0)
        self._of_shortlist = self._rows[:, :0]
        self._centre = (share(corpus.plain, corpus.plain.sum()) @ self._rows).mean(axis=0)
        self._to_centre = self._rows @ self._centre
        self._radii = self._radii_from(self._to_centre)
        self._candidates = np.array(sorted(self._sketched), np.intp)
        lengths = np.sqrt(np.einsum("rtw,rtw->rt", self._rows, self._rows))
        self._lengths = lengths[:, self._candidates]

    def around(
        self, vectors: Sequence[Floats], count: int
    ) -> tuple["ToolVectors", list[Closeness]]:
        """Returns the tools as a goal with these vectors sees them, and its cosines to them.

        Its shortlist takes each vector's nearest tool, then each one's second, and so on, until
        it has `count`, or more in a mesh that is `CROWDED`.
        """
        cosines, seen = self._products(self._rows, vectors), self
        if self._sketched:
            count = round(count * max(len(self._sketched) / CROWDED, 1) ** 0.5)
            nearness = share(cosines.take(self._candidates, axis=2), self._lengths).sum(axis=1)
            in_turn = np.transpose([best_first(row, count) for row in nearness]).ravel().tolist()
            seen = self._with_shortlist(self._candidates[list(dict.fromkeys(in_turn))[:count]])
        return seen, seen._completed(cosines, vectors)

    def closeness(self, vector: Floats) -> Closeness:
        return self._completed(self._products(self._rows, [vector]), [vector])[0]

    def closeness_to_mean(self, tools: Sequence[int]) -> Floats:
        """Returns the cosines, seen from the centre, to the mean of these tools' titles."""
        apart = np.mean([self._title(tool) for tool in sorted({*tools})], axis=0) - self._centre
        products = self._to_titles(apart) - self._centre @ apart
        return share(products, self._radii[0] * np.linalg.norm(apart))

    def closeness_to(self, tool: int) -> Floats:
        """Returns the cosines between one tool's title and every tool's."""
        return self._to_titles(self._title(tool))

    def is_sketch(self, tool: int) -> bool:
        return tool in self._sketched and tool not in self._shortlist

    def encode_the_rest(self, stop: Event) -> None:
        """Fills the cache with the true vectors of the sketched tools, until it is stopped."""
        for cached in dict.fromkeys(self._sketched.values()):
            cached.fill_while_idle(stop)

    def _add_new(
        self, corpus: Corpus, words: WordVectors, cache: Cache | None, progress: Progress
    ) -> None:
        if not (embedder := words.embedder):
            return
        sketcher = embedder.sketcher if corpus.plain.sum() > MAX_ENCODED else None
        done = len(corpus.tools) - sum(map(len, corpus.new.values()))

        def report(texts_done: int) -> None:
            progress("Indexing the tools", done + texts_done // 2, len(corpus.tools))

        for entry, numbers in corpus.new.items():
            documents = [self._documents[number] for number in numbers]
            texts = _texts(documents)
            cached = CachedVectors(embedder, cache, entry, texts)
            if sketcher and corpus.plain[numbers].all():
                self._sketched |= dict.fromkeys(numbers, cached)
                rows = _sketches(sketcher, documents, words, cache, entry)
            else:
                rows = cached.rows(texts, report)
            self._rows[:, numbers] = rows.reshape(2, len(numbers), -1)
            done += len(numbers)
            report(0)

    def _with_shortlist(self, tools: Numbers) -> "ToolVectors":
        by_entry = defaultdict(list)
        for tool in tools.tolist():
            by_entry[self._sketched[tool]].append(tool)
        rows = [
            cached.rows(_texts([self._documents[tool] for tool in own])).reshape(2, len(own), -1)
            for cached, own in by_entry.items()
        ]
        seen = copy(self)
        seen._shortlist = np.array([*chain.from_iterable(by_entry.values())])
        seen._of_shortlist = floats(np.concatenate(rows, axis=1))
        seen._to_centre = self._to_centre.copy()
        seen._to_centre[:, seen._shortlist] = seen._of_shortlist @ self._centre
        seen._radii = self._radii_from(seen._to_centre)
        return seen

    def _radii_from(self, to_centre: Floats) -> Floats:
        """Returns how far each tool lies from the centre."""
        return floats(np.sqrt(np.abs(1 - 2 * to_centre + self._centre @ self._centre)))

    def _title(self, tool: int) -> Floats:
        listed = self._of_shortlist[0, self._shortlist == tool]
        return floats(listed[0] if len(listed) else self._rows[0, tool])

    def _to_titles(self, vector: Floats) -> Floats:
        products = self._rows[0] @ vector
        products[self._shortlist] = self._of_shortlist[0] @ vector
        return floats(products)

    @staticmethod
    def _products(tools: Floats, vectors: Sequence[Floats]) -> Floats:
        """Returns an array over the vectors, then titles and summaries, then these tools."""
        rows = tools.reshape(-1, tools.shape[-1])
        products = np.empty((len(vectors), len(rows), 1), np.float32)
        columns = floats(vectors)[..., None]
        for start in range(0, len(rows), _BLOCK):
            block = slice(start, start + _BLOCK)
            np.matmul(rows[block], columns, out=products[:, block])
        return products.reshape(len(vectors), *tools.shape[:2])

    def _completed(self, cosines: Floats, vectors: Sequence[Floats]) -> list[Closeness]:
        """Puts the shortlist's true cosines in place of its sketches'."""
        cosines[..., self._shortlist] = self._products(self._of_shortlist, vectors)
        return [*map(self._seen_from_centre, cosines, vectors)]

    def _seen_from_centre(self, plain: Floats, vector: Floats) -> Closeness:
        apart = vector - self._centre
        products = plain - self._to_centre - self._centre @ apart
        return Closeness(vector, plain, share(products, self._radii * np.linalg.norm(apart)))


def _texts(documents: Sequence[ToolDocument]) -> list[str]:
    return [*(each.title for each in documents), *(each.summary for each in documents)]


def _sketches(
    sketcher: Sketcher,
    documents: Sequence[ToolDocument],
    words: WordVectors,
    cache: Cache | None,
    entry: str,
) -> Floats:
    """An integration's are cached as one piece, since making them all anew is quick."""
    made_from = [(each.title, each.summary, each.title_words) for each in documents]
    entry = f"sketches {entry}"
    stamp = digest(code_version("planning", "language", "model"), sketcher.version, made_from)
    if not (packed := cache and cache.get(entry, stamp, bytes)):
        packed = sketcher.sketches(documents, words.vectors).astype(STORED).tobytes()
        if cache:
            cache.put(entry, stamp, packed)
    return floats(np.frombuffer(packed, STORED))
