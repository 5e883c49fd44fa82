"""An operation's paging, and which of its parameters are therefore no inputs."""

from collections.abc import Iterator

from guidenav.language.words import name_words, vocabulary
from guidenav.sources.inference.json_schema.references import Node
from guidenav.sources.inference.json_schema.schemas import Schema, get, is_true
from guidenav.sources.inference.paging import Parameter, parameters_in
from guidenav.sources.inference.replies import is_revealed, places_in
from guidenav.sources.openapi.description import Description
from guidenav.sources.replies.controls import Control, Paging

_POSITIONS = vocabulary(
    "page pagenumber pagenum pageno offset skip startat startindex cursor pagetoken nextpagetoken "
    "nexttoken continuationtoken marker startcursor pagecursor nextcursor paginationtoken "
    "startingafter"
)
_SIZES = vocabulary("perpage pagesize limit maxresults count size top")
"""Only parameters with these names are hidden. Released skills may fill any other, so it stays."""


def candidates(
    description: Description, operation: Node, parameters: list[Node]
) -> Iterator[Parameter]:
    """Gives all that the operation can be sent in its query, headers or body."""
    for node in parameters:
        stated, place = node.value, node.value["in"]
        schema = description.content(node)[1] or description.schema(node, stated)
        name, prose = stated["name"], get(stated, "description", str)
        if place == "body":
            yield from parameters_in(schema, "body")
        elif place == "query" and schema.is_record:
            is_deep = stated.get("style") == "deepObject"
            for inner in parameters_in(schema, "query"):
                spelled = f"{name}[{inner.control.name}]" if is_deep else inner.control.name
                yield inner._replace(control=Control(spelled))
        elif place in ("query", "header", "formData"):
            control = Control(name, "body" if place == "formData" else place)
            yield Parameter(control, schema, prose, is_true(stated, "required"))
    if "requestBody" in operation.value:
        body = description.part(operation, operation.value["requestBody"], "The body")
        if content := description.content(body)[1]:
            yield from parameters_in(content, "body")


def hidden_parameters(paging: Paging, query: list[Parameter], reply: Schema | None) -> set[str]:
    """Names the query parameters of a GET that paging fills, so that nobody is asked for them."""
    if reply and reply.is_record and not reply.items and not _was_always_list(reply):
        return set()
    by_word = {"".join(name_words(p.control.name)): p for p in query}
    controls = {c.name for c in (paging.counter, paging.last_id, *paging.tokens) if c}
    positions = {by_word[word].control.name for word in _POSITIONS & by_word.keys()}
    sideways = {
        parameter.control.name
        for word, parameter in by_word.items()
        if word == "endingbefore"
        or (word in ("before", "after") and "cursor" in parameter.prose.lower())
    }
    if not (positions & controls or sideways):
        return set()
    moments = {p.control.name for word, p in by_word.items() if word == "startat"} - controls
    size = next((p.control.name for word, p in by_word.items() if word in _SIZES), "")
    sizes = {size} if paging.size_control and size == paging.size_control.name else set()
    return (positions - moments) | sideways | sizes


def optional_if_filled(parameter: Node, paging: Paging | None) -> Node:
    """Nobody need be asked for a page or a size that the document requires, as paging sends it."""
    filled = filter(None, (paging.counter, paging.size_control) if paging else ())
    where = parameter.value["name"], parameter.value["in"]
    is_filled = any(where == (control.name, control.place) for control in filled)
    return (
        parameter._replace(value=parameter.value | {"required": False}) if is_filled else parameter
    )


def _was_always_list(reply: Schema) -> bool:
    """A list that only its paging fields reveal keeps its inputs, which skills may fill."""
    places = places_in(reply)
    return not places or (any(place.listed for place in places) and not is_revealed(reply))
