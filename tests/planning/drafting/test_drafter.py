"""Questions over a small library, each with its true rows worked out from the data below."""

from datetime import date

import pytest
import time_machine
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from guidenav import Options, open_world
from guidenav.language.goal import read_goal
from guidenav.planning.drafting import sources
from tests.support.databases import postgres_script, sqlite_file

LIBRARY = """
CREATE TABLE authors (id {serial}, name TEXT, country TEXT);
CREATE TABLE books (
    id {serial}, title TEXT, author_id INTEGER REFERENCES authors (id), genre TEXT,
    price_cents INTEGER, duration_seconds INTEGER, is_signed BOOLEAN
);
CREATE TABLE staff (id {serial}, name TEXT, salary INTEGER,
    manager_id INTEGER REFERENCES staff (id));
CREATE TABLE members (id {serial}, name TEXT, city TEXT, email TEXT);
CREATE TABLE loans (
    id {serial}, book_id INTEGER REFERENCES books (id), member_id INTEGER REFERENCES members (id),
    loan_date DATE, due_date DATE, fine_amount NUMERIC
);
CREATE TABLE towns (id {serial}, name TEXT);
CREATE TABLE transfers (
    id {serial}, origin_id INTEGER REFERENCES towns (id),
    destination_id INTEGER REFERENCES towns (id)
);
INSERT INTO authors (name, country) VALUES
    ('Ida Vale', 'Chile'), ('Omar Reed', 'Chile'), ('Una Marsh', 'Wales'), ('Ida Vale', NULL);
INSERT INTO books (title, author_id, genre, price_cents, duration_seconds, is_signed) VALUES
    ('Salt', 1, 'Poetry', 900, 300, true), ('100% Tide', 1, 'Travel', 2500, 7200, false),
    ('Embers', 2, 'Poetry', 1500, 601, false), ('The Tide Clock', 4, 'Mystery', 4000, 600, true),
    ('Anon', NULL, 'Mystery', 100, NULL, NULL);
INSERT INTO staff (name, salary, manager_id) VALUES
    ('Pia Holt', 90, NULL), ('Ravi Lund', 50, 1), ('Sol Kerr', 40, 1), ('Tam Orr', 10, 2);
INSERT INTO members (name, city, email) VALUES
    ('Ann', 'Oslo', 'ann@example.com'), ('Bo', 'Oslo', NULL),
    ('Cy', 'Lima', ''), ('Di', NULL, NULL);
INSERT INTO loans (book_id, member_id, loan_date, due_date, fine_amount) VALUES
    (1, 1, '2024-01-05', '2024-02-05', 2), (1, 1, '2024-12-31', '2025-01-31', 3),
    (2, 1, '2025-01-01', '2025-02-01', 0), (3, 2, '2024-01-20', '2024-02-20', 4),
    (1, NULL, '2025-03-01', '2025-04-01', 0);
INSERT INTO towns (name) VALUES ('Bath'), ('Hull'), ('York');
INSERT INTO transfers (origin_id, destination_id) VALUES (1, 2), (1, 3), (2, 1), (3, 2);
"""
TODAY = date(2025, 3, 15)


class Library:
    def __init__(self, world):
        self.world, self.drafter = world, world.terrain.performer.drafter

    def draft(self, goal, **chosen):
        return self.drafter.draft(read_goal(goal), self.drafter.local_tools, chosen)

    def rows(self, selection):
        schema = self.drafter.schema(read_goal(""), self.drafter.local_tools)
        return self.drafter.probe(schema).rows(selection)

    def column(self, goal, place):
        found = self.draft(goal)
        assert found and found.is_complete, found and (found.doubtful, found.phrases)
        return [row[place] for row in self.rows(found.selection)]


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.real)])
def library(request, tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "_LARGE_SECONDS", 30)  # a busy machine must change no draft
    if request.param == "sqlite":
        source = f"sqlite: {sqlite_file(tmp_path / 'library.db', LIBRARY).path}"
    else:
        server = request.getfixturevalue("postgres")
        source = f"postgres: '{server.dsn(server.create(postgres_script(LIBRARY)))}'"
    terms = "terms: {bargain: books.price_cents < 1000}"
    (tmp_path / "world.yaml").write_text(
        f"format: 1\nname: library\nintegrations:\n  db: {{{source}}}\n{terms}\n"
    )
    with time_machine.travel(TODAY), open_world(tmp_path, Options(trust=True)) as world:
        yield Library(world)


