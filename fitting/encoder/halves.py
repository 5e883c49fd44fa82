"""The encoder is trained in two halves first, so that the scorers see it as a user's API does.

An encoder is far too sure of the goals that it was trained on, and scorers that were fitted on
those would trust nothing else. So the APIs are split in two, an encoder is trained on each half,
and each API's goals reach the scorers through the encoder of the other half. The shipped encoder
starts as the mean of the two, and goes on with all the goals.
"""

from functools import cache
from zlib import crc32

from fitting.documents import CACHE
from fitting.encoder.pairs import batches_of, lessons_of
from fitting.examples import read_examples
from guidenav.planning.index.encoder.embeddings import tuned_model
from guidenav.planning.index.encoder.update import UPDATE

HALVES = (0, 1)
HALF_PASSES, WHOLE_PASSES = 2, 1
WHOLE_RATE = 1e-3


def half_of(file):
    """A new API moves no other, and those of one provider (`xero`, `xero_bank`) stay together."""
    return crc32(file.stem.partition("_")[0].encode()) % len(HALVES)


def update_file(half):
    return CACHE / f"half-{half}.npz"


def stranger_to(file):
    """Returns the encoder that has not seen this file's API."""
    return _encoder(1 - half_of(file))


def train_half(half, files):
    from fitting.encoder import export, tuning

    model = tuning.load()
    own = [file for file in files if half_of(file) == half]
    tuning.train(model, batches_of([*map(_lessons, own)], HALF_PASSES))
    export.write_update(tuning.update_of(model), update_file(half))


def train_whole(files):
    from fitting.encoder import export, tuning

    model = tuning.load(export.mean_of([export.read_update(update_file(h)) for h in HALVES]))
    tuning.train(model, batches_of([*map(_lessons, files)], WHOLE_PASSES, seed=1), WHOLE_RATE)
    export.write_update(tuning.update_of(model), UPDATE)


@cache
def _lessons(file):
    return lessons_of(read_examples(file, None))


@cache
def _encoder(half):
    if not update_file(half).exists():
        raise SystemExit("The scorers need the encoder's halves: run `make fit ARGS=halves`.")
    return tuned_model(update_file(half))
