import json
import sqlite3
import threading
import time
from contextlib import closing
from datetime import UTC, datetime

import msgspec
import pytest

from guidenav.model.deadline import Watch
from guidenav.model.errors import RefusedError, UsageError
from guidenav.model.tools import Retry
from guidenav.running import calls
from guidenav.running.keeping import journal
from guidenav.running.keeping.state import RunRequest
from guidenav.workflow.steps import Items
from tests.support.desk import TICKETS, states

OPEN_AND_COMMENT = (("desk.open", {"title": "Hum"}), ("desk.comment", {"body": "Seen"}))
COMMENT_ON_ONE = ("desk.tickets", ("desk.comment", {"body": "Seen"}))
COMMENT_ON_EACH = ("desk.tickets", ("desk.comment", {"body": "Seen"}, TICKETS))
BUSY = (503, {}, {})


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(calls, "USUAL_RETRY", Retry(wait=0.001))


@pytest.fixture
def later(monkeypatch):
    def later(seconds):
        moment = time.time() + seconds
        monkeypatch.setattr(time, "time", lambda: moment)

    return later


def test_nothing_is_written_before_the_confirmation(desk):
    receipt = desk.start(desk.walk(*OPEN_AND_COMMENT))
    assert receipt.preview[1].arguments == {"ticket": "<open_ticket.id>", "body": "Seen"}
    assert desk.writes == []
    done = desk.confirm(receipt)
    assert (done.status, done.actual_cost) == ("completed", 2)
    assert desk.writes == ["/tickets", "/tickets/77/comments"]


def test_a_confirmation_works_once_and_for_its_own_run(desk):
    first, second = (desk.start(desk.walk(*OPEN_AND_COMMENT)) for _ in range(2))
    with pytest.raises(RefusedError, match="not for the present preview"):
        desk.world.executor.answer(first.run_id, confirmation=second.confirmation)
    desk.scripted["/tickets"] = [(400, {}, {})]
    assert desk.confirm(first).status == "error"
    with pytest.raises(RefusedError, match="has been used"):
        desk.confirm(first)
    assert desk.writes == ["/tickets"]


def test_an_expired_confirmation_leads_to_a_new_preview(desk, later):
    receipt = desk.start(desk.walk(*OPEN_AND_COMMENT))
    later(301)
    again = desk.confirm(receipt)
    assert (again.error.code, desk.writes) == ("confirmation_expired", [])
    assert desk.confirm(again).status == "completed"


def test_a_dry_run_lists_every_call_with_the_reads_resolved(desk):
    receipt = desk.start(desk.walk(*COMMENT_ON_EACH), dry_run=True)
    assert (receipt.status, receipt.estimated_cost, desk.writes) == ("completed", 4, [])
    assert [call.arguments.get("ticket") for call in receipt.preview] == [None, 1, 2, 3]


def test_inputs_are_checked_and_asked_for_before_the_first_call(desk):
    workflow = desk.walk("desk.tickets", "desk.charge")
    with pytest.raises(UsageError, match="whole number"):
        desk.start(workflow, {"amount": "lots"})
    with pytest.raises(UsageError, match='Did you mean "amount"'):
        desk.start(workflow, {"amont": 1})
    receipt = desk.start(workflow)
    assert ([field.name for field in receipt.missing], desk.web.seen) == (["amount"], [])
    supplied = desk.world.executor.answer(receipt.run_id, inputs={"amount": "5"})
    assert supplied.preview[0].arguments == {"amount": 5}


def test_a_relative_date_is_resolved_in_the_worlds_time_zone(desk, later):
    later(datetime(2025, 6, 30, 20, tzinfo=UTC).timestamp() - time.time())
    receipt = desk.start(desk.walk(("desk.tickets", {"since": "yesterday"})))
    assert receipt.resolved == desk.web.seen[0].query == {"since": "2025-06-30"}


@pytest.mark.parametrize(
    ("operator", "value", "meaning", "rows"),
    [
        ("before", "30 days ago", "2025-02-13", 2),
        (">=", "last month", "2025-02-01..2025-02-28", 2),
        ("during", "this month", "2025-03-01..2025-03-31", 1),
    ],
)
def test_a_filters_relative_date_is_resolved_and_told(desk, later, operator, value, meaning, rows):
    later(datetime(2025, 3, 15, tzinfo=UTC).timestamp() - time.time())
    kept = "core.filter", {"column": "updated", "operator": operator, "value": value}
    receipt = desk.start(desk.walk("desk.tickets", kept))
    assert ([*receipt.resolved.values()], len(receipt.result.rows)) == ([meaning], rows)


