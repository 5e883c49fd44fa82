"""The two dates between which a record is in force, as a stay, a lease or a contract is."""

from itertools import permutations

from guidenav.dialects.selection import Attribute, FieldTest, Not, Selection, SetName, Test
from guidenav.language.lexicon import SECTIONS, root
from guidenav.language.words import name_words
from guidenav.planning.drafting.reader import GoalReader, is_time, is_year

Span = tuple[Attribute, Attribute]
_PAIRS = {tuple(map(root, pair.split())) for pair in SECTIONS["schema"]["spans"].split(", ")}
_FILLER = frozenset(map(root, ("date", "day", "time", "on", "at")))


def span_of(reader: GoalReader, entity: SetName | None) -> Span | None:
    """Find a set's only two dates whose names differ as "start" and "end" do."""
    fields = reader.schema.plain_attributes(entity) if entity else []
    days = [field for field in fields if is_time(field) and not is_year(field)]
    pairs = [pair for pair in permutations(days, 2) if _difference(*pair) in _PAIRS]
    if len(pairs) != 1:
        return None
    start, end = pairs[0]
    # A guest checks in and then out, but a book is checked out and then in.
    is_reversed = _is_ever_later(reader, start, end) and not _is_ever_later(reader, end, start)
    return (end, start) if is_reversed else (start, end)


def in_force(span: Span, day: str) -> list[Test]:
    """Test that a record had begun by that day, and had not ended before it."""
    ended = FieldTest(span[1], "during", f"before {day}")
    return [FieldTest(span[0], "during", f"until {day}"), Not((ended,))]


def _difference(one: Attribute, other: Attribute) -> tuple[str, ...]:
    ours, theirs = ({*map(root, name_words(day.name))} - _FILLER for day in (one, other))
    return (*(ours - theirs), *(theirs - ours)) if len(ours) == len(theirs) else ()


def _is_ever_later(reader: GoalReader, one: Attribute, other: Attribute) -> bool:
    later = Selection(one.entity, (one,), (FieldTest(one, ">", other),), limit=1)
    return bool(reader.probe.rows(later))
