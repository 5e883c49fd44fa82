"""The mesh as one subject sees it. Nothing else checks permission: what is hidden is not there."""

import re
from collections.abc import Collection, Iterable, Iterator
from fnmatch import fnmatchcase

from guidenav.model.data import replace
from guidenav.model.errors import RefusedError, UsageError, did_you_mean
from guidenav.model.mesh import Mesh
from guidenav.model.permission.narrowing import fields_by_type, narrowed
from guidenav.model.permission.table_rules import TableRules, columns_by_type
from guidenav.model.policy import Subject
from guidenav.model.surveys import Survey
from guidenav.model.tools import CORE, Tool, writes
from guidenav.model.types import TABLE, Way


def restrict(mesh: Mesh, subject_name: str) -> Mesh:
    """Gives the mesh as the subject sees it. With no name, that is the whole mesh."""
    if not subject_name:
        return mesh
    if subject_name not in mesh.subjects:
        hint = did_you_mean(subject_name, mesh.subjects)
        raise UsageError("unknown_subject", f'This world has no subject "{subject_name}".{hint}')
    subject = mesh.subjects[subject_name]
    if rule_problems(mesh, subject):
        # A misspelt rule would hide nothing. The cause is left out, as it names what is hidden.
        message = f'The rules for "{subject_name}" have a mistake, which `guidenav check` names.'
        raise RefusedError("bad_rules", message)
    rules = TableRules(mesh, subject, _hidden_types(mesh, subject))
    narrow = narrowed(mesh, subject.hidden_fields, rules.hidden_types)
    tools = _connected({tool.id: tool for tool in _permitted(narrow, subject, rules)})
    typed = {*_types_in(tools.values()), TABLE}
    queried = tuple(f"{tool.integration}." for tool in tools.values() if tool.role == "passthrough")
    typed |= {name for name in mesh.types if name.startswith(queried)} - rules.hidden_types
    types = {name for own in typed for name in mesh.lineage(own)}
    used = {CORE, *(tool.integration for tool in tools.values())}
    allowed = mesh.policy.integrations
    seen = replace(
        mesh,
        tools=tools,
        types={name: each for name, each in mesh.types.items() if name in types},
        integrations={name: each for name, each in narrow.integrations.items() if name in used},
        policy=replace(
            mesh.policy, integrations=allowed and tuple(n for n in allowed if n in used)
        ),
        subjects={subject_name: Subject(subject_name, subject.description)},
        problems=(),
    )
    secrets = [*map(mesh.noun, rules.hidden_types), *rules.hidden_columns]
    return _without_mentions(seen, mesh, secrets)


def rule_problems(mesh: Mesh, subject: Subject) -> list[tuple[Way, str]]:
    """Finds the rules that name nothing, each with its place in the subject."""
    problems: list[tuple[Way, str]] = []

    def require(location: Way, what: str, pattern: str, among: Collection[str]) -> None:
        if not any(_matches(name, [pattern]) for name in among):
            message = f'There is no {what} "{pattern}".{did_you_mean(pattern, among)}'
            problems.append((location, message))

    for rule in ("tools", "hidden_tools", "grants", "hidden_types"):
        what, among = ("type", mesh.types) if rule == "hidden_types" else ("tool", mesh.tools)
        for place, pattern in enumerate(getattr(subject, rule)):
            require((rule, place), what, pattern, among)
    tables = columns_by_type(mesh)
    fields = fields_by_type(mesh) | tables
    for rule, known in (("rows", tables), ("hidden_fields", fields)):
        for name in getattr(subject, rule):
            if name not in known:
                hint = did_you_mean(name, known)
                problems.append(((rule, name), f'"{name}" is not the type of a table.{hint}'))
    for name in subject.hidden_fields.keys() & fields.keys():
        for place, column in enumerate(subject.hidden_fields[name]):
            if column not in fields[name]:
                message = f'There is no column "{column}".{did_you_mean(column, fields[name])}'
                problems.append((("hidden_fields", name, place), message))
    return problems


def _matches(name: str, patterns: Iterable[str]) -> bool:
    return any(name == pattern or fnmatchcase(name, pattern) for pattern in patterns)


def _hidden_types(mesh: Mesh, subject: Subject) -> set[str]:
    """A type is hidden with its parent, whose keys are part of its identity."""
    named = {name for name in mesh.types if _matches(name, subject.hidden_types)} - {TABLE}
    return {name for name in mesh.types if named.intersection(mesh.lineage(name))}


