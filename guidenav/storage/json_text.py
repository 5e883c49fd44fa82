"""Reads JSON, and finds the line of a value only when there is a problem to report.

The standard parser is fast but keeps no positions. To find a line, the text is scanned again, along
the way to that one value, with the parser skipping over each member that is not on the way.
"""

import json
import re
from collections.abc import Iterator
from itertools import count, pairwise

import msgspec

from guidenav.model.data import Json
from guidenav.model.errors import BadFileError, bad_file
from guidenav.storage.parsed_document import (
    TOO_DEEP,
    Document,
    Location,
    containers,
    real_number,
    repeated_key,
    too_deep,
    whole_number,
)

_PUNCTUATION = re.compile(r"[\s,:]*")
# Editors allow these in a JSON file. A string is matched too, so that what it holds is passed over.
_STRING = r'"(?:[^"\\]++|\\.)*+"?'
_COMMENT = re.compile(rf"{_STRING}|(//[^\n]*|/\*.*?(?:\*/|\Z))", re.DOTALL)
_LAST_COMMA = re.compile(rf"{_STRING}|(,)(?=\s*[]}}])")


class JsonDocument(Document):
    """A JSON text. Bad syntax raises `JSONDecodeError`, so that the caller can try YAML."""

    def __init__(self, name: str, text: str) -> None:
        self._text = text
        self._offsets: dict[int, dict[str | int, int]] = {}
        self._repeat: tuple[dict[str, Json], str] | None = None
        try:
            data = json.loads(
                text,
                object_pairs_hook=self._mapping,
                parse_int=whole_number,
                parse_float=real_number,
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
        """Builds a mapping, and notes a repeated key, which the parser would let pass."""
        mapping = dict(pairs)
        if len(mapping) < len(pairs):
            keys = sorted(key for key, _ in pairs)
            self._repeat = mapping, next(a for a, b in pairwise(keys) if a == b)
        return mapping

    def _members(self, offset: int) -> Iterator[tuple[str | int, int]]:
        """Yields each key or index of the value at an offset, with the offset of what it holds."""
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


def strict_json(text: str) -> str:
    """Takes out the comments and the trailing commas. Every line keeps its number."""
    return _blanked(_LAST_COMMA, _blanked(_COMMENT, text))


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    """Blanks out what the pattern's group matches, and keeps the line breaks in it."""
    return pattern.sub(lambda m: " " + "\n" * m[1].count("\n") if m[1] else m[0], text)
