"""The rules for words that measure a record by the records that refer to it.

"The busiest hotel" and "repeat customers" name no measure. What the schema offers is each set of
children, counted, and the money or quantities in them. One such measure is taken as meant only
where there is no other.
"""

from dataclasses import replace

from guidenav.dialects.selection import Aggregate, Derived, Expression, FieldTest, SetName
from guidenav.language.lexicon import root
from guidenav.planning.drafting.choices import Option
from guidenav.planning.drafting.grammar import defaults
from guidenav.planning.drafting.grammar.defaults import is_sale
from guidenav.planning.drafting.grammar.groups import as_output
from guidenav.planning.drafting.grammar.rules import Rules
from guidenav.planning.drafting.names import TRADING, label_of
from guidenav.planning.drafting.parts import Part
from guidenav.planning.drafting.reader import GoalReader, entity_of, is_year

POPULARITY = Rules()
Measure = Option[tuple[SetName, Expression]]
_FARTHEST = 3
"""An artist's sales lie three references away: albums, tracks, and the lines of invoices."""
_EACH_HOP = 0.1


def sets_below(reader: GoalReader, entity: SetName) -> dict[SetName, int]:
    """Give the sets whose records each belong to one of this set's, with how far down they are."""
    found, level = dict[SetName, int](), [entity]
    for depth in range(_FARTHEST):
        joins = (join for name in level for join in reader.schema.joins[name] if join.fans_out)
        level = [j.end for j in joins if j.end not in found and j.end.name != entity.name]
        found |= dict.fromkeys(level, depth)
    return found


def children_of(reader: GoalReader, entity: SetName, word: Part) -> list[Option[SetName]]:
    """List the sets that could be counted for a record of this one. "Bought" means the sales."""
    nearest = [name for name, depth in sets_below(reader, entity).items() if not depth]
    if any(root(said) in TRADING for said in word.gap):
        nearest = [name for name in nearest if is_sale(reader, name)]
        if len(nearest) == 1:
            return [Option(nearest[0], f"the number of {nearest[0].name}")]
    return [Option(name, f"the number of {name.name}", 0, "guess") for name in nearest]


def takings_below(reader: GoalReader, entity: SetName) -> list[Measure]:
    below, takings = sets_below(reader, entity), reader.schema.names.takings
    return [
        Option(
            (held, Aggregate("sum", o.value.expression)), f"the sum of {o.label}", depth, "guess"
        )
        for o in takings
        if (held := entity_of(o.value)) in below and (depth := below[held] * _EACH_HOP + 0.1)
    ]


def _counts_below(reader: GoalReader, entity: SetName) -> list[Measure]:
    options: list[Measure] = []
    for name, depth in sets_below(reader, entity).items():
        cost, label = (
            _EACH_HOP * (depth + (not is_sale(reader, name))),
            f"the number of {name.name}",
        )
        options.append(Option((name, Aggregate("count")), label, cost, "guess"))
        options += _quantities(reader, name, cost)
    return options


def _quantities(reader: GoalReader, name: SetName, cost: float) -> list[Measure]:
    return [
        Option((name, Aggregate("sum", field)), f"the sum of {label_of(field)}", cost, "guess")
        for field in reader.quantities(name)
    ]


def _measured(reader: GoalReader, word: Part, entity: SetName, *, is_field: bool) -> Part | None:
    """Give the word its measure. A field's values may also be counted in its own set."""
    options = [] if word.dimension == "takings" else _counts_below(reader, entity)
    if is_field and word.dimension != "takings":
        own = f"the number of {entity.name}"
        options.append(Option((entity, Aggregate("count")), own, 0, "guess"))
    if word.dimension:
        options += takings_below(reader, entity)
    if word.dimension == "sales":
        options = [option for option in options if is_sale(reader, option.value[0])]
    if not options:
        return None
    held, measure = reader.pick(word, options if options[1:] else [replace(options[0], doubt="")])
    reader.mentions.append(Part("implied", word.span, entity=held))
    return replace(word, entity=held, expressions=(measure,), dimension="", is_asked=False)


