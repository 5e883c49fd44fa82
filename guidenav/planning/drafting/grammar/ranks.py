"""The rules for order. A sort keeps every row, and a rank keeps the first few."""

from collections.abc import Sequence
from dataclasses import replace

from guidenav.dialects.selection import (
    Aggregate,
    Attribute,
    Expression,
    FieldTest,
    Selection,
    Test,
    parts_of,
)
from guidenav.language.lexicon import SECTIONS, root
from guidenav.planning.drafting.choices import Doubt, NoSenseError, Option
from guidenav.planning.drafting.grammar import defaults
from guidenav.planning.drafting.grammar.aggregates import MOST_AND_LEAST
from guidenav.planning.drafting.grammar.groups import as_output
from guidenav.planning.drafting.grammar.popularity import takings_below
from guidenav.planning.drafting.grammar.rules import Rules
from guidenav.planning.drafting.grammar.states import dates_of, days_ahead
from guidenav.planning.drafting.names import (
    adds_up,
    has_word,
    is_among,
    is_identifier,
    label_of,
    spoken_words,
    unit_of,
    word_class,
)
from guidenav.planning.drafting.parts import Part, is_verb_form
from guidenav.planning.drafting.reader import GoalReader, entity_of, is_number, is_time, is_year
from guidenav.planning.drafting.terms import Quantity

SORTS, RANKS = Rules(), Rules()
_LATEST = ("last", "latest", "recent", "recently")
_FLIPPED = {"ascending": "descending", "descending": "ascending"}
_BEGINNING, _PEOPLE, _RATINGS = map(word_class, ("beginning", "people", "ratings"))
_ARRIVING = _BEGINNING | {root("since")}
_PLACINGS, _PAYMENTS, _KINDS = map(word_class, ("placings", "payments", "kinds"))


def _key(reader: GoalReader, key: Part) -> Part:
    """Settle what is ordered by. Takings are summed."""
    if key.kind == "output":
        return key
    quantity = reader.quantity(key)
    value = reader.ordered(key, quantity.expression)
    made = (Aggregate("sum", value),) if quantity.is_total else (value, *quantity.beside)
    return replace(key, expressions=made, tests=quantity.where, entity=entity_of(value))


def _is_measure(field: Part) -> bool:
    return any(is_number(o.value.expression) or is_time(o.value.expression) for o in field.options)


@SORTS.on("sort entity|field by")
def _sort_as_verb(reader: GoalReader, word: Part, noun: Part, by: Part) -> list[Part] | None:
    """Read "sort the employees by"."""
    moved = [
        Part("and", word.span),
        replace(noun, is_asked=True),
        replace(word, span=by.span, gap=()),
    ]
    return moved if reader.said(word) == ["sort"] else None


@SORTS.on("sort direction|alphabetical field|output")
def _direction_last(reader: GoalReader, word: Part, way: Part, key: Part) -> list[Part]:
    return [word, key, way]


@SORTS.on("direction|alphabetical field|output")
def _order_of(reader: GoalReader, way: Part, key: Part) -> list[Part] | None:
    """Read "in descending order of age"."""
    is_its_key = key.gap[:1] in ((), ("of",)) and not way.is_asked
    return [replace(way, kind="sort", text=""), key, way] if is_its_key else None


@SORTS.on("direction|alphabetical by field|output")
def _order_by(reader: GoalReader, way: Part, by: Part, key: Part) -> list[Part]:
    return [replace(by, kind="sort"), key, way]


@SORTS.on("by field|output direction|alphabetical|oldest_first")
def _by_in_order(reader: GoalReader, by: Part, key: Part, way: Part) -> list[Part] | None:
    is_group = key.kind == "field" and not _is_measure(key) and way.kind != "alphabetical"
    return None if is_group else [replace(by, kind="sort"), key, way]


@SORTS.on("sort by|sort")
def _sort_by(reader: GoalReader, word: Part, by: Part) -> Part:
    return word.merged(by)


