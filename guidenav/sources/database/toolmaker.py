"""What all the tools of one table have in common."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from guidenav.dialects.sql.schema import DatabaseSchema, Relation
from guidenav.language.words import distinct, snake_case, spoken
from guidenav.model.data import replace
from guidenav.model.paths import ROOT
from guidenav.model.tables import ForeignKey, Rows
from guidenav.model.text import capitalized, plural, regular_plural
from guidenav.model.tools import Effect, Tool
from guidenav.model.types import Field, Shape
from guidenav.sources.database.calls import TableCall

_EFFECTS: dict[str, Effect] = {"create": "write", "update": "write", "delete": "destructive"}

Makers = Mapping[tuple[str, ...], "Toolmaker"]


class Edge(NamedTuple):
    """A foreign key, from the table that holds it."""

    key: ForeignKey
    parent: "Toolmaker"
    role: str
    """What the parent is to the child, in words."""

    @property
    def aside(self) -> str:
        return "" if self.role == self.parent.noun else f" ({self.role})"


class Toolmaker:
    def __init__(self, schema: DatabaseSchema, relation: Relation) -> None:
        self.schema = schema
        self.relation = relation
        self.type = schema.type_of(relation)
        self.noun = spoken(schema.noun(relation))
        self.nouns = plural(self.noun)
        self.named_nouns = regular_plural(self.noun)
        """This is the plural in its tools' ids, which skills hold."""
        self.fields = {field.name: field for field in schema.fields(relation)}
        keys = tuple(key for key, _ in schema.parents(relation))
        blobs = tuple(column.name for column in relation.columns if column.blob)
        computed = {
            column.name: tuple(name for name in self.fields if name.lower() in column.computed_from)
            for column in relation.columns
            if column.computed_from
        }
        self.rows = Rows(
            relation.table,
            self.type,
            relation.key,
            keys,
            blobs=blobs,
            sources=schema.behind(relation),
            computed=computed,
            layout=schema.layout(relation),
        )
        self._composed = relation.composed
        columns = (*self.fields.values(), *map(Field, self._composed))
        self._one = Shape(schema.products(relation, ""), "", columns)
        self._many = Shape(schema.products(relation, ROOT), ROOT, columns)

    @property
    def is_link(self) -> bool:
        """Its rows are nothing but a pair of references: edges, and no records to stand on."""
        only_references = set(self.relation.key) == self.relation.referring == set(self.fields)
        return len(self.rows.foreign_keys) == 2 and only_references

    def edges(self, makers: Makers) -> list[Edge]:
        keys = self.rows.foreign_keys
        return [Edge(key, makers[key.table], spoken(self.schema.role(key))) for key in keys]

    def identity(self) -> dict[str, Field]:
        """For each column of the primary key, the input that says which record is meant."""
        return {
            column: Field(
                f"{self.schema.noun(self.relation)}_id" if key == "id" else key,
                self.fields[column].kind,
                f"The {self.noun}'s {spoken(column)}.",
                required=True,
                type=self.type,
                key=key,
            )
            for column, key in self.relation.keys.items()
        }

    def tool(
        self,
        name: str,
        label: str,
        call: TableCall,
        match: Mapping[str, Field] = {},
        values: Mapping[str, Field] = {},
        *,
        others: Sequence[Field] = (),
    ) -> Tool:
        """`match` and `values` give the input for each column that the call compares or writes."""
        fields = [*match.values(), *values.values(), *others]
        names = distinct(field.name for field in fields)
        listing = call.action in ("find", "list")
        return Tool(
            id=f"{self.schema.integration}.{snake_case(name)}",
            integration=self.schema.integration,
            source_name=snake_case(name),
            label=capitalized(label),
            call=replace(
                call,
                match=dict(zip(match, names, strict=False)),
                values=call.values | dict(zip(values, names[len(match) :], strict=False)),
                composed=self._composed,
            ),
            effect=_EFFECTS.get(call.action, "read"),
            description=self.relation.description,
            inputs=tuple(replace(f, name=own) for f, own in zip(fields, names, strict=True)),
            output=self._many if listing else self._one,
            finder=others[0].name if call.action == "find" else "",
        )
