"""Runs a query, and reads each of its lists to the end, however deep it lies.

The query is sent with what paging needs added under aliases of our own: a size, each page's signs,
and the keys of each listed record that has a paged field. The reply is then walked beside the
query. A list that goes on is asked for again by itself, through an *anchor*: the fields that lead
from the root to just that object, or the lookup of the nearest record above it. `sources/replies`
turns the pages and judges them. A list with no anchor cannot be followed, and is cut.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import graphql as gql

from guidenav.dialects.graphql.asked import (
    OWN,
    TYPENAME,
    Asked,
    Directed,
    asked_of,
    document_of,
    meant_for,
    on_type,
)
from guidenav.dialects.graphql.schema import Named, RecordSchema, is_many
from guidenav.model import data, paths
from guidenav.model.data import Json
from guidenav.model.deadline import Deadline
from guidenav.model.errors import CallError
from guidenav.model.results import Reply, first_cut
from guidenav.model.text import counted
from guidenav.model.types import Field, Shape
from guidenav.sources.base import Request
from guidenav.sources.graphql.endpoint import Endpoint, GraphqlAnswer
from guidenav.sources.graphql.paging import ROWS, FieldPager, PagedField, PagedFields
from guidenav.sources.replies.pages import MAX_PAGES, read_list

PAGE_SIZES = (100, 20, 5)
"""By how many lists enclose a connection. Servers price a query by the product of its sizes."""
_SMALLER = 4
"""A server that finds a query too large is asked once more, for pages this many times smaller."""
_TOO_LARGE = re.compile(
    r"\bfirst\b|page size|complex|\bcost|exceed|too (many|large|big|high)", re.I
)
_PAGE = Shape(items=paths.of(ROWS), columns=(Field("id"),))

Anchor = tuple[Asked, ...] | None


class QueryRun:
    """One call. Once it has been `read`, it can say what its value lacks."""

    def __init__(
        self,
        endpoint: Endpoint,
        schema: RecordSchema,
        paged: PagedFields,
        request: Request,
        *,
        is_whole_schema: bool,
        directives: Sequence[Directed] = (),
    ) -> None:
        self._endpoint, self._schema, self._paged, self._request = endpoint, schema, paged, request
        self._is_whole_schema, self._directives = is_whole_schema, directives
        self._is_typed = request.tool.role == "passthrough"
        self._divisor, self._requests = 1, 0
        self._chose_size = False
        self.flawed: GraphqlAnswer | None = None
        """The first answer that had errors beside its data."""
        self._cuts: list[str] = []
        """Why each list that is cut is so. The row limit is told by an empty text."""

    def read(self, fields: Sequence[Asked]) -> dict[str, Json]:
        try:
            answer = self._ask(fields, self._request.deadline)
        except CallError as error:
            is_refusal = error.code == "failed_reply" and not error.throttled
            if not (is_refusal and self._chose_size and _TOO_LARGE.search(error.message)):
                raise
            self._divisor = _SMALLER
            answer = self._ask(fields, self._request.deadline)
        return self.finished(self._schema.query, fields, answer.data, ()) or {}

    def reply(self, value: Json) -> Reply:
        flaws = (
            [f"The reply reports an error beside its data: {self.flawed.said}"]
            if self.flawed
            else []
        )
        why = first_cut([*flaws, *self._cuts])
        return Reply(value, bool(flaws or self._cuts), why_cut=why)

    def finished(
        self, owner: Named, children: Sequence[Asked], value: Json, anchor: Anchor
    ) -> dict[str, Json] | None:
        """Gives an object with its lists whole, and without what was added to the query."""
        if not isinstance(value, dict):
            return None
        concrete = owner
        if gql.is_abstract_type(owner):
            told = next(child.key for child in children if child.name == TYPENAME and not child.on)
            concrete = self._schema.gql.type_map.get(str(value.get(told)))
            if concrete is None and not self._is_whole_schema:
                return None  # it is of a type that is hidden
            concrete = concrete or owner
        row = {}
        for child in meant_for(concrete, children, self._schema):
            held = value.get(child.key)
            if child.children or child.definition.args:
                step = replace(child, on=(concrete.name,) * (concrete is not owner))
                way = self._way_to(step, concrete, value, anchor)
                if held is not None and (paged := self._paged.of(child)):
                    held = self._all_pages(paged, held, way, is_nested=anchor is None)
                held = self._within(child, held, way) if child.children else held
            row[child.shown] = held
        return row

    def _within(self, field: Asked, value: Json, way: Anchor) -> Json:
        if not isinstance(value, list):
            return self.finished(field.type, field.children, value, way)
        pairs = ((item, self._within(field, item, None)) for item in value)
        return [row for item, row in pairs if row is not None or item is None]

    def _way_to(self, field: Asked, owner: Named, value: Json, anchor: Anchor) -> Anchor:
        """Gives the fields that lead from the root to this field of this one object."""
        if anchor is not None:
            return (*anchor, field)
        for lookup in self._schema.lookups(owner)[:1]:
            keys = {arg: value.get(_key_alias(owner, key)) for arg, key in lookup.keys.items()}
            if None not in keys.values():
                start = replace(asked_of(self._schema.query, lookup.field), values=keys)
                return start, replace(field, on=(owner.name,) * lookup.is_shared)
        return None

    def _all_pages(self, field: PagedField, value: Json, way: Anchor, *, is_nested: bool) -> Json:
        if not isinstance(value, dict if field.lists else list):
            raise CallError(
                "bad_reply", f"The reply's {field.asked.name} is not as its schema says."
            )
        name, limit = field.asked.name, field.limit if self._is_typed else None
        most = self._request.max_rows if limit is None else min(limit, self._request.max_rows)
        page = field.page_of(value)
        count = len(page[ROWS])
        if count <= most and field.has_plainly_ended(page, limit, is_nested=is_nested):
            return value
        if limit is not None and (count >= limit or field.is_backward):
            self._cuts.append(_limited(name, limit, is_sure=field.is_relay))
            return value

        def fetch(values: Mapping[str, Json], deadline: Deadline) -> tuple[Json, int]:
            return self._again(way, values, deadline)

        pager = FieldPager(field, value, fetch)
        request = replace(
            self._request, tool=data.replace(self._request.tool, output=_PAGE), max_rows=most
        )
        reply = read_list(pager, field.paging, request)
        if reply.why_cut:
            self._cuts.append(f"In {name}: {reply.why_cut}" if self._is_typed else reply.why_cut)
        elif reply.truncated:
            self._cuts.append(_limited(name, most, is_sure=True) if most == limit else "")
        # The signs that the query itself asks for then speak of the list's end.
        return field.with_rows(pager.latest, reply.value[ROWS])

    def _again(
        self, way: Anchor, values: Mapping[str, Json], deadline: Deadline
    ) -> tuple[Json, int]:
        """Asks for one field of one object with other arguments. Gives its value, and the size."""
        if way is None:
            raise CallError("no_anchor", "Its record cannot be asked for by itself.")
        if self._requests >= MAX_PAGES:
            raise CallError("too_large", f"One query makes at most {MAX_PAGES:,} requests.")
        field = replace(way[-1], values=values)
        for outer in reversed(way[:-1]):
            field = replace(outer, children=(field,))
        answer = self._ask([field], deadline)
        value = paths.value_at(answer.data, (each.key for each in way))
        if not isinstance(value, list if is_many(way[-1].definition.type) else dict):
            raise (
                answer.failure() if answer.errors else CallError("not_found", "Its record is gone.")
            )
        return value, answer.size

    def _ask(self, fields: Sequence[Asked], deadline: Deadline) -> GraphqlAnswer:
        self._requests += 1
        sent = [self._prepared(field, 0) for field in fields]
        answer = self._endpoint.ask(*document_of("query", sent, self._directives), deadline)
        if answer.errors and all(value is None for value in (answer.data or {}).values()):
            raise answer.failure()
        self.flawed = self.flawed or (answer if answer.errors else None)
        return answer

    def _prepared(self, field: Asked, lists: int) -> Asked:
        """Adds what paging needs to a field within so many lists."""
        inner = lists + is_many(field.definition.type)
        children = [self._prepared(child, inner) for child in field.children]
        children += self._keys_of(field) if inner else ()
        values = field.values
        if paged := self._paged.of(field):
            children += paged.signs(counted=not lists)
            if paged.is_relay and paged.limit is None:
                size = PAGE_SIZES[min(lists, len(PAGE_SIZES) - 1)] // self._divisor
                values = {**values, "first": min(size, self._request.max_rows + 1)}
                self._chose_size = True
        return replace(field, children=tuple(children), values=values)

    def _keys_of(self, field: Asked) -> Iterator[Asked]:
        """Asks for the keys by which a list's records are read again, where that may be needed."""
        leading = [child for child in field.children if self._leads_to_pages(child)]
        for owner in self._schema.variants(field.type) if leading else ():
            for lookup in self._schema.lookups(owner)[
                : bool(meant_for(owner, leading, self._schema))
            ]:
                keys = [
                    asked_of(owner, k, alias=_key_alias(owner, k)) for k in lookup.keys.values()
                ]
                yield from keys if owner is field.type else on_type(owner, keys)

    def _leads_to_pages(self, field: Asked) -> bool:
        is_one = not is_many(field.definition.type)
        return bool(self._paged.of(field)) or (
            is_one and any(map(self._leads_to_pages, field.children))
        )


def _key_alias(owner: Named, key: str) -> str:
    return f"{OWN}{owner.name}_{key}"


def _limited(name: str, limit: int, *, is_sure: bool) -> str:
    more = "there are more" if is_sure else "there may be more"
    asked = f"{counted(limit, 'row')} of {name}"
    return f"The query asks for {asked}, and {more}. Leave that limit out to read all."
