"""The rules for counts, sums, averages, extremes and shares. Each gives an `output`."""

from dataclasses import replace
from itertools import zip_longest

from guidenav.dialects.selection import (
    Aggregate,
    Attribute,
    Expression,
    FieldTest,
    Formula,
    Join,
    Not,
    SetName,
    Test,
)
from guidenav.language.cues import UNITS
from guidenav.language.lexicon import root
from guidenav.model.data import replace as replace_fields
from guidenav.planning.drafting.choices import NoSenseError, Option
from guidenav.planning.drafting.grammar import defaults
from guidenav.planning.drafting.grammar.rules import Rules
from guidenav.planning.drafting.grammar.states import dates_of, tests_of_ending
from guidenav.planning.drafting.names import (
    MONEY,
    TRADING,
    adds_up,
    converted,
    has_word,
    is_trade,
    label_of,
    takings_of,
    unit_of,
    word_class,
)
from guidenav.planning.drafting.parts import HAVING, Part
from guidenav.planning.drafting.reader import GoalReader, entity_of, is_number, is_time
from guidenav.planning.drafting.wording import describe_tests

AGGREGATES = Rules()
MOST_AND_LEAST = ("most", "least", "fewest")
_MAKING, _GOODS = word_class("making"), word_class("goods")
_PAYMENTS, _BILLS = word_class("payments"), word_class("bills")
_WORTH = ("value", "size", "total", "amount")
_BEFORE_ITS_NOUN = frozenset({"of", "the", "all", "their", "its", "our", "in"})


def _as_aggregate(word: Part) -> Part:
    if word.kind == "aggregate":
        return word
    if word.dimension == "age":  # the oldest is the largest age, but the smallest date
        raise NoSenseError
    return replace(word, kind="aggregate", text="max" if word.text == "descending" else "min")


def _may_be_number(field: Part) -> bool:
    return any(is_number(option.value.expression) for option in field.options if option.cost < 0.5)


@AGGREGATES.on("extreme|superlative|aggregate and aggregate|extreme|superlative")
def _extremes_listed(reader: GoalReader, one: Part, joint: Part, other: Part) -> list[Part] | None:
    """Read "the highest and lowest"."""
    return (
        [_as_aggregate(one), joint, _as_aggregate(other)]
        if one.is_asked and one.text != "count"
        else None
    )


@AGGREGATES.on("extreme|superlative field")
def _asked_extreme(reader: GoalReader, word: Part, field: Part) -> list[Part] | None:
    """In "what is the highest price", the extreme is itself the answer."""
    is_plain = word.dimension not in ("age", "time") and reader.said(word)[0] not in MOST_AND_LEAST
    is_total = any(option.value.is_total for option in field.options)
    is_plain &= not word.after("who", "which", *HAVING)
    is_plain &= all(m.span.first != field.span.after or m.kind != "entity" for m in reader.mentions)
    is_plain &= all(value.span.first != field.span.after for value in reader.values)
    is_one = field.is_adjacent and not (field.is_plural or field.is_verb or is_total)
    return (
        [_as_aggregate(word), field]
        if word.is_asked and is_plain and is_one and _may_be_number(field)
        else None
    )


@AGGREGATES.on("aggregate field|entity|aggregate")
def _maximum_as_rank(reader: GoalReader, word: Part, noun: Part) -> list[Part] | None:
    """In "the singer with the maximum age", the maximum picks a record."""
    if word.text not in ("max", "min") or (word.is_asked and not word.after(*HAVING)):
        return None
    order = "descending" if word.text == "max" else "ascending"
    is_had = word.after(*HAVING, *(verb.text for verb in reader.verbs))
    return [replace(word, kind="extreme", text=order), noun] if is_had else None


@AGGREGATES.on("aggregate aggregate field")
def _number_of_field(reader: GoalReader, word: Part, count: Part, field: Part) -> list[Part] | None:
    """Read "the average number of seats", where seats is a number already."""
    is_one_phrase = count.text == "count" and count.is_adjacent and _may_be_number(field)
    return [word, field.merged(count)] if is_one_phrase else None


