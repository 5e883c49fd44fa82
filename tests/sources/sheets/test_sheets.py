import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import openpyxl
import pytest

from guidenav.model.deadline import Deadline
from guidenav.model.errors import CallError
from guidenav.model.mesh import Mesh
from guidenav.model.tools import Integration
from guidenav.sources.base import Context, Request
from guidenav.sources.sheets.calls import FolderSource
from guidenav.sources.sheets.connector import SheetsConnector
from guidenav.sources.sheets.loading import load_folder
from guidenav.workflow.receipts import Change
from tests.support.worlds import write_sources, write_world

ROWS = [{"name": "Zoë", "note": "=1+1"}, {"name": "Al", "note": None}]


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "sheets"


@pytest.fixture
def sheets(folder):
    return asker(folder)


def asker(folder):
    source = FolderSource(str(folder))
    tools = {tool.source_name: tool for tool in load_folder("s", source).tools}
    connector = SheetsConnector(Context(Integration("s", source), Mesh("m"), None, lambda: None))

    def ask(action, how="call", max_rows=9, **args):
        return getattr(connector, how)(Request(tools[action], args, Deadline(30), max_rows))

    return ask


def test_what_is_written_is_listed_and_reads_back(sheets):
    assert sheets("list").value == []
    sheets("write", name="Q1 deals", rows=ROWS)
    assert [sheet["name"] for sheet in sheets("list").value] == ["Q1 deals.csv"]
    assert sheets("read", name="Q1 deals").value == ROWS
    assert sheets("read", name="Q1 deals.csv", max_rows=1).truncated


def test_nothing_is_overwritten_unless_asked(sheets):
    sheets("write", name="a", rows=ROWS)
    for how in ("changes", "call"):
        with pytest.raises(CallError, match="already exists"):
            sheets("write", how, name="a", rows=[])
    replacing = {"name": "a", "rows": ROWS[1:], "overwrite": True}
    assert sheets("write", "changes", **replacing) == (
        Change("rows", 2, 1),
        Change("new row 1", None, "name = Al"),
    )
    sheets("write", **replacing)
    assert sheets("read", name="a").value == ROWS[1:]


def test_appending_follows_the_files_own_layout(sheets, folder):
    folder.mkdir()
    (folder / "a.csv").write_text("People\n\nnote;name\nhi;Bo")
    sheets("append", name="a", rows=ROWS)
    assert (folder / "a.csv").read_text() == "People\n\nnote;name\nhi;Bo\n'=1+1;Zoë\n;Al\n"
    with pytest.raises(CallError, match='no column "age"'):
        sheets("append", name="a", rows=[{"age": 3}])


@pytest.mark.parametrize("action", ["read", "write", "append"])
@pytest.mark.parametrize("name", ["../out", "{outside}", "a/b", "..\\out", "", "a\0", "link"])
def test_no_name_leaves_the_folder(sheets, folder, tmp_path, action, name):
    outside = tmp_path / "out.csv"
    outside.write_text("name,note\n")
    folder.mkdir()
    (folder / "link.csv").symlink_to(outside)
    with pytest.raises(CallError, match="not the plain name"):
        sheets(action, name=name.format(outside=outside), rows=ROWS, overwrite=True)
    assert outside.read_text() == "name,note\n"
    assert sheets("list").value == []


def test_a_workbook_is_written_listed_and_added_to(sheets, folder):
    sheets("write", name="deals.xlsx", rows=ROWS)
    (folder / "~$deals.xlsx").touch()
    sheets("append", name="deals", rows=ROWS)
    assert [sheet["name"] for sheet in sheets("list").value] == ["deals.xlsx"]
    assert sheets("read", name="deals.xlsx").value == ROWS * 2


