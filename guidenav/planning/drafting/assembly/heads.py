"""What a question asks to see, which is its head, and whether its first word agrees with that."""

from collections.abc import Sequence
from dataclasses import replace as evolve

from guidenav.dialects.selection import (
    Attribute,
    FieldTest,
    SetName,
    parts_of,
)
from guidenav.planning.drafting.choices import NoSenseError, Option
from guidenav.planning.drafting.names import GLUE
from guidenav.planning.drafting.parts import Part
from guidenav.planning.drafting.reader import GoalReader, entity_of

_PLACING = ("at", "on", "in", "from", "for", "by", "to", "with")


def with_head(reader: GoalReader, parts: Sequence[Part]) -> tuple[Part, list[Part]]:
    """Give the head, and the parts with any that it implies."""
    parts = _with_role_holders(reader, _with_one_asked(parts))
    head = next(part for part in parts if part.is_asked and is_noun(part))
    is_who = reader.goal.words[0].plain == "who"
    is_thing = set_of(head) not in reader.schema.names.people
    if is_who and reader.verbs and _is_value(head, parts) and (is_thing or not parts[2:]):
        raise NoSenseError  # whoever owns Bella is not Bella
    if is_who and is_thing:
        reader.pick(head, [Option(None, f"a record of {set_of(head).name}", 3, "guess")])
    elif _is_not_what_is_asked(reader, head, parts):
        raise NoSenseError
    return head, parts


def _is_not_what_is_asked(reader: GoalReader, head: Part, parts: Sequence[Part]) -> bool:
    """Tell whether "what" asks for something else: "what is on order 7", "what did Ann buy"."""
    said = [word.plain for word in reader.goal.words if word.plain.isalpha()]
    before = [word.plain for word in reader.goal.words[: head.span.first]]
    filler = {*GLUE, *(verb.text for verb in reader.verbs)}
    if head.kind != "entity" or before[:1] != ["what"] or not filler.issuperset(before[1:]):
        return False
    if any(isinstance(t.right, Attribute) for p in parts for t in parts_of(p.tests, FieldTest)):
        return False  # "what do we need to reorder" names no record
    is_value = _is_value(head, parts)
    has_verb = bool(reader.verbs) or any(part.is_verb for part in parts)
    is_inverted = not {"do", "does", "did", "has"}.isdisjoint(before)
    is_stranded = before[1:] and said[-1] in _PLACING
    return before[-1] in ("on", "in") or is_inverted or bool(is_stranded) or (is_value and has_verb)


def _is_value(head: Part, parts: Sequence[Part]) -> bool:
    """Tell whether a value stands for the records that are asked for."""
    return any(part.kind == "test" and part.span == head.span for part in parts)


def is_noun(part: Part) -> bool:
    return part.kind == "output" or (
        part.kind == "entity" and not (part.is_negated or part.is_verb)
    )


def _with_one_asked(parts: Sequence[Part]) -> list[Part]:
    """Make sure that something is asked for: the first noun, or else the set of the first test."""
    if not (nouns := list(filter(is_noun, parts))):
        first = next(
            (p for p in parts if p.kind in ("rank", "test") and (p.is_asked or p is parts[0])), None
        )
        if first is None or first.is_negated:
            raise NoSenseError
        entity = first.entity or first.owner or entity_of(first.tests)
        return [Part("entity", first.span, entity=entity, is_asked=True), *parts]
    head = next((part for part in nouns if part.is_asked), nouns[0])
    # In "excavators at the Riverside depot", a value stands for the records that are asked for.
    is_value = parts[0].kind == "test" and parts[0].is_asked and not parts[0].is_negated
    is_subject = is_value and not head.is_asked and head.after(*_PLACING)
    is_subject |= is_value and not head.is_asked and parts[0].after("which", "what")
    if is_subject and (entity := parts[0].owner or entity_of(parts[0].tests)) != set_of(head):
        return [Part("entity", parts[0].span, entity=entity, is_asked=True), *parts]
    return [evolve(part, is_asked=True) if part is head else part for part in parts]


def _with_role_holders(reader: GoalReader, parts: list[Part]) -> list[Part]:
    """A manager is someone who has an employee, so a role brings in the set that refers to it."""
    used = {e for p in parts for e in (p.entity, *sets_in((p.expressions, p.tests))) if e}
    for role in sorted(entity for entity in used if entity.role):
        holders = [join.end for join in reader.schema.joins[role] if join.down]
        if used.isdisjoint(holders):
            if any(part.is_negated and part.entity == role for part in parts):
                raise NoSenseError  # "offices with no manager" would need one, and none
            span = next(
                p.span for p in parts if role in (p.entity, *sets_in((p.expressions, p.tests)))
            )
            parts = [
                *parts,
                Part("and", span),
                Part("entity", span, entity=holders[0], is_verb=True, near=role),
            ]
    # "How many owners" is not all of the users, unless something else brings in what they own.
    for noun in (m for m in reader.mentions if m.role and m.entity and not m.entity.role):
        assert noun.role and noun.entity
        others = used - {noun.entity}
        if noun.role.child not in used and not any(reader.has_many(noun.entity, e) for e in others):
            child, name = noun.role.child, noun.entity.name
            ways = [Option(True, f"those with any {child.name}", 0, "guess")]
            if reader.pick(noun, [*ways, Option(False, f"all {name}", 0.1, "guess")]):
                holder = Part("entity", noun.span, entity=child, is_verb=True, near=noun.entity)
                parts = [*parts, Part("and", noun.span), holder]
    return parts


def set_of(part: Part) -> SetName:
    return part.entity or entity_of(part.expressions)


def sets_in(value: object) -> list[SetName]:
    return [attribute.entity for attribute in parts_of(value, Attribute)]
