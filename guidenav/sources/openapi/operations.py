"""One operation as the sketch of a tool."""

import re
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import urljoin

from guidenav.language.words import name_words
from guidenav.model.data import Json, replace
from guidenav.model.errors import UsageError
from guidenav.model.tools import Effect
from guidenav.sources.http.calls import FORM, MULTIPART, HttpCall
from guidenav.sources.inference import MAX_DESCRIPTION
from guidenav.sources.inference.json_schema.fields import is_binary
from guidenav.sources.inference.json_schema.prose import plain_text
from guidenav.sources.inference.json_schema.references import Node
from guidenav.sources.inference.json_schema.schemas import Schema, get, is_true
from guidenav.sources.inference.paging import Parameter, paging_of
from guidenav.sources.inference.roles import seems_to_read
from guidenav.sources.inference.sketch import Sketch
from guidenav.sources.kit.locations import PARAMETER, is_url
from guidenav.sources.openapi.description import Description, preferred
from guidenav.sources.openapi.links import StatedLink, links_of
from guidenav.sources.openapi.paging import candidates, hidden_parameters, optional_if_filled
from guidenav.sources.openapi.request import OperationRequest
from guidenav.sources.openapi.security import Security
from guidenav.sources.wire.decoding import is_json_lines

EFFECTS: dict[str, Effect] = {
    "get": "read",
    "head": "read",
    "options": "read",
    "query": "read",
    "post": "write",
    "put": "write",
    "patch": "write",
    "delete": "destructive",
}
_PLACES = ("path", "query", "header", "cookie", "formData", "body")
_IGNORED = {("header", "accept"), ("header", "content-type")}
"""OpenAPI says to ignore these as parameters."""
_JSON = "application/json"


def stated_url(node: Json) -> str:
    """The address, whole or relative, that a document, path or operation gives."""
    if host := get(node, "host", str):
        scheme = next((f"{s}:" for s in ("https", "http") if s in get(node, "schemes", list)), "")
        return f"{scheme}//{host}{get(node, 'basePath', str)}"
    server = next(iter(get(node, "servers", list)), None)
    variables = get(server, "variables", dict)
    return PARAMETER.sub(
        lambda found: str(get(variables, found[1], dict).get("default", found[0])),
        get(server, "url", str) or get(node, "basePath", str),
    )


def server_url(url: str, *bases: str) -> str:
    """The whole address, or "". A relative one starts at the first base that is an address."""
    with suppress(ValueError):
        url = url and urljoin(next(filter(is_url, bases), "https:"), url)
    # A document must not name an environment variable for the connector to expand.
    return url.rstrip("/") if re.fullmatch("https?://[^/{][^{]*", url) else ""


