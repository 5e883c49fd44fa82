import json
import signal
import subprocess
import sys

import pytest

PLAY = [sys.executable, "-m", "guidenav", "play"]


def test_every_line_gets_one_line_whatever_its_bytes(library):
    lines = [
        *(b"\xef\xbb\xbfgoal books\r", b"", b"\xff\xfe", b"\x00", b"goal a\rb\x0b\xe2\x80\xa8c"),
        *(b"goal \x1b[2J\xed\xa0\x80", b"x" * 1_000_000, b"find \xc3", b"find Emma"),
    ]
    done = subprocess.run([*PLAY, library, "--json"], input=b"\n".join(lines), capture_output=True)
    rooms = [json.loads(line) for line in done.stdout.splitlines()]
    assert (done.returncode, done.stderr, len(rooms)) == (0, b"", len(lines) + 1)
    assert (rooms[1]["goal"], rooms[-1]["title"]) == ("books", "Emma")


def test_each_room_has_its_own_rows(library):
    lines = ["query SELECT 1", "query SELECT 2", "home", "resume", "back", "quit", "look"]
    command = [*PLAY, library, "--json"]
    done = subprocess.run(command, input="\n".join(lines), capture_output=True, text=True)
    results = [json.loads(line).get("result", {}) for line in done.stdout.splitlines()[1:]]
    assert [result.get("rows") for result in results] == [[[1]], [[2]], None, [[2]], [[1]], [[1]]]


def test_an_opening_line_that_fails_is_not_passed_over(library):
    command = [*PLAY, library, "--json", "--resume", "gone", "--at", "Emma"]
    done = subprocess.run(command, input=b"", capture_output=True)
    assert json.loads(done.stdout)["error"]["code"] == "unknown_walk"


@pytest.mark.parametrize("mode", ["--json", "--line"])
def test_ctrl_c_ends_it_quietly_and_keeps_the_walk(library, play, mode):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*PLAY, library, mode, "--at", "Emma"], **pipes) as process:
        assert b"Emma" in process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130
        assert b"Traceback" not in process.stderr.read()
    assert play(library, "resume").room.title == "Emma"
