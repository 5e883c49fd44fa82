"""Tells a query in plain words, from its parse tree.

The words must leave nothing out. So a query that has any part without words here is not told at
all, and is read back as its own text.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby

from guidenav.dialects.outline import NullsFirst, NumberInYear, Outline, Unread, UnreadableError
from guidenav.dialects.selection import (
    Aggregate,
    Among,
    AnyOf,
    Attribute,
    Derived,
    Expression,
    FieldTest,
    Formula,
    Not,
    Selection,
    Test,
    parts_of,
)
from guidenav.guide.terrain import Terrain
from guidenav.language.goal import Goal
from guidenav.language.words import name_words, singular
from guidenav.model.data import Json, replace
from guidenav.model.errors import GuidenavError
from guidenav.model.text import counted, listed, plural
from guidenav.workflow.combining import tables_of
from guidenav.workflow.shaping.calls import COMBINE
from guidenav.workflow.steps import Step, Workflow, query_of

_MOST_NAMED = 4
"""More columns than this are counted, since the result's headings name them."""
_OPERATORS = {
    "=": "is",
    "not =": "is not",
    "<": "is below",
    "<=": "is at most",
    ">": "is above",
    ">=": "is at least",
    "in": "is",
    "not in": "is none of",
    "contains": "contains",
    "not contains": "does not contain",
    "starts": "starts with",
    "ends": "ends with",
    "during": "is in",
    "empty": "is empty",
    "filled": "is filled in",
}
_ON_DATES = {
    "<": "is before",
    "<=": "is on or before",
    ">": "is after",
    ">=": "is on or after",
}
_FIRST_IN_ORDER = {
    "string": ("from A to Z", "from Z to A"),
    "date": ("the earliest first", "the latest first"),
    "datetime": ("the earliest first", "the latest first"),
    "number": ("the lowest first", "the highest first"),
}
"""These tell an ascending and a descending order of each kind of value."""
_SIGNS = {"+": "plus", "-": "minus", "*": "times", "/": "divided by"}
_FUNCTIONS = {"sum": "total", "min": "lowest", "max": "highest"}


def queries_in_words(terrain: Terrain, goal: Goal, workflow: Workflow) -> dict[str, str]:
    """Return a clause for each query that can be told whole, by its step's id."""
    told = {}
    for step in workflow.steps if goal else ():
        tool = terrain.mesh.tools.get(step.tool)
        if not tool or not (step.role == "passthrough" or step.tool == COMBINE) or step.literals:
            continue
        if isinstance(text := workflow.constant(query_of(step, tool)), str):
            with suppress(UnreadableError, GuidenavError, RecursionError):
                drafter = terrain.performer.drafter
                if step.tool == COMBINE:
                    told[step.id] = _told_of_rows(text, step, workflow, terrain)
                    continue
                sets, dialect = drafter.schema(goal, [tool]).sets, terrain.performer.dialect(tool)
                query = dialect.outline(text, tool.id, sets, drafter.today)
                told[step.id] = _told(query, f"every {_records(query)}")
    return told


def _told_of_rows(text: str, step: Step, workflow: Workflow, terrain: Terrain) -> str:
    """Tell a `combine` that reads nothing but the step before it, whose rows are "them"."""
    from guidenav.planning.coverage.queries.results import result_tables  # brings the drafter

    chosen = [each.id for each in workflow.chosen]
    if [*tables_of(step).values()] != chosen[: chosen.index(step.id)][-1:] or step.each:
        raise UnreadableError
    dialect, schema = result_tables(step, workflow, terrain.mesh)
    query = dialect.outline(text, COMBINE, schema.sets, terrain.performer.drafter.today)
    if query.joins or any(parts_of(query.where, Among)):
        raise UnreadableError
    return _told(query, f"those where {_tests(query.where)}" if query.where else "them")


def _told(query: Outline, records: str) -> str:
    shown = [_value(each) for each in query.outputs if each not in query.groups]
    is_summary = bool(query.groups) or any(parts_of(query.outputs, Aggregate))
    what, is_computed = listed(shown), any(isinstance(o, Formula | int) for o in query.outputs)
    if not is_summary and len(shown) > _MOST_NAMED:  # no heading tells how a value is worked out
        computed = [_value(each) for each in query.outputs if not isinstance(each, Attribute)]
        plain = len(shown) - len(computed)
        what = listed([*computed, *[counted(plain, "column")] * bool(plain)])
    if per := listed(_groups(query.groups)):
        told = f"gives {f'{what} for ' * bool(what)}each {per}" + f", over {records}" * (
            records != "them"
        )
    elif query.outputs == (Aggregate("count", None),):
        told = f"counts {records}"
    elif is_computed and not is_summary:
        each = records if records.startswith("every ") else f"each of {records}"
        told = f"gives, for {each}, {what}"
    else:
        told = f"gives {what} {'over' if is_summary else 'of'} {records}"
    return ", ".join([told, *_ending(query)])


