"""Reads a list through its pages into one reply, and says why where that may lack rows.

Two questions are kept apart. The way on is the best that is known: the reply's own token or link,
then a page or offset counted up, then the last row's id, then a larger page. Whether the list is
whole is asked afterwards, of the `ListEvidence` alone. So a way that was wrongly guessed, or a
style that is not known here, gives a cut list and not a short one that passes for whole.
"""

from functools import partial

from guidenav.language.words import Words
from guidenav.model import paths
from guidenav.model.data import Json
from guidenav.model.deadline import Deadline
from guidenav.model.errors import CallError
from guidenav.model.results import Reply
from guidenav.model.text import counted
from guidenav.sources.base import Request
from guidenav.sources.kit.retrying import retried
from guidenav.sources.replies.controls import Control, Paging, as_count
from guidenav.sources.replies.envelope import field_words, id_of, list_at
from guidenav.sources.replies.evidence import COMMON_CAPS, COMMON_SIZES, ListEvidence
from guidenav.sources.replies.id_bounds import direction, may_follow, names_id, ways_past
from guidenav.sources.replies.lone_page import NOT_REPEATED, judged_alone
from guidenav.sources.replies.pager import ListPage, Pager, Turn
from guidenav.sources.replies.placing import list_path, lists_beside, misplaced, with_rows
from guidenav.sources.replies.rows import JoinedRows
from guidenav.sources.replies.signs import TOKEN_WORDS, Token

MAX_PAGES = 1000
"""This ends a list whose server always offers another page."""
MAX_LIST_BYTES = 64 * 2**20
"""All of a list's pages are held in memory together."""
MAX_GROWN_PAGE = 10_000
"""A list that has a size and no pages is asked for at most this many rows."""


def read_list(pager: Pager, paging: Paging, request: Request) -> Reply:
    """Each page has a deadline of its own. Only the first page's failure is raised."""
    return _ListReader(pager, paging, request).reply()


def read_once(pager: Pager, paging: Paging, request: Request, why: str = NOT_REPEATED) -> Reply:
    """Makes the call just as it was given, and no other. `why` is the reason for that."""
    asked = as_count(pager.given(paging.size_control)) if paging.size_control else None
    return judged_alone(pager.get(Turn(), request.deadline), paging, request.tool, why, asked or 0)


class _CutError(Exception):
    """The reading ends here, for this reason."""


