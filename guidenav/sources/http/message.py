"""From a tool's inputs to the address, headers and body of its request."""

import mimetypes
import re
import uuid
from collections.abc import Iterator, Mapping
from copy import deepcopy
from functools import partial
from typing import Any, NamedTuple
from urllib.parse import quote

import httpx2
import msgspec

from guidenav.model import paths
from guidenav.model.data import Json, as_list, encode_json, replace
from guidenav.model.errors import CallError
from guidenav.model.results import text_of
from guidenav.model.tools import Tool, writes
from guidenav.sources.access.credentials import Secrets
from guidenav.sources.base import Request
from guidenav.sources.http import styles
from guidenav.sources.http.calls import FORM, HttpCall, Placement
from guidenav.sources.kit.locations import PARAMETER
from guidenav.storage.files import typed_path

MAX_UPLOAD_BYTES = 100 * 2**20
"""An upload is held in memory."""
_RESERVED = ":/?@!$'()*,;="
"""What `allowReserved` lets through, without the characters that would end a value."""

Placed = list[tuple[Placement, Json]]


class _Upload(NamedTuple):
    name: str
    content: bytes
    media_type: str


def placed_values(call: HttpCall, request: Request, secrets: Secrets) -> Placed:
    """Each placement that has a value, with it."""
    args = dict(request.args)
    for stand_in in call.stand_ins:
        if args.get(stand_in.name) in (stand_in.constant, [stand_in.constant]):
            args[stand_in.name] = _value(stand_in, args, request.idempotency_key, secrets)
    if call.strict:
        args = _checked(call.schema, args)
    placed = []
    for placement in call.placements:
        value = _value(placement, args, request.idempotency_key, secrets)
        if call.strict:
            _check_strictly(placement, value)
        # In a body, a null that was given clears a field.
        cleared = placement.place == "body" and args.get(placement.input, ...) is None
        if value is not None or cleared:
            placed.append((placement, value))
    return placed


def headers_and_body(
    tool: Tool, call: HttpCall, placed: Placed
) -> tuple[dict[str, str], bytes | None]:
    headers = {p.name: styles.in_header(p, value) for p, value in _at("header", placed)}
    if cookies := "; ".join(_pairs(_at("cookie", placed), safe="=/+:")):
        headers["Cookie"] = cookies
    content = None
    body = [(p, _with_files(tool, p, value)) for p, value in _at("body", placed)]
    expects_object = any(p.place == "body" and p.name for p in call.placements)
    if body or (expects_object and call.method in ("POST", "PUT", "PATCH")):
        content, headers["Content-Type"] = _encoded(call.media_type or "application/json", body)
    return headers, content


def address(call: HttpCall, base_url: str, placed: Placed) -> str:
    spelled = {p.name: styles.in_path(p, value) for p, value in _at("path", placed)}

    def fill(match: re.Match[str]) -> str:
        if match[1] not in spelled:
            raise CallError("bad_value", f"The address needs a value for {match[1]}.")
        return spelled[match[1]]

    base, _, base_query = base_url.partition("?")
    path, _, path_query = PARAMETER.sub(fill, call.path.split("#")[0]).partition("?")
    if path:  # the slash keeps a path from becoming part of the host
        base = f"{base.rstrip('/')}/{path.removeprefix('/')}"
    query = "&".join(filter(None, [base_query, path_query, *_pairs(_at("query", placed))]))
    return f"{base}?{query}" if query else base


def body_of(placed: Placed) -> Json:
    body: Json = {}
    for placement, value in sorted(_at("body", placed), key=lambda pair: bool(pair[0].name)):
        if not placement.name:
            body = value
        elif isinstance(body, dict):
            body = paths.with_value(body, [*placement.within, placement.name], value)
    return body


def _value(placement: Placement, args: Mapping[str, Json], key: str, secrets: Secrets) -> Json:
    if placement.generated:
        seed = repr((key, placement.place, placement.within, placement.name))
        return str(uuid.uuid5(uuid.NAMESPACE_OID, seed) if key else uuid.uuid4())
    if placement.input:
        given = args if placement.input == paths.ROOT else args.get(placement.input)
        return paths.find(placement.part, given)
    if not placement.variable:
        return placement.constant
    try:
        value = paths.find(placement.part, msgspec.json.decode(secrets.read(placement.variable)))
    except msgspec.DecodeError:
        value = None
    if value is None:
        message = f"The variable {placement.variable} must hold JSON that has {placement.part}."
        raise CallError("unset_variable", message)
    return value


