"""The tools that create, update and delete a table's records and edges."""

from collections.abc import Iterator

from guidenav.dialects.sql.schema import TableColumn
from guidenav.language.words import snake_case
from guidenav.model.data import replace
from guidenav.model.text import with_article
from guidenav.model.tools import Tool
from guidenav.model.types import Field
from guidenav.sources.database.calls import TableCall
from guidenav.sources.database.toolmaker import Edge, Makers, Toolmaker


def writing_tools(table: Toolmaker, makers: Makers) -> Iterator[Tool]:
    noun, relation, edges = table.noun, table.relation, table.edges(makers)
    stored = [column for column in relation.columns if not column.generated]
    references = _references(edges)
    contents = {
        column.name: _content(column, references.get(column.name), creating=True)
        for column in stored
        if not (column.has_default and column.name in {*relation.key} - relation.referring)
    }
    unique = tuple(filter(None, (relation.key, *relation.unique)))
    create, update = TableCall(table.rows, "create", unique=unique), TableCall(table.rows, "update")
    delete = TableCall(table.rows, "delete")
    if table.is_link:
        first, second = (with_article(edge.role) for edge in edges)
        ends = {c: replace(field, required=True, content=False) for c, field in contents.items()}
        yield table.tool(f"create {noun}", f"Add {second} to {first}", create, values=ends)
        yield table.tool(f"delete {noun}", f"Remove {second} from {first}", delete, ends)
        return
    yield table.tool(f"create {noun}", f"Create {with_article(noun)}", create, values=contents)
    if not relation.key:
        return
    # Untyped, or whichever record is at hand would fill a reference that was not meant to change.
    if edits := {c.name: _content(c, None) for c in stored if c.name not in relation.key}:
        yield table.tool(f"update {noun}", f"Edit this {noun}", update, table.identity(), edits)
    yield table.tool(f"delete {noun}", f"Delete this {noun}", delete, table.identity())
    for edge in edges:
        if set(edge.key.columns) <= edits.keys():
            yield from _edge_writes(table, edge)


def _edge_writes(table: Toolmaker, edge: Edge) -> Iterator[Tool]:
    columns = [column for column in table.relation.columns if column.name in edge.key.columns]
    references = {} if edge.parent is table else _references([edge])
    values = {c.name: replace(_content(c, references.get(c.name)), required=True) for c in columns}
    name, what = f"{table.noun} {edge.role}", f"this {table.noun}'s {edge.role}"
    call = TableCall(table.rows, "update")
    yield table.tool(f"set {name}", f"Change {what}", call, table.identity(), values)
    if all(column.nullable for column in columns):
        call = replace(call, values=dict.fromkeys(edge.key.columns, ""))
        yield table.tool(f"clear {name}", f"Clear {what}", call, table.identity())


def _references(edges: list[Edge]) -> dict[str, Field]:
    """The identity that each column holds. Of two that refer to one table, only the first is
    typed, since the same record would fill both."""
    references: dict[str, Field] = {}
    for place, (key, parent, _) in enumerate(edges):
        identity = parent.identity()
        first = all(earlier.parent is not parent for earlier in edges[:place])
        if first and identity.keys() == set(key.keys):
            references |= {c: identity[to] for c, to in zip(key.columns, key.keys, strict=True)}
    return references


def _content(column: TableColumn, reference: Field | None, *, creating: bool = False) -> Field:
    return Field(
        name=snake_case(column.name) or "value",
        kind=column.kind,
        description=column.description,
        required=creating and not (column.nullable or column.has_default),
        many=column.many,
        choices=column.choices,
        type=reference.type if reference else "",
        key=reference.key if reference else "",
        content=True,
        nullable=column.nullable,
    )
