"""Reading the records out of a list that was written for people, with headings and bullets.

An entry is a line with a bullet or an indent. The lines around the entries are no records: a
heading is kept as each entry's `section`, and the rest are remarks. Where a remark gives a count,
that checks the reading.
"""

import re
from typing import NamedTuple

from guidenav.model.data import Json

_BULLET = re.compile(r"(?:[-*•+]|\d{1,6}[.)])\s+")
_HEADING = re.compile(r"#{1,6} +(?P<name>.+)|(?P<plain>.{1,80}):")
_COUNT = re.compile(r"\s*\((\d+)\)$")
_TOTAL = re.compile(r"^\W*(?:found|total:?|there (?:are|is)|you have)? ?(\d+) [a-z]", re.I)
_TAG = re.compile(r"\[([^][]{0,40})\](?!\()")
_NAMED_ID = re.compile(r"[(\[]id[:=]? *([\w.-]+)[)\]]", re.I)
_LEADING_ID = re.compile(
    r"#(\d+)\b:?|([A-Za-z]+[-_]\d[\d.]*|[0-9a-f]{8}-[0-9a-f-]{27})(?=:| [-–—] |$)"
)
_PROPERTY = re.compile(r"\**([A-Za-z][\w ]{0,29}?)\**:\**\s+(.*)")
_NONE = re.compile(r"\(?(?:none|empty)\)?\.?", re.I)


class Entries(NamedTuple):
    """The records of a text, and its other lines."""

    rows: list[dict[str, Json]]
    remarks: list[str]
    stated: int | None
    """How many records the text says that there are."""


def entries_in(text: str) -> Entries | None:
    """Gives None where the text is not plainly such a list."""
    lines = [line.rstrip().expandtabs() for line in text.splitlines() if line.strip()]
    marked = [line for line in lines if line[0] == " " or _BULLET.match(line)]
    if not marked:
        return None
    depth = min(map(_indent, marked))
    rows: list[dict[str, Json]] = []
    remarks: list[str] = []
    counts: list[int] = []
    section = ""
    for place, line in enumerate(lines):
        is_marked = line[0] == " " or _BULLET.match(line)
        entry = (
            _BULLET.sub("", line.strip(), count=1) if _BULLET.match(line.strip()) else line.strip()
        )
        if is_marked and _indent(line) == depth:
            rows += [] if _NONE.fullmatch(entry) else [_record(entry, section)]
        elif is_marked and rows and (found := _PROPERTY.fullmatch(entry)):
            rows[-1][found[1].lower().replace(" ", "_")] = found[2]
        elif is_marked or not (_HEADING.fullmatch(line) or place in (0, len(lines) - 1)):
            return None  # a tree, or prose with a few bullets in it
        else:
            remarks.append(line)
            if heading := _HEADING.fullmatch(line):
                section = _COUNT.sub("", heading["name"] or heading["plain"])
                counts += map(int, _COUNT.findall(heading["name"] or heading["plain"]))
    is_one_record = all(_is_property(row["value"]) for row in rows) and not remarks
    if is_one_record or not (remarks or len(rows) > 1):
        return None
    totals = [int(found[1]) for line in remarks[:1] if (found := _TOTAL.match(line))]
    return Entries(rows, remarks, totals[0] if totals else sum(counts) if counts else None)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _is_property(entry: str) -> bool:
    return bool(_PROPERTY.fullmatch(entry)) and not _LEADING_ID.match(entry)


def _record(entry: str, section: str) -> dict[str, Json]:
    """Takes `[HIGH] TASK-4 - Debug the search` apart. The whole line stays in `value`."""
    rest, tags = entry, []
    while (tag := _TAG.match(rest)) and not _NAMED_ID.match(rest):
        rest = rest[tag.end() :].lstrip()
        tags += [tag[1]] if tag[1].strip() else []
    record: dict[str, Json] = {}
    if found := _NAMED_ID.search(rest) or _LEADING_ID.match(rest):
        record["id"] = found[found.lastindex or 0]
        rest = rest[: found.start()].rstrip() or rest[found.end() :].lstrip(" :-–—")
    return record | {"title": rest.strip("*"), "marks": tags, "section": section, "value": entry}
