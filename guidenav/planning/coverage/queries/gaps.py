"""Lists the ways in which a query differs from one interpretation of the goal."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from guidenav.dialects.outline import Hops, Unread
from guidenav.dialects.selection import (
    Aggregate,
    Attribute,
    Expression,
    FieldTest,
    Formula,
    SetName,
    parts_of,
)
from guidenav.language.cues import UNITS
from guidenav.model.data import Json, replace
from guidenav.model.text import listed, shortened
from guidenav.planning.coverage.queries.conditions import (
    Condition,
    Conditions,
    Either,
    Has,
    Member,
    attributes_in,
)
from guidenav.planning.coverage.queries.facts import FactReader, Facts
from guidenav.planning.coverage.queries.values import scaled
from guidenav.planning.drafting.names import unit_of
from guidenav.planning.drafting.wording import describe_expression

Clause = Literal["where", "having", "groups", "order", "distinct", "rows"]

_QUOTED_LENGTH = 100
_WORDS = {"in": "is", "not in": "is not", "not =": "is not", "empty": "is empty"}
_WORDS |= {"filled": "is filled in", "starts": "starts with", "ends": "ends with"}


class Gap(NamedTuple):
    clause: Clause
    kind: Literal["absent", "other", "extra"]
    """The query leaves a thing out, has another in its place, or has one that was not asked for."""
    why: str
    about: Condition | None = None
    """The condition that was asked for, or else the extra one."""


def gaps_between(meant: Facts, typed: Facts, *, is_ordered: bool) -> Iterator[Gap]:
    """`is_ordered` says that the goal asks for the order, which a draft has in any case."""
    yield from _condition_gaps("where", meant.conditions, typed.conditions)
    yield from _condition_gaps("having", meant.having, typed.having)
    if meant.groups != typed.groups:
        yield _gap("groups", meant.groups, typed.groups, f"the query gives {_rows(typed)}")
    if (is_ordered or meant.limit is not None) and typed.order[: len(meant.order)] != meant.order:
        keys = (
            f"{_value(key.by)}, {'de' if key.descending else 'a'}scending" for key in typed.order
        )
        why = f"the query orders by {listed(keys)}" if typed.order else "the query has no order"
        yield _gap("order", meant.order, typed.limit, why)  # only a limit makes an order final
    is_one_row = typed.groups == frozenset() and bool(typed.limit) and meant.limit is None
    if meant.limit != typed.limit and not is_one_row:
        why = "the query has " + ("no limit" if typed.limit is None else f"LIMIT {typed.limit}")
        yield _gap("order", meant.limit, typed.limit, why)
    if meant.is_distinct and not (typed.is_distinct and set(typed.outputs) <= set(meant.outputs)):
        yield Gap("distinct", "absent", "the query may repeat them")
    yield from (Gap("rows", "extra", flaw) for flaw in typed.flaws)


def _gap(clause: Clause, meant: object, typed: object, why: str) -> Gap:
    return Gap(clause, "absent" if typed is None else "extra" if meant is None else "other", why)


def _condition_gaps(clause: Clause, meant: Conditions, typed: Conditions) -> Iterator[Gap]:
    missing, extra = sorted(meant - typed, key=repr), sorted(typed - meant, key=repr)
    for wanted in missing:
        attempts = [each for each in extra if _is_attempt(each, wanted)]
        alike = (
            a for a in attempts if getattr(a, "operator", "") == getattr(wanted, "operator", "")
        )
        near = next(alike, attempts[0] if attempts else None)
        if near is None:
            yield Gap(clause, "absent", f"the query does not test that {_text(wanted)}", wanted)
            continue
        extra.remove(near)
        match wanted, near:
            case Has(_, asked, False), Has(_, given, False):
                yield from _condition_gaps(clause, asked, given)
            case _:
                yield Gap(clause, "other", _instead(wanted, near), wanted)
    for each in extra:
        if isinstance(each, FieldTest) and isinstance(each.left, Unread):
            yield Gap(clause, "extra", f"the query also has {_value(each.left)}")
        else:
            yield Gap(clause, "extra", f"the query keeps only the rows where {_text(each)}", each)


def _is_attempt(typed: Condition, wanted: Condition) -> bool:
    if isinstance(typed, Has) and isinstance(wanted, Has):
        return typed.path == wanted.path
    return not set(attributes_in(typed)).isdisjoint(attributes_in(wanted)) or (
        isinstance(typed, FieldTest) and isinstance(wanted, FieldTest) and typed.left == wanted.left
    )


def _instead(wanted: Condition, typed: Condition) -> str:
    if isinstance(wanted, Either) and frozenset({typed}) in wanted.alternatives:
        others = Either(wanted.alternatives - {frozenset({typed})})
        return f"the query drops the rows where {_text(others)}"
    return f"the query tests that {_text(typed)}, not that {_text(wanted)}"


def shows(typed: Facts, value: Expression) -> bool:
    """Tell whether a query gives a value, perhaps in another unit, as cents are in dollars."""
    factor, core = scaled(value)
    unit = next((unit_of(attribute.name) for attribute in attributes_in(core)), None)
    sizes = [size for measure, size in UNITS.values() if unit and measure == unit[0]]
    factors = {factor, *(float(f"{factor * unit[1] / size:.13g}") for size in sizes if unit)}
    return any(own in factors and rest == core for own, rest in map(scaled, typed.outputs))


def shows_record(typed: Facts, entity: SetName, path: Hops, reader: FactReader) -> bool:
    """Tell whether a query gives a record's key or its name."""
    records = reader.data.schema.sets[entity]
    own = {value.name for value in typed.outputs if type(value) is Attribute and value.path == path}
    links = {column for reference in records.references for column in reference.columns}
    texts = [
        f.name
        for f in records.fields
        if f.kind == "string" and f.name not in {*links, *records.key}
    ]
    names, key = set(records.naming or texts[:1]), set(reader.key_at(entity, path))
    is_known = (names and names <= own) or (key and key <= set(typed.outputs))
    return bool(is_known or (own and not key))


