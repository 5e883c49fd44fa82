"""Each test runs on words alone, and again with the embedding model."""

import pytest

from guidenav import open_world, plan_goal
from guidenav.language.goal import read_goal
from guidenav.language.words import MAX_GOAL_LENGTH
from guidenav.model.data import replace
from guidenav.model.errors import UsageError
from guidenav.model.mesh import Mesh
from guidenav.model.policy import Policy
from guidenav.planning.index.documents import seems_to_write
from guidenav.planning.planner import Planner
from guidenav.storage.cache import Cache
from guidenav.workflow.wiring import workflow_of
from tests.support.meshes import many, shop, tool

REFUND = "refund the last order of Grace Hopper"


@pytest.fixture(params=["words", pytest.param("model", marks=pytest.mark.real)])
def planner_for(request, home):
    def planner_for(mesh):
        planner = Planner(mesh, Cache(home.cache))
        assert bool(planner.notice) == (request.param == "words")
        return planner

    return planner_for


@pytest.fixture
def planner(planner_for):
    return planner_for(shop())


def outlook(planner, goal, *taken):
    return planner.outlook(read_goal(goal), workflow_of(taken, planner.mesh).chosen)


def offered(planner, goal, *taken):
    return [found.tool for found in outlook(planner, goal, *taken).suggestions]


def test_look_ups_that_the_goal_never_mentions_are_planned_in(planner):
    route = ("shop.find_customer", "shop.list_orders", "shop.refund_order")
    assert planner.plans(read_goal(REFUND), 3)[0].tools == route
    assert outlook(planner, REFUND).suggestions[0].route == route
    for place, step in enumerate(route):
        assert offered(planner, REFUND, *route[:place])[0] == step


def test_an_id_in_the_goal_spares_the_look_up(planner):
    assert planner.plans(read_goal("refund order 48213"), 1)[0].tools == ("shop.refund_order",)


def test_a_route_passes_through_an_adapter_and_pays_for_it(planner):
    [plan] = planner.plans(read_goal("print a letter for the last order of customer 48213"), 1)
    assert (plan.tools, plan.cost) == (("shop.list_orders", "post.print_letter"), 3)


def test_a_look_up_does_not_tick_off_the_action(planner):
    goal = "export the products to a spreadsheet"
    assert outlook(planner, goal, "shop.list_products").todo == (goal,)
    done = outlook(planner, goal, "shop.list_products", "sheets.export")
    assert (done.todo, done.prepared) == ((), 0)


def test_clauses_leave_the_to_do_list_one_by_one(planner):
    goal = "cancel order 48213 and delete customer 77120"
    assert outlook(planner, goal).todo == ("cancel order 48213", "delete customer 77120")
    assert outlook(planner, goal, "shop.cancel_order").todo == ("delete customer 77120",)


def test_a_free_query_serves_a_reading_clause_and_leads_on_to_shaping(planner):
    goal = "list the coupons, excluding expired ones"
    assert outlook(planner, goal, "shop.query").todo == ()
    shaping = {tool.id for tool in planner.mesh.with_role("shaping")} - {"core.split"}
    onward = [each for each in offered(planner, goal, "shop.query") if each != "shop.list_coupons"]
    assert set(onward[: len(shaping) + 1]) == {*shaping, "sheets.export"}
    assert "core.filter" in offered(planner, goal, "shop.query")[:7]
    assert outlook(planner, "refund order 48213", "shop.query").todo


def test_every_tool_is_suggested_once_and_those_that_lack_a_list_come_last(planner):
    tools = offered(planner, "sort the products")
    steps = [tool for tool in planner.mesh.tools.values() if tool.role != "adapter"]
    steps.remove(planner.mesh.tool("core.split"))  # it is put in, and never offered
    assert sorted(tools) == sorted(tool.id for tool in steps)
    lacking = {tool.id for tool in steps if any(map(tool.input, ("rows", "tables", "letter")))}
    assert set(tools[-len(lacking) :]) == lacking
    assert offered(planner, "sort the products", "shop.list_products")[0] == "core.sort"


@pytest.mark.parametrize("policy", [Policy(max_cost=2), Policy(integrations=("post",))])
def test_policy_keeps_a_tool_out_of_plans_but_not_out_of_rooms(planner_for, policy):
    planner = planner_for(shop(policy=policy))
    assert offered(planner, "refund order 48213")[0] == "shop.refund_order"
    assert all(
        "shop.refund_order" not in p.tools
        for p in planner.plans(read_goal("refund order 48213"), 5)
    )


