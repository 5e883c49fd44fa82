"""The meanings that a word cannot have, given the words beside it."""

from collections.abc import Collection, Sequence

from guidenav.language.goal import Goal
from guidenav.language.lexicon import root
from guidenav.planning.drafting.choices import WordSpan
from guidenav.planning.drafting.parts import Edge, Part
from guidenav.planning.drafting.reader import is_number, is_time


def is_ruled_out(
    part: Part, goal: Goal, names: Sequence[Edge], in_data: Collection[WordSpan]
) -> bool:
    if part.kind not in ("field", "aggregate", "period", "verb", "value"):
        return False
    first, after = part.span
    said = [word.plain for word in goal.words[first:after]]
    fields = [(cost, name) for cost, name in names if name.kind == "field"]
    cues = {cue.kind for cue in goal.cues if (cue.first, cue.after) == part.span}
    match part.kind:
        case "field":
            # "Total nights" is a sum, though a column is called `total`. "Second" is an ordinal,
            # though it has the root of `duration_seconds`.
            is_sum = "aggregate" in cues and any(f.span.first == after for _, f in fields)
            return is_sum or said == ["second"] or _spends_time(goal, part)
        case "aggregate":  # "the phone numbers of the owners" counts nothing
            whole = (field.span for cost, field in fields if cost <= 1)
            return root(said[0]) == "number" and any(s.first < first == s.after - 1 for s in whole)
        case "period":  # "a premium between 2000 and 2500" names no years
            is_range = said[0] == "between" and all(w == "and" or w.isdigit() for w in said[1:])
            return is_range and any(f.span.after == first and _is_an_amount(f) for _, f in fields)
        case "verb":  # "in design" is a department
            return part.span in in_data and goal.words[first - 1].plain == "in"
    # No status says how many days overdue.
    return "overdue" in cues and any(cue.unit and cue.after == first for cue in goal.cues)


def _spends_time(goal: Goal, verb: Part) -> bool:
    """In "the hours that we spent", no money is spent."""
    said = [root(word.plain) for word in goal.words[: verb.span.after]]
    return said[-1] == "spend" and not {"hour", "minut", "time"}.isdisjoint(said)


def _is_an_amount(field: Part) -> bool:
    """Tell whether it is one record's number. "Sales" and "hours" may well be of some years."""
    values = [option.value for option in field.options]
    is_plain = all(
        is_number(v.expression) and not (is_time(v.expression) or v.is_total) for v in values
    )
    return is_plain and not (field.is_verb or field.is_plural)
