"""Accounts for a goal's words from the side of the steps. What is left over stays open.

The burden of proof lies on the claim, in both directions. Each clause is given the steps that do
its verb to its object. Only those steps, and the steps that feed them, may account for the
clause's other words: a filter that the write does not pass through accounts for nothing. Then
whatever a step narrows or writes that no clause asked for becomes an open phrase of its own.

No list of known phrasings decides that a word is harmless, but for the lexicon's few silent
words, and no model's score is evidence. A near miss is at most a guess.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import date

from guidenav.language.goal import Goal
from guidenav.model.data import replace
from guidenav.model.mesh import Mesh
from guidenav.planning.coverage.excess import Excess
from guidenav.planning.coverage.given.doings import Doing, doings_of
from guidenav.planning.coverage.phrases import Coverage, Evidence, Phrase
from guidenav.planning.coverage.serving import Service
from guidenav.planning.coverage.wanted.asks import asks_of
from guidenav.planning.coverage.wanted.tally import Tally
from guidenav.planning.coverage.wanted.terms import Term, spelling, terms_of
from guidenav.workflow.control.looping import ignored_noun
from guidenav.workflow.steps import Items, Workflow


def coverage_of(
    goal: Goal,
    workflow: Workflow,
    mesh: Mesh,
    accepted: Collection[str] = (),
    evidence: Iterable[Evidence] = (),
    picked: Mapping[Items, str] = {},
    today: date | None = None,
) -> Coverage:
    """Give the goal's phrases, each open, done or accepted.

    Skills must be inlined. `evidence` is that of queries and conditions, which are not read here.
    `picked` has the label of each picked item, since a pick holds only its handle.
    """
    if not goal:
        return Coverage()
    doings = doings_of(workflow, mesh, evidence, picked)
    excess = Excess(doings, goal, mesh)
    asks = asks_of(
        goal, frozenset(v for doing in doings if doing.writes for v in doing.wording.verbs)
    )
    tallies = [Tally(goal, ask.terms, today or date.today()) for ask in asks]
    Service(doings, workflow, mesh, excess).serve(asks, tallies)
    for doing in doings:
        if noun := ignored_noun(doing.step, workflow, mesh):
            excess.add(doing, f"takes nothing from each {noun}: {doing.step.label}")
    numbers = _step_numbers(workflow)
    vouched = _vouched_for(terms_of(goal), accepted)
    phrases = [phrase for tally in tallies for phrase in _phrases(tally, vouched, numbers)]
    phrases.sort(key=lambda phrase: phrase.start)
    return Coverage((*phrases, *_beyond(excess.unasked(), accepted)))


def _step_numbers(workflow: Workflow) -> dict[str, int]:
    """Number the steps as the plan shows them. An adapter counts with the step that it feeds.

    The steps of an inlined skill stand before its last one, and their ids start with that one's.
    """
    shown: list[str] = []
    owners: dict[str, str] = {}
    for step in reversed(workflow.steps):
        inner = step.id.removeprefix(f"{shown[-1]}_") if shown else step.id
        if not shown or (step.role != "adapter" and (inner == step.id or inner.isdigit())):
            shown.append(step.id)
        owners[step.id] = shown[-1]
    return {step_id: len(shown) - shown.index(owner) for step_id, owner in owners.items()}


def _vouched_for(terms: Sequence[Term], accepted: Collection[str]) -> set[int]:
    """Give the places of the terms that spell an accepted text."""
    words = [term for term in terms if not term.is_mark]
    said = [" ".join(spelling(term.plain)) or term.plain for term in words]
    places: set[int] = set()
    for text in accepted:
        wanted = " ".join(spelling(text)) or text
        for first in range(len(words)):
            run, after = "", first
            while after < len(words) and wanted.startswith(run) and run != wanted:
                is_sign = not spelling(words[after].plain) and said[after] != wanted
                run, after = run if is_sign else f"{run} {said[after]}".lstrip(), after + 1
            if run == wanted:
                places.update(term.place for term in words[first:after])
    return places


def _phrases(tally: Tally, vouched: set[int], numbers: dict[str, int]) -> Iterator[Phrase]:
    """Join neighbouring terms that share a fate. A silent word parts open ones, and not others."""

    def fate(term: Term) -> Phrase:
        why = tally.objections.get(term.place, "")
        if not why and (found := tally.done.get(term.place)):
            by, step = found
            return Phrase("", "done", by=f"{by}, step {numbers[step]}", step=step)
        if term.place in vouched:
            return Phrase("", "accepted")
        return Phrase("", "open", guess=tally.guesses.get(term.place, ""), why=why)

    runs: list[tuple[Phrase, list[Term]]] = []
    for term in tally.terms:
        if term.is_silent:
            continue
        own, last = fate(term), runs[-1][1][-1] if runs else term
        is_parted = term.place > last.place + 1 or (last.place in tally.verbs) != (
            term.place in tally.verbs
        )
        if runs and runs[-1][0] == own and not (own.state == "open" and is_parted):
            runs[-1][1].append(term)
        else:
            runs.append((own, [term]))
    for own, terms in runs:
        start, end = terms[0].start, terms[-1].end
        yield replace(own, text=tally.goal.text[start:end], start=start, end=end)


def _beyond(unasked: Iterable[tuple[Doing, str]], accepted: Collection[str]) -> Iterator[Phrase]:
    vouched = {text.casefold() for text in accepted}
    for text, doing in {text: doing for doing, text in unasked}.items():
        yield Phrase(text, "accepted" if text.casefold() in vouched else "open", step=doing.step.id)
