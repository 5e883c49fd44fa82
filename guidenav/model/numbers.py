"""Numbers that keep their digits.

A number is an `int`, a `float` or a `Decimal`. A float stands for the shortest decimal that prints
as it, so 0.1 means exactly one tenth. Only a number that no float prints as, such as
123456789012.12345678, is a `Decimal`. So ordinary data stays fast, and nothing is rounded. JSON
holds all three as plain numbers: see `encode_json` and `decode_json` in `data`.

Python compares a float with a `Decimal` by its binary value, and will not add them. To reckon, take
`as_decimal` of each operand, and give the outcome to `exact`.
"""

from contextlib import suppress
from decimal import Decimal, InvalidOperation
from math import isfinite

Number = int | float | Decimal

FLOAT_DIGITS = 15
"""Every decimal of this many digits comes back from a float unchanged."""
MEANT_PLACES = 8
"""A float that fills all its digits, more than these after the point, is a rounded quotient."""
_MAX_EXPONENT = 131_072
"""PostgreSQL's numbers go this far. A limit keeps a short text from standing for a huge number."""


def exact(number: str | Decimal) -> float | Decimal:
    """Gives a decimal, or its text, as a float if that loses nothing, and else as a `Decimal`.

    Raises `ValueError` for what is no finite number.
    """
    text = str(number)
    near = float(text)
    if len(text) <= FLOAT_DIGITS and text[-1].isdigit() and "e" not in text and "E" not in text:
        return near
    with suppress(InvalidOperation):
        precise = Decimal(text)
        if precise.is_finite() and abs(precise.adjusted()) <= _MAX_EXPONENT:
            return near if Decimal(repr(near)) == precise else precise
    if not isfinite(near):
        raise ValueError("the number is out of range")
    return near


def as_decimal(number: Number) -> Decimal:
    """Gives the decimal that a number stands for."""
    return Decimal(repr(number)) if isinstance(number, float) else Decimal(number)


def with_places(number: Number, places: int) -> str:
    """Writes a number with zeros added up to that many places. Nothing is rounded."""
    whole, _, fraction = f"{as_decimal(number):f}".partition(".")
    return f"{whole}.{fraction.rstrip('0'):0<{places}}"
