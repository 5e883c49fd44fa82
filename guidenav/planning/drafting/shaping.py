"""A draft over an earlier step's list, as the settings of a shaping step or as a `combine`."""

from collections.abc import Collection

from guidenav.dialects.selection import (
    Aggregate,
    Attribute,
    FieldTest,
    Not,
    RecordSet,
    Selection,
    SetName,
    Test,
)
from guidenav.dialects.sql.catalog import SqlCatalog
from guidenav.dialects.sql.rendering import render
from guidenav.dialects.sql.schema import DatabaseSchema
from guidenav.language.goal import Goal, read_goal
from guidenav.language.words import STOP_WORDS, name_words, stem
from guidenav.model.data import replace
from guidenav.model.mesh import Mesh
from guidenav.model.results import text_of
from guidenav.model.text import plural
from guidenav.model.tools import Tool
from guidenav.model.types import Field, Shape
from guidenav.planning.drafting.drafter import draft
from guidenav.planning.drafting.schema import DraftSchema, Probe
from guidenav.planning.drafting.sources import WorldDrafter
from guidenav.workflow.shaping.calls import ALL_ROWS, EMPTY
from guidenav.workflow.shaping.shapes import inputs_for

Settings = dict[str, str]
_OPERATORS = {"=": "is", "empty": "is", "starts": "starts with", "ends": "ends with"}
_NEGATED = {"is": "is not", "contains": "does not contain", "during": "not during"}


class ListDrafter:
    """Drafts for the rows of one list. Filtering and sorting keep their shape, and so share one.

    Where the rows are a table's, the world's drafter looks up the goal's words among its values.
    """

    def __init__(self, goal: Goal, rows: Shape, mesh: Mesh, drafter: WorldDrafter) -> None:
        self._goal, self._rows, self._mesh, self._drafter = goal, rows, mesh, drafter
        self._noun = mesh.noun_in(rows, rows.items)
        self._selections: dict[object, Selection | None] = {}

    def settings(
        self, tool: Tool, skipped: Collection[int], words: Goal | None = None
    ) -> list[Settings]:
        """Give the settings that the goal, or these words, ask for without the `skipped` ones."""
        columns, words = self._columns(tool), words or self._goal
        key = words.text, frozenset(skipped), tuple(column.name for column in columns)
        if key not in self._selections:
            table = self._drafter.table_of(self._goal, self._rows)
            schema = _schema_of(self._rows, columns, self._mesh, table)
            probe = self._drafter.probe(schema) if table else Probe()
            found = draft(words, schema, probe, self._drafter.today, skipped=skipped)
            self._selections[key] = found.selection if found else None
        selection = self._selections[key]
        every = _settings(tool.source_name, selection) if selection else []
        every = [each for each in every if each and not self._searches_an_object(each)]
        return [{name: value for name, value in each.items() if value} for each in every]

    def _searches_an_object(self, settings: Settings) -> bool:
        """A test of a whole object passes by any of its members, and the goal may mean just one."""
        name = settings.get("column", "")
        if settings.get("value", EMPTY) == EMPTY or self._goal.says(name):
            return False
        column = next((each for each in self._rows.columns if each.name == name), Field(name))
        return not column.many and any(form.kind == "object" for form in (column, *column.forms))

    def filters(self, tool: Tool, phrase: str, *, is_qualifier: bool) -> list[Settings]:
        """A chore is seldom one sentence about one list, but each of its phrases is."""
        part = read_goal(f"{plural(self._noun)}{',' if is_qualifier else ' with'} {phrase}")
        listed = _membership(part, self._columns(tool))
        return [*[listed] * bool(listed), *self.settings(tool, (), part)]

    def query(self, table: str, skipped: Collection[int]) -> str:
        """Give a `combine` of that table which does all but the `skipped` words, or else ""."""
        goal, today, own = self._goal, self._drafter.today, set(map(stem, self._noun.split()))
        skipped = [n for n in skipped if stem(goal.words[n].plain) not in own]
        schema = _schema_of(self._rows, self._rows.columns, self._mesh)
        found = draft(goal, schema, Probe(), today, skipped=skipped)
        if not (found and found.is_complete):
            return ""
        catalog = SqlCatalog("sqlite", DatabaseSchema("", ()))
        return render(found.selection, catalog, today, lambda _: (table,))

    def _columns(self, tool: Tool) -> tuple[Field, ...]:
        usable = {name for field in inputs_for(tool, self._rows) for name in field.choices}
        return tuple(column for column in self._rows.columns if column.name in usable)


