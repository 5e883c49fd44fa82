"""What a tool does to its source, and whether it finds records or takes a query."""

import re

from guidenav.language.words import name_words, singulars, vocabulary
from guidenav.model.tools import Effect
from guidenav.model.types import Field
from guidenav.sources.inference.sketch import Sketch

READING = vocabulary(
    "get list search find retrieve fetch read show view check lookup query download describe "
    "return is has count test verify validate compare info"
)
DESTROYING = vocabulary("delete remove revoke uninstall destroy purge erase wipe drop terminate")
CHANGING = DESTROYING | vocabulary(
    "create add update set edit modify send cancel reset enable disable start stop restart "
    "activate deactivate logout subscribe unsubscribe approve reject accept decline confirm "
    "close publish unpublish rename move invite kick join leave clear trigger execute install "
    "upload submit mark assign unassign archive unarchive lock unlock regenerate rotate"
)
_ASKING = vocabulary("search filter count query list find lookup get read retrieve describe browse")
_MAKING = vocabulary("save new make insert register import generate run pop consume receive claim")
SEARCH_TEXT = ("q", "query", "search", "keyword", "keywords", "search_term", "term", "search_query")
"""The names of an input that takes free text to search for, the likeliest first."""
_FILTER_TEXT = ("name", "text", "email", "title")
_QUERY_NAMES = vocabulary("q query sql jql cql soql kql statement expression")
_PROCEDURE = re.compile(r"^/(\w+\.)+(?!(json|xml|txt|csv|ya?ml|html|atom|rss|ico|php|\d+)$)\w+$")
_QUERY_LANGUAGE = re.compile(
    r"\b(?:[SJCK]QL|SOQL|GraphQL|Cypher|SPARQL|PromQL|Lucene|SELECT)\b"
    r"|(?i:qualifiers|(?:query|search) (?:language|syntax))"
)
_DEPRECATED = re.compile(r"\W*(?:this \w+ (?:is|has been) )?deprecated\b", re.IGNORECASE)
_MARKED_DEPRECATED = re.compile(r"[(\[](?:deprecated|legacy)[)\]]", re.IGNORECASE)


def effect_of(sketch: Sketch) -> Effect:
    """The protocol's word, or the name's where that is graver."""
    verb = _verb(sketch)
    if verb in DESTROYING:
        return "destructive"
    # Where paths name procedures, as in `/views.open`, the method says nothing.
    is_unknown = not verb and _PROCEDURE.search(sketch.path)
    return (
        "write" if sketch.effect == "read" and (verb in CHANGING or is_unknown) else sketch.effect
    )


def seems_to_read(sketch: Sketch) -> bool:
    """Whether the words of a POST say that it searches, filters or counts, and nothing else."""
    last = sketch.path.rpartition("/")[2]
    action = () if "{" in last else name_words(re.split("[.:#=]", last)[-1])
    name = name_words(sketch.name)
    opening = singulars(sketch.title or sketch.description)[:1]
    said = {*singulars(sketch.title), *opening, *name, *action}
    takes_statement = not {"sql", "statement", "graphql"}.isdisjoint(
        (*sketch.inputs, *sketch.topic)
    )
    asks = not _ASKING.isdisjoint((*opening, *name[:2], *action[:1], *action[-1:]))
    is_named = (opening and opening[0] in _ASKING) or said.isdisjoint(CHANGING | _MAKING)
    acts_too = re.search(rf"\b(and|or) ({'|'.join(CHANGING | _MAKING)})s?\b", sketch.title, re.I)
    return bool(asks and is_named and not (takes_statement or acts_too))


def _verb(sketch: Sketch) -> str:
    """The first word that says what it does. A title starts with it; a name may lead up to it."""
    last = sketch.path.rpartition("/")[2]
    action = () if "{" in last else name_words(last.rpartition(".")[2])[:1]
    opening = singulars(sketch.title or sketch.description)[:1]
    # A generated name such as `getLogout` repeats the method, which says nothing new.
    name = name_words(sketch.name)
    is_generated = name[:1] == (sketch.method.lower(),) and name[-1:] == action
    words = (*opening, *(() if is_generated else name), *action)
    return next((word for word in words if word in READING or word in CHANGING), "")


def query_input(sketch: Sketch) -> Field | None:
    """The input that takes a query language."""
    for given in sketch.inputs.values():
        words = name_words(given.name)
        if words and words[-1] in _QUERY_NAMES and given.required and _is_text(given):
            spoken = f"{words[-1].upper()} {given.description} {sketch.description}"
            if _QUERY_LANGUAGE.search(spoken):
                return given
    return None


def finder_of(sketch: Sketch, lists: bool) -> str:
    """The input by whose free text the tool locates records."""
    searches = not {"search", "find", "lookup"}.isdisjoint(
        (*sketch.topic, *name_words(sketch.name))
    )
    if not searches and not (lists and sketch.effect == "read"):
        return ""
    texts = {"_".join(name_words(f.name)): f.name for f in sketch.inputs.values() if _is_text(f)}
    return next((texts[name] for name in SEARCH_TEXT + _FILTER_TEXT if name in texts), "")


def _is_text(given: Field) -> bool:
    return given.kind == "string" and not (given.many or given.choices or given.type)


def is_deprecated(sketch: Sketch) -> bool:
    """A description may speak of a deprecated input, so only its opening counts."""
    in_words = _DEPRECATED.match(sketch.description) or _DEPRECATED.match(sketch.title)
    return sketch.deprecated or bool(in_words or _MARKED_DEPRECATED.search(sketch.title))
