"""Which words of a goal a workflow accounts for, and on what evidence.

`account.py` has the theory. `wanted/` reads the goal, `given/` the steps, and `matching/` holds one
against the other. Queries are read apart, in `queries/`, and come in as `Evidence`.

Each kind of word has its own evidence:

- A verb that writes: a tool whose label says it, one that creates what it names ("comment"), or an
  argument (`state = closed`). Any other write is shown as a guess.
- A verb that reads, or a question: a read that returns what the object names.
- A plural, "all" or "them": a list that is used whole, or an `each`.
- A name, an id or a quotation: an argument, pick or filter with that value, in a field that the
  words around it allow.
- A period, a threshold or a negation: a setting with the same operator, and the same days or amount
  after converting units.
- "If it", "unless" or "until": a condition whose plain tests are read as filters, or a usual guard.
- A count, a grouping, an order or a top: a shaping step so set, or a tool whose label says so.

The words that need none, and the few synonyms that count as the word itself, are the `evidence`
sections of the lexicon. The account trusts labels, so inference adds no verb to one that its
document does not vouch for. It cannot tell what kind of record an id belongs to.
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
