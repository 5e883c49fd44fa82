"""Which words of a goal a workflow accounts for, and on what evidence.

`account.py` has the theory. `wanted/` reads the goal, `given/` the steps, and `matching/` holds one
against the other. Queries are read apart, in `queries/`, and come in as `Evidence`.
"""

from guidenav.planning.coverage.account import coverage_of
from guidenav.planning.coverage.filters_said import filters_said
from guidenav.planning.coverage.matching.amendments import amendment_asked, sets_whole_list
from guidenav.planning.coverage.matching.changes import formula_for, would_overwrite
from guidenav.planning.coverage.matching.copying import COPYING, namesakes_unset
from guidenav.planning.coverage.matching.unfinished import is_finished
from guidenav.planning.coverage.phrases import Coverage, Evidence, Phrase
from guidenav.planning.coverage.prospects import (
    can_express,
    has_open_trait,
    is_cut_short,
    is_filter,
    only_orders_are_open,
    plural_to_write,
    shaping_asked,
)
from guidenav.planning.coverage.values_said import values_said
from guidenav.planning.coverage.wanted.asks import is_question

__all__ = [
    "COPYING",
    "Coverage",
    "Evidence",
    "Phrase",
    "amendment_asked",
    "can_express",
    "coverage_of",
    "filters_said",
    "formula_for",
    "has_open_trait",
    "is_cut_short",
    "is_filter",
    "is_finished",
    "is_question",
    "namesakes_unset",
    "only_orders_are_open",
    "plural_to_write",
    "sets_whole_list",
    "shaping_asked",
    "values_said",
    "would_overwrite",
]