@SORTS.on("sort field|output")
def _sort(reader: GoalReader, word: Part, key: Part) -> Part | None:
    if word.expressions:
        return None
    order = "descending" * reader.said(word)[0].startswith("rank")
    return _key(reader, key).merged(word, kind="sort", text=order, is_asked=False)


@SORTS.on("sort direction|alphabetical|oldest_first")
def _direction(reader: GoalReader, sort: Part, way: Part) -> Part | None:
    if not sort.expressions and way.kind != "alphabetical":
        return None
    is_flipped = way.kind == "oldest_first" and is_time(sort.expressions[0])
    return sort.merged(way, text=_FLIPPED[way.text] if is_flipped else way.text)


@SORTS.on("alphabetical")
def _alphabetically(reader: GoalReader, way: Part) -> Part:
    return replace(way, kind="sort")


@SORTS.on("sort")
def _sort_by_nothing(reader: GoalReader, word: Part) -> Part | None:
    """In "customers who ordered", the word is no sort."""
    return None if word.expressions or word.text else replace(word, kind="misplaced")


@SORTS.on("superlative superlative")
def _cheapest_first(reader: GoalReader, word: Part, first: Part) -> Part | None:
    rank = _bare_rank(reader, word) if reader.said(first) == ["first"] else None
    return rank and rank.merged(first, kind="sort")


@SORTS.on("oldest_first")
def _newest_first(reader: GoalReader, way: Part) -> Part | None:
    rank = _bare_rank(reader, replace(way, dimension="age"))
    return rank and replace(rank, kind="sort")


@SORTS.on("number extreme|superlative|top|frequency")
def _number_first(reader: GoalReader, number: Part, word: Part) -> Part | None:
    """Read "the 5 longest"."""
    return word.merged(number, numbers=number.numbers) if word.is_adjacent else None


@SORTS.on("top|extreme|superlative number")
def _number_last(reader: GoalReader, word: Part, number: Part) -> Part | None:
    return (
        word.merged(number, numbers=number.numbers)
        if number.is_adjacent and not number.unit
        else None
    )


@SORTS.on("top extreme|superlative|frequency|top")
def _top_highest(reader: GoalReader, top: Part, word: Part) -> Part | None:
    return word.merged(top, numbers=top.numbers or word.numbers) if word.is_adjacent else None


def _ranked(reader: GoalReader, word: Part, key: Part) -> Part:
    """Make the rank that a superlative and its settled key ask for."""
    value, order, said = key.expressions[0], word.text, reader.said(word)[-1]
    time = SECTIONS["dimensions"].get(word.dimension, {}).get("time")
    is_dated = is_time(value.of if isinstance(value, Aggregate) and value.of else value)
    if time and (time == "earlier") == is_dated:
        order = _FLIPPED[order]
    if isinstance(value, Attribute):
        is_words = (
            value.kind == "string"
            and not is_dated
            and not any(t[:1].isdigit() for t in reader.sample(value))
        )
        if is_words or value.kind in ("boolean", "object") or (is_dated and said in MOST_AND_LEAST):
            raise NoSenseError
        records = reader.schema.sets[value.entity]
        if said in MOST_AND_LEAST and is_identifier(records, records.field(value.name)):
            raise NoSenseError  # whoever "referred the most" has not the highest `referred_by`
        if (has_word(value.name, _PLACINGS) and not is_dated) or (
            word.kind == "top" and has_word(value.name, ["time", "age"])
        ):
            ends = {"ascending": "smallest", "descending": "largest"}
            order = reader.pick(
                word, [Option(end, f"the {ends[end]} {label_of(value)}") for end in ends]
            )
    changes = {"numbers": word.numbers, "near": word.near, "is_asked": False, "is_plural": False}
    return key.merged(word, kind="rank", text=order, role_word=said, **changes)


