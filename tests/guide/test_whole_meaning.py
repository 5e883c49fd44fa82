"""Chores whose plain wording once lost a mark, a row or a field on the way to the source."""

from datetime import date

import pytest
import time_machine

from tests.support.shop_api import many, obj, operation

USER = obj(name="string", last_activity={"type": "string", "format": "date-time"})
USERS = [
    {"name": "tmp-1", "last_activity": "2001-01-01T00:00:00Z"},
    {"name": "tmpowell", "last_activity": None},
]
LISTING = {"GET /users": operation("List users", many(USER))}


def drafted(shop_api, goal):
    player = shop_api.open(LISTING, lambda _: USERS)
    player.say(f"goal {goal}")
    player.take("GET /users")
    return player


def names(room):
    return [record["name"] for record in room.result.records()]


@pytest.mark.parametrize("text", ["tmp-", "tmp-.", '"tmp-"'])
def test_a_mark_at_the_end_of_a_prefix_is_part_of_it(shop_api, text):
    player = drafted(shop_api, f"list the users whose name starts with {text}")
    assert player.say("1").covered
    assert names(player.say("run")) == ["tmp-1"]


@pytest.mark.parametrize("said", ["tmp-", "tmp_", '"tmp-"'])
def test_a_prefix_without_its_mark_is_no_evidence(shop_api, said):
    player = drafted(shop_api, f"list the users whose name starts with {said}")
    settings = "set column=name", "set operator=starts with", "set value=tmp"
    assert not player.say("Keep only some of them", *settings).covered


@pytest.mark.parametrize("words", ["not active in the last 90 days", "idle for 90 days"])
def test_whoever_was_never_active_was_not_active_lately(shop_api, words):
    player = drafted(shop_api, f"list the users {words}")
    assert player.say("1").covered
    assert names(player.say("run")) == ["tmp-1", "tmpowell"]


@pytest.mark.parametrize("users", [USERS, []])
def test_a_list_that_comes_in_an_unforeseen_envelope_is_counted_by_its_rows(shop_api, users):
    reply = {"ok": True, "users": users, "count": len(users)}
    player = shop_api.open(LISTING, lambda _: reply)
    player.take("GET /users")
    player.say("Group them and count, sum or average", "all rows", "set aggregate=count")
    assert player.say("run").result.records() == [{"count": len(users)}]


def test_a_default_status_is_not_all_of_them(shop_api):
    status = {"type": "string", "description": 'One of "pending" (default), "done" or "all".'}
    player = shop_api.open({"GET /users": operation("List users", many(USER), status=status)})
    player.say("goal list all users")
    assert not player.take("GET /users").covered
    assert player.say("set status=all").covered


def test_the_preview_of_a_put_to_a_records_field_names_what_it_leaves_out(shop_api):
    operations = {
        "PUT /groups/{name}/properties": operation("Set group properties", body={"type": "object"}),
        "GET /groups/{name}": operation("Get a group", obj(name="string", properties="object")),
    }
    group = {"name": "physics", "properties": {"cpu": 2, "room": "B1"}}
    player = shop_api.open(operations, lambda _: group)
    player.take("PUT /groups/{name}/properties")
    preview = str(player.say("set name=physics", 'set body={"cpu": 4}', "run").preview)
    assert "room" in preview and "B1" in preview


def test_a_name_in_a_list_and_in_a_filter_is_one_input(shop_api):
    members = obj("users", users=many("string"))
    operations = {
        "GET /groups": operation("List groups", many(obj(name="string", users=many("string")))),
        "DELETE /groups/{name}/users": operation("Remove users from a group", body=members),
    }
    groups = [{"name": "art", "users": ["erin"]}, {"name": "law", "users": ["carol"]}]
    player = shop_api.open(operations, lambda _: groups)
    player.say("goal remove erin from all her groups")
    player.take("GET /groups")
    player.say("Keep only some of them", "set column=users", "set operator=is", "set value=erin")
    player.say("each")
    player.take("DELETE /groups/{name}/users")
    player.say("set users=erin", "accept remove", "save leave")
    (only,) = player.game.world.catalog.verified("leave").skill.workflow.inputs
    assert shop_api.run("leave", f"{only.name}=carol")["status"] == "completed"
    assert shop_api.writes() == ["DELETE /groups/law/users"]
    assert shop_api.bodies() == [{"users": ["carol"]}]


