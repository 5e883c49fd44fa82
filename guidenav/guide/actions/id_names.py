"""Names for the ids in a result, where a link says which kind of record an id stands for.

A name is for display alone, and is kept beside the rows, which hold their true values. Names come
free from the records that the walk has read already. Only `names`, which a navigator has to ask
for, reads any others.
"""

from collections.abc import Iterable, Iterator, Mapping
from http import HTTPStatus
from typing import NamedTuple

from guidenav.guide.actions.add_step import require_unbarred
from guidenav.guide.navigator import Navigator
from guidenav.guide.walk.moves import ReadData, Seen, picked_in, seen_in
from guidenav.guide.walk.state import State, advance
from guidenav.model import paths
from guidenav.model.data import Json, replace
from guidenav.model.errors import CallError, RefusedError
from guidenav.model.results import IdNames, Reply, Table, items_in, redact, table_of, text_of
from guidenav.model.text import counted, listed, plural, shortened
from guidenav.model.tools import Tool
from guidenav.model.types import Product, Shape
from guidenav.workflow.receipts import Earlier
from guidenav.workflow.scope import Scope
from guidenav.workflow.steps import Const, Workflow
from guidenav.workflow.wiring import extend

MAX_RECORDS = 5_000
"""Names are taken from at most this many records of one read, since a move stores them."""
MAX_SINGLE_READS = 25
"""Ids that no list gave are read one by one, but only about a screenful of them."""
_LONGEST_NAME = 200


class IdColumn(NamedTuple):
    """A column whose values are one key of a kind of record."""

    name: str
    type: str
    key: str

    def product_in(self, shape: Shape) -> Product | None:
        """Find the records of a reply that have both this key and a name."""
        fitting = (p for p in shape.products if p.type == self.type and p.items == shape.items)
        return next((p for p in fitting if p.label and self.key in p.keys), None)


def rows_seen(nav: Navigator, reply: Reply, shape: Shape) -> Seen:
    """Make a reply into the rows that a move shows."""
    seen = replace(nav.seen(), table=table_of(reply, shape), notes=reply.notes)
    return with_known_names(nav, seen, shape)


def with_known_names(nav: Navigator, seen: Seen, shape: Shape) -> Seen:
    """Give the rows of this shape the names that the walk's own reads have shown."""
    if not (seen.table and (columns := _id_columns(nav, seen.table, shape))):
        return seen
    reads = [*_earlier_reads(nav), (shape, replace(seen, offers=None))]
    names: IdNames = {}
    for column in columns:
        known: dict[str, str] = {}
        for its_shape, read in reads:
            if column.product_in(its_shape):
                known |= _names_in(column, its_shape, _records(read, its_shape))
        names[column.name] = _of_those_shown(known, seen.table, column)
    return replace(seen, names={column: found for column, found in names.items() if found})


def nameless_columns(nav: Navigator) -> list[IdColumn]:
    """Return the columns on show that have no names yet, and a read that could give them."""
    seen, latest = nav.state.seen, nav.state.latest
    if not (seen and seen.table and seen.table.rows and latest):
        return []
    columns = _id_columns(nav, seen.table, latest.output)
    return [c for c in columns if c.name not in seen.names and any(_readers(nav, c))]


def read_names(nav: Navigator) -> str:
    """Read the records that the ids on show stand for, and say what came of it. It adds no step."""
    seen, latest = nav.state.seen, nav.state.latest
    if not (seen and seen.table and latest) or nav.waiting_run:
        raise RefusedError("no_rows", "There are no rows on show. Say query or run first.")
    columns = [c for c in _id_columns(nav, seen.table, latest.output) if any(_readers(nav, c))]
    if not columns:
        raise RefusedError("no_link", "No column here is linked to records that have names.")
    require_unbarred(nav, nav.workflow)
    nav.require_turn()
    names, told = dict(seen.names), []
    for column in columns:
        ids = _ids(seen.table, column)
        known = _read(nav, column, ids, names.get(column.name, {}))
        names[column.name] = found = _of_those_shown(known, seen.table, column)
        noun = nav.mesh.noun(column.type)
        part = f"{len(found):,} of {len(ids):,} {plural(noun)}"
        told.append(counted(len(ids), noun) if len(found) == len(ids) else part)
    named = replace(seen, names={column: found for column, found in names.items() if found})
    nav.push(ReadData("looked up the names", seen=named, picked=nav.state.picked))
    return f"Found the names of {listed(told)}. An export keeps the ids."


