"""The record sets that a goal may be about, the references between them, and their data."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from guidenav.dialects.selection import (
    Attribute,
    Join,
    RecordSet,
    Reference,
    Selection,
    SetName,
)
from guidenav.language.words import singulars
from guidenav.model.data import Json, replace
from guidenav.planning.drafting.names import (
    NameIndex,
    column_prefix,
    has_word,
    is_among,
    is_identifier,
    spoken_words,
    word_class,
)

UNREACHABLE = 99.0
_LONGEST_JOIN = 6.0
"""About five hops. Sets that lie further apart are linked by accident."""
_DETOUR = 0.7
"""How much longer than the shortest another way between two sets may be, and still be tried."""
_OUTSIDE = word_class("outside")


class FoundValue(NamedTuple):
    """A text of the goal that a field of the data holds."""

    entity: SetName
    field: str
    value: str
    """The value as the data spells it."""
    share: float = 1.0
    """The share of the set's records that hold it."""


class Probe:
    """Looks at the data, within bounds and only by reading. This one has no data to look at."""

    def find(self, texts: Sequence[str], near: Sequence[SetName]) -> list[FoundValue]:
        """Find the text fields that hold any of these as their whole value, in any case.

        Where there is no time for all sets, those nearest to `near` are looked at.
        """
        return []

    def has_searched(self, entity: SetName) -> bool:
        """Tell whether `find` read all of that set, so that what it missed is not there."""
        return False

    def can_say(self, selection: Selection) -> bool:
        """Tell whether one query of its source can say it."""
        return False

    def rows(self, selection: Selection) -> Sequence[Sequence[Json]] | None:
        """Give all of a selection's rows, or None where they cannot be had quickly."""
        return None


class DraftSchema:
    """Some record sets as one graph. `terms` holds a world's definitions, by phrase.

    `other_names` are those of the world's other records and tools, whose words are not guessed at.
    """

    def __init__(
        self,
        sets: Sequence[RecordSet],
        terms: Mapping[str, str] | None = None,
        other_names: Iterable[str] = (),
    ) -> None:
        self.elsewhere = {word for name in other_names for word in spoken_words(name)}
        self.sets = {each.name: each for each in _with_roles(list(_with_implied_references(sets)))}
        self.terms = terms or {}
        self.joins: dict[SetName, list[Join]] = defaultdict(list)
        for each in self.sets.values():
            for reference in each.references:
                if reference.parent in self.sets and reference.parent != reference.child:
                    self.joins[reference.child].append(Join(reference))
                    self.joins[reference.parent].append(Join(reference, down=True))
        self._plain: dict[SetName, list[Attribute]] = {}
        self._distances: dict[SetName, dict[SetName, float]] = {}

    @cached_property
    def names(self) -> NameIndex:
        return NameIndex(self.sets, self.terms)

    def attribute(self, entity: SetName, name: str) -> Attribute:
        return Attribute(entity, name, self.sets[entity].field(name).kind)

    def attributes(self, entity: SetName, names: Sequence[str]) -> tuple[Attribute, ...]:
        return tuple(self.attribute(entity, name) for name in names)

    def plain_attributes(self, entity: SetName) -> list[Attribute]:
        """Give a set's fields, without its ids and its lists."""
        if entity not in self._plain:
            records = self.sets[entity]
            fields = (f for f in records.fields if not is_identifier(records, f) and not f.many)
            self._plain[entity] = [Attribute(entity, f.name, f.kind) for f in fields]
        return self._plain[entity]

    def with_roles(self, entity: SetName) -> list[SetName]:
        return [name for name in self.sets if name[:2] == entity[:2]]

    def distance(self, start: SetName, end: SetName) -> float:
        if start not in self._distances:
            found: dict[SetName, float] = {}
            waiting = [(0.0, start)]
            while waiting:
                length, here = heapq.heappop(waiting)
                if here not in found and length <= _LONGEST_JOIN:
                    found[here] = length
                    for join in self.joins[here]:
                        heapq.heappush(waiting, (length + length_of(join), join.end))
            self._distances[start] = found
        return self._distances[start].get(end, UNREACHABLE)

    def ways(
        self, start: SetName, end: SetName, detour: float = _DETOUR
    ) -> Iterator[tuple[Join, ...]]:
        """Find the shortest ways between two sets, and those that are nearly as short."""

        def back(
            here: SetName, left: float, seen: frozenset[SetName]
        ) -> Iterator[tuple[Join, ...]]:
            if here == start:
                yield ()
                return
            for join in self.joins[here]:
                hop = replace(join, down=not join.down)
                rest = left - length_of(hop)
                if join.end not in seen and self.distance(start, join.end) <= rest + 1e-6:
                    yield from ((*way, hop) for way in back(join.end, rest, seen | {join.end}))

        if (shortest := self.distance(start, end)) < UNREACHABLE:
            yield from back(end, shortest + detour, frozenset({end}))


