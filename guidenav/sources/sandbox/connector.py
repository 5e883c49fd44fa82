"""Answers the tools of an API from made-up records, which keep what is written to them."""

import threading
from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import replace
from functools import cached_property

from guidenav.dialects.base import Dialect
from guidenav.model.data import Json, as_list
from guidenav.model.errors import CallError
from guidenav.model.paths import EACH
from guidenav.model.results import Reply
from guidenav.model.text import listed
from guidenav.model.tools import Tool
from guidenav.sources.base import Connector, Context, Request
from guidenav.sources.kit.unplayable import Unplayable
from guidenav.sources.replies.controls import Paging
from guidenav.sources.sandbox.envelopes import ReplyWrapper
from guidenav.sources.sandbox.forms import ANYTHING, Blueprint, Steps
from guidenav.sources.sandbox.kinds import RecordKinds, plain_name, with_one_subject
from guidenav.sources.sandbox.listing import ListedRows, listed_rows, page_size, shows_field
from guidenav.sources.sandbox.operations import OperationReader, PlayedTool
from guidenav.sources.sandbox.records import MadeRecord, RecordStore
from guidenav.sources.sandbox.rendering import Renderer
from guidenav.sources.sandbox.writing import SandboxCall, write


class SandboxApi(Connector):
    """It works from the mesh alone. A kind's subclass may add its document's schemas and paging."""

    size_is_limit = True
    """A size that a call gives ends the list. Otherwise it is only that of each page."""

    def __init__(self, context: Context, real: Callable[[Context], Connector] = Unplayable) -> None:
        """`real` makes what words the previews and gives the dialects, and is never called.

        It is made only when one of those is needed, since its client is slow to import.
        """
        super().__init__(context)
        self._make_real = real
        self._lock = threading.RLock()
        self._store = RecordStore()

    def blueprint(self) -> Blueprint:
        """Gives the forms of the replies that the integration's document describes."""
        return Blueprint()

    def paging(self, tool: Tool) -> Paging:
        return Paging()

    def call(self, request: Request) -> Reply:
        request.deadline.check()
        if request.tool.is_open_query:
            message = "The sandbox cannot answer a query in this source's own language."
            raise CallError("no_sandbox", message)
        with self._lock:
            self._store.adopted.clear()
            played = self.operations.of(with_one_subject(request.tool))
            call = self._addressed(played, deepcopy(dict(request.args)))
            notes = [f"The sandbox had no {name}, and made one up." for name in self._store.adopted]
            value, page = self._answer(call, request)
        if played.is_invented:
            notes.append(
                f'"{played.tool.label}" describes no reply, so its real fields may differ.'
            )
        if page and page.unapplied:
            notes.append(f"The sandbox does not filter by {listed(page.unapplied)}.")
        is_cut = bool(page and page.next_token)
        is_limited = page and is_cut and len(page.rows) < request.max_rows
        why = "There are more rows than the limit that was given." if is_limited else ""
        return Reply(value, is_cut, why_cut=why, notes=tuple(notes))

    def describe(self, tool: Tool, args: Mapping[str, Json]) -> str:
        return self._real.describe(tool, args)

    def dialect(self, tool: Tool) -> Dialect:
        return self._real.dialect(tool)

    def close(self) -> None:
        if "_real" in vars(self):
            self._real.close()

    @cached_property
    def _real(self) -> Connector:
        return self._make_real(self.context)

    @cached_property
    def operations(self) -> OperationReader:
        return OperationReader(self._tools, self._kinds)

    @cached_property
    def _tools(self) -> list[Tool]:
        name = self.context.integration.name
        own = (tool for tool in self.context.mesh.tools.values() if tool.integration == name)
        return [with_one_subject(tool) for tool in own]

    @cached_property
    def _kinds(self) -> RecordKinds:
        return RecordKinds(self.context.mesh, self._tools, self.blueprint())

    @cached_property
    def _renderer(self) -> Renderer:
        return Renderer(self._kinds, self._store)

    def _addressed(self, played: PlayedTool, args: dict[str, Json]) -> SandboxCall:
        """Finds the records that the arguments name, and takes those arguments out."""
        holders: list[MadeRecord] = []
        targets: list[MadeRecord] = []
        for number, (kind, inputs) in enumerate(played.addresses, 1):
            keys = {
                key: args.pop(f.name)
                for key, f in inputs.items()
                if args.get(f.name) not in (None, "")
            }
            is_target = played.names_one and number == len(played.addresses)
            if len(keys) == 1:
                [(key, given)] = keys.items()
                several = [{key: each} for each in as_list(given)]
            else:
                several = [keys] if keys else []
            for wanted in several:
                try:
                    record = self._store.find(kind, wanted, holders)
                except CallError:
                    if not (is_target and played.tool.call.signature.startswith("PUT ")):
                        raise
                    record = self._store.add(kind, holders)  # a PUT makes what is not there
                    for key, value in wanted.items():
                        self._store.set_key(record, key, value)
                (targets if is_target else holders).append(record)
        return SandboxCall(played, holders, targets, args)

    def _answer(self, call: SandboxCall, request: Request) -> tuple[Json, ListedRows | None]:
        played, store, blueprint = call.played, self._store, self._kinds.blueprint
        lists, is_read = EACH in played.way, played.verb == "read"
        if is_read:
            records = (call.targets or call.members(store)) if lists else [call.meant(store)]
        else:
            records = write(call, store)
        if blueprint.forms[played.reply].type == "null":
            return None, None
        if (other := played.returns) and records:
            near = [*records, *call.holders]
            own = [each for record in near for each in record.line if each.kind is other]
            records = store.under(other, near) if lists else own or [store.first(other, near)]
        about = records[0] if records else MadeRecord(played.kind, None, 0, 0)
        page, echoes = None, dict(request.args)
        if lists:
            contents: dict[Steps, Json] = {}
            others = [(way, call.members(store, kind)) for way, kind in played.others]
            for way, members in [*others, (played.way, records)]:
                at = len(way) - way[::-1].index(EACH)
                rows = [self._row(record, played.reply, way, at, request) for record in members]
                drawn = dict(zip(members, rows, strict=True))
                kept, rest = self._by_links(drawn, call) if is_read else (rows, call.rest)
                page = self._page(kept, replace(call, rest=rest), request)
                contents = {way[: at - 1]: page.rows} | contents
        else:
            if not played.tool.output.subject():  # such a reply may repeat what was asked
                said = {} if is_read or played.way else {"message": "Done."}
                about = _echoing(about, said | dict(request.args))
            place = blueprint.at(played.reply, played.way) or ANYTHING
            contents = {played.way: (one := self._renderer.record(about, place))}
            echoes |= one if isinstance(one, dict) else {}
        wrapper = ReplyWrapper(blueprint, self._renderer, about, contents, echoes, page)
        return wrapper.wrapped(played.reply), page

    def _row(self, record: MadeRecord, reply: int, way: Steps, at: int, request: Request) -> Json:
        """An item may wrap its record, as `{added_at, track}` does."""
        request.deadline.check()
        blueprint = self._kinds.blueprint
        drawn = self._renderer.record(record, blueprint.at(reply, way) or ANYTHING)
        wrapper = ReplyWrapper(blueprint, self._renderer, record, {way[at:]: drawn}, {}, None)
        return wrapper.wrapped(blueprint.at(reply, way[:at]) or ANYTHING)

    def _by_links(
        self, rows: dict[MadeRecord, Json], call: SandboxCall
    ) -> tuple[list[Json], Mapping[str, Json]]:
        """Applies each filter that names a linked record which the rows, being brief, leave out.

        It gives the rows that pass, and the arguments that are yet to be applied.
        """
        store, kept, rest = self._store, [*rows], dict(call.rest)
        for name, value in call.rest.items() if rows else ():
            kind, given = next(iter(rows)).kind, call.played.tool.input(name)
            other = self._kinds.typed(given.type) if given else None
            if way := kind.way_called(name):
                other = kind.references[way].kind
            elif not other or other is kind or not other.goes_by(plain_name(name)):
                continue
            if shows_field([*rows.values()], name, value):
                continue
            wanted = [{key: each} for each in as_list(value) for key in other.keys]
            if named := [r for keys in wanted for r in store.matching(other, keys, call.holders)]:
                passing = {each for r in named for each in store.linked_to(kept, name, r)}
                kept = [record for record in kept if record in passing]
                del rest[name]
        return [rows[record] for record in kept], rest

    def _page(self, rows: list[Json], call: SandboxCall, request: Request) -> ListedRows:
        if call.played.verb != "read":
            return ListedRows(rows, len(rows), 0, [])
        paging = self.paging(request.tool)
        size = page_size(call.rest, paging) if self.size_is_limit or not paging.size_control else 0
        most = min(size or request.max_rows, request.max_rows)
        return listed_rows(rows, request.tool, call.rest, paging, most)


def _echoing(record: MadeRecord, args: Mapping[str, Json]) -> MadeRecord:
    asked = {plain_name(name): value for name, value in args.items()}
    return replace(record, written=asked | record.written)
