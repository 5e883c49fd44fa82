"""Tells when a file has changed, and writes one so that a kill cannot leave it half done."""

import os
import tempfile
from pathlib import Path

from guidenav.model.errors import RefusedError


def typed_path(text: str) -> Path:
    """Reads a path that a user typed.

    `~/` is expanded, but not `~name`: there may be no such user.
    """
    return Path(text).expanduser() if text.partition("/")[0] == "~" else Path(text)


def stays_in_folder(path: Path) -> bool:
    """Tells that it is no link to somewhere else. Trust covers a folder's own files alone."""
    return path.resolve().parent == path.parent.resolve()


def file_stamp(path: Path | str) -> str:
    """Gives a text that changes when the file does, even by a copy that keeps its size and date."""
    try:
        stat = Path(path).stat()
    except OSError:
        return ""
    return f"{stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns}"


def write_atomically(path: Path, content: bytes, mode: int = 0o600, *, synced: bool = True) -> None:
    """Writes a file beside the target and renames it, so that readers see all of it or none.

    Without `synced` it does not wait for the disk, which suits what can be computed again.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=".partial-")
    partial = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
            file.flush()
            if synced:
                os.fsync(descriptor)
        partial.chmod(mode)
        partial.replace(path)
    except OSError as error:  # a full disk names no file
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        partial.unlink(missing_ok=True)


def require_free(
    path: Path, *, overwrite: bool, advice: str = "Add --force to replace it."
) -> None:
    """Refuses a target that is a folder, or that exists and may not be overwritten."""
    if path.is_dir():
        raise RefusedError("exists", f"{path} is a folder.")
    if os.path.lexists(path) and not overwrite:
        raise RefusedError("exists", f"{path} exists. {advice}")


def write_output(path: Path, content: bytes) -> None:
    """Writes a file that the user asked for, readable by others."""
    try:
        write_atomically(path, content, 0o644)
    except OSError as error:
        raise RefusedError("unwritable", f"{path} cannot be written: {error.strerror}.") from None
