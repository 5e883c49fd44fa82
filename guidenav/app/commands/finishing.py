"""The commands that perform a walk, review it, keep it as a skill, and leave the game."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Self

from guidenav.app.commands.base import Command, CommandSpec, Response
from guidenav.app.commands.session import PlaySession
from guidenav.guide.actions import run_walk, vouching
from guidenav.guide.actions.accepting import accept
from guidenav.guide.modes import Reviewing
from guidenav.guide.quest.judging import judged, open_texts
from guidenav.guide.verdict import acceptances
from guidenav.guide.walk.moves import HandedOver, Move, PickedItem, SavedWalk, steps_of
from guidenav.language.goal import read_goal
from guidenav.language.values import type_name
from guidenav.model.data import Json, replace
from guidenav.model.errors import GuidenavError, UsageError
from guidenav.model.results import text_of
from guidenav.model.text import counted, has_words, shortened, with_article
from guidenav.model.types import Field
from guidenav.skills.making.review import InputEdit, edited
from guidenav.workflow.steps import Workflow

DIFFERENCES_SHOWN = 24
"""A room shows this many lines of the difference between two versions."""
SKILLS_LISTED = 40
"""About a tall terminal's worth. A longer list is narrowed by a word."""

command = partial(CommandSpec, group="Finishing")
review_command = partial(command, acts=True, person_only=True, review_only=True, verbatim=True)


@command("accept", "PHRASE", "Vouch for an open phrase of the goal", acts=True, verbatim=True)
class Accept(Command, frozen=True):
    phrase: str

    @classmethod
    def completions(cls, session: PlaySession) -> Iterable[str]:
        return (phrase.text for phrase in session.here.phrases if phrase.state == "open")

    def obey(self, session: PlaySession) -> None:
        accept(session.nav, self.phrase)


@command("run", "", "Preview the walk, and perform it once confirmed", acts=True, person_only=True)
class RunWalk(Command, frozen=True):
    def obey(self, session: PlaySession) -> None:
        run_walk.run(session.nav)


@command("confirm", "", "Approve the preview", acts=True, person_only=True)
class Confirm(Command, frozen=True):
    def obey(self, session: PlaySession) -> None:
        run_walk.confirm(session.nav)


@command("vouch", "", "Say that a search sent as a write only reads", acts=True, person_only=True)
class Vouch(Command, frozen=True):
    def obey(self, session: PlaySession) -> Response:
        label = vouching.vouch(session.nav).label
        return Response(f'From now on "{label}" is a read in this world. Say unvouch to undo that.')


@command("unvouch", "", "Have a vouched step confirmed again", acts=True, person_only=True)
class Unvouch(Command, frozen=True):
    def obey(self, session: PlaySession) -> Response:
        return Response(f'"{vouching.unvouch(session.nav).label}" counts as a write again.')


@command("cancel", "", "Withdraw a preview or a selection", acts=False)
class Cancel(Command, frozen=True):
    def obey(self, session: PlaySession) -> None:
        run_walk.cancel(session.nav)


@command(
    "save",
    "[NAME]",
    "Sign the walk and keep it as a skill",
    acts=True,
    person_only=True,
    aliases=("s",),
    verbatim=True,
)
class SaveSkill(Command, frozen=True):
    name: str = ""
    """Without a name, the review opens."""
    edits: tuple[InputEdit, ...] = ()
    """Where there are any, they replace those that the review has gathered."""

    def obey(self, session: PlaySession) -> Response:
        from guidenav.app.skills import save_skill
        from guidenav.skills.keeping.difference import latest_difference

        nav = session.nav
        nav.require_steps("save")
        assert nav.walk
        nav.require_unbroken()
        edits = self.edits or _edits_so_far(session)
        if not self.name:
            return _review(session, edits)
        nav.require_current()
        skill = save_skill(
            session.world,
            nav.workflow,
            self.name,
            goal=nav.goal.text,
            unexpressed=_left_open(session),
            accepted=acceptances(nav),
            trail=list(_trail(nav.moves)),
            walk_id=nav.walk.id,
            days=nav.days,
            edits=edits,
            origin=nav.state.origin,
        )
        nav.push(SavedWalk(f"saved as {skill.name}", skill=skill.name, version=skill.version))
        required = "".join(f" --input {i.name}=..." for i in skill.workflow.inputs if i.required)
        changes = latest_difference(session.world.catalog, skill.name, DIFFERENCES_SHOWN)
        return Response("\n".join([*changes, f"Run it with: guidenav run {skill.name}{required}"]))


def _left_open(session: PlaySession) -> tuple[str, ...]:
    """A reopened skill lacks the values that closed some phrases, since they became its inputs.

    Those phrases stay closed as long as each of its steps is there, with all that it was given.
    """
    nav, texts = session.nav, open_texts(session.nav.coverage)
    if not ((opening := nav.opening) and (origin := nav.state.origin)):
        return texts
    opened, now = Workflow(opening.steps, opening.picks), {s.id: s for s in nav.workflow.steps}
    if not all(s.id in now and s.args.keys() <= now[s.id].args.keys() for s in opened.steps):
        return texts
    try:
        skill = session.world.catalog.verified(f"{origin.name}@{origin.version}").skill
    except GuidenavError:  # it has been removed since
        return texts
    were, is_reworded = skill.unexpressed, skill.goal != nav.goal.text
    if (nav.workflow.steps, nav.workflow.picks) == (opened.steps, opened.picks) and not is_reworded:
        return tuple(text for text in were if text not in nav.state.accepted)
    at_opening = open_texts(judged(nav.terrain, read_goal(skill.goal), opened, nav.state))
    said = nav.goal.text
    return tuple(t for t in texts if t in were or t not in at_opening or t not in said)


