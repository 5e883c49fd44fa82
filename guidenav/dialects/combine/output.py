"""The shape of a query's result: a column that passes through keeps its type and its secrecy."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sqlglot import exp

from guidenav.dialects.combine.tables import ResultScopes, dotted, is_inside, tables_in
from guidenav.dialects.sql.scopes import OutputColumn
from guidenav.language.words import distinct
from guidenav.model import paths
from guidenav.model.data import replace
from guidenav.model.paths import ROOT
from guidenav.model.types import Field, Product, Shape
from guidenav.workflow.shaping.shapes import is_private


@dataclass(frozen=True)
class SelectedColumn:
    """One column of the result."""

    place: int
    """This is its index among the columns that the engine gives."""
    field: Field
    table: str = ""
    source: str = ""
    """This names the table's field, where the column is that field unchanged."""
    occurrence: int = 0

    def moved(self, path: str) -> str:
        """Gives the path in the result of what had this path in the table, or "" if it is lost."""
        for start in (paths.of(self.source), paths.of(*self.source.split("."))):
            if self.source and paths.within(path, start):
                return paths.of(self.field.name) + path.removeprefix(start)
        return ""


class QueryOutput:
    """What one parsed query gives. It has no `columns` where only the engine can tell them."""

    def __init__(self, text: str, tree: exp.Expr, scopes: ResultScopes) -> None:
        self._shapes = scopes.catalog.shapes
        self._sources = scopes.catalog.sources
        is_known = all(self._shapes.get(t.name.lower(), Shape()).columns for t in tables_in(text))
        has_star = any(select.is_star for select in tree.find_all(exp.Select))
        outputs = (scopes.outputs(tree) if is_known or not has_star else None) or []
        kept = self._without_repeats(outputs) if tree.is_star else [*enumerate(outputs)]
        names = distinct(dotted(output.field.name) for _, output in kept)
        self.columns = [self._column(*each, name) for each, name in zip(kept, names, strict=True)]
        self.width = len(outputs)
        self._mixes_tables = any(
            {t.name.lower() for t in union.this.find_all(exp.Table)}
            != {t.name.lower() for t in union.expression.find_all(exp.Table)}
            for union in tree.find_all(exp.Union)
        )

    @property
    def shape(self) -> Shape:
        fields = [column.field for column in self.columns]
        fields += [inner for column in self.columns for inner in self._nested(column)]
        opaque = [path for column in self.columns for path in self.opaque_in(column)]
        products = tuple(product for _, product in self._records())
        unique = {field.name: field for field in fields}
        return Shape(products, ROOT, tuple(unique.values()), opaque=tuple(opaque))

    @property
    def main_table(self) -> str:
        """Names the table whose records the rows are, or gives "" where they are no records."""
        return next((table for table, found in self._records() if not found.mentioned), "")

    def opaque_in(self, column: SelectedColumn) -> list[str]:
        hidden = self._shapes[column.table].opaque if column.table else ()
        return [*filter(None, map(column.moved, hidden))]

    def _column(self, place: int, output: OutputColumn, name: str) -> SelectedColumn:
        field = replace(output.field, name=name)
        if not output.relation:
            return SelectedColumn(place, field)
        source = self._sources[output.relation.name][output.column].name
        return SelectedColumn(place, field, output.relation.name, source, output.occurrence)

    def _without_repeats(self, outputs: Sequence[OutputColumn]) -> list[tuple[int, OutputColumn]]:
        """A `*` gives an object once, and not again each of its fields that the query names."""
        whole: dict[int, set[str]] = defaultdict(set)
        for output in outputs:
            whole[output.occurrence].add(dotted(output.field.name))
        return [
            (place, output)
            for place, output in enumerate(outputs)
            if not is_inside(dotted(output.field.name), whole[output.occurrence])
        ]

    def _nested(self, column: SelectedColumn) -> Iterator[Field]:
        shape, start = self._shapes.get(column.table, Shape()), f"{column.source}."
        for field in shape.columns:
            if field.name.startswith(start) and not is_private(shape, field.name):
                yield replace(field, name=f"{column.field.name}.{field.name.removeprefix(start)}")

    def _records(self) -> Iterator[tuple[str, Product]]:
        """A row stands for the first record whose own keys it has, and mentions the others."""
        uses: dict[int, list[SelectedColumn]] = defaultdict(list)
        for column in (column for column in self.columns if column.table):
            uses[column.occurrence].append(column)
        has_subject = False
        for columns in uses.values():
            table = columns[0].table
            own = self._shapes[table].products
            kept = [*filter(None, (_kept(product, columns) for product in own))]
            # Issue 7, but of which repository? Only one list's step can say what its row does not.
            given = {product.type for product in own if product.mentioned and not product.keys}
            parents = given | {product.type for product in own if product.identifying}
            unsaid = parents - {product.type for product in kept if product.identifying}
            if unsaid - (set() if self._mixes_tables else given):
                kept = [product for product in kept if product.mentioned]
            if has_subject:
                kept = [replace(product, mentioned=True, identifying=False) for product in kept]
            yield from ((table, product) for product in kept)
            has_subject |= any(not product.mentioned for product in kept)


def _kept(product: Product, columns: Sequence[SelectedColumn]) -> Product | None:
    """Gives the record as the result has it, or None where one of its keys is left out."""

    def moved(path: str) -> str:
        return next(filter(None, (column.moved(path) for column in columns)), "")

    return product.moved(moved)
