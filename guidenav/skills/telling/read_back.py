"""Reads a workflow back in plain words: "It closes all 7 open issues of platform/api."

The sentence is made from the steps and their arguments alone. The goal is never consulted, so a
plan that does something else than was asked says so itself. Each step gives one clause. A list
that only feeds a loop gives none, and is told as the loop's object instead. A number is stated only
where a preview has counted the calls.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from guidenav.dialects.combine.numbering import as_numbered
from guidenav.language.lexicon import intents_of, verb_like
from guidenav.language.words import STOP_WORDS, singular
from guidenav.model.data import Json, as_list
from guidenav.model.mesh import Mesh
from guidenav.model.results import text_of
from guidenav.model.text import CONCEALED, counted, listed, plural, shortened, with_article
from guidenav.model.tools import writes
from guidenav.model.types import TABLE, Field
from guidenav.workflow.combining import TABLES
from guidenav.workflow.control.conditions import in_words
from guidenav.workflow.control.guards import lists_checked, origin_of
from guidenav.workflow.control.sameness import says_to
from guidenav.workflow.receipts import Receipt
from guidenav.workflow.shaping.calls import ALL_ROWS
from guidenav.workflow.steps import (
    UNGIVEN,
    ArrayOf,
    Binding,
    Computed,
    Const,
    Hole,
    Items,
    ObjectOf,
    Ref,
    Step,
    Template,
    Workflow,
    leaves,
    refs,
)

T = TypeVar("T")

_DEPTH = 4
_VALUE_WIDTH = 60
_QUERY_WIDTH = 200
"""The preview and the editor show a value or a query whole. Here they must leave a sentence."""
_STATES = ("state", "status")
_FIGURES = {"min": "minimum", "max": "maximum"}
_BEFORE_A_NAME = ("search", "query", "ask", "call")
"""After these a capital may begin a name, as in "Search Gmail"."""


def read_back(
    workflow: Workflow,
    mesh: Mesh,
    *,
    inputs: Mapping[str, Json] = {},
    receipt: Receipt | None = None,
    names: Mapping[Items, str] = {},
    queries: Mapping[str, str] = {},
) -> str:
    """`receipt` is that of a run that waits, and `names` has the label of each picked item.

    `queries` has the clause of each query that could be put into words, by its step's id.
    """
    clauses = list(_Telling(workflow, mesh, inputs, receipt, names).clauses(queries))
    return f"It {'; then '.join(clauses)}." if clauses else ""


@dataclass(frozen=True)
class _Telling:
    """One workflow being told, with what is known of its run."""

    workflow: Workflow
    mesh: Mesh
    inputs: Mapping[str, Json]
    receipt: Receipt | None
    names: Mapping[Items, str]

    def clauses(self, queries: Mapping[str, str]) -> Iterator[str]:
        for step in self.workflow.chosen:
            if not (self._only_feeds_a_loop(step) or self._will_not_write(step)):
                yield (queries.get(step.id) or self._clause(step)) + self._guards(step)
            elif self._is_skipped(step):
                yield f'skips "{step.label}"'

    def _is_skipped(self, step: Step) -> bool:
        outcomes = self.receipt.outcomes if self.receipt else ()
        return {outcome.state for outcome in outcomes if outcome.step == step.id} == {"skipped"}

    def _guards(self, step: Step) -> str:
        told = [f"only if {in_words(condition, self.workflow)}" for condition in step.when]
        for place, read in lists_checked(step, self.workflow).items():
            needed = (f for f in self.mesh.tool(read.tool).inputs if f.required and not f.hidden)
            where = {
                f.name: self._value(given, field=f)
                for f in needed
                if (given := origin_of(read.args.get(f.name), self.workflow))
            }
            label = f'"{read.label}"'
            told[place] = told[place].replace(label, label + _bracketed(where), 1)
        if step.until:
            limit = counted(step.wait_seconds, "second")
            told.append(
                f"again and again until {in_words(step.until, self.workflow)} ({limit} at most)"
            )
        if step.allow:
            told.append(f'taking {listed(map(str, step.allow), "or")} as "already so"')
        return "".join(f", {text}" for text in told)

    def _will_not_write(self, step: Step) -> bool:
        """A preview lacks the writes that were made before, and those of a loop with no item."""
        preview = self.receipt.preview if self.receipt else ()
        return bool(preview) and writes(step.effect) and all(c.step != step.id for c in preview)

    def _only_feeds_a_loop(self, step: Step) -> bool:
        every = (ref for other in self.workflow.steps for ref in refs(other))
        takes = {ref.take for ref in every if (ref.step, ref.side) == (step.id, "output")}
        is_looped = any(s.each and s.each.step == step.id for s in self.workflow.chosen)
        is_plain_read = step.role == "step" and not (writes(step.effect) or step.each)
        is_plain_read &= not (step.conditions or step.allow)
        return is_plain_read and is_looped and takes <= {"each"} and bool(step.output.subject())

    def _clause(self, step: Step) -> str:
        if step.is_query:
            return self._query(step)
        verb, thing = _verb_and_object(step)
        settings, records = self._settings(step), self._records(step)
        if step.role == "shaping":
            return _shaping(step, settings) or f"{verb} {thing}{_bracketed(settings)}"
        tool = self.mesh.tools.get(step.tool)
        if tool and verb == "finds" and (sought := settings.pop(tool.finder, "")):
            thing += " matching " + (f'"{sought}"' if sought.isalnum() else sought)
        if step.each:
            records = [self._loop(step, step.each), *records]
        if records:
            thing = self._naming(step, thing, records)
        if records == [thing]:
            verb, settings = _verb_of_state(step, verb, settings)
        return f"{verb} {thing}{_bracketed(settings)}"

    def _query(self, step: Step) -> str:
        written = (binding for name, binding in step.args.items() if name != TABLES)
        texts = (self._value(as_numbered(b, step, self.workflow), _QUERY_WIDTH) for b in written)
        changed = {name: self._value(binding) for name, binding in step.literals.items()}
        query = " ".join(filter(None, texts))
        moved = {name: value for name, value in changed.items() if value.strip('"') not in query}
        return f"runs the query {query}{_bracketed(moved)}" if query else "runs a query"

    def _naming(self, step: Step, thing: str, records: list[str]) -> str:
        """Put the record where the label speaks of it, as for "an issue" in "Edit an issue"."""
        keyed = [f.type for f in self._fields(step) if _is_key(f) and f.name in step.args]
        item = step.each and self.workflow.step(step.each.step).output.subject(step.each.path)
        is_only_mentioned = item and item.type not in keyed  # as a run mentions its flow
        if len(records) == 1 and keyed and not is_only_mentioned and not thing.startswith('"'):
            noun = re.escape(self.mesh.noun(self.mesh.deepest(keyed)))
            if owned := re.fullmatch(rf"(?:an?|the|this) {noun}'s (.+)", thing, re.I):
                return f"the {owned[1]} of {records[0]}"
            named = re.search(
                rf"(?:^|\b(?:an?|the|this) ){noun}(?=$| (?:as|to|from|in|with)\b)", thing, re.I
            )
            if named and not (says_to(step, "create") and named.start() == 0):
                return thing[: named.start()] + records[0] + thing[named.end() :]
        return f"{thing} for {listed(records)}"

    def _loop(self, step: Step, source: Items) -> str:
        lister = self.workflow.step(source.step)
        noun, rest = self.mesh.noun_in(lister.output, source.path), ""
        if self._only_feeds_a_loop(lister):
            settings = self._settings(lister)
            for name in _STATES:
                if settings.get(name, "all") not in ("all", "any") and settings[name].isalpha():
                    noun = f"{settings.pop(name)} {noun}"
            owners = self._records(lister)
            rest = f" of {listed(owners)}" if owners else ""
            rest += f" with {_told(settings)}" if settings else ""
            # A label such as "List the overdue invoices" narrows the list by itself.
            label_says_more = not set(_nouns_in(lister.label)) <= self._nouns_of(lister, noun)
            rest += f' from "{lister.label}"' if label_says_more else ""
        elif lister.role == "shaping":
            rest = " that this leaves"
        for outer in self.workflow.loops(step)[1:]:
            shape = self.workflow.step(outer.step).output
            rest += f" in every {self.mesh.noun_in(shape, outer.path)}"
        return f"{self._how_many(step, noun)}{rest}"

    def _nouns_of(self, lister: Step, noun: str) -> set[str]:
        owners = (self.mesh.noun(field.type) for field in self._fields(lister) if field.type)
        return {singular(word) for text in (noun, *owners) for word in text.lower().split()}

    def _how_many(self, step: Step, noun: str) -> str:
        receipt = self.receipt
        calls = [call for call in receipt.preview if call.step == step.id] if receipt else []
        if not (receipt and calls and all(call.item for call in calls)):
            return f"every {noun}"
        states = [o.state for o in receipt.outcomes if o.step == step.id]
        if "skipped" in states and "done" not in states:
            return f"{len(calls):,} of the {counted(len(states), noun)}"
        if any(o.step == step.id and o.state in ("done", "unknown") for o in receipt.outcomes):
            return f"the remaining {counted(len(calls), noun)}"
        return f"all {counted(len(calls), noun)}" if len(calls) > 1 else f"the one {noun}"

    def _records(self, step: Step) -> list[str]:
        """Name the records that the step takes: by the keys that were typed, or by their source."""
        keys: dict[str, list[str]] = {}
        for field in self._fields(step):
            binding = step.args.get(field.name)
            if _is_key(field) and isinstance(binding, Const | Hole):
                keys.setdefault(field.type, []).append(self._value(binding, field=field).strip('"'))
        typed = [
            "/".join(values) if len(values) > 1 else f"{self.mesh.noun(type_name)} {values[0]}"
            for type_name, values in reversed(keys.items())
        ]
        return [*self._picked(step), *[" of ".join(typed)] * bool(typed)]

    def _picked(self, step: Step) -> list[str]:
        bound = ((f, step.args.get(f.name)) for f in self._fields(step) if _is_key(f))
        taken = (b for _, b in bound if isinstance(b, Ref) and b.take != "each")
        return list(dict.fromkeys(filter(None, map(self._record_at, taken))))

    def _record_at(self, ref: Ref) -> str:
        source = self.workflow.step(ref.step)
        if source.role == "adapter":
            return next(filter(None, map(self._record_at, refs(source))), "")
        if ref.side == "input" or ref.take == "each" or (source.each and not ref.items):
            return ""
        noun = self.mesh.noun_in(source.output, ref.items)
        if not ref.items:
            return f"that {noun}"
        if ref.take == "all":
            return f"all those {plural(noun)}"
        items = ref.source
        pick = self.workflow.pick(items)
        name = f'"{shortened(self.names[items], _VALUE_WIDTH)}"' if items in self.names else ""
        name = name or (self._value(pick.value) if pick else "")
        return f"the {noun} {name}" if name else f"the {noun} that you pick"

    def _settings(self, step: Step) -> dict[str, str]:
        """Tell the arguments that name no record."""
        told = {
            field.name: self._value(step.args[field.name], field=field)
            for field in self._fields(step)
            if field.name in step.args and not (_is_key(field) or field.type == TABLE)
        }
        return {name: value for name, value in told.items() if value}

    def _value(
        self, binding: Binding, width: int = _VALUE_WIDTH, field: Field | None = None
    ) -> str:
        if (field and field.sensitive) or any(map(self._is_secret, leaves(binding))):
            return CONCEALED
        if isinstance(binding, Ref):
            return f"<{_last_name(binding) or self._record_at(binding) or 'the result'}>"
        if isinstance(binding, Template):
            return f'"{shortened("".join(map(self._piece, binding.parts)), width)}"'
        if isinstance(binding, Computed):
            return self._computed(binding, width)
        if isinstance(binding, ObjectOf | ArrayOf):
            return _nested(binding.parts, self._value)
        if binding == UNGIVEN:
            return "<to be given>"
        value = self.workflow.constant(binding, self.inputs)
        if value is None and isinstance(binding, Hole):
            return f"<{binding.name}>" if self.workflow.input(binding.name).required else ""
        return _constant(value) if width == _VALUE_WIDTH else shortened(text_of(value), width)

    def _computed(self, binding: Computed, width: int) -> str:
        if binding.how == "date":
            return f"<the date {self._piece(binding.parts[0])}>"
        if binding.how == "ids":
            names = self.workflow.constant(binding.parts[0], self.inputs)
            return listed(map(text_of, as_list(names))) or self._value(binding.parts[0], width)
        if binding.how in ("with", "without"):
            given, present = binding.parts[:2]
            start = "those it has" if isinstance(present, Ref) else self._value(present, width)
            return f"{start}, {binding.how} {self._value(given, width)}"
        form = {"lines": "lines", "table": "a table", "count": "a count"}[binding.how]
        return f"<{form} of {self._record_at(binding.listed[0]) or 'the rows'}>"

    def _piece(self, part: Binding) -> str:
        """A piece of a text keeps the spaces at its ends."""
        value = self.workflow.constant(part, self.inputs)
        return self._value(part) if value is None else text_of(value)

    def _is_secret(self, leaf: Binding) -> bool:
        if isinstance(leaf, Hole) and leaf != UNGIVEN:
            return self.workflow.input(leaf.name).sensitive
        return isinstance(leaf, Const) and leaf.secret

    def _fields(self, step: Step) -> tuple[Field, ...]:
        tool = self.mesh.tools.get(step.tool)
        return tool.inputs if tool else ()


def _is_key(field: Field) -> bool:
    """Tell whether the input says which record is meant, as against what is sent or asked."""
    return field.required and field.type not in ("", TABLE) and not field.content


def _verb_and_object(step: Step) -> tuple[str, str]:
    """Split the label. That of a read may be a bare noun, as "Payments of this invoice" is."""
    label = step.label.rstrip(".")
    first, _, rest = label.partition(" ")
    verb = first.lower()
    is_title = rest.isalpha() and rest.istitle() and verb not in _BEFORE_A_NAME
    if is_title and (noun := rest.lower()) not in STOP_WORDS:  # as "Edit File" is
        rest = with_article(noun) if singular(noun) == noun else noun
    if rest.startswith(("of ", "by ")) and not writes(step.effect):
        return "reads", f"the {verb} {rest}"
    if rest and intents_of(verb):
        return plural(verb), rest
    if rest and intents_of(singular(verb)):
        return verb, rest
    return "calls", f'"{label}"'


def _shaping(step: Step, settings: Mapping[str, str]) -> str:
    """Tell a shaping step as a person would, or give "" while it lacks a setting."""
    told = {name: value.strip('"') for name, value in settings.items()}
    match step.tool.rpartition(".")[2], told:
        case "filter", {"column": column, "operator": operator, "value": _}:
            case = {"true": ", matching case", "false": ", in any case"}.get(
                told.get("match_case", ""), ""
            )
            return f"keeps those where {column} {operator} {settings['value']}{case}"
        case "split", _:
            return "splits that text into a list"
        case "group", {"by": by, "aggregate": "count"} if "column" not in told:
            return "counts them" if by == ALL_ROWS else f"counts them by {by}"
        case "group", {"by": by, "aggregate": aggregate, "column": column}:
            each = "" if by == ALL_ROWS else f" for each {by}"
            return f"works out the {_FIGURES.get(aggregate, aggregate)} of {column}{each}"
        case "sort", {"column": column}:
            return f"sorts them by {column}, in {told.get('order', 'ascending')} order"
        case "top", {"count": count, "column": column}:
            return f"keeps the {count} with the largest {column}"
        case "top", {"count": count}:
            return f"keeps the first {count}"
        case "columns", {"columns": columns}:
            return f"keeps only the columns {columns.strip('[]')}"
    return ""


def _verb_of_state(step: Step, verb: str, settings: dict[str, str]) -> tuple[str, dict[str, str]]:
    """A write that only sets the state to "closed" closes."""
    if writes(step.effect) and len(settings) == 1:
        [(name, value)] = settings.items()
        if name.lower() in _STATES and value.endswith("ed") and (found := verb_like(value.lower())):
            return plural(found), {}
    return verb, settings


def _nouns_in(label: str) -> Iterator[str]:
    words = (word.removesuffix("'s") for word in label.lower().split()[1:])
    return (
        singular(word) for word in words if word not in ("a", "an", "the", "all", "of", "in", "for")
    )


def _last_name(ref: Ref) -> str:
    """Name a value that only the run will know, as `title` for `$.issue.title`."""
    return "".join(re.findall(r"\w+", ref.path)[-1:])


def _constant(value: Json, depth: int = 0) -> str:
    """Tell a value as one that is built from parts is told. Quotes set text apart from `null`."""
    if isinstance(value, dict | list):
        return _nested(value, partial(_constant, depth=depth + 1)) if depth < _DEPTH else "…"
    text = shortened("null" if value is None else text_of(value), _VALUE_WIDTH)
    is_prose = isinstance(value, str) and (not text.isalnum() or text in ("null", "true", "false"))
    return f'"{text}"' if is_prose else text


def _nested(parts: Mapping[str, T] | Sequence[T], tell: Callable[[T], str]) -> str:
    """Tell an object's members or a list's items, each whole, and count those that do not fit."""
    is_object = isinstance(parts, Mapping)
    named = parts.items() if isinstance(parts, Mapping) else (("", part) for part in parts)
    told: list[str] = []
    for place, (name, part) in enumerate(named):
        if sum(map(len, told)) > _VALUE_WIDTH:
            told.append(f"and {len(parts) - place:,} more")
            break
        if text := tell(part):  # a part with no value is not sent
            told.append(f"{shortened(name, _VALUE_WIDTH)}: {text}" if is_object else text)
    return ("{%s}" if is_object else "[%s]") % ", ".join(told)


def _told(settings: Mapping[str, str]) -> str:
    return ", ".join(f"{name}: {value}" for name, value in settings.items())


def _bracketed(settings: Mapping[str, str]) -> str:
    return f" ({_told(settings)})" if settings else ""
