"""A step's actual values, as flat settings: a field, an operator and a value each.

An argument, a part of a nested argument, a pick and a filter all become the same kind of thing,
so that one set of rules matches them with the goal. A bound such as `min_amount` or
`created[gte]` has its operator in its name.
"""

import re
from collections.abc import Iterator, Mapping, Set
from typing import NamedTuple

from guidenav.language.filter_inputs import choices_in_prose, is_match_mode
from guidenav.model.data import Json, replace
from guidenav.model.mesh import Mesh
from guidenav.model.results import text_of
from guidenav.model.text import shortened
from guidenav.model.tools import Tool
from guidenav.model.types import Field, Shape
from guidenav.planning.coverage.given.suffixes import EXISTS, IS_NULL, OTHER, suffixed
from guidenav.planning.coverage.wanted.terms import WORDS, sense, senses, senses_listed
from guidenav.workflow.shaping.calls import EMPTY, ShapeCall
from guidenav.workflow.steps import (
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
    as_typed,
    is_amendment,
    parts_of,
)

FIELD_WORDS = {kind: senses_listed("fields", kind) for kind in WORDS["fields"]}
DATES = ("date", "datetime", "period")
LIST_VERBS = frozenset(senses("add append remove delete"))
"""In a name such as `add_labels`, these say nothing of what the field holds."""
_PATTERNS = frozenset(senses("like ilike"))
_LONGEST_SHOWN = 40
"""Evidence stands on one line beside its phrase."""


class Setting(NamedTuple):
    """One value of a step, with the field that it goes to or is compared with."""

    field: Field
    """For a part of a nested argument, its name is the dotted path."""
    operator: str
    """One of a filter's operators, or `finds` for a search text and `picks` for a picked item."""
    value: Json
    """It is None where another step gives the value, or where it is not known before a run."""
    nouns: tuple[str, ...] = ()
    """The senses of the noun for the record that it identifies."""
    source: Ref | None = None
    is_default: bool = False
    within: frozenset[str] = frozenset()
    """The goal must have one of these words for it, as "milestone" for `milestone.title`."""
    is_test: bool = False
    """It is a filter's, so its operator does not come from the field's name."""
    rivals: frozenset[str] = frozenset()
    """The words of the columns that it may be taken for: a date's other dates, a flag's counts."""
    amends: str = ""
    """It is `with` or `without` where the value is added to the record's list, or taken from it."""

    @property
    def words(self) -> frozenset[str]:
        own = senses(self.field.name)
        return frozenset((*own, *self.nouns)) - (LIST_VERBS if own[1:] else frozenset())

    def is_a(self, kind: str) -> bool:
        """Tell whether the field's name has one of the words of that kind in the lexicon."""
        return not FIELD_WORDS[kind].isdisjoint(senses(self.field.name))

    @property
    def is_neutral(self) -> bool:
        """Whether it changes how a reply is given, and not which records it holds.

        The last word decides, since `order_status` narrows and `sort_order` does not.
        """
        words = senses(self.field.name)
        is_named = not FIELD_WORDS["neutral"].isdisjoint(words[-1:]) or words[:1] == ("includ",)
        return is_named and not self.field.key

    def __str__(self) -> str:
        value = shortened(text_of(self.value), _LONGEST_SHOWN)
        if self.field.sensitive:
            value = "(hidden)"
        if self.source:
            return f"{self.field.name} from an earlier step"
        if self.value is None:
            return f"{self.field.name} as given when it runs"
        if self.operator in ("finds", "picks"):
            return f'{self.operator} "{value}"'
        if self.amends:
            return f"{self.field.name} {self.amends} {value}"
        is_bound = not self.is_test and (self.is_a("lower") or self.is_a("upper"))
        is_plain = self.operator == "is" or is_bound
        shown = f"{self.field.name} {'=' if is_plain else self.operator} {value}"
        return f"{shown} by default" if self.is_default else shown


