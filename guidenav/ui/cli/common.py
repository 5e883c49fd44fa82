"""The options that commands share, and how they print."""

import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from guidenav.model.text import printable
from guidenav.ui.terminal import has_terminal, print_json, say, warn

if TYPE_CHECKING:
    from guidenav.app.world import World

WorldArgument = Annotated[
    str,
    typer.Argument(
        metavar="WORLD",
        help="A bundled world's name, a world file, an OpenAPI document, an mcp.json, "
        "a GraphQL schema or endpoint, a saved tool list, a version 2 config or a SQLite file.",
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]
SubjectOption = Annotated[
    str, typer.Option("--as", metavar="SUBJECT", help="See the world as this subject does.")
]
TrustOption = Annotated[
    bool,
    typer.Option("--trust", help="Let this world start its programs and send its variables."),
]
NoHistoryOption = Annotated[
    bool, typer.Option("--no-history", help="Neither read nor record what past walks taught.")
]
SandboxOption = Annotated[
    bool,
    typer.Option("--sandbox", help="Call no source: play on made-up records and scratch copies."),
]
CatalogOption = Annotated[
    Path | None, typer.Option("--catalog", metavar="DIR", help="Keep skills in this folder.")
]


def answer(value: object, words: str, *, as_json: bool) -> None:
    if as_json:
        print_json(value)
    else:
        say(words)


def ask_trust(requests: list[str], agrees: Callable[[str], bool] | None = None) -> bool:
    warn("\n".join(["This world asks to:", *(f"  - {request}" for request in requests)]))
    return (agrees or partial(typer.confirm, err=True))("Trust it?")


class ProgressLine:
    """A bar on standard error, for work that lasts long enough to be noticed."""

    _QUIET_SECONDS = 0.5
    _WIDTH = 24

    def __init__(self) -> None:
        self._doing = ""
        self._since = 0.0

    def __call__(self, doing: str, done: int, total: int) -> None:
        if doing != self._doing:
            self._doing, self._since = doing, time.monotonic()
        if not sys.stderr.isatty() or time.monotonic() - self._since < self._QUIET_SECONDS:
            return
        bar = ("#" * (self._WIDTH * done // total)).ljust(self._WIDTH, "-") if total else ""
        line = f"{printable(doing)} {bar} {done}/{total}" if done < total else ""
        print(f"\r\x1b[K{line}", end="", file=sys.stderr, flush=True)


def ready_for_a_goal(world: str) -> None:
    """Where a large file is yet to be read, load the model while another process does that."""
    from guidenav.worldfile.ahead import build_ahead, is_large

    def load() -> None:
        from guidenav.app.world import load_for_goals

        load_for_goals()

    if is_large(world):
        build_ahead(world, load, ProgressLine())


def opened(
    world: str,
    *,
    subject: str = "",
    trust: bool = False,
    history: bool = True,
    catalog: Path | None = None,
    prompts: bool = True,
    fresh: bool = False,
    sandbox: bool = False,
) -> "World":
    """Open a world for a command that runs at a shell prompt."""
    from guidenav.app.world import Options, open_world

    ask = ask_trust if prompts and has_terminal() else None
    options = Options(
        subject,
        trust,
        history,
        catalog,
        ask_trust=ask,
        progress=ProgressLine(),
        fresh=fresh,
        sandbox=sandbox,
    )
    return open_world(world, options)
