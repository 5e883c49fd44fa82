"""Dependencies, navigation, references and previews: what a version 2 config can say."""

from collections.abc import Iterator, Mapping

from guidenav.loading.cycles import cycle_in
from guidenav.loading.format import schema
from guidenav.loading.format.section import Mistakes
from guidenav.loading.format.shapes import Shaper
from guidenav.model import paths
from guidenav.model.data import Json, replace
from guidenav.model.flow import Argument, Dependency, Fact, Flow, Link, Publication
from guidenav.model.tools import Tool, writes
from guidenav.storage.documents import Location


def flow_of(
    at: Location, tool: Tool, entry: schema.Tool, tools: Mapping[str, Tool], shaper: Shaper
) -> Flow | None:
    """The tool's flow, with the parts that the entry states put in their place."""
    stated = entry.model_fields_set.intersection(Flow.__struct_fields__)
    if not stated:
        return tool.flow
    reader = _Reader(tool, tools, shaper)
    for name in entry.consumes:
        reader.input((*at, "consumes", name), tool, name)
    needs = [
        reader.dependency((*at, "depends_on", place), each)
        for place, each in enumerate(entry.depends_on)
    ]
    navigation = publication = None
    if entry.navigates_to:
        navigation = reader.link((*at, "navigates_to"), entry.navigates_to)
    if published := entry.publishes:
        path = shaper.mistakes.path((*at, "publishes"), published.path)
        publication = Publication(published.name, path, published.ttl)
    flow = Flow(
        tuple(needs),
        navigation,
        publication,
        entry.consumes,
        {name: reader.fact((*at, "preview", name), line) for name, line in entry.preview.items()},
        entry.selection_ttl,
        entry.confirmation_ttl,
        entry.stale_statuses,
    )
    return replace(tool.flow or flow, **{key: getattr(flow, key) for key in stated})


def check_flows(tools: Mapping[str, Tool], mistakes: Mistakes) -> None:
    """What can be told only once every tool has its flow."""
    flows = {tool.id: tool.flow for tool in tools.values() if tool.flow}
    published = {flow.publishes.name for flow in flows.values() if flow.publishes}
    shapes = [dependency.select for flow in flows.values() for dependency in flow.depends_on]
    shapes += [tool.output for tool in tools.values()]
    facts = {name for shape in shapes if shape for name in shape.facts}
    for tool_id, flow in flows.items():
        for name, line in flow.preview.items():
            if line.fact:
                mistakes.known(("tools", tool_id, "preview", name), "fact", line.fact, facts)
        for key, message in _faults(tools[tool_id], flow, tools):
            mistakes.add(("tools", tool_id, key), message)
        for name, reference in flow.consumes.items():
            at = ("tools", tool_id, "consumes", name)
            mistakes.known(at, "published reference", reference, published)
    if cycle := cycle_in({key: [d.tool for d in flow.depends_on] for key, flow in flows.items()}):
        mistakes.add(("tools", cycle[0], "depends_on"), f"This is a cycle: {' > '.join(cycle)}.")


def _faults(tool: Tool, flow: Flow, tools: Mapping[str, Tool]) -> Iterator[tuple[str, str]]:
    needed = [dependency.tool for dependency in flow.depends_on]
    for name in needed:
        if name in tools and writes(tools[name].effect):
            yield "depends_on", f'A dependency must only read, and "{name}" writes.'
        if needed.count(name) > 1:
            yield "depends_on", f'"{name}" is a dependency twice.'
    if flow.navigates_to and not tool.output.items:
        yield "navigates_to", "Navigation follows a pick, so this tool must return a list."
    if flow.publishes and flow.publishes.path in (paths.ROOT, *tool.output.private):
        yield "publishes", "A reference can be neither a whole item nor a private field."
    for line in flow.preview.values():
        if line.dependency and line.dependency not in needed:
            yield "preview", f'"{line.dependency}" is not a dependency of this tool.'


class _Reader:
    def __init__(self, tool: Tool, tools: Mapping[str, Tool], shaper: Shaper) -> None:
        self._tool = tool
        self._tools = tools
        self._shaper = shaper
        self._mistakes = shaper.mistakes

    def input(self, at: Location, tool: Tool, name: str) -> str:
        """The path of a value in the object of the tool's inputs."""
        first = name.removeprefix("$.").partition(".")[0]
        self._mistakes.known(at, f"input of {tool.id}", first, [f.name for f in tool.inputs])
        return self._mistakes.path(at, name)

    def link(self, at: Location, stated: schema.Link, filled: Tool | None = None) -> Link:
        """`map` fills the inputs of `filled`, or else those of the linked tool."""
        if self._mistakes.known((*at, "tool"), "tool", stated.tool, self._tools):
            other = self._tools[stated.tool]
            for name in stated.map:
                self.input((*at, "map", name), filled or other, name)
            for name in stated.arguments:
                self.input((*at, "arguments", name), other, name)
        match = None
        if stated.match:
            place, (name, path) = (*at, "match"), stated.match
            match = self.input(place, self._tool, name), self._mistakes.path(place, path)
        return Link(
            stated.tool,
            {name: self._mistakes.path((*at, "map"), path) for name, path in stated.map.items()},
            {name: self._argument((*at, "arguments"), v) for name, v in stated.arguments.items()},
            match,
        )

    def dependency(self, at: Location, stated: schema.Dependency) -> Dependency:
        link = self.link(at, stated, self._tool)
        select = None
        if stated.select and link.tool in self._tools:
            known = self._tools[link.tool].output
            select = self._shaper.output((*at, "select"), known, stated.select)
        return Dependency(
            link.tool, link.map, link.arguments, link.match, stated.when, select, stated.ttl
        )

    def fact(self, at: Location, line: schema.PreviewLine) -> Fact:
        if line.input:
            return Fact(Argument(self.input(at, self._tool, line.input)))
        if line.dependency:
            return Fact(dependency=line.dependency, path=self._mistakes.path(at, line.path))
        return Fact(fact=line.fact) if line.fact else Fact(Argument(value=line.value))

    def _argument(self, at: Location, value: Json) -> Argument:
        if isinstance(value, str) and value.startswith(f"{paths.ROOT}."):
            return Argument(self.input(at, self._tool, value))
        return Argument(value=value)