def _schema_of(
    source: Shape, columns: tuple[Field, ...], mesh: Mesh, table: SetName | None = None
) -> DraftSchema:
    noun = mesh.noun_in(source, source.items)
    columns = tuple(replace(c, kind="datetime") if _is_creation(c) else c for c in columns)
    records = RecordSet(table or SetName("", noun.replace(" ", "_")), columns, nouns=(noun,))
    # A column that holds a rep's id is called "rep" too.
    subject = source.subject()
    others = (c for c in columns if c.type and not (subject and c.type == subject.type))
    terms = {mesh.noun(column.type): f"{records.name.name}.{column.name}" for column in others}
    return DraftSchema([records], terms)


def _is_creation(column: Field) -> bool:
    """A document may call the date of a record's making a plain text."""
    return column.kind == "string" and set(name_words(column.name)) - {"date"} == {"created"}


def _membership(phrase: Goal, columns: Collection[Field]) -> Settings:
    """Read "except those tagged urgent", where each record has a list of tags."""
    lists = {stem(column.name.lower()): column.name for column in columns if column.many}
    for exclusion in (found for found in phrase.qualifiers if found.kind == "exclusion"):
        words = [word for word in exclusion.subject.split() if word.lower() not in STOP_WORDS]
        if len(words) == 2 and (column := lists.get(stem(words[0].lower()))):
            return {"column": column, "operator": "is not", "value": words[1]}
    return {}


def _settings(operation: str, selection: Selection) -> list[Settings]:
    """A selection may hold several filters, and each is a step of its own."""
    order = selection.order[0] if selection.order else None
    measure = next((value for value in selection.outputs if isinstance(value, Aggregate)), None)
    match operation:
        case "filter":
            return list(map(_filter, selection.where))
        case "group" if measure and not measure.distinct:
            by = _name(selection.groups[0]) if selection.groups else ALL_ROWS
            return [{"by": by, "aggregate": measure.function, "column": _name(measure.of)}]
        case "sort" if order:
            return [{"column": _name(order.by), "order": "descending" * order.descending}]
        case "top" if selection.limit:  # it ranks only by the largest, and a sort does the rest
            column = _name(order.by) if order and order.descending else ""
            return [{"count": str(selection.limit), "column": column}]
    return []


def _name(value: object) -> str:
    return value.name if isinstance(value, Attribute) else ""


def _filter(test: Test) -> Settings:
    if isinstance(test, Not) and len(test.tests) == 1:
        plain = _filter(test.tests[0])
        if plain.get("operator") in ("before", "after"):
            plain |= {"operator": "during", "value": f"{plain['operator']} {plain['value']}"}
        return (
            plain | {"operator": _NEGATED[plain["operator"]]}
            if plain.get("operator") in _NEGATED
            else {}
        )
    if not isinstance(test, FieldTest) or not isinstance(test.right, str | int | float | None):
        return {}
    operator = _OPERATORS.get(test.operator, test.operator)
    value = EMPTY if test.operator == "empty" else text_of(test.right)
    if operator == "during" and value.startswith(("before ", "after ")):
        operator, value = value.split(" ", 1)
    column = _name(test.left)
    return {"column": column, "operator": operator, "value": value} if column else {}
