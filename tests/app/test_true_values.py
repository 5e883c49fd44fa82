"""Filters, guards, amounts and edits on a ledger, as a navigator meets them."""

import pytest

from guidenav.app.runs import run_skill
from guidenav.model.results import Table
from guidenav.ui.answers.view import ResultView
from guidenav.ui.tables import result_text
from tests.support.worlds import write_world

SCRIPT = """
    CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT NOT NULL, on_hold BOOLEAN);
    CREATE TABLE invoices (id INTEGER PRIMARY KEY, customer_id INTEGER REFERENCES customers,
        number TEXT UNIQUE, amount NUMERIC(12,2), due_on DATE);
    CREATE TABLE tickets (title TEXT, invoice_id INTEGER REFERENCES invoices, code TEXT UNIQUE);
    INSERT INTO customers VALUES (1, 'Nordlys', TRUE), (2, 'Solvik', FALSE);
    INSERT INTO invoices VALUES (5, 1, 'INV-5', 1010.10, '2025-01-01'),
        (6, 2, 'INV-6', 1212.00, '2025-01-02');
"""
INVOICES, KEEP = "List the invoices", "Keep only some of them"


@pytest.fixture
def walk(play, database, tmp_path):
    source = database.create(SCRIPT)
    where = source.path if database.engine == "sqlite" else source.dsn
    integration = f"{{{database.engine}: '{where}', writable: ['*']}}"
    world = write_world(tmp_path, f"name: s\nintegrations: {{s: {integration}}}")

    def walk(*lines, goal="do the books"):
        return play(world, f"goal {goal}").walk(*lines)

    return walk


def kept(column, how):
    return KEEP, f"set column={column}", f"set operator={how}"


def ids(table):
    return [record["id"] for record in table.records()]


def test_a_filter_finds_an_id_by_its_name_on_each_run(walk):
    goal = "list the invoices of customer Nordlys"
    player = walk(INVOICES, *kept("customer_id", "is"), "set value=Nordlys", goal=goal)
    assert player.room.covered
    assert ids(player.say("run").result) == [5]
    player = walk(INVOICES, *kept("customer_id", "is not"), "set value=Nordlys", "save s")
    assert ids(run_skill(player.game.world, "s").result) == [6]
    player = walk(INVOICES, *kept("customer_id", "is not"), "set value=Nobody")
    assert '"Nobody" names no record' in player.game.say("run").error.message


@pytest.mark.parametrize(
    ("column", "how"), [("amount", "is not"), ("due_on", "is"), ("customer_id", "contains")]
)
def test_a_value_of_another_type_is_refused_as_it_is_typed(walk, column, how):
    error = walk(INVOICES, *kept(column, how)).game.say("set value=Nordlys").error
    assert f'"Nordlys" cannot be in the column "{column}"' in error.message


def test_a_value_of_another_type_is_refused_when_it_runs(walk):
    world = walk(INVOICES, *kept("amount", "is not"), "set value=1212", "save s").game.world
    assert ids(run_skill(world, "s").result) == [5]
    (name,) = (
        f.name for f in world.catalog.verified("s").skill.workflow.inputs if f.default == "1212"
    )
    assert "cannot be in the column" in run_skill(world, "s", {name: "much"}).error.message


def test_yes_is_true_and_a_new_column_asks_for_its_value_again(walk):
    player = walk("List the customers", *kept("name", "is"), "set value=Solvik")
    player.say("set column=on_hold")
    assert player.room.input.name == "value"
    assert ids(player.say("set value=yes", "run").result) == [1]


def test_an_allowed_conflict_counts_only_where_one_can_happen(walk):
    goal = "create a ticket titled Backup unless it exists"
    player = walk("Create a ticket", "set title=Backup", "allow 409", goal=goal)
    assert not player.room.covered
    assert player.exit("Only if it is missing").recommended
    assert "unless it exists" not in " ".join(player.say("set code=B1").unexpressed)


def test_amounts_keep_their_places_in_text(walk):
    lines = INVOICES, "Create a ticket", "link title={table 1 number, amount}"
    title = walk(*lines, "unset invoice_id", "run").room.preview[0].arguments["title"]
    assert "| INV-5 | 1010.10 |\n| INV-6 | 1212.00 |" in title
    preview = walk(INVOICES, "each", "Create a ticket", "link title=Pay {1.amount}", "end", "run")
    assert [c.arguments["title"] for c in preview.room.preview] == ["Pay 1010.10", "Pay 1212.00"]


def test_an_edit_of_nothing_is_refused_before_its_preview(walk):
    room = walk(INVOICES, "each", "Edit this invoice", "end").game.say("run")
    assert "nothing to change" in room.error.message and not room.preview


def test_a_record_goes_by_its_unique_text(walk):
    player = walk("Create a ticket", "set invoice_id=INV-6", "run")
    assert player.room.preview[0].arguments["invoice_id"] == 6


def test_a_preview_names_the_record_that_is_edited(walk):
    player = walk(INVOICES, "each", "Edit this customer", "link customer_id={1.customer_id}")
    player.say("set on_hold=yes", "end", "run")
    assert [c.item for c in player.room.preview] == ["1, for invoice INV-5", "2, for invoice INV-6"]


def test_each_does_not_pass_an_unfinished_filter(walk):
    assert "still needs its column" in walk(INVOICES, KEEP).game.say("each").error.message


def test_a_query_is_shown_with_its_tables_as_they_are_now_numbered(walk):
    lines = "List the customers", INVOICES, "combine SELECT id FROM s2", "drop 1"
    room = walk(*lines).room
    assert "FROM s2" not in repr(room) and "FROM s1" in repr(room)
    room = walk(*lines, "each", "Delete this invoice", "end", "run").room
    assert "FROM s2" not in repr(room) and "gives the id of them" in room.read_back


def test_a_printed_result_leads_with_what_tells_and_lines_up_amounts():
    rows = [
        [f"https://x.test/{n}", {"login": "ann"}, n, f"T{n}", v] for n, v in enumerate((1.1, 2))
    ]
    table = Table(("url", "user", "number", "title", "amount"), rows)
    heading, _, first, second = result_text(table).splitlines()
    assert heading.split() == ["title", "number", "amount", "user", "url"]
    assert (first.split()[2:4], second.split()[2]) == (["1.10", "ann"], "2.00")
    view = ResultView(table)
    assert view.shown(rows[1], view.headings.index("amount")) == "2.00"


def test_a_step_that_allows_a_conflict_is_not_said_to_have_no_guard(walk):
    room = walk("Create a ticket", "set title=Backup", "allow 409").say("save")
    assert "allows 409" in repr(room)
    assert "no guard" not in repr(room)
