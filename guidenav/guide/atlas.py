"""What rooms ask about a mesh as a whole. Each answer is worked out only once."""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from guidenav.model.mesh import Mesh
from guidenav.model.policy import Spending
from guidenav.model.tools import CORE, Tool, writes
from guidenav.model.types import TABLE

T = TypeVar("T")

GOALS_FIRST = 4
_PLAIN_LABEL = re.compile(r"[\w' -]{1,50}")


def _kept(work_out: Callable[[Mesh], T]) -> Callable[[Mesh], T]:
    """Keeps the answer on the mesh, as a cached property would."""

    def answer(mesh: Mesh) -> T:
        known: dict[str, T] = vars(mesh)
        if work_out.__name__ not in known:
            known[work_out.__name__] = work_out(mesh)
        return known[work_out.__name__]

    return answer


@_kept
def regions(mesh: Mesh) -> dict[str, list[Tool]]:
    """The tools of each."""
    found = defaultdict(list)
    for tool in mesh.tools.values():
        if tool.role != "adapter" and tool.integration != CORE:
            found[tool.integration].append(tool)
    return dict(found)


@_kept
def finders(mesh: Mesh) -> list[Tool]:
    """The reads that locate a record by its name, and that the policy allows."""
    tools = (tool for tool in mesh.tools.values() if tool.finder and not writes(tool.effect))
    return [tool for tool in tools if not _is_barred(mesh, tool)]


@_kept
def cheapest_action(mesh: Mesh) -> Tool | None:
    actions = (tool for tool in mesh.tools.values() if writes(tool.effect))
    return min(actions, key=lambda tool: (_is_barred(mesh, tool), tool.cost), default=None)


@_kept
def listers(mesh: Mesh) -> dict[str, list[Tool]]:
    """The reads that list each type, the plainest first. Any list will do as a table."""
    tools = list(filter(is_lister, mesh.tools.values()))
    tools.sort(key=lambda tool: (needs(tool), len(tool.source_name)))
    found = defaultdict(list)
    for tool in tools:
        found[gives(tool)].append(tool)
    return {**found, TABLE: tools}


@_kept
def likely_goals(mesh: Mesh) -> list[str]:
    """For a world that suggests none: the plainest way to list, or make, its busiest types."""
    givers = defaultdict(list)
    for tool in mesh.with_role("step"):
        got, label = gives(tool), tool.label.lower()
        if got and mesh.noun(got)[:-1] in label and _PLAIN_LABEL.fullmatch(label):
            givers[got].append(tool)
    busiest = sorted(givers, key=lambda name: -len(mesh.consumers(name)))[:GOALS_FIRST]
    plainest = [
        min(givers[name], key=partial(_plainness, wants_write=place % 2 == 1))
        for place, name in enumerate(busiest)
    ] or mesh.with_role("step")[:GOALS_FIRST]
    return list(dict.fromkeys(tool.label[:1].lower() + tool.label[1:] for tool in plainest))


def is_lister(tool: Tool) -> bool:
    plain_read = tool.role == "step" and not writes(tool.effect) and not tool.flow
    return plain_read and bool(tool.output.items)


def gives(tool: Tool) -> str:
    """The type of the records that it gives; "" where they have none."""
    subject = tool.output.subject()
    return subject.type if subject else ""


def needs(tool: Tool) -> int:
    return sum(field.required for field in tool.inputs)


def _is_barred(mesh: Mesh, tool: Tool) -> bool:
    return bool(mesh.policy.bars(Spending().plus([tool])))


def _plainness(tool: Tool, wants_write: bool) -> tuple[bool, bool, int, int]:
    by_key = any(field.type == p.type for field in tool.inputs for p in tool.output.products[:1])
    return (by_key, (tool.effect == "write") != wants_write, needs(tool), len(tool.source_name))
