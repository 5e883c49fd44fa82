from datetime import UTC, datetime, timedelta

import pytest

from guidenav.model.data import replace
from guidenav.model.deadline import Deadline
from guidenav.model.errors import GuidenavError
from guidenav.model.mesh import Mesh
from guidenav.model.results import Reply, handle_of, table_of
from guidenav.model.tools import Tool
from guidenav.model.types import Field, Product, Shape
from guidenav.sources.base import Context, Request
from guidenav.sources.builtin.connector import ShapingConnector
from guidenav.sources.builtin.tools import load_core
from guidenav.workflow.shaping.calls import ShapeCall
from guidenav.workflow.shaping.shapes import inputs_for, shape_after

TOOLS = {tool.source_name: tool for tool in load_core().tools}
ANN = {"id": "u1", "login": "ann", "token": "t0p"}
BOB = {"id": "u2", "login": "Bob", "token": "s3cret"}
ISSUES = [
    {"n": 1, "user": ANN, "size": 10, "at": "2025-03-31T23:30:00Z", "labels": [{"name": "bug"}]},
    {"n": 2, "user": BOB, "size": "9", "at": "2025-04-02", "labels": [], "done": True},
    {"n": 3, "user": ANN, "size": 0.5, "at": 1735732800, "done": 0},
    {"n": 4, "user": None, "size": None, "at": None},
]
SOURCE = Shape(
    products=(
        Product("issue", {"number": "$.n"}, "$.items"),
        Product("user", {"id": "$.user.id"}, "$.items", mentioned=True),
        Product("page"),
    ),
    items="$.items",
    columns=(
        *(Field("n", "integer"), Field("size", "number"), Field("user", "object")),
        *(Field("user.id"), Field("user.login"), Field("user.token")),
    ),
    private=("$.user.token",),
    opaque=("$.user.id",),
)


def call(tool, zone="UTC", **args):
    connector = ShapingConnector(Context(None, Mesh("m", timezone=zone), None, None))
    return connector.call(Request(tool, args, Deadline(30), 100)).value


def shaped(operation, rows=ISSUES, **args):
    return call(TOOLS[operation], rows=rows, **args)


def numbers(rows):
    return [row["n"] for row in rows]


@pytest.mark.parametrize(
    ("column", "operator", "value", "kept"),
    [
        ("user.login", "is", "BOB", [2]),
        ("user.login", "is not", "bob", [1, 3, 4]),
        ("user.login", "contains", "N", [1, 3]),
        ("labels", "is", "bug", [1]),
        ("labels", "does not contain", "name", [1, 2, 3, 4]),
        ("labels", "is", "empty", [2, 3, 4]),
        ("done", "is not", "empty", [2, 3]),
        ("done", "is", "false", [3]),
        ("size", ">=", "9", [1, 2]),
        ("size", "<", 9, [3]),
        ("size", "is", "10.0", [1]),
        ("at", "during", "Q1 2025", [1, 3]),
        ("at", "during", "2025-04-01..2025-04-02", [2]),
        ("at", "is", "2025-03-31", [1]),
        ("at", "<=", "2025-03-31", [1, 3]),
        ("at", "before", "2025-03-31", [3]),
        ("at", "after", "2025-03-31T23:00:00Z", [1, 2]),
    ],
)
def test_filter(column, operator, value, kept):
    assert numbers(shaped("filter", column=column, operator=operator, value=value)) == kept


def test_a_day_is_the_worlds_own():
    test = {"column": "at", "operator": "during", "value": "Q2 2025"}
    assert numbers(shaped("filter", zone="Europe/Paris", **test)) == [1, 2]


def test_a_date_may_be_relative():
    rows = [{"n": n, "at": (datetime.now(UTC) - timedelta(n)).isoformat()} for n in (5, 50)]
    kept = shaped("filter", rows, column="at", operator="before", value="30 days ago")
    assert numbers(kept) == [50]


