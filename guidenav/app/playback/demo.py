"""The tour, on the real engine: a goal with a trap in it, and then an API in the sandbox."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from guidenav.app.game import Game
from guidenav.app.world import Options
from guidenav.model.errors import RefusedError
from guidenav.storage.home import Home

WORLD = "acme"
API_WORLD = "tracker"
NEW_TASK = "Try the sandbox"
GOAL = "average open-opportunity value by rep, this quarter, excluding renewals"
SKILL = "pipeline-by-rep"
QUERY = """SELECT Owner.Name, AVG(Amount) average
FROM Opportunity
WHERE IsClosed = false AND CloseDate = THIS_QUARTER AND Type != 'Renewal'
GROUP BY Owner.Name
ORDER BY AVG(Amount) DESC"""
MISTAKEN_QUERY = QUERY.replace("CloseDate", "ClosingDate")


@dataclass(frozen=True)
class Beat:
    caption: str
    line: str = ""
    seconds: float = 4
    """The beat's outcome stays on show for this long."""
    gesture: Literal["say", "draft", "fix", "run", "catalog", "map"] = "say"
    """The full screen acts the line out in this way."""


@contextmanager
def scratch_options() -> Iterator[Options]:
    """Give a home that is thrown away. The embedding model is used only if it is here already."""
    os.environ.setdefault("HF_HUB_OFFLINE", "1")
    with tempfile.TemporaryDirectory(prefix="guidenav-demo-", ignore_cleanup_errors=True) as folder:
        yield Options(history=False, home=Home.at(Path(folder)))


def story(game: Game) -> Iterator[Beat]:
    """Each beat must be played before the next is asked for, since exits are found in the room."""
    yield Beat("A company's tools form a mesh too large to read. Here you walk it, room by room.")
    yield Beat("Wander. Each integration is a region, and each kind of record a room.", "wander")
    yield Beat("Doors lead by the compass, and wandering costs nothing.", "n", 3)
    yield Beat("A room has a record's fields, its doors and its tools.", "go to accounts")
    yield from _take(game, "List the accounts", "Taking a tool starts a plan. Nothing runs yet.")
    yield Beat("Go anywhere by name. Doors show where integrations join.", "go to tickets", 3)
    yield from _take(game, "List this account's tickets", "The account is wired in by its type.")
    yield Beat("The map shows where you have been, and the plan as a route.", "map", 6, "map")
    yield Beat(
        "Or state a goal. The guide offers single steps toward it, each with its cost.",
        f"goal {GOAL}",
        7,
    )
    yield from _take(
        game, "List the open opportunities", "Try the obvious way. Choosing a step only plans it."
    )
    yield Beat("This tool can say the period.", "set closing=this quarter", 3)
    yield from _take(
        game,
        "Average the opportunities by owner",
        'The types fit, but no step can say "excluding renewals", and the room tells you so.',
    )
    yield Beat("Run it all the same: plausible numbers, and wrong. Renewals are in them.", "run", 7)
    yield Beat("Going back is exact and free. The map keeps the abandoned branch.", "return 0")
    yield from _take(
        game,
        "Open the drafted query",
        "Follow the signpost. No blank box: the real fields, the dialect's limits and a draft.",
    )
    yield Beat(
        "Guess a field's name, and the mistake is caught before anything is sent.",
        f"check {MISTAKEN_QUERY}",
        7,
        "draft",
    )
    yield Beat("One key applies the fix.", f"check {QUERY}", 4, "fix")
    yield Beat(
        "The query runs, read-only. These are the right numbers.", f"query {QUERY}", 7, "run"
    )
    yield Beat("Save the walk. It is compiled, validated and signed.", f"save {SKILL}")
    yield Beat(
        "The query's literals became typed inputs, so next quarter's run is one command.",
        seconds=8,
        gesture="catalog",
    )


def sandbox_story(game: Game) -> Iterator[Beat]:
    """It is played on `API_WORLD`, in the sandbox."""
    yield Beat("This API has no server, only a document. With --sandbox, that is enough to play.")
    yield Beat("No credentials, and nothing to set up.", "goal create a task in a project", 2)
    yield from _take(game, "List projects", "The links between its tools were inferred.")
    yield Beat("Its records are made up from its schemas, the same each time.", "peek", 6)
    yield Beat("Pick one. Every key leads to a record that exists.", "1", 2)
    yield from _take(game, "Create a task", "Writes can be tried without fear.")
    yield Beat("The preview is the one that a real run would show.", f"set title={NEW_TASK}")
    if not game.here.preview:
        yield Beat("Running it writes nothing yet.", "run")
    yield Beat("Nothing leaves this process.", "confirm", 2)
    yield from _take(game, "List a project's tasks", "The sandbox remembers what was written.")
    yield Beat("Filters, order and pages work.", "set sort=-created_at", 2)
    yield Beat("There it is. A skill that is saved here runs on the real API too.", "peek", 8)


def _take(game: Game, label: str, caption: str) -> Iterator[Beat]:
    if not _exit_id(game, label):
        yield Beat("Search reaches every tool.", f"search {label.lower()}", 2)
    if not (exit_id := _exit_id(game, label)):
        raise RefusedError("no_exit", f'The tour expected the exit "{label}", and found none.')
    yield Beat(caption, exit_id, 5)


def _exit_id(game: Game, label: str) -> str:
    return next((exit.id for exit in game.here.options if exit.label == label), "")
