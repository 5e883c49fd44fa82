"""Running a skill or a plan's handle: verify, compare contracts, execute, certify."""

import getpass
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import TYPE_CHECKING

from msgspec import to_builtins
from msgspec.structs import asdict

from guidenav.app import correction
from guidenav.app.catalog import holder_of, locate, remember_place
from guidenav.guide.terrain.skill_tools import require_no_drift
from guidenav.model.data import Json, replace
from guidenav.model.deadline import Watch
from guidenav.model.errors import Failure, GuidenavError, RefusedError, UsageError
from guidenav.model.text import listed
from guidenav.running.keeping.journal import Journal
from guidenav.running.keeping.state import RunRequest, UnfinishedError
from guidenav.running.pauses import NeedsApproval, Pause, PauseAnswer, pause_of
from guidenav.skills.cautions import Acceptance, cautions
from guidenav.skills.keeping.catalog import Catalog, VerifiedSkill
from guidenav.skills.keeping.ledger import SkillLedger
from guidenav.skills.signing.certificates import certify_run
from guidenav.sources.access.accounts import LOGIN_NEEDED
from guidenav.storage.home import Home
from guidenav.workflow.receipts import Receipt
from guidenav.workflow.steps import Workflow

if TYPE_CHECKING:
    from guidenav.app.world import World


class Report(Receipt, frozen=True):
    skill: str = ""
    """The skill or the plan that this is the receipt of; "" for a walk's run."""
    unexpressed: tuple[str, ...] = ()
    """The phrases that were open when it was saved or planned."""
    cautions: tuple[str, ...] = ()
    """Those phrases, and the ones on an agent's word alone, in sentences that go first."""
    read_back: str = ""
    """With a preview: what the run does, in plain words."""
    corrections: tuple[str, ...] = ()
    """What was tried after a plan's outcome failed its check."""
    sandbox: bool = False
    """It was a rehearsal: no source was called, and nothing of it is kept."""

    @property
    def is_as_asked(self) -> bool:
        """Whether no conflict or correction has put other writes in place of those asked for.

        An approval that was given in advance holds only while this does.
        """
        return not (self.error or self.corrections)


