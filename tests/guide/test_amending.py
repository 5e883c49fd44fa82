"""Adding to a record's list and taking from it, with a tool that can only set the list whole."""

import json

import pytest

from tests.support.shop_api import many, obj, operation

EDIT = "PATCH /notes/{id}"


@pytest.fixture(params=["names", "objects", "summaries"])
def notes(request, shop_api):
    """Its records hold their tags as names or as objects, and its list may leave them out."""
    held = {1: ("Plan", ["work", "old"]), 2: ("Plan B", ["old"]), 3: ("Menu", ["home"])}
    tag = obj(id="integer", name="string") if request.param == "objects" else "string"
    whole, brief = (
        obj(id="integer", title="string", tags=many(tag)),
        obj(id="integer", title="string"),
    )

    def record(number):
        title, tags = held[number]
        if request.param == "objects":
            tags = [{"id": len(name), "name": name} for name in tags]
        return {"id": number, "title": title, "tags": tags}

    def answer(seen):
        number = seen.target.partition("?")[0].rpartition("/")[2]
        if not number.isdigit():
            return [*map(record, held)]
        if seen.method == "PATCH":
            held[int(number)] = held[int(number)][0], json.loads(seen.body)["tags"]
        return record(int(number))

    operations = {
        "GET /notes": operation(
            "List notes", many(brief if request.param == "summaries" else whole)
        ),
        "GET /notes/{id}": operation("Get a note", whole),
        EDIT: operation("Update a note", whole, obj(title="string", tags=many("string"))),
    }
    player = shop_api.open(operations, answer)
    player.tags = lambda: [tags for _, tags in held.values()]
    return player


@pytest.mark.parametrize(
    ("goal", "tags"),
    [
        (
            "add the tag urgent to the notes whose title starts with Plan",
            [["work", "old", "urgent"], ["old", "urgent"], ["home"]],
        ),
        (
            "tag the notes whose title starts with Plan as work",
            [["work", "old"], ["old", "work"], ["home"]],
        ),
        ("remove the tag old from all notes", [["work"], [], ["home"]]),
    ],
)
def test_a_draft_keeps_the_other_values(notes, goal, tags):
    notes.say(f"goal {goal}")
    notes.take("GET /notes")
    while not notes.room.covered:
        notes.say(next(exit.id for exit in notes.room.options if exit.recommended))
    notes.say("run", "confirm")
    assert notes.tags() == tags


def test_a_skill_starts_from_the_list_as_it_is_then(notes, shop_api):
    notes.say("goal add the tag urgent to note 3")
    notes.take(EDIT)
    room = notes.say("set id=3", "set tags=urgent")
    assert room.covered
    assert "those it has, with [urgent]" in room.read_back
    notes.say("run", "confirm", "save tag-it")
    shop_api.run("tag-it", "id=3", "tags=later")
    assert notes.tags()[2] == ["home", "urgent", "later"]


def test_values_are_added_and_removed_by_command_whatever_the_goal(notes):
    notes.take(EDIT)
    notes.say("set id=1", "set tags+=new", "set tags -=OLD", "run", "confirm")
    assert notes.tags()[0] == ["work", "new"]


def test_a_goal_that_sets_the_list_replaces_it(notes):
    notes.say("goal set the tags of note 1 to urgent")
    notes.take(EDIT)
    notes.say("set id=1", "set tags=urgent", "run", "confirm")
    assert notes.tags()[0] == ["urgent"]


def test_what_is_to_stay_is_not_taken_for_what_is_to_go(notes):
    notes.say("goal remove the tag old from note 1")
    notes.take(EDIT)
    notes.say("set id=1", "set tags=work", "run", "confirm")
    assert notes.tags()[0] == ["work"]


def test_with_no_record_to_read_the_loss_stays_open_past_an_accepted_verb(shop_api):
    body = obj(ids=many("string"), tags=many("string"))
    player = shop_api.open({"PUT /tags": operation("Set message tags", body=body)})
    player.say("goal add the tag review to message a1")
    player.take("PUT /tags")
    room = player.say("set ids=a1", "set tags=review", "accept add")
    assert any("erases the other tags" in p.text and p.state == "open" for p in room.phrases)
    assert player.refused("set tags+=review").code == "no_list"
