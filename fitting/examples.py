"""Reads labelled goals, and matches each against its world's tools."""

from random import Random
from typing import NamedTuple

from fitting.documents import HOME, location_of
from guidenav.app.evaluate import KnownWalk, read_walks
from guidenav.language.goal import read_goal
from guidenav.model.deadline import silent
from guidenav.planning.index.tool_index import ToolIndex
from guidenav.planning.ranking.clause_match import GoalMatch
from guidenav.sources.access.trust import Trust
from guidenav.storage.cache import Cache
from guidenav.worldfile.loading import bundled_worlds, load_mesh

SMALL_FILE = 50
"""A file weighs the square root of its size, so that the large ones do not drown the others.
Below this size its goals gain no more weight, or a handful would count as much as a hundred."""
VARIANTS = 3
"""One goal in so many is read as a variant."""
CHAINS = 6
"""There is a chain for every so many goals, and its parts are drawn from as many."""
DECLARED_REPEATS = 4
"""A bundled world's goals count this many times. No API's document has adapters, sheets or tools
that take whole lists, so these few goals stand for every world that a person declares."""
_JOINTS = (", and ", " and ", ", then ", ". Then ", ", and then ", ". Also ", ", ", ". ")


class Example(NamedTuple):
    world: str
    match: GoalMatch
    path: list[list[int]]
    """For each step, the tools that would rightly serve. It is empty where the API cannot."""
    weight: float
    variant: bool
    """Whether the goal was put in lower case and lost its quotes, as if typed in haste."""
    is_added: bool
    """Whether it is a chain or a repeat, which is never scored."""

    @property
    def graph(self):
        return self.match.index.graph


def mesh_for(file):
    location = location_of(file.stem)
    return load_mesh(location, HOME, Trust(HOME, location))


def read_examples(file, embedder, *, enlarged=False):
    """Returns the file's goals. For the scorers they are `enlarged` by chains and repeats."""
    walks = read_walks(file)
    index = ToolIndex(mesh_for(file), embedder, Cache(HOME.cache), silent)
    numbers = {tool.source_name: number for number, tool in enumerate(index.graph.steps)}
    weight = max(len(walks), SMALL_FILE) ** -0.5
    examples, written = [], len(walks)
    if enlarged:
        repeats = DECLARED_REPEATS if file.stem in bundled_worlds() else 1
        walks = [*walks * repeats, *_chains(walks)]
    for number, walk in enumerate(walks):
        if unknown := {name for step in walk.path for name in step} - numbers.keys():
            raise SystemExit(f'{file}: "{walk.goal}" names {min(unknown)}, which is no tool.')
        path = [[numbers[name] for name in step] for step in walk.path]
        variant = number % VARIANTS == 0
        text = walk.goal.lower().replace('"', "") if variant else walk.goal
        match = GoalMatch(read_goal(text), index)
        examples.append(Example(file.stem, match, path, weight, variant, number >= written))
    return examples


def _chains(walks):
    """Yields goals that ask for two to four of these in turn, since few were written that long.

    The parts of a chain are neighbours by their tools' names, as those of one chore would be.
    """
    random = Random(0)
    servable = sorted(
        (walk for walk in walks if walk.path), key=lambda walk: walk.path[-1][0].split()[-1]
    )
    for _ in range(len(servable) // CHAINS):
        start = random.randrange(len(servable) - CHAINS + 1)
        first, *rest = random.sample(servable[start:][:CHAINS], random.choice((2, 2, 3, 3, 4)))
        text, path = first.goal, [*first.path]
        for walk in rest:
            text = text.rstrip(".?!") + random.choice(_JOINTS) + walk.goal
            path += [step for step in walk.path if not any({*step} & {*done} for done in path)]
        yield KnownWalk(text, path)
