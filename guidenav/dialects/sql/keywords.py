"""The words of SQL."""

import re

from guidenav.dialects.sql.names import quoted
from guidenav.dialects.sql.tokens import Engine

READ_ONLY = "Only a query that reads can run here."


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


CLAUSE_WORDS = _words("""
    SELECT FROM WHERE GROUP ORDER HAVING LIMIT OFFSET JOIN LEFT INNER UNION DISTINCT BETWEEN LIKE
    DESC CASE WHEN THEN ELSE
""")
COMMON_WORDS = CLAUSE_WORDS + _words("""
    AND AS ASC BY CAST CROSS END EXCEPT EXISTS FALSE FILTER IN INTERSECT IS NOT NULL ON OR OVER
    PARTITION RECURSIVE TRUE USING VALUES WITH
""")
OTHER_STATEMENTS = _words("""
    ABORT ALTER ANALYZE ATTACH BEGIN CALL CHECKPOINT CLUSTER COMMENT COMMIT COPY CREATE DECLARE
    DELETE DETACH DISCARD DO DROP END EXECUTE EXPLAIN GRANT INSERT LISTEN LOAD LOCK MERGE NOTIFY
    PRAGMA PREPARE REFRESH REINDEX RELEASE REPLACE RESET REVOKE ROLLBACK SAVEPOINT SET SHOW START
    TRUNCATE UPDATE VACUUM
""")
KEYWORDS = frozenset(
    COMMON_WORDS
    + _words("""
    ALL ANY ARRAY COLLATE ESCAPE FETCH FOR FULL GLOB ILIKE INTERVAL INTO ISNULL LATERAL NATURAL
    NOTNULL NULLS OUTER REGEXP RIGHT SIMILAR TABLE WINDOW
""")
)
CURRENT = _words("""
    CURRENT_CATALOG CURRENT_DATE CURRENT_ROLE CURRENT_SCHEMA CURRENT_TIME CURRENT_TIMESTAMP
    CURRENT_USER LOCALTIME LOCALTIMESTAMP SESSION_USER SYSTEM_USER USER
""")
_RESERVED = {
    *KEYWORDS,
    *OTHER_STATEMENTS,
    *CURRENT,
    *_words("""
    ADD ANALYSE ASYMMETRIC AUTHORIZATION AUTOINCREMENT BINARY BOTH CHECK COLLATION COLUMN
    CONCURRENTLY CONSTRAINT DEFAULT DEFERRABLE FOREIGN FREEZE INDEX INITIALLY LEADING MATCH NOTHING
    ONLY OVERLAPS PLACING PRIMARY QUALIFY RAISE REFERENCES RETURNING SOME SYMMETRIC TABLESAMPLE TO
    TRAILING TRANSACTION UNIQUE VARIADIC VERBOSE
"""),
}
_SHARED_FUNCTIONS = "count sum avg min max round abs coalesce nullif lower upper length trim rank"
FUNCTIONS: dict[Engine, tuple[str, ...]] = {
    "sqlite": _words(f"{_SHARED_FUNCTIONS} date strftime julianday substr group_concat"),
    "postgres": _words(f"{_SHARED_FUNCTIONS} now date_trunc to_char extract string_agg"),
}
_BARE = {"sqlite": re.compile(r"[^\W\d]\w*"), "postgres": re.compile(r"[a-z_][a-z0-9_]*")}


def spelled(engine: Engine, *parts: str) -> str:
    """A name as it must be written, with quotes only where it needs them."""
    return ".".join(
        part if _BARE[engine].fullmatch(part) and part.upper() not in _RESERVED else quoted(part)
        for part in parts
    )
