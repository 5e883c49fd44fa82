"""Saving a walk as a skill, and signing a skill again."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from functools import partial

from guidenav.app.world import World
from guidenav.dialects.base import Dialect
from guidenav.guide.walk.moves import OpenedSkill
from guidenav.language.goal import read_goal
from guidenav.language.relative import relative_form
from guidenav.language.values import coerce
from guidenav.model.data import Json, replace
from guidenav.model.errors import RefusedError, UsageError
from guidenav.model.mesh import Mesh
from guidenav.model.results import text_of
from guidenav.model.text import counted
from guidenav.model.tools import Tool
from guidenav.model.types import Field, Shape
from guidenav.running.preparing import check_query, output_today
from guidenav.skills.cautions import Acceptance
from guidenav.skills.format.skill import Skill, checked_name
from guidenav.skills.keeping.catalog import Catalog
from guidenav.skills.keeping.ledger import SkillLedger
from guidenav.skills.making.compile import compacted, generalize
from guidenav.skills.making.reopening import (
    as_walk,
    inputs_by_place,
    loose_filters,
    with_inputs_restored,
)
from guidenav.skills.making.review import InputEdit, edited, with_literals
from guidenav.skills.making.sharing import with_shared_inputs
from guidenav.skills.signing.certificates import (
    AuthoredStep,
    CertificateLink,
    Provenance,
    SkillFiles,
    certify,
    read_certificate,
)
from guidenav.skills.signing.drift import Contract, differences
from guidenav.skills.telling.description import description_of
from guidenav.sources.connectors import Connectors
from guidenav.workflow import edit
from guidenav.workflow.breakage import missing_outputs, no_such_output
from guidenav.workflow.combining import table_shapes
from guidenav.workflow.dataflow import columns_used
from guidenav.workflow.origin import SkillOrigin
from guidenav.workflow.steps import Hole, Ref, Step, Workflow, query_of
from guidenav.workflow.validate import MAX_STEPS, problems_in
from guidenav.workflow.versions import FORMATS


class InvalidWorkflowError(RefusedError):
    """Lists the errors, and the plan as it was composed."""

    def __init__(self, problems: Sequence[str], workflow: Workflow) -> None:
        lines = ["This cannot be saved.", *problems]
        if 0 < len(workflow.steps) <= MAX_STEPS:
            lines.append(f"The plan, {counted(len(workflow.chosen), 'step')}:")
            lines += [f"{n}. {s.label} (cost {s.cost})" for n, s in enumerate(workflow.steps, 1)]
        super().__init__("invalid_workflow", "\n".join(lines))


def draft(
    world: World,
    workflow: Workflow,
    goal: str,
    days: Sequence[date],
    origin: SkillOrigin | None = None,
) -> tuple[Workflow, dict[str, Json]]:
    """Return the walk with the inputs that its skill would have, and what it gave to each.

    A date that a relative phrase of the goal meant, on one of the walk's `days`, stays relative.
    """
    mesh = world.skills.mesh_with(world.skills.used_in(workflow))
    literals = {s.id: dialect.literals(text) for s, text, dialect in _queries(world, workflow)}
    opened = partial(generalize, workflow, mesh, literals=literals, loose=loose_filters(origin))
    drafted, recorded = opened(), opened(keep_values=True).defaults
    if origin:
        drafted, recorded = with_inputs_restored(drafted, recorded, origin)
    else:  # a skill that is edited keeps its inputs, shared or not
        drafted = with_shared_inputs(drafted, recorded, goal)
    as_relative = partial(relative_form, goal=read_goal(goal), days=days)
    bounds = [hole for step in drafted.steps for hole in step.literals.values()]
    relative = {
        field.name: form
        for field in drafted.inputs
        if not field.sensitive
        if (
            form := as_relative(
                field.kind, recorded.get(field.name), is_bound=Hole(field.name) in bounds
            )
        )
    }
    edits = (InputEdit(name, default=form) for name, form in relative.items())
    return edited(drafted, edits, recorded), recorded | relative


def save_skill(
    world: World,
    workflow: Workflow,
    name: str,
    *,
    goal: str,
    unexpressed: Sequence[str],
    accepted: Sequence[Acceptance] = (),
    trail: Sequence[tuple[str, str]],
    walk_id: str,
    days: Sequence[date] = (),
    edits: Sequence[InputEdit] = (),
    origin: SkillOrigin | None = None,
) -> Skill:
    """`trail` has each move's author and label. It is certified, so it holds no fetched data."""
    checked_name(name)
    parts = world.skills.used_in(workflow)
    if any(part.skill.name == name for part in parts.values()):
        # That step would then stand for the whole walk, whose other steps would run twice.
        advice = f"Give another name, or change that skill with: edit {name}"
        raise UsageError("bad_name", f'"{name}" is a step of this walk. {advice}')
    drafted, recorded = draft(world, workflow, goal, days, origin)
    edits_of = [CertificateLink(origin.name, origin.version, origin.digest)] if origin else []
    reviewed = _following_queries(world, edited(drafted, edits, recorded), drafted.inputs)
    whole = world.skills.inline(reviewed, parts)
    provenance = Provenance(
        walk_id,
        tuple(AuthoredStep(*m) for m in trail),
        (*built_on(world, workflow), *edits_of),
        accepted=tuple(accepted),
    )
    return publish(world, world.catalog, whole, name, goal, tuple(unexpressed), provenance)


