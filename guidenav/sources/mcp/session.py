"""One connection to an MCP server, held open on the background loop."""

import asyncio
import atexit
import logging
import re
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from decimal import Decimal
from typing import Any, TypeVar

import anyio
import msgspec
from mcp import Client, MCPError
from mcp.shared.exceptions import ConnectionClosedError, SessionNotFoundError
from mcp_types import (
    CONNECTION_CLOSED,
    INTERNAL_ERROR,
    INVALID_REQUEST,
    PARSE_ERROR,
    CallToolResult,
    TextContent,
)

from guidenav.model.data import Json, decode_json, scalars
from guidenav.model.deadline import Deadline
from guidenav.model.errors import CallError, GuidenavError
from guidenav.sources.access.credentials import Secrets
from guidenav.sources.access.trust import receiver
from guidenav.sources.mcp.calls import McpSource
from guidenav.sources.mcp.tool_list import ToolWatch, all_tools, set_tools_aside
from guidenav.sources.mcp.transport import McpChannel
from guidenav.sources.wire import event_loop

T = TypeVar("T")

_LONG_NUMBER = re.compile(r"[\d.]{17}")
_FAREWELL_SECONDS = 0.25
"""The SDK gets this long to tell the server that a call is cancelled."""
_UNSETTLED = (INTERNAL_ERROR, PARSE_ERROR, INVALID_REQUEST, CONNECTION_CLOSED)
"""After these a call may have run. The SDK itself gives them to a reply that it cannot use."""

# The SDK logs a traceback for each stray line that a server prints.
for _name in ("mcp.client", "client"):
    logging.getLogger(_name).addHandler(logging.NullHandler())


class McpSession:
    """Starts connecting when it is made. Once it has ended, it stays so."""

    def __init__(self, source: McpSource, secrets: Secrets, stand_in: Any = None) -> None:
        self.ended = False
        self._name = source.command or receiver(source.url)
        self._channel = McpChannel(source, secrets, stand_in)
        self._client: Client | None = None
        self._tools = ToolWatch()
        self._failure: BaseException = ConnectionError("the connection was closed")
        self._farewell = 0.0
        self._settled = asyncio.Event()
        self._stopping = asyncio.Event()
        self._held = event_loop.start(self._hold())
        atexit.register(self.close)

    def list_tools(self, deadline: Deadline) -> list[Json] | None:
        return self._use(all_tools, deadline, writes=False)

    def call(
        self, name: str, args: dict[str, Json], deadline: Deadline, writes: bool
    ) -> CallToolResult:
        if rounded := next((leaf for leaf in scalars(args) if isinstance(leaf, Decimal)), None):
            message = f"An MCP call cannot carry {rounded} with all its digits."
            raise CallError("bad_value", message)
        if self._use(lambda client: self._tools.has_changed(client, name), deadline, writes=False):
            message = f'The server has changed its tool "{name}". Open the world again to see how.'
            raise CallError("drift", message)
        result = self._use(lambda client: client.call_tool(name, args), deadline, writes)
        return _with_exact_numbers(result)

    def close(self) -> None:
        """Returns when the server's process is gone."""
        atexit.unregister(self.close)
        self._end()
        self._held.result()
        self._channel.stderr.close()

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
            return event_loop.run(asked(), deadline)
        except TimeoutError:
            self._farewell = _FAREWELL_SECONDS
            self._end()
            raise deadline.error(in_doubt=writes and sent) from None
        except Exception as error:  # the SDK passes on whatever its transports and parsers raise
            raise self._explained(error, sent, writes) from None

    def _explained(self, error: BaseException, sent: bool, writes: bool) -> GuidenavError:
        refusal = self._channel.refusal
        if self._channel.unsigned:
            self._end()
            return self._channel.unsigned
        if refusal and refusal.status in (401, 403):
            self._end()
            message = f"The MCP server {self._name} answered {refusal.message}."
            return CallError("auth_rejected", message, status=refusal.status)
        if refusal and refusal.code == "reply_too_large":
            self._end()
            return CallError(refusal.code, refusal.message, in_doubt=writes and sent)
        lost = isinstance(error, ConnectionClosedError | SessionNotFoundError)
        if sent and isinstance(error, MCPError) and not (lost or refusal):
            doubt = writes and error.code in _UNSETTLED
            return CallError("tool_error", error.message, in_doubt=doubt)
        self._end()
        doubt = writes and sent and not isinstance(error, SessionNotFoundError)
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        cause = str(error).partition("\n")[0].rstrip(".") or type(error).__name__
        cause += f" ({refusal.message})" if refusal else ""
        message = f"The MCP server {self._name} {'failed' if sent else 'did not start'}: {cause}."
        if printed := self._channel.last_words():
            message += f" It printed: {printed}"
        return CallError("connection", message, transient=sent and lost, in_doubt=doubt)

    def _end(self) -> None:
        async def stop() -> None:
            self._stopping.set()

        self.ended = True
        event_loop.start(stop())

    async def _hold(self) -> None:
        # By a cancel scope: the SDK shields its stopping of the process from no other kind.
        async with anyio.create_task_group() as group:
            group.start_soon(self._connect)
            await self._stopping.wait()
            await anyio.sleep(self._farewell)
            group.cancel_scope.cancel()

    async def _connect(self) -> None:
        try:
            try:
                await self._serve()
            except Exception:
                if self._client or not self._channel.falls_back():
                    raise
                await self._serve()
        except Exception as error:
            self._failure = error
        finally:
            self.ended, self._client = True, None
            self._settled.set()

    async def _serve(self) -> None:
        async with AsyncExitStack() as stack:
            client = Client(
                await self._channel.open(stack),
                mode=self._channel.mode,
                middleware=[set_tools_aside, _by_text_if_no_object],
                message_handler=self._tools.notice,
                validate_tool_results=False,  # by then the call has run
                cache=None,
            )
            self._client = await stack.enter_async_context(client)
            self._settled.set()
            await self._tools.listen(client)
            await anyio.sleep_forever()


async def _by_text_if_no_object(message: Any, call_next: Any) -> Any:
    """Before protocol 2026-07-28 only an object is valid there, and the SDK fails the call."""
    result = await call_next(message)
    is_list = message.method == "tools/call" and type(result.get("structuredContent")) is list
    return {**result, "structuredContent": None} if is_list and result.get("content") else result


def _with_exact_numbers(result: CallToolResult) -> CallToolResult:
    """The SDK rounds structured content. Its copy as text, if any, has the digits."""
    for block in result.content if result.structured_content is not None else ():
        if isinstance(block, TextContent) and _LONG_NUMBER.search(block.text):
            with suppress(msgspec.DecodeError, RecursionError):
                if msgspec.json.decode(block.text) == result.structured_content:
                    result.structured_content = decode_json(block.text)
    return result
