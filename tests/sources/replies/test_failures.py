"""A reply that says it failed has failed, and a record that tells of a failure is a record."""

import time

import pytest

from guidenav.model.errors import CallError
from tests.support.inference import INT, TEXT, array, operation, record

THING = record(id=INT, name=TEXT, status=TEXT, error=TEXT)
LISTING = operation(record(things=array(THING)))
MAKING = operation(THING, body=record(name=TEXT))
HTML = {"Content-Type": "text/html"}


def failure(call, described, answer, key="GET /things"):
    with pytest.raises(CallError) as caught:
        call(described, lambda _: answer, key)
    return caught.value


@pytest.mark.parametrize("key", ["GET /things", "POST /things"])
@pytest.mark.parametrize(
    "answer",
    [
        {"ok": False, "error": "nope"},
        {"success": False, "message": "nope", "data": None},
        {"error": {"code": 7, "message": "nope"}},
        {"errors": [{"message": "nope"}], "data": {"things": None}},
        {"status": "REQUEST_DENIED", "error_message": "nope", "things": []},
        {"stat": "fail", "code": 98, "message": "nope"},
        {"errcode": 40001, "errmsg": "nope"},
        {"code": 401, "msg": "nope"},
        {"meta": {"status": 403, "msg": "nope"}, "response": []},
        {"retCode": 10003, "retMsg": "nope: invalid key", "result": {"list": []}, "time": 1},
        {"return_code": "FAIL", "return_msg": "nope"},
        {"ResponseCode": "E17", "ResponseDescription": "nope, denied", "things": []},
        {"base_resp": {"status_code": 1004, "status_msg": "nope, login failed"}, "things": []},
        {"jsonrpc": "2.0", "id": 1, "error": {"code": -1, "message": "nope"}},
    ],
)
def test_an_error_inside_a_200_fails_in_its_own_words(call, key, answer):
    error = failure(call, MAKING if "POST" in key else LISTING, answer, key)
    assert "nope" in error.message and not error.in_doubt


@pytest.mark.parametrize("key", ["GET /things/1", "POST /things"])
@pytest.mark.parametrize(
    "answer",
    [
        {"id": 1, "name": "build", "code": 450, "last_run": {"id": 2, "status": "failed"}},
        {"retCode": 0, "retMsg": "OK", "result": {}},
        {"code": 10000, "msg": "Success"},
        {"messages": [{"status": "0", "message-id": "a1"}]},
        {"ok": True, "error": None, "errors": [], "warning": "missing_charset"},
        {"errcode": 0, "errmsg": "ok"},
        {"message": "Saved with no errors"},
        {"status": "queued"},
        {},
    ],
)
def test_a_result_stays_a_result(call, key, answer):
    assert (
        call(MAKING if "POST" in key else operation(THING), lambda _: answer, key)[1].value
        == answer
    )


@pytest.mark.parametrize(
    "answer",
    [
        (200, b"<html><form><input type=password></form></html>", HTML),
        (303, b"", {"Location": "/users/sign_in"}),
        (302, b"", {"Location": "https://id.example/oauth2/authorize?state=1"}),
    ],
)
def test_a_write_that_meets_a_login_has_failed(call, answer):
    error = failure(call, MAKING, answer, "POST /things")
    assert (error.code, error.in_doubt) == ("auth_rejected", False)


def test_a_read_that_is_redirected_to_a_login_has_failed(web, call):
    def answer(_):
        return {"providers": []} if web.seen[1:] else (302, b"", {"Location": "/login"})

    with pytest.raises(CallError, match="login page"):
        call(LISTING, answer)


@pytest.mark.parametrize(
    "answer",
    [
        (200, b"<html>We are down for maintenance</html>", HTML),
        (303, b"", {"Location": "/portal"}),
        (202, {}, {}),
        {"message": "Invalid key"},
        {"code": 10003, "msg": "余额不足"},
        {"message-count": "1", "messages": [{"status": "9", "error-text": "Quota Exceeded"}]},
        {"data": {"send": {"results": [{"to": "ann", "status": "rejected"}]}}},
        {"results": [{"id": 1, "status": "sent"}, {"id": 2, "status": "failed"}]},
        {"id": 1, "name": "payment", "status": "failed", "error": "card declined"},
        {"created": 3, "errors": ["row 4 is malformed"]},
        [{"id": 1, "success": True}, {"success": False, "errors": ["duplicate"]}],
    ],
)
def test_a_write_whose_reply_is_not_its_success_is_unknown(call, answer):
    assert failure(call, MAKING, answer, "POST /things").in_doubt


