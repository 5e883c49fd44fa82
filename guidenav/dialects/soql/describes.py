"""What an org says of its objects, in the form of Salesforce's "describe" replies.

The classes have the fields of those replies, so a saved reply loads as it is. As in SOQL, names are
looked up without regard to case.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from pathlib import Path

import msgspec

from guidenav.language.words import snake_case, vocabulary
from guidenav.model.data import Data
from guidenav.model.errors import BadFileError, bad_file
from guidenav.model.types import Kind
from guidenav.storage.documents import Location, read_document

STANDARD_OBJECTS = ("Account", "Opportunity", "Contact", "Lead", "Case", "Campaign", "Task", "User")
"""These come first among an org's objects when a goal is matched with them."""

NAMING = ("Name", "Subject", "Title")
"""A record is known to people by the first of these fields that it has."""
NUMBERS = frozenset({"int", "long", "double", "currency", "percent"})
IDS = frozenset({"id", "reference"})
COMPOUNDS = frozenset({"address", "location"})
UNAGGREGATED = COMPOUNDS | vocabulary("boolean time base64 multipicklist encryptedstring anyType")
"""No aggregate function takes a field of one of these types."""
_KINDS: dict[str, Kind] = {
    **dict.fromkeys(NUMBERS, "number"),
    **dict.fromkeys(COMPOUNDS, "object"),
    "int": "integer",
    "long": "integer",
    "boolean": "boolean",
    "date": "date",
    "datetime": "datetime",
}
_TYPES = {*_KINDS, *IDS, *UNAGGREGATED} | vocabulary(
    "string textarea picklist combobox email phone url"
)


class PicklistValue(Data, frozen=True):
    value: str
    label: str | None = None


class OrgField(Data, frozen=True, rename="camel"):
    """One field of an object.

    A describe written by hand may leave out the flags, which then follow from the type.
    """

    name: str
    type: str
    soap_type: str = ""
    """Only Salesforce writes this. A field that has it keeps a `type` that is unknown here."""
    label: str | None = None
    filterable: bool = True
    groupable: bool | None = None
    sortable: bool | None = None
    aggregatable: bool = True
    calculated: bool = False
    case_sensitive: bool = False
    compound_field_name: str | None = None
    reference_to: tuple[str, ...] = ()
    relationship_name: str | None = None
    name_pointing: bool = False
    picklist_values: tuple[PicklistValue, ...] = ()
    custom: bool | None = None

    @property
    def kind(self) -> Kind:
        return _KINDS.get(self.type, "string")

    @property
    def choices(self) -> tuple[str, ...]:
        return tuple(entry.value for entry in self.picklist_values)

    @property
    def is_custom(self) -> bool:
        return "__" in self.name if self.custom is None else self.custom

    @property
    def polymorphic(self) -> bool:
        """Tells whether the field may refer to records of more than one object."""
        return self.name_pointing or len(self.reference_to) > 1

    @property
    def can_group(self) -> bool:
        if self.groupable is None:
            return self.can_sort and not self.calculated and self.kind not in ("number", "datetime")
        return self.groupable

    @property
    def can_sort(self) -> bool:
        if self.sortable is None:
            return self.type not in (*COMPOUNDS, "multipicklist", "encryptedstring")
        return self.sortable


class ChildRelationship(Data, frozen=True, rename="camel"):
    """A way from an object to the records that refer to it, through their `field`."""

    child_s_object: str
    field: str
    relationship_name: str | None = None


class NamedEntry(Data, frozen=True):
    """An entry of which only the name is needed, such as a scope for USING SCOPE."""

    name: str


