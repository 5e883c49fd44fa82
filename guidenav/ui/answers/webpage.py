"""A walk as one page for someone who was not there: the answer first, then how it was reached.

The page is built as a tree of elements, in which other people's words are only ever text. It has
no script, no link and no picture, so it fetches nothing.
"""

from collections.abc import Iterable, Iterator, Sequence
from importlib.resources import files
from string import Template
from xml.etree.ElementTree import Element, tostring

from guidenav.app import LoggedPhrase, Room
from guidenav.app.playback.transcript import ROWS_SHOWN, Story, ToldMove, moment, offer_of
from guidenav.model.data import Json
from guidenav.model.results import Table
from guidenav.model.text import capitalized, counted, listed
from guidenav.model.tools import writes
from guidenav.ui import drawing
from guidenav.ui.answers import cells
from guidenav.ui.answers.columns import telling_fields
from guidenav.ui.answers.elements import Content, faint, tag
from guidenav.ui.answers.route import route
from guidenav.ui.answers.view import ResultView

ANSWER_ROWS = 500
"""The answer itself is given more rows than a step on the way. More belong in a spreadsheet."""
_ROWS_UNFOLDED = 20
_MOST_COLUMNS = 30
_CELL_WIDTH = 300
_LONG_CELL = 40
"""A longer text wraps, and any other stays on one line."""
_LONGEST_TEXT = 20_000
_MADE_UP = "SANDBOX: no source was called. These records are made up or copied."


def as_html(story: Story, *, is_sandbox: bool = False) -> str:
    warning = tag("p", _MADE_UP, of="verdict open") if is_sandbox else None
    body = tag(
        "body",
        tag("header", warning, *_header(story)),
        *_section("The answer", _answer(story)),
        *_section("What was changed", _changes(story)),
        *_section("The quest log", _quest_log(story.end.phrases)),
        *_section("The route", route(story)),
        tag("h2", "The steps"),
        tag("ol", *(_move(move, story) for move in story.moves)),
        faint(f"Made by guidenav from the record of walk {story.end.session_id}.", "footer"),
    )
    page = Template(files(__package__).joinpath("page.html").read_text("utf-8"))
    parts = {"title": tag("title", "SANDBOX: " * is_sandbox + story.title), "body": body}
    return page.substitute(
        {k: tostring(part, "unicode", method="html") for k, part in parts.items()}
    )


def _header(story: Story) -> Iterator[Element]:
    yield tag("div", story.world, of="kicker")
    yield tag("h1", capitalized(story.title))
    yield faint(story.origin)
    phrases = story.end.phrases
    still_open, accepted = (
        [f'"{p.text}"' for p in phrases if p.state == s] for s in ("open", "accepted")
    )
    if still_open:
        told = f"The steps do not cover the whole goal. Still open: {listed(still_open)}."
        yield tag("p", told, of="verdict open")
    elif phrases and story.end.plan:
        word = f", on a navigator's word for {listed(accepted)}" * bool(accepted)
        yield tag("p", f"The steps cover the goal{word}.", of="verdict done")
    yield from (tag("p", told, of="verdict open") for told in story.unfinished)


def _section(heading: str, content: Iterable[Content]) -> list[Element]:
    parts = list(content)
    return [tag("h2", heading), tag("section", *parts, of="card")] if parts else []


def _answer(story: Story) -> Iterator[Content]:
    if room := story.answer:
        yield from _sights(room, ANSWER_ROWS)
        yield from map(faint, story.remarks)
        if room.query:
            yield tag("pre", room.query)


def _changes(story: Story) -> Iterator[Element]:
    """Going back undoes no write, so those of an abandoned branch count too."""
    if made := [o for move in story.moves for o in move.room.outcomes if writes(o.effect)]:
        lines = (
            tag(
                "tr",
                tag("td", o.state.replace("_", " "), of=o.state),
                *map(_text_cell, (o.label, o.item, o.message)),
            )
            for o in drawing.worst_first(made)[:ANSWER_ROWS]
        )
        yield _table(lines)
        if len(made) > ANSWER_ROWS:
            yield faint(f"These are {ANSWER_ROWS} of {counted(len(made), 'write')}.")


