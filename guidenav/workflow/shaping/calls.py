"""The pure operations on values, which shaping steps and adapters are made of."""

from collections.abc import Collection, Iterable
from typing import Literal

from guidenav.model.data import Json
from guidenav.model.tools import CORE, ToolCall

Operation = Literal[
    "filter", "group", "sort", "top", "columns", "combine",
    "extract", "project", "table", "text", "template",
]  # fmt: skip

COMBINE = f"{CORE}.combine"
"""The id of the tool that queries the results of earlier steps."""

FILTER = f"{CORE}.filter"

TEXT_OPERATORS = ("is", "is not", "contains", "does not contain")
ORDER_OPERATORS = (">", ">=", "<", "<=")
DATE_OPERATORS = ("during", "before", "after")
EDGE_OPERATORS = ("starts with", "ends with")
OPERATORS = TEXT_OPERATORS + ORDER_OPERATORS + DATE_OPERATORS + EDGE_OPERATORS
EMPTY = "empty"
"""With `is` and `is not`, the value that tests whether a field is there."""
AGGREGATES = ("count", "sum", "average", "min", "max")


class ShapeCall(ToolCall, tag="shapecall", frozen=True):
    """A pure operation. `settings` fixes those of its arguments that the tool does not ask for."""

    operation: Operation
    settings: dict[str, Json] = {}

    @property
    def signature(self) -> str:
        return self.operation

    def parts(self, inputs: Collection[str]) -> Iterable[tuple[str, Json]]:
        return ((f'setting "{name}"', value) for name, value in self.settings.items())
