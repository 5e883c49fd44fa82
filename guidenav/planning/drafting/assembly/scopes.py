"""Which record each condition is about, and how far a "not" reaches.

Conditions on one branch of the join tree are about the same related record: a customer "with an
invoice over 20 in 2024" has one such invoice. A "not", a "both" or a second mention opens a scope
of its own, about another record, and the scope ends at the next "and".
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from guidenav.dialects.selection import (
    AnyOf,
    Attribute,
    FieldTest,
    Not,
    Selection,
    SetName,
    Test,
    parts_of,
)
from guidenav.planning.drafting.assembly.joins import JoinTree, Wanted
from guidenav.planning.drafting.choices import NoSenseError
from guidenav.planning.drafting.parts import Part
from guidenav.planning.drafting.reader import GoalReader, entity_of


@dataclass
class _OwnScope:
    anchor: SetName
    """The set of which it is said."""
    subject: SetName
    is_negated: bool
    wanted: list[Wanted] = field(default_factory=list)
    shares_noun: bool = False
    """It has no noun of its own, as in "rock and jazz tracks"."""


@dataclass
class Conditions:
    shared: list[Wanted]
    """Those that are about the same records as the rest of the question."""
    apart: list[Test]
    """Those of a scope of their own, each as a test of its anchor."""


def conditions_of(
    reader: GoalReader, tree: JoinTree, head: SetName, parts: Sequence[Part]
) -> Conditions:
    shared: list[Wanted] = []
    scopes: list[_OwnScope] = []
    apart: list[Test] = []
    scope: _OwnScope | None = None
    seen, anchor, is_joined = {head}, head, False
    for part in parts:
        if part.kind == "and":
            scope, anchor, is_joined = None, head, True
            continue
        if part.kind not in ("entity", "test"):
            is_joined = False
            if part.kind != "threshold" and part.tests:  # a term's own, as "pipeline" has
                shared.append((entity_of(part.tests), part.tests))
            continue
        entity = part.entity if part.kind == "entity" and part.entity else entity_of(part.tests)
        if scope and not _is_within(tree, scope, entity, part):
            scope = None
        tests = _tests_of(part)
        # What lies back past the head is said of the head, and so is "in 2024 but not in 2025".
        is_back = any(join.end == head for join in tree.path(anchor, entity)[:-1])
        fields = {*parts_of(tests, Attribute)}
        is_contrast = any(fields & {*parts_of(own, Attribute)} for _, own in shared)
        if is_back or (part.is_negated and is_contrast):
            anchor = head
        is_local = part.kind == "test" and tree.reaches(scope.subject if scope else anchor, entity)
        # "With a lapsed policy and an open claim" does not say that the claim is on that policy.
        is_another = entity in seen or (
            part.after("a", "an") and _branches(tree, head, entity, seen)
        )
        is_again = part.kind == "entity" and is_joined and is_another and not part.is_asked
        if (
            len({attribute.entity for attribute in parts_of(tests, Attribute)}) > 1
            and part.alternatives
        ):
            either = AnyOf(
                tuple(
                    tree.conditions(head, [(entity_of(p.tests), _tests_of(p))])
                    for p in part.alternatives
                )
            )
            if scope:
                raise NoSenseError
            apart.append(Not((either,)) if part.is_negated else either)
        elif part.is_negated and is_local:
            (scope.wanted if scope else shared).append((entity, (Not(tests),)))
        elif part.is_negated or part.is_apart or is_again:
            if scope and part.is_negated:
                raise NoSenseError  # a "not" within a "not"
            is_same = part.is_negated and entity in (head, anchor)
            scope = _OwnScope(
                entity if is_same else anchor if part.is_negated else head,
                entity,
                part.is_negated,
                [(entity, tests)],
                part.is_apart,
            )
            scopes.append(scope)
        else:
            (scope.wanted if scope else shared).append((entity, tests))
            if part.kind == "entity" and not scope:
                anchor = entity
        seen.add(entity)
        is_joined = False
    for each in (shared, *(scope.wanted for scope in scopes)):
        _require_possible(each)
    for scope in scopes:
        apart += _scope_tests(reader, tree, scope, shared)
    return Conditions(shared, apart)


def tests_at(
    reader: GoalReader, tree: JoinTree, root: SetName, conditions: Conditions, used: object
) -> tuple[Test, ...]:
    """Give the root's tests. A set that is only mentioned asks that there be such a record.

    `used` holds what the selection shows, whose sets are more than mentioned.
    """
    wanted, shown = list(conditions.shared), (each.entity for each in parts_of(used, Attribute))
    in_use = {root, *shown, *(entity for entity, tests in wanted if tests)}
    for entity, _ in conditions.shared:
        path = tree.path(root, entity)
        is_passed = any(tree.path(root, other)[: len(path)] == path for other in in_use)
        if tree.reaches(root, entity) and path and (not is_passed or path[-1].down):
            wanted.append((root, linked(reader, tree, root, entity)))
    apart = tree.rooted(root, tuple(conditions.apart))
    tests = tuple(dict.fromkeys(tree.conditions(root, wanted) + apart))
    _require_possible([(root, tuple(test for test in tests if not isinstance(test, FieldTest)))])
    return tests


def _branches(tree: JoinTree, head: SetName, entity: SetName, others: set[SetName]) -> bool:
    """Tell whether a set lies down the same branch from the head as one of the others."""
    first = tree.path(head, entity)[:1]
    return any(j.fans_out and j in tree.path(head, other) for j in first for other in others)


def _tests_of(part: Part) -> tuple[Test, ...]:
    if part.alternatives:
        return (AnyOf(tuple(map(_tests_of, part.alternatives))),)
    return part.tests


def _is_within(tree: JoinTree, scope: _OwnScope, entity: SetName, part: Part) -> bool:
    if scope.subject == scope.anchor:  # "excluding closed deals" ends with its own adjectives
        return part.kind == "test" and not part.after(",")
    return tree.path(scope.anchor, entity)[:1] == tree.path(scope.anchor, scope.subject)[:1]


def _scope_tests(
    reader: GoalReader, tree: JoinTree, scope: _OwnScope, shared: Sequence[Wanted]
) -> list[Test]:
    tests = tree.conditions(scope.anchor, scope.wanted)
    if scope.is_negated:
        return [Not(tests or linked(reader, tree, scope.anchor, scope.subject))]
    # "Rock and jazz in 2024" leaves it unsaid whether the year is of both.
    branch = tree.path(scope.anchor, scope.subject)[:1]
    beside = [
        own for entity, own in shared if own and tree.path(scope.anchor, entity)[:1] == branch
    ]
    own = [tests for _, tests in scope.wanted if tests]
    is_uneven = len(beside) > len(own) or (scope.shares_noun and len(beside) < len(own))
    if tree.reaches(scope.anchor, scope.subject) or is_uneven:
        raise NoSenseError
    return list(tests)


def linked(reader: GoalReader, tree: JoinTree, start: SetName, end: SetName) -> tuple[Test, ...]:
    """Test that a record has the one related record that it may have."""
    if not (path := tree.path(start, end)):
        raise NoSenseError
    last = path[-1]
    entity, columns = (
        (last.end, last.end_columns) if last.down else (last.start, last.start_columns)
    )
    return (Not((FieldTest(reader.schema.attribute(entity, columns[0]), "empty"),)),)


def _require_possible(wanted: Sequence[Wanted]) -> None:
    """Refuse what no record can pass, such as two countries at once: it was meant otherwise."""
    every = [test for _, tests in wanted for test in tests]
    if any(Not((test,)) in every for test in every):
        raise NoSenseError
    by_field = defaultdict(list)
    for test in every:
        if isinstance(test, FieldTest) and not isinstance(test.right, Selection | Attribute):
            by_field[test.left].append(test)
    for tests in by_field.values():
        exact = {(t.operator, t.right) for t in tests if t.operator in ("=", "in")}
        periods = {
            t.right
            for t in tests
            if t.operator == "during"
            and not t.right.startswith(("before", "after", "since", "until"))
        }
        lows, highs = ([t.right for t in tests if sign in t.operator] for sign in "><")
        if (
            len(exact) > 1
            or len(periods) > 1
            or any(low > high for low in lows for high in highs if _are_alike(low, high))
        ):
            raise NoSenseError


def _are_alike(*bounds: object) -> bool:
    """Tell whether they can be put in order, as two numbers or two texts can."""
    return any(all(isinstance(b, kind) for b in bounds) for kind in (int | float, str))
