"""Applies a call's filters, order and page to the rows of a list.

A filter is matched to a field by its name. One that matches none is left unapplied and is named,
so that a rehearsal does not pass off every row as the ones that were asked for.
"""

import operator
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal, InvalidOperation

from guidenav.language.words import Words, name_words, singulars, vocabulary
from guidenav.model import paths
from guidenav.model.data import Json, as_list, scalars
from guidenav.model.results import text_of
from guidenav.model.tools import Tool
from guidenav.sources.inference.roles import SEARCH_TEXT
from guidenav.sources.replies.controls import Control, Paging, as_count
from guidenav.sources.replies.envelope import id_of
from guidenav.sources.sandbox.kinds import link_name, plain_name

RowTest = Callable[[Json], bool]

_SEARCHES = {*SEARCH_TEXT, "text"}
_ORDERS = vocabulary("sort sort_by order_by orderby ordering sort_field")
_DIRECTIONS = vocabulary("direction order sort_order sort_direction sort_dir")
_SIZES = vocabulary("limit per_page page_size max_results count top")
_NO_FILTERS = vocabulary("expand field include format embed select locale language market pretty")
_WILDCARDS = ("all", "any", "*", "both")
_BOUNDS: dict[str, Callable[[Json, Json], bool]] = {
    **dict.fromkeys(("since", "from", "min", "gte", "start", "oldest"), operator.ge),
    **dict.fromkeys(("until", "to", "max", "lte", "end", "latest"), operator.le),
    **dict.fromkeys(("after", "gt"), operator.gt),
    **dict.fromkeys(("before", "lt"), operator.lt),
}
_SYNONYMS = {
    "creator": ("user", "author"),
    "created_by": ("user", "author", "creator"),
    "author": ("user", "creator"),
    "assigned_by": ("assignee+", "assignee"),
    "assignee": ("assignee+",),
    "is": ("state", "status"),
}
_STAMP = vocabulary("at date time on")
_QUALIFIER = re.compile(r"""(\w+):("[^"]*"|'[^']*'|\S+)""")
_TOKEN = "sandbox-row-"


@dataclass(frozen=True)
class ListedRows:
    rows: list[Json]
    total: int
    """How many rows pass the filters."""
    start: int
    unapplied: list[str]

    @property
    def end(self) -> int:
        return self.start + len(self.rows)

    @property
    def next_token(self) -> str:
        return f"{_TOKEN}{self.end}" if self.end < self.total else ""


def listed_rows(
    rows: list[Json], tool: Tool, args: Mapping[str, Json], paging: Paging, most: int
) -> ListedRows:
    """Gives at most `most` rows, from where the arguments say that the page starts."""
    controls = (paging.page, paging.offset, paging.size_control, paging.last_id, *paging.tokens)
    paged = {control.way[0] for control in controls if control}
    unapplied = []
    for name, value in args.items():
        plain = plain_name(name)
        if name in paged or plain in _ORDERS | _DIRECTIONS | _SIZES or value in (None, "", []):
            continue
        test = _search(rows, value) if plain in _SEARCHES else _test(rows, name, value)
        if test is None and name == tool.finder:
            test = _search(rows, value)
        if test:
            rows = list(filter(test, rows))
        elif rows and _NO_FILTERS.isdisjoint(singulars(name)):
            field = tool.input(name)
            unapplied += [name] * (not field or field.default != value)
    rows = _ordered(rows, {plain_name(name): text_of(value) for name, value in args.items()})
    start = _start(rows, args, paging)
    return ListedRows(rows[start : start + most], len(rows), start, unapplied)


def shows_field(rows: list[Json], name: str, value: Json) -> bool:
    """Whether the rows themselves hold what a filter tests."""
    return _test(rows, name, value) is not None


def page_size(args: Mapping[str, Json], paging: Paging) -> int:
    """Gives the size that a call asks for, or 0."""
    named = (value for name, value in args.items() if plain_name(name) in _SIZES)
    return as_count(_given(args, paging.size_control) or next(named, None)) or 0


def _start(rows: list[Json], args: Mapping[str, Json], paging: Paging) -> int:
    for control in (*paging.tokens, paging.last_id):
        if token := text_of(_given(args, control)):
            ids = [text_of(id_of(row)) for row in rows]
            return (
                ids.index(token) + 1 if token in ids else as_count(token.removeprefix(_TOKEN)) or 0
            )
    if page := as_count(_given(args, paging.page)):
        first = 1 if paging.first is None else paging.first
        return max(0, page - first) * (page_size(args, paging) or paging.usual_size or len(rows))
    return max(0, (as_count(_given(args, paging.offset)) or 0) - (paging.first or 0))


