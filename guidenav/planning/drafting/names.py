"""What people may call a schema's sets and fields.

A name is a set of word roots, so "membership level" finds `Level_of_membership`. Each looser way to
say it costs more: without the words that go unspoken, in part, or by an everyday synonym.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import combinations, product
from math import isclose
from typing import NamedTuple

from guidenav.dialects.selection import (
    Attribute,
    Derived,
    Expression,
    FieldTest,
    Formula,
    RecordSet,
    Reference,
    SetName,
    Test,
    parts_of,
)
from guidenav.language.cues import UNITS
from guidenav.language.goal import Goal
from guidenav.language.lexicon import SECTIONS, root
from guidenav.language.words import is_plural, name_words, singulars, unaccented, vocabulary
from guidenav.model.types import Field
from guidenav.planning.drafting.choices import Doubt, Option
from guidenav.planning.drafting.terms import Quantity, parse_term

Roots = frozenset[str]

JOINERS = vocabulary("of the in a to")
"""These may stand within a name, in the schema or in the goal, and count for nothing there."""
_WITHOUT_UNSPOKEN, _HEAD_ALONE, _IN_PART, _SYNONYM, _WITHOUT_HEAD = 0.2, 0.5, 0.9, 1.0, 1.4
_BY_ROLE = 0.6
"""What it costs to mean a manager's own field or noun, where an employee's would do."""


def word_class(name: str) -> Roots:
    """Give the roots of one of the lexicon's lists of schema words."""
    return frozenset(map(root, SECTIONS["schema"][name].split()))


_UNSPOKEN, MONEY, SUMS = word_class("unspoken"), word_class("money"), word_class("sums")
TRADING, _ADDITIVE, _OUTGOINGS = map(word_class, ("trading", "additive", "outgoings"))
_WORKERS, _BUYERS, _SELLERS = map(word_class, ("workers", "buyers", "sellers"))
_PEOPLE = vocabulary(SECTIONS["schema"]["people"])
_PAYMENTS, _WRAPPERS = word_class("payments"), word_class("wrappers")
_EXTRAS, _AIMS, _OFFERS = map(word_class, ("extras", "aims", "offers"))
_MEASURES, _STOCK, _BILLS = map(word_class, ("measured", "stock", "bills"))
GLUE = vocabulary(SECTIONS["schema"]["glue"])
_EVERYDAY = {root(name): [*map(root, said.split())] for name, said in SECTIONS["everyday"].items()}
_PERHAPS = {root(name): [*map(root, said.split())] for name, said in SECTIONS["perhaps"].items()}
_OPPOSITES = {root(flag): root(word) for word, flag in SECTIONS["opposites"].items()}
_NO_GOODS = word_class("ratings") | {"year", "month"}
_SERVINGS = word_class("servings")
_WORTH = (root("value"), root("worth"))
_NOW = ((), (root("current"),))
_LEFT_OFF = word_class("left_off")
_PERSONAL = word_class("personal")
_IN_FULL = {"min": root("minimum"), "max": root("maximum")}
_SAID_IN_FULL = {"email": root("address"), "phone": "number", root("mobile"): "number"}
_UNIT_ROOTS = {root(name): unit for name, unit in UNITS.items() if len(name) > 1}
UNIT_WORDS = frozenset(_UNIT_ROOTS)


class Noun(NamedTuple):
    """A record set as a goal names it. A role, such as "owner", also says how it is reached."""

    entity: SetName
    role: Reference | None = None


@lru_cache(maxsize=16384)
def spoken_words(name: str) -> tuple[str, ...]:
    """Give the roots of a name's words, with its abbreviations spelt out."""
    words, short = (
        name_words(unaccented(name.rpartition(".")[2] or name)),
        SECTIONS["abbreviations"],
    )
    if "".join(words) in short:
        words = ("".join(words),)
    spelt = (part for word in words for part in short.get(word, word).split())
    return tuple(root(word) for word in spelt if word not in JOINERS)


def is_among(words: Iterable[str], others: Iterable[str]) -> bool:
    return set(words) <= set(others)


def has_word(name: str, roots: Iterable[str]) -> bool:
    return not set(spoken_words(name)).isdisjoint(roots)


