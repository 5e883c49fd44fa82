"""An OpenAPI document beside FastMCP, and ten times GitHub's size."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from statistics import median
from typing import NamedTuple

from benchmarks import large_worlds
from benchmarks.figures import Figure, p95, timed, typical
from benchmarks.players import (
    JsonGame,
    McpClient,
    McpGame,
    TuiGame,
    guidenav,
    launch_seconds,
    new_home,
)

GOALS = 30
MOVES = 60
LETTERS = 10
STEPS = 3
LAUNCHES = 3
TOOLS_AN_INTEGRATION = 300
_PEER = Path(__file__).with_name("fastmcp_peer.py")


class Visit(NamedTuple):
    """One launch, and the walks or searches that follow it."""

    first_answer: float
    goals: list[float]
    turns: list[float]
    megabytes: float
    answer_bytes: list[int]


def one_api(document: Path, peer_python: Path | None) -> Iterator[Figure]:
    goals = _goals([document])
    first, peer = [], []
    for _ in range(LAUNCHES):
        new_home()
        first.append(_walk(JsonGame, document, goals))
        peer += [_search(peer_python, document, goals)] if peer_python else []
    later = [_walk(JsonGame, document, goals) for _ in range(LAUNCHES)]
    served = [_walk(McpGame, document, goals) for _ in range(LAUNCHES)]
    drawn = [_walk_on_screen(document, goals)]
    listed = peer_python and _search(peer_python, document, goals[:1], "--list").megabytes

    def beside(what: str, visits: list[Visit], measure: Callable, unit: str = "") -> Figure:
        ours, theirs = (median(map(measure, each)) if each else None for each in (visits, peer))
        return Figure(what, ours, theirs, unit)

    def memory(what: str, visits: list[Visit]) -> Figure:
        return beside(what, visits, lambda v: v.megabytes, "MB")

    headlines = (
        beside("first answer, first time", first, lambda v: v.first_answer),
        beside("first answer, later", later, lambda v: v.first_answer),
        beside("a new goal", later, lambda v: median(v.goals)),
        beside("the same, in the TUI", drawn, lambda v: median(v.goals)),
        beside("any other turn", later, lambda v: median(v.turns)),
        beside("the same, in the TUI", drawn, lambda v: median(v.turns)),
        memory("peak memory, first time", first)._replace(peer=listed),
        memory("the same, later", later)._replace(peer=listed),
    )
    yield from (figure._replace(is_headline=True) for figure in headlines)
    yield beside("a new goal, first time, with no pause", first, lambda v: median(v.goals))
    yield beside("a new goal, p95", later, lambda v: p95(v.goals))
    yield beside("any other turn, p95", later, lambda v: p95(v.turns))
    if listed:
        yield memory("peak memory, first time, where FastMCP only searches", first)
    yield beside("MCP: first answer, later", served, lambda v: v.first_answer)
    yield beside("MCP: a new goal", served, lambda v: median(v.goals))
    yield beside("MCP: any other turn", served, lambda v: median(v.turns))
    yield beside("MCP: a reply's size", served, lambda v: median(v.answer_bytes), "B")
    yield memory("MCP: peak memory", served)._replace(peer=listed)
    yield Figure("TUI: launch to the first room", typical(launch_seconds, TuiGame, document))
    yield Figure("TUI: a letter typed right behind a new goal", _letter_behind(document, goals))
    yield from _wandering(document)
    yield Figure("guidenav plan", typical(timed, guidenav, "plan", document, goals[0]))


def sandbox(document: Path) -> Iterator[Figure]:
    """The records are those of the document's first list of repositories, or else its first."""
    stated = json.loads(document.read_bytes())["paths"]
    lists = [path for path, item in stated.items() if "get" in item and "{" not in path]
    path = next((path for path in lists if path.endswith("repos")), lists[0])
    summary = stated[path]["get"]["summary"]

    def first_record(*opening: str, save: bool = False) -> float:
        with JsonGame(document, "--sandbox", "--reveal") as game:
            for line in opening:
                game.say(line)
            game.say(next(e["id"] for e in game.room["options"] if e.get("tool") == f"GET {path}"))
            if "read_at" not in game.room:
                game.say("peek")
            seconds = game.age
            assert "read_at" in game.room, game.room
            if save:
                game.say("save records")
            return seconds

    new_home()
    by_goal, by_search = [f"goal {summary}"], ["wander", f"search {summary}"]
    yield Figure("launch to the first record, first time", first_record(*by_goal))
    yield Figure("the same, later, by a goal", typical(first_record, *by_goal))
    yield Figure("the same, by wandering", typical(first_record, *by_search))
    first_record(*by_goal, save=True)  # only now, since the skill would take the exit's place
    yield Figure("run --sandbox", typical(timed, guidenav, "run", "records", "--sandbox"))


def many_apis() -> Iterator[Figure]:
    """Beside a tenth of the size: a ratio over 10 is growth that is worse than linear."""
    for large, small in zip([*_integrations(40)], [*_integrations(4)], strict=True):
        yield large._replace(peer=small.value)


