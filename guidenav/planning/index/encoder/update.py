"""What `make fit` taught the embedding model, and how that gets into the downloaded network.

The package holds only a low-rank update: for each of the network's matrices, two thin factors whose
product is added to it. The download is pinned, so the update can also say at which bytes of that
file each matrix lies. Merging overwrites those bytes, and needs no library for ONNX's format.
"""

from pathlib import Path

import numpy as np

from guidenav.planning.arrays import floats

UPDATE = Path(__file__).with_name("update.npz")
LEVELS = 64
"""The download's weights stay within this of 0, so that their sums cannot overflow under AVX2."""


def merged(network: Path, update: Path) -> bytearray:
    """Returns the network's file with the update added to its weights, which stay 8-bit."""
    content = bytearray(network.stat().st_size)
    with network.open("rb") as file:
        file.readinto(content)
    with np.load(update) as stored:
        for number, (weights_at, scales_at) in enumerate(stored["places"].tolist()):
            down, up = (floats(stored[f"{factor}{number}"]) for factor in ("down", "up"))
            values = down.T @ up.T
            weights = np.frombuffer(content, np.int8, values.size, weights_at).reshape(values.shape)
            scales = np.frombuffer(content, "<f4", len(up), scales_at)
            values += weights * scales
            scales[:] = np.maximum(values.max(axis=0), -values.min(axis=0)) / LEVELS
            values /= scales
            weights[:] = np.rint(values, out=values)
    return content