def unit_of(name: str) -> tuple[str, float] | None:
    """Say what a field measures and in which unit, where its name tells."""
    named = next((_UNIT_ROOTS[word] for word in _unit_words(spoken_words(name))), None)
    if name_words(name)[1:][-1:] == ("m",):  # `length_m`
        return UNITS["metre"]
    if has_word(name, [root("mileage")]) and not named:
        return UNITS["mile"]
    if has_word(name, ["age"]):
        return named or UNITS["year"]
    is_rate = named is not None and has_word(name, [root("rate")])
    if (is_rate or has_word(name, MONEY)) and (
        named is None or named[0] == "time"
    ):  # as in `hourly_fee`
        return UNITS["dollar"]
    return named


def _unit_words(words: Sequence[str]) -> list[str]:
    """`min` is minutes in `duration_min`, and a minimum in `min_age`."""
    return [
        word for place, word in enumerate(words) if word in UNIT_WORDS and (place or word != "min")
    ]


def converted(value: Expression, own: float, wanted: float) -> Expression:
    """Give a number in another unit. Each unit is given by its size."""
    factor = wanted / own
    factor = round(factor) if factor >= 1 and isclose(factor, round(factor)) else factor
    return value if factor == 1 else Formula("/", value, factor)


def adds_up(value: Expression) -> bool:
    """Tell whether a number is of a kind that people sum, unlike an age or a rating."""
    if isinstance(value, Derived) and value.function == "age":
        return False
    if not isinstance(value, Attribute) or has_word(value.name, SUMS | _ADDITIVE):
        return True
    # A column that is named for things, as `bags` and `litres` are, holds how many were moved.
    *others, things = name_words(value.name) or ("",)
    is_a_count = is_plural(things) and not (others or has_word(things, _NO_GOODS))
    return is_a_count and is_trade(value.entity.name, TRADING | _PAYMENTS | {"line"})


def is_identifier(records: RecordSet, field: Field) -> bool:
    referring = (column for reference in records.references for column in reference.columns)
    is_key = (field.name,) == records.key or field.name in referring or bool(field.key)
    is_agent = field.kind == "integer" and name_words(field.name)[1:][-1:] in (("by",), ("to",))
    return is_key or is_agent or spoken_words(field.name)[-1:] == ("id",)


def is_superior(sets: Mapping[SetName, RecordSet], entity: SetName) -> bool:
    """Tell whether this is the role by which a set refers to itself."""
    base = sets[entity._replace(role="")]
    return bool(entity.role) and any(each.parent == entity for each in base.references)


def label_of(attribute: Attribute) -> str:
    return f"{attribute.entity.role or attribute.entity.name}.{attribute.name}"


