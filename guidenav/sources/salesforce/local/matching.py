"""Matches a folder's spreadsheets with an org's objects, and their headings with its fields.

A field with no column is shown as null, and an object with no file is empty. That suits a partial
export, and is wrong where the data is there under another name. So whatever stays unmatched is
reported when the world loads, and a query is refused where it needs something that this resembles.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from guidenav.dialects.soql.describes import OrgField, OrgObject
from guidenav.language.words import singulars
from guidenav.model.errors import BadFileError, Problem, bad_file, did_you_mean
from guidenav.model.text import listed
from guidenav.storage.files import stays_in_folder
from guidenav.storage.sheets import Sheet, is_sheet
from guidenav.storage.sheets.number_style import DECIMAL_MARKS

_ALIKE = 80
"""In percent. One slip in six letters passes, and Date against Name does not."""
SETTINGS = OrgObject(
    "Organization",
    (OrgField("FiscalYearStartMonth", "int"), OrgField("UsesStartDateAsFiscalYearName", "boolean")),
)


def sheets_in(folder: Path, objects: Iterable[str]) -> tuple[dict[str, Path], list[Path]]:
    """Gives each object's file, by its name in lower case, and the files that are no object's.

    A file has its object's name, which may be in the plural, in words or without `__c`.
    """
    names = {name.lower(): name for name in (SETTINGS.name, *objects)}
    spoken = {_words(name): key for key, name in sorted(names.items(), reverse=True)}
    files = [path for path in sorted(folder.iterdir()) if is_sheet(path)]
    matched: dict[str, Path] = {}
    others = []
    for path in files:
        key = path.stem.lower() if path.stem.lower() in names else spoken.get(_words(path.stem))
        if not key:
            others.append(path)
        elif matched.setdefault(key, path) != path:
            raise bad_file(path, f"This and {matched[key].name} both hold {names[key]}. Keep one.")
    return matched, others


def fields_under(headings: Sequence[str], found: OrgObject, path: Path) -> dict[OrgField, int]:
    """Gives each matched field's place. A heading is a field's name or, failing that, its words or
    its label, perhaps after the object's name as in a report: `Opportunity Type`."""
    places: dict[OrgField, int] = {}
    exact = {field for heading in headings if (field := found.field(heading))}
    others = [field for field in found.fields if field not in exact]
    spelt = {_letters(f.label): f for f in others if f.label and not f.reference_to}
    spelt |= {_letters(field.name.removesuffix("__c")): field for field in others}
    for place, heading in enumerate(headings):
        field = found.field(heading) or spelt.get(_letters(heading))
        if field and places.setdefault(field, place) != place:
            raise bad_file(path, f'"{headings[places[field]]}" and "{heading}" are one field.')
    own = _letters(found.name.removesuffix("__c"))
    for place, heading in enumerate(headings):
        if place not in places.values() and (
            field := spelt.get(_letters(heading).removeprefix(own))
        ):
            places.setdefault(field, place)
    if headings and not places and found is not SETTINGS:
        hint = did_you_mean(headings[0], (field.name for field in found.fields))
        raise bad_file(path, f"No heading here is a field of {found.name}.{hint}")
    return places


def unmatched(headings: Sequence[str], places: dict[OrgField, int]) -> list[str]:
    return [heading for place, heading in enumerate(headings) if place not in places.values()]


def resembling(name: str, strays: Iterable[str]) -> str:
    """Finds the unmatched name that may stand for this one: it has its words, or misspells it."""
    from rapidfuzz.fuzz import ratio

    words = set(_words(name))
    alike = (
        s for s in strays if words <= set(_words(s)) or ratio(_letters(s), _letters(name)) > _ALIKE
    )
    return next(alike, "")


def mismatches(folder: Path, objects: Sequence[OrgObject]) -> Iterator[Problem]:
    """Warns of each file, and each heading, whose data no query can reach."""
    names = [found.name for found in objects]
    try:
        matched, others = sheets_in(folder, names)
    except BadFileError as error:
        yield from error.problems
        return
    for path in others:
        message = (
            f"No object has this file's name, so it is not read.{did_you_mean(path.stem, names)}"
        )
        yield Problem("warning", message, str(path))
    for found in objects:
        if sheet := matched.get(found.name.lower()):
            yield from _heading_problems(sheet, found)


def _heading_problems(path: Path, found: OrgObject) -> Iterator[Problem]:
    try:
        headings = open_sheet(path).columns
        strays = unmatched(headings, fields_under(headings, found, path))
    except BadFileError as error:
        yield from error.problems
        return
    if strays:
        named = listed([f'"{heading}"' for heading in strays], "and")
        yield Problem(
            "warning", f"These are no fields of {found.name}, and are not read: {named}.", str(path)
        )


def open_sheet(path: Path, number_style: str = "") -> Sheet:
    if not (stays_in_folder(path) and path.is_file()):
        raise bad_file(path, "This is no file, or a link that leads out of its folder.")
    return Sheet(path, decimal_mark=DECIMAL_MARKS.get(number_style, ""))


def _letters(heading: str) -> str:
    return re.sub(r"[\s_:-]", "", heading).casefold()


def _words(name: str) -> tuple[str, ...]:
    return tuple(singulars(name.removesuffix("__c")))
