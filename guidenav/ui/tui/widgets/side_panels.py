"""Beside the room: the tree of moves, what is carried, and the plan."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from guidenav.app import MapNode
from guidenav.app.scenes import Scene
from guidenav.model.text import shortened
from guidenav.model.tools import CORE
from guidenav.ui.drawing import region_colour, text
from guidenav.ui.tui.widgets.page import ScrollingPage
from guidenav.ui.tui.widgets.rows import Row

_MARKS = {"here": "◉", "walked": "●", "abandoned": "◌"}
_STYLES = {"here": "bold", "walked": "", "abandoned": "dim italic"}


class MovesPanel(ScrollingPage):
    HELP = """The tree of moves
    ◉ is where you are, ● a room walked and ◌ a branch abandoned. Choose a room to go back there;
    nothing is lost, since the branch that you leave stays in the tree."""
    DEFAULT_CSS = "MovesPanel { min-height: 3; }"

    subtitle = Text("choose one to go back")

    def show(self, scene: Scene) -> None:
        rows = list(_rows(scene.map, "", "", scene.regions))
        self.fill(Row(text, wraps=False, command=node.command) for node, text in rows)
        here = next((node.command for node, _ in rows if node.state == "here"), "")
        self.call_after_refresh(self.point_at, here)


def _rows(
    node: MapNode, lead: str, branch: str, regions: Sequence[str]
) -> Iterator[tuple[MapNode, Text]]:
    """The path runs straight down, so that a long walk does not drift off the panel."""
    colour = region_colour(node.region, regions)
    label = text(shortened(node.label, 120), _STYLES[node.state])
    yield node, Text.assemble((lead + branch, "dim"), (_MARKS[node.state], colour), " ", label)
    lead += {"├─": "│ ", "╰─": "  ", "": ""}[branch]
    taken = [child for child in node.children if child.state in _MARKS]  # exits are in the room
    for child in taken:
        onward = "" if child.state in ("walked", "here") else "╰─"
        yield from _rows(child, lead, onward if child is taken[-1] else "├─", regions)


def plan(scene: Scene) -> Iterator[Row]:
    for number, line in enumerate(scene.room.plan, 1):
        marks = (text(f"({mark})", "red" if mark == "broken" else "yellow") for mark in line.marks)
        yield Row(
            Text(" ").join([text(line.label), *marks]),
            text(f"{number} ", f"bold {region_colour(line.region, scene.regions)}"),
            text(f"+{line.cost}", "dim"),
            command=f"at {number}",
        )


def inventory(scene: Scene) -> Iterator[Row]:
    return (Row(text(thing), text("◆ ", "yellow")) for thing in scene.room.inventory)


def regions(scene: Scene) -> Iterator[Row]:
    for name in scene.regions:
        if name != CORE:
            yield Row(text(name), text("● ", region_colour(name, scene.regions)))


def first_steps() -> Iterator[Row]:
    for do, how in (
        ("Say what you want done", "in your own words, or take a suggestion by its number."),
        ("Take exits", "to build a plan. Nothing runs, and back undoes any move."),
        ("Save the walk", "as a signed skill that runs again with new inputs."),
    ):
        yield from (Row(Text.assemble((do, "bold"), " ", (how, "dim"))), Row())
