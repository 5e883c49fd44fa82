import gzip
import json
import os
import socket
import subprocess
import sys
import threading
import time
from decimal import Decimal

import pytest
import uvicorn
from mcp.server import MCPServer

from guidenav.model.data import replace
from guidenav.model.deadline import Cancellation, Deadline
from guidenav.model.errors import CallError, RefusedError
from guidenav.model.tools import Tool
from guidenav.model.types import Field
from guidenav.sources.access.credentials import Secrets
from guidenav.sources.mcp.calls import McpCall, McpSource
from guidenav.sources.mcp.connector import list_tools
from tests.support import rough_mcp_server
from tests.support.programs import program
from tests.support.web import request_for

ROUGH = McpSource(sys.executable, ("-I", rough_mcp_server.__file__))


def tool(name):
    return Tool(f"server.{name}", "server", name, name, McpCall(name))


def call(connector, name, args=None, **request):
    return connector.call(request_for(tool(name), args, **request)).value


def texts(*parts):
    return {"content": [{"type": "text", "text": part} for part in parts]}


def test_malformed_tools_noise_and_a_repeating_cursor_leave_the_list_whole():
    names = [each["name"] for each in list_tools(ROUGH, Deadline(30), Secrets())]
    assert names == ["echo", "no_schema", "listed"]


def test_a_result_is_structured_content_or_json_in_text_or_prose(connect):
    connector = connect(ROUGH, tool("echo"))
    for result, value in [
        (texts("3") | {"structuredContent": {"count": "three"}}, {"count": "three"}),
        (texts('[{"id": 1}]'), [{"id": 1}]),
        (texts('{"id": 1}', '{"id": 2}'), [{"id": 1}, {"id": 2}]),
        (texts("[main] is", "clean"), "[main] is\nclean"),
        (texts("[" * 600 + "]" * 600), "[" * 600 + "]" * 600),
        (texts(), None),
    ]:
        assert call(connector, "echo", {"result": result}) == value
    with pytest.raises(CallError, match="No such branch") as caught:
        call(connector, "echo", {"result": texts("No such branch") | {"isError": True}})
    assert not caught.value.in_doubt


def test_an_error_repeats_no_secret_member_of_an_input(connect):
    login = Field("login", "object", members=(Field("password", sensitive=True),))
    echo = replace(tool("echo"), inputs=(login,))
    args = {"login": {"password": "hunter22"}, "result": texts("Bad: hunter22") | {"isError": True}}
    with pytest.raises(CallError, match="Bad: <password>"):
        connect(ROUGH, echo).call(request_for(echo, args))


def test_a_child_gets_only_what_is_named(connect, monkeypatch):
    monkeypatch.setenv("NAMED", "a named secret")
    monkeypatch.setenv("UNNAMED", "another")
    source = McpSource(ROUGH.command, ROUGH.args, {"KEY": "${NAMED}"})
    about = call(connect(source, tool("about")), "about", {"given": 0, "cleared": None})
    assert about["env"]["KEY"] == "[secret]"
    assert about["env"].keys().isdisjoint(["NAMED", "UNNAMED"])
    assert about["arguments"] == {"given": 0, "cleared": None}


class OnceBegun(Deadline):
    """Runs out when the server has begun the call, however long that takes."""

    def __init__(self, sign):
        super().__init__(60)
        threading.Thread(target=self.end_after, args=[sign], daemon=True).start()

    def end_after(self, sign):
        if eventually(sign.exists):
            self.cancellation.request()

    def error(self, **how):
        return Deadline(0).error(**how)


def eventually(holds):
    waiting = Deadline(60)
    while waiting.remaining and not holds():
        time.sleep(0.01)
    return holds()


