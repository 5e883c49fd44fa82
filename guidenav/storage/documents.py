"""JSON and YAML files as plain values that can still say on which line they were written."""

import json
import re
import stat
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count, pairwise
from pathlib import Path

import msgspec

from guidenav.model.data import Json
from guidenav.model.errors import BadFileError, Problem, Severity, bad_file

MAX_BYTES = 64 * 2**20
MAX_DEPTH = 128
TOO_DEEP = f"Values are nested more than {MAX_DEPTH} deep."

Location = Sequence[str | int]
"""The keys and indexes that lead to a value."""

_PUNCTUATION = re.compile(r"[\s,:]*")
# Editors allow these in a JSON file. A string is matched too, so that what it holds is passed over.
_STRING = r'"(?:[^"\\]++|\\.)*+"?'
_COMMENT = re.compile(rf"{_STRING}|(//[^\n]*|/\*.*?(?:\*/|\Z))", re.DOTALL)
_LAST_COMMA = re.compile(rf"{_STRING}|(,)(?=\s*[]}}])")


class Document(ABC):
    def __init__(self, name: str, data: Json) -> None:
        self.name = name
        self.data = data

    @abstractmethod
    def line(self, location: Location) -> int:
        """The line of the value, or of its nearest ancestor where it is absent."""

    def problem(self, location: Location, message: str, severity: Severity = "error") -> Problem:
        return Problem(severity, message, self.name, self.line(location))

    def mismatch(self, error: msgspec.ValidationError, expected: str) -> BadFileError:
        """msgspec tells the place only in its message, as in " - at `$.steps[0].tool`"."""
        steps = re.findall(r"\.(\w+)|\[(\d+)\]", str(error).partition(" - at ")[2])
        location = [key or int(index) for key, index in steps]
        return BadFileError(self.problem(location, f"This is not {expected}: {error}."))


def read_document(path: Path | str) -> Document:
    try:
        if not stat.S_ISREG(Path(path).stat().st_mode):  # reading a pipe or a terminal would hang
            raise bad_file(path, "The file cannot be read: it is not a plain file.")
        with Path(path).open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise bad_file(path, f"The file cannot be read: {error.strerror}.") from None
    return parse_document(content, str(path))


def parse_document(content: bytes, name: str) -> Document:
    if len(content) > MAX_BYTES:
        raise bad_file(name, f"The file is larger than {MAX_BYTES // 2**20} MB.")
    try:
        text = content.decode(json.detect_encoding(content))
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise bad_file(name, "This is not UTF-8 text. Save the file as UTF-8.", line) from None
    with suppress(json.JSONDecodeError):
        return _JsonDocument(name, text)
    if name.lower().endswith((".json", ".jsonc")):
        try:
            return _JsonDocument(name, _blanked(_LAST_COMMA, _blanked(_COMMENT, text)))
        except json.JSONDecodeError as error:
            raise bad_file(name, f"This is not valid JSON: {error.msg}.", error.lineno) from None

    from guidenav.storage.yaml_text import YamlDocument

    return YamlDocument(name, text)


def dump_yaml(data: Json) -> str:
    from guidenav.storage.yaml_text import dump

    return dump(data)


def repeated_key(key: str) -> str:
    return f'The key "{key}" appears twice in one mapping.'


def whole_number(digits: str, base: int = 10) -> int | str:
    """One that does not fit 64 bits stays text, since it could not be stored."""
    if len(digits) < 32 and -(2**63) <= (number := int(digits, base)) < 2**64:
        return number
    return digits


class _JsonDocument(Document):
    """Positions are looked up only for a problem, and only along the way to it."""

    def __init__(self, name: str, text: str) -> None:
        self._text = text
        self._offsets: dict[int, dict[str | int, int]] = {}
        self._repeat: tuple[dict[str, Json], str] | None = None
        try:
            data = json.loads(
                text,
                object_pairs_hook=self._mapping,
                parse_int=whole_number,
                parse_constant=str,
            )
            msgspec.json.encode(data)  # only `json` accepts half of a surrogate pair
        except RecursionError:
            raise bad_file(name, TOO_DEEP) from None
        except UnicodeEncodeError:
            raise bad_file(name, "A \\u escape is only half of a character.") from None
        super().__init__(name, data)
        if too_deep(data):
            raise bad_file(name, TOO_DEEP)
        if self._repeat:
            mapping, key = self._repeat
            location = next(at for value, at in containers(data) if value is mapping)
            raise BadFileError(self.problem((*location, key), repeated_key(key)))

    def line(self, location: Location) -> int:
        offset = self._skip(0)
        for key in location:
            if offset not in self._offsets:
                self._offsets[offset] = dict(self._members(offset))
            if key not in self._offsets[offset]:
                break
            offset = self._offsets[offset][key]
        return self._text.count("\n", 0, offset) + 1

    def _mapping(self, pairs: list[tuple[str, Json]]) -> dict[str, Json]:
        mapping = dict(pairs)
        if len(mapping) < len(pairs):
            keys = sorted(key for key, _ in pairs)
            self._repeat = mapping, next(a for a, b in pairwise(keys) if a == b)
        return mapping

    def _members(self, offset: int) -> Iterator[tuple[str | int, int]]:
        """Each key or index of the value at an offset, with the offset of what it holds."""
        opening = self._text[offset]
        if opening not in "{[":
            return
        read = json.JSONDecoder(parse_int=str).raw_decode
        offset = self._skip(offset + 1)
        for index in count():
            if self._text[offset] in "}]":
                return
            key, offset = read(self._text, offset) if opening == "{" else (index, offset)
            offset = self._skip(offset)
            yield key, offset
            offset = self._skip(read(self._text, offset)[1])

    def _skip(self, offset: int) -> int:
        match = _PUNCTUATION.match(self._text, offset)
        return match.end() if match else offset


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    """Without the pattern's group, and with every line where it was."""
    return pattern.sub(lambda m: " " + "\n" * m[1].count("\n") if m[1] else m[0], text)


def too_deep(data: Json, depth: int = 0) -> bool:
    """`depth` is the number of mappings and lists that it lies within."""
    level: list[Json] = [[data]]
    while level and depth <= MAX_DEPTH:
        depth += 1
        level = [
            member
            for value in level
            for member in (value.values() if isinstance(value, dict) else value)
            if isinstance(member, (dict, list))
        ]
    return bool(level)


def containers(value: Json, at: Location = ()) -> Iterator[tuple[Json, Location]]:
    """Every mapping and list in the value, with its location."""
    if isinstance(value, dict | list):
        yield value, at
        for key, member in value.items() if isinstance(value, dict) else enumerate(value):
            yield from containers(member, (*at, key))