@AGGREGATES.on("aggregate aggregate entity each entity")
def _average_count(
    reader: GoalReader, word: Part, count: Part, noun: Part, per: Part, parent: Part
) -> Part | None:
    """Read "the average number of orders per customer", which leaves out those with none."""
    assert noun.entity
    if (word.text, count.text) != ("average", "count") or not count.is_adjacent:
        return None
    if not (parents := _parents_counted(reader, noun.entity, parent)):
        return None
    mean = Formula("/", Aggregate("count", parents.of), parents)
    return noun.merged(word, parent, kind="output", expressions=(mean,), text="average")


@AGGREGATES.on("aggregate field each entity")
def _average_total(
    reader: GoalReader, word: Part, field: Part, per: Part, parent: Part
) -> Part | None:
    """In "the average spend per customer", a customer's spend may be summed first."""
    best = min(reader.placed(field, field.options), key=lambda o: o.cost, default=None)
    if word.text != "average" or reader.said(per) != ["per"] or not (best and parent.entity):
        return None
    value = best.value.expression
    is_counted = adds_up(value) or field.is_plural or "number" in reader.said(field)
    is_tally = isinstance(value, Attribute) and is_counted and not has_word(value.name, MONEY)
    if not (best.value.is_total or is_tally) or not reader.has_many(
        parent.entity, entity_of(value)
    ):
        return None
    ways = [Option(True, "of their totals", 0, "guess"), Option(False, "for each of them", 0.1)]
    if not reader.pick(word, ways):
        return None
    quantity = reader.quantity(field)
    entity = entity_of(quantity.expression)
    if quantity.where or not (parents := _parents_counted(reader, entity, parent)):
        raise NoSenseError
    mean = Formula("/", Aggregate("sum", quantity.expression), parents)
    return field.merged(
        word, parent, kind="output", expressions=(mean,), entity=entity, text="average"
    )


def _parents_counted(reader: GoalReader, child: SetName, parent: Part) -> Aggregate | None:
    """Count the parents that have any such child, by the one reference that leads to them."""
    links = [j for j in reader.schema.joins[child] if j.end == parent.entity and not j.down]
    if len(links) != 1 or len(links[0].start_columns) != 1:
        return None
    reader.pick(parent, [Option(None, f"only {links[0].end.name} that have any", 0, "guess")])
    link = reader.schema.attribute(child, links[0].start_columns[0])
    return Aggregate("count", link, distinct=True)


@AGGREGATES.on("field rate")
def _rate_of_event(reader: GoalReader, event: Part, word: Part) -> list[Part] | None:
    """Read "the completion rate" as the share of the records that have that date."""
    dates = reader.fitting(event, lambda found: is_time(found.expression))
    if not (dates and word.is_adjacent):
        return None
    has_happened = Not((FieldTest(reader.pick(event, dates).expression, "empty"),))
    return _rate(reader, event.as_test([has_happened]), word)


@AGGREGATES.on("entity test rate")
def _rate_of_noun(reader: GoalReader, noun: Part, test: Part, word: Part) -> list[Part] | None:
    """Read "the offer acceptance rate"."""
    is_compound = test.is_adjacent and not noun.is_plural and entity_of(test.tests) == noun.entity
    return _rate(reader, test.merged(noun), word) if is_compound else None


@AGGREGATES.on("test rate")
def _rate(reader: GoalReader, test: Part, word: Part) -> list[Part] | None:
    """Read "the win rate" as a share, of all records or of the finished ones."""
    if not word.is_adjacent or test.alternatives:
        return None
    entity = entity_of(test.tests)
    wholes: list[Option[tuple[Test, ...]]] = [Option((), f"of all {entity.name}", 0, "guess")]
    wholes += [
        Option((ended,), f"where {describe_tests([ended], reader.today)}", 0.1, "guess")
        for ended in tests_of_ending(reader, entity)
    ]
    share = replace(
        word, kind="output", text="share", entity=entity, expressions=(Aggregate("count"),)
    )
    share = replace(share, tests=reader.pick(word, wholes), gap=test.gap, is_asked=True)
    reader.mentions.append(Part("implied", test.span, entity=entity))
    return [share, replace(test, gap=(), role_word="shared")]


@AGGREGATES.on("aggregate aggregate")
def _several_with_commas(reader: GoalReader, one: Part, other: Part) -> Part | None:
    return _several(reader, one, other, other) if other.gap[:1] == (",",) else None


