"""The SQL behind the tools that are generated from tables. Values are always parameters."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from guidenav.dialects.sql.tokens import Engine, quoted
from guidenav.model.data import Json
from guidenav.model.tables import ForeignKey, Rows
from guidenav.model.text import one_line
from guidenav.sources.database.calls import TableCall

MAX_SEARCH_WORDS = 8
"""Each word adds a test of every searched column."""

_BLOB = re.compile(r"\\x((?:[0-9a-fA-F]{2})*)")


@dataclass
class Statements:
    """Writes the statements of one call, and collects the values of their `:name` parameters."""

    call: TableCall
    columns: Sequence[str]
    engine: Engine
    parameters: dict[str, Json] = field(default_factory=dict)

    def select(self, match: Mapping[str, Json]) -> str:
        """The visible rows that the hops lead to from those that match."""
        matched = self.call.hops[-1].rows if self.call.hops else self.call.rows
        condition = self._equal(_stored(match, matched))
        for hop in reversed(self.call.hops):
            inner = f"SELECT {_own(hop.rows, hop.far)} FROM {_where(hop.rows, condition)}"
            condition = f"({_listed(hop.near)}) IN ({inner})"
        return self._select(condition, self._key)

    def find(self, text: str, limit: int) -> str:
        """The rows that hold every word: exact matches first, then those in a naming column."""
        text = one_line(text)
        searched = [self._text(column) for column in self.call.search]
        wanted = [
            self._any(searched, _pattern(word, "*", self.engine))
            for word in text.split()[:MAX_SEARCH_WORDS]
        ]
        exact = _pattern(text, "", self.engine)
        condition = " AND ".join(wanted) or "1 = 0"
        order = [f"CASE WHEN {self._any([c], exact)} THEN 0 ELSE 1 END" for c in searched]
        order.append(f"CASE WHEN {self._any(searched[:1], _pattern(text, '*', self.engine))}")
        order[-1] += f" THEN length({searched[0]}) END NULLS LAST"
        return f"{self._select(condition, [*order, *self._key])} LIMIT {limit}"

    def referred(self, key: ForeignKey, row: Mapping[str, Json]) -> str:
        target, stored = _target(key), _stored(row, self.call.rows)
        condition = self._equal(dict(zip(key.keys, map(stored.get, key.columns), strict=True)))
        return f"SELECT 1 FROM {_where(target, condition)}"

    def insert(self, values: Mapping[str, Json]) -> str:
        bound = ", ".join(map(self._bind, _stored(values, self.call.rows).values()))
        content = f"({_listed(values)}) VALUES ({bound})" if values else "DEFAULT VALUES"
        return f"INSERT INTO {quoted(*self.call.rows.table)} {content}{self._returning}"

    def update(self, match: Mapping[str, Json], values: Mapping[str, Json]) -> str:
        rows = self.call.rows
        changes = self._equal(_stored(values, rows), ", ")
        condition = _visible(rows, self.matching(match))
        return f"UPDATE {quoted(*rows.table)} SET {changes} WHERE {condition}{self._returning}"

    def matching(self, match: Mapping[str, Json]) -> str:
        return self._equal(_stored(match, self.call.rows))

    def delete(self, match: Mapping[str, Json]) -> str:
        return f"DELETE FROM {_where(self.call.rows, self.matching(match))}"

    @property
    def _key(self) -> list[str]:
        return [quoted(self.call.rows.table[-1], column) for column in self.call.rows.key]

    @property
    def _returning(self) -> str:
        return f" RETURNING {_listed(self.call.rows.key) or self._all}"

    @property
    def _all(self) -> str:
        return ", ".join(f"{self._shown(column)} AS {quoted(column)}" for column in self.columns)

    def _select(self, condition: str, order: Sequence[str]) -> str:
        ordering = f" ORDER BY {', '.join(order)}" if order else ""
        return f"SELECT {self._all} FROM {_where(self.call.rows, condition)}{ordering}"

    def _shown(self, column: str) -> str:
        """A reference to a hidden row reads as empty."""
        rows = self.call.rows
        if parts := self.call.composed.get(column):
            texts = [f"coalesce({self._text(part)}, '')" for part in parts]
            return "trim(" + " || ' ' || ".join(texts) + ")"
        shown = _own(rows, [column])
        for key in rows.foreign_keys:
            if key.is_ruled and column in key.columns:
                shown = f"CASE WHEN {_refers_to_visible(key)} THEN {shown} END"
        return shown

    def _text(self, column: str) -> str:
        own = self._shown(column)
        return own if self.engine == "sqlite" else f"{own}::text"

    def _any(self, columns: Sequence[str], pattern: tuple[str, str]) -> str:
        operator, value = pattern
        test = operator.format(self._bind(value))
        return "(" + " OR ".join(f"{column} {test}" for column in columns) + ")"

    def _equal(self, match: Mapping[str, Json], joint: str = " AND ") -> str:
        tests = [f"{quoted(column)} = {self._bind(value)}" for column, value in match.items()]
        return joint.join(tests) or "1 = 1"

    def _bind(self, value: Json) -> str:
        name = f"v{len(self.parameters)}"
        self.parameters[name] = value
        return f":{name}"


def _pattern(text: str, around: str, engine: Engine) -> tuple[str, str]:
    """A case-blind test and its value. SQLite's LIKE folds only ASCII; GLOB can be told of any."""
    if engine == "sqlite" and not text.isascii():
        cases = [{c, *(o for o in (c.lower(), c.upper()) if len(o) == 1)} for c in text]
        parts = [
            f"[{''.join(sorted(both))}]" if len(both) > 1 or both & set("*?[") else min(both)
            for both in cases
        ]
        return "GLOB {}", around + "".join(parts) + around
    around = around and "%"
    escaped = text.replace("!", "!!").replace("%", "!%").replace("_", "!_")
    like = "LIKE" if engine == "sqlite" else "ILIKE"
    return like + " {} ESCAPE '!'", around + escaped + around


