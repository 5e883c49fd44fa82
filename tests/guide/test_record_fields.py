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