def test_processes_that_append_at_once_lose_nothing(sheets, folder):
    sheets("write", name="log", rows=ROWS)
    script = f"""
from pathlib import Path
from tests.sources.sheets.test_sheets import asker
ask = asker(Path({str(folder)!r}))
print(flush=True), input()
for _ in range(40):
    ask("append", name="log", rows=[{{"name": "x", "note": "y"}}])
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "cwd": Path(__file__).parents[3]}
    writers = [subprocess.Popen([sys.executable, "-c", script], **pipes) for _ in range(2)]
    for writer in writers:
        writer.stdout.readline()
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda writer: writer.communicate(b"\n"), writers))
    assert len(sheets("read", name="log", max_rows=99).value) == 82


def test_an_export_of_no_rows_keeps_its_headings(play, tmp_path):
    write_sources(tmp_path)
    world = "integrations: {shop: {sqlite: shop.db}, files: {folder: out}}"
    player = play(write_world(tmp_path, world), "goal customers")
    player.say("query SELECT id, name FROM customer WHERE id < 0", "search export spreadsheet")
    player.take("Export to a spreadsheet")
    player.say("set name=none", "run", "confirm")
    assert (tmp_path / "out/none.csv").read_text("utf-8-sig") == "id,name\n"


@pytest.fixture
def player(play, tmp_path, folder):
    folder.mkdir()
    book = openpyxl.Workbook()
    for row in [["name", "pay", "bonus"], ["Ann", 900, 1], ["Bob", 500, 2], ["Total", 1400, 3]]:
        book.active.append(row)
    book.active.column_dimensions["B"].hidden = book.active.row_dimensions[3].hidden = True
    book.save(folder / "staff.xlsx")
    (folder / "stock.csv").write_text("item;price;n\nA;12,50;1.200\nB;3,10;950\n")
    write_sources(tmp_path)
    world = "integrations: {shop: {sqlite: shop.db}, files: {folder: sheets}}"
    return play(write_world(tmp_path, world), "goal spreadsheet")


def test_the_room_says_what_a_workbook_hides(player):
    player.take("Read a spreadsheet")
    room = player.say("set name=staff.xlsx", "run")
    assert room.result.rows == [["Ann", "1"], ["Bob", "2"]]
    assert "1 hidden column, left out" in room.message
    room = player.say("combine SELECT sum(bonus) FROM s1")
    assert room.result.rows == [[3]]
    assert "1 hidden or filtered row, included" in room.message


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_a_name_alone_finds_a_file_whose_ending_is_in_capitals(folder, sheets, suffix):
    sheets("write", name=f"deals{suffix}", rows=ROWS)
    (folder / f"deals{suffix}").rename(folder / f"deals{suffix.upper()}")
    assert sheets("read", name="deals").value == ROWS


def test_hidden_rows_are_left_out_on_request(player, sheets):
    reply = sheets("read", name="staff.xlsx", visible_only=True)
    assert reply.value == [{"name": "Ann", "bonus": "1"}]
    assert reply.notes[-1] == "staff.xlsx has 1 hidden or filtered row, left out."


def test_an_append_previews_its_cells(player):
    player.say("query SELECT 'C' AS item, 1.5 AS price FROM customer LIMIT 1", "search append")
    player.take("Append to a spreadsheet")
    (call,) = player.say("set name=stock.csv", "run").preview
    assert call.changes[1] == Change("new row 1", None, "item = C · price = 1,5")


def test_an_append_is_refused_before_it_is_confirmed(player):
    player.say("query SELECT name FROM customer LIMIT 1", "search append")
    player.take("Append to a spreadsheet")
    player.say("set name=staff.xlsx")
    assert "New rows would come below" in player.refused("run").message


def test_an_export_that_is_done_does_not_stop_a_later_write(player, folder):
    player.say("query SELECT name FROM customer LIMIT 1", "search export spreadsheet")
    player.take("Export to a spreadsheet")
    player.say("set name=one", "run", "confirm", "query SELECT id FROM customer", "search export")
    player.take("Export to a spreadsheet")
    player.say("set name=two", "run", "confirm")
    assert (folder / "two.csv").exists()
