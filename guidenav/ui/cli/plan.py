"""`guidenav plan`."""

import shlex
from collections.abc import Iterator
from itertools import count
from typing import TYPE_CHECKING, Annotated

import typer

from guidenav.model.results import text_of
from guidenav.model.text import counted
from guidenav.model.tools import writes
from guidenav.ui.cli import common
from guidenav.ui.terminal import warn

if TYPE_CHECKING:
    from guidenav.app.plans import Plan


def plan(
    world: common.WorldArgument,
    goal: Annotated[str, typer.Argument(help="What you want, in your own words.")],
    lean: Annotated[bool, typer.Option("--lean", help="Give only the best plan.")] = False,
    as_json: common.JsonOption = False,
    subject: common.SubjectOption = "",
    trust: common.TrustOption = False,
    no_history: common.NoHistoryOption = False,
    catalog: common.CatalogOption = None,
) -> None:
    """Plan a goal in one go. Each plan has a handle that `guidenav run` takes."""
    common.ready_for_a_goal(world)
    from guidenav.app.plans import plan_goal

    with common.opened(
        world, subject=subject, trust=trust, history=not no_history, catalog=catalog
    ) as opened:
        answer = plan_goal(opened, goal, lean=lean)
    if answer.notice:
        warn(answer.notice)
    words = "\n\n".join("\n".join(_lines(found, subject)) for found in answer.plans)
    common.answer(answer, words, as_json=as_json)


def _lines(found: "Plan", subject: str) -> Iterator[str]:
    still_open = counted(len(found.unexpressed), "phrase")
    verdict = "covers the goal" if found.covered else f"leaves {still_open} open"
    yield f"{found.handle}  cost {found.cost}  {verdict}"
    numbers = count(1)
    for step in found.steps:
        lead = "  " if step.adapter else f"{next(numbers)}."
        yield f"  {lead} {step.label}{' (writes)' if writes(step.effect) else ''}"
    yield f"  {found.read_back}"
    yield from (f"    {phrase.line}" for phrase in found.phrases)
    for hole in found.holes:
        need = "required" if hole.required else "optional"
        guess = "" if hole.default is None else f" = {text_of(hole.default)}"
        yield f"  Input: {hole.name} ({hole.type}, {need}){guess}"
    words = ["guidenav", "run", found.handle, *(["--as", subject] if subject else [])]
    words += [w for hole in found.holes if hole.required for w in ("--input", f"{hole.name}=...")]
    words += [word for text in found.unexpressed for word in ("--accept", text)]
    yield f"  $ {shlex.join(words)}"
