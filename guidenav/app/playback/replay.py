"""A stored walk as a sequence of scenes. It opens no world and calls nothing."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import PurePath

from guidenav.app.game import Game
from guidenav.app.scenes import Scene
from guidenav.guide.room import Budget, Exit, PlanLine, Room
from guidenav.guide.walk.move_tree import region_of, walk_map
from guidenav.guide.walk.moves import (
    AcceptedPhrase,
    EditedPlan,
    ForgotPicks,
    LeftOpen,
    Move,
    OpenedSkill,
    RanWalk,
    ReadData,
    SavedWalk,
    Seen,
    StoodAt,
    Walk,
    WithdrewProposal,
    outcomes_of,
    picked_in,
    seen_in,
    steps_of,
)
from guidenav.guide.walk.state import State, advance
from guidenav.guide.walk.store import START, WalkStore, WalkTree, unknown_walk
from guidenav.model.errors import RefusedError
from guidenav.model.results import Table
from guidenav.model.tools import writes
from guidenav.storage.home import Home
from guidenav.workflow.steps import Const, Step

LATEST = "last"
SECONDS_A_MOVE = 2.5
"""Time enough to read a caption of one line and glance at the room."""

_MOVES_RETOLD = 5
"""A replayed room retells this many moves, which leaves its exits in view on 24 lines."""
_DEEDS = {
    "step": "chose",
    "pick": "picked",
    "answer": "answered",
    "handoff": "handed over",
    "set": "set",
    "reading": "settled",
}


def stored_walk(home: Home, walk_id: str) -> WalkTree:
    with closing(WalkStore(home)) as walks:
        if walk_id != LATEST:
            return walks.load(walk_id)
        if latest := walks.recent(count=1, moved=True):
            return walks.load(latest[0].walk.id)
    raise RefusedError("unknown_walk", "There is no stored walk yet.")


def visible_walk(game: Game, walk_id: str) -> WalkTree:
    """A walk that this subject may not see is refused as one that does not exist."""
    record = game.world.walks.load(walk_id)
    if game.world.subject and not game.may_see(record):
        raise unknown_walk(walk_id)
    return record


def past_queries(game: Game) -> list[str]:
    """Return the queries of the latest walks that this subject may see, newest first."""
    moves = (move for record in game.past_walks() for move in reversed(record.moves.values()))
    return list(
        dict.fromkeys(filter(None, (query_in(s) for move in moves for s in steps_of(move))))
    )


def scenes(record: WalkTree) -> Iterator[Scene]:
    """Yield the start, and then every move in the order made, abandoned ones too."""
    walk, moves = record.walk, record.moves
    regions = tuple(dict.fromkeys(region_of(s) for move in moves.values() for s in steps_of(move)))
    # A room's exits are stored with the moves that left it. These are the first one's.
    offered = {record.parents[number]: moves[number].exits for number in reversed(moves)}
    so_far, states, told = WalkTree(walk), {START: State()}, []
    for number in [START, *moves]:
        if number != START:
            so_far.add(moves[number], record.parents[number])
            states[number] = advance(states[record.parents[number]], moves[number])
        told.append(caption := _caption(record, number))
        exits = offered.get(number, ())
        room = _room(walk, states[number], told[-_MOVES_RETOLD:], exits)
        around = walk_map(so_far, ()), world_name(walk), walk.subject, regions
        latest = states[number].latest
        yield Scene(room, *around, caption, query=query_in(latest) if latest else "")


def world_name(walk: Walk) -> str:
    """Name the world without its folder, which means nothing to whoever is sent a transcript."""
    return PurePath(walk.world.partition("?")[0]).stem


def query_in(step: Step) -> str:
    given = (arg.value for arg in step.args.values() if isinstance(arg, Const) and arg.given)
    texts = [value for value in given if isinstance(value, str)]
    return max(texts, key=len, default="") if step.is_query else ""


def _caption(record: WalkTree, number: int) -> str:
    if number == START:
        aim = f'the goal "{record.walk.goal}"' if record.walk.goal else "no goal"
        return f"The {record.walk.owner} set out with {aim}."
    move = record.moves[number]
    back = " went back, then" if record.parents[number] != number - 1 else ""
    return f"The {move.author}{back} {_deed(move)}"


def _deed(move: Move) -> str:
    """Tell a move as what its author did. Most labels are worded so already."""
    if move.kind in _DEEDS:
        return f"{_DEEDS[move.kind]}: {move.label}"
    match move:
        case RanWalk():
            return "ran the steps" + f", which {move.label}" * (move.status != "completed")
        case ReadData(picked=Seen(), seen=None):
            return f"read: {move.label}"
        case ReadData() if move.label.startswith(("query:", "combine:")):
            return "ran a query" if move.seen else "wrote a query"
        case ReadData() if move.label.startswith("find "):
            return f"looked for: {move.label.removeprefix('find ')}"
        case AcceptedPhrase():
            return f"vouched for: {move.text}"
        case SavedWalk():
            return f"saved the skill: {move.skill}"
        case StoodAt():
            return f"stood {move.label}"
        case LeftOpen():
            return "left an input until the run"
        case ReadData() | EditedPlan() | OpenedSkill() | ForgotPicks() | WithdrewProposal():
            return move.label
    return f"said: {move.label}"


def _room(walk: Walk, state: State, told: list[str], exits: tuple[Exit, ...]) -> Room:
    last, latest, read = state.last, state.latest, state.seen or state.picked
    query = query_in(latest) if latest and steps_of(last) else ""
    return Room(
        session_id=walk.id,
        position=f"step_{len(state.workflow.chosen)}",
        status="ready",
        title=last.label if last else "The start",
        message="\n".join([*told, "", query]).strip(),
        total_cost=state.workflow.cost,
        options=exits,
        goal=walk.goal,
        region=region_of(latest) if latest else walk.region,
        phrases=last.phrases if last else (),
        plan=tuple(map(_plan_line, state.workflow.chosen)),
        budget=Budget(len(state.workflow.chosen)),
        query=query,
        result=_rows_seen(last),
        names=state.seen.names if state.seen and seen_in(last) else {},
        record=state.standing.record if state.standing and picked_in(last) else None,
        read_at=read.at if read else None,
        outcomes=outcomes_of(last),
    )


def _rows_seen(move: Move | None) -> Table | None:
    if (seen := seen_in(move)) is None:
        return None
    if seen.offers is None:
        return seen.table
    return Table(("item",), [[offer.item.label] for offer in seen.offers], seen.truncated)


def _plan_line(step: Step) -> PlanLine:
    return PlanLine(step.label, step.cost, region_of(step), writes(step.effect), bool(step.each))
