"""The meanings that only the data can give: a goal's words as values."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby, product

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
from guidenav.language.cues import Word
from guidenav.language.goal import Goal
from guidenav.language.lexicon import AKIN, SECTIONS, root
from guidenav.language.words import singular, split
from guidenav.model.text import listed
from guidenav.planning.drafting.choices import Doubt, Option, WordSpan
from guidenav.planning.drafting.names import GLUE, has_word, label_of, spoken_words, word_class
from guidenav.planning.drafting.parts import is_verb_form
from guidenav.planning.drafting.schema import DraftSchema, FoundValue, Probe

ValueOption = Option[tuple[Test, ...]]

_LONGEST_VALUE = 9
"""In words. A longer value is found when it is quoted."""
_OTHER_FORM = 1.2
"""It costs this much to take a verb for the status that it leads to, and is only a guess."""
_CLIPPED = 1.3
"""It costs this much to take a word for a code of its first letters, as `COM` for commercial."""
_AS_PLURAL = 0.15
"""It costs this much to take "dessert" for `Desserts`, which is tried only for a kind."""
_RARE = 0.005
"""A plain word that so few records hold, such as a song called "Now", may be there by chance."""
_SPELLINGS = {
    said.lower(): group.split(", ")
    for group in SECTIONS["spellings"]["groups"]
    for said in group.split(", ")
}
_TELLING, _KINDS, _SORTS = map(word_class, ("telling", "kinds", "sorts"))
_MAX_TEXTS, _TEXTS_READ = 30, 20
"""These bound the time of a turn: the fields that are looked into, and the texts read of each."""
_UNDOING, _STATUS = word_class("void"), word_class("statuses")
_FIRST_STEPS = word_class("beginning")
_BEFORE_A_VERB = ("who", "have", "has", "had", "we", "not", "never", "people")


def _codes() -> dict[str, list[tuple[str, frozenset[str]]]]:
    """List each word's other spellings, with the words that name the fields which hold them."""
    found: dict[str, list[tuple[str, frozenset[str]]]] = defaultdict(list)
    for fields, groups in SECTIONS["codes"].items():
        holders = frozenset(map(root, fields.split()))
        for *names, code in (group.strip().split(", ") for group in groups.split(";")):
            for name in names:
                found[name.lower()] += [
                    (each, holders) for each in (names[0], code) if each != name
                ]
    return dict(found)


_CODES = _codes()


def values_in_data(
    goal: Goal, schema: DraftSchema, probe: Probe, near: Sequence[SetName]
) -> dict[WordSpan, list[ValueOption]]:
    """Look up each run of words, as it stands and as it might be stored."""
    wanted: dict[str, list[tuple[WordSpan, float]]] = defaultdict(list)
    for span, said in _runs(goal):
        for text, cost in _spellings(said):
            wanted[text.lower()].append((span, cost))
    denied = {
        word.plain[2:]: WordSpan(n, n + 1)
        for n, word in enumerate(goal.words)
        if re.fullmatch(r"un[a-z]{2,}e?d", word.plain)
    }
    found = defaultdict(list)
    opposites: dict[WordSpan, list[ValueOption]] = defaultdict(list)
    for value in probe.find([*wanted, *denied], near):
        if word := denied.get(value.value.lower()):
            # An "unpaid" invoice is one that is not paid, though a void one is neither.
            field = schema.attribute(value.entity, value.field)
            test, label = (
                FieldTest(field, "=", value.value),
                f"not ({label_of(field)} = {value.value!r})",
            )
            opposites[word].append(Option((Not((test,)),), label, 0.3, "guess"))
        for span, cost in wanted.get(value.value.lower(), ()):
            for entity in schema.with_roles(value.entity):
                if option := _option(goal, schema, span, value._replace(entity=entity), cost):
                    found[span].append(option)
    for span in [span for span in found if span.after == span.first + 2]:
        found[span] += _full_names(
            schema, probe, *(found.get(WordSpan(n, n + 1), []) for n in range(*span))
        )
    for span in [span for span in found if span.after == span.first + 1]:
        found[span] += _first_names(schema, probe, goal.words[span.first], found[span])
    return opposites | {span: _one_for_each_field(options) for span, options in found.items()}


def within_texts(
    words: Sequence[Word], schema: DraftSchema, probe: Probe, known: Collection[int]
) -> dict[WordSpan, list[ValueOption]]:
    """Look for the unexplained words inside texts: "ribeye" in a name, "won" in `Closed Won`.

    That reads every row, so it is done only in the sets that were small enough to search whole.
    """
    wanted = {
        place: word.plain
        for place, word in enumerate(words)
        if place not in known and word.plain.isalpha() and len(word.plain) > 2
    }
    found: dict[WordSpan, list[ValueOption]] = defaultdict(list)
    names = {n: word for n, word in wanted.items() if n and words[n].text[0].isupper()}
    nouns = {n: word for n, word in wanted.items() if not is_verb_form(word)}
    for field in _texts(schema, probe) if wanted else ():
        is_kind = has_word(field.name, _KINDS)
        own = wanted if is_kind else nouns if has_word(field.name, _TELLING) else names
        for span, texts in _holding(field, own, probe).items():
            said = [singular(own[place]) for place in range(*span)]
            found[span].append(
                _kind_among(field, texts, said) if is_kind else _text_with(field, said)
            )
    return found


