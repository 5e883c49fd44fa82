"""The field that a goal means without naming it: the date of "last year", the size of "biggest".

Each function lists the candidates. One is sure only where the schema's own names single it out. Any
other is a guess, and so is put to the navigator.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from itertools import takewhile

from guidenav.dialects.selection import Attribute, SetName
from guidenav.language.cues import UNITS
from guidenav.language.lexicon import SECTIONS, root
from guidenav.language.periods import is_still_to_come, parse_period
from guidenav.language.words import name_words, vocabulary
from guidenav.planning.drafting.choices import Option
from guidenav.planning.drafting.names import (
    GLUE,
    MONEY,
    SUMS,
    TRADING,
    UNIT_WORDS,
    column_prefix,
    has_word,
    is_among,
    is_extra,
    is_trade,
    label_of,
    spoken_words,
    unit_of,
    word_class,
)
from guidenav.planning.drafting.parts import Part, is_verb_form
from guidenav.planning.drafting.reader import GoalReader, entity_of, is_number, is_time, is_year
from guidenav.planning.drafting.schema import UNREACHABLE

_BOOKKEEPING, _BEGINNING, _ENDING = map(word_class, ("bookkeeping", "beginning", "ending"))
_JOINING, _MAKING, _RESERVING = map(word_class, ("joining", "making", "reserving"))
_EXPIRING = word_class("expiring")
_LAPSING = _EXPIRING | {root("due"), root("renew"), root("lapse")}
_WORKING = frozenset(map(root, ["shift", "timesheet", "rota"]))
_PLAIN_DATE = frozenset(map(root, ["date", "year", "time", "at", "on", "created", "timestamp"]))
_BETWEEN_PERIODS = vocabulary("in on during but either is was are were the ,")
_SECOND_BEST = 1.5
"""What a date costs beside its set's usual one. That is too much for it to be offered."""
_UNSURE = 0.7
_BIRTH = ("birth", root("birthday"))


