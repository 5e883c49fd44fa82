"""A draft, written as SQL."""

from datetime import date, timedelta

from guidenav.dialects.drafting import Column, Draft, Filter
from guidenav.dialects.sql.catalog import Catalog
from guidenav.dialects.sql.schema import Relation
from guidenav.dialects.sql.tokens import string
from guidenav.model.data import Json
from guidenav.model.periods import parse_period
from guidenav.model.words import distinct, snake_case

_BUCKETS = {
    "sqlite": {
        "year": "strftime('%Y', {0})",
        "quarter": "strftime('%Y', {0}) || '-Q' || ((strftime('%m', {0}) + 2) / 3)",
        "month": "strftime('%Y-%m', {0})",
    },
    "postgres": {
        "year": "to_char({0}, 'YYYY')",
        "quarter": "to_char({0}, 'YYYY-\"Q\"Q')",
        "month": "to_char({0}, 'YYYY-MM')",
    },
}


class Starter:
    def __init__(self, draft: Draft, relation: Relation, catalog: Catalog, today: date) -> None:
        self._draft = draft
        self._relation = relation
        self._catalog = catalog
        self._today = today
        used = [*draft.columns, draft.measure, draft.group, draft.order]
        used += [condition.column for condition in draft.filters]
        vias = {column.via for column in used if column}
        keys = {", ".join(key.columns): key for key in relation.foreign_keys}
        self._joined = {via: key for via, key in keys.items() if via in vias}
        names = [relation.table[-1], *(key.table[-1] for key in self._joined.values())]
        self._aliases = dict(zip(["", *self._joined], distinct(names), strict=True))

    def text(self) -> str:
        draft = self._draft
        selected, grouping, order = self._aggregate() if draft.function else self._listing()
        conditions = filter(None, map(self._condition, draft.filters))
        clauses = [
            ("SELECT", ", ".join(selected)),
            ("FROM", self._catalog.spellings[self._relation.name]),
            *(("LEFT JOIN", self._join(via)) for via in self._joined),
            ("WHERE", "\n  AND ".join(conditions)),
            ("GROUP BY", grouping),
            ("ORDER BY", order),
            # A limit on groups that nobody asked for would drop some in silence.
            ("LIMIT", str(draft.limit) if draft.order or not draft.function else ""),
        ]
        return "\n".join(f"{keyword} {body}" for keyword, body in clauses if body)

    def _listing(self) -> tuple[list[str], str, str]:
        draft = self._draft
        order = f"{self._column(draft.order)} {self._direction}" if draft.order else ""
        return [self._column(column) for column in draft.columns], "", order

    def _aggregate(self) -> tuple[list[str], str, str]:
        draft, spell = self._draft, self._catalog.spelled
        measure = draft.measure
        name = spell(snake_case(f"{draft.function} {measure.field.name if measure else ''}"))
        value = f"{draft.function}({self._column(measure) if measure else '*'}) AS {name}"
        if not draft.group:
            return [value], "", ""
        group = self._column(draft.group)
        if draft.bucket:
            group = _BUCKETS[self._catalog.engine][draft.bucket].format(group)
            return [f'{group} AS "{draft.bucket}"', value], "1", "1"
        # Two customers may share a name.
        key = self._joined.get(draft.group.via)
        named = key and draft.group.field.name in self._catalog.schema.relations[key.table].naming
        alias = self._aliases[draft.group.via]
        ids = [spell(alias, column) for column in key.keys] if key and named else []
        groups = [*ids, group]
        return [*groups, value], ", ".join(groups), f"{name} {self._direction}"

    @property
    def _direction(self) -> str:
        return "DESC NULLS LAST" if self._draft.descending else "NULLS LAST"

    def _join(self, via: str) -> str:
        key, alias, spell = self._joined[via], self._aliases[via], self._catalog.spelled
        pairs = zip(key.keys, key.columns, strict=True)
        on = " AND ".join(f"{spell(alias, a)} = {spell(self._aliases[''], b)}" for a, b in pairs)
        renaming = "" if alias == key.table[-1] else f" AS {spell(alias)}"
        return f"{spell(*key.table)}{renaming} ON {on}"

    def _column(self, column: Column) -> str:
        prefix = [self._aliases[column.via]] if self._joined else []
        return self._catalog.spelled(*prefix, column.field.name)

    def _condition(self, condition: Filter) -> str:
        column = self._column(condition.column)
        if condition.operator == "during":
            days = parse_period(condition.value, self._today)
            if not days or days[1] == date.max:
                return ""
            return f"{column} >= '{days[0]}' AND {column} < '{days[1] + timedelta(1)}'"
        test = f"{column} {condition.operator} {_value(condition.value)}"
        return f"({test} OR {column} IS NULL)" if condition.operator == "!=" else test


def _value(value: Json) -> str:
    return string(value) if isinstance(value, str) else str(value).upper()
