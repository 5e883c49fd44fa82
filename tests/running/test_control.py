"""Conditions, allowed statuses, nested loops and waits, as a navigator meets them."""

import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing

import pytest

from guidenav.app.runs import Runner
from guidenav.running import waiting
from guidenav.running.keeping.state import UnfinishedError
from guidenav.workflow import edit
from guidenav.workflow.validate import problems_in
from tests.support.desk import states
from tests.support.worlds import write_world

TICKETS, COMMENT, OPEN, SLOTS = (
    "List the tickets",
    "Comment on the ticket",
    "Open a ticket",
    "List the slots",
)
REFUSED = (409, {"message": "exists"}, {})
MORE_TOOLS = """tools:
  desk.ticket:
    label: Get the ticket
    http: GET /tickets/{ticket}
    inputs: {ticket: desk.ticket}
    returns: desk.ticket
    columns: {id: desk.ticket, status: string}
  desk.rename:
    label: Rename the ticket
    http: PATCH /tickets/{ticket}
    inputs: {ticket: desk.ticket, title: string}
  desk.create:
    label: Create a team
    http: POST /teams
    inputs: {name: string}
    returns: desk.team
    columns: {code: desk.team, name: string}
  desk.teams:
    label: List the teams
    http: GET /teams
    returns: list of desk.team
    columns: {code: desk.team, name: string}
"""


@pytest.fixture
def walk(play, desk):
    """Says each line, or takes the exit of each label, which starts with a capital."""
    desk.change("tools:\n", MORE_TOOLS)

    def walk(*lines, goal="work at the desk"):
        player = play(desk.path, f"goal {goal}")
        for line in lines:
            player.take(line) if line[0].isupper() else player.say(line)
        return player

    return walk


def run(desk, **inputs):
    runner = Runner(desk.world, "ann")
    report = runner.start("s", inputs)
    if report.confirmation:
        report = runner.answer(report.run_id, confirmation=report.confirmation)
    return report


def saved(player):
    player.say("save", "default all", "save s")


def bodies(desk):
    sent = (json.loads(seen.body) for seen in desk.web.seen if seen.method == "POST")
    return sorted(body["body"] for body in sent if "body" in body)


def test_a_condition_skips_some_items_and_everything_says_so(walk, desk):
    player = walk(TICKETS, "each", COMMENT, "set body=Hi", "when {1.updated} >= '2025-02-01'")
    room = player.say("end", "run")
    assert [call.item for call in room.preview] == ["Leak", "Smoke"]
    assert "is skipped for 1 of 3 items (Jam)" in room.message
    assert "2 of the 3 tickets" in room.read_back and "only if {1.updated}" in room.read_back
    saved(player)
    assert states(run(desk)) == [("Jam", "skipped"), ("Leak", "done"), ("Smoke", "done")]
    assert sorted(desk.writes) == ["/tickets/2/comments", "/tickets/3/comments"]


def test_a_step_that_needs_a_skipped_one_is_skipped_and_no_other(walk, desk):
    lines = (
        TICKETS,
        OPEN,
        "set title=Jam",
        "when NOT EXISTS (SELECT 1 FROM s1 WHERE title={2.title})",
    )
    saved(
        walk(*lines, COMMENT, "link ticket={2.id}", "set body=Hi", "Charge a fee", "set amount=1")
    )
    report = run(desk)
    assert [state for _, state in states(report)] == ["skipped", "skipped", "done"]
    assert 'It needs "Open a ticket", which is skipped.' in report.skips[1]
    run(desk, title="' OR 1=1 --")
    assert desk.writes == ["/charges", "/tickets", "/tickets/77/comments", "/charges"]


