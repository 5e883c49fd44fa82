import sqlite3
from contextlib import closing

import pytest

from guidenav.model.errors import BadFileError
from guidenav.model.results import describe_item
from guidenav.model.tools import writes
from guidenav.sources.database.sqlite.source import SqliteSource
from tests.support.databases import Shop, load_database, mesh_of, sqlite_file


def exits(mesh, noun):
    return {t.label: t for t in mesh.graph.consumers(f"shop.{noun}@1") if t.effect == "read"}


def test_tables_and_views_are_types(shop):
    assert {name: each.keys for name, each in shop.mesh.types.items() if "shop" in name} == {
        "shop.rep@1": ("id",),
        "shop.customer@1": ("id",),
        "shop.product@1": ("id",),
        "shop.order@1": ("id",),
        "shop.order_product@1": ("order_id", "product_id"),
        "shop.odd_thing@1": ("id",),
        "shop.big_order@1": (),
    }


def test_foreign_keys_are_edges_both_ways_and_through_a_join_table(shop):
    assert exits(shop.mesh, "order").keys() == {
        "Look up this order",
        "Customer of this order",
        "Products of this order",
    }
    orders = shop.call(exits(shop.mesh, "product")["Orders of this product"], product_id=1)
    assert [order["id"] for order in orders] == [1, 3]
    buyer = shop.call(exits(shop.mesh, "order")["Customer of this order"], order_id=3)
    assert buyer["name"] == "Émile & Co"


def test_a_table_that_refers_to_itself_has_both_edges(shop):
    edges = exits(shop.mesh, "rep")
    assert shop.call(edges["Rep that this rep reports to"], rep_id=2)["id"] == 1
    assert [r["id"] for r in shop.call(edges["Reps of this rep (reports to)"], rep_id=1)] == [2]


def test_a_person_is_found_and_known_by_their_full_name(shop):
    tool = shop.mesh.tools["shop.find_rep"]
    [found] = shop.call(tool, **{tool.finder: "bob boyd"})
    assert describe_item(found, tool.output, "$").label == "Bob Boyd"


def test_odd_names_stay_names(shop):
    changed = shop.call("update_odd_thing", odd_thing_id="it's", a_b_c="y")
    assert changed == {"select": "it's", "a b.c": "y", ":v0": 7}


def test_no_two_tools_read_alike(shop):
    assert len({tool.label for tool in shop.mesh.tools.values()}) == len(shop.mesh.tools)


def test_an_edit_never_takes_a_reference_from_the_records_at_hand(shop):
    assert [f.name for f in shop.mesh.tools["shop.update_customer"].inputs if f.type] == [
        "customer_id"
    ]


def test_it_is_read_only_until_told_otherwise(tmp_path):
    source = sqlite_file(tmp_path / "shop.db")
    assert not any(writes(tool.effect) for tool in load_database("shop", source).tools)
    loaded = load_database(
        "shop", source, tables=["Orders"], writable=["orders", "ordres"], passthrough=False
    )
    assert [tool.source_name for tool in loaded.tools] == [
        *("list_orders", "get_order", "create_order", "update_order", "delete_order")
    ]
    assert [problem.message for problem in loaded.problems] == [
        'There is no table "ordres" to write to. Did you mean "orders"?'
    ]


def test_comments_and_checks_describe_a_column(tmp_path):
    mesh = mesh_of(sqlite_file(tmp_path / "shop.db"))
    columns = {c.name: c for c in mesh.tools["shop.get_customer"].output.columns}
    assert columns["email"].description == "Where receipts go."
    assert columns["region"].choices == ("North", "South")
    assert mesh.types["shop.customer@1"].description == "Those who buy from us."


def test_what_sqlite_tolerates_loads(tmp_path):
    script = """
        CREATE TABLE user (a, b, code UNIQUE, PRIMARY KEY (a, b)) WITHOUT ROWID;
        CREATE TABLE users (x, y, c REFERENCES USER (CODE), lost REFERENCES nowhere,
                            FOREIGN KEY (x, y) REFERENCES user);
        CREATE TABLE "日本" ("?" PRIMARY KEY, "!"); CREATE TABLE "-" (a);
        CREATE TABLE gone (a); CREATE VIEW broken AS SELECT a FROM gone; DROP TABLE gone;
        INSERT INTO user VALUES (1, 2, 'k');
        INSERT INTO users VALUES (1, 2, NULL, 0), (1, 3, 'k', 0);
    """
    shop = Shop(mesh_of(sqlite_file(tmp_path / "odd.db", script), writable=["*"]))
    edges = [tool for tool in exits(shop.mesh, "user").values() if tool.call.hops]
    assert sorted(row["y"] for tool in edges for row in shop.call(tool, a=1, b=2)) == [2, 3]
    assert {"shop.user_2@1", "shop.日本@1", "shop.row@1"} < shop.mesh.types.keys()


def test_a_file_that_is_no_database_is_named(tmp_path):
    path = tmp_path / "notes.db"
    path.write_text("Dear diary, " * 20)
    with pytest.raises(BadFileError, match=r"notes\.db: .*not a database"):
        load_database("shop", SqliteSource(str(path)))


def test_a_label_has_the_plural_that_people_say_and_an_id_the_regular_one(tmp_path):
    with closing(sqlite3.connect(tmp_path / "a.db")) as database:
        database.execute("CREATE TABLE staff (id INTEGER PRIMARY KEY)")
    tools = load_database("shop", SqliteSource(str(tmp_path / "a.db"))).tools
    assert {tool.id: tool.label for tool in tools}["shop.list_staffs"] == "List the staff"
