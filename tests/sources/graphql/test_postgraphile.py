"""Walks, skills and drift against a real PostGraphile server."""

import pytest

from guidenav.app.runs import Runner
from guidenav.model.errors import GuidenavError
from guidenav.ui.reports import call_lines
from tests.support.postgraphile import BOOKS, LIBRARY, PEOPLE, serving
from tests.support.worlds import write_world

pytestmark = pytest.mark.real


@pytest.fixture
def walk(play, library, tmp_path, monkeypatch):
    monkeypatch.setenv("GUIDENAV_MODEL", "none")

    def walk(*lines, url=library.url, more="", **options):
        world = write_world(tmp_path, f"integrations: {{lib: {{graphql: '{url}'}}}}\n{more}")
        return play(str(world), **options).walk(*lines)

    return walk


def run(player, name, **inputs):
    runner = Runner(player.game.world, "ann")
    report = runner.start(name, inputs)
    if report.confirmation:
        report = runner.answer(report.run_id, confirmation=report.confirmation)
    return report


def test_a_found_records_list_is_read_whole_and_combined(walk):
    lines = "goal books", "find Ada Lovelace", "Books of this person (author)", "later"
    room = walk(*lines, "combine SELECT count(*), sum(pages) FROM s2", "run").room
    assert room.result.rows == [[BOOKS - 2, sum(range(BOOKS - 1))]]


def test_nested_connections_match_the_database(walk, library):
    reviews = "reviewsByBookId { nodes { stars } }"
    books = f"booksByAuthorId {{ nodes {{ title {reviews} }} }}"
    table = walk(f"query {{ allPeople {{ nodes {{ name {books} }} }} }}").room.result
    read = [book for _, books in table.rows for book in books["nodes"]]
    assert (len(table.rows), table.truncated) == (PEOPLE, False)
    assert sorted(book["title"] for book in read) == sorted(
        title for (title,) in library.sql("SELECT title FROM books")
    )
    stars = [review["stars"] for book in read for review in book["reviewsByBookId"]["nodes"]]
    assert [(len(stars), sum(stars))] == library.sql("SELECT count(*), sum(stars) FROM reviews")


def test_an_offset_is_skipped_only_once(walk):
    table = walk("query { allPeople(offset: 10) { edges { node { id } } } }").room.result
    assert (table.rows, table.truncated) == ([[n] for n in range(11, PEOPLE + 1)], False)


def test_the_draft_covers_its_goal_and_a_query_that_differs_does_not(walk):
    player = walk("goal list the science books")
    room = player.say(f"query {player.game.grounding().starter}")
    assert (room.covered, [row[1] for row in room.result.rows]) == (True, ["Compilers"])
    assert not player.say(
        "query { allBooks(condition: {genre: POETRY}) { nodes { title } } }"
    ).covered


@pytest.mark.parametrize(
    ("goal", "truth"),
    [
        ("total price of novel books", "SELECT sum(price) FROM books WHERE genre = 'novel'"),
        ("how many books have price over 99", "SELECT count(*) FROM books WHERE price > 99"),
        ("top 3 books by price", "SELECT price FROM books ORDER BY 1 DESC LIMIT 3"),
        ("books published before 2000-01-01", "SELECT id FROM books WHERE title = 'Compilers'"),
    ],
)
def test_what_a_query_cannot_work_out_is_drafted_over_its_rows(walk, library, goal, truth):
    room = walk(f"auto {goal}", "run").room
    columns = [[*map(str, column)] for column in zip(*room.result.rows, strict=True)]
    assert room.covered and [str(value) for (value,) in library.sql(truth)] in columns


def test_a_count_is_no_total(walk):
    assert not walk("goal total price of books", "query { allBooks { totalCount } }").room.covered


def test_a_sort_takes_its_direction_with_its_drafted_column(walk):
    player = walk("goal top 3 books by price", "List books", "Sort them")
    player.take("price")
    assert player.say("run").result.records()[0]["title"] == "Compilers"
    player.say("set order=asc")
    assert player.say("run").result.records()[0]["pages"] == 1


def test_a_number_that_is_no_exit_is_a_filters_value(walk):
    lines = "goal books", "List books", "Keep only some of them", "set column=price"
    room = walk(*lines, "set operator=>", "399", "run").room
    assert [row["title"] for row in room.result.records()] == ["Compilers"]


def test_a_read_that_feeds_nothing_and_would_ask_is_flagged(walk):
    lines = "goal how many books", "List reviews", "Book of this review"
    room = walk(*lines, "query { allBooks { totalCount } }").room
    [flagged] = [phrase.text for phrase in room.phrases if phrase.state == "open"]
    assert flagged.startswith("unused") and not room.covered