def dates(
    reader: GoalReader, part: Part, fits: Callable[[Attribute], bool] = is_time
) -> list[Option[Attribute]]:
    """List the fields that a time could be about."""
    if reader.day and fits(reader.day) and (reader.is_day_named or part.kind == "unit"):
        return [Option(reader.day, label_of(reader.day))]
    if carried := [option for option in _date_before(reader, part) if fits(option.value)]:
        return carried
    before = [each for each in (*reader.mentions, *reader.values) if each.span < part.span]
    last, event = max(before, key=lambda each: each.span, default=None), ""
    if last in reader.values and last and last.entity and part.kind != "unit":
        # In "customers who had a repair last year", the date is the repair's.
        # A boat that is named, as in "races that Osprey entered last year", is no event.
        is_named = last.text[:1].isupper() and reader.schema.sets[last.entity].naming
        if part.near and reader.has_many(part.near, last.entity) and not is_named:
            part = replace(part, owner=last.entity)
        # In "paid last year", no date but one of paying is more than a guess.
        word = reader.said(last)[-1]
        event = root(word) * (word.endswith("ed") or word in SECTIONS["irregular"])
    event = event or _event_before(reader, part)
    says_trade = any(root(word) in TRADING for word in part.gap)
    verbs = {root(verb.text) for verb in reader.verbs if verb.text in part.gap}
    every = [attribute for attribute in reader.attributes() if is_time(attribute)]
    # In "who bought bulbs in 2026", the verb is further off, and the year is still the sale's.
    if any(root(v.text) in TRADING and v.span < part.span for v in reader.verbs) and not verbs:
        says_trade |= any(is_sale(reader, day.entity) for day in every)
    says_trade &= not is_our_buying(reader)
    is_received = "collect" in verbs or (root("came") in verbs and reader.goal.says("money"))
    if is_received and any(has_word(day.name, [root("paid")]) for day in every):
        event = event or root("paid")
    usual = {
        e: _usual_date(reader, part, [a for a in every if a.entity == e])
        for e in {a.entity for a in every}
    }
    header = _header_of(reader, part, usual)
    options = []
    events = [day for day in every if not has_word(day.name, _BIRTH)]
    if not any(root(word.plain) in _LAPSING for word in reader.goal.words):
        # A boat's `insurance_expires` dates nothing that the boat did.
        events = [day for day in events if not _is_a_papers_end(day)] or events
    if any(root(verb.text) == "work" for verb in reader.verbs):
        events = [day for day in events if has_word(day.entity.name, _WORKING)] or events
    fitting = _possible(reader, part, [*filter(fits, events or every)])
    for attribute in fitting:
        entity, is_usual = attribute.entity, attribute == usual[attribute.entity]
        is_usual |= usual[entity] not in (None, *fitting) and _is_a_happening(reader, attribute)
        is_usual |= _is_what_is_reserved(reader, attribute)
        to_total = min(
            (reader.schema.distance(t, entity) for t in reader.totalled), default=UNREACHABLE
        )
        cost = min(reader.nearness(entity, part), to_total) + _SECOND_BEST * bool(
            usual[entity] and not is_usual
        )
        # In "revenue from our hotels in 2025", the year is not that of a hotel's opening.
        cost += _UNSURE * (to_total > 1 and any(each in usual for each in reader.totalled))
        is_traded = says_trade and is_sale(reader, entity)
        is_sure = is_traded or (not says_trade and (entity in reader.mentioned() or to_total <= 1))
        if header and entity != header:
            cost, is_sure = cost + _SECOND_BEST, False
        is_sure |= entity == header and is_usual
        cost += 2 * _SECOND_BEST * (says_trade and not is_traded)
        if has_word(attribute.name, _BOOKKEEPING) and not is_usual:
            cost, is_sure = cost + 1, False
        # In "built in 1970", a date that is named after some other event is only a guess.
        is_plain = is_among(
            spoken_words(attribute.name),
            {*_PLAIN_DATE, *spoken_words(entity.name), *column_prefix(reader.schema.sets[entity])},
        )
        is_sure &= not verbs or is_usual or is_plain
        # Rooms that "were used last year" were not made then, if other records say when.
        if verbs - _MAKING and not is_traded and has_word(attribute.name, ["creat"]):
            is_sure &= not any(reader.has_many(entity, other) for other in usual if other != entity)
        is_sure &= (
            not reader.is_about_new_records or is_plain or has_word(attribute.name, _BEGINNING)
        )
        if (
            part.kind != "unit"
            and _is_joining(reader, attribute)
            and not _asks_for_new(reader, verbs)
        ):
            is_sure, cost = False, cost + (1 if entity == part.near else 0)
        # In "deliveries at the York depot last month", the depot did not open then.
        lasts = reader.schema.sets[entity].naming or any(
            is_year(day)
            for day in every
            if day.entity == entity  # a car has that, and no name
        )
        if lasts and _follows_its_events(reader, entity, usual):
            is_sure, cost = False, cost + _SECOND_BEST
        if event and has_word(attribute.name, [event]):
            cost, is_sure = min(cost, 0.2), entity == part.owner or entity in reader.mentioned()
        elif event and not _is_all_that_dates_it(attribute, last, every):
            is_sure, cost = False, cost + 0.3 * any(has_word(a.name, [event]) for a in every)
        options.append(Option(attribute, label_of(attribute), cost, "" if is_sure else "guess"))
    return options


def _possible(reader: GoalReader, part: Part, days: list[Attribute]) -> list[Attribute]:
    """Nothing was booked or reported next month, so keep the dates that ever lie ahead."""
    period = parse_period(part.text, reader.today) if part.kind == "period" else None
    if not period or period[0] <= reader.today or is_still_to_come(part.text, reader.today):
        return days  # a bare "December" may be the last one
    return [day for day in days if reader.lies_ahead(day)] or days


def _is_a_happening(reader: GoalReader, day: Attribute) -> bool:
    """Tell a date such as `event_date` from those of a record's making and of its end."""
    others = _BEGINNING - {"start"} | _ENDING | _BOOKKEEPING | {"out", "return"}
    return not (has_word(day.name, others) or is_year(day) or reader.is_ever_empty(day))


def _is_what_is_reserved(reader: GoalReader, day: Attribute) -> bool:
    """The "bookings last week" may be for last week, unless the goal says that they were made."""
    verbs = {root(verb.text) for verb in reader.verbs}
    is_made = reader.is_about_new_records or bool(verbs & _MAKING)
    return has_word(day.entity.name, _RESERVING) and not is_made and _is_a_happening(reader, day)


def _is_all_that_dates_it(day: Attribute, status: Part | None, every: Sequence[Attribute]) -> bool:
    """A visit that was "cancelled in May" was one of May's, where a visit has no other date."""
    own = [each for each in every if status and each.entity == status.entity]
    return own == [day]