def _checked(schema: Json, args: Mapping[str, Json]) -> dict[str, Json]:
    nested: dict[str, Json] = {}
    for name in sorted(args):
        nested = paths.with_value(nested, name.split("."), deepcopy(args[name]))
    _add_defaults(schema, nested)
    declared = {name: v for name, v in nested.items() if name in schema.get("properties", {})}
    if error := _mismatch(schema, declared):
        place = ".".join(map(str, error.absolute_path)) or "The input"
        raise CallError("bad_value", f"{place} is not valid: {error.message}.")
    return nested


def check_reply(schema: Json, value: Json) -> None:
    """The message names the rule and not the value, which may be private."""
    if error := _mismatch(schema, value):
        rule = f"{error.validator}: {text_of(error.validator_value)}"
        message = f'The reply breaks its output_schema at {error.json_path}, which says "{rule}".'
        raise CallError("bad_reply", message)


def _mismatch(schema: Json, value: Json) -> Any:
    from jsonschema import Draft7Validator, FormatChecker
    from jsonschema.exceptions import best_match

    return best_match(Draft7Validator(schema, format_checker=FormatChecker()).iter_errors(value))


def _add_defaults(schema: Json, value: Json) -> None:
    if isinstance(schema, dict) and isinstance(value, dict):
        for name, inner in schema.get("properties", {}).items():
            if isinstance(inner, dict) and "default" in inner:
                value.setdefault(name, deepcopy(inner["default"]))
            _add_defaults(inner, value.get(name))


def _check_strictly(placement: Placement, value: Json) -> None:
    if placement.place != "body" and any(isinstance(item, dict | list) for item in as_list(value)):
        raise CallError("bad_value", f"{placement.name} cannot be an object.")
    if placement.place == "path" and re.search(r"[/\\]", text_of(value)):
        raise CallError("bad_value", f"{placement.name} cannot hold a slash.")


def _at(place: str, placed: Placed) -> Placed:
    return [pair for pair in placed if pair[0].place == place]


def _pairs(placed: Placed, safe: str = "") -> Iterator[str]:
    for placement, value in placed:
        escape = partial(quote, safe=_RESERVED if placement.slashes else safe)
        yield from map("=".join, styles.in_form(placement, value, escape))


def _with_files(tool: Tool, placement: Placement, value: Json) -> Json:
    field = tool.input(placement.input)
    # Only a write is previewed, and no file may leave this machine unseen.
    if not (field and field.kind == "file" and writes(tool.effect)) or value is None:
        return value
    return [_upload(item) for item in value] if isinstance(value, list) else _upload(value)


def _upload(name: Json) -> _Upload:
    path = typed_path(text_of(name))
    try:
        if not path.is_file() or path.stat().st_size > MAX_UPLOAD_BYTES:
            message = f"{path} is not a file of at most {MAX_UPLOAD_BYTES:,} bytes."
            raise CallError("bad_value", message)
        content = path.read_bytes()
    except OSError as error:
        raise CallError("bad_value", f"Cannot read {path}: {error.strerror}.") from None
    return _Upload(path.name, content, mimetypes.guess_type(path)[0] or "application/octet-stream")


def _encoded(media_type: str, placed: Placed) -> tuple[bytes, str]:
    body = body_of(placed)
    if isinstance(body, _Upload):
        return body.content, _chosen(media_type, body.media_type)
    if isinstance(body, dict) and media_type.startswith((FORM, "multipart/")):
        declared = {p.name: p for p, _ in placed if not p.within}
        nested = Placement("body", "", style="deepObject")
        fields = [(declared.get(k) or replace(nested, name=k), v) for k, v in body.items()]
        if media_type.startswith(FORM):
            return "&".join(_pairs(fields)).encode(), media_type
        encoder = httpx2.Request("POST", "", files=[p for field in fields for p in _parts(*field)])
        return encoder.read(), encoder.headers.get("Content-Type", FORM)
    media_type = _chosen(media_type, "text/plain" if media_type == "text/*" else "application/json")
    return encode_json(body) if "json" in media_type else text_of(body).encode(), media_type


def _parts(placement: Placement, value: Json) -> Iterator[tuple[str, Json]]:
    """A list is sent as parts of one name."""
    items, stated = as_list(value), placement.media_type
    is_styled = placement.style or placement.explode is not None
    if is_styled and not any(isinstance(item, _Upload) for item in items):
        yield from ((name, (None, text)) for name, text in styles.in_form(placement, value))
        return
    for item in items:
        if isinstance(item, _Upload):
            yield placement.name, item._replace(media_type=_chosen(stated, item.media_type))
        else:
            usual = "application/json" if isinstance(item, dict | list) else ""
            yield placement.name, (None, text_of(item), _chosen(stated, usual) or None)


def _chosen(stated: str, own: str) -> str:
    """The stated media type, unless it is none, a range or a list."""
    return own if not stated or "*" in stated or "," in stated else stated
