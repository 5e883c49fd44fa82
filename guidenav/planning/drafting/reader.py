"""What the grammar knows while it reads one cut of a goal, and how it settles a part's meaning.

A word such as "name" fits many sets. It is given to the set that is nearest, along the schema's
references, to one that the goal mentions; and among those, to the one that it stands beside.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any, TypeVar

from guidenav.dialects.selection import (
    Aggregate,
    Attribute,
    Derived,
    Expression,
    FieldTest,
    Not,
    Selection,
    SetName,
    Test,
    parts_of,
)
from guidenav.language.goal import Goal
from guidenav.language.lexicon import root
from guidenav.language.words import name_words
from guidenav.planning.drafting.choices import Chooser, NoSenseError, Option
from guidenav.planning.drafting.flags import flag_values
from guidenav.planning.drafting.names import (
    Noun,
    adds_up,
    has_word,
    is_identifier,
    label_of,
    spoken_words,
    takings_of,
    unit_of,
    word_class,
)
from guidenav.planning.drafting.parts import Part
from guidenav.planning.drafting.schema import UNREACHABLE, DraftSchema, Probe
from guidenav.planning.drafting.terms import Quantity

T = TypeVar("T")

_FURTHER = 0.6
"""What it costs to speak of another mention than the one beside. It is just more than fair."""
_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_SAMPLED = 20
_SIDES = {side: word_class(side) for side in ("from", "to")}
_WRONG_SIDE = 1.5
_DATED = word_class("dated")


def entity_of(value: object) -> SetName:
    """Say which set an expression, a test or a quantity is mainly about."""
    if isinstance(value, Noun):
        return value.entity
    found = next(parts_of(tuple(value) if isinstance(value, Quantity) else value, Attribute), None)
    if found is None:
        raise NoSenseError
    return found.entity


def is_year(attribute: Attribute) -> bool:
    if attribute.kind in ("date", "datetime") or "years" in attribute.name.lower():
        return False
    return (
        "year" in (*spoken_words(attribute.name)[:1], *spoken_words(attribute.name)[-1:])
        and "yrs" not in attribute.name.lower()
    )


def is_time(value: Expression) -> bool:
    """Tell whether a field holds dates or years, by its kind or else by its name."""
    if not isinstance(value, Attribute):
        return False
    last = spoken_words(value.name)[-1:]
    by_name = value.kind == "string" and (
        last in (("at",), ("on",))
        or has_word(value.name, ["date", "timestamp", "time"])
        or not _DATED.isdisjoint(last)
    )
    return value.kind in ("date", "datetime") or by_name or is_year(value)


def is_number(value: Expression) -> bool:
    return not isinstance(value, Attribute) or value.kind in ("integer", "number")


@dataclass
class GoalReader:
    goal: Goal
    schema: DraftSchema
    probe: Probe
    today: date
    chooser: Chooser
    mentions: list[Part] = field(default_factory=list)
    """The sets that the goal names, also those that only qualify a field: "invoice total"."""
    totalled: set[SetName] = field(default_factory=set)
    """The sets whose takings the goal asks about, without naming them."""
    verbs: list[Part] = field(default_factory=list)
    """The verbs that were taken to say only that two things are linked."""
    values: list[Part] = field(default_factory=list)
    """The values that were made tests, each with the set that holds it as its `entity`."""
    is_about_new_records: bool = False
    day: Attribute | None = None
    """The date that the goal's periods were taken to be about, which its months are too."""
    is_day_named: bool = False

    def pick(self, part: Part, options: Sequence[Option[T]]) -> T:
        return self.chooser.pick(part.span, options)

    def choose(self, part: Part, options: Sequence[Option[T]]) -> Option[T]:
        """Pick a whole option, to be left on its part as the only one and at no further cost."""
        chosen = self.pick(part, [Option(o, o.label, o.cost, o.doubt) for o in options])
        return replace(chosen, cost=0, doubt="")

    def mentioned(self) -> set[SetName]:
        return {mention.entity for mention in self.mentions if mention.entity}

    def precedes_a_noun(self, part: Part) -> bool:
        return any(mention.span.first == part.span.after for mention in self.mentions)

    def side_cost(self, part: Part, name: str) -> float:
        """In "flights to Oslo", make it dear to take Oslo for the origin."""
        said = {side for side, words in _SIDES.items() if words & set(map(root, part.gap))}
        named = {side for side, words in _SIDES.items() if words & set(map(root, name_words(name)))}
        if not len(said) == len(named) == 1:
            return 0
        return _WRONG_SIDE if said != named else -_FURTHER * part.after("into")

    def said(self, part: Part) -> list[str]:
        return [word.plain for word in self.goal.words[part.span.first : part.span.after]]

    def roots(self, part: Part) -> list[str]:
        return [each for word in self.said(part) for each in spoken_words(word)]

    def nearness(self, entity: SetName, part: Part) -> float:
        distance = self.schema.distance
        if part.owner:
            return 2 * distance(part.owner, entity)
        further = _FURTHER / 2 if part.after(",", "and") else _FURTHER
        known = (mention.entity for mention in self.mentions if mention.entity)
        return min((distance(m, entity) + further * (m != part.near) for m in known), default=0)

    def placed(self, part: Part, options: Iterable[Option[T]]) -> list[Option[T]]:
        """Add to each option what it costs to reach from where the part stands."""
        weighed = []
        for option in options:
            cost = self.nearness(entity_of(option.value), part)
            cost += self.side_cost(part, option.label.partition(" ")[0].replace(".", "_"))
            if cost < UNREACHABLE:  # takings are as likely wherever they are kept
                share = 0.1 if option.doubt == "corroborate" else 1
                is_far = self.mentions and entity_of(option.value) not in self.mentioned()
                doubt = "guess" if option.doubt == "synonym" and is_far else option.doubt
                weighed.append(replace(option, cost=option.cost + cost * share, doubt=doubt))
        return weighed

    def fitting(self, part: Part, fits: Callable[[Any], bool]) -> list[Option[Any]]:
        return self.placed(part, (option for option in part.options if fits(option.value)))

    def quantity(self, part: Part, fits: Callable[[Expression], bool] | None = None) -> Quantity:
        """Settle which field a part means, among those that fit."""
        options = self.fitting(part, lambda found: not fits or fits(found.expression))
        quantity: Quantity = self.pick(part, options)
        return quantity

    def numeric(self, part: Part, value: Expression) -> Expression:
        """Take a field as a number. Where it is kept as text, that is the navigator's to say."""
        if not isinstance(value, Attribute) or is_year(value):
            return value
        records = self.schema.sets[value.entity]
        if is_number(value):
            is_key = is_identifier(records, records.field(value.name))
            if is_key and not any(word in ("id", "ids", "number") for word in self.said(part)):
                raise NoSenseError
            return value
        if not self.may_be_number(value):
            raise NoSenseError
        name = label_of(value)
        options: list[Option[Expression]] = [
            Option(Derived("number", value), f"{name}, read as a number", 0, "guess"),
            Option(value, f"{name}, as the text that it holds", 0.1, "guess"),
        ]
        return self.pick(part, options)

    def may_be_number(self, value: Attribute) -> bool:
        if value.kind != "string":
            return is_number(value)
        return any(re.match(r"-?\d", text) for text in self.sample(value) or ["0"])

    def ordered(self, part: Part, value: Expression) -> Expression:
        """Give what to order by, so that 9 comes before 10 and a date in words is not trusted."""
        if not isinstance(value, Attribute) or value.kind != "string" or is_year(value):
            return value
        if is_time(value):
            self.require_dates(part, value)
            return value
        texts = self.sample(value)
        is_numbers = sum(bool(re.fullmatch(r"-?[\d.]+", text)) for text in texts) * 2 > len(texts)
        return self.numeric(part, value) if is_numbers else value

    def require_dates(self, part: Part, attribute: Attribute) -> None:
        """Text compares as dates do only where it is written year first."""
        texts = self.sample(attribute) if attribute.kind == "string" else ["2000-01-01"]
        if not texts or not all(map(_ISO_DAY.match, texts)):
            label = f"{label_of(attribute)}, compared as text, which is right only for ISO dates"
            self.pick(part, [Option(None, label, 0, "guess")])

    def is_ever_empty(self, attribute: Attribute) -> bool:
        empty = Selection(attribute.entity, (attribute,), (FieldTest(attribute, "empty"),), limit=1)
        is_required = self.schema.sets[attribute.entity].field(attribute.name).required
        return not is_required and self.probe.rows(empty) != []

    def lies_ahead(self, day: Attribute) -> bool:
        """Tell whether some record may have that date in the future."""
        later = (FieldTest(day, "during", "after today"),)
        return is_year(day) or self.probe.rows(Selection(day.entity, (day,), later, limit=1)) != []

    def sample(self, attribute: Attribute) -> list[str]:
        filled = Not((FieldTest(attribute, "empty"),))
        few = Selection(attribute.entity, (attribute,), (filled,), limit=_SAMPLED)
        return [str(row[0]) for row in self.probe.rows(few) or ()]

    def attributes(self) -> list[Attribute]:
        """Give every field but the ids, of the sets that lie within reach of a mention."""
        known, schema = self.mentioned(), self.schema
        near = (n for n in schema.sets if any(schema.distance(m, n) < UNREACHABLE for m in known))
        return [attribute for name in near for attribute in schema.plain_attributes(name)]

    def numbers(self) -> list[Attribute]:
        """Give those of `attributes` that count or measure something, which a flag does not."""
        numbers = (each for each in self.attributes() if is_number(each) and not is_time(each))
        return [each for each in numbers if not self._is_flag(each)]

    def _is_flag(self, number: Attribute) -> bool:
        is_plain = number.kind == "integer" and not (adds_up(number) or unit_of(number.name))
        return is_plain and flag_values(number, self.probe) is not None

    def record_named(self, tests: Sequence[Test]) -> SetName | None:
        """Give the set in which these tests pick a record by its name, if that is what they do."""
        match tests:
            case [FieldTest(left=Attribute(entity=entity, name=name))]:
                return entity if name in self.schema.sets[entity].naming else None
        return None

    def has_many(self, start: SetName, end: SetName) -> bool:
        """Tell whether a record of one set has many of the other, whichever way they are joined."""
        ways = list(self.schema.ways(start, end))
        return bool(ways) and all(any(join.fans_out for join in way) for way in ways)

    def quantities(self, entity: SetName) -> list[Attribute]:
        fields = self.schema.plain_attributes(entity)
        return [f for f in fields if is_number(f) and has_word(f.name, [root("quantity")])]

    def count_or_sum(self, noun: Part, *, is_money: bool) -> Expression:
        """Measure a set by its number of records or, if `is_money`, maybe by their amount."""
        assert noun.entity
        count: Option[Expression] = Option(Aggregate("count"), f"the number of {noun.entity.name}")
        sums = self.sums_of(noun.entity) if is_money else []
        return self.pick(noun, [count, *sums]) if sums else count.value

    def sums_of(self, entity: SetName) -> list[Option[Expression]]:
        """List the totals of the money that changed hands with a set's records."""
        return [
            Option(Aggregate("sum", each.value.expression), f"the sum of {each.label}", 0.1)
            for each in takings_of(self.schema.sets[entity])
        ]
