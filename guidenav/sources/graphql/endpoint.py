"""Posts one document. HTTP's connector signs it, waits out rate limits and judges the status."""

from typing import NamedTuple

from guidenav.model.data import Json, as_list, replace
from guidenav.model.deadline import Deadline
from guidenav.model.errors import MAX_ERROR_CHARACTERS, CallError
from guidenav.model.results import text_of
from guidenav.model.text import one_line
from guidenav.model.tools import Tool
from guidenav.sources.base import Request
from guidenav.sources.http.calls import HttpCall, Placement
from guidenav.sources.http.connector import HttpConnector
from guidenav.sources.http.message import placed_values
from guidenav.sources.http.outcomes import check_delivery
from guidenav.sources.replies.failures import failed_reply, tells_rate_limit
from guidenav.sources.wire.answer import HttpAnswer

_POST = HttpCall(
    "POST",
    "",
    (Placement("body", "query", "query"), Placement("body", "variables", "variables")),
    media_type="application/json",
    accept="application/json",
)
_READ = Tool("graphql.post", "graphql", "POST", "Post a document", _POST, "read")


class GraphqlAnswer(NamedTuple):
    data: Json
    errors: list[Json]
    size: int = 0
    was_executed: bool = True
    """A reply with no `data` at all was refused before any field was resolved."""

    @property
    def said(self) -> str:
        """Words the errors, each once, with the field that each is at."""
        places = {_message(error): _place(error) for error in reversed(self.errors)}
        texts = (_sentence(text, place) for text, place in reversed(places.items()))
        return one_line(" ".join(texts))[:MAX_ERROR_CHARACTERS]

    def failure(self, *, in_doubt: bool = False) -> CallError:
        return failed_reply(self.said, in_doubt=in_doubt)


class Endpoint(HttpConnector):
    def ask(
        self, document: str, variables: dict[str, Json], deadline: Deadline, *, writes: bool = False
    ) -> GraphqlAnswer:
        """Raises `CallError` unless the answer is a GraphQL response. That may hold errors."""
        tool = replace(_READ, effect="write") if writes else _READ
        request = Request(tool, {"query": document, "variables": variables}, deadline, 0)
        self.context.require_trust()
        answer, _ = self._answered(request, placed_values(_POST, request, self.context.secrets))
        return _answer_in(answer)

    def _check(self, answer: HttpAnswer, asked: str, request: Request) -> str:
        if answer.status in (400, 422) and (refusal := _answer_in(answer)).errors:
            error = refusal.failure(in_doubt=answer.writes and any((refusal.data or {}).values()))
            raise _as_throttled(error, refusal, answer) or error
        check_delivery(answer, asked, request.tool, _POST)
        found = _answer_in(answer)
        if not (found.errors or found.data):
            message = "The server's answer is no GraphQL response: it has no data and no errors."
            raise CallError("bad_reply", message, in_doubt=answer.writes)
        if throttled := _as_throttled(found.failure(), found, answer):
            raise throttled
        return ""


def _answer_in(answer: HttpAnswer) -> GraphqlAnswer:
    body = answer.value if isinstance(answer.value, dict) else {}
    data, errors = body.get("data"), answer.secrets.scrub(as_list(body.get("errors") or []))
    size = len(answer.response.content)
    return GraphqlAnswer(data if isinstance(data, dict) else None, errors, size, "data" in body)


def _as_throttled(error: CallError, found: GraphqlAnswer, answer: HttpAnswer) -> CallError | None:
    """A rate limit often comes as an error with a good status, before any field is resolved."""
    words = [*map(text_of, found.errors)]
    is_before = not any(map(_place, found.errors)) and not any((found.data or {}).values())
    if not (is_before and words and all(map(tells_rate_limit, words))):
        return None
    wait = answer.retry_after
    return CallError(error.code, error.message, transient=True, throttled=True, retry_after=wait)


def path_of(error: Json) -> list[Json]:
    path = error.get("path") if isinstance(error, dict) else None
    return path if isinstance(path, list) else []


def _message(error: Json) -> str:
    return text_of(error.get("message") or error if isinstance(error, dict) else error)


def _sentence(text: str, place: str) -> str:
    return text if text.endswith(("?", "!")) and not place else f"{text.rstrip('.')}{place}."


def _place(error: Json) -> str:
    return f" (at {'.'.join(map(text_of, path))})" if (path := path_of(error)) else ""