def _follows_its_events(reader: GoalReader, entity: SetName, dated: Collection[SetName]) -> bool:
    """Tell whether the goal first speaks of dated records of which this set's each have many."""
    parts = sorted((*reader.mentions, *reader.values), key=lambda part: part.span)
    earlier = takewhile(lambda other: other != entity, (part.entity for part in parts))
    return any(other and other in dated and reader.has_many(entity, other) for other in earlier)


def _header_of(reader: GoalReader, part: Part, dated: Collection[SetName]) -> SetName | None:
    """Find what dates a figure whose own set has no date: a line's order, and not its product."""
    figures = (m.entity for m in reader.mentions if m.kind == "implied" and m.entity)
    line = next(figures, part.near)
    if not line or line in dated or part.owner:
        return None
    parents = [j.end for j in reader.schema.joins[line] if not j.down and j.end in dated]
    # An order or a pay run happens on a day. What has a name, as a book has, lasts.
    events = [parent for parent in parents if not reader.schema.sets[parent].naming]
    events = [each for each in events if is_sale(reader, each)] or events
    return events[0] if len(events) == 1 and not reader.schema.sets[line].naming else None


def is_of_its_record(day: Attribute, plain: frozenset[str]) -> bool:
    """Tell whether a date's name has only these words and its set's, unlike `insurance_expires`."""
    return is_among(spoken_words(day.name), {*plain, *spoken_words(day.entity.name)})


def _is_a_papers_end(day: Attribute) -> bool:
    return has_word(day.name, _EXPIRING) and not is_of_its_record(day, _PLAIN_DATE | _LAPSING)


def _event_before(reader: GoalReader, period: Part) -> str:
    """In "who resolved the most tickets last year", the verb says which date, from further off."""
    nouns = {mention.span.first for mention in reader.mentions}
    verbs = (v for v in reader.values if v.span < period.span and v.span.after not in nouns)
    dated = {word for a in reader.attributes() if is_time(a) for word in spoken_words(a.name)}
    said = (reader.said(verb)[-1] for verb in verbs if period.kind != "unit")
    return next((root(word) for word in said if is_verb_form(word) and root(word) in dated), "")


def _is_joining(reader: GoalReader, day: Attribute) -> bool:
    """Tell whether a date says when someone came, after which much else has happened to them."""
    return has_word(day.name, _JOINING - {*spoken_words(day.entity.name)}) or (
        day.entity in reader.schema.names.people and has_word(day.name, _BEGINNING)
    )


def _asks_for_new(reader: GoalReader, verbs: set[str]) -> bool:
    """Those who "worked last month" did not join then, though "new staff last month" did."""
    return reader.is_about_new_records or root("create") in verbs


def _date_before(reader: GoalReader, part: Part) -> list[Option[Attribute]]:
    """In "due in 2024 or 2025, but not in May", every period is about the date named first."""
    words, after = reader.goal.words, part.span.first
    timing = {
        place
        for cue in reader.goal.cues
        if cue.kind in ("period", "number", "comparison", "negation", "and", "or")
        for place in range(cue.first, cue.after)
    }
    while after and (after - 1 in timing or words[after - 1].plain in _BETWEEN_PERIODS):
        after -= 1
    if any(value.span.after == after and value.span.first < after - 1 for value in reader.values):
        return []  # as in "a filing deadline next week"
    for first in range(max(after - 2, 0), after):
        roots = frozenset(r for word in words[first:after] for r in spoken_words(word.plain))
        named = [
            Option(day, option.label, option.cost, option.doubt)
            for option in reader.schema.names.fields.get(roots, ())
            if isinstance(day := option.value.expression, Attribute) and is_time(day)
        ]
        if named and roots not in reader.schema.names.nouns and not GLUE.issuperset(roots):
            return reader.placed(part, named)
    return []


def is_our_buying(reader: GoalReader) -> bool:
    """What "we bought" is no sale of ours, so it says nothing for the tables of sales."""
    return any(map(reader.goal.says, ("we buy", "we bought", "we purchase", "we purchased")))


def is_sale(reader: GoalReader, entity: SetName) -> bool:
    takings = reader.schema.names.takings
    return is_trade(entity.name) or any(entity_of(o.value) == entity for o in takings)