def _quest_log(phrases: Sequence[LoggedPhrase]) -> Iterator[Element]:
    if phrases:
        yield _table(
            tag(
                "tr",
                tag("td", f"{drawing.PHRASE_MARKS[phrase.state]} {phrase.state}", of=phrase.state),
                _text_cell(phrase.text),
                tag("td", phrase.standing, of="long faint"),
            )
            for phrase in phrases
        )


def _move(move: ToldMove, story: Story) -> Element:
    room = move.room
    given_up = " (given up)" * (not move.is_on_path)
    offers = _folded("What else was on offer", faint(offer_of(move.exits))) if move.exits else None
    is_answer = story.answer is not None and room.read_at == story.answer.read_at
    sights = [] if is_answer else list(_sights(room, ROWS_SHOWN))
    return tag(
        "li",
        tag("h3", move.caption + given_up),
        tag("pre", room.query) if room.query else None,
        _folded("What was read", *sights) if sights else None,
        offers,
        of="" if move.is_on_path else "abandoned",
    )


def _sights(room: Room, most: int) -> Iterator[Element]:
    if room.result is not None:
        yield from _result(ResultView(room.result, room.names, room.query), most)
        shown = f" The first {most} are shown." * (len(room.result.rows) > most)
        cut = f" {room.result.why_cut}" * bool(room.result.why_cut)
        yield faint(f"{drawing.extent(room.result)}, read {moment(room.read_at or 0)}.{cut}{shown}")
    elif room.record:
        fields: list[list[Json]] = [[*field] for field in telling_fields(room.record)]
        yield _rows(ResultView(Table(("field", "value"), fields)), fields[:most])
        yield faint(f"Read {moment(room.read_at or 0)}.")


def _result(view: ResultView, most: int) -> Iterator[Element]:
    if view.text is not None:
        yield tag("pre", view.text[:_LONGEST_TEXT] + "…" * (len(view.text) > _LONGEST_TEXT))
    elif len(view.rows) == len(view.headings) == 1:
        yield tag("div", view.shown(view.rows[0], 0) or "empty", of="figure")
        yield tag("p", view.headings[0])
    elif view.rows:
        unfolded = most if view.charted else _ROWS_UNFOLDED
        yield _rows(view, view.rows[:unfolded])
        if rest := view.rows[unfolded:most]:
            yield _folded(counted(len(rest), "more row"), _rows(view, rest))
        if (left_out := len(view.headings) - _MOST_COLUMNS) > 0:
            yield faint(f"This leaves out {counted(left_out, 'column')}.")


def _rows(view: ResultView, rows: Sequence[list[Json]]) -> Element:
    numeric = [view.is_numeric(rows, column) for column in range(len(view.headings))][
        :_MOST_COLUMNS
    ]

    def line(row: list[Json]) -> Iterator[Element]:
        for column, is_number in enumerate(numeric):
            shown = view.shown(row, column, _CELL_WIDTH)
            yield tag("td", shown, of="number") if is_number else _text_cell(shown)
        if view.charted:
            bar = tag("div", of="bar")
            bar.set("style", f"width: {view.share(row):.1%}")
            yield tag("td", bar, of="chart")

    headings = (
        tag("th", cells.cell_text(name), of="number" * is_number)
        for name, is_number in zip(view.headings, numeric, strict=False)
    )
    charted = tag("th", view.chart_heading) if view.chart_heading else None
    return _table([tag("tr", *headings, charted), *(tag("tr", *line(row)) for row in rows)])


def _table(lines: Iterable[Element]) -> Element:
    return tag("div", tag("table", *lines), of="rows")


def _text_cell(words: str) -> Element:
    return tag("td", words, of="long" * (len(words) > _LONG_CELL))


def _folded(summary: str, *content: Content) -> Element:
    return tag("details", tag("summary", summary), *content)
