"""A word of the goal goes to the input that it is meant for, where another would take it too."""

import pytest

from tests.app.test_prose_lists import follow_signposts
from tests.support.shop_api import many, obj, operation

TEAM = obj(id="integer", team_name="string", description="string", is_active="boolean")
FLOW = obj(id="integer", name="string", endpoint_name="string")
ACTIVE = {"name": "is_active", "in": "query", "schema": {"type": "boolean"}}


@pytest.fixture
def studio(shop_api):
    operations = {
        "GET /teams": operation("List teams", many(TEAM)) | {"parameters": [ACTIVE]},
        "PATCH /flows/{id}": operation("Update flow", FLOW, FLOW),
    }
    return shop_api.open(operations, lambda seen: [])


def still_open(room):
    return " ".join(phrase.text for phrase in room.phrases if phrase.state == "open")


@pytest.mark.parametrize(
    ("goal", "is_asked"),
    [("list the active teams", True), ("add the active users to the Design team", False)],
)
def test_a_state_belongs_to_the_noun_after_it(studio, goal, is_asked):
    studio.say(f"goal {goal}")
    studio.take("GET /teams")
    assert ("active" not in still_open(studio.say("set is_active=yes"))) == is_asked


@pytest.mark.parametrize(("field", "is_right"), [("name", True), ("endpoint_name", False)])
def test_a_rename_changes_the_plain_name(studio, field, is_right):
    studio.say("goal rename flow 7 to Greeter")
    studio.take("PATCH /flows/{id}")
    assert studio.say("set id=7", f"set {field}=Greeter").covered == is_right


def test_a_flag_needs_its_participle(shop_api):
    users = many(obj(id="integer", email="string", emailSent="boolean"))
    player = shop_api.open({"GET /users": operation("List users", users)}, lambda seen: [])
    player.say('goal list the users whose email ends with "@example.com"')
    player.take("GET /users")
    follow_signposts(player)
    assert "emailSent" not in player.room.read_back


def test_tags_in_one_text_are_not_erased_in_silence(shop_api):
    project = obj(id="integer", tags="string")
    edit = operation("Update project", project, project)
    player = shop_api.open({"PATCH /projects/{id}": edit}, lambda seen: {})
    player.say("goal add the tag family to project 7")
    player.take("PATCH /projects/{id}")
    assert "erases the other tags" in still_open(player.say("set id=7", "set tags=family"))


def test_a_guard_finds_its_project_in_any_case(shop_api):
    task = obj(id="integer", title="string", project="string")
    new = obj(title="string", project="string") | {"required": ["title", "project"]}
    operations = {
        "GET /tasks/": operation("List tasks", many(task)),
        "POST /tasks/create": operation("Create task", task, new),
    }
    player = shop_api.open(operations, lambda seen: [{"id": 1, "title": "Dark", "project": "APP"}])
    player.say("goal create a task Dark in app unless it exists")
    player.take("POST /tasks/create")
    player.say("set title=Dark", "set project=app")
    player.take("Only if it is missing")
    assert not player.say("run").preview
    player.say("set project=web")
    assert player.say("run").preview
