"""A decimal keeps its digits wherever it goes."""

from decimal import Decimal

import msgspec
import pytest

from guidenav.language.values import coerce
from guidenav.model.data import decode_json, json_text
from guidenav.model.numbers import as_decimal, exact
from guidenav.model.results import Table
from guidenav.model.types import Field
from guidenav.storage.cache import Cache
from guidenav.storage.documents import dump_yaml, parse_document
from guidenav.storage.exports import export_table

LONG = "123456789012.12345678"


@pytest.mark.parametrize("text", ["0.1", "12.50", "1e22", "0.30000000000000004", "-3.0"])
def test_what_a_float_holds_is_a_float(text):
    assert type(exact(text)) is float
    assert as_decimal(exact(text)) == Decimal(text)


@pytest.mark.parametrize("text", [LONG, "9007199254740993.0", "1E+400", "1E-400"])
def test_json_keeps_what_no_float_holds(text):
    assert decode_json(f"[{text}]") == [Decimal(text)]
    assert json_text(decode_json(f"[{text}]")) == f"[{text}]"


def test_a_huge_exponent_is_refused():
    with pytest.raises(msgspec.DecodeError):
        decode_json("1e999999999")


def test_an_input_a_skill_file_and_the_cache_keep_the_digits(tmp_path):
    value = {"amount": coerce(Field("amount", "number"), LONG)}
    assert value == {"amount": Decimal(LONG)}
    assert parse_document(dump_yaml(value).encode(), "a.yaml").data == value
    assert parse_document(json_text(value).encode(), "a.json").data == value
    Cache(tmp_path).put("name", "stamp", value)
    assert Cache(tmp_path).get("name", "stamp", dict) == value


@pytest.mark.parametrize("name", ["a.csv", "a.json"])
def test_an_export_holds_the_bare_number(tmp_path, name):
    export_table(Table(("amount",), [[-Decimal(LONG)]]), tmp_path / name)
    assert f"-{LONG}" in (tmp_path / name).read_text().split()
