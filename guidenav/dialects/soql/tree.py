"""The syntax tree. Every node knows its range in the text."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property

from guidenav.dialects.base import Place
from guidenav.dialects.soql.dates import DATE_FUNCTIONS

AGGREGATES = ("COUNT", "COUNT_DISTINCT", "SUM", "AVG", "MIN", "MAX")
PRESENTING = ("TOLABEL", "FORMAT", "CONVERTCURRENCY")
FUNCTIONS = (
    *AGGREGATES,
    *DATE_FUNCTIONS,
    *("toLabel", "FORMAT", "convertCurrency", "convertTimezone", "GROUPING", "FIELDS"),
    *("ROLLUP", "CUBE", "DISTANCE", "GEOLOCATION", "FORMULA"),
)
ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", '"': '"', "'": "'", "\\": "\\"}
ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)")
_ESCAPED = {ord(character): "\\" + key for key, character in ESCAPES.items() if key != '"'}


class Node(Place, frozen=True):
    """As against a token, which has a place too."""


class Name(Node, frozen=True):
    """A path to a field, an object or an alias."""

    text: str

    @property
    def parts(self) -> list[str]:
        return self.text.split(".")


class Value(Node, frozen=True):
    kind: str
    """string, number, currency, boolean, null, date, datetime, time or relative."""
    text: str

    @property
    def string(self) -> str:
        return self._unescaped(kept="")

    def meant(self, operator: str) -> str | bool | float:
        """A number is a float where its digits would not fit a 64-bit integer."""
        match self.kind:
            case "string":  # after LIKE, a backslash still makes a wildcard or a backslash plain
                return self._unescaped(kept="%_\\" if operator == "like" else "")
            case "number":
                return float(self.text) if "." in self.text or self.text[18:] else int(self.text)
            case "boolean":
                return self.text.lower() == "true"
        return self.text

    def _unescaped(self, kept: str) -> str:
        def character(match: re.Match[str]) -> str:
            key = match[1]
            found = chr(int(key[1:], 16)) if key[1:] else ESCAPES.get(key.lower(), key)
            return "\\" + found if found in kept else found

        text = ESCAPE.sub(character, self.text[1:-1])
        # Two \u escapes may be the halves of one character.
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


class Function(Node, frozen=True):
    name: str
    """In upper case."""
    args: tuple[Name | Function | Value, ...]


Expression = Name | Function


class Values(Node, frozen=True):
    values: tuple[Value | Expression, ...]


class Comparison(Node, frozen=True):
    left: Expression
    operator: Name
    """Its text is in lower case, and `<>` is `!=`."""
    right: Value | Expression | Values | Query

    @property
    def values(self) -> tuple[Value | Expression, ...]:
        if isinstance(self.right, Query):
            return ()
        return self.right.values if isinstance(self.right, Values) else (self.right,)


class Junction(Node, frozen=True):
    """Parts joined by AND or OR. A lone part follows NOT or, with no operator, is bracketed."""

    operators: tuple[str, ...]
    parts: tuple[Condition, ...]


Condition = Comparison | Junction


class Branch(Node, frozen=True):
    object: Name | None
    """None for ELSE."""
    fields: tuple[Name, ...]


class TypeOf(Node, frozen=True):
    relationship: Name
    branches: tuple[Branch, ...]


class Item(Node, frozen=True):
    value: Expression | Query | TypeOf
    alias: Name | None = None


class Source(Node, frozen=True):
    name: Name
    alias: Name | None = None


class Grouping(Node, frozen=True):
    keys: tuple[Expression | Value, ...]
    subtotals: str = ""
    """ROLLUP or CUBE."""


class Ordering(Node, frozen=True):
    key: Expression | Value
    descending: bool
    nulls_last: bool


class Count(Node, frozen=True):
    """A LIMIT or an OFFSET, with its keyword."""

    number: Value

    @property
    def value(self) -> int:
        return int(min(float(self.number.text), 2**53))


class Query(Node, frozen=True, dict=True):
    items: tuple[Item, ...]
    sources: tuple[Source, ...]
    scope: Name | None = None
    where: Condition | None = None
    withs: tuple[Name, ...] = ()
    group: Grouping | None = None
    having: Condition | None = None
    order: tuple[Ordering, ...] = ()
    limit: Count | None = None
    offset: Count | None = None
    effects: tuple[Name, ...] = ()

    @cached_property
    def aliases(self) -> dict[str, Expression]:
        """In lower case."""
        return {
            item.alias.text.lower(): item.value
            for item in self.items
            if item.alias and isinstance(item.value, Name | Function)
        }

    @cached_property
    def aggregated(self) -> bool:
        shown = [*(item.value for item in self.items), *(entry.key for entry in self.order)]
        return self.group is not None or any(map(aggregates, shown))

    @cached_property
    def counts_only(self) -> bool:
        return any(is_bare_count(item.value) for item in self.items)

    @property
    def children(self) -> list[Query]:
        return [item.value for item in self.items if isinstance(item.value, Query)]


def aggregates(node: Node) -> bool:
    return isinstance(node, Function) and (
        node.name in AGGREGATES or any(map(aggregates, node.args))
    )


def is_bare_count(node: Node) -> bool:
    return isinstance(node, Function) and node.name == "COUNT" and not node.args


def comparisons(condition: Condition | None, group: int = 0) -> Iterator[tuple[Comparison, int]]:
    """Each with a number that those joined by AND share. It is 0 for those free of OR and NOT."""
    if isinstance(condition, Comparison):
        yield condition, group
    elif condition:
        conjunction = set(condition.operators) <= {"AND"}
        for part in condition.parts:
            yield from comparisons(part, group if conjunction else part.start)


def quoted(text: str) -> str:
    return f"'{text.translate(_ESCAPED)}'"
