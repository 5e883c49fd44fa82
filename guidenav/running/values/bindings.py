"""Works out the arguments of a step's calls from the inputs and the results so far.

Nothing here makes a call. Four ideas carry the module:

- Every value has two views, the raw one that is sent and the one that may be shown. They differ
  where a private field, an opaque id or a sensitive input went into it.
- A value that needs a call not yet made is `Later`, and so is whatever is built from it. A call can
  thus be previewed, with placeholders, before it is ready to be sent.
- A `Cursor` holds the present item of each loop. From inside a loop, a step of that loop has one
  result. From outside, it has them all, and a reference to it gives a list. Loops nest: from
  between two of a step's loops, it has the results for the outer one's present item.
- The `one` item of a list is settled once and remembered, so all references to it agree. Where
  there is any doubt, `picking.place_of` pauses the run to ask. A list that lies within the
  items of another has only what that one's picked or present item holds.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import compress

from guidenav.language.periods import is_still_to_come
from guidenav.language.values import kind_meant, resolve
from guidenav.model import paths
from guidenav.model.data import Json, as_list
from guidenav.model.errors import RefusedError, UsageError
from guidenav.model.mesh import Mesh
from guidenav.model.numbers import Number, with_places
from guidenav.model.results import Item, describe_item, items_in, matching, redact, text_of
from guidenav.model.tools import writes
from guidenav.model.types import Field, Shape
from guidenav.running.keeping.earlier import Remainder, not_kept
from guidenav.running.keeping.secrecy import (
    SentSecrets,
    Value,
    redact_reply,
    with_members_concealed,
)
from guidenav.running.keeping.state import AwaitedSelection
from guidenav.running.values.arguments import check_argument, fitted, is_blank, selects, widening
from guidenav.running.values.computing import NamedRecords, amended_list, ids_named, written_out
from guidenav.running.values.picking import place_of
from guidenav.running.values.tables import table_from
from guidenav.sources.access.masking import HIDDEN
from guidenav.workflow.combining import TABLES, tables_of
from guidenav.workflow.control.looping import loops_ignored
from guidenav.workflow.dataflow import downstream, enclosing_list, input_at, picked_lists
from guidenav.workflow.receipts import Result, SelectionRequest
from guidenav.workflow.shaping.calls import COMBINE
from guidenav.workflow.shaping.shapes import column_at, inputs_for
from guidenav.workflow.steps import (
    NULL,
    ArrayOf,
    Binding,
    Computed,
    Const,
    Hole,
    Items,
    ObjectOf,
    Pick,
    Ref,
    Step,
    Template,
    is_amendment,
    leaves,
    parts_of,
    rows_of,
)

_ABSENT = Value(None, None)
MAX_PAIRS = 100_000
"""Loops within loops multiply. This many calls take hours at a usual rate limit."""


class Later(str):
    """Stands for a value that a call not yet made will give."""


@dataclass(frozen=True)
class ListedItem:
    """One item of a list."""

    source: Items
    place: int
    raw: Json
    shape: Shape
    cursor: "Cursor"
    """This is the cursor of the call that returned the item."""

    @cached_property
    def shown(self) -> Json:
        return redact(self.raw, self.shape)

    @cached_property
    def item(self) -> Item:
        return describe_item(self.raw, self.shape, self.source.path)


Cursor = Mapping[Items, ListedItem]
"""The present item of each `each` that a call is inside."""


def key_of(step: Step, cursor: Cursor) -> str:
    """Names one call within a run."""
    if step.each is None or spans(step, cursor):
        return step.id
    return f"{step.id}#{'.'.join(str(cursor[loop].place) for loop in (*step.around, step.each))}"


class Bindings:
    """The values of one pass over a workflow. The pass adds to `results` as calls return."""

    def __init__(
        self,
        left: Remainder,
        mesh: Mesh,
        supplied: Mapping[str, Json],
        started: float,
        chosen: Mapping[str, str],
    ) -> None:
        self.workflow = left.workflow
        self.steps = [step for step in left.workflow.steps if step.id not in left.recalled]
        """These are the steps that have calls to make."""
        self.mesh = mesh
        self.inputs = left.workflow.values(supplied)
        self.results = dict(left.replies)
        self.resolved: dict[str, str] = {}
        self.warnings: list[str] = []
        self.picked: dict[str, ListedItem] = {}
        self.cleared: set[str] = set()
        """These are the keys of the calls whose conditions have been found to hold."""
        self.mask = SentSecrets()
        self._recalls = bool(left.replies)
        self._now = datetime.fromtimestamp(started, mesh.zone)
        self._chosen = chosen
        self._ignored = {s.id: loops_ignored(s, self.workflow) for s in self.workflow.steps}
        self._picking: set[str] = set()
        self._loops: dict[tuple[Items, ...], list[Cursor]] = {}
        self._groups: dict[tuple[str, tuple[Items, ...]], dict[tuple[int, ...], list[Cursor]]] = {}

    def cursors(self, step: Step) -> list[Cursor] | None:
        """Returns a cursor for each call of the step, or None until its list has been read."""
        return self._cursors_in(tuple(self.workflow.loops(step)))

    def _cursors_in(self, loops: tuple[Items, ...]) -> list[Cursor] | None:
        """An item has its place among all that its step gave, whichever loops are around it."""
        if not loops:
            return [{}]
        if loops not in self._loops:
            source, lister = loops[0], self.workflow.step(loops[0].step)
            outer, replies = self._cursors_in(loops[1:]), self._whole_replies(lister, {})
            if outer is None or replies is None:
                return None
            by_call: dict[str, list[ListedItem]] = {}
            for entry in _entries(source, replies):
                by_call.setdefault(key_of(lister, entry.cursor), []).append(entry)
            lists = [(cursor, by_call.get(key_of(lister, cursor), [])) for cursor in outer]
            if around := enclosing_list(source, (*loops[1:], *self._picked_lists)):
                holders = [at.get(around[0]) or self._one(around[0], at) for at, _ in lists]
                if not all(holders):
                    return None
                held = (items_in(holder.raw, around[1]) for holder in holders if holder)
                lists = [
                    (at, [entry for entry in entries if entry.raw in own])
                    for (at, entries), own in zip(lists, held, strict=True)
                ]
            if loops[1:] and (count := sum(len(entries) for _, entries in lists)) > MAX_PAIRS:
                message = f'The loops around "{lister.label}" come to {count:,} items.'
                raise RefusedError("too_many_items", f"{message} The limit is {MAX_PAIRS:,}.")
            self._loops[loops] = [{**at, source: e} for at, entries in lists for e in entries]
        return self._loops[loops]

    def item_label(self, step: Step, cursor: Cursor) -> str:
        """Returns the labels of the items that a call is for, the outermost first."""
        ignored = () if self.is_skipped(step, cursor) else self._ignored[step.id]
        labels = (entry.item.label for loop, entry in cursor.items() if loop not in ignored)
        return " › ".join(labels) if step.each else ""

    def is_skipped(self, step: Step, cursor: Cursor) -> bool:
        """Tells whether it has been decided that the call is not made."""
        result = self.results.get(key_of(step, cursor))
        return bool(result and result.skipped and not result.status)

    def arguments(self, step: Step, cursor: Cursor) -> dict[str, Value]:
        """Returns the arguments that have a value, and refuses a required one that has none."""
        fields = {field.name: field for field in self._fields(step)}
        values = {
            name: self._argument(step, fields.get(name, Field(name)), cursor) for name in step.args
        }
        tool = self.mesh.tool(step.tool)
        for field in fields.values():
            is_needed = field.required or (tool.call.needs_defaults and field.default is not None)
            is_needed &= step.args.get(field.name) != NULL
            if is_needed and values.get(field.name, _ABSENT).raw is None:
                if field.default is None:
                    message = f'"{step.label}" needs {field.name}, and there is no value for it.'
                    raise RefusedError("missing_value", message)
                exact = resolve(field.kind, field.default, self._now)
                values[field.name] = self.mask.note(
                    Value(exact, HIDDEN if field.sensitive else exact)
                )
        for name in step.args:
            check_argument(
                step, fields.get(name, Field(name)), values[name].raw, self.workflow, self.mesh
            )
        return {n: v for n, v in values.items() if v.raw is not None or step.args.get(n) == NULL}

    def value(self, binding: Binding, cursor: Cursor) -> Value:
        match binding:
            case Const():
                return Value(binding.value, binding.value)
            case Hole():
                return self._hole(binding.name)
            case Ref(side="input"):
                return self._input(binding, cursor)
            case Ref():
                return self._output(binding, cursor)
            case Computed():
                return self._computed(binding, cursor)
        parts = [self.mask.note(self._part(part, cursor)) for part in parts_of(binding)]
        if isinstance(binding, Template):
            parts = [*map(self._as_written, binding.parts, parts)]
        raw = _assembled(binding, [part.raw for part in parts], parts)
        shown = _assembled(binding, [part.shown for part in parts], parts)
        waits = any(isinstance(part.raw, Later) for part in parts)
        # The known parts stay in the text, since a confirmation holds only while they do.
        return Value(Later(raw) if waits else raw, shown)

    def literal(self, field: Field, binding: Binding, cursor: Cursor) -> Json:
        """Returns the value for a query's literal, or None if the query holds it already."""
        value = self._dated(field.name, field, self.value(binding, cursor)).raw
        return None if self.as_stated(binding, value) == field.default else value

    def as_stated(self, binding: Binding, value: Json) -> Json:
        """Returns a constant or an input as it was typed, such as "today", and else `value`."""
        if isinstance(binding, Const | Hole):
            return self.workflow.constant(binding, self.inputs)
        return value

    def tables(self, sources: Mapping[str, str], cursor: Cursor) -> Value:
        """Returns the rows of each of these steps under its table's name, for the engine alone."""
        tables = {}
        for name, step_id in sources.items():
            source = self.workflow.step(step_id)
            if (replies := self._replies(source, cursor)) is None:
                return _later(Ref(step_id))
            calls = [({s: item.raw for s, item in at.items()}, result) for at, result in replies]
            tables[name] = table_from(source, calls, cursor, self.workflow, self.mesh)
        return Value(tables, [*tables])

    def source_shape(self, step: Step) -> Shape:
        """Returns the shape of the rows that a shaping step is given."""
        if (ref := rows_of(step, self.mesh.tool(step.tool))) is None:  # they came as a value
            return Shape()
        source = self.workflow.step(ref.step)
        results = [*self.results.values()]  # the other calls of a loop add to them meanwhile
        shapes = (r.shape for r in results if r.step == source.id and not r.skipped)
        return next(shapes, source.output)

    def _fields(self, step: Step) -> tuple[Field, ...]:
        tool = self.mesh.tool(step.tool)
        if rows_of(step, tool) is None:
            return tool.inputs
        settings = {
            n: self.value(b, {}).raw for n, b in step.args.items() if isinstance(b, Const | Hole)
        }
        return inputs_for(tool, self.source_shape(step), settings)

    @property
    def notes(self) -> tuple[str, ...]:
        """What the sources have said of the results so far, once each."""
        return tuple(dict.fromkeys(note for r in self.results.values() for note in r.notes))

    def _argument(self, step: Step, field: Field, cursor: Cursor) -> Value:
        binding = step.args[field.name]
        if step.tool == COMBINE and field.name == TABLES:
            return self.tables(tables_of(step), cursor)
        raw, shown = self.value(binding, cursor)
        if raw is None or isinstance(raw, Later):
            partly_known = not isinstance(binding, Ref) and raw is not None
            return Value(raw, HIDDEN if field.sensitive and partly_known else shown)
        if _is_whole_records(binding, shown):
            # Only shaping keeps track of which fields of whole records are private.
            return Value(raw if step.role == "shaping" else shown, shown)
        is_built = parts_of(binding) and not is_amendment(binding)
        if is_built and selects(step, field, self.mesh.tool(step.tool)):
            filled = (leaf for leaf in leaves(binding) if not isinstance(leaf, Const))
            if any(is_blank(self.value(leaf, cursor).raw) for leaf in filled):
                raise widening(step, field)  # a condition that lacks a part matches more
        if isinstance(binding, Const | Hole | ArrayOf):
            name = binding.name if isinstance(binding, Hole) else field.name
            raw, shown = self._dated(name, field, Value(raw, shown))
        recalled = self._recalls and not isinstance(binding, Const | Hole)
        if recalled and step.effect != "pure" and HIDDEN in text_of(raw):
            raise not_kept(
                f'"{step.label}" needs a hidden {field.name}, which a walk does not keep'
            )
        if is_amendment(binding) and not field.many:  # the source takes the list as one text
            raw, shown = (",".join(map(text_of, as_list(each))) for each in (raw, shown))
        if field.content and field.kind == "string" and not field.forms:
            raw, shown = self._as_written(binding, Value(raw, shown))
        sent = fitted(field, raw, self._now)
        shown = sent if shown == raw else shown
        if step.effect != "pure":
            shown = with_members_concealed(field, shown)
        return self.mask.note(Value(sent, HIDDEN if field.sensitive else shown))

    def _as_written(self, binding: Binding, value: Value) -> Value:
        """In a text, an amount has all the places that its column declares."""
        is_amount = isinstance(value.raw, Number) and not isinstance(value.raw, bool)
        if not (is_amount and isinstance(binding, Ref) and binding.side == "output"):
            return value
        column = column_at(self.workflow.step(binding.step).output, binding.path)
        if not (column and column.places):
            return value
        text = with_places(value.raw, column.places)
        return Value(text, text if value.shown == value.raw else value.shown)

    def _part(self, binding: Binding, cursor: Cursor) -> Value:
        """A whole record goes into a larger value without its private fields."""
        value = self.value(binding, cursor)
        return Value(value.shown, value.shown) if _is_whole_records(binding, value.shown) else value

    def _computed(self, binding: Computed, cursor: Cursor) -> Value:
        listed = binding.listed
        fixed = {n: self._part(p, cursor) for n, p in enumerate(binding.parts) if p not in listed}
        if later := next((v for v in fixed.values() if isinstance(v.raw, Later)), None):
            return later
        if binding.how == "date":
            return self._dated(text_of(fixed[0].shown), Field("", "date"), fixed[0])
        if binding.how in ("with", "without"):
            member = text_of(fixed[2].raw) if 2 in fixed else None
            if fixed[1].raw is None and isinstance(present := binding.parts[1], Ref):
                self._require_shown(present)
            raw = amended_list(binding.how, fixed[0].raw, fixed[1].raw, member)
            is_plain = all(value.raw == value.shown for value in fixed.values())
            return Value(raw, raw if is_plain else HIDDEN)
        lists = {}
        for ref in listed if binding.how == "ids" else listed[:1]:
            if (replies := self._whole_replies(self.workflow.step(ref.step), cursor)) is None:
                return _later(ref)
            lists[ref] = _entries(ref.source, replies)
        if binding.how == "ids":
            named = [
                NamedRecords(
                    self.workflow.step(ref.step).label,
                    [entry.item for entry in entries],
                    [_at(ref.path, entry.raw, entry.shown) for entry in entries],
                )
                for ref, entries in lists.items()
            ]
            return _ABSENT if fixed[0].raw is None else ids_named(fixed[0], named)
        entries = lists[listed[0]]
        paths_at = {n: p.path for n, p in enumerate(binding.parts) if isinstance(p, Ref)}
        rows = [
            [
                fixed.get(n) or self._as_written(part, _cell(paths_at[n], entry))
                for n, part in enumerate(binding.parts)
            ]
            for entry in entries
        ]
        raw, shown = ([[value[view] for value in row] for row in rows] for view in (0, 1))
        return Value(written_out(binding, raw), written_out(binding, shown))

    def _require_shown(self, ref: Ref) -> None:
        """A list that a reply leaves out may be empty, or only not sent unless it is asked for.

        It is taken for empty where another record has one, or the document does not describe it.
        """
        shape = self.workflow.step(ref.step).output
        if ref.side != "output" or not (column := column_at(shape, ref.path)):
            return
        alike = (r for r in self.results.values() if column_at(r.shape, ref.path))
        records = (
            record
            for r in alike
            for record in (items_in(r.value, r.shape.items) if ref.items else [r.value])
        )
        if not any(paths.find_all(ref.path, record) for record in records):
            raise RefusedError(
                "unkept_list",
                f"The source did not send the record's {column.name}, so they cannot be kept. Have"
                " the read include them, or `set` the whole list.",
            )

    def _hole(self, name: str) -> Value:
        field = self.workflow.input(name)
        raw = self.inputs.get(name)
        if raw is None:
            return _ABSENT
        return self._dated(name, field, Value(raw, HIDDEN if field.sensitive else raw))

    def _dated(self, name: str, field: Field, value: Value) -> Value:
        is_supplied = field.kind == "period" and value.raw in self.inputs.values()
        if is_supplied and is_still_to_come(text_of(value.raw), today := self._now.date()):
            years = f'"{value.shown} {today.year - 1}" or "{value.shown} {today.year}"'
            raise UsageError("bad_value", f"{name} may be past or still to come. Say {years}.")
        exact = resolve(kind_meant(field, value.raw), value.raw, self._now)
        if exact == value.raw or value.raw != value.shown:
            return Value(exact, value.shown)
        if not field.sensitive:
            self.resolved[name] = text_of(exact)
        return Value(exact, exact)

    def _input(self, ref: Ref, cursor: Cursor) -> Value:
        step = self.workflow.step(ref.step)
        name = input_at(ref, step)
        field = self.mesh.tool(step.tool).input(name)
        if field is None or name not in step.args:
            return _ABSENT
        cursors = self._seen_from(step, cursor)
        if cursors is None:
            return _later(ref)
        if spans(step, cursor) and (step.when or step.allow):  # only the calls that were made
            if (replies := self._replies(step, cursor)) is None:
                return _later(ref)
            cursors = [place for place, _ in replies]
        values = []
        for place in cursors:
            raw, shown = self._argument(step, field, place)
            if ref.path == paths.of(name):
                values.append(Value(raw, shown))
            elif isinstance(raw, Later):
                values.append(_later(ref))
            else:
                values.append(_at(ref.path, {name: raw}, {name: shown}))
        return _gathered(values) if spans(step, cursor) else values[0]

    def _output(self, ref: Ref, cursor: Cursor) -> Value:
        source, step = ref.source, self.workflow.step(ref.step)
        if not ref.items:
            value = self._in_reply(ref, step, cursor)
        elif ref.take == "all":
            value = self._in_all(ref, step, cursor)
        else:
            entry = cursor.get(source) if ref.take == "each" else self._one(source, cursor)
            value = _in_item(ref.path, entry.raw, entry.shown) if entry else None
        return self._tainted(step, cursor, value) if value else _later(ref)

    def _in_reply(self, ref: Ref, step: Step, cursor: Cursor) -> Value | None:
        if (replies := self._replies(step, cursor)) is None:
            return None
        values = []
        for _, result in replies:
            values.append(_at(ref.path, result.value, redact_reply(result.value, result.shape)))
            if result.truncated and isinstance(values[-1].raw, list | dict):
                raise _cut(step, result)
        return _gathered(values) if spans(step, cursor) else next(iter(values), _ABSENT)

    def _in_all(self, ref: Ref, step: Step, cursor: Cursor) -> Value | None:
        if (replies := self._whole_replies(step, cursor)) is None:
            return None
        items = [(raw, r.shape) for _, r in replies for raw in items_in(r.value, ref.items)]
        if ref.path != paths.ROOT:
            return _gathered([_in_item(ref.path, raw, redact(raw, shape)) for raw, shape in items])
        items = [item for item in items if item[0] is not None]  # whole rows come by the 100,000
        return Value([raw for raw, _ in items], [redact(*item) for item in items])

    def _tainted(self, step: Step, cursor: Cursor, value: Value) -> Value:
        """What an adapter makes of a hidden value is hidden."""
        if step.role == "adapter" and not spans(step, cursor):
            given = self.arguments(step, cursor).values()
            if any(argument.raw != argument.shown for argument in given):
                return Value(value.raw, HIDDEN)
        return value

    @cached_property
    def _picked_lists(self) -> list[Items]:
        taken = (source for step in self.workflow.steps for source in picked_lists(step))
        return [*taken, *(pick.source for pick in self.workflow.picks)]

    def _one(self, source: Items, cursor: Cursor) -> ListedItem | None:
        step = self.workflow.step(source.step)
        key = f"{key_of(step, cursor)} {source.path}"
        if spans(step, cursor):  # each item of an outer loop has a pick of its own
            key += "".join(f" {cursor[loop].place}" for loop in self._shared(step, cursor))
        outer, inward = enclosing_list(source, (*cursor, *self._picked_lists)) or (None, "")
        if outer and outer in cursor:
            key += f" in {cursor[outer].place}"
        if key in self.picked:
            return self.picked[key]
        replies = self._replies(step, cursor)
        if replies is None or key in self._picking:
            return None
        entries = _entries(source, replies)
        if outer and (holder := cursor.get(outer) or self._one(outer, cursor)):
            held = enumerate(items_in(holder.raw, inward))
            entries = [ListedItem(source, n, raw, holder.shape, holder.cursor) for n, raw in held]
        pick = self.workflow.pick(source)
        wanted, match = self._wanted(pick, key, cursor)
        named_by = pick.value.name if pick and isinstance(pick.value, Hole) else ""
        question = AwaitedSelection(
            key, SelectionRequest(source, "", tuple(e.item for e in entries), named_by)
        )
        cut = any(result.truncated for _, result in replies)
        records, lone = (
            [entry.raw for entry in entries],
            len(entries) == 1 and self._takes_lone(entries[0], pick),
        )
        place = place_of(wanted, match, records, question, step.label, cut, takes_lone=lone)
        self.picked[key] = entries[place]
        return entries[place]

    def _takes_lone(self, lone: ListedItem, pick: Pick | None) -> bool:
        """Tells whether a list's only item may stand for the one that nobody has named.

        Never where somebody meant a certain item. A write needs evidence that it is not merely the
        one that is left: the workflow worked the list out, or asked for this item by name.
        """
        named_by = pick.value if pick and isinstance(pick.value, Hole) else None
        if named_by and (
            named_by.name in self.inputs or self.workflow.input(named_by.name).required
        ):
            return False
        listing = self.workflow.step(lone.source.step)
        later = downstream(self.workflow, [listing.id]) - {listing.id}
        tools = [self.mesh.tool(step.tool) for step in self.workflow.steps if step.id in later]
        declared = {need.tool for tool in tools for need in tool.dependencies}
        is_worked_out = listing.role != "step" or listing.tool in declared or writes(listing.effect)
        if is_worked_out or not any(writes(tool.effect) for tool in tools):
            return True
        asked = self.arguments(listing, lone.cursor)
        sought = text_of(asked.get(self.mesh.tool(listing.tool).finder, _ABSENT).raw).casefold()
        held = lone.raw.values() if isinstance(lone.raw, dict) else [lone.raw]
        return (bool(sought) and any(text_of(value).casefold() == sought for value in held)) or any(
            isinstance(text, str) and matching([lone.item], text)
            for value in asked.values()
            for text in as_list(value.raw)
        )

    def _wanted(self, pick: Pick | None, key: str, cursor: Cursor) -> tuple[Value, str]:
        if key in self._chosen or pick is None:
            return Value(self._chosen.get(key), self._chosen.get(key)), ""
        # A pick that is matched with an input which this very pick fills has nothing to go by.
        self._picking.add(key)
        wanted = self.value(pick.value, cursor)
        self._picking.remove(key)
        return (_ABSENT if isinstance(wanted.raw, Later) else wanted), pick.match

    def _whole_replies(self, step: Step, cursor: Cursor) -> list[tuple[Cursor, Result]] | None:
        replies = self._replies(step, cursor)
        for _, result in replies or ():
            if result.truncated:
                raise _cut(step, result)
        return replies

    def _replies(self, step: Step, cursor: Cursor) -> list[tuple[Cursor, Result]] | None:
        cursors = self._seen_from(step, cursor)
        if cursors is None or any(key_of(step, place) not in self.results for place in cursors):
            return None
        replies = ((place, self.results[key_of(step, place)]) for place in cursors)
        return [(place, result) for place, result in replies if not result.skipped]

    def _seen_from(self, step: Step, cursor: Cursor) -> list[Cursor] | None:
        if not spans(step, cursor):
            return [cursor]
        cursors, shared = self.cursors(step), self._shared(step, cursor)
        if cursors is None or not shared:
            return cursors
        if (groups := self._groups.get((step.id, shared))) is None:
            groups = {}
            for other in cursors:
                groups.setdefault(tuple(other[loop].place for loop in shared), []).append(other)
            self._groups[step.id, shared] = groups
        return groups.get(tuple(cursor[loop].place for loop in shared), [])

    def _shared(self, step: Step, cursor: Cursor) -> tuple[Items, ...]:
        return tuple(loop for loop in self.workflow.loops(step) if loop in cursor)


