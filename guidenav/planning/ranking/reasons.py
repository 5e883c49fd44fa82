"""What a tool has going for it, in plain words.

The scorers weigh dozens of features, and their weights explain nothing to a reader. All of those
are made from three things, which are told here instead: the words that the goal and the tool share,
how near they are in meaning, and the records that the tool needs.
"""

from collections import defaultdict

from guidenav.language.words import split, stem
from guidenav.model.text import listed, with_article
from guidenav.model.tools import Tool
from guidenav.planning.index.documents import DocumentPart
from guidenav.planning.ranking.progress import WalkProgress
from guidenav.planning.ranking.word_match import WordMatch
from guidenav.planning.results import Reasons

_PARTS = {
    DocumentPart.LABEL: "its label",
    DocumentPart.NAME: "its name",
    DocumentPart.SCOPE: "what it needs",
    DocumentPart.DESCRIPTION: "its description",
    DocumentPart.INPUTS: "its inputs",
    DocumentPart.OUTPUTS: "its reply",
}
"""These are in the order in which a word counts for less."""
_LIKE_ENOUGH = 0.5
"""A word that stands for a term less surely than this is not said to match it."""
_MAX_WORDS = 8


def reasons_for(walk: WalkProgress, number: int) -> Reasons:
    match, graph = walk.clause_scores.match, walk.graph
    meaning = ""
    if match.index.meanings.embedder:
        place = 1 + int((match.by_meaning > match.by_meaning[number]).sum())
        about = "about " if match.tool_vectors.is_sketch(number) else ""
        meaning = f"by meaning it is {about}number {place:,} of {match.index.size:,} tools"
    needs = graph.needs[number]
    held, lacking = (
        listed(
            dict.fromkeys(with_article(graph.mesh.noun(graph.facts[f].type)) for f in sorted(fs))
        )
        for fs in (needs & walk.at_hand, needs - walk.at_hand)
    )
    links = [f"it takes {held} from the steps so far"] if held else []
    links += [f"it needs {lacking}, which no step has given"] if lacking else []
    return Reasons(*_words(WordMatch(match.goal, match.index), number), meaning, "; ".join(links))


def _words(match: WordMatch, number: int) -> tuple[str, str]:
    """Says which of the goal's words the tool has, and where, and then which it lacks."""
    document, tool = match.index.corpus.documents[number], match.index.graph.steps[number]
    terms = {part: set(document.terms_in(part)) for part in _PARTS}
    found, missing = defaultdict(list), []
    for word in [w for w in match.words if w not in match.goal.incidental][:_MAX_WORDS]:
        held = (
            (part, -likeness, term)
            for term, likeness in match.terms[word].items()
            for part in _PARTS
            if likeness >= _LIKE_ENOUGH and term in terms[part]
        )
        if (best := min(held, default=None)) is None:
            missing.append(f'"{word}"')
        elif best[2] == stem(word):
            found[best[0]].append(f'"{word}"')
        else:
            found[best[0]].append(f'"{word}" (as "{_spelt(best[2], tool, document.field_words)}")')
    said = "; ".join(f"{listed(found[part])} in {_PARTS[part]}" for part in sorted(found))
    return said, listed(missing, "or")


def _spelt(term: str, tool: Tool, field_words: str) -> str:
    """Finds the tool's own word for a stem."""
    texts = (tool.label, tool.source_name, *tool.keywords, tool.description, field_words)
    return next((word for text in texts for word in split(text) if stem(word) == term), term)