def test_a_condition_on_a_write_s_reply_is_previewed_as_open(walk, desk):
    room = walk(OPEN, "set title=A", COMMENT, "set body=Hi", "when {1.id} > 100", "run").room
    assert room.preview[1].facts == {"only if": "{1.id} > 100"}
    player = walk(
        OPEN, "set title=A", COMMENT, "set body=Hi", "when {1.id} > 100", "run", "confirm"
    )
    assert [outcome.state for outcome in player.room.outcomes] == ["done", "skipped"]
    assert desk.writes == ["/tickets"]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("when EXISTS (SELECT 1 FROM s1 WHERE titel = 'x')", "title"),
        ("when EXISTS (SELECT 1 FROM s1 WHERE phone = '1')", "phone"),
        ("when EXISTS (SELECT 1 FROM s2)", "s2"),
        ("when title = 'x'", "{N.title}"),
        ("when {1.phone} = 'x'", "no field"),
        ("when {2.id} = 1", "no reply yet"),
        ("when {2.title} LIKE '%{1.title}%'", "no quotes"),
        ("when 1) UNION SELECT (2", "never opened"),
        ("when 1; DELETE FROM s1", ""),
        ("allow 500", "cannot mean"),
        ("allow 401", "cannot mean"),
        ("until 1 = 1", "only a read"),
    ],
)
def test_a_bad_guard_is_refused_as_it_is_typed(walk, line, said):
    assert said in walk(TICKETS, OPEN, "set title=A").refused(line).message


def test_a_condition_that_lost_its_step_stops_the_run_and_not_the_guard(walk, desk):
    player = walk(TICKETS, OPEN, "set title=A", "when EXISTS (SELECT 1 FROM s1)")
    dropped = edit.drop(player.game._nav.workflow, "list_tickets", desk.world.mesh)
    assert "its condition" in dropped.broken[0].reason
    assert "reads s1" in problems_in(dropped.workflow, desk.world.mesh)[0]


def test_an_allowed_status_is_no_failure_and_any_other_is(walk, desk):
    saved(walk(TICKETS, "each", COMMENT, "set body=Hi", "allow 409", "end"))
    desk.scripted["/tickets/2/comments"] = [REFUSED, (404, {}, {})]
    report = run(desk)
    assert states(report) == [("Jam", "done"), ("Leak", "skipped"), ("Smoke", "done")]
    assert run(desk).status == "error"


def test_a_record_that_is_not_found_is_an_empty_table(walk, desk):
    lines = "Get the ticket", "set ticket=9", "allow 404", OPEN, "set title=A"
    saved(walk(*lines, "when NOT EXISTS (SELECT 1 FROM s1)"))
    desk.scripted["/tickets/9"] = [(404, {}, {}), (404, {}, {}), {"id": 9}]  # and at the confirm
    assert [states(run(desk))[0][1] for _ in range(2)] == ["done", "skipped"]


NESTED = SLOTS, TICKETS, "each 1", "each 2", COMMENT, "link body={1.name} {2.title}"


def test_loops_nest_over_any_earlier_list_in_one_preview(walk, desk):
    player = walk(*NESTED, "end")
    player.say("combine SELECT count(*) AS n FROM s3")
    player.take(OPEN)
    room = player.say("link title={1.name}: {4.n}", "end", "run")
    assert [call.item for call in room.preview][:2] == ["9:00 › Jam", "9:00 › Leak"]
    assert len(room.preview) == 8
    player.say("confirm")
    assert bodies(desk) == sorted(
        f"{s['name']} {t['title']}" for s in desk.slots for t in desk.tickets
    )
    titles = (
        json.loads(s.body)["title"] for s in desk.web.seen if s.body and s.target == "/tickets"
    )
    assert sorted(titles) == ["10:00: 3", "9:00: 3"]


def test_the_limit_on_items_holds_for_all_loops_together_less_the_skipped(walk, desk):
    desk.policy("max_items: 5")
    assert "6 items" in walk(*NESTED).game.say("run").error.message
    assert len(walk(*NESTED, "when {2.id} > 1", "run").room.preview) == 4
    assert not desk.writes


def test_a_read_goes_first_unless_a_write_may_change_it(walk, desk):
    rest = TICKETS, "each", COMMENT, "set body=Hi", "end", "run"
    assert len(walk("Create a team", "set name=A", *rest).room.preview) == 4
    after = walk(OPEN, "set title=A", *rest).room.preview
    assert [call.item for call in after] == ["", "", "each item"]


def test_a_read_is_made_again_until_it_holds_or_time_is_up(walk, desk, monkeypatch):
    monkeypatch.setattr(waiting, "FIRST_PAUSE_SECONDS", 0.01)
    lines = OPEN, "set title=A", "Get the ticket", "until {2.status} = 'done' within 2s"
    saved(walk(*lines, COMMENT, "set body=Hi"))
    busy, done = ({"id": 77, "status": status} for status in ("busy", "done"))
    desk.scripted["/tickets/77"] = [busy, busy, done]
    assert run(desk).status == "completed" and not desk.scripted["/tickets/77"]
    desk.scripted["/tickets/77"] = [busy] * 100
    late = run(desk)
    assert late.error.code == "waited_too_long" and bodies(desk) == ["Hi"]
    desk.scripted["/tickets/77"] = [done]
    runner = Runner(desk.world, "ann")
    runner.answer(late.run_id, confirmation=runner.answer(late.run_id).confirmation)
    assert desk.writes == ["/tickets", "/tickets/77/comments"] * 2


