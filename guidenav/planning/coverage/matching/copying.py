"""A copy: a write that makes a record of the kind that was read, from that record's own fields."""

from guidenav.language.words import name_words, vocabulary
from guidenav.model.tools import Tool
from guidenav.model.types import Field, Shape
from guidenav.planning.coverage.given.doings import Doing
from guidenav.planning.coverage.wanted.tally import Tally
from guidenav.planning.coverage.wanted.terms import Term
from guidenav.workflow.steps import Step

COPYING = vocabulary("copy duplicate replicate")
_IDS = vocabulary("id ids guid uuid slug")


def original_of(doing: Doing) -> Doing | None:
    """Find the read from whose fields of the same names the write takes all that it sends."""
    sent = [s for s in doing.settings if s.field.content and not s.is_default]
    steps = {
        s.source.step if s.source and s.source.path == f"$.{s.field.name}" else "" for s in sent
    }
    found = (each.origin for each in doing.feeders if steps == {each.step.id})
    return next((each for each in found if each.wording.heads & doing.wording.heads), None)


def left_out(doing: Doing, original: Doing) -> list[str]:
    """Name what the original has and the write could take, but does not."""
    return [field.name for field in namesakes_unset(doing.step, doing.tool, original.step.output)]


def namesakes_unset(write: Step, tool: Tool, record: Shape) -> list[Field]:
    """Give the write's unset inputs that the record has a value for, as it stands.

    An id is left out, since it is the original's own, or means another record in another place.
    """
    forms = {(column.name, column.kind, column.many) for column in record.columns}
    unset = (f for f in tool.inputs if f.content and f.name not in write.args and not f.hidden)
    shared = (f for f in unset if (f.name, f.kind, f.many) in forms and not f.sensitive)
    return [f for f in shared if f.required or not (f.key or _IDS & {*name_words(f.name)})]


def other_side(doing: Doing, original: Doing, tally: Tally) -> set[Term]:
    """Give the terms that a step may not take: those after "to" tell where the copy goes."""
    is_source = doing.origin is original or doing in original.feeders
    side, found = "from", set()
    for term in tally.terms:
        side = {"to": "to", "into": "to", "from": "from"}.get(term.plain, side)
        if (side == "to") == is_source:
            found.add(term)
    return found
