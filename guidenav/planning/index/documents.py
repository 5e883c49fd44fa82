"""A tool's search document: its words, sorted by where they stand, and a few flags.

A word means more in a label than in a description, so a document keeps its terms in separate parts
and the features weigh each part on its own.
"""

import re
from collections.abc import Sequence
from enum import IntEnum, auto
from functools import lru_cache
from hashlib import sha256
from itertools import chain
from typing import NamedTuple

import msgspec
import Stemmer

from guidenav.language.goal import read_goal
from guidenav.language.lexicon import PEOPLE, Intent, intents_of, verb_like
from guidenav.language.words import STOP_WORDS, split, stem, vocabulary
from guidenav.model.data import Data
from guidenav.model.mesh import Mesh
from guidenav.model.tools import Tool, writes
from guidenav.planning.index.keyed_cache import KeyedCache
from guidenav.storage.cache import Cache, code_version

# A description says what its tool does at the start. These limits keep a long one, or a tool with
# hundreds of fields, from matching every goal.
MAX_DESCRIPTION = 400
MAX_SUMMARY_WORDS = 16
MAX_SUMMARY_INPUTS = 8
MAX_FIELDS = 60
MAX_COLUMNS = 40
MAX_CHOICES = 12
END = "|"
"""This mark follows each part of a document's terms."""
_LOOKING = vocabulary("get list search find query retrieve fetch lookup inquire inquiry")
_OWN_WORDS = vocabulary("me my authenticated current your")
_PLUMBING = vocabulary(
    """id ids page per limit offset cursor size token max results starting ending expand fields
    include sort order direction format body data x header authorization accept content version
    api key request metadata callback pretty idempotency"""
)
"""Words of inputs that tools of every kind have."""
_MARKUP = re.compile(r"<[^<>]*>|\]\([^()]*\)|https?://\S+")
_PLACES = re.compile(r" (?:for|of|from|in|on|to|by|with|at) ", re.I)


class DocumentPart(IntEnum):
    """Where a word stands. The parts before `SCOPE` make up the tool's title."""

    LABEL = 0
    NAME = auto()
    """Its name at its source, without parameters."""
    HEAD = auto()
    """What it acts on: the start of its label, and the end of its name."""
    TOPIC = auto()
    """The last noun of its name."""
    VERB = auto()
    SCOPE = auto()
    """The records that it needs."""
    DESCRIPTION = auto()
    INPUTS = auto()
    OUTPUTS = auto()


class ToolFlags(NamedTuple):
    """What is known of a tool by itself. The feature of each name, in `traits`, explains it."""

    writes: bool
    lists: bool
    finds: bool
    must_search: bool
    gets_one: bool
    searches: bool
    lists_people: bool
    ones_own: bool
    deprecated: bool
    name_length: int
    input_count: int
    output_count: int


class ToolDocument(Data, frozen=True, array_like=True, gc=False):
    """Words are joined by spaces: as lists, they would take ten times the memory."""

    terms: str
    """The distinct stems of each part."""
    title_words: str
    field_words: str
    title: str
    summary: str
    """Its title, and then what its tag, its first sentence and its inputs add to that."""
    intents: tuple[Intent, ...]
    flags: ToolFlags
    excluded: tuple[str, ...]
    """For a skill, what the goal that it was made for leaves out."""

    def terms_in(self, part: DocumentPart) -> list[str]:
        return self.terms.split(END, part + 1)[part].split()


def documents_of(
    tools: Sequence[Tool], mesh: Mesh, cache: Cache | None, entry: str
) -> list[ToolDocument]:
    keys = [_key(tool, mesh) for tool in tools]
    by_key = dict(zip(keys, tools, strict=True))

    def compute(missing: list[str]) -> list[ToolDocument]:
        return [_document(by_key[key], mesh) for key in missing]

    stamp = f"{code_version('planning', 'language', 'model')} {Stemmer.version()}"
    kept = KeyedCache(cache, f"documents {entry}", stamp, dict[str, ToolDocument], keys)
    return kept.values(keys, compute)


def seems_to_write(tool: Tool) -> bool:
    """Whether the tool seems to change something. This is for ranking only, never for safety.

    A search by POST and an MCP tool with no annotations count as writes, yet serve as look-ups.
    """
    if tool.effect != "write" or tool.role == "skill":
        return writes(tool.effect)
    label, name = split(tool.label), split(tool.source_name.rpartition("/")[2])
    if "create" in (*label, *name):  # as "Find or create" does
        return True
    opening = next(filter(None, map(verb_like, (*label[:1], *name[:1]))), "")
    return opening not in _LOOKING if opening else _LOOKING.isdisjoint(name)


def _key(tool: Tool, mesh: Mesh) -> str:
    """Returns a digest of all that its document is made from."""
    return sha256(msgspec.json.encode((tool, _scope(tool, mesh), _yields(tool, mesh)))).hexdigest()


