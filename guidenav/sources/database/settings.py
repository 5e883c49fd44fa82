"""What a world says of a database, and of the tools that it declares in SQL."""

from typing import Any

from guidenav.dialects.sql.tokens import Engine, code_tokens
from guidenav.model.data import replace
from guidenav.model.paths import ROOT
from guidenav.model.text import usual_title
from guidenav.model.tools import Source, Tool, writes
from guidenav.model.types import Shape
from guidenav.sources.database.calls import SqlCall
from guidenav.sources.kit.declaring import (
    DeclaredTool,
    ToolSyntax,
    effect_by_verb,
)
from guidenav.sources.kit.settings import (
    Section,
    Texts,
    about,
)


class DatabaseSettings(Section):
    tables: Texts | None = about("The tables that tools and queries see; all by default.", None)
    writable: Texts = about('The tables that get tools that write; "*" for all.', ())
    passthrough: bool = about("Whether the database can be queried in SQL.", True)


class SqliteSettings(DatabaseSettings):
    sqlite: str = about("A SQLite file.", "")


class PostgresSettings(DatabaseSettings):
    postgres: str = about("A connection string, usually ${VARIABLE}.", "")


class _SqlKeys(Section):
    sql: Texts = about("Statements whose :name parameters are the inputs.", ())


class SqlSyntax(ToolSyntax):
    key = "sql"
    keys = _SqlKeys

    def __init__(self, source_type: type[Source], engine: Engine) -> None:
        self.source_type = source_type
        self._engine = engine

    def blank(self, tool_id: str, declared: DeclaredTool) -> Tool:
        integration, _, name = tool_id.partition(".")
        entry = declared.entry
        effect = max(map(effect_by_verb, entry.sql), key=["read", "write", "destructive"].index)
        output = Shape(items=ROOT if (entry.effect or effect) == "read" else "")
        label = usual_title(name)
        return Tool(tool_id, integration, name, label, SqlCall(entry.sql), effect, output=output)

    def completed(self, tool: Tool, declared: DeclaredTool) -> Tool:
        source = declared.mesh.integrations[tool.integration].source
        if not (declared.entry.sql and isinstance(source, self.source_type)):
            return tool
        self._check_parameters(tool, declared)
        return _with_content(tool, declared.entry) if writes(tool.effect) else tool

    def _check_parameters(self, tool: Tool, declared: DeclaredTool) -> None:
        """The statements' parameters and the tool's inputs must be the same names."""
        at, entry, mistakes = declared.at, declared.entry, declared.mistakes
        found = (token for statement in entry.sql for token in code_tokens(statement, self._engine))
        used = {token.text[1:] for token in found if token.kind == "parameter"}
        offered = {
            field.name + suffix: field.name
            for field in tool.inputs
            for suffix in (("_start", "_end") if field.kind == "period" else ("",))
        }
        for name in used:
            mistakes.known((*at, "sql"), "input", name, offered)
        if used <= offered.keys():
            for name in set(offered.values()) - {offered[name] for name in used}:
                mistakes.add((*at, "inputs", name), f"No statement uses :{name}.")


def _with_content(tool: Tool, entry: Any) -> Tool:
    """What a statement writes is whatever does not name a record."""
    stated = {name for name, value in entry.inputs.items() if value.content is not None}
    inputs = tuple(
        field if field.name in stated else replace(field, content=not field.key)
        for field in tool.inputs
    )
    return replace(tool, inputs=inputs)
