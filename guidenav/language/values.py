"""Typed text, or JSON, as the value that a field holds."""

import math
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from typing import get_args

import msgspec

from guidenav.language.periods import parse_date, parse_period
from guidenav.language.words import name_words, singulars, vocabulary
from guidenav.model.data import Json, decode_json, replace
from guidenav.model.errors import UsageError, did_you_mean
from guidenav.model.numbers import Number, exact
from guidenav.model.results import text_of
from guidenav.model.types import Field, Kind

_CHOICES_SHOWN = 12
_JSON_TYPES = {
    "integer": (int,),
    "number": get_args(Number),
    "boolean": (bool,),
    "object": (dict, list),
}
_BOOLEANS = {"true": True, "yes": True, "y": True, "on": True, "1": True}
_BOOLEANS |= {"false": False, "no": False, "n": False, "off": False, "0": False}
_BY_THE_CLOCK = re.compile(r"now|(\d{1,6}) (minute|hour)s? ago")
_PROSE = vocabulary("comment note sentence paragraph")
_DATED: dict[str, Kind] = {"date": "date", "deadline": "date", "due": "date", "at": "datetime"}
_SIGNS = {"=": "is", "==": "is", "!=": "is not", "<>": "is not"}
"""A choice that is a word may be typed as its sign."""
_DIRECTIONS = {"asc": "ascending", "desc": "descending", "ascending": "asc", "descending": "desc"}

ANY_FORMS = (Field("", "number"), Field("", "boolean"), Field("", "object"))
"""With these as its other forms, a text takes any JSON value."""
_JSON_OPENING = re.compile(r'\s*(\[\s*)*(\{\s*"|\[\s*["{])')


def coerce(field: Field, value: Json) -> Json:
    """A list is JSON, or text with commas. A relative date stays text until `resolve`."""
    if field.nullable and value == "null" and (field.forms or field.kind != "string"):
        return None
    if field.forms:
        return _in_some_form(field, value)
    if field.many:
        parts = _parts(field, value)
        return [part if part is None else _one(field, part) for part in parts]
    return _one(field, value)


def fits(field: Field, value: Json) -> bool:
    """Tells whether a JSON value is, just as it stands, one that the field's schema allows."""
    if value is None:
        return field.nullable
    if any(fits(form, value) for form in field.forms):
        return True
    if field.many:
        lists = tuple(replace(form, many=False) for form in field.forms if form.many)
        item = replace(field, many=False, forms=lists)
        return isinstance(value, list) and all(part is None or fits(item, part) for part in value)
    if field.members:
        return isinstance(value, dict) and all(
            part is None or fits(member, part)
            for name, part in value.items()
            if (member := field.member(name))
        )
    if field.choices:
        return value in field.choices
    return type(value) in _JSON_TYPES.get(field.kind, (str,))


def resolve(kind: Kind, value: Json, now: datetime) -> Json:
    """A date or a period as ISO text, reckoned from `now`. Any other value stays as it is."""
    if isinstance(value, list) and kind in ("date", "datetime", "period"):
        return [resolve(kind, part, now) for part in value]
    if not isinstance(value, str):
        return value
    if kind == "period" and (period := parse_period(value, now.date())):
        return f"{period[0]}..{period[1]}"
    if kind == "date" and (day := parse_date(value, now.date())):
        return day.isoformat()
    if kind == "datetime" and (moment := _moment(value, now)):
        return moment.isoformat()
    return value


def kind_meant(field: Field, value: Json) -> Kind:
    """A schema may call `due_date` a text. No source is to store the word "tomorrow" in it."""
    if field.kind != "string" or field.choices or field.key or text_of(value)[:4].isdigit():
        return field.kind
    return _DATED.get("".join(name_words(field.name)[-1:]), field.kind)


def type_name(field: Field) -> str:
    return f"list of {field.kind}" if field.many else field.kind


def is_moment(text: str) -> bool:
    """Tells whether it is "now", or some minutes or hours ago, which no day can stand for."""
    return bool(_BY_THE_CLOCK.fullmatch(text.strip().lower()))


def _moment(text: str, now: datetime) -> datetime | None:
    """None also for a time that names its zone already."""
    if found := _BY_THE_CLOCK.fullmatch(text.strip().lower()):
        lapse = timedelta(**{f"{found[2]}s": int(found[1])}) if found[1] else timedelta()
        return (now.astimezone(UTC) - lapse).astimezone(now.tzinfo).replace(microsecond=0)
    if day := parse_date(text, now.date()):
        return datetime.combine(day, time(), now.tzinfo)
    with suppress(ValueError):
        moment = datetime.fromisoformat(text)
        return None if moment.tzinfo else moment.replace(tzinfo=now.tzinfo)
    return None


