"""Plays a GraphQL API on made-up records. A typed query is answered by the tools of its fields."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from guidenav.dialects.graphql.asked import TYPENAME, Asked, meant_for
from guidenav.dialects.graphql.dialect import GraphqlDialect
from guidenav.dialects.graphql.drafts.filters import FILTER_HOLDERS, OPERATORS, bare
from guidenav.dialects.graphql.schema import ListForm, Named, RecordSchema, is_leaf
from guidenav.model import data, paths
from guidenav.model.data import Json
from guidenav.model.errors import CallError
from guidenav.model.results import Reply
from guidenav.model.tools import Tool
from guidenav.sources.base import Request
from guidenav.sources.graphql.calls import GraphqlCall
from guidenav.sources.graphql.rows import rows_of_query
from guidenav.sources.sandbox.connector import SandboxApi

_ENDINGS = {"=": "", "in": "", ">": "_gt", ">=": "_gte", "<": "_lt", "<=": "_lte"}


class GraphqlSandbox(SandboxApi):
    def call(self, request: Request) -> Reply:
        dialect, call = self.dialect(request.tool), request.tool.call
        assert isinstance(dialect, GraphqlDialect)
        if isinstance(call, GraphqlCall):
            return self._played(request, call, dialect)
        text = request.query
        played = _PlayedQuery(self, dialect.schema, request)
        value = played.of_object(dialect.schema.query, {}, dialect.checked(text).fields, {})
        reply = rows_of_query(dialect, text, Reply(value, played.is_cut))
        return data.replace(reply, notes=(*played.notes, *reply.notes))

    def _played(self, request: Request, call: GraphqlCall, dialect: GraphqlDialect) -> Reply:
        if referred := self._referred(request, call, dialect):
            return referred
        is_list = request.tool.output.items and not call.mutates
        reply = super().call(
            replace(request, args=_as_filters(request.args)) if is_list else request
        )
        is_flag = call.mutates and call.returns == "Boolean" and not request.tool.output.items
        return data.replace(reply, value={call.hops[-1].field: True}) if is_flag else reply

    def _referred(
        self, request: Request, call: GraphqlCall, dialect: GraphqlDialect
    ) -> Reply | None:
        """A field that gives one record gives the one that its owner's own row refers to."""
        schema, name = dialect.schema, call.hops[-1].field
        owner = schema.gql.type_map.get(request.tool.source_name.partition(".")[0])
        if (
            len(call.hops) != 2
            or request.tool.output.items
            or not (owner and schema.lookups(owner))
        ):
            return None
        played = _PlayedQuery(self, schema, request)
        row = played.looked_up(
            owner, {f.key: request.args.get(f.name) for f in request.tool.inputs}
        )
        held = dialect.keys.held_keys(owner).get(name)
        keys = {held.key: row.get(held.name)} if held and row else row.get(name)
        found = isinstance(keys, dict) and played.looked_up(schema.gql.type_map[call.returns], keys)
        return Reply(found) if found else None

    @cached_property
    def reads(self) -> dict[str, Tool]:
        """The reads by what they are in the schema: `books`, `Book.reviews` or `node on Book`."""
        tools = reversed(self._tools)  # a list comes before the finder that is made from it
        return {tool.source_name: tool for tool in tools if tool.effect == "read"}


