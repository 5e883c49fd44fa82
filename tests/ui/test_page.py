import pytest
from rich.text import Text
from textual.screen import Screen
from textual.widgets import Static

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


def cells(widget):
    """Each character that the widget paints, with what can be seen of its style."""
    return [
        (character, style.bgcolor, character != " " and (style.color, bool(style.bold)))
        for strip in widget.render_lines(widget.outer_size.region)
        for words, style, _ in strip
        for character in words
    ]


@pytest.mark.parametrize("label", ["", "Plan", "just fourteen.", "far too long for it", "倉庫" * 4])
def test_a_page_paints_its_frame_as_textual_would_in_each_theme(label):
    async def scene(player):
        page, static = Page(label, classes="panel"), Static("words", classes="panel")
        page.subtitle = static.border_title = static.border_subtitle = Text(label)
        await player.screen.mount(page, static)
        page.fill([Row(Text("words"))])
        for theme in "dark", "light", "ansi-dark":
            player.app.theme = theme
            await player.until(lambda: page.outer_size == static.outer_size == (20, 3))
            await player.pilot.pause()
            assert cells(page) == cells(static)

    play(GuidenavApp(Screen), scene, (20, 12))


def test_text_is_selected_by_dragging():
    async def scene(player):
        await player.screen.mount(page := Page(classes="panel"))
        page.fill(Row(Text(words)) for words in ("one two", "", "three"))
        await player.sees("three")
        await player.pilot.mouse_down(page, (6, 1))
        await player.pilot.hover(page, (9, 2))
        await player.pilot.mouse_up(page, (9, 2))
        assert player.screen.get_selected_text().strip() == "two"

    play(GuidenavApp(Screen), scene, (20, 12))
