"""Reads JSON, and finds the line of a value only when there is a problem to report.

The parsers keep no positions. To find a line, the text is scanned again, along the way to that one
value, with the standard parser skipping over each member that is not on the way.

msgspec reads a large file in two thirds of the standard parser's time and memory, but says less of
what is wrong. So it reads only the files that are faultless, and leaves any other to `read_json`.
"""

import json
import re
from collections.abc import Iterator
from functools import cached_property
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

_ESCAPED_COLON = re.compile(rb"\\u003[aA]")
_PUNCTUATION = re.compile(r"[\s,:]*")
# Editors allow these in a JSON file. A string is matched too, so that what it holds is passed over.
_STRING = r'"(?:[^"\\]++|\\.)*+"?'
_COMMENT = re.compile(rf"{_STRING}|(//[^\n]*|/\*.*?(?:\*/|\Z))", re.DOTALL)
_LAST_COMMA = re.compile(rf"{_STRING}|(,)(?=\s*[]}}])")


class JsonDocument(Document):
    def __init__(self, name: str, data: Json, source: str | bytes) -> None:
        super().__init__(name, data)
        self._source = source
        self._offsets: dict[int, dict[str | int, int]] = {}
        if too_deep(data):
            raise bad_file(name, TOO_DEEP)

    @cached_property
    def _text(self) -> str:
        return self._source.decode() if isinstance(self._source, bytes) else self._source

    def line(self, location: Location) -> int:
        offset = self._skip(0)
        for key in location:
            if offset not in self._offsets:
                self._offsets[offset] = dict(self._members(offset))
            if key not in self._offsets[offset]:
                break
            offset = self._offsets[offset][key]
        return self._text.count("\n", 0, offset) + 1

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


def faultless_json(name: str, content: bytes) -> JsonDocument | None:
    """Gives what `read_json` would, or None where it cannot be sure of that."""
    try:
        data = msgspec.json.Decoder(float_hook=real_number).decode(content)
        msgspec.msgpack.encode(data)  # refuses a whole number of over 64 bits
        colons = msgspec.json.encode(data).count(b":")
    except (ValueError, OverflowError, RecursionError):
        return None
    # A repeated key drops a member, and so its colon. One that was escaped could make up for that.
    is_whole = colons == content.count(b":") and not _ESCAPED_COLON.search(content)
    return JsonDocument(name, data, content) if is_whole else None


def read_json(name: str, text: str) -> JsonDocument:
    """Bad syntax raises `JSONDecodeError`, so that the caller can try YAML."""
    repeats: list[tuple[dict[str, Json], str]] = []

    def mapping_of(pairs: list[tuple[str, Json]]) -> dict[str, Json]:
        """Builds a mapping, and notes a repeated key, which the parser would let pass."""
        mapping = dict(pairs)
        if len(mapping) < len(pairs):
            keys = sorted(key for key, _ in pairs)
            repeats[:] = [(mapping, next(a for a, b in pairwise(keys) if a == b))]
        return mapping

    try:
        data = json.loads(
            text,
            object_pairs_hook=mapping_of,
            parse_int=whole_number,
            parse_float=real_number,
            parse_constant=str,
        )
        msgspec.json.encode(data)  # only `json` accepts half of a surrogate pair
    except RecursionError:
        raise bad_file(name, TOO_DEEP) from None
    except UnicodeEncodeError:
        raise bad_file(name, "A \\u escape is only half of a character.") from None
    document = JsonDocument(name, data, text)
    for mapping, key in repeats:
        location = next(at for value, at in containers(data) if value is mapping)
        raise BadFileError(document.problem((*location, key), repeated_key(key)))
    return document


def strict_json(text: str) -> str:
    """Takes out the comments and the trailing commas. Every line keeps its number."""
    return _blanked(_LAST_COMMA, _blanked(_COMMENT, text))


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    """Blanks out what the pattern's group matches, and keeps the line breaks in it."""
    return pattern.sub(lambda m: " " + "\n" * m[1].count("\n") if m[1] else m[0], text)
