"""The shapes of replies that their tools never declared, kept once a reply has been seen."""

import threading

from guidenav.model import paths
from guidenav.model.data import Json, replace
from guidenav.model.mesh import Mesh
from guidenav.model.tools import Tool
from guidenav.model.types import Shape
from guidenav.sources.kit.loaded import GUESS
from guidenav.storage.cache import Cache
from guidenav.storage.home import Home

FORMAT = "1"


class LearnedShapes:
    """Holds the names and kinds of a reply's fields, and never their values."""

    def __init__(self, home: Home, world_location: str) -> None:
        self._store = Cache(home.data / "learned")
        self._world = world_location
        self._lock = threading.Lock()
        self._latest: dict[str, tuple[Json, Shape]] = {}
        """The replies of a loop are mostly alike, so each tool's latest layout is remembered."""

    def observe(self, mesh: Mesh, tool: Tool, value: Json) -> Shape | None:
        """The tool's new shape; None where it has one, or the reply shows none."""
        if not _is_undeclared(tool):
            return None
        from guidenav.sources.inference.observed import layout_of, observed_shape

        if isinstance(value, dict) and self._is_lone_row(tool, value):
            value = [value]
        layout = layout_of(value)
        if (latest := self._latest.get(_key(tool))) and latest[0] == layout:
            return latest[1]
        shape = observed_shape(value, tool, mesh)
        with self._lock:
            shapes = self._read()
            # Prose disproves a guess, but not a shape that an earlier reply showed.
            disproves = isinstance(value, str) and tool.output.products and _key(tool) not in shapes
            if not shape.columns and not disproves:
                return None
            shape = shape if shape.columns else Shape()
            if shapes.get(_key(tool)) != shape:
                self._store.put(self._world, FORMAT, shapes | {_key(tool): shape})
            self._latest[_key(tool)] = layout, shape
        return shape

    def _is_lone_row(self, tool: Tool, value: dict[str, Json]) -> bool:
        """A server that sends each row by itself sends no brackets around a single one."""
        latest = self._latest.get(_key(tool))
        if not (latest and latest[1].items == paths.ROOT and value):
            return False
        return value.keys() <= {column.name.partition(".")[0] for column in latest[1].columns}

    def as_seen(self, tool: Tool) -> Tool:
        """Gives the tool with the shape of a reply that came since the world was opened."""
        latest = self._latest.get(_key(tool)) if _is_undeclared(tool) else None
        return replace(tool, output=latest[1]) if latest else tool

    def apply(self, mesh: Mesh) -> Mesh:
        if not (shapes := self._read()):
            return mesh
        learned = {}
        for tool in filter(_is_undeclared, mesh.tools.values()):
            if shape := shapes.get(_key(tool)):
                products = tuple(
                    product for product in shape.products if product.type in mesh.types
                )
                learned[tool.id] = replace(tool, output=replace(shape, products=products))
        return replace(mesh, tools=mesh.tools | learned)

    def _read(self) -> dict[str, Shape]:
        """Reads the shapes, by `_key`. If they are damaged, the next replies teach them again."""
        return self._store.get(self._world, FORMAT, dict[str, Shape]) or {}


def _key(tool: Tool) -> str:
    return f"{tool.id} {tool.source_name}"


def _is_undeclared(tool: Tool) -> bool:
    products = tool.output.products
    is_guess = bool(products) and all(product.why.startswith(GUESS) for product in products)
    rest = replace(tool.output, products=() if is_guess else products, items="")
    return tool.call.learns_shape and (rest == Shape() or rest.wraps_a_text)