JOB = {"id": 1, "name": "build", "status": "failed", "error": "out of memory"}


@pytest.mark.parametrize(
    ("key", "args", "answer"),
    [
        ("GET /things/1", {}, JOB),
        ("GET /things", {}, {"things": [JOB]}),
        ("POST /things/search", {}, {"things": [JOB]}),
        ("PATCH /things/1", {"name": "build"}, JOB),
        ("POST /things/1/reject", {}, {"id": 1, "status": "rejected"}),
    ],
)
def test_a_record_of_a_failure_is_no_failed_call(call, key, args, answer):
    reply = record(things=array(THING)) if "things" in answer else THING
    described = operation(reply, body=None if "GET" in key else record(name=TEXT))
    assert call(described, lambda _: answer, key, args)[1].value == answer


def test_an_empty_list_is_believed_only_where_its_message_allows(read, call):
    for said in ({"code": 1, "msg": "成功"}, {"code": 7, "msg": "No records found"}):
        assert read(LISTING, lambda _, said=said: {"things": [], **said}) == ([], "")
    assert "10003" in read(LISTING, lambda _: {"things": [], "code": 10003, "msg": "签名错误"})[1]
    assert "key" in failure(call, LISTING, {"things": [], "message": "Invalid key"}).message


def test_a_202_or_a_303_may_be_the_success_that_is_described(call):
    accepted = call({"responses": {"202": {}}}, lambda _: (202, b"", {}), "POST /things")[1]
    assert accepted.value is None
    assert "may yet fail" in accepted.notes[0]
    seen_other = (303, b"", {"Location": "/things/7"})
    assert call(MAKING, lambda _: seen_other, "POST /things")[1].value is None


def test_a_message_in_place_of_a_list_is_no_empty_list(call):
    assert "Come back later" in failure(call, LISTING, {"message": "Come back later"}).message


def test_a_reply_that_repeats_the_status_that_was_set_has_not_failed(call):
    setting = operation(record(status=TEXT), body=record(status=TEXT))
    rejected = {"status": "rejected"}
    assert call(setting, lambda _: rejected, "POST /review", rejected)[1].value == rejected


def test_a_record_with_a_list_in_it_is_not_cut_by_its_own_fields(call):
    job = {"name": "nightly", "done": False, "total": 9, "status": "failed", "steps": [{"n": 1}]}
    described = operation(record(name=TEXT, status=TEXT, owner=TEXT, steps=array(record(n=INT))))
    assert not call(described, lambda _: job)[1].truncated


def test_a_read_that_is_not_ready_is_worth_another_try(call):
    assert failure(call, LISTING, (202, {}, {})).transient


@pytest.mark.parametrize(
    ("status", "headers", "seconds"),
    [
        (429, lambda: {"Retry-After": 3}, 3),
        (403, lambda: {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": time.time() + 30}, 30),
        (403, lambda: {"RateLimit-Remaining": 0, "RateLimit-Reset": 9}, 9),
    ],
)
def test_a_rate_limit_is_waited_out_on_a_write_too(web, call, waits, status, headers, seconds):
    def answer(_):
        return {"id": 1} if web.seen[1:] else (status, {}, headers())

    assert call(MAKING, answer, "POST /things")[1].value == {"id": 1}
    assert waits == [pytest.approx(seconds, abs=5)] and len(web.seen) == 2


def test_a_long_rate_limit_is_reported_as_one(call, waits):
    error = failure(
        call, LISTING, (403, {}, {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": 900})
    )
    assert (error.code, waits) == ("http_error", []) and "lifts in 900 s" in error.message


@pytest.mark.parametrize("status", [200, 403])
@pytest.mark.parametrize(
    ("said", "is_waited_out"),
    [("Corporate limit exceeded", False), ("userRateLimitExceeded", True)],
)
def test_only_a_rate_limit_has_a_write_sent_again(call, web, waits, status, said, is_waited_out):
    error = failure(call, MAKING, (status, {"error": said}, {}), "POST /things")
    assert error.throttled == is_waited_out == (len(web.seen) > 1)
