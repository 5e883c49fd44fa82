"""The drafter on a world: the sets of its passthroughs, their data, and a draft's queries."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date
from functools import cached_property, lru_cache
from typing import NamedTuple

from guidenav.dialects.base import Dialect
from guidenav.dialects.selection import FoundTexts, RecordSet, Selection, SetName
from guidenav.language.goal import Goal
from guidenav.model.data import Json, replace
from guidenav.model.deadline import Deadline
from guidenav.model.errors import GuidenavError
from guidenav.model.mesh import Mesh
from guidenav.model.paths import ROOT
from guidenav.model.results import items_in
from guidenav.model.tools import CORE, QueryCall, Tool
from guidenav.model.types import Shape
from guidenav.planning.drafting.drafter import Draft, draft
from guidenav.planning.drafting.names import named_in
from guidenav.planning.drafting.schema import DraftSchema, FoundValue, Probe
from guidenav.planning.drafting.splitting import split, table_of
from guidenav.planning.drafting.terms import parse_term
from guidenav.sources.base import Request
from guidenav.sources.connectors import Connectors
from guidenav.workflow.shaping.calls import COMBINE

_MAX_SETS = 150
"""Of a source with more, only the sets that the goal names are read, and their parents."""
_MAX_SEARCHED = 40
_BOUNDED_SECONDS = 3.0
"""For work whose rows are bounded. It takes milliseconds, but must not fail on a busy machine."""
_LARGE_SECONDS = 0.15
"""All the time that one goal may spend on whole queries over large tables."""
_MAX_SAMPLE_ROWS = 5_000
_SEARCHES_KEPT = 64
"""A walk makes one or two in each source."""


class DraftedPlan(NamedTuple):
    draft: Draft
    queries: list[tuple[Tool, str]]
    """The steps that carry it out, each with its query. There are none where no source can."""
    is_partial: bool = False
    """Some of the goal's words were left to other steps."""

    @property
    def is_complete(self) -> bool:
        return bool(self.queries) and self.draft.is_complete and not self.is_partial