def spans(step: Step, cursor: Cursor) -> bool:
    """From outside one of its loops, one sees several of a step's calls."""
    if step.each is None:
        return False
    return step.each not in cursor or any(loop not in cursor for loop in step.around)


def _is_whole_records(binding: Binding, value: Json) -> bool:
    first = value[0] if isinstance(value, list) and value else value
    return isinstance(binding, Ref) and binding.path == paths.ROOT and isinstance(first, dict)


def _assembled(binding: Binding, view: list[Json], parts: list[Value]) -> Json:
    """Builds the text, object or array from one view, raw or shown, of its parts' values."""
    present = [
        value.raw is not None or isinstance(part, Const)
        for part, value in zip(parts_of(binding), parts, strict=True)
    ]
    if isinstance(binding, ObjectOf):
        return dict(compress(zip(binding.parts, view, strict=True), present))
    if isinstance(binding, ArrayOf):
        return list(compress(view, present))
    return "".join(map(text_of, view))


def _entries(source: Items, replies: list[tuple[Cursor, Result]]) -> list[ListedItem]:
    found = (
        (raw, result.shape, cursor)
        for cursor, result in replies
        for raw in items_in(result.value, source.path)
    )
    return [ListedItem(source, place, *parts) for place, parts in enumerate(found)]


