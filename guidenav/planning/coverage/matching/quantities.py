"""Matches settings with numbers and periods, which a goal may spell in other units or words."""

import re
from collections.abc import Iterator, Sequence, Set
from datetime import date, timedelta
from itertools import product
from math import isclose

from guidenav.language.cues import UNITS, Cue
from guidenav.language.lexicon import SECTIONS
from guidenav.language.periods import Period, parse_period
from guidenav.language.values import kind_meant
from guidenav.language.words import MAX_GOAL_LENGTH, name_words, singular
from guidenav.model.data import replace
from guidenav.model.results import text_of
from guidenav.planning.coverage.given.settings import DATES, FIELD_WORDS, Setting, tells_age
from guidenav.planning.coverage.matching.surroundings import (
    BOUNDS,
    NEGATIVE,
    Surroundings,
    agrees,
    counts_records,
    cues_around,
    is_stray_number,
    speaks_of,
    surroundings_of,
)
from guidenav.planning.coverage.matching.unfinished import unfinished_test
from guidenav.planning.coverage.wanted.tally import Tally
from guidenav.planning.coverage.wanted.terms import Term, senses
from guidenav.workflow.shaping.calls import DATE_OPERATORS


def account_for_periods(
    settings: Sequence[tuple[Setting, str]], tally: Tally, new_values: Set[Term]
) -> list[Setting]:
    """Claim each period that settings bound at both ends, and return those settings."""
    used: list[Setting] = []
    dated = [(s, step, days) for s, step in settings if (days := _days_kept(s, tally.today))]
    for cue, terms in tally.cues("period") if dated else ():
        wanted = parse_period(cue.value, tally.today)
        pairs = [[one] for one in dated] + [
            [one, other] for one in dated for other in dated if _are_two_ends(one[0], other[0])
        ]
        for pair in pairs if wanted else ():
            kept = max(days[0] for *_, days in pair), min(days[1] for *_, days in pair)
            said = surroundings_of(terms, pair[0][0], tally)
            is_outside = pair[0][0].operator == "not during"
            matches = _all_before if said.is_negated and not is_outside else _same_days
            # A date that may be empty, or lie ahead, is also "not in" that period.
            is_turned = said.cue or said.has_rival or (is_outside and not said.is_negated)
            is_turned = is_turned or (said.is_negated and not (is_outside or is_stamp(pair[0][0])))
            is_turned = is_turned or (terms[0] in new_values and not pair[0][0].field.content)
            if wanted and matches(kept, wanted, tally.today) and not is_turned:
                by = " and ".join(str(s) for s, *_ in pair)
                if said.has_field or is_usual_date(pair[0][0], tally):
                    tally.claim(said.terms, by, pair[-1][1])
                tally.guess(said.terms, by)
                used += [setting for setting, *_ in pair]
                break
    return used


def is_usual_date(setting: Setting, tally: Tally) -> bool:
    """Tell whether a time may be about this date, though no word beside it names that.

    A date that the goal names anywhere will do, as in "invoice dates of last year".
    """
    if setting.field.content or setting.field.required or setting.field.kind == "period":
        return True
    said = {each for term in tally.terms for each in term.senses}
    said |= {w for w in setting.words if any(speaks_of(t, frozenset([w])) for t in tally.terms)}
    bounds = set() if setting.is_test else FIELD_WORDS["lower"] | FIELD_WORDS["upper"]
    return tells_age(setting.field.name, said | bounds, setting.rivals)


def is_stamp(setting: Setting) -> bool:
    """Tell whether it is the date of the last change, and one that no record lacks."""
    return setting.is_a("stamp") or (setting.is_a("change") and not setting.is_test)


