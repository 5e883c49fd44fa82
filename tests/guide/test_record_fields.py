"""A write takes what it needs from the record at hand, and is not covered while it loses a part."""

import pytest

from tests.support.shop_api import many, obj, operation

ROOM = obj(id="integer", name="string", seats="integer", floor_id="integer")
BODY = obj("name", name="string", seats="integer")
ROOMS = [{"id": 1, "name": "Hall", "seats": 40}]


def signposted(player, room):
    while not room.covered and (ways := [exit.id for exit in room.options if exit.recommended]):
        room = player.say(ways[0])
    return room


@pytest.fixture
def rooms(shop_api):
    by_id = [{"name": "id", "in": "path", "required": True, "schema": {"type": "integer"}}]
    operations = {
        "GET /rooms": operation("List rooms", many(ROOM)),
        "POST /rooms": operation("Create a room", ROOM, BODY),
        "PATCH /rooms/{id}": operation("Update a room", ROOM, BODY) | {"parameters": by_id},
    }
    return shop_api.open(operations, lambda seen: ROOMS if seen.method == "GET" else ROOMS[0])


def test_a_required_field_that_is_to_stay_comes_from_the_record(shop_api, rooms):
    rooms.say("goal set the seats of every room to 50")
    rooms.take("GET /rooms")
    rooms.say("each")
    assert signposted(rooms, rooms.take("PATCH /rooms/{id}")).covered
    rooms.say("run")
    rooms.say("confirm")
    assert shop_api.bodies() == [{"name": "Hall", "seats": 50}]


def test_a_copy_is_open_until_it_has_every_field(shop_api, rooms):
    rooms.say("goal duplicate every room")
    rooms.take("GET /rooms")
    rooms.say("each")
    rooms.take("POST /rooms")
    room = rooms.say("link name={1.name}")
    assert not room.covered
    assert signposted(rooms, room).covered
    rooms.say("run")
    rooms.say("confirm")
    assert shop_api.bodies() == [{"name": "Hall", "seats": 40}]


@pytest.mark.parametrize("typed, is_day", [("tomorrow", True), ("when I can", False)])
def test_a_text_that_is_named_as_a_date_is_given_the_day(shop_api, typed, is_day):
    body = obj("due_date", "title", due_date="string", title="string")
    player = shop_api.open({"POST /tasks": operation("Create a task", body=body)})
    player.take("POST /tasks")
    for line in (f"set due_date={typed}", "set title=tomorrow", "run", "confirm"):
        player.say(line)
    [sent] = shop_api.bodies()
    assert (sent["due_date"][:4].isdigit(), sent["title"]) == (is_day, "tomorrow")


def test_nothing_is_moved_into_a_new_record_that_is_never_sent(shop_api):
    def under(described, *names):
        path = [{"name": n, "in": "path", "required": True, "schema": {}} for n in names]
        return described | {"parameters": path}

    track, talk = obj("name", id="integer", name="string"), obj(track="integer", title="string")
    create = under(operation("Create a track", track, obj("name", name="string")), "event")
    update = under(operation("Update a talk", talk, talk), "event", "code")
    player = shop_api.open({"POST /{event}/tracks": create, "PATCH /{event}/talks/{code}": update})
    player.say("goal create a track called AI in devconf and move the talk X12 to it")
    player.take("POST /{event}/tracks")
    player.say("set event=devconf")
    player.say("set name=AI")
    player.take("PATCH /{event}/talks/{code}")
    for line in ("set event=devconf", "set code=X12", "unset track"):
        room = player.say(line)
    assert any('stands for "it"' in phrase.text for phrase in room.phrases)


def test_a_write_that_is_a_trial_by_default_is_made_real(shop_api):
    body = obj("sku", sku="string", dry_run={"type": "boolean", "default": True})
    player = shop_api.open({"POST /orders": operation("Create an order", body=body)})
    player.say("goal create an order for sku AB-1")
    player.take("POST /orders")
    room = player.say("set sku=AB-1")
    assert not room.covered
    assert signposted(player, room).covered
    player.say("run", "confirm")
    assert shop_api.bodies() == [{"sku": "AB-1", "dry_run": False}]


