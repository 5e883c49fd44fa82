"""Shaping a list, and which of its items a later step takes."""

import pytest

FILTER, TICKETS, POST = "Keep only some of them", "List the tickets", "Post a message in chat"


def values(room):
    return {question.name: question.value for question in room.form if question.value}


@pytest.mark.parametrize(
    ("goal", "source", "shaping", "settings"),
    [
        ("invoices over $2k", "List the invoices", FILTER, ("amount", ">", "2000")),
        ("tickets, excluding closed ones", TICKETS, FILTER, ("status", "is not", "closed")),
        ("tickets opened last month", TICKETS, FILTER, ("opened_on", "during", "last month")),
        ("tickets older than 30 days", TICKETS, FILTER, ("opened_on", "before", "30 days ago")),
        ("tickets without an internal note", TICKETS, FILTER, ("internal_note", "is", "empty")),
        ("how many tickets per priority", TICKETS, "group", ("priority", "count")),
        (
            "mean deal by rep",
            "List the open opportunities",
            "group",
            ("owner_id", "average", "amount"),
        ),
        ("the 3 largest deals", "List the open opportunities", "top", ("3", "amount")),
    ],
)
def test_a_shaping_step_is_drafted_from_the_goal(play, goal, source, shaping, settings):
    player = play("acme", f"goal {goal}")
    asking = player.take(source, shaping)
    assert asking.input.prefill == settings[0]
    room = player.say("1")
    assert room.status == "ready"
    assert tuple(values(room).values())[1:] == settings
    assert player.say("back") == asking


def test_a_list_on_show_is_searched_for_items_and_then_for_steps(play):
    player = play("acme", "goal tickets")
    player.take(TICKETS)
    room = player.say("peek", "search filter rows")
    exit = next(exit for exit in room.options if exit.tool == "filter")
    assert values(player.say(exit.id)) == {"rows": "every ticket from step 1"}


def test_with_no_goal_a_list_leads_to_shaping_and_an_each_to_its_items_ways(play):
    player = play("acme", "go to tickets")
    player.take(TICKETS)
    assert player.labels[0] == FILTER
    assert "Close this ticket" in [exit.label for exit in player.say("each").options]


def test_a_list_is_not_shaped_inside_its_own_each(play):
    player = play("acme", "goal tickets")
    player.take(TICKETS)
    player.say("each")
    assert player.refused(player.exit(FILTER).id).code == "in_each"


def test_once_an_item_is_picked_it_is_delivered_and_not_its_list(play):
    player = play("acme", "goal tickets")
    player.take("List the open tickets")
    picked = player.say("peek", "1").record["subject"]
    player.say(f"search {POST}", POST)
    player.take("Get it from: List the channels")
    text = player.say("peek", "1").preview[-1].arguments["text"]
    _, _, row = text.splitlines()
    assert picked in row


def test_rows_with_no_list_at_hand_are_offered_one(play):
    player = play("acme", "goal list the overdue invoices")
    player.take("sort")
    typed = player.say('set rows=[{"n": 2}, {"n": 1}]', "set column=n", "run")
    assert typed.result.rows == [[1], [2]]
    player.say("back 3")
    room = player.take("Get it from: List the overdue invoices")
    assert "due_on" in room.input.choices


def test_a_long_shaped_list_offers_its_first_items_and_keeps_every_row(play, monkeypatch):
    monkeypatch.setattr("guidenav.guide.actions.records.MAX_OFFERS", 3)
    player = play("acme", "goal sort the tickets")
    player.take(TICKETS, "Sort them")
    room = player.say("set column=priority", "peek")
    assert [exit.kind for exit in room.options].count("item") == 3
    assert "There are more" in room.message
    assert len(room.result.rows) > 3
    assert not room.result.truncated


def test_each_filter_is_drafted_for_the_next_qualifier(play):
    player = play(
        "acme", "goal post the tickets in chat, excluding closed ones, older than 30 days"
    )
    player.say(TICKETS)
    drafted = {tuple(values(player.say(FILTER, "1")).values())[1:] for _ in range(2)}
    assert drafted == {("status", "is not", "closed"), ("opened_on", "before", "30 days ago")}


def test_a_draft_for_one_column_is_not_offered_for_another(play):
    player = play("acme", "goal invoices over $2k", "List the invoices", FILTER, "title", "is")
    assert player.room.input.prefill == ""


def test_the_records_that_a_loop_read_are_one_list_after_its_end(play):
    player = play("acme", "goal accounts by rep", "List the accounts")
    accounts = player.say("run").result
    room = player.say("each", "Look up this rep", "end", "Pick columns", "email", "run")
    assert room.result.columns == ("email",)
    assert len(room.result.rows) == len(accounts.rows)


def test_a_whole_label_takes_a_step_from_any_page(play):
    player = play("acme", "goal tickets")
    assert "List the leads" not in player.labels
    assert [line.label for line in player.say("list the leads").plan] == ["List the leads"]
