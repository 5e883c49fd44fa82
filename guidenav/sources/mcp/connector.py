"""Calls the tools of an MCP server, over stdio or streamable HTTP."""

import re
import threading
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial

import msgspec
from mcp_types import CallToolResult, TextContent, TextResourceContents

from guidenav.language.words import name_words
from guidenav.model import paths
from guidenav.model.data import Json
from guidenav.model.deadline import Deadline
from guidenav.model.errors import MAX_ERROR_CHARACTERS, CallError
from guidenav.model.results import Reply, says_none, text_of
from guidenav.model.tools import Tool, writes
from guidenav.sources.access.credentials import Secrets
from guidenav.sources.base import Connector, Context, Request
from guidenav.sources.mcp.calls import McpCall, McpSource
from guidenav.sources.mcp.session import McpSession
from guidenav.sources.replies.controls import Control, Paging
from guidenav.sources.replies.default_limits import why_limited
from guidenav.sources.replies.envelope import find_list, list_at
from guidenav.sources.replies.failures import check_result
from guidenav.sources.replies.pager import ListPage, Turn
from guidenav.sources.replies.pages import (
    MAX_LIST_BYTES,
    MAX_PAGES,
    read_list,
    read_once,
)
from guidenav.sources.wire.decoding import decoded
from guidenav.workflow.shaping.entries import entries_in

_RESULT = "result"
_MORE = re.compile(
    r"(?<!no )\bmore (results|items|rows|available)|next[ _]?(page|cursor)|truncated|showing \d",
    re.IGNORECASE,
)
_STATUSES = {
    409: re.compile(
        r"already (exists?|(been )?(taken|created|added|assigned|linked))|duplicate (key|entry)",
        re.I,
    ),
    404: re.compile(r"not found|(does not|doesn't) exist|no such (?!tool|column|table)", re.I),
}
"""A tool refuses in words alone. These stand for the statuses that a step may allow."""


def list_tools(source: McpSource, deadline: Deadline, secrets: Secrets) -> list[Json]:
    """Gives the definitions as the server wrote them, malformed ones too. The caller has trust."""
    with secrets.scrubbed_errors(), closing(McpSession(source, secrets)) as session:
        if (tools := session.list_tools(deadline)) is not None:
            return [*map(secrets.scrub, tools)]
    limits = f"{MAX_PAGES:,} pages or {MAX_LIST_BYTES:,} bytes"
    raise CallError("bad_reply", f"The server's list of tools is past the limit of {limits}.")


