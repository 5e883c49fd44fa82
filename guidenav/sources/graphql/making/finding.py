"""How a list is searched for a record's name: by an argument, by a filter, or else row by row."""

from collections.abc import Iterable

import graphql as gql

from guidenav.dialects.graphql.drafts.filters import bare, filters_of
from guidenav.dialects.graphql.schema import Named
from guidenav.model.types import Field
from guidenav.sources.graphql.calls import Search, Way
from guidenav.sources.inference.roles import SEARCH_TEXT

MAX_SCANNED = 1000
"""Where the server cannot search, this many rows are read and looked through."""
_PATTERNS = ("ilike", "likeinsensitive")
"""Only tests that ignore case are of use, since people do not type it."""


def searched_by(inputs: Iterable[Field]) -> str:
    """Names the input that takes free text to search for, or gives ""."""
    texts = {
        bare(f.name): f.name for f in inputs if f.kind == "string" and not (f.many or f.choices)
    }
    return next((texts[name] for name in map(bare, SEARCH_TEXT) if name in texts), "")


def search_in(field: gql.GraphQLField, item: Named, label: str) -> tuple[Search, Way]:
    """Says how to search by the field `label`, and where the text goes.

    With a scan, that is a test of equality, if there is one, for a list too long to look through.
    """
    filters = [each for each in filters_of(field, item) if each.field == label]
    if found := next((each for each in filters if each.operator == "contains"), None):
        return "", found.way
    if found := next((each for each in filters if bare(each.way[-1]).endswith(_PATTERNS)), None):
        return "pattern", found.way
    return "scan", next((each.way for each in filters if each.operator == "="), ())


def as_pattern(text: str) -> str:
    escaped = text.replace("\\", "\\\\").replace("%", "\\%").replace("_", "\\_")
    return f"%{escaped}%"
