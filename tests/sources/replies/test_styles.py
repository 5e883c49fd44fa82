"""Each style of paging gives every row once, and says that the list is whole."""

import pytest

from tests.support.inference import INT, TEXT, array, operation, parameter, record, said

ROW = record(id=TEXT, name=TEXT)
LIST, FLAG = array(ROW), {"type": "boolean"}
SIZE = 10
STYLES = {}


def style(reply, key="GET /things", body=None, **query):
    """Registers a server. It is given all rows and the request's values."""

    def register(server):
        parameters = [parameter(name, schema) for name, schema in query.items()]
        STYLES[server.__name__] = key, operation(reply, *parameters, body=body), server
        return server

    return register


def window(rows, start):
    """Gives a page, and the start of the next or None."""
    start = int(start or 0)
    return rows[start : start + SIZE], start + SIZE if start + SIZE < len(rows) else None


def token(on):
    return on and f"t{on}"


def after(text):
    return (text or "t0")[1:]


@style(
    record(
        self=TEXT, nextPage=TEXT, maxResults=INT, startAt=INT, total=INT, isLast=FLAG, values=LIST
    ),
    startAt=INT,
    maxResults=INT,
)
def start_at_in_a_wide_envelope(rows, asked):
    page, on = window(rows, asked.get("startAt"))
    at = int(asked.get("startAt", 0))
    return {"startAt": at, "maxResults": SIZE, "total": len(rows), "isLast": not on, "values": page}


@style(
    record(issues=LIST, nextPageToken=TEXT, isLast=FLAG), "POST /search", record(nextPageToken=TEXT)
)
def token_in_a_body(rows, asked):
    page, on = window(rows, after(asked.get("nextPageToken")))
    return {"issues": page, "isLast": not on} | ({"nextPageToken": token(on)} if on else {})


@style(
    record(calls=LIST, end=INT, start=INT, uri=TEXT, page=INT, page_size=INT, next_page_uri=TEXT),
    Page=INT,
    PageToken=TEXT,
    PageSize=INT,
)
def relative_link_that_needs_its_token(rows, asked):
    if "Page" in asked and "PageToken" not in asked:
        return 400, {"message": "Invalid PageToken"}, {}
    page, on = window(rows, after(asked.get("PageToken")))
    link = on and f"/things?Page={on // SIZE}&PageToken={token(on)}"
    return {"calls": page, "page": 0, "page_size": SIZE, "next_page_uri": link}


@style(record(kind=TEXT, nextPageToken=TEXT, nextSyncToken=TEXT, items=LIST), pageToken=TEXT)
def token_after_an_empty_first_page(rows, asked):
    if "pageToken" not in asked:
        return {"kind": "list", "nextPageToken": "t0"}
    page, on = window(rows, after(asked["pageToken"]))
    onward = {"nextPageToken": token(on)} if on else {"nextSyncToken": "s"}
    return {"kind": "list", **onward} | ({"items": page} if page else {})


@style(record(value=LIST, **{"@odata.nextLink": TEXT}), **{"$top": INT, "$skip": INT})
def link_where_skip_is_refused(rows, asked):
    if "$skip" in asked:
        return 400, {"error": {"message": "$skip is not supported"}}, {}
    page, on = window(rows, after(asked.get("$skiptoken")))
    link = {"@odata.nextLink": f"https://inner.example/things?$skiptoken={token(on)}"}
    return {"value": page} | (link if on else {"@odata.deltaLink": "/things?$deltatoken=d"})


@style(
    record(total=INT, results=LIST, paging=record(next=record(after=TEXT, link=TEXT))),
    "POST /things/search",
    record(after=TEXT, limit=INT),
)
def nested_after_beside_a_link(rows, asked):
    page, on = window(rows, asked.get("after"))
    paging = {"paging": {"next": {"after": str(on), "link": f"?after={on}"}}} if on else {}
    return {"total": len(rows), "results": page, **paging}


@style(
    record(kind=TEXT, apiVersion=TEXT, metadata=record(**{"continue": TEXT}), items=LIST),
    limit=INT,
    **{"continue": TEXT},
)
def continue_in_metadata(rows, asked):
    page, on = window(rows, after(asked.get("continue")))
    left = {"continue": token(on), "remainingItemCount": len(rows) - on} if on else {}
    return {"kind": "List", "metadata": {"resourceVersion": "7", **left}, "items": page}