def _rows(facts: Facts) -> str:
    if facts.groups is None:
        return f"a row for each {facts.entity.name}"
    keys = sorted(map(_value, facts.groups))
    return f"a row for each {listed(keys)}" if keys else "one row for them all"


def _text(condition: Condition) -> str:
    match condition:
        case Either(alternatives):
            return " or ".join(sorted(map(_all, alternatives)))
        case Has(path, conditions, is_negated):
            whose = f" where {_all(conditions)}" if conditions else ""
            return f"there is {'no' if is_negated else 'some'} {path[-1].end.name}{whose}"
        case Member(attributes, query, is_negated):
            return (
                f"{listed(map(_value, attributes))} is {'not ' * is_negated}among {_value(query)}"
            )
    if isinstance(condition.left, Unread):
        return _value(condition.left)
    right = "" if condition.right is None else f" {_value(condition.right)}"
    return f"{_value(condition.left)} {_WORDS.get(condition.operator, condition.operator)}{right}"


def _all(conditions: Conditions) -> str:
    return " and ".join(sorted(map(_text, conditions)))


def _value(value: Json) -> str:
    match value:
        case Unread(name=text):
            return shortened(text, _QUOTED_LENGTH)
        case Facts():
            tests = value.conditions | value.having
            return listed(map(_value, value.outputs)) + f" where {_all(tests)}" * bool(tests)
        case Aggregate(where=tests) if tests:  # they are conditions here, and no longer tests
            return f"{_value(replace(value, where=()))} where {_all(frozenset(tests))}"  # type: ignore[arg-type]
        case Formula(operator, left, right) if any(
            each.where for each in parts_of(value, Aggregate)
        ):
            return f"{_value(left)} {operator} {_value(right)}"
        case frozenset():
            return shortened(listed(sorted(map(_value, value)), "or"), _QUOTED_LENGTH)
        case str():
            return f"'{shortened(value, _QUOTED_LENGTH)}'"
        case int() | float():
            return str(value).lower().removesuffix(".0")
    return describe_expression(value) if isinstance(value, Expression) else str(value)
