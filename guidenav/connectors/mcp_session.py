"""One connection to an MCP server, held open on the background loop."""

import asyncio
import atexit
import logging
import tempfile
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from contextvars import ContextVar
from typing import Any, Self, TypeVar

import anyio
import httpx2
from mcp import Client, MCPError
from mcp.client.sse import sse_client
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import ConnectionClosedError, SessionNotFoundError
from mcp_types import INTERNAL_ERROR, PARSE_ERROR, CallToolResult

from guidenav.connectors import loop
from guidenav.connectors.http.client import MAX_REPLY_BYTES, NO_PROXY, checked_header
from guidenav.connectors.mcp_program import on_overflow, program_of
from guidenav.connectors.secrets import expand, remember, scrub, written_into
from guidenav.connectors.trust import receiver
from guidenav.model.calls.mcp import McpSource
from guidenav.model.data import Json
from guidenav.model.deadline import Deadline
from guidenav.model.errors import CallError
from guidenav.model.text import one_line

T = TypeVar("T")

_LAST_WORDS = 400
_listed: ContextVar[list[Json] | None] = ContextVar("listed", default=None)

# The SDK logs a traceback for each stray line that a server prints.
for _name in ("mcp.client", "client"):
    logging.getLogger(_name).addHandler(logging.NullHandler())


class Session:
    """Starts connecting when it is made. Once it has ended, it stays so."""

    def __init__(self, source: McpSource) -> None:
        self.ended = False
        self._name = source.command or receiver(source.url)
        remember(*written_into(source))
        self._url = expand(source.url)
        self._sse = source.sse
        self._headers = {k: checked_header(k, expand(v, k)) for k, v in source.headers.items()}
        self._program = program_of(source) if source.command else None
        self._stderr = tempfile.TemporaryFile("w+", errors="replace")  # noqa: SIM115
        self._client: Client | None = None
        self._failure: BaseException = ConnectionError("the connection was closed")
        self._refusal = ""
        self._settled = asyncio.Event()
        self._stopping = asyncio.Event()
        self._held = loop.start(self._hold())
        atexit.register(self.close)

    def list_tools(self, cursor: str | None, deadline: Deadline) -> tuple[list[Json], str | None]:
        async def ask(client: Client) -> tuple[list[Json], str | None]:
            tools: list[Json] = []
            _listed.set(tools)
            page = await client.list_tools(cursor=cursor)
            return tools, page.next_cursor

        return self._use(ask, deadline, writes=False)

    def call(
        self, name: str, args: dict[str, Json], deadline: Deadline, writes: bool
    ) -> CallToolResult:
        return self._use(lambda client: client.call_tool(name, args), deadline, writes)

    def close(self) -> None:
        """Returns when the server's process is gone."""
        atexit.unregister(self.close)
        self._end()
        self._held.result()
        self._stderr.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _use(self, ask: Callable[[Client], Awaitable[T]], deadline: Deadline, writes: bool) -> T:
        deadline.check()
        sent = False

        async def asked() -> T:
            nonlocal sent
            await self._settled.wait()
            if self._client is None:
                raise self._failure
            sent = True
            return await ask(self._client)

        try:
            return loop.run(asked(), deadline)
        except TimeoutError:
            self._end()
            raise deadline.error(in_doubt=writes and sent) from None
        except Exception as error:  # the SDK passes on whatever its transports and parsers raise
            lost = isinstance(error, ConnectionClosedError | SessionNotFoundError)
            if sent and isinstance(error, MCPError) and not (lost or self._refusal):
                doubt = writes and error.code in (INTERNAL_ERROR, PARSE_ERROR)
                raise CallError("tool_error", error.message, in_doubt=doubt) from None
            self._end()
            message = self._explained(error, "failed" if sent else "did not start")
            raise CallError(
                "connection", message, transient=sent and lost, in_doubt=writes and sent
            ) from None

    def _end(self) -> None:
        async def stop() -> None:
            self._stopping.set()

        self.ended = True
        loop.start(stop())

    async def _hold(self) -> None:
        # By a cancel scope: the SDK shields its stopping of the process from no other kind.
        async with anyio.create_task_group() as group:
            group.start_soon(self._connect)
            await self._stopping.wait()
            group.cancel_scope.cancel()

    async def _connect(self) -> None:
        try:
            async with AsyncExitStack() as stack:
                client = Client(
                    await self._transport(stack),
                    middleware=[_set_tools_aside],
                    validate_tool_results=False,  # by then the call has run
                    cache=None,
                )
                self._client = await stack.enter_async_context(client)
                self._settled.set()
                await anyio.sleep_forever()
        except Exception as error:
            self._failure = error
        finally:
            self.ended, self._client = True, None
            self._settled.set()

    async def _transport(self, stack: AsyncExitStack) -> Any:
        if self._program:
            on_overflow.set(self._note_overflow)
            return stdio_client(self._program, self._stderr)
        http = httpx2.AsyncClient(headers=self._headers, timeout=None, mounts=NO_PROXY)
        http.event_hooks["response"].append(self._note_status)
        if self._sse:
            return sse_client(
                self._url,
                httpx_client_factory=lambda *_, **__: http,
                max_sse_event_size=MAX_REPLY_BYTES,
            )
        await stack.enter_async_context(http)
        return streamable_http_client(
            self._url, http_client=http, max_sse_event_size=MAX_REPLY_BYTES
        )

    def _note_overflow(self) -> None:
        self._refusal = f" (a message passed the limit of {MAX_REPLY_BYTES:,} bytes)"

    async def _note_status(self, response: httpx2.Response) -> None:
        """The SDK reports a failing status without saying which."""
        if response.request.method == "POST":
            status = f" (HTTP {response.status_code} {response.reason_phrase})"
            self._refusal = status if response.is_error else ""

    def _explained(self, error: BaseException, what: str) -> str:
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        cause = str(error).partition("\n")[0].rstrip(".") or type(error).__name__
        self._stderr.seek(max(0, self._stderr.seek(0, 2) - 10 * _LAST_WORDS))
        printed = one_line(scrub(self._stderr.read()))[-_LAST_WORDS:]
        message = f"The MCP server {self._name} {what}: {cause}{self._refusal}."
        return f"{message} It printed: {printed}" if printed else message


async def _set_tools_aside(message: Any, call_next: Any) -> Any:
    """Takes the tools out of a listing before the SDK, which fails a page for one bad tool."""
    result = await call_next(message)
    listed = _listed.get()
    if message.method != "tools/list" or listed is None:
        return result
    if not isinstance(result.get("tools"), list):
        return result
    listed += result["tools"]
    return {**result, "tools": []}
