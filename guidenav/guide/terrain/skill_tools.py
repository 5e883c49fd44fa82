"""Saved skills as tools of a world.

In a walk a skill is one step, whose tool is made from the skill's certificate. No source can call
that tool, so before a walk is run or saved, each such step is replaced by the skill's own steps.
"""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from guidenav.model.data import replace
from guidenav.model.errors import RefusedError
from guidenav.model.mesh import Mesh
from guidenav.model.text import capitalized
from guidenav.model.tools import CORE, SkillCall, Tool
from guidenav.model.types import Shape
from guidenav.skills.making.inlining import inlined
from guidenav.storage.home import Home
from guidenav.workflow.steps import Workflow

if TYPE_CHECKING:
    from guidenav.skills.keeping.catalog import Catalog, VerifiedSkill
    from guidenav.skills.signing.certificates import SkillCard

_TOOL_PREFIX = "skills."


class SkillTools:
    def __init__(self, mesh: Mesh, folder: Path, home: Home) -> None:
        self._mesh, self._folder, self._home = mesh, folder, home
        self._made: dict[str, Tool] = {}
        """An unchanged skill stays the very same tool, which tells the planner what is new."""

    @cached_property
    def catalog(self) -> "Catalog":
        """It is slow to import, and the opening room does without it."""
        from guidenav.skills.keeping.catalog import Catalog

        return Catalog(self._folder, self._home)

    def tools(self) -> list[Tool]:
        """Return the verified skills of this world that use no tool hidden from the subject."""
        tools = []
        for entry in self.catalog.entries():
            if entry.status == "verified" and entry.card and entry.card.fits(self._mesh):
                if entry.digest not in self._made:
                    self._made[entry.digest] = _tool(entry.card, entry.digest, self._mesh)
                tools.append(self._made[entry.digest])
        return tools

    def used_in(self, workflow: Workflow) -> dict[str, "VerifiedSkill"]:
        """Return the skill of each step that is one, by the step's id. None may have drifted."""
        parts = {}
        for step in workflow.steps:
            if step.role == "skill":
                parts[step.id] = self.catalog.verified(step.tool.removeprefix(_TOOL_PREFIX))
                require_no_drift(parts[step.id], self._mesh)
        return parts

    def mesh_with(self, parts: dict[str, "VerifiedSkill"]) -> Mesh:
        """Return the mesh with these skills among its tools."""
        mesh = self._mesh
        tools = [_tool(part.certificate.skill, part.link.digest, mesh) for part in parts.values()]
        return replace(mesh, tools=mesh.tools | {t.id: t for t in tools}) if tools else mesh

    def inline(self, workflow: Workflow, parts: dict[str, "VerifiedSkill"]) -> Workflow:
        for step_id, part in parts.items():
            workflow = inlined(workflow, step_id, part.skill.workflow, self._mesh)
        return workflow

    def runnable(self, workflow: Workflow) -> Workflow:
        """Return a walk's workflow as the executor takes it: values kept, and skills inlined."""
        from guidenav.skills.making.compile import generalize

        parts = self.used_in(workflow)
        return self.inline(generalize(workflow, self.mesh_with(parts), keep_values=True), parts)


def require_no_drift(found: "VerifiedSkill", mesh: Mesh) -> None:
    from guidenav.skills.signing.drift import differences

    if changes := differences(found.certificate.contracts, mesh):
        name = found.skill.name
        opening = f'The world is not as it was when "{name}" was signed.'
        closing = f"Where that is meant, edit the skill and run `guidenav skills sign {name}`."
        raise RefusedError("drift", "\n".join([opening, *changes, closing]))


def _tool(card: "SkillCard", digest: str, mesh: Mesh) -> Tool:
    tools = [mesh.tools[tool_id] for tool_id in card.tools]
    served = card.goal
    for text in card.unexpressed:
        served = served.replace(text, "")
    label = card.name.replace("-", " ").replace("_", " ")
    return Tool(
        id=_TOOL_PREFIX + card.name,
        integration=next((t.integration for t in tools[::-1] if t.integration != CORE), CORE),
        source_name=card.name,
        label=capitalized(label),
        call=SkillCall(card.name, digest),
        effect=card.effect,
        cost=card.cost,
        description=card.description,
        inputs=tuple(f.as_field() for f in card.inputs if f.kind != "query" or f.required),
        output=tools[-1].output if card.output == Shape() else card.output,
        role="skill",
        keywords=(served,) if served else (),
        person_only=any(tool.person_only for tool in tools),
    )
