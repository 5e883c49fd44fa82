"""The autopilot's loop: one pick at a time, under a budget, ending in a proposal."""

from functools import partial
from typing import TYPE_CHECKING

from guidenav.guide import acting, autopilot
from guidenav.model.errors import RefusedError

if TYPE_CHECKING:
    from guidenav.app.game import Game, Remarks


def fly(game: "Game", goal: str) -> "Remarks":
    nav = game.nav
    if goal:
        nav.begin(goal)
    if not nav.goal:
        raise RefusedError("no_goal", "The autopilot needs a goal. Say: auto TEXT")
    nav.require_turn()
    pilot, nav.author = nav.author, autopilot.AUTOPILOT
    try:
        taken, reason = _walk(game)
    finally:
        nav.author = pilot
    game.redraw(force=True)
    room = game.here
    complete = room.status == "ready" and not any(line.open for line in room.plan)
    if complete and any(line.writes for line in room.plan):
        acting.run(nav)  # stops at the preview
    lines = [f"The autopilot stopped, as {reason}.", *(f"  > {label}" for label in taken)]
    return {"note": "\n".join(lines)}


def _walk(game: "Game") -> tuple[list[str], str]:
    nav, mesh = game.nav, game.world.mesh
    picker, ceiling = mesh.picker, mesh.policy.max_cost
    pick = partial(autopilot.consult, nav, picker) if picker else autopilot.follow_signposts
    budget = autopilot.DEFAULT_BUDGET if ceiling is None else ceiling
    rooms, taken = [], list[str]()
    while len(taken) < autopilot.MAX_MOVES and not nav.watch.cancellation.requested:
        game.redraw(force=True)
        rooms.append(game.here)
        if not nav.outlook.served and not any(exit.recommended for exit in game.here.options):
            return taken, "nothing here serves the goal"
        if reason := autopilot.reason_to_stop(rooms):
            return taken, reason
        exits = autopilot.open_exits(game.here, budget)
        if not exits:
            return taken, "no exit is within its budget"
        chosen = pick(game.here, exits)
        if chosen is None:
            return taken, "the next choice is yours"
        game.take(next(choice for choice in game.choices if choice.exit == chosen))
        taken.append(chosen.label)
    return (
        taken,
        "it was cancelled" if nav.watch.cancellation.requested else "it has made its last move",
    )
