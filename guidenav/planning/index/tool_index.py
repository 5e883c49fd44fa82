"""A mesh's tools, arranged for search by words and by meaning.

Each tool becomes a `ToolDocument`, and the `Corpus` holds them all. The documents are cached, and
so are the `WordVectors` and `ToolVectors` (cosines). From the corpus, every launch builds the
`Postings` (which tools have a term), the type graph and the `Traits`. A tool has one number in all.
"""

from difflib import get_close_matches

import numpy as np

from guidenav.language.lexicon import NOUN_SYNONYMS, VERB_SYNONYMS
from guidenav.language.words import stem
from guidenav.model.deadline import Progress
from guidenav.model.mesh import Mesh
from guidenav.planning.arrays import Floats, floats, share
from guidenav.planning.index.corpus import Corpus, build_corpus
from guidenav.planning.index.encoder.embeddings import Embedder
from guidenav.planning.index.facts import Graph
from guidenav.planning.index.postings import Postings
from guidenav.planning.index.tool_vectors import ToolVectors
from guidenav.planning.index.traits import Traits
from guidenav.planning.index.word_vectors import WordVectors
from guidenav.storage.cache import Cache

SYNONYM = 0.8
"""How much a synonym counts, beside the word itself."""
UNRELATED = 0.35
"""A neighbour's likeness rises from 0 at this cosine, and reaches a synonym's at 0.75."""
SLIP = 0.85
"""At this similarity, one wrong letter in a word of seven still counts as a slip."""


class ToolIndex:
    def __init__(
        self,
        mesh: Mesh,
        embedder: Embedder | None,
        cache: Cache,
        progress: Progress,
        earlier: "ToolIndex | None" = None,
    ) -> None:
        """`earlier` is an index of the same mesh with other skills, whose work is used again."""
        # A few new skills are not worth rewriting their cache entry for. The next launch does that.
        store = None if earlier else cache
        corpus = build_corpus(mesh, store, progress, earlier.corpus if earlier else None)
        self.corpus: Corpus = corpus
        self.size = len(corpus.documents)
        skills = [number for number, tool in enumerate(corpus.tools) if tool.role == "skill"]
        self.graph = Graph(mesh, corpus)
        self.postings = Postings(corpus.documents, skills)
        self.traits = Traits(self.graph, corpus.documents, skills, self.postings)
        self.meanings = meanings = WordVectors(corpus, embedder, cache, f"{mesh.name} words")
        self.vectors: ToolVectors = ToolVectors(
            corpus, meanings, store, progress, earlier.vectors if earlier else None
        )
        by_word = floats([self.postings.rarity.get(stem(word), 0) for word in meanings.words])
        rarities = by_word[meanings.title_words]
        self._title_shares = share(rarities, rarities.sum(axis=0))
        """How much of its title each of `meanings.title_words` is, by rarity."""

    def share_of_best(self, values: Floats) -> Floats:
        """Returns each tool's value as a share of the best that any tool but a skill has."""
        return share(values, self.traits.skills_last(values).max()).clip(max=1)

    def mean_over_titles(self, to_words: Floats) -> Floats:
        """Returns the mean of these cosines over each tool's title. Rare words count most."""
        cosines = to_words.take(self.meanings.title_words)
        return floats(np.einsum("wt,wt->t", self._title_shares, cosines))

    def terms_for(self, word: str, to_words: Floats, *, noun: bool) -> dict[str, float]:
        """Returns the tools' terms that the word may stand for, each with a likeness up to 1."""
        own = stem(word)
        found: dict[str, float] = {}
        for near, closeness in self.meanings.neighbours(to_words).items():
            found.setdefault(stem(near), min(SYNONYM, 2 * (closeness - UNRELATED)))
        synonyms = {*NOUN_SYNONYMS.get(own, ()), *(() if noun else VERB_SYNONYMS.get(own, ()))}
        found |= dict.fromkeys(sorted(synonyms), SYNONYM)
        if own not in self.postings.terms and not synonyms:
            found |= dict.fromkeys(map(stem, self._respelt(word)), SYNONYM)
        found |= {own: 1.0, stem(word.replace("_", "")): 1.0}
        return {term: like for term, like in found.items() if term in self.postings.places}

    def _respelt(self, word: str) -> list[str]:
        """Returns the tools' word that this one may be a slip for, if there is one."""
        words = self.meanings.words
        alike = [w for w in words if w[:1] == word[0] and abs(len(w) - len(word)) < 2]
        return get_close_matches(word, alike, 1, SLIP)