def _at(path: str, raw: Json, shown: Json) -> Value:
    raw, shown = paths.find(path, raw), paths.find(path, shown)
    return Value(raw, HIDDEN if shown is None and raw is not None else shown)


def _in_item(path: str, raw: Json, shown: Json) -> Value:
    """An item that is no record is shown in the column `value`, and so goes by that name too."""
    if not isinstance(raw, dict) and paths.within(path, paths.of("value")):
        raw, shown = {"value": raw}, {"value": shown}
    return _at(path, raw, shown)


def _cell(path: str, entry: ListedItem) -> Value:
    """A whole record, or a part of one, goes into a text without its private fields."""
    value = _in_item(path, entry.raw, entry.shown)
    return Value(value.shown, value.shown) if isinstance(value.shown, dict | list) else value


def _gathered(values: list[Value]) -> Value:
    later = next((value for value in values if isinstance(value.raw, Later)), None)
    present = [value for value in values if value.raw is not None]
    return later or Value([value.raw for value in present], [value.shown for value in present])


def _later(ref: Ref) -> Value:
    text = f"<{ref.step}{ref.path.removeprefix(paths.ROOT)}>"
    return Value(Later(text), text)


def _cut(step: Step, result: Result) -> RefusedError:
    has = "may have" if result.why_cut else "has"
    message = f'"{step.label}" {has} more rows than were read, and a later step needs them all.'
    advice = result.why_cut or "Narrow it, or raise the policy's max_rows."
    return RefusedError("cut_result", f"{message} {advice}")
