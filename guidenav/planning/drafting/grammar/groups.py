"""The rules for groups, and the last ones, for the fields that are only shown."""

from dataclasses import replace

from guidenav.dialects.selection import Aggregate, Attribute, Derived, Expression, SetName
from guidenav.language.lexicon import SECTIONS, root
from guidenav.language.words import name_words
from guidenav.planning.drafting.choices import NoSenseError, Option
from guidenav.planning.drafting.grammar import defaults
from guidenav.planning.drafting.grammar.aggregates import of_noun
from guidenav.planning.drafting.grammar.rules import Rules
from guidenav.planning.drafting.grammar.states import dates_of, has_clock
from guidenav.planning.drafting.names import GLUE, adds_up, has_word, unit_of
from guidenav.planning.drafting.parts import Part
from guidenav.planning.drafting.reader import GoalReader, entity_of, is_number, is_time, is_year

GROUPS, OUTPUTS = Rules(), Rules()
_PAY = [*map(root, SECTIONS["dimensions"]["pay"]["fields"].split())]


@GROUPS.on("each|by distinct")
def _each_different(reader: GoalReader, word: Part, distinct: Part) -> Part:
    return word.merged(distinct)


@GROUPS.on("each|by field|entity|unit")
def _group(reader: GoalReader, word: Part, key: Part) -> Part | None:
    if not {"the", "their", "its"}.issuperset(key.gap):
        return None
    how = "per" if word.kind == "bucket" or reader.said(word) == ["per"] else word.kind
    if key.entity:
        is_agent = word.kind == "by" and (key.is_plural or key.after("the"))  # "by the artist"
        is_agent &= not _ends_a_figure(reader, key)
        return (
            key.merged(word, gap=(*word.gap, "by"), is_asked=False)
            if is_agent
            else key.merged(word, kind="group", is_asked=False, role_word=how)
        )
    if key.kind == "unit":
        options = defaults.dates(
            reader, replace(key, gap=()), lambda a: key.text == "year" or not is_year(a)
        )
        if not options:
            return None
        if not is_year(day := reader.pick(key, options)):
            reader.require_dates(key, day)
        if key.text == "hour" and (reader.said(word) == ["per"] or not has_clock(reader, day)):
            return None  # "per hour" is more often a rate
        made: tuple[Expression, ...] = (day if is_year(day) else Derived(key.text, day),)
    else:
        quantity = reader.quantity(key, lambda value: isinstance(value, Attribute))
        made = (quantity.expression, *quantity.beside)
        if (
            how == "per"
            and isinstance(made[0], Attribute)
            and (unit_of(made[0].name) or (is_number(made[0]) and adds_up(made[0])))
            and not is_time(made[0])
        ):
            return None  # "fare per km" is a ratio
    return key.merged(
        word, kind="group", expressions=made, role_word=how, is_asked=key is word and key.is_asked
    )


def _ends_a_figure(reader: GoalReader, key: Part) -> bool:
    """In "the total by sales reps", nothing says which reps, so each has a total."""
    cues, words = reader.goal.cues, reader.goal.words
    timed = {n for cue in cues if cue.kind == "period" for n in range(cue.first, cue.after)}
    rest = (n for n in range(key.span.after, len(words)) if n not in timed)
    is_last = all(words[n].plain in GLUE for n in rest)
    return is_last and (bool(reader.totalled) or any(cue.kind == "aggregate" for cue in cues))


@GROUPS.on("group and field|entity|unit")
def _second_group(reader: GoalReader, group: Part, joint: Part, key: Part) -> list[Part] | None:
    """Read "by country and year"."""
    made = None if key.is_asked or key.gap else _group(reader, key, key)
    return [group, made] if made else None


@GROUPS.on("group group")
def _unit_of_date(reader: GoalReader, unit: Part, day: Part) -> Part | None:
    """In "per month by due date", the date says whose month is meant."""
    match unit.expressions, day.expressions:
        case [Derived() as month], [Attribute() as named] if is_time(named) and not is_year(named):
            reader.require_dates(day, named)
            return unit.merged(day, expressions=(Derived(month.function, named),))
    return None


@GROUPS.on("bucket")
def _monthly(reader: GoalReader, bucket: Part) -> Part | None:
    return _group(reader, bucket, replace(bucket, kind="unit", gap=()))


@GROUPS.on("unit")
def _which_month(reader: GoalReader, unit: Part) -> Part | None:
    bare = replace(unit, gap=())
    made = _group(reader, bare, bare) if unit.is_asked else None
    return made and replace(made, kind="output", text="")


