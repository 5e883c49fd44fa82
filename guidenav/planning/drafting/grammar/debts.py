"""The rule for money that is owed: the sum of the bills that are not yet settled."""

from dataclasses import replace

from guidenav.dialects.selection import Among, Selection, SetName, Test
from guidenav.language.lexicon import root
from guidenav.planning.drafting.choices import Option
from guidenav.planning.drafting.grammar.states import tests_of_state, unsettled
from guidenav.planning.drafting.names import has_word, spoken_words, takings_of, word_class
from guidenav.planning.drafting.parts import Part
from guidenav.planning.drafting.reader import GoalReader
from guidenav.planning.drafting.wording import describe_tests

_PAID = word_class("settling")
_IN_PART = frozenset(map(root, ("part", "partial", "partially", "partly")))


def read_debts(reader: GoalReader, parts: list[Part]) -> list[Part]:
    """Make a field of "owes". It is a guess, and has no reading where a bill is partly paid."""
    place = next((n for n, part in enumerate(parts) if part.kind == "owed"), None)
    if place is None or not (options := _unpaid_sums(reader)):
        return parts
    word, is_first = parts[place], not place
    following = parts[place + 1 : place + 2]
    if reader.said(word) == ["outstanding"] and following and following[0].kind != "by":
        return parts  # "outstanding invoices" are records, and no sum
    debt = replace(
        word, kind="field", options=tuple(options), is_verb=reader.said(word)[0][:3] == "owe"
    )
    if is_first or reader.said(parts[0]) != ["how", "much"] or parts[0].kind != "aggregate":
        return [*parts[:place], debt, *parts[place + 1 :]]
    return [
        parts[0],
        replace(debt, gap=(), is_asked=True, is_verb=False),
        *parts[1:place],
        *parts[place + 1 :],
    ]


def _unpaid_sums(reader: GoalReader) -> list[Option[object]]:
    bills = (n for n in reader.schema.sets if not (n.role or _is_a_payment(n)))
    return [
        Option(
            money.value._replace(where=(test,)),
            f"{money.label} where {describe_tests([test], reader.today)}",
            0,
            "guess",
        )
        for name in bills
        for test in unsettled(reader, name)
        if has_word(describe_tests([test], reader.today).replace(".", " "), _PAID)
        if not _are_partly_paid(reader, name, test)
        for money in takings_of(reader.schema.sets[name])
    ]


def _is_a_payment(name: SetName) -> bool:
    return spoken_words(name.name)[-1:] == (root("payment"),)


def _are_partly_paid(reader: GoalReader, bills: SetName, is_unsettled: Test) -> bool:
    """Tell whether some of those bills have a payment, which their sum would count as owed."""
    schema = reader.schema
    signs: list[Test] = [*tests_of_state(reader, bills, _IN_PART)]
    for join in (j for j in schema.joins[bills] if j.down and _is_a_payment(j.end)):
        paid = Selection(join.end, schema.attributes(join.end, join.end_columns))
        signs.append(Among(schema.attributes(bills, join.start_columns), paid))
    key = schema.attributes(bills, [schema.sets[bills].fields[0].name])
    return any(
        reader.probe.rows(Selection(bills, key, (is_unsettled, sign), limit=1)) != []
        for sign in signs
    )
