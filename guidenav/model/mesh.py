"""A loaded world: the immutable typed graph of tools."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from fnmatch import fnmatchcase
from functools import cached_property
from zoneinfo import ZoneInfo

from guidenav.model import paths
from guidenav.model.data import Data, replace
from guidenav.model.errors import Problem, RefusedError
from guidenav.model.policy import Policy, Subject
from guidenav.model.surveys import Survey
from guidenav.model.tools import Effect, Integration, Role, Tool
from guidenav.model.type_graph import TypeGraph
from guidenav.model.types import Field, SemanticType, Shape, lineage, usual_label


class Picker(Data, frozen=True):
    """An OpenAI-compatible endpoint that chooses for the autopilot."""

    url: str
    model: str
    key_variable: str = ""


class Mesh(Data, frozen=True, dict=True):
    name: str
    integrations: dict[str, Integration] = {}
    types: dict[str, SemanticType] = {}
    tools: dict[str, Tool] = {}
    policy: Policy = Policy()
    subjects: dict[str, Subject] = {}
    surveys: dict[str, Survey] = {}
    title: str = ""
    prose: str = ""
    goals: tuple[str, ...] = ()
    """What the opening room suggests."""
    terms: dict[str, str] = {}
    """The world's definitions of its own words, as `planning/drafting/terms.py` reads them."""
    timezone: str = "UTC"
    states_timezone: bool = False
    """Where the world names none, `timezone` is the person's, and a database keeps its own."""
    embedding_model: str = ""
    picker: Picker | None = None
    problems: tuple[Problem, ...] = ()
    """What loading skipped or doubted."""
    shared_fields: tuple[Field, ...] = ()
    """The types that join integrations, each named by its pattern, such as `*.account_id`."""

    def tool(self, tool_id: str) -> Tool:
        if tool_id not in self.tools:
            raise RefusedError("unknown_tool", f'There is no tool "{tool_id}" in this world.')
        return self.tools[tool_id]

    def set_effect(self, tool_id: str, effect: Effect) -> None:
        """The one change to an open mesh: a person vouches that a tool only reads, or ceases to."""
        self.tools[tool_id] = replace(self.tools[tool_id], effect=effect)
        vars(self).clear()  # what was worked out from the tools is worked out again

    def with_shared_types(self, tool_id: str, shape: Shape) -> Shape:
        """Types a query's columns as loading typed those that tools declare.

        The kinds must agree, since `*_email` does not mean `count(*) AS with_email`.
        """
        for shared in (each for each in self.shared_fields if each.type in self.types):
            for column in shape.columns:
                fits = not (column.type or column.many) and column.kind == shared.kind
                is_flat = "." not in column.name  # a dotted name does not tell its path
                if fits and is_flat and fnmatchcase(f"{tool_id}.{column.name}", shared.name):
                    shape = shape.holding(column.name, paths.of(column.name), shared)
        return shape

    def with_role(self, role: Role) -> list[Tool]:
        return self._by_role.get(role, [])

    def lineage(self, type_name: str) -> list[str]:
        return lineage(type_name, self.types)

    def deepest(self, type_names: Iterable[str]) -> str:
        """Gives the type with the most ancestors, as an issue is beside its repository, or ""."""
        return max(type_names, key=lambda name: len(self.lineage(name)), default="")

    def noun(self, type_name: str) -> str:
        return self.types[type_name].label if type_name in self.types else usual_label(type_name)

    def noun_in(self, shape: Shape, items: str) -> str:
        """What one item of a list is called, or the reply itself where `items` is ""."""
        if subject := shape.subject(items):
            return self.noun(subject.type)
        return "row" if items else "result"

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)

    def now(self) -> datetime:
        """Gives the present moment on the world's clock, which says what day "today" is."""
        return datetime.now(self.zone)

    @cached_property
    def graph(self) -> TypeGraph:
        return TypeGraph(self.tools.values())

    @cached_property
    def _by_role(self) -> dict[Role, list[Tool]]:
        groups = defaultdict(list)
        for tool in self.tools.values():
            groups[tool.role].append(tool)
        return groups
