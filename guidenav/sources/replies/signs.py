"""What the fields around a page say of the rest of its list.

Each field gets a role from the words of its name and the form of its value, wherever it stands: in
the envelope, in an object of it, or in a header. The roles are wide on purpose. A field that only
may lead on is still a token, so that a list whose token nothing takes is called cut.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from guidenav.language.words import Words, singular, vocabulary
from guidenav.model.data import Json
from guidenav.sources.replies.envelope import Mark

SignRole = Literal[
    "next", "token", "more", "last", "partial", "total", "count", "remaining", "pages", "page",
    "offset", "size", "",
]  # fmt: skip

TOKEN_WORDS = vocabulary("cursor marker continuation continue bookmark scroll resume skiptoken")
BACKWARD = vocabulary("prev previous before ending backward newer")
_FILLER = vocabulary("x ms wp odata is has of the pagination paging")
_NO_TOKEN = BACKWARD | vocabulary("self first current sync delta poll access refresh csrf auth")
_PAGE_WORDS = TOKEN_WORDS | vocabulary(
    "next page token offset start starting after key id index number num pointer at position "
    "since max from record row batch link url uri href path result item set skip query param"
)
_ROWS = vocabulary(
    "count result item element record entry size hit num nb number found row match matching "
    "available resource object doc document value filtered all overall"
)
_HOLDERS = vocabulary(
    "meta metadata paging pagination page pager pageable info result response cursor total summary "
    "search link attribute attr"
)
"""A number counts rows or pages only in the envelope itself, or in an object with such a name."""
_MORE = vocabulary("more next truncated remaining further additional continue continuation")
_LAST = vocabulary("last done complete completed finished end final eof exhausted")
_PARTIAL = vocabulary("incomplete partial timed exceeded capped limited overflow clipped")
_NUMBERS: dict[SignRole, frozenset[str]] = {
    "pages": vocabulary(
        "pages totalpages pagecount pagescount pagetotal pagestotal lastpage numpages nbpages "
        "numberpages totalpagecount"
    ),
    "page": vocabulary("page currentpage pagenumber pagenum pageno pageindex number"),
    "offset": vocabulary("offset start startat startindex skip"),
    "size": vocabulary("limit perpage pagesize size maxresults itemsperpage hitsperpage pagelen"),
}
_ADDRESS = re.compile(r"https?://|[/?]\S*[/?=]\S*$|[\w./-]*\?\S+=")
_MOMENT = re.compile(r"\d{4}-\d\d-\d\d")
_MONEY = vocabulary("currency subtotal tax amount")


@dataclass(frozen=True)
class Token:
    words: Words
    value: Json
    is_sure: bool
    """Whether it says that a next page exists. A mere `cursor` may stand on the last page too."""


@dataclass
class Signs:
    link: str = ""
    tokens: list[Token] = field(default_factory=list)
    more: bool | None = None
    """What a flag says of further pages."""
    has_no_next: bool = False
    """Whether the place for the next link or token is there, and empty."""
    partial: str = ""
    """The name of a flag that says that rows were left out, whatever pages follow."""
    numbers: dict[SignRole, int] = field(default_factory=dict)


def role_of(words: Words, kind: type, around: Words = (), noun: Words = ()) -> SignRole:
    """Says what a field of this name and type is. `noun` names the list's rows."""
    said = [word for word in words if word not in _FILLER]
    own, outer = set(map(singular, said)), set(map(singular, around))
    if not own or own & BACKWARD or outer & BACKWARD:
        return ""
    if kind is bool:
        return _flag_role(own)
    if "next" in own | outer and own <= _PAGE_WORDS | set(noun) and outer <= _PAGE_WORDS | _HOLDERS:
        return "next"
    if kind is int and (not outer or outer & _HOLDERS):
        counted = own | outer & {"total"}
        if role := _number_role("".join(said), counted - set(noun) if counted - {"page"} else own):
            return role
    return "token" if _is_token(own, outer, kind) else ""


def role_in_schema(words: Words, json_type: str, around: Words = (), noun: Words = ()) -> SignRole:
    """Says the same of a field that is only described."""
    kinds: dict[str, type] = {"boolean": bool, "integer": int, "number": int}
    return role_of(words, kinds.get(json_type, str), around, noun)


