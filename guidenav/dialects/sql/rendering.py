"""A selection, written as SQL that a person would be glad to have typed."""

from collections.abc import Callable, Sequence
from datetime import date, timedelta
from decimal import Decimal

from msgspec.structs import astuple

from guidenav.dialects.selection import (
    Aggregate,
    Among,
    AnyOf,
    Attribute,
    Derived,
    Expression,
    FieldTest,
    Formula,
    Join,
    Not,
    Rollup,
    Selection,
    SetName,
    Test,
    parts_of,
)
from guidenav.dialects.sql.catalog import SqlCatalog
from guidenav.dialects.sql.tokens import string
from guidenav.language.periods import parse_period
from guidenav.language.words import distinct, snake_case
from guidenav.model.data import Json, replace

DERIVED = {
    "sqlite": {
        "year": "strftime('%Y', {0})",
        "quarter": "strftime('%Y', {0}) || '-Q' || ((strftime('%m', {0}) + 2) / 3)",
        "month": "strftime('%Y-%m', {0})",
        "week": "date({0}, '-6 days', 'weekday 1')",
        "day": "date({0})",
        "weekday": (
            "CASE strftime('%w', {0}) WHEN '1' THEN 'Monday' WHEN '2' THEN 'Tuesday' "
            "WHEN '3' THEN 'Wednesday' WHEN '4' THEN 'Thursday' WHEN '5' THEN 'Friday' "
            "WHEN '6' THEN 'Saturday' WHEN '0' THEN 'Sunday' END"
        ),
        "hour": "strftime('%H', {0})",
        "time": "strftime('%H:%M', {0})",
        "age": "((strftime('%Y%m%d', 'now', 'localtime') - strftime('%Y%m%d', {0})) / 10000)",
        "days": "julianday({0})",
        "whole_days": "julianday(date({0}))",
        "number": "CASE WHEN {0} GLOB '*[0-9]*' AND {0} NOT GLOB '*[^0-9.-]*' THEN {0} + 0 END",
    },
    "postgres": {
        "year": "to_char({0}, 'YYYY')",
        "quarter": "to_char({0}, 'YYYY-\"Q\"Q')",
        "month": "to_char({0}, 'YYYY-MM')",
        "week": "to_char(date_trunc('week', {0}), 'YYYY-MM-DD')",
        "day": "to_char({0}, 'YYYY-MM-DD')",
        "weekday": "to_char({0}, 'FMDay')",
        "hour": "to_char({0}, 'HH24')",
        "time": "to_char({0}, 'HH24:MI')",
        "age": "extract(year FROM age(CAST({0} AS date)))",
        "days": "extract(epoch FROM CAST({0} AS timestamp)) / 86400",
        "whole_days": "extract(epoch FROM CAST({0} AS date)) / 86400",
        "number": "CASE WHEN {0} ~ '^-?[0-9]*[.]?[0-9]+$' THEN CAST({0} AS numeric) END",
    },
}
_PATTERNS = {"contains": "%{}%", "starts": "{}%", "ends": "%{}"}
TableOf = Callable[[SetName], tuple[str, ...]]


def render(selection: Selection, catalog: SqlCatalog, today: date, table_of: TableOf) -> str:
    """Write the query, a clause to a line. `table_of` says which table holds each set."""
    return "\n".join(_Select(selection, catalog, today, table_of).clauses(named=True))


