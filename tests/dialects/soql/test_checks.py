import pytest

from tests.support.org import ANA, describe, reference, soql

DIALECT = soql()
OPP, ACC = "SELECT Id FROM Opportunity", "SELECT Id FROM Account"
CASES = "Id IN (SELECT AccountId FROM Case"


def nested(levels):
    return "SELECT Id" + ", (SELECT Id" * levels + " FROM ChildAccounts)" * levels + " FROM Account"


def test_a_stray_parenthesis_is_not_taken_for_deep_nesting():
    assert DIALECT.check(f"{ACC} WHERE Name = 'a')")[0].message.startswith('Unexpected ")"')


VALID = [
    "select id, ACCOUNT.name from opportunity where isclosed = FALSE and closedate = this_month",
    "SELECT Id FROM Group",
    "SELECT Case.Name, Owner.Type FROM Case ORDER BY Name DESC NULLS LAST",
    "SELECT o.Name, a.Name FROM Opportunity AS o, o.Account a WHERE a.Industry = 'Retail'",
    "SELECT Name, (SELECT Opportunity.Name FROM Account.Opportunities LIMIT 1) FROM Account",
    "SELECT COUNT() FROM Account LIMIT 5",
    "SELECT COUNT(Id) count, MAX(CloseDate), MIN(StageName) FROM Opportunity",
    "SELECT Amount, FORMAT(convertCurrency(Amount)) shown, toLabel(Type) FROM Opportunity",
    "SELECT FORMAT(MIN(CloseDate)) FROM Opportunity",
    "SELECT toLabel(Type), COUNT(Id) FROM Opportunity GROUP BY Type LIMIT 3",
    "SELECT Type, GROUPING(Type) FROM Opportunity GROUP BY CUBE(Type, StageName)",
    "SELECT CALENDAR_MONTH(CloseDate) FROM Opportunity GROUP BY CloseDate",
    "SELECT MAX(CloseDate) FROM Opportunity GROUP BY FISCAL_YEAR(CloseDate)",
    "SELECT HOUR_IN_DAY(convertTimezone(CreatedDate)) FROM Opportunity"
    " GROUP BY HOUR_IN_DAY(convertTimezone(CreatedDate))",
    "SELECT Type FROM Opportunity GROUP BY Type HAVING MAX(CloseDate) > TODAY ORDER BY SUM(Amount)",
    "SELECT TYPEOF Owner WHEN User THEN Department WHEN Group THEN Id ELSE Name END FROM Case",
    "SELECT FIELDS(ALL) FROM Account LIMIT 200",
    f"SELECT FIELDS(ALL) FROM User WHERE Id = '{ANA}' OR Id IN ('{ANA}')",
    "SELECT Id, FIELDS(CUSTOM) FROM Account LIMIT 1",
    "SELECT Parent.Parent.Parent.Parent.Parent.Name FROM Account",
    "SELECT Id, (SELECT Id FROM Cases ORDER BY Id OFFSET 1) FROM Account LIMIT 1",
    nested(4),
    f"{OPP} WHERE Amount > -1.5 AND (NOT Name LIKE '50\\%%') AND CloseDate < N_DAYS_AGO : 3",
    f"{OPP} WHERE NOT (Amount = null OR Type IN ('Renewal', null))",
    f"{OPP} WHERE CreatedDate > 2025-01-01T00:00:00.000-08:00 AND Amount > USD5000",
    f"{OPP} WHERE DAY_ONLY(CreatedDate) = 2025-01-01 AND FORMULA('Amount - Amount') > 1",
    f"{OPP} WHERE Name = 'FOR UPDATE; -- \\'\\u00e9\\n' AND AccountId != ''",
    f"{ACC} USING SCOPE Mine WHERE Regions__c INCLUDES ('North;South') AND Opens__c > 09:00:00Z",
    f"{ACC} WHERE DISTANCE(BillingAddress, GEOLOCATION(1.5, -2), 'km') < 20",
    f"{ACC} WHERE ({CASES}) AND Name != null) AND Id NOT IN (SELECT AccountId FROM Opportunity)",
    f"{ACC} WITH DATA CATEGORY Geo__c AT (usa__c, uk__c) AND Kind__c ABOVE phones__c",
    "SELECT Id FROM User WHERE Id IN (SELECT OwnerId FROM Case)",
]

