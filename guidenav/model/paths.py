"""Builds and follows JSONPaths into results.

One step is our own: `$[?type=file|link].id` finds the id only of an item whose `type` is one of
those, and `$[?sha].id` only of one that has a `sha`. So an item of a mixed list has the keys of its
own kind alone.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import deepcopy
from functools import lru_cache, reduce
from typing import Any
from urllib.parse import quote, unquote

from guidenav.model.data import Json
from guidenav.model.errors import UsageError

ROOT = "$"
EACH = "*"
"""Among the steps of a path, this stands for the items of a list."""
_BARE_NAME = re.compile(r"(?!where(not)?$|true|false|null)[A-Za-z_][A-Za-z0-9_]*")
"""These names need no quotes. jsonpath-ng would read the excluded ones as its own words."""
_PLAIN = re.compile(r"\$(\.[A-Za-z_][A-Za-z0-9_]*)*")
"""Most paths are only names and dots. They are followed without importing jsonpath-ng."""
_QUOTED = re.compile(r"""(['"])(?:\\.|.)*?\1""")
_TEST = re.compile(r"\[\?([^]=]+)(?:=([^]]*))?\]")
_PLACE = re.compile(r"(?<!\.)\['([0-9]{1,6})'\]")
_STEP = re.compile(r"\[\?[^]]*\]|\.([^.\[]+)|\['((?:\\.|[^'])*)'\]|\[(?:\*|\d+)\]")


def child(path: str, name: str) -> str:
    """Gives the path of a property below a path, whatever characters its name holds."""
    if _BARE_NAME.fullmatch(name):
        return f"{path}.{name}"
    quoted = name.replace("\\", "\\\\").replace("'", "\\'")
    return f"{path}['{quoted}']"


def of(*names: str) -> str:
    """Gives the path of a property of the root, or of one that is nested in it."""
    return reduce(child, names, ROOT)


@lru_cache(maxsize=8192)
def steps_of(path: str) -> tuple[str, ...]:
    """Gives the names along a path, and `EACH` for a list's items. Its tests are left out."""
    found = (step for step in _STEP.finditer(path) if not step[0].startswith("[?"))
    return tuple(step[1] or re.sub(r"\\(.)", r"\1", step[2] or EACH) for step in found)


def value_at(value: Json, names: Iterable[str]) -> Json:
    """Follows the names through nested objects. Gives None where they lead nowhere."""
    for name in names:
        value = value.get(name) if isinstance(value, dict) else None
    return value


def with_value(holder: Json, names: Sequence[str], value: Json) -> Json:
    """Gives a copy of an object with the value at those names, and makes the objects on the way."""
    if not names:
        return value
    holder = holder if isinstance(holder, Mapping) else {}
    return {**holder, names[0]: with_value(holder.get(names[0]), names[1:], value)}


def join(path: str, relative: str) -> str:
    """Gives the path that follows `relative` from where `path` leads."""
    return path + relative.removeprefix(ROOT)


def within(path: str, start: str) -> bool:
    """Tells whether a path leads to `start` or to something inside it."""
    return path == start or path.startswith((f"{start}.", f"{start}["))


def where(name: str, values: Iterable[str] = ()) -> str:
    """Gives a path to the item itself that matches only if its property has one of the values.

    Without values, it matches if the item has that property at all.
    """
    wanted = "|".join(map(quote, values))
    return f"{ROOT}[?{quote(name)}{'=' if wanted else ''}{wanted}]"


def condition_in(path: str) -> tuple[str, list[str]] | None:
    """Gives the name and the values that `where` was given, if the path has such a step."""
    return _tested(test) if (test := _TEST.search(path)) else None


def applies(path: str, value: Json) -> bool:
    """Tells whether a path is meant for this kind of item."""
    test = _TEST.search(path)
    return not test or bool(find_all(path[: test.end()], value))


def find_all(path: str, value: Json) -> list[Json]:
    if "[?" in path and (test := _TEST.search(path)):
        name, wanted = _tested(test)
        items = (item for item in find_all(path[: test.start()], value) if isinstance(item, dict))
        passed = (item for item in items if name in item and (not wanted or item[name] in wanted))
        return [found for item in passed for found in find_all(ROOT + path[test.end() :], item)]
    if "['" in path and (place := _PLACE.search(path)):
        # Where no schema told a list from an object, a number was written as a name.
        holders, name = find_all(path[: place.start()], value), place[1]
        members = (
            {str(n): v for n, v in enumerate(h)} if isinstance(h, list) else h for h in holders
        )
        held = (each[name] for each in members if isinstance(each, dict) and name in each)
        return [found for item in held for found in find_all(ROOT + path[place.end() :], item)]
    if (names := _plain_names(path)) is None:
        return [match.value for match in _compiled(path).find(value)]
    for name in names:
        if not isinstance(value, dict) or name not in value:
            return []
        value = value[name]
    return [value]


def find(path: str, value: Json) -> Json:
    """Gives the first match, or None."""
    found = find_all(path, value)
    return found[0] if found else None


def without(path: str, value: Json) -> Json:
    """Gives a copy of the value with the matches left out."""
    return None if path == ROOT else _compiled(path).filter(lambda _: True, deepcopy(value))


def updated(path: str, value: Json, change: Callable[[Json], Json]) -> Json:
    """Gives a copy of the value with `change` applied to each match."""
    if path == ROOT:
        return change(value)
    value = deepcopy(value)
    for match in _compiled(path).find(value):
        match.full_path.update(value, change(match.value))
    return value


def check(path: str) -> None:
    """Raises `UsageError` if the path is malformed."""
    if not _PLAIN.fullmatch(path):
        _compiled(path)


@lru_cache(maxsize=4096)
def _plain_names(path: str) -> tuple[str, ...] | None:
    return tuple(path.split(".")[1:]) if _PLAIN.fullmatch(path) else None


@lru_cache(maxsize=4096)
def _compiled(path: str) -> Any:
    from jsonpath_ng import parse
    from jsonpath_ng.exceptions import JSONPathError

    try:
        if "&" in _QUOTED.sub("", path):  # jsonpath-ng parses it, and fails only when it is used
            raise JSONPathError("& is not supported.")
        return parse(_TEST.sub("", path))
    except JSONPathError as error:
        raise UsageError("bad_path", f'"{path}" is not a JSONPath: {error}') from None


def _tested(test: re.Match[str]) -> tuple[str, list[str]]:
    return unquote(test[1]), [*map(unquote, test[2].split("|"))] if test[2] else []
