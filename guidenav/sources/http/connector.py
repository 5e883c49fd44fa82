"""Calls a tool of an HTTP API."""

from collections.abc import Mapping
from dataclasses import replace
from urllib.parse import unquote

from guidenav.model import data, paths
from guidenav.model.data import Json
from guidenav.model.deadline import Deadline
from guidenav.model.errors import CallError
from guidenav.model.results import Reply
from guidenav.model.tools import Tool, writes
from guidenav.sources.access import credentials
from guidenav.sources.base import Connector, Context, Request
from guidenav.sources.http.auth import Credentials
from guidenav.sources.http.calls import (
    Auth,
    HttpCall,
    HttpSource,
    alternatives,
    is_usable,
)
from guidenav.sources.http.message import (
    Placed,
    address,
    check_reply,
    headers_and_body,
    placed_values,
)
from guidenav.sources.http.outcomes import ONLY_ACCEPTED, check_outcome
from guidenav.sources.http.overwriting import changes_by
from guidenav.sources.http.paging import HttpPager
from guidenav.sources.kit.retrying import THROTTLED_RETRY, retried
from guidenav.sources.replies.controls import Paging
from guidenav.sources.replies.pages import read_list, read_once
from guidenav.sources.wire.answer import HttpAnswer
from guidenav.sources.wire.client import MAX_REDIRECTS, MAX_REPLY_BYTES, Client
from guidenav.workflow.receipts import Change


class HttpConnector(Connector):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._source = context.source(HttpSource)
        self._client = Client(context.secrets, context.transport.http(context.integration))
        self._credentials: dict[tuple[str, tuple[Auth, ...]], Credentials] = {}

    def describe(self, tool: Tool, args: Mapping[str, Json]) -> str:
        call = _call_of(tool)
        shown = []
        for placement in call.placements:
            field = tool.input(placement.input)
            given = args.get(placement.input)
            value = paths.find(placement.part, given) if placement.input else placement.constant
            unknown = value is None and (placement.place == "path" or not placement.input)
            if unknown or (value is not None and field and field.sensitive):
                value = f"<{placement.name}>"
            if value is not None:
                shown.append((placement, value))
        pages = ", once for each page" * _reads_pages(tool)
        return f"{call.method} {unquote(address(call, self._base(call), shown))}{pages}"

    def changes(self, request: Request) -> tuple[Change, ...]:
        return changes_by(request, self.context, self.call)

    def close(self) -> None:
        self._client.close()

    def _check(self, answer: HttpAnswer, asked: str, request: Request) -> str:
        """Raises unless the answer is a result, and gives its flaw. A protocol that is carried over
        HTTP has its own rules for that."""
        return check_outcome(answer, asked, request, _call_of(request.tool))

    def call(self, request: Request) -> Reply:
        tool, call = request.tool, _call_of(request.tool)
        texts = (self._base(call), *self._source.headers.values())
        variables = credentials.variables_in(*texts) or any(p.variable for p in call.placements)
        if variables or self._usable(call):
            self.context.require_trust()
        placed = placed_values(call, request, self.context.secrets)

        statuses: list[int] = []

        def send(placed: Placed, url: str, deadline: Deadline) -> tuple[HttpAnswer, str]:
            # Under one key, a source would answer each page with the first.
            key = request.idempotency_key if deadline is request.deadline else ""
            asked = replace(request, deadline=deadline, idempotency_key=key)
            answer, flaw = self._answered(asked, placed, url)
            statuses.append(answer.status)
            return answer, flaw

        pager, paging = HttpPager(call, placed, send), call.paging or Paging()
        if call.strict:
            return read_once(pager, paging, request, "A version 2 config follows no pages.")
        is_once = writes(tool.effect) and not _reads_pages(tool)
        reply = (read_once if is_once else read_list)(pager, paging, request)
        return (
            data.replace(reply, notes=(*reply.notes, ONLY_ACCEPTED))
            if is_once and 202 in statuses
            else reply
        )

    def _answered(self, request: Request, placed: Placed, url: str = "") -> tuple[HttpAnswer, str]:
        """Gives a result and its flaw. A rate limit is waited out, since nothing has been done."""
        call = _call_of(request.tool)
        asked = url or address(call, self.context.secrets.expand(self._base(call)), placed)

        def attempt(deadline: Deadline) -> tuple[HttpAnswer, str]:
            answer = self._send(replace(request, deadline=deadline), placed, asked)
            flaw = self._check(answer, asked, request)
            if call.reply_schema and not answer.writes:  # a write that worked has not failed
                check_reply(call.reply_schema, answer.value)
            return answer, flaw

        def is_waited_out(error: CallError) -> bool:
            return error.throttled and not call.retry

        try:
            return retried(attempt, request.deadline, is_waited_out, THROTTLED_RETRY)
        except CallError as error:
            error.transient &= not is_waited_out(error)
            raise

    def _base(self, call: HttpCall) -> str:
        return call.url or self._source.url

    def _send(self, request: Request, placed: Placed, url: str) -> HttpAnswer:
        call, deadline = _call_of(request.tool), request.deadline
        base = self._base(call)
        headers, content = headers_and_body(request.tool, call, placed)
        if call.accept not in ("", "application/json") and "xml" not in call.accept:
            headers.setdefault("Accept", call.accept)
        headers |= {
            name: self.context.secrets.expand(text, name)
            for name, text in self._source.headers.items()
        }
        if call.idempotency_header and request.idempotency_key:
            headers[call.idempotency_header] = request.idempotency_key
        if 0 < call.timeout < deadline.remaining:
            deadline = Deadline(call.timeout, deadline.cancellation)
        ways = self._usable(call)
        answer = self._client.send(
            call.method,
            url,
            deadline,
            headers=headers,
            content=content,
            credentials=self._credentials.setdefault(
                (base, ways), Credentials(self._client, ways, base)
            ),
            writes=writes(request.tool.effect),
            max_bytes=min(call.max_bytes or MAX_REPLY_BYTES, MAX_REPLY_BYTES),
            redirects=0 if call.strict else MAX_REDIRECTS,
        )
        anonymous = not ways and "Authorization" not in answer.response.request.headers
        unset = anonymous and answer.status in (401, 403, 404) and call.auth_at(self._source)
        if unset:
            account, advice = self.context.secrets.account, f"set {alternatives(unset)}"
            if account and account.can_log_in and answer.status != 401:  # a 401 is told so anyway
                advice += f", or run `{account.login_command}`"
            answer.raise_for_status(f" No credentials were sent: {advice}.")
        return answer

    def _usable(self, call: HttpCall) -> tuple[Auth, ...]:
        """Documents declare alternatives, and many operations work with none of them."""
        if call.strict:
            return call.auth_at(self._source)
        return tuple(filter(is_usable, call.auth_at(self._source)))


def _call_of(tool: Tool) -> HttpCall:
    assert isinstance(tool.call, HttpCall)
    return tool.call


def _reads_pages(tool: Tool) -> bool:
    """Whether a POST that nobody has vouched for is sent again for further pages, as previewed."""
    call = _call_of(tool)
    paging = call.paging or Paging()
    has_way_on = paging.counter or paging.tokens or paging.bounds or paging.announces
    return bool(writes(tool.effect) and call.seems_read and has_way_on)
