from datetime import date

import pytest
import time_machine

from guidenav import Options, open_world
from guidenav.planning.drafting import sources
from tests.support.databases import sqlite_file


@pytest.fixture
def opened(tmp_path, monkeypatch):
    def open_script(script):
        return open_world(sqlite_file(tmp_path / "a.db", script).path, Options(trust=True))

    monkeypatch.setattr(sources, "_LARGE_SECONDS", 30)  # a busy machine must change no draft
    with time_machine.travel(date(2025, 1, 15)):
        yield open_script