def _holding(field: Attribute, words: Mapping[int, str], probe: Probe) -> dict[WordSpan, list[str]]:
    """Give the field's texts by each run of these words that they hold, in any form."""
    forms = {form for word in words.values() for form in (root(word)[:-1], *_past_forms(word)[1:])}
    forms |= set(words.values())
    tests = AnyOf(
        tuple((FieldTest(field, "contains", form),) for form in sorted(forms) if form[2:])
    )
    holding = Selection(field.entity, (field,), (tests,), limit=_TEXTS_READ, distinct=True)
    found = defaultdict(list)
    for (text,) in (probe.rows(holding) if words else None) or ():
        held = set(map(root, split(str(text))))
        places = [place for place, word in words.items() if root(word) in held]
        for _, run in groupby(enumerate(places), lambda pair: pair[1] - pair[0]):
            own = [place for _, place in run]
            found[WordSpan(own[0], own[-1] + 1)].append(str(text))
    return found


def _text_with(field: Attribute, said: Sequence[str]) -> ValueOption:
    tests = tuple(FieldTest(field, "contains", word) for word in said)
    return Option(tests, f"{label_of(field)} contains {listed(map(repr, said))}", 0.3, "guess")


def _kind_among(field: Attribute, texts: Sequence[str], said: Sequence[str]) -> ValueOption:
    test = (
        FieldTest(field, "in", tuple(sorted(texts)))
        if texts[1:]
        else FieldTest(field, "=", texts[0])
    )
    # In `Closed Won`, the first word only says that the second is final.
    is_outcome = spoken_words(texts[0]) == ("close", *map(root, said)) and not texts[1:]
    label = f"{label_of(field)} {test.operator} {test.right!r}"
    return Option((test,), label, 0, "" if is_outcome else "guess")


def _texts(schema: DraftSchema, probe: Probe) -> list[Attribute]:
    sets = (name for name in schema.sets if not name.role and probe.has_searched(name))
    fields = (f for name in sets for f in schema.plain_attributes(name) if f.kind == "string")
    return sorted(fields, key=lambda field: not has_word(field.name, _TELLING | _KINDS))[
        :_MAX_TEXTS
    ]


def _full_names(
    schema: DraftSchema, probe: Probe, firsts: Sequence[ValueOption], lasts: Sequence[ValueOption]
) -> Iterator[ValueOption]:
    """Find those whose two names are "Tom" and "Hart", as rivals of one that is "Tom Hart"."""
    for first, last in product(firsts, lasts):
        tests = (*first.value, *last.value)
        given, family = parts_of(tests, Attribute)
        is_name = (given.name, family.name) == schema.sets[given.entity].naming
        if (
            is_name
            and given.entity == family.entity
            and probe.rows(Selection(given.entity, (given,), tests, limit=1))
        ):
            yield Option(tests, f"{first.label} and {last.label}")


def _first_names(
    schema: DraftSchema, probe: Probe, word: Word, found: Sequence[ValueOption]
) -> list[ValueOption]:
    """Where a student's first name is "Tom", find the instructor "Tom Baker" as a rival."""
    fields = [field for option in found for field in parts_of(option.value, Attribute)]
    holders = {f.entity for f in fields if f.name in schema.sets[f.entity].naming}
    people = {name: schema.sets[name].naming for name in schema.names.people}
    rivals: list[ValueOption] = []
    for name in sorted(people.keys() - holders) if holders & people.keys() else ():
        if len(people[name]) == 1 and not name.role:
            field = schema.attribute(name, people[name][0])
            tests = (FieldTest(field, "starts", f"{word.text} "),)
            if probe.rows(Selection(name, (field,), tests, limit=1)):
                rivals.append(Option(tests, f"{label_of(field)} starts with {word.text!r}"))
    return rivals


def _runs(goal: Goal) -> Iterator[tuple[WordSpan, str]]:
    words = goal.words
    quoted = {cue.first: cue.value for cue in goal.cues if cue.kind == "quoted"}
    for first, word in enumerate(words):
        if first in quoted:
            yield WordSpan(first, first + 1), quoted[first]
        elif word.text[0].isalnum():
            for after in range(first + 1, min(first + _LONGEST_VALUE, len(words)) + 1):
                said, last = goal.text[word.start : words[after - 1].end], words[after - 1].plain
                has_capitals = not said[1:].islower() or (first > 0 and said[0].isupper())
                is_phrase = (word.plain not in GLUE or after == first + 2) and (
                    last not in GLUE or last == ")" or (last in ("in", "up") and after == first + 2)
                )
                is_number = said.replace(".", "").isdigit() and len(said) <= len("2024")
                if (has_capitals or is_phrase) and not is_number and last not in ",?":
                    yield WordSpan(first, after), said


