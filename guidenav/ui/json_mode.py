"""One line of JSON for each line read."""

import sys

from guidenav.app.game import Game
from guidenav.ui.cli.common import print_json


def play_json(game: Game, opening_lines: list[str]) -> None:
    for line in opening_lines:
        if game.say(line).error:
            break
    print_json(game.room)
    for raw in sys.stdin.buffer:
        print_json(game.say(raw.decode("utf-8-sig", "replace")))
        if game.is_over:
            return
