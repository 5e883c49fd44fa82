"""OpenAPI's `links`, by which a reply says which of its values another operation takes.

They are added to what has been inferred. An input that has a type keeps it, and the reply is said
to give that type. One that has none gets the type of the linked value, or else a type of its own.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from guidenav.language.words import name_words
from guidenav.model import paths
from guidenav.model.data import Json, replace
from guidenav.model.errors import UsageError
from guidenav.model.tools import Tool
from guidenav.model.types import Field, Product, SemanticType
from guidenav.sources.http.calls import HttpCall
from guidenav.sources.inference.json_schema.references import Node, pointer_steps
from guidenav.sources.inference.json_schema.schemas import get
from guidenav.sources.openapi.description import Description

_BODY = "$response.body#/"


class StatedLink(NamedTuple):
    name: str
    target: str
    """An operation's id, or its method and path."""
    parameter: str
    pointer: tuple[str, ...]
    """Where the value lies in the reply."""


def links_of(description: Description, operation: Node) -> Iterator[StatedLink]:
    """Gives each parameter that a link of a success fills from the reply's body."""
    for status, stated in get(operation.value, "responses", dict).items():
        with suppress(UsageError):  # the operation works without its links
            response = description.part(operation, stated, "A response")
            for name, value in get(response.value, "links", dict).items() if status < "3" else ():
                yield from _parameters(name, description.part(response, value, "A link").value)


def _parameters(name: str, link: Json) -> Iterator[StatedLink]:
    *_, path, method = ["", *pointer_steps(get(link, "operationRef", str).partition("#")[2])]
    target = get(link, "operationId", str) or f"{method.upper()} {path}"
    for parameter, expression in get(link, "parameters", dict).items():
        if isinstance(expression, str) and expression.strip("{}").startswith(_BODY):
            pointer = pointer_steps(expression.strip("{}").removeprefix(_BODY))
            if not any(map(str.isdecimal, pointer)):  # a list's first item is never taken unasked
                yield StatedLink(name, target, parameter, pointer)


def with_links(
    tools: tuple[Tool, ...],
    types: tuple[SemanticType, ...],
    operation_ids: list[str],
    links: list[list[StatedLink]],
) -> tuple[tuple[Tool, ...], tuple[SemanticType, ...]]:
    """`operation_ids` and `links` have an entry for each tool."""
    linked, known = list(tools), {kind.name: kind for kind in types}
    places = {tool.source_name: at for at, tool in enumerate(tools)}
    places |= {name: at for at, name in enumerate(operation_ids) if name}
    for at, link in ((at, link) for at, own in enumerate(links) for link in own):
        to = places.get(link.target)
        if to is None or not (taker := _input(linked[to], link.parameter)):
            continue
        path, why = paths.of(*link.pointer), f'the document links them, as "{link.name}"'
        if not taker.type:
            kind, key = _type_at(path, linked[at]) or _new_type(link, tools[at].integration, known)
            typed = replace(taker, type=kind, key=key, why=why)
            inputs = tuple(typed if given is taker else given for given in linked[to].inputs)
            linked[to], taker = replace(linked[to], inputs=inputs), typed
        shape = linked[at].output
        alike = (p for p in shape.products if p.type == taker.type and not p.items)
        if not any(product.keys.get(taker.key) == path for product in alike):
            is_aside = bool(shape.subject(""))
            product = Product(taker.type, {taker.key: path}, mentioned=is_aside, why=why)
            products = (*shape.products, product)
            linked[at] = replace(linked[at], output=replace(shape, products=products))
    return tuple(linked), tuple(known.values())


def _input(tool: Tool, parameter: str) -> Field | None:
    """A link may name a parameter with its place in front, as in `path.id`."""
    assert isinstance(tool.call, HttpCall)
    named = (p for p in tool.call.placements if parameter in (p.name, f"{p.place}.{p.name}"))
    return next((tool.input(placement.input) for placement in named), None)


def _type_at(path: str, source: Tool) -> tuple[str, str] | None:
    own = (product for product in source.output.products if not product.items)
    return next(((p.type, key) for p in own for key, at in p.keys.items() if at == path), None)


def _new_type(
    link: StatedLink, integration: str, known: dict[str, SemanticType]
) -> tuple[str, str]:
    """Its name comes from the parameter and the operation, so that no other input shares it."""
    words = name_words(link.parameter.rpartition(".")[2]) or ("value",)
    name = f"{integration}.{'_'.join((*name_words(link.target), *words))}@1"
    known.setdefault(name, SemanticType(name, " ".join(words), ("value",)))
    return name, "value"
