import json
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from guidenav.model.errors import BadFileError
from guidenav.storage import documents
from guidenav.storage.documents import MAX_DEPTH, dump_yaml, parse_document, read_document
from guidenav.storage.json_text import read_json

VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-(2**63), 2**63)
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text()
    | st.sampled_from(["NO", "1e3", "089", "0o7", "12:30", "~", "a\r\nb", "<<"]),
    lambda inner: st.lists(inner) | st.dictionaries(st.text() | st.just("<<"), inner),
    max_leaves=8,
)


def parsed(text, name="a.yaml"):
    return parse_document(text.encode(), name)


def refusal(content, name="a.yaml"):
    with pytest.raises(BadFileError) as caught:
        parse_document(content if isinstance(content, bytes) else content.encode(), name)
    (problem,) = caught.value.problems
    return problem.line, problem.message


def test_scalars_follow_yaml_1_2():
    text = "[NO, on, 12:30, 2025-01-01, 1e3, 010, 0x1f, true, ~, '7', !!str 8, 1_000, .inf, 1e999]"
    assert parsed(text).data == [
        *("NO", "on", "12:30", "2025-01-01", 1000.0, 10, 31, True, None),
        *("7", "8", "1_000", ".inf", "1e999"),
    ]


def test_keys_are_text():
    assert parsed("200: a\ntrue: b\n1.10: c").data == {"200": "a", "true": "b", "1.10": "c"}


@pytest.mark.parametrize("name", ["a.json", "a.yaml"])
def test_a_number_too_large_to_store_stays_text(name):
    assert parsed(f"[{10**30}, 1e999, 5]", name).data == [str(10**30), "1e999", 5]


def test_own_keys_beat_merged_ones_and_earlier_merges_beat_later():
    document = parsed("a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc:\n  x: 3\n  <<: [*a, *b]")
    assert document.data["c"] == {"x": 3, "y": 1, "z": 2}
    assert [document.line(["c", key]) for key in "xyz"] == [4, 1, 2]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", ['{\r\n\t"a":\t[1,\r\n"é"]}', "a:\r\n- 1\r\n- é\r\n"])
def test_files_as_people_save_them_keep_their_values_and_lines(text, encoding):
    document = parse_document(text.encode(encoding), "a")
    assert document.data == {"a": [1, "é"]}
    assert document.line(["a", 1]) == 3
    assert document.line(["a", 7, "absent"]) == document.line(["a"])


@pytest.mark.parametrize(
    ("content", "name", "line", "words"),
    [
        ("a: 1\nb:\n  c: 1\n  c: 2", "a.yaml", 4, '"c" appears twice'),
        ('{"b": [\n{"c": 1,\n"c": 2}]}', "a.json", 3, '"c" appears twice'),
        ('{"a": 1,\n"b" 2}', "a.json", 2, "not valid JSON"),
        ('["\\ud800"]', "a.json", 0, "half of a character"),
        ("a: 1\nb: [1\nc: 2", "a.yaml", 3, "from line 2"),
        ("a: 1\nb: \x01", "a.yaml", 2, "control characters"),
        ("```yaml\na: 1\n```", "a.yaml", 1, "code fence"),
        ("\n", "a.json", 0, "is empty"),
        (b"a: 1\nb: \xe9", "a.yaml", 2, "not UTF-8"),
        ("a: &base 1\nb: *bsae", "a.yaml", 2, 'Did you mean "base"?'),
        ("a: &a [*a]", "a.yaml", 1, "No finished value"),
        ("a:\n\tb: 1", "a.yaml", 2, "not tabs"),
        ('{/* my\nown */\n"a": 1 "b"}', "a.json", 3, "not valid JSON"),
        ("a: {{b}}", "a.yaml", 1, "A key must be text"),
        ("a: !Ref b", "a.yaml", 1, "not a known tag"),
        ("a: {<<: 1}", "a.yaml", 1, "takes a mapping"),
        ("a: 1\n---\nb: 2", "a.yaml", 3, "second document"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(content, name, line, words):
    found_line, message = refusal(content, name)
    assert found_line == line
    assert words in message


@pytest.mark.parametrize(("name", "start"), [("a.json", ""), ("a.yaml", "# YAML\n")])
def test_nesting_is_limited(name, start):
    assert parsed(start + "[" * MAX_DEPTH + "]" * MAX_DEPTH, name).data
    for depth in (MAX_DEPTH + 1, 100_000):
        assert "nest" in refusal(start + "[" * depth + "]" * depth, name)[1]


def test_aliases_cannot_multiply_or_deepen_past_the_limits():
    def chain(width, length):
        links = (f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * width}]" for n in range(length))
        return "\n".join(["a0: &a0 x", *links])

    assert "Aliases add" in refusal(chain(9, 12))[1]
    assert "nested" in refusal(chain(1, MAX_DEPTH + 1))[1]


def test_size_is_limited(tmp_path, monkeypatch):
    monkeypatch.setattr(documents, "MAX_BYTES", 2**20)
    (tmp_path / "a.yaml").write_text("#" * (2**20 + 1))
    with pytest.raises(BadFileError, match="larger than 1 MB"):
        read_document(tmp_path / "a.yaml")


@settings(derandomize=True, max_examples=150, deadline=None)
@given(VALUES)
def test_what_is_written_reads_back(value):
    assert parsed(dump_yaml(value)).data == value
    assert parsed(json.dumps(value), "a.json").data == value


def test_json_as_editors_allow_it_has_comments_and_last_commas():
    text = b'{/* one\n two */ "a": "http://x/*,]", // it\'s "a\n "b": [1, /**/ ],\n}'
    document = parse_document(text, "mcp.json")
    assert (document.data, document.line(["b"])) == ({"a": "http://x/*,]", "b": [1]}, 3)


def test_a_pipe_is_refused_and_not_waited_for(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(BadFileError, match="not a plain file"):
        read_document(tmp_path / "pipe")


def test_a_block_text_may_start_with_a_tab():
    document = parse_document(b"a: 1\nb: |-\n  \t\n  text\nc: [2]\n", "a.yaml")
    assert (document.data, document.line(["c"])) == ({"a": 1, "b": "\t\ntext", "c": [2]}, 5)


@pytest.mark.parametrize(
    "text",
    [
        '{"a": [-0, 2.50, 1e2, 1e999, 0.1234567890123456789012], "b:": "\\u00e9:\\ud83d\\ude00"}',
        "[18446744073709551615, -9223372036854775808]",
        "[18446744073709551616]",
        "[-9223372036854775809]",
        "[NaN]",
    ],
)
def test_both_json_parsers_give_the_same_values(text):
    assert repr(parse_document(text.encode(), "a.json").data) == repr(read_json("a", text).data)


@pytest.mark.parametrize("value", ["2", '"\\u003a"', '"\\u003A"'])
def test_an_escaped_colon_hides_no_repeated_key(value):
    with pytest.raises(BadFileError, match='"a"'):
        parse_document(f'{{"a": 1, "a": {value}}}'.encode(), "a.json")
