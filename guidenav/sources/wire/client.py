"""One request, within a deadline and a size, to one host and no other."""

import re
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from typing import Protocol

import httpx2

from guidenav.model.deadline import Deadline
from guidenav.model.errors import CallError
from guidenav.sources.access.credentials import Secrets
from guidenav.sources.wire import loopback
from guidenav.sources.wire.answer import HttpAnswer
from guidenav.sources.wire.lines import HttpLine
from guidenav.storage import documents

MAX_REPLY_BYTES = 32 * 2**20
"""A reply is held in memory, and parsed it takes several times its size."""
MAX_REDIRECTS = 5
"""RFC 2068 advised this limit, since more usually means a loop."""

_HEADER_NAME = re.compile(r"[-!#$%&'*+.^_`|~0-9A-Za-z]+")
_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f]")


class Signer(Protocol):
    """Adds credentials to a request."""

    def sign(self, request: httpx2.Request, deadline: Deadline) -> None: ...

    def hear(self, response: httpx2.Response) -> None: ...

    def renew(self, rejected: httpx2.Request) -> bool:
        """Says whether a request that was answered with 401 is worth sending once more."""


class Client:
    def __init__(self, secrets: Secrets, stand_in: httpx2.BaseTransport | None = None) -> None:
        self.secrets, self.has_stand_in = secrets, stand_in is not None
        self._stand_in = stand_in
        self._idle: list[HttpLine] = []

    def send(
        self,
        method: str,
        url: str,
        deadline: Deadline,
        *,
        headers: Mapping[str, str] = {},
        content: bytes | None = None,
        credentials: Signer | None = None,
        writes: bool = False,
        max_bytes: int = MAX_REPLY_BYTES,
        redirects: int = MAX_REDIRECTS,
    ) -> HttpAnswer:
        """Returns whatever status comes. Raises `CallError` where no whole answer does."""
        renewed = False
        while True:
            request = _request(method, url, headers, content)
            if credentials:
                credentials.sign(request, deadline)
            response = self._exchange(request, deadline, writes, max_bytes)
            if credentials:
                credentials.hear(response)
            answer = HttpAnswer(response, url, writes, self.secrets)
            if answer.status == 401 and credentials and not renewed and credentials.renew(request):
                renewed = True
            elif redirects and (target := _redirect(method, answer)):
                url, redirects = target, redirects - 1
            else:
                return answer

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    def _exchange(
        self, request: httpx2.Request, deadline: Deadline, writes: bool, max_bytes: int
    ) -> httpx2.Response:
        deadline.check()
        host = request.url.netloc.decode()
        if port := loopback.ports.get(host):
            request.url = request.url.copy_with(host="127.0.0.1", port=port)
        try:
            with self._line() as line:
                try:
                    return line.exchange(request, deadline, max_bytes)
                finally:
                    sent = line.has_sent
        except CallError as overflow:
            overflow.in_doubt = writes
            raise
        except TimeoutError:
            # Stopping takes a moment, in which the request may still go out.
            error = deadline.error(in_doubt=writes)
            error.transient = error.code == "timeout"
            raise error from None
        except httpx2.HTTPError as cause:
            what = f"The exchange with {host} broke" if sent else f"Cannot reach {host}"
            message = f"{what}: {str(cause).rstrip('.') or type(cause).__name__}."
            raise CallError(
                "connection", message, transient=True, in_doubt=writes and sent
            ) from None

    @contextmanager
    def _line(self) -> Iterator[HttpLine]:
        try:
            line = self._idle.pop()
        except IndexError:
            line = HttpLine(self._stand_in)
        try:
            yield line
        finally:
            if not line.is_closed:
                self._idle.append(line)


def fetch(url: str, deadline: Deadline) -> bytes:
    """Gets a document, and sends no credentials."""
    with closing(Client(Secrets())) as client:
        answer = client.send("GET", url, deadline, max_bytes=documents.MAX_BYTES)
    answer.raise_for_status()
    return answer.response.content


def same_origin(first: str, second: str) -> bool:
    return origin_of(first) == origin_of(second)


def origin_of(url: str) -> str:
    """Gives the scheme, the host, and the port unless it is the usual one."""
    address = parse_url(url)
    return f"{address.scheme}://{address.netloc.decode()}"


def parse_url(url: str, base: str = "") -> httpx2.URL:
    try:
        return httpx2.URL(base).join(url) if base else httpx2.URL(url)
    except (httpx2.InvalidURL, ValueError) as error:
        raise CallError("bad_address", f"An address is malformed: {error}") from None


def checked_header(name: str, value: str) -> str:
    if not _HEADER_NAME.fullmatch(name):
        raise CallError("bad_value", f"{name!r} cannot be the name of a header.")
    if _CONTROL.search(value):
        message = f"The header {name} cannot hold a line break or a control character."
        raise CallError("bad_value", message)
    return value.strip()


def _request(
    method: str, url: str, headers: Mapping[str, str], content: bytes | None
) -> httpx2.Request:
    address = parse_url(url)
    if address.scheme not in ("http", "https") or not address.host or (address.port or 0) > 65535:
        message = f'"{url}" is not an HTTP address. Give the integration a `url` in the world.'
        raise CallError("bad_address", message)
    # Made apart from the client, so that no cookie of an earlier answer goes with it.
    sent = httpx2.Headers({"User-Agent": "guidenav", "Accept-Encoding": "gzip"}, encoding="utf-8")
    sent["Accept"] = "application/json, */*;q=0.8"
    for name, value in headers.items():
        sent[name] = checked_header(name, value)
    return httpx2.Request(method, address, headers=sent, content=content)


def _redirect(method: str, answer: HttpAnswer) -> str:
    """Where to send the same request again; "" where that is not safe."""
    repeatable = answer.status in (307, 308) or (method in ("GET", "HEAD") and not answer.writes)
    if not (answer.response.has_redirect_location and repeatable):
        return ""
    here, target = parse_url(answer.url), parse_url(answer.headers["location"], answer.url)
    usual_ports = target.port is None and here.port is None
    secured = target.scheme == "https" and target.host == here.host and usual_ports
    return str(target) if secured or same_origin(answer.url, str(target)) else ""
