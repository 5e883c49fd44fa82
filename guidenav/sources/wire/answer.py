"""What a server answered, and what a failing status means for trying again."""

import re
import time
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from functools import cached_property

import httpx2
import msgspec

from guidenav.model.data import Json
from guidenav.model.errors import MAX_ERROR_CHARACTERS, CallError
from guidenav.model.results import text_of
from guidenav.model.text import one_line
from guidenav.sources.access.credentials import Secrets
from guidenav.sources.wire.decoding import decoded, decoded_lines, is_json_lines

_TEXTUAL = re.compile(r"^$|^text/|json|xml|yaml|javascript|urlencoded")
_RATE = r"(?-i:(?<![a-z])r|R)ate.?limit"
"""It may be a part of a name, as in `userRateLimit`. A "corporate limit" is none."""
_RATE_LIMIT = re.compile(rf"{_RATE}.{{0,12}}(exceeded|reached)|exceeded.{{0,20}}{_RATE}", re.I)
_UNIX_TIMES = 10**9
"""A number past this is a moment since 2001, and no delay."""


@dataclass(frozen=True)
class HttpAnswer:
    response: httpx2.Response
    """Its content has been read whole."""
    url: str
    """Where it came from, without credentials."""
    writes: bool
    secrets: Secrets

    @property
    def status(self) -> int:
        return self.response.status_code

    @property
    def headers(self) -> httpx2.Headers:
        return self.response.headers

    @property
    def media_type(self) -> str:
        return self.headers.get("content-type", "").partition(";")[0].strip().lower()

    @property
    def value(self) -> Json:
        """JSON or text. Of other content, only its type and size."""
        return self._content[0]

    @property
    def flaw(self) -> str:
        """Says which lines of a list of one record a line could not be read, if any."""
        return self._content[1]

    @cached_property
    def _content(self) -> tuple[Json, str]:
        content, media_type = self.response.content, self.media_type
        if not content:
            return [] if is_json_lines(media_type) else None, ""
        if not _TEXTUAL.search(media_type):
            return {"media_type": media_type, "bytes": len(content)}, ""
        text = self.response.text.removeprefix("\ufeff")
        if is_json_lines(media_type):
            return decoded_lines(text)
        promised = media_type.endswith(("/json", "+json"))
        if not promised and not text.lstrip().startswith(("{", "[")):
            return text, ""
        try:
            return decoded(text), ""
        except msgspec.DecodeError as error:
            rows, flaw = decoded_lines(text) if promised and text.startswith("{") else ([], "")
            if rows and not flaw:  # some servers call one record a line JSON too
                return rows, ""
            # A write that worked must not be reported as failed, nor a web page as bad JSON.
            if promised and self.status == 200 and not (self.writes or text.startswith("<")):
                raise CallError("bad_reply", f"The reply is no usable JSON: {error}.") from None
            return text, ""

    def raise_for_status(self, hint: str = "") -> None:
        status = self.status
        if self.response.is_success or (status == 303 and self.writes):
            return
        said = one_line(self.secrets.scrub(text_of(self.value)))[:MAX_ERROR_CHARACTERS]
        wait = self.retry_after
        is_spent = self._is_spent() or "retry-after" in self.headers or _RATE_LIMIT.search(said)
        throttled = status == 429 or (status == 403 and bool(is_spent))
        broken = status >= 500 and status != 501
        if self.response.has_redirect_location:
            target = self.headers["location"].partition("?")[0]
            said = f"the redirect to {target} was not followed."
        heading = f"The server answered {status} {self.response.reason_phrase}".rstrip()
        if throttled:
            heading += f", a rate limit that lifts in {wait:,.0f} s" if wait else ", a rate limit"
        raise CallError(
            "auth_rejected" if status in (401, 403) and not throttled else "http_error",
            f"{heading}: {said}{hint}" if said else f"{heading}.{hint}",
            status=status,
            transient=throttled or broken or status == 408,
            throttled=throttled,
            retry_after=wait,
            in_doubt=self.writes and (broken or status == 302),
        )

    @property
    def retry_after(self) -> float:
        """The seconds that the server asks us to wait; 0 where it does not say."""
        if text := self.headers.get("retry-after"):
            return _seconds_until(text)
        resets = self._rate_limits("reset") if self.status == 429 or self._is_spent() else []
        return min(map(_seconds_until, resets), default=0.0)

    def _is_spent(self) -> bool:
        return "0" in self._rate_limits("remaining")

    def _rate_limits(self, what: str) -> list[str]:
        """Gives the values of headers such as `X-RateLimit-Reset`, however they are spelled."""
        named = ((name.replace("-", ""), text) for name, text in self.headers.items())
        return [text.strip() for name, text in named if f"ratelimit{what}" in name]


def _seconds_until(text: str) -> float:
    """Reads a delay, a date, or a Unix time in seconds or milliseconds."""
    if re.fullmatch(r"\d{1,15}(\.\d+)?", text.strip()):
        number = float(text)
        moment = number / 1000 if number > 1000 * _UNIX_TIMES else number
        return max(1.0, moment - time.time()) if number > _UNIX_TIMES else number
    date = parsedate_tz(text)
    return max(0.0, mktime_tz(date) - time.time()) if date else 0.0
