"""Writes that wait for approval, and the question that a person is asked about them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from guidenav.model.data import Json, json_text
from guidenav.model.text import counted, one_line, printable, shortened
from guidenav.model.tools import writes
from guidenav.workflow.receipts import PreviewedCall, Receipt

MAX_QUESTION_LENGTH = 20_000
"""A preview is never cut for the one who approves it. A longer one is approved at the terminal."""


@dataclass(frozen=True)
class Proposal:
    ticket: str
    """It names this one preview. It travels with the question, and never in a tool's result."""
    question: str
    needs_person: bool
    """Whether a person must be asked even where the operator allows writes."""
    elsewhere: str
    """This tells how it can be approved without the client's help."""


@dataclass(frozen=True)
class AgentReply:
    reply: dict[str, Json]
    proposal: Proposal | None = None


def question_about(receipt: Receipt, notes: Iterable[str]) -> str:
    """The notes, such as what is open, stand before the calls."""
    count = counted(sum(writes(call.effect) for call in receipt.preview), "write")
    calls = (line for call in receipt.preview for line in _lines(call))
    changed = [receipt.error.message] if receipt.error else []
    return printable(
        "\n".join(
            [
                f"An agent asks to make {count}.",
                *map(one_line, filter(None, notes)),
                *changed,
                *calls,
            ]
        )
    )


def _lines(call: PreviewedCall) -> Iterator[str]:
    """Values are JSON, on one line, so that none can pass for another line of the preview."""
    yield f"[{call.effect}] {call.label}{f': {shortened(call.item, 200)}' if call.item else ''}"
    for name, value in (*call.arguments.items(), *call.facts.items()):
        yield f"  {name} = {json_text(value)}"
    for change in call.changes:
        outcome = "" if call.only_describes(change) else f" -> {json_text(change.after)}"
        yield f"  {change.field}: {json_text(change.before)}{outcome}"