def _usual_date(reader: GoalReader, part: Part, own: list[Attribute]) -> Attribute | None:
    """Find the one of a set's dates that a bare period means, where the names leave no doubt.

    It is named after the set, as `InvoiceDate` is, or a world's term says so. Failing that, it is
    when the record began, provided that every other date tells of its end and the goal does not.
    """
    name = frozenset(spoken_words(own[0].entity.name))
    for roots in (name | {"date"}, frozenset({"date"})):
        for option in sorted(reader.schema.names.fields.get(roots, ()), key=lambda o: o.cost):
            if option.cost <= 0 and option.value.expression in own:
                return own[own.index(option.value.expression)]
    is_event = not reader.schema.sets[own[0].entity].naming
    if is_event and len(own) == 1 and not has_word(own[0].name, _ENDING | _BOOKKEEPING):
        # That is a timesheet's `work_date`, but not a ticket's `scanned_at`, which may never come.
        is_later = any(map(is_verb_form, name_words(own[0].name))) and reader.is_ever_empty(own[0])
        if not is_later:
            return own[0]
    beginnings = [a for a in own if has_word(a.name, _BEGINNING)]
    # A deal is reported by the day that it closes, unlike a ticket.
    endings = _ENDING - {"close"} if is_sale(reader, own[0].entity) else _ENDING
    # A date that some records lack, such as that of dispatch or of thanks, came after they began.
    later = [a for a in own if a not in beginnings and own[1:] and reader.is_ever_empty(a)]
    rest = [a for a in own if a not in later and not has_word(a.name, endings | _BOOKKEEPING)]
    if is_event and later and not beginnings:
        beginnings = rest
    are_ends = all(a in beginnings for a in rest) and not any(
        has_word(a.name, ["close"]) and "close" not in endings for a in later
    )
    said = {root(word.plain) for word in reader.goal.words}
    speaks_of_end = any(has_word(a.name, said - name - _PLAIN_DATE) for a in later)
    speaks_of_end |= not _ENDING.isdisjoint(said)
    is_ahead = part.text.startswith(("next", "coming", "tomorrow"))
    is_its_making = any(has_word(a.name, name) for a in beginnings)  # a booking's `booked_on`
    is_clear = len(beginnings) == 1 and (are_ends or is_its_making)
    return beginnings[0] if is_clear and not (speaks_of_end or is_ahead) else None


def births(reader: GoalReader, part: Part) -> list[Option[Attribute]]:
    born = (a for a in reader.attributes() if is_time(a) and has_word(a.name, _BIRTH))
    return reader.placed(part, (Option(attribute, label_of(attribute)) for attribute in born))


def measures(reader: GoalReader, part: Part) -> list[Option[Attribute]]:
    """List the numbers that a size could be about, from its adjective or its unit."""
    wanted = UNITS[part.unit][0] if part.unit in UNITS else part.unit
    dimension = SECTIONS["dimensions"].get(part.dimension, {})
    names, guesses = (
        frozenset(map(root, dimension.get(k, "").split())) for k in ("fields", "guesses")
    )
    texts = (a for a in reader.attributes() if not (is_time(a) or is_number(a)))
    numbers = [*reader.numbers(), *(a for a in texts if has_word(a.name, names))]
    options = []
    for attribute in numbers:
        unit, words = unit_of(attribute.name), set(spoken_words(attribute.name))
        is_named = bool(words & names) and (bool(words & names - UNIT_WORDS) or words <= UNIT_WORDS)
        is_other_measure = wanted and (unit[0] != wanted if unit else not is_named)
        if is_other_measure or (
            names and not words & (names | guesses) and part.dimension != "size"
        ):
            continue
        is_alone = sum(each.entity == attribute.entity for each in numbers) == 1
        is_amount = has_word(attribute.name, SUMS & MONEY)
        is_sure = is_named or (not names and (is_amount or is_alone or bool(wanted)))
        is_sure &= not is_extra(attribute)
        priced = (n.entity for n in numbers if has_word(n.name, ["price"]) and n != attribute)
        is_price = part.dimension == "price" or (part.kind == "bound" and wanted == "money")
        if is_price and "cost" in words and attribute.entity in priced:
            continue  # what is cheap has a low price, whatever it costs to make
        # Work that "took 20 days" is seldom 480 in a column of hours.
        if unit and part.unit in UNITS and unit[0] == "time":
            if unit[1] < UNITS["day"][1] < UNITS[part.unit][1]:
                continue
            is_sure &= not unit[1] < UNITS["day"][1] <= UNITS[part.unit][1]
        is_rival = bool(words & guesses - SUMS)  # a daily rate may be meant, beside a price
        cost = reader.nearness(attribute.entity, part) + _UNSURE * (not is_sure) / (1 + is_rival)
        is_sure &= attribute.entity in reader.mentioned()
        options.append(Option(attribute, label_of(attribute), cost, "" if is_sure else "guess"))
    return options
