"""The `adapters` section."""

import re
from collections.abc import Iterable

from guidenav.model import paths
from guidenav.model.paths import ROOT
from guidenav.model.text import usual_title
from guidenav.model.tools import CORE, Tool
from guidenav.model.types import DECLARED, Field, Product, Shape
from guidenav.sources.kit.settings import Mistakes
from guidenav.storage.documents import Location
from guidenav.workflow.shaping.calls import ShapeCall
from guidenav.worldfile.format import schema
from guidenav.worldfile.format.vocabulary import Vocabulary


def adapter(
    name: str, stated: schema.AdapterSection, tools: Iterable[Tool], vocabulary: Vocabulary
) -> Tool:
    at, mistakes = ("adapters", name), vocabulary.mistakes
    source = vocabulary.record((*at, "from"), stated.source)
    target = vocabulary.record((*at, "to"), stated.to)
    columns = _columns_of(source.type, tools)
    read = [stated.extract, *stated.project.values(), *re.findall(r"\{(.+?)\}", stated.template)]
    for text in filter(None, read):
        mistakes.doubt(at, text.removeprefix("$."), [*columns, source.name, ROOT])
    keys = vocabulary.types[target.type].keys if target.type else ()
    if stated.project or len(keys) > 1:
        for key in set(keys) - stated.project.keys():
            mistakes.add(at, f'"project" must supply the key "{key}" of {stated.to}.')
    # A projection names the keys; any other operation gives the bare value.
    located = {key: paths.of(key) if stated.project else ROOT for key in keys}
    product = Product(target.type, located, ROOT if target.many else "", why=DECLARED)
    return Tool(
        id=f"{CORE}.{name}",
        integration=CORE,
        source_name=name,
        label=stated.label or usual_title(name),
        call=_operation(at, stated, mistakes),
        effect="pure",
        cost=stated.cost,
        inputs=(source,),
        output=Shape((product,), product.items, tuple(map(Field, stated.project))),
        role="adapter",
    )


def _columns_of(type_name: str, tools: Iterable[Tool]) -> set[str]:
    shapes = (tool.output for tool in tools)
    return {
        column.name
        for shape in shapes
        if (subject := shape.subject()) and subject.type == type_name
        for column in shape.columns
    }


def _operation(at: Location, stated: schema.AdapterSection, mistakes: Mistakes) -> ShapeCall:
    if stated.convert:
        return ShapeCall(stated.convert)
    if stated.template:
        return ShapeCall("template", {"text": stated.template})
    if stated.extract:
        return ShapeCall("extract", {"path": mistakes.path((*at, "extract"), stated.extract)})
    fields = {name: mistakes.path((*at, "project", name), p) for name, p in stated.project.items()}
    return ShapeCall("project", {"fields": fields})
