"""The cards of a mesh's tools, and their vectors: from an earlier deck, the cache, or anew."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from guidenav.model.mesh import Mesh
from guidenav.model.progress import Progress
from guidenav.model.tools import Tool
from guidenav.planning.arrays import Floats
from guidenav.planning.cards import Card, cards_of
from guidenav.planning.embeddings import Embedder
from guidenav.storage.cache import Cache

_DOING = "Indexing the tools"


class Deck(NamedTuple):
    tools: list[Tool]
    """Without the adapters."""
    cards: list[Card]
    vectors: Floats
    """A row for titles, and one for summaries. Without a model, each vector is a single 0."""


def deck_of(
    mesh: Mesh, embedder: Embedder | None, cache: Cache, progress: Progress, earlier: Deck | None
) -> Deck:
    tools = [tool for tool in mesh.tools.values() if tool.role != "adapter"]
    if earlier:
        known = {id(tool): number for number, tool in enumerate(earlier.tools)}
        places = [known.get(id(tool), -1) for tool in tools]
        cards = {n: earlier.cards[place] for n, place in enumerate(places) if place >= 0}
        vectors = earlier.vectors.take(places, axis=1)
    else:
        width = len(embedder.vector("")) if embedder else 1
        cards, vectors = {}, np.zeros((2, len(tools), width), np.float32)
    # A few new skills are not worth reading and writing their shelf for. The next launch does.
    store = None if earlier else cache

    shelves = defaultdict(list)
    for number, tool in enumerate(tools):
        if number not in cards:
            shelves[f"{mesh.name} {'' if tool.role == 'skill' else tool.integration}"].append(
                number
            )
    for shelf, numbers in shelves.items():
        new = cards_of([tools[number] for number in numbers], mesh, store, shelf)

        def report(share: float, done: int = len(cards), count: int = len(new)) -> None:
            progress(_DOING, done + int(share * count), len(tools))

        if embedder:
            texts = [*(card.title for card in new), *(card.summary for card in new)]
            rows = embedder.stored(texts, store, shelf, report)
            vectors[:, numbers] = rows.reshape(2, len(new), -1)
        cards.update(zip(numbers, new, strict=True))
    progress(_DOING, len(tools), len(tools))
    return Deck(tools, [cards[number] for number in range(len(tools))], vectors)
