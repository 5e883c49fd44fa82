"""What grouping, sorting, keeping the top few and picking columns account for.

Each reader claims the cues that its step's settings bear out. It returns what the step does
unasked where that changes which rows there are, and otherwise "".
"""

from collections.abc import Callable
from typing import NamedTuple

from guidenav.language.lexicon import SECTIONS
from guidenav.model.data import Json, as_list
from guidenav.model.mesh import Mesh
from guidenav.model.results import text_of
from guidenav.model.types import Shape
from guidenav.planning.coverage.given.doings import Doing
from guidenav.planning.coverage.given.settings import DATES, FIELD_WORDS, shaping_values, tells_age
from guidenav.planning.coverage.matching.surroundings import speaks_of
from guidenav.planning.coverage.wanted.tally import Tally
from guidenav.planning.coverage.wanted.terms import Term, senses
from guidenav.workflow.shaping.calls import ALL_ROWS
from guidenav.workflow.steps import Workflow

_RANKING = ("superlative", "extreme", "top", "direction", "alphabetical")
_GRADES = frozenset(senses("priority severity urgency importance risk tier"))
_ORDERS = {"asc": "ascending", "desc": "descending"}


class Shaping(NamedTuple):
    """A shaping step, with what its neighbours add to its meaning."""

    step: str
    values: dict[str, Json]
    nouns: dict[str, str]
    """For a column that holds the ids of other records, their noun: "rep" for `OwnerId`."""
    own: frozenset[str]
    """The senses of the noun for its rows."""
    is_cut: bool
    is_sorted: bool
    numbers: frozenset[str]
    """The columns that are known to hold numbers."""
    dates: frozenset[str]
    """The words in the names of the columns that hold dates."""
    later: frozenset[str]
    """The steps that come after it, whose ranking cannot bring back what it has cut."""

    @property
    def goes_by_grades(self) -> bool:
        """Whether its column may hold words such as low and high, which sort by their letters."""
        column = self.text("column")
        return column not in self.numbers and not _GRADES.isdisjoint(senses(column)[-1:])

    def text(self, name: str) -> str:
        return text_of(self.values.get(name))


def shaping_of(doing: Doing, workflow: Workflow, mesh: Mesh, *, is_cut: bool) -> Shaping:
    rows = doing.rows.step.output if doing.rows else Shape()
    subject = rows.subject()
    own = subject.type if subject else ""
    ids = [step.id for step in workflow.steps]
    return Shaping(
        doing.step.id,
        shaping_values(doing.step, doing.tool, workflow),
        {c.name: mesh.noun(c.type) for c in rows.columns if c.type not in ("", own)},
        frozenset(senses(mesh.noun(own)) if own else ()),
        is_cut,
        is_sorted=bool(doing.rows and doing.rows.operation == "sort"),
        numbers=frozenset(c.name for c in rows.columns if c.kind in ("integer", "number")),
        dates=frozenset(w for c in rows.columns if c.kind in DATES for w in senses(c.name)),
        later=frozenset(ids[ids.index(doing.step.id) + 1 :]),
    )


def account_for_group(group: Shaping, tally: Tally) -> str:
    key, aggregate, measured = map(group.text, ("by", "aggregate", "column"))
    by = aggregate + f" of {measured}" * bool(measured) + f" by {key}" * (key != ALL_ROWS)
    is_asked = key == ALL_ROWS and any(c.value == aggregate for c, _ in tally.cues("aggregate"))
    for _, terms in tally.cues("each", "by") if key != ALL_ROWS else ():
        last, owner = terms[-1], _owner_after(terms[-1], group.own, tally)
        named = _column_after(owner[-1] if owner else last, key, tally)
        named = [] if _is_qualified(key, named, group.own) else named
        if named := named or _column_after(last, group.nouns.get(key, ""), tally):
            verbs = [term for term in tally.terms if term.plain in ("group", "grouped")]
            tally.claim([*terms, *owner, *named, *verbs], by, group.step)
            is_asked = True
        elif following := [t for t in tally.free() if t.place == last.place + 1]:
            tally.guess([*terms, *following], by)
            is_asked = True
    words = frozenset(senses(measured))
    is_said = any(speaks_of(term, words) for term in tally.terms if not term.is_value)
    # "The mean deal" is its amount, as "the largest deal" is. Any other column must be named.
    is_meant = is_said or not measured or not words.isdisjoint(FIELD_WORDS["money"])
    for cue, terms in tally.cues("aggregate"):
        if cue.value == aggregate and is_asked and is_meant:
            tally.claim([*terms, *_naming(measured, tally)], by, group.step)
        elif cue.value == aggregate and is_asked:
            tally.guess(terms, by)
    return "" if is_asked else by


def account_for_sort(sort: Shaping, tally: Tally) -> str:
    order = sort.text("order") or "ascending"
    if not _doubts_grades(sort, tally):
        _account_for_order(
            sort.text("column"), order, tally, sort.step, is_cut=sort.is_cut, others=sort.dates
        )
    return ""