LISTINGS = {
    "authors from Chile": {1, 2},
    "authors not in Chile": {3, 4},  # one has no country at all
    "books by Omar Reed": {3},
    "poetry or travel books": {1, 2, 3},
    "signed books": {1, 4},
    "books over $20": {2, 4},
    "books longer than 10 minutes": {2, 3},
    "books between 9 and 15 dollars": {1, 3},
    'books whose title contains "100%"': {2},
    "books with a price above the average price": {2, 4},
    "bargain books": {1, 5},
    "the 2 cheapest books": {1, 5},
    "which authors have no books": {3},  # although one book has no author
    "members with no loans in 2025": {2, 3, 4},
    "members who had a loan in 2024 but not in 2025": {2},
    "members with loans of both poetry and travel books": {1},
    "members without an email": {2, 3, 4},
    "members with more than 2 loans": {1},
    "members with fewer than 2 loans": {2, 3, 4},
    "which member has the most loans": {1},
    "loans last year": {1, 2, 4},
    "loans due this month or next month": {5},
    "loans due in 2024": {1, 4},
    "who is the manager of Tam Orr": {2},
    "loans due after 2024 but before March 2025": {2, 3},
    "loans due in 2025 but not in January 2025": {3, 5},
    "books whose title contains Clock or Ember": {3, 4},
    "loans of the most expensive poetry book": {4},
    "managers": {1, 2},
    "staff without a manager": {1},
    "staff whose manager is Pia Holt": {2, 3},
    "who has the highest salary": {1},
    "transfers from Bath to Hull": {1},
    "members with no email address": {2, 3, 4},
    "members with only one loan": {2},
    "poetry by authors from Chile": {1, 3},
    "who reports to Pia Holt": {2, 3},
    "books borrowed more than twice": {1},
    "the most popular book": {1},
    "staff who earn more than 45": {1, 2},
    "loans due after the loan date": {1, 2, 3, 4, 5},
    "loans due before the loan date": set(),
    "loans due more than 30 days after the loan date": {1, 2, 3, 4, 5},
    "loans due more than 31 days after the loan date": set(),
    "the 2 best paid staff": {1, 2},
}
FIGURES = {
    "how many members are in Oslo": [2],
    "how many different cities": [2],
    "number of books by genre, excluding travel": [2, 2],
    "number of books per author": [2, 1, 1],  # two authors share a name
    "how many authors have poetry books": [2],
    "total fine amount by member": [5, 4],
    "total fine amount by month last year": [6, 3],
    "average price of books with loans": [pytest.approx(4900 / 3)],  # each book once
    "average salary of managers": [70],
    "what percentage of books are poetry": [40],
    "headcount": [4],
    "what percentage of mystery books have an author": [50],
    "what percentage of poetry books have loans": [100],
    "what percentage of members have no loans": [50],
    "what percentage of loans last year were of poetry books": [100],
    "how many transfers out of Bath": [2],
    "total duration of mystery books in minutes": [10],
    "number of loans per member, lowest first": [1, 3],
}


def test_a_listing_has_the_true_records(library):
    assert {goal: set(library.column(goal, 0)) for goal in LISTINGS} == LISTINGS


def test_a_summary_has_the_true_figures(library):
    assert {goal: [*map(float, library.column(goal, -1))] for goal in FIGURES} == FIGURES


def test_the_first_of_each_group_is_found(library):
    assert set(library.column("the cheapest book in each genre", 2)) == {
        "Salt",
        "100% Tide",
        "Anon",
    }


