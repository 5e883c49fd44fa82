"""Highlighting and completion. They work on tokens, since a query being typed seldom parses."""

import re
from collections.abc import Iterator

from guidenav.dialects.base import narrowed
from guidenav.dialects.sql.catalog import SqlCatalog
from guidenav.dialects.sql.keywords import COMMON_WORDS, FUNCTIONS, KEYWORDS
from guidenav.dialects.sql.schema import Relation
from guidenav.dialects.sql.tokens import Engine, SqlToken, code_tokens, string, tokens
from guidenav.model.queries import Completion, Span

_CLAUSES = ("SELECT", "FROM", "WHERE", "GROUP", "ORDER", "HAVING", "LIMIT")
_DATE = re.compile(r"'\d{4}-\d\d-\d\d")

_Candidate = tuple[str, str, str]
"""A possible completion: the name that typing is matched with, the text to insert, and a detail."""


def highlight(text: str, engine: Engine) -> list[Span]:
    """Gives the range and the style of each token that is to be coloured."""
    spans = []
    for token in tokens(text, engine):
        start, end = token.start, token.end
        match token.kind:
            case "word" if token.upper in KEYWORDS and text[start - 1 : start] != ".":
                spans.append(Span(start, end, "keyword"))
            case "word" if text.startswith("(", end):
                spans.append(Span(start, end, "function"))
            case "string" if _DATE.match(token.text):
                spans.append(Span(start, end, "date"))
            case "string" | "number" | "operator" | "comment":
                spans.append(Span(start, end, token.kind))
    return spans


def complete(text: str, cursor: int, catalog: SqlCatalog) -> list[Completion]:
    """Lists what could stand at the cursor, with the names that start as typed first."""
    typed = tokens(text[:cursor], catalog.engine)
    last = typed[-1] if typed and typed[-1].end == cursor else SqlToken(cursor, cursor, "", "")
    if last.kind in ("comment", "number") or (last.kind == "string" and _is_closed(last)):
        return []
    if last.kind not in ("word", "quoted", "string"):
        last = SqlToken(cursor, cursor, "", "")
    before = [token for token in typed if token.end <= last.start and token.kind != "comment"]
    tables = dict(_tables(code_tokens(text, catalog.engine), catalog))
    if last.kind == "string":
        closed = text.startswith("'", cursor)
        offers = [(n, t[:-1] if closed else t, d) for n, t, d in _values(before, tables)]
    else:
        offers = list(_offers(before, tables, catalog))
    matches = narrowed(dict.fromkeys(offers), last.name or last.text[1:], lambda offer: offer[0])
    return [Completion(new, last.start, detail) for _, new, detail in matches]


def _is_closed(token: SqlToken) -> bool:
    return token.text.count("'") % 2 == 0


def _offers(
    before: list[SqlToken], tables: dict[str, Relation], catalog: SqlCatalog
) -> Iterator[_Candidate]:
    """Yields everything that may follow the tokens before the cursor, whatever has been typed."""
    previous = before[-1].upper if before else ""
    if previous == "." and len(before) > 1:
        prefix = before[-2].name.lower()
        named = [relation for alias, relation in tables.items() if _bare(alias) == prefix]
        yield from (offer for relation in named for offer in _columns("", relation, catalog))
        for relation in catalog.named.values():
            if relation.table[:-1] == (prefix,):
                yield relation.table[-1], catalog.spelled(relation.table[-1]), "table"
    elif _expects_table(before, len(before)):
        related = {key.table for relation in tables.values() for key in relation.foreign_keys}
        for relation in sorted(catalog.named.values(), key=lambda r: r.table not in related):
            yield relation.name, catalog.spellings[relation.name], relation.description or "table"
    elif not before:
        yield from ((word, word, "keyword") for word in ("SELECT", "WITH"))
    elif previous in ("GROUP", "ORDER"):
        yield "BY", "BY", "keyword"
    else:
        if previous in KEYWORDS or previous in (",", "(") or before[-1].kind == "operator":
            yield from _operands(before, tables, catalog)
        yield from ((word, word, "keyword") for word in COMMON_WORDS)


def _operands(
    before: list[SqlToken], tables: dict[str, Relation], catalog: SqlCatalog
) -> Iterator[_Candidate]:
    yield from _values(before, tables)
    if before[-1].upper == "ON":
        yield from _join_conditions(tables, catalog)
    for alias, relation in tables.items():
        yield from _columns(f"{alias}." if len(tables) > 1 else "", relation, catalog)
    yield from ((name, f"{name}(", "function") for name in FUNCTIONS[catalog.engine])


def _columns(prefix: str, relation: Relation, catalog: SqlCatalog) -> Iterator[_Candidate]:
    for column in relation.columns:
        detail = f"{column.kind} {column.description}".strip()
        yield column.name, prefix + catalog.spelled(column.name), detail


def _values(before: list[SqlToken], tables: dict[str, Relation]) -> list[_Candidate]:
    """Lists the allowed values of the column that is being compared."""
    if not before or before[-1].text not in ("=", ">", "(", ","):
        return []
    names = (t.name for t in reversed(before) if t.name and t.upper not in ("IN", "NOT"))
    name = next(names, "").lower()
    columns = [c for table in tables.values() for c in table.columns if c.name.lower() == name]
    return [(value, string(value), c.name) for c in columns for value in c.choices]


def _join_conditions(tables: dict[str, Relation], catalog: SqlCatalog) -> Iterator[_Candidate]:
    """Yields a condition for each foreign key, with those of the table joined last first."""
    spell = catalog.spelled
    conditions = [
        " AND ".join(
            f"{alias}.{spell(own)} = {other}.{spell(target)}"
            for own, target in zip(key.columns, key.keys, strict=True)
        )
        for alias, relation in tables.items()
        for key in relation.foreign_keys
        for other, parent in tables.items()
        if parent.table == key.table and other != alias
    ]
    latest = f"{next(reversed(tables), '')}."
    for condition in sorted(conditions, key=lambda text: latest not in text):
        yield condition, condition, "foreign key"


def _expects_table(found: list[SqlToken], place: int) -> bool:
    """Tells whether the token at this index stands where a table's name belongs."""
    previous = found[place - 1].upper if place else ""
    if previous != ",":
        return previous in ("FROM", "JOIN")
    nearby = found[max(0, place - 100) : place]
    return next((t.upper for t in reversed(nearby) if t.upper in _CLAUSES), "") == "FROM"


def _tables(found: list[SqlToken], catalog: SqlCatalog) -> Iterator[tuple[str, Relation]]:
    """Yields each table that the text names, under its alias as it is written."""
    for place, token in enumerate(found):
        if not (token.name and _expects_table(found, place)):
            continue
        after = found[place + 1 : place + 5]
        parts = [token]
        if len(after) > 1 and after[0].text == ".":
            parts, after = [token, after[1]], after[2:]
        alias = next((each for each in after if each.upper != "AS"), parts[-1])
        if not alias.name or alias.upper in KEYWORDS:
            alias = parts[-1]
        if relation := catalog.relation(*(catalog.fold(p.name, p.kind == "quoted") for p in parts)):
            yield alias.text, relation


def _bare(alias: str) -> str:
    return alias.strip('"`[]').lower()
