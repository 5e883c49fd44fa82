"""Plays docs/recipes.md as it is written, and looks at what the real servers then hold."""

import json
import re
import sqlite3
import time
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path

import httpx2
import pytest

from tests.support.programs import program
from tests.support.reader import Reader

PAGE = (Path(__file__).parent.parent / "docs/recipes.md").read_text("utf-8")
SECTIONS = dict(re.findall(r"^## ([^\n]+)\n(.*?)(?=^## |\Z)", PAGE, re.DOTALL | re.MULTILINE))
API, OPS = "/repos/platform/api", "/repos/platform/ops"
DESCRIPTIONS = {"api": 'The "v2" API', "ops": "", **{f"lib{n}": f"Part {n}" for n in range(6)}}


def block(heading, language):
    return re.search(rf"```{language}\n(.*?)```", SECTIONS[heading], re.DOTALL)[1]


class Cook(Reader):
    """A reader of the recipes."""

    def init(self, world):
        (self.folder / "mcp.json").write_text(block("The worlds", "json"))
        self.shell(next(line for line in block("The worlds", "sh").split("\n") if world in line))

    def walk(self, heading):
        """Returns what runs the saved skill."""
        world, lines = re.search("In `(.+?)`", SECTIONS[heading])[1], block(heading, "text")
        rooms = self.play(f"guidenav play {world} --trust", lines)
        if "the same again" in json.dumps(rooms):
            assert "every run sends it again" in SECTIONS[heading]
        assert rooms[-1]["status"] == "completed"
        return lambda: self.shell(block(heading, "sh"))


@pytest.fixture
def reader(tmp_path):
    return Cook(tmp_path)


@pytest.fixture(scope="module")
def platform(gitea):
    gitea.call("POST", "/orgs", {"username": "platform"})
    for name, description in DESCRIPTIONS.items():
        made = {"name": name, "description": description, "auto_init": name == "api"}
        gitea.call("POST", "/orgs/platform/repos", made | {"default_branch": "main"})
    return gitea


@pytest.fixture
def forge(reader, platform):
    program("mcp-server-memory")
    graph = str(reader.folder / "graph.jsonl")
    reader.env |= {"GITEA": platform.url, "GITEA_TOKEN": platform.token, "GRAPH": graph}
    reader.init("forge.yaml")
    return platform


def add_run(prefect, flow, name, state):
    flow_id = prefect.post("/api/flows/", json={"name": flow}).json()["id"]
    run = {"flow_id": flow_id, "name": name, "state": {"type": state}}
    return prefect.post("/api/flow_runs/", json=run).raise_for_status().json()["id"]


@pytest.fixture
def failed(reader, platform, prefect):
    """Gives the title that is due for each failed run."""
    address = str(prefect.base_url).rstrip("/")
    reader.env |= {"GITEA": platform.url, "GITEA_TOKEN": platform.token, "PREFECT": address}
    reader.init("ops.yaml")
    for _ in range(5):  # a busy Prefect may refuse a deletion
        for earlier in prefect.post("/api/flow_runs/filter").json():
            prefect.delete(f"/api/flow_runs/{earlier['id']}")
    assert prefect.post("/api/flow_runs/count").json() == 0
    add_run(prefect, "etl", "calm-owl", "COMPLETED")
    add_run(prefect, "report", "calm-elk", "COMPLETED")
    runs = [("etl", "red-fox"), ("etl", "red-fox"), ("etl", "odd-yak"), ("backup", "shy-emu")]
    return [f"{name} failed ({add_run(prefect, flow, name, 'FAILED')})" for flow, name in runs]


def open_pull(gitea, title):
    branch = title.replace(" ", "-")
    gitea.call("POST", f"{API}/contents/{branch}", {"content": "eA==", "new_branch": branch})
    made = {"title": title, "head": branch, "base": "main"}
    return gitea.call("POST", f"{API}/pulls", made)["number"]


def merge_pull(gitea, title):
    number = open_pull(gitea, title)
    for _ in range(120):  # Gitea refuses until it has looked for conflicts
        try:
            gitea.call("POST", f"{API}/pulls/{number}/merge", {"Do": "merge"})
            return number
        except httpx2.HTTPStatusError:
            time.sleep(0.5)
    pytest.fail(f"{title} could not be merged")


