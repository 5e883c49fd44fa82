"""A folder that lasts as long as the sandbox, with its state and its copies of local data."""

import shutil
import sqlite3
import tempfile
import threading
from contextlib import closing
from pathlib import Path

from guidenav.model.errors import CallError
from guidenav.model.tools import Integration
from guidenav.sources.wire import sqlite_guard
from guidenav.sources.wire.transport import Transport
from guidenav.storage.home import Home
from guidenav.storage.sheets import own_sheets

MAX_COPY_BYTES = 2 * 2**30
"""A larger file or folder is not copied, since temporary folders are often held in memory."""


class Scratch(Transport):
    is_sandbox = True

    def __init__(self, home: Home) -> None:
        self._folder = tempfile.TemporaryDirectory(
            prefix="guidenav-sandbox-", ignore_cleanup_errors=True
        )
        self.home = Home(Path(self._folder.name), home.cache)
        """It takes the walks, the runs and whatever else would be learned from the play."""
        self._copies: dict[Path, Path] = {}
        self._lock = threading.Lock()

    def storage(self, integration: Integration, stated: str) -> str:
        """Copies on first use. Integrations that share a file share its copy."""
        original = Path(stated).resolve()
        with self._lock:
            if original not in self._copies:
                copy = Path(tempfile.mkdtemp(dir=self.home.data)) / original.name
                try:
                    _copy(original, copy)
                except (OSError, sqlite3.Error) as error:
                    message = f"{original} cannot be copied for the sandbox: {error}."
                    raise CallError("no_sandbox", message) from None
                self._copies[original] = copy
            return str(self._copies[original])

    def close(self) -> None:
        self._folder.cleanup()


def _copy(original: Path, copy: Path) -> None:
    """What does not exist has no copy, and its connector then says what it always does."""
    if original.is_dir():
        sheets = own_sheets(original)
        _check_size(original, sheets)
        copy.mkdir()
        for sheet in sheets:
            shutil.copy2(sheet, copy / sheet.name)
    elif original.exists():
        _check_size(original, [original])
        # A copy of the file would miss what is still in its write-ahead log.
        with (
            closing(sqlite_guard.connect(original)) as source,
            closing(sqlite3.connect(copy)) as target,
        ):
            source.execute("BEGIN")
            source.execute("SELECT count(*) FROM sqlite_master")  # `backup` would wait for ever
            source.backup(target)


def _check_size(original: Path, files: list[Path]) -> None:
    if sum(file.stat().st_size for file in files) > MAX_COPY_BYTES:
        limit = f"{MAX_COPY_BYTES // 2**30} GiB"
        raise CallError("no_sandbox", f"{original} is past the sandbox's limit of {limit}.")
