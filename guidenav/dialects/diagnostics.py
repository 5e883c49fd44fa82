"""Collecting what is wrong in a query."""

from collections.abc import Callable, Iterable

from guidenav.dialects.base import MAX_QUERY_LENGTH
from guidenav.model.errors import CallError, Severity, nearest
from guidenav.model.queries import Diagnostic, Fix

MAX_DIAGNOSTICS = 50


class Report:
    """A fix given as text replaces the diagnostic's own range."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._found: dict[tuple[int, int, Severity], Diagnostic] = {}

    @property
    def diagnostics(self) -> list[Diagnostic]:
        """Errors first, each kind in the order of the text."""
        return sorted(self._found.values(), key=lambda found: (found.severity, found.start))

    def _add(
        self,
        severity: Severity,
        code: str,
        message: str,
        start: int,
        end: int,
        fix: Fix | str | None = None,
    ) -> None:
        # Warnings leave room for the errors.
        if len(self._found) >= (MAX_DIAGNOSTICS if severity == "error" else MAX_DIAGNOSTICS // 2):
            return
        if isinstance(fix, str):
            label = f"Write {fix.strip()}" if fix else f"Remove {self.text[start:end].strip()}"
            fix = Fix(label, start, end, fix)
        line, column = self.text.count("\n", 0, start) + 1, start - self.text.rfind("\n", 0, start)
        found = Diagnostic(severity, code, message, line, column, start, end, fix)
        # What is found later in the same place mostly follows from the first cause.
        self._found.setdefault((start, end, severity), found)

    def error(
        self, code: str, message: str, start: int, end: int, fix: Fix | str | None = None
    ) -> None:
        self._add("error", code, message, start, end, fix)

    def warning(
        self, code: str, message: str, start: int, end: int, fix: Fix | str | None = None
    ) -> None:
        self._add("warning", code, message, start, end, fix)

    def unknown(
        self,
        code: str,
        message: str,
        start: int,
        end: int,
        valid: Iterable[str],
        severity: Severity = "error",
        spell: Callable[[str], str] = str,
    ) -> None:
        """The range holds a word that is not among the valid ones. `spell` quotes the nearest."""
        near = nearest(self.text[start:end].strip("'\""), valid)
        if near:
            message += f' Did you mean "{near}"?'
        self._add(severity, code, message, start, end, spell(near) if near else None)


def too_long(text: str) -> list[Diagnostic]:
    report = Report(text)
    if len(text) > MAX_QUERY_LENGTH:
        message = f"A query holds at most {MAX_QUERY_LENGTH:,} characters."
        report.error("too_long", message, MAX_QUERY_LENGTH, len(text))
    return report.diagnostics


def require_clean(diagnostics: Iterable[Diagnostic]) -> None:
    for found in diagnostics:
        if found.severity == "error":
            place = f"Line {found.line}, column {found.column}"
            raise CallError(found.code, f"{place}: {found.message}")
