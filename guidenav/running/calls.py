"""The calls of one step: what each sends, how it is previewed, and how they are made."""

import re
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace
from functools import cached_property
from itertools import takewhile

from guidenav.dialects.base import Dialect
from guidenav.dialects.literals import compared_column
from guidenav.model import paths
from guidenav.model.data import Json, as_list
from guidenav.model.deadline import Deadline, Progress
from guidenav.model.errors import CallError, ForeseenError, RefusedError, did_you_mean
from guidenav.model.flow import PreviewLine
from guidenav.model.results import Reply, table_of, text_of
from guidenav.model.text import listed, shortened
from guidenav.model.tools import writes
from guidenav.model.types import Field
from guidenav.running.context import PassContext
from guidenav.running.control.skipping import settle_skips
from guidenav.running.ignored_filters import emptied, why_not_stored
from guidenav.running.keeping.secrecy import Value, concealed, redact_reply
from guidenav.running.preparing import check_query
from guidenav.running.values.bindings import Cursor, Later, key_of, spans
from guidenav.running.values.spellings import spellings_held
from guidenav.sources.access.masking import HIDDEN
from guidenav.sources.base import Request
from guidenav.sources.kit.retrying import USUAL_RETRY, retried
from guidenav.sources.replies.wrapped_lists import as_planned
from guidenav.workflow.control.conditions import in_words, own_names_sought
from guidenav.workflow.dataflow import upstream
from guidenav.workflow.receipts import Change, PreviewedCall, Resent, Result, Unsent, Untouched
from guidenav.workflow.shaping.shapes import shape_after
from guidenav.workflow.shaping.splitting import rows_in
from guidenav.workflow.steps import Binding, Hole, ObjectOf, Ref, Step, refs
from guidenav.workflow.wiring import has_open_rows

CONCURRENCY = 4
"""A loop has this many calls under way: enough to hide latency, and gentle on a rate limit."""
ROWS_PREVIEWED = 20
"""A preview lists this many of the records in one argument, which is about a screenful."""
_OVERWRITING = re.compile(
    r"[^.\n]{0,200}\b(?:overwrite|replace)s? (?:any|all)\b[^.\n]{0,200}", re.IGNORECASE
)
"""A tool that sets a whole list may say so only in prose, and "add" then loses the rest."""


