import pytest

from tests.support.inference import INT, TEXT, array, operation, parameter, record, tools


@pytest.mark.parametrize(
    ("key", "more", "effect"),
    [
        ("GET /orders", {}, "read"),
        ("GET /orders/archive", {"summary": "List the archive"}, "read"),
        ("GET /sets", {"operationId": "listSets"}, "read"),
        ("GET /feed.json", {}, "read"),
        ("GET /views.list", {}, "read"),
        ("GET /orders/{id}/cancel", {}, "write"),
        ("GET /logout", {"operationId": "getLogout"}, "write"),
        ("GET /mail", {"summary": "Sends a message"}, "write"),
        ("GET /views.open", {}, "write"),
        ("GET /auth.revoke", {}, "destructive"),
        ("POST /search", {"summary": "Search"}, "write"),
        ("DELETE /orders/{id}", {}, "destructive"),
    ],
)
def test_effects(key, more, effect):
    assert tools({key: operation(**more)})[key].effect == effect


def test_a_search_with_qualifiers_is_a_passthrough_and_keeps_its_products():
    order = record(id=INT, title=TEXT)
    qualified = parameter("q", required=True, description="Keywords and qualifiers.")
    found = tools(
        {
            "GET /orders/{order_id}": operation(order),
            "GET /search/orders": operation(array(order), qualified),
            "GET /orders": operation(array(order), parameter("q", description="A keyword.")),
        },
        integers=("order_id",),
    )
    search, listing = found["GET /search/orders"], found["GET /orders"]
    assert (search.role, search.query_input.name, search.finder) == ("passthrough", "q", "q")
    assert search.output.subject().label == "$.title"
    assert (listing.role, listing.query_input, listing.finder) == ("step", None, "q")


def test_labels_are_short_and_none_are_alike():
    found = tools(
        {
            "GET /film/{id}": operation(summary="Get details", operationId="details"),
            "GET /show/{id}": operation(summary="Get Details", operationId="details"),
            "GET /v1/orders": operation(description="<p>Returns a list of orders. Slow.</p>"),
            "POST /v1/orders/{id}/cancel": operation(description="word " * 40),
            "POST /v1/orders/{id}": operation(operationId="PostV1OrdersId"),
        }
    )
    assert [tool.label for tool in found.values()] == [
        "Get details (film)",
        "Get Details (show)",
        "List orders",
        "Cancel order",
        "Post to order",
    ]
    assert len({tool.id for tool in found.values()}) == 5


@pytest.mark.parametrize(
    ("name", "words", "label"),
    [
        ("GET /permissions", {"operationId": "get_permissionss"}, "Get permissions"),
        ("POST /hives", {"description": "With Apiary , you can create hives."}, "Create hives"),
        ("POST /hives", {"description": "A hive models a colony."}, "Post to hives"),
        ("POST /hives", {"summary": "Hives", "description": "Adds a hive."}, "Add a hive"),
        ("POST /hives", {"description": "Creates a home " + "for bees " * 12}, "Create hive"),
        ("POST /hives", {"summary": "BatchCreateHives"}, "Batch create hives"),
        ("POST /hives/{id}/smoke", {"summary": "Smoke out bees"}, "Smoke out bees"),
        ("POST /hives/{id}/on", {"summary": "Powers on a heater"}, "Power on a heater"),
        ("PUT /hives/{id}", {"summary": "updateHivesByIdHive()"}, "Update hives"),
        ("PUT /hives/{id}", {"summary": "Hive Frame Update"}, "Update Hive Frame"),
        ("PUT /hives/{id}", {"operationId": "apiary.sites.hives.move"}, "Move hives"),
        ("DELETE /hives/{id}", {"summary": "DEPRECATED"}, "Delete hive"),
        ("PUT /hives/{id}", {"summary": "Deprecated operation"}, "Set hive"),
        ("POST /hives", {"description": "Deprecated operation."}, "Post to hives"),
        ("GET /hives", {"summary": "(Deprecated operation) Lists hives"}, "List hives"),
        ("GET /hives", {"operationId": "DeprecatedOperation"}, "List hives"),
        ("GET /hives", {"summary": "Returns a paginated list of hives"}, "List hives"),
        ("GET /hives/{id}", {"summary": "Single hive"}, "Get hive"),
        ("GET /invoices/{id}/lines", {"summary": "Invoice lines"}, "Get invoice lines"),
        ("GET /hives", {"summary": "Sites - Lists all hives"}, "List all hives"),
        (
            "PUT /hives/{id}",
            {"description": "Updates a specific apiary by setting the values of the parameters."},
            "Update an apiary",
        ),
        (
            "GET /hives",
            {"summary": "Lists the hives that have swarmed since their last inspection"},
            "List the hives that have swarmed since their last inspection",
        ),
    ],
)
def test_a_label_starts_with_a_verb_and_says_no_more_than_the_document(name, words, label):
    assert tools({name: operation(**words)})[name].label == label


def test_columns_have_kinds_and_reach_into_mentioned_records():
    order = record(
        id=INT,
        at={"type": "string", "format": "date-time"},
        state={"enum": ["open", "shut"]},
        buyer=record(id=INT, name=TEXT),
    )
    shape = tools({"GET /orders": operation(record(total=INT, data=array(order)))})[
        "GET /orders"
    ].output
    assert shape.items == "$.data"
    assert [(column.name, column.kind, column.choices) for column in shape.columns] == [
        ("id", "integer", ()),
        ("at", "datetime", ()),
        ("state", "string", ("open", "shut")),
        ("buyer.name", "string", ()),
    ]


def test_a_column_is_named_by_the_way_to_it_under_an_envelope_of_any_name():
    reply = record(**{"line-item": record(id=INT, title=TEXT)})
    columns = tools({"GET /items/{id}": operation(reply)})["GET /items/{id}"].output.columns
    assert [column.name for column in columns] == ["line-item.id", "line-item.title"]
