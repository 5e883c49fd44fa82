"""The conditions that go without saying.

Nobody adds "and not the cancelled ones" when asking for last month's revenue, nor "and has not
moved out" when asking who lives in a flat. Whether they mean it cannot be told from the words. So
where the data has such records, and the goal says nothing of them, both answers are readings.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

from guidenav.dialects.selection import (
    Aggregate,
    Attribute,
    Expression,
    FieldTest,
    Not,
    SetName,
    Test,
    parts_of,
)
from guidenav.language.lexicon import SECTIONS, root
from guidenav.language.periods import parse_period
from guidenav.language.words import vocabulary
from guidenav.planning.drafting.assembly.joins import JoinTree
from guidenav.planning.drafting.choices import Doubt, Option
from guidenav.planning.drafting.grammar.defaults import is_of_its_record
from guidenav.planning.drafting.grammar.spans import in_force, span_of
from guidenav.planning.drafting.grammar.states import (
    dates_of,
    ends_of,
    tests_of_ending,
    tests_of_state,
)
from guidenav.planning.drafting.grammar.times import PAST
from guidenav.planning.drafting.names import (
    MONEY,
    has_word,
    is_trade,
    label_of,
    word_class,
)
from guidenav.planning.drafting.parts import Part, is_verb_form
from guidenav.planning.drafting.reader import GoalReader, entity_of, is_time
from guidenav.planning.drafting.wording import describe_tests

_DELETED, _VOID, _MAKING, _DOING = map(word_class, ("deleted", "void", "making", "doing"))
_ENDS = frozenset({"end", *word_class("expiring")})
_RECURRING, _LEAVING, _DEAD = map(word_class, ("recurring", "leaving", "dead"))
_HELD, _PLANNED = word_class("held"), word_class("planned")
_DATE_WORDS = frozenset(map(root, ("date", "day", "time", "on", "at", "lease", "contract", "term")))
_AHEAD = "after today"
_PLANNING = vocabulary("booked scheduled planned ordered next upcoming due")
_NOW = vocabulary(SECTIONS["schema"]["now"])
_PRESENT, _PAST_TENSE = vocabulary("is are 's do does"), vocabulary("was were did had been ever")


def with_unsaid_tests(
    reader: GoalReader, tree: JoinTree, head: Part, parts: Sequence[Part]
) -> list[Part]:
    """Ask about each kind of record that the goal may mean to leave out."""
    spoken_of = {*parts_of(tuple((p.expressions, p.tests) for p in parts), Attribute)}
    parts = list(parts)
    for about, entity, tests in _candidates(reader, tree, head, parts):
        is_ahead = any(getattr(test, "right", "") == _AHEAD for test in tests)
        if not tests or (spoken_of & {*parts_of(tuple(tests), Attribute)} and not is_ahead):
            continue
        spoken_of.update(parts_of(tuple(tests), Attribute))
        kept = tests[0].tests if isinstance(tests[0], Not) else (Not((tests[0],)),)
        field = label_of(next(parts_of(kept, Attribute)))
        # Whoever has left may still owe money or own a boat.
        is_faint = entity in reader.schema.names.people and not _is_about_now(reader, entity)
        is_faint = is_faint and tests[0] not in tests_of_state(reader, entity, _DELETED)
        doubt: Doubt = "possible" if is_faint else "unsaid"
        ways = [
            Option(False, f"whatever {field} says", 0, doubt),
            Option(
                True, f"leaving out where {describe_tests(tests[:1], reader.today)}", 0.1, doubt
            ),
        ]
        if isinstance(tests[0], Not) and getattr(kept[0], "operator", "") == "in":
            ways[1] = replace(ways[1], label=f"only where {describe_tests(kept, reader.today)}")
        if kept[1:]:  # the two ends of a span
            ways = [
                Option(True, f"only the {entity.name} in force today", 0, "unsaid"),
                Option(False, f"the {entity.name} of any time", 0.1, "unsaid"),
            ]
        if reader.pick(about, ways):
            test = Part("test", about.span, tests=kept, role_word="unsaid")
            parts = _with_test(parts, entity, test, _passing_through(tree, head, entity, parts))
    return parts


def _candidates(
    reader: GoalReader, tree: JoinTree, head: Part, parts: Sequence[Part]
) -> Iterator[tuple[Part, SetName, Sequence[Test]]]:
    """Give the words that may imply a condition, its set, and the tests of what is left out."""
    start = head.entity or entity_of(head.expressions)
    said = [word.plain for word in reader.goal.words]
    is_done = reader.goal.says("did we do") or reader.goal.says("have we done")
    sums = [
        (part, entity_of(total))
        for part in parts
        for total in parts_of(part.expressions, Aggregate)
        if total.function in ("sum", "average") and part.kind != "marker"
        if _is_money(total) or (is_done and total.of in reader.quantities(entity_of(total)))
    ]
    ranked = (p for p in parts if p.kind == "rank" and isinstance(p.expressions[0], Attribute))
    sums += [(p, entity_of(p.expressions)) for p in ranked if _is_money(p.expressions[0])]
    verbs = [*reader.verbs, *(part for part in parts if part.entity and part.is_verb)]
    verbs_and_roles = [*verbs, *(part for part in parts if part.kind == "entity")]
    given = (verb for verb in verbs if root(verb.text) == "give")  # a lesson, unlike a discount
    deed = next((verb for verb in verbs if not _only_makes(reader, verb)), None)
    deed = deed or next((verb for verb in given if tests_of_state(reader, start, _HELD)), None)
    is_timeless = not any(
        cue.kind == "period" for cue in reader.goal.cues
    ) and _PAST_TENSE.isdisjoint(said)
    is_present = not (_PRESENT.isdisjoint(said) and not deed) and not any(map(is_verb_form, said))
    is_about_one = any(reader.record_named(part.tests) for part in parts)
    for entity in tree.sets:
        own = next((part for part in parts if part.entity == entity), None)
        is_below = not tree.reaches(start, entity)
        is_event = any(join.fans_out and join.end == entity for join in tree.path(start, entity))
        if entity == start or is_below:
            yield own or head, entity, tests_of_state(reader, entity, _DELETED)
        if entity == start and (awaited := _still_awaited(reader, entity, parts)):
            yield awaited, entity, tests_of_ending(reader, entity)
        if total := next((p for p, base in sums if _is_of(reader, tree, base, entity)), None):
            yield total, entity, tests_of_state(reader, entity, _VOID)
        elif not sums and (
            about := _of_what_took_place(reader, entity, start, is_event, parts, deed)
        ):
            yield about, entity, _tests_of_not_taking_place(reader, entity)
        elif (
            deed
            and not sums
            and (is_event or (entity == start and root(reader.said(deed)[0]) in _DOING))
        ):
            yield deed, entity, tests_of_state(reader, entity, _VOID)
        elif is_event and not is_trade(entity.name) and (not own or own.is_verb):
            # Whoever cancelled an enrolment was never on the course, whatever the verb.
            yield own or parts[-1], entity, tests_of_state(reader, entity, _VOID)
        elif entity == start and (lack := _lack_of_an_end(reader, entity, parts)):
            yield lack, entity, tests_of_state(reader, entity, _VOID)
        if entity == start and deed and root(reader.said(deed)[0]) in _DOING:
            yield deed, entity, _tests_of_lying_ahead(reader, entity, deed)
        is_ranked = any(part.kind == "rank" for part in parts) and _PAST_TENSE.isdisjoint(said)
        # Whoever "loaded the most" may have left since, unlike "the best paid".
        is_ranked &= not any(is_verb_form(reader.said(p)[0]) for p in verbs_and_roles)
        is_staff = entity in reader.schema.names.people and ((is_present and deed) or is_ranked)
        if is_timeless and entity == start and (is_staff or _has_them(reader, entity)):
            yield head, entity, _tests_of_having_left(reader, entity)
        is_link = is_event and not own and is_present and bool(deed or is_about_one)
        span = span_of(reader, entity)
        # "Pets in kennel K3" has no verb at all, and "who is boarding" has the stay's for one.
        is_link |= bool(span) and is_event and _is_going_on(reader, own, is_about_one)
        if is_timeless and (is_link or (not _NOW.isdisjoint(said) and (is_event or own is head))):
            yield deed or head, entity, _tests_of_being_over(reader, entity)
            yield deed or own or head, entity, tests_of_state(reader, entity, _VOID) if span else ()
        if is_timeless and entity == start and "we have" in reader.goal.text.lower():
            yield head, entity, tests_of_state(reader, entity, _DEAD)


def _still_awaited(reader: GoalReader, entity: SetName, parts: Sequence[Part]) -> Part | None:
    """Find "is working on", "due this week" or "the next": none is said of what has ended."""
    said = {word.plain for word in reader.goal.words}
    if not _PAST_TENSE.isdisjoint(said) or entity in reader.schema.names.people:
        return None
    for part in parts:
        for test in parts_of(part.tests, FieldTest):
            is_due = isinstance(test.left, Attribute) and has_word(test.left.name, _PLANNED)
            days = parse_period(test.right, reader.today) if test.operator == "during" else None
            if (
                days
                and days[1] >= reader.today
                and days[0] > date.min
                and (is_due or "next" in said)
            ):
                return part
    going_on = (verb for verb in reader.verbs if verb.text.endswith("ing"))
    return None if _PRESENT.isdisjoint(said) else next(going_on, None)


def _of_what_took_place(
    reader: GoalReader,
    entity: SetName,
    start: SetName,
    is_event: bool,
    parts: Sequence[Part],
    deed: Part | None,
) -> Part | None:
    """Find the words that ask whether there was a visit or the like, or when the last one was."""
    if not tests_of_state(reader, entity, _HELD):
        return None
    ranks = (p for p in parts if p.kind == "rank" and any(map(is_time, p.expressions)))
    own = (p for p in parts if p.entity == entity or (p.tests and entity_of(p.tests) == entity))
    said = {word.plain for word in reader.goal.words}
    is_made = is_trade(entity.name) or (reader.verbs and not deed)  # a cancelled order was placed
    if (is_event or (entity == start and deed)) and not is_made and (deed or "had" in said):
        return deed or next(own, parts[-1])
    return next((rank for rank in ranks if entity_of(rank.expressions) == entity), None)


def _tests_of_not_taking_place(reader: GoalReader, entity: SetName) -> list[Test]:
    """What is still to come has not taken place either, unless the goal is about that."""
    said = {word.plain for word in reader.goal.words}
    is_past = "last" in said or not _PAST_TENSE.isdisjoint(said)
    if is_past and said.isdisjoint(_PLANNING):
        return [Not((test,)) for test in tests_of_state(reader, entity, _HELD)]
    return tests_of_state(reader, entity, _VOID)


def _tests_of_lying_ahead(reader: GoalReader, entity: SetName, deed: Part) -> list[Test]:
    """A test that is booked for next week was not "taken", though no status says so."""
    days, said = dates_of(reader, entity), {word.plain for word in reader.goal.words}
    is_past = not (deed.text == root(deed.text) or deed.text.endswith(("ing", "s")))
    if len(days) != 1 or tests_of_state(reader, entity, _HELD) or not said.isdisjoint(_PLANNING):
        return []
    is_due = (is_past or "did" in said) and reader.lies_ahead(days[0])
    return [FieldTest(days[0], "during", _AHEAD)] if is_due else []


def _tests_of_having_left(reader: GoalReader, entity: SetName) -> list[Test]:
    flags = (f for f in reader.schema.plain_attributes(entity) if f.kind == "boolean")
    is_gone = [FieldTest(f, "=", False) for f in flags if f.name in ("active", "is_active")]
    return tests_of_state(reader, entity, _LEAVING) or [*is_gone]


def _is_going_on(reader: GoalReader, own: Part | None, is_about_one: bool) -> bool:
    if own:
        return reader.said(own)[-1].endswith("ing") and own.after("is", "are")
    return is_about_one and not any(is_verb_form(word.plain) for word in reader.goal.words)


def _lack_of_an_end(reader: GoalReader, entity: SetName, parts: Sequence[Part]) -> Part | None:
    """Find "not returned", which a cancelled rental is too."""
    lacks = {(FieldTest(end, "empty"),) for end in ends_of(reader, entity)}
    return next((part for part in parts if part.tests in lacks and not part.is_negated), None)


def _is_about_now(reader: GoalReader, people: SetName) -> bool:
    said = {word.plain for word in reader.goal.words}
    return _has_them(reader, people) or not _NOW.isdisjoint(said) or bool(said & {"work", "works"})


def _has_them(reader: GoalReader, entity: SetName) -> bool:
    """The people that "we have", or that are "our" own, are not those who left."""
    is_ours = reader.goal.says("we have") or reader.goal.says("our")
    return is_ours and entity in reader.schema.names.people


def _is_money(total: Expression) -> bool:
    """A cancelled order brought in nothing, but weighs as much as any."""
    names = [field.name for field in parts_of(total, Attribute)]
    return any(has_word(name, MONEY | _RECURRING | {"cent", "charg", "fare"}) for name in names)


def _only_makes(reader: GoalReader, verb: Part) -> bool:
    """Whoever cancelled an order had still "ordered", and a cancelled policy was still "sold"."""
    said = root(reader.said(verb)[-1])
    is_its_name = verb.entity is not None and has_word(verb.entity.name, [said])
    return said in _MAKING or is_its_name or said == "sell"


def _tests_of_being_over(reader: GoalReader, entity: SetName) -> list[Test]:
    """A lease has its end date from the start, so it is over only once that day has passed."""
    # A boat is not over when its insurance is.
    ends = (d for d in dates_of(reader, entity) if has_word(d.name, _ENDS))
    ends = (d for d in ends if is_of_its_record(d, _ENDS | _DATE_WORDS))
    passed: list[Test] = [FieldTest(day, "during", PAST) for day in ends]
    states = tests_of_ending(reader, entity)
    if entity in reader.schema.names.people:  # whose licence has run out has not left
        return [*tests_of_state(reader, entity, _LEAVING), *states]
    if (span := span_of(reader, entity)) and reader.lies_ahead(span[0]):
        return [Not(tuple(in_force(span, "today")))]
    passed = passed or [FieldTest(end, "during", PAST) for end in (span or ())[1:]]
    return [test for test in states if isinstance(test, FieldTest)] + passed + states


def _is_of(reader: GoalReader, tree: JoinTree, base: SetName, entity: SetName) -> bool:
    """Tell whether a sum is of that set's records, or of its lines, which have no day or state."""
    path = tree.path(base, entity)
    is_parent = len(path) == 1 and not path[0].down
    is_line = not (dates_of(reader, base) or tests_of_state(reader, base, _VOID))
    return not path or (is_parent and is_line)


