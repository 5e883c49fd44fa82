"""The way to an MCP server, with the bounds that the SDK does not set and the causes it omits."""

import asyncio
import codecs
import os
import shutil
import tempfile
from contextlib import AsyncExitStack, aclosing
from contextvars import ContextVar
from encodings import utf_8
from typing import Any

import httpx2
from mcp import StdioServerParameters
from mcp.client.sse import sse_client
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client

from guidenav.model.deadline import Deadline
from guidenav.model.errors import CallError, GuidenavError
from guidenav.model.text import one_line
from guidenav.sources.access.credentials import Secrets, written_into
from guidenav.sources.access.recognition import by_option
from guidenav.sources.kit.locations import LOAD_SECONDS
from guidenav.sources.mcp.calls import McpSource
from guidenav.sources.signin.bearer import AccountSigner
from guidenav.sources.wire.client import (
    MAX_REPLY_BYTES,
    checked_header,
)
from guidenav.sources.wire.lines import NO_PROXY, too_large, with_content

_LAST_WORDS = 400
"""An error repeats this many characters from the end of what a server printed."""
# The SDK starts a program as a process group, which it kills only if the program will not exit.
# This shell kills the group however the program ends, and even where guidenav itself was killed.
# Windows has no such groups: there the SDK's job object ends them all.
_SHELL = shutil.which("sh", path=os.defpath) if os.name == "posix" else None
_SWEEPER = [_SHELL, "-c", '(exec "$@"); kill -s KILL -- -$$', "sh"] if _SHELL else []
_NOT_STREAMABLE = (400, 404, 405)
"""After these the specification has a client try the older transport, which starts with a GET."""
_BOUNDED = "utf_8_in_bounded_lines"

_opened: ContextVar["McpChannel"] = ContextVar("opened")


class McpChannel:
    def __init__(self, source: McpSource, secrets: Secrets, stand_in: Any = None) -> None:
        """A stand-in is a server in this process. With one, no variable is read."""
        source, expand = McpSource() if stand_in else source, secrets.expand
        self._secrets, self._stand_in = secrets, stand_in
        secrets.remember(*written_into(source))
        self.refusal: CallError | None = None
        """A failing status or an overlong message, of which the SDK reports only the effect."""
        self.unsigned: GuidenavError | None = None
        """Why a request got no token, and so was not sent."""
        self.bearer = AccountSigner.of(secrets) if source.url else None
        self._program = _program(source, secrets) if source.command else None
        self.mode = "auto"
        """How the SDK settles the protocol's version."""
        self._url, self.is_sse = expand(source.url), source.sse
        self._headers = {k: checked_header(k, expand(v, k)) for k, v in source.headers.items()}
        self.stderr = tempfile.TemporaryFile("w+", errors="replace")  # noqa: SIM115

    async def open(self, stack: AsyncExitStack) -> Any:
        if self._stand_in:
            return self._stand_in
        if self._program:
            _opened.set(self)
            return stdio_client(self._program, self.stderr)
        url, http = self._url, _Http(self, self._headers)
        if self.is_sse:
            return sse_client(
                url, httpx_client_factory=lambda *_, **__: http, max_sse_event_size=MAX_REPLY_BYTES
            )
        await stack.enter_async_context(http)
        return streamable_http_client(url, http_client=http, max_sse_event_size=MAX_REPLY_BYTES)

    def falls_back(self) -> bool:
        """Turns to an older protocol where the server could not take the newer one's opening.

        A program that was built on an early SDK exits at `server/discover`, and is started anew.
        """
        if self._program:
            self.mode = "legacy"
            return not self.refusal
        is_refused = (
            bool(self.refusal and self.refusal.status in _NOT_STREAMABLE) and not self.is_sse
        )
        self.is_sse |= is_refused
        return is_refused

    def last_words(self) -> str:
        self.stderr.seek(max(0, self.stderr.seek(0, 2) - 10 * _LAST_WORDS))
        return one_line(self._secrets.scrub(self.stderr.read()))[-_LAST_WORDS:]


def _program(source: McpSource, secrets: Secrets) -> StdioServerParameters:
    """The SDK adds HOME, PATH and a few such variables, and passes on no others."""
    expand = secrets.expand
    given = (expand(arg, option) for option, arg in by_option(source.args))
    line = [*_SWEEPER, expand(source.command), *given]
    env = {name: expand(value, name) for name, value in source.env.items()}
    cwd = expand(source.cwd) or None
    return StdioServerParameters(
        command=line[0], args=line[1:], env=env, cwd=cwd, encoding=_BOUNDED
    )


class _Http(httpx2.AsyncClient):
    def __init__(self, owner: McpChannel, headers: dict[str, str]) -> None:
        super().__init__(headers=headers, timeout=None, mounts=NO_PROXY)
        self._owner = owner

    async def send(self, request: httpx2.Request, **how: Any) -> httpx2.Response:
        how["stream"] = True
        response = await self._signed(request, how)
        if request.method == "POST" or (self._owner.is_sse and response.status_code == 401):
            status = f"HTTP {response.status_code} {response.reason_phrase}"
            failure = CallError("connection", status, status=response.status_code)
            self._owner.refusal = failure if response.is_error else None
        if response.headers.get("content-type", "").lower().startswith("text/event-stream"):
            return response  # the SDK bounds each event
        try:
            return await _read_whole(response, MAX_REPLY_BYTES)
        except CallError as error:
            self._owner.refusal = error
            raise

    async def _signed(self, request: httpx2.Request, how: dict[str, Any]) -> httpx2.Response:
        """Sends the request with the account's token, and once more if that has to be renewed."""
        if not (bearer := self._owner.bearer):
            return await super().send(request, **how)
        for is_last in (False, True):
            request.headers.pop("Authorization", None)
            try:  # on a thread, since getting a token waits for this very loop
                await asyncio.to_thread(lambda: bearer.sign(request, Deadline(LOAD_SECONDS)))
            except GuidenavError as error:
                self._owner.unsigned = error
                raise httpx2.ConnectError("there is no token") from None
            response = await super().send(request, **how)
            bearer.hear(response)
            is_rejected = response.status_code == 401 and not is_last
            if not (is_rejected and await asyncio.to_thread(bearer.renew, request)):
                break
            await response.aclose()
        return response


class _BoundedLines(utf_8.IncrementalDecoder):
    """The SDK keeps a line until it ends, and only its decoder sees the bytes on the way."""

    _length = 0

    def decode(self, input: Any, final: bool = False) -> str:
        first, ended, rest = input.partition(b"\n")
        if self._length + len(first) > MAX_REPLY_BYTES:
            _opened.get().refusal = too_large(MAX_REPLY_BYTES)
            raise ConnectionError("the line is too long")
        self._length = len(rest.rpartition(b"\n")[2]) if ended else self._length + len(first)
        return super().decode(input, final)


_CODEC = codecs.CodecInfo(
    utf_8.encode, codecs.lookup("utf-8").decode, incrementaldecoder=_BoundedLines
)
codecs.register(lambda name: _CODEC if name == _BOUNDED else None)


async def _read_whole(streaming: httpx2.Response, limit: int) -> httpx2.Response:
    """Stops as soon as the content, unpacked, passes the limit."""
    content = bytearray()
    async with aclosing(streaming):
        async for chunk in streaming.aiter_bytes():
            content += chunk
            if len(content) > limit:
                raise too_large(limit)
    return with_content(streaming, bytes(content))
