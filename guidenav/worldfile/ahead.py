"""Builds a world's mesh in a second process, while a launch loads what else it will need.

Parsing and importing are both Python, so a thread would only take turns. The second process leaves
nothing but the cache, and the world is then opened as always. Where it fails, that opening meets
the same fault and reports it. It asks no server and starts no program.
"""

import gc
import os.path
import threading
from collections.abc import Callable
from contextlib import suppress

from guidenav.model.deadline import Progress, silent
from guidenav.sources.access.trust import Trust
from guidenav.storage.home import Home
from guidenav.worldfile.loading import is_cached, load_mesh, locate_world

LARGE_BYTES = 1_000_000
"""A smaller document is read in less time than the model takes to load."""


def is_large(name_or_path: str) -> bool:
    with suppress(OSError, ValueError):  # it is a bundled world, an address or a mistake
        return os.path.getsize(name_or_path) >= LARGE_BYTES  # noqa: PTH202
    return False


def build_ahead(
    name_or_path: str, meanwhile: Callable[[], object], progress: Progress = silent
) -> None:
    """Does nothing where the cache has the mesh. Otherwise it returns when both are done."""
    location, home = locate_world(name_or_path), Home.default()
    # A fork would inherit the locks that other threads hold, and nobody would release them.
    if threading.active_count() == 1 and not is_cached(location, home):
        from multiprocessing import Process

        builder = Process(target=_build, args=(location, home, progress), daemon=True)
        with suppress(OSError):  # the system allows no more processes
            builder.start()
            meanwhile()
            builder.join()


def _build(location: str, home: Home, progress: Progress) -> None:
    gc.disable()  # the end of this process frees all at once
    with suppress(Exception, KeyboardInterrupt):
        load_mesh(location, home, Trust(home, location), progress, sandbox=True)
