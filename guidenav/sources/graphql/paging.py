"""How one field's further pages are asked for, and what has to be selected to know of them."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import graphql as gql

from guidenav.dialects.graphql.asked import OWN, Asked, asked_of
from guidenav.dialects.graphql.schema import (
    RecordSchema,
    fields_of,
    is_connection,
    is_leaf,
    is_many,
    kind_of,
    named,
    needs_arguments,
)
from guidenav.model import paths
from guidenav.model.data import Json, replace
from guidenav.model.deadline import Deadline
from guidenav.model.errors import CallError
from guidenav.sources.inference.json_schema.schemas import schema_of
from guidenav.sources.inference.paging import paging_of, parameters_in
from guidenav.sources.replies.controls import Control, Paging
from guidenav.sources.replies.envelope import id_of
from guidenav.sources.replies.evidence import COMMON_SIZES
from guidenav.sources.replies.pager import ListPage, Turn

RELAY_ARGUMENTS = ("first", "last", "after", "before")
SKIPS = ("offset", "skip")
"""Beside a cursor, these would skip rows again on each page."""
_STARTS = (*SKIPS, "after", "before")
"""With one of these, a total is not that of the rows that are asked for."""
ROWS = "rows"
_FIRST, _AFTER = Control("first", kind="integer"), Control("after")
_CURSORS = ("hasNextPage", "hasPreviousPage", "endCursor")


@dataclass(frozen=True)
class PagedField:
    """A field of a query whose list may go on past one reply."""

    asked: Asked
    paging: Paging
    is_relay: bool
    lists: tuple[Asked, ...]
    """What is asked of its page that holds rows. A plain list has no page around it."""

    def given(self, control: Control) -> Json:
        return paths.value_at(dict(self.asked.values), control.way)

    @property
    def limit(self) -> int | None:
        """How many rows the query itself asks for."""
        size = self.paging.size_control and self.given(self.paging.size_control)
        size = self.asked.values.get("last") if size is None else size
        return size if isinstance(size, int) else None

    @property
    def is_backward(self) -> bool:
        """Whether the query asks for a connection's last rows, which are not followed."""
        return self.is_relay and self.asked.values.get("last") is not None

    def has_plainly_ended(
        self, page: dict[str, Json], limit: int | None, *, is_nested: bool
    ) -> bool:
        """Whether the first page leaves no doubt, as most of a query's many small lists do."""
        count = len(page[ROWS])
        if self.is_relay:
            flag = "hasPreviousPage" if self.is_backward else "hasNextPage"
            total = page.get("totalCount")
            is_counted = not isinstance(total, int) or total <= count
            return paths.find(paths.of("pageInfo", flag), page) is False and is_counted
        # A plain list says nothing of itself, but a server holds one only to a round size.
        is_short = count != limit and count not in COMMON_SIZES
        return not self.lists and is_short and (is_nested or limit is not None)

    def signs(self, *, counted: bool) -> Iterator[Asked]:
        """Gives the fields of its page that tell whether there are more."""
        page, is_from_start = self.asked.type, self.asked.values.keys().isdisjoint(_STARTS)
        for name, field in fields_of(page).items() if self.lists else ():
            inner = fields_of(named(field.type))
            if self.is_relay and name == "pageInfo":
                parts = [n for n in _CURSORS if n in inner]
            elif self.is_relay and not (name == "totalCount" and counted and is_from_start):
                continue
            else:
                parts = [n for n, each in inner.items() if is_leaf(each.type) and not each.args]
            if (parts or is_leaf(field.type)) and not (
                is_many(field.type) or needs_arguments(field)
            ):
                children = (asked_of(named(field.type), part) for part in parts)
                yield asked_of(page, name, *children, alias=f"{OWN}{name}")

    def page_of(self, value: Json, start: Json = None) -> dict[str, Json]:
        """Gives the field's value as a page: its signs by their own names, and its rows.

        A connection's rows are wrapped. Its `nodes` and `edges` then travel together, and rows
        without an id are told apart by their place after the cursor `start`, as they may be alike.
        """
        if not self.lists:
            return {ROWS: value}
        signs = {key.removeprefix(OWN): held for key, held in value.items() if key.startswith(OWN)}
        columns = [value.get(each.key) or [] for each in self.lists]
        if not self.is_relay:
            return signs | {ROWS: columns[0]}
        has_ids = any(c.name == c.key == "id" for c in self.lists[0].children)
        is_one_type = isinstance(self.lists[0].type, gql.GraphQLObjectType)
        rows = [
            {"id": (has_ids and is_one_type and id_of(row[0])) or f"{start} {place}", "parts": row}
            for place, row in enumerate(zip(*columns, strict=False))
        ]
        return signs | {ROWS: rows}

    def with_rows(self, value: Json, rows: list[Json]) -> Json:
        """Gives the field's value with these rows of its pages in the place of its own."""
        if not self.lists:
            return rows
        if not self.is_relay:
            return value | {self.lists[0].key: rows}
        return value | {c.key: [row["parts"][n] for row in rows] for n, c in enumerate(self.lists)}


