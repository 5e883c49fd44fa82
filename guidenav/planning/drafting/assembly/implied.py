"""The sums and counts that a goal means without saying so, and what a rank or a threshold is of.

"Amount by stage" means the total amount, and so does "top 5 accounts by amount", since an account
has many amounts. Where a number is no sort of thing to add up, such as an age, the navigator says.
"""

from collections.abc import Sequence
from dataclasses import replace

from guidenav.dialects.selection import Aggregate, Attribute, Expression, FieldTest, Not, parts_of
from guidenav.planning.drafting.assembly.joins import JoinTree
from guidenav.planning.drafting.choices import Doubt, NoSenseError, Option
from guidenav.planning.drafting.names import adds_up, has_word, is_identifier, word_class
from guidenav.planning.drafting.parts import Part
from guidenav.planning.drafting.reader import GoalReader, entity_of, is_number, is_time

_PAYMENTS, _RATINGS = word_class("payments"), word_class("ratings")
_RELATIVE = ("with", "that", "who", "whose", "where", "having", "of")


def is_aggregated(part: Part) -> bool:
    return any(parts_of(part.expressions, Aggregate))


def owner_of(parts: Sequence[Part], part: Part) -> Part | None:
    """Find the noun or the field that a rank, a threshold or a sort is said of."""
    place = next(n for n, each in enumerate(parts) if each is part)

    def nouns(among: Sequence[Part]) -> list[Part]:
        return [
            p
            for p in among
            if p.kind in ("entity", "output", "group")
            and not p.is_negated
            and not (p.is_verb and p.entity)
        ]

    marker = next((n for n, each in enumerate(parts) if each.kind == "marker"), None)
    before, following = nouns(parts[:place]), nouns(parts[place + 1 : place + 2])
    if part.kind == "rank" and marker is not None:
        return next(iter(nouns(parts[marker:])), None)
    if (
        following
        and part.kind == "rank"
        and (not before or (part.role_word == "adjective" and following[0].is_adjacent))
    ):
        return following[0]
    if not before:
        return None
    # "Which singer in a band has the most songs" is about the singer, and "with the most" the band.
    if part.after(*_RELATIVE) or (part.after("which") and len(before) > 1):
        return before[-1]
    head = next((p for p in before if p.is_asked or p.kind == "group"), before[0])
    own = [
        p
        for p in before
        if p.kind == "entity"
        and head.expressions
        and not is_aggregated(head)
        and p.entity == entity_of(head.expressions)
    ]
    return own[0] if own else head


def with_implied_aggregates(
    reader: GoalReader, tree: JoinTree, parts: Sequence[Part]
) -> list[Part]:
    parts = _extreme_as_rank(list(parts))
    parts = [
        _implied_rank(reader, tree, parts, p) if p.kind in ("rank", "sort") else p for p in parts
    ]
    groups = [part for part in parts if part.kind == "group"]
    is_summary = any(is_aggregated(part) for part in parts if part.kind == "output")
    parts = [
        _implied_output(reader, tree, parts, p)
        if p.kind == "output" and not is_aggregated(p)
        else p
        for p in parts
    ]
    parts = [_once_for_each(reader, tree, p) if p.kind == "output" else p for p in parts]
    if is_summary or not groups or any(map(is_aggregated, parts)):
        return parts
    head = next(part for part in parts if part.kind in ("entity", "output") and part.is_asked)
    is_event = (
        head.expressions
        and is_time(head.expressions[0])
        and not has_word(" ".join(reader.said(head)), ["date", "time", "day", "year", "birthday"])
    )
    is_its_key = head.expressions[:1] == tuple(parts_of(groups[0].expressions, Attribute))
    if head.is_plural and head.expressions and (is_event or is_its_key):
        # In "hires per year", the date's name stands for the records that have it.
        dated = (Not((FieldTest(head.expressions[0], "empty"),)),)
        counted = replace(
            head,
            expressions=(Aggregate("count"),),
            entity=entity_of(dated),
            tests=dated,
            text="count",
        )
        return [counted if part is head else part for part in parts]
    if head.entity and not head.expressions and head.entity != groups[0].entity:
        # "Customers by country" counts them, unless the goal opens by asking for a list.
        is_listing = groups[0].role_word == "each" or (
            groups[0].role_word == "by" and head.after("list", "all")
        )
        options = [
            Option(True, "a figure for each"),
            Option(False, "all of them, in that order", 0.1),
        ]
        if not is_listing or reader.pick(groups[0], options):
            # "Payments by method" may ask how many or how much, and there is room for both.
            sums = reader.sums_of(head.entity) if has_word(head.entity.name, _PAYMENTS) else []
            figures = (Aggregate("count"), *(option.value for option in sums))
            counted = replace(head, kind="output", expressions=figures, text="count")
            return [counted if part is head else part for part in parts]
    # "The name of each singer" only lists them.
    return [
        replace(p, kind="entity")
        if p.kind == "group"
        and p.entity
        and p.entity == (head.entity or entity_of(head.expressions))
        else p
        for p in parts
    ]