@OUTPUTS.on("field")
def as_output(reader: GoalReader, field: Part) -> Part | None:
    """A field that no rule has taken is shown, where it stands as something asked for."""
    quantity = reader.quantity(field)
    if not (field.is_asked or quantity.is_total):
        return None
    if _stands_for_records(reader, field, quantity.expression):
        held = entity_of(quantity.expression)
        reader.pick(field, [Option(None, held.name, 0, "guess")])
        return replace(field, kind="entity", entity=held, options=(), is_asked=False)
    if _only_shares_a_root(reader, field, quantity.expression):
        return None
    made, how = (
        (quantity.expression, *quantity.beside),
        "total" if quantity.is_total else field.role_word,
    )
    return replace(
        field, kind="output", expressions=made, tests=quantity.where, role_word=how, text=""
    )


def _stands_for_records(reader: GoalReader, field: Part, value: Expression) -> bool:
    """In "the total value of bookings", they are the records that have a `booked_date`."""
    if not (field.is_plural and isinstance(value, Attribute) and is_time(value)):
        return False
    is_summed = any(cue.value in ("sum", "average") for cue in reader.goal.cues)
    return is_summed and reader.said(field)[-1].endswith("ings")


def _only_shares_a_root(reader: GoalReader, field: Part, value: Expression) -> bool:
    """In "open jobs", the adjective does not ask to see `opened_on`."""
    if not (reader.precedes_a_noun(field) and isinstance(value, Attribute) and is_time(value)):
        return False
    return not field.is_plural and reader.said(field)[-1] not in name_words(value.name)


@OUTPUTS.on("aggregate")
def _in_total(reader: GoalReader, word: Part) -> Part | None:
    """In "what has Ann given in total", the money is summed already."""
    is_said_again = word.text == "sum" and bool(reader.totalled) and word.after("in")
    return replace(word, kind="and") if is_said_again else None


@OUTPUTS.on("aggregate")
def _bare_aggregate(reader: GoalReader, word: Part) -> Part | None:
    """Read an aggregate with no noun of its own: "how much did we win", "and how many"."""
    names = sorted(reader.mentioned())
    if word.text not in ("sum", "count") or not names or not word.is_asked:
        return None
    if word.is_adjacent and any(m.span.after == word.span.first for m in reader.mentions):
        return None  # "the average order total" is one figure
    entity = reader.mentions[0].entity
    if reader.said(word)[-1] == "times" and entity:  # what happened to it is counted, and not it
        names = [name for name in names if reader.has_many(entity, name)] or _events(reader, entity)
    if word.text == "count" and (names[1:] or names != [entity]):
        entity = reader.pick(word, [Option(name, f"the number of {name.name}") for name in names])
    if word.text == "sum":
        # "How much is Ann paid" may be about her pay, and not about the invoices that are paid.
        earners = (v.entity for v in reader.values if v.entity and _has_pay(reader, v.entity))
        entity = next(earners, entity)
    if word.text == "sum" and entity and not defaults.is_sale(reader, entity):
        return _money_of(reader, word, entity)
    return of_noun(reader, word, replace(word, kind="entity", entity=entity, gap=()))


def _events(reader: GoalReader, entity: SetName) -> list[SetName]:
    """List what may be counted of a lone set: a coupon's uses, or the visits themselves."""
    is_named = any(m.kind == "entity" and m.entity == entity for m in reader.mentions)
    if not is_named or all(value.entity != entity for value in reader.values):
        return [entity] * (not reader.schema.sets[entity].naming)
    return [join.end for join in reader.schema.joins[entity] if join.fans_out]


def _has_pay(reader: GoalReader, entity: SetName) -> bool:
    return any(has_word(field.name, _PAY) for field in reader.schema.sets[entity].fields)


def _money_of(reader: GoalReader, word: Part, entity: SetName) -> Part:
    """In "how much has Acme paid", a customer has no amount, so any number is only a guess."""
    below = [o for o in reader.schema.names.money if reader.has_many(entity, entity_of(o.value))]
    options = [Option(o.value.expression, o.label, o.cost, "guess") for o in below]
    own = defaults.measures(reader, replace(word, owner=entity))
    options += [Option(o.value, o.label, 0.2, "guess") for o in own if o.value.entity == entity]
    total = Aggregate("sum", reader.pick(word, options))
    held = entity_of(total)
    if reader.day and reader.day.entity != held and dates_of(reader, held):
        raise NoSenseError  # the period was placed before it was known what is summed
    reader.mentions.append(Part("implied", word.span, entity=held))
    return replace(word, kind="output", expressions=(total,), entity=held)
