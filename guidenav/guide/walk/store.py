"""Walks on disk. Going back moves a walk's head; the abandoned moves stay, for the map."""

import time
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TypeVar

import msgspec

from guidenav.guide.walk.moves import HandedOver, Move, Walk, WorkflowMove
from guidenav.model.data import Data, encode_json, replace
from guidenav.model.errors import RefusedError
from guidenav.model.numbers import exact
from guidenav.model.text import shortened
from guidenav.storage.database import Database
from guidenav.storage.home import Home
from guidenav.workflow.dataflow import rewritten
from guidenav.workflow.steps import FORGOTTEN, Const, Leaf, Workflow

T = TypeVar("T")

START = 0
"""The number of the room before any move."""

_WALK = msgspec.json.Decoder(Walk)
_MOVE: msgspec.json.Decoder[Move] = msgspec.json.Decoder(Move, float_hook=exact)

_MIGRATIONS = [
    [
        "CREATE TABLE walks (id TEXT PRIMARY KEY, world TEXT, walk BLOB, head INT, revision INT,"
        " updated REAL, last_kind TEXT, last_label TEXT, holder TEXT)",
        "CREATE INDEX walks_by_world ON walks (world, updated)",
        "CREATE TABLE moves (walk TEXT, number INT, parent INT, move BLOB,"
        " PRIMARY KEY (walk, number))",
    ]
]


@dataclass
class WalkTree:
    """A walk with every move ever made in it."""

    walk: Walk
    moves: dict[int, Move] = field(default_factory=dict)
    parents: dict[int, int] = field(default_factory=dict)
    head: int = START
    revision: int = 0

    def numbers(self, head: int | None = None) -> list[int]:
        """The moves that lead to a room, by default the present one."""
        numbers = []
        number = self.head if head is None else head
        while number != START:
            numbers.append(number)
            number = self.parents[number]
        return numbers[::-1]

    def path(self, head: int | None = None) -> list[Move]:
        return [self.moves[number] for number in self.numbers(head)]

    def add(self, move: Move, parent: int) -> None:
        self.head = len(self.moves) + 1
        self.moves[self.head], self.parents[self.head] = move, parent


class WalkSummary(Data, frozen=True):
    walk: Walk
    updated: float
    last_kind: str
    """The kind of the latest move; "" before the first."""
    last_label: str
    holder: str
    """Who it was last handed to; "" where it never was."""


class WalkStore:
    def __init__(self, home: Home) -> None:
        self._database = Database(home.data / "walks.db", _MIGRATIONS, survives_power_loss=False)

    def create(self, walk: Walk) -> WalkTree:
        self._database.write(
            "INSERT INTO walks VALUES (?, ?, ?, ?, 0, ?, '', '', '')",
            *(walk.id, walk.world, encode_json(walk), START, walk.started),
        )
        return WalkTree(walk)

    def load(self, walk_id: str) -> WalkTree:
        with self._database.transaction() as connection:
            query = "SELECT walk, head, revision FROM walks WHERE id = ?"
            found = connection.execute(query, (walk_id,)).fetchone()
            query = "SELECT number, parent, move FROM moves WHERE walk = ? ORDER BY number"
            rows = connection.execute(query, (walk_id,)).fetchall()
        if found is None:
            raise unknown_walk(walk_id)
        walk, head, revision = found
        return WalkTree(
            _unpacked(walk, _WALK),
            {number: _unpacked(move, _MOVE) for number, _, move in rows},
            {number: parent for number, parent, _ in rows},
            head,
            revision,
        )

    def recent(self, world: str = "", count: int = 20, *, moved: bool = False) -> list[WalkSummary]:
        """Return the latest walks of one world, or of all. `moved` leaves out the empty ones."""
        scope = "world = ?" if world else "? = ''"  # an OR would keep SQLite from its index
        condition = f"{scope} AND (last_kind != '' OR NOT ?) ORDER BY updated DESC LIMIT ?"
        return self._summaries(condition, world, moved, count)

    def held_by(self, holder: str, world: str) -> list[WalkSummary]:
        """The unfinished walks that were last handed to them, however long ago."""
        return self._summaries(
            "world = ? AND holder = ? AND last_kind NOT IN ('saved', 'ran') ORDER BY updated DESC",
            *(world, holder),
        )

    def is_current(self, tree: WalkTree) -> bool:
        query = "SELECT 1 FROM walks WHERE id = ? AND revision = ?"
        return bool(self._database.read(query, tree.walk.id, tree.revision))

    def append(self, tree: WalkTree, move: Move) -> None:
        self._update(tree, len(tree.moves) + 1, [*tree.path(), move], is_new=True)
        tree.add(move, tree.head)

    def rewind(self, tree: WalkTree, head: int) -> None:
        self._update(tree, head, tree.path(head), is_new=False)
        tree.head = head

    def close(self) -> None:
        self._database.close()

    def _summaries(self, condition: str, *values: str | int) -> list[WalkSummary]:
        query = f"SELECT walk, updated, last_kind, last_label, holder FROM walks WHERE {condition}"
        rows = self._database.read(query, *values)
        summaries = []
        for walk, *rest in rows:
            with suppress(RefusedError):  # one damaged walk must not lock the opening room
                summaries.append(WalkSummary(_unpacked(walk, _WALK), *rest))
        return summaries

    def _update(self, tree: WalkTree, head: int, path: list[Move], *, is_new: bool) -> None:
        kind, label = (path[-1].kind, path[-1].label) if path else ("", "")
        holder = next((move.to for move in reversed(path) if isinstance(move, HandedOver)), "")
        with self._database.transaction() as connection:
            updated = connection.execute(
                "UPDATE walks SET head = ?, revision = revision + 1, updated = ?, last_kind = ?,"
                " last_label = ?, holder = ? WHERE id = ? AND revision = ?",
                (head, time.time(), kind, label, holder, tree.walk.id, tree.revision),
            )
            if not updated.rowcount:
                raise moved_first()
            if is_new:
                connection.execute(
                    "INSERT INTO moves VALUES (?, ?, ?, ?)",
                    (tree.walk.id, head, tree.head, _packed(path[-1])),
                )
        tree.revision += 1


def _packed(move: Move) -> bytes:
    """A typed secret stays in memory. In a walk that is resumed, it is asked for again."""
    if not isinstance(move, WorkflowMove):
        return encode_json(move)
    kept = rewritten(Workflow(move.steps), lambda leaf: FORGOTTEN if _is_secret(leaf) else leaf)
    return encode_json(replace(move, steps=kept.steps))


def _unpacked(stored: bytes, decoder: msgspec.json.Decoder[T]) -> T:
    try:
        return decoder.decode(stored)
    except msgspec.DecodeError as error:
        raise RefusedError("damaged_walk", f"That walk is damaged: {error}.") from None


def _is_secret(leaf: Leaf) -> bool:
    return isinstance(leaf, Const) and leaf.secret


def unknown_walk(walk_id: str) -> RefusedError:
    """Also what is said of a walk that exists and may not be seen."""
    return RefusedError("unknown_walk", f'There is no walk "{shortened(walk_id, 40)}".')


def moved_first() -> RefusedError:
    return RefusedError("moved", "Another navigator moved first. This is how the walk stands now.")