def rank_by(reader: GoalReader, parts: list[Part]) -> list[Part]:
    """Read "the top 5 accounts by amount", where the noun stands between the rank and its key.

    The rank takes the key's place, and a `marker` stays before the noun.
    """
    first = next(
        (n for n, p in enumerate(parts) if p.kind in ("top", "superlative", "extreme")), len(parts)
    )
    for place in range(first + 2, len(parts) - 1):
        word, by, key = parts[first], parts[place], parts[place + 1]
        if by.kind == "by" and key.kind == "entity" and key.is_plural:
            key = _how_many_or_much(reader, key)
        if by.kind == "by" and (key.kind == "output" or (key.kind == "field" and _is_measure(key))):
            rank = replace(
                _ranked(reader, word, _key(reader, key)),
                span=by.span.joined(key.span),
                role_word="by",
            )
            marker = replace(word, kind="marker", expressions=rank.expressions, text=rank.text)
            return [*parts[:first], marker, *parts[first + 1 : place], rank, *parts[place + 2 :]]
    return parts


def _how_many_or_much(reader: GoalReader, noun: Part) -> Part:
    """Read a plural as a measure: "by orders" may be their number or their amount."""
    return replace(noun, kind="output", expressions=(reader.count_or_sum(noun, is_money=True),))


@RANKS.on("frequency test field")
def _most_common_among(
    reader: GoalReader, word: Part, test: Part, field: Part
) -> list[Part] | None:
    """Read "the most common dog breed"."""
    ranked = _most_common(reader, word, field) if test.is_adjacent else None
    return [*ranked, replace(test, gap=("of",), is_asked=False)] if ranked else None


@RANKS.on("frequency entity")
def _most_common_kind(reader: GoalReader, word: Part, noun: Part) -> list[Part] | None:
    """Read "the most common defect" as the most common kind of one."""
    fields = reader.schema.plain_attributes(noun.entity) if noun.entity else ()
    kinds = [field for field in fields if field.kind == "string" and has_word(field.name, _KINDS)]
    options = tuple(Option(Quantity(kind), label_of(kind), 0, "guess") for kind in kinds)
    field = replace(noun, kind="field", options=options, owner=noun.entity, entity=None)
    return _most_common(reader, word, field) if kinds else None


@RANKS.on("entity frequency")
def _done_most_often(reader: GoalReader, verb: Part, word: Part) -> Part | list[Part] | None:
    """Read "gets damaged most often" as "has the most damage reports"."""
    if verb.role and word.gap in ((), ("the",)):  # "who was race officer most often"
        held = replace(word, entity=verb.role.child, expressions=(Aggregate("count"),))
        return [verb, _ranked(reader, word, held)]
    is_event = is_verb_form(reader.said(verb)[-1]) and word.gap in ((), ("the",))
    count = replace(verb, expressions=(Aggregate("count"),))
    return _ranked(reader, word, count) if is_event else None


@RANKS.on("frequency field")
def _most_common(reader: GoalReader, word: Part, field: Part) -> list[Part] | None:
    if not field.is_adjacent or not (output := as_output(reader, replace(field, is_asked=True))):
        return None
    count = replace(word, expressions=(Aggregate("count"),), entity=entity_of(output.expressions))
    return [replace(output, gap=word.gap), replace(_ranked(reader, word, count), gap=("with",))]


@RANKS.on("extreme output")
def _highest_rate(reader: GoalReader, word: Part, share: Part) -> list[Part] | None:
    """In "the highest failure rate", the share is shown, and the rank goes by it."""
    if share.text != "share":
        return None
    key = {"expressions": share.expressions, "entity": share.entity, "is_asked": False}
    return [word.merged(kind="rank", role_word="share", **key), share]


@RANKS.on("field extreme field")
def _earned_most_in(reader: GoalReader, verb: Part, word: Part, key: Part) -> list[Part] | None:
    """In "earned the most in tips", the last word says which money."""
    is_earning = all(option.value.is_total for option in verb.options) and word.after("the")
    if not (is_earning and key.gap == ("in",) and not verb.is_asked):
        return None
    return [word.merged(verb), key]


