"""Finds what is wrong in a query, and what is allowed but is probably not what was meant.

There are two judges. Our own walk of the parse tree knows where a mistake stands and how to fix it,
but it does not know all of SQL. The engine knows all of it, but says only what its first objection
is. So the engine decides whether a query is wrong, and the tree explains why: our errors are
dropped if the engine compiles the query, and its objection is reported if we found none.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

from sqlglot import exp

from guidenav.dialects.base import Place
from guidenav.dialects.diagnostics import DiagnosticReport, too_long
from guidenav.dialects.sql.catalog import SqlCatalog
from guidenav.dialects.sql.confinement import TRESPASS
from guidenav.dialects.sql.keywords import CURRENT, FUNCTIONS, READ_ONLY
from guidenav.dialects.sql.parsing import parse, report_syntax_error, span
from guidenav.dialects.sql.scopes import Scopes, merges_columns
from guidenav.dialects.sql.tokens import code_tokens, string
from guidenav.model.errors import nearest, suggest_instead
from guidenav.model.queries import Diagnostic

Objection = Callable[[str], str]
"""A function that takes a query, and gives the engine's reason for not compiling it, or ""."""

_IMPLICIT = {"rowid", "oid", "_rowid_", "ctid", "tableoid", "xmin", "xmax", "cmin", "cmax"}
"""These columns exist without being declared: SQLite's row id, and PostgreSQL's system columns."""
_LATE_CLAUSES = {
    "postgres": (exp.Order, exp.Group, exp.Distinct),
    "sqlite": (exp.Order, exp.Group, exp.Having, exp.Where, exp.Join),
}
"""For each engine, these are the clauses that may use an alias from the SELECT list."""
_SYSTEM_TABLE = re.compile(r"pg_|sqlite_|information_schema$", re.I)
_NULL_TEST = re.compile(r"\s*(=|<>|!=)\s*null\b", re.I)


def check(text: str, catalog: SqlCatalog, objection: Objection, typing: bool) -> list[Diagnostic]:
    """Gives the query's errors and warnings.

    SQLite is always asked, since it is in this process. A PostgreSQL server takes time, so it is
    asked only to confirm our own errors, and never while `typing`. The run finds what else is
    wrong.
    """
    if refusal := too_long(text):
        return refusal
    report = _Checker(text, Scopes(catalog))
    if tree := parse(report, catalog.engine):
        report.check(tree)
    found = report.diagnostics
    warnings = [each for each in found if each.severity == "warning"]
    if catalog.engine == "postgres" and (typing or found == warnings):
        return found
    if not code_tokens(text, catalog.engine) or any(each.code == "read_only" for each in found):
        return found
    if not (reason := objection(text)):
        return warnings
    if found == warnings:
        _report_objection(report, reason)
    return report.diagnostics


def _report_objection(report: DiagnosticReport, reason: str) -> None:
    """Turns SQLite's message into a diagnostic, placed at the token that the message names."""
    found = code_tokens(report.written, "sqlite")
    near = re.match(r'near "(.*)": syntax error|incomplete input', reason, re.S)
    named = near[1] if near else reason.rpartition(" ")[2].rpartition(".")[2].removesuffix("()")
    culprit = next((t for t in found if named in (t.text, t.name)), found[-1 if near else 0])
    message = f"SQLite says: {reason.rstrip('.')}."
    if near:
        report_syntax_error(report, "sqlite", culprit.start)
    elif reason.startswith(TRESPASS):
        report.error("unknown_table", f"{reason}.", culprit)
    elif "authoriz" in reason:
        report.error("read_only", READ_ONLY, culprit)
    elif reason.startswith("no such function"):
        report.unknown("unknown_function", message, culprit, FUNCTIONS["sqlite"])
    else:
        report.error("invalid", message, culprit)


