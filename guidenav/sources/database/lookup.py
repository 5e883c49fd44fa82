"""Looks for a goal's words among the values of a database, for the drafter."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from guidenav.dialects.selection import LONGEST_VALUE, FoundTexts
from guidenav.dialects.sql.tokens import Engine, lowered, quoted
from guidenav.model.data import Json
from guidenav.model.results import Table

MAX_ROWS_SEARCHED = 50_000
"""Of each table. Reading so many is quick, and finds every value that is at all common."""
_MAX_COLUMNS = 40
_MAX_COMBINATIONS = 2_000
Read = Callable[[str, Mapping[str, Json], int], Table]


def find_texts(
    read: Read, engine: Engine, table: Sequence[str], columns: Sequence[str], texts: Sequence[str]
) -> FoundTexts:
    """Count the values of these columns that are among the texts."""
    names = [quoted(column) for column in columns[:_MAX_COLUMNS]] or ["''"]
    if engine == "sqlite":  # whose lower() leaves every letter outside ASCII as it is
        texts = list({*texts, *(lowered(text.title()) for text in texts if not text.isascii())})
    hits = {
        f"hit{place}": f"CASE WHEN length(CAST({name} AS text)) <= {LONGEST_VALUE} "
        f"AND lower(CAST({name} AS text)) IN (:texts) THEN CAST({name} AS text) END"
        for place, name in enumerate(names)
    }
    first_rows = f"FROM {quoted(*table)} LIMIT {MAX_ROWS_SEARCHED}"
    tested = f"SELECT {', '.join(f'{test} AS {hit}' for hit, test in hits.items())} {first_rows}"
    # Grouping sorts the rows, so those without a hit are dropped first, and counted apart.
    each = ", ".join(hits)
    kept = f"FROM ({tested}) AS tested WHERE coalesce({each}, NULL) IS NOT NULL"
    sql = f"SELECT count(*), {each} {kept} GROUP BY {each}"
    found = read(sql, {"texts": list(texts)}, _MAX_COMBINATIONS)
    ((searched,),) = read(f"SELECT count(*) FROM (SELECT 1 {first_rows}) AS searched", {}, 1).rows
    counts: Counter[tuple[str, str]] = Counter()
    for count, *values in found.rows:
        for column, value in zip(columns, values, strict=False):
            if value is not None:
                counts[column, value] += count
    rows = max(searched, sum(row[0] for row in found.rows))  # some may have gone in between
    is_whole = rows < MAX_ROWS_SEARCHED and not found.truncated and len(columns) <= _MAX_COLUMNS
    return FoundTexts(counts, rows, is_whole)
