"""A write reaches the records that were meant, once each, and changes what its preview showed."""

import json
import time

import pytest

from guidenav.ui.reports import call_lines
from tests.support.shop_api import many, obj, operation

FIELDS = {"name": "string", "email": "string", "home": obj(city="string", zip="string")}
FIELDS |= {"groups": many("integer")}
CUSTOMER = obj(id="integer", team="string", **FIELDS)
ANN = {"id": 1, "name": "Ann", "email": "a@x.test", "home": {"city": "Oslo", "zip": "1"}}
BOB = {"id": 2, "name": "Bob"}
LIST = {"GET /customers": operation("List customers", many(CUSTOMER), team="string")}
GET = {"GET /customers/{key}": operation("Get a customer", CUSTOMER)}
PUT = {"PUT /customers/{id}": operation("Replace a customer", CUSTOMER, obj(**FIELDS))}
DELETE = {"DELETE /customers/{id}": operation("Delete a customer")}


def listing(shop_api, customers, writes, **options):
    player = shop_api.open(
        LIST | writes, lambda s: customers if s.method == "GET" else {}, **options
    )
    player.take("GET /customers")
    return player


@pytest.mark.parametrize("inputs", [[], ["customer="], ["customer=Ann"]])
@pytest.mark.parametrize("later", [DELETE, {"GET /customers/{id}": GET["GET /customers/{key}"]}])
def test_a_skill_never_falls_back_to_the_record_that_is_left(shop_api, inputs, later):
    customers = [ANN, BOB]
    player = listing(shop_api, customers, later)
    player.say("peek")
    player.take("Ann", *later)
    player.say("save ann")
    del customers[0]
    assert shop_api.run("ann", *inputs)["status"] == "needs_selection"
    assert "/customers/2" not in [seen.target for seen in shop_api.web.seen]


@pytest.mark.parametrize("empty", ["", " "])
def test_an_empty_input_never_widens_a_filter(shop_api, empty):
    player = listing(shop_api, [ANN], DELETE)
    player.say("set team=red", "each")
    player.take(*DELETE)
    player.say("save purge")
    assert shop_api.run("purge", f"team={empty}")["error"]["code"] == "empty_value"
    assert shop_api.web.seen == []


@pytest.mark.parametrize("link", ["{1.team}", "is:{1.team}"])
def test_a_field_with_no_value_never_widens_a_filter(shop_api, link):
    player = listing(shop_api, [ANN], {"DELETE /notes": operation("Delete notes", about="string")})
    player.say("each")
    player.take("DELETE /notes")
    assert player.say(f"link about={link}") and player.game.say("run").error.code == "empty_value"


def test_a_record_that_its_list_holds_twice_is_written_once(shop_api):
    greet = {"POST /customers/{id}/greet": operation("Greet a customer")}
    player = listing(shop_api, [ANN, BOB, ANN | {"name": "Anne"}], greet)
    player.say("each")
    player.take(*greet)
    assert player.say("run", "confirm").status == "completed"
    assert sorted(shop_api.writes()) == ["POST /customers/1/greet", "POST /customers/2/greet"]


def test_a_mask_is_never_sent_back(shop_api, monkeypatch):
    monkeypatch.setenv("SHOP_TOKEN", "shopping")
    settings = {"auth": {"bearer": "SHOP_TOKEN"}}
    player = listing(shop_api, [{"id": 1, "name": "my shopping bag"}], PUT, settings=settings)
    player.say("each")
    player.take(*PUT)
    player.say("link home.city={1.name}")
    assert player.game.say("run").error.code == "masked_value"
    player.say("set home.city=my [secret] bag")
    assert player.game.say("run").error.code == "masked_value"
    assert shop_api.writes() == []


def test_the_name_that_signs_in_is_no_secret(shop_api, monkeypatch):
    monkeypatch.setenv("WHO", "annsmith")
    monkeypatch.setenv("HOW", "hunter22")
    settings = {"auth": {"basic": ["WHO", "HOW"]}}
    player = listing(shop_api, [{"name": "annsmith hunter22"}], {}, settings=settings)
    assert player.say("run").result.rows == [["annsmith [secret]"]]


def replacing(shop_api, answer, operations, *lines):
    player = shop_api.open(operations, answer)
    player.take(*PUT)
    return player, player.say("set id=1", *lines, "run").preview[0]


