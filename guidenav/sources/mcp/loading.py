"""An MCP server's tool list as an integration."""

from guidenav.language.words import name_words, vocabulary
from guidenav.model.data import Json, replace
from guidenav.model.errors import BadFileError, Problem, UsageError
from guidenav.model.tools import Effect, Tool, writes
from guidenav.model.types import Field
from guidenav.sources.base import MAX_TOOLS
from guidenav.sources.inference import MAX_DESCRIPTION, infer
from guidenav.sources.inference.json_schema.inputs import input_of, members_of
from guidenav.sources.inference.json_schema.prose import plain_text
from guidenav.sources.inference.json_schema.schemas import get, schema_of
from guidenav.sources.inference.paging import paging_of, parameters_in
from guidenav.sources.inference.sketch import Sketch
from guidenav.sources.kit.loaded import Loaded
from guidenav.sources.mcp.calls import McpCall, McpSource
from guidenav.sources.mcp.docstrings import argument_notes
from guidenav.sources.replies.default_limits import limits_among

_CREATING = vocabulary("create capture")
_EDITING = vocabulary("edit update modify")


def load_mcp_tools(name: str, source: McpSource, tools: list[Json]) -> Loaded:
    if len(tools) > MAX_TOOLS:
        message = f'"{name}" lists more tools than the limit of {MAX_TOOLS:,}.'
        raise BadFileError(Problem("error", message))
    sketches: dict[str, Sketch] = {}
    problems = []
    for number, tool in enumerate(tools, 1):
        try:
            sketch = _sketch(tool)
            if sketches.setdefault(sketch.name, sketch) is not sketch:
                raise UsageError("bad_tool", "An earlier tool has the same name.")
        except UsageError as error:
            which = f'"{tool["name"]}"' if get(tool, "name", str) else number
            problems.append(Problem("warning", f'Tool {which} of "{name}" is skipped. {error}'))
    made, types = infer(name, list(sketches.values()))
    return Loaded(source, tuple(map(_with_contents, made)), types, tuple(problems))


def _with_contents(tool: Tool) -> Tool:
    """A call has no body, so what a write stores is all but the keys that say where."""
    words = name_words(tool.source_name)
    if writes(tool.effect) and not _CREATING.isdisjoint((*words[:1], *words[-1:])):
        stored = (replace(f, content=not _says_where(f)) for f in tool.inputs)
        return replace(tool, inputs=tuple(stored))
    is_edit = writes(tool.effect) and not _EDITING.isdisjoint(words)
    if not (is_edit and any(field.required for field in tool.inputs)):
        return tool
    return replace(tool, inputs=tuple(replace(f, content=not f.required) for f in tool.inputs))


def _says_where(field: Field) -> bool:
    return field.required and bool(field.key or "path" in name_words(field.name))


def _sketch(tool: Json) -> Sketch:
    name = get(tool, "name", str)
    if not name:
        raise UsageError("bad_tool", "It has no name.")
    if not isinstance(tool.get("inputSchema", {}), dict):
        raise UsageError("bad_tool", "Its inputSchema is not an object.")
    arguments = schema_of(tool.get("inputSchema"))
    annotations = get(tool, "annotations", dict)
    effect = _effect(annotations)
    members = members_of([arguments])
    notes = argument_notes(tool.get("description"), members)
    inputs = {
        argument: input_of(
            argument,
            *schemas,
            required=argument in arguments.required,
            description=schemas[0].keyword("description") or notes.get(argument),
        )
        for argument, schemas in members.items()
    }
    output = schema_of(tool["outputSchema"]) if tool.get("outputSchema") else None
    defaults = {key: each.keyword("default") for key, each in arguments.properties.items()}
    return Sketch(
        name=name,
        source_name=name,
        call=McpCall(
            name,
            paging_of(parameters_in(arguments, "body"), output),
            _has_hints(annotations),
            limits_among(defaults),
        ),
        inputs=inputs,
        effect=effect,
        output=output,
        title=get(tool, "title", str) or get(annotations, "title", str),
        description=plain_text(tool.get("description"), MAX_DESCRIPTION),
    )


def _effect(annotations: dict[str, Json]) -> Effect:
    if annotations.get("readOnlyHint") is True:
        return "read"
    # With no hint at all it is planned by its name, and previewed as destructive: see `McpCall`.
    destroys = annotations.get("destructiveHint", _has_hints(annotations))
    return "destructive" if destroys is True else "write"


def _has_hints(annotations: dict[str, Json]) -> bool:
    return any(isinstance(hint, bool) for hint in annotations.values())
