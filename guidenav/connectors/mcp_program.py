"""How a stdio server is started, with the two bounds that the SDK does not set."""

import codecs
from collections.abc import Callable
from contextvars import ContextVar
from encodings import utf_8
from typing import Any

from mcp import StdioServerParameters

from guidenav.connectors.http.client import MAX_REPLY_BYTES
from guidenav.connectors.secrecy import by_option
from guidenav.connectors.secrets import expand
from guidenav.model.calls.mcp import McpSource

on_overflow: ContextVar[Callable[[], None]] = ContextVar("on_overflow")

# The SDK starts a program as a process group, which it kills only if the program will not exit.
# This shell kills the group however the program ends, and even where guidenav itself was killed.
_SWEEPER = ("/bin/sh", "-c", '(exec "$@"); kill -s KILL -- -$$', "sh")
_BOUNDED = "utf_8_in_bounded_lines"


def program_of(source: McpSource) -> StdioServerParameters:
    """The SDK adds HOME, PATH and a few such variables, and passes on no others."""
    given = (expand(arg, option) for option, arg in by_option(source.args))
    shell, *args = *_SWEEPER, expand(source.command), *given
    env = {name: expand(value, name) for name, value in source.env.items()}
    cwd = expand(source.cwd) or None
    return StdioServerParameters(command=shell, args=args, env=env, cwd=cwd, encoding=_BOUNDED)


class _BoundedLines(utf_8.IncrementalDecoder):
    """The SDK keeps a line until it ends, and only its decoder sees the bytes on the way."""

    _length = 0

    def decode(self, input: Any, final: bool = False) -> str:
        _, ended, rest = input.rpartition(b"\n")
        self._length = len(rest) + (0 if ended else self._length)
        if self._length > MAX_REPLY_BYTES:
            on_overflow.get()()
            raise ConnectionError("the line is too long")
        return super().decode(input, final)


_CODEC = codecs.CodecInfo(
    utf_8.encode, codecs.lookup("utf-8").decode, incrementaldecoder=_BoundedLines
)
codecs.register(lambda name: _CODEC if name == _BOUNDED else None)
