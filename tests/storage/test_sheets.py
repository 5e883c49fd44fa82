import pytest

from guidenav.model.errors import BadFileError
from guidenav.model.results import Table
from guidenav.storage.sheets import Sheet, csv_text


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "sheet.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        sheet = Sheet(path)
        return Table(sheet.columns, [row for _, row in sheet.rows()])

    return read


@pytest.mark.parametrize(
    "content",
    [
        'name,code,note\nZoë,007,"a, b"\nNO,12:30,\n',
        '\ufeffname,code,note\r\nZoë,007,"a, b"\r\nNO,12:30,',
        'name,code,note\nZoë,007,"a, b"\nname,code,note\nNO,12:30,\n',
        "name;code;note\rZoe\u0308;007;a, b\rNO;12:30;\r",
        "name\tcode\tnote\t\nZoë\t007\ta, b\t\n\t\t\t\nNO\t12:30\t\t\n",
        "sep=;\nname;code;note\nZoë;007;a, b\nNO;12:30;\n",
        'Report,,\n\n name , code, note\nZoë , 007, "a, b"\n\nNO, 12:30,\n',
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(read, content):
    rows = [["Zoë", "007", "a, b"], ["NO", "12:30", None]]
    assert read(content) == Table(("name", "code", "note"), rows)


def test_a_program_may_leave_off_the_empty_cells_at_the_end(read):
    assert read("a,b,c\n1,2\n3,4\n").rows == [["1", "2", None], ["3", "4", None]]


def test_one_column_is_not_split_by_a_stray_mark(read):
    assert read("note\na;b\nc\n") == Table(("note",), [["a;b"], ["c"]])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a,b\n1,2\n1,2,3\n", ':3: The value "3" has no heading'),
        ("a,b\nx,1.5\ny,2\nTotal,3.5\n", ":4: This row is a total"),
        ("a,b\n1,2\nExported today\n3,4\n", ":3: This line has only 1 of 2 cells"),
        ("a,b,c,d\n1,2,3,4\n5,6,7", ":3: This line has only 3 of 4 cells"),
        ("a,b,c,d\n1,2,3,4\n1,2,3\n1,2,3\nMade by, Ann\n", ":5: This line has only 2"),
        pytest.param("a\n" + "," * 16_384 + "x", ":2: A row holds at most", id="wide"),
        pytest.param(b"a,b\n" + b"1,2\n" * 9000 + b"\xe9,1", ":9002: This is not UTF-8", id="late"),
        ("a,a\n1,2\n", ':1: Two columns are named "a"'),
        ('a,b\n1,"2\n3,4\n', ":2: This is not CSV"),
        ("a,b\nZoë,1\n".encode("cp1252"), ":2: This is not UTF-8"),
    ],
)
def test_what_would_be_misread_is_refused_with_its_line(read, content, cause):
    with pytest.raises(BadFileError, match=cause):
        read(content)


@pytest.mark.parametrize("text", ["=1+1", "+1+1", "-A1", "@SUM(A1)", "\t=1", " =1", "'=1"])
def test_no_formula_comes_alive_and_its_text_survives(read, text):
    content = csv_text(Table(("a", "b"), [[text, -5]]))
    assert content.splitlines()[1] == f"'{text},-5"
    assert read(content).rows == [[text, "-5"]]
