"""Which conditions of a percentage pick the part, and which the whole that it is a part of.

In "what percentage of completed orders have a refund", the sentence's own verb parts the two. To
take one for the other gives a plausible number, so any shape where that is unclear gets no draft.
"""

from collections.abc import Sequence

from guidenav.planning.drafting.choices import NoSenseError
from guidenav.planning.drafting.parts import Part, is_verb_form
from guidenav.planning.drafting.reader import GoalReader

_VERBS = ("is", "are", "was", "were", "has", "have", "had", "do", "does", "did", "get", "got")
_RELATIVES = ("that", "who", "which", "whose", "where")


def shared_parts(reader: GoalReader, parts: Sequence[Part], measures: Sequence[Part]) -> list[Part]:
    """Find the one condition whose share is asked for, with its adjectives. There may be none."""
    if all(measure.text != "share" for measure in measures):
        return []
    share = measures[0]
    conditions = [p for p in parts if p.kind in ("test", "entity", "threshold")]
    conditions = [p for p in conditions if not (p.kind == "entity" and p.entity == share.entity)]
    if measures[1:] or not conditions:
        raise NoSenseError
    if marked := [part for part in conditions if part.role_word == "shared"]:
        return marked
    later = [part for part in conditions if part.span.first >= share.span.after]
    said = (n for n, p in enumerate(later) if p.after(*_VERBS) and not p.after(*_RELATIVES))
    # In "what share of card payments failed", the condition is its own verb.
    own = (
        n
        for n, part in enumerate(later)
        if part.is_adjacent
        and is_verb_form(reader.said(part)[0])
        and not reader.precedes_a_noun(part)
    )
    first, *rest = conditions if (verb := next(said, next(own, None))) is None else later[verb:]
    # What follows may narrow the part, or the whole: "were refunded last year". A period that
    # names no date of its own is when the records were made, and so is of the whole.
    rest = [part for part in rest if verb is None or part.role_word != "usual"]
    are_adjectives = first.kind == "entity" and all(p.span < first.span for p in rest)
    if first.kind == "threshold" or (rest and not are_adjectives):
        raise NoSenseError
    return [first, *rest]