@AGGREGATES.on("aggregate and aggregate")
def _several(reader: GoalReader, one: Part, joint: Part, other: Part) -> Part:
    """Read "the minimum and maximum". The part's text then lists its functions."""
    return one.merged(other, text=f"{one.text} {other.text}")


@AGGREGATES.on("aggregate distinct field|entity")
def _count_different(reader: GoalReader, word: Part, distinct: Part, noun: Part) -> Part | None:
    word = word.merged(distinct, role_word="distinct")
    return of_noun(reader, word, noun) if noun.entity else _count_of_field(reader, word, noun)


def total_of_lines(reader: GoalReader, sale: SetName) -> tuple[Join, Expression] | None:
    """Give the one sum over a record's lines that is its worth, where it has no amount itself."""
    links = [
        join
        for join in reader.schema.joins[sale]
        if join.fans_out and not dates_of(reader, join.end) and not join.end_columns[1:]
    ]
    totals = [(join, each.value) for join in links for each in reader.sums_of(join.end)]
    is_sale = is_trade(sale.name, TRADING | _BILLS) and not reader.sums_of(sale)
    return totals[0] if is_sale and len(totals) == 1 else None


@AGGREGATES.on("aggregate entity field")
def _average_sale(reader: GoalReader, word: Part, noun: Part, worth: Part) -> Part | None:
    is_worth = noun.is_adjacent and worth.is_adjacent and reader.said(worth)[0] in _WORTH
    return _average_worth(reader, word, worth.merged(noun)) if is_worth else None


@AGGREGATES.on("aggregate field")
def _average_worth(reader: GoalReader, word: Part, worth: Part) -> Part | None:
    """Read "the average order value", where an order's money is that of its lines."""
    sale = next((m.entity for m in reader.mentions if m.span.first == worth.span.first), None)
    is_worth = reader.said(worth)[1:] and reader.said(worth)[-1] in _WORTH and worth.is_adjacent
    if not (word.text == "average" and is_worth and sale):
        return None
    if not (lines := total_of_lines(reader, sale)):
        return None
    join, total = lines
    key = reader.schema.attribute(join.end, join.end_columns[0])
    mean = Formula("/", total, Aggregate("count", key, distinct=True))
    return worth.merged(word, kind="output", expressions=(mean,), entity=join.end, text="average")


@AGGREGATES.on("aggregate field")
def _of_field(reader: GoalReader, word: Part, field: Part) -> Part | None:
    if not _BEFORE_ITS_NOUN.issuperset(field.gap):
        return None
    functions = word.text.split()
    if functions == ["count"]:
        return _count_of_field(reader, word, field)
    quantity = reader.quantity(field)
    is_extreme = is_time(quantity.expression) and {*functions} <= {"min", "max", "count"}
    value = (reader.ordered if is_extreme else reader.numeric)(field, quantity.expression)
    if quantity.is_total and not quantity.where and {*functions} - {"sum", "share"}:
        # "The average revenue" may be that of a sale, of a customer or of a month.
        reader.pick(word, [Option(None, f"of one {entity_of(value).name} record", 0, "guess")])
    made = tuple(
        Aggregate(f.replace("share", "sum"), None if f == "count" else value) for f in functions
    )
    return field.merged(
        word,
        kind="output",
        expressions=made,
        tests=quantity.where,
        entity=entity_of(value),
        text=word.text,
    )


def _count_of_field(reader: GoalReader, word: Part, field: Part) -> Part | None:
    """Read "how many countries". Of a number, as in "how many seats", it asks for that number."""
    if word.text != "count" or not _BEFORE_ITS_NOUN.issuperset(field.gap):
        return None
    chosen = reader.choose(field, reader.placed(field, field.options))
    value = chosen.value.expression
    name = label_of(value) if isinstance(value, Attribute) else "it"
    is_distinct = word.role_word == "distinct"
    is_money = has_word(name, MONEY) and not has_word(" ".join(reader.said(field)), MONEY)
    if is_money and reader.said(word) == ["how", "many"] and is_number(value):
        raise NoSenseError  # "how many deliveries" is no sum of `delivery_fee`
    if not is_distinct and is_number(value) and not has_word(name, ["id", "year"]):
        how = "total" if reader.said(word)[0] == "total" else "counted"
        return field.merged(word, options=(chosen,), role_word=how)
    counts: list[Option[Expression]] = [
        Option(Aggregate("count", value, distinct=True), f"different values of {name}")
    ]
    counts += [Option(Aggregate("count", value), f"records that have {name}", 0.2)] * (
        not is_distinct
    )
    made = (reader.pick(field, counts),)
    return field.merged(
        word,
        kind="output",
        expressions=made,
        entity=entity_of(value),
        text="count",
        role_word=word.role_word,
    )