@pytest.mark.parametrize(
    "goal",
    [
        "popular books",
        "members who borrowed only poetry last year",
        "members with loans of every genre",
        "authors from Narnia",
        "my loans",
        "the second cheapest book",
        "who manages Tam Orr",
        "staff who are managers",
        "how many staff does Pia Holt manage",
        "number of authors and books per country",
        "staff who are not managers",
        "price per second",
        "the 2 cheapest books in each genre",
        "average fine amount per price",
        "percentage of poetry loans last year",
        "members out of Oslo",
    ],
)
def test_what_is_not_understood_is_never_complete(library, goal):
    found = library.draft(goal)
    assert found is None or not (found.is_complete or found.readings)


def test_a_doubtful_phrase_has_readings_with_their_rows_and_one_can_be_chosen(library):
    found = library.draft("transfers of Bath")
    assert (found.doubtful, found.is_complete) == ("bath", False)
    sizes = {reading.label: len(reading.rows) for reading in found.readings}
    assert sizes == {"origin.name = 'Bath'": 2, "destination.name = 'Bath'": 1}
    for reading in found.readings:
        chosen = library.draft("transfers of Bath", bath=reading.key)
        assert chosen.is_complete
        assert chosen.selection == reading.selection


@pytest.mark.parametrize(
    ("goal", "sizes"),
    [
        ("repeat members", [1]),
        ("poetry rate", [1]),
        ("overdue loans", [4]),
        ("upcoming loans", [1]),
        ("our best member", [1]),
    ],
)
def test_a_word_that_the_schema_lacks_is_read_only_as_a_guess(library, goal, sizes):
    found = library.draft(goal)
    assert not found.is_complete and [len(reading.rows) for reading in found.readings] == sizes


def test_two_readings_that_agree_only_by_chance_are_both_offered(library):
    readings = library.draft("how many transfers of York").readings
    assert [reading.rows for reading in readings] == [[[1]], [[1]]]


def test_both_adjectives_of_a_noun_are_its_own(library):
    readings = library.draft("members who have poetry and travel books").readings
    assert sorted(sorted(row[0] for row in each.rows) for each in readings) == [[1], [1, 2]]


def test_a_tie_for_first_is_put_to_the_navigator(library):
    found = library.draft("which genre has the most books")
    assert sorted(len(reading.rows) for reading in found.readings) == [1, 2]


def test_the_fewest_asks_about_those_that_have_none(library):
    readings = library.draft("which member has the fewest loans").readings
    assert sorted(sorted(row[0] for row in each.rows) for each in readings) == [[2], [3, 4]]


WORDS = st.sampled_from(
    "books authors members loans staff manager name price title city not no and or by per each top"  # noqa: SIM905
    " most fewest 3 2024 $5 minutes over between than average total how many of with in Chile"
    " poetry 'x' contains last year month sorted both overdue ( , ? 1e9 0 -1 1.5"
    " twice times busiest best repeat upcoming current late after due only length to time days"
    " 3rd headcount who rate".split()
)


@settings(max_examples=150, deadline=None, suppress_health_check=list(HealthCheck))
@given(words=st.lists(WORDS, max_size=9))
def test_any_words_give_no_draft_or_one_that_runs(library, words):
    if found := library.draft(" ".join(words)):
        assert library.rows(found.selection) is not None


def test_namesakes_are_told_apart_before_their_records_are_counted(library):
    found = library.draft("how many books does Ida Vale have")
    assert sorted(reading.rows[0][0] for reading in found.readings) == [1, 2, 3]


def test_a_month_that_is_still_to_come_is_last_years_in_the_past_tense(library):
    assert library.column("which loans were made in December", 0) == [2]
    assert len(library.draft("loans due before December").readings) == 2


def test_a_period_after_a_related_records_value_is_about_that_record(library):
    assert set(library.column("members who borrowed Poetry in 2024", 0)) == {1, 2}


def test_an_average_count_says_whom_it_leaves_out(library):
    (reading,) = library.draft("average number of loans per book").readings
    assert "only books that have any" in reading.label
    assert float(reading.rows[0][0]) == pytest.approx(5 / 3)


def test_when_is_answered_by_the_date_that_picks_the_record(library):
    assert library.column("when was the last loan", 1) == ["2025-03-01"]
