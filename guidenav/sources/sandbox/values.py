"""Makes up one plain value from its field's name, its form and the record that holds it.

Nothing here is random. A record's place among its siblings chooses its name, so that no two share
one and a person's login, name and address agree. Everything else follows from a hash.
"""

import re
import tomllib
import uuid
from base64 import b64encode
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from decimal import Decimal, InvalidOperation
from functools import cache
from hashlib import blake2b
from math import ceil, floor
from pathlib import Path
from random import Random
from typing import Any

from guidenav.language.words import Words, name_words, singulars, vocabulary
from guidenav.model.data import Json
from guidenav.model.results import text_of
from guidenav.sources.inference.json_schema.schemas import json_type
from guidenav.sources.inference.keys import IDS
from guidenav.sources.sandbox.forms import ValueForm
from guidenav.sources.sandbox.patterns import MAX_LENGTH, matches, text_matching

PEOPLE = vocabulary(
    "user member person people author owner assignee customer contact employee "
    "creator collaborator reviewer subscriber patient student guest agent admin sender recipient "
    "follower actor committer lead candidate driver attendee participant profile artist teacher"
)
FIRST_STATES = ("open", "active", "draft", "new", "pending", "available", "ok", "success")
"""A record starts in the first of these that it can have."""
HISTORY_DAYS = 75
"""Seeded records were made within so many days, so that "last month" finds some."""

_FIRMS = vocabulary("company organization organisation org account vendor supplier merchant client")
_MOMENT = vocabulary("at date time timestamp datetime on since until ts")
_PAST = vocabulary("created updated modified edited closed started opened published")
_FUTURE = vocabulary("due expires expire expiry expiration end ends until next deadline scheduled")
_BIRTH = vocabulary("created creation opened start started joined added registered")
_MONEY = vocabulary("amount price cost total subtotal balance fee revenue salary budget value")
_FRACTIONS = vocabulary("average rating score rate ratio weight popularity")
_LINKS = vocabulary("url uri href link website homepage blog avatar")
_HANDLES = vocabulary("login username handle nickname slug")
_PROSE = vocabulary("description summary bio overview detail about reason purpose")
_SAID = vocabulary("body text message comment content note observation")
_SORTS = vocabulary("type kind object style mode method format level source tier class policy")
_SECRETS = vocabulary("token secret password")
_USUALLY = vocabulary("active enabled valid verified visible available public has can allow")
_ALWAYS = vocabulary("ok success successful succeeded")
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:([T ])\d\d:\d\d)?")
_HEX = re.compile(r"[0-9a-f]{12,}")
_UUID = re.compile(r"[0-9a-fA-F]{8}-[0-9a-fA-F-]{27}")
_FORMATTED = {
    "ipv4": "192.0.2.{}",
    "ipv6": "2001:db8::{}",
    "hostname": "host{}.example.com",
    "duration": "PT{}M",
}


@dataclass(frozen=True)
class Bearer:
    """The record, or the object within one, that a value is made for."""

    noun: Words
    index: int
    """Its place among its siblings."""
    serial: int
    """No other record of its kind has this number."""
    seed: str
    made_at: datetime | None = None
    """When a call created it. A seeded record has none, and has a past instead."""
    shift: int = 0
    """Where in a list of names its siblings start, so that two parents' lists differ."""

    def roll(self, name: str) -> int:
        return int.from_bytes(blake2b(f"{self.seed} {name}".encode(), digest_size=8).digest())


def names_person(noun: Words) -> bool:
    return not PEOPLE.isdisjoint(noun[-1:])


