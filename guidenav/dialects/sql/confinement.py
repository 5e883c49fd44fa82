"""Keeps a query to the tables that a world lists.

The engines cannot be asked which tables a query names: they report those behind a listed view too,
which may be read. So the test is on the text, and it errs towards refusing. Every token that spells
a forbidden name is a suspect, and is cleared only where the parse tree shows it to be something
else, such as a column or a string. In a query that cannot be parsed, nothing is cleared.
"""

import re
from collections.abc import Collection

from sqlglot import exp

from guidenav.dialects.sql.catalog import SqlCatalog
from guidenav.dialects.sql.parsing import tree_of
from guidenav.dialects.sql.tokens import SqlToken, code_tokens, lowered

TRESPASS = "A query may use only the tables that this world lists"
_SYSTEM = {
    "sqlite": re.compile(r"(sqlite|pragma)_(?!version$)|(dbstat|bytecode|tables_used)$"),
    "postgres": re.compile(r"pg_(?!typeof$)|information_schema$|\w+_to_xml"),
}
"""These tables and functions of the engine's own describe, sample or read any table."""
_BEFORE_A_TABLE = ("FROM", "JOIN", "IN", "TABLE", "ONLY")
"""sqlglot takes the name in `x IN name` and `(TABLE name)` for a column or an alias."""
_NAME_BYTES = 63
"""PostgreSQL cuts a longer name to this length."""


class Confinement:
    """`whole` has every table, and `listed` the names of those that a query may read.

    `back_doors` names whatever else of the database's own could read a table, such as a function.
    """

    def __init__(
        self, whole: SqlCatalog, listed: Collection[str], back_doors: Collection[str]
    ) -> None:
        self._whole, self._listed = whole, listed
        others = (relation for name, relation in whole.named.items() if name not in listed)
        self._tables = {_folded(relation.table[-1]) for relation in others}
        self._back_doors = set(map(_folded, back_doors))

    def objection(self, query: str) -> str:
        """Says why the query may not run, or gives "" where it may."""
        engine = self._whole.engine
        found, cleared = code_tokens(query, engine), self._cleared(query)
        texts = ["", *(token.upper for token in found), ""]
        for before, token, after in zip(texts, found, texts[2:], strict=False):
            name = _folded(self._name(token))
            is_door = _SYSTEM[engine].match(name) or name in self._back_doors
            may_be_call = after == "(" or (before == "." and engine == "postgres")
            is_table = token.start not in cleared or (
                before in _BEFORE_A_TABLE and not cleared[token.start]
            )
            if (
                token.kind == "escaped"
                or (may_be_call and is_door)
                or (is_table and (is_door or name in self._tables))
            ):
                return f"{TRESPASS}, and not {token.text[:80]}"
        return ""

    def _name(self, token: SqlToken) -> str:
        if token.kind == "string" and self._whole.engine == "sqlite":  # it takes one for a name
            return token.text[1:-1].replace("''", "'")
        return token.text[1:] if token.kind == "parameter" else token.name

    def _cleared(self, query: str) -> dict[int, bool]:
        """Maps the offset of each harmless name to whether it is that of a listed table."""
        tree = tree_of(query, self._whole.engine)
        cleared = {}
        for node in () if isinstance(tree, int) else tree.walk():
            parent = node.parent
            if "start" not in node.meta or not isinstance(node, exp.Identifier | exp.Literal):
                continue
            if isinstance(parent, exp.Table):
                if self._is_listed(parent):
                    cleared[node.meta["start"]] = True
            elif not _follows_in(node):
                cleared[node.meta["start"]] = False
        return cleared

    def _is_listed(self, table: exp.Table) -> bool:
        parts = [*map(self._whole.folded, table.parts)]
        relation = self._whole.relation(*parts)
        is_system = any(map(_SYSTEM[self._whole.engine].match, parts[:-1]))
        return relation is not None and relation.name in self._listed and not is_system


def _follows_in(node: exp.Expr) -> bool:
    """Tells whether the node is part of the table's name in SQLite's `x IN main.name`."""
    while isinstance(node.parent, exp.Column | exp.Dot):
        node = node.parent
    return isinstance(node.parent, exp.In) and node.arg_key == "field"


def _folded(name: str) -> str:
    return lowered(name).encode(errors="replace")[:_NAME_BYTES].decode(errors="ignore")
