"""Which tools are variants of one operation, and what to call them together.

"List an issue's comments" and "List a commit's comments" do one thing to one kind of thing. So do a
get by id and by name, a list and a search, and two versions of a path. A label alone does not show
that, since "Create a session" may be for a checkout or for a sign-in. So two tools are variants
only where their labels have the same verb and head noun, and their sources agree too: by the end of
their paths, by the type that they read or, with no paths, by all that the labels call the thing.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import dropwhile, takewhile
from typing import NamedTuple

from guidenav.language.words import Words, is_plural, singular, singulars, vocabulary
from guidenav.model.mesh import Mesh
from guidenav.model.tools import Tool

_SEARCHING = vocabulary("search find query")
_READING = _SEARCHING | vocabulary("list get retrieve fetch return show view read browse")
_UPDATING = vocabulary("update edit modify patch")
_PLACES = vocabulary("for of from in on to by with at that within using")
_OWNING = vocabulary("for of in on")
_FILLER = vocabulary("a an the all single specific specified given existing new this")
_YOURS = re.compile(r"\b(?:authenticated|current|my) user(?:['\u2019]s)?", re.IGNORECASE)
_PADDING = re.compile(r"\b(?:list|details|information) (?:of|about) |\ball of ", re.IGNORECASE)
_WORD = re.compile(r"\w[\w'\u2019.-]*")
_ROOT = re.compile(r"^(?:/[^/{]+){0,2}?/(?:api/v?\d[\w.]*|v\d[\w.]*|api)(?=/)")
"""What every path of an API may start with, such as `/rest/api/3`."""
_ONES_OWN = vocabulary("me my user")


class Operation(NamedTuple):
    """What a tool does, as far as that is the same for its variants."""

    integration: str
    effect: str
    verb: str
    noun: str
    evidence: frozenset[Words]
    """Variants have one of these in common."""

    def is_variant_of(self, other: "Operation") -> bool:
        return self[:-1] == other[:-1] and not self.evidence.isdisjoint(other.evidence)


def operation_of(tool: Tool) -> Operation:
    verb, *rest = _words(tool.label.partition(" (")[0]) or [""]
    named = [*takewhile(lambda word: word.lower() not in _PLACES, rest)]
    head = tuple(map(_base, named))
    verb, route, subject = verb.lower(), tool.call.route, tool.output.subject()
    evidence = {_tail(route) if route else head}
    if verb in _READING:
        # To read a sheet gives a list too, but of rows and not of sheets.
        is_many = verb in _SEARCHING or any(map(is_plural, named[-1:]))
        gives_list = tool.output.items or is_plural(route.rpartition("/")[2])
        is_list = verb == "list" or (is_many and gives_list)
        verb = "list" if is_list else "get"
        # Followers are not the users, nor "issues that block it" the issues, for all their type.
        is_plain = subject and head and "that" not in rest
        if subject and is_plain and head[-1] in singulars(subject.type.partition(".")[2]):
            evidence.add((subject.type,))
    else:  # to delete a user from a project is not to delete the user
        verb = "update" if verb in _UPDATING else verb
        verb = " ".join([verb, *(word for word in ("to", "from") if word in rest)])
    is_operation = head and tool.role in ("step", "passthrough") and not tool.is_open_query
    return Operation(
        tool.integration,
        tool.effect,
        verb,
        "".join(head[-1:]),
        frozenset(filter(None, evidence) if is_operation else ()),
    )


def label_of(variants: Sequence[Tool], mesh: Mesh) -> str:
    """Says what they share, and then what each has alone: "List comments: issue / commit"."""
    rests = [_words(_YOURS.sub("your", tool.label))[1:] for tool in variants]
    shared = set.intersection(*({*map(_base, rest)} for rest in rests))
    head = takewhile(lambda word: word.lower() not in _PLACES, rests[0])
    thing = [*{_base(word): word for word in head if _base(word) in shared}.values()]
    is_list = operation_of(variants[0]).verb == "list"
    if is_list and thing:  # "Find an account" comes before "List the accounts"
        forms = (w for rest in rests for w in rest if _base(w) == _base(thing[-1]))
        thing[-1] = next(filter(is_plural, forms), thing[-1])
    opening = " ".join(["List" if is_list else _words(variants[0].label)[0], *thing])
    own = ([w for w in rest if _base(w) not in shared or w in _PLACES] for rest in rests)
    ways = dict.fromkeys(_way(tool, words, mesh) for tool, words in zip(variants, own, strict=True))
    if len(ways) == 1:
        return f"{opening}, in {len(variants)} ways"
    return f"{opening}: {' / '.join(ways)}"


def _way(tool: Tool, words: list[str], mesh: Mesh) -> str:
    """Names one variant by the words that only its label has, or else by what it must be given."""
    words = [*dropwhile(_PLACES.__contains__, reversed(words))][::-1]
    words = [*dropwhile(_OWNING.__contains__, words)]
    if _words(tool.label)[0].lower() in _SEARCHING:
        words = ["search", *words]
    if words:
        return "yours" if words == ["your"] else " ".join(words)
    needed = [field for field in tool.inputs if field.required and field.key and not field.content]
    if not needed:
        return "all" if tool.output.items and tool.effect == "read" else "plain"
    last = max(reversed(needed), key=lambda field: len(mesh.lineage(field.type)))
    subject = tool.output.subject()
    is_own = tool.call.route.endswith("}") or (subject and subject.type == last.type)
    return f"by {last.key}" if is_own else mesh.noun(last.type)


@lru_cache(maxsize=4096)
def _words(label: str) -> Words:
    verb, space, rest = label.partition(" ")
    words = _WORD.findall(verb + space + _PADDING.sub("", rest))
    return tuple(word for word in words if word.lower() not in _FILLER)


@lru_cache(maxsize=4096)
def _base(word: str) -> str:
    return singular(re.sub(r"['\u2019]s?$", "", word.lower()))


@lru_cache(maxsize=4096)
def _tail(route: str) -> Words:
    """The words of a path after its last parent: `/v2/repos/{repo}/labels/{id}` gives "label"."""
    path = re.sub(r"(?:/[^/]*\{[^/]*)+/?$", "", _ROOT.sub("", route)).removesuffix(".json")
    segments = path.rpartition("}")[2].strip("/").split("/")
    words = singulars(
        " ".join(segments[1:] if segments[1:] and segments[0] in _ONES_OWN else segments)
    )
    return tuple(w for w in takewhile(lambda word: word != "by", words) if w not in _READING)
