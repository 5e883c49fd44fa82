import json

import pytest

from guidenav.model.data import replace
from guidenav.model.errors import GuidenavError
from guidenav.skills.format.skill import dump_skill, parse_skill
from guidenav.workflow.dataflow import binding_at, sources, unbound
from guidenav.workflow.steps import ArrayOf, Const, Hole, Input, ObjectOf, Ref, Template
from guidenav.workflow.validate import problems_in
from tests.support.desk import TICKETS

TITLE = Ref("list_tickets", "$.title", items="$")


def typed(value, **options):
    return Const(value, given=True, **options)


def bound(workflow, **args):
    last = workflow.steps[-1]
    return workflow.with_steps(replace(last, args=args))


def sent(desk):
    return [json.loads(seen.body) for seen in desk.web.seen if seen.target == "/reports"]


def test_a_body_is_built_from_earlier_steps_at_any_depth(desk):
    report = ObjectOf(
        {
            "about": ObjectOf({"title": Template((Const("Re: "), TITLE)), "urgent": typed(True)}),
            "lines": ArrayOf((ObjectOf({"n": typed(2)}), replace(TITLE, take="all"))),
            "cleared": typed(None),
            "absent": replace(TITLE, path="$.nothing"),
        }
    )
    tickets = ArrayOf((replace(TITLE, path="$.id"), typed("9")))
    walk = desk.walk("desk.tickets", "desk.file", pick="Leak")
    receipt = desk.start(bound(walk, report=report, tickets=tickets))
    assert desk.confirm(receipt).status == "completed"
    whole = {
        "about": {"title": "Re: Leak", "urgent": True},
        "lines": [{"n": 2}, ["Jam", "Leak", "Smoke"]],
        "cleared": None,
    }
    assert sent(desk) == [{"report": whole, "tickets": [2, 9]}] == [receipt.preview[0].arguments]


def test_each_item_of_a_loop_gets_a_body_of_its_own(desk):
    report = ObjectOf({"titles": ArrayOf((replace(TITLE, take="each"),))})
    walk = desk.walk("desk.tickets", ("desk.file", {}, TICKETS))
    desk.confirm(desk.start(bound(walk, report=report)))
    assert sorted(body["report"]["titles"] for body in sent(desk)) == [["Jam"], ["Leak"], ["Smoke"]]


def test_a_part_that_a_write_will_give_is_previewed_as_a_placeholder(desk):
    report = ObjectOf({"ids": ArrayOf((Ref("open_ticket", "$.id"),)), "by": typed("ann")})
    walk = desk.walk(("desk.open", {"title": "Fire"}), "desk.file")
    receipt = desk.start(bound(walk, report=report))
    assert receipt.preview[1].arguments == {"report": {"ids": ["<open_ticket.id>"], "by": "ann"}}
    assert desk.confirm(receipt).status == "completed"
    assert sent(desk) == [{"report": {"ids": [77], "by": "ann"}}]


def test_hidden_parts_stay_hidden(desk):
    report = ObjectOf({"ticket": replace(TITLE, path="$"), "pin": typed("s3cret", secret=True)})
    receipt = desk.start(bound(desk.walk("desk.tickets", "desk.file", pick="Jam"), report=report))
    done = desk.confirm(receipt)
    assert "s3cret" not in repr((receipt, done)) and "555" not in repr(receipt.preview)
    ticket = {"id": 1, "title": "Jam", "updated": "2025-01-01"}
    assert sent(desk) == [{"report": {"ticket": ticket, "pin": "s3cret"}}]


def test_typed_parts_become_the_inputs_of_a_skill_in_format_2(desk):
    report = ObjectOf({"title": typed("Fire"), "sizes": ArrayOf((typed(3), Const("fixed")))})
    skill = desk.save("report", bound(desk.walk("desk.file"), report=report))
    inputs = [(field.name, field.kind) for field in skill.workflow.inputs]
    assert inputs == [("report.title", "string"), ("report.sizes.0", "number")]
    read = desk.world.catalog.verified("report").skill
    assert (read.format, read.workflow) == (2, skill.workflow)


def test_a_later_format_is_refused_by_its_number(desk):
    body = Template((typed("About "), TITLE))
    walk = desk.walk("desk.tickets", "desk.comment")
    skill = desk.save("plain", bound(walk, **walk.steps[-1].args, body=body))
    with pytest.raises(GuidenavError, match="formats up to 2, not 3"):
        parse_skill(dump_skill(replace(skill, format=3)), "skill.yaml")


def test_an_inlined_skill_nests_what_it_is_given(desk):
    report = ObjectOf({"extra": typed({"a": 1}), "first": TITLE})
    desk.save("report", bound(desk.walk("desk.tickets", "desk.file"), report=report))
    (tool,) = desk.world.skills.tools()
    mesh = replace(desk.world.mesh, tools=desk.world.mesh.tools | {tool.id: tool})
    extra = ObjectOf({"slots": Ref("list_slots", "$.name", items="$", take="all")})
    walk = desk.walk("desk.slots", tool.id, mesh=mesh)
    desk.confirm(desk.start(bound(walk, **{"report.extra": extra, "ticket": typed("Smoke")})))
    assert sent(desk) == [{"report": {"extra": {"slots": ["9:00", "10:00"]}, "first": "Smoke"}}]


@pytest.mark.parametrize(
    ("args", "problem"),
    [
        ({"report": ObjectOf({"a": ArrayOf((Ref("nowhere"),))})}, "no earlier step"),
        ({"report": ObjectOf({"a": Ref("list_slots", "$.[")})}, "is not a JSONPath"),
        ({"report": ArrayOf((ObjectOf({"a": Hole("nobody")}),))}, "used but not declared"),
        ({"tickets": ArrayOf((Ref("list_slots", "$.token", items="$"),))}, "is given a slot"),
        ({"tickets": ArrayOf((Const("seven"),))}, "takes a whole number"),
        ({"tickets": ObjectOf({})}, "takes list of integer, not an object"),
        ({"tickets": ArrayOf((ArrayOf(()),))}, "takes integer, not a list"),
    ],
)
def test_a_bad_part_is_named(desk, args, problem):
    good = {"report": ObjectOf({"a": Hole("a")})}
    walk = replace(bound(desk.walk("desk.slots", "desk.file"), **good), inputs=(Input("a"),))
    assert problems_in(walk, desk.world.mesh) == []
    assert problem in " ".join(problems_in(bound(walk, **good | args), desk.world.mesh))


def test_dataflow_sees_into_the_parts(desk):
    report = ObjectOf({"a": ObjectOf({"b": TITLE, "c": Const({"d": 4})})})
    walk = bound(desk.walk("desk.tickets", "desk.file"), report=report)
    step = walk.steps[-1]
    assert sources(step, walk) == {"list_tickets"}
    parts = [binding_at(Ref(step.id, f"$.report.a.{p}", "input"), step) for p in ("b", "c.d", "e")]
    assert parts == [TITLE, Const(4), None]
    assert unbound(walk, lambda leaf: leaf == TITLE).steps[-1].args == {}
