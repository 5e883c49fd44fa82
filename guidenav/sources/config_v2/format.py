"""The keys of a version 2 config, and the form of each value."""

import re
from collections.abc import Iterator
from typing import Annotated, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    PositiveFloat,
    PositiveInt,
    model_validator,
)
from pydantic_core import ErrorDetails, PydanticCustomError

from guidenav.model.data import Json
from guidenav.model.errors import did_you_mean
from guidenav.model.types import Way

MAX_TOOLS = 10_000


_RESERVED = {"__proto__", "constructor", "prototype"}
_SOURCE_KEYS = {
    "tool-input": {"path"},
    "session": {"path"},
    "constant": {"value"},
    "generated": {"generator"},
    "dependency": {"tool", "path"},
    "selection": {"path"},
}


def segments(path: str) -> list[str]:
    """Splits a path. A bare name stands for the path `$.name`."""
    return [] if path == "$" else path.removeprefix("$.").split(".")


def _name(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z_][\w-]{0,63}", text, re.ASCII) or text in _RESERVED:
        raise ValueError(
            f'"{text}" is not a name: up to 64 letters, digits, _ and -, from a letter or _'
        )
    return text


def _path(text: str) -> str:
    if not re.fullmatch(r"\$(\.[\w-]+)*", text, re.ASCII) or _RESERVED & {*segments(text)}:
        raise ValueError(f'"{text}" is not a path such as $.data.0.id')
    return text


Name = Annotated[str, AfterValidator(_name)]
Path = Annotated[str, AfterValidator(_path)]
RateLimit = Literal["ai_calls", "tool_calls", "messages", "messages_per_session", "window_ms"]


class Section(BaseModel):
    model_config = ConfigDict(strict=True, defer_build=True, protected_namespaces=())

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Json) -> Json:
        for key in data if isinstance(data, dict) else ():
            if key not in cls.model_fields:
                context = {"key": key, "hint": did_you_mean(key, cls.model_fields)}
                raise PydanticCustomError("unknown_key", "unknown key", context)
        if isinstance(data, dict):  # a key with nothing after it is absent; a constant may be null
            return {key: held for key, held in data.items() if held is not None or key == "value"}
        return {} if data is None else data


class Value(Section):
    source: Literal["tool-input", "session", "constant", "generated", "dependency", "selection"]
    path: Path = "$"
    tool: Name = ""
    value: Json = None
    generator: Literal["uuid"] = "uuid"

    @model_validator(mode="before")
    @classmethod
    def _bare_path(cls, data: Json) -> Json:
        return {"source": "tool-input", "path": data} if isinstance(data, str) else data

    @model_validator(mode="after")
    def _keys_of_source(self) -> Self:
        keys = _SOURCE_KEYS[self.source]
        if self.model_fields_set != {"source", *keys}:
            raise ValueError(f"the source {self.source} takes {' and '.join(sorted(keys))} alone")
        return self

    @property
    def marker(self) -> str:
        """What a walk holds in the place of a value that only a request may know."""
        return {"session": f"<session {self.path}>", "generated": "<new UUID>"}.get(self.source, "")


class Match(Section):
    input_path: Path
    item_path: Path


class Selection(Section):
    items_path: Path
    id_path: Path
    label_path: Path
    facts: dict[Name, Path] = {}
    id_sensitive: bool = False
    match: Match | None = None


class Link(Section):
    tool: Name
    map: dict[Path, Path]
    arguments: dict[Name, Value] = {}


class Dependency(Link):
    when: Literal["always", "missing"] = "always"
    select: Selection | None = None
    ttl_ms: PositiveInt = 60_000


class Publish(Section):
    name: Name
    path: Path
    ttl_ms: PositiveInt = 600_000


class References(Section):
    publish: Publish | None = None
    consume: dict[Name, Name] = {}


class RequestMap(Section):
    path: dict[str, Value] = {}
    query: dict[str, Value] = {}
    body: dict[str, Value] = {}
    headers: dict[str, Value] = {}


