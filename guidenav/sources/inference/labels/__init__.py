"""Short names for tools: ids for files, and labels for people. No two of either are alike.

A label starts with a verb wherever the document gives one, which `commands` finds.
"""

import re
from collections import Counter, defaultdict

from guidenav.language.words import Words, name_words, singular
from guidenav.model.text import capitalized, uncapitalized
from guidenav.sources.inference.json_schema.prose import plain_text
from guidenav.sources.inference.labels.commands import (
    SHORT,
    command_in,
    is_verb,
    phrase_of,
    spelt_out,
)
from guidenav.sources.inference.roles import CHANGING, READING, effect_of
from guidenav.sources.inference.sketch import Sketch
from guidenav.sources.kit.locations import PARAMETER

MAX_LABEL = 80
_FILE_ENDING = re.compile(r"\.(json|xml)$")
_VERSION = re.compile(r"(api|v?\d[\d.]*)$")
_VERBS = {"GET": "get", "PUT": "set", "PATCH": "update", "DELETE": "delete"}


def ids_of(sketches: list[Sketch]) -> list[str]:
    return _numbered(
        ["_".join(name_words(s.name or s.source_name)) or "tool" for s in sketches], "{}_{}"
    )


def labels_of(sketches: list[Sketch]) -> list[str]:
    labels = [_label(sketch) for sketch in sketches]
    for trait in ("place", "parameters", "method"):
        alike = defaultdict(list)
        for at, label in enumerate(labels):
            alike[label.casefold()].append(at)
        for group in alike.values():
            if len(group) > 1:
                extras = _differences([_traits(sketches[at])[trait] for at in group])
                for at, extra in zip(group, extras, strict=True):
                    labels[at] += f" ({extra})" if extra else ""
    return _numbered(labels, "{} ({})")


def _label(sketch: Sketch) -> str:
    """The first of its title, its description's opening and its name that makes a short command."""
    reads = effect_of(sketch) == "read"
    title, sentence = (
        phrase_of(plain_text(sketch.title, 3 * MAX_LABEL)),
        phrase_of(sketch.description),
    )
    name = "" if _is_generated(sketch) else _singly_plural(spelt_out(sketch.name), sketch.path)
    # An MCP tool's description is written for a model, so a name that is a command says it better.
    opening = name_words(sketch.name)[:1]
    is_command = not sketch.path and not (READING | CHANGING).isdisjoint(opening)
    things = _things_in(sketch.path)
    titled, described, named = (
        command_in(text, things, reads=reads) for text in (title, sentence, name)
    )
    if title and not titled and (reads or len(title) <= SHORT):
        titled = f"get {_in_a_sentence(title)}" if reads else _unless_a_thing(title, things)
    commands = [titled, named, described] if is_command else [titled, described, named]
    fitting = (command for command in commands if 0 < len(command) <= MAX_LABEL)
    label = next(fitting, "") or titled or _by_protocol(sketch, described, reads) or title or name
    return capitalized(plain_text(label or sketch.source_name, MAX_LABEL))


def _singly_plural(name: str, path: str) -> str:
    """A generator may add an "s" to what is plural already, as in `get_permissionss`."""
    doubled = {f"{word}s": word for word in name_words(path) if singular(word) != word}
    return " ".join(doubled.get(word, word) for word in name.split(" "))


def _things_in(path: str) -> list[str]:
    """The words of a path, but for a verb that ends it, as in `/orders/{id}/cancel`."""
    words = name_words(PARAMETER.sub(" ", path))
    ends_in_verb = bool(words) and is_verb(words[-1]) and not path.endswith("}")
    return [singular(word) for word in (words[:-1] if ends_in_verb else words)]


def _is_generated(sketch: Sketch) -> bool:
    """Whether its name only repeats its method and path, as `PostV1Orders` does."""
    first, *rest = name_words(sketch.name) or (sketch.method.lower(),)
    return first == sketch.method.lower() and set(rest) <= set(name_words(sketch.path))


def _unless_a_thing(title: str, things: list[str]) -> str:
    """A write's title may start with a verb that no list has. One that only names things cannot."""
    words = [singular(word) for word in name_words(title) or ("",)]
    is_thing = words[0] in ("a", "an", "the", "single") or set(words) <= set(things)
    return "" if is_thing or (words[0] in things and words[0] != things[-1]) else title


def _in_a_sentence(title: str) -> str:
    """Drops an opening such as "Single", and keeps a capital only where the next word has one."""
    title = re.sub(r"^(Single|(An? )?(Array|List) of) ", "", title)
    return title if re.match(r"(?!The |An? |All )\S+ [A-Z]", title) else uncapitalized(title)


def _by_protocol(sketch: Sketch, described: str, reads: bool) -> str:
    """`POST /orders/{id}/cancel` is "cancel order", and `GET /orders` "list orders".

    A POST may do anything, so one that says nothing of itself is only said to post.
    """
    if not sketch.path:
        return f"get {spelt_out(sketch.name)}" if reads else ""
    parts = (s for s in sketch.path.split("/") if "{" not in s and not _VERSION.match(s))
    segments = [name_words(_FILE_ENDING.sub("", part)) for part in parts]
    *outer, last = list(filter(None, segments)) or [("root",)]
    owner = tuple(singular(word) for segment in outer[-2:] for word in segment)
    is_one = sketch.path.endswith("}")
    is_collection = not is_one and singular(last[-1]) != last[-1]
    thing = (*owner, *last[:-1], singular(last[-1]) if is_one else last[-1])
    if last == ("search",) and outer:
        return " ".join(("search", *owner[:-1], outer[-1][-1]))
    if sketch.method != "POST" and (reads or sketch.method != "GET"):
        verb = _VERBS.get(sketch.method, sketch.method.lower())
        return " ".join(("list" if reads and is_collection else verb, *thing))
    may_act = not is_one and not (is_collection and len(last) == 1)
    if may_act and (action := command_in(" ".join(last), (), reads=False)):
        return " ".join((action, *owner))
    if (verb := described.partition(" ")[0].lower()) in ("create", "update"):
        return " ".join((verb, *thing[:-1], singular(thing[-1])))
    return " ".join(("post to" if sketch.method == "POST" else "call", *thing))


def _traits(sketch: Sketch) -> dict[str, Words]:
    """What may tell apart tools that read alike."""
    return {
        "place": name_words(PARAMETER.sub(" ", sketch.path) or sketch.name),
        "parameters": name_words(" ".join(PARAMETER.findall(sketch.path))),
        "method": (sketch.method,),
    }


def _differences(group: list[Words]) -> list[str]:
    """Keeps, of each one's words, those that not all of them have."""
    common = set.intersection(*(set(map(singular, words)) for words in group))
    return [" ".join(dict.fromkeys(w for w in own if singular(w) not in common)) for own in group]


def _numbered(names: list[str], form: str) -> list[str]:
    taken: Counter[str] = Counter()
    unique = []
    for name in names:
        numbered = name
        while taken[numbered.casefold()]:
            taken[name.casefold()] += 1
            numbered = form.format(name, taken[name.casefold()])
        taken[numbered.casefold()] += 1
        unique.append(numbered)
    return unique
