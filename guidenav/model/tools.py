"""The records that every source becomes: an integration, and its tools.

Each kind of source subclasses `Source` and `ToolCall` in its own folder, with the fields it needs.
Code outside that folder never reads those fields. It asks the questions that are declared here.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import ClassVar, Literal

from guidenav.model.data import Data, Json, Variant
from guidenav.model.flow import Dependency, Flow
from guidenav.model.tables import Rows, Visibility
from guidenav.model.types import Field, Shape

Effect = Literal["pure", "read", "write", "destructive"]
Role = Literal["step", "adapter", "passthrough", "shaping", "skill"]

CORE = "core"
"""The integration of the built-in shaping tools. Every world has it and every policy allows it."""


def writes(effect: Effect) -> bool:
    return effect in ("write", "destructive")


class Retry(Data, frozen=True):
    """How often, and how far apart, a call is tried while it fails for a passing reason."""

    attempts: int = 4
    wait: float = 0.5
    """Seconds before the second attempt."""
    growth: float = 2.0
    jitter: bool = True


class TokenSupply(Data, frozen=True):
    """How a source gets a bearer token that no variable holds: from a program, or else by OAuth.

    Its text may hold `${VARIABLE}`. With no `authorize_url`, the endpoints are discovered.
    """

    address: str = ""
    """The token goes to this address's origin, and nowhere else."""
    command: tuple[str, ...] = ()
    client_id: str = ""
    client_secret: str = ""
    issuer: str = ""
    authorize_url: str = ""
    token_url: str = ""
    revoke_url: str = ""
    redirect_uri: str = ""
    scopes: tuple[str, ...] = ()
    is_required: bool = False
    """The world itself asks for a login, so nothing is sent without one."""
    is_mcp: bool = False
    """The sign-in follows MCP's authorization specification."""


class ToolCall(Variant, tag="call", frozen=True):
    """How a tool is called. Released skills hold digests of `signature` and `parts`."""

    learns_shape: ClassVar[bool] = False
    """Where its tool declares no output, the first reply shows what the output is."""
    may_change: ClassVar[bool] = False
    """Its server may redefine it while a world is open, so it is looked up again before a run."""
    needs_defaults: ClassVar[bool] = False
    """The source does not know its inputs' defaults, so one is sent where an input is left out."""
    text_is_suspect: ClassVar[bool] = False
    """Text in the place of a list of records is a failure, such as a login page."""
    writes_in_turn: ClassVar[bool] = False
    """Its server may lose one of two writes that overlap, so a loop makes them one by one."""
    has_statuses: ClassVar[bool] = False
    """A refusal has an HTTP status, or is given 404 or 409 in its place, which a step may allow."""

    @property
    def signature(self) -> str:
        """The call in the source's own terms, such as a method and a path, or a statement."""
        raise NotImplementedError

    def parts(self, inputs: Collection[str]) -> Iterable[tuple[str, Json]]:
        """Names each part of the call that one of these inputs, or a constant, fills."""
        return ()

    def literals(self) -> Iterable[tuple[str, str]]:
        """Gives each constant that could be a secret, after the name of what it fills."""
        return ()

    @property
    def route(self) -> str:
        """The path that it addresses, such as `/pets/{id}`, where its protocol has paths."""
        return ""

    @property
    def deletes(self) -> bool:
        """Whether the protocol itself says that it deletes, whatever the tool is called."""
        return False

    @property
    def overwrites(self) -> bool:
        """Whether it puts its values in the place of others, so that twice is the same as once."""
        return False

    def refuses_duplicates(self, given: Collection[str]) -> bool:
        """Whether its source is known to answer 409 to a second call with these inputs the same."""
        return False

    def changes_nothing(self, given: Collection[str]) -> bool:
        """Whether it is an edit, and none of these inputs says what to change."""
        return False

    @property
    def may_destroy(self) -> bool:
        """Whether its protocol has a write count as destructive, since the source did not say."""
        return False

    @property
    def may_only_read(self) -> bool:
        """Whether it is sent as a write though its words say that it reads, as a search may be."""
        return False

    @property
    def takes_idempotency_key(self) -> bool:
        """Whether the source can tell a repeated write from a new one."""
        return False

    @property
    def own_retry(self) -> Retry | None:
        """How the tool asks to be retried, where that is not in the usual way."""
        return None

    @property
    def tables(self) -> tuple[Rows, ...]:
        """The tables of a call that can honour row and field rules. It returns the first's rows."""
        return ()

    def restricted_to(self, tool: "Tool", visible: Visibility) -> "Tool | None":
        """Compiles the rules into a tool that has `tables`. Gives None if it is then of no use."""
        return None


class QueryCall(ToolCall, tag="querycall", frozen=True):
    """Runs the tool's query input, read-only, in its integration's dialect."""

    only: tuple[str, ...] | None = None
    """The names of the tables that it may read. None means all."""

    @property
    def signature(self) -> str:
        return "query"


