""" "Only if it is missing" and names in place of ids, through edits, against a real Gitea."""

from itertools import count

import pytest

from guidenav.app.runs import Runner
from tests.app.test_gitea_walks import forge  # noqa: F401

pytestmark = pytest.mark.real

LIST, CREATE = "List a repository's issues", "Create an issue"
_NUMBERS = count()


@pytest.fixture
def org(gitea):
    name = f"lab{next(_NUMBERS)}"
    gitea.call("POST", "/orgs", {"username": name})
    for repo in ("alpha", "beta"):
        gitea.call("POST", f"/orgs/{name}/repos", {"name": repo})
        gitea.call("POST", f"/repos/{name}/{repo}/labels", {"name": "bug", "color": "#ff0000"})
    return name


@pytest.fixture
def walk(play, forge):  # noqa: F811
    def walk(*lines, goal="open an issue unless it exists"):
        return play(forge, f"goal {goal}").walk(*lines)

    return walk


def run_twice(player, **inputs):
    for _ in range(2):
        runner = Runner(player.game.world, "ann")
        report = runner.start("s", inputs)
        if report.confirmation:
            report = runner.answer(report.run_id, confirmation=report.confirmation)
        assert report.status == "completed"


def skill(player):
    return player.game.world.catalog.verified("s").skill


def titles(gitea, org):
    found = {r: gitea.call("GET", f"/repos/{org}/{r}/issues") for r in ("alpha", "beta")}
    return {repo: [issue["title"] for issue in issues] for repo, issues in found.items()}


def scope(org):
    return f"set owner={org}", "set repo=alpha"


def test_the_check_follows_the_write_and_the_earlier_list_stays(walk, gitea, org):
    player = walk(LIST, *scope(org), CREATE, "set title=Hi", "missing", "set repo=beta")
    told = player.say("run").read_back
    assert f'only if "{LIST}" (owner: {org}, repo: beta) has none' in told
    player.say("cancel", "save s")
    assert len(skill(player).workflow.steps) == 3
    run_twice(player, owner=org, repo="alpha", target_repo="beta", title="Hi")
    assert titles(gitea, org) == {"alpha": [], "beta": ["Hi"]}


@pytest.mark.parametrize(
    "lines",
    [
        ("missing",),
        ("set labels=bug", "missing"),
        ("missing", "set labels=bug"),
    ],
)
def test_the_check_follows_an_edit_of_the_skill(walk, gitea, org, lines):
    player = walk(CREATE, *scope(org), "set title=Hi", *lines, "save s")
    before = skill(player).workflow
    player.say("edit s", f"at {len(before.steps)}", "set repo=beta", "save s")
    after = skill(player).workflow
    assert {f.name for f in after.inputs} == {f.name for f in before.inputs}
    assert {step.id for step in after.steps} == {step.id for step in before.steps}
    labels = {"labels": "bug"} if len(lines) > 1 else {}
    run_twice(player, owner=org, repo="beta", title="Hi", **labels)
    assert titles(gitea, org) == {"alpha": [], "beta": ["Hi"]}


def test_values_that_were_typed_alike_are_one_input(walk, org):
    typed = "when NOT EXISTS (SELECT 1 FROM s1 WHERE title = {2.title})"
    player = walk(LIST, *scope(org), CREATE, "set title=Hi", *scope(org), typed, "save s")
    assert [field.name for field in skill(player).workflow.inputs] == ["owner", "repo", "title"]


def test_a_list_that_the_check_shares_can_be_narrowed_without_it(walk, gitea, org):
    labels, label = "Get all of a repository's labels", "Create a label"
    player = walk(labels, *scope(org), label, "set name=bug", "set color=#00ff00", "missing")
    player.say("at 1", "search keep only some", "1", "name", "is", "other")
    player.say("save", "default all", "save s")
    run_twice(player)
    assert len(gitea.call("GET", f"/repos/{org}/alpha/labels")) == 1


def test_a_list_that_the_check_shares_stays_when_the_write_moves(walk, gitea, org):
    labels, label = "Get all of a repository's labels", "Create a label"
    player = walk(labels, *scope(org), label, "set name=new", "set color=#00ff00", "missing")
    player.say("set repo=beta", "save", "default all", "save s")
    flow = skill(player).workflow
    assert [flow.constant(step.args["repo"]) for step in flow.steps[:2]] == ["alpha", "beta"]
    run_twice(player)
    assert len(gitea.call("GET", f"/repos/{org}/beta/labels")) == 2


def test_a_closed_milestone_is_not_missing(walk, gitea, org):
    milestones = f"/repos/{org}/alpha/milestones"
    gitea.call("POST", milestones, {"title": "Q1", "state": "closed"})
    goal = f"create a milestone Q1 in {org}/alpha unless it exists"
    player = walk("Create a milestone", *scope(org), "set title=Q1", "missing", goal=goal)
    player.say("save", "default all", "save s")
    run_twice(player)
    assert len(gitea.call("GET", f"{milestones}?state=all")) == 1
    assert skill(player).unexpressed == ()


