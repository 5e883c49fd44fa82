"""What a text that is made from a list accounts for: "a table of", "a list of", "the number of"."""

from collections.abc import Iterable, Iterator

from guidenav.planning.coverage.given.doings import Doing
from guidenav.planning.coverage.matching.conditions import COUNTING
from guidenav.planning.coverage.wanted.tally import Tally
from guidenav.planning.coverage.wanted.terms import Term, senses
from guidenav.workflow.steps import Binding, Computed, parts_of

_FORMS = {"table": frozenset(senses("table list")), "lines": frozenset(senses("list line"))}


def account_for_texts(doing: Doing, tally: Tally) -> None:
    """Claim the word for a text's form, where the plural after it is what the text is made from."""
    for text in _made_from_lists(doing.step.args.values()):
        rows = (each.origin for each in doing.feeders if each.step.id == text.listed[0].step)
        if (source := next(rows, None)) is None:
            continue
        said = [[term] for term in tally.free() if term.sense in _FORMS.get(text.how, ())]
        said += [terms for cue, terms in tally.cues("aggregate") if cue.value == text.how]
        for terms in (terms for terms in said if not terms[0].is_value):
            noun = next((t for t in tally.terms if t.place > terms[-1].place and t.is_plural), None)
            if noun and (source.is_query or noun.sense in source.wording.heads):
                form = "a line for each" if text.how == "lines" else f"a {text.how}"
                tally.claim(terms, f"{form} in its text", doing.step.id)


def sends_form(doing: Doing, noun: Term) -> bool:
    """Tell whether the write sends a text of the form that this noun names, such as "table"."""
    forms = _FORMS | {"count": COUNTING}
    return any(noun.sense in forms[text.how] for text in _made_from_lists(doing.step.args.values()))


def _made_from_lists(bindings: Iterable[Binding]) -> Iterator[Computed]:
    for binding in bindings:
        if isinstance(binding, Computed) and binding.how != "ids" and binding.listed:
            yield binding
        else:
            yield from _made_from_lists(parts_of(binding))