def _groups(groups: Sequence[Expression]) -> Iterator[str]:
    """To group by a related record's id and its name is to group by that record."""
    keyed = {g.path for g in groups if isinstance(g, Attribute) and _is_its_id(g)}
    for group in groups:
        if not (isinstance(group, Attribute) and group.path and group.path in keyed):
            yield _value(group).removeprefix("the ")
        elif _is_its_id(group):
            yield _owner(group)


def _is_its_id(attribute: Attribute) -> bool:
    return _spoken(attribute.name) in ("id", f"{_noun(attribute.entity.name)} id")


def _records(query: Selection) -> str:
    """A join to a record's children repeats that record, so only such a one is told."""
    joins = query.joins if isinstance(query, Outline) else ()
    if any(join.on for join in joins):
        raise UnreadableError
    below = [_noun(j.path[-1].end.name) for j in joins if j.path and j.path[-1].fans_out]
    joined = f" joined with its {listed(map(plural, below))}" if below else ""
    where = f" where {_tests(query.where)}" if query.where else ""
    return f"{_noun(query.entity.name)}{joined}{where}"


def _ending(query: Selection) -> Iterator[str]:
    if query.having:
        yield f"keeping the groups where {_tests(query.having)}"
    if query.distinct:
        yield "without repeats"
    for key in query.order[:1]:
        empty = ", the empty ones first" * isinstance(key, NullsFirst) * (query.limit is not None)
        kind = key.by.kind if isinstance(key.by, Attribute) else "number"
        way = _FIRST_IN_ORDER.get(kind, _FIRST_IN_ORDER["number"])[key.descending]
        figures = [each for each in query.outputs if each not in query.groups]
        is_obvious = any(parts_of(key.by, Aggregate)) and figures == [key.by]
        yield f"with {way}{empty}" if is_obvious else f"sorted by {_value(key.by)}, {way}{empty}"
    if query.limit is not None:
        first = "the first" if query.limit == 1 else f"the first {query.limit:,}"
        yield f"and keeps {first}" + " and any ties" * query.keeps_ties


def _tests(tests: Sequence[Test]) -> str:
    """Neighbouring tests of one field name it once: "is after X and before Y"."""
    told = []
    for subject, alike in groupby(_less_null_checks(tests), _subject):
        first, *rest = map(_test, alike)
        if subject:
            told.append(" and ".join([first, *(t.removeprefix(f"{subject} is ") for t in rest)]))
        else:
            told += [first, *rest]
    return listed(told)


def _less_null_checks(tests: Sequence[Test]) -> list[Test]:
    """A record always has its own id, though NOT IN is read as asking for that too."""
    lacks = (t.tests[0] for t in tests if isinstance(t, Not) and len(t.tests) == 1)
    keys = (key for test in lacks if isinstance(test, Among) for key in test.attributes)
    implied = [FieldTest(key, "filled") for key in keys if _is_its_id(key) and not key.path]
    return [test for test in tests if test not in implied]


def _subject(test: Test) -> str:
    return _value(test.left) if isinstance(test, FieldTest) and test.operator in _ON_DATES else ""


def _test(test: Test) -> str:
    match test:
        case Not((Among() as children,)):
            return f"it has no {_related(children)}"
        case Among():
            return f"it has {_related(test)}"
        case Not((FieldTest(left, "=", right),)):
            return f"{_value(left)} is not {_value(right)}"
        case Not(tests):
            return f"not ({_tests(tests)})"
        case AnyOf(alternatives):
            return f"({' or '.join(map(_tests, alternatives))})"
    if isinstance(test.left, Attribute) and _is_yes_or_no(test):
        holds = bool(test.right) == (test.operator == "=")
        first, *rest = name_words(test.left.name) or ("",)
        if first == "is" and rest and not test.left.path:
            return f"it is {'not ' * (not holds)}{' '.join(rest)}"
        named = _value(test.left) if test.left.path else _spoken(test.left.name)
        return f"{named} is {str(holds).lower()}"
    is_date = isinstance(test.left, Attribute) and test.left.kind in ("date", "datetime")
    if (operator := (_OPERATORS | _ON_DATES if is_date else _OPERATORS).get(test.operator)) is None:
        raise UnreadableError
    if test.operator in ("empty", "filled"):
        return f"{_value(test.left)} {operator}"
    right = _value(test.right)
    is_day = is_date and isinstance(test.right, str)
    return f"{_value(test.left)} {operator} {right[1:-1] if is_day else right}"


