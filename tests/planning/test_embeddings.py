import json
import os
import socket
import subprocess
import sys
import threading
from importlib import import_module

import numpy as np
import pytest

from guidenav.language.goal import read_goal
from guidenav.model.deadline import silent
from guidenav.planning.arrays import unit
from guidenav.planning.index.documents import documents_of
from guidenav.planning.index.encoder import hub
from guidenav.planning.index.encoder.embeddings import (
    DEFAULT_MODEL,
    DEFAULT_REVISION,
    STORED,
    CachedVectors,
    Embedder,
    load_embedder,
)
from guidenav.planning.index.encoder.minilm import MiniLM
from guidenav.planning.index.encoder.update import UPDATE, merged
from guidenav.planning.planner import Planner
from guidenav.storage.cache import Cache
from tests.support.meshes import shop

NAMED_MODEL = "sentence-transformers/all-MiniLM-L6-v2"


@pytest.fixture
def cache(home):
    return Cache(home.cache)


def needs_the_models_extra(module):
    return import_module(module) if os.environ.get("CI") else pytest.importorskip(module)


def test_only_texts_that_the_cache_lacks_are_embedded(cache):
    embedded = []

    def encode(text):
        embedded.append(text)
        return np.array([len(text), 1], np.float32)

    def store(*texts):
        embedded.clear()
        embedder = Embedder("counting", encode, str.split)
        rows = CachedVectors(embedder, cache, "crm", texts).rows(texts)
        assert (rows[:, 0] / rows[:, 1]).round().tolist() == [*map(len, texts)]
        return sorted(embedded)

    assert store("a", "bb", "a") == ["a", "bb"]
    assert store("a") == []
    assert store("edited", "bb") == ["edited"]


def test_where_the_model_cannot_be_downloaded_search_runs_on_words(tmp_path):
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        hub = {
            "GUIDENAV_MODEL": "",
            "HF_HUB_CACHE": str(tmp_path / "hub"),
            "HF_ENDPOINT": f"http://127.0.0.1:{refusing.getsockname()[1]}",
            "NO_PROXY": "127.0.0.1",
        }
        command = [sys.executable, "-m", "guidenav", "plan", "acme", "list the leads", "--json"]
        answer = subprocess.run(command, env=os.environ | hub, capture_output=True, check=True)
    assert "could not be downloaded" in json.loads(answer.stdout)["notice"]


@pytest.mark.real
def test_a_model_on_disk_loads_without_the_hubs_client():
    load_embedder("", silent)
    script = """if True:
        import sys
        from guidenav.planning.index.encoder.embeddings import load_embedder
        load_embedder("", print)
        sys.exit("huggingface_hub.file_download" in sys.modules)"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.real
def test_the_model_finds_a_tool_that_shares_no_word_with_the_text(cache):
    assert Planner(shop(), cache).recall(read_goal("merchandise"), 1) == ["shop.list_products"]


@pytest.mark.real
def test_the_shipped_sketches_and_words_are_near_the_encoders_own_vectors():
    embedder, mesh = load_embedder("", silent), shop()
    assert embedder.sketcher, "run `make fit ARGS=sketches`"

    def encoded(texts):
        return np.array([np.frombuffer(embedder.packed(text), STORED) for text in texts], "f4")

    words = ["refund", "invoices", "list"]
    assert (embedder.sketcher.common_vectors(words) * encoded(words)).sum(axis=1).min() > 0.995
    documents = documents_of(list(mesh.tools.values()), mesh, None, "")
    titles, _ = embedder.sketcher.sketches(documents, encoded)
    nearest = (unit(titles) @ encoded(each.title for each in documents).T).argmax(axis=1)
    assert np.mean(nearest == range(len(documents))) > 0.8


@pytest.mark.real
def test_the_merged_network_agrees_with_the_update_in_full_precision():
    torch = needs_the_models_extra("torch")
    model = needs_the_models_extra("sentence_transformers").SentenceTransformer(NAMED_MODEL)
    texts = ["refund", "List a customer's orders", "first find: who directed the film Amélie?"]
    quantized, base = np.array([*map(load_embedder("", silent).vector, texts)]), model.encode(texts)
    with np.load(UPDATE) as stored:
        for number, layer in enumerate(stored["layers"].tolist()):
            down, up = (torch.tensor(stored[f"{name}{number}"]).float() for name in ("down", "up"))
            model.transformers_model.get_submodule(layer).weight.data += up @ down
    assert (quantized * model.encode(texts)).sum(axis=1).min() > 0.97
    assert (quantized * base).sum(axis=1).max() < 0.95


@pytest.mark.real
def test_a_model_that_a_world_names_plans_as_the_default_does(cache):
    needs_the_models_extra("sentence_transformers")
    meshes = shop(), shop(embedding_model=NAMED_MODEL)
    goal = read_goal("refund Grace Hopper's last order")
    one, other = (Planner(m, cache).plans(goal, 1) for m in meshes)
    assert one[0].tools == other[0].tools


@pytest.mark.real
def test_the_merged_network_is_made_again_if_damaged_and_needs_no_cache(home):
    def vector():
        return MiniLM(DEFAULT_MODEL, DEFAULT_REVISION, UPDATE).encode("refund").tolist()

    first = vector()
    [kept] = home.cache.glob("encoder-*.onnx")
    for file in (kept, kept.with_suffix(".weights")):
        whole = file.read_bytes()
        for size in (1000, len(whole) - 1000):
            file.write_bytes(whole[:size])
            assert (vector(), file.stat().st_size) == (first, len(whole))
    kept.unlink()
    kept.mkdir()  # nobody can write it now, not even root
    assert vector() == first


def test_merging_adds_the_update_and_touches_no_other_byte(tmp_path):
    weights, scales = np.array([[64, -32], [0, 64], [8, 8]], np.int8), np.array([0.5, 1], "<f4")
    (tmp_path / "net").write_bytes(b"<" + weights.tobytes() + b"|" + scales.tobytes() + b">")
    np.savez(tmp_path / "u.npz", places=[[1, 8]], down0=[[1, 0, 2]], up0=[[32], [-4]])
    content = merged(tmp_path / "net", tmp_path / "u.npz")
    found = np.frombuffer(content[1:7], np.int8).reshape(3, 2) * np.frombuffer(content[8:16], "<f4")
    assert found == pytest.approx(np.array([[64, -36], [0, 64], [68, 0]]), abs=0.54)
    assert content[:1] + content[7:8] + content[16:] == b"<|>"


def test_a_hub_that_was_unreachable_is_asked_again_only_in_the_background(monkeypatch):
    askers, is_back = [], threading.Event()

    def ask(url):
        askers.append(threading.current_thread())
        if len(askers) == 1 or not is_back.wait(60):
            raise TimeoutError

    monkeypatch.setattr(hub.hub, "get_hf_file_metadata", ask)
    monkeypatch.setattr(hub.hub.constants, "HF_HUB_OFFLINE", False)
    for failure in (TimeoutError, ConnectionError):
        others = set(threading.enumerate())
        with pytest.raises(failure):
            hub.require_reachable("some/model", "config.json")
    [background] = set(threading.enumerate()) - others
    is_back.set()
    background.join()
    hub.require_reachable("some/model", "config.json")
    assert askers == [threading.current_thread(), background, threading.current_thread()]