@time_machine.travel(date(2027, 1, 4))
def test_a_skill_asks_which_year_a_month_that_is_still_to_come_is_of(shop_api):
    drafted(shop_api, "list the users not active in the last 90 days").say("1", "save idle")
    refused = shop_api.run("idle", "last_activity_not_during=November")
    assert '"November 2026" or "November 2027"' in refused["error"]["message"]
    assert shop_api.run("idle", "last_activity_not_during=January")["status"] == "completed"


PRODUCT = obj(id="integer", stock="integer", status="string", price="integer")
PRODUCTS = {
    "GET /products": operation("List products", many(PRODUCT)),
    "PATCH /products/{id}": operation(
        "Update a product", PRODUCT, obj(stock="integer", status="string", price="integer")
    ),
}


@pytest.mark.parametrize(
    "goal",
    [
        "set status to gone for all products with stock 0",
        "set the status of all products with stock 0 to gone",
        "for all products whose stock is 0, set status to gone",
    ],
)
@pytest.mark.parametrize(
    ("filters", "values", "is_covered"),
    [
        ({"stock": 0}, {"status": "gone"}, True),
        ({}, {"status": "gone", "stock": 0}, False),
        ({"stock": 0, "status": "gone"}, {"status": "gone"}, False),
    ],
)
def test_a_condition_is_no_new_value_nor_the_reverse(shop_api, goal, filters, values, is_covered):
    player = shop_api.open(PRODUCTS)
    player.say(f"goal {goal}")
    player.take("GET /products")
    for column, value in filters.items():
        player.say("Keep only some of them", f"set column={column}", "set operator=is")
        player.say(f"set value={value}")
    player.say("each")
    player.take("PATCH /products/{id}")
    assert player.say(*(f"set {name}={v}" for name, v in values.items())).covered == is_covered


@pytest.mark.parametrize("which", ["with stock 0", "with status odd", "whose status is odd"])
def test_the_draft_writes_only_to_those_that_a_bare_value_describes(shop_api, which):
    rows = [{"id": 1, "stock": 0, "status": "odd"}, {"id": 2, "stock": 5, "status": "new"}]
    player = shop_api.open(PRODUCTS, lambda seen: rows if seen.target == "/products" else {})
    player.say(f"goal set price to 9 for all products {which}")
    player.take("GET /products")
    assert player.say("1").covered
    player.say("run", "confirm")
    assert shop_api.writes() == ["PATCH /products/1"]
    assert shop_api.bodies() == [{"price": 9}]


def test_a_list_of_names_is_filtered_by_the_column_that_it_shows(shop_api):
    player = shop_api.open(
        {"GET /tags": operation("List tags", many("string"))}, lambda _: ["a", "b"]
    )
    player.take("GET /tags")
    player.say("Keep only some of them", "set column=value", "set operator=is", "set value=b")
    assert player.say("run").result.rows == [["b"]]


def test_a_link_to_an_unset_input_of_the_same_name_takes_the_replys_field(shop_api):
    operations = {
        "GET /notes": operation("Get notes", ids=many("string")),
        "POST /purges": operation("Purge notes", body=obj("ids", ids=many("string"))),
    }
    player = shop_api.open(operations, lambda _: {"ids": ["a"], "texts": ["x"]})
    player.take("GET /notes")
    player.take("POST /purges")
    player.say("link ids={1.ids}", "run", "confirm")
    assert shop_api.bodies() == [{"ids": ["a"]}]


