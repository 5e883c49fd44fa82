"""A stored walk as a document to send to someone: Markdown, or the `Story` that a page tells."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from guidenav.app.maps import MapSheet, route_sheet
from guidenav.app.playback.replay import scenes, world_name
from guidenav.guide.room import Exit, MapNode, Room
from guidenav.guide.walk.move_tree import walk_map
from guidenav.guide.walk.moves import RanWalk, Walk, seen_in, steps_of
from guidenav.guide.walk.state import fold
from guidenav.guide.walk.store import WalkTree as WalkTree
from guidenav.model.data import Data, Json, replace
from guidenav.model.results import text_of
from guidenav.model.text import counted, listed, one_line, printable, shortened
from guidenav.model.tools import writes
from guidenav.workflow.shaping.conversions import markdown_table

ROWS_SHOWN = 50
"""A transcript is for reading, so it holds about a page of each result."""
_CELL_WIDTH = 200
_MARKDOWN_SIGNS = re.compile(r"[\\`*_\[\]<>|#&~$]")


class ToldMove(Data, frozen=True):
    caption: str
    room: Room
    """The room that it led to."""
    exits: tuple[Exit, ...]
    """The other exits that were on offer."""
    is_on_path: bool


class Story(Data, frozen=True):
    title: str
    world: str
    origin: str
    """This says where, as whom and when it was walked."""
    end: Room
    """Where the walk stands."""
    answer: Room | None
    """The latest room on the way there that showed rows or a record, with its query."""
    remarks: tuple[str, ...]
    """What a reader must know to take the answer rightly."""
    unfinished: tuple[str, ...]
    """These tell of the steps that are broken, and of the writes that have not been made."""
    sheet: MapSheet | None
    """The walk's part of the map. A walk of the first release has none."""
    map: MapNode
    regions: tuple[str, ...]
    moves: tuple[ToldMove, ...]


def as_markdown(record: WalkTree) -> str:
    return printable("\n\n".join(_blocks(record))) + "\n"


def story_of(record: WalkTree) -> Story:
    played, path = list(scenes(record)), record.numbers()
    read = next((n for n in reversed(path) if played[n].room.result or played[n].room.record), None)
    answer = None if read is None else replace(played[read].room, query=played[read].query)
    remarks = () if read is None else tuple(_remarks(record, read))
    moves = tuple(
        ToldMove(
            played[number].caption,
            played[number].room,
            tuple(exit for exit in move.exits if exit.label != move.label),
            number in path,
        )
        for number, move in record.moves.items()
    )
    end = played[record.head]
    told = _title(record), end.world, _origin(record.walk)
    drawn = route_sheet(record), walk_map(record, ()), end.regions
    return Story(*told, end.room, answer, remarks, tuple(_unfinished(record)), *drawn, moves)


def _unfinished(record: WalkTree) -> Iterator[str]:
    state = fold(record.path())
    yield from state.faults
    planned = (step for step in state.workflow.chosen if writes(step.effect))
    if waiting := [f'"{step.label}"' for step in planned if step.id not in state.performed]:
        yield f"Planned, but not carried out: {listed(waiting)}."
    elif state.stop and state.stop.undone:
        yield "The run stopped part way."


def _remarks(record: WalkTree, read: int) -> Iterator[str]:
    path = record.numbers()
    at = path.index(read)
    same = seen_in(record.moves[read])
    for move in (record.moves[number] for number in path[: at + 1]):
        if same and (seen := seen_in(move)) and seen.at == same.at:  # `names` shows a read again
            yield from move.notes if isinstance(move, RanWalk) else ()
    yield from same.notes if same else ()
    if any(steps_of(record.moves[number]) for number in path[at + 1 :]):
        yield "This was read before the walk's last steps were added or changed."


def offer_of(exits: Sequence[Exit]) -> str:
    return f"{'; '.join(map(_exit, exits))}."


def _origin(walk: Walk) -> str:
    subject = f" as {walk.subject}" if walk.subject else ""
    return f"Walked in {world_name(walk)}{subject}, from {moment(walk.started)}."


def _title(record: WalkTree) -> str:
    return record.walk.goal or f"A walk in {world_name(record.walk)}"


def _blocks(record: WalkTree) -> Iterator[str]:
    walk, played = record.walk, list(scenes(record))
    yield "# " + _escaped(_title(record))
    yield _escaped(_origin(walk))
    for number, scene in enumerate(played[1:], 1):
        yield "## " + _escaped(f"{number}. {scene.caption}")
        if exits := record.moves[number].exits:
            yield _escaped(f"On offer: {offer_of(exits)}")
        yield from _sights(scene.room)
    if plan := played[record.head].room.plan:
        yield "## The plan"
        rows = [[s.label, s.region, s.cost, "writes" if s.writes else "reads"] for s in plan]
        yield markdown_table(("step", "region", "cost", "effect"), rows, _cell)
    if phrases := played[record.head].room.phrases:
        yield "## The quest log"
        yield markdown_table(
            ("phrase", "state", "by"), [[p.text, p.state, p.standing] for p in phrases], _cell
        )


def _exit(exit: Exit) -> str:
    verdict = f"barred: {exit.reason}" if exit.reason else exit.recommended
    return f"{exit.label} ({verdict})" if verdict else exit.label


def _sights(room: Room) -> Iterator[str]:
    if room.query:
        yield textwrap.indent(room.query, "    ")  # unlike a fence, no text can end this
    if room.record:
        yield markdown_table(
            ("field", "value"), [list(pair) for pair in room.record.items()], _cell
        )
    if room.outcomes:
        rows: list[list[Json]] = [[o.label, o.item, o.state, o.message] for o in room.outcomes]
        yield markdown_table(("call", "item", "outcome", "message"), rows, _cell)
    if (result := room.result) is not None:
        if result.rows:
            yield markdown_table(result.columns, result.rows[:ROWS_SHOWN], _cell)
        first = f" The first {ROWS_SHOWN} are shown." * (len(result.rows) > ROWS_SHOWN)
        cut = " The source had more." * result.truncated
        read = f"{counted(len(result.rows), 'row')}, read {moment(room.read_at or 0)}."
        yield read + cut + first


def moment(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%d %H:%M UTC")


def _cell(value: Json) -> str:
    text = text_of(round(value, 4) if type(value) is float else value)
    return _escaped(shortened(text, _CELL_WIDTH))


def _escaped(words: str) -> str:
    return _MARKDOWN_SIGNS.sub(r"\\\g<0>", one_line(words))
