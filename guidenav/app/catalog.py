"""The catalog as every front end shows it. None of this opens a world."""

from contextlib import suppress
from pathlib import Path
from typing import Literal

from guidenav.language.values import type_name
from guidenav.model.data import Data, Json
from guidenav.model.errors import GuidenavError, RefusedError
from guidenav.model.mesh import Mesh
from guidenav.model.text import has_words
from guidenav.model.tools import Effect
from guidenav.skills.cautions import cautions
from guidenav.skills.keeping import export
from guidenav.skills.keeping.catalog import Catalog, CatalogEntry, Status
from guidenav.skills.keeping.ledger import SkillLedger
from guidenav.skills.signing.certificates import Certificate, RunCertificate
from guidenav.storage.files import require_free, write_output
from guidenav.storage.home import Home
from guidenav.workflow.steps import Step, Workflow

HANDLE_PREFIX = "plan-"
RUNS_SHOWN = 20
"""A skill's sheet lists this many of its latest runs, about a screenful."""
ExportFormat = Literal["archive", "agent-skill", "mermaid"]


class Listing(Data, frozen=True, omit_defaults=False):
    name: str
    status: Status
    version: int = 0
    world: str = ""
    effect: Effect = "write"
    runs: int = 0
    description: str = ""
    unexpressed: tuple[str, ...] = ()
    """The phrases of its goal that it leaves open."""


class InputView(Data, frozen=True):
    name: str
    type: str
    required: bool
    description: str = ""
    default: Json = None
    choices: tuple[Json, ...] = ()
    semantic_type: str = ""
    derived_from: str = ""


class Detail(Data, frozen=True, omit_defaults=False):
    name: str
    version: int
    versions: list[int]
    status: Status
    reason: str
    key: str
    world: str
    description: str
    goal: str
    unexpressed: tuple[str, ...]
    cautions: tuple[str, ...]
    inputs: list[InputView]
    steps: tuple[Step, ...]
    dataflow: list[export.DataflowEdge]
    max_items: int | None
    certificate: Certificate | None
    digest: str
    runs: list[RunCertificate]


def open_catalog(folder: Path | None = None, home: Home | None = None) -> Catalog:
    home = home or Home.default()
    return Catalog(folder or home.catalog, home)


def plan_catalog(home: Home) -> Catalog:
    """A plan is kept as a skill is, under its handle, and out of the team's folder."""
    return Catalog(home.data / "plans", home)


def holder_of(catalog: Catalog, reference: str) -> Catalog:
    """Return the catalog of plans where this is a plan's handle, and otherwise the one given."""
    plans = plan_catalog(catalog.home)
    name = reference.partition("@")[0]
    return plans if name.startswith(HANDLE_PREFIX) and plans.versions(name) else catalog


def list_skills(catalog: Catalog, search: str = "", mesh: Mesh | None = None) -> list[Listing]:
    """List the skills with every word of `search`, and only those that a given mesh can run."""
    counts = SkillLedger(catalog.home).run_counts()
    found = []
    for entry in catalog.entries():
        name, card = entry.name, entry.card
        text = f"{name} {card.world} {card.description} {card.goal}" if card else name
        if not has_words(text, search) or (mesh and not (card and card.fits(mesh))):
            continue
        if card is None:
            found.append(Listing(name, entry.status, description=entry.reason))
        else:
            traits = (card.version, card.world, card.effect, counts.get(name, 0), card.description)
            found.append(Listing(name, entry.status, *traits, card.unexpressed))
    return found


def skill_detail(catalog: Catalog, reference: str) -> Detail:
    catalog = holder_of(catalog, reference)
    stored = catalog.get(reference)
    entry, skill = stored.entry, stored.skill
    accepted = stored.certificate.provenance.accepted if stored.certificate else ()
    return Detail(
        name=entry.name,
        version=skill.version,
        versions=catalog.versions(entry.name),
        status=entry.status,
        reason=entry.reason,
        key=entry.key,
        world=skill.world,
        description=skill.description,
        goal=skill.goal,
        unexpressed=skill.unexpressed,
        cautions=cautions(skill.goal, skill.unexpressed, accepted),
        inputs=input_views(skill.workflow),
        steps=skill.workflow.steps,
        dataflow=export.dataflow(skill.workflow),
        max_items=skill.workflow.max_items,
        certificate=stored.certificate,
        digest=entry.digest,
        runs=SkillLedger(catalog.home).runs(entry.name, RUNS_SHOWN),
    )


def input_views(workflow: Workflow) -> list[InputView]:
    return [
        InputView(
            name=field.name,
            type=type_name(field),
            required=field.required,
            description=field.description,
            default=field.default,
            choices=field.choices,
            semantic_type=field.type,
            derived_from=field.derivation.source if field.derivation else "",
        )
        for field in workflow.inputs
    ]


def locate(home: Home, world_name: str, digest: str = "") -> str:
    """Find the skill's world on this machine. Among several of its name, none is guessed."""
    ledger = SkillLedger(home)
    places = ledger.places(world_name, digest) or ledger.places(world_name) or [world_name]
    if len(found := _existing(places)) == 1:
        return found[0]
    message = f'It is not known where the world "{world_name}" lies. Name it with --world.'
    raise RefusedError("unknown_world", message)


def remember_place(home: Home, world_name: str, digest: str, place: str) -> None:
    """A run in another world does not move the skill there, unless its own is gone."""
    ledger = SkillLedger(home)
    if not _existing(ledger.places(world_name, digest)):
        ledger.remember(world_name, digest, place)


def diagram(catalog: Catalog, reference: str) -> str:
    return export.mermaid(holder_of(catalog, reference).verified(reference).skill.workflow)


def export_skill(
    catalog: Catalog, reference: str, kind: ExportFormat, target: Path, *, overwrite: bool
) -> Path:
    """Returns what it wrote. An Agent Skill is a folder of its own name inside the target."""
    found = holder_of(catalog, reference).verified(reference)
    skill, files = found.skill, found.files
    if kind == "agent-skill":
        name = export.agent_skill_name(skill)
        target = target if target.name == name else target / name
        parts = {target / path: part for path, part in export.agent_skill(skill, files).items()}
    elif kind == "mermaid":
        target = target / f"{skill.name}.mmd" if target.is_dir() else target
        parts = {target: export.mermaid(skill.workflow).encode()}
    else:
        target = target / f"{skill.name}.zip" if target.is_dir() else target
        parts = {target: export.archive(files)}
    for path in parts:
        require_free(path, overwrite=overwrite)
    for path, content in parts.items():
        write_output(path, content)
    return target


def import_skill(catalog: Catalog, path: Path) -> CatalogEntry:
    return catalog.add(export.read_export(path))


def _existing(places: list[str]) -> list[str]:
    from guidenav.worldfile.loading import locate_world

    found = []
    for place in places:
        with suppress(GuidenavError):
            found.append(locate_world(place))
    return found
