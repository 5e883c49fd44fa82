import pytest
from rich.text import Text
from textual.screen import Screen

from guidenav.ui.tui.app import GuidenavApp
from guidenav.ui.tui.widgets.page import Page
from guidenav.ui.tui.widgets.rows import Row
from tests.support.screens import play


def drawn(row, width):
    shown = []

    async def scene(player):
        page = Page()
        await player.screen.mount(page)
        page.fill([row])
        for _ in range(200):  # on a busy machine, one pause may end before the first paint
            await player.pilot.pause(0.01)
            if player.shown.strip():
                break
        shown.extend(line.rstrip() for line in player.shown.split("\n") if line.strip())

    play(GuidenavApp(Screen), scene, (width, 12))
    return shown


@pytest.mark.parametrize(
    ("body", "wraps", "lines"),
    [
        ("short", True, [" 1 short     cost 2"]),
        ("rather longer words", True, [" 1 rather    cost 2", "   longer", "   words"]),
        ("rather longer words", False, [" 1 rather …  cost 2"]),
        ("日本語の名前", True, [" 1 日本語の  cost 2", "   名前"]),
        ("a\tb\nc", True, [" 1 a         cost 2", "   b", "   c"]),
    ],
)
def test_a_body_hangs_between_its_lead_and_its_tail(body, wraps, lines):
    assert drawn(Row(Text(body), Text("1 "), Text("cost 2"), wraps), 20) == lines


def test_a_tail_gives_way_where_the_body_would_have_no_room():
    row = Row(Text("label"), Text("1 "), Text("a very long tool name"))
    assert drawn(row, 20) == [" 1 label  a very l…"]