class NameIndex:
    """Every way to name a set, a field or a fixed value, by its roots."""

    def __init__(self, sets: Mapping[SetName, RecordSet], terms: Mapping[str, str]) -> None:
        self.nouns: dict[Roots, list[Option[Noun]]] = defaultdict(list)
        self.fields: dict[Roots, list[Option[Quantity]]] = defaultdict(list)
        self.values: dict[Roots, list[Option[tuple[Test, ...]]]] = defaultdict(list)
        self.gaps: dict[str, list[Option[tuple[Test, ...]]]] = defaultdict(list)
        """By how its name begins, the test that a field is empty: what "unassigned" may mean."""
        self.takings: list[Option[Quantity]] = []
        """What a word such as "revenue" could mean here."""
        self.money: list[Option[Quantity]] = []
        """What a bare "how much" could mean."""
        self.people = [name for name, records in sets.items() if _holds_people(records)]
        self._whole_names = {frozenset(spoken_words(name.name)) for name in sets}
        worths: list[Option[Quantity]] = []
        for records in sets.values():
            self._add_nouns(records, sets)
            for field in records.fields:
                self._add_field(records, field)
            self._add_name(records)
            self._add_age(records)
            sums = [] if records.name.role else list(takings_of(records))
            worths += sums
            if not (_is_outgoing(records) or has_word(records.name.name, _OFFERS)):
                self.takings += [each for each in sums if not has_word(each.label, _OUTGOINGS)]
            self._add_stock_value(records)
            self._add_payments(records)
            self.money += _money(records) if not records.name.role else ()
        if len(self.takings) == 1 and _is_billed(sets, self.takings[0].value):
            self.takings = [replace(self.takings[0], doubt="")]  # no other money came in
        for word in _WORTH:  # where no field is an amount, a sale is worth what its lines are
            if all(option.doubt == "guess" for option in self.fields[frozenset({word})]):
                billed = {each.label: each for each in self.takings}
                self.fields[frozenset({word})] += [billed.get(o.label, o) for o in worths]
        for phrase, definition in terms.items():
            self._add_term(phrase, definition, sets)
        spelt = [name.name for name in sets] + [
            f.name for each in sets.values() for f in each.fields
        ]
        self.roots = frozenset(word for name in spelt for word in spoken_words(name))
        """Every word of the schema's own names."""

    def _add_nouns(self, records: RecordSet, sets: Mapping[SetName, RecordSet]) -> None:
        name = records.name
        ways = [way for said in (name.name, *records.nouns) for way in _ways_to_name_set(said)]
        if name.role:  # it is "an origin" first, and "a town" only where nothing else fits
            # But "employees" are never the managers, which would turn the hierarchy over.
            ways = [
                *_ways_to_name_set(name.role),
                *((roots, cost + _BY_ROLE) for roots, cost in ways if not is_superior(sets, name)),
            ]
        for roots, cost in _cheapest(ways):
            if cost in (_HEAD_ALONE, _IN_PART) and roots in self._whole_names:
                continue  # `book_authors` beside `authors`
            is_guess = cost == _IN_PART or (cost == _HEAD_ALONE and _is_a_link(records))
            label = name.role or name.name
            self.nouns[roots].append(Option(Noun(name), label, cost, "guess" if is_guess else ""))
        for reference in records.references:
            parent = sets.get(reference.parent)
            unsaid = ("id", "key", "number", *column_prefix(records))
            role = tuple(word for word in spoken_words(reference.role) if word not in unsaid)
            if (
                parent
                and not (name.role or parent.name.role)
                and not is_among(role, (*spoken_words(parent.name.name), *column_prefix(parent)))
            ):
                label = f"{name.name}.{reference.role}"
                if len(role) == 1 and parent.name.name.lower().startswith(role[0]):
                    # `opp_id` gives the opportunities a short name, and no role.
                    short = Option(Noun(parent.name), parent.name.name, _WITHOUT_UNSPOKEN)
                    known = self.nouns[frozenset(role)]
                    known += [short] * (short not in known)
                    continue
                for roots, cost in _cheapest(
                    _ways_to_name_set(" ".join(name_words(reference.role)))
                ):
                    if not cost or roots not in self._whole_names:
                        noun = Noun(parent.name, reference)
                        self.nouns[roots].append(
                            Option(noun, label, cost, "guess" if cost == _IN_PART else "")
                        )

    def _add_field(self, records: RecordSet, field: Field) -> None:
        attribute = Attribute(records.name, field.name, field.kind)
        own = spoken_words(records.name.name)
        # `milestone.title` is "the milestone's title", and "the title" only in part.
        words = _unglued(spoken_words(field.name.replace(".", "_")), own)
        if prefix := column_prefix(records):
            words = words[len(prefix) :] if words[: len(prefix)] == prefix else words
        # "The country" of a maker is a record of its own, where the field only refers to one.
        is_reference = any(r.columns == (field.name,) for r in records.references)
        penalty = 1.5 if is_reference and "id" not in words else 0.7 * is_among(words, own)
        penalty += _BY_ROLE * bool(records.name.role)
        penalty += 0.8 * (field.kind == "boolean")  # "remote" is more likely a test than a column
        if not field.required and (field.name,) != records.key and field.kind != "boolean":
            empty: Option[tuple[Test, ...]] = Option(
                (FieldTest(attribute, "empty"),), f"{label_of(attribute)} is empty", 0, "guess"
            )
            self.gaps["".join(words[:1])[:5]].append(empty)
            if is_reference and has_word(field.name, _WORKERS):
                is_only = sum(has_word(r.columns[0], _WORKERS) for r in records.references) == 1
                self.gaps["assigned"[:5]].append(replace(empty, doubt="") if is_only else empty)
            if is_reference and words[0].startswith("assign"):  # it says so in its own word
                self.gaps["assigned"[:5]].append(replace(empty, cost=-0.6, doubt=""))
        # `hourly_rate` holds no hours.
        adverbs = {root(word) for word in name_words(field.name) if word.endswith("ly")}
        ways = _cheapest(
            way for way in _ways_to_name_field(words, own) if way[0] != adverbs or way[1] < _IN_PART
        )
        if field.kind in ("date", "datetime") and words[1:] and words[-1] in ("time", "timestamp"):
            ways = _cheapest([*ways, (frozenset(words[:-1]), _WITHOUT_UNSPOKEN)])
        if field.name.lower().endswith(("_on", "_at")) and len(words) == 2:  # "the due date"
            ways = _cheapest([*ways, (frozenset({words[0], "date"}), _WITHOUT_UNSPOKEN)])
        if (field.name,) == records.key:
            ways = _cheapest([*ways, (frozenset({"id"}), 0 if "id" in words else _IN_PART)])
        for roots, cost in ways:
            if "id" in words and "id" not in roots and roots != {root("identifier")}:
                continue
            doubt: Doubt = (
                "guess" if cost >= _WITHOUT_HEAD else "synonym" if cost >= _SYNONYM else ""
            )
            quantity = Quantity(attribute)
            self.fields[roots].append(Option(quantity, label_of(attribute), cost + penalty, doubt))
        if field.kind == "boolean" or (
            words[:1] in (("is",), ("has",)) and field.kind == "integer"
        ):
            self._add_flag(attribute, frozenset(words) - _UNSPOKEN)
        for choice in field.choices:
            said = spoken_words(str(choice).replace(".", " "))
            test = (FieldTest(attribute, "=", choice),)
            label = f"{label_of(attribute)} = {choice!r}"
            if isinstance(choice, str) and said:
                self.values[frozenset(said)].append(Option(test, label))
                if len(said) == 2:  # "lost" for Closed Lost, but "closed" is only a part of it
                    self.values[frozenset(said[1:])].append(Option(test, label, _IN_PART))
                    self.values[frozenset(said[:1])].append(
                        Option(test, label, _WITHOUT_HEAD, "guess")
                    )

    def _add_age(self, records: RecordSet) -> None:
        """Let "age" mean the years since a date of birth, where no field holds it."""
        born = [f for f in records.fields if has_word(f.name, ["birth", "born", root("birthday")])]
        days = [
            f for f in born if f.kind in ("date", "datetime") or has_word(f.name, ["date", "on"])
        ]
        if len(days) == 1 and not any(has_word(field.name, ["age"]) for field in records.fields):
            day = Attribute(records.name, days[0].name, days[0].kind)
            cost = _BY_ROLE * bool(records.name.role)
            age = Option(Quantity(Derived("age", day)), f"the age by {label_of(day)}", cost)
            for said in (["age"], ["how", "old"]):
                self.fields[frozenset(map(root, said))].append(age)

    def _add_payments(self, records: RecordSet) -> None:
        """Let "rent" mean the amounts of the set `rent_payments`."""
        *purpose, kind = spoken_words(records.name.name) or ("",)
        if purpose and kind in _PAYMENTS and not records.name.role:
            sums = (o for o in takings_of(records) if has_word(o.label.partition(".")[2], SUMS))
            self.fields[frozenset(purpose)] += [replace(o, cost=_IN_PART, doubt="") for o in sums]

    def _add_stock_value(self, records: RecordSet) -> None:
        """Let "the value of the stock" mean each of a set's prices, times what is held."""
        numbers = [] if records.name.role else _numbers_of(records)
        held = [n for n in numbers if has_word(n.name, _STOCK) and not has_word(n.name, MONEY)]
        prices = [n for n in numbers if has_word(n.name, ["price", "cost"])]
        for count, price in product(held if len(held) == 1 else (), prices):
            worth = Quantity(Formula("*", price, count), is_total=True)
            for word, stock in product(_WORTH, (["stock"], ["stock", "hand"], [root("inventory")])):
                label = f"{label_of(price)} * {label_of(count)}"
                own = spoken_words(price.name)
                ats = [[], *(["at", *name] for name in (own, own[:1], own[:2], own[-1:]))]
                ats += [["at", "retail"]] * ("cost" not in own)
                ways = {frozenset({word, *stock, *at, *now}) for at in ats for now in _NOW}
                for roots in ways:
                    self.fields[roots].append(Option(worth, label, 0.2))

    def _add_flag(self, attribute: Attribute, said: Roots) -> None:
        def add(roots: Roots, is_on: bool) -> None:
            value = is_on if attribute.kind == "boolean" else int(is_on)
            label = f"{label_of(attribute)} = {str(value).lower()}"
            self.values[roots].append(Option((FieldTest(attribute, "=", value),), label))

        add(said, True)
        if name_words(attribute.name)[0] == "on":  # `on_hold`
            add(said | {"on"}, True)
        for word in said.intersection(_OPPOSITES):  # "failed inspection"
            add(said - {word} | {_OPPOSITES[word]}, False)
        if len(said) == 1:
            for opposite in {f"un{min(said)}", root(f"un{name_words(attribute.name)[-1]}")}:
                add(frozenset({opposite}), False)

    def _add_name(self, records: RecordSet) -> None:
        """Let "name" mean whatever people know a record by, which may be two fields."""
        if records.naming and all(spoken_words(f.name) != ("name",) for f in records.fields):
            first, *rest = (Attribute(records.name, name) for name in records.naming)
            label = " and ".join(map(label_of, (first, *rest)))
            for said in (["name"], ["full", "name"]):
                known = self.fields[frozenset(said)]
                if all(option.label != label or option.cost > 0.3 for option in known):
                    known.append(Option(Quantity(first, beside=tuple(rest)), label, 0.3))

    def _add_term(self, phrase: str, definition: str, sets: Mapping[SetName, RecordSet]) -> None:
        """A world's own definition comes before any name in the schema."""
        roots = frozenset(spoken_words(phrase))
        match parse_term(definition, sets):
            case Quantity() as quantity:
                self.fields[roots].append(Option(quantity, definition, -1))
            case SetName() as entity:
                self.nouns[roots].append(Option(Noun(entity), definition, -1))
            case tuple() as tests:
                self.values[roots].append(Option(tests, definition, -1))