@pytest.mark.parametrize(
    ("words", "operator", "value", "is_covered"),
    [
        ("tagged prod", "is", "prod", True),
        ("tagged prod", "contains", "prod", False),
        ("tagged prod or test", "is", "prod or test", False),
        ("tagged prod or test", "is one of", "prod, test", True),
    ],
)
def test_a_tag_is_one_whole_name(shop_api, words, operator, value, is_covered):
    rows = many(obj(id="integer", name="string", tags=many("string")))
    player = shop_api.open({"GET /jobs": operation("List jobs", rows)})
    player.say(f"goal list the jobs {words}")
    player.take("GET /jobs")
    player.take("Keep only some of them")
    room = player.say("set column=tags", f"set operator={operator}", f"set value={value}")
    assert room.covered == is_covered


def test_a_new_notes_text_is_not_searched_for_among_contacts(shop_api):
    search = operation("Search contacts", many(obj(id="integer", name="string")), query="string")
    search["parameters"][0]["required"] = True
    player = shop_api.open({"GET /contacts": search})
    player.say('goal add a note "Called, no answer" to Ann Oak')
    assert player.take("GET /contacts").options[0].label == "Ann Oak"


@pytest.mark.parametrize(
    ("goal", "given"),
    [
        ("pause the jobs tagged nightly", "tags=nightly"),
        ("pause the jobs on version 2", "version=2"),
        ("set paused to true for all jobs in version 2", "version=2"),
        ("make the jobs of version 2 paused", "version=2"),
    ],
)
def test_what_says_which_records_is_not_written_to_them_all(shop_api, goal, given):
    def at(name, described):
        key = {"name": name, "in": "path", "required": True, "schema": {"type": "string"}}
        return described | {"parameters": [key]}

    change = obj(version="string", tags=many("string"), paused="boolean")
    job = obj(id="string", name="string", tags=many("string"), paused="boolean")
    operations = {
        "GET /jobs": operation("List jobs", many(job)),
        "PATCH /jobs/{id}": at("id", operation("Update a job", job, change)),
        "GET /tags/{tag}": at("tag", operation("Get a tag", obj(tag="string"))),
    }
    player = shop_api.open(operations)
    player.say(f"goal {goal}")
    player.take("GET /jobs")
    player.say("each")
    player.take("PATCH /jobs/{id}")
    assert not player.say("set paused=yes", f"set {given}").covered


def test_taking_a_value_from_records_deletes_none(shop_api):
    key = {"name": "id", "in": "path", "required": True, "schema": {"type": "integer"}}
    contacts = many(obj(id="integer", name="string", phone="string"))
    operations = {
        "GET /contacts": operation("List contacts", contacts, phone="string"),
        "DELETE /contacts/{id}": operation("Delete a contact") | {"parameters": [key]},
    }
    player = shop_api.open(operations)
    player.say("goal remove the phone X555 from all contacts")
    player.take("GET /contacts")
    player.say("set phone=X555", "each")
    assert not player.take("DELETE /contacts/{id}").covered


def test_a_part_that_a_list_leaves_out_is_not_taken_for_empty(shop_api):
    rows = many(obj(id="integer", name="string", metadata=obj(license="string")))
    player = shop_api.open({"GET /models": operation("List models", rows, hydrate="boolean")})
    player.say("goal list the models without a license")
    player.take("GET /models")
    player.take("Keep only some of them")
    room = player.say("set column=metadata.license", "set operator=is", "set value=empty")
    assert [p.text for p in room.phrases if p.state == "open"] == [
        "the source may leave out metadata.license until hydrate is true"
    ]
    assert player.say("at 1", "set hydrate=yes").covered
