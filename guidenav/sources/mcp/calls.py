"""MCP servers. A source's text may hold `${VARIABLE}`, which is read when it connects."""

import shlex
from collections.abc import Iterator, Sequence
from pathlib import PurePath

from guidenav.language.words import name_words, vocabulary
from guidenav.model.data import Json, replace
from guidenav.model.tools import Source, TokenSupply, ToolCall
from guidenav.sources.access.credentials import variables_in
from guidenav.sources.access.recognition import by_option
from guidenav.sources.access.trust import masked_command
from guidenav.sources.kit.locations import split_address
from guidenav.sources.replies.controls import Paging

_LOOKING = vocabulary("list get search find show view read")
_CHANGING = vocabulary("add create new delete remove update edit set clear rename move save")


class McpSource(Source, tag="mcpsource", frozen=True):
    """With neither a command nor an address it is a saved tool list, which cannot run."""

    command: str = ""
    args: tuple[str, ...] = ()
    env: dict[str, str] = {}
    cwd: str = ""
    url: str = ""
    headers: dict[str, str] = {}
    sse: bool = False
    """The address speaks the older transport, HTTP with SSE."""
    supply: TokenSupply | None = None

    @property
    def token_supply(self) -> TokenSupply | None:
        """Any server at an address may ask for a sign-in, unless it is given a token already."""
        if not self.url or "authorization" in map(str.lower, self.headers):
            return None
        return replace(self.supply or TokenSupply(), address=self.url, is_mcp=True)

    def requests(self) -> Iterator[str]:
        if not self.command:
            return
        # Its folder and its environment decide what a command does as much as its arguments do.
        settings = [f"{name}={shlex.quote(value)}" for name, value in sorted(self.env.items())]
        line = " ".join(["run", *settings, shlex.join([self.command, *self.args])])
        line = masked_command(line, self)
        yield f"{line} in {self.cwd}" if self.cwd else line

    @property
    def identity(self) -> Json:
        return self.url or self

    def destinations(self, calls: Sequence[ToolCall]) -> Iterator[tuple[list[str], str]]:
        texts = (self.command, *self.args, *self.env.values(), self.cwd, self.url)
        yield variables_in(*texts, *self.headers.values()), self.command or self.url

    def literals(self) -> list[tuple[str, str]]:
        return [("url", self.url), *self.headers.items(), *self.env.items(), *by_option(self.args)]

    @property
    def has_opaque_settings(self) -> bool:
        """Any value in a program's environment may be a secret."""
        return not all(map(variables_in, self.env.values()))

    def host_and_path(self, call: ToolCall) -> tuple[str, str]:
        return split_address(self.url)[0] or PurePath(self.command).name, ""


class McpCall(ToolCall, tag="mcpcall", frozen=True):
    learns_shape = True
    may_change = True
    has_statuses = True
    # Many servers read a file, change it and write it back, with no lock, and report success.
    writes_in_turn = True

    name: str
    paging: Paging | None = None
    has_hints: bool = True
    limits: dict[str, int] = {}
    """The defaults of the inputs that may limit how many entries it gives."""

    @property
    def may_destroy(self) -> bool:
        return not self.has_hints  # `destructiveHint` is true by default

    @property
    def may_only_read(self) -> bool:
        words = name_words(self.name)
        is_one_deed = "or" not in words and "and" not in words  # unlike `get_or_create_user`
        is_looking = not _LOOKING.isdisjoint(words[:1]) or words[-1:] in (("list",), ("search",))
        return not self.has_hints and is_one_deed and is_looking and not _CHANGING & {*words}

    @property
    def signature(self) -> str:
        return self.name