class OrgObject(Data, frozen=True, rename="camel", dict=True):
    """One object's describe."""

    name: str
    fields: tuple[OrgField, ...]
    label: str | None = None
    queryable: bool = True
    child_relationships: tuple[ChildRelationship, ...] = ()
    supported_scopes: tuple[NamedEntry, ...] | None = None

    def field(self, name: str) -> OrgField | None:
        return self._fields.get(name.lower())

    @cached_property
    def parents(self) -> dict[str, OrgField]:
        """Maps the name of each parent relationship, in lower case, to its reference field."""
        return {f.relationship_name.lower(): f for f in self.fields if f.relationship_name}

    @cached_property
    def children(self) -> dict[str, ChildRelationship]:
        """Maps the name of each child relationship, in lower case, to that relationship."""
        return {
            c.relationship_name.lower(): c for c in self.child_relationships if c.relationship_name
        }

    @cached_property
    def _fields(self) -> dict[str, OrgField]:
        return {field.name.lower(): field for field in self.fields}


_NAME_TEXTS = """
    Name Type FirstName MiddleName LastName Suffix Alias Title Username NameOrAlias
    CommunityNickname
"""
NAME_OBJECT = OrgObject(
    "Name",
    (
        OrgField("Id", "id"),
        *(OrgField(name, "string") for name in _NAME_TEXTS.split()),
        OrgField("Email", "email"),
        OrgField("Phone", "phone"),
        OrgField("IsActive", "boolean"),
        OrgField("LastViewedDate", "datetime"),
        OrgField("LastReferencedDate", "datetime"),
        *(
            OrgField(f"{name}Id", "reference", reference_to=(name,), relationship_name=name)
            for name in ("Profile", "UserRole", "RecordType")
        ),
    ),
)
"""A polymorphic relationship offers these fields, whichever object it leads to."""


class Org:
    """The objects of one org. It reads an object's describe when that is first needed."""

    def __init__(self, names: Iterable[str], read: Callable[[str], OrgObject]) -> None:
        self._names = {name.lower(): name for name in sorted(names)}
        self._read = read
        self._objects: dict[str, OrgObject] = {}

    @property
    def names(self) -> list[str]:
        return list(self._names.values())

    def get(self, name: str) -> OrgObject | None:
        key = name.lower()
        if key in self._names and key not in self._objects:
            self._objects[key] = self._read(self._names[key])
        return self._objects.get(key)

    def parent(self, reference: OrgField) -> OrgObject | None:
        """Finds the object that a reference leads to, or None where it has no describe here."""
        if reference.polymorphic:
            return NAME_OBJECT
        return self.get(reference.reference_to[0]) if reference.reference_to else None


def type_name(integration: str, object_name: str) -> str:
    """Gives the name of the semantic type of an object's records."""
    return f"{integration}.{snake_case(object_name)}@1"


def describe_files(folder: Path) -> dict[str, Path]:
    """Maps the name of each object to its describe file, which is named after it."""
    files = {path.stem: path for path in sorted(folder.glob("[!.]*.json"))}
    if not files:
        raise bad_file(folder, "Expected a folder of describe files, such as Account.json.")
    return files


def read_describe(path: Path) -> OrgObject:
    """Reads a describe file, and raises `BadFileError` with the line of each mistake in it."""
    document = read_document(path)
    try:
        found = msgspec.convert(document.data, OrgObject)
    except msgspec.ValidationError as error:
        raise document.mismatch(error, "an object's describe") from None
    if problems := [document.problem(*mistake) for mistake in _mistakes(found, path.stem)]:
        raise BadFileError(*problems)
    return found


def _mistakes(found: OrgObject, file_name: str) -> Iterator[tuple[Location, str]]:
    if found.name.lower() != file_name.lower():
        yield ["name"], f"This describes {found.name}, so it must be named {found.name}.json."
    for place, field in enumerate(found.fields):
        if found.field(field.name) is not field:
            yield ["fields", place], f'Two fields are named "{field.name}".'
        if field.type not in _TYPES and not field.soap_type:  # or it would be compared as text
            types = ", ".join(sorted(_TYPES))
            yield ["fields", place, "type"], f'"{field.type}" is not one of the types: {types}.'
