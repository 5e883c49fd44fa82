"""The base of every plain value: immutable, comparable, and stored as JSON or MessagePack.

msgspec stores a value under the names of its fields, and leaves out those that have their defaults.
So in a class that reaches users' files, renaming a field or changing a default changes a stored
format. `tests/stored/` holds such files from each release.
"""

from collections.abc import Iterator
from functools import cache
from typing import Any

import msgspec
from msgspec.structs import replace

from guidenav.model.numbers import exact

__all__ = [
    "Data",
    "Json",
    "Variant",
    "as_list",
    "decode_json",
    "encode_json",
    "is_empty",
    "json_text",
    "plain",
    "replace",
    "scalars",
]

Json = Any
"""A value made of dicts, lists, text, numbers, booleans and None. See `numbers` for decimals."""

encode_json = msgspec.json.Encoder(decimal_format="number").encode
"""Writes a value as JSON, in which a `Decimal` is a number with all its digits."""


class Data(msgspec.Struct, frozen=True, omit_defaults=True):
    """An immutable record. `replace` makes a changed copy."""


def _refuse_unpinned(class_name: str) -> str:
    if class_name != "Variant":
        raise TypeError(f'{class_name} must state the name that it is stored under: tag="..."')
    return "variant"


class Variant(Data, frozen=True, tag=_refuse_unpinned, tag_field="is"):
    """One member of a union, which is stored with its tag under the key `is`.

    Each subclass states its own tag, so that renaming a class cannot change users' stored data.
    """


def decode_json(text: bytes | str, kind: Any = Json) -> Any:
    """Reads JSON as a `kind`, and rounds no number. Raises `msgspec.DecodeError`."""
    return _decoder(kind).decode(text)


@cache
def _decoder(kind: Any) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(kind, float_hook=exact)


def plain(value: object) -> Json:
    """Converts a value to dicts, lists and scalars."""
    return decode_json(encode_json(value))


def json_text(value: object) -> str:
    return encode_json(value).decode()


def as_list(value: Json) -> list[Json]:
    """Gives a list as it is, and any other value as a list of one."""
    return value if isinstance(value, list) else [value]


def is_empty(value: Json) -> bool:
    """Tells whether a value holds nothing. Zero and false are something."""
    return value in (None, "", [], {})


def scalars(value: Json) -> Iterator[Json]:
    """Yields all that is no object or list within a value, at any depth."""
    if isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from scalars(part)
    else:
        yield value