def reopened(world: World, reference: str) -> tuple[str, OpenedSkill, list[str]]:
    """Return a skill's goal, the move that opens it as a walk, and how its tools have drifted."""
    found, mesh = world.catalog.verified(reference), world.mesh
    skill, certificate = found.skill, found.certificate
    if not certificate.skill.fits(mesh):
        message = f'"{skill.name}" is of another world, or needs a tool that is not here.'
        raise RefusedError("other_world", message)
    if problems := problems_in(skill.workflow, mesh, signed=True):
        message = f'"{skill.name}" no longer fits its tools. {problems[0]}'
        raise RefusedError("drift", f"{message} Edit its file, and sign it again.")
    fitted, broken = _refitted(skill.workflow, mesh, world.connectors)
    walk, places = as_walk(fitted, mesh), inputs_by_place(fitted)
    move = OpenedSkill(
        f"opened {skill.name}, version {skill.version}",
        steps=walk.steps,
        picks=walk.picks,
        broken=(*broken, *missing_outputs(fitted, mesh)),
        origin=SkillOrigin(skill.name, skill.version, found.link.digest, places, fitted.max_items),
        accepted={each.text: each.author for each in certificate.provenance.accepted},
    )
    return skill.goal, move, differences(certificate.contracts, mesh)


def sign_again(world: World, name: str, author: str) -> Skill:
    """Validates the skill's file as it is now, and signs it as a new version."""
    stored = world.catalog.get(name)
    skill, before = stored.skill_among(world.mesh.tools), stored.certificate
    provenance = before.provenance if before else Provenance()
    earlier = (
        [CertificateLink(before.skill.name, before.skill.version, stored.entry.digest)]
        if before
        else []
    )
    provenance = replace(
        provenance,
        moves=(*provenance.moves, AuthoredStep(author, "Signed again")),
        sub_certificates=(*provenance.sub_certificates, *earlier),
    )
    inputs = tuple(
        field if field.default is None else replace(field, default=coerce(field, field.default))
        for field in skill.workflow.inputs
    )
    workflow = replace(skill.workflow, inputs=inputs)
    workflow = _following_queries(world, workflow, before.skill.inputs if before else ())
    workflow = _fitting(world, workflow, before.contracts if before else {})
    name = stored.entry.name
    return publish(world, world.catalog, workflow, name, skill.goal, skill.unexpressed, provenance)


def publish(
    world: World,
    catalog: Catalog,
    workflow: Workflow,
    name: str,
    goal: str,
    unexpressed: tuple[str, ...],
    provenance: Provenance,
) -> Skill:
    """Validate the workflow, sign it as a skill, and store it in this catalog."""
    if problems := problems_in(workflow, world.mesh) or [*_untestable(workflow, world)]:
        raise InvalidWorkflowError(problems, workflow)
    skill = Skill(
        format=FORMATS[-1],
        name=name,
        version=0,
        description=description_of(workflow),
        world=world.mesh.name,
        goal=goal,
        unexpressed=unexpressed,
        workflow=compacted(workflow, world.mesh),
    )

    def sign(version: int) -> SkillFiles:
        files = certify(replace(skill, version=version), provenance, world.mesh, catalog.keys)
        _, digest = read_certificate(files.certificate)
        SkillLedger(world.home).remember(skill.world, digest, world.path)
        return files

    saved = replace(skill, version=catalog.save(name, sign))
    if catalog is world.catalog:
        world.catalog_changed()
    return saved