def _flag_role(words: set[str]) -> SignRole:
    if words & _PARTIAL or {"limit", "reached"} <= words:
        return "partial"
    if words & _MORE:
        return "more"
    is_last = words & _LAST and words - _LAST <= _ROWS | {"page", "list", "stream", "batch"}
    return "last" if is_last else ""


def _number_role(name: str, words: set[str]) -> SignRole:
    if role := next((role for role, names in _NUMBERS.items() if name in names), None):
        return role
    if words & {"remaining", "left", "more"} and words - {"remaining", "left", "more"} <= _ROWS:
        return "remaining"
    if not words or not words - {"total"} <= _ROWS:
        return ""
    if words & {"total", "found", "hit", "match", "matching", "available"}:
        return "total"
    return "count" if words & {"count", "num", "number"} else ""


def _is_token(own: set[str], outer: set[str], kind: type) -> bool:
    if own & _NO_TOKEN or own == {"start", "cursor"} or outer & _NO_TOKEN:
        return False
    if kind in (dict, list):
        return own in ({"last", "evaluated", "key"}, {"search", "after"})
    if own & TOKEN_WORDS or "next" in own:
        return own.isdisjoint(("type", "size", "count", "limit", "expire", "date", "time"))
    is_plain = own in ({"after"}, {"offset"}, {"last", "id"}, {"last", "key"})
    return is_plain or ("token" in own and own <= _PAGE_WORDS)


def read_signs(marks: Iterable[Mark], noun: Words = ()) -> Signs:
    """`noun` names the rows, so that `total_invoices` counts them and `total_tax` does not."""
    signs, marks = Signs(), list(marks)
    is_bill = any(_MONEY.intersection(mark.words) for mark in marks)
    for words, value, around in marks:
        role = role_of(words, type(plain := _plain(value)), around, noun)
        if role in ("next", "token"):
            is_count_of_rows = role == "next" and words[-1] in ("size", "limit")
            if not is_count_of_rows:
                _add_lead(signs, words if "next" not in around else ("next", *words), value, role)
        elif role in ("more", "last") and (plain or "truncated" not in words):
            signs.more = signs.more or plain == (role == "more")
        elif role == "partial" and plain:
            signs.partial = "_".join(words)
        elif role and type(plain) is int and plain >= 0 and not (is_bill and words == ("total",)):
            signs.numbers.setdefault(role, plain)
        elif type(plain) is int and plain in (0, 1) and words[-1:] in (("more",), ("next",)):
            signs.more = signs.more or bool(plain)
    if signs.numbers.get("remaining"):
        signs.more = True
    signs.tokens.sort(key=lambda token: not token.is_sure)
    return signs


def _add_lead(signs: Signs, words: Words, value: Json, role: SignRole) -> None:
    if not value or value in ("0", -1):
        signs.has_no_next |= words[-1] not in ("offset", "id") or role == "next"
    elif isinstance(value, str) and _ADDRESS.match(value) and "next" in words and _is_link(words):
        if not signs.link.startswith("http"):  # a whole address is surer than a path
            signs.link = value
    elif role == "next" and isinstance(value, dict) and words[-1] in ("next", "page", "link"):
        if any(value.values()):  # its fields are marks of their own, which may be understood
            signs.tokens.append(Token((), value, is_sure=True))
    elif role == "next" or not _MOMENT.match(str(value)) or TOKEN_WORDS.intersection(words):
        is_sure = role == "next" or "continue" in words or "continuation" in words
        signs.tokens.append(Token(words, value, is_sure))


def _is_link(words: Words) -> bool:
    """A token in Base64 may start with a slash."""
    return words[-1] not in ("token", "marker", "key")


def _plain(value: Json) -> Json:
    """Headers, and some envelopes, spell their numbers and flags as text."""
    if not isinstance(value, str) or len(value) > 15:
        return value
    return (
        int(value)
        if value.isdecimal()
        else {"true": True, "false": False}.get(value.lower(), value)
    )
