"""What is kept of a run between two of its pauses."""

from typing import Literal

import msgspec

from guidenav.model.data import Data, Json, Variant
from guidenav.model.errors import RefusedError
from guidenav.running.keeping.differences import Outline
from guidenav.storage.cache import digest
from guidenav.workflow.receipts import Earlier, PreviewedCall, Receipt, Result, SelectionRequest
from guidenav.workflow.steps import Workflow

WriteState = Literal["done", "failed", "unknown", "skipped"]
"""A `skipped` write was answered with a status that its step allows, and changed nothing."""
UNWRITTEN = ("failed", "skipped")


class AwaitedSelection(Variant, tag="question", frozen=True):
    """The selection that a run waits for."""

    key: str
    selection: SelectionRequest


class AwaitedConfirmation(Variant, tag="offer", frozen=True):
    """The confirmation that a run waits for."""

    token: str
    digest: str
    """This is the digest of the calls that were previewed."""
    expires: float
    outline: Outline = {}


class RunRequest(Data, frozen=True):
    """What a run is asked to do."""

    name: str
    author: str
    workflow: Workflow
    inputs: dict[str, Json] = {}
    """These are only the inputs that were supplied, without any defaults."""
    origin: str = ""
    """This names the skill that it runs, as NAME@VERSION."""
    dry_run: bool = False
    earlier: Earlier | None = None
    """This is set only for a walk's run, and says what the walk has done already."""


class Run(RunRequest, frozen=True, kw_only=True):
    """A request that has been accepted, with all that the journal keeps of its progress."""

    id: str
    subject: str
    world: str
    setting: str
    """This is a digest of where its calls go. The run goes on only where that is the same."""
    started: float
    reads: dict[str, Result] = {}
    chosen: dict[str, str] = {}
    """This holds the handle that answered each selection, by the selection's key."""
    awaits: AwaitedSelection | AwaitedConfirmation | None = None
    finished: bool = False
    failed: bool = False
    """Its latest pass ended in an error."""

    @property
    def job(self) -> str:
        """The job is the same for all runs that have the same calls to make on the same inputs."""
        calls = [(s.tool, s.args, s.each, *s.around, *s.when) for s in self.workflow.steps]
        asked = msgspec.json.encode([calls, self.workflow.values(self.inputs)], order="sorted")
        return digest(self.setting, asked, *sorted((self.earlier or Earlier()).written))[:32]


class AuditEntry(Data, frozen=True, omit_defaults=False):
    """One attempt at a write. It holds nothing that its preview did not show."""

    at: str
    run_id: str
    name: str
    world: str
    author: str
    subject: str
    tool: str
    write: PreviewedCall
    state: WriteState = "unknown"
    message: str = ""
    number: int = 0


class UnfinishedError(RefusedError):
    """Refuses a run that would start over what another left half done."""

    def __init__(self, run_id: str) -> None:
        super().__init__(
            "unfinished_run",
            f"{run_id} has the same inputs, may have written something, and is unfinished. "
            f"Go on with `guidenav run --resume {run_id}`, "
            f"or give it up with `guidenav run --cancel {run_id}`.",
        )
        self.run_id = run_id


class Paused(Exception):
    """Stops a run until somebody answers."""

    def __init__(
        self, receipt: Receipt, awaits: AwaitedSelection | AwaitedConfirmation | None = None
    ) -> None:
        self.receipt = receipt
        self.awaits = awaits
