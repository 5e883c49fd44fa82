import json

import pytest

from guidenav.app.runs import Runner
from guidenav.app.skills import InvalidWorkflowError, save_skill, sign_again
from guidenav.model.data import replace
from guidenav.model.errors import GuidenavError, UsageError
from guidenav.skills.cautions import cautions
from guidenav.skills.making.review import InputEdit
from guidenav.skills.telling.description import description_of
from guidenav.workflow.steps import Const, Ref, Step, Template, Workflow
from tests.support.desk import TICKETS

QUERY = "SELECT id, name, price FROM item WHERE price > 10 ORDER BY id"


def inputs(skill):
    return {field.name: (field.required, field.default) for field in skill.workflow.inputs}


def run(desk, name, **values):
    runner = Runner(desk.world, "ann")
    report = runner.start(name, values)
    if report.confirmation:
        report = runner.answer(report.run_id, confirmation=report.confirmation)
    return report


def test_a_name_keeps_its_capitals_within_a_description():
    steps = (Step(label, "t", label, "read", 1) for label in ("List it", "GitHub teams", "Add it"))
    assert description_of(Workflow(tuple(steps))) == "List it; then GitHub teams; then add it."


def test_a_phrase_is_the_goals_however_its_accents_were_typed():
    assert cautions("list the cafe\u0301s", ["caf\u00e9s"]) == ('Still open: "caf\u00e9s".',)


def test_given_and_open_values_become_required_inputs(desk):
    skill = desk.save("s", desk.walk(("desk.open", {"title": "Hum"}), "desk.comment"), goal="help")
    assert inputs(skill) == {"title": (True, None), "body": (True, None)}
    assert skill.description == "Open a ticket; then comment on the ticket."
    assert b"Hum" not in desk.world.catalog.get("s").files.skill


def test_only_colliding_inputs_take_their_steps_number(desk):
    skill = desk.save("s", desk.walk("desk.open", "desk.comment", "desk.comment"))
    assert [*inputs(skill)] == ["title", "body_2", "body_3"]


def test_a_pick_becomes_a_required_input_matched_against_the_live_list(desk):
    skill = desk.save("s", desk.walk("desk.tickets", "desk.comment", pick="~1234"))
    assert inputs(skill)["ticket"] == (True, None)
    run(desk, "s", ticket="smoke", body="x")
    assert desk.writes == ["/tickets/3/comments"]


def test_a_skill_with_each_states_and_keeps_its_most_items(desk):
    desk.policy("max_items: 2")
    skill = desk.save("s", desk.walk("desk.tickets", ("desk.comment", {}, TICKETS)))
    desk.change("max_items: 2", "max_items: 50")
    assert (skill.workflow.max_items, run(desk, "s", body="x").error.code) == (2, "too_many_items")


def test_a_template_joins_inputs_and_results(desk):
    walk = desk.walk("desk.open", "desk.comment")
    body = Template((Const("Dear", given=True), Const(" #"), Ref("open_ticket", "$.id")))
    last = replace(walk.steps[1], args=walk.steps[1].args | {"body": body})
    desk.save("s", replace(walk, steps=(walk.steps[0], last)))
    run(desk, "s", title="t", body="See")
    assert json.loads(desk.web.seen[-1].body) == {"body": "See #77"}


def test_a_derivable_input_is_optional(desk):
    skill = desk.save("s", desk.walk(("desk.page", {"team": "a"}), ("desk.post", {"channel": "b"})))
    assert inputs(skill) == {"team": (True, None), "channel": (False, None)}
    run(desk, "s", team="ops")
    assert json.loads(desk.web.seen[-1].body) == {"channel": "team-ops"}
    run(desk, "s", team="ops", channel="all")
    assert json.loads(desk.web.seen[-1].body) == {"channel": "all"}


def test_the_review_renames_fixes_and_gives_defaults(desk):
    walk = desk.walk(("desk.open", {"title": "Hum"}), "desk.comment", "desk.charge")
    edits = [
        InputEdit("title", fixed=True),
        InputEdit("body", rename="note"),
        InputEdit("amount", default="3"),
    ]
    assert inputs(desk.save("s", walk, edits=edits)) == {"note": (True, None), "amount": (False, 3)}
    run(desk, "s", note="x")
    assert json.loads(desk.web.seen[0].body) == {"title": "Hum"}
    with pytest.raises(InvalidWorkflowError, match='Two inputs are named "title"'):
        desk.save("s", walk, edits=[InputEdit("body", rename="title")])


def test_a_sensitive_value_cannot_be_kept(desk):
    with pytest.raises(UsageError, match="sensitive"):
        desk.save("s", desk.walk(("desk.open", {"pin": "1"})), edits=[InputEdit("pin", fixed=True)])


def test_a_barred_walk_returns_the_errors_and_the_plan(desk):
    desk.policy("max_cost: 1")
    with pytest.raises(InvalidWorkflowError, match=r"(?s)1 over the cost ceiling.*2\. Comment"):
        desk.save("s", desk.walk("desk.open", "desk.comment"))
    assert desk.world.catalog.entries() == []


