"""The guide's one way to the sources: it reads a walk's steps, and runs its workflow."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from guidenav.dialects.base import Dialect
from guidenav.guide.terrain.skill_tools import SkillTools
from guidenav.model.data import Json
from guidenav.model.deadline import Watch
from guidenav.model.errors import RefusedError
from guidenav.model.mesh import Mesh
from guidenav.model.permission.restrict import restrict
from guidenav.model.results import Reply
from guidenav.model.tools import Tool
from guidenav.model.types import Shape
from guidenav.running.keeping.state import RunRequest
from guidenav.running.pauses import PauseAnswer
from guidenav.sources.connectors import Connectors
from guidenav.storage.home import Home
from guidenav.workflow.receipts import CallOutcome, Earlier, Receipt
from guidenav.workflow.steps import Workflow
from guidenav.worldfile.learned_shapes import LearnedShapes

if TYPE_CHECKING:
    from guidenav.planning.drafting.sources import WorldDrafter
    from guidenav.running.executor import Executor


@dataclass
class Performer:
    """It takes workflows as a walk holds them, in which a saved skill is still one step."""

    mesh: Mesh
    subject: str
    home: Home
    connectors: Connectors
    skills: SkillTools
    shapes: LearnedShapes
    reload: Callable[[], Mesh] | None
    """It asks the servers for their tools again. It is None where they were asked at opening."""

    @cached_property
    def executor(self) -> "Executor":
        """It is slow to import, and many sessions run nothing."""
        from guidenav.running.executor import Executor
        from guidenav.running.keeping.journal import Journal

        journal, recheck = Journal(self.home), self._require_present_tools
        return Executor(
            self.mesh, self.connectors, journal, self.subject, self.learn_shape, recheck
        )

    @cached_property
    def drafter(self) -> "WorldDrafter":
        from guidenav.planning.drafting.sources import WorldDrafter

        return WorldDrafter(self.mesh, self.connectors)

    def forget_drafts(self) -> None:
        """A draft rests on a look at the data, so each walk takes its own."""
        if "drafter" in vars(self):
            self.drafter.forget_data()

    def dialect(self, passthrough: Tool) -> Dialect:
        return self.connectors.dialect(passthrough)

    def read(
        self, workflow: Workflow, step_id: str, rows: int | None, earlier: Earlier, watch: Watch
    ) -> Reply:
        """Make one step and the reads that it needs. The reply is not redacted."""
        runnable = self.skills.runnable(workflow)
        return self.executor.read(runnable, step_id, watch.cancellation, rows, earlier)

    def learn_shape(self, tool: Tool, value: Json) -> Shape | None:
        return self.shapes.observe(self.mesh, tool, value)

    def start(
        self, name: str, author: str, workflow: Workflow, earlier: Earlier, watch: Watch
    ) -> Receipt:
        request = RunRequest(name, author, self.skills.runnable(workflow), earlier=earlier)
        return self.executor.start(request, watch)

    def answer(self, run_id: str, given: PauseAnswer, watch: Watch) -> Receipt:
        return self.executor.answer(
            run_id, watch, given.inputs, given.selection, given.confirmation
        )

    def is_open(self, run_id: str) -> bool:
        return self.executor.journal.is_open(run_id)

    def is_own(self, run_id: str) -> bool:
        """Whether the run was started for this subject, who alone may go on with it."""
        return self.executor.journal.load(run_id).subject == self.subject

    def give_up(self, run_id: str) -> None:
        self.executor.journal.give_up(run_id)

    def writes_made(self, run_id: str) -> list[CallOutcome]:
        """Return the writes that the run made or may have made, wherever it was resumed."""
        return [
            CallOutcome(entry.write.step, entry.write.label, entry.write.effect, entry.state)
            for entry in self.executor.journal.audit(-1, run_id)
            if entry.state in ("done", "unknown")
        ]

    def close(self) -> None:
        self.connectors.close()
        if "executor" in vars(self):
            self.executor.journal.close()

    def _require_present_tools(self, workflow: Workflow) -> None:
        """A server may have changed its tools since it listed them for this mesh."""
        from guidenav.skills.signing.drift import contracts_of, differences

        tools = (self.mesh.tool(step.tool) for step in workflow.steps)
        if not (servers := {tool.integration for tool in tools if tool.call.may_change}):
            return
        present = loaded = self.mesh
        if self.reload:
            loaded = self.reload()
            present = restrict(loaded, self.subject)
        asked = (each for name, each in loaded.integrations.items() if name in servers)
        if unheard := [each.unreachable for each in asked if each.unreachable]:
            raise RefusedError("unreachable", "\n".join(unheard))
        if changes := differences(contracts_of(workflow, self.mesh), present):
            message = "A server has changed its tools. Open the world again to see them."
            raise RefusedError("drift", "\n".join([message, *changes]))