class _ListReader:
    _seen: ListEvidence

    def __init__(self, pager: Pager, paging: Paging, request: Request) -> None:
        self._pager, self._paging, self._request = pager, paging, request
        self._turns: list[Turn] = []
        self._bytes = self._stalls = 0
        self._items = ""
        self._bound: Control | None = None
        """The parameter that has been seen to lead past a row's id."""
        self._envelope: Json = None
        """The first page that has the list."""
        self._others: dict[str, JoinedRows] = {}
        """The envelope's other lists of records, by name. Each page has its share of them."""
        size = paging.size_control
        self._given_size = as_count(pager.given(size)) if size else None
        self._fixed = {size: paging.size} if size and paging.size and not self._given_size else {}
        self._position = as_count(pager.given(paging.counter)) if paging.counter else None

    def reply(self) -> Reply:
        paging, tool, most = self._paging, self._request.tool, self._request.max_rows
        starts = map(self._pager.given, filter(None, [*paging.tokens, paging.last_id]))
        origin = (1 if paging.page else 0) if paging.first is None else paging.first
        is_from_start = (self._position or 0) <= origin and not any(starts)
        first = self._first_page()
        self._items = list_path(first.value, tool)
        is_record = tool.output.columns and not tool.output.items and paging == Paging()
        if not self._items or (is_record and self._items != paths.ROOT):
            return judged_alone(first, paging, tool, "A list inside a record is not followed.")
        asked = self._given_size or paging.size
        self._seen = seen = ListEvidence(
            paging, self._items, asked, is_from_start=is_from_start, is_given=bool(self._given_size)
        )
        try:
            self._take(first)
            while len(seen.rows.kept) <= most and self._go_on():
                pass
            why = seen.doubt() if len(seen.rows.kept) <= most else ""
        except _CutError as cut:
            why = str(cut)
        rows, why = seen.rows.kept, why or seen.flaw
        if any(isinstance(row, dict) for row in rows):  # a null among records is none
            rows = [row for row in rows if row is not None]
        value = first.value
        if self._envelope is not None:
            others = {name: joined.kept for name, joined in self._others.items()}
            value = with_rows(self._envelope, self._items, rows[:most], tool, others)
        return Reply(value, bool(why) or len(seen.rows.kept) > most, why_cut=why)

    def _first_page(self) -> ListPage:
        """Where a number is required and the first is not stated, 0 is tried before 1."""
        paging, deadline = self._paging, self._request.deadline
        if not (paging.must_count and paging.counter and self._position is None):
            return self._get(Turn(self._fixed), deadline)
        self._position = paging.first or 0
        if paging.first is None:
            try:
                page = self._get(self._turn(paging.counter, 0), deadline)
                if list_at(list_path(page.value, self._request.tool) or paths.ROOT, page.value):
                    return page
            except CallError as error:
                if error.throttled or not (error.status or error.code == "failed_reply"):
                    raise
            self._position = 1
        return self._get(self._turn(paging.counter, self._position), deadline)

    def _go_on(self) -> bool:
        """Reads one more page by the best way that is left, and says whether to go on after it."""
        ways = self._follow, self._count, self._try_bounds, self._follow_last_id, self._grow
        return any(way() for way in ways)

    def _follow(self) -> bool:
        """Takes the reply's own token or link."""
        seen = self._seen
        if seen.signs.more is False or not (turn := self._offered_turn()):
            return False
        if turn in self._turns:
            if seen.page and (seen.is_led_on or seen.signs.more):
                raise _CutError("The server leads back to a page that has been read.")
            seen.has_ended = True
            return False
        seen.was_led = True
        if not self._take(self._later(turn), is_led=True) and seen.page:
            self._stalls += 1
            if self._stalls > 2:
                raise _CutError("The server keeps answering with rows that have been read.")
        return True

    def _offered_turn(self) -> Turn | None:
        """A token with a parameter of its name is best, since a link may drop the filters."""
        signs, paging = self._seen.signs, self._paging
        named = [(c, token) for token in signs.tokens if (c := _control_named(token, paging))]
        is_link_best = signs.link and not any(token.is_sure for _, token in named)
        if is_link_best and (link := self._pager.reachable(signs.link)):
            return Turn(link=link)
        afters = (control for control in paging.bounds if "after" in field_words(control.name))
        if other := next(iter(paging.tokens), None) or paging.last_id or next(afters, None):
            named += [(other, token) for token in signs.tokens if _may_fill(token, other, paging)]
        return next((self._turn(control, token.value) for control, token in named), None)

    def _count(self) -> bool:
        """Counts a page or an offset up.

        Where the count may start at 0 or at 1, the smaller number is asked for. That may bring rows
        again, which are dropped, whereas the larger might skip some.
        """
        paging, seen = self._paging, self._seen
        if not paging.counter or seen.was_led or not seen.invites_guess:
            return False
        is_first_turn, seen.was_counted = not seen.was_counted, True
        echoed = seen.signs.numbers.get("page" if paging.page else "offset")
        if self._position is None:
            self._position = echoed if echoed in (0, 1) else paging.first
        is_known = self._position or not (paging.page or (paging.first, echoed) == (None, None))
        step = 1 if paging.page else len(seen.page) or seen.asked or seen.longest or 1
        self._position = (self._position or 0) + step
        turn = self._turn(paging.counter, self._position)
        return self._guess(turn, may_overlap=is_first_turn and not is_known)

    def _try_bounds(self) -> bool:
        """Puts the last row's id in a parameter that may be a bound, to see whether rows follow.

        A source may cap a page at any size in silence, so a short page is tried too. An answer is
        believed only if its rows carry on in the same order.
        """
        paging, seen, rows = self._paging, self._seen, self._seen.page
        if paging.last_id or seen.was_counted or seen.was_led or seen.was_bounded:
            return False
        for control in ways_past(rows, paging) if seen.invites_guess else ():
            is_id = names_id(control)
            if not is_id and (self._pager.given(control) or not seen.may_be_capped):
                continue
            seen.was_bounded = True
            try:
                page = self._later(self._turn(control, id_of(rows[-1])))
            except _CutError as cut:
                if _status(cut) not in (400, 404, 422):
                    raise
                continue
            found = list_at(self._items, page.value) or []
            onward = [row for row in found if id_of(row) != id_of(rows[-1])]  # it may be inclusive
            if onward and direction([*rows, *onward]):
                self._bound = control
                return bool(self._take(page))
            if is_id and not (onward or seen.wants_more or page.flaw):
                seen.has_ended = True
                break
        return False

    def _follow_last_id(self) -> bool:
        """Asks for the rows after the last. A parameter that may be a filter needs a reason."""
        paging, seen = self._paging, self._seen
        control = paging.last_id or self._bound
        if not control and seen.wants_more and not (seen.was_counted or seen.was_led):
            unset = (c for c in (*paging.bounds, *paging.tokens) if not self._pager.given(c))
            control = next((c for c in unset if may_follow(c, seen.page)), None)
        if not (control and seen.page and seen.invites_guess):
            return False
        row = seen.page[-1]
        last = paths.find(paging.next, row) if paging.last_id and paging.next else id_of(row)
        if last is None:
            raise _CutError("The last row has no id, by which to ask for the next page.")
        turn = self._turn(control, last)
        return turn not in self._turns and self._guess(turn)

    def _grow(self) -> bool:
        """Asks for a larger page, where there is no way to a second one."""
        paging, seen = self._paging, self._seen
        control, count = paging.size_control, len(seen.page)
        size = min(4 * count, paging.largest_size or MAX_GROWN_PAGE, self._request.max_rows + 1)
        is_paged = seen.was_led or seen.was_counted or len(seen.rows.kept) > count
        is_short = count < (seen.asked or paging.usual_size) and not seen.wants_more
        if (
            not control
            or self._given_size
            or is_paged
            or is_short
            or size <= max(count, seen.asked)
        ):
            return False
        if not (seen.invites_guess or seen.signs.more):
            return False
        try:
            page = self._later(self._turn(control, size))
        except _CutError:
            return False  # the page that was read is judged as it is
        if len(list_at(self._items, page.value) or ()) < count:
            return False
        seen.rows, seen.asked = JoinedRows(), size
        self._take(page)
        return True

    def _guess(self, turn: Turn, *, may_overlap: bool = False) -> bool:
        """Asks for a page that may not exist, which a refusal is one way of saying."""
        seen = self._seen
        was_due, was_full = seen.wants_more, seen.is_full()
        try:
            page = self._later(turn)
        except _CutError as cut:
            status = _status(cut)
            may_end = status in (400, 422) and (self._paging.announces or not was_full)
            if was_due or not (status in (404, 416) or may_end):
                raise
            seen.has_ended = True
            return False
        if self._take(page, may_overlap=may_overlap) or (may_overlap and seen.page):
            return True
        if not seen.page and seen.signs.more and self._paging.counter:
            return True
        is_only_page = seen.page and len(seen.rows.kept) == len(seen.page)
        if seen.page and seen.wants_more:
            raise _CutError("The reply says that there are more, and the next page is the same.")
        # Rows without ids may rightly be alike, so there a repeated page proves less.
        sizes = COMMON_SIZES if seen.page and id_of(seen.page[0]) is None else COMMON_CAPS
        if is_only_page and seen.is_full(sizes) and not seen.has_total:
            raise _CutError("The page is full, and asking for the next gives the same rows.")
        seen.has_ended = True
        return False

    def _turn(self, control: Control, value: Json) -> Turn:
        return Turn(self._fixed | {control: control.typed(value)})

    def _get(self, turn: Turn, deadline: Deadline) -> ListPage:
        page = self._pager.get(turn, deadline)
        self._turns.append(turn)
        self._bytes += page.size
        return page

    def _later(self, turn: Turn) -> ListPage:
        """Gets a page after the first, and tries again there after a passing failure."""
        if len(self._turns) >= MAX_PAGES or self._bytes > MAX_LIST_BYTES:
            limits = f"{MAX_PAGES:,} pages or {MAX_LIST_BYTES // 2**20} MiB"
            raise _CutError(f"The list goes on past the limit of {limits}.")
        get, deadline = partial(self._get, turn), self._request.deadline.renewed()
        try:
            return retried(get, deadline, lambda error: error.code != "timeout")
        except CallError as error:
            if error.code == "cancelled":
                raise
            read = counted(len(self._seen.rows.kept), "row")
            raise _CutError(f"The page after {read} failed. {error.message}") from error

    def _take(self, page: ListPage, **how: bool) -> int:
        if problem := misplaced(page.value, self._items, self._request.tool):
            raise _CutError(problem)
        if self._envelope is None and list_at(self._items, page.value) is not None:
            self._envelope = page.value
        for name, rows in lists_beside(page.value, self._items):
            self._others.setdefault(name, JoinedRows()).add(rows)
        given = map(self._pager.given, (*self._paging.tokens, *self._paging.bounds))
        return self._seen.take(page, [*self._turns[-1].values.values(), *given], **how)


