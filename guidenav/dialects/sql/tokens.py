"""Splits SQL into tokens as each engine does, and writes names and strings as SQL.

It takes any text, also one with a string or a comment still open, since the editor calls it at
every keystroke. The engines differ in their quotes and comments, and `_OWN` fills those parts of
the pattern.
"""

import re
from functools import cache
from string import ascii_lowercase, ascii_uppercase
from typing import Literal

from guidenav.dialects.base import Place, splice

Engine = Literal["sqlite", "postgres"]

_LETTER = r"(?:[A-Za-z_]|[^\0-\x7f])"
_PATTERN = r"""
    (?P<comment>--[^{line_ends}]*|/\*.*?(?:\*/|\Z))
  | (?P<string>{strings}'(?:[^']|'')*+'?)
  | {escaped}(?P<quoted>{names}"(?:[^"]|"")*+"?)
  | (?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)
  | (?P<word>{letter}(?:[\w$]+|[^\0-\x7f])*+)
  | (?P<parameter>(?<![\w\]]):{letter}(?:[\w$]+|[^\0-\x7f])*+(?!'|&"))
  | (?P<operator>::|[-+*/%<>=!|&~^@\#?])
  | (?P<mark>\S)
"""
# A string with backslash escapes keeps them where it goes on after a line break.
_ESCAPING = r"[eE]'(?:[^'\\]|\\.|'(?:\s|--[^\n\r]*+)*+')*+'?"
_OWN = {
    "sqlite": {
        "line_ends": r"\n",
        "strings": "",
        "escaped": "",
        "names": r"`(?:[^`]|``)*+`?|\[[^\]]*\]?|",
    },
    "postgres": {
        "line_ends": r"\n\r",
        "strings": rf"{_ESCAPING}|(?P<tag>\$(?:{_LETTER}(?:\d|{_LETTER})*+)?\$).*?(?:(?P=tag)|\Z)|",
        "escaped": r'(?P<escaped>[uU]&"(?:[^"]|"")*+"?)|',
        "names": "",
    },
}
_COMMENT_MARK = re.compile(r"/\*|\*/")
_LOWER_CASE = str.maketrans(ascii_uppercase, ascii_lowercase)


class SqlToken(Place, frozen=True):
    kind: str
    """The name of the group of `_PATTERN` that matched it."""
    text: str

    @property
    def upper(self) -> str:
        return self.text.upper()

    @property
    def name(self) -> str:
        """Gives the name without its quotes, or "" where the token is no name."""
        if self.kind != "quoted":
            return self.text if self.kind == "word" else ""
        closing = "]" if self.text[0] == "[" else self.text[0]
        return self.text[1:].removesuffix(closing).replace(closing * 2, closing)


def tokens(text: str, engine: Engine) -> list[SqlToken]:
    """Lists all the tokens of a text, comments included."""
    found, end, search = [], 0, _pattern(engine).search
    while match := search(text, end):
        start, end = match.span()
        if engine == "postgres" and text.startswith("/*", start):
            end = _end_of_nested_comment(text, start)
        found.append(SqlToken(start, end, match.lastgroup or "", text[start:end]))
    return found


@cache
def _pattern(engine: Engine) -> re.Pattern[str]:
    return re.compile(_PATTERN.format(letter=_LETTER, **_OWN[engine]), re.X | re.S | re.A)


def _end_of_nested_comment(text: str, start: int) -> int:
    depth = 0
    for mark in _COMMENT_MARK.finditer(text, start):
        if not (depth := depth + (1 if mark[0] == "/*" else -1)):
            return mark.end()
    return len(text)


def quoted(*parts: str) -> str:
    """Writes a name in double quotes, with a dot between its parts."""
    return ".".join('"' + part.replace('"', '""') + '"' for part in parts)


def string(text: str) -> str:
    """Writes a text as a string literal."""
    return "'" + text.replace("'", "''") + "'"


def lowered(name: str) -> str:
    """Puts a name in lower case as the engines do: neither folds a letter beyond ASCII."""
    return name.lower() if name.isascii() else name.translate(_LOWER_CASE)


def mirrored(operator: str) -> str:
    """Gives the operator that says the same with its two sides swapped."""
    return operator.translate(str.maketrans("<>", "><"))


def code_tokens(text: str, engine: Engine) -> list[SqlToken]:
    """Lists the tokens of a text that are not comments."""
    return [token for token in tokens(text, engine) if token.kind != "comment"]


def strictly_quoted(text: str) -> str:
    """Puts backticks in place of double quotes, so that SQLite refuses a misspelt name.

    SQLite reads an unknown name in double quotes as a string, but one in backticks as a name.
    """
    names = [token for token in code_tokens(text, "sqlite") if token.text[0] == '"']
    closed = [token for token in names if token.text.count('"') % 2 == 0]
    return splice(text, [(t.start, t.end, f"`{t.name.replace('`', '``')}`") for t in closed])
