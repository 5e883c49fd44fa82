"""After a list, the signpost is on the step that the goal's open words ask for."""

import pytest


@pytest.mark.parametrize(
    ("goal", "signpost"),
    [
        (
            "count the tickets like smoke",
            'a query of the results could express "count" and "like smoke"',
        ),
        ("count tickets per mood", 'a grouping could express "count" and "per mood"'),
        ("tickets sorted by mood", 'a sort could express "sorted" and "mood"'),
        ("count the tickets with fuss over 2", 'a filter could express "fuss over 2"'),
        ("tickets about smoke", 'a filter could express "smoke"'),
    ],
)
def test_the_open_words_choose_the_shaping_step(play, desk, goal, signpost):
    player = play(desk.path, f"goal {goal}")
    player.take("List the tickets")
    assert [exit.recommended for exit in player.room.options if exit.recommended] == [signpost]


@pytest.mark.parametrize(
    ("goal", "rest"),
    [
        ("how many tickets are there", "counts them"),
        ("count tickets per title", "counts them by title"),
        (
            "the 2 tickets with the lowest id",
            "sorts them by id, in ascending order; then keeps the first 2",
        ),
        ("count the tickets with id over 2", "keeps those where id > 2; then counts them"),
    ],
)
def test_a_whole_draft_has_the_only_signpost(play, desk, goal, rest):
    player = play(desk.path, f"goal {goal}")
    player.take("List the tickets")
    label = f"Take the draft: it lists the tickets; then {rest}"
    assert [exit.label for exit in player.room.options if exit.recommended] == [label]
    assert player.take(label).covered