def _spellings(said: str) -> Iterator[tuple[str, float]]:
    yield said, 0
    plain = said.lower()
    one, words = singular(plain), re.split("[ -]", plain)
    if words[1:]:  # as a program would store "in progress"
        for each in dict.fromkeys([plain, one, plain.removesuffix("ed")]):
            yield from ((re.sub("[ -]", mark, each), 0.1) for mark in ("_", "-", " ", ""))
    if one != plain:
        yield one, 0.1
    elif said.islower() and said[3:]:
        yield f"{said}s", _AS_PLURAL
    if said != "us":
        yield from ((other, 0.2) for other in _SPELLINGS.get(one, _SPELLINGS.get(plain, ())))
    yield from ((code, 0.2) for code, _ in _codes_of(plain))
    if said.islower() and len(words) < 3 and len(said) > 3:
        others = [" ".join([form, *words[1:]]) for form in _past_forms(words[0])]
        others += [plain[:-2], plain[:-1]] * plain.endswith("ed")  # "passed" for the result `pass`
        others += AKIN.get(tuple(map(root, words)), ()) if one == plain else ()
        yield from ((o.replace(" ", mark), _OTHER_FORM) for o in others for mark in " _")
        if said.isalpha():
            yield from ((said[:n], _CLIPPED) for n in range(3, min(len(said) - 1, 8)))


def _codes_of(said: str) -> list[tuple[str, frozenset[str]]]:
    return _CODES.get(said) or _CODES.get(SECTIONS["irregular"].get(said, singular(said)), [])


def _past_forms(word: str) -> list[str]:
    """Give the statuses that a verb or its noun leads to: "complete", "cancellation", "freeze"."""
    regular = re.sub("(?:e|ations?|ions?)$", "", re.sub("(?<![aeo])y$", "i", word)) + "ed"
    return [regular, *(form for form, verb in SECTIONS["irregular"].items() if verb == word)]


def _option(
    goal: Goal, schema: DraftSchema, span: WordSpan, found: FoundValue, cost: float
) -> ValueOption | None:
    word, records = goal.words[span.first], schema.sets[found.entity]
    codes = _codes_of(goal.text[word.start : goal.words[span.after - 1].end].lower())
    holders = [fields for code, fields in codes if code.lower() == found.value.lower()]
    if holders and not any(has_word(found.field, fields) for fields in holders):
        return None
    if (cost == _CLIPPED and not found.value.isupper()) or (
        cost >= _OTHER_FORM and found.field in records.naming
    ):
        return None
    if cost == _AS_PLURAL and not has_word(f"{found.entity.name}_{found.field}", _SORTS):
        return None
    attribute = schema.attribute(found.entity, found.field)
    is_one_word = span.after == span.first + 1 and word.text.isalpha()
    is_plain = is_one_word and (word.text.islower() or (span.first == 0 and word.text.istitle()))
    test, label = FieldTest(attribute, "=", found.value), f"{label_of(attribute)} = {found.value!r}"
    doubt: Doubt = "guess" if cost >= _OTHER_FORM else ""
    if doubt and _is_its_outcome(goal, span, found):
        doubt = ""
    if (
        is_plain
        and goal.words[span.first - 1].plain in _BEFORE_A_VERB
        and root(word.plain) in _FIRST_STEPS
    ):
        doubt = "guess"  # all who were hired or turned down have "applied" too
    cost += 0.3 * (found.field not in records.naming)
    if is_plain and found.share < _RARE:
        return Option((test,), label, cost + 2, "guess")
    return Option((test,), label, cost, doubt)


def _is_its_outcome(goal: Goal, span: WordSpan, found: FoundValue) -> bool:
    """Tell whether the status is the very end of the goal's event: "cancellations", "we cancel"."""
    word, before = (goal.words[place].plain for place in (span.first, span.first - 1))
    is_event = word.endswith("ations") or (before == "we" and root(word) in _UNDOING)
    is_its_form = found.value.lower() in _past_forms(singular(word))
    return is_event and is_its_form and has_word(found.field, _STATUS)


def _one_for_each_field(options: Sequence[ValueOption]) -> list[ValueOption]:
    """Where a field spells one value in several ways, as USA and US, all of them are meant."""
    by_field = defaultdict(list)
    for option in sorted(options, key=lambda option: option.cost):
        test = option.value[-1]
        assert isinstance(test, FieldTest)
        by_field[test.left].append((option, test.right))
    merged = []
    for attribute, found in by_field.items():
        best = found[0][0]
        values = tuple(dict.fromkeys(value for each, value in found if each.doubt == best.doubt))
        if len(values) > 1:
            label = f"{best.label.partition(' = ')[0]} in {values!r}"
            best = replace(best, value=(FieldTest(attribute, "in", values),), label=label)
        merged.append(best)
    return merged
