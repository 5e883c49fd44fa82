"""Which of a run's reads must be made again.

A paused run keeps its reads, so that an answer applies to the list that was shown. They are dropped
when their lifetime ends, when the source calls them stale, when a confirmed preview no longer
holds, and after an error. Those that choose the records are also checked at a confirmation.
"""

import time

from guidenav.model.data import replace
from guidenav.model.errors import CallError, GuidenavError
from guidenav.model.flow import Flow
from guidenav.model.mesh import Mesh
from guidenav.model.tools import Tool, writes
from guidenav.running.keeping.journal import Journal
from guidenav.running.keeping.state import Run
from guidenav.workflow.dataflow import downstream, upstream


def is_stale(error: GuidenavError, tool: Tool) -> bool:
    """Whether the source refused the call because what was read no longer holds."""
    statuses = (tool.flow or Flow()).stale_statuses
    return isinstance(error, CallError) and error.status in statuses and not error.in_doubt


def expired_reads(run: Run, mesh: Mesh) -> set[str]:
    """Returns the ids of the steps whose results are older than their tools allow."""
    tools = {step.id: mesh.tool(step.tool) for step in run.workflow.steps}
    needs = [need for tool in tools.values() for need in tool.dependencies]

    def lifetime(tool: Tool) -> float:
        flow = tool.flow or Flow()
        ttls = [flow.selection_ttl, *(need.ttl for need in needs if need.tool == tool.id)]
        return min([*ttls, flow.publishes.ttl] if flow.publishes else ttls)

    return {
        result.step
        for result in run.reads.values()
        if result.step in tools and time.time() - result.at > lifetime(tools[result.step])
    }


def choosing_reads(run: Run, mesh: Mesh) -> set[str]:
    """Returns the ids of the reads that choose the records to write: lists, and what is tested.

    A declared dependency is left to its stated lifetime, since each read may issue new tokens.
    """
    workflow = run.workflow
    tools = {step.id: mesh.tool(step.tool) for step in workflow.steps}
    declared = {need.tool for tool in tools.values() for need in tool.dependencies}
    feeding = upstream(workflow, (step.id for step in workflow.steps if writes(step.effect)))
    tested = upstream(workflow, (step.id for step in workflow.steps if step.when))
    return {
        result.step
        for result in run.reads.values()
        if result.step in feeding and tools[result.step].effect == "read"
        if tools[result.step].id not in declared
        if result.shape.items or isinstance(result.value, list) or result.step in tested
    }


def forgetting(run: Run, step_ids: set[str], journal: Journal) -> Run:
    """Drops the reads of those steps and of all that need them.

    A read that a write has gone by is kept, since the calls of a loop are known by their place in
    its list: in a list read anew, "the third is done" could mean another item.
    """
    written = {write.step for write in journal.writes(run.id).values() if write.state != "failed"}
    dropped = downstream(run.workflow, step_ids - upstream(run.workflow, written))
    return replace(run, reads={key: r for key, r in run.reads.items() if r.step not in dropped})