def _integrations(count: int) -> Iterator[Figure]:
    world, documents = large_worlds.apis(count, TOOLS_AN_INTEGRATION)
    goals = _goals(documents)
    new_home()
    first, later = _walk(JsonGame, world, goals), _walk(JsonGame, world, goals)
    large_worlds.api("edited", TOOLS_AN_INTEGRATION).replace(documents[0])
    edited = _walk(JsonGame, world, goals[:1])
    yield Figure("launch to the first answer, first time", first.first_answer)
    yield Figure("the same, later", later.first_answer)
    yield Figure("the same, after one integration is rewritten", edited.first_answer)
    yield Figure("a new goal, p95", p95(later.goals))
    yield Figure("any other turn, p95", p95(later.turns))
    yield Figure("peak memory, first time", first.megabytes, unit="MB")
    yield Figure("peak memory, later", later.megabytes, unit="MB")
    yield Figure("TUI: launch to the first room", typical(launch_seconds, TuiGame, world))
    drawn = _walk_on_screen(world, goals)
    yield Figure("TUI: a new goal, p95", p95(drawn.goals))
    yield Figure("TUI: any other turn, p95", p95(drawn.turns))
    yield from _wandering(world)


def _goals(documents: list[Path]) -> list[str]:
    """Each asks for two operations, in the words of their summaries."""
    summaries = [
        " ".join(text.removeprefix("<p>").split()[:8]).lower()
        for document in documents
        for path in json.loads(document.read_bytes())["paths"].values()
        for operation in path.values()
        if isinstance(operation, dict)
        and (text := operation.get("summary") or operation.get("description"))
    ]
    random = Random(0)
    return [", then ".join(random.sample(summaries, 2)) for _ in range(GOALS + 1)]


def _walk(launch: type[JsonGame | McpGame], world: Path, goals: list[str]) -> Visit:
    """Each goal is followed by its first exits, and then by `more`, `search` and `back`."""
    with launch(world) as game:
        game.say(f"goal {goals[0]}")
        first_answer, new_goals, turns, sizes = game.age, [], [], []
        for goal in goals[1:]:
            new_goals.append(game.say(f"goal {goal}"))
            sizes.append(len(game.answer))
            has_moved = bool(_first_planning_exit(game.room["options"]))
            for _ in range(STEPS):
                if exit := _first_planning_exit(game.room["options"]):
                    turns.append(game.say(exit))
                if game.room["status"] == "input_requested":
                    turns.append(game.say("later"))
            turns += [game.say("more")] if game.room.get("more") else []
            turns.append(game.say(f"search {goal.rpartition(', then ')[2]}"))
            turns += [game.say("back")] if has_moved else []
        return Visit(first_answer, new_goals, turns, game.peak_megabytes, sizes)


def _walk_on_screen(world: Path, goals: list[str]) -> Visit:
    """Each goal is followed by an exit and `back`. JSON mode first finds which exit is safe."""
    exits = {}
    with JsonGame(world, "--no-history", "--reveal") as game:
        for goal in goals:
            game.say(f"goal {goal}")
            unfolded = [exit for exit in game.room["options"] if "tools" not in exit]
            if exit := _first_planning_exit(unfolded):  # a folded one adds no step
                exits[goal] = exit
    new_goals, turns = [], []
    with TuiGame(world, "--no-history") as game:
        for goal, exit in exits.items():
            new_goals.append(game.say(f"goal {goal}", "steps 0"))
            turns += [game.say(exit, "steps 1"), game.say("back", "steps 0")]
            game.say("home", "What is your goal?")
    return Visit(0, new_goals[1:], turns, 0, [])


def _letter_behind(world: Path, goals: list[str]) -> float:
    """The letter is sent with the goal's Enter, and is timed until it is on the command line."""
    waits = []
    with TuiGame(world, "--no-history") as game:
        for goal in goals[:LETTERS]:
            waits.append(game.say(f"goal {goal}", "│ ❯ x ", "x"))
            game.press("BSpace")
            game.wait_for("steps 0")
            game.say("home", "What is your goal?")
    return median(waits[1:])


def _wandering(world: Path) -> Iterator[Figure]:
    """A random walk through doors. A move lasts until the room and the small map are both drawn."""
    random, moves = Random(0), []
    with JsonGame(world, "--no-history") as game:
        first = game.say("wander")
        entrance = game.room["title"]
        while len(moves) < MOVES:
            left = game.room["title"]
            door = random.choice([exit for exit in game.room["options"] if exit["kind"] == "door"])
            game.say(door["id"])
            title = game.room["title"]
            moves.append((door["id"], f"╭─ {title} " if not left.startswith(title) else ""))
    with TuiGame(world, "--no-history") as game:
        game.say("wander", f"╭─ {entrance} ")
        times = [(game.say(door, shows), shows) for door, shows in moves]
        drawn = [seconds for seconds, shows in times if shows]
        opened = game.press("F6", shows="map of the")
    yield Figure("JSON mode: the first place, with its geography", first)
    yield Figure("TUI: a move with its map, median", median(drawn))
    yield Figure("TUI: a move with its map, p95", p95(drawn))
    yield Figure("TUI: opening the whole map", opened)


def _first_planning_exit(exits: list[dict]) -> str:
    """Never a live one, which would call the API, nor a query's, which would open its editor."""
    steps = (exit for exit in exits if exit.get("kind", "step") == "step")  # MCP leaves that out
    return next((e["id"] for e in steps if e["id"].isdecimal() and not e.get("live")), "")


def _search(python: Path, document: Path, goals: list[str], *options: str) -> Visit:
    with McpClient(python, _PEER, document, *options) as peer:
        peer.call("search_tools", query=goals[0])
        first_answer, searches, sizes = peer.age, [], []
        for goal in goals[1:]:
            searches.append(peer.call("search_tools", query=goal))
            sizes.append(len(peer.answer))
        return Visit(first_answer, searches, searches, peer.peak_megabytes, sizes)