def tells_age(column: str, own: Set[str], others: Set[str]) -> bool:
    """Tell whether a goal may mean this date without naming it, as "the newest" does.

    `own` holds the senses of the records' noun, and `others` the words of their other dates.
    """
    words = set(senses(column)) - FIELD_WORDS["clock"] - own
    created = {*senses("created creation")}
    if words & created and "." not in column:
        return words <= created
    return not words or (words <= FIELD_WORDS["birth"] and created.isdisjoint(others))


def settings_of(
    step: Step, tool: Tool, workflow: Workflow, mesh: Mesh, picked: Mapping[Items, str]
) -> list[Setting]:
    """Give the settings of a tool's call, and that of the pick from its list."""
    found: list[Setting] = []
    for field in tool.inputs:
        if tool.role == "shaping" or (field.kind == "query" and tool.is_open_query):
            continue
        if is_match_mode(field) and not joined_by(field, step, tool, workflow):
            continue
        nouns = senses(mesh.noun(field.type)) if field.key else ()
        field = replace(field, choices=field.choices or tuple(choices_in_prose(field)))
        is_search = field.name == tool.finder or field.kind == "query"
        if field.name in step.args:
            found += _amendments(field, step.args[field.name], workflow)
            for part, given, source in _flattened(field, step.args[field.name], workflow):
                operator, value = "finds" if is_search else _operator(part), given
                if sought := _within_wildcards(part, given):
                    operator, value = "contains", sought
                found.append(as_suffixed(Setting(part, operator, value, nouns, source)))
        elif field.required and not field.hidden and field.default is None:
            found.append(Setting(field, "finds" if is_search else "is", None, nouns))
        elif field.default is not None and field.choices:
            found.append(Setting(field, "is", field.default, is_default=True))
    for pick in workflow.picks:
        value = picked.get(pick.source, workflow.constant(pick.value))
        if pick.source.step == step.id and value is not None:
            nouns = senses(mesh.noun_in(step.output, pick.source.path))
            found.append(Setting(Field(pick.match or "name", required=True), "picks", value, nouns))
    return found


def as_suffixed(setting: Setting) -> Setting:
    """Give `tenant__isnull = true` as "tenant is empty", and `name__ic` as "name contains"."""
    name, operator = suffixed(setting.field.name)
    if not operator or setting.field.content:
        return setting
    if operator not in (IS_NULL, EXISTS):
        return setting._replace(field=replace(setting.field, name=name), operator=operator)
    truth = {"true": True, "false": False}.get(text_of(setting.value).lower())
    operator = OTHER if truth is None else "is" if truth == (operator == IS_NULL) else "is not"
    return setting._replace(field=Field(name), operator=operator, value=EMPTY, nouns=())


def _amendments(field: Field, binding: Binding, workflow: Workflow) -> Iterator[Setting]:
    """The list that an amendment starts from is the record's own, so no goal has to ask for it."""
    for name, part in binding.parts.items() if isinstance(binding, ObjectOf) else ():
        yield from _amendments(_part(field, name), part, workflow)
    field = replace(field, content=True, many=True)
    while is_amendment(binding):
        given = _flattened(field, as_typed(binding.parts[0]), workflow)
        yield from (Setting(f, "is", v, source=ref, amends=binding.how) for f, v, ref in given)
        binding = binding.parts[1]


def joined_by(mode: Field, step: Step, tool: Tool, workflow: Workflow) -> bool:
    """Tell whether a match mode has several values to join. With fewer, it changes nothing."""
    lists = [field for field in tool.inputs if field is not mode and not field.choices]
    own = [field for field in lists if set(senses(field.name)) <= set(senses(mode.name))]
    given = (
        _flattened(f, step.args[f.name], workflow) for f in own or lists if f.name in step.args
    )
    counts = [len(list(parts)) for parts in given]
    return any(count > 1 for count in counts) or (not own and len(counts) > 1)


