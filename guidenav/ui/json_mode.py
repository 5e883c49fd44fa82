"""One line of JSON for each line read."""

import sys
import threading
from collections.abc import Iterator

import msgspec

from guidenav.app import Room
from guidenav.app.game import Game
from guidenav.app.world import World
from guidenav.model.data import encode_json, replace
from guidenav.ui.terminal import print_json

_PAUSE_SECONDS = 0.2
"""A script answers sooner than this, and a model or a person takes longer."""


def play_json(game: Game, opening_lines: list[str]) -> None:
    # The same rows come with turn after turn, and encoding many takes longer than the turn.
    table, encoded = None, None
    for room in _rooms(game, opening_lines):
        if room.result is not None and room.result is not table:
            table, encoded = room.result, msgspec.Raw(encode_json(room.result))
        print_json(room if room.result is None else replace(room, result=encoded))


def _rooms(game: Game, opening_lines: list[str]) -> Iterator[Room]:
    for line in opening_lines:
        if game.say(line).error:
            break
    yield game.room
    lines = _lines(game.world)
    while not game.is_over and (raw := next(lines)):
        yield game.say(raw.decode("utf-8-sig", "replace"))


def _lines(world: World) -> Iterator[bytes]:
    """A caller's first pause is used to load ahead. A script that never pauses loads no more."""
    has_begun = threading.Event()

    def begin() -> None:
        has_begun.set()
        from guidenav.ui.lane import start_ahead

        start_ahead(world)

    while not has_begun.is_set():
        pause = threading.Timer(_PAUSE_SECONDS, begin)
        pause.start()
        try:
            line = sys.stdin.buffer.readline()
        finally:
            pause.cancel()
        yield line
    while True:
        yield sys.stdin.buffer.readline()