@pytest.mark.parametrize(
    ("operation", "args", "cause"),
    [
        ("filter", {"column": "sise", "operator": "is", "value": "empty"}, 'column "sise"'),
        ("filter", {"column": "at", "operator": "before", "value": "soonish"}, '"soonish"'),
        ("filter", {"column": "user.login", "operator": ">", "value": "1"}, '"ann"'),
        ("group", {"by": "n", "aggregate": "sum"}, '"column"'),
        ("group", {"by": "n", "aggregate": "sum", "column": "user"}, "an object"),
        ("sort", {"rows": [{"a": "1.200,5"}], "column": "a"}, '"1.200,5"'),
        ("sort", {"rows": [{"a": "01/02/2025"}], "column": "a"}, '"01/02/2025"'),
        *(
            ("sort", {"rows": [{"a": text}], "column": "a"}, "written like 1234.5")
            for text in ("$900", "12 €", "5%", "(7.25)", "7.25-", "−7", "1 Apr 2025", "4/1/25 9:00")
        ),
        ("top", {"count": -1}, "at least 1"),
    ],
)
def test_what_cannot_be_worked_out_is_not_guessed(operation, args, cause):
    with pytest.raises(GuidenavError, match=cause):
        shaped(operation, **args)


@pytest.mark.parametrize(
    ("aggregate", "expected"),
    [
        ("count", [("ann", 2), ("Bob", 1), (None, 0)]),
        ("sum", [("ann", 10.5), ("Bob", 9), (None, None)]),
        ("average", [("Bob", 9), ("ann", 5.25), (None, None)]),
        ("min", [("Bob", "9"), ("ann", 0.5), (None, None)]),
        ("max", [("ann", 10), ("Bob", "9"), (None, None)]),
    ],
)
def test_group(aggregate, expected):
    args = {"by": "user.login", "aggregate": aggregate, "column": "size"}
    rows = shaped("group", **args)
    assert [tuple(row.values()) for row in rows] == expected
    assert list(rows[0]) == [c.name for c in shape_after(TOOLS["group"], SOURCE, args).columns]


def test_a_row_counts_under_each_item_of_its_list():
    rows = [{"k": k, "v": v} for v, k in enumerate([["a", "b"], ["a"], [], ["b", "a"]], 1)]
    groups = shaped("group", rows, by="k", aggregate="sum", column="v")
    assert [tuple(row.values()) for row in groups] == [(["a"], 7), (["b"], 5), ([], 3)]


def test_amounts_add_up_as_they_are_written():
    rows = [{"k": 1, "v": 0.1}, {"k": 1, "v": 0.2}]
    assert shaped("group", rows, by="k", aggregate="sum", column="v") == [{"k": 1, "sum_v": 0.3}]


def test_sort_and_top_put_empty_cells_last():
    assert numbers(shaped("sort", column="size")) == [3, 2, 1, 4]
    assert numbers(shaped("sort", column="user.login", order="descending")) == [2, 1, 3, 4]
    assert numbers(shaped("top", count=2, column="size")) == [1, 2]


def test_a_filtered_list_holds_the_same_records():
    shape = shape_after(TOOLS["filter"], SOURCE, {"column": "size"})
    assert [(p.type, p.items) for p in shape.products] == [("issue", "$"), ("user", "$")]
    assert (shape.private, shape.opaque) == (SOURCE.private, SOURCE.opaque)


def test_picked_columns_keep_their_records_and_stay_opaque():
    args = {"columns": ["size", "user.id"]}
    shape = shape_after(TOOLS["columns"], SOURCE, args)
    assert [(p.type, p.keys) for p in shape.products] == [("user", {"id": "$['user.id']"})]
    assert table_of(Reply(shaped("columns", **args)), shape).rows[0] == [10, handle_of("u1")]
    again = shape_after(TOOLS["group"], shape, {"by": "user.id"})
    assert (again.subject().type, again.opaque) == ("user", shape.opaque)


@pytest.mark.parametrize(
    "private",
    ["$.user.token", "$..token", "$['user']['token']", "$.*.token", "$.user['x','token']"],
)
@pytest.mark.parametrize(
    ("operation", "args"),
    [
        ("filter", {"column": "user.token"}),
        ("filter", {"column": "user"}),
        ("sort", {"column": "user.id"}),
        ("group", {"by": "user.token"}),
        ("group", {"by": "n", "aggregate": "max", "column": "user.token"}),
        ("columns", {"columns": ["n", "user.token"]}),
    ],
)
def test_a_private_field_cannot_be_shown_or_probed(private, operation, args):
    with pytest.raises(GuidenavError, match="no column") as raised:
        shape_after(TOOLS[operation], replace(SOURCE, private=(private,)), args)
    assert "token" not in raised.value.message.partition("Did you mean")[2]