class StepCall:
    def __init__(
        self, context: PassContext, step: Step, cursor: Cursor, *, undecided: bool
    ) -> None:
        """A call is `undecided` while its condition waits for a call not yet made."""
        self._undecided = undecided
        self._context = context
        self._bindings = context.bindings
        self.cursor = cursor
        self.step = step
        self.tool = context.bindings.mesh.tool(step.tool)
        self.connector = context.connectors.of(self.tool)
        self.key = key_of(step, cursor)
        self.item = context.bindings.item_label(step, cursor)
        values = self._with_literals(context.bindings.arguments(step, cursor))
        self.args = {name: value.raw for name, value in values.items()}
        self._shown = {name: value.shown for name, value in values.items()}
        waits = any(isinstance(value, Later) for value in self.args.values())
        self.ready = not (undecided or waits or spans(step, cursor))
        """A call is not ready while it waits for the reply to one that has not been made."""

    @property
    def repeatable(self) -> bool:
        return self.tool.call.takes_idempotency_key or not writes(self.tool.effect)

    @cached_property
    def identity(self) -> str:
        """Two calls of a loop with the same identity would write the same to the same record.

        It is "" where nothing shows that, since two like payments may both be meant.
        """
        entry = self.cursor.get(self.step.each) if self.step.each else None
        if not (entry and writes(self.step.effect) and self.ready):
            return ""
        if self.tool.call.deletes:
            return repr(self.args)
        if names := [name for c in self.step.when for name in own_names_sought(c, self.step)]:
            # What is missing is made once, however many items lack it.
            names += [f.name for f in self.tool.inputs if f.required and f.key]
            return repr([self.args.get(name) for name in names])
        if not entry.item.id:
            return ""
        # A query's rows may be about one record, and yet differ in what they say of it.
        are_records = self._bindings.workflow.step(entry.source.step).role == "step"
        return repr((entry.item.handle if are_records else entry.raw, self.args))

    @property
    def aim(self) -> str:
        """Says which record the call is for, whatever its place in a list and its other fields."""
        items = [entry.item for entry in self.cursor.values()]
        is_told = all(item.id for item in items)
        content = {field.name for field in self.tool.inputs if field.content and is_told}
        where = {name: value for name, value in self.args.items() if name not in content}
        return repr((self.step.id, [item.handle for item in items if item.id], where))

    @cached_property
    def preview(self) -> PreviewedCall:
        if self.tool.call.changes_nothing(self.step.args):
            message = f'"{self.step.label}" is given nothing to change. Set one of its fields.'
            raise RefusedError("nothing_to_change", message)
        declared = self.tool.flow.preview if self.tool.flow else {}
        facts = {name: self._fact(fact) for name, fact in declared.items()}
        unsent = [change.field for change in self._changes if isinstance(change, Unsent)]
        if kept := [*self._kept(self._changes)]:
            rest = (f"the rest of {name}" if name in self.args else name for name in kept)
            facts["sent again unchanged"] = ", ".join(rest)
        if unsent:
            facts["not sent, so the source may erase"] = ", ".join(unsent)
        if writes(self.tool.effect) and (said := _OVERWRITING.search(self.tool.description)):
            facts["its description warns"] = shortened(said[0].strip(), 200)
        facts |= self._guards()
        known = (
            change
            for change in self._changes
            if type(change) is Change or (isinstance(change, Unsent) and change.before is not None)
        )
        return PreviewedCall(
            step=self.step.id,
            label=self.step.label,
            effect=self.tool.feared_effect,
            call=self.connector.describe(self.tool, self._shown),
            arguments={name: _abridged(value) for name, value in self._shown.items()},
            facts=facts,
            changes=tuple(map(self._shown_change, known)),
            item=self._target or ("each item" if spans(self.step, self.cursor) else ""),
        )

    @property
    def _target(self) -> str:
        """Names the loop's item or, where an edit is of another kind of record, that one too."""
        entry = self.cursor.get(self.step.each) if self.step.each else None
        subject = entry.shape.subject(entry.source.path) if entry else None
        keys = [f for f in self.tool.inputs if f.required and f.key and not f.content]
        is_edit = self.tool.call.overwrites or self.step.effect == "destructive"
        if not (entry and subject and keys and is_edit and self.ready and self.item):
            return self.item
        mentions = {p.type for p in entry.shape.products if p.mentioned and not p.identifying}
        if any(key.type == subject.type for key in keys) or keys[-1].type not in mentions:
            return self.item
        own = (text_of(self._shown.get(key.name)) for key in keys if key.type == keys[-1].type)
        return f"{'/'.join(own)}, for {self._bindings.mesh.noun(subject.type)} {self.item}"

    @property
    def at_stake(self) -> dict[str, Change]:
        """These are the fields that an edit is not given, and must leave with their values."""
        return {change.field: change for change in self._changes if isinstance(change, Untouched)}

    def _guards(self) -> dict[str, str]:
        """Tells what may yet keep the call from being made, or from being the only one."""
        step, workflow = self.step, self._bindings.workflow
        waits = step.when if self._undecided else ()
        told = {
            "only if": " and ".join(in_words(condition, workflow) for condition in waits),
            "already so if answered": " or ".join(map(str, step.allow)),
            "read again until": in_words(step.until, workflow) if step.until else "",
        }
        return {name: text for name, text in told.items() if text}

    def make(self, max_rows: int | None = None, idempotency_key: str = "") -> Result:
        shape = self.step.output
        if self.step.role == "shaping":
            source = self._bindings.source_shape(self.step)
            is_open = has_open_rows(self.step, self._bindings.workflow, self._bindings.mesh)
            shape = shape_after(self.tool, source, self.args, is_open=is_open)
        at_stake = self.at_stake
        if at_stake and self._follows_a_write:  # which may itself have emptied one
            at_stake = {c.field: c for c in self._read_changes() if isinstance(c, Untouched)}
        try:
            reply = self._with_retries(max_rows, idempotency_key)
        except CallError as error:
            if error.status not in self.step.allow or error.in_doubt or error.throttled:
                raise
            said = f"It is already so: {self._bindings.mask.text(error.message)}"
            return Result(self.step.id, None, shape, time.time(), skipped=said, status=error.status)
        is_read = self.tool.call.text_is_suspect and not writes(self.tool.effect)
        if is_read and shape.items and shape.columns and reply.value and type(reply.value) is str:
            # A login page, say, must not pass for a list with nothing in it.
            raise CallError("bad_reply", "The server answered with text where records were due.")
        if writes(self.tool.effect):
            self._require_unerased(reply.value, at_stake)
            self._require_stored(reply.value)
        value = as_planned(reply.value, shape, self.tool)
        if learned := self._context.observe(self.tool, value):
            shape = learned.hiding(shape)
        if self.step.output.items == paths.ROOT and type(value) is str and self._rows_are_taken:
            value = rows_in(value)  # it was guessed to give records, and its text is not one
        cut = reply.truncated, self._bindings.mask.text(reply.why_cut)
        notes = tuple(map(self._bindings.mask.text, reply.notes))
        shape = reply.shape or shape
        return Result(self.step.id, value, shape, time.time(), *cut, notes=notes)

    @property
    def _rows_are_taken(self) -> bool:
        taken = (ref for step in self._bindings.workflow.steps for ref in refs(step))
        return any(ref.step == self.step.id and ref.items for ref in taken)

    def _require_unerased(self, reply: Json, at_stake: dict[str, Change]) -> None:
        """A reply may leave a field blank that the record still has, so that is read once more."""
        if not (blank := emptied(self.tool, reply, at_stake)):
            return
        still = {change.field for change in self._read_changes() if isinstance(change, Untouched)}
        if lost := [self._shown_change(at_stake[name]) for name in blank if name not in still]:
            were = listed(f"{c.field} (it was {shortened(text_of(c.before), 400)})" for c in lost)
            name = lost[0].field
            number = self._bindings.workflow.number_of(self.step.each.step) if self.step.each else 0
            how = f"link {name}={{{number}.{name}}}" if number else f"set {name}=VALUE"
            message = f"The write was made, but the source also erased {were}, which was not sent."
            advice = f"Put that back. To keep it from now on, send it too: {how}"
            raise CallError("value_erased", f"{message} {advice}", in_doubt=True)

    def _require_stored(self, reply: Json) -> None:
        """Whether a write that kept only some of its values is done is for its user to say."""
        if not (why := why_not_stored(self.tool, self.args, reply, self.step.output)):
            return
        # Where one value was to be added to a list that still lacks it, nothing has changed.
        sent = [
            v for f in self.tool.inputs if f.content for v in as_list(self.args.get(f.name) or [])
        ]
        is_void = isinstance(reply, list) and len(sent) == 1 and not self.tool.call.overwrites
        rest = "Check the value." if is_void else "The rest of the write may have been made."
        raise CallError("value_ignored", f"{why} {rest}", in_doubt=not is_void)

    def _with_retries(self, max_rows: int | None, key: str) -> Reply:
        retry = self.tool.call.own_retry or USUAL_RETRY
        in_doubt = False
        if kept := self._kept(self._changes):
            # An earlier write, or someone else, may have changed them since the preview.
            kept |= self._kept(self._read_changes())
        request = self._request(self.args | kept, max_rows, key)

        def attempt(deadline: Deadline) -> Reply:
            deadline.check()
            return self.connector.call(replace(request, deadline=deadline))

        def may_repeat(error: CallError) -> bool:
            nonlocal in_doubt
            error.in_doubt = in_doubt = in_doubt or error.in_doubt
            # A source that hangs has had its time, unless the tool asks for more tries.
            return self.repeatable and not (error.code == "timeout" and retry is USUAL_RETRY)

        return retried(attempt, request.deadline, may_repeat, retry)

    def _request(
        self, args: dict[str, Json], max_rows: int | None = None, key: str = ""
    ) -> Request:
        policy = self._bindings.mesh.policy
        deadline = Deadline(policy.call_seconds, self._context.watch.cancellation)
        headings = self._headings() if [] in args.values() else ()
        given = headings, self._bindings.source_shape(self.step), self._feeds_a_write
        return Request(self.tool, args, deadline, max_rows or policy.max_rows, key, *given)

    @property
    def _feeds_a_write(self) -> bool:
        if self.step.role != "shaping":
            return False
        workflow = self._bindings.workflow
        return self.step.id in upstream(
            workflow, (s.id for s in workflow.steps if writes(s.effect))
        )

    def _kept(self, changes: Sequence[Change]) -> dict[str, Json]:
        """An object keeps its other members if it was given part by part, and not as a whole."""
        return {
            change.field: change.after
            for change in changes
            if isinstance(change, Resent)
            if change.field not in self.args
            or isinstance(self.step.args.get(change.field), ObjectOf)
        }

    @cached_property
    def _changes(self) -> tuple[Change, ...]:
        return self._read_changes()

    def _read_changes(self) -> tuple[Change, ...]:
        if not (writes(self.tool.effect) and self.ready):
            return ()
        try:
            return self.connector.changes(self._request(self.args))
        except CallError as error:
            if error.code in ("unread_record", "nothing_to_change") or (
                isinstance(error, ForeseenError) and self._is_next
            ):
                raise
            return ()  # an earlier write may yet create what this one changes

    @property
    def _is_next(self) -> bool:
        """Whether the write is sure to be tried, and on its source as that is now."""
        is_settled = self.key in self._bindings.results
        return not (is_settled or self._undecided or self._follows_a_write)

    @property
    def _follows_a_write(self) -> bool:
        steps, mesh = self._bindings.workflow.steps, self._bindings.mesh
        earlier = takewhile(lambda step: step.id != self.step.id, steps)
        written = {mesh.tool(step.tool).integration for step in earlier if writes(step.effect)}
        return self.tool.integration in written

    def _shown_change(self, change: Change) -> Change:
        shape, field = self.step.output, self.tool.input(change.field) or Field(change.field)
        if paths.of(change.field) in shape.hidden:
            return Change(change.field, HIDDEN, HIDDEN)
        after = self._kept(self._changes).get(change.field, change.after)
        sides = (self._bindings.mask.value(concealed(field, s)) for s in (change.before, after))
        return Change(change.field, *sides)

    def _headings(self) -> tuple[str, ...]:
        """Returns the visible columns of the earlier result that the step is given whole."""
        wholes = [b for b in self.step.args.values() if isinstance(b, Ref) and b.path == paths.ROOT]
        results = (r for r in self._bindings.results.values() for b in wholes if r.step == b.step)
        return next((table_of(Reply([]), result.shape).columns for result in results), ())

    def _literal(self, field: Field, binding: Binding, dialect: Dialect) -> Json:
        value = self._bindings.literal(field, binding, self.cursor)
        typed = self._bindings.as_stated(binding, value)
        if not dialect.takes_as_given(field, typed):
            return value
        for name in (field.name, binding.name if isinstance(binding, Hole) else ""):
            self._bindings.resolved.pop(name, None)  # the world's reading of it is not the one used
        return None if value is None else typed

    def _with_literals(self, values: dict[str, Value]) -> dict[str, Value]:
        field = self.tool.query_input
        if field is None or field.name not in values or isinstance(values[field.name].raw, Later):
            return values
        text, shown = values[field.name]
        dialect = self.connector.dialect(self.tool)
        warnings = check_query(text, dialect)
        held = {literal.name: literal for literal in dialect.literals(text)}
        stated = {
            name: self._literal(held.get(name, Field(name)), binding, dialect)
            for name, binding in self.step.literals.items()
        }
        bound = text
        if changed := {name: value for name, value in stated.items() if value is not None}:
            if shown == text and self.connector.is_database:
                changed = {n: self._as_held(text, held.get(n), v) for n, v in changed.items()}
            bound = dialect.bind(text, changed)
            warnings = check_query(bound, dialect)
        if shown != text:
            return values | {field.name: Value(bound, shown)}
        self._bindings.warnings += warnings
        return values | {field.name: Value(bound, bound)}

    def _as_held(self, query: str, literal: Field | None, value: Json) -> Json:
        """Warns of a text that no record holds. A run that only reads takes it in the data's case.

        A write must not, since `V1` may be all that is left once `v1` has been deleted.
        """
        column = compared_column(literal) if literal else ""
        if not (literal and column and isinstance(value, str)) or value == literal.default:
            return value
        binding, workflow = self.step.literals[literal.name], self._bindings.workflow
        if not isinstance(binding, Hole):  # an earlier step's value is no slip
            return value
        found, sought = self._context.spellings, (self.tool.id, query, column, value)
        if sought not in found:
            found[sought] = spellings_held(self.connector, self.tool, query, column, value)
        if (held := found[sought]) is None or value in held:
            return value
        if len(held) == 1 and not any(writes(step.effect) for step in workflow.steps):
            self._bindings.warnings.append(f'"{value}" was taken for "{min(held)}".')
            return min(held)
        hint = did_you_mean(value, held or [literal.default])
        self._bindings.warnings.append(f'No record has the {column} "{value}".{hint}')
        return value

    def _fact(self, fact: PreviewLine) -> Json:
        if argument := fact.argument:
            return paths.find(argument.path, self._shown) if argument.path else argument.value
        workflow = self._bindings.workflow
        entries = [*self._bindings.picked.values(), *self.cursor.values()]
        for earlier in reversed(workflow.steps[: workflow.place_of(self.step.id)]):
            entry = next((e for e in reversed(entries) if e.source.step == earlier.id), None)
            if entry and fact.fact in entry.item.facts:
                return entry.item.facts[fact.fact]
            result = self._bindings.results.get(key_of(earlier, self.cursor))
            if result and fact.dependency == earlier.tool:
                shown = entry.shown if entry else redact_reply(result.value, result.shape)
                return paths.find(fact.path, shown)
        return None