class SkillCall(ToolCall, tag="skillcall", frozen=True):
    """This is never called: the skill's steps take its place before a run."""

    name: str
    digest: str

    @property
    def signature(self) -> str:
        return self.name


class Source(Variant, tag="source", frozen=True):
    """Where an integration lives. Its text may hold `${VARIABLE}`, which stays unread here.

    A method that takes `calls` is given those of the integration's tools.
    """

    is_folder: ClassVar[bool] = False
    """Whether `stored_at` names a folder whose files are written, and not one file."""
    only_fetches: ClassVar[bool] = False
    """Its queries choose records and fields, but work nothing out, and its schema is at hand."""

    @property
    def stored_at(self) -> str:
        """The path of its data on this machine. Trust is asked to write it, or to read it afar."""
        return ""

    @property
    def identity(self) -> Json:
        """What makes it the same source to a paused run. Stored runs hold a digest of this."""
        return self

    def requests(self) -> Iterable[str]:
        """Says what it needs trust for besides files and variables. A grant is a line's digest."""
        return ()

    def destinations(self, calls: Sequence[ToolCall]) -> Iterable[tuple[Sequence[str], str]]:
        """Gives each group of environment variables with the address or program that gets it."""
        return ()

    def literals(self) -> Iterable[tuple[str, str]]:
        """Gives each setting that could spell out a secret, after the name of what it fills."""
        return ()

    @property
    def has_opaque_settings(self) -> bool:
        """Whether it spells out a value that may be a secret although nothing marks it as one."""
        return False

    def sign_in(self, calls: Sequence[ToolCall]) -> tuple[Collection[str], str]:
        """Gives the variables of its alternative ways in, and what to set if no way is usable."""
        return (), ""

    @property
    def token_supply(self) -> TokenSupply | None:
        """Its login or its token's program, if it has either. Trust and masking follow from it."""
        return None

    def warnings(self, name: str, calls: Sequence[ToolCall]) -> Iterable[str]:
        """Says what, besides unset variables, would stop its tools from running."""
        return ()

    def host_and_path(self, call: ToolCall) -> tuple[str, str]:
        """Gives the host and base path that a skill's contract pins. Neither holds a secret."""
        return "", ""


class Tool(Data, frozen=True):
    id: str
    """Unique in the mesh: the integration's name, a dot, and a name within it."""
    integration: str
    source_name: str
    """Its name at its source, such as `GET /movie/{movie_id}`."""
    label: str
    call: ToolCall
    effect: Effect = "write"
    cost: int = 1
    description: str = ""
    inputs: tuple[Field, ...] = ()
    output: Shape = Shape()
    role: Role = "step"
    """An adapter is pure and has one input. A passthrough has one input of kind `query`."""
    keywords: tuple[str, ...] = ()
    finder: str = ""
    """The input that takes free text, where this tool locates records by it."""
    person_only: bool = False
    room: str = ""
    prose: str = ""
    flow: Flow | None = None
    deprecated: bool = False
    envelope: tuple[str, ...] = ()
    """The fields of the object that its list comes in, where the source describes them."""

    def input(self, name: str) -> Field | None:
        return next((field for field in self.inputs if field.name == name), None)

    def allows_effect(self, recorded: Effect) -> bool:
        """Whether a step that was recorded with that effect is still of this tool.

        A voucher turns a write into a read, and is one person's. So either may stand for the other,
        and a run goes by the effect that the tool has for whoever makes it.
        """
        is_vouchable = self.call.may_only_read and {recorded, self.effect} <= {"read", "write"}
        return recorded == self.effect or is_vouchable

    @property
    def feared_effect(self) -> Effect:
        """The effect that a person is warned of. Planning goes by `effect`, the likely one."""
        return "destructive" if self.effect == "write" and self.call.may_destroy else self.effect

    @property
    def dependencies(self) -> tuple[Dependency, ...]:
        """The reads that its world declares to come before it."""
        return self.flow.depends_on if self.flow else ()

    @property
    def query_input(self) -> Field | None:
        return next((field for field in self.inputs if field.kind == "query"), None)

    @property
    def is_open_query(self) -> bool:
        """Whether its query decides what it returns, which a search declares instead."""
        return self.query_input is not None and not (self.output.products or self.output.columns)


class Integration(Data, frozen=True):
    name: str
    source: Source
    label: str = ""
    description: str = ""
    unreachable: str = ""
    """Why its server did not answer when the world was loaded; empty where it did."""
    document: str = ""
    """The path or address of the document that describes it, where there is one."""
    chapters: dict[str, str] = {}
    """What its document says of each tag."""

    def calls_among(self, tools: Iterable[Tool]) -> list[ToolCall]:
        return [tool.call for tool in tools if tool.integration == self.name]
