"""Works out the columns of a query's result. A local org and a real one both return these."""

from collections.abc import Iterator
from itertools import count

from guidenav.dialects.soql.describes import NAMING, OrgField, type_name
from guidenav.dialects.soql.scope import SoqlScope
from guidenav.dialects.soql.tree import (
    PRESENTING,
    Expression,
    Function,
    Name,
    Query,
    SyntaxNode,
    TypeOf,
    is_bare_count,
)
from guidenav.model import paths
from guidenav.model.data import Data
from guidenav.model.types import Field, Product, Shape


class ResultColumn(Data, frozen=True):
    """One column of a result. That of a child subquery has columns of its own."""

    name: str
    place: tuple[str, ...]
    """The keys that lead to its value in a record as Salesforce sends it."""
    value: Expression | Query | TypeOf
    field: OrgField | None = None
    children: "tuple[ResultColumn, ...]" = ()


def columns_of(query: Query, scope: SoqlScope) -> list[ResultColumn]:
    """Lists the columns of a query. Duplicates are kept, since the checks look for them."""
    numbers = count()
    aggregated = query.aggregated
    columns: list[ResultColumn] = []
    for item in query.items:
        value = item.value
        if isinstance(value, Query):
            columns.append(_child(value, scope))
        elif isinstance(value, TypeOf):
            columns += _type_of(value, scope)
        elif isinstance(value, Function) and value.name == "FIELDS":
            columns += _fields(value, scope)
        elif (field := presented(value)) and not item.alias:
            parts = scope.follow(field.text).parts
            place = parts[-1:] if aggregated else parts
            columns.append(ResultColumn(".".join(parts), place, value, scope.field_of(value)))
        else:
            name = item.alias.text if item.alias else f"expr{next(numbers)}"
            name = "count" if is_bare_count(value) else name
            columns.append(ResultColumn(name, (name,), value, scope.field_of(value)))
    return columns


def presented(node: SyntaxNode) -> Name | None:
    """Finds the field that an expression only shows, perhaps in another form."""
    while isinstance(node, Function) and node.name in PRESENTING and node.args:
        node = node.args[0]
    return node if isinstance(node, Name) else None


def _child(child: Query, scope: SoqlScope) -> ResultColumn:
    relationship = scope.relationship(child)
    name = (relationship and relationship.relationship_name) or child.sources[0].name.text
    return ResultColumn(name, (name,), child, None, tuple(columns_of(child, scope.below(child))))


def _type_of(node: TypeOf, scope: SoqlScope) -> Iterator[ResultColumn]:
    prefix = scope.follow(node.relationship.text + ".").parts[:-1]
    found = {}
    for branch in node.branches:
        inner = SoqlScope(scope.org, scope.org.get(branch.object.text) if branch.object else None)
        for field in branch.fields:
            trail = inner.follow(field.text)
            place = prefix + trail.parts
            found[".".join(place).lower()] = ResultColumn(".".join(place), place, node, trail.field)
    yield from found.values()


def _fields(call: Function, scope: SoqlScope) -> Iterator[ResultColumn]:
    which = scope.key(call.args[0]) if call.args else ""
    for field in scope.root.fields if scope.root else ():
        if which in ("all", "custom" if field.is_custom else "standard"):
            yield ResultColumn(
                field.name, (field.name,), Name(call.start, call.end, field.name), field
            )


def shape_of(query: Query, scope: SoqlScope, integration: str) -> Shape:
    """Describes a query's rows.

    A column of ids gets its object's type, so later steps can use it.
    """
    columns = columns_of(query, scope)
    selected = {scope.key(column.value): column.name for column in columns}
    fields, products = [], []
    for column in columns:
        entity, prefix = _identified(column, scope)
        kind = column.field.kind if column.field else "object" if column.children else "string"
        fields.append(
            Field(
                column.name,
                kind,
                many=bool(column.children),
                choices=column.field.choices if column.field else (),
                type=entity and type_name(integration, entity),
                key=entity and "id",
            )
        )
        if entity:
            labels = [selected.get(f"{prefix}{name}".lower()) for name in NAMING]
            label = next((paths.of(name) for name in labels if name), "")
            keys = {"id": paths.of(column.name)}
            products.append(Product(fields[-1].type, keys, paths.ROOT, label, bool(prefix)))
    return Shape(tuple(products), paths.ROOT, tuple(fields))


def _identified(column: ResultColumn, scope: SoqlScope) -> tuple[str, str]:
    """Finds the object whose ids a column holds, and the path to that record, ending in a dot.

    Both are empty where the column holds no ids of one known object.
    """
    if not isinstance(column.value, Name):
        return "", ""
    trail = scope.follow(column.value.text)
    prefix = "".join(f"{part}." for part in trail.parts[:-1])
    if trail.field and trail.field.reference_to and not trail.field.polymorphic:
        relationship = trail.field.relationship_name or trail.field.name
        return trail.field.reference_to[0], f"{prefix}{relationship}."
    if trail.owner and trail.parts[-1] == "Id" and not (trail.hops and trail.hops[-1].polymorphic):
        return trail.owner.name, prefix
    return "", ""