@pytest.mark.parametrize(
    ("wanted", "message", "offered"),
    [(None, "found 4 items", 4), ("Fire", "matches no item", 4), ("jam", "matches 2 items", 2)],
)
def test_a_doubtful_pick_stops_and_never_takes_the_first(desk, wanted, message, offered):
    desk.tickets.append({"id": 9, "title": "Jam"})
    receipt = desk.start(desk.walk(*COMMENT_ON_ONE, pick=wanted))
    assert message in receipt.selection.message
    assert len(receipt.selection.items) == offered
    desk.confirm(
        desk.world.executor.answer(receipt.run_id, selection=receipt.selection.items[-1].handle)
    )
    assert desk.writes == ["/tickets/9/comments"]


def test_a_sole_item_is_written_to_only_if_it_is_picked(desk):
    del desk.tickets[1:]
    assert desk.start(desk.walk(*COMMENT_ON_ONE)).status == "needs_selection"
    assert desk.start(desk.walk(*COMMENT_ON_ONE, pick="Leak")).status == "needs_selection"
    desk.tickets.clear()
    assert desk.start(desk.walk(*COMMENT_ON_ONE)).error.code == "empty_list"


def test_each_writes_to_the_previewed_items_alone(desk):
    recent = ("core.filter", {"column": "updated", "operator": "after", "value": "2025-01-15"})
    kept = Items("keep_only_some_them", "$")
    receipt = desk.start(desk.walk("desk.tickets", recent, ("desk.comment", {"body": "x"}, kept)))
    desk.tickets.append({"id": 4, "title": "New", "updated": "2025-09-01"})
    assert states(desk.confirm(receipt)) == [("Leak", "done"), ("Smoke", "done")]
    assert sorted(desk.writes) == ["/tickets/2/comments", "/tickets/3/comments"]


def test_each_runs_a_bounded_number_of_calls_at_once(desk):
    desk.tickets = [{"id": n} for n in range(calls.CONCURRENCY * 6)]
    receipt = desk.start(desk.walk(*COMMENT_ON_EACH))
    together, inside, counts = threading.Barrier(calls.CONCURRENCY, timeout=20), [], []

    def answer(seen):
        if seen.method == "GET":
            return desk.tickets
        inside.append(seen)
        counts.append(len(inside))
        together.wait()
        inside.pop()
        return {}

    desk.web.answer, shown = answer, []
    done = desk.world.executor.answer(
        receipt.run_id,
        confirmation=receipt.confirmation,
        watch=Watch(progress=lambda *told: shown.append(told[1:])),
    )
    assert (done.status, max(counts), shown[-1]) == ("completed", calls.CONCURRENCY, (24, 24))


def test_a_few_writes_do_not_overlap(desk):
    desk.tickets = [{"id": n} for n in range(8)]
    receipt, inside, counts = desk.start(desk.walk(*COMMENT_ON_EACH)), [], []

    def answer(seen):
        if seen.method == "GET":
            return desk.tickets
        inside.append(seen)
        time.sleep(0.01)
        counts.append(len(inside))
        inside.pop()
        return {}

    desk.web.answer = answer
    desk.world.executor.answer(receipt.run_id, confirmation=receipt.confirmation)
    assert counts == [1] * 8


@pytest.mark.parametrize(
    ("policy", "code"),
    [("max_items: 2", "too_many_items"), ("max_cost: 3", "policy"), ("max_rows: 2", "cut_result")],
)
def test_each_stops_before_any_write_where_the_list_is_too_long(desk, policy, code):
    desk.policy(policy)
    assert (desk.start(desk.walk(*COMMENT_ON_EACH)).error.code, desk.writes) == (code, [])


def test_an_empty_list_says_so_and_a_page_of_text_is_no_list(desk):
    desk.scripted["/tickets"] = [[], (200, b"<p>Log in</p>", {"Content-Type": "text/html"})]
    empty, page = (desk.start(desk.walk(*COMMENT_ON_EACH)) for _ in range(2))
    assert empty.skips == ['"Comment on the ticket" had no items to run for.']
    assert (empty.status, empty.warnings) == ("completed", ())
    assert page.error.code == "auth_rejected"