def account_for_overdue(settings: Sequence[tuple[Setting, str]], tally: Tally) -> list[Setting]:
    """Claim "overdue" for a date due that is past, and return that setting.

    What has been paid or finished is not overdue, so without a test of that it is only a guess.
    """
    past = (date.min, tally.today - timedelta(1))
    due = [
        (s, step)
        for s, step in settings
        if s.is_a("due") and _days_kept(s, tally.today) == past and s.operator != "not during"
    ]
    has_state = any(
        (s.is_a("state") or unfinished_test(s.field)) and not s.field.content for s, _ in settings
    )
    for (setting, step), (_, terms) in product(due, tally.cues("overdue")):
        if surroundings_of(terms, setting, tally).is_negated:
            continue
        if has_state or terms[-1].plain in ("date", "deadline"):
            tally.claim(terms, str(setting), step)
        tally.guess(terms, f"{setting}, finished or not")
        return [setting]
    return []


def numbers_for(setting: Setting, text: str, tally: Tally) -> Iterator[list[Term]]:
    """Find the number, in whatever unit the goal has it."""
    if not re.fullmatch(r"-?\d+(?:\.\d+)?", text):
        return
    is_text = setting.field.kind == "string" and isinstance(setting.value, str)
    for cue, terms in tally.cues("number"):
        spelt = tally.goal.text[cue.start : cue.end]
        is_respelt = spelt.replace(".", "").isdigit() and spelt != text
        if is_text and is_respelt and setting.operator not in BOUNDS:
            continue  # version 1.10 is not version 1.1
        said = surroundings_of(terms, setting, tally)
        has_unit = any(longer.unit for longer in cues_around(terms, tally))
        if cue.unit and not _rates(cue, setting) and float(text) in (cue.number, cue.number * 100):
            tally.guess(terms, f"{setting}, if that is its unit")
        if has_unit or not any(
            isclose(cue.number * by, float(text)) for by in _rates(cue, setting)
        ):
            continue
        dimension = SECTIONS["dimensions"].get(said.cue.dimension) if said.cue else None
        if dimension and setting.words.isdisjoint(senses(dimension["fields"])):
            continue
        if setting.is_a("limit") and setting.is_neutral and not said.cue:
            first = tally.before(terms[0])
            yield [first, *terms] if first and first.plain == "first" else terms
        elif is_stray_number(terms, said, setting):
            continue
        elif agrees(said, setting) and not counts_records(terms, setting, tally):
            yield said.terms


def _rates(cue: Cue, setting: Setting) -> list[float]:
    """Give what the goal's number may be multiplied by, to be in the field's own unit."""
    if not cue.unit:
        return [1]
    measure, size = UNITS[cue.unit]
    names = [singular(word) for word in name_words(setting.field.name)]
    about = setting.field.description.lower()
    names += re.findall(r"\bin (\w+?)s\b", about) + ["cent"] * ("smallest currency" in about)
    units = [UNITS[name][1] for name in names if name in UNITS and UNITS[name][0] == measure]
    if units:
        return [size / units[0]]
    # A whole number of money may well be in cents, and nothing here can tell.
    is_money = measure == "money" and setting.is_a("money") and setting.field.kind != "integer"
    return [size] if is_money or (measure == "share" and setting.is_a("share")) else []


def ages_for(setting: Setting, tally: Tally) -> Iterator[list[Term]]:
    """Find "older than 30 days" or "idle for 30 days" for a date that must be before that."""
    kept = _days_kept(setting, tally.today)
    if kept and setting.operator == "not during":
        is_recent = kept[1] >= tally.today and kept[0] > date.min and setting.is_a("change")
        kept = (date.min, kept[0] - timedelta(1)) if is_recent else None
    for cue, terms in tally.cues("number") if kept else ():
        said = _with_idleness(surroundings_of(terms, setting, tally), cue, terms[0], setting, tally)
        said = _with_lateness(said, terms[-1], setting, tally)
        then = parse_period(f"{cue.number:g} {cue.unit}s ago", tally.today)
        is_other_date = setting.is_test and (setting.is_a("change") or setting.is_a("due"))
        is_other_date |= not is_usual_date(setting, tally)
        if said.has_rival or (is_other_date and not said.has_field):
            continue  # a record's age is counted from its making
        if kept and then and said.cue and said.cue.dimension in ("age", "time"):
            is_older = (said.cue.dimension == "age") == (said.cue.value == ">")
            bound, endless = (kept[1], kept[0]) if is_older else (kept[0], kept[1])
            is_open = endless in (date.min, date.max)
            if is_open and abs((bound - then[0]).days) <= 1 and not said.is_negated:
                yield said.terms


