"""A source may leave a record's list out of its reply, because it is empty or unless asked."""

import pytest

from tests.support.shop_api import many, obj, operation

PRODUCT = obj(id="integer", name="string", tags=many("string"))


def add_to_each(shop_api, products):
    operations = {
        "GET /products": operation("List products", many(PRODUCT)),
        "PATCH /products/{id}": operation("Update product", PRODUCT, obj(tags=many("string"))),
    }
    player = shop_api.open(operations, lambda seen: products if seen.method == "GET" else {})
    player.say("goal add the tag sale to all products")
    player.take("GET /products")
    player.say("each")
    player.take("PATCH /products/{id}")
    player.say("set tags+=sale")
    return player


def test_a_list_that_no_record_shows_is_not_taken_for_empty(shop_api):
    player = add_to_each(shop_api, [{"id": 1, "name": "Mug"}, {"id": 2, "name": "Pot"}])
    assert player.game.say("run").error.code == "unkept_list"
    assert not shop_api.writes()


@pytest.mark.parametrize("tags", [["gift"], [], None])
def test_it_is_empty_where_another_record_shows_its_own(shop_api, tags):
    player = add_to_each(shop_api, [{"id": 1, "name": "Mug"}, {"id": 2, "tags": tags}])
    player.say("run", "confirm")
    assert shop_api.bodies() == [{"tags": ["sale"]}, {"tags": [*(tags or ()), "sale"]}]
