"""Inference from a reply that has been seen, for a tool that has no output schema."""

import re
from collections import Counter

from guidenav.language.words import singulars
from guidenav.model.data import Json
from guidenav.model.mesh import Mesh
from guidenav.model.tools import Tool
from guidenav.model.types import Shape
from guidenav.sources.inference.json_schema.schemas import json_type, schema_of
from guidenav.sources.inference.recognition import Recognizer
from guidenav.sources.inference.resources import Resource, Resources
from guidenav.sources.inference.shapes import Shapes
from guidenav.sources.inference.sketch import Sketch

# These bound the work on one reply, which is read while someone waits for its result.
MAX_DEPTH = 6
MAX_SAMPLES = 50
MAX_PROPERTIES = 300

_FIELD_NAME = re.compile(r"(?!.*\d{3})[@$]?[^\W\d][\w -]{0,63}")
_FORMATS = {
    "date": re.compile(r"\d{4}-\d\d-\d\d"),
    "date-time": re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d\S*"),
}


def layout_of(reply: Json) -> Json:
    """All that `observed_shape` takes from a reply, as a JSON Schema."""
    return _schema([reply], MAX_DEPTH)


def observed_shape(reply: Json, tool: Tool, mesh: Mesh) -> Shape:
    resources = _resources(mesh, tool.integration)
    path = tool.call.route
    sketch = Sketch(
        name=tool.source_name,
        source_name=tool.source_name,
        call=tool.call,
        inputs={given.name: given for given in tool.inputs},
        effect=tool.effect,
        output=schema_of(layout_of(reply)),
        description=tool.description,
        path=path,
        scope=[given.type for given in tool.inputs if given.type and f"{{{given.name}}}" in path],
    )
    return Shapes(resources, Recognizer(resources), [sketch]).of(sketch)


def _resources(mesh: Mesh, integration: str) -> Resources:
    """The types that the integration's tools take."""
    resources = Resources(integration)
    for kind in mesh.types.values():
        takers = [
            tool for tool in mesh.graph.consumers(kind.name) if tool.integration == integration
        ]
        uses = Counter(
            tuple(given.key for given in tool.inputs if given.type == kind.name and given.key)
            for tool in takers
        )
        if uses:
            noun = singulars(kind.label)
            resources.include(Resource(kind.name, kind.label, noun, kind.parent, uses=uses))
    return resources


def _schema(samples: list[Json], depth: int) -> Json:
    """A JSON Schema for values that stand in one place, going by the first that is not null."""
    first = next((sample for sample in samples if sample is not None), None)
    alike: list[Json] = [sample for sample in samples if type(sample) is type(first)][:MAX_SAMPLES]
    if isinstance(first, list):
        items = [item for sample in alike for item in sample[:MAX_SAMPLES]]
        return {"type": "array", "items": _schema(items, depth - 1) if depth else {}}
    if isinstance(first, dict):
        names = list(dict.fromkeys(name for sample in alike for name in sample))
        if not depth or _is_keyed_by_values(first, names):
            return {"type": "object"}
        properties = {
            name: _schema([sample.get(name) for sample in alike], depth - 1)
            for name in filter(_FIELD_NAME.fullmatch, names)
        }
        return {"type": "object", "properties": properties}
    formats = (n for n, form in _FORMATS.items() if all(form.fullmatch(str(s)) for s in alike))
    return {"type": None if first is None else json_type(first), "format": next(formats, None)}


def _is_keyed_by_values(sample: dict[str, Json], names: list[str]) -> bool:
    """`{"ann": {...}, "bob": {...}}`, whose names are data and must not be kept."""
    forms = {tuple(value) if isinstance(value, dict) else None for value in sample.values()}
    return len(names) > MAX_PROPERTIES or (
        len(sample) > 1 and len(forms) == 1 and None not in forms
    )
