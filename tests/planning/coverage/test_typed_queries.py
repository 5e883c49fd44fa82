"""A typed query closes a phrase only where its parse tree has what the phrase needs."""

import json
from datetime import date
from pathlib import Path

import pytest

from benchmarks.questions import typed
from guidenav.app.game import Game
from guidenav.app.world import Options, open_world
from tests.support.worlds import write_world

YEAR = date.today().year - 1
STUDIO = f"""
CREATE TABLE artist (id {{serial}}, name TEXT NOT NULL, country TEXT);
CREATE TABLE album (
    id {{serial}}, title TEXT NOT NULL, artist_id INTEGER REFERENCES artist (id),
    released DATE, price REAL
);
CREATE TABLE track (
    id {{serial}}, name TEXT NOT NULL, album_id INTEGER NOT NULL REFERENCES album (id),
    milliseconds INTEGER NOT NULL, unit_price REAL, genre TEXT NOT NULL
);
CREATE TABLE sale (
    id {{serial}}, track_id INTEGER NOT NULL REFERENCES track (id), sold_at TIMESTAMP NOT NULL,
    amount REAL NOT NULL
);
INSERT INTO artist (name, country) VALUES
    ('Mira', 'Brazil'), ('Mira', 'Norway'), ('Tolk', NULL), ('Ossa', 'Brazil');
INSERT INTO album (title, artist_id, released, price) VALUES
    ('Dawn', 1, '{YEAR}-03-01', 9), ('Dusk', 2, '2011-01-01', NULL), ('Mixed', NULL, NULL, 4);
INSERT INTO track (name, album_id, milliseconds, unit_price, genre) VALUES
    ('One', 1, 630000, 1, 'Jazz'), ('Two', 1, 200000, 12, 'Folk'), ('Three', 2, 900000, 1, 'Jazz');
INSERT INTO sale (track_id, sold_at, amount) VALUES
    (1, '{YEAR}-12-31 18:00:00', 5), (1, '{YEAR}-01-01 00:00:00', 7), (3, '2011-05-05 09:00:00', 2);
"""
ALBUMS = "artist r JOIN album a ON a.artist_id = r.id"
ANY_ALBUM = "artist r LEFT JOIN album a ON a.artist_id = r.id"
SALES = "SELECT sum(amount) FROM sale WHERE "
OWN_TRACKS = "FROM track t WHERE t.album_id = a.id"

