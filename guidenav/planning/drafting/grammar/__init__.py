"""The grammar: rules that fold neighbouring parts into tests, aggregates, ranks and groups.

A rule names the kinds of the parts that it takes, and gives what replaces them, or None where it
does not apply. Rules know English and nothing of any schema. A part that no rule takes stays as it
is, and its words are open. So a missing rule costs an answer, and never gives a wrong one.
"""

from collections.abc import Sequence

from guidenav.planning.drafting.grammar import (
    aggregates,
    bounds,
    clocks,
    debts,
    groups,
    lapses,
    logic,
    popularity,
    ranks,
    states,
    times,
    values,
)
from guidenav.planning.drafting.grammar.nouns import put_nouns_first, read_nouns
from guidenav.planning.drafting.grammar.sentence import read_sentence
from guidenav.planning.drafting.parts import Part
from guidenav.planning.drafting.reader import GoalReader

_PASSES = (
    read_sentence,
    debts.read_debts,
    read_nouns,
    bounds.NUMBERS,
    lapses.gather_lapse,
    lapses.LAPSES,
    values.TEXTS,
    times.PERIODS,
    clocks.CLOCKS,
    states.STATES,
    put_nouns_first,
    aggregates.gather_sum,
    aggregates.AGGREGATES,
    aggregates.convert_unit,
    bounds.COMPARISONS,
    popularity.POPULARITY,
    ranks.SORTS,
    ranks.rank_by,
    ranks.RANKS,
    ranks.take_limit,
    ranks.take_when,
    ranks.sort_by_figure,
    groups.GROUPS,
    logic.LOGIC,
    groups.OUTPUTS,
)
"""The tightest bonds come first: a number takes its comparison before that takes a field."""


def parse(reader: GoalReader, cut: Sequence[Part]) -> list[Part]:
    parts = list(cut)
    for each in _PASSES:
        parts = each(reader, parts)
    return parts
