"""What a tool says of itself: its verbs, what it acts on, and how it narrows that.

Only its label, its name at its source and its declared keywords count. A description is left out,
since it mentions much that the tool does not do.
"""

import re
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from guidenav.language.lexicon import VERBS, intents_of, plain
from guidenav.language.words import STOP_WORDS, Words, is_plural, name_words, vocabulary
from guidenav.model.mesh import Mesh
from guidenav.model.tools import Tool
from guidenav.model.types import Field
from guidenav.planning.coverage.wanted.asks import READING
from guidenav.planning.coverage.wanted.terms import WORDS, sense, senses, senses_listed

FILLER = senses_listed("tool", "filler")
_PARTICLES = vocabulary("on off up down out")
_OWN = vocabulary(WORDS["tool"]["own"])
_HARMLESS = vocabulary(WORDS["tool"]["harmless"])
_AFTER_OBJECT = vocabulary(
    "of for from in on to by with at as into that which within under if whether using via"
    " across between per about near against associated belonging according based"
)
_PARTS = frozenset(senses("item entry record"))
_ASIDE = re.compile(
    r"\(.*?\)|;.*|, (?:optionally|filtered|sorted|distinct|unlike)\b.*|['’]s?(?!\w)"
)
_OWNER = re.compile(r"(\w+)['’]s?(?!\w)")
_PARAMETER = re.compile(r"\{.*?\}")


class Wording(NamedTuple):
    """A tool's own words. All but the verbs are senses."""

    verbs: frozenset[str]
    heads: frozenset[str]
    """The nouns for what it acts on or returns: "comment" in "Add a comment to an issue"."""
    narrowing: tuple[str, ...]
    """The label's other words for that, as they stand: "open" in "List the open tickets"."""
    container: tuple[str, ...]
    """What it only takes a thing out of: "album" in "Remove a video from an album"."""
    label: tuple[str, ...]
    words: frozenset[str]
    """All the words that it accounts for."""
    owners: frozenset[str]
    """The nouns of the records of which it needs one each."""
    reads: bool
    is_own: bool
    """Whether it is about the caller's own records."""
    takes_many: bool


def wording_of(tool: Tool, mesh: Mesh) -> Wording:
    subject = tool.output.subject()
    keyed = [mesh.noun(field.type) for field in tool.inputs if _needs_one(field)]
    # The keywords of a tool with a route are its document's chapters, and say nothing of it alone.
    keywords = () if tool.call.route or tool.role == "passthrough" else tool.keywords
    noun = mesh.noun(subject.type) if subject else ""
    nouns = (noun, *(mesh.noun(field.type) for field in tool.inputs if field.key))
    return _wording(tool.label, tool.source_name, tool.effect, nouns, tuple(keyed), keywords)


def _needs_one(field: Field) -> bool:
    return bool(field.key) and field.required and not field.many


@lru_cache(maxsize=4096)
def _wording(
    label: str, name: str, effect: str, nouns: Words, keyed: Words, keywords: Words
) -> Wording:
    """`nouns` are those of its reply and then of its inputs, and `keyed` those that it requires."""
    noun = nouns[0]
    said = name_words(plain(_ASIDE.sub("", label)))
    path = _PARAMETER.sub("", name.rpartition(" ")[2])
    named = name_words(path)
    ending = name_words(path.rstrip("/").rpartition("/")[2])
    verbs, rest = _opening_verbs(_verb_first(said), is_write=effect in ("write", "destructive"))
    reads = effect in ("pure", "read") or (
        effect == "write" and bool(verbs) and verbs <= READING | {"read"}
    )
    if not reads and not name.startswith("DELETE ") and not any(v[:2] == "un" for v in verbs):
        # The end of a name may say what a vague label does not, as in `/runs/{id}/cancel`.
        verbs |= {word for word in (*ending[-1:], *keywords) if intents_of(word) - {"read"}}

    if name.partition(" ")[0].lower() in verbs:
        verbs |= _meant_by_method(name)

    owners = {word.lower() for word in _OWNER.findall(label)}
    acted_on = _object_of(rest, owners)
    kinds = {each for text in (noun, *keyed) for each in senses(text)}
    heads = _heads(acted_on, kinds)
    if not heads:
        heads = set(senses(noun)[-1:] or [sense(word) for word in ending[-1:] if reads])
    is_acting = not reads and all(intents_of(verb) <= {"act"} for verb in verbs)
    if keyed and (not heads or (is_acting and heads <= set(senses(keyed[-1])))):
        heads |= set(senses(keyed[-1])[-1:])  # "Re-run a workflow" takes a workflow run
    if ending and (sense(ending[-1]),) == senses(noun)[-1:]:
        heads.add(sense(ending[-1]))
    expected = heads.union(*map(senses, nouns))
    # What follows the object may narrow it too: "the repositories that a user has starred".
    later = [w for w in rest if w == "not" or (w.endswith(("ed", "ing")) and w not in _HARMLESS)]
    words = {*map(sense, (*rest, *named)), *kinds, *(s for text in keywords for s in senses(text))}
    return Wording(
        frozenset(verbs),
        frozenset(heads),
        tuple(word for word in dict.fromkeys(acted_on + later) if sense(word) not in expected),
        () if reads or "from" not in rest else _content(rest[rest.index("from") :]),
        tuple(map(sense, said)),
        frozenset(words | {sense(verb) for verb in verbs - READING}),
        frozenset(each for text in keyed for each in senses(text)[-1:]),
        reads,
        is_own=not _OWN.isdisjoint((*said, *named))
        or "current user" in " ".join(said)
        or (path.startswith("/user/") and "user" not in keyed),
        takes_many="all" in said or any(map(is_plural, acted_on[-1:])),
    )


