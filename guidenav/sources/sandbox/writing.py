"""Applies a write to the sandbox's records."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import islice

from guidenav.language.words import name_words, singulars, stem
from guidenav.model.data import Json, as_list
from guidenav.model.errors import CallError
from guidenav.model.paths import EACH
from guidenav.model.results import text_of
from guidenav.sources.sandbox.kinds import RecordKind, link_name, plain_name
from guidenav.sources.sandbox.operations import PlayedTool
from guidenav.sources.sandbox.records import MadeRecord, RecordStore, touch
from guidenav.sources.sandbox.rendering import STATE_NAMES

_WRAPPERS = ("body", "whole_body", "input", "data", "attributes", "fields", "payload", "request")
_SAME_AS = {"reopen": "open", "pay": "paid", "finalize": "open", "restore": "unarchive"}


@dataclass(frozen=True)
class SandboxCall:
    """One call, with the records that its inputs name."""

    played: PlayedTool
    holders: list[MadeRecord]
    """The records that it goes by, outermost first."""
    targets: list[MadeRecord]
    """The records that it is about, where it names any."""
    rest: Mapping[str, Json]
    """The arguments that name none of those."""

    @property
    def holder(self) -> MadeRecord | None:
        """The record whose list it is, unless that is only the parent of the list's records."""
        others = (r for r in self.holders[::-1] if r.kind not in self.played.kind.ancestors)
        return next(others, None)

    def members(self, store: RecordStore, kind: RecordKind | None = None) -> list[MadeRecord]:
        return store.members(kind or self.played.kind, self.holders, self.played.word, self.holder)

    def meant(self, store: RecordStore) -> MadeRecord:
        """Gives the one record that it is about, be that only the first of its kind."""
        found = self.targets or self.members(store)
        return found[0] if found else store.first(self.played.kind, self.holders)


def write(call: SandboxCall, store: RecordStore) -> list[MadeRecord]:
    """Gives the records that the reply is about."""
    match call.played.verb:
        case "create":
            return [_create(call, store, values) for values in _batch(call)]
        case "delete":
            for record in call.targets:
                record.is_deleted = True
            return call.targets
        case "attach" | "detach":
            return _attach(call, store)
    played, kind = call.played, call.played.kind
    if not call.targets and kind.keys and not played.tool.call.route:
        return [_edit_by_keys(call, store, values) for values in _batch(call)]
    edited = call.targets or [call.meant(store)]
    for record in edited:
        _set(record, store, _values(call.rest, kind), played)
    _note_action(call, edited, is_done=True)
    return edited


def _edit_by_keys(call: SandboxCall, store: RecordStore, values: dict[str, Json]) -> MadeRecord:
    """A procedure may name its record within an object. One that names none changes none."""
    kind = call.played.kind
    if not (keys := dict(list(_keys_in(values, kind).items())[:1])):
        return call.meant(store)
    record = store.find(kind, keys, call.holders)
    _set(record, store, values, call.played)
    return record


def _batch(call: SandboxCall) -> list[dict[str, Json]]:
    """A list of objects that is named for the kind, or is all that is sent, makes one of each."""
    kind = call.played.kind
    for name, value in call.rest.items():
        is_records = isinstance(value, list) and all(isinstance(item, dict) for item in value)
        is_only = len(call.rest) == 1 and (EACH in call.played.way or name in _WRAPPERS)
        if is_records and value and (is_only or singulars(name)[-1:] == kind.noun[-1:]):
            return [_values(item, kind) for item in value]
    return [_values(call.rest, kind)]


def _values(args: Mapping[str, Json], kind: RecordKind) -> dict[str, Json]:
    """Takes the fields out of an object that only wraps them, as `{customer: {...}}` does."""
    found = dict(args)
    for name, value in args.items():
        is_wrapper = name in _WRAPPERS or singulars(name)[-1:] == kind.noun[-1:]
        if isinstance(value, dict) and is_wrapper:
            found = _values(value, kind) | found
    return found