class _ReviewInput(Command, frozen=True):
    """One more change to an input of the skill under review."""

    input: str
    """Its present name, which an earlier `rename` may have given it."""
    value: str = ""

    @classmethod
    def read(cls, argument: str) -> Self:
        name, _, value = argument.partition("=")
        return cls(name.strip(), value.strip())

    def edit(self) -> InputEdit:
        raise NotImplementedError

    def obey(self, session: PlaySession) -> Response:
        edits, edit = _edits_so_far(session), self.edit()
        if not (self.value or edit.fixed):
            raise UsageError("usage", "Name an input, then = and what it is to be.")
        original = next((e.input for e in reversed(edits) if e.rename == self.input), self.input)
        return _review(session, (*edits, replace(edit, input=original)))


@review_command("rename", "INPUT=NAME", "In the review that save opens: rename an input")
class RenameInput(_ReviewInput, frozen=True):
    def edit(self) -> InputEdit:
        return InputEdit(self.input, rename=self.value)


@review_command(
    "default", "INPUT=VALUE", "In the review: give an input a default, or say default all"
)
class GiveDefault(_ReviewInput, frozen=True):
    def edit(self) -> InputEdit:
        return InputEdit(self.input, default=self.value)

    def obey(self, session: PlaySession) -> Response:
        if (self.input, self.value) != ("all", ""):
            return super().obey(session)
        edits = _edits_so_far(session)
        drafted, recorded = session.drafted()
        settled = {edit.input for edit in edits if edit.fixed or edit.default is not None}
        kept = (
            InputEdit(field.name, default=recorded[field.name])
            for field in drafted.inputs
            if field.required and not (field.sensitive or field.name in settled)
            if recorded.get(field.name) is not None
        )
        return _review(session, (*edits, *kept))


@review_command("fix", "INPUT=[VALUE]", "In the review: make an input a constant")
class FixInput(_ReviewInput, frozen=True):
    def edit(self) -> InputEdit:
        return InputEdit(self.input, default=self.value or None, fixed=True)


@command(
    "skills", "[WORD]", "List this world's skills in the catalog", acts=False, needs_walk=False
)
class ListSkills(Command, frozen=True):
    words: str = ""

    def obey(self, session: PlaySession) -> Response:

        described = (f"{t.source_name}: {t.description}" for t in session.world.skills.tools())
        found = [line for line in described if has_words(line, self.words)]
        if not found:
            return Response(f"This world has no {'such ' * bool(self.words)}verified skill.")
        rest = " Say skills WORD to narrow them." * (len(found) > SKILLS_LISTED)
        ending = f"{counted(len(found), 'skill')}.{rest} To take one as a step, say: search NAME"
        lines = [shortened(line, 200) for line in found[:SKILLS_LISTED]]
        return Response("\n".join([*lines, ending]))


@command(
    "quit",
    "",
    "Leave; the walk is kept",
    acts=False,
    person_only=True,
    aliases=("q", "exit"),
    needs_walk=False,
)
class Quit(Command, frozen=True):
    def obey(self, session: PlaySession) -> None:
        session.is_over = True


def _edits_so_far(session: PlaySession) -> tuple[InputEdit, ...]:
    mode = session.nav.mode
    return mode.edits if isinstance(mode, Reviewing) else ()


def _review(session: PlaySession, edits: tuple[InputEdit, ...]) -> Response:
    """Open the review with these edits made, and list the inputs that the skill would have."""
    drafted, recorded = session.drafted()
    inputs = edited(drafted, edits, recorded).inputs
    if len({field.name for field in inputs}) < len(inputs):
        raise UsageError("bad_name", "Another input has that name.")
    session.nav.switch_to(Reviewing(edits))
    recorded |= {edit.rename: recorded.get(edit.input) for edit in edits if edit.rename}
    lines = [f"  {_about(field, recorded.get(field.name))}" for field in inputs]
    return Response("\n".join([f"It will have {counted(len(inputs), 'input')}.", *lines]))


def _about(field: Field, recorded: Json) -> str:
    fate = "asked each run" if field.required else "optional"
    if field.default is not None:
        fate = f"by default {shortened(text_of(field.default), 80)}"
    elif recorded is not None and not field.sensitive:
        fate += f"; on this walk {shortened(text_of(recorded), 80)}"
    return f"{field.name} ({type_name(field)}): {fate}"


def _trail(moves: Sequence[Move]) -> Iterator[tuple[str, str]]:
    """Who did what. It is certified, so it holds neither fetched data nor a handoff's note."""
    for move in moves:
        if isinstance(move, PickedItem) and move.picked and move.picked.offers:
            yield move.author, f"Picked {with_article(move.picked.offers[0].noun)}"
        elif isinstance(move, HandedOver):
            yield move.author, "Handed over"
        yield from ((move.author, step.label) for step in steps_of(move))