REFUSED = {
    "syntax": [
        "",
        "DELETE FROM Account",
        "SELECT Id",
        "SELECT Amount * 2 FROM Opportunity",
        "SELECT COUNT(Id) first FROM Account",
        "SELECT COUNT(Id) FROM Account HAVING COUNT(Id) > 1",
        "SELECT Owner. FROM Account",
        "SELECT CASE WHEN IsClosed THEN 1 END FROM Opportunity",
        f"{OPP} o JOIN Account a ON o.AccountId = a.Id",
        f"{OPP} UNION {ACC}",
        f"{OPP} WHERE Type IN ()",
        f"{OPP} WHERE Id = :wanted",
        f"{OPP} WHERE OwnerId = AccountId",
        f"{OPP} WHERE CloseDate > TODAY - 3",
        f"{OPP} WHERE IsClosed",
        f"{OPP} WHERE Name = 'a\\%'",
        f"{OPP} LIMIT -1",
        f"{OPP} LIMIT 1 WHERE Amount > 1",
        f"{OPP} WHERE {'(' * 500}",
    ],
    "side_effect": [
        f"{ACC} {clause}"
        for clause in ("FOR VIEW", "for\nreference", "FOR UPDATE", "UPDATE TRACKING, VIEWSTAT")
    ]
    + [f"{ACC} UPDATE VIEWSTAT", "SELECT (SELECT Id FROM Cases FOR VIEW) FROM Account"],
    "unknown_field": ["SELECT Owner.Department FROM Case", f"{OPP} ORDER BY Nope"],
    "unknown_relationship": ["SELECT Id FROM Case c, Account a"],
    "unknown_scope": [f"{ACC} USING SCOPE ours"],
    "not_filterable": [f"{ACC} WHERE Description LIKE 'a%'"],
    "not_sortable": [f"{ACC} ORDER BY BillingAddress"],
    "not_groupable": ["SELECT Amount FROM Opportunity GROUP BY Amount"],
    "not_aggregatable": [f"SELECT COUNT({f}) FROM Account" for f in ("IsPartner", "Description")],
    "bad_argument": [
        "SELECT SUM(CloseDate) FROM Opportunity",
        "SELECT MAX(SUM(Amount)) FROM Opportunity",
        f"{OPP} WHERE HOUR_IN_DAY(CloseDate) = 1",
        f"{OPP} GROUP BY ROLLUP(Id, Name, Type, StageName)",
    ],
    "misplaced_function": [
        f"{OPP} WHERE SUM(Amount) > 1",
        "SELECT convertTimezone(CreatedDate) FROM Opportunity",
        "SELECT Type FROM Opportunity GROUP BY Type, ROLLUP(Name)",
    ],
    "ungrouped": [
        "SELECT Type FROM Opportunity GROUP BY Type HAVING Name = 'a'",
        "SELECT GROUPING(Type) FROM Opportunity GROUP BY Type",
        "SELECT DAY_ONLY(CreatedDate) FROM Opportunity GROUP BY CALENDAR_YEAR(CreatedDate)",
    ],
    "grouped": ["SELECT MAX(Type) FROM Opportunity GROUP BY Type"],
    "count": ["SELECT COUNT() FROM Account ORDER BY Name", "SELECT Name, COUNT() FROM Account"],
    "duplicate": [
        "SELECT Id, FIELDS(STANDARD) FROM Account",
        "SELECT Owner.Name, Account.Name FROM Opportunity GROUP BY Owner.Name, Account.Name",
        "SELECT SUM(Amount) a, AVG(Amount) A FROM Opportunity",
    ],
    "value_type": [f"{OPP} WHERE Name = TODAY", f"{OPP} WHERE Type IN ('Renewal', 3)"],
    "operator": [f"{OPP} WHERE OwnerId LIKE '005%'", f"{OPP} WHERE IsClosed > false"],
    "bad_id": [f"{OPP} WHERE OwnerId = 'Ana'"],
    "bad_date": [f"{OPP} WHERE CloseDate = {day}" for day in ("2025-02-30", "1699-12-31")],
    "too_long": [f"{OPP} WHERE Name = '{'a' * 4001}'", OPP + " " * 100_000],
    "too_deep": ["SELECT Parent.Parent.Parent.Parent.Parent.Parent.Name FROM Account", nested(5)],
    "subquery": [
        "SELECT (SELECT COUNT(Id) FROM Cases) FROM Account",
        "SELECT (SELECT Id FROM Cases OFFSET 1) FROM Account",
    ],
    "typeof": [
        "SELECT TYPEOF Account WHEN Account THEN Name END FROM Case",
        "SELECT TYPEOF Owner WHEN Account THEN Name END FROM Case",
        "SELECT toLabel(Name), TYPEOF Owner WHEN User THEN Name END FROM Case",
    ],
    "semi_join": [
        f"{ACC} WHERE Name = 'a' OR {CASES})",
        f"{ACC} WHERE NOT {CASES})",
        f"{ACC} WHERE {CASES}) AND {CASES}) AND {CASES})",
        f"{ACC} WHERE {CASES} LIMIT 5)",
        f"{ACC} WHERE {CASES} WHERE OwnerId IN (SELECT Id FROM User))",
        f"{ACC} WHERE Id IN (SELECT ParentId FROM Account)",
        f"{ACC} WHERE Id IN (SELECT OwnerId FROM Case)",
        f"{ACC} WHERE Id IN (SELECT Account.Id FROM Case)",
        f"{ACC} WHERE Id IN (SELECT WhatId FROM Task)",
        f"{ACC} WHERE Name IN (SELECT Name FROM Case)",
        f"{ACC} GROUP BY Id HAVING {CASES})",
    ],
}

