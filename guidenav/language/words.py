"""Text and names as comparable words.

`split` and `stem` are loose, for search. `name_words` and `singular` keep real words, for naming.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import filterfalse

import Stemmer

Words = tuple[str, ...]

MAX_GOAL_LENGTH = 2_000
"""In characters. It keeps the reading of any goal within one turn."""


def vocabulary(text: str) -> frozenset[str]:
    return frozenset(text.split())


STOP_WORDS = vocabulary(
    """a about across after all along also am an and any are as at back be been before being both
    but by can could d did do does each for from had has have he her here him his how i if in into
    is it its just let like ll m may me must my need now of on one onto or our out over please re s
    she should so some t than that the their them then there these they this those through to too
    up us ve very via want was we were what when where whether which while who whose why will with
    would you your"""
)
NUMBER_WORDS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7}
NUMBER_WORDS |= {"eight": 8, "nine": 9, "ten": 10, "eleven": 11, "twelve": 12, "fifteen": 15}
NUMBER_WORDS |= {"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "ninety": 90}
QUOTES = "\"'“”‘’"
HYPHENATED = re.compile(r"\w+(?:-\w+)+")
QUOTATION = re.compile(
    r"""“[^“”]*”|"[^"]*"|["“][^"“”]*["”]|(?<!\w)['‘](?:[^'‘’]|\b['’]\b)*['’](?!\w)"""
)
"""Matches a quotation with its marks. An apostrophe within a word neither opens nor closes one."""
_WORD = re.compile(r"[A-Z]{2,}s?(?![a-z])|[A-Z]?[^\W\d_A-Z]+|[A-Z]|\d+")
_NAME_WORD = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+\d*(?![a-z])|[A-Z]?[^\W_A-Z]+")
_CUSTOM_SUFFIX = re.compile(r"__[cr]\b")
_IRREGULAR = {"people": "person", "children": "child", "analyses": "analysis", "indices": "index"}
_ENDINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"(ss|us|sis|alias|^news|series|^species|^.s|^dns|^sms)$", r"\1"),
        (r"(movie|cookie|cache)s$", r"\1"),
        (r"ies$", "y"),
        (r"(ss|x|ch|sh|status|alias|^bus)es$", r"\1"),
        (r"s$", ""),
    ]
]


def unaccented(text: str) -> str:
    if text.isascii():
        return text
    return "".join(filterfalse(unicodedata.combining, unicodedata.normalize("NFKD", text)))


@lru_cache(maxsize=20_000)
def split(text: str) -> Words:
    """Split a text into lower-case words, without accents and with numbers apart."""
    return tuple(map(str.lower, _WORD.findall(unaccented(text))))


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """Cut a word to its stem. A verb that is written with its particle (`take_off`) keeps that."""
    verb, mark, particle = word.partition("_")
    # A stemmer may not be shared between threads, and making one is cheap.
    return str(Stemmer.Stemmer("english", 0).stemWord(verb)) + mark + particle


def terms(text: str) -> list[str]:
    """Give the stems of the words that carry meaning."""
    return [stem(word) for word in split(text) if word not in STOP_WORDS]


@lru_cache(maxsize=16384)
def name_words(name: str) -> Words:
    """`pullRequest_IDs` is pull, request, ids."""
    return tuple(word.lower() for word in _NAME_WORD.findall(_CUSTOM_SUFFIX.sub("", name)))


@lru_cache(maxsize=16384)
def singular(word: str) -> str:
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    for ending, replacement in _ENDINGS:
        if ending.search(word):
            return ending.sub(replacement, word)
    return word


@lru_cache(maxsize=16384)
def singulars(name: str) -> Words:
    return tuple(map(singular, name_words(name)))


def is_plural(name: str) -> bool:
    return name_words(name)[-1:] != singulars(name)[-1:]


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|\W+", "_", name).lower().strip("_")


def spoken(name: str) -> str:
    """`Price_Rule__c` is "price rule"."""
    return snake_case(_CUSTOM_SUFFIX.sub("", name)).replace("_", " ")


def distinct(names: Iterable[str]) -> list[str]:
    """A name that comes again gets a number."""
    last_numbers: dict[str, int] = {}
    for name in names:
        candidate = name
        while candidate in last_numbers:
            last_numbers[name] += 1
            candidate = f"{name}_{last_numbers[name]}"
        last_numbers[candidate] = 1
    return list(last_numbers)