class WorldDrafter:
    """Drafts over the passthroughs that the subject can see and the policy allows."""

    def __init__(self, mesh: Mesh, connectors: Connectors) -> None:
        self.mesh, self._connectors = mesh, connectors
        self._proposed = lru_cache(maxsize=32)(self._propose)
        self._schema_of = lru_cache(maxsize=8)(self._read_schema)
        self._found: dict[object, list[tuple[str, FoundTexts]]] = {}

    @property
    def today(self) -> date:
        return self.mesh.now().date()

    @cached_property
    def local_tools(self) -> list[Tool]:
        """The passthroughs whose data may be looked at unasked."""
        tools = []
        for tool in self.mesh.with_role("passthrough"):
            if not isinstance(tool.call, QueryCall):
                continue
            with suppress(GuidenavError):
                if not self.mesh.policy.bars([tool]) and self._connectors.of(tool).is_database:
                    tools.append(tool)
        return tools

    def schema(self, goal: Goal, tools: Sequence[Tool]) -> DraftSchema:
        wanted = []
        for tool in tools:
            with suppress(GuidenavError):  # a source that cannot be reached has no sets
                dialect = self._connectors.dialect(tool)
                names = dialect.entity_names()
                if len(names) > _MAX_SETS or tool not in self.local_tools:
                    names = named_in(goal, names)
                wanted.append((tool.id, dialect, tuple(names)))
        return self._schema_of(tuple(wanted))

    def unreadable_terms(self) -> list[str]:
        """Find the world's terms that are malformed, or name what no source has."""
        unreadable = []
        for phrase, definition in self.mesh.terms.items():
            said, sets = set(re.findall(r"\w+", definition)), {}
            for tool in self.mesh.with_role("passthrough"):
                dialect = self._connectors.dialect(tool)
                for name in said.intersection(dialect.entity_names()):
                    if records := dialect.record_set(SetName(tool.id, name)):
                        sets[records.name] = records
            if parse_term(definition, sets) is None:
                unreadable.append(phrase)
        return unreadable

    def _read_schema(self, wanted: tuple[tuple[str, Dialect, tuple[str, ...]], ...]) -> DraftSchema:
        sets: dict[SetName, RecordSet] = {}
        for source, dialect, names in wanted:
            named = [each for name in names if (each := dialect.record_set(SetName(source, name)))]
            parents = {r.parent for each in named for r in each.references} - {
                e.name for e in named
            }
            for each in (*named, *filter(None, map(dialect.record_set, sorted(parents)))):
                sets[each.name] = self._as_typed(each)
        own = {self.mesh.tool(source).integration for source, _, _ in wanted}
        tools = (t for t in self.mesh.with_role("step") if t.integration not in own)
        types = self.mesh.types.keys() - {each.type for each in sets.values()}
        types = {name for name in types if not name.startswith(f"{CORE}.")}
        others = [*map(self.mesh.noun, types), *(tool.label for tool in tools)]
        return DraftSchema(list(sets.values()), self.mesh.terms, others)

    def _as_typed(self, records: RecordSet) -> RecordSet:
        """Add what the world says of it: its records' noun, and which fields hold other records."""
        known = self._column_types.get(records.type, {})
        fields = tuple(replace(f, type=known.get(f.name, f.type)) for f in records.fields)
        nouns = (self.mesh.noun(records.type),) if records.type in self.mesh.types else ()
        return replace(records, fields=fields, nouns=records.nouns + nouns)

    @cached_property
    def _column_types(self) -> dict[str, dict[str, str]]:
        found: dict[str, dict[str, str]] = {}
        sources = {tool.integration for tool in self.local_tools}
        for tool in self.mesh.tools.values():
            if tool.integration in sources and (subject := tool.output.subject()):
                typed = {column.name: column.type for column in tool.output.columns if column.type}
                found.setdefault(subject.type, {}).update(typed)
        return found

    def table_of(self, goal: Goal, rows: Shape) -> SetName | None:
        """Find the local table whose records these rows are, with all of their columns."""
        subject, names = rows.subject(), {column.name for column in rows.columns}
        sets = self.schema(goal, self.local_tools).sets.values() if subject else ()
        alike = (
            each for each in sets if subject and each.type == subject.type and not each.name.role
        )
        return next((each.name for each in alike if names <= {f.name for f in each.fields}), None)

    def probe(self, schema: DraftSchema) -> Probe:
        return _SourceProbe(self, self._connectors, schema)

    def draft(
        self,
        goal: Goal,
        tools: Sequence[Tool],
        chosen: Mapping[str, str] | None = None,
        skipped: frozenset[int] = frozenset(),
    ) -> Draft | None:
        schema = self.schema(goal, tools)
        return draft(goal, schema, self.probe(schema), self.today, chosen, skipped)

    def propose(
        self,
        goal: Goal,
        chosen: Mapping[str, str],
        within: Tool | None = None,
        skipped: frozenset[int] = frozenset(),
    ) -> DraftedPlan | None:
        """Draft over every local source, or within one tool. Every room of a walk asks again."""
        tools = tuple(tool.id for tool in ([within] if within else self.local_tools))
        return (
            self._proposed(goal, tools, tuple(chosen.items()), skipped, self.today)
            if tools
            else None
        )

    def forget_data(self) -> None:
        """Draft anew from here on, since the data may have changed."""
        self._proposed.cache_clear()
        self._found.clear()

    def find_texts(
        self, tool: Tool, columns: Mapping[str, list[str]], texts: Sequence[str], deadline: Deadline
    ) -> Iterator[tuple[str, FoundTexts]]:
        """Every room judges a typed query again, so a search that came to its end is kept."""
        key = tool.id, repr(columns), tuple(texts)
        if (found := self._found.get(key)) is not None:
            yield from found
            return
        found = []
        for each in self._connectors.of(tool).find_texts(columns, texts, deadline):
            found.append(each)
            yield each
        if len(self._found) >= _SEARCHES_KEPT:
            self._found.clear()
        self._found[key] = found

    def _propose(
        self,
        goal: Goal,
        tools: tuple[str, ...],
        chosen: tuple[tuple[str, str], ...],
        skipped: frozenset[int],
        today: date,
    ) -> DraftedPlan | None:
        found = self.draft(goal, list(map(self.mesh.tool, tools)), dict(chosen), skipped)
        return DraftedPlan(found, self.queries(found.selection), bool(skipped)) if found else None

    def queries(self, selection: Selection) -> list[tuple[Tool, str]]:
        """Write a selection as one query or else as several, of which the last is a `combine`."""
        from guidenav.dialects.sql.catalog import SqlCatalog
        from guidenav.dialects.sql.rendering import render
        from guidenav.dialects.sql.schema import DatabaseSchema

        if single := self.query(selection):
            return [single]
        reads, rest = split(selection, lambda each: bool(self.query(each)))
        queries = [query for read in reads if read.outputs and (query := self.query(read))]
        if len(queries) < len(reads) or COMBINE not in self.mesh.tools:
            return []
        steps = {read.entity: (f"s{number}",) for number, read in enumerate(reads, 1)}
        catalog = SqlCatalog("sqlite", DatabaseSchema("", ()))
        text = render(rest, catalog, self.today, lambda name: steps[table_of(name)])
        return [*queries, (self.mesh.tool(COMBINE), text)]

    def query(self, selection: Selection) -> tuple[Tool, str] | None:
        """Write a selection as one query, where one source holds all of it and can say it."""
        tool = self.mesh.tool(selection.entity.source)
        if any(name.source != tool.id for name in selection.sets()):
            return None
        text = self._connectors.dialect(tool).render(selection)
        return (tool, text) if text else None


