"""Keeps values that can be computed again. A missing, stale or damaged entry reads as None.

Each entry is a file of MessagePack behind a checksum, which covers both the content and the entry's
stamp. So one comparison finds a file that is damaged and one that was computed from something else,
and nothing ever has to be invalidated.
"""

import hashlib
import os
import zlib
from contextlib import suppress
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from guidenav.storage.files import write_atomically

T = TypeVar("T")

_ENCODER = msgspec.msgpack.Encoder(decimal_format=lambda n: msgspec.msgpack.Ext(0, str(n).encode()))


def digest(*parts: Any) -> str:
    """Gives the SHA-256 of the parts as JSON.

    Trust, runs and agents' claims store these digests, so the formula may never change.
    """
    return hashlib.sha256(msgspec.json.encode(parts, order="deterministic")).hexdigest()


def code_version(*packages: str) -> str:
    """Gives a stamp that changes whenever the source of these subpackages does."""
    return digest(*map(_package_version, packages))


@cache
def _package_version(package: str) -> str:
    stats = []
    # Every launch looks at hundreds of files here, and pathlib takes three times as long.
    for folder, inner, names in os.walk(Path(__file__).parent.parent / package):
        inner[:] = [name for name in inner if name != "__pycache__"]
        sources = (name for name in names if name.endswith((".py", ".toml")))
        stats += [os.stat(f"{folder}/{name}") for name in sources]  # noqa: PTH116
    return digest(sorted((stat.st_mtime_ns, stat.st_size) for stat in stats))


def packed(value: object) -> bytes:
    """Writes MessagePack. It has no decimals, so the digits of one go into an extension."""
    return _ENCODER.encode(value)


def unpacked(content: bytes | memoryview | msgspec.Raw, kind: type[T]) -> T:
    return msgspec.msgpack.decode(
        content, type=kind, ext_hook=lambda _, digits: Decimal(str(digits, "ascii"))
    )


class Cache:
    """A folder with one entry for each name. An entry's stamp says what it was computed from."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def get(self, name: str, stamp: str, kind: type[T]) -> T | None:
        try:
            stored = memoryview(self._path(name).read_bytes())
            if stored[:4] != _checksum(stamp, stored[4:]):
                return None
            return unpacked(stored[4:], kind)
        except (OSError, msgspec.DecodeError):
            return None

    def put(self, name: str, stamp: str, value: object) -> None:
        # MessagePack has no whole number of over 64 bits, and a folder may be read-only or full.
        with suppress(OverflowError, OSError):
            content = packed(value)
            write_atomically(self._path(name), _checksum(stamp, content) + content, synced=False)

    def _path(self, name: str) -> Path:
        return self._folder / digest(name)[:32]


def _checksum(stamp: str, content: bytes | memoryview) -> bytes:
    return zlib.crc32(content, zlib.crc32(stamp.encode())).to_bytes(4)
