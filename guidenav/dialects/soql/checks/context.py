"""What every check is given."""

from dataclasses import dataclass

from guidenav.dialects.diagnostics import Report
from guidenav.dialects.soql.scope import Scope
from guidenav.dialects.soql.tree import Query


@dataclass(frozen=True)
class Context(Report):
    """One SELECT under check. The copy for an inner one adds to the same report."""

    query: Query
    scope: Scope
    relationships: set[str]
    """The parent paths that the whole statement uses."""
    outer: "Context | None" = None
