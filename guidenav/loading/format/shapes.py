"""A tool's inputs and output, as the world states or corrects them."""

from collections.abc import Iterable

from guidenav.loading.format import schema
from guidenav.loading.format.vocabulary import DECLARED, Vocabulary
from guidenav.model import paths
from guidenav.model.data import replace
from guidenav.model.types import TABLE, Field, Product, Shape, lineage
from guidenav.storage.documents import Location

_TRAITS = {
    *("kind", "description", "required", "choices", "default"),
    *("content", "setting", "hidden", "sensitive"),
}


class Shaper:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self.mistakes = vocabulary.mistakes

    def fields(
        self, at: Location, known: Iterable[Field], stated: schema.Values
    ) -> tuple[Field, ...]:
        fields = {field.name: field for field in known}
        for name, value in stated.items():
            fields[name] = self._field((*at, name), name, fields.get(name), value)
        return tuple(fields.values())

    def output(self, at: Location, known: Shape, stated: schema.Output) -> Shape:
        def path(key: str, text: str) -> str:
            return self.mistakes.path((*at, key), text)

        returned = self._vocabulary.record((*at, "returns"), stated.returns)
        items = known.items
        if stated.returns:
            items = (known.items or paths.ROOT) if returned.many else ""
        shape = _listed_at(known, path("items", stated.items) if stated.items else items)
        columns = self.fields((*at, "columns"), shape.columns, stated.columns)
        retyped = {
            path("columns", column.name): column
            for column in columns
            if column.name in stated.columns and stated.columns[column.name].type
        }
        for key in ("private", "opaque"):
            for text in getattr(stated, key):
                self.mistakes.doubt((*at, key), text.removeprefix("$."), [c.name for c in columns])
        shape = self._relinked(shape, returned.type, retyped)
        if stated.named_by and (subject := shape.subject()):
            named = replace(subject, label=path("named_by", stated.named_by))
            shape = replace(
                shape, products=tuple(named if p is subject else p for p in shape.products)
            )
        return replace(
            shape,
            columns=tuple(replace(column, required=False) for column in columns),
            private=(*shape.private, *(path("private", text) for text in stated.private)),
            opaque=(*shape.opaque, *(path("opaque", text) for text in stated.opaque)),
            facts=shape.facts | {name: path("facts", text) for name, text in stated.facts.items()},
        )

    def _field(self, at: Location, name: str, known: Field | None, value: schema.Value) -> Field:
        said = self._vocabulary.field(at, name, value.type)
        field = known or said
        if known and value.type == "optional":
            field = replace(known, required=False)
        elif known and value.type:  # a source knows the kind; the world knows what it means
            field = replace(known, type=said.type, key=said.key, why=said.why)
            field = field if said.key else replace(field, kind=said.kind, many=said.many)
            field = replace(field, required=known.required and said.required)
        if value.default is not None:
            field = replace(field, required=False)
        return replace(
            field, **{trait: getattr(value, trait) for trait in _TRAITS & value.model_fields_set}
        )

    def _relinked(self, shape: Shape, returned: str, retyped: dict[str, Field]) -> Shape:
        """The first columns of the returned type identify the item; other typed ones are links."""
        earlier = shape.subject()
        kept = [
            product
            for product in shape.products
            if product.items != shape.items
            or not (retyped.keys() & product.keys.values() or (returned and product is earlier))
        ]
        links = _links(retyped, shape.items)
        if returned and returned != TABLE:
            same = earlier if earlier and earlier.type == returned else None
            subject = same or Product(returned, items=shape.items, why=DECLARED)
            own = next((link for link in links if link.type == returned), None)
            keys = {key: paths.of(key) for key in self._vocabulary.types[returned].keys}
            stated = own.keys if own else {}
            kept.insert(0, replace(subject, keys=(subject.keys | stated) or keys))
            links = [link for link in links if link is not own]
        main = next((p.type for p in kept if p.items == shape.items and not p.mentioned), "")
        ancestors = lineage(main, self._vocabulary.types)[1:]
        links = [replace(link, identifying=link.type in ancestors) for link in links]
        return replace(shape, products=(*kept, *links))


def _listed_at(shape: Shape, items: str) -> Shape:
    """The shape with another path for its main list. What was known of other items is dropped."""
    if items == shape.items:
        return shape
    return replace(shape, items=items, columns=())


def _links(columns: dict[str, Field], items: str) -> list[Product]:
    """Columns that hold different keys of one type speak of one record."""
    links: list[Product] = []
    for path, column in columns.items():
        if column.key:
            open_links = (p for p in links if p.type == column.type and column.key not in p.keys)
            if link := next(open_links, None):
                link.keys[column.key] = path
            else:
                keys = {column.key: path}
                links.append(Product(column.type, keys, items, mentioned=True, why=DECLARED))
    return links
