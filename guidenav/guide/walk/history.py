"""What past walks teach: the exits chosen, passed over, backed out of, saved and run again.

A lesson is one such event for one tool, with the goal's words and the tool before it. To weigh an
exit, its lessons are summed: each by its kind, by how alike its goal is to the present one, and by
whether it was learnt after the same step. The sum only reorders the first page of exits.

A wording is kept where a step had to be looked for. It has the goal's words without its names and
values, so it holds for the same chore on another record, and it brings that step onto the page.
"""

from collections import defaultdict
from collections.abc import Sequence, Set
from typing import TYPE_CHECKING, Literal

from guidenav.guide.walk.moves import Walk
from guidenav.language.words import split, stem, terms
from guidenav.model.data import Data
from guidenav.model.text import counted
from guidenav.storage.database import Database
from guidenav.storage.home import Home

if TYPE_CHECKING:
    from guidenav.language.goal import Goal

LessonKind = Literal["chosen", "passed", "backed", "saved", "reused"]

_WEIGHTS: dict[LessonKind, float] = {
    "chosen": 1.0,
    "passed": -1.5,
    "backed": -1.5,
    "saved": 2.0,
    "reused": 1.0,
}
"""What each kind counts for, beside a plain choice. Rejecting or saving a step says more."""
_ELSEWHERE = 0.25
"""What a lesson counts for when it was learnt after another step than the one just taken."""
_LIKE_ENOUGH = 0.15
"""How much of two goals must agree for a lesson to be cited on a signpost."""
_SAME_CHORE = 0.65
"""How much of two wordings must agree, besides their verbs, for a step to be recalled."""
_LESSONS_READ = 1_000
"""Only a tool's latest lessons are read, so that a long history does not slow a turn."""

_MIGRATIONS = [
    [
        "CREATE TABLE lessons (world TEXT, subject TEXT, tool TEXT, previous TEXT, kind TEXT,"
        " terms TEXT, skill TEXT, at REAL)",
        "CREATE INDEX lessons_by_tool ON lessons (world, subject, tool, at)",
    ],
    [
        "CREATE TABLE wordings (world TEXT, subject TEXT, previous TEXT, verbs TEXT, terms TEXT,"
        " tool TEXT, at REAL)",
        "CREATE INDEX wordings_by_step ON wordings (world, subject, previous, at)",
    ],
]


class Experience(Data, frozen=True):
    weight: float = 0.0
    signpost: str = ""
    is_habit: bool = False
    """Whether more than one plain choice speaks for it."""


