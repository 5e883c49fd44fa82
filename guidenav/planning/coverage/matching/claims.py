"""Keeps a filter from the words that have another job in their clause.

A filter that the goal does not ask for loses rows in silence. So it may not take the noun that the
clause is about, the number of a rank, or a word by which the same rows are narrowed already.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from guidenav.language.filter_inputs import is_match_mode, parts_kinds
from guidenav.planning.coverage.given.doings import Doing
from guidenav.planning.coverage.given.settings import Setting, joined_by
from guidenav.planning.coverage.matching import sides
from guidenav.planning.coverage.matching.surroundings import speaks_of
from guidenav.planning.coverage.wanted.asks import EVERY, Ask
from guidenav.planning.coverage.wanted.tally import Tally
from guidenav.planning.coverage.wanted.terms import Term, senses
from guidenav.workflow.steps import Workflow

_RANKS = ("superlative", "extreme", "top")
_OWN_NAMES = (senses("name"), senses("title"))
_SHOWING = [senses(name) for name in ("expand", "embed", "include", "fields", "select")]
_MOST_COUNTED = 100
"""A larger number before a plural is more likely a year or a code, as in "the 404 errors"."""


class Claims:
    """Knows which filter has taken which word of one clause."""

    def __init__(self, ask: Ask, tally: Tally) -> None:
        self._ask, self._tally = ask, tally
        self._taken: list[tuple[Term, Setting, Doing]] = []

    def note(self, terms: Sequence[Term], setting: Setting, doing: Doing) -> None:
        if terms and _is_filter(setting, doing):
            self._taken.append((terms[0], setting, doing))

    def barred(self, setting: Setting, doing: Doing) -> set[Term]:
        """Give the terms that cannot be this setting's value."""
        if not _is_filter(setting, doing):
            return sides.conditions(self._ask, setting, doing)
        tally, own = self._tally, doing.origin.wording.heads
        own = own if parts_kinds(setting.field) or not setting.field.choices else frozenset()
        acted_on = {t for t in tally.terms if t.place in tally.reserved and t.sense not in own}
        taken = {
            term
            for term, other, by in self._taken
            if by.origin is doing.origin and not _are_alike(setting, other)
        }
        taken |= sides.new_values(self._ask) | set(self._kinds(setting, doing))
        taken |= {*self._longer_names(setting, doing), *self._states_of_others(setting, doing)}
        if senses(setting.field.name) in _SHOWING:  # "the Security track" asks for fewer rows
            pairs = (pair for pair in pairwise(tally.terms) if any(t.is_value for t in pair))
            taken = taken.union(*pairs)
        is_flag = setting.field.kind == "boolean"  # "the forks" are those with `fork`
        return (set() if is_flag else acted_on) | taken | set(self._counts(setting, doing))

    def nouns(self, setting: Setting, doing: Doing) -> set[Term]:
        """Give the nouns that say what is wanted, where the filtered rows are of another kind.

        "The failed builds" are not the projects whose `last_build_state` is failed.
        """
        if not _is_filter(setting, doing):
            return set()
        heads = (next((t for t in run if t.is_plural), run[-1]) for run in self._ask.objects)
        shown = senses(setting.field.name) if setting.is_test and self._ask.may_read else ()
        return {
            term
            for term in heads
            if term.sense not in doing.origin.wording.heads and term.senses != shown
            if speaks_of(term, setting.words) and not term.plain.endswith("ed")
        }

    def join(self, doing: Doing, workflow: Workflow) -> str:
        """Claim the "or" between one input's values, or else say why their joint is in doubt."""
        tally, step = self._tally, doing.step
        single = {column.name for column in step.output.columns if not column.many}
        values = {term.place: s for term, s, by in self._taken if by is doing}
        for joint in (term for term in tally.free() if term.plain == "or"):
            one, other = values.get(joint.place - 1), values.get(joint.place + 1)
            # A row has one state, so a list of states can only mean any of them.
            is_any = one and (one.is_test or one.field.name in single)
            if one and other and one.field is other.field and is_any:
                tally.claim([joint], str(other), step.id)
        own = [setting for setting in values.values() if setting.is_test and setting.field.many]
        if own[1:] and any(
            term.plain == "and" and term.place - 1 in values for term in tally.terms
        ):
            return f"any one of the {own[0].field.name} is enough"
        modes = (f for f in doing.tool.inputs if is_match_mode(f) and f.name not in step.args)
        unset = [f.name for f in modes if joined_by(f, step, doing.tool, workflow)]
        return f"any of them, or all: {unset[0]} is not set" if unset else ""

    def _kinds(self, setting: Setting, doing: Doing) -> Iterator[Term]:
        """Yield the words that say which kind of rows: "the ERROR spans" are not named so."""
        if setting.operator == "is" and senses(setting.field.name) in _OWN_NAMES:
            for term, noun in pairwise(self._tally.terms):
                if noun.sense in doing.origin.wording.heads and (noun.is_plural or self._is_each()):
                    yield term

    def _states_of_others(self, setting: Setting, doing: Doing) -> Iterator[Term]:
        """Yield the "active" of "add the active users to the team", where teams are filtered."""
        own, terms = doing.origin.wording.heads, self._tally.terms
        is_state = setting.field.kind == "boolean" or setting.field.choices
        if not (is_state and any(term.sense in own for term in terms)):
            return
        for term, noun in pairwise(terms):
            following = self._tally.after(noun)
            is_own = {term.sense, noun.sense, following and following.sense} & own
            is_named = speaks_of(noun, setting.words) or noun.is_value or noun.plain == "ones"
            if noun.is_plural and not (is_own or is_named):
                yield term

    def _longer_names(self, setting: Setting, doing: Doing) -> Iterator[Term]:
        """Yield the words that spell another column's name, as "file size" does for `size`."""
        terms, own = self._tally.terms, senses(setting.field.name)
        said = {term.sense for term in terms}
        for name in (senses(column.name) for column in doing.origin.step.output.columns):
            is_other = name[1:] and name[0] in said and not set(name) <= set(own)
            is_list = doing.origin.wording.heads.intersection(name)  # "the open issues"
            for at in range(len(terms)) if is_other and not is_list else ():
                if tuple(term.sense for term in terms[at : at + len(name)]) == name:
                    yield from terms[at : at + len(name)]

    def _is_each(self) -> bool:
        return any(term.plain in EVERY for term in self._tally.terms)

    def _counts(self, setting: Setting, doing: Doing) -> Iterator[Term]:
        """Yield the numbers that say how many rows are wanted: "top 3", "the 3 largest pools"."""
        tally = self._tally
        is_ranked = any(tally.cues(*_RANKS))
        is_ordered = any(each.is_a("ordering") and not each.is_default for each in doing.settings)
        if setting.is_a("limit") and setting.is_neutral and (is_ordered or not is_ranked):
            return
        for cue, terms in tally.cues("number"):
            before = tally.at(terms[0].place - 1)
            if cue.unit or (before and tally.cue_ending(before, "comparison")):
                continue
            later = (term for term in tally.terms if term.place > terms[-1].place)
            plurals = [t for t in takewhile(lambda t: not t.is_silent, later) if t.is_plural]
            is_of_rows = any(term.sense in doing.origin.wording.heads for term in plurals[:1])
            is_named = before and speaks_of(before, setting.words)  # "priority 1 tickets"
            is_count = is_of_rows and not is_named and (is_ranked or cue.number <= _MOST_COUNTED)
            if is_count or (before and tally.cue_ending(before, "top")):
                yield terms[0]


def _is_filter(setting: Setting, doing: Doing) -> bool:
    return not (doing.writes or setting.field.required or setting.source)


def _are_alike(one: Setting, other: Setting) -> bool:
    """A source's filter may be made again on its rows, and a search made exact by a test."""
    is_repeat = one.is_test != other.is_test
    is_search = "finds" in (one.operator, other.operator)
    is_akin = is_search or not one.words.isdisjoint(other.words)
    return one.field.name == other.field.name or (is_repeat and is_akin)