@dataclass(frozen=True)
class Runner:
    """Runs for one author. Every call returns at the run's next pause, or at its end."""

    world: "World"
    author: str
    watch: Watch | None = None

    def start(
        self,
        reference: str,
        inputs: Mapping[str, Json],
        *,
        dry_run: bool = False,
        accept: Sequence[str] = (),
    ) -> Report:
        """`accept` names what a plan leaves unexpressed. Without that, the plan does not run."""
        found = self._verified(reference)
        if self._is_plan(found):
            _require_accepted(found.skill.unexpressed, accept)
        self.world.catalog.keys.own()  # one that cannot certify the run stops it here
        remember_place(self.world.play_home, found.skill.world, found.link.digest, self.world.path)
        report = self._start(found, inputs, dry_run)
        return report if dry_run else self._corrected(found, inputs, report)

    def answer(
        self,
        run_id: str,
        *,
        inputs: Mapping[str, Json] = {},
        selection: str = "",
        confirmation: str = "",
        at_once: bool = False,
        happened: Mapping[str, bool] = {},
    ) -> Report:
        """Let a paused run go on, with an answer that was brought from outside, or with none.

        `happened` first settles the writes that are in doubt.
        """
        run = self.world.executor.journal.load(run_id)
        found = self._verified(run.origin) if run.origin else None
        if happened:
            self.world.executor.settle(run_id, happened)
        receipt = self.world.executor.answer(
            run_id, self.watch, inputs, selection, confirmation, at_once=at_once
        )
        if found is None:
            told = self._read_back(run.workflow, receipt, run.inputs) if receipt.preview else ""
            return Report(
                **asdict(receipt),
                cautions=self._walks_cautions(run.name),
                read_back=told,
                sandbox=self.world.options.sandbox,
            )
        inputs = {**run.inputs, **inputs}
        report = self._reported(found, receipt, inputs, run.dry_run)
        return report if run.dry_run else self._corrected(found, inputs, report)

    def reply(self, report: Report, answer: PauseAnswer) -> Report:
        """Give the run the answer that its pause has made."""
        return self.answer(report.run_id, **asdict(answer))

    def carry_on(
        self, report: Report, ask: Callable[[Report, Pause], PauseAnswer | None]
    ) -> Report:
        """Answer pause after pause, until the run ends or `ask` has no answer."""
        while (pause := pause_of(report)) and (answer := ask(report, pause)):
            report = self.reply(report, answer)
        return report

    def give_up(self, run_id: str) -> None:
        """End a paused run, so that its preview can no longer be approved."""
        self.world.executor.journal.give_up(run_id)

    def standing(self, refusal: UnfinishedError) -> Report:
        """Report the refusal, with the outcome of each call of the run that it names."""
        try:
            failure = Failure(refusal.code, refusal.message)
            receipt = self.world.executor.standing(refusal.run_id, failure)
            return Report(**asdict(receipt), sandbox=self.world.options.sandbox)
        except GuidenavError:  # it is another subject's, say
            raise refusal from None

    def _verified(self, reference: str) -> VerifiedSkill:
        found = holder_of(self.world.catalog, reference).verified(reference)
        mesh, subject = self.world.mesh, self.world.subject
        self._require_loaded(found)
        if subject and not found.certificate.contracts.keys() <= mesh.tools.keys():
            raise RefusedError("not_permitted", f'"{reference}" is not available to {subject}.')
        require_no_drift(found, mesh)
        return found

    def _require_loaded(self, found: VerifiedSkill) -> None:
        """A tool whose server did not answer is not gone, and the cure may be to sign in."""
        mesh = self.world.mesh
        for tool_id in found.certificate.contracts:
            integration = mesh.integrations.get(tool_id.partition(".")[0])
            if integration and integration.unreachable:
                account = self.world.trust.turned_away.get(integration.name)
                if account and account.needs_login:
                    raise RefusedError(LOGIN_NEEDED, integration.unreachable)
                if tool_id not in mesh.tools:
                    raise RefusedError("unreachable", integration.unreachable)

    def _is_plan(self, found: VerifiedSkill) -> bool:
        return holder_of(self.world.catalog, found.skill.name) is not self.world.catalog

    def _start(
        self, found: VerifiedSkill, inputs: Mapping[str, Json], dry_run: bool = False
    ) -> Report:
        skill, origin = found.skill, f"{found.link.name}@{found.link.version}"
        order = RunRequest(skill.name, self.author, skill.workflow, dict(inputs), origin, dry_run)
        return self._reported(found, self.world.executor.start(order, self.watch), inputs, dry_run)

    def _reported(
        self,
        found: VerifiedSkill,
        receipt: Receipt,
        inputs: Mapping[str, Json],
        dry_run: bool = False,
    ) -> Report:
        skill = found.skill
        report = Report(
            **asdict(receipt),
            skill=skill.name,
            unexpressed=skill.unexpressed,
            cautions=cautions(skill.goal, skill.unexpressed, found.certificate.provenance.accepted),
            read_back=self._read_back(skill.workflow, receipt, inputs) if receipt.preview else "",
            sandbox=self.world.options.sandbox,
        )
        try:
            if receipt.ended and not (dry_run or report.sandbox):
                self._record(found, receipt)
        except (GuidenavError, OSError) as error:  # an error would have a script write again
            return replace(report, warnings=(*report.warnings, f"The run is not recorded. {error}"))
        return report

    def _walks_cautions(self, run_name: str) -> tuple[str, ...]:
        """A walk's run is named after the walk, whose latest move holds the quest log."""
        try:
            tree = self.world.walks.load(run_name.removeprefix("walk "))
        except RefusedError:
            return ()
        log = [phrase for move in tree.path()[-1:] for phrase in move.phrases]
        accepted = [Acceptance(p.text, p.author) for p in log if p.state == "accepted"]
        return cautions(tree.walk.goal, [p.text for p in log if p.state == "open"], accepted)

    def _read_back(self, workflow: Workflow, receipt: Receipt, inputs: Mapping[str, Json]) -> str:
        from guidenav.skills.telling.read_back import (
            read_back,  # a run that only reads needs no lexicon
        )

        return read_back(workflow, self.world.mesh, inputs=inputs, receipt=receipt)

    def _record(self, found: VerifiedSkill, receipt: Receipt) -> None:
        world, cost, keys = self.world, found.skill.workflow.cost, self.world.catalog.keys
        envelope = certify_run(receipt, found.link, cost, self.author, world.subject, keys)
        SkillLedger(world.home).stamp(found.link, receipt.run_id, envelope)
        if world.history and not receipt.error and not self._is_plan(found):
            world.history.learn_reuse(found.skill.name, time.time())

    def _corrected(self, found: VerifiedSkill, inputs: Mapping[str, Json], first: Report) -> Report:
        """Where a plan's outcome fails its check, retry it, then try other bindings and plans.

        Any write that this leads to waits for its own confirmation.
        """
        if not self._is_plan(found):
            return first
        if not (fault := correction.fault_in(first)):
            return replace(first, warnings=(*first.warnings, *correction.doubts_about(first)))
        tried: list[str] = []
        if correction.may_retry(first):
            tried.append(f"Retried, because {fault}.")
            first = self._reported(
                found, self.world.executor.answer(first.run_id, self.watch), inputs
            )
            if not correction.fault_in(first):
                return replace(first, corrections=tuple(tried))
        alternatives = () if first.wrote else correction.alternatives(self.world, found, first)
        for handle, what in alternatives:
            try:
                report = self._start(self._verified(handle), inputs)
            except GuidenavError:  # it does not take these inputs, or the world has moved on
                continue
            tried.append(f"{what}, because {fault}.")
            if report.status not in ("needs_input", "error"):
                return replace(report, corrections=tuple(tried))
        return replace(first, corrections=tuple(tried))


