"""Any SQLite or PostgreSQL database as a world: tables are types, and foreign keys are edges."""

from collections.abc import Sequence

from guidenav.dialects.sql.schema import DatabaseSchema, Relation
from guidenav.language.words import distinct
from guidenav.model.data import replace
from guidenav.model.errors import Problem, did_you_mean
from guidenav.model.tools import QueryCall, Source
from guidenav.model.types import SemanticType
from guidenav.sources.builtin.tools import passthrough_of
from guidenav.sources.database.reads import reading_tools
from guidenav.sources.database.toolmaker import Toolmaker
from guidenav.sources.database.writes import writing_tools
from guidenav.sources.kit.loaded import Loaded

EVERY_TABLE = "*"


def tools_of_tables(
    name: str,
    source: Source,
    found: Sequence[Relation],
    tables: Sequence[str] | None = None,
    writable: Sequence[str] = (),
    passthrough: bool = True,
) -> Loaded:
    """`tables` and `writable` hold the names of tables, in any case, or `*` for all."""
    relations = [relation for relation in found if not relation.partition]
    shown, unknown = _named([EVERY_TABLE] if tables is None else tables, relations, "to show")
    changeable, unwritable = _named(writable, [r for r in shown if not r.view], "to write to")
    schema = DatabaseSchema(name, found).only(shown)
    makers = {relation.table: Toolmaker(schema, relation) for relation in shown}
    query = passthrough_of(name, "Runs a read-only SQL query.", "A SQL query.")
    if tables is not None and EVERY_TABLE not in tables:
        query = replace(query, call=QueryCall(tuple(relation.name for relation in shown)))
    tools = [query] if passthrough else []
    tools += [tool for maker in makers.values() for tool in reading_tools(maker, makers)]
    tools += [
        tool for relation in changeable for tool in writing_tools(makers[relation.table], makers)
    ]
    ids = distinct(tool.id for tool in tools)
    tools = [replace(tool, id=own) for tool, own in zip(tools, ids, strict=True)]
    return Loaded(source, tuple(tools), tuple(map(_type, makers.values())), (*unknown, *unwritable))


def _named(
    names: Sequence[str], relations: list[Relation], purpose: str
) -> tuple[list[Relation], list[Problem]]:
    wanted = {name.lower() for name in names}
    known = {EVERY_TABLE, *(relation.name.lower() for relation in relations)}
    spellings = [relation.name for relation in relations]
    problems = [
        Problem("error", f'There is no table "{name}" {purpose}.{did_you_mean(name, spellings)}')
        for name in names
        if name.lower() not in known
    ]
    return [r for r in relations if wanted & {EVERY_TABLE, r.name.lower()}], problems


def _type(maker: Toolmaker) -> SemanticType:
    keys = tuple(maker.relation.keys.values())
    return SemanticType(maker.type, maker.noun, keys, description=maker.relation.description)