class Auth(Section):
    type: Literal["none", "session", "api-key"] = "none"
    env: str = Field(default="", pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")
    header: str = "X-API-Key"


class Retry(Section):
    attempts: int = Field(default=1, ge=1, le=5)
    backoff_ms: int = Field(default=500, ge=0)
    multiplier: float = Field(default=2, gt=0, le=1000)
    jitter: bool = True
    idempotent: bool = False


class Idempotency(Section):
    header: str = "Idempotency-Key"
    source: Literal["generated"] = "generated"


class Request(Section):
    method: Literal["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"]
    url: str
    map: RequestMap = Field(default_factory=RequestMap)
    auth: Auth = Field(default_factory=Auth)
    timeout_ms: PositiveInt = 8000
    max_response_bytes: PositiveInt = 2**20
    allow_insecure_http: bool = False
    retry: Retry | None = None
    idempotency: Idempotency | None = None
    circuit_breaker: dict[Literal["threshold", "reset_ms"], PositiveInt | None] = {}


class Confirmation(Section):
    required: bool = False
    ttl_ms: PositiveInt = 300_000
    preview: dict[str, Value] = {}


class Recovery(Section):
    refresh_dependency: Name
    statuses: list[Literal[409, 410]] = [409, 410]


class Behavior(Section):
    effect: Literal["read-only", "side-effect", "destructive"] = "read-only"
    confirmation: Confirmation = Field(default_factory=Confirmation)
    recovery: Recovery | None = None


class ModelView(Section):
    path: Path = "$"
    max_items: PositiveInt = 20
    max_chars: PositiveInt = 12_000
    include: Json = None


class Response(Section):
    output_schema: dict[str, Json] | None = None
    items_path: Path | None = None
    private_fields: list[str] = []
    instructions: str | None = None
    model_view: ModelView | None = None


class Definition(Section):
    description: str = Field(min_length=1, max_length=8000)
    input_schema: dict[str, Json]
    title: str = Field(default="", max_length=200)


class Entry(Section):
    """One tool."""

    id: Name
    tool: Definition
    request: Request
    trigger_hints: list[str] = []
    keywords: dict[str, PositiveFloat] = {}
    behavior: Behavior = Field(default_factory=Behavior)
    depends_on: list[Dependency] = []
    selection: Selection | None = None
    navigates_to: Link | None = None
    references: References = Field(default_factory=References)
    response: Response = Field(default_factory=Response)

    def links(self) -> Iterator[tuple[Way, Link]]:
        yield from ((("depends_on", n), link) for n, link in enumerate(self.depends_on))
        if self.navigates_to:
            yield ("navigates_to",), self.navigates_to

    def values(self) -> Iterator[tuple[Way, Value]]:
        groups: list[tuple[Way, dict[str, Value]]] = [
            *((("request", "map", part), values) for part, values in self.request.map),
            (("behavior", "confirmation", "preview"), self.behavior.confirmation.preview),
            *(((*place, "arguments"), link.arguments) for place, link in self.links()),
        ]
        for place, values in groups:
            yield from (((*place, name), value) for name, value in values.items())

    def is_private(self, path: str) -> bool:
        """Whether the path leads to or through a private field."""
        fields = self.response.private_fields
        return any(name in segments(path) for field in fields for name in segments(field)[-1:])


class Session(Section):
    ttl_ms: PositiveInt = 1_800_000
    max_history_messages: int = Field(default=20, ge=0)
    max_sessions: PositiveInt = 10_000
    max_steps: int = Field(default=32, ge=1, le=100)


class Config(Section):
    version: Literal["2"]
    tools: list[Entry] = Field(min_length=1, max_length=MAX_TOOLS)
    session: Session = Field(default_factory=Session)
    rate_limits: dict[RateLimit, PositiveInt | None] = {}
    assistant: dict[str, Json] | None = None
    routing: dict[str, Json] | None = None
    models: dict[str, Json] | None = None


def finding(error: ErrorDetails) -> tuple[Way, str]:
    place = tuple(key for key in error["loc"] if key != "[key]")
    if error["type"] == "unknown_key":
        return (*place, error["ctx"]["key"]), f"The format has no such key.{error['ctx']['hint']}"
    wording = {"missing": "This key is required", "model_type": "This must be a mapping"}
    wording["dict_type"] = wording["model_type"]
    message = wording.get(error["type"], error["msg"].removeprefix("Value error, "))
    return place, f"{message[0].upper()}{message[1:]}."
