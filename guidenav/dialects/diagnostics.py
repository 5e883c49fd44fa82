"""Collects what is wrong in a query, as diagnostics that have a place and often a fix."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from guidenav.dialects.base import MAX_QUERY_LENGTH, Place
from guidenav.model.errors import CallError, Severity, nearest
from guidenav.model.queries import Diagnostic, Fix, first_error

MAX_DIAGNOSTICS = 50
"""Nobody reads more, and the limit bounds the work on a text that is wrong throughout."""


@dataclass(frozen=True)
class DiagnosticReport:
    """The diagnostics that checks have found in one query so far.

    Wherever a method takes a fix as plain text, that text replaces the diagnostic's own place.
    """

    written: str
    """The whole text of the query."""
    _found: dict[tuple[int, int, Severity], Diagnostic] = field(default_factory=dict, kw_only=True)

    @property
    def diagnostics(self) -> list[Diagnostic]:
        """Lists the errors and then the warnings, each in the order of the text."""
        return sorted(self._found.values(), key=lambda found: (found.severity, found.start))

    def text(self, place: Place) -> str:
        """Gives the part of the query that stands at a place."""
        return self.written[place.start : place.end]

    def error(self, code: str, message: str, place: Place, fix: Fix | str | None = None) -> None:
        self._add("error", code, message, place, fix)

    def warning(self, code: str, message: str, place: Place, fix: Fix | str | None = None) -> None:
        self._add("warning", code, message, place, fix)

    def unknown(
        self,
        code: str,
        message: str,
        place: Place,
        valid: Iterable[str],
        severity: Severity = "error",
        spell: Callable[[str], str] = str,
    ) -> None:
        """Reports that the word at a place is not a valid one, and offers the nearest as the fix.

        `spell` writes that nearest word as the query needs it, for instance in quotes.
        """
        near = nearest(self.text(place).strip("'\""), valid)
        if near:
            message += f' Did you mean "{near}"?'
        self._add(severity, code, message, place, spell(near) if near else None)

    def rewrite(self, place: Place, text: str) -> Fix:
        """Makes a fix that puts the text at a place, or removes the place if the text is empty."""
        label = f"Write {text.strip()}" if text else f"Remove {self.text(place).strip()}"
        return Fix(label, place.start, place.end, text)

    def _add(
        self, severity: Severity, code: str, message: str, place: Place, fix: Fix | str | None
    ) -> None:
        # Warnings leave room for the errors.
        if len(self._found) >= (MAX_DIAGNOSTICS if severity == "error" else MAX_DIAGNOSTICS // 2):
            return
        fix = self.rewrite(place, fix) if isinstance(fix, str) else fix
        text, start, end = self.written, place.start, place.end
        line, column = text.count("\n", 0, start) + 1, start - text.rfind("\n", 0, start)
        found = Diagnostic(severity, code, message, line, column, start, end, fix)
        # What is found later in the same place mostly follows from the first cause.
        self._found.setdefault((start, end, severity), found)


def too_long(text: str) -> list[Diagnostic]:
    """Gives one error if the query is over the length limit, and otherwise nothing."""
    report = DiagnosticReport(text)
    if len(text) > MAX_QUERY_LENGTH:
        message = f"A query holds at most {MAX_QUERY_LENGTH:,} characters."
        report.error("too_long", message, Place(MAX_QUERY_LENGTH, len(text)))
    return report.diagnostics


def empty_or_too_long(text: str) -> list[Diagnostic]:
    report = DiagnosticReport(text)
    if not text.strip():
        report.error("syntax", "The query is empty.", Place(0, len(text)))
    return too_long(text) or report.diagnostics


def require_clean(diagnostics: Iterable[Diagnostic]) -> None:
    """Raises the first error among the diagnostics. Warnings pass."""
    if found := first_error(diagnostics):
        raise CallError(found.code, f"Line {found.line}, column {found.column}: {found.message}")
