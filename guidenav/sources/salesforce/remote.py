"""A real org, over REST. Only GET is sent, and only to query and describe paths."""

import re
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import TypeVar
from urllib.parse import quote, urlencode

import msgspec

from guidenav.dialects.soql.columns import ResultColumn, columns_of
from guidenav.dialects.soql.describes import NamedEntry, Org, OrgObject
from guidenav.dialects.soql.scope import SoqlScope
from guidenav.dialects.soql.tree import Query
from guidenav.model.data import Data, Json
from guidenav.model.deadline import Deadline
from guidenav.model.errors import MAX_ERROR_CHARACTERS, CallError
from guidenav.model.results import Reply
from guidenav.model.text import one_line
from guidenav.sources.access.credentials import Secrets
from guidenav.sources.base import Context, Request
from guidenav.sources.http.auth import Credentials
from guidenav.sources.replies.pages import MAX_PAGES
from guidenav.sources.salesforce.archive import resource_for
from guidenav.sources.salesforce.calls import RemoteOrgSource
from guidenav.sources.salesforce.connector import OrgConnector
from guidenav.sources.wire.answer import HttpAnswer
from guidenav.sources.wire.client import Client, parse_url, same_origin
from guidenav.storage.cache import digest

MAX_URI_BYTES = 16_384
DESCRIBE_SECONDS = 3_600
"""How long a cached describe is believed before the org is asked whether it changed."""

_CACHE_FORMAT = 1
_CURSOR_PATH = re.compile(r"/services/data/v[\d.]+/query(All)?/[\w-]+")

T = TypeVar("T")


class _QueryPage(Data, frozen=True, rename="camel"):
    total_size: int
    done: bool
    records: list[dict[str, Json]]
    next_records_url: str | None = None


class _ObjectListing(Data, frozen=True):
    sobjects: list[NamedEntry]


class _Fault(Data, frozen=True, rename="camel"):
    message: str
    error_code: str


class _Kept(Data, frozen=True):
    value: Json
    fetched: float
    modified: str


class RemoteOrgConnector(OrgConnector):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._source = context.source(RemoteOrgSource)
        self._client = Client(context.secrets, context.transport.http(context.integration))
        self._credentials = Credentials(self._client, self._source.auth, self._source.url)

    def org(self) -> Org:
        listed = self._metadata("sobjects", _ObjectListing).sobjects
        return Org(
            (entry.name for entry in listed),
            lambda name: self._metadata(f"sobjects/{quote(name, safe='')}/describe", OrgObject),
        )

    def run(self, text: str, query: Query, scope: SoqlScope, request: Request) -> Reply:
        resource, text = resource_for(text, query, scope)
        url = self._address(f"{resource}?{urlencode({'q': text}, errors='replace')}")
        if len(url) > MAX_URI_BYTES:
            message = f"Encoded, this query passes Salesforce's limit of {MAX_URI_BYTES:,} bytes."
            raise CallError("too_long", message)
        page = _decoded(self._get(url, request.deadline).value, _QueryPage)
        columns = columns_of(query, scope)
        if query.counts_only:
            return Reply([{columns[0].name: page.total_size}])
        records = islice(self._records(page, request.deadline), request.max_rows)
        rows = [self._row(record, columns, request.deadline) for record in records]
        return Reply(rows, len(rows) == request.max_rows < page.total_size)

    def close(self) -> None:
        self._client.close()

    def _records(self, page: _QueryPage, deadline: Deadline) -> Iterator[dict[str, Json]]:
        for _ in range(MAX_PAGES):
            yield from page.records
            if page.done:
                return
            base = self._address("")
            url = parse_url(page.next_records_url or "", base)
            if not (same_origin(base, str(url)) and _CURSOR_PATH.fullmatch(url.path)):
                message = "The link to the next rows is not a query cursor of this org."
                raise CallError("bad_reply", message)
            page = _decoded(self._get(str(url), deadline).value, _QueryPage)
        raise CallError("too_many_pages", f"The result runs past {MAX_PAGES:,} pages.")

    def _row(
        self, record: Json, columns: Sequence[ResultColumn], deadline: Deadline
    ) -> dict[str, Json]:
        row = {}
        for column in columns:
            value = record
            for key in column.place:
                value = _member(value, key)
            if isinstance(column.value, Query):
                children = self._records(_decoded(value, _QueryPage), deadline) if value else ()
                value = [self._row(child, column.children, deadline) for child in children]
            row[column.name] = value
        return row

    def _metadata(self, path: str, kind: type[T]) -> T:
        """Kept for each org and variable, since a describe shows only what its user may read."""
        url, cache = self._address(path), self.context.cache
        name, stamp = (
            f"salesforce {digest(url, self._source, self._signed_in_at())}",
            str(_CACHE_FORMAT),
        )
        kept = cache.get(name, stamp, _Kept)
        if not kept or not 0 <= time.time() - kept.fetched < DESCRIBE_SECONDS:
            deadline = Deadline(self.context.mesh.policy.call_seconds)
            answer = self._get(url, deadline, kept.modified if kept else "")
            if kept and answer.status == 304:
                kept = _Kept(kept.value, time.time(), kept.modified)
            else:
                modified = answer.headers.get("last-modified") or answer.headers.get("date", "")
                kept = _Kept(
                    _decoded(self.context.secrets.scrub(answer.value), kind), time.time(), modified
                )
            cache.put(name, stamp, kept)
        return _decoded(kept.value, kind)

    def _signed_in_at(self) -> float:
        """Tells one login from the next, which may be another user's."""
        account = self.context.secrets.account
        with self.context.secrets.scrubbed_errors():
            login = account.file.read() if account else None
        return login.signed_in_at if login else 0.0

    def _get(self, url: str, deadline: Deadline, since: str = "") -> HttpAnswer:
        headers = {"If-Modified-Since": since} if since else {}
        with self.context.secrets.scrubbed_errors():
            answer = self._client.send(
                "GET", url, deadline, headers=headers, credentials=self._credentials, redirects=0
            )
            try:
                if not (since and answer.status == 304):
                    answer.raise_for_status()
            except CallError as error:
                _reword(error, answer.value, self.context.secrets)
                raise
        return answer

    def _address(self, path: str) -> str:
        self.context.require_trust()
        instance = self.context.secrets.expand(self._source.url).rstrip("/")
        return f"{instance}/services/data/v{self._source.version}/{path}"


def _reword(error: CallError, body: Json, secrets: Secrets) -> None:
    with suppress(msgspec.ValidationError):
        if faults := msgspec.convert(body, list[_Fault]):
            said = "; ".join(f"{f.error_code}: {one_line(f.message)}" for f in faults)
            error.message = f"Salesforce answered {secrets.scrub(said)[:MAX_ERROR_CHARACTERS]}"
            error.code = error.code if error.status == 401 else faults[0].error_code.lower()


def _decoded(value: Json, kind: type[T]) -> T:
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        raise CallError("bad_reply", f"This is not a reply from Salesforce: {error}.") from None


def _member(record: Json, key: str) -> Json:
    """Without a describe, a name is known only as the query spelt it."""
    if not isinstance(record, dict):
        return None
    if key in record:
        return record[key]
    return next((value for name, value in record.items() if name.lower() == key.lower()), None)