@POPULARITY.on("top number popularity")
def _top_most_popular(reader: GoalReader, top: Part, number: Part, word: Part) -> Part | None:
    return _several_most_popular(reader, number.merged(top), word)


@POPULARITY.on("number|top popularity")
def _several_most_popular(reader: GoalReader, number: Part, word: Part) -> Part | None:
    is_one_phrase = word.is_adjacent and not number.unit
    return word.merged(number, numbers=number.numbers) if is_one_phrase else None


@POPULARITY.on("popularity entity|field")
def _most_popular(reader: GoalReader, word: Part, noun: Part) -> list[Part] | None:
    """Read "the busiest hotel" as "the hotel with the most ..."."""
    if noun.gap not in ((), ("also",)):  # an idiom, as in "pieces of"
        return None
    moved = replace(noun, gap=word.gap, is_asked=word.is_asked or noun.is_asked)
    return _is_most_popular(reader, moved, replace(word, gap=("with",)))


@POPULARITY.on("entity|field popularity")
def _is_most_popular(reader: GoalReader, noun: Part, word: Part) -> list[Part] | None:
    """Read "which channel is used most"."""
    if noun.is_verb and not noun.entity:  # whoever "owes the most" has no commonest debt
        return None
    shown = noun if noun.entity else as_output(reader, replace(noun, is_asked=True))
    if shown is None:
        return None
    entity = shown.entity or entity_of(shown.expressions)
    rank = _measured(reader, word, entity, is_field=not noun.entity)
    return [shown, replace(rank, kind="rank", is_plural=noun.is_plural)] if rank else None


@POPULARITY.on("popularity unit")
def _busiest_month(reader: GoalReader, word: Part, unit: Part) -> list[Part] | None:
    """Read "the busiest month" as the one in which some set has the most records."""
    days = [day for day in defaults.dates(reader, unit) if not is_year(day.value)]
    if not (unit.is_adjacent and days) or word.dimension:
        return None
    day = reader.pick(unit, [replace(option, doubt="guess") for option in days])
    reader.require_dates(unit, day)
    shown = replace(unit, kind="output", expressions=(Derived(unit.text, day),), is_asked=True)
    count = replace(word, kind="rank", entity=day.entity, expressions=(Aggregate("count"),))
    return [replace(shown, text="", gap=word.gap), replace(count, gap=("with",), is_asked=False)]


@POPULARITY.on("unit popularity")
def _month_was_busiest(reader: GoalReader, unit: Part, word: Part) -> list[Part] | None:
    return _busiest_month(reader, replace(word, gap=unit.gap), replace(unit, gap=()))


@POPULARITY.on("aggregate test")
def _how_many_of_one(reader: GoalReader, word: Part, test: Part) -> list[Part] | None:
    """In "how many cheeseburgers did we sell", a record's name stands for its sales."""
    named = entity_of(test.tests)
    if test.gap or word.text not in ("count", "sum") or test.role_word == "overall":
        return None
    options = _counts_below(reader, named) + _quantities(reader, named, 0.1)
    if reader.goal.says("we own") or reader.goal.says("we have"):  # and not those that were sold
        options = _quantities(reader, named, 0) or options
    if word.text == "count" and not reader.record_named(test.tests):
        options.append(
            Option((named, Aggregate("count")), f"the number of {named.name}", 0, "guess")
        )
    if not options:
        return None
    held, measure = reader.pick(word, options)
    reader.mentions.append(Part("implied", word.span, entity=held))
    figure = replace(word, kind="output", entity=held, expressions=(measure,), text="sum")
    return [figure, replace(test, is_asked=False)]


@POPULARITY.on("repeat entity")
def _repeat_customers(reader: GoalReader, word: Part, noun: Part) -> list[Part] | None:
    assert noun.entity
    if not noun.is_adjacent:
        return None
    held, count = reader.pick(word, children_of(reader, noun.entity, word)), Aggregate("count")
    more = replace(word, kind="threshold", entity=held, gap=("with",), is_asked=False)
    return [
        replace(noun, gap=word.gap, is_asked=word.is_asked or noun.is_asked),
        replace(more, expressions=(count,), tests=(FieldTest(count, ">", 1),)),
    ]
