"""A Salesforce-style org as an integration: its objects are types, and SOQL is its tool."""

from pathlib import Path

from guidenav.dialects.soql.describes import (
    STANDARD_OBJECTS,
    describe_files,
    read_describe,
    type_name,
)
from guidenav.language.words import spoken
from guidenav.model.data import replace
from guidenav.model.errors import BadFileError, Problem
from guidenav.model.types import SemanticType
from guidenav.sources.builtin.tools import passthrough_of
from guidenav.sources.kit.loaded import Loaded
from guidenav.sources.salesforce.calls import LocalOrgSource, RemoteOrgSource
from guidenav.sources.salesforce.local.matching import mismatches
from guidenav.storage.sheets import is_sheet


def load_org(name: str, source: LocalOrgSource | RemoteOrgSource) -> Loaded:
    """A real org is asked nothing until it is queried, so its types are the standard objects."""
    if isinstance(source, RemoteOrgSource):
        return _org(name, source, {standard: spoken(standard) for standard in STANDARD_OBJECTS})
    files = describe_files(Path(source.describe))
    nouns, objects = {}, []
    problems: list[Problem] = []
    for path in files.values():
        try:
            found = read_describe(path)
            objects.append(found)
            nouns[found.name] = (found.label or spoken(found.name)).lower()
        except BadFileError as error:
            problems += error.problems
    read = (source.describe, *map(str, files.values()))
    if source.rows and (rows := Path(source.rows)).is_dir():
        problems += mismatches(rows, objects)
        read += (source.rows, *map(str, filter(is_sheet, rows.iterdir())))
    return replace(_org(name, source, nouns), problems=tuple(problems), files=read)


def _org(name: str, source: LocalOrgSource | RemoteOrgSource, nouns: dict[str, str]) -> Loaded:
    """`nouns` says what each object is called."""
    description = "Query the CRM's records in SOQL, with any filter, grouping or aggregate."
    foremost = [nouns[key] for key in sorted(nouns, key=lambda key: key not in STANDARD_OBJECTS)]
    query = passthrough_of(name, description, "A SOQL SELECT statement.", foremost)
    types = tuple(SemanticType(type_name(name, key), noun, ("id",)) for key, noun in nouns.items())
    return Loaded(source, (query,), types)