class _PlayedQuery:
    def __init__(self, sandbox: GraphqlSandbox, schema: RecordSchema, request: Request) -> None:
        self._sandbox, self._schema, self._request = sandbox, schema, request
        self._notes: dict[str, None] = {}
        self._lacking: dict[tuple[str, str], None] = {}
        self._given: set[tuple[str, str]] = set()
        self.is_cut = False

    @property
    def notes(self) -> list[str]:
        """A field that other rows have was only left out when this record was created."""
        never = (".".join(field) for field in self._lacking if field not in self._given)
        return [*self._notes, *(f"The sandbox does not make up {name}." for name in never)]

    def of_object(
        self, owner: Named, row: Json, children: Sequence[Asked], via: Mapping[str, Asked]
    ) -> Json:
        """`via` holds the root's field that gave the object, where it was one, by its name."""
        if isinstance(row, list):
            return [self.of_object(owner, each, children, {}) for each in row]
        if not isinstance(row, dict):
            return None
        variants = {each.name: each for each in self._schema.variants(owner)}
        concrete = variants.get(row.get(TYPENAME, "")) or next(iter(variants.values()))
        row, answer = row | {TYPENAME: concrete.name}, {}
        for child in meant_for(concrete, children, self._schema):
            if child.name not in row and not self._tool_of(concrete, child, via):
                row = self.looked_up(concrete, row) | row  # it was only referred to
            value = self._value(concrete, row, child, via)
            inner = {child.name: child} if concrete is self._schema.query else {}
            answer[child.key] = (
                self.of_object(child.type, value, child.children, inner)
                if child.children
                else value
            )
        return answer

    def _tool_of(self, owner: Named, field: Asked, via: Mapping[str, Asked]) -> Tool | None:
        starts = (
            [""] if owner is self._schema.query else [f"{name}." for name in (owner.name, *via)]
        )
        return next(filter(None, (self._sandbox.reads.get(s + field.name) for s in starts)), None)

    def _value(self, owner: Named, row: Json, field: Asked, via: Mapping[str, Asked]) -> Json:
        if field.name in row:
            self._given.add((owner.name, field.name))
            return row[field.name]
        if not (tool := self._tool_of(owner, field, via)):
            self._lacking[owner.name, field.name] = None
            return None
        value = self._called(tool, row, [*via.values()][:1], field)
        if is_leaf(field.type):
            return [each[field.name] for each in value] if tool.output.items else value[field.name]
        listing = self._schema.listing(field.definition)
        return self._page(value or [], field, listing) if listing else value

    def looked_up(self, owner: Named, row: Json) -> dict[str, Json]:
        for lookup in self._schema.lookups(owner)[:1]:
            name = f"{lookup.field} on {owner.name}" if lookup.is_shared else lookup.field
            if tool := self._sandbox.reads.get(name):
                return self._called(tool, row, [], None) or {}
        return {}

    def _called(self, tool: Tool, row: Json, outer: list[Asked], field: Asked | None) -> Json:
        """The record's keys come from its row, and the other inputs from the query's arguments."""
        call, args = tool.call, {}
        assert isinstance(call, GraphqlCall)
        for slot in call.slots:
            declared = tool.input(slot.input)
            asked = field if slot.hop == len(call.hops) - 1 else next(iter(outer), None)
            if declared and declared.key in row and (asked is not field or not field):
                args[slot.input] = row[declared.key]
            elif asked and (value := paths.value_at(dict(asked.values), slot.way)) is not None:
                args[slot.input] = value
        try:
            reply = self._sandbox.call(replace(self._request, tool=tool, args=args))
        except CallError as error:
            if error.status != 404 and error.code != "not_found":
                raise
            return None
        self._notes |= dict.fromkeys(reply.notes)
        self.is_cut |= reply.truncated
        return reply.value

    def _page(self, rows: list[Json], field: Asked, listing: ListForm) -> Json:
        shown = rows[: field.values.get("first", field.values.get("limit"))]
        has_more = len(shown) < len(rows)
        self.is_cut |= has_more and not all(is_leaf(child.type) for child in field.children)
        if not listing.way:
            return shown
        edges = [{"cursor": str(place), "node": row} for place, row in enumerate(shown, 1)]
        info = {"hasNextPage": has_more, "hasPreviousPage": False, "endCursor": str(len(shown))}
        return {listing.way[0]: shown, "edges": edges, "pageInfo": info, "totalCount": len(rows)}


def _as_filters(args: Mapping[str, Json]) -> dict[str, Json]:
    """Spells `filter: {pages: {greaterThan: 9}}` as `pages_gt`, which the sandbox understands."""
    flat = {}
    for name, value in args.items():
        if not (isinstance(value, dict) and bare(name) in FILTER_HOLDERS):
            flat[name] = value
            continue
        for field, tests in value.items():
            for test, held in tests.items() if isinstance(tests, dict) else [("eq", tests)]:
                flat[field + _ENDINGS.get(OPERATORS.get(bare(test), ""), f".{test}")] = held
    return flat
