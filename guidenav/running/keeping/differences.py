"""Says how a new preview differs from the one that was confirmed.

A paused run keeps an outline of its preview: names and digests, and no values. The outline only
words the message. Whether a confirmation holds is decided by `Pass._gate`.
"""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from guidenav.model.text import counted, listed, shortened
from guidenav.storage.cache import digest
from guidenav.workflow.receipts import PreviewedCall, titled

Outline = dict[str, list[dict[str, str]]]
"""For the calls of each title, this holds a digest of each thing that was shown, by its name."""
_TOLD = 3
_DIGITS = 6
"""So short a digest tells two values apart, and gives little of either away."""


def outline_of(preview: Sequence[PreviewedCall]) -> Outline:
    outline: Outline = {}
    for call in preview:
        befores = ((change.field, change.before) for change in call.changes)
        marks: dict[str, str] = {}
        for name, value in (*call.arguments.items(), *call.facts.items(), *befores):
            marks[name] = digest(marks.get(name, ""), repr(value))[:_DIGITS]
        outline.setdefault(titled(call), []).append(marks)
    return outline


def what_changed(old: Outline, new: Outline) -> str:
    """Gives a few clauses, or "" where the two previews read alike or the old one is unknown."""
    found = [*_differences(old, new)] if old and new else []
    more = [f"and {counted(len(found) - _TOLD, 'more difference')}"] if found[_TOLD:] else []
    return "; ".join([*found[:_TOLD], *more])


def _differences(old: Outline, new: Outline) -> Iterator[str]:
    for title in old | new:
        call = f'"{shortened(title, 80)}"'
        for was, now in zip_longest(old.get(title, ()), new.get(title, ())):
            if was is None or now is None:
                yield f"{call} is {'new' if was is None else 'no longer among the calls'}"
            elif names := [name for name in was | now if was.get(name) != now.get(name)]:
                yield f"{call} differs in {shortened(listed(names), 80)}"
