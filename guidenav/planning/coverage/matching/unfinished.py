"""The states in which work has ended, and the goal's words for work that has not.

"The open tasks" asks for no state called `open` where the states are `todo`, `doing` and `done`.
It asks for all but the last, and so does "overdue", beside its date.
"""

from collections.abc import Sequence

from guidenav.language.words import vocabulary
from guidenav.model.results import text_of
from guidenav.model.types import Field
from guidenav.planning.coverage.given.settings import Setting
from guidenav.planning.coverage.matching.surroundings import surroundings_of
from guidenav.planning.coverage.wanted.tally import Tally
from guidenav.planning.coverage.wanted.terms import Term, senses, senses_listed

FINISHED = senses_listed("tool", "finished")
ENDED = FINISHED | senses_listed("tool", "abandoned")
FINISHING = vocabulary("complete finish")
_UNDER_WAY = senses_listed("tool", "under_way")
_UNFINISHED = vocabulary("open unfinished incomplete outstanding remaining")


def is_finished(state: str) -> bool:
    return bool(senses(state)) and FINISHED.issuperset(senses(state))


def unfinished_test(column: Field) -> tuple[str, list[str]] | None:
    """Give the operator and the values that keep what has not ended, if the column shows that."""
    words = senses(column.name)
    if column.kind == "boolean":
        return ("is", ["false"]) if set(words) - {"is"} <= FINISHED else None
    if "." in column.name or not Setting(column, "is", None).is_a("state"):
        return None
    choices = {text_of(choice): set(senses(text_of(choice))) for choice in column.choices}
    ended = [
        choice
        for choice, own in choices.items()
        if own and own <= ENDED and not choice.endswith("ing")
    ]
    is_known = all(own & _UNDER_WAY for choice, own in choices.items() if choice not in ended)
    return ("is not", ended) if ended and is_known else None


def words_for_unfinished(column: Field, tally: Tally) -> list[Term]:
    """Give the words that ask for it, unless the column has such a state of its own."""
    own = {senses(text_of(choice)) for choice in column.choices}
    overdue = [term for _, terms in tally.cues("overdue") for term in terms]
    said = (t for t in tally.terms if t.plain in _UNFINISHED and t.senses not in own)
    return [term for term in (*said, *overdue) if not term.is_value]


def account_for_unfinished(settings: Sequence[tuple[Setting, str]], tally: Tally) -> list[Setting]:
    """Claim "open" for the tests that leave out every state of ending, and return those tests."""
    tests = [(setting, step) for setting, step in settings if setting.is_test]
    for setting, step in tests:
        if not (wanted := unfinished_test(setting.field)):
            continue
        own = [s for s, _ in tests if (s.field.name, s.operator) == (setting.field.name, wanted[0])]
        if {text_of(s.value).lower() for s in own} != {value.lower() for value in wanted[1]}:
            continue
        for term in words_for_unfinished(setting.field, tally):
            said = surroundings_of([term], setting, tally)
            if not said.is_negated and term.place not in tally.verbs:
                if term.plain in _UNFINISHED:  # "overdue" needs its date too
                    tally.claim(said.terms, " and ".join(map(str, own)), step)
                return own
    return []