def test_saving_a_skill_unchanged_opens_no_phrase(walk, org):
    goal = f"open an issue Hi in {org}/alpha unless it exists"
    lines = CREATE, *scope(org), "set title=Hi", "set labels=bug", "missing", "save s"
    player = walk(*lines, goal=goal)
    before = skill(player).unexpressed
    assert next(asked for asked in player.say("look").form if asked.name == "labels").is_union
    player.say("edit s", "save s")
    assert skill(player).unexpressed == before


def test_a_name_is_sought_in_the_list_that_the_plan_has(walk, gitea, org):
    body = {"name": "devs", "permission": "read", "units": ["repo.code"]}
    team = gitea.call("POST", f"/orgs/{org}/teams", body)
    lines = "List an organization's teams", f"set org={org}", "Add a team member"
    player = walk(*lines, "set id=devs", f"set username={gitea.user}", goal="add a member")
    player.say("save", "default all", "save s")
    assert len(skill(player).workflow.steps) == 2
    run_twice(player)
    assert [m["login"] for m in gitea.call("GET", f"/teams/{team['id']}/members")] == [gitea.user]


def test_a_skill_that_reads_one_repository_and_checks_another_can_be_edited(walk, gitea, org):
    gitea.call("POST", f"/repos/{org}/alpha/issues", {"title": "Leak"})
    lines = CREATE, "set title=Hi", "link body={1.*.title}", "when EXISTS (SELECT 1 FROM s1)"
    player = walk(LIST, *scope(org), *lines, "missing", "save s")
    player.say("edit s", "at 3", "set repo=beta", "save s")
    assert len(skill(player).workflow.steps) == 3
    run_twice(player, owner=org, repo="alpha", target_repo="beta", title="Hi")
    assert titles(gitea, org) == {"alpha": ["Leak"], "beta": ["Hi"]}


def test_a_change_to_the_list_alone_leaves_no_check_astray(walk, gitea, org):
    player = walk(LIST, *scope(org), CREATE, "set title=Hi", "missing", "at 2")
    assert "must be the one that step 3 adds to" in str(player.refused("set repo=beta"))
    player.say("drop 1", "save", "default all", "save s")
    assert [field.name for field in skill(player).workflow.inputs] == ["owner", "repo", "title"]


def test_a_misspelt_label_is_no_write_that_is_done(walk, gitea, org):
    gitea.call("POST", f"/repos/{org}/alpha/issues", {"title": "Hi"})
    lines = "Add a label to an issue", *scope(org), "set index=1", "set labels=bugs", "run"
    player = walk(*lines, goal="label an issue")
    assert player.game.say("confirm").error.code == "value_ignored"
    assert player.say("set labels=bug", "run", "confirm").status == "completed"
    assert gitea.call("GET", f"/repos/{org}/alpha/issues/1/labels")[0]["name"] == "bug"


def test_a_label_of_the_organisation_is_found_by_its_name(walk, gitea, org):
    gitea.call("POST", f"/orgs/{org}/labels", {"name": "shared", "color": "#00ff00"})
    player = walk(CREATE, *scope(org), "set title=Hi", "set labels=shared, bug", "missing")
    player.say("save", "default all", "save s")
    run_twice(player)
    [issue] = gitea.call("GET", f"/repos/{org}/alpha/issues")
    assert sorted(label["name"] for label in issue["labels"]) == ["bug", "shared"]
    gitea.call("POST", "/user/repos", {"name": org})  # a person has no such labels
    gitea.call("POST", f"/repos/{gitea.user}/{org}/labels", {"name": "bug", "color": "#ff0000"})
    run_twice(player, owner=gitea.user, repo=org, labels="bug")
    assert len(gitea.call("GET", f"/repos/{gitea.user}/{org}/issues?labels=bug")) == 1


def test_a_field_that_the_server_erases_stops_the_loop(walk, gitea, org):
    milestones = f"/repos/{org}/alpha/milestones"
    for title in "abcdef":
        gitea.call("POST", milestones, {"title": title, "due_on": "2030-01-01T12:00:00Z"})
    listing = "Get all of a repository's opened milestones", *scope(org)
    closing = *listing, "each", "Update a milestone", "set state=closed"

    def undated():
        return sum(not m["due_on"] for m in gitea.call("GET", f"{milestones}?state=all"))

    room = walk(*closing, "end", "run", goal="close the milestones").game.say("confirm")
    assert "also erased due_on (it was 2030-01-01" in room.error.message
    assert undated() == 1
    advice = room.error.message.rpartition(": ")[2]
    walk(*closing, advice, "end", "run", "confirm", goal="close the milestones")
    assert (undated(), gitea.call("GET", f"{milestones}?state=open")) == (1, [])
