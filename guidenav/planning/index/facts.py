"""The type graph as numbers: which facts each tool needs and gives, in arrays for the ranking.

`model/type_graph.py` says what a fact is, and which an input needs and a record gives. Tools are
numbered with the adapters last, so that an array over steps simply stops short of them.
"""

from collections.abc import Collection, Iterable, Sequence
from itertools import chain

import numpy as np

from guidenav.model.mesh import Mesh
from guidenav.model.tools import Tool
from guidenav.model.type_graph import Fact, given_by, needed_by, products_in
from guidenav.model.types import Field, Shape
from guidenav.planning.arrays import Floats, Numbers, floats
from guidenav.planning.astar import Facts
from guidenav.planning.index.corpus import Corpus
from guidenav.planning.index.documents import seems_to_write


class Links:
    """Pairs of a tool and a fact, for passing amounts between the two."""

    def __init__(self, tools: Numbers, facts: Numbers, tool_count: int, fact_count: int) -> None:
        self.tools, self.facts = tools, facts
        self._tool_count, self._fact_count = tool_count, fact_count

    @classmethod
    def of(cls, facts_by_tool: Sequence[Collection[int]], fact_count: int) -> "Links":
        tools = np.repeat(np.arange(len(facts_by_tool)), [*map(len, facts_by_tool)])
        facts = np.fromiter(chain.from_iterable(map(sorted, facts_by_tool)), np.intp)
        return cls(tools, facts, len(facts_by_tool), fact_count)

    def by_tool(self, by_link: Floats) -> Floats:
        return floats(np.bincount(self.tools, by_link, self._tool_count))

    def by_fact(self, by_link: Floats) -> Floats:
        return floats(np.bincount(self.facts, by_link, self._fact_count))

    def gather(self, by_fact: Floats) -> Floats:
        """Returns, for each tool, the sum over its facts."""
        if not by_fact.any():
            return np.zeros(self._tool_count, np.float32)
        return self.by_tool(by_fact.take(self.facts))

    def scatter(self, by_tool: Floats) -> Floats:
        """Returns, for each fact, the sum over its tools."""
        return self.by_fact(by_tool.take(self.tools))


class Graph:
    """Holds sets of fact numbers by tool number, and the same again as `Links`.

    `needs` has the facts of a tool's required inputs, `gives` all those in its reply, and `about`
    only those of the records that the reply is about. `lookups` has the facts for which a tool may
    be planned in unasked, and `lists` the facts that some input takes as a whole list.
    """

    def __init__(self, mesh: Mesh, corpus: Corpus) -> None:
        self.mesh, self.steps, self._documents = mesh, corpus.tools, corpus.documents
        self.tools = [*self.steps, *mesh.with_role("adapter")]
        self.adapters = range(len(self.steps), len(self.tools))
        self.numbers = {tool.id: number for number, tool in enumerate(self.tools)}
        self.fields: dict[Fact, list[Field]] = {}
        """These are the inputs that take each fact. Facts that no input takes are left out."""
        inputs = [_typed_inputs(tool, mesh) for tool in self.tools]
        for fact, field in chain.from_iterable(inputs):
            self.fields.setdefault(fact, []).append(field)
        self.facts = list(self.fields)
        self._numbers: dict[Fact, int] = {f: n for n, f in enumerate(self.facts)}
        self._sets: dict[Facts, Facts] = {}
        self.lists = self._known(fact for fact, f in chain(*inputs) if fact.whole and f.many)

        self.needs = [self._known([fact for fact, f in own if f.required]) for own in inputs]
        self.gives = [self.given_by(tool.output) for tool in self.tools]
        self.about = [self.given_by(tool.output, mentioned=False) for tool in self.tools]
        records = (
            fact for fact, f in chain(*inputs) if not f.key and (f.many or f.kind == "object")
        )
        self.unaskable = self._known(records) & frozenset().union(*self.gives)
        """A step must give these whole records and rows, since nobody would type them in."""
        options = [self._known([fact for fact, f in own if not f.required]) for own in inputs]
        self.required = self._links(self.needs)
        self.optional = self._links([o - n for o, n in zip(options, self.needs, strict=True)])
        self.subjects = self._links(self.about)
        self.lookups = self._links([self._supplied_by(tool) for tool in range(len(self.steps))])

    def given_by(self, output: Shape, *, mentioned: bool = True) -> Facts:
        """Returns the facts in a reply, with or without those of records it only mentions."""
        products = (p for p in products_in(output) if mentioned or not p.mentioned)
        return self._known(chain.from_iterable(map(given_by, products)))

    def keys_needed(self, tool: int) -> Facts:
        """Returns the facts that a step's own inputs leave at hand."""
        return frozenset(fact for fact in self.needs[tool] if not self.facts[fact].whole)

    def adapted(self, facts: Facts) -> Facts:
        """Returns these facts, and all that adapters can make of them."""
        more = facts.union(*(self.gives[a] for a in self.adapters if self.needs[a] <= facts))
        return facts if more == facts else self.adapted(more)

    def takers(self, facts: Floats) -> Floats:
        """Returns how surely each tool takes one of these facts, in any of its inputs."""
        return (self.required.gather(facts) + self.optional.gather(facts)).clip(max=1)

    def mask(self, facts: Iterable[int]) -> Floats:
        mask = np.zeros(len(self.facts), np.float32)
        mask[list(facts)] = 1
        return mask

    def _supplied_by(self, number: int) -> Facts:
        """Returns what a tool may be planned in for, though the goal does not ask for it."""
        tool = self.tools[number]
        if self._documents[number].flags.writes or tool.role in ("shaping", "skill"):
            return frozenset()
        supplied = (self.gives[number] | self.adapted(self.about[number])) - self.needs[number]
        finder = tool.input(tool.finder)
        # What a search text happens to match is a poor stand-in for a whole list.
        return supplied - self.lists if finder and finder.required else supplied

    def _known(self, facts: Iterable[Fact]) -> Facts:
        known = frozenset([self._numbers[fact] for fact in facts if fact in self._numbers])
        return self._sets.setdefault(known, known)  # many tools have the same

    def _links(self, facts_by_tool: Sequence[Facts]) -> Links:
        return Links.of(facts_by_tool[: len(self.steps)], len(self.facts))


def _typed_inputs(tool: Tool, mesh: Mesh) -> list[tuple[Fact, Field]]:
    """Returns the inputs that a plan must feed, which excludes those that a dependency fills."""
    filled = {name for link in tool.dependencies for name in link.map}
    fields = [field for field in tool.inputs if field.type and field.name not in filled]
    fields += [part for field in tool.inputs if field.members for _, part in field.typed_parts()]
    # A read by some other key, as of a release by its tag, is a way to the record's identity.
    if (subject := tool.output.subject()) and subject.type in mesh.types:
        keys = {field.key for field in fields if field.type == subject.type and field.required}
        if keys and keys <= set(mesh.types[subject.type].keys[1:]) and not seems_to_write(tool):
            fields = [field for field in fields if field.type != subject.type]
    # A read that needs nothing but many keys, such as an average, works on a whole list.
    needed = [field for field in tool.inputs if field.required]
    sums_up = len(needed) == 1 and needed[0].many and not seems_to_write(tool)
    return [(Fact(f.type, True) if sums_up and f.required else needed_by(f), f) for f in fields]
