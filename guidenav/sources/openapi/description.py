"""An API description, whose parts may lie in several files."""

import re
from collections.abc import Iterator

from guidenav.model.data import Json
from guidenav.model.errors import UsageError
from guidenav.sources.inference.json_schema.references import Node, References
from guidenav.sources.inference.json_schema.schemas import Schema, Schemas, get
from guidenav.sources.kit.locations import read_location

_PREFERENCE = [
    re.compile(form)
    for form in (r"^application/json\b(?!-)", "json", r"\*/\*", "urlencoded", "form-data", "")
]


class Description:
    def __init__(self, location: str, data: dict[str, Json]) -> None:
        self.root = Node(data, location)
        self.is_swagger = "swagger" in data
        self.is_modern = not self.is_swagger and not str(data.get("openapi")).startswith("3.0")
        """The document is OpenAPI 3.1 or later."""
        self.references = References(self.root, lambda file: read_location(file).data)
        self.schemas = Schemas(self.references)

    def part(self, parent: Node, value: Json, what: str, *, extensible: bool = False) -> Node:
        """An object within the parent, or the one that it refers to.

        Beside a reference only a description counts, unless the object is `extensible`.
        """
        node = self.references.follow({} if value is None else value, parent.file)
        if not isinstance(node.value, dict):
            raise UsageError("bad_document", f"{what} is not an object.")
        if value is node.value or value is None:
            return node
        beside = value.keys() - {"$ref"} if extensible else value.keys() & {"description"}
        return (
            node._replace(value=node.value | {k: value[k] for k in sorted(beside)})
            if beside
            else node
        )

    def successes(self, operation: Node) -> Iterator[Node]:
        """Yields the responses that describe a success. The call works without a broken one."""
        responses = get(operation.value, "responses", dict)
        statuses = sorted(status for status in responses if status.startswith("2"))
        for status in statuses or responses.keys() & {"default"}:
            try:
                yield self.part(operation, responses[status], "A response")
            except UsageError as error:
                self.schemas.faults[error.message] = None

    def schema(self, parent: Node, value: Json) -> Schema:
        return self.schemas.at(value, parent.file)

    def content(self, parent: Node) -> tuple[str, Schema | None]:
        """The media type to use among those that a body, reply or parameter offers."""
        offered = get(parent.value, "content", dict)
        media_type = preferred(list(offered))
        schema = get(offered, media_type, dict).get("schema", parent.value.get("schema"))
        return media_type, None if schema is None else self.schema(parent, schema)


def preferred(media_types: list[Json]) -> str:
    return next((str(m) for form in _PREFERENCE for m in media_types if form.search(str(m))), "")
