"""The test that the end of a filter's name asks for, as in `name__ic` and `tenant__isnull`.

Many APIs make a filter for each pair of a field and an operator. By its other words alone, such an
input would pass for a plain test of its field, and some are the very opposite.
"""

import re

_SUFFIX = re.compile(r"(?P<field>.+?)(?:__|\[\$?|\.|_(?=is_?null$))(?P<test>[a-z_]+)\]?", re.I)
IS_NULL, EXISTS, OTHER = "is null", "exists", "is tested by"
_TESTS = {
    word: operator
    for operator, words in {
        "is": "eq exact iexact ie in",
        "is not": "n ne neq not nin not_in nie",
        "contains": "contains icontains ic",
        "does not contain": "nic not_contains ncontains",
        "starts with": "startswith istartswith starts_with isw",
        "ends with": "endswith iendswith ends_with iew",
        IS_NULL: "isnull is_null null empty isempty",
        EXISTS: "exists",
        OTHER: "re ire nre nire regex iregex nisw niew range year month day week all",
    }.items()
    for word in words.split()
}


def suffixed(name: str) -> tuple[str, str]:
    """Give the name of the field and the operator, which is "" where the name has none."""
    found = _SUFFIX.fullmatch(name)
    operator = _TESTS.get(found["test"].lower(), "") if found else ""
    return (found["field"], operator) if found and operator else (name, "")
