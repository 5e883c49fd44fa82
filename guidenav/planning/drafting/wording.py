"""A selection's parts in plain words, as the evidence beside a goal's phrases."""

from collections.abc import Sequence
from datetime import date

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
    Rollup,
    Selection,
    SetName,
    Test,
)
from guidenav.language.periods import parse_period
from guidenav.language.words import singulars
from guidenav.model.data import Json
from guidenav.model.text import listed
from guidenav.planning.drafting.parts import Part

HALF_A_CENT = 0.005
"""Sums of floats leave crumbs, so a debt is more than this."""
_VERBS = {"starts": "starts with", "ends": "ends with", "in": "is"}


def describe_part(part: Part, today: date) -> str:
    values = listed(map(describe_expression, part.expressions))
    if part.entity and values == "the count":
        values = f"the number of {_noun(part.entity)}"
    if part.role_word == "share":
        values = "that percentage"
    tests = describe_tests(part.tests, today)
    if part.alternatives:
        tests = listed((describe_part(each, today) for each in part.alternatives), "or")
    match part.kind:
        case "entity" if part.entity and part.is_verb:
            return f"has {'no' if part.is_negated else 'some'} {_noun(part.entity)}"
        case "entity" if part.entity:
            return f"no {_noun(part.entity)}" if part.is_negated else _noun(part.entity)
        case "test":
            return f"not: {tests}" if part.is_negated else tests
        case "threshold" if part.entity:
            return "not: " * part.is_negated + tests.replace(
                "the count", f"the number of {_noun(part.entity)}"
            )
        case "rank" | "marker":
            end = "highest" if part.text == "descending" else "lowest"
            return " ".join(["the", *(f"{n:g}" for n in part.numbers), end, "by", values])
        case "sort":
            return f"in {part.text or 'ascending'} order" + f" of {values}" * bool(values)
        case "group":
            noun = " ".join(singulars(_noun(part.entity))) if part.entity else ""
            return f"for each {values or noun}"
        case "distinct":
            return "each row once"
    return (
        ("its percentage of " if part.text == "share" else "")
        + values
        + f" where {tests}" * bool(tests)
    )


def _noun(entity: SetName) -> str:
    return entity.role or entity.name


def describe_expression(value: Expression) -> str:
    match value:
        case Attribute(entity, name):
            return f"{entity.role or entity.name}.{name}"
        case Formula("-", Derived("days" | "whole_days", end), Derived(_, start)):
            return f"the days from {describe_expression(start)} to {end.name}"
        case Derived("age", of):
            return f"the age by {describe_expression(of)}"
        case Rollup(_, totals):
            only = describe_tests(totals.where, date.today())
            return f"its {totals.entity.name}" + f" (where {only})" * bool(only)
        case Derived(function, of):
            return f"the {function} of {describe_expression(of)}"
        case Formula(operator, left, right):
            return f"{describe_expression(left)} {operator} {describe_expression(right)}"
        case Aggregate(function, of, is_distinct, where):
            whose = (
                "" if of is None else f" of {'different ' * is_distinct}{describe_expression(of)}"
            )
            only = f" where {describe_tests(where, date.today())}" if where else ""
            return f"the {function}{whose}{only}"
    return f"{value:,}"


def describe_tests(tests: Sequence[Test], today: date) -> str:
    return " and ".join(_describe_test(test, today) for test in tests)


def _describe_test(test: Test, today: date) -> str:
    match test:
        case Not((FieldTest(field, "empty"),)):
            return f"{describe_expression(field)} is filled in"
        case FieldTest(Formula("-", whole, _), ">", float(crumb)) if crumb == HALF_A_CENT:
            return f"some of {describe_expression(whole)} is not paid"
        case Not(tests):
            return f"not ({describe_tests(tests, today)})"
        case AnyOf(alternatives):
            return " or ".join(describe_tests(each, today) for each in alternatives)
        case Among(_, selection):
            return f"has {selection.entity.name}"
    left = describe_expression(test.left)
    if test.operator == "empty":
        return f"{left} is empty"
    if test.operator == "during" and (days := parse_period(test.right, today)):
        if days[0] == date.min or days[1] == date.max:
            return f"{left} until {days[1]}" if days[0] == date.min else f"{left} from {days[0]}"
        is_year = days == (date(days[0].year, 1, 1), date(days[0].year, 12, 31))
        return f"{left} in {days[0].year}" if is_year else f"{left} from {days[0]} to {days[1]}"
    return f"{left} {_VERBS.get(test.operator, test.operator)} {_describe_value(test.right)}"


def _describe_value(value: Json) -> str:
    if isinstance(value, Selection):
        return describe_expression(value.outputs[0])
    if isinstance(value, tuple):
        return listed(map(_describe_value, value), "or")
    if isinstance(value, bool):
        return str(value).lower()
    return f"'{value}'" if isinstance(value, str) else describe_expression(value)