def _meant_by_method(name: str) -> set[str]:
    """A label made from a function's name, such as "Post Pool", has HTTP's verb for its own."""
    method, _, route = name.partition(" ")
    last = route.rstrip("/").rpartition("/")[2]
    if method == "POST" and "{" not in last and any(map(is_plural, name_words(last)[-1:])):
        return {"create"}
    return {"update"} if method in ("PATCH", "PUT") and last.endswith("}") else set()


def _verb_first(said: Words) -> Words:
    """Turn "Domain Records List" round. A label that starts with a verb stays as it is."""
    if said[:1] == ("patch",):
        return said
    if len(said) > 1 and not intents_of(said[0]) and not intents_of(said[0].removesuffix("s")):
        for length in 2, 1:
            if "_".join(said[-length:]) in VERBS and _AFTER_OBJECT.isdisjoint(said):
                is_article = said[-length - 1 : -length] in (("a",), ("an",), ("the",))
                return said if is_article else (*said[-length:], *said[:-length])
    return said


def _opening_verbs(said: tuple[str, ...], *, is_write: bool) -> tuple[set[str], tuple[str, ...]]:
    """Split "Create or update a secret" into its verbs and the rest."""
    verbs: set[str] = set()
    said = said[1:] if said[:1] in (("partial",), ("bulk",)) and said[1:] else said
    if said[:1] == ("re",) or (len(said) > 1 and said[0].endswith("ly") and said[0] not in VERBS):
        said = ("re" * (said[0] == "re") + "".join(said[1:2]), *said[2:])  # "Re-run", "Fully stop"
    while said:
        first = said[0] if said[0] in VERBS else said[0].removesuffix("s")
        if not (is_write or first in READING or "read" in intents_of(said[0])):
            break
        has_particle = is_write and not _PARTICLES.isdisjoint(said[1:2])
        length = 2 if has_particle or "_".join((first, *said[1:2])) in VERBS else 1
        verbs.add("_".join((first, *said[1:length])))
        said = said[length:]
        if said[:1] not in (("or",), ("and",)):
            break
        said = said[1:]
    return verbs, said


def _object_of(rest: tuple[str, ...], owners: set[str]) -> list[str]:
    """Give the words for what the verb acts on, past openings such as "a list of"."""
    found: list[str] = []
    while rest and not found:
        phrase = [*takewhile(lambda word: word not in _AFTER_OBJECT, rest)]
        found = [
            word
            for word in phrase
            if word not in STOP_WORDS and word not in owners and sense(word) not in FILLER
        ]
        if found in (["collection"], ["set"], ["array"]) and rest[len(phrase) :][:1] == ("of",):
            found = []
        if found and sense(phrase[-1]) in _PARTS:  # "invoice items" are no invoices
            found.append(phrase[-1])
        goes_on = rest[len(phrase) : len(phrase) + 1] in (("of",), ("for",), ("about",))
        rest = rest[len(phrase) + 1 :] if goes_on else ()
    return found


def _content(words: Words) -> Words:
    return tuple(word for word in words if word not in STOP_WORDS and sense(word) not in FILLER)


def _heads(acted_on: list[str], kinds: set[str]) -> set[str]:
    """The head is the last noun. What follows a plural describes it: "the tasks left"."""
    plurals = [word for word in acted_on[:-1] if is_plural(word)]
    if plurals and not is_plural(acted_on[-1]) and sense(acted_on[-1]) not in kinds:
        return {sense(plurals[-1])}
    return set(map(sense, acted_on[-1:]))