def _once_for_each(reader: GoalReader, tree: JoinTree, figure: Part) -> Part:
    """In "the total fees of our members", a plan's fee may count once for each of its members."""
    totals = [e for e in figure.expressions if getattr(e, "function", "") in ("sum", "average")]
    nouns = [m.entity for m in reader.mentions if m.kind == "entity" and m.entity and not m.is_verb]
    if not (totals and nouns) or (own := figure.entity or entity_of(totals[0])) in nouns:
        return figure
    is_below = tree.reaches(nouns[0], own) and not tree.reaches(own, nouns[0])
    if not (is_below and reader.schema.sets[own].naming):
        return figure
    ways = [
        Option(nouns[0], f"once for each {nouns[0].name}"),
        Option(own, f"each {own.name} once", 0.1),
    ]
    return replace(figure, entity=reader.pick(figure, ways))


def _extreme_as_rank(parts: list[Part]) -> list[Part]:
    """In "the highest price and its product's name", the name is of the record that has it."""
    shown = [part for part in parts if part.kind == "output"]
    measures = [part for part in shown if is_aggregated(part)]
    if (
        len(measures) != 1
        or measures[0].text not in ("max", "min")
        or any(p.kind in ("group", "rank") for p in parts)
    ):
        return parts
    if len(shown) == 1 and not any(p.kind == "entity" and p.is_asked for p in parts):
        return parts
    extreme = measures[0]
    assert isinstance(extreme.expressions[0], Aggregate) and extreme.expressions[0].of
    value = (extreme.expressions[0].of,)
    rank = replace(
        extreme,
        kind="rank",
        expressions=value,
        text="descending" if extreme.text == "max" else "ascending",
        is_plural=False,
        is_asked=False,
    )
    return [*(replace(p, expressions=value, text="") if p is extreme else p for p in parts), rank]


def _is_amount(reader: GoalReader, value: Expression) -> bool:
    if isinstance(value, Attribute):
        records = reader.schema.sets[value.entity]
        return (
            is_number(value)
            and not is_time(value)
            and not is_identifier(records, records.field(value.name))
        )
    return is_number(value) and not is_time(next(parts_of(value, Attribute)))


def _summed(reader: GoalReader, part: Part, also: Sequence[Option[Expression]] = ()) -> Part:
    value = part.expressions[0]
    doubt: Doubt = (
        "" if adds_up(value) or part.role_word in ("total", "counted", "most", "least") else "guess"
    )
    options: list[Option[Expression]] = [
        Option(Aggregate("sum", value), "the sum", 0, doubt),
        *also,
    ]
    if doubt:
        options += [
            Option(Aggregate(f, value), f"the {f}", 0.1, "guess") for f in ("average", "max")
        ]
    total = reader.pick(part, options) if options[1:] else options[0].value
    return replace(part, expressions=(total,), entity=entity_of(value))


