"""What `import guidenav` offers to programs."""

from collections.abc import Callable, Mapping, Sequence

from msgspec import to_builtins

from guidenav.app.game import Game
from guidenav.app.plans import plan_goal
from guidenav.app.runs import Report, Runner, user_name
from guidenav.app.world import Options, World, open_world
from guidenav.guide.room import Room
from guidenav.model.data import Json
from guidenav.model.errors import GuidenavError

__all__ = [
    "Game",
    "GuidenavError",
    "Options",
    "Report",
    "Room",
    "World",
    "open_world",
    "plan_goal",
    "run_skill",
]


def run_skill(
    world: World,
    skill: str,
    inputs: Mapping[str, Json] = {},
    *,
    approve: Callable[[Report], bool] | None = None,
    dry_run: bool = False,
    accept: Sequence[str] = (),
) -> Report:
    """Verify and run a skill, or a plan by its handle.

    `approve` is shown each preview. Without its yes nothing is written, and the report's status is
    `needs_confirmation`. `accept` names the parts of the goal that a plan may leave unexpressed.
    """
    runner = Runner(world, user_name())
    report = runner.start(skill, to_builtins(dict(inputs)), dry_run=dry_run, accept=accept)
    while report.confirmation and approve and approve(report):
        report = runner.answer(report.run_id, confirmation=report.confirmation)
        if report.error:  # a conflict at the source could otherwise be approved for ever
            break
    return report
