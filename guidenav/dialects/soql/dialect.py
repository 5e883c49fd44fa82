"""SOQL, behind the interface of every dialect."""

from collections.abc import Callable
from contextlib import suppress
from datetime import date
from functools import lru_cache

import rapidfuzz.process  # noqa: F401  (or the keystroke of the first mistake would pay for it)

from guidenav.dialects.base import MAX_QUERY_LENGTH, Dialect
from guidenav.dialects.diagnostics import require_clean, too_long
from guidenav.dialects.literals import QueryLiteral
from guidenav.dialects.outline import Outline, RecordSets
from guidenav.dialects.selection import RecordSet, Selection, SetName
from guidenav.dialects.soql.checks.query import check_statement
from guidenav.dialects.soql.columns import shape_of
from guidenav.dialects.soql.completion import complete
from guidenav.dialects.soql.dates import Calendar
from guidenav.dialects.soql.describes import STANDARD_OBJECTS, Org
from guidenav.dialects.soql.entities import entity_of, record_set_of
from guidenav.dialects.soql.literals import left_to_org, literals_in
from guidenav.dialects.soql.outlining import SoqlReader
from guidenav.dialects.soql.parser import ParseError, parse
from guidenav.dialects.soql.rendering import UnsayableError, render
from guidenav.dialects.soql.scope import SoqlScope
from guidenav.dialects.soql.syntax_errors import explain
from guidenav.dialects.soql.tokens import spans_of
from guidenav.dialects.soql.tree import Query
from guidenav.model.data import Json
from guidenav.model.errors import GuidenavError
from guidenav.model.queries import Completion, Diagnostic, Entity, Span, first_error
from guidenav.model.types import Field, Shape

_LIMITS = (
    "No *, JOIN, AS, DISTINCT or arithmetic. Parents by path (Owner.Name), children by subquery.",
    "Only text takes quotes, single ones. Periods: THIS_QUARTER, LAST_N_DAYS:30.",
    "Selected fields must be grouped or aggregated. Mixing AND, OR and NOT needs parentheses.",
    "!= and NOT IN keep nulls. Text ignores case. OFFSET is at most 2,000.",
)


class SoqlDialect(Dialect):
    name = "soql"

    def __init__(self, integration: str, org: Org, calendar: Callable[[], Calendar]) -> None:
        self.org = org
        self._integration = integration
        self._calendar = calendar
        self._diagnosed = lru_cache(maxsize=1)(self._diagnose)  # one run asks six times

    def check(self, text: str, *, typing: bool = False) -> list[Diagnostic]:
        try:
            return list(self._diagnosed(text))
        except GuidenavError as error:  # a describe cannot be had
            return [Diagnostic("error", error.code, error.message, 1, 1)]

    def checked(self, text: str) -> tuple[Query, SoqlScope]:
        """The gate before any query runs. It refuses those with side effects."""
        require_clean(self._diagnosed(text))
        query = parse(text)
        return query, SoqlScope.of(self.org, query)

    def complete(self, text: str, cursor: int) -> list[Completion]:
        with suppress(GuidenavError):  # `check` reports it
            return complete(text[:MAX_QUERY_LENGTH], min(cursor, MAX_QUERY_LENGTH), self.org)
        return []

    def highlight(self, text: str) -> list[Span]:
        return spans_of(text[:MAX_QUERY_LENGTH])

    def limits(self) -> tuple[str, ...]:
        return _LIMITS

    def record_set(self, name: SetName) -> RecordSet | None:
        found = self.org.get(name.name)
        return record_set_of(found, name, self._integration, self.org.names) if found else None

    def render(self, selection: Selection) -> str:
        """An org may not let a field be filtered or grouped by, which only the check can tell."""
        with suppress(UnsayableError, GuidenavError):
            text = render(selection, self._calendar())
            if not first_error(self._diagnosed(text)):
                return text
        return ""

    def outline(self, text: str, source: str, sets: RecordSets, today: date) -> Outline:
        query, scope = self.checked(text)
        return SoqlReader(text, scope, sets, source, self._calendar()).outline(query)

    def entity_names(self) -> list[str]:
        """The standard objects come first, as what a goal is most likely about."""
        standard = [name for name in STANDARD_OBJECTS if name in self.org.names]
        return list(dict.fromkeys([*standard, *self.org.names]))

    def entity(self, name: str) -> Entity | None:
        found = self.org.get(name)
        return entity_of(found) if found else None

    def shape(self, text: str) -> Shape:
        return shape_of(*self.checked(text), self._integration)

    def takes_as_given(self, literal: Field, value: Json) -> bool:
        return literal.kind == "period" and bool(left_to_org(value, self._calendar()))

    def _literals(self, text: str) -> list[QueryLiteral]:
        return literals_in(text, *self.checked(text), self._calendar())

    def _diagnose(self, text: str) -> list[Diagnostic]:
        if refusal := too_long(text):
            return refusal
        try:
            return check_statement(text, parse(text), self.org)
        except ParseError as error:
            return explain(error, text)
