"""An opened world: its mesh as one subject sees it, joined to everything that works on it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Self

from guidenav.guide.places.atlas import Atlas
from guidenav.guide.terrain import Terrain
from guidenav.guide.terrain.performer import Performer
from guidenav.guide.terrain.planner_loader import PlannerLoader
from guidenav.guide.terrain.skill_tools import SkillTools
from guidenav.guide.walk.glossary import Glossary
from guidenav.guide.walk.history import History
from guidenav.guide.walk.store import WalkStore
from guidenav.model.deadline import Progress, silent
from guidenav.model.mesh import Mesh
from guidenav.model.permission.restrict import restrict
from guidenav.sources.access.trust import Trust
from guidenav.sources.connectors import Connectors
from guidenav.sources.wire.transport import Transport
from guidenav.storage.cache import Cache
from guidenav.storage.home import Home
from guidenav.worldfile.learned_shapes import LearnedShapes
from guidenav.worldfile.loading import load_mesh, locate_world
from guidenav.worldfile.vouchers import Vouchers

if TYPE_CHECKING:
    from guidenav.planning.planner import Planner
    from guidenav.running.executor import Executor
    from guidenav.skills.keeping.catalog import Catalog
    from guidenav.sources.sandbox.scratch import Scratch

DEFAULT_WORLD = "acme"


@dataclass(frozen=True)
class Options:
    subject: str = ""
    trust: bool = False
    history: bool = True
    catalog: Path | None = None
    home: Home | None = None
    ask_trust: Callable[[list[str]], bool] | None = None
    """Puts a world's requests to the user. Without it, an untrusted request is refused."""
    progress: Progress = silent
    fresh: bool = False
    """Ask servers for their tools at opening and not before each run: for a one-off command."""
    transport: Transport | None = None
    """What answers the calls of tools in place of the real sources."""
    sandbox: bool = False
    """Call no source: make an API's records up, and play local data on copies."""


class World:
    """Whatever is slow to import or to build waits until it is first used."""

    def __init__(self, name_or_path: str, options: Options) -> None:
        self.options, self._closed = options, Event()
        self.subject = options.subject
        self.home = options.home or Home.default()
        self.path = locate_world(name_or_path)
        ask_trust = (lambda requests: True) if options.trust else options.ask_trust
        self.trust = Trust(self.home, self.path, ask_trust)
        load = partial(load_mesh, self.path, self.home, self.trust, sandbox=options.sandbox)
        loaded = load(options.progress, fresh=options.fresh)
        shapes, vouchers = LearnedShapes(self.home, self.path), Vouchers(self.home, self.path)
        self.mesh: Mesh = restrict(vouchers.apply(shapes.apply(loaded)), options.subject)
        self._scratch = _scratch_for(self.home) if options.sandbox else None
        self.play_home = self._scratch.home if self._scratch else self.home
        """Where walks, runs and lessons are kept. A sandbox's is thrown away with it."""
        if options.sandbox:
            shapes = LearnedShapes(self.play_home, self.path)
            vouchers = Vouchers(self.play_home, self.path)
        elif options.trust:
            self.trust.grant(self.mesh.integrations.values(), self.mesh.tools.values())
        mesh, home, subject = self.mesh, self.play_home, self.subject
        self.learned_shapes = shapes
        self.atlas = Atlas(mesh)
        self.connectors = Connectors(
            self.mesh, self.home, self.trust, self._scratch or options.transport
        )
        self.skills = SkillTools(mesh, options.catalog or self.home.catalog, self.home)
        learns = options.history and not options.sandbox
        self.history = History(home, self.path, subject) if learns else None
        self._planners = PlannerLoader(mesh, self.skills, Cache(home.cache), options.progress)
        reload = None if options.fresh or options.sandbox else partial(load, fresh=True)
        self._performer = Performer(
            mesh, subject, home, self.connectors, self.skills, shapes, reload
        )
        self.terrain = Terrain(
            self.path,
            subject,
            mesh,
            self.atlas,
            WalkStore(home),
            self.history,
            Glossary(home, self.path, subject),
            self._planners,
            self._performer,
            self.skills,
            vouchers,
        )

    @property
    def planner(self) -> "Planner":
        """It waits for the embedding model. Its mesh holds the saved skills too."""
        return self._planners.current()

    @property
    def executor(self) -> "Executor":
        return self._performer.executor

    @property
    def catalog(self) -> "Catalog":
        return self.skills.catalog

    @property
    def walks(self) -> WalkStore:
        return self.terrain.walks

    def catalog_changed(self) -> None:
        self._planners.catalog_changed()

    def warm_up(self) -> None:
        """Load now what goals and the first calls would wait for. On a large mesh that takes long.

        It starts no thread, since two threads that import at once need `ui.import_lock`.
        """
        _import_for_goals()
        _ = self.planner
        geography = self.atlas.geography
        geography.doors(geography.entrance)
        if self.mesh.with_role("adapter"):
            import_module("networkx")
        import_module("guidenav.running.executor")
        self.connectors.import_ahead()
        import_module("guidenav.storage.yaml_text")
        import_module("guidenav.planning.drafting.shaping")  # the room after any list may draft
        self.planner.encode_the_rest(self._closed)

    def reopen(self, options: Options) -> None:
        """Load the world again, in place. Where that fails, it stays as it was."""
        loaded = World(self.path, options)
        self.close()
        vars(self).update(vars(loaded))

    def close(self) -> None:
        self._closed.set()
        self._performer.close()
        self.walks.close()
        self.terrain.glossary.close()
        if self.history:
            self.history.close()
        if self._scratch:
            self._scratch.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def load_for_goals() -> None:
    """Load what the first goal needs, so far as that is the same in every world."""
    _import_for_goals()
    import_module("guidenav.planning.planner")
    from guidenav.planning.index.encoder.embeddings import load_default_ahead

    load_default_ahead()


def _import_for_goals() -> None:
    import_module("guidenav.app.parsing")
    import_module("guidenav.guide.rooms.compose")


def _scratch_for(home: Home) -> "Scratch":
    from guidenav.sources.sandbox.scratch import Scratch

    return Scratch(home)


def open_world(name_or_path: str | Path = DEFAULT_WORLD, options: Options | None = None) -> World:
    return World(str(name_or_path), options or Options())
