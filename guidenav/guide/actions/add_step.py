"""Taking a step: what it would add to the workflow, what that costs, and recording it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from guidenav.guide.navigator import Navigator
from guidenav.guide.walk.moves import AddedStep
from guidenav.model.errors import RefusedError
from guidenav.model.text import listed
from guidenav.model.tools import Tool, writes
from guidenav.workflow.scope import Scope
from guidenav.workflow.shaping.calls import COMBINE, SPLIT
from guidenav.workflow.shaping.splitting import text_in
from guidenav.workflow.steps import Binding, Ref, Step, Workflow, refs, rows_of
from guidenav.workflow.wiring import extend


def with_step(
    nav: Navigator, tool: Tool, given: Mapping[str, Binding] = {}, base: Workflow | None = None
) -> Workflow:
    """Return the walk's workflow with this tool wired in as its next step. Nothing is recorded."""
    standing, tool = nav.state.standing, nav.performer.shapes.as_seen(tool)
    mesh = nav.planner.mesh if tool.role == "skill" else nav.mesh
    focus = standing.source if standing else None
    loops = [] if tool.role == "passthrough" and len(tool.inputs) == 1 else nav.state.loops
    each, around = nav.workflow.placing(loops)
    base = base or nav.state.base_workflow
    taken = frozenset(nav.state.ahead)
    return extend(
        Scope(base, mesh, focus, each, published_references(nav), taken, around), tool, given
    )


def steps_added(nav: Navigator, workflow: Workflow) -> tuple[Step, ...]:
    """The steps that this workflow has beyond the walk's."""
    known = {step.id for step in nav.workflow.steps} - {*nav.state.withdrawn}
    return tuple(step for step in workflow.steps if step.id not in known)


def can_split(nav: Navigator) -> bool:
    """Whether the latest step is a read that may give its list as one text."""
    step = nav.state.latest
    if step is None or step.role != "step" or writes(step.effect) or SPLIT not in nav.mesh.tools:
        return False
    return nav.tool(step).call.learns_shape and bool(text_in(step.output))


@contextmanager
def splitting_first(nav: Navigator, *, wanted: bool) -> Iterator[None]:
    """Make the latest step's text a list for the move within. One `back` takes back both."""
    if not (wanted and can_split(nav)):
        yield
        return
    _record(nav, nav.mesh.tool(SPLIT))
    with nav.following():
        yield


def record_step(nav: Navigator, tool: Tool) -> None:
    takes_rows = tool.role == "shaping" and tool.id not in (COMBINE, SPLIT)
    with splitting_first(nav, wanted=takes_rows and _lacks_rows(nav, tool)):
        _record(nav, tool)


def _lacks_rows(nav: Navigator, tool: Tool) -> bool:
    return rows_of(with_step(nav, tool).steps[-1], tool) is None


def _record(nav: Navigator, tool: Tool) -> None:
    workflow = with_step(nav, tool)
    require_chooser(nav, workflow)
    if _shapes_too_late(workflow.steps[-1]):
        raise RefusedError("in_each", "A list is shaped before its each. Go back, or say end.")
    picked = nav.state.picked if uses_record(nav, workflow) else None
    nav.push(AddedStep(tool.label, picked=picked), workflow)


def _shapes_too_late(step: Step) -> bool:
    """The steps after it would still take every item of the unshaped list."""
    return step.role == "shaping" and any(ref.take == "each" for ref in refs(step))


def require_chooser(nav: Navigator, workflow: Workflow) -> None:
    """Refuse an agent or the autopilot a step that only a person may choose."""
    if label := _person_only_step(nav, workflow):
        raise RefusedError("person_only", f'Only a person may choose "{label}". Hand over.')


def _person_only_step(nav: Navigator, workflow: Workflow) -> str:
    """The first new step, a dependency too, that only a person may choose and none has."""
    new = () if nav.is_person else steps_added(nav, workflow)
    return next((step.label for step in new if nav.tool(step).person_only), "")


def uses_record(nav: Navigator, workflow: Workflow) -> bool:
    """Whether the steps that this workflow adds take the record that the navigator stands on."""
    standing = nav.state.standing
    return standing is not None and any(
        (ref.step, ref.items, ref.side, ref.take)
        == (standing.source.step, standing.source.path, "output", "one")
        for step in steps_added(nav, workflow)
        for ref in refs(step)
    )


def bars(nav: Navigator, workflow: Workflow, *further: Tool) -> list[str]:
    """Return the reasons why the world's policy bars this workflow, with these tools after it."""
    return nav.mesh.policy.bars([*map(nav.tool, workflow.steps), *further])


def require_unbarred(nav: Navigator, workflow: Workflow) -> None:
    """A barred walk can be walked, but nothing in it runs, not even a read."""
    if reasons := bars(nav, workflow):
        raise RefusedError("barred", f"This is barred: {listed(reasons)}. Go back, or start anew.")


def why_barred(nav: Navigator, tool: Tool, workflow: Workflow, *, live: bool) -> str:
    """Why this step is barred; "" where it is viable."""
    reasons = bars(nav, workflow)
    if _person_only_step(nav, workflow):
        reasons.append("only a person may choose this")
    if _shapes_too_late(workflow.steps[-1]):
        reasons.append("a list is shaped before its each")
    if live and not reasons and not writes(tool.effect) and _starves_action(nav, workflow):
        reasons.append("would leave too little to act")
    return "; ".join(reasons)


def _starves_action(nav: Navigator, workflow: Workflow) -> bool:
    """Reading from record to record keeps back the price of the cheapest action."""
    policy = nav.mesh.policy
    if workflow.writes or (policy.max_cost is None and policy.max_steps is None):
        return False
    action = nav.atlas.cheapest_action
    return action is not None and bool(bars(nav, workflow, action))


def published_references(nav: Navigator) -> dict[str, Binding]:
    """What real picks have published, and has not expired."""
    published: dict[str, Binding] = {}
    steps = {step.id: step for step in nav.workflow.steps}
    for source, picked_at in sorted(nav.state.selections.items(), key=lambda entry: entry[1]):
        flow = nav.tool(steps[source.step]).flow if source.step in steps else None
        if flow and (reference := flow.publishes):
            published.pop(reference.name, None)
            if nav.clock() - picked_at < min(reference.ttl, flow.selection_ttl):
                published[reference.name] = Ref(source.step, reference.path, items=source.path)
    return published
