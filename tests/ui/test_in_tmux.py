import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from guidenav.app.playback.demo import GOAL
from tests.support.programs import program
from tests.support.screens import readme_lines

pytestmark = pytest.mark.real

PATIENCE_SECONDS = 90
GAME = shlex.quote(str(Path(sys.executable).with_name("guidenav")))


@pytest.fixture
def tmux(tmp_path_factory):
    socket = tmp_path_factory.mktemp("tmux") / "socket"

    def run(*arguments):
        command = [program("tmux"), "-u", "-S", socket, "-f", "/dev/null", *arguments]
        return subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout

    yield run
    run("kill-server")


def wait_until(read, words):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while words not in (text := read()):
        assert time.monotonic() < deadline, f"{words!r} never appeared:\n{text}"
        time.sleep(0.1)


def test_the_installed_game_goes_from_a_goal_to_a_skill(tmux, home, tmp_path):
    def sees(words):
        wait_until(lambda: tmux("capture-pane", "-p"), words)

    tmux(
        "new-session",
        "-d",
        "-x80",
        "-y24",
        "-c",
        tmp_path,
        f"unset COLUMNS LINES; {GAME}; echo status $?; cat",
    )
    sees("What is your goal?")
    tmux("send-keys", GOAL, "Enter")
    sees("signpost")
    tmux("send-keys", "open the draft", "Enter")
    sees("No mistakes")
    tmux("send-keys", "C-r")
    sees("read just now")
    tmux("resize-window", "-x120", "-y36")
    sees("◉ Write the query")
    tmux("send-keys", "C-s")
    sees("Review and save")
    tmux("send-keys", "by-rep", "Enter")
    sees("guidenav run by-rep")
    tmux("send-keys", "C-q")
    sees("status 0")
    assert (home.catalog / "by-rep" / "certificate.json").is_file()


@pytest.mark.parametrize("how", ["room by room", "at once", "before the first room", "pasted"])
def test_the_readmes_lines_make_a_skill_that_excludes_renewals(tmux, home, tmp_path, how):
    def sees(words):
        wait_until(lambda: tmux("capture-pane", "-p"), words)

    lines = readme_lines()
    name = lines[-1].removeprefix("save ")
    tmux("new-session", "-d", "-x80", "-y24", "-c", tmp_path, f"unset COLUMNS LINES; {GAME}")
    if how != "before the first room":
        sees("What is your goal?")
    if how == "room by room":
        for line, answer in zip(lines, ["signpost", "No mistakes", "read just", name], strict=True):
            tmux("send-keys", line, "Enter")
            sees(answer)
    elif how == "pasted":
        tmux("set-buffer", "\n".join([*lines, ""]))
        tmux("paste-buffer", "-p")
    else:
        tmux("send-keys", *(key for line in lines for key in (line, "Enter")))
    sees(f"guidenav run {name}")
    assert "Type != " in (home.catalog / name / "skill.yaml").read_text("utf-8")


def test_the_game_ends_with_its_terminal_under_a_parent_that_passes_no_signal_on(tmux, tmp_path):
    (status := tmp_path / "status").touch()
    tmux("new-session", "-d", "cat")  # keeps the server
    script = f"trap : HUP; {GAME}; echo status $? >> status"
    tmux("new-session", "-d", "-s", "game", "-c", tmp_path, "sh", "-c", script)
    wait_until(lambda: tmux("capture-pane", "-p", "-t", "game"), "What is your goal?")
    tmux("kill-session", "-t", "game")
    wait_until(status.read_text, f"status {128 + signal.SIGTERM}")
