"""The few array operations that the planner's modules share."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float32]
Numbers = NDArray[np.intp]


def floats(values: ArrayLike) -> Floats:
    return np.asarray(values, np.float32)


def softmax(scores: Floats) -> Floats:
    return shares(np.exp(scores - scores.max(axis=-1, keepdims=True)))


def odds_of(scores: Floats) -> Floats:
    """Turns a scorer's logarithms into odds, within a range whose sums cannot overflow."""
    return floats(np.exp(scores.clip(-30, 30)))


def share(part: ArrayLike, whole: ArrayLike) -> Floats:
    """Divides the part by the whole. A part of nothing is 0, and no error."""
    return floats(floats(part) / np.maximum(floats(whole), 1e-6))


def shares(values: Floats) -> Floats:
    """Returns each value as a share of the sum of its row."""
    return share(values, values.sum(axis=-1, keepdims=True))


def unit(vectors: Floats) -> Floats:
    """Scales each vector, which runs along the last axis, to a length of 1."""
    return share(vectors, np.linalg.norm(vectors, axis=-1, keepdims=True))


def relative(values: Floats) -> Floats:
    """Returns each value as a share of the largest in its row."""
    return share(values, values.max(axis=-1, keepdims=True))


def log_chance(chances: ArrayLike) -> Floats:
    """Returns logarithms with a floor, since one hopeless option is as good as another."""
    return floats(np.log(floats(chances) + 1e-4))


def best_first(scores: Floats, count: int | None = None) -> Numbers:
    """Returns the places of the highest scores, in falling order. Ties keep their order."""
    if count is None or not 0 < count < len(scores):
        return np.argsort(-scores, kind="stable")[:count]
    best = np.flatnonzero(scores >= np.partition(scores, -count)[-count])
    return best[best_first(scores[best])[:count]]