def _in_some_form(field: Field, value: Json) -> Json:
    """Text that is the JSON of an allowed value is that value: 5 is a number, and "5" is text.

    Other text is read as the first form that can read it. So 007 and 1.10 can stay as they are.
    """
    forms = [
        replace(form, name=field.name, sensitive=field.sensitive, forms=())
        for form in (field, *field.forms)
    ]
    meant = value
    if isinstance(value, str):
        try:
            meant = decode_json(value)
        except (msgspec.DecodeError, RecursionError, ValueError):
            if _JSON_OPENING.match(value):  # faulty JSON must not be sent as text
                forms = [form for form in forms if form.kind == "object"] or forms
            meant = None
        if isinstance(meant, Number) and text_of(meant) != value.strip():
            meant = None
    if meant is not None and fits(field, meant):
        return meant
    if isinstance(meant, dict | list):
        forms.sort(key=lambda form: (form.many != isinstance(meant, list), form.kind != "object"))
    else:
        forms.sort(key=lambda form: form.kind == "object")
    faults = []
    for form in forms:
        try:
            return coerce(form, value)
        except UsageError as error:
            faults.append(error)
    raise faults[0]


def _holds_prose(field: Field) -> bool:
    """A comma in one of a list of comments is part of its sentence."""
    words = set(singulars(field.name))
    return field.kind == "string" and not field.key and bool(words & _PROSE) and "id" not in words


def _parts(field: Field, value: Json) -> list[Json]:
    if isinstance(value, str):
        with suppress(msgspec.DecodeError):
            return list(decode_json(value, list[Json]))
        if field.kind != "object" and not _holds_prose(field):
            return [part.strip() for part in value.split(",") if part.strip()]
    return list(value) if isinstance(value, list | tuple) else [value]


def _one(field: Field, value: Json) -> Json:
    wanted, read = _READERS.get(field.kind, ("text", _text))
    given = "that" if field.sensitive else f'"{text_of(value)[:80]}"'
    try:
        value = read(value)
    except (ValueError, LookupError, RecursionError):
        raise UsageError("bad_value", f"{field.name} takes {wanted}, not {given}.") from None
    if not field.choices or value in field.choices:
        return value
    names = [text_of(choice) for choice in field.choices]
    said = text_of(value).strip().casefold()
    for spelling in (said, _DIRECTIONS.get(said), _SIGNS.get(said)):
        for name, choice in zip(names, field.choices, strict=True):
            if name.casefold() == spelling:
                return choice
    listed = ", ".join(names[:_CHOICES_SHOWN]) + (", ..." if names[_CHOICES_SHOWN:] else "")
    hint = did_you_mean(text_of(value), names)
    raise UsageError("bad_value", f"{field.name} takes one of {listed}, not {given}.{hint}")


def _text(value: Json) -> str:
    if value is None or isinstance(value, list | dict):
        raise ValueError
    return text_of(value).encode().decode()  # refuses the lone surrogates of a bad argument


def _integer(value: Json) -> int:
    return int(re.sub(r"\.0*$", "", _text(value).strip()))


def _number(value: Json) -> Number:
    with suppress(ValueError):
        return int(_text(value))
    if not math.isfinite(number := exact(_text(value))):
        raise ValueError
    return number


def _object(value: Json) -> Json:
    """Inputs of no stated type are objects too, so text that is no JSON stays text."""
    if not isinstance(value, str):
        return value
    if value.lstrip().startswith(("{", "[")):
        return decode_json(value)
    with suppress(msgspec.DecodeError):
        return decode_json(value)
    return _text(value)


def _checked(parse: Callable[[str, date], object]) -> Callable[[Json], str]:
    def read(value: Json) -> str:
        text = _text(value).strip()
        if not parse(text, date.today()):
            raise ValueError
        return text

    return read


_READERS: dict[Kind, tuple[str, Callable[[Json], Json]]] = {
    "integer": ("a whole number", _integer),
    "number": ("a number", _number),
    "boolean": ("yes or no", lambda value: _BOOLEANS[_text(value).strip().lower()]),
    "object": ("JSON", _object),
    "date": ('a date such as 2027-03-01 or "30 days ago"', _checked(parse_date)),
    "datetime": (
        'a time such as 2027-03-01T09:30 or "30 days ago"',
        _checked(lambda text, today: parse_date(text, today) or datetime.fromisoformat(text)),
    ),
    "period": (
        'a period such as "last quarter" or 2027-01-01..2027-03-31',
        _checked(parse_period),
    ),
}
