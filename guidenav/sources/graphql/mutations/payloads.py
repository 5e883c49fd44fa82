"""What is selected of a mutation's payload: the record that was written, and all that could tell
of a refusal."""

from dataclasses import dataclass

import graphql as gql

from guidenav.dialects.graphql.asked import Asked, asked_of
from guidenav.dialects.graphql.schema import (
    RecordSchema,
    fields_of,
    is_leaf,
    is_many,
    named,
    needs_arguments,
)
from guidenav.dialects.graphql.usual import UsualSelections
from guidenav.language.words import name_words, singulars, vocabulary
from guidenav.model import paths
from guidenav.model.data import Json
from guidenav.sources.inference.roles import DESTROYING

FAULTS = vocabulary("error failure failed problem violation fault exception rejection")
_ABOUT_A_FAULT = vocabulary("message code count reason")
ECHO = "clientMutationId"


@dataclass(frozen=True)
class Payload:
    children: tuple[Asked, ...]
    record: tuple[Asked, ...] = ()
    """The fields that lead to the record that was written, where the payload wraps one."""

    def row(self, value: Json) -> Json:
        """Gives the record, with whatever else the payload says beside it."""
        if not (self.record and isinstance(value, dict)):
            return value
        record = paths.value_at(value, (each.key for each in self.record)) or {}
        return record | {c.key: value.get(c.key) for c in self.beside if c.key not in record}

    @property
    def beside(self) -> list[Asked]:
        others = (c for c in self.children if c is not self.record[0] and c.name != ECHO)
        return [child for child in others if not tells_faults(child.name)]


def payload_of(
    name: str, field: gql.GraphQLField, schema: RecordSchema, usual: UsualSelections
) -> Payload:
    """No record is read that the written one refers to, since an error there would cast doubt."""
    owner = named(field.type)
    is_gone = not DESTROYING.isdisjoint(name_words(name))
    if is_leaf(owner):
        return Payload(())
    if gql.is_abstract_type(owner) or schema.keys(owner):
        return Payload(usual.of(owner, "own"))
    children, ways = [], []
    for key, each in fields_of(owner).items():
        inner = named(each.type)
        if needs_arguments(each) or schema.is_root(inner):
            continue
        node = fields_of(inner).get("node") if not schema.keys(inner) else None
        target = named(node.type) if node else inner
        if tells_faults(key) or (not each.args and not schema.has_records(target)):
            if is_leaf(inner) or is_many(each.type) or not schema.listing(each):
                children.append(
                    Asked(key, each, () if is_leaf(inner) else usual.of(inner, "own", 1))
                )
        elif schema.has_records(target) and each.deprecation_reason is None:
            selected = usual.of(target, "keys" if is_gone else "own")
            last = [asked_of(inner, "node", *selected)] if node else []
            ways.append((Asked(key, each, tuple(last) or selected), *last))
    words = {*singulars(name.partition("_by_")[0])}  # what follows names its key

    def remoteness(way: tuple[Asked, ...]) -> tuple[int, int, int]:
        own = {*singulars(way[-1].type.name)}, {*singulars(way[0].name)} - {"edge"}
        return (
            -max(len(each & words) for each in own),
            min(len(each - words) for each in own),
            len(way),
        )

    if not ways:
        return Payload(tuple(children))
    best = min(ways, key=remoteness)
    return Payload((best[0], *children), () if is_many(best[0].definition.type) else best)


def tells_faults(name: str) -> bool:
    """Whether a field is named as `userErrors` or `errorMessage` is."""
    *first, last = singulars(name) or ("",)
    return last in FAULTS or (len(first) == 1 and first[0] in FAULTS and last in _ABOUT_A_FAULT)