@RANKS.on("extreme|superlative field|output")
def _rank(reader: GoalReader, word: Part, key: Part) -> Part | None:
    """Read "with the highest price". In "the oldest name", the field is only what is shown."""
    is_shown = (
        key.kind == "field"
        and key.is_asked
        and word.dimension not in ("", "size")
        and not _is_measure(key)
    )
    if is_shown or key.gap not in ((), ("of",), ("in",)):
        return None
    rank = _ranked(reader, word, _key(reader, key))
    return replace(rank, is_asked=word.is_asked, is_plural=key.is_plural and word.is_asked)


@RANKS.on("top output")
def _best_average(reader: GoalReader, word: Part, key: Part) -> Part | None:
    """Read "the best average rating". Of a time or a price, the best may be either end."""
    is_rating = all(has_word(a.name, _RATINGS) for a in parts_of(key.expressions, Attribute))
    return _rank(reader, word, key) if is_rating and key.text == "average" else None


@RANKS.on("top field")
def _best_rated(reader: GoalReader, word: Part, key: Part) -> Part | None:
    is_rating = key.is_verb and has_word(" ".join(reader.said(key)), [root("rated")])
    return _rank(reader, word, replace(key, is_asked=False)) if is_rating else None


@RANKS.on("field extreme|superlative")
def _rank_after_field(reader: GoalReader, key: Part, word: Part) -> Part | None:
    """Read "who spent the most" and "whose price is the highest"."""
    is_of_who = key.gap == ("who",) and key.span.first == 1
    if (key.is_asked and not is_of_who) or not word.after("is", "the") or word.after("with", "of"):
        return None
    rank = _rank(reader, word, replace(key, gap=(), is_asked=False))
    return rank and replace(rank, is_asked=is_of_who)


@RANKS.on("extreme entity")
def _rank_by_count(reader: GoalReader, word: Part, noun: Part) -> Part | None:
    """Read "with the most concerts"."""
    if noun.gap == ("in",) and noun.entity and reader.said(word)[-1] in MOST_AND_LEAST:
        sums = reader.sums_of(noun.entity) if has_word(noun.entity.name, _PAYMENTS) else []
        total = replace(noun, expressions=(reader.pick(noun, sums),)) if sums else None
        return total and _ranked(reader, word, total)  # "the most in donations"
    if (
        noun.gap not in ((), ("of",), ("of", "our"), ("of", "the"))
        or reader.said(word)[-1] not in MOST_AND_LEAST
    ):
        return None
    assert noun.entity
    measure: Expression = reader.count_or_sum(noun, is_money=has_word(noun.entity.name, _PAYMENTS))
    if not noun.is_plural and noun.entity not in reader.schema.names.people:
        # "The most downtime" is an amount of it, and not so many records.
        sizes = (n for n in reader.numbers() if n.entity == noun.entity and adds_up(n))
        ways = [
            Option[Expression](Aggregate("sum", size), f"the sum of {label_of(size)}")
            for size in sizes
            if (unit_of(size.name) or ("money",))[0] != "money"
        ]
        measure = (
            reader.pick(noun, [*ways, Option(measure, "their number", 0.1)]) if ways else measure
        )
    return _ranked(reader, word, replace(noun, expressions=(measure,)))


@RANKS.on("entity extreme")
def _billed_most(reader: GoalReader, verb: Part, word: Part) -> Part | None:
    """Read "who billed the most" as the largest sum of bills."""
    sums = reader.sums_of(verb.entity) if verb.entity else []
    is_verb = is_verb_form(reader.said(verb)[-1]) and word.gap == ("the",)
    if not (sums and is_verb) or reader.said(word)[-1] not in MOST_AND_LEAST:
        return None
    return _ranked(reader, word, replace(verb, expressions=(reader.pick(verb, sums),)))


