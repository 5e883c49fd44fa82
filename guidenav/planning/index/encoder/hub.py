"""Gets a model's files from the hub, so that only one launch ever waits in vain."""

import threading
from contextlib import suppress
from pathlib import Path

import huggingface_hub as hub
from huggingface_hub.constants import HF_HUB_CACHE

from guidenav.storage.cache import digest
from guidenav.storage.home import Home

NETWORK, TOKENIZER = "onnx/model_quantized.onnx", "tokenizer.json"


def fetched(repository: str, revision: str, name: str) -> Path:
    if file := on_disk(repository, revision, name):
        return file
    require_reachable(repository, name, revision)
    return Path(hub.hf_hub_download(repository, name, revision=revision))


def on_disk(repository: str, revision: str, name: str) -> Path | None:
    """The hub's cache is searched without its client, whose import takes 17 MB."""
    snapshots = Path(HF_HUB_CACHE, f"models--{repository.replace('/', '--')}", "snapshots")
    return file if (file := snapshots / revision / name).is_file() else None


def require_reachable(repository: str, name: str, revision: str | None = None) -> None:
    """Raises unless the hub has that file. A download would retry for half a minute.

    A failure leaves a mark in the cache. While that stands, this raises at once and asks again in
    the background, so the model comes with the launch after the hub is back.
    """
    url = hub.hf_hub_url(repository, name, revision=revision)
    mark = Home.default().cache / f"unreachable-{digest(url)[:16]}"

    def ask_again() -> None:
        with suppress(Exception):  # its client's failures share no base class
            hub.get_hf_file_metadata(url)
            mark.unlink()

    if mark.exists():
        threading.Thread(target=ask_again, daemon=True).start()
        raise ConnectionError(url)
    with suppress(OSError):  # marked first, since a person may give up before the hub's client does
        if not hub.constants.HF_HUB_OFFLINE:
            mark.parent.mkdir(parents=True, exist_ok=True)
            mark.touch()
    hub.get_hf_file_metadata(url)
    mark.unlink(missing_ok=True)
