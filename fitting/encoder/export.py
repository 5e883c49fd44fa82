"""Writes an update for the product, and reads it back. See `planning/index/encoder/update.py`."""

import io

import numpy as np
import onnx
from onnx.numpy_helper import to_array

from guidenav.planning.index.encoder.embeddings import DEFAULT_MODEL, DEFAULT_REVISION
from guidenav.planning.index.encoder.hub import NETWORK, fetched
from guidenav.storage.files import write_atomically


def write_update(update, file):
    places = _places()
    arrays = {"layers": [*update], "places": [places[layer] for layer in update]}
    for number, (down, up) in enumerate(update.values()):
        arrays |= {f"down{number}": down.astype("<f2"), f"up{number}": up.astype("<f2")}
    np.savez(content := io.BytesIO(), **arrays)
    write_atomically(file, content.getvalue(), 0o644)


def read_update(file):
    with np.load(file) as stored:
        layers = enumerate(stored["layers"].tolist())
        return {layer: (stored[f"down{n}"], stored[f"up{n}"]) for n, layer in layers}


def mean_of(updates):
    """Returns the update that adds the mean of what these add. Its rank is the sum of theirs."""
    return {
        layer: (
            np.concatenate([update[layer][0] for update in updates]),
            np.concatenate([update[layer][1] for update in updates], axis=1) / len(updates),
        )
        for layer in updates[0]
    }


def _places():
    """Returns, for each layer, where its weights and their scales start in the download."""
    content = fetched(DEFAULT_MODEL, DEFAULT_REVISION, NETWORK).read_bytes()
    graph = onnx.load_from_string(content).graph
    tensors = {tensor.name: to_array(tensor).tobytes() for tensor in graph.initializer}
    return {
        ".".join(node.name.split("/")[1:-1]): [
            content.index(tensors[node.input[1].replace("quantized", part)])
            for part in ("quantized", "scale")
        ]
        for node in graph.node
        if node.op_type == "MatMulInteger"
    }
