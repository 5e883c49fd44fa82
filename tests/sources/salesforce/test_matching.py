"""What a local org cannot match is reported, and never read as empty."""

import json
import os

import openpyxl
import pytest

from guidenav.model.errors import BadFileError, CallError
from guidenav.sources.salesforce.calls import LocalOrgSource
from guidenav.sources.salesforce.loading import load_org
from guidenav.sources.salesforce.local.connector import LocalOrgConnector
from tests.support.org import Asker

NEW = "SELECT SUM(Amount) FROM Opportunity WHERE Type != 'Renewal'"


@pytest.fixture
def org(tmp_path):
    def org(file, heading):
        fields = {"Name": "string", "Type": "string", "Amount": "currency", "Tier__pc": "string"}
        described = [{"name": name, "type": kind} for name, kind in fields.items()]
        (tmp_path / "Opportunity.json").write_text(
            json.dumps({"name": "Opportunity", "fields": described})
        )
        (tmp_path / file).write_text(f"Name,{heading},Amount\na,New,0.1\nb,New,0.2\nc,Renewal,9\n")
        source = LocalOrgSource(str(tmp_path), str(tmp_path))
        said = " ".join(problem.message for problem in load_org("crm", source).problems)
        return Asker(LocalOrgConnector, source, tmp_path), said

    return org


def test_a_reports_names_are_matched_and_sums_are_exact(org):
    ask, said = org("Opportunities.csv", "Opportunity Type")
    assert (ask(NEW), said) == ([(0.3,)], "")
    assert [*ask.reply("SELECT FIELDS(CUSTOM) FROM Opportunity LIMIT 1").value[0]] == ["Tier__pc"]


@pytest.mark.parametrize(
    ("file", "heading", "warning", "error"),
    [
        ("Opportunity.csv", "Deal Type", '"Deal Type"', "No column is Opportunity.Type"),
        ("Opportunity export.csv", "Type", "No object has", "No file holds Opportunity"),
    ],
)
def test_what_may_be_the_missing_data_stops_a_query(org, file, heading, warning, error):
    ask, said = org(file, heading)
    assert warning in said
    with pytest.raises(BadFileError, match=error):
        ask(NEW)


@pytest.mark.parametrize(
    ("field", "cause"), [("Parent.Id", "ids of 15 characters"), ("Score__c", "the formula of")]
)
def test_what_would_read_as_null_by_mistake_is_refused(tmp_path, field, cause):
    parent = {"type": "reference", "referenceTo": ["Account"], "relationshipName": "Parent"}
    fields = [
        {"name": "Id", "type": "id"},
        {"name": "ParentId", **parent},
        {"name": "Score__c", "type": "double", "calculated": True},
    ]
    (tmp_path / "Account.json").write_text(json.dumps({"name": "Account", "fields": fields}))
    (tmp_path / "Account.csv").write_text("Id,ParentId\n001000000000001AAA,001000000000001\n")
    ask = Asker(LocalOrgConnector, LocalOrgSource(str(tmp_path), str(tmp_path)), tmp_path)
    with pytest.raises(CallError, match=cause):
        ask(f"SELECT {field} FROM Account")


@pytest.mark.parametrize(
    "query",
    [
        "SELECT Name FROM Opportunity WHERE Tier__pc != 'Gold'",
        "SELECT COUNT(Tier__pc) FROM Opportunity",
        "SELECT Tier__pc, SUM(Amount) FROM Opportunity GROUP BY Tier__pc",
        "SELECT Name FROM Opportunity ORDER BY Tier__pc LIMIT 1",
    ],
)
def test_no_answer_rests_on_a_field_that_has_no_column(org, query):
    ask, _ = org("Opportunity.csv", "Type")
    with pytest.raises(CallError, match=r"no column for Opportunity\.Tier__pc"):
        ask(query)
    (note,) = ask.reply("SELECT Name, Tier__pc FROM Opportunity").notes
    assert "no column for Opportunity.Tier__pc" in note


def test_decimal_commas_count_in_number_fields_only(org, tmp_path):
    ask, _ = org("Opportunity.csv", "Type")
    (tmp_path / "Opportunity.csv").write_text("Name;Amount\n1.200;1.200\n2.500;12,50\n")
    assert ask("SELECT Name, Amount FROM Opportunity") == [("1.200", 1200), ("2.500", 12.5)]


def test_an_org_states_its_number_style_and_tells_of_hidden_rows(org, tmp_path):
    org("Opportunity.csv", "Type")
    (tmp_path / "Opportunity.csv").write_text("Name;Type;Amount\na;New;1.200\nb;New;5\n")
    ask = Asker(LocalOrgConnector, LocalOrgSource(*[str(tmp_path)] * 2, "1.234,5"), tmp_path)
    assert ask(NEW) == [(1205,)]
    (tmp_path / "Opportunity.csv").unlink()
    book = openpyxl.Workbook()
    for row in (["Name", "Type", "Amount"], ["a", "New", 1], ["b", "New", 2]):
        book.active.append(row)
    book.active.row_dimensions[3].hidden = True
    book.save(tmp_path / "Opportunity.xlsx")
    for _ in range(2):
        assert ask.reply(NEW).notes == (
            "Opportunity.xlsx has 1 hidden or filtered row, included here.",
        )
    assert ask(NEW) == [(3,)]


def test_a_file_that_is_replaced_under_its_old_size_and_date_is_read_again(org, tmp_path):
    ask, _ = org("Opportunity.csv", "Type")
    file = tmp_path / "Opportunity.csv"
    was = file.stat()
    assert ask(NEW) == [(0.3,)]
    file.write_text(file.read_text().replace("0.2", "0.7"))
    os.utime(file, ns=(was.st_atime_ns, was.st_mtime_ns))
    assert ask(NEW) == [(0.8,)]