def named_in(goal: Goal, names: Iterable[str]) -> list[str]:
    """Find the sets that a goal names, the surest and then the earliest first."""
    said = [r for word in goal.words for r in spoken_words(word.plain)]
    ranks = {}
    for name in names:
        ways = [
            (cost, -len(roots), min(map(said.index, roots)))
            for roots, cost in _cheapest(_ways_to_name_set(name))
            if roots.issubset(said)
        ]
        if ways:
            ranks[name] = min(ways)
    return sorted(ranks, key=ranks.__getitem__)


def _cheapest(ways: Iterable[tuple[Roots, float]]) -> list[tuple[Roots, float]]:
    costs: dict[Roots, float] = {}
    for roots, cost in ways:
        if roots:
            costs[roots] = min(cost, costs.get(roots, cost))
    return list(costs.items())


def _with_synonyms(roots: Roots, cost: float) -> Iterator[tuple[Roots, float]]:
    yield roots, cost
    for word in roots:
        for other in _EVERYDAY.get(word, ()):
            yield roots - {word} | {other}, cost + _SYNONYM


def _ways_to_name_set(name: str) -> Iterator[tuple[Roots, float]]:
    words = spoken_words(name)
    spoken = [word for word in words if word not in _UNSPOKEN and word != "id"]
    yield from _with_synonyms(frozenset(words), 0)
    yield from _with_synonyms(frozenset(spoken), _WITHOUT_UNSPOKEN)
    # A set such as `has_pet` or `singer_in_concert` is a link, and no kind of pet or concert.
    if len(spoken) > 1 and JOINERS.isdisjoint(name_words(name)):
        head = frozenset(spoken[-1:])
        yield from _with_synonyms(head, _HEAD_ALONE if spoken[-1] != "name" else _WITHOUT_HEAD)
        yield frozenset(spoken[-2:]), _HEAD_ALONE
        yield frozenset(spoken[:-1]), _HEAD_ALONE if spoken[-1] in _WRAPPERS else _IN_PART
    if spoken in (["staff"], ["crew"]):
        yield frozenset({*spoken, "member"}), 0
    if words[1:] and words[-1] == root("table"):
        yield frozenset(words[-1:]), _HEAD_ALONE
    if len(spoken) == 1 and name_words(name)[0].endswith(("nee", "ssee")):  # "assigned to"
        yield frozenset({root(name_words(name)[0][:-2])}), _WITHOUT_UNSPOKEN
    if len(name_words(name)) > 1:
        yield frozenset({root("".join(name_words(name)))}), 0


