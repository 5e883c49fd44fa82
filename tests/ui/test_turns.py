"""What makes a turn quick: one frame for it, and a goal that is ranked while it is typed."""

import asyncio
import threading

import pytest

from guidenav.planning import planner
from guidenav.ui.tui import game_thread
from tests.support.screens import game_app, play

GOAL = "list the longest books"


@pytest.fixture
def ranked(monkeypatch):
    """The text of each goal that the planner has worked on."""
    texts, match = [], planner.GoalMatch
    monkeypatch.setattr(
        planner, "GoalMatch", lambda goal, index: texts.append(goal.text) or match(goal, index)
    )
    return texts


def test_a_goal_is_ranked_once_and_before_its_enter(library, ranked):
    async def scene(player):
        await player.screen.opened.wait()
        player.hammer(*GOAL)
        await player.until(lambda: GOAL in ranked)
        assert not list(player.screen.game.past_walks())
        await player.press("enter")
        await player.until(lambda: player.room.goal == GOAL)
        assert ranked.count(GOAL) == 1

    play(game_app(library), scene)


def test_a_line_that_sets_no_goal_is_not_ranked(library, ranked):
    async def scene(player):
        await player.screen.opened.wait()
        game = player.screen.game
        game.anticipate("find Emma")
        game.anticipate("goal " + "x" * 1_000_000)
        assert not ranked
        await player.say(GOAL)
        game.anticipate("count the poems")
        game.anticipate("goal count the novels")
        assert "count the poems" not in ranked
        assert "count the novels" in ranked

    play(game_app(library), scene)


def test_the_screen_waits_for_the_room_but_not_once_a_key_is_typed(library, monkeypatch):
    monkeypatch.setattr(game_thread, "FRAME_SECONDS", 60)

    async def scene(player):
        await player.screen.opened.wait()
        await player.press(*"look")
        player.screen.game_thread.lane.submit((go_on := threading.Event()).wait)
        painted = asyncio.Event()
        player.hammer("enter")
        while not player.screen.activity.jobs:
            await asyncio.sleep(0.01)
        player.app.post_display_hook = painted.set
        await asyncio.sleep(0.1)
        assert not painted.is_set()
        player.hammer("x")
        await asyncio.wait_for(painted.wait(), 30)
        await player.sees("❯ x")
        assert player.screen.activity.jobs
        go_on.set()

    play(game_app(library), scene)


def test_a_fault_in_the_completions_does_not_end_the_game(library, monkeypatch):
    asked = []

    def broken(_, line):
        asked.append(line)
        raise ValueError(line)

    async def scene(player):
        await player.screen.opened.wait()
        player.hammer(*GOAL)
        await player.until(lambda: asked)
        await player.press("enter")
        await player.until(lambda: player.room.goal == GOAL)

    monkeypatch.setattr("guidenav.app.parsing.completions", broken)
    play(game_app(library), scene)
