"""Exact arithmetic for SQLite, which has only 64-bit integers and floats.

A float means the decimal that it prints as, and each operation is done on those decimals. A number
that neither of SQLite's kinds can hold is stored as a *stand-in*: a float next to it that stands
for nothing else. Stand-ins are given out in order, so SQLite compares, sorts and joins them rightly
by itself, and they are exchanged for their numbers wherever digits matter.
"""

from collections.abc import Callable, Iterable, Sequence
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import partial
from math import inf, isfinite, nextafter

from guidenav.model.data import Json
from guidenav.model.errors import CallError
from guidenav.model.numbers import FLOAT_DIGITS, MEANT_PLACES, Number, as_decimal, exact
from guidenav.model.results import text_of

_EXACT = Context(prec=400, rounding=ROUND_HALF_UP)
"""A float's largest and smallest values lie within about this many digits of 1."""
_INTEGERS = range(-(2**63), 2**63)


Stored = int | float


class ExactNumbers:
    """The numbers of one database."""

    def __init__(self) -> None:
        self._meanings: dict[float, int | Decimal] = {}
        self._stand_ins: dict[int | Decimal, float] = {}

    @property
    def has_stand_ins(self) -> bool:
        return bool(self._meanings)

    def admit(self, numbers: Iterable[Number]) -> None:
        """Gives stand-ins to all that need them at once, which keeps even close ones in order."""
        floor = -inf
        long = {n for n in numbers if is_long(n) and not isinstance(n, float)}
        for number in sorted(long - self._stand_ins.keys()):
            floor = self._new_stand_in(number, floor)

    def stored(self, number: Number) -> Stored:
        if not is_long(number):
            assert not isinstance(number, Decimal)
            return number
        assert not isinstance(number, float)
        return self._stand_ins.get(number) or self._new_stand_in(number, -inf)

    def meant(self, value: Json) -> Json:
        """Gives the number that a stand-in stands for, and any other value as it is."""
        return self._meanings.get(value, value) if type(value) is float else value

    def functions(self) -> dict[str, Callable[..., Json]]:
        """`abs` and `round` take the place of SQLite's own. `rewriting` calls the others."""
        return {
            "exact_add": partial(self._reckon, int.__add__, _EXACT.add),
            "exact_subtract": partial(self._reckon, int.__sub__, _EXACT.subtract),
            "exact_multiply": partial(self._reckon, int.__mul__, _EXACT.multiply),
            "exact_divide": self._divide,
            "exact_remainder": self._remainder,
            "as_number": lambda value: None if value is None else self.stored(self.read(value)),
            "abs": self._absolute,
            "round": self._round,
        }

    def read(self, value: Json) -> Number:
        """Text counts only where it is plain digits, as that of strftime is."""
        if not isinstance(value, str):
            return self.meant(value)  # type: ignore[no-any-return]
        try:
            return int(value) if value.strip().lstrip("+-").isdecimal() else exact(value.strip())
        except ValueError:
            raise CallError("bad_value", f'"{text_of(value)[:40]}" is not a number.') from None

    def result(self, number: Decimal, *, rounded: bool) -> Stored:
        """Stores what was worked out. Digits that come from a rounded operand mean nothing."""
        return float(number) if rounded else self.stored(exact(number))

    def _new_stand_in(self, number: int | Decimal, floor: float) -> float:
        near = max(float(Decimal(number)), nextafter(floor, inf))
        towards = -inf if number < self._meant_by(near) and nextafter(near, -inf) > floor else inf
        while isfinite(near) and (near in self._meanings or _is_short(near)):
            near = nextafter(near, towards)
        if not isfinite(near):
            raise CallError("bad_value", "A number is too large to compare: the limit is 1e308.")
        self._meanings[near], self._stand_ins[number] = number, near
        return near

    def _meant_by(self, near: float) -> Decimal:
        return as_decimal(self.meant(near))

    def _reckon(
        self,
        on_integers: Callable[[int, int], int],
        on_decimals: Callable[[Decimal, Decimal], Decimal],
        left: Json,
        right: Json,
    ) -> Stored | None:
        if left is None or right is None:
            return None
        a, b = self.read(left), self.read(right)
        if type(a) is int and type(b) is int:
            return self.stored(on_integers(a, b))
        outcome = on_decimals(as_decimal(a), as_decimal(b))
        return self.result(outcome, rounded=_is_rounded(a) or _is_rounded(b))

    def _divide(self, left: Json, right: Json) -> Stored | None:
        """Unlike SQLite, this keeps the fraction: 7 / 2 is 3.5. A division by zero gives NULL."""
        if left is None or right is None or not (b := self.read(right)):
            return None
        a = self.read(left)
        if type(a) is int and type(b) is int and not a % b:
            return self.stored(a // b)
        return self.quotient(as_decimal(a), as_decimal(b), rounded=_is_rounded(a) or _is_rounded(b))

    def quotient(self, a: Decimal, b: Decimal, *, rounded: bool) -> Stored:
        outcome = _EXACT.divide(a, b)
        never_ends = len(outcome.as_tuple().digits) >= _EXACT.prec
        return self.result(outcome, rounded=rounded or never_ends)

    def _remainder(self, left: Json, right: Json) -> Stored | None:
        if left is None or right is None or not (b := int(self.read(right))):
            return None
        return self.stored(int(_EXACT.remainder(int(self.read(left)), b)))

    def _absolute(self, value: Json) -> Stored | None:
        if value is None:
            return None
        number = self.read(value)
        return self.stored(number.copy_abs() if isinstance(number, Decimal) else abs(number))

    def _round(self, value: Json, places: Json = 0) -> Stored | None:
        """A half goes away from zero, judged by the decimal: 2.675 gives 2.68."""
        if value is None or places is None:
            return None
        unit = Decimal(1).scaleb(-min(max(int(self.read(places)), 0), 30))
        return self.result(_EXACT.quantize(as_decimal(self.read(value)), unit), rounded=False)


class ExactSum:
    """SQLite's `sum`, `total` and `avg`, as aggregates and over windows."""

    def __init__(self, name: str, numbers: ExactNumbers) -> None:
        self._name, self._numbers = name, numbers
        self._count = self._whole = self._fractions = self._rounded = 0
        self._rest = Decimal(0)

    def step(self, value: Json, sign: int = 1) -> None:
        if value is None:
            return
        self._count += sign
        number = value if type(value) is int else self._numbers.read(value)
        if type(number) is int:
            self._whole += sign * number
        else:
            self._fractions += sign
            self._rounded += sign * _is_rounded(number)
            self._rest = _EXACT.fma(sign, as_decimal(number), self._rest)

    def inverse(self, value: Json) -> None:
        self.step(value, -1)

    def value(self) -> Stored | None:
        if not self._count:
            return 0.0 if self._name == "total" else None
        if self._name == "sum" and not self._fractions:
            return self._numbers.stored(self._whole)
        total, rounded = _EXACT.add(self._rest, self._whole), bool(self._rounded)
        if self._name == "avg":
            return self._numbers.quotient(total, Decimal(self._count), rounded=rounded)
        return self._numbers.result(total, rounded=rounded)

    finalize = value


def is_long(number: Json) -> bool:
    """Tells whether a number needs a stand-in."""
    return type(number) is Decimal or (type(number) is int and number not in _INTEGERS)


def has_long(numbers: Sequence[Number | None]) -> bool:
    if Decimal in {*map(type, numbers)}:
        return True
    ends = (end(filter(None, numbers), default=0) for end in (min, max))
    return any(not _INTEGERS.start <= end < _INTEGERS.stop for end in ends)


def digits_of(number: Number) -> str:
    """Writes a number with no exponent, and a whole one with no point."""
    return format(_EXACT.normalize(as_decimal(number)), "f")


def _is_short(value: float) -> bool:
    """Tells whether a float is one that somebody might write, and so means itself."""
    return float(f"{value:.{FLOAT_DIGITS}g}") == value


def _is_rounded(number: Number) -> bool:
    if type(number) is not float or _is_short(number):
        return type(number) is float and not isfinite(number)
    return round(number, MEANT_PLACES) != number or abs(number) >= 2**53