def test_a_cut_list_says_so_and_is_never_computed_on(desk):
    desk.policy("max_rows: 2")
    assert desk.start(desk.walk("desk.tickets")).result.truncated
    counted = desk.walk("desk.tickets", ("core.group", {"by": "title", "aggregate": "count"}))
    assert desk.start(counted).error.code == "cut_result"
    assert desk.start(desk.walk(*COMMENT_ON_ONE, pick="Jam")).status == "needs_selection"


def test_a_fan_out_of_unknown_size_asks_again(desk):
    first = desk.start(desk.walk(("desk.page", {"team": "ops"}), *COMMENT_ON_EACH))
    second = desk.confirm(first)
    assert (len(second.preview), second.error, desk.writes) == (3, None, ["/pages"])
    assert desk.confirm(second).status == "completed"
    assert len(desk.writes) == 4


def test_reads_retry_and_honour_retry_after(desk, monkeypatch):
    waits = []
    monkeypatch.setattr("guidenav.model.deadline.Cancellation.sleep", lambda _, s: waits.append(s))
    desk.scripted["/tickets"] = [BUSY, (429, {}, {"Retry-After": "7"})]
    assert len(desk.start(desk.walk("desk.tickets")).result.rows) == 3
    assert waits[1:] == [7]


def test_a_source_that_hangs_is_waited_for_once(desk):
    desk.policy("call_seconds: 0.2")
    desk.web.answer = lambda seen: desk.web.closing.wait()
    assert desk.start(desk.walk("desk.tickets")).error.code == "timeout"
    assert len(desk.web.seen) <= 1


def test_a_write_is_sent_again_only_under_its_idempotency_key(desk):
    desk.scripted |= {"/charges": [BUSY], "/pages": [BUSY]}
    workflow = desk.walk(("desk.charge", {"amount": 1}), ("desk.page", {"team": "ops"}))
    assert desk.confirm(desk.start(workflow)).status == "error"
    assert desk.writes == ["/charges", "/charges", "/pages"]
    assert len({seen.headers["Idempotency-Key"] for seen in desk.web.seen[:2]}) == 1


def test_a_failed_run_resumes_without_repeating_a_write(desk):
    workflow = desk.walk(*OPEN_AND_COMMENT, ("desk.page", {"team": "ops"}))
    desk.scripted["/tickets/77/comments"] = [(422, {"message": "locked"}, {})]
    failed = desk.confirm(desk.start(workflow))
    assert [state for _, state in states(failed)] == ["done", "failed", "not_run"]
    with pytest.raises(RefusedError, match=failed.run_id):
        desk.start(workflow)
    assert desk.start(workflow, {"title": "Other"}).status == "needs_confirmation"
    assert desk.confirm(desk.open().executor.answer(failed.run_id)).status == "completed"
    assert desk.writes == ["/tickets", *["/tickets/77/comments"] * 2, "/pages"]
    assert desk.start(workflow).status == "needs_confirmation"


def test_a_resumed_each_keeps_the_list_that_it_began_with(desk):
    desk.scripted["/tickets/2/comments"] = [(422, {}, {})]
    failed = desk.confirm(desk.start(desk.walk(*COMMENT_ON_EACH)))
    desk.tickets.reverse()
    del desk.tickets[0]
    assert desk.confirm(desk.world.executor.answer(failed.run_id)).status == "completed"
    assert sorted(desk.writes) == [f"/tickets/{n}/comments" for n in (1, 2, 2, 3)]


@pytest.mark.parametrize("happened", [True, False])
def test_an_unknown_write_waits_for_somebody_to_look(desk, happened):
    executor = desk.world.executor
    desk.scripted["/pages"] = [None]
    failed = desk.confirm(desk.start(desk.walk(("desk.page", {"team": "ops"}), *OPEN_AND_COMMENT)))
    assert states(failed)[0] == ("page_team", "unknown")
    assert desk.confirm(executor.answer(failed.run_id)).error.code == "in_doubt"
    executor.settle(failed.run_id, {"all": happened})
    last = executor.answer(failed.run_id)
    assert (last if happened else desk.confirm(last)).status == "completed"
    assert desk.writes.count("/pages") == (1 if happened else 2)
    assert desk.writes.count("/tickets") == 1