@dataclass(frozen=True)
class _Checker(DiagnosticReport):
    """Checks the tables, the columns and the comparisons of a parsed query."""

    scopes: Scopes

    def check(self, tree: exp.Expr) -> None:
        for node in tree.walk():
            if isinstance(node, exp.Table) and isinstance(node.this, exp.Identifier):
                self._table(node)
            elif isinstance(node, exp.Column) and "start" in node.this.meta:
                self._column(node)
            elif isinstance(node, exp.Predicate) and isinstance(node.this, exp.Column):
                self._comparison(node)

    def _table(self, table: exp.Table) -> None:
        if self.scopes.definition(table) or any(_SYSTEM_TABLE.match(p.name) for p in table.parts):
            return
        known = self.scopes.catalog.spellings | {c.alias: c.alias for c in self.scopes.ctes(table)}
        place = Place(span(table.parts[0]).start, span(table.this).end)
        message = f'There is no table "{table.name}".'
        self.unknown("unknown_table", message, place, known, spell=known.__getitem__)

    def _column(self, column: exp.Column) -> None:
        scopes = self.scopes
        selects = list(scopes.around(column))
        # The ORDER BY of a UNION names the columns of its result.
        if not isinstance(column.find_ancestor(exp.Select, exp.SetOperation), exp.Select):
            return
        sources = [source for select in selects for source in scopes.qualified(column, select)]
        if column.table and not sources:
            aliases = [source.alias for select in selects for source in scopes.sources(select)]
            if all(aliases):
                message = f'The query has no table or alias "{column.table}".'
                self.unknown("unknown_table", message, span(column.args["table"]), aliases)
        elif not column.is_star and not self._is_other_name(column, selects):
            for select in selects:
                if found := scopes.candidates(column, select):
                    self._ambiguity(column, select, [source.alias for source, _ in found])
                    return
            if all(s.outputs and not any(o.guessed for o in s.outputs) for s in sources):
                self._missing(column, [o.field.name for s in sources for o in s.outputs or ()])

    def _is_other_name(self, column: exp.Column, selects: list[exp.Select]) -> bool:
        """Tells whether it names a selected expression, a whole row or a built-in column."""
        name = column.name.lower()
        if name in _IMPLICIT or isinstance(column.parent, exp.Collate):
            return True
        if column.table:
            return False
        rows = [source.alias for select in selects for source in self.scopes.sources(select)]
        # SQLite knows an alias in the other clauses too.
        late = column.find_ancestor(*_LATE_CLAUSES[self.scopes.catalog.engine])
        selected = [node for select in selects for node in select.expressions] if late else []
        return name.upper() in CURRENT or name in rows or any(_names(n, name) for n in selected)

    def _ambiguity(self, column: exp.Column, select: exp.Select, aliases: list[str]) -> None:
        lateral = column.find_ancestor(exp.Join, exp.From, exp.CTE)
        if len(set(aliases)) > 1 and not merges_columns(select) and not lateral:
            place = span(column)
            message = f'"{column.name}" is a column of both {aliases[0]} and {aliases[1]}.'
            fix = f"{self.scopes.catalog.spelled(aliases[0])}.{self.text(place)}"
            self.error("ambiguous_column", message, place, fix)

    def _missing(self, column: exp.Column, names: list[str]) -> None:
        message = f'There is no column "{column.name}".'
        compared = isinstance(column.parent, exp.Predicate) and column.arg_key != "this"
        place = span(column.this)
        if compared and column.this.args.get("quoted") and not column.table:
            message += " Text goes in single quotes."
            self.error("unknown_column", message, place, string(column.name))
        else:
            if not nearest(column.name, names):
                message += suggest_instead(column.name, [*dict.fromkeys(names)])
            spell = self.scopes.catalog.spelled
            self.unknown("unknown_column", message, place, names, spell=spell)

    def _comparison(self, node: exp.Expr) -> None:
        """Warns of an unknown choice, a comparison with NULL, and a bound that cuts a day short."""
        field = self.scopes.output(node.this).field
        choices = () if field.many else field.choices
        values = [value for value in node.iter_expressions() if value.is_string]
        if isinstance(node, exp.EQ | exp.NEQ | exp.In) and choices:
            for value in (value for value in values if value.name not in choices):
                message = f'"{value.name}" is not one of the values of {field.name}.'
                self.unknown("unknown_value", message, span(value), choices, "warning", string)
        if test := _NULL_TEST.match(self.written, span(node.this).end):
            fix = " IS NULL" if test[1] == "=" else " IS NOT NULL"
            message = "A comparison with NULL is never true."
            self.warning("null_comparison", message, Place(*test.span()), fix)
        last = node.args.get("high") or (node.expression if isinstance(node, exp.LTE) else None)
        if field.kind == "datetime" and last and re.fullmatch(r"\d{4}-\d\d-\d\d", last.name):
            message = f"{field.name} has a time of day, so this leaves out most of {last.name}."
            self.warning("partial_day", message, span(last))


def _names(selected: exp.Expr, name: str) -> bool:
    """Tells whether ORDER BY or GROUP BY may use the name for this selected expression.

    PostgreSQL names an expression that has no alias after its function.
    """
    if isinstance(selected, exp.Alias | exp.Column):
        return selected.output_name.lower() == name
    return re.search(rf"\b{re.escape(name)}\b", selected.sql("postgres"), re.I) is not None
