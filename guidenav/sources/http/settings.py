"""What a world says of an HTTP API, and of the tools that it declares on one."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any, Literal

from guidenav.model.data import replace
from guidenav.model.text import usual_title
from guidenav.model.tools import Tool
from guidenav.sources.http.auth_settings import SignInSettings
from guidenav.sources.http.calls import HttpCall, HttpSource, Place, Placement
from guidenav.sources.kit.declaring import (
    DeclaredTool,
    ToolSyntax,
    effect_by_verb,
)
from guidenav.sources.kit.locations import PARAMETER
from guidenav.sources.kit.settings import (
    Count,
    Mistakes,
    Section,
    about,
    spelled_as,
)
from guidenav.sources.replies.controls import Control, Paging
from guidenav.storage.documents import Location

RequestLine = Annotated[
    str,
    spelled_as(r"(GET|HEAD|POST|PUT|PATCH|DELETE) +/[^\s?]*", 'like "GET /pets/{id}", with no ?'),
]


class AddressSettings(Section):
    url: str = about("An HTTP API's address. Alone, it serves the world's own `http` tools.", "")


class HttpSettings(AddressSettings, SignInSettings):
    headers: dict[str, str] = about("Sent with each request. May hold ${VARIABLE}.", {})

    def http_source(self) -> HttpSource:
        supply = self.auth.supply() if self.auth else None
        ways = (self.auth.way(),) if self.auth and not supply else ()
        return HttpSource(self.url, self.headers, ways, supply)


class PagingSection(Section):
    kind: Literal["page", "offset", "cursor", "last_id", "next_url"]
    parameter: str = ""
    next: str = about("The path of the next cursor or address, or of the last item's id.", "")
    more: str = about("The path of a flag that is true while pages remain.", "")
    size_parameter: str = ""
    size: Count = 0
    first: Count = about("The number of the first page.", 1)


class _RequestKeys(Section):
    http: RequestLine = about("A method and a path.", "")
    send: dict[Place, dict[str, Any]] = about("Constants in the HTTP request, by place.", {})
    media_type: str = about("The body's; JSON by default.", "")
    paging: PagingSection | None = None
    idempotency_header: str = ""


class _PlacementKeys(Section):
    place: Place | None = about("Where it goes in an HTTP request.", None, alias="in")
    sent_as: str = about("Its name in the HTTP request.", "", alias="as")


class HttpSyntax(ToolSyntax):
    key = "http"
    keys = _RequestKeys
    input_keys = _PlacementKeys
    source_type = HttpSource

    def blank(self, tool_id: str, declared: DeclaredTool) -> Tool:
        integration, _, name = tool_id.partition(".")
        method, path = declared.entry.http.split()
        label, call = usual_title(name), HttpCall(method, path)
        return Tool(tool_id, integration, f"{method} {path}", label, call, effect_by_verb(method))

    def completed(self, tool: Tool, declared: DeclaredTool) -> Tool:
        at, entry, mistakes = declared.at, declared.entry, declared.mistakes
        call = tool.call
        for name, value in entry.inputs.items():
            if (value.place or value.sent_as) and not entry.http:
                mistakes.add((*at, "inputs", name), '"in" and "as" apply only beside "http".')
        if not isinstance(call, HttpCall):
            for key in (_RequestKeys.model_fields.keys() - {"http"}) & entry.model_fields_set:
                mistakes.add((*at, key), f'"{key}" applies only to an HTTP request.')
            return tool
        if entry.http:
            call = replace(call, placements=tuple(_placements(call, entry)))
            in_body = {placed.input for placed in call.placements if placed.place == "body"}
            inputs = (replace(f, content=f.content or f.name in in_body) for f in tool.inputs)
            tool = replace(tool, inputs=tuple(inputs))
        constants = [
            Placement(place, name, constant=value)
            for place, values in entry.send.items()
            for name, value in values.items()
        ]
        placements = (*call.placements, *constants)
        usual_type = "application/json" if any(p.place == "body" for p in placements) else ""
        call = replace(
            call,
            placements=placements,
            media_type=entry.media_type or call.media_type or usual_type,
            paging=_paging(at, entry.paging, placements, mistakes) if entry.paging else call.paging,
            idempotency_header=entry.idempotency_header or call.idempotency_header,
        )
        for name in PARAMETER.findall(entry.http):
            mistakes.known((*at, "http"), "input", name, [placed.name for placed in placements])
        call = _inferred(tool, call, is_paged=bool(entry.paging)) if entry.http else call
        is_stated = "effect" in entry.model_fields_set  # the world's word needs no voucher
        return replace(tool, call=replace(call, seems_read=call.seems_read and not is_stated))


def _placements(call: HttpCall, entry: Any) -> Iterator[Placement]:
    usual: Place = "body" if call.method in ("POST", "PUT", "PATCH") else "query"
    for name, value in entry.inputs.items():
        sent_as = value.sent_as or name
        in_path = sent_as in PARAMETER.findall(call.path)
        yield Placement(value.place or ("path" if in_path else usual), sent_as, name)


def _inferred(tool: Tool, call: HttpCall, *, is_paged: bool) -> HttpCall:
    """Adds what a document's operation would be found to have: its paging, and that it reads."""
    from guidenav.sources.inference.json_schema.schemas import schema_of
    from guidenav.sources.inference.paging import Parameter, paging_of
    from guidenav.sources.inference.roles import seems_to_read
    from guidenav.sources.inference.sketch import Sketch

    fields = {field.name: field for field in tool.inputs}
    parameters = [
        Parameter(
            Control(placed.name, placed.place),
            schema_of({"type": field.kind, "enum": list(field.choices)}),
            field.description,
        )
        for placed in call.placements
        if (field := fields.get(placed.input)) and placed.place in ("query", "body")
        if field.kind in ("string", "integer") and not field.many
    ]
    name = tool.id.partition(".")[2]
    sketch = Sketch(name, name, call, fields, tool.effect, title=tool.label, path=call.path)
    seems_read = call.method == "POST" and (is_paged or seems_to_read(sketch))
    paging = call.paging if is_paged else paging_of(parameters, None)
    return replace(call, paging=paging, seems_read=seems_read)


def _paging(
    at: Location, stated: PagingSection, placements: Sequence[Placement], mistakes: Mistakes
) -> Paging:
    def control(name: str) -> Control | None:
        own = next((placed for placed in placements if placed.name == name), None)
        usual = Control(name) if name else None
        return Control(name, own.place, own.within) if own and name else usual

    def path(key: str) -> str:
        text = getattr(stated, key)
        return text and mistakes.path((*at, "paging", key), text)

    kind, position = stated.kind, control(stated.parameter)
    usual_first = 0 if kind == "offset" else None
    return Paging(
        page=position if kind == "page" else None,
        offset=position if kind == "offset" else None,
        first=stated.first if "first" in stated.model_fields_set else usual_first,
        tokens=(position,) if position and kind == "cursor" else (),
        last_id=position if kind == "last_id" else None,
        size_control=control(stated.size_parameter),
        size=stated.size,
        announces=kind in ("cursor", "next_url"),
        next=path("next"),
        more=path("more"),
    )