# What the first diagnostic's fix replaces, and with what.
FIXES = [
    ("SELECT * FROM Account", "*", "FIELDS(STANDARD)"),
    ("SELECT COUNT(*) FROM Account", "*", "Id"),
    ("SELECT COUNT(DISTINCT Name) FROM Account", "(DISTINCT ", "_DISTINCT("),
    ("SELECT SUM(Amount) AS total FROM Opportunity", "AS ", ""),
    ("SELECT Id, FROM Account", ",", ""),
    ("SELECT Id FORM Account", "FORM", "FROM"),
    ("SELECT Id Name FROM Account", "Id", "Id,"),
    ("SELECT Name label FROM Account", " label", ""),
    ("SELECT Name, Id, name FROM Account", ", name", ""),
    ("SELECT Id FROM Acount", "Acount", "Account"),
    ("SELECT Stage FROM Opportunity", "Stage", "StageName"),
    ("SELECT Acount.Name FROM Case", "Acount", "Account"),
    ("SELECT AccountId.Name FROM Case", "AccountId", "Account"),
    ("SELECT Cases.Name FROM Account", "Cases.Name", "(SELECT Name FROM Cases)"),
    ("SELECT (SELECT Id FROM Case) FROM Account", "Case", "Cases"),
    ("SELECT DISTINCT Name FROM User", "DISTINCT Name FROM User", "Name FROM User GROUP BY Name"),
    ("SELECT Name, COUNT(Id) FROM User LIMIT 1", " LIMIT", " GROUP BY Name LIMIT"),
    ("SELECT Name FROM User GROUP BY 1", "1", "Name"),
    ("SELECT COUNT(Id) FROM User LIMIT 1", "LIMIT 1", ""),
    ("SELECT FIELDS(ALL) FROM User", "User", "User LIMIT 200"),
    (f"{OPP};", ";", ""),
    (f"{OPP} -- all", "-- all", ""),
    (f"{OPP} ALL ROWS", "ALL ROWS", ""),
    (f"{OPP} ORDER BY Id OFFSET 2001", "2001", "2000"),
    (f'{OPP} WHERE Name = "it\'s"', '"it\'s"', "'it\\'s'"),
    (f"{OPP} WHERE Name = 'it''s'", "''", "\\'"),
    (f"{OPP} WHERE Name = 'C:\\data'", "\\", "\\\\"),
    (f"{OPP} WHERE Name = 'open", "open", "open'"),
    (f"{OPP} WHERE Type = Renewal", "Renewal", "'Renewal'"),
    (f"{OPP} WHERE Type == 'Renewal'", "==", "="),
    (f"{OPP} WHERE Type INCLUDES ('Renewal')", "INCLUDES", "IN"),
    (f"{OPP} WHERE Name IS NOT NULL", "IS NOT NULL", "!= null"),
    (f"{OPP} WHERE Name NOT LIKE 'a%'", "Name NOT LIKE 'a%'", "(NOT Name LIKE 'a%')"),
    (
        f"{OPP} WHERE Amount BETWEEN 1 AND 2",
        "Amount BETWEEN 1 AND 2",
        "(Amount >= 1 AND Amount <= 2)",
    ),
    (f"{OPP} WHERE Amount > 1 AND NOT Amount > 2", "NOT Amount > 2", "(NOT Amount > 2)"),
    (
        f"{OPP} WHERE Id = null OR Id = null AND Name = 'a'",
        "OR Id = null AND Name = 'a'",
        "OR (Id = null AND Name = 'a')",
    ),
    (f"{OPP} WHERE CloseDate < '2025-09-30'", "'", ""),
    (f"{OPP} WHERE IsClosed = 0", "0", "false"),
    (f"{OPP} WHERE CreatedDate > 2025-01-01", "01-01", "01-01T00:00:00Z"),
    (f"{OPP} WHERE CreatedDate > 2025-01-01T09:00:00", ":00:00", ":00:00Z"),
    (f"{OPP} WHERE CloseDate = LAST_30_DAYS", "30_DAYS", "N_DAYS:30"),
    (f"{OPP} WHERE CloseDate = THIS_QUATER", "QUATER", "QUARTER"),
    (f"{OPP} WHERE CloseDate > NOW()", "NOW()", "TODAY"),
    (f"{OPP} WHERE YEAR(CloseDate) = 2025", "YEAR", "CALENDAR_YEAR"),
    (f"{OPP} WHERE CALENDAR_YEAR(CloseDate) = THIS_YEAR", "CALENDAR_YEAR(CloseDate)", "CloseDate"),
]