def length_of(join: Join) -> float:
    """A record's parent is nearer to mind than its children, and its other half nearer still."""
    return 0.4 if join.reference.unique else 1.3 if join.down else 1.0


def _with_implied_references(sets: Sequence[RecordSet]) -> Iterator[RecordSet]:
    """Add the references that no source declares: by a field's type, or as `customer_id` does."""
    keyed = [each for each in sets if len(each.key) == 1]
    by_type = {each.type: each for each in keyed if each.type}
    by_name = {(each.name.source, (*singulars(each.name.name), "id")): each for each in keyed}
    by_name |= {
        (e.name.source, singulars(e.key[0])): e
        for e in keyed
        if singulars(e.key[0])[1:]
        and len({*singulars(e.key[0])}) > 1
        and not any(e.key == r.columns for r in e.references)
    }
    for each in sets:
        declared = {column for reference in each.references for column in reference.columns}
        implied = [
            Reference(each.name, (field.name,), parent.name, parent.key, _role(field.name, parent))
            for field in each.fields
            if field.name not in declared and not field.many
            if (
                parent := by_type.get(field.type)
                or by_name.get((each.name.source, singulars(field.name)))
                or _in_a_role(each, field.name, by_name)
            )
            if parent is not each
        ]
        references = [
            replace(reference, unique=set(reference.columns) == set(each.key))
            for reference in (*each.references, *implied)
        ]
        yield replace(
            each,
            references=tuple(references),
            naming=tuple(dict.fromkeys([*each.naming, *_namesake(each)])) or _short_name(each),
        )


def _role(column: str, parent: RecordSet) -> str:
    """Give `origin_depot` for `origin_depot_id`, and nothing for a plain `depot_id`."""
    words = singulars(column)
    return "_".join(words[:-1]) * (words[1:] == (*singulars(parent.name.name), "id"))


def _in_a_role(
    child: RecordSet, column: str, by_name: Mapping[tuple[str, tuple[str, ...]], RecordSet]
) -> RecordSet | None:
    """Find the depots in `origin_depot_id`, where the source declares no references at all."""
    words = singulars(column)
    is_open = not child.references and (column,) != child.key and not has_word(column, _OUTSIDE)
    return by_name.get((child.name.source, words[1:])) if is_open and words[2:] else None


def _with_roles(sets: Sequence[RecordSet]) -> Iterator[RecordSet]:
    """Give a parent a set of its own for each role, where its name alone would not say which.

    So an employee's manager is another record than the employee, and a flight has two airports.
    Who created or last changed a record is such a role too, and leaves the plain link to its owner.
    """
    by_name = {each.name: each for each in sets}
    for each in sets:
        references = []
        for reference in each.references:
            twins = [
                r for r in each.references if r.parent == reference.parent and r is not reference
            ]
            has_plain_twin = any(not has_word(r.role, ["creat", "modifi", "updat"]) for r in twins)
            parent = by_name.get(reference.parent)
            if parent and reference.role and (parent is each or has_plain_twin):
                name = parent.name._replace(role=reference.role)
                own = (r for r in parent.references if r.parent != parent.name)
                if name not in by_name:
                    by_name[name] = replace(
                        parent, name=name, references=tuple(replace(r, child=name) for r in own)
                    )
                    yield by_name[name]
                reference = replace(reference, parent=name)
            references.append(reference)
        yield replace(each, references=tuple(references))


def _short_name(records: RecordSet) -> tuple[str, ...]:
    """Find the field that holds a record's name under an abbreviation, as `cust_nm` does."""
    own = {*spoken_words(records.name.name), *column_prefix(records)}
    texts = (field.name for field in records.fields if field.kind == "string")
    return tuple(name for name in texts if {*spoken_words(name)} - own == {"name"})[:1]


def _namesake(records: RecordSet) -> tuple[str, ...]:
    """Find the text field that is named after its set, as `continents.continent` is."""
    own = spoken_words(records.name.name)
    referring = {column for reference in records.references for column in reference.columns}
    texts = (f for f in records.fields if f.kind == "string" and f.name not in referring)
    return tuple(f.name for f in texts if is_among(spoken_words(f.name), own))[:1]