def built_on(world: World, workflow: Workflow) -> tuple[CertificateLink, ...]:
    return tuple(dict.fromkeys(part.link for part in world.skills.used_in(workflow).values()))


def _untestable(workflow: Workflow, world: World) -> Iterator[str]:
    """Checks conditions against the outputs that replies have shown since they were typed."""
    if not any(step.conditions for step in workflow.steps):
        return
    from guidenav.dialects.combine.conditions import check_condition  # slow to import

    mesh = world.learned_shapes.apply(world.mesh)
    unknown = (s for s in workflow.steps if not s.output.columns and s.role == "step")
    known = workflow.with_steps(*(replace(s, output=mesh.tool(s.tool).output) for s in unknown))
    for step in known.steps:
        for condition in step.conditions:
            for name, ref in condition.values.items():
                if isinstance(ref, Ref) and ref.side == "output":
                    source, field = known.step(ref.step), name.split(".")[1].partition("[")[0]
                    firsts = {column.name.partition(".")[0] for column in source.output.columns}
                    if source != workflow.step(ref.step) and firsts and field not in {"*", *firsts}:
                        yield no_such_output(source, field)
            tables = {name: known.step(read) for name, read in condition.tables.items()}
            try:
                check_condition(
                    condition.text, table_shapes(tables, known.loops(step), known, mesh)
                )
            except UsageError as error:
                yield f'The condition of "{step.label}" cannot be told. {error.message}'


def _fitting(world: World, workflow: Workflow, certified: dict[str, Contract]) -> Workflow:
    """A skill that is signed again must fit what its tools and queries give today."""
    if not (problems := problems_in(workflow, world.mesh)):
        workflow, broken = _refitted(workflow, world.mesh, world.connectors)
        problems = _lost_outputs(workflow, world.mesh, certified) or [b.reason for b in broken]
    if problems:
        raise InvalidWorkflowError(problems, workflow)
    return workflow


def _following_queries(world: World, workflow: Workflow, before: Sequence[Field]) -> Workflow:
    """An edited query brings its own literals, or the old defaults would undo the edit."""
    for step, text, dialect in list(_queries(world, workflow)):
        if text not in [field.default for field in before]:
            check_query(text, dialect)
            workflow = with_literals(workflow, step, dialect.literals(text), before)
    return workflow


def _queries(world: World, workflow: Workflow) -> Iterator[tuple[Step, str, Dialect]]:
    """Yield the queries whose text is known before a run."""
    for step in workflow.steps:
        tool = world.mesh.tools.get(step.tool)
        if tool and (text := workflow.constant(query_of(step, tool))):
            yield step, text_of(text), world.connectors.dialect(tool)


def _refitted(workflow: Workflow, mesh: Mesh, connectors: Connectors) -> edit.Edited:
    """Gives each step its present output, and names the queries and settings that are refused."""
    tools = (mesh.tool(step.tool) for step in workflow.steps)
    selected = {need.tool: need.select for tool in tools for need in tool.dependencies}

    def present_output(step: Step, tool: Tool) -> Shape:
        return output_today(step, selected.get(tool.id) or tool.output, workflow, mesh, connectors)

    return edit.refit(workflow, mesh, present_output)


def _lost_outputs(workflow: Workflow, mesh: Mesh, certified: Mapping[str, Contract]) -> list[str]:
    """Names the outputs that later steps of a refitted workflow use, and that are gone."""
    unread = (breakage.reason for breakage in missing_outputs(workflow, mesh))
    return list(dict.fromkeys((*_certified_and_gone(workflow, certified), *unread)))


def _certified_and_gone(workflow: Workflow, certified: Mapping[str, Contract]) -> Iterator[str]:
    """The certificate tells of columns that a shaping step names, or that a link declares."""
    for step in workflow.steps:
        if step.output.columns and (before := certified.get(step.tool)):
            names = {column.name for column in step.output.columns}
            gone = [Field(name) for name in before.outputs if name not in names]
            used = columns_used(step, gone, workflow, workflow.defaults)
            yield from (no_such_output(step, name) for name in used)
