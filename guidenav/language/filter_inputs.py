"""What the choices of a list's input say about the rows that it lets through."""

import re

from guidenav.language.words import split, vocabulary
from guidenav.model.results import text_of
from guidenav.model.types import Field

_WIDEST = vocabulary("all any both everything")
_SPANS = vocabulary("today day week month year")
_FILLING = vocabulary("hydrate expand expanded full detail details detailed verbose populate")
_TRIALS = vocabulary("dryrun dry simulate validateonly previewonly checkonly")
_GO_AHEADS = vocabulary("confirm apply execute")
_MOST_KINDS = 3
_ENDED = vocabulary("completed done closed resolved finished cancelled canceled")
_JOINED = re.compile(r"\bcomma[- ](?:separated|delimited)\b", re.I)
_WORD = r"['\"`]?\b[A-Za-z][\w-]*\b['\"`]?(?: \([\w ]+\))?"
_SERIES = re.compile(
    rf"(?:^|[(:—–] ?|one of )((?:{_WORD}(?:, or |, | [·|/] |\|| or )){{2,}}{_WORD})(?=[).;]|$)"
)
"""These are three or more single words that end a sentence or fill a bracket."""
_HIDING = re.compile(
    r"\b(?:by default|omit|defaults? to)\b[^.]*\b(?:exclud\w+|hid\w+|active|open|pending)\b"
    r"|\b(?:exclud\w+|hid\w+|only)\b[^.]*\bby default\b",
    re.I,
)
PLACES = vocabulary(
    "project board workspace team folder directory repo repository namespace collection list space "
    "bucket organization org calendar notebook database tenant site environment"
)
"""One name may be used in each of these, though a write need not be told which."""
_ONE_PLACE = re.compile(
    r"(?:''|\"\"|\b(?:empty|omit\w*|defaults? to))(?:(?!\ball\b)[^.]){0,30}"
    r"(?:global|default|current|primary) \w",
    re.I,
)


def is_state(field: Field) -> bool:
    return split(field.name)[-1:] in (("status",), ("state",))


def choice_for_all(field: Field, about_its_tool: str = "") -> str:
    """Gives the choice by which a filter lets everything through, or "" where it has none."""
    if is_state(field) and not field.required and (is_joined_list(field) or not field.choices):
        # They may be in prose, as in: "open" (default), "done" or "all".
        is_quoted = re.search(r"[\"'`]all[\"'`]", f"{field.description} {about_its_tool}")
        is_listed = "all" in choices_in_prose(field)
        if is_quoted or is_listed or {"open", "closed", "all"} <= {*split(field.description)}:
            return "all"
        takes_each = is_joined_list(field) and is_narrow_by_default(field, about_its_tool)
        return ",".join(choices_in_prose(field)) * takes_each
    if field.kind == "boolean" and not field.content:
        verb, *kind = split(field.name) or ("",)
        return "true" * (verb in ("include", "show") and not _ENDED.isdisjoint(kind))
    choices = map(text_of, () if field.content or is_match_mode(field) else field.choices)
    return next((choice for choice in choices if choice.lower() in _WIDEST), "")


def is_narrow_by_default(field: Field, about_its_tool: str) -> bool:
    """Tells whether a list says that it leaves out some states unless this input names them."""
    is_said = _HIDING.search(field.description) or _HIDING.search(about_its_tool)
    return is_state(field) and not (field.required or field.content) and bool(is_said)


def is_one_place_by_default(field: Field, about_its_tool: str) -> bool:
    """Tells whether a list says that without this input it looks in one project or the like."""
    if field.required or field.content or PLACES.isdisjoint(split(field.name)[:1]):
        return False
    own = re.findall(rf"\b{re.escape(field.name)} ?=[^.]*", about_its_tool)
    return any(map(_ONE_PLACE.search, [field.description, *own]))


def is_joined_list(field: Field) -> bool:
    """Tells whether it takes several values as one text."""
    return field.kind == "string" and not field.many and bool(_JOINED.search(field.description))


def choices_in_prose(field: Field) -> list[str]:
    """Finds the values that only a description lists, as in "New status: todo, doing or done"."""
    is_text = field.kind == "string" and not field.key and "e.g" not in field.description
    found = _SERIES.search(field.description) if is_text else None
    words = re.findall(r"[\w-]+", re.sub(r" \(.*?\)", "", found[1])) if found else []
    return [word for word in words if word != "or"]


def may_narrow_unset(field: Field) -> bool:
    """Tells whether a source may keep rows back when it is given no value.

    For a span of time that needs a hint, since its "all" may itself narrow: the tasks of all due
    dates are not those that have none.
    """
    is_span = not _SPANS.isdisjoint(text_of(choice).lower() for choice in field.choices)
    return not is_span or "default" in field.description.lower()


def value_for_real(field: Field, *, is_http: bool) -> bool | None:
    """Gives the value that a write's switch must have, where the other makes it a mere trial.

    An HTTP API's `confirm` is more often a further step, as that of a payment is.
    """
    name = "".join(split(field.name)) if field.kind == "boolean" else ""
    return False if name in _TRIALS else True if name in _GO_AHEADS and not is_http else None


def value_to_go_ahead(field: Field, *, is_http: bool) -> bool | None:
    """Gives `value_for_real` where the switch's default is the other one, and else None."""
    real = value_for_real(field, is_http=is_http)
    return real if real is not None and field.default == (not real) else None


def fills_in(field: Field) -> bool:
    """Tells whether it is a list's switch for the parts of its records that are otherwise null."""
    return field.kind == "boolean" and "".join(split(field.name)) in _FILLING


def is_match_mode(field: Field) -> bool:
    """Tells whether it only says how another input's values are joined: any of them, or all."""
    choices = {text_of(choice).lower() for choice in field.choices}
    return not field.content and (choices >= {"any", "all"} or choices == {"and", "or"})


def parts_kinds(field: Field) -> bool:
    """Tells whether it may choose between the few kinds of record that one list mixes.

    `issues` or `pulls` does. Among bug, feature, chore and task, the last is only some tasks.
    """
    return 0 < len(field.choices) <= _MOST_KINDS
