"""A map as plain data, ready for a terminal or a page to draw: rooms on a grid, and corridors."""

import re
from collections import defaultdict
from functools import lru_cache
from itertools import pairwise
from typing import Literal

from guidenav.guide.places.compass import OPPOSITE, SHORTCUTS, STEPS, Cell
from guidenav.guide.places.layout import Layout, spread_out
from guidenav.guide.places.place import MeshPlace, Rank
from guidenav.guide.walk.state import fold
from guidenav.guide.walk.store import WalkTree
from guidenav.guide.wandering.bearings import Bearings, MapMarks
from guidenav.language.words import singulars
from guidenav.model.data import Data
from guidenav.model.text import capitalized, shortened

Scale = Literal["regions", "districts", "rooms"]

_LANE = re.compile(r"(.+?)(?:, .+ and (\d+) more| and .+)")
_LANE_NAME_WIDTH = 10
"""With the number of the other places after it, a name fits the usual room."""


class MapRoom(Data, frozen=True):
    place: str
    """The place's id, which `visit` takes."""
    label: str
    """Its name, without the words that the place before it has said already."""
    cell: Cell
    rank: Rank
    region: str
    quarter: int
    """Places in one district of a region have one number, so that they can have one colour."""
    size: int = 0
    """How many tools lie here and beyond."""
    is_here: bool = False
    is_visited: bool = False
    steps: tuple[int, ...] = ()
    """The numbers of the plan's steps that lie here."""


class MapCorridor(Data, frozen=True):
    """It is straight: along a row, a column or a diagonal."""

    start: Cell
    end: Cell
    is_route: bool = False


class MapSheet(Data, frozen=True):
    rooms: tuple[MapRoom, ...]
    corridors: tuple[MapCorridor, ...]
    stubs: tuple[tuple[Cell, Cell], ...] = ()
    """Each is a room's cell and a step, for a door that no corridor shows."""


def scales_of(bearings: Bearings) -> list[Scale]:
    """Return the scales that show something of their own, the widest first."""
    places = bearings.geography.places.values()
    has_rooms = any(place.rank == "room" for place in places)
    scales: dict[Scale, bool] = {
        "regions": bearings.geography.entrance.rank == "crossroads",
        "districts": True,
        "rooms": has_rooms,
    }
    return [scale for scale, applies in scales.items() if applies]


def whole_sheet(bearings: Bearings, scale: Scale) -> MapSheet:
    """What the scale leaves out is marked on the nearest place that it shows."""
    geography = bearings.geography
    if scale == "rooms":
        layout = geography.room_map
    else:
        layout = geography.district_map if scale == "districts" else geography.region_map
    return _marked(layout, bearings, stands_in=True)


def sheet_around(bearings: Bearings, size: Cell) -> MapSheet:
    """The navigator is at (0, 0), and the sheet has at most that many columns and rows."""
    return _marked(bearings.geography.map_around(bearings.here, size), bearings, stands_in=False)


def route_sheet(tree: WalkTree) -> MapSheet | None:
    """Draw a stored walk's own part of the map: its plan, what it abandoned, and the ways there.

    It needs no world. A walk whose moves name no place, as in the first release, has no map.
    """
    ways = {tool: way for move in tree.moves.values() for tool, way in move.ways.items()}
    places: dict[str, MeshPlace] = {}
    directions: dict[MeshPlace, str] = {}
    for way in ways.values():
        if places and way[0].id != next(iter(places)):  # the world changed during the walk
            continue
        for before, point in zip([None, *way], way, strict=False):
            if point.id in places:
                continue
            outer = places[before.id] if before else None
            place = MeshPlace(point.name, point.rank, point.region, outer=outer, id=point.id)
            place.quarter, places[point.id] = point.quarter, place
            if outer:
                taken = {*map(directions.get, outer.inner), OPPOSITE.get(directions.get(outer, ""))}
                free = (each for each in (point.direction, *STEPS) if each not in taken)
                if not (direction := next(free, "")):
                    return None
                directions[place] = direction
                outer.inner.append(place)
    if not places:
        return None
    ends = {tool: places[way[-1].id] for tool, way in ways.items() if way[-1].id in places}
    steps = enumerate(fold(tree.path()).workflow.chosen, 1)
    stops = tuple((number, ends[step.tool]) for number, step in steps if step.tool in ends)
    entrance = next(iter(places.values()))
    marks = MapMarks(stops[-1][1] if stops else entrance, frozenset(ends.values()), stops)
    return _marked(spread_out(entrance, directions, lambda place: True), marks, stands_in=True)


def off_the_map(bearings: Bearings) -> list[tuple[str, str, str]]:
    """Return the direction, the name and the id of each door from here that no map can show."""
    doors = {door.direction: door.to for door in bearings.geography.doors(bearings.here)}
    return [(way, doors[way].name, doors[way].id) for way in SHORTCUTS if way in doors]


def _marked(layout: Layout, marks: MapMarks, *, stands_in: bool) -> MapSheet:
    def shown(place: MeshPlace) -> MeshPlace:
        nearer = reversed(place.way_in()) if stands_in else ()
        return next((each for each in nearer if each in layout.cells), place)

    steps = defaultdict(list)
    for number, place in marks.stops:
        steps[shown(place)].append(number)
    stops = [shown(place) for _, place in marks.stops]
    ways = (start.way_to(end) for start, end in pairwise(stops))
    route = {frozenset(ends) for way in ways for ends in pairwise(way)}
    if not stands_in:  # there a link's door can have a corridor too
        route |= {frozenset(ends) for ends in pairwise(stops)}
    here, visited = shown(marks.here), set(map(shown, marks.visited))
    rooms = tuple(
        MapRoom(
            place.id,
            short_name(place),
            cell,
            place.rank,
            place.region,
            place.quarter,
            place.size,
            place is here,
            place in visited,
            tuple(steps.get(place, ())),
        )
        for place, cell in layout.cells.items()
    )
    corridors = tuple(
        MapCorridor(layout.cells[start], layout.cells[end], frozenset((start, end)) in route)
        for start, end in layout.corridors
    )
    stubs = tuple((layout.cells[place], STEPS[direction]) for place, direction in layout.stubs)
    return MapSheet(rooms, corridors, stubs)


@lru_cache(maxsize=4096)
def short_name(place: MeshPlace) -> str:
    """Beyond "Issues", "Issue comments" is "Comments". A lane has room for one of its names."""
    if lane := place.rank == "lane" and _LANE.fullmatch(place.name):
        return f"{shortened(lane[1], _LANE_NAME_WIDTH)} +{1 + int(lane[2] or 0)}"
    if place.rank != "room":
        return place.name.removeprefix("The ")
    before = (outer for outer in place.way_in()[1:-1] if outer.rank != "lane")
    said = {word for outer in before for word in singulars(outer.name)}
    words = place.name.split()
    while len(words) > 1 and said.issuperset(singulars(words[0])):
        del words[0]
    name = " ".join(words)
    return capitalized(name)
