"""An API that edits and toggles by POST."""

import json

import pytest

from tests.support.shop_api import obj, operation

CHANNEL = obj(id="integer", name="string", description="string", is_pinned="boolean")
FORM = obj(name="string", description="string")


@pytest.fixture
def chat(shop_api):
    held = {"id": 7, "name": "ops", "description": "", "is_pinned": True}

    def answer(seen):
        if seen.target.endswith("/pin"):
            held["is_pinned"] = not held["is_pinned"]
        elif seen.method == "POST":
            held.update({"name": "", "description": ""} | json.loads(seen.body))
        return held

    operations = {
        "GET /channels/{id}": operation("Get channel", CHANNEL),
        "POST /channels/{id}/update": operation("Update channel", CHANNEL, FORM),
        "POST /channels/{id}": operation("Edit channel", CHANNEL, FORM),
        "POST /channels/{id}/pin": operation("Pin channel", CHANNEL),
    }
    player = shop_api.open(operations, answer)
    player.held = held
    player.say("goal change channel 7")
    return player


def test_an_update_keeps_the_fields_that_it_is_not_given(chat):
    chat.take("POST /channels/{id}/update")
    chat.say("set id=7", "set description=On call", "run", "confirm")
    assert (chat.held["name"], chat.held["description"]) == ("ops", "On call")


def test_a_field_that_a_post_to_the_record_erases_is_reported(chat):
    chat.take("Edit channel")
    chat.say("set id=7", "set description=On call", "run")
    assert chat.game.say("confirm").error.code == "value_erased"


def test_a_pin_that_unpins_is_no_success(chat):
    chat.take("POST /channels/{id}/pin")
    chat.say("set id=7", "run")
    assert "is_pinned: false" in chat.game.say("confirm").error.message
