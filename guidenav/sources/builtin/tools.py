"""The tools that guidenav itself defines: those that shape rows, and a source's passthrough."""

from collections.abc import Sequence

from guidenav.model.data import Json, replace
from guidenav.model.paths import ROOT
from guidenav.model.tools import CORE, QueryCall, Source, Tool
from guidenav.model.types import TABLE, Field, SemanticType, Shape
from guidenav.sources.kit.loaded import Loaded
from guidenav.workflow.combining import TABLES
from guidenav.workflow.shaping.calls import (
    AGGREGATES,
    ALL_ROWS,
    EMPTY,
    OPERATORS,
    Operation,
    ShapeCall,
)

_MAX_KEYWORDS = 40
ROWS = Field("rows", "object", "The rows to work on.", required=True, many=True, type=TABLE)


class CoreSource(Source, tag="coresource", frozen=True):
    """The built-in tools run in this process and reach nothing."""


def load_core() -> Loaded:
    tools = (
        _shaping(
            "filter",
            "Keep only some of them",
            "Filter the rows by a comparison, a date, or whether a field is empty.",
            _setting("column", "The column to test."),
            _setting("operator", "How to test it.", choices=OPERATORS),
            _setting("value", f'Text, a number, a date, a period, or "{EMPTY}".'),
            _setting("match_case", "Whether capitals must match.", kind="boolean", required=False),
        ),
        _shaping(
            "group",
            "Group them and count, sum or average",
            "Group the rows by a column, with the count, total, average, minimum or maximum.",
            _setting("by", f'The column to group by, or "{ALL_ROWS}".'),
            _setting("aggregate", "What to work out for each group.", choices=AGGREGATES),
            _setting("column", "The column to work it out from.", required=False),
        ),
        _shaping(
            "sort",
            "Sort them",
            "Sort the rows in order of a column.",
            _setting("column", "The column to sort by."),
            _setting(
                "order",
                "Which end comes first.",
                choices=("ascending", "descending"),
                default="ascending",
                required=False,
            ),
        ),
        _shaping(
            "top",
            "Keep the top few",
            "Keep the first rows, or those with the largest values in a column.",
            _setting("count", "How many rows to keep.", kind="integer"),
            _setting("column", "The column to rank by, largest first.", required=False),
        ),
        _shaping(
            "columns",
            "Pick columns",
            "Keep only some columns of the rows.",
            _setting("columns", "The columns to keep.", many=True),
        ),
        _combine(),
        _split(),
    )
    return Loaded(CoreSource(), tools, (SemanticType(TABLE, "table"),), title="Workshop")


def _combine() -> Tool:
    tables = replace(ROWS, name=TABLES, description="The steps to read from.", hidden=True)
    query = Field("query", "query", "A SQL query, in which sN is step N.", required=True)
    description = "Join, compare or total the results of earlier steps in one SQL query."
    tool = _shaping("combine", "Combine the results in SQL", description)
    return replace(tool, inputs=(tables, query))


def _split() -> Tool:
    text = Field("text", "object", "Lines, or a JSON array.", hidden=True)
    tool = _shaping("split", "Split the text into a list", "Make a row of each line or JSON item.")
    return replace(tool, inputs=(text,))


def _setting(name: str, description: str, **traits: Json) -> Field:
    return replace(Field(name, description=description, required=True, setting=True), **traits)


def _shaping(operation: Operation, label: str, description: str, *settings: Field) -> Tool:
    return Tool(
        id=f"{CORE}.{operation}",
        integration=CORE,
        source_name=operation,
        label=label,
        call=ShapeCall(operation),
        effect="pure",
        description=description,
        inputs=(ROWS, *settings),
        output=Shape(items=ROOT),
        role="shaping",
    )


def passthrough_of(
    name: str, description: str, query_description: str, nouns: Sequence[str] = ()
) -> Tool:
    """Makes the tool that takes a query in the integration's own dialect, about these nouns."""
    return Tool(
        id=f"{name}.query",
        integration=name,
        source_name="query",
        label="Write the query yourself",
        call=QueryCall(),
        effect="read",
        cost=2,
        description=description,
        inputs=(Field("query", "query", query_description, required=True),),
        output=Shape(items=ROOT),
        role="passthrough",
        keywords=tuple(nouns[:_MAX_KEYWORDS]),
    )
