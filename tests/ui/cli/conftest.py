import json
import signal
import sys

import pytest

from guidenav.ui.cli import main


@pytest.fixture
def cli(desk, monkeypatch, capsys):
    desk.save("list", desk.walk("desk.tickets"))
    desk.save("note", desk.walk("desk.tickets", "desk.comment"))
    handler = signal.getsignal(signal.SIGINT)

    def cli(*words):
        monkeypatch.setattr(sys, "argv", ["guidenav", *map(str, words)])
        with pytest.raises(SystemExit) as ended:
            main()
        out, err = capsys.readouterr()
        return ended.value.code, json.loads(out) if "--json" in words else out + err

    yield cli
    signal.signal(signal.SIGINT, handler)
