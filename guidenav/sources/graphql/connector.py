"""Calls a tool of a GraphQL API, or runs a typed query."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from guidenav.dialects.graphql.asked import (
    TYPENAME,
    Asked,
    Directed,
    asked_of,
    document_of,
    on_type,
)
from guidenav.dialects.graphql.dialect import GraphqlDialect
from guidenav.dialects.graphql.introspection import built
from guidenav.dialects.graphql.references import KeyFinder
from guidenav.dialects.graphql.schema import Named, RecordSchema, is_leaf
from guidenav.dialects.graphql.usual import UsualSelections
from guidenav.language.words import snake_case, spoken
from guidenav.model import paths
from guidenav.model.data import Json
from guidenav.model.errors import CallError
from guidenav.model.results import Reply, text_of
from guidenav.model.text import has_words, one_line
from guidenav.model.tools import Tool
from guidenav.sources.base import Connector, Context, Request
from guidenav.sources.graphql.advice import advice_on
from guidenav.sources.graphql.calls import GraphqlCall
from guidenav.sources.graphql.endpoint import Endpoint
from guidenav.sources.graphql.making.finding import MAX_SCANNED, as_pattern
from guidenav.sources.graphql.mutations.outcomes import PayloadCheck, check_errors
from guidenav.sources.graphql.mutations.payloads import payload_of
from guidenav.sources.graphql.mutations.previews import changes_by
from guidenav.sources.graphql.paging import PagedFields
from guidenav.sources.graphql.reading import QueryRun
from guidenav.sources.graphql.rows import along, rows_of_query
from guidenav.sources.graphql.source import GraphqlSource
from guidenav.workflow.receipts import Change


class GraphqlConnector(Connector):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._source = context.source(GraphqlSource)

    def call(self, request: Request) -> Reply:
        try:
            return self._call(request)
        except CallError as error:
            error.message += advice_on(error, request)
            raise

    def _call(self, request: Request) -> Reply:
        call = request.tool.call
        if not isinstance(call, GraphqlCall):
            return self._typed(request)
        if call.mutates:
            return self._write(request, call)
        if call.search == "scan":
            return self._scan(request, call)
        if call.search == "pattern":
            finder = request.tool.finder
            request = replace(request, args={finder: as_pattern(text_of(request.args[finder]))})
        return self._read(request, call)

    def describe(self, tool: Tool, args: Mapping[str, Json]) -> str:
        """The values are left to the preview's own list, which knows the secret ones."""
        if isinstance(tool.call, GraphqlCall):
            host, path = self._source.host_and_path(tool.call)
            return f"{tool.call.signature} at {host}/{path.partition('?')[0]}".removesuffix(
                " at /"
            ).rstrip("/")
        return one_line(" ".join(map(text_of, args.values())))

    def changes(self, request: Request) -> tuple[Change, ...]:
        return tuple(changes_by(request, self.context.mesh, self.call))

    def dialect(self, tool: Tool) -> GraphqlDialect:
        return self._dialect

    def close(self) -> None:
        if "_endpoint" in vars(self):
            self._endpoint.close()

    def _typed(self, request: Request) -> Reply:
        text = request.query
        query = self._dialect.checked(text)
        run = self._run(request, query.directives)
        whole = run.reply(run.read(query.fields))
        return rows_of_query(self._dialect, text, whole, run.flawed)

    def _read(self, request: Request, call: GraphqlCall) -> Reply:
        way = self._way(call, request.args)
        field, owner = way[-1].definition, self._schema.gql.type_map[call.returns]
        listing = self._schema.listing(field)
        children = () if is_leaf(owner) else self._usual.of(owner)
        if call.only:
            children = (asked_of(owner, TYPENAME), *on_type(owner, children))
        for name in listing.way if listing else ():
            way.append(asked_of(way[-1].type, name))
        run = self._run(request)
        whole = run.read([_nested(way, children)])
        *outer, value = along(whole, way, run.flawed)
        last = way[len(outer) - 1]
        if value is None and last.key not in outer[-1]:  # the key was that of another type
            raise _missing(last.on[0])
        if value is None and len(outer) < len(call.hops):
            raise _missing(call.hops[len(outer)].on or last.type.name)
        if value is None and listing:
            return run.reply([])
        is_absent = value is None and not is_leaf(owner)
        if is_absent or (call.only and value.pop(TYPENAME) != call.only):
            raise _missing(call.returns)
        return run.reply(_as_rows(value, call, is_leaf(owner)))

    def _scan(self, request: Request, call: GraphqlCall) -> Reply:
        text, subject = text_of(request.args[request.tool.finder]), request.tool.output.subject()
        assert subject
        scanned = self._read(replace(request, args={}, max_rows=MAX_SCANNED), call)
        rows = [
            row for row in scanned.value if has_words(text_of(paths.find(subject.label, row)), text)
        ]
        why = ""
        if scanned.truncated:
            why = (
                scanned.why_cut
                or f"The server cannot search, and {MAX_SCANNED:,} rows were looked through."
            )
            exact = self._read(request, call).value if call.slots else []
            rows = [*exact, *(row for row in rows if row not in exact)]
        return Reply(
            rows[: request.max_rows], bool(why) or len(rows) > request.max_rows, why_cut=why
        )

    def _write(self, request: Request, call: GraphqlCall) -> Reply:
        schema, way = self._schema, self._way(call, request.args)
        name = "_".join(snake_case(hop.field) for hop in call.hops)
        payload = payload_of(name, way[-1].definition, schema, self._usual)
        field = _nested(way, payload.children)
        answer = self._endpoint.ask(
            *document_of("mutation", [field]), request.deadline, writes=True
        )
        found = self._run(request).finished(schema.gql.mutation_type, [field], answer.data, None)
        value = paths.value_at(found, (step.key for step in way))
        check_errors(answer, len(way), value)
        PayloadCheck(way[-1], payload, schema, request).require_success(value, self.context.secrets)
        rows = [*map(payload.row, value)] if isinstance(value, list) else payload.row(value)
        return Reply(_as_rows(rows, call, is_leaf(way[-1].type)))

    def _way(self, call: GraphqlCall, args: Mapping[str, Json]) -> list[Asked]:
        """Gives the call's fields, from the root on, with their arguments."""
        owner: Named = self._schema.gql.mutation_type if call.mutates else self._schema.query
        way = []
        for place, hop in enumerate(call.hops):
            field = asked_of(self._schema.gql.type_map[hop.on] if hop.on else owner, hop.field)
            way.append(replace(field, values=call.values(place, args), on=(hop.on,) * bool(hop.on)))
            owner = field.type
        return way

    def _run(self, request: Request, directives: Sequence[Directed] = ()) -> QueryRun:
        is_whole = self._source.schema.is_whole
        return QueryRun(
            self._endpoint,
            self._schema,
            self._paged,
            request,
            is_whole_schema=is_whole,
            directives=directives,
        )

    @cached_property
    def _endpoint(self) -> Endpoint:
        return Endpoint(self.context)

    @cached_property
    def _schema(self) -> RecordSchema:
        if not self._source.schema.content:
            raise CallError("unreachable", self.context.integration.unreachable)
        return RecordSchema(built(self._source.schema.description()), self.context.integration.name)

    @cached_property
    def _usual(self) -> UsualSelections:
        return UsualSelections(self._schema, KeyFinder(self._schema))

    @cached_property
    def _paged(self) -> PagedFields:
        return PagedFields(self._schema)

    @cached_property
    def _dialect(self) -> GraphqlDialect:
        return GraphqlDialect(
            self._schema, self.context.mesh.types, is_whole=self._source.schema.is_whole
        )


def _nested(way: Sequence[Asked], children: Sequence[Asked]) -> Asked:
    """Puts each field within the one before. What may have several types says which it has."""
    for field in reversed(way):
        is_told = not any(child.on for child in children) or children[0].name == TYPENAME
        children = [
            replace(
                field, children=(*(() if is_told else [asked_of(field.type, TYPENAME)]), *children)
            )
        ]
    return children[0]


def _as_rows(value: Json, call: GraphqlCall, is_scalar: bool) -> Json:
    """A scalar becomes a row with one column, and a null in a list is no row."""
    if isinstance(value, list):
        return [_as_rows(each, call, is_scalar) for each in value if each is not None]
    return {call.hops[-1].field: value} if is_scalar else value


def _missing(type_name: str) -> CallError:
    return CallError("not_found", f"There is no such {spoken(type_name)}.")