SPELLINGS = {
    "tracks longer than 10 minutes": [
        "SELECT name FROM track WHERE milliseconds > 10 * 60 * 1000",
        "SELECT t.* FROM track t WHERE 600001 <= t.milliseconds ORDER BY 1",
        "SELECT id FROM track WHERE NOT milliseconds / 60000.0 <= 10",
    ],
    "how many artists are in Brazil": [
        "SELECT count(id) AS n FROM artist WHERE country IN ('Brazil') LIMIT 1",
        "SELECT count(*) FROM artist WHERE lower(country) = 'brazil'",
    ],
    "artists not in Brazil": [
        "SELECT name FROM artist WHERE country <> 'Brazil' OR country IS NULL",
        "SELECT name FROM artist WHERE (country = 'Brazil') IS NOT TRUE",
    ],
    "artists with no albums": [
        f"SELECT r.name FROM {ANY_ALBUM} WHERE a.id IS NULL",
        f"SELECT r.name FROM {ANY_ALBUM} GROUP BY r.id HAVING count(a.id) = 0",
        "SELECT name FROM artist r WHERE NOT EXISTS (SELECT 1 FROM album WHERE artist_id = r.id)",
        "SELECT id FROM artist WHERE id NOT IN "
        "(SELECT artist_id FROM album WHERE artist_id IS NOT NULL)",
        "SELECT id FROM artist EXCEPT SELECT artist_id FROM album",
    ],
    "albums with a Jazz track": [
        "SELECT DISTINCT a.title FROM track t, album a WHERE a.id = t.album_id AND genre = 'Jazz'",
        "SELECT title FROM album WHERE id IN (SELECT album_id FROM track WHERE genre = 'Jazz')",
    ],
    "albums with more than 1 track": [
        "SELECT album_id FROM track GROUP BY 1 HAVING count(*) >= 2",
        f"SELECT title FROM album a WHERE (SELECT count(*) {OWN_TRACKS}) > 1",
    ],
    "number of albums per artist": [
        f"SELECT r.name, count(a.id) FROM {ANY_ALBUM} GROUP BY r.id, r.name",
    ],
    "total amount of sales last year": [
        f"{SALES} sold_at >= '{YEAR}-01-01' AND sold_at < '{YEAR + 1}-01-01'",
        f"{SALES} date(sold_at) BETWEEN '{YEAR}-01-01' AND '{YEAR}-12-31'",
    ],
    "the longest track": [
        "SELECT name, milliseconds AS length FROM track ORDER BY length DESC LIMIT 1",
        "SELECT name FROM track WHERE milliseconds = (SELECT max(milliseconds) FROM track)",
    ],
}
BY_ENGINE = {
    "sqlite": [
        "strftime('%Y', sold_at) = strftime('%Y', 'now', 'start of year', '-1 year')",
        "sold_at >= date('now', 'start of year', '-1 year')"
        " AND sold_at < date('now', 'start of year')",
    ],
    "postgres": [
        "extract(year FROM sold_at) = extract(year FROM now() - interval '1 year')",
        "sold_at >= date_trunc('year', now()) - interval '1 year'"
        " AND sold_at < date_trunc('year', current_date)",
    ],
}
TRAPS = {
    "tracks longer than 10 minutes": [
        ("SELECT name FROM track WHERE unit_price > 10", "longer than", "does not test"),
        ("SELECT name FROM track WHERE milliseconds / 60000 > 10", "longer than", "does not test"),
        ("SELECT name FROM track WHERE milliseconds > 600000 OR id = 2", "longer than", " or "),
        ("SELECT name FROM track WHERE milliseconds > 600000 LIMIT 1", "tracks", "LIMIT 1"),
        ("SELECT id FROM track WHERE milliseconds > 600000 AND genre = 'Jazz'", "tracks", "Jazz"),
        ("SELECT genre FROM track WHERE milliseconds > 600000", "tracks", "neither the key"),
        ("SELECT id FROM track WHERE milliseconds > 600000 UNION SELECT 2", "tracks", "form"),
    ],
    "artists not in Brazil": [
        ("SELECT name FROM artist WHERE country <> 'Brazil'", "Brazil", "drops the rows"),
    ],
    "artists with no albums": [
        (
            "SELECT id FROM artist WHERE id NOT IN (SELECT artist_id FROM album)",
            "artists",
            "NOT IN",
        ),
        (f"SELECT r.name FROM {ANY_ALBUM} WHERE a.price IS NULL", "no albums", "some album"),
    ],
    "artists with an album": [
        (f"SELECT DISTINCT r.name FROM {ALBUMS}", "artists", "share a name"),
    ],
    "how many albums have a Jazz track": [
        (
            "SELECT count(*) FROM album a JOIN track ON album_id = a.id WHERE genre = 'Jazz'",
            "albums",
            "repeats",
        ),
    ],
    "number of albums per artist": [
        (f"SELECT r.name, count(*) FROM {ALBUMS} GROUP BY r.name", "artist", "each artist.name"),
        (f"SELECT r.id, count(*) FROM {ANY_ALBUM} GROUP BY r.id", "albums", "LEFT JOIN"),
        (
            f"SELECT r.id, count(*) FROM {ALBUMS} WHERE country NOTNULL GROUP BY r.id, country",
            "albums",
            "country",
        ),
    ],
    "total amount of sales last year": [
        (
            f"{SALES} sold_at BETWEEN '{YEAR}-01-01' AND '{YEAR}-12-31'",
            "last year",
            f"{YEAR}-12-31",
        ),
    ],
    "the cheapest album": [
        ("SELECT title FROM album ORDER BY price NULLS FIRST LIMIT 1", "album", "NULLS LAST"),
        (
            "SELECT title FROM album ORDER BY price DESC NULLS LAST LIMIT 1",
            "cheapest",
            "descending",
        ),
    ],
}


