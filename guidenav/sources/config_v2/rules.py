"""What the format refuses beyond the form of its values, and what it says to no effect here."""

import re
from collections.abc import Iterable, Iterator
from itertools import combinations
from urllib.parse import parse_qsl, urlsplit

from guidenav.model.errors import did_you_mean
from guidenav.model.types import Way
from guidenav.sources.access.credentials import is_set
from guidenav.sources.config_v2 import schemas
from guidenav.sources.config_v2.format import Config, Entry, Link, Selection, Value, segments
from guidenav.sources.kit.cycles import cycle_in

Findings = Iterator[tuple[Way, str]]

_CREDENTIAL = re.compile(
    r"x?(passw(or)?d|(client)?secret|(access|refresh|auth|session|bearer|api)?token|bearer"
    r"|(api|private|secret)key|(proxy)?authorization|credentials?|(set)?cookie)"
)
_TRANSPORT = re.compile(
    r"host|content-length|transfer-encoding|connection|upgrade|te|trailer|keep-alive|proxy-.*"
)
_FOR_THE_MODEL = {"instructions", "model_view"}
_PLACEHOLDER = re.compile(r"\{([^{}]*)\}")


def refusals(config: Config) -> list[tuple[Way, str]]:
    """A later round counts on what an earlier one has checked."""
    rules = _CrossChecks(config)
    for checks in ([rules.identity, _schemas], [_request, rules.flow, rules.values, rules.cycle]):
        found = [
            (("tools", number, *place), message)
            for number, entry in enumerate(config.tools)
            for check in checks
            for place, message in check(entry)
        ]
        if found:
            break
    return found


def idle_keys(config: Config) -> list[Way]:
    places: list[Way] = [
        (key,) for key in config.model_fields_set - {"version", "tools", "session"}
    ]
    places += [("session", key) for key in config.session.model_fields_set - {"ttl_ms"}]
    for number, entry in enumerate(config.tools):
        idle = [("request", key) for key in entry.request.model_fields_set & {"circuit_breaker"}]
        idle += [("response", key) for key in entry.response.model_fields_set & _FOR_THE_MODEL]
        places += [("tools", number, *place) for place in idle]
    return sorted(places)


class _CrossChecks:
    """The checks that need the other tools."""

    def __init__(self, config: Config) -> None:
        self._entries = {entry.id: entry for entry in reversed(config.tools)}
        self._published = {p.name for e in config.tools if (p := e.references.publish)}
        selected = [(d.tool, d.select) for e in config.tools for d in e.depends_on if d.select]
        selected += [(e.id, e.selection) for e in config.tools if e.selection]
        self._selected = {tool for tool, _ in selected}
        self._facts = {name for _, selection in selected for name in selection.facts}
        self._cycle = cycle_in({e.id: [d.tool for d in e.depends_on] for e in config.tools})

    def identity(self, entry: Entry) -> Findings:
        if self._entries[entry.id] is not entry:
            yield ("id",), f'Another tool is also called "{entry.id}".'
        for place, link in entry.links():
            if link.tool not in self._entries:
                hint = did_you_mean(link.tool, self._entries)
                yield (*place, "tool"), f'There is no tool "{link.tool}".{hint}'

    def cycle(self, entry: Entry) -> Findings:
        if self._cycle[:1] == [entry.id]:
            yield ("depends_on",), f"The dependencies form a cycle: {' > '.join(self._cycle)}."

    def flow(self, entry: Entry) -> Findings:
        yield from self._dependencies(entry)
        yield from self._references(entry)
        if entry.selection:
            yield from _selection(("selection",), entry.selection, entry, None)
        if link := entry.navigates_to:
            if not entry.selection:
                yield ("navigates_to",), "Navigation needs a selection to pick from."
            target = self._entries[link.tool]
            yield from _undeclared(("navigates_to", "map"), link.map, target)
            yield from _undeclared(("navigates_to", "arguments"), link.arguments, target)
            yield from _overlaps(("navigates_to",), [*link.map, *link.arguments])

    def values(self, entry: Entry) -> Findings:
        needed = {dependency.tool for dependency in entry.depends_on}
        for place, value in entry.values():
            preview = place[0] == "behavior"
            barred = {"generated"} if preview else {"selection"}
            barred |= {"dependency"} if place[-2] == "arguments" else set()
            if value.source in barred:
                yield place, f"The source {value.source} is not allowed here."
            elif value.source == "dependency" and value.tool not in needed:
                yield place, f'"{value.tool}" is not a dependency of this tool.'
            elif value.source == "selection" and value.path[2:] not in self._facts:
                yield place, f'No selection declares the fact "{value.path[2:]}".'
            elif value.source == "tool-input" and not _declares(entry, value.path):
                yield place, _no_input(entry, value.path)
            elif preview and self._exposes(entry, value):
                yield place, f"The preview would show the private field {value.path}."

    def _dependencies(self, entry: Entry) -> Findings:
        seen: list[str] = []
        for number, dependency in enumerate(entry.depends_on):
            place, needed = ("depends_on", number), self._entries[dependency.tool]
            if needed.id in seen:
                yield place, f'"{needed.id}" is a dependency already.'
            if needed.behavior.effect != "read-only":
                yield place, f'A dependency must be read-only, and "{needed.id}" is not.'
            yield from _undeclared((*place, "map"), dependency.map, entry)
            yield from _undeclared((*place, "arguments"), dependency.arguments, needed)
            if selection := dependency.select or needed.selection:
                yield from _selection((*place, "select"), selection, needed, entry)
            seen.append(needed.id)
        yield from _overlaps(("depends_on",), [path for d in entry.depends_on for path in d.map])
        recovery = entry.behavior.recovery
        if recovery and (name := recovery.refresh_dependency) not in seen:
            yield ("behavior", "recovery"), f'"{name}" is not a dependency of this tool.'

    def _references(self, entry: Entry) -> Findings:
        place = ("references", "publish")
        if publish := entry.references.publish:
            if publish.path == "$" or entry.is_private(publish.path):
                yield place, "A whole item or a private field cannot be published."
            if entry.id not in self._selected:
                yield place, "Publishing needs a selection to pick from."
        place = ("references", "consume")
        yield from _undeclared(place, entry.references.consume, entry)
        for key, name in entry.references.consume.items():
            if name not in self._published:
                hint = did_you_mean(name, self._published)
                yield (*place, key), f'No tool publishes "{name}".{hint}'

    def _exposes(self, entry: Entry, value: Value) -> bool:
        if value.source == "dependency":
            owner = self._entries[value.tool]
            whole = value.path == "$" and bool(owner.response.private_fields)
            return whole or owner.is_private(value.path)
        return value.source == "tool-input" and (
            entry.is_private(value.path)
            or any(self._brings_private(link, value.path) for link in entry.depends_on)
        )

    def _brings_private(self, link: Link, path: str) -> bool:
        owner = self._entries[link.tool]
        return any(_overlap(to, path) and owner.is_private(at) for to, at in link.map.items())


