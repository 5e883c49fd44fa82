"""Forms for the replies that no schema describes, from what the mesh knows of their tools."""

from collections.abc import Iterable

from guidenav.model.data import Json
from guidenav.model.paths import EACH
from guidenav.model.types import Field, Shape
from guidenav.sources.inference.json_schema.fields import JSON_KINDS
from guidenav.sources.sandbox.forms import Steps, ValueForm, item_steps, steps_to

_FORMATS = {"date": "date", "datetime": "date-time"}


def plain_form(field: Field) -> ValueForm:
    """Gives the form of one plain value of a field."""
    kind = JSON_KINDS.get(field.kind, "string")
    return ValueForm(kind, choices=[*field.choices], format=_FORMATS.get(field.kind, ""))


def schema_of_shape(shape: Shape) -> Json:
    """Describes a reply that has the shape's columns, and each of its products' keys."""
    whole: Json = {}
    item = _reach(whole, item_steps(shape.items))
    add_fields(item, shape.columns)
    for product in shape.products:
        for path in product.keys.values():
            _reach(whole, steps_to(product, path))
    return whole


def add_fields(record: Json, fields: Iterable[Field]) -> Json:
    """Gives the record's schema, with a property for each field that it does not have yet."""
    for field in fields:
        if not (held := _reach(record, tuple(field.name.split(".")))):
            form = plain_form(field)
            one = {"type": form.type, "enum": form.choices, "format": form.format}
            add_fields(one, field.members)
            held.update({"type": "array", "items": one} if field.many else one)
    return record


def _reach(schema: Json, steps: Steps) -> Json:
    """Gives the schema at the end of the steps, and makes the way there."""
    for step in steps:
        schema["type"] = "array" if step == EACH else "object"
        holder = schema if step == EACH else schema.setdefault("properties", {})
        schema = holder.setdefault("items" if step == EACH else step, {})
    return schema