class History:
    """Lessons stay on this machine, and are kept apart for each world and subject."""

    def __init__(self, home: Home, world: str, subject: str) -> None:
        self._database = Database(home.data / "history.db", _MIGRATIONS, survives_power_loss=False)
        self._scope = (world, subject)

    def learn(
        self,
        kind: LessonKind,
        goal: str,
        path: Sequence[str],
        start: int,
        at: float,
        skill: str = "",
    ) -> None:
        """Store one lesson for each tool of the path from `start` on."""
        said = " ".join(sorted(set(terms(goal))))
        pairs = list(zip(path, ["", *path], strict=False))[start:]
        with self._database.transaction() as connection:
            connection.executemany(
                "INSERT INTO lessons VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                [(*self._scope, tool, previous, kind, said, skill, at) for tool, previous in pairs],
            )

    def learn_wording(self, goal: "Goal", previous: str, tool: str, at: float) -> None:
        """Note that this tool had to be looked for, with this goal and after that tool."""
        verbs, said = (" ".join(sorted(words)) for words in _wording(goal))
        row = (*self._scope, previous, verbs, said, tool, at)
        self._database.write("INSERT INTO wordings VALUES (?, ?, ?, ?, ?, ?, ?)", *row)

    def recall(self, walk: Walk, goal: "Goal", previous: str) -> list[str]:
        """List the tools that a like goal had to look for here, the most alike goal's first.

        One that has been left or passed over more than it was chosen is not among them.
        """
        verbs, said = _wording(goal)
        alike: dict[str, float] = {}
        for its_verbs, words, tool in self._database.read(
            "SELECT verbs, terms, tool FROM wordings WHERE world = ? AND subject = ?"
            " AND previous = ? AND at < ? ORDER BY at DESC LIMIT ?",
            *(*self._scope, previous, walk.started, _LESSONS_READ),
        ):
            likeness = _likeness(said, set(words.split()))
            # "Archive the old product" and "restore the old product" have most words in common.
            if likeness >= _SAME_CHORE and _likeness(verbs, set(its_verbs.split())) == 1:
                alike[tool] = max(likeness, alike.get(tool, 0))
        tools = sorted(alike, key=lambda tool: -alike[tool])
        return [tool for tool in tools if self.evidence(walk, previous, tool).weight >= 0]

    def learn_reuse(self, skill: str, at: float) -> None:
        """Count a skill's reuse only once, so that a nightly job does not outvote the rest."""
        self._database.write(
            "INSERT INTO lessons SELECT world, subject, tool, previous, 'reused', terms, skill, ?4"
            " FROM lessons WHERE world = ?1 AND subject = ?2 AND skill = ?3 AND kind = 'saved'"
            " AND NOT EXISTS (SELECT 1 FROM lessons WHERE world = ?1 AND subject = ?2"
            " AND skill = ?3 AND kind = 'reused')",
            *(*self._scope, skill, at),
        )

    def evidence(self, walk: Walk, previous: str, tool: str) -> Experience:
        """Weigh a tool by the lessons from before the walk began, so its rooms stay the same."""
        said, deed = set(terms(walk.goal)), _deed(walk.goal)
        weight, alike = 0.0, defaultdict[LessonKind, int](int)
        for after, kind, words in self._database.read(
            "SELECT previous, kind, terms FROM lessons WHERE world = ? AND subject = ?"
            " AND tool = ? AND at < ? ORDER BY at DESC LIMIT ?",
            *(*self._scope, tool, walk.started, _LESSONS_READ),
        ):
            then = set(words.split())
            likeness = len(said & then) / (len(said | then) or 1)
            # Squared, so that many goals which share a word do not outvote one that is alike.
            weight += _WEIGHTS[kind] * likeness**2 * (1 if after == previous else _ELSEWHERE)
            # Short goals reach that share by one noun, and may have nothing else in common.
            is_alike = likeness >= _LIKE_ENOUGH and (len(said & then) > 1 or likeness >= 1 / 2)
            is_alike = is_alike and (not deed or _likeness(deed, then) > 0)
            alike[kind] += after == previous and is_alike
        is_habit = bool(alike["saved"]) or alike["chosen"] - alike["backed"] > 1
        return Experience(weight, _cited(alike) if weight > 0 else "", is_habit)

    def summary(self) -> list[tuple[str, dict[str, int]]]:
        """Each tool's lessons, counted by kind; the most used first."""
        counts: dict[str, dict[str, int]] = defaultdict(dict)
        for tool, kind, count in self._database.read(
            "SELECT tool, kind, count(*) FROM lessons WHERE world = ?1 AND subject = ?2"
            " GROUP BY tool, kind UNION ALL SELECT tool, 'looked for', count(*) FROM wordings"
            " WHERE world = ?1 AND subject = ?2 GROUP BY tool",
            *self._scope,
        ):
            counts[tool][kind] = count
        return sorted(counts.items(), key=lambda entry: -sum(entry[1].values()))

    def reset(self) -> None:
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM lessons WHERE world = ? AND subject = ?", self._scope)
            connection.execute("DELETE FROM wordings WHERE world = ? AND subject = ?", self._scope)

    def close(self) -> None:
        self._database.close()


def _wording(goal: "Goal") -> tuple[set[str], set[str]]:
    """Gives the stems of the goal's verbs, and those of all its words but names and values."""
    clauses = [
        [stem(word) for word in clause.words if word not in goal.incidental or word == clause.verb]
        for clause in goal.clauses
    ]
    return {words[0] for words in clauses if words}, {word for words in clauses for word in words}


def _deed(goal: str) -> set[str]:
    """Gives the verb that opens a chore. The way to add a value is no sign of how to remove it."""
    from guidenav.language.lexicon import intents_of  # slow to import

    return {stem(word) for word in split(goal)[:1] if intents_of(word) - {"read"}}


def _likeness(ours: Set[str], theirs: Set[str]) -> float:
    """The share of both sets' stems that the other set has, itself or as a synonym."""
    from guidenav.language.lexicon import NOUN_SYNONYMS, VERB_SYNONYMS  # slow to import

    def has(stems: Set[str], word: str) -> bool:
        same = (word, *VERB_SYNONYMS.get(word, ()), *NOUN_SYNONYMS.get(word, ()))
        return not stems.isdisjoint(same)

    shared = sum(has(theirs, word) for word in ours) + sum(has(ours, word) for word in theirs)
    return shared / ((len(ours) + len(theirs)) or 1)


def _cited(alike: dict[LessonKind, int]) -> str:
    if alike["saved"]:
        reused = f", {alike['reused']} of them run since" if alike["reused"] else ""
        return f"{counted(alike['saved'], 'saved skill')} went this way{reused}"
    kept = alike["chosen"] - alike["backed"]
    return f"{counted(kept, 'earlier walk')} went this way" if kept > 0 else ""