class TestQueries:
    @pytest.fixture(autouse=True)
    def skill(self, desk):
        name = desk.world.mesh.tool("shop.query").query_input.name
        steps = ("shop.query", {name: QUERY}), ("core.columns", {"columns": ["name"]})
        return desk.save("s", desk.walk(*steps))

    def test_the_text_and_its_literals_default_to_what_was_recorded(self, desk, skill):
        assert inputs(skill)["query"] == (False, QUERY)
        assert run(desk, "s").result.rows == [["bit"], ["cog"]]
        assert run(desk, "s", min_price="25").result.rows == [["cog"]]

    def test_an_edited_query_is_not_undone_by_its_old_literals(self, desk):
        path = desk.world.catalog.folder / "s/skill.yaml"
        path.write_text(path.read_text().replace("price > 10", "price > 25"))
        assert inputs(sign_again(desk.world, "s", "ann"))["min_price"] == (False, 25)
        assert run(desk, "s").result.rows == [["cog"]]
        path.write_text(path.read_text().replace("price > 25", "id < 2"))
        assert "min_price" not in inputs(sign_again(desk.world, "s", "ann"))
        assert run(desk, "s").result.rows == [["awl"]]

    @pytest.mark.parametrize(
        "edit",
        [
            InputEdit("query", default=QUERY.replace("10", "25")),
            InputEdit("min_price", default=25),
            InputEdit("min_price", default=25, fixed=True),
        ],
    )
    def test_the_review_can_change_the_text_or_a_literal(self, desk, edit):
        desk.save("t", desk.walk(("shop.query", {"query": QUERY})), edits=[edit])
        assert run(desk, "t").result.rows == [[3, "cog", 30]]

    def test_a_replacement_runs(self, desk):
        assert run(desk, "s", query="SELECT name FROM item WHERE id = 1").result.rows == [["awl"]]

    @pytest.mark.parametrize(
        ("values", "message"),
        [
            ({"query": QUERY, "min_price": "1"}, "not both"),
            ({"query": "SELECT id FROM item"}, "must supply name"),
            ({"query": "DELETE FROM item"}, "refused at line 1"),
            ({"min_price": "0 OR 1=1"}, "min_price takes"),
        ],
    )
    def test_what_is_refused(self, desk, values, message):
        with pytest.raises(GuidenavError, match=message):
            run(desk, "s", **values)


class TestSoql:
    @pytest.fixture
    def saved(self, play):
        def saved(condition, *edits):
            query = f"query SELECT Id FROM Opportunity WHERE {condition}"
            game = play("acme", "goal opportunities", query).game
            world = game.world
            about = {"goal": "", "unexpressed": (), "trail": (), "walk_id": "", "edits": edits}
            save_skill(world, game._nav.workflow, "s", **about)
            return lambda **values: Runner(world, "ann").start("s", values, dry_run=True)

        return saved

    def test_a_literal_with_no_words_of_ours_stays_until_it_is_given(self, saved):
        run = saved("CloseDate = THIS_WEEK")
        assert run().preview[0].call.endswith("CloseDate = THIS_WEEK")
        assert "CloseDate < 2025-04-01" in run(period="Q1 2025").preview[0].call

    def test_a_fixed_period_is_resolved_on_each_run(self, saved):
        report = saved(
            "CloseDate = THIS_WEEK", InputEdit("period", default="last year", fixed=True)
        )()
        assert report.resolved["period"][:10] in report.preview[0].call

    def test_a_plausible_and_wrong_value_is_warned_of(self, saved):
        run = saved("Type != 'Renewal'")
        assert run().warnings == ()
        assert "Renewal" in run(excluded_type="Renewl").warnings[0]


def test_a_skill_over_a_skill_is_inlined_and_lists_its_certificate(desk):
    desk.save("report", desk.walk(("desk.page", {"team": "a"}), "desk.open"))
    (tool,) = desk.world.skills.tools()
    mesh = replace(desk.world.mesh, tools=desk.world.mesh.tools | {tool.id: tool})
    outer = desk.save("outer", desk.walk((tool.id, {"team": "b"}), "desk.comment", mesh=mesh))
    assert [*inputs(outer)] == ["team", "title", "body"]
    catalog = desk.world.catalog
    links = catalog.verified("outer").certificate.provenance.sub_certificates
    assert links == (catalog.verified("report").link,)
    catalog.remove("report")
    run(desk, "outer", team="ops", title="t", body="b")
    assert desk.writes == ["/pages", "/tickets", "/tickets/77/comments"]


def test_a_skill_that_uses_a_hidden_tool_is_no_tool_for_that_subject(desk):
    desk.save("reads", desk.walk("desk.tickets"))
    desk.save("writes", desk.walk("desk.open"))
    assert [tool.source_name for tool in desk.open(subject="reader").skills.tools()] == ["reads"]


def test_a_save_leaves_the_other_skills_tools_as_they_were(desk):
    for name in "ab":
        desk.save(name, desk.walk("desk.tickets"))
    before = desk.world.skills.tools()
    desk.save("b", desk.walk("desk.open"))
    kept, changed = desk.world.skills.tools()
    assert (kept is before[0], changed.effect) == (True, "write")