@RANKS.on("extreme entity")
def _highest_record(reader: GoalReader, word: Part, noun: Part) -> list[Part] | None:
    """Read "the highest invoice" as the largest."""
    is_size = noun.is_adjacent and reader.said(word)[-1] in ("highest", "lowest", "greatest")
    is_theirs = noun.is_plural and not word.is_asked and noun.entity
    if is_size and is_theirs and noun.entity and (sums := reader.sums_of(noun.entity)):
        # But "who had the highest expenses" is about all of them together.
        return [_ranked(reader, word, replace(noun, expressions=(reader.pick(noun, sums),)))]
    return [replace(word, kind="superlative", dimension="size"), noun] if is_size else None


@RANKS.on("superlative|top")
def _bare_rank(reader: GoalReader, word: Part) -> Part | None:
    """Read "the youngest", whose field is only implied."""
    options = defaults.measures(reader, replace(word, dimension=word.dimension or "size"))
    if word.kind == "top" and not word.numbers:
        options = [replace(option, doubt="guess") for option in options]
    if word.dimension in ("age", "time"):
        is_age = word.dimension == "age"
        days = defaults.dates(reader, word)
        if word.near and any(v.entity == word.near and v.text[:1].isupper() for v in reader.values):
            # In "when did Ann last come", Ann has only one of each date of her own.
            days = [day for day in days if reader.has_many(word.near, day.value.entity)] or days
        deeds = [root(verb.text) for verb in reader.verbs if verb.span > word.span]
        if own := [replace(d, cost=0, doubt="") for d in days if has_word(d.value.name, deeds)]:
            days = own  # "when did Ann last pay"
        for day in days:
            # The day that someone was hired is no more than a guess at their age.
            is_guess = (
                is_age
                and not has_word(day.value.name, ["birth", "born", "creat"])
                and not (
                    has_word(day.value.name, _BEGINNING)
                    and not has_word(day.value.entity.name, _PEOPLE)
                )
                and not is_among(
                    spoken_words(day.value.name), {"date", *spoken_words(day.value.entity.name)}
                )
            )
            options.append(
                replace(day, cost=day.cost + 0.7 * is_age, doubt="guess" if is_guess else day.doubt)
            )
        options += defaults.births(reader, word) * is_age
    # "Our best customer" may be the one that paid most in all, and not the one with a large order.
    is_worth = word.near and (word.kind == "top" or word.dimension == "size")
    is_own = any(o.value.entity == word.near and not o.doubt for o in options)
    totals = takings_below(reader, word.near) if word.near and is_worth and not is_own else []
    ways = [Option(True, "in all"), Option(False, "by a field", 0.45)]
    if totals and bool(reader.pick(word, ways)):
        held, total = reader.pick(word, totals)
        key = replace(word, expressions=(total,), entity=held)
        return replace(_ranked(reader, word, key), role_word="adjective")
    if not options:
        return None
    attribute = reader.pick(word, options)
    key = replace(word, expressions=(reader.ordered(word, attribute),), entity=attribute.entity)
    key = replace(key, tests=_so_far(reader, word, attribute))
    return replace(_ranked(reader, word, key), role_word="adjective")


def _so_far(reader: GoalReader, word: Part, day: Attribute) -> tuple[Test, ...]:
    """The "last" visit is seldom one that is only booked, so ask where the data has such."""
    if reader.said(word)[-1] not in _LATEST or not is_time(day) or is_year(day):
        return ()
    ahead = FieldTest(day, "during", "after today")
    if not reader.probe.rows(Selection(day.entity, (day,), (ahead,), limit=1)):
        return ()
    ways = [Option(True, "up to today"), Option(False, "even if it is still to come", 0.1)]
    return (FieldTest(day, "during", "until today"),) * reader.pick(word, ways)


