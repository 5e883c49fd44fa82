"""A copy: a write that makes a record of the kind that was read, from that record's own fields."""

from guidenav.language.words import vocabulary
from guidenav.planning.coverage.given.doings import Doing
from guidenav.planning.coverage.given.settings import FIELD_WORDS
from guidenav.planning.coverage.wanted.tally import Tally
from guidenav.planning.coverage.wanted.terms import Term, senses

COPYING = vocabulary("copy duplicate replicate")


def original_of(doing: Doing) -> Doing | None:
    """Find the read from whose fields of the same names the write takes all that it sends."""
    sent = [s for s in doing.settings if s.field.content and not s.is_default]
    steps = {
        s.source.step if s.source and s.source.path == f"$.{s.field.name}" else "" for s in sent
    }
    found = (each.origin for each in doing.feeders if steps == {each.step.id})
    return next((each for each in found if each.wording.heads & doing.wording.heads), None)


def left_out(doing: Doing, original: Doing) -> list[str]:
    """Name the texts that the original has and the write could take, but does not."""
    columns = {column.name for column in original.step.output.columns}
    unset = (f for f in doing.tool.inputs if f.content and f.name not in doing.step.args)
    shared = (field for field in unset if field.name in columns)
    return [f.name for f in shared if f.required or FIELD_WORDS["prose"] & {*senses(f.name)}]


def other_side(doing: Doing, original: Doing, tally: Tally) -> set[Term]:
    """Give the terms that a step may not take: those after "to" tell where the copy goes."""
    is_source = doing.origin is original or doing in original.feeders
    side, found = "from", set()
    for term in tally.terms:
        side = {"to": "to", "into": "to", "from": "from"}.get(term.plain, side)
        if (side == "to") == is_source:
            found.add(term)
    return found
