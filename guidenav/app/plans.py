"""The autonomous interface: ranked plans with typed holes, each certified under a handle."""

from collections.abc import Iterator

from guidenav.app.catalog import HANDLE_PREFIX, InputView, input_views, plan_catalog
from guidenav.app.skills import built_on, draft, publish
from guidenav.app.world import World
from guidenav.guide.quest.drafts import proposal_for
from guidenav.guide.quest.judging import judged, logged, open_texts
from guidenav.guide.quest.prefilling import prefilled
from guidenav.guide.room import LoggedPhrase
from guidenav.guide.verdict import in_words
from guidenav.language.goal import Goal, read_goal
from guidenav.language.words import MAX_GOAL_LENGTH
from guidenav.model.data import Data, replace
from guidenav.model.errors import RefusedError, UsageError
from guidenav.model.tools import Effect
from guidenav.planning.coverage import Coverage, is_question
from guidenav.skills.signing.certificates import AuthoredStep, Provenance
from guidenav.skills.signing.drift import contracts_of
from guidenav.skills.telling.description import description_of
from guidenav.storage.cache import digest
from guidenav.workflow.scope import Scope
from guidenav.workflow.steps import Const, Workflow
from guidenav.workflow.validate import problems_in
from guidenav.workflow.wiring import extend, workflow_of

PLANS = 5
"""How many plans are ranked. Each is certified, and is a fallback of those above it."""


class PlanStep(Data, frozen=True):
    label: str
    effect: Effect
    cost: int
    adapter: bool = False
    """It only converts a value for the next step, and has no number in the quest log."""


class Plan(Data, frozen=True, omit_defaults=False):
    handle: str
    description: str
    cost: int
    writes: bool
    steps: tuple[PlanStep, ...]
    holes: list[InputView]
    """One that the goal seems to fill has that value as its default."""
    unexpressed: tuple[str, ...]
    """The open phrases. The plan runs only where each is accepted."""
    phrases: tuple[LoggedPhrase, ...]
    covered: bool
    read_back: str


class Plans(Data, frozen=True, omit_defaults=False):
    goal: str
    plans: tuple[Plan, ...]
    notice: str = ""


def plan_goal(world: World, goal: str, *, lean: bool = False) -> Plans:
    """Return plans, the best first. `lean` shows one, which can still fall back on the others."""
    if not goal.strip():
        raise UsageError("no_goal", "The goal is empty.")
    if len(goal) > MAX_GOAL_LENGTH:
        raise UsageError("too_long", f"A goal has at most {MAX_GOAL_LENGTH:,} characters.")
    planner, read = world.planner, read_goal(goal)
    plans: list[Plan] = []
    for walked, workflow, coverage in reversed(_candidates(world, read)):  # each names those below
        left = open_texts(coverage)
        provenance = Provenance(
            moves=tuple(AuthoredStep("planner", step.label) for step in walked.chosen),
            sub_certificates=built_on(world, walked),
            fallbacks=tuple(plan.handle for plan in plans),
        )
        handle = store_plan(world, workflow, goal, left, provenance)
        plans.insert(0, _view(handle, workflow, coverage, in_words(world.terrain, read, walked)))
    if not plans:
        near = (planner.mesh.tool(s.tool).label for s in planner.outlook(read, ()).suggestions[:3])
        message = "This world has no plan for that goal within its policy. Nearest: "
        raise RefusedError("no_plan", f"{message}{'; '.join(near)}.")
    return Plans(goal, tuple(plans[:1] if lean else plans), planner.notice)


def _candidates(world: World, goal: Goal) -> list[tuple[Workflow, Workflow, Coverage]]:
    """Return each route as walked and as run, with its coverage. Those that cover come first."""
    mesh, found = world.planner.mesh, []
    routes = (workflow_of(route.tools, mesh) for route in world.planner.plans(goal, PLANS))
    typed = (prefilled(route, goal, mesh) for route in routes)
    for walked, workflow in [
        *_drafted(world, goal),
        *((w, world.skills.runnable(w)) for w in typed),
    ]:
        for_people = any(mesh.tool(step.tool).person_only for step in walked.steps)
        writes_unasked = workflow.writes and is_question(goal)
        if not (for_people or writes_unasked or problems_in(workflow, world.mesh)):
            found.append((walked, workflow, judged(world.terrain, goal, walked)))
    return sorted(found, key=lambda candidate: not candidate[2].covered)[:PLANS]


def _drafted(world: World, goal: Goal) -> Iterator[tuple[Workflow, Workflow]]:
    """Yield the goal's complete draft, where one query does it. Its dates stay relative."""
    proposal = proposal_for(world.terrain, goal, {})
    if proposal and proposal.is_complete and len(proposal.queries) == 1:
        [(tool, text)] = proposal.queries
        assert tool.query_input
        given = {tool.query_input.name: Const(text, given=True)}
        walked = extend(Scope(Workflow(), world.mesh), tool, given)
        shape = world.connectors.dialect(tool).shape(text)
        walked = walked.with_steps(replace(walked.steps[-1], output=shape))
        today = world.mesh.now().date()
        yield walked, draft(world, walked, goal.text, [today])[0]


def store_plan(
    world: World, workflow: Workflow, goal: str, left: tuple[str, ...], provenance: Provenance
) -> str:
    """Returns the handle, which is the same whenever the plan and its world are."""
    contracts, plans = contracts_of(workflow, world.mesh), plan_catalog(world.home)
    handle = HANDLE_PREFIX + digest(world.path, goal, left, workflow, provenance, contracts)[:10]
    if not plans.versions(handle) or plans.get(handle).entry.status != "verified":
        publish(world, plans, workflow, handle, goal, left, provenance)
    return handle


def _view(handle: str, workflow: Workflow, coverage: Coverage, read_back: str) -> Plan:
    return Plan(
        handle=handle,
        description=description_of(workflow),
        cost=workflow.cost,
        writes=workflow.writes,
        steps=tuple(
            PlanStep(step.label, step.effect, step.cost, step.role == "adapter")
            for step in workflow.steps
        ),
        holes=input_views(workflow),
        unexpressed=open_texts(coverage),
        phrases=logged(coverage, {}),
        covered=coverage.covered,
        read_back=read_back,
    )
