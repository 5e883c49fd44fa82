import pytest

from tests.support.worlds import write_sources, write_world


@pytest.fixture
def shop(tmp_path):
    write_sources(tmp_path)
    world = "name: shop\nintegrations: {shop: {sqlite: shop.db, writable: '*'}}"
    return write_world(tmp_path, world)


def test_an_input_is_asked_for_and_prefilled_from_the_goal(play):
    player = play("acme", "goal what is left for the Harborlight Freight rollout")
    room = player.take("Find a project")
    assert (room.status, room.input.name) == ("input_requested", "text")
    assert room.input.prefill == "Harborlight Freight"
    assert player.say("1").form[0].value == "Harborlight Freight"


def test_plain_words_answer_the_question_and_set_takes_its_value_verbatim(play):
    player = play("acme", "goal projects")
    player.take("Find a project")
    assert player.say("run of the mill").form[0].value == "run of the mill"
    assert player.say("set text= a=b then 2 ").form[0].value == " a=b then 2 "


def test_later_leaves_a_hole(play):
    player = play("acme", "goal projects")
    player.take("Find a project")
    room = player.say("later")
    assert (room.status, room.plan[0].open) == ("ready", ("text",))


def test_a_bad_name_or_value_is_refused_with_the_nearest(play):
    player = play("acme", "goal accounts")
    player.take("List the accounts")
    assert 'Did you mean "industry"?' in player.refused("set industyr=Energy").message
    assert 'Did you mean "Energy"?' in player.refused("set industry=Enrgy").message


def test_clear_sets_a_column_to_null(play, shop):
    player = play(shop, "goal change the email of a customer")
    player.take("List the customers")
    player.say("each")
    player.take("Edit this customer")
    rows = player.say("clear email", "run", "confirm").result.records()
    assert rows and all(row["email"] is None for row in rows)


def test_a_write_whose_body_would_be_empty_asks_for_it(play, shop):
    player = play(shop, "goal change the email of a customer")
    room = player.take("List the customers", "Edit this customer")
    assert (room.status, room.input.name, room.input.required) == (
        "input_requested",
        "email",
        False,
    )
    assert player.say("set name=Zed").status == "ready"


def test_a_template_takes_values_from_an_earlier_step(play, shop):
    player = play(shop, "find Zoë")
    player.take("Edit this customer")
    room = player.say("link email={1.name}@new.example")
    assert room.preview[-1].arguments["email"] == "Zoë@new.example"
    assert 'Did you mean "name"?' in player.refused("link email={1.nmae}").message


def test_two_records_of_one_type_are_not_guessed_between(play, shop):
    player = play(shop, "goal customers")
    for name in ("Ann", "Bob"):
        player.take("Create a customer")
        player.say(f"set name={name}")
    room = player.take("Delete this customer")
    assert room.status == "input_requested"
    assert [label[-11:] for label in player.labels[:2]] == ["from step 2", "from step 1"]
    player.say("2", "run", "confirm", "home", "query SELECT name FROM customer ORDER BY id")
    assert player.room.result.rows == [["Zoë"], ["Bob"]]


def test_a_number_that_is_no_exit_is_a_value_only_where_a_number_is_asked_for(play):
    player = play("acme", "goal projects")
    player.take("Find a project")
    assert "set text=VALUE" in player.refused("99").message
    player.say("back")
    player.take("Close this ticket")
    assert player.say("12").form[0].value == "12"


def test_an_optional_input_that_the_goal_speaks_of_is_pointed_out(play):
    player = play("acme", "goal open opportunities closing next quarter")
    assert "set closing=next quarter" in player.take("List the open opportunities").message
    assert "set closing" not in player.say("set closing=next quarter").message


def test_an_open_query_is_asked_for_when_its_skill_is_a_step(play):
    player = play("acme", "goal opportunities")
    player.take("Open the drafted query")
    assert "--input query=" in player.say("later", "save ask").note
    player.say("goal opportunities")
    assert player.take("ask").input.name == "query"
    room = player.say("query SELECT Name FROM Account LIMIT 2", "run")
    assert (len(room.plan), len(room.result.rows)) == (1, 2)


@pytest.fixture
def vault(tmp_path, web):
    world = f"""
        name: vault
        integrations: {{vault: {{url: "{web.url}"}}}}
        tools:
          vault.open:
            label: Open the vault
            http: POST /open
            inputs: {{code: {{sensitive: true}}, amount: integer}}
    """
    return write_world(tmp_path, world)


def test_a_typed_secret_is_sent_but_never_stored(play, vault, web, home):
    player = play(vault, "goal open the vault")
    player.take("Open the vault")
    walk = player.say("set code=hunter2hunter2", "set amount=1").session_id
    assert play(vault, f"resume {walk}").room.input.name == "code"
    player.say("save open-it", "run", "confirm")
    assert b"hunter2hunter2" in web.seen[0].body
    player.game.world.close()
    stored = [file for file in home.data.rglob("*") if file.is_file()]
    assert [file.name for file in stored if b"hunter2" in file.read_bytes()] == []


def test_a_number_of_over_64_bits_keeps_every_digit(play, vault, web):
    web.answer = lambda seen: {"left": 10**30 + 1}
    player = play(vault, "goal open the vault")
    player.take("Open the vault")
    room = player.say("set code=x", f"set amount={10**30}", "save big", "run", "confirm")
    assert str(10**30).encode() in web.seen[0].body
    assert str(room.result.rows[0][0]) == str(10**30 + 1)


def test_an_edit_takes_a_name_in_the_goal_as_the_records_unless_it_is_the_new_one(play, shop):
    player = play(shop, 'goal rename the customer "Zoë" to "Zed"')
    room = player.take("List the customers", "Edit this customer")
    assert (room.input.name, room.input.prefill) == ("name", "Zed")
    player.say("1", "peek")
    assert player.room.options[0].recommended == "the goal names it"
    player.say('goal edit the customer "Zoë"')
    assert player.take("List the customers", "Edit this customer").input.prefill == ""
