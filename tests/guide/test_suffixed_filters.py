"""Lists with a filter for each pair of a field and an operator, as in `tenant__isnull`."""

import pytest

from tests.support.shop_api import many, obj, operation

FILTERS = {
    "id": many("string"),
    "q": "string",
    "location": many("string"),
    "location__n": many("string"),
    "circuit_termination": many("string"),
    "tenant__isnull": "boolean",
    "asset_tag__isnull": "boolean",
    "rate__isnull": "boolean",
    "cid__nic": "string",
    "cid__re": "string",
    "cid__iew": "string",
    "status": "string",
}
CIRCUIT = obj(id="string", rate="integer", status="object")
OPERATIONS = {
    "GET /circuits": operation("List circuits", many(CIRCUIT), **FILTERS),
    "PUT /circuits/{id}": operation("Update a circuit", CIRCUIT, obj("rate", rate="integer")),
    "PATCH /circuits/{id}": operation("Partial update a circuit", CIRCUIT, obj(rate="integer")),
}


def asked(shop_api, goal, circuits=()):
    player = shop_api.open(OPERATIONS, lambda _: [*circuits])
    player.say(f"goal {goal}")
    player.take("GET /circuits")
    return player


@pytest.mark.parametrize(
    ("goal", "query"),
    [
        ("list the circuits without a tenant", "tenant__isnull=true"),
        ("list the circuits with a tenant", "tenant__isnull=false"),
        ("list the circuits in Oslo", "location=Oslo"),
        ("list the circuits not in Oslo", "location__n=Oslo"),
        ("list the circuits whose cid ends with X9", "cid__iew=X9"),
        ("list the circuits whose cid does not contain X9", "cid__nic=X9"),
        ("increase the rate of every circuit by 500", ""),
    ],
)
def test_the_signposts_send_the_filter_that_is_meant(shop_api, goal, query):
    player = asked(shop_api, goal)
    assert player.say("1").covered
    player.say("run")
    assert shop_api.web.seen[0].target.partition("?")[2] == query


@pytest.mark.parametrize(
    ("goal", "line"),
    [
        ("list the circuits without a tenant", "set tenant__isnull=false"),
        ("list the circuits without a tag", "set asset_tag__isnull=true"),
        ("list the circuits with cid X9", "set cid__re=X9"),
        ("list the circuits in Oslo", "set q=Oslo"),
        ("list the circuits in Oslo", "set id=Oslo"),
    ],
)
def test_another_filter_with_the_same_words_is_no_evidence(shop_api, goal, line):
    assert not asked(shop_api, goal).say(line).covered


def test_a_name_goes_to_no_filter_that_only_shares_the_lists_noun(shop_api):
    assert not any("Telia" in label for label in asked(shop_api, "list the Telia circuits").labels)


def test_a_reference_with_no_name_contradicts_no_filter(shop_api):
    circuit = {"id": "c1", "status": {"id": "7f3a-91", "object_type": "extras.status"}}
    player = asked(shop_api, "list the circuits", [circuit])
    assert len(player.say("set status=Deprecated", "run").result.rows) == 1


def test_an_edit_is_offered_before_the_replacement_of_the_same_record(shop_api):
    player = shop_api.open(OPERATIONS)
    exits = player.say("goal update a circuit").options
    tools = [tool for exit in exits for tool in exit.tools or [exit.tool]]
    assert tools.index("PATCH /circuits/{id}") < tools.index("PUT /circuits/{id}")
