"""What a tool is about, as far as its tags, its path and its name tell."""

import re
from collections import Counter
from collections.abc import Sequence

from guidenav.language.lexicon import intents_of
from guidenav.language.words import STOP_WORDS, name_words, singular, singulars
from guidenav.model.text import capitalized
from guidenav.model.tools import Tool

_VERSION = re.compile(r"v?\d[\w.-]*|api|rest|json")
_SUBTAG = re.compile(r"(?<=\w)(?:[./\\]| ?> ?| [-|/] |: )(?=\w)")
_PASSED = re.compile(r"(?<=/)([^/{]+)(?:/\{[^/]*)+(?=/[^{])")
_SEGMENT = re.compile(r"\{[^}]*\}|([^/.:#={]+)")
"""It finds "" for a parameter."""
_EVERYWHERE = 0.8
"""A word in this share of a region's paths or names, such as `git_`, tells no tool from another."""


class ToolTopics:
    """The topics of one region's tools."""

    def __init__(self, tools: Sequence[Tool]) -> None:
        parts = {tool.id: _parts(tool) for tool in tools}
        seen = Counter(singulars(part) for each in parts.values() for part in set(each))
        common = {part for part, count in seen.items() if count > max(3, _EVERYWHERE * len(tools))}
        self._parts = {
            tool: [part for part in each if singulars(part) not in common]
            for tool, each in parts.items()
        }
        for tool in (tool for tool in tools if not tool.call.route):
            self._parts[tool.id].sort(key=lambda noun: -seen[singulars(noun)])
        tags = Counter(map(_tag, tools))
        self._has_tags = len(tags) > 2 or max(tags.values()) <= _EVERYWHERE * len(tools)

    def chapter(self, tool: Tool) -> str:
        """Return the tool's tag or else its top-level resource. Only a tool with a path has one."""
        if self._has_tags and (tag := _tag(tool)):
            return tag
        return next(iter(self._parts[tool.id]), "") if tool.call.route else ""

    def trail(self, tool: Tool) -> list[str]:
        """Return ever narrower topics. What a path only passes through on its way is none.

        A name's nouns have no such order, and those that most tools share are first.
        """
        passed = _PASSED.findall(tool.call.route)
        return [part for part in self._parts[tool.id] if part not in passed]


def heading(topic: str) -> str:
    """Make a place's name from a topic: `code-scanning` gives "Code scanning"."""
    is_written = " " in topic.strip() or topic.isupper()
    words = topic.strip() if is_written else " ".join(name_words(topic)) or topic
    return capitalized(words)


def _tag(tool: Tool) -> str:
    """The keywords of a tool with a path are its document's tags. `admin.users` is in `admin`."""
    tag = _SUBTAG.split(tool.keywords[0])[0] if tool.keywords and tool.call.route else ""
    return "" if _VERSION.fullmatch(tag.lower()) else tag


def _parts(tool: Tool) -> list[str]:
    """Return the fixed segments of its path or, where those tell nothing, its name's nouns."""
    segments = _SEGMENT.findall(tool.call.route)
    parts = [part for part in segments if name_words(part) and not _VERSION.fullmatch(part.lower())]
    if len(parts) == 1 and len(words := name_words(parts[0])) > 1 and _is_verb(words[0]):
        return _nouns(parts[0])  # such as `/listPets`
    return parts or _nouns(tool.label if tool.call.route else tool.source_name)


def _nouns(name: str) -> list[str]:
    words = [word for word in name_words(name) if word not in STOP_WORDS and not word.isdigit()]
    verb = next((word for word in words if _is_verb(word)), None)
    return [word for word in words if word != verb]


def _is_verb(word: str) -> bool:
    return singular(word) == word and bool(intents_of(word))