def run_skill(
    world: "World",
    skill: str,
    inputs: Mapping[str, Json] = {},
    *,
    approve: Callable[[Report], bool] | None = None,
    dry_run: bool = False,
    accept: Sequence[str] = (),
) -> Report:
    """Verify and run a skill, or a plan by its handle.

    `approve` is shown each preview. Without its yes nothing is written, and the report's status is
    `needs_confirmation`. `accept` names the parts of the goal that a plan may leave unexpressed.
    """
    runner = Runner(world, user_name())
    first = runner.start(
        skill, to_builtins(dict(inputs), builtin_types=[Decimal]), dry_run=dry_run, accept=accept
    )

    def ask(report: Report, pause: Pause) -> PauseAnswer | None:
        if report.error and report is not first:  # a conflict could otherwise be approved for ever
            return None
        if isinstance(pause, NeedsApproval) and approve and approve(report):
            return pause.approved()
        return None

    return runner.carry_on(first, ask)


def user_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "person"


def world_of(catalog: Catalog, reference: str) -> str:
    """Return where the world of a skill lies. One that does not verify leads to no world."""
    found = holder_of(catalog, reference).verified(reference)
    return locate(catalog.home, found.skill.world, found.link.digest)


def world_of_run(catalog: Catalog, run_id: str) -> str:
    run = Journal(catalog.home).load(run_id)
    return world_of(catalog, run.origin) if run.origin else locate(catalog.home, run.world)


def require_run_of(catalog: Catalog, run_id: str, reference: str) -> None:
    if (name := Journal(catalog.home).load(run_id).name) != reference.partition("@")[0]:
        raise UsageError("usage", f'{run_id} is a run of "{name}", not of "{reference}".')


def cancel_run(run_id: str) -> Receipt:
    journal = Journal(Home.default())
    if journal.load(run_id).finished:
        raise RefusedError("finished", f"{run_id} has ended.")
    journal.give_up(run_id)
    return Receipt("completed", run_id)


def _require_accepted(unexpressed: Sequence[str], accept: Sequence[str]) -> None:
    accepted = {text.strip().casefold() for text in accept}
    if left := [f'"{text}"' for text in unexpressed if text.casefold() not in accepted]:
        options = " ".join(f"--accept {text}" for text in left)
        message = f"This plan does not express {listed(left)}. To run it all the same: {options}"
        raise RefusedError("unexpressed", message)