@pytest.mark.parametrize("wrapped", [lambda record: record, lambda record: {"customer": record}])
def test_a_put_keeps_the_fields_and_members_that_it_is_not_given(shop_api, wrapped):
    record = ANN | {"groups": []}
    player, preview = replacing(shop_api, lambda _: wrapped(record), PUT | GET, "set home.zip=2")
    home = {"city": "Oslo", "zip": "2"}
    assert [(c.field, c.before, c.after) for c in preview.changes] == [("home", ANN["home"], home)]
    record["email"] = "changed@meanwhile.test"
    player.say("confirm")
    assert shop_api.bodies() == [
        {"name": "Ann", "email": "changed@meanwhile.test", "home": home, "groups": []}
    ]


@pytest.mark.real
def test_a_patch_of_one_member_keeps_the_others(gitea, play, tmp_path, monkeypatch):
    """Gitea replaces a nested object whole."""
    before = gitea.call("POST", "/user/repos", {"name": "r"})["internal_tracker"]
    monkeypatch.setenv("FORGE_TOKEN", gitea.token)
    headers = {"Authorization": "token ${FORGE_TOKEN}"}
    forge = {"openapi": gitea.swagger, "url": gitea.api, "headers": headers}
    world = tmp_path / "forge.yaml"
    world.write_text(json.dumps({"format": 1, "name": "forge", "integrations": {"forge": forge}}))
    player = play(world, "goal edit a repository's properties")
    player.take("PATCH /repos/{owner}/{repo}")
    player.say(f"set owner={gitea.user}", "set repo=r", "set has_issues=yes")
    player.say("set internal_tracker.enable_time_tracker=no", "run", "confirm")
    after = gitea.call("GET", f"/repos/{gitea.user}/r")["internal_tracker"]
    assert all(before.values()) and after == before | {"enable_time_tracker": False}


def test_a_put_previews_the_loss_of_what_it_cannot_send_again(shop_api):
    record = ANN | {"groups": [{"id": 7}]}
    _, preview = replacing(shop_api, lambda _: record, PUT | GET, 'set home={"zip": "2"}')
    assert preview.facts["not sent, so the source may erase"] == "groups"
    assert [(c.field, c.after) for c in preview.changes] == [
        ("home", {"zip": "2"}),
        ("groups", "(not sent, so unknown)"),
    ]


@pytest.mark.parametrize("wrapped", [lambda record: record, lambda record: {"customer": record}])
def test_a_put_previews_the_loss_of_a_field_that_its_schema_lacks(shop_api, wrapped):
    record = ANN | {"groups": [], "owner": "kim", "team": "red", "updated_at": "2031", "score": 7}
    body = obj(**FIELDS, score={"type": "integer", "readOnly": True})
    put = {"PUT /customers/{id}": operation("Replace a customer", CUSTOMER, body)}
    _, preview = replacing(shop_api, lambda _: wrapped(record), put | GET, "set name=A")
    assert preview.facts["not sent, so the source may erase"] == "owner, team"


def test_a_renewed_preview_drops_a_record_that_has_left_its_list(shop_api):
    customers = [{"id": 1, "team": "red"}, {"id": 2, "team": "red"}]
    patch = {"PATCH /customers/{id}": operation("Edit a customer", CUSTOMER, obj(team="string"))}

    def answer(seen):
        if (key := seen.target.rpartition("/")[2]).isdecimal():
            return customers[int(key) - 1]
        return [customer for customer in customers if customer["team"] == "red"]

    player = shop_api.open(LIST | GET | patch, answer)
    player.take("GET /customers")
    player.say("each")
    player.take(*patch)
    player.say("set team=blue", "run")
    customers[1]["team"] = "gone"
    assert player.game.say("confirm").error.code == "stale"
    assert player.say("confirm").status == "completed"
    assert shop_api.writes() == ["PATCH /customers/1"]


def test_a_put_with_no_record_to_read_names_what_it_leaves_out(shop_api):
    _, preview = replacing(shop_api, lambda _: {}, PUT, "set name=A")
    assert preview.facts == {"not sent, so the source may erase": "email, home, groups"}


