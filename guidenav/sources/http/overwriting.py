"""What a PATCH, a PUT or a DELETE does to the record at its address.

A PUT replaces the whole record (RFC 9110, 9.3.4), so a field that it is not given may be erased.
Where the body is plainly the record, the fields that were not given are sent again as they stand.
Many PUTs are actions instead, whose bodies only share a name or two with the record. Those are sent
as given. Whatever is left out and could be lost is named in the preview.

A PATCH leaves other fields alone, but many servers replace a nested object whole. So with either
method, an object that is given in part is completed from the record. Some servers also empty a
field that a PATCH leaves out, so those that have a value are noted, to be checked afterwards.

Some APIs edit by POST. One to the record's own address is taken for a PATCH, and one to that
address with `/update` after it for a PUT, since those often fill what is missing with defaults.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import product

from guidenav.language.values import fits
from guidenav.language.words import name_words, singulars, vocabulary
from guidenav.model import paths
from guidenav.model.data import Json, is_empty
from guidenav.model.data import replace as replace_fields
from guidenav.model.errors import CallError, ForeseenError
from guidenav.model.results import Reply, redact
from guidenav.model.tools import Tool, writes
from guidenav.model.types import Field, Shape
from guidenav.sources.access.masking import HIDDEN
from guidenav.sources.base import Context, Request
from guidenav.sources.http.calls import HttpCall, Placement
from guidenav.sources.http.message import body_of, placed_values
from guidenav.sources.kit.deletions import deletion_of, is_restless
from guidenav.sources.kit.locations import PARAMETER
from guidenav.workflow.receipts import Change, Resent, Unsent, Untouched

_VERSIONS = vocabulary("sha etag rev")
"""A source asks for these as proof that the writer has seen the record, so none is filled in."""
_STAMPS = vocabulary("id uuid url uri href self link links etag created updated modified")
"""A field that is named by these alone, or with "at" and the like, is kept by the server."""
_STAMP_FILLER = vocabulary("at on by date time last html api")
_LINKING = vocabulary("id at on by is has date time")
"""Names that share only such a word are not alike."""
_EDITING = vocabulary("update edit")
_UPSERTING = re.compile(r"creat|upsert|insert", re.I)
_STARRED = re.compile(r"[*•]{3}")
"""A source that returns a secret at all often writes most of it like this."""

Record = dict[str, Json]


def changes_by(
    request: Request, context: Context, read: Callable[[Request], Reply]
) -> tuple[Change, ...]:
    """Compares the write with the record, which `read` fetches where some tool can."""
    call = request.tool.call
    assert isinstance(call, HttpCall)
    call = _as_an_edit(call, request.tool.label) if call.method == "POST" else call
    if call.method not in ("PATCH", "PUT", "DELETE"):
        return ()
    if call.method == "PUT" and (replaced := _list_replaced(request, call, context, read)):
        return replaced
    record, shown = _present(request, call, context, read)
    if call.method == "DELETE":
        return deletion_of(shown or {})
    if record == {} and (maker := _maker_beside(request, call, context)):
        message = f'There is no such record, and "{request.tool.label}" might create it.'
        raise ForeseenError("no_record", f'{message} To create one, use "{maker.label}".')
    others = [*_completed_objects(request, call, record or {})]
    others += _others(request, call, record, shown) if call.method == "PUT" else ()
    secret = {field.name for field in request.tool.inputs if field.sensitive}
    placed = placed_values(call, request, context.secrets)
    given = [(p, v) for p, v in placed if p.input in request.args and p.input not in secret]
    others += _untouched(request, call, shown or {}) if call.method == "PATCH" else ()
    return (*_differences(given, shown or {}), *others)


def _as_an_edit(post: HttpCall, label: str) -> HttpCall:
    """Gives the PUT or the PATCH that a POST stands for, or else the POST itself."""
    parent, _, last = post.path.rstrip("/").rpartition("/")
    if last in _EDITING and parent.endswith("}"):
        return replace_fields(post, method="PUT", path=parent)
    is_edit = PARAMETER.fullmatch(last) and _is_called_an_edit(label)
    return replace_fields(post, method="PATCH") if is_edit else post


def _is_called_an_edit(label: str) -> bool:
    return not _EDITING.isdisjoint(name_words(label)[:1])


def _maker_beside(request: Request, call: HttpCall, context: Context) -> Tool | None:
    """Finds the POST that creates these records, where this PUT only says that it updates one."""
    tool, (parent, _, last) = request.tool, call.path.rpartition("/")
    is_update = call.method == "PUT" and _is_called_an_edit(tool.label)
    if not (is_update and PARAMETER.fullmatch(last)) or _UPSERTING.search(
        tool.label + tool.description
    ):
        return None
    own = (t for t in context.mesh.tools.values() if t.integration == tool.integration)
    posts = (t for t in own if isinstance(t.call, HttpCall) and t.call.method == "POST")
    return next((post for post in posts if post.call.route == parent), None)


def _list_replaced(
    request: Request, call: HttpCall, context: Context, read: Callable[[Request], Reply]
) -> tuple[Change, ...]:
    """Shows the names that are there now, where the whole body is a list of them."""
    whole = [p.input for p in call.placements if p.place == "body" and not p.name]
    new = request.args.get(whole[0]) if whole else None
    for tool in context.mesh.tools.values() if isinstance(new, list) else ():
        if tool.integration == request.tool.integration and (
            other := _reading(tool, call, call.path, takes_lists=True)
        ):
            with suppress(CallError):
                old = read(_addressed_alike(request, call, tool, other)).value
                is_plain = isinstance(old, list) and all(isinstance(each, str) for each in old)
                return (Change(whole[0], old, new),) if is_plain and old != new else ()
    return ()


def _addressed_alike(request: Request, call: HttpCall, tool: Tool, other: HttpCall) -> Request:
    given = [request.args.get(name) for name in _path_inputs(call)]
    return replace(request, tool=tool, args=dict(zip(_path_inputs(other), given, strict=True)))


def as_previewed(record: Record, shape: Shape) -> Record:
    """Gives a record without what is private or sensitive in it."""
    hidden = {column.name: HIDDEN for column in shape.columns if column.sensitive}
    return {name: hidden.get(name, value) for name, value in redact(record, shape).items()}


def _untouched(request: Request, call: HttpCall, shown: Record) -> Iterator[Change]:
    """A field may rightly go with one of a like name, as `state_reason` does with `state`."""
    if any(p.place == "body" and not p.name and p.input in request.args for p in call.placements):
        return
    fields = _fields(request, call)
    sent = {w for p, f in fields if f.name in request.args for w in singulars(p.name)} - _LINKING
    for placement, field in fields:
        is_apart = field.name not in request.args and sent.isdisjoint(singulars(placement.name))
        if is_apart and (held := _held(shown, placement)) and not is_empty(held[0]):
            yield Untouched(field.name, held[0])


def _differences(given: list[tuple[Placement, Json]], shown: Record) -> Iterator[Change]:
    for placement, value in given:
        if placement.name and placement.place == "body":
            if (held := _held(shown, placement)) and held[0] != value:
                yield Change(placement.input, held[0], value)
        elif isinstance(whole := body_of([(placement, value)]), dict):
            yield from (Change(k, shown[k], v) for k, v in whole.items() if shown.get(k, v) != v)


def _fields(request: Request, call: HttpCall) -> list[tuple[Placement, Field]]:
    """Pairs each named part of the body with the input that fills it."""
    inputs = {field.name: field for field in request.tool.inputs}
    body = (p for p in call.placements if p.place == "body" and p.input in inputs)
    return [(p, inputs[p.input]) for p in body if p.name and p.part == paths.ROOT]


def _completed_objects(request: Request, call: HttpCall, record: Record) -> Iterator[Change]:
    if "merge-patch" in call.media_type:  # RFC 7396 has the server merge them
        return
    for placement, field in _fields(request, call):
        given, held = request.args.get(field.name), _held(record, placement)
        if held and (merged := _merged(field, held[0], given)) != given:
            yield Resent(field.name, after=merged)


def _others(
    request: Request, call: HttpCall, record: Record | None, shown: Record | None
) -> Iterator[Change]:
    """Says what becomes of each field that a PUT is not given."""
    body = [p for p in call.placements if p.place == "body" and p.input]
    fields = _fields(request, call)
    whole = next((request.args.get(p.input) for p in body if not p.name), None)
    if isinstance(whole, dict) and shown:
        sent = {*whole, *(p.name for p, _ in fields), *(p.within[0] for p in body if p.within)}
        yield from (_unsent(k, v) for k, v in shown.items() if k not in sent and not is_empty(v))
    if record is None:
        yield from (Unsent(f.name) for _, f in fields if f.name not in request.args)
    if not (record and shown):
        return
    known = [field for p, field in fields if _held(record, p)]
    required = [field for _, field in fields if field.required and not field.sensitive]
    is_alike = bool(known) and 2 * len(known) >= min(len(fields), len(record))
    is_the_record = is_alike and all(field in known for field in required)
    for placement, field in fields:
        held, visible = _held(record, placement), _held(shown, placement) or [HIDDEN]
        if field.name in request.args or (isinstance(whole, dict) and placement.name in whole):
            continue
        if held and held[0] is not None and is_the_record and _can_resend(field, held[0]):
            yield Resent(field.name, after=held[0])
        elif held and not is_empty(held[0]):
            yield _unsent(field.name, visible[0])
        elif not held and is_the_record:
            yield Unsent(field.name)
    if is_alike and not isinstance(whole, dict):
        yield from map(Unsent, _undescribed(call, record))


def _unsent(name: str, value: Json) -> Unsent:
    """A value that changes by itself would outdate every preview, so its field is only named."""
    return Unsent(name, None if is_restless(name, value) else value)


def _undescribed(call: HttpCall, record: Record) -> Iterator[str]:
    """Names the record's fields that have no place in the body, which a document may have missed.

    They are not sent, since a server may refuse what it does not describe. Their values are not
    previewed, since one that the server keeps changing would outdate every preview.
    """
    body = [p for p in call.placements if p.place == "body"]
    known = {name for p in body for name in (*p.within, p.name)} | {*call.read_only}
    known |= {p.name for p in call.placements if p.place == "path"}
    wrappers = {p.within[:1] for p in body}
    wrapper = wrappers.pop() if len(wrappers) == 1 else ()
    wrapped = record.get(wrapper[0]) if wrapper else None
    if not isinstance(wrapped, dict):
        wrapped = record if known & record.keys() else _unwrapped(record) or record
    for name, value in wrapped.items():
        is_stamp = _STAMPS.issuperset(set(name_words(name)) - _STAMP_FILLER or {name})
        if name not in known and not is_empty(value) and not is_stamp:
            yield name


def _unwrapped(record: Record) -> Record | None:
    """Gives the record within an envelope such as `{customer: {...}}`."""
    inner = [value for value in record.values() if isinstance(value, dict)]
    return inner[0] if len(inner) == 1 and len(record) <= 2 and "id" not in record else None


def _can_resend(field: Field, value: Json) -> bool:
    """A reply may spell a field otherwise than a request does, as labels for their ids."""
    is_version = not _VERSIONS.isdisjoint(name_words(field.name)[-1:])
    is_secret = (field.sensitive or field.members) and _STARRED.search(str(value))
    return fits(field, value) and not (is_version or is_secret or field.kind == "file")


def _merged(field: Field, old: Json, new: Json) -> Json:
    """Lays the given members of an object over its present ones, at every depth."""
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    members = {name: field.member(name) for name in old}
    writable = {
        name: old[name]
        for name, member in members.items()
        if (_can_resend(member, old[name]) if member else not field.members)
        and not _STARRED.search(str(old[name]))
    }
    inner = {n: _merged(field.member(n) or Field(n), old.get(n), v) for n, v in new.items()}
    return writable | inner


def _held(record: Record, placement: Placement) -> list[Json]:
    """Finds the record's value for a part of the body. Either of the two may have an envelope."""
    names = [*placement.within, placement.name]
    for holder in filter(None, (record, _unwrapped(record))):
        for way in (names, names[1:]) if placement.within else (names,):
            if found := paths.find_all(paths.of(*way), holder):
                return found
    return []


