"""A nested record's key is its own, in the styles of FastAPI, Django and Rails."""

import pytest

from tests.support.inference import INT, TEXT, array, links, operation, products, record, ref, tools

KILN = record(id=INT, name=TEXT, slug=TEXT)


def nested(outer, inner, **fields):
    """Gives the deletion of a kiln's firing, and the list of them."""
    firings = f"/kilns/{{{outer}}}/kilnFirings"
    found = tools(
        {
            "GET /kilns/{id}": operation(ref("Kiln")),
            f"GET {firings}": operation(record(kiln_firings=array(ref("KilnFiringResponse")))),
            f"DELETE {firings}/{{{inner}}}": operation(),
        },
        {"Kiln": KILN, "KilnFiringResponse": record(**fields)},
    )
    _, listing, deletion = found.values()
    return deletion, listing


@pytest.mark.parametrize(
    ("outer", "inner", "fields", "key"),
    [
        ("kiln_id", "kiln_firing_id", "kiln_id kiln_firing_id", "kiln_firing_id"),
        ("kiln_id", "kiln_firing_id", "id kiln_id kiln_firing_id", "kiln_firing_id"),
        ("kiln_id", "kiln_firing_id", "kiln_id firing_id", "firing_id"),
        ("kiln_id", "firing_id", "kiln_id kiln_firing_id", "kiln_firing_id"),
        ("kiln_id", "id", "kiln_id firing_id", "firing_id"),
        ("kiln_pk", "pk", "kiln id", "id"),
        ("parent_lookup_kiln", "id", "kiln id", "id"),
    ],
)
def test_a_row_gives_its_own_key(outer, inner, fields, key):
    deletion, listing = nested(outer, inner, **dict.fromkeys(fields.split(), TEXT))
    assert links(deletion) == {outer: "kiln.id", inner: f"kiln_firing.{key}"}
    assert products(listing) == [("kiln_firing", "$.kiln_firings", {key: f"$.{key}"})]


@pytest.mark.parametrize("key", ["id", "name"])
def test_a_row_with_only_its_parents_key_gives_none(key):
    _, listing = nested(f"kiln_{key}", key, **{f"kiln_{key}": TEXT, "state": TEXT})
    assert products(listing) == []


def test_a_version_goes_by_its_version_and_a_comment_by_its_id():
    found = tools(
        {
            "GET /versions/{version}": operation(record(id=TEXT, version=TEXT)),
            "GET /comments/{comment}": operation(record(id=TEXT, comment=TEXT)),
        }
    )
    assert [*map(links, found.values())] == [
        {"version": "version.version"},
        {"comment": "comment.id"},
    ]


def test_a_parameter_that_names_a_field_takes_it_wherever_it_stands():
    found = tools(
        {"GET /kilns/{id}": operation(record(id=INT, email=TEXT))}
        | {"PUT /kilns/{email}/light": operation()}
    )
    assert links(found["PUT /kilns/{email}/light"]) == {"email": "kiln.email"}


def test_a_record_that_joins_two_goes_by_the_key_of_neither():
    found = tools(
        {
            "GET /users/{id}": operation(record(id=INT, login=TEXT)),
            "GET /kiln_users": operation(array(record(kiln_id=INT, user_id=INT))),
            "DELETE /kiln_users/{id}": operation(),
        }
    )
    assert links(found["DELETE /kiln_users/{id}"]) == {"id": "kiln_user.id"}


@pytest.mark.parametrize(
    ("name", "fields", "keys"),
    [
        ("potter_id", {"potter": INT}, [{"potter": "$.potter"}]),
        ("potter_id", {"potter": record(id=INT, name=TEXT)}, []),
        ("external_id", {"reference": TEXT}, []),
        ("booking_id", {"potter": INT}, [{"id": "$.id"}]),
    ],
)
def test_the_id_of_something_else_is_never_the_rows_own(name, fields, keys):
    operations = {"GET /slots": operation(array(ref("Slot")))}
    operations[f"DELETE /slots/{{{name}}}"] = operation()
    found = tools(operations, {"Slot": record(id=INT, **fields)}, integers=[name])
    assert [held for _, _, held in products(found["GET /slots"])] == keys