def _schemas(entry: Entry) -> Findings:
    place, schema = ("tool", "input_schema"), entry.tool.input_schema
    for inner, message in schemas.faults(entry.response.output_schema or {}):
        yield ("response", "output_schema", *inner), message
    if faults := list(schemas.faults(schema)):
        yield from (((*place, *inner), message) for inner, message in faults)
    elif schema.get("type") != "object":
        yield place, "The inputs must be of the type object."
    else:
        names = [name for part in schemas.subschemas(schema) for name in part.get("properties", {})]
        yield from _credentials((*place, "properties"), names)


def _request(entry: Entry) -> Findings:
    request, behavior = entry.request, entry.behavior
    reads = request.method in ("GET", "HEAD")
    if not reads and behavior.effect == "read-only":
        yield ("behavior", "effect"), f"A {request.method} request cannot be read-only."
    if behavior.effect != "read-only" and not behavior.confirmation.required:
        message = "A tool that is not read-only must require confirmation."
        yield ("behavior", "confirmation"), message
    if reads and request.map.body:
        yield ("request", "map", "body"), f"A {request.method} request cannot have a body."
    yield from _overlaps(("request", "map", "body"), request.map.body)
    yield from _credentials(("request", "map", "headers"), request.map.headers)
    for name in request.map.headers:
        if _TRANSPORT.fullmatch(name.lower()):
            yield ("request", "map", "headers", name), "This header belongs to the transport."
    yield from ((("request", "url"), message) for message in _address(entry))
    auth = request.auth
    if auth.type == "api-key" and not is_set(auth.env):
        unset = f"The environment variable {auth.env} is not set."
        yield ("request", "auth"), unset if auth.env else "An api-key needs env."
    elif auth.type != "api-key" and auth.model_fields_set - {"type"}:
        yield ("request", "auth"), "Only an api-key takes env and header."


def _address(entry: Entry) -> Iterator[str]:
    request = entry.request
    try:
        url = urlsplit(request.url)
        absolute = url.scheme in ("http", "https") and url.hostname and url.port != 0
    except ValueError:
        absolute = False
    if not absolute:
        yield "This must be an absolute http or https address."
        return
    if "@" in url.netloc or "#" in request.url:
        yield "The address cannot hold a user or a fragment."
    if "{" in url.netloc + url.query:
        yield "A placeholder can stand only in the path."
    for _, message in _credentials((), dict(parse_qsl(url.query, keep_blank_values=True))):
        yield message
    if odd := set(_PLACEHOLDER.findall(url.path)) ^ request.map.path.keys():
        yield f"The placeholders and map.path must match; they differ in {', '.join(sorted(odd))}."
    if url.scheme == "http" and request.auth.type != "none" and not request.allow_insecure_http:
        yield "Authentication over plain HTTP needs allow_insecure_http."


def _selection(place: Way, selection: Selection, owner: Entry, parent: Entry | None) -> Findings:
    for name, path in selection.facts.items():
        if owner.is_private(path) or (path == "$" and owner.response.private_fields):
            yield (*place, "facts", name), f"The fact would show the private field {path}."
    if parent and selection.match and not _declares(parent, selection.match.input_path):
        yield (*place, "match"), _no_input(parent, selection.match.input_path)


def _credentials(place: Way, names: Iterable[str]) -> Findings:
    for name in names:
        if _CREDENTIAL.fullmatch(re.sub(r"[\W_]", "", name.lower())):
            yield (*place, name), f'"{name}" looks like a credential. Use request.auth.'


def _undeclared(place: Way, paths: Iterable[str], entry: Entry) -> Findings:
    for path in paths:
        if path == "$" or not _declares(entry, path):
            yield (*place, path), _no_input(entry, path)


def _declares(entry: Entry, path: str) -> bool:
    return schemas.at(entry.tool.input_schema, segments(path)) is not None


def _no_input(entry: Entry, path: str) -> str:
    name = path.removeprefix("$.")
    hint = did_you_mean(name, entry.tool.input_schema.get("properties", {}))
    return f'"{entry.id}" declares no input "{name}".{hint}'


def _overlaps(place: Way, paths: Iterable[str]) -> Findings:
    for one, other in combinations(paths, 2):
        if _overlap(one, other):
            yield place, f"The destinations {one} and {other} overlap."


def _overlap(one: str, other: str) -> bool:
    return all(a == b for a, b in zip(segments(one), segments(other), strict=False))
