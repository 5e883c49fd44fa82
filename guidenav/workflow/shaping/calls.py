"""The pure operations on values, which shaping steps and adapters are made of."""

from collections.abc import Collection, Iterable
from typing import Literal

from guidenav.model.data import Json
from guidenav.model.tools import CORE, ToolCall

Operation = Literal[
    "filter", "group", "sort", "top", "columns", "combine", "split",
    "extract", "project", "table", "text", "template",
]  # fmt: skip

COMBINE = f"{CORE}.combine"
"""The id of the tool that queries the results of earlier steps."""

FILTER = f"{CORE}.filter"
SPLIT = f"{CORE}.split"
"""The id of the tool that reads a text as a list. It is put in when a list is asked for."""

TEXT_OPERATORS = ("is", "is not", "contains", "does not contain")
ORDER_OPERATORS = (">", ">=", "<", "<=")
DATE_OPERATORS = ("during", "not during", "before", "after")
EDGE_OPERATORS = ("starts with", "ends with")
AMONG = {"is one of": "is", "is none of": "is not"}
"""These take several values with commas between, and make that test of each."""
OPERATORS = (*TEXT_OPERATORS, *ORDER_OPERATORS, *DATE_OPERATORS, *EDGE_OPERATORS, *AMONG)
EMPTY = "empty"
"""With `is` and `is not`, the value that tests whether a field is there."""
ALL_ROWS = "all rows"
"""Grouping by this makes one group, and so gives a plain count, sum or average."""
AGGREGATES = ("count", "sum", "average", "min", "max")


def equalities_in(operator: str, value: Json) -> tuple[str, list[Json]]:
    """Gives a filter's plain operator, and each of the values that it is tried with."""
    if operator not in AMONG or value is None:
        return operator, [value]
    parts = value if isinstance(value, list) else str(value).split(",")
    return AMONG[operator], [str(part).strip() for part in parts if str(part).strip()] or [""]


class ShapeCall(ToolCall, tag="shapecall", frozen=True):
    """A pure operation. `settings` fixes those of its arguments that the tool does not ask for."""

    operation: Operation
    settings: dict[str, Json] = {}

    @property
    def signature(self) -> str:
        return self.operation

    def parts(self, inputs: Collection[str]) -> Iterable[tuple[str, Json]]:
        return ((f'setting "{name}"', value) for name, value in self.settings.items())
