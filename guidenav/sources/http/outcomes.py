"""Whether an answer with a good status is the success that the source describes."""

import re
from urllib.parse import urlsplit

from guidenav.model.errors import CallError
from guidenav.model.tools import Tool
from guidenav.sources.base import Request
from guidenav.sources.http.calls import HttpCall
from guidenav.sources.replies.envelope import find_list, id_of, list_at
from guidenav.sources.replies.failures import check_result
from guidenav.sources.wire.answer import HttpAnswer
from guidenav.sources.wire.client import parse_url, same_origin

_LOGIN_PATH = re.compile(
    r"[/_.-](log[_-]?[io]n|sign[_-]?[io]n|sso|saml2?|auth|authori[sz]e|authenticate|sessions?/new)"
    r"(?:[/.]|$)",
    re.IGNORECASE,
)
_LOGIN_WORDS = re.compile(r"""\b(sign|log)[ -]?[io]n\b|type=["']?password""", re.IGNORECASE)
_WEB_PAGE = re.compile(r"\s*(<\?xml[^>]*>\s*)?(<!doctype html|<html|<head|<body)", re.IGNORECASE)
ONLY_ACCEPTED = (
    "The server has only accepted this (202), and may yet fail to carry it out. "
    "To be sure, add a step that reads its job, and wait with until."
)
_SHORT_PAGE = 20_000
"""Only this much of a page is searched for a form to sign in with."""


def check_outcome(answer: HttpAnswer, asked: str, request: Request, call: HttpCall) -> str:
    """Raises `CallError` unless the answer to the address `asked` is a result. Gives its flaw."""
    tool = request.tool
    check_delivery(answer, asked, tool, call)
    if answer.status == 303:
        return ""
    if answer.status == 202:
        _check_accepted(answer, tool, call)
    # Text that was asked for, such as a file's, may say anything.
    is_verdict = answer.writes or "json" in answer.media_type or tool.output.columns
    flaw = check_result(answer.value, tool, answer.secrets, request.args) if is_verdict else ""
    return flaw or answer.flaw


def check_delivery(answer: HttpAnswer, asked: str, tool: Tool, call: HttpCall) -> None:
    """Raises `CallError` where HTTP itself shows a failure: a status, or a page to sign in on."""
    _check_redirect(answer, asked, call)
    if answer.status != 303:
        answer.raise_for_status()
        _check_web_page(answer, tool, call)


def _check_redirect(answer: HttpAnswer, asked: str, call: HttpCall) -> None:
    location = answer.headers["location"] if answer.response.has_redirect_location else ""
    target = str(parse_url(location, answer.url)) if location else answer.url
    here, there = urlsplit(asked).path, urlsplit(target).path
    if _LOGIN_PATH.search(there) and not _LOGIN_PATH.search(here):
        raise _turned_away(f"redirected to a login page, {there}")
    if answer.status != 303 or not answer.writes:
        return answer.raise_for_status() if location else None
    collection = here.rstrip("/").rpartition("/")[0] or here
    is_near = same_origin(asked, target) and there.startswith(collection)
    if not (is_near or 303 in call.successes):
        message = f"The server redirected to {there}, which does not show that the write was made."
        raise CallError("failed_reply", message, status=303, in_doubt=True)
    return None


def _check_web_page(answer: HttpAnswer, tool: Tool, call: HttpCall) -> None:
    text = answer.value if isinstance(answer.value, str) else ""
    is_page = bool(text) and ("html" in answer.media_type or _WEB_PAGE.match(text))
    if not is_page or (call.accept and "json" not in call.accept):
        return
    is_due = answer.writes or call.accept or tool.output.columns or tool.output.items
    if _LOGIN_WORDS.search(text[:_SHORT_PAGE]) and (is_due or "html" in answer.media_type):
        raise _turned_away("answered with a login page")
    if is_due and (call.accept or tool.output.columns or _WEB_PAGE.match(text)):
        message = "The server answered with a web page, and not with a result."
        raise CallError("bad_reply", message, in_doubt=answer.writes)


def _check_accepted(answer: HttpAnswer, tool: Tool, call: HttpCall) -> None:
    """202 says that the work is yet to be done. That is a success only where it is described so."""
    value, shape = answer.value, tool.output
    if shape.items or isinstance(value, list):
        has_result = bool(list_at(shape.items or find_list(value), value))
    else:
        has_result = id_of(value) is not None and 200 not in call.successes[: not answer.writes]
    if answer.writes:
        if not (has_result or 202 in call.successes) and (call.successes or shape.columns):
            message = "The server answered 202 Accepted, and does not say that the write is made."
            raise CallError("not_finished", message, status=202, in_doubt=True)
    elif not (has_result or (value and call.successes == (202,))):
        message = "The server answered 202 Accepted: the result is not ready. Try again later."
        wait = answer.retry_after
        raise CallError("not_finished", message, status=202, transient=True, retry_after=wait)


def _turned_away(how: str) -> CallError:
    return CallError("auth_rejected", f"The server {how}. Check the credentials.")
