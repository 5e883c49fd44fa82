"""An OpenAPI document's replies, as the sandbox draws them."""

from collections.abc import Iterator
from contextlib import suppress

from guidenav.model.data import Json
from guidenav.model.errors import UsageError
from guidenav.sources.http.sandbox import HttpSandbox
from guidenav.sources.inference.json_schema.references import Node
from guidenav.sources.inference.json_schema.schemas import get
from guidenav.sources.kit.locations import is_url, read_location
from guidenav.sources.openapi.description import Description, preferred
from guidenav.sources.sandbox.compiling import FormCompiler
from guidenav.sources.sandbox.forms import Blueprint
from guidenav.storage.cache import code_version, digest
from guidenav.storage.files import file_stamp


class OpenApiSandbox(HttpSandbox):
    def blueprint(self) -> Blueprint:
        """A document on this machine is read once, and again when one of its files changes."""
        location, cache = self.context.integration.document, self.context.cache
        if not location:  # any HTTP source comes here, also one whose world declares its tools
            return Blueprint()
        if is_url(location):
            return blueprint_of(Description(location, read_location(location).data))
        entry = f"sandbox {location}"
        files = cache.get(f"files of {entry}", "", list[str]) or []
        if not (blueprint := cache.get(entry, _stamp(files), Blueprint)):
            description = Description(location, read_location(location).data)
            blueprint, files = blueprint_of(description), [*description.references.documents]
            cache.put(f"files of {entry}", "", files)
            cache.put(entry, _stamp(files), blueprint)
        return blueprint


def blueprint_of(description: Description) -> Blueprint:
    blueprint = Blueprint()
    compiler = FormCompiler(blueprint, description.references)
    for name, operation in operations_in(description):
        response = success_of(description, operation)
        offered = get(response.value, "content", dict)
        media_type, schema = description.content(response)
        examples = list(_examples(description, response, get(offered, media_type, dict)))
        if schema or examples:
            stated = Node(schema.node, schema.file) if schema else Node({})
            blueprint.replies[name] = compiler.add(stated, *examples)
        elif media_type and "json" not in media_type and "*" not in media_type:
            blueprint.replies[name] = compiler.add(Node({"type": "string"}))
        elif "204" in get(operation.value, "responses", dict) or name.startswith("DELETE"):
            blueprint.replies[name] = compiler.add(Node({"type": "null"}))
    return blueprint


def operations_in(description: Description) -> Iterator[tuple[str, Node]]:
    """Yields each operation under the name of its tool. Loading has warned of the broken ones."""
    paths = description.part(description.root, description.root.value.get("paths"), '"paths"')
    for path, value in paths.value.items():
        with suppress(UsageError):
            item = description.part(paths, value, "The path", extensible=True)
            for method, stated in (
                item.value | get(item.value, "additionalOperations", dict)
            ).items():
                if isinstance(stated, dict):
                    yield f"{method.upper()} {path}", description.part(item, stated, method)


def success_of(description: Description, operation: Node) -> Node:
    """Gives the response that the tool's shape was inferred from: the first that has a schema."""
    found = [*description.successes(operation)] or [Node({})]
    return next((response for response in found if description.content(response)[1]), found[0])


def _examples(description: Description, response: Node, content: Json) -> Iterator[Json]:
    """OpenAPI 3 keeps them by name, beside the schema. Swagger 2.0 keeps them by media type."""
    by_type = get(response.value, "examples", dict)
    found = [content.get("example"), by_type.get(preferred(list(by_type)))]
    for named in get(content, "examples", dict).values():
        with suppress(UsageError):
            found.append(description.part(response, named, "An example").value.get("value"))
    return (example for example in found if isinstance(example, dict | list))


def _stamp(files: list[str]) -> str:
    return digest(code_version("sources"), files, [*map(file_stamp, files)])