def account_for_top(top: Shaping, tally: Tally) -> str:
    count, column = top.text("count"), top.text("column")
    by = f"the top {count} by {column}" if column else f"the first {count or 'few'}"
    if column and not _doubts_grades(top, tally):
        _account_for_order(column, "descending", tally, top.step, is_cut=True, others=top.dates)
    for cue, terms in tally.cues("number"):
        if f"{cue.number:g}" == count and not cue.unit and all(map(tally.is_free, terms)):
            first = tally.before(terms[0])
            is_ranked = bool(column or top.is_sorted)
            leads = first and (first.plain == "first" or (first.plain == "top" and is_ranked))
            keeping = [term for term in tally.terms if term.plain == "keep"]
            tally.claim([*terms, *keeping, *([first] if first and leads else [])], by, top.step)
            return ""
    # "The newest ticket" asks for one without a number.
    is_single = not any(term.is_plural for term in tally.terms)
    ranking = (tally.done.get(terms[0].place) for _, terms in tally.cues(*_RANKING))
    is_ranked = any(found and found[1] not in top.later for found in ranking)
    is_last = any(term.plain == "last" and term.place in tally.done for term in tally.terms)
    return "" if count == "1" and (is_last or is_ranked or is_single) else f"only {by}"


def _doubts_grades(shaping: Shaping, tally: Tally) -> bool:
    """Leave a ranking by grades open, with the reason, and tell whether this is one."""
    if shaping.goes_by_grades:
        terms = _naming(shaping.text("column"), tally)
        why = "if it holds words, they sort by their letters: rank them with CASE in a `combine`"
        tally.objections |= {term.place: why for term in terms}
    return shaping.goes_by_grades


def account_for_columns(picking: Shaping, tally: Tally) -> str:
    for column in map(text_of, as_list(picking.values["columns"])):
        tally.claim(_naming(column, tally), f"the column {column}", picking.step)
    return ""


def account_for_own_order(values: list[str], tally: Tally, step: str, *, is_cut: bool) -> None:
    """Read a tool's own `sort` and `direction` as a sort step would be read."""
    known = [order for v in values for short, order in _ORDERS.items() if v.startswith(short)]
    columns = [value for value in values if not value.startswith(tuple(_ORDERS))]
    if known and columns:
        _account_for_order(columns[0], known[0], tally, step, is_cut=is_cut)


def _account_for_order(
    column: str,
    order: str,
    tally: Tally,
    step: str,
    *,
    is_cut: bool,
    others: frozenset[str] = frozenset(),
) -> None:
    """Claim "sorted by X" and "newest first". "The newest" also needs the list to be cut."""
    by, words = f"by {column}, {order}", frozenset(senses(column))
    said = {word for word in words if any(speaks_of(t, frozenset([word])) for t in tally.terms)}
    is_time = not words.isdisjoint(FIELD_WORDS["time"]) and tells_age(column, said, others)
    named = [
        term
        for _, terms in tally.cues("sort", "by", "extreme")
        for term in _column_after(terms[-1], column, tally)
    ]
    asked = [terms for _, terms in tally.cues("sort")] if named else []
    for cue, terms in tally.cues(*_RANKING):
        wanted, fits = cue.value, bool(named) or cue.kind == "alphabetical"
        if dimension := SECTIONS["dimensions"].get(cue.dimension):
            fits = fits or not words.isdisjoint(senses(dimension["fields"]))
            if is_time and "time" in dimension:
                is_reversed = dimension["time"] == "earlier"
                fits, wanted = True, _reversed(wanted) if is_reversed else wanted
        following = tally.after(terms[-1])
        leads = [following] if following and following.plain == "first" else []
        selects = cue.kind in ("superlative", "extreme", "top") and not leads
        if fits and wanted == order and (is_cut or not selects):
            asked += [terms, leads, *(terms for _, terms in tally.cues("sort"))]
        elif fits and wanted == order:
            tally.guess(terms, f"{by}, but with all the others after it")
    if is_time and is_cut and order == "descending":
        asked.append([term for term in tally.free() if term.plain == "last" and not term.is_value])
    tally.claim([*named, *(term for terms in asked for term in terms)], by, step)


def _reversed(order: str) -> str:
    return "ascending" if order == "descending" else "descending"


def _column_after(term: Term, column: str, tally: Tally) -> list[Term]:
    """Give the terms straight after this one that name the column."""
    words, found = frozenset(senses(column)), []
    following = tally.after(term)
    while following and (following.plain in ("the", "their", "its") or speaks_of(following, words)):
        found += [] if following.is_silent else [following]
        following = tally.after(following)
    return found


def _is_qualified(column: str, named: list[Term], own: frozenset[str]) -> bool:
    """Tell whether a word that the goal lacks leads the name: "author" is no `original_author`."""
    words = senses(column.rpartition(".")[2])
    said = [at for at, word in enumerate(words) if any(word in term.senses for term in named)]
    return bool(said) and not own.issuperset(words[: said[0]])


def _owner_after(term: Term, noun: frozenset[str], tally: Tally) -> list[Term]:
    """Give the terms of "the flow's" in "by the flow's name", where the rows are flows."""
    following = [t for t in tally.terms if t.place > term.place and t.plain != "the"][:2]
    is_owner = [t.plain for t in following[1:]] == ["'s"] and speaks_of(following[0], noun)
    return following * is_owner


def _naming(column: str, tally: Tally) -> list[Term]:
    words = frozenset(senses(column))
    return [t for t in tally.terms if tally.is_free(t) and not t.is_value and speaks_of(t, words)]


READERS: dict[str, Callable[[Shaping, Tally], str]] = {
    "group": account_for_group,
    "sort": account_for_sort,
    "top": account_for_top,
    "columns": account_for_columns,
}
"""The reader of each shaping operation. A filter is a setting like any other, and needs none."""