def _id_columns(nav: Navigator, table: Table, shape: Shape) -> list[IdColumn]:
    """An id within a parent, such as an issue's number, may stand for several records."""
    by_path = {paths.of(name): name for name in table.columns}
    return [
        IdColumn(by_path[path], product.type, key)
        for product in shape.products
        if product.items == shape.items and len(product.keys) == 1
        if product.mentioned or not product.label  # a group is its record, but has only the id
        for key, path in product.keys.items()
        if path in by_path and path != product.label and len(nav.mesh.lineage(product.type)) == 1
    ]


def _earlier_reads(nav: Navigator) -> Iterator[tuple[Shape, Seen]]:
    """Yield what this subject has been shown on the way here, the oldest first."""
    state = State()
    for number in nav.tree.numbers() if nav.tree else ():
        assert nav.tree
        state = advance(state, move := nav.tree.moves[number])
        steps = {step.id: step for step in state.workflow.steps}
        for seen in filter(None, (seen_in(move), picked_in(move))):
            step = steps.get(seen.offers[0].source.step) if seen.offers else state.latest
            # The matches of a `find` come from steps of their own, which are in no workflow.
            is_found = bool(seen.offers and seen.offers[0].step)
            if step and not is_found and seen.subject == nav.terrain.subject:
                yield step.output, seen


def records_seen(nav: Navigator) -> Iterator[Json]:
    """Yield the records of all that this subject has been shown on the way here."""
    return (record for shape, seen in _earlier_reads(nav) for record in _records(seen, shape))


def _records(seen: Seen, shape: Shape) -> list[Json]:
    if seen.offers is not None:
        return [offer.record for offer in seen.offers if offer.source.path == shape.items]
    return (
        [*replace(seen.table, rows=seen.table.rows[:MAX_RECORDS]).records()] if seen.table else []
    )


def _names_in(column: IdColumn, shape: Shape, records: Iterable[Json]) -> dict[str, str]:
    product = column.product_in(shape)
    assert product
    key = product.keys[column.key]
    pairs = ((paths.find(key, record), paths.find(product.label, record)) for record in records)
    return {
        text_of(id_): shortened(name, _LONGEST_NAME)
        for id_, name in pairs
        if id_ is not None and isinstance(name, str) and name.strip() and name != id_
    }


def _ids(table: Table, column: IdColumn) -> dict[str, Json]:
    place = table.columns.index(column.name)
    return {text_of(row[place]): row[place] for row in table.rows if row[place] is not None}


def _of_those_shown(known: Mapping[str, str], table: Table, column: IdColumn) -> dict[str, str]:
    return {id_: known[id_] for id_ in _ids(table, column) if id_ in known} if known else {}


def _readers(nav: Navigator, column: IdColumn) -> tuple[Tool | None, Tool | None]:
    """Return a read that lists such records with no input, and one that gets one by its key."""
    lister = getter = None
    for tool in nav.mesh.with_role("step"):
        subject = tool.output.subject() if tool.effect == "read" else None
        if subject is None or subject is not column.product_in(tool.output):
            continue
        needed = [(field.type, field.key) for field in tool.inputs if field.required]
        if tool.flow or (tool.person_only and not nav.is_person):
            continue
        if tool.output.items and not needed:
            lister = lister or tool
        elif needed == [(column.type, column.key)] and not tool.output.items:
            getter = getter or tool
    return lister, getter


def _read(
    nav: Navigator, column: IdColumn, ids: Mapping[str, Json], known: Mapping[str, str]
) -> dict[str, str]:
    lister, getter = _readers(nav, column)
    names = dict(known)
    if lister and ids.keys() - names.keys():
        names |= _names_from(nav, column, lister, {})
    missing = [value for id_, value in ids.items() if id_ not in names]
    for value in missing[:MAX_SINGLE_READS] if getter else ():
        assert getter
        given = {field.name: Const(value) for field in getter.inputs if field.required}
        try:
            names |= _names_from(nav, column, getter, given)
        except CallError as error:  # a record that is gone keeps its id
            if error.code != "not_found" and error.status != HTTPStatus.NOT_FOUND:
                raise
    return names


def _names_from(
    nav: Navigator, column: IdColumn, tool: Tool, given: Mapping[str, Const]
) -> dict[str, str]:
    workflow = extend(Scope(Workflow(), nav.mesh), tool, given)
    require_unbarred(nav, workflow)
    reply = nav.performer.read(workflow, workflow.steps[-1].id, MAX_RECORDS, Earlier(), nav.watch)
    records = items_in(reply.value, tool.output.items)
    return _names_in(column, tool.output, (redact(record, tool.output) for record in records))
