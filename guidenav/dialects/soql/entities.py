"""An org's objects as the editor shows them, and as the drafter knows them."""

from collections.abc import Collection

from guidenav.dialects.selection import RecordSet, Reference, SetName
from guidenav.dialects.soql.describes import (
    IDS,
    NAMING,
    UNAGGREGATED,
    OrgField,
    OrgObject,
    type_name,
)
from guidenav.language.words import spoken
from guidenav.model.queries import Entity
from guidenav.model.types import Field


def entity_of(found: OrgObject) -> Entity:
    links = {f.relationship_name or "": "|".join(f.reference_to) for f in found.parents.values()}
    links |= {c.relationship_name or "": c.child_s_object for c in found.children.values()}
    label = found.label if found.label != found.name else ""
    return Entity(found.name, label or "", tuple(map(_field, found.fields)), links)


def _field(field: OrgField) -> Field:
    notes = [] if field.type in (field.kind, "int", "double") else [field.type]
    if field.label and field.label.lower() != spoken(field.name) and field.type not in IDS:
        notes.append(field.label)
    if not field.filterable:
        notes.append("no filter")
    key = "id" if field.type in IDS else ""
    return Field(field.name, field.kind, "; ".join(notes), choices=field.choices, key=key)


def record_set_of(
    found: OrgObject, name: SetName, integration: str, described: Collection[str]
) -> RecordSet:
    """A field that may lead to several objects, as an owner may, counts as leading to a user."""
    references = []
    for field in found.parents.values():
        targets = [target for target in field.reference_to if target in described]
        if len(field.reference_to) == len(targets) == 1 or "User" in targets:
            parent = name._replace(name="User" if "User" in targets else targets[0])
            role = field.relationship_name or ""
            references.append(Reference(name, (field.name,), parent, ("Id",), role))
    plain = (f for f in found.fields if f.type not in UNAGGREGATED - {"boolean"})
    return RecordSet(
        name,
        tuple(map(_field, plain)),
        key=("Id",),
        naming=tuple(each for each in NAMING if found.field(each))[:1],
        references=tuple(references),
        type=type_name(integration, found.name),
        nouns=(found.label,) if found.label else (),
        opaque_key=True,
        has_fiscal_year=True,
    )