def _create(call: SandboxCall, store: RecordStore, values: dict[str, Json]) -> MadeRecord:
    played, kind = call.played, call.played.kind
    given = {f.name: f for f in played.tool.inputs if f.key and not f.many and values.get(f.name)}
    near = list(call.holders)
    for name, field in given.items():
        if (other := kind.known.typed(field.type)) and other is not kind:
            near.append(store.named(other, values[name], near, field.key))
    for name in sorted(values.keys() - given.keys()):
        # `project` may be untyped here, and yet be what the kind's list is asked for by.
        alike = kind.known.called(tuple(link_name(name).split("_")))[:1]
        if alike not in ([], [kind]) and isinstance(values[name], str | int):
            by_id = store.matching(alike[0], dict.fromkeys(alike[0].keys[:1], values[name]), near)
            near += islice(by_id, bool(alike[0].keys))
    keys = _keys_in(values, kind)
    own = {key: keys[key] for key in kind.identity if key in keys}
    siblings = store.matching(kind, own, near) if own and len(own) == len(kind.identity) else ()
    if any(not record.is_gone for record in siblings):
        name = f'{" ".join(kind.noun)} "{"/".join(map(text_of, own.values()))}"'
        raise CallError("conflict", f"409 Conflict: the {name} exists already.", status=409)
    record = store.add(kind, near)
    record.owners = {other.kind: other for other in near}
    for key, way in ((key, way) for way, key in kind.key_at.items() if len(way) == 2):
        # A repository that is made in an organization is addressed by that one's login.
        if call.holder and way[1:] in call.holder.kind.key_at and key not in keys:
            store.set_key(record, key, store.key(call.holder, call.holder.kind.key_at[way[1:]]))
    _set(record, store, values, played)
    return record


def _keys_in(values: Mapping[str, Json], kind: RecordKind) -> dict[str, Json]:
    plain = {n: v for n, v in values.items() if isinstance(v, str | int) and v != ""}
    named = ((kind.key_at.get((n,)) or kind.key_named(n), v) for n, v in plain.items())
    return {key: value for key, value in named if key}


def _set(
    record: MadeRecord, store: RecordStore, values: Mapping[str, Json], played: PlayedTool
) -> None:
    kind = record.kind
    for key, value in _keys_in(values, kind).items():
        store.set_key(record, key, value)
    lists = {link_name(way[0]): r.kind for way, r in kind.references.items() if way[1:] == (EACH,)}
    for name, value in values.items():
        field = played.tool.input(name)
        if field and field.sensitive:
            continue
        if (other := lists.get(link_name(name))) and not isinstance(value, dict):
            for member in store.members(other, [record], name, record):
                store.join(member, name, record, is_in=False)
            for each in as_list(value or []):
                store.join(store.named(other, each, [record]), name, record, is_in=True)
        old = record.written.get(plain_name(name))
        is_merged = isinstance(old, dict) and isinstance(value, dict)
        record.written[plain_name(name)] = old | value if is_merged else value
        if not isinstance(value, list):
            record.linked[link_name(name)] = value
        if plain_name(name) in STATE_NAMES:
            record.done.clear()
    for other, way in kind.owners.items():
        if link_name(way[0]) in record.linked:
            record.owners.pop(other, None)
    record.edited_at = datetime.now(UTC)
    touch(record)


def _attach(call: SandboxCall, store: RecordStore) -> list[MadeRecord]:
    """Puts records into a list or takes them out. One that names none empties the list."""
    played, is_in = call.played, call.played.verb == "attach"
    kind, holder, word = played.kind, call.holder, played.word
    own = call.targets[0] if call.targets and not played.ends_in_key else None
    if own and (reference := own.kind.references.get((word, EACH))):
        kind, holder = reference.kind, own  # the reply is the holder, as with an issue's assignees
    given = [
        each
        for field in played.tool.inputs
        if field.type == kind.name or link_name(field.name) == link_name(word)
        for each in as_list(call.rest.get(field.name) or [])
    ]
    near = [*call.holders, *call.targets]
    named = [store.named(kind, each, near) for each in given]
    named = named or (call.targets if played.ends_in_key or not played.tool.call.route else [])
    replaces = played.tool.call.overwrites and given and holder and not played.ends_in_key
    if replaces or not (named or is_in or call.rest):
        for member in store.members(kind, near, word, holder):
            store.join(member, word, holder, is_in=False)
    for record in named:
        store.join(record, word, holder, is_in=is_in)
        if is_in and played.ends_in_key:
            _set(record, store, _values(call.rest, kind), played)
    if not named:
        _note_action(call, call.targets, is_done=is_in)
    return call.members(store) if EACH in played.way else call.targets or named


def _note_action(call: SandboxCall, records: list[MadeRecord], *, is_done: bool) -> None:
    """`POST .../archive` and `DELETE .../lock` change the state of the record that they go by."""
    if call.played.ends_in_key or not (words := name_words(call.played.word)):
        return
    action = _SAME_AS.get(words[-1 if words[0] == "mark" else 0], words[0 - (words[0] == "mark")])
    if undone := next((p for p in ("un", "de") if action.startswith(p) and len(action) > 5), ""):
        action, is_done = action.removeprefix(undone), not is_done
    for record in (*records, *call.holders[-1:]):
        record.done.pop(stem(action), None)
        record.done[stem(action)] = is_done
        record.edited_at = datetime.now(UTC)