def _implied_rank(reader: GoalReader, tree: JoinTree, parts: Sequence[Part], rank: Part) -> Part:
    owner = owner_of(parts, rank)
    if owner is None or not rank.expressions:
        return rank
    value, is_noun = rank.expressions[0], not owner.expressions
    entity = owner.entity or entity_of(owner.expressions)
    if isinstance(value, Aggregate):
        is_own = (
            is_noun
            and value.function == "sum"
            and value.of
            and tree.reaches(entity, entity_of(value))
        )
        is_field_shown = any(p.kind == "output" for p in parts)
        return (
            replace(rank, expressions=(value.of,))
            if is_own and value.of and not is_field_shown
            else rank
        )
    summary = [
        e
        for p in parts
        if p.kind == "output"
        for e in p.expressions
        if isinstance(e, Aggregate) and e.of == value
    ]
    if summary and any(part.kind == "group" for part in parts):
        return replace(rank, expressions=(summary[0],))
    single: list[Option[Expression]] = [Option(value, "in any one record", 0.1)]
    if not tree.reaches(entity, entity_of(value)):
        is_one = not rank.numbers and rank.kind == "rank"
        if not _is_amount(reader, value):
            if not is_one:
                raise NoSenseError
        elif rank.role_word in ("by", "most", "least") or not is_one:
            return _summed(reader, rank)
        elif adds_up(value):
            return _summed(reader, rank, single)
        elif isinstance(value, Attribute) and has_word(value.name, _RATINGS):
            mean: Option[Expression] = Option(Aggregate("average", value), "the average")
            return replace(rank, expressions=(reader.pick(rank, [mean, *single]),))
    elif (
        not is_noun
        and not is_aggregated(owner)
        and _is_amount(reader, value)
        and rank.kind == "rank"
    ):
        # "Which country has the highest total" may be about a country's records together.
        naming = reader.schema.sets[entity].naming + reader.schema.sets[entity].key
        is_named = any(a.name in naming for a in parts_of(owner.expressions, Attribute))
        if not is_named and (adds_up(value) or rank.role_word in ("by", "most", "least")):
            return _summed(reader, rank, single * (rank.role_word != "by" or not adds_up(value)))
    return rank


def _implied_output(
    reader: GoalReader, tree: JoinTree, parts: Sequence[Part], output: Part
) -> Part:
    value = output.expressions[0]
    if not _is_amount(reader, value):
        return output
    entity, groups = entity_of(value), [part for part in parts if part.kind == "group"]
    others = [
        p
        for p in parts
        if p is not output
        and (p.kind == "output" or (p.kind == "entity" and p.is_asked and not p.is_verb))
    ]
    is_ranked = any(part.kind == "rank" and not is_aggregated(part) for part in parts)
    is_apart = [
        g
        for g in groups
        if (g.entity and not tree.reaches(g.entity, entity))
        or (g.expressions and value not in g.expressions)
    ]
    if (
        is_apart
        and not any(map(is_aggregated, others))
        and not any(
            o.expressions
            and not _is_amount(reader, o.expressions[0])
            and entity_of(o.expressions) == entity
            for o in others
        )
    ):
        return _summed(reader, output)
    if (
        output.role_word == "total"
        and not is_ranked
        and not any(
            tree.reaches(o.entity or entity_of(o.expressions), entity) and not is_aggregated(o)
            for o in others
        )
    ):
        return _summed(reader, output)
    is_whole = output.role_word == "counted" or reader.said(output)[0] in ("total", "number")
    is_whole |= output.is_plural and output.span.first == 0  # "litres sold last month"
    tests = [test for part in parts for test in parts_of(part.tests, FieldTest)]
    is_dated = any(test.operator == "during" for test in tests)
    is_whole |= adds_up(value) and is_dated
    named = filter(None, (reader.record_named(part.tests) for part in parts))
    is_about_one = any(tree.reaches(each, entity) for each in named)
    is_of_records = any(p.kind == "entity" for p in parts) and reader.said(output) != ["value"]
    is_whole |= adds_up(value) and not (is_about_one or is_of_records)
    if is_whole and not (others or groups or is_ranked):  # "the total of the invoices"
        each = [Option(value, "that of each record", 0.1)]
        said, has_noun = reader.said(output)[0], any(part.kind == "entity" for part in parts)
        is_one_figure = adds_up(value) and (
            said in ("value", "how") or ((said == "total" or is_dated) and not has_noun)
        )
        # "How many crates" and "copies sold last month" ask for one number.
        is_one_figure |= output.is_plural and (said == "how" or is_dated) and not is_about_one
        return _summed(reader, replace(output, role_word="total"), each * (not is_one_figure))
    return output
