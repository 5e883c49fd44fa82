"""The values that a goal's open words may give one input. The quest log judges each."""

from collections.abc import Sequence
from itertools import takewhile

from guidenav.language.goal import Goal
from guidenav.language.values import coerce, kind_meant
from guidenav.model.errors import UsageError
from guidenav.model.mesh import Mesh
from guidenav.model.types import Field
from guidenav.planning.coverage.given.settings import DATES, FIELD_WORDS, Setting
from guidenav.planning.coverage.given.suffixes import EXISTS, IS_NULL, suffixed
from guidenav.planning.coverage.matching.actions import UPDATING
from guidenav.planning.coverage.matching.amendments import values_amended
from guidenav.planning.coverage.matching.conditions import flag_said
from guidenav.planning.coverage.matching.surroundings import speaks_of, surroundings_of
from guidenav.planning.coverage.open_words import blank_tally, open_terms, value_runs
from guidenav.planning.coverage.phrases import Coverage
from guidenav.planning.coverage.wanted.asks import JOINTS, asks_of
from guidenav.planning.coverage.wanted.tally import Tally
from guidenav.planning.coverage.wanted.terms import Term, senses

_AFFIXES = frozenset(senses("filter where by at on id name title slug login key date time like"))
_NAMING = ("named", "called", "titled")
_NAMES = senses("name title subject summary username login slug path")
_WHEREABOUTS = ("location", "site", "city")


def values_said(
    goal: Goal, coverage: Coverage, field: Field, mesh: Mesh, *, any_word: bool = False
) -> list[str]:
    """Give the open values that stand beside the input's own name, or after its verb's "to".

    A plain word there may be a name, as in "the labs organization", or not, as in "the inactive
    organization". So it is given only with `any_word`.
    """
    tally = blank_tally(goal)
    setting = Setting(field, "is", None, senses(mesh.noun(field.type)) if field.key else ())
    terms = open_terms(goal, coverage)
    is_filter = not (field.content or field.required)
    if is_filter and not is_named_in_full(field, tally):
        return []
    if suffixed(field.name)[1] in (IS_NULL, EXISTS):
        return ["yes", "no"] * any(speaks_of(term, setting.words) for term in terms)
    if field.kind == "boolean":
        words = (t for t in terms if not t.is_value and (not is_filter or is_a_trait(t, tally)))
        flags = ((term, flag_said(term, setting)) for term in words)
        return [
            "yes" if asked != surroundings_of([term], setting, tally).is_negated else "no"
            for term, asked in flags
            if asked is not None
        ]
    if field.choices or field.kind in ("object", "query", "file") or setting.is_neutral:
        return []
    if field.many and (amending := values_amended(goal, field, terms)):
        return [amending]
    verbs = [ask.verb_terms[0] for ask in asks_of(goal) if ask.verb_terms]
    is_verb = field.content and any(speaks_of(verb, setting.words) for verb in verbs)
    # In "set the port of the database to 5433", the verb's object names the input.
    objects = [run for ask in asks_of(goal) if ask.verb in UPDATING for run in ask.objects]
    if field.content and len(objects) == 1 and sum(t.plain == "to" for t in tally.terms) == 1:
        is_verb |= tuple(s for term in objects[0] for s in term.senses) == senses(field.name)
    found, dated = [], {term for _, terms in tally.cues("period") for term in terms}
    for run in value_runs(terms, tally):
        before = tally.before(run[0], skipping=("#",))
        is_result = is_verb and before is not None and before.plain in ("to", "as")
        is_led = before and before.plain.endswith("ed") and speaks_of(before, setting.words)
        is_value = any_word or is_led or run[0].is_value or "-" in run[0].plain  # "tagged prod"
        is_value = is_value or goal.text[run[0].start : run[0].end].isupper()  # "project OPS"
        lead = tally.before(before) if before and before.senses == senses(field.name) else None
        is_place = lead is not None and lead.plain == "in" and not run[1:]  # "in project home"
        is_value = is_value or is_place or (run[0] in dated and field.content)  # "due tomorrow"
        around = surroundings_of(run, setting, tally)
        names = [
            term for term in around.terms if term not in run and speaks_of(term, setting.words)
        ]
        is_named = (
            is_value and around.has_field and (not is_filter or _is_its_name(names, terms, field))
        )
        is_where = before and before.plain in ("in", "at") and run[0].is_value
        is_named |= bool(is_where and suffixed(field.name)[0] in _WHEREABOUTS and not field.content)
        if run[0] in dated and kind_meant(field, "") not in DATES:
            continue
        has_mark = field.content and not field.key and goal.text[: run[0].start].endswith("#")
        text = goal.text[run[0].start - has_mark : run[-1].end]  # as the colour #888888 has
        if is_result or is_named:
            found.append(text[1:-1] if run[0].quotation else text)
    return [text for text in dict.fromkeys(found) if _fits(text, field)]


def is_a_trait(term: Term, tally: Tally) -> bool:
    """Tell the "private" of "private repos" from the "size" of "size over 5", which has a value."""
    later = takewhile(
        lambda t: not (t.is_silent or t.plain in JOINTS), tally.terms[term.place + 1 :]
    )
    cues = (terms for _, terms in tally.cues("comparison", "text"))
    valued = {each for terms in cues for each in terms}
    rest = [*takewhile(lambda each: not each.is_plural, later)]
    return term.plain not in _NAMING and not any(t in valued or t.is_value for t in rest[:2])


def is_named_in_full(field: Field, tally: Tally) -> bool:
    """The "circuits" of "the Telia circuits" do not name the filter `circuit_termination`."""
    bounds = FIELD_WORDS["lower"] | FIELD_WORDS["upper"] | FIELD_WORDS["negative"]
    name = suffixed(field.name)[0]
    words = set(senses(name)) - bounds - FIELD_WORDS["flag"] - _AFFIXES

    def is_said(word: str) -> bool:
        own = Setting(Field(word), "is", None)
        return any(
            speaks_of(t, frozenset([word])) or flag_said(t, own) is False for t in tally.terms
        )

    return name in _WHEREABOUTS or all(map(is_said, words))


def _is_its_name(names: Sequence[Term], still_open: Sequence[Term], field: Field) -> bool:
    """A word that names the list itself names none of its filters, and "named" only its name."""
    if any(term.plain in _NAMING for term in names):
        return senses(suffixed(field.name)[0])[-1] in _NAMES
    return not names or any(term in still_open for term in names)


def _fits(text: str, field: Field) -> bool:
    try:
        coerce(field, text)
    except UsageError:
        return False
    return True