@RANKS.on("seniority")
def _longest_serving(reader: GoalReader, word: Part) -> Part | None:
    """Read "the longest standing client" as the one who came first."""
    days = [day for day in dates_of(reader, word.near) if has_word(day.name, _ARRIVING)]
    if not days:
        return None
    day = reader.pick(word, [Option(day, label_of(day)) for day in days])
    reader.require_dates(word, day)
    key = {"expressions": (day,), "entity": day.entity, "is_asked": False}
    return word.merged(kind="rank", text="ascending", role_word="adjective", **key)


@RANKS.on("next field")
def _next_date(reader: GoalReader, word: Part, field: Part) -> list[Part] | None:
    """In "the next deadline", the date that is shown is also the one that picks the record."""
    if not (field.is_adjacent and reader.fitting(field, lambda found: is_time(found.expression))):
        return None
    day = reader.quantity(field, is_time).expression
    assert isinstance(day, Attribute)
    shown = replace(field, kind="output", expressions=(day,), is_asked=True, gap=word.gap)
    rank = _next(reader, replace(word, gap=()), [day])
    return [shown, rank] if rank else None


@RANKS.on("next")
def _next(reader: GoalReader, word: Part, days: Sequence[Attribute] = ()) -> Part | None:
    """Read "the next departure" as the earliest of those that are still to come."""
    days = days or days_ahead(reader, word)
    ahead = {day: FieldTest(day, "during", "after yesterday") for day in days}
    if not ahead:
        return None
    doubt: Doubt = "guess" if len(ahead) > 1 else ""
    day = reader.pick(word, [Option(day, label_of(day), 0, doubt) for day in ahead])
    reader.require_dates(word, day)
    key = {"expressions": (day,), "entity": day.entity, "tests": (ahead[day],), "is_asked": False}
    return word.merged(kind="rank", text="ascending", role_word="adjective", **key)


def sort_by_figure(reader: GoalReader, parts: list[Part]) -> list[Part]:
    """In "orders per customer, highest first", what is sorted is the one figure."""
    figures = [part for part in parts if part.kind == "output"]
    if len(figures) != 1 or len(figures[0].expressions) != 1 or parts[-1].kind != "direction":
        return parts
    if not isinstance(figures[0].expressions[0], Aggregate):
        return parts
    key = {"expressions": figures[0].expressions, "entity": figures[0].entity}
    return [*parts[:-1], parts[-1].merged(kind="sort", is_asked=False, **key)]


def take_when(reader: GoalReader, parts: list[Part]) -> list[Part]:
    """In "when was the last order", the date that picks the order is the answer, and is shown."""
    ranks = [part for part in parts if part.kind == "rank"]
    if reader.goal.words[0].plain != "when" or parts[0].span != (0, 1) or len(ranks) != 1:
        return parts
    # In "when was the last order shipped", another date is asked for.
    is_of_another = (parts[-1].is_verb or reader.verbs) and reader.goal.words[1].plain != "did"
    is_of_another = is_of_another and not (
        parts[-1].is_verb and parts[-1].entity == ranks[0].entity
    )
    if not is_time(ranks[0].expressions[0]) or is_of_another:
        return parts
    return [part.merged(parts[0]) if part is ranks[0] else part for part in parts[1:]]


def take_limit(reader: GoalReader, parts: list[Part]) -> list[Part]:
    """In "the 3 artists with the most albums", the first number is the rank's limit."""
    ranks = [place for place, part in enumerate(parts) if part.kind == "rank" and not part.numbers]
    for place, part in enumerate(parts[:-1] if ranks else []):
        is_limit = (
            part.kind in ("number", "top") and part.numbers and not part.unit and part.is_asked
        )
        if is_limit and parts[place + 1].kind in ("entity", "field"):
            parts[ranks[0]] = rank = replace(parts[ranks[0]], numbers=part.numbers)
            parts[place] = replace(
                part, kind="marker", expressions=rank.expressions, text=rank.text
            )
            break
    return parts
