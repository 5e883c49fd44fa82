"""What the executor answers. Everything here is redacted, and may be shown or stored."""

from collections import Counter
from typing import Literal

from guidenav.model.data import Data, Json
from guidenav.model.errors import Failure
from guidenav.model.results import Item, Table
from guidenav.model.text import counted, shortened
from guidenav.model.tools import Effect, writes
from guidenav.model.types import Field, Shape
from guidenav.workflow.steps import Items


class Change(Data, frozen=True):
    field: str
    before: Json = None
    after: Json = None


class Resent(Change, frozen=True):
    """An input that must be sent as `after`, or the write would erase it. It is never shown.

    For an object that was given, `after` has the record's other members as well.
    """


class Unsent(Change, frozen=True):
    """A field that the write leaves out, and so may erase. `before` is None if that is unknown."""

    after: Json = "(not sent, so unknown)"
    """Some servers keep such a field and some empty it, and no document says which."""


class Untouched(Change, frozen=True):
    """A field that an edit could set, is not given, and should leave as `before`."""


class PreviewedCall(Data, frozen=True):
    step: str
    label: str
    effect: Effect
    call: str
    """This is in the source's own terms: a method and an address, a statement, a tool's name."""
    arguments: dict[str, Json] = {}
    """A value that only an earlier write can give reads `<step.path>`."""
    facts: dict[str, Json] = {}
    changes: tuple[Change, ...] = ()
    item: str = ""
    """In a loop, this is the label of the call's item."""

    def only_describes(self, change: Change) -> bool:
        """Whether this is a field of a record that goes altogether, and so has no "after"."""
        is_cleared = self.arguments.get(change.field, "") is None
        return self.effect == "destructive" and change.after is None and not is_cleared


class SelectionRequest(Data, frozen=True):
    source: Items
    message: str
    items: tuple[Item, ...]
    input: str = ""
    """This is the workflow's input that can name the item, where it has one."""


class CallOutcome(Data, frozen=True):
    step: str
    label: str
    effect: Effect
    state: Literal["done", "failed", "unknown", "not_run", "skipped"]
    cost: int = 0
    item: str = ""
    message: str = ""
    write: int = 0
    """A write that was attempted has this number in the audit log."""


def titled(call: PreviewedCall | CallOutcome) -> str:
    """Returns the label of the call's step, with that of its item where it has one."""
    return f"{call.label}: {call.item}" if call.item else call.label


class Result(Data, frozen=True):
    """What one call returned. Inside a run it is not redacted."""

    step: str
    value: Json
    shape: Shape
    at: float
    truncated: bool = False
    why_cut: str = ""
    skipped: str = ""
    """This says why there is no reply: the call was not made, or found its work done already."""
    status: int = 0
    """In the second case, this is the allowed status that it was answered with."""
    notes: tuple[str, ...] = ()


Replies = dict[str, Result]
"""These are the results of one write and of the lists that it ran over, by each call's key."""


class Earlier(Data, frozen=True):
    """What a walk's earlier runs have done."""

    performed: frozenset[str] = frozenset()
    written: dict[str, Replies] = {}
    """This has an entry for each step that wrote, or may have."""


class Receipt(Data, frozen=True):
    status: Literal["completed", "needs_input", "needs_selection", "needs_confirmation", "error"]
    run_id: str = ""
    missing: tuple[Field, ...] = ()
    selection: SelectionRequest | None = None
    preview: tuple[PreviewedCall, ...] = ()
    confirmation: str = ""
    """This token approves the preview, once, until it expires."""
    outcomes: tuple[CallOutcome, ...] = ()
    result: Table | None = None
    resolved: dict[str, str] = {}
    """This says what each relative date or period meant on this run."""
    estimated_cost: int = 0
    actual_cost: int = 0
    error: Failure | None = None
    warnings: tuple[str, ...] = ()
    replies: dict[str, Replies] = {}
    """For each write of a walk, this holds what the walk's later steps can take from it."""
    idle: tuple[str, ...] = ()
    """These are the labels of the steps in a loop over an empty list, which is no fault."""

    @property
    def ended(self) -> bool:
        return self.status in ("completed", "error")

    @property
    def skips(self) -> list[str]:
        """A sentence for each reason that a step's calls were skipped, and for each idle step."""
        calls = Counter(outcome.step for outcome in self.outcomes)
        items: dict[tuple[str, str, str], list[str]] = {}
        for o in (outcome for outcome in self.outcomes if outcome.state == "skipped"):
            items.setdefault((o.step, o.label, o.message), []).append(o.item)
        return [
            f'"{label}" is skipped{_for_items(names, calls[step])}. {why}'
            for (step, label, why), names in items.items()
        ] + [f'"{label}" had no items to run for.' for label in self.idle]

    @property
    def wrote(self) -> bool:
        """Whether a write was made, or may have been."""
        return any(writes(o.effect) and o.state in ("done", "unknown") for o in self.outcomes)


def _for_items(names: list[str], among: int) -> str:
    if not any(names):
        return ""
    return f" for {len(names):,} of {counted(among, 'item')} ({shortened(', '.join(names), 80)})"