def _is_yes_or_no(test: FieldTest) -> bool:
    """SQL's TRUE and FALSE are read as 1 and 0."""
    is_flag = isinstance(test.left, Attribute) and test.left.kind == "boolean"
    is_truth = isinstance(test.right, bool) or (is_flag and test.right in (0, 1))
    return is_truth and test.operator in ("=", "not =")


def _related(children: Among) -> str:
    inner = children.selection
    if inner.having or inner.limit is not None or getattr(inner, "joins", ()):
        raise UnreadableError
    linking = [FieldTest(key, "filled") for key in inner.outputs]  # an empty one links to nothing
    where = [test for test in inner.where if test not in linking]
    return plural(_noun(inner.entity.name)) + (f" ({_tests(where)})" if where else "")


def _value(value: Expression | Json) -> str:
    match value:
        case Unread() | Selection() | NumberInYear():
            raise UnreadableError
        case Attribute(_, name, _, path):
            if not path:
                return f"the {_spoken(name)}"
            owner = _owner(value)
            return f"the {owner}'s {_spoken(name).removeprefix(f'{owner} ')}"
        case Derived(function, of):
            return f"the {function} of {_value(of)}"
        case Formula():
            return _formula(value)
        case Aggregate(function, of, is_distinct, where):
            among = f" (where {_tests(where)})" if where else ""
            if of is None:
                return f"the count{among}"
            measured = "distinct " * is_distinct + _value(of).removeprefix("the ")
            word = _FUNCTIONS.get(function, function)
            if function == "count":
                return f"the number of {plural(measured)}{among}"
            if isinstance(of, Attribute) and not of.path and not measured.startswith(word):
                return f"the {word} {measured}{among}"
            return f"the {'sum' if function == 'sum' else word} of the {measured}{among}"
        case tuple():
            return listed(map(_value, value), "or")
        case str():
            return f'"{value}"'
    return str(value).lower()


def _formula(formula: Formula) -> str:
    """Tell a part over its whole as a percentage or a share, and any other sum in words."""
    match _factors(formula):
        case ([Aggregate() as part] | [100, Aggregate() as part] as above, [Aggregate() as whole]):
            if part.where and replace(part, where=()) == whole:
                of = f" of {_value(whole)}" * (whole != Aggregate("count", None))
                return (
                    f"the {'percentage' if above[1:] else 'share'}{of} where {_tests(part.where)}"
                )
        case ([alone], []) if alone != formula:
            return _value(alone)
    sides = (_without_ones(side) for side in (formula.left, formula.right))
    left, right = (f"({_value(s)})" if isinstance(s, Formula) else _value(s) for s in sides)
    return f"{left} {_SIGNS[formula.operator]} {right}"


def _factors(value: Expression) -> tuple[list[Expression], list[Expression]]:
    """Give what a product multiplies by, the numbers first, and what it divides by."""
    if not (isinstance(value, Formula) and value.operator in "*/"):
        return [value] * (value != 1), []
    (above, below), right = _factors(value.left), _factors(value.right)
    more_above, more_below = right[::-1] if value.operator == "/" else right
    above = sorted(above + more_above, key=lambda factor: not isinstance(factor, int | float))
    return above, below + more_below


def _without_ones(value: Expression) -> Expression:
    """SQL multiplies by 1.0 only to keep the remainder of a division."""
    above, below = _factors(value)
    return above[0] if len(above) == 1 and not below else value


def _owner(attribute: Attribute) -> str:
    last = attribute.path[-1]
    return _spoken(last.reference.role * (not last.down)) or _noun(attribute.entity.name)


def _noun(name: str) -> str:
    *first, last = _spoken(name).split(" ")
    return " ".join([*first, singular(last)])


def _spoken(name: str) -> str:
    """`CloseDate` is "close date". A name that is more than letters and digits stays as it is."""
    words = name_words(name)
    is_whole = "".join(words) == name.removesuffix("__c").replace("_", "").lower()
    return " ".join(words) if is_whole else name
