"""Takes this folder's pictures from the running game.

Needs Chromium and the font Fira Code (on Debian: chromium, fonts-firacode).
"""

import argparse
import asyncio
import math
import os
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import asynccontextmanager
from pathlib import Path

from PIL import Image

from guidenav.app.playback import demo
from guidenav.app.world import Options
from guidenav.ui.tui.app import GuidenavApp
from guidenav.ui.tui.demo import DemoApp
from guidenav.ui.tui.screens.game import GameScreen

SIZE = (120, 34)
LARGE = (140, 40)
FRAME = (9, 42, 10, 10)
COLOURS = 96
GITHUB_GOAL = "comment on the pull request that fixes the login bug"


class Player:
    def __init__(self, pilot, folder):
        self.pilot, self.folder, self.screen = pilot, folder, pilot.app.screen

    async def settle(self):
        await self.pilot.pause(0.3)
        while self.screen.activity.jobs:
            await self.pilot.pause(0.3)

    async def say(self, *lines):
        for line in lines:
            await self.screen.say(line)
            if error := self.screen.room.error:
                sys.exit(f"{line}: {error.message}")

    async def take(self, label):
        if not any(exit.label.startswith(label) for exit in self.screen.room.options):
            await self.say(f"search {label}")
        await self.say(next(e.id for e in self.screen.room.options if e.label.startswith(label)))

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            await self.settle()

    async def picture(self):
        await self.settle()
        return render(self.pilot.app.export_screenshot(simplify=True))

    async def shoot(self, name):
        few_colours(await self.picture()).save(self.folder / f"{name}.png", optimize=True)


@asynccontextmanager
async def playing(folder, world="acme", size=SIZE, theme="dark"):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        os.environ["GUIDENAV_HOME"] = home
        app = GuidenavApp(lambda: GameScreen(world, Options(history=False), ()))
        app.theme = theme
        async with app.run_test(size=size) as pilot:
            await app.screen.opened.wait()
            yield Player(pilot, folder)


async def trap_walk(folder):
    async with playing(folder) as player:
        await player.shoot("opening")
        await player.say(demo.GOAL)
        await player.shoot("trap")
        await player.take("List the open opportunities")
        await player.take("Average the opportunities by owner")
        await player.say("return 0")
        await player.take("Open the drafted query")
        await player.press("f2")
        player.screen.editor.area.put(demo.MISTAKEN_QUERY)
        await player.shoot("editor")
        await player.press("ctrl+f", "ctrl+r")
        await player.shoot("results")
        await player.take("Export to a spreadsheet")
        await player.say("set name=pipeline")
        await player.press("ctrl+s")
        await player.shoot("review")
        await player.press("enter", "f4")
        await player.shoot("certificate")


async def record(folder):
    async with playing(folder, theme="light") as player:
        await player.say("search list the tickets")
        await player.take("List the open tickets")
        await player.say("peek", "1")
        await player.take("Edit this ticket")
        await player.say("set priority=low")
        await player.shoot("record")


async def land(folder):
    async with playing(folder) as player:
        await player.say("wander", "go to accounts")
        await player.take("List the accounts")
        await player.say("go to tickets")
        await player.take("List this account's tickets")
        await player.say("go to channels")
        await player.take("List the channels")
        await player.press("f6")
        await player.shoot("map")


async def small(folder):
    async with playing(folder, size=(80, 24)) as player:
        await player.say(demo.GOAL)
        await player.shoot("80x24")


async def github(folder, document):
    async with playing(folder, str(document)) as player:
        await player.say(GITHUB_GOAL, "1")
        if player.screen.room.input:
            await player.say("later")
        await player.shoot("github")
    async with playing(folder, str(document), size=LARGE) as player:
        await player.say("wander", "n", "go to issues")
        await player.shoot("place")
        await player.take("List repository issues")
        await player.say("later", "go to pull requests")
        await player.take("Create a pull request")
        await player.press("f6")
        await player.shoot("districts")


async def tour(folder):
    frames, durations = [], []
    with demo.scratch_options() as options:
        app = DemoApp(options, speed=1000, autoplay=False)
        async with app.run_test(size=SIZE) as pilot:
            player = Player(pilot, folder)
            await player.screen.opened.wait()
            for beat in demo.story(player.screen.game):
                await app.perform(beat)
                app.screen.query_one("Caption").border_subtitle = ""
                frames.append(await player.picture())
                durations.append(beat.seconds * 500)
    strip = Image.new("RGB", (frames[0].width, frames[0].height * len(frames)))
    for number, frame in enumerate(frames):
        strip.paste(frame, (0, number * frame.height))
    palette = few_colours(strip)  # with one for all, a frame stores only what has changed
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(folder / "tour.gif", save_all=True, append_images=rest, duration=durations, loop=0)


def render(svg):
    """Without the window's frame."""
    svg = re.sub(r"@font-face\s*\{.*?\}", "", svg, flags=re.S)  # the installed font, not a download
    size = re.search(r'viewBox="0 0 (.+?) (.+?)"', svg).groups()
    width, height = (math.ceil(float(length)) for length in size)
    style = "body{margin:0}svg{display:block}text{font-variant-ligatures:none}"
    with tempfile.TemporaryDirectory() as scratch:
        page, raw = Path(scratch, "page.html"), Path(scratch, "raw.png")
        page.write_text(f"<meta charset=utf-8><style>{style}</style>{svg}", "utf-8")
        command = [
            *("chromium", "--headless", "--disable-gpu", "--disable-background-networking"),
            *("--no-first-run", "--disable-component-update", "--disable-lcd-text"),
            *["--no-sandbox"] * (os.geteuid() == 0),  # as root it does not start otherwise
            *("--hide-scrollbars", f"--window-size={width},{height}"),
            *(f"--user-data-dir={scratch}", f"--screenshot={raw}", page.as_uri()),
        ]
        subprocess.run(command, check=True, capture_output=True)
        left, top, right, bottom = FRAME
        return Image.open(raw).convert("RGB").crop((left, top, width - right, height - bottom))


def few_colours(picture):
    return picture.quantize(COLOURS, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)


def main():
    scenes = {scene.__name__: scene for scene in (trap_walk, record, land, small, github, tour)}
    parser = argparse.ArgumentParser(prog="python -m screenshots", description=__doc__)
    parser.add_argument("--only", choices=scenes, action="append")
    parser.add_argument("--folder", type=Path, default=Path(__file__).parent)
    parser.add_argument("--github", type=Path, metavar="FILE", help="GitHub's OpenAPI document")
    options = parser.parse_args()
    if not shutil.which("chromium"):
        sys.exit(__doc__.splitlines()[-1])
    for name in options.only or scenes:
        if name != "github":
            asyncio.run(scenes[name](options.folder))
        elif options.github:
            asyncio.run(github(options.folder, options.github))
        else:
            print("github.png stays as it is: --github names the document.", file=sys.stderr)


main()
