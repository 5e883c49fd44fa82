"""Offers what could come next at the cursor.

A query that is being typed rarely parses, so this works from tokens. One pass over all of them
finds the SELECT and the clause that the cursor is in, and that SELECT's object, which may be named
after the cursor. The clause and the token before the cursor then decide what is offered.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from guidenav.dialects.base import narrowed
from guidenav.dialects.soql.dates import DATE_FUNCTIONS, RELATIVE_LITERALS
from guidenav.dialects.soql.describes import IDS, Org, OrgField
from guidenav.dialects.soql.parser import MAX_NESTING
from guidenav.dialects.soql.scope import SoqlScope
from guidenav.dialects.soql.tokens import SoqlToken, tokens_of
from guidenav.dialects.soql.tree import AGGREGATES, FromItem, Name, Query, quoted
from guidenav.model.queries import Completion

_Option = tuple[str, str]
"""A possible completion: its text, and the detail that is shown beside it."""

_FOLLOWING = {
    "SELECT": ("FROM",),
    "FROM": ("WHERE", "GROUP BY", "ORDER BY", "LIMIT", "USING SCOPE"),
    "USING_SCOPE": ("WHERE", "GROUP BY", "ORDER BY", "LIMIT"),
    "WHERE": ("AND", "OR", "GROUP BY", "ORDER BY", "LIMIT"),
    "GROUP_BY": ("HAVING", "ORDER BY", "LIMIT"),
    "HAVING": ("AND", "OR", "ORDER BY", "LIMIT"),
    "ORDER_BY": ("ASC", "DESC", "NULLS FIRST", "NULLS LAST", "LIMIT"),
    "LIMIT": ("OFFSET",),
    "OFFSET": (),
}
"""For each clause, these are the keywords that may follow a finished part of it."""
_FUNCTIONS = {
    "SELECT": (*AGGREGATES, *DATE_FUNCTIONS, "FIELDS", "toLabel", "FORMAT", "GROUPING"),
    "WHERE": tuple(DATE_FUNCTIONS),
    "GROUP_BY": (*DATE_FUNCTIONS, "ROLLUP", "CUBE"),
    "HAVING": AGGREGATES,
    "ORDER_BY": (*AGGREGATES, *DATE_FUNCTIONS),
}
_OPERATORS = ("OPERATOR", "LIKE", "IN", "INCLUDES", "EXCLUDES")
_BEFORE_A_FIELD = (*_FUNCTIONS, "COMMA", "OPEN", "AND", "OR", "NOT")


@dataclass
class _OpenSelect:
    """What the pass over the tokens knows of one SELECT. `source` holds the tokens after FROM."""

    outer: "_OpenSelect | None" = None
    depth: int = 0
    is_child: bool = False
    clause: str = ""
    source: list[SoqlToken] = field(default_factory=list)


def complete(text: str, cursor: int, org: Org) -> list[Completion]:
    """Lists what could stand at the cursor, with the options that start as typed first."""
    tokens = tokens_of(text)
    before = [token for token in tokens if token.start < cursor]
    start, path = cursor, ""
    if before and before[-1].type in ("STRING", "OPEN_STRING") and _inside(before[-1], cursor):
        start = before.pop().start
    elif before and before[-1].end >= cursor and re.match(r"[A-Za-z_]", before[-1].text):
        token = before.pop()
        path, dot, _ = text[token.start : cursor].rpartition(".")
        start = token.start + len(path + dot)
    clause, scope, select = _place(tokens, len(before), org)
    options = _options(before, path, clause, scope, select)
    typed = text[start:cursor].lower()
    if typed.startswith("'"):
        options = (option for option in options if option[0].startswith("'"))
    found = narrowed(options, typed.lstrip("'"), lambda option: option[0].lstrip("'"))
    # The editor replaces only up to the cursor, so a closing quote that is there already stays.
    closed = typed.startswith("'") and text[cursor : cursor + 1] == "'"
    return [
        Completion(option[:-1] if closed else option, start, detail) for option, detail in found
    ]


def _inside(string: SoqlToken, cursor: int) -> bool:
    return cursor < string.end + (string.type == "OPEN_STRING")


def _place(tokens: Sequence[SoqlToken], place: int, org: Org) -> tuple[str, SoqlScope, _OpenSelect]:
    """Finds the clause, the scope and the SELECT that are in force at the token with this index."""
    current = here = _OpenSelect()
    clause, depth = "", 0
    for n, token in enumerate(tokens):
        depth += (token.type == "OPEN") - (token.type == "CLOSE")
        if token.type == "SELECT" and current.depth < depth <= MAX_NESTING:
            current = _OpenSelect(current, depth, current.clause == "SELECT")
        if current.outer and depth < current.depth:
            current = current.outer
        elif token.type in _FOLLOWING:
            current.clause = token.type
        elif current.clause == "FROM":
            current.source.append(token)
        if n == place - 1:
            here, clause = current, current.clause
    return clause, _scope(here, org), here


def _scope(select: _OpenSelect, org: Org) -> SoqlScope:
    names = [
        Name(token.start, token.end, token.text)
        for token in takewhile(lambda token: token.type != "COMMA", select.source)
        if token.type == "NAME"
    ]
    if not names:
        return SoqlScope(org, None)
    query = Query(0, 0, (), (FromItem(0, 0, *names[:2]),))
    if select.outer and select.is_child:
        return _scope(select.outer, org).below(query)
    return SoqlScope.of(org, query)


def _options(
    before: Sequence[SoqlToken], path: str, clause: str, scope: SoqlScope, select: _OpenSelect
) -> Iterable[_Option]:
    previous = before[-1].type if before else ""
    if not clause:
        return _keywords(["SELECT"])
    if previous == "FROM":
        return _objects(select, scope.org)
    if previous == "USING_SCOPE":
        return [(s.name, "scope") for s in (scope.root and scope.root.supported_scopes) or ()]
    if previous == "NULLS":
        return _keywords(["FIRST", "LAST"])
    if [token.word for token in before[-2:]] == ["FIELDS", "("]:
        return _keywords(["STANDARD", "CUSTOM", "ALL"])
    if clause in ("WHERE", "HAVING") and (compared := _compared(before)) is not None:
        return _values(scope.follow(compared).field, listed=previous == "OPEN")
    if clause in _FUNCTIONS and previous in _BEFORE_A_FIELD:
        functions = () if path else _FUNCTIONS[clause]
        return [*_fields(scope, path, clause), *((f"{name}(", "function") for name in functions)]
    if clause in ("WHERE", "HAVING") and previous == "NAME":
        return _keywords(["=", "!=", "<", "<=", ">", ">=", "LIKE", "IN", "NOT IN", "INCLUDES"])
    return _keywords(_FOLLOWING[clause] if previous != clause else ())


def _keywords(words: Iterable[str]) -> list[_Option]:
    return [(word, "keyword") for word in words]


def _objects(select: _OpenSelect, org: Org) -> list[_Option]:
    if not (select.outer and select.is_child):
        return [(name, "object") for name in org.names]
    parent = _scope(select.outer, org).root
    children = parent.children.values() if parent else ()
    return [(child.relationship_name or "", child.child_s_object) for child in children]


def _compared(before: Sequence[SoqlToken]) -> str | None:
    """Finds the path of the field that a value at the cursor would be compared with.

    It gives "" where a function stands in the field's place, and None where no value belongs.
    """
    place = len(before) - 1
    while place > 1 and before[place].type == "COMMA":
        place -= 2
    place -= before[place].type == "OPEN"
    if place < 1 or before[place].type not in _OPERATORS:
        return None
    left = before[place - 1 - (before[place - 1].type == "NOT")]
    return left.text if left.type == "NAME" else ""


def _values(field: OrgField | None, listed: bool) -> Iterator[_Option]:
    if not field:
        return
    yield from ((quoted(entry.value), entry.label or "") for entry in field.picklist_values)
    if field.type in ("date", "datetime"):
        yield from ((literal, "date literal") for literal in RELATIVE_LITERALS)
    if listed and field.type in IDS:
        yield "SELECT", "semi-join"
    yield from _keywords(["true", "false"] if field.type == "boolean" else ["null"])


def _fields(scope: SoqlScope, path: str, clause: str) -> Iterator[_Option]:
    trail = scope.follow(f"{path}." if path else "")
    if not trail.owner or trail.rest[1:]:
        return
    for found in trail.owner.fields:
        usable = {"WHERE": found.filterable, "ORDER_BY": found.can_sort}.get(clause, True)
        if usable:
            yield found.name, found.type
    for reference in trail.owner.parents.values():
        yield f"{reference.relationship_name}.", ", ".join(reference.reference_to)
