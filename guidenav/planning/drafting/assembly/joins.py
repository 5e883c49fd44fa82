"""The tree of joins among the sets that a goal names, and conditions placed on that tree.

From any root, a hop that reaches at most one record is a join. A hop that fans out becomes `Among`,
with everything beyond it inside. So no row of the root is ever doubled.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace as evolve
from itertools import pairwise
from typing import TypeVar

from guidenav.dialects.selection import (
    Among,
    Attribute,
    Join,
    Selection,
    SetName,
    Test,
    with_attributes,
)
from guidenav.language.lexicon import root as root_of
from guidenav.model.data import replace
from guidenav.planning.drafting.choices import NoSenseError, Option
from guidenav.planning.drafting.grammar.defaults import is_sale
from guidenav.planning.drafting.names import TRADING
from guidenav.planning.drafting.parts import Part
from guidenav.planning.drafting.reader import GoalReader
from guidenav.planning.drafting.schema import length_of

T = TypeVar("T")
Wanted = tuple[SetName, tuple[Test, ...]]
"""A set of which some record must be linked, and the tests that the record must pass."""

Way = Option[tuple[Join, ...]]

_LONG_DETOUR = 2.7
"""It allows for two more hops than the shortest way has."""
_NO_LINES = 0.05
"""Of two sets that pair the same records, that with quantities is offered first."""
_ELSEWHERE = 0.6
"""What it costs to join a set to another than the one that it stands beside."""
_SIBLINGS = 1.5
"""What it costs to link two sets only by a parent that they share and that the goal leaves out."""


class JoinTree:
    def __init__(self, reader: GoalReader, head: SetName) -> None:
        self._reader, self._head = reader, head
        self._joins: dict[SetName, list[Join]] = {head: []}

    @property
    def sets(self) -> list[SetName]:
        return list(self._joins)

    def connect_all(self, wanted: Sequence[tuple[SetName, Part]]) -> None:
        """Bring in each set. One that both the head and its events refer to may be of either.

        Whoever "worked at the Marina on Saturday" had a shift there, whatever their own branch.
        """
        joins, sets = self._reader.schema.joins, {entity for entity, _ in wanted}
        events = [join.end for join in joins[self._head] if join.fans_out and join.end in sets]
        own = {join.end: join for join in joins[self._head] if not join.down}
        for entity, part in wanted:
            theirs = [j for e in events for j in joins[e] if not j.down and j.end == entity]
            is_shared = entity in own and len(theirs) == 1 and not (part.role or entity.role)
            if is_shared and entity not in self._joins:
                self.connect(theirs[0].start, next(p for e, p in wanted if e == theirs[0].start))
            if is_shared and entity not in self._joins:
                ways = (self._weighed((join,), part) for join in (theirs[0], own[entity]))
                fair = [evolve(way, cost=0.1 * n, doubt="told") for n, way in enumerate(ways)]
                self._add(self._reader.pick(part, fair))
            self.connect(entity, part)

    def connect(self, entity: SetName, part: Part) -> None:
        """Bring a set into the tree. Where there are several ways, that is a choice."""
        if role := part.role if entity == part.entity else None:
            if Join(role) in self._joins.get(role.child, ()):
                return
            if entity not in self._joins:
                self.connect(role.child, Part("entity", part.span, near=part.near))
            if (entity in self._joins) == (role.child in self._joins):
                raise NoSenseError
            self._add([Join(role, down=entity in self._joins)])
        elif entity not in self._joins:
            options = [
                self._weighed(way, part)
                for start in self._joins
                for way in self._reader.schema.ways(start, entity)
                if all(join.end not in self._joins for join in way)
            ]
            options = self._with_other_links(entity, part, options)
            if len(options) == 1 and not options[0].doubt:
                self._add(options[0].value)
                return
            least = min((option.cost for option in options), default=0)
            self._add(
                self._reader.pick(
                    part, [Option(o.value, o.label, o.cost - least, o.doubt) for o in options]
                )
            )

    def _with_other_links(self, entity: SetName, part: Part, options: list[Way]) -> list[Way]:
        """Customers reach products through reviews and through orders, and nearer is not likelier.

        So each set that pairs the two is as fair as another, unless the goal speaks of a sale.
        """
        best = min(options, key=lambda option: option.cost, default=None)
        if best is None or self._link_of(best.value) is None:
            return options
        reader, start = self._reader, best.value[0].start
        further = reader.schema.ways(start, entity, _LONG_DETOUR)
        fresh = (way for way in further if all(join.end not in self._joins for join in way))
        weighed = sorted((self._weighed(way, part) for way in fresh), key=lambda way: -way.cost)
        links = {
            link: way for way in weighed if (link := self._link_of(way.value)) and not way.doubt
        }
        is_trade = any(root_of(word.plain) in TRADING for word in reader.goal.words)
        sales = [link for link in links if is_trade and is_sale(reader, link)]
        fair = [
            evolve(links[link], cost=best.cost + _NO_LINES * (not reader.quantities(link)))
            for link in sales or links
        ]
        fair = [evolve(way, doubt="told") for way in fair] if fair[1:] else fair
        others = [way for way in options if self._link_of(way.value) is None or way.doubt]
        return [*fair, *others] if links else options

    def _link_of(self, way: tuple[Join, ...]) -> SetName | None:
        """Give the unmentioned set at which a way turns from children to their other parent."""
        turns = (one.end for one, other in pairwise(way) if one.fans_out and not other.down)
        return next((turn for turn in turns if turn not in self._reader.mentioned()), None)

    def _weighed(self, way: tuple[Join, ...], part: Part) -> Option[tuple[Join, ...]]:
        named = {mention.entity for mention in self._reader.mentions}
        whole = (*self.path(self._head, way[0].start), *way)
        is_loose = any(
            not one.down and not one.reference.unique and other.fans_out and one.end not in named
            for one, other in pairwise(whole)
        )
        cost = (
            sum(map(length_of, way))
            + _ELSEWHERE * (way[0].start != part.near)
            + _SIBLINGS * is_loose
        )
        label = "through " + ", ".join(
            f"{j.reference.child.name}.{j.reference.columns[0]}" for j in way
        )
        return Option(way, label, cost, "guess" if is_loose else "")

    def _add(self, way: Iterable[Join]) -> None:
        for join in way:
            self._joins[join.start].append(join)
            self._joins[join.end] = [replace(join, down=not join.down)]

    def path(self, start: SetName, end: SetName) -> tuple[Join, ...]:
        waiting: list[tuple[SetName, tuple[Join, ...]]] = [(start, ())]
        for here, path in waiting:
            if here == end:
                return path
            back = path[-1].start if path else None
            waiting += [(j.end, (*path, j)) for j in self._joins[here] if j.end != back]
        raise NoSenseError

    def reaches(self, start: SetName, end: SetName) -> bool:
        """Tell whether each record of `start` has at most one of `end`."""
        return not any(join.fans_out for join in self.path(start, end))

    def root_for(self, needed: Collection[SetName], preferred: SetName) -> SetName:
        """Find the set, as near as can be to the preferred one, that reaches all of these."""
        roots = [root for root in self._joins if all(self.reaches(root, n) for n in needed)]
        if not roots:
            raise NoSenseError
        return min(roots, key=lambda root: len(self.path(preferred, root)))

    def rooted(self, root: SetName, value: T) -> T:
        """Give each attribute in a value its path from the root."""

        def with_path(attribute: Attribute) -> Attribute:
            if not self.reaches(root, attribute.entity):
                raise NoSenseError
            return replace(attribute, path=self.path(root, attribute.entity))

        return with_attributes(value, with_path)

    def conditions(self, root: SetName, wanted: Sequence[Wanted]) -> tuple[Test, ...]:
        """Write what is wanted as tests of the root. What lies down one branch is of one record."""
        tests: list[Test] = []
        branches: dict[Join, list[Wanted]] = defaultdict(list)
        for entity, own in wanted:
            if fan := next((join for join in self.path(root, entity) if join.fans_out), None):
                branches[fan].append((entity, own))
            else:
                tests += own
        attributes = self._reader.schema.attributes
        for join, inner in branches.items():
            children = Selection(
                join.end, attributes(join.end, join.end_columns), self.conditions(join.end, inner)
            )
            tests.append(Among(attributes(join.start, join.start_columns), children))
        return self.rooted(root, tuple(dict.fromkeys(tests)))