@AGGREGATES.on("output and field")
def _second_field(reader: GoalReader, output: Part, joint: Part, field: Part) -> list[Part] | None:
    """In "the average weight and age", the second is averaged too, or else only shown."""
    fits = output.role_word == "distinct" if output.text == "count" else _may_be_number(field)
    if not (fits and field.is_adjacent and field.is_asked):
        return None
    options = [Option(True, f"the {output.text} of it too"), Option(False, "as it is", 0.3)]
    word = replace(field, kind="aggregate", text=output.text, role_word=output.role_word)
    made = _of_field(reader, word, field) if reader.pick(field, options) else None
    return [output, joint, made] if made else None


@AGGREGATES.on("aggregate entity")
def of_noun(reader: GoalReader, word: Part, noun: Part) -> Part | None:
    """Read "how many orders". In "the average order", the order's amount is implied."""
    if not _BEFORE_ITS_NOUN.issuperset(noun.gap):
        return None
    assert noun.entity
    if word.text == "count" and (sold := _quantity_sold(reader, word, noun)):
        return sold
    made: list[Expression] = []
    for function in word.text.split():
        value: Expression | None = None
        if function not in ("count", "share"):
            amounts = defaults.measures(reader, replace(word, owner=noun.entity))
            options: list[Option[Expression | None]] = [
                Option(o.value, o.label, o.cost + 0.3, o.doubt) for o in amounts
            ]
            if lines := _worth_of_lines(reader, noun.entity):  # a unit price adds up to nothing
                options = [*lines, *(o for o in options if not has_word(o.label, ["price"]))]
            if function != "sum" and noun.is_plural:  # "average orders" may be a count as well
                options = [replace(option, doubt="guess") for option in options]
            if function == "sum":  # "total orders" may be their number
                is_doubtful = amounts or reader.said(word) not in (["total"], ["how", "much"])
                is_money = has_word(noun.entity.name, _PAYMENTS - TRADING - _BILLS)
                is_money |= word.span > noun.span  # "unpaid invoices total"
                cost = 0.5 if noun.is_plural and not (is_money and amounts) else 2
                label = f"the number of {noun.entity.name}"
                options.append(
                    Option(None, label, cost, "guess") if is_doubtful else Option(None, label)
                )
            value = reader.pick(noun, options)
        elif function == "count" and (amounts_held := reader.quantities(noun.entity)):
            # "How many bolts" asks for their quantity, and not for the lines that list some.
            ways: list[Option[Attribute | None]] = [
                Option(None, f"the number of {noun.entity.name}")
            ]
            if noun.role_word == "value" or has_word(" ".join(reader.said(noun)), _GOODS):
                ways += [Option(each, f"the sum of {label_of(each)}", 0.1) for each in amounts_held]
            value, function = reader.pick(noun, ways), "sum"
        made.append(Aggregate(function, value) if value else Aggregate("count"))
    return noun.merged(
        word, kind="output", expressions=tuple(made), text=word.text, role_word=word.role_word
    )


def _worth_of_lines(reader: GoalReader, entity: SetName) -> list[Option[Expression | None]]:
    """Give the price times the quantity, where a record has no total of its own."""
    takings = takings_of(reader.schema.sets[entity])
    products = (each for each in takings if isinstance(each.value.expression, Formula))
    return [Option(each.value.expression, each.label, 0.3) for each in products]


def _quantity_sold(reader: GoalReader, word: Part, goods: Part) -> Part | None:
    """In "how many beds did we sell", the sales' lines say how many, and not the list of beds."""
    assert goods.entity
    is_sold = any(root(verb.text) == "sell" for verb in reader.verbs)
    lines = (j.end for j in reader.schema.joins[goods.entity] if j.fans_out)
    counts = [q for name in lines if is_trade(name.name) for q in reader.quantities(name)]
    is_of_goods = reader.schema.sets[goods.entity].naming and word.role_word != "distinct"
    if not (is_sold and counts and is_of_goods) or goods.entity in reader.schema.names.people:
        return None
    ways: list[Option[Attribute | None]] = [Option(q, f"the sum of {label_of(q)}") for q in counts]
    ways.append(Option(None, "different ones", 0.1))
    if not (count := reader.pick(goods, ways)):
        return None
    total = (Aggregate("sum", count),)
    return goods.merged(word, kind="output", expressions=total, entity=count.entity, text="sum")


