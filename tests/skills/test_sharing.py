"""A name that the goal gives once is one input of the skill."""

import pytest

from tests.support.shop_api import obj, operation

GLAZE = obj(key="string", recipe="string")
OPERATIONS = {
    "GET /glazes/{glaze_key}": operation("Get a glaze", GLAZE),
    "POST /notes": operation("Add a note", body=obj("about", about="string")),
    "DELETE /samples/{label}": operation("Delete a sample"),
}


def saved(shop_api, goal):
    player = shop_api.open(OPERATIONS)
    player.say(f"goal {goal}")
    for tool, name in zip(OPERATIONS, ("glaze_key", "about", "label"), strict=True):
        player.take(tool)
        player.say(f"set {name}=celadon")
    player.say("save retire")
    return player


def inputs_of(player):
    return [f.name for f in player.game.world.catalog.verified("retire").skill.workflow.inputs]


def test_one_input_reaches_every_step_also_after_an_edit(shop_api):
    player = saved(shop_api, "get the glaze celadon, add a note about it and delete its sample")
    (name,) = inputs_of(player)
    player.say("edit retire", "save retire")
    assert inputs_of(player) == [name]
    assert shop_api.run("retire", f"{name}=tenmoku")["status"] == "completed"
    assert shop_api.bodies() == [{"about": "tenmoku"}]
    assert {"/glazes/tenmoku", "/samples/tenmoku"} <= {seen.target for seen in shop_api.web.seen}


@pytest.mark.parametrize("goal", ["get a glaze", "get glaze celadon and delete sample celadon"])
def test_values_that_only_happen_to_be_equal_stay_apart(shop_api, goal):
    assert len(inputs_of(saved(shop_api, goal))) == 3
