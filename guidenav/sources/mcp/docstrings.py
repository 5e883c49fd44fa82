"""What a tool's description says of each argument.

A server that is made from Python functions sends each whole docstring as the description, and
leaves the arguments in its schema bare.
"""

import re
from collections.abc import Collection

_ENTRY = re.compile(
    r"(?P<indent>[ \t]*)(?:[-*] |:param (?:\w+ )?)?`?(?P<name>\w+)`?(?: \(.*?\))?: +"
)
"""This starts a line in Google's style, in Sphinx's, or in a list."""


def argument_notes(description: object, names: Collection[str]) -> dict[str, str]:
    """Gives each argument's own line, with the lines that are indented under it."""
    notes: dict[str, list[str]] = {}
    lines, depth = list[str](), 0
    for line in description.splitlines() if isinstance(description, str) else ():
        entry, indent = _ENTRY.match(line), len(line) - len(line.lstrip())
        if entry and entry["name"] in names and entry["name"] not in notes:
            lines = notes[entry["name"]] = [line[entry.end() :]]
            depth = indent
        elif line.strip() and indent > depth:
            lines.append(line.strip())
        else:
            lines = []
    return {name: " ".join(own) for name, own in notes.items()}
