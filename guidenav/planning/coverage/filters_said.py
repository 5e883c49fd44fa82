"""The filters that a goal's open words may ask for, by the names of a list's columns alone.

These are candidates: the quest log judges each. But it takes a bare value for any column of text,
so a candidate must have a word of the goal that names its column.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from guidenav.language.goal import Goal
from guidenav.language.words import QUOTES, vocabulary
from guidenav.model.results import text_of
from guidenav.model.types import Field
from guidenav.planning.coverage.given.settings import DATES, Setting
from guidenav.planning.coverage.matching.conditions import ONESELF, PRESENCE, flag_said
from guidenav.planning.coverage.matching.surroundings import is_direction, speaks_of
from guidenav.planning.coverage.matching.unfinished import unfinished_test, words_for_unfinished
from guidenav.planning.coverage.open_words import blank_tally, open_terms, value_runs, verb_terms
from guidenav.planning.coverage.phrases import Coverage
from guidenav.planning.coverage.values_said import is_a_trait, is_named_in_full
from guidenav.planning.coverage.wanted.asks import EVERY, JOINTS
from guidenav.planning.coverage.wanted.terms import Term, senses
from guidenav.workflow.shaping.calls import AMONG, EMPTY

Filter = dict[str, str]
_SIGNS = ("period", "comparison", "open_end", "negation", "text", "sort", "overdue")
_TEXT_TESTS = {
    "contains": ("contains", "does not contain"),
    "starts": ("starts with",),
    "ends": ("ends with",),
}
_NO_NAMES = (
    ONESELF
    | JOINTS
    | EVERY
    | vocabulary(
        "someone somebody anyone anybody nobody everyone none nothing anything something "
        "twice once again yet already still only other others more less same"
    )
)
_NO_NAME_ENDS = ("ed", "ly")
_LEADS = vocabulary("with of in on using whose where")
_TAGGING = vocabulary("tagged labelled labeled")
_ARTICLES = vocabulary("the a an this that my our your their each every")
_OPAQUE = frozenset(senses("id uuid guid url uri href"))
_HOLDERS = frozenset(senses("assignee owner"))
_SUPPLIES = frozenset(senses("stock inventory"))


def filters_said(
    goal: Goal, coverage: Coverage, columns: Sequence[Field], noun: str
) -> Iterator[Filter]:
    """Give the candidates, the likeliest first."""
    reader = _Reader(goal, coverage, columns, noun)
    yield from reader.traits()
    yield from reader.named_values()
    yield from reader.lacks()
    yield from reader.exceptions()
    yield from reader.texts()
    yield from reader.ages()
    yield from reader.lateness()


def _filters(column: Field, operators: Iterable[str], values: Sequence[str]) -> Iterator[Filter]:
    for operator in operators:
        several = next((many for many, one in AMONG.items() if one == operator), "")
        how = several if values[1:] else operator
        if how and values:
            yield {"column": column.name, "operator": how, "value": ", ".join(values)}


def _equalities(column: Field, values: Sequence[str]) -> Iterator[Filter]:
    return _filters(column, ("is", "is not"), values)


class _Reader:
    """Reads one goal's open words against one list's columns."""

    def __init__(self, goal: Goal, coverage: Coverage, columns: Sequence[Field], noun: str) -> None:
        self._goal, self._columns, self._head = goal, columns, senses(noun)[-1:]
        self._tally, verbs = blank_tally(goal), verb_terms(goal)
        self._open = [term for term in open_terms(goal, coverage) if term not in verbs]
        self._signs = {term for _, terms in self._tally.cues(*_SIGNS) for term in terms}
        self._runs = value_runs([t for t in self._open if t not in self._signs], self._tally)

    def traits(self) -> Iterator[Filter]:
        """Read "private repos", "that are unassigned", "low or medium" and "out of stock"."""
        tally = self._tally
        for term in (term for term in self._open if not term.is_value):
            before = tally.before(term, skipping=("not", "still"))
            later = takewhile(lambda each: not each.is_silent, tally.terms[term.place + 1 :])
            describes = any((each.sense,) == self._head or each.plain == "ones" for each in later)
            is_trait = describes or (before and before.plain in ("is", "are"))
            for column in self._columns:
                asked = flag_said(term, Setting(column, "is", None))
                if named := self._choices_from(term, column):
                    yield from _equalities(column, named) if is_trait or named[1:] else ()
                elif not (is_a_trait(term, tally) and is_named_in_full(column, tally)):
                    continue
                elif is_trait and column.kind == "boolean" and asked is not None:
                    yield from (f for v in ("true", "false") for f in _filters(column, ["is"], [v]))
                elif is_trait and asked is False:
                    yield from _equalities(column, ["0" if column.kind == "integer" else EMPTY])
                elif term.sense in _SUPPLIES and senses(column.name)[:1] == term.senses:
                    yield from _filters(column, ["<=", ">"] * (column.kind == "integer"), ["0"])

    def _choices_from(self, term: Term, column: Field) -> list[str]:
        """Give the column's choice that the term names, with those that follow it after "or"."""
        named = [text_of(c) for c in column.choices if senses(text_of(c)) == term.senses][:1]
        joint = self._tally.after(term)
        if named and joint and joint.plain in ("or", ","):
            following = self._tally.after(joint)
            following = (
                self._tally.after(following) if following and following.plain == "or" else following
            )
            named += self._choices_from(following, column) if following else []
        return named

    def named_values(self) -> Iterator[Filter]:
        """Read "with status gone", "tagged billing", "from Kim" and "the Sales department"."""
        for run in (run for run in self._runs if run[0].plain not in _NO_NAMES):
            if column := self._column_for(run):
                others = self._alternatives(run)
                yield from _equalities(column, [self._text(each) for each in (run, *others)])

    def lacks(self) -> Iterator[Filter]:
        """Read "without a concurrency limit" and "whose location is not set"."""
        terms = self._tally.terms
        for word in (term for term in self._open if term.plain in PRESENCE):
            field = self._tally.before(word, skipping=("is", "are", "not"))
            if field and (spelt := self._spelt_before(field)):
                yield from _equalities(spelt, [EMPTY])
        for lead in (t for t in self._open if t.plain in ("without", "no")):
            later = tuple(s for t in terms[lead.place + 1 :] if not t.is_silent for s in t.senses)
            for column in self._columns:
                if (name := senses(column.name))[1:] and later[: len(name)] == name:
                    yield from _filters(column, ["is"], [EMPTY])

    def exceptions(self) -> Iterator[Filter]:
        """Read "except legacy-load", where the word has the look of a name."""
        names = [column for column in self._columns if column.name == "name"]
        for run in (run for run in self._runs if run[0].is_value or "-" in self._text(run)):
            lead = self._tally.at(run[0].place - 1)
            if names and lead and lead.plain == "except" and not self._tally.after(run[-1]):
                yield from _filters(names[0], ["is not"], [self._text(run)])

    def _alternatives(self, run: list[Term]) -> list[list[Term]]:
        joint = self._tally.after(run[-1])
        is_joined = joint and joint.plain == "or"
        following = [r for r in self._runs if is_joined and r[0].place == run[-1].place + 2]
        is_name = following and not self._named_by(following[0][0])
        return [*following, *self._alternatives(following[0])] if is_name else []

    def _column_for(self, run: list[Term]) -> Field | None:
        """Find the one column that the words around a value name."""
        tally, first = self._tally, run[0]
        name = tally.before(first, skipping=("is", "of", "to", "by", "as", "with", "not"))
        name = name if name in self._open else None
        if name and (spelt := self._spelt_before(name)):
            return spelt
        lead = tally.before(name) if name else None
        if name and lead and lead.plain in ("with", "whose", "where"):
            return next((c for c in self._columns if senses(c.name) == name.senses), None)
        is_tag = name is not None and name.plain in _TAGGING  # "tagged nightly"
        is_word = (first.plain.endswith(_NO_NAME_ENDS) and not is_tag) or bool(
            self._named_by(first)
        )
        if (is_word and not first.is_value) or (first.sense,) == self._head:
            return None
        texts = [c for c in self._columns if _holds_names(c) and (c.many or not first.is_plural)]
        link, following = tally.at(first.place - 1), tally.after(run[-1])
        if name and name.plain.endswith("ed") and (named := self._named_by(name)):
            own = [c for c in named if _top_words(c) == name.senses]  # `tags`, beside `labels`
            return _whole([c for c in texts if c in (own or named)])
        if link and "@" in first.plain[1:]:
            return _whole([c for c in texts if is_direction(link, c.name, tally)])
        if following and following.plain == "'s" and not (link and link.plain in _ARTICLES):
            return _whole([c for c in texts if _HOLDERS.issuperset(_top_words(c))])
        if (
            following in self._open
            and following
            and first.is_value
            and link
            and link.plain in ("the", "in")
        ):
            return _whole([c for c in texts if _top_words(c) == following.senses])
        return None

    def _spelt_before(self, last: Term) -> Field | None:
        """Find the column of "in the work pool prod" and "of type docker", by its whole name."""
        tally = self._tally
        for column in self._columns:
            own = senses(column.name)
            own = own[:-1] if own[1:] and own[-1:] == senses("name") else own
            said = tally.terms[max(0, last.place + 1 - len(own)) : last.place + 1]
            is_spelt = own and tuple(term.sense for term in said) == own and own != self._head
            lead = tally.before(said[0], skipping=("the",)) if is_spelt else None
            if lead and lead.plain in _LEADS and column.kind not in ("boolean", "object", *DATES):
                return column
        return None

    def _named_by(self, term: Term) -> list[Field]:
        return [c for c in self._columns if speaks_of(term, frozenset(_top_words(c)))]

    def texts(self) -> Iterator[Filter]:
        """Read "whose subject starts with Weekly news" and "with invoice in the title"."""
        tally = self._tally
        for cue, terms in tally.cues("text"):
            name = tally.before(terms[0], skipping=("not", "does", "do", "doesn't", "don't"))
            later = tally.terms[terms[-1].place + 1 :]
            words = [*takewhile(lambda t: self._is_text(t) and not t.is_silent, later)]
            is_text = words[1:] and not any(t.plain.endswith(_NO_NAME_ENDS) for t in words[1:])
            if is_text and name in self._open and name and (column := self._only_text(name)):
                yield from _filters(column, _TEXT_TESTS.get(cue.value, ()), [self._text(words)])
        for name in self._open:
            link = tally.before(name, skipping=("the", "its", "their"))
            earlier = tally.terms[: link.place] if link and link.plain == "in" else []
            words = [*takewhile(lambda t: self._is_text(t) and not t.is_silent, earlier[::-1])][
                ::-1
            ]
            lead = tally.before(words[0]) if words else None
            is_held = lead and lead.plain in ("with", "without", "have", "has")
            if is_held and (column := self._only_text(name)):
                yield from _filters(column, _TEXT_TESTS["contains"], [self._text(words)])

    def _is_text(self, term: Term) -> bool:
        is_plain = term.plain not in JOINTS and term not in self._signs
        is_plain &= not any(self._choices_from(term, column) for column in self._columns)
        return term in self._open and is_plain and not term.quotation

    def _only_text(self, name: Term) -> Field | None:
        own = [c for c in self._columns if c.kind == "string" and senses(c.name) == name.senses]
        return own[0] if own else None

    def ages(self) -> Iterator[Filter]:
        """Read "not updated for 90 days"."""
        changed = [c for c in self._columns if c.kind in DATES and _is_a(c, "change")]
        for cue, terms in self._tally.cues("number"):
            is_age = cue.unit in ("day", "week", "month", "year") and terms[0] in self._open
            time = f"{cue.number:g} {cue.unit}{'s' * (cue.number != 1)}"
            for column in changed * is_age:
                yield from _filters(column, ["before"], [f"{time} ago"])
                yield from _filters(column, ["not during"], [f"last {time}"])

    def lateness(self) -> Iterator[Filter]:
        """Read "open" and "overdue"."""
        if any(terms[0] in self._open for _, terms in self._tally.cues("overdue")):
            due = (c for c in self._columns if c.kind in DATES and _is_a(c, "due"))
            yield from (f for column in due for f in _filters(column, ["before"], ["today"]))
        for column in self._columns:
            is_said = any(term in self._open for term in words_for_unfinished(column, self._tally))
            if is_said and (test := unfinished_test(column)):
                yield from _filters(column, test[:1], test[1])

    def _text(self, run: Sequence[Term]) -> str:
        return self._goal.text[run[0].start : run[-1].end].strip(QUOTES)


def _top_words(column: Field) -> tuple[str, ...]:
    return senses(column.name.partition(".")[0])


def _holds_names(column: Field) -> bool:
    is_text = column.kind in ("string", "object") and not column.choices
    return is_text and _OPAQUE.isdisjoint(senses(column.name)[-1:])


def _is_a(column: Field, kind: str) -> bool:
    return Setting(column, "is", None).is_a(kind)


def _whole(columns: Sequence[Field]) -> Field | None:
    """Give the one column that is meant. An object passes by any of its members."""
    tops = [column for column in columns if "." not in column.name] or columns
    return tops[0] if len(tops) == 1 else None
