"""The default embedding model, on onnxruntime: a pinned download, with our update merged in."""

import ctypes
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from guidenav.planning.arrays import Floats
from guidenav.planning.index.encoder.hub import NETWORK, TOKENIZER, fetched
from guidenav.planning.index.encoder.update import merged
from guidenav.storage.cache import digest
from guidenav.storage.home import Home

_WEIGHTS_APART = "session.optimized_model_external_initializers_file_name"
_Level = onnxruntime.GraphOptimizationLevel


class MiniLM:
    def __init__(self, repository: str, revision: str, update: Path) -> None:
        self.name = f"{repository}@{revision}+{sha256(update.read_bytes()).hexdigest()[:16]}"
        self._session = _tuned(fetched(repository, revision, NETWORK), update, self.name)
        self._tokenizer = Tokenizer.from_file(str(fetched(repository, revision, TOKENIZER)))
        self._tokenizer.no_padding()

    def encode(self, text: str) -> Floats:
        # One unpadded text a call: a quantized model's vector depends on the rest of its batch.
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        mask, kinds = np.ones_like(ids), np.zeros_like(ids)
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": kinds}
        vector: Floats = self._session.run(None, inputs)[0][0].mean(axis=0)
        return vector

    def pieces(self, word: str) -> list[int]:
        return list(self._tokenizer.encode(word, add_special_tokens=False).ids)


def _tuned(network: Path, update: Path, name: str) -> onnxruntime.InferenceSession:
    """Opens the cache's copy of the merged network, and makes that first if need be."""
    kept = Home.default().cache / f"encoder-{digest(name, onnxruntime.__version__)[:16]}.onnx"
    # The copy may be missing, damaged or unwritable, and onnxruntime's errors share no class.
    with suppress(Exception):
        return _session(kept, _options(_Level.ORT_DISABLE_ALL))
    with suppress(Exception):
        _keep(network, update, kept)
        return _session(kept, _options(_Level.ORT_DISABLE_ALL))
    return _session(bytes(merged(network, update)), _options(_Level.ORT_ENABLE_EXTENDED))


def _keep(network: Path, update: Path, kept: Path) -> None:
    """Writes the network merged and optimized, with its weights in a file beside it.

    That opens in a quarter of the time. The weights are mapped and not read, so the many rows of
    tokens that no text has take no memory. Nothing at this level depends on the processor.
    """
    weights = kept.with_suffix(".weights")
    kept.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=kept.parent, prefix=".partial-") as folder:
        (source := Path(folder, "merged")).write_bytes(merged(network, update))
        options = _options(_Level.ORT_ENABLE_EXTENDED)
        options.optimized_model_filepath = str(source.with_name(kept.name))
        options.add_session_config_entry(_WEIGHTS_APART, weights.name)
        options.add_session_config_entry("session.disable_prepacking", "1")  # it is never run
        _session(source, options)
        for file in (weights, kept):
            source.with_name(file.name).replace(file)
    with suppress(AttributeError, OSError):  # glibc alone would keep the 45 MB that this took
        ctypes.CDLL("libc.so.6").malloc_trim(0)


def _options(level: onnxruntime.GraphOptimizationLevel) -> onnxruntime.SessionOptions:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # more would fight numpy's threads, and slow every turn
    options.graph_optimization_level = level
    options.log_severity_level = 4  # only what is fatal: any other failure is raised, too
    return options


def _session(
    network: Path | bytes, options: onnxruntime.SessionOptions
) -> onnxruntime.InferenceSession:
    return onnxruntime.InferenceSession(network, options, ["CPUExecutionProvider"])