def _ways_to_name_field(
    words: tuple[str, ...], own: tuple[str, ...]
) -> Iterator[tuple[Roots, float]]:
    rest = [
        word for word in words if not any(name.startswith(word) and len(word) > 2 for name in own)
    ]
    spoken = [word for word in rest if word not in _UNSPOKEN]
    yield from _with_synonyms(frozenset(words), 0)
    yield from _with_synonyms(frozenset(rest), 0)
    yield from _with_synonyms(frozenset(spoken), _WITHOUT_UNSPOKEN)
    if spoken[1:] and spoken[-1] == "name":
        yield from _with_synonyms(frozenset(spoken[:-1]), 2 * _WITHOUT_UNSPOKEN)
    for said in (
        s
        for word in words[-2:]
        if word == words[-1] or words[-1] == "cent"
        for s in _PERHAPS.get(word, ())
    ):
        yield frozenset({said}), _WITHOUT_HEAD
    if own and own[-1].endswith("ment") and rest and rest[-1] in MONEY:  # "the amount paid"
        yield frozenset({*rest, root(own[-1].removesuffix("ment"))}), 0
    if len(rest) == 1 and rest[0] in UNIT_WORDS:  # `Milliseconds` is a track's length
        for said in SECTIONS["measures"].get(_UNIT_ROOTS[rest[-1]][0], "").split():
            yield frozenset({root(said)}), _HEAD_ALONE
    if words[1:2] in (("up",), ("out",)):  # "signups" for `signed_up_on`
        yield frozenset({root(words[0] + words[1])}), _WITHOUT_UNSPOKEN
    if not {"join", "signup"}.isdisjoint(words):
        yield frozenset({"sign", "up"}), _WITHOUT_UNSPOKEN
    if rest[1:] and rest[-1] in _LEFT_OFF:  # `satisfaction_score` is the satisfaction
        yield frozenset(rest[:-1]), _IN_PART
    if rest[1:] and rest[0] in _EXTRAS and rest[-1] == "cost":  # `freight_cost` is the freight
        yield frozenset(rest[:1]), _IN_PART
    if words and words[-1] in _SAID_IN_FULL:
        yield frozenset({*rest, _SAID_IN_FULL[words[-1]]}), 0
    if rest == ["total", "price"]:
        yield from ((frozenset({word}), _SYNONYM) for word in _WORTH)
    if rest == ["star"]:
        yield frozenset({root("rating")}), _HEAD_ALONE
    if rest[:1] == [root("duration")]:
        yield frozenset({"length"}), _HEAD_ALONE
    if rest[1:] and rest[0] in _MEASURES:  # `capacity_pallets` is a capacity
        yield frozenset(rest[:1]), _HEAD_ALONE
    if rest[:1] == ["last"] and spoken[1:]:  # whoever has a `last_login` has logged in
        yield from _with_synonyms(frozenset(spoken[1:]), _WITHOUT_UNSPOKEN)
    if rest[1:] and rest[0] in _IN_FULL:
        yield frozenset({_IN_FULL[rest[0]], *rest[1:]}), 0
    if rest[1:] and _UNIT_ROOTS.get(rest[-1], ("",))[0] == "time" and rest[-2] != "per":
        yield frozenset({*rest[:-1], "time"}), _HEAD_ALONE  # `response_minutes`
    if root("quantity") in rest and is_among(rest, _STOCK | {root("quantity"), "on"}):
        yield from ((frozenset({root(said)}), 2 * _WITHOUT_UNSPOKEN) for said in ("unit", "copy"))
    if root("quantity") in rest and not _STOCK.isdisjoint(rest):
        yield from ((frozenset(said), _WITHOUT_UNSPOKEN) for said in (["stock"], ["stock", "hand"]))
        for said, where in product(("unit", "copy"), (["stock"], ["on", "hand"])):
            yield frozenset({root(said), *where}), _WITHOUT_UNSPOKEN
    if words[-2:] == ("on", "hand"):
        yield frozenset({"stock"}), _WITHOUT_UNSPOKEN
    if rest[:1] == ["tax"] and is_among(rest, ["tax", "amount"]):
        yield frozenset({root("sales"), "tax"}), 0
    if rest[:1] == ["valid"] and words[-1] in ("until", "through"):
        yield frozenset({root("expire")}), _HEAD_ALONE
    if "year" in spoken:
        yield frozenset(spoken) - {"year"}, 2 * _WITHOUT_UNSPOKEN
    if words[1:] == ("by",):  # whoever something is directed by is its director
        yield from (
            (frozenset({root(words[0].removesuffix("e") + end)}), 0.0) for end in ("er", "or")
        )
    measured = frozenset(spoken) - ({*_unit_words(spoken), "amount"} - {"year"})
    yield from _with_synonyms(measured, _WITHOUT_UNSPOKEN)
    yield from _with_synonyms(frozenset(rest) - {*_unit_words(rest)}, _WITHOUT_UNSPOKEN)
    yield frozenset(rest) - {*_unit_words(rest)[-1:]}, _WITHOUT_UNSPOKEN
    for size in range(1, min(len(rest), 4)):
        for part in combinations(rest[:5], size):
            if GLUE.issuperset(part) or ("per" in rest[1:] and rest[0] not in part):
                continue  # `rate_per_word` holds no words
            if part == ("unit",) and not MONEY.isdisjoint(rest):
                continue  # nor does `unit_price` hold units
            if {rest[-1], *spoken[-1:]} & {*part} and part != ("number",):
                yield frozenset(part), _IN_PART
            elif not is_among(part, _UNSPOKEN):
                yield frozenset(part), _WITHOUT_HEAD