SPANS = {
    "GET /spans": operation(
        "List spans",
        many(obj(id="string", name="string", status_code="string")),
        name="string",
        status_code={"type": "string", "description": "Values: OK, ERROR, UNSET"},
    )
}


@pytest.mark.parametrize("goal", ["list the ERROR spans", "list the spans that have status ERROR"])
def test_a_value_that_a_description_lists_goes_to_that_input(shop_api, goal):
    player = shop_api.open(SPANS)
    player.say(f"goal {goal}")
    player.take("GET /spans")
    assert player.labels[0] == "Set status_code to ERROR"
    assert not player.say("set name=ERROR").covered


def test_the_text_of_a_new_note_is_no_filter(shop_api):
    player = shop_api.open(SPANS)
    player.say('goal add a note "check this" to every span')
    player.take("GET /spans")
    assert not any(label.startswith("Set name") for label in player.labels)
    phrases = player.say("set name=check this").phrases
    assert all(phrase.state == "open" for phrase in phrases if "check this" in phrase.text)


def test_a_name_with_a_hyphen_is_offered_whole(shop_api):
    player = shop_api.open({"GET /projects/{project}/users": operation("List users", many(USER))})
    player.say("goal list the users in project support-bot")
    player.take("GET /projects/{project}/users")
    assert player.labels[0] == "support-bot"


STATUS = {"type": "string", "description": 'One of "pending" (default), "done" or "all".'}
TASK = obj(
    id="integer",
    title="string",
    priority="string",
    completed_at={"type": "string", "format": "date"},
)
TASKS = {
    "GET /tasks": operation("List tasks", many(TASK), status=STATUS),
    "POST /tasks": operation(
        "Add a task", TASK, body=obj(title="string") | {"required": ["title"]}
    ),
    "GET /tasks/{id}": operation("Get a task", TASK),
    "PUT /seen": operation("Set read status", body=obj(read="boolean")),
}


def test_what_was_completed_is_not_sought_among_the_pending(shop_api):
    player = shop_api.open(TASKS)
    player.say("goal list the tasks completed today")
    player.take("GET /tasks")
    test = "set column=completed_at", "set operator=during", "set value=today"
    assert not player.say("Keep only some of them", *test).covered
    assert player.say("at 1", "set status=all").covered


def test_a_guard_looks_among_the_records_of_every_status(shop_api):
    player = shop_api.open(TASKS)
    player.say("goal add a task Pay unless it already exists")
    player.take("POST /tasks")
    assert "status: all" in player.say("set title=Pay", "Only if it is missing").read_back


def test_grades_in_words_are_not_ranked_by_their_letters(shop_api):
    player = shop_api.open(TASKS)
    player.say("goal show the 3 tasks with the highest priority")
    player.take("GET /tasks")
    assert not player.say("search top few", "1", "set count=3", "set column=priority").covered


def test_a_label_does_not_set_the_flag_that_it_names(shop_api):
    player = shop_api.open(TASKS)
    player.say("goal mark it as read")
    phrases = player.take("PUT /seen").phrases
    assert all(phrase.state == "open" for phrase in phrases if "read" in phrase.text)
    assert player.labels[0] == "yes"


def test_a_preview_repeats_that_a_tool_overwrites(shop_api):
    tagging = operation("Set tags", body=obj(tags=many("string")))
    warning = "This will overwrite any existing tags"
    player = shop_api.open({"PUT /tags": tagging | {"description": f"Sets them. {warning}."}})
    player.take("PUT /tags")
    assert warning in str(player.say("set tags=a", "run").preview)


def test_a_list_that_a_put_replaces_is_shown_in_its_preview(shop_api):
    operations = {
        "PUT /stop-words": operation("Update stop words", body=many("string")),
        "GET /stop-words": operation("Get stop words", many("string")),
    }
    player = shop_api.open(operations, lambda _: ["the"])
    player.take("PUT /stop-words")
    [change] = player.say("set body=a", "run").preview[0].changes
    assert (change.before, change.after) == (["the"], ["a"])