def _stored(row: Mapping[str, Json], rows: Rows) -> dict[str, Json]:
    """Turns the blobs, which are read as text, into bytes again."""
    blobs = {column: _BLOB.fullmatch(str(row.get(column))) for column in rows.blobs}
    return {**row, **{column: bytes.fromhex(hexed[1]) for column, hexed in blobs.items() if hexed}}


def _listed(columns: Iterable[str]) -> str:
    return ", ".join(map(quoted, columns))


def _own(rows: Rows, columns: Iterable[str]) -> str:
    return ", ".join(quoted(rows.table[-1], column) for column in columns)


def _where(rows: Rows, condition: str) -> str:
    return f"{quoted(*rows.table)} WHERE {_visible(rows, condition)}"


def _visible(rows: Rows, condition: str) -> str:
    """A row whose parent is hidden is hidden too, as is one whose own key refers to a hidden row.

    A rule may end in a comment.
    """
    rules = [f"({rows.rule}\n)"] if rows.rule else []
    for key in rows.parents:
        unset = (f"{quoted(column)} IS NULL" for column in key.columns)
        rules.append(f"({' OR '.join([*unset, _refers_to_visible(key)])})")
    for key in rows.foreign_keys:
        if key.is_ruled and key not in rows.parents and set(key.columns) & set(rows.key):
            rules.append(_refers_to_visible(key))
    return " AND ".join([*rules, condition])


def _refers_to_visible(key: ForeignKey) -> str:
    visible = f"SELECT {_listed(key.keys)} FROM {_where(_target(key), '1 = 1')}"
    return f"({_listed(key.columns)}) IN ({visible})"


def _target(key: ForeignKey) -> Rows:
    return Rows(key.table, "", rule=key.rule, parents=key.parents)
