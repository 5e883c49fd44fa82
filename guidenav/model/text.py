"""Small helpers for wording, and for keeping other people's text from acting on a terminal."""

import re
from collections.abc import Iterable

# Control characters but tab and newline, and the marks that reorder text on a screen.
_ACTIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
CONCEALED = "•••"
"""This is shown in place of a secret that was typed."""

_IRREGULAR = {"person": "people", "child": "children", "series": "series", "staff": "staff"}


def printable(text: str) -> str:
    """Replaces each character that a terminal would obey or hide with a visible mark."""
    return _ACTIVE.sub("\ufffd", text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    return " ".join(text.split())


def shortened(text: str, width: int) -> str:
    """Gives the text as one line of at most `width` characters."""
    line = one_line(text)
    return line if len(line) <= width else line[: width - 1].rstrip() + "…"


def listed(parts: Iterable[str], last: str = "and") -> str:
    """Joins parts as in a sentence: "a, b and c"."""
    *first, final = [*parts] or [""]
    return f"{', '.join(first)} {last} {final}" if first else final


def plural(noun: str) -> str:
    """Gives the plural that people say. A name that is stored or matched takes `regular_plural`."""
    start, space, last = noun.rpartition(" ")
    return start + space + _IRREGULAR[last] if last in _IRREGULAR else regular_plural(noun)


def regular_plural(noun: str) -> str:
    if noun.endswith("sis"):
        return noun[:-2] + "es"
    if re.search(r"[^aeiou]y$", noun):
        return noun[:-1] + "ies"
    return noun + "es" if re.search(r"(s|x|z|ch|sh)$", noun) else noun + "s"


def counted(count: int, noun: str) -> str:
    """Writes a number with its noun: "1 row", "2,000 rows"."""
    return f"{count:,} {noun if count == 1 else plural(noun)}"


def capitalized(text: str) -> str:
    """Starts a sentence or a label with a capital, and leaves the other letters as they are."""
    return text[:1].upper() + text[1:]


def usual_title(name: str) -> str:
    """Gives the label of something that a world only names: `open_orders` is "Open orders"."""
    return name.replace("_", " ").capitalize()


def uncapitalized(label: str) -> str:
    """Fits a label into a sentence. A word such as "QR" or "GitHub" keeps its capitals."""
    first = label.partition(" ")[0]
    return label if first[1:] != first[1:].lower() else label[:1].lower() + label[1:]


def with_article(noun: str) -> str:
    """Puts "a" or "an" before a noun, by how it probably sounds: "an item", "a user"."""
    return ("an " if re.match(r"[aeio]|u(?!s[aeu]|ni|rl)", noun) else "a ") + noun


def has_words(text: str, search: str) -> bool:
    """Says whether the text holds every word of the search, in any order and any case."""
    folded = text.casefold()
    return all(word in folded for word in search.casefold().split())
