"""The sandbox's state: which records there are, which belong together, and what was written.

A parent's records of a kind are seeded when they are first asked for. Their numbers follow from
the parent's, so they are the same whatever was asked before.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from zlib import crc32

from guidenav.model.data import Json
from guidenav.model.errors import CallError
from guidenav.model.results import text_of
from guidenav.sources.inference.keys import IDS, parts_of
from guidenav.sources.sandbox.forms import Steps
from guidenav.sources.sandbox.kinds import RecordKind, link_name
from guidenav.sources.sandbox.values import Bearer, made_up, names_person

SEEDED = 12
SEEDED_CHILDREN = 8
"""A kind whose records are shared out among others, as invoices are, has twice as many."""
MAX_ACROSS_PARENTS = 60
"""A list across parents, such as a search, has about this many seeded records."""
MAX_PARENTS_SEARCHED = 400
"""A record that is asked for by its id alone is looked for under this many parents."""
_SIBLINGS = 100
"""A record's serial number is its parent's times this, plus its own place."""


@dataclass(eq=False)
class MadeRecord:
    kind: RecordKind
    parent: "MadeRecord | None"
    index: int
    number: int
    """It is unique within its kind."""
    made_at: datetime | None = None
    edited_at: datetime | None = None
    is_deleted: bool = False
    is_touched: bool = False
    """It, or a record under it, has been written, so no list leaves it out for its length."""
    keys: dict[str, Json] = field(default_factory=dict)
    written: dict[str, Json] = field(default_factory=dict)
    """What calls have set, by `plain_name`."""
    linked: dict[str, Json] = field(default_factory=dict)
    """The same by `link_name`, for a property that refers to a record."""
    owners: "dict[RecordKind, MadeRecord]" = field(default_factory=dict)
    done: dict[str, bool] = field(default_factory=dict)
    """The stems of the actions that were done to it, such as closing, or undone."""

    @cached_property
    def bearer(self) -> Bearer:
        """Kinds count from different starts, so that one's id is seldom another's."""
        first = (1 + crc32(self.kind.name.encode()) % 9) * 10 * _SIBLINGS ** len(self.line)
        serial, seed = (first + self.number) % 2**31, f"{self.kind.name} {self.number}"
        shift = 5 * (self.parent.number - 1) if self.parent else 0
        return Bearer(self.kind.noun, self.index, serial, seed, self.made_at, shift)

    @property
    def line(self) -> "list[MadeRecord]":
        """The record and its ancestors, the nearest first."""
        return [self, *self.parent.line] if self.parent else [self]

    @property
    def is_gone(self) -> bool:
        return any(record.is_deleted for record in self.line)


class RecordStore:
    def __init__(self) -> None:
        self._families: dict[tuple[RecordKind, MadeRecord | None], list[MadeRecord]] = {}
        self._joined: dict[tuple[MadeRecord | None, str], dict[MadeRecord, bool]] = {}
        """For each list that calls have changed, the records that were put in or taken out."""
        self._added = 0
        self.adopted: list[str] = []
        """Names the records that were made because a call asked for them, until it is cleared."""

    # Which records there are.

    def family(self, kind: RecordKind, parent: MadeRecord | None) -> list[MadeRecord]:
        """Gives a parent's records, the deleted ones too. A parent that a call made has none."""
        if (kind, parent) not in self._families:
            count = 0 if parent and parent.made_at else _seeded(kind)
            start = (parent.number if parent else 0) * _SIBLINGS
            made = [MadeRecord(kind, parent, n, start + n + 1) for n in range(count)]
            self._families[kind, parent] = made
        return self._families[kind, parent]

    def under(
        self, kind: RecordKind, near: list[MadeRecord], most: int = MAX_ACROSS_PARENTS
    ) -> list[MadeRecord]:
        """Gives the living records of a kind, under those of its ancestors that are at hand."""
        found: list[MadeRecord] = []
        for parent in self._parents(kind, near):
            if len(found) < most or (parent and parent.is_touched):
                found += (record for record in self.family(kind, parent) if not record.is_deleted)
        return found

    def first(self, kind: RecordKind, near: list[MadeRecord]) -> MadeRecord:
        """Gives the one record that a call means where it names none, such as its own user."""
        return next(iter(self.under(kind, near, 1)), None) or self.add(kind, near)

    def add(self, kind: RecordKind, near: list[MadeRecord], *, is_new: bool = True) -> MadeRecord:
        """A record that is not new is taken to have been there all along, with a past."""
        above = kind.parent
        parent = (_at_hand(above, near) or self.first(above, near)) if above else None
        family = self.family(kind, parent)
        self._added += 1
        # A seeded record's number never ends in 00.
        record = MadeRecord(kind, parent, len(family), self._added * _SIBLINGS)
        record.made_at = datetime.now(UTC).replace(microsecond=0) if is_new else None
        family.append(record)
        touch(record)
        return record

    def _parents(self, kind: RecordKind, near: list[MadeRecord]) -> list[MadeRecord | None]:
        if not kind.parent:
            return [None]
        if parent := _at_hand(kind.parent, near):
            return [parent]
        return [*self.under(kind.parent, near, MAX_PARENTS_SEARCHED)]

    # Keys.

    def key(self, record: MadeRecord, key: str) -> Json:
        if key in record.keys:
            return record.keys[key]
        kind = record.kind
        if borrowed := _borrowed(kind, key):
            way, other, their_key = borrowed
            return self.key(self.referred(record, way, other) or self.first(other, []), their_key)
        record.keys[key] = made_up(key, kind.key_form(key), record.bearer, is_key=True)
        return record.keys[key]

    def set_key(self, record: MadeRecord, key: str, value: Json) -> None:
        if borrowed := _borrowed(record.kind, key):
            way, other, their_key = borrowed
            record.linked[link_name(way[0])] = self.named(other, value, [], their_key)
        else:
            record.keys[key] = value

    def matching(
        self, kind: RecordKind, keys: Mapping[str, Json], near: list[MadeRecord]
    ) -> Iterator[MadeRecord]:
        """Yields the records with these keys, the latest first and the deleted ones too."""
        wanted = {key: text_of(value) for key, value in keys.items()}
        for parent in self._parents(kind, near):
            for record in reversed(self.family(kind, parent)):
                if all(text_of(self.key(record, key)) == text for key, text in wanted.items()):
                    yield record

    def find(
        self, kind: RecordKind, keys: Mapping[str, Json], near: list[MadeRecord]
    ) -> MadeRecord:
        """Gives the record with these keys. One that never existed is made, and a deleted one is
        missed. A real skill names real records, and could not be rehearsed otherwise."""
        found = list(self.matching(kind, keys, near))
        if living := next((record for record in found if not record.is_gone), None):
            return living
        name = f'{" ".join(kind.noun)} "{"/".join(map(text_of, keys.values()))}"'
        if found or self._is_under_deleted(kind, keys, near):
            raise CallError("not_found", f"404 Not Found: the {name} was deleted.", status=404)
        if kind.parent and self._is_under_another(kind, keys):
            message = f"404 Not Found: the {name} belongs to another {' '.join(kind.parent.noun)}."
            raise CallError("not_found", message, status=404)
        self.adopted += [name] * kind.is_typed
        return self._adopt(kind, keys, near)

    def named(
        self, kind: RecordKind, value: Json, near: list[MadeRecord], key: str = ""
    ) -> MadeRecord:
        """Gives the record that a written value stands for, by whichever key has that value."""
        if isinstance(value, MadeRecord):
            return value
        if isinstance(value, dict):
            key = next((key for key in kind.keys if key in value), "")
            value = value[key] if key else next(iter(value.values()), "")
        for each in [key] if key else kind.keys:
            if found := next(self.matching(kind, {each: value}, near), None):
                return found
        is_number = isinstance(value, int) or text_of(value).isdecimal()
        fitting = sorted(kind.keys, key=lambda name: (name in (*IDS, "number")) != is_number)
        return self._adopt(kind, {key or next(iter(fitting), "id"): value}, near)

    def _adopt(
        self, kind: RecordKind, keys: Mapping[str, Json], near: list[MadeRecord]
    ) -> MadeRecord:
        record = self.add(kind, near, is_new=False)
        for key, value in keys.items():
            self.set_key(record, key, value)
        return record

    def _is_under_deleted(
        self, kind: RecordKind, keys: Mapping[str, Json], near: list[MadeRecord]
    ) -> bool:
        if not kind.parent or _at_hand(kind.parent, near):
            return False
        gone = [p for own, p in self._families if own is kind and p and p.is_gone]
        return any(next(self.matching(kind, keys, [parent]), None) for parent in gone)

    def _is_under_another(self, kind: RecordKind, keys: Mapping[str, Json]) -> bool:
        """Only an id of the sandbox's own tells. Any other key may recur under each parent."""
        if not any(key in IDS or parts_of(key)[1] in IDS for key in keys):
            return False
        parents = [parent for own, parent in self._families if own is kind and parent]
        found = (record for parent in parents for record in self.matching(kind, keys, [parent]))
        return any(record.made_at or record.number % _SIBLINGS for record in found)

    # Which records belong together.

    def referred(self, record: MadeRecord, way: Steps, kind: RecordKind) -> MadeRecord | None:
        """Gives the record that a property refers to. A new record refers to none unasked."""
        if len(way) == 1 and (name := link_name(way[0])) in record.linked:
            given = record.linked[name]
            return None if given in (None, "") else self.named(kind, given, record.line)
        way = record.kind.first_ways.get(way, way)
        if record.kind.owners.get(kind) == way or kind in record.kind.ancestors:
            return self._usual_owner(record, kind)
        return None if record.made_at else self.any_for(record, kind, record.bearer.roll(str(way)))

    def owner(self, record: MadeRecord, kind: RecordKind) -> MadeRecord | None:
        if kind not in record.owners and (way := record.kind.owners.get(kind)):
            return self.referred(record, way, kind)
        return self._usual_owner(record, kind)

    def any_for(self, record: MadeRecord, kind: RecordKind, number: int) -> MadeRecord:
        """Picks a seeded record that lies beside this one, or the next if that was deleted."""
        parent = None
        if above := kind.parent:
            parent = _at_hand(above, [record]) or self.any_for(record, above, record.index)
        seeded = self.family(kind, parent)[: _seeded(kind)]
        if seeded and not (picked := seeded[number % len(seeded)]).is_deleted:
            return picked
        return self.first(kind, [parent] if parent else [])

    def _usual_owner(self, record: MadeRecord, kind: RecordKind) -> MadeRecord | None:
        """Seeded records are dealt out in turn. A new one is the first person's, or nobody's."""
        if known := record.owners.get(kind) or _at_hand(kind, record.line[1:]):
            return known
        if record.made_at:
            return self.first(kind, record.line) if names_person(kind.noun) else None
        above = kind.parent
        parent = (_at_hand(above, [record]) or self._usual_owner(record, above)) if above else None
        seeded = self.family(kind, parent)[: _seeded(kind)]
        turn = record.index + (record.parent.index if record.parent else 0) + (kind is record.kind)
        # It stays with an owner that is deleted, or it would turn up in another's list.
        return seeded[turn % len(seeded)] if seeded else None

    def members(
        self, kind: RecordKind, near: list[MadeRecord], name: str, holder: MadeRecord | None
    ) -> list[MadeRecord]:
        """Gives the records in the list called `name` of a holder that is not their parent."""
        changed = self._joined.get((holder, _list_name(kind, name, holder)), {})
        is_owned = holder is not None and is_owned_by(kind, holder.kind)
        is_mutual = _is_mutual(kind, name, holder)

        def belongs(record: MadeRecord) -> bool:
            if holder is None or record.owners.get(holder.kind) is holder:
                return True
            if is_owned:
                return self.owner(record, holder.kind) is holder
            if is_mutual and holder.owners.get(kind) is record:
                return True
            if is_mutual and kind in holder.kind.made_under:
                return self.owner(holder, kind) is record
            if holder.made_at or record is holder or record.index >= _seeded(kind):
                return False
            if is_mutual:
                return _are_paired(record, holder)
            is_due = (record.index - holder.index - 1) % _seeded(kind) == 0
            return is_due or record.bearer.roll(f"{holder.number} {link_name(name)}") % 11 == 0

        found = self.under(kind, near, MAX_PARENTS_SEARCHED if is_owned else MAX_ACROSS_PARENTS)
        if holder:  # which may have been given a record of another parent
            found += [record for record in changed if record.kind is kind and not record.is_gone]
        return [r for r in dict.fromkeys(found) if (changed[r] if r in changed else belongs(r))]

    def join(
        self, record: MadeRecord, name: str, holder: MadeRecord | None, *, is_in: bool
    ) -> None:
        self._joined.setdefault((holder, _list_name(record.kind, name, holder)), {})[record] = is_in
        if holder and _is_mutual(record.kind, name, holder):
            self._joined.setdefault((record, holder.kind.name), {})[holder] = is_in

    def linked_to(
        self, records: list[MadeRecord], name: str, other: MadeRecord
    ) -> list[MadeRecord]:
        """Keeps those of one kind's records that have the other as their `name`, or among them."""
        if not records or other.kind in (kind := records[0].kind).ancestors:
            return [record for record in records if other in record.line]
        way = kind.way_called(name)
        if len(way) == 1:
            return [r for r in records if self.referred(r, way, other.kind) is other]
        if way:
            return [r for r in records if other in self.members(other.kind, [r], way[0], r)]
        own = set(self.members(kind, [other], "_".join(kind.noun), other))
        return [record for record in records if record in own]