def _within_wildcards(field: Field, value: Json) -> str:
    """Give the text of `%text%`, where the input says that it takes such a pattern."""
    is_pattern = "%" in field.description or not _PATTERNS.isdisjoint(senses(field.name))
    found = re.fullmatch(r"%([^%]+)%", text_of(value)) if is_pattern and not field.content else None
    return found[1] if found else ""


def shaping_values(step: Step, tool: Tool, workflow: Workflow) -> dict[str, Json]:
    """Give what a shaping step is set to, by its inputs' names."""
    fixed = tool.call.settings if isinstance(tool.call, ShapeCall) else {}
    values = {field.name: field.default for field in tool.inputs} | fixed
    return values | {name: workflow.constant(as_typed(arg)) for name, arg in step.args.items()}


def column_test(
    rows: Shape, name: str, operator: str, value: Json, source: Ref | None = None
) -> Setting:
    """Make the setting of a filter. A nested column that has a namesake needs its parent named."""
    columns = {column.name: column for column in rows.columns}
    column = replace(columns.get(name, Field(name)), required=False, content=False, key="")
    parent, _, own = name.rpartition(".")
    within = frozenset(senses(parent) if own in columns else ())
    kinds = DATES if column.kind in DATES else ("integer",) * (column.kind == "boolean")
    others = (each.name for each in rows.columns if each.kind in kinds and each.name != name)
    rivals = frozenset(word for other in others for word in senses(other))
    nouns = senses("name") if _serves_as_name(rows, columns.get(name, column)) else ()
    return Setting(
        column, operator, value, nouns, source, within=within, is_test=True, rivals=rivals
    )


def _serves_as_name(rows: Shape, column: Field) -> bool:
    """Where rows have no name, people call the text that identifies each one its name."""
    subject, names = rows.subject(), frozenset(senses("name title"))
    if any("." not in c.name and names.intersection(senses(c.name)[-1:]) for c in rows.columns):
        return False
    is_own_key = subject is not None and column.type == subject.type and bool(column.key)
    return column.kind == "string" and (is_own_key or column.name == "key")


def _flattened(
    field: Field, binding: Binding, workflow: Workflow
) -> Iterator[tuple[Field, Json, Ref | None]]:
    if isinstance(binding, Ref):
        yield field, None, binding
    elif isinstance(binding, Const | Hole):
        if isinstance(binding, Const) and binding.secret:
            field = replace(field, sensitive=True)
        yield from ((part, v, None) for part, v in _spread(field, workflow.constant(binding)))
    elif isinstance(binding, ObjectOf):
        for name, part in binding.parts.items():
            yield from _flattened(_part(field, name), part, workflow)
    elif not is_amendment(binding):
        parts = parts_of(binding)
        if isinstance(binding, Template | Computed):
            parts = tuple(part for part in parts if not _is_layout(part)) or parts
        for part in parts:
            yield from _flattened(field, part, workflow)


def _is_layout(piece: Binding) -> bool:
    """Tell whether a piece of a text has no word in it, as the dash before each line of a list."""
    return isinstance(piece, Const) and not (piece.secret or re.search(r"\w", str(piece.value)))


def _spread(field: Field, value: Json) -> Iterator[tuple[Field, Json]]:
    if isinstance(value, dict):
        for name, part in value.items():
            yield from _spread(_part(field, name), part)
    elif isinstance(value, list) and value:
        for part in value:
            yield from _spread(field, part)
    else:
        yield field, value


def _part(field: Field, name: str) -> Field:
    return replace(field, name=f"{field.name}.{name}", kind="string", choices=(), default=None)


def _operator(field: Field) -> str:
    words = set(senses(field.name))
    if field.content or field.key:
        return "is"
    if sign := re.search("[<>]=?$", field.name):
        return sign[0]
    if words & FIELD_WORDS["negative"]:
        return "is not"
    for kind, operator in ("lower", ">"), ("upper", "<"):
        if words & FIELD_WORDS[kind]:
            return operator if words & FIELD_WORDS["strict"] else f"{operator}="
    return "contains" if sense("contains") in words else "is"
