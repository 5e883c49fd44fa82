"""Shaping and loops work on what a source really gives, whatever its document says."""

import pytest

from guidenav.model.errors import CallError
from guidenav.ui.answers.view import ResultView
from guidenav.workflow.shaping.splitting import rows_in
from guidenav.worldfile.learned_shapes import LearnedShapes
from tests.support.shop_api import many, obj, operation

TASK = obj(id="integer", title="string", data="object", state="string", total_notes="integer")
TASKS = [
    {"id": 1, "title": "a", "state": "x", "data": {"text": "spam", "by": "ann"}, "total_votes": 1},
    {"id": 2, "title": "b", "state": "y", "data": {"text": "ham", "by": "spam"}, "total_votes": 4},
]
FILTER, GROUP = "Keep only some of them", "Group them and count, sum or average"


def listing(shop_api, tasks=TASKS):
    player = shop_api.open({"GET /tasks": operation("List tasks", many(TASK))}, lambda _: tasks)
    player.take("GET /tasks")
    return player


def filtered(player, column, operator, value):
    player.say(FILTER, f"set column={column}", f"set operator={operator}", f"set value={value}")
    return player.game.say("run")


def test_a_filter_reaches_into_a_free_form_object(shop_api):
    player = listing(shop_api)
    assert [row[0] for row in filtered(player, "data.text", "contains", "spam").result.rows] == [1]
    player.say("save spam")
    assert len(shop_api.run("spam", "data_text_contains=am")["result"]["rows"]) == 2


def test_a_column_that_a_run_has_shown_is_filtered_on_and_kept_in_view(shop_api):
    player = listing(shop_api, [task | {"size": task["id"]} for task in TASKS] * 2)
    player.say("run")
    result = filtered(player, "total_votes", ">", 0).result
    assert ResultView(result).headings[:3] == ["title", "id", "total_votes"]


def test_a_slip_of_a_declared_column_is_refused_as_it_is_typed(shop_api):
    player = listing(shop_api)
    player.say(FILTER)
    assert 'Did you mean "title"?' in player.game.say("set column=titel").error.message


@pytest.mark.parametrize("column", ["data.txet", "colour", "title.text"])
@pytest.mark.parametrize("operator", ["is", "is not"])
def test_a_column_that_no_row_has_fails_the_run(shop_api, column, operator):
    error = filtered(listing(shop_api), column, operator, "spam").error
    assert f'No row has a column "{column}"' in error.message


@pytest.mark.parametrize(
    ("tasks", "settings", "figure"),
    [
        (TASKS, ["aggregate=count"], {"count": 2}),
        ([], ["aggregate=count"], {"count": 0}),
        (TASKS, ["aggregate=average", "column=id"], {"average_id": 1.5}),
        ([], ["aggregate=average", "column=id"], {"average_id": None}),
    ],
)
def test_all_rows_give_one_figure(shop_api, tasks, settings, figure):
    player = listing(shop_api, tasks)
    player.say(GROUP, "all rows", *(f"set {setting}" for setting in settings))
    assert player.say("run").result.records() == [figure]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("/a b\r\n\n/c\n", [{"value": "/a b"}, {"value": "/c"}]),
        ("[FILE] a\n[DIR] b", [{"value": "a", "tag": "FILE"}, {"value": "b", "tag": "DIR"}]),
        ('[{"name": "a"}, 1]', [{"name": "a"}, {"value": 1}]),
        ("No matches found", []),
        ("", []),
    ],
)
def test_a_text_is_read_as_a_list(text, rows):
    assert rows_in(text) == rows