RENAME = "Rename the ticket", "set title=B"


@pytest.mark.parametrize(
    ("steps", "path", "answer", "starts_over"),
    [
        (RENAME, "/tickets/3", (400, {}, {}), True),
        # Nothing says that this source would refuse the same comment twice.
        ((COMMENT, "set body=Hi", "allow 409"), "/tickets/3/comments", (400, {}, {}), False),
        ((COMMENT, "set body=Hi"), "/tickets/3/comments", (400, {}, {}), False),
        ((COMMENT, "set body=Hi", "allow 409"), "/tickets/3/comments", None, False),
        # The first write may take a ticket off the list before the second has been made for it.
        (
            (*RENAME, COMMENT, "set body=Hi", "allow 409"),
            "/tickets/3/comments",
            (400, {}, {}),
            False,
        ),
    ],
)
def test_a_failed_run_blocks_the_next_only_where_repeating_is_unsafe(
    walk, desk, steps, path, answer, starts_over
):
    saved(walk(TICKETS, "each", *steps, "end"))
    usual = desk.web.answer
    desk.web.answer = lambda seen: answer if seen.target == path and seen.body else usual(seen)
    failed = run(desk)
    assert failed.status == "error" and failed.wrote
    desk.web.answer = usual
    if starts_over:
        assert run(desk).status == "completed"
        assert not desk.world.executor.journal.is_open(failed.run_id)
    else:
        with pytest.raises(UnfinishedError):
            run(desk)


def test_the_goal_s_unless_is_signposted_and_closed_by_its_exit(walk, desk):
    player = walk("Create a team", "set name=ops", goal="create the team ops unless it exists")
    assert not player.room.covered
    assert "unless it exists" in player.exit("Only if it is missing").recommended
    room = player.take("Only if it is missing")
    assert room.covered and [line.guards for line in room.plan] == [(), ("only if",)]
    saved(player)
    desk.scripted["/teams"] = [[{"code": "o", "name": "ops"}]] * 2
    run(desk)
    assert not desk.writes
    run(desk, name="dev")
    assert desk.writes == ["/teams"]
    assert [line.label for line in player.say("back 2").plan] == ["Create a team"]


@pytest.mark.parametrize(
    "condition",
    [
        "EXISTS (SELECT 1 FROM s1 WHERE name = 'ops')",
        "NOT EXISTS (SELECT 1 FROM s1 WHERE name = 'dev')",
        "NOT EXISTS (SELECT 1 FROM s1)",
    ],
)
def test_another_condition_closes_no_words(walk, condition):
    lines = "List the teams", "Create a team", "set name=ops", f"when {condition}"
    room = walk(*lines, goal="create the team ops unless it exists").room
    assert any("unless" in phrase.text and phrase.state == "open" for phrase in room.phrases)


def test_only_if_there_are_any(walk, desk):
    player = walk(
        TICKETS,
        "Create a team",
        "set name=ops",
        goal="create the team ops if there are any tickets",
    )
    assert player.take("Only if there are any tickets").covered
    desk.tickets.clear()
    assert 'only if "List the tickets" gives anything' in player.say("run").message
    assert not desk.writes


def test_the_review_warns_of_duplicates_and_offers_the_guard(walk):
    player = walk("Create a team", "set name=ops", TICKETS, "save")
    assert "creates the same again" in player.room.message
    room = player.say("missing")
    assert "creates the same again" not in room.message and room.input.name == "name"
    assert [line.label for line in room.plan] == ["List the teams", "Create a team", TICKETS]


def test_what_two_items_lack_is_made_once_and_a_further_condition_keeps_the_guard(walk, desk):
    desk.tickets[1]["title"] = "Jam"
    player = walk(TICKETS, "each", "Create a team", "link name={1.title}", "missing")
    desk.scripted["/teams"] = [[{"code": "o", "name": "Smoke"}]]
    room = player.say("when {1.id} > 0", "end", "run")
    assert [call.arguments for call in room.preview] == [{"name": "Jam"}]