@lru_cache(maxsize=1024)
def _shared_prefix(names: tuple[str, ...]) -> tuple[str, ...]:
    firsts = {name_words(name)[:1] for name in names}
    is_shared = len(firsts) == 1 and len(names) > 2 and all(name_words(n)[1:] for n in names)
    return spoken_words(name_words(names[0])[0]) if is_shared else ()


def column_prefix(records: RecordSet) -> tuple[str, ...]:
    """Give the roots with which every field's name begins, as in `wo_id` and `wo_status`."""
    return _shared_prefix(tuple(field.name for field in records.fields))


def _holds_people(records: RecordSet) -> bool:
    is_personal = any(has_word(field.name, _PERSONAL | {"join"}) for field in records.fields)
    spelt = (SECTIONS["abbreviations"].get(word, word) for word in singulars(records.name.name))
    words = [word for word in spelt if root(word) not in _UNSPOKEN and word != "account"]
    is_personal &= any(has_word(field.name, ["name"]) for field in records.fields)
    is_a_trade = bool(records.naming) and "".join(words).endswith(("ist", "ian", "ator", "ee"))
    is_called_so = is_a_trade or not _PEOPLE.isdisjoint(words[-1:])
    return is_called_so or is_personal or len(records.naming) == 2


def _is_outgoing(records: RecordSet) -> bool:
    """Tell whether its money was paid out, as a refund's is, and an order's from a supplier."""
    parents = {word for each in records.references for word in spoken_words(each.parent.name)}
    is_bought = is_trade(records.name.name) and not _SELLERS.isdisjoint(parents)
    return has_word(records.name.name, _OUTGOINGS) or (is_bought and _BUYERS.isdisjoint(parents))


