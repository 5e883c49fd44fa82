"""The rule for money that is owed: what is left of the bills that are not yet settled.

A database keeps that in one of three ways. Its bills are paid or not, they have payments of their
own, or the payments are a customer's and belong to no one bill. Each way that fits is a reading.
"""

from collections.abc import Iterator
from dataclasses import replace

from guidenav.dialects.selection import (
    Aggregate,
    Expression,
    FieldTest,
    Formula,
    Join,
    Not,
    Rollup,
    Selection,
    SetName,
    Test,
)
from guidenav.language.lexicon import root
from guidenav.planning.drafting.choices import NoSenseError, Option
from guidenav.planning.drafting.grammar.states import tests_of_state, unsettled
from guidenav.planning.drafting.names import has_word, spoken_words, takings_of, word_class
from guidenav.planning.drafting.parts import Part
from guidenav.planning.drafting.reader import GoalReader, is_number
from guidenav.planning.drafting.terms import Quantity
from guidenav.planning.drafting.wording import HALF_A_CENT, describe_expression, describe_tests

_PAID, _VOID, _HELD = map(word_class, ("settling", "void", "held"))
_OVER, _OFFERS = word_class("over"), word_class("offers")
_IN_PART = frozenset(map(root, ("part", "partial", "partially", "partly")))


def read_debts(reader: GoalReader, parts: list[Part]) -> list[Part]:
    """Make a field of "owes", which is always a guess."""
    place = next((n for n, part in enumerate(parts) if part.kind == "owed"), None)
    if place is None or not (options := _debts(reader)):
        return parts
    word, before, after = parts[place], parts[:place], parts[place + 1 :]
    if reader.said(word) == ["outstanding"] and after and after[0].is_adjacent and after[0].options:
        return parts  # "outstanding invoices" are records, and no sum
    if not before and reader.goal.words[0].plain == "who":
        raise NoSenseError  # a total does not say who
    for at, money in enumerate(after[:2]):  # "who owes us the most money"
        if reader.said(money) == ["money"]:
            after[at : at + 1] = []
            word, *after = _widened(word, after, at, money)
            break
    is_verb = reader.said(word)[0].startswith("ow")
    debt = replace(word, kind="field", options=tuple(options), is_verb=is_verb, role_word="owed")
    if not before or reader.said(parts[0])[:2] != ["how", "much"]:
        return [*before, debt, *after]
    figure = replace(parts[0], kind="aggregate", text="sum", options=())
    return [figure, replace(debt, gap=(), is_asked=True, is_verb=False), *before[1:], *after]


def _widened(word: Part, after: list[Part], at: int, money: Part) -> list[Part]:
    """Let the part before "money" stand for that word too."""
    parts = [word, *after]
    parts[at] = replace(parts[at], span=parts[at].span.joined(money.span))
    return parts


def _debts(reader: GoalReader) -> list[Option[object]]:
    sets = [name for name in reader.schema.sets if not (name.role or _is_a_payment(name))]
    debts = [debt for name in sets for debt in _left_of_bills(reader, name)]
    debts = debts or [debt for name in sets for debt in _balances(reader, name)]
    return [Option(debt, _label(reader, debt), 0, "guess") for debt in debts]


def _label(reader: GoalReader, debt: Quantity) -> str:
    tests = describe_tests(debt.where, reader.today)
    is_named = any(getattr(test, "left", None) == debt.expression for test in debt.where)
    return tests if is_named else f"{describe_expression(debt.expression)} where {tests}"


def _left_of_bills(reader: GoalReader, bills: SetName) -> Iterator[Quantity]:
    def speaks_of_paying(test: Test) -> bool:
        return has_word(describe_tests([test], reader.today).replace(".", " "), _PAID)

    paid = _paid_on(reader, bills)
    open_ones = list(filter(speaks_of_paying, unsettled(reader, bills)))
    for money in _amounts(reader, bills):
        if paid is not None and money != paid:
            left = Formula("-", money, paid)
            ways: list[tuple[Test, ...]] = [(test,) for test in open_ones]
            for tests in ways or _charged(reader, bills):
                yield Quantity(
                    left, where=(*tests, FieldTest(left, ">", HALF_A_CENT)), is_total=True
                )
        elif paid is None:
            whole = (test for test in open_ones if not _are_partly_paid(reader, bills, test))
            yield from (Quantity(money, where=(test,), is_total=True) for test in whole)


def _balances(reader: GoalReader, payer: SetName) -> Iterator[Quantity]:
    """Set what someone was charged against what they paid. Those in credit owe nothing."""
    paid = _paid_on(reader, payer)
    for join in _children(reader, payer) if isinstance(paid, Rollup) else ():
        for money in () if _is_a_payment(join.end) else _amounts(reader, join.end):
            for tests in _charged(reader, join.end):
                assert paid
                left = Formula("-", _rollup(reader, join, money, tests), paid)
                yield Quantity(left, where=(FieldTest(left, ">", HALF_A_CENT),), is_total=True)


def _amounts(reader: GoalReader, name: SetName) -> list[Expression]:
    return [option.value.expression for option in takings_of(reader.schema.sets[name])]


def _children(reader: GoalReader, name: SetName) -> list[Join]:
    return [join for join in reader.schema.joins[name] if join.down and not join.end_columns[1:]]


def _paid_on(reader: GoalReader, name: SetName) -> Expression | None:
    """Give what has been paid on a record: the sum of its payments, or a number of its own."""
    for join in (join for join in _children(reader, name) if _is_a_payment(join.end)):
        if len(amounts := _amounts(reader, join.end)) == 1:
            return _rollup(reader, join, amounts[0], _not_void(reader, join.end))
    numbers = filter(is_number, reader.schema.plain_attributes(name))
    own = (n for n in numbers if has_word(n.name, _PAID) and has_word(n.name, ["amount", "total"]))
    return next((number for number in own if not reader.is_ever_empty(number)), None)


def _rollup(reader: GoalReader, join: Join, money: Expression, tests: tuple[Test, ...]) -> Rollup:
    schema = reader.schema
    link = schema.attributes(join.end, join.end_columns)
    totals = Selection(join.end, (Aggregate("sum", money),), tests, link)
    return Rollup(schema.attribute(join.start, join.start_columns[0]), totals)


def _charged(reader: GoalReader, name: SetName) -> list[tuple[Test, ...]]:
    """Where nothing says "paid", a record is owed for once it is over, or once it is agreed."""
    over = tests_of_state(reader, name, _HELD | _OVER)[:1]
    return [tuple(over)] * bool(over) + [_not_void(reader, name)]


def _not_void(reader: GoalReader, name: SetName) -> tuple[Test, ...]:
    return tuple(Not((test,)) for test in tests_of_state(reader, name, _VOID | _OFFERS))


def _is_a_payment(name: SetName) -> bool:
    return spoken_words(name.name)[-1:] == (root("payment"),)


def _are_partly_paid(reader: GoalReader, bills: SetName, is_unsettled: Test) -> bool:
    """Tell whether some of those bills say so, though nothing tells how much of them is paid."""
    schema = reader.schema
    key = schema.attributes(bills, [schema.sets[bills].fields[0].name])
    return any(
        reader.probe.rows(Selection(bills, key, (is_unsettled, sign), limit=1)) != []
        for sign in tests_of_state(reader, bills, _IN_PART)
    )