def touch(record: MadeRecord) -> None:
    for each in record.line:
        each.is_touched = True


def is_owned_by(kind: RecordKind, holder: RecordKind) -> bool:
    """Whether each record has one such holder, as a comment has one issue and a label has many."""
    return kind is not holder and (holder in kind.owners or holder in kind.made_under)


def _is_mutual(kind: RecordKind, name: str, holder: MadeRecord | None) -> bool:
    """A task's `projects` and a project's `tasks` are one relation, which is seen from both ends.

    A list with a name of its own, such as `followers`, has no such reverse.
    """
    is_members = link_name(name) == "member+" and names_person(kind.noun)
    return holder is not None and holder.kind is not kind and (is_members or kind.goes_by(name))


def _list_name(kind: RecordKind, name: str, holder: MadeRecord | None) -> str:
    return kind.name if _is_mutual(kind, name, holder) else link_name(name)


def _are_paired(one: MadeRecord, other: MadeRecord) -> bool:
    """The answer is the same in either order, and every seeded record has some partner."""
    one, other = sorted((one, other), key=lambda record: record.kind.name)
    is_due = (one.index - other.index - 1) % min(_seeded(one.kind), _seeded(other.kind)) == 0
    return is_due or one.bearer.roll(other.bearer.seed) % 11 == 0


def _at_hand(kind: RecordKind, near: list[MadeRecord]) -> MadeRecord | None:
    return next((each for record in near for each in record.line if each.kind is kind), None)


def _seeded(kind: RecordKind) -> int:
    return kind.seeded(SEEDED_CHILDREN if kind.parent else SEEDED)


def _borrowed(kind: RecordKind, key: str) -> tuple[Steps, RecordKind, str] | None:
    """Finds the record whose key this one's is, as a repository's `owner` is a user's login."""
    for way in (way for way, own in kind.key_at.items() if own == key):
        other, their_key = kind.references.get(way[:1], (kind, ""))
        if other is not kind and (their_key := their_key or other.key_at.get(way[1:], "")):
            # Only an identity is lent, which is itself never borrowed from a plain reference.
            return (way[:1], other, their_key) if their_key in other.identity else None
    return None