def test_unknown_writes_are_settled_one_by_one(desk):
    executor = desk.world.executor
    desk.scripted |= {"/tickets/1/comments": [None], "/tickets/2/comments": [None]}
    desk.confirm(first := desk.start(desk.walk(*COMMENT_ON_EACH)))
    while (receipt := executor.answer(first.run_id)).confirmation:
        desk.confirm(receipt)
    jam, leak = (str(o.write) for o in receipt.outcomes if o.state == "unknown")
    with pytest.raises(UsageError, match="no unknown write"):
        executor.settle(first.run_id, {jam: False, "99": True})
    executor.settle(first.run_id, {jam: True})
    assert executor.answer(first.run_id).error.code == "in_doubt"
    executor.settle(first.run_id, {leak: False})
    assert desk.confirm(executor.answer(first.run_id)).status == "completed"
    assert sorted(desk.writes) == [f"/tickets/{n}/comments" for n in (1, 2, 2, 3)]


def test_mending_the_world_does_not_hide_an_unfinished_run(desk):
    desk.scripted["/tickets/77/comments"] = [(401, {}, {})]
    failed = desk.confirm(desk.start(desk.walk(*OPEN_AND_COMMENT)))
    desk.change('"}\n  shop:', '", headers: {X-Team: ops}}\n  shop:')
    desk.change("body: string}", "body: string, mood: optional string}")
    with pytest.raises(RefusedError, match=failed.run_id):
        desk.start(desk.walk(*OPEN_AND_COMMENT))
    assert desk.confirm(desk.world.executor.answer(failed.run_id)).status == "completed"
    assert desk.writes.count("/tickets") == 1


def test_a_confirmation_does_not_cover_a_call_that_has_changed(desk):
    receipt = desk.start(desk.walk(("desk.page", {"team": "ops"})))
    desk.change("POST /pages", "POST /alarms")
    assert (desk.confirm(receipt).error.code, desk.writes) == ("stale", [])


def test_a_run_that_wrote_nothing_is_erased_and_one_that_wrote_is_kept(desk, home, later):
    desk.scripted["/pages"] = [None]
    doubtful = desk.confirm(desk.start(desk.walk(("desk.page", {"team": "ops"}))))
    waiting = desk.start(desk.walk(*COMMENT_ON_EACH))

    def stored():
        with closing(sqlite3.connect(home.data / "runs.db")) as connection:
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        return (home.data / "runs.db").read_bytes()

    assert b"555-0101" in stored()
    later(journal.KEPT_SECONDS + 1)
    with pytest.raises(RefusedError, match="kept for an hour"):
        desk.confirm(waiting)
    assert b"555-0101" not in stored()
    assert desk.world.executor.answer(doubtful.run_id).error.code == "in_doubt"


def test_a_run_that_was_given_up_is_no_obstacle(desk):
    desk.scripted["/pages"] = [None]
    workflow = desk.walk(("desk.page", {"team": "ops"}))
    desk.world.executor.journal.give_up(desk.confirm(desk.start(workflow)).run_id)
    assert desk.start(workflow).status == "needs_confirmation"


def test_a_databases_writes_happen_together_or_not_at_all(desk):
    workflow = desk.walk(*(("shop.create_item", {"name": name}) for name in ("die", "awl")))
    failed = desk.confirm(desk.start(workflow))
    assert [state for _, state in states(failed)] == ["not_run", "failed"]
    assert desk.names() == ["awl", "bit", "cog"]
    desk.confirm(desk.start(workflow, {"name_2": "end"}))
    assert desk.names() == ["awl", "bit", "cog", "die", "end"]


def test_a_preview_shows_the_change_and_holds_only_while_that_is_true(desk):
    mine, theirs = (
        desk.start(desk.walk(("shop.update_item", {"item_id": 1, "price": n}))) for n in (6, 7)
    )
    assert msgspec.structs.astuple(mine.preview[0].changes[0]) == ("price", 5, 6)
    desk.confirm(theirs)
    again = desk.confirm(mine)
    assert (again.error.code, again.preview[0].changes[0].before) == ("stale", 7)
    desk.confirm(again)
    logged = desk.world.executor.journal.audit(10)
    assert [(e.author, e.state, e.write.changes[0].before) for e in logged] == [
        ("ann", "done", 5),
        ("ann", "done", 7),
    ]


