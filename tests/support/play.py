"""Plays a game without relying on how the planner ranks its exits."""

import pytest

from guidenav.app.game import Game
from guidenav.app.world import Options, open_world
from guidenav.guide.navigator import PERSON


class Player:
    def __init__(self, game):
        self.game = game

    @property
    def room(self):
        return self.game.room

    @property
    def labels(self):
        return [exit.label for exit in self.room.options]

    def say(self, *lines):
        for line in lines:
            room = self.game.say(line)
            assert room.error is None, f"{line}: {room.error}"
        return room

    def refused(self, line):
        before = self.game.here
        room = self.game.say(line)
        assert room.error, f"{line} was obeyed"
        assert self.game.here == before
        return room.error

    def exit(self, wanted):
        """By its label or its tool, on whichever page it is."""
        self.say("look")
        while True:
            for exit in self.room.options:
                if wanted in (exit.label, exit.tool):
                    return exit
            if fold := next((e for e in self.room.options if self._is_behind(e, wanted)), None):
                self.say(fold.id)
                continue
            assert self.room.more, f"no exit {wanted}"
            self.say("more")

    def _is_behind(self, exit, wanted):
        tools = self.game.world.mesh.tools.values() if exit.tools else ()
        return any(wanted in (t.label, t.source_name) for t in tools if t.source_name in exit.tools)

    def walk(self, *lines):
        """Says each line, or seeks and takes the exit of each label, which has a capital."""
        for line in lines:
            self.say(*((f"search {line}", f"go {line}") if line[0].isupper() else (line,)))
        return self

    def take(self, *wanted):
        for each in wanted:
            room = self.say(self.exit(each).id)
        return room


@pytest.fixture
def play():
    worlds = []

    def play(world="acme", *lines, author=PERSON, **options):
        worlds.append(open_world(world, Options(**{"trust": True, "history": False} | options)))
        player = Player(Game(worlds[-1], author, reveal=True))
        if lines:
            player.say(*lines)
        return player

    yield play
    for world in worlds:
        world.close()
