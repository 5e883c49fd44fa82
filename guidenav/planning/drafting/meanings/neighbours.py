"""The meanings that a word cannot have, given the words beside it."""

from collections.abc import Collection, Mapping, Sequence

from guidenav.dialects.selection import Attribute, SetName, parts_of
from guidenav.language.cues import ARTICLES
from guidenav.language.goal import Goal
from guidenav.language.lexicon import root
from guidenav.planning.drafting.choices import WordSpan
from guidenav.planning.drafting.meanings.data_values import ValueOption
from guidenav.planning.drafting.meanings.named import WEAK_NAME
from guidenav.planning.drafting.names import has_word, word_class
from guidenav.planning.drafting.parts import Edge, Part, is_verb_form
from guidenav.planning.drafting.reader import entity_of, is_number, is_time
from guidenav.planning.drafting.schema import DraftSchema

_STATUS, _PERSONAL = word_class("statuses"), word_class("personal")


def are_of_another_set(
    span: WordSpan, values: Sequence[ValueOption], names: Sequence[Edge], schema: DraftSchema
) -> bool:
    """In "open deals", tell that only some other records, such as cases, are ever called open."""
    nouns = [
        option.value.entity
        for cost, name in names
        if name.kind == "entity" and name.span.first == span.after and not name.is_verb
        if cost < WEAK_NAME
        for option in name.options
    ]
    statuses = [field for each in values for field in parts_of(each.value, Attribute)]

    def is_its_own(noun: SetName, status: Attribute) -> bool:
        ways = schema.ways(noun, status.entity)
        return noun == status.entity or any(not any(j.fans_out for j in way) for way in ways)

    has_status = any(has_word(f.name, _STATUS) for n in nouns for f in schema.plain_attributes(n))
    return has_status and all(
        has_word(status.name, _STATUS) and not any(is_its_own(noun, status) for noun in nouns)
        for status in statuses
    )


def is_ruled_out(
    part: Part, goal: Goal, names: Sequence[Edge], in_data: Mapping[WordSpan, Sequence[ValueOption]]
) -> bool:
    if part.kind == "popularity":  # "sold the most copies" names its own measure
        is_open_ended = goal.words[part.span.after - 1].plain in ("most", "least")
        return is_open_ended and any(name.span.first == part.span.after for _, name in names)
    if part.kind not in ("entity", "field", "aggregate", "period", "verb", "value", "ongoing"):
        return False
    first, after = part.span
    said = [word.plain for word in goal.words[first:after]]
    fields = [(cost, name) for cost, name in names if name.kind == "field"]
    cues = {cue.kind for cue in goal.cues if (cue.first, cue.after) == part.span}
    match part.kind:
        case "entity":  # what is "in stock" has more than a record in the table `stock`
            is_held = said == ["stock"] and goal.words[first - 1].plain in ("in", "of")
            if said[1:] and is_verb_form(said[0]) and goal.words[first - 1].plain == "most":
                return True  # "the most booked room" is a room
            return is_held and any(field.span == part.span for _, field in fields)
        case "field":
            # "Total nights" is a sum, though a column is called `total`. "Second" is an ordinal,
            # though it has the root of `duration_seconds`.
            is_sum = "aggregate" in cues and any(f.span.first == after for _, f in fields)
            is_other = _spends_time(goal, part) or _is_doer(said, part)
            is_other |= _is_a_means(goal, part, in_data)
            is_other |= said == ["rate"] and _is_rate_of_others(part, in_data)
            is_other |= said == ["total"] and _is_total_of_others(part, names)
            is_other |= said == ["total"] and _is_all_that_is_paid(goal, part)
            return is_sum or said == ["second"] or is_other
        case "aggregate":  # "the phone numbers of the owners" counts nothing
            whole = (field.span for cost, field in fields if cost <= 1)
            return root(said[0]) == "number" and any(s.first < first == s.after - 1 for s in whole)
        case "period":  # "a premium between 2000 and 2500" names no years
            is_range = said[0] == "between" and all(w == "and" or w.isdigit() for w in said[1:])
            return is_range and any(f.span.after == first and _is_an_amount(f) for _, f in fields)
        case "verb":  # "in design" is a department, and "the cheapest design course" a kind
            leads = {cue.kind for cue in goal.cues if cue.after == first}
            is_noun = goal.words[first - 1].plain in ("in", *ARTICLES) or "superlative" in leads
            return part.span in in_data and is_noun
        case "ongoing":  # "how much is outstanding" asks what is owed
            is_sum = [word.plain for word in goal.words[:3]] == ["how", "much", "is"]
            return said == ["outstanding"] and is_sum
    before = [word.plain for word in goal.words[:first] if word.plain not in ARTICLES][-2:]
    if before in (["overdue", "for"], ["due", "for"]):  # it names the day, and no past event
        days = (o for _, f in fields if f.span == part.span for o in f.options)
        return any(is_time(day.value.expression) for day in days)
    # No status says how many days overdue.
    return "overdue" in cues and any(cue.unit and cue.after == first for cue in goal.cues)


def _is_rate_of_others(rate: Part, in_data: Mapping[WordSpan, Sequence[ValueOption]]) -> bool:
    """The "pass rate" of some tests is a share, and no instructor's `hourly_rate`."""
    before = (values for span, values in in_data.items() if span.after == rate.span.first)
    sets = {entity_of(option.value) for values in before for option in values if not option.doubt}
    return bool(sets) and sets.isdisjoint(entity_of(option.value) for option in rate.options)


def _is_all_that_is_paid(goal: Goal, total: Part) -> bool:
    """The last words of "how much has she paid in total" name no bill's field."""
    said = [word.plain for word in goal.words]
    return said[total.span.first - 1] == "in" and "paid" in said


def _is_total_of_others(total: Part, names: Sequence[Edge]) -> bool:
    """In "invoices total", the invoices are summed, though only an order has such a field."""
    nouns = [n for cost, n in names if n.kind == "entity" and n.span.after == total.span.first]
    sets = {option.value.entity for noun in nouns for option in noun.options if not option.doubt}
    holders = {entity_of(option.value) for option in total.options}
    return bool(sets) and (sets.isdisjoint(holders) or all(noun.is_plural for noun in nouns))


def _spends_time(goal: Goal, verb: Part) -> bool:
    """In "the hours that we spent", no money is spent."""
    said = [root(word.plain) for word in goal.words[: verb.span.after]]
    return said[-1] == "spend" and not {"hour", "minut", "time"}.isdisjoint(said)


def _is_a_means(goal: Goal, field: Part, in_data: Collection[WordSpan]) -> bool:
    """Nobody groups by a phone number, so "by phone" is the value where the data has it."""
    is_personal = all(has_word(option.label, _PERSONAL) for option in field.options)
    is_key = any(cue.kind == "by" and cue.after == field.span.first for cue in goal.cues)
    return is_personal and is_key and field.span in in_data


def _is_doer(said: Sequence[str], field: Part) -> bool:
    """A "publisher" is not the day on which a book was published."""
    is_doer = said[-1].endswith(("er", "ers")) and root(said[-1]) not in said[-1:]
    is_spelt = any(said[-1].removesuffix("s") in option.label.lower() for option in field.options)
    return is_doer and not is_spelt and all(is_time(o.value.expression) for o in field.options)


def _is_an_amount(field: Part) -> bool:
    """Tell whether it is one record's number. "Sales" and "hours" may well be of some years."""
    values = [option.value for option in field.options]
    is_plain = all(
        is_number(v.expression) and not (is_time(v.expression) or v.is_total) for v in values
    )
    return is_plain and not (field.is_verb or field.is_plural)