def test_the_choices_are_the_usable_columns():
    fields = {f.name: f for f in inputs_for(TOOLS["group"], SOURCE, {"aggregate": "sum"})}
    assert fields["by"].choices == ("n", "size", "user.id", "user.login", "all rows")
    assert fields["column"].choices == ("n", "size", "user.login")
    assert fields["column"].required


@pytest.mark.parametrize(
    ("operation", "settings", "value", "expected"),
    [
        ("extract", {"path": "$.user.login"}, ISSUES[0], "ann"),
        ("project", {"fields": {"who": "$.user.login"}}, ISSUES[:1], [{"who": "ann"}]),
        ("table", {}, [{"a": 1}, {"b": 2}], [{"a": 1, "b": None}, {"a": None, "b": 2}]),
        ("text", {}, [{"a": "x|\n<b>"}], "| a |\n| --- |\n| x\\| \\<b> |"),
        ("template", {"text": "#{n} by {user.login}"}, ISSUES[:2], "#1 by ann\n#2 by Bob"),
        ("template", {"text": "<{it}>"}, "{it.__class__}", "<{it.__class__}>"),
    ],
)
def test_what_adapters_do(operation, settings, value, expected):
    tool = Tool("x.a", "x", "a", "A", ShapeCall(operation, settings), inputs=(Field("it"),))
    assert call(tool, it=value) == expected


def test_dollars_with_cents_as_postgres_writes_money_are_summed_and_ordered():
    cells = ["$1,200.50", "$900.00", "-$0.25", None]
    rows = [{"n": n, "k": 1, "v": cell} for n, cell in enumerate(cells, 1)]
    [total] = shaped("group", rows, by="k", aggregate="sum", column="v")
    assert total["sum_v"] == 2100.25
    assert numbers(shaped("sort", rows, column="v")) == [3, 2, 1, 4]
    assert numbers(shaped("filter", rows, column="v", operator=">", value="1000")) == [1]
    for unsure in ("$1.200", "$1.200,50", "€5.00"):
        with pytest.raises(GuidenavError, match="not a number"):
            shaped("group", [*rows, {"k": 1, "v": unsure}], by="k", aggregate="sum", column="v")


def cells_kept(cells, value, operator="is", **more):
    rows = [{"v": cell} for cell in cells]
    return [
        r["v"] for r in shaped("filter", rows, column="v", operator=operator, value=value, **more)
    ]


@pytest.mark.parametrize(
    ("cells", "value", "kept"),
    [
        (["1.1", "1.10", "v1"], "1.10", ["1.10"]),
        (["1.1", "1.10"], "1.1", ["1.1"]),
        (["1.10", "v1"], "1.1", []),
        (["1", "1.0"], "1", ["1"]),
        (["007", "7"], "7", ["7"]),
        (["007", "7"], "007", ["007"]),
        (["1e3", "1000", "1e+3"], "1000", ["1000"]),
        (["9007199254740993", "9007199254740992"], "9007199254740993", ["9007199254740993"]),
        (["100.00", "9.50"], "100", ["100.00"]),
        ([1.1, 2], "1.10", [1.1]),
    ],
)
def test_text_is_equal_by_its_spelling(cells, value, kept):
    assert cells_kept(cells, value) == kept
    assert cells_kept(cells, value, "is not") == [cell for cell in cells if cell not in kept]


def test_text_that_may_be_a_version_or_an_amount_is_not_guessed_at():
    with pytest.raises(GuidenavError, match=r'holds the text "1\.10" and no "1\.1"'):
        cells_kept(["1.10", "1.11"], "1.1")


@pytest.mark.parametrize("operator", ["is", "contains", "starts with", "ends with"])
def test_a_filter_can_match_case(operator):
    assert cells_kept(["v1", "V1"], "V1", operator, match_case=True) == ["V1"]
    assert cells_kept(["v1", "V1"], "V1", operator) == ["v1", "V1"]


@pytest.mark.parametrize("keys", [["v1", "V1"], ["1.1", "1.10"], ["1", "1.0"], ["7", "007"]])
def test_groups_keep_spellings_apart(keys):
    groups = shaped("group", [{"k": key} for key in keys], by="k", aggregate="count")
    assert groups == [{"k": key, "count": 1} for key in keys]