def test_a_goal_that_nothing_serves_is_told_so(planner):
    assert not outlook(planner, "water the geraniums").served
    assert planner.plans(read_goal("water the geraniums"), 3) == []
    assert outlook(planner, REFUND).served


def test_a_clause_that_nothing_serves_stays_to_do_and_gets_no_step(planner):
    goal = "list the coupons and water the geraniums"
    assert planner.plans(read_goal(goal), 1)[0].tools == ("shop.list_coupons",)
    assert outlook(planner, goal, "shop.list_coupons").todo == ("water the geraniums",)


def test_search_offers_the_tool_itself_ahead_of_its_look_ups(planner):
    assert planner.search(read_goal("refund"), []).suggestions[0].tool == "shop.refund_order"
    assert planner.recall(read_goal("coupons"), 1) == ["shop.list_coupons"]


def test_a_skill_is_offered_for_its_own_goal_alone(planner):
    made_for = ("find the customer ada@example.com and cancel her order",)
    skill = tool("skill.undo", "Undo", effect="write", role="skill", keywords=made_for)
    extended = planner.with_skills([skill])
    goal = "find the customer bo@example.com and cancel his order"
    assert offered(extended, goal)[0] == "skill.undo"
    assert outlook(extended, goal, "skill.undo").todo == ()
    other = outlook(extended, "list the coupons")
    assert "skill.undo" not in [found.tool for found in other.suggestions[: other.prepared]]
    assert "skill.undo" not in planner.mesh.tools


def test_a_skill_is_not_offered_where_it_leaves_out_what_the_goal_wants(planner):
    made_for = ("list the coupons, excluding seasonal ones",)
    extended = planner.with_skills([tool("skill.some", "Some", role="skill", keywords=made_for)])
    assert offered(extended, "list the coupons without the seasonal ones")[0] == "skill.some"
    assert offered(extended, "list the coupons")[0] == "shop.list_coupons"


def test_the_ranking_is_the_same_from_a_cold_cache_and_a_warm_one(planner_for):
    cold, warm = (outlook(planner_for(shop()), REFUND).suggestions[:] for _ in range(2))
    assert cold == warm


@pytest.mark.parametrize("goal", ["", "?!", "注文", "\udcff", "a" * 5000, "and then " * 300])
def test_a_goal_with_no_known_word_still_gets_every_exit(planner, goal):
    found = outlook(planner, goal)
    assert not found.served
    assert sum(suggestion.score for suggestion in found.suggestions) == pytest.approx(1)


def test_a_mesh_of_one_tool_is_planned(planner_for):
    only = tool("shop.list_coupons", "List the coupons", gives=many("coupon"))
    planner = planner_for(Mesh("tiny", tools={only.id: only}))
    assert [plan.tools for plan in planner.plans(read_goal("list the coupons"), 3)] == [(only.id,)]


def test_an_overlong_goal_is_refused():
    with open_world("acme") as world, pytest.raises(UsageError, match="at most 2,000 characters"):
        plan_goal(world, "x" * (MAX_GOAL_LENGTH + 1))


def test_a_skill_for_a_goal_that_only_sounds_alike_comes_after_the_tools(planner):
    made_for = ("cancel the last order of Grace Hopper",)
    skill = tool("skill.undo", "Undo", effect="write", role="skill", keywords=made_for)
    extended = planner.with_skills([skill])
    assert offered(extended, REFUND)[0] == "shop.find_customer"
    assert "skill.undo" not in offered(extended, REFUND)[:7]
    assert offered(extended, "cancel the last order of Alan Turing")[0] == "skill.undo"


def test_a_search_finds_a_skill_by_words_that_no_tool_has(planner):
    skill = tool("skill.tidy", "Tidy", role="skill", keywords=("defragment the warehouse",))
    found = planner.with_skills([skill]).search(read_goal("defragment the warehouse"), [])
    assert found.suggestions[0].tool == "skill.tidy"


def test_a_search_that_counts_as_a_write_still_serves_as_a_look_up(planner_for):
    mesh = shop()
    unannotated = replace(mesh.tool("shop.find_customer"), effect="write")
    planner = planner_for(replace(mesh, tools=mesh.tools | {unannotated.id: unannotated}))
    assert outlook(planner, REFUND).suggestions[0].route[:2] == (unannotated.id, "shop.list_orders")


@pytest.mark.parametrize("label", ["Find or create a customer", "Import the customer list"])
def test_a_write_that_only_mentions_looking_is_no_look_up(label):
    assert seems_to_write(tool("shop.customer_list", label, effect="write"))


def test_a_misspelt_word_still_finds_its_tool(planner):
    assert offered(planner, "list the cuopons")[0] == "shop.list_coupons"
