"""An API whose records lie in a `data` object that its document does not describe."""

import json

import pytest

from tests.support.shop_api import many, obj, operation

RECORD = obj(data={"type": "object"})


@pytest.fixture
def store(shop_api):
    held = {"a": {"id": "a", "tags": ["core"]}, "b": {"id": "b"}}

    def answer(seen):
        key = seen.target.partition("?")[0].rpartition("/")[2]
        if key == "records":
            return [*held.values()]
        if seen.method in ("PUT", "PATCH"):
            held[key] = {"id": key} | json.loads(seen.body)["data"]
        if seen.method == "DELETE":
            return {"data": held.pop(key)}
        return {"data": held[key]} if key in held else (404, {"error": "no such record"}, {})

    operations = {
        "GET /records": operation("List records", many(obj(size="integer"))),
        "POST /records": operation("Create record", RECORD, RECORD),
        "GET /records/{id}": operation("Get record", RECORD),
        "PATCH /records/{id}": operation("Patch record", RECORD, RECORD),
        "PUT /records/{id}": operation("Update record", RECORD, RECORD),
        "DELETE /records/{id}": operation("Delete record", RECORD),
    }
    player = shop_api.open(operations, answer)
    player.held = held
    return player


def test_a_nested_list_is_added_to_on_every_run(store, shop_api):
    store.say("goal add the tag sale to record a")
    store.take("PATCH /records/{id}")
    assert store.say("set id=a", "set data.tags+=sale").covered
    store.say("run", "confirm", "save tag-it")
    shop_api.run("tag-it", "id=b", "data.tags=new")
    assert [record["tags"] for record in store.held.values()] == [["core", "sale"], ["new"]]


def test_an_update_does_not_create_a_missing_record(store):
    store.take("PUT /records/{id}")
    store.say("set id=z", "set data.size=1")
    assert store.game.say("run").error.code == "no_record"
    assert "z" not in store.held


def test_an_id_that_the_document_leaves_out_can_be_linked(store):
    store.take("GET /records")
    store.say("each")
    store.take("DELETE /records/{id}")
    store.say("link id={1.id}", "end", "run", "confirm")
    assert not store.held
