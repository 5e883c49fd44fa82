"""Whole walks against a real Gitea, from the Swagger document that it serves."""

import json
import subprocess
import sys

import pytest

from tests.support.worlds import write_world

pytestmark = pytest.mark.real

ISSUES = "/repos/{owner}/{repo}/issues"


@pytest.fixture
def forge(gitea, tmp_path, monkeypatch):
    monkeypatch.setenv("GITEA_TOKEN", gitea.token)
    world = f"""
        name: forge
        integrations:
          gitea:
            openapi: {gitea.swagger}
            url: {gitea.api}
            headers: {{Authorization: "token ${{GITEA_TOKEN}}"}}
    """
    return write_world(tmp_path, world)


def run(*arguments):
    command = [sys.executable, "-m", "guidenav", "run", "--json", *arguments]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    return done.returncode, json.loads(done.stdout)["status"]


def repository(server, name, *titles):
    server.call("POST", "/user/repos", {"name": name})
    issues = f"/repos/{server.user}/{name}/issues"
    for title in titles:
        server.call("POST", issues, {"title": title})
    return issues


def test_one_drafted_exit_counts_by_label_and_another_closes_what_matches(play, forge, gitea):
    issues, place = repository(gitea, "drafts", "Plain"), f"{gitea.user}/drafts"
    bug, docs = (
        gitea.call("POST", f"/repos/{place}/labels", {"name": name, "color": "#aa0000"})["id"]
        for name in ("bug", "docs")
    )
    gitea.call("POST", issues, {"title": "Flaky login", "labels": [bug]})
    gitea.call("POST", issues, {"title": "Typo", "labels": [bug, docs]})
    gitea.call("POST", issues, {"title": "Flaky search", "assignees": [gitea.user]})
    player = play(forge)

    def run_draft(goal):
        player.say(f"goal {goal}")
        player.take(f"GET {ISSUES}")
        room = player.say(f"set owner={gitea.user}", "set repo=drafts")
        (draft,) = (exit for exit in room.options if exit.recommended)
        assert player.say(draft.id).covered
        return player.say("run")

    rows = run_draft(f"how many open issues in {place} have no assignee, by label").result.rows
    counts = {"".join(label["name"] for label in labels): count for labels, count in rows}
    assert counts == {"bug": 2, "docs": 1, "": 1}
    run_draft(f"close all open issues in {place} whose title contains Flaky")
    player.say("confirm")
    assert sorted(issue["title"] for issue in gitea.call("GET", issues)) == ["Plain", "Typo"]


def test_a_walk_becomes_a_skill_that_runs_twice(play, forge, gitea, home):
    player = play(forge, "goal create a repository, open an issue in it and comment on the issue")
    for tool, value in [
        ("POST /user/repos", "name=recorded"),
        (f"POST {ISSUES}", "title=First"),
        (f"POST {ISSUES}/{{index}}/comments", "body=Hello"),
    ]:
        assert tool in [name for e in player.room.options for name in (e.tool, *e.tools)]
        player.take(tool)
        player.say(f"set {value}")
    player.say("save kickoff")
    for name in ("one", "two"):
        inputs = [f"--input={pair}" for pair in (f"name={name}", "title=Plan", f"body=to {name}")]
        assert run("kickoff", *inputs) == (3, "needs_confirmation")
        assert name not in [repo["name"] for repo in gitea.call("GET", "/user/repos")]
        assert run("kickoff", *inputs, "--yes") == (0, "completed")
        comments = gitea.call("GET", f"/repos/{gitea.user}/{name}/issues/1/comments")
        assert [comment["body"] for comment in comments] == [f"to {name}"]
    stored = b"".join(file.read_bytes() for file in home.data.rglob("*") if file.is_file())
    assert gitea.token.encode() not in stored


def test_find_a_repository_go_to_its_issues_and_close_one(play, forge, gitea):
    repository(gitea, "decoy", "Other")
    issues = repository(gitea, "lantern", "Keep me", "Close me")
    player = play(forge, "find lantern")
    assert f"GET {ISSUES}" in [name for e in player.room.options for name in (e.tool, *e.tools)]
    player.take(f"GET {ISSUES}", "Close me", f"PATCH {ISSUES}/{{index}}")
    change = player.say("set state=closed").preview[-1].changes[0]
    assert (change.field, change.before, change.after) == ("state", "open", "closed")
    player.say("confirm")
    assert [issue["title"] for issue in gitea.call("GET", issues)] == ["Keep me"]


def test_an_issue_is_picked_only_among_those_of_the_repository_named(play, forge, gitea):
    repository(gitea, "cellar", "Elsewhere")
    issues = repository(gitea, "porch", "First", "Second")
    player = play(forge, 'goal comment "On it" on an issue')
    player.take(f"POST {ISSUES}/{{index}}/comments")
    player.say(f"set owner={gitea.user}", "set repo=porch", "1", "peek")
    assert sorted(e.label for e in player.room.options if e.kind == "item") == ["First", "Second"]
    player.take("First", "On it")
    player.say("confirm")
    assert [comment["body"] for comment in gitea.call("GET", f"{issues}/1/comments")] == ["On it"]


