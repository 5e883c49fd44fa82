"""Trains the planner's encoder and scorers and writes them into the package, or measures them."""

import argparse
import sys

from fitting.encoder.halves import HALVES, stranger_to, train_half, train_whole
from fitting.encoder.sketching import fit_sketcher
from fitting.examples import read_examples
from fitting.measuring import measure_unseen, validate
from fitting.provenance import GOAL_FILES, write_weights
from fitting.stages import fit
from guidenav.planning.ranking.scorers import Weights


def halves():
    """Trains an encoder on each half of the APIs, and keeps both in the cache."""
    for half in HALVES:
        train_half(half, GOAL_FILES)


def encoder():
    """Trains the shipped encoder, from the mean of the halves."""
    train_whole(GOAL_FILES)


def sketches():
    """Fits the sketches of tools to the shipped encoder."""
    fit_sketcher(GOAL_FILES)


def scorers():
    """Fits both sets of scorers, and trains no encoder."""
    print("Fitting with the embedding model", file=sys.stderr)
    with_model = fit(_examples(stranger_to))
    print("Fitting on words alone", file=sys.stderr)
    write_weights(Weights(with_model, fit(_examples(lambda file: None))))


def _examples(embedder_for):
    by_file = (read_examples(file, embedder_for(file), enlarged=True) for file in GOAL_FILES)
    return [example for examples in by_file for example in examples]


FITTING = {"halves": halves, "encoder": encoder, "sketches": sketches, "scorers": scorers}
MEASURING = {"unseen": measure_unseen, "validate": lambda: validate(_examples(stranger_to))}


def main():
    tasks = FITTING | MEASURING
    parser = argparse.ArgumentParser(prog="python -m fitting", description=__doc__)
    parser.add_argument("task", nargs="?", choices=tasks, help=f"without one: {', '.join(FITTING)}")
    chosen = parser.parse_args().task
    for task in [chosen] if chosen else FITTING:
        tasks[task]()


if __name__ == "__main__":
    main()