def _control_named(token: Token, paging: Paging) -> Control | None:
    """Finds the parameter that a token is named after, as `nextPageToken` is after `pageToken`."""
    for control in filter(None, (*paging.tokens, *paging.bounds, paging.last_id, paging.counter)):
        if _stem(token.words) and _stem(token.words) == _stem(field_words(control.name)):
            fits = control.kind != "integer" if as_count(token.value) is None else token.is_sure
            if control is not paging.counter or fits:
                return control
    afters = (c for c in (*paging.tokens, *paging.bounds) if field_words(c.name)[-1:] == ("after",))
    return next(afters, None) if "after" in token.words else None


def _may_fill(token: Token, control: Control, paging: Paging) -> bool:
    """Whether a token may go into a parameter of another name. A page's number may not."""
    is_count = as_count(token.value) is not None and _stem(token.words) in ("", "page", "offset")
    is_cursor = "after" in token.words or not TOKEN_WORDS.isdisjoint(token.words)
    takes_cursor = control in paging.bounds and not (names_id(control) or paging.counter)
    is_likely = token.words and (token.is_sure or paging.tokens or (is_cursor and takes_cursor))
    return bool(is_likely) and not (is_count and paging.counter)


def _status(cut: _CutError) -> int:
    return cut.__cause__.status if isinstance(cut.__cause__, CallError) else 0


def _stem(words: Words) -> str:
    return "".join(word for word in words if word not in ("next", "x", "ms"))
