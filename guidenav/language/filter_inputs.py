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


def is_state(field: Field) -> bool:
    return split(field.name)[-1:] in (("status",), ("state",))


def choice_for_all(field: Field, about_its_tool: str = "") -> str:
    """Gives the choice by which a filter lets everything through, or "" where it has none."""
    if is_state(field) and not (field.required or field.choices):
        # They may be in prose, as in: "open" (default), "done" or "all".
        is_quoted = re.search(r"[\"'`]all[\"'`]", f"{field.description} {about_its_tool}")
        return "all" * bool(is_quoted or {"open", "closed", "all"} <= {*split(field.description)})
    choices = map(text_of, () if field.content or is_match_mode(field) else field.choices)
    return next((choice for choice in choices if choice.lower() in _WIDEST), "")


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