def _passing_through(
    tree: JoinTree, head: Part, entity: SetName, parts: Sequence[Part]
) -> list[int]:
    """Find the parts that lie beyond a set, as "no course" lies beyond the enrolments."""
    start = head.entity or entity_of(head.expressions)
    placed = ((n, p) for n, p in enumerate(parts) if p.kind in ("entity", "test"))
    paths = ((n, tree.path(start, p.entity or entity_of(p.tests))) for n, p in placed)
    return [n for n, path in paths if any(join.end == entity for join in path[:-1])]


def _with_test(parts: list[Part], entity: SetName, test: Part, beyond: list[int]) -> list[Part]:
    """Put a test behind each mention of its set, so that a "not" before that covers it too."""
    own = [n for n, p in enumerate(parts) if p.kind == "test" and entity_of(p.tests) == entity]
    nouns = [n for n, part in enumerate(parts) if part.kind == "entity" and part.entity == entity]
    openers = sorted([*nouns, *(n for n in own if parts[n].is_negated or parts[n].is_apart)])
    if not openers:
        denied = [n for n in beyond if parts[n].is_negated]
        behind = [each for n, part in enumerate(parts) for each in (part, *[test] * (n in denied))]
        # What follows a "not" lies within it, so only what comes before asks for such a record.
        is_only_denied = denied and denied[0] == beyond[0]
        return behind if is_only_denied else [*behind, Part("and", test.span), test]
    # "Who ordered brochures but not flyers" speaks of two orders, and it holds of each.
    places = {*openers, *(n for n in own[:1] if n < openers[0] and not nouns)}
    added = [replace(test, near=entity)]
    return [each for n, part in enumerate(parts) for each in (part, *added * (n in places))]