def _is_billed(sets: Mapping[SetName, RecordSet], money: Quantity) -> bool:
    """Tell whether customers were charged this money."""
    records = sets[next(parts_of(money.expression, Attribute)).entity]
    is_theirs = any(has_word(each.parent.name, _BUYERS) for each in records.references)
    return is_theirs or is_trade(records.name.name, _BILLS)


def _is_a_link(records: RecordSet) -> bool:
    return all(is_identifier(records, field) for field in records.fields)


def _money(records: RecordSet) -> Iterator[Option[Quantity]]:
    """List a set's sums of money, with those that changed hands before prices and limits."""
    takings = {option.label: option.value for option in takings_of(records)}
    is_paid = has_word(records.name.name, _PAYMENTS) or is_trade(records.name.name)
    for label, quantity in takings.items():
        yield Option(quantity, label, 0.2 * (not is_paid), "guess")
    for field in records.fields:
        number = Attribute(records.name, field.name, field.kind)
        is_money = field.kind in ("integer", "number") and has_word(field.name, MONEY | {"cent"})
        if is_money and label_of(number) not in takings and not is_identifier(records, field):
            yield Option(Quantity(number, is_total=True), label_of(number), 0.6, "guess")


def _unglued(words: tuple[str, ...], own: tuple[str, ...]) -> tuple[str, ...]:
    """Part a name that was written as one word, as `pettype` in the table `pets`."""
    if len(words) == 1:
        for first in (*own, "first", "last", "full"):
            if words[0].startswith(first) and words[0][len(first) :] in (
                "id",
                "name",
                "type",
                "date",
            ):
                return first, words[0][len(first) :]
    return words