@pytest.fixture
def studio(database, tmp_path):
    database.create(STUDIO)
    is_file = database.engine == "sqlite"
    place = str(database.path) if is_file else database.server.dsn(database.name)
    path = write_world(
        tmp_path, f"integrations: {json.dumps({'studio': {database.engine: place}})}"
    )
    with open_world(path, Options(trust=True, history=False)) as opened:
        yield Game(opened)


def after(game, goal, query):
    game.say(f"goal {goal}")
    room = game.say(f"query {query}")
    assert room.error is None, query
    return room


def still_open(room):
    return {phrase.text: phrase.why for phrase in room.phrases if phrase.state == "open"}


@pytest.mark.parametrize("goal", SPELLINGS)
def test_each_usual_spelling_covers_the_goal(studio, goal):
    rooms = {query: after(studio, goal, query) for query in SPELLINGS[goal]}
    assert {query: still_open(room) for query, room in rooms.items() if not room.covered} == {}


def test_relative_dates_are_worked_out(studio, database):
    for test in BY_ENGINE[database.engine]:
        assert after(studio, "total amount of sales last year", SALES + test).covered, test
        wrong = SALES + test.replace("1 year", "2 years")
        assert not after(studio, "total amount of sales last year", wrong).covered, wrong


@pytest.mark.parametrize("goal", TRAPS)
def test_a_trap_keeps_its_phrase_open_with_the_reason(studio, goal):
    for query, phrase, reason in TRAPS[goal]:
        found = still_open(after(studio, goal, query))
        assert any(phrase in text and reason in why for text, why in found.items()), (query, found)


def test_a_sum_of_some_rows_is_told_in_words(studio):
    query = "SELECT sum(CASE WHEN amount > 2 THEN amount END) - sum(amount) FROM sale"
    assert "amount" in "".join(still_open(after(studio, "total amount of sales", query)).values())


def test_a_query_that_reads_next_to_nothing_does_nothing(studio):
    room = after(studio, "top 10 artists by revenue", "SELECT 1 FROM artist LIMIT 1")
    assert {phrase.state for phrase in room.phrases} == {"open"}


def test_the_words_that_were_read_are_done_beside_one_that_was_not(studio):
    query = "SELECT name FROM artist WHERE country = 'Brazil' AND id > 1"
    room = after(studio, "wistful artists in Brazil", query)
    assert [phrase.text for phrase in room.phrases if phrase.state == "done"] == [
        "artists",
        "Brazil",
    ]
    assert [phrase.unasked for phrase in room.phrases if phrase.state == "open"] == [False, True]


WON = "SELECT Account.Name, SUM(Amount) FROM Opportunity {} GROUP BY Account.Name"
TOP = " ORDER BY SUM(Amount) DESC LIMIT 5"
DEALS = "SELECT Name FROM Opportunity WHERE Amount > 50000 AND "


