"""What a cached value was loaded from, and whether that still holds."""

import time
from collections.abc import Collection
from math import inf

from guidenav.model.data import Data
from guidenav.sources.kit.kind import Origin
from guidenav.sources.kit.locations import is_url
from guidenav.sources.registry import kind_named
from guidenav.storage.files import file_stamp

LIVE_SECONDS = 600
"""How long what a server said of its tools is believed."""


class Basis(Data, frozen=True):
    files: dict[str, str] = {}
    """Each file's size and times."""
    watched: tuple[tuple[str, str, str], ...] = ()
    """Each holds a kind's name, a file that it watches, and the stamp that it gave the file."""
    asked_at: float = inf
    """When a server was asked; the earliest, where there were several."""

    def holds(self, *, fresh: bool) -> bool:
        return (
            time.time() - self.asked_at < (0 if fresh else LIVE_SECONDS)
            and all(file_stamp(path) == stamp for path, stamp in self.files.items())
            and all(kind_named(kind).stamp(path) == stamp for kind, path, stamp in self.watched)
        )

    def plus(self, other: "Basis") -> "Basis":
        """A file keeps its earlier stamp, so that an edit made during loading is not missed."""
        asked_at = min(self.asked_at, other.asked_at)
        return Basis(other.files | self.files, self.watched + other.watched, asked_at)


EXPIRED = Basis(asked_at=0)


def basis_of(locations: Collection[str], origin: Origin | None = None) -> Basis:
    """Stamps the files as they are now. A location that is an address counts as a server."""
    files = {path: file_stamp(path) for path in locations if path and not is_url(path)}
    is_live, watched = any(map(is_url, locations)), []
    if origin:
        kind = kind_named(origin.kind)
        is_live = is_live or kind.asks_server(origin)
        if path := kind.watched(origin):
            watched.append((kind.name, path, kind.stamp(path)))
    return Basis(files, tuple(watched), time.time() if is_live else inf)
