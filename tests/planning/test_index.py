"""What is cached, what is made again, and what is kept in memory."""

import weakref
from threading import Event

import numpy as np
import pytest

from guidenav.language.goal import read_goal
from guidenav.model.data import replace
from guidenav.model.mesh import Mesh
from guidenav.planning import planner
from guidenav.planning.index import documents, tool_vectors
from guidenav.planning.index.encoder import embeddings
from guidenav.planning.index.encoder.embeddings import Embedder
from guidenav.planning.index.encoder.sketches import Sketcher
from guidenav.planning.planner import KEPT_GOALS, Planner
from guidenav.planning.ranking import clause_match
from guidenav.storage.cache import Cache
from tests.support.meshes import shop, tool

REFUND = "refund the last order of Grace Hopper"


@pytest.fixture
def cache(home):
    return Cache(home.cache)


def letters_in(text):
    return np.bincount([*text.lower().encode(), 0], minlength=256).astype(np.float32)


@pytest.fixture(autouse=True)
def letters_model(monkeypatch):
    embedder = Embedder("letters", letters_in, str.split)
    monkeypatch.setattr(planner, "load_embedder", lambda *_: embedder)


@pytest.fixture
def read(monkeypatch):
    """The ids of the tools whose documents were made."""
    ids, make = [], documents._document
    monkeypatch.setattr(
        documents, "_document", lambda tool, mesh: ids.append(tool.id) or make(tool, mesh)
    )
    return ids


def skill(name, goal):
    return tool(f"skill.{name}", name, role="skill", keywords=(goal,))


def ranked(planner, goal=REFUND):
    return planner.outlook(read_goal(goal), []).suggestions[:]


def test_an_edit_to_one_tool_redoes_its_card_alone(cache, read):
    mesh = shop()
    Planner(mesh, cache)
    read.clear()
    edited = replace(mesh.tool("shop.list_coupons"), label="List the geraniums")
    later = Planner(replace(mesh, tools=mesh.tools | {edited.id: edited}), cache)
    assert read == [edited.id]
    assert later.search(read_goal("geraniums"), []).suggestions[0].tool == edited.id


def test_a_renamed_type_redoes_the_cards_that_name_it(cache, read):
    mesh = shop()
    Planner(mesh, cache)
    read.clear()
    name = mesh.tool("shop.list_orders").output.subject().type
    types = mesh.types | {name: replace(mesh.types[name], label="basket")}
    Planner(replace(mesh, types=types), cache)
    assert {"shop.list_orders", "shop.refund_order"} <= set(read)
    assert "shop.list_coupons" not in read


def test_a_damaged_cache_is_rebuilt(cache, home):
    before = ranked(Planner(shop(), cache))
    for file in home.cache.iterdir():
        file.write_bytes(file.read_bytes()[:-40] + bytes(40))
    assert ranked(Planner(shop(), cache)) == before


def test_a_save_reads_the_new_skill_alone_and_ranks_as_a_new_launch_does(cache, read):
    kept, new = skill("kept", "list the coupons"), skill("new", REFUND)
    first = Planner(shop(), cache, skills=[skill("removed", "cancel an order"), kept])
    read.clear()
    after = first.with_skills([new, kept])
    assert read == [new.id]
    assert ranked(after) == ranked(Planner(shop(), cache, skills=[new, kept]))


def test_a_kept_outlook_lets_go_of_its_goals_arrays_and_still_answers(cache):
    shared = Planner(shop(), cache)
    kept, expected = shared.outlook(read_goal(REFUND), []), ranked(shared)
    clause_scores = weakref.ref(shared._clause_scores(read_goal(REFUND)))
    for number in range(KEPT_GOALS):
        shared.outlook(read_goal(f"cancel order {number}"), [])
    assert clause_scores() is None
    assert kept.suggestions[:] == expected


@pytest.mark.parametrize("label", ["42", "The", "注文"])
def test_a_tool_whose_title_has_no_english_word_is_still_offered(cache, label):
    only = tool("shop.7", label)
    only = replace(only, source_name="7")
    assert [s.tool for s in ranked(Planner(Mesh("tiny", tools={only.id: only}), cache))] == [
        only.id
    ]


class TestASketchedMesh:
    @pytest.fixture(autouse=True)
    def encoded(self, monkeypatch, letters_model):
        """The texts of several words that the model was given. A sketch is its words' letters."""
        texts = []

        def encode(text):
            texts.extend([text] * (" " in text))
            return letters_in(text)

        weights = np.vstack([np.eye(512), np.zeros(512)]).astype(np.float16) / 2
        sketcher = Sketcher([], np.zeros((0, 256), np.int8), weights)
        embedder = Embedder("letters", encode, str.split, sketcher)
        monkeypatch.setattr(planner, "load_embedder", lambda *_: embedder)
        monkeypatch.setattr(embeddings, "IDLE_SECONDS", 0)
        monkeypatch.setattr(tool_vectors, "MAX_ENCODED", 3)
        monkeypatch.setattr(clause_match, "SHORTLIST", 2)
        monkeypatch.setattr(clause_match, "SHORTLIST_A_CLAUSE", 1)
        return texts

    def test_a_goal_encodes_its_shortlist_alone_and_only_once(self, cache, encoded):
        first = Planner(shop(), cache)
        assert encoded == []
        ranked(first, "list the coupons")
        titles = {document.title for document in first._index.corpus.documents}
        assert len(titles.intersection(encoded)) == 3
        assert any("coupons" in title for title in titles.intersection(encoded))
        encoded.clear()
        ranked(Planner(shop(), cache), "list the coupons")
        assert encoded == []

    def test_the_ranking_is_the_same_whatever_is_cached(self, cache, encoded):
        cold = ranked(Planner(shop(), cache))
        Planner(shop(), cache).encode_the_rest(Event())
        encoded.clear()
        later = Planner(shop(), cache)
        ranked(later, "coupons")
        assert ranked(later) == cold
        assert encoded == ["first find: coupons"]

    def test_encoding_the_rest_can_be_stopped(self, cache, encoded):
        (stop := Event()).set()
        Planner(shop(), cache).encode_the_rest(stop)
        assert encoded == []

    def test_a_shortlist_of_all_tools_gives_the_true_cosines(self, cache, monkeypatch):
        def cosines():
            goal = read_goal(REFUND)
            match = Planner(shop(), cache)._clause_scores(goal).match
            return [*match.closeness[goal.text].plain, match.tool_vectors.closeness_to(1)]

        sketched = cosines()
        monkeypatch.setattr(clause_match, "SHORTLIST", 100)
        listed = cosines()
        monkeypatch.setattr(tool_vectors, "MAX_ENCODED", 100)
        assert np.allclose(listed, cosines(), atol=1e-5)
        assert not np.allclose(sketched, listed, atol=0.01)

    def test_a_saved_skill_ranks_as_in_a_new_launch(self, cache):
        saved = [skill("new", REFUND)]
        after = ranked(Planner(shop(), cache).with_skills(saved))
        assert after == ranked(Planner(shop(), cache, skills=saved))
        assert after[0].tool == "skill.new"