def test_a_condition_is_told_with_the_numbers_that_its_steps_have_now(walk):
    lines = "Create a team", "set name=ops", TICKETS, "each", *RENAME, "when {2.title} != 's2'"
    assert "{3.title} != 's2'" in walk(*lines, "end", "save", "missing").room.read_back


@pytest.mark.parametrize(
    ("typed", "hints"),
    [
        ("when {1.t", ["title}"]),
        ("when {2.", ["title}"]),
        ("when EXISTS (SELECT 1 FROM s1 WHERE upd", ["updated"]),
        ("when {1.titel} = 'x'", ["title"]),
        ("when {1.title} = ", []),
        ("when {1.title} = 'x'", []),
    ],
)
def test_a_condition_is_completed_and_checked_at_each_key(walk, typed, hints):
    found = walk(TICKETS, OPEN, "set title=A").game.complete(typed)
    said = " ".join(each.text or each.detail for each in found)
    assert all(hint in said for hint in hints) and bool(found) == bool(hints)


def test_the_guard_stays_with_its_step_when_that_is_changed_or_stood_at(walk):
    player = walk("Create a team", "set name=ops", TICKETS, "at 1", "missing", "set name=dev")
    assert [line.guards for line in player.room.plan] == [(), ("only if",), ()]
    assert [line.label for line in player.say("when always").plan] == ["Create a team", TICKETS]


def test_a_corrected_condition_replaces_the_one_that_sought_the_same_input(walk):
    first = "when NOT EXISTS (SELECT 1 FROM s1 WHERE title = {2.title})"
    player = walk(TICKETS, OPEN, "set title=Jam", first)
    assert "To remove both, say when always." in player.say("when 1 = 1").note
    assert "title" in str(player.refused("when EXISTS (SELECT 1 FROM s1 WHERE zzz = 1)"))
    corrected = "NOT EXISTS (SELECT 1 FROM s1 WHERE instr(title, {2.title}))"
    player.say(f"when {corrected}", "save s")
    write = player.game.world.catalog.verified("s").skill.workflow.steps[-1]
    assert [condition.text for condition in write.when] == [corrected]


@pytest.mark.parametrize(
    ("operator", "value", "kept"),
    [("starts with", "Le", ["Leak"]), ("starts with", "ak", []), ("ends with", "ke", ["Smoke"])],
)
def test_a_filter_tests_how_a_text_starts_or_ends(walk, desk, operator, value, kept):
    settings = "set column=title", f"set operator={operator}", f"set value={value}"
    player = walk(TICKETS, "search keep only some", "1", *settings, "each", COMMENT, "set body=Hi")
    saved(player)
    assert [item for item, _ in states(run(desk))] == kept


def test_a_row_with_no_name_is_missing_by_all_that_it_is_given(play, tmp_path):
    with closing(sqlite3.connect(tmp_path / "stock.sqlite")) as stock:
        stock.executescript("""
            CREATE TABLE parts (id INTEGER PRIMARY KEY, name TEXT);
            CREATE TABLE reorders (id INTEGER PRIMARY KEY, part_id INT REFERENCES parts, n INT);
            INSERT INTO parts VALUES (1, 'bolt'), (2, 'nut');
            INSERT INTO reorders VALUES (1, 1, 9), (2, 2, 5);
        """)
        world = """
            name: stock
            integrations:
              stock: {sqlite: stock.sqlite, writable: ["*"]}
        """
        player = play(write_world(tmp_path, world), "goal reorder each part unless it exists")
        player.take("List the parts")
        player.say("each", "search create a reorder", "1", "link part_id={1.id}", "set n=9")
        player.say("missing")
        saved(player)
        for _ in range(2):
            assert run(player.game).status == "completed"
        assert stock.execute("SELECT part_id, n FROM reorders").fetchall() == [
            (1, 9),
            (2, 5),
            (2, 9),
        ]


def test_hints_wait_for_the_command_under_way(walk):
    game, during = walk(TICKETS, OPEN, "set title=A").game, []
    with ThreadPoolExecutor(1) as typist:

        def type_meanwhile(*_):
            hints = typist.submit(game.complete, "when {1.id} = 1")
            during.append(bool(wait([hints], 0.1).done))

        game.report_progress_to(type_meanwhile)
        game.say("run")
    assert during
    assert not any(during)