def _document(tool: Tool, mesh: Mesh) -> ToolDocument:
    prefix, _, path = tool.source_name.rpartition(" ")
    segments = [said for part in path.split("/") if "{" not in part and (said := _words(part))]
    name = [word for segment in segments for word in segment]
    ending = segments[-1] if segments else []
    label, keywords = _words(tool.label), _words(*tool.keywords)
    title = " ".join([tool.label, *_beyond(tool.label, name)])
    excluded: frozenset[str] = frozenset()
    if tool.role == "skill" and tool.keywords:  # known by the goal that it was made for
        goal = read_goal(" ".join(tool.keywords))
        excluded = goal.excluded_terms
        title = ", ".join(clause.gist for clause in goal.clauses)
        label, keywords = [word for word in _words(title) if word not in goal.incidental], []
    verb = next(filter(None, map(verb_like, [*label[:1], *reversed(ending), *split(prefix)])), "")
    description = _MARKUP.sub(" ", tool.description[:MAX_DESCRIPTION])
    inputs, columns = tool.inputs[:MAX_FIELDS], tool.output.columns[:MAX_COLUMNS]
    words = {
        DocumentPart.LABEL: [*label, *keywords],
        DocumentPart.NAME: name,
        DocumentPart.HEAD: [
            w for w in (*_words(_PLACES.split(tool.label)[0]), *ending) if w != verb
        ],
        DocumentPart.TOPIC: [w for w in name if w not in _LOOKING and w != verb][-1:] or name[-1:],
        DocumentPart.VERB: [verb] if verb else [],
        DocumentPart.SCOPE: _words(*_scope(tool, mesh)),
        DocumentPart.DESCRIPTION: _words(description),
        DocumentPart.INPUTS: _words(
            *(str(t) for f in inputs for t in (f.name, *f.choices[:MAX_CHOICES]))
        ),
        DocumentPart.OUTPUTS: _words(*(column.name for column in columns), *_yields(tool, mesh)),
    }
    return ToolDocument(
        terms=" ".join(
            t for part in DocumentPart for t in (*dict.fromkeys(map(stem, words[part])), END)
        ),
        title_words=" ".join(dict.fromkeys([*words[DocumentPart.LABEL], *name])),
        field_words=" ".join([*words[DocumentPart.OUTPUTS], *words[DocumentPart.INPUTS]]),
        title=title,
        summary=_summary(tool, title, description),
        intents=_intents(tool, verb),
        flags=_flags(tool, words),
        excluded=tuple(sorted(excluded)),
    )


def _summary(tool: Tool, title: str, description: str) -> str:
    """Every word costs time in the model, so a part that only repeats the others is left out."""
    text = " ".join([title, *_beyond(title, _words(*tool.keywords)[:MAX_SUMMARY_INPUTS])])
    sentence = re.split(r"\.\s|\n\n", description.strip())[0].split()[:MAX_SUMMARY_WORDS]
    if _beyond(text, [word for word in _words(*sentence) if word.rstrip("s") not in _LOOKING]):
        text += f". {' '.join(sentence).rstrip('.')}"
    settings = _words(*(f.name for f in tool.inputs[:MAX_FIELDS] if not (f.key and f.required)))
    added = _beyond(text, [word for word in settings if word not in _PLUMBING])
    return f"{text}: {' '.join(added[:MAX_SUMMARY_INPUTS])}" if added else text


def _beyond(text: str, words: Sequence[str]) -> list[str]:
    """Returns those of the words that the text lacks in every form, each of them once."""
    said = {*map(stem, split(text)), "v", "api"}
    return list({stem(word): word for word in words if stem(word) not in said}.values())


def _words(*texts: str) -> list[str]:
    return [*chain.from_iterable(map(_words_in, texts))]


@lru_cache(maxsize=4096)  # most are names of fields, which many tools share
def _words_in(text: str) -> list[str]:
    return [word for word in split(text) if word not in STOP_WORDS and not word.isdigit()]


def _scope(tool: Tool, mesh: Mesh) -> list[str]:
    return [mesh.noun(f.type) for f in tool.inputs[:MAX_FIELDS] if f.type and f.key and f.required]


def _yields(tool: Tool, mesh: Mesh) -> list[str]:
    """Returns the nouns of its records, and the labels of the adapters that take them."""
    subject, adapters = tool.output.subject(), mesh.with_role("adapter")
    labels = [a.label for a in adapters if subject and a.inputs[0].type == subject.type]
    return [mesh.noun(product.type) for product in tool.output.products] + labels


def _intents(tool: Tool, verb: str) -> tuple[Intent, ...]:
    if not seems_to_write(tool):
        return ("read",)
    if tool.call.deletes:
        return ("delete", "update") if "update" in intents_of(verb) else ("delete",)
    return tuple(intents_of(verb)) or ("act",)


def _flags(tool: Tool, words: dict[DocumentPart, list[str]]) -> ToolFlags:
    about_people = "email" in words[DocumentPart.OUTPUTS] or PEOPLE & set(
        map(stem, words[DocumentPart.HEAD])
    )
    return ToolFlags(
        writes=seems_to_write(tool),
        lists=bool(tool.output.items),
        finds=bool(tool.finder),
        must_search=any(field.required for field in tool.inputs if field.name == tool.finder),
        gets_one=tool.call.route.endswith("}"),
        searches="search" in words[DocumentPart.LABEL] or "search" in words[DocumentPart.NAME],
        lists_people=bool(tool.output.items and about_people),
        ones_own=not _OWN_WORDS.isdisjoint((*split(tool.label), *split(tool.source_name))),
        deprecated="deprecated" in words[DocumentPart.DESCRIPTION]
        or "legacy" in words[DocumentPart.LABEL],
        name_length=len(words[DocumentPart.NAME]),
        input_count=len(tool.inputs),
        output_count=min(len(tool.output.columns), MAX_COLUMNS),
    )