@AGGREGATES.on("entity")
def _headcount(reader: GoalReader, noun: Part) -> Part | None:
    count = replace(noun, kind="aggregate", text="count")
    is_count = reader.said(noun) == ["headcount"]
    return of_noun(reader, count, replace(noun, gap=())) if is_count else None


def is_sold_singly(reader: GoalReader, entity: SetName) -> bool:
    """Tell whether each record is one thing that was sold, as a ticket of a booking is."""
    parents = (join.end for join in reader.schema.joins[entity] if not join.down)
    is_line = any(is_trade(parent.name) for parent in parents)
    return is_line and bool(reader.sums_of(entity)) and not reader.quantities(entity)


@AGGREGATES.on("output verb")
def _figure_of_what_was_done(reader: GoalReader, figure: Part, verb: Part) -> Part | None:
    """In "total discount given" and "orders placed", the verb only says that the records exist."""
    is_sold = root(verb.text) == "sell" and figure.entity and is_sold_singly(reader, figure.entity)
    is_idle = (root(verb.text) in _MAKING or is_sold) and not verb.after("that", "who", "which")
    return figure.merged(verb) if is_idle and figure.text in ("sum", "count", "average") else None


@AGGREGATES.on("entity tally")
def _tally(reader: GoalReader, noun: Part, word: Part) -> Part | None:
    """Read "ticket volume"."""
    return _aggregate_last(reader, noun, replace(word, kind="aggregate", text="count"))


@AGGREGATES.on("field|entity aggregate")
def _aggregate_last(reader: GoalReader, noun: Part, word: Part) -> Part | None:
    """Read "order count" and "price average"."""
    is_totals = reader.said(word) == ["totals"] or (word.text == "sum" and noun.is_plural)
    if word.gap not in ((), (",",)) or (
        (word.text == "count") != bool(noun.entity) and not is_totals
    ):
        return None
    return (of_noun if noun.entity else _of_field)(reader, word, replace(noun, gap=()))


def gather_sum(reader: GoalReader, parts: list[Part]) -> list[Part]:
    """Read "how much did Ann make in tips" as "how much in tips did Ann make"."""
    if not parts[2:] or reader.said(parts[0]) != ["how", "much"] or parts[0].kind != "aggregate":
        return parts
    for place, (part, following) in enumerate(zip_longest(parts, parts[1:])):
        is_compared = following and following.kind in ("bound", "number", "comparison")
        if part.kind == "field" and _may_be_number(part) and not is_compared:
            is_spent = part.is_verb and all(option.value.is_total for option in part.options)
            # "How much did repairs cost", and "how much did we refund".
            is_subject = place == 1 and part.gap in (("did",), ("do",), ("did", "we"))
            if is_subject or (place > 1 and (part.after("in", "on") or is_spent)):
                money = replace(part, gap=(), is_verb=False)
                return [parts[0], money, *parts[1:place], *parts[place + 1 :]]
            break
    return parts


def convert_unit(reader: GoalReader, parts: list[Part]) -> list[Part]:
    """In "the average length by genre, in minutes", convert the one figure that has such a unit."""
    wanted = next((part for part in parts if part.kind == "in_unit"), None)
    figures = [part for part in parts if part.kind == "output" and len(part.expressions) == 1]
    if (
        not wanted
        or len(figures) != 1
        or not isinstance(total := figures[0].expressions[0], Aggregate)
    ):
        return parts
    own = unit_of(total.of.name) if isinstance(total.of, Attribute) else None
    measure, size = UNITS[wanted.unit]
    if (
        not (own and total.of)
        or own[0] != measure
        or measure == "money"
        or total.function == "count"
    ):
        return parts
    total = replace_fields(total, of=converted(total.of, own[1], size))
    figure = replace(figures[0], expressions=(total,))
    marker = replace(wanted, kind="and")
    return [figure if p is figures[0] else marker if p is wanted else p for p in parts]
