"""From what the user names as WORLD to its mesh.

There are two levels of cache. The whole mesh is one entry, which is all that a usual launch reads,
and reading it imports no parser. When its `Basis` no longer holds, the world is assembled again
from one entry for each integration, so that only those whose own files changed are loaded anew.
"""

import gc
import os.path
from graphlib import TopologicalSorter
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfoNotFoundError

from tzlocal import get_localzone_name

from guidenav.model.data import replace
from guidenav.model.deadline import Progress, silent
from guidenav.model.errors import UsageError, bad_file, did_you_mean
from guidenav.model.mesh import Mesh
from guidenav.model.tools import Source
from guidenav.sources.access.credentials import may_be_stored
from guidenav.sources.access.trust import Trust
from guidenav.sources.kit.locations import is_url, name_for
from guidenav.storage.cache import Cache, code_version, digest
from guidenav.storage.home import Home
from guidenav.worldfile.freshness import EXPIRED, Basis, basis_of
from guidenav.worldfile.packing import BLANK_SOURCE, get_packed, put_packed

if TYPE_CHECKING:
    from guidenav.worldfile.assembly import Loader

MAX_TOOLS = 50_000
MAX_PLANNED_IN = 100
"""The steps that one tool's dependencies, and theirs, may add."""

_MANY_TOOLS = 500
"""The documents of so many take tens of megabytes, which is worth a tenth of a second to free."""
_PACKAGE = "guidenav_worlds"
_BUNDLED = Path(import_module(_PACKAGE).__path__[0])


def bundled_worlds() -> list[str]:
    return sorted(file.parent.name for file in _BUNDLED.glob("*/world.yaml"))


def locate_world(name_or_path: str) -> str:
    """A bundled world's name, an absolute path or an address. A folder means its `world.yaml`."""
    names = bundled_worlds()
    if name_or_path in names or is_url(name_or_path):
        return name_or_path
    path = Path(os.path.realpath(name_or_path))
    for file in (path, path / "world.yaml"):
        if os.path.isfile(file):  # noqa: PTH113  (pathlib raises on a name that is too long)
            bundled = file == _BUNDLED.resolve() / file.parent.name / "world.yaml"
            return file.parent.name if bundled else str(file)
    if name_or_path.startswith(("postgres://", "postgresql://")):  # it may hold a password
        message = "A database server needs a world. Give its address to guidenav init first."
        raise UsageError("unknown_world", message)
    hint = did_you_mean(name_or_path, names) or f" The bundled worlds are {', '.join(names)}."
    raise UsageError("unknown_world", f'There is no world or file "{name_or_path}".{hint}')


def load_mesh(
    location: str,
    home: Home,
    trust: Trust,
    progress: Progress = silent,
    *,
    fresh: bool = False,
    sandbox: bool = False,
) -> Mesh:
    """With `fresh`, servers are asked for their tools however lately they last answered.

    With `sandbox`, they are never asked.
    """

    def load() -> Mesh:
        mesh = _cached(_file_of(location), home, trust, progress, fresh, sandbox)
        return mesh if mesh.states_timezone else replace(mesh, timezone=_own_timezone())

    if not (location in bundled_worlds() and (_BUNDLED / location / "prepare.py").exists()):
        return load()
    hook = import_module(f"{_PACKAGE}.{location}.prepare")
    mesh: Mesh = hook.prepare(home.world_data(location), load)
    return mesh


def is_cached(location: str, home: Home) -> bool:
    return _kept_basis(_file_of(location), home).holds(fresh=False)


def _file_of(location: str) -> str:
    return str(_BUNDLED / location / "world.yaml") if location in bundled_worlds() else location


def _stamp(home: Home) -> str:
    code = code_version("worldfile", "sources", "dialects", "language", "storage", "model")
    return digest(code, str(home.data))


def _kept_basis(location: str, home: Home) -> Basis:
    """It is kept apart from the mesh, since it is read first."""
    return Cache(home.cache).get(f"basis {location}", _stamp(home), Basis) or EXPIRED


def _own_timezone() -> str:
    """It is asked at each opening and kept out of the cache, since a laptop travels."""
    try:
        return get_localzone_name() or "UTC"
    except ZoneInfoNotFoundError as error:
        message = f"This machine's time zone is unclear. Set TZ, or the world's `timezone`. {error}"
        raise UsageError("unknown_timezone", message) from None


def _cached(
    location: str, home: Home, trust: Trust, progress: Progress, fresh: bool, sandbox: bool
) -> Mesh:
    cache, entry = Cache(home.cache), f"mesh {location}"
    stamp, basis = _stamp(home), _kept_basis(location, home)
    holds = basis.holds(fresh=fresh)
    if holds and (kept := get_packed(cache, entry, digest(stamp, basis), Mesh)):
        mesh, tools, sources = kept
        return replace(_with_sources(mesh, sources), tools={tool.id: tool for tool in tools})

    from guidenav.worldfile.assembly import Loader

    loader = Loader(location, cache, stamp, trust, progress, fresh, basis_of([location]), sandbox)
    mesh = _built(location, home, loader)
    _check_size(location, mesh)
    if len(mesh.tools) >= _MANY_TOOLS and gc.isenabled():
        gc.collect()  # or the model would be loaded on top of the documents, which hold cycles
    if may_be_stored(mesh):  # or else it is put together anew from its cached integrations
        basis, sources = loader.basis, [each.source for each in mesh.integrations.values()]
        rest = replace(_with_sources(mesh, [BLANK_SOURCE] * len(sources)), tools={})
        put_packed(cache, entry, digest(stamp, basis), rest, mesh.tools.values(), sources)
        cache.put(f"basis {location}", stamp, basis)
    return mesh


def _with_sources(mesh: Mesh, sources: list[Source]) -> Mesh:
    paired = zip(mesh.integrations.items(), sources, strict=True)
    return replace(mesh, integrations={n: replace(each, source=s) for (n, each), s in paired})


def _check_size(location: str, mesh: Mesh) -> None:
    if len(mesh.tools) > MAX_TOOLS:
        raise bad_file(location, f"It has {len(mesh.tools):,} tools; the limit is {MAX_TOOLS:,}.")
    needs = {t.id: [d.tool for d in t.flow.depends_on] for t in mesh.tools.values() if t.flow}
    steps: dict[str, int] = {}
    for name in TopologicalSorter(needs).static_order():
        steps[name] = sum(1 + steps[other] for other in needs.get(name, ()))
        if steps[name] > MAX_PLANNED_IN:
            raise bad_file(location, f'"{name}" depends on more than {MAX_PLANNED_IN} steps.')


def _built(location: str, home: Home, loader: "Loader") -> Mesh:
    from guidenav.worldfile.direct import recognize

    origins, document = recognize(location)
    if document and not origins:
        from guidenav.worldfile.format.building import build_mesh

        return build_mesh(document, home, loader)
    parts = {
        origin.name: loader.load(origin, done, len(origins), document)
        for done, origin in enumerate(origins)
    }
    title = parts[origins[0].name].title if len(origins) == 1 else ""
    return replace(loader.joined(name_for(location), parts), title=title)