def is_gone(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return True
    return False


@pytest.mark.parametrize(
    ("name", "said"), [("hang", "No answer within"), ("die", "out of cheese"), ("echo", "failed")]
)
def test_a_broken_server_costs_one_error_and_leaves_no_child(connect, tmp_path, name, said):
    connector = connect(ROUGH, tool("about"))
    first = call(connector, "about")["pid"]
    args = {"begun": str(tmp_path / "begun"), "result": {"content": "nonsense"}}
    deadline = OnceBegun(tmp_path / "begun") if name == "hang" else Deadline(60)
    with pytest.raises(CallError, match=said) as caught:
        call(connector, name, args, deadline=deadline)
    assert caught.value.in_doubt
    second = call(connector, "about")["pid"]
    assert second != first
    connector.close()
    # A killed orphan keeps its pid until the system reaps it.
    assert eventually(lambda: is_gone(first) and is_gone(second))


def test_a_tool_that_the_server_says_has_changed_is_not_called(connect):
    connector = connect(ROUGH, tool("echo"))
    assert call(connector, "echo", {"result": texts("before")}) == "before"
    call(connector, "redefine")
    call(connector, "about")
    with pytest.raises(CallError, match='changed its tool "echo"') as caught:
        call(connector, "echo", {"result": texts("after")})
    assert not caught.value.in_doubt


def test_a_long_decimal_is_read_whole_and_never_sent_rounded(connect):
    connector, long = connect(ROUGH, tool("echo")), "123456789012.12345678"
    result = texts(f'{{"due": {long}}}') | {"structuredContent": {"due": float(long)}}
    assert call(connector, "echo", {"result": result}) == {"due": Decimal(long)}
    with pytest.raises(CallError, match="with all its digits"):
        call(connector, "echo", {"result": [Decimal(long)]})


def test_what_cannot_start_says_why(connect, tmp_path):
    for source, said in [
        (McpSource(str(tmp_path / "absent")), "did not start.*(not found|No such file)"),
        (McpSource(sys.executable, ("-c", "exit('bad flag')")), "did not start.*bad flag"),
        (McpSource(sys.executable, ("-c", "print(end='x' * 2**26)")), "larger than the limit"),
        (McpSource(), "saved tool list"),
    ]:
        with pytest.raises(CallError, match=said) as caught:
            call(connect(source, tool("about")), "about")
        assert not caught.value.in_doubt


def test_no_program_starts_without_trust(connect, tmp_path):
    source = McpSource(sys.executable, ("-c", "open('started', 'w')"), cwd=str(tmp_path))
    with pytest.raises(RefusedError):
        call(connect(source, tool("about"), ask=None), "about")
    assert not (tmp_path / "started").exists()


def test_an_address_that_refuses_is_one_error(web, monkeypatch):
    monkeypatch.setenv("KEY", "s3cret-key")
    web.answer = lambda seen: (401, {"error": "expired"}, {})
    with pytest.raises(CallError, match="401"):
        list_tools(McpSource(url=web.url, headers={"X-Key": "${KEY}"}), Deadline(30), Secrets())
    assert web.seen[0].headers["X-Key"] == "s3cret-key"


@pytest.mark.parametrize("sse", [False, True])
def test_the_official_server_answers_over_http(connect, sse):
    official = MCPServer("sums")

    @official.tool()
    def add(a: int, b: int) -> dict[str, int]:
        return {"sum": a + b}

    app, path = (official.sse_app(), "sse") if sse else (official.streamable_http_app(), "mcp")
    server = uvicorn.Server(uvicorn.Config(app, log_config=None))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/{path}"
        for source in (McpSource(url=url, sse=sse), McpSource(url=url)):  # the second falls back
            assert [t["name"] for t in list_tools(source, Deadline(30), Secrets())] == ["add"]
        connector = connect(source, tool("add"))
        assert call(connector, "add", {"a": 2, "b": 3}) == {"sum": 5}
        connector.close()
        server.should_exit = True
        thread.join()


@pytest.mark.real
def test_mcp_server_time(connect):
    source = McpSource(str(program("mcp-server-time")))
    assert "convert_time" in [each["name"] for each in list_tools(source, Deadline(60), Secrets())]
    args = {"source_timezone": "UTC", "time": "12:00", "target_timezone": "Asia/Tokyo"}
    converted = call(connect(source, tool("convert_time")), "convert_time", args)
    assert "T21:00" in converted["target"]["datetime"]


@pytest.mark.real
def test_mcp_server_git(connect, tmp_path):
    subprocess.run([program("git"), "init", "-q", tmp_path], check=True)
    (tmp_path / "notes.txt").touch()
    connector = connect(McpSource(str(program("mcp-server-git"))), tool("git_status"))
    assert "notes.txt" in str(call(connector, "git_status", {"repo_path": str(tmp_path)}))
    with pytest.raises(CallError, match="repo_path"):
        call(connector, "git_status")


@pytest.mark.parametrize("dies", [False, True])
def test_what_a_server_started_ends_with_it(connect, dies):
    connector = connect(ROUGH, tool("spawn"))
    pid = call(connector, "spawn")["pid"]
    if dies:
        with pytest.raises(CallError, match="out of cheese"):
            call(connector, "die")
    connector.close()
    state = ["ps", "-o", "stat=", "-p", str(pid)]  # a killed process takes a moment to end
    assert eventually(lambda: subprocess.run(state, capture_output=True).stdout[:1] in b"Z")


def over_http(web, on_call):
    """The rough server at an address, with a session. Returns its source."""

    def answer(seen):
        message = json.loads(seen.body or "{}")
        if "id" not in message:
            return 202 if seen.method == "POST" else 405, b"", {}
        if message["method"] == "tools/call":
            return on_call(seen)
        result = rough_mcp_server.answer(message["method"], {})
        reply = {"result": result} if result else {"error": {"code": -32601, "message": "No"}}
        return 200, {"jsonrpc": "2.0", "id": message["id"], **reply}, {"Mcp-Session-Id": "s1"}

    web.answer = answer
    return McpSource(url=web.url)


@pytest.mark.parametrize("form", ["endless", "packed", "event"])
def test_an_overlong_reply_over_http_is_refused_as_it_arrives(web, connect, form):
    def on_call(seen):
        if form == "packed":
            return 200, gzip.compress(b" " * 2**26, 1), {"Content-Encoding": "gzip"}
        kind = "text/event-stream" if form == "event" else "application/json"
        seen.wire.write(f"HTTP/1.1 200 OK\r\nContent-Type: {kind}\r\n\r\ndata: ".encode())
        while True:
            seen.wire.write(b"x" * 2**20)

    with pytest.raises(CallError, match=r"33,?554,?432") as caught:
        call(connect(over_http(web, on_call), tool("echo")), "echo")
    assert caught.value.in_doubt and not caught.value.transient


def test_a_server_hears_of_a_cancelled_call_and_of_the_sessions_end(web, connect):
    cancellation = Cancellation()
    source = over_http(web, lambda seen: cancellation.request() or web.closing.wait())
    connector = connect(source, tool("echo"))
    with pytest.raises(CallError, match="Cancelled"):
        call(connector, "echo", deadline=Deadline(3600, cancellation))
    connector.close()
    assert b"notifications/cancelled" in web.seen[-2].body
    assert (web.seen[-1].method, web.seen[-1].headers["Mcp-Session-Id"]) == ("DELETE", "s1")


def test_a_call_in_an_expired_session_has_not_run(web, connect):
    with pytest.raises(CallError) as caught:
        call(connect(over_http(web, lambda seen: (404, b"", {})), tool("echo")), "echo")
    assert caught.value.transient and not caught.value.in_doubt


@pytest.mark.parametrize(("limit", "value"), [("MAX_PAGES", 1), ("MAX_LIST_BYTES", 10)])
def test_an_overlong_tool_list_is_refused(monkeypatch, limit, value):
    monkeypatch.setattr(f"guidenav.sources.mcp.tool_list.{limit}", value)
    with pytest.raises(CallError, match="past the limit"):
        list_tools(ROUGH, Deadline(30), Secrets())


EARLY_SERVER = """
import json, sys
for line in sys.stdin:
    asked = json.loads(line)
    if "id" in asked:
        result = {
            "initialize": {
                "protocolVersion": "2024-11-05",
                "capabilities": {"tools": {}},
                "serverInfo": {"name": "early", "version": "1"},
            },
            "tools/list": {"tools": [{"name": "names", "inputSchema": {"type": "object"}}]},
            "tools/call": {"content": [], "structuredContent": {"result": ["__NO_NAMES_FOUND__"]}},
        }[asked["method"]]
        print(json.dumps({"jsonrpc": "2.0", "id": asked["id"], "result": result}), flush=True)
"""


def test_a_server_that_exits_at_a_method_it_does_not_know_is_started_again():
    tools = list_tools(McpSource(sys.executable, ("-c", EARLY_SERVER)), Deadline(30), Secrets())
    assert [each["name"] for each in tools] == ["names"]


def test_a_row_that_only_says_that_there_are_none_is_no_row(connect):
    connector = connect(McpSource(sys.executable, ("-c", EARLY_SERVER)), tool("names"))
    assert call(connector, "names") == {"result": []}
