"""A server's list of tools, and noticing that it has changed within one session."""

from contextlib import suppress
from contextvars import ContextVar
from typing import Any

from mcp import Client, MCPError
from mcp.client.subscriptions import ListenNotSupportedError, SubscriptionLost
from mcp_types import ToolListChangedNotification

from guidenav.model.data import Json, encode_json
from guidenav.sources.base import MAX_TOOLS
from guidenav.sources.replies.pages import MAX_LIST_BYTES, MAX_PAGES

_listed: ContextVar[list[Json] | None] = ContextVar("listed", default=None)


async def all_tools(client: Client) -> list[Json] | None:
    """Gives the definitions, malformed ones too, or None where their list passes its limits."""
    tools: list[Json] = []
    pages: set[bytes] = set()
    cursors: list[str | None] = [None]
    while len(cursors) <= MAX_PAGES and sum(map(len, pages)) <= MAX_LIST_BYTES:
        page, cursor = await _listed_page(client, cursors[-1])
        # An empty cursor is a valid one, but some servers end with it and then start over.
        encoded = encode_json(page)
        repeated = page and encoded in pages
        tools += [] if repeated else page
        if repeated or cursor in cursors or len(tools) > MAX_TOOLS:  # the loader refuses that
            return tools
        pages.add(encoded)
        cursors.append(cursor)
    return None


async def _listed_page(client: Client, cursor: str | None) -> tuple[list[Json], str | None]:
    """Gives one page of definitions as the server wrote them, and the cursor of the next."""
    tools: list[Json] = []
    _listed.set(tools)
    try:
        page = await client.list_tools(cursor=cursor)
    except MCPError:
        if client.server_capabilities.tools is None:  # it serves only resources or prompts
            return [], None
        raise
    return tools, page.next_cursor


async def set_tools_aside(message: Any, call_next: Any) -> Any:
    """Takes the tools out of a listing before the SDK, which fails a page for one bad tool."""
    result = await call_next(message)
    listed = _listed.get()
    if message.method != "tools/list" or listed is None or type(result.get("tools")) is not list:
        return result
    listed += result["tools"]
    return {**result, "tools": []}


class ToolWatch:
    """Compares a tool with what it was at the session's first call, after each `list_changed`.

    A run asks for the tools before it starts, but in a session of its own, and only once.
    """

    def __init__(self) -> None:
        self._first: dict[str, Json] | None = None
        self._present: dict[str, Json] = {}
        self._is_stale = True

    async def notice(self, message: object) -> None:
        self._is_stale |= isinstance(message, ToolListChangedNotification)

    async def listen(self, client: Client) -> None:
        """Since protocol 2026-07-28, a server tells only a client that has asked to be told."""
        if _announces_changes(client):
            with suppress(ListenNotSupportedError, SubscriptionLost, MCPError):
                async with client.listen(tools_list_changed=True) as events:
                    async for _ in events:
                        self._is_stale = True

    async def has_changed(self, client: Client, name: str) -> bool:
        if self._is_stale and _announces_changes(client):
            self._is_stale = False
            try:
                self._present = await _terms(client)
            except BaseException:
                self._is_stale = True
                raise
            self._first = self._first or self._present
        first = self._first or {}
        return name in first and first[name] != self._present.get(name)


def _announces_changes(client: Client) -> bool:
    tools = client.server_capabilities.tools
    return bool(tools and tools.list_changed)


async def _terms(client: Client) -> dict[str, Json]:
    """Gives each tool's inputs and hints, which decide what a call to it means."""
    tools = (each for each in await all_tools(client) or () if isinstance(each, dict))
    return {str(t.get("name")): (t.get("inputSchema"), t.get("annotations")) for t in tools}