def made_up(name: str, form: ValueForm, bearer: Bearer, *, is_key: bool = False) -> Json:
    """With `is_key`, the value differs from that of each sibling, and is fit for an address."""
    words, roll = singulars(name) or ("value",), bearer.roll(name)
    if form.choices:
        if is_key:
            return form.choices[bearer.index % len(form.choices)]
        return _choice(form, bearer, None if words[-1] in ("state", "status") else roll)
    if form.type == "boolean":
        return _flag(words, form, bearer, roll)
    if form.type in ("integer", "number"):
        return _within(form, _number(words, form, bearer, roll, is_key))
    if form.type == "null":
        return None
    return _fitted(form, _text(words, form, bearer, roll, is_key), roll, is_key)


def converted(value: Json, form: ValueForm) -> Json:
    """Gives a plain value in the form's type, or None where it has no such reading."""
    kind = json_type(value)
    if kind in ("object", "array", "null") or not form.is_scalar:
        return None
    if form.choices:
        alike = (c for c in form.choices if text_of(c).casefold() == text_of(value).casefold())
        return next(alike, None)
    if form.type == "string":
        is_day = form.format == "date-time" and re.fullmatch(r"\d{4}-\d\d-\d\d", str(value))
        return f"{value}T00:00:00Z" if is_day else text_of(value)
    if form.type in ("", kind) or (form.type, kind) == ("number", "integer"):
        return value
    if form.type == "boolean":
        return {"true": True, "false": False}.get(str(value).lower())
    try:
        number = Decimal(str(value))
    except InvalidOperation:
        return None
    if not number.is_finite() or number.adjusted() > 30:
        return None
    return int(number) if number == int(number) else number if form.type == "number" else None


def is_moment(words: Words, form: ValueForm) -> bool:
    if form.format in ("date", "date-time", "unix-time"):
        return True
    if form.examples and form.type == "string":
        return bool(_ISO.match(str(form.examples[0])))
    is_named = words[-1] in _MOMENT or words[0] == "date" or words[-1] in _PAST
    is_length = form.type != "string" and words[-1] == "time" and _PAST.isdisjoint(words)
    return is_named and not is_length


def written_moment(moment: datetime, words: Words, form: ValueForm) -> Json:
    if form.type in ("integer", "number"):
        is_fine = any(isinstance(seen, int) and seen > 10**11 for seen in form.examples)
        return int(moment.timestamp()) * (1000 if is_fine else 1)
    seen = _ISO.match(str(form.examples[0])) if form.examples else None
    is_day = not seen[1] if seen else words[-1] in ("date", "on")
    if form.format == "date" or (is_day and form.format != "date-time"):
        return f"{moment:%Y-%m-%d}"
    return f"{moment:%Y-%m-%dT%H:%M:%SZ}"


@cache
def _phrases() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("phrases.toml").read_text("utf-8"))


def _among(options: list[Any], number: int) -> Any:
    return options[number % len(options)]


