"""Reads a typed query into an outline."""

from collections.abc import Iterator, Mapping, Sequence

from guidenav.dialects.graphql.asked import Asked
from guidenav.dialects.graphql.drafts.filters import bare, filters_of
from guidenav.dialects.graphql.drafts.rendering import lists_all
from guidenav.dialects.graphql.schema import Named, RecordSchema
from guidenav.dialects.graphql.shapes import way_to_rows
from guidenav.dialects.outline import (
    NullsFirst,
    Outline,
    RecordSets,
    Unread,
    UnreadableError,
    unread_test,
)
from guidenav.dialects.selection import (
    Aggregate,
    Attribute,
    Expression,
    FieldTest,
    RecordSet,
    SetName,
    SortKey,
    Test,
)
from guidenav.language.words import name_words
from guidenav.model.data import Json, as_list, json_text

_ORDERS = ("orderby", "order", "sort", "sortby")
_LIMITS = ("first", "limit", "take")


def outline_of(
    fields: Sequence[Asked], schema: RecordSchema, source: str, sets: RecordSets
) -> Outline:
    """Reads a query of one list of the root, or of one lookup."""
    way = way_to_rows(fields, schema)
    listing = schema.listing(way[0].definition) if way else None
    if not way or any(
        each.name not in ("nodes", "edges", "node", *(listing.way if listing else ()))
        for each in way[1:]
    ):
        raise UnreadableError
    root, item = way[0], listing.item if listing else way[0].type
    if not (records := sets.get(SetName(source, item.name))):
        raise UnreadableError
    if way[-1].type is item:
        outputs = tuple(filter(None, (_attribute(records, c.name) for c in way[-1].children)))
    elif [child.name for child in way[-1].children] == ["totalCount"]:
        return Outline(
            records.name, (Aggregate("count"),), tuple(_tests(root, item, records, schema))
        )
    else:
        raise UnreadableError
    order = [
        key
        for name, value in root.values.items()
        if bare(name) in _ORDERS
        for key in _order(value, records)
    ]
    limit = next((root.values[name] for name in _LIMITS if name in root.values), None)
    return Outline(
        records.name,
        outputs,
        tuple(_tests(root, item, records, schema)),
        order=tuple(order),
        limit=limit,
    )


def _attribute(records: RecordSet, name: str) -> Attribute | None:
    found = (f for f in records.fields if bare(f.name) == bare(name))
    return next((Attribute(records.name, field.name, field.kind) for field in found), None)


def _tests(root: Asked, item: Named, records: RecordSet, schema: RecordSchema) -> Iterator[Test]:
    offered = {each.way: (each.field, each.operator) for each in filters_of(root.definition, item)}
    lookup = next((each for each in schema.lookups(item) if each.field == root.name), None)
    if lookup:
        offered |= {(argument,): (key, "=") for argument, key in lookup.keys.items()}
    elif not lists_all(root.name, root.definition, item):
        yield unread_test(records.name, root.name)
    values = {k: v for k, v in root.values.items() if bare(k) not in _ORDERS + _LIMITS}
    for way, value in _leaves(values, ()):
        name, operator = offered.get(way, ("", "like"))
        left = _attribute(records, name)
        if not left or operator == "like" or value is None or left.kind == "datetime":
            yield unread_test(records.name, f"{'.'.join(way)}: {json_text(value)}")
        else:
            yield FieldTest(
                left, operator, tuple(as_list(value)) if operator.endswith("in") else value
            )


def _leaves(
    values: Mapping[str, Json], start: tuple[str, ...]
) -> Iterator[tuple[tuple[str, ...], Json]]:
    for name, value in values.items():
        if isinstance(value, dict):
            yield from _leaves(value, (*start, name))
        else:
            yield (*start, name), value


def _order(value: Json, records: RecordSet) -> Iterator[SortKey]:
    """Knows `PAGES_DESC`, `{pages: desc}` and `{field: PAGES, direction: DESC}`."""
    for each in as_list(value):
        said = each
        if isinstance(each, dict):
            is_named = "field" in each
            said = " ".join(map(str, each.values() if is_named else sum(each.items(), ())))
        words = name_words(str(said))
        directions = {"asc", "desc"}.intersection(words)
        by: Expression | None = _attribute(
            records, "_".join(w for w in words if w not in directions)
        )
        if not by or len(directions) != 1:
            by = Unread(records.name, json_text(each))
        # Servers differ in where they put missing values, so the worse is assumed.
        yield (NullsFirst if "desc" in directions else SortKey)(by, "desc" in directions)