class PagedFields:
    def __init__(self, schema: RecordSchema) -> None:
        self._schema = schema
        self._pagings: dict[int, Paging | None] = {}

    def of(self, asked: Asked) -> PagedField | None:
        """Gives None for a field that is no list, or that has nothing to page by or to tell by."""
        field = asked.definition
        if is_many(field.type):
            paging = self._paging(field) if field.args else None
            return PagedField(asked, paging, False, ()) if paging else None
        listing = self._schema.listing(field) if asked.children else None
        if not listing:
            return None
        is_relay = is_connection(field)
        names = {*listing.way[:1], *(("nodes", "edges") if is_relay else ())}
        lists = tuple({c.key: c for c in asked.children if c.name in names}.values())
        paging = _relay(field) if is_relay else self._paging(field) or Paging()
        return PagedField(asked, paging, is_relay, lists) if lists else None

    def _paging(self, field: gql.GraphQLField) -> Paging | None:
        """Reads the arguments as any API's parameters are read, to which `first` is a `limit`."""
        if id(field) not in self._pagings:
            is_size = "first" in field.args and "limit" not in field.args
            args = {"limit" if is_size and n == "first" else n: a for n, a in field.args.items()}
            inner = fields_of(named(field.type)) if not is_many(field.type) else {}
            reply = schema_of(_as_json_schema(inner)) if inner else None
            paging = paging_of(parameters_in(schema_of(_as_json_schema(args)), "body"), reply)
            if paging:  # the first page is asked for just as it was written
                size = _FIRST if is_size else paging.size_control
                paging = replace(paging, size_control=size, size=0, must_count=False)
            self._pagings[id(field)] = paging
        return self._pagings[id(field)]


class FieldPager:
    """The first page came with the rest of its query. `fetch` asks for the field by itself."""

    def __init__(
        self,
        field: PagedField,
        first: Json,
        fetch: Callable[[Mapping[str, Json], Deadline], tuple[Json, int]],
    ) -> None:
        self._field, self._fetch = field, fetch
        self._first: ListPage | None = ListPage(field.page_of(first))
        self.latest = first
        """The field's value on the last page that was read."""

    def get(self, turn: Turn, deadline: Deadline) -> ListPage:
        if page := self._first:
            self._first = None
            return page
        field = self._field
        cursor = paths.find(paths.of(f"{OWN}pageInfo", "endCursor"), self.latest)
        if field.is_relay and not (cursor and turn.values.get(_AFTER) == cursor):
            raise CallError(
                "no_cursor", "The reply gives no cursor to go on from."
            )  # none is guessed
        values = {
            k: v for k, v in field.asked.values.items() if not (field.is_relay and k in SKIPS)
        }
        for control, value in turn.values.items():
            values = paths.with_value(values, control.way, value)
        self.latest, size = self._fetch(values, deadline)
        shown = field.page_of(self.latest, values.get("after"))
        if field.is_relay and not field.asked.values.keys().isdisjoint(SKIPS):
            shown.pop("totalCount", None)
        return ListPage(shown, size)

    def given(self, control: Control) -> Json:
        return self._field.given(control)

    def reachable(self, link: str) -> str:
        return ""


def _relay(field: gql.GraphQLField) -> Paging:
    paging = Paging(size_control=_FIRST, announces=True, more="$.pageInfo.hasNextPage")
    if "after" not in field.args:
        return paging
    return replace(paging, tokens=(_AFTER,), next="$.pageInfo.endCursor")


def _as_json_schema(members: Mapping[str, Any], depth: int = 0) -> Json:
    properties = {}
    for name, member in members.items():
        kind, inner = kind_of(member.type), named(member.type)
        if is_many(member.type):
            described = {"type": "array", "items": {"type": "object", "properties": {"id": {}}}}
        elif kind == "object":
            described = _as_json_schema({} if depth else fields_of(inner), depth + 1)
        elif kind in ("date", "datetime"):
            described = {"type": "string", "format": "date-time"}
        else:
            described = {"type": kind, "enum": list(getattr(inner, "values", ()))}
        default = getattr(getattr(getattr(member, "default", None), "literal", None), "value", None)
        properties[name] = described | {"description": member.description, "default": default}
    return {"type": "object", "properties": properties}