DOUBTED = [
    (f"{OPP} WHERE Type != 'Renewals'", "picklist_value"),
    (f"{OPP} WHERE Type != 'Renewal' OR Type != 'New Business'", "logic"),
    (f"{OPP} WHERE Name LIKE 'Acme*'", "pattern"),
    (f"{OPP} WHERE Name = 'Acme%'", "pattern"),
    (f"{OPP} WHERE Name = 'null'", "null"),
    (f"{OPP} OFFSET 5", "unordered"),
    (f"{OPP} WITH USER_MODE", "apex"),
    ("SELECT SUM(Amount) total FROM Opportunity GROUP BY Type ORDER BY total", "alias"),
    ("SELECT Campaign.Anything FROM Opportunity", "unchecked"),
    ("SELECT (SELECT Anything FROM Assets) FROM Account", "unchecked"),
    (f"{ACC} WHERE Id IN (SELECT AccountId FROM Asset)", "unchecked"),
]


@pytest.mark.parametrize("query", VALID)
def test_a_valid_query_has_no_diagnostics(query):
    assert DIALECT.check(query) == []


@pytest.mark.parametrize(
    ("code", "query"),
    [(code, query) for code, queries in REFUSED.items() for query in queries],
    ids=lambda text: text[:60],
)
def test_a_mistake_is_refused_by_its_kind(code, query):
    assert ("error", code) in [(found.severity, found.code) for found in DIALECT.check(query)]


@pytest.mark.parametrize(("query", "old", "new"), FIXES)
def test_a_fix_makes_the_query_right(query, old, new):
    fixed = DIALECT.check(query)[0].fix.apply(query)
    assert fixed == query.replace(old, new)
    assert DIALECT.check(fixed) == []


@pytest.mark.parametrize(("query", "code"), DOUBTED)
def test_what_is_plausible_and_wrong_is_a_warning(query, code):
    assert [(found.severity, found.code) for found in DIALECT.check(query)] == [("warning", code)]


def test_a_diagnostic_marks_the_wrong_part_of_a_path():
    query = "SELECT Id,\r\n  Account.Nmae\r\nFROM Case"
    (found,) = DIALECT.check(query)
    assert (found.line, found.column, query[found.start : found.end]) == (2, 11, "Nmae")


@pytest.mark.parametrize(("item", "most"), [("P{}.Id", 55), ("(SELECT Id FROM C{})", 20)])
def test_relationships_are_counted(item, most):
    parents = [reference(f"P{n}", "Hub") for n in range(60)]
    hub = soql([describe("Hub", *parents, children=[(f"C{n}", "Hub", "P0Id") for n in range(60)])])

    def codes(count):
        items = ", ".join(item.format(n) for n in range(count))
        return [found.code for found in hub.check(f"SELECT {items} FROM Hub")]

    assert (codes(most), codes(most + 1)) == ([], ["too_many"])


@pytest.mark.parametrize(
    ("query", "code"),
    [
        ("SELECT toLabel(Name) FROM Account", "bad_argument"),
        (f"{ACC} WHERE DISTANCE(BillingAddress, GEOLOCATION('a', 2), 'mi') < 9", "bad_argument"),
        (f"{ACC} WHERE DISTANCE(BillingAddress, GEOLOCATION(1, 2), 'mi') = 9", "operator"),
    ],
)
def test_a_function_takes_only_what_the_reference_allows(query, code):
    assert [found.code for found in DIALECT.check(query)] == [code]