def test_a_put_is_not_sent_while_its_record_cannot_be_read(shop_api):
    player = shop_api.open(PUT | GET, lambda _: (503, {}, {}))
    player.take(*PUT)
    player.say("set id=1", "set name=A")
    assert player.game.say("run").error.code == "unread_record"


def test_a_list_that_is_read_again_and_has_changed_is_previewed_anew(desk):
    desk.change("map: {slot: token}}", "map: {slot: token}, ttl: 0.001}")
    del desk.slots[1]
    receipt = desk.start(desk.walk("desk.book"))
    desk.slots[0]["name"] = "17:00"
    time.sleep(0.002)  # the list must have expired
    again = desk.confirm(receipt)
    assert (again.error.code, again.preview[-1].facts, desk.writes) == (
        "stale",
        {"When": "17:00"},
        [],
    )


def test_a_resumed_walk_asks_again_for_optional_and_nested_passwords(shop_api, play):
    body = obj(name="string", password="string", login=obj(user="string", secret="string"))
    player = shop_api.open({"POST /users": operation("Add a user", body=body)})
    player.take("POST /users")
    room = player.say("set password=hush-1", 'set login={"user": "ann", "secret": "hush-2"}')
    resumed = play(shop_api.world, f"resume {room.session_id}")
    assert resumed.room.input.name == "password"
    assert resumed.say("set password=hush-3", "run").input.name == "login.secret"
    resumed.say("set login.secret=hush-4", "confirm")
    assert shop_api.bodies() == [
        {"password": "hush-3", "login": {"user": "ann", "secret": "hush-4"}}
    ]


def test_nothing_password_like_reaches_the_audit_log_or_a_stored_walk(shop_api, home):
    login = obj(user="string", password="string", code={"type": "string", "format": "password"})
    body = obj(name="string", api_key="string", login=login, pin="integer")
    operations = {"PATCH /users/{id}": operation("Edit a user", body=body, token="string")}
    operations["GET /users/{id}"] = operation("Get a user", body)
    old = {"api_key": "hush-1", "login": {"password": "hush-2"}}
    player = shop_api.open(operations, lambda s: old if s.method == "GET" else (400, s.body, {}))
    player.take("PATCH /users/{id}")
    player.say(
        "set id=1", "set name=Ann", "set api_key=hush-3", "set token=hush-4", "set pin=987654"
    )
    player.say('set login={"user": "ann", "password": "hush-5", "code": "hush-6"}', "run")
    assert player.game.say("confirm").error and shop_api.bodies()[0]["login"]["code"] == "hush-6"
    logged = json.dumps(shop_api.cli("audit"))
    assert "Ann" in logged and "hush" not in logged and "987654" not in logged
    assert not any(b"hush" in path.read_bytes() for path in home.data.glob("walks.db*"))


def purging(shop_api, customers):
    player = listing(shop_api, customers, DELETE)
    player.take("Keep only some of them")
    player.say("set column=team", "set operator=is", "set value=red", "each")
    player.take(*DELETE)
    player.say("run")
    return player


def test_a_record_that_leaves_its_list_by_an_unshown_field_is_not_written(shop_api):
    customers = [{"id": 1, "team": "red"}, {"id": 2, "team": "red"}]
    player = purging(shop_api, customers)
    customers[0]["team"] = "blue"
    assert player.game.say("confirm").error.code == "stale" and shop_api.writes() == []
    player.say("confirm")
    assert shop_api.writes() == ["DELETE /customers/2"]


def test_a_busy_list_can_be_confirmed_and_only_the_previewed_are_written(shop_api):
    customers = [{"id": 1, "team": "red", "name": "Ann"}]
    player = purging(shop_api, customers)
    customers[:] = [{"id": 2, "team": "red"}, {"id": 1, "team": "red", "name": "Anne"}]
    assert player.say("confirm").status == "completed"
    assert shop_api.writes() == ["DELETE /customers/1"]


def test_an_approval_in_advance_reads_its_list_once(shop_api):
    purging(shop_api, [{"id": 1, "team": "red"}]).say("cancel", "save", "default all", "purge")
    shop_api.web.seen.clear()
    assert shop_api.run("purge")["status"] == "completed"
    assert [seen.method for seen in shop_api.web.seen] == ["GET", "DELETE"]


