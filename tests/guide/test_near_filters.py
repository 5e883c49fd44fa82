"""An input or a column that shares a word with the goal, and is not what the goal asks for."""

import pytest

from tests.support.shop_api import many, obj, operation

WHEN = {"type": "string", "format": "date-time"}
BY_ID = {"type": "string", "enum": ["id", "name"]}


def walked(shop_api, goal, columns=None, noun="views", **inputs):
    """Gives the room that the signposts lead to."""
    rows = many(obj(id="integer", name="string", **columns or {}))
    player = shop_api.open({f"GET /{noun}": operation(f"List {noun}", rows, **inputs)})
    player.say(f"goal {goal}")
    room = player.take(f"GET /{noun}")
    while not room.covered and (ways := [exit.id for exit in room.options if exit.recommended]):
        room = player.say(ways[0])
    return room


@pytest.mark.parametrize("date", ["deleted_at", "due_date", "DateCompleted", "expires_at"])
@pytest.mark.parametrize("words", ["the 3 newest views", "the views of last week"])
def test_a_records_age_is_not_told_by_any_other_date(shop_api, date, words):
    both = {date: WHEN, "created": "string"}
    assert "created" in walked(shop_api, f"list {words}", both).read_back


@pytest.mark.parametrize("words", ["older than 30 days", "from 2025", "of last week"])
def test_with_no_date_of_its_making_an_age_stays_open(shop_api, words):
    assert not walked(shop_api, f"list the views {words}", {"due_date": WHEN}).covered


@pytest.mark.parametrize(
    ("words", "inputs"),
    [
        ("the views of Zed", {"name": "string"}),
        ("the views in Oslo", {"viewer_id": "string"}),
        ("the views in Oslo", {"view": "string"}),
        ("the views whose name is not Zed", {"name_only": "boolean"}),
        ("the views named Zed", {"labels": many("string"), "category_name": "string"}),
        ("the views with id over 5", {"order_by": BY_ID}),
        ("the views that are not locked", {"has_note": "boolean"}),
        ("the archived views", {"include_archived": "boolean"}),
        ("the views that Zed created", {"created_at": "string"}),
        ("the hidden views", {"show_hidden": "boolean"}),
        ("all views", {"range": {"type": "string", "enum": ["all", "today", "week"]}}),
        ("the views of the Zed team", {"expand": {"type": "string", "enum": ["team"]}}),
    ],
)
def test_no_signpost_sets_it(shop_api, words, inputs):
    room = walked(shop_api, f"list {words}", **inputs)
    assert not any(f"{name}:" in room.read_back for name in inputs)


def test_a_columns_name_of_two_words_is_no_test_of_another(shop_api):
    columns = {"title": "string", "title_verb": "string"}
    room = walked(shop_api, "list the views whose title verb is Zed", columns)
    assert room.read_back == "It lists views; then keeps those where title_verb is Zed."


def test_of_two_inputs_with_one_choice_the_plain_one_is_meant(shop_api):
    states = {"type": "string", "enum": ["new", "withdrawn"]}
    room = walked(shop_api, "list the withdrawn views", pending_state=states, state=states)
    assert room.read_back == "It lists views (state: withdrawn)."


def test_activities_are_not_all_active(shop_api):
    assert not walked(shop_api, "list the active activities", noun="activities").covered
