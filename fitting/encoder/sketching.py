"""Fits the sketches of tools to the shipped encoder. See `planning/index/encoder/sketches.py`."""

import io
from collections import Counter
from random import Random

import numpy as np

from fitting.documents import HOME
from fitting.examples import mesh_for
from guidenav.app.evaluate import read_walks
from guidenav.language.words import split
from guidenav.model.deadline import silent
from guidenav.planning.arrays import floats, relative
from guidenav.planning.index.corpus import build_corpus
from guidenav.planning.index.encoder.embeddings import CachedVectors, tuned_model
from guidenav.planning.index.encoder.sketches import SKETCHES, Sketcher
from guidenav.storage.cache import Cache
from guidenav.storage.files import write_atomically

MIN_APIS = 3
"""A word's vector is shipped where so many APIs have the word, in their tools or their goals."""
MAX_TOOLS = 150
"""An API gives at most so many examples, so that the large ones do not drown the others."""
RIDGE = 3.0


def fit_sketcher(files):
    encoder, cache = tuned_model(), Cache(HOME.cache)

    def encoded(entry, texts):
        return CachedVectors(encoder, cache, f"sketching {entry}", texts).rows(texts)

    apis = {file: build_corpus(mesh_for(file), cache, silent, None).documents for file in files}
    counts = Counter(word for file in files for word in _words(apis[file], read_walks(file)))
    common = sorted(word for word, count in counts.items() if count >= MIN_APIS)
    vectors = encoded("words", common)
    levels = np.rint(127 * np.sign(vectors) * relative(np.abs(vectors))).astype(np.int8)
    unfitted, seen, wanted = Sketcher(common, levels, None), [], []
    by_word = dict(zip(common, unfitted.common_vectors(common), strict=True))

    def vectors_of(words):
        rare = [word for word in words if word not in by_word]
        by_word.update(zip(rare, floats([*map(encoder.vector, rare)]), strict=True))
        return floats([by_word[word] for word in words])

    for file, documents in apis.items():
        sample = Random(0).sample(documents, min(len(documents), MAX_TOOLS))
        texts = [text for each in sample for text in (each.title, each.summary)]
        seen.append(unfitted.pooled(sample, vectors_of))
        wanted.append(encoded(file.stem, texts).reshape(len(sample), -1))
    weights = _ridge(np.concatenate(seen), np.concatenate(wanted)).astype("<f2")
    words = " ".join(common).encode()
    np.savez(out := io.BytesIO(), encoder=encoder.name, words=words, levels=levels, weights=weights)
    write_atomically(SKETCHES, out.getvalue(), 0o644)


def _words(documents, walks):
    texts = [f"{each.summary} {each.title_words} {each.field_words}" for each in documents]
    return {word for text in (*texts, *(walk.goal for walk in walks)) for word in split(text)}


def _ridge(seen, wanted):
    seen = seen.astype(float)
    return np.linalg.solve(seen.T @ seen + RIDGE * np.eye(seen.shape[1]), seen.T @ wanted)