@pytest.mark.parametrize(("match_case", "deleted"), [("yes", [1]), ("no", [1, 2])])
def test_no_write_goes_by_values_that_differ_only_in_case(shop_api, match_case, deleted):
    player = listing(shop_api, [ANN | {"team": "red"}, BOB | {"team": "Red"}], DELETE)
    player.say("Keep only some of them", "set column=team", "set operator=is", "set value=red")
    player.say("each")
    player.take(*DELETE)
    player.say("end")
    assert player.game.say("run").error.code == "ambiguous_case"
    player.say("at 2", f"set match_case={match_case}", "at 3", "save purge")
    assert shop_api.run("purge")["status"] == "completed"
    assert sorted(shop_api.writes()) == [f"DELETE /customers/{n}" for n in deleted]


def deleting(shop_api, record):
    player = shop_api.open(GET | DELETE, lambda seen: record if seen.method == "GET" else {})
    player.take(*DELETE)
    player.say("set id=1")
    return player, player.say("run").preview[-1]


@pytest.mark.parametrize(
    ("field", "first", "later"),
    [
        ("created_ago", "4\xa0minutes", "5\xa0minutes"),
        ("created", "just now", "1 hour, 2 minutes ago"),
        ("view_count", 1, 2),
        ("lastSeenAt", "2026-01-01T10:00:00Z", "2026-01-01T10:00:05Z"),
        ("file", "https://x.test/a?X-Amz-Signature=1", "https://x.test/a?X-Amz-Signature=2"),
    ],
)
def test_a_field_that_changes_by_itself_voids_no_confirmation(shop_api, field, first, later):
    player, _ = deleting(shop_api, record := ANN | {field: first})
    record[field] = later
    player.say("confirm")
    assert shop_api.writes() == ["DELETE /customers/1"]


def test_a_void_confirmation_names_what_changed(shop_api):
    player, _ = deleting(shop_api, record := ANN | {"team": "red"})
    record["team"] = "blue"
    assert '"Delete a customer" differs in team.' in player.game.say("confirm").error.message
    assert shop_api.writes() == []


def test_a_deletion_is_previewed_by_what_identifies_the_record(shop_api):
    counts = {f"n{n}": n for n in range(1, 10)}
    _, call = deleting(shop_api, counts | {"data": {"lang": "de", "text": "Hallo"}, "id": 1})
    lines = [line.strip() for line in call_lines(call, "")]
    assert lines[lines.index("id: 1") :][:3] == ["id: 1", "data.text: Hallo", "n1: 1"]


def deleting_each(shop_api, customers, *filtering):
    player = listing(shop_api, customers, DELETE)
    if filtering:
        operator, value = filtering
        player.say("Keep only some of them", "set column=name", f"set operator={operator}")
        player.say(f"set value={value}")
    player.say("each")
    player.take(*DELETE)
    return player


def test_rows_that_share_their_key_are_not_taken_for_one_record(shop_api):
    player = deleting_each(shop_api, [ANN | {"team": "7"}, BOB | {"id": 1, "team": "8"}])
    assert player.game.say("run").error.code == "same_record"
    assert shop_api.writes() == []


def test_a_loop_of_one_request_says_so(shop_api):
    player = deleting_each(shop_api, [ANN | {"team": "7"}, BOB | {"team": "7"}])
    player.say("link id={1.team}", "save purge")
    assert "the very same request for all 2 items" in shop_api.run("purge")["warnings"][0]


@pytest.mark.parametrize("operator", ["starts with", "ends with", "contains"])
@pytest.mark.parametrize("names", [["t_t", "T_T"], ["T_T"]])
def test_no_write_goes_by_a_part_that_is_in_another_case(shop_api, operator, names):
    customers = [{"id": n, "name": name} for n, name in enumerate(names)]
    player = deleting_each(shop_api, customers, operator, "t_t")
    assert player.game.say("run").error.code == "ambiguous_case"


@pytest.mark.parametrize("operator", ["starts with", "ends with", "contains"])
@pytest.mark.parametrize("value", ["a_b", "a%b"])
def test_a_filter_has_no_wildcards(shop_api, operator, value):
    customers = [{"id": 1, "name": value}, {"id": 2, "name": "axb"}]
    deleting_each(shop_api, customers, operator, value).say("run", "confirm")
    assert shop_api.writes() == ["DELETE /customers/1"]
