"""An operation's parameters and body, as a tool's inputs and their places in the request."""

import re
from collections.abc import Iterator

from guidenav.language.words import is_plural, name_words
from guidenav.model.data import Json, replace
from guidenav.model.types import Field
from guidenav.sources.http.calls import FORM, MULTIPART, Placement
from guidenav.sources.inference.json_schema.fields import is_binary
from guidenav.sources.inference.json_schema.inputs import as_file, input_of, members_of
from guidenav.sources.inference.json_schema.references import Node
from guidenav.sources.inference.json_schema.schemas import Schema, get, is_true
from guidenav.sources.openapi.description import Description

_COLLECTION_STYLES = {"ssv": "spaceDelimited", "pipes": "pipeDelimited", "tsv": "tabDelimited"}
_COMMAS = re.compile(r"comma[- ](?:separated|delimited)", re.IGNORECASE)


class OperationRequest:
    def __init__(self, description: Description) -> None:
        self.inputs: dict[str, Field] = {}
        self.placements: list[Placement] = []
        self._description = description

    def add_parameter(self, node: Node) -> None:
        parameter = node.value
        name, place = parameter["name"], parameter["in"]
        media_type, schema = self._description.content(node)
        in_form = place == "formData"
        given = input_of(
            name,
            schema or self._description.schema(node, parameter),
            required=place == "path" or is_true(parameter, "required"),
            description=parameter.get("description"),
            content=in_form,
            uploads=in_form,
        )
        if given.kind == "string" and not (
            given.many or any(f.members or f.many for f in given.forms)
        ):
            given = replace(given, forms=())  # outside JSON, a number is text too
        given = replace(given, nullable=False)
        placement = self._styled(Placement("body" if in_form else place, name), parameter, given)
        if "json" in media_type:
            placement = replace(placement, style="json")
        elif place == "path":
            placement = replace(placement, slashes=placement.slashes or _holds_slashes(parameter))
        elif place == "header" and given.required and len(given.choices) == 1:
            self.placements.append(replace(placement, constant=given.choices[0]))
            return
        elif place == "query" and _is_list_as_text(given):
            given, placement = replace(given, many=True), replace(placement, explode=False)
        self._add(given, placement)

    def add_body(self, node: Node, media_type: str, schema: Schema | None) -> None:
        schema = schema or self._description.schema(node, {})
        is_structured = "json" in media_type or media_type.startswith((FORM, MULTIPART))
        if is_structured and schema.properties:
            encodings = get(get(node.value, "content", dict).get(media_type), "encoding", dict)
            uploads = media_type.startswith(MULTIPART)
            for given, placement in _properties(schema, uploads=uploads):
                encoding = get(encodings, placement.name, dict)
                part = schema.properties.get(placement.name)
                if uploads and part and self._is_raw(part):
                    given = as_file(given)
                if "json" not in media_type:
                    given = replace(given, nullable=False)
                placement = replace(placement, media_type=get(encoding, "contentType", str))
                self._add(given, self._styled(placement, encoding, given))
            if _holds_more(schema):
                whole = _whole_body(node, media_type, schema, is_structured)
                self._add(_as_rest(whole), Placement("body", ""))
        elif schema.keyword("additionalProperties") is not False or schema.properties:
            self._add(_whole_body(node, media_type, schema, is_structured), Placement("body", ""))

    def _is_raw(self, schema: Schema) -> bool:
        """From OpenAPI 3.1 on, a part with no type is a file."""
        value = schema.items or schema
        return self._description.is_modern and not (value.type or value.choices)

    def _styled(self, placement: Placement, node: Json, given: Field) -> Placement:
        if self._description.is_swagger and given.many and "name" in node:
            form = get(node, "collectionFormat", str)
            return replace(
                placement, style=_COLLECTION_STYLES.get(form, ""), explode=form == "multi"
            )
        explode = is_true(node, "explode") if "explode" in node else None
        style, slashes = get(node, "style", str), is_true(node, "allowReserved")
        return replace(placement, style=style, explode=explode, slashes=slashes)

    def _add(self, given: Field, placement: Placement) -> None:
        """A name that is taken gets its place in front, so that neither value is lost."""
        while given.name in self.inputs:
            given = replace(given, name=f"{placement.place}_{given.name}")
        self.inputs[given.name] = given
        self.placements.append(replace(placement, input=given.name))


def _properties(body: Schema, *, uploads: bool) -> Iterator[tuple[Field, Placement]]:
    """A body's properties, taken out of an envelope such as `{data: {...}}`."""
    within: tuple[str, ...] = ()
    members = members_of([body])
    if len(members) == 1:
        [(name, (inner, *others))] = members.items()
        if inner.is_record and not (inner.variants or uploads):
            body, within, members = inner, (name,), members_of([inner, *others])
    # A variant that is a list or a text has none of the properties that the others require.
    has_other_form = any(variant.type not in ("object", "") for variant in body.variants)
    for name, (value, *others) in members.items():
        required = name in body.required and not has_other_form
        if value.keyword("readOnly") is True:
            continue
        if not uploads and value.is_record and {"id"} <= value.properties.keys() <= {"id", "type"}:
            # `{parent: {id}}` is a reference, which an earlier step can supply only as `parent_id`.
            for part, schemas in members_of([value, *others]).items():
                is_needed = required and part in value.properties
                given = input_of(f"{name}_{part}", *schemas, required=is_needed, content=True)
                lifted = replace(given, alias=".".join((*within, name, part)))
                yield lifted, Placement("body", part, within=(*within, name))
        else:
            given = input_of(name, value, *others, required=required, content=True, uploads=uploads)
            alias = ".".join((*within, name)) if within else ""
            yield replace(given, alias=alias), Placement("body", name, within=within)


def _holds_more(body: Schema) -> bool:
    """Tells whether the schema allows a body that its properties alone cannot spell."""
    extra = body.keyword("additionalProperties")
    is_map = extra not in (None, False) or bool(body.keyword("patternProperties"))
    return is_map or any(not variant.is_record and variant.type for variant in body.variants)


def _as_rest(whole: Field) -> Field:
    description = "The whole body, for what the other inputs cannot say. They are laid over it."
    return replace(whole, name="whole_body", description=description, required=False, default=None)


def _whole_body(node: Node, media_type: str, schema: Schema, is_structured: bool) -> Field:
    required, description = is_true(node.value, "required"), node.value.get("description")
    given = input_of("body", schema, required=required, description=description, content=True)
    if is_structured:
        return given if schema.type else replace(given, kind="object")
    is_text = media_type.startswith("text/") or "xml" in media_type or schema.type == "string"
    return replace(
        as_file(given), kind="string" if is_text and not is_binary(schema) else "file", many=False
    )


def _holds_slashes(parameter: Json) -> bool:
    last = "".join(name_words(parameter["name"])[-1:])
    return is_true(parameter, "x-multi-segment") or last in ("path", "filepath")


def _is_list_as_text(given: Field) -> bool:
    plain = given.kind == "string" and not given.many
    return plain and is_plural(given.name) and bool(_COMMAS.search(given.description))
