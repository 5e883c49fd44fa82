"""`$ref`, followed when it is needed and remembered."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urljoin, urlsplit

from guidenav.model.data import Json
from guidenav.model.errors import GuidenavError, UsageError
from guidenav.sources.kit.locations import is_url

MAX_FILES = 5000
MAX_HOPS = 50


class Node(NamedTuple):
    value: Json
    file: str = ""
    name: str = ""
    """What the reference that led here calls it."""


class References:
    def __init__(self, root: Node, read: Callable[[str], Json] | None = None) -> None:
        """Without `read`, only references within the root are followed."""
        self.documents = {root.file: root.value}
        self._read = read
        self._unreadable: dict[str, str] = {}
        self._targets: dict[tuple[str, str], Node] = {}

    def follow(self, value: Json, file: str) -> Node:
        """The value, or what it refers to. Raises `UsageError` where that cannot be had."""
        node = Node(value, file)
        for _ in range(MAX_HOPS):
            reference = node.value.get("$ref") if isinstance(node.value, dict) else None
            if not isinstance(reference, str):
                return node
            if (key := (node.file, reference)) not in self._targets:
                self._targets[key] = self._target(*key)
            node = self._targets[key]
        raise _broken(value["$ref"], f"leads in a circle, or through {MAX_HOPS} others")

    def _target(self, file: str, reference: str) -> Node:
        address, _, pointer = reference.partition("#")
        try:
            file = _locate(file, address) if address else file
        except ValueError:
            raise _broken(reference, "is not a valid address") from None
        value = self._document(file, reference)
        steps = pointer_steps(pointer)[1:]
        try:
            for step in steps:
                value = value[int(step) if isinstance(value, list) else step]
        except (LookupError, TypeError, ValueError):
            raise _broken(reference, "leads nowhere") from None
        if pointer and not steps:
            raise _broken(reference, "is not a JSON pointer")
        name = steps[-1] if steps else Path(address).stem
        return Node(value, file, name if len(steps) <= 3 else "")

    def _document(self, file: str, reference: str) -> Json:
        if file not in self.documents and file not in self._unreadable:
            if not self._read:
                raise _broken(reference, "leads out of the tool's own schema")
            if len(self.documents) + len(self._unreadable) >= MAX_FILES:
                raise _broken(reference, f"is past the limit of {MAX_FILES:,} files")
            try:
                self.documents[file] = self._read(file)
            except GuidenavError as error:
                self._unreadable[file] = error.message.rstrip(".")
        if file in self._unreadable:
            raise _broken(reference, f"cannot be read: {self._unreadable[file]}")
        return self.documents[file]


def pointer_steps(pointer: str) -> tuple[str, ...]:
    """Splits a JSON pointer, as an address spells it, at each slash (RFC 6901)."""
    return tuple(unquote(s).replace("~1", "/").replace("~0", "~") for s in pointer.split("/"))


def _locate(file: str, address: str) -> str:
    """A file may refer only to files, and a URL only to its own host."""
    if is_url(file):
        target = urljoin(file, address)
        if urlsplit(target)[:2] != urlsplit(file)[:2]:
            raise _broken(address, "leaves the document's host")
        return target
    if any(urlsplit(address.replace("\\", "/"))[:2]):
        raise _broken(address, "leads from a file to another host")
    return str((Path(file).parent / unquote(address)).resolve())


def _broken(reference: str, cause: str) -> UsageError:
    return UsageError("bad_reference", f'The reference "{reference}" {cause}.')
