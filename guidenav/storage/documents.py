"""Reads a JSON or YAML file as plain values that can still say on which line they were written.

Other packages use only this module. `json_text` and `yaml_text` are its two readers, and
`parsed_document` holds what they share.
"""

import json
import stat
from contextlib import suppress
from pathlib import Path

from guidenav.model.data import Json
from guidenav.model.errors import bad_file
from guidenav.storage.json_text import faultless_json, read_json, strict_json
from guidenav.storage.parsed_document import MAX_DEPTH, Document, Location, containers, too_deep

__all__ = [
    "MAX_BYTES",
    "MAX_DEPTH",
    "Document",
    "Location",
    "containers",
    "dump_yaml",
    "parse_document",
    "read_content",
    "read_document",
    "text_in",
    "too_deep",
]

MAX_BYTES = 64 * 2**20
"""A larger file is refused before it is parsed, since its values take many times its size."""


def read_document(path: Path | str) -> Document:
    """Reads and parses a file. Whatever is wrong with it is raised as a `BadFileError`."""
    return parse_document(read_content(path), str(path))


def read_content(path: Path | str) -> bytes:
    """Reads a file that is to be parsed. Raises `BadFileError`."""
    try:
        if not stat.S_ISREG(Path(path).stat().st_mode):  # reading a pipe or a terminal would hang
            raise bad_file(path, "The file cannot be read: it is not a plain file.")
        with Path(path).open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise bad_file(path, f"The file cannot be read: {error.strerror}.") from None
    return _within_limit(content, path)


def _within_limit(content: bytes, name: Path | str) -> bytes:
    if len(content) > MAX_BYTES:
        raise bad_file(name, f"The file is larger than {MAX_BYTES // 2**20} MB.")
    return content


def text_in(content: bytes, name: Path | str) -> str:
    """Decodes a file that a person saved. Raises `BadFileError`.

    It may be UTF-16, which is what `>` writes in Windows PowerShell.
    """
    try:
        text = _within_limit(content, name).decode(json.detect_encoding(content))
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise bad_file(name, "This is not UTF-8 text. Save the file as UTF-8.", line) from None
    if text.startswith("```"):
        raise bad_file(name, "This is a Markdown code fence. Remove the lines with ```.", 1)
    return text


def parse_document(content: bytes, name: str) -> Document:
    """Parses content as JSON if it is that, and otherwise as YAML, unless it is named as JSON.

    JSON is tried first because its parser is much the faster, and PyYAML is slow to import.
    """
    if document := faultless_json(name, _within_limit(content, name)):
        return document
    text = text_in(content, name)
    with suppress(json.JSONDecodeError):
        return read_json(name, text)
    if name.lower().endswith((".json", ".jsonc")):
        if not text.strip():
            raise bad_file(name, "The file is empty.")
        try:
            return read_json(name, strict_json(text))
        except json.JSONDecodeError as error:
            raise bad_file(name, f"This is not valid JSON: {error.msg}.", error.lineno) from None

    from guidenav.storage.yaml_text import YamlDocument

    return YamlDocument(name, text)


class OneLine(dict[str, Json]):
    """A mapping that `dump_yaml` writes in braces, on one line."""


def dump_yaml(data: Json) -> str:
    """Writes plain values as YAML that `parse_document` reads back unchanged."""
    from guidenav.storage.yaml_text import dump

    return dump(data, OneLine)