class _SourceProbe(Probe):
    def __init__(self, drafter: WorldDrafter, connectors: Connectors, schema: DraftSchema) -> None:
        self._drafter, self._connectors, self._schema = drafter, connectors, schema
        self._tools = {tool.id: tool for tool in drafter.local_tools}
        self._searched: set[SetName] = set()
        self._sampling: Deadline | None = None

    def find(self, texts: Sequence[str], near: Sequence[SetName]) -> list[FoundValue]:
        schema, deadline, found = self._schema, Deadline(_BOUNDED_SECONDS), []

        def distance(name: SetName) -> float:
            return min((schema.distance(start, name) for start in near), default=0)

        names = sorted((name for name in schema.sets if name.source in self._tools), key=distance)
        for source, tool in self._tools.items():
            columns = {
                name.name: [
                    f.name for f in schema.sets[name].fields if f.kind == "string" and not f.many
                ]
                for name in names[:_MAX_SEARCHED]
                if name.source == source
            }
            with suppress(GuidenavError):  # what was not found in time stays open
                for table, hits in self._drafter.find_texts(tool, columns, texts, deadline):
                    entity = SetName(source, table)
                    self._searched |= {entity} if hits.is_whole else set()
                    found += [
                        FoundValue(entity, *key, n / hits.rows) for key, n in hits.counts.items()
                    ]
        return found

    def has_searched(self, entity: SetName) -> bool:
        return entity._replace(role="") in self._searched

    def can_say(self, selection: Selection) -> bool:
        return bool(self._drafter.query(selection))

    def rows(self, selection: Selection) -> Sequence[Sequence[Json]] | None:
        if selection.entity.source not in self._tools or not (
            query := self._drafter.query(selection)
        ):
            return None
        tool, text = query
        assert tool.query_input
        is_few = selection.limit and not (
            selection.order or selection.groups or selection.where[1:]
        )
        deadline = Deadline(_BOUNDED_SECONDS)
        if not is_few and not all(map(self.has_searched, selection.sets())):
            deadline = self._sampling = self._sampling or Deadline(_LARGE_SECONDS)
        request = Request(tool, {tool.query_input.name: text}, deadline, _MAX_SAMPLE_ROWS)
        with suppress(GuidenavError):
            reply = self._connectors.of(tool).call(request)
            return (
                None
                if reply.truncated
                else [list(row.values()) for row in items_in(reply.value, ROOT)]
            )
        return None
