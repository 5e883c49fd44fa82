"""The tools that read a table: find, list, get, and its edges both ways."""

from collections.abc import Iterator
from itertools import permutations

from guidenav.model.text import with_article
from guidenav.model.tools import Tool
from guidenav.model.types import Field
from guidenav.sources.database.calls import Hop, TableCall
from guidenav.sources.database.toolmaker import Edge, Makers, Toolmaker


def reading_tools(table: Toolmaker, makers: Makers) -> Iterator[Tool]:
    noun, nouns = table.noun, table.nouns
    if searched := _searched(table):
        text = Field("text", description=f"The {noun}'s name, or some words of it.", required=True)
        call = TableCall(table.rows, "find", search=searched)
        yield table.tool(f"find {noun}", f"Find {with_article(noun)}", call, others=[text])
    yield table.tool(
        f"list {table.named_nouns}", f"List the {nouns}", TableCall(table.rows, "list")
    )
    edges = table.edges(makers)
    if _joins(table, edges):
        yield from (_through(table, *ends) for ends in permutations(edges))
        if table.is_link:
            return
    yield from (_children(table, edge) for edge in edges if edge.parent.relation.key)
    if table.relation.key:
        call = TableCall(table.rows, "get")
        yield table.tool(f"get {noun}", f"Look up this {noun}", call, table.identity())
        yield from (_parent(table, edge) for edge in edges)


def _searched(table: Toolmaker) -> tuple[str, ...]:
    """The columns that name a record; for want of any, all that hold words."""
    relation = table.relation
    texts = [c.name for c in relation.columns if c.textual and c.name not in relation.referring]
    return (*relation.composed, *(relation.naming or texts))


def _children(child: Toolmaker, edge: Edge) -> Tool:
    key, parent, _ = edge
    call = TableCall(child.rows, "list", (Hop(key.columns, parent.rows, key.keys),))
    label = f"{child.nouns} of this {parent.noun}{edge.aside}"
    name = f"{parent.noun} {child.named_nouns}" + (f" by {edge.role}" if edge.aside else "")
    return child.tool(name, label, call, parent.identity())


def _parent(child: Toolmaker, edge: Edge) -> Tool:
    key, parent, role = edge
    call = TableCall(parent.rows, "get", (Hop(key.keys, child.rows, key.columns),))
    label = f"{role} of this {child.noun}"
    if role.endswith((" to", " by")):
        verb = role if role.split()[-2].endswith("s") else f"is {role}"
        label = f"{parent.noun} that this {child.noun} {verb}"
    return parent.tool(f"{child.noun} {role}", label, call, child.identity())


def _joins(table: Toolmaker, edges: list[Edge]) -> bool:
    """Whether its rows, having no name, are there to tie two other records together."""
    optional = {column.name for column in table.relation.columns if column.nullable}
    return (
        len(edges) == 2
        and not table.relation.naming
        and all(e.parent.relation.key and optional.isdisjoint(e.key.columns) for e in edges)
    )


def _through(join: Toolmaker, start: Edge, end: Edge) -> Tool:
    hops = (
        Hop(end.key.keys, join.rows, end.key.columns),
        Hop(start.key.columns, start.parent.rows, start.key.keys),
    )
    source, target = start.parent, end.parent
    label = f"{target.nouns} of this {source.noun}{end.aside}"
    if not set(join.noun.split()) <= {*source.noun.split(), *target.noun.split()}:
        label += f", through {join.nouns}"
    name = f"{source.noun} {target.named_nouns}" + (f" as {end.role}" if end.aside else "")
    return target.tool(name, label, TableCall(target.rows, "list", hops), source.identity())