@style(
    record(
        content=LIST,
        last=FLAG,
        first=FLAG,
        empty=FLAG,
        number=INT,
        size=INT,
        totalPages=INT,
        totalElements=INT,
        numberOfElements=INT,
    ),
    pageable=record(page=INT, size=INT),
)
def pages_from_zero_in_an_object(rows, asked):
    number = int(asked.get("page", 0))
    page, on = window(rows, number * SIZE)
    counts = {"totalPages": -(-len(rows) // SIZE), "totalElements": len(rows), "size": SIZE}
    return {
        "content": page,
        "last": not on,
        "number": number,
        "numberOfElements": len(page),
        **counts,
    }


@style(record(_embedded=record(things=LIST), _links=record(next=record(href=TEXT))))
def links_around_an_embedded_list(rows, asked):
    page, on = window(rows, asked.get("from"))
    links = {"self": {"href": "/things"}} | ({"next": {"href": f"/things?from={on}"}} if on else {})
    return {"_links": links} | ({"_embedded": {"things": page}} if page else {})


@style(
    record(schemas=array(TEXT), totalResults=INT, startIndex=INT, itemsPerPage=INT, Resources=LIST),
    startIndex=INT,
    count=INT,
)
def index_from_one(rows, asked):
    at = max(1, int(asked.get("startIndex", 1)))
    page, _ = window(rows, at - 1)
    counts = {"totalResults": len(rows), "startIndex": at, "itemsPerPage": len(page)}
    return {"schemas": ["urn:list"], "Resources": page, **counts}


@style(
    record(object=TEXT, results=LIST, has_more=FLAG, next_cursor=TEXT),
    "POST /search",
    record(start_cursor=TEXT),
)
def cursor_of_another_name_in_a_body(rows, asked):
    page, on = window(rows, after(asked.get("start_cursor")))
    return {"object": "list", "results": page, "has_more": bool(on), "next_cursor": token(on)}


@style(LIST, "POST /things/filter", record(options=record(offset=INT, limit=INT), state=TEXT))
def offset_deep_in_a_body(rows, asked):
    return window(rows, asked.get("options", {}).get("offset"))[0]


@style(LIST, page=INT)
def bare_pages_from_zero(rows, asked):
    return window(rows, int(asked.get("page", 0)) * SIZE)[0]


@style(LIST, page=INT | {"default": 0})
def bare_pages_where_zero_means_one(rows, asked):
    return window(rows, (max(1, int(asked.get("page", 1))) - 1) * SIZE)[0]


@style(LIST, page=INT)
def bare_pages_that_end_in_404(rows, asked):
    number = int(asked.get("page", 1))
    return window(rows, (number - 1) * SIZE)[0] or ([] if number == 1 else (404, {}, {}))


@style(LIST, startIndex=INT)
def bare_index_from_one(rows, asked):
    return window(rows, max(1, int(asked.get("startIndex", 1))) - 1)[0]


@style(record(data=LIST, has_more=FLAG), after=TEXT)
def after_the_last_id(rows, asked):
    page, on = window(rows, asked.get("after"))
    return {"data": page, "has_more": bool(on)}


@style(record(things=LIST, cursor=TEXT), cursor=TEXT)
def cursor_that_stands_on_the_last_page_too(rows, asked):
    start = int(after(asked.get("cursor")))
    page, _ = window(rows, start)
    return {"things": page, "cursor": f"t{start + len(page)}"}


@style(record(data=LIST, links=array(record(rel=TEXT, href=TEXT))))
def list_of_links(rows, asked):
    page, on = window(rows, asked.get("from"))
    return {"data": page, "links": [{"rel": "next", "href": f"/things?from={on}"}] * bool(on)}


@style(LIST, resume=said("Opaque."))
def token_in_a_header(rows, asked):
    page, on = window(rows, after(asked.get("resume")))
    return 200, page, {"X-Next-Cursor": token(on) or ""}


@style(LIST, continuationToken=TEXT)
def token_in_a_header_whose_words_run_together(rows, asked):
    page, on = window(rows, after(asked.get("continuationToken")))
    return 200, page, {"x-ms-continuationtoken": token(on) or ""}


@style(record(count=INT, next=INT, results=LIST), page=INT)
def next_is_a_number(rows, asked):
    number = int(asked.get("page", 1))
    page, on = window(rows, (number - 1) * SIZE)
    return {"count": len(rows), "next": on and number + 1, "results": page}


@style(record(data=LIST, total=INT), page=INT)
def total_of_the_page_alone(rows, asked):
    page, _ = window(rows, (int(asked.get("page", 1)) - 1) * SIZE)
    return {"data": page, "total": len(page)}


@style(LIST, limit=INT | {"maximum": 1000})
def size_and_no_pages(rows, asked):
    return rows[: int(asked.get("limit", SIZE))]


@style(
    record(Items=LIST, LastEvaluatedKey={"type": "object"}),
    "POST /query",
    record(ExclusiveStartKey=said("For pagination.", {"type": "object"})),
)
def key_that_is_an_object(rows, asked):
    page, on = window(rows, asked.get("ExclusiveStartKey", {}).get("at"))
    return {"Items": page} | ({"LastEvaluatedKey": {"at": on}} if on else {})


@style(record(result=LIST), api_limit=INT, api_offset=INT)
def offset_behind_a_prefix(rows, asked):
    return {"result": window(rows, asked.get("api_offset"))[0]}


@style(LIST, pgPage=INT, pgSize=INT)
def page_behind_a_prefix(rows, asked):
    return window(rows, (int(asked.get("pgPage", 1)) - 1) * SIZE)[0]


@style(LIST, max_id=TEXT, since_id=TEXT, limit=INT)
def lower_bound_on_rising_ids(rows, asked):
    return window(rows, asked.get("since_id"))[0]


@style(
    record(things=LIST, meta=record(has_more=FLAG, after_cursor=TEXT, before_cursor=TEXT)),
    **{"page[size]": INT, "page[before]": TEXT, "page[after]": TEXT},
)
def cursor_that_shares_only_a_word_with_its_parameter(rows, asked):
    page, on = window(rows, after(asked.get("page[after]")))
    cursors = {"before_cursor": "t0", "after_cursor": token(on) or "end"}
    return {"things": page, "meta": {"has_more": bool(on), **cursors}}


@style(record(nodes=LIST, pageInfo=record(hasNextPage=FLAG, endCursor=TEXT)), after=TEXT)
def end_cursor_into_after(rows, asked):
    page, on = window(rows, after(asked.get("after")))
    return {"nodes": page, "pageInfo": {"hasNextPage": bool(on), "endCursor": token(on) or "end"}}


@pytest.mark.parametrize("count", [0, 1, 10, 11, 30, 34])
@pytest.mark.parametrize("name", STYLES)
def test_every_row_comes_once_and_the_list_is_whole(read, name, count):
    key, described, server = STYLES[name]
    rows = [{"id": str(number), "name": "x"} for number in range(1, count + 1)]
    assert read(described, lambda asked: server(rows, asked), key) == (rows, "")


@pytest.mark.parametrize("count", [0, 1, 7, 41, 237])
@pytest.mark.parametrize("args", [{}, {"limit": 80}])
@pytest.mark.parametrize(
    ("name", "cap", "is_inclusive"),
    [("max_id", 40, False), ("max_id", 13, True), ("until_id", 40, False), ("before", 40, False)],
)
def test_falling_ids_are_followed_past_a_silent_cap(read, name, cap, is_inclusive, args, count):
    rows = [{"id": str(number), "name": "x"} for number in range(count, 0, -1)]

    def answer(asked):
        low, high = int(asked.get("since_id", 0)), int(asked.get(name, 999)) + is_inclusive
        between = [row for row in rows if low < int(row["id"]) < high]
        return between[: min(int(asked.get("limit", 20)), cap)]

    listing = operation(LIST, parameter("since_id"), parameter(name), parameter("limit", INT))
    assert read(listing, answer, args=args) == (rows, "")


@pytest.mark.parametrize("name", ["things", "hydra:member", "odata.value"])
def test_a_bare_list_in_the_place_of_a_wrapped_one_keeps_its_rows(read, name):
    rows = [{"id": "1", "name": "x"}]
    assert read(operation(record(**{name: LIST})), lambda asked: rows) == (rows, "")