def _present(
    request: Request, call: HttpCall, context: Context, read: Callable[[Request], Reply]
) -> tuple[Record | None, Record | None]:
    """Reads the record as it is and as it may be shown: None if unknown, empty if there is none."""
    parent, _, last = call.path.rpartition("/")
    # `/groups/{name}/properties` may have no GET of its own, and yet be a part of its group.
    is_a_part = call.method == "PUT" and parent.endswith("}") and not PARAMETER.search(last)
    places = [(call.path, ""), *[(parent, last)] * is_a_part]
    for (path, part), tool in product(places, context.mesh.tools.values()):
        if tool.integration == request.tool.integration and (other := _reading(tool, call, path)):
            if part and all(
                column.name.partition(".")[0] != part for column in tool.output.columns
            ):
                continue
            try:
                record = read(_addressed_alike(request, call, tool, other)).value
            except CallError as error:
                request.deadline.check()
                left_out = any(
                    f.content and f.name not in request.args for f in request.tool.inputs
                )
                if error.transient and call.method == "PUT" and left_out:
                    message = f"The record cannot be read, so a PUT could erase fields: {error}"
                    raise CallError("unread_record", message) from None
                return ({}, {}) if error.status == 404 else (None, None)
            if isinstance(record, dict):
                shown = as_previewed(record, tool.output)
                if not part:
                    return record, shown
                if isinstance(shown.get(part), dict):
                    return record[part], shown[part]
    return None, None


def _reading(
    tool: Tool, write: HttpCall, path: str, *, takes_lists: bool = False
) -> HttpCall | None:
    """Gives the tool's call if it reads the one record at that path of the write's server."""
    call = tool.call
    if (
        not isinstance(call, HttpCall)
        or writes(tool.effect)
        or (tool.output.items and not takes_lists)
    ):
        return None
    is_same = PARAMETER.sub("{}", call.path) == PARAMETER.sub("{}", path)
    return call if is_same and (call.method, call.url) == ("GET", write.url) else None


def _path_inputs(call: HttpCall) -> list[str]:
    inputs = {p.name: p.input for p in call.placements if p.place == "path"}
    return [inputs.get(name, "") for name in PARAMETER.findall(call.path)]