class Operations:
    def __init__(self, description: Description, security: Security, url: str) -> None:
        self._description = description
        self._security = security
        self._url = url
        self.links: dict[Sketch, list[StatedLink]] = {}

    def sketch(self, path: str, item: Node, method: str, stated: Json) -> Sketch:
        """Raises `UsageError` where the operation could not be called as it is described."""
        if method.upper() in ("TRACE", "CONNECT") or not re.fullmatch(r"[\w-]+", method, re.ASCII):
            raise UsageError("bad_document", "guidenav does not send that method.")
        node = self._description.part(item, stated, "The operation")
        operation = node.value
        parameters = self._parameters(path, item, node)
        accept, output = self._output(node)
        offered = list(candidates(self._description, node, parameters))
        paging = paging_of(offered, output) if method in ("get", "post", "query") else None
        query = [parameter for parameter in offered if parameter.control.place == "query"]
        paged_by = hidden_parameters(paging, query, output) if paging and method == "get" else ()
        idempotency = next((p.value["name"] for p in parameters if _is_idempotency(p.value)), "")
        automatic = {("header", idempotency), *(("query", name) for name in paged_by)}
        filled = paging if method == "get" else None
        request = OperationRequest(self._description)
        for parameter in parameters:
            place, name = parameter.value["in"], parameter.value["name"]
            is_input = place != "body" and (place, name) not in automatic
            if is_input and not self._security.is_credential(parameter.value):
                request.add_parameter(optional_if_filled(parameter, filled))
        media_type = self._add_body(request, node, parameters)
        url = self._own_url(item, node)
        call = HttpCall(
            method.upper() if method in EFFECTS else method,
            path.partition("#")[0],
            tuple(request.placements),
            media_type,
            paging,
            idempotency,
            url,
            self._security.of(operation, [parameter.value for parameter in parameters]),
            accept=accept,
            successes=_successes(operation),
            conflicts="409" in get(operation, "responses", dict),
            read_only=_read_only(offered, output) if method == "put" else (),
        )
        wording = operation if operation.keys() & {"summary", "description"} else item.value
        sketch = Sketch(
            name=get(operation, "operationId", str),
            source_name=f"{call.method} {path}",
            call=call,
            inputs=request.inputs,
            effect=EFFECTS.get(method, "write"),
            output=output,
            title=get(wording, "summary", str),
            description=plain_text(wording.get("description"), MAX_DESCRIPTION),
            tags=tuple(map(str, get(operation, "tags", list))),
            deprecated=is_true(operation, "deprecated"),
            method=call.method,
            path=call.path,
        )
        if method == "post" and call.successes != (201,) and seems_to_read(sketch):
            sketch.call = replace(call, seems_read=True)
        self.links[sketch] = list(links_of(self._description, node))
        return sketch

    def _own_url(self, item: Node, operation: Node) -> str:
        """The address of an operation or its path, where that is not the document's."""
        root = self._description.root
        stated = root.value | operation.value if "schemes" in operation.value else operation.value
        url = server_url(stated_url(stated) or stated_url(item.value), root.file, self._url)
        return url if url != self._url else ""

    def _parameters(self, path: str, item: Node, operation: Node) -> list[Node]:
        """Lists them in the order of `_PLACES`. The operation's own replace its path's."""
        in_path = PARAMETER.findall(path)
        found = {("path", name): Node({"name": name, "in": "path"}) for name in in_path}
        for owner in (item, operation):
            for value in get(owner.value, "parameters", list):
                node = self._description.part(owner, value, "A parameter")
                name, place = get(node.value, "name", str), get(node.value, "in", str)
                if place == "querystring":
                    found |= {("query", p.value["name"]): p for p in self._whole_query(node)}
                    continue
                if not name or place not in _PLACES:
                    raise UsageError("bad_document", 'A parameter lacks a "name" or a valid "in".')
                key = place, name.lower() if place == "header" else name
                if key not in _IGNORED and (place != "path" or name in in_path):
                    found[key] = node
        return sorted(found.values(), key=lambda node: _PLACES.index(node.value["in"]))

    def _whole_query(self, parameter: Node) -> Iterator[Node]:
        """Reads OpenAPI 3.2's `querystring`, where it is a form, as one parameter a property."""
        media_type, schema = self._description.content(parameter)
        if not (media_type.startswith(FORM) and schema and schema.properties):
            raise UsageError("bad_document", "Its query string is no form with named properties.")
        for name, value in schema.properties.items():
            stated = {"name": name, "in": "query", "required": name in schema.required}
            yield Node(stated | {"schema": value.node}, value.file)

    def _add_body(self, request: OperationRequest, operation: Node, parameters: list[Node]) -> str:
        """Returns the body's media type."""
        if "requestBody" in operation.value:
            body = self._description.part(operation, operation.value["requestBody"], "The body")
            media_type, schema = self._description.content(body)
        else:
            owner = operation if "consumes" in operation.value else self._description.root
            consumes = get(owner.value, "consumes", list)
            if any(parameter.value["in"] == "formData" for parameter in parameters):
                has_file = any(given.kind == "file" for given in request.inputs.values())
                is_multipart = has_file or (MULTIPART in consumes and FORM not in consumes)
                return MULTIPART if is_multipart else FORM
            if not (bodies := [p for p in parameters if p.value["in"] == "body"]):
                return ""
            body, media_type = bodies[0], preferred(consumes)
            schema = self._description.content(body)[1]
        if media_type in ("", "*/*", "application/*+json"):
            media_type = "*/*" if schema and is_binary(schema) else _JSON
        request.add_body(body, media_type, schema)
        return media_type if any(each.place == "body" for each in request.placements) else ""

    def _output(self, operation: Node) -> tuple[str, Schema | None]:
        """Gives the media type of a success, or "" for any, and its schema."""
        owner = operation if "produces" in operation.value else self._description.root
        produced, accept = preferred(get(owner.value, "produces", list)), ""
        for response in self._description.successes(operation):
            media_type, schema = self._description.content(response)
            accept = accept or media_type
            if is_json_lines(media_type or produced):
                stated = get(get(response.value, "content", dict), media_type, dict)
                row = stated.get("itemSchema") or (schema and not schema.items and schema.node)
                if row:
                    schema = self._description.schema(response, {"type": "array", "items": row})
            if schema:
                accept = media_type or produced
                return accept * _is_media_type(accept), schema
        return (accept or produced) * _is_media_type(accept or produced), None


def _is_media_type(text: str) -> bool:
    return bool(re.fullmatch(r"[\w.+-]+/[\w.+-]+(;[ -~]*)?", text, re.ASCII))


def _successes(operation: Json) -> tuple[int, ...]:
    """A range such as `2XX` describes no status in particular."""
    statuses = (status for status in get(operation, "responses", dict) if status[:1] in "23")
    return tuple(sorted(int(status) for status in statuses if status.isdecimal()))


def _is_idempotency(parameter: Json) -> bool:
    return bool(parameter["in"] == "header" and "idempotency" in name_words(parameter["name"]))


def _read_only(offered: list[Parameter], output: Schema | None) -> tuple[str, ...]:
    sent = {p.control.name: p.schema for p in offered if p.control.place == "body"}
    fields = {**(output.properties if output else {}), **sent}
    return tuple(name for name, schema in fields.items() if schema.keyword("readOnly") is True)