@pytest.mark.real
def test_stale_issues_get_one_comment_and_are_closed(reader, forge):
    bug, pinned = (
        forge.call("POST", f"{API}/labels", {"name": name, "color": "#aa0000"})["id"]
        for name in ("bug", "pinned")
    )
    ages = {"Old": (61, []), "Old bug": (90, [bug]), "Kept": (90, [bug, pinned]), "New": (59, [])}
    for title, (days, labels) in ages.items():
        made = forge.call("POST", f"{API}/issues", {"title": title, "labels": labels})
        forge.backdate("api", made["number"], days=days)
    pull = open_pull(forge, "Old pull")
    run = reader.walk("Close stale issues")
    forge.backdate("api", pull, days=90)
    for _ in range(2):
        run()
        held = forge.call("GET", f"{API}/issues?state=all")
        found = {issue["title"]: (issue["state"], issue["comments"]) for issue in held}
        assert [found[title] for title in ("Old", "Old bug")] == [("closed", 1)] * 2
        assert [found[title] for title in ("Kept", "New", "Old pull")] == [("open", 0)] * 3


@pytest.mark.real
def test_a_release_lists_what_was_merged_since_the_last_and_none_is_empty(reader, forge):
    merge_pull(forge, "Before")
    time.sleep(1.1)  # Gitea keeps whole seconds
    forge.call("POST", f"{API}/releases", {"tag_name": "first"})
    run = reader.walk("Release notes")
    run()
    assert len(forge.call("GET", f"{API}/releases")) == 1
    lines = {f"- {title} ({merge_pull(forge, title)})" for title in ("Add search", "Fix login")}
    forge.call("PATCH", f"{API}/pulls/{open_pull(forge, 'Rejected')}", {"state": "closed"})
    for _ in range(2):
        run()
        new, _first = forge.call("GET", f"{API}/releases")
        assert set(new["body"].splitlines()) == lines
        assert re.fullmatch(r"v\d{4}-\d\d-\d\d", new["tag_name"])


@pytest.mark.real
def test_every_repository_is_one_entity_though_the_server_has_no_lock(reader, forge):
    run = reader.walk("Repositories into a knowledge graph")
    due = [(f"platform/{name}", "repository", [text]) for name, text in DESCRIPTIONS.items()]
    for _ in range(2):
        run()
        held = map(json.loads, (reader.folder / "graph.jsonl").read_text().splitlines())
        assert sorted((e["name"], e["entityType"], e["observations"]) for e in held) == sorted(due)


@pytest.mark.real
def test_failed_runs_are_counted_by_their_flows_name(reader, failed, prefect):
    run = reader.walk("Failed runs by flow")
    assert run().split() == ["name,count", "etl,3", "backup,1"]
    add_run(prefect, "backup", "wet-cat", "FAILED")
    assert run().split() == ["name,count", "etl,3", "backup,2"]


@pytest.mark.real
def test_each_failed_run_gets_one_issue_which_may_be_closed(reader, failed, prefect, platform):
    def titles():
        return sorted(issue["title"] for issue in platform.call("GET", f"{OPS}/issues?state=all"))

    run = reader.walk("An issue for each failed run")
    run()
    assert titles() == sorted(failed)
    platform.call("PATCH", f"{OPS}/issues/1", {"state": "closed"})
    late = add_run(prefect, "etl", "wet-cat", "FAILED")
    run()
    assert titles() == sorted([*failed, f"wet-cat failed ({late})"])


def test_each_owner_gets_one_email_with_their_own_overdue_invoices(reader, tmp_path):
    run = reader.walk("One email to each owner")
    data = tmp_path / "home/worlds/acme"
    with closing(sqlite3.connect(data / "mail.v1.db")) as database:
        for name in ("billing", "crm"):
            database.execute(f"ATTACH ? AS {name}", [str(data / f"{name}.v1.db")])
        overdue = """
            SELECT User.Email, '- ' || invoice.title || ' (' || invoice.id || ')' FROM invoice
            JOIN customer ON customer.id = customer_id JOIN Account ON Account.Id = account_id
            JOIN User ON User.Id = Account.OwnerId WHERE status = 'open' AND due_on < ?"""
        due = database.execute(overdue, [str(date.today() - timedelta(30))]).fetchall()
        owners = {owner for owner, _ in due}
        assert 1 < len(owners) < len(due)
        for _ in range(2):
            (last,) = database.execute("SELECT coalesce(max(id), 0) FROM email").fetchone()
            run()
            sent = database.execute("SELECT recipient, body FROM email WHERE id > ?", [last])
            emails = sent.fetchall()
            assert sorted(to for to, _ in emails) == sorted(owners)
            assert sorted((to, line) for to, body in emails for line in body.split("\n")) == sorted(
                due
            )