def test_each_labels_and_comments_on_only_the_untouched_issues(play, forge, gitea):
    issues = repository(gitea, "attic", "Old one", "Old two", "Fresh")
    gitea.call("POST", f"/repos/{gitea.user}/attic/labels", {"name": "stale", "color": "#cccccc"})
    for number in (1, 2):
        gitea.backdate("attic", number, days=45)
    player = play(forge, "goal label and comment on every issue untouched for 30 days")
    player.take(f"GET {ISSUES}")
    player.say(f"set owner={gitea.user}", "set repo=attic", "set state=all")
    assert "untouched for 30 days" in player.exit("Keep only some of them").recommended
    player.take("Keep only some of them")
    player.say("set column=updated_at", "set operator=before", "set value=30 days ago", "each")
    player.take(f"POST {ISSUES}/{{index}}/labels")
    player.say("set labels=stale")
    player.take(f"POST {ISSUES}/{{index}}/comments")
    room = player.say("link body=Is {2.title} still wanted?", "end", "run")
    assert sum(call.effect == "write" for call in room.preview) == 4
    # The goal names neither the repository nor the label.
    unasked = (f"only owner = {gitea.user}", "only repo = attic", "also labels = stale")
    assert room.unexpressed == unasked
    player.say("confirm")
    found = {i["title"]: (len(i["labels"]), i["comments"]) for i in gitea.call("GET", issues)}
    assert found == {"Old one": (1, 1), "Old two": (1, 1), "Fresh": (0, 0)}
    assert gitea.call("GET", f"{issues}/2/comments")[0]["body"] == "Is Old two still wanted?"


def test_a_preview_says_what_the_steps_do_and_not_what_the_goal_asks(play, forge, gitea):
    repository(gitea, "loft", "Flaky test", "Crash", "Typo")
    player = play(
        forge, f"goal close all open issues of {gitea.user}/loft whose title contains Flaky"
    )
    player.take(f"GET {ISSUES}")
    player.say(f"set owner={gitea.user}", "set repo=loft", "set state=open", "each")
    player.take(f"PATCH {ISSUES}/{{index}}")
    room = player.say("set state=closed", "run")
    assert room.read_back == f"It closes all 3 open issues of {gitea.user}/loft."
    assert not room.covered
    assert "Flaky" in room.message.splitlines()[0]


def test_a_test_of_the_title_is_signposted_before_the_write(play, forge, gitea):
    repository(gitea, "crashes", "A crash")
    scope = f"{gitea.user}/crashes"
    goal = f"add the label urgent to each issue in {scope} whose title contains crash"
    player = play(forge, f"goal {goal}")
    player.take(f"GET {ISSUES}")
    room = player.say(f"set owner={gitea.user}", "set repo=crashes")
    assert "keeps those where title contains crash" in room.options[0].label
    assert player.say("more", "Sort them").plan[-1].label == "Sort them"


def test_the_title_is_the_issues_own_and_not_its_milestones(play, forge, gitea):
    repository(gitea, "titles", "A crash", "A typo")
    goal = f"list the open issues in {gitea.user}/titles whose title contains crash"
    player = play(forge, f"goal {goal}")
    player.take(f"GET {ISSUES}")
    player.say(f"set owner={gitea.user}", "set repo=titles", "set state=open")
    player.take("Keep only some of them")
    drafted = next(exit for exit in player.room.options if exit.recommended)
    assert "milestone" not in drafted.label
    assert player.say(drafted.id).covered
    assert "A crash" in player.say("run").result.rows[0]
    assert not player.say("set column=milestone.title").covered


def test_a_comment_goes_to_the_pull_request_and_not_to_the_issue_with_its_id(play, forge, gitea):
    repo = f"/repos/{gitea.user}/twinned"
    gitea.call("POST", "/user/repos", {"name": "twinned", "auto_init": True})
    gitea.call("POST", f"{repo}/issues", {"title": "An issue"})
    gitea.call("POST", f"{repo}/contents/a.txt", {"content": "YQ==", "new_branch": "fix"})
    base = gitea.call("GET", repo)["default_branch"]
    gitea.call("POST", f"{repo}/pulls", {"title": "A fix", "head": "fix", "base": base})
    player = play(forge, "find twinned")
    player.take("GET /repos/{owner}/{repo}/pulls", "A fix", f"POST {ISSUES}/{{index}}/comments")
    player.say("set body=Looks good", "confirm")
    comments = (gitea.call("GET", f"{repo}/issues/{number}/comments") for number in (1, 2))
    assert [[comment["body"] for comment in each] for each in comments] == [[], ["Looks good"]]