def test_an_update_does_not_ask_first_for_a_new_key(walk):
    assert walk("goal update book", "find Sonnets", "Update book by id").room.input.name == "title"
    player = walk("goal update review", "Update review by id", "set id=1")
    assert not player.room.input.name.endswith(("id", ".id"))


def test_json_that_is_wanted_as_text_fails_with_the_way_out(walk, library):
    player = walk("goal change a book", "find Sonnets", "Update book by id", 'set extra={"a":1}')
    player.say("run")
    advised = player.game.say("confirm").error.message.rpartition("in quotes: ")[2]
    player.say(f"set {advised}")
    [call] = player.say("run").preview
    assert r'     extra: (none) -> "{\"key\": 1}"' in call_lines(call, "")
    player.say("confirm")
    assert library.sql(f"SELECT extra FROM books WHERE id = {BOOKS}") == [({"key": 1},)]


def test_a_schema_that_changes_under_a_walk_is_told_as_that(walk, postgres):
    database = postgres.create(LIBRARY)
    with serving(postgres, database) as url:
        player = walk("goal books", "List books", url=url)
    postgres.run("ALTER TABLE books RENAME pages TO paged", database)
    with serving(postgres, database, url):
        message = player.game.say("run").error.message
    assert '"paged"? ' in message and "`guidenav check`" in message


def test_the_sandbox_does_not_disown_a_field_that_one_write_left_out(walk, postgres):
    database = postgres.create("CREATE TABLE tags (code text PRIMARY KEY, label text)")
    with serving(postgres, database) as url:
        walk(url=url)  # the sandbox asks no server, so the schema has to be known
    lines = "goal create a tag", "Create tag", "set code=zz", "run", "confirm"
    room = walk(*lines, "query { allTags { nodes { code label } } }", url=url, sandbox=True).room
    assert {label is None for _, label in room.result.rows} == {True, False}
    assert "does not make up" not in str(room)


def test_a_querys_literal_is_its_skills_input(walk):
    query = "query { allBooks(condition: {genre: SCIENCE}) { nodes { title } } }"
    player = walk("goal list the science books", query, "save shelf")
    assert run(player, "shelf", genre="poetry").result.rows == [["Sonnets"]]


def test_a_write_is_previewed_wired_and_right_on_its_second_run(walk, library):
    lines = "goal review a book", "find Sonnets", "Create review", "set stars=4", "set body=Fine"
    player = walk(*lines, "run")
    assert library.sql("SELECT count(*) FROM reviews WHERE body IS NOT NULL") == [(0,)]
    player.say("confirm", "save review")
    assert run(player, "review", text="Compilers", stars=2, body="Dry").status == "completed"
    written = library.sql("DELETE FROM reviews WHERE body IS NOT NULL RETURNING book_id, stars")
    assert written == [(BOOKS, 4), (BOOKS - 1, 2)]


def test_an_update_shows_the_old_value_and_a_refusal_is_a_failure(walk, library):
    player = walk("goal change a book", "find Sonnets", "Update book by id", "set pages=-1")
    [call] = player.say("run").preview
    assert [(c.field, c.before, c.after) for c in call.changes] == [("pages", 64, -1)]
    assert "books_pages_check" in player.game.say("confirm").error.message
    assert library.sql(f"SELECT pages FROM books WHERE id = {BOOKS}") == [(64,)]


def test_a_skill_refuses_a_schema_that_has_drifted(walk, postgres):
    database = postgres.create(LIBRARY)
    lines = "goal change a book", "find Sonnets", "Update book by id", "set pages=1", "save resize"
    with serving(postgres, database) as url:
        walk(*lines, url=url)
    postgres.run("ALTER TABLE books RENAME pages TO length", database)
    with serving(postgres, database, url), pytest.raises(GuidenavError, match="pages"):
        run(walk(url=url, fresh=True), "resize", text="Sonnets", pages=2)


@pytest.mark.parametrize(
    ("rule", "argument"),
    [
        ("hidden_fields: {lib.person: [salary]}", "allPeople(condition: {salary: 1000})"),
        ("hidden_fields: {lib.person: [salary]}", "allPeople(orderBy: SALARY_DESC)"),
        ("hidden_types: lib.person", "allBooks(condition: {authorId: 1})"),
    ],
)
def test_a_subject_cannot_filter_or_sort_by_what_is_hidden(walk, rule, argument):
    player = walk(more=f"subjects: {{clerk: {{{rule}}}}}", subject="clerk")
    assert player.game.say(f"query {{ {argument} {{ totalCount }} }}").error
    assert player.say("query { allBooks { totalCount } }").result.rows == [[BOOKS]]
