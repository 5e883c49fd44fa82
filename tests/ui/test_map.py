"""The map on the screen, and the room's log."""

import pytest
from textual import events
from textual.geometry import Region

from guidenav.app.maps import MapCorridor, MapRoom, MapSheet
from guidenav.ui.tui.map.canvas import MapCanvas, Pen
from tests.support.screens import game_app, play


def where(player, words, start=0):
    lines = enumerate(player.shown.split("\n"))
    return next((line.index(words, start), y) for y, line in lines if words in line[start:])


def drawn(canvas, row):
    return "".join(words for words, _ in canvas.runs(row)).rstrip()


def test_corridors_meet_walls_and_a_name_is_only_text():
    rooms = (
        MapRoom("a", "Hall", (0, 0), "hall", "api", 0, is_here=True),
        MapRoom("b", "倉庫\x1b[2J", (1, 1), "room", "api", 0, is_visited=True, steps=(1,)),
    )
    sheet, pen = MapSheet(rooms, (MapCorridor((0, 0), (1, 1), True),)), Pen(14, 1, True)
    canvas = MapCanvas(sheet, pen, Region(-4, -1, 25, 7), ["api"])
    assert [drawn(canvas, y) for y in range(7)] == [
        "┏◉━━━━━━┓",
        "┃ Hall  ┃",
        "┗━━━━━┳━┛",
        "      ┗━━━━━━━━━┓",
        "             ╭●─┴─────╮",
        "             │倉庫\ufffd[2J│",
        "             ╰───────1╯",
    ]


@pytest.mark.parametrize("size", [(80, 24), (140, 40)])
def test_a_click_on_either_map_travels(size):
    async def scene(player):
        await player.screen.opened.wait()
        await player.say("wander support")
        await player.sees("f6 opens it")
        await player.pilot.click(offset=where(player, "Tickets", start=size[0] * 3 // 5))
        await player.until(lambda: player.room.title == "Tickets")
        await player.press("f6")
        await player.sees("map of the districts")
        await player.pilot.click(offset=where(player, "Replies"))
        await player.until(lambda: player.room.title == "Replies")

    play(game_app("acme"), scene, size)


def test_the_whole_map_zooms_pans_and_travels_by_keys():
    async def scene(player):
        await player.screen.opened.wait()
        await player.press("f6")
        await player.sees("map of the districts")
        await player.press("minus")
        await player.sees("map of the regions")
        assert "Tickets" not in player.shown
        await player.press("plus", "plus")
        x, y = where(player, "Crossroads")
        for kind, dx in (events.MouseDown, 0), (events.MouseMove, 5), (events.MouseUp, 5):
            player.app.post_message(kind(None, x + dx, y, 0, 0, 1, False, False, False))
        await player.until(lambda: where(player, "Crossroads") == (x + 5, y))
        await player.press("down")
        await player.sees("The Crossroads › The Help Desk")
        await player.press("enter")
        await player.until(lambda: player.room.place == "support")

    play(game_app("acme"), scene, (80, 24))


def test_what_happened_can_be_read_again():
    async def scene(player):
        await player.screen.opened.wait()
        await player.say("wander", "go to nowhere", "go to invoices", "go to tickets")
        assert "nowhere" not in player.shown
        read = ""
        for _ in range(3):
            await player.press("pageup")
            await player.pilot.pause()
            read = player.shown + read
        assert read.index("❯ wander") < read.index("There is no place")
        await player.say("go to invoices")
        await player.sees("List the invoices")

    play(game_app("acme"), scene, (80, 24))


def test_a_long_name_leaves_the_mark_for_here():
    sheet = MapSheet((MapRoom("s", "Subscriptions", (0, 0), "district", "r", 0, is_here=True),), ())
    canvas = MapCanvas(sheet, Pen(15, 1, False), Region(-10, 0, 20, 1), ["r"])
    assert "◉Subscriptions" in drawn(canvas, 0)
