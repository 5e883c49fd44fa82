"""What a room says of the goal: that it is covered, or which of its phrases are open."""

from collections.abc import Mapping

from guidenav.guide.navigator import Navigator
from guidenav.guide.quest.judging import open_texts, unfolded
from guidenav.guide.quest.query_words import queries_in_words
from guidenav.guide.terrain import Terrain
from guidenav.language.goal import Goal
from guidenav.model.text import listed
from guidenav.skills.cautions import Acceptance, cautions, quoted
from guidenav.skills.telling.read_back import read_back
from guidenav.workflow.receipts import Receipt
from guidenav.workflow.steps import Items, Workflow

COVERS = "your steps cover the goal"


def is_covered(nav: Navigator) -> bool:
    """Accepting every phrase of a walk that has no step covers nothing."""
    return bool(nav.workflow.steps) and not nav.state.broken and nav.coverage.covered


def acceptances(nav: Navigator) -> tuple[Acceptance, ...]:
    """Return the acceptances that still count. A later step may have brought evidence instead."""
    return tuple(Acceptance(p.text, p.author) for p in nav.phrases if p.state == "accepted")


def cautions_of(nav: Navigator) -> tuple[str, ...]:
    """Return what whoever approves this walk's writes must read first."""
    return cautions(nav.goal.text, open_texts(nav.coverage), acceptances(nav))


def verdict(nav: Navigator) -> str:
    if not (nav.goal and nav.workflow.steps):
        return ""
    if not is_covered(nav):
        return " ".join(cautions_of(nav))
    by_author: dict[str, list[str]] = {}
    for accepted in acceptances(nav):
        by_author.setdefault(accepted.author, []).append(accepted.text)
    vouched = listed(f"the {who}'s word for {quoted(texts)}" for who, texts in by_author.items())
    return f"Your steps cover the goal, on {vouched}." if vouched else "Your steps cover the goal."


def in_words(
    terrain: Terrain,
    goal: Goal,
    workflow: Workflow,
    receipt: Receipt | None = None,
    picked: Mapping[Items, str] = {},
) -> str:
    """Read the workflow back. The goal only tells which part of a large schema is loaded."""
    workflow = unfolded(terrain, workflow)
    queries = queries_in_words(terrain, goal, workflow)
    return read_back(workflow, terrain.mesh, receipt=receipt, names=picked, queries=queries)


def plan_read_back(nav: Navigator) -> str:
    """Say what running the walk would do, with the counts of the preview where one stands."""
    return in_words(nav.terrain, nav.goal, nav.workflow, nav.waiting_run, nav.state.pick_labels)