def test_a_stale_status_reads_again_and_resends_nothing(desk):
    receipt = desk.start(desk.walk("desk.book", pick="9:00"))
    assert receipt.preview[0].facts == {"When": "9:00"}
    desk.scripted["/slots/tok-nine/book"] = [(409, {}, {})]
    desk.slots[0]["token"] = "tok-new"
    again = desk.confirm(receipt)
    assert (again.error.code, desk.writes) == ("stale", ["/slots/tok-nine/book"])
    assert desk.confirm(again).status == "completed"
    assert desk.writes[1:] == ["/slots/tok-new/book"]


def test_a_confirmation_does_not_outlive_its_dependencys_data(desk, later):
    receipt = desk.start(desk.walk("desk.book", pick="9:00"))
    desk.slots[0]["token"] = "tok-new"
    later(61)
    assert (desk.confirm(receipt).error.code, desk.writes) == ("stale", [])


def test_hidden_values_are_sent_and_never_shown(desk):
    desk.scripted["/slots/tok-nine/book"] = [(400, {"message": "tok-nine is bad"}, {})]
    secret = ("desk.open", {"title": "x", "pin": "s3cret"})
    shown = [desk.start(desk.walk("desk.tickets")), desk.start(desk.walk("desk.book"))]
    for workflow in (*[desk.walk("desk.book", pick="9:00")] * 2, desk.walk(secret)):
        shown.append(desk.start(workflow))
        shown.append(desk.confirm(shown[-1]))
    text = msgspec.json.encode([shown, desk.world.executor.journal.audit(10)]).decode()
    assert "is bad" in text
    assert not [value for value in ("tok-", "555-", "s3cret") if value in text]
    assert json.loads(desk.web.seen[-1].body)["pin"] == "s3cret"


def test_private_fields_stay_hidden_through_shaping_and_in_changes(desk):
    desk.change("  desk.open:", "  shop.update_item: {private: [price]}\n  desk.open:")
    ordered = desk.start(desk.walk("desk.tickets", ("core.sort", {"column": "title"})))
    assert ordered.result.columns == ("id", "title", "updated")
    update = desk.start(desk.walk(("shop.update_item", {"item_id": 1, "price": 6})))
    assert update.preview[0].changes[0].before == "[hidden]"


def test_what_an_adapter_makes_of_a_hidden_value_is_sent_and_not_shown(desk):
    desk.change("{team: desk.team}", "{team: {type: desk.team, sensitive: true}}")
    desk.save("s", desk.walk(("desk.page", {"team": "a"}), ("desk.post", {"channel": "b"})))
    workflow = desk.world.catalog.verified("s").skill.workflow
    receipt = desk.world.executor.start(RunRequest("s", "ann", workflow, {"team": "ops"}))
    assert receipt.preview[1].arguments == {"channel": "[hidden]"}
    desk.confirm(receipt)
    assert json.loads(desk.web.seen[-1].body) == {"channel": "team-ops"}


def test_a_dependency_is_matched_with_an_input_of_the_step_that_needs_it(desk):
    desk.change("{slot: {hidden: true}}", "{slot: {hidden: true}, time: string}")
    desk.change("map: {slot: token}", "map: {slot: token}, match: [time, name]")
    assert desk.start(desk.walk(("desk.book", {"time": "8:00"}))).status == "needs_selection"
    desk.confirm(desk.start(desk.walk(("desk.book", {"time": "10:00"}))))
    assert desk.writes == ["/slots/tok-ten/book"]


def test_permission_is_checked_again_for_whoever_runs(desk):
    runnable = desk.world.skills.runnable(desk.walk(*OPEN_AND_COMMENT))
    reader = desk.open(subject="reader").executor
    with pytest.raises(RefusedError, match="not available"):
        reader.start(RunRequest("t", "bob", runnable))
    waiting = desk.start(desk.walk(*OPEN_AND_COMMENT))
    with pytest.raises(RefusedError, match="another subject"):
        reader.answer(waiting.run_id, confirmation=waiting.confirmation)


def test_read_runs_only_the_reads_that_a_step_needs(desk):
    workflow = desk.walk(*OPEN_AND_COMMENT, "desk.slots")
    assert desk.world.executor.read(workflow, "list_slots").value == desk.slots
    with pytest.raises(RefusedError, match="which writes"):
        desk.world.executor.read(workflow, "comment_on_ticket")
    assert desk.writes == []