def _choice(form: ValueForm, bearer: Bearer, roll: int | None = None) -> Json:
    """Half the records have the usual value. Without a `roll`, the others come each in turn."""
    likely = (c for state in FIRST_STATES for c in form.choices if str(c).lower() == state)
    usual = form.default if form.default in form.choices else next(likely, form.choices[0])
    others = [choice for choice in form.choices if choice != usual]
    if bearer.made_at:
        return "draft" if "draft" in form.choices and form.default is None else usual
    # It skips a beat now and then, or the records of one owner would all be alike.
    turn = bearer.index + bearer.index // 8 if roll is None else roll
    return _among(others, turn // 2) if others and turn % 2 else usual


def _flag(words: Words, form: ValueForm, bearer: Bearer, roll: int) -> bool:
    if not _ALWAYS.isdisjoint(words):
        return True
    usual = form.default if isinstance(form.default, bool) else not _USUALLY.isdisjoint(words)
    return usual != (roll % 5 == 0 and not bearer.made_at)


def _moment(words: Words, bearer: Bearer, roll: int) -> datetime:
    today = datetime.combine(datetime.now(UTC), time(), UTC)
    if not _FUTURE.isdisjoint(words):
        return today + timedelta(days=roll % 50 - 10 * (not bearer.made_at), hours=17)
    if bearer.made_at:
        return bearer.made_at
    if "birth" in words or "birthday" in words:
        return today - timedelta(days=8000 + roll % 12000)
    dice = bearer.roll("age")
    age = timedelta(minutes=60 + dice % (60 * 24 * (HISTORY_DAYS if dice % 3 else 7)))
    share = 1 if not _BIRTH.isdisjoint(words) else 0.2 if "updated" in words else 0.5
    return today - timedelta(minutes=age * share // timedelta(minutes=1))


def _number(words: Words, form: ValueForm, bearer: Bearer, roll: int, is_key: bool) -> Json:
    last = words[-1]
    if words in (("number",), ("index",), ("iid",), ("position",)):
        return bearer.index + 1
    if last in IDS or is_key:
        return _serial(words, bearer, roll, is_key)
    if is_moment(words, form):
        return written_moment(_moment(words, bearer, roll), words, form)
    seen = [each for each in form.examples if json_type(each) in ("integer", "number")]
    if seen and not _FRACTIONS.isdisjoint(words):
        seen = [each for each in seen if each != int(each)]
    if len(seen) > 2 or (seen and last in ("code", "status", "version", "year")):
        return _among(seen, bearer.index)
    if last in ("code", "status"):
        return 200
    if last == "year":
        return datetime.now(UTC).year - roll % 6
    if bearer.made_at:
        return form.default if json_type(form.default) == "integer" else 0
    if "count" not in words and not _MONEY.isdisjoint(words):
        # One sum for the record, so that its amount, total and subtotal do not contradict.
        cents = 500 + bearer.roll("sum" if words[0] in _MONEY else words[0]) % 1900 * 50
        return cents if form.type == "integer" else Decimal(cents).scaleb(-2)
    if last in ("lat", "latitude", "lon", "lng", "longitude"):
        return Decimal(roll % 600_000).scaleb(-4)
    if seen and seen[0] > 40:
        return int(seen[0]) * (50 + roll % 100) // 100
    whole = 1 + roll % (4 if last in ("rating", "quantity", "priority", "level") else 24)
    has_fraction = form.type == "number" and not _FRACTIONS.isdisjoint(words)
    return whole % 9 + Decimal(1 + roll % 9).scaleb(-1) if has_fraction else whole


def _serial(words: Words, bearer: Bearer, roll: int, is_key: bool) -> int:
    return bearer.serial if is_key or len(words) == 1 else 1000 + roll % 9000


def _within(form: ValueForm, number: Json) -> Json:
    low, high = form.least, form.most
    if (low is not None and number < low) or (high is not None and number > high):
        start = ceil(low) if low is not None else min(0, floor(high or 0))
        span = floor(high) - start + 1 if high is not None else 1000
        number = start + int(number) % span if span > 0 else Decimal(str(low))
    if form.multiple > 0:
        step = Decimal(str(form.multiple))
        number = ceil(Decimal(str(number)) / step) * step
    return int(number) if form.type == "integer" or number == int(number) else number


def _text(words: Words, form: ValueForm, bearer: Bearer, roll: int, is_key: bool) -> str:
    last, phrases = words[-1], _phrases()
    seen = [text_of(example) for example in form.examples]
    if form.format in ("uuid", "guid") or last in ("uuid", "guid") or _UUID.match("".join(seen)):
        return str(uuid.UUID(int=Random(roll).getrandbits(128), version=4))
    if form.format in _FORMATTED or last == "ip":
        return _FORMATTED.get(form.format, _FORMATTED["ipv4"]).format(1 + bearer.serial % 250)
    if form.format == "time":
        return f"{8 + roll % 10:02}:30:00Z"
    if form.format == "byte":
        return b64encode(_among(phrases["remarks"], roll).encode()).decode()
    if form.format == "email" or last in ("email", "mail") or words[-2:] == ("email", "address"):
        return f"{_person(bearer).lower().replace(' ', '.')}@example.com"
    is_other_scheme = seen and "://" not in seen[0] and ":" in seen[0]
    if (form.format in ("uri", "url") or last in _LINKS) and not is_other_scheme:
        tail = "".join(f"/{word}" for word in words[:-1] if word != "html")
        return f"https://example.com/{'-'.join(bearer.noun)}/{bearer.serial}{tail}"
    if is_moment(words, form) and (form.format or not (is_key or form.pattern)):
        return str(written_moment(_moment(words, bearer, roll), words, form))
    if last == "ts" and "." in "".join(seen):
        return f"{_moment(('created',), bearer, roll).timestamp():.0f}.{bearer.serial % 10**6:06}"
    if last in _SECRETS:
        return f"sandbox-{roll:016x}"
    if last in IDS or last in ("sha", "hash", "ts") or (is_other_scheme and last in _LINKS):
        return _code(words, form, bearer, roll, is_key)
    if named := _naming(words, seen, bearer, is_key):
        return named
    if is_key or last in ("key", "number"):
        return _code(words, form, bearer, roll, is_key)
    if last in _SAID or words[0] in ("body", "text") or (last in _PROSE and len(seen) <= 2):
        is_said = last not in _PROSE and _names_for(bearer.noun) is None
        return str(_among(phrases["remarks" if is_said else "descriptions"], roll))
    if len(seen) < 2 and last in ("state", "status") and "address" not in bearer.noun:
        choices = list(dict.fromkeys([*seen, *phrases["by_field"][last]]))
        return str(_choice(ValueForm(choices=choices), bearer))
    if seen or isinstance(form.default, str):
        return str(_among(seen or [form.default], 0 if bearer.made_at else bearer.index))
    if located := _locating(words, bearer):
        return located
    if listed := phrases["by_field"].get(words[0] if words[0] == "currency" else last):
        return str(_among(listed, bearer.roll(last)))
    if last in _MONEY - {"value"}:
        return str(_number(words, ValueForm("number"), bearer, roll, False))
    if last in _SORTS:
        return "_".join(bearer.noun) if words in (("type",), ("kind",), ("object",)) else "standard"
    if last in PEOPLE or last == "by":
        return str(_among(phrases["people"], roll))
    return f"{_among(phrases['themes'], roll)} {last}"


def _person(bearer: Bearer) -> str:
    return _numbered(_phrases()["people"], bearer.index, 0)


def _numbered(names: list[str], index: int, start: int) -> str:
    """Past the end of the list, the names come again with a number."""
    name: str = _among(names, index + start)
    return f"{name} {index // len(names) + 1}" if index >= len(names) else name


def _names_for(noun: Words) -> list[str] | None:
    entries = _phrases()["names"]
    return next((e["are"] for e in entries if noun[-1:] and noun[-1] in e["of"].split()), None)


def _naming(words: Words, seen: list[str], bearer: Bearer, is_key: bool) -> str:
    """Gives a name, a title or a handle, or "" where the field is none of those."""
    last, phrases = words[-1], _phrases()
    if words in (("company",), ("organization",)):
        words, last = (*words, "name"), "name"
    if last not in _HANDLES and last not in ("name", "title", "subject", "label", "filename"):
        joined = {"firstname": "first", "lastname": "last", "surname": "last", "fullname": "full"}
        if last not in joined and last != "path":
            return ""
        words = (joined[last], "name") if last in joined else words
    about = tuple(w for w in words[:-1] if w not in ("full", "display", "real", "short", "legal"))
    if about in (("first",), ("given",), ("last",), ("family",)):
        return _person(bearer).split()[about[0] in ("last", "family")]
    if about[-1:] in (("login",), ("screen",), ("user",)):
        about, last = (), "login"
    noun = about or bearer.noun
    is_person = names_person(noun) and last != "title"
    start = 0 if is_person else bearer.shift
    theme = _numbered(phrases["themes"], bearer.index, start)
    if last in ("path", "filename") or noun[-1:] == ("file",):
        return f"{theme.lower()}-notes.md"
    if is_person or (last in ("login", "username") and _FIRMS.isdisjoint(noun)):
        name = _person(bearer)
        if last in _HANDLES or is_key:
            return re.sub(r" \D+", "", name).lower()
    elif len(seen) > max(2, bearer.index) and not (is_key or _names_for(noun)):
        return seen[bearer.index]
    elif not _FIRMS.isdisjoint(noun[-1:]):
        name = f"{theme} {_among(phrases['trades'], bearer.index)}"
    elif names := _names_for(noun):
        name = _numbered(names, bearer.index, start)
    else:
        name = f"{theme} {noun[-1] if noun else last}"
    is_lower = len(seen) > 1 and all(re.fullmatch(r"[a-z0-9_.-]+", each) for each in seen)
    is_handle = last in _HANDLES or (last == "name" and (is_key or is_lower))
    return "-".join(name.lower().split()) if is_handle else name


def _locating(words: Words, bearer: Bearer) -> str:
    city, region, country, code, postcode, zone = _among(_phrases()["places"], bearer.roll("place"))
    street = f"{1 + bearer.roll('house') % 90} {_among(_phrases()['streets'], bearer.roll('road'))}"
    known = {
        "city": city,
        "location": f"{city}, {country}",
        "country": code,
        "region": region,
        "state": region,
        "zip": postcode,
        "postal": postcode,
        "postcode": postcode,
        "timezone": zone,
        "tz": zone,
        "street": street,
        "line": street,
        "address": street,
        "phone": f"+1 202 555 01{bearer.roll('phone') % 100:02}",  # kept for fiction
        "domain": f"{_among(_phrases()['themes'], bearer.index).lower()}.example.com",
    }
    ends = (word.removesuffix("1") for word in (words[-1], words[0]))
    return next((str(known[word]) for word in ends if word in known), "")


def _code(words: Words, form: ValueForm, bearer: Bearer, roll: int, is_key: bool) -> str:
    """Makes an id in the style of the document's example: its prefix, and other characters."""
    example = text_of(form.examples[0]) if form.examples else ""
    if _HEX.fullmatch(example) or words[-1] in ("sha", "hash"):
        return Random(roll).randbytes(200).hex()[: len(example) or 40]
    number = _serial(words, bearer, roll, is_key)
    if example.isdecimal() or (not example and words[-1] == "number"):
        return str(number)
    if len(example) < 6:
        noun = words[-2] if len(words) > 1 else "".join(bearer.noun[-1:])
        return f"{noun}_{number}"  # a word that is cut short may spell another
    dice, kept = Random(roll), max(len(example) - 8, len(example) // 3)

    def other(char: re.Match[str]) -> str:
        letters = "ABCDEFGHJKMNPQRSTUVWXYZ"
        alike = letters if char[0].isupper() else letters.lower()
        return dice.choice("0123456789" if char[0].isdigit() else alike)

    return example[:kept] + re.sub("[0-9A-Za-z]", other, example[kept:])


def _fitted(form: ValueForm, text: str, roll: int, is_key: bool) -> str:
    """Brings a text within the form's length and pattern."""
    least = min(int(form.least or 0), MAX_LENGTH) if form.type == "string" else 0
    most = MAX_LENGTH if form.most is None or form.type != "string" else int(form.most)
    sized = (text[len(text) - most :] if is_key and len(text) > most else text[:most]).ljust(
        least, "x"
    )
    if not form.pattern:
        return sized
    near = [sized, "-".join(name_words(sized)), "".join(name_words(sized))]
    near += [] if is_key else map(text_of, form.examples)
    for option in near:
        if least <= len(option) <= most and matches(form.pattern, option):
            return option
    made = (text_matching(form.pattern, roll, run) for run in (8, least, 2, 0))
    return next((option for option in made if least <= len(option) <= most), sized)
