"""A walk's route on a page: its part of the world's map, and then its tree of moves."""

import textwrap
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from guidenav.app import MapNode
from guidenav.app.maps import Cell, MapRoom, MapSheet
from guidenav.app.playback.transcript import Story
from guidenav.model.text import capitalized, listed
from guidenav.model.tools import CORE
from guidenav.ui.answers.elements import faint, tag

_COLOURS = 5
"""The style sheet has this many for regions."""
_CELL, _BOX = (210, 100), (168, 50)
"""These are in pixels. A box holds two lines of `_LINE_LENGTH` characters."""
_LINE_LENGTH, _LINE_HEIGHT = 18, 17


def route(story: Story) -> Iterator[Element]:
    if story.sheet and len(story.sheet.rooms) > 1:
        yield _map(story.sheet, story)
    yield from _moves(story)


def _map(sheet: MapSheet, story: Story) -> Element:
    columns, rows = zip(*(room.cell for room in sheet.rooms), strict=True)
    left, top = (min(columns) - 0.5) * _CELL[0], (min(rows) - 0.5) * _CELL[1]
    width = (max(columns) - min(columns) + 1) * _CELL[0]
    height = (max(rows) - min(rows) + 1) * _CELL[1]
    drawing = _shape("svg", "map", viewBox=f"{left} {top} {width} {height}", width=width)
    for corridor in sheet.corridors:
        (x1, y1), (x2, y2) = _centre(corridor.start), _centre(corridor.end)
        drawing.append(_shape("line", "route" * corridor.is_route, x1=x1, y1=y1, x2=x2, y2=y2))
    drawing.extend(
        [_room(room, story) for room in sheet.rooms if room.rank != "lane" or room.steps]
    )
    return drawing


def _room(room: MapRoom, story: Story) -> Element:
    (x, y), (width, height) = _centre(room.cell), _BOX
    state = "on-route" if room.steps else "visited" * room.is_visited
    group = _shape("g", state, transform=f"translate({x} {y})", style=_colour(room.region, story))
    group.append(_shape("rect", x=-width / 2, y=-height / 2, width=width, height=height, rx=8))
    lines = textwrap.wrap(room.label, _LINE_LENGTH, max_lines=2, placeholder="…")
    for place, words in enumerate(lines):
        group.append(_shape("text", words=words, y=(place - (len(lines) - 1) / 2) * _LINE_HEIGHT))
    if room.steps:
        steps = f"step{'s' * (len(room.steps) > 1)} {listed(map(str, room.steps))}"
        group.append(_shape("text", "steps", steps, x=-width / 2, y=-height / 2 - 11))
    return group


def _centre(cell: Cell) -> tuple[int, int]:
    return cell[0] * _CELL[0], cell[1] * _CELL[1]


def _shape(name: str, of: str = "", words: str = "", **attributes: object) -> Element:
    shape = tag(name, words, of=of)
    shape.attrib |= {attribute: str(value) for attribute, value in attributes.items()}
    return shape


def _colour(region: str, story: Story) -> str:
    is_known = region in story.regions
    return f"--region: var(--r{story.regions.index(region) % _COLOURS})" if is_known else ""


def _moves(story: Story) -> Iterator[Element]:
    """The path runs down the middle, between the exits not taken and the branches given up."""
    stops = []
    node: MapNode | None = story.map
    while node:
        ways = node.children
        passed = (
            tag("div", w.label, of=f"stub {w.state}") for w in ways if w.state in ("open", "barred")
        )
        tried = (part for way in ways if way.state == "abandoned" for part in _branch(way))
        region = tag("small", node.region) if node.region not in ("", CORE) else None
        room = tag("div", capitalized(node.label), region, of=f"room {node.state}")
        if region is not None and node.region in story.regions:
            room.set("style", _colour(node.region, story))
        left, right = tag("div", *passed, of="side left"), tag("div", *tried, of="side right")
        stops.append(tag("div", left, room, right, of="stop"))
        node = next((way for way in ways if way.state in ("walked", "here")), None)
    yield tag("div", *stops)
    if any(len(left) for left, _, _ in stops):
        yield faint("On the left are exits that were not taken.")
    if any(len(right) for _, _, right in stops):
        yield faint("On the right is what was tried and given up.")


def _branch(node: MapNode, lead: str = "") -> Iterator[Element]:
    yield tag("div", lead + node.label, of="stub abandoned")
    for child in node.children:
        yield from _branch(child, "↳ ")
