"""The rule for money that is owed: the sum of the bills that are not yet settled."""

from dataclasses import replace

from guidenav.planning.drafting.choices import Option
from guidenav.planning.drafting.grammar.states import unsettled
from guidenav.planning.drafting.names import has_word, takings_of, word_class
from guidenav.planning.drafting.parts import Part
from guidenav.planning.drafting.reader import GoalReader
from guidenav.planning.drafting.wording import describe_tests

_PAID = word_class("settling")


def read_debts(reader: GoalReader, parts: list[Part]) -> list[Part]:
    """Make a field of "owes". It is a guess, since a bill that is partly paid counts in full."""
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
    return [
        Option(
            money.value._replace(where=(test,)),
            f"{money.label} where {describe_tests([test], reader.today)}",
            0,
            "guess",
        )
        for name, records in reader.schema.sets.items()
        if not name.role
        for test in unsettled(reader, name)
        if has_word(describe_tests([test], reader.today).replace(".", " "), _PAID)
        for money in takings_of(records)
    ]