def _given(args: Mapping[str, Json], control: Control | None) -> Json:
    return paths.value_at(dict(args), control.way) if control else None


def _test(rows: list[Json], name: str, value: Json) -> RowTest | None:
    """Makes the test that a filter stands for, or gives None where the rows have no such field."""
    words = name_words(plain_name(name))
    if isinstance(value, dict):
        prefix = "" if words in (("filter",), ("filters",), ("where",)) else name
        tests = [_test(rows, f"{prefix}_{part}", held) for part, held in value.items()]
        return (lambda row: all(t(row) for t in tests if t)) if all(tests) else None
    wanted = [p.strip().casefold() for v in as_list(value) for p in text_of(v).split(",")]
    wanted.append(text_of(value).casefold())
    if not {*wanted}.isdisjoint(_WILDCARDS):
        return lambda row: True
    if field := _field(rows, name):
        if wanted[0] == "none":
            return lambda row: not row.get(field)
        return lambda row: not {*wanted}.isdisjoint(_texts(row.get(field)))
    if words[:1] == ("exclude",) and (field := _field(rows, "_".join(words[1:]))):
        return lambda row: not (wanted[0] == "true" and row.get(field))
    if bound := next((word for word in words if word in _BOUNDS), ""):
        return _bound_test(rows, tuple(w for w in words if w != bound), _BOUNDS[bound], value)
    return None


def _bound_test(
    rows: list[Json], words: Words, compare: Callable[[Json, Json], bool], value: Json
) -> RowTest | None:
    limit = _magnitude(value)
    named = ["_".join(w for w in words if w not in _STAMP)]
    if not named[0]:  # a bare `since` is about the time of the last change, or else about ids
        is_time = limit is not None and limit > 10**8
        named = ["updated", "created", "date", "ts", "timestamp"] if is_time else ["id"]
    field = next(filter(None, (_field(rows, name) for name in named)), "")
    if limit is None or not field:
        return None
    return lambda row: (held := _magnitude(row.get(field))) is not None and compare(held, limit)


def _field(rows: list[Json], name: str) -> str:
    """Finds the property that a filter or an order is named for."""
    names = dict.fromkeys(n for row in rows if isinstance(row, dict) for n in row)
    if not all(isinstance(row, dict) for row in rows):
        return ""
    plain, link = plain_name(name), link_name(plain_name(name))
    ways: list[Callable[[str], bool]] = [
        lambda own: plain_name(own) == plain,
        lambda own: link_name(own).rstrip("+") == link.rstrip("+"),
        lambda own: link_name(own) in _SYNONYMS.get(plain, ()),
        lambda own: "_".join(w for w in name_words(own) if w not in _STAMP) == plain,
    ]
    return next((own for is_meant in ways for own in names if is_meant(own)), "")


def _search(rows: list[Json], value: Json) -> RowTest:
    """Every word must occur. Of qualifiers such as `state:open`, those that name a field count."""
    text = text_of(value)
    tests = []
    for name, held in _QUALIFIER.findall(text):
        if name != "is" or held in ("open", "closed"):
            tests.append(_test(rows, name, held.strip("\"'")))
    words = re.findall(r"[^\W_]+", _QUALIFIER.sub("", text).casefold())

    def passes(row: Json) -> bool:
        own = [v for v in row.values() if not isinstance(v, dict)] if isinstance(row, dict) else row
        held = " ".join(each for each in _texts(own) if "://" not in each)
        return all(word in held for word in words) and all(test(row) for test in tests if test)

    return passes


def _texts(value: Json) -> Iterator[str]:
    return (text_of(leaf).casefold() for leaf in scalars(value) if leaf is not None)


def _magnitude(value: Json) -> Decimal | None:
    """Gives a number, or a time as its seconds since 1970."""
    text = text_of(value)
    try:
        return number if (number := Decimal(text)).is_finite() else None
    except InvalidOperation:
        pass
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return None
    return Decimal(int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()))


def _ordered(rows: list[Json], args: Mapping[str, str]) -> list[Json]:
    order = next((args[name] for name in sorted(_ORDERS) if args.get(name)), "")
    if not (field := order and _field(rows, re.sub(r"(?i)^[-+]|[ :._-](asc|desc)$", "", order))):
        return rows
    said = " ".join([order, *(args.get(name, "") for name in _DIRECTIONS)]).lower()

    def rank(row: Json) -> tuple[Decimal, str]:
        return _magnitude(row.get(field)) or Decimal(0), text_of(row.get(field)).casefold()

    return sorted(rows, key=rank, reverse=order[0] == "-" or bool(re.search(r"desc(\b|end)", said)))