def _numbers_of(records: RecordSet) -> list[Attribute]:
    """Give the numbers that may be money or a count of goods."""
    return [
        Attribute(records.name, field.name, field.kind)
        for field in records.fields
        if field.kind in ("integer", "number") and not is_identifier(records, field)
        if (unit_of(field.name) or UNITS["dollar"])[0] == "money"
    ]


def is_trade(name: str, kinds: frozenset[str] = TRADING) -> bool:
    """Tell whether a set is named for buying or selling, as `bookings` is and `books` is not."""
    return has_word(name, kinds - {"book"}.intersection(singulars(name)))


def is_extra(number: Attribute) -> bool:
    """Tell whether it is charged on top of a sale, unlike the `service_fee` of a service."""
    own = spoken_words(number.entity.name)
    is_of_a_sale = is_trade(number.entity.name, TRADING | _BILLS)
    return has_word(number.name, _EXTRAS - {*own}) and (
        is_of_a_sale or has_word(number.name, ["book"])
    )


def takings_of(records: RecordSet) -> Iterator[Option[Quantity]]:
    numbers = [n for n in _numbers_of(records) if not is_extra(n) or has_word(n.name, ["total"])]
    numbers = [number for number in numbers if not has_word(number.name, _AIMS)]
    counts = [a for a in numbers if has_word(a.name, [root("quantity")])]
    has_total = any(has_word(number.name, ["total"]) and number not in counts for number in numbers)
    if any(has_word(count.name, _STOCK) for count in counts):
        return
    for number in numbers:
        if has_total and counts and has_word(number.name, ["price"]):
            continue  # a line's own total is its price times its quantity, less any discount
        if has_word(number.name, SUMS | {"fee", "fare", root("charge")}) and number not in counts:
            yield Option(Quantity(number, is_total=True), label_of(number), _SYNONYM, "corroborate")
        elif has_word(number.name, ["price"]) and not counts:
            parents = [each.parent.name for each in records.references]
            is_service = has_word(records.name.name, _SERVINGS)
            if is_service or any(has_word(p, _BUYERS) or is_trade(p) for p in parents):
                yield Option(Quantity(number, is_total=True), label_of(number), _SYNONYM, "guess")
        elif has_word(number.name, ["price"]):
            for each in counts:
                product = Quantity(Formula("*", number, each), is_total=True)
                yield Option(
                    product, f"{label_of(number)} * {label_of(each)}", _SYNONYM, "corroborate"
                )
