"""Holds a workflow against its goal. Every claim of a room or a plan comes from here.

The planner's scores order the exits, and are never asked whether something is done.
"""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

from guidenav.guide.quest.drafts import draft_evidence
from guidenav.guide.room import LoggedPhrase
from guidenav.guide.terrain import Terrain
from guidenav.guide.walk.state import State
from guidenav.language.goal import Goal
from guidenav.language.qualifiers import Qualifier
from guidenav.language.values import resolve
from guidenav.model.data import replace
from guidenav.model.errors import GuidenavError
from guidenav.model.mesh import Mesh
from guidenav.model.tools import Tool
from guidenav.planning.coverage import Coverage, Phrase, can_express, coverage_of
from guidenav.planning.coverage.guards import guard_evidence
from guidenav.workflow.steps import Const, Step, Workflow, query_of


def judged(terrain: Terrain, goal: Goal, workflow: Workflow, walk: State | None = None) -> Coverage:
    """Return the goal's phrases, each with what the workflow does for it.

    A walk adds what its navigator has accepted, picked, and chosen among readings.
    """
    if not goal:
        return Coverage()
    walk, workflow = walk or State(), unfolded(terrain, workflow)
    readings = walk.readings
    drafted = draft_evidence(terrain, goal, workflow, readings)
    evidence = [each for found in drafted.values() for each in found]
    if any(step.is_query and step.id not in drafted for step in workflow.steps):
        from guidenav.planning.coverage.queries.steps import typed_evidence  # brings the drafter

        performer, chosen = terrain.performer, {**terrain.glossary.readings(), **readings}.values()
        evidence += typed_evidence(
            goal, workflow, performer.drafter, performer.dialect, drafted, chosen
        )
    evidence += guard_evidence(goal, workflow, terrain.mesh)
    picked = {source: name for source, name in walk.pick_labels.items() if workflow.pick(source)}
    today = terrain.mesh.now().date()
    return coverage_of(goal, workflow, terrain.mesh, walk.accepted, evidence, picked, today)


def unfolded(terrain: Terrain, workflow: Workflow) -> Workflow:
    """Put each skill's own steps in its place. An unverified one stays, and proves nothing."""
    if any(step.role == "skill" for step in workflow.steps):
        with suppress(GuidenavError):
            whole = terrain.skills.inline(workflow, terrain.skills.used_in(workflow))
            return whole.with_steps(
                *(_as_sent(terrain, s, whole) for s in whole.steps if s.literals)
            )
    return workflow


def _as_sent(terrain: Terrain, step: Step, workflow: Workflow) -> Step:
    """Write a skill's inputs into its query. Where only a run can tell one, no text is known."""
    tool = terrain.mesh.tool(step.tool)
    text = workflow.constant(query_of(step, tool))
    values = {name: workflow.constant(binding) for name, binding in step.literals.items()}
    if not (tool.query_input and isinstance(text, str)) or None in values.values():
        return replace(step, args={}, literals={})
    dialect, now = terrain.performer.dialect(tool), terrain.mesh.now()
    changed = {
        field.name: resolve(field.kind, values[field.name], now)
        for field in dialect.literals(text)
        if values.get(field.name, field.default) != field.default
    }
    sent = Const(dialect.bind(text, changed))
    return replace(step, args=step.args | {tool.query_input.name: sent}, literals={})


def logged(coverage: Coverage, accepted: Mapping[str, str]) -> tuple[LoggedPhrase, ...]:
    """Return the phrases as a room shows them. `accepted` has the author of each acceptance."""

    def entry(phrase: Phrase) -> LoggedPhrase:
        author = _author_of(phrase, accepted) if phrase.state == "accepted" else ""
        by = f"accepted by the {author}" if author else phrase.by
        return LoggedPhrase(
            phrase.text, phrase.state, by, phrase.guess, author, phrase.is_beyond, phrase.why
        )

    return tuple(map(entry, coverage.phrases))


def _author_of(phrase: Phrase, accepted: Mapping[str, str]) -> str:
    """A phrase's borders move as steps are added, so it may now hold several acceptances."""
    if phrase.text in accepted:
        return accepted[phrase.text]
    near = [who for text, who in accepted.items() if text in phrase.text or phrase.text in text]
    return " and the ".join(sorted(set(near or accepted.values())))


def open_texts(coverage: Coverage) -> tuple[str, ...]:
    return tuple(dict.fromkeys(phrase.text for phrase in coverage.open))


def weight_open(coverage: Coverage) -> int:
    """Measure what is open in words, since phrases part and join as steps are added."""
    return sum(1 if phrase.is_beyond else len(phrase.text.split()) for phrase in coverage.open)


def open_qualifiers(goal: Goal, coverage: Coverage) -> list[Qualifier]:
    """Return the goal's periods, thresholds, exclusions and conditions that have an open word."""
    return [
        found
        for found in goal.qualifiers
        if any(phrase.start < found.end and found.start < phrase.end for phrase in coverage.open)
        if not goal.text[: found.start].endswith(" as ")  # "mark them as unread"
    ]


def inexpressible(
    goal: Goal, parts: Iterable[Phrase | Qualifier], tools: Sequence[Tool], mesh: Mesh
) -> list[str]:
    """Return the text of each part that none of these tools could close, whatever its values."""
    phrases = (Phrase(part.text, "open", part.start, part.end) for part in parts)
    return [p.text for p in phrases if not any(can_express(goal, p, tool, mesh) for tool in tools)]


def lacking(goal: Goal, coverage: Coverage) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Sort what is open into the clauses that no step has begun on, and all else."""

    def within(start: int, end: int) -> list[Phrase]:
        return [p for p in coverage.phrases if p.start < end and start < p.end]

    untouched = [
        clause
        for clause in goal.clauses
        if {phrase.state for phrase in within(clause.start, clause.end)} == {"open"}
    ]
    told = [phrase for clause in untouched for phrase in within(clause.start, clause.end)]
    narrowing = [
        found.text
        for found in open_qualifiers(goal, coverage)
        if any(phrase in told for phrase in within(found.start, found.end))
    ]
    rest = [phrase.text for phrase in coverage.open if phrase not in told]
    return tuple(clause.text for clause in untouched), tuple(dict.fromkeys([*narrowing, *rest]))