@pytest.mark.parametrize(
    ("text", "column"),
    [("[FILE] a.log\n[FILE] b.txt", "value"), ('[{"name": "a.log"}, {"name": "b.txt"}]', "name")],
)
@pytest.mark.parametrize("deleted", [["a.log"], ["a.log", "b.txt"]])
def test_a_list_in_a_text_is_looped_over(shop_api, text, column, deleted):
    operations = {"GET /folder": operation("Read the folder", obj(content="string"))}
    operations["DELETE /files/{file}"] = operation("Delete a file")
    player = shop_api.open(operations, lambda _: {"content": text})
    player.take("GET /folder")
    if len(deleted) == 1:
        player.say(FILTER, f"set column={column}", "set operator=ends with", "set value=.log")
    player.say("each")
    player.take("DELETE /files/{file}")
    player.say(f"link file={{{4 - len(deleted)}.{column}}}", "end", "save tidy")
    assert shop_api.run("tidy")["status"] == "completed"
    assert sorted(shop_api.writes()) == [f"DELETE /files/{name}" for name in deleted]


def test_no_filter_is_drafted_on_a_whole_object_that_the_goal_does_not_name(shop_api):
    tasks = operation("List tasks", many(obj(id="integer", data={})))
    player = shop_api.open({"GET /tasks": tasks}, lambda _: TASKS)
    for subject, is_drafted in (("text", False), ("data", True)):
        player.say(f"goal list the tasks whose {subject} contains spam")
        player.take("GET /tasks")
        labels = [each.label for each in player.say(FILTER).options]
        assert ("column = data, operator = contains, value = spam" in labels) == is_drafted


@pytest.mark.parametrize(
    ("kind", "number"),
    [
        *(("string", text) for text in ("1.10", "1.0", "007", "90071992547409931")),
        ("integer", "90071992547409931"),
    ],
)
def test_a_draft_keeps_the_digits_that_the_goal_has(shop_api, kind, number):
    tasks = operation("List tasks", many(obj(id="integer", build=kind)))
    player = shop_api.open({"GET /tasks": tasks})
    player.say(f"goal list the tasks whose build is {number}")
    player.take("GET /tasks")
    assert player.say(FILTER).options[0].label == f"column = build, operator = is, value = {number}"


CELLS = [["a", 1], ["b", 2]]


@pytest.mark.parametrize(
    ("schema", "reply", "link"),
    [
        (None, CELLS, "2.value.0"),
        (many(many({})), CELLS, "1.value.0"),
        (many("string"), ["a", "b"], "1.value"),
        (None, {"range": "A1", "cells": CELLS}, "2.value.0"),
        (obj(file="string", owner="string", tabs=many("string")), {"tabs": ["a", "b"]}, "2.value"),
    ],
)
def test_rows_that_are_no_records_are_looped_over(shop_api, schema, reply, link):
    operations = {"GET /book": operation("Read the book", schema)}
    operations["DELETE /files/{file}"] = operation("Delete a file")
    player = shop_api.open(operations, lambda _: reply)
    player.take("GET /book")
    player.say("each")
    player.take("DELETE /files/{file}")
    player.say(f"link file={{{link}}}", "run", "confirm")
    assert sorted(shop_api.writes()) == ["DELETE /files/a", "DELETE /files/b"]


def test_a_lone_record_is_one_row():
    assert rows_in('{"name": "a"}') == [{"name": "a"}]


@pytest.mark.parametrize(
    "reply",
    [{"name": "a", "parts": [{"name": "b"}]}, {"a": [1], "b": [2]}, {"message": "None found"}],
)
def test_an_object_that_is_not_plainly_a_list_is_refused(reply):
    with pytest.raises(CallError):
        rows_in(reply)


def test_a_lone_row_keeps_the_shape_of_its_list(shop_api):
    world = shop_api.open({"GET /tasks": operation("List tasks")}).game.world
    tool = next(tool for tool in world.mesh.tools.values() if tool.integration == "shop")
    learned = LearnedShapes(world.home, "shop")
    assert learned.observe(world.mesh, tool, TASKS) == learned.observe(world.mesh, tool, TASKS[0])


def test_a_word_is_one_group_in_any_case_and_a_code_is_not(shop_api):
    states = "North", "north", "v1", "V1"
    player = listing(shop_api, [{"id": n, "state": state} for n, state in enumerate(states)])
    player.say(GROUP, "set by=state", "set aggregate=count")
    assert player.say("run").result.rows == [["North", 2], ["v1", 1], ["V1", 1]]