def _with_idleness(
    said: Surroundings, cue: Cue, number: Term, setting: Setting, tally: Tally
) -> Surroundings:
    """Read "untouched for" or "not updated for" as an age, by the date of the last change."""
    word = tally.before(number, skipping=("for", "in"))
    if not (word and (is_stamp(setting) or setting.operator == "not during")):
        return said
    idle = tally.cue_ending(word, "idle")
    if not (idle or (speaks_of(word, setting.words) and word.place < number.place - 1)):
        return said
    before = surroundings_of(idle[1] if idle else [word], setting, tally)
    age = replace(cue, kind="comparison", value=">", dimension="age")
    is_negated = before.is_negated == bool(idle)
    return Surroundings([*before.terms, *said.terms], is_negated, age, has_field=True)


def _with_lateness(said: Surroundings, unit: Term, setting: Setting, tally: Tally) -> Surroundings:
    """Read "more than 30 days overdue" as an age, which only the date due can measure."""
    word = tally.after(unit)
    if not (said.cue and word and word.plain in ("overdue", "late") and setting.is_a("due")):
        return said
    age = replace(said.cue, dimension="age")
    return said._replace(terms=[*said.terms, word], cue=age, has_field=True)


def _days_kept(setting: Setting, today: date) -> Period | None:
    """Give the days that pass a setting of a date or a period, or that `not during` keeps out."""
    text = re.sub(r"(?<=\d)T\d\d:.*", "", text_of(setting.value))
    is_timely = setting.field.kind in DATES or setting.is_a("time")
    is_denied = setting.operator in NEGATIVE and setting.operator not in DATE_OPERATORS
    if is_denied or setting.operator in ("finds", "picks") or (text.isdigit() and not is_timely):
        return None
    # A filter reads "yesterday". A source's text input, such as `created_by`, is sent the word.
    is_read = kind_meant(setting.field, text) in DATES or setting.operator in DATE_OPERATORS
    if not (is_read or text[:1].isdigit()):
        return None
    days = parse_period(text, today) if 0 < len(text) < MAX_GOAL_LENGTH else None
    if days is None or setting.operator not in BOUNDS:
        return days
    first, last = days
    return {
        ">": (min(last, date.max - timedelta(1)) + timedelta(1), date.max),
        ">=": (first, date.max),
        "<": (date.min, max(first, date.min + timedelta(1)) - timedelta(1)),
        "<=": (date.min, last),
    }[BOUNDS[setting.operator]]


def _are_two_ends(lower: Setting, upper: Setting) -> bool:
    bounds = FIELD_WORDS["lower"] | FIELD_WORDS["upper"]
    sides = BOUNDS.get(lower.operator, "")[:1] + BOUNDS.get(upper.operator, "")[:1]
    return sides == "><" and lower.words - bounds == upper.words - bounds


def _all_before(kept: Period, denied: Period, today: date) -> bool:
    """Read "not in the last 30 days". People count its first day in or out, as they do an age's."""
    return kept[0] == date.min and denied[1] == today and abs((kept[1] - denied[0]).days + 1) <= 1


def _same_days(kept: Period, wanted: Period, today: date) -> bool:
    """A period that ends today needs no upper bound."""
    return kept == wanted or (kept == (wanted[0], date.max) and wanted[1] == today)