@pytest.mark.parametrize(
    ("goal", "query", "is_covered"),
    [
        ("top 5 accounts by won amount", WON.format("WHERE IsWon = true") + TOP, True),
        ("top 5 accounts by won amount", WON.format("WHERE IsWon != true") + TOP, False),
        (
            "top 5 accounts by won amount",
            WON.format("WHERE IsWon = true") + TOP + " OFFSET 1",
            False,
        ),
        ("opportunities over 50k closing last year", DEALS + "CloseDate = LAST_YEAR", True),
        (
            "opportunities over 50k closing last year",
            f"{DEALS} CALENDAR_YEAR(CloseDate) = {YEAR}",
            True,
        ),
        ("opportunities over 50k closing last year", DEALS + "CloseDate >= LAST_YEAR", False),
        ("opportunities over 50k closing last year", DEALS + "CreatedDate = LAST_YEAR", False),
        ("accounts in Energy", "SELECT Name FROM Account WHERE Industry = 'ENERGY'", True),
        (
            "accounts with no contacts",
            "SELECT Id FROM Account WHERE Id NOT IN (SELECT AccountId FROM Contact)",
            True,
        ),
        (
            "accounts with no contacts",
            "SELECT Id FROM Account WHERE Id IN (SELECT AccountId FROM Contact)",
            False,
        ),
    ],
)
def test_soql_is_judged_alike(play, goal, query, is_covered):
    assert after(play().game, goal, query).covered == is_covered


@pytest.mark.parametrize(
    ("accounts", "combine", "is_covered"),
    [
        ("", "NOT EXISTS (SELECT 1 FROM s2 WHERE account_id = s1.Id)", True),
        ("", "Id NOT IN (SELECT account_id FROM s2 WHERE account_id IS NOT NULL)", True),
        ("", "Id IN (SELECT account_id FROM s2)", False),
        ("", "NOT EXISTS (SELECT 1 FROM s2 WHERE account_id = s1.Id) LIMIT 1", False),
        ("LIMIT 9", "NOT EXISTS (SELECT 1 FROM s2 WHERE account_id = s1.Id)", False),
        (
            "WHERE Industry = 'Energy'",
            "NOT EXISTS (SELECT 1 FROM s2 WHERE account_id = s1.Id)",
            False,
        ),
    ],
)
def test_a_combine_is_judged_with_the_steps_that_feed_it(play, accounts, combine, is_covered):
    goal, listed = "accounts with no open tickets", f"SELECT Id, Name FROM Account {accounts}"
    player = play("acme", f"goal {goal}", f"query {listed}")
    player.take("List the open tickets")
    assert player.say(f"combine SELECT * FROM s1 WHERE {combine}").covered == is_covered


def test_a_join_on_a_type_that_the_world_shares_is_read(play):
    player = play(
        "acme", "goal open tickets per account name", "query SELECT Id, Name FROM Account"
    )
    player.say("query SELECT id, account_id FROM ticket WHERE status = 'open'")
    joined = "s1 JOIN s2 ON s1.Id = s2.account_id"
    room = player.say(f"combine SELECT s1.Name, count(*) AS n FROM {joined} GROUP BY 1")
    states = {phrase.text: phrase.state for phrase in room.phrases}
    assert states["per account name"] == "done"
    assert not any("could not be told" in text for text in states)


@pytest.mark.parametrize("schema", ["shop", "hr", "clinic", "library", "flights", "saas"])
def test_no_spoilt_query_of_the_benchmark_is_called_covered(schema):
    """It takes a fifth of the questions. `python -m benchmarks.questions --typed` takes all."""
    file = Path(typed.__file__).parent / "dev" / f"{schema}.jsonl"
    covered = [trial for trial in typed.trials(file, slice(0, 40, 5)) if trial.is_covered]
    assert [trial for trial in covered if trial.kind != typed.TRUE] == []
    assert len(covered) >= 2


@pytest.mark.parametrize(
    ("feeder", "is_covered"),
    [
        ("SELECT id, priority FROM ticket", True),
        ("SELECT id, status AS priority FROM ticket", False),
        ("SELECT id, priority FROM ticket LIMIT 5", False),
        ("SELECT DISTINCT priority FROM ticket", False),
    ],
)
def test_only_a_whole_table_may_feed_a_count_unexplained(play, feeder, is_covered):
    player = play("acme", "goal how many tickets are urgent", f"query {feeder}")
    room = player.say("combine SELECT count(*) FROM s1 WHERE priority = 'urgent'")
    assert room.covered == is_covered
