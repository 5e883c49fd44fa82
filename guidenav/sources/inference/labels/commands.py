"""Turns a document's words for a tool into a command: "Returns a list of pets" is "list pets".

Coverage takes a label as evidence of what its tool does. So words are moved and left out here, but
none that narrows the tool is dropped, and the only verb added is one that the protocol vouches for.
"""

import re
from collections.abc import Collection

from guidenav.language.lexicon import intents_of
from guidenav.language.words import name_words, singular, vocabulary
from guidenav.model.text import uncapitalized, with_article
from guidenav.sources.inference.json_schema.prose import first_sentence
from guidenav.sources.inference.roles import CHANGING, READING

SHORT = 50
"""A phrase of more characters loses the words that tell nothing about its tool."""
_SURE = (READING - {"is", "has", "info"}) | CHANGING
"""Verbs that are seldom a noun at the start of a label, as "order" and "group" often are."""
_DOING = vocabulary(
    """acknowledge aggregate anonymize associate authenticate autocomplete broadcast classify
    click deregister detect disassociate enrich evaluate exchange expire extract force format
    guess hover initialize initiate instantiate invalidate manage navigate parse patch perform
    predict press process push rebuild redact redeem render report rescue resolve reverse
    rollback scan scroll select shutdown simulate split transition upsert visualize vote wait"""
)
"""Verbs of documents that people's goals, and so the lexicon, lack."""
_TRAILING = vocabulary(
    """list view get read retrieve create update patch delete remove destroy revoke cancel enable
    disable reset clone resize restore attach detach upload add set send reboot rebuild close"""
)
"""Verbs that some documents put last, as in "Domain Record Update"."""
_AUXILIARY = re.compile(
    r"(?:bulk|batch|partial|fast|force|\w{3,}(?<!pp)(?<!rep)ly)[ -](?=(\w+))", re.I
)
_OPENINGS = re.compile(
    r"""^(?:\W*deprecated(?:\ (?:operation|endpoint)(?:$|(?=[:,)]))\W*|\W+)
    | \w{1,24}\ -\ (?=(?-i:[A-Z]))
    | (?:this|the)\ (?:api\ )?(?:endpoint|method|operation|tool|call|api|request|route)\ (?!is\ )
      (?:will\ |can\ be\ (?=used))?
    | (?:[^.]{0,60},\ )?you\ (?:can|may)\ (?!not|only) | to\ [^.,]{0,90},\ (?:you\ )?(?=create\ )
    | an\ api\ method\ that\x20 | by\ default,\ (?!is\ )
    | (?:use|call)\ this\ (?:\w+\ ){0,2}to\ | used\ (?:by\ \w+\ )?to\x20
    | ability\ to\ | endpoint\ to\x20
    | (?:allows?|enables|lets)\ (?:you|(?:a\ |the\ )?(?:user|caller|client|admin)s?)\ (?:to\ )?
    | handles?\ (?:get|post|put|delete)\ (?:requests?\ )?(?:for|to)\x20
    )+""",
    re.I | re.X,
)
_A_LIST_OF = re.compile(r"^(returns?|retrieves?|gets?) (a |the )?(paginated )?list of ", re.I)
_IDLE_ENDING = re.compile(
    r"""(?:\ by\ (?:setting|using|passing|providing|specifying) | \ using\ (?:a|an|the|its)\b
    | \ (?:with|by)\ (?:the|a|its)\ (?:given|specified|provided|unique)\ id
    | \ with\ a\ given\ name | \ (?:specified|identified)\ by
    | \ to\ match\ the | ,?\ (?:providing|including|such\ as)\b
    | ,\ (?:which|so|and\ (?:provides|returns))\b | \ so\ that | \ in\ order\ to | \ [-–—]\x20
    | \ used\ to\ make\ the\ request | \ that\ (?:has|have|was|were)\ (?:been\ )?previously
      \ (?:been\ )?created).*""",
    re.I | re.X,
)
_EMPTY = re.compile(
    r"\W*(deprecated( operation| endpoint)?\W*)?$|use \S+ instead|this is |/?\w+/\S*$", re.I
)
_SECOND_VERB = re.compile(r"(^\S+ (?:or|and) |, (?:or|and) )(\w+s)\b")
_ONE = re.compile(r"\ba (?:specific|single|particular) (?=(\w+))")
_IDENTIFIER = re.compile(r"[\w.-]*(?:[a-z][A-Z]|[a-z][_.][a-z])[\w.-]*(?:\(\))?")
_OBJECT = re.compile(r"(?:(?:on|off|up|down|in|out) (?:of )?)?(?:an?|the|all|your) ", re.I)
_PREPOSITION = re.compile(r" (?:an?|the|to|from|of|for|in|by) ", re.I)
_LEADING = vocabulary("a an the all your this to for with in if when on single")


