"""HTTP's side of reading a list: where a page's controls go, and which links may be followed."""

from collections.abc import Callable
from typing import cast

from guidenav.model import paths
from guidenav.model.data import Json
from guidenav.model.deadline import Deadline
from guidenav.model.errors import CallError
from guidenav.sources.http.calls import HttpCall, Place, Placement
from guidenav.sources.http.message import Placed, body_of
from guidenav.sources.replies.controls import Control
from guidenav.sources.replies.envelope import Mark, field_words
from guidenav.sources.replies.pager import ListPage, Turn
from guidenav.sources.wire.answer import HttpAnswer
from guidenav.sources.wire.client import parse_url, same_origin

Send = Callable[[Placed, str, Deadline], tuple[HttpAnswer, str]]
"""Sends the values, to the address if one is given. It gives the answer, and its list's flaw."""


class HttpPager:
    def __init__(self, call: HttpCall, placed: Placed, send: Send) -> None:
        self._call, self._placed, self._send = call, placed, send
        self._here = ""

    def get(self, turn: Turn, deadline: Deadline) -> ListPage:
        placed = self._placed
        for control, value in turn.values.items():
            placement = self._placement(control)
            placed = [*(pair for pair in placed if pair[0] != placement), (placement, value)]
        answer, flaw = self._send(placed, turn.link, deadline)
        self._here = answer.url
        return _page_of(answer, flaw)

    def given(self, control: Control) -> Json:
        if control.place == "body":
            return paths.value_at(body_of(self._placed), control.way)
        placement = self._placement(control)
        return next((value for placed, value in self._placed if placed == placement), None)

    def reachable(self, link: str) -> str:
        try:
            here, target = parse_url(self._here), parse_url(link, self._here)
        except CallError:
            return ""
        # Behind a proxy, a server often misstates its own host, or leaves out the base path.
        if target.path != "/" and here.path.rstrip("/").endswith(target.path.rstrip("/")):
            return str(here.copy_with(query=target.query or None))
        may_move = self._call.method == "GET" or target.path == here.path
        return str(target) if may_move and same_origin(str(target), self._here) else ""

    def _placement(self, control: Control) -> Placement:
        where = control.place, control.name, control.within
        own = (p for p in self._call.placements if (p.place, p.name, p.within) == where)
        made = Placement(cast(Place, control.place), control.name, within=control.within)
        return next(own, made)


def _page_of(answer: HttpAnswer, flaw: str) -> ListPage:
    """Reads headers as fields of the envelope: `X-Total-Count` says what `total_count` would."""
    links = {
        relation: link["url"]
        for link in answer.response.links.values()
        for relation in link.get("rel", "").lower().split()
    }
    marks = [
        Mark(field_words(name), text) for name, text in answer.headers.items() if _is_sign(name)
    ]
    if not links.keys().isdisjoint(("next", "prev", "first", "last")):
        marks.append(Mark(("next",), links.get("next")))
    unit, _, total = answer.headers.get("content-range", "").rpartition("/")
    if total.isdecimal() and not unit.startswith("bytes"):
        marks.append(Mark(("total",), total))
    elif answer.status == 206:
        marks.append(Mark(("more",), True))
    return ListPage(answer.value, len(answer.response.content), tuple(marks), flaw)


def _is_sign(header: str) -> bool:
    words = ("total", "count", "pag", "next", "more", "cursor", "continu", "marker", "truncated")
    return any(word in header for word in words) and "nextjs" not in header