def _abridged(value: Json) -> Json:
    if isinstance(value, list) and value[ROWS_PREVIEWED:] and isinstance(value[0], dict):
        return [*value[:ROWS_PREVIEWED], f"and {len(value) - ROWS_PREVIEWED:,} more"]
    return value


def calls_of(context: PassContext, step: Step) -> list[StepCall]:
    """Returns the calls that are not skipped.

    While the step's list is unread, one call that is not ready stands for them all.
    """
    bindings = context.bindings
    if (cursors := bindings.cursors(step)) is None:
        return [StepCall(context, step, {}, undecided=True)]
    undecided = settle_skips(step, cursors, context)
    return [
        StepCall(context, step, cursor, undecided=key_of(step, cursor) in undecided)
        for cursor in cursors
        if not bindings.is_skipped(step, cursor)
    ]


def for_each(
    calls: Sequence[StepCall],
    make: Callable[[StepCall], object],
    progress: Progress,
    *,
    in_turn: bool,
) -> None:
    """Makes the calls a few at a time, or one by one if `in_turn`.

    After a failure no further call starts, and those under way end before it is raised.
    """
    if in_turn or len(calls) < 2:
        for done, call in enumerate(calls, 1):
            make(call)
            progress(call.step.label, done, len(calls))
        return
    # The first edit to put a field at stake goes alone, so a source that erases it does so once.
    trials = {name: call for call in reversed(calls) for name in call.at_stake}.values()
    alone = [call for call in calls if call in trials]
    for done, call in enumerate(alone, 1):
        make(call)
        progress(call.step.label, done, len(calls))
    stopped = threading.Event()

    def make_unless_stopped(call: StepCall) -> None:
        try:
            if not stopped.is_set():
                make(call)
        except BaseException:
            stopped.set()
            raise

    with ThreadPoolExecutor(CONCURRENCY) as pool:
        try:
            futures = [
                pool.submit(make_unless_stopped, call) for call in calls if call not in alone
            ]
            for done, future in enumerate(as_completed(futures), len(alone) + 1):
                future.result()
                progress(calls[0].step.label, done, len(calls))
        finally:
            stopped.set()