class McpConnector(Connector):
    """Keeps one session, and replaces it after any failure that is not the tool's own."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._source = context.source(McpSource)
        self._stand_in = context.transport.server(context.integration)
        self._lock = threading.Lock()
        self._sessions: list[McpSession] = []

    def call(self, request: Request) -> Reply:
        try:
            call, reply = request.tool.call, self._read(request)
        except CallError as error:
            if error.code in ("tool_error", "failed_reply"):
                said = (
                    status for status, words in _STATUSES.items() if words.search(error.message)
                )
                error.status = error.status or next(said, 0)
            raise
        assert isinstance(call, McpCall)
        size = call.paging.size_control if call.paging else None
        if reply.truncated or (writes(request.tool.effect) and call.has_hints):
            return reply
        limits = {name: most for name, most in call.limits.items() if name not in request.args}
        why = why_limited(request.tool, limits, reply.value, size.name if size else "")
        return Reply(reply.value, bool(why), why_cut=why)

    def _read(self, request: Request) -> Reply:
        tool = request.tool
        assert isinstance(tool.call, McpCall)
        args = dict(request.args)
        pager = _ArgumentPager(args, partial(self._page, tool))
        paging = tool.call.paging or Paging()
        if writes(tool.effect):
            return read_once(pager, paging, request)
        # A tool's `limit` is commonly the size of its result, so no more than that is read.
        limit = pager.given(paging.size_control) if paging.size_control else None
        if not (isinstance(limit, int) and 0 < limit < request.max_rows):
            return read_list(pager, paging, request)
        reply = read_list(pager, paging, replace(request, max_rows=limit))
        why = f"There are more rows than the limit of {limit:,} that was given."
        return Reply(reply.value, True, why_cut=reply.why_cut or why) if reply.truncated else reply

    def _page(self, tool: Tool, args: dict[str, Json], deadline: Deadline) -> ListPage:
        assert isinstance(tool.call, McpCall)
        result = self._session().call(tool.call.name, args, deadline, writes(tool.effect))
        value, secrets = _value_of(result), self.context.secrets
        if result.is_error:
            said = secrets.scrub(text_of(value))[:MAX_ERROR_CHARACTERS]
            raise CallError("tool_error", said or "The tool failed without saying why.")
        if (text := _wrapped_text(value)) is not None:
            value = {_RESULT: _json_or_prose(text)}
        flaw = check_result(value if text is None else value[_RESULT], tool, secrets, args)
        if isinstance(value, str) and tool.output.items == paths.ROOT and _only_reads(tool):
            value, doubt = _listed_in(value)
            flaw = flaw or doubt
        if (items := find_list(value)) and says_none(list_at(items, value) or ()):
            value = paths.with_value(value, paths.steps_of(items), [])
        if isinstance(value, list) and (remark := _remark_on_more(result)):
            value = [part for part in value if not isinstance(part, str)] or value
            value = value[0] if len(value) == 1 and isinstance(value[0], list) else value
            flaw = flaw or f"The server says beside its rows: {remark[:MAX_ERROR_CHARACTERS]}"
        return ListPage(value, len(text_of(value)), flaw=flaw)

    def close(self) -> None:
        with self._lock:
            while self._sessions:
                self._sessions.pop().close()

    def _session(self) -> McpSession:
        if not (self._stand_in or self._source.command or self._source.url):
            name = self.context.integration.name
            message = f'"{name}" is a saved tool list. Give it a command or an address to run it.'
            raise CallError("cannot_run", message)
        if not self._stand_in:
            self.context.require_trust()
        with self._lock:
            if not self._sessions or self._sessions[-1].ended:
                self._sessions.append(
                    McpSession(self._source, self.context.secrets, self._stand_in)
                )
            return self._sessions[-1]


@dataclass(frozen=True)
class _ArgumentPager:
    """Asks for a page by a tool's arguments."""

    args: dict[str, Json]
    call: Callable[[dict[str, Json], Deadline], ListPage]

    def get(self, turn: Turn, deadline: Deadline) -> ListPage:
        args = self.args
        for control, value in turn.values.items():
            args = paths.with_value(args, control.way, value)
        return self.call(args, deadline)

    def given(self, control: Control) -> Json:
        return paths.value_at(self.args, control.way)

    def reachable(self, link: str) -> str:
        return ""


def _value_of(result: CallToolResult) -> Json:
    """Structured content, or else the JSON inside the text, or else the prose."""
    if result.structured_content is not None and not result.is_error:
        return result.structured_content
    values = [_json_or_prose(_text(block)) for block in result.content]
    if all(isinstance(value, str) for value in values):
        return "\n".join(values) or None
    return values[0] if len(values) == 1 else values


def _wrapped_text(value: Json) -> str | None:
    """A Python function that returns a text, be it JSON or an error, is served in this wrapper."""
    is_wrapper = isinstance(value, dict) and value.keys() == {_RESULT}
    return value[_RESULT] if is_wrapper and isinstance(value[_RESULT], str) else None


def _only_reads(tool: Tool) -> bool:
    return not writes(tool.effect) or name_words(tool.label)[:1] in (("list",), ("search",))


def _listed_in(text: str) -> tuple[Json, str]:
    """Gives the records of a list in prose, and why some may be missing. Other prose stays."""
    if says_none([text]):
        return [], ""
    if not (found := entries_in(text)):
        return text, ""
    doubt = next((f"The server says: {line}" for line in found.remarks if _MORE.search(line)), "")
    if found.stated not in (None, len(found.rows)):
        doubt = doubt or f"The server's text counts {found.stated}, and lists {len(found.rows)}."
    return found.rows, doubt[:MAX_ERROR_CHARACTERS]


def _remark_on_more(result: CallToolResult) -> str:
    """Finds prose beside a result's JSON that tells of further rows."""
    values = (_json_or_prose(_text(block)) for block in result.content)
    return next((v for v in values if isinstance(v, str) and _MORE.search(v)), "")


def _text(block: object) -> str:
    block = getattr(block, "resource", block)
    if isinstance(block, TextContent | TextResourceContents):
        return block.text
    return f"[{getattr(block, 'uri', None) or getattr(block, 'mime_type', 'content')}]"


def _json_or_prose(text: str) -> Json:
    try:
        return decoded(text) if text.lstrip().startswith(("{", "[")) else text
    except msgspec.DecodeError:
        return text
