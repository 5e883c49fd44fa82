"""Sentence vectors: the default model on onnxruntime, any other through sentence-transformers."""

import os
import time
from collections.abc import Callable, Iterator, Sequence, Sized
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from threading import Event, Lock

import numpy as np

from guidenav.model.deadline import Progress, silent
from guidenav.model.errors import RefusedError
from guidenav.planning.arrays import Floats, floats, unit
from guidenav.planning.index.encoder.sketches import Sketcher
from guidenav.planning.index.encoder.update import UPDATE
from guidenav.planning.index.keyed_cache import KeyedCache
from guidenav.storage.cache import Cache

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
DEFAULT_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
"""The update is for the very bytes of this commit's file, so a change to it needs `make fit`."""
MAX_WORKERS = 4
"""Texts are embedded on this many threads at most, which leaves a large machine's other cores."""
STORED = "<f2"
"""Half precision halves the cache, and moves a cosine by under a thousandth."""
IDLE_SECONDS = 0.2
"""Work that nobody waits for holds off until no text has been asked for in so long."""
_FORMAT = "1"
_BATCH = 200
_SAVES = 8
"""Filling an entry writes it at most so many times, as each write is of the whole entry."""


class Embedder:
    def __init__(
        self,
        name: str,
        encode: Callable[[str], Floats],
        pieces: Callable[[str], Sized],
        sketcher: Sketcher | None = None,
    ) -> None:
        self.name, self.sketcher = name, sketcher
        self._encode, self._pieces = encode, pieces
        self._shipped = sketcher.common if sketcher else {}
        self._asked_at = time.monotonic()
        self.vector = lru_cache(maxsize=1024)(self._vector)
        self.workers = ThreadPoolExecutor(min(MAX_WORKERS, os.cpu_count() or 1))

    def is_common(self, word: str) -> bool:
        """Whether the model knows the word whole. Few names are common."""
        return len(self._pieces(word)) == 1

    def word_vectors(self, words: Sequence[str], cache: Cache, entry: str) -> Floats:
        """Returns a row for each word: the package's, the cache's, or else the encoder's."""
        shipped = [word for word in words if word in self._shipped]
        others = [word for word in words if word not in self._shipped]
        rows = dict(
            zip(others, CachedVectors(self, cache, entry, others).rows(others), strict=True)
        )
        if self.sketcher:
            rows.update(zip(shipped, self.sketcher.common_vectors(shipped), strict=True))
        return floats([rows[word] for word in words])

    def packed(self, text: str) -> bytes:
        return unit(self._encode(text)).astype(STORED).tobytes()

    def wait_until_idle(self, stop: Event) -> bool:
        """Returns False where it was stopped instead."""
        while (left := self._asked_at + IDLE_SECONDS - time.monotonic()) > 0:
            time.sleep(left)
        return not stop.is_set()

    def _vector(self, text: str) -> Floats:
        self._asked_at = time.monotonic()
        if self.sketcher and text in self._shipped:
            return floats(self.sketcher.common_vectors([text])[0])
        return unit(self._encode(text))


class CachedVectors:
    """The vectors of some texts, each of which is encoded when it is first asked for."""

    def __init__(
        self, embedder: Embedder, cache: Cache | None, entry: str, texts: Sequence[str]
    ) -> None:
        self._embedder, name = embedder, f"vectors {embedder.name} {entry}"
        self._kept = KeyedCache(cache, name, _FORMAT, dict[str, bytes], texts)

    def rows(
        self, texts: Sequence[str], report: Callable[[int], None] = lambda done: None
    ) -> Floats:
        def compute(missing: list[str]) -> Iterator[bytes]:
            # In batches, so that an interrupt need not wait for every text.
            for start in range(0, len(missing), _BATCH):
                report(len(texts) - len(missing) + start)
                batch = missing[start : start + _BATCH]
                yield from self._embedder.workers.map(self._embedder.packed, batch)

        packed = b"".join(self._kept.values(texts, compute))
        return floats(np.frombuffer(packed, STORED)).reshape(len(texts), -1 if texts else 0)

    def fill_while_idle(self, stop: Event) -> None:
        """Encodes the texts that are still lacking, on one core, and gives way to each goal."""
        embedder, kept = self._embedder, self._kept
        lacking = kept.lacking(kept.in_use)
        between_saves = max(_BATCH, len(lacking) // _SAVES)
        for done, text in enumerate(lacking, 1):
            if not embedder.wait_until_idle(stop):
                return
            if kept.lacking([text]):  # a goal may have needed it meanwhile
                # Python waits for a worker at exit. It would cut this thread off inside the model.
                kept.add({text: embedder.workers.submit(embedder.packed, text).result()})
            if done % between_saves == 0 or done == len(lacking):
                kept.save()


def load_embedder(model: str, progress: Progress) -> Embedder:
    """Loads the model that a world names, or the default. Raises RefusedError where it cannot."""
    if os.environ.get("GUIDENAV_MODEL") == "none":
        raise RefusedError("no_model", "GUIDENAV_MODEL is none")
    _quiet_libraries()
    progress("Loading the embedding model", 0, 0)
    try:
        return _named_model(model) if model else tuned_model()
    except ModuleNotFoundError as error:
        reason = f'the model {model} needs the "models" extra' if model else str(error)
        raise RefusedError("no_model", reason) from error
    except Exception as error:  # these libraries share no base class for their failures
        reason = f"the model {model or DEFAULT_MODEL} could not be downloaded or read"
        raise RefusedError("no_model", reason) from error


def load_default_ahead() -> None:
    """Loads the default model for `load_embedder` to find, unless that takes a download."""
    _quiet_libraries()
    from guidenav.planning.index.encoder.hub import NETWORK, TOKENIZER, on_disk

    if all(on_disk(DEFAULT_MODEL, DEFAULT_REVISION, name) for name in (NETWORK, TOKENIZER)):
        with suppress(RefusedError):
            load_embedder("", silent)


def _quiet_libraries() -> None:
    """They read these as they are imported."""
    os.environ["ORT_DISABLE_TELEMETRY"] = os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")


@lru_cache
def tuned_model(update: Path = UPDATE) -> Embedder:
    from guidenav.planning.index.encoder.minilm import MiniLM

    model = MiniLM(DEFAULT_MODEL, DEFAULT_REVISION, update)
    return Embedder(model.name, model.encode, model.pieces, Sketcher.stored_for(model.name))


@lru_cache
def _named_model(name: str) -> Embedder:
    from sentence_transformers import SentenceTransformer

    from guidenav.planning.index.encoder.hub import require_reachable

    try:
        model = SentenceTransformer(name, local_files_only=True)
    except OSError:
        require_reachable(name if "/" in name else f"sentence-transformers/{name}", "config.json")
        model = SentenceTransformer(name)
    turns = Lock()  # its tokenizer changes its own settings, so threads may not share it

    def encode(text: str) -> Floats:
        with turns:
            return floats(model.encode(text, show_progress_bar=False))

    def pieces(word: str) -> Sized:
        with turns:
            return list(model.tokenizer.tokenize(word))

    return Embedder(name, encode, pieces)
