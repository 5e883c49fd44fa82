"""The kind of value that a schema describes, and a record's schema as the columns of a result."""

from functools import partial

from guidenav.language.words import name_words
from guidenav.model.data import replace
from guidenav.model.types import Field, Kind
from guidenav.sources.access.recognition import names_credential
from guidenav.sources.inference.json_schema.schemas import Schema

LEADING_COLUMNS = 40
"""A wider record lists this many of its most telling columns before the others."""
MAX_COLUMN_CHOICES = 12
"""A column keeps its choices only where they are few, as those of a status are."""

JSON_KINDS: dict[str, Kind] = {"integer": "integer", "number": "number", "boolean": "boolean"}
JSON_KINDS |= {"string": "string", "object": "object", "array": "object"}
_FORMATS: dict[str, Kind] = {"date": "date", "date-time": "datetime"}
_LABELS = [
    *map(
        name_words, ["login", "full_name", "title", "name", "display_name", "username", "subject"]
    ),
    *map(name_words, ["topic", "summary", "label", "email", "nickname", "filename", "path"]),
]
_PROSE = [*map(name_words, ["message", "text", "description", "body"])]


def kind_of(schema: Schema) -> Kind:
    if (kind := JSON_KINDS.get(schema.type, "string")) != "string":
        return kind
    return _FORMATS.get(str(schema.form.keyword("format")), "string")


def is_binary(schema: Schema) -> bool:
    """Swagger 2.0, OpenAPI 3.0 and OpenAPI 3.1 each mark a binary value in their own way."""
    is_raw = schema.keyword("contentMediaType") and not schema.keyword("contentEncoding")
    return schema.type == "file" or schema.form.keyword("format") == "binary" or bool(is_raw)


def is_secret(name: str, schema: Schema) -> bool:
    is_text = schema.type == "string" and not schema.choices
    return is_text and (schema.keyword("format") == "password" or names_credential(name))


def label_of(record: Schema) -> str:
    """The property that people know a record by, or ""."""
    texts = {
        name_words(n): n for n, value in record.properties.items() if value.type in ("string", "")
    }

    known = (texts[words] for words in _LABELS if words in texts)
    guessed = (name for words, name in texts.items() if words[-1:] in (("name",), ("title",)))
    kind = name_words(record.name or "")
    own = (name for words, name in texts.items() if words[1:] == ("name",) and words[0] in kind)
    prose = (texts[words] for words in _PROSE if words in texts)
    return next(known, "") or next(own, "") or next(prose, "") or next(guessed, "")


def columns_of(record: Schema) -> tuple[Field, ...]:
    """Gives every property that a reply can hold, in the schema's order."""
    shown = [name for name, value in record.properties.items() if not value.keyword("writeOnly")]
    trailing = set(sorted(shown, key=partial(_dullness, record))[LEADING_COLUMNS:])
    ordered = sorted(shown, key=trailing.__contains__)
    return tuple(_column(name, record.properties[name]) for name in ordered)


def _dullness(record: Schema, name: str) -> int:
    if name_words(name)[-1:] in (("url",), ("href",), ("links",)):
        return 1 if len(name_words(name)) == 1 or name.startswith("html") else 2
    return record.properties[name].type == "boolean" and len(name_words(name)) > 1


def _column(name: str, schema: Schema) -> Field:
    if schema.is_record and "id" in schema.properties and (label := label_of(schema)):
        return Field(f"{name}.{label}")
    value = schema.items or schema
    choices = value.choices if 1 < len(value.choices) <= MAX_COLUMN_CHOICES else ()
    is_password = value.keyword("format") == "password"
    # A schema that states no type allows an object too, whose members a test must not confuse.
    forms = (Field("", "object"),) if value.takes_anything else ()
    column = Field(name, kind_of(value), many=value is not schema, choices=choices, forms=forms)
    return replace(column, sensitive=is_password)
