"""Writes the weights together with a record of what they were made from."""

from pathlib import Path

import msgspec

from fitting.documents import read_manifest
from fitting.probe import fingerprints
from guidenav.language import lexicon
from guidenav.planning.index.encoder.embeddings import DEFAULT_MODEL, DEFAULT_REVISION
from guidenav.planning.ranking.scorers import WEIGHTS
from guidenav.storage.cache import digest

GOAL_FILES = sorted(Path(__file__).with_name("goals").glob("fit/*.jsonl"))


def ingredients():
    """Returns the model, and digests of the other inputs. No comment or layout affects them."""
    documents = {n: own["sha256"] for p in read_manifest() for n, own in p.documents.items()}
    return {
        "model": DEFAULT_MODEL,
        "revision": DEFAULT_REVISION,
        "manifest": digest({file.stem: documents.get(file.stem) for file in GOAL_FILES}),
        "goals": digest({file.stem: file.read_text("utf-8").split() for file in GOAL_FILES}),
        "lexicon": digest(
            lexicon.VERBS, lexicon.VERB_SYNONYMS, lexicon.NOUN_SYNONYMS, lexicon.PARAPHRASES
        ),
    }


def recorded():
    """Returns the `ingredients` and the `features` that the shipped weights were made from."""
    return msgspec.json.decode(WEIGHTS.read_bytes())["made_from"]


def write_weights(weights):
    made_from = {"ingredients": ingredients(), "features": fingerprints(weights.with_model)}
    content = msgspec.json.encode({"made_from": made_from, **msgspec.structs.asdict(weights)})
    WEIGHTS.write_bytes(content.replace(b'],"', b'],\n"') + b"\n")  # a line for each feature