def phrase_of(text: str) -> str:
    """Gives the text's first sentence, without what only leads up to its point or trails it."""
    phrase = _OPENINGS.sub("", first_sentence(text).replace(" ,", ",").lstrip('"'))
    if _IDENTIFIER.fullmatch(phrase):
        phrase = spelt_out(phrase)
    phrase = _A_LIST_OF.sub("list ", re.sub(r"(?i)^post (?=search|query)", "", phrase))
    if len(phrase) > SHORT:
        phrase = _IDLE_ENDING.sub("", phrase)
        phrase = _ONE.sub(lambda one: with_article(one[1].lower()).split()[0] + " ", phrase)
    return "" if _EMPTY.match(phrase) else phrase.strip()


def spelt_out(name: str) -> str:
    """`drive.files.copy` is "copy files", and `admin_teams_setIcon` "set icon (admin teams)"."""
    name = re.sub(r"(?<=[a-z])ById[A-Z]\w+(\(\))?$", "", name)
    words = name_words(".".join(name.split(".")[-2:]))
    verbs = [place for place, word in enumerate(words) if word in _SURE or word in _TRAILING]
    if (
        not verbs
        or verbs[0] == 0
        or words[0] in ("can", "is", "has")
        or _AUXILIARY.match(" ".join(words))
    ):
        return " ".join(words)
    start = verbs[0] - (words[verbs[0] - 1] in ("partial", "bulk", "batch"))
    subject, action = " ".join(words[:start]), " ".join(words[start:])
    return f"{action} {subject}" if verbs[-1] == len(words) - 1 else f"{action} ({subject})"


def command_in(phrase: str, things: Collection[str], *, reads: bool) -> str:
    """Gives the phrase with its verb first and in the imperative, or "" where it has none.

    `things` are the nouns of the tool's path. They tell "Invoice lines" from "Invoice a customer".
    """
    if (aside := _AUXILIARY.match(phrase)) and is_verb(singular(aside[1].lower())):
        rest = command_in(phrase[aside.end() :], (), reads=reads)
        return rest and f"{aside[0]}{uncapitalized(rest)}"
    first, _, rest = phrase.partition(" ")
    word = re.split("[/,]", first.lower())[0].replace("-", "")
    verb = singular(word)
    if word in _LEADING or (word.endswith("ing") and not is_verb(word)):
        return ""
    is_command = bool(_OBJECT.match(rest)) or (verb in _SURE and (bool(rest) or verb == word))
    is_command |= (
        is_verb(verb) and verb not in things and (verb == word or " " in rest or not reads)
    )
    *middle, last = rest.split() or [""]
    acts = is_verb(word) and not reads and bool(rest)
    is_command |= acts and last.lower() not in ("create", "update", "delete")
    if not is_command and last.lower() in _TRAILING and not _PREPOSITION.search(phrase):
        return " ".join([last, first, *middle]) if reads == (last.lower() in READING) else ""
    if not is_command:
        return ""
    imperative = first[: len(first) - len(word) + len(verb)] if word.startswith(verb) else verb
    return _SECOND_VERB.sub(_imperative, f"{imperative} {rest}".strip()) if verb != word else phrase


def is_verb(word: str) -> bool:
    undone = word.removeprefix("un")
    return word != "new" and (undone in _SURE or undone in _DOING or bool(intents_of(word)))


def _imperative(found: re.Match[str]) -> str:
    verb = singular(found[2])
    return found[1] + (verb if is_verb(verb) else found[2])
