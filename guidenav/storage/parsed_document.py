"""What a parsed JSON or YAML file is, and the limits that both readers keep."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from decimal import Decimal
from math import isfinite

import msgspec

from guidenav.model.data import Json
from guidenav.model.errors import BadFileError, Problem, Severity
from guidenav.model.numbers import exact

MAX_DEPTH = 128
"""Deeper values are refused, so that code which walks them stays within Python's stack."""
TOO_DEEP = f"Values are nested more than {MAX_DEPTH} deep."

Location = Sequence[str | int]
"""The keys and indexes that lead from the top of a document to a value."""


class Document(ABC):
    """A file's plain values, in `data`, with the means to tell the line of any of them."""

    def __init__(self, name: str, data: Json) -> None:
        self.name = name
        self.data = data

    @abstractmethod
    def line(self, location: Location) -> int:
        """Gives the line of a value, or that of its nearest ancestor where it is absent."""

    def problem(self, location: Location, message: str, severity: Severity = "error") -> Problem:
        return Problem(severity, message, self.name, self.line(location))

    def mismatch(self, error: msgspec.ValidationError, expected: str) -> BadFileError:
        """Turns a failure of msgspec to convert the data into an error with a line.

        msgspec tells the place only in its message, as in " - at `$.steps[0].tool`".
        """
        steps = re.findall(r"\.(\w+)|\[(\d+)\]", str(error).partition(" - at ")[2])
        location = [key or int(index) for key, index in steps]
        return BadFileError(self.problem(location, f"This is not {expected}: {error}."))


def repeated_key(key: str) -> str:
    """Words the error for a key that appears twice."""
    return f'The key "{key}" appears twice in one mapping.'


def whole_number(digits: str, base: int = 10) -> int | str:
    """Reads an integer. One that does not fit 64 bits stays text, since it could not be stored."""
    if len(digits) < 32 and -(2**63) <= (number := int(digits, base)) < 2**64:
        return number
    return digits


def real_number(text: str) -> float | Decimal | str:
    """Reads a fraction with all its digits. One that is past a float's range stays text."""
    return exact(text) if isfinite(float(text)) else text


def too_deep(data: Json, depth: int = 0) -> bool:
    """Tells whether data nests past the limit, given that it lies `depth` levels down already."""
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
    """Yields every mapping and list in the value, with its location."""
    if isinstance(value, dict | list):
        yield value, at
        for key, member in value.items() if isinstance(value, dict) else enumerate(value):
            yield from containers(member, (*at, key))