class _Select:
    """One SELECT. A query within it names only its own tables, so it needs no other aliases."""

    def __init__(self, selection: Selection, catalog: SqlCatalog, today: date, table_of: TableOf):
        self.selection, self.catalog, self.today = selection, catalog, today
        self.table_of = table_of
        used = [attribute.path for attribute in parts_of(astuple(selection), Attribute)]
        paths = list(dict.fromkeys([(), *(p[: n + 1] for p in used for n in range(len(p)))]))
        ends = (path[-1].end if path else selection.entity for path in paths)
        names = [snake_case(end.role) or table_of(end)[-1] for end in ends]
        rollups = list(dict.fromkeys(parts_of(astuple(selection), Rollup)))
        aliases = list(distinct([*names, *(table_of(r.totals.entity)[-1] for r in rollups)]))
        self.aliases = dict(zip(paths, aliases, strict=False))
        self.rollups = dict(zip(rollups, aliases[len(paths) :], strict=True))

    def clauses(self, *, named: bool = False, also: str = "") -> list[str]:
        selection = self.selection
        if selection.keeps_ties:
            return self._with_ties(named)
        outputs = self._named_outputs() if named else map(self.expression, selection.outputs)
        order = (
            f"{self.expression(o.by)}{' DESC' * o.descending} NULLS LAST" for o in selection.order
        )
        joint = "\n  AND " if named else " AND "
        clauses = [
            ("SELECT DISTINCT" if selection.distinct else "SELECT", ", ".join(outputs)),
            ("FROM", self._table(selection.entity, ())),
            *((self._kind_of_join(path), self._join(path)) for path in self.aliases if path),
            *(("LEFT JOIN", self._totals(rollup)) for rollup in self.rollups),
            ("WHERE", joint.join(filter(None, [self.all_of(selection.where, joint), also]))),
            ("GROUP BY", ", ".join(map(self.expression, selection.groups))),
            ("HAVING", self.all_of(selection.having)),
            ("ORDER BY", ", ".join(order)),
            ("LIMIT", "" if selection.limit is None else str(selection.limit)),
        ]
        return [f"{keyword} {body}" for keyword, body in clauses if body]

    def _with_ties(self, named: bool) -> list[str]:
        """SQLite has no WITH TIES, so keep the rows whose value is one of the first few."""
        whole = replace(self.selection, keeps_ties=False, limit=None)
        by = whole.order[0].by
        first = replace(whole, outputs=(by,), limit=self.selection.limit, distinct=False)
        test = FieldTest(by, "in", first)
        if whole.groups:
            return self._inner(replace(whole, having=(*whole.having, test))).clauses(named=named)
        return self._inner(replace(whole, where=(*whole.where, test))).clauses(named=named)

    def _inner(self, selection: Selection) -> "_Select":
        return _Select(selection, self.catalog, self.today, self.table_of)

    def _table(self, entity: SetName, path: tuple[Join, ...]) -> str:
        table, alias = self.table_of(entity), self.aliases[path]
        renaming = "" if alias == table[-1] else f" AS {self.catalog.spelled(alias)}"
        return self.catalog.spelled(*table) + renaming

    def _kind_of_join(self, path: tuple[Join, ...]) -> str:
        """A record with no parent is listed all the same, but is in no parent's group."""
        keys = parts_of(self.selection.groups, Attribute)
        return "JOIN" if any(key.path[: len(path)] == path for key in keys) else "LEFT JOIN"

    def _join(self, path: tuple[Join, ...]) -> str:
        hop, spell = path[-1], self.catalog.spelled
        pairs = zip(hop.end_columns, hop.start_columns, strict=True)
        near, far = self.aliases[path[:-1]], self.aliases[path]
        on = " AND ".join(f"{spell(far, theirs)} = {spell(near, ours)}" for theirs, ours in pairs)
        return f"{self._table(hop.end, path)} ON {on}"

    def _totals(self, rollup: Rollup) -> str:
        """Sum the children once. A subquery for each record would read them all each time."""
        totals, alias = rollup.totals, self.rollups[rollup]
        inner = self._inner(replace(totals, outputs=(*totals.groups, *totals.outputs)))
        link = self.catalog.spelled(alias, next(parts_of(totals.groups, Attribute)).name)
        query = " ".join(inner.clauses(named=True))
        return (
            f"({query}) AS {self.catalog.spelled(alias)} ON {link} = {self.expression(rollup.key)}"
        )

    def _named_outputs(self) -> list[str]:
        outputs = self.selection.outputs
        own = [o.name for o in outputs if isinstance(o, Attribute)]
        parents = list({o.path for o in outputs if isinstance(o, Attribute) and o.path})

        def name(output: Expression) -> str:
            if not isinstance(output, Attribute):
                return _name_of(output)
            is_clear = (own.count(output.name) == 1 and not parents[1:]) or not output.path
            return (
                output.name
                if is_clear
                else snake_case(f"{output.entity.role or output.entity.name} {output.name}")
            )

        return [
            self.expression(output)
            + ("" if getattr(output, "name", "") == alias else f" AS {self.catalog.spelled(alias)}")
            for output, alias in zip(outputs, distinct(map(name, outputs)), strict=True)
        ]

    def expression(self, value: Expression) -> str:
        match value:
            case Attribute(name=name, path=path):
                table = [self.aliases[path]] * (len(self.aliases) + len(self.rollups) > 1)
                return self.catalog.spelled(*table, name)
            case Derived(function, of):
                return DERIVED[self.catalog.engine][function].format(self.expression(of))
            case Rollup(_, totals):
                total = self.catalog.spelled(self.rollups[value], _name_of(totals.outputs[0]))
                return f"coalesce({total}, 0)"
            case Formula(operator, left, right):
                # Both engines would divide two whole numbers to a whole number.
                sign = "* 1.0 /" if operator == "/" else operator
                divisor = self._operand(right)
                if operator == "/" and not isinstance(right, int | float):
                    divisor = f"nullif({divisor}, 0)"
                is_chain = isinstance(left, Formula) and left.operator in "*/"
                return (
                    f"{self.expression(left) if is_chain else self._operand(left)} {sign} {divisor}"
                )
            case Aggregate(function, of, is_distinct, where):
                argument = "DISTINCT " * is_distinct + ("*" if of is None else self.expression(of))
                only = f" FILTER (WHERE {self.all_of(where)})" if where else ""
                return f"{function.replace('average', 'avg')}({argument}){only}"
        return _literal(value)

    def _operand(self, value: Expression) -> str:
        text = self.expression(value)
        return f"({text})" if isinstance(value, Formula) else text

    def all_of(self, tests: Sequence[Test], joint: str = " AND ") -> str:
        return joint.join(map(self.test, tests))

    def test(self, test: Test) -> str:
        match test:
            case Among(attributes, selection):
                return f"{self._row(attributes)} IN {self._subquery(selection)}"
            case AnyOf(alternatives):
                return f"({' OR '.join(map(self.all_of, alternatives))})"
            case Not(tests):
                return self._negation(tests)
        return self._comparison(test)

    def _negation(self, tests: Sequence[Test]) -> str:
        match tests:
            case [FieldTest(left, "empty")]:
                filled = f"{self.expression(left)} IS NOT NULL"
                return (
                    f"{filled} AND {self.expression(left)} != ''"
                    if self._may_be_blank(left)
                    else filled
                )
            case [FieldTest(left, "=" | "in" as operator, right)]:
                name, sign = self.expression(left), "!=" if operator == "=" else "NOT IN"
                return f"({name} {sign} {self._right(right)} OR {name} IS NULL)"
            case [Not(inner)]:
                return self.all_of(inner)
            case [Among((key,), other)] if not key.path and other.limit is None:
                # NOT IN would pass nothing at all once the other list held a null.
                listed = self._inner(other).expression(other.outputs[0])
                clauses = self._inner(other).clauses(also=f"{listed} IS NOT NULL")
                return f"{self.expression(key)} NOT IN ({' '.join(clauses)})"
        return f"({self.all_of(tests)}) IS NOT TRUE"

    def _comparison(self, test: FieldTest) -> str:
        left, operator = self.expression(test.left), test.operator
        if operator == "empty":
            return (
                f"({left} IS NULL OR {left} = '')"
                if self._may_be_blank(test.left)
                else f"{left} IS NULL"
            )
        if operator == "during":
            days = parse_period(test.right, self.today)
            assert days, "the drafter offers only periods whose days are known"
            since = [f"{left} >= '{days[0]}'"] if days[0] > date.min else []
            until = [f"{left} < '{days[1] + timedelta(1)}'"] if days[1] < date.max else []
            return " AND ".join(since + until)
        if operator in _PATTERNS:
            text = test.right.replace("\\", "\\\\").replace("%", "\\%").replace("_", "\\_")
            like = "LIKE" if self.catalog.engine == "sqlite" else "ILIKE"
            escape = " ESCAPE '\\'" if text != test.right else ""
            return f"{left} {like} {string(_PATTERNS[operator].format(text))}{escape}"
        return f"{left} {operator.upper()} {self._right(test.right)}"

    def _may_be_blank(self, value: Expression) -> bool:
        """Tell whether '' is a way to be empty. PostgreSQL refuses it for a UUID or an enum."""
        if not isinstance(value, Attribute):
            return False
        relation = self.catalog.named.get(".".join(self.table_of(value.entity)))
        if not relation:  # an earlier step's rows
            return value.kind == "string"
        return any(column.name == value.name and column.textual for column in relation.columns)

    def _right(self, value: Json) -> str:
        if isinstance(value, Selection):
            return self._subquery(value)
        if isinstance(value, tuple):
            return f"({', '.join(map(_literal, value))})"
        return _literal(value) if isinstance(value, str) else self.expression(value)

    def _row(self, attributes: Sequence[Attribute]) -> str:
        names = ", ".join(map(self.expression, attributes))
        return names if len(attributes) == 1 else f"({names})"

    def _subquery(self, selection: Selection) -> str:
        return f"({' '.join(self._inner(selection).clauses())})"


def _name_of(output: Expression | None) -> str:
    match output:
        case Attribute(name=name):
            return snake_case(name)
        case Derived("number", of):
            return _name_of(of)
        case Formula(left=Derived("days" | "whole_days")):
            return "days"
        case Formula("-", _, Rollup()):
            return "balance"
        case Derived(function):
            return function
        case Aggregate("count", None):
            return "count"
        case Aggregate(function, of):
            return f"{function}_{_name_of(of)}"
        case Formula(left=Formula(left=100)):
            return "percentage"
        case Formula(left=Aggregate(), right=Aggregate("count")):
            return "average"
    return "value"


def _literal(value: Json) -> str:
    if isinstance(value, str):
        return string(value)
    return str(value).upper() if isinstance(value, bool) else format(Decimal(str(value)), "f")