def _permitted(mesh: Mesh, subject: Subject, rules: TableRules) -> Iterator[Tool]:
    for tool in mesh.tools.values():
        allowed = tool.role in ("shaping", "adapter") or _matches(tool.id, subject.tools)
        granted = _matches(tool.id, subject.grants)
        if not (allowed or granted) or _matches(tool.id, subject.hidden_tools):
            continue
        if subject.read_only and writes(tool.effect):
            continue
        if (granted or not rules.evaded_by(tool)) and (seen := rules.applied(tool)):
            yield seen


def _connected(tools: dict[str, Tool]) -> dict[str, Tool]:
    """Drops the tools that depend on a hidden one, and the adapters that have nothing to do."""

    while gone := {t.id for t in tools.values() for d in t.dependencies if d.tool not in tools}:
        tools = {name: tool for name, tool in tools.items() if name not in gone}
    adapters = [tool for tool in tools.values() if tool.role == "adapter"]
    at_hand = _types_in(tool for tool in tools.values() if tool.role != "adapter")
    while ready := [tool for tool in adapters if tool.inputs[0].type in at_hand]:
        at_hand |= _types_in(ready)
        adapters = [tool for tool in adapters if tool not in ready]
    return {name: _within(tool, tools) for name, tool in tools.items() if tool not in adapters}


def _within(tool: Tool, tools: Collection[str]) -> Tool:
    if tool.flow and tool.flow.navigates_to and tool.flow.navigates_to.tool not in tools:
        return replace(tool, flow=replace(tool.flow, navigates_to=None))
    return tool


def _types_in(tools: Iterable[Tool]) -> set[str]:
    return {
        typed.type
        for tool in tools
        for group in (tool.inputs, tool.output.columns, tool.output.products)
        for typed in group
    } - {""}


def _without_mentions(seen: Mesh, whole: Mesh, secrets: Iterable[str]) -> Mesh:
    """Drops the world's own prose where it speaks of a hidden type or column, and a suggested
    goal, or a survey that ends in one, also where it has a word that only hidden tools have."""
    still_known = {f" {_spoken(name)} " for name in _names_in(seen)}
    phrases = {f" {_spoken(secret)} " for secret in secrets} - still_known

    def told(text: str) -> str:
        spoken = f" {_spoken(text)} " if phrases else ""
        return "" if any(phrase in spoken for phrase in phrases) else text

    def retold(tool: Tool) -> Tool:
        inputs = tuple(replace(f, description=told(f.description)) for f in tool.inputs)
        columns = tuple(replace(f, description=told(f.description)) for f in tool.output.columns)
        return replace(
            tool,
            description=told(tool.description),
            room=told(tool.room),
            prose=told(tool.prose),
            keywords=tuple(filter(told, tool.keywords)),
            inputs=inputs,
            output=replace(tool.output, columns=columns),
        )

    lost = _vocabulary(whole) - _vocabulary(seen)

    def serves(goal: str) -> bool:
        return told(goal) == goal and lost.isdisjoint(_spoken(goal).split())

    return replace(
        seen,
        prose=told(seen.prose),
        title=told(seen.title),
        goals=tuple(filter(serves, seen.goals)),
        surveys={
            name: survey
            for name, survey in seen.surveys.items()
            if told(_wording(survey)) and all(serves(o.goal) for o in survey.outcomes.values())
        },
        tools={name: retold(tool) for name, tool in seen.tools.items()},
        types={n: replace(t, description=told(t.description)) for n, t in seen.types.items()},
        integrations={
            name: replace(
                each,
                description=told(each.description),
                chapters={tag: told(text) for tag, text in each.chapters.items()},
            )
            for name, each in seen.integrations.items()
        },
    )


def _wording(survey: Survey) -> str:
    asked = survey.questions.values()
    answers = (answer.label for question in asked for answer in question.answers)
    ends = (outcome.text for outcome in survey.outcomes.values())
    return " ".join([survey.title, survey.prose, *(q.text for q in asked), *answers, *ends])


def _names_in(mesh: Mesh) -> set[str]:
    columns = {column.name for tool in mesh.tools.values() for column in tool.output.columns}
    return columns | {each.label for each in mesh.types.values()}


def _vocabulary(mesh: Mesh) -> set[str]:
    text = " ".join(tool.label for tool in mesh.tools.values())
    return {word for word in _spoken(text).split() if len(word) > 2}


def _spoken(text: str) -> str:
    """Words in lower case, cut so that a plural reads like its singular."""
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", text).lower()
    return " ".join(re.sub(r"(?<=\w\w)(ies|es|s|y|e)\b", "", parted).split())
