"""What is computed for each tool is cached by integration, so an edit to one redoes no other."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Generic, TypeVar

from guidenav.storage.cache import Cache

T = TypeVar("T")

SPARE = 5_000
"""How many values no longer asked for an entry may keep. Another subject may want them."""


class KeyedCache(Generic[T]):
    """One entry of the cache, with a value for each key. It is read when it is first needed."""

    def __init__(
        self,
        cache: Cache | None,
        entry: str,
        stamp: str,
        kind: type[dict[str, T]],
        in_use: Sequence[str],
    ) -> None:
        self._cache, self._entry, self._stamp, self._kind = cache, entry, stamp, kind
        self.in_use = in_use
        """All the keys that may be asked for."""

    def lacking(self, keys: Iterable[str]) -> list[str]:
        return [key for key in dict.fromkeys(keys) if key not in self._held]

    def values(self, keys: Sequence[str], compute: Callable[[list[str]], Iterable[T]]) -> list[T]:
        """Returns the value of each key. Only those that the entry lacks are computed."""
        if missing := self.lacking(keys):
            self.add(dict(zip(missing, compute(missing), strict=True)))
            self.save()
        return [self._held[key] for key in keys]

    def add(self, values: dict[str, T]) -> None:
        self._held.update(values)

    def save(self) -> None:
        if self._cache:
            self._cache.put(self._entry, self._stamp, self._held.copy())  # other threads may add

    @cached_property
    def _held(self) -> dict[str, T]:
        held = (self._cache and self._cache.get(self._entry, self._stamp, self._kind)) or {}
        if len(held) < len(self.in_use) + SPARE:
            return held
        return {key: held[key] for key in self.in_use if key in held}
