"""`guidenav play`: the game, on the front end that suits the terminal."""

from functools import partial
from importlib import import_module
from typing import Annotated

import typer

from guidenav.ui.cli.common import (
    CatalogOption,
    NoHistoryOption,
    SandboxOption,
    SubjectOption,
    TrustOption,
    WorldArgument,
    opened,
    ready_for_a_goal,
)
from guidenav.ui.terminal import has_full_screen


def play(
    world: WorldArgument = "acme",
    goal: Annotated[str, typer.Option(metavar="TEXT", help="Start with this goal.")] = "",
    at: Annotated[str, typer.Option(metavar="TEXT", help="Start on this record.")] = "",
    resume: Annotated[
        str, typer.Option(metavar="WALK", help='Take up a stored walk; "last" is the latest.')
    ] = "",
    subject: SubjectOption = "",
    line: Annotated[bool, typer.Option("--line", help="Play in line mode.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Answer each line with JSON.")] = False,
    reveal: Annotated[bool, typer.Option("--reveal", help="Name each exit's tool.")] = False,
    sandbox: SandboxOption = False,
    trust: TrustOption = False,
    no_history: NoHistoryOption = False,
    catalog: CatalogOption = None,
) -> None:
    """Walk a world."""
    starts = {
        f"resume {resume}".removesuffix(" last"): resume,
        f"goal {goal}": goal,
        f"find {at}": at,
    }
    opening_lines = [command for command, given in starts.items() if given]
    if has_full_screen() and not (line or as_json):
        _ready_for_the_screen(world)
        from guidenav.app.world import Options
        from guidenav.ui.tui.app import GuidenavApp
        from guidenav.ui.tui.screens.game import GameScreen

        options = Options(subject, trust, not no_history, catalog, sandbox=sandbox)
        GuidenavApp(lambda: GameScreen(world, options, opening_lines, reveal=reveal)).play()
        return
    ready_for_a_goal(world)
    from guidenav.app.game import Game
    from guidenav.ui.answers.exporting import walk_page

    with opened(
        world,
        subject=subject,
        trust=trust,
        history=not no_history,
        catalog=catalog,
        sandbox=sandbox,
        prompts=not as_json,
    ) as entered:
        game = Game(entered, reveal=reveal, page_writer=walk_page)
        if as_json:
            from guidenav.ui.json_mode import play_json

            play_json(game, opening_lines)
        else:
            from guidenav.ui.line_mode import play_lines

            play_lines(game, opening_lines)


def _ready_for_the_screen(world: str) -> None:
    """Any other world may take seconds to build, so it is built behind a frame that says so."""
    from guidenav.worldfile.ahead import build_ahead
    from guidenav.worldfile.loading import bundled_worlds

    if world in bundled_worlds():
        build_ahead(world, partial(import_module, "guidenav.ui.tui.screens.game"))
